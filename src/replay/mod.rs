//! What both programs need around the checker: a deep stack, and its result as text.

mod show;

pub use self::show::{show, summary};
use crate::checker::limits::STACK_BYTES;

/// Runs work that evaluates formulas, on a stack that is deep enough for the limits. Like
/// `std::thread::spawn`, it panics if the system will start no thread.
pub fn on_large_stack<T: Send>(work: impl FnOnce() -> T + Send) -> T {
    let builder = std::thread::Builder::new().stack_size(STACK_BYTES);
    let result = std::thread::scope(|scope| builder.spawn_scoped(scope, work).expect("a thread starts").join());
    result.unwrap_or_else(|panic| std::panic::resume_unwind(panic))
}
