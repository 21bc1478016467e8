//! The reproducibility audit: snapshots/, certificates/ and docs/errata.md are what papers/ gives today.
//! `ANHOLON_UPDATE=1 cargo test` rewrites all three.

use std::path::{Path, PathBuf};
use std::sync::LazyLock;
use std::time::Duration;

use anholon::{ErrorKind, Format, Options, Report, Verdict};
use rayon::prelude::*;

use crate::support::{assert_current, files_under, is_updating, read, root, write};

const PREFACE: &str = "\
This page is `anholon audit papers --format markdown`; `ANHOLON_UPDATE=1 cargo test` rewrites it.

The audited texts are preprints, converted to plain text. A journal version may differ, and a misprint may be the
conversion's. The transcriptions in `papers/` are model-labelled. Under **Conclusions**, each of a paper's main results
is said to survive or not.
";

pub struct Audited {
    /// Below papers/.
    pub path: PathBuf,
    pub text: String,
    pub report: Report,
}

/// Every file of papers/, audited once for all the tests.
pub static PAPERS: LazyLock<Vec<Audited>> = LazyLock::new(|| {
    let audit = |path: PathBuf| {
        let name = Path::new("papers").join(&path);
        let text = read(&name);
        let report = anholon::audit(&text, &untimed().name(name.display().to_string()));
        Audited { path, text, report: report.unwrap_or_else(|error| panic!("{error}")) }
    };
    let files = files_under(&root().join("papers"), "toml");
    assert!(!files.is_empty(), "papers/ has no audit file");
    files
        .into_iter()
        .par_bridge()
        .map(audit)
        .map(|file| (file.path.clone(), file))
        .collect::<std::collections::BTreeMap<_, _>>()
        .into_values()
        .collect()
});

fn untimed() -> Options {
    Options::default().timeout(Duration::MAX)
}

/// Requires that a folder has no generated file but those of today's audit files.
fn assert_no_leftovers(folder: &str, extension: &str) {
    let is_leftover = |file: &PathBuf| {
        let is_of_a_paper = folder == "certificates" || file.parent() != Some(Path::new(""));
        is_of_a_paper && PAPERS.iter().all(|paper| paper.path.with_extension(extension) != *file)
    };
    for file in files_under(&root().join(folder), extension).into_iter().filter(is_leftover) {
        assert!(is_updating(), "{folder}/{} has no audit file", file.display());
        std::fs::remove_file(root().join(folder).join(file)).unwrap();
    }
}

#[test]
fn every_claim_has_its_expected_verdict() {
    for Audited { report, .. } in &*PAPERS {
        assert!(report.is_as_expected(), "{}", report.render(Format::Text));
    }
}

#[test]
fn the_snapshots_are_current() {
    for Audited { path, report, .. } in &*PAPERS {
        let entry = |claim: anholon::Claim| {
            let lines =
                [("printed", claim.read_as()), ("computed", claim.computed()), ("diagnosis", claim.diagnosis())];
            let lines = lines.into_iter().filter_map(|(label, text)| Some(format!("  {label}: {}\n", text?)));
            format!("{}: {}\n{}", claim.id(), claim.verdict(), lines.collect::<String>())
        };
        let snapshot: String = report.claims().map(entry).collect();
        let file = root().join("snapshots").join(path).with_extension("snap");
        if is_updating() {
            write(&file, format!("---\nsource: tests/suite/papers.rs\n---\n{snapshot}"));
        }
        let (folder, name) = (file.parent().unwrap(), file.file_stem().unwrap().to_str().unwrap());
        insta::with_settings!({ snapshot_path => folder, prepend_module_to_snapshot => false, omit_expression => true }, {
            insta::assert_snapshot!(name, snapshot);
        });
    }
    assert_no_leftovers("snapshots", "snap");
}

#[test]
fn the_certificates_are_current_and_accepted() {
    PAPERS.par_iter().for_each(|Audited { path, text, report }| {
        let file = Path::new("certificates").join(path).with_extension("json");
        assert_current(&file, &report.certificate());
        let accepted = anholon::check_against(&read(&file), text).unwrap_or_else(|error| panic!("{error}"));
        let is_decided = |(_, verdict): &(&str, Verdict)| matches!(verdict, Verdict::Verified | Verdict::Refuted);
        let reported: Vec<_> = report.claims().map(|claim| (claim.id(), claim.verdict())).filter(is_decided).collect();
        assert_eq!(accepted.verdicts().filter(is_decided).collect::<Vec<_>>(), reported);
    });
    assert_no_leftovers("certificates", "json");
}

#[test]
fn the_errata_are_current() {
    let errata = Report::render_all(PAPERS.iter().map(|paper| &paper.report), Format::Markdown);
    assert_current("docs/errata.md", &errata.replacen("\n\n", &format!("\n\n{PREFACE}\n"), 1));
}

fn disc() -> &'static Audited {
    let has_the_connection = |paper: &&Audited| paper.report.claims().any(|claim| claim.id() == "disc.Gamma.2.3.1");
    PAPERS.iter().find(has_the_connection).unwrap()
}

/// The disc's file, with another printed value in each of these claims.
fn misprinted(ids: &[&str]) -> String {
    let mut file: toml::Table = disc().text.parse().unwrap();
    for (written, claim) in file["claim"].as_array_mut().unwrap().iter_mut().zip(disc().report.claims()) {
        if ids.contains(&claim.id()) {
            // An array's first entry changes.
            let right = claim.computed().unwrap();
            let (brackets, rest) = right.split_at(right.len() - right.trim_start_matches('[').len());
            written["printed"] = format!("{brackets}1/7 + ({}", close_first_entry(rest)).into();
            written.as_table_mut().unwrap().remove("except");
        }
    }
    file.to_string()
}

/// Puts a closing bracket where the first entry of some nested arrays ends.
fn close_first_entry(text: &str) -> String {
    let mut depth = 0;
    let ends = |c: char| {
        depth += i32::from(c == '(') - i32::from(c == ')');
        depth == 0 && matches!(c, ',' | ']')
    };
    let (entry, rest) = text.split_at(text.find(ends).unwrap_or(text.len()));
    format!("{entry}){rest}")
}

/// Round k changes the values whose number has bit k, so any two values are parted in some round. A last round
/// changes one value alone.
#[test]
fn changing_a_printed_value_flips_that_claim_and_no_other() {
    let before = &disc().report;
    let values = before.claims().filter(|claim| claim.verdict() == Verdict::Verified && claim.computed().is_some());
    let values: Vec<&str> = values.map(|claim| claim.id()).collect();
    assert!(values.len() > 20);
    let round = |bit: u32| (1..).zip(&values).filter(|(number, _)| number >> bit & 1 == 1).map(|(_, id)| *id).collect();
    let rounds: Vec<Vec<&str>> = (0..=values.len().ilog2()).map(round).chain([vec!["disc.Gamma.2.3.1"]]).collect();
    rounds.par_iter().for_each(|changed| {
        let after = anholon::audit(&misprinted(changed), &untimed()).unwrap();
        let json: serde_json::Value = serde_json::from_str(&after.render(Format::Json)).unwrap();
        for (place, (old, new)) in before.claims().zip(after.claims()).enumerate() {
            if changed.contains(&old.id()) {
                assert_eq!((new.verdict(), new.computed()), (Verdict::Refuted, old.computed()), "{}", old.id());
                let example = &json["audits"][0]["claims"][place]["counterexample"];
                assert!(example["point"].is_object() && example["printed"] != example["computed"], "{example}");
            } else {
                assert_eq!(new.verdict(), old.verdict(), "{}", old.id());
            }
        }
    });
}

#[test]
fn a_certificate_is_rejected_against_another_metric_or_printed_value() {
    let certificate = disc().report.certificate();
    let mut other_metric: toml::Table = disc().text.parse().unwrap();
    assert!(anholon::check_against(&certificate, &other_metric.to_string()).is_ok());
    let system = other_metric["system"].as_table_mut().unwrap();
    system.remove("metric");
    system.insert("kinetic_energy".into(), "x_dot^2 + y_dot^2 + varphi_dot^2 + psi_dot^2 + theta_dot^2".into());
    for (file, place) in
        [(other_metric.to_string(), "system."), (misprinted(&["disc.Gamma.2.3.1"]), "disc.Gamma.2.3.1")]
    {
        let error = anholon::check_against(&certificate, &file).unwrap_err();
        assert_eq!(error.kind(), ErrorKind::Unproved);
        assert!(error.to_string().contains(place), "{error}");
    }
}
