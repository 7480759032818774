fn narrow(x: i32) -> i64 {
    x.into()
}

fn silent() {}

triad_macros::triad! {
    extern function narrow(integer x): integer;
    extern function silent(): real;
    extern function absent();
}

fn main() {}
