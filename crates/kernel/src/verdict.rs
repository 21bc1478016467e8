//! What the checker concludes. Only the checker can make a `Ruling`.

use crate::prelude::*;

/// An entry was accepted: its verdict, conditions, points and computed values are all as it says.
#[derive(Clone, Debug)]
pub struct Ruling {
    /// The verdict on each equation, but for those left open in a claim that another one refutes.
    pub components: Vec<Option<Truth>>,
    /// The lemmas taken on trust.
    pub lemmas: Vec<String>,
    /// What goes wrong at the entry's point, if that refutes the claim.
    pub reason: Option<&'static str>,
    pub(super) _sealed: (),
}
