//! The integration tests, in one program to keep linking cheap.
#![cfg(feature = "prover")]

mod cli;
mod diagnosis;
mod draft;
mod papers;
mod reading;
mod support;
mod tutorial;
mod sets;
