//! A proof-checked exact-arithmetic verifier for the formulas of geometric mechanics.

#[cfg(feature = "prover")]
mod audit;
mod checker;
#[cfg(feature = "prover")]
mod syntax;
