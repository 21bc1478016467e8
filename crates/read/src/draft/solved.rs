//! The equations of motion of an example that has no Lagrangian.

use super::cues::Cues;
use super::model::Model;
use super::nodes::{self, Name, Node};
use super::statements::Statement;

/// For each coordinate, the first equation that has its acceleration alone, or failing that its velocity, with the
/// value that this gives.
pub fn find(model: &Model) -> Vec<(usize, Vec<Node>)> {
    let with = |dots: usize| {
        let solved = |key: &String| {
            model.statements.iter().enumerate().find_map(|(place, own)| Some((place, solve(model, own, key, dots)?)))
        };
        model.coordinates.iter().map(solved).collect::<Option<Vec<_>>>()
    };
    let has_accelerations = model.statements.iter().any(Statement::has_accelerations);
    with(2).or_else(|| with(1).filter(|_| !has_accelerations)).unwrap_or_default()
}

fn solve(model: &Model, statement: &Statement, key: &str, dots: usize) -> Option<Vec<Node>> {
    let context = statement.equation.context;
    let is_special = context.before.all.has(Cues::SPECIAL) || context.before.last.has(Cues::IF);
    let is_rate = |name: &Name| {
        name.dots >= dots && model.is_coordinate(&name.key) || name.dots > 0 && model.definitions.of(name).is_some()
    };
    let is_own = |name: &&Name| name.key == key && name.dots == dots;
    if is_special || !statement.conditions.is_empty() || !nodes::names(statement.side(0)).iter().any(is_own) {
        return None;
    }
    isolate(statement, is_rate)
}

/// What the first step of a statement makes an unknown, if that occurs in it once, as a factor of a term.
pub fn isolate(statement: &Statement, is_unknown: impl Fn(&Name) -> bool) -> Option<Vec<Node>> {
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
    let is_operand =
        matches!(before.last(), Some(Node::Command(_) | Node::Derivative { .. })) || term.contains(&Node::Sign('/'));
    let mut value = other.to_vec();
    if !rest.is_empty() {
        let rest = rest.concat();
        value.extend([
            Node::Sign('-'),
            Node::Bracket('(', rest.strip_prefix(&[Node::Sign('+')]).unwrap_or(&rest).to_vec()),
        ]);
    }
    match nodes::trimmed(&[before, after].concat()) {
        _ if is_operand => None,
        [] => Some(value),
        [Node::Sign('-')] => Some(vec![Node::Sign('-'), Node::Bracket('(', value)]),
        coefficient => Some(vec![Node::Command("frac".into()), Node::Group(value), Node::Group(coefficient.to_vec())]),
    }
}
