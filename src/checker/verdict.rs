//! What the checker concludes. Only this module's parent can make a `Judgement`.

use crate::checker::prelude::*;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Truth {
    Verified,
    Refuted,
}

/// A verdict that the checker has accepted.
#[derive(Clone, Debug)]
pub struct Judgement {
    pub truth: Truth,
    /// What the verdict needs beyond the assumptions and the claim's own `where`.
    pub conditions: Vec<Expr>,
    /// The names of the lemmas taken on trust.
    pub lemmas: Vec<String>,
    /// The value of the claim's quantity.
    pub computed: Option<Expr>,
    /// The components of an array claim, or of the conditions that make up a property.
    pub components: Vec<Component>,
    pub counterexample: Option<Counterexample>,
    pub(super) _sealed: (),
}

#[derive(Clone, Debug)]
pub struct Component {
    /// For a property, the condition that this component belongs to.
    pub part: Option<String>,
    pub index: Vec<i64>,
    /// `None` for a component left open in a claim that another one refutes.
    pub truth: Option<Truth>,
    pub computed: Option<Expr>,
    pub counterexample: Option<Counterexample>,
}

#[derive(Clone, Debug)]
pub struct Counterexample {
    pub point: Point,
    /// The printed and the computed value there, rounded.
    pub values: Option<(f64, f64)>,
    /// What goes wrong at the point, when it is more than that two values differ.
    pub reason: Option<String>,
}
