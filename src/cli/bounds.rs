//! What ends a search: the clock, the limits on work, and Ctrl-C.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::Duration;

use anholon_statement::limits::Deadline;
use signal_hook::consts::SIGINT;
use signal_hook::flag;

use crate::api::pipeline;

/// The exit status that shells give a program that SIGINT ends.
pub const INTERRUPTED: u8 = 130;

pub struct Bounds {
    pub scale: usize,
    is_interrupted: Arc<AtomicBool>,
}

impl Bounds {
    pub fn new(scale: usize) -> Self {
        Self { scale, is_interrupted: Arc::default() }
    }

    /// From here on Ctrl-C ends the search, and a second one the program. If that cannot be arranged, the first does.
    pub fn catch_interrupts(&self) {
        let second = flag::register_conditional_shutdown(SIGINT, INTERRUPTED.into(), self.is_interrupted.clone());
        second.and_then(|_| flag::register(SIGINT, self.is_interrupted.clone())).ok();
    }

    pub fn is_interrupted(&self) -> bool {
        self.is_interrupted.load(Relaxed)
    }

    /// Starts the clock.
    pub fn deadline(&self, timeout: Duration) -> Deadline {
        let (clock, is_interrupted) = (pipeline::deadline(timeout), self.is_interrupted.clone());
        Deadline::when(move || is_interrupted.load(Relaxed) || clock.is_past()).scaled(self.scale)
    }
}
