//! Formulas, statements and certificates, with the one reader and printer of their canonical text. It is trusted.

mod build;
pub mod certificate;
pub mod expr;
pub mod fault;
pub mod limits;
pub mod parse;
mod print;
pub mod statement;

/// The names that all of the trusted crates share.
pub mod prelude {
    pub use std::collections::{BTreeMap, BTreeSet};

    pub(crate) use serde::{Deserialize, Serialize};

    pub use crate::{certificate::*, expr::*, fault::*, limits::*, parse::*, statement::*};
}
