//! The equations of motion of an example that has no Lagrangian.

use std::collections::BTreeSet;

use super::cues::Cues;
use super::model::Model;
use super::nodes::{self, Name, Node};
use super::statements::Statement;
use super::vectors::Vector;

/// An equation that gives the rate of a coordinate, or those of the components of a vector.
pub struct Solved<'a> {
    pub statement: usize,
    /// The name that has the dots. It may be a momentum, which is a formula in `vector`.
    pub rate: &'a Name,
    pub vector: Option<&'a Vector>,
    pub equation: Linear,
}

/// `coefficient * unknown = value`
pub struct Linear {
    pub coefficient: Vec<Node>,
    pub value: Vec<Node>,
}

impl Linear {
    /// The unknown, if the coefficient is a number.
    pub fn solution(&self) -> Vec<Node> {
        let value = self.value.clone();
        match &self.coefficient[..] {
            [] => value,
            [Node::Sign('-')] => vec![Node::Sign('-'), Node::Bracket('(', value)],
            coefficient => vec![Node::Command("frac".into()), Node::Group(value), Node::Group(coefficient.to_vec())],
        }
    }
}

impl Solved<'_> {
    /// The coordinates whose rates it gives.
    pub fn keys(&self) -> Vec<&String> {
        self.vector.map_or(vec![&self.rate.key], |own| own.components.iter().map(|own| &own.key).collect())
    }

    pub fn names(&self) -> impl Iterator<Item = &Name> {
        nodes::names(&self.equation.value).into_iter().chain(nodes::names(&self.equation.coefficient))
    }
}

/// For each coordinate, the first equation that has its acceleration alone, or its velocity. Velocities are taken if
/// they are all given before any acceleration, which then follows from them.
pub fn find<'a>(model: &Model<'a>, moving: &[&'a Vector]) -> Vec<Solved<'a>> {
    let first_acceleration = model.statements.iter().position(Statement::has_accelerations).unwrap_or(usize::MAX);
    let flow = with_order(model, moving, 1).filter(|all| all.iter().all(|own| own.statement < first_acceleration));
    // `\dot F = 0` says that something is conserved, and is no system.
    let moves = |all: &Vec<Solved>| all.iter().any(|own| own.equation.value != [Node::Sign('0')]);
    flow.filter(moves).or_else(|| with_order(model, moving, 2)).unwrap_or_default()
}

fn with_order<'a>(model: &Model<'a>, moving: &[&'a Vector], dots: usize) -> Option<Vec<Solved<'a>>> {
    let (mut found, mut open) = (Vec::new(), model.coordinates.iter().collect::<BTreeSet<_>>());
    for (place, statement) in model.statements.iter().enumerate() {
        let Some((rate, equation)) = solve(model, statement, dots) else { continue };
        let is_open = |vector: &&&Vector| vector.components.iter().all(|own| open.contains(&own.key));
        let is_given = |vector: &&&Vector| {
            vector.name.key == rate.key
                || dots == 1 && model.velocity_of(rate).is_some_and(|own| own.name.key == vector.name.key)
        };
        let vector = moving.iter().filter(is_open).find(is_given).copied();
        let solved = Solved { statement: place, rate, vector, equation };
        if solved.keys().iter().all(|key| open.contains(*key)) {
            solved.keys().iter().for_each(|key| _ = open.remove(*key));
            found.push(solved);
        }
    }
    open.is_empty().then_some(found)
}

fn solve<'a>(model: &Model, statement: &'a Statement, dots: usize) -> Option<(&'a Name, Linear)> {
    let (context, vectors) = (statement.equation.context, &model.census.vectors);
    let is_special = context.before.all.has(Cues::SPECIAL) || context.before.last.has(Cues::IF);
    let rate = nodes::names(statement.side(0)).into_iter().find(|name| name.dots == dots)?;
    let is_vector = |name: &Name| vectors.all.contains_key(&name.key);
    // The equation of a vector may use the rate of another.
    let is_rate = |name: &Name| match is_vector(name) {
        true => name.dots > dots || name.dots == dots && (name.key == rate.key || !is_vector(rate) || dots > 1),
        false => {
            name.dots >= dots && model.is_coordinate(&name.key) || name.dots > 0 && model.definitions.of(name).is_some()
        }
    };
    let equation =
        isolate(statement, is_rate).filter(|own| !own.coefficient.iter().filter_map(Node::name).any(is_vector));
    equation.filter(|_| is_rate(rate) && !is_special && statement.conditions.is_empty()).map(|own| (rate, own))
}

/// The first step of a statement as an equation for an unknown, if that occurs in it once, as a factor of a term.
pub fn isolate(statement: &Statement, is_unknown: impl Fn(&Name) -> bool) -> Option<Linear> {
    let [Ok(left), Ok(right), ..] = &statement.sides[..] else { return None };
    let count = |nodes: &[Node]| nodes::names(nodes).into_iter().filter(|name| is_unknown(name)).count();
    let is_in_time = |rest: &[Node]| matches!(rest[0], Node::Derivative { is_partial: false, .. });
    if !statement.is_chain()
        || count(left) + count(right) != 1
        || nodes::contains(left, is_in_time)
        || nodes::contains(right, is_in_time)
    {
        return None;
    }
    let (own, other) = if count(left) == 1 { (left, right) } else { (right, left) };
    let (term, rest): (Vec<&[Node]>, Vec<&[Node]>) = nodes::terms(own).partition(|term| count(term) == 1);
    let term = term[0].strip_prefix(&[Node::Sign('+')]).unwrap_or(term[0]);
    let place =
        term.iter().position(|node| node.name().is_some_and(|name| is_unknown(name) && name.superscript.is_empty()))?;
    let is_argument = |node: &Node| nodes::arguments(node).is_some_and(|all| all.len() == 1 && all[0].is("t"));
    let end = place + 1 + usize::from(term.get(place + 1).is_some_and(is_argument));
    let (before, after) = (nodes::trimmed(&term[..place]), &term[end..]);
    let before = before.strip_suffix(&[Node::Command("cdot".into())]).unwrap_or(before);
    let is_operand =
        matches!(before.last(), Some(Node::Command(_) | Node::Derivative { .. })) || term.contains(&Node::Sign('/'));
    let mut value = other.to_vec();
    if !rest.is_empty() {
        let rest = rest.concat();
        value.retain(|_| other[..] != [Node::Sign('0')]);
        value.extend([
            Node::Sign('-'),
            Node::Bracket('(', rest.strip_prefix(&[Node::Sign('+')]).unwrap_or(&rest).to_vec()),
        ]);
    }
    (!is_operand).then(|| Linear { coefficient: nodes::trimmed(&[before, after].concat()).to_vec(), value })
}
