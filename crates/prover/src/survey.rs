//! A short cut in scouting one large value. The searches that it needs lie, as a rule, in the obligations and the
//! inverses that it rests on, so only those are evaluated, and the bulk of the arithmetic is done once, by the kernel.

use anholon_logic::prelude::*;

use crate::advisor::factors;

/// Whether the formula itself may need a factor or a witness.
fn asks(formula: &Expr) -> bool {
    match formula {
        Expr::Quotient(_, below) | Expr::Power(_, below) if !matches!(**below, Expr::Number(_)) => true,
        Expr::Call(name, _)
            if FUNCTIONS.contains(&&name[..]) || ["inverse", "subs", "found", "data"].contains(&&name[..]) =>
        {
            true
        }
        _ => formula.children().into_iter().any(asks),
    }
}

/// A fault is passed over: it may lie in a case that does not apply, and if not, the kernel meets it too.
fn visit<'a>(session: &mut Session<'a>, formula: &Expr, env: &Env, seen: &mut BTreeSet<String>) -> Result<()> {
    let Some((definition, arguments)) = session.definition(formula, env) else {
        if let Some(("if", [test, yes, no])) = formula.as_call()
            && let Some(holds) = attempt(session.comparison(test, env))?
        {
            return visit(session, if holds { yes } else { no }, env, seen);
        }
        return formula.children().into_iter().try_for_each(|part| visit(session, part, env, seen));
    };
    if !seen.insert(formula.to_string()) {
        return Ok(());
    }
    if asks(definition.body) || definition.scope == Scope::User {
        attempt(session.evaluate(formula, env))?;
    } else if let Some(inner) = attempt(session.bind(&definition, arguments, env))? {
        visit(session, definition.body, &inner, seen)?;
    }
    Ok(())
}

/// The formula whose value the claim asks for, if it only joins, indexes and multiplies definitions.
pub fn subject(claim: &Claim) -> Option<&Expr> {
    let Assertion::Equal { quantity, printed, .. } = &claim.asserts else { return None };
    Some(quantity).filter(|_| quantity == printed && !asks(quantity))
}

pub fn survey(session: &mut Session, formula: &Expr) -> Result<()> {
    session.enter()?;
    visit(session, formula, &Env::USER, &mut BTreeSet::new())
}

/// Whether every denominator of the goal is split as far as a whole scouting would have split it.
pub fn has_missed_nothing(scout: &Ring, ring: &Ring, problem: &Problem) -> bool {
    let Goal::Equal(all) = &problem.goal else { return false };
    let denominators = all.equations.iter().flat_map(|own| &own.quantity.denominator).map(|own| ring.factor(own.0));
    let polys: rustc_hash::FxHashSet<_> = denominators
        .chain(ring.conditions_in(&problem.conditions).filter(|own| own.signs == Signs::NON_ZERO).map(|own| &own.poly))
        .collect();
    let advised: BTreeSet<_> = scout.advice.iter().map(|poly| scout.digest(&[], &[poly.primitive().into()])).collect();
    let is_advised = |poly: &Poly| {
        [poly.clone(), poly.negated()].into_iter().any(|own| advised.contains(&ring.digest(&[], &[own.into()])))
    };
    polys.into_iter().all(|poly| is_advised(poly) || matches!(factors(poly, &ring.meter.deadline)[..], [] | [(_, 1)]))
}
