//! Indices: their ranges, and the components and slices that they pick.

use super::definitions::Source;
use super::{Local, Role};
use crate::prelude::*;

/// Some indices with their ranges. One with no role stands for the entries of the list that it is written to be `in`.
pub(super) struct Binding<'e> {
    binders: &'e [Expr],
    pub axes: Vec<Axis>,
    roles: Vec<Option<Role>>,
}

/// Collects each array in which the index fills a slot, and the slot, unless the array needs an unbound index.
pub fn slots<'e>(formula: &'e Expr, index: &str, unbound: &[&'e str], all: &mut Vec<(&'e Expr, usize)>) {
    match formula {
        Expr::Index(base, indices) if !unbound.iter().any(|name| base.mentions(name)) => {
            let filled = indices.iter().enumerate().filter(|slot| matches!(slot.1, Expr::Name(own) if own == index));
            all.extend(filled.map(|slot| (&**base, slot.0)));
        }
        Expr::Call(name, parts) if name == "sum" || name == "table" => {
            let inner: Vec<_> = parts.iter().rev().skip(1).filter_map(|binder| binder_name(binder).ok()).collect();
            if inner.contains(&index) {
                return;
            }
            let unbound = [unbound, &inner].concat();
            return parts.iter().for_each(|part| slots(part, index, &unbound, all));
        }
        _ => {}
    }
    formula.parts().for_each(|part| slots(part, index, unbound, all));
}

/// Whether no operator in the formula could take the place of an entry for the entry.
pub fn is_count(formula: &Expr) -> bool {
    match formula {
        Expr::Call(name, _) => name == "size",
        _ => formula.parts().all(is_count),
    }
}

impl<'a> Session<'a> {
    /// The value of a formula that decides a shape, with its conditions kept for the result.
    pub(super) fn consult<'e>(&mut self, formula: &'e Expr, env: &Env<'e>) -> Result<Value> {
        let value = self.evaluate(formula, env)?;
        self.rely_on(&Conditions::of(&*value.items), env);
        Ok(value)
    }

    /// In a user's formula these may be no part of the real domain of the result.
    pub(super) fn rely_on(&mut self, conditions: &Conditions, env: &Env) {
        self.implicit.add(conditions);
        self.implicit.marks |= if env.scope == Scope::User && !conditions.is_empty() { NARROWED } else { 0 };
    }

    /// As `consult`, for an index or a count, in which a place is a number.
    fn count<'e>(&mut self, formula: &'e Expr, env: &Env<'e>) -> Result<Value> {
        if !env.locals.iter().any(|own| matches!(own.1, Local::Index(_, Role::Place))) || !is_count(formula) {
            return self.consult(formula, env);
        }
        let mut env = env.clone();
        for (_, local) in &mut env.locals {
            if let Local::Index(_, role @ Role::Place) = local {
                *role = Role::Number;
            }
        }
        self.consult(formula, &env)
    }

    pub fn integer<'e>(&mut self, formula: &'e Expr, env: &Env<'e>) -> Result<i64> {
        if let Some(index) = env.small(formula) {
            return Ok(index);
        }
        let integer = self.count(formula, env)?.scalar()?.as_integer();
        let integer = integer.ok_or_else(|| Fault::invalid(format!("`{formula}` is not a small integer")))?;
        within(integer.unsigned_abs(), COMPONENTS as u64, "for an index or a count").map(|()| integer)
    }

    pub fn comparison<'e>(&mut self, test: &'e Expr, env: &Env<'e>) -> Result<bool> {
        let Expr::Relation(relation, a, b) = test else {
            return Err(Fault::invalid(format!("`{test}` is no comparison")));
        };
        let gap = self.integer(a, env)? - self.integer(b, env)?;
        Ok(Signs::of(&Int::Word(gap)).within(Signs::of_relation(*relation)))
    }

    /// The range of the slots that an index fills. Where those are parts of the frame, one inside the other, it is
    /// the inner one.
    fn filled_range<'e>(
        &mut self,
        name: &str,
        names: &[&'e str],
        term: &'e Expr,
        env: &Env<'e>,
    ) -> Result<Option<Axis>> {
        let (mut filled, mut axes) = (Vec::new(), Vec::new());
        slots(term, name, names, &mut filled);
        for (base, slot) in filled {
            axes.extend(self.source(base, env)?.axes().get(slot).cloned());
        }
        let Some(least) = axes.iter().min_by_key(|own| own.size()) else { return Ok(None) };
        let of_frame = axes.iter().any(|own| own.meaning == Meaning::Frame);
        let holds = |own: &Axis| least.indices.clone().all(|index| own.indices.contains(&index));
        let agree = axes.iter().all(|own| own.indices == least.indices || of_frame && holds(own));
        ensure!(agree, invalid, "`{name}` fills slots of different lengths; give its range, as in `{name} in 1..2`");
        Ok(Some(if of_frame { Axis { meaning: Meaning::Frame, ..least.clone() } } else { least.clone() }))
    }

    /// A user's index over a list that is written out stands for its entries, and over any other for its places.
    fn listed_range<'e>(
        &mut self,
        name: &str,
        list: &'e Expr,
        body: &'e Expr,
        env: &Env<'e>,
    ) -> Result<(Option<Axis>, Option<Role>)> {
        let (value, mut filled) = (self.consult(list, env)?, Vec::new());
        let axis = value.axes.first().cloned();
        if env.scope != Scope::User
            || axis.iter().flat_map(|own| own.indices.clone().map(Some)).eq(value.items.iter().map(Scalar::as_integer))
        {
            return Ok((axis, Some(Role::Number)));
        }
        slots(body, name, &[], &mut filled);
        let is_indexed = filled.contains(&(list, 0));
        let is_numbers = value.axes.len() == 1 && value.items.iter().all(|item| item.as_integer().is_some());
        let role = match list {
            _ if is_indexed => Some(Role::Number),
            Expr::Array(_) => None,
            _ if is_numbers => {
                return Err(Fault::invalid(format!(
                    "`{name}` may be a place of `{list}` or an entry; write the list out"
                )));
            }
            _ => Some(Role::Place),
        };
        Ok((axis, role))
    }

    /// The terms of a sum must agree on the range of each index, so that none loses a part of its own.
    pub(super) fn binding<'e>(
        &mut self,
        binders: &'e [Expr],
        body: &'e Expr,
        env: &Env<'e>,
        sum: bool,
    ) -> Result<Binding<'e>> {
        let names = binders.iter().map(binder_name).collect::<Result<Vec<_>>>()?;
        let (mut axes, mut roles) = (Vec::new(), Vec::new());
        for (binder, &name) in binders.iter().zip(&names) {
            ensure!(names.iter().filter(|&&other| other == name).count() == 1, invalid, "`{name}` is bound twice");
            let (axis, role) = match binder {
                Expr::In(_, list) => self.listed_range(name, list, body, env)?,
                _ => (self.filled_range(name, &names, body, env)?, Some(Role::Free)),
            };
            let unknown = || Fault::invalid(format!("`{name}` fills no slot; give its range, as in `{name} in 1..3`"));
            let axis = axis.ok_or_else(unknown)?;
            for term in
                if let (Expr::Sum(terms), Some(Role::Free), true) = (body, role, sum) { &terms[..] } else { &[] }
            {
                let agrees = self.filled_range(name, &names, term, env)?.is_none_or(|own| own.indices == axis.indices);
                ensure!(agrees, invalid, "the terms give `{name}` different ranges; state it, as in `{name} in 1..2`");
            }
            axes.push(axis);
            roles.push(role);
        }
        volume(&axes).map(|_| Binding { binders, axes, roles })
    }

    /// Binds the indices of the component at this position.
    pub(super) fn at<'e>(&mut self, binding: &Binding<'e>, position: usize, env: &Env<'e>) -> Result<Env<'e>> {
        let mut locals = Vec::with_capacity(env.locals.len() + binding.binders.len());
        locals.extend_from_slice(&env.locals);
        for ((binder, role), index) in
            binding.binders.iter().zip(&binding.roles).zip(indices_at(&binding.axes, position))
        {
            let local = match (role, binder) {
                (None, Expr::In(_, list)) => self.argument(list.children()[index as usize - 1], env)?,
                _ => Local::Index(index, role.unwrap_or(Role::Number)),
            };
            locals.push((binder_name(binder)?, local));
        }
        Ok(Env { scope: env.scope, locals })
    }

    /// The body at each value of the indices, with nothing cancelled if it goes into a sum.
    pub(super) fn each<'e>(&mut self, parts: &'e [Expr], env: &Env<'e>, sum: bool) -> Result<Value> {
        let split = parts.split_last().filter(|split| !split.1.is_empty());
        let (body, binders) = split.ok_or_else(|| Fault::invalid("the indices come first, as in `sum(a, x[a])`"))?;
        let binding = self.binding(binders, body, env, sum)?;
        let term = |position| self.at(&binding, position, env).and_then(|env| self.term(body, &env, !sum));
        let terms = (0..volume(&binding.axes)?).map(term).collect::<Result<_>>()?;
        if sum { self.add(terms) } else { self.stack(binding.axes, terms) }
    }

    /// The part of an axis that an index picks, and whether the axis stays. A variable stands for its index.
    pub fn pick<'e>(&mut self, axis: &Axis, index: &'e Expr, env: &Env<'e>) -> Result<(Axis, bool)> {
        let local = if let Expr::Name(name) = index { env.local(name) } else { None };
        let (indices, stays, free) = match (index, local) {
            (Expr::All, _) => return Ok((axis.clone(), true)),
            (_, Some(&Local::Index(number, role))) if number < i64::MAX => {
                (number..number + 1, false, role == Role::Free)
            }
            _ if let Some(number) = env.small(index) => (number..number + 1, false, false),
            _ => {
                let value = self.count(index, env)?;
                let variables = match &axis.meaning {
                    Meaning::Variables(all) | Meaning::Basis(all) => &all[..],
                    Meaning::Plain if axis.size() >= self.lists["coordinates"].len() => &self.lists["state"],
                    _ => &[],
                };
                let named = |g| variables.iter().position(|&own| own == g).map(|place| place as i64 + 1);
                let numbers = value.items.iter().map(|x| x.as_integer().or_else(|| named(x.as_generator()?)));
                let numbers: Vec<_> = numbers.map(|number| number.filter(|&number| number < i64::MAX)).collect();
                let first = numbers.first().map_or(Some(axis.indices.start), |&first| first);
                let run = first.map(|first| first..first.saturating_add(numbers.len() as i64));
                let run = run.filter(|run| value.axes.len() < 2 && run.clone().map(Some).eq(numbers));
                let wrong = || Fault::invalid(format!("`{index}` is neither an index of this slot nor a range"));
                (run.ok_or_else(wrong)?, !value.axes.is_empty(), false)
            }
        };
        let (least, most) = (axis.indices.start, axis.indices.end - 1);
        let outside = [indices.start, indices.end - 1].into_iter().find(|end| !axis.indices.contains(end));
        if let Some(outside) = outside.filter(|_| !indices.is_empty()) {
            return Err(Fault::invalid(format!("the index {outside} is out of its range, {least}..{most}")));
        }
        if axis.meaning == Meaning::Frame && env.scope == Scope::User && !free {
            self.single_out("frame", indices.end - 1)?;
        }
        Ok((Axis { indices, meaning: axis.meaning.clone() }, stays))
    }

    /// Meets what the theories ask of a user's formula that names this member of a family of fields or of variables.
    pub fn single_out(&mut self, family: &str, index: i64) -> Result<()> {
        let call = Expr::call(&format!("naming_{family}"), [Expr::integer(index)]);
        self.definition(&call, &Env::THEORY).map_or(Ok(()), |_| self.evaluate(&call, &Env::THEORY).map(drop))
    }

    pub(super) fn index<'e>(&mut self, source: &Source<'a>, indices: &'e [Expr], env: &Env<'e>) -> Result<Value> {
        let (all, count) = (source.axes(), indices.len());
        ensure!(all.len() == count, invalid, "this takes {} indices, not {count}", all.len());
        let (mut positions, mut axes) = (SmallVec::from([0]), Vec::new());
        for (axis, index) in all.iter().zip(indices) {
            let (part, stays) = self.pick(axis, index, env)?;
            let step = |before: usize, index: i64| before * axis.size() + (index - axis.indices.start) as usize;
            if stays {
                positions = positions.iter().flat_map(|&p| part.indices.clone().map(move |i| step(p, i))).collect();
                axes.push(part);
            } else {
                positions.iter_mut().for_each(|position| *position = step(*position, part.indices.start));
            }
        }
        Value::build(axes, positions.len(), |place| self.component(source, positions[place]))
    }
}
