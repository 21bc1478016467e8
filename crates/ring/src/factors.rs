//! The registered factors of denominators, and splitting a polynomial by trying to divide by them.

use crate::prelude::*;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct FactorId(u32);

/// `content` × Π factor^exponent.
#[derive(Clone, Debug)]
pub struct Factored {
    pub content: Int,
    pub powers: Vec<(FactorId, i64)>,
}

/// Norms double in degree with each sine or root, so only factors up to this size get one.
const NORM_TERMS: usize = 24;

impl Ring {
    /// Primitive, not constant, and with a positive first coefficient.
    pub fn factor(&self, factor: FactorId) -> &Poly {
        &self.factor_polys[factor.0 as usize]
    }

    /// Registers the primitive part of a polynomial that is not constant.
    pub fn register(&mut self, poly: &Poly) -> Result<FactorId> {
        let poly = poly.primitive();
        if !self.factor_polys.contains(&poly) {
            let (mut multiplier, mut norm) = (Poly::constant(Int::ONE), poly.clone());
            while let Some(g) = self.latest_square(&norm).filter(|_| norm.terms().len() <= NORM_TERMS) {
                let mirrored = norm.map(|(m, c)| if m.degree(g) == 1 { c.negated() } else { c.clone() });
                (multiplier, norm) = (self.multiply(&multiplier, &mirrored)?, self.multiply(&norm, &mirrored)?);
            }
            let useful = norm != poly && !norm.is_zero() && self.latest_square(&norm).is_none();
            self.conjugates.push(useful.then_some((multiplier, norm)));
        }
        Ok(FactorId(self.factor_polys.insert_full(poly).0 as u32))
    }

    pub(super) fn conjugate(&self, factor: FactorId) -> Option<(Poly, Poly)> {
        self.conjugates[factor.0 as usize].clone()
    }

    /// A polynomial whose product with the factor is `poly` modulo the relations, if division finds one.
    pub fn divide(&mut self, poly: &Poly, factor: FactorId) -> Result<Option<Poly>> {
        let divisor = self.factor(factor).clone();
        // a + b·sin is a multiple of the sine just if a is one of its square.
        if let Some(sin) = divisor.as_generator().filter(|&g| matches!(self.generator(g), Generator::Sin(_))) {
            let ([b, a], square) = (poly.lowered(sin, 1), self.square_of(sin).cloned().unwrap_or_default());
            let pairs =
                a.exactly_over(&square, &mut self.meter)?.map(|a| [(a, divisor), (b, Poly::constant(Int::ONE))]);
            return pairs.map(|pairs| Poly::dot(&pairs, &mut self.meter)).transpose();
        }
        let plain = poly.exactly_over(&divisor, &mut self.meter)?;
        // A factor whose norm is a number divides everything, without end.
        let conjugate = self.conjugate(factor).filter(|own| own.1.as_constant().is_none());
        let (None, Some((multiplier, norm))) = (&plain, conjugate) else {
            return Ok(plain);
        };
        let quotient = self.multiply(poly, &multiplier)?.exactly_over(&norm, &mut self.meter)?;
        // The multiplier may be a zero divisor, like |x| − x, so the quotient is only a candidate.
        Ok(match quotient {
            Some(quotient) if self.multiply(&quotient, &divisor)? == *poly => Some(quotient),
            _ => None,
        })
    }

    fn divide_out(&mut self, rest: &mut Poly, factor: FactorId, powers: &mut Vec<(FactorId, i64)>) -> Result<()> {
        let mut exponent = 0;
        while rest.as_constant().is_none()
            && let Some(quotient) = self.divide(rest, factor)?
        {
            (*rest, exponent) = (quotient, exponent + 1);
        }
        powers.extend((exponent > 0).then_some((factor, exponent)));
        Ok(())
    }

    /// Writes a polynomial as a product: of generators, of known factors, of advised ones, and of the rest.
    pub fn split(&mut self, poly: &Poly) -> Result<Factored> {
        if let Some(known) = self.splits.get(poly) {
            return Ok(known.clone());
        }
        let (mut rest, mut powers) = (poly.clone(), Vec::new());
        let mut present = poly.generators();
        for g in poly.generators() {
            if let Generator::Cos(angle) = self.generator(g) {
                present.push(self.intern(Generator::Sin(angle.clone()))?);
            }
            let least = rest.least_degree(g, EXPONENT);
            if least > 0 {
                [rest, _] = rest.lowered(g, least);
                powers.push((self.register(&Poly::generator(g))?, least.into()));
            }
        }
        for &g in &present {
            if let Generator::Sin(_) = self.generator(g) {
                let sine = self.register(&Poly::generator(g))?;
                self.divide_out(&mut rest, sine, &mut powers)?;
            }
        }
        // The scan over all factors is skipped where it is idle, so that a file's time grows as its length.
        let is_linear = rest.terms().iter().all(|term| term.0.powers().map(|power| power.1).sum::<u32>() < 2);
        let all = 0..if is_linear { 0 } else { self.conjugates.len() };
        for factor in self.factor_polys.get_index_of(&rest.primitive()).map_or(all, |own| own..own + 1) {
            let factor = FactorId(factor as u32);
            self.meter.spend(1)?;
            // y² − x is not (y − √x)(y + √x) where x < 0, so a factor may bring no generator of its own.
            let terms = self.factor(factor).terms();
            if terms.len() > 1 && terms.iter().flat_map(|term| term.0.powers()).all(|own| present.contains(&own.0)) {
                self.divide_out(&mut rest, factor, &mut powers)?;
            }
        }
        if let Some(advisor) = self.advisor.filter(|_| rest.as_constant().is_none()) {
            let advice = (advisor.divisors)(&rest, &self.meter.deadline);
            ensure!(!self.meter.deadline.is_past(), limit, "the time limit was reached");
            for advised in advice.into_iter().filter(|advised| advised.as_constant().is_none()) {
                let factor = self.register(&advised)?;
                self.advice.push(advised);
                self.divide_out(&mut rest, factor, &mut powers)?;
            }
        }
        if rest.as_constant().is_none() {
            powers.push((self.register(&rest)?, 1));
        }
        let content = if rest.is_zero() { Int::ZERO } else { rest.content() };
        Ok(self.splits.entry(poly.clone()).or_insert(Factored { content, powers: merged(powers) }).clone())
    }

    /// The scalar times its `scale`, as a product in which the denominator has negative exponents.
    pub fn split_scalar(&mut self, scalar: &Scalar) -> Result<Factored> {
        let Factored { content, mut powers } = self.split(&scalar.numerator)?;
        powers.extend(scalar.denominator.iter().map(|&(factor, exponent)| (factor, -i64::from(exponent))));
        Ok(Factored { content, powers: merged(powers) })
    }
}

/// Sorts powers, adding the exponents of equal factors.
fn merged(mut powers: Vec<(FactorId, i64)>) -> Vec<(FactorId, i64)> {
    powers.sort_unstable();
    powers.dedup_by(|later, kept| (later.0 == kept.0).then(|| kept.1 += later.1).is_some());
    powers
}
