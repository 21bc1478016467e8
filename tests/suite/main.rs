//! The integration tests, in one program to keep linking cheap.
#![cfg(feature = "prover")]

mod arrays;
mod cli;
mod degenerate;
mod diagnosis;
mod draft;
mod drafting;
#[path = "../support/files.rs"]
mod files;
mod first_release;
mod functions;
mod geometry;
mod hamiltonian;
mod independence;
mod inverse;
mod limits;
mod manual;
mod meaning;
mod motion;
mod papers;
mod parts;
mod plain;
mod properties;
mod reading;
mod released;
mod search;
mod sets;
mod sizes;
mod support;
mod tensors;
mod theories;
mod tutorial;
mod variational;
