//! Names that Rust, the generated code or Triad itself has a use for.

use super::*;

const AWKWARD: &str = "
    type self Self super crate await async fn impl match loop move mut ref struct enum trait use
    where dyn gen try yield box static unsafe pub macro union abstract final typeof _ __ _1 r b
    Ok Err Some None Option Vec Box Default From Into Clone Copy Debug Send Sync Sized Drop
    Iterator PartialEq Eq Ord Hash Fn AsMut ToString drop std core alloc rt vec format main new
    bool f64 i32 i64 u8 u32 u64 usize str triad_runtime clippy
    Program Context Condition Signal Text Line Value Value_2 World Turn Entry Scenario
    Queue Port Error Output Item NAME KIND DECLARED PARAMETERS TABLE T E P
    ctx port run settings watch trigger value value_2 index sent text partial passes position item
    step added keys probe kind instance instances generation timer other state f line field cell
    clone default into from eq ne cmp hash fmt len next add neg as_ref as_mut borrow to_string plus
    size get iter build body start prepare measure inspect control pass handle dispatch place
    is_empty to_owned try_into type_id tick Tick TICK tick_timer my_name MyName myName
    очередь Очередь узел Заявка с о р ё π µ μ 名前 ǅ naïve x٣
    degree length sum Path Star delay time every until over with all be on of as";

/// The hub, and the stem of the other core nodes.
pub fn of_nodes() -> (String, String) {
    (pick(&["Hub", "In", "End", "Сервер"]).into(), pick(&["Node", "Out", "N", "Узел"]).into())
}

impl Generator {
    pub fn name(&mut self) -> String {
        let mut name = pick_any(AWKWARD.split_whitespace()).unwrap_or_default().to_owned();
        while self.taken_names.contains(&name) {
            name += "_2";
        }
        self.taken_names.push(name.clone());
        name
    }
}
