//! Linear relations between functions of some variables, with coefficients that are free of those variables.

use std::collections::BTreeMap;

use anholon_ring::poly::{Gen, Monomial, Poly};
use anholon_ring::{FactorId, Ring, Scalar};
use anholon_statement::fault::Result;

/// Pairs of a row's number and its coefficient, ascending. The last coefficient is 1.
pub type Relation = Vec<(usize, Scalar)>;

/// Rows come before terms, so a vector whose last key is a row has no term left.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
enum Key {
    Row(usize),
    Term(usize, Monomial),
}

type Vector = BTreeMap<Key, Scalar>;

pub fn varies(ring: &Ring, generator: Gen, variables: &[Gen]) -> bool {
    ring.unknowns_in(generator).iter().any(|own| variables.contains(own))
}

/// The factors of the denominator that vary, with their exponents.
pub fn poles(ring: &Ring, x: &Scalar, variables: &[Gen]) -> Vec<(FactorId, u32)> {
    let moves = |factor| ring.factor(factor).generators().into_iter().any(|g| varies(ring, g, variables));
    x.denominator.iter().copied().filter(|power| moves(power.0)).collect()
}

/// A relation for each row that is a combination of earlier ones. A row is a list of functions.
pub fn relations(ring: &mut Ring, rows: &[Vec<Scalar>], variables: &[Gen]) -> Result<Vec<Relation>> {
    let mut denominators: BTreeMap<usize, BTreeMap<FactorId, u32>> = BTreeMap::new();
    for (slot, x) in rows.iter().flat_map(|row| row.iter().enumerate()) {
        let common = denominators.entry(slot).or_default();
        for (factor, exponent) in poles(ring, x, variables) {
            common.entry(factor).and_modify(|most| *most = exponent.max(*most)).or_insert(exponent);
        }
    }
    let (mut pivots, mut found) = (BTreeMap::<Key, Vector>::new(), Vec::new());
    for (number, row) in rows.iter().enumerate() {
        let mut vector = Vector::from([(Key::Row(number), 1.into())]);
        for (slot, x) in row.iter().enumerate().filter(|own| !own.1.is_zero()) {
            let terms = coefficients(ring, x, &denominators[&slot], variables)?;
            vector.extend(terms.into_iter().map(|(monomial, share)| (Key::Term(slot, monomial), share)));
        }
        reduce(ring, &mut vector, &pivots)?;
        if let Some((lead @ Key::Term(..), _)) = vector.last_key_value() {
            pivots.insert(lead.clone(), vector);
        } else {
            let share = |(key, share)| if let Key::Row(number) = key { Some((number, share)) } else { None };
            found.push(vector.into_iter().filter_map(share).collect());
        }
    }
    Ok(found)
}

/// The coefficient of each varying monomial in the product of x and the common denominator.
fn coefficients(
    ring: &mut Ring,
    x: &Scalar,
    common: &BTreeMap<FactorId, u32>,
    variables: &[Gen],
) -> Result<Vec<(Monomial, Scalar)>> {
    let mut numerator = x.numerator.clone();
    for (&factor, &most) in common {
        for _ in x.denominator.iter().find(|own| own.0 == factor).map_or(0, |own| own.1)..most {
            numerator = ring.multiply(&numerator, &ring.factor(factor).clone())?;
        }
    }
    let mut fixed = x.bare();
    fixed.denominator.retain(|power| !common.contains_key(&power.0));
    let mut groups: BTreeMap<Monomial, Vec<_>> = BTreeMap::new();
    for (monomial, number) in numerator.terms() {
        let part = |varying| Monomial::new(monomial.powers().filter(|own| varies(ring, own.0, variables) == varying));
        groups.entry(part(true)).or_default().push((part(false), number.clone()));
    }
    let share =
        |(monomial, terms)| Ok((monomial, ring.cancel(Scalar { numerator: Poly::new(terms), ..fixed.clone() })?));
    groups.into_iter().map(share).collect()
}

/// Removes the leading term for as long as an earlier vector has the same.
fn reduce(ring: &mut Ring, vector: &mut Vector, pivots: &BTreeMap<Key, Vector>) -> Result<()> {
    while let Some(lead) = vector.last_entry()
        && let Some(pivot) = pivots.get(lead.key())
    {
        let (key, share) = lead.remove_entry();
        let weight = ring.quotient(&share.negated(), &pivot[&key])?.bare();
        for (key, entry) in pivot.range(..key) {
            ring.meter.spend(1)?;
            let mut terms = vec![ring.uncancelled(&weight, entry)?];
            terms.extend(vector.remove(key));
            let total = ring.sum(&terms)?;
            if !total.is_zero() {
                vector.insert(key.clone(), total);
            }
        }
    }
    Ok(())
}
