//! The outline that the HTML, LaTeX and Markdown reports share: errors with their consequences, then
//! the conclusions, then what is left open.

use anholon_kernel::Component;
use anholon_prover::rewrite::entries;
use anholon_read::audit::Verdict;
use anholon_statement::expr::Expr;

use super::model::{ClaimReport, FileReport, tally, verdict_of, witness};
use super::prose::Prose;
use super::value::indexed;
use super::{Findings, diagnosis};

pub const METHOD: &str = "Each statement was recomputed from its system's defining data in exact arithmetic, \
    and each verdict was replayed by an independent proof checker. A refutation comes with a point at which \
    the statement fails. Formulas are shown as they were read.";

/// An array with more wrong components than this has only these shown.
const COMPONENTS: usize = 12;
/// A right value of more characters than this, in plain syntax, would fill a page, and is left out.
const LONGEST: usize = 1_500;

pub struct Outline<'a> {
    pub errors: Vec<Error<'a>>,
    pub conclusions: Vec<&'a ClaimReport>,
    /// The undecided and the invalid.
    pub open: Vec<&'a ClaimReport>,
}

pub struct Error<'a> {
    pub claim: &'a ClaimReport,
    pub consequences: Vec<&'a ClaimReport>,
}

/// For `printed`, read `right`.
pub struct Change {
    pub subject: Expr,
    /// `None` for a component of something not printed as an array.
    pub printed: Option<Expr>,
    pub right: Expr,
}

pub fn outline(file: &FileReport) -> Outline<'_> {
    let select = |test: fn(&ClaimReport) -> bool| file.claims.iter().filter(|claim| test(claim)).collect::<Vec<_>>();
    let refuted = select(|claim| claim.verdict() == Verdict::Refuted);
    let origins: Vec<_> = refuted.iter().map(|claim| diagnosis::origin(file, claim)).collect();
    let mut errors: Vec<Error> = (refuted.iter().zip(&origins))
        .filter(|(_, origin)| origin.is_none())
        .map(|(claim, _)| Error { claim, consequences: Vec::new() })
        .collect();
    for (claim, origin) in refuted.iter().zip(&origins) {
        if let Some(origin) = origin
            && let Some(error) = errors.iter_mut().find(|error| error.claim.id == origin.id)
        {
            error.consequences.push(claim);
        }
    }
    Outline {
        errors,
        conclusions: select(|claim| claim.is_conclusion),
        open: select(|claim| matches!(claim.verdict(), Verdict::Undecided | Verdict::Invalid)),
    }
}

/// `§4 (disc.g.1.1)`.
pub fn place(claim: &ClaimReport) -> Prose {
    match &claim.at {
        Some(at) => Prose::new(format!("{at} (")).code(&claim.id).text(")"),
        None => Prose::default().code(&claim.id),
    }
}

impl Change {
    fn is_short(&self) -> bool {
        self.right.to_string().len() <= LONGEST
    }
}

/// What to change in a refuted equality. Every right side is certified.
pub fn changes(claim: &ClaimReport) -> Vec<Change> {
    all_changes(claim).into_iter().filter(Change::is_short).collect()
}

fn all_changes(claim: &ClaimReport) -> Vec<Change> {
    let (Some(quantity), Some(printed)) = (claim.quantity(), claim.read_as()) else { return Vec::new() };
    let whole =
        |right: &Expr| Change { subject: quantity.clone(), printed: Some(printed.clone()), right: right.clone() };
    let components = claim.components();
    if components.iter().all(|component| component.index.is_empty()) {
        return claim.repair().or(claim.computed()).map(whole).into_iter().collect();
    }
    let [printed_entries, repaired] = [Some(printed), claim.repair()]
        .map(|array| array.map(entries).filter(|entries| entries.len() == components.len()));
    if let (None, Some(repair)) = (&printed_entries, claim.repair()) {
        return vec![whole(repair)];
    }
    let change = |(place, component): (usize, &Component)| {
        let entry = |entries: &Option<Vec<&Expr>>| entries.as_ref().map(|entries| entries[place].clone());
        let zero = Some(printed.clone()).filter(|printed| *printed == Expr::integer(0));
        Some(Change {
            subject: indexed(quantity, &claim.index(component)),
            printed: entry(&printed_entries).or(zero),
            right: entry(&repaired).or(component.computed.clone())?,
        })
    };
    let is_wrong = |(_, component): &(usize, &Component)| verdict_of(component.truth) == Verdict::Refuted;
    components.iter().enumerate().filter(is_wrong).filter_map(change).take(COMPONENTS).collect()
}

/// The sentences that go with a refuted claim.
pub fn remarks(file: &FileReport, claim: &ClaimReport) -> Vec<Prose> {
    let mut remarks = Vec::new();
    let wrong = claim.wrong_components().count();
    if let (None, Some(property)) = (claim.quantity(), claim.read_as()) {
        remarks.push(Prose::new("the statement ").formula(property).text(" is false"));
        remarks.extend(claim.finding.message().map(Prose::new));
        let repair = claim.repair().map(|repair| Prose::new("what holds is ").formula(repair));
        remarks.extend(repair);
    } else if wrong > COMPONENTS {
        remarks.push(Prose::new(format!("in all, {wrong} components are wrong")));
    }
    if !all_changes(claim).iter().all(Change::is_short) {
        remarks.push(Prose::new("the right value is too long to print; the certificate has it"));
    }
    remarks.extend(diagnosis::explain(file, claim));
    if let Some(example) = claim.counterexample().filter(|example| !example.point.is_empty()) {
        let component = claim.wrong_components().next().map(|own| claim.label(own)).filter(|label| !label.is_empty());
        let subject = component.map(|label| format!(" for {label}")).unwrap_or_default();
        remarks.push(Prose::new(format!("counterexample{subject} ")).then(witness(example)));
    }
    remarks.extend(qualifiers(claim, false));
    remarks.extend(claim.note.iter().map(Prose::new));
    remarks.into_iter().map(Prose::sentence).collect()
}

/// One sentence on what the verdict is relative to.
fn qualifiers(claim: &ClaimReport, with_conditions: bool) -> Option<Prose> {
    let facts = claim.scope().into_iter().filter(|(label, _)| with_conditions || *label != "conditions");
    let facts: Vec<Prose> = facts.map(|(label, fact)| Prose::new(format!("{label}: ")).then(fact)).collect();
    (!facts.is_empty()).then(|| Prose::join(facts, "; "))
}

/// Whether a conclusion survives, or why a claim is open.
pub fn standing(claim: &ClaimReport) -> Prose {
    let verdict = match claim.verdict() {
        Verdict::Verified => "survives",
        Verdict::Refuted if claim.repair().is_some() => "is false as printed, and holds as corrected",
        Verdict::Refuted => "is false as printed",
        Verdict::Undecided => "was not decided",
        Verdict::Invalid => "could not be read or evaluated",
        Verdict::Unchecked => "was not checked",
    };
    let why = claim.finding.message().filter(|_| claim.finding.judgement().is_none()).map(|why| format!(": {why}"));
    let first = place(claim).text(format!(" {verdict}{}", why.unwrap_or_default()));
    let scope = qualifiers(claim, true).filter(|_| claim.verdict() == Verdict::Verified);
    let rest = claim.note.iter().map(Prose::new).chain(scope).map(Prose::sentence);
    Prose::join([Prose::new("").then(first).sentence()].into_iter().chain(rest), " ")
}

/// The parts of an erratum, which LaTeX and Markdown each write in their own way.
pub enum Block<'a> {
    Heading(&'a str),
    Subheading(&'static str),
    Paragraph(Prose),
    /// The place of an error; the blocks that follow belong to it.
    Error(Prose),
    Consequence(Prose),
    Change(Change),
    List(Vec<Prose>),
}

/// The blocks of each file with something to say, then a list of the others, each with the file that it is about.
pub fn document<'a>(findings: &Findings<'a>) -> Vec<(&'a FileReport, Vec<Block<'a>>)> {
    let is_quiet = |file: &&FileReport| {
        let Outline { errors, conclusions, open } = outline(file);
        findings.files.len() > 1 && errors.is_empty() && conclusions.is_empty() && open.is_empty()
    };
    let (quiet, others): (Vec<&FileReport>, Vec<_>) = findings.files.iter().copied().partition(is_quiet);
    let item = |file: &&FileReport| {
        let source = file.audit.source.as_ref().map(|source| format!(" ({source})")).unwrap_or_default();
        Prose::new(format!("{}{source}. {}.", file.heading(), tally(&file.claims)))
    };
    let list = || vec![Block::Heading("No error found"), Block::List(quiet.iter().map(item).collect())];
    others.into_iter().map(|file| (file, blocks(file))).chain(quiet.first().map(|file| (*file, list()))).collect()
}

fn blocks(file: &FileReport) -> Vec<Block<'_>> {
    let Outline { errors, conclusions, open } = outline(file);
    let about = file.audit.source.iter().cloned().chain([tally(&file.claims)]);
    let about = Prose::join(about.map(|text| Prose::new(text).sentence()), " ");
    let mut blocks = vec![Block::Heading(file.heading()), Block::Paragraph(about)];
    let describe = |claim| {
        let remarks = Block::Paragraph(Prose::join(remarks(file, claim), " "));
        changes(claim).into_iter().map(Block::Change).chain([remarks])
    };
    for Error { claim, consequences } in errors {
        blocks.push(Block::Error(place(claim)));
        blocks.extend(describe(claim));
        for claim in consequences {
            blocks.push(Block::Consequence(place(claim)));
            blocks.extend(describe(claim));
        }
    }
    for (heading, claims) in [("Conclusions", conclusions), ("Left open", open)] {
        if !claims.is_empty() {
            blocks.extend([Block::Subheading(heading), Block::List(claims.into_iter().map(standing).collect())]);
        }
    }
    blocks
}

/// The opening paragraph: the totals, the method, and any file that gave no verdicts.
pub fn preface(findings: &Findings) -> Prose {
    let missing =
        findings.failures.iter().map(|file| Prose::default().code(&file.source.name).text(" could not be audited."));
    let opening = Prose::new(format!("This audit covers {}. {METHOD}", tally(findings.claims())));
    Prose::join([opening].into_iter().chain(missing), " ")
}
