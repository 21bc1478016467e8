//! Factors with no sign between them. They multiply, unless they look like something else.

use anholon_statement::expr::Expr;

use super::{Reader, power, times};
use crate::syntax::diagnostic::Result;
use crate::syntax::names::Meaning;
use crate::syntax::token::{Bracket, Gap, Kind, Style, Token};

impl Reader<'_> {
    /// The factor that follows `last` in the product that began at `start`.
    pub(super) fn juxtaposed(&mut self, start: usize, last: &Expr) -> Result<Expr> {
        let (first, follows_digit) = (self.position, matches!(self.previous(), Some(Kind::Digit(_))));
        let (is_number, is_fraction) = (matches!(self.peek(), Some(Kind::Digit(_))), self.at(&Kind::Fraction));
        let is_applied = self.at_open(Bracket::Round) && self.gap() != Gap::Explicit;
        let (is_label, is_below) = (self.at_equation_number(), self.at_new_line_of_a_pdf());
        self.bars.is_juxtaposed = self.at(&Kind::Bar);
        let next = self.factor()?;
        let product = || times(last.clone(), next.clone());
        let other = match (last, &next) {
            _ if is_label => return Err(self.error(first, "this may be a factor or the number of the equation")),
            _ if is_below => {
                let error = self.error(start, "this line break may hide a fraction bar");
                return Err(error.with_hint("write `*`, or `/` with brackets"));
            }
            (Expr::Number(_), _) if is_number => format!("{last}{}", self.written(first, self.position)),
            // Text copied from a PDF loses the height of its exponents.
            _ if is_number && (follows_digit || !self.is_latex()) => power(last.clone(), next.clone()).to_string(),
            (Expr::Number(_), _) if is_fraction && is_proper_fraction(&next) => format!("{last} + {next}"),
            _ if is_applied && self.is_frame_field(last) => format!("lie({last}, {next})"),
            (Expr::Name(name), _) if is_applied && !self.is_bound(name) => match self.meaning_of_value(name) {
                Some(true) if matches!(next, Expr::Array(_) | Expr::Number(_)) => {
                    format!("{name}[{}]", next.to_string().trim_matches(['[', ']']))
                }
                Some(_) if self.is_variable(&next) => name.clone(),
                _ => return Ok(next),
            },
            _ => return Ok(next),
        };
        Err(self.ambiguous(start, product(), other))
    }

    /// If the name is a definition or a quantity without parameters, whether it is known to have indices.
    fn meaning_of_value(&self, name: &str) -> Option<bool> {
        match self.scope.meaning(name).cloned().or_else(|| crate::syntax::names::quantity(name))? {
            Meaning::Value { indexed } => Some(indexed),
            _ => None,
        }
    }

    /// Whether the formula is what a paper writes after `V` to say what `V` depends on.
    fn is_variable(&self, formula: &Expr) -> bool {
        let varies = |meaning: &Meaning| meaning.is_symbol() && *meaning != Meaning::Parameter;
        match formula {
            Expr::Name(name) => self.scope.meaning(name).is_some_and(varies),
            Expr::Power(base, _) => self.is_variable(base),
            Expr::Array(items) => items.iter().all(|item| self.is_variable(item)),
            _ => false,
        }
    }

    /// Whether the text ends, after a space, with something like `(2.4)`.
    fn at_equation_number(&self) -> bool {
        let is_digit = |token: &Token| matches!(token.kind, Kind::Digit(_) | Kind::Sign('.') | Kind::Close(_));
        let is_set_apart =
            self.gap() == Gap::Explicit || self.gap() == Gap::Blank && self.tokens.style == Style::Unicode;
        is_set_apart && self.at_open(Bracket::Round) && self.tokens.all[self.position + 1..].iter().all(is_digit)
    }

    fn at_new_line_of_a_pdf(&self) -> bool {
        let between = self.tokens.all[self.position - 1].span.end..self.tokens.all[self.position].span.start;
        self.tokens.style == Style::Unicode && self.text.get(between).is_some_and(|space| space.contains('\n'))
    }
}

fn is_proper_fraction(formula: &Expr) -> bool {
    matches!(formula, Expr::Quotient(a, b) if matches!((&**a, &**b), (Expr::Number(a), Expr::Number(b)) if a < b))
}
