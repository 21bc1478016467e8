//! Tests of the checker alone. They also run with `--no-default-features`.

#[path = "../support/files.rs"]
#[allow(dead_code)]
mod files;
mod forgeries;
mod mutants;

use anholon::standalone::{check, on_large_stack, read, summary};

/// The summary of an accepted certificate, or why it is rejected.
fn replay(json: &str) -> Result<String, String> {
    let checked = on_large_stack(|| read(json).and_then(|certificate| check(&certificate)));
    checked.map(|checked| summary(&checked)).map_err(|fault| fault.message)
}

/// The papers' certificates, and those kept from released formats.
fn committed() -> Vec<(String, String)> {
    let folders = ["tests/format-1", "certificates"].map(|folder| files::root().join(folder));
    let paths =
        folders.iter().flat_map(|folder| files::files_under(folder, "json").into_iter().map(|f| folder.join(f)));
    paths.map(|path| (path.display().to_string(), files::read(&path))).collect()
}

#[test]
fn the_committed_certificates_are_accepted() {
    let all = committed();
    assert!(all.len() > 30);
    for (name, json) in all {
        replay(&json).unwrap_or_else(|why| panic!("{name}: {why}"));
    }
}
