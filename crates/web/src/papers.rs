//! Drafts from the files that were dropped together.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use anholon::{Draft, Error};

/// A draft of each file that no other includes. A path is that below the drop, with `/` between its parts.
pub fn drafts(files: &BTreeMap<String, String>) -> Vec<(&str, Result<Draft, Error>)> {
    let mut included = BTreeSet::new();
    let mut drafts = Vec::new();
    for (path, text) in files.iter().filter(|(path, _)| !path.ends_with(".sty")) {
        let include = |wanted: &str| {
            let (found, text) = find(files, path, wanted)?;
            included.extend((found != path).then_some(found.as_str()));
            Some(text.clone())
        };
        drafts.push((path.as_str(), anholon::draft(text, include)));
    }
    drafts.retain(|(path, _)| !included.contains(path));
    drafts
}

/// Files that were picked one by one have lost their folders, so the name alone must do for them.
fn find<'a>(files: &'a BTreeMap<String, String>, paper: &str, wanted: &str) -> Option<(&'a String, &'a String)> {
    match paper.rsplit_once('/') {
        Some((folder, _)) => files.get_key_value(&format!("{folder}/{wanted}")),
        None => files.get_key_value(wanted).or_else(|| files.get_key_value(Path::new(wanted).file_name()?.to_str()?)),
    }
}
