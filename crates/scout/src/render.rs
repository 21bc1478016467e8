//! Scalars written back as formulas, in their normal form. The checker never needs this: it only reads.

use std::cmp::Reverse;

use anholon_ring::integer::Int;
use anholon_ring::poly::{Gen, Poly, Term};
use anholon_ring::{Generator, Ring, Scalar, Signs};
use anholon_statement::expr::{Expr, Relation};
use anholon_statement::parse::gather;
use rustc_hash::FxHashMap;

fn raised(base: Expr, exponent: u32) -> Expr {
    if exponent == 1 { base } else { Expr::Power(base.into(), Expr::integer(exponent).into()) }
}

fn scaled(size: &Int, mut factors: Vec<Expr>) -> Expr {
    if *size != Int::ONE || factors.is_empty() {
        factors.insert(0, Expr::integer(size.big()));
    }
    gather(factors, Expr::Product)
}

/// |p|, without the bars where the sign is evident.
fn size(ring: &Ring, p: &Poly) -> Expr {
    match ring.evident_sign(p) {
        Signs::POSITIVE => ring.render_poly(p),
        Signs::NEGATIVE => ring.render_poly(&p.negated()),
        _ => Expr::call("abs", [ring.render_poly(p)]),
    }
}

/// p and k, if the generator is |p|ᵏ.
fn as_power(ring: &Ring, generator: Gen) -> Option<(&Poly, Scalar)> {
    let exponent = match ring.generator(generator) {
        own @ Generator::Radical(p, _) => return Some((p, own.as_call().1.pop()?)),
        Generator::Exp(exponent) => exponent,
        _ => return None,
    };
    exponent.numerator.generators().into_iter().rev().find_map(|g| match ring.generator(g) {
        Generator::Log(p) if exponent.numerator.terms().iter().all(|term| term.0.degree(g) == 1) => {
            Some((p, Scalar { numerator: exponent.numerator.partial(g), ..exponent.clone() }))
        }
        _ => None,
    })
}

/// Whether x is √(1 − y²), or looks it. A wrong answer can only lose a proof.
fn is_on_right_half_circle(ring: &Ring, y: &Scalar, x: &Scalar) -> bool {
    let mut copy = ring.clone();
    let on_circle = copy.square_norm(y, x).is_ok_and(|square| square.as_integer() == Some(1));
    let has_root = |g: Gen| matches!(ring.generator(g), Generator::Root(_) | Generator::Abs(_));
    on_circle
        && (copy.scalar_sign(x).is_ok_and(|signs| signs.within(Signs::NON_NEGATIVE))
            || !x.numerator.content().is_negative() && x.numerator.generators().into_iter().any(has_root))
}

pub trait Render {
    fn render(&self, x: &Scalar) -> Expr;
    fn place(&self, generator: Gen) -> (u8, Gen, bool);
    fn render_poly(&self, poly: &Poly) -> Expr;
    fn render_condition(&self, poly: &Poly, signs: Signs) -> Expr;
    fn render_generator(&self, generator: Gen) -> Expr;
}

impl Render for Ring {
    fn render(&self, x: &Scalar) -> Expr {
        if x.scale == Int::ONE && x.denominator.is_empty() {
            return self.render_poly(&x.numerator);
        }
        let below = x.denominator.iter().map(|&(factor, e)| raised(self.render_poly(self.factor(factor)), e));
        let over = |top: Expr| Expr::Quotient(top.into(), scaled(&x.scale, below.collect()).into());
        match self.render_poly(&x.numerator) {
            Expr::Negate(top) => Expr::Negate(over(top.owned()).into()),
            top => over(top),
        }
    }

    /// Where a generator stands in a product: constants, symbols, and then functions, a sine before its cosine.
    fn place(&self, generator: Gen) -> (u8, Gen, bool) {
        match self.generator(generator) {
            _ if self.unknowns_in(generator).is_empty() => (0, generator, false),
            Generator::Symbol(_) => (1, generator, false),
            Generator::Sin(u) => (2, self.interned(&Generator::Cos(u.clone())).unwrap_or(generator), false),
            _ => (2, generator, true),
        }
    }

    /// The positive terms come first, and a number last among its kind.
    fn render_poly(&self, poly: &Poly) -> Expr {
        let generators: FxHashMap<_, _> =
            poly.generators().into_iter().map(|g| (g, (self.place(g), self.render_generator(g)))).collect();
        let sorted = |(monomial, coefficient): &Term| {
            let mut powers: Vec<_> = monomial.powers().map(|(g, e)| (generators[&g].0, Reverse(e), g)).collect();
            powers.sort_unstable();
            (coefficient.is_negative(), powers.is_empty(), powers, coefficient.gcd(&Int::ZERO))
        };
        let mut terms: Vec<_> = poly.terms().iter().map(sorted).collect();
        terms.sort_by(|a, b| (a.0, a.1, &a.2).cmp(&(b.0, b.1, &b.2)));
        let written = terms.into_iter().map(|(negative, _, powers, size)| {
            let power = |(_, e, g): &(_, Reverse<u32>, Gen)| match (&generators[g].1, as_power(self, *g)) {
                (Expr::Power(base, _), Some((_, unit))) => {
                    let common = unit.scale.gcd(&Int::Word(e.0.into()));
                    let numerator = unit.numerator.map(|term| term.1.times(&Int::Word(e.0.into()).over(&common)));
                    let exponent = Scalar { numerator, scale: unit.scale.over(&common), ..unit };
                    Expr::Power(base.clone(), self.render(&exponent).into())
                }
                (base, _) => raised(base.clone(), e.0),
            };
            let term = scaled(&size, powers.iter().map(power).collect());
            if negative { Expr::Negate(term.into()) } else { term }
        });
        if poly.is_zero() { Expr::integer(0) } else { gather(written.collect(), Expr::Sum) }
    }

    fn render_condition(&self, poly: &Poly, signs: Signs) -> Expr {
        if matches!(signs, Signs::NEGATIVE | Signs::NON_POSITIVE) && poly.terms().len() > 1 {
            return self.render_condition(&poly.negated(), signs.times(Signs::NEGATIVE));
        }
        let relation = Relation::ALL.into_iter().find(|&own| Signs::of_relation(own) == signs);
        let relation = relation.unwrap_or(Relation::NotEqual);
        Expr::relation(relation, self.render_poly(poly), Expr::integer(0))
    }

    fn render_generator(&self, generator: Gen) -> Expr {
        let pi_is_taken = || self.interned(&Generator::Symbol("pi".into())).is_some();
        match self.generator(generator) {
            Generator::Symbol(name) => Expr::name(name),
            Generator::Pi if pi_is_taken() => Expr::call("pi", []),
            Generator::Pi => Expr::name("pi"),
            Generator::Cos(u) => Expr::call("cos", [self.render(u)]),
            Generator::Sin(u) => Expr::call("sin", [self.render(u)]),
            Generator::Radical(p, n) => Expr::Power(
                self.render_poly(p).into(),
                Expr::Quotient(Expr::integer(1).into(), Expr::integer(*n).into()).into(),
            ),
            Generator::Exp(u) => match as_power(self, generator) {
                Some((base, exponent)) => Expr::Power(size(self, base).into(), self.render(&exponent).into()),
                None => Expr::call("exp", [self.render(u)]),
            },
            Generator::Log(p) => Expr::call("log", [size(self, p)]),
            Generator::Root(p) => Expr::call("sqrt", [self.render_poly(p)]),
            Generator::Abs(p) => Expr::call("abs", [self.render_poly(p)]),
            Generator::Sign(p) => Expr::call("sign", [self.render_poly(p)]),
            Generator::Angle(y, x) if x.as_integer() == Some(1) => Expr::call("atan", [self.render(y)]),
            Generator::Angle(y, x) if is_on_right_half_circle(self, y, x) => Expr::call("asin", [self.render(y)]),
            Generator::Angle(y, x) => Expr::call("atan2", [self.render(y), self.render(x)]),
            Generator::Jet { function, orders, arguments } => {
                let usual: Vec<_> = self.functions[function].iter().map(|&g| self.render_generator(g)).collect();
                let arguments: Vec<_> = arguments.iter().map(|u| self.render(u)).collect();
                if orders.iter().all(|&order| order == 0) {
                    return Expr::call(function, arguments);
                }
                let by = usual.iter().zip(orders).flat_map(|(symbol, &order)| vec![symbol.clone(); order]);
                let rate =
                    Expr::Call("diff".into(), [Expr::call(function, usual.clone())].into_iter().chain(by).collect());
                let moved = usual.into_iter().zip(arguments).filter(|(symbol, value)| symbol != value);
                let parts = [rate]
                    .into_iter()
                    .chain(moved.map(|(symbol, value)| Expr::relation(Relation::Equal, symbol, value)));
                gather(parts.collect(), |parts| Expr::call("subs", parts))
            }
        }
    }
}
