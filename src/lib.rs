//! A proof-checked exact-arithmetic verifier for the formulas of geometric mechanics.
//!
//! [`audit`] gives a verdict on every claim of an audit file, [`compute`] evaluates a formula in the
//! file's system, and [`check`] replays a certificate. They take and return text, and do no I/O.
//! No verdict or value is returned that the checker has not accepted.

#[cfg(feature = "prover")]
mod algebra;
#[cfg(feature = "prover")]
mod api;
#[cfg(feature = "prover")]
mod audit;
mod checker;
#[cfg(feature = "prover")]
mod cli;
#[cfg(feature = "prover")]
mod pipeline;
#[cfg(feature = "prover")]
mod prover;
mod replay;
#[cfg(feature = "prover")]
mod report;
#[cfg(feature = "prover")]
mod rewrite;
#[cfg(test)]
mod ring_laws;
#[cfg(feature = "prover")]
mod syntax;
mod theories;

#[cfg(feature = "prover")]
pub use {
    api::{Accepted, Claim, Error, ErrorKind, Options, Report, Value, audit, check, check_against, compute},
    audit::Verdict,
    report::Format,
};

/// The `anholon` program. It is no part of the library's interface.
#[cfg(feature = "prover")]
#[doc(hidden)]
pub use cli::main as command_line;

/// What the targets in fuzz/ call.
#[cfg(fuzzing)]
pub mod fuzzing {
    pub use crate::audit::{Audit, draft, load};
}

/// What the `anholon-check` program and the tests of the checker are made of. It is no part of the library's interface.
#[doc(hidden)]
pub mod standalone {
    pub use crate::checker::expr::{Expr, Relation};
    pub use crate::checker::limits::CERTIFICATE_BYTES;
    pub use crate::replay::{check, on_large_stack, read, show, summary};
}
