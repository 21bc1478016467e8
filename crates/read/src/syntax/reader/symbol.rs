//! The operand that starts with a name, and the `(t)` after a symbol.

use anholon_statement::expr::Expr;

use super::Reader;
use super::name::{Resolved, Sense};
use crate::syntax::diagnostic::Result;
use crate::syntax::names::Meaning;
use crate::syntax::spelling;
use crate::syntax::surface::{self, Bracket};

impl Reader<'_> {
    pub(super) fn named(&mut self, resolved: Resolved) -> Result<Expr> {
        let start = std::mem::replace(&mut self.at.position, resolved.end);
        self.named_as(start, resolved.name, resolved.sense)
    }

    /// The position is after the name.
    pub(super) fn named_as(&mut self, start: usize, name: String, sense: Sense) -> Result<Expr> {
        if name == "pi" && self.ahead(Bracket::Round).is_some_and(<[_]>::is_empty) {
            self.at.position += 1;
            return Ok(Expr::call("pi", []));
        }
        match sense {
            Sense::Bound => Ok(Expr::Name(name)),
            Sense::Free => {
                self.free.push(name.clone());
                Ok(Expr::Name(name))
            }
            Sense::Pi => Ok(self.pi()),
            Sense::Euler => Ok(Expr::call("exp", [Expr::integer(1)])),
            Sense::Notation(formula, indices) => {
                self.note_indices(&indices);
                Ok(formula)
            }
            Sense::Component(component) => self.component(start, component),
            Sense::Elementary(function) => self.elementary(function, start),
            Sense::Differential => self.differential(start),
            Sense::Moment if self.in_variables => Ok(Expr::Name(name)),
            Sense::Moment => Err(self
                .error(start, format!("`{name}` is not declared"))
                .with_hint("`evaluated_at` declares nothing; list it under `time` or `real` too")),
            Sense::Foreign => self.foreign(&name, start),
            Sense::Derivative(function, variables) => {
                let variables = variables.into_iter().map(Expr::Name).collect();
                self.applied_derivative(start, &function, variables, true)
            }
            Sense::Rate(name, order) => {
                self.drop_evaluation(start, &name, &Meaning::Dotted)?;
                let rate = self.rates(start, Expr::name(&name), order)?;
                match self.bracketed_names().filter(|_| self.at_applied()) {
                    Some(_) => Err(self
                        .error_here("this may be a factor or the arguments")
                        .with_hint("write `\\cdot` or delete it")),
                    None => Ok(rate),
                }
            }
            Sense::Known(Meaning::Callable) => self.call(start, name),
            Sense::Known(Meaning::Arbitrary(usual)) => self.arbitrary(start, name, &usual),
            Sense::Known(meaning) => self.symbol(start, name, &meaning),
        }
    }

    pub(super) fn pi(&self) -> Expr {
        if self.is_declared("pi") { Expr::call("pi", []) } else { Expr::name("pi") }
    }

    fn symbol(&mut self, start: usize, name: String, meaning: &Meaning) -> Result<Expr> {
        if self.at_sign('\'') {
            return self.primed_symbol(start, &name);
        } else if self.scope.names.arrays.contains_key(&name) {
            return self.at_its_arguments(start, &name, Expr::name(&name));
        } else if matches!(name.as_str(), "e" | "i")
            && self.is(start, |letter| letter.look.is_upright)
            && start + 1 == self.at.position
        {
            return Err(self.ambiguous(start, &name, if name == "e" { "exp(1)" } else { "sqrt(-1)" }));
        }
        if name == "d"
            && self.scope.is_constraint
            && let Some(next) = self.resolve()?.filter(|next| next.sense == Sense::Known(Meaning::Coordinate))
        {
            self.at.position = next.end;
            return Err(self.ambiguous(start, format!("d*{}", next.name), format!("{}_dot", next.name)));
        }
        self.drop_evaluation(start, &name, meaning)?;
        if meaning.is_symbol() && self.at_indices(&Expr::name(&name)) {
            self.at.position += 1;
            return Err(self.error(start, format!("`{name}` is a symbol, and has no components")));
        }
        self.as_form(start, name)
    }

    /// The names in the bracket that opens here, if it holds nothing else.
    pub(super) fn bracketed_names(&self) -> Option<Vec<String>> {
        let inside = self.ahead(Bracket::Round).or(self.ahead(Bracket::Square))?;
        let name = |item| spelling::whole(item).map(|name| name.text());
        surface::items(inside).map(|item| name(item).map(|name| self.array_named(&name).unwrap_or(name))).collect()
    }

    /// Passes over the `(t)` of `\theta(t)`, and says whether there was one.
    pub(super) fn drop_evaluation(&mut self, start: usize, name: &str, meaning: &Meaning) -> Result<bool> {
        let Some(arguments) = self.bracketed_names() else { return Ok(false) };
        let listed = &self.scope.names.evaluated_at;
        let are_listed = arguments.iter().all(|argument| {
            !self.is_bound(argument)
                && (listed.contains(argument) || listed.contains(argument.trim_end_matches("_dot")))
        });
        let are_symbols = arguments.iter().all(|argument| self.is_declared(argument));
        let is_time = matches!(arguments.as_slice(), [only] if only == "t" && are_symbols || self.declared(only) == Some(Sense::Known(Meaning::Time)));
        let varies = matches!(meaning, Meaning::Coordinate | Meaning::Dotted | Meaning::Variable);
        let is_dropped = match meaning {
            Meaning::Arbitrary(_) | Meaning::Parameter | Meaning::Time => are_listed && !are_symbols,
            Meaning::Value { .. } | Meaning::Field => are_listed && (self.at_open(Bracket::Round) || !are_symbols),
            _ => are_listed,
        };
        // SymPy's LaTeX has braces only around arguments.
        let is_call = self.next().is_some_and(|next| next.look.is_braced && next.look.is_sized);
        let is_doubtful =
            is_time && varies || are_listed && *meaning == Meaning::Parameter || is_call && meaning.is_symbol();
        if is_dropped || is_doubtful {
            self.at.position += 1;
            self.evaluations += 1;
        }
        if is_doubtful && !is_dropped {
            let error = self.ambiguous(start, name, format!("{name}*{}", arguments.join("*")));
            return Err(if varies { error.with_hint("for the first, list the time in `evaluated_at`") } else { error });
        }
        Ok(is_dropped)
    }
}
