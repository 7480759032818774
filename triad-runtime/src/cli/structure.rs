//! The hidden option `--structure`: describes the model's graph to `triadc graph`, as JSON.

use super::Prepare;
use super::arguments::Request;
use crate::engine::unwritten;
use crate::graph::Graph;
use crate::graph::store::{Store, Wire};
use crate::{Error, Options, Output, Result};
use std::io::{self, BufWriter, Write};
use std::sync::{Arc, OnceLock};

/// Describing more would take too long.
const MAX_NODES: usize = 2_000_000;
const MAX_ARCS: usize = 5_000_000;

/// Runs the code up to the first `simulate`, and so no event.
pub fn print(request: Request, prepare: Prepare) -> Result {
    let found = Arc::new(OnceLock::<Graph>::new());
    let options =
        Options { structure: Some(found.clone()), output: Output::Discard, ..request.options };
    let results = prepare(&[request.settings], &options)?.options(options).threads(1).run()?;
    let graph = found.get().ok_or_else(|| {
        Error::new("the design ended before any `simulate`, so it has no structure to draw")
    })?;
    let (nodes, arcs) = (graph.store.nodes.len(), graph.store.links.len());
    if nodes > MAX_NODES || arcs > MAX_ARCS {
        let message = format!(
            "the structure has {nodes} nodes and {arcs} arcs, \
             but at most {MAX_NODES} nodes and {MAX_ARCS} arcs can be drawn"
        );
        return Err(Error::new(message).with_help("draw a smaller case, with `--set NAME=VALUE`"));
    }
    let mut out = BufWriter::with_capacity(1 << 16, io::stdout().lock());
    write(results.model, &graph.compacted()?.store, &mut out).map_err(unwritten)
}

/// The store is compact, so its slots are positions in the lists.
fn write(model: &str, store: &Store, out: &mut impl Write) -> io::Result<()> {
    let routine = |node| store.placements.get(node).map(|it| it.instance.routine().name);
    let delay = |link| store.delays.get(link).map(|it| it.units);
    // Two opposite arcs that take equally long are one link.
    let links = store.links.iter().filter_map(|(link, &Wire { from, to })| {
        let opposite = store.links.find(&Wire { from: to, to: from });
        let twin = opposite.filter(|&it| it != link && delay(it) == delay(link));
        let (nodes, poles) = ([from.node, to.node], [from.named_pole(), to.named_pole()]);
        twin.is_none_or(|twin| link < twin).then(|| (nodes, poles, delay(link), twin.is_some()))
    });
    out.write_all(b"{\"model\":")?;
    serde_json::to_writer(&mut *out, model)?;
    list(out, "nodes", store.nodes.iter().map(|(node, name)| (name.as_str(), routine(node))))?;
    list(out, "poles", store.poles.iter().map(|(_, (node, name))| (node, name.as_str())))?;
    list(out, "links", links)?;
    out.write_all(b"}\n")?;
    out.flush()
}

fn list(
    out: &mut impl Write,
    name: &str,
    items: impl Iterator<Item = impl serde_core::Serialize>,
) -> io::Result<()> {
    write!(out, ",\"{name}\":")?;
    Ok(serde_core::Serializer::collect_seq(&mut serde_json::Serializer::new(out), items)?)
}
