//! Compiles every test model to a module of this crate, so that one build serves them all.
//!
//! `TRIAD_CASES=a,b` keeps only the models whose path contains `a` or `b`.

mod pages;

use quote::{format_ident, quote};
use std::error::Error;
use std::path::{Path, PathBuf};
use std::{env, fs};
use triadc::Scheduler;
use triadc::source::Source;

/// Folders from the project's root, and whether their models also get the reference scheduler.
const FOLDERS: [(&str, bool); 7] = [
    ("bench", true),
    ("docs", false),
    ("examples", false),
    ("tests/conformance", false),
    ("tests/models", false),
    ("tests/order", true),
    ("tests/programs", false),
];

fn main() -> Result<(), Box<dyn Error>> {
    let out = PathBuf::from(env::var("OUT_DIR")?);
    let filter = env::var("TRIAD_CASES").unwrap_or_default();
    println!("cargo::rerun-if-env-changed=TRIAD_CASES");
    env::set_current_dir("..")?;
    let (mut modules, mut rows) = (Vec::new(), Vec::new());
    for (folder, with_reference) in FOLDERS.into_iter().filter(|it| Path::new(it.0).is_dir()) {
        println!("cargo::rerun-if-changed=../{folder}");
        for source in sources_in(folder)? {
            let name = source.path.to_string_lossy().replace('\\', "/");
            let is_support = name.contains("/included/") || name.contains("/target/");
            if is_support || !filter.split(',').any(|part| name.contains(part)) {
                continue;
            }
            let compiled = triadc::compile(source, &mut Source::read);
            let texts: Vec<_> = compiled.sources.iter().map(|source| &source.text).collect();
            // The tests report a model that should have compiled and has not.
            let Some(mut program) = compiled.program else { continue };
            let Ok(entry) = program.entry() else { continue };
            let schedulers = [("", Scheduler::Tuned), ("#reference", Scheduler::Reference)];
            for (suffix, scheduler) in &schedulers[..1 + usize::from(with_reference)] {
                program = program.with_scheduler(*scheduler);
                let name = format!("{name}{suffix}");
                let module =
                    name.replace(".tri", "").replace(|it: char| !it.is_ascii_alphanumeric(), "_");
                let (file, module) = (out.join(format!("{module}.rs")), format_ident!("{module}"));
                fs::write(&file, program.library())?;
                let file = file.to_string_lossy();
                let declaration = quote!(#[path = #file] mod #module;);
                // For tests that drive a model from Rust.
                fs::write(out.join(format!("{module}.mod.rs")), declaration.to_string())?;
                modules.push(declaration);
                rows.push(
                    quote!((#name, || triad_runtime::cli::main::<#module::#entry>(&[#(#texts),*]))),
                );
            }
        }
    }
    let table = quote!(#(#modules)* static MODELS: &[Model] = &[#(#rows),*];);
    Ok(fs::write(out.join("models.rs"), table.to_string())?)
}

/// The files in a folder and below, and the programs in its pages.
fn sources_in(folder: &str) -> Result<Vec<Source>, Box<dyn Error>> {
    let mut sources = Vec::new();
    for path in glob::glob(&format!("{folder}/**/*.tri"))? {
        sources.push(Source::read(&path?)?);
    }
    for page in glob::glob(&format!("{folder}/**/*.md"))? {
        let blocks = pages::blocks(Path::new("."), &page?.to_string_lossy())?;
        sources.extend(blocks.into_iter().filter_map(pages::Block::source));
    }
    Ok(sources)
}
