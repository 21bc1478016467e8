//! What a theorem says besides its verdict. Reports print these parts as they are.

use anholon::standalone::{check, on_large_stack, read};
use anholon_statement::prelude::Truth;
use serde_json::{Value, json};

fn certificate(asserts: Value, verdict: &str, evidence: Value) -> String {
    let symbols = json!({"coordinates": ["x", "y"], "state": ["x", "y"]});
    let system = json!({"metric": "[[1, 0], [0, 1]]", "constraints": "[y_dot]"});
    let statement = json!({"symbols": symbols, "system": system, "claims": [{"id": "c", "asserts": asserts}]});
    let entry = json!({"claim": 0, "verdict": verdict, "point": {"x": "0", "y": "0"}, "evidence": evidence});
    let proof = json!({"found": {"": {"frame": ["[2, 0]", "[0, 3]"]}}, "verdicts": [entry]});
    json!({"format": 1, "statement": statement, "proof": proof}).to_string()
}

/// The theorem's type belongs to a crate that the tests do not name.
macro_rules! theorem {
    ($($part:expr),*) => {
        on_large_stack(|| check(&read(&certificate($($part),*)).unwrap())).unwrap().theorems.remove(0).unwrap()
    };
}

fn equal(quantity: &str, printed: &str) -> Value {
    json!({"equal": {"quantity": quantity, "printed": printed}})
}

#[test]
fn a_refuted_array_has_its_value_and_the_verdict_of_each_component() {
    let (value, printed) = ("[[x, 1, 2], [y, 4, 5]]", "[[x, 1, 3], [2*y, 4, x]]");
    let differ = json!([[3, {"y": "3"}], [2, {}]]);
    let evidence = json!({"components": {"computed": ["x", "1", "2", "y", "4", "5"], "differ": differ}});
    let theorem = theorem!(equal(value, printed), "refuted", evidence.clone());
    assert_eq!(theorem.computed.as_ref().unwrap().to_string(), value);
    let [right, wrong] = [Some(Truth::Verified), Some(Truth::Refuted)];
    assert!(theorem.components.iter().map(|own| own.truth).eq([right, right, wrong, wrong, right, None]));
    assert_eq!(theorem.components[3].index, [2, 1]);
    let values = theorem.counterexample.as_ref().unwrap().values.unwrap();
    assert_eq!([values.printed, values.computed, values.difference], [6., 3., -3.]);
    assert_eq!(theorem.components[2].counterexample.as_ref().unwrap().values.unwrap().printed, 3.);
}

#[test]
fn a_scalar_has_no_components_and_a_value_only_if_the_proof_gives_it() {
    let [bare, valued] = [json!([]), json!(["x"])]
        .map(|all| theorem!(equal("x", "x"), "verified", json!({"components": {"computed": all}})));
    assert!(bare.components.is_empty() && bare.computed.is_none() && bare.counterexample.is_none());
    assert_eq!(valued.computed.as_ref().unwrap().to_string(), "x");
}

#[test]
fn a_theorem_names_its_frame_and_its_definitions() {
    let theorem = theorem!(equal("structure", "0"), "verified", json!({"components": {}}));
    assert!(theorem.found_frame.iter().map(ToString::to_string).eq(["[2, 0]", "[0, 3]"]));
    assert!(theorem.definitions.iter().any(|text| text.starts_with("structure[")) && theorem.lemmas.is_empty());
}

#[test]
fn a_theorem_says_what_goes_wrong_and_what_it_takes_on_trust() {
    let invariance = json!({"pieces": [{"equations": ["y"], "rates": [[]]}], "covered": [[]], "inside": [[]]});
    let largest = json!({"largest": {"invariance": invariance, "within": [[]], "maximal": []}});
    for (property, verdict, evidence, reason, lemmas) in [
        ("nowhere_zero(x)", "refuted", json!("point"), Some("the value is 0 there"), 0),
        ("nonzero(x - x)", "refuted", json!("point"), Some("with these parameters the value is identically 0"), 0),
        ("same_set([x], [x - 1])", "refuted", json!("point"), Some("it is in the first set only"), 0),
        ("same_set([x - 1], [x])", "refuted", json!("point"), Some("it is in the second set only"), 0),
        ("invariant([1, 0], [y])", "verified", json!({"invariant": invariance}), None, 1),
        ("largest_invariant([1, 0], [y], [y])", "verified", largest, None, 2),
    ] {
        let theorem = theorem!(json!({"holds": property}), verdict, evidence.clone());
        assert_eq!(theorem.counterexample.as_ref().and_then(|own| own.reason.as_deref()), reason, "{property}");
        assert_eq!(theorem.lemmas.len(), lemmas, "{property}");
    }
}

#[test]
fn a_theorem_with_symbolic_sizes_is_about_its_own_claim_and_names_its_instance() {
    let judged = |printed: &str, entry: Value| {
        let sizes = json!({"names": ["n"], "shapes": {"g": ["n", "n"]}, "symmetries": []});
        let symbols = json!({"coordinates": ["x"], "state": ["x"], "functions": ["g(x)"], "sizes": sizes});
        let statement = json!({"symbols": symbols, "claims": [{"id": "c", "asserts": equal("g", printed)}]});
        let theories = anholon_theories::VERSION;
        let text = json!({"format": 2, "theories": theories, "statement": statement, "proof": {"verdicts": [entry]}});
        on_large_stack(|| check(&read(&text.to_string()).unwrap())).unwrap().theorems.remove(0).unwrap()
    };
    let at = json!({"sizes": {"n": 1}, "every": {}});
    let entry = json!({"claim": 0, "verdict": "verified", "point": {}, "evidence": {"components": {}}, "at": at});
    assert_eq!(serde_json::to_value(&judged("g", entry).claim.asserts).unwrap(), equal("g", "g"));

    let evidence = json!({"components": {"computed": ["g_11"], "differ": [[0, {"g_11": "1"}]]}});
    let at = json!({"sizes": {"n": 1}, "diagonal": ["g"]});
    let theorem = judged("0", json!({"claim": 0, "verdict": "refuted", "point": {}, "evidence": evidence, "at": at}));
    assert!(theorem.counterexample.as_ref().unwrap().point.keys().eq(["g", "g_11", "n"]));
}
