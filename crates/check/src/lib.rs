//! Replays a whole certificate through the kernel, and shows what was proved. Both programs do it with this.

mod against;
mod program;
mod show;

use std::collections::HashSet;

use anholon_kernel::{Kernel, Theorem};
use anholon_statement::prelude::*;

pub use crate::against::differences;
pub use crate::program::main;
pub use crate::show::{show, summary};

/// An accepted certificate.
#[derive(Clone, Debug)]
pub struct Checked {
    /// For each claim of the statement, and then each remark, its theorem if it has one.
    pub theorems: Vec<Option<Theorem>>,
    /// How many of the claims are the statement's.
    pub stated: usize,
}

/// A certificate of any released format, in today's.
pub fn read(json: &str) -> Result<Certificate> {
    anholon_upgrade::read(json).map(|upgraded| upgraded.certificate)
}

pub fn check(certificate: &Certificate) -> Result<Checked> {
    check_within(certificate, Deadline::default())
}

/// Accepts the certificate only if the kernel accepts every entry.
pub fn check_within(
    Certificate { format, theories, statement, proof }: &Certificate,
    deadline: Deadline,
) -> Result<Checked> {
    ensure!(*format == FORMAT, invalid, "the format {format} is unknown");
    ensure!(*theories == anholon_theories::VERSION, invalid, "version {theories} of the theories is unknown");
    let stated: HashSet<_> = statement.claims.iter().map(|claim| (&claim.id, claim.role)).collect();
    ensure!(stated.len() == statement.claims.len(), invalid, "two claims have the same id and role");
    ensure!(proof.remarks.iter().all(|own| own.role == Role::Diagnosis), invalid, "a remark is not a diagnosis");
    let claims: Vec<_> = statement.claims.iter().chain(&proof.remarks).collect();
    let (mut kernel, mut theorems) = (Kernel::new(statement, deadline), vec![None; claims.len()]);
    for entry @ Entry { claim: number, .. } in &proof.verdicts {
        ensure!(matches!(theorems.get(*number), Some(None)), unproved, "claim {number} is unknown or judged twice");
        let theorem = kernel.replay(claims[*number], entry);
        theorems[*number] = Some(theorem.during(format_args!("claim {:?}", claims[*number].id))?);
    }
    Ok(Checked { theorems, stated: stated.len() })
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
