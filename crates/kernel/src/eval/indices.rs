//! Indices: their ranges, and the components and slices that they pick.

use super::Local;
use super::definitions::Source;
use crate::prelude::*;

pub(super) fn binder_name(binder: &Expr) -> Result<&str> {
    let (Expr::Name(name) | Expr::In(name, _)) = binder else {
        return Err(Fault::invalid(format!("`{binder}` cannot be an index or a parameter")));
    };
    Ok(name)
}

impl<'e> Env<'e> {
    /// Binds the indices of the component at this position.
    pub(super) fn with(&self, binders: &'e [Expr], axes: &[Axis], position: usize) -> Result<Self> {
        let mut locals = Vec::with_capacity(self.locals.len() + binders.len());
        locals.extend_from_slice(&self.locals);
        for (binder, index) in binders.iter().zip(indices_at(axes, position)) {
            locals.push((binder_name(binder)?, Local::Index(index, matches!(binder, Expr::Name(_)))));
        }
        Ok(Self { scope: self.scope, locals })
    }
}

/// Collects each array in which the index fills a slot, and the slot, unless the array needs an unbound index.
fn slots<'e>(formula: &'e Expr, index: &str, mut unbound: Vec<&'e str>, all: &mut Vec<(&'e Expr, usize)>) {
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
            unbound.extend(inner);
        }
        _ => {}
    }
    formula.children().into_iter().for_each(|part| slots(part, index, unbound.clone(), all));
}

impl<'a> Session<'a> {
    /// The value of a formula that decides a shape, with its conditions kept for the result.
    pub(super) fn consult<'e>(&mut self, formula: &'e Expr, env: &Env<'e>) -> Result<Value> {
        let value = self.evaluate(formula, env)?;
        self.implicit.add(&Conditions::of(&*value.items));
        Ok(value)
    }

    pub fn integer<'e>(&mut self, formula: &'e Expr, env: &Env<'e>) -> Result<i64> {
        if let Some(index) = env.small(formula) {
            return Ok(index);
        }
        let integer = self.consult(formula, env)?.scalar()?.as_integer();
        let integer = integer.ok_or_else(|| Fault::invalid(format!("`{formula}` is not a small integer")))?;
        within(integer.unsigned_abs(), COMPONENTS as u64, "for an index or a count").map(|()| integer)
    }

    /// The range of each index: the first axis of the array that it is `in`, or else that of the slots it
    /// fills. Where those are different parts of the frame, it is the part that they share.
    pub(super) fn axes<'e>(&mut self, binders: &'e [Expr], body: &'e Expr, env: &Env<'e>) -> Result<Vec<Axis>> {
        let names = binders.iter().map(binder_name).collect::<Result<Vec<_>>>()?;
        let mut axes = Vec::new();
        for (binder, &name) in binders.iter().zip(&names) {
            ensure!(names.iter().filter(|&&other| other == name).count() == 1, invalid, "`{name}` is bound twice");
            let (mut filled, mut shared) = (Vec::new(), None::<Axis>);
            match binder {
                Expr::In(_, range) => shared = self.consult(range, env)?.axes.first().cloned(),
                _ => slots(body, name, names.clone(), &mut filled),
            }
            for (base, slot) in filled {
                let Some(own) = self.source(base, env)?.axes().get(slot).cloned() else { continue };
                let (a, b) = (shared.get_or_insert(own.clone()), own.indices);
                let of_frame = [&a.meaning, &own.meaning].contains(&&Meaning::Frame);
                ensure!(of_frame || a.indices == b, invalid, "`{name}` fills slots of different lengths");
                let meaning = if of_frame { Meaning::Frame } else { a.meaning.clone() };
                *a = Axis { indices: a.indices.start.max(b.start)..a.indices.end.min(b.end), meaning };
            }
            let unknown = || Fault::invalid(format!("`{name}` fills no slot; give its range, as in `{name} in 1..3`"));
            axes.push(shared.ok_or_else(unknown)?);
        }
        volume(&axes).map(|_| axes)
    }

    /// The body at each value of the indices, with nothing cancelled if it goes into a sum.
    pub(super) fn each<'e>(&mut self, parts: &'e [Expr], env: &Env<'e>, sum: bool) -> Result<Value> {
        let split = parts.split_last().filter(|split| !split.1.is_empty());
        let (body, binders) = split.ok_or_else(|| Fault::invalid("the indices come first, as in `sum(a, x[a])`"))?;
        let axes = self.axes(binders, body, env)?;
        let term = |position| self.term(body, &env.with(binders, &axes, position)?, !sum);
        let terms = (0..volume(&axes)?).map(term).collect::<Result<_>>()?;
        if sum { self.add(terms) } else { self.stack(axes, terms) }
    }

    /// The part of an axis that an index picks, and whether the axis stays. A variable stands for its index.
    pub fn pick<'e>(&mut self, axis: &Axis, index: &'e Expr, env: &Env<'e>) -> Result<(Axis, bool)> {
        let local = if let Expr::Name(name) = index { env.local(name) } else { None };
        let (indices, stays, free) = match (index, local) {
            (Expr::All, _) => return Ok((axis.clone(), true)),
            (_, Some(&Local::Index(number, free))) if number < i64::MAX => (number..number + 1, false, free),
            _ => {
                let value = self.consult(index, env)?;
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
            self.single_out("named_field", indices.end - 1)?;
        }
        Ok((Axis { indices, meaning: axis.meaning.clone() }, stays))
    }

    /// Fails if the user's formula would depend on the choice of a field that the statement does not give.
    pub fn single_out(&mut self, test: &str, index: i64) -> Result<()> {
        let call = Expr::Call(test.into(), vec![Expr::Number(index.unsigned_abs().into())]);
        self.evaluate(&call, &Env::THEORY).map(drop)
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
