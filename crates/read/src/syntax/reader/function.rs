//! Elementary functions, with or without brackets around their arguments.

use anholon_statement::expr::Expr;
use anholon_statement::parse::gather;

use super::name::Sense;
use super::{Reader, negate, power, quotient, times};
use crate::syntax::diagnostic::Result;
use crate::syntax::names::Meaning;
use crate::syntax::surface::{Bracket, Gap, Kind, Node};
use crate::syntax::{alphabet, functions, tree};

/// A function with its scripts, as in `\log_b^2`.
struct Scripted {
    function: &'static str,
    base: Option<Expr>,
    exponent: Option<Expr>,
    /// Mathematica has the arguments of `Log` and `ArcTan` in the other order.
    is_reversed: bool,
}

impl Reader<'_> {
    /// What follows the name of an elementary function.
    pub(super) fn elementary(&mut self, function: &'static str, start: usize) -> Result<Expr> {
        let scripted = self.scripted(function, start)?;
        let is_bracket =
            |node: &Node| matches!(node.kind, Kind::Fence(Bracket::Round | Bracket::Square | Bracket::Curly, _));
        let open = self.at.position;
        let argument = match self.next() {
            Some(next) if is_bracket(next) => {
                let arguments = self.inside(Self::list)?;
                if let [angle] = arguments.as_slice()
                    && functions::is_trigonometric(function)
                    && !next.look.is_braced
                    && self.may_scale(angle)?
                {
                    let factor = self.factor()?;
                    let whole = self.applied(start, &scripted, vec![times(angle.clone(), factor.clone())])?;
                    return Err(self.ambiguous(
                        start,
                        whole,
                        times(self.applied(start, &scripted, arguments)?, factor),
                    ));
                }
                return self.applied(start, &scripted, arguments);
            }
            Some(Node { kind: Kind::Fence(Bracket::Group, inside), .. }) if self.spell(open).is_none() => {
                if matches!(inside.as_slice(), [only] if is_bracket(only)) {
                    let arguments = self.inside(|reader| reader.inside(Self::list))?;
                    return self.applied(start, &scripted, arguments);
                }
                self.inside(Self::sum)?
            }
            Some(Node { kind: Kind::Sign('|' | '‖') | Kind::Fraction(..) | Kind::Root(..), .. }) => self.operand()?,
            Some(Node { kind: Kind::Fence(Bracket::Bar | Bracket::DoubleBar, _), .. }) => self.operand()?,
            _ if function != "sqrt" && self.is_function_at(open)? => {
                let inner = self.operand()?;
                if !self.starts_operand() && !self.at_one_of("/^") {
                    return self.applied(start, &scripted, vec![inner]);
                }
                return Err(self.runs_on(start, &scripted, inner)?);
            }
            _ => self.bare_argument(function, start)?,
        };
        // The bar of a root is lost in a PDF's text, so it may have reached over any factor.
        let may_run_on = function == "sqrt" && self.starts_operand() && !self.at_basis_field()? && !self.at_sign('√');
        match !may_run_on && self.ends_argument(function, &argument)? {
            true => self.applied(start, &scripted, vec![argument]),
            false => Err(self.runs_on(start, &scripted, argument)?),
        }
    }

    fn scripted(&mut self, function: &'static str, start: usize) -> Result<Scripted> {
        let is_reversed = self.is(start, |first| first.is_letter('L') || first.is_letter('A'));
        let mut scripted = Scripted { function, base: None, exponent: None, is_reversed };
        if function == "log" && self.eat_sign('_') {
            let is_long =
                self.at_digit() && self.is(self.at.position + 1, |next| next.is_digit() && next.gap == Gap::None);
            if is_long {
                return Err(self.error(start, "this base is one digit").with_hint("put a longer one in braces"));
            }
            scripted.base = Some(self.argument(Self::sum)?);
        }
        if self.eat_sign('^') {
            scripted.exponent = Some(self.exponent(start, &Expr::name(function))?);
        }
        // Maple writes `log[b](x)`, and the package physics `\sin[2](x)`.
        let is_applied =
            self.is(self.at.position + 1, |next| next.inside(Bracket::Round).is_some() && next.gap == Gap::None);
        if let Some(option) = self.ahead(Bracket::Square).filter(|_| is_applied && !is_reversed) {
            let is_integer = option.iter().all(Node::is_digit);
            if function == "log" && !self.is_latex() && scripted.base.is_none() {
                scripted.base = Some(self.inside(Self::sum)?);
            } else if is_integer && self.is_latex() && function != "log" && scripted.exponent.is_none() {
                scripted.exponent = Some(self.inside(Self::sum)?);
            } else if self.is_latex()
                && (is_integer || matches!(option, [only] if matches!(only.kind, Kind::Letter('k'..='n'))))
            {
                self.at.position += 2;
                return Err(self.error(start, "the square bracket may hold the argument, a power or a base"));
            }
        }
        match scripted.exponent == Some(Expr::integer(-1)) {
            true => Err(self.ambiguous(start, format!("1/{function}(…)"), format!("arc{function}(…)"))),
            false => Ok(scripted),
        }
    }

    fn applied(&self, start: usize, scripted: &Scripted, mut arguments: Vec<Expr>) -> Result<Expr> {
        let log = |argument: Expr| Expr::call("log", [argument]);
        if scripted.is_reversed && matches!(scripted.function, "log" | "atan") {
            arguments.reverse();
        }
        let value = match (scripted.function, arguments.as_slice(), scripted.base.as_ref()) {
            ("log", [number, base], None) | ("log", [number], Some(base)) => {
                quotient(log(number.clone()), log(base.clone()))
            }
            ("log10", [number], _) => quotient(log(number.clone()), log(Expr::integer(10))),
            ("log2", [number], _) => quotient(log(number.clone()), log(Expr::integer(2))),
            // The books that write arcctg give it values from 0 to π.
            ("arcctg", [_], _) => {
                let right_angle = quotient(self.pi(), Expr::integer(2));
                Expr::Sum(vec![right_angle, negate(self.built_in(start, "atan", arguments)?)])
            }
            ("atan", [_, _], _) => self.built_in(start, "atan2", arguments)?,
            (function, _, None) => self.built_in(start, function, arguments)?,
            _ => return Err(self.error(start, "a logarithm has one argument")),
        };
        Ok(scripted.exponent.clone().into_iter().fold(value, power))
    }

    /// Whether the bracket just read may be the coefficient of the symbol after it, as in `\sin(n+1)\theta`.
    fn may_scale(&mut self, contents: &Expr) -> Result<bool> {
        let Expr::Sum(terms) = contents else { return Ok(false) };
        let is_constant = self.variables(contents).is_some_and(|variables| variables.is_empty());
        if !is_constant || self.is_spaced() || !self.starts_operand() {
            return Ok(false);
        }
        let Some(next) = self.resolve()? else { return Ok(false) };
        let has_integer = terms.iter().any(|term| tree::integer(term).is_some());
        Ok(match next.sense {
            Sense::Known(Meaning::Time) | Sense::Pi => true,
            Sense::Known(Meaning::Coordinate) => has_integer || alphabet::is_letter_command(&next.name),
            Sense::Known(Meaning::Parameter) => next.name == "t" || has_integer,
            _ => false,
        })
    }

    /// The error for an argument that may go on.
    fn runs_on(&mut self, start: usize, scripted: &Scripted, argument: Expr) -> Result<crate::syntax::Diagnostic> {
        let join: fn(Expr, Expr) -> Expr = match self.next().and_then(Node::sign) {
            Some('^') => power,
            Some('/') => quotient,
            _ => times,
        };
        let next = match self.eat_sign('^') {
            true => self.exponent(start, &argument)?,
            false => {
                self.eat_sign('/');
                self.factor()?
            }
        };
        let whole = self.applied(start, scripted, vec![join(argument.clone(), next.clone())])?;
        Ok(self.ambiguous(start, whole, join(self.applied(start, scripted, vec![argument])?, next)))
    }

    /// An optional integer and one symbol.
    fn bare_argument(&mut self, function: &str, start: usize) -> Result<Expr> {
        let mut factors = Vec::new();
        if self.at_digit() {
            let is_braced = self.next().is_some_and(|digit| digit.look.is_braced);
            factors.push(self.number()?);
            if function == "sqrt" || is_braced {
                return Ok(gather(factors, Expr::Product));
            }
        }
        let symbol = self.resolve()?.filter(|next| match &next.sense {
            Sense::Known(meaning) => {
                *meaning != Meaning::Callable && (factors.is_empty() || *meaning != Meaning::Field)
            }
            Sense::Euler | Sense::Rate(..) => factors.is_empty(),
            Sense::Bound | Sense::Pi | Sense::Moment | Sense::Component(_) => true,
            _ => false,
        });
        match symbol {
            Some(symbol) => factors.push(self.named(symbol)?),
            None if factors.is_empty() => {
                return Err(self
                    .error(start, format!("`{function}` needs an argument"))
                    .with_hint("put it in brackets, unless it is one symbol"));
            }
            None => {}
        }
        Ok(gather(factors, Expr::Product))
    }

    /// Whether an argument without brackets surely stops here.
    fn ends_argument(&mut self, function: &str, argument: &Expr) -> Result<bool> {
        if self.at_sign('/') {
            return self.is_function_at(self.at.position + 1);
        } else if !self.starts_operand() {
            return Ok(!self.at_sign('^'));
        }
        let is_coordinate = |part: &Expr| self.meaning_of(part) == Some(&Meaning::Coordinate);
        let is_angle = match argument {
            Expr::Product(factors) => factors.last().is_some_and(is_coordinate),
            Expr::Quotient(..) => tree::contains(argument, &is_coordinate),
            _ => is_coordinate(argument),
        };
        let (position, is_spaced) = (self.at.position, self.is_spaced());
        let ends = self.visibly(position, |reader, next| {
            let is_bracket = reader.is(next, |next| matches!(next.kind, Kind::Fence(own, _) if own != Bracket::Group))
                || reader.is(next, |next| matches!(next.kind, Kind::Grid(_)));
            if is_angle && (is_spaced || is_bracket && (function != "log" || reader.scope.names.is_literal)) {
                return Ok(true);
            }
            Ok(match reader.resolve_at(next)?.map(|next| next.sense) {
                Some(Sense::Differential) => true,
                Some(Sense::Known(Meaning::Dotted)) => is_angle,
                Some(Sense::Component(own)) => is_angle && reader.meaning_of(&own.formula) == Some(&Meaning::Dotted),
                _ => false,
            })
        })?;
        Ok(ends || self.is_function_at(position)? || self.at_basis_field()?)
    }

    /// Asks about the first node from this position that is not a group, unless the group is part of a name.
    pub(super) fn visibly(
        &mut self,
        position: usize,
        ask: impl FnOnce(&mut Self, usize) -> Result<bool>,
    ) -> Result<bool> {
        let group =
            self.node(position).and_then(|node| node.inside(Bracket::Group)).filter(|_| self.spell(position).is_none());
        let Some(mut row) = group else { return ask(self, position) };
        while let Some(inner) = row.first().and_then(|first| first.inside(Bracket::Group))
            && crate::syntax::spelling::spell(row, 0).is_none()
        {
            row = inner;
        }
        self.within(row, |reader| {
            let answer = ask(reader, 0);
            reader.at.position = row.len();
            answer
        })
    }

    fn is_function_at(&mut self, position: usize) -> Result<bool> {
        self.visibly(position, |reader, position| {
            Ok(reader.is(position, |node| matches!(node.kind, Kind::Root(..) | Kind::Sign('√')))
                || reader.resolve_at(position)?.is_some_and(|next| matches!(next.sense, Sense::Elementary(_))))
        })
    }
}
