//! The value of each form of formula. Nothing is skipped for being multiplied by 0: its conditions count.

use super::{FROM_NAMES, Local, NAMES_A_VARIABLE, Role};
use crate::prelude::*;

/// The work of one formula, besides its arithmetic.
const FORMULA_WORK: usize = 30;

impl Session<'_> {
    pub fn evaluate<'e>(&mut self, formula: &'e Expr, env: &Env<'e>) -> Result<Value> {
        self.term(formula, env, true)
    }

    pub fn scalar<'e>(&mut self, formula: &'e Expr, env: &Env<'e>) -> Result<Scalar> {
        self.evaluate(formula, env)?.scalar().cloned()
    }

    /// A product need not `cancel` if it goes into a sum, which does.
    pub(super) fn term<'e>(&mut self, formula: &'e Expr, env: &Env<'e>, cancel: bool) -> Result<Value> {
        within(self.depth, EVALUATION_DEPTH, "formulas and definitions inside one another")?;
        let outer = std::mem::take(&mut self.implicit);
        self.depth += 1;
        let value = self.reduce(formula, env, cancel);
        self.depth -= 1;
        let mut own = std::mem::replace(&mut self.implicit, outer);
        let value = value.map_err(|mut fault| {
            if env.scope == Scope::User && fault.origin.is_none() {
                fault.subject.get_or_insert_with(|| Box::new(formula.clone()));
            }
            fault
        })?;
        self.ring.meter.spend(FORMULA_WORK + value.items.len())?;
        if own.marks & FROM_NAMES != 0 && (self.holds_names(&value.items)? || !self.holds_rates(&value.items)) {
            own.marks &= !FROM_NAMES;
        }
        if own == Conditions::default() {
            return Ok(value);
        } else if value.items.is_empty() {
            self.implicit.add(&own);
        }
        Ok(value.under(&own))
    }

    fn reduce<'e>(&mut self, formula: &'e Expr, env: &Env<'e>, cancel: bool) -> Result<Value> {
        if let Some((definition, arguments)) = self.definition(formula, env) {
            return self.defined(definition, arguments, env).and_then(|source| self.whole(source));
        }
        let product = match formula {
            Expr::Number(_) if let Some(small) = env.small(formula) => return Ok(small.into()),
            Expr::Number(size) => return Ok(Poly::constant(num_bigint::BigInt::from(size.clone()).into()).into()),
            Expr::Name(name) => return self.name(name, env),
            Expr::Call(name, arguments) => return self.call(name, arguments, env),
            Expr::Negate(a) => return self.term(a, env, cancel)?.map(|item| Ok(item.negated())),
            Expr::Index(base, indices) => return self.source(base, env).and_then(|all| self.index(&all, indices, env)),
            Expr::Sum(terms) => {
                let terms = terms.iter().map(|term| self.term(term, env, false)).collect::<Result<_>>()?;
                return self.add(terms);
            }
            Expr::Array(items) => {
                let values = items.iter().map(|item| self.evaluate(item, env)).collect::<Result<_>>()?;
                return self.stack(vec![Axis::new(items.len(), Meaning::Plain)], values);
            }
            Expr::Range(first, last) => {
                let indices = self.integer(first, env)?..self.integer(last, env)? + 1;
                let axes = vec![Axis { indices: indices.clone(), meaning: Meaning::Plain }];
                return volume(&axes).map(|_| Value { axes, items: Items::Many(indices.map(Scalar::from).collect()) });
            }
            Expr::Power(base, exponent) => {
                let (base, exponent) = (self.evaluate(base, env)?, self.scalar(exponent, env)?);
                if base.axes.len() == 2 && exponent.as_integer() == Some(-1) {
                    return Ok(self.inverse(&base)?.under(&exponent.conditions));
                }
                return self.ring.raise(base.scalar()?, &exponent).map(Value::from);
            }
            Expr::Quotient(top, bottom) => {
                let (top, inverse) = (self.term(top, env, false)?, self.reciprocal(bottom, env)?);
                self.multiply(&top, &inverse.into())?
            }
            Expr::Product(factors) => {
                let first = factors.first().map_or_else(|| Ok(1.into()), |first| self.term(first, env, false))?;
                factors.iter().skip(1).try_fold(first, |product, factor| {
                    self.term(factor, env, false).and_then(|factor| self.multiply(&product, &factor))
                })?
            }
            _ => return Err(Fault::invalid(format!("`{formula}` has no value"))),
        };
        if cancel { product.map(|item| self.ring.cancel(item.clone())) } else { Ok(product) }
    }

    /// Factor by factor, so that a denominator written as a product need not be split again.
    fn reciprocal<'e>(&mut self, formula: &'e Expr, env: &Env<'e>) -> Result<Scalar> {
        match formula {
            Expr::Product(factors) => factors.iter().try_fold(1.into(), |product, factor| {
                self.reciprocal(factor, env).and_then(|factor| self.ring.uncancelled(&product, &factor))
            }),
            Expr::Power(base, n) if matches!(&**n, Expr::Number(n) if n.bits() > 0) => {
                let (base, exponent) = (self.reciprocal(base, env)?, self.scalar(n, env)?);
                self.ring.raise(&base, &exponent)
            }
            _ => self.scalar(formula, env).and_then(|value| self.ring.inverse(&value)),
        }
    }

    fn name(&mut self, name: &str, env: &Env) -> Result<Value> {
        let users = env.scope != Scope::Theory;
        match (env.local(name), self.symbols.get(name).filter(|_| users), self.ring.functions.get(name)) {
            (Some(Local::Index(_, Role::Place)), ..) => Err(Fault::invalid(
                "this index counts the places of a list; write `list[i]` for the entry, or `i in 1..n` for the number",
            )),
            (Some(Local::Index(index, _)), ..) => Ok((*index).into()),
            (Some(Local::Argument(value)), ..) => Ok(Value::clone(value)),
            (_, Some(&symbol), _) => {
                for (family, names) in self.world.statement.symbols.families.iter().filter(|_| env.scope == Scope::User)
                {
                    if let Some(place) = names.iter().position(|own| own == name) {
                        self.single_out(family, place as i64 + 1)?;
                        self.implicit.marks |= NAMES_A_VARIABLE;
                    }
                }
                Ok(symbol.into())
            }
            (.., Some(usual)) if users => {
                let usual: Vec<_> = usual.iter().map(|&symbol| symbol.into()).collect();
                self.ring.jet(name, vec![0; usual.len()], &usual).map(Value::from)
            }
            _ if name == "pi" => self.ring.intern(Generator::Pi).map(Value::from),
            _ if name.starts_with('_') && env.scope == Scope::Proof => {
                self.ring.intern(Generator::Symbol(name.into())).map(Value::from)
            }
            _ => Err(Fault::invalid(format!("`{name}` is not declared"))),
        }
    }

    pub fn relation<'e>(&mut self, formula: &'e Expr, env: &Env<'e>) -> Result<Premise> {
        let Expr::Relation(relation, left, right) = formula else {
            return Err(Fault::invalid(format!("`{formula}` is not an equation or an inequality")));
        };
        let sides = vec![self.evaluate(left, env)?, self.evaluate(right, env)?.map(|item| Ok(item.negated()))?];
        let gap = self.add(sides)?;
        let (domain, gaps) = (Conditions::of(&*gap.items), gap.items.to_vec());
        if *relation == Relation::Equal {
            return Ok(Premise { zeros: gaps.clone(), gaps, conditions: domain.clone(), domain });
        }
        ensure!(gap.items.len() == 1, invalid, "`{formula}` compares arrays");
        let conditions = self.ring.require_scalar(&gap.items[0], Signs::of_relation(*relation))?;
        Ok(Premise { zeros: Vec::new(), gaps, domain, conditions })
    }
}
