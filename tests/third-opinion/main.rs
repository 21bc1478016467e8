//! A third opinion on the papers. MPFR evaluates both sides of every claim that is made of equalities, and every
//! obligation on the way, from the system's data, with real sines and roots and with numerical derivatives. It shares
//! the syntax and the parsed theories with the checker, and no arithmetic or evaluator with checker or prover.

mod arrays;
mod clauses;
#[path = "../support/files.rs"]
#[allow(dead_code)]
mod files;
mod formulas;
mod graph;
mod instances;
mod operators;
mod opinion;
mod witnesses;

use std::collections::BTreeMap;

use anholon::standalone::{Expr, on_large_stack};
use serde_json::{Value, json};

use opinion::opinions;

/// Fewer than this would mean that claims are skipped which once were not.
const LEAST_CHECKED: usize = 815;

/// Why there is no agreement. It unwinds the evaluation.
#[derive(Debug, PartialEq, Eq)]
enum Stop {
    /// The claim uses something that this evaluator does not have, and is skipped.
    Unknown(String),
    Disagrees(String),
}

impl Stop {
    fn unknown(what: &str) -> ! {
        std::panic::resume_unwind(Box::new(Self::Unknown(what.into())))
    }

    fn disagree(why: &str) -> ! {
        std::panic::resume_unwind(Box::new(Self::Disagrees(why.into())))
    }
}

/// The tests keep what they parse until they end.
fn formula(text: &Value) -> &'static Expr {
    Box::leak(Box::new(text.as_str().unwrap().parse().unwrap()))
}

fn items(list: &Value) -> &[Value] {
    list.as_array().map_or(&[], Vec::as_slice)
}

fn formulas(list: &Value) -> &'static [Expr] {
    items(list).iter().map(|text| formula(text).clone()).collect::<Vec<_>>().leak()
}

/// The papers', unless `ANHOLON_CERTIFICATES` names another folder. Symbolic sizes have no numbers to evaluate, so
/// `instances` stands in for those.
fn certificates() -> Vec<(String, Value)> {
    let folder = files::root().join(std::env::var("ANHOLON_CERTIFICATES").unwrap_or("certificates".into()));
    let read = |file| serde_json::from_str(&files::read(folder.join(file))).unwrap();
    let all = files::files_under(&folder, "json").into_iter().map(|file| (file.display().to_string(), read(file)));
    all.filter(|own: &(String, Value)| own.1["statement"]["symbols"]["sizes"].is_null()).collect()
}

#[test]
fn mpfr_agrees_with_every_verdict() {
    let (mut checked, mut skipped, mut disagreements) = (0, BTreeMap::<_, usize>::new(), Vec::new());
    for (name, certificate) in certificates().into_iter().chain(instances::certificates()) {
        let all = on_large_stack(|| opinions(&certificate));
        println!("{name}: {} claims", all.len());
        for (id, opinion) in all {
            match opinion {
                Ok(()) => checked += 1,
                Err(Stop::Unknown(what)) => *skipped.entry(what).or_default() += 1,
                Err(Stop::Disagrees(why)) => disagreements.push(format!("{name}: {id}: {why}")),
            }
        }
    }
    println!("{checked} verdicts agree; skipped: {skipped:?}");
    assert!(checked >= LEAST_CHECKED && disagreements.is_empty(), "{disagreements:#?}");
}

fn objection(certificate: &Value) -> Option<String> {
    let mut all = on_large_stack(|| opinions(certificate)).into_iter();
    all.find_map(|own| if let Err(Stop::Disagrees(why)) = own.1 { Some(why) } else { None })
}

#[test]
fn mpfr_disagrees_with_a_value_that_is_slightly_wrong() {
    for (name, mut certificate) in certificates().into_iter().take(2) {
        assert_eq!(objection(&certificate), None, "{name}");
        for entry in certificate["proof"]["verdicts"].as_array_mut().unwrap() {
            if let Some(value) = entry.pointer_mut("/evidence/components/computed/0") {
                *value = format!("{} + 1/10^20", value.as_str().unwrap()).into();
            }
        }
        assert!(objection(&certificate).is_some(), "{name}");
    }
}

/// In each pair the sides agree both times, so only an obligation or a space can object.
#[test]
fn mpfr_objects_to_an_unmet_obligation_and_to_a_point_off_the_constraints() {
    let objects = |system: &Value, [quantity, printed]: [&str; 2], point: Value| {
        let symbols = json!({"coordinates": ["x", "y"], "state": ["x", "y"]});
        let claim = json!({"asserts": {"equal": {"quantity": quantity, "printed": printed}}, "where": ["x = x"]});
        let entry = json!({"claim": 0, "verdict": "verified", "point": point, "evidence": {"components": {}}});
        let statement = json!({"symbols": symbols, "system": system, "claims": [claim]});
        objection(&json!({"statement": statement, "proof": {"verdicts": [entry]}})).is_some()
    };
    for (metric, is_wrong) in [("[[1, x], [x, 2]]", false), ("[[1, x], [0, 2]]", true)] {
        assert_eq!(objects(&json!({"metric": metric}), ["metric[1,1]", "1"], json!({})), is_wrong);
    }
    for (x, is_wrong) in [("1", false), ("0", true)] {
        assert_eq!(
            objects(&json!({"constraints": "[x*y_dot]"}), ["distribution_rank", "1"], json!({"x": x})),
            is_wrong
        );
    }
    for constraints in ["[y_dot - x*x_dot]", "[y*y_dot - x*x_dot]"] {
        for (y_dot, is_wrong) in [("6", false), ("5", true)] {
            let point = json!({"x": "2", "y": "1", "x_dot": "3", "y_dot": y_dot});
            assert_eq!(objects(&json!({"constraints": constraints}), ["on_constraints(x)", "x"], point), is_wrong);
        }
    }
}
