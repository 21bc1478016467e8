//! A third opinion on the papers. MPFR evaluates both sides of every claim that is made of equalities, from the
//! system's data, with real sines and roots and with numerical derivatives. It shares the syntax and the text of the
//! theories with the checker, and no arithmetic with either checker or prover.

mod arrays;
#[path = "../support/files.rs"]
#[allow(dead_code)]
mod files;
mod formulas;
mod graph;
mod operators;

use std::collections::HashMap;

use anholon::standalone::{Expr, on_large_stack};
use serde_json::Value;

use arrays::tuples;
use formulas::{Scope, World, definitions};
use graph::{Functions, Id, Node, agree};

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

fn theories() -> &'static [Expr] {
    let folder = files::root().join("crates/theories/definitions");
    let text: String = files::files_under(&folder, "def").iter().map(|file| files::read(folder.join(file))).collect();
    let code: Vec<_> = text.lines().filter(|line| !line.trim_start().starts_with('#') && !line.is_empty()).collect();
    code.join("\n").replace("\n ", " ").lines().map(|line| line.parse().unwrap()).collect::<Vec<_>>().leak()
}

fn world<'a>(certificate: &'a Value, name: &str, theories: &'a [Expr]) -> World<'a> {
    let statement = &certificate["statement"];
    let (declared, variant, mut world) = (&statement["symbols"], &statement["variants"][name], World::default());
    let names =
        |key: &str| items(&declared[key]).iter().map(|name| name.as_str().unwrap().to_owned()).collect::<Vec<_>>();
    let dotted = |dots| names("coordinates").iter().map(|name| format!("{name}_{dots}")).collect();
    let time = declared["time"].as_str().map(String::from).into_iter().collect();
    let kinds =
        ["parameters", "coordinates", "velocities", "adjoints", "covectors", "state"].map(|kind| (kind, names(kind)));
    for (kind, names) in
        kinds.into_iter().chain([("time", time), ("rates", dotted("dot")), ("second_rates", dotted("ddot"))])
    {
        let symbols: Vec<_> = names.iter().map(|name| world.graph.symbol(name)).collect();
        world.symbols.extend(names.into_iter().zip(symbols.iter().copied()));
        world.lists.insert(kind, symbols);
    }
    for (key, entry) in [statement, variant].into_iter().filter_map(|own| own["system"].as_object()).flatten() {
        for (new, old) in [("metric", "kinetic_energy"), ("kinetic_energy", "metric"), ("constraints", "dependent")] {
            if key == new && !variant["system"][new].is_null() && variant["system"][old].is_null() {
                world.system.remove(old);
            }
        }
        world.system.insert(key, formula(entry));
    }
    world.found_frame = formulas(&certificate["proof"]["found"][name]["frame"]);
    world.user = definitions(formulas(&statement["define"]).iter().chain(formulas(&variant["define"])), false);
    world.theories = definitions(theories, true);
    world.theories.extend(definitions(formulas(&variant["quantities"]), false));
    for (number, function) in formulas(&declared["functions"]).iter().enumerate() {
        let (name, usual) = function.as_call().unwrap();
        let wave = |shift| {
            (1_usize..)
                .zip(usual)
                .map(|(k, x)| format!(" + {x}*{}/17", (k * k + shift + 3 * number) % 19 + 1))
                .collect::<String>()
        };
        let body = format!("2 + sin({number}{})/3 + 1/(3 + ({number}/9{})^2)", wave(0), wave(5));
        let body = world.scalar(formula(&body.into()), &Scope::default());
        world.generic.insert(name.into(), (usual.iter().map(|x| world.symbols[&x.to_string()]).collect(), body));
    }
    world
}

/// The two sides of each equation of a claim, in order, and whether they are all that it says.
fn equations<'a>(world: &mut World<'a>, asserts: &Value) -> Option<Vec<[Id; 2]>> {
    let (user, zero) = (Scope::default(), world.graph.integer(0));
    if let Some(equal) = asserts.get("equal") {
        let mut sides = ["quantity", "printed"].map(|side| world.evaluate(formula(&equal[side]), &user));
        world.align(&mut sides);
        let axes = &sides[0].axes;
        let mut left_out = Vec::new();
        for list in formulas(&equal["except"]) {
            let indices = if matches!(list, Expr::Array(_)) { list.children() } else { vec![list] };
            let parts: Vec<_> =
                axes.iter().zip(indices).map(|(axis, index)| world.pick(axis, index, &user).0).collect();
            left_out.extend(tuples(&parts));
        }
        let kept = tuples(axes).into_iter().enumerate().filter(|own| !left_out.contains(&own.1));
        return Some(kept.map(|(place, _)| [0, 1].map(|side| sides[side].items[place])).collect());
    }
    let (property, inner) = world.enter(formula(&asserts["holds"]), &user)?;
    let parts = property.body.children().into_iter().filter(|part| matches!(part, Expr::Relation(..)));
    Some(parts.flat_map(|part| world.evaluate(part.children()[1], &inner).items).map(|item| [item, zero]).collect())
}

/// Whether each pair agrees at the point. With `generic`, the point is moved a little and the functions are changed.
fn agreement(world: &mut World, pairs: &[[Id; 2]], point: &Value, generic: bool) -> Vec<Option<bool>> {
    let (mut symbols, mut functions): (_, Functions) = (Vec::new(), world.generic.clone());
    for (name, value) in point.as_object().unwrap() {
        let value = world.scalar(formula(value), &Scope::default());
        match functions.get_mut(name) {
            Some((_, body)) if generic => {
                let small = world.graph.add(Node::Number((1, 1 << 20).into()));
                let change = world.graph.add(Node::Product(small, *body));
                *body = world.graph.add(Node::Sum(vec![value, change]));
            }
            Some((_, body)) => *body = value,
            None => symbols.push((world.symbols[name], value)),
        }
    }
    let (point, mut done) = (world.graph.point(&symbols, generic), HashMap::new());
    let mut value = |id| {
        let instance = world.graph.instance(id, &functions, &mut done);
        world.graph.value(instance, &point)
    };
    pairs.iter().map(|&[a, b]| agree(&value(a), &value(b))).collect()
}

/// Whether MPFR agrees with the entry, unless the claim is about sets.
fn opinion(world: &mut World, claim: &Value, entry: &Value) -> Option<bool> {
    let evidence = entry["evidence"].get("components")?;
    let pairs = equations(world, &claim["asserts"])?;
    let is_open =
        claim["given"].is_null() && formulas(&claim["where"]).iter().all(|own| !own.to_string().contains("= "));
    let computed = formulas(&evidence["computed"]).iter().map(|value| world.scalar(value, &Scope::default()));
    let mut equal: Vec<_> = computed.zip(&pairs).map(|(computed, pair)| [pair[0], computed]).collect();
    equal.extend(pairs.iter().filter(|_| entry["verdict"] == "verified"));
    let mut agrees = agreement(world, &equal, &entry["point"], is_open).iter().all(|&own| own == Some(true));
    for differs in items(&evidence["differ"]) {
        agrees &= agreement(world, &[pairs[differs[0].as_u64()? as usize]], &differs[1], false) == [Some(false)];
    }
    world.graph.forget_values();
    Some(agrees)
}

/// The ids of the claims that were evaluated, each with whether MPFR agrees.
fn opinions(certificate: &Value) -> Vec<(String, bool)> {
    let (theories, mut worlds) = (theories(), HashMap::new());
    let judge = |entry: &Value| {
        let claim = certificate["statement"]["claims"].get(entry["claim"].as_u64()? as usize)?;
        let variant = claim["variant"].as_str().unwrap_or_default();
        let world = worlds.entry(variant).or_insert_with(|| world(certificate, variant, theories));
        Some((claim["id"].to_string(), opinion(world, claim, entry)?))
    };
    items(&certificate["proof"]["verdicts"]).iter().filter_map(judge).collect()
}

fn certificates() -> Vec<(String, Value)> {
    let folder = files::root().join("certificates");
    let read = |file| serde_json::from_str(&files::read(folder.join(file))).unwrap();
    files::files_under(&folder, "json").into_iter().map(|file| (file.display().to_string(), read(file))).collect()
}

#[test]
fn mpfr_agrees_with_every_verdict() {
    let (mut count, mut disagreements) = (0, Vec::new());
    for (name, certificate) in certificates() {
        let all = on_large_stack(|| opinions(&certificate));
        println!("{name}: {} claims", all.len());
        count += all.len();
        disagreements.extend(all.into_iter().filter(|own| !own.1).map(|own| format!("{name}: {}", own.0)));
    }
    println!("{count} claims in all");
    assert!(count > 500 && disagreements.is_empty(), "{disagreements:#?}");
}

#[test]
fn mpfr_disagrees_with_a_value_that_is_slightly_wrong() {
    for (name, mut certificate) in certificates().into_iter().take(2) {
        let before = on_large_stack(|| opinions(&certificate));
        assert!(before.iter().all(|own| own.1), "{name}: {before:?}");
        for entry in certificate["proof"]["verdicts"].as_array_mut().unwrap() {
            if let Some(value) = entry.pointer_mut("/evidence/components/computed/0") {
                *value = format!("{} + 1/10^20", value.as_str().unwrap()).into();
            }
        }
        assert!(on_large_stack(|| opinions(&certificate)).iter().any(|own| !own.1), "{name}");
    }
}
