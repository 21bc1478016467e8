//! Brackets: grouping, arrays, matrices, indices and absolute values.

use anholon_statement::expr::Expr;
use anholon_statement::parse::gather;

use super::Reader;
use crate::syntax::diagnostic::Result;
use crate::syntax::names::Meaning;
use crate::syntax::surface::{self, Bracket, Kind, Node, Row, Style};
use crate::syntax::{functions, spelling};

/// The state of the plain bars in one row.
#[derive(Clone, Copy, Default)]
pub(super) struct Bars {
    pub open: Option<char>,
    /// The bar about to be read follows a factor.
    pub is_juxtaposed: bool,
    /// The start of an absolute value whose closing bar could have opened another.
    doubtful: Option<usize>,
}

impl<'a> Reader<'a> {
    pub(super) fn bracketed(&mut self, bracket: Bracket, inside: &'a [Node]) -> Result<Expr> {
        let (start, outer) = (self.at.position, self.free.len());
        match (bracket, inside) {
            (Bracket::Evaluation, _) => self.evaluation(inside),
            (Bracket::Bar, [Node { kind: Kind::Grid(rows), .. }]) => {
                let rows = self.cells(rows)?.into_iter().map(Expr::Array).collect();
                Ok(Expr::call("det", [Expr::Array(rows)]))
            }
            (Bracket::Bar | Bracket::DoubleBar, _) => {
                let contents = self.inside(Self::sum)?;
                self.magnitude(start, contents, bracket == Bracket::DoubleBar)
            }
            (Bracket::Group, _) if surface::items(inside).count() == 1 => {
                let contents = self.inside(Self::sum)?;
                self.unbraced(start, inside, contents)
            }
            _ => {
                let items = self.inside(Self::list)?;
                let is_pair = items.len() == 2 && !items.iter().any(|item| matches!(item, Expr::Relation(..)));
                let formula = match bracket {
                    Bracket::Angle if is_pair => return self.euclidean(start, "dot", items),
                    Bracket::Angle => return Err(self.error(start, "angle brackets are read only around two vectors")),
                    Bracket::Curly if is_pair && self.is_poisson_bracket(&items) => {
                        return self.built_in(start, "poisson_bracket", items);
                    }
                    Bracket::Square if self.is_array(start) => Expr::Array(items),
                    _ if items.is_empty() => return Err(self.error(start, "these brackets are empty")),
                    _ => gather(items, Expr::Array),
                };
                self.count_once(outer);
                Ok(formula)
            }
        }
    }

    fn is_poisson_bracket(&self, pair: &[Expr]) -> bool {
        let are_scalars = pair.iter().chain(self.scope.beside).all(|own| self.rank(own) == 0);
        self.scope.names.has_bracket || self.scope.names.has_lagrangian && !self.scope.has_lists && are_scalars
    }

    /// Whether the square bracket just read is an array even with one item. Papers also group with it.
    fn is_array(&self, open: usize) -> bool {
        let before = self.node(open.wrapping_sub(1));
        let separates =
            |node: Option<&Node>| node.map_or(self.at.is_listed, |node| node.is_sign(',') || node.is_relation());
        let precedes_factor = self.starts_operand() && !self.at_open(Bracket::Square);
        let is_alone = separates(before) && separates(self.next());
        !before.is_some_and(Node::ends_operand)
            && !precedes_factor
            && (self.style == Style::Plain || is_alone && !self.at.row[open].look.is_sized)
    }

    /// Braces are not printed, so `{a+b}c` does not look like what it would mean.
    fn unbraced(&mut self, open: usize, inside: &[Node], contents: Expr) -> Result<Expr> {
        let before = self.node(open.wrapping_sub(1));
        let is_term = before.is_none_or(|before| before.is_one_of("+,") || before.is_relation());
        let is_signed =
            inside.first().is_some_and(|first| first.is_one_of("+-")) && before.is_some_and(Node::ends_operand);
        let is_hidden = match contents {
            _ if inside.len() == 1 && inside[0].inside(Bracket::Group).is_none() => false,
            Expr::Sum(_) => !is_term || self.starts_operand() || self.at_one_of("*·×∧/^"),
            Expr::Negate(_) => self.at_sign('^'),
            Expr::Product(_) => self.at_sign('^') || before.is_some_and(|before| before.is_sign('/')),
            Expr::Quotient(..) => self.at_sign('^') && inside.iter().any(|node| node.is_sign('/')),
            _ => false,
        };
        if is_signed || is_hidden && self.is_latex() {
            return Err(self.ambiguous(open, format!("({contents})"), &contents).with_hint(
                "braces are not printed: write round brackets if they group, and delete them if they do not",
            ));
        }
        Ok(contents)
    }

    pub(super) fn matrix(&mut self, rows: &'a [Vec<Row>]) -> Result<Expr> {
        self.cells(rows).map(matrix_or_vector)
    }

    fn cells(&mut self, rows: &'a [Vec<Row>]) -> Result<Vec<Vec<Expr>>> {
        let outer = self.free.len();
        let cells = rows.iter().map(|row| row.iter().map(|cell| self.within(cell, Self::sum)).collect()).collect();
        self.count_once(outer);
        self.at.position += 1;
        cells
    }

    pub(super) fn between_bars(&mut self, bar: char) -> Result<Expr> {
        let (start, outer) = (self.at.position, self.at.bars);
        self.at.position += 1;
        self.at.bars = Bars { open: Some(bar), ..Bars::default() };
        let contents = self.sum()?;
        if !self.eat_sign(bar) {
            self.at.position = start;
            return Err(self
                .error_here("this bar is never closed")
                .with_hint("write `abs(...)` or `\\left|...\\right|`"));
        }
        if let Some(first) = outer.doubtful.filter(|_| outer.is_juxtaposed && bar == '|') {
            return Err(self
                .ambiguous(first, "abs(…)*…*abs(…)", "abs(…*abs(…)*…)")
                .with_hint("write `abs(...)` or `\\left|...\\right|`"));
        }
        let could_open = bar == '|' && self.starts_operand();
        self.at.bars = Bars { is_juxtaposed: false, doubtful: could_open.then_some(start).or(outer.doubtful), ..outer };
        self.magnitude(start, contents, bar == '‖')
    }

    /// Whether a square bracket here holds the indices of this operand, and not a factor.
    pub(super) fn at_indices(&self, operand: &Expr) -> bool {
        let is_plain = self.next().is_some_and(|next| !next.look.is_sized) && !self.is_spaced();
        let Some(inside) = self.ahead(Bracket::Square).filter(|_| is_plain) else { return false };
        let name = |position| spelling::spell(inside, position).map(|name| name.text());
        let is_list = inside.iter().any(|node| node.is_one_of(",:") || matches!(node.kind, Kind::Dots))
            || inside.iter().all(Node::is_digit)
            || name(0).is_some_and(|name| self.is_bound(&name) || self.scope.names.ranges.contains_key(&name));
        let is_value = |position| {
            let is_symbol = |name: &str| self.scope.meaning(name).is_some_and(Meaning::is_symbol);
            name(position).is_some_and(|name| !self.is_bound(&name) && is_symbol(&name))
        };
        let is_sum = inside.iter().any(|node| node.is_one_of("+-"));
        let may_be_list = is_list || !is_sum || self.style == Style::Plain && !(0..inside.len()).any(is_value);
        match operand {
            Expr::Name(name) if self.is_bound(name) => may_be_list,
            Expr::Name(name) => match self.scope.meaning(name) {
                Some(Meaning::Value { indexed: false }) => may_be_list,
                Some(Meaning::Value { .. } | Meaning::Field) => true,
                Some(_) => is_list,
                None => name != "pi",
            },
            Expr::Call(name, _) if functions::is_canonical(name) => is_list,
            Expr::Number(_) => is_list,
            _ => may_be_list,
        }
    }
}

/// One row or one column is a vector.
pub(super) fn matrix_or_vector(rows: Vec<Vec<Expr>>) -> Expr {
    match rows.len() == 1 || rows.iter().all(|row| row.len() == 1) {
        true => Expr::Array(rows.into_iter().flatten().collect()),
        false => Expr::Array(rows.into_iter().map(Expr::Array).collect()),
    }
}
