//! Putting routines on nodes, and binding their poles.

use std::sync::Arc;

use super::names::pair_up;
use super::routine::Port;
use super::{Graph, Instance, Names, Routine, limits};
use crate::{Error, Result, Text};

/// One `put`, shared by all the nodes that it named.
pub(crate) struct Placement {
    pub(crate) instance: Instance,
    /// Node poles and their ports, sorted. Names rather than slots, so that they survive a union.
    /// `None` binds by name.
    bindings: Option<Vec<(Text, Port)>>,
}

impl Placement {
    /// The ports bound to a named pole of the node, in ascending order.
    pub(crate) fn ports(&self, pole: &Text) -> impl Iterator<Item = Port> {
        let routine = self.instance.routine();
        let (by_name, listed) = match &self.bindings {
            None if routine.poles.is_empty() => (Some(Port::UNNAMED), &[][..]),
            None => (routine.port(pole), &[][..]),
            Some(all) => (None, &all[all.partition_point(|(name, _)| name < pole)..]),
        };
        let listed = listed.iter().take_while(move |(name, _)| name == pole);
        by_name.into_iter().chain(listed.map(|&(_, port)| port))
    }
}

impl Graph {
    /// Places `instance` on the nodes `on`, or on every node, replacing what was there.
    ///
    /// Each of `bindings` joins routine poles to node poles: pairwise, one to many or many to one.
    /// Without `bindings`, poles of equal names are joined when the graph is finished, and a
    /// routine with no poles takes them all as its unnamed one. The unnamed poles always bind.
    pub fn put(
        &mut self,
        instance: &Instance,
        on: Option<Names>,
        bindings: Option<&[(Names, Names)]>,
    ) -> Result {
        if !instance.is_set() {
            return Err(Error::new("this routine variable holds no routine")
                .with_help("give it one first, as in `let R(…) be r`"));
        }
        limits::POLES.check(instance.routine().port_count())?;
        let nodes = match on {
            Some(names) => self.store.locate(&names)?,
            None => self.store.nodes.iter().map(|(slot, _)| slot).collect(),
        };
        let bindings = bindings.map(|list| resolve(instance.routine(), list)).transpose()?;
        for (pole, _) in bindings.iter().flatten() {
            nodes.iter().try_for_each(|&node| self.store.existing_pole(node, pole).map(drop))?;
        }
        let placement = Arc::new(Placement { instance: instance.clone(), bindings });
        // From the end, so that the column grows once.
        let nodes = nodes.into_iter().rev();
        self.edit(|store| nodes.for_each(|node| store.placements.set(node, placement.clone())));
        Ok(())
    }
}

fn resolve(routine: &Routine, list: &[(Names, Names)]) -> Result<Vec<(Text, Port)>> {
    let mut bindings = Vec::new();
    for (routine_poles, node_poles) in list {
        let port = |name: Text| routine.port(&name).ok_or_else(|| routine.missing_pole(&name));
        let ports = routine_poles.iter()?.map(port).collect::<Result<Vec<_>>>()?;
        let pairs = pair_up(&ports, &node_poles.iter()?.collect::<Vec<_>>())?;
        bindings.extend(pairs.into_iter().map(|(port, pole)| (pole, port)));
    }
    bindings.sort_by(|one, other| (&one.0, one.1.number).cmp(&(&other.0, other.1.number)));
    bindings.dedup();
    Ok(bindings)
}
