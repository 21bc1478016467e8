//! Integers of any size: a machine word until it overflows.

use std::borrow::Cow;
use std::cmp::Ordering;
use std::fmt;
use std::ops::{Add, Div, Mul, Neg, Sub};

use num_bigint::BigInt as Big;
use num_integer::Integer as _;
use num_traits::Zero;

#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Integer(Form);

/// A number is a `Word` exactly when its absolute value fits one.
#[derive(Clone, PartialEq, Eq, Hash)]
enum Form {
    Word(i64),
    Big(Box<Big>),
}

impl Integer {
    pub const ZERO: Self = Self(Form::Word(0));
    pub const ONE: Self = Self(Form::Word(1));

    fn from_big(big: Big) -> Self {
        match i64::try_from(&big) {
            Ok(word) if word != i64::MIN => Self(Form::Word(word)),
            _ => Self(Form::Big(Box::new(big))),
        }
    }

    fn big(&self) -> Cow<'_, Big> {
        match &self.0 {
            Form::Word(word) => Cow::Owned(Big::from(*word)),
            Form::Big(big) => Cow::Borrowed(big),
        }
    }

    #[inline]
    fn combine(&self, other: &Self, fast: impl Fn(i64, i64) -> Option<i64>, slow: impl Fn(&Big, &Big) -> Big) -> Self {
        if let (Form::Word(a), Form::Word(b)) = (&self.0, &other.0)
            && let Some(word) = fast(*a, *b)
        {
            return word.into();
        }
        Self::from_big(slow(&self.big(), &other.big()))
    }

    pub fn is_zero(&self) -> bool {
        matches!(self.0, Form::Word(0))
    }

    pub fn is_one(&self) -> bool {
        matches!(self.0, Form::Word(1))
    }

    pub fn is_negative(&self) -> bool {
        *self < Self::ZERO
    }

    /// The length of the absolute value.
    pub fn bits(&self) -> usize {
        match &self.0 {
            Form::Word(word) => (u64::BITS - word.unsigned_abs().leading_zeros()) as usize,
            Form::Big(big) => big.bits() as usize,
        }
    }

    pub fn pow(&self, exponent: u32) -> Self {
        self.combine(self, |a, _| a.checked_pow(exponent), |a, _| a.pow(exponent))
    }

    /// Never negative.
    pub fn gcd(&self, other: &Self) -> Self {
        self.combine(other, |a, b| i64::try_from(a.unsigned_abs().gcd(&b.unsigned_abs())).ok(), |a, b| a.gcd(b))
    }

    /// The quotient by a number other than 0, if there is no remainder.
    pub fn exactly_over(&self, divisor: &Self) -> Option<Self> {
        if let (Form::Word(a), Form::Word(b)) = (&self.0, &divisor.0) {
            return (a % b == 0).then(|| (a / b).into());
        }
        let (quotient, remainder) = self.big().as_ref().div_rem(divisor.big().as_ref());
        remainder.is_zero().then(|| Self::from_big(quotient))
    }

    /// The remainder from 0 to `modulus - 1`, for a modulus below 2⁶³.
    pub(super) fn residue(&self, modulus: u64) -> u64 {
        match &self.0 {
            Form::Word(word) => word.rem_euclid(modulus as i64) as u64,
            Form::Big(big) => u64::try_from(&big.as_ref().mod_floor(&Big::from(modulus))).unwrap_or(0),
        }
    }

    /// The remainder that is nearest to 0, for a positive modulus.
    pub(super) fn balanced(&self, modulus: &Self) -> Self {
        let remainder = self.combine(modulus, i64::checked_rem_euclid, |a, b| a.mod_floor(b));
        if &remainder + &remainder > *modulus { &remainder - modulus } else { remainder }
    }
}

impl From<i64> for Integer {
    #[inline]
    fn from(word: i64) -> Self {
        if word == i64::MIN { Self::from_big(word.into()) } else { Self(Form::Word(word)) }
    }
}

impl From<&Big> for Integer {
    fn from(number: &Big) -> Self {
        Self::from_big(number.clone())
    }
}

impl From<&Integer> for Big {
    fn from(number: &Integer) -> Self {
        number.big().into_owned()
    }
}

macro_rules! operator {
    ($name:ident, $method:ident, $checked:ident) => {
        impl $name for &Integer {
            type Output = Integer;

            #[inline]
            fn $method(self, other: Self) -> Integer {
                self.combine(other, i64::$checked, |a, b| a.$method(b))
            }
        }
    };
}
operator!(Add, add, checked_add);
operator!(Sub, sub, checked_sub);
operator!(Mul, mul, checked_mul);
operator!(Div, div, checked_div);

impl Neg for &Integer {
    type Output = Integer;

    fn neg(self) -> Integer {
        &Integer::ZERO - self
    }
}

impl Ord for Integer {
    fn cmp(&self, other: &Self) -> Ordering {
        match (&self.0, &other.0) {
            (Form::Word(a), Form::Word(b)) => a.cmp(b),
            _ => self.big().cmp(&other.big()),
        }
    }
}

impl PartialOrd for Integer {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl fmt::Debug for Integer {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}", self.big())
    }
}
