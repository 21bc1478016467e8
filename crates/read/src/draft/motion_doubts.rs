//! Why a claim about a motion may not be about the motion of the system that has been found.

use std::collections::BTreeSet;

use super::claims::Poser;
use super::conditions::{self, NEIGHBOURS};
use super::cues::Cues;
use super::doubts::CONDITION;
use super::nodes::{self, Name, Node};
use super::reading::Reading;
use super::statements::Statement;
use super::steps::Step;

pub const NO_SYSTEM: &str = "it may be an equation of motion, and no system was found";

impl Poser<'_> {
    pub fn is_of_system(&self, key: &str) -> bool {
        let model = self.writer.model;
        self.system.reading.symbols.contains(key) || model.is_coordinate(key) || key == model.census.time
    }

    pub fn doubt_of_motion(&self, step: Step, both: &Reading) -> Option<String> {
        let (model, left) = (self.writer.model, &step.left.reading);
        // The derivative of a defined quantity may have constants of its own.
        let is_own = |key: &str| {
            left.has_operator
                && !left.uses.is_empty()
                && left.symbols.contains(key)
                && !model.functions.contains_key(key)
        };
        let is_flow = self.system.order() == 1;
        self.doubt_of_system(both, is_own)
            .or_else(|| self.is_stationary(step).then(|| CONDITION.into()))
            .or_else(|| self.tied_parameters(step.number).filter(|_| is_flow))
    }

    /// `is_own` says of a symbol that it need be no part of the system.
    pub fn doubt_of_system(&self, both: &Reading, is_own: impl Fn(&str) -> bool) -> Option<String> {
        let model = self.writer.model;
        // Newton's equations have reactions, which later equations eliminate.
        let is_reaction = |key: &&String| {
            !model.solved.is_empty()
                && model.census.vectors.of(key).is_none()
                && (key.starts_with(['T', 'N', 'F', 'f', 'R']) || key.starts_with("lambda"))
        };
        if !self.system.has_motion {
            Some(NO_SYSTEM.into())
        } else if let Some(key) = both.symbols.iter().find(|key| !self.is_of_system(key) && !is_own(key)) {
            Some(format!("`{key}` is no part of the system"))
        } else if let Some(key) = self.system.reading.symbols.difference(&both.symbols).find(is_reaction) {
            Some(format!("`{key}` may have been eliminated"))
        } else {
            self.system.doubt.clone()
        }
    }

    /// `\dot p = 0`, after another equation for that rate, asks for an equilibrium.
    fn is_stationary(&self, step: Step) -> bool {
        let model = self.writer.model;
        let ([Node::Name(rate)], [Node::Sign('0')]) = (step.left.nodes, step.right.nodes) else { return false };
        let is_earlier =
            |own: &Statement| own.is_chain() && own.side(0) == step.left.nodes && own.side(1) != step.right.nodes;
        model.solved.iter().any(|own| own.statement < step.number && own.rate.key == rate.key)
            || model.is_coordinate(&rate.key) && model.statements[..step.number].iter().any(is_earlier)
    }

    /// An equation under the same heading, such as `a = b` or `c = 1/3`, that is not applied to the system.
    pub fn tied_parameters(&self, number: usize) -> Option<String> {
        let (model, all) = (self.writer.model, self.writer.model.statements);
        let is_parameter = |name: &Name| {
            let is_constant =
                |own: &&Name| own.dots == 0 && !model.is_coordinate(&own.key) && self.is_of_system(&own.key);
            model.rests_on(name).iter().all(is_constant)
        };
        let ties = |place: &usize| {
            let own = &all[*place];
            own.is_chain()
                && own.sides.iter().all(Result::is_ok)
                && own.names().next().is_some()
                && own.names().all(is_parameter)
        };
        let near = (self.system.first..number).rev().take(NEIGHBOURS);
        let mut near =
            near.take_while(|own| all[*own].equation.context.headings == all[number].equation.context.headings);
        let place = near.find(|own| {
            ties(own) && !self.is_spent(*own) && !self.is_listing(*own) && !conditions::is_case(all, *own)
        })?;
        Some(format!("the text has taken {}", all[place].equation.excerpt()))
    }

    /// A name of the claim, or a vector of the motion, to which the paper has since given another value.
    pub fn changed_name(&self, reading: &Reading, is_on_motion: bool) -> Option<String> {
        let vectors = &self.writer.model.census.vectors.all;
        let of_motion = self.system.reading.uses.iter().filter(|(key, _)| is_on_motion && vectors.contains_key(key));
        let (key, _) = reading.uses.iter().chain(of_motion).find(|own| self.unsettled.contains(own))?;
        Some(format!("`{key}` seems to have changed its meaning"))
    }

    /// `\dot x = v\cos\varphi` turns the definition of a quasi-velocity or a momentum round.
    pub fn gives_a_velocity(&self, step: Step, both: &Reading) -> bool {
        let (model, right) = (self.writer.model, &step.right.reading);
        let context = model.statements[step.number].equation.context;
        let [Node::Name(velocity)] = step.left.nodes else { return false };
        let mut quasi_velocities = nodes::names(step.right.nodes);
        quasi_velocities
            .retain(|name| name.dots == 0 && self.writer.reading_of(name).is_some_and(|own| own.traits.order == 1));
        let given = quasi_velocities.iter().flat_map(|name| model.rests_on(name)).filter(|own| own.dots == 1);
        let given: BTreeSet<&String> = given.map(|own| &own.key).collect();
        let count = quasi_velocities.iter().map(|own| &own.key).collect::<BTreeSet<_>>().len();
        let mut constrained = model.constraints.iter().flat_map(|own| model.statements[*own].names());
        // With fewer equations than velocities it is a further condition.
        let is_determined = count > 0
            && count + model.constraints.len() >= given.len()
            && (given.contains(&velocity.key) || constrained.any(|own| own.dots == 1 && own.key == velocity.key));
        self.system.has_motion
            && velocity.dots == 1
            && is_determined
            && !right.traits.has_root
            && !context.before.all.has(Cues::CONSTRAINT | Cues::SET)
            && both.symbols.iter().all(|key| self.is_of_system(key))
    }

    /// Whether it may be an equation of first order for a quantity whose motion is not known.
    pub fn may_be_a_law(&self, step: Step, both: &Reading) -> bool {
        let model = self.writer.model;
        let is_rate = |rest: &[Node]| match &rest[0] {
            Node::Name(name) => name.dots > 0 && model.definitions.of(name).is_some_and(|own| own.head.name.dots == 0),
            node => {
                matches!(node, Node::Derivative { is_partial: false, variables, .. } if variables[0].key == model.census.time)
            }
        };
        let (left, right) = (step.left.reading.traits, step.right.reading.traits);
        let is_known = self.system.has_motion && both.symbols.iter().all(|key| self.is_of_system(key));
        !is_known
            && (left.order > right.order || left.has_vector && model.census.vectors.is_spatial)
            && nodes::contains(step.left.nodes, is_rate)
    }
}
