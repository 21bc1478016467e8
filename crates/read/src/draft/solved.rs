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
    let is_general = statement.conditions.is_empty()
        && !(context.before.all.has(Cues::SPECIAL) || context.before.last.has(Cues::IF));
    if !statement.is_chain()
        || !is_general
        || statement.sides[1].is_err()
        || !statement.names().any(|own| own.key == key && own.dots == dots)
    {
        return None;
    }
    let (left, right) = (statement.side(0), statement.side(1));
    let is_rate = |name: &&Name| {
        name.dots >= dots && model.is_coordinate(&name.key) || name.dots > 0 && model.definitions.of(name).is_some()
    };
    let has_rate = |side: &[Node]| {
        nodes::names(side).iter().any(is_rate)
            || nodes::contains(side, |rest| matches!(rest[0], Node::Derivative { is_partial: false, .. }))
    };
    let (inertial, others): (Vec<&[Node]>, Vec<&[Node]>) = nodes::terms(left).partition(|term| has_rate(term));
    let [[coefficient @ .., Node::Name(rate)]] = inertial[..] else { return None };
    if has_rate(right) || has_rate(coefficient) || rate.key != key || rate.dots != dots || !rate.superscript.is_empty()
    {
        return None;
    }
    let mut value = right.to_vec();
    if !others.is_empty() {
        let others = others.concat();
        value.extend([
            Node::Sign('-'),
            Node::Bracket('(', others.strip_prefix(&[Node::Sign('+')]).unwrap_or(&others).to_vec()),
        ]);
    }
    match nodes::trimmed(coefficient) {
        [] | [Node::Sign('+')] => Some(value),
        [.., Node::Sign('-' | '/') | Node::Command(_)] => None,
        coefficient => Some(vec![Node::Command("frac".into()), Node::Group(value), Node::Group(coefficient.to_vec())]),
    }
}
