//! Elaboration: from the surface tree to a formula, by the declared names. Where a text has two fair readings, the
//! reader refuses it and shows both.

mod arithmetic;
mod bracket;
mod call;
mod component;
mod derivative;
mod evaluation;
mod foreign;
mod form;
mod function;
mod head;
mod index;
mod juxtaposition;
mod leibniz;
mod name;
mod number;
mod superscript;
mod symbol;
mod undeclared;
mod vector;

use std::collections::HashMap;

use anholon_statement::expr::{Expr, Relation};
use anholon_statement::fault::Fault;
use anholon_statement::limits::NESTING;
use anholon_statement::parse::gather;

use super::diagnostic::{Diagnostic, Result, Span, excerpt};
use super::names::{Meaning, Names};
use super::numbering;
use super::surface::{self, Bracket, Gap, Kind, Node, Style, Surface};
pub use form::Metric;
pub use head::Head;

/// The names with which a formula is read.
#[derive(Clone, Copy)]
pub struct Scope<'a> {
    pub names: &'a Names,
    /// The definitions that a variant adds.
    pub local: Option<&'a Names>,
    /// The parameters and then the indices of the definition being read.
    pub bound: &'a [String],
    /// How many of those are parameters.
    pub parameters: usize,
    /// In a constraint, `dx` and `x_dot` may be mixed.
    pub is_constraint: bool,
    /// The formula may well be a list, or have a set in it.
    pub has_lists: bool,
    /// The other side of a claim. This side shares its free indices, and is a differential form if it is one.
    pub beside: Option<&'a Expr>,
}

impl<'a> Scope<'a> {
    pub fn new(names: &'a Names) -> Self {
        Self { names, local: None, bound: &[], parameters: 0, is_constraint: false, has_lists: false, beside: None }
    }

    pub fn meaning(&self, name: &str) -> Option<&'a Meaning> {
        self.local.and_then(|local| local.get(name)).or_else(|| self.names.get(name))
    }

    /// Reads a formula. A list at the top, or a chain such as `0 < x < 1`, gives an array.
    pub fn read(&self, text: &str) -> Result<Expr> {
        self.stated(&self.read_as_written(text)?.0, text)
    }

    /// The formula with the file's own numbering of indices, and whether it has a `dx` that is a velocity.
    pub fn read_as_written(&self, text: &str) -> Result<(Expr, bool)> {
        let surface = surface::parse(text, self.names)?;
        let mut reader = Reader::new(*self, text, &surface);
        Ok((normal_form(&reader.formula()?, 0..text.len())?, reader.differentials > 0))
    }

    fn stated(&self, formula: &Expr, text: &str) -> Result<Expr> {
        match self.names.counts_from_zero {
            true => normal_form(&self.renumbered(formula), 0..text.len()),
            false => Ok(formula.clone()),
        }
    }

    fn renumbered(&self, formula: &Expr) -> Expr {
        let (parameters, indices) = self.bound.split_at(self.parameters);
        numbering::to_statement(formula, self.names, parameters, indices)
    }

    /// The characters of the text that are read as this part of its formula.
    pub fn find(&self, text: &str, part: &Expr) -> Option<Span> {
        let surface = surface::parse(text, self.names).ok()?;
        let sought = Some(numbering::to_file(part, self.names, self.bound).to_string());
        let mut reader = Reader { sought, ..Reader::new(*self, text, &surface) };
        reader.formula().ok().and(reader.found)
    }

    /// The formula that the text stands for, if the whole of it matches a pattern of the notation.
    pub fn notation(&self, text: &str) -> Option<Expr> {
        let surface = surface::parse(text, self.names).ok()?;
        let (pattern, _) = Reader::new(*self, text, &surface).pattern_at(0).ok()??;
        (pattern.end == surface.row.len()).then(|| self.read(text).ok()).flatten()
    }
}

/// The formula as the checker's parser will read it from a certificate, so that the two compare equal.
pub fn normal_form(formula: &Expr, span: Span) -> Result<Expr> {
    formula.to_string().parse().map_err(|fault: Fault| Diagnostic::new(span, fault.message))
}

/// The row being read, and how far.
#[derive(Default)]
struct Cursor<'a> {
    row: &'a [Node],
    position: usize,
    /// The characters of what holds the row.
    place: Span,
    /// The row is the whole formula, or fills round or square brackets.
    is_listed: bool,
    /// The names already resolved, by position. Splitting a run of letters resolves several at once.
    resolved: HashMap<usize, name::Resolved>,
    bars: bracket::Bars,
}

struct Reader<'a> {
    scope: Scope<'a>,
    text: &'a str,
    style: Style,
    at: Cursor<'a>,
    depth: usize,
    /// The indices of the enclosing sums and tables, and the dummy variables of the enclosing substitutions.
    bound: Vec<String>,
    dummies: Vec<String>,
    /// The indices that nothing binds, as often as they have occurred.
    free: Vec<String>,
    /// For each array with scripts, which of its slots were upper ones.
    variances: HashMap<String, Vec<bool>>,
    /// `dx` is a one-form, and not a velocity.
    has_forms: bool,
    /// How many differentials have been read as velocities.
    differentials: usize,
    /// How many arguments such as the `(t)` of `\theta(t)` have been dropped.
    evaluations: usize,
    /// The variables of a derivative are being read, so an undeclared `t` of `evaluated_at` may occur.
    in_variables: bool,
    sought: Option<String>,
    found: Option<Span>,
}

impl<'a> Reader<'a> {
    fn new(scope: Scope<'a>, text: &'a str, surface: &'a Surface) -> Self {
        let (depth, bound, dummies, free, variances, differentials, evaluations, in_variables, sought, found) =
            Default::default();
        Self {
            scope,
            text,
            style: surface.style,
            at: Cursor { row: &surface.row, place: 0..text.len(), is_listed: true, ..Cursor::default() },
            has_forms: form::has_forms(&surface.row, scope),
            depth,
            bound,
            dummies,
            free,
            variances,
            differentials,
            evaluations,
            in_variables,
            sought,
            found,
        }
    }

    fn formula(&mut self) -> Result<Expr> {
        let row = self.at.row;
        if row.is_empty() {
            return Err(Diagnostic::new(0..self.text.len(), "the formula is empty"));
        }
        let is_decimal = |three: &&[Node]| {
            three[0].is_digit() && three[1].is_sign(',') && three[2].is_digit() && three[2].gap == Gap::None
        };
        if let Some(number) = row.windows(3).find(is_decimal) {
            let place = surface::span(number).unwrap_or_default();
            return Err(Diagnostic::new(place, "this comma may be part of a number or separate two formulas")
                .with_hint("write a decimal with a point, and a list in brackets"));
        }
        // The continuation of a displayed equation starts with its `=`.
        self.at.position += usize::from(matches!(row[0].kind, Kind::Relation(Relation::Equal)));
        let mut items = Vec::new();
        while self.peek().is_some() && (items.is_empty() || self.eat_sign(',')) {
            items.push(self.closed_relation()?);
        }
        if self.peek().is_some() { Err(self.unexpected()) } else { Ok(gather(items, Expr::Array)) }
    }

    fn node(&self, position: usize) -> Option<&'a Node> {
        self.at.row.get(position)
    }

    fn next(&self) -> Option<&'a Node> {
        self.node(self.at.position)
    }

    fn previous(&self) -> Option<&'a Node> {
        self.node(self.at.position.checked_sub(1)?)
    }

    fn peek(&self) -> Option<&'a Kind> {
        self.next().map(|node| &node.kind)
    }

    /// Whether there is a node at this position that passes the test.
    fn is(&self, position: usize, test: impl Fn(&Node) -> bool) -> bool {
        self.node(position).is_some_and(test)
    }

    fn at_sign(&self, sign: char) -> bool {
        self.is(self.at.position, |next| next.is_sign(sign))
    }

    fn at_one_of(&self, signs: &str) -> bool {
        self.is(self.at.position, |next| next.is_one_of(signs))
    }

    fn at_digit(&self) -> bool {
        self.is(self.at.position, Node::is_digit)
    }

    fn at_command(&self, name: &str) -> bool {
        self.is(self.at.position, |next| next.is_command(name))
    }

    /// What the next node holds, if it is this bracket.
    fn ahead(&self, bracket: Bracket) -> Option<&'a [Node]> {
        self.next()?.inside(bracket)
    }

    fn at_open(&self, bracket: Bracket) -> bool {
        self.ahead(bracket).is_some()
    }

    /// Whether a round bracket follows with no printed space before it.
    fn at_applied(&self) -> bool {
        self.at_open(Bracket::Round) && !self.is_spaced()
    }

    fn eat_sign(&mut self, sign: char) -> bool {
        let is_found = self.at_sign(sign);
        self.at.position += usize::from(is_found);
        is_found
    }

    fn gap(&self) -> Gap {
        self.next().map_or(Gap::Blank, |node| node.gap)
    }

    fn is_spaced(&self) -> bool {
        self.gap() >= Gap::Explicit
    }

    fn is_latex(&self) -> bool {
        self.style == Style::Latex
    }

    fn descend(&mut self) -> Result<()> {
        self.depth += 1;
        match self.depth > NESTING {
            true => Err(self.error_here(format!("past the limit of {NESTING} levels of nesting"))),
            false => Ok(()),
        }
    }

    /// Reads the whole of another row, which the next node holds. The position does not move.
    fn within<T>(&mut self, row: &'a [Node], read: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        let holder = self.next().or(self.previous());
        let is_listed = matches!(self.peek(), Some(Kind::Fence(Bracket::Round | Bracket::Square, _)));
        let place = holder.map_or(self.at.place.clone(), |holder| holder.span.clone());
        let outer = std::mem::replace(&mut self.at, Cursor { row, place, is_listed, ..Cursor::default() });
        let value = read(self).and_then(|value| if self.peek().is_some() { Err(self.unexpected()) } else { Ok(value) });
        self.at = outer;
        value
    }

    /// Reads what the next node holds, and passes over it.
    fn inside<T>(&mut self, read: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        let row = self.next().and_then(|next| next.rows().pop()).ok_or_else(|| self.unexpected())?;
        let value = self.within(row, read)?;
        self.at.position += 1;
        Ok(value)
    }

    /// Reads a TeX argument: a group, or else one token.
    fn argument<T>(&mut self, read: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        let next = self.next().filter(|next| !matches!(next.kind, Kind::Fence(own, _) if own != Bracket::Group));
        let next = next.ok_or_else(|| self.error_here("expected an argument in braces"))?;
        let value = self.within(next.argument(), read)?;
        self.at.position += 1;
        Ok(value)
    }

    /// Notes where the formula that was read from `start` is, if it is the one sought.
    fn noted(&mut self, start: usize, formula: Expr) -> Expr {
        if self.found.is_none() && self.sought.as_ref().is_some_and(|sought| *sought == formula.to_string()) {
            self.found = Some(self.span(start, self.at.position));
        }
        formula
    }

    /// The characters of the nodes from `start` up to `end`.
    fn span(&self, start: usize, end: usize) -> Span {
        let end = end.min(self.at.row.len());
        surface::span(&self.at.row[start.min(end)..end]).unwrap_or(self.at.place.clone())
    }

    fn written(&self, start: usize, end: usize) -> String {
        excerpt(self.text.get(self.span(start, end)).unwrap_or_default())
    }

    /// An error in the nodes from `start` to the position.
    fn error(&self, start: usize, message: impl Into<String>) -> Diagnostic {
        Diagnostic::new(self.span(start, self.at.position), message)
    }

    /// An error in the next node, or in the last if none is left.
    fn error_here(&self, message: impl Into<String>) -> Diagnostic {
        let position = self.at.position.min(self.at.row.len().saturating_sub(1));
        Diagnostic::new(self.span(position, position + 1), message)
    }

    fn ambiguous(&self, start: usize, one: impl ToString, other: impl ToString) -> Diagnostic {
        let written = self.written(start, self.at.position);
        let (one, other) = (excerpt(&one.to_string()), excerpt(&other.to_string()));
        self.error(start, format!("`{written}` is ambiguous: it may be `{one}` or `{other}`"))
            .with_hint("write the one that is meant")
    }

    /// Refuses a spelling that some papers use for something else, unless the reading is literal.
    fn unless_literal(&self, doubt: Diagnostic) -> Result<()> {
        if self.scope.names.is_literal { Ok(()) } else { Err(doubt) }
    }

    fn unexpected(&self) -> Diagnostic {
        let position = self.at.position;
        let written = self.written(position, position + 1);
        match self.peek() {
            None if self.at.row.is_empty() => self.error_here(format!("a part of `{written}` is empty")),
            None => self.error_here(format!("the formula stops after `{}`", self.written(position - 1, position))),
            Some(Kind::Sign(character)) if character.is_control() => {
                self.error_here(format!("unexpected control character U+{:04X}", *character as u32))
            }
            Some(Kind::Sign('˙' | '¨')) => self
                .error_here("this dot is not attached to a letter")
                .with_hint("write the velocity as `x_dot` or `\\dot{x}`"),
            Some(Kind::Text(words)) => self
                .error_here(format!("the words `{}` are no part of a formula", excerpt(words)))
                .with_hint("a condition goes under the claim's `where`"),
            Some(Kind::Command(name)) if &**name == "unit" => self.unit(),
            Some(Kind::Sign('_') | Kind::Command(_)) => self
                .error_here(format!("`{written}` has no meaning here"))
                .with_hint("the paper's own symbols can be given one under [notation]"),
            Some(_) => self.error_here(format!("unexpected `{written}`")),
        }
    }

    /// A call of the built-in operator that some notation stands for.
    fn built_in(&self, start: usize, name: &str, arguments: impl Into<Vec<Expr>>) -> Result<Expr> {
        match self.scope.meaning(name) {
            Some(Meaning::Callable | Meaning::Arbitrary(_)) => {
                Err(self.error(start, format!("this needs the built-in `{name}`, which the file's own name hides")))
            }
            _ => Ok(Expr::call(name, arguments)),
        }
    }
}

fn negate(formula: Expr) -> Expr {
    Expr::Negate(formula.into())
}

fn times(left: Expr, right: Expr) -> Expr {
    Expr::Product(vec![left, right])
}

fn quotient(above: Expr, below: Expr) -> Expr {
    Expr::Quotient(above.into(), below.into())
}

fn power(base: Expr, exponent: Expr) -> Expr {
    Expr::Power(base.into(), exponent.into())
}

fn indexed(base: Expr, indices: Vec<Expr>) -> Expr {
    Expr::Index(base.into(), indices)
}

fn equation(left: Expr, right: Expr) -> Expr {
    Expr::relation(Relation::Equal, left, right)
}
