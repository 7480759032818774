//! A short form of a syntax tree, made from its `Debug` text.

use std::fmt::Debug;

/// Nodes whose parts say all that there is to say.
const SILENT: &[&str] = &["Expr", "Statement", "Name", "Type", "Named", "Some", "Integer"];

pub fn outline(tree: &impl Debug) -> String {
    node(&mut format!("{tree:?}").as_str())
}

fn node(rest: &mut &str) -> String {
    let quote = rest.chars().next().filter(|first| matches!(first, '"' | '\''));
    let length = match quote {
        Some(quote) => {
            rest.replace("\\\\", "__").replace("\\\"", "__")[1..].find(quote).unwrap() + 2
        }
        None => rest.find([' ', '(', '[', ',', ')', ']']).unwrap(),
    };
    let head = rest[..length].to_owned();
    *rest = rest[length..].trim_start();
    if head.ends_with(':') {
        return node(rest);
    }
    if quote.is_some() || !rest.starts_with(['(', '[', '{']) {
        return if head == "None" { "_".to_owned() } else { head };
    }
    let mut parts = Vec::new();
    *rest = rest[1..].trim_start();
    while !rest.starts_with([')', ']', '}']) {
        parts.extend(Some(node(rest)).filter(|part| !part.starts_with("Span(")));
        *rest = rest.trim_start_matches([',', ' ']);
    }
    *rest = &rest[1..];
    let parts = parts.join(" ");
    match head.as_str() {
        "" => format!("[{parts}]"),
        "Name" | "Named" if parts != "\"\"" => parts.trim_matches('"').to_owned(),
        "Operation" => parts,
        _ if SILENT.contains(&head.as_str()) => parts,
        _ => format!("{head}({parts})"),
    }
}
