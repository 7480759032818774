//! The values of `--sweep`, and their combinations.

use crate::{Error, Settings};

const MAX_POINTS: usize = 100_000;

/// A parameter's name and its values.
pub type Sweep = (String, Vec<String>);

/// The items between commas, apart from commas inside `[…]`.
pub fn items(text: &str) -> Result<Vec<String>, String> {
    let mut depth = 0;
    let items = text.split(|it| {
        depth += i32::from(it == '[') - i32::from(it == ']');
        it == ',' && depth <= 0
    });
    let items: Vec<_> = items.map(|item| item.trim().to_owned()).collect();
    if items.iter().any(String::is_empty) { Err("an item is empty".into()) } else { Ok(items) }
}

/// Reads `a,b,c`. For a number, an item may be `from:to:step`.
pub fn values(text: &str, is_number: bool) -> Result<Vec<String>, String> {
    let mut values = Vec::new();
    for item in items(text)? {
        match is_number && item.contains(':') {
            true => values.extend(range(&item, MAX_POINTS.saturating_sub(values.len()))?),
            false => values.push(item),
        }
    }
    Ok(values)
}

/// Counts in units of the last decimal place, so that no value drifts.
fn range(text: &str, most: usize) -> Result<Vec<String>, String> {
    let parts = text.split(':').map(plain_decimal).collect::<Option<Vec<_>>>().unwrap_or_default();
    let parts: [_; 3] =
        parts.try_into().map_err(|_| "expected three numbers, as in 0.1:0.9:0.2")?;
    let parts = parts.each_ref().map(|part| part.split_once('.').unwrap_or((part, "")));
    let places = parts.iter().map(|part| part.1.len()).max().unwrap_or(0);
    let units = parts.map(|(whole, fraction)| {
        let units = format!("{whole}{fraction:0<places$}").parse::<i128>();
        units.ok().filter(|units| units.unsigned_abs() < 1 << 125)
    });
    let [Some(from), Some(to), Some(step)] = units else {
        return Err("these numbers differ too much in size to count from one to another".into());
    };
    if step == 0 || (to - from).signum() == -step.signum() {
        return Err("the step does not lead from the first number to the second".into());
    }
    let steps = (to - from) / step;
    if steps >= most as i128 {
        return Err(too_many());
    }
    let value = |units: i128| match places {
        0 => Some(units.to_string()),
        _ => plain_decimal(&format!("{units}e-{places}")),
    };
    Ok((0..=steps).filter_map(|count| value(from + count * step)).collect())
}

/// A finite number with no exponent and no needless digits.
fn plain_decimal(text: &str) -> Option<String> {
    let real = || text.trim().parse::<f64>().ok().filter(|it| it.is_finite());
    text.trim().parse::<i64>().map(|it| it.to_string()).ok().or_else(|| Some(real()?.to_string()))
}

fn too_many() -> String {
    format!("a sweep can have at most {MAX_POINTS} points")
}

/// The settings of every combination. The last sweep varies fastest.
pub fn points(base: &Settings, sweeps: &[Sweep]) -> crate::Result<Vec<Settings>> {
    let mut points = vec![base.clone()];
    for (name, values) in sweeps {
        if points[0].0.iter().any(|setting| setting.0 == *name) {
            return Err(Error::usage(format!("parameter `{name}` is swept, and also given again"))
                .with_help("name it in one `--sweep`, and in no `--set`"));
        }
        if points.len().saturating_mul(values.len()) > MAX_POINTS {
            return Err(Error::usage(too_many()));
        }
        let with = |point: &Settings, value: &String| {
            Settings([&point.0[..], &[(name.clone(), value.clone())]].concat())
        };
        points = points.iter().flat_map(|it| values.iter().map(|value| with(it, value))).collect();
    }
    Ok(points)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ranges_land_on_their_decimals() {
        for (text, wanted) in [
            ("0.1:0.7:0.1", "0.1 0.2 0.3 0.4 0.5 0.6 0.7"),
            ("0.3:-0.3:-0.3", "0.3 0 -0.3"),
            ("1:10:4, 1e2", "1 5 9 1e2"),
            ("1e-3:2e-3:5e-4", "0.001 0.0015 0.002"),
            ("9007199254740993:9007199254740994:1", "9007199254740993 9007199254740994"),
            ("[1,2],[3]", "[1,2] [3]"),
        ] {
            assert_eq!(values(text, true).unwrap().join(" "), wanted);
        }
        assert_eq!(values("1:2:3", false).unwrap(), ["1:2:3"]);
    }

    #[test]
    fn senseless_ranges_are_refused() {
        for text in
            ["", "1,,2", "1:2", "1:2:0", "2:1:1", "0:1:1e-9", "0:1e300:1", "0:inf:1", "a:b:c"]
        {
            assert!(values(text, true).is_err(), "{text}");
        }
    }
}
