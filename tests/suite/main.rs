//! The integration tests, in one program to keep linking cheap.
#![cfg(feature = "prover")]

mod cli;
mod diagnosis;
mod draft;
mod geometry;
mod inverse;
mod papers;
mod reading;
mod sets;
mod support;
mod tutorial;
