//! Derivatives written with ∂ or `d`, and basis fields.

use anholon_statement::expr::Expr;
use anholon_statement::limits::DERIVATIVE_ORDER;

use super::derivative::{Derivative, Mark, diff};
use super::name::Sense;
use super::{Reader, indexed, quotient, times};
use crate::syntax::diagnostic::Result;
use crate::syntax::names::Meaning;
use crate::syntax::surface::{Bracket, Gap, Kind, Node};
use crate::syntax::{functions, spelling, tree};

impl<'a> Reader<'a> {
    /// Whether ∂/∂x, in any spelling, or a named field of the frame comes next.
    pub(super) fn at_basis_field(&mut self) -> Result<bool> {
        self.visibly(self.at.position, |reader, next| {
            Ok(match reader.node(next).map(|next| &next.kind) {
                Some(Kind::Sign('∂')) => true,
                Some(Kind::Fraction(above, _)) => matches!(above.as_slice(), [only] if only.is_sign('∂')),
                _ => match reader.resolve_at(next)?.map(|next| next.sense) {
                    Some(Sense::Notation(formula, _)) => reader.is_frame_field(&formula),
                    sense => sense == Some(Sense::Known(Meaning::Field)),
                },
            })
        })
    }

    pub(super) fn is_frame_field(&self, formula: &Expr) -> bool {
        match formula {
            Expr::Index(base, indices) => **base == Expr::name("frame") && indices.last() == Some(&Expr::All),
            _ => self.meaning_of(formula) == Some(&Meaning::Field),
        }
    }

    /// One variable of differentiation.
    fn variable(&mut self) -> Result<Expr> {
        let start = self.at.position;
        if self.at_open(Bracket::Group) && self.spell(start).is_none() {
            return self.inside(Self::variable);
        }
        let Some(variable) = self.resolve()? else { return Err(self.error_here("expected a variable")) };
        self.at.position = variable.end;
        let is_array = self.scope.names.entry_meaning(&variable.name).is_some_and(Meaning::is_symbol);
        match variable.sense {
            Sense::Known(meaning) if meaning.is_symbol() => {
                let is_at_time = self.next().is_some_and(|next| next.look.is_braced);
                if is_at_time {
                    self.drop_evaluation(start, &variable.name, &meaning)?;
                }
                Ok(Expr::Name(variable.name))
            }
            Sense::Known(_) if is_array => Ok(Expr::Name(variable.name)),
            Sense::Bound | Sense::Moment => Ok(Expr::Name(variable.name)),
            Sense::Known(Meaning::Arbitrary(_)) | Sense::Notation(..) | Sense::Component(_) => {
                self.named_as(start, variable.name, variable.sense)
            }
            _ => Err(self.error(start, format!("`{}` is not a variable", self.written(start, self.at.position)))),
        }
    }

    /// The variables in the subscript of ∂. An index or a number stands for the coordinate in that place.
    fn subscripted_variables(&mut self) -> Result<Vec<Expr>> {
        let mut variables = Vec::new();
        while self.peek().is_some() && variables.len() <= DERIVATIVE_ORDER {
            let is_index = |name: &String| self.is_free_index(name) || self.is_index(name);
            let index = match self.next() {
                _ if self
                    .spell(self.at.position)
                    .is_some_and(|name| self.scope.meaning(&name.text()).is_some() && !self.is_bound(&name.text())) =>
                {
                    None
                }
                Some(Node { kind: Kind::Digit(digit), .. }) => digit.to_digit(10).map(Expr::integer),
                next => next.and_then(Self::letter).filter(is_index).map(Expr::Name),
            };
            variables.push(match index {
                Some(index) => {
                    self.at.position += 1;
                    self.note_indices([&index]);
                    indexed(self.coordinates(), vec![index])
                }
                None => self.variable()?,
            });
            self.eat_sign(',');
        }
        Ok(variables)
    }

    /// Whether the name is bound, and is no parameter or dummy variable.
    fn is_index(&self, name: &String) -> bool {
        self.bound.contains(name) && !self.dummies.contains(name)
            || self.scope.bound[self.scope.parameters..].contains(name)
    }

    /// The array of all the coordinates, by its name if it has one.
    fn coordinates(&self) -> Expr {
        let all: Vec<Expr> = self.scope.names.coordinates.iter().map(|name| Expr::name(name)).collect();
        let named = self
            .scope
            .names
            .arrays
            .iter()
            .find(|(name, array)| array.sizes.len() == 1 && array.entries == all && !self.is_bound(name));
        named.map_or(Expr::Array(all), |(name, _)| Expr::name(name))
    }

    /// The `^2` of `\partial^2` or of `\partial x^2`, or 1.
    fn order(&mut self) -> Result<usize> {
        let start = self.at.position;
        if !self.eat_sign('^') {
            return Ok(1);
        }
        let order = tree::integer(&self.argument(Self::sum)?).and_then(|order| usize::try_from(order).ok());
        order.filter(|order| (1..=DERIVATIVE_ORDER).contains(order)).ok_or_else(|| {
            self.error(start, format!("the order of a derivative is a number from 1 to {DERIVATIVE_ORDER}"))
        })
    }

    /// `\partial x\partial y^2`, or the same with `d`: each variable as often as it is differentiated by.
    fn denominator(&mut self, mark: Mark) -> Result<Vec<Expr>> {
        let mut variables = Vec::new();
        while variables.len() <= DERIVATIVE_ORDER && self.mark(self.at.row, self.at.position) == Some(mark) {
            let is_joined = self.is(self.at.position, |word| word.is_word("dt"));
            self.at.position += 1;
            let is_bare_time = mark == Mark::Total
                && !self.is_declared("t")
                && self.spell(self.at.position).is_some_and(|name| name.text() == "t");
            self.at.position += usize::from(is_bare_time && !is_joined);
            let variable = if is_bare_time || is_joined { Expr::name("t") } else { self.variable()? };
            variables.extend(vec![variable; self.order()?]);
        }
        Ok(variables)
    }

    fn mark(&self, row: &[Node], position: usize) -> Option<Mark> {
        let node = row.get(position)?;
        let is_known = |name: &str| self.is_declared(name) || matches!(name, "diff" | "det" | "dot" | "divergence");
        let is_name = || spelling::spell(row, position).is_some_and(|name| is_known(&name.text()));
        let is_total = match &node.kind {
            Kind::Sign('∂') => return Some(Mark::Partial),
            Kind::Word(word) => &**word == "d" || &**word == "dt" && !is_name(),
            Kind::Letter('d') => !is_name() && !self.is_declared("d"),
            _ => false,
        };
        is_total.then_some(Mark::Total)
    }

    /// Whether this would be a derivative, were `d` not declared.
    fn may_be_derivative(&self, above: &[Node], below: &[Node]) -> bool {
        let is_d = |row: &[Node]| row.first().is_some_and(|first| first.is_letter('d') || first.is_word("d"));
        let is_symbol = |name: spelling::Spelling| {
            let name = name.text();
            self.is_time(&name) || self.is_bound(&name) || self.scope.meaning(&name).is_some_and(Meaning::is_symbol)
        };
        let is_name = |row: &[Node]| {
            spelling::spell(row, 0).is_some_and(|name| name.text() != "d" && self.is_declared(&name.text()))
        };
        is_d(above)
            && is_d(below)
            && !is_name(above)
            && !is_name(below)
            && !above.iter().chain(below).any(|node| node.is_one_of("+-*·"))
            && spelling::spell(below, 1).is_some_and(is_symbol)
    }

    /// A fraction that is a derivative or a basis field, if the one here is.
    pub(super) fn leibniz(&mut self, above: &'a [Node], below: &'a [Node]) -> Result<Option<Expr>> {
        let (start, evaluations) = (self.at.position, self.evaluations);
        let Some(mark) =
            self.mark(above, 0).filter(|mark| self.mark(below, 0) == Some(*mark) && !above[0].is_word("dt"))
        else {
            if self.may_be_derivative(above, below) {
                return Err(self
                    .error_here("this may be a derivative or a quotient, since `d` is declared")
                    .with_hint("write `\\mathrm{d}` in a derivative"));
            }
            return Ok(None);
        };
        let (order, operand) = self.within(above, |reader| {
            reader.at.position += 1;
            Ok((reader.order()?, if reader.peek().is_some() { Some(reader.product()?) } else { None }))
        })?;
        let variables = self.inside(|reader| reader.denominator(mark))?;
        self.quotient_form(Derivative { start, mark, variables, evaluations }, order, operand).map(Some)
    }

    /// `df/dx` or `d/dt`, if one comes next. The quotient of two differentials, `dy/dx`, is read as that.
    pub(super) fn slashed_derivative(&mut self) -> Result<Option<Expr>> {
        let (start, evaluations, row) = (self.at.position, self.evaluations, self.at.row);
        let is_total = |position| self.mark(row, position) == Some(Mark::Total);
        if !is_total(start) || self.has_forms {
            return Ok(None);
        }
        let after_order = start + if self.is(start + 1, |next| next.is_sign('^')) { 3 } else { 1 };
        let name = self.spell(after_order);
        let slash = name.as_ref().map_or(
            after_order + usize::from(self.is(after_order, |next| next.inside(Bracket::Round).is_some())),
            |name| name.end,
        );
        let is_velocity = after_order == start + 1
            && name.is_some_and(|name| self.is_time(&name.text()) || self.dotted(&Expr::name(&name.text())).is_some());
        let is_over_time = self.spell(slash + 2).is_some_and(|name| name.text() == "t" && !self.is_declared("t"));
        if !self.is(slash, |next| next.is_sign('/')) || !is_total(slash + 1) || is_velocity && !is_over_time {
            return Ok(None);
        }
        self.at.position += 1;
        let order = self.order()?;
        let operand =
            (slash > after_order).then(|| self.within(&row[after_order..slash], Self::product)).transpose()?;
        self.at.position = slash + 1;
        let variables = self.denominator(Mark::Total)?;
        self.quotient_form(Derivative { start, mark: Mark::Total, variables, evaluations }, order, operand).map(Some)
    }

    /// `\partial_x`, `∂x`, `∂/∂x` or `∂f/∂x`.
    pub(super) fn partial(&mut self) -> Result<Expr> {
        let (start, mark, evaluations) = (self.at.position, Mark::Partial, self.evaluations);
        self.at.position += 1;
        if self.eat_sign('_') {
            // TeX takes one token, and plain syntax a whole name, as in `\partial_v_r`.
            let is_name = self
                .spell(self.at.position)
                .is_some_and(|name| name.end > self.at.position + 1 && self.is_declared(&name.text()));
            let mut variables =
                if is_name { vec![self.variable()?] } else { self.argument(Self::subscripted_variables)? };
            match (variables.len(), self.order()?) {
                (1, order) => variables = vec![variables[0].clone(); order],
                (count, order) if count > 1 && (order == 1 || order == count) => {}
                _ => return Err(self.error(start, "this order does not fit the variables")),
            }
            return self.operator_form(Derivative { start, mark, variables, evaluations });
        }
        let order = self.order()?;
        let operand = if self.at_sign('/') { None } else { Some(self.operand()?) };
        if self.at_sign('/') && self.mark(self.at.row, self.at.position + 1) == Some(mark) {
            self.at.position += 1;
            let variables = self.denominator(mark)?;
            return self.quotient_form(Derivative { start, mark, variables, evaluations }, order, operand);
        }
        match operand {
            Some(symbol)
                if order == 1 && self.meaning_of(&symbol).is_some_and(Meaning::is_symbol) && !self.starts_operand() =>
            {
                Ok(Expr::call("partial", [symbol]))
            }
            _ => Err(self
                .error(start, "this is neither a derivative nor a basis field")
                .with_hint("write `\\frac{\\partial f}{\\partial x}` or `\\partial_x`")),
        }
    }

    fn quotient_form(&mut self, derivative: Derivative, order: usize, operand: Option<Expr>) -> Result<Expr> {
        let (start, count) = (derivative.start, derivative.variables.len());
        if order != count {
            return Err(self.error(start, format!("this derivative has order {order} above and {count} below")));
        }
        match operand {
            Some(Expr::Name(name)) if let Some(usual) = self.usual_arguments(&name) => {
                let is_own = |variable: &Expr| {
                    tree::bound_name(variable).is_some_and(|own| usual.iter().any(|name| name == own))
                };
                let is_plain =
                    |variable: &Expr| self.meaning_of(variable).is_some_and(Meaning::is_symbol) || is_own(variable);
                let is_direct = match derivative.mark {
                    Mark::Total => usual.len() == 1 && derivative.variables.iter().all(is_own),
                    _ => derivative.variables.iter().all(is_plain),
                };
                match is_direct {
                    true => self.applied_derivative(start, &name, derivative.variables, false),
                    false if self.at_applied() && self.bracketed_names().is_some() => Err(self
                        .error_here("this may be a factor or the arguments")
                        .with_hint("write `\\cdot` or delete it")),
                    false => self.derivative(derivative, Expr::Name(name)),
                }
            }
            Some(operand) => {
                let is_at_time = self.at_applied()
                    && self
                        .bracketed_names()
                        .is_some_and(|names| matches!(names.as_slice(), [only] if self.is_time(only)));
                let derivative = self.derivative(derivative, operand)?;
                if is_at_time {
                    self.drop_evaluation(start, &derivative.to_string(), &Meaning::Dotted)?;
                }
                Ok(derivative)
            }
            None => self.operator_form(derivative),
        }
    }

    /// Whether another operator such as `\frac{d}{dt}` comes next.
    fn at_total_operator(&self) -> bool {
        let Some(Kind::Fraction(above, below)) = self.peek() else { return false };
        let is_bare = above.len() == 1 || above.len() == 3 && above[1].is_sign('^');
        is_bare && self.mark(above, 0).is_some() && self.mark(above, 0) == self.mark(below, 0)
    }

    /// ∂/∂x is a basis field, unless an operand follows it.
    fn operator_form(&mut self, mut derivative: Derivative) -> Result<Expr> {
        let (start, variables) = (derivative.start, derivative.variables.clone());
        let field = Expr::call("partial", variables.clone());
        if !self.starts_operand() || self.gap() == Gap::Wide {
            return match variables.len() == 1 && derivative.mark == Mark::Partial {
                true => Ok(field),
                false => Err(self.error(start, "this derivative is applied to nothing")),
            };
        }
        derivative.evaluations = self.evaluations;
        let operand = self.factor()?;
        let is_bracketed = self.previous().is_some_and(|last| last.inside(Bracket::Round).is_some());
        let ends = !self.starts_operand() || self.at_basis_field()? || is_bracketed && self.at_total_operator();
        if self.at_one_of("/*·×") || !ends {
            let join = if self.at_sign('/') { quotient } else { times };
            self.at.position += usize::from(!self.starts_operand());
            let next = self.factor()?;
            let whole = diff(join(operand.clone(), next.clone()), variables.clone());
            return Err(self.ambiguous(start, whole, join(diff(operand, variables), next)));
        }
        let may_vary = |name: &&str| {
            variables.iter().any(|variable| *variable == Expr::name(name) || !matches!(variable, Expr::Name(_)))
                || self.is_bound(name)
                || !self.scope.meaning(name).map_or(functions::is_canonical(name), Meaning::is_symbol)
        };
        if matches!(&operand, Expr::Call(name, _) if name == "partial") {
            return Err(self.error(start, "this derivative is applied to nothing"));
        } else if derivative.mark == Mark::Partial && !tree::free_names(&operand).iter().any(may_vary) {
            return Err(self.ambiguous(start, diff(operand.clone(), variables), times(operand, field)));
        }
        self.derivative(derivative, operand)
    }
}
