//! Floating point with a bound on its error, and with infinitesimals for derivatives.

use std::cmp::Ordering;

/// Why a formula has no number at a point.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Missing {
    /// It certainly has no value.
    Undefined,
    /// Rounding hides whether it has one.
    Unsure,
}

pub type Result<T> = std::result::Result<T, Missing>;

/// A real number within `radius` of `middle`. Work on small dyadic numbers keeps the radius 0, so that a denominator
/// or a radicand can be known to be exactly 0.
#[derive(Clone, Copy, Debug, Default)]
pub struct Ball {
    pub middle: f64,
    pub radius: f64,
}

impl Ball {
    /// The radius is doubled to cover its own rounding.
    fn new(middle: f64, radius: f64) -> Self {
        Self { middle, radius: 2. * radius }
    }

    fn plus(self, other: Self) -> Self {
        let sum = self.middle + other.middle;
        let part = sum - self.middle;
        let error = (self.middle - (sum - part)) + (other.middle - part);
        Self { middle: sum, radius: self.radius + other.radius + 2. * error.abs() }
    }

    fn times(self, other: Self) -> Self {
        let product = self.middle * other.middle;
        let spread = self.middle.abs() * other.radius + (other.middle.abs() + other.radius) * self.radius;
        Self { middle: product, radius: spread + 2. * self.middle.mul_add(other.middle, -product).abs() }
    }

    pub fn sign(self) -> Result<Ordering> {
        let is_clear = self.middle.is_finite() && (self.radius == 0. || self.middle.abs() > 4. * self.radius);
        self.middle.partial_cmp(&0.).filter(|_| is_clear).ok_or(Missing::Unsure)
    }

    /// The sign, where a ball that is tight around 0 counts as 0.
    pub fn rounded_sign(self) -> Result<Ordering> {
        self.sign().or_else(|unsure| if self.radius < 1e-10 { Ok(Ordering::Equal) } else { Err(unsure) })
    }

    fn apply(self, function: &str) -> Result<Self> {
        let (x, is_zero) = (self.middle, self.sign() == Ok(Ordering::Equal));
        let (value, slope, is_exact) = match (function, self.sign()) {
            ("sin", _) => (x.sin(), 1., is_zero),
            ("cos", _) => (x.cos(), 1., is_zero),
            ("atan", _) => (x.atan(), 1., is_zero),
            ("exp", _) => (x.exp(), (x + self.radius).exp(), is_zero),
            ("abs", _) => (x.abs(), 1., true),
            (_, Err(unsure)) => return Err(unsure),
            ("sign" | "sqrt", Ok(Ordering::Equal)) => (0., 0., true),
            ("sign", _) => (x.signum(), 0., true),
            ("1/", Ok(Ordering::Less | Ordering::Greater)) => (1. / x, 1. / (x * x), x.mul_add(1. / x, -1.) == 0.),
            ("sqrt", Ok(Ordering::Greater)) => (x.sqrt(), 1. / x.sqrt(), x.sqrt().mul_add(x.sqrt(), -x) == 0.),
            ("log", Ok(Ordering::Greater)) => (x.ln(), 1. / x, x == 1.),
            ("1/" | "sqrt" | "log", _) => return Err(Missing::Undefined),
            _ => panic!("there is no function `{function}`"),
        };
        Ok(Self::new(value, slope * self.radius + if is_exact { 0. } else { value.abs() * f64::EPSILON }))
    }
}

/// A polynomial in ε₁, ε₂, …, whose squares are 0. The bits of a coefficient's place say which of them it multiplies,
/// and the length is a power of 2.
#[derive(Clone, Debug)]
pub struct Number(Vec<Ball>);

impl From<f64> for Number {
    fn from(middle: f64) -> Self {
        Self(vec![Ball { middle, radius: 0. }])
    }
}

impl Number {
    pub fn pi() -> Self {
        Self(vec![Ball::new(std::f64::consts::PI, f64::EPSILON)])
    }

    pub fn real(&self) -> Ball {
        self.0[0]
    }

    /// Its value, if that is exact and has no infinitesimal.
    pub fn as_constant(&self) -> Option<f64> {
        (self.0.len() == 1 && self.real().radius == 0.).then_some(self.real().middle)
    }

    /// This number plus `slope` times the infinitesimal of this level, which neither of them has.
    pub fn moved(&self, level: u32, slope: &Self) -> Self {
        let mut all = self.0.clone();
        all.resize(1 << level, Ball::default());
        all.extend(&slope.0);
        all.resize(2 << level, Ball::default());
        Self(all)
    }

    /// The coefficient of the infinitesimal of this level, which is the last.
    pub fn slope(&self, level: u32) -> Self {
        if self.0.len() > 1 << level { Self(self.0[1 << level..].to_vec()) } else { 0.0.into() }
    }

    pub fn plus(&self, other: &Self) -> Self {
        let part = |own: &Self, place| own.0.get(place).copied().unwrap_or_default();
        Self((0..self.0.len().max(other.0.len())).map(|k: usize| part(self, k).plus(part(other, k))).collect())
    }

    pub fn times(&self, other: &Self) -> Self {
        let mut all = vec![Ball::default(); self.0.len().max(other.0.len())];
        for (i, a) in self.0.iter().enumerate() {
            for (j, b) in other.0.iter().enumerate().filter(|own| own.0 & i == 0) {
                all[i | j] = all[i | j].plus(a.times(*b));
            }
        }
        Self(all)
    }

    pub fn negated(&self) -> Self {
        Self(self.0.iter().map(|own| Ball { middle: -own.middle, ..*own }).collect())
    }

    pub fn minus(&self, other: &Self) -> Self {
        self.plus(&other.negated())
    }

    /// By f(a + bε) = f(a) + b f′(a) ε. At a corner of `abs` that is so for ε > 0, and gives a one-sided derivative.
    pub fn apply(&self, function: &str) -> Result<Self> {
        if self.0.len() == 1 {
            return Ok(Self(vec![self.real().apply(function)?]));
        }
        let level = self.0.len().ilog2() - 1;
        let (a, b) = (Self(self.0[..1 << level].to_vec()), self.slope(level));
        if ["abs", "sign", "sqrt"].contains(&function) && self.real().sign()?.is_eq() {
            return match function {
                "abs" if level == 0 => Ok(a.moved(0, &b.apply("abs")?)),
                "sqrt" if level == 0 && b.real().sign()?.is_ne() => Err(Missing::Undefined),
                _ => Err(Missing::Unsure),
            };
        }
        let value = a.apply(function)?;
        let rate = match function {
            "sin" => a.apply("cos")?,
            "cos" => a.apply("sin")?.negated(),
            "atan" => a.times(&a).plus(&1.0.into()).apply("1/")?,
            "exp" => value.clone(),
            "log" => a.apply("1/")?,
            "sqrt" => value.plus(&value).apply("1/")?,
            "abs" => a.apply("sign")?,
            "sign" => 0.0.into(),
            _ => value.times(&value).negated(),
        };
        Ok(value.moved(level, &b.times(&rate)))
    }

    pub fn power(&self, exponent: &Self) -> Result<Self> {
        let is_zero = self.real().sign().map(Ordering::is_eq);
        match exponent.as_constant() {
            Some(0.) if is_zero? => Err(Missing::Unsure),
            Some(n) if n.fract() == 0. && n.abs() < 100. => {
                let base = if n < 0. { self.apply("1/")? } else { self.clone() };
                Ok((0..n.abs() as u32).fold(1.0.into(), |product: Self, _| product.times(&base)))
            }
            Some(n) if n.fract().abs() == 0.5 => self.apply("sqrt")?.power(&(2. * n).into()),
            _ if is_zero? => Err(Missing::Unsure),
            _ => self.apply("log")?.times(exponent).apply("exp"),
        }
    }
}
