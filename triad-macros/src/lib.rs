//! Triad models inside Rust.
//!
//! [`triad!`] takes a model's text, and [`include_triad!`] its file. Both run the compiler behind
//! `triadc`, and expand to items that need the crate `triad-runtime`, under that name:
//!
//! | In Triad | In Rust |
//! |---|---|
//! | model, structure, design | a struct of its parameters, with `Default` if they all have defaults |
//! | routine | a struct of its parameters and variables |
//! | message | a struct of its fields |
//! | constant | a `const` |
//!
//! They can stand wherever an item can, a function body included.
#![forbid(unsafe_code)]
#![warn(missing_docs)]

mod expand;
mod report;
mod text;

use expand::{Input, expand};
use proc_macro::{Span, TokenStream};
use report::Range;
use std::path::{Path, PathBuf};
use text::Text;
use triadc::source::{Origin, Source};

/// Compiles the Triad text between its braces.
///
/// ```
/// use triad_runtime::Model;
///
/// triad_macros::triad! {
///     routine Generator(real period)
///       initial schedule Tick in 0 endi
///       event Tick; out; schedule Tick in period ende
///     endrout
///
///     routine Counter
///       initial integer received endi
///       event; received := received + 1 ende
///     endrout
///
///     model Net(integer n := 8) def
///       Net := star(Server, Node[1..n]);
///       routine(Server) := Counter;
///       routine(Node[1..n]) := Generator(2.4)
///     enddef
/// }
///
/// let mut run = Net { n: 3 }.start(1)?;
/// run.run_until(24.0)?;
/// assert_eq!(run.routine::<Counter>("Server")?.received, 33);
/// # Ok::<(), triad_runtime::Error>(())
/// ```
///
/// Rust reads the text first, so brackets and quotes must pair up even inside `(* … *)`, and
/// symbols such as `«` and `–` need [`include_triad!`]. Layout means nothing: a `.` selects wherever
/// it can, so put `;` between statements, and indentation is not checked for a forgotten `endif`.
/// An `include` is relative to the Rust file.
///
/// # Calling Rust
///
/// An `extern function` calls the Rust function of its name in the scope around the macro.
/// `integer`, `real`, `boolean`, `char` and `bit` are `i64`, `f64`, `bool`, `char` and `u64`. Those,
/// and messages that hold nothing else, are passed by value. All other values are passed by
/// reference, a `string` as `&str`, and can be returned as anything that converts with `Into`.
///
/// ```
/// use triad_runtime::{Options, Output, Scenario};
///
/// fn shout(word: &str, times: i64) -> String {
///     word.to_uppercase().repeat(times as usize)
/// }
///
/// triad_macros::triad! {
///     extern function shout(string word; integer times): string;
///     design Greeting def print shout("ha", 2) enddes
/// }
///
/// let outcome = Greeting.run(&Options { output: Output::Capture, ..Options::default() })?;
/// assert_eq!(outcome.output, "HAHA\n");
/// # Ok::<(), triad_runtime::Error>(())
/// ```
#[proc_macro]
pub fn triad(input: TokenStream) -> TokenStream {
    let first = input.clone().into_iter().next().map_or(Span::call_site(), |token| token.span());
    let Text { text, tokens } = Text::of(input, first.file());
    // A tool that expands macros may not say where the file is.
    let on_disk = first.local_file().and_then(|file| std::path::absolute(file).ok());
    let folder = on_disk.as_deref().and_then(Path::parent).map_or_else(crate_folder, PathBuf::from);
    let main = Source { path: first.file().into(), text, origin: Origin::Tokens };
    expand(Input::Text { main, tokens, folder })
}

/// Compiles a Triad file, whose path is relative to the crate's `Cargo.toml`.
///
/// Editing that file, or one that it includes, rebuilds the crate. An `extern function` works as in
/// [`triad!`].
///
/// ```
/// use triad_runtime::Model;
///
/// triad_macros::include_triad!("../examples/election.tri");
///
/// let mut run = Election { n: 5 }.start(1)?;
/// run.run()?;
/// assert_eq!(run.routine::<Voter>("Peer[2]")?.leader, 5);
/// # Ok::<(), triad_runtime::Error>(())
/// ```
#[proc_macro]
pub fn include_triad(input: TokenStream) -> TokenStream {
    let tokens: Vec<_> = input.into_iter().collect();
    let span = tokens.first().map_or(Span::call_site(), |token| token.span());
    let written = tokens.iter().map(ToString::to_string).collect::<String>();
    match litrs::StringLit::parse(written.trim_end_matches(',')) {
        Ok(path) => expand(Input::File { path: path.value().into(), span, folder: crate_folder() }),
        Err(_) => report::error(
            "expected a path in quotes, as in `include_triad!(\"models/net.tri\")`",
            Range::of(span),
        ),
    }
}

fn crate_folder() -> PathBuf {
    std::env::var_os("CARGO_MANIFEST_DIR").unwrap_or_default().into()
}
