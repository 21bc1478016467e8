//! Long work runs on a thread of its own, while Python's thread waits without the GIL and looks for signals.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;

use anholon::{Error, ErrorKind, Options};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;

/// How often signals and progress are looked at.
const PAUSE: Duration = Duration::from_millis(50);

/// As much as a program's main thread has.
const STACK_BYTES: usize = 8 << 20;

#[derive(Default)]
struct Shared {
    is_abandoned: AtomicBool,
    done: AtomicUsize,
    total: AtomicUsize,
}

pub struct Work<'py> {
    py: Python<'py>,
    progress: Option<Bound<'py, PyAny>>,
    shared: Arc<Shared>,
}

impl<'py> Work<'py> {
    pub fn new(py: Python<'py>, progress: Option<Bound<'py, PyAny>>) -> Self {
        Self { py, progress, shared: Arc::default() }
    }

    pub fn options(&self, name: &str, seconds: f64) -> PyResult<Options> {
        if seconds.is_nan() || seconds <= 0.0 {
            return Err(PyValueError::new_err("the timeout is a positive number of seconds"));
        }
        let (asked, told) = (self.shared.clone(), self.shared.clone());
        let options = Options::default().name(name).interrupt(move || asked.is_abandoned.load(Relaxed));
        Ok(options.timeout(Duration::try_from_secs_f64(seconds).unwrap_or(Duration::MAX)).progress(
            move |done, total| {
                told.done.fetch_max(done, Relaxed);
                told.total.store(total, Relaxed);
            },
        ))
    }

    /// An exception, such as that of Ctrl-C, returns at once. The thread then stops searching, and ends by itself.
    pub fn run<T: Send + 'static>(self, job: impl FnOnce() -> Result<T, Error> + Send + 'static) -> PyResult<T> {
        let (sender, mut receiver) = mpsc::channel();
        std::thread::Builder::new().stack_size(STACK_BYTES).spawn(move || _ = sender.send(job()))?;
        let mut shown = (0, 0);
        loop {
            let received;
            (received, receiver) = self.py.detach(move || (receiver.recv_timeout(PAUSE), receiver));
            self.py.check_signals()?;
            let reached = (self.shared.done.load(Relaxed), self.shared.total.load(Relaxed));
            if let Some(progress) = self.progress.as_ref().filter(|_| reached != shown) {
                progress.call1(reached)?;
                shown = reached;
            }
            match received {
                Ok(result) => return result.map_err(|error| exception(self.py, &error)),
                Err(RecvTimeoutError::Timeout) => {}
                Err(RecvTimeoutError::Disconnected) => {
                    return Err(raised(self.py, "BugError", "anholon crashed, which is a bug".into(), Vec::new()));
                }
            }
        }
    }
}

impl Drop for Work<'_> {
    fn drop(&mut self) {
        self.shared.is_abandoned.store(true, Relaxed);
    }
}

/// The fields of `anholon.Diagnostic`: message, hint, file, line and column.
type Fault = (String, Option<String>, String, Option<usize>, Option<usize>);

pub fn exception(py: Python, error: &Error) -> PyErr {
    let class = match error.kind() {
        ErrorKind::Unusable => "InputError",
        ErrorKind::Unproved => "UnprovedError",
        _ => "BugError",
    };
    let faults = error.diagnostics().iter().cloned().map(|fault| {
        let (line, column) = fault.position.unzip();
        (fault.message, fault.hint, fault.file, line, column)
    });
    raised(py, class, error.to_string(), faults.collect())
}

fn raised(py: Python, class: &str, text: String, faults: Vec<Fault>) -> PyErr {
    let made = py.import("anholon._errors").and_then(|errors| errors.getattr(class)?.call1((text, faults)));
    made.map_or_else(|failure| failure, PyErr::from_value)
}
