//! Diagnoses, from an audit file to the sentence shown.

use anholon::{Options, Verdict};

use crate::papers::PAPERS;

const SYSTEM: &str = r#"
[symbols]
coordinates = ["r", "phi"]
positive = ["r", "m"]

[system]
metric = [["m", "0"], ["0", "m*r^2"]]

[define]
area = "m*r"

[variant.short.define]
area = "r"
"#;

fn audit(claims: &[(&str, &str, &str)]) -> anholon::Report {
    let claim = |(number, (quantity, printed, more)): (usize, &(&str, &str, &str))| {
        format!("[[claim]]\nid = 'c{number}'\nquantity = '{quantity}'\nprinted = '{printed}'\n{more}\n")
    };
    let claims: String = (1..).zip(claims).map(claim).collect();
    anholon::audit(&format!("{SYSTEM}{claims}"), &Options::default()).unwrap()
}

#[test]
fn each_kind_of_slip_is_named_and_certified() {
    for (quantity, printed, diagnosis) in [
        ("christoffel[2,2,1]", "r", "the sign is wrong"),
        ("christoffel[1,2,2]", "2/r", "the right value is `1/2` times the printed one"),
        ("christoffel[2,1,1]", "-r", "the printed value is that of `christoffel[2,2,1]`"),
        ("(r + m)^2", "r^2 + m^2", "the term `2*r*m` is missing"),
        ("(r + m)^2", "r^2 + 3 r m + m^2", "`3*r*m` should be `2*r*m`"),
        ("area + sin(phi)", r"area + \cos\phi", "`cos(phi)` should be `sin(phi)`"),
        ("[r, m, 1 + phi]", "[r, 1 + phi, m]", "the components are right, in the wrong order"),
        ("[r, m]", r"r\partial_r + m\partial_r", "`m*partial(r)` should be `m*partial(phi)`"),
    ] {
        let report = audit(&[(quantity, printed, "")]);
        assert_eq!(report.claims().next().unwrap().diagnosis().as_deref(), Some(diagnosis), "{printed}");
        let certificate: serde_json::Value = serde_json::from_str(&report.certificate()).unwrap();
        assert_eq!(certificate["proof"]["remarks"][0]["role"], "diagnosis");
    }
}

/// The fingerprints see only positive numbers, where the two sides differ by their sign alone.
#[test]
fn a_likely_cause_that_is_false_is_not_shown() {
    let report = audit(&[("abs(phi)", "-phi", "")]);
    let claim = report.claims().next().unwrap();
    assert_eq!((claim.verdict(), claim.diagnosis()), (Verdict::Refuted, None));
}

#[test]
fn an_inherited_misprint_is_told_from_a_new_one() {
    let inherits = "follows_from = 'short'";
    let report = audit(&[("area", "r", inherits), ("area^2", "r^2", inherits), ("area^2", "r^3", inherits)]);
    let is_inherited =
        |claim: anholon::Claim| claim.diagnosis().is_some_and(|text| text.contains("the misprint in `c1`"));
    assert_eq!(report.claims().map(is_inherited).collect::<Vec<_>>(), [false, true, false]);
}

/// With `--nocapture`, this prints the share that docs/reports.md gives.
#[test]
fn most_refuted_values_of_the_papers_have_a_diagnosis() {
    let claims = PAPERS.iter().flat_map(|paper| paper.report.claims());
    let refuted = claims.filter(|claim| claim.verdict() == Verdict::Refuted && !claim.id().starts_with("general."));
    let values: Vec<_> = refuted.filter(|claim| claim.computed().is_some()).collect();
    let without: Vec<_> = values.iter().filter(|claim| claim.diagnosis().is_none()).map(anholon::Claim::id).collect();
    println!("{} of {} have a diagnosis; these have none: {without:?}", values.len() - without.len(), values.len());
    assert!(!values.is_empty() && 5 * without.len() <= values.len());
}
