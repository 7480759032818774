//! Literals, names, elements and fields.

use super::convert::is_literal;
use super::*;
use crate::builtins::Builtin;
use crate::builtins::operations::*;
use crate::syntax::{self, ExprKind, Index, Name};

impl Checker<'_> {
    /// An expression that must give a value.
    pub(super) fn value(&mut self, written: &syntax::Expr) -> Expr {
        let expr = self.expr(written);
        if expr.ty == Type::Void {
            let error = Diagnostic::error(written.span, "this call gives no value");
            return self.report(error.help("write it as a statement of its own"));
        }
        expr
    }

    pub(super) fn expr(&mut self, written: &syntax::Expr) -> Expr {
        self.deeper(written.span, |this| this.expr_by_kind(written)).unwrap_or_else(Expr::error)
    }

    fn expr_by_kind(&mut self, written: &syntax::Expr) -> Expr {
        let span = written.span;
        match &written.kind {
            ExprKind::Integer(value) => (*value).into(),
            ExprKind::Real(value) => Constant::Real(*value).into(),
            ExprKind::Boolean(value) => Constant::Boolean(*value).into(),
            ExprKind::Char(value) => Constant::Char(*value).into(),
            ExprKind::Text(value) => value.as_str().into(),
            ExprKind::Bits(value) => Constant::Bit(*value).into(),
            ExprKind::Nil => Expr::leaf(Kind::Default, Type::Any),
            ExprKind::Name(name) => self.name(name, written),
            ExprKind::Collection(items) => self.literal(items, span),
            ExprKind::Index(..) | ExprKind::Field(..) if self.is_node_of_graph(written) => {
                self.node_value(written)
            }
            ExprKind::Index(base, _) if self.takes_arguments(base) => self.call(written),
            ExprKind::Index(base, indices) => {
                let base = self.value(base);
                self.element(base, indices, span)
            }
            ExprKind::Field(base, name) => {
                let base = self.value(base);
                self.field(base, name)
            }
            ExprKind::Call(..) => self.call(written),
            ExprKind::Cast(ty, operand) => self.cast(ty, operand, span),
            ExprKind::Unary(operator, operand) => self.unary(*operator, operand, span),
            ExprKind::Chain(first, operations) => self.chain(first, operations),
            ExprKind::Node(_) => self.joined_to(Expr::leaf(Kind::Default, Type::Graph), written),
            ExprKind::WithPoles(..) => {
                self.error(span, "poles are listed only after `node` and in a graph constant")
            }
            ExprKind::Event(_) => self.error(span, "an event can be added only to a routine"),
        }
    }

    fn name(&mut self, name: &str, written: &syntax::Expr) -> Expr {
        let span = written.span;
        let is_always_built_in =
            self.frame.site == Site::Input && matches!(name, "message" | "polusIndex");
        if !is_always_built_in {
            if let Some(id) = self.frame.variables.get(name) {
                return self.watched(id, span).unwrap_or_else(|| self.variable(id));
            }
            if self.symbol(name).is_some() || self.is_method(name) {
                return self.call(written);
            }
        }
        // A function may stand above the section that declares what it uses.
        let below = self.frame.variables.member(name).filter(|_| self.frame.site == Site::Method);
        if let Some(id) = below {
            return self.variable(id);
        }
        match (name.to_ascii_lowercase().as_str(), self.frame.site) {
            ("message", Site::Input) => {
                self.note(|input| input.message_uses += 1);
                self.apply(&MESSAGE_TEXT, [], Type::Text, span)
            }
            ("message", Site::Handling) => self.apply(&TRIGGER_TEXT, [], Type::Text, span),
            ("sender", Site::Input) => self.apply(&SENDER, [], Type::Integer, span),
            ("polusindex", Site::Input) => self.polus_index(),
            ("message" | "sender" | "polusindex", _) => {
                let error = Diagnostic::error(
                    span,
                    format!("`{name}` has a value only in the input event"),
                );
                self.report(error.help("keep it in a variable there, or pass it as an argument"))
            }
            _ if Builtin::named(name).iter().any(|row| row.parameter_names.is_empty()) => {
                self.call(written)
            }
            _ => self.undeclared(name, span),
        }
    }

    /// Whether `[…]` after this is a group of arguments, as in `Lan[8]`.
    fn takes_arguments(&self, written: &syntax::Expr) -> bool {
        match &written.kind {
            ExprKind::Call(base, _) | ExprKind::Index(base, _) => self.takes_arguments(base),
            ExprKind::Name(name) if self.frame.variables.get(name).is_none() => {
                match self.symbol(name) {
                    Some(Symbol::Declared(id)) => matches!(self.meanings[id], Meaning::Model(_)),
                    symbol => symbol.is_some(),
                }
            }
            _ => false,
        }
    }

    /// The types of the indices that select from a collection, and the type of what they select.
    pub(super) fn indexing(&mut self, ty: &Type, count: usize, span: Span) -> Option<(Type, Type)> {
        let (wanted, index, element) = match ty {
            Type::Array(dimensions, element) => (*dimensions, Type::Integer, (**element).clone()),
            Type::List(element) => (1, Type::Integer, (**element).clone()),
            Type::Map(key, value) => (1, (**key).clone(), (**value).clone()),
            Type::Text => (1, Type::Integer, Type::Char),
            Type::Error => return None,
            _ => {
                let error = Diagnostic::error(span, format!("`{}` has no indices", self.show(ty)));
                let help = matches!(ty, Type::Set(_))
                    .then(|| "walk a set with `foreach`, or use a list or an array".into());
                self.report(Diagnostic { help, ..error });
                return None;
            }
        };
        if count != wanted {
            let wanted = counted(wanted, "index", "indices");
            let message = format!("`{}` takes {wanted}, not {count}", self.show(ty));
            let help = match (count, &element) {
                (1, _) => Some("write the indices in one pair of brackets: `a[i, j]`".into()),
                (2.., inner) if inner.element().is_some() => Some("write `a[i][j]`".into()),
                _ => None,
            };
            self.report(Diagnostic { help, ..Diagnostic::error(span, message) });
            return None;
        }
        Some((index, element))
    }

    fn element(&mut self, mut base: Expr, written: &[Index], span: Span) -> Expr {
        if is_literal(&base) {
            let levels = std::iter::successors(base.ty.element(), |ty| ty.element());
            if let Some((level, element)) = levels.enumerate().take(written.len()).last() {
                let ty = Type::Array(level + 1, Box::new(element.clone()));
                base = self.coerce(base, &ty, span);
            }
        }
        let Some((index_ty, ty)) = self.indexing(&base.ty, written.len(), span) else {
            return Expr::error();
        };
        let mut operands = vec![base];
        for index in written {
            operands.push(match &index.to {
                Some(to) => self.error(
                    index.from.span.to(to.span),
                    "a range cannot stand here; give one index",
                ),
                None => self.expect(&index.from, &index_ty),
            });
        }
        let line = self.line(span);
        match operands[0].kind {
            _ if operands[0].ty == Type::Text => self.apply(&CHAR_AT, operands, ty, span),
            _ if operands[0].calls("Neighbors") => {
                self.apply(&NEIGHBOR, operands.split_off(1), ty, span)
            }
            _ if operands[0].calls("Split") => {
                let arguments = operands.remove(0).operands;
                self.apply(&PIECE, [arguments, operands].concat(), ty, span)
            }
            Kind::WatchedArray => {
                operands[0] = operands[0].operands.remove(0);
                Expr::new(
                    Kind::Watched,
                    vec![Expr::new(Kind::Element, operands, Type::Tap, line)],
                    ty,
                    line,
                )
            }
            _ => Expr::new(Kind::Element, operands, ty, line),
        }
    }

    pub(super) fn find_field(&mut self, ty: &Type, name: &str, span: Span) -> Option<VariableId> {
        let fields = if let Type::Record(record) = ty { self.fields(*record) } else { Vec::new() };
        let variables = &self.program.variables;
        let found = fields.iter().copied().find(|&field| variables[field].name == name);
        if found.is_none() && !ty.is_error() {
            let mut error =
                Diagnostic::error(span, format!("`{}` has no field `{name}`", self.show(ty)));
            if ty.element().is_some() || *ty == Type::Text {
                error = error.help("built-in functions work on it, such as `Length(x)`");
            }
            self.report(error.suggest(
                name,
                self.to_offer(fields.iter().map(|&field| variables[field].name.as_str())),
            ));
        }
        found
    }

    fn field(&mut self, base: Expr, name: &Name) -> Expr {
        match self.find_field(&base.ty, &name.text, name.span) {
            Some(field) => self.member(base, field),
            None => Expr::error(),
        }
    }

    pub(super) fn member(&self, base: Expr, field: VariableId) -> Expr {
        let line = base.line;
        Expr::new(Kind::Field(field), vec![base], self.program.variables[field].ty.clone(), line)
    }
}
