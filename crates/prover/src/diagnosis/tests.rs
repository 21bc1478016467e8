use super::*;

fn formula(text: &str) -> Expr {
    text.parse().unwrap()
}

/// The causes found for some claims `quantity = printed`, where `t` is a matrix with these entries.
fn causes(claims: &[(&str, &str)]) -> Vec<Option<Diagnosis>> {
    let known = [
        ("t[1,1]", "x"),
        ("t[1,2]", "x*y + 1"),
        ("t[2,1]", "sin(y)"),
        ("t[2,2]", "0"),
        ("t[1,3]", "y^2 + 2"),
        ("t[3,1]", "exp(x)"),
    ];
    let value = |whole: &Expr| {
        let mut is_known = true;
        let value = replaced(whole, &mut |part| {
            let entry = known.iter().find(|(name, _)| formula(name) == *part).map(|(_, value)| formula(value));
            is_known &= entry.is_some() || !matches!(part, Expr::Index(..));
            entry
        });
        is_known.then_some(value)
    };
    let stated = |(quantity, printed): &(&str, &str)| {
        let asserts = Assertion::Equal { quantity: formula(quantity), printed: formula(printed), except: Vec::new() };
        let claim = Claim {
            id: String::new(),
            role: Role::Printed,
            variant: None,
            on: None,
            asserts,
            restrictions: vec![],
            given: vec![],
        };
        (claim, value(&formula(quantity)).unwrap())
    };
    let claims: Vec<_> = claims.iter().map(stated).collect();
    let cases: Vec<_> = (claims.iter().enumerate())
        .map(|(position, (claim, computed))| Case {
            position,
            claim,
            truth: Truth::Refuted,
            computed,
            zeros: Vec::new(),
        })
        .collect();
    let mut found = diagnose(&Statement::default(), &cases, &mut |_, formula| value(formula));
    (0..claims.len()).map(|position| found.remove(&position)).collect()
}

#[test]
fn each_slip_is_named_and_undone() {
    let part = |printed, meant| Cause::Part { printed: formula(printed), meant: formula(meant) };
    for (right, printed, cause, repaired) in [
        ("-x - y", "x + y", Cause::Sign, "-(x + y)"),
        ("x/(2*y + 2)", "2*x/(y + 1)", Cause::Factor(formula("1/4")), "x/(2*(y + 1))"),
        ("(A + cos(b)^2)/k^2", "A + cos(b)^2", Cause::Factor(formula("1/k^2")), "(A + cos(b)^2)/k^2"),
        ("x*sqrt(m)/(1 + y)", "x/(1 + y)", Cause::Factor(formula("sqrt(m)")), "x*sqrt(m)/(1 + y)"),
        ("1/(a + b - c*x)", "1/(a + b + c*x)", Cause::PartSign(formula("c*x")), "1/(a + b - c*x)"),
        ("(x + 3*x*y)/z", "(x + 2*x*y)/z", part("2*x*y", "3*x*y"), "(x + 3*x*y)/z"),
        ("y/(x + y^3)", "y/(x + y^2)", part("y^2", "y^3"), "y/(x + y^3)"),
        ("a + b*sin(x)", "a + b*cos(x)", part("cos(x)", "sin(x)"), "a + b*sin(x)"),
        ("sin(a)*cos(b) + a", "sin(a)*cos(a) + a", part("cos(a)", "cos(b)"), "sin(a)*cos(b) + a"),
        ("y^2 + sin(y)", "x^2 + sin(x)", Cause::Symbol { printed: formula("x"), meant: formula("y") }, "y^2 + sin(y)"),
        ("y^2 + sin(x)", "x^2 + sin(y)", Cause::Exchanged(formula("x"), formula("y")), "y^2 + sin(x)"),
        ("x + y", "x + y + z^2", Cause::Spurious(formula("z^2")), "x + y"),
        ("x + y + 2*x*z", "x + y", Cause::Dropped { term: formula("2*x*z"), from: None }, "x + y + 2*x*z"),
        ("t[1,2]*x + t[1,1]", "t[2,1]*x + x", part("t[2,1]", "t[1,2]"), "t[1,2]*x + x"),
        ("[x, y + 1, z]", "[x, z, y + 1]", Cause::Order, "[x, y + 1, z]"),
        ("[[1, x], [y, 2]]", "[[1, y], [x, 2]]", Cause::Transposed(0, 1), "[[1, x], [y, 2]]"),
        ("t[1,2]", "sin(y)", Cause::OtherComponent(formula("t[2,1]")), "sin(y)"),
        (
            "(a - b + c)/2",
            "a + b + c",
            Cause::Several(vec![Cause::PartSign(formula("b")), Cause::Factor(formula("1/2"))]),
            "(a - b + c)/2",
        ),
    ] {
        let found = causes(&[(right, printed)]).remove(0).map(|found| (found.cause, found.printed.to_string()));
        assert_eq!(found, Some((cause, repaired.into())), "{printed} for {right}");
    }
}

#[test]
fn a_convention_must_explain_the_whole_group() {
    let of = |claims: &[(&str, &str)]| causes(claims).remove(0).unwrap().cause;
    assert_eq!(of(&[("t[1,2]", "sin(y)"), ("t[1,3]", "exp(x)")]), Cause::Transposed(0, 1));
    assert_eq!(of(&[("t[1,1]", "-x"), ("t[2,1]", "-sin(y)")]), Cause::Opposite);
    assert_eq!(of(&[("t[1,1]", "-x"), ("t[2,1]", "2*sin(y)")]), Cause::Sign);
}

#[test]
fn unrelated_formulas_get_no_diagnosis() {
    for claim in
        [("x^3 + y*sin(z) + 5", "exp(y) + x*z + z^4"), ("x*y", "0"), ("[x, y]", "[x, y, z]"), ("sqrt(-1 - x)", "x")]
    {
        assert!(causes(&[claim])[0].is_none(), "{claim:?}");
    }
}
