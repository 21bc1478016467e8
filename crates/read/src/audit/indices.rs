//! `first_index`, `indices` and `summation`, and the warning for an index 0 in a file that counts from 1.

use anholon_statement::expr::Expr;
use anholon_statement::statement::Assertion;

use super::Audit;
use super::document::{Table, Value};
use super::symbols::defined_name;
use crate::syntax::names::Names;
use crate::syntax::{Diagnostic, Result, Scope, numbering, tree};

pub fn conventions(symbols: &Table, names: &mut Names) -> Result<()> {
    names.has_summation = matches!(symbols.get("summation"), Some(Value::Flag(true, _)));
    let Some(value) = symbols.get("first_index") else { return Ok(()) };
    let first = tree::integer(&value.formula(Scope::new(names))?).filter(|first| (0..=1).contains(first));
    names.counts_from_zero = first.ok_or_else(|| value.error("`first_index` is 0 or 1"))? == 0;
    Ok(())
}

/// A key may hold several letters, as in `"i, j, k" = "1..3"`.
pub fn ranges(symbols: &Table, names: &mut Names) -> Result<()> {
    for (key, value) in &symbols.table("indices").0 {
        let range = numbering::to_file(&value.expression(Scope::new(names))?, names, &[]);
        if !matches!(range, Expr::Range(..)) && names.rank(&range, &|_| false) == 0 {
            return Err(value.error("expected a range").with_hint("as in `i = \"1..3\"`"));
        }
        for letter in key.value.split([',', ' ']).filter(|letter| !letter.is_empty()) {
            let letter = key.read(|_| Scope::new(names).name(letter))?;
            if names.get(&letter).is_some() || names.ranges.insert(letter.clone(), range.clone()).is_some() {
                return Err(key.error(format!("`{letter}` is declared twice")));
            }
        }
    }
    Ok(())
}

/// One index 0 suggests that all the others are off by one, and their claims would be judged with no sign of that.
pub fn zero_warning(audit: &Audit) -> Option<Diagnostic> {
    let (statement, sources) = (&audit.statement, &audit.sources);
    if sources.file.table("symbols").get("first_index").is_some() {
        return None;
    }
    let starts_elsewhere = |part: &Expr| matches!(part, Expr::Range(first, _) if tree::integer(first) != Some(1));
    let own_ways = statement.define.iter().filter(|equation| tree::contains(equation, &starts_elsewhere));
    let own_ways: std::collections::BTreeSet<&str> = own_ways.filter_map(defined_name).collect();
    let has_zero = |formula: &Expr| numbering::has_index_zero(formula, &|name| own_ways.contains(name));
    let claim = statement.claims.iter().position(|claim| match &claim.asserts {
        Assertion::Equal { quantity, printed, .. } => has_zero(quantity) || has_zero(printed),
        Assertion::Holds(property) => has_zero(property),
    });
    let in_claim = claim.map(|claim| &audit.claims[sources.claims[claim]]).map(|claim| {
        let quantity = claim.quantity.as_ref().filter(|own| own.read_as.as_ref().is_some_and(has_zero));
        quantity.map_or(claim.span.clone(), |quantity| quantity.span.clone())
    });
    let in_definition = || {
        let name = statement.define.iter().find(|equation| has_zero(equation)).and_then(defined_name)?;
        Some(sources.file.table("define").0[*sources.definitions.get(name)?].1.span())
    };
    let warning = Diagnostic::new(
        in_claim.or_else(in_definition)?,
        "this has the index 0, but the file counts from 1: every numbered component may be another than is meant",
    );
    Some(warning.with_hint("to count from 0, add `first_index = 0` under [symbols]"))
}
