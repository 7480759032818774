//! Parameters given as text.

use crate::text::{str_to_bit, str_to_boolean, str_to_char, str_to_int, str_to_real};
use crate::{Array, Error, List, NoType, Result, Set, Text, Value};

/// Values for parameters, as typed after `--set`. The last one for a name counts.
#[derive(Clone, Debug, Default)]
pub struct Settings(pub Vec<(String, String)>);

impl Settings {
    /// The value of a parameter, if it is set.
    pub fn get<T: Setting>(&self, name: &str) -> Result<Option<T>> {
        let text = self.0.iter().rfind(|setting| setting.0 == name).map(|setting| &setting.1);
        text.map(|text| T::parse(text))
            .transpose()
            .map_err(|error| Error::usage(format!("parameter `{name}`: {}", error.message())))
    }

    /// For a parameter of a type that has no form as text.
    pub fn refuse<T>(&self, name: &str) -> Result<Option<T>> {
        match self.0.iter().any(|setting| setting.0 == name) {
            true => Err(Error::usage(format!(
                "parameter `{name}` is of a type that only the model's source can set"
            ))),
            false => Ok(None),
        }
    }

    /// The error for a parameter with no default that is not set.
    pub fn missing<T>(&self, name: &str) -> Result<T> {
        let help = format!("give it one with `--set {name}=VALUE`, or a default in the model");
        Err(Error::usage(format!("parameter `{name}` has no value")).with_help(help))
    }
}

/// A type that a parameter can be given as text.
pub trait Setting: Value {
    /// Reads a value.
    fn parse(text: &str) -> Result<Self>;
}

macro_rules! settings {
    ($($ty:ty: $parse:expr),*) => {$(
        impl Setting for $ty {
            fn parse(text: &str) -> Result<Self> {
                $parse(text)
            }
        }
    )*};
}

settings!(i64: whole, f64: real, bool: str_to_boolean, char: str_to_char, u64: str_to_bit, NoType: any);

impl Setting for Text {
    fn parse(text: &str) -> Result<Self> {
        Ok(text.into())
    }
}

/// Takes `1e6` too.
fn whole(text: &str) -> Result<i64> {
    str_to_int(text).or_else(|error| match text.parse::<f64>() {
        Ok(value) if value.fract() == 0.0 && value.abs() < 9e15 => Ok(value as i64),
        _ => Err(error),
    })
}

fn real(text: &str) -> Result<f64> {
    match text.trim().split_once(',') {
        Some((before, after))
            if after.len() == 3 && !before.trim_start_matches(['-', '0']).is_empty() =>
        {
            Err(Error::new(format!(
                "`{text}` could be {before}.{after} or {before}{after}; write one of those"
            )))
        }
        _ => str_to_real(text),
    }
}

fn any(text: &str) -> Result<NoType> {
    let number =
        str_to_int(text).map(NoType::from).or_else(|_| text.parse::<f64>().map(NoType::from));
    Ok(number
        .ok()
        .or(str_to_boolean(text).ok().map(NoType::from))
        .unwrap_or_else(|| Text::from(text).into()))
}

macro_rules! collection_settings {
    ($($collection:ident),*) => {$(
        /// Takes items between commas or spaces, with or without `[` and `]`.
        impl<T: Setting> Setting for $collection<T> {
            fn parse(text: &str) -> Result<Self> {
                let items = text.trim().trim_start_matches('[').trim_end_matches(']').split([',', ' ']);
                items.filter(|item| !item.is_empty()).map(T::parse).collect()
            }
        }
    )*};
}

collection_settings!(Array, List, Set);
