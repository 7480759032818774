//! Names of nodes and poles, and ranges of them, spelt out only when they are needed.

use super::{Node, limits};
use crate::{Error, Result, Text};

/// One index of a name. Ranges include both ends, and are empty when reversed.
#[derive(Clone, Debug)]
pub enum Index {
    /// `Node[3]`.
    Number(i64),
    /// `Node[1..n]`.
    Range(i64, i64),
    /// `Serv[a]`.
    Letter(char),
    /// `Serv[a..c]`.
    Letters(char, char),
    /// `Host["kyiv"]`.
    Text(Text),
}

impl Index {
    fn count(&self) -> u64 {
        match *self {
            Self::Range(first, last) => span(first, last),
            Self::Letters(first, last) => (first..=last).size_hint().0 as u64,
            _ => 1,
        }
    }

    fn write(&self, position: u64, name: &mut Text) {
        let mut digits = itoa::Buffer::new();
        match *self {
            Self::Number(first) | Self::Range(first, _) => {
                name.push_str(digits.format(first + position as i64));
            }
            Self::Letter(letter) => name.push(letter),
            Self::Letters(first, last) => name.extend((first..=last).nth(position as usize)),
            Self::Text(ref text) => name.push_str(text),
        }
    }
}

/// How many integers lie from `first` to `last`, saturating.
pub(super) fn span(first: i64, last: i64) -> u64 {
    if first > last { 0 } else { last.abs_diff(first).saturating_add(1) }
}

/// One name, or a range of names in row-major order.
#[derive(Clone, Debug)]
pub struct Names {
    /// The text before the first range, which is all there is of a single name.
    head: Text,
    /// Each range, with the text that follows it.
    ranges: Vec<(Index, Text)>,
}

impl Names {
    /// A name without indices.
    pub fn new(name: &str) -> Self {
        Self { head: name.into(), ranges: Vec::new() }
    }

    /// Appends `[i,j,…]`.
    #[must_use]
    pub fn index<const K: usize>(mut self, indices: [Index; K]) -> Self {
        self.push_indices(&indices);
        self
    }

    /// Appends `.name`, to reach a node inside an opened one.
    #[must_use]
    pub fn inner(mut self, name: &str) -> Self {
        self.tail().push('.');
        self.tail().push_str(name);
        self
    }

    /// The nodes `inner` inside each of these.
    pub(super) fn joined(self, inner: &Self) -> Self {
        let mut names = self.inner(&inner.head);
        names.ranges.extend_from_slice(&inner.ranges);
        names
    }

    pub(super) fn first(&self) -> Option<Text> {
        self.iter().ok()?.next()
    }

    /// The names as they are printed. Too many of them is an error.
    pub fn iter(&self) -> Result<impl ExactSizeIterator<Item = Text>> {
        let count = self.count()?;
        Ok((0..count).map(move |position| self.spell(position as u64, count as u64)))
    }

    pub(super) fn count(&self) -> Result<usize> {
        if self.head.is_empty() {
            return Err(Node::unset());
        }
        let counts = self.ranges.iter().map(|(range, _)| range.count());
        limits::NAMES.check(counts.fold(1, u64::saturating_mul))
    }

    pub(super) fn single(self) -> Result<Text> {
        if self.ranges.is_empty() && !self.head.is_empty() {
            return Ok(self.head);
        }
        match self.count()? {
            1 => Ok(self.spell(0, 1)),
            count => {
                let stem = self.head.split('[').next().unwrap_or_default();
                let message = format!("one name is needed here, but `{stem}[…]` is {count} names");
                Err(Error::new(message))
            }
        }
    }

    pub(super) fn push_indices(&mut self, indices: &[Index]) {
        for (position, index) in indices.iter().enumerate() {
            self.tail().push(if position == 0 { '[' } else { ',' });
            match index {
                Index::Range(..) | Index::Letters(..) => {
                    self.ranges.push((index.clone(), Text::new()));
                }
                _ => index.write(0, self.tail()),
            }
        }
        if !indices.is_empty() {
            self.tail().push(']');
        }
    }

    fn tail(&mut self) -> &mut Text {
        self.ranges.last_mut().map_or(&mut self.head, |(_, text)| text)
    }

    fn spell(&self, mut position: u64, count: u64) -> Text {
        let mut name = self.head.clone();
        let mut stride = count;
        for (range, text) in &self.ranges {
            stride /= range.count();
            range.write(position / stride, &mut name);
            position %= stride;
            name.push_str(text);
        }
        name
    }
}

impl From<&Node> for Names {
    fn from(node: &Node) -> Self {
        Self::new(node.name())
    }
}

/// `N[1..n]<P, Q[0:3]>`: nodes, each with the same poles.
#[derive(Clone, Debug)]
pub struct Nodes {
    pub(super) names: Names,
    pub(super) poles: Vec<Names>,
}

impl Nodes {
    /// Gives each node these poles too.
    #[must_use]
    pub fn with_poles(mut self, poles: impl IntoIterator<Item = Names>) -> Self {
        self.poles.extend(poles);
        self
    }

    /// The poles of one node. It is an error if all the nodes together have too many.
    pub(super) fn pole_names(&self) -> Result<Vec<Text>> {
        let each = self.poles.iter().map(|poles| Ok(poles.count()? as u64)).sum::<Result<u64>>()?;
        limits::POLES.check(each.saturating_mul(self.names.count()?.max(1) as u64))?;
        let mut names = Vec::new();
        for poles in &self.poles {
            names.extend(poles.iter()?);
        }
        Ok(names)
    }
}

impl From<Names> for Nodes {
    fn from(names: Names) -> Self {
        Self { names, poles: Vec::new() }
    }
}

/// `A` or `A.P`: one end of a link.
#[derive(Clone, Debug)]
pub struct End {
    pub(super) node: Names,
    pub(super) pole: Option<Names>,
}

impl End {
    /// Both are single names; without a pole, the link uses the node's unnamed one.
    pub fn new(node: Names, pole: Option<Names>) -> Self {
        Self { node, pole }
    }
}

/// Matches two lists of poles: one for one, or a single pole with all those on the other side.
pub(super) fn pair_up<A: Clone, B: Clone>(left: &[A], right: &[B]) -> Result<Vec<(A, B)>> {
    let count = match (left.len(), right.len()) {
        (1, count) | (count, 1) => count,
        (lefts, rights) if lefts == rights => lefts,
        (lefts, rights) => {
            return Err(Error::new(format!("cannot bind {lefts} poles to {rights} poles"))
                .with_help("list the same number on both sides of `=`, or one on either side"));
        }
    };
    Ok(left.iter().cloned().cycle().zip(right.iter().cloned().cycle()).take(count).collect())
}
