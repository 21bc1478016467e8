//! From text to findings: read, prove, and replay the finished certificate from nothing.

use std::collections::BTreeMap;
use std::time::Duration;

use anholon_kernel::eval::Session;
use anholon_kernel::judgement::Judgement;
use anholon_kernel::replay::{self, Checked};
use anholon_prover::value::{Assistant, Question, question};
use anholon_prover::{self as prover, diagnosis::Explanations};
use anholon_read::audit::{self, Audit, Diagnostic, FileClaim, Span, Verdict};
use anholon_report::Status;
use anholon_report::certificate::differences;
use anholon_report::model::{ClaimReport, Correction, Diagnosis, Dimensions, Failure, FileReport, Finding};
use anholon_report::source::Source;
use anholon_report::value::Value;
use anholon_statement::certificate::Truth;
use anholon_statement::certificate::{Certificate, FORMAT, Proof};
use anholon_statement::expr::Expr;
use anholon_statement::fault::{Fault, FaultKind};
use anholon_statement::limits::Deadline;
use anholon_statement::statement::{Assertion, Claim, Statement};
use web_time::Instant;

/// The size of an audit file or of a paper's LaTeX.
pub const FILE_BYTES: usize = 8 << 20;

/// The places shown in which two statements differ.
const DIFFERENCES: usize = 10;

/// How often a search is made again, from its own hints, when its replay goes another way.
const REPROOFS: usize = 2;

/// An audit file that can be used.
pub struct Loaded {
    pub source: Source,
    pub audit: Audit,
}

impl Loaded {
    /// The goals of its search.
    pub fn goals(&self) -> usize {
        self.audit.with_parts().map(|part| part.statement.claims.len()).sum()
    }
}

pub fn load(name: &str, text: &str) -> Result<Loaded, Failure> {
    if text.len() > FILE_BYTES {
        return Err(Failure::new(name, format!("the file is past the limit of {FILE_BYTES} bytes"), Status::Unusable));
    }
    let source = Source::new(name, text);
    match audit::load(text) {
        Ok(audit) => Ok(Loaded { source, audit }),
        Err(diagnostics) => Err(Failure { source, diagnostics, status: Status::Unusable }),
    }
}

/// The time limit ends the search. What was proved by then is still replayed, which is no more work.
pub fn audit(file: Loaded, deadline: Deadline, progress: &(dyn Fn() + Sync)) -> Result<FileReport, Failure> {
    let Loaded { source, mut audit } = file;
    let parts = std::mem::take(&mut audit.parts);
    let judge = |audit| audit_part(Loaded { source: source.clone(), audit }, deadline.clone(), progress);
    let first = judge(audit)?;
    Ok(FileReport { parts: parts.into_iter().map(judge).collect::<Result<_, _>>()?, ..first })
}

fn audit_part(file: Loaded, deadline: Deadline, progress: &(dyn Fn() + Sync)) -> Result<FileReport, Failure> {
    let Loaded { source, audit } = file;
    let options = prover::Options { deadline, witnesses: &audit.witnesses, progress };
    let mut outcome = prover::prove(&audit.statement, &options);
    let mut replayed = replay_within_limits(&mut outcome);
    for _ in 0..REPROOFS {
        if replayed.is_ok() {
            break;
        }
        outcome = prover::prove_again(&audit.statement, &options, &outcome.certificate.proof.hints);
        replayed = replay_within_limits(&mut outcome);
    }
    let prover::Outcome { certificate, failures, explanations } = outcome;
    if certificate.statement != audit.statement {
        return Err(bug(&source.name, "its statement is not the file's"));
    }
    let checked = replayed.map_err(|fault| bug(&source.name, fault))?;
    let mut results = Results {
        audit: &audit,
        remarks: &certificate.proof.remarks,
        judgements: checked.judgements,
        failures,
        explanations,
    };
    let claims = audit.claims.iter().map(|claim| results.report(claim)).collect();
    Ok(FileReport { source, audit, claims, definitions: checked.definitions, certificate, parts: Vec::new() })
}

/// A claim left undecided changes which values the search has stored, so a replay without it may pass a limit on a
/// later claim. That claim loses its verdict, and the others keep theirs.
fn replay_within_limits(outcome: &mut prover::Outcome) -> Result<Checked, Fault> {
    loop {
        let mut accepted = 0;
        match anholon_kernel::judgement::check_counting(&outcome.certificate, &mut accepted) {
            Err(fault) if fault.kind == FaultKind::Limit && accepted < outcome.certificate.proof.verdicts.len() => {
                let entry = outcome.certificate.proof.verdicts.remove(accepted);
                outcome.failures.insert(entry.claim, fault);
            }
            replayed => return replayed,
        }
    }
}

pub fn deadline(timeout: Duration) -> Deadline {
    let end = Instant::now().checked_add(timeout);
    Deadline::when(move || end.is_some_and(|end| Instant::now() >= end))
}

pub fn bug(name: &str, why: impl std::fmt::Display) -> Failure {
    let mut failure = Failure::new(name, format!("the checker rejected anholon's own proof: {why}"), Status::Bug);
    failure.diagnostics[0].hint = Some("this is a bug in anholon; please report it with the audit file".into());
    failure
}

/// What became of each claim of a statement.
struct Results<'a> {
    audit: &'a Audit,
    remarks: &'a [Claim],
    judgements: Vec<Option<Judgement>>,
    failures: BTreeMap<usize, Fault>,
    explanations: Explanations,
}

impl Results<'_> {
    fn report(&mut self, claim: &FileClaim) -> ClaimReport {
        let (finding, positions) = match &claim.status {
            audit::Status::Stated(positions) => (self.finding(positions.printed, &claim.span), Some(*positions)),
            audit::Status::Unchecked(reason) => (Finding::Unchecked(reason.clone()), None),
            audit::Status::Invalid(diagnostic) => (Finding::Invalid(diagnostic.clone()), None),
        };
        let (finding, positions, expected) = match withheld(claim, &finding) {
            Some(reason) => (Finding::Unchecked(reason), None, Verdict::Unchecked),
            None => (finding, positions, claim.expect),
        };
        let statement = &self.audit.statement;
        let stated = positions.map(|positions| &statement.claims[positions.printed]);
        let given_printed = positions.and_then(|positions| positions.given_printed).zip(claim.follows_from.clone());
        let corrected = positions.and_then(|positions| positions.corrected).zip(claim.corrected.as_ref());
        ClaimReport {
            id: claim.id.clone(),
            at: claim.at.clone(),
            note: claim.note.clone(),
            guess: claim.guess.clone(),
            is_conclusion: claim.conclusion,
            span: claim.span.clone(),
            expected,
            asserts: stated.map(|stated| stated.asserts.clone()),
            restrictions: stated.map(|stated| stated.restrictions.clone()).unwrap_or_default(),
            given: stated.map(|stated| stated.given.clone()).unwrap_or_default(),
            variant: claim.variant.clone(),
            dimensions: stated.and_then(|stated| dimensions(statement, stated)),
            finding,
            given_printed: given_printed.map(|(position, variant)| (variant, self.finding(position, &claim.span))),
            correction: corrected.map(|(position, written)| Correction {
                span: written.span.clone(),
                formula: written.read_as.clone(),
                finding: self.finding(position, &written.span),
            }),
            diagnosis: positions.and_then(|positions| self.diagnosis(positions.printed)),
            printed_value: positions.and_then(|positions| self.explanations.printed_values.remove(&positions.printed)),
        }
    }

    fn diagnosis(&mut self, position: usize) -> Option<Diagnosis> {
        let (cause, number) = self.explanations.causes.remove(&position)?;
        let claims = &self.audit.statement.claims;
        self.judgements.get(claims.len() + number)?.as_ref().filter(|remark| remark.truth == Truth::Verified)?;
        let repaired = match (&self.remarks[number].asserts, &claims[position].asserts) {
            (Assertion::Equal { quantity, printed, .. }, Assertion::Equal { quantity: own, .. }) if quantity == own => {
                Some(printed.clone())
            }
            _ => None,
        };
        Some(Diagnosis { cause, repaired })
    }

    fn finding(&mut self, position: usize, span: &Span) -> Finding {
        if let Some(judgement) = self.judgements.get_mut(position).and_then(Option::take) {
            return Finding::Judged(Box::new(judgement));
        }
        match self.failures.remove(&position) {
            Some(fault) if fault.kind == FaultKind::Invalid => {
                Finding::Invalid(Diagnostic::new(self.audit.locate(position, &fault), fault.message))
            }
            Some(fault) => Finding::Undecided(Diagnostic::new(span.clone(), fault.message)),
            None => Finding::Undecided(Diagnostic::new(span.clone(), "no proof was found")),
        }
    }
}

/// A tentative claim that is no identity is most likely a condition, and its refutation would be a false alarm.
fn withheld(claim: &FileClaim, finding: &Finding) -> Option<String> {
    let why = claim.tentative.as_ref().filter(|_| claim.expect == Verdict::Verified)?;
    match finding {
        Finding::Invalid(error) => Some(format!("it cannot be evaluated: {}", error.message)),
        _ => (finding.verdict() == Verdict::Refuted).then(|| format!("it does not hold identically: {why}")),
    }
}

/// A claim about arbitrary functions is a theorem, but only in the dimensions of its file.
fn dimensions(statement: &Statement, claim: &Claim) -> Option<Dimensions> {
    let coordinates = statement.symbols.coordinates.len();
    let variant = claim.variant.as_ref().and_then(|name| statement.variants.get(name));
    let length = |key: &str| match variant.and_then(|variant| variant.system.get(key)).or(statement.system.get(key)) {
        Some(Expr::Array(items)) => Some(items.len()),
        _ => None,
    };
    let rank = length("constraints").and_then(|count| coordinates.checked_sub(count)).or(length("distribution_metric"));
    (coordinates > 0 && !statement.symbols.functions.is_empty()).then_some(Dimensions { coordinates, rank })
}

/// The checker evaluates and judges the statement's one claim, with the prover's advice as it goes. That is
/// what a replay would do with the same advice written down, so the formula is evaluated only once.
fn judge_with_advice(statement: &Statement, deadline: Deadline) -> Result<(Proof, Result<Judgement, Fault>), Fault> {
    let mut assistant = Assistant::new(statement, deadline.clone())?;
    let mut session = Session::new(statement, prover::advised_ring(deadline))?;
    session.take_hints(&assistant.hints())?;
    let problem = loop {
        session.wants_frame = false;
        match session.pose(&statement.claims[0]) {
            Err(_) if session.wants_frame => session.found = assistant.more_frame()?,
            posed => break posed?,
        }
    };
    let entry = assistant.entry(&session.ring, &problem)?;
    let judgement = session.judge(&problem, &entry);
    let mut hints = prover::hints(&session.ring);
    hints.factors.splice(..0, assistant.hints().factors);
    Ok((Proof { hints, found: session.found, remarks: Vec::new(), verdicts: vec![entry] }, judgement))
}

pub fn compute(file: Loaded, text: &str, deadline: Deadline) -> Result<Value, Failure> {
    let Loaded { source, audit } = file;
    let in_expression = |diagnostic, status| Failure {
        source: Source::new("the expression", text),
        diagnostics: vec![diagnostic],
        status,
    };
    let failure = |fault: Fault| {
        let status = if fault.kind == FaultKind::Invalid { Status::Unusable } else { Status::Unexpected };
        match fault.origin.is_some().then(|| audit.locate(audit.statement.claims.len(), &fault)) {
            Some(span) => {
                Failure { source: source.clone(), diagnostics: vec![Diagnostic::new(span, fault.message)], status }
            }
            None => in_expression(Diagnostic::new(0..text.len(), fault.message), status),
        }
    };
    let expression = audit.read(text).map_err(|diagnostic| in_expression(diagnostic, Status::Unusable))?;
    let asked =
        prover::primitive::with_lagrangians(&audit.statement, &expression, deadline.clone()).map_err(failure)?;
    let Question { statement, added } = question(&audit.statement, &asked, deadline.clone()).map_err(failure)?;
    let (proof, judgement) = judge_with_advice(&statement, deadline.clone()).map_err(failure)?;
    let mut judgement = judgement.map_err(|fault| match fault.kind {
        FaultKind::Limit => failure(fault),
        _ => bug(&source.name, fault),
    })?;
    let valued = match &statement.claims[0].asserts {
        _ if judgement.truth != Truth::Verified => None,
        Assertion::Equal { quantity, .. } if *quantity == asked => judgement.computed.take().zip(Some(false)),
        Assertion::Holds(property) => match property.as_call() {
            Some(("same_set", [left, set])) if *left == asked => Some((set.clone(), true)),
            _ => None,
        },
        Assertion::Equal { .. } => None,
    };
    let (computed, is_set) = valued.ok_or_else(|| bug(&source.name, "it gives the expression no value"))?;
    let found = proof.found.get("").cloned().filter(|found| !found.frame.is_empty()).unwrap_or(added);
    let certificate = Certificate { format: FORMAT, statement, proof };
    Ok(Value { expression, computed, is_set, judgement, found, audit, certificate })
}

/// Replays a certificate, after comparing its statement with an audit file's if there is one.
pub fn check(name: &str, text: &str, against: Option<&Loaded>) -> Result<(Certificate, Checked), Failure> {
    let rejected = |why: String| Failure::new(name, format!("rejected: {why}"), Status::Unexpected);
    let certificate = replay::read(text).map_err(|fault| Failure::new(name, fault.message, Status::Unusable))?;
    if let Some(file) = against {
        let of_parts = file.audit.with_parts().map(|part| differences(&certificate.statement, &part.statement));
        let places = of_parts.min_by_key(Vec::len).unwrap_or_default();
        if !places.is_empty() {
            let mut failure = rejected(format!("its statement is not that of {}", file.source.name));
            failure.diagnostics[0].hint = Some(places[..places.len().min(DIFFERENCES)].join("\n"));
            return Err(failure);
        }
    }
    let checked = replay::check(&certificate).map_err(|fault| rejected(fault.message))?;
    Ok((certificate, checked))
}
