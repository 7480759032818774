//! Points, boxes, and the room that text takes.

use super::{Diagram, Link, MAX_LINE, Node, Outline};
use crate::pictures::markup::shortened;
use std::ops::{Add, Mul, Sub};
use unicode_width::UnicodeWidthChar;

pub const LINE_HEIGHT: f64 = 15.0;
/// How far a loop rises above its node, or hangs below it.
pub const LOOP_HEIGHT: f64 = 26.0;

/// A place, a step or a size, in pixels. `y` grows downwards.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Point {
    pub x: f64,
    pub y: f64,
}

pub fn point(x: f64, y: f64) -> Point {
    Point { x, y }
}

impl Add for Point {
    type Output = Self;
    fn add(self, other: Self) -> Self {
        point(self.x + other.x, self.y + other.y)
    }
}

impl Sub for Point {
    type Output = Self;
    fn sub(self, other: Self) -> Self {
        self + other * -1.0
    }
}

impl Mul<f64> for Point {
    type Output = Self;
    fn mul(self, factor: f64) -> Self {
        point(self.x * factor, self.y * factor)
    }
}

impl Point {
    pub fn length(self) -> f64 {
        (self.x * self.x + self.y * self.y).sqrt()
    }

    pub fn direction(self) -> Self {
        self * (1.0 / self.length().max(1e-9))
    }

    pub fn towards(self, other: Self, share: f64) -> Self {
        self + (other - self) * share
    }

    pub fn max(self, other: Self) -> Self {
        point(self.x.max(other.x), self.y.max(other.y))
    }

    /// How many times this step fits into `size`, along whichever axis fills up first.
    pub fn times_within(self, size: Self) -> f64 {
        (size.x / self.x.abs().max(1e-9)).min(size.y / self.y.abs().max(1e-9))
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Area {
    pub centre: Point,
    pub size: Point,
}

impl Area {
    pub fn corner(self) -> Point {
        self.centre - self.size * 0.5
    }

    pub fn overlaps(self, other: Self) -> bool {
        (self.centre - other.centre).times_within((self.size + other.size) * 0.5) > 1.0
    }

    pub fn around(areas: impl Iterator<Item = Self>) -> Self {
        let corners = areas.map(|it| (it.corner() * -1.0, it.corner() + it.size));
        let (low, high) = corners.reduce(|a, b| (a.0.max(b.0), a.1.max(b.1))).unwrap_or_default();
        Self { centre: (high - low) * 0.5, size: high + low }
    }
}

/// Where everything goes.
pub struct Layout {
    /// The centre of each node.
    pub nodes: Vec<Point>,
    /// For each link. A loop's is empty.
    pub routes: Vec<Route>,
    pub clusters: Vec<Area>,
}

#[derive(Default)]
pub struct Route {
    /// The control points of a smooth line, from outline to outline.
    pub points: Vec<Point>,
    /// The centres of [`Link::labels`].
    pub labels: [Point; 3],
}

/// A generous guess, since the reader's fonts are unknown.
pub fn text_size(lines: &[String], font_size: f64) -> Point {
    let ems = |letter: char| match letter {
        'i' | 'j' | 'l' | 't' | 'f' | 'r' | ' ' | '.' | ',' | '(' | ')' | '[' | ']' => 0.4,
        'm' | 'w' | 'M' | 'W' | 'ж' | 'ш' | 'щ' | '…' | '→' | '↔' => 0.95,
        _ if letter.is_uppercase() => 0.76,
        _ => [0.0, 0.63, 1.05][letter.width().unwrap_or(1).min(2)],
    };
    let widths = lines.iter().map(|it| shortened(it, MAX_LINE).chars().map(ems).sum::<f64>());
    point(widths.fold(0.0, f64::max) * font_size, lines.len() as f64 * LINE_HEIGHT)
}

impl Node {
    pub fn size(&self) -> Point {
        let text = text_size(&self.lines[..1], 14.0).max(text_size(&self.lines, 11.0));
        match self.outline {
            Outline::Oval => point(text.x * 1.15 + 30.0, text.y + 24.0),
            _ => point(text.x.max(20.0) + 16.0, text.y + 14.0),
        }
    }

    /// Where a line from the centre towards `target` leaves it.
    pub fn exit(&self, centre: Point, target: Point) -> Point {
        let (step, half) = (target - centre, self.size() * 0.5);
        let share = match self.outline {
            Outline::Oval => 1.0 / point(step.x / half.x, step.y / half.y).length().max(1e-9),
            _ => step.times_within(half),
        };
        centre + step * share
    }
}

impl Link {
    /// The pole that it leaves, its own text, and the pole that it enters.
    pub fn labels(&self) -> [&[String]; 3] {
        let pole = |end: usize| &self.poles[end..end + usize::from(!self.poles[end].is_empty())];
        [pole(0), &self.lines, pole(1)]
    }

    pub fn label_sizes(&self) -> [Point; 3] {
        let padded = |lines: &[String]| text_size(lines, 11.0) + point(6.0, 0.0);
        self.labels().map(|lines| if lines.is_empty() { Point::default() } else { padded(lines) })
    }

    /// A node has at most two loops: the second kind hangs below it.
    pub fn hangs(&self) -> bool {
        self.is_dashed || self.is_two_way
    }
}

impl Diagram {
    /// The room that each node needs around its centre, with its loops.
    pub(super) fn footprints(&self) -> Vec<Point> {
        let mut sizes: Vec<_> = self.nodes.iter().map(Node::size).collect();
        for link in self.links.iter().filter(|it| it.from == it.to) {
            let (own, label) = (self.nodes[link.from].size(), link.label_sizes()[1]);
            let needed = point(label.x, own.y + 2.0 * (LOOP_HEIGHT + label.y));
            sizes[link.from] = sizes[link.from].max(needed);
        }
        sizes
    }

    /// A line from one end of `link` to the other, which bends by way of `between`.
    pub(super) fn line(&self, link: &Link, centres: &[Point], between: &[Point]) -> Vec<Point> {
        let (from, to) = (centres[link.from], centres[link.to]);
        let start = self.nodes[link.from].exit(from, *between.first().unwrap_or(&to));
        let end = self.nodes[link.to].exit(to, *between.last().unwrap_or(&from));
        [&[start], between, &[end]].concat()
    }
}
