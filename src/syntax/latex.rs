//! Printing formulas as LaTeX.

use crate::checker::expr::Expr;

pub fn latex(formula: &Expr) -> String {
    formula.to_string()
}

pub fn latex_name(name: &str) -> String {
    name.into()
}
