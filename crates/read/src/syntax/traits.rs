//! What the reader must know of a formula without evaluating it.

use std::collections::BTreeSet;

use anholon_statement::expr::Expr;

use super::names::{Meaning, Names, quantity};
use super::{functions, tree};

/// What is known of a definition.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Traits {
    /// The number of its indices, if that is known.
    pub rank: Option<usize>,
    /// The variables that it holds, if they are known.
    pub variables: Option<BTreeSet<String>>,
    /// It is written with `dx`, which is a velocity.
    pub has_differentials: bool,
    /// It is written with the operators of differential forms.
    pub is_form: bool,
}

/// The operators in whose presence `dx` is a one-form.
pub const OF_FORMS: [&str; 7] = ["one_form", "hodge", "exterior", "wedge", "interior", "pullback", "closed"];

/// The built-in names whose value holds a variable only if an argument does.
#[rustfmt::skip]
const STEADY: [&str; 21] = [
    "pi", "diff", "subs", "sum", "table", "det", "inverse", "size", "join", "if", "kronecker", "transpose", "rank",
    "cross", "dot", "norm", "matmul", "trace", "diag", "hat", "identity",
];

impl Names {
    /// The number of indices of a formula, or 0 if that is not known. `\times` then stays a product, which the
    /// checker refuses between two vectors. `is_bound` says which names are parameters or indices.
    pub fn rank(&self, formula: &Expr, is_bound: &dyn Fn(&str) -> bool) -> usize {
        self.known_rank(formula, is_bound).unwrap_or(0)
    }

    pub fn known_rank(&self, formula: &Expr, is_bound: &dyn Fn(&str) -> bool) -> Option<usize> {
        let rank = |part: &Expr| self.known_rank(part, is_bound);
        match formula {
            Expr::Name(name) if is_bound(name) => (name.ends_with("_bf") || name.ends_with("_vec")).then_some(1),
            Expr::Name(name) | Expr::Call(name, _) if let Some(own) = self.traits.get(name) => own.rank,
            Expr::Name(name) | Expr::Call(name, _) if let Some(meaning) = self.get(name) => match meaning {
                Meaning::Field => Some(1),
                Meaning::Value { .. } | Meaning::Callable => None,
                _ if matches!(formula, Expr::Name(_)) || !meaning.is_symbol() => Some(0),
                _ => rank_of_call(name, &formula.children(), &rank),
            },
            Expr::Name(name) if quantity(name).is_none() => Some(0),
            Expr::Name(name) | Expr::Call(name, _) => rank_of_call(name, &formula.children(), &rank),
            Expr::Negate(a) | Expr::Quotient(a, _) => rank(a),
            Expr::Power(base, _) => rank(base),
            Expr::Sum(terms) => common(terms.iter().map(rank)),
            Expr::Product(factors) => contracted(factors.iter().map(rank)),
            Expr::Index(_, indices) => Some(indices.iter().filter(|index| rank(index).unwrap_or(0) > 0).count()),
            Expr::Array(items) => Some(1 + common(items.iter().map(rank))?),
            Expr::Range(..) | Expr::All => Some(1),
            _ => Some(0),
        }
    }

    /// The variables that a formula holds, if they are known: its symbols that are no parameters, and the
    /// arguments of its arbitrary functions. Those of a bound name are what `bound` says.
    pub fn variables(&self, formula: &Expr, bound: &dyn Fn(&str) -> Option<bool>) -> Option<BTreeSet<String>> {
        let mut variables = BTreeSet::new();
        for name in tree::free_names(formula) {
            match (bound(name), self.get(name)) {
                (Some(is_known), _) => is_known.then_some(())?,
                (_, Some(Meaning::Parameter)) => {}
                (_, Some(Meaning::Arbitrary(_))) if !formula.mentions(name) => {}
                (_, Some(Meaning::Arbitrary(usual))) => variables.extend(usual.iter().cloned()),
                (_, Some(meaning)) if meaning.is_symbol() => drop(variables.insert(name.into())),
                (_, Some(_)) => variables.extend(self.traits.get(name)?.variables.clone()?),
                (_, None) if functions::is_canonical(name) || STEADY.contains(&name) => {}
                (_, None) => return None,
            }
        }
        Some(variables)
    }

    /// Whether this variable changes along a motion, other than by being the time.
    pub fn moves(&self, variable: &str) -> bool {
        !matches!(self.get(variable), Some(Meaning::Time | Meaning::Parameter))
    }

    /// Whether the formula is written with the operators of differential forms.
    pub fn is_form(&self, formula: &Expr) -> bool {
        tree::free_names(formula).into_iter().any(|name| match self.traits.get(name) {
            Some(own) => own.is_form,
            None => {
                OF_FORMS.contains(&name) && self.get(name).is_none_or(Meaning::is_symbol) && !formula.mentions(name)
            }
        })
    }
}

/// Of terms or items, where a scalar 0 may stand for an array.
fn common(ranks: impl Iterator<Item = Option<usize>>) -> Option<usize> {
    let ranks: Vec<_> = ranks.collect();
    let most = ranks.iter().flatten().max().copied().unwrap_or(0);
    (most > 0 || !ranks.contains(&None)).then_some(most)
}

/// Of a product. A vector stays one beside a scalar or a matrix, so there an unknown factor does not matter.
fn contracted(ranks: impl Iterator<Item = Option<usize>>) -> Option<usize> {
    let ranks: Vec<_> = ranks.collect();
    let known =
        ranks.iter().flatten().fold(0, |left, right| if left * right == 0 { left + right } else { left + right - 2 });
    (known == 1 || !ranks.contains(&None)).then_some(known)
}

fn rank_of_call(name: &str, parts: &[&Expr], rank: &dyn Fn(&Expr) -> Option<usize>) -> Option<usize> {
    match (name, parts) {
        ("sum", [.., body]) | ("if", [_, body, _]) | ("lie" | "lie_of_differentials", [_, body, ..]) => rank(body),
        ("table", [binders @ .., body]) => Some(binders.len() + rank(body)?),
        ("diff" | "subs" | "time_derivative" | "motion_derivative", [first, ..]) => rank(first),
        ("along_motion" | "on_constraints" | "pullback", [first, ..]) => rank(first),
        ("exterior" | "grad" | "covariant_derivative", [first, ..]) => Some(rank(first)? + 1),
        ("interior", [_, form]) => rank(form)?.checked_sub(1),
        ("wedge", _) => parts.iter().map(|part| rank(part)).sum(),
        ("matmul", _) => contracted(parts.iter().map(|part| rank(part))),
        ("cross" | "partial" | "bracket" | "join", _) => Some(1),
        ("inverse" | "transpose" | "diag" | "hat" | "identity", _) => Some(2),
        ("pi" | "det" | "size" | "kronecker" | "rank" | "dot" | "norm" | "trace" | "divergence", _) => Some(0),
        _ if functions::is_canonical(name) => Some(0),
        _ => {
            let known = anholon_theories::definition(name)?;
            Some(known.clauses.map_or(0, |clauses| clauses.slots.len()).max(known.indices.len()))
                .filter(|rank| *rank > 0)
        }
    }
}
