//! States of a constrained system: a configuration first, and the accelerations last.

use anholon_logic::eval::matrix::Minors;
use anholon_logic::prelude::*;

use super::sample::{Dice, Floats};
use super::{Demands, linkages};
use crate::pretty::pretty;

/// Values tried in one search for a configuration.
const TRIALS: usize = 40_000;
/// Enough for points on spheres and for rotation matrices that have few zeros.
const LENGTHS: [(i64, i64); 11] =
    [(1, 1), (2, 1), (3, 1), (4, 1), (5, 1), (1, 2), (1, 3), (2, 3), (3, 5), (4, 5), (0, 1)];
/// In parts of π.
const ANGLES: [(i64, i64); 6] = [(1, 6), (1, 3), (1, 2), (2, 3), (5, 6), (0, 1)];

/// The symbols that stand inside a sine or a cosine of the scalars.
fn angles<'s>(ring: &Ring, scalars: impl Iterator<Item = &'s Scalar>) -> BTreeSet<Gen> {
    let generators = scalars.flat_map(|x| x.numerator.generators());
    let waves = generators.filter(|&g| matches!(ring.generator(g), Generator::Sin(_) | Generator::Cos(_)));
    waves.flat_map(|g| ring.unknowns_in(g).to_vec()).collect()
}

fn exact(ring: &mut Ring, (top, bottom): (i64, i64), is_angle: bool) -> Result<Scalar> {
    let unit = if is_angle { ring.intern(Generator::Pi)?.into() } else { Scalar::from(1) };
    ring.ratio(Int::Word(top), Int::Word(bottom)).and_then(|share| ring.product(&share, &unit))
}

/// A search with backtracking among plain values, in floating point.
struct Grid<'r> {
    ring: &'r Ring,
    symbols: Vec<Gen>,
    angles: BTreeSet<Gen>,
    /// For each symbol, the demands that it is the last to occur in.
    due: Vec<Vec<(Poly, Signs)>>,
    trials: usize,
}

impl Grid<'_> {
    fn extend(&mut self, chosen: &mut Vec<(i64, i64)>, dice: &Dice) -> bool {
        let Some(symbol) = self.symbols.get(chosen.len()) else { return true };
        let sizes = if self.angles.contains(symbol) { &ANGLES[..] } else { &LENGTHS };
        let mut values: Vec<_> = sizes.iter().flat_map(|&(top, bottom)| [(top, bottom), (-top, bottom)]).collect();
        values.dedup();
        values.sort_by_cached_key(|&(top, _)| (top == 0, top < 0 && dice.round < 2, dice.below(64)));
        for value in values {
            self.trials += 1;
            chosen.push(value);
            if self.trials < TRIALS && self.is_met(chosen) && self.extend(chosen, dice) {
                return true;
            }
            chosen.pop();
        }
        false
    }

    fn is_met(&self, chosen: &[(i64, i64)]) -> bool {
        let unit = |g| if self.angles.contains(g) { std::f64::consts::PI } else { 1.0 };
        let values = self.symbols.iter().zip(chosen).map(|(g, &(a, b))| (*g, unit(g) * a as f64 / b as f64));
        let mut floats = Floats::of(self.ring, values);
        self.due[chosen.len() - 1].iter().all(|demand| floats.meets(demand))
    }
}

/// Gives plain values to the symbols of the equations that tie coordinates together, if there are such values. Of the
/// other coordinates, each angle gets one whose sine is a root.
pub fn configuration(session: &mut Session, problem: &Problem, demands: &mut Demands, dice: &Dice) -> Result<()> {
    let (ring, lists) = (&mut session.ring, &session.lists);
    let count = |x: &Scalar, kind: &str| ring.unknowns(x).iter().filter(|g| lists[kind].contains(g)).count();
    let is_still = |x: &&Scalar| count(x, "rates") + count(x, "second_rates") == 0;
    let ties: Vec<_> = demands.zeros.iter().filter(is_still).cloned().collect();
    let is_tied = ties.iter().any(|x| count(x, "coordinates") > 1);
    if !is_tied && !problem.spaces.iter().any(|space| space == "motion") {
        return Ok(());
    }
    let all = demands.zeros.iter().chain(&demands.non_zero).chain(demands.values.iter().map(|own| &own.1));
    let mut angles = angles(ring, all.chain(&problem.facts.zeros));
    angles.retain(|g| ties.iter().all(|tie| !tie.numerator.generators().contains(g)));
    let mut symbols = Vec::new();
    let is_open = |g: &Gen| lists["coordinates"].contains(g) && demands.values.iter().all(|own| own.0 != *g);
    for g in ties.iter().flat_map(|x| ring.unknowns(&x.bare())).chain(angles.iter().copied().filter(is_open)) {
        symbols.extend((!symbols.contains(&g)).then_some(g));
    }
    let mut due = vec![Vec::new(); symbols.len()];
    let conditions = ring.conditions_in(&demands.conditions).map(|own| (own.poly.clone(), own.signs));
    for (poly, signs) in ties.iter().map(|x| (x.numerator.clone(), Signs::ZERO)).chain(conditions) {
        let places = ring.unknowns_of(&poly).into_iter().map(|g| symbols.iter().position(|own| *own == g));
        if let Some(last) = places.collect::<Option<Vec<_>>>().and_then(|places| places.into_iter().max()) {
            due[last].push((poly, signs));
        }
    }
    let (mut grid, mut chosen) = (Grid { ring, symbols, angles, due, trials: 0 }, Vec::new());
    grid.extend(&mut chosen, dice);
    let Grid { symbols, angles, .. } = grid;
    let values = symbols.into_iter().zip(chosen).map(|(g, value)| Ok((g, exact(ring, value, angles.contains(&g))?)));
    let values = values.collect::<Result<_>>()?;
    demands.assign(ring, values)?;
    let is_moving = |g: &Gen| lists["rates"].contains(g) || lists["second_rates"].contains(g);
    linkages::close(ring, demands, |ring, x| !ring.unknowns(x).iter().any(is_moving), dice)
}

/// The linear equations of a motion that the proof has not solved, and their unknowns.
pub struct Dynamics {
    equations: Vec<Scalar>,
    unknowns: Vec<Gen>,
}

impl Dynamics {
    /// Takes them out of the demands, which are then about a state. Every other symbol in them is to get a value.
    pub fn set_aside(session: &Session, problem: &Problem, demands: &mut Demands) -> Self {
        let ring = &session.ring;
        let is_unknown = |g: &Gen| {
            session.lists["second_rates"].contains(g)
                || matches!(ring.generator(*g), Generator::Symbol(name) if name.starts_with('_'))
        };
        let is_dynamic = |x: &mut Scalar| !problem.regular.is_empty() && ring.unknowns(x).iter().any(is_unknown);
        let equations: Vec<_> = demands.zeros.extract_if(.., is_dynamic).collect();
        demands.shown.extend(demands.non_zero.extract_if(.., is_dynamic).flat_map(|x| ring.unknowns(&x)));
        let matrices = problem.regular.iter().flat_map(|matrix| matrix.items.iter());
        demands.shown.extend(equations.iter().chain(matrices).flat_map(|x| ring.unknowns(x)));
        let mut unknowns: Vec<_> = equations.iter().flat_map(|x| ring.unknowns(x)).filter(is_unknown).collect();
        ascending(&mut unknowns);
        Self { equations, unknowns }
    }

    /// The state with its accelerations and multipliers, and with the values that depend on those.
    pub fn complete(&self, session: &mut Session, problem: &Problem, mut point: Point) -> Result<Point> {
        if self.unknowns.is_empty() {
            return Ok(point);
        }
        let plain = Problem { facts: Facts::default(), regular: Vec::new(), ..problem.clone() };
        let state = &mut session.site(&plain, &point)?.without(&self.unknowns);
        let ring = &mut session.ring;
        let mut values = self.solve(ring, state)?;
        let mut solved = Substitution::of(values.clone());
        for (symbol, value) in &problem.solved {
            let value = ring.substitute(&value.bare(), state)?;
            values.push((*symbol, ring.substitute(&value, &mut solved)?));
        }
        for (symbol, value) in values {
            point.insert(ring.generator(symbol).as_call().0.into(), pretty(ring, &value)?);
        }
        Ok(point)
    }

    /// By Cramer's rule, once everything else has a value, so that there is one denominator.
    fn solve(&self, ring: &mut Ring, state: &mut Substitution) -> Result<Vec<(Gen, Scalar)>> {
        let (size, mut entries) = (self.unknowns.len(), Vec::<Scalar>::new());
        ensure!(self.equations.len() == size, unproved, "the equations of motion are not as many as their unknowns");
        for equation in &self.equations {
            let row = ring.substitute(&equation.bare(), state)?.numerator;
            let is_free = |term: &&Term| self.unknowns.iter().all(|&unknown| term.0.degree(unknown) == 0);
            entries.extend(self.unknowns.iter().map(|&unknown| Scalar::from(row.partial(unknown))));
            entries.push(Poly::new(row.terms().iter().filter(is_free).cloned().collect()).into());
        }
        let axes = [size, size + 1].map(|len| Axis::new(len, Meaning::Plain)).into();
        let matrix = Value { axes, items: Items::Many(entries.into()) };
        let mut minors = Minors::of(&matrix, false)?;
        let [rows, columns] = minors.all;
        let scale = minors.minor(ring, [rows, columns ^ 1 << size]).and_then(|whole| ring.inverse(&whole))?;
        let value = |(place, &unknown): (usize, &Gen)| {
            let minor = minors.minor(ring, [rows, columns ^ 1 << place])?;
            let signed = if (size - place).is_multiple_of(2) { minor } else { minor.negated() };
            Ok((unknown, ring.product(&signed, &scale)?.bare()))
        };
        self.unknowns.iter().enumerate().map(value).collect()
    }
}
