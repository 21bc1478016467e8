//! Formulas as people write them: one reader for plain syntax, LaTeX, Unicode and the output of computer algebra
//! systems, and a printer of LaTeX.
//!
//! Text goes through `lexer` and `layout` to tokens, and through `reader` to a formula.

mod alphabet;
mod diagnostic;
mod latex;
mod layout;
mod lexer;
pub mod names;
mod notation;
mod reader;
mod spelling;

#[cfg(test)]
mod tests;
mod token;
pub mod tree;

pub use diagnostic::{Diagnostic, Result, Span, excerpt};
pub use latex::latex;
pub use lexer::is_command;
pub use notation::Pattern;
pub use reader::{Scope, normal_form};
