//! Consequences of equations on arbitrary functions: prolong them, and eliminate the jets.
//!
//! Such equations are mostly linear in some of the functions. The jets of those are the variables, ranked by
//! their order, and everything else is a coefficient, so the Gröbner basis is one of a module.

use std::collections::{BTreeMap, BTreeSet};

use anholon_logic::eval::Session;
use anholon_logic::facts::Facts;
use anholon_ring::poly::Gen;
use anholon_ring::{Generator, Ring, Scalar};
use anholon_scout::render::Render;
use anholon_statement::certificate::{Derivation, Step};
use anholon_statement::expr::Expr;
use anholon_statement::fault::Result;

use super::atlas::{Atlas, ORDER, Ranking};
use super::derive::unless_long;
use super::proof::{Reason, Shape};
use super::search::{Case, Method, Search};

/// The equations are prolonged to this many orders past the highest that they or a goal have.
const EXTRA_ORDERS: usize = 2;
/// The work allowed for one order.
const ORDER_WORK: usize = 20_000_000;
/// A search by cases takes the first derivatives too, if there are at most this many equations.
const FEW_EQUATIONS: usize = 8;

/// A derivative of a `given` equation, by variables in ascending order.
struct Prolongation {
    equation: usize,
    by: Vec<Gen>,
    value: Scalar,
}

fn jet(ring: &Ring, generator: Gen) -> Option<(&str, usize)> {
    let Generator::Jet { function, orders, .. } = ring.generator(generator) else { return None };
    Some((function, orders.iter().sum()))
}

/// The highest order of a derivative of these functions.
fn order(ring: &Ring, x: &Scalar, functions: &BTreeSet<String>) -> usize {
    let jets = ring.unknowns_of(&x.numerator).into_iter().filter_map(|g| jet(ring, g));
    jets.filter(|jet| functions.contains(jet.0)).map(|jet| jet.1).max().unwrap_or(0)
}

/// Functions in which the equations are linear, taken from those that occur in the most; or else all that occur.
fn unknown_functions(ring: &Ring, given: &[Scalar]) -> BTreeSet<String> {
    let mut counts: BTreeMap<&str, usize> = BTreeMap::new();
    for equation in given {
        let present: BTreeSet<_> =
            ring.unknowns_of(&equation.numerator).into_iter().filter_map(|g| Some(jet(ring, g)?.0)).collect();
        present.into_iter().for_each(|function| *counts.entry(function).or_default() += 1);
    }
    let mut functions: Vec<&str> = counts.keys().copied().collect();
    functions.sort_by_key(|function| std::cmp::Reverse(counts[function]));
    let mut linear = BTreeSet::new();
    for &function in &functions {
        let counted = |g| jet(ring, g).is_some_and(|jet| jet.0 == function || linear.contains(jet.0));
        let mut terms = given.iter().flat_map(|equation| equation.numerator.terms());
        if terms.all(|term| term.0.powers().filter(|power| counted(power.0)).map(|power| power.1).sum::<u32>() <= 1) {
            linear.insert(function.to_string());
        }
    }
    let leads = |equation: &Scalar| {
        equation.numerator.generators().into_iter().any(|g| jet(ring, g).is_some_and(|jet| linear.contains(jet.0)))
    };
    if given.iter().any(leads) { linear } else { functions.into_iter().map(String::from).collect() }
}

/// For each value, a derivation that it is 0, if a combination of derivatives of the `given` equations shows it.
pub fn derive_from_given(session: &mut Session, facts: &Facts, values: &[&Scalar]) -> Result<Vec<Option<Derivation>>> {
    let mut proofs = vec![None; values.len()];
    if !facts.given.is_empty() && !values.is_empty() {
        unless_long(session, |session| eliminate(session, facts, values, &mut proofs))?;
    }
    Ok(proofs)
}

fn eliminate(
    session: &mut Session,
    facts: &Facts,
    values: &[&Scalar],
    proofs: &mut [Option<Derivation>],
) -> Result<()> {
    let functions = unknown_functions(&session.ring, &facts.given);
    let orders: Vec<_> = facts.given.iter().map(|equation| order(&session.ring, equation, &functions)).collect();
    let highest = values
        .iter()
        .map(|value| order(&session.ring, value, &functions))
        .chain(orders.iter().copied())
        .max()
        .unwrap_or(0);
    let atlas = Atlas::new(Ranking::Jets(functions));
    let (mut search, mut case) = Search::new(session, &facts.towards(&[], &[]), Method::Ideal, atlas, ORDER_WORK)?;
    let goals = values.iter().map(|value| search.import(value)).collect::<Result<Vec<_>>>()?;
    let mut newest = search.prolongations(&mut case, &facts.given)?;
    let degree = goals
        .iter()
        .chain(search.zeros.iter().map(|zero| &zero.poly))
        .map(|poly| ORDER.degree(poly))
        .max()
        .unwrap_or(1);
    for reach in 0..=highest + EXTRA_ORDERS {
        let (low, high): (Vec<_>, _) = newest.into_iter().partition(|own| orders[own.equation] + own.by.len() < reach);
        newest = high;
        newest.extend(search.prolong(&mut case, &low)?);
        // Pairs are the costly part, and are seldom needed before the last order, so each order has a share.
        search.pair_limit = Some(if degree > 1 { degree + 2 } else { 1 });
        for (place, goal) in goals.iter().enumerate() {
            if proofs[place].is_some() {
                continue;
            }
            search.goal = vec![vec![goal.clone()]];
            let Some(proof) = search.explore(&mut case)? else { continue };
            if !matches!(proof.shape, Shape::Reached) {
                return Ok(());
            }
            let (mut steps, combination) = search.express(&case, values[place])?;
            let (unit, factors) = (Expr::integer(1), vec![(search.session.ring.render(values[place]), 1)]);
            steps.push(Step::Product { combination, unit, factors, cases: Vec::new() });
            proofs[place] = Some(steps);
        }
        if proofs.iter().all(Option::is_some) {
            break;
        }
    }
    Ok(())
}

impl Search<'_, '_> {
    /// Adds the `given` equations to the zeros of a search by cases.
    pub fn take_given(&mut self, case: &mut Case, given: &[Scalar]) -> Result<()> {
        let equations = self.prolongations(case, given)?;
        if given.len() <= FEW_EQUATIONS {
            self.prolong(case, &equations)?;
        }
        Ok(())
    }

    /// Adds the equations themselves.
    fn prolongations(&mut self, case: &mut Case, given: &[Scalar]) -> Result<Vec<Prolongation>> {
        let all = given.iter().enumerate().map(|(equation, value)| Prolongation {
            equation,
            by: Vec::new(),
            value: value.clone(),
        });
        let all: Vec<_> = all.filter(|own| !own.value.is_zero()).collect();
        all.iter().try_for_each(|own| self.add_prolongation(case, own))?;
        Ok(all)
    }

    /// Adds the next derivatives, each once.
    fn prolong(&mut self, case: &mut Case, last: &[Prolongation]) -> Result<Vec<Prolongation>> {
        let mut next = Vec::new();
        for Prolongation { equation, by, value } in last {
            let mut variables = self.session.ring.unknowns(value);
            variables.retain(|&g| {
                jet(&self.session.ring, g).is_none()
                    && !self.session.is_parameter(g)
                    && by.last().is_none_or(|&last| g >= last)
            });
            for variable in variables {
                let value = self.session.ring.derivative(value, variable)?;
                self.budget.spend(8 * value.numerator.terms().len())?;
                if !value.is_zero() && self.session.ring.open_conditions(&value.conditions)?.is_empty() {
                    next.push(Prolongation { equation: *equation, by: [by, &[variable][..]].concat(), value });
                    self.add_prolongation(case, &next[next.len() - 1])?;
                }
            }
        }
        Ok(next)
    }

    fn add_prolongation(&mut self, case: &mut Case, own: &Prolongation) -> Result<()> {
        let by = own.by.iter().map(|&g| self.session.ring.render_generator(g).to_string()).collect();
        case.pending.push(self.add_fraction(&own.value, Reason::Given(Step::Given { equation: own.equation, by }))?);
        Ok(())
    }
}
