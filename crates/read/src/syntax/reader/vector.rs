//! Vectors and matrices as papers print them: `u \times v`, `u \cdot v`, `\|u\|`, `p^T M p`.

use anholon_statement::expr::Expr;
use anholon_statement::parse::gather;

use super::{Reader, indexed, power, times};
use crate::syntax::diagnostic::{Diagnostic, Result};
use crate::syntax::surface::{self, Kind};
use crate::syntax::tree;

/// A factor, with the sign before it: `*` if there is none.
pub(super) struct Factor {
    pub sign: char,
    pub value: Expr,
}

impl Reader<'_> {
    pub(super) fn rank(&self, formula: &Expr) -> usize {
        self.scope.names.rank(formula, &|name| self.is_bound(name))
    }

    /// The sign of multiplication that comes next. Programs write a point for the product of two arrays.
    pub(super) fn product_sign(&self, last: &Expr) -> Option<char> {
        match self.next()?.sign()? {
            '.' if !self.is_latex() && self.rank(last) > 0 => Some('·'),
            sign => "*·×∧".contains(sign).then_some(sign),
        }
    }

    /// Juxtaposition binds most tightly, then `\wedge` and `\times`, then `\cdot`. Beside a scalar or a matrix,
    /// `\times` and `\cdot` are the ordinary product.
    pub(super) fn multiplied(&self, start: usize, factors: Vec<Factor>) -> Result<Expr> {
        if factors.iter().all(|factor| factor.sign == '*' && self.row_vector(&factor.value).is_none()) {
            return Ok(gather(factors.into_iter().map(|factor| factor.value).collect(), Expr::Product));
        }
        let mut runs: Vec<(char, Vec<Expr>)> = Vec::new();
        for Factor { sign, value } in factors {
            match runs.last_mut() {
                Some((_, run)) if sign == '*' => run.push(value),
                _ => runs.push((sign, vec![value])),
            }
        }
        let mut sides: Vec<(char, Vec<Expr>, usize)> = Vec::new();
        // The signs between a vector and a scalar or a matrix, which may have been meant for the vector after that.
        let mut passed = String::new();
        for (sign, run) in runs {
            let rank = self.rank(&self.with_rows(start, run.clone())?);
            match sides.last_mut() {
                Some((_, left, own))
                    if sign != '∧'
                        && (*own != 1
                            || rank != 1
                            || left.last().is_some_and(|last| self.row_vector(last).is_some())) =>
                {
                    passed.extend((*own == 1 && rank != 1).then_some(sign));
                    *own = if *own * rank == 0 { *own + rank } else { *own + rank - 2 };
                    left.extend(run);
                }
                _ if passed.contains(|earlier| earlier != sign) => return Err(self.unordered(start)),
                _ => sides.push((sign, run, rank)),
            }
        }
        let signs: String = sides.iter().skip(1).map(|(sign, ..)| sign).collect();
        if signs.contains("××") || signs.matches('·').count() > 1 || sides.len() > 16 {
            return Err(self.unordered(start));
        }
        let mut dotted: Vec<Expr> = Vec::new();
        for (sign, run, _) in sides {
            let right = self.with_rows(start, run)?;
            let joined = match dotted.pop_if(|_| sign != '·') {
                Some(left) => self.built_in(start, if sign == '×' { "cross" } else { "wedge" }, [left, right])?,
                None => right,
            };
            dotted.push(joined);
        }
        if dotted.len() == 2 { self.euclidean(start, "dot", dotted) } else { Ok(gather(dotted, Expr::Product)) }
    }

    fn unordered(&self, start: usize) -> Diagnostic {
        self.error(start, "this does not say which product comes first").with_hint("add brackets")
    }

    /// `dot` or `norm`. They know no metric, which a product of two vectors may well mean.
    pub(super) fn euclidean(&self, start: usize, name: &str, vectors: Vec<Expr>) -> Result<Expr> {
        let is_field =
            |part: &Expr| self.is_frame_field(part) || matches!(part.as_call(), Some(("partial" | "exterior", _)));
        if vectors.iter().any(|vector| tree::contains(vector, &is_field)) || self.scope.names.metric.is_some() {
            return Err(self
                .error(start, "this may be Euclidean, or may be taken with the metric")
                .with_hint(format!("write `{name}(...)` for the first, and the metric for the second")));
        }
        self.built_in(start, name, vectors)
    }

    /// The vector that this is the transpose of.
    fn row_vector<'e>(&self, formula: &'e Expr) -> Option<&'e Expr> {
        match formula.as_call() {
            Some(("transpose", [vector])) if self.rank(vector) == 1 => Some(vector),
            _ => None,
        }
    }

    /// The product of these factors. A row takes the next vector into a number; a vector before a row is a matrix.
    fn with_rows(&self, start: usize, run: Vec<Expr>) -> Result<Expr> {
        let (mut product, mut run) = (Vec::new(), run.into_iter().peekable());
        while let Some(factor) = run.next() {
            let Some(row) = self.row_vector(&factor).cloned() else {
                product.push(factor);
                continue;
            };
            let mut after = Vec::new();
            while let Some(next) = run.next_if(|_| after.last().is_none_or(|last| self.rank(last) != 1)) {
                after.push(next);
            }
            if after.iter().any(|next| self.row_vector(next).is_some()) {
                return Err(self.error(start, "a row cannot multiply a row"));
            } else if after.last().is_some_and(|last| self.rank(last) == 1) {
                product.push(self.built_in(start, "dot", [row, gather(after, Expr::Product)])?);
                continue;
            }
            let column = product.iter().rposition(|factor| self.rank(factor) > 0);
            match column.filter(|place| self.rank(&product[*place]) == 1) {
                Some(place) => product[place] = outer_product(product[place].clone(), row),
                None => product.push(row),
            }
            product.extend(after);
        }
        Ok(gather(product, Expr::Product))
    }

    /// What the superscript here makes of the base, if it is that of a transpose.
    pub(super) fn transposed(&mut self, start: usize, base: &Expr) -> Result<Option<Expr>> {
        let Some([mark]) = self.next().map(surface::Node::argument) else { return Ok(None) };
        let is_mark = match &mark.kind {
            Kind::Command(name) => matches!(&**name, "top" | "intercal"),
            Kind::Word(word) => matches!(&**word, "T" | "t") && (self.rank(base) > 0 || !self.is_declared(word)),
            Kind::Letter('T') => self.rank(base) > 0 || !self.is_declared("T"),
            Kind::Letter('t') => self.rank(base) > 0,
            _ => false,
        };
        let is_euler = matches!(base.as_call(), Some(("exp", _))) || matches!(base, Expr::Number(_));
        let is_longer =
            !self.is_latex() && self.spell(self.at.position).is_some_and(|name| name.end > self.at.position + 1);
        if !is_mark || is_euler || is_longer {
            return Ok(None);
        }
        self.at.position += 1;
        self.built_in(start, "transpose", [base.clone()]).map(Some)
    }

    /// The square of a vector is its dot product with itself, and a power of a matrix a product of matrices.
    pub(super) fn power_of_array(&mut self, start: usize, base: Expr, exponent: Expr) -> Result<Expr> {
        let is_simple = |formula: &Expr| formula.to_string().len() < 200;
        match (tree::integer(&exponent), self.rank(&base)) {
            // The root in a length is not smooth at 0, though its square is.
            (Some(2), 0) if let Some(("norm", [vector])) = base.as_call().filter(|_| !self.is_declared("norm")) => {
                self.built_in(start, "dot", [vector.clone(), vector.clone()])
            }
            (Some(2), 1) if is_simple(&base) => {
                let is_bold = self.is(start, is_bold);
                let square = self.euclidean(start, "dot", vec![base.clone(), base.clone()])?;
                match base {
                    Expr::Name(_) if !is_bold => Err(self.ambiguous(start, square, indexed(base, vec![exponent]))),
                    _ => Ok(square),
                }
            }
            (Some(count @ 2..=4), 2) if is_simple(&base) => Ok(Expr::Product(vec![base; count as usize])),
            (_, 0) => self.power_of_function(start, base, exponent),
            _ => Ok(power(base, exponent)),
        }
    }

    /// Bars around a vector are its length, and around a matrix its determinant.
    pub(super) fn magnitude(&self, start: usize, contents: Expr, is_double: bool) -> Result<Expr> {
        match (self.rank(&contents), is_double) {
            (0, false) => Ok(Expr::call("abs", [contents])),
            (2, false) => Ok(Expr::call("det", [contents])),
            (0 | 1, _) => self.euclidean(start, "norm", vec![contents]),
            _ => Err(self.error(start, "this may be any of several norms")),
        }
    }
}

fn is_bold(node: &surface::Node) -> bool {
    match &node.kind {
        Kind::Accent("bf" | "vec", _) => true,
        Kind::Accent(..) | Kind::Fence(surface::Bracket::Group, _) => node.rows().into_iter().flatten().any(is_bold),
        _ => false,
    }
}

fn outer_product(column: Expr, row: Expr) -> Expr {
    let unused = (1..).map(|number| format!("i_{number}")).filter(|name| !column.mentions(name) && !row.mentions(name));
    let indices: Vec<Expr> = unused.take(2).map(Expr::Name).collect();
    let entry = times(indexed(column, vec![indices[0].clone()]), indexed(row, vec![indices[1].clone()]));
    Expr::call("table", [indices, vec![entry]].concat())
}
