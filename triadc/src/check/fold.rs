//! Arithmetic on constants. What would fail is left for the run to report, if it gets there.

use crate::builtins::Operation;
use crate::ir::Constant::{self, *};
use crate::ir::{Expr, Type};

pub fn operation(operation: &Operation, operands: &[Expr]) -> Option<Constant> {
    let folded = match operands {
        [a] => match (operation.name, a.constant()?) {
            ("NEGATED", Integer(a)) => Integer(a.checked_neg()?),
            ("NEGATE", Real(a)) => Real(-a),
            ("INVERT", Boolean(a)) => Boolean(!a),
            _ => return None,
        },
        [a, b] => match (operation.name, a.constant()?, b.constant()?) {
            ("PLUS", Integer(a), Integer(b)) => Integer(a.checked_add(*b)?),
            ("MINUS", Integer(a), Integer(b)) => Integer(a.checked_sub(*b)?),
            ("TIMES", Integer(a), Integer(b)) => Integer(a.checked_mul(*b)?),
            ("QUOTIENT", Integer(a), Integer(b)) => Integer(a.checked_div(*b)?),
            ("REMAINDER", Integer(a), Integer(b)) => Integer(a.checked_rem(*b)?),
            ("POWER", Integer(a), Integer(b)) => Integer(a.checked_pow(u32::try_from(*b).ok()?)?),
            ("ADD", Real(a), Real(b)) => Real(a + b),
            ("SUBTRACT", Real(a), Real(b)) => Real(a - b),
            ("MULTIPLY", Real(a), Real(b)) => Real(a * b),
            ("DIVIDE", Real(a), Real(b)) => Real(a / b),
            _ => return None,
        },
        _ => return None,
    };
    // Rust has no literal for these.
    Some(folded).filter(|value| !matches!(value, Real(real) if !real.is_finite()))
}

pub fn conversion(value: &Expr, to: &Type) -> Option<Constant> {
    match (value.constant()?, to) {
        (Integer(value), Type::Real) => Some(Real(*value as f64)),
        (Real(value), Type::Integer) if value.abs() < 9e18 => Some(Integer(*value as i64)),
        _ => None,
    }
}
