//! `[specialise]`: relations that hold for all the claims on a range of the paper's lines.

use std::ops::RangeInclusive;

use anholon_statement::expr::{Expr, Relation};

use super::document::{Table, Value};
use crate::syntax::names::Meaning;
use crate::syntax::{Diagnostic, Scope, tree};

pub struct Specialisation<'a> {
    lines: RangeInclusive<usize>,
    /// Empty for the paper's main file.
    file: &'a str,
    pub relations: &'a Value,
}

pub fn read(file: &Table) -> Result<Vec<Specialisation<'_>>, Vec<Diagnostic>> {
    let entries = file.table("specialise").0.iter().map(|(key, relations)| {
        let error = || key.error("expected a range of lines").with_hint("as in `120-180`, or `120-180 of part.tex`");
        let (lines, file) = place(&key.value).ok_or_else(|| vec![error()])?;
        Ok(Specialisation { lines, file, relations })
    });
    entries.collect()
}

/// `12`, `12-20`, or `12-20 of part.tex`.
fn place(text: &str) -> Option<(RangeInclusive<usize>, &str)> {
    let (lines, file) = text.split_once(" of ").unwrap_or((text, ""));
    let (first, last) = lines.split_once('-').unwrap_or((lines, lines));
    let lines = first.trim().parse().ok()?..=last.trim().parse().ok()?;
    (!lines.is_empty()).then_some((lines, file.trim()))
}

impl Specialisation<'_> {
    /// `at` ends in `line 12` or `lines 12-14`, with the file after it if that is an included one.
    pub fn covers(&self, at: &str) -> bool {
        let places = ["line ", "lines "].into_iter().filter_map(|word| place(at.rsplit_once(word)?.1));
        places.into_iter().any(|(lines, file)| file == self.file && self.lines.contains(lines.start()))
    }
}

/// An equation on an arbitrary function holds identically, as under `given`. Anything else is as under `where`.
pub fn holds_identically(relation: &Expr, scope: Scope) -> bool {
    matches!(relation, Expr::Relation(Relation::Equal, ..))
        && tree::free_names(relation).iter().any(|name| matches!(scope.meaning(name), Some(Meaning::Arbitrary(_))))
}
