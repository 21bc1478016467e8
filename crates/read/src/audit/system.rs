//! The entries of `[system]`, as the statement has them.

use std::collections::{BTreeMap, BTreeSet};

use anholon_statement::expr::{Expr, Relation};

use super::document::Value;
use super::first_order;
use super::motion;
use crate::syntax::names::Meaning;
use crate::syntax::{Metric, Result, Scope, normal_form, tree};

/// The keys that declare names and hold no formula.
pub const NAMING_KEYS: [&str; 5] = ["frame_names", "velocities", "adjoints", "covectors", "conjugate_momenta"];

/// The statement's entries for one key of the file.
pub fn entries(key: &str, value: &Value, scope: Scope, coordinates: &[String]) -> Result<Vec<(String, Expr)>> {
    let scope = Scope { has_lists: true, ..scope };
    let entries = match key {
        _ if NAMING_KEYS.contains(&key) => Vec::new(),
        "forces" => motion::forces(value, scope, coordinates)?,
        "quasi_velocities" => vec![(key, motion::quasi_velocities(value, scope)?)],
        "constraints" => constraints(value, Scope { is_constraint: true, ..scope })?,
        "accelerations" => accelerations(value, scope, coordinates)?,
        "flow" => first_order::flow(value, scope, coordinates)?,
        "poisson" => vec![(key, first_order::poisson(value, scope, coordinates)?)],
        "lie_algebra" => vec![(key, first_order::lie_algebra(value, scope)?)],
        "metric" if let Some(text) = value.text() => match text.read(|text| scope.metric(text))? {
            Metric::Matrix(matrix) => vec![(key, matrix)],
            Metric::KineticEnergy(energy) => vec![("kinetic_energy", energy)],
        },
        _ => vec![(key, value.expression(scope)?)],
    };
    entries.into_iter().map(|(key, formula)| Ok((key.into(), normal_form(&formula, value.span())?))).collect()
}

fn constraints(value: &Value, scope: Scope) -> Result<Vec<(&'static str, Expr)>> {
    let (mut vanishing, mut solved) = (Vec::new(), Vec::new());
    for (formula, span) in value.flat_formulas(scope)? {
        match formula {
            Expr::Relation(Relation::Equal, left, right) => {
                let is_zero = *right == Expr::integer(0);
                vanishing.push(if is_zero {
                    Expr::clone(&left)
                } else {
                    Expr::Sum(vec![Expr::clone(&left), Expr::Negate(right.clone())])
                });
                solved.push((left.owned(), right.owned()));
            }
            Expr::Relation(..) => return Err(crate::syntax::Diagnostic::new(span, "a constraint is an equation")),
            expression => vanishing.push(expression),
        }
    }
    let dependent =
        dependent(&solved, scope).filter(|dependent| dependent.len() == vanishing.len() && !dependent.is_empty());
    Ok([("constraints", Expr::Array(vanishing))]
        .into_iter()
        .chain(dependent.map(|all| ("dependent", Expr::Array(all))))
        .collect())
}

/// The left sides, if the equations give some coordinates in terms of the others, and the velocities of some of those
/// in terms of the rest.
fn dependent(equations: &[(Expr, Expr)], scope: Scope) -> Option<Vec<Expr>> {
    let is_velocity = |name: &str| scope.meaning(name) == Some(&Meaning::Dotted) && name.ends_with("_dot");
    let names: Vec<&str> = equations.iter().map(|(left, _)| tree::bound_name(left)).collect::<Option<_>>()?;
    let coordinates: BTreeSet<_> = names.iter().map(|name| name.strip_suffix("_dot").unwrap_or(name)).collect();
    let is_solved = |(name, (_, right)): (&&str, &(Expr, Expr))| {
        let mut used = tree::free_names(right).into_iter();
        match scope.meaning(name) {
            Some(Meaning::Coordinate) => used.all(|own| !is_velocity(own) && !names.contains(&own)),
            _ => is_velocity(name) && used.filter_map(|own| own.strip_suffix("_dot")).all(|x| !coordinates.contains(x)),
        }
    };
    (coordinates.len() == names.len() && names.iter().zip(equations).all(is_solved))
        .then(|| equations.iter().map(|(left, _)| left.clone()).collect())
}

fn accelerations(value: &Value, scope: Scope, coordinates: &[String]) -> Result<Vec<(&'static str, Expr)>> {
    let mut by_coordinate = BTreeMap::new();
    for (key, formula) in &value.table().0 {
        let name = key.read(|key| scope.name(key))?;
        let name = name.strip_suffix("_ddot").unwrap_or(&name);
        if scope.meaning(name) != Some(&Meaning::Coordinate) {
            let error = key.error(format!("`{name}` is not a coordinate"));
            return Err(error.suggesting(
                name,
                coordinates.iter().map(String::as_str),
                "the keys here are coordinates",
            ));
        } else if by_coordinate.insert(name.to_string(), formula.expression(scope)?).is_some() {
            return Err(key.error(format!("the acceleration of `{name}` is given twice")));
        }
    }
    let ordered = coordinates.iter().filter_map(|name| Some((Expr::name(name), by_coordinate.remove(name)?)));
    let (accelerated, values) = ordered.unzip();
    Ok(vec![("accelerations", Expr::Array(values)), ("accelerated", Expr::Array(accelerated))])
}
