//! Makes each step of an equation a claim, and says how far a refutation of it could be believed.

use std::collections::BTreeSet;

use super::conditions::{self, Restrictions};
use super::cues::Cues;
use super::definitions::Id;
use super::derivatives::integral;
use super::letters::FUNCTIONS;
use super::nodes::{self, Node};
use super::output::Places;
use super::paper::Place;
use super::pieces::Relation;
use super::sides::{Reading, Writer};
use super::statements::{self, Statement};
use super::system::System;

pub struct Claim {
    pub statement: usize,
    pub place: Place,
    pub content: Content,
}

pub enum Content {
    Posed(Box<Posed>),
    /// With the reason.
    Unchecked(String),
}

pub struct Posed {
    pub quantity: String,
    pub printed: String,
    pub conditions: Vec<String>,
    /// `quantity` is a property, and nothing is printed.
    pub is_property: bool,
    pub on_motion: bool,
    /// All that the formulas depend on.
    pub reading: Reading,
    pub tentative: Option<String>,
}

pub struct Poser<'a> {
    pub writer: &'a Writer<'a>,
    pub system: &'a System,
    pub places: &'a Places<'a>,
    /// The statements that hold for a range of lines.
    pub specialised: &'a BTreeSet<usize>,
    /// The names that the paper seems to have given another meaning.
    pub unsettled: BTreeSet<Id>,
}

/// A side that can be read.
struct Side<'a> {
    number: usize,
    nodes: &'a [Node],
    reading: Reading,
    /// The variable, if the side is an integral and the reading its integrand.
    variable: Option<Reading>,
}

impl Side<'_> {
    /// Whether it only names something: a component, or a symbol of unknown meaning.
    fn is_label(&self) -> bool {
        let is_one = matches!(self.nodes, [_] | [Node::Sign('-'), _]);
        self.reading.lack.is_some() || is_one && self.reading.traits.has_notation && self.reading.uses.is_empty()
    }

    fn is_constant(&self) -> bool {
        matches!(self.nodes, [only] if only.is_command("const"))
    }
}

impl Poser<'_> {
    pub fn all(mut self) -> Vec<Claim> {
        let mut claims = Vec::new();
        for (number, statement) in self.writer.model.statements.iter().enumerate() {
            let place = statement.equation.place;
            let unchecked = |why: String| Claim { statement: number, place, content: Content::Unchecked(why) };
            match self.unposed(number, statement) {
                Some(why) if statement.equation.context.is_display || statement.equation.is_chain() => {
                    claims.push(unchecked(why))
                }
                Some(_) => {}
                None => {
                    let (sides, fault) = self.sides(number, statement);
                    let steps = steps(&sides)
                        .into_iter()
                        .filter(|(a, b)| !self.is_taken(number, a.number) || !self.is_taken(number, b.number));
                    // Inline, `y = y(t)` only introduces a notation.
                    let steps = steps
                        .filter(|(a, b)| statement.equation.context.is_display || a.reading.text != b.reading.text);
                    for (left, right) in steps.collect::<Vec<_>>() {
                        let content = self.pose(number, left, right);
                        let place =
                            statement.equation.sides[if left.is_label() { left.number } else { right.number }].place;
                        claims.push(Claim { statement: number, place, content });
                    }
                    claims.extend(fault.map(unchecked));
                }
            }
            claims.extend(self.in_distribution(number).map(|content| Claim { statement: number, place, content }));
        }
        claims
    }

    /// All that is computed in a frame needs its fields to be what they are taken for.
    fn in_distribution(&self, number: usize) -> Option<Content> {
        let model = self.writer.model;
        let is_here = |field: &&nodes::Name| model.definitions.of(field).is_some_and(|own| own.statement == number);
        let place = model
            .frame
            .iter()
            .position(is_here)
            .filter(|_| self.system.entries.iter().any(|entry| entry.key == "frame"))?;
        let (property, guess) = if place < model.rank() {
            ("in_distribution", "belongs")
        } else {
            ("orthogonal_to_distribution", "is orthogonal")
        };
        let field = &model.frame[place].key;
        let reading =
            Reading { guesses: BTreeSet::from([format!("{field} {guess} to the distribution")]), ..Reading::default() };
        let (quantity, printed, conditions) = (format!("{property}({field})"), String::new(), Vec::new());
        Some(Content::Posed(Box::new(Posed {
            quantity,
            printed,
            conditions,
            is_property: true,
            on_motion: false,
            reading,
            tentative: None,
        })))
    }

    fn is_taken(&self, statement: usize, side: usize) -> bool {
        self.system.taken.contains(&(statement, side)) || self.specialised.contains(&statement)
    }

    fn head_of(&self, number: usize) -> Option<usize> {
        let statement = &self.writer.model.statements[number];
        let heads = [0, statement.sides.len().checked_sub(1)?]
            .into_iter()
            .filter_map(|side| statements::head(statement.side(side)));
        let mut own =
            heads.filter_map(|head| self.writer.model.definitions.of(head.name)).filter(|own| own.statement == number);
        own.find(|own| self.writer.reading_of(own.head.name).is_some_and(Reading::is_clean)).map(|own| own.sides.0)
    }

    fn unposed(&self, number: usize, statement: &Statement) -> Option<String> {
        let is_spent = self.head_of(number).is_some() || self.is_taken(number, 1);
        let why = match &statement.equation.relation {
            _ if statement.equation.doubt.is_some() => return statement.equation.doubt.clone(),
            Some((Relation::Approximate, _)) => "it is an approximation",
            Some((Relation::Inequality, _)) => "it is an inequality",
            _ if !statement.is_chain() => "it is not an equation",
            _ if !is_spent && statement.is_measurement() => "it gives a value with a unit",
            _ if !is_spent
                && statement.names().all(|name| self.writer.model.is_free(name))
                && statement.side(0).len() == 1
                && statement.sides[1].is_ok()
                && statements::is_number(statement.side(1))
                && statement.side(0)[0].name().is_some_and(|name| name.dots == 0 && name.superscript.is_empty()) =>
            {
                "it gives a symbol a value"
            }
            _ if !is_spent && conditions::is_case(self.writer.model.statements, number) => {
                "it is a case that the text takes"
            }
            _ => return None,
        };
        Some(why.into())
    }

    /// The sides that can be read, less the name that the statement defines, and why any other cannot.
    fn sides<'a>(&self, number: usize, statement: &'a Statement) -> (Vec<Side<'a>>, Option<String>) {
        let (mut sides, mut fault, head) = (Vec::new(), None, self.head_of(number));
        for (place, side) in statement.sides.iter().enumerate() {
            if Some(place) == head
                || self.is_taken(number, place)
                    && (place == 0 && statement.role().is_some() || statement.sides.len() == 2)
            {
                continue;
            }
            let nodes = statement.side(place);
            let (reading, variable) = match (side, integral(nodes)) {
                (Err(why), _) => (Reading::refused(why), None),
                _ if matches!(nodes, [only] if only.is_command("const")) => (Reading::default(), None),
                (_, Some((integrand, variable))) => {
                    (self.writer.list(&integrand, 0), Some(self.writer.list(&[Node::Name(Box::new(variable))], 0)))
                }
                (_, None) => (self.writer.side(nodes), None),
            };
            match reading.fault.clone().or(variable.as_ref().and_then(|own| own.fault.clone())) {
                Some(why) => drop(fault.get_or_insert(why)),
                None => sides.push(Side { number: place, nodes, reading, variable }),
            }
        }
        (sides, fault)
    }

    fn pose(&mut self, number: usize, left: &Side, right: &Side) -> Content {
        let model = self.writer.model;
        let (mut quantity, mut printed) = (left.reading.text.clone(), right.reading.text.clone());
        let mut reading = left.reading.clone();
        reading.depend_on(&right.reading);
        let variable = left.variable.as_ref().or(right.variable.as_ref());
        if let Some(variable) = variable {
            let is_symbol = variable.uses.is_empty() && !variable.traits.has_function && variable.traits.order == 0;
            let varies = reading
                .symbols
                .iter()
                .any(|key| model.opaque.contains(key) || model.is_coordinate(key) && !variable.symbols.contains(key));
            if !is_symbol
                || varies
                || right.variable.as_ref().is_some_and(|own| own.text != variable.text)
                || right.is_constant()
            {
                return Content::Unchecked("its integrand depends on the variable in a way that is not given".into());
            }
            for (text, _) in
                [(&mut quantity, left), (&mut printed, right)].into_iter().filter(|(_, side)| side.variable.is_none())
            {
                *text = format!("\\frac{{\\partial}}{{\\partial {}}}({text})", variable.text);
            }
            reading.depend_on(variable);
        } else if right.is_constant()
            && self.system.has_motion
            && reading.traits.order == 1
            && !model.opaque.iter().any(|key| reading.symbols.contains(key))
        {
            let time = super::model::plain(&model.census.time);
            (quantity, printed) =
                (format!("\\frac{{\\mathrm{{d}}}}{{\\mathrm{{d}}{}}}({quantity})", time.spelling(0)), "0".into());
            reading.symbols.insert(time.key);
            reading.traits.order = 2;
        } else if left.is_constant() || right.is_constant() {
            return Content::Unchecked("it does not say in what a quantity is constant".into());
        }
        let is_of_system = self.system.has_motion
            && reading.symbols.iter().all(|key| {
                self.system.reading.symbols.contains(key) || model.is_coordinate(key) || *key == model.census.time
            });
        let is_geometry = reading.traits.has_notation || reading.traits.is_field || reading.lack.is_some();
        let is_abstract = model.census.is_abstract[number] && !is_of_system && !is_geometry;
        if is_abstract && !model.statements[number].trees().any(is_arithmetic) {
            return Content::Unchecked("among formulas like those around it, its letters may be no numbers".into());
        }
        let is_spent = |own: usize| self.head_of(own).is_some() || self.is_taken(own, 1);
        let Restrictions { relations, doubt, is_approximate } = conditions::restrictions(self.writer, number, is_spent);
        if let Some(why) = relations.iter().find_map(|own| own.fault.clone().or(own.lack.clone())) {
            return Content::Unchecked(format!("its condition cannot be read: {why}"));
        }
        let is_worked_out =
            left.reading.has_operator && !left.reading.has_acceleration && right.reading.has_acceleration;
        let is_constrained = !model.constraints.is_empty()
            && !reading.traits.has_notation
            && !reading.traits.is_field
            && reading.symbols.iter().any(|key| model.is_coordinate(key));
        let is_dynamic =
            reading.traits.order > usize::from(!self.is_first_order()) && !is_worked_out && variable.is_none();
        let on_motion = self.system.has_motion && reading.lack.is_none() && (is_dynamic || is_constrained);
        let statement = &model.statements[number];
        let mut tentative = match variable {
            Some(_) => None,
            None if is_dynamic => self.doubt_of_motion(left, &reading),
            None => self.doubt_of_identity(statement, left, right, &relations, &mut reading),
        };
        if statement.equation.sides[right.number].after == Relation::Annotated {
            tentative.get_or_insert("its equals sign has a mark on it".into());
        }
        if is_abstract && variable.is_none() {
            tentative.get_or_insert("the formulas around it are abstract".into());
        }
        let is_plain_step = left.number > 0 && !is_dynamic && !reading.traits.has_notation;
        let changed = reading
            .uses
            .iter()
            .find(|own| self.unsettled.contains(own))
            .map(|(key, _)| format!("`{key}` seems to have changed its meaning"));
        if let (Some(head), Some(_), false) =
            (statements::head(left.nodes), &tentative, statements::is_number(right.nodes) || is_dynamic)
        {
            self.unsettled.extend(
                self.writer
                    .model
                    .definitions
                    .of(head.name)
                    .filter(|own| own.statement < number)
                    .map(|own| super::definitions::id(own.head.name)),
            );
        }
        if on_motion {
            reading.guesses.extend(self.system.reading.guesses.iter().cloned());
        }
        let shown = left.nodes.iter().chain(right.nodes).flat_map(|node| nodes::names(std::slice::from_ref(node)));
        for own in shown.filter_map(|name| model.definitions.of(name)).filter(|_| !on_motion) {
            let at = self.places.of(model.statements[own.statement].equation.place);
            reading.guesses.insert(format!("{} is as {at} defines it", own.head.name.key));
        }
        relations.iter().for_each(|own| reading.depend_on(own));
        let conditions = relations.into_iter().map(|own| own.text).collect();
        let doubt = doubt.filter(|_| {
            variable.is_none()
                && !(is_plain_step
                    && statement.equation.remark.is_none()
                    && left.reading.symbols == right.reading.symbols
                    && !is_approximate)
        });
        Content::Posed(Box::new(Posed {
            quantity,
            printed,
            conditions,
            is_property: false,
            on_motion,
            reading,
            tentative: tentative.or(changed).or(doubt),
        }))
    }

    fn is_first_order(&self) -> bool {
        self.system.entries.iter().any(|entry| entry.key == "flow")
    }

    fn doubt_of_motion(&self, left: &Side, reading: &Reading) -> Option<String> {
        let model = self.writer.model;
        let is_own = |key: &&String| {
            self.system.reading.symbols.contains(*key) || model.is_coordinate(key) || **key == model.census.time
        };
        let is_defined_by = |key: &&String| {
            left.reading.has_operator
                && left.reading.symbols.contains(*key)
                && !left.reading.uses.is_empty()
                && !model.functions.contains_key(*key)
        };
        match reading.symbols.iter().find(|key| !is_own(key) && !is_defined_by(key)) {
            _ if !self.system.has_motion => Some("it may be an equation of motion, and no system was found".into()),
            Some(key) => Some(format!("`{key}` is no part of the system")),
            None => {
                // Newton's equations have reactions, which later equations eliminate.
                let is_reaction = |key: &&String| {
                    !model.solved.is_empty() && key.starts_with(['T', 'N', 'F', 'f', 'R']) || key.starts_with("lambda")
                };
                let lost =
                    self.system.reading.symbols.iter().filter(is_reaction).find(|key| !reading.symbols.contains(*key));
                lost.map(|key| format!("`{key}` may have been eliminated")).or(self.system.doubt.map(String::from))
            }
        }
    }

    fn doubt_of_identity(
        &self,
        statement: &Statement,
        left: &Side,
        right: &Side,
        relations: &[Reading],
        both: &mut Reading,
    ) -> Option<String> {
        let (model, a, b) = (self.writer.model, &left.reading, &right.reading);
        let is_condition = Some("it may be a condition or an equation to be solved".to_string());
        let head = statements::head(left.nodes).filter(|_| !a.uses.is_empty());
        let is_derived = a.traits.has_notation || a.has_operator || head.is_some();
        let is_step = left.number > 0;
        // A misprint may well bring in another symbol of the same example.
        let is_known = |key: &&String| {
            a.symbols.contains(*key)
                || relations.iter().any(|own| own.symbols.contains(*key))
                || (is_derived || is_step && !a.uses.is_empty()) && self.system.reading.symbols.contains(*key)
                || a.has_operator
                    && !self.system.has_motion
                    && self.writer.defined.values().any(|own| own.symbols.contains(*key))
        };
        if a.lack.is_some() || b.lack.is_some() {
            return None;
        } else if let Some(key) = b.symbols.iter().find(|key| !is_known(key)) {
            return Some(format!("`{key}` occurs on only one side"));
        } else if let Some(key) = both.symbols.iter().find(|key| model.definitions.unread.contains(*key)) {
            return Some(format!("the formula for `{key}` cannot be read"));
        } else if both.traits.is_array && (both.traits.has_notation || both.traits.is_field) && !model.is_ordered {
            return Some("the order of the coordinates is not given".into());
        } else if a.traits.is_field && !b.traits.is_field && !b.traits.is_array && !b.symbols.is_empty() {
            return Some("only one side is a vector field".into());
        } else if b.symbols.is_empty() && !a.symbols.is_empty() {
            let is_value = (a.traits.has_notation && !is_step || a.traits.is_field || a.traits.has_poisson_bracket)
                && !a.traits.has_function
                || is_derived && !relations.is_empty();
            let is_trigonometry = !is_step
                && !is_derived
                && right.nodes != [Node::Sign('0')]
                && a.symbols.len() == 1
                && nodes::terms(left.nodes).count() > 1
                && nodes::terms(left.nodes).all(|term| term.iter().any(|node| matches!(node, Node::Command(_))));
            return is_condition.filter(|_| {
                !is_value && !(is_trigonometry && !statement.equation.context.before.all.has(Cues::SOLVE))
            });
        } else if is_derived
            && nodes::terms(left.nodes).count() == 1
            && !(a.traits.has_function && a.uses.is_empty() && !a.traits.has_notation && left.nodes.len() == 1)
        {
            return None;
        } else if is_step {
            // Symbols that drop out have been given values.
            let lost = a.symbols.iter().find(|key| !b.symbols.contains(*key) && !model.is_coordinate(key));
            return lost
                .filter(|_| !is_derived && a.uses.is_empty())
                .map(|key| format!("`{key}` occurs on only one side"));
        }
        both.guesses.insert("it is an identity, and no condition or equation to be solved".into());
        let is_open = statement.equation.context.before.all.has(Cues::SOLVE | Cues::WHERE)
            || !statement.equation.context.is_display;
        let is_differential =
            (both.traits.has_function || both.traits.order > 0) && a.uses.is_empty() && !a.traits.has_notation;
        let is_lopsided = a.symbols != b.symbols && a.uses.is_empty() && !a.has_operator;
        is_condition.filter(|_| {
            is_open
                || is_differential
                || is_lopsided
                || left.nodes.len() == 1
                || right.nodes.len() == 1 && a.uses.is_empty()
        })
    }
}

/// Whether a side has what only numbers have: a trigonometric function, a root, or a division by a symbol.
fn is_arithmetic(side: &[Node]) -> bool {
    nodes::contains(side, |rest| match rest {
        [frac, _, below, ..] if frac.is_command("frac") => !statements::is_number(below.children()),
        [Node::Command(name), ..] => {
            &**name == "sqrt" || &**name == "int" || FUNCTIONS.contains(&&**name) && &**name != "exp"
        }
        [Node::Name(name), ..] => name.dots == 1 && name.is_squared(),
        _ => false,
    })
}

/// Each formula of a chain is claimed equal to the next. A label is claimed equal to the first formula after it.
fn steps<'a, 'b>(sides: &'a [Side<'b>]) -> Vec<(&'a Side<'b>, &'a Side<'b>)> {
    let pairs = sides.iter().enumerate().filter_map(|(place, side)| {
        let next = sides[place + 1..].iter().find(|own| !own.is_label());
        let earlier = || sides[..place].iter().rfind(|own| !own.is_label());
        match next {
            Some(next) => Some((side, next)),
            None if side.is_label() => {
                earlier().map(|earlier| (side, earlier)).or(sides.get(place + 1).map(|next| (side, next)))
            }
            None => None,
        }
    });
    pairs.collect()
}
