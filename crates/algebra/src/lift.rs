//! Sparse Hensel lifting: from the image of a factor in one variable to the factor.
//!
//! The variables come back one at a time. As in Zippel's interpolation, the terms found so far are taken
//! to be all there are in the variables so far, so a stage needs only as many lifts in two variables as a
//! coefficient has terms, and a Vandermonde solve. An unlucky choice gives no factor, never a wrong one.

use std::collections::BTreeMap;

use super::gcd::content_in;
use super::modular::{Dense, Field, trimmed};
use super::random::Random;
use super::{Budget, Exhausted, Integer, Monomial, Poly, Var};

/// A value for every variable but the main one.
pub type Anchor = BTreeMap<Var, u64>;

/// A polynomial in the main variable for each power of another.
type Bivariate = Vec<Dense>;

type ModularTerms = Vec<(Monomial, u64)>;

/// An anchor's values are below this: large enough that few coefficients vanish there, and small enough
/// to keep the images over the integers short.
const ANCHOR_RANGE: u64 = 1 << 16;

pub fn anchor(poly: &Poly, x: Var, random: &mut Random) -> Anchor {
    poly.vars().into_iter().filter(|&var| var != x).map(|var| (var, random.below(ANCHOR_RANGE))).collect()
}

pub struct Lift<'a> {
    pub poly: &'a Poly,
    pub x: Var,
    /// A multiple of the factor's leading coefficient in `x`, which is given to it while it is lifted.
    pub scale: &'a Poly,
    pub anchor: &'a Anchor,
}

impl Lift<'_> {
    /// The factor, primitive in `x`, with this monic image at the anchor in each field. The image must be
    /// coprime to its cofactor.
    pub fn factor(
        &self,
        attempt: u64,
        image: impl Fn(Field) -> Option<Dense>,
        random: &mut Random,
        budget: &mut Budget,
    ) -> Result<Option<Poly>, Exhausted> {
        let degrees: usize = self.poly.degrees().iter().map(|power| power.1 as usize).sum();
        let bound = self.poly.bits() + self.scale.bits() + 2 * degrees + 64;
        let (mut known, mut modulus) = (Poly::default(), Integer::ONE);
        for field in Field::sequence(attempt) {
            let Some(image) = image(field).filter(|_| modulus.bits() < bound) else { break };
            let Some(terms) = self.modulo(field, &image, random, budget)? else { break };
            // The Chinese remainder theorem.
            let residues: Poly = terms.into_iter().map(|(m, c)| (m, Integer::from(c as i64))).collect();
            let inverse = Integer::from(field.inverse(modulus.residue(field.prime)) as i64);
            budget.spend(residues.size().saturating_mul(1 + modulus.bits() / 128))?;
            let change = (&residues - &known).map(|c| &(c * &inverse).balanced(&field.modulus()) * &modulus);
            (known, modulus) = (&known + &change, &modulus * &field.modulus());
            if known.bits() + 6 < modulus.bits() {
                let factor = known.over(&content_in(&known, self.x, budget)?, budget)?.primitive();
                if self.poly.exactly_over(&factor, budget)?.is_some() {
                    return Ok(Some(factor));
                }
            }
        }
        Ok(None)
    }

    fn modulo(
        &self,
        field: Field,
        image: &[u64],
        random: &mut Random,
        budget: &mut Budget,
    ) -> Result<Option<ModularTerms>, Exhausted> {
        let start = field.product(&field.image(self.scale, self.x, |var| self.anchor[&var]), image);
        let mut terms: ModularTerms = (0..).zip(start).map(|(e, c)| (Monomial::new([(self.x, e)]), c)).collect();
        for &y in self.anchor.keys() {
            terms.retain(|term| term.1 != 0);
            let Some(wider) = self.restore(field, &terms, y, random, budget)? else { return Ok(None) };
            terms = wider;
        }
        Ok(Some(terms).filter(|terms| !terms.is_empty()))
    }

    /// From the factor in the variables before `y` to the factor in `y` too.
    fn restore(
        &self,
        field: Field,
        terms: &ModularTerms,
        y: Var,
        random: &mut Random,
        budget: &mut Budget,
    ) -> Result<Option<ModularTerms>, Exhausted> {
        let ratios: Anchor = self.anchor.range(..y).map(|(&var, _)| (var, random.below(field.prime))).collect();
        let sampled = |(monomial, coefficient): (&Monomial, u64)| {
            let mut term = SampledTerm { value: coefficient, ratio: 1, x_degree: 0, y_degree: 0 };
            for (var, e) in monomial.powers() {
                match ratios.get(&var) {
                    Some(&ratio) => term.ratio = field.mul(term.ratio, field.pow(ratio, e.into())),
                    None if var == self.x => term.x_degree = e as usize,
                    None if var == y => term.y_degree = e as usize,
                    None => term.value = field.mul(term.value, field.pow(self.anchor[&var], e.into())),
                }
            }
            term
        };
        let sampler =
            |poly: &Poly| Sampler::new(poly.terms().iter().map(|(m, c)| sampled((m, c.residue(field.prime)))));
        budget.spend(self.poly.size())?;
        let (mut whole, mut scale) = (sampler(self.poly), sampler(self.scale));
        let mut known = Sampler::new(terms.iter().map(|(m, c)| sampled((m, *c))));
        let mut groups = vec![Vec::new(); known.columns];
        known.terms.iter().zip(terms).for_each(|(term, (m, _))| groups[term.x_degree].push((m, term.ratio)));

        // The first lift goes one order past any true factor, to expose a false one and to learn the degree.
        let mut orders = whole.rows + scale.rows;
        let mut samples: Vec<Bivariate> = Vec::new();
        for _ in 0..groups.iter().map(Vec::len).max().unwrap_or(0) {
            let cost = (orders.max(whole.rows).pow(2) + 8).saturating_mul(whole.columns * (known.columns + 1));
            budget.spend_words(cost.saturating_add(2 * whole.terms.len()))?;
            let near = |sampler: &mut Sampler| shifted(field, sampler.next(field), self.anchor[&y]);
            let (start, scale) = (known.next(field).swap_remove(0), near(&mut scale));
            let series = (start.len() == known.columns).then(|| hensel(field, &near(&mut whole), &start, orders));
            let Some(series) = series.flatten() else { return Ok(None) };
            let mut factor = vec![Vec::new(); orders];
            for (i, weight) in scale.iter().enumerate().filter_map(|(i, row)| Some((i, *row.first()?))) {
                factor.iter_mut().skip(i).zip(&series).for_each(|(sum, row)| field.accumulate(sum, row, weight, 0));
            }
            if samples.is_empty() {
                let used = factor.iter().rposition(|row| row.iter().any(|&c| c != 0)).map_or(orders, |last| last + 1);
                if used == orders {
                    return Ok(None);
                }
                orders = used;
                factor.truncate(orders);
            }
            samples.push(shifted(field, factor, field.prime - self.anchor[&y]));
        }

        let mut wider = Vec::new();
        for (column, group) in groups.iter().enumerate() {
            budget.spend_words(group.len().saturating_pow(2).saturating_mul(orders + 3))?;
            let master = group.iter().fold(vec![1], |all, term| field.product(&[field.prime - term.1, 1], &all));
            for &(monomial, ratio) in group {
                // This polynomial vanishes at the other ratios, so it picks one term out of the samples.
                let picker = field.divide(master.clone(), &[field.prime - ratio, 1]).0;
                let size = field.mul(ratio, picker.iter().rfold(0, |sum, &c| field.mul_add(sum, ratio, c)));
                if size == 0 {
                    return Ok(None);
                }
                let inverse = field.inverse(size);
                for order in 0..orders {
                    let values = samples.iter().map(|sample| sample[order].get(column).copied().unwrap_or(0));
                    let sum = picker.iter().zip(values).fold(0, |sum, (&c, value)| field.mul_add(c, value, sum));
                    wider.push((monomial.times(&Monomial::new([(y, order as u32)])), field.mul(sum, inverse)));
                }
            }
        }
        Ok(Some(wider))
    }
}

struct SampledTerm {
    value: u64,
    ratio: u64,
    x_degree: usize,
    y_degree: usize,
}

/// The images of a polynomial in two variables, as the earlier ones run through the powers of a point.
struct Sampler {
    terms: Vec<SampledTerm>,
    rows: usize,
    columns: usize,
}

impl Sampler {
    fn new(terms: impl Iterator<Item = SampledTerm>) -> Self {
        let terms: Vec<_> = terms.collect();
        let extent = |degree: fn(&SampledTerm) -> usize| terms.iter().map(degree).max().unwrap_or(0) + 1;
        Self { rows: extent(|term| term.y_degree), columns: extent(|term| term.x_degree), terms }
    }

    fn next(&mut self, field: Field) -> Bivariate {
        let mut image = vec![vec![0; self.columns]; self.rows];
        for term in &mut self.terms {
            term.value = field.mul(term.value, term.ratio);
            image[term.y_degree][term.x_degree] += term.value;
        }
        image.into_iter().map(|row| trimmed(row.into_iter().map(|c| c % field.prime).collect())).collect()
    }
}

/// Replaces y by y + `by`.
fn shifted(field: Field, mut rows: Bivariate, by: u64) -> Bivariate {
    for done in 1..rows.len() {
        for row in (done..rows.len()).rev() {
            let (low, high) = rows.split_at_mut(row);
            field.accumulate(&mut low[row - 1], &high[0], by, 0);
        }
    }
    rows.into_iter().map(trimmed).collect()
}

/// The first orders of the power series in y that is a monic factor of `whole` and begins with `start`.
fn hensel(field: Field, whole: &Bivariate, start: &[u64], orders: usize) -> Option<Bivariate> {
    let start = field.monic(start);
    let (cofactor, remainder) = field.divide(whole[0].clone(), &start);
    let inverse = field.inverse_modulo(&cofactor, &start).filter(|_| remainder.is_empty())?;
    let (mut factor, mut cofactor) = (vec![start], vec![cofactor]);
    for order in 1..orders {
        let wanted = whole.get(order).cloned().unwrap_or_default();
        let products = (1..order).map(|i| field.product(&factor[i], &cofactor[order - i]));
        let error = products.fold(wanted, |error, product| field.difference(error, &product));
        factor.push(field.product_modulo(&error, &inverse, &factor[0]));
        let rest = field.difference(error, &field.product(&factor[order], &cofactor[0]));
        cofactor.push(field.divide(rest, &factor[0]).0);
    }
    Some(factor)
}
