//! The trusted checker.

pub mod certificate;
pub mod expr;
pub mod fault;
pub mod limits;
pub mod parse;
pub mod statement;
pub mod verdict;
