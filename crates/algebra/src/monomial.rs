//! Sparse products of variables.

use smallvec::SmallVec;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Var(pub u32);

/// A word `variable << 32 | exponent` for each variable present, the greatest variable first, so that
/// comparing the lists is the lexicographic order.
#[derive(Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Monomial(SmallVec<[u64; 6]>);

impl Clone for Monomial {
    fn clone(&self) -> Self {
        Self(SmallVec::from_slice(&self.0))
    }
}

fn pack((var, exponent): (Var, u32)) -> u64 {
    u64::from(var.0) << 32 | u64::from(exponent)
}

fn unpack(word: u64) -> (Var, u32) {
    (Var((word >> 32) as u32), word as u32)
}

impl Monomial {
    /// The product of any powers.
    pub fn new(powers: impl IntoIterator<Item = (Var, u32)>) -> Self {
        let mut words: SmallVec<[u64; 6]> = powers.into_iter().filter(|power| power.1 > 0).map(pack).collect();
        words.sort_unstable_by(|a, b| b.cmp(a));
        words.dedup_by(|later, kept| (*later >> 32 == *kept >> 32).then(|| *kept += *later & 0xffff_ffff).is_some());
        Self(words)
    }

    /// The greatest variable first.
    pub fn powers(&self) -> impl DoubleEndedIterator<Item = (Var, u32)> {
        self.0.iter().copied().map(unpack)
    }

    pub fn is_one(&self) -> bool {
        self.0.is_empty()
    }

    pub fn degree(&self, var: Var) -> u32 {
        self.powers().find(|power| power.0 == var).map_or(0, |power| power.1)
    }

    /// The part in the variables that pass the test.
    pub fn part(&self, keep: impl Fn(Var) -> bool) -> Self {
        Self(self.powers().filter(|power| keep(power.0)).map(pack).collect())
    }

    /// Combines the exponents of the variables in both; those in one alone keep theirs.
    #[inline]
    fn merge(&self, other: &Self, both: impl Fn(u32, u32) -> u32) -> Self {
        let (mut a, mut b, mut words) = (&self.0[..], &other.0[..], SmallVec::new());
        while let ([x, after_x @ ..], [y, after_y @ ..]) = (a, b) {
            if x >> 32 == y >> 32 {
                let exponent = both(*x as u32, *y as u32);
                if exponent > 0 {
                    words.push(pack((unpack(*x).0, exponent)));
                }
                (a, b) = (after_x, after_y);
            } else if x > y {
                words.push(*x);
                a = after_x;
            } else {
                words.push(*y);
                b = after_y;
            }
        }
        words.extend_from_slice(if a.is_empty() { b } else { a });
        Self(words)
    }

    pub fn times(&self, other: &Self) -> Self {
        self.merge(other, u32::saturating_add)
    }

    pub fn lcm(&self, other: &Self) -> Self {
        self.merge(other, u32::max)
    }

    pub fn gcd(&self, other: &Self) -> Self {
        Self::new(self.powers().map(|(var, exponent)| (var, exponent.min(other.degree(var)))))
    }

    pub fn divides(&self, multiple: &Self) -> bool {
        let mut words = multiple.0.iter();
        self.0.iter().all(|own| words.find(|word| *word >> 32 <= own >> 32).is_some_and(|word| word >= own))
    }

    /// The quotient by a monomial that divides this one.
    pub fn over(&self, divisor: &Self) -> Self {
        self.merge(divisor, |a, b| a - b)
    }
}
