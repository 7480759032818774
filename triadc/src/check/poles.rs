//! A routine's poles, and the statements that name them.

use super::*;
use crate::builtins::operations::*;
use crate::syntax::{self, Direction, ExprKind, Index};

const MAX_PORTS: i128 = 10_000_000;

/// A pole of the routine, whole or with a range for each dimension.
pub(super) struct Selection {
    pub pole: Expr,
    pub direction: Direction,
    pub ranges: Option<Expr>,
}

/// `P` or `P[…]`.
pub(super) fn name_and_indices(written: &syntax::Expr) -> Option<(&str, Option<&[Index]>)> {
    match &written.kind {
        ExprKind::Name(name) => Some((name, None)),
        ExprKind::Index(base, indices) => Some((base.name()?, Some(indices))),
        _ => None,
    }
}

fn port_count(bounds: &[(i64, i64)]) -> i128 {
    let lengths = bounds.iter().map(|&(low, high)| (i128::from(high) - i128::from(low) + 1).max(0));
    lengths.fold(1, i128::saturating_mul)
}

impl Checker<'_> {
    pub(super) fn declare_poles(&mut self, written: &[syntax::Pole]) {
        let mut seen = HashMap::new();
        for syntax::Pole { name, direction, dimensions } in written {
            if let Some(first) = seen.insert(&name.text, name.span) {
                self.declared_twice(&name.text, name.span, first);
                continue;
            }
            let bounds = self.constant_bounds(dimensions).unwrap_or_else(|| {
                let error = Diagnostic::error(
                    name.span,
                    format!("the size of pole `{}` must be a constant integer", name.text),
                );
                self.report(error.help("use a number, or a name declared with `const`"));
                vec![(0, MAX_PORTS as i64 / 1000); dimensions.len()]
            });
            let count = self.current_routine().poles.len();
            let index = *self.frame.announced.poles.entry(name.text.clone()).or_insert(count);
            let poles = &mut self.current_routine().poles;
            let first_port = poles.last().map_or(1, |last| {
                i128::from(last.first_port).saturating_add(port_count(&last.bounds))
            });
            let problem = match poles.get_mut(index) {
                Some(same) if same.bounds != bounds => {
                    Some(format!("the joined routines give pole `{}` different sizes", name.text))
                }
                Some(same) => {
                    same.direction =
                        if same.direction == *direction { *direction } else { Direction::InOut };
                    None
                }
                None => {
                    let count = port_count(&bounds);
                    poles.push(Pole {
                        name: name.text.clone(),
                        direction: *direction,
                        bounds,
                        first_port: first_port as u32,
                    });
                    match count {
                        0 => Some(format!("pole `{}` has no elements", name.text)),
                        _ if count > MAX_PORTS - first_port.min(MAX_PORTS) => {
                            Some(format!("a routine has at most {MAX_PORTS} poles"))
                        }
                        _ => None,
                    }
                }
            };
            problem.map(|message| self.error(name.span, message));
        }
    }

    pub(super) fn find_pole(&self, name: &str) -> Option<usize> {
        self.frame.announced.poles.get(name).copied()
    }

    pub(super) fn no_such_pole(&self, routine: RoutineId, name: &str, span: Span) -> Diagnostic {
        let routine = &self.program.routines[routine];
        Diagnostic::error(span, format!("routine `{}` has no pole `{name}`", routine.name))
            .suggest(name, self.to_offer(routine.poles.iter().map(|pole| pole.name.as_str())))
    }

    pub(super) fn selection(&mut self, written: &syntax::Expr) -> Option<Selection> {
        let Some((name, indices)) = name_and_indices(written) else {
            self.error(written.span, "expected a pole, such as `P` or `P[0:3]`");
            return None;
        };
        let Some(index) = self.find_pole(name) else {
            self.report(self.no_such_pole(self.frame.routine?, name, written.span));
            return None;
        };
        let Pole { direction, bounds, .. } = self.current_routine().poles[index].clone();
        let pole = Expr::leaf(Kind::Pole(index), Type::Internal);
        let Some(indices) = indices else {
            return Some(Selection { pole, direction, ranges: None });
        };
        if indices.len() != bounds.len() {
            let wanted = counted(bounds.len(), "index", "indices");
            self.error(
                written.span,
                format!("pole `{name}` takes {wanted}, not {}", indices.len()),
            );
            return None;
        }
        let ranges = self.ranges(indices);
        for (range, (low, high)) in ranges.operands.iter().zip(bounds) {
            let ends: Vec<_> = range.operands.iter().filter_map(Expr::integer).collect();
            if let Some(end) =
                ends.iter().find(|end| ends.is_sorted() && !(low..=high).contains(end))
            {
                self.error(
                    written.span,
                    format!(
                        "index {end} is outside pole `{name}`, which goes from {low} to {high}"
                    ),
                );
            }
        }
        Some(Selection { pole, direction, ranges: Some(ranges) })
    }

    /// Each index as an inclusive range.
    pub(super) fn ranges(&mut self, indices: &[Index]) -> Expr {
        let ranges = indices.iter().map(|index| {
            let from = self.expect(&index.from, &Type::Integer);
            match &index.to {
                Some(to) => {
                    let to = self.expect(to, &Type::Integer);
                    self.internal(&PAIR, [from, to], index.from.span)
                }
                None => self.internal(&ONE, [from], index.from.span),
            }
        });
        Expr::group(ranges.collect())
    }

    /// The ports of a list of poles, as one iterator.
    pub(super) fn ports(&mut self, written: &[syntax::Expr], to_send: bool) -> Expr {
        let mut lists = Vec::new();
        for written in written {
            let Some(Selection { pole, direction, ranges }) = self.selection(written) else {
                continue;
            };
            if to_send && direction == Direction::Input {
                let error =
                    Diagnostic::error(written.span, "nothing can be sent through an input pole");
                self.report(error.help("declare it as `output` or `inout`"));
            }
            lists.push(match ranges {
                Some(ranges) => self.internal(&PORTS, [pole, ranges], written.span),
                None => self.internal(&ALL_PORTS, [pole], written.span),
            });
        }
        let mut lists = lists.into_iter();
        let first = lists.next().unwrap_or_else(Expr::error);
        self.in_steps(first, lists, |this, first, next| {
            this.internal(&MORE_PORTS, [first, next], Span::default())
        })
    }

    pub(super) fn interlock(
        &mut self,
        poles: &[syntax::Expr],
        closed: bool,
        span: Span,
        out: &mut Block,
    ) {
        let flag = Expr::from(Constant::Boolean(closed));
        if matches!(self.frame.site, Site::Procedure | Site::Handling | Site::Condition) {
            return self.interlock_watched(poles, flag, span, out);
        }
        if !self.is_in_routine(if closed { "interlock" } else { "available" }, span) {
            return;
        }
        if poles.is_empty() {
            out.push(self.perform(&CLOSE_NODE, [flag], span));
        } else {
            let ports = self.ports(poles, false);
            out.push(self.perform(&CLOSE_PORTS, [ports, flag], span));
        }
    }
}
