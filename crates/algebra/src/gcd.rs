//! Greatest common divisors over the integers, each with a positive first coefficient.

use super::lift::{Lift, anchor};
use super::modular::Field;
use super::random::Random;
use super::{Budget, Exhausted, Integer, Poly, Var};

pub fn gcd(a: &Poly, b: &Poly, budget: &mut Budget) -> Result<Poly, Exhausted> {
    gcd_of([a, b], budget)
}

/// Works up from the shortest, since the divisor is most often 1 or the shortest itself.
fn gcd_of<'a>(polys: impl IntoIterator<Item = &'a Poly>, budget: &mut Budget) -> Result<Poly, Exhausted> {
    let mut polys: Vec<_> = polys.into_iter().filter(|poly| !poly.is_zero()).collect();
    polys.sort_by_key(|poly| poly.size());
    budget.spend_words(polys.iter().map(|poly| poly.size()).sum())?;
    let Some(monomial) = polys.iter().map(|poly| poly.monomial_content()).reduce(|a, b| a.gcd(&b)) else {
        return Ok(Poly::default());
    };
    let number = polys.iter().fold(Integer::ZERO, |g, poly| if g.is_one() { g } else { g.gcd(&poly.content()) });
    let bare = |poly: &Poly| poly.over_term(&poly.monomial_content(), &poly.content());
    let mut divisor = bare(polys[0]);
    for poly in &polys[1..] {
        if !divisor.is_one() && poly.exactly_over(&divisor, budget)?.is_none() {
            divisor = gcd_of_bare(&divisor, &bare(poly), budget)?;
        }
    }
    Ok(divisor.times_term(&monomial, &number))
}

/// The greatest common divisor of the coefficients of the powers of `x`.
pub(super) fn content_in(poly: &Poly, x: Var, budget: &mut Budget) -> Result<Poly, Exhausted> {
    common_content(&[poly], |var| var == x, budget)
}

/// The greatest common divisor that is free of some variables.
fn common_content(polys: &[&Poly], outer: impl Fn(Var) -> bool, budget: &mut Budget) -> Result<Poly, Exhausted> {
    budget.spend(polys.iter().map(|poly| poly.size()).sum())?;
    let coefficients: Vec<_> = polys.iter().flat_map(|poly| poly.collect_in(&outer).into_values()).collect();
    gcd_of(&coefficients, budget)
}

/// For polynomials that no number or variable divides.
fn gcd_of_bare(a: &Poly, b: &Poly, budget: &mut Budget) -> Result<Poly, Exhausted> {
    let (in_a, in_b) = (a.degrees(), b.degrees());
    let degree = |degrees: &[(Var, u32)], var| {
        degrees.binary_search_by_key(&var, |power| power.0).map_or(0, |place| degrees[place].1 as usize)
    };
    let unshared = |var| degree(&in_a, var) == 0 || degree(&in_b, var) == 0;
    if in_a.iter().chain(&in_b).any(|power| unshared(power.0)) {
        return common_content(&[a, b], unshared, budget);
    }
    // A short leading coefficient adds little to the divisor while it is lifted.
    let leading_terms = |&(var, top): &(Var, u32)| a.terms().iter().filter(|term| term.0.degree(var) == top).count();
    let Some(&(x, _)) = in_a.iter().min_by_key(|power| (leading_terms(power), power.1)) else { return Ok(Poly::one()) };
    let lengths = (degree(&in_a, x) + 1, degree(&in_b, x) + 1);
    let (mut random, mut attempt) = (Random::default(), 0);
    loop {
        attempt += 1;
        budget.spend(a.size() + b.size() + lengths.0.saturating_mul(lengths.1) / 4)?;
        let anchor = anchor(a, x, &mut random);
        let image = |field: Field, poly| field.image(poly, x, |var| anchor[&var]);
        // While the degrees stay, the images share at least the image of the divisor.
        let shared = |field: Field| {
            let (a, b) = (image(field, a), image(field, b));
            ((a.len(), b.len()) == lengths).then(|| field.gcd(&a, &b))
        };
        let Some((field, first)) = Field::sequence(attempt).next().and_then(|field| Some((field, shared(field)?)))
        else {
            continue;
        };
        if first.len() == 1 {
            return common_content(&[a, b], |var| var == x, budget);
        }
        let mixed = a + &b.map(|c| c * &(attempt as i64).into());
        let coprime = |poly| field.inverse_modulo(&field.divide(image(field, poly), &first).0, &first).is_some();
        let Some(poly) = [a, b, &mixed].into_iter().find(|&poly| coprime(poly)) else { continue };
        let scale = gcd(&a.leading(x), &b.leading(x), budget)?;
        let same_degree = |field| shared(field).filter(|image| image.len() == first.len());
        let lift = Lift { poly, x, scale: &scale, anchor: &anchor };
        if let Some(divisor) = lift.factor(attempt, same_degree, &mut random, budget)?
            && divisor.degree(x) as usize + 1 == first.len()
            && let Some(rest_a) = a.exactly_over(&divisor, budget)?
            && let Some(rest_b) = b.exactly_over(&divisor, budget)?
        {
            return divisor.times(&common_content(&[&rest_a, &rest_b], |var| var == x, budget)?, budget);
        }
    }
}
