//! A verdict is about its statement alone: not about other claims, names, orders or threads.

use std::collections::BTreeMap;

use rayon::prelude::*;

use crate::plain::audited;
use crate::plain::statements::{Dice, Statement};
use crate::support::{Desk, Run, files_under, read, root};

/// `ANHOLON_REWRITES` sets another number.
const STATEMENTS: u64 = 12;
const CLAIMS: usize = 6;

/// The new names sort the other way round.
const SYMBOLS: [(&str, &str); 8] =
    [("x", "s"), ("y", "r"), ("z", "b"), ("a", "u"), ("m", "c"), ("f", "N"), ("g", "M"), ("h", "K")];
const DEFINITIONS: [(&str, &str); 6] = [
    ("whole", "all"),
    ("hiding", "masked"),
    ("swapped", "turned"),
    ("slope", "steep"),
    ("fixed", "pinned"),
    ("rate", "pace"),
];

fn renamed(text: &str, names: &[(&str, &str)]) -> String {
    let rename = |piece: &str| {
        let word = piece.trim_end_matches(|c: char| !c.is_ascii_alphanumeric());
        names.iter().find(|own| own.0 == word).map_or(piece.into(), |own| piece.replacen(word, own.1, 1))
    };
    text.split_inclusive(|c: char| !c.is_ascii_alphanumeric()).map(rename).collect()
}

/// By id. A claim that ran out of time has none.
fn verdicts(file: &str) -> BTreeMap<String, String> {
    let in_time = audited(file).into_iter().filter(|own| !own["message"].to_string().contains("time limit"));
    in_time.map(|own| (own["id"].to_string(), own["verdict"].to_string())).collect()
}

/// Files that say what the statement says, or a part of it.
fn rewrites(statement: &Statement, seed: u64) -> Vec<(&'static str, String)> {
    let (mut dice, mut other) = (Dice::new(seed), Statement::random(3 * seed + 3000, CLAIMS));
    let [mut shuffled, mut swapped, mut reordered, mut merged] = [(); 4].map(|()| statement.clone());
    dice.shuffle(&mut shuffled.claims);
    dice.shuffle(&mut shuffled.definitions);
    swapped.claims.iter_mut().for_each(|claim| claim.sides.reverse());
    while reordered.coordinates == statement.coordinates {
        dice.shuffle(&mut reordered.coordinates);
    }
    let formulas = other.claims.iter_mut().flat_map(|own| own.sides.iter_mut().chain(&mut own.restrictions));
    formulas
        .chain(other.definitions.iter_mut().flat_map(|own| [&mut own.0, &mut own.1]))
        .for_each(|own| *own = renamed(own, &DEFINITIONS));
    merged.definitions.extend(other.definitions);
    merged.claims = other.claims.into_iter().zip(merged.claims).flat_map(<[_; 2]>::from).collect();
    let whole = [("shuffled", shuffled), ("swapped", swapped), ("reordered", reordered), ("merged", merged)];
    let split = statement.claims.chunks(1).map(|claim| ("split", statement.with(claim)));
    let files = whole.into_iter().chain(split).map(|(how, own)| (how, own.file()));
    files.chain([("renamed", renamed(&statement.file(), &SYMBOLS))]).collect()
}

/// How many verdicts were compared, and those that changed.
fn changes(original: &str, rewrites: Vec<(&str, String)>) -> (usize, Vec<String>) {
    let (before, mut count, mut changes) = (verdicts(original), 0, Vec::new());
    for (how, file) in rewrites {
        for (id, after) in verdicts(&file).into_iter().filter(|own| before.contains_key(&own.0)) {
            count += 1;
            changes.extend(
                (before[&id] != after).then(|| format!("{id} is {}, and {after} when {how}:\n{file}", before[&id])),
            );
        }
    }
    (count, changes)
}

#[test]
fn no_rewriting_of_a_random_file_changes_a_verdict() {
    let count = std::env::var("ANHOLON_REWRITES").map_or(STATEMENTS, |count| count.parse().unwrap());
    let compare = |seed| {
        let statement = Statement::random(seed, CLAIMS);
        changes(&statement.file(), rewrites(&statement, seed))
    };
    let (counts, changes): (Vec<_>, Vec<_>) = (0..count).into_par_iter().map(compare).unzip();
    let (compared, changes) = (counts.iter().sum::<usize>(), changes.concat());
    println!("{count} statements: {compared} verdicts compared, {} changed", changes.len());
    assert!(changes.is_empty() && compared > 4 * CLAIMS * count as usize, "{}", changes.join("\n"));
}

/// These have frames, sets, variants and properties, which the random files have not.
#[test]
fn shuffling_and_splitting_the_examples_changes_no_verdict() {
    let (folder, mut dice) = (root().join("examples"), Dice::new(1));
    for name in files_under(&folder, "toml") {
        let original = read(folder.join(&name));
        let mut table: toml::Table = original.parse().unwrap();
        let mut claims = table["claim"].as_array().unwrap().clone();
        dice.shuffle(&mut claims);
        let part = |claims: &[toml::Value]| {
            table["claim"] = claims.to_vec().into();
            ("shuffled and split", table.to_string())
        };
        let (count, changes) = changes(&original, claims.chunks(claims.len().div_ceil(2)).map(part).collect());
        assert!(changes.is_empty() && count > 0, "{}", changes.join("\n"));
    }
}

#[test]
fn certificates_have_the_same_bytes_at_one_and_two_threads() {
    let random = (0..6).map(|seed| (format!("in/{seed}.toml"), Statement::random(seed, CLAIMS).file()));
    let frozen = ["nonholonomic", "rules", "variational"]
        .map(|name| (format!("in/{name}.toml"), read(format!("tests/format-1/{name}.toml"))));
    let files: Vec<_> = random.chain(frozen).collect();
    let desk = Desk::with(&files.iter().map(|own| (&own.0[..], &own.1[..])).collect::<Vec<_>>());
    let [one, two] = ["1", "2"].map(|threads| {
        let mut command = desk.command(&["audit", "in", "--format", "json", "--certificates", threads]);
        let (run, folder) = (Run::of(command.env("RAYON_NUM_THREADS", threads)), desk.path(threads));
        (run, files_under(&folder, "json").iter().map(|name| read(folder.join(name))).collect::<Vec<_>>())
    });
    assert!(one.1.len() == files.len() && one == two);
}
