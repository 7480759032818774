use std::collections::HashSet;

use rand::{Rng, RngExt};

use super::*;
use crate::text::to_str;
use crate::{Result, Stream, Text};

fn message<T: Debug>(result: Result<T>) -> String {
    result.unwrap_err().to_string()
}

fn distinct<T: Value>(values: impl IntoIterator<Item = T>) -> usize {
    values.into_iter().map(Key).collect::<HashSet<_>>().len()
}

#[test]
fn reals_are_plain_at_ordinary_magnitudes() {
    for (value, text) in [
        (24.0, "24"),
        (-0.0, "0"),
        (0.1 + 0.2, "0.30000000000000004"),
        (1e-4, "0.0001"),
        (1e-9, "0.000000001"),
        (-1e-12, "-0.000000000001"),
        (9.5e-13, "9.5e-13"),
        (999999999999999.0, "999999999999999"),
        (1e20, "100000000000000000000"),
        (1e21, "1e21"),
        (f64::NEG_INFINITY, "-Infinity"),
        (f64::NAN, "NaN"),
    ] {
        assert_eq!(to_str(&value), text);
    }
}

#[test]
fn reals_of_any_size_read_back() {
    let mut stream = Stream::new(1, 0, "reals");
    for _ in 0..20_000 {
        let value = f64::from_bits(stream.next_u64());
        let text = to_str(&value);
        assert!(crate::text::str_to_real(&text).unwrap().compare(&value).is_eq(), "{text}");
        assert_eq!(text.contains('e'), value.abs() < 1e-12 || value.abs() >= 1e21, "{text}");
    }
}

#[test]
fn zeros_are_one_key_and_nan_sorts_last() {
    assert_eq!(distinct([0.0, -0.0, f64::NAN, -f64::NAN]), 2);
    let mut list = List::from([f64::NAN, 2.0, f64::INFINITY, -1.0]);
    list.sort();
    assert_eq!(to_str(&list), "[-1 2 Infinity NaN]");
}

#[test]
fn notype_numbers_are_equal_by_exact_value() {
    assert_eq!(NoType::from(2_i64), NoType::from(2.0));
    assert_ne!(NoType::from(i64::MAX), NoType::from(i64::MAX as f64));
    assert_ne!(NoType::from(f64::NAN), NoType::from(f64::NAN));
    assert_eq!(distinct([NoType::Nil, 0_i64.into(), (-0.0).into(), 0_u64.into()]), 3);
}

#[test]
fn notype_casts_convert_or_name_what_is_held() {
    assert_eq!(NoType::from(-2.7).to_integer(), Ok(-2));
    assert_eq!(NoType::from('a').to_real(), Ok(97.0));
    assert_eq!(NoType::from(98_i64).to_char(), Ok('b'));
    assert!(message(NoType::Nil.to_real()).contains("holds nil cannot be cast to real"));
    assert!(message(NoType::from("5").to_integer()).contains("the string \"5\""));
}

#[test]
fn the_builder_keeps_short_text_inline_and_leaves_shared_text_alone() {
    let short = TextBuilder::new().put("n").put(&-5_i64).put(&true).put(&5_u64).finish().unwrap();
    assert_eq!(short, "n-5True101");
    assert!(short.is_inline());
    let long = Text::from("a string too long to be inline");
    assert!(TextBuilder::from(long.clone()).put(&'!').finish().unwrap().ends_with("inline!"));
    assert!(long.ends_with("inline"));
}

#[test]
fn a_string_past_the_limit_is_an_error() {
    // Zeroed pages that are only read take no memory.
    let huge = String::from_utf8(vec![0; limits::MAX_TEXT_BYTES]).unwrap();
    assert!(message(TextBuilder::new().put("a").put(&huge).finish()).contains("1 GiB"));
    assert!(shown(&huge).ends_with("\\0…"));
}

#[test]
fn arrays_check_each_dimension() {
    let mut grid = Array::new([(1, 2), (-1, 1)], 0_i64).unwrap();
    grid[[2, -1]] = 7;
    assert_eq!(to_str(&grid), "[[0 0 0],[7 0 0]]");
    assert_eq!(
        message(grid.get([1, 2])),
        "index [1, 2] is out of range: the array has indices 1..2, -1..1"
    );
    assert!(grid.get([i64::MIN, 0]).is_err());
    assert_eq!(to_str(&Array::sized([2, 0], 0.0).unwrap()), "[[],[]]");
    assert!(message(Array::new([(3, 1)], 'a').unwrap().get([3])).contains("empty"));
}

#[test]
fn assigning_an_array_keeps_its_lower_bounds() {
    let mut array = Array::new([(1, 2)], 0_i64).unwrap();
    array.assign(Array::from([4, 5, 6]));
    assert_eq!((array.bounds(), array[1]), ([(1, 3)], 4));
    assert_eq!(array, Array::from([4, 5, 6]));
    assert!(matches!(array.starting_at([1]), std::borrow::Cow::Borrowed(_)));
    assert_eq!(array.starting_at([5])[7], 6);
    assert!(array.is_declared() && !Array::<i64>::default().is_declared());
}

#[test]
fn oversized_arrays_name_the_limit() {
    assert!(message(Array::sized([200_000_001], false)).contains("200,000,000"));
    assert!(message(Array::new([(i64::MIN, i64::MAX); 3], false)).contains("200,000,000"));
    assert!(message(Array::sized([i64::MAX, 0], false)).contains("200,000,000"));
    let row = Array::sized([100_000], 0.0).unwrap();
    assert!(message(Array::sized([100_000], row)).contains("4 GiB"));
    assert!(message(Array::sized([-1], 0.0)).contains("negative size -1"));
}

#[test]
fn lists_change_at_any_position() {
    let mut list = List::from([1_i64, 2, 1]);
    list.insert(3, 9).unwrap();
    list.insert(0, 8).unwrap();
    list.remove(&1);
    list.remove(&77);
    list.remove_at(1).unwrap();
    list.add(3).unwrap();
    assert_eq!(list.take(), Ok(8));
    assert_eq!(list, List::from([1, 9, 3]));
    assert_eq!(message(list.get(-1)), "index -1 is out of range: the list has indices 0..2");
    assert!(message(list.insert(4, 0)).contains("index 4"));
    assert!(message(List::<i64>::new().take()).contains("empty"));
}

#[test]
fn shuffling_permutes() {
    let sorted: List<i64> = (0..50).collect();
    let mut list = sorted.clone();
    list.shuffle(&mut Stream::new(1, 0, "shuffle"));
    assert_ne!(list, sorted);
    list.sort();
    assert_eq!(list, sorted);
}

#[test]
fn set_operations_keep_the_order_of_insertion() {
    let set = Set::from([3_i64, 1, 2, 3]).union(&[7, 1].into()).unwrap().difference(&[1].into());
    assert_eq!(to_str(&set), "[3 2 7]");
    let common = set.clone().intersection(&[2, 3, 4].into());
    assert_eq!(to_str(&common), "[3 2]");
    assert!(common.is_subset(&set) && !set.is_subset(&common));
    assert_eq!(size_of::<Set<Text>>(), size_of::<usize>());
}

#[test]
fn order_does_not_tell_sets_or_maps_apart() {
    let (up, down): (Set<i64>, Set<i64>) = ((0..20).collect(), (0..20).rev().collect());
    assert_eq!(up, down);
    assert_eq!(distinct([up, down, Set::new()]), 2);
    let maps = [[('a', 1), ('b', 2)], [('b', 2), ('a', 1)], [('a', 2), ('b', 1)]].map(|entries| {
        let mut map = Map::<char, i64>::new();
        entries.into_iter().for_each(|(key, value)| map.set(key, value).unwrap());
        map
    });
    assert_eq!(to_str(&maps[0]), "[a=1 b=2]");
    assert_eq!(message(maps[0].get(&'z')), "the map has no key `z`");
    assert!(maps[0] == maps[1] && maps[0] != maps[2]);
    assert_eq!(distinct(maps), 2);
}

#[test]
fn a_map_agrees_with_a_plain_vector_as_it_grows_and_shrinks() {
    let mut stream = Stream::new(1, 0, "map");
    for key_count in [3, 12, 60] {
        let (mut map, mut plain) = (Map::<i64, i64>::new(), Vec::<(i64, i64)>::new());
        for step in 0..6000 {
            let key = stream.random_range(0..key_count);
            let position = plain.iter().position(|entry| entry.0 == key);
            assert_eq!(map.get(&key).ok(), position.map(|at| &plain[at].1));
            if stream.random_bool(if step / 500 % 2 == 0 { 0.8 } else { 0.05 }) {
                map.set(key, step).unwrap();
                match position {
                    Some(at) => plain[at].1 = step,
                    None => plain.push((key, step)),
                }
            } else {
                map.remove(&key);
                plain.retain(|entry| entry.0 != key);
            }
            assert_eq!(map.len(), plain.len());
            assert!(map.entries().eq(plain.iter().map(|(key, value)| (key, value))));
        }
    }
}
