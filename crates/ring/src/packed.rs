//! Monomials packed into one integer for the length of a product or a division, so that multiplying them is adding.

use crate::prelude::*;

/// Generators with a higher number are not packed.
const GENERATORS: usize = 256;

/// A field of bits for each generator, the latest highest, so that the integers are ordered as the monomials are.
/// The top bit of a field is its guard. It is 0 in the polynomials packed, so a sum of two exponents does not carry.
pub struct Packing {
    shifts: [u8; GENERATORS],
    /// The generator to whose field each bit belongs.
    owners: [u8; 128],
    guards: u128,
}

impl Packing {
    /// One in which these polynomials fit, if 128 bits are enough.
    pub fn of<'p>(polys: impl Iterator<Item = &'p Poly>) -> Option<Self> {
        let (mut exponents, mut count) = ([0_u32; GENERATORS], 0);
        for poly in polys {
            count = count.max(poly.latest().map_or(0, |g| usize::from(g.0) + 1));
            for (g, e) in poly.terms().iter().flat_map(|term| term.0.powers()) {
                *exponents.get_mut(usize::from(g.0))? |= e;
            }
        }
        let (mut packing, mut free) = (Self { shifts: [0; GENERATORS], owners: [0; 128], guards: 0 }, 128_u32);
        for g in (0..count).rev().filter(|&g| exponents[g] > 0) {
            let width = exponents[g].ilog2() + 2;
            free = free.checked_sub(width)?;
            packing.shifts[g] = free as u8;
            packing.owners[free as usize..(free + width) as usize].fill(g as u8);
            packing.guards |= 1 << (free + width - 1);
        }
        Some(packing)
    }

    #[inline]
    pub fn pack(&self, monomial: &Monomial) -> u128 {
        monomial.powers().fold(0, |word, (g, e)| word | u128::from(e) << self.shifts[usize::from(g.0)])
    }

    #[inline]
    pub fn unpack(&self, mut word: u128) -> Monomial {
        Monomial::new(std::iter::from_fn(|| {
            let g = self.owners[word.checked_ilog2()? as usize];
            let shift = self.shifts[usize::from(g)];
            let exponent = word >> shift;
            word ^= exponent << shift;
            Some((Gen(g.into()), exponent as u32))
        }))
    }

    /// A field that is too small borrows from its guard. A dividend with a guard set has an exponent larger than any
    /// in the polynomial being divided, which cannot happen in an exact division.
    #[inline]
    pub fn over(&self, word: u128, divisor: u128) -> Option<u128> {
        let marked = (word | self.guards) - divisor;
        (word & self.guards == 0 && marked & self.guards == self.guards).then_some(marked ^ self.guards)
    }

    /// The terms of a sum of products, gathered in a hash table.
    pub fn dot(&self, pairs: &[(Poly, Poly)], meter: &mut Meter) -> Result<Vec<Term>> {
        let room = pairs.iter().map(|(a, b)| a.terms().len() + b.terms().len()).sum();
        let mut sums = FxHashMap::<[u64; 2], Int>::with_capacity_and_hasher(room, Default::default());
        for (a, b) in pairs {
            let packed: Vec<_> = b.terms().iter().map(|(n, d)| (self.pack(n), d)).collect();
            for (m, c) in a.terms() {
                let m = self.pack(m);
                for (n, d) in &packed {
                    sums.entry([((m + n) >> 64) as u64, (m + n) as u64]).or_insert(Int::ZERO).add_product(c, d);
                }
                meter.spend(packed.len())?;
                meter.allows(sums.len(), TERMS, "terms in a polynomial")?;
            }
        }
        let whole = |([high, low], c): ([u64; 2], Int)| (u128::from(high) << 64 | u128::from(low), c);
        let mut terms: Vec<_> = sums.into_iter().filter(|term| term.1 != Int::ZERO).map(whole).collect();
        terms.sort_unstable_by_key(|term| std::cmp::Reverse(term.0));
        Ok(terms.into_iter().map(|(m, c)| (self.unpack(m), c)).collect())
    }
}
