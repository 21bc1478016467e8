//! The entries of `[system]` that give a first-order system: `flow`, `poisson` and `lie_algebra`.

use std::collections::{BTreeMap, BTreeSet};

use anholon_statement::expr::Expr;

use super::document::Value;
use super::text::Text;
use crate::syntax::names::Meaning;
use crate::syntax::{Diagnostic, Result, Scope, excerpt, tree};

/// Elements in the basis of a Lie algebra.
const BASIS: usize = 36;

/// A table gives its keys as `flowing`, and its values as `flow`.
pub fn flow(value: &Value, scope: Scope, coordinates: &[String]) -> Result<Vec<(&'static str, Expr)>> {
    let Value::Table(table, _) = value else {
        return Ok(vec![("flow", value.expression(scope)?), ("flowing", Expr::Array(Vec::new()))]);
    };
    let (mut keys, mut rates, mut has_definitions) = (Vec::new(), Vec::new(), false);
    let (mut given, mut entries) = (BTreeSet::new(), BTreeSet::new());
    for (key, rate) in &table.0 {
        let written = key.read(|key| scope.name(key))?;
        let name = written.strip_suffix("_dot").unwrap_or(&written);
        match scope.meaning(name) {
            Some(Meaning::Coordinate) => {}
            _ if let Some(array) = scope.names.arrays.get(name) => {
                entries.extend(array.entries.iter().filter_map(tree::bound_name));
            }
            Some(Meaning::Value { .. }) => has_definitions = true,
            _ => {
                let error = key.error(format!("`{name}` is not a coordinate"));
                let all = coordinates.iter().map(String::as_str);
                return Err(error.suggesting(name, all, "the keys here are coordinates, or arrays of them"));
            }
        }
        if !given.insert(name.to_owned()) {
            return Err(key.error(format!("the derivative of `{name}` is given twice")));
        }
        keys.push(Expr::name(name));
        rates.push(rate.expression(scope)?);
    }
    match coordinates.iter().find(|name| !has_definitions && !given.contains(*name) && !entries.contains(name.as_str()))
    {
        Some(missed) => Err(value
            .error(format!("the flow misses the coordinate `{missed}`"))
            .with_hint(format!("if it is constant, write `{missed} = 0`"))),
        None => Ok(vec![("flow", Expr::Array(rates)), ("flowing", Expr::Array(keys))]),
    }
}

/// The matrix of brackets. That of `canonical` is an empty list.
pub fn poisson(value: &Value, scope: Scope, coordinates: &[String]) -> Result<Expr> {
    if value.text().is_some_and(|text| text.value.trim() == "canonical") && scope.meaning("canonical").is_none() {
        return Ok(Expr::Array(Vec::new()));
    } else if !matches!(value, Value::Table(..)) {
        return value.expression(scope);
    }
    let brackets = value.table().0.iter().map(|(key, value)| Bracket::new(key, Some(value), scope));
    let brackets = brackets.collect::<Result<Vec<_>>>()?;
    let is_array = |name: &String| matches!(scope.meaning(name), Some(Meaning::Value { .. }));
    if !brackets.iter().flat_map(|bracket| &bracket.pair).any(is_array) {
        return antisymmetric(&brackets, coordinates, "a coordinate", &Expr::integer(0), |bracket| {
            bracket.value(scope)
        });
    }
    let overlap =
        |a: &String, b: &String| a == b || [(a, b), (b, a)].iter().any(|(a, b)| a.starts_with(&format!("{b}_")));
    let mut blocks = Vec::new();
    for (place, bracket) in brackets.iter().enumerate() {
        let [u, v] = &bracket.pair;
        let is_same =
            |Bracket { pair: [a, b], .. }: &Bracket| overlap(u, a) && overlap(v, b) || overlap(u, b) && overlap(v, a);
        if let Some(name) = bracket.pair.iter().find(|name| !is_array(name) && !coordinates.contains(name)) {
            return Err(bracket.text.error(format!("`{}` is not a coordinate", excerpt(name))));
        } else if brackets[..place].iter().any(is_same) {
            return Err(bracket.text.error(TWICE));
        }
        // What a definition lists is known only once it is evaluated.
        let is_defined = |name: &String| is_array(name) && !scope.names.arrays.contains_key(name);
        for earlier in &brackets[..place] {
            let names = [u, v, &earlier.pair[0], &earlier.pair[1]];
            blocks.extend(
                names.into_iter().any(is_defined).then(|| Expr::call("blocks_apart", names.map(|own| Expr::name(own)))),
            );
        }
        blocks.push(Expr::call("bracket_block", [Expr::name(u), Expr::name(v), bracket.value(scope)?]));
    }
    Ok(Expr::Sum(blocks))
}

/// The structure constants. Each element of the basis is replaced by its list of components.
pub fn lie_algebra(value: &Value, scope: Scope) -> Result<Expr> {
    let brackets: Vec<Bracket> = match value {
        Value::Table(table, _) => (table.0.iter().filter(|(key, _)| key.value != "basis"))
            .map(|(key, value)| Bracket::new(key, Some(value), scope))
            .collect::<Result<_>>()?,
        _ => (value.items().iter())
            .map(|item| Bracket::new(item.text().ok_or_else(|| item.error(EXPECTED))?, None, scope))
            .collect::<Result<_>>()?,
    };
    let listed = value.table().texts("basis").map(|text| text.read(|text| scope.name(text)));
    let listed = listed.collect::<Result<Vec<_>>>()?;
    let basis = if listed.is_empty() { numbered_basis(value, &brackets, scope)? } else { listed };
    if basis.len() > BASIS {
        return Err(value.error(format!("past the limit of {BASIS} elements in a basis")));
    } else if basis.iter().collect::<BTreeSet<_>>().len() < basis.len() {
        return Err(value.error("an element of the basis is named twice"));
    }
    let unit = |place| Expr::Array((0..basis.len()).map(|own| Expr::integer(u8::from(Some(own) == place))).collect());
    antisymmetric(&brackets, &basis, "in the basis", &unit(None), |bracket| {
        let formula = bracket.value(Scope { bound: &basis, ..scope })?;
        match degree(&formula, &basis) {
            _ if formula == Expr::integer(0) => Ok(unit(None)),
            Some(1) => Ok(tree::replace(&formula, &|name| Some(unit(Some(basis.iter().position(|own| own == name)?))))),
            _ => Err(bracket.error("a bracket is a linear combination of the basis")),
        }
    })
}

/// The degree of a formula in these names, if it is a homogeneous polynomial in them as it is written.
fn degree(formula: &Expr, names: &[String]) -> Option<usize> {
    match formula {
        Expr::Name(name) => Some(names.contains(name).into()),
        Expr::Negate(a) => degree(a, names),
        Expr::Quotient(top, bottom) if degree(bottom, names)? == 0 => degree(top, names),
        Expr::Product(factors) => factors.iter().map(|factor| degree(factor, names)).sum(),
        Expr::Sum(terms) => {
            terms.iter().map(|term| degree(term, names)).reduce(|a, b| a.filter(|_| a == b)).unwrap_or_default()
        }
        _ => (!names.iter().any(|name| formula.mentions(name))).then_some(0),
    }
}

/// `e_1` up to the last that occurs, or from `e_0` if that does, with the letters that the brackets use.
fn numbered_basis(value: &Value, brackets: &[Bracket], scope: Scope) -> Result<Vec<String>> {
    let unnamed = || {
        value.error("this does not say what the basis is").with_hint(
            r#"number it, as in `e_1`, or write a table such as `{basis = ["H", "E", "F"], "[H, E]" = "2*E"}`"#,
        )
    };
    let first = &brackets.first().ok_or_else(unnamed)?.pair[0];
    let stem = first.trim_end_matches(|c: char| c.is_ascii_digit());
    let all: Vec<String> = (0..=BASIS + 1).map(|number| format!("{stem}{number}")).collect();
    let mut used = BTreeSet::new();
    for bracket in brackets {
        let formula = bracket.value(Scope { bound: &all, ..scope })?;
        used.extend((0..all.len()).filter(|place| formula.mentions(&all[*place])));
        for name in &bracket.pair {
            used.insert(all.iter().position(|own| own == name).ok_or_else(unnamed)?);
        }
    }
    Ok(all[usize::from(!used.contains(&0))..=used.last().copied().unwrap_or(0)].to_vec())
}

const TWICE: &str = "this bracket is given twice; it is antisymmetric, so give it in one order";
const EXPECTED: &str = "expected the bracket of two names, as in `[e_1, e_2] = e_3`";

/// `"[a, b]" = value` in a table, or the text `[a, b] = value`.
struct Bracket<'v> {
    text: &'v Text,
    pair: [String; 2],
    value: Option<&'v Value>,
}

impl<'v> Bracket<'v> {
    fn new(text: &'v Text, value: Option<&'v Value>, scope: Scope) -> Result<Self> {
        let pair = text.read(|whole| {
            let malformed = || Diagnostic::new(0..whole.len(), EXPECTED);
            let left = if value.is_some() { whole } else { whole.split_once('=').ok_or_else(malformed)?.0 }.trim();
            let fences = [("[", "]"), ("\\{", "\\}"), ("{", "}"), ("", "")];
            let inside = fences.iter().find_map(|(open, close)| left.strip_prefix(open)?.strip_suffix(close));
            let (a, b) = inside.and_then(|inside| inside.split_once(',')).ok_or_else(malformed)?;
            scope.name(a).and_then(|a| Ok([a, scope.name(b)?])).map_err(|_| malformed())
        })?;
        Ok(Self { text, pair, value })
    }

    fn value(&self, scope: Scope) -> Result<Expr> {
        if let Some(value) = self.value {
            return value.expression(scope);
        }
        self.text.read(|whole| {
            let start = whole.find('=').map_or(0, |sign| sign + 1);
            let shifted =
                |error: Diagnostic| Diagnostic { span: start + error.span.start..start + error.span.end, ..error };
            scope.read(&whole[start..]).map_err(shifted)
        })
    }

    fn error(&self, message: &str) -> Diagnostic {
        self.value.map_or_else(|| self.text.error(message), |value| value.error(message))
    }
}

/// The matrix that has these brackets, their negatives opposite them, and `zero` elsewhere.
fn antisymmetric(
    brackets: &[Bracket],
    names: &[String],
    kind: &str,
    zero: &Expr,
    read: impl Fn(&Bracket) -> Result<Expr>,
) -> Result<Expr> {
    let mut entries = BTreeMap::new();
    for bracket in brackets {
        let [row, column] = bracket.pair.each_ref().map(|name| {
            let place = names.iter().position(|own| own == name);
            place.ok_or_else(|| bracket.text.error(format!("`{}` is not {kind}", excerpt(name))))
        });
        let (row, column, value) = (row?, column?, read(bracket)?);
        if row == column && value != *zero {
            return Err(bracket.error("the bracket is antisymmetric, so this is 0"));
        } else if entries.contains_key(&(row, column)) {
            return Err(bracket.text.error(TWICE));
        }
        entries.extend([((column, row), Expr::Negate(value.clone().into())), ((row, column), value)]);
    }
    let entry = |row, column| entries.get(&(row, column)).unwrap_or(zero).clone();
    let rows = (0..names.len()).map(|row| Expr::Array((0..names.len()).map(|column| entry(row, column)).collect()));
    Ok(Expr::Array(rows.collect()))
}
