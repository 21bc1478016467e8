//! A small instance of each of the papers' files with symbolic sizes.

use anholon::Options;
use serde_json::Value;

use crate::{files, items};

/// The instance's sizes: 2, which has entries off the diagonal.
const SIZE: usize = 2;

/// The certificates of the instances.
pub fn certificates() -> Vec<(String, Value)> {
    let mut all = Vec::new();
    for file in files::files_under(&files::root().join("certificates"), "json") {
        let general: Value =
            serde_json::from_str(&files::read(files::root().join("certificates").join(&file))).unwrap();
        let names = items(&general["statement"]["symbols"]["sizes"]["names"]);
        if names.is_empty() {
            continue;
        }
        let untimed = Options::default().timeout(std::time::Duration::MAX);
        let options = names.iter().fold(untimed, |options, name| options.size(name.as_str().unwrap(), SIZE));
        let text = files::read(files::root().join("papers").join(file.with_extension("toml")));
        let certificate = anholon::audit(&text, &options).unwrap().certificate();
        all.push((file.display().to_string(), serde_json::from_str(&certificate).unwrap()));
    }
    all
}
