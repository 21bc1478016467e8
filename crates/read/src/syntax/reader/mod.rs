//! From tokens to a formula. Where a text has two fair readings, the reader refuses it and shows both.

mod arithmetic;
mod bracket;
mod derivative;
mod function;
mod head;
mod juxtaposition;
mod name;

use std::collections::HashMap;

use anholon_statement::expr::{Expr, Relation};
use anholon_statement::fault::Fault;
use anholon_statement::limits::NESTING;
use anholon_statement::parse::gather;

use super::diagnostic::{Diagnostic, Result, Span, excerpt};
use super::lexer;
use super::names::{Meaning, Names};
use super::token::{Bracket, Gap, Kind, Style, Tokens};

/// The names with which a formula is read.
#[derive(Clone, Copy)]
pub struct Scope<'a> {
    pub names: &'a Names,
    /// The definitions that a variant adds.
    pub local: Option<&'a Names>,
    /// The parameters and indices of the definition being read.
    pub bound: &'a [String],
    /// In a constraint, `dx` and `x_dot` may be mixed.
    pub is_constraint: bool,
}

impl<'a> Scope<'a> {
    pub fn new(names: &'a Names) -> Self {
        Self { names, local: None, bound: &[], is_constraint: false }
    }

    pub fn meaning(&self, name: &str) -> Option<&'a Meaning> {
        self.local.and_then(|local| local.get(name)).or_else(|| self.names.get(name))
    }

    /// Reads a formula. A list at the top, or a chain such as `0 < x < 1`, gives an array.
    pub fn read(&self, text: &str) -> Result<Expr> {
        let tokens = lexer::tokens(text, self.names)?;
        normal_form(&Reader::new(*self, text, &tokens).formula()?, 0..text.len())
    }

    /// The characters of the text that are read as this part of its formula.
    pub fn find(&self, text: &str, part: &Expr) -> Option<Span> {
        let tokens = lexer::tokens(text, self.names).ok()?;
        let mut reader = Reader { sought: Some(part.to_string()), ..Reader::new(*self, text, &tokens) };
        reader.formula().ok().and(reader.found)
    }

    /// The formula that the text stands for, if the whole of it matches a pattern of the notation.
    pub fn notation(&self, text: &str) -> Option<Expr> {
        let tokens = lexer::tokens(text, self.names).ok()?;
        let (formula, end, _) = Reader::new(*self, text, &tokens).pattern_at(0).ok()??;
        (end == tokens.all.len()).then_some(formula)
    }
}

/// The formula as the checker's parser will read it from a certificate, so that the two compare equal.
pub fn normal_form(formula: &Expr, span: Span) -> Result<Expr> {
    formula.to_string().parse().map_err(|fault: Fault| Diagnostic::new(span, fault.message))
}

struct Reader<'a> {
    scope: Scope<'a>,
    text: &'a str,
    tokens: &'a Tokens,
    position: usize,
    /// The end of the bracket or argument being read.
    limit: usize,
    depth: usize,
    /// The indices of the enclosing sums and tables.
    bound: Vec<String>,
    /// The names already resolved, by position. Splitting a run of letters resolves several at once.
    resolved: HashMap<usize, name::Resolved>,
    bars: bracket::Bars,
    /// How many differentials have been read.
    differentials: usize,
    /// How many arguments such as the `(t)` of `\theta(t)` have been dropped.
    evaluations: usize,
    /// The variables of a derivative are being read, so an undeclared `t` of `evaluated_at` may occur.
    in_variables: bool,
    sought: Option<String>,
    found: Option<Span>,
}

impl<'a> Reader<'a> {
    fn new(scope: Scope<'a>, text: &'a str, tokens: &'a Tokens) -> Self {
        Self {
            scope,
            text,
            tokens,
            position: 0,
            limit: tokens.all.len(),
            depth: 0,
            bound: Vec::new(),
            resolved: HashMap::new(),
            bars: bracket::Bars::default(),
            differentials: 0,
            evaluations: 0,
            in_variables: false,
            sought: None,
            found: None,
        }
    }

    fn formula(&mut self) -> Result<Expr> {
        if self.limit == 0 {
            return Err(Diagnostic::new(0..self.text.len(), "the formula is empty"));
        }
        let is_digit = |position: usize| matches!(self.tokens.kind(position), Some(Kind::Digit(_)));
        let is_decimal_comma = |at: &usize| {
            self.tokens.is(*at, &Kind::Sign(','))
                && is_digit(at.wrapping_sub(1))
                && is_digit(at + 1)
                && self.tokens.all[at + 1].gap == Gap::None
        };
        if let Some(comma) = self.tokens.outermost(0, self.limit).find(is_decimal_comma) {
            return Err(Diagnostic::new(
                self.tokens.span(comma - 1, comma + 2),
                "this comma may be part of a number or separate two formulas",
            )
            .with_hint("write a decimal with a point, and a list in brackets"));
        }
        // The continuation of a displayed equation starts with its `=`.
        self.eat(&Kind::Relation(Relation::Equal));
        Ok(gather(self.between(self.position, self.limit, Self::list)?, Expr::Array))
    }

    fn kind_at(&self, position: usize) -> Option<&'a Kind> {
        self.tokens.kind(position).filter(|_| position < self.limit)
    }

    fn peek(&self) -> Option<&'a Kind> {
        self.kind_at(self.position)
    }

    fn at(&self, kind: &Kind) -> bool {
        self.peek() == Some(kind)
    }

    fn at_sign(&self, sign: char) -> bool {
        self.at(&Kind::Sign(sign))
    }

    fn at_open(&self, bracket: Bracket) -> bool {
        self.at(&Kind::Open(bracket))
    }

    fn at_command(&self, name: &str) -> bool {
        matches!(self.peek(), Some(Kind::Command(own)) if &**own == name)
    }

    fn eat(&mut self, kind: &Kind) -> bool {
        let found = self.at(kind);
        self.position += usize::from(found);
        found
    }

    fn eat_sign(&mut self, sign: char) -> bool {
        self.eat(&Kind::Sign(sign))
    }

    fn gap(&self) -> Gap {
        self.tokens.all.get(self.position).map_or(Gap::Blank, |token| token.gap)
    }

    fn previous(&self) -> Option<&'a Kind> {
        self.tokens.kind(self.position.checked_sub(1)?)
    }

    fn is_latex(&self) -> bool {
        self.tokens.style == Style::Latex
    }

    fn descend(&mut self) -> Result<()> {
        self.depth += 1;
        match self.depth > NESTING {
            true => Err(self.error_here(format!("past the limit of {NESTING} levels of nesting"))),
            false => Ok(()),
        }
    }

    /// Reads exactly the tokens from `start` to `end`, and leaves the position at `end`.
    fn between<T>(&mut self, start: usize, end: usize, read: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        let outer = (self.limit, std::mem::take(&mut self.bars));
        (self.position, self.limit) = (start, end);
        let value = read(self)?;
        if self.position < end {
            return Err(self.unexpected());
        }
        (self.limit, self.bars) = outer;
        Ok(value)
    }

    /// Reads the contents of the bracket that opens here.
    fn inside<T>(&mut self, read: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        let value = self.between(self.position + 1, self.tokens.partners[self.position], read)?;
        self.position += 1;
        Ok(value)
    }

    /// Reads a TeX argument: a group, or else one token.
    fn argument<T>(&mut self, read: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        let end = self.tokens.after_argument(self.position);
        match self.peek() {
            Some(Kind::Open(Bracket::Group)) => self.inside(read),
            None | Some(Kind::Open(_)) => Err(self.error_here("expected an argument in braces")),
            Some(_) => self.between(self.position, end.min(self.limit), read),
        }
    }

    /// Notes where the formula that was read from `start` is, if it is the one sought.
    fn noted(&mut self, start: usize, formula: Expr) -> Expr {
        if self.found.is_none() && self.sought.as_ref().is_some_and(|sought| *sought == formula.to_string()) {
            self.found = Some(self.tokens.span(start, self.position));
        }
        formula
    }

    fn written(&self, start: usize, end: usize) -> String {
        excerpt(&self.text[self.tokens.span(start, end)])
    }

    /// An error in the tokens from `start` to the position.
    fn error(&self, start: usize, message: impl Into<String>) -> Diagnostic {
        Diagnostic::new(self.tokens.span(start, self.position), message)
    }

    /// An error in the next token, or in the last if none is left.
    fn error_here(&self, message: impl Into<String>) -> Diagnostic {
        let position = self.position.min(self.limit.saturating_sub(1));
        Diagnostic::new(self.tokens.span(position, position + 1), message)
    }

    fn ambiguous(&self, start: usize, one: impl ToString, other: impl ToString) -> Diagnostic {
        let written = self.written(start, self.position);
        let (one, other) = (excerpt(&one.to_string()), excerpt(&other.to_string()));
        self.error(start, format!("`{written}` is ambiguous: it may be `{one}` or `{other}`"))
            .with_hint("write the one that is meant")
    }

    fn unexpected(&self) -> Diagnostic {
        let Some(kind) = self.peek() else {
            let last = self.written(self.position.saturating_sub(1), self.position);
            return self.error_here(format!("the formula stops after `{last}`"));
        };
        let written = self.written(self.position, self.position + 1);
        match kind {
            Kind::Sign(character) if character.is_control() => {
                self.error_here(format!("unexpected control character U+{:04X}", *character as u32))
            }
            Kind::Sign('˙' | '¨') => self
                .error_here("this dot is not attached to a letter")
                .with_hint("write the velocity as `x_dot` or `\\dot{x}`"),
            Kind::Sign('_') | Kind::Command(_) => self
                .error_here(format!("`{written}` has no meaning here"))
                .with_hint("the paper's own symbols can be given one under [notation]"),
            _ => self.error_here(format!("unexpected `{written}`")),
        }
    }
}

fn negate(formula: Expr) -> Expr {
    Expr::Negate(Box::new(formula))
}

fn times(left: Expr, right: Expr) -> Expr {
    Expr::Product(vec![left, right])
}

fn quotient(above: Expr, below: Expr) -> Expr {
    Expr::Quotient(Box::new(above), Box::new(below))
}

fn power(base: Expr, exponent: Expr) -> Expr {
    Expr::Power(Box::new(base), Box::new(exponent))
}
