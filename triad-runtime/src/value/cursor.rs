//! Finding characters in a string, whose UTF-8 gives them no fixed width.

use std::cell::Cell;

use super::bad_index;
use crate::{Result, Text};

/// Up to this many bytes are searched from the start each time.
const SHORT: usize = 16;

/// `Length` of a string, in characters.
#[inline]
pub fn length(text: &str) -> i64 {
    if is_short_ascii(text.as_bytes()) { text.len() as i64 } else { text.chars().count() as i64 }
}

/// The character at `index`, counted from 0.
#[inline]
pub fn char_at(text: &str, index: i64) -> Result<char> {
    match text.as_bytes().get(..=index as usize) {
        Some(start @ [.., last]) if is_short_ascii(start) => Ok(char::from(*last)),
        _ => search(text, index),
    }
}

fn search(text: &str, index: i64) -> Result<char> {
    let found = usize::try_from(index).ok().and_then(|position| text.chars().nth(position));
    found.ok_or_else(|| bad_index("string", index, text.chars().count()))
}

/// Looks at both ends, which may overlap. `is_ascii` would take so few bytes one at a time.
#[inline(always)]
fn is_short_ascii(bytes: &[u8]) -> bool {
    if let (Some(first), Some(last)) = (bytes.first_chunk(), bytes.last_chunk()) {
        let bits = u64::from_ne_bytes(*first) | u64::from_ne_bytes(*last);
        bytes.len() <= SHORT && bits & 0x8080_8080_8080_8080 == 0
    } else if let (Some(first), Some(last)) = (bytes.first_chunk(), bytes.last_chunk()) {
        (u32::from_ne_bytes(*first) | u32::from_ne_bytes(*last)) & 0x8080_8080 == 0
    } else {
        bytes.iter().all(u8::is_ascii)
    }
}

/// Remembers the length of the string that a loop looks at, and the place that it has reached, so
/// that a walk through the string takes linear time.
#[derive(Default)]
pub struct Cursor {
    /// While this shares the string's bytes, they can be neither changed nor freed.
    held: Cell<Text>,
    address: Cell<usize>,
    length: Cell<Option<usize>>,
    /// The index of a character, and its offset in bytes.
    place: Cell<(usize, usize)>,
}

impl Cursor {
    /// As [`length`].
    #[inline(always)]
    pub fn length(&self, text: &Text) -> i64 {
        if text.len() <= SHORT {
            return length(text);
        }
        self.turn_to(text);
        let count = self.length.get().unwrap_or_else(|| text.chars().count());
        self.length.set(Some(count));
        count as i64
    }

    /// As [`char_at`].
    #[inline(always)]
    pub fn char_at(&self, text: &Text, index: i64) -> Result<char> {
        if text.len() <= SHORT {
            return char_at(text, index);
        }
        self.turn_to(text);
        match text.as_bytes().get(index as usize) {
            Some(&byte) if self.length.get() == Some(text.len()) => Ok(char::from(byte)),
            _ => self.walk(text, index).map_or_else(|| search(text, index), Ok),
        }
    }

    #[inline(always)]
    fn turn_to(&self, text: &Text) {
        if self.address.get() != text.as_ptr().addr() {
            self.start_on(text);
        }
    }

    #[inline(never)]
    fn start_on(&self, text: &Text) {
        self.held.set(text.clone());
        self.address.set(text.as_ptr().addr());
        self.length.set(None);
        self.place.set((0, 0));
    }

    fn walk(&self, text: &str, index: i64) -> Option<char> {
        let index = usize::try_from(index).ok()?;
        let (from, offset) =
            Some(self.place.get()).filter(|it| it.0 / 2 <= index).unwrap_or((0, 0));
        let (offset, found) = if index < from {
            text[..offset].char_indices().nth_back(from - index - 1)?
        } else {
            text[offset..].char_indices().nth(index - from).map(|it| (offset + it.0, it.1))?
        };
        self.place.set((index, offset));
        Some(found)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_cursor_agrees_with_counting_while_its_string_changes() {
        let cursor = Cursor::default();
        for wide_at in 0..=40 {
            let mut text = Text::new();
            for size in 0..40 {
                text.push(if size == wide_at { 'ж' } else { char::from(b'0' + size as u8) });
                for _ in 0..2 {
                    for index in (-1..size + 2).chain((0..size).rev()).chain([size, 1, size / 2]) {
                        assert_eq!(cursor.char_at(&text, index), search(&text, index));
                    }
                    assert_eq!(cursor.length(&text), size + 1);
                }
            }
            text.pop();
            assert_eq!(cursor.length(&text), 39);
        }
    }
}
