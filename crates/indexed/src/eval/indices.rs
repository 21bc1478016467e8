//! Indices: their ranges, their comparisons, and what they pick. The value of one is an offset plus its position.

use std::ops::Range;

use anholon_logic::prelude::slots;

use super::{Env, Evaluator, Local};
use crate::prelude::*;

/// The axes of some binders, and for each block of them a value and the free indices in it.
type Blocks = (Vec<Axis>, Vec<Array>, Vec<Vec<Index>>);

impl Algebra {
    /// How many indices come before this segment.
    pub fn offset(&mut self, axis: &Axis, segment: usize) -> Result<Scalar> {
        let before = self.total_length(&axis.segments[..segment])?;
        self.ring.sum([&axis.offset, &before])
    }

    fn index_value(&mut self, axis: &Axis, segment: usize, index: Index) -> Result<Sum> {
        let mut value = constant(self.offset(axis, segment)?);
        let position = part_of(index).map(|_| Factor::new(POSITION, [index]));
        self.collect(&mut value, position.into_iter().collect(), &1.into()).map(|()| value)
    }

    /// The list of an axis's own indices.
    fn indices_of(&mut self, axis: &Axis) -> Result<Array> {
        self.build(vec![axis.clone()], |algebra, place, indices| algebra.index_value(axis, place[0], indices[0]))
    }

    /// The offset and the index that make up an integer.
    fn as_index(&mut self, value: &Sum) -> Result<(Scalar, Index)> {
        let mut rest = value.clone();
        let offset = rest.remove(&Vec::new()).unwrap_or(0.into());
        let is_integer = offset.scale.word() == Some(1) && offset.denominator.is_empty();
        let is_size = |own: &Gen| self.quantities.get(own).is_some_and(|own| own.0 == Quantity::Size);
        let is_integer = is_integer && offset.numerator.generators().iter().all(is_size);
        let terms: Vec<_> =
            rest.iter().map(|(factors, coefficient)| (&factors[..], coefficient.as_integer())).collect();
        match terms[..] {
            [] if is_integer => Ok((self.ring.difference(&offset, &1.into())?, Index::Fixed(0))),
            [([one], Some(1))] if is_integer && one.atom == POSITION && matches!(one.indices[0], Index::Free(..)) => {
                Ok((offset, one.indices[0]))
            }
            _ => Err(no_meaning("this index or count")),
        }
    }

    /// Where these segments, after this offset, are in an axis.
    fn find(&mut self, axis: &Axis, offset: &Scalar, segments: &[Option<Part>]) -> Result<Range<usize>> {
        for start in (0..=axis.segments.len()).filter(|&start| axis.segments[start..].starts_with(segments)) {
            self.ring.meter.spend(start)?;
            if self.offset(axis, start)? == *offset {
                return Ok(start..start + segments.len());
            }
        }
        Err(no_meaning("an index that does not run over a whole range of its slot"))
    }
}

impl Evaluator<'_> {
    fn integer<'e>(&mut self, formula: &'e Expr, env: &Env<'e>) -> Result<(Scalar, Index)> {
        self.scalar(formula, &env.counting(formula)).and_then(|value| self.algebra.as_index(&value))
    }

    /// A range is cut into any segments that have its length.
    pub(super) fn range<'e>(&mut self, first: &'e Expr, last: &'e Expr, env: &Env<'e>) -> Result<Array> {
        let ((offset, Index::Fixed(_)), (end, Index::Fixed(_))) = (self.integer(first, env)?, self.integer(last, env)?)
        else {
            return Err(no_meaning("a range that ends at an index"));
        };
        let algebra = &mut self.algebra;
        let length = algebra.ring.sum([&end, &offset.negated(), &1.into()])?;
        let coordinates = algebra.listed("coordinates")?.axes.remove(0).segments;
        let segments = algebra.cut(&length, (1..=4).map(|times| coordinates.repeat(times)).collect())?;
        algebra.indices_of(&Axis { offset, segments, kind: Kind::Plain })
    }

    /// 1 where a comparison of integers holds, and 0 where it does not.
    pub(super) fn comparison<'e>(&mut self, test: &'e Expr, env: &Env<'e>) -> Result<Sum> {
        let Expr::Relation(relation, a, b) = test else { return Err(no_meaning(test)) };
        let (wanted, env) = (Signs::of_relation(*relation), &env.counting(test));
        let (a, b, algebra, mut truth) = (self.scalar(a, env)?, self.scalar(b, env)?, &mut self.algebra, Sum::new());
        let is_unknown = |own: &Factor| matches!(algebra.atoms[own.atom].atom, Atom::Count(..) | Atom::Truth(..));
        if a.keys().chain(b.keys()).flatten().any(is_unknown) {
            let gap = algebra.minus(&a, &b)?;
            return algebra.unknown(Atom::Truth(gap.clone(), wanted), &[gap]);
        }
        // 2i and 2n compare as i and n do.
        let step = a.iter().chain(&b).find(|own| !own.0.is_empty()).and_then(|own| own.1.as_integer());
        let scale = constant(algebra.ring.inverse(&step.unwrap_or(1).max(1).into())?);
        let (a, b) = (algebra.times(&a, &scale)?, algebra.times(&b, &scale)?);
        let ((before_a, a), (before_b, b)) = (algebra.as_index(&a)?, algebra.as_index(&b)?);
        let gap = algebra.ring.difference(&before_a, &before_b)?;
        if gap.is_zero() && part_of(a).is_some() && part_of(a) == part_of(b) {
            let (equal, less) =
                (algebra.factor(Factor::new(DELTA, [a, b]))?, algebra.factor(Factor::new(LESS, [a, b]))?);
            let greater = algebra.minus(&constant(1), &equal).and_then(|rest| algebra.minus(&rest, &less))?;
            for (sign, case) in [(Signs::NEGATIVE, less), (Signs::ZERO, equal), (Signs::POSITIVE, greater)] {
                algebra.add(&mut truth, &if sign.within(wanted) { case } else { Sum::new() })?;
            }
            return Ok(truth);
        }
        // a − b is at least gap + 1 − (the length of b's segment), and at most gap − 1 + (that of a's).
        let least = algebra.ring.sum([&gap, &1.into(), &algebra.length(part_of(b)).negated()])?;
        let most = algebra.ring.sum([&gap, &(-1).into(), &algebra.length(part_of(a))])?;
        let mut signs = if least == most { algebra.ring.scalar_sign(&gap)? } else { Signs::ANY };
        for (end, side) in [(least, Signs::POSITIVE), (most, Signs::NEGATIVE)] {
            let own = algebra.ring.scalar_sign(&end)?;
            signs = if own.within(side.or(Signs::ZERO)) { signs.and(own.or(side)) } else { signs };
        }
        match (signs.within(wanted), signs.and(wanted).is_empty()) {
            (true, false) => Ok(constant(1)),
            (false, true) => Ok(truth),
            _ => Err(no_meaning(format_args!("the test `{test}`"))),
        }
    }

    /// The range of an index, and whether it only counts places.
    fn axis_of<'e>(
        &mut self,
        binder: &'e Expr,
        all: &[&'e str],
        body: &'e Expr,
        env: &Env<'e>,
    ) -> Result<(Axis, bool)> {
        let (name, mut filled) = (binder_name(binder)?, Vec::new());
        let refusal = || no_meaning(format_args!("the range of `{binder}`"));
        ensure!(all.iter().filter(|&&own| own == name).count() == 1, invalid, "`{name}` is bound twice");
        let Expr::In(_, list) = binder else {
            slots(body, name, all, &mut filled);
            let mut axes = Vec::new();
            for (base, slot) in filled {
                axes.extend(self.evaluate(base, env)?.axes.get(slot).cloned());
            }
            let agree =
                |first: &&Axis| axes.iter().all(|own| (&own.offset, &own.segments) == (&first.offset, &first.segments));
            return Ok((axes.first().filter(agree).ok_or_else(refusal)?.clone(), false));
        };
        let value = self.evaluate(list, env)?;
        let axis = value.axes.first().cloned().ok_or_else(refusal)?;
        slots(body, name, &[], &mut filled);
        if env.scope != Scope::User || filled.contains(&(list, 0)) || value == self.algebra.indices_of(&axis)? {
            return Ok((axis, false));
        }
        // An index over a list that is written out stands for its entries, and one over integers is ambiguous.
        let is_numbers = value.axes.len() == 1 && self.algebra.needs(&value.blocks).is_empty();
        if is_numbers || matches!(**list, Expr::Array(_)) { Err(refusal()) } else { Ok((axis, true)) }
    }

    /// A value for each block of the binders' ranges.
    pub(super) fn over<'e>(
        &mut self,
        binders: &'e [Expr],
        body: &'e Expr,
        env: &Env<'e>,
        mut value: impl FnMut(&mut Self, &Env<'e>) -> Result<Array>,
    ) -> Result<Blocks> {
        let names = binders.iter().map(binder_name).collect::<Result<Vec<_>>>()?;
        let ranges = binders.iter().map(|binder| self.axis_of(binder, &names, body, env));
        let (axes, are_places): (Vec<_>, Vec<_>) = ranges.collect::<Result<_>>()?;
        let (mut values, mut free) = (Vec::new(), Vec::new());
        for place in places(&axes)? {
            let (mut inner, mut indices) = (env.clone(), Vec::new());
            for (slot, &segment) in place.iter().enumerate() {
                indices.push(self.algebra.fresh(axes[slot].segments[segment]));
                let value = self.algebra.index_value(&axes[slot], segment, indices[slot])?.into();
                inner.locals.push((names[slot], Local { value, is_place: are_places[slot] }));
            }
            values.push(value(self, &inner)?);
            free.push(indices);
        }
        Ok((axes, values, free))
    }

    /// The segments of an axis that an index picks, with the index in them, or `None` if the axis stays.
    fn pick<'e>(&mut self, axis: &Axis, index: &'e Expr, env: &Env<'e>) -> Result<(Range<usize>, Option<Index>)> {
        if *index == Expr::All {
            return Ok((0..axis.segments.len(), None));
        }
        let (value, algebra) = (self.evaluate(index, &env.counting(index))?, &mut self.algebra);
        match &value.axes[..] {
            [own] if value == algebra.indices_of(own)? => Ok((algebra.find(axis, &own.offset, &own.segments)?, None)),
            [_, ..] => Err(no_meaning(format_args!("the index `{index}`"))),
            [] => {
                let (offset, index) = algebra.as_index(value.scalar()?)?;
                Ok((algebra.find(axis, &offset, &[part_of(index)])?, Some(index)))
            }
        }
    }

    pub(super) fn index<'e>(&mut self, array: &Array, indices: &'e [Expr], env: &Env<'e>) -> Result<Array> {
        ensure!(array.axes.len() == indices.len(), invalid, "this takes {} indices", array.axes.len());
        let (mut picks, mut axes) = (Vec::new(), Vec::new());
        for (axis, index) in array.axes.iter().zip(indices) {
            let (run, index) = self.pick(axis, index, env)?;
            picks.push((run.start, index, axes.len()));
            if index.is_none() {
                let kind = match &axis.kind {
                    Kind::Variables(all) => Kind::Variables(all[run.clone()].into()),
                    other => other.clone(),
                };
                let offset = self.algebra.offset(axis, run.start)?;
                axes.push(Axis { offset, segments: axis.segments[run].into(), kind });
            }
        }
        self.algebra.build(axes, |algebra, place, own| {
            let source = |&(start, index, slot): &(usize, Option<Index>, usize)| match index {
                Some(index) => (start, index),
                None => (start + place[slot], own[slot]),
            };
            let (place, indices): (Vec<_>, Vec<_>) = picks.iter().map(source).unzip();
            algebra.entry(array, &place, &indices)
        })
    }
}
