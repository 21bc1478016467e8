//! The search for derivations about real sets.

use crate::checker::certificate::{Derivation, Entry, FoundSet, Point};
use crate::checker::eval::Session;
use crate::checker::fault::{Fault, Result};
use crate::checker::rules::facts::Facts;
use crate::checker::rules::problem::{Flow, Problem};

/// Steps from the facts to their goal, or to a contradiction.
pub fn derive(session: &mut Session, facts: &Facts) -> Result<Option<Derivation>> {
    Ok(session.reached(facts)?.then(Vec::new))
}

/// The entry for any goal but equalities. The caller fills in its `claim`.
pub fn decide(_: &mut Session, _: &Problem, _hint: &Point) -> Result<Entry> {
    Err(Fault::unproved("no search for this property is written yet"))
}

/// The largest invariant set within the flow's equations.
pub fn largest(_: &mut Session, _: &Facts, _: &Flow) -> Result<FoundSet> {
    Err(Fault::unproved("no search for invariant sets is written yet"))
}
