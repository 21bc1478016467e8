//! Scalars and their field operations.

use crate::prelude::*;

type Denominator = SmallVec<[(FactorId, u32); 4]>;

/// `numerator / (scale × Π factor^exponent)`, with `scale` positive and the factors ascending.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Scalar {
    pub numerator: Poly,
    pub scale: Int,
    pub denominator: Denominator,
    pub conditions: Conditions,
}

impl From<Poly> for Scalar {
    #[inline]
    fn from(numerator: Poly) -> Self {
        Self { numerator, scale: Int::ONE, denominator: SmallVec::new(), conditions: Conditions::default() }
    }
}

impl From<Gen> for Scalar {
    fn from(generator: Gen) -> Self {
        Poly::generator(generator).into()
    }
}

impl From<i64> for Scalar {
    #[inline]
    fn from(value: i64) -> Self {
        Poly::constant(Int::Word(value)).into()
    }
}

impl Scalar {
    pub(super) fn over(top: i64, factor: FactorId) -> Self {
        Self { denominator: smallvec![(factor, 1)], ..top.into() }
    }

    #[inline]
    pub fn is_zero(&self) -> bool {
        self.numerator.is_zero()
    }

    /// The numerator and the denominator of a rational constant.
    #[inline]
    pub fn as_ratio(&self) -> Option<(Int, Int)> {
        self.numerator.as_constant().filter(|_| self.denominator.is_empty()).map(|top| (top, self.scale.clone()))
    }

    #[inline]
    pub fn as_integer(&self) -> Option<i64> {
        self.as_ratio().filter(|ratio| ratio.1 == Int::ONE).and_then(|ratio| ratio.0.word())
    }

    pub fn as_generator(&self) -> Option<Gen> {
        self.numerator.as_generator().filter(|_| self.scale == Int::ONE && self.denominator.is_empty())
    }

    pub fn negated(&self) -> Self {
        Self { numerator: self.numerator.negated(), ..self.clone() }
    }

    #[inline]
    pub fn under(mut self, conditions: &Conditions) -> Self {
        self.conditions.add(conditions);
        self
    }

    pub fn unmarked(&self, marks: Marks) -> Self {
        let mut copy = self.clone();
        copy.conditions.marks &= !marks;
        copy
    }

    /// Without its conditions, for where they are known or kept elsewhere.
    pub fn bare(&self) -> Self {
        Self { conditions: Conditions::default(), ..self.clone() }
    }
}

/// The factors of both, with this exponent for those that they share.
fn combined(a: &Denominator, b: &Denominator, shared: fn(u32, u32) -> u32) -> Denominator {
    let mut all = Denominator::from_slice(a);
    for &(factor, exponent) in b {
        match all.binary_search_by_key(&factor, |power| power.0) {
            Ok(place) => all[place].1 = shared(all[place].1, exponent),
            Err(place) => all.insert(place, (factor, exponent)),
        }
    }
    all
}

impl Ring {
    /// Removes what the numerator and the denominator visibly share.
    pub fn cancel(&mut self, mut x: Scalar) -> Result<Scalar> {
        if x.is_zero() {
            return Ok(Scalar::from(0).under(&x.conditions));
        }
        for (factor, exponent) in &mut x.denominator {
            if let Some(g) = self.factor(*factor).as_generator() {
                let least = x.numerator.least_degree(g, *exponent);
                if least > 0 {
                    ([x.numerator, _], *exponent) = (x.numerator.lowered(g, least), *exponent - least);
                }
                if self.relation(g).is_none() {
                    continue;
                }
            }
            while *exponent > 0
                && let Some(quotient) = self.divide(&x.numerator, *factor)?
            {
                (x.numerator, *exponent) = (quotient, *exponent - 1);
            }
        }
        x.denominator.retain(|power| power.1 > 0);
        let common = if x.scale == Int::ONE { Int::ONE } else { x.numerator.content().gcd(&x.scale) };
        if common != Int::ONE {
            (x.numerator, x.scale) = (x.numerator.map(|term| term.1.over(&common)), x.scale.over(&common));
        }
        Ok(x)
    }

    /// The product, with cancelling left to the sum or product that it goes into.
    pub fn uncancelled(&mut self, a: &Scalar, b: &Scalar) -> Result<Scalar> {
        if a.is_zero() || b.is_zero() {
            return Ok(Scalar::from(0).under(&a.conditions).under(&b.conditions));
        }
        let denominator = combined(&a.denominator, &b.denominator, |own, other| own + other);
        within(denominator.iter().map(|power| power.1).max().unwrap_or(0), EXPONENT, "for an exponent")?;
        within(a.scale.bits() + b.scale.bits(), NUMBER_BITS, "bits in a number")?;
        let (numerator, scale) = (self.multiply(&a.numerator, &b.numerator)?, a.scale.times(&b.scale));
        Ok(Scalar { numerator, scale, denominator, conditions: a.conditions.clone() }.under(&b.conditions))
    }

    pub fn product(&mut self, a: &Scalar, b: &Scalar) -> Result<Scalar> {
        let product = self.uncancelled(a, b)?;
        self.cancel(product)
    }

    /// Adds over the least common denominator.
    pub fn sum<'s>(&mut self, terms: impl IntoIterator<Item = &'s Scalar, IntoIter: Clone>) -> Result<Scalar> {
        let terms = terms.into_iter();
        let total = Scalar::from(0).under(&Conditions::of(terms.clone()));
        let terms = terms.filter(|term| !term.is_zero());
        if terms.clone().nth(1).is_none() {
            return self.cancel(terms.last().unwrap_or(&total).clone().under(&total.conditions));
        }
        let (common, pairs) = self.over_common(terms)?;
        let numerator = self.dot(&pairs)?;
        self.cancel(Scalar { numerator, ..common }.under(&total.conditions))
    }

    /// 0 over the least common denominator, and each numerator with what its own denominator lacks of that.
    pub(super) fn over_common<'s>(
        &mut self,
        terms: impl Iterator<Item = &'s Scalar> + Clone,
    ) -> Result<(Scalar, Vec<(Poly, Poly)>)> {
        let (mut total, mut pairs) = (Scalar::from(0), Vec::new());
        for term in terms.clone() {
            total.scale = total.scale.times(&term.scale.over(&total.scale.gcd(&term.scale)));
            within(total.scale.bits(), NUMBER_BITS, "bits in a number")?;
            total.denominator = combined(&total.denominator, &term.denominator, u32::max);
            self.meter.spend(total.denominator.len())?;
        }
        // Terms with the same denominator lack the same.
        let mut lacking = SmallVec::<[(&Scalar, Poly); 8]>::new();
        for term in terms {
            let is_like = |own: &&(&Scalar, _)| own.0.scale == term.scale && own.0.denominator == term.denominator;
            if let Some((_, missing)) = lacking.iter().find(is_like) {
                pairs.push((term.numerator.clone(), missing.clone()));
                continue;
            }
            let mut missing = Poly::constant(total.scale.over(&term.scale));
            for &(factor, exponent) in &total.denominator {
                for _ in term.denominator.iter().find(|own| own.0 == factor).map_or(0, |own| own.1)..exponent {
                    missing = self.multiply(&missing, &self.factor(factor).clone())?;
                }
            }
            lacking.extend((lacking.len() < lacking.inline_size()).then(|| (term, missing.clone())));
            pairs.push((term.numerator.clone(), missing));
        }
        Ok((total, pairs))
    }

    pub fn difference(&mut self, a: &Scalar, b: &Scalar) -> Result<Scalar> {
        let same = (&a.numerator, &a.scale, &a.denominator) == (&b.numerator, &b.scale, &b.denominator);
        if same { Ok(Scalar::from(0).under(&Conditions::of([a, b]))) } else { self.sum([a, &b.negated()]) }
    }

    /// 1/x, on the condition that each factor of x is not zero. A root moves up, as in 1/√p = √p/p, and so does a
    /// factor whose norm is a number, as in 1/(√(x² + 1) + x) = √(x² + 1) − x.
    pub fn inverse(&mut self, x: &Scalar) -> Result<Scalar> {
        ensure!(!x.is_zero(), invalid, "this divides by zero, so it is defined nowhere");
        let factored = self.split_scalar(x)?;
        let scale = if factored.content.is_negative() { factored.content.negated() } else { factored.content.clone() };
        let top = Poly::constant(x.scale.times(&factored.content.over(&scale)));
        let mut inverse = Scalar { scale, ..top.into() }.under(&x.conditions);
        for (factor, exponent) in factored.powers {
            let poly = self.factor(factor).clone();
            let root = poly.as_generator().filter(|&g| !matches!(self.generator(g), Generator::Sin(_)));
            let rational = match root.and_then(|g| Some((g, self.relation(g)?.clone()))) {
                Some((g, (n, value))) => Some((Poly::new(vec![(Monomial::new([(g, n - 1)]), Int::ONE)]), value)),
                None => self.conjugate(factor).filter(|own| own.1.as_constant().is_some()),
            };
            let base = match rational {
                _ if exponent < 0 => poly.into(),
                _ if let Some(Generator::Abs(p)) = root.map(|g| self.generator(g).clone()) => {
                    self.power(&p.into(), -2).and_then(|below| self.uncancelled(&poly.into(), &below))?
                }
                Some((multiplier, norm)) => {
                    let below = self.inverse(&norm.into())?;
                    self.uncancelled(&multiplier.into(), &below)?
                }
                None => Scalar::over(1, factor).under(&self.require(&poly, Signs::NON_ZERO)?),
            };
            let power = self.power(&base, exponent.abs())?;
            inverse = self.uncancelled(&inverse, &power)?;
        }
        self.cancel(inverse)
    }

    pub fn quotient(&mut self, a: &Scalar, b: &Scalar) -> Result<Scalar> {
        let inverse = self.inverse(b)?;
        self.product(a, &inverse)
    }

    pub fn ratio(&mut self, top: Int, bottom: Int) -> Result<Scalar> {
        self.quotient(&Poly::constant(top).into(), &Poly::constant(bottom).into())
    }

    pub fn power(&mut self, x: &Scalar, exponent: i64) -> Result<Scalar> {
        within(exponent.unsigned_abs(), EXPONENT.into(), "for an exponent")?;
        match exponent {
            ..0 => self.inverse(x).and_then(|inverse| self.power(&inverse, -exponent)),
            0 => Ok(Scalar::from(1).under(&x.conditions)),
            1 => Ok(x.clone()),
            _ => {
                let half = self.power(x, exponent / 2)?;
                let square = self.product(&half, &half)?;
                if exponent % 2 == 0 { Ok(square) } else { self.product(&square, x) }
            }
        }
    }
}
