//! Audit files: from TOML text to a statement, with the place in the file of everything in it.

mod arrays;
mod claims;
mod context;
mod definitions;
mod document;
mod doubts;
mod first_order;
mod indices;
mod keys;
mod loader;
mod locate;
mod motion;
mod operators;
mod shown;
mod sizes;
mod specialise;
mod symbolic;
mod symbols;
mod system;
mod text;
mod traits;
mod variance;
mod variants;

use anholon_statement::certificate::Point;
use anholon_statement::expr::Expr;
use anholon_statement::statement::Statement;

use crate::syntax::Scope;
pub use crate::syntax::{Diagnostic, Span};
pub use keys::schema;
pub use loader::{declared_sizes, load, load_with_sizes};
pub use sizes::{SizeValues, Sizes};

/// Variants in one file, with the pairs of them that claims use together.
const VARIANTS: usize = 256;

/// An audit file that can be used, though some of its claims may be invalid.
#[derive(Clone, Debug)]
pub struct Audit {
    pub title: Option<String>,
    pub source: Option<String>,
    /// Holds the claims that could be read, in each of their roles.
    pub statement: Statement,
    /// For each claim of the statement, a point to try first. It is empty if the file gives none.
    pub witnesses: Vec<Point>,
    /// Every `[[claim]]`, in the file's order.
    pub claims: Vec<FileClaim>,
    /// Faults in definitions and variants. Each also makes the claims that use it invalid.
    pub warnings: Vec<Diagnostic>,
    /// Each `[[part]]`: a further system, with a statement of its own.
    pub parts: Vec<Audit>,
    /// The numbers that were given for its `sizes`.
    pub given_sizes: SizeValues,
    sources: locate::Sources,
}

/// One `[[claim]]` of the file.
#[derive(Clone, Debug)]
pub struct FileClaim {
    pub id: String,
    pub at: Option<String>,
    pub note: Option<String>,
    /// What it rests on that the paper does not state.
    pub guess: Option<String>,
    /// Why it may be a condition or an equation to be solved, and no identity.
    pub tentative: Option<String>,
    /// Another reading, under which a refutation would be a false alarm.
    pub doubt: Option<Diagnostic>,
    /// One of the paper's headline results.
    pub conclusion: bool,
    pub expect: Verdict,
    /// The value of `printed` or `holds`, or else of `id`.
    pub span: Span,
    pub quantity: Option<Written>,
    pub printed: Option<Written>,
    pub holds: Option<Written>,
    pub corrected: Option<Written>,
    pub variant: Option<String>,
    pub follows_from: Option<String>,
    pub status: Status,
}

/// A formula of a claim.
#[derive(Clone, Debug)]
pub struct Written {
    pub span: Span,
    /// How it was read, if it could be.
    pub read_as: Option<Expr>,
}

#[derive(Clone, Debug)]
pub enum Status {
    Stated(Positions),
    /// With the file's reason.
    Unchecked(String),
    /// The claim is left out of the statement.
    Invalid(Diagnostic),
}

/// Where a claim's roles are in `Statement::claims`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Positions {
    pub printed: usize,
    pub given_printed: Option<usize>,
    pub corrected: Option<usize>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, serde::Serialize, serde::Deserialize, schemars::JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Verdict {
    Verified,
    Refuted,
    Undecided,
    Invalid,
    Unchecked,
}

impl std::fmt::Display for Verdict {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.pad(match self {
            Self::Verified => "verified",
            Self::Refuted => "refuted",
            Self::Undecided => "undecided",
            Self::Invalid => "invalid",
            Self::Unchecked => "unchecked",
        })
    }
}

impl Audit {
    /// The file's own system, and then its parts.
    pub fn with_parts(&self) -> impl Iterator<Item = &Self> {
        std::iter::once(self).chain(&self.parts)
    }

    /// Reads a formula with the file's names. An error's span is in `text`.
    pub fn read(&self, text: &str) -> Result<Expr, Diagnostic> {
        let mut formula = Scope::new(&self.sources.names).read(text)?;
        operators::together(&context::Context::new(&self.statement, &self.sources.names), vec![&mut formula]);
        Ok(formula)
    }

    pub(crate) fn scope(&self) -> Scope<'_> {
        Scope::new(&self.sources.names)
    }

    /// A quantity in the paper's own LaTeX, if `[notation]` has a pattern for it.
    pub fn in_notation(&self, quantity: &Expr) -> Option<String> {
        self.sources.names.notation.iter().find_map(|pattern| pattern.write(quantity))
    }
}
