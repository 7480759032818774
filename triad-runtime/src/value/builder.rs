//! Turning values into text.

use std::fmt;

use super::Value;
use super::limits::{MAX_TEXT_BYTES, text_too_long};
use crate::{Result, Text};

/// Where [`Value::write_text`] writes: a `String`, a [`Text`] or a [`TextBuilder`].
pub trait TextSink: fmt::Write {
    /// Whether the text has passed the limit of 1 GiB, at which a collection stops writing.
    fn is_full(&self) -> bool;

    /// Appends text.
    #[inline]
    fn push_str(&mut self, text: &str) {
        // Sinks are in memory, so writing cannot fail.
        let _ = self.write_str(text);
    }

    /// Appends one character.
    #[inline]
    fn push(&mut self, character: char) {
        let _ = self.write_char(character);
    }
}

impl TextSink for String {
    #[inline]
    fn is_full(&self) -> bool {
        self.len() > MAX_TEXT_BYTES
    }
}

impl TextSink for Text {
    #[inline]
    fn is_full(&self) -> bool {
        self.len() > MAX_TEXT_BYTES
    }
}

/// What a [`TextBuilder`] joins: any value, or a Rust string.
pub trait Piece {
    /// Appends this piece's text.
    fn append_to(&self, out: &mut impl TextSink);
}

impl<T: Value> Piece for T {
    #[inline]
    fn append_to(&self, out: &mut impl TextSink) {
        self.write_text(out);
    }
}

macro_rules! string_pieces {
    ($($string:ty),*) => {$(
        impl Piece for $string {
            #[inline]
            fn append_to(&self, out: &mut impl TextSink) {
                out.push_str(self);
            }
        }
    )*};
}
string_pieces!(str, &str, String);

/// Joins values into a string. A result of up to 15 bytes allocates nothing.
///
/// ```
/// let text = triad_runtime::TextBuilder::new().put("poll").put(&7_i64).finish()?;
/// assert_eq!(text, "poll7");
/// # Ok::<(), triad_runtime::Error>(())
/// ```
#[derive(Debug, Default)]
pub struct TextBuilder {
    text: Text,
    too_long: bool,
}

impl TextBuilder {
    /// Starts from the empty string.
    #[inline]
    pub fn new() -> Self {
        Self::default()
    }

    /// Appends a value as `print` shows it.
    #[inline]
    pub fn put(&mut self, piece: &(impl Piece + ?Sized)) -> &mut Self {
        piece.append_to(self);
        self
    }

    /// The joined text, or an error if it passed 1 GiB.
    #[inline]
    pub fn finish(&mut self) -> Result<Text> {
        if self.too_long { Err(text_too_long()) } else { Ok(std::mem::take(&mut self.text)) }
    }
}

/// Goes on from `text`, in place unless another value shares it.
impl From<Text> for TextBuilder {
    #[inline]
    fn from(text: Text) -> Self {
        Self { text, too_long: false }
    }
}

impl fmt::Write for TextBuilder {
    #[inline]
    fn write_str(&mut self, text: &str) -> fmt::Result {
        match *text.as_bytes() {
            [only @ ..0x80] => return self.write_char(char::from(only)),
            _ if self.text.len() + text.len() > MAX_TEXT_BYTES => self.too_long = true,
            _ => self.text.push_str(text),
        }
        Ok(())
    }

    /// Most pieces are separators and digits, which need no general copy.
    #[inline]
    fn write_char(&mut self, character: char) -> fmt::Result {
        if self.text.len() + character.len_utf8() > MAX_TEXT_BYTES {
            self.too_long = true;
        } else {
            self.text.push(character);
        }
        Ok(())
    }
}

impl TextSink for TextBuilder {
    #[inline]
    fn is_full(&self) -> bool {
        self.too_long
    }
}

/// The start of a value's text.
#[derive(Default)]
struct Excerpt {
    text: String,
    cut: bool,
}

impl fmt::Write for Excerpt {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        const MAX_BYTES: usize = 100;
        for character in text.chars() {
            self.cut = self.text.len() >= MAX_BYTES;
            if self.cut {
                break;
            } else if character.is_control() {
                self.text.extend(character.escape_debug());
            } else {
                self.text.push(character);
            }
        }
        Ok(())
    }
}

impl TextSink for Excerpt {
    fn is_full(&self) -> bool {
        self.cut
    }
}

/// A value as an error message shows it: on one line, and cut short if it is long.
#[cold]
pub(crate) fn shown(piece: &(impl Piece + ?Sized)) -> String {
    let mut excerpt = Excerpt::default();
    piece.append_to(&mut excerpt);
    excerpt.text + if excerpt.cut { "…" } else { "" }
}
