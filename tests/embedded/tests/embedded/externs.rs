//! `extern function`.

use super::printed;
use std::cell::Cell;
use triad_runtime::{Array, List, Map, NoType, Set, Text};

fn scalars(count: i64, scale: f64, flag: bool, letter: char, bits: u64) -> String {
    format!("{count} {scale} {flag} {letter} {bits}")
}

fn first_word(text: &str) -> &str {
    text.split(' ').next().unwrap()
}

fn reversed(items: &List<i64>) -> Vec<i64> {
    items.iter().rev().copied().collect()
}

fn sizes(grid: &Array<f64, 2>, set: &Set<char>, map: &Map<Text, i64>, _: &NoType) -> [i64; 3] {
    [grid.len(), set.len(), map.len()].map(|size| size as i64)
}

fn moved(point: Point, label: &Label) -> Point {
    Point { x: point.x + label.text.len() as f64 }
}

fn r#type() -> i64 {
    7
}

triad_macros::triad! {
    message Point(real x);
    message Label(string text);
    extern function scalars(integer i; real r; boolean b; char c; bit bits): string;
    extern function first_word(string text): string;
    extern function reversed(list of integer items): list of integer;
    extern function sizes(array[2, 3] of real g; set of char s; map of string to integer m; notype n): array of integer;
    extern function moved(Point p; Label l): Point;
    extern function type(): notype;

    design Types def
      array[2, 3] of real grid;
      map of string to integer ages;
      print scalars(1, 2, true, 'c', #101#);
      print first_word("one two"), reversed([1, 2, 3]), sizes(grid, ['a'], ages, nil);
      print moved(Point(0.5), Label("abc")), type()
    enddes
}

#[test]
fn every_type_crosses() {
    assert_eq!(printed(Types), "1 2 true c 5\none[3 2 1][6 1 0]\nPoint(3.5)7\n");
}

#[test]
fn the_nearest_function_is_called_from_left_to_right() {
    thread_local!(static COUNT: Cell<i64> = const { Cell::new(0) });
    fn r#type() -> i64 {
        COUNT.replace(COUNT.get() + 1)
    }
    fn skip(count: i64) {
        COUNT.set(COUNT.get() + count);
    }
    triad_macros::triad! {
        extern function type(): integer;
        extern function skip(integer count);
        routine Caller initial skip(10); print type() - type(), " ", type() endi endrout
    }
    assert_eq!(printed(CallerModel), "0\tCaller\t-1 12\n");
}
