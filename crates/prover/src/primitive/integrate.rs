//! Antiderivatives by undetermined coefficients, as in the method of Risch and Norman: a polynomial in the
//! integrand's generators over its denominator, plus logarithms.

use std::collections::BTreeSet;

use anholon_ring::integer::Int;
use anholon_ring::poly::{Gen, Monomial, Poly};
use anholon_ring::{FactorId, Generator, Ring, Scalar, Signs, Substitution};
use anholon_statement::fault::Result;
use anholon_statement::fault::attempt;

use super::linear::{poles, relations, varies};

/// The undetermined coefficients in one attempt.
const CANDIDATES: usize = 3_000;

/// A function whose derivative in x is f, if one of the forms tried is.
pub fn antiderivative(ring: &mut Ring, f: &Scalar, x: Gen) -> Result<Option<Scalar>> {
    if f.is_zero() {
        return Ok(Some(0.into()));
    }
    let poles = poles(ring, f, &[x]);
    let logarithms = logarithms(ring, f, &poles, x)?;
    // A derivative raises the order of a pole by one, except at exponentials and at some sines.
    for slack in [0, 1] {
        let below: Vec<_> = poles.iter().map(|&(factor, order)| (factor, order + slack - 1)).collect();
        let below: Vec<_> = below.into_iter().filter(|power| power.1 > 0).collect();
        let Some(monomials) = numerators(ring, f, &poles, x, slack)? else { break };
        let mut candidates = logarithms.clone();
        for monomial in monomials {
            let numerator = Poly::new(vec![(monomial, Int::ONE)]);
            candidates.push(ring.cancel(Scalar { denominator: below[..].into(), ..numerator.into() })?);
        }
        if let Some(found) = combination(ring, &candidates, f, x)? {
            return Ok(Some(found));
        }
    }
    Ok(None)
}

fn combination(ring: &mut Ring, candidates: &[Scalar], f: &Scalar, x: Gen) -> Result<Option<Scalar>> {
    let rates = candidates.iter().map(|candidate| Ok(vec![ring.derivative(candidate, x)?.bare()]));
    let mut rows = rates.collect::<Result<Vec<_>>>()?;
    rows.push(vec![f.negated().bare()]);
    let last = relations(ring, &rows, &[x])?.pop().unwrap_or_default();
    let Some((_, shares)) = last.split_last().filter(|split| split.0.0 == candidates.len()) else { return Ok(None) };
    let terms = shares.iter().map(|(number, share)| ring.uncancelled(share, &candidates[*number]));
    let terms = terms.collect::<Result<Vec<_>>>()?;
    Ok(Some(ring.sum(&terms)?.bare()))
}

fn is_jet(ring: &Ring, generator: Gen) -> bool {
    matches!(ring.generator(generator), Generator::Jet { .. })
}

fn times(monomial: &Monomial, generator: Gen, exponent: u32) -> Monomial {
    let mut powers: Vec<_> = monomial.powers().filter(|power| power.0 != generator).collect();
    powers.push((generator, monomial.degree(generator) + exponent));
    powers.sort_unstable_by(|a, b| b.cmp(a));
    Monomial::new(powers)
}

fn degree(poly: &Poly, generator: Gen) -> u32 {
    poly.terms().iter().map(|term| term.0.degree(generator)).max().unwrap_or(0)
}

/// The monomials that the numerator may have, of low degree first, unless they are too many.
fn numerators(
    ring: &mut Ring,
    f: &Scalar,
    poles: &[(FactorId, u32)],
    x: Gen,
    slack: u32,
) -> Result<Option<Vec<Monomial>>> {
    let mut generators = BTreeSet::from([x]);
    generators.extend(f.numerator.generators());
    generators.extend(poles.iter().flat_map(|pole| ring.factor(pole.0).generators()));
    generators.retain(|&g| varies(ring, g, &[x]) && !is_jet(ring, g));
    for g in generators.clone() {
        if let Generator::Sin(angle) | Generator::Cos(angle) = ring.generator(g).clone() {
            generators.extend([ring.intern(Generator::Sin(angle.clone()))?, ring.intern(Generator::Cos(angle))?]);
        }
    }
    let Some(mut all) = jet_products(ring, f, x)? else { return Ok(None) };
    for g in generators {
        let below: u32 = poles.iter().map(|&(factor, order)| order * degree(ring.factor(factor), g)).sum();
        let most = if ring.square_of(g).is_some() { 1 } else { degree(&f.numerator, g).max(below) + 1 + slack };
        if all.len() * (most as usize + 1) > CANDIDATES {
            return Ok(None);
        }
        all = all.iter().flat_map(|monomial| (0..=most).map(move |exponent| times(monomial, g, exponent))).collect();
    }
    all.sort_by_key(|monomial| monomial.powers().map(|power| power.1).sum::<u32>());
    Ok(Some(all))
}

/// The products of derivatives of arbitrary functions in f, and those that integration by parts leads to.
fn jet_products(ring: &mut Ring, f: &Scalar, x: Gen) -> Result<Option<Vec<Monomial>>> {
    let jets_in = |ring: &Ring, poly: &Poly| -> Vec<Monomial> {
        let is_kept = |power: &(Gen, u32)| is_jet(ring, power.0) && varies(ring, power.0, &[x]);
        poly.terms().iter().map(|term| Monomial::new(term.0.powers().filter(is_kept))).collect()
    };
    let order = |ring: &Ring, g| match ring.generator(g) {
        Generator::Jet { orders, .. } => orders.iter().sum(),
        _ => 0,
    };
    let mut pending = jets_in(ring, &f.numerator);
    let highest = pending.iter().flat_map(Monomial::powers).map(|power| order(ring, power.0)).max().unwrap_or(0);
    pending.push(Monomial::default());
    let mut all = BTreeSet::new();
    while let Some(product) = pending.pop() {
        if product.powers().any(|power| order(ring, power.0) > highest) || !all.insert(product.clone()) {
            continue;
        } else if all.len() > CANDIDATES {
            return Ok(None);
        }
        for (jet, _) in product.powers() {
            for lower in lower_jets(ring, jet, x)? {
                let lowered = times(&product.lowered(jet, 1), lower, 1);
                let rate = ring.derivative(&Poly::new(vec![(lowered.clone(), Int::ONE)]).into(), x)?;
                let count = |own: &Monomial| own.powers().map(|power| power.1).sum::<u32>();
                pending.extend(jets_in(ring, &rate.numerator).into_iter().filter(|own| count(own) == count(&product)));
                pending.push(lowered);
            }
        }
    }
    Ok(Some(all.into_iter().collect()))
}

/// The jets of one order less, in an argument that depends on x.
fn lower_jets(ring: &mut Ring, jet: Gen, x: Gen) -> Result<Vec<Gen>> {
    let Generator::Jet { function, orders, arguments } = ring.generator(jet).clone() else { return Ok(Vec::new()) };
    let mut all = Vec::new();
    for (slot, argument) in arguments.iter().enumerate() {
        if orders[slot] > 0 && ring.unknowns(argument).contains(&x) {
            let orders = orders.iter().enumerate().map(|(k, order)| order - usize::from(k == slot)).collect();
            all.extend(ring.jet(&function, orders, &arguments)?.as_generator());
        }
    }
    Ok(all)
}

/// The logarithms of the poles, of the real linear factors of quadratic ones, and those that roots and sines bring.
fn logarithms(ring: &mut Ring, f: &Scalar, poles: &[(FactorId, u32)], x: Gen) -> Result<Vec<Scalar>> {
    let mut arguments = Vec::new();
    let mut generators: BTreeSet<_> = f.numerator.generators().into_iter().collect();
    for &(factor, _) in poles {
        let pole = ring.factor(factor).clone();
        generators.extend(pole.generators());
        arguments.push(Scalar::from(pole.clone()));
        if let Some(Quadratic { slope, discriminant, .. }) = Quadratic::of(ring, &pole, x)?
            && let Some(root) = real_root(ring, &discriminant)?
        {
            arguments.push(ring.sum(&[slope, root])?);
        }
    }
    generators.retain(|&g| varies(ring, g, &[x]));
    for g in generators {
        match ring.generator(g).clone() {
            Generator::Sin(angle) | Generator::Cos(angle) if !poles.is_empty() => {
                for own in [Generator::Sin(angle.clone()), Generator::Cos(angle)] {
                    let own = Scalar::from(ring.intern(own)?);
                    arguments.push(ring.sum(&[1.into(), own])?);
                }
            }
            Generator::Root(radicand) => {
                if let Some(Quadratic { slope, leading, .. }) = Quadratic::of(ring, &radicand, x)?
                    && let Some(root) = real_root(ring, &leading)?
                {
                    let half = ring.product(&root, &g.into())?;
                    arguments.push(ring.sum(&[slope, half.clone(), half])?);
                }
            }
            _ => {}
        }
    }
    let mut all = Vec::new();
    for argument in arguments {
        let logarithm = attempt(ring.abs(&argument).and_then(|size| ring.log(&size)))?;
        all.extend(logarithm.map(|logarithm| logarithm.bare()));
    }
    Ok(all)
}

fn real_root(ring: &mut Ring, x: &Scalar) -> Result<Option<Scalar>> {
    if ring.scalar_sign(x)?.within(Signs::NON_NEGATIVE) { attempt(ring.sqrt(x)) } else { Ok(None) }
}

/// Of a·x² + b·x + c: a, 2a·x + b and b² − 4ac.
struct Quadratic {
    leading: Scalar,
    slope: Scalar,
    discriminant: Scalar,
}

impl Quadratic {
    fn of(ring: &mut Ring, poly: &Poly, x: Gen) -> Result<Option<Self>> {
        if degree(poly, x) != 2 || poly.generators().into_iter().any(|g| g != x && varies(ring, g, &[x])) {
            return Ok(None);
        }
        let (slope, twice_leading) = (Scalar::from(poly.partial(x)), Scalar::from(poly.partial(x).partial(x)));
        let constant = ring.substitute(&poly.plus(poly).into(), &mut Substitution::of([(x, 0.into())]))?;
        let middle = ring.substitute(&slope, &mut Substitution::of([(x, 0.into())]))?;
        let (square, product) = (ring.power(&middle, 2)?, ring.product(&twice_leading, &constant)?);
        let (leading, discriminant) = (ring.quotient(&twice_leading, &2.into())?, ring.difference(&square, &product)?);
        Ok(Some(Self { leading, slope, discriminant }))
    }
}
