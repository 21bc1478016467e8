//! Changing part of a formula.

use std::sync::Arc;

use anholon_statement::expr::Expr;

/// The same parts as [`Expr::children`], in the same order.
pub fn children_mut(formula: &mut Expr) -> Vec<&mut Expr> {
    match formula {
        Expr::Number(_) | Expr::Name(_) | Expr::All | Expr::Text(_) => Vec::new(),
        Expr::Negate(a) | Expr::In(_, a) => vec![Arc::make_mut(a)],
        Expr::Sum(all) | Expr::Product(all) | Expr::Call(_, all) | Expr::Array(all) => all.iter_mut().collect(),
        Expr::Quotient(a, b) | Expr::Power(a, b) | Expr::Relation(_, a, b) | Expr::Range(a, b) => {
            vec![Arc::make_mut(a), Arc::make_mut(b)]
        }
        Expr::Index(base, indices) => std::iter::once(Arc::make_mut(base)).chain(indices).collect(),
    }
}

/// Replaces each outermost part for which there is a replacement.
pub fn replaced(formula: &Expr, replacement: &mut impl FnMut(&Expr) -> Option<Expr>) -> Expr {
    fn visit(part: &mut Expr, replacement: &mut impl FnMut(&Expr) -> Option<Expr>) {
        match replacement(part) {
            Some(new) => *part = new,
            None => children_mut(part).into_iter().for_each(|part| visit(part, replacement)),
        }
    }
    let mut copy = formula.clone();
    visit(&mut copy, replacement);
    copy
}

/// The entries of an array written out, in order. Anything else is its own one entry.
pub fn entries(array: &Expr) -> Vec<&Expr> {
    if let Expr::Array(items) = array { items.iter().flat_map(entries).collect() } else { vec![array] }
}
