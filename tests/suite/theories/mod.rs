//! No definition of the theories can be changed unnoticed. Each mutant of one must fail the type checker, or change the
//! recorded outcome of a probe.

#[path = "../../support/forged.rs"]
mod forged;
mod mutants;
mod probes;

use std::sync::LazyLock;

use anholon::standalone::on_large_stack;
use anholon_logic::prelude::*;
use anholon_theories::{BUILT_IN, Symmetry, Theories};

use crate::support::{assert_current, read};
use mutants::{Mutant, mutants, theories_with, without};
use probes::{Bench, Outcome, Probe, table};

/// No mutant of these may survive, and each of their symmetries must be proved. Of any other module, the tests only
/// print what is left to do.
const COVERED: &[&str] = &[
    "constraints",
    "core",
    "elementary",
    "extension",
    "frame",
    "inverse",
    "linear",
    "motion",
    "riemann",
    "variational",
    "wagner",
    "curvature",
    "first_order",
    "forms",
    "hamel",
    "lagrangian",
    "legendre",
    "quasi",
    "vectors",
    "brackets",
    "reduction",
    "search",
];
const PROBES: &str = "tests/suite/theories/probes.txt";
const EQUIVALENT: &str = "tests/suite/theories/equivalent.txt";
/// Each probe is small, since it may be run for hundreds of mutants.
const PATIENCE: usize = 2_000;

/// Each probe with its outcome under the built-in theories, the cheapest first.
static OUTCOMES: LazyLock<Vec<(Probe, Outcome)>> = LazyLock::new(|| {
    let run = |probe: Probe| (probe.run(&BUILT_IN, PATIENCE), probe);
    let mut all: Vec<_> =
        on_large_stack(|| table(read(PROBES).leak()).0.into_iter().map(run).map(|own| (own.1, own.0)).collect());
    all.sort_by_key(|own| own.1.work);
    all
});

fn definitions() -> impl Iterator<Item = (&'static Definition<'static>, &'static str)> {
    BUILT_IN.names().map(|(name, module)| (anholon_theories::definition(name).unwrap(), module))
}

#[test]
fn every_probe_has_its_recorded_outcome() {
    let mut lines: Vec<_> = read(PROBES).lines().map(|line| format!("{line}\n")).collect();
    for (probe, outcome) in OUTCOMES.iter() {
        assert!(outcome.work <= PATIENCE, "{} is too large for a probe", probe.formula);
        assert!(!outcome.text.contains("NaN"), "{} has no checksum", probe.formula);
        lines[probe.line] = format!("{} => {}\n", probe.formula, outcome.text);
    }
    assert_current(PROBES, &lines.concat());
}

/// What catches the mutant, if anything does.
fn catcher(definition: &Definition<'static>, mutant: &Mutant) -> Option<&'static str> {
    let theories = theories_with(definition.text, mutant);
    if theories.get(definition.name).unwrap().is_err() {
        return Some("the type checker");
    }
    let mut users = OUTCOMES.iter().filter(|own| own.1.used.contains(definition.text));
    users.any(|(probe, outcome)| probe.run(&theories, 10 * outcome.work + 20).text != outcome.text).then_some("a probe")
}

/// A `…` in the pattern stands for any text.
fn matches(pattern: &str, name: &str) -> bool {
    let Some((start, rest)) = pattern.split_once('…') else { return pattern == name };
    name.strip_prefix(start)
        .is_some_and(|tail| (0..=tail.len()).any(|at| tail.get(at..).is_some_and(|own| matches(rest, own))))
}

/// With `ANHOLON_THEORIES=all`, the mutants that are listed as equivalent are run too, and must survive, and so are those of
/// the modules that are not covered.
#[test]
fn every_mutant_of_a_definition_is_caught() {
    let (listed, is_whole) = (read(EQUIVALENT), std::env::var("ANHOLON_THEORIES").is_ok_and(|own| own == "all"));
    let patterns: Vec<_> = listed.lines().filter(|line| !line.is_empty() && !line.starts_with('#')).collect();
    let (mut tally, mut faults, mut needed) = (BTreeMap::<_, usize>::new(), Vec::new(), BTreeSet::<&&str>::new());
    for (definition, module) in definitions().filter(|own| is_whole || COVERED.contains(&own.1)) {
        for mutant in mutants(definition.name, definition.text) {
            let pattern = patterns.iter().find(|pattern| matches(pattern, &mutant.name));
            let caught =
                (is_whole || pattern.is_none()).then(|| on_large_stack(|| catcher(definition, &mutant))).flatten();
            needed.extend(pattern.filter(|_| caught.is_none()));
            let survival = if pattern.is_some() { "nothing, as equivalent" } else { "nothing" };
            *tally.entry((COVERED.contains(&module), caught.unwrap_or(survival))).or_default() += 1;
            match (caught, pattern) {
                (None, None) if COVERED.contains(&module) => faults.push(format!("survives: {}", mutant.name)),
                (None, None) => println!("in {module}, survives: {}", mutant.name),
                _ => {}
            }
        }
    }
    faults.extend(patterns.iter().filter(|own| !needed.contains(own)).map(|own| format!("no such survivor: {own}")));
    for ((is_covered, catcher), count) in tally {
        println!("{count} mutants of {} modules are caught by {catcher}", if is_covered { "covered" } else { "other" });
    }
    assert!(faults.is_empty(), "add a probe to {PROBES}, or a reason to {EQUIVALENT}:\n{}", faults.join("\n"));
}

/// Whether the array has a component off the diagonal that is not 0. It must have the symmetry.
fn shows_symmetry(
    bench: &Bench,
    theories: &Theories,
    call: &Expr,
    Symmetry { slots: [a, b], is_alternating }: Symmetry,
) -> bool {
    let mut session = bench.session(theories, Deadline::default());
    let Ok(array) = session.evaluate(call, &Env::THEORY) else { return false };
    let mut is_shown = false;
    for (place, item) in array.items.iter().enumerate() {
        let mut indices = indices_at(&array.axes, place);
        indices.swap(a, b);
        let other = &array.items[position_of(&array.axes, &indices)];
        let gap = session.ring.difference(item, &if is_alternating { other.negated() } else { other.clone() });
        assert!(gap.unwrap().is_zero(), "{call} lacks its symmetry at {indices:?}");
        is_shown |= indices[a] != indices[b] && !item.is_zero();
    }
    is_shown
}

/// The definition is evaluated without the clause, on systems with arbitrary functions. Its parameters are 0, 1 and 2.
#[test]
fn every_stated_symmetry_holds_without_its_clause() {
    let (benches, mut count) = (table(read(PROBES).leak()).1, 0);
    for (definition, module) in definitions() {
        let clauses = without(definition.text, &["symmetric ", "antisymmetric "]);
        for (clause, &symmetry) in clauses.iter().zip(&definition.clauses.unwrap().symmetries) {
            let theories = theories_with(definition.text, clause);
            assert!(
                theories.get(definition.name).unwrap().as_ref().unwrap().clauses.unwrap().symmetries.len()
                    < clauses.len()
            );
            let call = |n| Expr::call(definition.name, vec![Expr::integer(n); definition.parameters.len()]);
            let calls: Vec<_> = (0..if definition.parameters.is_empty() { 1 } else { 3 }).map(call).collect();
            let cases = benches.iter().flat_map(|bench| calls.iter().map(move |call| (bench, call)));
            let shown =
                on_large_stack(|| cases.filter(|own| shows_symmetry(own.0, &theories, own.1, symmetry)).count());
            println!("{} in {module}: shown in {shown} cases", definition.name);
            assert!(
                shown > 0 || !COVERED.contains(&module),
                "no system of {PROBES} shows the symmetry of {}",
                definition.name
            );
            count += usize::from(shown > 0);
        }
    }
    assert!(count >= 10);
}
