//! Formulas as text in the strict syntax. No verdict depends on this: the checker only reads.

use std::fmt::{self, Display, Formatter};

use crate::expr::Expr;

impl Expr {
    fn binding(&self) -> u8 {
        match self {
            Self::Relation(..) | Self::In(..) => 0,
            Self::Range(..) => 1,
            Self::Sum(_) => 2,
            Self::Negate(_) => 3,
            Self::Product(_) | Self::Quotient(..) => 4,
            Self::Power(..) => 5,
            _ => 6,
        }
    }
}

/// A formula that takes brackets if it binds less tightly than this.
struct Operand<'a>(&'a Expr, u8);

impl Display for Operand<'_> {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        if self.0.binding() < self.1 { write!(f, "({})", self.0) } else { self.0.fmt(f) }
    }
}

fn list(items: &[Expr], separator: &str) -> String {
    items.iter().map(Expr::to_string).collect::<Vec<_>>().join(separator)
}

impl Display for Expr {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        match self {
            Self::Number(number) => number.fmt(f),
            Self::Name(name) => f.write_str(name),
            Self::Negate(a) => write!(f, "-{}", Operand(a, 4)),
            Self::Sum(terms) => terms.iter().enumerate().try_for_each(|(place, term)| match (place, term) {
                (0, _) => Operand(term, 3).fmt(f),
                (_, Self::Negate(a)) => write!(f, " - {}", Operand(a, 4)),
                _ => write!(f, " + {}", Operand(term, 3)),
            }),
            Self::Product(factors) => factors.iter().enumerate().try_for_each(|(place, factor)| match place {
                0 => Operand(factor, 4).fmt(f),
                _ => write!(f, "*{}", Operand(factor, 5)),
            }),
            Self::Quotient(a, b) => write!(f, "{}/{}", Operand(a, 4), Operand(b, 5)),
            Self::Power(a, b) => write!(f, "{}^{}", Operand(a, 6), Operand(b, 6)),
            Self::Call(name, arguments) => write!(f, "{name}({})", list(arguments, ", ")),
            Self::Index(base, indices) if matches!(**base, Self::Index(..)) => {
                write!(f, "({base})[{}]", list(indices, ","))
            }
            Self::Index(base, indices) => write!(f, "{}[{}]", Operand(base, 6), list(indices, ",")),
            Self::Array(items) => write!(f, "[{}]", list(items, ", ")),
            Self::Relation(relation, a, b) => {
                write!(f, "{} {} {}", Operand(a, 1), relation.spelling(), Operand(b, 1))
            }
            Self::Range(a, b) => write!(f, "{}..{}", Operand(a, 2), Operand(b, 2)),
            Self::In(name, range) => write!(f, "{name} in {}", Operand(range, 1)),
            Self::All => f.write_str(":"),
            Self::Text(text) => write!(f, "\"{text}\""),
        }
    }
}

impl From<Expr> for String {
    fn from(formula: Expr) -> Self {
        formula.to_string()
    }
}
