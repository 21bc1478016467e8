//! Two vectors in brackets, which are a list to anholon and a product in many papers.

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

/// What is to be said in place of a refutation. If both arrays are 0, or conserved, so is any product of them, so a
/// verification stands. A pair that is compared with another array is shown to be a list by its shape.
pub fn doubt(claim: &FileClaim, table: &Table, names: &Names) -> Option<Diagnostic> {
    let sides = [("quantity", &claim.quantity), ("printed", &claim.printed), ("holds", &claim.holds)];
    let mut read =
        sides.into_iter().filter_map(|(key, side)| Some((key, side.as_ref()?, side.as_ref()?.read_as.as_ref()?)));
    let has_list =
        read.clone().any(|own| own.0 != "holds" && matches!(own.2, Expr::Array(_)) && pair(own.2, names).is_none());
    let (side, pair) =
        read.find_map(|(key, side, formula)| table.text(key).and(Some(side).zip(pair(formula, names))))?;
    let message = format!("`{}` is read as a list, and may be a product", excerpt(&pair.to_string()));
    let hint = "write `bracket(X, Y)`, `dot(u, v)`, `cross(u, v)` or `A*B - B*A`; for the list, write `join(u, v)`";
    (!has_list).then(|| Diagnostic::new(side.span.clone(), message).with_hint(hint))
}
