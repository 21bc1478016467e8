//! Formulas as people write them.

mod latex;

pub use latex::{latex, latex_name};
