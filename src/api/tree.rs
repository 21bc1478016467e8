//! Formulas as trees, for programs that have their own kind of expression.

use anholon_report::Status;
use anholon_report::model::Failure;
use anholon_statement::expr::Expr;
use serde_json::Value;

use super::Error;

/// The tree of a formula that anholon wrote, such as a [`Value::formula`](super::Value::formula), as JSON.
///
/// A node is a list of strings and nodes, whose first entry is its kind: `["number", digits]`, `["name", name]`,
/// `["call", name, ...]`, `["relation", sign, a, b]`, or `negate`, `sum`, `product`, `quotient`, `power` or `array`
/// with its operands. Anything else is `["other", text]`.
///
/// ```
/// assert_eq!(anholon::formula_tree("-sin(x)")?, r#"["negate",["call","sin",["name","x"]]]"#);
/// # Ok::<(), anholon::Error>(())
/// ```
pub fn formula_tree(formula: &str) -> Result<String, Error> {
    anholon_check::on_large_stack(|| match formula.parse::<Expr>() {
        Ok(formula) => Ok(node(&formula).to_string()),
        Err(fault) => Err(Failure::new("the formula", fault.message, Status::Unusable).into()),
    })
}

fn node(formula: &Expr) -> Value {
    let head: &[&str] = match formula {
        Expr::Number(number) => &["number", &number.to_string()],
        Expr::Name(name) => &["name", name],
        Expr::Call(name, _) => &["call", name],
        Expr::Relation(relation, ..) => &["relation", relation.spelling()],
        Expr::Negate(_) => &["negate"],
        Expr::Sum(_) => &["sum"],
        Expr::Product(_) => &["product"],
        Expr::Quotient(..) => &["quotient"],
        Expr::Power(..) => &["power"],
        Expr::Array(_) => &["array"],
        _ => return ["other", &formula.to_string()].into(),
    };
    head.iter().copied().map(Value::from).chain(formula.parts().map(node)).collect()
}
