//! From text to findings: read, prove, and arrange the theorems.

use std::time::Duration;

use anholon_check::{Checked, differences};
use anholon_prover::value::{self, Question, answer, question};
use anholon_prover::{self as prover, Outcome};
use anholon_read::audit::{self, Audit, Diagnostic, FileClaim, SizeValues, Span, Verdict};
use anholon_report::Status;
use anholon_report::model::{ClaimReport, Correction, Diagnosis, Dimensions, Failure, FileReport, Finding};
use anholon_report::source::Source;
use anholon_report::value::Value;
use anholon_statement::certificate::Certificate;
use anholon_statement::certificate::Truth;
use anholon_statement::expr::Expr;
use anholon_statement::fault::{Fault, FaultKind};
use anholon_statement::limits::Deadline;
use anholon_statement::statement::{Assertion, Claim, Statement};
use web_time::Instant;

/// The size of an audit file or of a paper's LaTeX.
pub const FILE_BYTES: usize = 8 << 20;

/// The places shown in which two statements differ.
const DIFFERENCES: usize = 10;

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

/// The sizes that have no number here stay symbolic.
pub fn load(name: &str, text: &str, sizes: &SizeValues) -> Result<Loaded, Failure> {
    if text.len() > FILE_BYTES {
        return Err(Failure::new(name, format!("the file is past the limit of {FILE_BYTES} bytes"), Status::Unusable));
    }
    let source = Source::new(name, text);
    match audit::load_with_sizes(text, sizes) {
        Ok(audit) => Ok(Loaded { source, audit }),
        Err(diagnostics) => Err(Failure { source, diagnostics, status: Status::Unusable }),
    }
}

/// The deadline ends the search, and the claims that are decided by then keep their verdicts.
pub fn audit(
    file: Loaded,
    deadline: Deadline,
    threads: usize,
    progress: &(dyn Fn() + Sync),
) -> Result<FileReport, Failure> {
    let Loaded { source, mut audit } = file;
    let parts = std::mem::take(&mut audit.parts);
    let judge = |audit| audit_part(Loaded { source: source.clone(), audit }, deadline.clone(), threads, progress);
    let first = judge(audit)?;
    Ok(FileReport { parts: parts.into_iter().map(judge).collect::<Result<_, _>>()?, ..first })
}

fn audit_part(
    file: Loaded,
    deadline: Deadline,
    threads: usize,
    progress: &(dyn Fn() + Sync),
) -> Result<FileReport, Failure> {
    let Loaded { source, audit } = file;
    let outcome =
        prover::prove(&audit.statement, &prover::Options { deadline, witnesses: &audit.witnesses, progress, threads });
    let mut results = Results { audit: &audit, outcome };
    let claims = audit.claims.iter().map(|claim| results.report(claim).in_numbering_of(&audit)).collect();
    let Outcome { certificate, rejected, .. } = results.outcome;
    Ok(FileReport { source, audit, claims, has_bug: !rejected.is_empty(), certificate, parts: Vec::new() })
}

pub fn deadline(timeout: Duration) -> Deadline {
    let end = Instant::now().checked_add(timeout);
    Deadline::when(move || end.is_some_and(|end| Instant::now() >= end))
}

fn rejection(span: Span, why: impl std::fmt::Display) -> Diagnostic {
    Diagnostic::new(span, format!("the checker rejected anholon's own proof: {why}"))
        .with_hint("this is a bug in anholon; please report it with the audit file")
}

fn bug(name: &str, why: impl std::fmt::Display) -> Failure {
    Failure { source: Source::new(name, ""), diagnostics: vec![rejection(0..0, why)], status: Status::Bug }
}

/// What became of each claim of a statement.
struct Results<'a> {
    audit: &'a Audit,
    outcome: Outcome,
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
            None if let Some(doubt) = doubted(claim, &finding) => (Finding::Invalid(doubt), None, claim.expect),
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
            sizes: sizes(self.audit, &finding),
            finding,
            given_printed: given_printed.map(|(position, variant)| (variant, self.finding(position, &claim.span))),
            correction: corrected.map(|(position, written)| Correction {
                span: written.span.clone(),
                formula: written.read_as.clone(),
                finding: self.finding(position, &written.span),
            }),
            diagnosis: positions.and_then(|positions| self.diagnosis(positions.printed)),
            numbering: Default::default(),
            printed_value: positions.and_then(|positions| self.outcome.printed_values.remove(&positions.printed)),
        }
    }

    fn diagnosis(&mut self, position: usize) -> Option<Diagnosis> {
        let (cause, remark) = self.outcome.causes.remove(&position).filter(|own| own.1.truth == Truth::Verified)?;
        let repaired = match (&remark.claim.asserts, &self.audit.statement.claims[position].asserts) {
            (Assertion::Equal { quantity, printed, .. }, Assertion::Equal { quantity: own, .. }) if quantity == own => {
                Some(printed.clone())
            }
            _ => None,
        };
        Some(Diagnosis { cause, repaired })
    }

    fn finding(&mut self, position: usize, span: &Span) -> Finding {
        let stated = &self.audit.statement.claims[position];
        if let Some(theorem) = self.outcome.theorems.remove(&position).filter(|own| own.claim == *stated) {
            return Finding::Judged(Box::new(theorem));
        }
        match self.outcome.failures.remove(&position) {
            Some(fault) if self.outcome.rejected.contains(&position) => {
                Finding::Undecided(rejection(span.clone(), fault))
            }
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

/// A failure that may come of reading a product as a list.
fn doubted(claim: &FileClaim, finding: &Finding) -> Option<Diagnostic> {
    let has_failed = match finding {
        Finding::Invalid(error) => error.message.contains("shape"),
        _ => finding.verdict() == Verdict::Refuted,
    };
    claim.doubt.clone().filter(|_| has_failed && claim.expect != Verdict::Refuted)
}

/// The sizes that a verdict is about, in a file that has `sizes`.
fn sizes(audit: &Audit, finding: &Finding) -> Option<String> {
    let judgement = finding.judgement()?;
    let (Some(all), Truth::Verified) = (&audit.statement.symbols.sizes, judgement.truth) else {
        let each = judgement.sizes.iter().chain(&audit.given_sizes).map(|(name, size)| format!("{name} = {size}"));
        return Some(each.collect::<Vec<_>>().join(", ")).filter(|text| !text.is_empty());
    };
    let bounds: Vec<_> = all.bounds.iter().map(Expr::to_string).collect();
    let with = if bounds.is_empty() { "" } else { " with " };
    Some(format!("for every {}{with}{}", all.names.join(", "), bounds.join(", ")))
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
    (coordinates > 0 && statement.symbols.sizes.is_none() && !statement.symbols.functions.is_empty())
        .then_some(Dimensions { coordinates, rank })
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
    if let Some(name) = audit.statement.symbols.sizes.iter().flat_map(|all| &all.names).next() {
        let message = format!("a value needs a number for each size, as in `--size {name}=3`");
        return Err(Failure::new(&source.name, message, Status::Unusable));
    }
    let expression = audit.read(text).map_err(|diagnostic| in_expression(diagnostic, Status::Unusable))?;
    let asked = prover::primitive::with_lagrangians(&audit.statement, &expression, &deadline).map_err(failure)?;
    let sides = value::as_equations(&audit.statement, &asked);
    let (file, asked) = sides.as_ref().map_or((&audit.statement, asked), |own| (&own.0, own.1.clone()));
    let Question { statement, added } = question(file, &asked, &deadline).map_err(failure)?;
    let (mut certificate, judgement) = answer(statement, &deadline).map_err(|why| match why {
        value::Failure::Open(fault) => failure(fault),
        value::Failure::Rejected(fault) => bug(&source.name, fault),
    })?;
    let valued = match &judgement.claim.asserts {
        _ if judgement.truth != Truth::Verified => None,
        Assertion::Equal { quantity, .. } if *quantity == asked => judgement.computed.as_ref().zip(Some(false)),
        Assertion::Holds(property) => match property.as_call() {
            Some(("same_set", [left, set])) if *left == asked => Some((set, true)),
            _ => None,
        },
        Assertion::Equal { .. } => None,
    };
    let (computed, is_set) = valued.ok_or_else(|| bug(&source.name, "it gives the expression no value"))?;
    let found = if judgement.found_frame.is_empty() { added } else { judgement.found_frame.clone() };
    let shorter = (!is_set && sides.is_none())
        .then(|| value::in_own_terms(&mut certificate, &asked, computed, &deadline))
        .flatten();
    Ok(Value {
        expression,
        set: is_set.then(|| computed.clone()),
        has_sides: sides.is_some(),
        shorter,
        judgement,
        found,
        audit,
        certificate,
    })
}

/// Replays a certificate, after comparing its statement with an audit file's if there is one.
pub fn check(
    name: &str,
    text: &str,
    against: Option<&Loaded>,
    scale: usize,
) -> Result<(Certificate, Checked), Failure> {
    let rejected = |why: String| Failure::new(name, format!("rejected: {why}"), Status::Unexpected);
    let upgraded = anholon_upgrade::read(text).map_err(|fault| Failure::new(name, fault.message, Status::Unusable))?;
    let certificate = upgraded.certificate;
    if let Some(file) = against {
        let of_parts = file
            .audit
            .with_parts()
            .map(|part| differences(upgraded.written.as_ref().unwrap_or(&certificate.statement), &part.statement));
        let places = of_parts.min_by_key(Vec::len).unwrap_or_default();
        if !places.is_empty() {
            let mut failure = rejected(format!("its statement is not that of {}", file.source.name));
            failure.diagnostics[0].hint = Some(places[..places.len().min(DIFFERENCES)].join("\n"));
            return Err(failure);
        }
    }
    let checked = anholon_check::check_within(&certificate, Deadline::default().scaled(scale))
        .map_err(|fault| rejected(fault.message))?;
    Ok((certificate, checked))
}
