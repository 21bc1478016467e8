//! Formulas, and the strict plain syntax in which certificates and theories write them.

use std::sync::Arc;

use num_bigint::BigUint;

use crate::prelude::*;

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
        ["=", "!=", "<", "<=", ">", ">="][self as usize]
    }
}

/// Printing a formula and parsing the text gives a formula with the same value and conditions. Operands are shared, so
/// that a copy of a large value is cheap.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(into = "String", try_from = "String")]
pub enum Expr {
    Number(BigUint),
    Name(String),
    Negate(Arc<Expr>),
    /// A subtracted term is a `Negate`.
    Sum(Vec<Expr>),
    Product(Vec<Expr>),
    Quotient(Arc<Expr>, Arc<Expr>),
    Power(Arc<Expr>, Arc<Expr>),
    Call(String, Vec<Expr>),
    Index(Arc<Expr>, Vec<Expr>),
    Array(Vec<Expr>),
    Relation(Relation, Arc<Expr>, Arc<Expr>),
    /// `1..3`, both ends included.
    Range(Arc<Expr>, Arc<Expr>),
    /// `c in 1..3`, where an index is bound.
    In(String, Arc<Expr>),
    /// `:`, a whole axis in a slice.
    All,
    /// `"..."`, the message of a theory's requirement.
    Text(String),
}

impl Expr {
    /// A name counts as a call with no arguments.
    pub fn as_call(&self) -> Option<(&str, &[Self])> {
        match self {
            Self::Name(name) => Some((name, &[])),
            Self::Call(name, arguments) => Some((name, arguments)),
            _ => None,
        }
    }

    /// An operand by itself. It is copied only if it is shared.
    pub fn owned(self: Arc<Self>) -> Self {
        Arc::unwrap_or_clone(self)
    }

    /// The formulas directly inside it.
    #[inline]
    pub fn parts(&self) -> impl DoubleEndedIterator<Item = &Self> {
        let (first, rest): (Option<&Self>, &[Self]) = match self {
            Self::Number(_) | Self::Name(_) | Self::All | Self::Text(_) => (None, &[]),
            Self::Negate(a) | Self::In(_, a) => (Some(a), &[]),
            Self::Sum(all) | Self::Product(all) | Self::Call(_, all) | Self::Array(all) => (None, all),
            Self::Quotient(a, b) | Self::Power(a, b) | Self::Relation(_, a, b) | Self::Range(a, b) => {
                (Some(a), std::slice::from_ref(b))
            }
            Self::Index(base, indices) => (Some(base), indices),
        };
        first.into_iter().chain(rest)
    }

    pub fn children(&self) -> Vec<&Self> {
        self.parts().collect()
    }

    pub fn mentions(&self, name: &str) -> bool {
        matches!(self, Self::Name(own) if own == name) || self.parts().any(|part| part.mentions(name))
    }
}
