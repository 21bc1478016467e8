//! Values collected by accelerations and velocities, as equations of motion are printed.

use std::cmp::Reverse;

use anholon_logic::prelude::*;
use anholon_scout::render::Render;

use crate::pretty::Factorings;

/// The families of symbols by which terms are collected, with the place of each in an equation.
const RATES: [(&str, u32); 7] = [
    ("second_rates", 100),
    ("quasi_rates", 100),
    ("momentum_rates", 100),
    ("rates", 1),
    ("quasi_velocities", 1),
    ("conjugate_momenta", 1),
    ("multipliers", 0),
];

fn weight(session: &Session, g: Gen) -> Option<u32> {
    RATES.iter().find(|own| session.lists.get(own.0).is_some_and(|list| list.contains(&g))).map(|own| own.1)
}

/// Whether it holds an acceleration or a multiplier.
pub fn is_equation(session: &Session, x: &Scalar) -> bool {
    x.numerator.generators().into_iter().any(|g| weight(session, g).is_some_and(|weight| weight != 1))
}

/// A coefficient times a product of rates, with the sign outside.
fn term(coefficient: Expr, rates: Expr) -> Expr {
    let factors = |formula| if let Expr::Product(all) = formula { all } else { vec![formula] };
    match coefficient {
        Expr::Negate(size) => Expr::Negate(term(size.owned(), rates).into()),
        Expr::Quotient(top, bottom) => Expr::Quotient(term(top.owned(), rates).into(), bottom),
        _ if coefficient == Expr::integer(1) => rates,
        _ => {
            let mut all = [factors(coefficient), factors(rates)].concat();
            all.sort_by_key(|factor| !matches!(factor, Expr::Number(_)));
            Expr::Product(all)
        }
    }
}

/// The accelerations come first, then the terms of the second degree in the velocities, and so on down. The symbols
/// of `also` count as velocities.
pub fn collected(session: &mut Session, x: &Scalar, also: &[Gen], known: &mut Factorings) -> Result<Expr> {
    let weight = |session: &Session, g: Gen| weight(session, g).or(also.contains(&g).then_some(1));
    let mut groups: BTreeMap<_, Vec<_>> = BTreeMap::new();
    for (monomial, coefficient) in x.numerator.terms() {
        let part = |is_rate| monomial.powers().filter(|own| weight(session, own.0).is_some() == is_rate).collect();
        let (mut rates, rest): (Vec<_>, Vec<_>) = (part(true), part(false));
        let degree: u32 = rates.iter().map(|own| own.1 * weight(session, own.0).unwrap_or_default()).sum();
        rates.reverse();
        let order: Vec<_> = rates.into_iter().map(|(g, exponent)| (g, Reverse(exponent))).collect();
        groups.entry((Reverse(degree), order)).or_default().push((Monomial::new(rest), coefficient.clone()));
    }
    let (ring, mut fractions) = (&mut session.ring, Vec::<(Vec<(FactorId, u32)>, Vec<Expr>)>::new());
    for ((_, rates), own) in groups {
        let mut coefficient = ring.cancel(Scalar { numerator: Poly::new(own), ..x.bare() })?;
        // Terms with the same sums below them share one fraction.
        let is_sum = |power: &(FactorId, u32)| ring.factor(power.0).terms().len() > 1;
        let below: Vec<_> = coefficient.denominator.iter().copied().filter(is_sum).collect();
        coefficient.denominator.retain(|power| !below.contains(power));
        let place = fractions.iter().position(|own| own.0 == below).unwrap_or(fractions.len());
        fractions.extend((place == fractions.len()).then(|| (below.clone(), Vec::new())));
        if matches!(reciprocal(ring, &below, known)?, Expr::Negate(_)) {
            coefficient = coefficient.negated();
        }
        let (product, terms) = (Monomial::new(rates.iter().rev().map(|own| (own.0, own.1.0))), &mut fractions[place].1);
        match known.pretty(ring, &coefficient)? {
            Expr::Sum(all) if rates.is_empty() => terms.extend(all),
            alone if rates.is_empty() => terms.push(alone),
            coefficient => terms.push(term(coefficient, ring.render_poly(&Poly::new(vec![(product, Int::ONE)])))),
        }
    }
    let mut all = Vec::new();
    for (below, terms) in fractions {
        let size = match reciprocal(ring, &below, known)? {
            Expr::Negate(size) => size.owned(),
            size => size,
        };
        match size {
            Expr::Quotient(top, bottom) => {
                all.push(Expr::Quotient(term(top.owned(), gather(terms, Expr::Sum)).into(), bottom))
            }
            _ => all.extend(terms),
        }
    }
    Ok(if all.is_empty() { Expr::integer(0) } else { gather(all, Expr::Sum) })
}

fn reciprocal(ring: &mut Ring, below: &[(FactorId, u32)], known: &mut Factorings) -> Result<Expr> {
    known.pretty(ring, &Scalar { denominator: below.into(), ..1.into() })
}
