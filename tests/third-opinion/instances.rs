//! A small instance of each of the papers' files with symbolic sizes.

use std::collections::BTreeMap;
use std::time::Duration;

use anholon::Options;
use anholon::standalone::{Expr, Relation};
use serde_json::Value;

use crate::{files, formulas, items};

/// Each size is 2, so that arrays have entries off the diagonal, or one more than a size below it, so that no part of a
/// range is empty.
fn small_sizes(sizes: &Value) -> BTreeMap<String, usize> {
    let mut all: BTreeMap<_, _> = items(&sizes["names"]).iter().map(|own| (own.as_str().unwrap().into(), 2)).collect();
    for bound in formulas(&sizes["bounds"]) {
        if let Expr::Relation(Relation::AtMost | Relation::Less, small, large) = bound
            && let Some(&below) = all.get(&small.to_string())
        {
            all.insert(large.to_string(), below + 1);
        }
    }
    all
}

/// The certificates of the instances, by the names of those for every size.
pub fn certificates() -> Vec<(String, Value)> {
    let (folder, mut all) = (files::root().join("certificates"), Vec::new());
    for file in files::files_under(&folder, "json") {
        let general: Value = serde_json::from_str(&files::read(folder.join(&file))).unwrap();
        let sizes = small_sizes(&general["statement"]["symbols"]["sizes"]);
        if sizes.is_empty() {
            continue;
        }
        let name = format!("{} at {sizes:?}", file.display());
        let untimed = Options::default().timeout(Duration::MAX);
        let options = sizes.into_iter().fold(untimed, |options, (name, size)| options.size(name, size));
        let text = files::read(files::root().join("papers").join(file.with_extension("toml")));
        all.push((name, serde_json::from_str(&anholon::audit(&text, &options).unwrap().certificate()).unwrap()));
    }
    all
}
