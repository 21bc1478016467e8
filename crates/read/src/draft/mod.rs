//! From a paper's LaTeX to an audit file, or to claims for a file that has the paper's notation.
//!
//! `paper` finds the formulas, and `pieces` and `equations` cut them into equations. `parts` groups these into
//! examples. In each, `model` guesses what the names are, `system` what the system is, and `claims` what is claimed.
//! Nothing here is trusted: the result is an audit file like any other, and its report shows every reading and guess.

mod basis;
mod brackets;
mod calls;
mod census;
mod claims;
mod columns;
mod conditions;
mod conservation;
mod cues;
mod definitions;
mod derivatives;
mod doubts;
mod equations;
mod example;
mod forces;
mod forms;
mod hamilton;
mod header;
mod indices;
mod integrals;
mod letters;
mod levels;
mod levi_civita;
mod matrices;
mod metric;
mod model;
mod motion_doubts;
mod nodes;
mod notation;
mod operators;
mod output;
mod paper;
mod parse;
mod parts;
mod passing;
mod pieces;
mod products;
mod rates;
mod reading;
mod shapes;
mod sides;
mod solved;
mod state;
mod statements;
mod steps;
mod summation;
mod symbols;
mod system;
mod tidy;
mod vector_definitions;
mod vectors;

use std::ops::RangeInclusive;

use self::cues::Cues;
use self::equations::Equation;
use self::output::{Entry, Ids, Places, quoted, table};
use self::paper::{Formula, Level, Paper};
use self::statements::Statement;
use crate::tex::{Host, Kind};
pub use notation::{Claims, Unmatched, claims};

/// Equations in one draft. More would hardly fit in an audit file.
const EQUATIONS: usize = 25_000;

/// A paper, and the part of it to draft.
pub struct Source<'a> {
    pub text: &'a str,
    /// Gives the text of an included file. It is asked only for relative paths that stay inside the paper's folder.
    pub include: &'a mut dyn FnMut(&str) -> Option<String>,
    /// Only the equations that start on these lines of the paper's own file. Macros come from the whole paper.
    pub lines: Option<RangeInclusive<usize>>,
}

#[derive(Clone, Debug, Default)]
pub struct Draft {
    /// The audit file.
    pub text: String,
    pub parts: usize,
    pub definitions: usize,
    pub claims: usize,
    /// The claims that are not posed.
    pub unchecked: usize,
    /// What keeps a stretch of the paper from being read, such as a missing file, each with its place.
    pub warnings: Vec<String>,
}

impl Source<'_> {
    fn read(&mut self, is_kept: &dyn Fn(&str) -> bool) -> Paper {
        let mut include = |name: &str| (self.include)(&inside_folder(name)?);
        paper::read(self.text, Host { is_kept, include: &mut include })
    }

    fn covers(&self, equation: &Equation) -> bool {
        let place = equation.place;
        self.lines.as_ref().is_none_or(|lines| place.file == 0 && lines.contains(&(place.line as usize)))
    }
}

/// The path without `.` and `..`, unless it leaves the folder that it starts from.
fn inside_folder(path: &str) -> Option<String> {
    let mut parts = Vec::new();
    for part in path.split('/') {
        match part {
            "" | "." => {}
            ".." => drop(parts.pop()?),
            _ => parts.push(part),
        }
    }
    let is_relative = !path.starts_with(['/', '~']) && !path.contains(['\\', ':']) && !path.contains(char::is_control);
    (is_relative && !parts.is_empty()).then(|| parts.join("/"))
}

/// An inline formula matters only if it relates two things, lists coordinates, or is called conserved.
fn matters(formula: &&Formula) -> bool {
    let relates = formula.tokens.iter().any(|token| {
        matches!(token.kind, Kind::Char('=' | '<' | '>' | '≡' | '≈' | '≠' | '≤' | '≥') | Kind::Fault(_))
            || matches!(
                token.command(),
                Some("in" | "equiv" | "approx" | "ll" | "ne" | "neq" | "le" | "leq" | "ge" | "geq")
            )
    });
    formula.context.is_display
        || relates
        || formula.context.before.all.has(Cues::COORDINATES)
        || formula.context.conserved.is_some()
        || formula.doubt.is_some()
}

/// A whole audit file.
pub fn draft(mut source: Source) -> Draft {
    let paper = source.read(&|_| false);
    let (places, mut keys) = (Places(&paper.files), parse::Keys::default());
    let mut equations = equations::split(paper.formulas.iter().filter(matters), true, |_| false);
    equations.retain(|own| source.covers(own));
    if let Some(last) = equations.get_mut(EQUATIONS) {
        last.sides.clear();
        last.context.is_display = true;
        last.doubt = Some(format!("the rest is past the limit of {EQUATIONS} equations; draft it with --lines"));
        equations.truncate(EQUATIONS + 1);
    }
    let mut rest: Vec<Statement> =
        equations.into_iter().flat_map(|own| Statement::new(own, &mut keys).into_components()).collect();
    let notes = rest.iter().map(|own| &own.equation).filter(|own| own.sides.is_empty());
    let warnings = notes.filter_map(|own| Some(format!("{}: {}", places.of(own.place), own.doubt.as_ref()?))).collect();
    let starts = parts::starts(&rest, &paper.headings);
    let mut parts: Vec<Vec<Statement>> = starts.iter().rev().map(|start| rest.split_off(*start)).collect();
    parts.push(rest);

    let mut draft = Draft { warnings, ..Draft::default() };
    let (mut ids, mut ranges, mut body, mut title) = (Ids::default(), Vec::new(), String::new(), None);
    for statements in parts.into_iter().rev() {
        let mut statements = levi_civita::write_out(statements, &mut keys);
        let heading = heading(&paper, &statements, &places);
        let example = example::draft(&mut statements, &mut keys, &places, &mut ids);
        if example.sheet.claims.is_empty() && example.sheet.tables.iter().all(|(_, entries)| entries.is_empty()) {
            continue;
        }
        draft.parts += 1;
        draft.definitions += example.definitions;
        draft.claims += example.sheet.claims.len();
        draft.unchecked += example.sheet.claims.len() - example.posed;
        ranges.extend(example.ranges);
        if draft.parts == 1 {
            title = Some(heading);
            body += &example.sheet.render("");
        } else {
            body += &(table("\n[[part]]", &[Entry::text("title", &heading)]) + &example.sheet.render("part."));
        }
    }
    draft.text = "# Drafted by anholon. Hold each guess against the paper before you trust a verdict.\n".into();
    let title = if draft.parts > 1 { title } else { paper.title.clone() };
    draft.text.extend(title.map(|title| format!("title = {}\n", quoted(&title))));
    draft.text += &table(
        "[specialise]  # as in \"120-180\" = 'B = 1/A', for the claims on those lines of the paper",
        &merged(ranges),
    );
    draft.text += &body;
    draft
}

/// The highest heading that a part starts under, and its first line.
fn heading(paper: &Paper, statements: &[Statement], places: &Places) -> String {
    let Some(first) = statements.first().map(|own| &own.equation) else { return String::new() };
    let mut before = paper.headings[..first.context.headings].iter().rev().take(3);
    let heading = before.find(|own| own.level < Level::Lower && !own.title.is_empty());
    heading.map_or("From".into(), |own| own.title.clone() + ", from") + " " + &places.of(first.place)
}

/// One entry for each range of lines.
fn merged(ranges: Vec<Entry>) -> Vec<Entry> {
    let (mut merged, mut places) = (Vec::<Entry>::new(), std::collections::BTreeMap::new());
    for entry in ranges {
        let place = *places.entry(entry.key.clone()).or_insert(merged.len());
        match merged.get_mut(place) {
            Some(own) => {
                let earlier = own.value.strip_prefix('[').and_then(|list| list.strip_suffix(']')).unwrap_or(&own.value);
                own.value = format!("[{earlier}, {}]", entry.value);
                own.comment += &entry.comment.replace("guess: from", " and");
            }
            None => merged.push(entry),
        }
    }
    merged
}
