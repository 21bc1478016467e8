//! Formulas as people write them: one reader for plain syntax, LaTeX, Unicode and the output of computer algebra
//! systems, and a printer of LaTeX.
//!
//! Text goes through `crate::tex` to tokens, through `surface` to a tree that decides nothing, and through `reader`,
//! which knows the declared names, to a formula.

mod alphabet;
mod diagnostic;
mod fonts;
pub(crate) mod functions;
mod latex;
pub mod names;
mod notation;
pub mod numbering;
mod reader;
mod spelling;
mod surface;
#[cfg(test)]
mod tests;
pub mod traits;
pub mod tree;

pub use diagnostic::{Diagnostic, Result, Span, excerpt};
pub use fonts::Fonts;
pub use latex::latex;
pub use notation::Pattern;
pub use reader::{Head, Metric, Scope, normal_form};
pub use surface::is_command;
