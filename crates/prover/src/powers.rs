//! Powers of one base gathered as a person would write them: `u^(2/3)/u` is `1/u^(1/3)`.

use anholon_statement::expr::Expr;
use anholon_statement::parse::gather;
use num_integer::Integer;

/// A fraction with a positive denominator.
type Exponent = (i64, i64);

fn number(formula: &Expr) -> Option<i64> {
    if let Expr::Number(size) = formula { i32::try_from(size).ok().map(i64::from) } else { None }
}

fn as_power(factor: &Expr) -> (&Expr, Exponent) {
    let read = |exponent: &Expr| match exponent {
        Expr::Quotient(top, bottom) => number(top).zip(number(bottom)),
        _ => number(exponent).map(|whole| (whole, 1)),
    };
    match (factor, factor.as_call()) {
        (_, Some(("sqrt", [base]))) => (base, (1, 2)),
        (Expr::Power(base, exponent), _) if let Some(exponent) = read(exponent) => (base, exponent),
        _ => (factor, (1, 1)),
    }
}

fn power(base: &Expr, (top, bottom): Exponent) -> Expr {
    let exponent = match (top, bottom) {
        (1, 1) => return base.clone(),
        (1, 2) => return Expr::call("sqrt", [base.clone()]),
        (_, 1) => Expr::integer(top),
        _ => Expr::Quotient(Expr::integer(top).into(), Expr::integer(bottom).into()),
    };
    Expr::Power(base.clone().into(), exponent.into())
}

fn factors(formula: &Expr) -> &[Expr] {
    if let Expr::Product(all) = formula { all } else { std::slice::from_ref(formula) }
}

/// Only a base with a higher root than the square root is gathered, since that one is known to be positive.
pub fn merged(formula: Expr) -> Expr {
    match formula {
        Expr::Sum(terms) => Expr::Sum(terms.into_iter().map(merged).collect()),
        Expr::Negate(size) => Expr::Negate(merged(size.owned()).into()),
        _ => merged_term(formula),
    }
}

fn merged_term(formula: Expr) -> Expr {
    let (above, below) = match &formula {
        Expr::Quotient(top, bottom) => (factors(top), factors(bottom)),
        _ => (factors(&formula), &[][..]),
    };
    if above.iter().chain(below).all(|factor| as_power(factor).1.1 <= 2) {
        return formula;
    }
    let inverse = |(base, (top, bottom)): (_, Exponent)| (base, (-top, bottom));
    let all: Vec<_> = above.iter().map(as_power).chain(below.iter().map(as_power).map(inverse)).collect();
    let rooted = |base: &Expr| all.iter().any(|own| own.0 == base && own.1.1 > 2);
    let mut powers: Vec<(&Expr, Exponent)> = Vec::new();
    for &(base, (top, bottom)) in &all {
        match powers.iter_mut().find(|own| own.0 == base && rooted(base)) {
            Some((_, (a, b))) => {
                let (top, bottom) = (*a * bottom + top * *b, *b * bottom);
                (*a, *b) = (top / top.gcd(&bottom), bottom / top.gcd(&bottom));
            }
            None => powers.push((base, (top, bottom))),
        }
    }
    powers.sort_by_key(|own| number(own.0).is_none());
    let side = |sign: i64| -> Vec<_> {
        let own = powers.iter().filter(|own| own.1.0.signum() == sign);
        own.map(|&(base, (top, bottom))| power(base, (top.abs(), bottom))).collect()
    };
    let [above, below] = [side(1), side(-1)];
    let top = if above.is_empty() { Expr::integer(1) } else { gather(above, Expr::Product) };
    if below.is_empty() { top } else { Expr::Quotient(top.into(), gather(below, Expr::Product).into()) }
}
