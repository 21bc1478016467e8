//! What the names of a whole statement stand for, for the steps that follow the reading of its formulas.

use std::collections::{BTreeMap, BTreeSet};

use anholon_statement::expr::Expr;
use anholon_statement::statement::Statement;
use anholon_theories::{Definition, Scope, Variance};

use crate::syntax::names::{Meaning, Names};
use crate::syntax::tree;

pub struct Context<'a> {
    pub names: &'a Names,
    pub coordinates: &'a [String],
    pub metric: Option<&'a Expr>,
    /// Each of the user's definitions, and then what variants make of it.
    pub definitions: BTreeMap<&'a str, Vec<Definition<'a>>>,
}

impl<'a> Context<'a> {
    pub fn new(statement: &'a Statement, names: &'a Names) -> Self {
        let mut definitions: BTreeMap<_, Vec<_>> = BTreeMap::new();
        let all = statement.define.iter().chain(statement.variants.values().flat_map(|variant| &variant.define));
        for definition in all.filter_map(|equation| Definition::new(equation, Scope::User).ok()) {
            definitions.entry(definition.name).or_default().push(definition);
        }
        Self { names, coordinates: &statement.symbols.coordinates, metric: statement.system.get("metric"), definitions }
    }

    /// Whether this name or call is none of the user's. A symbol hides no call.
    pub fn is_built_in(&self, formula: &Expr) -> bool {
        match formula {
            Expr::Name(name) => self.names.get(name).is_none() && !self.definitions.contains_key(&name[..]),
            Expr::Call(name, _) => {
                let is_defined = self.definitions.get(&name[..]).is_some_and(|all| !all[0].parameters.is_empty());
                !is_defined && !matches!(self.names.get(name), Some(Meaning::Arbitrary(_) | Meaning::Callable))
            }
            _ => false,
        }
    }

    /// `upper` or `lower`, or its value if the user has taken the word.
    pub fn word(&self, variance: Variance) -> Expr {
        let (word, value) = if variance == Variance::Upper { ("upper", 1) } else { ("lower", -1) };
        Some(Expr::name(word)).filter(|word| self.is_built_in(word)).unwrap_or_else(|| Expr::integer(value))
    }

    pub fn coordinate_list(&self) -> Expr {
        Expr::Array(self.coordinates.iter().map(|name| Expr::name(name)).collect())
    }

    /// Whether this is the list of the coordinates in their order, or a name for it.
    pub fn is_coordinates(&self, list: &Expr) -> bool {
        let (all, named) = (self.coordinate_list(), tree::bound_name(list).and_then(|name| self.definitions.get(name)));
        *list == all || named.is_some_and(|versions| versions.iter().all(|own| *own.body == all))
    }

    /// Each call of a built-in name in these formulas and in the definitions that they use.
    pub fn calls(&self, formulas: &[&'a Expr]) -> Vec<(&'a str, &'a [Expr])> {
        let (mut waiting, mut seen, mut all) = (formulas.to_vec(), BTreeSet::new(), Vec::new());
        while let Some(formula) = waiting.pop() {
            match formula.as_call() {
                Some(call) if self.is_built_in(formula) => all.push(call),
                Some((name, _)) if seen.insert(name) => {
                    waiting.extend(self.definitions.get(name).into_iter().flatten().map(|own| own.body));
                }
                _ => {}
            }
            waiting.extend(formula.children());
        }
        all
    }
}
