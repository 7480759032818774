//! The files of a generated Cargo project, in memory.

mod manifest;
mod names;

use super::failure::Result;
use super::model::Model;
use proc_macro2::{Ident, TokenStream};
use quote::{format_ident, quote};
use std::collections::BTreeMap;

/// Contents by path. Paths start at the project's folder, and use `/`.
pub type Files = BTreeMap<String, Vec<u8>>;

/// The one file that a project can do without.
pub const GITIGNORE: &str = ".gitignore";
/// Holds the copies of the model's sources.
pub const MODEL_FOLDER: &str = "triad-model";
/// Set to the program's key while the cache builds it.
pub const KEY_VARIABLE: &str = "TRIAD_PROGRAM_KEY";
/// The runtime's package, and the folder that holds it.
const RUNTIME: &str = "triad-runtime";

/// A project for the cache.
pub struct Cached {
    /// What is the same for every model.
    pub common: Files,
    /// The rest.
    pub model: Files,
}

/// A project for the user to keep: a library, and a program if there is an `entry`.
pub fn standalone(model: &Model, entry: Option<&Ident>) -> Result<Files> {
    let name = names::package(model.path());
    let mut features = model.program.runtime_features();
    features.push("cli");
    features.sort_unstable();
    features.dedup();
    let mut files = scaffold(&name, manifest::standalone(&name, &features));
    files.insert(GITIGNORE.into(), "/target\n".into());
    files.insert("src/lib.rs".into(), model.program.library().into());

    let copies = names::copies(&model.sources)?;
    files.extend(copy_sources(model, &copies));
    if let Some(entry) = entry {
        let library = format_ident!("{name}");
        let main = main_function(&quote!(::#library::#entry), &copies);
        files.insert("src/main.rs".into(), print(main));
    }
    Ok(files)
}

/// A project with the model as a module of its program. Being one crate, it has the model's
/// events inlined into the runtime's loop without link-time optimisation.
pub fn cached(model: &Model, entry: &Ident, with_mpi: bool) -> Cached {
    let copies: Vec<_> = (0..model.sources.iter().count()).map(|it| format!("{it}.tri")).collect();
    let main = main_function(&quote!(model::#entry), &copies);
    // Reading the key makes cargo rebuild for each model, whatever the files' times say.
    let main = quote! {
        #![allow(warnings)]
        mod model;
        const _: &str = env!(#KEY_VARIABLE);
        #main
    };
    let mut files = copy_sources(model, &copies);
    files.insert("src/main.rs".into(), print(main));
    files.insert("src/model.rs".into(), model.program.library().into());
    Cached { common: scaffold("model", manifest::cached("model", with_mpi)), model: files }
}

/// The manifest, the lock file and the runtime.
fn scaffold(name: &str, manifest: String) -> Files {
    let mut files = Files::from([
        ("Cargo.toml".into(), manifest.into()),
        ("Cargo.lock".into(), manifest::lock(name).into()),
        (format!("{RUNTIME}/Cargo.toml"), manifest::runtime().into()),
    ]);
    for (path, contents) in triad_runtime::source::files() {
        files.insert(format!("{RUNTIME}/src/{}", names::portable(path)), contents.into());
    }
    files
}

fn copy_sources(model: &Model, copies: &[String]) -> Files {
    let paths = copies.iter().map(|copy| format!("{MODEL_FOLDER}/{copy}"));
    paths.zip(model.sources.iter().map(|source| source.text.as_bytes().to_vec())).collect()
}

fn main_function(entry: &TokenStream, copies: &[String]) -> TokenStream {
    let paths = copies.iter().map(|copy| format!("../{MODEL_FOLDER}/{copy}"));
    quote! {
        fn main() -> std::process::ExitCode {
            triad_runtime::cli::main::<#entry>(&[#(include_str!(#paths)),*])
        }
    }
}

fn print(file: TokenStream) -> Vec<u8> {
    prettyplease::unparse(&syn::parse2(file).expect("main.rs is valid Rust")).into()
}
