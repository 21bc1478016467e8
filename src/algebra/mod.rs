//! The prover's algebra: integers, polynomials, greatest common divisors, factors and Gröbner bases.
//!
//! None of it is trusted, and none of it is shared with the checker. Random choices come from fixed
//! seeds, so every result is the same on every run.

mod budget;
mod factor;
mod gcd;
mod integer;
mod lift;
mod modular;
mod monomial;
mod poly;
mod random;
#[cfg(test)]
mod tests;
mod univariate;

pub use self::budget::{Budget, Exhausted};
pub use self::factor::factor;
pub use self::gcd::{gcd, gcd_of};
pub use self::integer::Integer;
pub use self::monomial::{Monomial, Var};
pub use self::poly::Poly;
