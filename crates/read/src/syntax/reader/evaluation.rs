//! A formula at a point: `\left. f \right|_{x=0}`, SymPy's `Subs`, Maple's `eval` and Maxima's `at`.

use anholon_statement::expr::{Expr, Relation};
use anholon_statement::parse::gather;

use super::{Reader, equation};
use crate::syntax::diagnostic::Result;
use crate::syntax::surface::{self, Bracket, Kind, Node};
use crate::syntax::{spelling, tree};

impl<'a> Reader<'a> {
    /// Whether `|_{x=0}` comes next.
    pub(super) fn at_evaluation_bar(&self) -> bool {
        let position = self.at.position;
        self.at_sign('|')
            && self.is(position + 1, |next| next.is_sign('_'))
            && self.is(position + 2, |point| point.argument().iter().any(Node::is_relation))
    }

    /// The sum of these terms, at the point after a bar if one follows. Such a bar does not say how far back it reaches.
    pub(super) fn evaluated(&mut self, start: usize, terms: Vec<Expr>) -> Result<Expr> {
        let sum = gather(terms, Expr::Sum);
        if !self.at_evaluation_bar() {
            return Ok(sum);
        }
        let is_bracketed = self.at.position == start + 1;
        self.at.position += 2;
        let changes = self.argument(Self::list)?;
        match matches!(sum, Expr::Sum(_) | Expr::Product(_) | Expr::Negate(_)) && !is_bracketed {
            true => Err(self
                .error(start, "this bar may reach over all before it, or over one factor")
                .with_hint("write `\\left. ... \\right|` around what it means")),
            false => self.substituted(start, sum, changes),
        }
    }

    /// `\left. body \right|_{x=0}`.
    pub(super) fn evaluation(&mut self, body: &'a [Node]) -> Result<Expr> {
        let start = self.at.position;
        let mut point = self.node(start + 2).map_or(&[][..], Node::argument);
        while let [only] = point
            && let Some(inside) = only.inside(Bracket::Group)
        {
            point = inside;
        }
        let split = |change: &'a [Node]| {
            let sign = change.iter().position(|node| matches!(node.kind, Kind::Relation(Relation::Equal)))?;
            Some((&change[..sign], &change[sign + 1..]))
        };
        let changes: Option<Vec<_>> = surface::items(point).map(split).collect();
        let changes = changes
            .ok_or_else(|| self.error_here("expected a point after this bar").with_hint("as in `\\right|_{x=0}`"))?;
        self.at_point(start, 3, body, &changes)
    }

    /// `Subs(body, x, 0)` or `Subs(body, (x, y), (0, 1))`.
    pub(super) fn sympy_subs(&mut self, start: usize) -> Result<Expr> {
        let parts: Vec<_> = self.ahead(Bracket::Round).into_iter().flat_map(surface::items).collect();
        let tuple = |part: &'a [Node]| match part {
            [only] if let Some(inside) = only.inside(Bracket::Round).or(only.inside(Bracket::Square)) => {
                surface::items(inside).filter(|item| !item.is_empty()).collect()
            }
            _ => vec![part],
        };
        match parts.as_slice() {
            [body, variables, values] if tuple(variables).len() == tuple(values).len() => {
                self.at_point(start, 1, body, &std::iter::zip(tuple(variables), tuple(values)).collect::<Vec<_>>())
            }
            _ => Err(self.error(start, "this form of `Subs` is not read")),
        }
    }

    /// The body with a value for each variable, which take this many nodes. A variable that is not declared is a dummy.
    fn at_point(
        &mut self,
        start: usize,
        length: usize,
        body: &'a [Node],
        changes: &[(&'a [Node], &'a [Node])],
    ) -> Result<Expr> {
        let (mut dummies, mut declared) = (Vec::new(), Vec::new());
        for (variable, value) in changes {
            let value = self.within(value, Self::sum)?;
            let name = spelling::whole(variable).map(|name| name.text());
            match name.filter(|name| !self.is_declared(name) && self.array_named(name).is_none() && !self.is_time(name))
            {
                Some(dummy) => dummies.push((dummy, value)),
                None => declared.push(equation(self.within(variable, Self::sum)?, value)),
            }
        }
        let outer = (self.bound.len(), self.dummies.len());
        for (dummy, _) in &dummies {
            self.bind(dummy)?;
            self.dummies.push(dummy.clone());
        }
        let body = self.within(body, Self::sum)?;
        self.bound.truncate(outer.0);
        self.dummies.truncate(outer.1);
        self.at.position += length;
        if dummies.is_empty() {
            return self.substituted(start, body, declared);
        }
        let body = if declared.is_empty() { body } else { self.substituted(start, body, declared)? };
        // A dummy takes its value by replacement, so nothing may be differentiated or replaced after that.
        let is_open = |part: &Expr| match part {
            Expr::Call(name, parts)
                if matches!(name.as_str(), "diff" | "subs" | "time_derivative" | "sum" | "table") =>
            {
                let inner = if name == "subs" { &parts[..parts.len().min(1)] } else { parts };
                inner.iter().any(|part| dummies.iter().any(|(dummy, _)| part.mentions(dummy)))
            }
            _ => false,
        };
        let size = |formula: &Expr| formula.to_string().len();
        let value = |name: &str| dummies.iter().find(|(dummy, _)| dummy == name).map(|(_, value)| value.clone());
        let growth =
            dummies.iter().map(|(dummy, value)| body.to_string().matches(dummy).count() * size(value)).sum::<usize>();
        match dummies
            .iter()
            .find(|(dummy, _)| !body.mentions(dummy) || tree::contains(&body, &is_open) || growth > 8 * self.text.len())
        {
            Some((dummy, _)) => {
                Err(self.error(start, format!("`{dummy}` is not declared")).with_hint("declare it under [symbols]"))
            }
            None => Ok(tree::replace(&body, &value)),
        }
    }

    /// Each change is an equation, or a list of them.
    pub(super) fn substituted(&self, start: usize, body: Expr, changes: Vec<Expr>) -> Result<Expr> {
        let flat =
            changes.into_iter().flat_map(|change| if let Expr::Array(items) = change { items } else { vec![change] });
        let changes: Vec<Expr> = flat.collect();
        let is_time = |change: &Expr| {
            change.children().first().and_then(|left| tree::bound_name(left)).is_some_and(|name| self.is_time(name))
        };
        if changes.iter().any(is_time) && self.is_moving(&body) {
            return Err(self
                .error(start, "a coordinate has no value at a given time")
                .with_hint("declare a symbol for that value"));
        }
        Ok(Expr::call("subs", [vec![body], changes].concat()))
    }
}
