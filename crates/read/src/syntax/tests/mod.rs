//! Tables of texts and their readings, and the laws that tie the reader to the two printers.

mod laws;
mod pictures;
mod programs;
mod readings;
mod refusals;

use super::names::{Meaning, Names};
use super::{Pattern, Scope};

fn names() -> Names {
    let mut names = Names::default();
    for coordinate in ["x", "y", "theta", "varphi", "psi", "beta", "q_1"] {
        names.declare(coordinate, Meaning::Coordinate);
        names.declare(&format!("{coordinate}_dot"), Meaning::Dotted);
        names.declare(&format!("{coordinate}_ddot"), Meaning::Dotted);
    }
    for parameter in
        ["a", "b", "c", "k", "m", "g", "A", "R", "J_s", "J_r", "tau", "omega", "v", "mass", "u", "uu", "k2"]
    {
        names.declare(parameter, Meaning::Parameter);
    }
    ["v_r", "v_s", "p_1", "mu_tilde_x"].iter().for_each(|variable| names.declare(variable, Meaning::Variable));
    names.declare("f", Meaning::Arbitrary(vec!["x".into(), "y".into(), "x_dot".into()]));
    names.declare("rho", Meaning::Arbitrary(vec!["x".into()]));
    names.declare("X_1", Meaning::Field);
    names.declare("J", Meaning::Value { indexed: false });
    names.declare("Omega", Meaning::Value { indexed: true });
    names.declare("along", Meaning::Callable);
    names.evaluated_at.extend(["t".into(), "p".into()]);
    for (text, target) in [
        (r"\Gamma_{#a#b}^{#c}", "connection[a,b,c]"),
        (r"\overset 0\to{K}_{#a#b#c}^{#d}", "schouten[a,b,c,d]"),
        (r"g^{#a#b}", "extended_inverse_metric[a,b]"),
        (r"e_{#a}", "frame[a,:]"),
    ] {
        let mut pattern = Pattern::new(text, &names).unwrap();
        pattern.target = target.parse().unwrap();
        names.notation.push(pattern);
    }
    names
}

/// A text's formula, or its refusal.
fn reads(table: &str) {
    check(table, |scope, text| scope.read(text).map_or_else(|error| error.message, |formula| formula.to_string()));
}

/// Checks each row of a table, `text ⟹ outcome`, and reports all that differ.
fn check(table: &str, outcome: impl Fn(Scope, &str) -> String) {
    let names = names();
    let rows = table.lines().filter(|row| !row.trim().is_empty()).map(|row| row.split_once('⟹').unwrap());
    let wrong: Vec<String> = rows
        .map(|(text, expected)| (text.trim(), expected.trim(), outcome(Scope::new(&names), text.trim())))
        .filter(|(_, expected, found)| expected != found)
        .map(|(text, expected, found)| format!("{text}\n  expected {expected}\n     found {found}"))
        .collect();
    assert!(wrong.is_empty(), "\n{}", wrong.join("\n"));
}
