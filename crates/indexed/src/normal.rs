//! The normal form of a product. Each step is an identity at every size, so two products with one form are equal.

use std::cmp::Reverse;

use anholon_logic::prelude::TERMS;

use crate::prelude::*;

/// Factors and indices in one product.
const PRODUCT_LENGTH: usize = 400;
/// Ways to write a factor, or the start of a product, that are kept at once.
const LABELLINGS: usize = 50_000;

/// A product whose first factors have been written.
#[derive(Clone)]
struct Labelling {
    rest: Vec<usize>,
    /// The bound indices of those, in the order of their new numbers.
    labels: Vec<Index>,
    is_negative: bool,
}

fn relabel(labels: &mut Vec<Index>, index: Index) -> Index {
    let Index::Bound(part, _) = index else { return index };
    let number = labels.iter().position(|&own| own == index).unwrap_or(labels.len());
    labels.extend((number == labels.len()).then_some(index));
    Index::Bound(part, number as u32)
}

impl Algebra {
    /// Adds a product in normal form.
    pub fn collect(&mut self, total: &mut Sum, factors: Vec<Factor>, coefficient: &Scalar) -> Result<()> {
        self.ring.meter.spend(20 * (1 + factors.len()))?;
        let own = self.ring.sum(total.remove(&factors).iter().chain([coefficient]))?;
        total.extend((!own.is_zero()).then_some((factors, own)));
        within(total.len(), TERMS, "terms")
    }

    /// Adds any product. It is summed over its bound indices and over `summed`, which need not occur in it.
    pub fn push(
        &mut self,
        total: &mut Sum,
        mut coefficient: Scalar,
        mut factors: Vec<Factor>,
        mut summed: BTreeSet<Index>,
    ) -> Result<()> {
        within(factors.iter().map(|own| 1 + own.indices.len()).sum(), PRODUCT_LENGTH, "indices in a product")?;
        summed.extend(factors.iter().flat_map(|own| &own.indices).filter(|own| matches!(own, Index::Bound(..))));
        loop {
            if !remove_deltas(&mut factors, &mut summed) {
                return Ok(());
            }
            match self.cancel_inverse(&mut factors, &mut summed)? {
                Some(true) => coefficient = coefficient.negated(),
                Some(false) => {}
                None => break,
            }
        }
        // The sum of 1 over a part is its length.
        for &index in summed.iter().filter(|index| factors.iter().all(|own| !own.indices.contains(index))) {
            coefficient = self.ring.product(&coefficient, &self.length(part_of(index)))?;
        }
        match self.labelled(&factors)? {
            Some((factors, true)) => self.collect(total, factors, &coefficient.negated()),
            Some((factors, false)) => self.collect(total, factors, &coefficient),
            None => Ok(()),
        }
    }

    /// The lists of indices that give the factor or its negative: by the atom's symmetries, and as derivatives commute.
    pub fn arrangements(&self, factor: &Factor) -> Result<Vec<(Vec<Index>, bool)>> {
        let (rank, indices) = (factor.rank(), &factor.indices);
        let permuted =
            |places: &[usize]| places.iter().map(|&k| &indices[k]).chain(&indices[rank..]).copied().collect();
        let mut all: Vec<(Vec<_>, _)> =
            self.atoms[factor.atom].group.iter().map(|own| (permuted(&own.0), own.1)).collect();
        let tidy = |all: &mut Vec<_>| {
            all.sort_unstable();
            all.dedup();
        };
        tidy(&mut all);
        for last in 1..factor.by.len() {
            for (indices, sign) in all.clone() {
                for other in (0..last).filter(|&other| factor.by[other] == factor.by[last]) {
                    let mut swapped = indices.clone();
                    swapped.swap(rank + other, rank + last);
                    all.push((swapped, sign));
                }
            }
            tidy(&mut all);
            within(all.len(), LABELLINGS, "ways to write a factor")?;
        }
        Ok(all)
    }

    /// Σ_j M[a,j] M⁻¹[j,b] and Σ_j M⁻¹[a,j] M[j,b] are δ[a,b], if nothing else has j. Says whether the sign changes.
    fn cancel_inverse(&self, factors: &mut Vec<Factor>, summed: &mut BTreeSet<Index>) -> Result<Option<bool>> {
        let count = |index| factors.iter().flat_map(|own| &own.indices).filter(|&&own| own == index).count();
        for (place, inverse) in factors.iter().enumerate() {
            let Some(model) = &self.atoms[inverse.atom].inverts else { continue };
            for (other, matrix) in factors.iter().enumerate() {
                if (matrix.atom, &matrix.by) != (model.atom, &model.by) {
                    continue;
                }
                for (indices, sign) in self.arrangements(matrix)? {
                    let mut entry = [Index::Fixed(0); 2];
                    let fits = model.indices.iter().zip(&indices).all(|(&wanted, &index)| match wanted {
                        Index::Slot(part, slot) => {
                            entry[slot as usize] = index;
                            part_of(index) == Some(part)
                        }
                        _ => wanted == index,
                    });
                    for side in [0, 1] {
                        let inner = inverse.indices[side];
                        if fits && entry[1 - side] == inner && summed.contains(&inner) && count(inner) == 2 {
                            factors[place] = Factor::new(DELTA, [entry[side], inverse.indices[1 - side]]);
                            factors.remove(other);
                            summed.remove(&inner);
                            return Ok(Some(sign));
                        }
                    }
                }
            }
        }
        Ok(None)
    }

    /// The first way to order the factors, arrange each, and number the bound indices as they come, with its sign.
    /// `None` if it has both signs, for then the product is its own negative.
    fn labelled(&mut self, factors: &[Factor]) -> Result<Option<(Vec<Factor>, bool)>> {
        let ways = factors.iter().map(|own| self.arrangements(own)).collect::<Result<Vec<_>>>()?;
        let start = Labelling { rest: (0..factors.len()).collect(), labels: Vec::new(), is_negative: false };
        let (mut tied, mut written) = (vec![start], Vec::with_capacity(factors.len()));
        let (mut labels, mut indices) = (Vec::new(), Vec::new());
        while written.len() < factors.len() {
            // A factor that is joined to those written comes first, which keeps the ties few.
            let kind = |from: &Labelling, own: &Factor| {
                let is_known = |index| !matches!(index, &Index::Bound(..)) || from.labels.contains(index);
                (!own.indices.iter().any(is_known), Reverse(own.by.len()), own.atom)
            };
            let kinds =
                tied.iter().flat_map(|from| from.rest.iter().map(|&k| (kind(from, &factors[k]), &factors[k].by)));
            let (first, mut best, mut next) = (kinds.min(), None::<Factor>, Vec::new());
            for from in &tied {
                for (place, &k) in from.rest.iter().enumerate() {
                    let factor = &factors[k];
                    if Some((kind(from, factor), &factor.by)) != first
                        || from.rest[..place].iter().any(|&earlier| factors[earlier] == *factor)
                    {
                        continue;
                    }
                    self.ring.meter.spend(20 * ways[k].len())?;
                    for (way, sign) in &ways[k] {
                        labels.clone_from(&from.labels);
                        indices.clear();
                        indices.extend(way.iter().map(|&index| relabel(&mut labels, index)));
                        match best.as_ref().map(|best| indices.cmp(&best.indices)) {
                            Some(std::cmp::Ordering::Greater) => continue,
                            Some(std::cmp::Ordering::Equal) => {}
                            _ => {
                                best =
                                    Some(Factor { atom: factor.atom, by: factor.by.clone(), indices: indices.clone() });
                                next.clear();
                            }
                        }
                        let rest = from.rest.iter().copied().filter(|&own| own != k).collect();
                        next.push(Labelling { rest, labels: labels.clone(), is_negative: from.is_negative != *sign });
                    }
                    within(next.len(), LABELLINGS, "ways to write a product")?;
                }
            }
            written.extend(best);
            tied = next;
        }
        let is_negative = tied[0].is_negative;
        Ok(tied.iter().all(|own| own.is_negative == is_negative).then_some((written, is_negative)))
    }
}

/// δ[a,a] is 1; δ[a,b] lets a stand for b in the other factors; and its sum over b is then 1. False if a δ is 0.
fn remove_deltas(factors: &mut Vec<Factor>, summed: &mut BTreeSet<Index>) -> bool {
    let mut place = 0;
    while let Some(factor) = factors.get(place) {
        let (DELTA, &[a, b]) = (factor.atom, &factor.indices[..]) else {
            place += 1;
            continue;
        };
        // A bound index comes after any other.
        let (kept, dropped) = (a.min(b), a.max(b));
        if a != b && (part_of(a) != part_of(b) || part_of(a).is_none()) {
            return false;
        }
        let (delta, mut is_changed) = (factors.remove(place), false);
        for index in factors.iter_mut().flat_map(|own| &mut own.indices).filter(|own| a != b && **own == dropped) {
            (*index, is_changed) = (kept, true);
        }
        if a != b && !summed.remove(&dropped) {
            factors.insert(place, delta);
            place += 1;
        }
        place = if is_changed { 0 } else { place };
    }
    true
}
