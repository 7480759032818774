//! Changes to files that are safe to interrupt.

use super::failure::{At, Result};
use super::project::Files;
use std::io::{self, ErrorKind, Read};
use std::{fs, path::Path};

/// The Unix mode of a program, before the umask.
pub const EXECUTABLE: u32 = 0o777;
/// The same for any other file.
pub const ORDINARY: u32 = 0o666;

/// Puts a file in place in one step, and makes its folder if need be.
#[cfg_attr(not(unix), expect(unused_variables))]
pub fn replace(path: &Path, mut contents: impl Read, mode: u32) -> Result<()> {
    let folder = path.parent().unwrap_or(path);
    fs::create_dir_all(folder).at("create", folder)?;
    let mut builder = tempfile::Builder::new();
    #[cfg(unix)]
    builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(mode));
    let mut draft = builder.tempfile_in(folder).at("write", path)?;
    io::copy(&mut contents, draft.as_file_mut()).at("write", path)?;
    if mode == EXECUTABLE {
        // The cache trusts a program by its name, so a power cut must not leave half of one.
        draft.as_file().sync_all().at("write", path)?;
    }
    draft.into_temp_path().persist(path).map_err(io::Error::from).at("write", path)
}

/// Writes a file unless it has these contents, since a new time would make cargo rebuild.
pub fn update(path: &Path, contents: &[u8]) -> Result<()> {
    if fs::read(path).is_ok_and(|present| present == contents) {
        return Ok(());
    }
    replace(path, contents, ORDINARY)
}

/// Updates each of `files` under `folder`.
pub fn update_all(folder: &Path, files: &Files) -> Result<()> {
    files.iter().try_for_each(|(name, contents)| update(&folder.join(name), contents))
}

/// Removes a file, or a folder with all that it holds, if it exists.
pub fn remove(path: &Path) -> Result<()> {
    match if path.is_dir() { fs::remove_dir_all(path) } else { fs::remove_file(path) } {
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(()),
        outcome => outcome.at("remove", path),
    }
}
