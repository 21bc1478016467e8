//! Products of powers of generators, as sparse lists.

use crate::prelude::*;

/// The number of a generator.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Gen(pub u16);

/// The generators in ascending order, each once.
#[inline]
pub fn distinct(all: impl Iterator<Item = Gen>) -> Vec<Gen> {
    let (mut present, mut ordered) = (SmallVec::<[u64; 4]>::from_buf([0; 4]), Vec::new());
    all.for_each(|g| {
        let place = usize::from(g.0 / 64);
        if place >= present.len() {
            present.resize(place + 1, 0);
        }
        present[place] |= 1 << (g.0 % 64);
    });
    for (place, mut word) in present.into_iter().enumerate() {
        while word != 0 {
            ordered.push(Gen(place as u16 * 64 + word.trailing_zeros() as u16));
            word &= word - 1;
        }
    }
    ordered
}

/// A word `generator << 16 | exponent` for each generator present, the latest generator first, so that
/// comparing the lists is the lexicographic order. No exponent is above `EXPONENT`, so sums do not carry.
#[derive(Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Monomial(SmallVec<[u32; INLINE]>);

const INLINE: usize = 8;
const LOW: u32 = 0xffff;

impl Clone for Monomial {
    fn clone(&self) -> Self {
        Self::of_words(self.0.iter().copied())
    }
}

impl Monomial {
    /// Filling an array is several times faster than pushing, and most monomials fit one.
    #[inline]
    fn of_words(mut words: impl Iterator<Item = u32>) -> Self {
        let mut first = [0; INLINE];
        for place in 0..INLINE {
            let Some(word) = words.next() else { return Self(SmallVec::from_buf_and_len(first, place)) };
            first[place] = word;
        }
        let mut all = SmallVec::from_buf(first);
        all.extend(words);
        Self(all)
    }

    /// From powers of distinct generators, the latest first.
    #[inline]
    pub fn new(powers: impl IntoIterator<Item = (Gen, u32)>) -> Self {
        Self::of_words(powers.into_iter().filter(|power| power.1 > 0).map(|(g, e)| u32::from(g.0) << 16 | e))
    }

    #[inline]
    pub fn powers(&self) -> impl DoubleEndedIterator<Item = (Gen, u32)> + ExactSizeIterator {
        self.0.iter().map(|word| (Gen((word >> 16) as u16), word & LOW))
    }

    #[inline]
    pub fn is_one(&self) -> bool {
        self.0.is_empty()
    }

    #[inline]
    pub fn degree(&self, generator: Gen) -> u32 {
        self.powers().find(|power| power.0 == generator).map_or(0, |power| power.1)
    }

    /// The monomial has at least that power.
    pub fn lowered(&self, generator: Gen, by: u32) -> Self {
        Self::new(self.powers().map(|(g, e)| (g, if g == generator { e - by } else { e })))
    }

    #[inline]
    pub(super) fn times(&self, other: &Self) -> Self {
        let (mut a, mut b) = (&self.0[..], &other.0[..]);
        Self::of_words(std::iter::from_fn(|| {
            let word;
            (word, a, b) = match (a, b) {
                ([x, xs @ ..], [y, ys @ ..]) if x >> 16 == y >> 16 => (x + (y & LOW), xs, ys),
                ([x, xs @ ..], _) if b.first().is_none_or(|y| x > y) => (*x, xs, b),
                (_, [y, ys @ ..]) => (*y, a, ys),
                _ => return None,
            };
            Some(word)
        }))
    }

    pub(super) fn divides(&self, other: &Self) -> bool {
        self.powers().all(|(g, e)| other.degree(g) >= e)
    }

    pub(super) fn over(&self, divisor: &Self) -> Option<Self> {
        divisor.divides(self).then(|| Self::new(self.powers().map(|(g, e)| (g, e - divisor.degree(g)))))
    }
}
