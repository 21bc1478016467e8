//! The search for Lagrangians. What it finds is put into the formula under a quantity of the theory that
//! differentiates it, so nothing here is trusted.

mod integrate;
mod lagrangian;
pub(crate) mod linear;
mod multiplier;

use anholon_logic::eval::value::Value;
use anholon_logic::eval::{Env, Session};
use anholon_logic::world::World;
use anholon_ring::Scalar;
use anholon_statement::expr::Expr;
use anholon_statement::fault::{Fault, Result};
use anholon_statement::limits::Deadline;
use anholon_statement::statement::Statement;
use anholon_theories::{BUILT_IN, Scope};

pub use self::integrate::antiderivative;
use super::bases;
use super::pretty::pretty;
use crate::rewrite::children_mut;

const SEARCHES: [&str; 4] = ["found_lagrangian", "lagrangian_of", "found_density", "found_hamiltonising_factor"];

/// The formula with each search replaced by its result, and the result's test.
pub fn with_lagrangians(statement: &Statement, formula: &Expr, deadline: &Deadline) -> Result<Expr> {
    let mut formula = formula.clone();
    if has_search(&formula) {
        let mut session = bases::session_for(&World::new(statement, &BUILT_IN, None)?, &formula, deadline)?;
        replace_searches(&mut session, &mut formula)?;
    }
    Ok(formula)
}

fn has_search(formula: &Expr) -> bool {
    formula.as_call().is_some_and(|call| SEARCHES.contains(&call.0)) || formula.parts().any(has_search)
}

fn replace_searches(session: &mut Session, formula: &mut Expr) -> Result<()> {
    children_mut(formula).into_iter().try_for_each(|part| replace_searches(session, part))?;
    let built_in = session.definition(formula, &Env::USER).filter(|own| own.0.scope == Scope::Theory);
    *formula = match built_in.map(|(definition, arguments)| (definition.name, arguments)) {
        Some(("lagrangian_of", [point])) => of_point(session, point)?,
        Some(("found_lagrangian", [])) => of_system(session)?,
        Some(("found_density", [])) => of_factors(session, "invariant_density", "density_factors")?,
        Some(("found_hamiltonising_factor", [])) => {
            of_factors(session, "hamiltonising_factor", "hamiltonising_factors")?
        }
        _ => return Ok(()),
    };
    Ok(())
}

/// The quantity that makes a product of powers, for the list of functions that the theory's search gives.
fn of_factors(session: &mut Session, product: &str, search: &str) -> Result<Expr> {
    let found = theory(session, search)?;
    let factors = found.items.iter().map(|factor| pretty(&mut session.ring, factor)).collect::<Result<_>>()?;
    Ok(Expr::call(product, [Expr::Array(factors)]))
}

fn of_point(session: &mut Session, point: &Expr) -> Result<Expr> {
    let value = session.evaluate(point, &Env::USER)?;
    let found = lagrangian::generating(session, &value.items)?;
    Ok(Expr::call("lagrangian_on", [point.clone(), pretty(&mut session.ring, &found)?]))
}

fn of_system(session: &mut Session) -> Result<Expr> {
    let has = |key| session.world.statement.system.contains_key(key);
    let (has_momenta, has_multiplier) = (has("momenta"), has("multiplier"));
    if has_momenta {
        return of_point(session, &built_in(session, "sigma")?);
    }
    if session.integer(&Expr::name("phi_count"), &Env::THEORY)? > 0 {
        return Err(Fault::invalid("a system with constraints needs `momenta` under [system] to have a Lagrangian"));
    }
    let matrix = if has_multiplier {
        built_in(session, "multiplier")?
    } else {
        let entries = multiplier::search(session)?;
        written_matrix(session, &entries)?
    };
    let value = session.evaluate(&matrix, &Env::USER)?;
    let found = lagrangian::with_hessian(session, &value.items)?;
    Ok(Expr::call("lagrangian_with", [matrix, pretty(&mut session.ring, &found)?]))
}

/// A quantity of the theory, in a form that a symbol or a bare definition of the same name does not hide.
fn built_in(session: &Session, name: &str) -> Result<Expr> {
    let is_built_in =
        |form: &Expr| session.definition(form, &Env::USER).is_some_and(|own| own.0.scope == Scope::Theory);
    let form = [Expr::name(name), Expr::call(name, [])].into_iter().find(is_built_in);
    form.ok_or_else(|| Fault::invalid(format!("this needs the built-in `{name}`, which the file hides")))
}

fn written_matrix(session: &mut Session, entries: &[Scalar]) -> Result<Expr> {
    let entries = entries.iter().map(|entry| pretty(&mut session.ring, entry)).collect::<Result<Vec<_>>>()?;
    Ok(Expr::Array(entries.chunks(entries.len().isqrt().max(1)).map(|row| Expr::Array(row.to_vec())).collect()))
}

/// The value of a formula of the theories.
fn theory(session: &mut Session, formula: &str) -> Result<Value> {
    session.evaluate(&formula.parse()?, &Env::THEORY)?.map(|item| Ok(item.bare()))
}
