//! `sizes`: the names that stand for the sizes of arrays, and the relations between them.

use std::collections::BTreeMap;

use anholon_statement::expr::{Expr, Relation};

use super::document::Table;
use crate::syntax::names::{Meaning, Names};
use crate::syntax::{Diagnostic, Result, Scope, Span, tree};

/// A number for each name of a size.
pub type SizeValues = BTreeMap<String, usize>;

#[derive(Clone, Debug, Default)]
pub struct Sizes {
    /// In the file's order. Each is an integer from 1.
    pub names: Vec<String>,
    pub relations: Vec<Expr>,
    /// The value of `sizes` in the file.
    pub span: Span,
}

impl Sizes {
    pub(super) fn read(symbols: &Table) -> Result<Self> {
        let Some(value) = symbols.get("sizes") else { return Ok(Self::default()) };
        let (mut sizes, mut names) = (Self { span: value.span(), ..Self::default() }, Names::default());
        for text in symbols.texts("sizes") {
            let words = text.value.split(|c: char| !c.is_alphanumeric() && c != '_' && c != '\\');
            let words = words.map(|word| word.trim_start_matches(|c: char| c.is_ascii_digit()));
            let found: Vec<String> = words.filter_map(|word| Scope::new(&names).name(word).ok()).collect();
            for name in found {
                if names.get(&name).is_none() {
                    names.declare(&name, Meaning::Parameter);
                    sizes.names.push(name);
                }
            }
        }
        let ones = sizes.names.iter().map(|name| (name.clone(), 1)).collect();
        for (formula, span) in value.flat_formulas(Scope::new(&names))? {
            match formula {
                Expr::Name(_) => {}
                relation if holds(&relation, &ones).is_some() => sizes.relations.push(relation),
                _ => {
                    return Err(Diagnostic::new(span, "expected the name of a size, or a relation between sizes")
                        .with_hint("as in `sizes = [\"n\", \"k <= n\", \"n >= 2\"]`"));
                }
            }
        }
        Ok(sizes)
    }

    /// Fails unless each size has a value, and the values are allowed.
    pub fn check(&self, values: &SizeValues) -> Result<()> {
        let error = |message: String| Diagnostic::new(self.span.clone(), message);
        if let Some(name) = self.names.iter().find(|name| values.get(*name).is_none_or(|value| *value == 0)) {
            return Err(
                error(format!("the size `{name}` needs a value, from 1")).with_hint(format!("as in `--size {name}=3`"))
            );
        }
        let broken = self.relations.iter().find(|relation| holds(relation, values) != Some(true));
        broken.map_or(Ok(()), |relation| Err(error(format!("`{relation}` does not hold for the sizes given"))))
    }
}

fn holds(relation: &Expr, values: &SizeValues) -> Option<bool> {
    let Expr::Relation(relation, left, right) = relation else { return None };
    let order = evaluate(left, values)?.cmp(&evaluate(right, values)?);
    Some(match relation {
        Relation::Equal => order.is_eq(),
        Relation::NotEqual => order.is_ne(),
        Relation::Less => order.is_lt(),
        Relation::AtMost => order.is_le(),
        Relation::Greater => order.is_gt(),
        Relation::AtLeast => order.is_ge(),
    })
}

/// The value of sums and products of integers and sizes.
pub fn evaluate(formula: &Expr, values: &SizeValues) -> Option<i64> {
    match formula {
        Expr::Name(name) => i64::try_from(*values.get(name)?).ok(),
        Expr::Negate(a) => evaluate(a, values)?.checked_neg(),
        Expr::Sum(terms) => terms.iter().try_fold(0i64, |sum, term| sum.checked_add(evaluate(term, values)?)),
        Expr::Product(all) => {
            all.iter().try_fold(1i64, |product, factor| product.checked_mul(evaluate(factor, values)?))
        }
        _ => tree::integer(formula),
    }
}
