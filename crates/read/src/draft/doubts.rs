//! Why a step may be a condition or an equation to be solved, so that to refute it would be a false alarm.
//!
//! Only the form of the step and the words around it count, never whether it is true.

use super::brackets;
use super::claims::Poser;
use super::conditions;
use super::cues::Cues;
use super::motion_doubts::NO_SYSTEM;
use super::nodes::{self, Name, Node};
use super::reading::Reading;
use super::statements;
use super::steps::Step;

pub const CONDITION: &str = "it may be a condition or an equation to be solved";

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

    /// If there is no doubt, but nothing says that the step is an identity either, `both` gets that as a guess.
    pub fn doubt_of_identity(&self, step: Step, conditions: &[Reading], both: &mut Reading) -> Option<String> {
        let (left, right) = (&step.left.reading, &step.right.reading);
        let model = self.writer.model;
        let is_list = |side: &[Node]| {
            statements::head(side).and_then(|own| model.definitions.of(own.name)).is_some_and(|own| own.is_list())
        };
        let has_curvature = |side: &Reading| side.patterns.iter().any(|own| ["R", "G"].contains(&own.shape.0));
        if both.lack.is_some() || self.gives_a_velocity(step, both) {
            return None;
        } else if self.may_be_a_law(step, both) {
            return Some(NO_SYSTEM.into());
        } else if let Some(why) = brackets::doubt(model).filter(|_| both.traits.has_poisson_bracket) {
            return Some(why.into());
        } else if both.traits.has_form && self.is_on_a_surface(step.number) {
            return Some("it may hold only on a surface that the text gives".into());
        } else if both.traits.has_function && has_curvature(left) && has_curvature(right) {
            return Some("it may be a field equation".into());
        } else if let Some(key) = self.held_fixed(step) {
            return Some(format!("`{key}` may be held fixed"));
        } else if let Some(key) = self.solved_for(step) {
            return Some(format!("the text solves it for `{key}`"));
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

    /// The momentum in an effective potential has a formula, but is a constant when that is differentiated or evaluated.
    fn held_fixed(&self, step: Step) -> Option<&str> {
        let (model, left) = (self.writer.model, &step.left.reading);
        let has_velocity =
            |name: &&Name| name.dots == 0 && self.writer.reading_of(name).is_some_and(|own| own.traits.order == 1);
        let used = left.uses.iter().filter(|_| left.has_operator).filter_map(|own| model.definitions.all.get(own));
        let potentials = used.filter(|own| ["V", "U", "W", "Phi"].contains(&&*own.head.name.letter));
        potentials.flat_map(|own| nodes::names(own.body)).find(has_velocity).map(|own| own.key.as_str())
    }

    /// The symbol of one side to which the sentence goes on to give a value, as in `C/a = b \Rightarrow C = ab`.
    fn solved_for(&self, step: Step) -> Option<&str> {
        let model = self.writer.model;
        let sentence = model.statements[step.number].equation.context.sentence;
        let next = model.statements.get(step.number + 1).filter(|own| own.equation.context.sentence == sentence)?;
        let name = statements::head(next.side(0)).filter(|_| next.is_chain())?.name;
        let is_symbol = model.is_free(name) && name.dots == 0 && !model.is_coordinate(&name.key);
        let is_in_one = step.left.reading.symbols.contains(&name.key) != step.right.reading.symbols.contains(&name.key);
        (is_symbol && is_in_one && !conditions::is_case(model.statements, step.number + 1)).then_some(&name.key)
    }

    /// A symbol of only one side, for which an earlier chain has put a formula.
    pub fn replaced_symbol(&self, step: Step) -> Option<String> {
        let mut of_one_side = step.left.reading.symbols.symmetric_difference(&step.right.reading.symbols);
        let key = of_one_side.find(|key| self.replaced.contains(*key))?;
        Some(format!("the text has put a formula for `{key}`"))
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
