//! Why a formula has no value, or a proof fails.

use std::fmt;

use super::expr::Expr;

pub type Result<T> = std::result::Result<T, Fault>;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FaultKind {
    /// The statement means nothing: an index out of range, a division by zero, a bad frame.
    Invalid,
    /// A limit of size, work or time was reached.
    Limit,
    /// The evidence does not show what it should.
    Unproved,
}

/// The entry of the statement in which a fault arose.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Origin {
    /// A key of the system, with the position in its list, from 1, if one item is to blame.
    System(String, Option<usize>),
    /// A definition of the user's, or a variant's override of a quantity.
    Definition(String),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Fault {
    pub kind: FaultKind,
    pub message: String,
    /// `None` when the fault is in the claim itself.
    pub origin: Option<Box<Origin>>,
    /// The smallest of the user's formulas that contains the fault.
    pub subject: Option<Box<Expr>>,
}

impl Fault {
    pub fn invalid(message: impl Into<String>) -> Self {
        Self { kind: FaultKind::Invalid, message: message.into(), origin: None, subject: None }
    }

    pub fn limit(message: impl Into<String>) -> Self {
        Self { kind: FaultKind::Limit, ..Self::invalid(message) }
    }

    pub fn unproved(message: impl Into<String>) -> Self {
        Self { kind: FaultKind::Unproved, ..Self::invalid(message) }
    }

    /// Blames an entry of the statement, unless a deeper one already is.
    pub fn arising_in(mut self, origin: Origin) -> Self {
        self.origin.get_or_insert_with(|| Box::new(origin));
        self
    }
}

/// `None` for any fault but a limit.
pub fn attempt<T>(result: Result<T>) -> Result<Option<T>> {
    match result {
        Err(fault) if fault.kind == FaultKind::Limit => Err(fault),
        _ => Ok(result.ok()),
    }
}

pub trait During {
    /// Prefixes a fault's message with the step that failed.
    fn during(self, step: impl fmt::Display) -> Self;
}

impl<T> During for Result<T> {
    fn during(self, step: impl fmt::Display) -> Self {
        self.map_err(|fault| Fault { message: format!("{step}: {fault}"), ..fault })
    }
}

impl fmt::Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.message)
    }
}

/// Returns a fault of the named kind unless the test holds.
#[macro_export]
macro_rules! ensure {
    ($test:expr, $kind:ident, $($message:tt)+) => {
        let holds: bool = $test;
        if !holds {
            return Err($crate::fault::Fault::$kind(format!($($message)+)));
        }
    };
}
pub use ensure;
