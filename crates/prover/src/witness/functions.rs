//! Formulas for the arbitrary functions: short sums of monomials, with unknown coefficients if equations bind them.

use std::collections::{BTreeMap, BTreeSet};

use anholon_logic::eval::Session;
use anholon_ring::integer::Int;
use anholon_ring::poly::{Gen, Monomial, Poly, Term};
use anholon_ring::{Generator, Ring, Scalar, Substitution};
use anholon_statement::fault::Result;
use anholon_statement::fault::attempt;
use rustc_hash::FxHashMap;

use super::Demands;
use super::sample::Dice;
use crate::primitive::antiderivative;

/// With more unknown coefficients than this, only some of the monomials are used.
const COEFFICIENTS: usize = 60;
/// A `given` equation with more terms than this is not integrated.
const SOLVED_TERMS: usize = 40;

/// The orders of the derivatives of each function that occur.
fn occurring(ring: &Ring, unknowns: impl Iterator<Item = Gen>) -> BTreeMap<String, BTreeSet<Vec<usize>>> {
    let mut all: BTreeMap<_, BTreeSet<_>> = BTreeMap::new();
    for g in unknowns {
        if let Generator::Jet { function, orders, .. } = ring.generator(g) {
            all.entry(function.clone()).or_default().insert(orders.clone());
        }
    }
    all
}

/// 1, and a monomial for each derivative that occurs. Later rounds add what is needed to tell a function at
/// two arguments apart, and what solves the simplest differential equations.
fn shapes(
    ring: &mut Ring,
    usual: &[Gen],
    orders: &BTreeSet<Vec<usize>>,
    round: usize,
    bound: bool,
) -> Result<Vec<Scalar>> {
    let mut all = orders.clone();
    all.insert(vec![0; usual.len()]);
    for degree in (1..=3).filter(|degree| round >= 4 * degree - 3) {
        all.extend((0..usual.len()).map(|slot| (0..usual.len()).map(|k| degree * usize::from(k == slot)).collect()));
    }
    if bound && round >= 5 && usual.len() <= 4 {
        let pairs = (0..usual.len()).flat_map(|i| (0..i).map(move |j| [i, j]));
        all.extend(pairs.map(|pair| (0..usual.len()).map(|k| usize::from(pair.contains(&k))).collect()));
    }
    let mut shapes = Vec::new();
    for orders in all {
        shapes.push(usual.iter().zip(orders).try_fold(Scalar::from(1), |product, (&g, order)| {
            ring.power(&g.into(), order as i64).and_then(|power| ring.product(&product, &power))
        })?);
    }
    for x in usual.iter().filter(|_| bound && round >= 8 && round.is_multiple_of(2)).map(|&g| Scalar::from(g)) {
        shapes.extend(ring.sin_cos(&x)?);
        shapes.extend([ring.exp(&x)?, ring.exp(&x.negated())?]);
    }
    Ok(shapes)
}

/// The terms of what solves a `given` equation for this function when its other derivatives and the other
/// functions are taken to be 0: an integral for f_x = g, and an exponential for f_x = g·f.
fn solutions(session: &mut Session, function: &str, given: &[Scalar]) -> Result<Vec<Scalar>> {
    let (variables, ring) = (session.variables(), &mut session.ring);
    let usual = ring.functions[function].clone();
    let mut all = Vec::new();
    for equation in given.iter().filter(|equation| equation.numerator.terms().len() <= SOLVED_TERMS) {
        let is_jet = |g: &Gen| matches!(ring.generator(*g), Generator::Jet { .. });
        let jets: Vec<_> = equation.numerator.generators().into_iter().filter(is_jet).collect();
        let without_jets = |poly: Poly| {
            let is_plain = |term: &&Term| jets.iter().all(|&jet| term.0.degree(jet) == 0);
            Scalar::from(Poly::new(poly.terms().iter().filter(is_plain).cloned().collect()))
        };
        let own_jets = jets.iter().filter_map(|&jet| match ring.generator(jet) {
            Generator::Jet { function: name, orders, .. } if name == function => {
                Some((orders.clone(), without_jets(equation.numerator.partial(jet))))
            }
            _ => None,
        });
        let own_jets: Vec<_> = own_jets.filter(|own| !own.1.is_zero()).collect();
        let undifferentiated = own_jets.iter().find(|own| own.0.iter().all(|&order| order == 0));
        for (orders, weight) in &own_jets {
            let integral = |ring: &mut Ring, top: &Scalar| -> Result<Option<Scalar>> {
                let mut value = Some(ring.quotient(&top.negated(), weight)?);
                for x in usual.iter().zip(orders).flat_map(|(&x, &order)| std::iter::repeat_n(x, order)) {
                    value = value.map_or(Ok(None), |value| antiderivative(ring, &value, x))?;
                }
                Ok(value)
            };
            if let Some(forced) = integral(ring, &without_jets(equation.numerator.clone()))? {
                all.extend(ring.atoms(&forced)?.into_iter().map(|term| term.1));
            }
            if let Some((_, growth)) = undifferentiated.filter(|_| orders.iter().sum::<usize>() == 1)
                && let Some(exponent) = integral(ring, growth)?
            {
                all.push(ring.exp(&exponent)?.bare());
            }
        }
    }
    all.retain(|x| ring.unknowns(x).iter().all(|g| usual.contains(g) || !variables.contains(g)));
    Ok(all)
}

/// For a function of one variable t, a power of t for which two terms of a nonlinear `given` equation have the same
/// degree, as t^(2/3) has for f·f′² = 1.
fn power_law(ring: &mut Ring, function: &str, given: &[Scalar], dice: &Dice) -> Result<Option<Scalar>> {
    let [variable] = ring.functions[function][..] else { return Ok(None) };
    // Twice the degree of a generator in t, if the function is t^p, as [a, b] in a·p + b.
    let whole = |g: Gen| match ring.generator(g) {
        Generator::Jet { function: name, orders, .. } if name == function => [2, -2 * orders[0] as i64],
        _ => [0, 2 * i64::from(g == variable)],
    };
    let degree = |g: Gen| match ring.generator(g) {
        Generator::Root(p) if let Some(inner) = p.as_generator() => whole(inner).map(|twice| twice / 2),
        _ => whole(g),
    };
    let mut exponents = Vec::new();
    for equation in given.iter().filter(|equation| equation.numerator.terms().len() <= SOLVED_TERMS) {
        let of = |term: &Term| [0, 1].map(|k| term.0.powers().map(|(g, e)| degree(g)[k] * i64::from(e)).sum::<i64>());
        let terms: Vec<_> = equation.numerator.terms().iter().map(of).collect();
        let is_linear = terms.iter().all(|term| [0, 2].contains(&term[0]));
        let pairs = terms.iter().flat_map(|a| terms.iter().map(move |b| (b[1] - a[1], a[0] - b[0])));
        exponents.extend(pairs.filter(|&(top, bottom)| !is_linear && top != 0 && bottom > 0));
    }
    if exponents.is_empty() {
        return Ok(None);
    }
    let (top, bottom) = exponents[dice.below(exponents.len())];
    let exponent = ring.ratio(Int::Word(top), Int::Word(bottom))?;
    ring.raise(&variable.into(), &exponent).map(Some)
}

/// A function that the equation gives outright in its own arguments and the parameters, with that formula.
fn explicit(session: &mut Session, equation: &Scalar) -> Result<Option<(String, Scalar)>> {
    let (variables, ring, poly) = (session.variables(), &mut session.ring, &equation.numerator);
    let mut jets = ring.unknowns_of(poly).into_iter().filter(|&g| matches!(ring.generator(g), Generator::Jet { .. }));
    let (Some(jet), None) = (jets.next(), jets.next()) else { return Ok(None) };
    let Generator::Jet { function, orders, arguments } = ring.generator(jet).clone() else { return Ok(None) };
    let ([slope, rest], usual) = (poly.lowered(jet, 1), ring.functions[&function].clone());
    let is_plain = orders.iter().all(|&order| order == 0)
        && arguments.iter().map(Scalar::as_generator).eq(usual.iter().copied().map(Some));
    let is_foreign = |g: Gen| g == jet || variables.contains(&g) && !usual.contains(&g);
    if !is_plain
        || slope.is_zero()
        || [&slope, &rest].iter().any(|own| ring.unknowns_of(own).into_iter().any(is_foreign))
    {
        return Ok(None);
    }
    ring.quotient(&rest.negated().into(), &slope.into())
        .map(|value| Some((function, value.under(&equation.conditions))))
}

/// Chooses the functions that follow one from another, and gives what is left of the equations. In some rounds, one of
/// several that an equation ties together is first taken to be a power of its argument.
fn in_turn(
    session: &mut Session,
    given: &[Scalar],
    chosen: &mut FxHashMap<String, Scalar>,
    dice: &Dice,
) -> Result<Vec<Scalar>> {
    loop {
        let mut map = Substitution::new([], chosen.clone());
        let rest = given.iter().map(|x| session.ring.substitute(x, &mut map)).collect::<Result<Vec<_>>>()?;
        let mut next = rest.iter().find_map(|equation| explicit(session, equation).transpose()).transpose()?;
        let ring = &mut session.ring;
        let tied = rest.iter().map(|x| occurring(ring, ring.unknowns(x).into_iter())).find(|all| all.len() > 1);
        if let Some(tied) = tied.filter(|_| next.is_none() && dice.round % 8 == 7)
            && let Some(function) = dice.pick(&tied.into_keys().collect::<Vec<_>>())
            && let [argument] = ring.functions[function][..]
        {
            next = Some((function.clone(), ring.power(&argument.into(), 1 + dice.below(2) as i64)?));
        }
        let Some((function, formula)) = next.filter(|own| !chosen.contains_key(&own.0)) else { return Ok(rest) };
        chosen.insert(function, formula);
    }
}

/// Replaces every function in the demands. Each `given` becomes equations on the coefficients and parameters.
pub fn choose(
    session: &mut Session,
    demands: &mut Demands,
    given: &[Scalar],
    mut chosen: FxHashMap<String, Scalar>,
    dice: &Dice,
) -> Result<()> {
    let mut solved = BTreeMap::new();
    let open = if dice.round % 2 == 1 { in_turn(session, given, &mut chosen, dice)? } else { given.to_vec() };
    for function in occurring(&session.ring, open.iter().flat_map(|x| session.ring.unknowns(x))).into_keys() {
        let terms = if dice.round > 0 { attempt(solutions(session, &function, &open))? } else { None };
        solved.insert(function, terms.unwrap_or_default());
    }
    let variables = session.variables();
    let ring = &mut session.ring;
    let in_equations = occurring(ring, given.iter().chain(&demands.zeros).flat_map(|x| ring.unknowns(x)));
    let all = occurring(ring, demands.unknowns(ring).into_iter().chain(given.iter().flat_map(|x| ring.unknowns(x))));
    if all.is_empty() && given.is_empty() {
        return Ok(());
    }
    let bound_shapes: usize = in_equations.values().map(|orders| orders.len() + 1).sum();
    let mut coefficients = 0;
    for (function, orders) in &all {
        if chosen.contains_key(function) {
            continue;
        }
        let (usual, bound) = (ring.functions[function].clone(), in_equations.contains_key(function));
        let mut terms = Vec::new();
        let mut shapes = shapes(ring, &usual, orders, dice.round, bound)?;
        for shape in solved.remove(function).unwrap_or_default() {
            shapes.extend((!shapes.contains(&shape)).then_some(shape));
        }
        // Constants solve an equation such as f² + g² = 1, whose other solutions are not sums of these shapes.
        shapes.retain(|shape| !bound || dice.round % 8 != 6 || shape.as_integer().is_some());
        if dice.round % 4 == 1
            && let Some(power) = power_law(ring, function, given, dice)?
        {
            shapes = vec![power];
        }
        for shape in shapes {
            let weight = if bound && dice.below(bound_shapes) < COEFFICIENTS && dice.round > 0 {
                coefficients += 1;
                ring.intern(Generator::Symbol(format!("_c{coefficients}")))?.into()
            } else if bound {
                0.into()
            } else {
                // Sparse at first, so that a counterexample is short.
                let density = if shape.as_integer().is_some() { 4 } else { 1 + dice.round / 2 };
                Scalar::from(if dice.below(6) < density { 1 + dice.below(1 + dice.round.min(4)) as i64 } else { 0 })
            };
            terms.push(ring.product(&weight, &shape)?);
        }
        chosen.insert(function.clone(), ring.sum(&terms)?);
    }
    chosen.retain(|function, _| all.contains_key(function));
    demands.functions = all.into_keys().map(|function| (function.clone(), chosen[&function].clone())).collect();
    let mut map = Substitution::new([], chosen);
    demands.replace(ring, &mut map)?;
    for equation in given {
        let rest = ring.substitute(equation, &mut map)?;
        let varies = |g: Gen| ring.unknowns_in(g).iter().any(|own| variables.contains(own));
        let mut groups: BTreeMap<Monomial, Vec<_>> = BTreeMap::new();
        for (monomial, coefficient) in rest.numerator.terms() {
            let part = |varying| Monomial::new(monomial.powers().filter(|power| varies(power.0) == varying));
            groups.entry(part(true)).or_default().push((part(false), coefficient.clone()));
        }
        demands.zeros.extend(groups.into_values().map(|terms| Scalar::from(Poly::new(terms))));
    }
    Ok(())
}
