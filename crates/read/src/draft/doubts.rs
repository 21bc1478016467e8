//! Why a step may be a condition or an equation to be solved, so that to refute it would be a false alarm.
//!
//! Only the form of the step and the words around it count, never whether it is true.

use std::collections::BTreeSet;

use super::brackets;
use super::claims::Poser;
use super::conditions::{self, NEIGHBOURS};
use super::cues::Cues;
use super::nodes::{self, Name, Node};
use super::reading::Reading;
use super::statements::{self, Statement};
use super::steps::Step;

const CONDITION: &str = "it may be a condition or an equation to be solved";
const NO_SYSTEM: &str = "it may be an equation of motion, and no system was found";

impl Step<'_> {
    /// Whether the left side is something to be worked out: a defined name, a component or a derivative.
    fn is_derived(&self) -> bool {
        let left = &self.left.reading;
        left.traits.has_notation
            || left.has_operator
            || !left.uses.is_empty() && statements::head(self.left.nodes).is_some()
    }

    fn is_later(&self) -> bool {
        self.left.number > 0
    }
}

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

    /// Forms may be meant on the surface of an equation between the coordinates.
    fn is_on_a_surface(&self, number: usize) -> bool {
        let model = self.writer.model;
        let is_surface = |place: usize| {
            let own = &model.statements[place];
            own.is_chain()
                && !self.is_spent(place)
                && own.names().all(|name| !name.is_differential && model.is_free(name))
                && own.names().any(|name| model.is_coordinate(&name.key))
        };
        (0..number).any(is_surface)
    }

    /// `is_own` says of a symbol that it need be no part of the system.
    pub fn doubt_of_system(&self, both: &Reading, is_own: impl Fn(&str) -> bool) -> Option<String> {
        let model = self.writer.model;
        // Newton's equations have reactions, which later equations eliminate.
        let is_reaction = |key: &&String| {
            !model.solved.is_empty() && (key.starts_with(['T', 'N', 'F', 'f', 'R']) || key.starts_with("lambda"))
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

    /// A name of the claim, or a vector of the motion, to which the paper has since given another value.
    pub fn changed_name(&self, reading: &Reading, is_on_motion: bool) -> Option<String> {
        let vectors = &self.writer.model.census.vectors.all;
        let of_motion = self.system.reading.uses.iter().filter(|(key, _)| is_on_motion && vectors.contains_key(key));
        let (key, _) = reading.uses.iter().chain(of_motion).find(|own| self.unsettled.contains(own))?;
        Some(format!("`{key}` seems to have changed its meaning"))
    }

    /// `\dot x = v\cos\varphi` turns the definition of a quasi-velocity or a momentum round.
    fn gives_a_velocity(&self, step: Step, both: &Reading) -> bool {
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
    fn may_be_a_law(&self, step: Step, both: &Reading) -> bool {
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

    /// If there is no doubt, but nothing says that the step is an identity either, `both` gets that as a guess.
    pub fn doubt_of_identity(&self, step: Step, conditions: &[Reading], both: &mut Reading) -> Option<String> {
        let (left, right) = (&step.left.reading, &step.right.reading);
        let model = self.writer.model;
        let is_list = |side: &[Node]| {
            statements::head(side).and_then(|own| model.definitions.of(own.name)).is_some_and(|own| own.is_list())
        };
        if both.lack.is_some() || self.gives_a_velocity(step, both) {
            return None;
        } else if self.may_be_a_law(step, both) {
            return Some(NO_SYSTEM.into());
        } else if let Some(why) = brackets::doubt(model).filter(|_| both.traits.has_poisson_bracket) {
            return Some(why.into());
        } else if both.traits.has_form && self.is_on_a_surface(step.number) {
            return Some("it may hold only on a surface that the text gives".into());
        } else if is_list(step.left.nodes) {
            return Some(CONDITION.into());
        } else if let Some(why) = self.mismatch(step, conditions, both) {
            return Some(why);
        }
        let is_open_derivative =
            left.traits.has_function && left.uses.is_empty() && !left.traits.has_notation && step.left.nodes.len() == 1;
        let is_sure = if right.symbols.is_empty() && !left.symbols.is_empty() {
            self.may_be_a_number(step, conditions)
        } else if step.is_derived() && nodes::terms(step.left.nodes).count() == 1 && !is_open_derivative {
            true
        } else if step.is_later() {
            // A symbol that drops out has been given a value.
            let is_lost = |key: &String| !self.writer.model.is_coordinate(key);
            step.is_derived() || !left.uses.is_empty() || !left.symbols.difference(&right.symbols).any(is_lost)
        } else {
            both.guesses.insert("it is an identity, and no condition or equation to be solved".into());
            self.looks_like_an_identity(step, both)
        };
        (!is_sure).then(|| CONDITION.into())
    }

    /// How the two sides fail to be about the same things.
    fn mismatch(&self, step: Step, conditions: &[Reading], both: &Reading) -> Option<String> {
        let (model, left, right) = (self.writer.model, &step.left.reading, &step.right.reading);
        // A misprint may well bring in another symbol of the same example.
        let is_of_example = |key: &str| match self.system.has_motion {
            true => {
                (step.is_derived() || step.is_later() && !left.uses.is_empty())
                    && self.system.reading.symbols.contains(key)
            }
            false => left.has_operator && self.writer.defined.values().any(|own| own.symbols.contains(key)),
        };
        let is_new = |key: &&String| !is_of_example(key) && conditions.iter().all(|own| !own.symbols.contains(*key));
        if let Some(key) = right.symbols.difference(&left.symbols).find(is_new) {
            Some(format!("`{key}` occurs on only one side"))
        } else if let Some(key) = both.symbols.intersection(&model.definitions.unread).next() {
            Some(format!("the formula for `{key}` cannot be read"))
        } else if both.traits.is_array && (both.traits.has_notation || both.traits.is_field) && !model.is_ordered {
            Some("the order of the coordinates is not given".into())
        } else {
            let is_scalar = !right.traits.is_field && !right.traits.is_array && !right.symbols.is_empty();
            (left.traits.is_field && is_scalar).then(|| "only one side is a vector field".into())
        }
    }

    /// Whether `... = 0` reports a value, and asks for no root.
    fn may_be_a_number(&self, step: Step, conditions: &[Reading]) -> bool {
        let (left, context) = (&step.left.reading, self.writer.model.statements[step.number].equation.context);
        let is_computed = left.traits.has_notation && !step.is_later()
            || left.traits.is_field
            || left.traits.has_poisson_bracket
            || left.traits.has_form
                && left.has_operator
                && left.symbols.iter().all(|key| self.writer.model.is_coordinate(key))
                && !context.before.all.has(Cues::SOLVE);
        let is_curvature = left.patterns.is_empty() || left.patterns.iter().any(|own| own.shape.0 != "Gamma");
        let is_field_equation = left.traits.has_function && is_curvature;
        // As in `\sin^2 x + \cos^2 x = 1`.
        let has_functions = |term: &[Node]| term.iter().any(|node| matches!(node, Node::Command(_)));
        let is_trigonometry = nodes::terms(step.left.nodes).count() > 1
            && nodes::terms(step.left.nodes).all(has_functions)
            && left.symbols.len() == 1
            && step.right.nodes != [Node::Sign('0')]
            && !step.is_later()
            && !step.is_derived();
        is_computed && !is_field_equation
            || step.is_derived() && !conditions.is_empty()
            || is_trigonometry && !context.before.all.has(Cues::SOLVE)
    }

    fn looks_like_an_identity(&self, step: Step, both: &Reading) -> bool {
        let (left, context) = (&step.left.reading, self.writer.model.statements[step.number].equation.context);
        let is_free = left.uses.is_empty();
        let is_posed = context.before.all.has(Cues::SOLVE | Cues::WHERE) || !context.is_display;
        let is_differential_equation =
            (both.traits.has_function || both.traits.order > 0) && is_free && !left.traits.has_notation;
        let is_lopsided = left.symbols != step.right.reading.symbols && is_free && !left.has_operator;
        let gives_a_symbol = step.left.nodes.len() == 1 || step.right.nodes.len() == 1 && is_free;
        !(is_posed || is_differential_equation || is_lopsided || gives_a_symbol)
    }
}
