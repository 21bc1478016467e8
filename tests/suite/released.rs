//! Files of format 1, as a release wrote them. They are never regenerated: every later release must accept them.

use anholon::Verdict;

use crate::support::{files_under, read, root};

#[test]
fn format_1_files_still_open_whole() {
    let folder = root().join("tests/format-1");
    let names = files_under(&folder, "toml");
    assert!(!names.is_empty());
    for path in names.iter().map(|name| folder.join(name)) {
        let (file, certificate) = (read(&path), read(path.with_extension("json")));
        let report = anholon::audit(&file, &Default::default()).unwrap();
        assert!(report.is_as_expected(), "{}", report.render(anholon::Format::Text));
        let accepted = anholon::check_against(&certificate, &file).unwrap();
        let decided = |claim: &(&str, Verdict)| matches!(claim.1, Verdict::Verified | Verdict::Refuted);
        let today = report.claims().map(|claim| (claim.id(), claim.verdict()));
        assert!(accepted.verdicts().filter(decided).eq(today.filter(decided)), "{}", path.display());
    }
}
