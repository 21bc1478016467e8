//! Brackets: grouping, arrays, matrices, indices and absolute values.

use anholon_statement::expr::Expr;
use anholon_statement::parse::gather;

use super::{Reader, power, quotient};
use crate::syntax::alphabet;
use crate::syntax::diagnostic::Result;
use crate::syntax::names::Meaning;
use crate::syntax::token::{Bracket, Gap, Kind, Style};

/// The state of the plain `|`s in one bracket.
#[derive(Clone, Copy, Default)]
pub(super) struct Bars {
    pub is_open: bool,
    /// The bar about to be read follows a factor.
    pub is_juxtaposed: bool,
    /// The start of an absolute value whose closing bar could have opened another.
    doubtful: Option<usize>,
}

impl Reader<'_> {
    pub(super) fn bracketed(&mut self, bracket: Bracket) -> Result<Expr> {
        let start = self.position;
        match bracket {
            Bracket::Matrix => self.inside(Self::rows).map(matrix_or_vector),
            Bracket::Determinant => {
                let rows = self.inside(Self::rows)?.into_iter().map(Expr::Array).collect();
                Ok(Expr::call("det", [Expr::Array(rows)]))
            }
            Bracket::Bar => self.inside(Self::sum).map(magnitude),
            Bracket::Group if self.count_items(start) == 1 => {
                let contents = self.inside(Self::group_contents)?;
                self.unbraced(start, contents)
            }
            _ => {
                let items = self.inside(Self::list)?;
                match bracket {
                    Bracket::Square if self.is_array(start) => Ok(Expr::Array(items)),
                    _ if items.is_empty() => Err(self.error(start, "these brackets are empty")),
                    _ => Ok(gather(items, Expr::Array)),
                }
            }
        }
    }

    /// The number of items, between commas, in the bracket that opens here.
    pub(super) fn count_items(&self, open: usize) -> usize {
        let inside = self.tokens.outermost(open + 1, self.tokens.partners[open]);
        1 + inside.filter(|position| self.tokens.is(*position, &Kind::Sign(','))).count()
    }

    /// Whether the square bracket just read is an array even with one item. Papers also group with it.
    fn is_array(&self, open: usize) -> bool {
        let before = open.checked_sub(1).and_then(|before| self.tokens.kind(before));
        let separates = |kind: Option<&Kind>| match kind {
            Some(Kind::Open(bracket) | Kind::Close(bracket)) => matches!(bracket, Bracket::Round | Bracket::Square),
            Some(other) => matches!(other, Kind::Sign(',') | Kind::Relation(_)),
            None => true,
        };
        let follows_factor = matches!(before, Some(Kind::Letter(_) | Kind::Digit(_) | Kind::Word(_) | Kind::Close(_)));
        let precedes_factor = self.starts_operand() && !self.at_open(Bracket::Square);
        let is_alone = separates(before) && separates(self.tokens.kind(self.position)) && !self.starts_operand();
        !follows_factor
            && !precedes_factor
            && (self.tokens.style == Style::Plain || is_alone && !self.tokens.all[open].sized)
    }

    /// Braces are not printed, so `{a+b}c` does not look like what it would mean.
    fn unbraced(&mut self, open: usize, contents: Expr) -> Result<Expr> {
        let before = open.checked_sub(1).and_then(|before| self.tokens.kind(before));
        let is_term = matches!(
            before,
            None | Some(Kind::Sign('+' | ',' | '&') | Kind::Open(_) | Kind::Relation(_) | Kind::Break)
        );
        let is_multiplied = self.starts_operand() || self.at_sign('*') || self.at_sign('/');
        let is_bracketed = matches!(self.tokens.kind(open + 1), Some(Kind::Open(_)))
            && self.tokens.after(open + 1) + 1 == self.position;
        let is_hidden = match contents {
            _ if is_bracketed => false,
            Expr::Sum(_) => !is_term || is_multiplied || self.at_sign('^'),
            Expr::Negate(_) => {
                matches!(before, Some(Kind::Letter(_) | Kind::Digit(_) | Kind::Word(_) | Kind::Close(_)))
                    || self.at_sign('^')
            }
            Expr::Product(_) => self.at_sign('^') || before == Some(&Kind::Sign('/')),
            _ => false,
        };
        if is_hidden && self.is_latex() {
            return Err(self.ambiguous(open, format!("({contents})"), &contents).with_hint(
                "braces are not printed: write round brackets if they group, and delete them if they do not",
            ));
        }
        Ok(contents)
    }

    fn rows(&mut self) -> Result<Vec<Vec<Expr>>> {
        let (start, end) = (self.position, self.limit);
        let is_edge = |at: &usize| matches!(self.tokens.kind(*at), Some(Kind::Sign('&') | Kind::Break));
        let edges: Vec<usize> = self.tokens.outermost(start, end).filter(is_edge).chain([end]).collect();
        let (mut rows, mut row, mut first) = (Vec::<Vec<Expr>>::new(), Vec::new(), start);
        for edge in edges {
            if first == end && row.is_empty() && !rows.is_empty() {
                break;
            }
            row.push(self.between(first, edge, Self::group_contents)?);
            if !self.tokens.is(edge, &Kind::Sign('&')) {
                if rows.first().is_some_and(|top| top.len() != row.len()) {
                    return Err(self.error(start, "the rows of this matrix differ in length"));
                }
                rows.push(std::mem::take(&mut row));
            }
            first = edge + 1;
        }
        self.position = end;
        Ok(rows)
    }

    pub(super) fn between_bars(&mut self) -> Result<Expr> {
        let (start, outer) = (self.position, self.bars);
        self.position += 1;
        self.bars = Bars { is_open: true, ..Bars::default() };
        let contents = self.sum()?;
        if !self.eat(&Kind::Bar) {
            self.position = start;
            return Err(self
                .error_here("this bar is never closed")
                .with_hint("write `abs(...)` or `\\left|...\\right|`"));
        }
        if let Some(first) = outer.doubtful.filter(|_| outer.is_juxtaposed) {
            return Err(self
                .ambiguous(first, "abs(…)*…*abs(…)", "abs(…*abs(…)*…)")
                .with_hint("write `abs(...)` or `\\left|...\\right|`"));
        }
        let could_open = self.starts_operand();
        self.bars = Bars { is_juxtaposed: false, doubtful: could_open.then_some(start).or(outer.doubtful), ..outer };
        Ok(magnitude(contents))
    }

    /// Whether a square bracket here holds the indices of this operand, and not a factor.
    pub(super) fn at_indices(&self, operand: &Expr) -> bool {
        if !self.at_open(Bracket::Square) || self.tokens.all[self.position].sized || self.gap() == Gap::Explicit {
            return false;
        }
        let inside = || self.tokens.outermost(self.position + 1, self.tokens.partners[self.position]);
        let has = |test: fn(&Kind) -> bool| inside().any(|position| test(&self.tokens.all[position].kind));
        let first = self.tokens.spell(self.position + 1, self.limit);
        let is_list = has(|kind| matches!(kind, Kind::Sign(',' | ':') | Kind::Dots))
            || !has(|kind| !matches!(kind, Kind::Digit(_)))
            || first.is_some_and(|name| self.is_bound(&name.text()));
        let is_value = |position| {
            let name = self.tokens.spell(position, self.limit).map(|name| name.text());
            name.is_some_and(|name| !self.is_bound(&name) && self.scope.meaning(&name).is_some_and(Meaning::is_symbol))
        };
        let is_sum = has(|kind| matches!(kind, Kind::Sign('+' | '-')));
        let may_be_list = is_list || !is_sum || self.tokens.style == Style::Plain && !inside().any(is_value);
        match operand {
            Expr::Name(name) if self.is_bound(name) => may_be_list,
            Expr::Name(name) => match self.scope.meaning(name) {
                Some(Meaning::Value { indexed: false }) => may_be_list,
                Some(Meaning::Value { .. } | Meaning::Field) => true,
                Some(_) => is_list,
                None => name != "pi",
            },
            Expr::Call(name, _) if alphabet::elementary(name).is_some() => is_list,
            Expr::Number(_) => is_list,
            _ => may_be_list,
        }
    }

    /// `f^2(x)` is the square of `f(x)` or the product of `f^2` and `x`. It also reads `e^x`.
    pub(super) fn power_of_function(&mut self, start: usize, base: Expr, exponent: Expr) -> Result<Expr> {
        let is_euler = base == Expr::call("exp", [Expr::integer(1)])
            && matches!(self.resolved.get(&start), Some(name) if name.sense == super::name::Sense::Euler);
        if is_euler {
            return Ok(Expr::call("exp", [exponent]));
        }
        let Expr::Name(name) = &base else { return Ok(power(base, exponent)) };
        let meaning = self.scope.meaning(name).filter(|_| !self.is_bound(name));
        if let Some(meaning) = meaning {
            self.drop_evaluation(start, name, meaning)?;
        }
        let is_applied = self.at_open(Bracket::Round) && self.gap() != Gap::Explicit;
        if matches!(meaning, Some(Meaning::Arbitrary(_))) && is_applied && exponent == Expr::integer(-1) {
            return Err(self.error(start, format!("this may be `1/{name}` or the inverse function")));
        }
        if let Some(Meaning::Arbitrary(usual)) = meaning
            && let Some(arguments) = self.arguments_of(usual)?
            && (!is_usual(&arguments, usual) || usual.iter().any(|own| self.is_bound(own)))
        {
            let applied = power(Expr::call(name, arguments.clone()), exponent.clone());
            return match <[Expr; 1]>::try_from(arguments) {
                Ok(arguments) if is_usual(&arguments, usual) => Ok(applied),
                Ok([factor]) => Err(self.ambiguous(start, applied, super::times(power(base, exponent), factor))),
                Err(_) => Ok(applied),
            };
        }
        Ok(power(base, exponent))
    }

    /// `Rational(1, 2)`, `Matrix([[...]])` and the like, as computer algebra systems print them.
    pub(super) fn constructed(&mut self, name: &str, start: usize) -> Result<Expr> {
        let arguments = self.inside(Self::list)?;
        match (name, arguments.as_slice()) {
            ("Rational", [above, below]) => Ok(quotient(above.clone(), below.clone())),
            ("Power", [base, exponent]) => Ok(power(base.clone(), exponent.clone())),
            ("Eq", [left, right]) => {
                Ok(Expr::relation(anholon_statement::expr::Relation::Equal, left.clone(), right.clone()))
            }
            (
                "Matrix" | "Vector",
                [Expr::Array(items)]
                | [Expr::Number(_), Expr::Array(items)]
                | [Expr::Number(_), Expr::Number(_), Expr::Array(items)],
            ) => {
                let rows = items.iter().map(|row| match row {
                    Expr::Array(cells) => cells.clone(),
                    cell => vec![cell.clone()],
                });
                Ok(matrix_or_vector(rows.collect()))
            }
            _ => Err(self.error(start, format!("this form of `{name}` is not read"))),
        }
    }
}

pub(super) fn is_usual(arguments: &[Expr], usual: &[String]) -> bool {
    arguments.iter().cloned().eq(usual.iter().map(|name| Expr::name(name)))
}

/// One row or one column is a vector.
fn matrix_or_vector(rows: Vec<Vec<Expr>>) -> Expr {
    match rows.len() == 1 || rows.iter().all(|row| row.len() == 1) {
        true => Expr::Array(rows.into_iter().flatten().collect()),
        false => Expr::Array(rows.into_iter().map(Expr::Array).collect()),
    }
}

/// Bars around a written-out matrix are its determinant.
fn magnitude(contents: Expr) -> Expr {
    let is_matrix = matches!(&contents, Expr::Array(rows) if matches!(rows.first(), Some(Expr::Array(_))));
    Expr::call(if is_matrix { "det" } else { "abs" }, [contents])
}
