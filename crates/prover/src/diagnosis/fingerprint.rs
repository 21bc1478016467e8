//! The values of formulas at fixed, arbitrary points: equal values suggest equal formulas.

use std::collections::HashMap;

use anholon_statement::expr::Expr;

use super::numeric::{Tree, Values, evaluate, is_pi, size};
use super::projection::{self, Places};

/// More than the factors that a monomial is fitted with.
pub const POINTS: usize = 48;

/// Formulas with more parts than this are not evaluated.
const LARGEST: usize = 20_000;

/// Gives a formula's value in symbols alone, with every definition and quantity worked out.
pub type NormalForms<'a> = dyn FnMut(&Expr) -> Option<Expr> + 'a;

/// The points: arbitrary ones by their numbers, but for the values that have been moved onto some equations.
struct Seeds {
    numbers: Vec<u64>,
    moved: Places,
}

impl Seeds {
    fn values(&self, leaf: &Expr) -> Values {
        let picked = |all: &Vec<f64>| Values::scalar(self.numbers.iter().map(|&seed| all[seed as usize]).collect());
        self.moved.get(leaf).map_or_else(|| arbitrary(leaf, &self.numbers), picked)
    }
}

pub struct Fingerprints<'a> {
    seeds: Seeds,
    normal_forms: &'a mut NormalForms<'a>,
    leaves: HashMap<Expr, Option<Values>>,
}

impl<'a> Fingerprints<'a> {
    /// At points where this normal form is defined and those vanish.
    pub fn new(defined: &Expr, zeros: &[Expr], normal_forms: &'a mut NormalForms<'a>) -> Option<Self> {
        let seeds = [POINTS, 8 * POINTS].into_iter().find_map(|tried| {
            let numbers: Vec<u64> = (0..tried as u64).collect();
            let moved = projection::onto(zeros, tried, |leaf| arbitrary(leaf, &numbers)).unwrap_or_default();
            let all = Seeds { numbers, moved };
            let values = at_seeds(defined, &all)?;
            let is_finite =
                |seed: &u64| values.0.iter().chain(all.moved.values()).all(|own| own[*seed as usize].is_finite());
            let numbers: Vec<_> = all.numbers.iter().copied().filter(is_finite).take(POINTS).collect();
            (numbers.len() == POINTS).then_some(Seeds { numbers, ..all })
        })?;
        Some(Self { seeds, normal_forms, leaves: HashMap::new() })
    }

    pub fn of_normal_form(&self, formula: &Expr) -> Option<Values> {
        at_seeds(formula, &self.seeds)
    }

    pub fn tree_of_normal_form<'f>(&self, formula: &'f Expr) -> Option<Tree<'f>> {
        Tree::new(formula, POINTS, &mut |leaf| Some(self.seeds.values(leaf)))
    }

    pub fn of(&mut self, formula: &Expr) -> Option<Values> {
        evaluate(formula, POINTS, &mut |leaf| self.leaf(leaf))
    }

    pub fn tree<'f>(&mut self, formula: &'f Expr) -> Option<Tree<'f>> {
        Tree::new(formula, POINTS, &mut |leaf| self.leaf(leaf))
    }

    fn leaf(&mut self, leaf: &Expr) -> Option<Values> {
        if !self.leaves.contains_key(leaf) {
            let values = (self.normal_forms)(leaf).and_then(|value| self.of_normal_form(&value));
            self.leaves.insert(leaf.clone(), values);
        }
        self.leaves[leaf].clone()
    }
}

fn at_seeds(normal_form: &Expr, seeds: &Seeds) -> Option<Values> {
    let mut leaves = |leaf: &Expr| Some(seeds.values(leaf));
    (size(normal_form) <= LARGEST).then(|| evaluate(normal_form, seeds.numbers.len(), &mut leaves))?
}

/// Values between 0.15 and 0.95 for a symbol or a derivative of an arbitrary function, fixed by its spelling.
fn arbitrary(leaf: &Expr, seeds: &[u64]) -> Values {
    if is_pi(leaf) {
        return Values::scalar(vec![std::f64::consts::PI; seeds.len()]);
    }
    let name = leaf.to_string().bytes().fold(0, |state, byte| scrambled(state ^ u64::from(byte)));
    let value = |seed: &u64| 0.15 + 0.8 * (scrambled(name ^ scrambled(*seed)) as f64 / u64::MAX as f64);
    Values::scalar(seeds.iter().map(value).collect())
}

/// A step of SplitMix64.
fn scrambled(state: u64) -> u64 {
    let z = state.wrapping_add(0x9e37_79b9_7f4a_7c15);
    let z = (z ^ (z >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    let z = (z ^ (z >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
    z ^ (z >> 31)
}
