//! Parses the main file and, through the caller's loader, every file that it includes.

use crate::Loader;
use crate::diagnostic::{Diagnostic, MAX_SHOWN};
use crate::parse::parse;
use crate::source::{FileId, Origin, Source, Sources, Span};
use crate::syntax::{DeclarationKind, Item, Name};
use std::io::ErrorKind;
use std::path::{Component, Path, PathBuf};

const MAX_FILES: usize = 1000;
const MAX_PROGRAM_MIB: usize = 64;
const MAX_DECLARATIONS: usize = 20_000;

pub struct File {
    pub items: Vec<Item>,
    pub includes: Vec<Include>,
}

pub struct Include {
    pub file: FileId,
    pub only: Option<Name>,
}

pub struct Loaded {
    /// In the order of their ids.
    pub files: Vec<File>,
    /// The standard procedures, which are loaded only for a program that has a condition.
    pub standard: Option<FileId>,
}

pub fn load(
    main: Source,
    loader: &mut Loader<'_>,
    sources: &mut Sources,
    diagnostics: &mut Vec<Diagnostic>,
) -> Loaded {
    let mut paths = vec![tidy(&main.path)];
    let mut files = Vec::new();
    let mut has_condition = false;
    let (mut tokens, mut declarations) = (0, 0);
    sources.add(main);
    while files.len() < paths.len() {
        let file = files.len() as FileId;
        let items = parse(sources.get(file), file, &mut tokens, diagnostics);
        let folder = sources.get(file).path.parent().unwrap_or(Path::new("")).to_owned();
        let mut includes = Vec::new();
        visit(&items, &mut |item| match item {
            // Each refusal may have cost the reading of a large file.
            Item::Include { only, path, span } if diagnostics.len() < MAX_SHOWN => {
                let path = folder.join(path.replace('\\', "/"));
                match include(&path, *span, &mut paths, loader, sources) {
                    Ok(file) => includes.push(Include { file, only: only.clone() }),
                    Err(diagnostic) => diagnostics.push(diagnostic),
                }
            }
            Item::Declaration(declaration) => {
                has_condition |= matches!(declaration.kind, DeclarationKind::Condition(_));
                declarations += 1;
                if declarations == MAX_DECLARATIONS + 1 {
                    let limit = format!("{MAX_DECLARATIONS} declarations");
                    diagnostics.push(too_large(declaration.name.span, &limit));
                }
            }
            _ => {}
        });
        files.push(File { items, includes });
    }
    let standard = has_condition.then(|| {
        let text = include_str!("builtins/standard.tri").to_owned();
        let file = sources.add(Source { path: "standard.tri".into(), text, origin: Origin::File });
        let items = parse(sources.get(file), file, &mut 0, diagnostics);
        files.push(File { items, includes: vec![] });
        file
    });
    Loaded { files, standard }
}

fn include(
    path: &Path,
    span: Span,
    paths: &mut Vec<PathBuf>,
    loader: &mut Loader<'_>,
    sources: &mut Sources,
) -> Result<FileId, Diagnostic> {
    let key = tidy(path);
    if let Some(known) = paths.iter().position(|known| *known == key) {
        return Ok(known as FileId);
    }
    if paths.len() == MAX_FILES {
        return Err(too_large(span, &format!("{MAX_FILES} files")));
    }
    let source = loader(path).map_err(|error| {
        let failure = Diagnostic::error(span, format!("cannot read `{}`: {error}", path.display()));
        match error.kind() {
            ErrorKind::FileTooLarge => failure,
            _ => failure.help("the path is relative to the file that includes it"),
        }
    })?;
    if sources.iter().chain([&source]).map(|it| it.text.len()).sum::<usize>()
        > MAX_PROGRAM_MIB << 20
    {
        return Err(too_large(span, &format!("{MAX_PROGRAM_MIB} MiB of text")));
    }
    paths.push(key);
    Ok(sources.add(source))
}

fn too_large(span: Span, limit: &str) -> Diagnostic {
    Diagnostic::error(span, format!("a program has at most {limit}"))
        .help("use parameters in place of copies, and read data with ReadTable")
}

fn visit(items: &[Item], action: &mut impl FnMut(&Item)) {
    for item in items {
        action(item);
        if let Item::Declaration(declaration) = item
            && let Some(composite) = declaration.kind.composite()
        {
            visit(&composite.nested, action);
        }
    }
}

/// One spelling for `a/../b.tri` and `./b.tri`, so that a file is read once.
fn tidy(path: &Path) -> PathBuf {
    let mut tidy = PathBuf::new();
    for component in path.components() {
        match component {
            Component::CurDir => {}
            Component::ParentDir if tidy.file_name().is_some() => drop(tidy.pop()),
            _ => tidy.push(component),
        }
    }
    tidy
}
