//! A proof-checked exact-arithmetic verifier for the formulas of geometric mechanics.
//!
//! [`audit`] gives a verdict on every claim of an audit file, [`compute`] evaluates a formula in the
//! file's system, and [`check`] replays a certificate. [`draft`] writes an audit file from a paper's LaTeX.
//! They take and return text, and do no I/O. No verdict or value is returned that the checker has not accepted.

#[cfg(feature = "library")]
mod api;
#[cfg(feature = "prover")]
mod cli;

#[cfg(feature = "library")]
pub use {
    anholon_read::audit::Verdict,
    anholon_report::Format,
    api::{
        Accepted, Claim, Diagnostic, Draft, Error, ErrorKind, Options, Report, Value, audit, check, check_against,
        compute, draft, formula_tree,
    },
};

#[cfg(feature = "prover")]
pub use cli::draft::draft_file;

/// The `anholon` program. It is no part of the library's interface.
#[cfg(feature = "prover")]
#[doc(hidden)]
pub use cli::{main as command_line, run as command_line_with};

/// What the targets in fuzz/ call.
#[cfg(fuzzing)]
pub mod fuzzing {
    pub use anholon_read::audit::{Audit, load};
    pub use anholon_read::draft::{Source, claims, draft};
}

/// What the `anholon-check` program and the tests of the checker are made of. It is no part of the library's interface.
#[doc(hidden)]
pub mod standalone {
    pub use anholon_check::{check, on_large_stack, read, show, summary};
    pub use anholon_statement::expr::{Expr, Relation};
    pub use anholon_statement::limits::CERTIFICATE_BYTES;
}
