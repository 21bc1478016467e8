//! Sines, exponentials, logarithms and roots, written so that related arguments share generators.

use crate::prelude::*;

/// Integers are split into primes up to this one, so that √6 is √2·√3.
const LARGEST_TRIAL_DIVISOR: i64 = 997;

impl Ring {
    /// The terms of x, each as a rational coefficient and a monomial over what is left of the denominator.
    pub fn atoms(&mut self, x: &Scalar) -> Result<Vec<(Scalar, Scalar)>> {
        let atom =
            |m: &Monomial| Scalar { numerator: Poly::new(vec![(m.clone(), Int::ONE)]), scale: Int::ONE, ..x.bare() };
        let terms = x.numerator.terms().iter();
        terms.map(|(m, c)| Ok((self.ratio(c.clone(), x.scale.clone())?, self.cancel(atom(m))?))).collect()
    }

    /// x as Σ integer × unit. The units are those of the basis, each known by an atom that no later one
    /// has, and then the atoms that are left. Whatever the basis, what is taken out is subtracted. A
    /// unit that has conditions is used only if x has all its atoms, so it is defined wherever x is.
    fn multiples(&mut self, x: &Scalar, basis: &[Scalar]) -> Result<Vec<(i64, Scalar)>> {
        let (mut rest, mut parts) = (x.bare(), Vec::new());
        let small = |k: &i64| k.unsigned_abs() <= ANGLE_MULTIPLE as u64;
        let basis_atoms = basis.iter().map(|unit| self.atoms(unit)).collect::<Result<Vec<_>>>()?;
        let own: Vec<_> = self.atoms(x)?.into_iter().map(|atom| atom.1).collect();
        for (place, unit) in basis.iter().enumerate() {
            let is_pivot = |a: &&(_, _)| basis_atoms[place + 1..].iter().flatten().all(|b| b.1 != a.1);
            let defined = unit.conditions.is_empty() || basis_atoms[place].iter().all(|atom| own.contains(&atom.1));
            let Some((weight, pivot)) = basis_atoms[place].iter().find(is_pivot).filter(|_| defined) else { continue };
            let Some((share, _)) = self.atoms(&rest)?.into_iter().find(|atom| atom.1 == *pivot) else { continue };
            if let Some(k) = self.quotient(&share, weight)?.as_integer().filter(small) {
                let taken = self.product(&k.into(), &unit.bare())?;
                rest = self.difference(&rest, &taken)?.bare();
                parts.push((k, unit.bare()));
            }
        }
        for (share, atom) in self.atoms(&rest)? {
            let top = share.numerator.content();
            let k = top.word().filter(small).unwrap_or(if top.is_negative() { -1 } else { 1 });
            let size = self.quotient(&share, &k.into())?;
            parts.push((k, self.product(&size, &atom)?));
        }
        Ok(parts)
    }

    /// The sine and the cosine, by the addition formulas. Multiples of π/12 are given by roots.
    pub fn sin_cos(&mut self, x: &Scalar) -> Result<[Scalar; 2]> {
        let is_symbol = x.as_generator().is_some_and(|g| matches!(self.generator(g), Generator::Symbol(_)));
        if is_symbol && self.angles.is_empty() || self.angles.contains(&x.bare()) {
            return self.waves(x);
        }
        let (pi, mut rest, mut twelfths) = (Scalar::from(self.intern(Generator::Pi)?), x.clone(), 0);
        if let Some((share, _)) = self.atoms(x)?.into_iter().find(|atom| atom.1 == pi)
            && let Some(k) = self.product(&share, &12.into())?.as_integer()
        {
            let taken = self.product(&share, &pi)?;
            (rest, twelfths) = (self.difference(x, &taken)?, k.rem_euclid(24));
        }
        let mut total = [0, 1].map(|start| Scalar::from(start).under(&x.conditions));
        total = self.turned(total, &[1.into(), 0.into()], twelfths / 6)?;
        if twelfths % 6 != 0 {
            let [a, b] = [self.sqrt(&6.into())?, self.sqrt(&2.into())?].map(|x| Scalar { scale: Int::Word(4), ..x });
            let twelfth = [self.difference(&a, &b)?, self.sum(&[a, b])?];
            total = self.turned(total, &twelfth, twelfths % 6)?;
        }
        for (k, unit) in self.multiples(&rest, &self.angles.clone())? {
            let [sin, cos] = self.waves(&unit)?;
            total = self.turned(total, &[if k < 0 { sin.negated() } else { sin }, cos], k.abs())?;
        }
        Ok(total)
    }

    fn waves(&mut self, x: &Scalar) -> Result<[Scalar; 2]> {
        let both = [self.intern(Generator::Sin(x.bare()))?, self.intern(Generator::Cos(x.bare()))?];
        Ok(both.map(|g| Scalar::from(g).under(&x.conditions)))
    }

    fn turned(&mut self, start: [Scalar; 2], [sin, cos]: &[Scalar; 2], times: i64) -> Result<[Scalar; 2]> {
        (0..times).try_fold(start, |[s, c], _| {
            let new_sin = [self.uncancelled(&s, cos)?, self.uncancelled(&c, sin)?];
            let new_cos = [self.uncancelled(&c, cos)?, self.uncancelled(&s, sin)?.negated()];
            Ok([self.sum(&new_sin)?, self.sum(&new_cos)?])
        })
    }

    /// exp(k·log |p|) is |p|ᵏ for a half-integer k.
    pub fn exp(&mut self, x: &Scalar) -> Result<Scalar> {
        let (mut total, mut rest) = (Scalar::from(1).under(&x.conditions), x.clone());
        for (share, atom) in self.atoms(x)? {
            if let Some(Generator::Log(p)) = atom.as_generator().map(|g| self.generator(g).clone())
                && matches!(share.scale, Int::Word(1 | 2))
            {
                let (size, taken) = (self.abs(&p.into())?, self.product(&share, &atom)?);
                let power = self.raise(&size, &share)?;
                (total, rest) = (self.product(&total, &power)?, self.difference(&rest, &taken)?);
            }
        }
        for (k, unit) in self.multiples(&rest, &self.exponents.clone())? {
            let base = Scalar::from(self.intern(Generator::Exp(unit.bare()))?);
            let power = self.power(&base, k)?;
            total = self.product(&total, &power)?;
        }
        Ok(total)
    }

    /// A power with any exponent. One that is not a half-integer needs a positive base.
    pub fn raise(&mut self, base: &Scalar, exponent: &Scalar) -> Result<Scalar> {
        let power = match exponent.as_ratio().map(|(top, bottom)| (top.word().unwrap_or(i64::MAX), bottom)) {
            Some((top, Int::Word(1))) => self.power(base, top),
            Some((top, Int::Word(2))) => self.sqrt(base).and_then(|root| self.power(&root, top)),
            _ => self.log(base).and_then(|log| self.product(&log, exponent)).and_then(|product| self.exp(&product)),
        };
        Ok(power?.under(&exponent.conditions))
    }

    /// A non-zero x as ± a product of powers of integers above 1 and of factors; and whether the sign is −.
    fn prime_powers(&mut self, x: &Scalar) -> Result<(Vec<(Poly, i64)>, bool)> {
        let factored = self.split_scalar(x)?;
        let mut powers: Vec<_> = factored.powers.iter().map(|&(f, e)| (self.factor(f).clone(), e)).collect();
        for (mut rest, direction) in [(factored.content.gcd(&Int::ZERO), 1), (x.scale.clone(), -1)] {
            for divisor in (2..=LARGEST_TRIAL_DIVISOR).map(Int::Word) {
                let mut exponent = 0;
                while let Some(quotient) = rest.exactly_over(&divisor) {
                    self.meter.spend(rest.bits() as usize / 64)?;
                    (rest, exponent) = (quotient, exponent + direction);
                }
                powers.extend((exponent != 0).then(|| (Poly::constant(divisor), exponent)));
            }
            let root = Int::from(rest.big().sqrt());
            let last = if root.times(&root) == rest { (root, 2 * direction) } else { (rest, direction) };
            powers.extend((last.0 != Int::ONE).then(|| (Poly::constant(last.0), last.1)));
        }
        Ok((powers, factored.content.is_negative()))
    }

    /// ±p, if one of them is evidently not negative, on the condition that it is not; and whether it is −p.
    fn upright(&mut self, p: &Poly) -> Result<Option<(Scalar, bool)>> {
        let signs = self.sign(p)?;
        let flipped = !signs.within(Signs::NON_NEGATIVE);
        if flipped && !signs.within(Signs::NON_POSITIVE) {
            return Ok(None);
        }
        let p = if flipped { p.negated() } else { p.clone() };
        Ok(Some((Scalar::from(p.clone()).under(&self.require(&p, Signs::NON_NEGATIVE)?), flipped)))
    }

    pub fn abs(&mut self, x: &Scalar) -> Result<Scalar> {
        self.radical(x, 2)
    }

    pub fn sqrt(&mut self, x: &Scalar) -> Result<Scalar> {
        self.radical(x, 1)
    }

    /// √(xⁿ). A factor of known sign gets a root of its own. Of any other, f²ʰ comes out as |f|ʰ, and
    /// what is left stays under one root, on the condition that it is not negative.
    fn radical(&mut self, x: &Scalar, n: i64) -> Result<Scalar> {
        if x.is_zero() {
            return Ok(x.clone());
        }
        let (powers, negative) = self.prime_powers(x)?;
        let mut total = Scalar::from(1).under(&x.conditions);
        let mut rest = Poly::constant(Int::Word(if negative && n == 1 { -1 } else { 1 }));
        for (p, exponent) in powers {
            let (half, odd) = ((n * exponent).div_euclid(2), n * exponent % 2 != 0);
            let size = match self.upright(&p)? {
                Some((size, flipped)) if odd => {
                    let root = self.intern(Generator::Root(size.numerator.clone()))?;
                    total = self.product(&total, &root.into())?;
                    rest = if flipped { rest.negated() } else { rest };
                    size
                }
                Some((size, _)) => size,
                None => {
                    rest = if odd { self.multiply(&rest, &p)? } else { rest };
                    self.intern(Generator::Abs(p))?.into()
                }
            };
            let power = self.power(&size, half)?;
            total = self.product(&total, &power)?;
        }
        total.conditions.add(&self.require(&rest, Signs::NON_NEGATIVE)?);
        if rest.as_constant() == Some(Int::ONE) {
            return Ok(total);
        }
        let root = self.intern(Generator::Root(rest))?;
        self.product(&total, &root.into())
    }

    /// On the condition x > 0, the sum of the logarithms of the sizes of its factors.
    pub fn log(&mut self, x: &Scalar) -> Result<Scalar> {
        ensure!(!x.is_zero(), invalid, "this takes the logarithm of zero, so it is defined nowhere");
        let mut terms = vec![Scalar::from(0).under(&self.require_scalar(x, Signs::POSITIVE)?)];
        for (p, exponent) in self.prime_powers(x)?.0 {
            let log = match p.as_generator().map(|g| self.generator(g).clone()) {
                Some(Generator::Exp(u)) => u,
                Some(Generator::Abs(inner)) => self.intern(Generator::Log(inner))?.into(),
                Some(Generator::Root(inner)) => {
                    self.log(&inner.into()).and_then(|log| self.quotient(&log, &2.into()))?
                }
                _ => self.intern(Generator::Log(p))?.into(),
            };
            terms.push(self.uncancelled(&log, &exponent.into())?);
        }
        self.sum(&terms)
    }
}
