//! HTML and SVG in which a user's text can only be text.

use std::fmt;

/// Text that is markup already.
#[derive(Clone, Default)]
pub struct Markup(pub String);

/// Like `format!`, but escapes each argument that is not [`Markup`].
macro_rules! markup {
    ($template:literal $(, $argument:expr)* $(,)?) => {
        // `concat!` keeps the template from capturing a variable, which would go unescaped.
        $crate::pictures::markup::Markup(format!(
            concat!($template) $(, $crate::pictures::markup::Content::content(&$argument))*
        ))
    };
}
pub(super) use markup;

/// What may stand in an element, or in an attribute in double quotes.
pub trait Content {
    fn content(&self) -> impl fmt::Display;
}

impl Content for Markup {
    fn content(&self) -> impl fmt::Display {
        &self.0
    }
}

impl Content for str {
    fn content(&self) -> impl fmt::Display {
        html_escape::encode_double_quoted_attribute(&printable(self)).into_owned()
    }
}

impl Content for String {
    fn content(&self) -> impl fmt::Display {
        self.as_str().content()
    }
}

impl Content for usize {
    fn content(&self) -> impl fmt::Display {
        self
    }
}

/// A coordinate.
impl Content for f64 {
    fn content(&self) -> impl fmt::Display {
        (self * 10.0).round() / 10.0
    }
}

impl<T: Content + ?Sized> Content for &T {
    fn content(&self) -> impl fmt::Display {
        T::content(self)
    }
}

impl FromIterator<Markup> for Markup {
    fn from_iter<I: IntoIterator<Item = Markup>>(parts: I) -> Self {
        Self(parts.into_iter().map(|part| part.0).collect())
    }
}

/// Without the characters that XML forbids, or that steer a terminal.
pub fn printable(text: &str) -> String {
    text.replace(|it: char| it.is_control() || matches!(it, '\u{fffe}' | '\u{ffff}'), "\u{fffd}")
}

/// Printable, and cut to at most so many characters.
pub fn shortened(text: &str, most: usize) -> String {
    match text.chars().nth(most) {
        Some(_) => printable(&text.chars().take(most - 1).chain(['…']).collect::<String>()),
        None => printable(text),
    }
}
