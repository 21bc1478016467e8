//! A Poisson bracket that the paper gives by a table, such as `\{x, y\} = z`.

use std::collections::BTreeSet;

use super::cues::Cues;
use super::hamilton::canonical_pairs;
use super::model::Model;
use super::nodes::{self, Name, Node};
use super::reading::Reading;
use super::sides::Writer;
use super::statements::{are_indices, is_number};

/// Jacobi's identity has a term for every three variables.
const VARIABLES: usize = 16;

pub struct Bracket<'a> {
    pub statement: usize,
    /// The places of the bracket and of its value among the statement's sides.
    pub sides: [usize; 2],
    pub pair: [&'a Name; 2],
}

/// The first value of each bracket of two symbols, unless they all are canonical.
pub fn table<'a>(model: &Model<'a>) -> Vec<Bracket<'a>> {
    let (mut table, mut seen) = (Vec::new(), BTreeSet::new());
    let is_general =
        |rest: &[Node]| matches!(rest[0], Node::Bracket('{', _) | Node::Derivative { .. } | Node::Unknown(_));
    for (place, statement) in model.statements.iter().enumerate().filter(|(_, own)| own.is_chain()) {
        let last = statement.sides.len() - 1;
        if statement.side(last).is_empty() || nodes::contains(statement.side(last), is_general) {
            continue;
        }
        for (side, pair) in (0..last).filter_map(|side| Some((side, pair(model, statement.side(side))?))) {
            let keys = BTreeSet::from(pair.map(|own| &own.key));
            if keys.len() == 2 && seen.insert(keys) {
                table.push(Bracket { statement: place, sides: [side, last], pair });
            }
        }
    }
    let (variables, pairs) = (variables(&table), canonical_pairs(model));
    let values = || table.iter().map(|own| model.statements[own.statement].side(own.sides[1]));
    let is_canonical =
        values().all(is_number) && variables.iter().all(|key| pairs.iter().any(|(q, p)| key == q || key == p));
    let is_trivial = values().all(|value| value == [Node::Sign('0')]);
    let has_all = model.coordinates.iter().all(|key| variables.contains(key));
    if is_canonical || is_trivial || !has_all || variables.len() > VARIABLES { Vec::new() } else { table }
}

fn pair<'a>(model: &Model, side: &'a [Node]) -> Option<[&'a Name; 2]> {
    let [Node::Bracket('{', inside)] = side else { return None };
    let is_variable = |name: &Name| {
        name.is_bare()
            && model.is_free(name)
            && !name.key.is_empty()
            && !are_indices(&name.subscript)
            && !model.census.vectors.is_vector(name)
            && !["f", "g", "h", "F", "G", "H"].contains(&&*name.letter)
    };
    match nodes::entries(inside).collect::<Vec<_>>()[..] {
        [[Node::Name(f)], [Node::Name(g)]] if is_variable(f) && is_variable(g) => Some([f, g]),
        _ => None,
    }
}

/// In the order in which the table names them.
pub fn variables(table: &[Bracket]) -> Vec<String> {
    let mut seen = BTreeSet::new();
    table.iter().flat_map(|own| own.pair).filter(|own| seen.insert(&own.key)).map(|own| own.key.clone()).collect()
}

/// A table may leave out brackets that are not 0, as those that follow by a cyclic permutation.
pub fn doubt(model: &Model) -> Option<&'static str> {
    let (table, count) = (&model.brackets, model.coordinates.len());
    let says_so =
        table.iter().any(|own| model.statements[own.statement].equation.context.before.all.has(Cues::NONZERO));
    (!table.is_empty() && !says_so && 2 * table.len() < count * (count - 1))
        .then_some("the brackets that the table leaves out may not be 0")
}

impl Writer<'_> {
    pub fn bracket_of_table(&self, f: &Reading, g: &Reading, out: &mut Reading) {
        let model = self.model;
        let is_function_of_state = |own: &Reading| {
            own.symbols.iter().any(|key| model.is_coordinate(key))
                && model.opaque.is_disjoint(&own.symbols)
                && own.traits.order == 0
                && !own.traits.is_array
        };
        if !is_function_of_state(f) || !is_function_of_state(g) {
            out.refuse("its bracket is not between functions of the variables of the table");
        }
        out.add(if out.text.is_empty() { "poisson_bracket(" } else { " poisson_bracket(" }, f, ", ");
        out.add("", g, ")");
        for own in &model.brackets {
            let value = model.definitions.free_names(model.statements[own.statement].side(own.sides[1]));
            out.symbols
                .extend(value.into_iter().chain(own.pair).filter(|own| !own.is("pi")).map(|own| own.key.clone()));
        }
        out.guesses.insert("{f, g} is the bracket of the paper's table".into());
        (out.has_operator, out.traits.has_poisson_bracket) = (true, true);
    }
}
