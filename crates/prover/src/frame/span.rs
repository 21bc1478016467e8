//! Spaces of vectors with polynomial entries, cut down by one linear equation at a time.
//!
//! A basis that degenerates somewhere puts a needless condition on every result, and a needless factor in every
//! denominator. So each step changes the basis, where it can, by a matrix whose determinant is nowhere zero.

use anholon_algebra::{Budget, gcd};
use anholon_ring::poly::Poly;
use anholon_ring::{Generator, Ring, Scalar, Signs};
use anholon_statement::fault::Result;

use crate::advisor::{factors, from_algebra, to_algebra};

const GCD_WORK: usize = 50_000_000;

/// Entries up to this size are tried as a multiple of a sine and a cosine.
const ROTATION_TERMS: usize = 16;

pub type Row = Vec<Poly>;

#[derive(Clone)]
pub struct Span {
    pub basis: Vec<Row>,
    /// Some step may have made the basis dependent at points where the space itself is regular.
    pub degenerates: bool,
}

fn constant(value: i64) -> Poly {
    Scalar::from(value).numerator
}

fn dot(ring: &mut Ring, a: &[Poly], b: &[Poly]) -> Result<Poly> {
    a.iter().zip(b).try_fold(Poly::default(), |total, (a, b)| Ok(total.plus(&ring.multiply(a, b)?)))
}

fn image(ring: &mut Ring, matrix: &[Row], vector: &Row) -> Result<Row> {
    matrix.iter().map(|row| dot(ring, row, vector)).collect()
}

/// a·u + b·v.
fn combination(ring: &mut Ring, [a, b]: [&Poly; 2], [u, v]: [&Row; 2]) -> Result<Row> {
    u.iter().zip(v).map(|(u, v)| Ok(ring.multiply(a, u)?.plus(&ring.multiply(b, v)?))).collect()
}

/// The multiple of a vector that has no denominator and no common factor.
pub fn cleared(ring: &mut Ring, vector: &[Scalar]) -> Result<Row> {
    let mut vector: Vec<_> = vector.iter().map(Scalar::bare).collect();
    for place in 0..vector.len() {
        let mut below = Poly::constant(vector[place].scale.clone());
        for &(factor, exponent) in &vector[place].denominator {
            let factor = ring.factor(factor).clone();
            below = (0..exponent).try_fold(below, |below, _| ring.multiply(&below, &factor))?;
        }
        let below = Scalar::from(below);
        vector = vector.iter().map(|entry| ring.product(entry, &below)).collect::<Result<_>>()?;
    }
    primitive(ring, vector.into_iter().map(|entry| entry.numerator).collect())
}

/// Divides the entries by their common factors.
fn primitive(ring: &mut Ring, mut entries: Row) -> Result<Row> {
    let mut others: Vec<_> = entries.iter().filter(|entry| !entry.is_zero()).map(to_algebra).collect();
    others.sort_by_key(|entry| std::cmp::Reverse(entry.terms().len()));
    let Some(smallest) = others.pop() else { return Ok(entries) };
    let mut budget = Budget::new(GCD_WORK, Default::default());
    if let Some(common) = others.iter().rev().try_fold(smallest, |all, one| gcd(&all, one, &mut budget).ok()) {
        let common = from_algebra(&common);
        let quotients = entries.iter().map(|entry| entry.exactly_over(&common, &mut ring.meter));
        entries = quotients.collect::<Result<Option<_>>>()?.unwrap_or(entries);
    }
    // Its relation hides a common sine or root from the greatest common divisor.
    for g in entries.iter().flat_map(Poly::generators).collect::<std::collections::BTreeSet<_>>() {
        let (Generator::Sin(_) | Generator::Root(_)) = ring.generator(g) else { continue };
        let factor = ring.register(&Poly::generator(g))?;
        while let Some(all) = entries.iter().map(|entry| ring.divide(entry, factor)).collect::<Result<Option<_>>>()? {
            entries = all;
        }
    }
    Ok(entries)
}

/// Divides the entries by those factors of one that divide the others modulo the relations. The greatest common
/// divisor misses them, and each would be a needless condition on every result.
pub fn reduced(ring: &mut Ring, mut entries: Row) -> Result<Row> {
    let mut sources: Vec<_> = entries.iter().filter(|entry| !entry.is_zero()).cloned().collect();
    sources.sort_by_key(|entry| entry.terms().len());
    let deadline = ring.meter.deadline.clone();
    for (divisor, _) in sources.iter().flat_map(|poly| factors(poly, &deadline)).filter(|own| own.0.terms().len() > 1) {
        let factor = ring.register(&divisor)?;
        let quotients = entries.iter().map(|entry| ring.divide(entry, factor)).collect::<Result<Option<Row>>>()?;
        entries = quotients.filter(|smaller| size(smaller) <= size(&entries)).unwrap_or(entries);
    }
    primitive(ring, entries)
}

/// The vector or its negative, whichever has more positive terms.
pub fn oriented(vector: Row) -> Row {
    let terms = vector.iter().flat_map(Poly::terms);
    let balance: i64 = terms.map(|term| if term.1.is_negative() { -1 } else { 1 }).sum();
    if balance < 0 { vector.iter().map(Poly::negated).collect() } else { vector }
}

pub fn size(row: &[Poly]) -> usize {
    row.iter().map(|entry| entry.terms().len()).sum()
}

impl Span {
    pub fn of(basis: Vec<Row>) -> Self {
        Self { basis, degenerates: false }
    }

    pub fn whole(dimension: usize) -> Self {
        Self::of((0..dimension).map(|i| (0..dimension).map(|j| constant((i == j).into())).collect()).collect())
    }

    /// The image under a matrix.
    pub fn mapped(&self, ring: &mut Ring, matrix: &[Row]) -> Result<Self> {
        let image = |vector: &Row| image(ring, matrix, vector).and_then(|entries| primitive(ring, entries));
        Ok(Self::of(self.basis.iter().map(image).collect::<Result<_>>()?))
    }

    /// Takes those steps of Gram and Schmidt's process that divide by nothing but a monomial that is never 0.
    /// Curvatures have fewer components, and shorter ones, in an orthogonal frame.
    pub fn straighten(&mut self, ring: &mut Ring, metric: &[Row]) -> Result<()> {
        let mut order: Vec<_> = (0..self.basis.len()).collect();
        order.sort_by_key(|&place| size(&self.basis[place]));
        for &fixed in &order {
            let axis = self.basis[fixed].clone();
            let lowered = image(ring, metric, &axis)?;
            let length = dot(ring, &lowered, &axis)?;
            for &place in order.iter().filter(|&&place| place != fixed) {
                let overlap = dot(ring, &lowered, &self.basis[place])?;
                if overlap.is_zero() {
                    continue;
                }
                let weights = primitive(ring, vec![length.clone(), overlap.negated()])?;
                if weights[0].terms().len() == 1 && ring.sign(&weights[0])?.within(Signs::NON_ZERO) {
                    let turned = combination(ring, [&weights[0], &weights[1]], [&self.basis[place], &axis])?;
                    self.basis[place] = primitive(ring, turned)?;
                }
            }
        }
        Ok(())
    }

    /// The part on which all these forms are 0. The simplest go first.
    pub fn annihilating(mut self, ring: &mut Ring, mut forms: Vec<Row>) -> Result<Self> {
        forms.sort_by_key(|form| size(form));
        forms.iter().try_for_each(|form| self.restrict(ring, form).map(drop))?;
        Ok(self)
    }

    /// Keeps the part on which the form is 0, and says whether that is smaller.
    pub fn restrict(&mut self, ring: &mut Ring, form: &Row) -> Result<bool> {
        let values = self.basis.iter().map(|vector| dot(ring, form, vector)).collect::<Result<_>>()?;
        let mut values = primitive(ring, values)?;
        while self.rotate(ring, &mut values)? {
            values = primitive(ring, values)?;
        }
        let mut pivots = Vec::new();
        for (place, value) in values.iter().enumerate().filter(|own| !own.1.is_zero()) {
            let may_vanish = !ring.sign(value)?.within(Signs::NON_ZERO);
            let degree: u32 = value.terms().iter().flat_map(|term| term.0.powers()).map(|power| power.1).sum();
            pivots.push((may_vanish, value.terms().len(), degree, size(&self.basis[place]), place));
        }
        let Some(&(may_vanish, .., pivot)) = pivots.iter().min() else { return Ok(false) };
        self.degenerates |= may_vanish && pivots.len() > 2;
        let (dropped, weight) = (self.basis.remove(pivot), values.remove(pivot));
        for (vector, value) in self.basis.iter_mut().zip(values).filter(|own| !own.1.is_zero()) {
            let weights = primitive(ring, vec![weight.clone(), value.negated()])?;
            let combined = combination(ring, [&weights[0], &weights[1]], [vector, &dropped])?;
            *vector = primitive(ring, combined)?;
        }
        Ok(true)
    }

    /// If the form's values on two vectors are p·cos u and p·sin u, turns those through u, which makes the values
    /// p and 0. For a wheel this gives the axes of its body, in which the metric and the brackets are simplest.
    fn rotate(&mut self, ring: &mut Ring, values: &mut Row) -> Result<bool> {
        let small: Vec<_> =
            (0..values.len()).filter(|&k| (1..=ROTATION_TERMS).contains(&values[k].terms().len())).collect();
        for (i, j) in small.iter().flat_map(|&i| small.iter().filter(move |&&j| i < j).map(move |&j| (i, j))) {
            let both = vec![values[i].clone(), values[j].clone()];
            let pair = primitive(ring, both.clone())?;
            if pair[0].as_constant().is_none() && dot(ring, &pair, &pair)?.as_constant().is_some() {
                let vectors = [&self.basis[i], &self.basis[j]];
                let along = combination(ring, [&pair[0], &pair[1]], vectors)?;
                let across = combination(ring, [&pair[1].negated(), &pair[0]], vectors)?;
                (self.basis[i], self.basis[j]) = (across, along);
                (values[i], values[j]) = (Poly::default(), dot(ring, &pair, &both)?);
                return Ok(true);
            }
        }
        Ok(false)
    }
}
