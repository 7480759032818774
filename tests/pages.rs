//! Finds the programs in the manual, for `build.rs` to compile and for the tests to run.
//!
//! A `triad` block is a whole program. An `output` block is what the program above it prints.
//! A `console` block is `$ triadc run FILE OPTIONS` and what that prints, where the file is one of
//! the examples or else stands for the program above.

use pulldown_cmark::{CodeBlockKind, Event, Parser, Tag, TextMergeStream};
use std::path::Path;
use std::{fs, io};
use triadc::source::{Origin, Source};

pub struct Block {
    pub language: String,
    pub text: String,
    /// The name of the last program so far, as in `docs/tutorial.md#2`.
    pub program: String,
}

/// The fenced blocks of a page, which is named by its path from `root`.
pub fn blocks(root: &Path, page: &str) -> io::Result<Vec<Block>> {
    let markdown = fs::read_to_string(root.join(page))?;
    let mut events = TextMergeStream::new(Parser::new(&markdown));
    let (mut blocks, mut programs) = (Vec::new(), 0);
    while let Some(event) = events.next() {
        if let Event::Start(Tag::CodeBlock(CodeBlockKind::Fenced(language))) = event
            && let Some(Event::Text(text)) = events.next()
        {
            programs += usize::from(&*language == "triad");
            let program = format!("{page}#{programs}");
            blocks.push(Block { language: language.into(), text: text.into(), program });
        }
    }
    Ok(blocks)
}

impl Block {
    /// The block as a source file, if it is a program.
    pub fn source(self) -> Option<Source> {
        let source = Source { path: self.program.into(), text: self.text, origin: Origin::File };
        (self.language == "triad").then_some(source)
    }
}
