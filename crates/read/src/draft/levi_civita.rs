//! Writes out a table of brackets that is given with indices, as `\{M_i, M_j\} = \varepsilon_{ijk}M_k`.

use std::collections::{BTreeMap, BTreeSet};

use super::nodes::{self, Name, Node};
use super::parse::Keys;
use super::statements::{Statement, index_letter};

/// The value of each index, from 0.
type Values<'a> = BTreeMap<&'a str, usize>;

fn is_epsilon(name: &Name) -> bool {
    name.letter.ends_with("epsilon") && name.subscript.len() == 3 && name.is_bare()
}

fn index(name: &Name) -> Option<&str> {
    let [index] = &name.subscript[..] else { return None };
    index_letter(index).filter(|_| name.is_bare()).map(|_| index.as_str())
}

/// The two names of `\{a_i, b_j\} = ...`, each with its index.
fn pair(statement: &Statement) -> Option<[(&Name, &str); 2]> {
    let [Node::Bracket('{', inside)] = statement.side(0) else { return None };
    let [[Node::Name(f)], [Node::Name(g)]] = nodes::entries(inside).collect::<Vec<_>>()[..] else { return None };
    let (i, j) = (index(f)?, index(g)?);
    (statement.is_chain() && statement.sides.len() == 2 && statement.conditions.is_empty() && i != j)
        .then_some([(f, i), (g, j)])
}

/// Each such equation becomes one for every pair of components. Only ε says that there are three.
pub fn write_out(statements: Vec<Statement>, keys: &mut Keys) -> Vec<Statement> {
    let with_epsilon = statements.iter().filter(|own| own.names().any(is_epsilon));
    let letters: BTreeSet<String> = with_epsilon.filter_map(pair).flatten().map(|own| own.0.letter.clone()).collect();
    if letters.is_empty() {
        return statements;
    }
    let has_label = |labels: [&str; 3]| {
        let mut names = statements.iter().flat_map(Statement::names);
        names.any(|own| letters.contains(&own.letter) && labels.contains(&&*own.subscript.concat()))
    };
    let (numbers, axes) = (["1", "2", "3"], ["x", "y", "z"]);
    let labels = if has_label(axes) && !has_label(numbers) { axes } else { numbers };
    // A general formula such as `L_i = ...` is not read, so its components must not pass for symbols.
    let has_formula = |own: &Statement| matches!(own.side(0), [Node::Name(name)] if letters.contains(&name.letter) && index(name).is_some());
    if statements.iter().any(has_formula) {
        return statements;
    }
    let mut table = Table { labels, keys };
    let write = |own: Statement| {
        let is_of_table = pair(&own).is_some_and(|pair| pair.iter().all(|(name, _)| letters.contains(&name.letter)));
        is_of_table.then(|| table.entries(&own)).flatten().unwrap_or_else(|| vec![own])
    };
    statements.into_iter().flat_map(write).collect()
}

struct Table<'a> {
    labels: [&'static str; 3],
    keys: &'a mut Keys,
}

impl Table<'_> {
    fn entries(&mut self, statement: &Statement) -> Option<Vec<Statement>> {
        let [(f, i), (g, j)] = pair(statement)?;
        let is_skew = f.letter == g.letter && f.marks == g.marks;
        let pairs = (0..3).flat_map(|a| (0..3).map(move |b| (a, b))).filter(|(a, b)| a < b || !is_skew);
        let entry = |(a, b)| {
            let values = Values::from([(i, a), (j, b)]);
            let sides = [self.with_values(statement.side(0), &values), self.value(statement.side(1), &values)?];
            Some(Statement {
                equation: statement.equation.clone(),
                sides: sides.map(Ok).into(),
                conditions: Vec::new(),
            })
        };
        pairs.map(entry).collect()
    }

    /// `None` unless the side is 0, or each of its terms has one ε with both free indices.
    fn value(&mut self, side: &[Node], free: &Values) -> Option<Vec<Node>> {
        let mut sum = Vec::new();
        for term in nodes::terms(side).filter(|term| **term != [Node::Sign('0')]) {
            let [epsilon] = nodes::names(term).into_iter().filter(|own| is_epsilon(own)).collect::<Vec<_>>()[..] else {
                return None;
            };
            let place = term.iter().position(|node| node.name() == Some(epsilon))?;
            let summed = epsilon.subscript.iter().find(|own| !free.contains_key(own.as_str()))?;
            let is_summed = nodes::names(term).into_iter().any(|own| index(own) == Some(summed));
            if !is_summed || free.keys().any(|own| !epsilon.subscript.iter().any(|item| item == own)) {
                return None;
            }
            let mut values = free.clone();
            let Some(third) = (0..3).find(|own| free.values().all(|value| value != own)) else { continue };
            values.insert(summed, third);
            let [a, b, c] = [0, 1, 2].map(|own| values.get(epsilon.subscript[own].as_str()).copied().unwrap_or(0));
            if a == b || b == c || c == a {
                continue;
            }
            let is_negative = (term[0] == Node::Sign('-')) == (b == (a + 1) % 3);
            let start = usize::from(matches!(term[0], Node::Sign('+' | '-')));
            sum.extend((is_negative || !sum.is_empty()).then_some(Node::Sign(if is_negative { '-' } else { '+' })));
            let factors = [&term[start..place], nodes::trimmed(&term[place + 1..])].concat();
            sum.extend(self.with_values(&factors, &values));
        }
        (!side.is_empty()).then(|| if sum.is_empty() { vec![Node::Sign('0')] } else { sum })
    }

    fn with_values(&mut self, side: &[Node], values: &Values) -> Vec<Node> {
        let mut side = side.to_vec();
        nodes::rewrite(&mut side, &mut |list| {
            for node in list {
                if let Node::Name(name) = node
                    && let Some(value) = index(name).and_then(|own| values.get(own))
                {
                    name.subscript = vec![self.labels[*value].into()];
                    self.keys.assign(name);
                }
            }
        });
        side
    }
}
