//! What the reader must know of each definition before it reads the others: its rank, and what it depends on.

use std::collections::BTreeMap;

use anholon_statement::expr::Expr;

use super::document::{Table, Value};
use super::text::Text;
use super::variants;
use crate::syntax::names::Names;
use crate::syntax::traits::Traits;
use crate::syntax::{Scope, tree};

/// The first round is in the file's order and the others in that of use, so nearly every file needs two.
const ROUNDS: usize = 6;

pub fn find(file: &Table, names: &mut Names) {
    let name = |key: &Text| Scope::new(names).declaration(&key.value).ok().map(|(name, _)| name);
    let overrides = file.table("variant").0.iter().flat_map(|(_, variant)| variants::entries(variant.table()));
    let mut overridden = BTreeMap::<String, bool>::new();
    for (name, body) in overrides.filter_map(|(_, key, body)| Some((name(key)?, body))) {
        *overridden.entry(name).or_default() |= has_differentials(body, Scope::new(names));
    }
    let all: Vec<_> = file.table("define").0.iter().filter_map(|(key, body)| Some((name(key)?, key, body))).collect();
    let places: BTreeMap<&str, usize> = all.iter().enumerate().map(|(place, own)| (own.0.as_str(), place)).collect();
    let mut needs = vec![Vec::new(); all.len()];
    for _ in 0..ROUNDS {
        let mut has_changed = false;
        for place in in_order_of_use(&needs) {
            let (name, key, body) = &all[place];
            let Some((mut traits, formula)) = of_definition(key, body, names) else { continue };
            needs[place] = tree::free_names(&formula).iter().filter_map(|name| places.get(name).copied()).collect();
            traits.variables = traits.variables.filter(|_| !overridden.contains_key(name));
            traits.has_differentials |= !traits.is_form && overridden.get(name) == Some(&true);
            has_changed |= names.traits.insert(name.clone(), traits.clone()) != Some(traits);
        }
        if !has_changed {
            break;
        }
    }
    names.has_notation_with_differentials =
        file.table("notation").0.iter().any(|(_, target)| has_differentials(target, Scope::new(names)));
}

fn has_differentials(body: &Value, scope: Scope) -> bool {
    match body {
        Value::List(items, _) => items.iter().any(|item| has_differentials(item, scope)),
        _ => body.text().is_some_and(|text| scope.read_as_written(&text.value).is_ok_and(|own| own.1)),
    }
}

fn of_definition(key: &Text, body: &Value, names: &Names) -> Option<(Traits, Expr)> {
    let head = Scope::new(names).head(&key.value).ok()?;
    let bound = head.bound();
    let scope = Scope { bound: &bound, parameters: head.parameters.len(), ..Scope::new(names) };
    let (formula, has_differentials) = match body.text() {
        Some(text) => scope.read_as_written(&text.value).ok()?,
        None => (body.formula(scope).ok()?, has_differentials(body, scope)),
    };
    let is_bound = |name: &str| bound.iter().any(|own| own == name);
    let inherits = |name: &&str| !is_bound(name) && names.traits.get(*name).is_some_and(|own| own.has_differentials);
    let is_form = names.is_form(&formula);
    let traits = Traits {
        rank: if head.indices.is_empty() { names.known_rank(&formula, &is_bound) } else { Some(head.indices.len()) },
        variables: names.variables(&formula, &|name| is_bound(name).then_some(true)),
        has_differentials: !is_form && (has_differentials || tree::free_names(&formula).iter().any(inherits)),
        is_form,
    };
    Some((traits, formula))
}

/// Each after those that it needs, as far as cycles allow.
fn in_order_of_use(needs: &[Vec<usize>]) -> Vec<usize> {
    let (mut order, mut is_seen) = (Vec::new(), vec![false; needs.len()]);
    for root in 0..needs.len() {
        let mut path = if std::mem::replace(&mut is_seen[root], true) { Vec::new() } else { vec![(root, 0)] };
        while let Some((place, next)) = path.pop() {
            let Some(&need) = needs[place].get(next) else {
                order.push(place);
                continue;
            };
            path.push((place, next + 1));
            if !std::mem::replace(&mut is_seen[need], true) {
                path.push((need, 0));
            }
        }
    }
    order
}
