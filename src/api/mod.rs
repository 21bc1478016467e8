//! The library's public interface. Everything here must keep working in later releases.

mod diagnostic;
pub(crate) mod draft;
mod options;
pub(crate) mod pipeline;
mod tree;

use std::fmt;
use std::ops::Range;

use anholon_check::Checked;
use anholon_read::audit::Verdict;
use anholon_report::model::{ClaimReport, Failure, FileReport, verdict_of};
use anholon_report::text::{self, Style};
use anholon_report::{Findings, Format, Status, certificate, diagnosis, html, value};
use anholon_statement::certificate::Certificate;

pub use self::diagnostic::Diagnostic;
pub use self::draft::{Draft, draft};
pub use self::options::Options;
use self::pipeline::Loaded;
pub use self::tree::formula_tree;

/// Gives a verdict on every claim of an audit file.
///
/// A claim that cannot be read is [`Verdict::Invalid`]; an error means that the whole file cannot be used.
///
/// ```
/// use anholon::{Options, Verdict};
///
/// let file = r#"
///     symbols.real = ["x"]
///
///     [[claim]]
///     id       = "double-angle"
///     quantity = "sin(2*x)"
///     printed  = '\sin x\cos x'
/// "#;
/// let report = anholon::audit(file, &Options::default())?;
/// assert_eq!(report.claims().next().unwrap().verdict(), Verdict::Refuted);
///
/// let accepted = anholon::check_against(&report.certificate(), file)?;
/// assert!(accepted.verdicts().eq([("double-angle", Verdict::Refuted)]));
/// # Ok::<(), anholon::Error>(())
/// ```
pub fn audit(file: &str, options: &Options) -> Result<Report, Error> {
    let audited = anholon_check::on_large_stack(|| {
        let file = pipeline::load(&options.name, file, &options.sizes)?;
        let advance = options.counter(file.goals());
        pipeline::audit(file, options.deadline(), std::thread::available_parallelism().map_or(1, usize::from), &advance)
    });
    Ok(Report(audited?))
}

/// Evaluates a formula with an audit file's symbols, system and definitions.
///
/// ```
/// let sphere = r#"
///     symbols.coordinates = ["theta", "phi"]
///     system.metric = [["1", "0"], ["0", "sin(theta)^2"]]
/// "#;
/// let curvature = anholon::compute(sphere, "scalar_curvature", &Default::default())?;
/// assert_eq!(curvature.formula(), "2");
/// # Ok::<(), anholon::Error>(())
/// ```
pub fn compute(file: &str, expression: &str, options: &Options) -> Result<Value, Error> {
    let work =
        || pipeline::compute(pipeline::load(&options.name, file, &options.sizes)?, expression, options.deadline());
    Ok(Value(anholon_check::on_large_stack(work)?))
}

/// Replays a certificate. It proves its own statement, so read [`Accepted::statement`] or use [`check_against`].
pub fn check(certificate: &str) -> Result<Accepted, Error> {
    anholon_check::on_large_stack(|| replay(certificate, None))
}

/// Replays a certificate, and requires that its statement is this audit file's.
pub fn check_against(certificate: &str, file: &str) -> Result<Accepted, Error> {
    let Options { name, sizes, .. } = &Options::default();
    anholon_check::on_large_stack(|| replay(certificate, Some(&pipeline::load(name, file, sizes)?)))
}

fn replay(text: &str, against: Option<&Loaded>) -> Result<Accepted, Error> {
    let (certificate, checked) = pipeline::check("certificate.json", text, against, 1)?;
    Ok(Accepted { certificate, checked })
}

/// The verdicts on one audit file.
#[derive(Debug)]
pub struct Report(FileReport);

impl Report {
    /// The file's claims, in order.
    pub fn claims(&self) -> impl Iterator<Item = Claim<'_>> {
        self.0.with_parts().flat_map(|part| part.claims.iter().map(move |claim| Claim { part, claim }))
    }

    /// Whether there is a claim, every claim has its expected verdict, and every `corrected` verifies.
    pub fn is_as_expected(&self) -> bool {
        findings([self]).status() == Status::Expected
    }

    /// What is doubtful in the file, though it could be read.
    pub fn warnings(&self) -> Vec<Diagnostic> {
        let warnings = self.0.with_parts().flat_map(|part| &part.audit.warnings);
        warnings.map(|warning| Diagnostic::new(&self.0.source, warning)).collect()
    }

    /// What `anholon audit --format` prints.
    pub fn render(&self, format: Format) -> String {
        Self::render_all([self], format)
    }

    /// One document on several files.
    pub fn render_all<'a>(reports: impl IntoIterator<Item = &'a Self>, format: Format) -> String {
        let findings = findings(reports);
        anholon_check::on_large_stack(|| findings.render(format, Style::default()))
    }

    /// The HTML report as one element with its own style, to put in a notebook or another page.
    pub fn html_fragment(&self) -> String {
        let findings = findings([self]);
        anholon_check::on_large_stack(|| html::fragment(&findings))
    }

    /// The certificate, as JSON. It leaves out the file's `[[part]]` tables.
    pub fn certificate(&self) -> String {
        certificate::to_json(&self.0.certificate)
    }

    /// [`Self::certificate`], and then one for each `[[part]]`.
    pub fn certificates(&self) -> Vec<String> {
        self.0.with_parts().map(|part| certificate::to_json(&part.certificate)).collect()
    }
}

fn findings<'a>(reports: impl IntoIterator<Item = &'a Report>) -> Findings<'a> {
    Findings { files: reports.into_iter().flat_map(|report| report.0.with_parts()).collect(), failures: Vec::new() }
}

/// One claim of a [`Report`]. Formulas are in plain syntax, and [`Format::Json`] has every other detail.
#[derive(Clone, Copy)]
pub struct Claim<'a> {
    part: &'a FileReport,
    claim: &'a ClaimReport,
}

impl<'a> Claim<'a> {
    /// Its `id` in the file.
    pub fn id(&self) -> &'a str {
        &self.claim.id
    }

    /// The verdict reached.
    pub fn verdict(&self) -> Verdict {
        self.claim.verdict()
    }

    /// The verdict that the file expects.
    pub fn expected(&self) -> Verdict {
        self.claim.expected
    }

    /// How the printed formula or the property was read.
    pub fn read_as(&self) -> Option<String> {
        self.claim.read_as().map(ToString::to_string)
    }

    /// The certified value of the quantity.
    pub fn computed(&self) -> Option<String> {
        self.claim.computed().map(ToString::to_string)
    }

    /// What the verdict needs beyond the file's assumptions.
    pub fn conditions(&self) -> Vec<String> {
        self.claim.conditions().iter().map(ToString::to_string).collect()
    }

    /// How a refuted value differs from the right one, if that is simple to say.
    pub fn diagnosis(&self) -> Option<String> {
        diagnosis::explain(self.part, self.claim).map(|prose| prose.to_string())
    }

    /// Why there is no verdict, or what fails.
    pub fn message(&self) -> Option<String> {
        self.claim.message()
    }

    /// Its part of [`Report::html_fragment`], as an element of the same kind.
    pub fn html_fragment(&self) -> String {
        anholon_check::on_large_stack(|| html::claim_fragment(self.part, self.claim))
    }

    /// The bytes of the file that hold the printed formula or the property, or else the id.
    pub fn span(&self) -> Range<usize> {
        self.claim.span.clone()
    }

    /// Where an invalid or undecided claim is at fault, and why.
    pub fn diagnostic(&self) -> Option<Diagnostic> {
        self.claim.finding.diagnostic().map(|fault| Diagnostic::new(&self.part.source, fault))
    }
}

impl fmt::Debug for Claim<'_> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.debug_struct("Claim").field("id", &self.id()).field("verdict", &self.verdict()).finish_non_exhaustive()
    }
}

/// A certified value. It displays as `anholon compute` prints it.
#[derive(Debug)]
pub struct Value(value::Value);

impl Value {
    /// The whole value, in plain syntax.
    pub fn formula(&self) -> String {
        self.0.computed().to_string()
    }

    /// What the value needs beyond the file's assumptions.
    pub fn conditions(&self) -> Vec<String> {
        self.0.judgement.conditions.iter().map(ToString::to_string).collect()
    }

    /// What `anholon compute --format latex` prints.
    pub fn latex(&self) -> String {
        anholon_check::on_large_stack(|| self.0.latex())
    }

    /// The same, typeset as one element like [`Report::html_fragment`].
    pub fn html_fragment(&self) -> String {
        anholon_check::on_large_stack(|| html::value_fragment(&self.0))
    }

    /// What `anholon compute --format json` prints.
    pub fn json(&self) -> String {
        self.0.json()
    }

    /// The certificate, as JSON.
    pub fn certificate(&self) -> String {
        certificate::to_json(&self.0.certificate)
    }
}

impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.0.text())
    }
}

/// A certificate that the checker has accepted.
pub struct Accepted {
    certificate: Certificate,
    checked: Checked,
}

impl Accepted {
    /// The id and verdict of each claim as printed. One for which the certificate has no proof is undecided.
    pub fn verdicts(&self) -> impl Iterator<Item = (&str, Verdict)> {
        let claims = self.certificate.statement.claims.iter().zip(&self.checked.theorems);
        claims
            .filter(|(claim, _)| claim.role == Default::default())
            .map(|(claim, judgement)| (&*claim.id, verdict_of(judgement.as_ref().map(|judgement| judgement.truth))))
    }

    /// What `anholon check --show` prints.
    pub fn statement(&self) -> String {
        anholon_check::show(&self.certificate, &self.checked)
    }
}

impl fmt::Debug for Accepted {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.debug_map().entries(self.verdicts()).finish()
    }
}

/// Why there is no result. It displays as the command line prints it, with the place at fault.
#[derive(Clone, Debug)]
pub struct Error {
    kind: ErrorKind,
    message: String,
    diagnostics: Vec<Diagnostic>,
}

/// The kinds of [`Error`], which are the exit statuses 2, 1 and 3 of the command line.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ErrorKind {
    /// The file, expression or certificate cannot be used.
    Unusable,
    /// The certificate was rejected, or no value was found within the limits.
    Unproved,
    /// The checker rejected anholon's own proof.
    Bug,
}

impl Error {
    /// What kind of error this is.
    pub fn kind(&self) -> ErrorKind {
        self.kind
    }

    /// Each fault, with its place.
    pub fn diagnostics(&self) -> &[Diagnostic] {
        &self.diagnostics
    }
}

impl From<Failure> for Error {
    fn from(failure: Failure) -> Self {
        let kind = match failure.status {
            Status::Unusable => ErrorKind::Unusable,
            Status::Bug => ErrorKind::Bug,
            Status::Expected | Status::Unexpected => ErrorKind::Unproved,
        };
        let diagnostics = failure.diagnostics.iter().map(|fault| Diagnostic::new(&failure.source, fault)).collect();
        Self { kind, message: text::failure(&failure, Style::default()), diagnostics }
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(self.message.trim_end())
    }
}

impl std::error::Error for Error {}
