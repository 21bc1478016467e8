//! The bridge from the checker's polynomials to the prover's algebra.

use anholon_algebra::{self as algebra, Budget, Integer, Var};
use anholon_ring::Advisor;
use anholon_ring::integer::Int;
use anholon_ring::poly::{Gen, Monomial, Poly};
use anholon_scout::render::Render;
use anholon_statement::limits::Deadline;

pub const ADVISOR: Advisor =
    Advisor { divisors: advise, describe: |ring, poly, signs| ring.render_condition(poly, signs).to_string() };

/// The work allowed for factoring one polynomial. The result is always the same, unless a deadline passes.
const FACTORING_WORK: usize = 20_000_000;

pub fn to_algebra(poly: &Poly) -> algebra::Poly {
    algebra::Poly::from_terms(poly.terms().iter().map(|(monomial, coefficient)| {
        let number = coefficient.word().map_or_else(|| Integer::from(&coefficient.big()), Integer::from);
        (monomial.powers().map(|(g, e)| (Var(g.0.into()), e)).collect(), number)
    }))
}

/// Every variable must be the number of a generator.
pub fn from_algebra(poly: &algebra::Poly) -> Poly {
    let term = |(monomial, coefficient): &(algebra::Monomial, Integer)| {
        let mut powers: Vec<_> = monomial.powers().map(|(var, e)| (Gen(var.0 as u16), e)).collect();
        powers.sort_unstable_by(|a, b| b.cmp(a));
        (Monomial::new(powers), Int::from(num_bigint::BigInt::from(coefficient)))
    };
    Poly::new(poly.terms().iter().map(term).collect())
}

/// The primitive factors, with no regard for the relations between generators.
pub fn factors(poly: &Poly, deadline: &Deadline) -> Vec<(Poly, u32)> {
    let (_, powers) = algebra::factor(&to_algebra(poly), &mut Budget::new(FACTORING_WORK, deadline.clone()));
    powers.iter().map(|(factor, exponent)| (from_algebra(factor).primitive(), *exponent)).collect()
}

/// A lone factor is advice too: a replay must know it as early as the search did, to split later ones alike.
fn advise(poly: &Poly, deadline: &Deadline) -> Vec<Poly> {
    factors(poly, deadline).into_iter().map(|power| power.0).collect()
}
