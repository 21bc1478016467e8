//! Sines and cosines, and the angle of a point, which gives all their inverses.

use std::f64::consts::PI;

use crate::prelude::*;

/// π/120 is a whole combination of π/12, π/8 and π/5.
pub const PARTS_OF_PI: i64 = 120;

impl Ring {
    /// The sine and the cosine, by the addition formulas. Multiples of π/120 and of half a point's angle are
    /// given by roots.
    pub fn sin_cos(&mut self, x: &Scalar) -> Result<[Scalar; 2]> {
        let is_symbol = x.as_generator().is_some_and(|g| matches!(self.generator(g), Generator::Symbol(_)));
        if is_symbol && self.angles.is_empty() || self.angles.contains(&x.bare()) {
            return self.waves(x);
        }
        let (basis, mut rest) = (self.angles.clone(), x.clone());
        let mut total = [0, 1].map(|start| Scalar::from(start).under(&x.conditions));
        for (g, share) in self.shares(x, &basis, |g| matches!(g, Generator::Pi | Generator::Angle(..)))? {
            let parts = if *self.generator(g) == Generator::Pi { PARTS_OF_PI } else { 2 };
            let Some(k) = self.product(&share, &parts.into())?.as_integer().filter(|&k| k != 0) else { continue };
            total = match self.generator(g).clone() {
                Generator::Angle(..) if k.unsigned_abs() > ANGLE_MULTIPLE as u64 => continue,
                Generator::Angle(_, x) if k % 2 != 0 && !self.is_to_the_right(&x)? => continue,
                Generator::Angle(y, x) => {
                    let radius = self.square_norm(&y, &x).and_then(|square| self.sqrt(&square))?;
                    let direction = [self.quotient(&y, &radius)?, self.quotient(&x, &radius)?];
                    self.turned_by_halves(total, direction, k)?
                }
                _ => self.turned_by_parts_of_pi(total, k)?,
            };
            let taken = self.product(&share, &g.into())?;
            rest = self.difference(&rest, &taken)?;
        }
        for (k, unit) in self.multiples(&rest, &basis)? {
            total = self.waves(&unit).and_then(|waves| self.turned(total, waves, k))?;
        }
        Ok(total)
    }

    fn waves(&mut self, x: &Scalar) -> Result<[Scalar; 2]> {
        let both = [self.intern(Generator::Sin(x.bare()))?, self.intern(Generator::Cos(x.bare()))?];
        Ok(both.map(|g| Scalar::from(g).under(&x.conditions)))
    }

    fn turned(&mut self, start: [Scalar; 2], [sin, cos]: [Scalar; 2], times: i64) -> Result<[Scalar; 2]> {
        let sin = if times < 0 { sin.negated() } else { sin };
        (0..times.abs()).try_fold(start, |[s, c], _| {
            let new_sin = [self.uncancelled(&s, &cos)?, self.uncancelled(&c, &sin)?];
            let new_cos = [self.uncancelled(&c, &cos)?, self.uncancelled(&s, &sin)?.negated()];
            Ok([self.sum(&new_sin)?, self.sum(&new_cos)?])
        })
    }

    /// For an angle strictly between −π and π, whose half has the cosine √((1 + cos)/2).
    fn turned_by_halves(&mut self, start: [Scalar; 2], [sin, cos]: [Scalar; 2], times: i64) -> Result<[Scalar; 2]> {
        let start = self.turned(start, [sin.clone(), cos.clone()], times / 2)?;
        if times % 2 == 0 {
            return Ok(start);
        }
        let twice = self.sum([&cos, &cos, &2.into()]).and_then(|square| self.sqrt(&square))?;
        let half = [self.quotient(&sin, &twice)?, self.quotient(&twice, &2.into())?];
        self.turned(start, half, times % 2)
    }

    /// By right angles, twelfths, fifths and an eighth of π: cos(π/12) = (√6 + √2)/4 and cos(π/5) = (1 + √5)/4.
    fn turned_by_parts_of_pi(&mut self, mut total: [Scalar; 2], parts: i64) -> Result<[Scalar; 2]> {
        let parts = parts.rem_euclid(2 * PARTS_OF_PI);
        let (fifths, eighths) = (4 * parts % 5, parts % 2);
        let twelfths = ((parts - 24 * fifths - 15 * eighths) / 10).rem_euclid(24);
        let mut quarter = |a: i64, sign: i64, b: i64| {
            let [a, b] = [self.sqrt(&a.into())?, self.sqrt(&b.into())?];
            self.sum([&a, &if sign < 0 { b.negated() } else { b }]).and_then(|sum| self.quotient(&sum, &4.into()))
        };
        let twelfth = (twelfths % 6 != 0).then(|| Ok([quarter(6, -1, 2)?, quarter(6, 1, 2)?])).transpose()?;
        let fifth = (fifths != 0).then(|| quarter(1, 1, 5)).transpose()?;
        if let Some(diagonal) = (eighths != 0).then(|| quarter(2, 1, 2)).transpose()? {
            total = self.turned_by_halves(total, [diagonal.clone(), diagonal], 1)?;
        }
        if let Some(cos) = fifth {
            let direction = [self.other_leg(&cos)?, cos];
            total = self.turned(total, direction, fifths)?;
        }
        total = self.turned(total, twelfth.unwrap_or([0.into(), 1.into()]), twelfths % 6)?;
        self.turned(total, [1.into(), 0.into()], twelfths / 6)
    }

    /// √(1 − y²).
    pub(super) fn other_leg(&mut self, y: &Scalar) -> Result<Scalar> {
        let square = self.product(y, y).and_then(|square| self.difference(&1.into(), &square))?;
        self.sqrt(&square)
    }

    pub fn square_norm(&mut self, y: &Scalar, x: &Scalar) -> Result<Scalar> {
        let squares = [self.uncancelled(y, y)?, self.uncancelled(x, x)?];
        self.sum(&squares)
    }

    /// Whether x is nowhere negative, whatever is assumed. The angle of (x, y) is then smooth, and odd in y.
    fn is_to_the_right(&mut self, x: &Scalar) -> Result<bool> {
        Ok(self.sign_everywhere(x)?.within(Signs::NON_NEGATIVE))
    }

    /// The angle in (−π, π] of the point (x, y), on the condition that this is not the origin.
    pub fn angle(&mut self, y: &Scalar, x: &Scalar) -> Result<Scalar> {
        let mut conditions = Conditions::of([y, x]);
        if x.is_zero() || x.as_ratio().is_none() {
            let square = self.square_norm(y, x)?;
            ensure!(!square.is_zero(), invalid, "this takes the angle of the origin, so it is defined nowhere");
            conditions.add(&self.require_scalar(&square, Signs::NON_ZERO)?);
        }
        let mirrored = y.numerator.content().is_negative() && self.is_to_the_right(x)?;
        let angle = self.intern(Generator::Angle(if mirrored { y.negated() } else { y.clone() }.bare(), x.bare()))?;
        let angle = if mirrored { Scalar::from(angle).negated() } else { angle.into() };
        Ok(self.exact_angle(&angle, y, x)?.unwrap_or(angle).under(&conditions))
    }

    /// The multiple of π/120 that turns a constant point onto the positive axis. Floating point only suggests it.
    fn exact_angle(&mut self, angle: &Scalar, y: &Scalar, x: &Scalar) -> Result<Option<Scalar>> {
        let guess = if y.is_zero() { self.approximate(x).map(|x| 0_f64.atan2(x)) } else { self.approximate(angle) };
        let guess = guess.map(|angle| PARTS_OF_PI as f64 * angle / PI).filter(|k| (k - k.round()).abs() < 1e-9);
        let Some(k) = guess.map(|k| k.round() as i64).filter(|k| (1 - PARTS_OF_PI..=PARTS_OF_PI).contains(k)) else {
            return Ok(None);
        };
        let [height, reach] = self.turned_by_parts_of_pi([y.bare(), x.bare()], -k)?;
        if [self.scalar_sign(&height)?, self.scalar_sign(&reach)?] != [Signs::ZERO, Signs::POSITIVE] {
            return Ok(None);
        }
        let (share, pi) = (self.ratio(Int::Word(k), Int::Word(PARTS_OF_PI))?, self.intern(Generator::Pi)?);
        self.product(&share, &pi.into()).map(Some)
    }

    /// The derivatives of the angle in y and in x. It jumps on the negative axis, where √(x² + y²) + x = 0.
    pub(super) fn angle_rates(&mut self, y: &Scalar, x: &Scalar) -> Result<[Scalar; 2]> {
        let square = self.square_norm(y, x)?;
        let mut inverse = self.inverse(&square)?;
        if !self.is_to_the_right(x)? {
            let off_axis = self.sqrt(&square).and_then(|radius| self.sum([&radius, x]))?;
            inverse.conditions.add(&self.require_scalar(&off_axis, Signs::NON_ZERO)?);
        }
        Ok([self.product(x, &inverse)?, self.product(&y.negated(), &inverse)?])
    }
}
