//! The theories: definitions compiled in as text, so that no certificate can change them. They are trusted.

mod definition;

use std::sync::{LazyLock, OnceLock};

use anholon_statement::expr::Expr;
use anholon_statement::parse::is_name;
use rustc_hash::FxHashMap;

pub use crate::definition::{Definition, Definitions, Scope, definitions};

const TEXTS: &[&str] = &[
    include_str!("../elementary.def"),
    include_str!("../core.def"),
    include_str!("../riemann.def"),
    include_str!("../frame.def"),
    include_str!("../wagner.def"),
    include_str!("../variational.def"),
    include_str!("../equations.def"),
    include_str!("../motion.def"),
    include_str!("../inverse.def"),
    include_str!("../extension.def"),
];

/// The operators that the evaluator gives to users. The theories define more.
pub const OPERATORS: &[&str] = &[
    "pi", "sin", "cos", "exp", "log", "sqrt", "abs", "sign", "asin", "atan", "atan2", "diff", "subs", "sum", "table",
    "det", "inverse", "lie", "partial", "size", "join", "if",
];

/// The properties that have rules of their own. The theories define more.
pub const PROPERTIES: &[&str] =
    &["nonzero", "nowhere_zero", "invariant", "same_set", "largest_invariant", "projects_to"];

/// A definition as it is written. It is parsed when it is first used.
struct Entry {
    /// Its `##` lines.
    doc: &'static str,
    text: &'static str,
    equation: OnceLock<Option<Expr>>,
    definition: OnceLock<Option<Definition<'static>>>,
}

/// A definition starts in the first column, after its documentation, and goes on in indented lines.
fn entries() -> impl Iterator<Item = (&'static str, Entry)> {
    TEXTS.iter().flat_map(|file| {
        let (mut start, mut doc) = (0, 0..0);
        let ends = file.match_indices('\n').map(|own| own.0).filter(|end| !file[end + 1..].starts_with(' '));
        ends.filter_map(move |end| {
            let (text, place) = (&file[start..end], std::mem::replace(&mut start, end + 1));
            if text.starts_with("## ") {
                doc = if doc.is_empty() { place..end } else { doc.start..end };
            }
            let name = text.split(['(', '[', ' ']).next().filter(|name| is_name(name))?;
            let (equation, definition) = Default::default();
            Some((name, Entry { doc: &file[std::mem::take(&mut doc)], text, equation, definition }))
        })
    })
}

static ENTRIES: LazyLock<FxHashMap<&str, Entry>> = LazyLock::new(|| entries().collect());

pub fn definition(name: &str) -> Option<&'static Definition<'static>> {
    let Entry { doc, text, equation, definition } = ENTRIES.get(name)?;
    let parsed = || Definition::new(equation.get_or_init(|| text.parse().ok()).as_ref()?, Scope::Theory).ok();
    definition.get_or_init(|| parsed().map(|bare| Definition { doc, text, ..bare })).as_ref()
}

/// The theories' public definitions, by name.
pub fn quantities() -> Vec<&'static Definition<'static>> {
    let public = ENTRIES.iter().filter(|entry| !entry.1.doc.is_empty());
    let mut all: Vec<_> = public.filter_map(|entry| definition(entry.0)).collect();
    all.sort_by_key(|one| one.name);
    all
}

#[cfg(test)]
mod tests {
    #[test]
    fn every_definition_parses_and_has_a_name_of_its_own() {
        assert_eq!(super::entries().count(), super::ENTRIES.len());
        assert!(super::TEXTS.iter().all(|text| text.ends_with('\n')));
        for (name, entry) in super::entries() {
            assert_eq!(super::definition(name).map(|own| own.name), Some(name), "{}", entry.text);
        }
    }
}
