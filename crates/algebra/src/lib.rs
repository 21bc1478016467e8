//! The prover's algebra: integers, polynomials, greatest common divisors, factors and Gröbner bases.
//!
//! None of it is trusted, and none of it is shared with the checker. Random choices come from fixed
//! seeds, so every result is the same on every run.

mod budget;
mod factor;
mod gcd;
mod groebner;
mod integer;
mod lift;
mod modular;
mod monomial;
mod poly;
mod random;
mod simplex;
#[cfg(test)]
mod tests;
mod univariate;

pub use self::budget::{Budget, Exhausted};
pub use self::factor::factor;
pub use self::gcd::gcd;
pub use self::groebner::{Basis, Label, Order, Reduction, Trace, groebner_basis};
pub use self::integer::Integer;
pub use self::monomial::{Monomial, Var};
pub use self::poly::Poly;
pub use self::simplex::positive_relation;
