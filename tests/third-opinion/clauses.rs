//! The obligations of the theories' definitions, and their spaces.

use std::collections::BTreeSet;

use anholon::standalone::{Expr, Relation};
use anholon_theories::{BUILT_IN, Definition, Kind, Space, definition};

use crate::Stop;
use crate::arrays::{Array, Axis};
use crate::formulas::{Scope, World};
use crate::graph::{Functions, Id, Node, Symbol, Symbols, agree};

#[derive(Clone, Default)]
pub struct Needs {
    /// Each is 0 where some relations hold, and has no value elsewhere.
    pub tests: Vec<Id>,
    pub spaces: BTreeSet<&'static str>,
}

impl Needs {
    pub fn add(&mut self, other: &Self) {
        self.tests.extend(&other.tests);
        self.spaces.extend(&other.spaces);
    }
}

/// What the spaces of a claim say of its point.
#[derive(Default)]
pub struct States {
    /// Formulas that are 0 there.
    pub equations: Vec<Id>,
    /// For each space in turn, the symbols that it solves for, with their values.
    pub charts: Vec<Vec<(Symbol, Id)>>,
}

/// Those that only give names come first.
fn spaces() -> impl Iterator<Item = (&'static str, &'static Space)> {
    let space = |name| if let &Kind::Space(space) = definition(name)?.kind() { Some((name, space)) } else { None };
    let mut all: Vec<_> = BUILT_IN.spaces().iter().copied().filter_map(space).collect();
    all.sort_by_key(|own| own.1.meanings.is_none());
    all.into_iter()
}

impl<'a> World<'a> {
    /// The result of some work, and what that alone needs.
    pub fn apart<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> (T, Needs) {
        let outer = std::mem::take(&mut self.needs);
        let result = work(self);
        let mut needs = std::mem::replace(&mut self.needs, outer);
        let mut seen = std::collections::HashSet::new();
        needs.tests.retain(|&test| self.graph.as_number(test).is_none() && seen.insert(test));
        if needs.tests.len() > 1 {
            needs.tests = vec![self.graph.add(Node::Sum(needs.tests))];
        }
        (result, needs)
    }

    /// The two sides of each entry of a relation.
    pub fn sides(&mut self, relation: &'a Expr, scope: &Scope<'a>) -> Vec<[Id; 2]> {
        let mut sides = [0, 1].map(|side| self.evaluate(relation.children()[side], scope));
        self.align(&mut sides);
        sides[0].items.iter().zip(&sides[1].items).map(|(&a, &b)| [a, b]).collect()
    }

    pub fn require(&mut self, relation: Relation, [a, b]: [Id; 2]) {
        let test = self.graph.add(Node::Test(relation, a, b));
        self.needs.tests.push(test);
    }

    /// An equation must hold at the generic point, if it has a value there, and any other relation at the claim's.
    pub fn meet(&mut self, definition: &Definition<'a>, scope: &Scope<'a>, per_component: bool) {
        for need in definition.clauses.iter().flat_map(|clauses| &clauses.needs) {
            if need.is_per_component != per_component
                || need.when.as_ref().is_some_and(|when| !self.comparison(when, scope))
            {
                continue;
            }
            match &need.test {
                Expr::Relation(relation, ..) => {
                    for [a, b] in self.sides(&need.test, scope) {
                        let is_equation = *relation == Relation::Equal;
                        match is_equation.then(|| agree(&self.generic_value(a), &self.generic_value(b))).flatten() {
                            Some(true) => {}
                            Some(false) => Stop::disagree(&format!("`{}`: {}", definition.name, need.message)),
                            None => self.require(*relation, [a, b]),
                        }
                    }
                }
                Expr::Array(all) => drop(self.all(all, scope)),
                needed => drop(self.evaluate(needed, scope)),
            }
        }
    }

    fn symbols_of(&mut self, list: Option<&'a Expr>) -> Symbols {
        list.map_or(0, |list| self.variables(list, &Scope::THEORY).iter().map(|own| own.bit()).sum())
    }

    /// The symbols that only the space has, and those that it may solve for.
    fn kinds(&mut self, space: &'a Space) -> [Symbols; 2] {
        [space.own.as_ref(), space.solves.as_ref().map(|own| &own[0])].map(|list| self.symbols_of(list))
    }

    fn chart(&mut self, solves: Option<[&'a Expr; 2]>) -> Vec<(Symbol, Id)> {
        let Some([symbols, values]) = solves else { return Vec::new() };
        self.variables(symbols, &Scope::THEORY).into_iter().zip(self.evaluate(values, &Scope::THEORY).items).collect()
    }

    /// A function in the symbols of a space, if it or the direction of its derivative has some of them.
    pub fn translated(&mut self, mut f: Id, direction: Symbols) -> Id {
        for (name, space) in spaces().filter(|own| own.1.own.is_some()) {
            let [own, solved] = self.kinds(space);
            if (direction & own != 0 || self.held(&[f], own) != 0) && self.held(&[f], solved) != 0 {
                let chart = self.chart(space.solves.as_ref().map(<[_; 2]>::each_ref));
                f = self.graph.add(Node::At(f, chart));
                self.needs.spaces.insert(name);
            }
        }
        f
    }

    /// Restricts the formulas, and all that is needed so far, to the spaces that they are on.
    pub fn restrict(&mut self, formulas: &mut Vec<Id>) -> States {
        let (mut states, mut named) = (States::default(), self.needs.spaces.clone());
        named.extend(self.needs.spaces.iter().filter_map(|name| definition(name)?.clauses?.on));
        for (name, space) in spaces() {
            let [own, solved] = self.kinds(space);
            let is_on = named.contains(name) || self.held(formulas, own) != 0;
            let names = space.own.as_ref().zip(space.meanings.as_ref()).map(<[_; 2]>::from);
            if !is_on || space.own.is_some() && self.held(formulas, if names.is_some() { own } else { solved }) == 0 {
                continue;
            }
            let chart = self.chart(names.or(space.solves.as_ref().map(<[_; 2]>::each_ref)));
            let tests = std::mem::take(&mut self.needs.tests);
            if let Some(matrix) = space.regular.as_ref().map(|own| self.evaluate(own, &Scope::THEORY)) {
                let sides = [self.determinant(&matrix), self.graph.integer(0)];
                self.require(Relation::NotEqual, sides);
            }
            states.equations.extend(space.equations.iter().flat_map(|all| self.evaluate(all, &Scope::THEORY).items));
            let all = |world: &mut Self| {
                world.needs.tests = tests;
                Array { axes: vec![Axis::plain(formulas.len())], items: formulas.clone() }
            };
            *formulas = self.changed(all, &chart, &Functions::new()).items;
            states.charts.push(chart);
        }
        states.equations.retain(|&id| self.graph.as_number(id).is_none());
        states
    }
}
