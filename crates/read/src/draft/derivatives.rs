//! Derivatives, differentials and integrals in the tree of a side.

use super::nodes::{self, Name, Node};

/// The highest order of a derivative.
const ORDER: usize = 9;

fn order(superscript: &[Node]) -> Option<usize> {
    match superscript {
        [] => Some(1),
        [Node::Sign(digit @ '1'..='9')] => Some(digit.to_digit(10)? as usize),
        _ => None,
    }
}

/// A `d` or a `\partial` at the start of these nodes: whether it is partial, its order, and what follows it.
fn sign(nodes: &[Node]) -> Option<(bool, usize, &[Node])> {
    match nodes::trimmed(nodes) {
        [Node::Name(d), rest @ ..] if d.is("d") => Some((false, order(&d.superscript)?, rest)),
        [first, Node::Sign('^'), Node::Group(power), rest @ ..] if first.is_command("partial") => {
            Some((true, order(power)?, rest))
        }
        [first, rest @ ..] if first.is_command("partial") => Some((true, 1, rest)),
        _ => None,
    }
}

fn quotient(above: &[Node], mut below: &[Node]) -> Option<Node> {
    let (is_partial, total, operand) = sign(above)?;
    let mut variables = Vec::new();
    while !below.is_empty() && variables.len() <= ORDER {
        let (own, 1, rest) = sign(below)? else { return None };
        let [Node::Name(variable), rest @ ..] = nodes::trimmed(rest) else { return None };
        // A letter as a superscript is an index, and so is a digit below a first derivative.
        let count = order(&variable.superscript).filter(|_| total > 1);
        let superscript = if count.is_some() { Vec::new() } else { variable.superscript.clone() };
        let count = count.unwrap_or(1);
        variables.extend(vec![Name { superscript, ..(**variable).clone() }; count]);
        below = Some(rest).filter(|_| own == is_partial)?;
    }
    (variables.len() == total).then(|| Node::Derivative {
        is_partial,
        variables,
        operand: nodes::trimmed(operand).to_vec(),
    })
}

/// The derivative that these nodes start with, and how many of them it is.
fn derivative(nodes: &[Node]) -> Option<(Node, usize)> {
    match nodes {
        [frac, Node::Group(above), Node::Group(below), ..] if frac.is_command("frac") => {
            Some((quotient(above, below)?, 3))
        }
        [_, Node::Name(_), Node::Sign('/'), _, Node::Name(_), ..] => Some((quotient(&nodes[..2], &nodes[3..5])?, 5)),
        [partial, Node::Sign('_'), Node::Group(variable), rest @ ..] if partial.is_command("partial") => {
            let [Node::Name(variable)] = &variable[..] else { return None };
            let (count, length) = match rest {
                [Node::Sign('^'), Node::Group(power), ..] => (order(power)?, 5),
                _ => (1, 3),
            };
            Some((
                Node::Derivative {
                    is_partial: true,
                    variables: vec![(**variable).clone(); count],
                    operand: Vec::new(),
                },
                length,
            ))
        }
        _ => None,
    }
}

pub fn recognise(list: &mut Vec<Node>) {
    replace(list, derivative);
}

/// Replaces each run of nodes for which `find` gives one node and the run's length.
pub fn replace(list: &mut Vec<Node>, mut find: impl FnMut(&[Node]) -> Option<(Node, usize)>) {
    let (mut place, mut found) = (0, Vec::new());
    while place < list.len() {
        let next = find(&list[place..]).map(|(node, length)| (place, node, length));
        place += next.as_ref().map_or(1, |(.., length)| *length);
        found.extend(next);
    }
    if found.is_empty() {
        return;
    }
    let (mut old, mut place) = (std::mem::take(list).into_iter(), 0);
    for (start, node, length) in found {
        list.extend(old.by_ref().take(start - place).chain([node]));
        old.nth(length - 1);
        place = start + length;
    }
    list.extend(old);
}

/// The name after a `d` at the start of these nodes, and how many nodes the two take.
pub fn after_d(rest: &[Node]) -> Option<(&Name, &Name, usize)> {
    let d = rest[0].name().filter(|d| d.is("d") && d.superscript.is_empty())?;
    let place = 1 + usize::from(d.is_upright && rest.get(1)?.is_space());
    Some((d, rest.get(place)?.name()?, place + 1))
}

/// Makes `dx` one node. `is_symbol` says that an italic `d` is a length or the like.
pub fn mark_differentials(side: &mut Vec<Node>, is_symbol: bool) {
    nodes::rewrite(side, &mut |list| {
        replace(list, |rest| {
            let (_, name, length) = after_d(rest).filter(|(d, ..)| d.is_upright || !is_symbol)?;
            Some((Node::Name(Box::new(Name { is_differential: true, ..name.clone() })), length))
        });
    });
}

/// Makes `dx/dt` the velocity of `x`.
pub fn mark_velocities(side: &mut Vec<Node>, time: &str) {
    nodes::rewrite(side, &mut |list| {
        replace(list, |rest| {
            let Node::Derivative { is_partial: false, variables, operand } = &rest[0] else { return None };
            let (operand, length) = match rest {
                _ if !operand.is_empty() => (&operand[..], 1),
                [_, Node::Name(_)] => (&rest[1..2], 2),
                [_, Node::Name(_), next, ..] if next.ends_term() => (&rest[1..2], 2),
                _ => return None,
            };
            let is_time = |node| nodes::arguments(node).is_some_and(|all| all.len() == 1 && all[0].is(time));
            let name =
                operand[0].name().filter(|name| name.superscript.is_empty() && operand[1..].iter().all(is_time))?;
            let is_raised = rest.get(1) == Some(&Node::Sign('^'));
            let dotted = Node::Name(Box::new(Name { dots: name.dots + variables.len(), ..name.clone() }));
            let dotted = if is_raised { Node::Bracket('(', vec![dotted]) } else { dotted };
            variables.iter().all(|variable| variable.is(time)).then_some((dotted, length))
        });
    });
}

/// For a side that is one indefinite integral with constant factors before it: its integrand and its variable.
pub fn integral(side: &[Node]) -> Option<(Vec<Node>, Name)> {
    let sign = side.iter().position(|node| node.is_command("int"))?;
    let (factors, mut integrand) = (&side[..sign], side[sign + 1..].to_vec());
    mark_differentials(&mut integrand, false);
    let is_last = integrand.last().and_then(Node::name).is_some_and(|name| name.is_differential);
    let mut variables = Vec::new();
    nodes::rewrite(&mut integrand, &mut |list| {
        let found = list.extract_if(.., |node| node.name().is_some_and(|name| name.is_differential));
        let count = variables.len();
        variables.extend(found.filter_map(|node| Some(Name { is_differential: false, ..node.name()?.clone() })));
        if variables.len() > count {
            *list = nodes::trimmed(list).to_vec();
            list.extend(list.is_empty().then_some(Node::Sign('1')));
        }
    });
    let [variable] = &variables[..] else { return None };
    let is_constant =
        nodes::terms(factors).count() <= 1 && nodes::names(factors).iter().all(|name| name.key != variable.key);
    let is_whole = is_last || nodes::terms(&integrand).count() == 1;
    let is_definite = matches!(integrand.first(), Some(Node::Sign('_' | '^')));
    let whole = if factors.is_empty() {
        integrand
    } else {
        [factors, &[Node::Command("cdot".into()), Node::Bracket('(', integrand)]].concat()
    };
    (is_constant && is_whole && !is_definite && variable.superscript.is_empty()).then(|| (whole, variable.clone()))
}
