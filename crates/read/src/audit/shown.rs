//! The statement's formulas as the file would have them: in its numbering, and in its fonts.

use std::collections::BTreeMap;

use anholon_statement::expr::{Expr, Relation};
use anholon_theories::{Definition, Scope};

use super::Audit;
use super::document::Value;
use super::symbols::defined_name;
use crate::syntax::{Fonts, numbering, tree};

/// The definitions that are followed to find what a slot runs over.
const DEPTH: usize = 3;

impl Audit {
    /// The number of the first coordinate in the file and in its reports. In the statement it is 1.
    pub fn first_index(&self) -> i64 {
        self.sources.names.first_index() as i64
    }

    /// A formula of the statement, with its indices numbered as the file numbers them.
    pub fn as_written(&self, formula: &Expr) -> Expr {
        numbering::to_file(formula, &self.sources.names, &[])
    }

    /// Likewise for a definition, whose indices move with their ranges.
    pub fn definition_as_written(&self, equation: &Expr) -> Expr {
        let Ok(own) = Definition::new(equation, Scope::User) else { return equation.clone() };
        let parameters: Vec<String> = own.parameters.iter().filter_map(tree::bound_name).map(String::from).collect();
        let table = numbering::to_file(
            &Expr::call("table", [own.indices, std::slice::from_ref(own.body)].concat()),
            &self.sources.names,
            &parameters,
        );
        let Some((_, [indices @ .., body])) = table.as_call() else { return equation.clone() };
        let base = if own.parameters.is_empty() { Expr::name(own.name) } else { Expr::call(own.name, own.parameters) };
        let head = if indices.is_empty() { base } else { Expr::Index(base.into(), indices.to_vec()) };
        Expr::relation(Relation::Equal, head, body.clone())
    }

    /// The font commands that the file's formulas use.
    pub fn fonts(&self) -> Fonts<'_> {
        fn texts<'a>(value: &'a Value, all: &mut Vec<&'a str>) {
            match value {
                Value::Text(text) => all.push(&text.value),
                Value::List(items, _) => items.iter().for_each(|item| texts(item, all)),
                Value::Table(table, _) => table.0.iter().for_each(|(key, value)| {
                    all.push(&key.value);
                    texts(value, all);
                }),
                _ => {}
            }
        }
        let mut all = Vec::new();
        self.sources.file.0.iter().for_each(|(_, value)| texts(value, &mut all));
        Fonts::new(all, &self.sources.names)
    }

    /// The coordinate that each number stands for, of those that fill a coordinate's slot in a formula as written.
    pub fn coordinates_in(&self, formula: &Expr, found: &mut BTreeMap<i64, String>) {
        if let Expr::Index(array, indices) = formula {
            for (slot, number) in
                indices.iter().enumerate().filter_map(|(slot, index)| Some((slot, tree::integer(index)?)))
            {
                let place = usize::try_from(number - self.first_index()).ok();
                if let Some(name) = place.and_then(|place| self.statement.symbols.coordinates.get(place))
                    && !found.contains_key(&number)
                    && self.is_over_coordinates(array, slot, DEPTH)
                {
                    found.insert(number, name.clone());
                }
            }
        }
        formula.parts().for_each(|part| self.coordinates_in(part, found));
    }

    fn is_over_coordinates(&self, array: &Expr, slot: usize, depth: usize) -> bool {
        let Some(depth) = depth.checked_sub(1) else { return false };
        let fills_such = |binder: Option<&Expr>, body: &Expr| {
            let Some(index) = binder.and_then(tree::bound_name).map(Expr::name) else { return false };
            tree::contains(body, &|part| match part {
                Expr::Index(array, indices) => indices
                    .iter()
                    .position(|own| *own == index)
                    .is_some_and(|slot| self.is_over_coordinates(array, slot, depth)),
                _ => false,
            })
        };
        match array.as_call() {
            Some(("table", [binders @ .., body])) => fills_such(binders.get(slot), body),
            Some((name, _)) if self.sources.names.get(name).is_some() => {
                let equation = self.statement.define.iter().find(|equation| defined_name(equation) == Some(name));
                equation.and_then(|equation| Definition::new(equation, Scope::User).ok()).is_some_and(|own| {
                    match own.indices {
                        [] => self.is_over_coordinates(own.body, slot, depth),
                        indices => fills_such(indices.get(slot), own.body),
                    }
                })
            }
            Some((name, _)) => {
                let slots =
                    anholon_theories::definition(name).and_then(|known| known.clauses).map(|clauses| &clauses.slots);
                slots.and_then(|slots| *slots.get(slot)?).is_some_and(|slot| slot.range == "q")
            }
            None => false,
        }
    }
}
