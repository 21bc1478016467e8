//! The integration tests, in one program to keep linking cheap.
#![cfg(feature = "prover")]

mod cli;
mod diagnosis;
mod papers;
mod support;
mod tutorial;
