//! Dense polynomials in one variable over a prime field, and their factors.

use super::random::Random;
use super::{Budget, Exhausted, Integer, Monomial, Poly, Var};

/// Coefficients from the constant one up. The last is not 0.
pub type Dense = Vec<u64>;

/// Miller and Rabin's test, which the bases 2, 7 and 61 make exact from 62 to 2³².
fn is_prime(n: u64) -> bool {
    let twos = (n - 1).trailing_zeros();
    let passes = |base: u64| {
        let odd = (n - 1) >> twos;
        let start =
            (0..=odd.ilog2()).rev().fold(1, |x, bit| x * x % n * if odd >> bit & 1 == 1 { base } else { 1 } % n);
        start == 1 || std::iter::successors(Some(start), |x| Some(x * x % n)).take(twos as usize).any(|x| x == n - 1)
    };
    [2, 7, 61].into_iter().all(passes)
}

/// The integers modulo an odd prime below 2³¹, so that a product and a sum fit a word.
#[derive(Clone, Copy)]
pub struct Field {
    pub prime: u64,
}

pub fn trimmed(mut a: Dense) -> Dense {
    while a.last() == Some(&0) {
        a.pop();
    }
    a
}

/// The polynomial over the integers with these coefficients.
pub fn sparse(a: &[u64], x: Var) -> Poly {
    (0..).zip(a).map(|(e, &c)| (Monomial::new([(x, e)]), Integer::from(c as i64))).collect()
}

impl Field {
    /// Large fields, a different sequence of them for each attempt.
    pub fn sequence(attempt: u64) -> impl Iterator<Item = Self> {
        ((1 << 30)..(1u64 << 31) - (attempt % 4096) * 4096).rev().filter(|&n| is_prime(n)).map(|prime| Self { prime })
    }

    pub fn modulus(self) -> Integer {
        (self.prime as i64).into()
    }

    /// a·b + c.
    #[inline]
    pub fn mul_add(self, a: u64, b: u64, c: u64) -> u64 {
        (a * b + c) % self.prime
    }

    #[inline]
    pub fn mul(self, a: u64, b: u64) -> u64 {
        self.mul_add(a, b, 0)
    }

    pub fn pow(self, base: u64, exponent: u64) -> u64 {
        match exponent {
            0 => 1,
            1 => base,
            _ if exponent.is_multiple_of(2) => self.pow(self.mul(base, base), exponent / 2),
            _ => self.mul(base, self.pow(base, exponent - 1)),
        }
    }

    pub fn inverse(self, a: u64) -> u64 {
        let (mut above, mut below) = ((self.prime as u32, 0i64), (a as u32, 1i64));
        while below.0 > 1 {
            (above, below) = (below, (above.0 % below.0, above.1 - i64::from(above.0 / below.0) * below.1));
        }
        below.1.rem_euclid(self.prime as i64) as u64
    }

    /// The polynomial in `x` that is left when the other variables take their values.
    pub fn image(self, poly: &Poly, x: Var, value: impl Fn(Var) -> u64) -> Dense {
        let mut image = vec![0; poly.degree(x) as usize + 1];
        for (monomial, coefficient) in poly.terms() {
            let others = monomial.powers().filter(|power| power.0 != x);
            let weight = others.fold(1, |all, (var, e)| self.mul(all, self.pow(value(var), e.into())));
            let sum = &mut image[monomial.degree(x) as usize];
            *sum = self.mul_add(weight, coefficient.residue(self.prime), *sum);
        }
        trimmed(image)
    }

    /// Adds `weight`·x^`shift`·b to a, and leaves any zeros at the top.
    pub fn accumulate(self, a: &mut Dense, b: &[u64], weight: u64, shift: usize) {
        a.resize(a.len().max(b.len() + shift), 0);
        a[shift..].iter_mut().zip(b).for_each(|(sum, &c)| *sum = self.mul_add(weight, c, *sum));
    }

    pub fn difference(self, mut a: Dense, b: &[u64]) -> Dense {
        self.accumulate(&mut a, b, self.prime - 1, 0);
        trimmed(a)
    }

    pub fn product(self, a: &[u64], b: &[u64]) -> Dense {
        let mut product = Vec::with_capacity(a.len() + b.len());
        a.iter().enumerate().for_each(|(shift, &c)| self.accumulate(&mut product, b, c, shift));
        trimmed(product)
    }

    pub fn monic(self, a: &[u64]) -> Dense {
        self.product(&[self.inverse(a.last().copied().unwrap_or(1))], a)
    }

    /// The quotient and the remainder, for a divisor other than 0.
    pub fn divide(self, mut a: Dense, b: &[u64]) -> (Dense, Dense) {
        let inverse = self.inverse(b[b.len() - 1]);
        let mut quotient = vec![0; (a.len() + 1).saturating_sub(b.len())];
        for shift in (0..quotient.len()).rev() {
            quotient[shift] = self.mul(a[shift + b.len() - 1], inverse);
            self.accumulate(&mut a, b, self.prime - quotient[shift], shift);
        }
        (quotient, trimmed(a))
    }

    pub fn product_modulo(self, a: &[u64], b: &[u64], modulus: &[u64]) -> Dense {
        self.divide(self.product(a, b), modulus).1
    }

    /// Monic.
    pub fn gcd(self, a: &[u64], b: &[u64]) -> Dense {
        let (mut a, mut b) = (a.to_vec(), b.to_vec());
        while !b.is_empty() {
            let remainder = self.divide(a, &b).1;
            (a, b) = (b, remainder);
        }
        self.monic(&a)
    }

    pub fn inverse_modulo(self, a: &[u64], modulus: &[u64]) -> Option<Dense> {
        let (mut above, mut below) = ((modulus.to_vec(), Vec::new()), (self.divide(a.to_vec(), modulus).1, vec![1]));
        while below.0.len() > 1 {
            let (quotient, remainder) = self.divide(above.0, &below.0);
            let cofactor = self.difference(above.1, &self.product(&quotient, &below.1));
            (above, below) = (below, (remainder, cofactor));
        }
        Some(self.product(&[self.inverse(*below.0.first()?)], &below.1))
    }

    pub fn is_square_free(self, a: &[u64]) -> bool {
        let derivative = trimmed((0..).zip(a).skip(1).map(|(e, &c)| self.mul(e, c)).collect());
        self.gcd(a, &derivative).len() == 1
    }

    fn power_modulo(self, a: &[u64], exponent: u64, modulus: &[u64], budget: &mut Budget) -> Result<Dense, Exhausted> {
        let mut power = vec![1];
        for bit in (0..=exponent.ilog2()).rev() {
            budget.spend_words(4 * modulus.len().pow(2))?;
            power = self.product_modulo(&power, &power, modulus);
            if exponent >> bit & 1 == 1 {
                power = self.product_modulo(a, &power, modulus);
            }
        }
        Ok(power)
    }

    /// For each degree d, the product of the factors of that degree of a square-free polynomial: they are
    /// those of x^(p^d) − x that no smaller degree has taken.
    pub fn factors_by_degree(self, a: &[u64], budget: &mut Budget) -> Result<Vec<(usize, Dense)>, Exhausted> {
        let (mut rest, mut power, mut degree, mut groups) = (self.monic(a), vec![0, 1], 1, Vec::new());
        while rest.len() > 2 * degree {
            power = self.power_modulo(&power, self.prime, &rest, budget)?;
            let group = self.gcd(&rest, &self.difference(power.clone(), &[0, 1]));
            if group.len() > 1 {
                rest = self.divide(rest, &group).0;
                groups.push((degree, group));
            }
            degree += 1;
        }
        groups.extend((rest.len() > 1).then(|| (rest.len() - 1, rest)));
        Ok(groups)
    }

    /// The irreducible factors in such groups, by Cantor and Zassenhaus: the norm of a random polynomial
    /// is a square modulo about half of them.
    pub fn separate(self, mut groups: Vec<(usize, Dense)>, budget: &mut Budget) -> Result<Vec<Dense>, Exhausted> {
        let (mut factors, mut random) = (Vec::new(), Random::default());
        while let Some((degree, group)) = groups.pop() {
            if group.len() == degree + 1 {
                factors.push(group);
                continue;
            }
            let mut conjugate: Dense = (1..group.len()).map(|_| random.below(self.prime)).collect();
            let mut norm = conjugate.clone();
            for _ in 1..degree {
                conjugate = self.power_modulo(&conjugate, self.prime, &group, budget)?;
                norm = self.product_modulo(&norm, &conjugate, &group);
            }
            let character = self.power_modulo(&norm, self.prime / 2, &group, budget)?;
            let part = self.gcd(&group, &self.difference(character, &[1]));
            let rest = self.divide(group, &part).0;
            groups.extend([part, rest].into_iter().filter(|part| part.len() > 1).map(|part| (degree, part)));
        }
        Ok(factors)
    }
}
