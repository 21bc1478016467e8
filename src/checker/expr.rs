//! Formulas, and the strict plain syntax in which certificates and theories write them.

use num_bigint::{BigInt, BigUint, Sign};
use std::fmt::{self, Display, Formatter};

use crate::checker::prelude::*;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Relation {
    Equal,
    NotEqual,
    Less,
    AtMost,
    Greater,
    AtLeast,
}

impl Relation {
    /// Longer spellings come before their prefixes.
    pub const ALL: [Self; 6] = [Self::NotEqual, Self::AtMost, Self::AtLeast, Self::Equal, Self::Less, Self::Greater];

    pub fn spelling(self) -> &'static str {
        match self {
            Self::Equal => "=",
            Self::NotEqual => "!=",
            Self::Less => "<",
            Self::AtMost => "<=",
            Self::Greater => ">",
            Self::AtLeast => ">=",
        }
    }
}

/// Printing a formula and parsing the text gives a formula with the same value and conditions.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(into = "String", try_from = "String")]
pub enum Expr {
    Number(BigUint),
    Name(String),
    Negate(Box<Expr>),
    /// A subtracted term is a `Negate`.
    Sum(Vec<Expr>),
    Product(Vec<Expr>),
    Quotient(Box<Expr>, Box<Expr>),
    Power(Box<Expr>, Box<Expr>),
    Call(String, Vec<Expr>),
    Index(Box<Expr>, Vec<Expr>),
    Array(Vec<Expr>),
    Relation(Relation, Box<Expr>, Box<Expr>),
    /// `1..3`, both ends included.
    Range(Box<Expr>, Box<Expr>),
    /// `c in 1..3`, where an index is bound.
    In(String, Box<Expr>),
    /// `:`, a whole axis in a slice.
    All,
    /// `"..."`, the message of a theory's requirement.
    Text(String),
}

impl Expr {
    pub fn integer(value: impl Into<BigInt>) -> Self {
        match value.into().into_parts() {
            (Sign::Minus, size) => Self::Negate(Box::new(Self::Number(size))),
            (_, size) => Self::Number(size),
        }
    }

    pub fn name(name: &str) -> Self {
        Self::Name(name.into())
    }

    pub fn call(name: &str, arguments: impl Into<Vec<Self>>) -> Self {
        Self::Call(name.into(), arguments.into())
    }

    pub fn relation(relation: Relation, left: Self, right: Self) -> Self {
        Self::Relation(relation, Box::new(left), Box::new(right))
    }

    /// A name counts as a call with no arguments.
    pub fn as_call(&self) -> Option<(&str, &[Self])> {
        match self {
            Self::Name(name) => Some((name, &[])),
            Self::Call(name, arguments) => Some((name, arguments)),
            _ => None,
        }
    }

    pub fn children(&self) -> Vec<&Self> {
        match self {
            Self::Number(_) | Self::Name(_) | Self::All | Self::Text(_) => Vec::new(),
            Self::Negate(a) | Self::In(_, a) => vec![a],
            Self::Sum(all) | Self::Product(all) | Self::Call(_, all) | Self::Array(all) => all.iter().collect(),
            Self::Quotient(a, b) | Self::Power(a, b) | Self::Relation(_, a, b) | Self::Range(a, b) => {
                vec![a, b]
            }
            Self::Index(base, indices) => std::iter::once(&**base).chain(indices).collect(),
        }
    }

    pub fn mentions(&self, name: &str) -> bool {
        matches!(self, Self::Name(own) if own == name) || self.children().iter().any(|part| part.mentions(name))
    }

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
