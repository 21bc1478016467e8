//! A vector is the list of its components, unless the paper gives it a formula. Then they are its entries.

use std::slice::from_ref;

use super::cues::Cues;
use super::definitions::{Chooser, Definition, Definitions, Id, id};
use super::nodes::{self, Name, Node};
use super::statements::{Head, Statement, head};
use super::vectors::Vector;

fn implied<'a>(name: &'a Name, body: &'a [Node], statement: usize) -> (Id, Definition<'a>) {
    let head = Head { name, parameters: Vec::new(), coefficient: String::new() };
    (id(name), Definition { head, body, statement, sides: (0, usize::MAX), is_implied: true })
}

/// The definitions of the components of a vector that this statement gives a formula.
pub fn entries_of(vector: &Vector, statement: usize) -> impl Iterator<Item = (Id, Definition<'_>)> {
    vector.components.iter().zip(&vector.entries).map(move |(name, entry)| implied(name, from_ref(entry), statement))
}

impl Definition<'_> {
    /// Whether it only lists the components of a vector.
    pub fn is_list(&self) -> bool {
        self.is_implied && matches!(self.body, [Node::Bracket(..)])
    }
}

impl<'a> Chooser<'a> {
    pub fn implied_definitions(&self) -> Definitions<'a> {
        let lists = self.census.vectors.all.values().map(|own| {
            let first = self.census.first.get(&own.name.key).copied().unwrap_or_default();
            implied(&own.name, from_ref(&own.list), own.listing.map_or(first, |(place, _)| place))
        });
        let inertia =
            self.census.vectors.inertia.iter().map(|(name, matrix)| {
                implied(name, matrix, self.census.first.get(&name.key).copied().unwrap_or_default())
            });
        Definitions { all: lists.chain(inertia).collect(), ..Definitions::default() }
    }

    /// Whether it is a vector or a component, in an example whose equations of motion are in vectors.
    pub fn is_of_vector(&self, name: &Name) -> bool {
        self.census.vectors.is_spatial && self.census.vectors.has(name)
    }

    /// A vector is explained close to its first use. A later equation for it is a special case or a solution.
    pub fn defines_vector(&self, place: usize, name: &Name, body: &'a [Node], chosen: &Definitions<'a>) -> bool {
        let (census, statement) = (self.census, &self.statements[place]);
        let Some(vector) = census.vectors.of(&name.key).filter(|_| name.is_bare()) else { return false };
        let (key, cues) = (&vector.name.key, statement.equation.context.before.all);
        let first = census.first.get(key).copied().unwrap_or(place);
        let first = census.dotted.values().min().map_or(first, |dot| first.max(*dot));
        let is_explained = self.is_near(first, place) || cues.has(Cues::WHERE) && vector.listing.is_none();
        let is_general = !cues.has(Cues::SPECIAL) && statement.conditions.is_empty();
        let has_other_vector = nodes::names(body).iter().any(|own| census.vectors.has(own));
        let is_given =
            has_other_vector || !census.dotted.contains_key(key) && vector.listing.is_none() && name.key == *key;
        let is_momentum = |own: &&Definition<'a>| {
            !own.is_implied
                && census.vectors.has(own.head.name)
                && census.dotted.contains_key(&own.head.name.key)
                && chosen
                    .free_names(own.body)
                    .iter()
                    .any(|free| vector.components.iter().any(|own| own.key == free.key))
        };
        let is_unknown = vector.is_velocity() && chosen.all.values().any(|own| is_momentum(&own));
        let is_whole = match name.key == *key {
            true => vector.components.iter().all(|own| chosen.of(own).is_none()),
            false => vector.components.iter().all(|own| self.is_given_beside(statement, own)),
        };
        is_explained && is_general && is_given && !is_unknown && is_whole
    }

    fn is_given_beside(&self, statement: &Statement, name: &Name) -> bool {
        let sentence = statement.equation.context.sentence;
        let beside = self.statements.iter().filter(|own| own.is_chain() && own.equation.context.sentence == sentence);
        beside.filter_map(|own| head(own.side(0))).any(|own| id(own.name) == id(name))
    }
}
