//! `where` on a set at which a minor, a denominator or a radicand may be 0, against the quantity computed afresh there.
//!
//! The set is a value of the parameter `a`, so that putting that value into the file is the same as restricting to it,
//! whatever derivatives the quantity takes.

use anholon::Options;
use rayon::prelude::*;

use crate::plain::statements::Dice;
use crate::plain::{PATIENCE, audited};
use crate::support::decide;

/// `ANHOLON_DEGENERATE` sets another number.
const SYSTEMS: u64 = 48;

/// What each `#` may become. At a = 0 or a = 1, most are 0, have no value, or lose a variable.
const COEFFICIENTS: &[&str] = &[
    "@",
    "@ - 1",
    "@*x",
    "@*y + 1",
    "@^2 - @",
    "1/@",
    "y/(@ - 1)",
    "sqrt(@)",
    "sqrt(@^2)*y",
    "x + @*y",
    "1",
    "y",
    "x",
];

/// A system, and quantities of it that depend on no choice of a frame.
const FAMILIES: &[(&str, &[&str])] = &[
    ("[define]\nM = '[[#, #, 1], [#, x, #]]'\nN = '[[#, 1], [#, #]]'", &["rank(M)", "rank(N)", "inverse(N)", "det(N)"]),
    (
        "constraints = ['#*y_dot + #*z_dot']",
        &["distribution_rank", "flag_ranks", "growth_vector", "nonholonomicity_degree"],
    ),
    ("constraints = ['z_dot = #*x_dot']", &["flag_ranks", "nonholonomicity_degree", "on_constraints(z_dot)"]),
    ("constraints = ['#*y_dot + z_dot', '#*x_dot + #*z_dot']", &["distribution_rank", "flag_ranks"]),
    (
        "metric = '[[#, 0, 0], [0, #, 0], [0, 0, 1]]'",
        &["scalar_curvature", "christoffel", "inverse_metric", "riemann[1,1,1,1]"],
    ),
    (
        "kinetic_energy = '#*x_dot^2 + y_dot^2 + z_dot^2'\npotential = 'z'\nconstraints = ['z_dot = #*x_dot']",
        &["acceleration", "constraint_multipliers", "motion_derivative(y)"],
    ),
    (
        "kinetic_energy = 'x_dot^2 + y_dot^2 + z_dot^2'\npotential = 'z'\nconstraints = ['#*x*z_dot + #*y*y_dot']",
        &["acceleration", "constraint_multipliers"],
    ),
    (
        "metric = '[[1, 0, 0], [0, #, 0], [0, 0, 1]]'\nconstraints = ['z_dot = 0']\nframe = ['[#, 0, 0]', '[1, #, 0]', '[0, 0, #]']",
        &["connection", "schouten", "structure", "coframe", "projection"],
    ),
    (
        "distribution_metric = '[[1, 0], [0, #]]'\nframe = ['[1, 0, #*y]', '[0, 1, 0]', '[0, 0, #]']",
        &["distribution_rank", "flag_ranks", "extended_metric", "wagner_mu", "wagner"],
    ),
];

/// How many claims were verified or refuted, how many had neither verdict, and the wrong verdicts.
fn outcomes(seed: u64) -> ([usize; 2], Vec<String>) {
    let (mut dice, (system, quantities)) = (Dice::new(seed), FAMILIES[seed as usize % FAMILIES.len()]);
    let filled = |part: &str| part.replace('#', &format!("({})", dice.pick(COEFFICIENTS)));
    let (system, special) = (system.split_inclusive('#').map(filled).collect::<String>(), dice.pick(&["0", "0", "1"]));
    let header = |a: &str| {
        format!("[symbols]\ncoordinates = ['x', 'y', 'z']\nreal = ['a']\n[system]\n{}\n", system.replace('@', a))
    };
    let (mut file, mut claims, options) = (header("a"), Vec::new(), Options::default().timeout(PATIENCE));
    for quantity in quantities {
        let [afresh, generic] =
            [special, "a"].map(|a| anholon::compute(&header(a), quantity, &options).ok().map(|own| own.formula()));
        for printed in afresh.iter().chain(&generic) {
            file += &format!("[[claim]]\nid = 'c{}'\nquantity = '{quantity}'\nprinted = '{printed}'\n", claims.len());
            file += &format!("where = 'a = {special}'\n");
            claims.push((quantity, printed.clone()));
        }
    }
    if claims.is_empty() {
        return ([0, 0], Vec::new());
    }
    // The same claims, of the system with the value put in.
    let afresh = audited(&file.replacen(&header("a"), &header(special), 1));
    let (mut counts, mut wrong) = ([0, 0], Vec::new());
    for ((restricted, afresh), (quantity, printed)) in audited(&file).iter().zip(&afresh).zip(claims) {
        let is_decided = restricted["verdict"] == "verified" || restricted["verdict"] == "refuted";
        counts[usize::from(!is_decided)] += 1;
        if is_decided && afresh["verdict"] != "undecided" && afresh["verdict"] != restricted["verdict"] {
            wrong.push(format!("{}{quantity} = {printed} where a = {special}:\n{restricted}\n{afresh}", header("a")));
        }
    }
    (counts, wrong)
}

#[test]
fn a_verdict_on_a_degenerate_set_is_that_of_the_system_made_there() {
    let count = std::env::var("ANHOLON_DEGENERATE").map_or(SYSTEMS, |count| count.parse().unwrap());
    let (counts, wrong): (Vec<_>, Vec<_>) = (0..count).into_par_iter().map(outcomes).unzip();
    let [decided, open] = [0, 1].map(|k| counts.iter().map(|own| own[k]).sum::<usize>());
    println!("{count} systems: {decided} verdicts compared, and {open} claims rightly or cautiously left with none");
    assert!(wrong.concat().is_empty(), "{}", wrong.concat().join("\n\n"));
    assert!(decided > count as usize && open > count as usize / 2);
}

/// The matrices of such a constraint differ only in their last entries, and each needs a minor of its own.
#[test]
fn the_last_velocity_may_be_constrained_to_a_constant() {
    for value in ["0", "1"] {
        let header = format!("symbols.coordinates = ['x', 'y', 'z']\nsystem.constraints = ['z_dot = {value}']\n");
        decide(&header, &format!("verified | on_constraints(z_dot) == {value}"));
    }
}
