//! Runs the forged certificates of forgeries.txt, forged-choices.txt and forged-searches.txt.

use std::collections::BTreeMap;

use anholon::standalone::{on_large_stack, read};
use anholon_logic::prelude::{Certificate, Ring, Session, World};
use serde_json::{Value, json};

use crate::forged::forge;
use crate::replay;

#[derive(Default)]
struct Forgery<'a> {
    parts: BTreeMap<&'a str, &'a str>,
    verdict: &'a str,
}

impl Forgery<'_> {
    fn list(&self, key: &str) -> Vec<&str> {
        self.parts.get(key).into_iter().flat_map(|text| text.split("; ")).filter(|item| !item.is_empty()).collect()
    }

    fn json(&self, key: &str, default: Value) -> Value {
        self.parts.get(key).map_or(default, |text| serde_json::from_str(text).expect(text))
    }

    fn certificate(&self) -> Value {
        let asserts = match self.parts["claim"].split_once(" == ") {
            Some((left, right)) => {
                json!({"equal": {"quantity": left, "printed": right, "except": self.list("except")}})
            }
            None => json!({"holds": self.parts["claim"]}),
        };
        let point: BTreeMap<_, _> =
            self.list(self.verdict).iter().map(|pair| pair.split_once(" = ").unwrap()).collect();
        let mut entry = json!({
            "claim": 0, "verdict": self.verdict, "point": point, "conditions": self.list("conditions"),
            "prelude": self.json("prelude", json!([])), "sets": self.json("sets", json!([])),
            "evidence": self.json("evidence", json!({"components": {}})),
        });
        overlay(&mut entry, self.json("entry", json!({})));
        let mut certificate = json!({
            "format": 1,
            "statement": {
                "symbols": {
                    "coordinates": ["x", "y"], "state": ["x", "y"], "parameters": ["a"], "functions": ["f(x, y)"],
                    "assume": self.list("assume"),
                },
                "system": self.json("system", json!({})),
                "define": self.list("define"),
                "claims": [{"id": "c", "asserts": asserts, "where": self.list("where"), "given": self.list("given")}],
            },
            "proof": {"hints": self.json("hints", json!({})), "found": self.json("found", json!({})), "verdicts": [entry]},
        });
        if self.parts.contains_key("variant") {
            certificate["statement"]["variants"]["v"] = self.json("variant", json!({}));
            certificate["statement"]["claims"][0]["variant"] = "v".into();
        }
        overlay(&mut certificate, self.json("certificate", json!({})));
        certificate
    }

    fn with_symbolic_sizes(&self) -> Value {
        let mut certificate = self.certificate();
        let mut entry = certificate["proof"]["verdicts"][0].take();
        entry["at"] = self.json("at", json!({}));
        certificate["proof"] = json!({"verdicts": [entry]});
        let symbols = json!({
            "coordinates": ["q"], "state": ["q"], "functions": ["f(q)", "X(q)", "g(q)", "w(q)"],
            "sizes": {
                "names": ["n"], "shapes": {"q": ["n"], "X": ["n"], "g": ["n", "n"], "w": ["n", "n"]},
                "symmetries": ["g[i,j] = g[j,i]", "w[i,j] = -w[j,i]"],
            },
        });
        overlay(
            &mut certificate,
            json!({"format": 2, "theories": anholon_theories::VERSION, "statement": {"symbols": symbols}}),
        );
        overlay(&mut certificate["statement"]["symbols"], self.json("symbols", json!({})));
        overlay(&mut certificate["statement"]["symbols"]["sizes"], self.json("sizes", json!({})));
        certificate
    }

    /// The certificate in today's format, if the forgery is of a part that only that has. Each key of `witnesses`
    /// replaces the honest witnesses whose keys start with it.
    fn text(&self) -> String {
        if self.parts.contains_key("forged") {
            return on_large_stack(|| self.with_forged_witnesses());
        }
        if self.parts.contains_key("at") {
            return self.with_symbolic_sizes().to_string();
        }
        let old = self.certificate().to_string();
        if !["witnesses", "today", "today's claim", "today's entry"].iter().any(|key| self.parts.contains_key(key)) {
            return old;
        }
        let mut new = serde_json::to_value(read(&old).unwrap()).unwrap();
        for (kind, forged) in self.json("witnesses", json!({})).as_object().unwrap() {
            let found = new["proof"]["verdicts"][0]["setting"]["shared"]["found"].as_object_mut().expect(kind);
            let replaced = found.iter_mut().filter(|own| own.0.starts_with(kind)).map(|own| *own.1 = forged.clone());
            assert!(replaced.count() > 0, "no {kind} is asked for");
        }
        overlay(&mut new["statement"]["claims"][0], self.json("today's claim", json!({})));
        overlay(&mut new["proof"]["verdicts"][0], self.json("today's entry", json!({})));
        overlay(&mut new, self.json("today", json!({})));
        new.to_string()
    }

    /// The certificate in today's format, with nothing added by the upgrader, and with the witnesses that the claim asks
    /// for if some of them are forged.
    fn with_forged_witnesses(&self) -> String {
        let mut old = self.certificate();
        let mut entries = std::mem::replace(&mut old["proof"]["verdicts"], json!([]));
        let mut new = serde_json::to_value(read(&old.to_string()).unwrap()).unwrap();
        overlay(&mut new["statement"]["claims"][0], self.json("today's claim", json!({})));
        let Certificate { statement, .. } = serde_json::from_value(new.clone()).unwrap();
        let world = World::new(&statement, &anholon_theories::BUILT_IN, statement.claims[0].variant.as_deref());
        let mut session = Session::new(world.unwrap(), Ring::default()).unwrap();
        forge(&mut session, serde_json::from_value(self.json("forged", json!({}))).unwrap());
        // A fault here is the kernel's to report.
        drop(session.pose(&statement.claims[0]));
        entries[0]["setting"]["shared"]["found"] = json!(session.found);
        overlay(&mut entries[0], self.json("today's entry", json!({})));
        new["proof"]["verdicts"] = entries;
        overlay(&mut new, self.json("today", json!({})));
        new.to_string()
    }
}

fn overlay(base: &mut Value, changes: Value) {
    match changes {
        Value::Object(changes) => changes.into_iter().for_each(|(key, change)| overlay(&mut base[key], change)),
        _ => *base = changes,
    }
}

fn run(table: &str, least: usize) {
    let (mut forgery, mut wrong, mut rejected) = (Forgery::default(), Vec::new(), 0);
    for (number, line) in (1..).zip(table.lines()).filter(|line| !line.1.starts_with('#')) {
        let (key, value) = line.split_once(':').map_or((line, ""), |(key, value)| (key, value.trim()));
        match key {
            "" => forgery = Forgery::default(),
            "accepted" | "rejected" => match (key, replay(&forgery.text())) {
                ("accepted", Ok(shown)) if shown.contains(value) => {}
                ("rejected", Err(why)) if why.contains(value) => rejected += 1,
                (_, result) => {
                    wrong.push(format!("line {number}: {}", result.map_or_else(|why| why, |_| "accepted".into())))
                }
            },
            _ => {
                forgery.verdict = if matches!(key, "verified" | "refuted") { key } else { forgery.verdict };
                forgery.parts.insert(key, value);
            }
        }
    }
    assert!(wrong.is_empty() && rejected > least, "{}", wrong.join("\n"));
    println!("{rejected} are rejected, and {} accepted", table.matches("\naccepted").count());
}

#[test]
fn forgeries_are_rejected_for_the_right_reason() {
    run(include_str!("forgeries.txt"), 100);
}

#[test]
fn forged_choices_are_rejected_for_the_right_reason() {
    run(include_str!("forged-choices.txt"), 80);
}

#[test]
fn forged_searches_are_rejected_for_the_right_reason() {
    run(include_str!("forged-searches.txt"), 12);
}
