//! Structural mutants of the committed certificates. Each is rejected, or still states only what is true.
//!
//! A mutant is one entry with its claim. Half are first made to state something false, and must be rejected whatever
//! is then done to the proof. The others keep their statement, so an accepted one must have the original verdict.

use anholon::standalone::{Expr, check, on_large_stack, read};
use anholon_statement::prelude::{Fault, FaultKind};
use quickcheck::{Arbitrary, Gen};
use serde_json::{Value, json};

use crate::committed;

/// `ANHOLON_MUTANTS` sets another number.
const MUTANTS: usize = 600;
/// Longer entries are slow to replay, and have no rule that the shorter ones lack.
const ENTRY_BYTES: usize = 6_000;

type Index = Vec<i64>;

struct Dice(Gen);

impl Dice {
    fn below(&mut self, bound: usize) -> usize {
        u32::arbitrary(&mut self.0) as usize % bound
    }

    fn pick<'t, T>(&mut self, items: &'t [T]) -> &'t T {
        &items[self.below(items.len())]
    }
}

/// Adds to a library's hints those of one more claim.
fn accumulate(all: &mut Value, new: &Value) {
    for (key, hints) in new.as_object().into_iter().flatten() {
        match (&mut all[key], hints.clone()) {
            (Value::Object(old), Value::Object(new)) => old.extend(new),
            (Value::Array(old), Value::Array(new)) if key == "factors" => old.extend(new),
            (old, new) => *old = new,
        }
    }
}

/// Each entry of a stated claim, as a certificate of its own in today's format, with all the hints of its library.
fn singles(json: &str) -> Vec<Value> {
    let mut whole = serde_json::to_value(on_large_stack(|| read(json)).unwrap()).unwrap();
    let (claims, entries) = (whole["statement"]["claims"].take(), whole["proof"]["verdicts"].take());
    whole["proof"]["remarks"] = json!([]);
    let (mut shared, mut variant) = (json!({}), &Value::Null);
    let single = |entry: &Value| {
        let claim = claims.get(entry["claim"].as_u64()? as usize);
        let own = claim.map_or(variant, |claim| &claim["variant"]);
        if std::mem::replace(&mut variant, own) != own || entry["setting"]["restart"] == true || entry["at"].is_object()
        {
            shared = json!({});
        }
        accumulate(&mut shared, &entry["setting"]["shared"]);
        let (mut single, mut entry) = (whole.clone(), entry.clone());
        single["statement"]["claims"] = json!([claim?]);
        (entry["claim"], entry["setting"]["shared"]) = (0.into(), shared.clone());
        single["proof"]["verdicts"] = json!([entry]);
        (entry.to_string().len() < ENTRY_BYTES).then_some(single)
    };
    entries.as_array().unwrap().iter().filter_map(single).collect()
}

/// An array of the quantity's shape that is 1 in this component, and 0 in the others.
fn unit(quantity: &str, index: &[i64]) -> String {
    let names: Vec<_> = (0..index.len()).map(|slot| format!("slot_{slot}")).collect();
    let one = names
        .iter()
        .zip(index)
        .fold("1".into(), |one: String, (name, number)| format!("if({name} = {number}, {one}, 0)"));
    if index.is_empty() { one } else { format!("table({0}, 0*({quantity})[{0}] + {one})", names.join(", ")) }
}

/// Makes the certificate state something false: the other verdict, or a printed value that calls for it. A value that was
/// right is changed in one of these components, and the result says whether it was.
fn falsify(certificate: &mut Value, components: &[Index], dice: &mut Dice) -> bool {
    let verified = certificate["proof"]["verdicts"][0]["verdict"] == "verified";
    // An array of a symbolic size has no numbered component to change.
    let has_sizes = certificate["statement"]["symbols"]["sizes"].is_object();
    let equal = certificate["statement"]["claims"][0]["asserts"].get_mut("equal");
    match equal.filter(|_| dice.below(3) > 0 && !has_sizes) {
        Some(equal) if !verified => equal["printed"] = equal["quantity"].clone(),
        Some(equal) => {
            let index = if components.is_empty() { &[] } else { &dice.pick(components)[..] };
            let [quantity, printed] = ["quantity", "printed"].map(|side| equal[side].as_str().unwrap());
            equal["printed"] = format!("({printed}) + {}", unit(quantity, index)).into();
            return true;
        }
        None => certificate["proof"]["verdicts"][0]["verdict"] = if verified { "refuted" } else { "verified" }.into(),
    }
    false
}

/// The JSON pointer of every value within this one.
fn pointers(value: &Value, path: String, all: &mut Vec<String>) {
    match value {
        Value::Array(items) => items.iter().enumerate().for_each(|(k, v)| pointers(v, format!("{path}/{k}"), all)),
        Value::Object(items) => items.iter().for_each(|(k, v)| pointers(v, format!("{path}/{k}"), all)),
        _ => {}
    }
    all.push(path);
}

/// Changes one place in the proof, perhaps to what the donor has in a like place.
fn mutate(certificate: &mut Value, donor: &Value, dice: &mut Dice) {
    let part = if dice.below(6) == 0 { "/proof" } else { "/proof/verdicts/0" };
    let [own, theirs] = [&*certificate, donor].map(|whole| {
        let mut all = Vec::new();
        pointers(whole.pointer(part).unwrap_or(&Value::Null), part.into(), &mut all);
        all
    });
    let path = dice.pick(&own);
    let like: Vec<_> = theirs.iter().filter(|other| other.rsplit('/').next() == path.rsplit('/').next()).collect();
    let Some(place) = certificate.pointer_mut(path) else { return };
    match place {
        _ if !like.is_empty() && dice.below(4) == 0 => {
            *place = donor.pointer(like[dice.below(like.len())]).unwrap().clone()
        }
        Value::String(text) => {
            let forms = ["0", "1", "-(#)", "(#) + 1", "2*(#)", "1/(#)", "(#)^2", "sqrt(#)", "abs(#)", "(#)/(#)", "pi"];
            let is_formula = text.parse::<Expr>().is_ok() && !path.ends_with("verdict");
            *text = if is_formula { dice.pick(&forms).replace('#', text) } else { "refuted".into() };
        }
        Value::Number(number) => *place = (number.as_u64().unwrap() + 2).saturating_sub(dice.below(4) as u64).into(),
        Value::Array(items) if !items.is_empty() => {
            let [i, j] = [(); 2].map(|()| dice.below(items.len()));
            match dice.below(4) {
                0 => items.insert(j, items[i].clone()),
                1 => items.swap(i, j),
                2 => items.truncate(i),
                _ => drop(items.remove(i)),
            }
        }
        Value::Object(items) if !items.is_empty() => {
            let key = items.keys().nth(dice.below(items.len())).unwrap().clone();
            items.remove(&key);
        }
        _ => {}
    }
}

/// The verdict that a certificate gives its claim, if any, and the indices of the claim's components.
fn verdict(certificate: &Value) -> Result<Option<(String, Vec<Index>)>, Fault> {
    let checked = on_large_stack(|| read(&certificate.to_string()).and_then(|certificate| check(&certificate)))?;
    let Some(theorem) = &checked.theorems[0] else { return Ok(None) };
    let indices = theorem.components.iter().map(|component| component.index.clone());
    Ok(Some((format!("{:?}", theorem.truth).to_lowercase(), indices.collect())))
}

#[test]
fn a_mutant_is_rejected_or_true() {
    let count = std::env::var("ANHOLON_MUTANTS").map_or(MUTANTS, |count| count.parse().unwrap());
    let files: Vec<_> = [committed("tests/format-1"), committed("certificates")]
        .concat()
        .iter()
        .map(|file| singles(&file.1))
        .filter(|all| !all.is_empty())
        .collect();
    let (mut dice, mut made, mut accepted) = (Dice(Gen::from_size_and_seed(100, 7)), 0, 0);
    let (mut honest, mut arrays) = (std::collections::HashMap::new(), 0);
    while made < count {
        let file = dice.pick(&files);
        let (original, donor) = (dice.pick(file), dice.pick(file));
        let (mut mutant, is_false) = (original.clone(), made % 2 == 0);
        let accept = || verdict(original).unwrap_or_else(|fault| panic!("{fault}: {original}")).unwrap().1;
        let components = honest.entry(std::ptr::from_ref(original)).or_insert_with(accept);
        if is_false && falsify(&mut mutant, components, &mut dice) && !components.is_empty() {
            let fault = verdict(&mutant).expect_err("a wrong component");
            assert!(fault.kind == FaultKind::Unproved && fault.message.contains("component"), "{fault}: {mutant}");
            arrays += 1;
        }
        let stated = mutant["proof"]["verdicts"][0]["verdict"].clone();
        for _ in 0..dice.below(3) + usize::from(!is_false) {
            mutate(&mut mutant, donor, &mut dice);
        }
        if mutant == *original {
            continue;
        }
        made += 1;
        if let Ok(Some((verdict, _))) = verdict(&mutant) {
            assert!((stated == verdict) != is_false, "a false certificate was accepted: {mutant}");
            accepted += 1;
        }
    }
    println!("{made} mutants: {} rejected, {accepted} accepted with the true verdict", made - accepted);
    println!("{arrays} had one wrong component in an array, and were rejected for its value");
    assert!(arrays > 0 && accepted > 0 && accepted < made / 2);
}
