//! Node order. It is the order of the slots, except that the nodes inside an opened node stand
//! where that node stood.

use std::collections::BTreeMap;
use std::ops::Range;

use super::store::Store;

/// The slots that took the place of an opened node. A store keeps these in ascending order.
#[derive(Clone)]
pub(super) struct Opening {
    pub(super) node: u32,
    pub(super) inner: Range<u32>,
}

impl Store {
    /// The slots of the living nodes, in node order.
    pub(super) fn order(&self) -> Vec<u32> {
        let inside: BTreeMap<_, _> = self.openings.iter().map(|it| (it.node, &it.inner)).collect();
        let mut order = Vec::with_capacity(self.nodes.len());
        let mut pending = Vec::new();
        for outermost in (0..self.nodes.end()).filter(|&slot| self.opened_from(slot).is_none()) {
            let mut next = Some(outermost);
            while let Some(slot) = next {
                if self.nodes.is_alive(slot) {
                    order.push(slot);
                } else if let Some(&inner) = inside.get(&slot) {
                    pending.extend(inner.clone().rev());
                }
                next = pending.pop();
            }
        }
        order
    }

    /// Puts a few slots in node order and drops repeats, without looking at the other nodes.
    #[cfg(feature = "queries")]
    pub(super) fn sort_nodes(&self, slots: &mut Vec<u32>) {
        slots.sort_unstable();
        slots.dedup();
        if !self.openings.is_empty() {
            slots.sort_by_cached_key(|&slot| {
                let outwards = std::iter::successors(Some(slot), |&slot| self.opened_from(slot));
                let mut path: Vec<_> = outwards.collect();
                path.reverse();
                path
            });
        }
    }

    fn opened_from(&self, slot: u32) -> Option<u32> {
        let opening =
            self.openings.get(self.openings.partition_point(|it| it.inner.end <= slot))?;
        opening.inner.contains(&slot).then_some(opening.node)
    }
}
