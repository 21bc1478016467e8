//! The search for real points: witnesses that a claim is not vacuous, and counterexamples.
//!
//! Formulas are chosen for the arbitrary functions, the equations are solved exactly, and the symbols that
//! are left are tried at small numbers in floating point. Only the checker's own test accepts a point.

mod functions;
mod linkages;
mod sample;
mod solve;
mod states;

use anholon_logic::eval::{Env, Session};
use anholon_logic::problem::{Goal, Problem};
use anholon_ring::poly::Gen;
use anholon_ring::{Conditions, Generator, NARROWED, Ring, Scalar, Signs, Substitution, ascending};
use anholon_scout::render::Render;
use anholon_statement::certificate::Point;
use anholon_statement::fault::attempt;
use anholon_statement::fault::{Fault, Result, ensure};
use anholon_statement::limits::CLAIM_WORK;
use rustc_hash::FxHashMap;

use super::pretty::pretty;
use super::sets;
use sample::Dice;

/// The work of one round in a quick look for a counterexample.
const GLANCE_WORK: usize = 1_000_000;

/// What is asked of a point besides the problem's hypotheses and conditions.
pub struct Wish<'w> {
    pub zeros: &'w [Scalar],
    pub non_zero: &'w [Scalar],
    /// Values to try first.
    pub hint: &'w Point,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Effort {
    Glance,
    Thorough,
}

/// The demands on the symbols that have no value yet, and the values of the others in terms of them.
#[derive(Clone, Default)]
struct Demands {
    zeros: Vec<Scalar>,
    non_zero: Vec<Scalar>,
    conditions: Conditions,
    values: Vec<(Gen, Scalar)>,
    functions: Vec<(String, Scalar)>,
    /// Unknowns that get a value even if nothing is asked of them.
    shown: Vec<Gen>,
}

impl Demands {
    /// Fails if the replacement breaks a demand outright.
    fn replace(&mut self, ring: &mut Ring, map: &mut Substitution) -> Result<()> {
        self.conditions = ring.substitute_conditions(&self.conditions, map)?;
        let values = self.values.iter_mut().map(|own| &mut own.1);
        for x in self.zeros.iter_mut().chain(&mut self.non_zero).chain(values) {
            let image = ring.substitute(&x.bare(), map)?;
            self.conditions.add(&image.conditions);
            *x = image.bare();
        }
        self.zeros.retain(|zero| !zero.is_zero());
        ensure!(!self.non_zero.iter().any(Scalar::is_zero), unproved, "a value that must not be 0 is");
        Ok(())
    }

    fn assign(&mut self, ring: &mut Ring, values: Vec<(Gen, Scalar)>) -> Result<()> {
        self.conditions.add(&Conditions::of(values.iter().map(|own| &own.1)));
        self.replace(ring, &mut Substitution::of(values.iter().map(|(g, value)| (*g, value.bare()))))?;
        self.values.extend(values);
        Ok(())
    }

    /// The symbols and jets that are still to be given values.
    fn unknowns(&self, ring: &Ring) -> Vec<Gen> {
        let conditions = Scalar::from(0).under(&self.conditions);
        let scalars = self.zeros.iter().chain(&self.non_zero).chain(self.values.iter().map(|own| &own.1));
        let mut all =
            scalars.chain([&conditions]).flat_map(|x| ring.unknowns(x)).chain(self.shown.iter().copied()).collect();
        ascending(&mut all);
        all
    }
}

/// A point where the problem's hypotheses and conditions hold. If there can be none, the claim is invalid.
pub fn required(session: &mut Session, problem: &Problem, hint: &Point) -> Result<Point> {
    let wish = Wish { zeros: &[], non_zero: &[], hint };
    if let Some(point) = find(session, problem, &wish, Effort::Glance)? {
        return Ok(point);
    }
    session.ring.known.clone_from(&problem.facts.known);
    let mut empty = false;
    for known in &problem.facts.known {
        empty |= session.ring.scalar_sign(&known.poly.clone().into())?.and(known.signs).is_empty();
    }
    ensure!(problem.regular.is_empty(), unproved, "no state was found at which the equations of motion are regular");
    let empty = empty || matches!(sets::derive(session, &problem.facts), Ok(Some(_)));
    let stated = !problem.facts.zeros.is_empty() || !problem.facts.given.is_empty();
    let demands = match stated {
        true if !problem.spaces.is_empty() => "the system's constraints, any `where` or `given` and the assumptions",
        true => "`where`, `given` and the assumptions",
        false => "the assumptions and any `where`",
    };
    let is_generic = problem.conditions.marks & NARROWED != 0;
    ensure!(
        !empty || !is_generic,
        unproved,
        "the value is found only under conditions that fail wherever {demands} hold"
    );
    ensure!(!empty, invalid, "there is no point at which {demands} hold and the formulas are defined");
    find(session, problem, &wish, Effort::Thorough)?.ok_or_else(|| {
        Fault::unproved(format!(
            "no point was found at which {demands} hold and the formulas are defined; give a `witness`"
        ))
    })
}

/// Whether the point gives a value to everything in the scalar.
pub fn covers(session: &Session, point: &Point, x: &Scalar) -> bool {
    session.ring.unknowns(x).into_iter().all(|g| match session.ring.generator(g) {
        Generator::Symbol(name) | Generator::Jet { function: name, .. } => point.contains_key(name),
        _ => true,
    })
}

pub fn find(session: &mut Session, problem: &Problem, wish: &Wish, effort: Effort) -> Result<Option<Point>> {
    let zeros: Vec<_> = problem.facts.zeros.iter().chain(wish.zeros).filter(|x| !x.is_zero()).cloned().collect();
    let mut conditions = Conditions::of(wish.zeros.iter().chain(wish.non_zero));
    conditions.add(&problem.hypotheses);
    conditions.add(&problem.conditions);
    let mut demands = Demands { zeros, non_zero: wish.non_zero.to_vec(), conditions, ..Demands::default() };
    // A point is a whole state.
    demands.values.clone_from(&problem.solved);
    if let Goal::Equal(all) = &problem.goal {
        let asked = all.equations.iter().filter(|equation| wish.non_zero.contains(&equation.gap));
        demands.shown =
            asked.flat_map(|own| [&own.quantity, &own.printed]).flat_map(|x| session.ring.unknowns(x)).collect();
    }
    let simple = demands.zeros.is_empty() && session.ring.functions.is_empty();
    let rounds = match (effort, simple) {
        (Effort::Glance, true) => 0..2,
        (Effort::Thorough, true) => 2..12,
        (Effort::Glance, false) => 0..8,
        (Effort::Thorough, false) => 8..80,
    };
    // An equation such as a sum of squares is solved more easily through what it implies.
    let implied = effort == Effort::Thorough && wish.zeros.is_empty() && !demands.zeros.is_empty();
    let components = if implied { sets::components(session, &problem.facts)? } else { Vec::new() };
    // Splitting at trial points would only swell the hints.
    let advisor = session.ring.advisor.take();
    let mut found = Ok(None);
    for round in rounds {
        let hint = if round % 4 == 3 { &Point::new() } else { wish.hint };
        let mut demands = demands.clone();
        if let Some(zeros) = components.get(round / 2 % components.len().max(1)).filter(|_| round % 2 == 0) {
            demands.zeros.extend(zeros.iter().filter(|zero| !zero.is_zero()).cloned());
        }
        // A formula for a root has radicands and denominators in the symbols, which must not be registered unsplit.
        session.ring.advisor = advisor.filter(|_| !demands.zeros.is_empty() && session.ring.functions.is_empty());
        let candidate = match effort == Effort::Glance && !wish.non_zero.is_empty() && !simple {
            true => briefly(session, |session| candidate(session, problem, demands, hint, round)),
            false => candidate(session, problem, demands, hint, round),
        };
        session.ring.advisor = None;
        found = attempt(candidate.and_then(|point| accept(session, problem, wish, &point).map(|()| point)));
        if !matches!(found, Ok(None)) {
            break;
        }
    }
    session.ring.advisor = advisor;
    found
}

/// Gives up past `GLANCE_WORK`. Where the claim is true, the equations for a counterexample may swell without end.
fn briefly(session: &mut Session, search: impl FnOnce(&mut Session) -> Result<Point>) -> Result<Point> {
    let outer = session.ring.meter.clone();
    session.ring.meter.reset();
    let spent = session.ring.meter.spend(CLAIM_WORK.saturating_mul(outer.deadline.scale.max(1)) - GLANCE_WORK);
    let found = spent.and_then(|()| search(session));
    session.ring.meter = outer;
    found.map_err(|fault| if session.ring.meter.deadline.is_past() { fault } else { Fault::unproved(fault.message) })
}

fn accept(session: &mut Session, problem: &Problem, wish: &Wish, point: &Point) -> Result<()> {
    let mut site = session.site(problem, point)?;
    for zero in wish.zeros {
        ensure!(session.value_at(&mut site, zero)?.is_zero(), unproved, "an equation fails");
    }
    for x in wish.non_zero {
        ensure!(session.is_non_zero_at(&mut site, x)?, unproved, "a value may be 0");
    }
    Ok(())
}

fn candidate(
    session: &mut Session,
    problem: &Problem,
    mut demands: Demands,
    hint: &Point,
    round: usize,
) -> Result<Point> {
    session.ring.known.clear();
    let (dice, mut symbols, mut chosen) = (Dice::new(round), Vec::new(), FxHashMap::default());
    for (name, formula) in hint {
        let value = session.scalar(formula, &Env::USER)?;
        match session.symbols.get(name) {
            Some(symbol) if problem.solved.iter().any(|own| own.0 == *symbol) => {}
            Some(&symbol) => symbols.push((symbol, value)),
            None => drop(chosen.insert(name.clone(), value)),
        }
    }
    let dynamics = states::Dynamics::set_aside(session, problem, &mut demands);
    let needed = demands.unknowns(&session.ring);
    if problem.spaces.is_empty() && !session.ring.functions.is_empty() {
        let is_argument = |g: &Gen| session.ring.functions.values().any(|usual| usual.contains(g));
        let mut free = session.variables();
        free.retain(|g| !is_argument(g) && symbols.iter().all(|own| own.0 != *g));
        solve::explicit(&mut session.ring, &mut demands, &free)?;
    }
    functions::choose(session, &mut demands, &problem.facts.given, chosen, &dice)?;
    demands.assign(&mut session.ring, symbols)?;
    if !problem.spaces.is_empty() && round % 4 != 3 {
        states::configuration(session, problem, &mut demands, &dice)?;
    }
    let ring = &mut session.ring;
    solve::equations(ring, &mut demands, &dice)?;
    // A symbol that has dropped out still gets a value, so that a reader can try the formulas as printed.
    let mut free = demands.unknowns(ring);
    free.extend(needed.into_iter().chain(demands.functions.iter().flat_map(|own| ring.unknowns(&own.1))));
    free.retain(|&g| matches!(ring.generator(g), Generator::Symbol(_)) && demands.values.iter().all(|own| own.0 != g));
    ascending(&mut free);
    let mut signs: Vec<_> = ring.conditions_in(&demands.conditions).map(|own| (own.poly.clone(), own.signs)).collect();
    signs.extend(demands.non_zero.iter().map(|x| (x.numerator.clone(), Signs::NON_ZERO)));
    let sampled = sample::search(ring, &free, &signs, &dice)?;

    let mut map = Substitution::of(sampled.iter().cloned());
    let mut values = sampled;
    for (symbol, value) in demands.values {
        values.push((symbol, ring.substitute(&value, &mut map)?));
    }
    let name = |ring: &Ring, g| ring.render_generator(g).to_string();
    let (coefficients, values): (Vec<_>, Vec<_>) =
        values.into_iter().partition(|own| name(ring, own.0).starts_with('_'));
    let (mut point, mut coefficients) = (Point::new(), Substitution::of(coefficients));
    for (symbol, value) in values {
        point.insert(name(ring, symbol), pretty(ring, &value)?);
    }
    for (function, formula) in demands.functions {
        let formula = ring.substitute(&formula, &mut coefficients)?;
        point.insert(function, pretty(ring, &formula)?);
    }
    dynamics.complete(session, problem, point)
}
