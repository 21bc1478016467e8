//! Indices: those that a sum or a table binds, the summation convention, and those that stay free.

use anholon_statement::expr::{Expr, Relation};

use super::Reader;
use crate::syntax::diagnostic::Result;
use crate::syntax::spelling::NAME_LENGTH;
use crate::syntax::surface::{self, Kind, Node};
use crate::syntax::{names, tree};

/// Indices bound at one time.
const BOUND_NAMES: usize = 256;

/// The letters that are indices in a script, if the file uses them for nothing else.
#[rustfmt::skip]
const USUAL_INDICES: [&str; 19] = [
    "a", "b", "c", "d", "i", "j", "k", "l", "m", "n", "alpha", "beta", "gamma", "delta", "kappa", "lambda", "mu", "nu", "rho",
];

impl Reader<'_> {
    /// Reads a name that need not be declared.
    pub(super) fn new_name(&mut self) -> Result<String> {
        let spelling = self.spell(self.at.position).filter(|_| !self.at_sign('_'));
        let spelling = spelling.ok_or_else(|| self.error_here("expected a name"))?;
        let (start, name) = (std::mem::replace(&mut self.at.position, spelling.end), spelling.text());
        if name.len() > NAME_LENGTH {
            return Err(self.error(start, format!("past the limit of {NAME_LENGTH} characters in a name")));
        } else if names::is_reserved(&name) {
            return Err(self.error(start, format!("`{name}` is a built-in function, and cannot be another name")));
        }
        Ok(name)
    }

    pub(super) fn bind(&mut self, name: &str) -> Result<()> {
        self.bound.push(name.into());
        match self.bound.len() > BOUND_NAMES {
            true => Err(self.error_here(format!("past the limit of {BOUND_NAMES} indices"))),
            false => Ok(()),
        }
    }

    /// The index with the range that the file gives its letter, if it gives one.
    pub(super) fn ranged(&self, index: &str) -> Expr {
        let range = self.scope.names.ranges.get(index);
        range.map_or_else(|| Expr::name(index), |range| Expr::In(index.into(), range.clone().into()))
    }

    /// `c` or `c in 1..3`. It binds the index.
    pub(super) fn binder(&mut self) -> Result<Expr> {
        let name = self.new_name()?;
        let word = self.spell(self.at.position).filter(|word| word.text() == "in");
        let binder = if word.is_some() || self.at_command("in") {
            self.at.position = word.map_or(self.at.position + 1, |word| word.end);
            Expr::In(name.clone(), self.range()?.into())
        } else {
            Expr::name(&name)
        };
        self.bind(&name)?;
        Ok(binder)
    }

    /// A binder with no range takes that of its letter.
    pub(super) fn with_range(&self, binder: Expr) -> Expr {
        if let Expr::Name(index) = &binder { self.ranged(index) } else { binder }
    }

    pub(super) fn binders_and_body(&mut self) -> Result<Vec<Expr>> {
        let (outer, count, mut arguments) = (self.bound.len(), surface::items(self.at.row).count(), Vec::new());
        if count == 1 {
            return Err(self
                .error_here("expected an index and then a formula")
                .with_hint("as in `sum(c in 1..3, c^2)`"));
        }
        for _ in 1..count {
            let binder = self.binder()?;
            arguments.push(self.with_range(binder));
            if !self.eat_sign(',') {
                return Err(self.unexpected());
            }
        }
        arguments.push(self.relation()?);
        self.bound.truncate(outer);
        Ok(arguments)
    }

    /// `\sum_{c=1}^{3}` or `\sum_{a,b}`, which reaches to the end of its term.
    pub(super) fn big_sum(&mut self) -> Result<Expr> {
        let (start, outer) = (self.at.position, self.bound.len());
        self.at.position += 1;
        if !self.eat_sign('_') {
            return Err(self.error(start, "this sum does not say over what").with_hint("as in `\\sum_{c=1}^{3}`"));
        }
        let (indices, first) = self.argument(|reader| {
            let mut indices = vec![reader.new_name()?];
            while reader.eat_sign(',') {
                indices.push(reader.new_name()?);
            }
            let has_first = matches!(reader.peek(), Some(Kind::Relation(Relation::Equal)));
            reader.at.position += usize::from(has_first);
            Ok((indices, if has_first { Some(reader.sum()?) } else { None }))
        })?;
        let last = if self.eat_sign('^') { Some(self.argument(Self::sum)?) } else { None };
        if first.is_some() != last.is_some() {
            return Err(self.error(start, "this sum gives only one end of its range"));
        }
        let range = first.zip(last).map(|(first, last)| std::sync::Arc::new(Expr::Range(first.into(), last.into())));
        let mut arguments = Vec::new();
        for index in self.separated(indices) {
            self.bind(&index)?;
            arguments.push(range.clone().map_or_else(|| self.ranged(&index), |range| Expr::In(index.clone(), range)));
        }
        if arguments.len() > 1 && range.is_some_and(|range| range.to_string().len() > 64) {
            return Err(self.error(start, "this range is too long to share between indices"));
        }
        arguments.push(self.product()?);
        self.bound.truncate(outer);
        Ok(Expr::call("sum", arguments))
    }

    /// The `ij` of `\sum_{ij}` is two indices.
    fn separated(&self, indices: Vec<String>) -> Vec<String> {
        let is_letter =
            |letter: char| "ijklmn".contains(letter) || self.scope.names.ranges.contains_key(&letter.to_string());
        match indices.as_slice() {
            [word] if word.chars().all(is_letter) => word.chars().map(String::from).collect(),
            _ => indices,
        }
    }

    /// Whether this name, in a script, is an index that nothing binds.
    pub(super) fn is_free_index(&self, name: &str) -> bool {
        let names = self.scope.names;
        let is_usual = (USUAL_INDICES.contains(&name) || name == "sigma") && !names.uses_subscript(name);
        !self.is_declared(name) && (names.ranges.contains_key(name) || is_usual)
    }

    pub(super) fn note_indices<'e>(&mut self, indices: impl IntoIterator<Item = &'e Expr>) {
        let names = indices.into_iter().flat_map(tree::free_names).filter(|name| self.is_free_index(name));
        self.free.extend(names.map(String::from).collect::<Vec<_>>());
    }

    /// Counts each index that has occurred since `outer` once, as the terms of a sum or the items of a list share it.
    pub(super) fn count_once(&mut self, outer: usize) {
        for index in self.free.split_off(outer) {
            if !self.free[outer..].contains(&index) {
                self.free.push(index);
            }
        }
    }

    /// The term, summed over each index that has occurred twice in it.
    pub(super) fn contracted(&mut self, start: usize, outer: usize, term: Expr) -> Result<Expr> {
        let (names, all) = (self.scope.names, self.free.split_off(outer));
        let mut summed: Vec<&String> = Vec::new();
        for index in &all {
            if summed.contains(&index) || self.free[outer..].contains(index) {
                continue;
            }
            match all.iter().filter(|other| *other == index).count() {
                2 if names.has_summation => summed.push(index),
                3.. if names.has_summation => {
                    return Err(self
                        .error(start, format!("the index `{index}` occurs more than twice in this term"))
                        .with_hint("write the sum with `\\sum`"));
                }
                2.. if !names.ranges.contains_key(index) => {
                    return Err(self
                        .error(start, format!("the index `{index}` is repeated, and may be summed over"))
                        .with_hint("write the sum with `\\sum`, or add `summation = true` under [symbols]"));
                }
                _ => self.free.push(index.clone()),
            }
        }
        Ok(self.binding("sum", &summed, term))
    }

    /// An index that fills no slot, and has no range of its own, runs as on the other side, or over the coordinates.
    fn binding(&self, operator: &str, indices: &[&String], body: Expr) -> Expr {
        if indices.is_empty() {
            return body;
        }
        let binder = |index: &&String| {
            let fills = |part: &Expr| matches!(part, Expr::Index(_, slots) if slots.contains(&Expr::name(index)));
            match self.ranged(index) {
                Expr::Name(_) if !tree::contains(&body, &fills) => {
                    if let Some(array) = self.scope.beside.and_then(|other| first_filled(other, index)) {
                        return Expr::In((*index).clone(), array.clone().into());
                    }
                    let first = self.scope.names.first_index() as i64;
                    let last = first + self.scope.names.coordinates.len() as i64 - 1;
                    let range = Expr::Range(Expr::integer(first).into(), Expr::integer(last).into());
                    Expr::In((*index).clone(), range.into())
                }
                binder => binder,
            }
        };
        let binders: Vec<Expr> = indices.iter().map(binder).collect();
        Expr::call(operator, [binders, vec![body]].concat())
    }

    /// A whole formula or relation. A side with free indices is the array of its values, in the order that the first
    /// such side gives them.
    pub(super) fn closed_relation(&mut self) -> Result<Expr> {
        let mut order: Vec<String> = match self.scope.beside.and_then(Expr::as_call) {
            Some(("table", [binders @ .., _])) => {
                binders.iter().filter_map(tree::bound_name).map(String::from).collect()
            }
            _ => Vec::new(),
        };
        self.chain(|reader| {
            let start = reader.at.position;
            let (side, own) = (reader.range()?, std::mem::take(&mut reader.free));
            if order.is_empty() {
                order.clone_from(&own);
            }
            if own.is_empty() {
                return Ok(side);
            } else if own.len() != order.len() || !own.iter().all(|index| order.contains(index)) {
                let (own, order) = (own.join(", "), order.join(", "));
                return Err(reader.error(start, format!("this side has the free indices {own}, and the other {order}")));
            }
            Ok(reader.binding("table", &order.iter().collect::<Vec<_>>(), side))
        })
    }

    /// The name of the index that this node is, if it is a letter.
    pub(super) fn letter(node: &Node) -> Option<String> {
        matches!(node.kind, Kind::Letter(_) | Kind::Word(_)).then(|| surface::skeleton(std::slice::from_ref(node)))
    }
}

/// A named array whose first slot the index fills.
fn first_filled<'e>(formula: &'e Expr, index: &str) -> Option<&'e Expr> {
    match formula {
        Expr::Index(array, slots) if matches!(**array, Expr::Name(_)) && slots.first() == Some(&Expr::name(index)) => {
            Some(array)
        }
        _ => formula.parts().find_map(|part| first_filled(part, index)),
    }
}
