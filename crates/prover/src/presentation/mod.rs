//! Values as the user would write them. Whatever is chosen here, the kernel checks that it is the value.

mod collected;
pub mod differences;
mod division;
pub mod names;

use anholon_logic::prelude::*;
use anholon_scout::render::Render;

use crate::pretty::Factorings;

/// The families of symbols that are only names for formulas in the velocities, and those of their rates.
pub const NAMES: [&str; 2] = ["quasi_velocities", "conjugate_momenta"];
const RATES: [&str; 3] = ["quasi_rates", "momentum_rates", "second_rates"];

/// The value of each component of the quantity.
pub fn computed(session: &mut Session, problem: &Problem, all: &Equalities) -> Result<Vec<Expr>> {
    let (mut written, mut known) = (Vec::new(), Factorings::default());
    for equation in &all.equations {
        let stated = all.quantity.as_ref().map(|whole| &whole.items[position_of(&whole.axes, &equation.index)]);
        let named = stated.filter(|x| keeps_names(session, problem, x));
        let plain = session.simplify(&problem.facts, &equation.quantity)?;
        let value = match named {
            Some(named) => named.clone(),
            None if problem.spaces.is_empty() => plain.clone(),
            None => division::on_constraints(session, &problem.facts, &plain)?,
        };
        let formula = match collected::is_equation(session, &value) {
            true => collected::collected(session, &value, &[], &mut known)?,
            false => known.pretty(&mut session.ring, &value)?,
        };
        // Roots within roots may be read back in another form, which the checker does not see to be the same.
        let is_sure = !session.ring.has_radicals && value == plain;
        let is_kept = is_sure || reads_back(session, problem, &formula, &equation.quantity)?;
        written.push(if is_kept { formula } else { session.ring.render(&equation.quantity) });
    }
    Ok(written)
}

fn reads_back(session: &mut Session, problem: &Problem, formula: &Expr, value: &Scalar) -> Result<bool> {
    let facts = Facts { solved: problem.solved.clone(), ..problem.facts.clone() };
    let Some(read) = attempt(session.hint(&facts, formula))? else { return Ok(false) };
    let gap = session.ring.difference(&read, value)?;
    session.is_known_zero(&facts, &gap)
}

/// Whether the quantity is in quasi-velocities or momenta, and has no acceleration that has been solved for.
fn keeps_names(session: &Session, problem: &Problem, x: &Scalar) -> bool {
    let is_in =
        |kinds: &[&str], g: &Gen| kinds.iter().filter_map(|kind| session.lists.get(kind)).any(|all| all.contains(g));
    let has = |kinds: &[&str]| session.ring.unknowns(&x.bare()).iter().any(|g| is_in(kinds, g));
    NAMES.iter().any(|kind| session.lists.contains_key(kind))
        && (has(&NAMES) || has(&RATES[..2]))
        && !(has(&RATES) && problem.regular.is_empty() && problem.spaces.iter().any(|space| space == "motion"))
}
