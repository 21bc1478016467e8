//! What formulas are worth, what claims ask, and the steps of reasoning. docs/meaning.md is its specification.
//!
//! It is trusted, and has no authority: the prover works with it too, and only the kernel gives theorems.

pub mod eval;
pub mod facts;
#[cfg(test)]
mod function_laws;
mod names;
pub mod points;
mod pose;
pub mod problem;
#[cfg(test)]
mod ring_laws;
mod spaces;
pub mod world;

/// The names that this crate and the kernel share.
pub mod prelude {
    pub use std::{cell::RefCell, rc::Rc, slice::from_ref};

    pub use anholon_ring::{integer::*, poly::*, *};
    pub use anholon_statement::prelude::*;
    pub use anholon_theories::{Definition, Kind, Scope, binder_name};
    pub use rustc_hash::FxHashMap;
    pub(crate) use smallvec::{SmallVec, smallvec};

    pub use crate::eval::{value::*, *};
    pub use crate::{facts::*, points::*, problem::*, world::*};
}
