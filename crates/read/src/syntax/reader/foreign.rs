//! What SymPy, Maple, Mathematica and Maxima print for derivatives, matrices and the like.

use anholon_statement::expr::{Expr, Relation};
use anholon_statement::limits::DERIVATIVE_ORDER;

use super::bracket::matrix_or_vector;
use super::derivative::{Derivative, Mark};
use super::{Reader, power, quotient};
use crate::syntax::diagnostic::Result;
use crate::syntax::surface::{self, Bracket, Node};
use crate::syntax::{spelling, tree};

const RELATIONS: [(&str, Relation); 6] = [
    ("Eq", Relation::Equal),
    ("Ne", Relation::NotEqual),
    ("Lt", Relation::Less),
    ("Le", Relation::AtMost),
    ("Gt", Relation::Greater),
    ("Ge", Relation::AtLeast),
];

pub(super) fn is_constructor(name: &str) -> bool {
    ["Subs", "Symbol", "eval", "matrix", "ImmutableMatrix", "Array", "Integer", "Times", "Plus"].contains(&name)
        || RELATIONS.iter().any(|(own, _)| *own == name)
}

/// The operator that papers or Mathematica call this.
pub(super) fn operator(name: &str) -> Option<&'static str> {
    Some(match name {
        "tr" | "Tr" | "Trace" => "trace",
        "Transpose" => "transpose",
        "Cross" => "cross",
        "Norm" => "norm",
        "DiagonalMatrix" => "diag",
        "determinant" | "Determinant" => "det",
        "KroneckerDelta" => "kronecker",
        _ => return None,
    })
}

impl Reader<'_> {
    /// What follows the name of a foreign function.
    pub(super) fn foreign(&mut self, name: &str, start: usize) -> Result<Expr> {
        match name {
            "D" | "Diff" | "Derivative" => return self.derivative_call(start, name),
            "Subs" => return self.sympy_subs(start),
            "Symbol" => {
                let is_quote = |node: &Node| node.is_one_of("\"'");
                return match self.ahead(Bracket::Round) {
                    Some([open, name @ .., close])
                        if is_quote(open) && is_quote(close) && spelling::whole(name).is_some() =>
                    {
                        let symbol = self.within(name, Self::operand)?;
                        self.at.position += 1;
                        Ok(symbol)
                    }
                    _ => Err(self.error(start, "this form of `Symbol` is not read")),
                };
            }
            _ => {}
        }
        let arguments = self.inside(Self::list)?;
        let relation = RELATIONS.iter().find(|(own, _)| *own == name);
        let cells = |row: &Expr| if let Expr::Array(cells) = row { cells.clone() } else { vec![row.clone()] };
        match (name, arguments.as_slice()) {
            ("Rational", [above, below]) => Ok(quotient(above.clone(), below.clone())),
            ("Power", [base, exponent]) => Ok(power(base.clone(), exponent.clone())),
            ("Integer", [number]) | ("Array", [number @ Expr::Array(_)]) => Ok(number.clone()),
            ("Times", [_, _, ..]) => Ok(Expr::Product(arguments)),
            ("Plus", [_, _, ..]) => Ok(Expr::Sum(arguments)),
            ("eval" | "at", [body, point]) => self.substituted(start, body.clone(), vec![point.clone()]),
            (_, [left, right]) if let Some((_, relation)) = relation => {
                Ok(Expr::relation(*relation, left.clone(), right.clone()))
            }
            ("matrix", [Expr::Array(first), ..]) if !matches!(first.first(), Some(Expr::Array(_))) => {
                Ok(matrix_or_vector(arguments.iter().map(cells).collect()))
            }
            (
                "Matrix" | "Vector" | "matrix" | "ImmutableMatrix",
                [Expr::Array(items)]
                | [Expr::Number(_), Expr::Array(items)]
                | [Expr::Number(_), Expr::Number(_), Expr::Array(items)],
            ) => {
                let rows: Vec<Vec<Expr>> = items.iter().map(cells).collect();
                // SymPy's `Matrix(2, 2, [a, b, c, d])` lists the entries by rows.
                match arguments.get(1).and_then(tree::integer).filter(|_| rows.iter().all(|row| row.len() == 1)) {
                    Some(width @ 2..) => {
                        Ok(matrix_or_vector(items.chunks(width as usize).map(<[_]>::to_vec).collect()))
                    }
                    _ => Ok(matrix_or_vector(rows)),
                }
            }
            _ => Err(self.error(start, format!("this form of `{name}` is not read"))),
        }
    }

    /// Maxima quotes a derivative that it has not evaluated: `'diff(f, x, 1)`.
    pub(super) fn at_quoted_function(&self) -> bool {
        self.spell(self.at.position + 1).is_some_and(|name| matches!(name.text().as_str(), "diff" | "at"))
    }

    /// `diff(f, x, 2)`, `Derivative(f, (x, 2))`, `D[f, {x, 2}]` or `Derivative[2, 0][f][x, y]`.
    pub(super) fn derivative_call(&mut self, start: usize, name: &str) -> Result<Expr> {
        if name == "Derivative" && self.at_open(Bracket::Square) {
            return self.derivative_by_orders(start);
        }
        let evaluations = self.evaluations;
        let (operand, written) = self.inside(|reader| {
            let operand = reader.sum()?;
            let outer = std::mem::replace(&mut reader.in_variables, true);
            let variables = if reader.eat_sign(',') { reader.list()? } else { Vec::new() };
            reader.in_variables = outer;
            Ok((operand, variables))
        })?;
        let spread = |variable| match variable {
            Expr::Array(pair) if matches!(pair.as_slice(), [_, Expr::Number(_)]) => pair,
            other => vec![other],
        };
        let variables: Vec<Expr> = written.into_iter().flat_map(spread).collect();
        if variables.is_empty() {
            return Err(self.error(start, "this derivative names no variable").with_hint("as in `diff(f, x)`"));
        }
        self.derivative(Derivative { start, mark: Mark::Call, variables, evaluations }, operand)
    }

    fn derivative_by_orders(&mut self, start: usize) -> Result<Expr> {
        let orders = self.ahead(Bracket::Square).and_then(numbers).unwrap_or_default();
        self.at.position += 1;
        let function = self.bracketed_names().filter(|names| names.len() == 1).unwrap_or_default().concat();
        self.at.position = self.at.row.len().min(self.at.position + 1);
        let slots = orders.iter().enumerate().flat_map(|(slot, order)| vec![slot + 1; *order]);
        match self.usual_arguments(&function).map_or(1, <[_]>::len) == orders.len() {
            true => self.in_numbered_slots(start, &function, slots.collect()),
            false => Err(self.error(start, "expected one order for each argument of an arbitrary function")),
        }
    }

    /// The derivative of a function in its arguments of these numbers, or of a coordinate in the time.
    fn in_numbered_slots(&mut self, start: usize, function: &str, slots: Vec<usize>) -> Result<Expr> {
        let usual = self.usual_arguments(function);
        let variable = |slot: &usize| Some(Expr::name(usual?.get(slot.checked_sub(1)?)?));
        let derivative = match slots.iter().map(variable).collect::<Option<Vec<_>>>() {
            Some(variables) if !variables.is_empty() => {
                Some(self.applied_derivative(start, function, variables, true)?)
            }
            _ if slots.iter().all(|slot| *slot == 1) => self.at_time(start, function, slots.len())?,
            _ => None,
        };
        derivative.ok_or_else(|| self.error(start, "expected an arbitrary function, and the numbers of its arguments"))
    }

    /// Maple's `D(f)(x)`, `D[1,2](f)(x, y)` or `(D@@2)(f)(x)`, if one comes next.
    pub(super) fn maple_derivative(&mut self) -> Result<Option<Expr>> {
        let start = self.at.position;
        let operator =
            applied_operator(&self.at.row[start.min(self.at.row.len())..]).filter(|_| !self.is_declared("D"));
        let Some((function, slots, length)) = operator.filter(|(function, ..)| self.is_declared(function)) else {
            return Ok(None);
        };
        self.at.position += length;
        self.in_numbered_slots(start, &function, slots).map(Some)
    }
}

fn numbers(row: &[Node]) -> Option<Vec<usize>> {
    surface::items(row)
        .map(|item| surface::skeleton(item).parse().ok().filter(|number| *number <= DERIVATIVE_ORDER))
        .collect()
}

/// The function, the numbers of the arguments, and the nodes that they take.
fn applied_operator(row: &[Node]) -> Option<(String, Vec<usize>, usize)> {
    let first = row.first()?;
    let (mut slots, length) = match first.inside(Bracket::Round) {
        Some(inside) if let Some((function, slots, length)) = applied_operator(inside) => {
            return (length == inside.len()).then_some((function, slots, 1));
        }
        Some(inside @ [_, at, ..]) if at.is_sign('@') => {
            (vec![1; order(surface::skeleton(inside).strip_prefix("D@@")?)?], 1)
        }
        None if first.is_sign('`') => {
            let written = surface::skeleton(row.get(..5)?);
            (vec![1; order(written.strip_prefix("`@@`(D,")?.strip_suffix(')')?)?], 5)
        }
        None if first.is_letter('D') || first.is_word("D") => match row.get(1)?.inside(Bracket::Square) {
            Some(inside) => (numbers(inside)?, 2),
            None => (vec![1], 1),
        },
        _ => return None,
    };
    let operand = row.get(length)?.inside(Bracket::Round)?;
    let function = match applied_operator(operand).filter(|(.., length)| *length == operand.len()) {
        Some((function, inner, _)) => {
            slots.extend(inner);
            function
        }
        None => spelling::whole(operand)?.text(),
    };
    Some((function, slots, length + 1))
}

fn order(text: &str) -> Option<usize> {
    text.parse().ok().filter(|order| (1..=DERIVATIVE_ORDER).contains(order))
}
