//! Output files: checked before the run, and replaced only when complete.

use crate::engine::unwritten;
use crate::{Error, Result};
use same_file::{Handle, is_same_file};
use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf, is_separator};
use tempfile::NamedTempFile;

/// The model's source files, as `Program::FILES` names them, and their texts.
#[derive(Clone, Copy)]
pub struct Sources<'s> {
    pub files: &'s [(&'s str, u32)],
    pub texts: &'s [&'s str],
}

impl Sources<'_> {
    /// A built program may run far from where its names hold, so the text and the suffix count too.
    fn include(self, file: &Path, length: u64) -> bool {
        let has_name =
            |name: &str| Path::new(name).is_file() && is_same_file(name, file).unwrap_or(false);
        let has_text = |text: &&str| {
            text.len() as u64 == length && fs::read(file).is_ok_and(|it| it == text.as_bytes())
        };
        file.extension().is_some_and(|it| it.eq_ignore_ascii_case("tri"))
            || self.files.iter().any(|source| has_name(source.0))
            || self.texts.iter().any(has_text)
    }
}

pub struct Destination {
    /// As the user wrote it.
    path: PathBuf,
    target: Target,
}

enum Target {
    Stdout,
    Stderr,
    /// A pipe or a device. It stays open, as closing a pipe would end its reader.
    Stream(File),
    /// An ordinary file, present or not, with links resolved.
    File(PathBuf),
}

impl Destination {
    /// Checks the path of each option, and changes no file.
    pub fn check_all<const N: usize>(
        options: &[(&str, Option<PathBuf>); N],
        sources: Sources,
    ) -> Result<[Option<Self>; N]> {
        let mut checked = [const { None::<Self> }; N];
        for (position, (option, path)) in options.iter().enumerate() {
            let Some(path) = path.clone() else { continue };
            let refusal = |cause| {
                Error::usage(format!("--{option} cannot write `{}`: {cause}", path.display()))
            };
            let target =
                Target::check(&path, sources).map_err(|cause| refusal(cause.to_string()))?;
            let is_same = |it: &Option<Self>| it.as_ref().is_some_and(|it| it.target.is(&target));
            if let Some(earlier) = checked.iter().position(is_same) {
                return Err(refusal(format!("--{} writes there too", options[earlier].0)));
            }
            checked[position] = Some(Self { path, target });
        }
        Ok(checked)
    }

    pub fn is_stdout(&self) -> bool {
        matches!(self.target, Target::Stdout)
    }

    /// The file that it would replace.
    pub fn present_file(&self) -> Option<PathBuf> {
        match &self.target {
            Target::File(file) if file.exists() => Some(file.clone()),
            _ => None,
        }
    }

    /// Opens it for writing as the run goes. A file that is there already stays whole until the
    /// second result is called, as the model may turn out to read it.
    pub fn stream(self) -> Result<(Box<dyn Write>, Option<impl FnOnce() -> Result>)> {
        let present = self.present_file();
        let Self { path, target } = self;
        let Some(file) = present else {
            return Ok((target.open().map_err(|cause| failure(&path, cause))?, None));
        };
        let opened = draft(&file).and_then(|draft| Ok((draft.reopen()?, draft)));
        let (writer, draft) = opened.map_err(|cause| failure(&path, cause))?;
        let finish = move || persist(draft, &file).map_err(|cause| failure(&path, cause));
        Ok((Box::new(writer), Some(finish)))
    }

    /// Puts what `write` writes in its place, in one step if it is a file.
    pub fn replace(self, write: &dyn Fn(&mut dyn Write) -> io::Result<()>) -> Result {
        let outcome = match self.target {
            Target::File(file) => draft(&file).and_then(|mut draft| {
                write(draft.as_file_mut())?;
                persist(draft, &file)
            }),
            other => other.open().and_then(|mut stream| write(&mut stream)),
        };
        outcome.map_err(|cause| failure(&self.path, cause))
    }
}

impl Target {
    fn check(path: &Path, sources: Sources) -> io::Result<Self> {
        if is_stdout(path) {
            return Ok(Self::Stdout);
        }
        let file = match fs::metadata(path) {
            Ok(found) if found.is_dir() => return Err(io::Error::other("it is a folder")),
            Ok(found) if !found.is_file() => {
                return File::options().write(true).open(path).map(Self::Stream);
            }
            Ok(found) if sources.include(path, found.len()) => {
                return Err(io::Error::other("it is the source of a model"));
            }
            // Replacing the file behind a standard stream would lose what else goes there.
            Ok(_) => match Handle::from_file(File::options().append(true).open(path)?)? {
                file if Handle::stdout().is_ok_and(|it| it == file) => return Ok(Self::Stdout),
                file if Handle::stderr().is_ok_and(|it| it == file) => return Ok(Self::Stderr),
                _ => fs::canonicalize(path)?,
            },
            Err(cause) if cause.kind() == io::ErrorKind::NotFound => new_file(path)?,
            Err(cause) => return Err(cause),
        };
        draft(&file).map(|_| Self::File(file))
    }

    fn is(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Stdout, Self::Stdout) => true,
            (Self::File(a), Self::File(b)) => a == b || is_same_file(a, b).unwrap_or(false),
            _ => false,
        }
    }

    fn open(self) -> io::Result<Box<dyn Write>> {
        Ok(match self {
            Self::Stdout => Box::new(io::stdout()),
            Self::Stderr => Box::new(io::stderr()),
            Self::Stream(stream) => Box::new(stream),
            Self::File(file) => Box::new(File::create(file)?),
        })
    }
}

pub fn is_stdout(path: &Path) -> bool {
    path == Path::new("-") || path == Path::new("/dev/stdout")
}

/// The full path of a file that does not exist yet.
fn new_file(path: &Path) -> io::Result<PathBuf> {
    let full = std::path::absolute(path)?;
    match (full.parent(), full.file_name()) {
        (Some(folder), Some(name)) if !path.to_string_lossy().ends_with(is_separator) => {
            let folder = fs::canonicalize(folder);
            Ok(folder.map_err(|_| io::Error::other("its folder does not exist"))?.join(name))
        }
        _ => Err(io::Error::other("it names a folder")),
    }
}

/// An empty file beside `file`, with the permissions of any new file, that is removed if dropped.
fn draft(file: &Path) -> io::Result<NamedTempFile> {
    let folder = file.parent().unwrap_or(file);
    tempfile::Builder::new().prefix(".triad-").make_in(folder, |path| File::create_new(path))
}

fn persist(draft: NamedTempFile, file: &Path) -> io::Result<()> {
    if let Ok(present) = fs::metadata(file) {
        draft.as_file().set_permissions(present.permissions())?;
    }
    draft.as_file().sync_all()?;
    Ok(draft.persist(file).map(drop)?)
}

fn failure(path: &Path, cause: io::Error) -> Error {
    match cause.kind() {
        io::ErrorKind::BrokenPipe => unwritten(cause),
        _ => Error::new(format!("cannot write `{}`: {cause}", path.display())),
    }
}
