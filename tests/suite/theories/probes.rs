//! The table of probes.txt, and the outcome of a probe under any theories.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use anholon_logic::prelude::*;
use anholon_scout::render::Render;
use anholon_theories::{BUILT_IN, Theories};
use serde_json::json;

use super::forged::forge;

/// A longer formula is recorded by a number.
const SHOWN: usize = 90;

/// A small system, and the witnesses that are forged for it.
#[derive(Clone, Default)]
pub struct Bench {
    statement: Statement,
    forged: BTreeMap<String, Expr>,
}

pub struct Probe {
    /// Its place among the lines of the table.
    pub line: usize,
    pub formula: &'static str,

    bench: Bench,
}

pub struct Outcome {
    pub text: String,
    /// The text of each definition that was evaluated.
    pub used: BTreeSet<&'static str>,
    /// How often the deadline was looked at, which measures work in the same way on every machine.
    pub work: usize,
}

fn formula(text: &str) -> Expr {
    text.parse().unwrap_or_else(|fault| panic!("{text}: {fault}"))
}

impl Bench {
    fn set(&mut self, key: &str, value: &str) {
        let (symbols, names) = (&mut self.statement.symbols, value.split(", ").map(String::from));
        match key {
            "coordinates" => {
                *symbols = Symbols {
                    coordinates: names.collect(),
                    parameters: vec!["a".into(), "s".into()],
                    ..Symbols::default()
                };
                let numbered =
                    |letter| (1..=symbols.coordinates.len()).map(|place| format!("{letter}_{place}")).collect();
                let covectors =
                    ["mu", "nu"].iter().flat_map(|mu| symbols.coordinates.iter().map(move |x| format!("{mu}_{x}")));
                let families =
                    [("velocities", numbered("v")), ("adjoints", numbered("p")), ("covectors", covectors.collect())];
                symbols.families = families.map(|(kind, names)| (kind.into(), names)).into();
                symbols.state.clone_from(&symbols.coordinates);
            }
            "time" => symbols.time = Some(value.into()),
            "override" => self.statement.variants.entry("v".into()).or_default().quantities.push(formula(value)),
            "functions" => symbols.functions = value.split("; ").map(formula).collect(),
            _ if let Some(kind) = key.strip_prefix("names of ") => {
                symbols.families.retain(|own| own.0 != kind);
                symbols.families.push((kind.into(), names.filter(|name| !name.is_empty()).collect()));
                // As in an audit file, the state has those that are named, and not the spare ones like `v_1`.
                let framed = symbols.families.iter().filter(|own| own.0 == "velocities" || own.0 == "adjoints");
                let named = framed.flat_map(|own| &own.1).filter(|name| !name.contains('_'));
                symbols.state = symbols.coordinates.iter().chain(named).cloned().collect();
            }
            _ => {
                let (table, key) =
                    key.strip_prefix("found ").map_or((&mut self.statement.system, key), |key| (&mut self.forged, key));
                table.remove(key);
                table.extend((!value.is_empty()).then(|| (key.into(), formula(value))));
            }
        }
    }

    pub fn session<'a>(&'a self, theories: &'a Theories, deadline: Deadline) -> Session<'a> {
        let mut ring = Ring::default();
        ring.meter.deadline = deadline;
        let mut session =
            World::new(&self.statement, theories, self.statement.variants.keys().next().map(|name| &name[..]))
                .and_then(|world| Session::new(world, ring))
                .unwrap();
        forge(&mut session, self.forged.clone());
        session
    }
}

/// The probes, and the systems on which symmetries are proved.
pub fn table(text: &'static str) -> (Vec<Probe>, Vec<Bench>) {
    let (mut bench, mut probes, mut general) = (Bench::default(), Vec::new(), Vec::new());
    for (line, text) in text.lines().enumerate().filter(|own| !own.1.starts_with('#')) {
        match (text.split_once(" =>"), text.split_once(':')) {
            (Some((formula, _)), _) => probes.push(Probe { line, formula, bench: bench.clone() }),
            (_, Some((key, value))) => bench.set(key, value.trim()),
            _ if text == "proves symmetries" => general.push(bench.clone()),
            _ if text.is_empty() => bench = Bench::default(),
            _ => panic!("{text:?} is neither an entry nor a probe"),
        }
    }
    (probes, general)
}

/// Σ √k times the k-th value, where each symbol has a value between 0 and 1 that only its name decides.
fn checksum(session: &mut Session, values: &[Scalar]) -> Result<f64> {
    let mut point = Vec::new();
    for symbol in session.symbols_in(values) {
        let name = session.ring.generator(symbol).as_call().0;
        let number = name.bytes().fold(0, |sum, letter| (7 * sum + i64::from(letter)) % 29);
        point.push((symbol, session.ring.ratio(Int::Word(number + 1), Int::Word(32))?));
    }
    let (mut point, mut sum) = (Substitution::of(point), 0.);
    for (k, value) in (1..).zip(values) {
        let value = session.ring.substitute(&value.bare(), &mut point)?;
        sum += f64::from(k).sqrt() * session.ring.approximate(&value).unwrap_or(f64::NAN);
    }
    Ok(sum)
}

fn described(session: &mut Session, values: &[Scalar]) -> String {
    let is_small = values.iter().map(|value| value.numerator.terms().len()).sum::<usize>() < SHOWN / 3;
    let formulas = values.iter().filter(|_| is_small).map(|value| session.ring.render(value).to_string());
    let text = formulas.collect::<Vec<_>>().join(", ");
    if is_small && text.len() <= SHOWN {
        return text;
    }
    format!("{} with checksum {:.6e}", values.len(), checksum(session, values).unwrap_or(f64::NAN))
}

/// The values of a formula, or what must be 0 for a property; then the conditions, and the spaces that it is on.
/// Of a definition that users cannot name, only the values.
fn posed(session: &mut Session, text: &str) -> Result<String> {
    let quantity = formula(text);
    if quantity.as_call().is_some_and(|call| BUILT_IN.get(call.0).is_some() && !BUILT_IN.is_public(call.0)) {
        return session.evaluate(&quantity, &Env::THEORY).map(|value| described(session, &value.items));
    }
    let is_property =
        quantity.as_call().and_then(|call| BUILT_IN.get(call.0)?.as_ref().ok()).is_some_and(Definition::is_property);
    let asserts =
        if is_property { json!({"holds": text}) } else { json!({"equal": {"quantity": text, "printed": "0"}}) };
    let problem = session.pose(
        &serde_json::from_value(json!({"id": "", "variant": session.world.variant, "asserts": asserts})).unwrap(),
    )?;
    let Goal::Equal(all) = &problem.goal else { panic!("{text} is about sets") };
    session.ring.known.clear();
    let values: Vec<_> = all.equations.iter().map(|own| &own.quantity).chain(&all.regular).cloned().collect();
    let (mut outcome, mut conditions) = (described(session, &values), BTreeSet::new());
    for own in session.ring.open_conditions(&problem.conditions)? {
        let text = session.ring.render_condition(&own.poly, own.signs).to_string();
        conditions.insert(if text.len() <= SHOWN / 2 {
            text
        } else {
            format!("one of {} terms", own.poly.terms().len())
        });
    }
    outcome.extend(conditions.iter().map(|own| format!("; if {own}")));
    outcome.extend((problem.conditions.marks & NARROWED != 0 && !conditions.is_empty()).then_some("; narrowed"));
    outcome.extend(
        all.lemmas.iter().map(|own| format!("; by {own}")).chain(all.sufficient.then(|| "; sufficient".into())),
    );
    outcome.extend(problem.spaces.iter().map(|own| format!("; on {own}")));
    if !problem.facts.zeros.is_empty() {
        outcome += &format!("; where these are 0: {}", described(session, &problem.facts.zeros));
    }
    for matrix in &problem.regular {
        outcome += &format!("; where this is regular: {}", described(session, &matrix.items));
    }
    Ok(outcome)
}

impl Probe {
    /// It gives up after this much work.
    pub fn run(&self, theories: &Theories, patience: usize) -> Outcome {
        let looks = Arc::new(AtomicUsize::new(0));
        let counter = looks.clone();
        let deadline = Deadline::when(move || counter.fetch_add(1, Ordering::Relaxed) > patience);
        let mut session = self.bench.session(theories, deadline);
        let text = posed(&mut session, self.formula).unwrap_or_else(|fault| format!("refused: {}", fault.message));
        Outcome { text, used: session.used, work: looks.load(Ordering::Relaxed) }
    }
}
