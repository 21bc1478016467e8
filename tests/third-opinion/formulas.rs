//! Unrolls a statement's formulas, and the theories' definitions, into the graph. Each component is worked out from
//! its own formula, whatever symmetry its definition states.

use std::collections::HashMap;
use std::rc::Rc;

use anholon::standalone::Expr;
use anholon_theories::{Definition, Definitions, Scope as Author};
use rug::Rational;

use crate::Stop;
use crate::arrays::{Array, Axis, tuples};
use crate::clauses::Needs;
use crate::graph::{Functions, Graph, Id, Node, Symbol};
use crate::witnesses::Witnesses;

#[derive(Clone, Default)]
pub struct Scope<'a> {
    pub in_theory: bool,
    locals: Vec<(&'a str, Rc<Array>)>,
}

impl<'a> Scope<'a> {
    pub const THEORY: Self = Self { in_theory: true, locals: Vec::new() };

    pub fn depth(&self) -> usize {
        self.locals.len()
    }

    pub fn local(&self, name: &str) -> Option<&Array> {
        self.locals.iter().rfind(|local| local.0 == name).map(|local| &*local.1)
    }

    pub fn with(&self, binders: &'a [Expr], values: impl IntoIterator<Item = Array>) -> Self {
        let bound = binders.iter().map(bound_name).zip(values.into_iter().map(Rc::new));
        Self { in_theory: self.in_theory, locals: self.locals.iter().cloned().chain(bound).collect() }
    }
}

fn bound_name(binder: &Expr) -> &str {
    let (Expr::Name(name) | Expr::In(name, _)) = binder else { panic!("{binder}") };
    name
}

fn occurs(part: &Expr, formula: &Expr) -> bool {
    part == formula || formula.parts().any(|own| occurs(part, own))
}

/// A definition's body, its arguments, and the indices of a component, or none for what the whole of it needs.
pub type Key = (*const Expr, Vec<Rc<Array>>, Option<Vec<i64>>);

/// One variant of a statement.
#[derive(Default)]
pub struct World<'a> {
    pub graph: Graph,
    pub symbols: HashMap<String, Symbol>,
    pub lists: HashMap<&'a str, Vec<Symbol>>,
    /// A formula with no special property for each arbitrary function.
    pub generic: Functions,
    pub generic_instances: HashMap<Id, Id>,
    pub system: HashMap<&'a str, &'a Expr>,
    pub witnesses: Witnesses<'a>,
    pub user: Definitions<'a>,
    /// The variant's own definitions of the theories' quantities.
    pub overrides: Definitions<'a>,
    pub memo: HashMap<Key, (Array, Needs)>,
    /// What the formula in hand has needed so far.
    pub needs: Needs,
}

impl<'a> World<'a> {
    /// The definition that a formula names, and the scope of its body. The obligations of the whole are met.
    pub fn enter(&mut self, formula: &'a Expr, scope: &Scope<'a>) -> Option<(Definition<'a>, Scope<'a>)> {
        let ((name, arguments), is_bare) = (formula.as_call()?, matches!(formula, Expr::Name(_)));
        let is_declared = self.generic.contains_key(name) || is_bare && self.symbols.contains_key(name);
        if is_bare && scope.local(name).is_some() || is_declared && !scope.in_theory {
            return None;
        }
        let own = self.user.get(name).filter(|own| !scope.in_theory && (is_bare || !own.parameters.is_empty()));
        let built_in = anholon_theories::definition(name).filter(|_| own.is_none());
        let definition = *own.or(self.overrides.get(name)).or(built_in)?;
        if let Some(space) = built_in.and_then(|own| own.clauses?.on).filter(|_| !scope.in_theory) {
            self.needs.spaces.insert(space);
        }
        let inner = Scope { in_theory: definition.scope == Author::Theory, locals: Vec::new() };
        let inner = inner.with(definition.parameters, self.all(arguments, scope));
        self.stored(definition, &inner, None);
        Some((definition, inner))
    }

    /// One component of a definition, or all of one that has no index.
    fn stored(&mut self, definition: Definition<'a>, inner: &Scope<'a>, index: Option<&[i64]>) -> Array {
        let arguments = inner.locals.iter().map(|own| own.1.clone()).collect();
        let key = (&raw const *definition.body, arguments, index.map(<[_]>::to_vec));
        if !self.memo.contains_key(&key) {
            let new = self.apart(|world| {
                let scope = world.at(inner, definition.indices, index.unwrap_or_default());
                world.meet(&definition, &scope, index.is_some());
                if index.is_some() { world.evaluate(definition.body, &scope) } else { world.graph.integer(0).into() }
            });
            self.witnesses.note(&key);
            self.memo.insert(key.clone(), new);
        }
        let (value, needs) = &self.memo[&key];
        self.needs.add(needs);
        value.clone()
    }

    fn at(&mut self, scope: &Scope<'a>, binders: &'a [Expr], index: &[i64]) -> Scope<'a> {
        scope.with(binders, index.iter().map(|&number| self.graph.integer(number).into()))
    }

    /// The axes of a formula, without evaluating the components of an indexed definition.
    fn shape(&mut self, formula: &'a Expr, scope: &Scope<'a>) -> Vec<Axis> {
        match self.enter(formula, scope).filter(|own| !own.0.indices.is_empty()) {
            Some((definition, inner)) => self.ranges(definition.indices, definition.body, &inner),
            None => self.evaluate(formula, scope).axes,
        }
    }

    fn ranges(&mut self, binders: &'a [Expr], body: &'a Expr, scope: &Scope<'a>) -> Vec<Axis> {
        let range = |binder: &'a Expr| match binder {
            Expr::In(_, range) => self.shape(range, scope).swap_remove(0),
            _ => {
                let slots = self.slots(body, bound_name(binder), binders.iter().map(bound_name).collect(), scope);
                let shared = |a: Axis, b: Axis| Axis {
                    range: a.range.start.max(b.range.start)..a.range.end.min(b.range.end),
                    ..a
                };
                slots.into_iter().reduce(shared).unwrap()
            }
        };
        binders.iter().map(range).collect()
    }

    /// The axes whose slots an index fills.
    fn slots(&mut self, formula: &'a Expr, index: &str, mut unbound: Vec<&'a str>, scope: &Scope<'a>) -> Vec<Axis> {
        let mut all = Vec::new();
        match formula {
            Expr::Index(base, indices) if !unbound.iter().any(|name| base.mentions(name)) => {
                let filled = (0..indices.len()).filter(|&slot| indices[slot] == Expr::name(index));
                all.extend(filled.map(|slot| self.shape(base, scope).swap_remove(slot)));
            }
            Expr::Call(name, parts) if name == "sum" || name == "table" => {
                let inner = parts[..parts.len() - 1].iter().map(bound_name);
                if inner.clone().any(|name| name == index) {
                    return all;
                }
                unbound.extend(inner);
            }
            _ => {}
        }
        all.extend(formula.parts().flat_map(|part| self.slots(part, index, unbound.clone(), scope)));
        all
    }

    /// The axes that the binders run over, and the body at each of their values.
    pub fn each(&mut self, parts: &'a [Expr], scope: &Scope<'a>) -> (Vec<Axis>, Vec<Array>) {
        let (body, binders) = parts.split_last().unwrap();
        let axes = self.ranges(binders, body, scope);
        let mut scopes = Vec::new();
        for index in tuples(&axes) {
            let value = |(binder, number): (&'a Expr, i64)| match binder {
                Expr::In(name, list)
                    if let Expr::Array(entries) = &**list
                        && !scope.in_theory
                        && !occurs(&Expr::Index(list.clone(), vec![Expr::name(name)]), body) =>
                {
                    self.evaluate(&entries[number as usize - 1], scope)
                }
                _ => self.graph.integer(number).into(),
            };
            scopes.push(scope.with(binders, binders.iter().zip(index).map(value)));
        }
        (axes, scopes.iter().map(|scope| self.evaluate(body, scope)).collect())
    }

    /// The part of an axis that an index picks, and whether the axis stays.
    pub fn pick(&mut self, axis: &Axis, index: &'a Expr, scope: &Scope<'a>) -> (Axis, bool) {
        if *index == Expr::All {
            return (axis.clone(), true);
        }
        let value = self.evaluate(index, scope);
        let variables = if axis.variables.is_empty() { &self.lists["state"] } else { &axis.variables };
        let first = value.items.first().map_or(axis.range.start, |&id| match self.graph.as_symbol(id) {
            Some(symbol) => 1 + variables.iter().position(|&own| own == symbol).unwrap() as i64,
            None => self.graph.as_number(id).unwrap().to_f64() as i64,
        });
        (Axis { range: first..first + value.items.len() as i64, ..axis.clone() }, !value.axes.is_empty())
    }

    fn index(&mut self, base: &'a Expr, indices: &'a [Expr], scope: &Scope<'a>) -> Array {
        let axes = self.shape(base, scope);
        let picks: Vec<_> = axes.iter().zip(indices).map(|(axis, index)| self.pick(axis, index, scope)).collect();
        let wanted = tuples(picks.iter().map(|pick| &pick.0));
        let items = match self.enter(base, scope).filter(|own| !own.0.indices.is_empty()) {
            Some((definition, inner)) => {
                wanted.iter().map(|at| self.stored(definition, &inner, Some(at)).items[0]).collect()
            }
            None => {
                let step =
                    |place, (axis, index): (&Axis, &i64)| place * axis.length() + (index - axis.range.start) as usize;
                let whole = self.evaluate(base, scope);
                wanted.iter().map(|at| whole.items[axes.iter().zip(at).fold(0, step)]).collect()
            }
        };
        Array { axes: picks.into_iter().filter(|pick| pick.1).map(|pick| pick.0).collect(), items }
    }

    pub fn all(&mut self, formulas: &'a [Expr], scope: &Scope<'a>) -> Vec<Array> {
        formulas.iter().map(|formula| self.evaluate(formula, scope)).collect()
    }

    pub fn scalar(&mut self, formula: &'a Expr, scope: &Scope<'a>) -> Id {
        self.evaluate(formula, scope).items[0]
    }

    pub fn count(&mut self, formula: &'a Expr, scope: &Scope<'a>) -> i64 {
        let id = self.scalar(formula, scope);
        let plain = self.graph.as_number(id).map(Rational::to_f64);
        plain.unwrap_or_else(|| self.generic_value(id).to_f64()).round() as i64
    }

    pub fn evaluate(&mut self, formula: &'a Expr, scope: &Scope<'a>) -> Array {
        if let Some((definition, inner)) = self.enter(formula, scope) {
            let axes = self.ranges(definition.indices, definition.body, &inner);
            let mut parts: Vec<_> =
                tuples(&axes).iter().map(|index| self.stored(definition, &inner, Some(index))).collect();
            return if axes.is_empty() { parts.swap_remove(0) } else { self.stack(axes, parts) };
        }
        match formula {
            Expr::Number(size) => self.graph.add(Node::Number(size.to_string().parse::<Rational>().unwrap())).into(),
            Expr::Name(name) if let Some(value) = scope.local(name) => value.clone(),
            Expr::Name(name) if let Some(&symbol) = self.symbols.get(name) => {
                self.graph.add(Node::Symbol(symbol)).into()
            }
            Expr::Name(name) if name.starts_with('_') => {
                let symbol = self.graph.symbol(name);
                self.graph.add(Node::Symbol(symbol)).into()
            }
            Expr::Name(name) => {
                let usual = self.generic.get(name).map(|function| function.0.clone()).unwrap_or_default();
                let usual = usual.into_iter().map(|symbol| self.graph.add(Node::Symbol(symbol))).collect();
                self.graph.add(Node::Call(name.clone(), usual)).into()
            }
            Expr::Call(name, parts) => self.call(name, parts, scope),
            Expr::Index(base, indices) => self.index(base, indices, scope),
            Expr::Negate(a) => self.evaluate(a, scope).map(|item| self.times(-1, item)),
            Expr::Sum(terms) => {
                let terms = self.all(terms, scope);
                self.sum(terms)
            }
            Expr::Product(factors) => self.all(factors, scope).into_iter().reduce(|a, b| self.product(&a, &b)).unwrap(),
            Expr::Quotient(top, bottom) => {
                let (top, bottom) =
                    (self.evaluate(top, scope), self.evaluate(bottom, scope).map(|id| self.reciprocal(id)));
                self.product(&top, &bottom)
            }
            Expr::Power(base, exponent) => match (self.evaluate(base, scope), self.scalar(exponent, scope)) {
                (matrix, _) if matrix.axes.len() == 2 => self.inverse(&matrix),
                (base, exponent) => base.map(|base| self.graph.add(Node::Call("pow".into(), vec![base, exponent]))),
            },
            Expr::Array(items) => {
                let items = self.all(items, scope);
                self.stack(vec![Axis::plain(items.len())], items)
            }
            Expr::Range(first, last) => {
                let range = self.count(first, scope)..self.count(last, scope) + 1;
                Array {
                    items: range.clone().map(|index| self.graph.integer(index)).collect(),
                    axes: vec![Axis::over(range)],
                }
            }
            _ => Stop::unknown(&formula.to_string()),
        }
    }
}
