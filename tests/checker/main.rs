//! Tests of the checker alone. They also run with `--no-default-features`.

#[path = "../support/files.rs"]
#[allow(dead_code)]
mod files;
#[path = "../support/forged.rs"]
mod forged;
mod forgeries;
mod mutants;
mod theorems;

use anholon::standalone::{check, on_large_stack, read, show};

/// What `--show` prints of an accepted certificate, or why it is rejected.
fn replay(json: &str) -> Result<String, String> {
    let shown = || read(json).and_then(|certificate| check(&certificate).map(|checked| show(&certificate, &checked)));
    on_large_stack(shown).map_err(|fault| fault.message)
}

/// The name and the text of each certificate in a folder.
fn committed(folder: &str) -> Vec<(String, String)> {
    let folder = files::root().join(folder);
    let names = files::files_under(&folder, "json");
    assert!(!names.is_empty());
    names.iter().map(|name| (name.display().to_string(), files::read(folder.join(name)))).collect()
}

fn assert_accepted(folder: &str) {
    for (name, json) in committed(folder) {
        replay(&json).unwrap_or_else(|why| panic!("{name}: {why}"));
    }
}

#[test]
fn the_certificates_of_format_1_are_accepted() {
    assert_accepted("tests/format-1");
}

#[test]
fn the_papers_certificates_are_accepted() {
    assert_accepted("certificates");
}

/// The first release wrote these, and its checker accepts them. The id of each claim says what it really is.
#[test]
fn the_first_releases_wrong_verdicts_are_rejected() {
    // One states something true, which was a misreading of its file. `--against` rejects that.
    for (name, json) in committed("tests/checker/wrong") {
        let result = replay(&json);
        assert_eq!(result.as_ref().is_err_and(|why| why.starts_with("claim ")), name != "time.json", "{result:?}");
    }
}
