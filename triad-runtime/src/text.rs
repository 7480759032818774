//! The built-in functions on strings. Each `str_to_…` reads back what [`to_str`] writes.

pub use crate::value::cursor::{Cursor, char_at, length};
use crate::value::limits::check_items;
use crate::value::shown;
use crate::{Array, Error, List, Result, Text, Value};

/// `ToStr` and every other `…ToStr`. The text of a collection is cut once it passes 1 GiB, where
/// [`TextBuilder`](crate::TextBuilder) gives an error.
#[inline]
pub fn to_str<T: Value>(value: &T) -> Text {
    let mut text = Text::new();
    value.write_text(&mut text);
    text
}

#[cold]
fn unreadable(text: &str, expected: &str) -> Error {
    Error::new(format!("\"{}\" is not {expected}", shown(text)))
}

/// `StrToInt`. White space around the number is ignored.
#[inline]
pub fn str_to_int(text: &str) -> Result<i64> {
    text.parse().or_else(|_| padded_integer(text))
}

#[cold]
fn padded_integer(text: &str) -> Result<i64> {
    use std::num::IntErrorKind::{NegOverflow, PosOverflow};
    text.trim().parse::<i64>().map_err(|error| match error.kind() {
        PosOverflow | NegOverflow => unreadable(text, "an integer of 64 bits: it would overflow"),
        _ => unreadable(text, "an integer"),
    })
}

/// `StrToReal`, with a decimal point or comma.
pub fn str_to_real(text: &str) -> Result<f64> {
    match text.parse::<f64>().or_else(|_| text.trim().replacen(',', ".", 1).parse()) {
        Ok(value) if value.is_infinite() && text.contains(|c: char| c.is_ascii_digit()) => {
            Err(unreadable(text, "in the range of a real"))
        }
        Ok(value) => Ok(value),
        Err(_) => Err(unreadable(text, "a number")),
    }
}

/// `StrToBoolean`, in any letter case.
pub fn str_to_boolean(text: &str) -> Result<bool> {
    match text.trim() {
        word if word.eq_ignore_ascii_case("true") => Ok(true),
        word if word.eq_ignore_ascii_case("false") => Ok(false),
        _ => Err(unreadable(text, "True or False")),
    }
}

/// `StrToChar` of a string of one character.
pub fn str_to_char(text: &str) -> Result<char> {
    text.parse().map_err(|_| unreadable(text, "a single character"))
}

/// `StrToBit` of binary digits, which may stand between `#` signs.
pub fn str_to_bit(text: &str) -> Result<u64> {
    match enclosed(text, '#', '#') {
        Some("") => Ok(0),
        digits => u64::from_str_radix(digits.unwrap_or(text.trim()), 2)
            .map_err(|_| unreadable(text, "a string of up to 64 binary digits")),
    }
}

fn enclosed(text: &str, open: char, close: char) -> Option<&str> {
    text.trim().strip_prefix(open)?.strip_suffix(close)
}

/// Appends the numbers of `1 2 3` or `1, 2, 3`.
fn read_numbers<T>(text: &str, read: fn(&str) -> Result<T>, numbers: &mut List<T>) -> Result {
    text.split_whitespace()
        .try_for_each(|word| numbers.add(read(word.strip_suffix(',').unwrap_or(word))?))
}

fn read_array<T>(text: &str, read: fn(&str) -> Result<T>) -> Result<Array<T>> {
    let mut numbers = List::new();
    read_numbers(enclosed(text, '[', ']').unwrap_or_default(), read, &mut numbers)?;
    Ok(numbers.into_iter().collect())
}

/// `StrToIntArray` of `[1 2 3]`. Text without the brackets gives an empty array.
pub fn str_to_int_array(text: &str) -> Result<Array<i64>> {
    read_array(text, str_to_int)
}

/// `StrToRealArray` of `[1 2.5]`. Text without the brackets gives an empty array.
pub fn str_to_real_array(text: &str) -> Result<Array<f64>> {
    read_array(text, str_to_real)
}

/// `StrToReal2DArray` of `[[1 2],[3 4]]`. Text without the outer brackets gives an empty array.
pub fn str_to_real_2d_array(text: &str) -> Result<Array<f64, 2>> {
    let mut numbers = List::new();
    let (mut rows, mut columns) = (0, 0);
    for row in enclosed(text, '[', ']').unwrap_or_default().trim().split_inclusive(']') {
        let row = row.trim_start();
        let row = enclosed(row.strip_prefix(',').unwrap_or(row), '[', ']')
            .ok_or_else(|| unreadable(text, "a two-dimensional array such as [[1 2],[3 4]]"))?;
        read_numbers(row, str_to_real, &mut numbers)?;
        rows += 1;
        if rows == 1 {
            columns = numbers.len();
        } else if numbers.len() != rows * columns {
            return Err(unreadable(text, "a two-dimensional array: its rows differ in length"));
        }
    }
    Ok(Array::from_items([rows, columns], numbers.into_iter().collect()))
}

/// `StrToCharArray`.
pub fn str_to_char_array(text: &str) -> Array<char> {
    text.chars().collect()
}

/// `CharArrayToStr`.
pub fn char_array_to_str(characters: &Array<char>) -> Text {
    characters.iter().copied().collect()
}

/// Calls `visit` for each piece between separators, until it gives false.
#[inline(always)]
fn visit_pieces<'t>(text: &'t str, separator: char, mut visit: impl FnMut(&'t str) -> bool) {
    if !separator.is_ascii() {
        _ = text.split(separator).all(visit);
        return;
    }
    // Fields are mostly too short to repay the setting up of a faster search.
    let mut rest = text;
    while let Some(end) = rest.bytes().position(|byte| byte == separator as u8) {
        if !visit(&rest[..end]) {
            return;
        }
        rest = &rest[end + 1..];
    }
    visit(rest);
}

/// `Split`, which keeps empty pieces. An error if they would pass the limit on a collection.
pub fn split(text: &str, separator: char) -> Result<Array<Text>> {
    let mut pieces = Array::default();
    split_into(&mut pieces, text, separator)?;
    Ok(pieces)
}

/// `array := Split(text, separator)`, in the memory that the array has.
pub fn split_into(array: &mut Array<Text>, text: &str, separator: char) -> Result {
    let check =
        |separators: usize| check_items("an array", separators as u128 + 1, size_of::<Text>());
    // Only an enormous string needs its separators counted.
    check(text.len()).or_else(|_| check(text.matches(separator).count()))?;
    array.refill(|pieces| {
        let mut count = 0;
        visit_pieces(
            text,
            separator,
            #[inline(always)]
            |piece| {
                if count == pieces.len() {
                    pieces.push(Text::new());
                }
                // Each piece is written where it stays: moving one that has just been written stalls.
                let slot = &mut pieces[count];
                match piece.len() {
                    1 => *slot = Text::inline(&piece[..1]),
                    ..=Text::INLINE_LIMIT => {
                        *slot = Text::new();
                        slot.push_str(piece);
                    }
                    _ => {
                        slot.clear();
                        slot.push_str(piece);
                    }
                }
                count += 1;
                true
            },
        );
        pieces.truncate(count);
    });
    Ok(())
}

/// `Split(text, separator)[index]`, without the other pieces.
#[inline]
pub fn piece(text: &str, separator: char, index: i64) -> Result<Text> {
    let (mut position, mut found) = (0, None);
    visit_pieces(text, separator, |piece| {
        found = (position == index).then_some(piece);
        position += 1;
        found.is_none()
    });
    found.map_or_else(|| split(text, separator)?.get([index]).cloned(), |piece| Ok(piece.into()))
}

/// `StrContains`.
#[inline]
pub fn str_contains(text: &str, part: &str) -> bool {
    text.contains(part)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn reads_back<T: Value>(value: T, read: fn(&str) -> Result<T>) {
        assert_eq!(read(&to_str(&value)), Ok(value));
    }

    #[test]
    fn each_inverse_reads_what_its_partner_writes() {
        reads_back(i64::MIN, str_to_int);
        reads_back(f64::NEG_INFINITY, str_to_real);
        reads_back(true, str_to_boolean);
        reads_back(' ', str_to_char);
        reads_back(u64::MAX, str_to_bit);
        reads_back(Array::from([-1, 2]), str_to_int_array);
        reads_back(Array::from([1e-30, f64::INFINITY]), str_to_real_array);
        for lengths in [[2, 3], [1, 1], [2, 0], [0, 0]] {
            reads_back(Array::sized(lengths, 0.5).unwrap(), str_to_real_2d_array);
        }
        assert_eq!(char_array_to_str(&str_to_char_array("узел")), "узел");
    }

    #[test]
    fn loose_forms_are_read() {
        assert_eq!(str_to_int(" +7\n"), Ok(7));
        assert_eq!(str_to_real(" 2,5 "), Ok(2.5));
        assert_eq!([str_to_bit("#101#"), str_to_bit("##")], [Ok(5), Ok(0)]);
        assert_eq!(str_to_real_array("[1,5, 2]"), Ok([1.5, 2.0].into()));
        assert!(str_to_int_array("1 2").unwrap().is_empty());
    }

    #[test]
    fn bad_text_is_shown_in_the_error() {
        assert_eq!(str_to_int("2.5").unwrap_err().message(), "\"2.5\" is not an integer");
        assert!(str_to_int("9223372036854775808").unwrap_err().message().contains("overflow"));
        assert!(["", "1,2,3", "1e999"].iter().all(|text| str_to_real(text).is_err()));
        assert!(["[[1 2],[3]]", "[1 2]"].iter().all(|text| str_to_real_2d_array(text).is_err()));
        assert!(str_to_char("ab").is_err() && str_to_bit("12").is_err());
    }

    #[test]
    fn strings_count_characters() {
        assert_eq!((length("узел"), char_at("узел", 3)), (4, Ok('л')));
        assert!(char_at("узел", 4).unwrap_err().message().contains("index 4"));
    }

    #[test]
    fn every_way_to_split_gives_the_same_pieces() {
        let mut reused = Array::new([(1, 9)], Text::new()).unwrap();
        for text in ["a||b|", "", "a piece that is not inline|ж", "another piece that is longжx"]
        {
            for separator in ['|', 'ж'] {
                let pieces: Array<Text> = text.split(separator).map(Text::from).collect();
                split_into(&mut reused, text, separator).unwrap();
                assert_eq!((&reused, reused.bounds()), (&pieces, [(1, pieces.size())]));
                for index in -1..5 {
                    assert_eq!(piece(text, separator, index), pieces.get([index]).cloned());
                }
            }
        }
    }
}
