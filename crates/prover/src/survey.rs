//! A short cut in scouting one large value. The searches that it needs lie, as a rule, in the obligations and the
//! inverses that it rests on, so only those are evaluated, and the bulk of the arithmetic is done once, by the kernel.

use anholon_logic::prelude::*;
use anholon_theories::BUILT_IN;

use crate::advisor::factors;
use crate::plan::Reach;

/// Whether the formula itself may need a factor or a witness.
fn asks(formula: &Expr) -> bool {
    match formula {
        Expr::Quotient(_, below) | Expr::Power(_, below) if !matches!(**below, Expr::Number(_)) => true,
        Expr::Call(name, _)
            if FUNCTIONS.contains(&&name[..]) || ["inverse", "subs", "found", "data"].contains(&&name[..]) =>
        {
            true
        }
        _ => formula.parts().any(asks),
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
        return formula.parts().try_for_each(|part| visit(session, part, env, seen));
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

/// Whether the claim only adds, multiplies and differentiates the user's own formulas, so that there is nothing to scout.
pub fn is_polynomial(world: &World, claim: &Claim) -> bool {
    fn has_name(formula: &Expr, is_sought: &impl Fn(&str) -> bool) -> bool {
        formula.as_call().is_some_and(|call| is_sought(call.0)) || formula.parts().any(|part| has_name(part, is_sought))
    }
    let families = &world.statement.symbols.families;
    let is_theirs = |name: &str| {
        BUILT_IN.is_public(name) && !world.user.contains_key(name)
            || families.iter().any(|family| family.1.iter().any(|own| own == name))
    };
    let is_plain = claim.on.is_none() && claim.restrictions.is_empty() && claim.given.is_empty();
    is_plain && matches!(claim.asserts, Assertion::Equal { .. }) && {
        let Reach { shared, own, .. } = Reach::of(world, claim);
        own.into_iter().chain(shared).all(|formula| !asks(formula) && !has_name(formula, &is_theirs))
    }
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
