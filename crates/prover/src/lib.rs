//! The untrusted search for proofs. It scouts each claim in sessions of its own for the hints that its evaluation
//! needs, has the kernel pose it with those, searches in a copy of the goal, and has the kernel judge what it finds.

mod advisor;
mod ansatz;
mod bases;
mod branches;
pub mod diagnosis;
mod equalities;
mod frame;
mod implied;
mod plan;
mod powers;
mod presentation;
mod pretty;
pub mod primitive;
pub mod rewrite;
mod scouting;
mod sets;
mod sizes;
mod survey;
mod unsolved;
pub mod value;
mod witness;
mod worker;

use std::collections::{BTreeMap, BTreeSet};
use std::sync::atomic::{AtomicUsize, Ordering};

use anholon_kernel::Theorem;
use anholon_statement::prelude::*;

use crate::diagnosis::Cause;
use crate::plan::Batch;
use crate::worker::{Decided, Worker};

pub struct Options<'a> {
    pub deadline: Deadline,
    /// For each claim, a point to try first. It may give only some of the symbols and functions.
    pub witnesses: &'a [Point],
    /// Called after each claim.
    pub progress: &'a (dyn Fn() + Sync),
    /// The outcome is the same for any number.
    pub threads: usize,
}

/// What became of the claims of a statement, by position.
pub struct Outcome {
    pub certificate: Certificate,
    pub theorems: BTreeMap<usize, Theorem>,
    /// Why each other claim has none.
    pub failures: BTreeMap<usize, Fault>,
    /// Those of them whose proof the kernel rejected, which is a bug.
    pub rejected: BTreeSet<usize>,
    /// What probably happened to a refuted value, and the identity that says so.
    pub causes: BTreeMap<usize, (Cause, Theorem)>,
    /// The refuted formulas in symbols alone, for plots.
    pub printed_values: BTreeMap<usize, Expr>,
}

fn certificate(statement: Statement, proof: Proof) -> Certificate {
    Certificate { format: FORMAT, theories: anholon_theories::VERSION, statement, proof }
}

/// Works on the batches in parallel, and gives the results in their order.
fn share_out(statement: &Statement, batches: &[Batch], options: &Options) -> Vec<Decided> {
    let next = AtomicUsize::new(0);
    let work = || {
        let numbers = std::iter::repeat_with(|| next.fetch_add(1, Ordering::Relaxed));
        let taken = numbers.map_while(|number| Some((number, batches.get(number)?)));
        let run = |batch| match statement.symbols.sizes {
            Some(_) => sizes::run(statement, batch, options),
            None => Worker::new(statement, batch, &options.deadline).run(options),
        };
        taken.map(|(number, batch)| (number, run(batch))).collect::<Vec<_>>()
    };
    let mut done = std::thread::scope(|scope| {
        let start = |_| std::thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, work).ok();
        let helpers: Vec<_> = (1..options.threads.min(batches.len())).filter_map(start).collect();
        let mut done = work();
        for helper in helpers {
            done.extend(helper.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)));
        }
        done
    });
    done.sort_by_key(|own| own.0);
    done.into_iter().map(|own| own.1).collect()
}

pub fn prove(statement: &Statement, options: &Options) -> Outcome {
    let (theorems, failures, rejected, causes, printed_values) = Default::default();
    let certificate = certificate(statement.clone(), Proof::default());
    let mut all = Outcome { certificate, theorems, failures, rejected, causes, printed_values };
    let batches = match statement.symbols.sizes {
        Some(_) => sizes::batches(statement),
        None => plan::batches(statement, &options.deadline),
    };
    for decided in share_out(statement, &batches, options) {
        let proof = &mut all.certificate.proof;
        for (position, entry, theorem) in decided.proved {
            proof.verdicts.push(Entry { claim: position, ..entry });
            all.theorems.insert(position, theorem);
        }
        for (position, cause, entry, theorem) in decided.diagnosed {
            proof.verdicts.push(Entry { claim: statement.claims.len() + proof.remarks.len(), ..entry });
            proof.remarks.push(theorem.claim.clone());
            all.causes.insert(position, (cause, theorem));
        }
        all.failures.extend(decided.failures);
        all.rejected.extend(decided.rejected);
        all.printed_values.extend(decided.printed_values);
    }
    all
}
