//! The arguments of sines and exponentials as integer combinations of units, so that related ones share generators.
//! Whatever is taken out of an argument is subtracted from it, so no choice made here can change a value.

use crate::prelude::*;

/// A constant with more terms than this is one unit, since nothing is gained by expanding its sine.
const CONSTANT_TERMS: usize = 3;

/// A number that no generator has.
fn marker(place: usize) -> Gen {
    Gen((GENERATORS + 1 + place) as u16)
}

impl Ring {
    /// The terms of x, each as a rational coefficient and a monomial over what is left of the denominator.
    pub fn atoms(&mut self, x: &Scalar) -> Result<Vec<(Scalar, Scalar)>> {
        let atom =
            |m: &Monomial| Scalar { numerator: Poly::new(vec![(m.clone(), Int::ONE)]), scale: Int::ONE, ..x.bare() };
        let terms = x.numerator.terms().iter();
        terms.map(|(m, c)| Ok((self.ratio(c.clone(), x.scale.clone())?, self.cancel(atom(m))?))).collect()
    }

    /// The rational multiples of the units that leave least of x, by elimination over a common denominator. A
    /// marker in each row keeps count of how it was combined. A unit that depends on earlier ones gets 0.
    pub fn coordinates(&mut self, x: &Scalar, units: &[Scalar]) -> Result<Vec<Scalar>> {
        within(units.len(), 1_000, "angles or exponents among the hints")?;
        let (mut pivots, mut row) = (Vec::<(Term, Poly)>::new(), Poly::default());
        for (place, (top, missing)) in self.over_common(units.iter().chain([x]))?.1.into_iter().enumerate() {
            row = self.multiply(&top, &missing)?.plus(&Poly::generator(marker(place)));
            for ((pivot, lead), earlier) in &pivots {
                if let Some((_, own)) = row.terms().iter().find(|term| term.0 == *pivot) {
                    let weights = [lead.clone(), own.negated()].map(Poly::constant);
                    let pairs: Vec<_> = weights.into_iter().zip([row, earlier.clone()]).collect();
                    row = Poly::dot(&pairs, &mut self.meter)?.primitive();
                }
            }
            let pivot = row.terms().iter().find(|term| term.0.powers().all(|power| power.0 < marker(0)));
            pivots.extend(pivot.map(|pivot| (pivot.clone(), row.clone())));
        }
        let count = |place| row.partial(marker(place)).as_constant().unwrap_or(Int::ZERO);
        (0..units.len()).map(|place| self.ratio(count(place).negated(), count(units.len()))).collect()
    }

    /// Whether it holds only parameters.
    pub fn is_constant(&self, x: &Scalar) -> bool {
        self.unknowns(&x.bare()).iter().all(|g| self.parameters.contains(g))
    }

    /// The units that are defined wherever x is: by their conditions, or as x has their generators and denominators.
    fn usable(&self, x: &Scalar, units: &[Scalar]) -> Vec<Scalar> {
        let generators = |y: &Scalar| -> Vec<Gen> {
            let factors = y.denominator.iter().map(|power| self.factor(power.0));
            factors.chain([&y.numerator]).flat_map(Poly::generators).collect()
        };
        let own = generators(x);
        let defined = |unit: &&Scalar| {
            x.conditions.covers(&unit.conditions)
                || unit.denominator.iter().all(|power| x.denominator.iter().any(|own| own.0 == power.0))
                    && generators(unit).iter().all(|g| own.contains(g))
        };
        let held = self.unknowns(&x.bare());
        let others = if self.is_constant(x) { &self.parameters } else { &self.configuration };
        let is_allowed = |g: &Gen| held.contains(g) || others.contains(g);
        let adds_nothing = |unit: &&Scalar| self.unknowns(&unit.bare()).iter().all(is_allowed);
        units.iter().filter(defined).filter(adds_nothing).map(Scalar::bare).collect()
    }

    /// The rational multiple that x has of each generator of some kind, beside the units of the basis.
    pub fn shares(
        &mut self,
        x: &Scalar,
        basis: &[Scalar],
        is_wanted: fn(&Generator) -> bool,
    ) -> Result<Vec<(Gen, Scalar)>> {
        let wanted: Vec<_> = x.numerator.generators().into_iter().filter(|&g| is_wanted(self.generator(g))).collect();
        if wanted.is_empty() {
            return Ok(Vec::new());
        }
        let units: Vec<_> = wanted.iter().map(|&g| g.into()).chain(self.usable(x, basis)).collect();
        Ok(wanted.into_iter().zip(self.coordinates(x, &units)?).collect())
    }

    /// x as Σ integer × unit. The units are those of the basis, and then the atoms that are left.
    pub(super) fn multiples(&mut self, x: &Scalar, basis: &[Scalar]) -> Result<Vec<(i64, Scalar)>> {
        let (mut rest, mut parts, units) = (x.bare(), Vec::new(), self.usable(x, basis));
        let small = |k: &i64| *k != 0 && k.unsigned_abs() <= ANGLE_MULTIPLE as u64;
        for (share, unit) in self.coordinates(x, &units)?.into_iter().zip(units) {
            if let Some(k) = share.as_integer().filter(small) {
                let taken = self.product(&k.into(), &unit)?;
                rest = self.difference(&rest, &taken)?;
                parts.push((k, unit));
            }
        }
        if rest.numerator.terms().len() > CONSTANT_TERMS && self.unknowns(&rest).is_empty() {
            parts.push(if rest.numerator.content().is_negative() { (-1, rest.negated()) } else { (1, rest) });
            return Ok(parts);
        }
        for (share, atom) in self.atoms(&rest)? {
            let top = share.numerator.content();
            let k = top.word().filter(small).unwrap_or(if top.is_negative() { -1 } else { 1 });
            let size = self.quotient(&share, &k.into())?;
            parts.push((k, self.product(&size, &atom)?));
        }
        Ok(parts)
    }
}
