//! Names of nodes and poles, which need no declaration and are made at run time.

use super::*;
use crate::builtins::operations::*;
use crate::syntax::{self, ExprKind, Index};
use std::ops::RangeInclusive;

/// One piece of `G.Site[1].Gateway`.
#[derive(Clone)]
pub(super) struct Segment<'e> {
    pub name: &'e str,
    pub span: Span,
    pub indices: Vec<&'e [Index]>,
    /// The path up to and with this piece.
    pub whole: &'e syntax::Expr,
}

pub(super) fn segments(written: &syntax::Expr) -> Option<Vec<Segment<'_>>> {
    let piece = |name, span| Segment { name, span, indices: Vec::new(), whole: written };
    Some(match &written.kind {
        ExprKind::Name(name) => vec![piece(name, written.span)],
        ExprKind::Field(base, name) => {
            [segments(base)?, vec![piece(&name.text, name.span)]].concat()
        }
        ExprKind::Index(base, indices) => {
            let mut path = segments(base)?;
            let last = path.last_mut()?;
            last.indices.push(indices);
            last.whole = written;
            path
        }
        _ => return None,
    })
}

/// A path with its leading graph, if it has one, checked and set apart.
pub(super) struct Path<'e> {
    pub graph: Option<Expr>,
    pub segments: Vec<Segment<'e>>,
}

#[derive(Default)]
pub(super) struct Letters {
    lone: Vec<(char, Span)>,
    ranges: Vec<(u32, RangeInclusive<char>)>,
}

impl Checker<'_> {
    /// How many pieces at the start of a path are a variable or a part of one, and its type.
    fn leading_value(&self, path: &[Segment]) -> Option<(usize, &Type)> {
        let (first, variables) = (path.first()?, &self.program.variables);
        let Some(mut id) = self.frame.variables.get(first.name) else {
            return first.name.eq_ignore_ascii_case("CurrentModel").then_some((1, &Type::Graph));
        };
        for (count, segment) in (1..).zip(path) {
            let ty = segment.indices.iter().try_fold(&variables[id].ty, |ty, _| match ty {
                Type::Map(_, value) => Some(&**value),
                _ => ty.element(),
            })?;
            let (Type::Record(record), Some(next)) = (ty, path.get(count)) else {
                return Some((count, ty));
            };
            let fields = &self.program.records[*record].fields;
            id = *fields.iter().find(|&&field| variables[field].name == next.name)?;
        }
        None
    }

    /// The type of a path that is nothing but a variable or a part of one.
    pub(super) fn type_of_variable(&self, path: &[Segment]) -> Option<&Type> {
        // What follows `G.` is a node, whatever variable has its name.
        let is_whole = segments(path.last()?.whole)?.len() == path.len();
        self.leading_value(path)
            .filter(|&(count, _)| is_whole && count == path.len())
            .map(|it| it.1)
    }

    pub(super) fn is_graph(&self, written: &syntax::Expr) -> bool {
        let path = segments(written).unwrap_or_default();
        self.leading_value(&path) == Some((path.len(), &Type::Graph))
    }

    /// How many pieces of `G.Node[i]` are the graph.
    fn graph_in(&self, path: &[Segment]) -> Option<usize> {
        let (count, ty) = self.leading_value(path)?;
        (count < path.len() && *ty == Type::Graph).then_some(count)
    }

    pub(super) fn is_node_of_graph(&self, written: &syntax::Expr) -> bool {
        segments(written).is_some_and(|path| self.graph_in(&path).is_some())
    }

    pub(super) fn path<'e>(&mut self, written: &'e syntax::Expr) -> Option<Path<'e>> {
        let Some(mut segments) = segments(written) else {
            self.error(written.span, "expected a node, such as `Server` or `Node[1..n]`");
            return None;
        };
        let graph = self.graph_in(&segments).and_then(|count| segments.drain(..count).next_back());
        let graph = graph.map(|last| self.value(last.whole));
        Some(Path { graph, segments })
    }

    /// The graph that a statement changes: the one in its path, or the one being built.
    pub(super) fn graph_to_change(&mut self, named: Option<Expr>, span: Span) -> Expr {
        named.or(self.frame.graph.map(|graph| self.variable(graph))).unwrap_or_else(|| {
            self.report(
                Diagnostic::error(span, "no graph is being built here")
                    .help("name the graph, as in `m.Server`"),
            )
        })
    }

    /// A value of type `node`: `G.A`, a variable, or a node of the graph being built.
    pub(super) fn node_value(&mut self, written: &syntax::Expr) -> Expr {
        let is_value =
            |this: &Self, path: Vec<Segment>| match this.frame.variables.get(path[0].name) {
                Some(_) => !this.is_node_of_graph(written),
                None => this.frame.graph.is_none() && !this.is_node_of_graph(written),
            };
        if segments(written).is_none_or(|path| is_value(self, path)) {
            return self.value(written);
        }
        let Some(Path { graph, segments }) = self.path(written) else { return Expr::error() };
        self.refuse_ranges(&segments);
        let operands = [self.graph_to_change(graph, written.span), self.node_names(&segments)];
        self.apply(&NODE_OF, operands, Type::Node, written.span)
    }

    /// A node to be looked up in a graph that is given beside it, where its name is enough.
    pub(super) fn node_of_given_graph(&mut self, written: &syntax::Expr) -> Expr {
        let is_declared = |name| {
            self.frame.variables.get(name).is_some()
                || matches!(self.symbol(name), Some(Symbol::Declared(id))
                    if matches!(self.meanings[id], Meaning::Constant | Meaning::Function(_)))
        };
        let path = segments(written).filter(|_| !self.is_node_of_graph(written));
        let (operation, name) = match path.filter(|path| !is_declared(path[0].name)) {
            Some(path) => {
                self.refuse_ranges(&path);
                (&NAMED_NODE, self.names(&path))
            }
            None => match self.value(written) {
                name if name.ty == Type::Text => (&NODE_OF_TEXT, name),
                other => return other,
            },
        };
        self.apply(operation, [name], Type::Node, written.span)
    }

    pub(super) fn refuse_ranges(&mut self, segments: &[Segment]) {
        for index in segments.iter().flat_map(|segment| &segment.indices).copied().flatten() {
            if let Some(to) = &index.to {
                self.error(
                    index.from.span.to(to.span),
                    "a range cannot stand here; name one node or pole",
                );
            }
        }
    }

    /// As [`Self::names`], but a variable of type `node` stands for its node.
    pub(super) fn node_names(&mut self, segments: &[Segment]) -> Expr {
        let (Some(ty), Some(last)) = (self.type_of_variable(segments), segments.last()) else {
            return self.names(segments);
        };
        if *ty == Type::Node {
            let node = self.value(last.whole);
            self.internal(&NAME_OF_NODE, [node], last.span)
        } else if ty.element() == Some(&Type::Node) {
            let message = format!("`{}` holds several nodes, but one is named here", last.name);
            let help = format!("take them in turn, with `foreach u in {} do … endf`", last.name);
            self.report(Diagnostic::error(last.whole.span, message).help(help))
        } else {
            self.names(segments)
        }
    }

    pub(super) fn names(&mut self, segments: &[Segment]) -> Expr {
        let mut names = None;
        for segment in segments {
            let (name, span) = (Expr::from(segment.name), segment.span);
            let mut value = match names {
                Some(outer) => self.internal(&INNER, [outer, name], span),
                None => self.internal(&NAME, [name], span),
            };
            for indices in &segment.indices {
                if indices.is_empty() {
                    self.error(span, format!("`{}[]` needs an index", segment.name));
                }
                let indices =
                    Expr::group(indices.iter().map(|index| self.name_index(index)).collect());
                value = self.internal(&INDEXED, [value, indices], span);
            }
            names = Some(value);
        }
        names.unwrap_or_else(Expr::error)
    }

    pub(super) fn pole_names(&mut self, written: &syntax::Expr) -> Expr {
        match segments(written) {
            Some(segments) if segments.len() == 1 => self.names(&segments),
            _ => self.error(written.span, "expected a pole, such as `P` or `P[0:3]`"),
        }
    }

    /// The letter that an undeclared one-letter name stands for.
    fn letter(&self, written: &syntax::Expr) -> Option<char> {
        let name = written.name().filter(|name| {
            self.frame.variables.get(name).is_none() && self.symbol(name).is_none()
        })?;
        name.parse().ok().filter(|letter: &char| letter.is_alphabetic())
    }

    /// An index of a name that is not a range.
    pub(super) fn index_value(&mut self, written: &syntax::Expr) -> Expr {
        let Some(letter) = self.letter(written) else { return self.value(written) };
        self.letters.lone.push((letter, written.span));
        Constant::Char(letter).into()
    }

    fn name_index(&mut self, index: &Index) -> Expr {
        let span = index.from.span;
        let Some(to) = &index.to else {
            let value = self.index_value(&index.from);
            return match value.ty {
                Type::Text => self.internal(&WORD, [value], span),
                Type::Char => self.internal(&LETTER, [value], span),
                _ => {
                    let number = self.coerce(value, &Type::Integer, span);
                    self.internal(&NUMBER, [number], span)
                }
            };
        };
        if let (Some(first), Some(last)) = (self.letter(&index.from), self.letter(to)) {
            self.letters.ranges.push((span.file, first..=last));
            return self.internal(
                &LETTERS,
                [first, last].map(|letter| Constant::Char(letter).into()),
                span,
            );
        }
        let from = self.value(&index.from);
        let (operation, ty) =
            if from.ty == Type::Char { (&LETTERS, Type::Char) } else { (&NUMBERS, Type::Integer) };
        let ends = [self.coerce(from, &ty, span), self.expect(to, &ty)];
        self.internal(operation, ends, span)
    }

    pub(super) fn warn_of_lone_letters(&mut self) {
        for &(letter, span) in &self.letters.lone {
            if !self
                .letters
                .ranges
                .iter()
                .any(|(file, range)| *file == span.file && range.contains(&letter))
            {
                let message = format!("`{letter}` is not declared, so it stands for the letter");
                let help = format!(
                    "declare it if it is a variable, or write `'{letter}'` if the letter is meant"
                );
                self.diagnostics.push(Diagnostic::warning(span, message).help(help));
            }
        }
    }
}
