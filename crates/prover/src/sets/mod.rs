//! The search for derivations about real sets, and for the points that refute them. See docs/sets.md.

mod angles;
mod atlas;
mod cases;
mod cofactors;
mod derive;
mod flows;
mod given;
mod inclusion;
mod inequalities;
mod nonzero;
mod projection;
mod projectors;
mod proof;
mod search;
mod squares;
mod substitution;
mod units;

use anholon_logic::eval::Session;
use anholon_logic::facts::{Facts, Set};
use anholon_logic::problem::{Goal, Problem, SetTerm};
use anholon_ring::{Conditions, Scalar};
use anholon_statement::certificate::Truth;
use anholon_statement::certificate::{Entry, Evidence, FoundSet, Point};
use anholon_statement::fault::{Fault, Result};

pub use self::derive::{briefly, combination, components, derive};
pub use self::flows::largest;
pub use self::given::derive_from_given;
use self::inclusion::{Judge, Shown};
pub use self::inequalities::note_written_squares;
pub use self::projectors::by_projection;
use super::witness;

/// Evidence for a claim, or evidence against it and the counterexample.
type Decision = Result<(Evidence, Option<Point>)>;

/// The entry for any goal but equalities. The caller fills in its `claim`.
pub fn decide(session: &mut Session, problem: &Problem, hint: &Point) -> Result<Entry> {
    let witness = witness::required(session, problem, hint)?;
    let mut facts = problem.facts.clone();
    let prelude =
        derive::establish(session, &mut facts, &Conditions::of(equations(&problem.goal)), "a set is not defined")?;
    let (mut judge, mut sets) = (Judge { session, problem, facts, hint }, Vec::new());
    let mut resolve = |judge: &mut Judge, term| resolve(judge.session, &judge.facts, term, &mut sets);
    let (evidence, counterexample) = match &problem.goal {
        Goal::Equal(_) => Err(Fault::unproved("an equality is not a claim about sets")),
        Goal::NonZero(values) => judge.non_zero(values),
        Goal::NowhereZero(values) => Ok(match judge.inclusion(std::slice::from_ref(values), &[])? {
            Shown::Holds(mut proofs) => (Evidence::NoZero(proofs.swap_remove(0)), None),
            Shown::FailsAt(point) => (Evidence::Point, Some(point)),
        }),
        Goal::Invariant(field, set) => resolve(&mut judge, set).and_then(|set| judge.invariant(field, &set)),
        Goal::Largest(flow, set) => resolve(&mut judge, set).and_then(|set| judge.is_largest(flow, &set)),
        Goal::Same(a, b) => {
            let (a, b) = (resolve(&mut judge, a)?, resolve(&mut judge, b)?);
            judge.same(&a, &b)
        }
        Goal::Projects(from, eliminated, onto) => {
            let (from, onto) = (resolve(&mut judge, from)?, resolve(&mut judge, onto)?);
            judge.projects(&from, eliminated, &onto)
        }
    }?;
    let verdict = if counterexample.is_some() { Truth::Refuted } else { Truth::Verified };
    let point = counterexample.unwrap_or(witness);
    Ok(Entry { prelude, sets, ..Entry::new(verdict, point, evidence) })
}

/// The equations of the sets that a goal writes out.
fn equations(goal: &Goal) -> Vec<&Scalar> {
    let (flow, terms) = match goal {
        Goal::Invariant(_, set) => (None, vec![set]),
        Goal::Largest(flow, set) => (Some(flow), vec![set]),
        Goal::Same(a, b) | Goal::Projects(a, _, b) => (None, vec![a, b]),
        _ => (None, Vec::new()),
    };
    let pieces = terms.into_iter().flat_map(|term| match term {
        SetTerm::Pieces(set) => &set[..],
        SetTerm::Largest(flow) => std::slice::from_ref(&flow.equations),
    });
    pieces.chain(flow.map(|flow| &flow.equations)).flatten().collect()
}

/// The pieces of a set, which are searched for if it is a largest invariant one.
fn resolve(session: &mut Session, facts: &Facts, term: &SetTerm, found: &mut Vec<FoundSet>) -> Result<Set> {
    match term {
        SetTerm::Pieces(set) => Ok(set.clone()),
        SetTerm::Largest(flow) => {
            let set = largest(session, facts, flow)?;
            let read = |piece: &Vec<_>| piece.iter().map(|equation| session.hint(facts, equation)).collect();
            let pieces = set.pieces.iter().map(read).collect();
            found.push(set);
            pieces
        }
    }
}
