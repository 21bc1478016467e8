//! Sums and differences of angles put back together: sin u cos v − cos u sin v is sin(u − v).

use anholon_logic::prelude::*;

/// A longer polynomial is left as it is, and so are terms with more angles.
const TERMS: usize = 3_000;
const ANGLES: usize = 5;

/// An angle, with the generators of its sine and its cosine.
type Wave = (Scalar, Gen, Gen);

fn wave(ring: &mut Ring, angle: Scalar) -> Result<Wave> {
    let sin = ring.intern(Generator::Sin(angle.clone()))?;
    Ok((angle.clone(), sin, ring.intern(Generator::Cos(angle))?))
}

/// A small combination of symbols. The ring takes a sum of such angles apart again.
fn is_plain(ring: &Ring, angle: &Scalar) -> bool {
    let is_symbol = |g: Gen| matches!(ring.generator(g), Generator::Symbol(_));
    let is_small = |(monomial, size): &Term| {
        monomial.powers().map(|own| own.1).sum::<u32>() == 1 && size.word().is_some_and(|size| size.abs() < 8)
    };
    angle.denominator.is_empty()
        && angle.numerator.terms().iter().all(is_small)
        && angle.numerator.generators().into_iter().all(is_symbol)
}

fn waves(ring: &mut Ring, poly: &Poly) -> Result<Vec<Wave>> {
    let mut all = Vec::new();
    for g in poly.generators() {
        if let Generator::Sin(angle) | Generator::Cos(angle) = ring.generator(g).clone()
            && is_plain(ring, &angle)
            && all.iter().all(|own: &Wave| own.0 != angle)
        {
            all.push(wave(ring, angle)?);
        }
    }
    all.sort_by_cached_key(|own| ring.unknowns(&own.0));
    Ok(all)
}

/// The same polynomial in fewer terms, with generators for combinations of its angles. It is only for printing.
pub fn gathered(ring: &mut Ring, poly: &Poly) -> Result<Poly> {
    if !(2..=TERMS).contains(&poly.terms().len()) || waves(ring, poly)?.len() < 2 {
        return Ok(poly.clone());
    }
    let is_wave = |g: Gen| matches!(ring.generator(g), Generator::Sin(_) | Generator::Cos(_));
    let mut groups: BTreeMap<Monomial, Vec<_>> = BTreeMap::new();
    for (monomial, coefficient) in poly.terms() {
        let part = |waving| Monomial::new(monomial.powers().filter(|power| is_wave(power.0) == waving));
        groups.entry(part(false)).or_default().push((part(true), coefficient.clone()));
    }
    let mut pairs = Vec::new();
    for (rest, terms) in groups {
        let mut factor = Poly::new(terms);
        while let Some(shorter) = without_one_angle(ring, &factor)? {
            factor = shorter;
        }
        pairs.push((Poly::new(vec![(rest, Int::ONE)]), factor));
    }
    Poly::dot(&pairs, &mut ring.meter)
}

/// If turning some angles forwards and some backwards by the same amount changes nothing, one of them can be turned
/// to 0, and the others are then measured from it.
fn without_one_angle(ring: &mut Ring, poly: &Poly) -> Result<Option<Poly>> {
    let all = if poly.terms().len() > 1 { waves(ring, poly)? } else { Vec::new() };
    if !(2..=ANGLES).contains(&all.len()) {
        return Ok(None);
    }
    let mut rates = Vec::new();
    for &(_, sin, cos) in &all {
        let by_cos = (poly.partial(cos), Poly::generator(sin).negated());
        rates.push(ring.dot(&[(poly.partial(sin), Poly::generator(cos)), by_cos])?);
    }
    for fixed in 1..all.len() {
        for code in 1..3_usize.pow(fixed as u32) {
            let senses: Vec<_> = (0..fixed).map(|k| [0, 1, -1][code / 3_usize.pow(k as u32) % 3]).collect();
            let turn = |total: Poly, (sense, rate): (&i64, &Poly)| match sense {
                0 => total,
                1 => total.plus(rate),
                _ => total.plus(&rate.negated()),
            };
            if senses.iter().zip(&rates).fold(rates[fixed].clone(), turn).is_zero() {
                let shorter = measured_from(ring, poly, &all[fixed], all.iter().zip(senses))?;
                return Ok((shorter.terms().len() < poly.terms().len()).then_some(shorter));
            }
        }
    }
    Ok(None)
}

fn measured_from<'w>(
    ring: &mut Ring,
    poly: &Poly,
    (origin, sin, cos): &Wave,
    turning: impl Iterator<Item = (&'w Wave, i64)>,
) -> Result<Poly> {
    let (mut renamed, mut mirrored) = (FxHashMap::default(), Vec::new());
    for (old, sense) in turning.filter(|own| own.1 != 0) {
        let angle = ring.sum([&old.0, &if sense == 1 { origin.negated() } else { origin.clone() }])?;
        let is_backwards = angle.numerator.terms().iter().all(|term| term.1.is_negative());
        let new = wave(ring, if is_backwards { angle.negated() } else { angle }.bare())?;
        mirrored.extend(is_backwards.then_some(old.1));
        renamed.extend([(old.1, new.1), (old.2, new.2)]);
    }
    let mut pairs = Vec::new();
    for (monomial, coefficient) in poly.terms().iter().filter(|term| term.0.degree(*sin) == 0) {
        let turns: u32 = mirrored.iter().map(|&sin| monomial.degree(sin)).sum();
        let mut term = Poly::constant(Int::Word(if turns.is_multiple_of(2) { 1 } else { -1 }));
        for (g, exponent) in monomial.powers().filter(|power| power.0 != *cos) {
            let power = Monomial::new([(renamed.get(&g).copied().unwrap_or(g), exponent)]);
            term = ring.multiply(&term, &Poly::new(vec![(power, Int::ONE)]))?;
        }
        pairs.push((term, Poly::constant(coefficient.clone())));
    }
    ring.dot(&pairs)
}
