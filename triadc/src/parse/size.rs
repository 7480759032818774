//! Limits on the amount of text, which bound the memory of every later pass.

use super::reader::Reader;
use crate::diagnostic::Diagnostic;

const MAX_TOKENS: usize = 1_000_000;
const MAX_NAME_LENGTH: usize = 1000;

impl Reader<'_> {
    /// Adds this file's tokens to the program's `count`, and gives up on a file past a limit.
    pub fn measure(&mut self, count: &mut usize) {
        let error = self.tokens(0).find_map(|token| {
            *count += 1;
            let (message, help) = if *count > MAX_TOKENS {
                (
                    format!("a program has at most {MAX_TOKENS} words and signs"),
                    "build what repeats in a loop, and read data with ReadTable",
                )
            } else if token.is_name() && self.typed(token.span).chars().count() > MAX_NAME_LENGTH {
                (format!("a name has at most {MAX_NAME_LENGTH} characters"), "shorten it")
            } else {
                return None;
            };
            Some(Diagnostic::error(token.span, message).help(help))
        });
        if let Some(error) = error {
            self.report(error);
            self.halted = true;
        }
    }
}
