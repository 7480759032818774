//! Writes each conformance case that compiles as a call of `include_triad!` and, if Rust can read
//! its text, as a call of `triad!`.
//!
//! `TRIAD_CASES=a,b` keeps only the cases whose path contains `a` or `b`.

use proc_macro2::TokenStream;
use quote::{format_ident, quote};
use std::{env, error::Error, fs, path::PathBuf};
use triadc::source::Source;

fn main() -> Result<(), Box<dyn Error>> {
    let out = PathBuf::from(env::var("OUT_DIR")?);
    let filter = env::var("TRIAD_CASES").unwrap_or_default();
    println!("cargo::rerun-if-env-changed=TRIAD_CASES");
    println!("cargo::rerun-if-changed=../conformance");
    let (mut modules, mut rows) = (Vec::new(), Vec::new());
    for path in glob::glob("../conformance/*/*.tri")? {
        let path = path?;
        let name = path.to_string_lossy().replace('\\', "/");
        let source = Source::read(&path)?;
        if !filter.split(',').any(|part| name.contains(part)) {
            continue;
        }
        let Some(program) = triadc::compile(source.clone(), &mut Source::read).program else {
            continue;
        };
        let entry = program.entry().map_err(|error| error.message)?;
        let mut forms = vec![("file", quote!(triad_macros::include_triad!(#name);))];
        if source.text.parse::<TokenStream>().is_ok() {
            // Not through `quote`, as each token must keep its line.
            let file = out.join(format!("case_{}.rs", rows.len()));
            fs::write(&file, format!("triad_macros::triad! {{ {}\n}}", source.text))?;
            let file = file.to_string_lossy();
            forms.push(("text", quote!(include!(#file);)));
        }
        for (form, call) in forms {
            let module = format_ident!("case_{}", rows.len());
            modules.push(quote!(mod #module { #call }));
            rows.push(quote!((#name, #form, || triad_runtime::cli::main::<#module::#entry>(&[]))));
        }
    }
    let table = quote!(#(#modules)* static CASES: &[Case] = &[#(#rows),*];);
    Ok(fs::write(out.join("cases.rs"), table.to_string())?)
}
