//! The untrusted search for proofs. It drives a scratch session of the checker's evaluator, and notes the
//! hints with which a replay from nothing goes the same way.

mod advisor;
mod bases;
mod branches;
pub mod diagnosis;
mod equalities;
mod frame;
mod powers;
mod pretty;
pub mod primitive;
mod render;
pub mod rewrite;
mod sets;
pub mod value;
mod witness;

use std::collections::BTreeMap;

use anholon_kernel::eval::Session;
use anholon_kernel::judgement::Judgement;
use anholon_kernel::rules::problem::{Goal, Problem};
use anholon_ring::Ring;
use anholon_statement::certificate::{Certificate, Entry, FORMAT, Hints, Point, Proof};
use anholon_statement::fault::{Fault, FaultKind, Result};
use anholon_statement::limits::Deadline;
use anholon_statement::statement::{Claim, Statement};

use crate::render::Render;
use bases::Arguments;
use diagnosis::Explanations;

#[derive(Clone)]
pub struct Options<'a> {
    pub deadline: Deadline,
    /// For each claim, a point to try first. It may give only some of the symbols and functions.
    pub witnesses: &'a [Point],
    /// Called after each claim.
    pub progress: &'a (dyn Fn() + Sync),
}

pub struct Outcome {
    pub certificate: Certificate,
    /// Why each claim with no verdict has none.
    pub failures: BTreeMap<usize, Fault>,
    pub explanations: Explanations,
}

/// A session, and what has been proved in it.
struct Prover<'a> {
    session: Session<'a>,
    verdicts: Vec<Entry>,
    /// Arguments of sines and exponentials that were met in a claim left undecided.
    unrelated: Arguments,
}

pub fn prove(statement: &Statement, options: &Options) -> Outcome {
    let (first, unrelated) =
        attempt(statement, options, Prover::new(statement, options.deadline.clone(), &Arguments::default()));
    if unrelated.is_empty() {
        return first;
    }
    // An argument that appears only after a substitution may be related to the others.
    let prover = Prover::new(statement, options.deadline.clone(), &unrelated);
    let (second, _) = attempt(statement, &Options { progress: &|| {}, ..options.clone() }, prover);
    if second.failures.len() < first.failures.len() { second } else { first }
}

/// A search learns its factors one by one, and a replay has them all at once, so the two may split a radicand
/// differently. This search starts as a replay with these hints would.
pub fn prove_again(statement: &Statement, options: &Options, hints: &Hints) -> Outcome {
    let prover = Prover::knowing(statement, options.deadline.clone(), hints);
    attempt(statement, &Options { progress: &|| {}, ..options.clone() }, prover).0
}

fn attempt(statement: &Statement, options: &Options, prover: Result<Prover>) -> (Outcome, Arguments) {
    let mut prover = match prover {
        Ok(prover) => prover,
        Err(fault) => {
            let certificate = Certificate { format: FORMAT, statement: statement.clone(), proof: Proof::default() };
            let failures = (0..statement.claims.len()).map(|position| (position, fault.clone())).collect();
            return (Outcome { certificate, failures, explanations: Explanations::default() }, Arguments::default());
        }
    };
    let (mut judgements, mut failures, nowhere) = (Vec::new(), BTreeMap::new(), Point::new());
    for (position, claim) in statement.claims.iter().enumerate() {
        match prover.decide(position, claim, options.witnesses.get(position).unwrap_or(&nowhere)) {
            Ok(judgement) => judgements.push((position, judgement)),
            Err(fault) => _ = failures.insert(position, fault),
        }
        (options.progress)();
    }
    let unrelated = std::mem::take(&mut prover.unrelated);
    let (remarks, explanations) = prover.explain(&judgements, options.witnesses);
    let mut certificate = prover.finish();
    certificate.proof.remarks = remarks;
    (Outcome { certificate, failures, explanations }, unrelated)
}

/// A verified claim's value is left out of the certificate past this many terms.
const SHOWN_TERMS: usize = 1_500;
/// Derivatives of arbitrary functions are long to write, and nobody reads a theorem's two sides.
const SHOWN_THEOREM_TERMS: usize = 60;

impl<'a> Prover<'a> {
    fn new(statement: &'a Statement, deadline: Deadline, also: &Arguments) -> Result<Self> {
        let mut session = Session::new(statement, advised_ring(deadline))?;
        bases::choose(&mut session, also)?;
        Ok(Self::starting(session))
    }

    /// The hints are read with no advice, as a replay reads them.
    fn knowing(statement: &'a Statement, deadline: Deadline, hints: &Hints) -> Result<Self> {
        let mut session = Session::new(statement, Ring::default())?;
        session.take_hints(hints)?;
        session.ring.advice = session.proof_scalars(&hints.factors)?.into_iter().map(|own| own.numerator).collect();
        advise(&mut session.ring, deadline);
        Ok(Self::starting(session))
    }

    fn starting(session: Session<'a>) -> Self {
        Self { session, verdicts: Vec::new(), unrelated: Arguments::default() }
    }

    /// Does the work again after finding each field of the frame that it turns out to need.
    fn with_frame<T>(&mut self, claim: &Claim, work: impl Fn(&mut Session<'a>) -> Result<T>) -> Result<T> {
        loop {
            self.session.wants_frame = false;
            match work(&mut self.session) {
                Err(_) if self.session.wants_frame => {
                    self.session.enter(claim.variant.as_deref())?;
                    frame::extend(&mut self.session)?;
                }
                result => return result,
            }
        }
    }

    fn pose(&mut self, claim: &Claim) -> Result<Problem> {
        self.with_frame(claim, |session| session.pose(claim))
    }

    fn decide(&mut self, position: usize, claim: &Claim, witness: &Point) -> Result<Judgement> {
        let problem = self.pose(claim)?;
        let shown = if self.session.ring.functions.is_empty() { SHOWN_TERMS } else { SHOWN_THEOREM_TERMS };
        let settled = self.settle(position, &problem, witness, shown);
        if let (Err(Fault { kind: FaultKind::Unproved, .. }), Goal::Equal(all)) = (&settled, &problem.goal) {
            self.unrelated.note(&self.session.ring, all.equations.iter().map(|equation| &equation.gap));
        }
        settled
    }

    /// An entry is kept only if the checker's rules accept it here, which also collects the hints they need.
    fn settle(&mut self, position: usize, problem: &Problem, witness: &Point, shown: usize) -> Result<Judgement> {
        let entry = Entry { claim: position, ..search(&mut self.session, problem, witness, shown)? };
        let judgement = self.session.judge(problem, &entry).map_err(|fault| match fault.kind {
            FaultKind::Limit => fault,
            _ => Fault::unproved(format!("the proof that was found is not accepted: {fault}")),
        })?;
        self.verdicts.push(entry);
        Ok(judgement)
    }

    fn finish(self) -> Certificate {
        let Session { ring, statement, found, .. } = self.session;
        let proof = Proof { hints: hints(&ring), found, remarks: Vec::new(), verdicts: self.verdicts };
        Certificate { format: FORMAT, statement: statement.clone(), proof }
    }
}

/// A ring that has the prover's advice on factors.
pub fn advised_ring(deadline: Deadline) -> Ring {
    let mut ring = Ring::default();
    advise(&mut ring, deadline);
    ring
}

fn advise(ring: &mut Ring, deadline: Deadline) {
    (ring.advisor, ring.meter.deadline) = (Some(advisor::ADVISOR), deadline);
}

/// The hints with which a replay goes as the work in this ring went.
pub fn hints(ring: &Ring) -> Hints {
    let [angles, exponents] = [&ring.angles, &ring.exponents].map(|all| all.iter().map(|x| ring.render(x)).collect());
    let mut seen = rustc_hash::FxHashSet::default();
    let advice = ring.advice.iter().filter(|poly| seen.insert(poly.primitive()));
    Hints { angles, exponents, factors: advice.map(|poly| ring.render_poly(poly)).collect() }
}

/// A verified value of more than `shown` terms is left out.
fn search(session: &mut Session, problem: &Problem, witness: &Point, shown: usize) -> Result<Entry> {
    let entry = match &problem.goal {
        Goal::Equal(all) => equalities::decide(session, problem, all, witness, shown),
        _ => sets::decide(session, problem, witness),
    }?;
    Ok(Entry { conditions: pretty::conditions(&mut session.ring, problem)?, ..entry })
}
