//! Names for the package and for the copies of the sources, whatever the files are called.

use super::manifest;
use crate::cli::failure::{At, Result};
use heck::ToSnakeCase;
use std::collections::BTreeSet;
use std::path::{self, Component, Path, PathBuf};
use triadc::source::Sources;

const MAX_PACKAGE_NAME: usize = 48;

/// Rust's own crates, the folders in cargo's `target`, Windows' devices, and a keyword that
/// `syn` takes for a name.
const RESERVED: &str = "alloc core proc_macro std test build deps examples incremental \
                        aux con nul prn gen";

/// A name that suits a package, its library and its program, as close to the file's as may be.
pub fn package(model: &Path) -> String {
    let stem = model.file_stem().unwrap_or_default().to_string_lossy();
    let mut name = stem.replace(|it: char| !it.is_ascii(), " ").to_snake_case();
    name.truncate(MAX_PACKAGE_NAME);
    if name.is_empty() {
        return "model".into();
    }
    let unnumbered = name.trim_end_matches(|it: char| it.is_ascii_digit());
    let is_usable = syn::parse_str::<syn::Ident>(&name).is_ok()
        && !RESERVED.split(' ').any(|word| word == name)
        && !["com", "lpt"].contains(&unnumbered)
        && !manifest::is_dependency(&name);
    if is_usable { name } else { format!("model_{name}") }
}

/// A distinct relative path for each source. They keep their places relative to one another,
/// so the copies' includes still work.
pub fn copies(sources: &Sources) -> Result<Vec<String>> {
    let paths = sources.iter().map(|source| resolve(&source.path)).collect::<Result<Vec<_>>>()?;
    let holds_all = |folder: &&Path| paths.iter().all(|path| path.starts_with(folder));
    let root = paths[0].ancestors().skip(1).find(holds_all).unwrap_or(Path::new(""));
    let mut taken = BTreeSet::new();
    let copies = paths.iter().map(|path| {
        let mut copy = portable(path.strip_prefix(root).unwrap_or(path));
        // Some file systems ignore letter case.
        while !taken.insert(copy.to_lowercase()) {
            copy.push('_');
        }
        copy
    });
    Ok(copies.collect())
}

/// The absolute path without `..`. Links are not followed, since includes go by the given name.
fn resolve(path: &Path) -> Result<PathBuf> {
    let mut resolved = PathBuf::new();
    for component in path::absolute(path).at("find", path)?.components() {
        if component == Component::ParentDir {
            resolved.pop();
        } else {
            resolved.push(component);
        }
    }
    Ok(resolved)
}

/// A relative path with `/`, and without the characters that cargo or some systems refuse.
pub fn portable(path: &Path) -> String {
    let is_awkward = |it: char| it.is_control() || r#"\<>:"|?*"#.contains(it);
    let parts = path.components().filter_map(|component| match component {
        Component::Normal(part) => Some(part.to_string_lossy().replace(is_awkward, "_")),
        _ => None,
    });
    parts.collect::<Vec<_>>().join("/")
}
