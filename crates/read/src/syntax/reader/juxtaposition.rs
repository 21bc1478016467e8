//! Factors with no sign between them. They multiply, unless they look like something else.

use anholon_statement::expr::Expr;

use super::{Reader, power, times};
use crate::syntax::diagnostic::{Diagnostic, Result};
use crate::syntax::names::{self, Meaning};
use crate::syntax::surface::{self, Bracket, Gap, Kind, Node, Style};
use crate::syntax::tree;

#[rustfmt::skip]
const UNITS: [&str; 22] = [
    "m", "s", "g", "N", "J", "W", "K", "A", "V", "h", "kg", "cm", "mm", "km", "ms", "Hz", "Pa", "Nm", "rad", "deg", "sec",
    "rpm",
];

impl Reader<'_> {
    /// The factor that follows `last` in the product that began at `start`.
    pub(super) fn juxtaposed(&mut self, start: usize, last: &Expr) -> Result<Expr> {
        let (first, follows_digit) = (self.at.position, self.previous().is_some_and(Node::is_digit));
        if self.at_equation_number() {
            return Err(self.error_here("this may be a factor or the number of the equation"));
        } else if self.at_unit() {
            return Err(self.unit());
        }
        let is_fraction = self.is(first, |next| {
            matches!(next.kind, Kind::Fraction(..)) && !(next.look.is_braced && next.gap == Gap::Explicit)
        });
        let (is_number, is_applied, is_apart) = (self.at_digit(), self.at_applied(), self.gap() == Gap::Wide);
        let is_below = self.at_new_line_of_a_pdf();
        self.at.bars.is_juxtaposed = self.at_sign('|');
        let next = self.factor()?;
        let other = match (last, &next) {
            _ if is_apart => {
                let error = self.error(first, "after a wide space, this may be a factor or a formula of its own");
                return Err(error.with_hint("write `\\cdot` for a product, or a comma for a list"));
            }
            _ if is_below => {
                let error = self.error(start, "this line break may hide a fraction bar");
                return Err(error.with_hint("write `*`, or `/` with brackets"));
            }
            (Expr::Number(_), _) if is_number => format!("{last}{}", self.written(first, self.at.position)),
            // Text copied from a PDF loses the height of its exponents.
            _ if is_number && (follows_digit || !self.is_latex()) => power(last.clone(), next.clone()).to_string(),
            (Expr::Number(_), _) if is_fraction && is_proper_fraction(&next) => format!("{last} + {next}"),
            _ if is_applied && self.is_frame_field(last) => format!("lie({last}, {next})"),
            _ if is_applied && self.may_be_at(last, &next) => format!("the value of {last} at {next}"),
            (Expr::Name(name), _) if is_applied && !self.is_bound(name) => match self.meaning_of_value(name) {
                Some(true) if matches!(next, Expr::Array(_) | Expr::Number(_)) => {
                    format!("{name}[{}]", next.to_string().trim_matches(['[', ']']))
                }
                Some(_) if self.is_variable(&next) => name.clone(),
                _ => return Ok(next),
            },
            _ => return Ok(next),
        };
        Err(self.ambiguous(start, times(last.clone(), next), other))
    }

    /// Whether the bracket is as likely a point, as in `x(0)` and `\frac{\partial V}{\partial x}(x)`.
    fn may_be_at(&self, last: &Expr, bracket: &Expr) -> bool {
        let is_number = matches!(bracket, Expr::Number(_));
        match last.as_call() {
            Some(("diff" | "time_derivative", [_, ..])) => {
                is_number || !matches!(bracket, Expr::Power(..)) && self.is_variable(bracket)
            }
            Some((name, [])) => {
                let is_point = self.is_latex() && self.is_point(bracket);
                // As a product, `V(-a) = -V(a)` would hold for every V, so no reading of it is literal.
                match self.scope.meaning(name) == Some(&Meaning::Value { indexed: false }) {
                    true => is_number || is_point,
                    false => self.is_variable(last) && (is_number || is_point && !self.is_literal_factor(bracket)),
                }
            }
            _ => false,
        }
    }

    fn is_literal_factor(&self, bracket: &Expr) -> bool {
        self.scope.names.is_literal
            && !tree::contains(bracket, &|part| matches!(part, Expr::Name(name) if self.is_time(name)))
    }

    /// Whether it is a moment, as `t + T`, or something that needs no bracket as a factor, as `-x` and `\lambda x`.
    fn is_point(&self, bracket: &Expr) -> bool {
        match bracket {
            Expr::Sum(terms) => terms.iter().any(|term| matches!(term, Expr::Name(name) if self.is_time(name))),
            Expr::Product(factors) => {
                factors.iter().all(|factor| self.is_point(factor) && !matches!(factor, Expr::Sum(_)))
            }
            Expr::Negate(size) => self.is_point(size),
            Expr::Name(name) => !self.is_bound(name) && self.rank(bracket) == 0,
            _ => matches!(bracket, Expr::Number(_)),
        }
    }

    /// If the name is a definition or a quantity without parameters, whether it is known to have indices.
    fn meaning_of_value(&self, name: &str) -> Option<bool> {
        match self.scope.meaning(name).cloned().or_else(|| names::quantity(name))? {
            Meaning::Value { indexed } => Some(indexed),
            _ => None,
        }
    }

    /// Whether the formula is what a paper writes after `V` to say what `V` depends on.
    fn is_variable(&self, formula: &Expr) -> bool {
        let varies = |meaning: &Meaning| meaning.is_symbol() && *meaning != Meaning::Parameter;
        match formula {
            Expr::Name(name) => self.scope.names.entry_meaning(name).or(self.scope.meaning(name)).is_some_and(varies),
            Expr::Power(base, _) => self.is_variable(base),
            Expr::Array(items) => items.iter().all(|item| self.is_variable(item)),
            _ => false,
        }
    }

    /// Whether the row ends, after a space, with something like `(2.4)` or `(2.4a)`.
    fn at_equation_number(&self) -> bool {
        let Some(label) = self.ahead(Bracket::Round).filter(|_| self.at.position + 1 == self.at.row.len()) else {
            return false;
        };
        let label = surface::skeleton(label);
        let is_number = |text: &str| !text.is_empty() && text.chars().all(|c| c.is_ascii_digit() || c == '.');
        let is_lettered = label.contains('.') && is_number(label.trim_matches(|c: char| c.is_ascii_alphabetic()));
        let is_apart = self.is_spaced() || self.gap() == Gap::Blank && self.style == Style::Unicode;
        is_apart && (is_number(&label) || is_lettered && self.gap() == Gap::Wide)
    }

    /// Whether an upright `m`, `kg` or `m/s` comes next, and stands where a unit would.
    fn at_unit(&self) -> bool {
        let Some(mut next) = self.next() else { return false };
        if let Some([first, ..]) = next.inside(Bracket::Square) {
            next = first;
        }
        let word = surface::skeleton(std::slice::from_ref(next));
        let word = word.split(|c: char| !c.is_ascii_alphabetic()).next().unwrap_or_default();
        let is_placed =
            self.previous().is_some_and(|last| last.is_digit() || self.is_spaced() && !last.look.is_upright);
        let is_name = self
            .is(self.at.position + 1, |after| after.is_sign('_') || after.inside(Bracket::Round).is_some())
            || self.is_declared(word) && (word.len() > 1 || !is_placed || self.rank(&Expr::name(word)) > 0);
        next.look.is_upright && UNITS.contains(&word) && !is_name
    }

    pub(super) fn unit(&self) -> Diagnostic {
        self.error_here("this looks like a unit, and a formula has none")
            .with_hint("delete it; if it is a symbol, write it without `\\mathrm`")
    }

    fn at_new_line_of_a_pdf(&self) -> bool {
        let between =
            self.previous().zip(self.next()).and_then(|(last, next)| self.text.get(last.span.end..next.span.start));
        self.style == Style::Unicode && between.is_some_and(|space| space.contains('\n'))
    }
}

fn is_proper_fraction(formula: &Expr) -> bool {
    matches!(formula, Expr::Quotient(a, b) if matches!((&**a, &**b), (Expr::Number(a), Expr::Number(b)) if a < b))
}
