//! Audit files: from TOML text to a statement, with the place in the file of everything in it.

mod diagnostic;

use std::ops::Range;

pub use diagnostic::Diagnostic;

use crate::checker::certificate::Point;
use crate::checker::expr::Expr;
use crate::checker::fault::Fault;
use crate::checker::statement::Statement;

/// A range of bytes in the text given to [`load`].
pub type Span = Range<usize>;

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
}

/// One `[[claim]]` of the file.
#[derive(Clone, Debug)]
pub struct FileClaim {
    pub id: String,
    pub at: Option<String>,
    pub note: Option<String>,
    /// One of the paper's headline results.
    pub conclusion: bool,
    pub expect: Verdict,
    /// The line, from 1, of `printed` or `holds`, or else of `id`.
    pub line: usize,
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
    /// As the file has it. A TOML array is shown as `[a, b]`.
    pub text: String,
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

/// Reads an audit file, or says why it cannot be used.
pub fn load(_text: &str) -> Result<Audit, Vec<Diagnostic>> {
    Err(vec![Diagnostic::new(0..0, "the loader is not written yet")])
}

/// The JSON Schema of audit files.
pub fn schema() -> serde_json::Value {
    serde_json::Value::Null
}

impl Audit {
    /// The characters to blame for a fault met in judging the statement's claim at this position.
    pub fn locate(&self, _claim: usize, _fault: &Fault) -> Span {
        0..0
    }

    /// Reads a formula with the file's names. An error's span is in `text`.
    pub fn read(&self, text: &str) -> Result<Expr, Diagnostic> {
        text.parse().map_err(|fault: Fault| Diagnostic::new(0..text.len(), fault.message))
    }

    /// A quantity in the paper's own LaTeX, if `[notation]` has a pattern for it.
    pub fn in_notation(&self, _quantity: &Expr) -> Option<String> {
        None
    }
}
