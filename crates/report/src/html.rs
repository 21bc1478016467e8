//! `--format html`: one offline page. The template escapes every text; only MathML made here goes in as markup.

use std::collections::BTreeMap;

use anholon_read::audit::Verdict;
use anholon_statement::expr::Expr;
use math_core::{LatexToMathML, MathDisplay};
use minijinja::value::Serde;
use serde::Serialize;

use super::model::{ClaimReport, FileReport, VERDICTS, tally, verdict_of};
use super::plot::{Plot, plot};
use super::prose::{Piece, Prose, joined, printable, shortened};
use super::typeset::Typesetter;
use super::value::Value;
use super::{Findings, erratum};

const TEMPLATE: &str = include_str!("page.html");
const STYLE: &str = include_str!("page.css");

/// A formula with more characters of LaTeX than this is shown as shortened text.
const LONGEST_FORMULA: usize = 6_000;
const MOST_CELLS: usize = 2_500;

#[derive(Default, Serialize)]
struct Page<'a> {
    title: &'a str,
    style: String,
    /// It is an element for another page, not a whole one.
    embedded: bool,
    /// The one claim to show, in place of the files.
    alone: Option<Card<'a>>,
    /// The components of a value to show, in place of the files, and what they rest on.
    equations: Vec<Vec<Span>>,
    remarks: Vec<String>,
    method: &'static str,
    counts: Vec<(Verdict, usize)>,
    unusable: Vec<(&'a str, Vec<&'a str>)>,
    files: Vec<File<'a>>,
}

#[derive(Serialize)]
struct File<'a> {
    heading: &'a str,
    name: &'a str,
    citation: Option<&'a str>,
    tally: String,
    errors: Vec<(Card<'a>, Vec<Card<'a>>)>,
    conclusions: Vec<(Verdict, Vec<Span>)>,
    open: Vec<(Verdict, Vec<Span>)>,
    open_cards: Vec<Card<'a>>,
    tensors: Vec<Grid>,
    others: Vec<Card<'a>>,
    setting: Vec<(String, Vec<Span>)>,
    definitions: Vec<String>,
}

#[derive(Serialize)]
struct Card<'a> {
    id: &'a str,
    at: Option<&'a str>,
    line: usize,
    verdict: Verdict,
    statement: Vec<Span>,
    changes: Vec<Change>,
    remarks: Vec<Vec<Span>>,
    plot: Option<(Span, Plot)>,
    grid: Option<Grid>,
}

#[derive(Serialize)]
struct Change {
    subject: Span,
    printed: Option<Span>,
    right: Span,
}

#[derive(Serialize)]
#[serde(tag = "kind", content = "value", rename_all = "snake_case")]
enum Span {
    Text(String),
    Code(String),
    Math(String),
}

/// The components of an array: a table for each value of the indices before the last two.
#[derive(Serialize)]
struct Grid {
    name: String,
    tables: Vec<Table>,
}

#[derive(Serialize)]
struct Table {
    caption: String,
    columns: Vec<i64>,
    rows: Vec<(String, Vec<Option<Cell>>)>,
}

#[derive(Clone, Serialize)]
struct Cell {
    verdict: Verdict,
    is_zero: bool,
    tooltip: String,
}

type Cells = BTreeMap<Vec<i64>, Cell>;

pub fn render(findings: &Findings) -> String {
    fill(&page(findings))
}

/// The report as one element, with its own style, for a notebook or another page.
pub fn fragment(findings: &Findings) -> String {
    fill(&embedded(page(findings)))
}

pub fn claim_fragment(file: &FileReport, claim: &ClaimReport) -> String {
    fill(&embedded(Page { alone: Some(Builder::new(file).card(claim)), ..Page::default() }))
}

pub fn value_fragment(value: &Value) -> String {
    let (typesetter, converter) = (Typesetter::new(&value.audit), LatexToMathML::default());
    let display = |formula| math(&typesetter, &converter, formula, "\\displaystyle ");
    let sides = value.equations();
    let equations = sides.iter().map(|(name, value)| vec![display(name), Span::Text(" = ".into()), display(value)]);
    let frame = Some(value.frame().join("\n")).filter(|frame| !frame.is_empty());
    let remarks = value.remarks().into_iter().chain(frame).collect();
    fill(&embedded(Page { equations: equations.collect(), remarks, ..Page::default() }))
}

/// The template nests the style in the element's rule, where `&` is the element.
fn embedded(page: Page) -> Page {
    let nested = STYLE.replace(":root {", "& {").replace("body {", "& {");
    let style = nested + "& { color-scheme: inherit; color: inherit; font-size: inherit; margin: 0; padding: 0; }";
    Page { style, embedded: true, ..page }
}

fn page<'a>(findings: &Findings<'a>) -> Page<'a> {
    let count = |verdict| (verdict, findings.claims().filter(|claim| claim.verdict() == verdict).count());
    Page {
        title: if let [only] = &findings.files[..] { only.heading() } else { "Audit report" },
        style: STYLE.into(),
        method: erratum::METHOD,
        counts: VERDICTS.into_iter().map(count).filter(|(_, count)| *count > 0).collect(),
        unusable: (findings.failures.iter())
            .map(|file| (&*file.source.name, file.diagnostics.iter().map(|error| &*error.message).collect()))
            .collect(),
        files: findings.files.iter().map(|file| Builder::new(file).file()).collect(),
        ..Page::default()
    }
}

fn fill(page: &Page) -> String {
    let rendered = minijinja::Environment::new().render_named_str("page.html", TEMPLATE, Serde(page));
    let page = rendered.expect("the template is part of the program");
    page.lines().map(|line| printable(line) + "\n").collect()
}

struct Builder<'a> {
    file: &'a FileReport,
    typesetter: Typesetter<'a>,
    converter: LatexToMathML,
}

impl<'a> Builder<'a> {
    fn new(file: &'a FileReport) -> Self {
        Self { file, typesetter: Typesetter::new(&file.audit), converter: LatexToMathML::default() }
    }

    fn file(&self) -> File<'a> {
        let file = self.file;
        let outline = erratum::outline(file);
        let cards = |claims: &[&'a ClaimReport]| claims.iter().map(|claim| self.card(claim)).collect();
        let standings = |claims: &[&ClaimReport]| {
            claims.iter().map(|claim| (claim.verdict(), self.prose(&erratum::standing(claim)))).collect()
        };
        let is_other = |claim: &&ClaimReport| matches!(claim.verdict(), Verdict::Verified | Verdict::Unchecked);
        let is_open = |claim: &&ClaimReport| matches!(claim.verdict(), Verdict::Undecided | Verdict::Invalid);
        let own_definitions =
            file.certificate.statement.define.iter().map(|own| file.audit.definition_as_written(own).to_string());
        File {
            heading: file.heading(),
            name: &file.source.name,
            citation: file.audit.source.as_deref(),
            tally: tally(&file.claims),
            errors: outline.errors.iter().map(|error| (self.card(error.claim), cards(&error.consequences))).collect(),
            conclusions: standings(&outline.conclusions),
            open: standings(&outline.open),
            open_cards: cards(&file.claims.iter().filter(is_open).collect::<Vec<_>>()),
            tensors: tensors(file),
            others: cards(&file.claims.iter().filter(is_other).collect::<Vec<_>>()),
            setting: self.setting(),
            definitions: own_definitions.chain(file.definitions().into_iter().map(String::from)).collect(),
        }
    }

    fn setting(&self) -> Vec<(String, Vec<Span>)> {
        let statement = &self.file.certificate.statement;
        let system = statement.system.iter().map(|(key, value)| {
            let is_list =
                matches!(value, Expr::Array(items) if items.iter().any(|item| !matches!(item, Expr::Array(_))));
            (key.replace('_', " "), if is_list { value.children() } else { vec![value] })
        });
        let others = [("assumptions", &statement.symbols.assume[..]), ("found frame fields", self.file.found_frame())];
        let rows = system.chain(others.map(|(label, formulas)| (label.to_owned(), formulas.iter().collect())));
        rows.filter(|(_, formulas)| !formulas.is_empty())
            .map(|(label, formulas)| {
                (
                    label,
                    formulas.into_iter().map(|formula| self.display(&self.file.audit.as_written(formula))).collect(),
                )
            })
            .collect()
    }

    fn card(&self, claim: &'a ClaimReport) -> Card<'a> {
        let is_refuted = claim.verdict() == Verdict::Refuted;
        let mut remarks = if is_refuted {
            erratum::remarks(self.file, claim)
        } else {
            let hint = claim.finding.diagnostic().and_then(|fault| fault.hint.as_ref());
            claim.finding.message().iter().chain(hint).chain(&claim.note).map(Prose::new).collect()
        };
        let scope = claim
            .scope()
            .into_iter()
            .filter(|(label, _)| !is_refuted || ["conditions", "rests on a guess"].contains(label));
        remarks.extend(scope.map(|(label, fact)| Prose::new(format!("{label}: ")).then(fact).sentence()));
        let statement = match (claim.quantity(), claim.read_as()) {
            (Some(quantity), Some(printed)) => {
                vec![self.display(quantity), Span::Text(" = ".into()), self.display(printed)]
            }
            (_, property) => property.iter().map(|property| self.display(property)).collect(),
        };
        let change = |change: erratum::Change| Change {
            subject: self.display(&change.subject),
            printed: change.printed.map(|printed| self.display(&printed)),
            right: self.display(&change.right),
        };
        let cells = claim.components().iter().filter(|component| component.part.is_none()).map(|component| {
            let cell = cell(verdict_of(component.truth), &claim.label(component), component.computed.as_ref());
            (claim.index(component), cell)
        });
        Card {
            id: &claim.id,
            at: claim.at.as_deref(),
            line: self.file.source.line(claim.span.start),
            verdict: claim.verdict(),
            statement: if is_refuted { Vec::new() } else { statement },
            changes: if is_refuted { erratum::changes(claim).into_iter().map(change).collect() } else { Vec::new() },
            remarks: remarks.iter().map(|remark| self.prose(remark)).collect(),
            plot: plot(claim, &self.file.audit.statement.symbols.coordinates)
                .map(|(variable, plot)| (self.math(&Expr::name(variable), ""), plot)),
            grid: grid("", &cells.collect()),
        }
    }

    fn prose(&self, prose: &Prose) -> Vec<Span> {
        let span = |piece: &Piece| match piece {
            Piece::Text(text) => Span::Text(text.clone()),
            Piece::Code(text) => Span::Code(text.clone()),
            Piece::Formula(formula) => self.math(formula, ""),
        };
        prose.0.iter().map(span).collect()
    }

    fn display(&self, formula: &Expr) -> Span {
        self.math(formula, "\\displaystyle ")
    }

    fn math(&self, formula: &Expr, style: &str) -> Span {
        math(&self.typesetter, &self.converter, formula, style)
    }
}

fn math(typesetter: &Typesetter, converter: &LatexToMathML, formula: &Expr, style: &str) -> Span {
    let latex = Some(typesetter.latex(formula)).filter(|latex| latex.len() <= LONGEST_FORMULA);
    let convert = |latex| converter.convert_with_local_state(&format!("{style}{latex}"), MathDisplay::Inline).ok();
    match latex.and_then(convert) {
        Some(converted) => Span::Math(converted.mathml),
        None => Span::Code(shortened(&formula.to_string(), LONGEST_FORMULA)),
    }
}

fn cell(verdict: Verdict, label: &str, value: Option<&Expr>) -> Cell {
    let shown = value.map(|value| format!(", computed {}", shortened(&value.to_string(), 200))).unwrap_or_default();
    Cell { verdict, is_zero: value == Some(&Expr::integer(0)), tooltip: format!("{label}: {verdict}{shown}") }
}

/// A grid for each named array of the base system, from the claims on the whole and on single components.
fn tensors(file: &FileReport) -> Vec<Grid> {
    let mut arrays: BTreeMap<String, Cells> = BTreeMap::new();
    for claim in file.claims.iter().filter(|claim| claim.variant.is_none() && claim.restrictions.is_empty()) {
        let Some(quantity) = claim.quantity() else { continue };
        let whole = (quantity.clone(), claim.verdict(), claim.computed());
        let parts = claim.components().iter().map(|part| {
            (super::value::indexed(quantity, &claim.index(part)), verdict_of(part.truth), part.computed.as_ref())
        });
        let parts: Vec<_> = if claim.components().is_empty() { vec![whole] } else { parts.collect() };
        for (component, verdict, value) in parts {
            if let Expr::Index(array, index) = component
                && matches!(*array, Expr::Name(_) | Expr::Call(..))
                && let Ok(index) = index.iter().map(|slot| slot.to_string().parse()).collect::<Result<Vec<i64>, _>>()
            {
                let cells = arrays.entry(array.to_string()).or_default();
                if cells.get(&index).is_none_or(|cell| cell.verdict == Verdict::Verified) {
                    cells.insert(index, cell(verdict, &claim.id, value));
                }
            }
        }
    }
    arrays.iter().filter(|(name, _)| name.len() < 40).filter_map(|(name, cells)| grid(name, cells)).collect()
}

fn grid(name: &str, cells: &Cells) -> Option<Grid> {
    let rank = cells.keys().next()?.len();
    if rank == 0 || !(2..=MOST_CELLS).contains(&cells.len()) || cells.keys().any(|index| index.len() != rank) {
        return None;
    }
    let values = |part: &dyn Fn(&[i64]) -> &[i64]| -> Vec<Vec<i64>> {
        cells.keys().map(|index| part(index).to_vec()).collect::<std::collections::BTreeSet<_>>().into_iter().collect()
    };
    let (outer, last) = (rank.saturating_sub(2), rank - 1);
    let (leads, rows, columns) =
        (values(&|index| &index[..outer]), values(&|index| &index[outer..last]), values(&|index| &index[last..]));
    if leads.len() * rows.len() * columns.len() > MOST_CELLS {
        return None;
    }
    let table = |lead: &Vec<i64>| {
        let row = |row: &Vec<i64>| {
            let cell = |column: &Vec<i64>| cells.get(&[&lead[..], row, column].concat()).cloned();
            (joined(row, ""), columns.iter().map(cell).collect())
        };
        let caption = if lead.is_empty() { String::new() } else { format!("[{},·,·]", joined(lead, ",")) };
        Table { caption, columns: columns.concat(), rows: rows.iter().map(row).collect() }
    };
    Some(Grid { name: name.into(), tables: leads.iter().map(table).collect() })
}
