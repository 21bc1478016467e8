//! The operators that have a meaning for symbolic sizes.

use anholon_logic::prelude::{DERIVATIVE_ORDER, FUNCTIONS};

use super::{Env, Evaluator};
use crate::prelude::*;

fn are_alike(arrays: &[Array]) -> bool {
    arrays.windows(2).all(|pair| pair[0].axes == pair[1].axes)
}

impl Evaluator<'_> {
    /// Whether a sum or a table of these values has the same axes at every size. Over an empty range it has none of theirs.
    fn has_one_shape(&mut self, ranges: &[Axis], values: &[Array]) -> Result<bool> {
        let of_arrays = values.iter().any(|own| !own.axes.is_empty());
        for range in ranges.iter().filter(|own| of_arrays && !own.segments.is_empty()) {
            let mut filled = Vec::new();
            for &segment in &range.segments {
                let length = self.algebra.length(segment);
                filled.push(self.algebra.ring.scalar_sign(&length)?.within(Signs::POSITIVE));
            }
            if filled.contains(&false) && !(are_alike(values) && filled.contains(&true)) {
                return Ok(false);
            }
        }
        Ok(true)
    }

    pub(super) fn call<'e>(&mut self, name: &str, parts: &'e [Expr], env: &Env<'e>) -> Result<Array> {
        let refusal = || no_meaning(format_args!("this use of `{name}`"));
        match (name, parts) {
            _ if env.scope != Scope::Theory && self.algebra.declared.contains_key(name) => Err(refusal()),
            (_, [x]) if FUNCTIONS.contains(&name) => {
                self.scalar(x, env).and_then(|x| self.algebra.apply(name, &x)).map(Array::from)
            }
            ("diff", [f, by @ ..]) if !by.is_empty() && !holds_bound(&self.algebra, f, by.iter(), env) => {
                self.differentiate(f, by, env)
            }
            ("subs", [f, all @ ..])
                if !holds_bound(&self.algebra, f, all.iter().flat_map(|own| own.parts().take(1)), env) =>
            {
                self.substitute(f, all, env)
            }
            ("sum" | "table", [binders @ .., body]) if !binders.is_empty() => {
                let (axes, values, free) = self.over(binders, body, env, |own, env| own.evaluate(body, env))?;
                if !self.has_one_shape(&axes, &values)? {
                    return Err(refusal());
                }
                if name == "table" {
                    return self.algebra.stack(axes, values, &free);
                }
                let sums = values.iter().zip(&free).map(|(own, free)| own.map(|own| self.algebra.contract(own, free)));
                sums.collect::<Result<_>>().and_then(|terms| self.algebra.total(terms))
            }
            ("det", [matrix]) => self
                .evaluate(matrix, env)
                .and_then(|own| self.algebra.determinant(&own))
                .map(|own| constant(own).into()),
            ("inverse", [matrix]) => self.evaluate(matrix, env).and_then(|matrix| self.inverse(&matrix)),
            ("lie", [field, f, times @ ..]) if times.len() < 2 => {
                let (field, f) = (self.evaluate(field, env)?, self.evaluate(f, env)?);
                if env.scope != Scope::Theory && f.axes.iter().any(|axis| axis.kind != Kind::Plain) {
                    return Err(refusal());
                }
                (0..self.order(times.first(), env)?).try_fold(f, |f, _| f.map(|own| self.algebra.lie(&field, own)))
            }
            ("size", [array, slot @ ..]) if slot.len() < 2 => {
                let (array, slot) = (self.evaluate(array, env)?, self.order(slot.first(), env)?);
                let axis = array.axes.get(slot.wrapping_sub(1)).ok_or_else(refusal)?;
                self.algebra.total_length(&axis.segments).map(|own| constant(own).into())
            }
            ("join", _) => self.each(parts, env).and_then(|all| self.algebra.join(&all)),
            ("if", [test, yes, no]) => {
                let truth = self.comparison(test, env)?;
                let (falsehood, mut cases) = (self.algebra.minus(&constant(1), &truth)?, Vec::new());
                for (weight, case) in [(truth, yes), (falsehood, no)].into_iter().filter(|own| !own.0.is_empty()) {
                    cases.push(self.evaluate(case, env)?.map(|own| self.algebra.times(own, &weight))?);
                }
                if !are_alike(&cases) {
                    return Err(refusal());
                }
                self.algebra.total(cases)
            }
            _ if env.scope == Scope::Theory => self.call_for_theory(name, parts, env),
            _ => Err(refusal()),
        }
    }

    fn call_for_theory<'e>(&mut self, name: &str, parts: &'e [Expr], env: &Env<'e>) -> Result<Array> {
        let refusal = || no_meaning(format_args!("this use of `{name}`"));
        let number = |count: usize| Ok(constant(count as i64).into());
        let key = parts.first().and_then(Expr::as_call).map_or("", |own| own.0);
        match (name, parts, self.world.system.get(key).copied()) {
            ("has", [_], entry) => number(entry.iter().len()),
            ("overrides", ..) => number(self.world.overridden(parts) as usize),
            ("count", [_], None) => number(0),
            ("count", [_], Some(Expr::Array(items))) => number(items.len()),
            ("data", [_], Some(entry)) => self.evaluate(entry, &Env::USER),
            ("data", [_, place], Some(Expr::Array(items))) => {
                let item = items.get(self.order(Some(place), env)?.wrapping_sub(1)).ok_or_else(refusal)?;
                self.evaluate(item, &Env::USER)
            }
            // A witness may be any value at all, since the clauses around it hold only for a right one.
            ("found", [_], _) => number(0),
            ("declared", [_], _) => self.algebra.listed(key),
            ("slot_count", [array], _) => number(self.evaluate(array, env)?.axes.len()),
            ("variables", [list], _) => self.evaluate(list, env).and_then(|own| self.algebra.as_variables(&own)),
            ("vector_field", [field], _) => self.evaluate(field, env).and_then(|own| self.algebra.as_basis(&own)),
            ("components", [field, space], _) => {
                let (field, space) = (self.evaluate(field, env)?, self.evaluate(space, env)?);
                let mut both = [space.clone(), field];
                self.algebra.align(&mut both)?;
                Ok(Array { blocks: both[1].blocks.clone(), ..space })
            }
            ("basis_field", [x, space], _) => {
                let (x, space, algebra) = (self.scalar(x, env)?, self.evaluate(space, env)?, &mut self.algebra);
                let coordinates = algebra.listed("coordinates")?;
                let x = algebra.variable(&x).filter(|x| algebra.lists["coordinates"].contains(&x.0));
                let x = x.filter(|_| space.blocks.starts_with(&coordinates.blocks)).ok_or_else(refusal)?;
                coordinates.map(|own| algebra.derivative(own, x)).and_then(|own| algebra.as_basis(&own))
            }
            ("holds", [f, list @ ..], _) if list.len() < 2 => {
                let (f, list) = (self.evaluate(f, env)?, self.each(list, env)?);
                self.algebra.count_held(&f, list.first()).map(Array::from)
            }
            _ => Err(refusal()),
        }
    }

    fn order<'e>(&mut self, formula: Option<&'e Expr>, env: &Env<'e>) -> Result<usize> {
        let order = formula.map_or(Ok(constant(1)), |own| self.scalar(own, &env.counting(own)))?.coefficient();
        let order = order.and_then(|own| usize::try_from(own.as_integer()?).ok());
        order.filter(|&own| own <= DERIVATIVE_ORDER).ok_or_else(|| no_meaning("this count"))
    }

    /// A number after a variable is the order of the derivative in it.
    fn differentiate<'e>(&mut self, f: &'e Expr, by: &'e [Expr], env: &Env<'e>) -> Result<Array> {
        let (mut value, mut by) = (self.evaluate(f, env)?, by.iter().peekable());
        while let Some(formula) = by.next() {
            let variable = self.scalar(formula, env).map(|own| self.algebra.variable(&own))?;
            let variable = variable.ok_or_else(|| no_meaning(format_args!("a derivative in `{formula}`")))?;
            for _ in 0..self.order(by.next_if(|next| matches!(next, Expr::Number(_))), env)? {
                value = value.map(|own| self.algebra.derivative(own, variable))?;
            }
        }
        Ok(value)
    }

    /// Each left side is a whole declared array with no symmetry, and all are symbols or all are functions.
    fn substitute<'e>(&mut self, f: &'e Expr, changes: &'e [Expr], env: &Env<'e>) -> Result<Array> {
        let (mut aliases, mut kinds) = (BTreeMap::new(), BTreeSet::new());
        for change in changes {
            let refusal = || no_meaning(format_args!("the replacement `{change}`"));
            let Expr::Relation(Relation::Equal, old, new) = change else { return Err(refusal()) };
            let (old, mut new, algebra) = (self.evaluate(old, env)?, self.evaluate(new, env)?, &mut self.algebra);
            if new.axes.is_empty() && new.is_zero() {
                new = old.map(|_| Ok(Sum::new()))?;
            }
            if new.shape() != old.shape() {
                return Err(refusal());
            } else if new.blocks == old.blocks {
                continue;
            }
            let is_old = |own: &AtomFacts| match &own.atom {
                Atom::Symbol(name) | Atom::Function(name) => {
                    own.slots == old.shape() && algebra.declared[name].blocks == old.blocks && own.group.len() == 1
                }
                _ => false,
            };
            let atom = algebra.atoms.iter().position(is_old).ok_or_else(refusal)?;
            kinds.insert(matches!(algebra.atoms[atom].atom, Atom::Symbol(_)));
            if aliases.insert(atom, algebra.alias(&new)).is_some() || kinds.len() > 1 {
                return Err(refusal());
            }
        }
        self.evaluate(f, env)?.map(|own| self.algebra.substitute(own, &aliases))
    }
}

/// Whether one of the variables is a bound name that f mentions, so that the operator would act before its value is in;
/// or one that hides a symbol.
fn holds_bound<'e>(algebra: &Algebra, f: &Expr, mut variables: impl Iterator<Item = &'e Expr>, env: &Env) -> bool {
    let hides =
        |name: &str, own: &super::Local| algebra.declared.get(name).is_some_and(|it| it.blocks != own.value.blocks);
    let is_held = |name: &str| env.local(name).is_some_and(|own| f.mentions(name) || hides(name, own));
    env.scope == Scope::User && variables.any(|own| binder_name(own).is_ok_and(is_held))
}

impl Algebra {
    /// The derivative along a field.
    fn lie(&mut self, field: &Array, f: &Sum) -> Result<Sum> {
        let mut total = Sum::new();
        for (k, (symbol, own)) in self.directions(field)?.into_iter().enumerate() {
            let index = [self.fresh(field.axes[0].segments[k])];
            let rate = self.derivative(f, (symbol, filling(&index)(own)))?;
            let term = self.entry(field, &[k], &index).and_then(|speed| self.times(&speed, &rate))?;
            self.contract(&term, &index).and_then(|sum| self.add(&mut total, &sum))?;
        }
        Ok(total)
    }

    /// How many symbols f holds, of a list of whole arrays, or of all that are not parameters. Unless that is evident it
    /// is an unknown, the same for two lists that have the same arrays in common with f.
    fn count_held(&mut self, f: &Array, list: Option<&Array>) -> Result<Sum> {
        let mut held = self.needs(&f.blocks);
        held.retain(|&own| matches!(self.atoms[own].atom, Atom::Symbol(_)));
        let wanted = list.map(|list| self.needs(&list.blocks));
        held.retain(|own| wanted.as_ref().map_or(!self.lists["parameters"].contains(own), |all| all.contains(own)));
        if held.is_empty() {
            return Ok(Sum::new());
        }
        if let Some(list) = list {
            let list = self.join(std::slice::from_ref(list))?;
            for &atom in &held {
                let Atom::Symbol(name) = &self.atoms[atom].atom else { continue };
                if !self.declared[name].blocks.iter().all(|own| list.blocks.contains(own)) {
                    return Err(no_meaning("a count of some entries of an array"));
                }
            }
        }
        if f.blocks.len() == 1
            && f.shape().iter().flatten().all(Option::is_none)
            && self.variable(&f.blocks[0]).is_some()
        {
            return Ok(constant(1));
        }
        self.unknown(Atom::Count(f.clone(), held), &f.blocks)
    }
}
