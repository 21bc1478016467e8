//! From text to a statement: audit files, the formulas in them, and the papers that they come from.

pub mod audit;
pub mod draft;
pub mod syntax;
pub mod tex;
