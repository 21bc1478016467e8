//! Claims modulo constraints such as those of a rotation matrix, for which a Gröbner basis with the velocities is large.
//!
//! The accelerations are removed by a combination of the equations of motion, and the velocities are projected onto the
//! tangent space. What is left vanishes for all values of those, so the constraints on the coordinates alone give it.
//! Both steps solve a linear system modulo these constraints, which is easy if its eigenvalues are constant.

use anholon_algebra::{self as algebra, Basis, Budget, Order, Var};
use anholon_logic::prelude::*;
use anholon_scout::render::Render;

use super::derive::{by_ideal, unless_long};
use crate::advisor::{from_algebra, to_algebra};

/// The work allowed for the normal forms, and for the proof that what is left is 0.
const SOLVING_WORK: usize = 5_000_000;
const PROVING_WORK: usize = 100_000_000;
/// A vector's images under a matrix must become dependent within this many, and stay this short.
const POWERS: usize = 10;
const TERMS: usize = 600;

type Vector = Vec<Scalar>;

/// The polynomials modulo the constraints on the coordinates, with coefficients rational in the parameters.
struct Quotient {
    basis: Basis,
    budget: Budget,
    parameters: usize,
}

impl Quotient {
    fn new(session: &Session, ties: &[&Scalar]) -> Result<Self> {
        let parameters = session.lists["parameters"].len();
        let order = Order { first_main: Var(parameters as u32), first_eliminated: Var(u32::MAX) };
        let mut budget = Budget::new(SOLVING_WORK, session.ring.meter.deadline.clone());
        let generators: Vec<_> = ties.iter().map(|tie| to_algebra(&tie.numerator)).collect();
        let mut basis = Basis::new(order);
        for (label, poly) in algebra::groebner_basis(&generators, order, &mut budget)?.iter().enumerate() {
            basis.insert(poly, label, algebra::Poly::one(), 0);
        }
        Ok(Self { basis, budget, parameters })
    }

    fn reduced(&mut self, ring: &mut Ring, x: &Scalar) -> Result<Scalar> {
        let reduction = self.basis.reduce(&to_algebra(&x.numerator), &mut self.budget)?;
        let unit = from_algebra(&reduction.trace.cofactors(&mut self.budget)?.0);
        within(reduction.remainder.size(), TERMS, "terms in a normal form")?;
        ring.quotient(&Scalar { numerator: from_algebra(&reduction.remainder), ..x.bare() }, &unit.into())
    }

    /// The coefficient, in the parameters, of a monomial in the rest.
    fn coefficient(&self, ring: &mut Ring, x: &Scalar, model: &Monomial) -> Result<Scalar> {
        let part = |own: &Monomial, is_main| {
            Monomial::new(own.powers().filter(|power| (usize::from(power.0.0) >= self.parameters) == is_main))
        };
        let terms = x.numerator.terms().iter().filter(|term| part(&term.0, true) == part(model, true));
        let numerator = Poly::new(terms.map(|term| (part(&term.0, false), term.1.clone())).collect());
        ring.cancel(Scalar { numerator, ..x.bare() })
    }

    /// A vector c with c·matrix = target, as a combination of the target's images under the powers of the matrix.
    /// Each pair of the elimination is such a c, and its image.
    fn solve(&mut self, ring: &mut Ring, matrix: &[Vector], target: &[Scalar]) -> Result<Vector> {
        let size = target.len();
        let mut next: Vector = target.iter().map(|x| self.reduced(ring, x)).collect::<Result<_>>()?;
        let mut lacking: Vector = [vec![0.into(); size], next.clone()].concat();
        let mut pivots: Vec<(usize, Monomial, Vector)> = Vec::new();
        for _ in 0..POWERS {
            if lacking[size..].iter().all(Scalar::is_zero) {
                return Ok(lacking[..size].iter().map(Scalar::negated).collect());
            }
            let mut image = Vec::new();
            for column in 0..size {
                let entry = dot(ring, &next, matrix.iter().map(|row| &row[column]))?;
                image.push(self.reduced(ring, &entry)?);
            }
            let mut pair = [std::mem::replace(&mut next, image.clone()), image].concat();
            for pivot in &pivots {
                pair = self.eliminated(ring, &pair, pivot)?;
            }
            let Some(place) = (size..2 * size).find(|&place| !pair[place].is_zero()) else { break };
            pivots.push((place, pair[place].numerator.terms()[0].0.clone(), pair));
            lacking = self.eliminated(ring, &lacking, &pivots[pivots.len() - 1])?;
        }
        Err(Fault::unproved("the matrix has no inverse of a low degree"))
    }

    fn eliminated(&self, ring: &mut Ring, row: &[Scalar], pivot: &(usize, Monomial, Vector)) -> Result<Vector> {
        let (place, monomial, other) = pivot;
        let own = self.coefficient(ring, &row[*place], monomial)?;
        let share = self.coefficient(ring, &other[*place], monomial).and_then(|size| ring.quotient(&own, &size))?;
        within(share.numerator.terms().len(), TERMS / 10, "terms in a coefficient")?;
        let less = |(x, y): (&Scalar, &Scalar)| ring.product(&share, y).and_then(|part| ring.difference(x, &part));
        row.iter().zip(other).map(less).collect()
    }
}

fn dot<'s>(ring: &mut Ring, a: &[Scalar], b: impl Iterator<Item = &'s Scalar>) -> Result<Scalar> {
    let terms = a.iter().zip(b).map(|(a, b)| ring.uncancelled(a, b)).collect::<Result<Vec<_>>>()?;
    ring.sum(&terms).map(|total| total.bare())
}

fn gradient(ring: &mut Ring, x: &Scalar, symbols: &[Gen]) -> Result<Vector> {
    symbols.iter().map(|&symbol| ring.derivative(x, symbol)).collect()
}

/// The cofactors of the equations of motion, which are the last zeros, that have the gap's terms in the accelerations.
fn of_dynamics(session: &mut Session, quotient: &mut Quotient, problem: &Problem, gap: &Scalar) -> Result<Vector> {
    let Some(matrix) = problem.regular.first() else { return Ok(Vec::new()) };
    let mut target = gradient(&mut session.ring, gap, &session.lists["second_rates"])?;
    target.resize(matrix.shape()[0], 0.into());
    let rows: Vec<_> = matrix.items.chunks(target.len()).map(<[_]>::to_vec).collect();
    quotient.solve(&mut session.ring, &rows, &target)
}

/// The cofactors of the constraints C = A·q̇ + a whose sum takes x to its value at q̇ − Aᵀ(A·Aᵀ)⁻¹C.
fn of_velocities(session: &mut Session, quotient: &mut Quotient, speeds: &[Scalar], x: &Scalar) -> Result<Vector> {
    let (ring, rates) = (&mut session.ring, &session.lists["rates"]);
    let forms = speeds.iter().map(|speed| gradient(ring, speed, rates)).collect::<Result<Vec<_>>>()?;
    let row = |a: &Vector| forms.iter().map(|b| dot(ring, a, b.iter())).collect::<Result<Vector>>();
    let gram = forms.iter().map(row).collect::<Result<Vec<_>>>()?;
    let (mut shifted, mut marks): (Vector, _) = (rates.iter().map(|&rate| rate.into()).collect(), Vec::new());
    for number in 0..speeds.len() {
        let unit: Vector = (0..speeds.len()).map(|other| i64::from(other == number).into()).collect();
        let weights = quotient.solve(ring, &gram, &unit)?;
        marks.push(ring.intern(Generator::Symbol(format!("_speed{number}")))?);
        for (place, velocity) in shifted.iter_mut().enumerate() {
            let along = dot(ring, &weights, forms.iter().map(|form| &form[place]))?;
            let shift = ring.product(&along, &marks[number].into())?;
            *velocity = ring.difference(velocity, &shift)?;
        }
    }
    let mut moved = ring.substitute(x, &mut Substitution::of(rates.iter().copied().zip(shifted)))?.bare();
    let (mut values, mut cofactors) = (Substitution::of(marks.iter().copied().zip(speeds.to_vec())), Vec::new());
    for mark in marks {
        let (with, without): (Vec<_>, _) =
            moved.numerator.terms().iter().cloned().partition(|own| own.0.degree(mark) > 0);
        let lowered = Poly::new(with.into_iter().map(|(monomial, size)| (monomial.lowered(mark, 1), size)).collect());
        cofactors.push(ring.substitute(&Scalar { numerator: lowered.negated(), ..moved.clone() }, &mut values)?);
        moved.numerator = Poly::new(without);
    }
    Ok(cofactors)
}

/// A derivation that the gap is 0, if several constraints tie the coordinates and the method applies.
pub fn by_projection(session: &mut Session, problem: &Problem, gap: &Scalar) -> Result<Option<Derivation>> {
    let found = unless_long(session, |session| attempt(derivation(session, problem, gap)))?;
    Ok(found.flatten().flatten())
}

fn derivation(session: &mut Session, problem: &Problem, gap: &Scalar) -> Result<Option<Derivation>> {
    let (zeros, dynamic) = (&problem.facts.zeros, problem.regular.first().map_or(0, |matrix| matrix.shape()[0]));
    let Some(first_dynamic) = zeros.len().checked_sub(dynamic) else { return Ok(None) };
    let is_moving = |k: &usize| session.ring.unknowns(&zeros[*k]).iter().any(|g| session.lists["rates"].contains(g));
    let (moving, still): (Vec<_>, Vec<_>) = (0..first_dynamic).partition(is_moving);
    let is_symbol = |g: Gen| matches!(session.ring.generator(g), Generator::Symbol(_));
    if still.len() < 2 || !still.iter().all(|&k| zeros[k].numerator.generators().into_iter().all(is_symbol)) {
        return Ok(None);
    }
    let mut quotient = Quotient::new(session, &still.iter().map(|&k| &zeros[k]).collect::<Vec<_>>())?;
    let for_dynamics = of_dynamics(session, &mut quotient, problem, gap)?;
    let taken = dot(&mut session.ring, &for_dynamics, zeros[first_dynamic..].iter())?;
    let rest = session.ring.difference(gap, &taken)?.bare();
    let speeds: Vector = moving.iter().map(|&k| zeros[k].bare()).collect();
    let for_speeds = of_velocities(session, &mut quotient, &speeds, &rest)?;
    let taken = dot(&mut session.ring, &for_speeds, speeds.iter())?;
    let rest = session.ring.difference(&rest, &taken)?;

    let masked = (0..zeros.len()).map(|k| if still.contains(&k) { zeros[k].clone() } else { 0.into() }).collect();
    let mut facts = Facts { zeros: masked, goal: vec![vec![rest.clone()]], ..problem.facts.clone() };
    let Some(mut steps) = by_ideal(session, &facts, PROVING_WORK)? else { return Ok(None) };
    session.advance(&mut facts, &steps)?;
    let mut cofactors: Vec<_> = (first_dynamic..).zip(for_dynamics).chain(moving.into_iter().zip(for_speeds)).collect();
    for (number, zero) in facts.zeros.iter().enumerate().rev().filter(|own| !own.1.is_zero()) {
        let ring = &mut session.ring;
        if let Some(numerator) = rest.numerator.exactly_over(&zero.numerator.primitive(), &mut ring.meter)? {
            let unit = Scalar { numerator: Poly::constant(zero.numerator.content()), ..zero.bare() };
            cofactors.push((number, ring.quotient(&Scalar { numerator, ..rest.clone() }, &unit)?));
            break;
        }
    }
    cofactors.retain(|own| !own.1.is_zero());
    let combination = cofactors.iter().map(|(number, cofactor)| (*number, session.ring.render(cofactor))).collect();
    let (unit, factors) = (Expr::integer(1), vec![(session.ring.render(gap), 1)]);
    steps.push(Step::Product { combination, unit, factors, cases: Vec::new() });
    session.derive(problem.facts.towards(&[], &[vec![gap.clone()]]), &steps).map(|()| Some(steps))
}
