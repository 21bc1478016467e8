//! Standard output, standard error and the progress bar.

use std::io::{self, ErrorKind, IsTerminal, Write};
use std::sync::OnceLock;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::{Duration, Instant};

use anholon_report::prose::printable;
use anholon_report::{Colour, Status};
use indicatif::{ProgressBar, ProgressStyle};

/// Work shorter than this shows no bar.
const PATIENCE: Duration = Duration::from_millis(700);

pub fn colour(stream: &impl IsTerminal) -> Colour {
    let refused = std::env::var_os("NO_COLOR").is_some_and(|value| !value.is_empty())
        || std::env::var_os("TERM").is_some_and(|name| name == "dumb");
    if stream.is_terminal() && !refused { Colour::On } else { Colour::Off }
}

/// A reader that stops early, as `head` does, is no failure.
pub fn print(text: &str) -> Status {
    let mut output = io::stdout().lock();
    match output.write_all(text.as_bytes()).and_then(|()| output.flush()) {
        Err(error) if error.kind() != ErrorKind::BrokenPipe => fail(&format!("cannot write the output: {error}")),
        _ => Status::Expected,
    }
}

pub fn print_aside(text: &str) {
    // There is nowhere left to report a failure to write here.
    let _ = io::stderr().write_all(text.as_bytes());
}

pub fn fail(message: &str) -> Status {
    print_aside(&format!("error: {}\n", printable(message)));
    Status::Unusable
}

/// Counts finished claims, and shows them on standard error once the work has proved long.
pub struct Progress {
    start: Instant,
    done: AtomicU64,
    total: u64,
    bar: OnceLock<ProgressBar>,
}

impl Progress {
    pub fn new(total: usize) -> Self {
        Self { start: Instant::now(), done: AtomicU64::new(0), total: total as u64, bar: OnceLock::new() }
    }

    pub fn advance(&self) {
        self.done.fetch_add(1, Relaxed);
    }

    /// Runs the work while another thread keeps the bar, so that one slow claim does not freeze it.
    pub fn during<T>(&self, work: impl FnOnce() -> T) -> T {
        if !io::stderr().is_terminal() {
            return work();
        }
        let (running, finished) = std::sync::mpsc::channel::<()>();
        std::thread::scope(|scope| {
            let keeper = move || {
                while finished.recv_timeout(PATIENCE / 7) == Err(std::sync::mpsc::RecvTimeoutError::Timeout) {
                    self.draw();
                }
                self.bar.get().inspect(|bar| bar.finish_and_clear());
            };
            // Without a thread there is no bar, and the work goes on.
            let _ = std::thread::Builder::new().spawn_scoped(scope, keeper);
            let result = work();
            drop(running);
            result
        })
    }

    fn draw(&self) {
        if self.start.elapsed() < PATIENCE {
            return;
        }
        let bar = self.bar.get_or_init(|| {
            let template =
                if self.total > 1 { "{bar:32} {pos}/{len} claims, {elapsed}" } else { "{spinner} {elapsed}" };
            let style = ProgressStyle::with_template(template).unwrap_or_else(|_| ProgressStyle::default_bar());
            ProgressBar::new(self.total).with_style(style).with_elapsed(self.start.elapsed())
        });
        bar.set_position(self.done.load(Relaxed).min(self.total));
        bar.tick();
    }
}
