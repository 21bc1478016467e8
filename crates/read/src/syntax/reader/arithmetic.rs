//! Lists, relations, sums, products, powers and numbers.

use anholon_statement::expr::Expr;
use anholon_statement::limits::NUMBER_BITS;
use anholon_statement::parse::gather;
use num_bigint::BigUint;
use num_integer::Integer;

use super::{Reader, negate, power, quotient, times};
use crate::syntax::diagnostic::Result;
use crate::syntax::token::{Bracket, Gap, Kind, Style};

const DIGITS: usize = NUMBER_BITS as usize / 4;

impl Reader<'_> {
    pub(super) fn list(&mut self) -> Result<Vec<Expr>> {
        let mut items = Vec::new();
        while self.peek().is_some() && (items.is_empty() || self.eat_sign(',')) {
            items.push(self.relation()?);
        }
        Ok(items)
    }

    /// A chain gives the array of its links.
    pub(super) fn relation(&mut self) -> Result<Expr> {
        let mut left = self.range()?;
        let mut links = Vec::new();
        while let Some(Kind::Relation(relation)) = self.peek() {
            self.position += 1;
            let right = self.range()?;
            // Each link copies the side that it shares with the next, so chains must not nest.
            if !links.is_empty() && crate::syntax::tree::contains(&left, &|part| matches!(part, Expr::Relation(..))) {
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
        Ok(if self.eat(&Kind::Dots) { Expr::Range(Box::new(first), Box::new(self.sum()?)) } else { first })
    }

    pub(super) fn sum(&mut self) -> Result<Expr> {
        let start = self.position;
        let (mut terms, mut forms) = (Vec::new(), 0);
        while terms.is_empty() || self.at_sign('+') || self.at_sign('-') {
            let (is_negative, differentials) = (self.signs()?, self.differentials);
            let term = self.product()?;
            terms.push(if is_negative { negate(term) } else { term });
            forms += usize::from(self.differentials > differentials);
        }
        if forms != 0 && forms != terms.len() && !self.scope.is_constraint {
            return Err(self
                .error(start, "some of these terms have a differential and some have none")
                .with_hint("if `d` is a parameter, declare it under [symbols]"));
        }
        Ok(self.noted(start, gather(terms, Expr::Sum)))
    }

    /// Takes the signs before a term, and says whether they negate it.
    fn signs(&mut self) -> Result<bool> {
        let (start, mut minuses) = (self.position, 0);
        while self.at_sign('+') || self.at_sign('-') {
            minuses += usize::from(self.at_sign('-'));
            self.position += 1;
        }
        // Some journals repeat the operator after a line break.
        if minuses > 1 && self.tokens.style != Style::Plain {
            return Err(self.ambiguous(start, "-", "+"));
        }
        Ok(minuses % 2 == 1)
    }

    pub(super) fn product(&mut self) -> Result<Expr> {
        let (start, depth) = (self.position, self.depth);
        let mut factors = vec![self.factor()?];
        loop {
            if self.eat_sign('*') {
                factors.push(self.signed_factor()?);
            } else if self.eat_sign('/') {
                self.descend()?;
                let divided = self.divide(start, gather(factors, Expr::Product))?;
                factors = vec![self.noted(start, divided)];
            } else if self.at_command("otimes") {
                factors.push(self.tensor_square(factors.last())?);
            } else if self.starts_operand() {
                factors.push(self.juxtaposed(start, &factors[factors.len() - 1])?);
            } else {
                self.depth = depth;
                return Ok(self.noted(start, gather(factors, Expr::Product)));
            }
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

    /// `dx ⊗ dx` is the square of a velocity. `dx ⊗ dy` is no product of velocities, since it is not symmetric.
    fn tensor_square(&mut self, left: Option<&Expr>) -> Result<Expr> {
        let (start, differentials) = (self.position, self.differentials);
        self.position += 1;
        let right = self.factor()?;
        match left == Some(&right) && self.differentials > differentials {
            true => Ok(right),
            false => Err(self.error(start, "a tensor product is read only between a differential and itself")),
        }
    }

    pub(super) fn starts_operand(&self) -> bool {
        match self.peek() {
            Some(Kind::Bar) => !self.bars.is_open,
            Some(Kind::Command(name)) => !matches!(&**name, "over" | "otimes" | "in"),
            Some(Kind::Letter(_) | Kind::Digit(_) | Kind::Word(_) | Kind::Accent(_) | Kind::Open(_)) => true,
            Some(Kind::Fraction | Kind::Root | Kind::Radical | Kind::Partial) => true,
            _ => false,
        }
    }

    fn signed_factor(&mut self) -> Result<Expr> {
        Ok(if self.signs()? { negate(self.factor()?) } else { self.factor()? })
    }

    pub(super) fn factor(&mut self) -> Result<Expr> {
        let start = self.position;
        let base = self.operand()?;
        let raised = self.raised(start, base)?;
        Ok(self.noted(start, raised))
    }

    fn raised(&mut self, start: usize, base: Expr) -> Result<Expr> {
        if !self.eat_sign('^') {
            return Ok(base);
        }
        let first = self.position;
        let exponent = self.exponent(start, &base)?;
        let is_bracketed = self.tokens.is(first, &Kind::Open(Bracket::Group))
            && self.tokens.is(first + 1, &Kind::Open(Bracket::Round));
        if is_bracketed && matches!((&base, &exponent), (Expr::Name(_), Expr::Number(_))) {
            return Err(self
                .error(start, "a bracketed superscript may be a power, a derivative or a label")
                .with_hint("write the power without brackets, or use `diff`"));
        }
        if self.eat_sign('^') {
            let second = self.exponent(start, &base)?;
            let stacked = power(base.clone(), power(exponent.clone(), second.clone()));
            return Err(self.ambiguous(start, stacked, power(power(base, exponent), second)));
        }
        self.power_of_function(start, base, exponent)
    }

    /// What follows a `^`. TeX takes one character and plain syntax a whole word, so they must agree.
    pub(super) fn exponent(&mut self, start: usize, base: &Expr) -> Result<Expr> {
        if self.at_open(Bracket::Group) {
            return self.inside(Self::group_contents);
        }
        let is_negative = self.signs()?;
        let first = self.position;
        let is_number = matches!(self.peek(), Some(Kind::Digit(_)));
        let size = self.operand()?;
        if is_number && self.is_latex() && self.position > first + 1 {
            let (head, tail) = (self.written(first, first + 1), self.written(first + 1, self.position));
            return Err(self.ambiguous(start, format!("{base}^{head}{tail}"), format!("{base}^{head}*{tail}")));
        }
        let exponent = if is_negative { negate(size) } else { size };
        let runs_on = matches!(self.peek(), Some(Kind::Letter(_))) && matches!(self.previous(), Some(Kind::Letter(_)));
        if self.gap() == Gap::None && (runs_on || is_negative && matches!(self.peek(), Some(Kind::Letter(_)))) {
            let next = self.operand()?;
            let above = power(base.clone(), times(exponent.clone(), next.clone()));
            return Err(self.ambiguous(start, above, times(power(base.clone(), exponent), next)));
        }
        Ok(exponent)
    }

    /// An operand with its indices.
    pub(super) fn operand(&mut self) -> Result<Expr> {
        let (start, depth) = (self.position, self.depth);
        self.descend()?;
        let mut operand = self.atom()?;
        while self.at_indices(&operand) {
            self.descend()?;
            operand = Expr::Index(Box::new(self.noted(start, operand)), self.inside(Self::list)?);
        }
        self.depth = depth;
        Ok(self.noted(start, operand))
    }

    fn atom(&mut self) -> Result<Expr> {
        if let Some(name) = self.resolve()? {
            return self.named(name);
        }
        match self.peek() {
            Some(Kind::Digit(_)) => self.number(),
            Some(Kind::Sign('.')) if matches!(self.kind_at(self.position + 1), Some(Kind::Digit(_))) => self.number(),
            Some(Kind::Open(bracket)) => self.bracketed(*bracket),
            Some(Kind::Bar) => self.between_bars(),
            Some(Kind::Fraction) => self.fraction(),
            Some(Kind::Root) => self.root(),
            Some(Kind::Radical) => {
                self.position += 1;
                self.elementary("sqrt", self.position - 1)
            }
            Some(Kind::Partial) => self.partial(),
            Some(Kind::Accent(_)) => Err(self.error_here("an accent goes on one name")),
            _ if self.at_command("sum") => self.big_sum(),
            _ => Err(self.unexpected()),
        }
    }

    fn fraction(&mut self) -> Result<Expr> {
        if let Some(derivative) = self.leibniz()? {
            return Ok(derivative);
        }
        self.position += 1;
        Ok(quotient(self.argument(Self::group_contents)?, self.argument(Self::group_contents)?))
    }

    /// A sum, or `a \over b`.
    pub(super) fn group_contents(&mut self) -> Result<Expr> {
        let above = self.sum()?;
        Ok(if self.eat(&Kind::Command("over".into())) { quotient(above, self.sum()?) } else { above })
    }

    fn root(&mut self) -> Result<Expr> {
        self.position += 1;
        let degree = if self.at_open(Bracket::Square) { Some(self.inside(Self::sum)?) } else { None };
        let radicand = match self.at_open(Bracket::Round) {
            true => self.inside(Self::sum)?,
            false => self.argument(Self::group_contents)?,
        };
        Ok(match degree {
            Some(degree) => power(radicand, quotient(Expr::integer(1), degree)),
            None => Expr::call("sqrt", [radicand]),
        })
    }

    /// The digits that follow one another from here.
    pub(super) fn digits(&mut self) -> String {
        let mut digits = String::new();
        while let Some(Kind::Digit(digit)) = self.peek().filter(|_| digits.is_empty() || self.gap() == Gap::None) {
            digits.push(*digit);
            self.position += 1;
        }
        digits
    }

    /// An integer or a decimal, read exactly.
    pub(super) fn number(&mut self) -> Result<Expr> {
        let start = self.position;
        let (mut digits, mut places) = (self.digits(), 0);
        if (digits.is_empty() || self.gap() == Gap::None) && self.eat_sign('.') {
            let decimals = if self.gap() == Gap::None { self.digits() } else { String::new() };
            if decimals.is_empty() && self.starts_operand() {
                return Err(self.error(start, "this point is followed by no digit"));
            }
            places = decimals.len() as i64;
            digits += &decimals;
        }
        let scale = self.decimal_exponent(start)?.saturating_sub(places);
        let size = usize::try_from(scale.unsigned_abs()).unwrap_or(usize::MAX);
        let number = (digits.len().saturating_add(size) <= DIGITS).then(|| digits.parse::<BigUint>().ok()).flatten();
        let number =
            number.ok_or_else(|| self.error(start, format!("past the limit of {DIGITS} digits in a number")))?;
        let ten_power = BigUint::from(10u8).pow(size as u32);
        if scale >= 0 {
            return Ok(Expr::Number(number * ten_power));
        }
        let common = number.gcd(&ten_power);
        let (above, below) = (Expr::Number(number / &common), Expr::Number(ten_power / common));
        Ok(if below == Expr::integer(1) { above } else { quotient(above, below) })
    }

    /// The power of ten in `1.5e-3`, or 0.
    fn decimal_exponent(&mut self, start: usize) -> Result<i64> {
        let (Some(Kind::Letter(letter @ ('e' | 'E'))), mark) = (self.peek(), self.position) else { return Ok(0) };
        let first = mark + 1 + usize::from(matches!(self.kind_at(mark + 1), Some(Kind::Sign('+' | '-'))));
        if !matches!(self.kind_at(first), Some(Kind::Digit(_)))
            || self.tokens.all[mark..=first].iter().any(|token| token.gap != Gap::None)
        {
            return Ok(0);
        }
        let is_name = self.is_latex() || self.is_declared(&letter.to_string());
        let name = self.tokens.spell(mark, self.limit).filter(|name| name.end > mark + 1);
        if is_name && self.is_latex() || name.is_some_and(|name| self.is_declared(&name.text())) {
            return Ok(0);
        }
        self.position = first;
        let size = self.digits();
        let sign = if self.tokens.is(mark + 1, &Kind::Sign('-')) { "-" } else { "+" };
        if is_name {
            let number = self.written(start, mark);
            return Err(self.ambiguous(
                start,
                format!("{number}*10^({sign}{size})"),
                format!("{number}*{letter} {sign} {size}"),
            ));
        }
        Ok(format!("{sign}{size}").parse().unwrap_or(i64::MAX))
    }
}
