//! Writes a defined name or an arbitrary function, with its primes, its dots and its arguments.

use super::definitions::{Definition, id};
use super::nodes::{self, Name, Node};
use super::reading::Reading;
use super::sides::Writer;

impl Writer<'_> {
    /// Whether a bracket after a function of these parameters holds its arguments; `None` if that is in doubt.
    fn is_call(&self, name: &Name, parameters: usize, bracket: &Node) -> Option<bool> {
        let (model, inside) = (self.model, bracket.children());
        let varies = |own: &&Name| {
            own.dots + own.primes > 0
                || model.functions.contains_key(&own.key)
                || model.definitions.of(own).is_some_and(|own| !own.head.parameters.is_empty())
        };
        let is_point = matches!(inside, [Node::Name(own)] if own.superscript.is_empty() && own.primes == 0)
            || super::statements::is_number(inside);
        match () {
            _ if nodes::entries(inside).count() != parameters => None,
            _ if parameters > 1 || is_point || !model.census.bare.contains(&name.key) => Some(true),
            _ if !name.superscript.is_empty() || nodes::names(inside).iter().any(varies) => Some(false),
            _ => None,
        }
    }

    /// Says whether the bracket has been taken.
    pub fn defined_name(
        &self,
        name: &Name,
        definition: &Definition,
        bracket: Option<&Node>,
        depth: usize,
        out: &mut Reading,
    ) -> bool {
        let (model, parameters) = (self.model, &definition.head.parameters);
        let dots = name.dots + usize::from(name.is_differential);
        let shown = name.spelling(dots);
        match self.reading_of(name) {
            Some(own) if own.is_clean() => out.depend_on(own),
            _ => out.refuse(format!("the definition of `{}` cannot be read", name.spelling(0))),
        }
        out.uses.extend((definition.head.name.dots..=dots).map(|dots| (name.key.clone(), dots)));
        let derivatives = dots - definition.head.name.dots;
        if derivatives > 0 {
            let moves = out.symbols.iter().any(|key| model.is_coordinate(key));
            out.traits.order += if moves && !self.is_in_cosmic_time(out) { derivatives } else { 0 };
            out.has_operator = true;
            if out.traits.order > 2 {
                out.refuse("it has a third derivative in time");
            }
            if let Some(key) = out.symbols.iter().find(|key| model.opaque.contains(*key)).cloned() {
                out.refuse(format!("it differentiates `{key}`, which has no formula here"));
            } else if !moves && !out.symbols.contains(&model.census.time) && !out.symbols.is_empty() {
                out.refuse(format!("it does not say how `{}` varies", name.spelling(0)));
            }
        }
        let mut moving = out.symbols.iter().filter(|key| model.is_coordinate(key));
        let variable = match (&parameters[..], moving.next(), moving.next()) {
            ([only], ..) => Some(only.spelling(only.dots)),
            ([], Some(only), None) if model.metric.is_some() => Some(super::model::plain(only).spelling(0)),
            _ => None,
        };
        out.text = match variable {
            _ if name.primes == 0 => shown.clone(),
            Some(variable) if name.primes == 1 => format!("\\frac{{\\partial {shown}}}{{\\partial {variable}}}"),
            Some(variable) => {
                format!("\\frac{{\\partial^{{{0}}} {shown}}}{{\\partial {variable}^{{{0}}}}}", name.primes)
            }
            None => {
                out.refuse(format!("it does not say by what the prime of `{shown}` differentiates"));
                return false;
            }
        };
        out.has_operator |= name.primes > 0;
        let Some(bracket) = bracket else { return false };
        if let Some(arguments) = nodes::arguments(bracket) {
            let is_own = arguments.iter().map(|own| id(own)).eq(parameters.iter().map(|own| id(own)));
            let is_place = |own: &&Name| {
                own.is("t") || out.symbols.contains(&own.key) || model.is_coordinate(&own.key) || own.letter == "q"
            };
            if is_own || parameters.is_empty() && arguments.iter().all(is_place) {
                return true;
            }
        }
        let is_point = nodes::terms(bracket.children()).count() == 1 && bracket.children().len() < 3;
        match self.is_call(name, parameters.len(), bracket) {
            _ if parameters.is_empty() && !is_point && nodes::entries(bracket.children()).count() == 1 => false,
            Some(true) if parameters.iter().all(|own| model.definitions.of(own).is_none()) => {
                let value = std::mem::take(&mut out.text);
                out.bound.extend(parameters.iter().filter_map(|own| out.symbols.take(&own.key)));
                out.push(&format!("subs({value}"));
                for (parameter, argument) in parameters.iter().zip(nodes::entries(bracket.children())) {
                    out.add(&format!(", {} = ", parameter.spelling(parameter.dots)), &self.list(argument, depth), "");
                }
                out.push(")");
                out.has_operator = true;
                true
            }
            Some(false) => false,
            _ => {
                out.refuse(format!("the bracket after `{shown}` may hold an argument or a factor"));
                false
            }
        }
    }

    /// Whether a dot on this is by the coordinate `t` of a metric.
    pub fn is_in_cosmic_time(&self, reading: &Reading) -> bool {
        self.model.is_coordinate("t")
            && reading.traits.order == 0
            && reading.symbols.iter().all(|key| key == "t" || !self.model.is_coordinate(key))
    }

    pub fn arbitrary(
        &self,
        name: &Name,
        parameters: &[Name],
        bracket: Option<&Node>,
        depth: usize,
        out: &mut Reading,
    ) -> bool {
        let shown = name.spelling(name.dots);
        out.text = shown.clone() + &"'".repeat(name.primes);
        out.symbols.extend(parameters.iter().chain([name]).map(|own| own.key.clone()));
        out.traits.has_function = true;
        out.traits.order = parameters.iter().map(|own| own.dots).max().unwrap_or(0);
        if !self.model.census.applied.contains_key(&name.key) {
            let list: Vec<&str> = parameters.iter().map(|own| own.key.as_str()).collect();
            out.guesses.insert(format!("{} is a function of {}", name.key, list.join(" and ")));
        }
        let is_in_time = matches!(parameters, [only] if only.is("t") || only.key == self.model.census.time);
        if name.is_differential || name.primes > 0 && parameters.len() > 1 || name.dots > 0 && !is_in_time {
            out.refuse(format!("it does not say by what `{}` is differentiated", name.spelling(0)));
        }
        let Some(bracket) = bracket else { return false };
        if nodes::arguments(bracket).is_some_and(|all| all.into_iter().map(id).eq(parameters.iter().map(id))) {
            return true;
        }
        match self.is_call(name, parameters.len(), bracket) {
            _ if !self.model.census.applied.contains_key(&name.key)
                && !super::statements::is_number(bracket.children()) =>
            {
                false
            }
            Some(true) => {
                out.add("(", &self.list(bracket.children(), depth), ")");
                true
            }
            Some(false) => false,
            None => {
                out.refuse(format!("the bracket after `{shown}` may hold an argument or a factor"));
                false
            }
        }
    }
}
