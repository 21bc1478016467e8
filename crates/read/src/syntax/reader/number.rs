//! Numbers, read exactly.

use anholon_statement::expr::Expr;
use anholon_statement::limits::NUMBER_BITS;
use num_bigint::BigUint;
use num_integer::Integer;

use super::{Reader, quotient};
use crate::syntax::diagnostic::Result;
use crate::syntax::surface::{Gap, Kind, Node};

const DIGITS: usize = NUMBER_BITS as usize / 4;

impl Reader<'_> {
    /// The digits that follow one another from here.
    fn digits(&mut self) -> String {
        let mut digits = String::new();
        while let Some(Kind::Digit(digit)) = self.peek().filter(|_| digits.is_empty() || self.gap() == Gap::None) {
            digits.push(*digit);
            self.at.position += 1;
        }
        digits
    }

    /// An integer or a decimal.
    pub(super) fn number(&mut self) -> Result<Expr> {
        let start = self.at.position;
        let (mut digits, mut places) = (self.digits(), 0);
        let has_point = (digits.is_empty() || self.gap() == Gap::None) && self.eat_sign('.');
        if has_point {
            let decimals = if self.gap() == Gap::None { self.digits() } else { String::new() };
            if decimals.is_empty() && self.starts_operand() {
                return Err(self.error(start, "this point is followed by no digit"));
            }
            places = decimals.len() as i64;
            digits += &decimals;
        }
        let scale = self.decimal_exponent(start, !has_point && digits != "1")?.saturating_sub(places);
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

    /// The power of ten in `1.5e-3` or in Mathematica's `1.5*^-3`, or 0. `is_coefficient` says that the number before
    /// it is one that a paper could put before Euler's e.
    fn decimal_exponent(&mut self, start: usize, is_coefficient: bool) -> Result<i64> {
        let mark = self.at.position;
        let letter = match self.peek() {
            Some(Kind::Letter(letter @ ('e' | 'E'))) => Some(letter.to_string()),
            Some(Kind::Sign('*')) if self.is(mark + 1, |next| next.is_sign('^')) => None,
            _ => return Ok(0),
        };
        let after = mark + if letter.is_some() { 1 } else { 2 };
        let sign = self.node(after).filter(|next| next.is_one_of("+-")).and_then(Node::sign);
        let first = after + usize::from(sign.is_some());
        let is_name = self.spell(mark).is_some_and(|name| name.end > after && self.is_declared(&name.text()));
        if is_name
            || !self.is(first, Node::is_digit)
            || self.at.row[mark..=first].iter().any(|node| node.gap != Gap::None)
        {
            return Ok(0);
        }
        self.at.position = first;
        let size = self.digits();
        let Some(letter) = letter else { return Ok(exponent(sign, &size)) };
        let is_declared = self.is_declared(&letter);
        // Nobody types 2e-1 for 0.2, or 1.5e-3 for a multiple of e.
        let is_euler = letter == "e" && is_coefficient && sign.is_some() && matches!(size.as_str(), "1" | "2");
        if self.is_latex() && sign.is_some() && (is_euler || is_declared && is_coefficient) {
            self.at.position = mark;
            return Ok(0);
        } else if is_declared || self.is_latex() && letter == "e" || is_euler && !self.text.contains('*') {
            let (number, sign) = (self.written(start, mark), sign.unwrap_or('+'));
            return Err(self.ambiguous(
                start,
                format!("{number}*10^({sign}{size})"),
                format!("{number}*{letter} {sign} {size}"),
            ));
        }
        Ok(exponent(sign, &size))
    }
}

fn exponent(sign: Option<char>, size: &str) -> i64 {
    format!("{}{size}", sign.unwrap_or('+')).parse().unwrap_or(i64::MAX)
}
