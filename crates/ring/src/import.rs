//! Carrying scalars from one ring to another, and naming values in a way that does not depend on the ring.

use crate::prelude::*;

/// What has come from one other ring.
#[derive(Default)]
pub struct Import {
    generators: FxHashMap<Gen, Scalar>,
    /// Those whose image is a generator with a relation of the same degree.
    renamed: FxHashMap<Gen, Gen>,
    digests: FxHashMap<Gen, u128>,
    arguments: FxHashMap<JetArguments, (JetArguments, Conditions)>,
    conditions: FxHashMap<Conditions, Conditions>,
}

const PRIME: u128 = (1 << 61) - 1;

/// Modulo the prime, by 2⁶¹ ≡ 1.
fn reduced(number: u128) -> u128 {
    let fold = |x: u128| (x & PRIME) + (x >> 61);
    u128::from(fold(fold(number)) as u64 % PRIME as u64)
}

fn mixed(parts: impl IntoIterator<Item = u128>) -> u128 {
    parts.into_iter().fold(1, |all, part| reduced(reduced(all * all) * 0x2545_f491 + all + part))
}

fn raised(base: u128, exponent: u128) -> u128 {
    let bits = (0..u128::BITS - exponent.leading_zeros()).rev();
    bits.fold(1, |power, bit| reduced(reduced(power * power) * if exponent >> bit & 1 == 1 { base } else { 1 }))
}

fn residue(number: &Int) -> u128 {
    let small = number.word().or_else(|| (number.big() % PRIME).try_into().ok());
    small.unwrap_or(0).rem_euclid(PRIME as i64) as u128
}

impl Ring {
    /// A scalar of another ring, with its conditions. Its generators are made again, as this ring writes them.
    pub fn import(&mut self, x: &Scalar, from: &Self, seen: &mut Import) -> Result<Scalar> {
        let (mut image, mut is_renamed) = self.import_poly(&x.numerator, from, seen)?;
        image.scale = image.scale.times(&x.scale);
        for &(factor, exponent) in &x.denominator {
            let (below, is_same) = self.import_poly(from.factor(factor), from, seen)?;
            let inverse = match below.numerator.content().word().filter(|_| is_same) {
                Some(sign) => Scalar::over(sign, self.register(&below.numerator)?),
                None => self.inverse(&below)?,
            };
            let power = self.power(&inverse, exponent.into())?;
            (image, is_renamed) = (self.uncancelled(&image, &power)?, is_renamed && is_same);
        }
        if !seen.conditions.contains_key(&x.conditions) {
            let mut all = Conditions::marked(x.conditions.marks);
            for Condition { poly, signs } in from.conditions_in(&x.conditions) {
                all.add(&match self.import_poly(poly, from, seen)? {
                    (same, true) => self.require(&same.numerator, *signs)?,
                    (other, false) => self.require_scalar(&other, *signs)?,
                });
            }
            seen.conditions.insert(x.conditions.clone(), all);
        }
        Ok(if is_renamed { image } else { self.cancel(image)? }.under(&seen.conditions[&x.conditions]))
    }

    /// The image, and whether only the numbers of the generators have changed.
    fn import_poly(&mut self, poly: &Poly, from: &Self, seen: &mut Import) -> Result<(Scalar, bool)> {
        let generators = poly.generators();
        let mut new: Vec<_> = generators.iter().copied().filter(|g| !seen.generators.contains_key(g)).collect();
        // Their order here must not be the one in which the other ring happened to meet them.
        new.sort_by_cached_key(|&g| {
            let mut symbols = from.unknowns_in(g).to_vec();
            symbols.retain(|&own| matches!(from.generator(own), Generator::Symbol(_)));
            (symbols.len(), symbols, from.generator_digest(g, &mut seen.digests))
        });
        for g in new {
            let image = self.import_generator(from.generator(g), from, seen)?;
            let is_like = |own: &Gen| {
                image.conditions.is_empty() && self.relation(*own).map(|own| own.0) == from.relation(g).map(|own| own.0)
            };
            seen.renamed.extend(image.as_generator().filter(is_like).map(|own| (g, own)));
            seen.generators.insert(g, image);
        }
        self.meter.spend(poly.terms().len())?;
        if distinct(generators.iter().filter_map(|g| seen.renamed.get(g).copied())).len() == generators.len() {
            if generators.iter().all(|g| seen.renamed[g] == *g) {
                return Ok((poly.clone().into(), true));
            }
            let term = |(monomial, coefficient): &Term| {
                let mut powers: SmallVec<[_; 8]> = monomial.powers().map(|(g, e)| (seen.renamed[&g], e)).collect();
                powers.sort_unstable_by(|a, b| b.cmp(a));
                (Monomial::new(powers), coefficient.clone())
            };
            return Ok((Poly::new(poly.terms().iter().map(term).collect()).into(), true));
        }
        let mut terms = Vec::new();
        for (monomial, coefficient) in poly.terms() {
            terms.push(monomial.powers().try_fold(Poly::constant(coefficient.clone()).into(), |term, (g, e)| {
                self.power(&seen.generators[&g], e.into()).and_then(|power| self.uncancelled(&term, &power))
            })?);
        }
        Ok((self.sum(&terms)?, false))
    }

    /// One that comes out as the same function of the same arguments is defined wherever it was.
    fn import_generator(&mut self, generator: &Generator, from: &Self, seen: &mut Import) -> Result<Scalar> {
        if let Generator::Jet { function, orders, arguments } = generator {
            if !seen.arguments.contains_key(arguments) {
                let images = arguments.iter().map(|u| self.import(u, from, seen)).collect::<Result<Vec<_>>>()?;
                seen.arguments.insert(arguments.clone(), (JetArguments::new(self, &images), Conditions::of(&images)));
            }
            let (arguments, conditions) = &seen.arguments[arguments];
            return Ok(self.jet_at(function, orders.clone(), arguments.clone())?.under(conditions));
        }
        let (name, arguments) = generator.as_call();
        let arguments = arguments.iter().map(|u| self.import(u, from, seen)).collect::<Result<Vec<_>>>()?;
        let image = match generator {
            Generator::Symbol(_) => self.intern(generator.clone())?.into(),
            _ => self.reapply(generator, &arguments)?,
        };
        let is_same = image.as_generator().is_some_and(|own| self.generator(own).as_call() == (name, arguments));
        Ok(if is_same { image.bare() } else { image })
    }

    /// A number that tells arrays apart, as a rule. Nothing but the finding of a witness depends on it.
    pub fn digest(&self, shape: &[usize], items: &[Scalar]) -> u64 {
        let known = &mut FxHashMap::default();
        let parts = shape.iter().map(|&size| size as u128).chain(items.iter().map(|x| self.scalar_digest(x, known)));
        // One more round carries the last entry into the bits that are kept.
        mixed(parts.chain([0])) as u64 >> 13
    }

    /// The value modulo a prime, at a point that depends on the generators alone.
    fn scalar_digest(&self, x: &Scalar, known: &mut FxHashMap<Gen, u128>) -> u128 {
        let mut value = |poly: &Poly| {
            poly.terms().iter().fold(0, |sum, (monomial, coefficient)| {
                let powers = monomial.powers().map(|(g, e)| raised(self.generator_digest(g, known), e.into()));
                reduced(sum + powers.fold(residue(coefficient), |product, power| reduced(product * power)))
            })
        };
        let top = value(&x.numerator);
        let below = x
            .denominator
            .iter()
            .fold(residue(&x.scale), |all, own| reduced(all * raised(value(self.factor(own.0)), own.1.into())));
        if below == 1 { top } else { reduced(top * raised(below, PRIME - 2)) }
    }

    /// The arguments are squared, since rings differ in the sign with which they keep a polynomial.
    fn generator_digest(&self, generator: Gen, known: &mut FxHashMap<Gen, u128>) -> u128 {
        if let Some(&digest) = known.get(&generator) {
            return digest;
        }
        let call;
        let (name, orders, arguments): (&str, &[usize], &[Scalar]) = match self.generator(generator) {
            Generator::Jet { function, orders, arguments } => (function, orders, arguments),
            other => {
                call = other.as_call();
                (call.0, &[], &call.1)
            }
        };
        let squares = arguments.iter().map(|u| raised(self.scalar_digest(u, known), 2));
        let parts = name.bytes().map(u128::from).chain(orders.iter().map(|&order| order as u128));
        let digest = mixed(parts.chain(squares).chain([0, 0]));
        *known.entry(generator).or_insert(digest)
    }
}
