//! What probably happened to a refuted value.

use crate::checker::expr::Expr;

/// How a printed value differs from the right one.
#[derive(Clone, Debug, PartialEq)]
pub enum Cause {
    Sign,
    /// The right value is this times the printed one.
    Factor(Expr),
    /// One part of the formula has the wrong sign.
    PartSign(Expr),
    /// One part of the formula stands for another.
    Part {
        printed: Expr,
        meant: Expr,
    },
    /// A symbol stands for another wherever it occurs.
    Symbol {
        printed: Expr,
        meant: Expr,
    },
    Spurious(Expr),
    /// The term is missing, from the whole or from one part.
    Dropped {
        term: Expr,
        from: Option<Expr>,
    },
    /// The printed value is that of another component.
    OtherComponent(Expr),
    /// The components are right, in the wrong places.
    Order,
    /// These two indices, counted from 1, are exchanged in every printed component of the quantity.
    Transposed(usize, usize),
    /// Every printed component of the quantity has the opposite sign.
    Opposite,
    Several(Vec<Cause>),
}

/// Both sides of a refuted equality as one variable passes through the counterexample.
#[derive(Clone, Debug)]
pub struct Samples {
    pub variable: String,
    pub rows: Vec<Sample>,
    /// The row of the counterexample.
    pub counterexample: usize,
}

#[derive(Clone, Copy, Debug)]
pub struct Sample {
    pub at: f64,
    pub printed: f64,
    pub computed: f64,
}
