//! The findings on one audit file, in the terms that every format needs.

use std::ops::Range;

use anholon_kernel::{Component, Counterexample, Judgement, Theorem, Values};
use anholon_prover::diagnosis::Cause;
use anholon_read::audit::{Audit, Diagnostic, Verdict};
use anholon_statement::certificate::Certificate;
use anholon_statement::certificate::Truth;
use anholon_statement::expr::{Expr, Relation::Equal};
use anholon_statement::statement::Assertion;

use super::Status;
use super::numbering::Numbering;
use super::prose::{Prose, counted, joined};
use super::source::Source;

pub const VERDICTS: [Verdict; 5] =
    [Verdict::Verified, Verdict::Refuted, Verdict::Undecided, Verdict::Invalid, Verdict::Unchecked];

#[derive(Debug)]
pub struct FileReport {
    pub source: Source,
    pub audit: Audit,
    pub claims: Vec<ClaimReport>,
    /// The kernel rejected one of the prover's proofs.
    pub has_bug: bool,
    pub certificate: Certificate,
    /// The findings on each `[[part]]`.
    pub parts: Vec<FileReport>,
}

/// Why a file gave no verdicts.
#[derive(Debug)]
pub struct Failure {
    /// With no text if the fault is at no place in it.
    pub source: Source,
    pub diagnostics: Vec<Diagnostic>,
    pub status: Status,
}

impl Failure {
    pub fn new(name: &str, message: impl Into<String>, status: Status) -> Self {
        Self { source: Source::new(name, ""), diagnostics: vec![Diagnostic::new(0..0, message)], status }
    }
}

#[derive(Debug)]
pub struct ClaimReport {
    pub id: String,
    pub at: Option<String>,
    pub note: Option<String>,
    pub guess: Option<String>,
    pub is_conclusion: bool,
    /// The printed formula or the property, or else the id.
    pub span: Range<usize>,
    pub expected: Verdict,
    /// `None` if the claim is unchecked or could not be read.
    pub asserts: Option<Assertion>,
    pub restrictions: Vec<Expr>,
    pub given: Vec<Expr>,
    pub variant: Option<String>,
    pub dimensions: Option<Dimensions>,
    /// In a file with `sizes`, those that the verdict is about: `for every n`, or `n = 3`.
    pub sizes: Option<String>,
    pub finding: Finding,
    /// The `follows_from` variant, and the finding in it.
    pub given_printed: Option<(String, Finding)>,
    pub correction: Option<Correction>,
    pub diagnosis: Option<Diagnosis>,
    /// A refuted formula in symbols alone, for the plot. No verdict rests on it.
    pub printed_value: Option<Expr>,
    pub numbering: Numbering,
}

/// Only a `Theorem`, which only the kernel makes, is shown as verified or refuted.
#[derive(Debug)]
pub enum Finding {
    Judged(Box<Theorem>),
    Undecided(Diagnostic),
    Invalid(Diagnostic),
    Unchecked(String),
}

#[derive(Debug)]
pub struct Correction {
    pub span: Range<usize>,
    /// `None` if it could not be read.
    pub formula: Option<Expr>,
    pub finding: Finding,
}

/// The checker has accepted the identity that the cause asserts.
#[derive(Debug)]
pub struct Diagnosis {
    pub cause: Cause,
    /// The printed formula with the cause undone, if the cause is in that formula.
    pub repaired: Option<Expr>,
}

/// The dimensions in which a theorem on arbitrary functions is proved.
#[derive(Clone, Copy, Debug, serde::Serialize)]
pub struct Dimensions {
    pub coordinates: usize,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub rank: Option<usize>,
}

impl std::fmt::Display for Dimensions {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.write_str(&counted(self.coordinates, "coordinate"))?;
        self.rank.map_or(Ok(()), |rank| write!(f, ", rank {rank}"))
    }
}

pub fn verdict_of(truth: Option<Truth>) -> Verdict {
    match truth {
        Some(Truth::Verified) => Verdict::Verified,
        Some(Truth::Refuted) => Verdict::Refuted,
        None => Verdict::Undecided,
    }
}

impl Finding {
    pub fn verdict(&self) -> Verdict {
        match self {
            Self::Judged(judgement) => verdict_of(Some(judgement.truth)),
            Self::Undecided(_) => Verdict::Undecided,
            Self::Invalid(_) => Verdict::Invalid,
            Self::Unchecked(_) => Verdict::Unchecked,
        }
    }

    pub fn judgement(&self) -> Option<&Judgement> {
        if let Self::Judged(judgement) = self { Some(judgement) } else { None }
    }

    pub fn diagnostic(&self) -> Option<&Diagnostic> {
        if let Self::Undecided(diagnostic) | Self::Invalid(diagnostic) = self { Some(diagnostic) } else { None }
    }

    /// Why there is no verdict, or what fails in a refuted property.
    pub fn message(&self) -> Option<String> {
        match self {
            Self::Undecided(diagnostic) | Self::Invalid(diagnostic) => Some(diagnostic.message.clone()),
            Self::Unchecked(reason) => Some(reason.clone()),
            Self::Judged(judgement) => {
                let mut parts: Vec<&str> = wrong(judgement).filter_map(|part| part.part.as_deref()).collect();
                parts.dedup();
                let failing = (!parts.is_empty()).then(|| format!("what fails: {}", parts.join(", ")));
                let reason = judgement.counterexample.as_ref().and_then(|example| example.reason.clone());
                Some(joined(failing.iter().chain(&reason), "; ")).filter(|message| !message.is_empty())
            }
        }
    }
}

fn wrong(judgement: &Judgement) -> impl Iterator<Item = &Component> {
    judgement.components.iter().filter(|component| component.truth == Some(Truth::Refuted))
}

impl ClaimReport {
    pub fn verdict(&self) -> Verdict {
        self.finding.verdict()
    }

    pub fn is_as_expected(&self) -> bool {
        self.verdict() == self.expected && self.failed_correction().is_none()
    }

    pub fn failed_correction(&self) -> Option<&Correction> {
        self.correction.as_ref().filter(|correction| correction.finding.verdict() != Verdict::Verified)
    }

    pub fn message(&self) -> Option<String> {
        let of_correction = self.failed_correction().map(|correction| {
            let why = correction.finding.message().map(|why| format!(": {why}")).unwrap_or_default();
            format!("`corrected` must verify, and is {}{why}", correction.finding.verdict())
        });
        let messages = joined(self.finding.message().iter().chain(&of_correction), "; ");
        Some(messages).filter(|message| !message.is_empty())
    }

    /// The variant whose misprint accounts for this one: the claim is false, but true given that.
    pub fn inherited_from(&self) -> Option<&str> {
        let (variant, finding) = self.given_printed.as_ref()?;
        (self.verdict() == Verdict::Refuted && finding.verdict() == Verdict::Verified).then_some(variant)
    }

    pub fn quantity(&self) -> Option<&Expr> {
        if let Some(Assertion::Equal { quantity, .. }) = &self.asserts { Some(quantity) } else { None }
    }

    pub fn read_as(&self) -> Option<&Expr> {
        self.asserts.as_ref().map(|(Assertion::Equal { printed: formula, .. } | Assertion::Holds(formula))| formula)
    }

    pub fn computed(&self) -> Option<&Expr> {
        self.finding.judgement()?.computed.as_ref()
    }

    /// The certified repair that stays closest to the printed formula: the file's, or else the diagnosis's.
    pub fn repair(&self) -> Option<&Expr> {
        let correction = self.correction.as_ref().filter(|_| self.failed_correction().is_none());
        correction.and_then(|correction| correction.formula.as_ref()).or(self.diagnosis.as_ref()?.repaired.as_ref())
    }

    pub fn conditions(&self) -> &[Expr] {
        self.finding.judgement().map_or(&[], |judgement| &judgement.conditions)
    }

    pub fn lemmas(&self) -> &[String] {
        self.finding.judgement().map_or(&[], |judgement| &judgement.lemmas)
    }

    pub fn components(&self) -> &[Component] {
        self.finding.judgement().map_or(&[], |judgement| &judgement.components)
    }

    pub fn wrong_components(&self) -> impl Iterator<Item = &Component> {
        self.finding.judgement().into_iter().flat_map(wrong)
    }

    pub fn counterexample(&self) -> Option<&Counterexample> {
        let own = self.finding.judgement()?.counterexample.as_ref();
        own.or_else(|| self.wrong_components().find_map(|component| component.counterexample.as_ref()))
    }

    /// What the verdict is relative to, as labelled facts.
    pub fn scope(&self) -> Vec<(&'static str, Prose)> {
        let mut facts = Vec::new();
        facts.extend(self.variant.iter().map(|name| ("in variant", Prose::default().code(name))));
        facts.extend(self.sizes.iter().map(|sizes| ("sizes", Prose::new(sizes))));
        facts.extend(self.dimensions.map(|dimensions| ("dimensions", Prose::new(dimensions.to_string()))));
        let legend = Some(joined(self.legend(), ", ")).filter(|legend| !legend.is_empty());
        facts.extend(legend.map(|legend| ("indices", Prose::new(legend))));
        let spaces = self.finding.judgement().into_iter().flat_map(|own| &own.spaces);
        facts.extend(spaces.map(|space| ("on", Prose::new(format!("the {}", space.replace('_', " "))))));
        let generic = self.finding.judgement().filter(|own| own.is_generic);
        facts.extend(generic.map(|_| ("parameters", Prose::new("generic"))));
        for (label, formulas) in
            [("where", &self.restrictions[..]), ("given", &self.given), ("conditions", self.conditions())]
        {
            facts.extend((!formulas.is_empty()).then(|| (label, Prose::default().formulas(formulas))));
        }
        facts.extend(self.lemmas().iter().map(|lemma| ("on trust", Prose::new(lemma))));
        let guess = self.guess.iter().filter(|_| self.verdict() != Verdict::Unchecked);
        facts.extend(guess.map(|guess| ("rests on a guess", Prose::new(guess))));
        facts
    }
}

impl FileReport {
    pub fn with_parts(&self) -> impl Iterator<Item = &Self> {
        std::iter::once(self).chain(&self.parts)
    }

    pub fn heading(&self) -> &str {
        self.audit.title.as_deref().unwrap_or(&self.source.name)
    }

    fn judgements(&self) -> impl Iterator<Item = &Judgement> {
        let findings = self.claims.iter().flat_map(|claim| {
            let (inherited, corrected) =
                (claim.given_printed.iter().map(|own| &own.1), claim.correction.iter().map(|own| &own.finding));
            inherited.chain(corrected).chain([&claim.finding])
        });
        findings.filter_map(Finding::judgement)
    }

    /// The theories' definitions that the verdicts used.
    pub fn definitions(&self) -> std::collections::BTreeSet<&'static str> {
        self.judgements().flat_map(|own| own.definitions.iter().copied()).collect()
    }

    /// The frame fields that the file left to be found, in its base system.
    pub fn found_frame(&self) -> &[Expr] {
        let frames = self.judgements().filter(|own| own.claim.variant.is_none()).map(|own| &own.found_frame[..]);
        frames.max_by_key(|frame| frame.len()).unwrap_or_default()
    }
}

/// `12 claims: 11 verified, 1 refuted`.
pub fn tally<'a>(claims: impl IntoIterator<Item = &'a ClaimReport>) -> String {
    let verdicts: Vec<Verdict> = claims.into_iter().map(ClaimReport::verdict).collect();
    let counts = VERDICTS.iter().filter_map(|verdict| {
        let count = verdicts.iter().filter(|own| *own == verdict).count();
        (count > 0).then(|| format!("{count} {verdict}"))
    });
    match verdicts.len() {
        0 => "no claims".into(),
        total => format!("{}: {}", counted(total, "claim"), joined(counts, ", ")),
    }
}

/// `at x = 1: printed 2, computed 3`.
pub fn witness(example: &Counterexample) -> Prose {
    let point: Vec<Expr> =
        example.point.iter().map(|(name, value)| Expr::relation(Equal, Expr::name(name), value.clone())).collect();
    let place = if point.is_empty() { Prose::default() } else { Prose::new("at ").formulas(&point) };
    let Some(values) = example.values else { return place };
    let (printed, computed) = decimals(values);
    let gap = small_difference(values).map(|gap| format!(", computed minus printed {gap}")).unwrap_or_default();
    place.text(format!("{}printed {printed}, computed {computed}{gap}", if point.is_empty() { "" } else { ": " }))
}

/// The difference, if the decimals of the two sides do not show it.
pub fn small_difference(values: Values) -> Option<String> {
    let (printed, computed) = decimals(values);
    let is_lost = values.difference == 0.0;
    (printed == computed)
        .then(|| if is_lost { "not 0, and below 1e-300 in size".into() } else { format!("{:.3e}", values.difference) })
}

/// Two numbers with four digits, or with as many more as tell them apart.
pub fn decimals(Values { printed: a, computed: b, .. }: Values) -> (String, String) {
    let rounded = |x: f64, digits: usize| {
        let x: f64 = format!("{x:.*e}", digits - 1).parse().unwrap_or(x);
        if x == 0.0 || (1e-6..1e12).contains(&x.abs()) { x.to_string() } else { format!("{x:e}") }
    };
    let digits = (4..15).find(|&digits| rounded(a, digits) != rounded(b, digits)).unwrap_or(15);
    (rounded(a, digits), rounded(b, digits))
}
