//! Format 1 did not keep its points on the constraints, so a `where` on a dependent variable may fail at one.

use anholon_logic::prelude::*;

const VALUES: [i64; 5] = [1, 0, 2, -1, -2];
const TRIES: usize = 4096;

/// Moves each point of the entry that is not allowed to one that is, if a small grid has one.
pub fn mend(session: &mut Session, problem: &Problem, entry: &mut Entry) {
    if problem.solved.is_empty() {
        return;
    }
    move_point(session, problem, &mut entry.point, None);
    if let (Evidence::Components { differ, .. }, Goal::Equal(all)) = (&mut entry.evidence, &problem.goal) {
        for (place, point) in differ {
            move_point(session, problem, point, all.equations.get(*place).map(|own| &own.gap));
        }
    }
}

/// `gap` must not be 0 at the new point.
fn move_point(session: &mut Session, problem: &Problem, point: &mut Point, gap: Option<&Scalar>) {
    if session.site(problem, point).is_ok() {
        return;
    }
    let mut held: Vec<Scalar> = problem.facts.zeros.iter().chain(gap).cloned().collect();
    for conditions in [&problem.hypotheses, &problem.conditions] {
        held.extend(session.ring.conditions_in(conditions).map(|own| own.poly.clone().into()));
    }
    let symbols = session.symbols_in(&held).into_iter();
    let names: Vec<String> = symbols.map(|symbol| session.ring.generator(symbol).as_call().0.into()).collect();
    let candidate = |mut number: usize| {
        let mut moved = point.clone();
        for name in &names {
            moved.insert(name.clone(), Expr::integer(VALUES[number % VALUES.len()]));
            number /= VALUES.len();
        }
        moved
    };
    let is_allowed = |moved: &Point| {
        let site = session.site(problem, moved);
        site.and_then(|mut site| gap.map_or(Ok(true), |gap| session.is_non_zero_at(&mut site, gap))).unwrap_or(false)
    };
    let count = names.iter().fold(1, |count, _| TRIES.min(count * VALUES.len()));
    if let Some(moved) = (0..count).map(candidate).find(is_allowed) {
        *point = moved;
    }
}
