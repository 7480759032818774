//! Writes the programs of `TRIAD_SEEDS=FROM..TO`, and compiles each to two modules of this crate.

mod generator;

use quote::{format_ident, quote};
use std::error::Error;
use std::path::{Path, PathBuf};
use std::{env, fs};
use triadc::Scheduler;
use triadc::diagnostic::Severity;
use triadc::source::{Origin, Source};

const QUICK_BATCH: &str = "0..12";

fn main() -> Result<(), Box<dyn Error>> {
    println!("cargo::rerun-if-env-changed=TRIAD_SEEDS");
    let out = PathBuf::from(env::var("OUT_DIR")?);
    let seeds = env::var("TRIAD_SEEDS").unwrap_or(QUICK_BATCH.into());
    let (from, to) = seeds.split_once("..").ok_or("write TRIAD_SEEDS as FROM..TO")?;
    let (mut modules, mut rows, mut accepted, mut refusals) = (vec![], vec![], vec![], vec![]);
    for seed in from.parse()?..to.parse()? {
        let spellings = generator::program(seed);
        let builds = [
            (format!("tuned_{seed}"), spellings.dense, Scheduler::Tuned),
            (format!("reference_{seed}"), spellings.plain, Scheduler::Reference),
        ];
        let earlier_refusals = refusals.len();
        for (name, text, scheduler) in builds {
            let path = out.join(&name).with_extension("tri");
            fs::write(&path, &text)?;
            let program = match check(&path, text) {
                Ok(program) => program.with_scheduler(scheduler),
                Err(refusal) => {
                    refusals.push(refusal);
                    break;
                }
            };
            let (file, module) = (path.with_extension("rs"), format_ident!("{name}"));
            fs::write(&file, program.library())?;
            let (file, entry) = (file.to_string_lossy(), program.entry().map_err(|it| it.message)?);
            modules.push(quote!(#[path = #file] mod #module;));
            rows.push(quote!((#name, triad_runtime::cli::main::<#module::#entry>)));
        }
        accepted.extend((refusals.len() == earlier_refusals).then_some(seed));
    }
    let programs = quote!(#(#modules)* static PROGRAMS: &[Program] = &[#(#rows),*];);
    fs::write(out.join("programs.rs"), programs.to_string())?;
    fs::write(out.join("refusals.txt"), refusals.concat())?;
    Ok(fs::write(out.join("seeds.rs"), format!("&{accepted:?}"))?)
}

/// The program, or a line for each of its errors.
fn check(path: &Path, text: String) -> Result<triadc::Program, String> {
    // Run-time errors name the file, so both spellings go by one name.
    let source = Source { path: "random.tri".into(), text: text.clone(), origin: Origin::File };
    let compiled = triadc::compile(source, &mut Source::read);
    let errors = compiled.diagnostics.iter().filter(|it| it.severity == Severity::Error);
    let lines = errors.map(|error| {
        let line = 1 + text[..error.span.start as usize].matches('\n').count();
        format!("{}:{line}: {}\n", path.display(), error.message)
    });
    compiled.program.ok_or_else(|| lines.collect())
}
