//! Choosing the angles and the exponents of which all the others are integer combinations.

use std::rc::Rc;

use anholon_logic::eval::{Env, Session};
use anholon_logic::world::World;
use anholon_ring::integer::Int;
use anholon_ring::{Generator, PARTS_OF_PI, Ring, Scalar};
use anholon_scout::render::Render;
use anholon_statement::certificate::Hints;
use anholon_statement::expr::Expr;
use anholon_statement::fault::Result;
use anholon_statement::fault::attempt;
use anholon_statement::limits::{ANGLE_MULTIPLE, Deadline};
use anholon_statement::statement::{Assertion, Claim};

use crate::plan::Reach;
use crate::{frame, scouting};

/// More distinct arguments than this are left to the ring, which splits them term by term.
const MOST_ARGUMENTS: usize = 200;

/// The rounds in which the checker reads the units.
const NESTED_UNITS: usize = 3;

#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub struct Arguments {
    angles: Vec<Expr>,
    exponents: Vec<Expr>,
}

fn keep(all: &mut Vec<Expr>, argument: &Expr) {
    if all.len() < MOST_ARGUMENTS && !all.contains(argument) {
        all.push(argument.clone());
    }
}

impl Arguments {
    /// The earlier formulas' angles are the ones kept.
    pub fn of(formulas: &[&Expr]) -> Self {
        let mut all = Self::default();
        formulas.iter().for_each(|formula| all.collect(formula));
        all
    }

    pub fn and(&self, others: &Self) -> Self {
        let mut all = self.clone();
        others.angles.iter().for_each(|angle| keep(&mut all.angles, angle));
        others.exponents.iter().for_each(|exponent| keep(&mut all.exponents, exponent));
        all
    }

    pub fn is_empty(&self) -> bool {
        self.angles.is_empty() && self.exponents.is_empty()
    }

    /// Notes the arguments in these scalars that are neither in the ring's bases nor a bare symbol.
    pub fn note<'s>(&mut self, ring: &Ring, scalars: impl Iterator<Item = &'s Scalar>) {
        for generator in scalars.flat_map(|x| x.numerator.generators()) {
            let (all, basis, argument) = match ring.generator(generator) {
                Generator::Sin(u) | Generator::Cos(u) => (&mut self.angles, &ring.angles, u),
                Generator::Exp(u) => (&mut self.exponents, &ring.exponents, u),
                Generator::Radical(..) => {
                    keep(&mut self.exponents, &Expr::call("log", [ring.render_generator(generator)]));
                    continue;
                }
                _ => continue,
            };
            if !basis.contains(argument) && (argument.as_generator().is_none() || !basis.is_empty()) {
                keep(all, &ring.render(argument));
            }
        }
    }

    /// Whether an argument has one of these functions in it.
    fn are_nested(&self) -> bool {
        let mut inner = Self::default();
        self.angles.iter().chain(&self.exponents).for_each(|argument| inner.collect(argument));
        !inner.is_empty()
    }

    fn collect(&mut self, formula: &Expr) {
        match (formula, formula.as_call()) {
            (_, Some(("sin" | "cos" | "tan" | "cot" | "sec" | "csc", [angle]))) => keep(&mut self.angles, angle),
            (_, Some(("exp" | "sinh" | "cosh" | "tanh" | "coth" | "sech" | "csch", [exponent]))) => {
                keep(&mut self.exponents, exponent)
            }
            (_, Some(("sqrt", [base]))) if has_power(base) => keep(&mut self.exponents, &half_logarithm(base)),
            (Expr::Power(base, exponent), _) if is_half_integer(exponent) && has_power(base) => {
                let is_root = exponent.to_string().contains('/');
                is_root.then(|| keep(&mut self.exponents, &half_logarithm(base)));
            }
            (Expr::Power(base, exponent), _) if !is_half_integer(exponent) => {
                let logarithm = Expr::call("log", [(**base).clone()]);
                keep(&mut self.exponents, &Expr::Product(vec![(**exponent).clone(), logarithm]));
            }
            _ => {}
        }
        formula.parts().for_each(|part| self.collect(part));
    }
}

/// Whether the formula may have an exponential for a factor, whose root is then an exponential too.
fn has_power(formula: &Expr) -> bool {
    match formula {
        Expr::Call(name, _) if ["exp", "sinh", "cosh", "coth", "tanh", "sech", "csch"].contains(&&name[..]) => true,
        Expr::Power(_, exponent) if !is_half_integer(exponent) => true,
        _ => formula.parts().any(has_power),
    }
}

fn half_logarithm(base: &Expr) -> Expr {
    Expr::Quotient(Expr::call("log", [Expr::call("abs", [base.clone()])]).into(), Expr::integer(2).into())
}

fn is_half_integer(formula: &Expr) -> bool {
    match formula {
        Expr::Negate(size) => is_half_integer(size),
        Expr::Quotient(top, bottom) => matches!(**top, Expr::Number(_)) && **bottom == Expr::integer(2),
        _ => matches!(formula, Expr::Number(_)),
    }
}

/// A basis of bare symbols is left out, since the ring takes each symbol as a unit by itself.
fn hints(ring: &Ring, angles: &[Scalar], exponents: &[Scalar]) -> Hints {
    let [angles, exponents] = [angles, exponents].map(|all| {
        let needed = all.iter().any(|unit| unit.as_generator().is_none());
        all.iter().filter(|_| needed).map(|unit| ring.render(unit)).collect()
    });
    Hints { angles, exponents, ..Hints::default() }
}

/// The choice is made in a session of its own, so that no sine is left over from before it.
pub fn choose(world: &Rc<World>, arguments: &Arguments, deadline: &Deadline) -> Result<Hints> {
    if arguments.is_empty() {
        return Ok(Hints::default());
    }
    bases(&mut scouting::session(world, &Hints::default(), deadline)?, arguments.clone())
}

/// A session with the units of all that these formulas and the system use.
pub fn session_for<'a>(world: &Rc<World<'a>>, formula: &Expr, deadline: &Deadline) -> Result<Session<'a>> {
    let claim = Claim { on: Some(String::new()), ..crate::value::claim(Assertion::Holds(formula.clone())) };
    let Reach { shared, own, .. } = Reach::of(world, &claim);
    let mut session =
        scouting::session(world, &choose(world, &Arguments::of(&[shared, own].concat()), deadline)?, deadline)?;
    session.enter().map(|_| session)
}

fn bases(session: &mut Session, arguments: Arguments) -> Result<Hints> {
    // A fault here is met again in the claim that it belongs to.
    session.enter().ok();
    // An argument with a sine or an exponential in it is written in the units of the round before.
    for _ in 0..if arguments.are_nested() { NESTED_UNITS } else { 1 } {
        let [angles, exponents] = [&arguments.angles, &arguments.exponents].map(|all| {
            let values = all.iter().filter_map(|argument| session.scalar(argument, &Env::USER).ok());
            values.map(|value| value.bare()).collect::<Vec<_>>()
        });
        session.forget();
        session.ring.meter.reset();
        let ring = &mut session.ring;
        // The ring takes these terms out by itself: the multiples of π, of angles and of logarithms that it knows.
        let angles = without(ring, angles, |g| matches!(g, Generator::Pi | Generator::Angle(..)), is_exact_angle);
        let roots = higher_roots(ring, &exponents).unwrap_or_default();
        let exponents = without(ring, exponents, is_logarithm, |_, _| true);
        let exponents = exponents.and_then(|rest| basis(ring, [rest, roots].concat())).unwrap_or_default();
        let mut angles = angles.and_then(|angles| basis(ring, angles)).unwrap_or_default();
        // The difference of two angles may be such a multiple.
        angles.retain(|unit| {
            let single = unit.numerator.primitive().as_generator().filter(|_| unit.denominator.is_empty());
            !single.zip(unit.scale.word()).is_some_and(|(g, below)| is_exact_angle(ring.generator(g), below))
        });
        (ring.angles, ring.exponents) = (angles, exponents);
    }
    let exponents = session.ring.exponents.clone();
    let written = session.ring.angles.clone();
    let angles = frame::angles::relative(session).ok().flatten().unwrap_or(written);
    attempt(session.ring.meter.spend(0))?;
    Ok(hints(&session.ring, &angles, &exponents))
}

/// log(p)/n for each term k·log(p)/n that is not a half-integer multiple, since the ring knows the n-th power of its
/// exponential.
fn higher_roots(ring: &mut Ring, exponents: &[Scalar]) -> Result<Vec<Scalar>> {
    let mut roots = Vec::new();
    for exponent in exponents {
        for (g, share) in ring.shares(exponent, &[], is_logarithm)? {
            roots.extend((!matches!(share.scale, Int::Word(1 | 2))).then(|| Scalar { scale: share.scale, ..g.into() }));
        }
    }
    Ok(roots)
}

fn is_logarithm(generator: &Generator) -> bool {
    matches!(generator, Generator::Log(_))
}

/// Whether the ring knows the sine of the generator divided by this.
fn is_exact_angle(generator: &Generator, below: i64) -> bool {
    match generator {
        Generator::Pi => PARTS_OF_PI % below == 0,
        _ => matches!(generator, Generator::Angle(..)) && below <= 2,
    }
}

/// The arguments without their exact multiples of the generators of a kind.
fn without(
    ring: &mut Ring,
    mut all: Vec<Scalar>,
    kind: fn(&Generator) -> bool,
    is_exact: fn(&Generator, i64) -> bool,
) -> Result<Vec<Scalar>> {
    for x in &mut all {
        for (g, share) in ring.shares(x, &[], kind)? {
            if share.scale.word().is_some_and(|below| is_exact(ring.generator(g), below)) {
                *x = ring.product(&share, &g.into()).and_then(|taken| ring.difference(x, &taken))?.bare();
            }
        }
    }
    Ok(all)
}

/// The two terms of each argument that has a mirror image among the others, as `theta + phi` has in `theta - phi`.
fn mirrored_terms(ring: &mut Ring, arguments: &[Scalar]) -> Result<Vec<Scalar>> {
    let mut terms = Vec::new();
    for x in arguments {
        let [(a, u), (b, v)] = &ring.atoms(x)?[..] else { continue };
        let both = [ring.product(a, u)?.bare(), ring.product(b, v)?.bare()];
        let image = ring.difference(&both[0], &both[1])?;
        if arguments.contains(&image) || arguments.contains(&image.negated()) {
            terms.extend(both);
        }
    }
    Ok(terms)
}

/// The shortest arguments become units as they are written, so `psi - alpha` stays one angle unless both of
/// its terms occur alone. Constants come first, since the ring writes them in constant units alone. Each unit is
/// then scaled to the greatest common divisor of its multiples.
fn basis(ring: &mut Ring, mut arguments: Vec<Scalar>) -> Result<Vec<Scalar>> {
    arguments.extend(mirrored_terms(ring, &arguments)?);
    arguments.sort_by_key(|x| (!ring.is_constant(x), x.numerator.terms().len()));
    let (mut units, mut seen) = (Vec::new(), Vec::new());
    for x in &arguments {
        let mut terms = vec![x.clone()];
        for (share, unit) in ring.coordinates(x, &units)?.iter().zip(&units) {
            terms.push(ring.product(&share.negated(), unit)?);
        }
        let (rest, atoms) = (ring.sum(&terms)?.bare(), ring.atoms(x)?);
        if rest.is_zero() {
        } else if !rest.denominator.is_empty() || atoms.iter().any(|own| !seen.contains(&own.1)) {
            units.insert(0, x.clone());
        } else {
            units.push(rest);
        }
        seen.extend(atoms.into_iter().map(|own| own.1));
    }
    let mut scales = vec![(Int::ONE, Int::ONE); units.len()];
    for x in &arguments {
        for ((top, bottom), coordinate) in scales.iter_mut().zip(ring.coordinates(x, &units)?) {
            let Some((own_top, own_bottom)) = coordinate.as_ratio() else { continue };
            let common = bottom.times(&own_bottom.over(&bottom.gcd(&own_bottom)));
            if common.word().is_some_and(|common| common <= ANGLE_MULTIPLE) {
                (*top, *bottom) = (top.gcd(&own_top), common);
            }
        }
    }
    let mut basis = Vec::new();
    for (unit, (top, bottom)) in units.into_iter().zip(scales) {
        let negative = unit.numerator.terms().iter().all(|term| term.1.is_negative());
        let scale = ring.ratio(if negative { top.negated() } else { top }, bottom)?;
        basis.push(ring.product(&scale, &unit)?.bare());
    }
    Ok(basis)
}
