//! The one tokeniser of TeX, for single formulas and for whole papers.
//!
//! `lexer` cuts characters into tokens. `expander` replaces macros, keeps TeX's groups and follows included files,
//! with `definitions`, `conditionals` and `packages`. What comes out holds no macro and no comment.

mod arguments;
mod conditionals;
mod definitions;
mod expander;
mod lexer;
mod packages;
mod scopes;
#[cfg(test)]
mod tests;
mod token;

pub use expander::{Expander, Host};
pub use lexer::Mode;
pub use scopes::is_display;
pub use token::{Kind, Token, write};

/// The tokens of one formula of an audit file, with macros and the commands of packages expanded.
///
/// The commands for which `is_kept` holds, by their name without the backslash, stay as they are written.
/// What cannot be expanded is a [`Kind::Fault`]. Braces and environments need not be balanced.
pub fn formula(text: &str, is_kept: &dyn Fn(&str) -> bool) -> Vec<Token> {
    Expander::new(text, Mode::Formula, Host { is_kept, include: &mut |_| None }).collect()
}

/// The tokens of a formula as it is written: nothing is expanded, and `\begin` is a command like any other.
pub fn unexpanded(text: &str) -> Vec<Token> {
    let mut lexer = lexer::Lexer::new(text.into(), 0, Mode::Formula);
    std::iter::from_fn(|| lexer.next(&[])).collect()
}
