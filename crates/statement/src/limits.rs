//! The sizes past which the checker refuses, and the meter that enforces those on work and time.

use std::sync::Arc;

use crate::prelude::*;

pub const CERTIFICATE_BYTES: usize = 32 << 20;
/// Brackets and operators nested in one formula.
pub const NESTING: usize = 200;
/// Formulas and definitions being evaluated inside one another.
pub const EVALUATION_DEPTH: usize = 2_000;
/// The stack that `EVALUATION_DEPTH` needs.
pub const STACK_BYTES: usize = 64 << 20;
pub const EXPONENT: u32 = 10_000;
pub const NUMBER_BITS: u64 = 100_000;
/// `sin(k*x)` is expanded in `sin(x)` and `cos(x)` up to this k, and is a generator of its own past it.
pub const ANGLE_MULTIPLE: i64 = 64;
/// Components of one array, and terms of one `sum`.
pub const COMPONENTS: usize = 100_000;
/// Rows or columns of a matrix whose minors are taken.
pub const MATRIX_SIDE: usize = 128;
/// Unknown coefficients in a search.
pub const ANSATZ: usize = 1_000;
pub const DERIVATIVE_ORDER: usize = 64;
pub const GENERATORS: usize = 60_000;
/// Terms of one polynomial.
pub const TERMS: usize = 1_000_000;
/// Terms kept in the values of definitions, in all.
pub const STORED_TERMS: usize = 8_000_000;
/// Work of one multiplication; a unit is about one operation on a term with a word for coefficient.
pub const PRODUCT_WORK: usize = 40_000_000;
/// Work of one claim.
pub const CLAIM_WORK: usize = 1_000_000_000;

/// Says when to give up: at a time, when the user asks, or at the limits on work. That can lose a verdict, and cannot
/// change one.
#[derive(Clone, Default)]
pub struct Deadline {
    is_past: Option<Arc<dyn Fn() -> bool + Send + Sync>>,
    /// The limits on work and on terms are this many times the usual ones, and never less.
    pub scale: usize,
}

impl Deadline {
    pub fn when(is_past: impl Fn() -> bool + Send + Sync + 'static) -> Self {
        Self { is_past: Some(Arc::new(is_past)), scale: 1 }
    }

    pub fn scaled(self, scale: usize) -> Self {
        Self { scale, ..self }
    }

    pub fn is_past(&self) -> bool {
        self.is_past.as_ref().is_some_and(|is_past| is_past())
    }
}

/// Counts work, and watches the deadline.
#[derive(Clone, Default)]
pub struct Meter {
    pub deadline: Deadline,
    work: usize,
    next_look: usize,
}

impl Meter {
    /// Starts the count for another claim.
    pub fn reset(&mut self) {
        (self.work, self.next_look) = (0, 0);
    }

    /// As `within`, for a limit that can be raised.
    #[inline]
    pub fn allows(&self, size: usize, usual: usize, what: &str) -> Result<()> {
        let (scale, raise) = (self.deadline.scale.max(1), self.deadline.scale.max(1).saturating_mul(10));
        let advise = |fault: Fault| Fault::limit(format!("{fault}; `--limits {raise}` raises it"));
        within(size, usual.saturating_mul(scale), what).map_err(advise)
    }

    pub fn spend(&mut self, work: usize) -> Result<()> {
        self.work = self.work.saturating_add(work);
        if self.work >= self.next_look {
            self.allows(self.work, CLAIM_WORK, "units of work in one claim")?;
            if self.deadline.is_past() {
                return Err(Fault::limit("the time limit was reached"));
            }
            self.next_look = self.work + 20_000;
        }
        Ok(())
    }
}

#[inline]
pub fn within<T: PartialOrd + std::fmt::Display>(size: T, limit: T, what: &str) -> Result<()> {
    if size > limit { Err(Fault::limit(format!("past the limit of {limit} {what}"))) } else { Ok(()) }
}
