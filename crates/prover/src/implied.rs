//! Conditions that can never fail. Each is derived from the hypotheses and the other conditions, and left out.

use anholon_logic::prelude::*;
use anholon_scout::render::Render;

use crate::sets;

/// With more conditions than this, all are listed.
const CONDITIONS: usize = 12;
/// A longer polynomial is not held against the constraints.
const TERMS: usize = 60;

/// The conditions that are needed, and the steps that give the others.
pub fn needed(session: &mut Session, problem: &Problem, all: Vec<Expr>) -> Result<(Vec<Expr>, Vec<Step>)> {
    let is_misread = session.ring.has_radicals && attempt(replay(session, problem, &all, &[]))?.is_none();
    let all = if is_misread { as_they_are(session, problem)? } else { all };
    session.ring.known.clone_from(&problem.facts.known);
    let is_candidate = |condition: &Expr| is_constrained(problem) || has_two_angles(condition);
    if all.len() > CONDITIONS || !all.iter().any(is_candidate) {
        return Ok((all, Vec::new()));
    }
    let (mut kept, mut steps) = (all.clone(), Vec::new());
    for place in (0..all.len()).rev().filter(|&place| is_candidate(&all[place])) {
        let others = [&kept[..place], &kept[place + 1..]].concat();
        let Some(step) = attempt(derived(session, problem, &all[place], &others))?.flatten() else { continue };
        let more = [&[step][..], &steps].concat();
        if attempt(replay(session, problem, &others, &more))?.is_some() {
            (kept, steps) = (others, more);
        }
    }
    session.ring.known.clone_from(&problem.facts.known);
    Ok((kept, steps))
}

/// With roots within roots, a shorter list may not give the checker all that it stands for.
fn as_they_are(session: &mut Session, problem: &Problem) -> Result<Vec<Expr>> {
    let ring = &mut session.ring;
    ring.known.clear();
    ring.assume(&problem.hypotheses);
    let open = ring.open_conditions(&problem.conditions)?;
    Ok(open.iter().map(|own| ring.render_condition(&own.poly, own.signs)).collect())
}

fn is_constrained(problem: &Problem) -> bool {
    !problem.spaces.is_empty() && !problem.facts.zeros.is_empty()
}

/// The ring bounds the sine of one angle by itself, but has that of a difference expanded.
fn has_two_angles(formula: &Expr) -> bool {
    matches!(formula.as_call(), Some(("sin" | "cos", [Expr::Sum(_)]))) || formula.parts().any(has_two_angles)
}

fn facts_with(session: &mut Session, problem: &Problem, listed: &[Expr]) -> Result<Facts> {
    session.ring.known.clear();
    session.ring.assume(&problem.hypotheses);
    let mut stated = Conditions::default();
    for condition in listed {
        stated.add(&session.relation(condition, &Env::PROOF)?.conditions);
    }
    session.ring.assume(&stated);
    session.without_conditions(problem)
}

fn replay(session: &mut Session, problem: &Problem, listed: &[Expr], steps: &[Step]) -> Result<()> {
    let mut facts = facts_with(session, problem, listed)?;
    session.advance(&mut facts, steps)?;
    session.ring.known = facts.known;
    session.ring.admit(&problem.conditions)
}

/// The step by which `of != 0` or `of > 0` follows.
fn derived(session: &mut Session, problem: &Problem, condition: &Expr, others: &[Expr]) -> Result<Option<Step>> {
    let Expr::Relation(relation, of, _) = condition else { return Ok(None) };
    let mut facts = facts_with(session, problem, others)?;
    let (x, of) = (session.hint(&facts, of)?, (**of).clone());
    let is_tied = |zero: &Scalar| {
        let own = session.ring.unknowns(zero);
        session.ring.unknowns(&x).iter().any(|g| own.contains(g))
    };
    let is_worthwhile =
        is_constrained(problem) && x.numerator.terms().len() <= TERMS && facts.zeros.iter().any(is_tied);
    let searched = |session: &mut Session, facts: &Facts| match is_worthwhile {
        true => sets::briefly(session, facts).map(|finding| finding.proved()),
        false => Ok(None),
    };
    if *relation == Relation::NotEqual {
        facts.zeros.push(x);
        let otherwise = match by_signs(session, &facts, &of)? {
            None => searched(session, &facts)?,
            found => found,
        };
        return Ok(otherwise.map(|otherwise| Step::NonZero { of, otherwise }));
    }
    session.learn(&mut facts, &x, Signs::NON_POSITIVE)?;
    Ok(searched(session, &facts)?.map(|otherwise| Step::Positive { of, otherwise }))
}

/// If the terms of the last zero have one sign as it is written, each is 0, which one of them is not.
fn by_signs(session: &mut Session, facts: &Facts, written: &Expr) -> Result<Option<Derivation>> {
    let Expr::Sum(terms) = written else { return Ok(None) };
    let last = facts.zeros.len() - 1;
    let squares = Step::Squares { combination: vec![(last, Expr::integer(1))], terms: terms.clone() };
    for (place, term) in terms.iter().enumerate() {
        let value = session.hint(facts, term)?;
        if session.sign_at(facts, &value)? == Signs::POSITIVE {
            let (combination, unit) = (vec![(last + 1 + place, Expr::integer(1))], term.clone());
            let steps = vec![squares, Step::Product { combination, unit, factors: Vec::new(), cases: Vec::new() }];
            return Ok(attempt(session.derive(facts.clone(), &steps))?.map(|()| steps));
        }
    }
    Ok(None)
}
