//! Rigorous enclosures of constants. They prove strict inequalities, and nothing else.

use num_bigint::BigInt;
use num_traits::{Signed, ToPrimitive, Zero};

use crate::prelude::*;

pub const PRECISIONS: [u64; 3] = [128, 512, 2048];

/// The numbers within `radius` of `middle`, both in units of 2^−precision.
#[derive(Clone)]
pub struct Ball {
    pub middle: BigInt,
    pub radius: BigInt,
}

impl Ball {
    fn plus(&self, other: &Self) -> Self {
        Self { middle: &self.middle + &other.middle, radius: &self.radius + &other.radius }
    }

    fn scaled(&self, by: &BigInt) -> Self {
        Self { middle: &self.middle * by, radius: &self.radius * by.abs() }
    }

    /// By a positive integer. Each of the two roundings costs a unit.
    fn over(&self, by: impl Into<BigInt>) -> Self {
        let by = by.into();
        Self { middle: &self.middle / &by, radius: &self.radius / &by + 2 }
    }

    pub(super) fn reach(&self) -> BigInt {
        self.middle.abs() + &self.radius
    }

    fn excludes_zero(&self) -> bool {
        self.middle.abs() > self.radius
    }
}

/// Each method gives `None` when it has no useful enclosure.
struct Encloser<'a> {
    ring: &'a Ring,
    precision: u64,
    generators: FxHashMap<Gen, Ball>,
}

impl Encloser<'_> {
    fn exact(&self, number: impl Into<BigInt>) -> Ball {
        Ball { middle: number.into() << self.precision, radius: BigInt::zero() }
    }

    fn times(&self, a: &Ball, b: &Ball) -> Option<Ball> {
        let spread = a.reach() * &b.radius + b.middle.abs() * &a.radius;
        let (middle, radius) = ((&a.middle * &b.middle) >> self.precision, (spread >> self.precision) + 2);
        Some(Ball { middle, radius }).filter(|product| product.reach().bits() <= NUMBER_BITS)
    }

    /// |1/x − 1/m| ≤ r/(|m|(|m| − r)).
    fn inverse(&self, a: &Ball) -> Option<Ball> {
        let (unit, size) = (BigInt::from(1) << (2 * self.precision), a.middle.abs());
        a.excludes_zero()
            .then(|| Ball { middle: &unit / &a.middle, radius: &unit * &a.radius / (&size * (&size - &a.radius)) + 2 })
    }

    fn root(&self, a: &Ball) -> Option<Ball> {
        let root = |end: BigInt| (end << self.precision).sqrt();
        let (low, high) =
            (a.excludes_zero() && a.middle.is_positive()).then(|| (root(&a.middle - &a.radius), root(a.reach())))?;
        Some(Ball { radius: (&high - &low) / 2 + 2, middle: (high + low) / 2 })
    }

    /// Σ xᵏ·weight(k)/k! if `factorial`, else Σ xᵏ·weight(k)/k, for |x| ≤ 1/2 and weights in −1..=1. The tail
    /// after a power is then no larger than that power.
    fn series(&self, x: &Ball, factorial: bool, weights: [i8; 4]) -> Option<Ball> {
        (x.reach().bits() < self.precision).then_some(())?;
        let (mut power, mut total) = (self.exact(1), self.exact(weights[0]));
        for k in 1..=self.precision {
            power = self.times(&power, x)?.over(if factorial { k } else { 1 });
            total = total.plus(&power.over(if factorial { 1 } else { k }).scaled(&weights[k as usize % 4].into()));
            if power.middle.abs() <= power.radius {
                break;
            }
        }
        Some(Ball { radius: total.radius + power.reach(), ..total })
    }

    /// x/2ⁿ below 1/2, and n.
    fn halved(&self, x: &Ball) -> Option<(Ball, u64)> {
        let halvings = (x.reach().bits() + 2).saturating_sub(self.precision);
        (halvings < 64).then(|| (x.over(1u64 << halvings), halvings))
    }

    fn exp(&self, x: &Ball) -> Option<Ball> {
        let (small, halvings) = self.halved(x)?;
        (0..halvings).try_fold(self.series(&small, true, [1; 4])?, |e, _| self.times(&e, &e))
    }

    fn sin_cos(&self, x: &Ball) -> Option<(Ball, Ball)> {
        let (small, halvings) = self.halved(x)?;
        let start = (self.series(&small, true, [0, 1, 0, -1])?, self.series(&small, true, [1, 0, -1, 0])?);
        (0..halvings).try_fold(start, |(s, c), _| {
            Some((self.times(&s, &c)?.scaled(&2.into()), self.times(&s, &s)?.scaled(&(-2).into()).plus(&self.exact(1))))
        })
    }

    /// log x = 2²¹ artanh((r − 1)/(r + 1)), where r is the 2²⁰-th root of x.
    fn log(&self, x: &Ball) -> Option<Ball> {
        let root = (0..20).try_fold(x.clone(), |root, _| self.root(&root))?;
        let u = self.times(&root.plus(&self.exact(-1)), &self.inverse(&root.plus(&self.exact(1)))?)?;
        Some(self.series(&u, false, [0, 1, 0, 1])?.scaled(&(1 << 21).into()))
    }

    /// (x + √(x² + y²), y) has half the angle of (x, y), and a sixteenth is small enough for the series of atan(y/x).
    /// On the negative axis the first half is the origin, whose radius has no enclosure.
    fn angle(&self, y: &Ball, x: &Ball) -> Option<Ball> {
        let halve = |x: Ball, _| Some(x.plus(&self.root(&self.times(&x, &x)?.plus(&self.times(y, y)?))?));
        let slope = self.times(y, &self.inverse(&(0..4).try_fold(x.clone(), halve)?)?)?;
        Some(self.series(&slope, false, [0, 1, 0, -1])?.scaled(&16.into()))
    }

    fn generator(&mut self, generator: Gen) -> Option<Ball> {
        if let Some(known) = self.generators.get(&generator) {
            return Some(known.clone());
        }
        let size = |ball: Ball| Ball { middle: ball.middle.abs(), ..ball };
        let ball = match self.ring.generator(generator) {
            Generator::Symbol(_) | Generator::Jet { .. } => None,
            // Machin: π = 16 atan(1/5) − 4 atan(1/239).
            Generator::Pi => [(16, 5), (-4, 239)].into_iter().try_fold(self.exact(0), |total, (weight, n)| {
                Some(total.plus(&self.series(&self.exact(1).over(n), false, [0, 1, 0, -1])?.scaled(&weight.into())))
            }),
            Generator::Sin(u) => self.scalar(u).and_then(|u| self.sin_cos(&u)).map(|pair| pair.0),
            Generator::Cos(u) => self.scalar(u).and_then(|u| self.sin_cos(&u)).map(|pair| pair.1),
            Generator::Exp(u) => self.scalar(u).and_then(|u| self.exp(&u)),
            Generator::Log(p) => self.poly(p).and_then(|p| self.log(&size(p))),
            Generator::Root(p) => self.poly(p).and_then(|p| self.root(&p)),
            Generator::Radical(p, n) => self.poly(p).and_then(|p| self.log(&p)).and_then(|log| self.exp(&log.over(*n))),
            Generator::Abs(p) => self.poly(p).map(size),
            Generator::Sign(p) => self.poly(p).filter(Ball::excludes_zero).map(|p| self.exact(p.middle.signum())),
            Generator::Angle(y, x) => self.scalar(y).zip(self.scalar(x)).and_then(|(y, x)| self.angle(&y, &x)),
        }?;
        Some(self.generators.entry(generator).or_insert(ball).clone())
    }

    fn power(&self, start: Ball, base: &Ball, exponent: u32) -> Option<Ball> {
        (0..exponent).try_fold(start, |product, _| self.times(&product, base))
    }

    fn poly(&mut self, poly: &Poly) -> Option<Ball> {
        poly.terms().iter().try_fold(self.exact(0), |total, (monomial, coefficient)| {
            let (one, mut powers) = (self.exact(coefficient.big()), monomial.powers());
            let term = powers.try_fold(one, |term, (g, e)| self.generator(g).and_then(|g| self.power(term, &g, e)))?;
            Some(total.plus(&term))
        })
    }

    fn scalar(&mut self, x: &Scalar) -> Option<Ball> {
        let top = self.poly(&x.numerator)?.over(x.scale.big());
        x.denominator.iter().try_fold(top, |value, &(factor, exponent)| {
            let below = self.poly(self.ring.factor(factor))?;
            self.power(value, &self.inverse(&below)?, exponent)
        })
    }
}

impl Ring {
    /// A constant's value, rounded.
    pub fn approximate(&self, x: &Scalar) -> Option<f64> {
        self.unknowns_of(&x.numerator).is_empty().then_some(())?;
        let sharp = |ball: &Ball| x.is_zero() || ball.middle.bits() > ball.radius.bits() + 53;
        let (ball, precision) = PRECISIONS.into_iter().find_map(|p| self.enclose(x, p).filter(sharp).zip(Some(p)))?;
        let dropped = ball.middle.bits().saturating_sub(64);
        Some((ball.middle >> dropped).to_f64()? * (dropped as f64 - precision as f64).exp2())
    }

    pub fn enclose(&self, x: &Scalar, precision: u64) -> Option<Ball> {
        Encloser { ring: self, precision, generators: FxHashMap::default() }.scalar(x)
    }

    /// The sign of a polynomial with no unknown, by an enclosure if one separates it from 0.
    pub(super) fn constant_sign(&mut self, poly: &Poly) -> Result<Signs> {
        if let Some(number) = poly.as_constant() {
            return Ok(Signs::of(&number));
        }
        let products: usize = poly.terms().iter().flat_map(|term| term.0.powers()).map(|power| power.1 as usize).sum();
        for precision in PRECISIONS {
            self.meter.spend(products.saturating_mul(precision as usize) / 16)?;
            if let Some(ball) = self.enclose(&poly.clone().into(), precision).filter(Ball::excludes_zero) {
                return Ok(Signs::of(&ball.middle.into()));
            }
        }
        Ok(self.compared_sign(poly))
    }
}
