//! A proof-checked exact-arithmetic verifier for the formulas of geometric mechanics.

mod checker;
