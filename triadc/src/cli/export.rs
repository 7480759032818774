//! Writes a crate into the user's folder, and touches only files that `triadc` put there.

use super::disk::{self, is_taken};
use super::failure::{At, Failure, Result};
use super::model::Model;
use super::project::{Files, GITIGNORE};
use super::terminal;
use std::collections::{BTreeMap, BTreeSet};
use std::path::{Component, Path, PathBuf};
use std::{fs, io::ErrorKind};
use toml_edit::DocumentMut;
use xxhash_rust::xxh3::xxh3_128;

/// The file that lists what `triadc` wrote.
const RECORD: &str = ".triadc-files.toml";

/// Each file's path in the crate, and the digest of what was written there.
type Record = BTreeMap<String, String>;

/// Makes `folder` hold `files`. Every reason to refuse is found before the first change.
pub fn write(mut files: Files, folder: &Path, model: &Model) -> Result<()> {
    let earlier = read_record(folder)?;
    // The crate builds without ours, so the user's own is no reason to refuse.
    if !earlier.contains_key(GITIGNORE) && is_taken(&folder.join(GITIGNORE)) {
        files.remove(GITIGNORE);
    }

    let (mut edited, mut stale) = (Vec::new(), Vec::new());
    for name in files.keys().chain(earlier.keys()).collect::<BTreeSet<_>>() {
        let path = folder.join(name);
        let Some(present) = read_if_present(&path)? else { continue };
        let Some(written) = earlier.get(name) else {
            return Err(refusal(&path, "exists, and triadc did not write it"));
        };
        if files.get(name) == Some(&present) {
            continue;
        }
        model.protect(&path)?;
        if digest(&present) != *written {
            edited.push(path);
        } else if !files.contains_key(name) {
            stale.push(name);
        }
    }

    edited.iter().try_for_each(|path| set_aside(path))?;
    for name in stale {
        disk::remove(&folder.join(name))?;
        for parent in Path::new(name).ancestors().skip(1).filter(|it| *it != Path::new("")) {
            // This fails, as it should, while the folder holds anything.
            let _ = fs::remove_dir(folder.join(parent));
        }
    }
    // The record goes first, so that a run cut short leaves no file that seems someone else's.
    write_record(folder, &files)?;
    disk::update_all(folder, &files)
}

fn refusal(path: &Path, reason: &str) -> Failure {
    Failure::usage(format!("`{}` {reason}", path.display()))
        .help("nothing was changed; choose another folder with `-o`")
}

fn read_if_present(path: &Path) -> Result<Option<Vec<u8>>> {
    if let Some(obstacle) = path.ancestors().skip(1).find(|it| is_taken(it) && !it.is_dir()) {
        return Err(refusal(obstacle, "is not a folder"));
    }
    match fs::symlink_metadata(path) {
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(None),
        Ok(found) if !found.is_file() => Err(refusal(path, "is not an ordinary file")),
        _ => fs::read(path).map(Some).at("read", path),
    }
}

/// Moves a file that the user changed to a free name beside it.
fn set_aside(path: &Path) -> Result<()> {
    let numbered = |number: u64| {
        let mut name = path.as_os_str().to_owned();
        name.push(format!(".edited-{number}"));
        PathBuf::from(name)
    };
    let kept = (1..).map(numbered).find(|it| !is_taken(it)).expect("a folder is finite");
    fs::rename(path, &kept).at("move", path)?;
    let (path, kept) = (path.display(), kept.display());
    terminal::warning(&format!("`{path}` was edited; your version is now `{kept}`"));
    Ok(())
}

fn digest(contents: &[u8]) -> String {
    format!("{:032x}", xxh3_128(contents))
}

fn read_record(folder: &Path) -> Result<Record> {
    let path = folder.join(RECORD);
    let Some(bytes) = read_if_present(&path)? else { return Ok(Record::new()) };
    parse_record(&bytes).ok_or_else(|| refusal(&path, "is not triadc's list of its files"))
}

fn parse_record(bytes: &[u8]) -> Option<Record> {
    let document: DocumentMut = str::from_utf8(bytes).ok()?.parse().ok()?;
    let entries = document.iter().map(|(name, digest)| {
        let inside = Path::new(name).components().all(|it| matches!(it, Component::Normal(_)));
        inside.then_some((name.to_owned(), digest.as_str()?.to_owned()))
    });
    entries.collect()
}

fn write_record(folder: &Path, files: &Files) -> Result<()> {
    let table: toml_edit::Table =
        files.iter().map(|(name, contents)| (name, digest(contents))).collect();
    let text = format!("# The files that triadc wrote here, and may replace.\n{table}");
    disk::update(&folder.join(RECORD), text.as_bytes())
}
