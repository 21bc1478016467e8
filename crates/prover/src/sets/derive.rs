//! Derivations from facts to their goal: the methods of search, tried in turn with growing budgets.

use anholon_algebra::Exhausted;
use anholon_logic::eval::Session;
use anholon_logic::facts::Facts;
use anholon_ring::{Condition, Conditions, Scalar, Signs};
use anholon_scout::render::Render;
use anholon_statement::certificate::{Derivation, Step};
use anholon_statement::fault::{Fault, FaultKind, Result};

use super::angles::bound_angles;
use super::atlas::{Atlas, Ranking};
use super::search::{Method, Region, Search};

/// The work of a search that is only worth making if it is short.
const BRIEF_WORK: usize = 150_000;

/// Parameters make the better coefficients as a rule, but either ranking can be much the faster.
pub const ATTEMPTS: [(Ranking, usize); 4] = [
    (Ranking::UnitCoefficients, 2_000_000),
    (Ranking::Flat, 2_000_000),
    (Ranking::UnitCoefficients, 30_000_000),
    (Ranking::Flat, 15_000_000),
];

pub enum Finding {
    Proved(Derivation),
    /// Where a counterexample may be.
    Open(Vec<Region>),
}

impl Finding {
    pub fn proved(self) -> Option<Derivation> {
        if let Self::Proved(steps) = self { Some(steps) } else { None }
    }
}

/// Steps from the facts to their goal, or to a contradiction.
pub fn derive(session: &mut Session, facts: &Facts) -> Result<Option<Derivation>> {
    // Differential equations are seldom inconsistent, and finding out that they are not is long.
    if facts.goal.is_empty() && !facts.given.is_empty() {
        return briefly(session, facts).map(Finding::proved);
    }
    examine(session, facts).map(Finding::proved)
}

/// For what must be derivable if the search has gone right.
pub fn insist(session: &mut Session, facts: &Facts, what: &str) -> Result<Derivation> {
    derive(session, facts)?.ok_or_else(|| Fault::unproved(format!("no proof was found that {what}")))
}

pub fn examine(session: &mut Session, facts: &Facts) -> Result<Finding> {
    let plain =
        unless_long(session, |session| run(session, facts, Method::Ideal, Ranking::UnitCoefficients, BRIEF_WORK))?;
    if let Some(Finding::Proved(steps)) = plain {
        return Ok(Finding::Proved(steps));
    }
    let mut facts = facts.clone();
    let bounds = bound_angles(session, &mut facts)?;
    Ok(match in_turn(session, |session, ranking, work| run(session, &facts, Method::Cases, ranking, work))? {
        Finding::Proved(steps) => Finding::Proved([bounds, steps].concat()),
        open => open,
    })
}

/// The goal as a combination of the zeros, with no cases.
pub fn combination(session: &mut Session, facts: &Facts) -> Result<Option<Derivation>> {
    by_ideal(session, facts, ATTEMPTS[0].1)
}

pub fn by_ideal(session: &mut Session, facts: &Facts, work: usize) -> Result<Option<Derivation>> {
    let finding = unless_long(session, |session| run(session, facts, Method::Ideal, Ranking::UnitCoefficients, work))?;
    Ok(finding.and_then(Finding::proved))
}

/// Simpler equations for the parts into which the real zeros fall. It may miss some, or all.
pub fn components(session: &mut Session, facts: &Facts) -> Result<Vec<Vec<Scalar>>> {
    Ok(match briefly(session, &Facts { given: Vec::new(), goal: Vec::new(), ..facts.clone() })? {
        Finding::Proved(_) => Vec::new(),
        Finding::Open(regions) => regions.into_iter().map(|region| region.zeros).collect(),
    })
}

/// Gives up early, and then names no region.
pub fn briefly(session: &mut Session, facts: &Facts) -> Result<Finding> {
    let finding =
        unless_long(session, |session| run(session, facts, Method::Cases, Ranking::UnitCoefficients, BRIEF_WORK))?;
    Ok(finding.unwrap_or(Finding::Open(Vec::new())))
}

/// The result of a search, unless it reaches a limit other than that of time.
pub fn unless_long<'a, T>(
    session: &mut Session<'a>,
    search: impl FnOnce(&mut Session<'a>) -> Result<T>,
) -> Result<Option<T>> {
    match search(session) {
        Err(fault) if fault.kind == FaultKind::Limit && !is_late(session) => Ok(None),
        result => result.map(Some),
    }
}

fn is_late(session: &Session) -> bool {
    session.ring.meter.deadline.is_past()
}

/// The first attempt that ends within its budget, or else the fault of the one that had the most.
pub fn in_turn<'a, T>(
    session: &mut Session<'a>,
    search: impl Fn(&mut Session<'a>, Ranking, usize) -> Result<T>,
) -> Result<T> {
    let mut longest = (0, Fault::from(Exhausted));
    for (ranking, work) in ATTEMPTS {
        match search(session, ranking, work) {
            Err(fault) if fault.kind == FaultKind::Limit && !is_late(session) => {
                longest = if work > longest.0 { (work, fault) } else { longest }
            }
            result => return result,
        }
    }
    Err(longest.1)
}

/// Adds the progress made to a limit that a search has reached.
pub fn stopped(search: &Search, fault: Fault, progress: &str) -> Fault {
    if fault.kind != FaultKind::Limit {
        return fault;
    }
    let cause = if is_late(search.session) { "the time limit was reached" } else { &fault.message };
    let (zeros, closed) = (search.zeros.len(), search.closed);
    Fault::limit(format!("{cause} (equations derived: {zeros}; cases closed: {closed}{progress})"))
}

fn run(session: &mut Session, facts: &Facts, method: Method, ranking: Ranking, work: usize) -> Result<Finding> {
    if session.reached(facts)? {
        return Ok(Finding::Proved(Vec::new()));
    }
    let (mut search, mut case) = Search::new(session, facts, method, Atlas::new(ranking), work)?;
    let explored = search.take_given(&mut case, &facts.given).and_then(|()| search.explore(&mut case));
    match explored {
        Ok(Some(proof)) => search.derivation(&proof).map(Finding::Proved),
        Err(fault) if search.open.is_empty() => Err(stopped(&search, fault, "")),
        _ => Ok(Finding::Open(search.open)),
    }
}

/// A strict inequality that implies a condition, as the scalar that is to be positive or not zero.
pub fn strict(condition: &Condition) -> (Scalar, Signs) {
    match condition.signs {
        Signs::NON_ZERO => (condition.poly.clone().into(), Signs::NON_ZERO),
        signs if signs.within(Signs::NON_POSITIVE) => (condition.poly.negated().into(), Signs::POSITIVE),
        _ => (condition.poly.clone().into(), Signs::POSITIVE),
    }
}

/// Makes it known that a scalar is positive or not zero, if `otherwise` deals with the case that it is not.
pub fn exclude<'a>(
    session: &mut Session<'a>,
    facts: &mut Facts,
    (x, signs): (Scalar, Signs),
    otherwise: impl FnOnce(&mut Session<'a>, Facts) -> Result<Option<Derivation>>,
) -> Result<Option<Step>> {
    let (of, mut other) = (session.ring.render(&x), facts.clone());
    if signs == Signs::NON_ZERO {
        other.zeros.push(x.clone());
    } else {
        session.learn(&mut other, &x, Signs::NON_POSITIVE)?;
    }
    let Some(otherwise) = otherwise(session, other)? else { return Ok(None) };
    session.learn(facts, &x, signs)?;
    Ok(Some(if signs == Signs::NON_ZERO { Step::NonZero { of, otherwise } } else { Step::Positive { of, otherwise } }))
}

/// Steps after which the conditions are evident: wherever one fails, the goal is reached without the flow.
pub fn establish(
    session: &mut Session,
    facts: &mut Facts,
    conditions: &Conditions,
    trouble: &str,
) -> Result<Vec<Step>> {
    let mut steps = Vec::new();
    session.ring.known.clone_from(&facts.known);
    for condition in session.ring.open_conditions(conditions)? {
        let otherwise = |session: &mut Session, other| derive(session, &Facts { flow: None, ..other });
        steps.push(exclude(session, facts, strict(&condition), otherwise)?.ok_or_else(|| {
            let needed = session.ring.render_condition(&condition.poly, condition.signs);
            Fault::unproved(format!("{trouble} unless {needed}; put that in `assume` or `where`"))
        })?);
    }
    Ok(steps)
}
