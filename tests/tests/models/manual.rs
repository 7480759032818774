//! The manual says what the product does.

#[path = "../../pages.rs"]
mod pages;

use super::*;
use pages::Block;
use triadc::source::Source;

fn blocks() -> Vec<Block> {
    let pattern = format!("{}/docs/**/*.md", glob::Pattern::escape(root().to_str().unwrap()));
    let pages = glob::glob(&pattern).unwrap().map(Result::unwrap);
    let names = pages.map(|page| page.strip_prefix(root()).unwrap().to_owned());
    names.flat_map(|name| pages::blocks(root(), name.to_str().unwrap()).unwrap()).collect()
}

/// The model that a block shows a run of, with its options and its output.
fn shown_run(block: &Block) -> Option<(String, &str, &str)> {
    match block.language.as_str() {
        "output" => Some((block.program.replace('\\', "/"), "", &block.text)),
        "console" => {
            let (command, output) = block.text.strip_prefix("$ triadc run ")?.split_once('\n')?;
            let (file, options) = command.split_once(' ').unwrap_or((command, ""));
            let name = if file.starts_with("examples/") { file } else { &block.program };
            Some((name.replace('\\', "/"), options, output))
        }
        _ => None,
    }
}

#[test]
fn programs_compile_with_no_warning_and_show_their_output() {
    let shown: Vec<_> = blocks().iter().filter_map(shown_run).map(|run| run.0).collect();
    let mut faults = String::new();
    for source in blocks().into_iter().filter_map(Block::source) {
        let name = source.path.to_str().unwrap().replace('\\', "/");
        assert!(shown.contains(&name), "{name} has no output");
        let compiled = triadc::compile(source, &mut Source::read);
        faults += &triadc::render::plain(&compiled.sources, &compiled.diagnostics);
    }
    assert!(!shown.is_empty() && faults.is_empty(), "{faults}");
}

#[test]
fn runs_print_what_is_shown() {
    let (folder, mut faults) = (tempfile::tempdir().unwrap(), String::new());
    for (name, options, wanted) in blocks().iter().filter_map(shown_run) {
        if !is_built(&name) {
            continue;
        }
        let output = model(&name).args(options.split_whitespace()).current_dir(&folder).output();
        let Output { status, stdout, stderr } = output.unwrap();
        if !status.success() || text(&stdout) != wanted {
            faults += &format!("--- {name} {options}\n{}{}", text(&stdout), text(&stderr));
        }
    }
    assert!(faults.is_empty(), "{faults}");
}

#[test]
fn every_built_in_is_listed() {
    let page = std::fs::read_to_string(root().join("docs/builtins.md")).unwrap();
    let signatures = triadc::builtin_functions().map(|(signature, _)| format!("`{signature}`"));
    let missing: Vec<_> = signatures.filter(|it| !page.contains(it)).collect();
    assert!(missing.is_empty(), "docs/builtins.md lacks:\n{}", missing.join("\n"));
}
