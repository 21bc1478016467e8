//! Shorter forms of a value, found by dividing its polynomials by one whose value is known.

use anholon_logic::prelude::*;

/// A longer polynomial is not divided.
const TERMS: usize = 3_000;

/// About how long the polynomial is in print.
fn length(poly: &Poly) -> usize {
    poly.terms().iter().map(|term| 1 + term.0.powers().count()).sum()
}

/// The quotient and the remainder, of which no term is a multiple of the divisor's first.
fn divided(ring: &mut Ring, poly: &Poly, divisor: &Poly) -> Result<[Poly; 2]> {
    let (mut quotient, mut rest) = (Poly::default(), poly.clone());
    let Some((lead, size)) = divisor.terms().first() else { return Ok([quotient, rest]) };
    let share = |(monomial, coefficient): &Term| {
        let lowered = |own: Monomial, (g, e)| (own.degree(g) >= e).then(|| own.lowered(g, e));
        lead.powers().try_fold(monomial.clone(), lowered).zip(coefficient.exactly_over(size))
    };
    for _ in 0..poly.terms().len() {
        let part = Poly::new(rest.terms().iter().filter_map(share).collect());
        if part.is_zero() || rest.terms().len() > 4 * TERMS {
            break;
        }
        (rest, quotient) = (rest.plus(&ring.multiply(&part.negated(), divisor)?), quotient.plus(&part));
    }
    Ok([quotient, rest])
}

/// The polynomial with `new` for `old`, as far as that shortens it.
fn rewritten(ring: &mut Ring, poly: &Poly, old: &Poly, new: &Poly) -> Result<Poly> {
    if poly.terms().len() > TERMS || old.as_constant().is_some() {
        return Ok(poly.clone());
    }
    let [quotient, rest] = divided(ring, poly, old)?;
    if quotient.is_zero() {
        return Ok(poly.clone());
    }
    let quotient = if new.is_zero() { quotient } else { rewritten(ring, &quotient, old, new)? };
    let other = rest.plus(&ring.multiply(&quotient, new)?);
    Ok(if length(&other) < length(poly) { other } else { poly.clone() })
}

/// The same in the numerator and in each factor of the denominator.
pub fn with(ring: &mut Ring, x: &Scalar, old: &Poly, new: &Poly) -> Result<Scalar> {
    let numerator = rewritten(ring, &x.numerator, old, new)?;
    let mut value = Scalar { numerator, scale: x.scale.clone(), ..Scalar::from(0) };
    for &(factor, exponent) in &x.denominator {
        let below = rewritten(ring, &ring.factor(factor).clone(), old, new)?;
        let power = ring.power(&below.into(), -i64::from(exponent))?;
        value = ring.uncancelled(&value, &power)?;
    }
    ring.cancel(value)
}

/// The value reduced by one constraint on the coordinates, as (x² + y²)/l is l on a circle. The checker sees that
/// two values agree if they differ by a multiple of one zero.
pub fn on_constraints(session: &mut Session, facts: &Facts, x: &Scalar) -> Result<Scalar> {
    let is_moving = |g: &Gen| !session.is_parameter(*g) && !session.lists["coordinates"].contains(g);
    let is_tie =
        |zero: &&Scalar| zero.numerator.terms().len() > 2 && !session.ring.unknowns(zero).iter().any(is_moving);
    let Some(zero) = facts.zeros.iter().find(is_tie) else { return Ok(x.clone()) };
    let reduced = with(&mut session.ring, x, &zero.numerator.primitive(), &Poly::default())
        .and_then(|reduced| session.admit(facts, &reduced).map(|()| reduced));
    Ok(attempt(reduced)?.unwrap_or_else(|| x.clone()))
}
