//! Names that a chain of equalities explains in passing: the `h` of `p = mr^2\dot\phi = h`, and the `X` of
//! `x = s + X = s + vt`.

use super::cues::Cues;
use super::definitions::{Chooser, Definition, Definitions, MOST, id};
use super::nodes::{self, Name, Node};
use super::statements::{self, Head, Role, Statement, energy};

/// The usual letters for the value of a first integral.
const CONSTANTS: [&str; 8] = ["E", "L", "J", "l", "ell", "h", "e", "P"];

/// The sign and the name of a term that has nothing else.
fn lone_name(term: &[Node]) -> Option<Head<'_>> {
    let (name, coefficient) = match nodes::trimmed(term) {
        [Node::Name(name)] | [Node::Sign('+'), Node::Name(name)] => (name, ""),
        [Node::Sign('-'), Node::Name(name)] => (name, "-1"),
        _ => return None,
    };
    (name.is_bare() && !name.key.is_empty() && !name.is("pi") && !statements::are_indices(&name.subscript))
        .then(|| Head { name, parameters: Vec::new(), coefficient: coefficient.into() })
}

/// What is left of two sums without the terms that they start and end with alike, if there are any.
fn differences<'a>(one: &'a [Node], other: &'a [Node]) -> Option<[&'a [Node]; 2]> {
    let terms = [one, other].map(|side| nodes::terms(side).collect::<Vec<_>>());
    let alike = terms[0].iter().zip(&terms[1]).take_while(|(a, b)| a == b);
    let (count, start) = alike.fold((0, 0), |(count, length), (term, _)| (count + 1, length + term.len()));
    let alike = terms[0][count..].iter().rev().zip(terms[1][count..].iter().rev()).take_while(|(a, b)| a == b);
    let end: usize = alike.map(|(term, _)| term.len()).sum();
    (start + end > 0).then(|| [one, other].map(|side| &side[start..side.len() - end]))
}

impl<'a> Chooser<'a> {
    pub fn define_in_passing(&self, place: usize, likely: &Definitions<'a>, chosen: &mut Definitions<'a>) {
        let statement = &self.statements[place];
        let context = statement.equation.context;
        let is_general = statement.conditions.is_empty()
            && !context.before.all.has(Cues::SPECIAL)
            && !context.before.last.has(Cues::IF)
            && !context.next.has(Cues::IF);
        if !statement.is_chain() || !is_general || statement.has_accelerations() {
            return;
        }
        for side in 2..statement.sides.len() {
            let found = [(side, side - 1), (side - 1, side)].into_iter().find_map(|sides| {
                let (head, body) = self.alias(statement, sides, likely).or_else(|| self.replaced_term(place, sides))?;
                let own = Definition { head, body, statement: place, sides, is_implied: true };
                self.is_open(&own, chosen).then_some(own)
            });
            chosen.all.extend(found.map(|own| (id(own.head.name), own)));
        }
    }

    /// A side that only names an energy or the value of a momentum.
    fn alias(
        &self,
        statement: &'a Statement,
        (head, body): (usize, usize),
        likely: &Definitions<'a>,
    ) -> Option<(Head<'a>, &'a [Node])> {
        let (head, body) = (lone_name(statement.side(head))?, statement.side(body));
        let is_momentum = statements::head(statement.side(0)).is_some_and(|own| own.name.letter == "p");
        let is_named = match statement.role() {
            Some(Role::Lagrangian) => energy(head.name) == Some(Role::Kinetic),
            _ => is_momentum && CONSTANTS.contains(&&*head.name.letter) && !self.is_held_fixed(head.name, likely),
        };
        (is_named && nodes::names(body).iter().any(|own| own.dots == 1)).then_some((head, body))
    }

    /// Whether a name is a parameter of an energy or of something that is differentiated, as of an effective potential.
    fn is_held_fixed(&self, name: &Name, likely: &Definitions<'a>) -> bool {
        let (census, is_own) = (self.census, |own: &Name| own.key == name.key);
        let is_varied = |own: &Name| {
            census.primed.contains(&own.key)
                || census.differentiated.contains_key(&own.key)
                || ["V", "U", "W", "H"].contains(&&*own.letter)
        };
        let varies = |own: &Statement| {
            own.role().is_some()
                || own.trees().any(|side| {
                    nodes::contains(side, |rest| {
                        matches!(rest[0], Node::Derivative { .. }) || rest[0].is_command("int")
                    })
                })
        };
        let mut varied = likely.all.values().filter(|own| is_varied(own.head.name));
        varied.any(|own| likely.expansion(own.body).into_iter().flat_map(nodes::names).any(is_own))
            || self.statements.iter().any(|own| own.names().any(is_own) && varies(own))
    }

    /// A new name that is a whole term, and that the next side replaces.
    fn replaced_term(&self, place: usize, (head, body): (usize, usize)) -> Option<(Head<'a>, &'a [Node])> {
        let statement = &self.statements[place];
        let [old, new] = differences(statement.side(head), statement.side(body)).filter(|_| head < body)?;
        let head = lone_name(old).filter(|own| self.census.first.get(&own.name.key) == Some(&place))?;
        Some((head, new.strip_prefix(&[Node::Sign('+')]).unwrap_or(new)))
    }

    /// Whether the name has no other meaning, and the body can give it one.
    fn is_open(&self, own: &Definition<'a>, chosen: &Definitions<'a>) -> bool {
        let (census, name) = (self.census, own.head.name);
        let is_settled = chosen.of(name).is_some()
            || chosen.specialisations.values().any(|own| own.key == name.key)
            || [&self.reserved, &self.in_metric, &chosen.unread].iter().any(|keys| keys.contains(&name.key));
        let varies = census.dotted.contains_key(&name.key)
            || census.applied.contains_key(&name.key)
            || census.vectors.is_vector(name)
            || name.key == census.time;
        let is_circular = || chosen.free_names(own.body).iter().any(|free| free.key == name.key);
        let is_usable = !own.body.is_empty() && !own.is_list() && !self.banned.contains(&(own.statement, own.sides.1));
        chosen.all.len() < MOST && !is_settled && !varies && is_usable && !is_circular()
    }
}
