//! Formulas as a graph that is never simplified, and their values in MPFR. Derivatives are finite differences.

use std::collections::HashMap;

use anholon::standalone::Relation;
use rug::float::{Constant, Special};
use rug::ops::Pow;
use rug::{Float, Rational};

use crate::Stop;

/// A difference over the step 2^−STEP is right to about STEP bits and costs as many, so this is enough for
/// derivatives of order 10.
const PRECISION: u32 = 2_048;
const STEP: u32 = 170;
/// Numbers that agree to this many bits count as equal.
const AGREEMENT: u32 = 100;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Id(usize);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Symbol(usize);

/// A set of symbols, as bits.
pub type Symbols = u128;

impl Symbol {
    pub fn bit(self) -> Symbols {
        1 << self.0
    }

    pub fn each(set: Symbols) -> impl Iterator<Item = Self> {
        (0..128).map(Self).filter(move |symbol| set & symbol.bit() != 0)
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Node {
    Number(Rational),
    Symbol(Symbol),
    Sum(Vec<Id>),
    Product(Id, Id),
    /// `pow`, `pi`, an elementary function, or an arbitrary one.
    Call(String, Vec<Id>),
    Derivative(Id, Symbol),
    /// The formula, with each symbol at the value of another.
    At(Id, Vec<(Symbol, Id)>),
    /// 0 where the relation holds, and not a number elsewhere.
    Test(Relation, Id, Id),
}

/// For each symbol, the place of its value in `Graph::numbers`.
#[derive(Clone)]
pub struct Point(Vec<usize>);

/// For each arbitrary function, its usual arguments and a formula in them.
pub type Functions = HashMap<String, (Vec<Symbol>, Id)>;

#[derive(Default)]
pub struct Graph {
    /// Each node, and the symbols in it.
    nodes: Vec<(Node, Symbols)>,
    ids: HashMap<Node, Id>,
    names: Vec<String>,
    numbers: Vec<Float>,
    /// The place of each symbol's generic value.
    generic: Vec<usize>,
    places: HashMap<Option<Rational>, usize>,
    values: HashMap<(Id, Vec<usize>), Float>,
}

/// `None` if either is not a real number.
pub fn agree(a: &Float, b: &Float) -> Option<bool> {
    (a.is_finite() && b.is_finite()).then(|| (a.clone() - b).abs() < (a.clone().abs() + 1) >> AGREEMENT)
}

fn holds(relation: Relation, a: &Float, b: &Float) -> bool {
    let Some(is_equal) = agree(a, b) else { return false };
    let sign = if is_equal { "=" } else { ["<", ">"][usize::from(a > b)] };
    if relation == Relation::NotEqual { !is_equal } else { relation.spelling().contains(sign) }
}

impl Graph {
    pub fn symbol(&mut self, name: &str) -> Symbol {
        self.names.extend((!self.names.iter().any(|own| own == name)).then(|| name.to_owned()));
        if self.names.len() > 128 {
            Stop::unknown("more than 128 symbols");
        }
        Symbol(self.names.iter().position(|own| own == name).unwrap())
    }

    pub fn as_symbol(&self, id: Id) -> Option<Symbol> {
        if let Node::Symbol(symbol) = self.nodes[id.0].0 { Some(symbol) } else { None }
    }

    pub fn as_number(&self, id: Id) -> Option<&Rational> {
        if let Node::Number(number) = &self.nodes[id.0].0 { Some(number) } else { None }
    }

    pub fn node(&self, id: Id) -> &Node {
        &self.nodes[id.0].0
    }

    pub fn symbols(&self, id: Id) -> Symbols {
        self.nodes[id.0].1
    }

    pub fn integer(&mut self, value: i64) -> Id {
        self.add(Node::Number(value.into()))
    }

    /// Rational numbers are combined, so that indices are known; and what is plainly 0 is dropped.
    pub fn add(&mut self, node: Node) -> Id {
        let is_zero = |id: &Id| self.as_number(*id).is_some_and(|number| *number == 0);
        let node = match node {
            Node::Sum(terms) => match terms.iter().map(|&id| self.as_number(id).cloned()).sum() {
                Some(total) => Node::Number(total),
                None => match &terms.into_iter().filter(|id| !is_zero(id)).collect::<Vec<_>>()[..] {
                    [only] => return *only,
                    terms => Node::Sum(terms.to_vec()),
                },
            },
            Node::Product(a, b) if is_zero(&a) || is_zero(&b) => Node::Number(0.into()),
            Node::Product(a, b) if let (Some(a), Some(b)) = (self.as_number(a), self.as_number(b)) => {
                Node::Number(a.clone() * b)
            }
            Node::Product(one, a) | Node::Product(a, one) if self.as_number(one).is_some_and(|one| *one == 1) => {
                return a;
            }
            Node::Test(relation, a, b)
                if let (Some(a), Some(b)) = (self.as_number(a), self.as_number(b))
                    && holds(relation, &Float::with_val(PRECISION, a), &Float::with_val(PRECISION, b)) =>
            {
                Node::Number(0.into())
            }
            Node::Derivative(a, by) if self.nodes[a.0].1 >> by.0 & 1 == 0 => Node::Number(0.into()),
            Node::At(a, mut changes) => {
                changes.retain(|&(old, new)| self.symbols(a) & old.bit() != 0 && self.as_symbol(new) != Some(old));
                match changes[..] {
                    [] => return a,
                    [(_, new)] if self.as_symbol(a).is_some() => return new,
                    _ => Node::At(a, changes),
                }
            }
            node => node,
        };
        let union = |ids: &mut dyn Iterator<Item = Id>| ids.fold(0, |all, id| all | self.nodes[id.0].1);
        let symbols = match &node {
            Node::Number(_) => 0,
            Node::Symbol(symbol) => 1 << symbol.0,
            Node::Sum(all) | Node::Call(_, all) => union(&mut all.iter().copied()),
            Node::Product(a, b) | Node::Test(_, a, b) => union(&mut [*a, *b].into_iter()),
            Node::Derivative(a, _) => self.nodes[a.0].1,
            Node::At(a, changes) => {
                changes.iter().fold(self.nodes[a.0].1, |rest, own| rest & !(1 << own.0.0))
                    | union(&mut changes.iter().map(|own| own.1))
            }
        };
        *self.ids.entry(node.clone()).or_insert_with(|| {
            self.nodes.push((node, symbols));
            Id(self.nodes.len() - 1)
        })
    }

    /// The formula with these formulas for its arbitrary functions.
    pub fn instance(&mut self, id: Id, functions: &Functions, done: &mut HashMap<Id, Id>) -> Id {
        if let Some(&known) = done.get(&id).or(functions.is_empty().then_some(&id)) {
            return known;
        }
        let node = self.node(id).clone();
        let mut again = |id| self.instance(id, functions, done);
        let node = match node {
            Node::Number(_) | Node::Symbol(_) => node,
            Node::Sum(terms) => Node::Sum(terms.into_iter().map(again).collect()),
            Node::Product(a, b) => Node::Product(again(a), again(b)),
            Node::Test(relation, a, b) => Node::Test(relation, again(a), again(b)),
            Node::Derivative(a, by) => Node::Derivative(again(a), by),
            Node::At(a, changes) => Node::At(again(a), changes.into_iter().map(|(s, to)| (s, again(to))).collect()),
            Node::Call(name, arguments) => match functions.get(&name) {
                Some((usual, body)) => {
                    Node::At(*body, usual.iter().copied().zip(arguments.into_iter().map(again)).collect())
                }
                None => Node::Call(name, arguments.into_iter().map(again).collect()),
            },
        };
        *done.entry(id).or_insert(self.add(node))
    }

    fn place(&mut self, number: Float) -> usize {
        *self.places.entry(number.to_rational()).or_insert_with(|| {
            self.numbers.push(number);
            self.numbers.len() - 1
        })
    }

    /// The symbols with no value given are near 1/2. With `nudged`, the others move by about 10⁻⁶.
    pub fn point(&mut self, given: &[(Symbol, Id)], nudged: bool) -> Point {
        for k in self.generic.len()..128 {
            let place = self.place(Float::with_val(PRECISION, 1 + k * k).sin() / 4 + 0.5);
            self.generic.push(place);
        }
        let mut places = self.generic.clone();
        for &(symbol, value) in given {
            let nudge = (self.numbers[places[symbol.0]].clone() >> 20u32) * u32::from(nudged);
            let value = self.value(value, &Point(Vec::new())) + nudge;
            places[symbol.0] = self.place(value);
        }
        Point(places)
    }

    pub fn value(&mut self, id: Id, point: &Point) -> Float {
        let symbols = self.nodes[id.0].1;
        let key = (id, (0..point.0.len()).filter(|k| symbols >> k & 1 == 1).map(|k| point.0[k]).collect());
        if let Some(known) = self.values.get(&key) {
            return known.clone();
        }
        let value = match self.node(id).clone() {
            Node::Number(number) => Float::with_val(PRECISION, number),
            Node::Symbol(symbol) => self.numbers[point.0[symbol.0]].clone(),
            Node::Sum(terms) => terms.iter().fold(Float::new(PRECISION), |sum, &term| sum + self.value(term, point)),
            Node::Product(a, b) => self.value(a, point) * self.value(b, point),
            Node::Call(name, arguments) => {
                let mut all = arguments.iter().map(|&argument| self.value(argument, point));
                match (&name[..], all.next(), all.next()) {
                    ("pi", None, _) => Float::with_val(PRECISION, Constant::Pi),
                    ("pow", Some(base), Some(exponent)) => base.pow(exponent),
                    ("sin", Some(x), _) => x.sin(),
                    ("cos", Some(x), _) => x.cos(),
                    ("exp", Some(x), _) => x.exp(),
                    ("log", Some(x), _) => x.ln(),
                    ("sqrt", Some(x), _) => x.sqrt(),
                    ("abs", Some(x), _) => x.abs(),
                    ("asin", Some(x), _) => x.asin(),
                    ("atan", Some(x), _) => x.atan(),
                    ("atan2", Some(y), Some(x)) => y.atan2(&x),
                    ("sign", Some(x), _) => {
                        if x.is_zero() {
                            x
                        } else {
                            x.signum()
                        }
                    }
                    _ => Stop::unknown(&name),
                }
            }
            Node::Test(relation, a, b) => {
                let is_met = holds(relation, &self.value(a, point), &self.value(b, point));
                Float::with_val(PRECISION, if is_met { Special::Zero } else { Special::Nan })
            }
            Node::Derivative(a, by) => {
                let mut ahead = point.clone();
                ahead.0[by.0] = self.place(self.numbers[point.0[by.0]].clone() + (Float::with_val(2, 1) >> STEP));
                (self.value(a, &ahead) - self.value(a, point)) << STEP
            }
            Node::At(a, changes) => {
                let mut moved = point.clone();
                moved.0.resize(128, 0);
                for (symbol, to) in changes {
                    let value = self.value(to, point);
                    moved.0[symbol.0] = self.place(value);
                }
                self.value(a, &moved)
            }
        };
        self.values.entry(key).or_insert(value).clone()
    }

    /// Keeps the memory within bounds.
    pub fn forget_values(&mut self) {
        if self.values.len() > 1_000_000 {
            self.values.clear();
        }
    }
}
