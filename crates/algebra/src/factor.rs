//! Factorisation over the rationals, with the cheap tests first.

use std::collections::BTreeMap;

use super::gcd::content_in;
use super::lift::{Lift, anchor};
use super::modular::Field;
use super::random::Random;
use super::{Budget, Exhausted, Integer, Monomial, Poly, Var, gcd, univariate};

/// The content and the powers of distinct factors, the shortest first, whose product is the polynomial.
///
/// Each factor is primitive with a positive first coefficient. It is irreducible unless the budget ran
/// out, and then the factors are those split so far.
pub fn factor(poly: &Poly, budget: &mut Budget) -> (Integer, Vec<(Poly, u32)>) {
    let (content, monomial) = (poly.content(), poly.monomial_content());
    let mut found: BTreeMap<Poly, u32> = monomial.powers().map(|(var, e)| (var.into(), e)).collect();
    let mut pending = vec![(poly.over_term(&monomial, &content), 1)];
    while let Some((part, exponent)) = pending.pop() {
        match split(&part, budget) {
            _ if part.is_constant() => {}
            Ok(Some(parts)) => pending.extend(parts.into_iter().map(|(part, e)| (part, e * exponent))),
            Ok(None) | Err(Exhausted) => *found.entry(part).or_default() += exponent,
        }
    }
    let mut factors: Vec<_> = found.into_iter().collect();
    factors.sort_by_key(|power| power.0.size());
    (content, factors)
}

type Parts = Option<Vec<(Poly, u32)>>;

/// Smaller parts of a polynomial that no number or variable divides, or none if it is irreducible.
fn split(poly: &Poly, budget: &mut Budget) -> Result<Parts, Exhausted> {
    let mut degrees = poly.degrees();
    degrees.sort_by_key(|power| power.1);
    let Some(&(x, degree)) = degrees.first() else { return Ok(None) };
    if let Some(parts) = split_content(poly, x, budget)? {
        return Ok(Some(parts));
    }
    // Every factor now contains x, so it shows in any image of full degree.
    if degree == 1 {
        return Ok(None);
    }
    let evidence = examine_images(poly, x, degree as usize, budget)?;
    if evidence == Images::Irreducible {
        return Ok(None);
    }
    for &(y, _) in &degrees[1..] {
        if let Some(parts) = split_content(poly, y, budget)? {
            return Ok(Some(parts));
        }
    }
    if evidence == Images::Repeated {
        let parts = square_free(poly, x, budget)?;
        if parts.iter().any(|part| part.1 > 1) {
            return Ok(Some(parts));
        }
    }
    let x = degrees.iter().min_by_key(|power| (poly.leading(power.0).size(), power.1)).map_or(x, |power| power.0);
    split_by_lifting(poly, x, budget)
}

fn split_content(poly: &Poly, x: Var, budget: &mut Budget) -> Result<Parts, Exhausted> {
    // A coefficient of one term shows at once that there is no content.
    let mut counts: BTreeMap<u32, usize> = BTreeMap::new();
    poly.terms().iter().for_each(|term| *counts.entry(term.0.degree(x)).or_default() += 1);
    budget.spend_words(poly.size())?;
    if counts.values().any(|&count| count == 1) {
        return Ok(None);
    }
    let content = content_in(poly, x, budget)?;
    Ok(if content.is_one() { None } else { Some(vec![(poly.over(&content, budget)?, 1), (content, 1)]) })
}

#[derive(PartialEq)]
enum Images {
    Irreducible,
    SquareFree,
    /// No image was square-free.
    Repeated,
}

/// The degree of a factor is a sum of degrees of the factors of each image, which few images rule out.
fn examine_images(poly: &Poly, x: Var, degree: usize, budget: &mut Budget) -> Result<Images, Exhausted> {
    budget.spend_words(degree.saturating_pow(2))?;
    let (mut possible, mut evidence, mut random) = (vec![true; degree + 1], Images::Repeated, Random::default());
    for prime in [1031, 1033, 2053, 1039, 2069] {
        budget.spend(poly.size() + degree.pow(2) / 8)?;
        let (field, seed) = (Field { prime }, random.below(1 << 32));
        let image = field.image(poly, x, |var| ((seed ^ u64::from(var.0)).wrapping_pow(5) >> 20) % prime);
        if image.len() != degree + 1 || !field.is_square_free(&image) {
            continue;
        }
        let mut sums = vec![false; degree + 1];
        sums[0] = true;
        for (size, group) in field.factors_by_degree(&image, budget)? {
            for _ in 0..(group.len() - 1) / size {
                (size..=degree).rev().for_each(|sum| sums[sum] |= sums[sum - size]);
            }
        }
        possible.iter_mut().zip(sums).for_each(|(possible, sum)| *possible &= sum);
        if !possible[1..degree].contains(&true) {
            return Ok(Images::Irreducible);
        }
        evidence = Images::SquareFree;
    }
    Ok(evidence)
}

/// Yun's decomposition into coprime square-free parts, of a polynomial that is primitive in `x`.
fn square_free(poly: &Poly, x: Var, budget: &mut Budget) -> Result<Vec<(Poly, u32)>, Exhausted> {
    let (mut rest, mut slope, mut parts) = (poly.clone(), poly.derivative(x), Vec::new());
    for exponent in 0.. {
        let part = gcd(&rest, &slope, budget)?;
        rest = rest.over(&part, budget)?;
        slope = &slope.over(&part, budget)? - &rest.derivative(x);
        parts.extend((exponent > 0 && !part.is_one()).then_some((part, exponent)));
        if rest.is_constant() {
            break;
        }
    }
    Ok(parts)
}

/// Factors an image over the integers, and lifts. By Hilbert's theorem, few images have more factors than
/// the polynomial, which is square-free and primitive in `x`.
fn split_by_lifting(poly: &Poly, x: Var, budget: &mut Budget) -> Result<Parts, Exhausted> {
    let (scale, mut random, mut attempt) = (poly.leading(x), Random::default(), 0);
    let total_degree: usize = poly.degrees().iter().map(|power| power.1 as usize).sum();
    loop {
        attempt += 1;
        budget.spend(poly.size().saturating_mul(total_degree))?;
        let anchor = anchor(poly, x, &mut random);
        let at_anchor = |(m, c): &(Monomial, Integer)| {
            let values = m.powers().filter_map(|(var, e)| Some(Integer::from(*anchor.get(&var)? as i64).pow(e)));
            (m.part(|var| var == x), values.fold(c.clone(), |all, value| &all * &value))
        };
        let image = poly.terms().iter().map(at_anchor).collect::<Poly>().primitive();
        if image.degree(x) < poly.degree(x) {
            continue;
        }
        let Some(factors) = univariate::factors(&image, x, budget)? else { continue };
        if factors.len() == 1 {
            return Ok(None);
        }
        if anchor.is_empty() {
            return Ok(Some(factors.into_iter().map(|factor| (factor, 1)).collect()));
        }
        let Some(least) = factors.iter().min_by_key(|factor| (factor.degree(x), factor.bits())) else { continue };
        let full = |image: &Vec<u64>| image.len() == least.degree(x) as usize + 1;
        let modular = |field: Field| Some(field.monic(&field.image(least, x, |_| 0))).filter(full);
        let lift = Lift { poly, x, scale: &scale, anchor: &anchor };
        if let Some(factor) = lift.factor(attempt, modular, &mut random, budget)?.filter(|found| !found.is_constant()) {
            return Ok(Some(vec![(poly.over(&factor, budget)?, 1), (factor, 1)]));
        }
    }
}
