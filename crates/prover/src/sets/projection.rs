//! Projections: over each point of the image, values for the eliminated variables, case by case.

use anholon_logic::eval::Session;
use anholon_logic::facts::{Facts, Set};
use anholon_ring::poly::{Gen, Poly};
use anholon_ring::{Conditions, Generator, Ring, Scalar, Signs, Substitution};
use anholon_scout::render::Render;
use anholon_statement::certificate::{Derivation, Evidence, Point, Step};
use anholon_statement::fault::attempt;
use anholon_statement::fault::{Fault, Result, ensure};

use super::Decision;
use super::atlas::{Atlas, Ranking};
use super::derive::{ATTEMPTS, Finding, briefly, components, derive, examine, exclude, strict, unless_long};
use super::inclusion::{Judge, Shown};
use super::search::{Method, Region, Search};
use crate::advisor::factors;
use crate::witness::Effort;

/// The ways of solving one piece that are kept, and the steps allowed for finding them.
const LIFTS: usize = 16;
const SOLVING_STEPS: usize = 200;
/// The cases into which the image may be split, and how deeply they may nest.
const CASES: usize = 400;
const CASE_DEPTH: usize = 8;

/// Values that solve a piece wherever they are defined and the equations that are left hold.
#[derive(Clone, Default)]
struct Lift {
    values: Vec<(Gen, Scalar)>,
    equations: Vec<Scalar>,
}

impl Lift {
    fn with(&self, ring: &mut Ring, symbol: Gen, value: Scalar) -> Result<Self> {
        let (mut next, mut map) = (self.clone(), Substitution::of([(symbol, value.clone())]));
        for x in next.values.iter_mut().map(|own| &mut own.1).chain(&mut next.equations) {
            *x = ring.substitute(x, &mut map)?;
        }
        next.values.push((symbol, value));
        Ok(next)
    }
}

struct Solver<'s> {
    ring: &'s mut Ring,
    eliminated: &'s [Gen],
    lifts: Vec<Lift>,
    steps: usize,
}

impl Solver<'_> {
    fn unsolved(&self, poly: &Poly) -> Vec<Gen> {
        self.ring.unknowns_of(poly).into_iter().filter(|g| self.eliminated.contains(g)).collect()
    }

    fn solve(&mut self, mut lift: Lift) -> Result<()> {
        self.steps += 1;
        lift.equations.retain(|equation| !equation.is_zero());
        let hopeless = lift.equations.iter().any(|equation| equation.as_ratio().is_some());
        if hopeless || self.steps > SOLVING_STEPS || self.lifts.len() >= LIFTS {
            return Ok(());
        }
        let difficulty = |place: usize| {
            let poly = &lift.equations[place].numerator;
            let degree = self.unsolved(poly).into_iter().map(|y| degree(poly, y)).min()?;
            Some((degree, self.unsolved(poly).len(), poly.terms().len(), place))
        };
        let Some((.., place)) = (0..lift.equations.len()).filter_map(difficulty).min() else {
            // What no equation binds is 0, or 1 if that leaves a value undefined.
            let Some(&free) = self.eliminated.iter().find(|&&y| lift.values.iter().all(|own| own.0 != y)) else {
                self.lifts.push(lift);
                return Ok(());
            };
            let next = attempt(lift.with(self.ring, free, 0.into()))?
                .map_or_else(|| attempt(lift.with(self.ring, free, 1.into())), |next| Ok(Some(next)))?;
            return next.map_or(Ok(()), |next| self.solve(next));
        };
        let mut choices: Vec<_> = factors(&lift.equations[place].numerator, &self.ring.meter.deadline)
            .into_iter()
            .map(|power| power.0)
            .collect();
        choices.sort_by_key(|factor| self.unsolved(factor).is_empty());
        for factor in choices {
            lift.equations[place] = factor.clone().into();
            match self
                .unsolved(&factor)
                .into_iter()
                .min_by_key(|&y| (degree(&factor, y).wrapping_sub(1), leading(&factor, y).as_constant().is_none()))
            {
                Some(y) => self.solve_for(&lift, place, y)?,
                None if self.ring.sign(&factor)?.within(Signs::NON_ZERO) => {}
                None => self.solve(lift.clone())?,
            }
        }
        Ok(())
    }

    /// By the formula for degree 1 or 2, and again with the leading coefficient 0; or else by trying plain values.
    fn solve_for(&mut self, lift: &Lift, place: usize, y: Gen) -> Result<()> {
        let (poly, ring) = (&lift.equations[place].numerator, &mut *self.ring);
        let inside = poly.generators().into_iter().any(|g| g != y && ring.unknowns_in(g).contains(&y));
        let [c, b, a] = [0, 1, 2].map(|exponent| Scalar::from(coefficient(poly, y, exponent)));
        let (top, solvable) = (degree(poly, y), !inside && degree(poly, y) <= 2);
        let values = attempt(match top {
            1 if solvable => ring.quotient(&c.negated(), &b).map(|value| vec![value]),
            2 if solvable => quadratic_roots(ring, &a, &b, &c),
            _ => plain_values(ring).and_then(|plain| Ok(logarithm(ring, poly, y)?.into_iter().chain(plain).collect())),
        })?;
        for value in values.unwrap_or_default() {
            attempt(lift.with(self.ring, y, value))?.map_or(Ok(()), |next| self.solve(next))?;
        }
        if solvable && !self.ring.sign(&leading(poly, y))?.within(Signs::NON_ZERO) {
            let mut lower = lift.clone();
            lower.equations[place] =
                Poly::new(poly.terms().iter().filter(|term| term.0.degree(y) < top).cloned().collect()).into();
            lower.equations.push(leading(poly, y).into());
            self.solve(lower)?;
        }
        Ok(())
    }
}

fn degree(poly: &Poly, y: Gen) -> u32 {
    poly.terms().iter().map(|term| term.0.degree(y)).max().unwrap_or(0)
}

fn coefficient(poly: &Poly, y: Gen, exponent: u32) -> Poly {
    let terms = poly.terms().iter().filter(|term| term.0.degree(y) == exponent);
    Poly::new(terms.map(|(m, c)| (m.lowered(y, exponent), c.clone())).collect())
}

fn leading(poly: &Poly, y: Gen) -> Poly {
    coefficient(poly, y, degree(poly, y))
}

fn quadratic_roots(ring: &mut Ring, a: &Scalar, b: &Scalar, c: &Scalar) -> Result<Vec<Scalar>> {
    let twice = ring.product(&2.into(), a)?;
    let (square, half) = (ring.power(b, 2)?, ring.product(&twice, c)?);
    let spread =
        ring.sum(&[square, half.negated(), half.negated()]).and_then(|discriminant| ring.sqrt(&discriminant))?;
    [spread.clone(), spread.negated()]
        .iter()
        .map(|own| ring.difference(own, b).and_then(|top| ring.quotient(&top, &twice)))
        .collect()
}

/// The solution of b·exp(y) + c = 0, if that is the form of the equation.
fn logarithm(ring: &mut Ring, poly: &Poly, y: Gen) -> Result<Option<Scalar>> {
    let holders: Vec<_> = poly.generators().into_iter().filter(|&g| ring.unknowns_in(g).contains(&y)).collect();
    match holders[..] {
        [power] if *ring.generator(power) == Generator::Exp(y.into()) && degree(poly, power) == 1 => {
            let [c, b] = [0, 1].map(|exponent| Scalar::from(coefficient(poly, power, exponent)));
            attempt(ring.quotient(&c.negated(), &b).and_then(|value| ring.log(&value)))
        }
        _ => Ok(None),
    }
}

fn plain_values(ring: &mut Ring) -> Result<Vec<Scalar>> {
    let pi = Scalar::from(ring.intern(Generator::Pi)?);
    let half = ring.quotient(&pi, &2.into())?;
    Ok(vec![0.into(), 1.into(), (-1).into(), half.negated(), half, pi])
}

/// The piece's equations in an order that eliminates, so that as many as can be are linear in what is eliminated.
fn triangular(
    session: &mut Session,
    facts: &Facts,
    piece: &[Scalar],
    eliminated: &[Gen],
) -> Result<Option<Vec<Scalar>>> {
    let basis = unless_long(session, |session| {
        let atlas = Atlas::new(Ranking::Eliminating(eliminated.to_vec()));
        let (mut search, mut case) =
            Search::new(session, &facts.towards(piece, &[]), Method::Ideal, atlas, ATTEMPTS[0].1)?;
        let empty = search.explore(&mut case)?.is_some();
        (!empty).then(|| search.region(&case).map(|region| region.zeros)).transpose()
    })?;
    Ok(basis.flatten())
}

/// The search for a derivation that ends each case with a choice of values.
#[derive(Default)]
struct Lifting {
    open: Vec<Region>,
    cases: usize,
}

impl Lifting {
    fn cover(
        &mut self,
        session: &mut Session,
        mut facts: Facts,
        mut lifts: &[Lift],
        depth: usize,
    ) -> Result<Option<Derivation>> {
        let mut steps = Vec::new();
        'lifts: while let Some((lift, others)) = lifts.split_first() {
            self.cases += 1;
            ensure!(self.cases <= CASES && depth <= CASE_DEPTH, limit, "the image splits into too many cases");
            if let Finding::Proved(end) = briefly(session, &facts.towards(&[], &[]))? {
                return Ok(Some([steps, end].concat()));
            }
            session.ring.known.clone_from(&facts.known);
            let conditions = Conditions::of(lift.values.iter().map(|own| &own.1).chain(&lift.equations));
            for condition in session.ring.open_conditions(&conditions)? {
                // Where a weak inequality holds, these values serve; where a strict one fails, others must.
                let (weak, (x, signs)) = (!condition.signs.within(Signs::NON_ZERO), strict(&condition));
                let otherwise = |session: &mut Session, other| {
                    self.cover(session, other, if weak { lifts } else { others }, depth + 1)
                };
                let Some(step) = exclude(session, &mut facts, (if weak { x.negated() } else { x }, signs), otherwise)?
                else {
                    return Ok(None);
                };
                steps.push(step);
                if weak {
                    lifts = others;
                    continue 'lifts;
                }
            }
            for equation in &lift.equations {
                if derive(session, &facts.towards(&[], &[vec![equation.clone()]]))?.is_none() {
                    let otherwise = |session: &mut Session, other| self.cover(session, other, lifts, depth + 1);
                    let Some(step) = exclude(session, &mut facts, (equation.bare(), Signs::NON_ZERO), otherwise)?
                    else {
                        return Ok(None);
                    };
                    steps.push(step);
                    lifts = others;
                    continue 'lifts;
                }
            }
            let written = |(symbol, value): &(Gen, Scalar)| {
                (session.ring.render_generator(*symbol).to_string(), session.ring.render(value))
            };
            let (choice, mut chosen) = (Step::Choose(lift.values.iter().map(written).collect()), facts.clone());
            if attempt(session.step(&mut chosen, &choice))?.is_some()
                && let Some(end) = derive(session, &chosen)?
            {
                return Ok(Some([steps, vec![choice], end].concat()));
            }
            lifts = others;
        }
        Ok(match examine(session, &facts.towards(&[], &[]))? {
            Finding::Proved(end) => Some([steps, end].concat()),
            Finding::Open(regions) => {
                self.open.extend(regions);
                None
            }
        })
    }
}

impl Judge<'_, '_> {
    pub fn projects(&mut self, from: &Set, eliminated: &[Gen], onto: &Set) -> Decision {
        self.session.admit_elimination(&self.facts, onto, eliminated)?;
        let forward = match self.inclusion(from, onto) {
            Ok(Shown::FailsAt(point)) => return Ok((Evidence::Point, Some(point))),
            Ok(Shown::Holds(proofs)) => Ok(proofs),
            Err(fault) => Err(fault),
        };
        let (lifts, mut backward, mut failure) = (self.lifts(from, eliminated)?, Vec::new(), None);
        for piece in onto {
            let facts = Facts { eliminated: eliminated.to_vec(), ..self.facts.towards(piece, from) };
            let mut lifting = Lifting::default();
            let mut covered = lifting.cover(self.session, facts.clone(), &lifts, 0);
            if !matches!(covered, Ok(Some(_))) {
                let parts = from.iter().map(|piece| components(self.session, &self.facts.towards(piece, &[])));
                let parts = parts.collect::<Result<Vec<_>>>()?.concat();
                let lifts = self.lifts(&parts, eliminated)?;
                if let Ok(Some(steps)) = Lifting::default().cover(self.session, facts, &lifts, 0) {
                    covered = Ok(Some(steps));
                }
            }
            match covered {
                Ok(Some(steps)) => {
                    backward.push(steps);
                    continue;
                }
                Ok(None) => {
                    failure = Some(Fault::unproved(
                        "no formulas for the eliminated variables were found over all of the second set",
                    ))
                }
                Err(fault) => failure = Some(fault),
            }
            lifting.open.push(Region { zeros: piece.clone(), known: Vec::new() });
            let everything = [self.mention(from.iter().chain(onto).flatten())?];
            for (region, effort) in
                [Effort::Glance, Effort::Thorough].into_iter().flat_map(|e| lifting.open.iter().map(move |r| (r, e)))
            {
                if let Some(mut point) = self.point_in(region, &everything, effort)?
                    && let Some(proofs) = self.no_lift(from, eliminated, &point)?
                {
                    point.retain(|name, _| {
                        self.session.symbols.get(name).is_none_or(|symbol| !eliminated.contains(symbol))
                    });
                    return Ok((Evidence::NoLift(proofs), Some(point)));
                }
            }
        }
        failure.map_or(Ok((Evidence::Inclusions { forward: forward?, backward }, None)), Err)
    }

    /// Those that leave the fewest equations come first.
    fn lifts(&mut self, from: &Set, eliminated: &[Gen]) -> Result<Vec<Lift>> {
        let mut lifts = Vec::new();
        for piece in from {
            let equations = triangular(self.session, &self.facts, piece, eliminated)?.unwrap_or_else(|| piece.clone());
            self.session.ring.known.clone_from(&self.facts.known);
            let mut solver = Solver { ring: &mut self.session.ring, eliminated, lifts: Vec::new(), steps: 0 };
            solver.solve(Lift { values: Vec::new(), equations })?;
            lifts.extend(solver.lifts);
        }
        lifts.sort_by_key(|lift| lift.equations.len());
        Ok(lifts)
    }

    /// For each piece, a derivation that it has no point over this one.
    fn no_lift(&mut self, from: &Set, eliminated: &[Gen], point: &Point) -> Result<Option<Vec<Derivation>>> {
        let mut over = self.session.site(self.problem, point)?.without(eliminated);
        let empty = |piece: &Vec<Scalar>| {
            self.session.ring.known.clear();
            let fibre = piece.iter().map(|x| self.session.ring.substitute(x, &mut over)).collect::<Result<Vec<_>>>()?;
            derive(self.session, &Facts::default().towards(&fibre, &[]))
        };
        from.iter().map(empty).collect()
    }
}
