//! The functions by name; and exponentials, logarithms and roots, written so that related arguments share generators.

use crate::prelude::*;

/// The names that `Ring::apply` knows.
pub const FUNCTIONS: [&str; 10] = ["sin", "cos", "exp", "log", "sqrt", "abs", "sign", "asin", "atan", "atan2"];

/// Integers are split into primes up to this one, so that √6 is √2·√3.
const LARGEST_TRIAL_DIVISOR: i64 = 997;

impl Ring {
    /// One of `FUNCTIONS`. The theories define the other elementary functions by these.
    pub fn apply(&mut self, name: &str, arguments: &[Scalar]) -> Result<Scalar> {
        match (name, arguments) {
            ("sin", [x]) => self.sin_cos(x).map(|[sin, _]| sin),
            ("cos", [x]) => self.sin_cos(x).map(|[_, cos]| cos),
            ("exp", [x]) => self.exp(x),
            ("log", [x]) => self.log(x),
            ("sqrt", [x]) => self.sqrt(x),
            ("abs", [x]) => self.abs(x),
            ("sign", [x]) => self.signum(x),
            ("atan2", [y, x]) => self.angle(y, x),
            ("atan", [y]) => self.angle(y, &1.into()),
            ("asin", [y]) => self.other_leg(y).and_then(|x| self.angle(y, &x)),
            _ => Err(Fault::invalid(format!("there is no function `{name}` of {} argument(s)", arguments.len()))),
        }
    }

    /// The function of a generator that is no symbol or jet, at other arguments.
    pub fn reapply(&mut self, generator: &Generator, arguments: &[Scalar]) -> Result<Scalar> {
        match (generator, arguments) {
            (Generator::Pi, _) => self.intern(Generator::Pi).map(Scalar::from),
            (Generator::Log(_), [p]) => self.abs(p).and_then(|size| self.log(&size)),
            (Generator::Radical(..), [p, exponent]) => self.raise(p, exponent),
            _ => self.apply(generator.as_call().0, arguments),
        }
    }

    /// exp(k·log |p|) is |p|ᵏ for a half-integer k, and a power of a radical for another small fraction.
    /// The conditions of x stay with the result, so its roots may rely on them.
    pub fn exp(&mut self, x: &Scalar) -> Result<Scalar> {
        let outer = self.known.len();
        self.note(&x.conditions);
        let power = self.exp_by_units(x);
        self.known.truncate(outer);
        power
    }

    fn exp_by_units(&mut self, x: &Scalar) -> Result<Scalar> {
        let (mut total, mut rest, basis) = (Scalar::from(1).under(&x.conditions), x.clone(), self.exponents.clone());
        for (g, share) in self.shares(x, &basis, |g| matches!(g, Generator::Log(_)))? {
            if let (Generator::Log(p), Int::Word(1 | 2), false) =
                (self.generator(g).clone(), &share.scale, share.is_zero())
            {
                let (size, taken) = (self.abs(&p.into())?, self.product(&share, &g.into())?);
                let power = self.raise(&size, &share)?;
                (total, rest) = (self.product(&total, &power)?, self.difference(&rest, &taken)?);
            }
        }
        for (k, unit) in self.multiples(&rest, &basis)? {
            let inner = unit.numerator.as_generator().filter(|_| unit.denominator.is_empty());
            let base = match (inner.map(|g| self.generator(g).clone()), &unit.scale) {
                (Some(Generator::Log(p)), &Int::Word(n @ 3..=ANGLE_MULTIPLE)) => {
                    let size = self
                        .upright(&p)?
                        .map_or_else(|| self.intern(Generator::Abs(p)).map(Scalar::from), |own| Ok(own.0))?;
                    Scalar::from(self.intern(Generator::Radical(size.numerator, n as u32))?).under(&size.conditions)
                }
                _ => self.intern(Generator::Exp(unit.bare()))?.into(),
            };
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
            _ => {
                let log = self.log(base)?.under(&Conditions::marked(NARROWED));
                self.product(&log, exponent).and_then(|product| self.exp(&product))
            }
        };
        Ok(power?.under(&exponent.conditions))
    }

    /// A non-zero x as ± a product of powers of integers above 1 and of factors; and whether the sign is −.
    fn prime_powers(&mut self, x: &Scalar) -> Result<(Vec<(Poly, i64)>, bool)> {
        let factored = self.split_scalar(x)?;
        let mut powers: Vec<_> = factored.powers.iter().map(|&(f, e)| (self.factor(f).clone(), e)).collect();
        for (mut rest, direction) in [(factored.content.gcd(&Int::ZERO), 1), (x.scale.clone(), -1)] {
            for divisor in (2..=LARGEST_TRIAL_DIVISOR).map(Int::Word) {
                if rest == Int::ONE {
                    break;
                }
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

    /// −1, 0 or 1: the product of the signs of the factors, each evident or a generator.
    fn signum(&mut self, x: &Scalar) -> Result<Scalar> {
        let factored = self.split_scalar(x)?;
        let mut total = Scalar::from(Signs::of(&factored.content).value().unwrap_or_default()).under(&x.conditions);
        for (factor, exponent) in factored.powers {
            let p = self.factor(factor).clone();
            let signs = self.completed_sign(&p)?;
            let own = match signs.value() {
                Some(value) => Scalar::from(value).under(&self.require(&p, signs)?),
                None => self.intern(Generator::Sign(p))?.into(),
            };
            total = self.power(&own, 2 - exponent.rem_euclid(2)).and_then(|power| self.product(&total, &power))?;
        }
        Ok(total)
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
        let mut may_vanish = false;
        for (p, exponent) in powers {
            let signs = if exponent > 0 { self.sign(&p)? } else { Signs::NON_ZERO };
            if signs == Signs::ZERO {
                return Ok(Scalar::from(0).under(&x.conditions).under(&self.require(&p, Signs::ZERO)?));
            }
            let (half, odd) = ((n * exponent).div_euclid(2), n * exponent % 2 != 0);
            let upright = self.upright(&p)?;
            may_vanish |= !signs.within(Signs::NON_ZERO) && (upright.is_some() || !odd);
            let size = match upright {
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
        if may_vanish && rest.as_constant().is_some_and(|sign| sign.is_negative()) {
            // x is nowhere positive, as in √(−y²), so its root is 0 where it is real.
            return Ok(Scalar::from(0).under(&total.conditions).under(&self.require_scalar(x, Signs::NON_NEGATIVE)?));
        }
        total.conditions.add(&self.require(&rest, Signs::NON_NEGATIVE)?);
        if rest.as_constant() == Some(Int::ONE) {
            return Ok(total);
        }
        // Where a factor that came out is 0, the root is 0 whatever the sign of the rest.
        total.conditions.marks |= if may_vanish { NARROWED } else { 0 };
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
                Some(Generator::Radical(inner, n)) => {
                    self.log(&inner.into()).and_then(|log| self.quotient(&log, &i64::from(n).into()))?
                }
                _ => self.intern(Generator::Log(p))?.into(),
            };
            terms.push(self.uncancelled(&log, &exponent.into())?);
        }
        self.sum(&terms)
    }
}
