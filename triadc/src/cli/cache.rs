//! The cache that `run` and `build` share among all models.
//!
//! A program's name is a hash of all that went into it, and it appears by a rename, so finding
//! one needs no lock. Everything else happens under the cache's one lock.

use super::failure::{At, Failure, Result};
use super::project::{self, Cached};
use super::{cargo, disk, terminal};
use std::fs::{self, File, TryLockError};
use std::hash::Hash;
use std::path::{self, Path, PathBuf};
use std::{cmp::Reverse, env, time::SystemTime};
use xxhash_rust::xxh3::Xxh3;

/// Finished executables.
const PROGRAMS: &str = "programs";
/// Cargo projects, one for each runtime and toolchain. Models take turns in them.
const BUILDS: &str = "builds";
const MAX_PROGRAM_BYTES: u64 = 256 << 20;
/// Enough for two versions of `triadc` to alternate without compiling the runtime each time.
const MAX_BUILDS: u64 = 2;

/// The cache's folder, which exists and is the user's own.
pub struct Cache {
    folder: PathBuf,
}

impl Cache {
    /// Finds the cache, or creates it.
    pub fn open() -> Result<Cache> {
        let chosen = env::var_os("TRIAD_CACHE").filter(|it| !it.is_empty()).map(PathBuf::from);
        let root = chosen.or_else(|| Some(dirs::cache_dir()?.join("triad")));
        // The root may hold the user's own files, so all of ours go one level down.
        root.ok_or_else(|| Failure::new("this user has no cache folder"))
            .and_then(|root| path::absolute(root.join("triadc-cache")).at("find", &root))
            .and_then(|folder| create_private(&folder).map(|()| Cache { folder }))
            .map_err(|failure| failure.help("set TRIAD_CACHE to a folder of your own"))
    }

    /// Where the cache is.
    pub fn folder(&self) -> &Path {
        &self.folder
    }

    /// Removes everything, after any build that is under way.
    pub fn clear(&self) -> Result<()> {
        let _lock = self.lock()?;
        [PROGRAMS, BUILDS].iter().try_for_each(|part| disk::remove(&self.folder.join(part)))
    }

    /// The executable for `project`, which is built unless it is here already.
    pub fn executable(&self, project: &Cached, model: &Path) -> Result<PathBuf> {
        let platform = (env::consts::ARCH, env::consts::OS, cargo::toolchain(&self.folder));
        let common = key(&(env!("CARGO_PKG_VERSION"), platform, &project.common));
        let name = key(&(&common, &project.model));
        let program = self.folder.join(PROGRAMS).join(name.clone() + env::consts::EXE_SUFFIX);
        if program.is_file() {
            mark_used(&program);
            return Ok(program);
        }
        let lock = self.lock()?;
        if program.is_file() {
            return Ok(program);
        }

        let build = self.folder.join(BUILDS).join(common);
        let delay = if build.exists() { "" } else { " (the first build takes longer)" };
        terminal::progress(&format!("Building {}{delay}", model.display()));
        disk::remove(&build.join(project::MODEL_FOLDER))?;
        disk::update_all(&build, &project.common)?;
        disk::update_all(&build, &project.model)?;
        mark_used(&build);
        evict(&build, MAX_BUILDS, |_| 1);

        let built = cargo::build(&build, &name, &lock)?;
        disk::replace(&program, File::open(&built).at("read", &built)?, disk::EXECUTABLE)?;
        evict(&program, MAX_PROGRAM_BYTES, fs::Metadata::len);
        Ok(program)
    }

    /// The system releases the lock however its holder ends.
    fn lock(&self) -> Result<File> {
        let path = self.folder.join("lock");
        let file = File::options().read(true).append(true).create(true).open(&path);
        let file = file.at("create", &path)?;
        match file.try_lock() {
            Ok(()) => Ok(()),
            Err(TryLockError::Error(error)) => Err(error),
            Err(TryLockError::WouldBlock) => {
                terminal::progress("Waiting for another triadc to finish building");
                file.lock()
            }
        }
        .at("lock", &path)?;
        Ok(file)
    }
}

fn key(inputs: &impl Hash) -> String {
    let mut hasher = Xxh3::new();
    inputs.hash(&mut hasher);
    format!("{:032x}", hasher.digest128())
}

#[cfg(unix)]
fn create_private(folder: &Path) -> Result<()> {
    use std::os::unix::fs::{DirBuilderExt, MetadataExt, PermissionsExt};
    fs::DirBuilder::new().recursive(true).mode(0o700).create(folder).at("create", folder)?;
    // Whoever owns the cache chooses what `run` executes.
    for found in [fs::symlink_metadata(folder), fs::metadata(folder)] {
        if found.at("read", folder)?.uid() != rustix::process::geteuid().as_raw() {
            return Err(Failure::new(format!("`{}` belongs to another user", folder.display())));
        }
    }
    // It may have been there already. Some file systems have no permissions to set.
    let _ = fs::set_permissions(folder, fs::Permissions::from_mode(0o700));
    Ok(())
}

#[cfg(not(unix))]
fn create_private(folder: &Path) -> Result<()> {
    fs::create_dir_all(folder).at("create", folder)
}

/// Only the order of eviction depends on this, so it may fail.
fn mark_used(path: &Path) {
    let _ = File::open(path).and_then(|file| file.set_modified(SystemTime::now()));
}

/// Removes the least recently used of `kept`'s neighbours, until all together fit in `budget`.
/// What cannot be removed now is tried again after the next build.
fn evict(kept: &Path, budget: u64, cost: impl Fn(&fs::Metadata) -> u64) {
    let Some(Ok(listing)) = kept.parent().map(fs::read_dir) else { return };
    let mut entries: Vec<_> =
        listing.flatten().filter_map(|it| Some((it.path(), it.metadata().ok()?))).collect();
    entries.sort_by_key(|(path, metadata)| (path != kept, Reverse(metadata.modified().ok())));
    let mut total = 0;
    for (path, metadata) in entries {
        total += cost(&metadata);
        if total > budget && path != kept {
            let _ = disk::remove(&path);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use std::time::Duration;

    #[test]
    fn eviction_spares_the_newcomer_and_the_recently_used() {
        let folder = tempfile::tempdir().unwrap();
        let paths = ["a", "b", "c", "d"].map(|name| folder.path().join(name));
        for (seconds, path) in (1..).zip(&paths) {
            let time = SystemTime::UNIX_EPOCH + Duration::from_secs(seconds);
            File::create(path).unwrap().set_modified(time).unwrap();
        }
        mark_used(&paths[1]);
        evict(&paths[0], 3, |_| 1);
        assert_eq!(paths.map(|path| path.exists()), [true, true, false, true]);
    }
}
