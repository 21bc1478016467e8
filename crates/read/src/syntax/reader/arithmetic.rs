//! Lists, relations, sums, products and powers.

use anholon_statement::expr::Expr;
use anholon_statement::parse::gather;

use super::name::Sense;
use super::vector::Factor;
use super::{Reader, indexed, negate, power, quotient, times};
use crate::syntax::diagnostic::Result;
use crate::syntax::surface::{Bracket, Gap, Kind, Node, Style, skeleton};
use crate::syntax::{spelling, tree};

/// Whether the row is δ and one name.
fn is_variation(row: &[Node]) -> bool {
    matches!(row, [first, rest @ ..] if skeleton(std::slice::from_ref(first)) == "delta" && spelling::whole(rest).is_some())
}

impl Reader<'_> {
    /// Items between commas, as a call or a slot has them: an index may occur once in each of two.
    pub(super) fn list(&mut self) -> Result<Vec<Expr>> {
        let mut items = Vec::new();
        while self.peek().is_some() && (items.is_empty() || self.eat_sign(',')) {
            items.push(self.relation()?);
        }
        Ok(items)
    }

    pub(super) fn relation(&mut self) -> Result<Expr> {
        self.chain(Self::range)
    }

    /// A chain gives the array of its links.
    pub(super) fn chain(&mut self, mut side: impl FnMut(&mut Self) -> Result<Expr>) -> Result<Expr> {
        let (mut left, mut links) = (side(self)?, Vec::new());
        while let Some(Kind::Relation(relation)) = self.peek() {
            self.at.position += 1;
            let right = side(self)?;
            // Each link copies the side that it shares with the next, so chains must not nest.
            if !links.is_empty() && tree::contains(&left, &|part| matches!(part, Expr::Relation(..))) {
                return Err(self.error_here("a chain of relations cannot contain another relation"));
            }
            links.push(Expr::relation(*relation, std::mem::replace(&mut left, right.clone()), right));
        }
        Ok(if links.is_empty() { left } else { gather(links, Expr::Array) })
    }

    pub(super) fn range(&mut self) -> Result<Expr> {
        if self.eat_sign(':') {
            return Ok(Expr::All);
        }
        let first = self.sum()?;
        if !matches!(self.peek(), Some(Kind::Dots)) {
            return Ok(first);
        }
        self.at.position += 1;
        Ok(Expr::Range(first.into(), self.sum()?.into()))
    }

    pub(super) fn sum(&mut self) -> Result<Expr> {
        let (start, outer) = (self.at.position, self.free.len());
        let (mut terms, mut forms) = (Vec::new(), 0);
        while terms.is_empty() || self.at_one_of("+-") {
            let (is_negative, differentials) = (self.signs()?, self.differentials);
            let term = self.product()?;
            terms.push(if is_negative { negate(term) } else { term });
            forms += usize::from(self.differentials > differentials);
            self.count_once(outer);
        }
        if forms != 0 && forms != terms.len() && !self.scope.is_constraint && !self.holds_differentials(&terms) {
            return Err(self
                .error(start, "some of these terms have a differential and some have none")
                .with_hint("if `d` is a parameter, declare it under [symbols]"));
        }
        let sum = self.evaluated(start, terms)?;
        Ok(self.noted(start, sum))
    }

    /// Takes the signs before a term, and says whether they negate it.
    fn signs(&mut self) -> Result<bool> {
        let (start, mut minuses) = (self.at.position, 0);
        while self.at_one_of("+-") {
            minuses += usize::from(self.at_sign('-'));
            self.at.position += 1;
        }
        // Some journals repeat the operator after a line break.
        if minuses > 1 && self.style != Style::Plain {
            return Err(self.ambiguous(start, "-", "+"));
        }
        Ok(minuses % 2 == 1)
    }

    pub(super) fn product(&mut self) -> Result<Expr> {
        let (start, depth, outer) = (self.at.position, self.depth, self.free.len());
        let mut factors = vec![Factor { sign: '*', value: self.factor()? }];
        loop {
            let last = &factors[factors.len() - 1].value;
            let (sign, value) = if let Some(sign) = self.product_sign(last) {
                self.at.position += 1;
                (sign, self.signed_factor()?)
            } else if self.eat_sign('/') {
                self.descend()?;
                let above = self.multiplied(start, std::mem::take(&mut factors))?;
                let divided = self.divide(start, above)?;
                ('*', self.noted(start, divided))
            } else if self.at_command("otimes") {
                ('*', self.tensor_square(last)?)
            } else if self.starts_operand() {
                ('*', self.juxtaposed(start, last)?)
            } else {
                self.depth = depth;
                let product = self.multiplied(start, factors)?;
                let product = self.contracted(start, outer, product)?;
                return Ok(self.noted(start, product));
            };
            factors.push(Factor { sign, value });
        }
    }

    fn divide(&mut self, start: usize, above: Expr) -> Result<Expr> {
        let below = self.signed_factor()?;
        if self.starts_operand() && !self.at_basis_field()? {
            let next = self.factor()?;
            let under = quotient(above.clone(), times(below.clone(), next.clone()));
            return Err(self.ambiguous(start, under, times(quotient(above, below), next)));
        }
        Ok(quotient(above, below))
    }

    pub(super) fn starts_operand(&self) -> bool {
        match self.peek() {
            Some(Kind::Sign(sign @ ('|' | '‖'))) => self.at.bars.open != Some(*sign) && !self.at_evaluation_bar(),
            Some(Kind::Sign(sign)) => matches!(sign, '∂' | '√'),
            Some(Kind::Command(name)) => !matches!(&**name, "otimes" | "in"),
            None | Some(Kind::Relation(_) | Kind::Dots | Kind::Placeholder(_)) => false,
            Some(_) => true,
        }
    }

    fn signed_factor(&mut self) -> Result<Expr> {
        Ok(if self.signs()? { negate(self.factor()?) } else { self.factor()? })
    }

    pub(super) fn factor(&mut self) -> Result<Expr> {
        let (start, outer) = (self.at.position, self.free.len());
        let base = self.operand()?;
        let raised = if self.at_sign('^') { self.raised(start, outer, base)? } else { base };
        Ok(self.noted(start, raised))
    }

    fn raised(&mut self, start: usize, outer: usize, base: Expr) -> Result<Expr> {
        self.at.position += 1;
        if let Some(transposed) = self.transposed(start, &base)? {
            return Ok(transposed);
        }
        self.refuse_other_superscripts(start, &base)?;
        let is_bracketed =
            matches!(self.ahead(Bracket::Group), Some([first, ..]) if first.inside(Bracket::Round).is_some());
        let has_free_index = self.free.len() > outer;
        let exponent = self.exponent(start, &base)?;
        if is_bracketed && matches!((&base, &exponent), (Expr::Name(_), Expr::Number(_) | Expr::Name(_))) {
            return Err(self
                .error(start, "a bracketed superscript may be a power, a derivative or a label")
                .with_hint("write the power without brackets, or use `diff`"));
        } else if self.eat_sign('^') {
            let second = self.exponent(start, &base)?;
            let stacked = power(base.clone(), power(exponent.clone(), second.clone()));
            return Err(self.ambiguous(start, stacked, power(power(base, exponent), second)));
        } else if has_free_index && self.scope.names.has_summation && exponent == Expr::integer(2) {
            let square = power(base, exponent);
            return Err(self
                .ambiguous(start, &square, format!("sum({}, {square})", self.free[outer..].join(", ")))
                .with_hint("write the factor twice, or use `\\sum`; without a sum, bind the index with `table`"));
        } else if self.at.resolved.get(&start).is_some_and(|name| name.sense == Sense::Euler) {
            return Ok(Expr::call("exp", [exponent]));
        }
        self.power_of_array(start, base, exponent)
    }

    /// What follows a `^`. TeX takes one character and plain syntax a whole word, so they must agree.
    pub(super) fn exponent(&mut self, start: usize, base: &Expr) -> Result<Expr> {
        if self.at_open(Bracket::Group) {
            return self.inside(Self::sum);
        }
        let is_negative = self.signs()?;
        let (first, is_number) = (self.at.position, self.at_digit());
        let size = self.operand()?;
        if is_number && self.is_latex() && self.at.position > first + 1 {
            let (head, tail) = (self.written(first, first + 1), self.written(first + 1, self.at.position));
            return Err(self.ambiguous(start, format!("{base}^{head}{tail}"), format!("{base}^{head}*{tail}")));
        }
        let exponent = if is_negative { negate(size) } else { size };
        let follows_letter = self.previous().is_some_and(|last| matches!(last.kind, Kind::Letter(_)));
        if self.gap() == Gap::None && matches!(self.peek(), Some(Kind::Letter(_))) && (follows_letter || is_negative) {
            let next = self.operand()?;
            let above = power(base.clone(), times(exponent.clone(), next.clone()));
            return Err(self.ambiguous(start, above, times(power(base.clone(), exponent), next)));
        }
        Ok(exponent)
    }

    /// An operand with its indices.
    pub(super) fn operand(&mut self) -> Result<Expr> {
        let (start, depth) = (self.at.position, self.depth);
        self.descend()?;
        let mut operand = self.atom()?;
        while self.at_indices(&operand) {
            self.descend()?;
            let array = tree::bound_name(&operand).filter(|name| !self.is_bound(name)).map(String::from);
            operand = indexed(self.noted(start, operand), self.inside(Self::list)?);
            if let Some(array) = array.filter(|array| self.scope.names.arrays.contains_key(array)) {
                operand = self.at_its_arguments(start, &array, operand)?;
            }
        }
        self.depth = depth;
        Ok(self.noted(start, operand))
    }

    fn atom(&mut self) -> Result<Expr> {
        if let Some(derivative) = self.maple_derivative()? {
            return Ok(derivative);
        } else if let Some(derivative) = self.slashed_derivative()? {
            return Ok(derivative);
        } else if let Some(name) = self.resolve()? {
            return self.named(name);
        }
        let position = self.at.position;
        match self.peek() {
            Some(Kind::Digit(_)) => self.number(),
            Some(Kind::Sign('.')) if self.is(position + 1, |next| next.is_digit()) => self.number(),
            Some(Kind::Fence(bracket, inside)) => self.bracketed(*bracket, inside),
            Some(Kind::Grid(rows)) => self.matrix(rows),
            Some(Kind::Sign(bar @ ('|' | '‖'))) => self.between_bars(*bar),
            Some(Kind::Fraction(above, below)) => match self.leibniz(above, below)? {
                Some(derivative) => Ok(derivative),
                None if [above, below].iter().all(|row| is_variation(row)) => Err(self
                    .error_here("a variational derivative is not read")
                    .with_hint("`euler_lagrange(L)` is -δL/δq; if δ is a factor here, cancel it")),
                None => Ok(quotient(self.within(above, Self::sum)?, self.inside(Self::sum)?)),
            },
            Some(Kind::Root(degree, _)) => {
                let degree = degree.as_ref().map(|degree| self.within(degree, Self::sum)).transpose()?;
                let radicand = self.inside(Self::sum)?;
                Ok(match degree {
                    Some(degree) => power(radicand, quotient(Expr::integer(1), degree)),
                    None => Expr::call("sqrt", [radicand]),
                })
            }
            Some(Kind::Sign('√')) => {
                self.at.position += 1;
                self.elementary("sqrt", position)
            }
            Some(Kind::Sign('∂')) => self.partial(),
            Some(Kind::Sign('\'')) if self.at_quoted_function() => {
                self.at.position += 1;
                self.atom()
            }
            Some(Kind::Accent(..)) => Err(self.error_here("an accent goes on one name")),
            _ if self.at_command("sum") => self.big_sum(),
            _ => Err(self.unexpected()),
        }
    }
}
