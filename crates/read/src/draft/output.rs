//! The text of a drafted audit file.

use std::collections::{BTreeMap, BTreeSet};

use super::paper::Place;
use crate::syntax::excerpt;

pub fn quoted(text: &str) -> String {
    toml::Value::from(text).to_string()
}

pub fn list(items: &[String]) -> String {
    let items: Vec<String> = items.iter().map(|item| quoted(item)).collect();
    match items.iter().map(String::len).sum::<usize>() {
        ..=100 => format!("[{}]", items.join(", ")),
        _ => format!("[\n  {},\n]", items.join(",\n  ")),
    }
}

/// The names of a paper's files.
pub struct Places<'a>(pub &'a [String]);

impl Places<'_> {
    /// ` of part.tex`, or nothing for the paper's own file.
    pub fn file(&self, place: Place) -> String {
        if place.file == 0 { String::new() } else { format!(" of {}", excerpt(&self.0[place.file as usize])) }
    }

    pub fn of(&self, place: Place) -> String {
        format!("line {}{}", place.line, self.file(place))
    }

    pub fn labelled(&self, place: Place, label: Option<&str>) -> String {
        label.map(|label| excerpt(label) + ", ").unwrap_or_default() + &self.of(place)
    }
}

/// Makes names that differ from all before.
#[derive(Default)]
pub struct Ids {
    pub taken: BTreeSet<String>,
    repeats: BTreeMap<String, usize>,
}

impl Ids {
    pub fn next(&mut self, stem: &str) -> String {
        let repeats = self.repeats.entry(stem.into()).or_default();
        loop {
            *repeats += 1;
            let id = if *repeats == 1 { stem.into() } else { format!("{stem}-{repeats}") };
            if self.taken.insert(id.clone()) {
                return id;
            }
        }
    }
}

#[derive(Clone)]
pub struct Entry {
    pub key: String,
    /// In TOML.
    pub value: String,
    pub comment: String,
}

impl Entry {
    pub fn new(key: &str, value: String, comment: impl Into<String>) -> Self {
        let is_bare = key.chars().all(|c| c.is_ascii_alphanumeric() || c == '_');
        Self { key: if is_bare { key.into() } else { quoted(key) }, value, comment: comment.into() }
    }

    pub fn text(key: &str, value: &str) -> Self {
        Self::new(key, quoted(value), "")
    }
}

/// A table under its heading, with its values aligned.
pub fn table(heading: &str, entries: &[Entry]) -> String {
    let width = entries.iter().map(|entry| entry.key.len()).max().unwrap_or(0).min(20);
    let mut text = format!("\n{heading}\n");
    for Entry { key, value, comment } in entries {
        text += &format!("{key:width$} = {value}");
        text +=
            &if comment.is_empty() { "\n".into() } else { format!("  # {}\n", comment.replace(char::is_control, " ")) };
    }
    text
}

/// One example: an audit file, or a `[[part]]` of one.
#[derive(Default)]
pub struct Sheet {
    pub tables: Vec<(&'static str, Vec<Entry>)>,
    pub claims: Vec<Vec<Entry>>,
}

impl Sheet {
    /// `prefix` is empty, or `part.`.
    pub fn render(&self, prefix: &str) -> String {
        let tables = self
            .tables
            .iter()
            .filter(|(name, entries)| !entries.is_empty() || *name == "notation" && !self.claims.is_empty());
        let tables = tables.map(|(name, entries)| table(&format!("[{prefix}{name}]"), entries));
        tables.chain(self.claims.iter().map(|entries| table(&format!("[[{prefix}claim]]"), entries))).collect()
    }
}
