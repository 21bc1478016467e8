//! `--format json`. These types are the format; they change only by gaining keys.

use std::collections::{BTreeMap, BTreeSet};

use anholon_read::audit::{Diagnostic, Verdict};
use anholon_statement::certificate::Point;
use anholon_statement::expr::Expr;
use anholon_statement::statement::Symbols;
use serde::Serialize;

use super::model::{self, ClaimReport, Dimensions, Failure, FileReport, verdict_of};
use super::portable::Portable;
use super::prose::joined;
use super::source::Source;
use super::{Findings, diagnosis};

pub const FORMAT: u32 = 1;

#[derive(Serialize)]
struct Document<'a> {
    format: u32,
    audits: Vec<Audit<'a>>,
    summary: Summary,
}

#[derive(Serialize)]
struct Summary {
    verified: usize,
    refuted: usize,
    undecided: usize,
    invalid: usize,
    unchecked: usize,
}

#[derive(Default, Serialize)]
struct Audit<'a> {
    file: &'a str,
    #[serde(skip_serializing_if = "Option::is_none")]
    title: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    source: Option<&'a str>,
    symbols: Vec<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    functions: Vec<&'a str>,
    #[serde(skip_serializing_if = "<[_]>::is_empty")]
    found_frame: Vec<Expr>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    errors: Vec<Error<'a>>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    warnings: Vec<Error<'a>>,
    claims: Vec<Claim<'a>>,
}

#[derive(Serialize)]
struct Error<'a> {
    message: &'a str,
    #[serde(skip_serializing_if = "Option::is_none")]
    line: Option<usize>,
    #[serde(skip_serializing_if = "Option::is_none")]
    column: Option<usize>,
    #[serde(skip_serializing_if = "Option::is_none")]
    hint: Option<&'a str>,
}

#[derive(Serialize)]
struct Claim<'a> {
    id: &'a str,
    #[serde(skip_serializing_if = "Option::is_none")]
    at: Option<&'a str>,
    line: usize,
    verdict: Verdict,
    expected: Verdict,
    #[serde(skip_serializing_if = "Option::is_none")]
    variant: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    follows_from: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    verdict_given_printed: Option<Verdict>,
    #[serde(skip_serializing_if = "Option::is_none")]
    quantity: Option<Expr>,
    #[serde(skip_serializing_if = "Option::is_none")]
    read_as: Option<Expr>,
    #[serde(skip_serializing_if = "Option::is_none")]
    computed: Option<Expr>,
    #[serde(skip_serializing_if = "<[_]>::is_empty")]
    conditions: Vec<Expr>,
    #[serde(skip_serializing_if = "<[_]>::is_empty")]
    lemmas: &'a [String],
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    indices: &'a BTreeMap<i64, String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    dimensions: Option<Dimensions>,
    #[serde(skip_serializing_if = "Option::is_none")]
    sizes: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    counterexample: Option<Counterexample<'a>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    corrected: Option<Corrected>,
    #[serde(skip_serializing_if = "Option::is_none")]
    diagnosis: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    message: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    hint: Option<&'a str>,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    conclusion: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    note: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    guess: Option<&'a str>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    components: Vec<Component<'a>>,
}

#[derive(Serialize)]
struct Corrected {
    verdict: Verdict,
    #[serde(skip_serializing_if = "Option::is_none")]
    read_as: Option<Expr>,
}

#[derive(Serialize)]
struct Counterexample<'a> {
    point: Point,
    #[serde(skip_serializing_if = "Option::is_none")]
    printed: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    computed: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    difference: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    reason: Option<&'a str>,
}

#[derive(Serialize)]
struct Component<'a> {
    id: String,
    verdict: Verdict,
    #[serde(skip_serializing_if = "Option::is_none")]
    computed: Option<Expr>,
    #[serde(skip_serializing_if = "Option::is_none")]
    counterexample: Option<Counterexample<'a>>,
}

pub fn render(findings: &Findings) -> String {
    let mut audits: Vec<Audit> =
        findings.files.iter().copied().map(audit).chain(findings.failures.iter().copied().map(failure)).collect();
    audits.sort_by_key(|audit| std::path::Path::new(audit.file));
    let [verified, refuted, undecided, invalid, unchecked] =
        model::VERDICTS.map(|verdict| findings.claims().filter(|claim| claim.verdict() == verdict).count());
    pretty(&Document { format: FORMAT, audits, summary: Summary { verified, refuted, undecided, invalid, unchecked } })
}

pub fn pretty(document: &impl Serialize) -> String {
    serde_json::to_string_pretty(document).expect("every key is a string") + "\n"
}

fn audit(file: &FileReport) -> Audit<'_> {
    let portable = Portable::new(&file.certificate.statement.symbols);
    let claims: Vec<Claim> = file.claims.iter().map(|report| claim(file, report, &portable)).collect();
    let formulas = claims
        .iter()
        .flat_map(|claim| claim.read_as.iter().chain(&claim.quantity).chain(&claim.computed).chain(&claim.conditions));
    Audit {
        file: &file.source.name,
        title: file.audit.title.as_deref(),
        source: file.audit.source.as_deref(),
        symbols: symbols(&file.certificate.statement.symbols, formulas),
        functions: portable.functions(),
        found_frame: portable.all(file.found_frame()),
        errors: Vec::new(),
        warnings: errors(&file.source, &file.audit.warnings),
        claims,
    }
}

fn failure(file: &Failure) -> Audit<'_> {
    Audit { file: &file.source.name, errors: errors(&file.source, &file.diagnostics), ..Audit::default() }
}

fn errors<'a>(source: &Source, diagnostics: &'a [Diagnostic]) -> Vec<Error<'a>> {
    let error = |diagnostic: &'a Diagnostic| {
        let start = Some(diagnostic.span.start).filter(|_| !source.text.is_empty());
        Error {
            message: &diagnostic.message,
            line: start.map(|start| source.line(start)),
            column: start.map(|start| source.column(start)),
            hint: diagnostic.hint.as_deref(),
        }
    };
    diagnostics.iter().map(error).collect()
}

/// The declared symbols, then every other name that stands as a symbol in the formulas.
pub fn symbols<'a>(declared: &Symbols, formulas: impl IntoIterator<Item = &'a Expr>) -> Vec<String> {
    fn collect<'a>(formula: &'a Expr, is_symbol: &mut BTreeMap<&'a str, bool>) {
        match formula {
            Expr::Name(name) => _ = is_symbol.entry(name).or_insert(name != "pi" && !name.starts_with('_')),
            Expr::Call(name, _) => _ = is_symbol.insert(name, false),
            _ => {}
        }
        formula.parts().for_each(|part| collect(part, is_symbol));
    }
    let mut is_symbol = BTreeMap::new();
    formulas.into_iter().for_each(|formula| collect(formula, &mut is_symbol));
    let others = is_symbol.into_iter().filter(|(_, is_symbol)| *is_symbol).map(|(name, _)| name.to_owned());
    let velocities = declared.coordinates.iter().map(|name| format!("{name}_dot"));
    let named = declared.time.iter().chain(&declared.parameters).chain(&declared.state).cloned();
    let mut seen = BTreeSet::new();
    let all = declared.coordinates.iter().cloned().chain(velocities).chain(named).chain(others);
    all.filter(|name| seen.insert(name.clone())).collect()
}

fn claim<'a>(file: &FileReport, claim: &'a ClaimReport, portable: &Portable) -> Claim<'a> {
    let formula = |formula| portable.formula(formula);
    Claim {
        id: &claim.id,
        at: claim.at.as_deref(),
        line: file.source.line(claim.span.start),
        verdict: claim.verdict(),
        expected: claim.expected,
        variant: claim.variant.as_deref(),
        follows_from: claim.given_printed.as_ref().map(|(variant, _)| variant.as_str()),
        verdict_given_printed: claim.given_printed.as_ref().map(|(_, finding)| finding.verdict()),
        quantity: claim.quantity().map(formula),
        read_as: claim.read_as().map(formula),
        computed: claim.computed().map(formula),
        conditions: portable.all(claim.conditions()),
        indices: &claim.numbering.coordinates,
        lemmas: claim.lemmas(),
        dimensions: claim.dimensions,
        sizes: claim.sizes.as_deref(),
        counterexample: claim.counterexample().map(|own| counterexample(own, portable)),
        corrected: claim.correction.as_ref().map(|correction| Corrected {
            verdict: correction.finding.verdict(),
            read_as: correction.formula.as_ref().map(formula),
        }),
        diagnosis: diagnosis::explain(file, claim).map(|prose| prose.to_string()),
        message: claim.message(),
        hint: claim.finding.diagnostic().and_then(|diagnostic| diagnostic.hint.as_deref()),
        conclusion: claim.is_conclusion,
        note: claim.note.as_deref(),
        guess: claim.guess.as_deref(),
        components: claim.components().iter().map(|part| component(claim, part, portable)).collect(),
    }
}

fn component<'a>(claim: &ClaimReport, component: &'a anholon_kernel::Component, portable: &Portable) -> Component<'a> {
    let indices = claim.index(component).into_iter().map(|index| index.to_string());
    Component {
        id: joined([claim.id.clone()].into_iter().chain(component.part.clone()).chain(indices), "."),
        verdict: verdict_of(component.truth),
        computed: component.computed.as_ref().map(|own| portable.formula(own)),
        counterexample: component.counterexample.as_ref().map(|own| counterexample(own, portable)),
    }
}

fn counterexample<'a>(example: &'a anholon_kernel::Counterexample, portable: &Portable) -> Counterexample<'a> {
    let point = example.point.iter().map(|(name, value)| (name.clone(), portable.formula(value))).collect();
    let (printed, computed) = example.values.map(super::model::decimals).unzip();
    let difference = example.values.and_then(super::model::small_difference);
    Counterexample { point, printed, computed, difference, reason: example.reason.as_deref() }
}
