//! Values as a person would write them: factored, and with sin² where that is shorter than 1 − cos².

use std::collections::BTreeMap;

use anholon_logic::problem::Problem;
use anholon_ring::integer::Int;
use anholon_ring::poly::{Gen, Monomial, Poly};
use anholon_ring::{Condition, Generator, Ring, Scalar, Signs};
use anholon_scout::render::Render;
use anholon_statement::expr::Expr;
use anholon_statement::fault::Result;
use anholon_statement::parse::gather;
use rustc_hash::FxHashMap;

use super::advisor::factors;
use super::powers;
use super::presentation::differences;

/// A longer numerator is not factored.
const FACTORED_TERMS: usize = 2_000;
/// The sign of a longer factor is left as it is.
const SIGNED_TERMS: usize = 100;

/// The generators sin u and cos u of each cosine in the polynomial.
fn angles(ring: &mut Ring, poly: &Poly) -> Result<Vec<(Gen, Gen)>> {
    let mut all = Vec::new();
    for cos in poly.generators() {
        if let Generator::Cos(u) = ring.generator(cos) {
            all.push((ring.intern(Generator::Sin(u.clone()))?, cos));
        }
    }
    Ok(all)
}

fn monomial(powers: impl IntoIterator<Item = (Gen, u32)>) -> Monomial {
    let mut merged: BTreeMap<Gen, u32> = BTreeMap::new();
    powers.into_iter().for_each(|(g, e)| *merged.entry(g).or_default() += e);
    Monomial::new(merged.into_iter().rev())
}

/// From the coefficients of p(u), those of p(1 − u).
fn reflected(coefficients: &[Int]) -> Vec<Int> {
    let mut all = vec![Int::ZERO; coefficients.len()];
    for coefficient in coefficients.iter().rev() {
        for k in (1..all.len()).rev() {
            all[k] = all[k].plus(&all[k - 1].negated());
        }
        all[0] = all[0].plus(coefficient);
    }
    all
}

/// Each polynomial in cos² that multiplies one monomial becomes a power of cos² and one of sin², times a
/// polynomial in whichever of the two gives fewer terms.
fn with_sines(poly: &Poly, (sin, cos): (Gen, Gen)) -> Poly {
    let mut groups: BTreeMap<Monomial, Vec<Int>> = BTreeMap::new();
    for (own, coefficient) in poly.terms() {
        let half = own.degree(cos) / 2;
        let group = groups.entry(own.lowered(cos, 2 * half)).or_default();
        group.resize(group.len().max(half as usize + 1), Int::ZERO);
        group[half as usize] = coefficient.clone();
    }
    let zeros = |all: &[Int]| all.iter().take_while(|c| **c == Int::ZERO).count();
    let count = |all: &[Int]| all.iter().filter(|c| **c != Int::ZERO).count();
    let has_one_sign = |all: &[Int]| [0, count(all)].contains(&all.iter().filter(|c| c.is_negative()).count());
    let mut terms = Vec::new();
    for (rest, plain) in groups {
        let cosines = zeros(&plain);
        let mut in_sin = reflected(&plain[cosines..]);
        let sines = in_sin.drain(..zeros(&in_sin)).count();
        let in_cos = reflected(&in_sin);
        let (sines, chosen, square) = match count(&in_cos).min(count(&in_sin)) {
            _ if sines == 0 && count(&in_sin) == count(&plain) && has_one_sign(&in_sin) && !has_one_sign(&plain) => {
                (0, in_sin, sin)
            }
            fewest if fewest >= count(&plain) => (0, plain[cosines..].to_vec(), cos),
            fewest if fewest == count(&in_cos) => (sines, in_cos, cos),
            _ => (sines, in_sin, sin),
        };
        terms.extend(chosen.into_iter().enumerate().map(|(k, coefficient)| {
            let squares = [(cos, cosines), (sin, sines), (square, k)].map(|(g, e)| (g, 2 * e as u32));
            (monomial(rest.powers().chain(squares)), coefficient)
        }));
    }
    Poly::new(terms)
}

pub fn sum(ring: &mut Ring, poly: &Poly) -> Result<Expr> {
    let poly = &differences::gathered(ring, poly)?;
    let short = angles(ring, poly)?.into_iter().fold(poly.clone(), |poly, angle| with_sines(&poly, angle));
    Ok(powers::merged(ring.render_poly(&short)))
}

/// Whether it has terms of both signs, and none but negative ones as it is written: cos² − 2 is −(sin² + 1).
fn turns_negative(ring: &mut Ring, poly: &Poly) -> Result<bool> {
    let negative = poly.terms().iter().filter(|term| term.1.is_negative()).count();
    let has_square =
        |term: &(Monomial, Int)| term.0.powers().any(|(g, e)| e > 1 && matches!(ring.generator(g), Generator::Cos(_)));
    if [0, poly.terms().len()].contains(&negative)
        || poly.terms().len() > SIGNED_TERMS
        || !poly.terms().iter().any(has_square)
    {
        return Ok(false);
    }
    Ok(matches!(sum(ring, poly)?, Expr::Sum(terms) if terms.iter().all(|term| matches!(term, Expr::Negate(_)))))
}

fn product(ring: &mut Ring, size: &Int, mut powers: Vec<(Poly, u32)>) -> Result<Expr> {
    powers.sort_by_cached_key(|(poly, _)| (poly.terms().len(), poly.as_generator().map(|g| ring.place(g))));
    let mut factors = Vec::from_iter((*size != Int::ONE || powers.is_empty()).then(|| Expr::integer(size.big())));
    for (poly, exponent) in powers {
        if let Some(g) = poly.as_generator() {
            factors.push(ring.render_poly(&Poly::new(vec![(Monomial::new([(g, exponent)]), Int::ONE)])));
            continue;
        }
        let base = sum(ring, &poly)?;
        factors.push(if exponent == 1 { base } else { Expr::Power(base.into(), Expr::integer(exponent).into()) });
    }
    Ok(gather(factors, Expr::Product))
}

/// The factors of a primitive polynomial, unless its expanded form is clearly shorter.
fn factored(ring: &mut Ring, poly: &Poly, known: &mut Factorings) -> Result<Vec<(Poly, u32)>> {
    let (mut rest, mut powers) = (poly.clone(), BTreeMap::<Gen, u32>::new());
    for (sin, _) in angles(ring, poly)? {
        let square = ring.square_of(sin).cloned().unwrap_or_default();
        while let Some(quotient) = rest.exactly_over(&square, &mut ring.meter)? {
            (rest, *powers.entry(sin).or_default()) = (quotient, powers.get(&sin).unwrap_or(&0) + 2);
        }
    }
    for g in rest.generators() {
        let least = rest.terms().iter().map(|term| term.0.degree(g)).min().unwrap_or(0);
        if least > 0 {
            rest = Poly::new(rest.terms().iter().map(|(m, c)| (m.lowered(g, least), c.clone())).collect());
            *powers.entry(g).or_default() += least;
        }
    }
    let mut all = if (2..=FACTORED_TERMS).contains(&rest.terms().len()) { known.of(ring, &rest) } else { Vec::new() };
    let length: usize = all.iter().map(|power| power.0.terms().len()).sum();
    if rest.terms().len() > 1 && (all.is_empty() || length > rest.terms().len() + 1) {
        all = vec![(rest.primitive(), 1)];
    }
    all.extend(powers.into_iter().map(|(g, e)| (Poly::generator(g), e)));
    Ok(all)
}

pub fn pretty(ring: &mut Ring, x: &Scalar) -> Result<Expr> {
    Factorings::default().pretty(ring, x)
}

/// The values and the factors met so far. A tensor's components share most of theirs.
#[derive(Default)]
pub struct Factorings {
    values: FxHashMap<Scalar, Expr>,
    factors: FxHashMap<Poly, Vec<(Poly, u32)>>,
}

impl Factorings {
    pub fn pretty(&mut self, ring: &mut Ring, x: &Scalar) -> Result<Expr> {
        if x.is_zero() {
            return Ok(Expr::integer(0));
        }
        match (self.values.get(&x.bare()), self.values.get(&x.bare().negated())) {
            (Some(same), _) => return Ok(same.clone()),
            (_, Some(Expr::Negate(opposite))) => return Ok((**opposite).clone()),
            (_, Some(opposite @ (Expr::Product(_) | Expr::Quotient(..)))) => {
                return Ok(Expr::Negate(opposite.clone().into()));
            }
            _ => {}
        }
        let above = factored(ring, &x.numerator.primitive(), self)?;
        Ok(self.values.entry(x.bare()).or_insert(quotient(ring, x, above)?).clone())
    }

    fn of(&mut self, ring: &Ring, poly: &Poly) -> Vec<(Poly, u32)> {
        self.factors.entry(poly.primitive()).or_insert_with(|| factors(poly, &ring.meter.deadline)).clone()
    }
}

/// The scalar, given the factors of its numerator.
fn quotient(ring: &mut Ring, x: &Scalar, mut above: Vec<(Poly, u32)>) -> Result<Expr> {
    let content = x.numerator.content();
    let mut below: Vec<_> = x.denominator.iter().map(|&(factor, e)| (ring.factor(factor).clone(), e)).collect();
    // Each factor is primitive with a positive first coefficient, but sin² stands for −(cos² − 1).
    let sines = above.iter().filter_map(|(poly, e)| Some((poly.as_generator()?, e)));
    let squares: u32 =
        sines.filter(|own| matches!(ring.generator(own.0), Generator::Sin(_))).map(|own| own.1 / 2).sum();
    let mut negative = content.is_negative() ^ (squares % 2 == 1);
    // √p/p is 1/√p.
    for (root, _) in above.clone() {
        let Some(Generator::Root(p)) = root.as_generator().map(|g| ring.generator(g).clone()) else { continue };
        let split = ring.split(&p)?;
        let place =
            |&(factor, e): &(_, i64)| below.iter().position(|own| own.0 == *ring.factor(factor) && own.1 >= e as u32);
        let places = split.powers.iter().map(place).collect::<Option<Vec<_>>>();
        let Some(places) = places.filter(|all| !all.is_empty() && split.content.gcd(&Int::ZERO) == Int::ONE) else {
            continue;
        };
        places.into_iter().zip(split.powers).for_each(|(place, (_, e))| below[place].1 -= e as u32);
        negative ^= split.content.is_negative();
        above.retain(|power| power.0 != root);
        below.retain(|power| power.1 > 0);
        below.push((root, 1));
    }
    let size = content.gcd(&Int::ZERO);
    // A minus sign goes into a sum that has a negative term, or into one that stands alone.
    let alone = size == Int::ONE && above.len() == 1 && below.is_empty() && x.scale == Int::ONE;
    let absorbs = |(poly, e): &&mut (Poly, u32)| {
        e % 2 == 1 && poly.terms().len() > 1 && (alone || poly.terms().iter().any(|term| term.1.is_negative()))
    };
    if let Some(power) = above.iter_mut().find(absorbs).filter(|_| negative) {
        (power.0, negative) = (power.0.negated(), false);
    }
    for (poly, exponent) in above.iter_mut().chain(&mut below) {
        if turns_negative(ring, poly)? {
            (*poly, negative) = (poly.negated(), negative ^ (*exponent % 2 == 1));
        }
    }
    let mut value = product(ring, &size, above)?;
    if x.scale != Int::ONE || !below.is_empty() {
        value = Expr::Quotient(value.into(), product(ring, &x.scale, below)?.into());
    }
    let value = powers::merged(value);
    Ok(if negative { Expr::Negate(value.into()) } else { value })
}

/// The conditions that do not follow evidently from the hypotheses, one for each polynomial, the shortest first.
pub fn conditions(ring: &mut Ring, problem: &Problem) -> Result<Vec<Expr>> {
    ring.known.clear();
    ring.assume(&problem.hypotheses);
    let (mut open, assumed) = (ring.open_conditions(&problem.conditions)?, ring.known.clone());
    // 1 − x² > 0 is shorter than 1 − x² ≥ 0 with x + 1 ≠ 0 and x − 1 ≠ 0.
    ring.known.extend_from_slice(&open);
    for Condition { poly, signs } in open.clone().into_iter().filter(|own| own.signs != Signs::NON_ZERO) {
        let strict = signs.and(Signs::NON_ZERO);
        if strict.is_empty() || !ring.scalar_sign(&poly.clone().into())?.within(strict) {
            continue;
        }
        let implied = ring.inverse(&poly.clone().into())?.conditions;
        if ring.conditions_in(&implied).count() > 1 && ring.open_conditions(&implied)?.is_empty() {
            open.retain(|own| own.poly != poly && !ring.conditions_in(&implied).any(|other| other == own));
            open.push(Condition { poly, signs: strict });
        }
    }
    // The checker reads a strict inequality factor by factor, knowing only the hypotheses.
    let mut as_read = FxHashMap::default();
    ring.known.clone_from(&assumed);
    for own in &open {
        let is_split = own.signs.value().is_some() && own.poly.terms().len() > 1;
        let parts = is_split.then(|| ring.require_scalar(&own.poly.clone().into(), own.signs)).transpose()?;
        let parts = parts.unwrap_or_default();
        as_read.insert(own.clone(), ring.conditions_in(&parts).chain([own]).cloned().collect::<Vec<_>>());
    }
    // Such as x*y > 0 beside x > 0 and y > 0.
    for place in (0..open.len()).rev() {
        let plain = |g| ring.square_of(g).is_none() || matches!(ring.generator(g), Generator::Sin(_));
        if open[place].signs != Signs::NON_ZERO || !open[place].poly.generators().into_iter().all(plain) {
            let others = open.iter().enumerate().filter(|own| own.0 != place).flat_map(|own| &as_read[own.1]);
            ring.known = assumed.iter().chain(others).cloned().collect();
            if ring.open_conditions(&problem.conditions)?.is_empty() {
                open.remove(place);
            }
        }
    }
    ring.known.clone_from(&problem.facts.known);
    let mut all = Vec::new();
    for Condition { poly, .. } in &open {
        let signs = open.iter().filter(|own| own.poly == *poly).fold(Signs::ANY, |all, own| all.and(own.signs));
        let turned = signs.within(Signs::NON_POSITIVE) && poly.terms().len() > 1
            || signs == Signs::NON_ZERO && turns_negative(ring, poly)?;
        let (poly, signs) = if turned { (poly.negated(), signs.times(Signs::NEGATIVE)) } else { (poly.clone(), signs) };
        if let Expr::Relation(relation, ..) = ring.render_condition(&poly, signs) {
            all.push(Expr::relation(relation, sum(ring, &poly)?, Expr::integer(0)));
        }
    }
    all.sort_by_cached_key(|condition| (condition.to_string().len(), condition.to_string()));
    all.dedup();
    Ok(all)
}
