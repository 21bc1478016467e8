//! How work is named, limited and watched.

use std::fmt;
use std::panic::AssertUnwindSafe;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::time::Duration;

use anholon_read::audit::SizeValues;
use anholon_statement::limits::Deadline;

use super::pipeline;

/// Settings for [`audit`](super::audit) and [`compute`](super::compute).
#[derive(Clone)]
pub struct Options {
    pub(super) name: String,
    pub(super) sizes: SizeValues,
    timeout: Duration,
    interrupt: Arc<AssertUnwindSafe<Box<Interrupt>>>,
    progress: Arc<AssertUnwindSafe<Box<Progress>>>,
}

type Interrupt = dyn Fn() -> bool + Send + Sync;
type Progress = dyn Fn(usize, usize) + Send + Sync;

impl Default for Options {
    fn default() -> Self {
        Self {
            name: "audit.toml".into(),
            sizes: SizeValues::new(),
            timeout: Duration::from_secs(60),
            interrupt: Arc::new(AssertUnwindSafe(Box::new(|| false))),
            progress: Arc::new(AssertUnwindSafe(Box::new(|_, _| {}))),
        }
    }
}

impl Options {
    /// What reports and errors call the file. The default is `audit.toml`.
    pub fn name(self, name: impl Into<String>) -> Self {
        Self { name: name.into(), ..self }
    }

    /// How long to search for proofs. The default is 60 seconds.
    pub fn timeout(self, timeout: Duration) -> Self {
        Self { timeout, ..self }
    }

    /// Gives one of the file's `sizes` a number. With none given, a claim is about every size.
    pub fn size(mut self, name: impl Into<String>, value: usize) -> Self {
        self.sizes.insert(name.into(), value);
        self
    }

    /// Ends the search, as the time limit does, once `is_wanted` returns true. It is called often, from any thread.
    ///
    /// ```
    /// let file = "symbols.real = ['x']\nclaim = [{id = 'a', quantity = '(x + 1)^2', printed = 'x^2 + 2*x + 1'}]";
    /// let report = anholon::audit(file, &anholon::Options::default().interrupt(|| true))?;
    /// assert_eq!(report.claims().next().unwrap().verdict(), anholon::Verdict::Undecided);
    /// # Ok::<(), anholon::Error>(())
    /// ```
    pub fn interrupt(self, is_wanted: impl Fn() -> bool + Send + Sync + 'static) -> Self {
        Self { interrupt: Arc::new(AssertUnwindSafe(Box::new(is_wanted))), ..self }
    }

    /// Has an audit call `watch(done, total)` as its search starts and as each goal is finished, from any thread.
    /// A claim is one goal, and its `corrected` and its `follows_from` are one more each.
    pub fn progress(self, watch: impl Fn(usize, usize) + Send + Sync + 'static) -> Self {
        Self { progress: Arc::new(AssertUnwindSafe(Box::new(watch))), ..self }
    }

    /// Starts the clock.
    pub(super) fn deadline(&self) -> Deadline {
        let (clock, interrupt) = (pipeline::deadline(self.timeout), self.interrupt.clone());
        Deadline::when(move || clock.is_past() || (interrupt.0)())
    }

    /// Reports the start, and gives what reports each finished goal.
    pub(super) fn counter(&self, total: usize) -> impl Fn() + Sync {
        (self.progress.0)(0, total);
        let done = AtomicUsize::new(0);
        move || (self.progress.0)(total.min(done.fetch_add(1, Relaxed) + 1), total)
    }
}

impl fmt::Debug for Options {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.debug_struct("Options").field("name", &self.name).field("timeout", &self.timeout).finish_non_exhaustive()
    }
}
