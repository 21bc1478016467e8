//! What a derivative means: a partial one, one along the motion, or one of a function in its arguments.

use std::collections::BTreeSet;

use anholon_statement::expr::Expr;
use anholon_statement::limits::DERIVATIVE_ORDER;

use super::call::{at_values, is_spelled_as};
use super::name::Sense;
use super::{Reader, indexed, power, times};
use crate::syntax::diagnostic::Result;
use crate::syntax::names::Meaning;
use crate::syntax::surface::{Bracket, Gap};
use crate::syntax::tree;

/// How a derivative is spelled: with ∂, with `d`, or as a program's `diff`, which may be either.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Mark {
    Partial,
    Total,
    Call,
}

pub(super) struct Derivative {
    pub start: usize,
    pub mark: Mark,
    /// A number after a variable is the order in it.
    pub variables: Vec<Expr>,
    /// How many `(t)` had been dropped before it.
    pub evaluations: usize,
}

pub(super) fn diff(operand: Expr, variables: Vec<Expr>) -> Expr {
    Expr::call("diff", [vec![operand], variables].concat())
}

/// Each variable as often as it is differentiated by.
fn steps(variables: &[Expr]) -> Vec<&Expr> {
    let mut steps: Vec<&Expr> = Vec::new();
    for variable in variables {
        let order = tree::integer(variable).and_then(|order| usize::try_from(order).ok());
        match (order, steps.pop()) {
            (Some(order), Some(last)) if order <= DERIVATIVE_ORDER => steps.extend(vec![last; order]),
            (_, last) => steps.extend(last.into_iter().chain([variable])),
        }
    }
    steps
}

impl Reader<'_> {
    /// The variables that a formula holds, if they are known. An index holds none, and a parameter may hold any.
    pub(super) fn variables(&self, formula: &Expr) -> Option<BTreeSet<String>> {
        let parameters = &self.scope.bound[..self.scope.parameters];
        let bound = |name: &str| match self.scope.local.and_then(|local| local.get(name)) {
            _ if self.bound.iter().any(|index| index == name) || self.is_free_index(name) => Some(true),
            _ if self.is_bound(name) => Some(!parameters.iter().any(|own| own == name)),
            local => local.map(|_| false),
        };
        self.scope.names.variables(formula, &bound)
    }

    pub(super) fn is_moving(&self, formula: &Expr) -> bool {
        self.variables(formula).is_none_or(|variables| variables.iter().any(|name| self.scope.names.moves(name)))
    }

    /// Whether a motion is a function of this name: the declared time, or else `t`.
    pub(super) fn is_time(&self, name: &str) -> bool {
        match self.scope.meaning(name) {
            _ if self.is_bound(name) => false,
            Some(Meaning::Parameter) => name == "t" && self.scope.names.evaluated_at.contains(name),
            Some(meaning) => *meaning == Meaning::Time,
            None => name == "t",
        }
    }

    /// `diff` is a partial derivative. One in the time of something that moves is total, unless it is spelled with ∂.
    pub(super) fn derivative(&self, derivative: Derivative, operand: Expr) -> Result<Expr> {
        let Derivative { start, mark, variables, evaluations } = derivative;
        if let Some(jet) = self.in_slots(start, &operand, &steps(&variables))? {
            return Ok(jet);
        }
        let names = || variables.iter().filter_map(tree::bound_name);
        let (is_evaluated, is_moving) = (self.evaluations > evaluations, self.is_moving(&operand));
        let follows_motion = |name: &str| {
            let is_listed = self.scope.names.evaluated_at.contains(name);
            let is_total = mark != Mark::Partial && is_moving && !self.scope.names.moves(name);
            is_listed && (is_evaluated || is_total || !self.is_declared(name))
                || self.is_time(name) && (mark == Mark::Total || is_evaluated)
        };
        let is_explicit = match names().any(|name| self.is_time(name) || follows_motion(name)) {
            true => !is_moving,
            false => {
                let others = tree::replace(&operand, &|name| names().any(|own| own == name).then(|| Expr::integer(0)));
                self.variables(&others).is_some_and(|held| held.iter().all(|name| names().any(|own| own == name)))
            }
        };
        if !(mark == Mark::Total || names().any(follows_motion))
            || is_explicit && names().all(|name| self.is_declared(name))
        {
            return match variables.as_slice() {
                [array] if self.rank(array) == 1 && self.rank(&operand) == 0 => {
                    self.built_in(start, "grad", [operand, array.clone()])
                }
                _ => Ok(diff(self.written_out(&operand, &variables), variables)),
            };
        }
        steps(&variables).into_iter().try_fold(operand, |operand, variable| match tree::bound_name(variable) {
            Some(time) if self.is_time(time) => self.rate(start, operand, time, mark),
            Some(name) if mark != Mark::Total && !follows_motion(name) => Ok(diff(operand, vec![variable.clone()])),
            _ => Err(self
                .error(start, "a total derivative is read only in the time")
                .with_hint("write `\\partial` for a partial derivative, or use `lie(X, f)` along a field")),
        })
    }

    /// SymPy differentiates `f(u)` by `u` itself, be that a dummy variable or another function.
    fn in_slots(&self, start: usize, operand: &Expr, steps: &[&Expr]) -> Result<Option<Expr>> {
        let has_dummy = |formula: &Expr| self.dummies.iter().any(|dummy| formula.mentions(dummy));
        let is_function =
            |variable: &&Expr| variable.as_call().is_some_and(|(name, _)| self.usual_arguments(name).is_some());
        if !has_dummy(operand) && !steps.iter().any(is_function) {
            return Ok(None);
        }
        let jet = || {
            let Expr::Call(function, arguments) = operand else { return None };
            let usual = self.usual_arguments(function)?;
            let slot = |variable: &&Expr| {
                let mut holders = arguments
                    .iter()
                    .zip(usual)
                    .filter(|(argument, _)| tree::contains(argument, &|part| part == *variable));
                let (argument, name) = holders.next().filter(|_| holders.next().is_none())?;
                (argument == *variable).then(|| Expr::name(name))
            };
            Some(self.jet(function, steps.iter().map(slot).collect::<Option<_>>()?, arguments.clone()))
        };
        jet()
            .map(Some)
            .ok_or_else(|| self.error(start, "this is read only for an arbitrary function, in its own arguments"))
    }

    /// The total derivative in time.
    fn rate(&self, start: usize, operand: Expr, time: &str, mark: Mark) -> Result<Expr> {
        if let Some(dotted) = self.dotted(&operand) {
            return Ok(dotted);
        }
        let time = match self.scope.names.time() {
            _ if mark == Mark::Partial => {
                let error = self.error(start, "this may be a partial derivative or the one along the motion");
                return Err(error.with_hint("write `\\frac{d}{dt}` for the second, or drop each `(t)` for the first"));
            }
            Some(own) if own != time => return Err(self.error(start, format!("the time is `{own}`, not `{time}`"))),
            _ if self.scope.meaning(time).is_some_and(|_| !self.scope.names.moves(time)) => Expr::name(time),
            _ => Expr::integer(0),
        };
        self.built_in(start, "time_derivative", [operand, time])
    }

    /// The formula with this many dots on it.
    pub(super) fn rates(&self, start: usize, formula: Expr, order: usize) -> Result<Expr> {
        let time = self.scope.names.time().unwrap_or("t");
        (0..order.min(DERIVATIVE_ORDER)).try_fold(formula, |formula, _| self.rate(start, formula, time, Mark::Total))
    }

    /// The symbol for the derivative in time of a coordinate or of its velocity, or of an array of them.
    pub(super) fn dotted(&self, formula: &Expr) -> Option<Expr> {
        match formula {
            Expr::Index(base, indices) => Some(indexed(self.dotted(base)?, indices.clone())),
            Expr::Array(items) if items.len() > 1 => {
                items.iter().map(|item| self.dotted(item)).collect::<Option<_>>().map(Expr::Array)
            }
            Expr::Name(name) if !self.is_bound(name) => {
                let dotted = name.strip_suffix("_dot").map_or(format!("{name}_dot"), |stem| format!("{stem}_ddot"));
                let meaning = self.scope.names.entry_meaning(&dotted).or(self.scope.meaning(&dotted));
                matches!(meaning, Some(Meaning::Dotted | Meaning::Variable)).then_some(Expr::Name(dotted))
            }
            _ => None,
        }
    }

    /// A dot on an arbitrary function of the time alone is its derivative.
    pub(super) fn dotted_function(&self, name: &str) -> Option<Sense> {
        let (function, order) = without_dots(name)?;
        let [time] = self.usual_arguments(function)? else { return None };
        let is_time = time == "t" || self.scope.meaning(time) == Some(&Meaning::Time);
        is_time.then(|| Sense::Derivative(function.into(), vec![time.clone(); order]))
    }

    /// A dot on a definition or on any other arbitrary function is the total derivative, if there is one to take.
    pub(super) fn dotted_definition(&self, name: &str) -> Option<(String, usize)> {
        let (stem, order) = without_dots(name)?;
        let name = self.array_named(stem).unwrap_or(stem.into());
        let is_defined = matches!(self.declared(&name)?, Sense::Known(Meaning::Value { .. } | Meaning::Arbitrary(_)));
        let time = self.scope.names.time().unwrap_or("t");
        let varies = |held: BTreeSet<String>| held.iter().any(|own| own == time || self.scope.names.moves(own));
        // On a spacetime, a dot is as likely the derivative in a coordinate.
        let is_spacetime = time == "t"
            && (self.scope.meaning(time) == Some(&Meaning::Coordinate)
                || self.scope.names.metric.is_some() && !self.is_declared(time));
        (is_defined && !is_spacetime && self.variables(&Expr::name(&name)).is_none_or(varies)).then_some((name, order))
    }

    pub(super) fn primes(&mut self) -> usize {
        let start = self.at.position;
        while self.eat_sign('\'') {}
        self.at.position - start
    }

    /// Mathematica's `x'[t]`. A prime alone may mean anything.
    pub(super) fn primed_symbol(&mut self, start: usize, name: &str) -> Result<Expr> {
        let order = self.primes();
        self.at_time(start, name, order)?.ok_or_else(|| {
            let hint = match self.scope.meaning(name) {
                Some(Meaning::Value { .. }) => format!("name the variable, as in `diff({name}, x)`"),
                _ => "write a velocity as `x_dot` or `\\dot{x}`".into(),
            };
            self.error(start, "a prime on a symbol has no one meaning").with_hint(hint)
        })
    }

    /// The derivative of a coordinate or a definition, if the time comes next as its argument.
    pub(super) fn at_time(&mut self, start: usize, name: &str, order: usize) -> Result<Option<Expr>> {
        let is_at_time =
            self.bracketed_names().is_some_and(|names| matches!(names.as_slice(), [only] if self.is_time(only)));
        let varies =
            self.dotted(&Expr::name(name)).is_some() || self.dotted_definition(&format!("{name}_dot")).is_some();
        if !is_at_time || !varies || order == 0 {
            return Ok(None);
        }
        (self.at.position, self.evaluations) = (self.at.position + 1, self.evaluations + 1);
        self.rates(start, Expr::name(name), order).map(Some)
    }

    /// The operand with `f(x)` for each bare `f` whose argument `x` is both hidden and differentiated by.
    fn written_out(&self, operand: &Expr, variables: &[Expr]) -> Expr {
        tree::replace(operand, &|name| {
            let usual = self.usual_arguments(name)?;
            let is_hidden = usual.iter().any(|own| self.is_bound(own) && variables.contains(&Expr::name(own)));
            is_hidden.then(|| Expr::Call(name.into(), usual.iter().map(|own| Expr::name(own)).collect()))
        })
    }

    /// The derivative of an arbitrary function in some of its usual arguments, at these arguments.
    fn jet(&self, function: &str, variables: Vec<Expr>, arguments: Vec<Expr>) -> Expr {
        let usual = self.usual_arguments(function).unwrap_or_default();
        let hidden: Vec<Expr> = usual.iter().filter(|name| self.is_bound(name)).map(|name| Expr::name(name)).collect();
        let call = || Expr::Call(function.into(), usual.iter().map(|name| Expr::name(name)).collect());
        // A hidden argument that is not differentiated by must not take its value before the derivative.
        let is_direct = hidden.iter().all(|name| variables.contains(name)) && is_spelled_as(&arguments, usual);
        let derivative = diff(if hidden.is_empty() { Expr::name(function) } else { call() }, variables);
        if is_direct { derivative } else { at_values(derivative, usual, arguments) }
    }

    /// A derivative of an arbitrary function, at the arguments that follow if there are any, which may come after a
    /// power. `is_name` says that it is written as a function's name is, so that a bracket after it is no factor.
    pub(super) fn applied_derivative(
        &mut self,
        start: usize,
        function: &str,
        variables: Vec<Expr>,
        is_name: bool,
    ) -> Result<Expr> {
        let usual = self.usual_arguments(function).unwrap_or_default();
        let is_raised = self.at_sign('^')
            && self.is(self.at.position + 1, |script| script.is_digit() || script.inside(Bracket::Group).is_some())
            && self.is(self.at.position + 2, |next| next.inside(Bracket::Round).is_some() && next.gap < Gap::Explicit);
        let exponent = if is_raised && self.eat_sign('^') { Some(self.argument(Self::sum)?) } else { None };
        let raised = |base: Expr| exponent.clone().into_iter().fold(base, power);
        let is_call = is_name && exponent.is_none() || self.next().is_some_and(|next| next.look.is_braced);
        let own: Vec<Expr> = usual.iter().map(|name| Expr::name(name)).collect();
        let is_dropped = self.drop_evaluation(start, function, &Meaning::Arbitrary(Vec::new()))?;
        let arguments = if is_dropped { None } else { self.arguments_of(function, usual)? }.unwrap_or(own.clone());
        let applied = raised(self.jet(function, variables.clone(), arguments.clone()));
        match arguments.as_slice() {
            [factor] if !is_call && arguments != own => {
                Err(self.ambiguous(start, applied, times(raised(self.jet(function, variables, own)), factor.clone())))
            }
            _ => Ok(applied),
        }
    }
}

/// `x_ddot` is `x` with two dots.
fn without_dots(name: &str) -> Option<(&str, usize)> {
    let (stem, dots) = name.rsplit_once('_')?;
    let dots = dots.strip_suffix("ot").filter(|dots| !dots.is_empty() && dots.chars().all(|dot| dot == 'd'))?;
    Some((stem, dots.len()))
}
