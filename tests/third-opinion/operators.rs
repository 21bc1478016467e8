//! The operators of the formula language, and those of the theories.

use std::collections::HashMap;

use anholon::standalone::Expr;

use crate::Stop;
use crate::arrays::{Array, Axis};
use crate::formulas::{Scope, World};
use crate::graph::{Functions, Id, Node, Symbol, Symbols};

const ELEMENTARY: [&str; 11] = ["pi", "sin", "cos", "exp", "log", "sqrt", "abs", "sign", "asin", "atan", "atan2"];

impl<'a> World<'a> {
    /// A derivative or a `subs` in a bound name that the formula holds acts before the name's value goes in.
    pub fn call(&mut self, name: &'a str, parts: &'a [Expr], scope: &Scope<'a>) -> Array {
        let (mut inner, mut values) = (scope.clone(), Vec::new());
        for part in parts.iter().skip(1).filter(|_| !scope.in_theory && ["diff", "subs"].contains(&name)) {
            let variable = if let Expr::Relation(_, old, _) = part { &**old } else { part };
            let Expr::Name(bound) = variable else { continue };
            let Some(value) = scope.local(bound).filter(|_| parts[0].mentions(bound)) else { continue };
            let fresh = self.graph.symbol(&format!("{bound}#{}", scope.depth()));
            let trial = inner.with(std::slice::from_ref(variable), [self.graph.add(Node::Symbol(fresh)).into()]);
            let body = self.apart(|world| world.evaluate(&parts[0], &trial)).0;
            if self.held(&body.items, fresh.bit()) != 0 {
                values.push((fresh, value.items[0]));
                inner = trial;
            }
        }
        if values.is_empty() {
            return self.operate(name, parts, scope);
        }
        self.changed(|world| world.operate(name, parts, &inner), &values, &Functions::new())
    }

    fn operate(&mut self, name: &'a str, parts: &'a [Expr], scope: &Scope<'a>) -> Array {
        let is_arbitrary = self.generic.contains_key(name) && !scope.in_theory;
        match (name, parts) {
            _ if is_arbitrary || ELEMENTARY.contains(&name) => {
                let arguments = parts.iter().map(|part| self.scalar(part, scope)).collect();
                self.graph.add(Node::Call(name.into(), arguments)).into()
            }
            ("diff", [f, by @ ..]) => {
                let mut symbols = Vec::new();
                for part in by {
                    match part {
                        Expr::Number(_) => {
                            let last = symbols.pop().unwrap();
                            symbols.extend((0..self.count(part, scope)).map(|_| last));
                        }
                        _ => symbols.extend(self.variables(part, scope)),
                    }
                }
                self.evaluate(f, scope).map(|f| {
                    symbols.iter().fold(f, |f, &by| {
                        let f = self.translated(f, by.bit());
                        self.graph.add(Node::Derivative(f, by))
                    })
                })
            }
            ("subs", [f, changes @ ..]) => self.substitute(f, changes, scope),
            ("sum" | "table", _) => {
                let (axes, terms) = self.each(parts, scope);
                if name == "sum" { self.sum(terms) } else { self.stack(axes, terms) }
            }
            ("lie", [field, f, times @ ..]) => {
                let (field, times) = (self.evaluate(field, scope), times.first().map_or(1, |n| self.count(n, scope)));
                self.evaluate(f, scope).map(|f| (0..times).fold(f, |f, _| self.lie(&field, f)))
            }
            ("basis_field", [x, space]) => {
                let (x, mut space) = (self.variables(x, scope)[0], self.variables(space, scope));
                space
                    .truncate(space.iter().position(|&own| own == x).unwrap_or(0).max(self.lists["coordinates"].len()));
                space.extend((!space.contains(&x)).then_some(x));
                let unit = Array { axes: vec![Axis::of(&[x], true)], items: vec![self.graph.integer(1)] };
                self.along(&unit, &space)
            }
            ("size", [array, slot @ ..]) => {
                let slot = slot.first().map_or(1, |slot| self.count(slot, scope)) as usize;
                let length = self.evaluate(array, scope).axes[slot - 1].length();
                self.graph.integer(length as i64).into()
            }
            ("if", [test, yes, no]) => {
                let holds = self.comparison(test, scope);
                self.evaluate(if holds { yes } else { no }, scope)
            }
            ("found", [Expr::Name(kind), arguments @ ..]) => {
                let arguments = self.apart(|world| world.all(arguments, scope)).0;
                self.found(kind, arguments)
            }
            ("overrides", []) => self.graph.integer(self.overrides.len() as i64).into(),
            ("overrides", [Expr::Name(key)]) => self.graph.integer(self.overrides.contains_key(&key[..]).into()).into(),
            ("has", [Expr::Name(key)]) => self.graph.integer(self.system.contains_key(&key[..]).into()).into(),
            ("count", [Expr::Name(key)]) => self.graph.integer(self.entries(key).len() as i64).into(),
            ("data", [Expr::Name(key)]) => self.evaluate(self.system[&key[..]], &Scope::default()),
            ("data", [Expr::Name(key), place]) => {
                let place = self.count(place, scope) as usize - 1;
                self.evaluate(self.entries(key)[place], &Scope::default())
            }
            ("declared", [Expr::Name(kind)]) => self.list(&self.lists.get(&kind[..]).cloned().unwrap_or_default()),
            ("variables", [list]) => {
                let variables = self.variables(list, scope);
                self.list(&variables)
            }
            ("auxiliary", [number]) => {
                let name = format!("_{}", self.count(number, scope));
                let symbol = self.graph.symbol(&name);
                self.graph.add(Node::Symbol(symbol)).into()
            }
            _ => {
                let arguments = self.all(parts, scope);
                self.apply(name, arguments)
            }
        }
    }

    pub fn comparison(&mut self, test: &'a Expr, scope: &Scope<'a>) -> bool {
        let Expr::Relation(relation, a, b) = test else { Stop::unknown(&test.to_string()) };
        let sign = ["<", "=", ">"][((self.count(a, scope) - self.count(b, scope)).signum() + 1) as usize];
        if relation.spelling() == "!=" { sign != "=" } else { relation.spelling().contains(sign) }
    }

    fn counted(&mut self, symbols: Symbols) -> Array {
        self.graph.integer(symbols.count_ones().into()).into()
    }

    fn apply(&mut self, name: &str, mut arguments: Vec<Array>) -> Array {
        match (name, &arguments[..]) {
            ("det", [matrix]) => self.determinant(matrix).into(),
            ("inverse", [matrix]) => self.inverse(matrix),
            ("minors", [matrix, rows, columns, size]) => {
                let size = self.graph.as_number(size.items[0]).unwrap().to_f64() as usize;
                let items = self.minors(matrix, [rows, columns], size);
                Array { axes: vec![Axis::plain(items.len())], items }
            }
            ("holds", [f, list @ ..]) => {
                let parameters: Symbols = self.lists["parameters"].iter().map(|own| own.bit()).sum();
                let among = list.first().map_or(!parameters, |list| self.held(&list.items, !0));
                let held = self.held(&f.items, among);
                self.counted(held)
            }
            ("restricts", [f, list]) => {
                let (all, mut restricted) = (self.graph.add(Node::Sum(f.items.clone())), 0);
                for symbol in Symbol::each(self.held(&list.items, !0)) {
                    let samples = [-20, -2, -1, 0, 1, 2, 20].map(|number| [(symbol, self.graph.integer(number))]);
                    let is_whole = samples.iter().all(|at| self.value_with(all, at).is_finite());
                    restricted |= if is_whole { 0 } else { symbol.bit() };
                }
                self.counted(restricted)
            }
            ("slot_count", [array]) => self.graph.integer(array.axes.len() as i64).into(),
            ("fields", [same]) => same.clone(),
            ("join", all) => {
                let items: Vec<_> = all.iter().flat_map(|array| array.items.clone()).collect();
                Array { axes: vec![Axis::plain(items.len())], items }
            }
            ("vector_field", [field]) => self.along(field, &Vec::from_iter(self.field(field).iter().map(|own| own.0))),
            ("components", [_, space]) => {
                let space = space.clone();
                arguments.reverse();
                self.align(&mut arguments);
                Array { items: arguments[1].items[..space.items.len()].to_vec(), ..space }
            }
            ("reshape", [array, width]) => {
                let width = (self.graph.as_number(width.items[0]).unwrap().to_f64() as usize).max(1);
                Array { axes: [array.items.len() / width, width].map(Axis::plain).into(), items: array.items.clone() }
            }
            _ => Stop::unknown(name),
        }
    }

    fn entries(&self, key: &str) -> Vec<&'a Expr> {
        self.system.get(key).map_or(Vec::new(), |list| list.children())
    }

    fn list(&mut self, variables: &[Symbol]) -> Array {
        let items = variables.iter().map(|&symbol| self.graph.add(Node::Symbol(symbol))).collect();
        Array { axes: vec![Axis::of(variables, false)], items }
    }

    pub fn variables(&mut self, formula: &'a Expr, scope: &Scope<'a>) -> Vec<Symbol> {
        self.evaluate(formula, scope).items.iter().map(|&id| self.graph.as_symbol(id).unwrap()).collect()
    }

    fn lie(&mut self, field: &Array, f: Id) -> Id {
        let field = self.field(field);
        let f = self.translated(f, field.iter().map(|own| own.0.bit()).sum());
        let term = |(variable, speed)| {
            let rate = self.graph.add(Node::Derivative(f, variable));
            self.graph.add(Node::Product(speed, rate))
        };
        let terms = field.into_iter().map(term).collect();
        self.graph.add(Node::Sum(terms))
    }

    fn substitute(&mut self, f: &'a Expr, changes: &'a [Expr], scope: &Scope<'a>) -> Array {
        let (mut symbols, mut functions) = (Vec::new(), Functions::new());
        for change in changes {
            let [old, new] = [0, 1].map(|side| self.evaluate(change.children()[side], scope).items);
            for (&old, &new) in old.iter().zip(new.iter().cycle()) {
                match self.graph.node(old) {
                    Node::Call(name, _) => drop(functions.insert(name.clone(), (self.generic[name].0.clone(), new))),
                    _ => symbols.push((self.graph.as_symbol(old).unwrap(), new)),
                }
            }
        }
        self.changed(|world| world.evaluate(f, scope), &symbols, &functions)
    }

    /// A value with symbols or functions replaced, in what it needs too.
    pub fn changed(
        &mut self,
        value: impl FnOnce(&mut Self) -> Array,
        symbols: &[(Symbol, Id)],
        functions: &Functions,
    ) -> Array {
        let ((value, mut needs), mut done) = (self.apart(value), HashMap::new());
        let mut change = |item| {
            let item = self.graph.instance(item, functions, &mut done);
            self.graph.add(Node::At(item, symbols.to_vec()))
        };
        needs.tests = needs.tests.into_iter().map(&mut change).collect();
        self.needs.add(&needs);
        value.map(change)
    }
}
