//! Einstein's convention, in an example with a metric: a sum over the coordinates is written out.

use std::collections::BTreeMap;

use super::model::{Model, plain};
use super::nodes::{self, Name, Node};
use super::statements::index_letter;

/// The terms that one term may become.
const TERMS: usize = 64;

/// The side with its sums written out, if it has any.
pub fn written_out(model: &Model, side: &[Node]) -> Option<Vec<Node>> {
    let coordinates = &model.metric?.coordinates;
    let (mut written, mut has_sum) = (Vec::new(), false);
    for term in nodes::terms(side) {
        let (sign, term) = term.split_at(matches!(term[0], Node::Sign('+' | '-')).into());
        let indices = repeated(model, term);
        written.extend_from_slice(sign);
        if indices.is_empty() {
            written.extend_from_slice(term);
            continue;
        }
        let mut terms = vec![term.to_vec()];
        for index in &indices {
            terms = terms.iter().flat_map(|term| coordinates.iter().map(|key| replaced(term, index, key))).collect();
            if terms.len() > TERMS {
                return None;
            }
        }
        written.push(Node::Bracket('(', terms.join(&Node::Sign('+'))));
        has_sum = true;
    }
    has_sum.then_some(written)
}

/// The letters that a product has once above and once below.
fn repeated(model: &Model, term: &[Node]) -> Vec<String> {
    let mut counts: BTreeMap<String, [usize; 2]> = BTreeMap::new();
    let mut count =
        |items: Vec<String>, place: usize| items.into_iter().for_each(|own| counts.entry(own).or_default()[place] += 1);
    for node in term {
        match node {
            Node::Name(name) if model.usual(name).is_some() => {
                count(name.subscript.clone(), 0);
                count(name.upper().unwrap_or_default(), 1);
            }
            Node::Derivative { variables, .. } => count(variables.iter().map(|own| own.key.clone()).collect(), 0),
            _ => {}
        }
    }
    let is_index = |letter: &str| index_letter(letter).is_some() && !model.is_coordinate(letter);
    counts
        .into_iter()
        .filter(|(letter, count)| *count == [1, 1] && is_index(letter))
        .map(|(letter, _)| letter)
        .collect()
}

pub fn replaced(term: &[Node], index: &str, coordinate: &str) -> Vec<Node> {
    let replace = |name: &mut Name| {
        if name.is(index) {
            *name = plain(coordinate);
        }
    };
    let mut term = term.to_vec();
    for node in &mut term {
        match node {
            Node::Name(name) if !name.subscript.is_empty() || name.superscript.len() > 1 => {
                name.subscript.iter_mut().filter(|own| *own == index).for_each(|own| *own = coordinate.into());
                name.superscript.iter_mut().for_each(|own| {
                    if let Node::Name(own) = own {
                        replace(own)
                    }
                });
            }
            Node::Derivative { variables, .. } => variables.iter_mut().for_each(replace),
            _ => {}
        }
    }
    term
}
