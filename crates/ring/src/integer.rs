//! Integers: a machine word when the value fits one, and only otherwise a `BigInt`.

use num_bigint::BigInt;
use num_integer::Integer;
use num_traits::{Signed, ToPrimitive};

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Int {
    Word(i64),
    Big(Box<BigInt>),
}

impl From<BigInt> for Int {
    fn from(big: BigInt) -> Self {
        big.to_i64().map_or_else(|| Self::Big(Box::new(big)), Self::Word)
    }
}

impl Int {
    pub const ZERO: Self = Self::Word(0);
    pub const ONE: Self = Self::Word(1);

    pub fn big(&self) -> BigInt {
        match self {
            Self::Word(word) => (*word).into(),
            Self::Big(big) => (**big).clone(),
        }
    }

    #[inline]
    pub fn word(&self) -> Option<i64> {
        if let Self::Word(word) = self { Some(*word) } else { None }
    }

    #[inline]
    pub fn bits(&self) -> u64 {
        if let Self::Big(big) = self { big.bits() } else { 64 }
    }

    pub fn is_negative(&self) -> bool {
        self.word().map_or_else(|| self.big().is_negative(), i64::is_negative)
    }

    #[inline]
    fn apply(&self, other: &Self, word: fn(i64, i64) -> Option<i64>, big: fn(BigInt, BigInt) -> BigInt) -> Self {
        let small = self.word().zip(other.word()).and_then(|(a, b)| word(a, b));
        small.map_or_else(|| self.apply_big(other, big), Self::Word)
    }

    #[cold]
    fn apply_big(&self, other: &Self, big: fn(BigInt, BigInt) -> BigInt) -> Self {
        big(self.big(), other.big()).into()
    }

    #[inline]
    pub fn plus(&self, other: &Self) -> Self {
        self.apply(other, i64::checked_add, |a, b| a + b)
    }

    #[inline]
    pub fn times(&self, other: &Self) -> Self {
        self.apply(other, i64::checked_mul, |a, b| a * b)
    }

    #[inline]
    pub fn add_product(&mut self, a: &Self, b: &Self) {
        if let (Self::Word(own), Self::Word(a), Self::Word(b)) = (&mut *self, a, b)
            && let Some(sum) = a.checked_mul(*b).and_then(|product| own.checked_add(product))
        {
            *own = sum;
        } else {
            self.add_big_product(a, b);
        }
    }

    #[inline(never)]
    fn add_big_product(&mut self, a: &Self, b: &Self) {
        let Self::Big(own) = self else { return *self = self.plus(&a.times(b)) };
        match (a, b) {
            (Self::Word(a), Self::Word(b)) => **own += i128::from(*a) * i128::from(*b),
            (Self::Big(a), Self::Word(b)) | (Self::Word(b), Self::Big(a)) => **own += &**a * b,
            (Self::Big(a), Self::Big(b)) => **own += &**a * &**b,
        }
        if let Some(word) = own.to_i64() {
            *self = Self::Word(word);
        }
    }

    #[inline]
    pub fn negated(&self) -> Self {
        self.times(&Self::Word(-1))
    }

    /// The quotient rounded towards 0. The divisor is not 0.
    pub fn over(&self, divisor: &Self) -> Self {
        self.apply(divisor, i64::checked_div, |a, b| a / b)
    }

    #[inline]
    pub fn exactly_over(&self, divisor: &Self) -> Option<Self> {
        if *divisor == Self::ONE {
            return Some(self.clone());
        }
        Some(self.over(divisor)).filter(|quotient| quotient.times(divisor) == *self)
    }

    pub fn gcd(&self, other: &Self) -> Self {
        self.apply(other, |a, b| a.unsigned_abs().gcd(&b.unsigned_abs()).try_into().ok(), |a, b| a.gcd(&b))
    }
}
