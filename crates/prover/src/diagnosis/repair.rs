//! The smallest change to a printed formula that gives it the right values.

use anholon_statement::expr::Expr;
use anholon_statement::parse::gather;

use super::Cause;
use super::fingerprint::{Fingerprints, POINTS};
use super::monomial::{Basis, Monomial};
use super::numeric::{Tree, Values, is_zero, same, size};
use super::variations::Vocabulary;
use crate::rewrite::{children_mut, replaced};

/// Printed formulas with more parts than this are compared only as a whole.
const LARGEST: usize = 600;
/// The distinct factors in a "simple" factor, and in a dropped term.
const SIMPLE_FACTOR: usize = 3;
const SIMPLE_TERM: usize = 7;

pub struct Repair {
    pub cause: Cause,
    pub formula: Expr,
    /// Lower for a likelier slip. A change of one character costs under 10.
    pub cost: usize,
}

/// A change to one part.
struct Edit {
    path: Vec<usize>,
    /// `None` removes a term.
    part: Option<Expr>,
    values: Values,
    cause: Cause,
    cost: usize,
}

struct Search<'a> {
    printed: Tree<'a>,
    right: &'a Values,
    basis: Basis,
}

pub fn find(printed: &Expr, computed: &Expr, prints: &mut Fingerprints, vocabulary: &Vocabulary) -> Option<Repair> {
    let (printed, computed) = (prints.tree(printed)?, prints.tree_of_normal_form(computed)?);
    let right = &computed.values;
    if printed.values.0.len() != right.0.len() || printed.values.agree(right) {
        return None;
    }
    let search = Search { basis: Basis::new(&[&printed, &computed]), printed, right };
    let paths = if size(search.printed.formula) <= LARGEST { search.printed.paths() } else { vec![Vec::new()] };
    let slips: Vec<Edit> = paths.iter().flat_map(|path| search.slips(path, prints, vocabulary)).collect();
    let fitted: Vec<Edit> = paths.iter().flat_map(|path| search.fitted(path)).collect();
    let singles = slips.iter().chain(&fitted).filter_map(|edit| search.alone(edit));
    let with_factor = slips.iter().filter_map(|edit| search.with_factor(edit));
    let renamings = search.renamings(&paths, prints, vocabulary);
    singles.chain(renamings).chain(with_factor).min_by_key(|repair| repair.cost)
}

impl Search<'_> {
    fn parent(&self, path: &[usize]) -> Option<&Expr> {
        path.split_last().map(|(_, above)| self.printed.at(above).formula)
    }

    /// Changes of one character or one term, whatever their effect.
    fn slips(&self, path: &[usize], prints: &mut Fingerprints, vocabulary: &Vocabulary) -> Vec<Edit> {
        let Tree { formula, values, .. } = self.printed.at(path);
        let edit = |part, values, cause, cost| Edit { path: path.to_vec(), part, values, cause, cost };
        let mut edits = Vec::new();
        if matches!(self.parent(path), Some(Expr::Sum(_))) {
            let term = || (*formula).clone();
            edits.push(edit(Some(negated(formula)), values.map(|x| -x), Cause::PartSign(term()), 2));
            edits.push(edit(None, values.map(|_| 0.0), Cause::Spurious(term()), 7));
        }
        for meant in vocabulary.variations(formula) {
            if let Some(values) = prints.of(&meant).filter(|own| own.0.len() == values.0.len()) {
                let shown = self.context(path);
                let cause = Cause::Part {
                    printed: self.printed.at(&path[..shown]).formula.clone(),
                    meant: changed(self.printed.at(&path[..shown]).formula, &path[shown..], Some(&meant)),
                };
                edits.push(edit(Some(meant), values, cause, 4));
            }
        }
        edits
    }

    /// How much of the path to keep, so that what it leads to occurs only once in the formula.
    fn context(&self, path: &[usize]) -> usize {
        fn count(whole: &Expr, part: &Expr) -> usize {
            if whole == part { 1 } else { whole.parts().map(|child| count(child, part)).sum() }
        }
        let is_unique = |&length: &usize| count(self.printed.formula, self.printed.at(&path[..length]).formula) == 1;
        (0..=path.len()).rev().find(is_unique).unwrap_or(0)
    }

    /// A factor on a term or on the whole, or a term added to a sum or to the whole, fitted to the right values.
    fn fitted(&self, path: &[usize]) -> Vec<Edit> {
        let Tree { formula, values, .. } = self.printed.at(path);
        let is_entry = matches!(self.parent(path), None | Some(Expr::Array(_)));
        let is_term = is_entry || matches!(self.parent(path), Some(Expr::Sum(_)));
        let is_sum = matches!(formula, Expr::Sum(_));
        let edit = |part, values, cause, cost| Edit { path: path.to_vec(), part: Some(part), values, cause, cost };
        let fit = |values: Option<Vec<f64>>, most| self.basis.fit(&values?).filter(|found| found.factors() <= most);
        let mut edits = Vec::new();
        if is_term
            && let Some(factor) =
                fit(self.solve(path, values).map(|t| t.iter().map(|t| 1.0 + t).collect()), SIMPLE_FACTOR)
            && factor.is_informative_for(formula)
            && let Some(values) = values.zip(&Values::scalar(factor.values.clone()), |a, b| a * b)
        {
            let meant = factor.times(formula);
            let (cause, cost) = match path {
                [] => whole_factor(&factor),
                _ if factor.is_minus_one() => (Cause::PartSign((*formula).clone()), 2),
                _ => (Cause::Part { printed: (*formula).clone(), meant: meant.clone() }, 5 + 3 * factor.factors()),
            };
            edits.push(edit(meant, values, cause, cost));
        }
        let is_nothing = path.is_empty() && **formula == Expr::integer(0);
        if (is_sum || is_entry)
            && !is_nothing
            && values.as_scalar().is_some()
            && let Some(term) = fit(self.solve(path, &values.map(|_| 1.0)), SIMPLE_TERM)
            && let Some(values) = values.zip(&Values::scalar(term.values.clone()), |a, b| a + b)
        {
            let mut terms = if let Expr::Sum(terms) = formula { terms.clone() } else { vec![(*formula).clone()] };
            terms.retain(|term| *term != Expr::integer(0));
            terms.push(term.formula());
            let from = (!path.is_empty()).then(|| (*formula).clone());
            let cost = 9 + term.factors() + usize::from(term.is_negative());
            edits.push(edit(gather(terms, Expr::Sum), values, Cause::Dropped { term: term.formula(), from }, cost));
        }
        edits
    }

    /// The t at each point for which adding t·step to the part gives the right value, if the whole is a
    /// quotient of linear functions of the part. Such a map keeps cross-ratios, so three values determine it.
    fn solve(&self, path: &[usize], step: &Values) -> Option<Vec<f64>> {
        let wrong = (0..self.right.0.len()).find(|&k| !same(&self.printed.values.0[k], &self.right.0[k]))?;
        let at = |t: f64| {
            let moved = self.printed.at(path).values.zip(step, |value, step| value + t * step)?;
            self.printed.with(path, moved)?.0.into_iter().nth(wrong)
        };
        let (f0, f1, f2, right) = (&self.printed.values.0[wrong], at(1.0)?, at(2.0)?, &self.right.0[wrong]);
        let root = |k: usize| {
            let (above, below) = ((right[k] - f0[k]) * (f1[k] - f2[k]), (right[k] - f2[k]) * (f1[k] - f0[k]));
            2.0 * above / (above + below)
        };
        Some((0..POINTS).map(root).collect())
    }

    /// One symbol for another throughout, or the two exchanged.
    fn renamings(&self, paths: &[Vec<usize>], prints: &mut Fingerprints, vocabulary: &Vocabulary) -> Vec<Repair> {
        let mut names: Vec<&Expr> = paths.iter().map(|path| self.printed.at(path).formula).collect();
        names.retain(|part| matches!(part, Expr::Name(_)));
        names.sort_by_cached_key(ToString::to_string);
        names.dedup();
        let mut repairs = Vec::new();
        for (&printed, meant) in
            names.iter().flat_map(|name| vocabulary.variations(name).into_iter().map(move |meant| (name, meant)))
        {
            let one_way = |part: &Expr| (part == printed).then(|| meant.clone());
            let both_ways = |part: &Expr| one_way(part).or((*part == meant).then(|| printed.clone()));
            let renamed = (
                replaced(self.printed.formula, &mut { one_way }),
                Cause::Symbol { printed: printed.clone(), meant: meant.clone() },
            );
            let exchanged = (printed.to_string() < meant.to_string() && names.contains(&&meant)).then(|| {
                (replaced(self.printed.formula, &mut { both_ways }), Cause::Exchanged(printed.clone(), meant.clone()))
            });
            for (formula, cause) in [renamed].into_iter().chain(exchanged) {
                if prints.of(&formula).is_some_and(|values| values.agree(self.right)) {
                    repairs.push(Repair { cause, formula, cost: 6 });
                }
            }
        }
        repairs
    }

    fn alone(&self, edit: &Edit) -> Option<Repair> {
        self.printed.with(&edit.path, edit.values.clone())?.agree(self.right).then(|| Repair {
            cause: edit.cause.clone(),
            formula: changed(self.printed.formula, &edit.path, edit.part.as_ref()),
            cost: edit.cost,
        })
    }

    /// A slip inside a formula that is also wrong by a factor. The slip must be inside a sum, or it is itself a factor.
    fn with_factor(&self, edit: &Edit) -> Option<Repair> {
        let sum = (0..edit.path.len())
            .find(|&length| matches!(self.printed.at(&edit.path[..length]).formula, Expr::Sum(_)))?;
        if edit.part.is_none() && self.printed.at(&edit.path[..sum]).parts.len() < 3 {
            return None;
        }
        let values = self.printed.with(&edit.path, edit.values.clone())?;
        let (own, right) = values.0.iter().zip(&self.right.0).find(|(_, right)| !is_zero(right))?;
        let ratio: Vec<f64> = right.iter().zip(own).map(|(right, own)| right / own).collect();
        let factor = self.basis.fit(&ratio).filter(|factor| factor.factors() <= SIMPLE_FACTOR)?;
        let slipless = changed(self.printed.formula, &edit.path, edit.part.as_ref());
        if !factor.is_informative_for(&slipless) {
            return None;
        }
        let (cause, cost) = whole_factor(&factor);
        values.zip(&Values::scalar(factor.values.clone()), |a, b| a * b)?.agree(self.right).then(|| Repair {
            cause: Cause::Several(vec![edit.cause.clone(), cause]),
            formula: factor.times(&slipless),
            cost: 12 + edit.cost + cost,
        })
    }
}

fn whole_factor(factor: &Monomial) -> (Cause, usize) {
    if factor.is_minus_one() { (Cause::Sign, 0) } else { (Cause::Factor(factor.formula()), 1 + 3 * factor.factors()) }
}

pub fn negated(formula: &Expr) -> Expr {
    if let Expr::Negate(part) = formula { (**part).clone() } else { Expr::Negate(formula.clone().into()) }
}

/// The formula with the part at the end of the path replaced, or removed from its sum.
fn changed(formula: &Expr, path: &[usize], part: Option<&Expr>) -> Expr {
    match (formula, path, part) {
        (Expr::Sum(terms), &[place], None) => gather([&terms[..place], &terms[place + 1..]].concat(), Expr::Sum),
        (_, [step, rest @ ..], _) => {
            let mut copy = formula.clone();
            *children_mut(&mut copy).swap_remove(*step) = changed(formula.children()[*step], rest, part);
            copy
        }
        (_, [], _) => part.unwrap_or(formula).clone(),
    }
}
