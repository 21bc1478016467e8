//! What both programs need around the checker: reading a certificate, a deep stack, and the result as text.

use anholon_statement::certificate::{Certificate, FORMAT};
use anholon_statement::fault::{Fault, Result, ensure};
use anholon_statement::limits::{CERTIFICATE_BYTES, STACK_BYTES, within};

pub use crate::judgement::{Checked, check};
pub use crate::show::{show, summary};

pub fn read(json: &str) -> Result<Certificate> {
    #[derive(serde::Deserialize)]
    struct Version {
        format: u32,
    }
    within(json.len(), CERTIFICATE_BYTES, "bytes in a certificate")?;
    let unreadable = |error| Fault::invalid(format!("this is not a certificate: {error}"));
    let Version { format } = serde_json::from_str(json).map_err(unreadable)?;
    ensure!(format == FORMAT, invalid, "this certificate has format {format}, and this checker reads format {FORMAT}");
    serde_json::from_str(json).map_err(unreadable)
}

/// Runs work that evaluates formulas, on a stack that is deep enough for the limits. Like
/// `std::thread::spawn`, it panics if the system will start no thread. WebAssembly has one stack, set by the linker.
pub fn on_large_stack<T: Send>(work: impl FnOnce() -> T + Send) -> T {
    if cfg!(target_family = "wasm") {
        return work();
    }
    let builder = std::thread::Builder::new().stack_size(STACK_BYTES);
    let result = std::thread::scope(|scope| builder.spawn_scoped(scope, work).expect("a thread starts").join());
    result.unwrap_or_else(|panic| std::panic::resume_unwind(panic))
}
