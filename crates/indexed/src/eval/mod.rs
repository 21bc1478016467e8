//! The evaluator for symbolic sizes. It follows that of `anholon_logic` form by form, on the same definitions.

mod definitions;
mod indices;
mod operators;

use anholon_logic::prelude::{EVALUATION_DEPTH, Poly, is_count};

use crate::prelude::*;

#[derive(Clone, PartialEq, Eq, Hash)]
struct Local {
    value: Array,
    /// It counts the places of a list, and so is no number to a formula.
    is_place: bool,
}

#[derive(Clone)]
pub struct Env<'e> {
    scope: Scope,
    locals: Vec<(&'e str, Local)>,
}

impl Env<'_> {
    pub const USER: Self = Self { scope: Scope::User, locals: Vec::new() };
    pub const THEORY: Self = Self { scope: Scope::Theory, locals: Vec::new() };
    pub const PROOF: Self = Self { scope: Scope::Proof, locals: Vec::new() };

    fn local(&self, name: &str) -> Option<&Local> {
        self.locals.iter().rfind(|own| own.0 == name).map(|own| &own.1)
    }

    /// For an index or a test, in which a place is a number.
    fn counting(&self, formula: &Expr) -> Self {
        let mut env = self.clone();
        env.locals.iter_mut().for_each(|own| own.1.is_place &= self.scope != Scope::Theory && !is_count(formula));
        env
    }
}

#[derive(Clone)]
pub struct Evaluator<'a> {
    pub algebra: Algebra,
    pub world: Rc<World<'a>>,
    /// The text of each definition of the theories that has been evaluated.
    pub used: BTreeSet<&'static str>,
    /// The spaces that those live on.
    pub spaces: BTreeSet<&'a str>,
    /// `None` while a definition is being evaluated.
    memo: FxHashMap<(usize, Vec<Local>), Option<Array>>,
    depth: usize,
}

impl<'a> Evaluator<'a> {
    pub fn new(world: Rc<World<'a>>, algebra: Algebra) -> Self {
        let (used, spaces, memo, depth) = Default::default();
        Self { algebra, world, used, spaces, memo, depth }
    }

    pub fn evaluate<'e>(&mut self, formula: &'e Expr, env: &Env<'e>) -> Result<Array> {
        within(self.depth, EVALUATION_DEPTH / 2, "formulas and definitions inside one another")?;
        self.algebra.ring.meter.spend(30)?;
        self.depth += 1;
        let value = self.reduce(formula, env);
        self.depth -= 1;
        value
    }

    pub fn scalar<'e>(&mut self, formula: &'e Expr, env: &Env<'e>) -> Result<Sum> {
        self.evaluate(formula, env)?.scalar().cloned()
    }

    fn each<'e>(&mut self, formulas: &'e [Expr], env: &Env<'e>) -> Result<Vec<Array>> {
        formulas.iter().map(|own| self.evaluate(own, env)).collect()
    }

    /// The left side less the right.
    pub fn gap<'e>(&mut self, left: &'e Expr, right: &'e Expr, env: &Env<'e>) -> Result<Array> {
        let mut sides = vec![self.evaluate(left, env)?, self.evaluate(right, env)?.negated()];
        // A slice of a vector field is matched by place with a bare array, and with the same slice of another field.
        let mut named: Vec<_> =
            sides.iter_mut().flat_map(|own| &mut own.axes).filter(|own| own.kind != Kind::Plain).collect();
        if named.iter().all(|own| own.kind == Kind::Basis && *own == named[0]) {
            named.iter_mut().for_each(|own| own.kind = Kind::Plain);
        }
        self.algebra.total(sides)
    }

    fn reduce<'e>(&mut self, formula: &'e Expr, env: &Env<'e>) -> Result<Array> {
        if let Some((definition, arguments)) = self.definition(formula, env) {
            return self.defined(definition, arguments, env);
        }
        match formula {
            Expr::Number(size) => Ok(constant(Poly::constant(num_bigint::BigInt::from(size.clone()).into())).into()),
            Expr::Name(name) => self.name(name, env),
            Expr::Call(name, arguments) => self.call(name, arguments, env),
            Expr::Negate(a) => self.evaluate(a, env).map(|own| own.negated()),
            Expr::Index(base, indices) => self.evaluate(base, env).and_then(|all| self.index(&all, indices, env)),
            Expr::Sum(terms) => self.each(terms, env).and_then(|terms| self.algebra.total(terms)),
            Expr::Array(items) => {
                let (values, axis) = (self.each(items, env)?, Axis::new(vec![None; items.len()]));
                self.algebra.stack(vec![axis], values, &vec![Vec::new(); items.len()])
            }
            Expr::Range(first, last) => self.range(first, last, env),
            Expr::Power(base, exponent) => {
                let (base, exponent) = (self.evaluate(base, env)?, self.scalar(exponent, env)?);
                if base.axes.len() == 2 && exponent == constant(-1) {
                    return self.inverse(&base);
                }
                self.algebra.power(base.scalar()?, &exponent).map(Array::from)
            }
            Expr::Quotient(top, bottom) => {
                let (top, inverse) = (self.evaluate(top, env)?, self.reciprocal(bottom, env)?);
                self.algebra.multiply(&top, &inverse.into())
            }
            Expr::Product(factors) => self
                .each(factors, env)?
                .iter()
                .try_fold(constant(1).into(), |product, factor| self.algebra.multiply(&product, factor)),
            _ => Err(no_meaning(format_args!("`{formula}`"))),
        }
    }

    /// Factor by factor, so that a denominator written as a product need not be split again.
    fn reciprocal<'e>(&mut self, formula: &'e Expr, env: &Env<'e>) -> Result<Sum> {
        match formula {
            Expr::Product(factors) => factors.iter().try_fold(constant(1), |product, factor| {
                self.reciprocal(factor, env).and_then(|factor| self.algebra.times(&product, &factor))
            }),
            Expr::Power(base, n) if matches!(&**n, Expr::Number(n) if n.bits() > 0) => {
                let (base, exponent) = (self.reciprocal(base, env)?, self.scalar(n, env)?);
                self.algebra.power(&base, &exponent)
            }
            _ => self.scalar(formula, env).and_then(|value| self.algebra.power(&value, &constant(-1))),
        }
    }

    fn inverse(&mut self, matrix: &Array) -> Result<Array> {
        let blocks = self.algebra.inverse(matrix)?.blocks;
        Ok(Array { axes: matrix.axes.iter().rev().cloned().collect(), blocks })
    }

    fn name(&mut self, name: &str, env: &Env) -> Result<Array> {
        let ring = &mut self.algebra.ring;
        let symbol = ring.interned(&Generator::Symbol(name.into())).filter(|_| env.scope == Scope::Proof);
        match (env.local(name), self.algebra.declared.get(name).filter(|_| env.scope == Scope::User), symbol) {
            (Some(Local { value, is_place: false }), ..) | (None, Some(value), _) => Ok(value.clone()),
            (None, _, Some(symbol)) => Ok(constant(symbol).into()),
            (None, ..) if name == "pi" => ring.intern(Generator::Pi).map(|own| constant(own).into()),
            _ => Err(no_meaning(format_args!("`{name}`"))),
        }
    }
}
