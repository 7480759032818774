//! The short way for the commonest kind of `observe`: a probe that feeds one statistic, with no
//! series or quantiles, from a run of nodes.

use super::gauge::Gauge;
use super::observers::Feed;
use super::sums::Sums;
use super::taps::Site;

/// Generated code names a probe by a constant, so for these its place is known when compiling.
const PROBES: usize = 8;

#[derive(Clone, Default)]
struct Direct {
    first_node: u32,
    nodes: u32,
    gauge: u32,
    sums: Sums,
}

#[derive(Clone, Default)]
pub(super) struct Directs([Direct; PROBES]);

impl Directs {
    /// `taps` are in the order of their probes and nodes.
    pub fn new(taps: &[(Site, Feed)]) -> Self {
        let mut directs = Self::default();
        for same in taps.chunk_by(|a, b| a.0.probe == b.0.probe) {
            let (Site { probe, node: first_node, .. }, Feed { gauge, .. }) = same[0];
            let fits = |(node, (site, feed)): (u32, &(Site, Feed))| {
                site.node == node && feed.gauge == gauge && feed.is_plain
            };
            if let Some(direct) = directs.0.get_mut(probe as usize)
                && (first_node..).zip(same).all(fits)
            {
                *direct =
                    Direct { first_node, nodes: same.len() as u32, gauge, ..Direct::default() };
            }
        }
        directs
    }

    #[inline(always)]
    pub fn sums(&mut self, probe: u32, node: u32) -> Option<&mut Sums> {
        let direct = self.0.get_mut(probe as usize)?;
        (node.wrapping_sub(direct.first_node) < direct.nodes).then_some(&mut direct.sums)
    }

    pub fn drain_into(&mut self, gauges: &mut [Gauge]) {
        for direct in self.0.iter_mut().filter(|it| it.nodes > 0) {
            gauges[direct.gauge as usize].whole.sums.merge(&std::mem::take(&mut direct.sums));
        }
    }
}
