//! What is an array to anholon, and may be a product or a derivative in a paper. The shapes tell the two apart, except
//! beside a 0.

use anholon_statement::expr::Expr;

use super::FileClaim;
use super::document::Table;
use crate::syntax::names::Names;
use crate::syntax::{Diagnostic, excerpt};

/// The pair of arrays that a formula is, or is a sum or a derivative of.
fn pair<'e>(formula: &'e Expr, names: &Names) -> Option<&'e Expr> {
    let is_array = |item: &Expr| !matches!(item, Expr::Array(_)) && names.rank(item, &|_| false) > 0;
    match (formula, formula.as_call()) {
        (Expr::Array(items), _) => (items.len() == 2 && items.iter().all(is_array)).then_some(formula),
        (Expr::Sum(_) | Expr::Product(_) | Expr::Negate(_), _) => formula.parts().find_map(|part| pair(part, names)),
        (_, Some(("conserved" | "time_derivative" | "motion_derivative", [first, ..]))) => pair(first, names),
        _ => None,
    }
}

/// Whether each term is a vector with a function after it, as in `X f`.
fn is_applied_field(formula: &Expr, names: &Names) -> bool {
    let varies = |factor: &Expr| names.variables(factor, &|_| None).is_none_or(|held| !held.is_empty());
    match formula {
        Expr::Sum(_) | Expr::Negate(_) => formula.parts().all(|part| is_applied_field(part, names)),
        Expr::Product(all) => all
            .iter()
            .skip_while(|own| names.rank(own, &|_| false) != 1)
            .skip(1)
            .any(|own| names.known_rank(own, &|_| false) == Some(0) && varies(own)),
        _ => false,
    }
}

/// What is to be said in place of a refutation. If both arrays are 0, or conserved, so is any product of them, so a
/// verification stands. A pair that is compared with another array is shown to be a list by its shape.
pub fn doubt(claim: &FileClaim, table: &Table, names: &Names) -> Option<Diagnostic> {
    let sides = [("quantity", &claim.quantity), ("printed", &claim.printed), ("holds", &claim.holds)];
    let mut read =
        sides.into_iter().filter_map(|(key, side)| Some((key, side.as_ref()?, side.as_ref()?.read_as.as_ref()?)));
    let has_zero = read.clone().any(|own| *own.2 == Expr::integer(0));
    if let Some((_, side, _)) = read.clone().find(|own| has_zero && is_applied_field(own.2, names)) {
        let error = Diagnostic::new(
            side.span.clone(),
            "this is read as a multiple of a vector, and may be a derivative along it",
        );
        return Some(error.with_hint("write `lie(X, f)`, or put the coefficient first"));
    }
    let has_list =
        read.clone().any(|own| own.0 != "holds" && matches!(own.2, Expr::Array(_)) && pair(own.2, names).is_none());
    let (side, pair) =
        read.find_map(|(key, side, formula)| table.text(key).and(Some(side).zip(pair(formula, names))))?;
    let message = format!("`{}` is read as a list, and may be a product", excerpt(&pair.to_string()));
    let hint = "write `bracket(X, Y)`, `dot(u, v)`, `cross(u, v)` or `A*B - B*A`; for the list, write `join(u, v)`";
    (!has_list).then(|| Diagnostic::new(side.span.clone(), message).with_hint(hint))
}
