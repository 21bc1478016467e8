//! Signs that follow from an increasing function: the square, the exponential, or the sine. They also show that
//! some polynomials are 0 which the relations do not reduce, as √(3 + 2√2) − 1 − √2 and atan(1/2) + atan(1/3) − π/4.

use crate::prelude::*;

/// Squaring doubles the degree, so only polynomials up to this size are squared.
pub const SQUARED_TERMS: usize = 40;
/// The same for completing a square, which is tried for every condition.
const COMPLETED_TERMS: usize = 12;

impl Ring {
    /// The signs that a polynomial may have where its generators are defined. A comparison that fails tells nothing.
    pub(super) fn compared_sign(&mut self, poly: &Poly) -> Signs {
        let (primitive, turn) = (poly.primitive(), Signs::of(&poly.content()));
        // The generators that occur only as a small multiple of themselves.
        let is_small = |k: Int| k.word().is_some_and(|k| k.unsigned_abs() <= ANGLE_MULTIPLE as u64);
        let mut linear = poly.generators();
        linear.retain(|&g| matches!(self.generator(g), Generator::Log(_) | Generator::Angle(..)));
        linear.retain(|&g| primitive.partial(g).as_constant().is_some_and(is_small));
        let (logs, angles): (Vec<_>, _) =
            linear.into_iter().partition(|&g| matches!(self.generator(g), Generator::Log(_)));
        let signs = match (logs.len() == poly.terms().len(), angles.is_empty()) {
            (true, _) => self.sign_by_exp(&primitive),
            (_, false) => self.sign_by_sine(&primitive, &angles),
            _ => self.sign_by_squares(&primitive),
        };
        signs.map_or(Signs::ANY, |signs| signs.times(turn))
    }

    /// a + b, where b has the latest root or sine, has the sign of the one whose square is larger.
    fn sign_by_squares(&mut self, poly: &Poly) -> Result<Signs> {
        let root = self.latest_square(poly);
        let Some(root) = root.filter(|_| poly.terms().len() <= SQUARED_TERMS) else { return Ok(Signs::ANY) };
        let part = |e| Poly::new(poly.terms().iter().filter(|term| term.0.degree(root) == e).cloned().collect());
        let (a, b) = (part(0), part(1));
        if a.plus(&b) != *poly || matches!(self.generator(root), Generator::Sin(_)) && poly.terms().len() > 2 {
            return Ok(Signs::ANY);
        }
        let own = self.sign(&b.partial(root))?.times(self.evident_sign(&Poly::generator(root)));
        if a.is_zero() {
            return Ok(own);
        }
        let excess = self.dot(&[(a.clone(), a.clone()), (b.negated(), b)])?;
        let (other, excess) = (self.sign(&a)?, self.sign(&excess)?);
        // With equal squares the sum is 0 or 2a, as b has the sign of −a or of a.
        let opposed = !other.and(own.times(Signs::NEGATIVE)).is_empty();
        let tied = if opposed { other.and(own).or(Signs::ZERO) } else { other.and(own) };
        let cases = [(Signs::POSITIVE, other.and(Signs::NON_ZERO)), (Signs::NEGATIVE, own.and(Signs::NON_ZERO))];
        let possible = cases.into_iter().chain([(Signs::ZERO, tied)]).filter(|case| case.0.within(excess));
        Ok(possible.map(|case| case.1).reduce(Signs::or).unwrap_or(Signs::ANY))
    }

    /// Like `sign`, but it also completes squares: 4a(ax² + bx + c) = (2ax + b)² + 4ac − b². Roots are not split by
    /// this, so that their normal forms stay those of older certificates.
    pub(super) fn completed_sign(&mut self, poly: &Poly) -> Result<Signs> {
        let (signs, generators) = (self.sign(poly)?, poly.generators());
        let is_free = generators.iter().all(|&g| self.relation(g).is_none());
        let is_quadratic = |&g: &Gen| poly.terms().iter().map(|term| term.0.degree(g)).max() == Some(2);
        let is_worth = signs.value().is_none() && is_free && poly.terms().len() <= COMPLETED_TERMS;
        let Some(x) = generators.into_iter().rfind(is_quadratic).filter(|_| is_worth) else { return Ok(signs) };
        let [high, c] = poly.lowered(x, 1);
        let [a, b] = high.lowered(x, 1);
        let lead = self.sign(&a)?;
        if b.is_zero() || !lead.within(Signs::NON_ZERO) {
            return Ok(signs);
        }
        let rest = self.dot(&[(a.map(|term| term.1.times(&Int::Word(4))), c), (b.negated(), b)])?;
        Ok(signs.and(self.completed_sign(&rest)?.plus(Signs::NON_NEGATIVE).times(lead)))
    }

    /// A sum of logarithms has the sign of exp(2·sum) − 1.
    fn sign_by_exp(&mut self, poly: &Poly) -> Result<Signs> {
        let power = self.exp(&poly.plus(poly).into())?;
        let excess = self.difference(&power, &1.into())?;
        self.scalar_sign(&excess)
    }

    /// A sum with angles in it has the sign of its sine, if their quadrants keep it strictly between −π and π. It is
    /// first divided by what the multiples of the angles have in common.
    fn sign_by_sine(&mut self, poly: &Poly, angles: &[Gen]) -> Result<Signs> {
        // The angles add up to between `low` and `high` right angles, and reach neither if `open`.
        let (mut low, mut high, mut open, mut common) = (0, 0, false, 0);
        for &g in angles {
            let (Generator::Angle(y, x), Int::Word(k)) = (self.generator(g).clone(), poly.partial(g).content()) else {
                return Ok(Signs::ANY);
            };
            let (y, x) = (self.scalar_sign(&y)?, self.scalar_sign(&x)?);
            let (right, above) = (x.within(Signs::NON_NEGATIVE), y.within(Signs::NON_NEGATIVE));
            let below = y == Signs::NEGATIVE || right && y.within(Signs::NON_POSITIVE);
            let [a, b] = [-i64::from(!above), i64::from(!below)].map(|end| k * if right { end } else { 2 * end });
            (low, high, common) = (low + a.min(b), high + a.max(b), num_integer::gcd(common, k));
            open |= x == Signs::POSITIVE && (y.within(Signs::NON_ZERO) || !above && !below);
        }
        let rest = poly.terms().iter().filter(|term| angles.iter().all(|&g| term.0.degree(g) == 0));
        let (rest, pi) = (Poly::new(rest.cloned().collect()), Poly::generator(self.intern(Generator::Pi)?));
        // The signs that the sum plus so many right angles may have, as its two ends tell.
        let mut shifted = |by: i64| -> Result<Signs> {
            let mut end = |k: i64| {
                let end = self
                    .dot(&[(rest.clone(), Poly::constant(Int::Word(2))), (pi.clone(), Poly::constant(Int::Word(k)))])?;
                self.sign(&end)
            };
            let [up, down] =
                if open { [Signs::POSITIVE, Signs::NEGATIVE] } else { [Signs::NON_NEGATIVE, Signs::NON_POSITIVE] };
            Ok(end(low + by)?.plus(up).and(end(high + by)?.plus(down)))
        };
        let (bounded, ends) = (shifted(0)?, [shifted(2 * common)?, shifted(-2 * common)?]);
        let sum = Scalar { scale: Int::Word(common), ..poly.clone().into() };
        let is_near_zero = self.enclose(&sum, 128).is_some_and(|ball| ball.reach().bits() <= 128);
        if bounded.value().is_some() || ends != [Signs::POSITIVE, Signs::NEGATIVE] && !is_near_zero {
            return Ok(bounded);
        }
        let [sin, _] = self.sin_cos(&sum)?;
        Ok(bounded.and(self.scalar_sign(&sin)?))
    }
}
