//! Sums up a large structure: nodes that differ only in their indices become one box.

use super::structure::{Boxes, Structure, delay_text};
use super::{Diagram, Link, Outline};
use crate::pictures::number::counted;
use indexmap::IndexMap;

/// Names that are alike but for their indices.
#[derive(Default)]
struct Family<'s> {
    first: &'s str,
    count: usize,
    indices: Vec<Values<'s>>,
}

/// What one index has been.
#[derive(Clone, Copy)]
enum Values<'s> {
    Numbers(i64, i64),
    Text(&'s str),
    Various,
}

/// The stretches of a name, each with whether it is an index.
fn pieces(name: &str) -> impl Iterator<Item = (&str, bool)> {
    let mut is_inside = false;
    name.split_inclusive(['[', ',', ']']).flat_map(move |piece| {
        let is_closed = is_inside && piece.ends_with([',', ']']);
        let (index, rest) = piece.split_at(if is_closed { piece.len() - 1 } else { 0 });
        is_inside = piece.ends_with('[') || is_inside && !piece.ends_with(']');
        is_closed.then_some((index, true)).into_iter().chain([(rest, false)])
    })
}

/// `Site[].Cell[,]` for `Site[1].Cell[2,3]`.
fn pattern(name: &str) -> String {
    pieces(name).filter(|piece| !piece.1).map(|piece| piece.0).collect()
}

impl<'s> Family<'s> {
    fn add(&mut self, name: &'s str) {
        if self.count == 0 {
            self.first = name;
        }
        self.count += 1;
        for (position, (index, _)) in pieces(name).filter(|piece| piece.1).enumerate() {
            let new = index.parse().map_or(Values::Text(index), |it| Values::Numbers(it, it));
            let Some(known) = self.indices.get_mut(position) else {
                self.indices.push(new);
                continue;
            };
            *known = match (*known, new) {
                (Values::Numbers(low, high), Values::Numbers(it, _)) => {
                    Values::Numbers(low.min(it), high.max(it))
                }
                (Values::Text(one), Values::Text(other)) if one == other => new,
                _ => Values::Various,
            };
        }
    }

    /// Such as `Node[1..1000]`.
    fn name(&self) -> String {
        let mut indices = self.indices.iter();
        let pieces = pieces(self.first).map(|(text, is_index)| {
            match is_index.then(|| indices.next()).flatten() {
                Some(Values::Numbers(low, high)) if low < high => format!("{low}..{high}"),
                Some(Values::Various) => "…".into(),
                _ => text.into(),
            }
        });
        pieces.collect()
    }
}

/// The links of one kind between two families.
#[derive(Default)]
struct Bundle<'s> {
    poles: [Family<'s>; 2],
    delays: Option<(f64, f64)>,
    has_instant_link: bool,
}

impl Structure {
    /// A box for each family of nodes that run one routine, and a line for each bundle of links.
    pub fn summary(&self) -> Diagram {
        let mut families = IndexMap::<_, Family>::new();
        let family_of = self.nodes.iter().map(|(name, routine)| {
            let entry = families.entry((pattern(name), routine.as_deref()));
            let position = entry.index();
            entry.or_default().add(name);
            position
        });
        let family_of: Vec<_> = family_of.collect();

        let mut bundles = IndexMap::<_, Bundle>::new();
        for wire in &self.links {
            let poles = self.pole_names(wire);
            let mut ends =
                [0, 1].map(|end| (family_of[wire.nodes[end]], pattern(poles[end]), poles[end]));
            if wire.is_two_way {
                ends.sort();
            }
            let names = [ends[0].2, ends[1].2];
            let bundle = bundles.entry((ends.map(|it| (it.0, it.1)), wire.is_two_way)).or_default();
            bundle.poles.iter_mut().zip(names).for_each(|(family, name)| family.add(name));
            match (wire.delay, bundle.delays) {
                (Some(it), Some((low, high))) => bundle.delays = Some((low.min(it), high.max(it))),
                (Some(it), None) => bundle.delays = Some((it, it)),
                (None, _) => bundle.has_instant_link = true,
            }
        }

        let mut boxes = Boxes::default();
        for ((_, routine), family) in &families {
            let (name, is_many) = (family.name(), family.count > 1);
            let count = is_many.then(|| counted(family.count, "node"));
            let outline = if is_many { Outline::Stack } else { Outline::Box };
            boxes.add(family.first.into(), &name, *routine, count, outline);
        }
        let links = bundles.iter().map(|((ends, is_two_way), bundle)| {
            let count =
                Some(bundle.poles[0].count).filter(|&it| it > 1).map(|it| counted(it, "link"));
            let delay = bundle.delays.map(|(low, high)| {
                format!(
                    "delay {}",
                    delay_text(if bundle.has_instant_link { 0.0 } else { low }, high)
                )
            });
            Link {
                from: ends[0].0,
                to: ends[1].0,
                lines: count.into_iter().chain(delay).collect(),
                poles: bundle.poles.each_ref().map(Family::name),
                is_two_way: *is_two_way,
                is_dashed: false,
            }
        });
        let caption = format!("A summary of {}", self.size());
        Diagram { is_flow: true, ..boxes.diagram(&self.model, caption, links.collect()) }
    }
}
