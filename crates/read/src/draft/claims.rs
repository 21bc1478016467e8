//! Says of each statement of an example what becomes of it: claims, or the reason why there are none.

use std::collections::BTreeSet;

use super::definitions::Id;
use super::derivatives::integral;
use super::levels::Level;
use super::model::plain;
use super::nodes::{Name, Node};
use super::output::Places;
use super::paper::Place;
use super::pieces::Relation;
use super::reading::Reading;
use super::sides::Writer;
use super::statements::{self, Role, Statement};
use super::steps::{Side, Step, steps};
use super::system::System;
use super::{brackets, conditions, hamilton, indices};

pub struct Claim {
    pub statement: usize,
    pub place: Place,
    /// Or else why it is unchecked.
    pub posed: Result<Posed, String>,
}

#[derive(Default)]
pub struct Posed {
    pub quantity: String,
    /// With nothing printed, the quantity is a property.
    pub printed: Option<String>,
    pub conditions: Vec<String>,
    pub on_motion: bool,
    /// All that the formulas depend on.
    pub reading: Reading,
    pub tentative: Option<String>,
}

pub struct Poser<'a> {
    pub writer: &'a Writer<'a>,
    pub system: &'a System,
    pub places: &'a Places<'a>,
    pub levels: Vec<Level>,
    /// The statements that hold for a range of lines.
    pub specialised: &'a BTreeSet<usize>,
    /// The names that the paper seems to have given another meaning.
    pub unsettled: BTreeSet<Id>,
    /// The symbols that a chain has replaced by a formula that it does not state.
    pub replaced: BTreeSet<String>,
}

impl Poser<'_> {
    pub fn all(mut self) -> Vec<Claim> {
        let mut claims = Vec::new();
        for (number, statement) in self.writer.model.statements.iter().enumerate() {
            let equation = &statement.equation;
            let whole = |posed| Claim { statement: number, place: equation.place, posed };
            let (integral, constant) = self.first_integral(number).unzip();
            if self.is_listing(number) {
                continue;
            } else if let Some(why) = self.unposed(number, statement) {
                let is_shown = equation.context.is_display || equation.is_chain();
                claims.extend(integral.map(Ok).or(is_shown.then_some(Err(why))).map(whole));
                continue;
            }
            let (mut sides, fault) = self.sides(number, statement);
            sides.retain(|side| Some(side.number) != constant.flatten());
            for (left, right) in steps(&sides) {
                // Inline, `y = y(t)` only introduces a notation.
                let is_empty = !equation.context.is_display && left.reading.text == right.reading.text;
                let is_used_up = self.is_taken(number, left.number) && self.is_taken(number, right.number);
                if !is_empty && !is_used_up && !self.defines_in_passing(number, left.number, right.number) {
                    let place = equation.sides[if left.is_label() { left.number } else { right.number }].place;
                    claims.push(Claim { statement: number, place, posed: self.pose(Step { number, left, right }) });
                }
            }
            claims.extend(fault.map(Err).into_iter().chain(self.field_of_frame(number).map(Ok)).map(whole));
            let implied = [self.hamiltons_equations(number), self.jacobis_identity(number), integral];
            claims.extend(implied.into_iter().flatten().map(Ok).map(whole));
        }
        claims
    }

    /// All that is computed in a frame needs its fields to be what they are taken for.
    fn field_of_frame(&self, number: usize) -> Option<Posed> {
        let model = self.writer.model;
        let is_here = |field: &&Name| model.definitions.of(field).is_some_and(|own| own.statement == number);
        let place = model.frame.iter().position(is_here).filter(|_| self.system.has("frame"))?;
        let (property, guess) = match place < model.rank() {
            true => ("in_distribution", "belongs"),
            false => ("orthogonal_to_distribution", "is orthogonal"),
        };
        let field = &model.frame[place].key;
        let mut posed = Posed { quantity: format!("{property}({field})"), ..Posed::default() };
        posed.reading.guesses.insert(format!("{field} {guess} to the distribution"));
        Some(posed)
    }

    /// Equations with more symbols than the Hamiltonian have been taken for the flow. They may have further forces.
    fn hamiltons_equations(&self, number: usize) -> Option<Posed> {
        let (model, hamiltonian) = (self.writer.model, plain("H"));
        model.solved.first().filter(|first| first.statement == number && self.system.has("flow"))?;
        let (rates, reading) = (hamilton::rates(model, "H")?, self.writer.reading_of(&hamiltonian)?);
        let has_momentum = hamilton::canonical_pairs(model).iter().any(|own| reading.symbols.contains(own.1));
        let (quantity, printed) = (format!("[{}]", rates.join(", ")), Some("flow".into()));
        let tentative = Some("the equations may have forces that H does not give".into());
        let mut posed = Posed { quantity, printed, tentative, ..Posed::default() };
        posed.reading.depend_on(reading);
        posed.reading.uses.insert((hamiltonian.key, 0));
        posed.reading.guesses.insert("these are Hamilton's equations for H".into());
        (reading.is_clean() && reading.traits.order == 0 && has_momentum && model.brackets.is_empty()).then_some(posed)
    }

    fn jacobis_identity(&self, number: usize) -> Option<Posed> {
        let model = self.writer.model;
        model.brackets.first().filter(|own| own.statement == number && self.system.has("poisson"))?;
        let tentative = brackets::doubt(model).map(String::from);
        let mut posed = Posed { quantity: "poisson".into(), tentative, ..Posed::default() };
        posed.reading.guesses.insert("the table that starts here is that of a Poisson bracket".into());
        (model.coordinates.len() > 2).then_some(posed)
    }

    /// Whether it only names the components of a vector that has gone into the definitions.
    pub fn is_listing(&self, number: usize) -> bool {
        let (model, statement) = (self.writer.model, &self.writer.model.statements[number]);
        model.census.vectors.is_only_listing(number, statement)
            && statement.names().next().and_then(|name| self.writer.reading_of(name)).is_some_and(Reading::is_clean)
    }

    fn defines_in_passing(&self, number: usize, left: usize, right: usize) -> bool {
        self.writer.model.definitions.all.values().any(|own| {
            own.is_implied
                && own.statement == number
                && [(left, right), (right, left)].contains(&own.sides)
                && self.writer.reading_of(own.head.name).is_some_and(Reading::is_clean)
        })
    }

    fn is_taken(&self, statement: usize, side: usize) -> bool {
        self.system.taken.contains(&(statement, side)) || self.specialised.contains(&statement)
    }

    /// Whether a statement has gone into a definition, the system or a range of lines.
    pub fn is_spent(&self, number: usize) -> bool {
        self.defined_side(number).is_some() || self.is_taken(number, 1)
    }

    fn defined_side(&self, number: usize) -> Option<usize> {
        let (model, statement) = (self.writer.model, &self.writer.model.statements[number]);
        let heads = [0, statement.sides.len().checked_sub(1)?].map(|side| statements::head(statement.side(side)));
        let mut definitions = heads.into_iter().filter_map(|head| model.definitions.of(head?.name));
        let is_read = |name| self.writer.reading_of(name).is_some_and(Reading::is_clean);
        definitions
            .find(|own| own.statement == number && !own.is_implied && is_read(own.head.name))
            .map(|own| own.sides.0)
    }

    fn unposed(&self, number: usize, statement: &Statement) -> Option<String> {
        let model = self.writer.model;
        let is_symbol = |name: &Name| model.is_free(name) && name.dots == 0 && name.superscript.is_empty();
        let is_value = matches!(statement.side(0), [Node::Name(name)] if is_symbol(name))
            && matches!(&statement.sides[..], [_, Ok(value)] if statements::is_number(value));
        let why = match &statement.equation.relation {
            _ if statement.equation.doubt.is_some() => return statement.equation.doubt.clone(),
            Some((Relation::Approximate, _)) => "it is an approximation",
            Some((Relation::Inequality, _)) => "it is an inequality",
            _ if !statement.is_chain() => "it is not an equation",
            _ if self.is_spent(number) => return None,
            _ if conditions::is_case(model.statements, number) => "it is a case that the text takes",
            _ if is_value || statement.is_measurement() => "it gives a symbol a value",
            _ => return None,
        };
        Some(why.into())
    }

    /// The sides that can be read, less the name that the statement defines, and why any other cannot.
    fn sides<'a>(&self, number: usize, statement: &'a Statement) -> (Vec<Side<'a>>, Option<String>) {
        let (mut sides, mut fault, defined) = (Vec::new(), None, self.defined_side(number));
        let mut components = indices::components(self.writer, statement).map(Vec::into_iter);
        for (place, side) in statement.sides.iter().enumerate() {
            let in_components = components.as_mut().and_then(Iterator::next);
            let is_needed = statement.sides.len() > 2 && (place > 0 || statement.role().is_none());
            let is_length = place == 0 && statement.role() == Some(Role::LineElement);
            let is_entry =
                self.writer.model.brackets.iter().any(|own| (own.statement, own.sides[0]) == (number, place));
            if Some(place) == defined
                || is_entry && self.is_taken(number, place)
                || is_length
                || self.is_taken(number, place) && !is_needed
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
                (_, None) => (in_components.unwrap_or_else(|| self.writer.side(nodes)), None),
            };
            match reading.fault.clone().or(variable.as_ref().and_then(|own| own.fault.clone())) {
                Some(why) => drop(fault.get_or_insert(why)),
                None => sides.push(Side { number: place, nodes, reading, variable }),
            }
        }
        let is_lost = statement.role() == Some(Role::LineElement) && !self.is_taken(number, 0);
        (sides, fault.or(is_lost.then(|| "its metric cannot be used".into())))
    }
}
