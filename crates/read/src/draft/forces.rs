//! Finds the generalised forces of a system whose Lagrangian is known.

use std::collections::{BTreeMap, BTreeSet};

use super::definitions::{Definition, FORCES};
use super::letters::FUNCTIONS;
use super::model::Model;
use super::nodes::{self, Name, Node};
use super::statements::Statement;

/// Whether this is a usual name for a multiplier or a force of constraint.
pub fn is_reaction(key: &str) -> bool {
    ["lambda", "mu", "N", "T"].contains(&key.split('_').next().unwrap_or_default())
}

/// The multipliers that first occur in an equation of motion and get a formula later. That formula is a claim.
pub fn multipliers_with_formulas(model: &Model) -> Vec<String> {
    let is_multiplier = |own: &&Definition| {
        let name = own.head.name;
        let first = model.census.first.get(&name.key).filter(|first| **first < own.statement);
        // `\mu` is as often a constant of friction.
        let varies =
            || model.definitions.free_names(own.body).iter().any(|own| model.census.dotted.contains_key(&own.key));
        is_reaction(&name.key)
            && first.is_some_and(|first| model.statements[*first].has_accelerations())
            && (name.letter != "mu" || varies())
    };
    let all = model.definitions.all.values().filter(|_| !model.constraints.is_empty());
    all.filter(is_multiplier).map(|own| own.head.name.key.clone()).collect()
}

/// The force along each coordinate that has one, with the statement that shows it. `known` are the symbols of the
/// Lagrangian and the constraints.
pub fn find(model: &Model, known: &BTreeSet<String>) -> BTreeMap<String, (usize, Vec<Node>)> {
    let mut settled: BTreeMap<String, (usize, Vec<Node>)> = BTreeMap::new();
    for own in model.definitions.all.values().filter(|own| own.head.name.letter == "Q") {
        let key = own.head.name.key.trim_start_matches("Q_");
        let force = (own.statement, vec![Node::Name(Box::new(own.head.name.clone()))]);
        settled.extend(model.is_coordinate(key).then(|| (key.into(), force)));
    }
    for (place, statement) in model.statements.iter().enumerate().filter(|(_, own)| own.is_chain()) {
        let found = in_lagranges_form(model, statement).or_else(|| written_out(model, statement, known, &settled));
        if let Some((key, force)) = found {
            settled.entry(key).or_insert((place, force));
        }
    }
    // With constraints, an unknown on the right is most likely a multiplier.
    let has_reaction =
        |force: &[Node]| !model.constraints.is_empty() && nodes::names(force).iter().any(|own| is_reaction(&own.key));
    settled.retain(|_, (_, force)| !force.is_empty() && force[..] != [Node::Sign('0')] && !has_reaction(force));
    settled
}

/// The input of an equation that repeats an earlier `... = 0` as `... = u`, with its coordinate and its statement.
pub fn added_inputs<'a>(model: &Model<'a>, known: &BTreeSet<String>) -> BTreeMap<String, (usize, &'a Name)> {
    let (mut found, mut settled) = (BTreeMap::new(), BTreeMap::new());
    let mut unforced: Vec<(&[Node], String)> = Vec::new();
    for (place, statement) in model.statements.iter().enumerate().filter(|(_, own)| own.is_chain()) {
        let earlier = unforced.iter().find(|(side, _)| *side == statement.side(0));
        match (earlier, statement.side(1)) {
            (Some((_, key)), [Node::Name(input)]) if is_input(model, input, known) => {
                found.entry(key.clone()).or_insert((place, &**input));
            }
            (None, right) => {
                let Some((key, force)) = written_out(model, statement, known, &settled) else { continue };
                let is_plain = force.is_empty() && right == [Node::Sign('0')];
                unforced.extend(is_plain.then(|| (statement.side(0), key.clone())));
                settled.insert(key, (place, force));
            }
            _ => {}
        }
    }
    found
}

fn is_input(model: &Model, name: &Name, known: &BTreeSet<String>) -> bool {
    FORCES.contains(&&*name.letter)
        && name.is_bare()
        && model.is_free(name)
        && model.constraints.is_empty()
        && !known.contains(&name.key)
        && !model.functions.contains_key(&name.key)
}

/// `\frac{d}{dt}\frac{\partial L}{\partial\dot x} - \frac{\partial L}{\partial x} = F`
fn in_lagranges_form(model: &Model, statement: &Statement) -> Option<(String, Vec<Node>)> {
    let terms: Vec<&[Node]> = nodes::terms(statement.side(0)).collect();
    let [
        [Node::Derivative { is_partial: false, .. }, ..],
        [Node::Sign('-'), Node::Derivative { variables, operand, .. }],
    ] = terms[..]
    else {
        return None;
    };
    let force = statement.side(statement.sides.len() - 1);
    let is_plain = !nodes::contains(force, |rest| {
        matches!(rest[0], Node::Derivative { .. }) || rest[0].name().is_some_and(|own| own.dots > 1)
    });
    let is_lagrangian = operand.first()?.name()?.letter == "L";
    (is_lagrangian && is_plain && model.is_coordinate(&variables[0].key))
        .then(|| (variables[0].key.clone(), force.to_vec()))
}

/// `m\ddot x + c\dot x + kx = u`: the terms with symbols that the Lagrangian lacks, if they look like forces.
fn written_out(
    model: &Model,
    statement: &Statement,
    known: &BTreeSet<String>,
    settled: &BTreeMap<String, (usize, Vec<Node>)>,
) -> Option<(String, Vec<Node>)> {
    let accelerations =
        |term| nodes::names(term).into_iter().filter(|own| own.dots == 2 && model.is_coordinate(&own.key));
    let sides = [statement.side(statement.sides.len() - 2), statement.side(statement.sides.len() - 1)];
    let (inertial, other) = match sides.map(|side| accelerations(side).next().is_some()) {
        [true, false] => (sides[0], sides[1]),
        [false, true] => (sides[1], sides[0]),
        _ => return None,
    };
    let is_derivative = |side| nodes::contains(side, |rest| matches!(rest[0], Node::Derivative { .. }));
    if is_derivative(other)
        || other.iter().filter_map(Node::name).any(|own| own.dots > 0 && model.definitions.of(own).is_some())
    {
        return None;
    }
    let is_foreign =
        |own: &&Name| model.definitions.of(own).is_none() && !known.contains(&own.key) && !own.is("pi") && !own.is("t");
    let (mut force, mut is_plausible, mut along) = (Vec::new(), inertial.len() > 1, None);
    for (side, is_moved) in [(other, false), (inertial, true)] {
        for term in nodes::terms(side) {
            let names = nodes::names(term);
            let Some(foreign) = names.iter().copied().find(is_foreign) else { continue };
            let velocity = names.iter().find(|own| own.dots == 1);
            let is_input = FORCES.contains(&&*foreign.letter);
            is_plausible &= (is_input || velocity.is_some())
                && accelerations(term).next().is_none()
                && !term.iter().any(|node| node.is_command("frac") || *node == Node::Sign('/'));
            let named = model.coordinates.iter().find(|key| {
                is_input
                    && foreign
                        .key
                        .split_once('_')
                        .is_some_and(|(_, own)| own == *key || key.ends_with(&format!("_{own}")))
            });
            along = named.or(along).or(velocity.filter(|_| names.len() == 2).map(|own| &own.key));
            let is_negative = (term[0] == Node::Sign('-')) != is_moved;
            force.extend((is_negative || !force.is_empty()).then_some(Node::Sign(if is_negative { '-' } else { '+' })));
            force.extend(term.iter().skip(matches!(term[0], Node::Sign('+' | '-')).into()).cloned());
        }
    }
    // The equation of a coordinate has its acceleration with the plainest coefficient.
    let is_coupling =
        |term: &&[Node]| nodes::contains(term, |rest| FUNCTIONS.iter().any(|own| rest[0].is_command(own)));
    let mut terms: Vec<&[Node]> = nodes::terms(inertial).collect();
    terms.sort_by_key(is_coupling);
    let mut open = terms
        .into_iter()
        .flat_map(|term| accelerations(term).map(move |own| (&own.key, term)))
        .filter(|(key, _)| !settled.contains_key(*key));
    let (key, term) = open.find(|(key, _)| along.is_none_or(|along| along == *key))?;
    Some((key.clone(), if is_plausible && term[0] != Node::Sign('-') { force } else { Vec::new() }))
}
