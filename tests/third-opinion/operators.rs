//! The operators of the formula language, and those of the theories.

use std::collections::HashMap;

use anholon::standalone::Expr;

use crate::arrays::{Array, Axis};
use crate::formulas::{Scope, World};
use crate::graph::{Functions, Id, Node, Symbol};

impl<'a> World<'a> {
    pub fn call(&mut self, name: &str, parts: &'a [Expr], scope: &Scope<'a>) -> Array {
        let is_arbitrary = self.generic.contains_key(name) && !scope.in_theory;
        match (name, parts) {
            _ if is_arbitrary || ["pi", "sin", "cos", "exp", "log", "sqrt", "abs"].contains(&name) => {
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
                self.evaluate(f, scope)
                    .map(|f| symbols.iter().fold(f, |f, &by| self.graph.add(Node::Derivative(f, by))))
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
            ("partial", [x]) => {
                let x = self.variables(x, scope)[0];
                let [q, state] = ["coordinates", "state"].map(|kind| self.lists[kind].clone());
                let cotangent = ["coordinates", "rates", "covectors"].map(|kind| &self.lists[kind][..]).concat();
                let reach = |space: Vec<Symbol>| Some(space[..=space.iter().position(|&own| own == x)?].to_vec());
                let space = if q.contains(&x) { Some(q.clone()) } else { reach(state).or(reach(cotangent)) };
                let unit = Array { axes: vec![Axis::of(&[x], true)], items: vec![self.graph.integer(1)] };
                self.along(&unit, &space.unwrap_or([q, vec![x]].concat()))
            }
            ("size", [array, slot @ ..]) => {
                let slot = slot.first().map_or(1, |slot| self.count(slot, scope)) as usize;
                let length = self.evaluate(array, scope).axes[slot - 1].length();
                self.graph.integer(length as i64).into()
            }
            ("if", [Expr::Relation(relation, a, b), yes, no]) => {
                let sign = ["<", "=", ">"][((self.count(a, scope) - self.count(b, scope)).signum() + 1) as usize];
                let holds = if relation.spelling() == "!=" { sign != "=" } else { relation.spelling().contains(sign) };
                self.evaluate(if holds { yes } else { no }, scope)
            }
            ("require", _) => self.graph.integer(0).into(),
            ("has", [Expr::Name(key)]) => self.graph.integer(self.system.contains_key(&key[..]).into()).into(),
            ("count", [Expr::Name(key)]) => self.graph.integer(self.entries(key).len() as i64).into(),
            ("data", [Expr::Name(key)]) => self.evaluate(self.system[&key[..]], &Scope::default()),
            ("data", [Expr::Name(key), place]) => {
                let place = self.count(place, scope) as usize - 1;
                let entry = self.entries(key).into_iter().chain(self.found_frame).nth(place).unwrap();
                self.evaluate(entry, &Scope::default())
            }
            ("declared", [Expr::Name(kind)]) => self.list(&self.lists[&kind[..]].clone()),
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

    fn apply(&mut self, name: &str, mut arguments: Vec<Array>) -> Array {
        match (name, &arguments[..]) {
            ("det", [matrix]) => self.determinant(matrix).into(),
            ("inverse", [matrix]) => self.inverse(matrix),
            ("pivots", [matrix]) => self.pivots(matrix),
            ("fields" | "unconditional", [same]) => same.clone(),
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
            _ => panic!("there is no operator `{name}`"),
        }
    }

    fn entries(&self, key: &str) -> Vec<&'a Expr> {
        self.system.get(key).map_or(Vec::new(), |list| list.children())
    }

    fn list(&mut self, variables: &[Symbol]) -> Array {
        let items = variables.iter().map(|&symbol| self.graph.add(Node::Symbol(symbol))).collect();
        Array { axes: vec![Axis::of(variables, false)], items }
    }

    fn variables(&mut self, formula: &'a Expr, scope: &Scope<'a>) -> Vec<Symbol> {
        self.evaluate(formula, scope).items.iter().map(|&id| self.graph.as_symbol(id).unwrap()).collect()
    }

    fn lie(&mut self, field: &Array, f: Id) -> Id {
        let field = self.field(field);
        let term = |(variable, speed)| {
            let rate = self.graph.add(Node::Derivative(f, variable));
            self.graph.add(Node::Product(speed, rate))
        };
        let terms = field.into_iter().map(term).collect();
        self.graph.add(Node::Sum(terms))
    }

    fn substitute(&mut self, f: &'a Expr, changes: &'a [Expr], scope: &Scope<'a>) -> Array {
        let (mut symbols, mut functions, mut done) = (Vec::new(), Functions::new(), HashMap::new());
        for change in changes {
            let [old, new] = [0, 1].map(|side| self.evaluate(change.children()[side], scope).items);
            for (&old, &new) in old.iter().zip(new.iter().cycle()) {
                match self.graph.node(old) {
                    Node::Call(name, _) => drop(functions.insert(name.clone(), (self.generic[name].0.clone(), new))),
                    _ => symbols.push((self.graph.as_symbol(old).unwrap(), new)),
                }
            }
        }
        self.evaluate(f, scope).map(|item| {
            let item = self.graph.instance(item, &functions, &mut done);
            self.graph.add(Node::At(item, symbols.clone()))
        })
    }
}
