//! From a certificate to MPFR's opinion of each of its verdicts.

use std::collections::HashMap;
use std::panic::{AssertUnwindSafe, catch_unwind};

use anholon::standalone::{Expr, Relation};
use anholon_theories::{BUILT_IN, Kind, definitions};
use serde_json::Value;

use crate::arrays::tuples;
use crate::clauses::{Needs, States};
use crate::formulas::{Scope, World};
use crate::graph::{Functions, Id, Node, agree};
use crate::{Stop, formula, formulas, items};

fn world<'a>(statement: &'a Value, name: &str) -> World<'a> {
    let (declared, variant, mut world) = (&statement["symbols"], &statement["variants"][name], World::default());
    let names = |list: &Value| items(list).iter().map(|name| name.as_str().unwrap().to_owned()).collect::<Vec<_>>();
    let dotted = |dots| names(&declared["coordinates"]).iter().map(|name| format!("{name}_{dots}")).collect();
    let time = declared["time"].as_str().map(String::from).into_iter().collect();
    let kinds = ["parameters", "coordinates", "state"].map(|kind| (kind, names(&declared[kind])));
    let families = items(&declared["families"]).iter().map(|own| (own[0].as_str().unwrap(), names(&own[1])));
    let others = [("time", time), ("rates", dotted("dot")), ("second_rates", dotted("ddot"))];
    for (kind, names) in kinds.into_iter().chain(families).chain(others) {
        let symbols: Vec<_> = names.iter().map(|name| world.graph.symbol(name)).collect();
        world.symbols.extend(names.into_iter().zip(symbols.iter().copied()));
        world.lists.insert(kind, symbols);
    }
    for (key, entry) in [statement, variant].into_iter().filter_map(|own| own["system"].as_object()).flatten() {
        world.system.insert(key, formula(entry));
    }
    for (new, old) in [("metric", "kinetic_energy"), ("kinetic_energy", "metric"), ("constraints", "dependent")] {
        if !variant["system"][new].is_null() && variant["system"][old].is_null() {
            world.system.remove(old);
        }
    }
    world.user =
        [statement, variant].into_iter().flat_map(|own| definitions(formulas(&own["define"])).unwrap()).collect();
    world.overrides = definitions(formulas(&variant["quantities"])).unwrap();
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

/// The two sides of each equation of a claim, in order.
fn equations(world: &mut World, asserts: &Value, is_verified: bool) -> Vec<[Id; 2]> {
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
        return kept.map(|(place, _)| [0, 1].map(|side| sides[side].items[place])).collect();
    }
    let entered = asserts.get("holds").and_then(|holds| world.enter(formula(holds), &user));
    let Some((Kind::Property(property), inner)) = entered.map(|own| (own.0.kind(), own.1)) else {
        Stop::unknown("this kind of claim")
    };
    for value in property.regular.iter().filter(|_| is_verified) {
        let value = world.scalar(value, &inner);
        world.require(Relation::NotEqual, [value, zero]);
    }
    let values = property.zeros.iter().flat_map(|part| world.evaluate(part.children()[1], &inner).items);
    values.map(|item| [item, zero]).collect()
}

/// Whether each pair agrees at the point, which must be a state and meet all that is needed. With `generic`, the point is
/// first moved a little and the functions are changed.
fn agreement(world: &mut World, pairs: &[[Id; 2]], states: &States, point: &Value, generic: bool) -> Vec<Option<bool>> {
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
            None => symbols.push((world.graph.symbol(name), value)),
        }
    }
    let zero = world.graph.integer(0);
    let mut on_space: Vec<_> = states.equations.iter().map(|&equation| [equation, zero]).collect();
    for (place, chart) in states.charts.iter().enumerate().filter(|_| !generic) {
        for (symbol, value) in chart {
            let later = &states.charts[place + 1..];
            let value = later.iter().fold(*value, |value, chart| world.graph.add(Node::At(value, chart.clone())));
            on_space.extend(symbols.iter().find(|own| own.0 == *symbol).map(|own| [own.1, value]));
        }
    }
    let needed = world.graph.add(Node::Sum(world.needs.tests.clone()));
    let (point, mut done) = (world.graph.point(&symbols, generic), HashMap::new());
    let mut value = |id| {
        let instance = world.graph.instance(id, &functions, &mut done);
        world.graph.value(instance, &point)
    };
    demand(value(needed).is_zero(), "an obligation, a hypothesis or a condition fails at the point");
    demand(on_space.iter().all(|&[a, b]| agree(&value(a), &value(b)) == Some(true)), "the point is not a state");
    pairs.iter().map(|&[a, b]| agree(&value(a), &value(b))).collect()
}

fn demand(holds: bool, otherwise: &str) {
    if !holds {
        Stop::disagree(otherwise);
    }
}

fn judge(world: &mut World, claim: &Value, entry: &Value, assumed: &Value) {
    let Some(evidence) = entry["evidence"].get("components") else {
        Stop::unknown("evidence that is not by components")
    };
    let (user, is_verified) = (Scope::default(), entry["verdict"] == "verified");
    world.needs = Needs::default();
    world.needs.spaces.extend(BUILT_IN.spaces().iter().filter(|&&space| claim["on"] == space));
    let mut all = equations(world, &claim["asserts"], is_verified).concat();
    let (count, mut is_open) = (all.len(), true);
    all.extend(formulas(&evidence["computed"]).iter().map(|value| world.scalar(value, &user)));
    let stated = all.len();
    for premise in [assumed, &claim["where"], &claim["given"], &entry["conditions"]].into_iter().flat_map(formulas) {
        let &Expr::Relation(relation, ..) = premise else { Stop::unknown("this kind of hypothesis") };
        is_open &= matches!(relation, Relation::NotEqual | Relation::Less | Relation::Greater);
        for pair in world.sides(premise, &user) {
            world.require(relation, pair);
            all.extend(pair);
        }
    }
    let states = world.restrict(&mut all);
    let pairs = all[..count].as_chunks::<2>().0;
    let mut equal: Vec<_> = all[count..stated].iter().zip(pairs).map(|(&computed, pair)| [pair[0], computed]).collect();
    equal.extend(pairs.iter().filter(|_| is_verified));
    let is_moved = is_open && states.equations.is_empty();
    let agrees = agreement(world, &equal, &states, &entry["point"], is_moved);
    demand(agrees.iter().all(|&own| own == Some(true)), "a value differs");
    for differs in items(&evidence["differ"]) {
        let pair = pairs[differs[0].as_u64().unwrap() as usize];
        demand(agreement(world, &[pair], &states, &differs[1], false) == [Some(false)], "a counterexample is none");
    }
}

fn found(hints: &Value) -> impl Iterator<Item = (&str, &Expr)> {
    hints["found"].as_object().into_iter().flatten().map(|(key, witness)| (&key[..], formula(witness)))
}

/// The id of each claim that has a verdict, and whether MPFR agrees with it.
pub fn opinions(certificate: &Value) -> Vec<(String, Result<(), Stop>)> {
    let (statement, mut all) = (&certificate["statement"], Vec::new());
    let claims: Vec<_> = items(&statement["claims"]).iter().chain(items(&certificate["proof"]["remarks"])).collect();
    let claim = |entry: &Value| claims[entry["claim"].as_u64().unwrap() as usize];
    let known = ["coordinates", "parameters", "time", "families", "state", "functions", "assume"];
    if let Some(key) = statement["symbols"].as_object().unwrap().keys().find(|key| !known.contains(&&key[..])) {
        let skipped = |entry| (claim(entry)["id"].to_string(), Err(Stop::Unknown(key.clone())));
        return items(&certificate["proof"]["verdicts"]).iter().map(skipped).collect();
    }
    let share_a_library =
        |a: &Value, b: &Value| claim(a)["variant"] == claim(b)["variant"] && b["setting"]["restart"] != true;
    for entries in items(&certificate["proof"]["verdicts"]).chunk_by(share_a_library) {
        let world = &mut world(statement, claim(&entries[0])["variant"].as_str().unwrap_or_default());
        let shared: Vec<_> = entries.iter().flat_map(|entry| found(&entry["setting"]["shared"])).collect();
        for entry in entries {
            world.witnesses.given = found(&entry["setting"]["own"]).chain(shared.iter().copied()).collect();
            let opinion = loop {
                let work = AssertUnwindSafe(|| judge(world, claim(entry), entry, &statement["symbols"]["assume"]));
                let crash = || Stop::Disagrees("the evaluator panicked".into());
                let opinion = catch_unwind(work).map_err(|stop| stop.downcast().map_or_else(|_| crash(), |stop| *stop));
                if !world.tries_again(matches!(opinion, Err(Stop::Disagrees(_)))) {
                    break opinion;
                }
            };
            all.push((claim(entry)["id"].to_string(), opinion));
            world.graph.forget_values();
        }
    }
    all
}
