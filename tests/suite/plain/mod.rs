//! Verdicts on random statements, held against a plain evaluator of docs/meaning.md. That evaluator shares no code
//! with anholon, not even the reader of formulas, and only computes both sides at a point.

mod evaluate;
mod mechanics;
mod number;
pub mod statements;
mod term;

use std::collections::BTreeMap;
use std::time::Duration;

use anholon::{Format, Options};
use rayon::prelude::*;
use serde_json::{Value, json};

use evaluate::{Evaluator, Point, Rule};
use mechanics::{ON_THE_CONSTRAINTS, System};
use number::{Missing, Number};
use statements::{Claim, Dice, FUNCTIONS, Statement};
use term::Term;

/// `ANHOLON_STATEMENTS` sets another number.
const STATEMENTS: u64 = 45;
const CLAIMS: usize = 8;
/// For each verified claim, points are drawn until this many were allowed, or this many were drawn.
const SAMPLES: [usize; 2] = [40, 400];
/// A search that takes longer leaves its claims undecided.
pub const PATIENCE: Duration = Duration::from_secs(10);

const SYMBOLS: [&str; 8] = ["x", "y", "z", "x_dot", "y_dot", "z_dot", "a", "m"];
/// Few values, so that factors and minors often vanish.
const VALUES: [f64; 8] = [0., 0., 1., 1., -1., -1., 2., 0.5];
/// Formulas for the arbitrary functions. Each `given` of the statements has solutions among them.
const INSTANCES: [[&str; 3]; 8] = [
    ["0", "0", "0"],
    ["exp(x)", "exp(2*x)", "x"],
    ["x", "x^2", "x*y"],
    ["-1", "1", "x^2 - y"],
    ["x^2", "x^2", "sqrt(2)*x^2"],
    ["x - 1", "0", "y"],
    ["0", "2", "2"],
    ["-exp(x)", "exp(x)", "x + y^3"],
];

type Tally = BTreeMap<&'static str, usize>;

/// One claim and what the report says of it.
struct Trial<'a> {
    evaluator: Evaluator<'a>,
    sides: &'a [Term; 2],
    /// The assumption, `where`, the listed conditions and the constraints.
    relations: &'a [Term],
    given: &'a [Term],
}

impl<'a> Trial<'a> {
    /// `given` must hold near the point too.
    fn allows(&self, point: &Point<'a>) -> Result<bool, Missing> {
        let near = |shift: [f64; 2]| {
            let mut near = point.clone();
            for (name, shift) in ["x", "y"].into_iter().zip(shift) {
                *near.symbol(name) = near.symbol(name).plus(&(shift / 64.).into());
            }
            near
        };
        let shifts = [[0., 0.], [1., 3.], [-3., -1.]];
        let given = self.given.iter().flat_map(|own| shifts.map(|shift| self.evaluator.holds(own, &near(shift))));
        let mut all = self.relations.iter().map(|own| self.evaluator.holds(own, point)).chain(given);
        all.find(|own| *own != Ok(true)).unwrap_or(Ok(true))
    }

    fn agrees(&self, point: &Point<'a>) -> Result<bool, Missing> {
        let [left, right] = self.sides.each_ref().map(|side| self.evaluator.at(side, point));
        Ok(left?.minus(&right?).real().rounded_sign()?.is_eq())
    }
}

fn draw<'a>(dice: &mut Dice, instances: &'a [[Rule; 3]]) -> Point<'a> {
    let value = |name| (name, Number::from(dice.pick(if name == "m" { &[1., 2.] } else { &VALUES })));
    let symbols = SYMBOLS.map(value).into();
    Point { symbols, functions: instances[dice.below(instances.len())].iter().collect(), level: 0 }
}

fn shown(point: &Point) -> String {
    let symbols = point.symbols.iter().map(|own| format!("{} = {}, ", own.0, own.1.real().middle));
    symbols.chain(point.functions.iter().map(|own| format!("{:?}, ", own.body))).collect()
}

fn texts(list: &Value) -> impl Iterator<Item = &str> {
    list.as_array().into_iter().flatten().map(|own| own.as_str().unwrap())
}

/// Holds a verdict against the meaning of its claim.
fn examine(
    statement: &Statement,
    claim: &Claim,
    found: &Value,
    dice: &mut Dice,
    tally: &mut Tally,
) -> Result<(), String> {
    let mut rules = statement.system.as_ref().map_or(Vec::new(), System::rules);
    rules.extend(statement.definitions.iter().map(|(head, body)| Rule::read(head, body)));
    let is_on = claim
        .sides
        .iter()
        .chain(&claim.restrictions)
        .any(|own| ON_THE_CONSTRAINTS.iter().any(|name| own.contains(name)));
    let constraint = statement.system.as_ref().and_then(|own| own.constraint).filter(|_| is_on);
    let mut relations: Vec<_> =
        constraint.iter().flat_map(|own| own.vanishing).map(|own| Term::read(&format!("{own} = 0"))).collect();
    relations.extend(
        texts(&found["conditions"])
            .chain(["m > 0"])
            .chain(claim.restrictions.iter().map(|own| &own[..]))
            .map(Term::read),
    );
    let (sides, given) = (
        claim.sides.each_ref().map(|own| Term::read(own)),
        Vec::from_iter(claim.given.iter().map(|own| Term::read(own))),
    );
    let trial = Trial { evaluator: Evaluator::new(&rules), sides: &sides, relations: &relations, given: &given };
    let instances = INSTANCES.map(|all| [0, 1, 2].map(|k| Rule::read(FUNCTIONS[k], all[k])));
    let mut count = |what| *tally.entry(what).or_default() += 1;
    if found["verdict"] == "verified" {
        let mut allowed = 0;
        for _ in 0..SAMPLES[1] {
            let point = draw(dice, &instances);
            match (allowed < SAMPLES[0] && trial.allows(&point) == Ok(true)).then(|| trial.agrees(&point)) {
                None | Some(Err(Missing::Unsure)) => continue,
                Some(Ok(true)) => allowed += 1,
                Some(Ok(false)) => return Err(format!("the sides differ at {}", shown(&point))),
                Some(Err(Missing::Undefined)) => return Err(format!("a side has no value at {}", shown(&point))),
            }
            count("points");
        }
        count(if allowed > 0 { "verified and sampled" } else { "verified with no sample" });
    } else if found["verdict"] == "refuted" {
        let given = found["counterexample"]["point"].as_object().unwrap();
        let formula = |name: &str| given.get(name).map(|own| own.as_str().unwrap());
        let symbols = SYMBOLS.map(|name| formula(name).map(Term::read));
        let functions = FUNCTIONS.map(|head| formula(&head[..1]).map(|body| Rule::read(head, body)));
        let mut is_sure = true;
        // What the counterexample leaves out may have any value.
        for _ in 0..4 {
            let mut point = draw(dice, &instances);
            for (place, formula) in symbols.iter().enumerate() {
                let value = formula.as_ref().map(|own| trial.evaluator.at(own, &point));
                is_sure &= value.as_ref().is_none_or(Result::is_ok);
                point.symbols[place].1 = value.and_then(Result::ok).unwrap_or(point.symbols[place].1.clone());
            }
            point.functions =
                point.functions.iter().zip(&functions).map(|(drawn, own)| own.as_ref().unwrap_or(drawn)).collect();
            match (trial.allows(&point), trial.agrees(&point)) {
                (Ok(true), Ok(false)) => {}
                _ if !is_sure => {}
                (Ok(false), _) => return Err(format!("the counterexample is not allowed: {}", shown(&point))),
                (Err(_), _) | (_, Err(Missing::Unsure)) => is_sure = false,
                (_, agrees) => return Err(format!("the counterexample is none, {agrees:?}: {}", shown(&point))),
            }
        }
        count(if is_sure { "refuted and confirmed" } else { "refuted within rounding" });
    } else {
        count(if found["verdict"] == "invalid" { "invalid" } else { "undecided" });
    }
    Ok(())
}

/// What the JSON report says of each claim. No proof of anholon's own may be rejected, and the certificate must replay.
pub fn audited(file: &str) -> Vec<Value> {
    let report =
        anholon::audit(file, &Options::default().timeout(PATIENCE)).unwrap_or_else(|error| panic!("{error}\n{file}"));
    anholon::check_against(&report.certificate(), file).unwrap_or_else(|error| panic!("{error}\n{file}"));
    let json: Value = serde_json::from_str(&report.render(Format::Json)).unwrap();
    json["audits"][0]["claims"].as_array().unwrap().clone()
}

/// A random statement, and then one that claims the value which anholon gave for each refuted quantity.
fn faults(seed: u64) -> (Vec<String>, Tally) {
    let (mut statement, mut dice, mut tally, mut faults) =
        (Statement::random(seed, CLAIMS), Dice::new(seed), Tally::new(), Vec::new());
    for _ in 0..2 {
        let mut corrected = Vec::new();
        for (claim, found) in statement.claims.iter().zip(audited(&statement.file())) {
            if let Err(why) = examine(&statement, claim, &found, &mut dice, &mut tally) {
                faults.push(format!("{why}\n{}{found}\n", statement.with(std::slice::from_ref(claim)).file()));
            }
            if let Some(value) =
                found["computed"].as_str().filter(|own| found["verdict"] == "refuted" && own.len() < 400)
            {
                corrected.push(Claim { sides: [claim.sides[0].clone(), value.into()], ..claim.clone() });
            }
        }
        if corrected.is_empty() {
            break;
        }
        statement.claims = corrected;
    }
    (faults, tally)
}

#[test]
fn every_verdict_is_true_by_the_meaning_of_its_statement() {
    let count = std::env::var("ANHOLON_STATEMENTS").map_or(STATEMENTS, |count| count.parse().unwrap());
    let (faults, tallies): (Vec<_>, Vec<_>) = (0..count).into_par_iter().map(faults).unzip();
    let mut tally = Tally::new();
    tallies.into_iter().flatten().for_each(|(what, count)| *tally.entry(what).or_default() += count);
    println!("{count} statements: {tally:?}");
    assert!(faults.concat().is_empty(), "{}", faults.concat().join("\n"));
    assert!(tally["verified and sampled"] > 3 * count as usize && tally["refuted and confirmed"] > 2 * count as usize);
}

/// Each of these verdicts is wrong, and all but the last were once given.
#[test]
fn the_plain_evaluator_objects_to_wrong_verdicts() {
    let verified = || json!({"verdict": "verified"});
    let refuted = |point| json!({"verdict": "refuted", "counterexample": {"point": point}});
    let off_the_edge = json!({"z": "1", "x_dot": "1", "y_dot": "1", "z_dot": "1"});
    for (constraint, quantity, printed, restriction, found, why) in [
        ("", "abs(y)", "y", "sqrt(x^2*y) = 0", verified(), "the sides differ"),
        ("", "slope(y)", "0", "m > 0", verified(), "the sides differ"),
        ("", "sum(w in [x, y], w^2)", "5", "m > 0", verified(), "the sides differ"),
        ("x*y_dot", "distribution_rank", "2", "x = 0", verified(), "the sides differ"),
        ("x*y_dot", "distribution_rank", "3", "x = 0", refuted(json!({"x": "0"})), "is none"),
        (
            "cos(z)*y_dot - sin(z)*x_dot",
            "motion_derivative(y_dot)",
            "x_dot*z_dot",
            "m > 0",
            refuted(off_the_edge),
            "not allowed",
        ),
        ("", "x*diff(abs(x), x)", "abs(x)", "m > 0", verified(), "no value"),
    ] {
        let claim = Claim {
            id: "c".into(),
            sides: [quantity.into(), printed.into()],
            restrictions: vec![restriction.into()],
            given: Vec::new(),
        };
        let mut statement = Statement::random(2, 0);
        statement.system.as_mut().unwrap().constraint =
            statements::CONSTRAINTS.iter().copied().find(|own| own.written == constraint);
        statement.definitions.push(("slope(x)".into(), "diff(f(x), x)".into()));
        let objection = examine(&statement, &claim, &found, &mut Dice::new(0), &mut Tally::new());
        assert!(objection.as_ref().is_err_and(|own| own.contains(why)), "{quantity}: {objection:?}");
    }
}
