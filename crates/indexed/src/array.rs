//! Arrays whose axes are made of segments. A segment is a part, or else a single place.

use anholon_logic::prelude::COMPONENTS;

use crate::prelude::*;

/// What the indices of an axis stand for, as in `anholon_logic`.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Kind {
    Plain,
    /// The variable of each segment, with the first slot for its index.
    Variables(Vec<Variable>),
    /// The coordinates, or a slice of them, in a vector field that is 0 along every other variable.
    Basis,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Axis {
    /// One less than its first index.
    pub offset: Scalar,
    pub segments: Vec<Option<Part>>,
    pub kind: Kind,
}

impl Axis {
    pub fn new(segments: Vec<Option<Part>>) -> Self {
        Self { offset: 0.into(), segments, kind: Kind::Plain }
    }
}

/// A block is the entry in one segment of each axis. They are in row-major order.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Array {
    pub axes: Vec<Axis>,
    pub blocks: Rc<[Sum]>,
}

impl From<Sum> for Array {
    fn from(value: Sum) -> Self {
        Self { axes: Vec::new(), blocks: [value].into() }
    }
}

/// The segments of each block.
pub fn places(axes: &[Axis]) -> Result<Vec<Vec<usize>>> {
    axes.iter().try_fold(vec![Vec::new()], |all, axis| {
        within(all.len().saturating_mul(axis.segments.len()), COMPONENTS, "blocks in an array")?;
        Ok(all.iter().flat_map(|start| (0..axis.segments.len()).map(move |k| [start, &[k][..]].concat())).collect())
    })
}

/// Gives the slots these indices.
pub fn filling(indices: &[Index]) -> impl Fn(Index) -> Index {
    move |index| if let Index::Slot(_, slot) = index { indices[slot as usize] } else { index }
}

impl Array {
    pub fn scalar(&self) -> Result<&Sum> {
        ensure!(self.axes.is_empty(), invalid, "a scalar is needed, not an array");
        Ok(&self.blocks[0])
    }

    pub fn block(&self, place: &[usize]) -> &Sum {
        &self.blocks[self.axes.iter().zip(place).fold(0, |before, (axis, k)| before * axis.segments.len() + k)]
    }

    pub fn shape(&self) -> Vec<Vec<Option<Part>>> {
        self.axes.iter().map(|axis| axis.segments.clone()).collect()
    }

    pub fn is_zero(&self) -> bool {
        self.blocks.iter().all(Sum::is_empty)
    }

    pub fn map(&self, change: impl FnMut(&Sum) -> Result<Sum>) -> Result<Self> {
        Ok(Self { axes: self.axes.clone(), blocks: self.blocks.iter().map(change).collect::<Result<_>>()? })
    }

    pub fn negated(&self) -> Self {
        Self { axes: self.axes.clone(), blocks: self.blocks.iter().map(negated).collect() }
    }
}

impl Algebra {
    /// Each block comes from its segments and its indices. That of a single place is the place's number.
    pub fn build(
        &mut self,
        axes: Vec<Axis>,
        mut block: impl FnMut(&mut Self, &[usize], &[Index]) -> Result<Sum>,
    ) -> Result<Array> {
        let mut blocks = Vec::new();
        for place in places(&axes)? {
            let index = |(slot, &k): (usize, &usize)| {
                axes[slot].segments[k].map_or(Index::Fixed(k as u32), |part| Index::Slot(part, slot as u32))
            };
            self.ring.meter.spend(20)?;
            blocks.push(block(self, &place, &place.iter().enumerate().map(index).collect::<Vec<_>>())?);
        }
        Ok(Array { axes, blocks: blocks.into() })
    }

    pub fn entry(&mut self, array: &Array, place: &[usize], indices: &[Index]) -> Result<Sum> {
        self.rename(array.block(place), filling(indices))
    }

    /// With two slots exchanged, which have the same segments.
    pub(crate) fn transposed(&mut self, array: &Array, [a, b]: [usize; 2]) -> Result<Array> {
        ensure!(array.axes[a].segments == array.axes[b].segments, unproved, "these slots differ in length");
        self.build(array.axes.clone(), |algebra, place, indices| {
            let (mut place, mut indices) = (place.to_vec(), indices.to_vec());
            place.swap(a, b);
            indices.swap(a, b);
            algebra.entry(array, &place, &indices)
        })
    }

    /// The entries in one list. Only the last axis of each array may have a part.
    pub(crate) fn join(&mut self, arrays: &[Array]) -> Result<Array> {
        let (mut segments, mut blocks) = (Vec::new(), Vec::new());
        for array in arrays {
            if array.axes.iter().rev().skip(1).any(|axis| axis.segments.iter().any(Option::is_some)) {
                return Err(no_meaning("the list of a matrix's entries"));
            }
            for place in places(&array.axes)? {
                let segment = array.axes.last().and_then(|axis| axis.segments[place[place.len() - 1]]);
                let index = segment.map_or(Index::Fixed(0), |part| Index::Slot(part, 0));
                blocks.push(self.entry(array, &place, &vec![index; place.len()])?);
                segments.push(segment);
            }
            within(blocks.len(), COMPONENTS, "blocks in an array")?;
        }
        Ok(Array { axes: vec![Axis::new(segments)], blocks: blocks.into() })
    }

    /// A list of symbols, on an axis that stands for them.
    pub(crate) fn as_variables(&mut self, list: &Array) -> Result<Array> {
        let mut list = self.join(std::slice::from_ref(list))?;
        let is_own =
            |own: &Variable, segment: &Option<Part>| own.1 == segment.map_or(own.1, |part| Index::Slot(part, 0));
        let each = list.blocks.iter().zip(&list.axes[0].segments);
        let all: Option<_> = each.map(|(own, segment)| self.variable(own).filter(|own| is_own(own, segment))).collect();
        list.axes[0].kind = Kind::Variables(all.ok_or_else(|| no_meaning("this list of variables"))?);
        Ok(list)
    }

    /// The symbols of a kind.
    pub fn listed(&mut self, kind: &str) -> Result<Array> {
        let value = |&atom: &AtomId| match &self.atoms[atom].atom {
            Atom::Symbol(name) => self.declared.get(name).cloned(),
            _ => None,
        };
        let all: Vec<_> = self.lists.get(kind).into_iter().flatten().filter_map(value).collect();
        self.join(&all).and_then(|list| self.as_variables(&list))
    }

    /// The variable that each block of a vector field points along. A bare array points along the coordinates.
    pub(crate) fn directions(&mut self, field: &Array) -> Result<Vec<Variable>> {
        let coordinates = self.listed("coordinates")?.axes.remove(0);
        match (&field.axes[..], coordinates.kind) {
            ([Axis { kind: Kind::Variables(all), .. }], _) => Ok(all.clone()),
            ([axis], Kind::Variables(all)) if axis.segments == coordinates.segments => Ok(all),
            ([Axis { kind: Kind::Basis, .. }], _) => Err(no_meaning("this use of a slice of a vector field")),
            _ => Err(no_meaning("this vector field")),
        }
    }

    /// A field along the coordinates, as a combination of their basis fields.
    pub(crate) fn as_basis(&mut self, field: &Array) -> Result<Array> {
        let coordinates = self.listed("coordinates")?;
        if self.directions(field)? != self.directions(&coordinates)? {
            return Err(no_meaning("a combination of basis fields along other variables than the coordinates"));
        }
        let axis = Axis { kind: Kind::Basis, ..coordinates.axes[0].clone() };
        Ok(Array { axes: vec![axis], blocks: field.blocks.clone() })
    }

    /// Gives the values the axes of the first array. A scalar 0 stands for a zero array.
    pub(crate) fn align(&mut self, values: &mut [Array]) -> Result<()> {
        if values.iter().any(|own| matches!(own.axes[..], [Axis { kind: Kind::Basis, .. }])) {
            for value in values.iter_mut().filter(|own| !own.axes.is_empty()) {
                *value = self.as_basis(value)?;
            }
        }
        let Some(model) = values.iter().find(|own| !own.axes.is_empty()).cloned() else { return Ok(()) };
        for value in values {
            if value.axes.is_empty() && value.is_zero() {
                value.blocks = vec![Sum::new(); model.blocks.len()].into();
            } else if value.shape() != model.shape() {
                return Err(no_meaning("a match of these shapes"));
            }
            for (own, other) in value.axes.iter().zip(&model.axes) {
                let is_clear = match (&own.kind, &other.kind) {
                    (Kind::Variables(a), Kind::Variables(b)) => a == b || a.iter().all(|own| !b.contains(own)),
                    (Kind::Basis, listed @ Kind::Variables(_)) | (listed @ Kind::Variables(_), Kind::Basis) => {
                        *listed == self.listed("coordinates")?.axes[0].kind
                    }
                    _ => true,
                };
                is_clear.then_some(()).ok_or_else(|| no_meaning("a match of arrays over these variables"))?;
            }
            value.axes.clone_from(&model.axes);
        }
        Ok(())
    }

    /// Makes the values the blocks along these new first axes. Each has the free index given for each of them.
    pub(crate) fn stack(&mut self, mut axes: Vec<Axis>, mut values: Vec<Array>, free: &[Vec<Index>]) -> Result<Array> {
        self.align(&mut values)?;
        let (outer, mut blocks) = (axes.len() as u32, Vec::new());
        for (value, free) in values.iter().zip(free) {
            let change = |index| match (index, free.iter().position(|&own| own == index)) {
                (Index::Free(part, _), Some(slot)) => Index::Slot(part, slot as u32),
                (Index::Slot(part, slot), _) => Index::Slot(part, outer + slot),
                _ => index,
            };
            value.blocks.iter().try_for_each(|own| self.rename(own, change).map(|own| blocks.push(own)))?;
        }
        axes.extend(values.first().into_iter().flat_map(|first| first.axes.clone()));
        places(&axes).map(|_| Array { axes, blocks: blocks.into() })
    }

    pub(crate) fn total(&mut self, mut terms: Vec<Array>) -> Result<Array> {
        self.align(&mut terms)?;
        self.build(terms.first().map(|first| first.axes.clone()).unwrap_or_default(), |algebra, place, _| {
            let mut total = Sum::new();
            terms.iter().try_for_each(|term| algebra.add(&mut total, term.block(place))).map(|()| total)
        })
    }

    /// By a scalar; or else the last axis of one contracted with the first of the other.
    pub fn multiply(&mut self, a: &Array, b: &Array) -> Result<Array> {
        let (Some((last, before)), Some((first, after))) = (a.axes.split_last(), b.axes.split_first()) else {
            let (scalar, array) = if a.axes.is_empty() { (a, b) } else { (b, a) };
            return array.map(|block| self.times(&scalar.blocks[0], block));
        };
        if last.segments != first.segments || before.len() + after.len() == 0 {
            return Err(no_meaning("a product of these shapes"));
        }
        self.build([before, after].concat(), |algebra, place, indices| {
            let ((row, column), (own, other)) = (place.split_at(before.len()), indices.split_at(before.len()));
            let mut total = Sum::new();
            for (k, &segment) in last.segments.iter().enumerate() {
                let inner = segment.map(|part| Index::Bound(part, 2 * APART));
                let shared = [inner.unwrap_or(Index::Fixed(0))];
                let (these, those) = ([own, &shared].concat(), [&shared, other].concat());
                let (left, right) = (a.block(&[row, &[k]].concat()), b.block(&[&[k], column].concat()));
                for ((x, first), (y, second)) in left.iter().flat_map(|x| right.iter().map(move |y| (x, y))) {
                    let x = x.iter().map(|own| own.renamed(filling(&these)));
                    let factors = x.chain(y.iter().map(|own| own.renamed(|index| filling(&those)(apart(index)))));
                    let coefficient = algebra.ring.product(first, second)?;
                    algebra.push(&mut total, coefficient, factors.collect(), inner.into_iter().collect())?;
                }
            }
            Ok(total)
        })
    }

    /// The unit matrix.
    pub(crate) fn identity(&mut self, axes: Vec<Axis>) -> Result<Array> {
        self.build(axes, |algebra, place, indices| {
            if place[0] == place[1] { algebra.factor(Factor::new(DELTA, indices)) } else { Ok(Sum::new()) }
        })
    }
}
