//! Factors over the integers in one variable, by Zassenhaus's method.

use super::modular::{Dense, Field, sparse};
use super::{Budget, Exhausted, Integer, Poly, Var};

/// Primes tried, of which that with the fewest modular factors is used.
const PRIMES: usize = 3;
/// A polynomial with a repeated factor modulo this many primes is given up.
const BAD_PRIMES: usize = 12;

/// The irreducible factors of a primitive polynomial in `x`, unless it seems to have a repeated one.
pub fn factors(poly: &Poly, x: Var, budget: &mut Budget) -> Result<Option<Vec<Poly>>, Exhausted> {
    let degree = poly.degree(x) as usize;
    let mut trials = Vec::new();
    for field in Field::sequence(0).take(BAD_PRIMES) {
        budget.spend_words(degree.saturating_pow(2))?;
        let image = field.image(poly, x, |_| 0);
        if image.len() == degree + 1 && field.is_square_free(&image) {
            let groups = field.factors_by_degree(&image, budget)?;
            let count: usize = groups.iter().map(|(degree, group)| (group.len() - 1) / degree).sum();
            trials.push((count, field, groups));
            if count <= 3 || trials.len() == PRIMES {
                break;
            }
        }
    }
    let Some((count, field, groups)) = trials.into_iter().min_by_key(|trial| trial.0) else { return Ok(None) };
    if count == 1 {
        return Ok(Some(vec![poly.clone()]));
    }
    let modular = field.separate(groups, budget)?;
    let (lifted, modulus) = lift(poly, x, field, &modular, budget)?;
    recombine(poly.clone(), lifted, &modulus, budget).map(Some)
}

/// The leading coefficient of a polynomial times some factors, modulo a number.
fn scaled_product<'a>(
    poly: &Poly,
    mut factors: impl Iterator<Item = &'a Poly>,
    modulus: &Integer,
    budget: &mut Budget,
) -> Result<Poly, Exhausted> {
    let lead = Poly::from(poly.terms()[0].1.clone());
    factors.try_fold(lead, |all, factor| Ok(all.times(factor, budget)?.map(|c| c.balanced(modulus))))
}

/// Lifts monic factors to a power of the prime that is past Mignotte's bound on the true factors.
fn lift(
    poly: &Poly,
    x: Var,
    field: Field,
    modular: &[Dense],
    budget: &mut Budget,
) -> Result<(Vec<Poly>, Integer), Exhausted> {
    let image = field.image(poly, x, |_| 0);
    let weight = |factor: &Dense| field.inverse_modulo(&field.divide(image.clone(), factor).0, factor);
    let weights: Vec<Dense> = modular.iter().map(|factor| weight(factor).unwrap_or_default()).collect();
    let mut lifted: Vec<Poly> = modular.iter().map(|factor| sparse(factor, x)).collect();
    let mut modulus = field.modulus();
    while modulus.bits() < poly.bits() + 2 * image.len() + 2 {
        let next = &modulus * &field.modulus();
        let error = (poly - &scaled_product(poly, lifted.iter(), &next, budget)?).map(|c| c / &modulus);
        let error = field.image(&error, x, |_| 0);
        for ((factor, weight), lifted) in modular.iter().zip(&weights).zip(&mut lifted) {
            *lifted = &*lifted + &sparse(&field.product_modulo(&error, weight, factor), x).map(|c| c * &modulus);
        }
        modulus = next;
    }
    Ok((lifted, modulus))
}

/// Tries the products of the lifted factors, the shortest first.
fn recombine(
    mut rest: Poly,
    mut lifted: Vec<Poly>,
    modulus: &Integer,
    budget: &mut Budget,
) -> Result<Vec<Poly>, Exhausted> {
    let (mut found, mut chosen) = (Vec::new(), vec![0]);
    while 2 * chosen.len() <= lifted.len() {
        let candidate = scaled_product(&rest, chosen.iter().map(|&k| &lifted[k]), modulus, budget)?.primitive();
        let size = chosen.len();
        if let Some(quotient) = rest.exactly_over(&candidate, budget)? {
            chosen.iter().rev().for_each(|&k| drop(lifted.remove(k)));
            found.push(candidate);
            (rest, chosen) = (quotient, (0..size).collect());
        } else if let Some(place) = (0..size).rfind(|&place| chosen[place] + size - place < lifted.len()) {
            let first = chosen[place] + 1;
            chosen.splice(place.., first..first + size - place);
        } else {
            chosen = (0..=size).collect();
        }
    }
    found.push(rest);
    Ok(found)
}
