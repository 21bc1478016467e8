//! Indices from 0. A statement always counts from 1, so a file with `first_index = 0` is shifted as it is read, and
//! its reports are shifted back.

use anholon_statement::expr::Expr;
use anholon_statement::parse::gather;

use super::names::{Meaning, Names};
use super::tree;

/// The formula as a statement has it. `parameters` and `indices` are the names bound around it.
pub fn to_statement(formula: &Expr, names: &Names, parameters: &[String], indices: &[String]) -> Expr {
    Shift { names, by: names.counts_from_zero.into(), parameters, indices: indices.to_vec() }.value(formula)
}

/// The formula of a statement as the file would write it.
pub fn to_file(formula: &Expr, names: &Names, parameters: &[String]) -> Expr {
    Shift { names, by: -i64::from(names.counts_from_zero), parameters, indices: Vec::new() }.value(formula)
}

/// One index, as a statement has it.
pub fn index_to_statement(index: &Expr, names: &Names) -> Expr {
    Shift { names, by: names.counts_from_zero.into(), parameters: &[], indices: Vec::new() }.index(index)
}

/// Adds `by` to what fills a slot and to the ends of a range. A bound index moves with its range, so it is moved
/// back where it is used as a number.
struct Shift<'a> {
    names: &'a Names,
    by: i64,
    parameters: &'a [String],
    indices: Vec<String>,
}

impl Shift<'_> {
    fn value(&mut self, formula: &Expr) -> Expr {
        match formula {
            _ if self.by == 0 => formula.clone(),
            Expr::Name(name) if self.indices.contains(name) => plus(formula.clone(), -self.by),
            Expr::Range(first, last) => Expr::Range(self.index(first).into(), self.index(last).into()),
            Expr::Index(base, indices) => {
                Expr::Index(self.value(base).into(), indices.iter().map(|index| self.index(index)).collect())
            }
            Expr::Call(name, parts) if name == "kronecker" && self.names.get(name).is_none() => {
                Expr::Call(name.clone(), parts.iter().map(|index| self.index(index)).collect())
            }
            Expr::Call(name, parts)
                if (name == "sum" || name == "table")
                    && let Some((body, binders)) = parts.split_last() =>
            {
                let (outer, mut shifted) = (self.indices.len(), Vec::new());
                for binder in binders {
                    shifted.push(tree::map_parts(binder, &mut |range| self.value(range)));
                    self.indices.extend(tree::bound_name(binder).map(String::from));
                }
                shifted.push(self.value(body));
                self.indices.truncate(outer);
                Expr::Call(name.clone(), shifted)
            }
            // `i + 1` comes back from `i - 1 + 1` as `i`.
            Expr::Sum(terms) if matches!(terms.as_slice(), [Expr::Name(_), last] if tree::integer(last).is_some()) => {
                plus(self.value(&terms[0]), tree::integer(&terms[1]).unwrap_or(0))
            }
            _ => tree::map_parts(formula, &mut |part| self.value(part)),
        }
    }

    fn index(&mut self, index: &Expr) -> Expr {
        let is_bound = |name: &str| self.indices.iter().chain(self.parameters).any(|own| own == name);
        let is_variable = |name: &str| {
            let meaning = self.names.entry_meaning(name).or(self.names.get(name));
            !is_bound(name) && meaning.is_some_and(Meaning::is_symbol)
        };
        let is_number = match index {
            Expr::Array(items) => return Expr::Array(items.iter().map(|item| self.index(item)).collect()),
            Expr::Name(name) if is_variable(name) => false,
            Expr::Index(base, _) if tree::bound_name(base).is_some_and(is_variable) => false,
            _ => self.names.rank(index, &is_bound) == 0,
        };
        let by = if is_number { self.by } else { 0 };
        plus(self.value(index), by)
    }
}

fn plus(formula: Expr, amount: i64) -> Expr {
    let mut terms = match formula {
        _ if amount == 0 => return formula,
        Expr::Sum(terms) => terms,
        other => vec![other],
    };
    let constant = terms.pop_if(|last| tree::integer(last).is_some()).and_then(|last| tree::integer(&last));
    let total = constant.unwrap_or(0) + amount;
    terms.extend((total != 0 || terms.is_empty()).then(|| Expr::integer(total)));
    gather(terms, Expr::Sum)
}

/// Whether the formula has 0 in a slot of an array that counts from 1. `counts_own_way` knows the others.
pub fn has_index_zero(formula: &Expr, counts_own_way: &dyn Fn(&str) -> bool) -> bool {
    let is_zero = |index: &Expr| match index {
        Expr::Range(first, _) => tree::integer(first) == Some(0),
        _ => tree::integer(index) == Some(0),
    };
    let is_own = |base: &Expr| base.as_call().is_some_and(|(name, _)| name == "table" || counts_own_way(name));
    tree::contains(
        formula,
        &|part| matches!(part, Expr::Index(base, indices) if indices.iter().any(is_zero) && !is_own(base)),
    )
}
