//! Shorthands for making formulas.

use num_bigint::{BigInt, Sign};

use crate::expr::{Expr, Relation};

impl Expr {
    pub fn integer(value: impl Into<BigInt>) -> Self {
        match value.into().into_parts() {
            (Sign::Minus, size) => Self::Negate(Self::Number(size).into()),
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
        Self::Relation(relation, left.into(), right.into())
    }
}
