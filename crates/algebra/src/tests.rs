//! The fast routines against slow and obvious ones, on seeded random input.

use num_bigint::BigInt;
use num_integer::Integer as _;
use quickcheck::{Arbitrary, Gen};

use super::*;

fn ample() -> Budget {
    Budget::new(200_000_000, Default::default())
}

fn cases(count: u64, test: impl Fn(&mut Gen)) {
    (0..count).for_each(|seed| test(&mut Gen::from_size_and_seed(100, seed)));
}

fn below(source: &mut Gen, limit: u32) -> u32 {
    u32::arbitrary(source) % limit
}

/// Often small or at the edge of a word, and sometimes several words long.
fn big(source: &mut Gen) -> BigInt {
    (0..below(source, 3)).fold(i64::arbitrary(source).into(), |all: BigInt, _| all * i64::arbitrary(source) + 1)
}

fn number(value: i64) -> Poly {
    Integer::from(value).into()
}

/// From terms with an exponent for each variable.
fn poly(terms: &[(i64, &[u32])]) -> Poly {
    Poly::from_terms(
        terms.iter().map(|(c, powers)| ((0..).map(Var).zip(powers.iter().copied()).collect(), (*c).into())),
    )
}

fn random(source: &mut Gen, vars: u32, degree: u32, terms: u32) -> Poly {
    let huge = below(source, 8) == 0;
    Poly::from_terms((0..terms).map(|_| {
        let powers = (0..below(source, degree + 1)).map(|_| (Var(below(source, vars)), 1)).collect();
        (powers, if huge { (&big(source)).into() } else { (i64::from(below(source, 19)) - 9).into() })
    }))
}

/// Irreducible by Eisenstein's criterion at 2, in the first variable.
fn irreducible(source: &mut Gen, vars: u32) -> Poly {
    let degree = 1 + below(source, 3);
    let lower =
        random(source, vars, 4, 5).terms().iter().filter(|term| term.0.degree(Var(0)) < degree).cloned().collect();
    let top = Poly::term(Monomial::new([(Var(0), degree), (Var(1), below(source, vars.min(3)))]), 3.into());
    let sum = &(&top + &(&number(4) * &lower)) + &number(2);
    let content = gcd::content_in(&sum, Var(0), &mut ample()).unwrap();
    sum.over(&content, &mut ample()).unwrap().primitive()
}

fn expand((content, factors): &(Integer, Vec<(Poly, u32)>)) -> Poly {
    let all = factors.iter().flat_map(|(factor, e)| std::iter::repeat_n(factor, *e as usize));
    all.fold(content.clone().into(), |product, factor| &product * factor)
}

/// Euclid's algorithm on primitive parts, one variable at a time.
fn slow_gcd(a: &Poly, b: &Poly) -> Poly {
    let Some(&x) = a.vars().iter().chain(&b.vars()).max() else { return a.content().gcd(&b.content()).into() };
    let content = |p: &Poly| p.collect_in(|var| var == x).values().fold(Poly::default(), |g, c| slow_gcd(&g, c));
    let primitive = |p: &Poly| if p.is_zero() { p.clone() } else { p.over(&content(p), &mut ample()).unwrap() };
    let (mut u, mut v) = (primitive(a), primitive(b));
    while !v.is_zero() {
        while !u.is_zero() && u.degree(x) >= v.degree(x) {
            let shift = Poly::term(Monomial::new([(x, u.degree(x) - v.degree(x))]), Integer::ONE);
            u = &(&u * &v.leading(x)) - &(&(&v * &shift) * &u.leading(x));
        }
        (u, v) = (v, primitive(&u));
    }
    &u.primitive() * &slow_gcd(&content(a), &content(b))
}

#[test]
fn integers_agree_with_another_library() {
    cases(3000, |source| {
        let (a, b) = (big(source), big(source));
        let (x, y) = (Integer::from(&a), Integer::from(&b));
        for (ours, theirs) in [(&x + &y, &a + &b), (&x - &y, &a - &b), (&x * &y, &a * &b), (x.gcd(&y), a.gcd(&b))] {
            assert_eq!(BigInt::from(&ours), theirs);
            assert_eq!(ours, Integer::from(&theirs));
        }
        assert_eq!((x.cmp(&y), x.bits() as u64, BigInt::from(&x.pow(3))), (a.cmp(&b), a.bits(), a.pow(3)));
        assert_eq!(BigInt::from(x.residue(1031)), a.mod_floor(&1031.into()));
        if !y.is_zero() {
            assert_eq!((&x * &y).exactly_over(&y), Some(x.clone()));
            assert_eq!(x.exactly_over(&y).is_some(), a.is_multiple_of(&b));
        }
    });
}

#[test]
fn products_agree_with_the_schoolbook_and_division_undoes_them() {
    cases(500, |source| {
        let (a, b) = (random(source, 9, 5, 8), random(source, 9, 5, 6));
        let pairs = a.terms().iter().flat_map(|s| b.terms().iter().map(move |t| (s, t)));
        let slow = Poly::from_terms(pairs.map(|(s, t)| (s.0.powers().chain(t.0.powers()).collect(), &s.1 * &t.1)));
        assert_eq!(&a * &b, slow);
        assert_eq!(&(&a + &b) - &b, a);
        if !b.is_constant() {
            assert_eq!(slow.exactly_over(&b, &mut ample()), Ok(Some(a)));
            assert_eq!((&slow + &Poly::one()).exactly_over(&b, &mut ample()), Ok(None));
        }
    });
}

#[test]
fn greatest_common_divisors_agree_with_euclid() {
    cases(400, |source| {
        let vars = 1 + below(source, 3);
        let [shared, a, b] = [(); 3].map(|()| random(source, vars, 2, 3));
        let (a, b) = (&(&a * &shared) * &shared, &b * &shared);
        assert_eq!(gcd(&a, &b, &mut ample()), Ok(slow_gcd(&a, &b)), "{a:?} {b:?}");
    });
}

#[test]
fn a_divisor_that_shares_factors_with_both_cofactors_is_found() {
    cases(40, |source| {
        let (f, g) = (irreducible(source, 6), irreducible(source, 6));
        let shared = &f * &g;
        if f != g {
            assert_eq!(gcd(&(&shared * &f), &(&shared * &g), &mut ample()), Ok(shared));
        }
    });
}

#[test]
fn products_of_irreducibles_come_apart() {
    cases(400, |source| {
        let vars = 1 + below(source, 7);
        let mut expected = std::collections::BTreeMap::new();
        for _ in 0..=below(source, 3) {
            *expected.entry(irreducible(source, vars)).or_insert(0) += 1 + below(source, 5) / 4;
        }
        let expected = (Integer::from(-6), expected.into_iter().collect());
        let mut found = factor(&expand(&expected), &mut ample());
        found.1.sort();
        assert_eq!(found, expected);
    });
}

#[test]
fn any_budget_gives_a_true_product_and_an_ample_one_splits_every_part() {
    cases(200, |source| {
        let parts = [(); 3].map(|()| random(source, 4, 3, 4));
        let product = parts.iter().fold(Poly::one(), |all, part| &all * part);
        assert_eq!(
            expand(&factor(&product, &mut Budget::new(below(source, 3000) as usize, Default::default()))),
            product
        );
        let count = |p: &Poly| factor(p, &mut ample()).1.iter().map(|power| power.1).sum::<u32>();
        assert!(product.is_zero() || count(&product) == parts.iter().map(count).sum::<u32>(), "{parts:?}");
    });
}

#[test]
fn polynomials_that_split_modulo_every_prime_are_told_from_products() {
    let count = |terms: &[(i64, &[u32])]| factor(&poly(terms), &mut ample()).1.len();
    assert_eq!(count(&[(1, &[4]), (1, &[])]), 1);
    assert_eq!(count(&[(1, &[4]), (4, &[0, 4])]), 2);
    assert_eq!(count(&[(1, &[8]), (-40, &[6]), (352, &[4]), (-960, &[2]), (576, &[])]), 1);
    assert_eq!(count(&[(1, &[60]), (-1, &[])]), 12);
    assert_eq!(count(&[(1, &[12]), (-1, &[0, 12])]), 6);
    assert_eq!(count(&[(1, &[3]), (1, &[0, 3]), (1, &[0, 0, 3]), (-3, &[1, 1, 1])]), 2);
}

#[test]
fn a_huge_degree_stops_at_the_budget() {
    let huge = poly(&[(1, &[10_000]), (-1, &[0, 10_000])]);
    assert_eq!(expand(&factor(&huge, &mut Budget::new(1_000_000, Default::default()))), huge);
}

/// The remainder in the lexicographic order, up to a number.
fn slow_remainder(poly: &Poly, divisors: &[Poly]) -> Poly {
    let mut rest = poly.clone();
    let step = |rest: &Poly| {
        let pairs = rest.terms().iter().flat_map(|term| divisors.iter().map(move |divisor| (term, divisor)));
        let ((m, c), divisor) = pairs.into_iter().find(|(term, divisor)| divisor.terms()[0].0.divides(&term.0))?;
        let (lead, size) = &divisor.terms()[0];
        Some((&rest.map(|own| own * size) - &divisor.times_term(&m.over(lead), c)).primitive())
    };
    while let Some(next) = step(&rest) {
        rest = next;
    }
    rest
}

/// Buchberger's algorithm with every pair, unless the basis grows long.
fn slow_basis(generators: &[Poly]) -> Option<Vec<Poly>> {
    let (mut basis, mut next) = (generators.to_vec(), 1);
    while next < basis.len() {
        for other in 0..next {
            let ((m, c), (n, d)) = (&basis[next].terms()[0], &basis[other].terms()[0]);
            let pair = &basis[next].times_term(&m.lcm(n).over(m), d) - &basis[other].times_term(&m.lcm(n).over(n), c);
            basis.extend(Some(slow_remainder(&pair, &basis)).filter(|remainder| !remainder.is_zero()));
            if basis.len() > 14 {
                return None;
            }
        }
        next += 1;
    }
    Some(basis)
}

/// Completes a basis, and checks the cofactors of every reduction on the way.
fn fast_basis(generators: &[Poly], order: Order) -> (Basis, Vec<Poly>) {
    let (mut basis, mut known, mut inputs) = (Basis::new(order), Vec::<Poly>::new(), generators.iter());
    loop {
        let (start, replaced, reduction) = if let Some((old, tidied)) = basis.next_untidy(&mut ample()).unwrap() {
            (known[old].clone(), Some(old), tidied)
        } else if let Some(input) = inputs.next() {
            (input.clone(), None, basis.reduce(input, &mut ample()).unwrap())
        } else if let Some(pair) = basis.next_pair(&mut ample()).unwrap() {
            (Poly::default(), None, pair)
        } else {
            let polys = basis.labels().map(|label| known[label].clone()).collect();
            return (basis, polys);
        };
        let (unit, cofactors) = reduction.trace.cofactors(&mut ample()).unwrap();
        let sum = cofactors.iter().fold(&unit * &start, |sum, (&label, cofactor)| &sum + &(cofactor * &known[label]));
        assert!(unit.is_constant() && !unit.is_zero() && sum == reduction.remainder);
        let new = sum.primitive();
        let core = order.leading(&new).1;
        if !replaced.is_some_and(|old| basis.replace(old, &new, known.len(), core.clone())) {
            basis.insert(&new, known.len(), core, reduction.sugar);
        }
        known.push(new);
    }
}

#[test]
fn groebner_bases_agree_with_plain_buchberger_in_every_order() {
    let compared = std::cell::Cell::new(0);
    cases(300, |source| {
        let mut generators = [(); 3].map(|()| random(source, 4, 3, 3).map(|c| c.balanced(&7.into()))).to_vec();
        generators.retain(|generator| !generator.is_constant());
        let Some(slow) = slow_basis(&generators) else { return };
        let order = Order { first_main: Var(below(source, 3)), first_eliminated: Var(2 + below(source, 3)) };
        let (basis, fast) = fast_basis(&generators, order);
        assert!(slow.iter().all(|member| basis.reduce(member, &mut ample()).unwrap().remainder.is_zero()));
        assert!(fast.iter().all(|member| slow_remainder(member, &slow).is_zero()));
        let eliminates =
            |polys: &[Poly]| polys.iter().any(|p| p.vars().iter().all(|&var| var < order.first_eliminated));
        assert_eq!(eliminates(&fast), eliminates(&slow));
        compared.set(compared.get() + 1);
    });
    assert!(compared.get() > 200);
}
