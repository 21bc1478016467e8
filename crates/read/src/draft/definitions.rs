//! Which equations define a name, and which only fix its value from there on.

use std::collections::{BTreeMap, BTreeSet};

use super::census::Census;
use super::cues::Cues;
use super::nodes::{self, Name, Node};
use super::pieces::Relation;
use super::statements::{self, Head, Role, Statement, are_indices, energy, head};
use super::vector_definitions::entries_of;

/// A name is explained, and not specialised, within this many displays of its first use.
const NEAR: usize = 2;
/// Definitions in one example. Each is followed through all the others, so this bounds the work.
pub const MOST: usize = 300;
/// Letters that stand for a force in an equation of motion.
pub const FORCES: [&str; 9] = ["F", "f", "u", "tau", "Q", "T", "M", "N", "Gamma"];

/// A name with its number of dots.
pub type Id = (String, usize);

pub fn id(name: &Name) -> Id {
    (name.key.clone(), name.dots)
}

pub struct Definition<'a> {
    pub head: Head<'a>,
    pub body: &'a [Node],
    pub statement: usize,
    /// The places of the head and of the body among the statement's sides.
    pub sides: (usize, usize),
    /// No equation is given to it: it ties a vector or a tensor of inertia to its components, or is made in passing.
    pub is_implied: bool,
}

#[derive(Default)]
pub struct Definitions<'a> {
    pub all: BTreeMap<Id, Definition<'a>>,
    /// The statements that fix a symbol or a function from there on, with its name.
    pub specialisations: BTreeMap<usize, &'a Name>,
    /// The names whose equations all cannot be read.
    pub unread: BTreeSet<String>,
}

/// What the choice of definitions rests on.
pub struct Chooser<'a> {
    pub statements: &'a [Statement],
    pub census: &'a Census,
    /// The statements of the metric, and the names that it settles.
    pub taken: BTreeSet<usize>,
    pub reserved: BTreeSet<String>,
    /// The names in the metric. A later equation for a function among them solves a field equation.
    pub in_metric: BTreeSet<String>,
    /// The sides that have turned out unreadable, each as its statement and its place there.
    pub banned: &'a BTreeSet<(usize, usize)>,
}

impl<'a> Definitions<'a> {
    /// The definition of a name, or of the name with fewer dots.
    pub fn of(&self, name: &Name) -> Option<&Definition<'a>> {
        (0..=name.dots).rev().find_map(|dots| self.all.get(&(name.key.clone(), dots)))
    }

    /// The bodies that a side rests on, with the side itself first.
    pub fn expansion(&self, side: &'a [Node]) -> Vec<&'a [Node]> {
        let (mut bodies, mut seen, mut next) = (vec![side], BTreeSet::new(), 0);
        while let Some(body) = bodies.get(next) {
            let used = nodes::names(body).into_iter().filter_map(|name| self.of(name));
            bodies.extend(used.filter(|own| seen.insert(id(own.head.name))).map(|own| own.body).collect::<Vec<_>>());
            next += 1;
        }
        bodies
    }

    /// The names without a definition that a side rests on, in order.
    pub fn free_names(&self, side: &'a [Node]) -> Vec<&'a Name> {
        self.expansion(side).into_iter().flat_map(nodes::names).filter(|name| self.of(name).is_none()).collect()
    }

    pub fn is_kinetic(&self, side: &'a [Node]) -> bool {
        self.expansion(side).into_iter().any(statements::is_quadratic)
            || self.expansion(side).into_iter().flat_map(nodes::names).any(|name| {
                name.is_squared()
                    && self.of(name).is_some_and(|own| self.free_names(own.body).iter().any(|free| free.dots == 1))
            })
    }

    /// Each definition after those that it uses.
    pub fn in_order(&self) -> Vec<&Definition<'a>> {
        let (mut ordered, mut seen) = (Vec::new(), BTreeSet::new());
        let mut path: Vec<(&Definition, bool)> = self.all.values().map(|own| (own, false)).collect();
        while let Some((own, is_done)) = path.pop() {
            if is_done {
                ordered.push(own);
            } else if seen.insert(id(own.head.name)) {
                path.push((own, true));
                path.extend(nodes::names(own.body).into_iter().filter_map(|name| Some((self.of(name)?, false))));
            }
        }
        ordered
    }
}

impl<'a> Chooser<'a> {
    pub fn choose(&self) -> Definitions<'a> {
        // A first pass says what each name will come to mean, for the sake of those used before their definition.
        let likely = self.pass(&Definitions::default());
        self.pass(&likely)
    }

    fn pass(&self, likely: &Definitions<'a>) -> Definitions<'a> {
        let mut chosen = self.implied_definitions();
        for (place, statement) in self.statements.iter().enumerate().filter(|(place, _)| !self.taken.contains(place)) {
            self.define_in_passing(place, likely, &mut chosen);
            let Some((head, head_side)) = self.new_head(statement, &chosen) else { continue };
            if self.census.vectors.is_only_listing(place, statement) {
                continue;
            }
            let name = head.name;
            let Some(body_side) = self.body(place, head_side, likely) else {
                let first = self.census.first.get(&name.key).copied().unwrap_or(place);
                let is_meant = statement.role().is_some()
                    || place - first < 2 * NEAR && !self.census.dotted.contains_key(&name.key);
                chosen.unread.extend(is_meant.then(|| name.key.clone()));
                continue;
            };
            let body = statement.side(body_side);
            let vector = self.census.vectors.all.get(&name.key).filter(|_| name.dots == 0);
            let is_own = |own: &Name| {
                own.key == name.key || vector.is_some_and(|all| all.components.iter().any(|part| part.key == own.key))
            };
            if chosen.expansion(body).into_iter().flat_map(nodes::names).any(is_own) {
                continue;
            }
            let kind = match self.is_of_vector(name) {
                true => self.defines_vector(place, name, body, &chosen).then_some(Kind::Definition),
                false => self.decide(place, &head, body, likely),
            };
            match kind {
                Some(Kind::Definition) if chosen.all.len() >= MOST => drop(chosen.unread.insert(name.key.clone())),
                Some(Kind::Definition) if !chosen.specialisations.values().any(|own| own.key == name.key) => {
                    let sides = (head_side, body_side);
                    chosen.all.insert(id(name), Definition { head, body, statement: place, sides, is_implied: false });
                    chosen.all.extend(vector.into_iter().flat_map(|own| entries_of(own, place)));
                }
                Some(_) if head_side == 0 && name.dots == 0 => drop(chosen.specialisations.insert(place, name)),
                _ => {}
            }
        }
        // A vector whose formula cannot be read is not any vector.
        chosen.all.retain(|(key, _), own| !own.is_implied || !chosen.unread.contains(key));
        chosen.unread.retain(|key| !chosen.all.contains_key(&(key.clone(), 0)));
        chosen
    }

    /// The side that is a name with no value yet. It is the first, or the last in `[X, Y] = ... = Z` and `a + b =: c`.
    fn new_head(&self, statement: &'a Statement, chosen: &Definitions) -> Option<(Head<'a>, usize)> {
        let (equation, last) = (&statement.equation, statement.sides.len().checked_sub(1)?);
        // "The bob is at $x = l\sin\theta$" states no case.
        let is_position = nodes::names(statement.side(1)).iter().any(|name| self.census.dotted.contains_key(&name.key))
            && !equation.context.before.all.has(Cues::SPECIAL);
        let is_case = equation.context.before.last.has(Cues::IF) && !equation.context.is_display && !is_position;
        if !statement.is_chain() || equation.is_continuation || is_case || statement.is_measurement() {
            return None;
        }
        let is_new = |head: &Head| {
            let name = head.name;
            let is_general =
                are_indices(&name.subscript) && !name.subscript.iter().all(|own| self.census.dotted.contains_key(own));
            let is_notation = name.subscript.len() > 1 && self.reserved.contains(&format!("{}_", name.letter));
            let vectors = &self.census.vectors;
            let is_length = vectors.is_vector(name) && name.is_squared();
            chosen.of(name).is_none_or(|own| own.is_list() && name.dots == 0 && vectors.is_spatial)
                && !is_length
                && !self.reserved.contains(&name.key)
                && !self.census.is_component(name)
                && !is_general
                && !is_notation
                && name.key != self.census.time
        };
        let is_rate = matches!(statement.side(0), [Node::Name(name)] if name.dots == 1) && self.census.has_energy;
        let is_named =
            (last > 1 || is_rate) && !statement.has_accelerations() || equation.sides[last].after == Relation::Defines;
        let sides = [0].into_iter().chain(is_named.then_some(last));
        sides.into_iter().find_map(|side| {
            let head = head(statement.side(side)).filter(is_new)?;
            let is_first = self
                .census
                .first
                .get(&head.name.key)
                .is_some_and(|first| std::ptr::eq(&self.statements[*first], statement));
            let is_field = statement.trees().any(|own| nodes::contains(own, nodes::is_basis_field));
            let is_energy = energy(head.name).is_some()
                && self.statements.iter().any(|own| {
                    own.role().is_some() && own.names().next().is_some_and(|name| name.key == head.name.key)
                });
            (if side == 0 {
                !is_rate || !self.census.undotted.contains(&head.name.key)
            } else {
                (is_first || is_field) && !is_energy
            })
            .then_some((head, side))
        })
    }

    /// In `T = \frac12 m v^2 = ...` the body is the first side after which no new symbol comes in.
    fn body(&self, place: usize, head: usize, likely: &Definitions<'a>) -> Option<usize> {
        let statement = &self.statements[place];
        let vector =
            statement.side(0).first().and_then(Node::name).and_then(|own| self.census.vectors.all.get(&own.key));
        let listing = vector.and_then(|own| own.listing);
        let is_usable = |side: &usize| {
            *side != head
                && listing != Some((place, *side))
                && statement.sides[*side].is_ok()
                && !self.banned.contains(&(place, *side))
        };
        let free = |side: usize| {
            likely
                .free_names(statement.side(side))
                .into_iter()
                .filter(|name| !name.is("pi"))
                .map(|name| &name.key)
                .collect::<BTreeSet<_>>()
        };
        let mut sides = (0..statement.sides.len()).filter(is_usable);
        let are_fixed = sides.clone().all(|side| {
            side + 1 == statement.sides.len()
                || self::head(statement.side(side)).is_some_and(|own| !self.census.vectors.is_vector(own.name))
        });
        if head > 0 || are_fixed && statements::is_number(statement.side(statement.sides.len() - 1)) {
            return sides.next_back();
        }
        sides.reduce(|best, next| if free(next).is_subset(&free(best)) { best } else { next })
    }

    fn decide(&self, place: usize, head: &Head<'a>, body: &'a [Node], likely: &Definitions<'a>) -> Option<Kind> {
        let (statement, census, name) = (&self.statements[place], self.census, head.name);
        let context = statement.equation.context;
        let names: Vec<&Name> = likely.expansion(body).into_iter().flat_map(nodes::names).collect();
        let moves = |own: &&Name| {
            let is_of_vector = census.vectors.is_spatial && census.vectors.is_vector(own);
            own.key != name.key
                && (census.dotted.contains_key(&own.key) || self.reserved.contains(&own.key) || is_of_vector)
        };
        let is_new = census.first.get(&name.key) == Some(&place);
        let is_explained =
            context.before.all.has(Cues::WHERE) || statement.equation.sides[1].after == Relation::Defines;
        let is_stated = statement.conditions.iter().all(|own| !own.is_chain()) && !context.next.has(Cues::IF);
        let role = statement.role();
        if body.iter().any(|node| node.is_command("const")) || !is_stated && !is_new || self.has_sign_later(place, name)
        {
            return None;
        } else if statements::is_number(body) && !matches!(body, [Node::Matrix(..) | Node::Bracket(..)]) {
            let is_fixed = context.before.all.has(Cues::SET) && !context.before.all.has(Cues::SPECIAL);
            return match () {
                _ if census.dotted.contains_key(&name.key) || !is_stated => None,
                _ if is_new && context.is_display && !context.before.all.has(Cues::SPECIAL | Cues::SOLVE) => {
                    Some(Kind::Definition)
                }
                _ if is_new
                    && role == Some(Role::Potential)
                    && census.undotted.contains(&name.key)
                    && self.is_only_head(name) =>
                {
                    Some(Kind::Definition)
                }
                _ => is_fixed.then_some(Kind::Specialisation),
            };
        } else if name.dots > 0 {
            let is_constraint = (context.before.all | context.earlier[0]).has(Cues::CONSTRAINT);
            let is_velocity = name.dots == 1 && names.iter().any(|own| own.dots == 1) && !statement.has_accelerations();
            return (is_velocity && !is_constraint && !census.undotted.contains(&name.key)).then_some(Kind::Definition);
        } else if statement.has_accelerations() && FORCES.contains(&&*name.letter) && !is_explained {
            return None;
        }
        let is_abstract =
            |own: &&Name| energy(own).is_some() && likely.of(own).is_none() && !census.applied.contains_key(&own.key);
        let is_general = role == Some(Role::Lagrangian)
            && nodes::terms(body).any(|term| term.len() < 3 && nodes::names(term).iter().any(is_abstract));
        if role.is_some() && !likely.all.is_empty() && (is_general || self.is_preliminary(place, name, body, likely)) {
            return None;
        } else if let Some(first_dot) = census.dotted.get(&name.key) {
            // Once there are equations of motion, an equation for a coordinate is a solution or a change of variables.
            let is_early = !self.statements[*first_dot.min(&place)..place].iter().any(Statement::has_accelerations);
            let is_curve = *first_dot >= place && names.iter().any(|own| own.key == census.time);
            let is_function = self.in_metric.contains(&name.key) && census.applied.contains_key(&name.key);
            return match () {
                _ if is_function => Some(Kind::Specialisation),
                _ => ((is_early || is_new)
                    && (is_curve || names.iter().any(moves))
                    && !context.before.all.has(Cues::SPECIAL))
                .then_some(Kind::Definition),
            };
        }
        let first = census.first.get(&name.key).copied().unwrap_or(place);
        let is_near = self.is_near(first, place);
        let is_function = census.applied.contains_key(&name.key) || census.primed.contains(&name.key);
        let is_in_one_sentence = self.statements[first].equation.context.sentence == context.sentence;
        let is_quantity = role.is_some()
            || census.vectors.is_spatial && nodes::is_matrix(body)
            || !is_function && names.iter().any(moves);
        match () {
            _ if is_new
                || is_quantity
                || is_function && !self.in_metric.contains(&name.key)
                || is_explained && is_in_one_sentence && !self.in_metric.contains(&name.key)
                || is_near && (is_explained || is_in_one_sentence || !is_function) =>
            {
                Some(Kind::Definition)
            }
            _ if context.before.all.has(Cues::SPECIAL) => None,
            _ => Some(Kind::Specialisation),
        }
    }

    /// `T = \frac12 m v^2` only prepares for a formula in the coordinates, which comes before the equations of motion.
    fn is_preliminary(&self, place: usize, name: &Name, body: &'a [Node], likely: &Definitions<'a>) -> bool {
        let free = |side| likely.free_names(side).into_iter().map(id).collect::<BTreeSet<Id>>();
        let keys = |all: &BTreeSet<Id>| all.iter().map(|(key, _)| key.clone()).collect::<BTreeSet<_>>();
        let later = self.statements[place + 1..]
            .iter()
            .take_while(|own| !own.has_accelerations() && !own.equation.context.is_approximate);
        let later = later.filter(|own| {
            own.is_chain()
                && !own.equation.context.before.all.has(Cues::SPECIAL)
                && head(own.side(0)).is_some_and(|own| own.name.key == name.key)
        });
        let own = free(body);
        later.filter_map(|own| own.trees().skip(1).last()).take(NEAR + 1).any(|side| {
            let other = free(side);
            let is_concrete = other.iter().any(|(key, _)| self.census.dotted.contains_key(key))
                && (energy(name) == Some(Role::Potential) || likely.is_kinetic(side));
            // A formula that only lacks a velocity is a special case.
            let is_lost = |key: &String| {
                !self.census.dotted.contains_key(key) || other.iter().any(|new| new.1 > 0 && !own.contains(new))
            };
            is_concrete && keys(&own).difference(&keys(&other)).any(is_lost)
        })
    }

    /// A momentum is not the positive root of its square, if the paper goes on to give it a formula.
    fn has_sign_later(&self, place: usize, name: &Name) -> bool {
        let mut heads =
            self.statements[place + 1..].iter().filter(|own| own.is_chain()).filter_map(|own| head(own.side(0)));
        name.letter == "p"
            && name.is_squared()
            && !name.subscript.is_empty()
            && heads.any(|own| own.name.key == name.key && own.name.is_bare())
    }

    pub fn is_near(&self, first: usize, place: usize) -> bool {
        self.statements[first.min(place)..place].iter().filter(|own| own.equation.context.is_display).count() <= NEAR
    }

    fn is_only_head(&self, name: &Name) -> bool {
        let heads = self.statements.iter().filter_map(|own| head(own.side(0)).filter(|_| own.is_chain()));
        heads.filter(|own| own.name.key == name.key).count() == 1
    }
}

enum Kind {
    Definition,
    Specialisation,
}
