//! Exact solutions of equations, one symbol at a time, with random choices where there are several.

use anholon_ring::integer::Int;
use anholon_ring::poly::{Gen, Poly};
use anholon_ring::{Generator, Ring, Scalar, Substitution};
use anholon_statement::fault::attempt;
use anholon_statement::fault::{Fault, Result};

use super::Demands;
use super::sample::Dice;
use crate::advisor::factors;

/// Solves each equation that has one of these symbols alone in one term and nowhere else. That loses no solution, and
/// leaves the arbitrary functions in it free.
pub fn explicit(ring: &mut Ring, demands: &mut Demands, symbols: &[Gen]) -> Result<()> {
    let solvable = |ring: &Ring, zero: &Scalar| {
        let (poly, generators) = (&zero.numerator, zero.numerator.generators());
        let is_alone = |&symbol: &Gen| {
            generators.iter().all(|&g| g == symbol || !ring.unknowns_in(g).contains(&symbol))
                && poly.partial(symbol).as_constant().is_some()
        };
        let symbol = generators.iter().copied().filter(|g| symbols.contains(g)).rfind(is_alone)?;
        Some((symbol, in_powers(poly, symbol)))
    };
    while let Some((symbol, coefficients)) = demands.zeros.iter().find_map(|zero| solvable(ring, zero)) {
        let value = ring.quotient(&coefficients[0].negated(), &coefficients[1])?;
        demands.assign(ring, vec![(symbol, value)])?;
    }
    Ok(())
}

/// Gives values until no equation is left.
pub fn equations(ring: &mut Ring, demands: &mut Demands, dice: &Dice) -> Result<()> {
    while let Some(zero) =
        demands.zeros.iter().min_by_key(|x| (ring.unknowns_of(&x.numerator).len(), x.numerator.terms().len()))
    {
        let mut choices: Vec<_> =
            factors(&zero.numerator, &ring.meter.deadline).into_iter().map(|power| power.0).collect();
        let known_non_zero = |poly: &Poly| {
            ring.conditions_in(&demands.conditions)
                .any(|own| own.poly == *poly && own.signs.within(anholon_ring::Signs::NON_ZERO))
        };
        choices.retain(|poly| !ring.unknowns_of(poly).is_empty() && !known_non_zero(poly));
        let poly = dice.pick(&choices).ok_or_else(|| Fault::unproved("an equation has no solution"))?.clone();
        let value = next_value(ring, &poly, demands.zeros.len() == 1, dice)?;
        demands.assign(ring, vec![value])?;
    }
    Ok(())
}

/// The coefficients of the powers of a generator.
fn in_powers(poly: &Poly, g: Gen) -> Vec<Scalar> {
    let degree = poly.terms().iter().map(|term| term.0.degree(g)).max().unwrap_or(0);
    let of_degree = |e| poly.terms().iter().filter(move |term| term.0.degree(g) == e);
    (0..=degree).map(|e| Poly::new(of_degree(e).map(|(m, c)| (m.lowered(g, e), c.clone())).collect()).into()).collect()
}

/// A root for one symbol in terms of the others if there is an easy one, or else a small value for one of them.
/// The last equation may be solved by square roots, since the search for signs then keeps them real.
fn next_value(ring: &mut Ring, poly: &Poly, last: bool, dice: &Dice) -> Result<(Gen, Scalar)> {
    let (symbols, generators) = (ring.unknowns_of(poly), poly.generators());
    let mut roots = Vec::new();
    for &symbol in &symbols {
        let holders: Vec<_> = generators.iter().filter(|&&g| ring.unknowns_in(g).contains(&symbol)).collect();
        if let [&holder] = holders[..] {
            let coefficients = in_powers(poly, holder);
            let constant = coefficients.last().is_some_and(|last| last.as_ratio().is_some());
            let by_roots = last && dice.round % 4 >= 2 && holder == symbol && matches!(coefficients.len(), 3 | 5);
            if coefficients.len() == 2 || symbols.len() == 1 || by_roots {
                roots.push((!constant || holder != symbol, symbol, holder, coefficients));
            }
        }
    }
    if dice.round < 2 && roots.iter().any(|root| !root.0) {
        roots.retain(|root| !root.0);
    }
    // An inverse sine gives one root of many, so most rounds try the multiples of π/12 instead.
    let is_periodic = |g| matches!(ring.generator(g), Generator::Sin(_) | Generator::Cos(_));
    let is_direct = |root: &&(_, _, Gen, _)| !is_periodic(root.2) || dice.round % 3 == 2;
    if let Some((_, symbol, holder, coefficients)) =
        dice.pick(&roots).filter(|_| symbols.len() == 1 || dice.below(8) > 0).filter(is_direct)
        && let Some(value) =
            attempt(root(ring, coefficients, dice).and_then(|value| undo(ring, *holder, *symbol, value, dice)))?
    {
        return Ok((*symbol, value));
    }
    let symbol = *dice.pick(&symbols).ok_or_else(|| Fault::unproved("an equation has no solution"))?;
    let is_angle = |&g: &Gen| {
        matches!(ring.generator(g), Generator::Sin(_) | Generator::Cos(_)) && ring.unknowns_in(g).contains(&symbol)
    };
    let unit = if generators.iter().any(is_angle) { ring.intern(Generator::Pi)?.into() } else { Scalar::from(1) };
    let mut tried = Vec::new();
    for twelfths in (0..=24).flat_map(|k| [k, -k]).skip(1) {
        let value = ring.ratio(Int::Word(twelfths), Int::Word(12)).and_then(|share| ring.product(&share, &unit))?;
        let solves = symbols.len() == 1 && {
            let image = ring.substitute(&poly.clone().into(), &mut Substitution::of([(symbol, value.clone())]));
            attempt(image)?.is_some_and(|image| image.is_zero())
        };
        tried.extend((solves || symbols.len() > 1 && twelfths % 6 == 0).then_some(value));
    }
    tried.truncate(if symbols.len() > 1 { 5 + dice.round } else { 1 + dice.round });
    Ok((symbol, dice.pick(&tried).cloned().ok_or_else(|| Fault::unproved("no root was found"))?))
}

/// A root of a polynomial of degree 1 or 2 in x or x², or of the form a·xⁿ + b.
pub fn root(ring: &mut Ring, coefficients: &[Scalar], dice: &Dice) -> Result<Scalar> {
    let sign = Scalar::from(if dice.round == 0 || dice.below(2) == 0 { 1 } else { -1 });
    match coefficients {
        [b, a] => ring.quotient(&b.negated(), a),
        [c, b, a] => {
            let middle = ring.sum(&[a.clone(), a.clone()]).and_then(|twice| ring.quotient(&b.negated(), &twice))?;
            let (square, product) = (ring.power(&middle, 2)?, ring.quotient(c, a)?);
            let spread = ring.difference(&square, &product).and_then(|gap| ring.sqrt(&gap))?;
            ring.product(&sign, &spread).and_then(|spread| ring.sum(&[middle, spread]))
        }
        [c, odd, b, cubic, a] if odd.is_zero() && cubic.is_zero() => {
            let square = root(ring, &[c, b, a].map(Scalar::clone), dice)?;
            ring.sqrt(&square).and_then(|size| ring.product(&sign, &size))
        }
        [b, between @ .., a] if between.iter().all(Scalar::is_zero) => {
            let (power, exponent) = (ring.quotient(&b.negated(), a)?, Int::Word(coefficients.len() as i64 - 1));
            let size = ring.abs(&power)?;
            let root = ring.ratio(Int::ONE, exponent).and_then(|exponent| ring.raise(&size, &exponent))?;
            ring.product(&if size.bare() == power.bare() { 1.into() } else { Scalar::from(-1) }, &root)
        }
        _ => Err(Fault::unproved("no root was found")),
    }
}

/// The value of the symbol at which the generator has this value, if its argument is linear in the symbol.
fn undo(ring: &mut Ring, holder: Gen, symbol: Gen, value: Scalar, dice: &Dice) -> Result<Scalar> {
    let (argument, target): (Scalar, _) = match ring.generator(holder).clone() {
        Generator::Symbol(_) => return Ok(value),
        Generator::Exp(u) => (u, ring.log(&value)?),
        Generator::Log(p) => (p.into(), ring.exp(&value)?),
        Generator::Root(p) => (p.into(), ring.power(&value, 2)?),
        Generator::Radical(p, n) => (p.into(), ring.power(&value, n.into())?),
        Generator::Angle(y, x) => {
            let [sin, cos] = ring.sin_cos(&value)?;
            (
                y,
                if x.as_ratio().is_some() {
                    ring.quotient(&sin, &cos).and_then(|tan| ring.product(&tan, &x))?
                } else {
                    sin
                },
            )
        }
        Generator::Sin(u) => (u, ring.apply("asin", &[value])?),
        Generator::Cos(u) => {
            let sin = ring.apply("asin", &[value])?;
            let right = ring.apply("asin", &[1.into()])?;
            (u, ring.difference(&right, &sin)?)
        }
        Generator::Abs(p) => (p.into(), if dice.below(2) == 0 { value } else { value.negated() }),
        _ => return Err(Fault::unproved("this function has no inverse")),
    };
    let gap = ring.difference(&argument, &target)?;
    let bare = gap.numerator.generators().into_iter().all(|g| g == symbol || !ring.unknowns_in(g).contains(&symbol));
    if bare { root(ring, &in_powers(&gap.numerator, symbol), dice) } else { Err(Fault::unproved("no root was found")) }
}
