//! Numbers for people to read.

/// The power of ten of the leading digit.
pub fn magnitude(value: f64) -> i32 {
    let written = format!("{value:e}");
    written.split_once('e').and_then(|(_, power)| power.parse().ok()).unwrap_or(0)
}

/// Rounded so that the last digit is worth ten to the power `place`. Whole parts are kept.
pub fn to_place(value: f64, place: i32) -> String {
    if value == 0.0 {
        return "0".into();
    }
    let magnitude = magnitude(value);
    let place = place.max(magnitude - 15);
    if magnitude >= 15 || (magnitude < -4 && place < -6) || place < -15 {
        return format!("{value:.*e}", (magnitude - place).max(0) as usize).replace('-', "−");
    }
    let digits = format!("{:.*}", (-place).max(0) as usize, value.abs());
    let (whole, fraction) = digits.split_at(digits.find('.').unwrap_or(digits.len()));
    let is_negative = value < 0.0 && digits.contains(|it| matches!(it, '1'..='9'));
    format!("{}{}{fraction}", if is_negative { "−" } else { "" }, grouped(whole))
}

/// The same, but a value that needs fewer digits to be exact gets no more.
pub fn at_most_to_place(value: f64, place: i32) -> String {
    let digits = format!("{:e}", value.abs()).find('e').unwrap_or(1).saturating_sub(2);
    to_place(value, place.max(magnitude(value) - digits as i32))
}

/// To six significant digits.
pub fn brief(value: f64) -> String {
    let rounded = format!("{value:.5e}").parse().unwrap_or(value);
    at_most_to_place(rounded, i32::MIN)
}

/// "1 run", "12 000 runs".
pub fn counted(count: impl ToString, noun: &str) -> String {
    let count = count.to_string();
    format!("{} {noun}{}", grouped(&count), if count == "1" { "" } else { "s" })
}

/// Five digits or more, in threes.
pub fn grouped(digits: &str) -> String {
    let mut text = String::new();
    for (position, digit) in digits.char_indices() {
        if digits.len() > 4 && position > 0 && (digits.len() - position).is_multiple_of(3) {
            text.push('\u{202f}');
        }
        text.push(digit);
    }
    text
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_keep_the_digits_that_matter() {
        assert_eq!(to_place(2.0, -2), "2.00");
        assert_eq!(to_place(-0.004, -2), "0.00");
        assert_eq!(to_place(-1234567.891, 2), "−1\u{202f}234\u{202f}568");
        assert_eq!(to_place(1.2345e-9, -11), "1.23e−9");
        assert_eq!(at_most_to_place(2.5, -3), "2.5");
        assert_eq!(brief(0.1 + 0.2), "0.3");
        assert_eq!(brief(1e300), "1e300");
    }
}
