//! The built-in operators.

use super::NAMES_A_VARIABLE;
use crate::prelude::*;

const UNKNOWN_VARIANCE: &str = "`lie` takes functions, or a tensor whose variance is known, as in `tensor(T, lower)`";
/// The derivatives that are kept: how many, and of functions of how many terms.
const KEPT_RATES: usize = 512;
const KEPT_RATE_TERMS: std::ops::Range<usize> = 4..20_000;

impl<'a> Session<'a> {
    pub(super) fn call<'e>(&mut self, name: &str, parts: &'e [Expr], env: &Env<'e>) -> Result<Value> {
        if let Some(count) = self.ring.functions.get(name).map(Vec::len).filter(|_| env.scope != Scope::Theory) {
            ensure!(parts.len() == count, invalid, "`{name}` takes {count} argument(s), not {}", parts.len());
            let arguments = parts.iter().map(|part| self.scalar(part, env)).collect::<Result<Vec<_>>>()?;
            return self.ring.jet(name, vec![0; count], &arguments).map(Value::from);
        }
        match (name, parts) {
            ("pi", []) => self.ring.intern(Generator::Pi).map(Value::from),
            _ if FUNCTIONS.contains(&name) => {
                let arguments = parts.iter().map(|part| self.scalar(part, env)).collect::<Result<Vec<_>>>()?;
                self.ring.apply(name, &arguments).map(Value::from)
            }
            ("diff", [f, by @ ..]) if !by.is_empty() => {
                self.before_values(f, by.iter(), env, |session, env| session.differentiate(f, by, env))
            }
            ("subs", [f, changes @ ..]) => {
                let replaced = changes.iter().filter_map(|change| change.parts().next());
                let replaced = replaced.flat_map(|old| if let Expr::Array(all) = old { all } else { from_ref(old) });
                self.before_values(f, replaced, env, |session, env| session.substitute(f, changes, env))
            }
            ("sum" | "table", _) => self.each(parts, env, name == "sum"),
            ("det", [matrix]) => self.evaluate(matrix, env).and_then(|matrix| self.determinant(&matrix)),
            ("inverse", [matrix]) => self.evaluate(matrix, env).and_then(|matrix| self.inverse(&matrix)),
            ("lie", [field, f, times @ ..]) if times.len() < 2 => {
                let (field, f) = (self.evaluate(field, env)?, self.evaluate(f, env)?);
                let functions = f.axes.iter().all(|axis| matches!(axis.meaning, Meaning::Plain | Meaning::Frame));
                ensure!(functions || env.scope == Scope::Theory, invalid, "{UNKNOWN_VARIANCE}");
                let (field, times) = (self.field(&field)?, self.order(times.first(), env)?);
                if moving(&field).iter().all(|g| self.ring.configuration.contains(g)) {
                    self.refuse_if_translated(&f, env.scope)?;
                }
                f.map(|item| {
                    (0..times).try_fold(item.clone(), |rate, _| {
                        self.along(&field, &rate).and_then(|rate| self.lie(&field, &rate))
                    })
                })
            }
            ("size", [array, slot @ ..]) if slot.len() < 2 => {
                let (shape, slot) = (self.consult(array, env)?.shape(), self.order(slot.first(), env)?);
                let size = shape.get(slot.wrapping_sub(1)).ok_or_else(|| Fault::invalid("this has no such axis"))?;
                Ok((*size as i64).into())
            }
            ("join", _) => {
                let mut joined = Vec::new();
                for part in parts {
                    joined.extend_from_slice(&self.evaluate(part, env)?.items);
                    volume(&[Axis::new(joined.len(), Meaning::Plain)])?;
                }
                Ok(Value::list(joined, Meaning::Plain))
            }
            ("if", [test, yes, no]) => {
                self.comparison(test, env).and_then(|holds| self.evaluate(if holds { yes } else { no }, env))
            }
            _ if env.scope == Scope::Theory => self.call_for_theory(name, parts, env),
            _ => Err(Fault::invalid(format!("there is no function `{name}` of {} argument(s)", parts.len()))),
        }
    }

    pub(super) fn order<'e>(&mut self, formula: Option<&'e Expr>, env: &Env<'e>) -> Result<usize> {
        let order = usize::try_from(formula.map_or(Ok(1), |formula| self.integer(formula, env))?);
        let order = order.map_err(|_| Fault::invalid("this count is negative"))?;
        within(order, DERIVATIVE_ORDER, "for the order of a derivative").map(|()| order)
    }

    pub fn symbol(&self, x: &Scalar) -> Result<Gen> {
        let symbol = x.as_generator().filter(|&g| matches!(self.ring.generator(g), Generator::Symbol(_)));
        symbol.ok_or_else(|| Fault::invalid("a symbol is needed here"))
    }

    /// The derivative along a field.
    pub fn lie(&mut self, field: &Field, f: &Scalar) -> Result<Scalar> {
        let mut terms = vec![Scalar::from(0).under(&f.conditions)];
        for (variable, speed) in field {
            let rate = if speed.is_zero() { 0.into() } else { self.rate(f, *variable)? };
            terms.push(self.ring.uncancelled(speed, &rate)?);
        }
        self.ring.sum(&terms)
    }

    fn rate(&mut self, f: &Scalar, variable: Gen) -> Result<Scalar> {
        if !KEPT_RATE_TERMS.contains(&f.numerator.terms().len()) {
            return self.ring.derivative(f, variable);
        } else if let Some(known) = self.rates.get(&(f.clone(), variable)) {
            return Ok(known.clone());
        } else if self.rates.len() >= KEPT_RATES {
            self.rates.clear();
        }
        let rate = self.ring.derivative(f, variable)?;
        Ok(self.rates.entry((f.clone(), variable)).or_insert(rate).clone())
    }

    /// A number after a variable is the order of the derivative in it.
    fn differentiate<'e>(&mut self, f: &'e Expr, by: &'e [Expr], env: &Env<'e>) -> Result<Value> {
        let (mut value, mut by) = (self.evaluate(f, env)?, by.iter().peekable());
        let (mut directions, mut orders) = (Field::new(), Vec::new());
        while let Some(variable) = by.next() {
            let named = self.consult(variable, env)?;
            let (variable, one) = (self.symbol(named.scalar()?)?, Scalar::from(1).under(&named.items[0].conditions));
            let order = self.order(by.next_if(|next| matches!(next, Expr::Number(_))), env)?;
            directions.extend((order > 0).then(|| (variable, one.unmarked(!NAMES_A_VARIABLE))));
            orders.extend(std::iter::repeat_n(variable, order));
        }
        if orders.iter().any(|g| self.ring.configuration.contains(g)) {
            self.refuse_if_translated(&value, env.scope)?;
        }
        // All the variables together say what is held fixed.
        for variable in orders {
            value = value
                .map(|item| self.along(&directions, item).and_then(|item| self.ring.derivative(&item, variable)))?;
        }
        Ok(value)
    }

    /// All at once. Each left side is a symbol, an array of them, or an arbitrary function.
    fn substitute<'e>(&mut self, f: &'e Expr, changes: &'e [Expr], env: &Env<'e>) -> Result<Value> {
        let (mut symbols, mut functions) = (FxHashMap::default(), FxHashMap::default());
        for change in changes {
            let Expr::Relation(Relation::Equal, old, new) = change else {
                return Err(Fault::invalid(format!("`{change}` is not of the form `x = value`")));
            };
            let (old, mut new) = (self.consult(old, env)?, self.consult(new, env)?);
            if new.axes.is_empty() && new.items[0].is_zero() {
                new = old.map(|_| Ok(0.into()))?;
            }
            ensure!(old.items.len() == new.items.len(), invalid, "the sides of `{change}` differ in length");
            for (old, new) in old.items.iter().zip(new.items.iter().cloned()) {
                let usual = |name: &String| self.ring.functions[name].iter().map(|&g| Scalar::from(g));
                let earlier = match old.as_generator().map(|g| self.ring.generator(g)) {
                    Some(Generator::Jet { function, orders, arguments })
                        if orders.iter().all(|&order| order == 0) && usual(function).eq(arguments.iter().cloned()) =>
                    {
                        functions.insert(function.clone(), new)
                    }
                    _ => symbols.insert(self.symbol(old)?, new),
                };
                ensure!(earlier.is_none(), invalid, "`{change}` replaces something a second time");
            }
        }
        ensure!(symbols.is_empty() || functions.is_empty(), invalid, "replace functions and symbols separately");
        let names = symbols
            .keys()
            .map(|&symbol| self.ring.generator(symbol).as_call().0)
            .chain(functions.keys().map(|own| &own[..]));
        let (replaced, value) = (names.map(String::from).collect::<Vec<_>>(), self.evaluate(f, env)?);
        self.displace(&value, &replaced, env.scope)?;
        // The conditions of a value that was written by an assumption are its real domain only where that holds.
        let mut assumed = self.ring.known.iter().flat_map(|known| self.ring.unknowns_of(&known.poly));
        let moves_assumption =
            assumed.any(|g| symbols.get(&g).is_some_and(|new| new.bare() != g.into()) || !functions.is_empty());
        self.implicit.marks |= if moves_assumption { NARROWED } else { 0 };
        let mut map = Substitution::new(symbols, functions);
        value.map(|item| self.ring.substitute(item, &mut map))
    }
}
