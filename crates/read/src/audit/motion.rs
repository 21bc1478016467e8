//! The keys that say how a system moves: `forces`, `quasi_velocities`, and a claim's `on`.

use anholon_statement::expr::{Expr, Relation};

use super::document::Value;
use super::text::Text;
use crate::syntax::names::{Meaning, Names};
use crate::syntax::{Result, Scope, excerpt, functions, tree};

/// The forces, and what they act on. An array has an entry for each coordinate, and names none.
pub fn forces(value: &Value, scope: Scope, coordinates: &[String]) -> Result<Vec<(&'static str, Expr)>> {
    let Value::Table(table, _) = value else {
        return Ok(vec![("forces", value.expression(scope)?), ("forced", Expr::Array(Vec::new()))]);
    };
    let (mut forced, mut forces) = (Vec::new(), Vec::new());
    for (key, force) in &table.0 {
        let name = key.read(|key| scope.name(key))?;
        if !matches!(scope.meaning(&name), Some(Meaning::Coordinate | Meaning::Variable | Meaning::Value { .. })) {
            return Err(key.error(format!("`{}` is not a coordinate", excerpt(&name))).suggesting(
                &name,
                coordinates.iter().map(String::as_str),
                "a force acts on a coordinate or on a quasi-velocity",
            ));
        } else if forced.contains(&Expr::name(&name)) {
            return Err(key.error(format!("the force on `{name}` is given twice")));
        }
        forced.push(Expr::Name(name));
        forces.push(force.expression(scope)?);
    }
    if forces.is_empty() {
        forces = vec![Expr::integer(0); coordinates.len()];
    }
    Ok(vec![("forces", Expr::Array(forces)), ("forced", Expr::Array(forced))])
}

/// The forms, in the order of their names.
pub fn quasi_velocities(value: &Value, scope: Scope) -> Result<Expr> {
    let forms = value.table().0.iter().map(|(_, form)| form.expression(scope));
    forms.collect::<Result<_>>().map(Expr::Array)
}

/// The space of the theories that a claim's `on` names.
pub fn space(name: &Text) -> Result<String> {
    match name.value.trim() {
        "motion" => Ok("motion".into()),
        "constraints" => Ok("constraint_manifold".into()),
        other => Err(name.error(format!("a claim cannot be on `{}`", excerpt(other))).suggesting(
            other,
            ["motion", "constraints"],
            "it is on `motion` or on `constraints`",
        )),
    }
}

/// A formula on the motion. No symbol stands for the rate of an acceleration, so the equations of motion go in first.
pub fn without_third_derivatives(formula: &Expr, names: &Names) -> Expr {
    // An operator such as `diff` would tell an acceleration from its value.
    let takes_values =
        |name: &str| names.get(name).is_none() && (OF_VALUES.contains(&name) || functions::is_canonical(name));
    if matches!(formula, Expr::Call(name, _) if !takes_values(name)) {
        return formula.clone();
    }
    let formula = tree::map_parts(formula, &mut |part| without_third_derivatives(part, names));
    let is_time = |time: &Expr| *time == Expr::integer(0) || tree::bound_name(time) == names.time();
    match formula.as_call() {
        Some(("time_derivative", [inner, time]))
            if order(inner, names) > 1 && is_time(time) && CALLED.iter().all(|name| names.get(name).is_none()) =>
        {
            Expr::call("motion_derivative", [Expr::call("along_motion", [inner.clone()])])
        }
        _ => formula,
    }
}

const OF_VALUES: [&str; 7] = ["time_derivative", "sum", "table", "join", "dot", "cross", "norm"];
const CALLED: [&str; 2] = ["motion_derivative", "along_motion"];

/// The highest order in time that the formula shows.
fn order(formula: &Expr, names: &Names) -> usize {
    let of_symbol = |name: &str| match (names.get(name), name.strip_suffix("_dot")) {
        (Some(Meaning::Dotted), Some(stem)) if names.get(stem) == Some(&Meaning::Coordinate) => 1,
        (Some(Meaning::Dotted), _) | (Some(Meaning::Variable), Some(_)) => 2,
        (Some(Meaning::Variable), None) => 1,
        _ => 0,
    };
    match formula.as_call() {
        Some(("time_derivative", [inner, _])) => order(inner, names) + 1,
        Some(("motion_derivative" | "along_motion", _)) => 1,
        Some((_, [])) => {
            names.variables(formula, &|_| None).into_iter().flatten().map(|own| of_symbol(&own)).max().unwrap_or(0)
        }
        _ => formula.parts().map(|part| order(part, names)).max().unwrap_or(0),
    }
}

/// The property, with `a - b` for each `a = b` in the list of `equations_of_motion`.
pub fn with_differences(mut property: Expr) -> Expr {
    if let Expr::Call(name, arguments) = &mut property
        && let ("equations_of_motion", [Expr::Array(equations)]) = (name.as_str(), arguments.as_mut_slice())
    {
        for equation in equations {
            if let Expr::Relation(Relation::Equal, left, right) = equation {
                *equation = Expr::Sum(vec![(**left).clone(), Expr::Negate(right.clone())]);
            }
        }
    }
    property
}
