//! Seeded laws for the checker's ring, and its fast routines against slow, obvious ones.

use std::collections::BTreeMap;

use anholon_ring::integer::Int;
use anholon_ring::interval::Ball;
use anholon_ring::poly::{Gen, Monomial, Poly};
use anholon_ring::{Ring, Scalar, Signs};
use anholon_statement::expr::{Expr, Relation};
use anholon_statement::fault::FaultKind;
use anholon_statement::limits::{CLAIM_WORK, Meter};
use anholon_statement::statement::Statement;
use num_bigint::BigInt;
use num_integer::Integer;
use quickcheck::{Arbitrary, Gen as Source};

use crate::eval::{Env, Session};
use crate::world::World;

fn cases(count: u64, law: impl Fn(&mut Source)) {
    (0..count).for_each(|seed| law(&mut Source::from_size_and_seed(100, seed)));
}

fn below(source: &mut Source, bound: u32) -> u32 {
    u32::arbitrary(source) % bound
}

/// Small, at the edge of a word, or past it.
fn integer(source: &mut Source) -> BigInt {
    let edge = [0, 0, 0, 1 << 31, 1 << 63, 1_i128 << 100][below(source, 6) as usize];
    BigInt::from(if bool::arbitrary(source) { edge } else { -edge }) + below(source, 7) - 3
}

type Dense = BTreeMap<[u32; 12], BigInt>;

/// With few generators the products overlap. A large exponent may leave no room to pack them.
fn dense(source: &mut Source, generators: u32) -> Dense {
    let (terms, step) = (1 + below(source, 14), [1, 1, 1, 3, 127, 2_000][below(source, 6) as usize]);
    let mut term = |_| {
        let exponent = |k| if k < generators as usize { step * below(source, 4).saturating_sub(1) } else { 0 };
        (std::array::from_fn(exponent), integer(source))
    };
    (0..terms).map(&mut term).collect()
}

/// Generators that are far apart are never packed.
fn sparse(poly: &Dense, apart: u16) -> Poly {
    let power = |exponents: &[u32; 12], k: u16| (Gen((k + 1) * apart), exponents[k as usize]);
    Poly::new(
        poly.iter().map(|(own, c)| (Monomial::new((0..12).rev().map(|k| power(own, k))), c.clone().into())).collect(),
    )
}

#[test]
fn words_agree_with_big_integers() {
    cases(2_000, |source| {
        let (a, b) = (integer(source), integer(source));
        let (x, y) = (Int::from(a.clone()), Int::from(b.clone()));
        let slow = [&a + &b, &a * &b, -&a, a.gcd(&b)].map(Int::from);
        assert_eq!([x.plus(&y), x.times(&y), x.negated(), x.gcd(&y)], slow);
        let (c, mut sum) = (integer(source) - &a * &b * below(source, 2), Int::ZERO);
        [(&c.clone().into(), &Int::ONE), (&x, &y)].into_iter().for_each(|(a, b)| sum.add_product(a, b));
        assert_eq!(sum, (c + &a * &b).into());
        assert_eq!(x.is_negative(), a < BigInt::ZERO);
        if b != BigInt::ZERO {
            assert_eq!(x.over(&y), (&a / &b).into());
            assert_eq!(x.exactly_over(&y), a.is_multiple_of(&b).then(|| (&a / &b).into()));
        }
    });
}

#[test]
fn products_agree_with_the_schoolbook_and_division_undoes_them() {
    cases(600, |source| {
        let (generators, meter) = (1 + below(source, 12), &mut Meter::default());
        let ([a, b, c, d], mut slow) = ([(); 4].map(|()| dense(source, generators)), Dense::new());
        for (a, b) in [(&a, &b), (&c, &d)] {
            for ((m, c), (n, d)) in a.iter().flat_map(|term| b.iter().map(move |other| (term, other))) {
                *slow.entry(std::array::from_fn(|k| m[k] + n[k])).or_default() += c * d;
            }
        }
        for apart in [1, 21, 300] {
            let [a, b, c, d] = [&a, &b, &c, &d].map(|poly| sparse(poly, apart));
            assert_eq!(Poly::dot(&[(a.clone(), b.clone()), (c, d)], meter).unwrap(), sparse(&slow, apart));
            let product = Poly::dot(&[(a.clone(), b.clone())], meter).unwrap();
            if b.terms().len() > 1 {
                assert_eq!(product.exactly_over(&b, meter).unwrap(), Some(a));
            }
            // No sum divides a single term, wherever in the order that lies. With large exponents that takes long to see.
            if b.terms().len() > 1 && product.terms().iter().flat_map(|term| term.0.powers()).all(|own| own.1 < 13) {
                let stray = Poly::new(product.terms().get(product.terms().len() / 2).cloned().into_iter().collect());
                assert_eq!(product.plus(&stray).exactly_over(&b, meter).unwrap().is_some(), stray.is_zero());
            }
        }
    });
}

/// Dividing by y − x¹⁵ raises the exponent of x past any in the dividend, and must not carry it into that of y.
#[test]
fn generators_and_partial_derivatives_agree_with_dense_ones() {
    cases(300, |source| {
        let (generators, apart) = (1 + below(source, 12), [1, 21, 300][below(source, 3) as usize]);
        let mut poly = dense(source, generators);
        poly.retain(|_, c| *c != BigInt::ZERO);
        let held: Vec<_> = (0..12).filter(|&k| poly.keys().any(|exponents| exponents[k] > 0)).collect();
        let numbers: Vec<_> = held.iter().map(|&k| Gen((k as u16 + 1) * apart)).collect();
        assert_eq!(sparse(&poly, apart).generators(), numbers);
        for (&k, fast) in held.iter().zip(sparse(&poly, apart).partials(&numbers)) {
            let lowered = |own: &[u32; 12]| std::array::from_fn(|j| own[j] - u32::from(j == k));
            let slow = poly.iter().filter(|term| term.0[k] > 0).map(|(own, c)| (lowered(own), c * own[k]));
            assert_eq!(fast, sparse(&slow.collect(), apart));
        }
    });
}

#[test]
fn a_division_that_outgrows_its_packing_fails() {
    let term = |y, x, c| (Monomial::new([(Gen(1), y), (Gen(0), x)]), Int::Word(c));
    let divisor = Poly::new(vec![term(1, 0, 1), term(0, 15, -1)]);
    cases(200, |source| {
        let mut terms: Vec<_> = (0..8).map(|_| term(1 + below(source, 6), below(source, 16), 1)).collect();
        terms.push(term(0, 15, 1));
        assert_eq!(Poly::new(terms).exactly_over(&divisor, &mut Meter::default()).unwrap(), None);
    });
}

#[test]
fn cancelling_a_sine_or_a_symbol_undoes_the_product() {
    in_plane(|source, evaluate| {
        let (text, factor) =
            (formula(source, 2).0, ["sin(x)", "sin(y)^3", "x^2", "x*sin(x)^2"][below(source, 4) as usize]);
        let (whole, plain) = (evaluate(&format!("({text}*{factor})/({factor})")).0, evaluate(&text).0);
        assert_eq!(whole.bare(), plain.bare(), "{text}");
        assert!(evaluate(&format!("((1 + {text})/({factor}))*{factor} - 1 - {text}")).0.is_zero(), "{text}");
    });
}

/// A formula in x and y that is defined at (0.7, 1.3), and its value there.
fn formula(source: &mut Source, depth: u32) -> (String, f64) {
    if depth == 0 {
        let leaves = [("x", 0.7), ("y", 1.3), ("2", 2.0), ("(-1/3)", -1.0 / 3.0), ("pi", std::f64::consts::PI)];
        let (text, value) = leaves[below(source, 5) as usize];
        return (text.into(), value);
    }
    let ((a, u), (b, v)) = (formula(source, depth - 1), formula(source, depth / 2));
    match below(source, 10) {
        0 => (format!("({a} + {b})"), u + v),
        1 => (format!("({a} - {b})"), u - v),
        2 => (format!("({a}*{b})"), u * v),
        3 => (format!("({a}/(1 + {b}^2))"), u / (1.0 + v * v)),
        4 => (format!("sin({a})"), u.sin()),
        5 => (format!("cos({a})"), u.cos()),
        6 if u < 5.0 => (format!("exp({a})"), u.exp()),
        7 => (format!("log(1/2 + {a}^2)"), (0.5 + u * u).ln()),
        8 => (format!("sqrt(1 + {a}^2)"), u.hypot(1.0)),
        _ => (format!("abs({a} - 1/9)"), (u - 1.0 / 9.0).abs()),
    }
}

fn in_plane(law: impl Fn(&mut Source, &mut dyn FnMut(&str) -> (Scalar, Ring))) {
    let mut statement = Statement::default();
    statement.symbols.parameters = vec!["x".into(), "y".into()];
    cases(60, |source| {
        let mut session =
            Session::new(World::new(&statement, &anholon_theories::BUILT_IN, None).unwrap(), Ring::default()).unwrap();
        law(source, &mut |text| {
            let value = session.scalar(&text.parse::<Expr>().unwrap(), &Env::USER);
            (value.unwrap_or_else(|fault| panic!("{text}: {fault}")), session.ring.clone())
        });
    });
}

#[test]
fn scalars_form_a_differential_field() {
    in_plane(|source, evaluate| {
        let [a, b, c] = [(); 3].map(|()| formula(source, 1).0);
        for law in [
            "(A + B) + C - (A + (B + C))",
            "(A*B)*C - A*(C*B)",
            "A*(B + C) - A*B - A*C",
            "(A/(3 + B^2))*(3 + B^2) - A",
            "diff(A*B, x) - diff(A, x)*B - A*diff(B, x)",
            "diff(A*B + C, x, y) - diff(C + B*A, y, x)",
            "sin(A)^2 + cos(A)^2 - 1",
            "sqrt(1 + A^2)^2 - 1 - abs(A)^2",
        ] {
            let text = law.replace('A', &a).replace('B', &b).replace('C', &c);
            assert!(evaluate(&text).0.is_zero(), "{text}");
        }
    });
}

#[test]
fn normal_forms_signs_and_enclosures_agree_with_floating_point() {
    in_plane(|source, evaluate| {
        let (text, expected) = formula(source, 3);
        let (symbolic, mut ring) = evaluate(&text);
        if expected.abs() > 1e-9 {
            let sign = if expected > 0.0 { Signs::POSITIVE } else { Signs::NEGATIVE };
            assert!(sign.within(ring.scalar_sign(&symbolic).unwrap()), "{text}");
        }
        let (constant, ring) = evaluate(&format!("subs({text}, x = 7/10, y = 13/10)"));
        // A constant that is 0 for a reason unknown to the ring has no sharp enclosure.
        assert!(
            (ring.approximate(&constant).unwrap_or(0.0) - expected).abs() < 1e-9 * (1.0 + expected.abs()),
            "{text}"
        );
        // A coarse enclosure holds the middle of a fine one, so its radius is not too small.
        let Some(fine) = ring.enclose(&constant, 512) else { return };
        for precision in [64, 65, 66, 67, 100] {
            let Some(coarse) = ring.enclose(&constant, precision) else { continue };
            let [middle, radius] = [coarse.middle, coarse.radius].map(|number| number << (512 - precision));
            assert!((middle - &fine.middle).magnitude() <= radius.magnitude(), "{text}");
        }
    });
}

/// Subtraction leaves few good bits, so each function must carry a large radius through.
#[test]
fn enclosures_hold_after_cancellation() {
    in_plane(|source, evaluate| {
        let (angle, digits) = (f64::from(1 + below(source, 3)), 10 + below(source, 4));
        let small = format!("(sin({angle}) - {}/10^{digits})", (angle.sin() * 10f64.powi(digits as i32)).floor());
        let rough = format!("(10^{digits}*{small})");
        let form = ["1/S", "1/R", "sqrt(S)", "sqrt(R)", "log(R)", "exp(sqrt(R))", "cos(R)", "R^3", "abs(R - 1/2)"];
        let text = form[below(source, 9) as usize].replace('S', &small).replace('R', &rough);
        let (constant, ring) = evaluate(&text);
        let fine = ring.enclose(&constant, 512).expect(&text);
        let coarse = (48..80).filter_map(|precision| Some((precision, ring.enclose(&constant, precision)?)));
        let holds = |(precision, ball): (u64, Ball)| {
            let [middle, radius] = [ball.middle, ball.radius].map(|number| number << (512 - precision));
            (middle - &fine.middle).magnitude() <= radius.magnitude()
        };
        let held: Vec<_> = coarse.map(holds).collect();
        assert!(!held.is_empty() && !held.contains(&false), "{text}");
    });
}

#[test]
fn the_meter_stops_work_at_its_limit_and_at_the_deadline() {
    let mut meter = Meter::default();
    (0..2).for_each(|_| meter.spend(CLAIM_WORK / 2).unwrap());
    assert_eq!(meter.spend(30_000).unwrap_err().kind, FaultKind::Limit);
    meter.reset();
    meter.spend(1).unwrap();
    meter.deadline = anholon_statement::limits::Deadline::when(|| true);
    assert!(meter.spend(30_000).unwrap_err().message.contains("time"));
}

#[test]
fn signs_multiply_as_numbers_do() {
    let of = |number: i64| Signs::of(&Int::Word(number));
    for (a, b) in (-2..=2).flat_map(|a| (-2..=2).map(move |b| (a, b))) {
        assert_eq!(of(a).times(of(b)), of(a * b));
        assert_eq!([of(a).power(2), of(a).power(3)], [of(a * a), of(a)]);
        let holds = [a != b, a <= b, a >= b, a == b, a < b, a > b];
        assert_eq!(Relation::ALL.map(|relation| of(a - b).within(Signs::of_relation(relation))), holds);
    }
}

/// A common denominator changes no relation, and has the rank taken from values at points.
#[test]
fn the_rank_of_coefficients_is_that_of_samples() {
    let mut statement = Statement::default();
    statement.symbols.coordinates = vec!["x".into(), "y".into()];
    statement.symbols.state.clone_from(&statement.symbols.coordinates);
    statement.symbols.parameters = vec!["a".into()];
    cases(200, |source| {
        let world = World::new(&statement, &anholon_theories::BUILT_IN, None).unwrap();
        let mut session = Session::new(world, Ring::default()).unwrap();
        let width = 1 + below(source, 2);
        let mut term = || {
            let weight = ["0", "1", "(-1)", "a", "sqrt(a)", "(1 - a)/(2*a + 3)"][below(source, 6) as usize];
            format!("{weight}*x^{}*y^{}", below(source, 2), below(source, 2))
        };
        let mut row = || (0..width).map(|_| format!("{} + {}", term(), term())).collect::<Vec<_>>().join(", ");
        let rows = [row(), row(), row(), row()].map(|row| format!("[{row}]"));
        let matrix = format!("[{}, a*{} - {}/3]", rows.join(", "), rows[0], rows[2]);
        let [sparse, sampled] = [matrix.clone(), format!("{matrix}/(x^2 + y + 7)")].map(|text| {
            let functions = session.evaluate(&text.parse().unwrap(), &Env::USER).unwrap();
            session.sampled_rows(&functions).unwrap().into_keys().collect::<Vec<_>>()
        });
        assert!(sparse == sampled && sparse.len() < 5, "{matrix}");
    });
}
