//! Derivatives, basis fields and differentials.

use anholon_statement::expr::{Expr, Relation};
use anholon_statement::limits::DERIVATIVE_ORDER;

use super::bracket::is_usual;
use super::name::Sense;
use super::{Reader, times};
use crate::syntax::diagnostic::Result;
use crate::syntax::names::Meaning;
use crate::syntax::token::{Bracket, Gap, Kind};
use crate::syntax::{alphabet, tree};

fn diff(operand: Expr, variables: Vec<Expr>) -> Expr {
    Expr::call("diff", [vec![operand], variables].concat())
}

/// How a derivative is spelled: with ∂, with `d`, or as a program's `diff`, which may be either.
#[derive(Clone, Copy, PartialEq)]
enum Mark {
    Partial,
    Total,
    Call,
}

impl Mark {
    fn of(is_total: bool) -> Self {
        if is_total { Self::Total } else { Self::Partial }
    }
}

impl Reader<'_> {
    /// Whether ∂/∂x, in any spelling, or a named field of the frame comes next.
    pub(super) fn at_basis_field(&mut self) -> Result<bool> {
        let next = self.visible(self.position);
        Ok(match self.kind_at(next) {
            Some(Kind::Partial) => true,
            Some(Kind::Fraction) => {
                let mark = self.visible(next + 1);
                self.tokens.is(mark, &Kind::Partial)
                    && (mark == next + 1 || self.tokens.is(mark + 1, &Kind::Close(Bracket::Group)))
            }
            _ => match self.resolve_at(next)?.map(|next| next.sense) {
                Some(Sense::Notation(formula)) => self.is_frame_field(&formula),
                sense => sense == Some(Sense::Known(Meaning::Field)),
            },
        })
    }

    pub(super) fn is_frame_field(&self, formula: &Expr) -> bool {
        match formula {
            Expr::Index(base, indices) => **base == Expr::name("frame") && indices.last() == Some(&Expr::All),
            Expr::Name(name) => !self.is_bound(name) && self.scope.meaning(name) == Some(&Meaning::Field),
            _ => false,
        }
    }

    /// What follows the `d` of a differential, which is read as a velocity.
    pub(super) fn differential(&mut self, start: usize) -> Result<Expr> {
        // A `d` set apart from its variable is as likely a parameter that was never declared.
        let is_mark = self.scope.is_constraint || self.gap() == Gap::None || !self.tokens.is(start, &Kind::Letter('d'));
        let (after_mark, next) = (self.position, self.resolve()?.filter(|_| is_mark));
        let rate = next.as_ref().and_then(|next| match next.sense {
            Sense::Known(Meaning::Time) => Some(Expr::integer(1)),
            Sense::Known(_) => self.dotted(&next.name, 1),
            _ => None,
        });
        let (Some(rate), Some(next)) = (rate, next) else { return Err(self.undeclared("d", start, after_mark)) };
        (self.position, self.differentials) = (next.end, self.differentials + 1);
        Ok(rate)
    }

    /// The symbol for a derivative in time of a coordinate or of its velocity.
    fn dotted(&self, name: &str, order: usize) -> Option<Expr> {
        let (coordinate, order) = match self.scope.meaning(name)? {
            Meaning::Coordinate => (name, order),
            Meaning::Dotted => (name.strip_suffix("_dot")?, order + 1),
            _ => return None,
        };
        (1..=2).contains(&order).then(|| Expr::Name(format!("{coordinate}_{}ot", "d".repeat(order))))
    }

    pub(super) fn primes(&mut self) -> usize {
        let start = self.position;
        while self.eat_sign('\'') {}
        self.position - start
    }

    /// Mathematica's `x'[t]`. A prime alone may mean anything.
    pub(super) fn primed_symbol(&mut self, start: usize, name: &str) -> Result<Expr> {
        let order = self.primes();
        let is_at_time =
            self.bracketed_names().is_some_and(|names| matches!(names.as_slice(), [only] if self.is_time(only)));
        match self.dotted(name, order).filter(|_| is_at_time) {
            Some(dotted) => {
                (self.position, self.evaluations) = (self.tokens.after(self.position), self.evaluations + 1);
                Ok(dotted)
            }
            None => Err(self
                .error(start, "a prime on a symbol has no one meaning")
                .with_hint("write a velocity as `x_dot` or `\\dot{x}`")),
        }
    }

    /// Whether a motion is a function of this name: the declared time, or else `t`.
    fn is_time(&self, name: &str) -> bool {
        match self.scope.meaning(name) {
            Some(Meaning::Parameter) => name == "t" && self.scope.names.evaluated_at.contains(name),
            Some(meaning) => *meaning == Meaning::Time,
            None => name == "t" && !self.is_bound(name),
        }
    }

    /// One variable of differentiation.
    fn variable(&mut self) -> Result<Expr> {
        let start = self.position;
        if self.visible(start) > start {
            return self.inside(Self::variable);
        }
        let Some(variable) = self.resolve()? else { return Err(self.error_here("expected a variable")) };
        self.position = variable.end;
        match variable.sense {
            Sense::Known(meaning) if meaning.is_symbol() => Ok(Expr::Name(variable.name)),
            Sense::Bound | Sense::Moment => Ok(Expr::Name(variable.name)),
            Sense::Notation(formula) => Ok(formula),
            _ => Err(self.error(start, format!("`{}` is not a variable", self.written(start, self.position)))),
        }
    }

    /// The `^2` of `\partial^2` or of `\partial x^2`, or 1.
    fn order(&mut self) -> Result<usize> {
        let start = self.position;
        if !self.eat_sign('^') {
            return Ok(1);
        }
        let order =
            self.argument(Self::sum)?.to_string().parse().ok().filter(|order| (1..=DERIVATIVE_ORDER).contains(order));
        order.ok_or_else(|| {
            self.error(start, format!("the order of a derivative is a number from 1 to {DERIVATIVE_ORDER}"))
        })
    }

    /// `\partial x\partial y^2`, or the same with `d`: each variable as often as it is differentiated by.
    fn denominator(&mut self, is_total: bool) -> Result<Vec<Expr>> {
        let mut variables = Vec::new();
        while variables.len() <= DERIVATIVE_ORDER && self.is_mark(self.position, is_total) {
            self.position += 1;
            let is_bare_time = is_total && self.at(&Kind::Letter('t')) && !self.is_declared("t");
            let variable =
                if is_bare_time && self.eat(&Kind::Letter('t')) { Expr::name("t") } else { self.variable()? };
            variables.extend(vec![variable; self.order()?]);
        }
        Ok(variables)
    }

    fn is_mark(&self, position: usize, is_total: bool) -> bool {
        match self.kind_at(position) {
            Some(Kind::Partial) => !is_total,
            Some(Kind::Word(word)) => is_total && &**word == "d",
            Some(Kind::Letter('d')) => {
                let is_name =
                    self.tokens.spell(position, self.limit).is_some_and(|name| self.is_declared(&name.text()));
                is_total && !is_name && !self.is_declared("d")
            }
            _ => false,
        }
    }

    /// A fraction that is a derivative or a basis field, if the one here is.
    pub(super) fn leibniz(&mut self) -> Result<Option<Expr>> {
        let start = self.position;
        let contents = |at: usize| at + usize::from(self.tokens.is(at, &Kind::Open(Bracket::Group)));
        let (above, below) = (contents(start + 1), contents(self.tokens.after_argument(start + 1)));
        let is_letter_d = |position| self.tokens.is(position, &Kind::Letter('d'));
        if self.is_declared("d")
            && is_letter_d(above)
            && is_letter_d(below)
            && self.tokens.spell(below + 1, self.limit).is_some_and(|name| self.is_time(&name.text()))
        {
            self.position = self.tokens.after_argument(self.tokens.after_argument(start + 1)).min(self.limit);
            return Err(self
                .error(start, "this may be a derivative or a quotient, since `d` is declared")
                .with_hint("write `\\mathrm{d}` in a derivative"));
        }
        let Some(is_total) =
            [false, true].into_iter().find(|kind| self.is_mark(above, *kind) && self.is_mark(below, *kind))
        else {
            return Ok(None);
        };
        self.position += 1;
        let evaluations = self.evaluations;
        let (order, operand) = self.argument(|reader| {
            reader.position += 1;
            Ok((reader.order()?, if reader.peek().is_some() { Some(reader.product()?) } else { None }))
        })?;
        let variables = self.argument(|reader| reader.denominator(is_total))?;
        self.quotient_form(start, order, operand, variables, is_total, evaluations).map(Some)
    }

    /// `\partial_x`, `∂x`, `∂/∂x` or `∂f/∂x`.
    pub(super) fn partial(&mut self) -> Result<Expr> {
        let (start, evaluations) = (self.position, self.evaluations);
        self.position += 1;
        if self.eat_sign('_') {
            let variable = if self.at_open(Bracket::Group) { self.inside(Self::variable)? } else { self.variable()? };
            let variables = vec![variable; self.order()?];
            return self.operator_form(start, variables, false);
        }
        let order = self.order()?;
        let operand = if self.at_sign('/') { None } else { Some(self.operand()?) };
        if self.at_sign('/') && self.is_mark(self.position + 1, false) {
            self.position += 1;
            let variables = self.denominator(false)?;
            return self.quotient_form(start, order, operand, variables, false, evaluations);
        }
        match operand {
            Some(Expr::Name(name))
                if order == 1
                    && self.scope.meaning(&name).is_some_and(Meaning::is_symbol)
                    && !self.starts_operand() =>
            {
                Ok(Expr::call("partial", [Expr::Name(name)]))
            }
            _ => Err(self
                .error(start, "this is neither a derivative nor a basis field")
                .with_hint("write `\\frac{\\partial f}{\\partial x}` or `\\partial_x`")),
        }
    }

    fn quotient_form(
        &mut self,
        start: usize,
        order: usize,
        operand: Option<Expr>,
        variables: Vec<Expr>,
        is_total: bool,
        evaluations: usize,
    ) -> Result<Expr> {
        if order != variables.len() {
            return Err(
                self.error(start, format!("this derivative has order {order} above and {} below", variables.len()))
            );
        }
        match operand {
            Some(Expr::Name(name)) if !is_total && self.usual_arguments(&name).is_some() => {
                self.applied_derivative(start, &name, variables, false)
            }
            Some(operand) => self.derivative(start, operand, variables, Mark::of(is_total), evaluations),
            None => self.operator_form(start, variables, is_total),
        }
    }

    /// ∂/∂x is a basis field, unless an operand follows it.
    fn operator_form(&mut self, start: usize, variables: Vec<Expr>, is_total: bool) -> Result<Expr> {
        let field = Expr::call("partial", variables.clone());
        if !self.starts_operand() {
            return match variables.len() == 1 && !is_total {
                true => Ok(field),
                false => Err(self.error(start, "this derivative is applied to nothing")),
            };
        }
        let evaluations = self.evaluations;
        let operand = self.factor()?;
        if self.at_sign('/') || self.at_sign('*') || self.starts_operand() && !self.at_basis_field()? {
            let join = if self.at_sign('/') { super::quotient } else { times };
            self.position += usize::from(!self.starts_operand());
            let next = self.factor()?;
            let whole = diff(join(operand.clone(), next.clone()), variables.clone());
            return Err(self.ambiguous(start, whole, join(diff(operand, variables), next)));
        }
        let may_vary = |name: &&str| {
            variables.contains(&Expr::name(name))
                || self.is_bound(name)
                || !self.scope.meaning(name).map_or(alphabet::elementary(name).is_some(), Meaning::is_symbol)
        };
        if matches!(&operand, Expr::Call(name, _) if name == "partial") {
            return Err(self.error(start, "this derivative is applied to nothing"));
        } else if !is_total && !tree::free_names(&operand).iter().any(may_vary) {
            return Err(self.ambiguous(start, diff(operand.clone(), variables), times(operand, field)));
        }
        self.derivative(start, operand, variables, Mark::of(is_total), evaluations)
    }

    /// `diff` is a partial derivative. One in the time of something that moves is total, unless it is spelled with ∂.
    fn derivative(
        &self,
        start: usize,
        operand: Expr,
        variables: Vec<Expr>,
        mark: Mark,
        evaluations: usize,
    ) -> Result<Expr> {
        let names = || variables.iter().filter_map(tree::bound_name);
        let is_evaluated = self.evaluations > evaluations;
        let moves = |name: &&str| match self.is_bound(name) {
            true => !self.bound.iter().any(|index| index == name),
            false => self.scope.names.may_move(name),
        };
        let is_moving = tree::free_names(&operand).iter().any(moves);
        let follows_motion = |name: &str| {
            let is_listed = self.scope.names.evaluated_at.contains(name);
            let is_total = mark != Mark::Partial && is_moving && !self.scope.names.may_move(name);
            is_listed && (is_evaluated || is_total || !self.is_declared(name))
                || self.is_time(name) && (mark == Mark::Total || is_evaluated)
        };
        let is_fixed = |name: &&str| match self.scope.meaning(name) {
            _ if names().all(|own| self.is_time(own)) => !moves(name),
            Some(Meaning::Arbitrary(usual)) => usual.iter().all(|argument| names().any(|own| own == argument)),
            Some(meaning) => *meaning == Meaning::Parameter || names().any(|own| own == *name),
            None => *name == "pi" || alphabet::elementary(name).is_some() || names().any(|own| own == *name),
        };
        let is_explicit = names().all(|name| self.is_declared(name)) && tree::free_names(&operand).iter().all(is_fixed);
        if !(mark == Mark::Total || names().any(follows_motion)) || is_explicit && (!is_evaluated || !is_moving) {
            return Ok(diff(self.written_out(&operand, &variables), variables));
        }
        let mut steps: Vec<&Expr> = Vec::new();
        for variable in &variables {
            match (variable.to_string().parse::<usize>(), steps.pop()) {
                (Ok(order), Some(last)) if order <= DERIVATIVE_ORDER => steps.extend(vec![last; order]),
                (_, last) => steps.extend(last.into_iter().chain([variable])),
            }
        }
        steps.into_iter().try_fold(operand, |operand, variable| match tree::bound_name(variable) {
            Some(time) if self.is_time(time) && !self.is_bound(time) => self.rate(start, operand, time, mark),
            Some(name) if mark != Mark::Total && !follows_motion(name) => Ok(diff(operand, vec![variable.clone()])),
            _ => Err(self
                .error(start, "a total derivative is read only in the time")
                .with_hint("write `\\partial` for a partial derivative, or use `lie(X, f)` along a field")),
        })
    }

    /// The total derivative in time.
    fn rate(&self, start: usize, operand: Expr, time: &str, mark: Mark) -> Result<Expr> {
        let name = tree::bound_name(&operand).filter(|name| !self.is_bound(name));
        if let Some(dotted) = name.and_then(|name| self.dotted(name, 1)) {
            return Ok(dotted);
        }
        let time = match self.scope.names.time() {
            _ if mark == Mark::Partial => {
                let error = self.error(start, "this may be a partial derivative or the one along the motion");
                return Err(error.with_hint("write `\\frac{d}{dt}` for the second, or drop each `(t)` for the first"));
            }
            _ if self.is_declared("time_derivative") => {
                return Err(self.error(start, "this needs `time_derivative`, which the file's own name hides"));
            }
            Some(own) if own != time => return Err(self.error(start, format!("the time is `{own}`, not `{time}`"))),
            _ if self.is_declared(time) => Expr::name(time),
            _ => Expr::integer(0),
        };
        Ok(Expr::call("time_derivative", [operand, time]))
    }

    /// The operand with `f(x)` for each bare `f` whose argument `x` is both hidden and differentiated by.
    fn written_out(&self, operand: &Expr, variables: &[Expr]) -> Expr {
        tree::replace(operand, &|name| {
            let usual = self.usual_arguments(name)?;
            let is_hidden = usual.iter().any(|own| self.is_bound(own) && variables.contains(&Expr::name(own)));
            is_hidden.then(|| Expr::Call(name.into(), usual.into_iter().map(Expr::Name).collect()))
        })
    }

    fn usual_arguments(&self, function: &str) -> Option<Vec<String>> {
        match self.scope.meaning(function) {
            Some(Meaning::Arbitrary(usual)) if !self.is_bound(function) => Some(usual.clone()),
            _ => None,
        }
    }

    /// A derivative of an arbitrary function, at the arguments that follow if there are any. `is_name` says that
    /// it is written as a function's name is, so that a bracket after it is no factor.
    pub(super) fn applied_derivative(
        &mut self,
        start: usize,
        function: &str,
        variables: Vec<Expr>,
        is_name: bool,
    ) -> Result<Expr> {
        let usual = self.usual_arguments(function).unwrap_or_default();
        let own: Vec<Expr> = usual.iter().map(|name| Expr::name(name)).collect();
        let hidden: Vec<&Expr> =
            std::iter::zip(&usual, &own).filter(|(name, _)| self.is_bound(name)).map(|(_, own)| own).collect();
        // A hidden argument that is not differentiated by must not take its value before the derivative.
        let is_direct = hidden.iter().all(|name| variables.contains(name));
        let operand = if hidden.is_empty() { Expr::name(function) } else { Expr::call(function, own.clone()) };
        let derivative = self.derivative(start, operand, variables, Mark::Partial, self.evaluations)?;
        let arguments = self.arguments_of(&usual)?.unwrap_or(own);
        let is_name = is_name || is_usual(&arguments, &usual);
        if is_direct && is_usual(&arguments, &usual) {
            return Ok(derivative);
        }
        let values = usual
            .iter()
            .zip(&arguments)
            .map(|(name, value)| Expr::relation(Relation::Equal, Expr::name(name), value.clone()));
        let applied = Expr::call("subs", [derivative.clone()].into_iter().chain(values).collect::<Vec<_>>());
        match arguments.as_slice() {
            [factor] if !is_name => Err(self.ambiguous(start, applied, times(derivative, factor.clone()))),
            _ => Ok(applied),
        }
    }

    /// `diff(f, x, 2)`, `Derivative(f, (x, 2))`, `D[f, {x, 2}]` or `Derivative[2, 0][f][x, y]`.
    pub(super) fn derivative_call(&mut self, start: usize, name: &str) -> Result<Expr> {
        if name == "Derivative" && self.at_open(Bracket::Square) {
            return self.derivative_by_orders(start);
        }
        let evaluations = self.evaluations;
        let (operand, written) = self.inside(|reader| {
            let operand = reader.sum()?;
            let outer = std::mem::replace(&mut reader.in_variables, true);
            let variables = if reader.eat_sign(',') { reader.list()? } else { Vec::new() };
            reader.in_variables = outer;
            Ok((operand, variables))
        })?;
        let variables: Vec<Expr> = written
            .into_iter()
            .flat_map(|variable| match variable {
                Expr::Array(pair) if matches!(pair.as_slice(), [Expr::Name(_), Expr::Number(_)]) => pair,
                other => vec![other],
            })
            .collect();
        if variables.is_empty() {
            return Err(self.error(start, "this derivative names no variable").with_hint("as in `diff(f, x)`"));
        }
        self.derivative(start, operand, variables, Mark::Call, evaluations)
    }

    fn derivative_by_orders(&mut self, start: usize) -> Result<Expr> {
        let orders: Option<Vec<usize>> =
            self.inside(Self::list)?.iter().map(|order| order.to_string().parse().ok()).collect();
        let orders = orders.filter(|orders| orders.iter().all(|order| *order <= DERIVATIVE_ORDER)).unwrap_or_default();
        let function = self.bracketed_names().filter(|names| names.len() == 1).unwrap_or_default().concat();
        self.position = self.tokens.after(self.position).min(self.limit);
        if let Some(usual) = self.usual_arguments(&function).filter(|usual| usual.len() == orders.len()) {
            let variables = usual.iter().zip(orders).flat_map(|(name, order)| vec![Expr::name(name); order]).collect();
            return self.applied_derivative(start, &function, variables, true);
        }
        let is_at_time =
            self.bracketed_names().is_some_and(|names| matches!(names.as_slice(), [only] if self.is_time(only)));
        match orders.as_slice() {
            [order] if is_at_time && let Some(dotted) = self.dotted(&function, *order) => {
                (self.position, self.evaluations) = (self.tokens.after(self.position), self.evaluations + 1);
                Ok(dotted)
            }
            _ => Err(self.error(start, "expected one order for each argument of an arbitrary function")),
        }
    }
}
