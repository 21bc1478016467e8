//! The relations that confine a first-order system, such as `\gamma^2 = 1`. Its formulas need only hold on them.

use super::cues::Cues;
use super::nodes::Node;
use super::reading::Reading;
use super::sides::Writer;
use super::statements::Statement;

/// Each makes a counterexample harder to find.
const MOST: usize = 4;

pub struct Level {
    /// The statement that gives it, if the paper states it.
    pub statement: Option<usize>,
    pub relation: Reading,
}

pub fn find(writer: &Writer) -> Vec<Level> {
    let (model, mut levels) = (writer.model, Vec::<Level>::new());
    if model.has_dynamics() {
        return levels;
    }
    let stated = model.statements.iter().enumerate();
    let stated =
        stated.filter_map(|(place, own)| Some(Level { statement: Some(place), relation: stated_by(writer, own)? }));
    // Poisson's vector is a unit vector, which a paper may say only in words.
    let vertical = model.census.vectors.all.values().filter(|own| own.name.letter.eq_ignore_ascii_case("gamma"));
    let implied = vertical.filter(|own| model.is_coordinate(&own.components[0].key)).map(|own| {
        let (mut relation, key) = (writer.list(&[own.name.node()], 0), &own.name.key);
        (relation.text, relation.traits.is_array) = (format!("dot({key}, {key}) = 1"), false);
        relation.guesses.insert(format!("{key} is a unit vector"));
        Level { statement: None, relation }
    });
    for level in stated.chain(implied).filter(|own| own.relation.is_clean()) {
        if levels.len() < MOST && levels.iter().all(|own| own.relation.symbols != level.relation.symbols) {
            levels.push(level);
        }
    }
    levels
}

/// A constraint, or a length that is 1.
fn stated_by(writer: &Writer, statement: &Statement) -> Option<Reading> {
    let (model, cues) = (writer.model, statement.equation.context.before.all);
    let value = statement.side(statement.sides.len().checked_sub(1)?);
    let sentence = |own: &Statement| own.equation.context.sentence;
    let is_among_equations =
        model.solved.iter().any(|own| sentence(&model.statements[own.statement]) == sentence(statement));
    let is_constraint = (cues.has(Cues::CONSTRAINT) || is_among_equations) && value == [Node::Sign('0')];
    if !statement.is_chain() || cues.has(Cues::SPECIAL) || !is_constraint && value != [Node::Sign('1')] {
        return None;
    }
    let mut relation = writer.list(statement.side(0), 0);
    let moving = relation.symbols.iter().filter(|key| model.is_coordinate(key)).count();
    let is_length = relation.symbols.len() == 3 && (moving == 3 || relation.traits.has_vector);
    let is_of_state = relation.traits.order == 0 && !relation.traits.is_array && !relation.has_operator;
    relation.add(" = ", &writer.list(value, 0), "");
    (is_of_state && if is_constraint { moving > 0 } else { is_length }).then_some(relation)
}
