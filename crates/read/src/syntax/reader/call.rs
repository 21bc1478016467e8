//! Operators, definitions with parameters, and arbitrary functions at their arguments.

use std::slice::from_ref;

use anholon_statement::expr::Expr;

use super::{Reader, equation, indexed, power, times};
use crate::syntax::diagnostic::Result;
use crate::syntax::names::Meaning;
use crate::syntax::surface::{self, Bracket, Kind, Node};
use crate::syntax::{spelling, tree};

impl<'a> Reader<'a> {
    /// What follows the name of an operator, a property, or a definition with parameters.
    pub(super) fn call(&mut self, start: usize, name: String) -> Result<Expr> {
        let is_built_in = self.scope.meaning(&name).is_none();
        let is_mathematica = self.ahead(Bracket::Square).is_some_and(|inside| match name.as_str() {
            "det" | "inverse" => surface::items(inside).count() == 1,
            _ => is_built_in && self.is(start, |first| matches!(first.kind, Kind::Letter('A'..='Z'))),
        });
        if !self.at_open(Bracket::Round) && !is_mathematica {
            if !(is_built_in && matches!(name.as_str(), "det" | "trace") && self.starts_operand()) {
                return Err(self.error(start, format!("`{name}` needs its arguments in round brackets")));
            }
            let is_closed = self.next().is_some_and(|next| matches!(next.kind, Kind::Fence(..) | Kind::Grid(_)));
            let matrix = self.operand()?;
            if !is_closed && (self.at_sign('^') || self.starts_operand()) {
                return Err(self
                    .error(start, format!("the argument of `{name}` may go on"))
                    .with_hint("put it in brackets"));
            }
            return Ok(Expr::Call(name, vec![matrix]));
        }
        let differentials = self.differentials;
        let arguments = match name.as_str() {
            "diff" => return self.derivative_call(start, "diff"),
            "sum" | "table" => self.inside(Self::binders_and_body)?,
            _ => self.inside(Self::list)?,
        };
        let is_plain_lie = is_built_in && !self.has_forms;
        Ok(match (name.as_str(), arguments.as_slice()) {
            ("diag", [_, _, ..]) if is_built_in => Expr::call("diag", [Expr::Array(arguments)]),
            ("lie", _) if is_built_in && self.differentials > differentials => {
                let error = self.error(start, "a differential here may be a velocity or a one-form");
                return Err(error.with_hint("write `x_dot`, or `lie_derivative(X, exterior(x))`"));
            }
            ("lie", [_, form]) if is_plain_lie && self.holds_differentials(from_ref(form)) && self.rank(form) == 0 => {
                self.built_in(start, "lie_of_differentials", arguments)?
            }
            ("lie", [_, form, ..])
                if is_plain_lie && (self.holds_differentials(from_ref(form)) || self.may_hold_differentials(form)) =>
            {
                let error = self.error(start, "a differential that reaches this may be a velocity or a one-form");
                self.unless_literal(
                    error.with_hint("for a form, write `lie_of_differentials`; for a velocity, `x_dot`"),
                )?;
                Expr::Call(name, arguments)
            }
            // Maple's order.
            ("subs", [changes @ .., last]) if is_change(&arguments[0]) && !is_change(last) => {
                if changes.len() > 1 {
                    return Err(self
                        .error(start, "Maple makes these substitutions one after another")
                        .with_hint("nest them"));
                }
                self.substituted(start, last.clone(), changes.to_vec())?
            }
            _ => Expr::Call(name, arguments),
        })
    }

    pub(super) fn usual_arguments(&self, function: &str) -> Option<&'a [String]> {
        match self.scope.meaning(function) {
            Some(Meaning::Arbitrary(usual)) if !self.is_bound(function) => Some(usual),
            _ => None,
        }
    }

    /// What follows the name of an arbitrary function.
    pub(super) fn arbitrary(&mut self, start: usize, name: String, usual: &[String]) -> Result<Expr> {
        if self.at_sign('\'') {
            let order = self.primes();
            let [variable] = usual else {
                return Err(
                    self.error(start, format!("`{name}` has several arguments, so a prime does not say which varies"))
                );
            };
            return self.applied_derivative(start, &name, vec![Expr::name(variable); order], true);
        }
        if self.drop_evaluation(start, &name, &Meaning::Arbitrary(Vec::new()))? {
            return Ok(Expr::Name(name));
        }
        match self.arguments_of(&name, usual)? {
            Some(arguments) if self.scope.names.arities.contains_key(&name) && self.are_usual(&arguments, usual) => {
                Ok(Expr::Name(name))
            }
            Some(arguments) => Ok(Expr::Call(name, arguments)),
            None if self.at_applied() => {
                self.at.position += 1;
                Err(self.wrong_arguments(start, &name, usual))
            }
            None if let Some(inside) =
                self.ahead(Bracket::Square).filter(|_| usual.len() == 1 && !self.is_spaced())
                && !inside.iter().any(|node| node.is_one_of("+-"))
                && !(self.scope.names.is_literal && self.is_latex()) =>
            {
                let argument = self.inside(Self::sum)?;
                Err(self.ambiguous(start, Expr::call(&name, [argument.clone()]), times(Expr::Name(name), argument)))
            }
            None => Ok(Expr::Name(name)),
        }
    }

    fn wrong_arguments(&self, start: usize, name: &str, usual: &[String]) -> crate::syntax::Diagnostic {
        self.error(start, format!("`{name}` takes the arguments ({})", crate::syntax::excerpt(&usual.join(", "))))
            .with_hint("for a product, write `*` or `\\cdot` before the bracket")
    }

    /// Whether these are the usual arguments, and no parameter or index hides one.
    pub(super) fn are_usual(&self, arguments: &[Expr], usual: &[String]) -> bool {
        is_spelled_as(arguments, usual) && !usual.iter().any(|name| self.is_bound(name))
    }

    /// Reads the bracket here if it has one item for each of these arguments. An array stands for its entries.
    pub(super) fn arguments_of(&mut self, function: &str, usual: &[String]) -> Result<Option<Vec<Expr>>> {
        let start = self.at.position;
        let inside = self.ahead(Bracket::Round).or(self.ahead(Bracket::Square).filter(|_| !self.is_latex()));
        let Some(count) = inside.map(|inside| surface::items(inside).count()) else { return Ok(None) };
        let is_spread = self.scope.names.arities.get(function) == Some(&count);
        let is_listed = self
            .bracketed_names()
            .is_some_and(|names| names == usual || is_spread && self.array_named(&names[0]).is_some());
        if count != usual.len() && !is_spread || self.is_spaced() && !is_listed {
            return Ok(None);
        }
        let may_be_factor = self.is_latex() && self.next().is_some_and(|next| !next.look.is_braced);
        let written = self.inside(Self::list)?;
        if !is_spread {
            if may_be_factor && matches!(&written[..], [only] if self.is_usual_factor(only)) {
                let hint =
                    format!("write `{function}\\cdot(...)` for the first, and `{function}{{(...)}}` for the second");
                self.unless_literal(self.error(start, "this bracket may be a factor or an argument").with_hint(hint))?;
            }
            return Ok(Some(written));
        }
        let known = |argument: &Expr| match argument {
            Expr::Array(items) => Some(items.clone()),
            Expr::Name(name)
                if !self.is_bound(name)
                    && let Some(array) = self.scope.names.arrays.get(name) =>
            {
                Some(array.entries.clone())
            }
            _ => (self.rank(argument) == 0).then(|| vec![argument.clone()]),
        };
        let rest = usual.len().saturating_sub(written.iter().filter_map(known).map(|entries| entries.len()).sum());
        let first = self.scope.names.first_index();
        let entries = |argument: &Expr| {
            let entry = |place| indexed(argument.clone(), vec![Expr::integer(first + place)]);
            known(argument).unwrap_or_else(|| (0..rest).map(entry).collect())
        };
        let arguments: Vec<Expr> = written.iter().flat_map(entries).take(usual.len() + 1).collect();
        if arguments.len() == usual.len() {
            Ok(Some(arguments))
        } else {
            Err(self.wrong_arguments(start, function, usual))
        }
    }

    /// Whether it is a sum such as `1 - 2M/r` or `f'' + f'^2`.
    fn is_usual_factor(&self, bracket: &Expr) -> bool {
        let is_function = |part: &Expr| matches!(part, Expr::Name(name) if self.usual_arguments(name).is_some());
        let Expr::Sum(terms) = bracket else { return false };
        let is_shift = matches!(&terms[1..], [only] if !tree::contains(only, &|part| !matches!(part, Expr::Name(_) | Expr::Negate(_))));
        terms[0] == Expr::integer(1) && !is_shift || tree::contains(bracket, &is_function)
    }

    /// Whether a whole array, with no indices after it, stands in the row.
    fn has_array(&self, row: &[Node]) -> bool {
        let is_whole = |end: usize| {
            row.get(end).is_none_or(|next| !next.is_one_of("^_") && next.inside(Bracket::Square).is_none())
        };
        let mut names = (0..row.len()).filter_map(|position| spelling::spell(row, position));
        names.any(|name| is_whole(name.end) && self.array_named(&name.text()).is_some())
    }

    /// An array, or a component of it, with the `(t)` or the `(q)` that may follow it.
    pub(super) fn at_its_arguments(&mut self, start: usize, array: &str, formula: Expr) -> Result<Expr> {
        let meaning = self.scope.names.entry_meaning(array).or(self.scope.meaning(array));
        let Some(meaning) = meaning.filter(|_| self.at_open(Bracket::Round)) else { return Ok(formula) };
        if self.drop_evaluation(start, array, meaning)? {
            return Ok(formula);
        }
        let Meaning::Arbitrary(usual) = meaning else { return Ok(formula) };
        // The bracket of `g^{ij}(a + b)` is a factor, since the argument of `g` is an array.
        let inside = self.ahead(Bracket::Round).unwrap_or_default();
        let is_sum = inside.iter().any(|node| node.is_one_of("+-")) && surface::items(inside).count() == 1;
        if is_sum
            && self.scope.names.arities.contains_key(array)
            && (matches!(formula, Expr::Index(..)) && !self.has_array(inside))
        {
            return Ok(formula);
        }
        match self.arguments_of(array, usual)? {
            Some(arguments) if self.are_usual(&arguments, usual) => Ok(formula),
            Some(_) if usual.iter().any(|name| self.is_bound(name)) => Err(self
                .error(start, format!("a parameter here has the name of an argument of `{array}`"))
                .with_hint("rename it")),
            Some(arguments) => Ok(at_values(formula, usual, arguments)),
            None if self.at_applied() => {
                self.at.position += 1;
                Err(self.wrong_arguments(start, array, usual))
            }
            None => Ok(formula),
        }
    }

    /// `f^2(x)` is the square of `f(x)` or the product of `f^2` and `x`.
    pub(super) fn power_of_function(&mut self, start: usize, base: Expr, exponent: Expr) -> Result<Expr> {
        let name = match &base {
            Expr::Name(name) if !self.is_bound(name) => name.clone(),
            Expr::Index(array, _)
                if let Expr::Name(name) = &**array
                    && self.scope.names.arrays.contains_key(name) =>
            {
                let name = name.clone();
                return Ok(power(self.at_its_arguments(start, &name, base)?, exponent));
            }
            _ => return Ok(power(base, exponent)),
        };
        let Some(meaning) = self.scope.meaning(&name) else { return Ok(power(base, exponent)) };
        self.drop_evaluation(start, &name, meaning)?;
        let Meaning::Arbitrary(usual) = meaning else { return Ok(power(base, exponent)) };
        if self.at_applied() && exponent == Expr::integer(-1) {
            return Err(self.error(start, format!("this may be `1/{name}` or the inverse function")));
        }
        let is_call = self.next().is_some_and(|next| next.look.is_braced);
        match self.arguments_of(&name, usual)?.filter(|arguments| !self.are_usual(arguments, usual)) {
            Some(arguments) => {
                let applied = power(Expr::call(&name, arguments.clone()), exponent.clone());
                match arguments.as_slice() {
                    [factor] if !is_call && !is_spelled_as(&arguments, usual) => {
                        Err(self.ambiguous(start, applied, times(power(base, exponent), factor.clone())))
                    }
                    _ => Ok(applied),
                }
            }
            None => Ok(power(base, exponent)),
        }
    }
}

pub(super) fn is_spelled_as(arguments: &[Expr], usual: &[String]) -> bool {
    arguments.iter().cloned().eq(usual.iter().map(|name| Expr::name(name)))
}

/// The formula with these values for the usual arguments.
pub(super) fn at_values(formula: Expr, usual: &[String], values: Vec<Expr>) -> Expr {
    let changes = usual.iter().zip(values).map(|(name, value)| equation(Expr::name(name), value));
    Expr::call("subs", std::iter::once(formula).chain(changes).collect::<Vec<_>>())
}

fn is_change(formula: &Expr) -> bool {
    match formula {
        Expr::Array(items) => items.first().is_some_and(is_change),
        _ => matches!(formula, Expr::Relation(..)),
    }
}
