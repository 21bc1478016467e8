//! Angles between bodies, such as a trailer's hitch angle, in place of the headings that a file is written in.
//!
//! The dot products of the constraint forms do not change when the whole system turns, and nor do the connection and
//! the curvatures. So the angles that occur in those products are the ones in which the results are short.

use std::collections::BTreeMap;

use anholon_logic::eval::Session;
use anholon_ring::poly::{Monomial, Poly};
use anholon_ring::{Generator, Ring, Scalar};
use anholon_statement::fault::Result;

use super::span::size;
use super::theory;

/// Terms of a higher degree in the sines and cosines are not expanded.
const MOST_FACTORS: usize = 12;

/// An integer combination of the angles.
type Frequency = Vec<i64>;

/// The frequencies of a polynomial's Fourier series, one for each term of the series.
fn frequencies(ring: &Ring, poly: &Poly) -> Vec<Frequency> {
    let mut series: BTreeMap<(Frequency, Monomial, bool), i128> = BTreeMap::new();
    for (monomial, coefficient) in poly.terms() {
        let (mut waves, mut rest) = (Vec::new(), Vec::new());
        for (g, exponent) in monomial.powers() {
            let wave = match ring.generator(g) {
                own @ (Generator::Sin(u) | Generator::Cos(u)) => {
                    ring.angles.iter().position(|angle| angle == u).zip(Some(matches!(own, Generator::Sin(_))))
                }
                _ => None,
            };
            match wave {
                Some(wave) => waves.extend((0..exponent).map(|_| wave)),
                None => rest.push((g, exponent)),
            }
        }
        let Some(coefficient) = coefficient.word().filter(|_| waves.len() <= MOST_FACTORS) else { return Vec::new() };
        // 2 cos u = e^{iu} + e^{−iu} and 2i sin u = e^{iu} − e^{−iu}. Each bit of `choice` picks one exponential.
        let (rest, sines) = (Monomial::new(rest), waves.iter().filter(|wave| wave.1).count());
        for choice in 0..1_usize << waves.len() {
            let (mut frequency, mut turns) = (vec![0; ring.angles.len()], sines / 2);
            for (bit, &(angle, is_sine)) in waves.iter().enumerate() {
                let backwards = choice >> bit & 1 == 1;
                frequency[angle] += if backwards { -1 } else { 1 };
                turns += usize::from(backwards && is_sine);
            }
            let weight = i128::from(coefficient) << (MOST_FACTORS - waves.len());
            let total = series.entry((frequency, rest.clone(), sines % 2 == 1)).or_default();
            *total += if turns % 2 == 0 { weight } else { -weight };
        }
    }
    series.into_iter().filter(|term| term.1 != 0).map(|term| term.0.0).collect()
}

/// Those of the constraints' dot products, the simplest and commonest first, and neighbours before others.
fn relative_frequencies(ring: &Ring, products: &[Poly]) -> Vec<Frequency> {
    let (side, mut found) = (products.len().isqrt(), BTreeMap::new());
    for (place, product) in products.iter().enumerate() {
        for frequency in frequencies(ring, product) {
            // A frequency comes with its negative. The one kept starts with a positive entry.
            let Some(&first) = frequency.iter().find(|&&k| k != 0).filter(|&&k| k > 0) else { continue };
            let step = if frequency.iter().all(|k| k % first == 0) { first } else { 1 };
            let frequency: Frequency = frequency.iter().map(|k| k / step).collect();
            let (count, distance) = found.entry(frequency).or_insert((0, usize::MAX));
            (*count, *distance) = (*count + 1, (place / side).abs_diff(place % side).min(*distance));
        }
    }
    let mut found: Vec<_> = found.into_iter().collect();
    found.sort_by_key(|(own, (count, distance))| (own.iter().map(|k| k.abs()).sum::<i64>(), -count, *distance));
    found.into_iter().map(|own| own.0).collect()
}

/// The ring's angles, with some exchanged for the wanted ones. They have the same integer combinations. Of the angles
/// that may go, the earliest in the list goes.
fn exchanged(ring: &mut Ring, mut wanted: Vec<Frequency>) -> Result<Vec<Scalar>> {
    let (mut angles, mut kept) = (ring.angles.clone(), vec![false; ring.angles.len()]);
    wanted.reverse();
    while let Some(frequency) = wanted.pop() {
        let Some(place) = (0..angles.len()).find(|&place| !kept[place] && frequency[place].abs() == 1) else {
            continue;
        };
        let frequency: Frequency = frequency.iter().map(|k| k * frequency[place]).collect();
        let terms = angles.iter().zip(&frequency).map(|(angle, &k)| ring.product(angle, &k.into()));
        let terms = terms.collect::<Result<Vec<_>>>()?;
        (angles[place], kept[place]) = (ring.sum(&terms)?, true);
        for other in &mut wanted {
            let share = other[place];
            other.iter_mut().zip(&frequency).for_each(|(own, k)| *own = own.saturating_sub(share.saturating_mul(*k)));
            other[place] = share;
        }
        wanted.retain(|other| other.iter().all(|k| k.unsigned_abs() <= MOST_FACTORS as u64));
    }
    Ok(angles)
}

fn dot_products(session: &mut Session) -> Result<Vec<Poly>> {
    session.forget();
    let products = theory(session, "constraint_form*transpose(constraint_form)")?;
    Ok(products.items.iter().map(|product| product.numerator.clone()).collect())
}

/// Relative angles in place of the ring's, if they make the dot products shorter. They need not: constraints that are
/// the components of a velocity turn with the system.
pub fn relative(session: &mut Session) -> Result<Option<Vec<Scalar>>> {
    if session.ring.angles.len() < 2 || !session.world.statement.system.contains_key("constraints") {
        return Ok(None);
    }
    let before = dot_products(session)?;
    let wanted = relative_frequencies(&session.ring, &before);
    let angles = exchanged(&mut session.ring, wanted)?;
    if angles == session.ring.angles {
        return Ok(None);
    }
    session.ring.angles.clone_from(&angles);
    Ok((size(&dot_products(session)?) < size(&before)).then_some(angles))
}
