//! `triadc new`.

use super::failure::{Failure, Result};
use super::{disk, terminal};
use std::path::{self, Path};

/// Writes a small working model as `name`, with `.tri` added unless it is there.
pub fn create(name: &Path) -> Result<()> {
    if name.file_name().is_none() || name.to_string_lossy().ends_with(path::is_separator) {
        let message = format!("`{}` names a folder", name.display());
        return Err(Failure::usage(message).help("name the model, as in `triadc new network`"));
    }
    let mut path = name.to_owned();
    if !path.extension().is_some_and(|it| it.eq_ignore_ascii_case("tri")) {
        path.as_mut_os_string().push(".tri");
    }
    if disk::is_taken(&path) {
        let message = format!("`{}` exists already", path.display());
        return Err(Failure::usage(message).help("choose another name"));
    }
    disk::create(&path, include_bytes!("starter.tri"))?;
    terminal::print(&format!("triadc run {}", terminal::shell_word(&path)));
    Ok(())
}
