//! The theories: typed definitions, compiled in as text so that no certificate can change them. They are trusted.

mod definition;
mod parse;
#[cfg(test)]
mod tests;
mod types;

use std::sync::{LazyLock, OnceLock};

use anholon_statement::prelude::*;
use rustc_hash::FxHashMap;

pub use crate::definition::*;

/// A certificate names this. It changes when the value or the conditions of a public definition do.
pub const VERSION: u32 = 2;

/// The name and the text of each file of `definitions/`.
pub const MODULES: &[(&str, &str)] = include!(concat!(env!("OUT_DIR"), "/modules.rs"));

/// The operators that the evaluator gives to users. The theories define more.
pub const OPERATORS: &[&str] = &[
    "pi", "sin", "cos", "exp", "log", "sqrt", "abs", "sign", "asin", "atan", "atan2", "diff", "subs", "sum", "table",
    "det", "inverse", "lie", "size", "join", "if",
];

/// Those that it gives to the theories besides.
const THEORY_OPERATORS: &[&str] = &[
    "has",
    "overrides",
    "count",
    "data",
    "declared",
    "variables",
    "fields",
    "basis_field",
    "vector_field",
    "components",
    "reshape",
    "slot_count",
    "sampled_rank",
    "minors",
    "auxiliary",
    "holds",
    "restricts",
    "found",
    "largest_invariant",
];

/// The properties that have rules of their own. The theories define more.
pub const PROPERTIES: &[&str] =
    &["nonzero", "nowhere_zero", "invariant", "same_set", "largest_invariant", "projects_to"];

pub static BUILT_IN: LazyLock<Theories> = LazyLock::new(|| Theories::new(MODULES));

/// A definition as it is written. It is read, and then checked, when it is first used.
struct Entry {
    module: &'static str,
    /// Its `##` lines.
    doc: &'static str,
    text: &'static str,
    read: OnceLock<Result<Definition<'static>>>,
    checked: OnceLock<Result<Definition<'static>>>,
}

impl Entry {
    fn read(&self) -> Result<Definition<'static>> {
        self.read.get_or_init(|| parse::definition(self.text, self.doc)).clone()
    }
}

#[derive(Default)]
pub struct Theories {
    entries: FxHashMap<&'static str, Entry>,
    /// In the order in which they are written.
    names: Vec<&'static str>,
    imports: FxHashMap<&'static str, &'static str>,
    spaces: Vec<&'static str>,
}

impl Theories {
    /// A definition starts in the first column, after its documentation, and goes on in indented lines.
    pub fn new(modules: &[(&'static str, &'static str)]) -> Self {
        let mut all = Self::default();
        for &(module, file) in modules {
            let (mut start, mut doc) = (0, 0..0);
            for end in file.match_indices('\n').map(|own| own.0).filter(|end| !file[end + 1..].starts_with(' ')) {
                let (text, place) = (&file[start..end], std::mem::replace(&mut start, end + 1));
                if text.starts_with("## ") {
                    doc = if doc.is_empty() { place..end } else { doc.start..end };
                } else if let Some(imports) = text.strip_prefix("uses ") {
                    all.imports.insert(module, imports);
                } else if let Some(name) = text.split(['(', '[', ' ', '\n']).next().filter(|name| is_name(name)) {
                    let (doc, read, checked) = (&file[std::mem::take(&mut doc)], OnceLock::new(), OnceLock::new());
                    all.entries.insert(name, Entry { module, doc, text, read, checked });
                    all.names.push(name);
                    all.spaces.extend(text[name.len()..].starts_with("\n    space").then_some(name));
                }
            }
        }
        all
    }

    /// The definition of this name, or why it is malformed.
    pub fn get(&self, name: &str) -> Option<&Result<Definition<'static>>> {
        let entry = self.entries.get(name)?;
        let check = || entry.read().and_then(|own| types::check(self, entry.module, own).map(|()| own));
        Some(entry.checked.get_or_init(|| check().during(format_args!("the theory of `{name}`"))))
    }

    /// The names and the modules of all definitions.
    pub fn names(&self) -> impl Iterator<Item = (&'static str, &'static str)> {
        self.names.iter().map(|name| (*name, self.entries[name].module))
    }

    pub fn module_of(&self, name: &str) -> Option<&'static str> {
        self.entries.get(name).map(|entry| entry.module)
    }

    pub fn is_public(&self, name: &str) -> bool {
        self.entries.get(name).is_some_and(|entry| !entry.doc.is_empty())
    }

    /// The names of the spaces.
    pub fn spaces(&self) -> &[&'static str] {
        &self.spaces
    }

    fn imports(&self, module: &str, other: &str) -> bool {
        let mut direct = self.imports.get(module).into_iter().flat_map(|list| list.split(", "));
        module == other || direct.any(|own| self.imports(own, other))
    }

    /// The definition, unchecked, if this module has it or imports it.
    fn visible(&self, name: &str, module: &str) -> Option<Result<Definition<'static>>> {
        self.entries.get(name).filter(|entry| self.imports(module, entry.module)).map(Entry::read)
    }
}

/// A built-in definition.
pub fn definition(name: &str) -> Option<&'static Definition<'static>> {
    BUILT_IN.get(name)?.as_ref().ok()
}

/// The built-in public definitions, by name.
pub fn quantities() -> Vec<&'static Definition<'static>> {
    let public = BUILT_IN.names().filter(|own| BUILT_IN.is_public(own.0));
    let mut all: Vec<_> = public.filter_map(|own| definition(own.0)).collect();
    all.sort_by_key(|one| one.name);
    all
}
