//! Functions and operators, with or without brackets around their arguments.

use anholon_statement::expr::{Expr, Relation};
use anholon_statement::parse::gather;

use super::name::Sense;
use super::{Reader, power, quotient, times};
use crate::syntax::diagnostic::Result;
use crate::syntax::names::{self, Meaning};
use crate::syntax::token::{Bracket, Gap, Kind};
use crate::syntax::tree;

/// Indices bound at one time.
pub(super) const BOUND_NAMES: usize = 256;

impl Reader<'_> {
    /// What follows the name of an elementary function.
    pub(super) fn elementary(&mut self, function: &str, start: usize) -> Result<Expr> {
        let exponent = if self.eat_sign('^') { Some(self.exponent(start, &Expr::name(function))?) } else { None };
        if exponent == Some(Expr::integer(-1)) {
            return Err(self.ambiguous(start, format!("1/{function}(…)"), format!("arc{function}(…)")));
        }
        let apply = |arguments: Vec<Expr>| match exponent.clone() {
            Some(exponent) => power(Expr::call(function, arguments), exponent),
            None => Expr::call(function, arguments),
        };
        let is_bracket = |kind| matches!(kind, Some(&Kind::Open(Bracket::Round | Bracket::Square | Bracket::Curly)));
        let (open, after) = (self.position, self.tokens.after(self.position));
        let argument = match self.peek() {
            kind if is_bracket(kind) => return self.inside(Self::list).map(apply),
            Some(Kind::Open(Bracket::Group))
                if is_bracket(self.kind_at(open + 1)) && self.tokens.after(open + 1) + 1 == after =>
            {
                return self.inside(|reader| reader.inside(Self::list)).map(apply);
            }
            Some(Kind::Open(Bracket::Group)) if self.tokens.spell(open, self.limit).is_none() => {
                self.inside(Self::group_contents)?
            }
            Some(Kind::Bar | Kind::Open(Bracket::Bar) | Kind::Fraction | Kind::Root) => self.operand()?,
            _ => self.bare_argument(function, start)?,
        };
        // The bar of a root is lost in a PDF's text, so it may have reached over any factor.
        let may_run_on =
            function == "sqrt" && self.starts_operand() && !self.at_basis_field()? && !self.at(&Kind::Radical);
        if !may_run_on && self.ends_argument(&argument)? {
            return Ok(apply(vec![argument]));
        }
        let join: fn(Expr, Expr) -> Expr = match self.peek() {
            Some(Kind::Sign('^')) => power,
            Some(Kind::Sign('/')) => quotient,
            _ => times,
        };
        let next = match self.eat_sign('^') {
            true => self.exponent(start, &argument)?,
            false => {
                self.eat_sign('/');
                self.factor()?
            }
        };
        Err(self.ambiguous(start, apply(vec![join(argument.clone(), next.clone())]), join(apply(vec![argument]), next)))
    }

    /// An optional integer and one symbol.
    fn bare_argument(&mut self, function: &str, start: usize) -> Result<Expr> {
        let mut factors = Vec::new();
        if matches!(self.peek(), Some(Kind::Digit(_))) {
            factors.push(self.number()?);
            if function == "sqrt" {
                return Ok(gather(factors, Expr::Product));
            }
        }
        let symbol = self.resolve()?.filter(|next| match &next.sense {
            Sense::Known(meaning) => {
                *meaning != Meaning::Callable && (factors.is_empty() || *meaning != Meaning::Field)
            }
            Sense::Bound | Sense::Pi | Sense::Moment => true,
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
    fn ends_argument(&mut self, argument: &Expr) -> Result<bool> {
        if self.at_sign('/') {
            return self.is_function_at(self.position + 1);
        } else if !self.starts_operand() {
            return Ok(!self.at_sign('^'));
        }
        let is_coordinate = |part: &Expr| matches!(part, Expr::Name(name) if !self.is_bound(name) && self.scope.meaning(name) == Some(&Meaning::Coordinate));
        let is_angle = match argument {
            Expr::Product(factors) => factors.last().is_some_and(is_coordinate),
            Expr::Quotient(..) => tree::contains(argument, &is_coordinate),
            _ => is_coordinate(argument),
        };
        let next = self.visible(self.position);
        if is_angle
            && (self.gap() == Gap::Explicit
                || matches!(self.kind_at(next), Some(Kind::Open(bracket)) if *bracket != Bracket::Group))
        {
            return Ok(true);
        }
        let ends = match self.resolve_at(next)?.map(|next| next.sense) {
            Some(Sense::Differential) => true,
            Some(Sense::Known(Meaning::Dotted)) => is_angle,
            _ => false,
        };
        Ok(ends || self.is_function_at(next)? || self.at_basis_field()?)
    }

    /// The first position from here that is not an opening brace, unless the brace is part of a name.
    pub(super) fn visible(&self, mut position: usize) -> usize {
        while self.kind_at(position) == Some(&Kind::Open(Bracket::Group))
            && self.tokens.spell(position, self.limit).is_none()
        {
            position += 1;
        }
        position
    }

    fn is_function_at(&mut self, position: usize) -> Result<bool> {
        let position = self.visible(position);
        Ok(matches!(self.kind_at(position), Some(Kind::Root | Kind::Radical))
            || self.resolve_at(position)?.is_some_and(|next| matches!(next.sense, Sense::Elementary(_))))
    }

    /// What follows the name of an operator, a property, or a definition with parameters.
    pub(super) fn call(&mut self, start: usize, name: String) -> Result<Expr> {
        let is_mathematica = matches!(name.as_str(), "det" | "inverse")
            && self.at_open(Bracket::Square)
            && self.count_items(self.position) == 1;
        if !self.at_open(Bracket::Round) && !is_mathematica {
            return match self.peek() {
                Some(Kind::Open(Bracket::Matrix | Bracket::Square)) if name == "det" => {
                    Ok(Expr::call("det", [self.operand()?]))
                }
                _ => Err(self.error(start, format!("`{name}` needs its arguments in round brackets"))),
            };
        }
        let arguments = match name.as_str() {
            "diff" => return self.derivative_call(start, "diff"),
            "sum" | "table" => self.inside(Self::binders_and_body)?,
            _ => self.inside(Self::list)?,
        };
        Ok(Expr::Call(name, arguments))
    }

    fn binders_and_body(&mut self) -> Result<Vec<Expr>> {
        let (outer, mut arguments) = (self.bound.len(), Vec::new());
        let is_comma = |position: &usize| self.tokens.is(*position, &Kind::Sign(','));
        let commas: Vec<usize> = self.tokens.outermost(self.position, self.limit).filter(is_comma).collect();
        if commas.is_empty() {
            return Err(self
                .error_here("expected an index and then a formula")
                .with_hint("as in `sum(c in 1..3, c^2)`"));
        }
        for comma in commas {
            arguments.push(self.between(self.position, comma, Self::binder)?);
            self.position += 1;
        }
        arguments.push(self.relation()?);
        self.bound.truncate(outer);
        Ok(arguments)
    }

    /// Reads a name that need not be declared.
    pub(super) fn new_name(&mut self) -> Result<String> {
        let spelling =
            self.tokens.spell(self.position, self.limit).ok_or_else(|| self.error_here("expected a name"))?;
        let start = std::mem::replace(&mut self.position, spelling.end);
        let (name, longest) = (spelling.text(), crate::syntax::spelling::NAME_LENGTH);
        if name.len() > longest {
            return Err(self.error(start, format!("past the limit of {longest} characters in a name")));
        } else if names::is_reserved(&name) {
            return Err(self.error(start, format!("`{name}` is a built-in function, and cannot be another name")));
        }
        Ok(name)
    }

    pub(super) fn bind(&mut self, name: &str) -> Result<()> {
        self.bound.push(name.into());
        match self.bound.len() > BOUND_NAMES {
            true => Err(self.error_here(format!("past the limit of {BOUND_NAMES} indices"))),
            false => Ok(()),
        }
    }

    /// `c` or `c in 1..3`. It binds the index.
    pub(super) fn binder(&mut self) -> Result<Expr> {
        let name = self.new_name()?;
        let word = self.tokens.spell(self.position, self.limit).filter(|word| word.text() == "in");
        let binder = if word.is_some() || self.at_command("in") {
            self.position = word.map_or(self.position + 1, |word| word.end);
            Expr::In(name.clone(), Box::new(self.range()?))
        } else {
            Expr::name(&name)
        };
        self.bind(&name)?;
        Ok(binder)
    }

    /// `\sum_{c=1}^{3}` or `\sum_{a,b}`, which reaches to the end of its term.
    pub(super) fn big_sum(&mut self) -> Result<Expr> {
        let (start, outer) = (self.position, self.bound.len());
        self.position += 1;
        if !self.eat_sign('_') {
            return Err(self.error(start, "this sum does not say over what").with_hint("as in `\\sum_{c=1}^{3}`"));
        }
        let (indices, first) = self.argument(|reader| {
            let mut indices = vec![reader.new_name()?];
            while reader.eat_sign(',') {
                indices.push(reader.new_name()?);
            }
            Ok((indices, if reader.eat(&Kind::Relation(Relation::Equal)) { Some(reader.sum()?) } else { None }))
        })?;
        let last = if self.eat_sign('^') { Some(self.argument(Self::sum)?) } else { None };
        if first.is_some() != last.is_some() {
            return Err(self.error(start, "this sum gives only one end of its range"));
        }
        let range = first.zip(last).map(|(first, last)| Box::new(Expr::Range(Box::new(first), Box::new(last))));
        let mut arguments = Vec::new();
        for index in indices {
            self.bind(&index)?;
            arguments.push(range.clone().map_or_else(|| Expr::name(&index), |range| Expr::In(index.clone(), range)));
        }
        if arguments.len() > 1 && range.is_some_and(|range| range.to_string().len() > 64) {
            return Err(self.error(start, "this range is too long to share between indices"));
        }
        arguments.push(self.product()?);
        self.bound.truncate(outer);
        Ok(Expr::call("sum", arguments))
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
        match self.arguments_of(usual)? {
            Some(arguments) => Ok(Expr::Call(name, arguments)),
            None if self.at_open(Bracket::Round) && self.gap() != Gap::Explicit => {
                self.position = self.tokens.after(self.position);
                Err(self
                    .error(start, format!("`{name}` takes the arguments ({})", usual.join(", ")))
                    .with_hint("for a product, write `*` or `\\cdot` before the bracket"))
            }
            None => Ok(Expr::Name(name)),
        }
    }

    /// Reads the bracket here if it has one item for each of these arguments.
    pub(super) fn arguments_of(&mut self, usual: &[String]) -> Result<Option<Vec<Expr>>> {
        let is_bracket = self.at_open(Bracket::Round) || self.at_open(Bracket::Square) && !self.is_latex();
        let is_applied = is_bracket
            && self.count_items(self.position) == usual.len()
            && (self.gap() != Gap::Explicit || self.bracketed_names().is_some_and(|names| names == usual));
        if is_applied { self.inside(Self::list).map(Some) } else { Ok(None) }
    }
}
