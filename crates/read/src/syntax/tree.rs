//! Walks over a formula.

use std::collections::BTreeSet;

use anholon_statement::expr::Expr;

/// The name that an index of `sum`, of `table` or of a definition binds.
pub fn bound_name(binder: &Expr) -> Option<&str> {
    match binder {
        Expr::Name(name) | Expr::In(name, _) => Some(name),
        _ => None,
    }
}

/// The names and functions that a formula uses, without the indices that it binds.
pub fn free_names(formula: &Expr) -> BTreeSet<&str> {
    let mut names: BTreeSet<&str> = formula.parts().flat_map(free_names).collect();
    match formula {
        Expr::Call(name, arguments) if name == "sum" || name == "table" => {
            for index in arguments.iter().rev().skip(1).filter_map(bound_name) {
                names.remove(index);
            }
        }
        Expr::Name(name) | Expr::Call(name, _) => drop(names.insert(name)),
        _ => {}
    }
    names
}

/// Whether the test holds of the formula or of some part of it.
pub fn contains(formula: &Expr, test: &impl Fn(&Expr) -> bool) -> bool {
    test(formula) || formula.parts().any(|part| contains(part, test))
}

/// The formula with each name replaced by its value, if it has one.
pub fn replace(formula: &Expr, value: &impl Fn(&str) -> Option<Expr>) -> Expr {
    match formula {
        Expr::Name(name) => value(name).unwrap_or_else(|| formula.clone()),
        _ => map_parts(formula, &mut |part| replace(part, value)),
    }
}

/// The formula with each of its children changed.
pub fn map_parts(formula: &Expr, change: &mut dyn FnMut(&Expr) -> Expr) -> Expr {
    let mut one = |part: &Expr| std::sync::Arc::new(change(part));
    match formula {
        Expr::Name(_) | Expr::Number(_) | Expr::All | Expr::Text(_) => formula.clone(),
        Expr::Negate(a) => Expr::Negate(one(a)),
        Expr::Sum(terms) => Expr::Sum(terms.iter().map(change).collect()),
        Expr::Product(factors) => Expr::Product(factors.iter().map(change).collect()),
        Expr::Quotient(a, b) => Expr::Quotient(one(a), one(b)),
        Expr::Power(a, b) => Expr::Power(one(a), one(b)),
        Expr::Call(name, arguments) => Expr::Call(name.clone(), arguments.iter().map(change).collect()),
        Expr::Index(base, indices) => Expr::Index(one(base), indices.iter().map(change).collect()),
        Expr::Array(items) => Expr::Array(items.iter().map(change).collect()),
        Expr::Relation(relation, a, b) => Expr::Relation(*relation, one(a), one(b)),
        Expr::Range(a, b) => Expr::Range(one(a), one(b)),
        Expr::In(name, range) => Expr::In(name.clone(), one(range)),
    }
}

/// The value of a small number, with its sign.
pub fn integer(formula: &Expr) -> Option<i64> {
    match formula {
        Expr::Number(size) => i32::try_from(size).ok().map(i64::from),
        Expr::Negate(size) => integer(size).map(|size| -size),
        _ => None,
    }
}
