//! The elementary functions against floating point: their values, domains, derivatives and signs, at seeded points
//! that include the ends of their domains and their branch cuts.

use std::f64::consts::{FRAC_PI_2, PI};

use anholon_ring::{NARROWED, Ring, Scalar, Signs};
use anholon_statement::expr::Expr;
use anholon_statement::fault::{FaultKind, Result};
use anholon_statement::statement::Statement;
use quickcheck::{Arbitrary, Gen as Source};

use crate::eval::{Env, Session};
use crate::world::World;

/// `ANHOLON_LAWS` sets another number.
const CASES: u64 = 400;
const VALUES: [(&str, f64); 8] =
    [("0", 0.0), ("1", 1.0), ("-1", -1.0), ("1/2", 0.5), ("-1/4", -0.25), ("2", 2.0), ("-3", -3.0), ("7/8", 0.875)];

/// A function with `@` for its argument, its value or NaN, and the places where rounding could change its branch.
type Function = (&'static str, fn(f64) -> f64, &'static [f64]);

type Leaf = (&'static str, fn(f64, f64) -> f64);

const FUNCTIONS: [Function; 24] = [
    ("sin(@)", f64::sin, &[]),
    ("cos(@/2)", |x| (x / 2.0).cos(), &[]),
    ("cos(@ + 7*pi/40)", |x| (x + 7.0 * PI / 40.0).cos(), &[]),
    ("exp(@)", f64::exp, &[]),
    ("log(@)", f64::ln, &[0.0]),
    ("sqrt(@)", f64::sqrt, &[0.0]),
    ("@^(2/3)", |x| (x.ln() * 2.0 / 3.0).exp() + 0.0 / x, &[0.0]),
    ("@^(-3/4)", |x| x.powf(-0.75), &[0.0]),
    ("abs(@)", f64::abs, &[0.0]),
    ("sign(@)", |x| if x == 0.0 { 0.0 } else { x.signum() }, &[0.0]),
    ("asin(@)", f64::asin, &[-1.0, 1.0]),
    ("acos(@)", f64::acos, &[-1.0, 1.0]),
    ("atan(@)", f64::atan, &[]),
    ("acot(@)", |x| x.recip().atan() + 0.0 / x, &[0.0]),
    ("asec(@)", |x| x.recip().acos(), &[-1.0, 1.0]),
    ("acsc(@)", |x| x.recip().asin(), &[-1.0, 1.0]),
    ("asinh(@)", f64::asinh, &[]),
    ("acosh(@)", f64::acosh, &[1.0]),
    ("atanh(@)", f64::atanh, &[-1.0, 1.0]),
    ("acoth(@)", |x| x.recip().atanh(), &[-1.0, 1.0]),
    ("asech(@)", |x| x.recip().acosh(), &[0.0, 1.0]),
    ("acsch(@)", |x| x.recip().asinh(), &[0.0]),
    ("coth(@)", |x| x.tanh().recip(), &[0.0]),
    ("1/@", f64::recip, &[0.0]),
];

#[derive(Clone, Copy, Debug, PartialEq)]
enum Lack {
    Undefined,
    /// Floating point cannot be trusted here.
    Fragile,
}

/// A formula, and its value at (x, y).
struct Formula(String, Box<dyn Fn(f64, f64) -> std::result::Result<f64, Lack>>);

fn checked(value: f64, argument: f64, edges: &[f64]) -> std::result::Result<f64, Lack> {
    match value {
        _ if edges.iter().any(|edge| argument != *edge && (argument - edge).abs() < 1e-4) => Err(Lack::Fragile),
        _ if argument.abs() > 100.0 => Err(Lack::Fragile),
        _ if !value.is_finite() => Err(Lack::Undefined),
        _ => Ok(value),
    }
}

fn below(source: &mut Source, bound: usize) -> usize {
    usize::arbitrary(source).wrapping_add(u32::arbitrary(source) as usize) % bound
}

fn applied(function: Function, Formula(text, value): Formula) -> Formula {
    let value = move |x, y| value(x, y).and_then(|u| checked(function.1(u), u, function.2));
    Formula(format!("({})", function.0.replace('@', &text)), Box::new(value))
}

fn joined(form: &str, a: Formula, b: Formula, join: impl Fn(f64, f64) -> f64 + 'static) -> Formula {
    let (text, edges) =
        (form.replace('@', &a.0).replace('#', &b.0), if form.contains("atan2") { &[0.0][..] } else { &[] });
    let value = move |x, y| match (a.1(x, y), b.1(x, y)) {
        (Ok(u), Ok(v)) => checked(0.0, v, edges).and(checked(join(u, v), u, edges)),
        (Err(Lack::Fragile), _) | (_, Err(Lack::Fragile)) => Err(Lack::Fragile),
        _ => Err(Lack::Undefined),
    };
    Formula(text, Box::new(value))
}

fn angle(y: Formula, x: Formula) -> Formula {
    joined("atan2(@, #)", y, x, |y, x| if y == 0.0 && x == 0.0 { f64::NAN } else { (y + 0.0).atan2(x) })
}

fn formula(source: &mut Source, depth: usize) -> Formula {
    if depth == 0 {
        let leaves: [Leaf; 6] = [
            ("x", |x, _| x),
            ("y", |_, y| y),
            ("(-x)", |x, _| -x),
            ("(x*y)", |x, y| x * y),
            ("(x - 1)", |x, _| x - 1.0),
            ("(1/2)", |_, _| 0.5),
        ];
        let (text, value) = leaves[below(source, leaves.len())];
        return Formula(text.into(), Box::new(move |x, y| Ok(value(x, y))));
    }
    let (a, b) = (formula(source, depth - 1), formula(source, depth / 2));
    match below(source, 12) {
        0 => joined("(@ + #)", a, b, |u, v| u + v),
        1 => joined("(@ - #)", a, b, |u, v| u - v),
        2 => joined("(@*#)", a, b, |u, v| u * v),
        3 => angle(a, b),
        _ => applied(FUNCTIONS[below(source, FUNCTIONS.len())], a),
    }
}

/// The law gets a session that knows nothing, a substitution for a point, and the point.
fn at_points(law: impl Fn(&mut Source, &mut Session, &str, [f64; 2]) -> bool) {
    let mut statement = Statement::default();
    statement.symbols.parameters = vec!["x".into(), "y".into()];
    let count = std::env::var("ANHOLON_LAWS").map_or(CASES, |count| count.parse().unwrap());
    let tested = (0..count).filter(|&seed| {
        let source = &mut Source::from_size_and_seed(100, seed);
        let world = World::new(&statement, &anholon_theories::BUILT_IN, None).unwrap();
        let [x, y] = [(); 2].map(|()| VALUES[below(source, VALUES.len())]);
        law(
            source,
            &mut Session::new(world, Ring::default()).unwrap(),
            &format!("x = {}, y = {}", x.0, y.0),
            [x.1, y.1],
        )
    });
    assert!(tested.count() as u64 > count / 4);
}

fn evaluate(session: &mut Session, text: &str) -> Result<Scalar> {
    session.scalar(&text.parse::<Expr>().unwrap(), &Env::USER)
}

fn is_close(a: f64, b: f64, tolerance: f64) -> bool {
    (a - b).abs() < tolerance * (1.0 + b.abs())
}

#[test]
fn a_formula_has_its_value_just_where_it_is_real() {
    at_points(|source, session, point, [x, y]| {
        let Formula(text, value) = formula(source, 2);
        let symbolic = evaluate(session, &text);
        let is_narrowed = symbolic.is_ok_and(|own| own.conditions.marks & NARROWED != 0);
        match (value(x, y), evaluate(session, &format!("subs({text}, {point})"))) {
            (Err(Lack::Fragile), _) => return false,
            (_, Err(fault)) if fault.kind == FaultKind::Limit => return false,
            (Ok(_), Err(fault)) => assert!(is_narrowed, "{text} at {point}: {fault}"),
            (Err(_), Ok(own)) => assert!(!own.conditions.is_empty(), "{text} at {point}"),
            (Ok(expected), Ok(own)) => {
                let near = session.ring.approximate(&own).is_none_or(|own| is_close(own, expected, 1e-6));
                assert!(near, "{text} at {point}");
            }
            (Err(_), Err(_)) => {}
        }
        true
    });
}

/// A jump or a corner at the point shows in one of the one-sided differences.
#[test]
fn a_derivative_is_the_limit_from_both_sides_wherever_it_is_defined() {
    const STEP: f64 = 2e-4;
    at_points(|source, session, point, [x, y]| {
        let Formula(text, value) = formula(source, 2);
        let rate = evaluate(session, &format!("subs(diff({text}, x), {point})")).ok();
        let Some(rate) = rate.filter(|own| own.conditions.is_empty()).and_then(|own| session.ring.approximate(&own))
        else {
            return false;
        };
        for step in [STEP, -STEP] {
            match [0.0, step, 2.0 * step].map(|by| value(x + by, y)) {
                [Ok(a), Ok(b), Ok(c)] => {
                    assert!(is_close(rate, (4.0 * b - 3.0 * a - c) / (2.0 * step), 1e-2), "{text} at {point}");
                }
                values => assert!(values.contains(&Err(Lack::Fragile)), "{text} at {point}"),
            }
        }
        true
    });
}

/// Sums of angles, of logarithms or of roots, with some true signs of the point known.
#[test]
fn evident_signs_are_true() {
    at_points(|source, session, point, [x, y]| {
        let kind = [10..16, 10..13, 16..22, 4..6, 5..10][below(source, 5)].clone();
        let term = |source: &mut Source| {
            let depth = usize::from(below(source, 4) == 0);
            let (inner, k) = (formula(source, depth), [1.0, 1.0, -1.0, -1.0, 2.0, -2.0][below(source, 6)]);
            let own = match below(source, 4) {
                0 if kind.start == 10 => angle(inner, formula(source, 0)),
                _ => applied(FUNCTIONS[kind.start + below(source, kind.len())], inner),
            };
            Formula(format!("({k})*{}", own.0), Box::new(move |x, y| Ok(k * own.1(x, y)?)))
        };
        let (a, b, turns) =
            (term(source), term(source), if kind.start == 10 { below(source, 5) as f64 - 2.0 } else { 0.0 });
        let Formula(text, value) =
            joined(&format!("@ + # + ({turns})*pi/2"), a, b, move |u, v| u + v + turns * FRAC_PI_2);
        let (Ok(expected), Ok(sum)) = (value(x, y), evaluate(session, &text)) else { return false };
        let Ok(constant) = evaluate(session, &format!("subs({text}, {point})")) else { return false };
        for (side, gap) in [("x", x), ("y", y), ("x - 1", x - 1.0), ("x + 1", x + 1.0)] {
            let signs =
                [Signs::ZERO, Signs::POSITIVE, Signs::NEGATIVE][usize::from(gap != 0.0) + usize::from(gap < 0.0)];
            let signs = signs.or([signs, signs, Signs::ZERO, Signs::ANY][below(source, 4)]);
            let side = evaluate(session, side).unwrap().numerator;
            let condition = session.ring.require(&side, signs).unwrap();
            session.ring.assume(&condition);
        }
        session.ring.assume(&sum.conditions);
        let actual = match expected {
            _ if expected.abs() < 1e-7 => Signs::ZERO,
            _ if expected > 0.0 => Signs::POSITIVE,
            _ => Signs::NEGATIVE,
        };
        [sum, constant]
            .iter()
            .for_each(|own| assert!(actual.within(session.ring.scalar_sign(own).unwrap()), "{text} at {point}"));
        true
    });
}
