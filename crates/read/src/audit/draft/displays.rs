//! Finds the displayed formulas of a paper.

use std::collections::BTreeSet;

use super::macros::Macros;
use super::tex::{Source, without_comments};

const ENVIRONMENTS: [&str; 8] =
    ["equation", "displaymath", "align", "alignat", "flalign", "eqnarray", "gather", "multline"];
/// Their contents are not part of the paper's mathematics.
const SKIPPED: [&str; 4] = ["verbatim", "comment", "lstlisting", "minted"];

pub struct Display {
    /// The line, from 1, on which `text` starts.
    pub line: usize,
    pub text: String,
    /// No words come between it and the display before.
    pub is_adjacent: bool,
    /// Why it cannot be drafted.
    pub doubt: Option<&'static str>,
}

#[derive(Clone, PartialEq)]
enum Mark {
    Dollars,
    Begin(String),
    End(String),
    /// `$\displaystyle`, with which converted texts start each row of an alignment.
    Row,
}

/// The macros in `kept` are not expanded.
pub fn find(paper: &str, kept: BTreeSet<&str>) -> Vec<Display> {
    let paper = without_comments(paper);
    let (mut source, mut macros) = (Source(&paper), Macros::new(kept));
    let (mut displays, mut is_adjacent, mut starts_line) = (Vec::new(), false, true);
    let (mut line, mut counted) = (1, 0);
    while let Some(token) = source.next() {
        let closing = match mark(token, &mut source, &macros) {
            Some(Mark::Begin(name)) if SKIPPED.contains(&name.as_str()) => {
                source.0 = source.0.split_once(&format!("\\end{{{name}")).map_or("", |(_, rest)| rest);
                None
            }
            Some(Mark::Begin(name)) if ENVIRONMENTS.contains(&name.as_str()) => {
                if name == "alignat" {
                    source.group();
                }
                Some(Mark::End(name))
            }
            Some(Mark::End(name)) if name == "document" => break,
            Some(Mark::Dollars) => Some(Mark::Dollars),
            Some(Mark::Row) if starts_line => Some(Mark::Row),
            _ => None,
        };
        let Some(closing) = closing else {
            skip_prose(token, &mut source, &mut macros);
            is_adjacent &= token.trim().is_empty();
            starts_line = token == "\n" || starts_line && token.trim().is_empty();
            continue;
        };
        let start = paper.len() - source.0.len();
        (line, counted) = (line + paper[counted..start].matches('\n').count(), start);
        let (written, is_closed) = contents(&mut source, &closing, &macros);
        let (text, doubt) = match macros.expand(written) {
            Some(text) => (text, (!is_closed).then_some("its display is never closed")),
            None => (written.into(), Some("its macros cannot be expanded")),
        };
        displays.push(Display { line, text: text.replace('$', " "), is_adjacent, doubt });
        is_adjacent = true;
    }
    displays
}

/// Passes over what this token of the running text starts.
fn skip_prose<'a>(token: &str, source: &mut Source<'a>, macros: &mut Macros<'a>) {
    match token {
        // The closing dollar of `$a$$b$` opens no display.
        "$" => drop(source.take(2_000).find(|token| *token == "$")),
        "\\verb" => {
            let delimiter = source.next();
            source.find(|token| Some(*token) == delimiter || *token == "\n");
        }
        "\\iffalse" => drop(source.find(|token| ["\\fi", "\\else"].contains(token))),
        _ => drop(macros.define(token, source)),
    }
}

fn mark(token: &str, source: &mut Source, macros: &Macros) -> Option<Mark> {
    match macros.abbreviation(token).map(Source) {
        Some(mut body) => written_mark(body.next()?, &mut body).filter(|_| body.0.is_empty()),
        None => written_mark(token, source),
    }
}

fn written_mark(token: &str, source: &mut Source) -> Option<Mark> {
    let mut name = || Some(source.group()?.trim_end_matches('*').to_string());
    match token {
        "\\[" => Some(Mark::Begin("displaymath".into())),
        "\\]" => Some(Mark::End("displaymath".into())),
        "\\begin" => name().map(Mark::Begin),
        "\\end" => name().map(Mark::End),
        "$" if source.eat("$") => Some(Mark::Dollars),
        "$" if source.0.starts_with("\\displaystyle") => Some(Mark::Row),
        _ => None,
    }
}

/// The text up to the closing mark, and whether there is one.
fn contents<'a>(source: &mut Source<'a>, closing: &Mark, macros: &Macros) -> (&'a str, bool) {
    let start = source.0;
    if *closing == Mark::Row {
        let (row, rest) = start.split_at(start.find('\n').unwrap_or(start.len()));
        source.0 = rest;
        return (row.rsplit_once('$').map_or(row, |(row, _)| row), true);
    }
    loop {
        let so_far = &start[..start.len() - source.0.len()];
        match source.next() {
            Some(token) if mark(token, source, macros).as_ref() != Some(closing) => {}
            last => return (so_far, last.is_some()),
        }
    }
}
