//! An accepted certificate as text: all that a reader needs in order to know what was proved.

use std::collections::BTreeSet;
use std::fmt::Display;

use anholon_statement::certificate::Certificate;
use anholon_statement::certificate::Truth;
use anholon_statement::expr::Expr;
use anholon_statement::statement::{Assertion, Role};

use crate::Checked;

fn list(label: &str, items: impl IntoIterator<Item = impl Display>) -> String {
    let items: Vec<_> = items.into_iter().map(|item| item.to_string()).collect();
    if items.is_empty() { String::new() } else { format!("{label}: {}\n", items.join(", ")) }
}

fn equations<K: Display, V: Display>(table: impl IntoIterator<Item = (K, V)>) -> impl Iterator<Item = String> {
    table.into_iter().map(|(key, value)| format!("{} = {value}", key.to_string().escape_debug()))
}

pub fn summary(checked: &Checked) -> String {
    let stated = || checked.theorems[..checked.stated].iter().map(|own| own.as_ref().map(|own| own.truth));
    let [a, b, c] = [Some(Truth::Verified), Some(Truth::Refuted), None].map(|of| stated().filter(|&t| t == of).count());
    format!("{a} verified, {b} refuted, {c} with no verdict")
}

pub fn show(Certificate { statement, proof, .. }: &Certificate, checked: &Checked) -> String {
    let (symbols, mut text) = (&statement.symbols, String::new());
    let basic = [
        ("coordinates", &symbols.coordinates[..]),
        ("parameters", &symbols.parameters),
        ("time", symbols.time.as_slice()),
    ];
    let families = symbols.families.iter().map(|own| (&own.0[..], &own.1[..]));
    for (label, names) in basic.into_iter().chain(families).chain([("state", &symbols.state[..])]) {
        text += &list(&label.escape_debug().to_string(), names.iter().map(|name| name.escape_debug()));
    }
    if let Some(sizes) = &symbols.sizes {
        let shapes = sizes.shapes.iter().map(|own| format!("{}{}", own.0.escape_debug(), Expr::Array(own.1.clone())));
        text += &list("for every value from 1 of", sizes.names.iter().map(|name| name.escape_debug()));
        text += &(list("with", &sizes.bounds) + &list("arrays", shapes) + &list("symmetries", &sizes.symmetries));
    }
    text += &(list("arbitrary functions", &symbols.functions) + &list("assume", &symbols.assume));
    text.extend(equations(&statement.system).map(|entry| list("system", [entry])));
    text.extend(statement.define.iter().map(|definition| list("define", [definition])));
    for (name, variant) in &statement.variants {
        let name = name.escape_default();
        let changes = equations(&variant.system).chain(variant.define.iter().map(|own| own.to_string()));
        text.extend(changes.map(|change| list(&format!("variant \"{name}\""), [change])));
        text += &list(&format!("variant \"{name}\" overrides"), &variant.quantities);
    }
    for (claim, theorem) in statement.claims.iter().chain(&proof.remarks).zip(&checked.theorems) {
        let verdict = theorem.as_ref().map_or("no verdict".into(), |own| format!("{:?}", own.truth).to_lowercase());
        text += &format!("\nclaim {:?}: {verdict}\n", claim.id);
        text += &list("  role", (claim.role != Role::Printed).then(|| format!("{:?}", claim.role)));
        text += &list("  variant", claim.variant.iter().map(|name| name.escape_default()));
        text += &list("  on", claim.on.iter().map(|name| name.escape_debug()));
        text += &match &claim.asserts {
            Assertion::Holds(property) => list("  holds", [property]),
            Assertion::Equal { quantity, printed, except } => {
                list("  quantity", [quantity]) + &list("  printed", [printed]) + &list("  except", except)
            }
        };
        text += &(list("  where", &claim.restrictions) + &list("  given", &claim.given));
        let Some(theorem) = theorem else { continue };
        text += &list("  at the sizes", equations(&theorem.sizes));
        text += &(list("  for the states of", &theorem.spaces)
            + &list("  with the found frame fields", &theorem.found_frame));
        text += &list("  for parameters that are", theorem.is_generic.then_some("generic"));
        text += &(list("  conditions", &theorem.conditions) + &list("  lemmas", &theorem.lemmas));
        if let Some(counterexample) = &theorem.counterexample {
            text += &(list("  computed", &theorem.computed) + &list("  false at", equations(&counterexample.point)));
        }
    }
    let definitions: BTreeSet<_> = checked.theorems.iter().flatten().flat_map(|own| &own.definitions).collect();
    definitions.iter().fold(text + "\ndefinitions used:\n", |text, definition| text + definition + "\n")
}
