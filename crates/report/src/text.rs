//! `--format text`: what needs attention, then the misprints on record, then one line of summary.

use std::collections::BTreeMap;
use std::ops::Range;

use anholon_read::audit::{Diagnostic, Verdict};
use annotate_snippets::renderer::{self, AnsiColor};
use annotate_snippets::{AnnotationKind, Group, Level, Origin, Renderer, Snippet};

use super::model::{ClaimReport, Failure, FileReport, tally, witness};
use super::prose::{Piece, Prose, counted, is_control, joined, printable, shortened};
use super::source::Source;
use super::{Colour, Findings, diagnosis};

/// Without `--verbose`, the characters shown of one fact, and the wrong components shown of one claim.
const FACT_LENGTH: usize = 600;
const COMPONENTS: usize = 8;

#[derive(Clone, Copy, Debug, Default)]
pub struct Style {
    pub colour: Colour,
    /// Show every claim, and nothing shortened.
    pub verbose: bool,
}

type Facts = Vec<(String, String)>;

pub fn render(findings: &Findings, style: Style) -> String {
    let mut blocks: Vec<String> = findings.failures.iter().map(|file| failure(file, style)).collect();
    for file in &findings.files {
        let warning = |warning| diagnostic(Level::WARNING, &file.source, warning, style);
        blocks.extend(file.audit.warnings.iter().map(warning));
    }
    let claims = || findings.files.iter().flat_map(|file| file.claims.iter().map(move |claim| (file, claim)));
    let (expected, surprises): (Vec<_>, Vec<_>) = claims().partition(|(_, claim)| claim.is_as_expected());
    blocks.extend(surprises.iter().map(|(file, claim)| in_full(file, claim, style)));
    if style.verbose {
        blocks.extend(expected.iter().map(|(file, claim)| in_full(file, claim, style)));
    }
    blocks.extend(findings.files.iter().map(|file| on_record(file, style)).filter(|block| !block.is_empty()));
    blocks.push(summary(findings, surprises.len(), style));
    blocks.join("\n")
}

pub fn failure(file: &Failure, style: Style) -> String {
    joined(file.diagnostics.iter().map(|error| diagnostic(Level::ERROR, &file.source, error, style)), "\n")
}

fn diagnostic(level: Level, source: &Source, diagnostic: &Diagnostic, style: Style) -> String {
    annotated(level, &diagnostic.message, source, &diagnostic.span, None, help(diagnostic).collect(), style)
}

fn help(diagnostic: &Diagnostic) -> impl Iterator<Item = (String, String)> {
    diagnostic.hint.iter().flat_map(|hint| hint.lines()).map(|line| ("help".into(), line.into()))
}

fn summary(findings: &Findings, surprises: usize, style: Style) -> String {
    let mut problems = Vec::new();
    if surprises > 0 {
        problems.push(format!("{surprises} not as expected"));
    }
    if !findings.failures.is_empty() {
        problems.push(format!("{} not audited", counted(findings.failures.len(), "file")));
    }
    let ending = match findings.claims().next() {
        _ if !problems.is_empty() => style.paint(AnsiColor::Red, &problems.join(", ")),
        None => style.paint(AnsiColor::Red, "nothing to audit"),
        Some(_) => style.paint(AnsiColor::Green, "all as expected"),
    };
    format!("{}; {ending}\n", tally(findings.claims()))
}

/// A file's expected verdicts other than `verified`, and what its verified claims rest on.
fn on_record(file: &FileReport, style: Style) -> String {
    let mut lines = Vec::new();
    let is_noted = |claim: &&ClaimReport| !matches!(claim.verdict(), Verdict::Verified | Verdict::Unchecked);
    for claim in file.claims.iter().filter(|claim| !style.verbose && claim.is_as_expected()).filter(is_noted) {
        let why = diagnosis::explain(file, claim).map(|explanation| bare(&explanation));
        let why = why.or_else(|| claim.message()).or_else(|| Some(format!("computed {}", claim.computed()?)));
        lines.push(format!(
            "{} {} (line {}){}",
            style.paint(AnsiColor::Yellow, &format!("known {}:", claim.verdict())),
            printable(&claim.id),
            file.source.line(claim.span.start),
            why.map(|why| format!(": {}", printable(&shortened(&why, FACT_LENGTH / 4)))).unwrap_or_default(),
        ));
    }
    let withheld = std::iter::zip(&file.claims, &file.audit.claims).filter(|(claim, stated)| {
        claim.verdict() == Verdict::Unchecked && matches!(stated.status, anholon_read::audit::Status::Stated(_))
    });
    let verified = || file.claims.iter().filter(|claim| claim.verdict() == Verdict::Verified);
    for (label, items) in [
        ("tentative, and no identities", distinct(withheld.map(|(claim, _)| &claim.id))),
        ("conditions", distinct(verified().flat_map(ClaimReport::conditions))),
        ("on trust", distinct(verified().flat_map(ClaimReport::lemmas))),
        ("guesses", distinct(verified().flat_map(|claim| claim.guess.iter().flat_map(|all| all.split("; "))))),
        ("variants", distinct(verified().filter_map(|claim| claim.variant.as_ref()))),
        ("sizes", distinct(verified().filter_map(|claim| claim.sizes.as_ref()))),
        ("dimensions", distinct(verified().filter_map(|claim| claim.dimensions))),
        (
            "indices",
            distinct(
                verified()
                    .flat_map(|claim| &claim.numbering.coordinates)
                    .collect::<BTreeMap<_, _>>()
                    .into_iter()
                    .map(|(number, name)| format!("{number} is {name}")),
            ),
        ),
        ("found frame fields", distinct(file.found_frame())),
    ] {
        if !items.is_empty() {
            lines.push(format!("{label}: {}", printable(&style.cut(&items.join(", "), FACT_LENGTH / 3))));
        }
    }
    if lines.is_empty() {
        return String::new();
    }
    format!("{} ({})\n  {}\n", printable(&file.source.name), tally(&file.claims), lines.join("\n  "))
}

fn distinct<T: ToString>(items: impl IntoIterator<Item = T>) -> Vec<String> {
    let mut seen = std::collections::HashSet::new();
    items.into_iter().map(|item| item.to_string()).filter(|item| seen.insert(item.clone())).collect()
}

fn in_full(file: &FileReport, claim: &ClaimReport, style: Style) -> String {
    let verdict = claim.verdict();
    let mut title = claim.id.clone();
    title.extend(claim.at.iter().map(|at| format!(" ({at})")));
    if verdict != claim.expected && claim.expected != Verdict::Verified {
        title += &format!(", but expected {}", claim.expected);
    }
    let (mut span, mut finding) = (&claim.span, &claim.finding);
    let mut facts = facts(file, claim, style);
    if let Some(correction) = claim.failed_correction() {
        title += &format!("; `corrected` must verify, and is {}", correction.finding.verdict());
        if verdict == claim.expected {
            (span, finding) = (&correction.span, &correction.finding);
        }
        let example = correction.finding.judgement().and_then(|judgement| judgement.counterexample.as_ref());
        facts.extend(example.map(|example| ("corrected differs".into(), bare(&witness(example)))));
    }
    if let Some(diagnostic) = finding.diagnostic() {
        span = &diagnostic.span;
        facts.extend(help(diagnostic));
    }
    let level = match verdict {
        _ if claim.is_as_expected() => Level::NOTE,
        Verdict::Undecided => Level::WARNING,
        _ => Level::ERROR,
    };
    let level = level.with_name(verdict.to_string());
    annotated(level, &title, &file.source, span, finding.message(), facts, style)
}

fn facts(file: &FileReport, claim: &ClaimReport, style: Style) -> Facts {
    let mut facts = Facts::new();
    let mut add = |label: &str, fact: Option<String>| facts.extend(fact.map(|fact| (label.into(), fact)));
    add("quantity", claim.quantity().map(ToString::to_string));
    add("read as", claim.read_as().map(ToString::to_string));
    let wrong: Vec<_> = claim.wrong_components().collect();
    if wrong.is_empty() {
        add("computed", claim.computed().map(ToString::to_string));
    }
    let shown = if style.verbose { wrong.len() } else { wrong.len().min(COMPONENTS) };
    for component in &wrong[..shown] {
        let value = component.computed.as_ref().map(|value| format!(", computed {value}")).unwrap_or_default();
        add("wrong", Some(claim.label(component) + &value));
    }
    add("wrong", (shown < wrong.len()).then(|| format!("{} more, which --verbose shows", wrong.len() - shown)));
    add("counterexample", claim.counterexample().map(|example| bare(&witness(example))).filter(|at| !at.is_empty()));
    add("diagnosis", diagnosis::explain(file, claim).map(|explanation| explanation.to_string()));
    if let Some((variant, finding)) = claim.given_printed.as_ref().filter(|_| claim.inherited_from().is_none()) {
        add(&format!("given `{variant}`"), Some(finding.verdict().to_string()));
    }
    for (label, fact) in claim.scope() {
        add(label, Some(bare(&fact)));
    }
    add("note", claim.note.clone());
    facts
}

/// With no quotation marks around its formulas.
fn bare(prose: &Prose) -> String {
    prose.render(|piece| match piece {
        Piece::Text(text) | Piece::Code(text) => text.clone(),
        Piece::Formula(formula) => formula.to_string(),
    })
}

fn annotated(
    level: Level,
    title: &str,
    source: &Source,
    span: &Range<usize>,
    label: Option<String>,
    facts: Facts,
    style: Style,
) -> String {
    let name = printable(&source.name);
    let group = Group::with_title(level.primary_title(printable(title)));
    let group = if source.text.is_empty() {
        group.element(Origin::path(name))
    } else {
        let (lines, within) = source.excerpt(span);
        let annotation = AnnotationKind::Primary.span(within).label(label.as_deref().map(printable));
        let snippet = Snippet::source(masked(lines)).line_start(source.line(span.start));
        group.element(snippet.path(name).annotation(annotation))
    };
    let notes = facts
        .iter()
        .map(|(label, fact)| Level::NOTE.with_name(printable(label)).message(printable(&style.cut(fact, FACT_LENGTH))));
    let renderer = if style.colour == Colour::On { Renderer::styled() } else { Renderer::plain() };
    renderer.render(&[group.elements(notes)]) + "\n"
}

/// Hides control characters and keeps every byte's offset.
fn masked(lines: &str) -> String {
    let mask = |c: char| match c {
        '\r' => " ".into(),
        c if is_control(c) && c != '\n' && c != '\t' => "?".repeat(c.len_utf8()),
        c => c.to_string(),
    };
    lines.chars().map(mask).collect()
}

impl Style {
    fn paint(self, colour: AnsiColor, text: &str) -> String {
        let ink = renderer::Style::new().bold().fg_color(Some(colour.into()));
        if self.colour == Colour::On { format!("{ink}{text}{ink:#}") } else { text.into() }
    }

    fn cut(self, text: &str, characters: usize) -> String {
        if self.verbose { text.into() } else { shortened(text, characters) }
    }
}
