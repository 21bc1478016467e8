//! Spellings that have one reading by the rules, and another in some papers. A claim that holds as it is read is verified.
//! One that fails is refused, since the failure may come of the reading.

use std::collections::HashSet;

use anholon_statement::expr::Expr;

use super::document::Table;
use super::{Audit, FileClaim, Status};
use crate::syntax::names::Names;
use crate::syntax::{Diagnostic, excerpt};

/// Reads a file with every such spelling refused and, if that leaves a fault, literally. What only the second reading
/// can state has the first one's fault as its doubt.
pub fn load(read: impl Fn(bool) -> Result<Audit, Vec<Diagnostic>>) -> Result<Audit, Vec<Diagnostic>> {
    let careful = read(false);
    let is_whole = |audit: &Audit| audit.warnings.is_empty() && audit.claims.iter().all(|claim| fault(claim).is_none());
    if careful.as_ref().is_ok_and(is_whole) {
        return careful;
    }
    let mut literal = read(true)?;
    let mut warnings = careful.as_ref().map_or_else(Vec::clone, |audit| audit.warnings.clone());
    for (place, claim) in literal.claims.iter_mut().enumerate() {
        let doubt = careful.as_ref().map_or_else(|errors| errors.first(), |audit| fault(&audit.claims[place]));
        if let (Some(doubt), Status::Stated(_)) = (doubt, &claim.status) {
            claim.doubt = Some(doubt.clone());
            warnings.push(doubt.clone());
        }
    }
    let mut places: HashSet<_> = literal.warnings.iter().map(|warning| warning.span.clone()).collect();
    literal.warnings.extend(warnings.into_iter().filter(|warning| places.insert(warning.span.clone())));
    Ok(literal)
}

/// Why the claim could not be stated. One that is `waiting` has that as its doubt.
fn fault(claim: &FileClaim) -> Option<&Diagnostic> {
    match &claim.status {
        Status::Invalid(error) => Some(error),
        Status::Unchecked(_) => claim.doubt.as_ref(),
        Status::Stated(_) => None,
    }
}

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

/// The doubt about an array that may be a product or a derivative. The shapes tell them apart, except beside a 0. If both
/// arrays are 0, or conserved, so is any product of them, so a verification stands. A pair that is compared with another
/// array is shown to be a list by its shape.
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
