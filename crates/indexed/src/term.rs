//! Sums of products of indexed symbols.

use crate::prelude::*;

/// A range of indices, by the number of a size. It is all of 1..n, or only k + 1..n if a bound says that k ≤ n, and so
/// it may be empty.
pub type Part = u8;

pub type AtomId = usize;

/// A symbol with its index, which is `Fixed(0)` for one that is no array.
pub type Variable = (AtomId, Index);

/// An entry of an array, or a partial derivative of one.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Factor {
    pub atom: AtomId,
    /// The symbols that it is differentiated in, ascending.
    pub by: Vec<AtomId>,
    /// The atom's own, and then one for each of those.
    pub indices: Vec<Index>,
}

/// Each product is in normal form, and is summed over its bound indices. No coefficient is 0 or has conditions.
pub type Sum = BTreeMap<Vec<Factor>, Scalar>;

/// Added to the numbers of bound indices, it keeps them apart from those of a normal form.
pub const APART: u32 = 1 << 16;

pub fn part_of(index: Index) -> Option<Part> {
    match index {
        Index::Fixed(_) => None,
        Index::Slot(part, _) | Index::Free(part, _) | Index::Bound(part, _) => Some(part),
    }
}

fn is_open(index: &Index) -> bool {
    matches!(index, Index::Slot(..) | Index::Free(..))
}

pub fn bound_in(factors: &[Factor]) -> BTreeSet<Index> {
    factors.iter().flat_map(|own| &own.indices).copied().filter(|own| matches!(own, Index::Bound(..))).collect()
}

pub fn apart(index: Index) -> Index {
    if let Index::Bound(part, number) = index { Index::Bound(part, number + APART) } else { index }
}

impl Factor {
    pub fn new(atom: AtomId, indices: impl Into<Vec<Index>>) -> Self {
        Self { atom, by: Vec::new(), indices: indices.into() }
    }

    pub fn rank(&self) -> usize {
        self.indices.len() - self.by.len()
    }

    /// Partial derivatives commute.
    pub fn differentiated(&self, (symbol, index): Variable) -> Self {
        let (mut own, place) = (self.clone(), self.by.partition_point(|&earlier| earlier < symbol));
        own.indices.insert(self.rank() + place, index);
        own.by.insert(place, symbol);
        own
    }

    pub fn renamed(&self, change: impl Fn(Index) -> Index) -> Self {
        Self { atom: self.atom, by: self.by.clone(), indices: self.indices.iter().copied().map(change).collect() }
    }
}

pub trait Indexed {
    /// The value, if it has no indexed factor.
    fn coefficient(&self) -> Option<Scalar>;
    /// The indices that are neither bound nor fixed.
    fn open_indices(&self) -> BTreeSet<Index>;
}

impl Indexed for Sum {
    fn coefficient(&self) -> Option<Scalar> {
        self.keys().all(Vec::is_empty).then(|| self.values().next().cloned().unwrap_or(0.into()))
    }

    fn open_indices(&self) -> BTreeSet<Index> {
        self.keys().flatten().flat_map(|own| &own.indices).copied().filter(is_open).collect()
    }
}

pub fn constant(value: impl Into<Scalar>) -> Sum {
    Some(value.into()).filter(|own| !own.is_zero()).map(|own| (Vec::new(), own)).into_iter().collect()
}

pub fn negated(x: &Sum) -> Sum {
    x.iter().map(|(factors, coefficient)| (factors.clone(), coefficient.negated())).collect()
}

impl Algebra {
    pub fn factor(&mut self, factor: Factor) -> Result<Sum> {
        let mut sum = Sum::new();
        self.push(&mut sum, 1.into(), vec![factor], BTreeSet::new()).map(|()| sum)
    }

    pub fn add(&mut self, total: &mut Sum, x: &Sum) -> Result<()> {
        x.iter().try_for_each(|(factors, coefficient)| self.collect(total, factors.clone(), coefficient))
    }

    pub fn minus(&mut self, a: &Sum, b: &Sum) -> Result<Sum> {
        let mut gap = a.clone();
        self.add(&mut gap, &negated(b)).map(|()| gap)
    }

    pub fn times(&mut self, a: &Sum, b: &Sum) -> Result<Sum> {
        let mut product = Sum::new();
        if let Some((scale, x)) = a.coefficient().zip(Some(b)).or(b.coefficient().zip(Some(a))) {
            for (factors, own) in x {
                self.ring.product(&scale, own).and_then(|own| self.collect(&mut product, factors.clone(), &own))?;
            }
            return Ok(product);
        }
        a.iter().try_for_each(|(factors, own)| self.splice(&mut product, (factors, own), None, b, |index| index))?;
        Ok(product)
    }

    /// Adds a term in which x stands for the factor at a place, or is a further one. `change` gives x its indices.
    pub(crate) fn splice(
        &mut self,
        total: &mut Sum,
        (factors, coefficient): (&[Factor], &Scalar),
        place: Option<usize>,
        x: &Sum,
        change: impl Fn(Index) -> Index,
    ) -> Result<()> {
        for (inner, own) in x {
            let kept = factors.iter().enumerate().filter(|own| Some(own.0) != place).map(|own| own.1.clone());
            let all = kept.chain(inner.iter().map(|own| own.renamed(|index| change(apart(index))))).collect();
            let product = self.ring.product(coefficient, own)?;
            self.push(total, product, all, bound_in(factors))?;
        }
        Ok(())
    }

    /// `change` leaves the bound indices alone. A normal form stays one if its open indices keep their parts and order.
    pub fn rename(&mut self, x: &Sum, change: impl Fn(Index) -> Index) -> Result<Sum> {
        let mut renamed = Sum::new();
        for (factors, coefficient) in x {
            let open = || factors.iter().flat_map(|own| &own.indices).copied().filter(is_open);
            let keeps_order = |a: Index| open().all(|b| a.cmp(&b) == change(a).cmp(&change(b)));
            let is_normal = open().all(|a| is_open(&change(a)) && part_of(a) == part_of(change(a)) && keeps_order(a));
            if is_normal {
                self.collect(&mut renamed, factors.iter().map(|own| own.renamed(&change)).collect(), coefficient)?;
            } else {
                let factors = factors.iter().map(|own| own.renamed(|index| change(apart(index)))).collect();
                self.push(&mut renamed, coefficient.clone(), factors, BTreeSet::new())?;
            }
        }
        Ok(renamed)
    }

    /// The sum over these free indices.
    pub fn contract(&mut self, x: &Sum, over: &[Index]) -> Result<Sum> {
        let bind = |index| match (index, over.iter().position(|&own| own == index)) {
            (Index::Free(part, _), Some(place)) => Index::Bound(part, APART + place as u32),
            _ => index,
        };
        let (mut total, summed) = (Sum::new(), over.iter().map(|&own| bind(own)).collect::<BTreeSet<_>>());
        for (factors, coefficient) in x {
            let factors = factors.iter().map(|own| own.renamed(bind)).collect();
            self.push(&mut total, coefficient.clone(), factors, summed.clone())?;
        }
        Ok(total)
    }
}
