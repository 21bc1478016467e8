//! Temporary placeholders. To remove: delete this file; in lib.rs replace `mod pending` and `use pending::prover`
//! by `mod prover` (which needs `pub mod diagnosis;`); in pipeline.rs import `crate::checker` for `crate::pending::checker`.
#![allow(dead_code)]

pub mod checker {
    use crate::checker::{certificate::Certificate, fault::*, limits::STACK_BYTES, verdict::Judgement};

    #[derive(Debug)]
    pub struct Checked {
        pub judgements: Vec<Option<Judgement>>,
        pub definitions: Vec<String>,
    }

    pub fn check(certificate: &Certificate, _: Option<std::time::Instant>) -> Result<Checked> {
        ensure!(certificate.proof.verdicts.is_empty(), unproved, "the checker is not written yet");
        Ok(Checked { judgements: vec![None; certificate.statement.claims.len()], definitions: Vec::new() })
    }

    pub fn read(text: &str) -> Result<Certificate> {
        serde_json::from_str(text).map_err(|error| Fault::invalid(error.to_string()))
    }

    pub fn show(_: &Certificate, _: &Checked) -> String {
        String::new()
    }

    pub fn summary(_: &Checked) -> String {
        String::new()
    }

    pub fn on_large_stack<T: Send>(work: impl FnOnce() -> T + Send) -> T {
        let thread = std::thread::Builder::new().stack_size(STACK_BYTES);
        std::thread::scope(|scope| thread.spawn_scoped(scope, work).unwrap().join().unwrap())
    }
}

#[path = "prover"]
pub mod prover {
    pub mod diagnosis;

    use crate::checker::{certificate::*, expr::Expr, fault::*, statement::Statement, verdict::Judgement};
    use std::{collections::BTreeMap, time::Instant};

    pub struct Options<'a> {
        pub deadline: Option<Instant>,
        pub witnesses: &'a [Point],
        pub progress: &'a (dyn Fn() + Sync),
    }

    pub struct Outcome {
        pub certificate: Certificate,
        pub failures: BTreeMap<usize, Fault>,
    }

    pub struct Computed {
        pub judgement: Judgement,
        pub found: Found,
        pub certificate: Certificate,
    }

    pub fn prove(statement: &Statement, _: &Options) -> Outcome {
        let certificate = Certificate { format: FORMAT, statement: statement.clone(), proof: Proof::default() };
        Outcome { certificate, failures: BTreeMap::new() }
    }

    pub fn compute(_: &Statement, _: &Expr, _: Option<Instant>) -> Result<Computed> {
        Err(Fault::unproved("the prover is not written yet"))
    }
}
