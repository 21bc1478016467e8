//! The elementary functions, from end to end. `function_laws.rs` in the logic crate holds them against floating point.

use crate::support::decide;

const SYMBOLS: &str = "[symbols]\nreal = ['x', 'y', 'a', 'b', 'c', 'n', 'p']\npositive = ['u', 'm']\n";

#[test]
fn fractional_and_symbolic_powers_share_their_roots() {
    let table = "
        verified | u^(2/3) == u^(1/3)*u^(1/3)
        verified | u^(-1/3) == u^(2/3)/u
        verified | x^(1/6)*x^(1/2) == x^(2/3)
        verified | sqrt(sqrt(x)) == x^(1/4)
        verified | sqrt(x^(1/3)) == x^(1/6)
        verified | sqrt(x^(2/3)) + 1 == x^(1/3) + 1
        verified | (1 + sqrt(sqrt(x)))^3 == (1 + x^(1/4))^3
        verified | sqrt(exp(x)) == exp(x/2)
        verified | x^n*x == x^(n + 1)
        verified | x^(n/(n + 1))*x^(1/(n + 1)) == x
        verified | (x^n)^p == x^(n*p)
        verified | (a*x)^n == a^n*x^n
        verified | sqrt(x^n) == x^(n/2)
        verified | 2^x*3^x == 6^x
        verified | diff((a + b*x^(2/3))^(1/4), x) == b*x^(-1/3)/6/(a + b*x^(2/3))^(3/4)";
    decide(SYMBOLS, table);
}

#[test]
fn inverse_circular_functions_keep_their_branches() {
    let table = "
        verified | sin(atan(x)) == x/sqrt(1 + x^2)
        verified | cos(asin(x)) == sqrt(1 - x^2)
        verified | tan(acos(x)) == sqrt(1 - x^2)/x
        verified | cos(2*atan(x)) == (1 - x^2)/(1 + x^2)
        verified | cos(3*acos(x)) == 4*x^3 - 3*x
        verified | tan(asin(x)/2) == x/(1 + sqrt(1 - x^2))
        verified | cos(acos(x)/2) == sqrt((1 + x)/2)
        verified | sec(asec(x)) == x
        verified | csc(acsc(x)) == x
        verified | cot(acot(x)) == x
        refuted  | atan(tan(x)) == x
        refuted  | asin(sin(x)) == x
        refuted  | acos(cos(x)) == x
        verified | atan(tan(x)) == x | x > -pi/2; x < pi/2
        refuted  | atan(x) + atan(1/x) == pi/2
        verified | atan(x) + atan(1/x) == pi/2 | x > 0
        verified | atan(x) + atan(1/x) == sign(x)*pi/2
        verified | asin(x) == atan(x/sqrt(1 - x^2))
        verified | atan(x) == asin(x/sqrt(1 + x^2))
        verified | asin(x) == 2*atan(x/(1 + sqrt(1 - x^2)))
        refuted  | acos(x) == asin(sqrt(1 - x^2))
        verified | acos(x) == asin(sqrt(1 - x^2)) | x > 0
        refuted  | atan(x) + atan(y) == atan((x + y)/(1 - x*y))
        refuted  | atan2(y, x) == atan(y/x)
        verified | atan2(y, x) == atan(y/x) | x > 0
        verified | diff(atan2(y, x), x) == -y/(x^2 + y^2)
        verified | cos(atan2(y, x)) == x/sqrt(x^2 + y^2)
        refuted  | atan2(-y, x) == -atan2(y, x)
        verified | atan(-x) == -atan(x)
        verified | diff(asin(x), x) == 1/sqrt(1 - x^2)
        verified | diff(asec(x), x) == 1/(abs(x)*sqrt(x^2 - 1))
        refuted  | diff(asec(x), x) == 1/(x*sqrt(x^2 - 1))
        verified | x == 1 | atan(x) = pi/4
        refuted  | asin(x) == 0 | x = 1
        verified | asin(sin(x)) == x | x > -pi/2; x < pi/2
        verified | acos(cos(x)) == x | x > 0; x < pi
        verified | 2*atan(x) == atan(2*x/(1 - x^2)) | x > -1; x < 1
        verified | atan(x) + atan(y) == atan((x + y)/(1 - x*y)) | x > 0; y < 0
        verified | abs(atan(x)) == atan(abs(x))
        verified | abs(acos(x)) == acos(x)";
    decide(SYMBOLS, table);
}

#[test]
fn inverse_hyperbolic_functions_are_logarithms() {
    let table = "
        verified | diff(asinh(x), x) == 1/sqrt(1 + x^2)
        verified | diff(acosh(x), x) == 1/sqrt(x^2 - 1)
        verified | diff(asech(x), x) == -1/(x*sqrt(1 - x^2))
        verified | diff(acsch(x), x) == -1/(abs(x)*sqrt(1 + x^2))
        verified | diff(acoth(x), x) == 1/(1 - x^2)
        verified | asinh(-x) == -asinh(x)
        verified | asinh(x) == log(x + sqrt(1 + x^2))
        verified | asinh(x) == atanh(x/sqrt(1 + x^2))
        verified | acosh(x) == log(x + sqrt(x^2 - 1))
        verified | asech(x) == log((1 + sqrt(1 - x^2))/x)
        verified | sinh(asinh(x)) == x
        verified | asinh(sinh(x)) == x
        verified | atanh(tanh(x)) == x
        refuted  | acosh(cosh(x)) == x
        verified | tanh(atanh(x)) == x
        verified | cosh(acosh(x)) == x
        verified | atanh(sin(x)) == log(abs(sec(x) + tan(x)))
        verified | asinh(tan(x)) == atanh(sin(x)) | cos(x) > 0
        verified | acosh(1) == 0
        invalid  | acosh(-2) == 0
        invalid  | atanh(1) == 0";
    decide(SYMBOLS, table);
}

#[test]
fn the_sign_of_zero_is_zero() {
    let table = "
        verified | sign(x)*abs(x) == x
        refuted  | sign(x)^2 == 1
        verified | sign(x) == x/abs(x)
        verified | sign(x*y) == sign(x)*sign(y)
        verified | diff(sign(x), x) == 0
        verified | sign(x) == 0 | x = 0";
    decide(SYMBOLS, table);
}

#[test]
fn roots_and_angles_are_related_in_each_case() {
    let table = "
        verified | sqrt(a*x)*log(x) == sqrt(a*x)*log(x)
        verified | sqrt(a*x)*sqrt(x) == sqrt(a*x)*sqrt(x)
        verified | x*sqrt(3 + 2*sqrt(2)) + y*sqrt(5 + 2*sqrt(6)) == x + x*sqrt(2) + y*sqrt(2) + y*sqrt(3)
        verified | sqrt(1 + sin(x))*sqrt(1 - sin(x)) == abs(cos(x))
        refuted  | sqrt(1 + sin(x))*sqrt(1 - sin(x)) == cos(x)
        verified | sqrt(1 + sin(x)) == abs(sin(x/2) + cos(x/2))
        verified | sqrt(x + 2*sqrt(x - 1)) == 1 + sqrt(x - 1)
        verified | sqrt(x + sqrt(x^2 - 1)) == sqrt((x + 1)/2) + sqrt((x - 1)/2)
        verified | sqrt(a*b) == sqrt(a)*sqrt(b)
        verified | sqrt(a*b)*sqrt(b*c) == abs(b)*sqrt(a*c)
        refuted  | sqrt(a*b)*sqrt(b*c) == b*sqrt(a*c)
        verified | sin(x + 1/(1 + y^2)) == sin(x)*cos(1/(1 + y^2)) + cos(x)*sin(1/(1 + y^2))
        verified | sin(2*(x + pi/24)) == 2*sin(x + pi/24)*cos(x + pi/24)
        verified | diff(2*(a*x + b*x^2)^(3/2)/(3*b*x^(3/2)), x) == sqrt(a*x + b*x^2)/sqrt(x)
        verified | log((x - 1)*(y - 1)) == log(x - 1) + log(y - 1)
        verified | acosh(m/y) == log((m + sqrt(m^2 - y^2))/y)
        verified | sqrt(-x^2) == 0
        refuted  | diff(sqrt(a*x^2), x) == sqrt(a)
        verified | sqrt(1 + x^2 + (1/(1 + sqrt(m + y^2)))^2) == sqrt(1 + x^2 + ((sqrt(m + y^2) - 1)/(m + y^2 - 1))^2)
        verified | cos(1/(m + x^2) + pi/2) == -sin(1/(m + x^2))
        verified | exp(sin(x + y)) == exp(sin(x)*cos(y))*exp(cos(x)*sin(y))
        verified | sin(x) == 1/3 | x = asin(1/3)
        refuted  | cos(x) == 1 | sin(x) = 1/3";
    decide(SYMBOLS, table);
}

#[test]
fn constants_have_their_exact_values() {
    let table = "
        verified | 8^(2/3) == 4
        verified | 2^(1/3)*4^(1/3) == 2
        verified | atan(1) == pi/4
        verified | asin(1) == pi/2
        verified | acos(-1) == pi
        verified | acos(-1/2) == 2*pi/3
        verified | atan(2 - sqrt(3)) == pi/12
        verified | asin((sqrt(6) - sqrt(2))/4) == pi/12
        verified | atan2(0, -1) == pi
        verified | atan2(-1, -1) == -3*pi/4
        verified | acot(-1) == -pi/4
        verified | atan(1/2) + atan(1/3) == pi/4
        verified | 16*atan(1/5) - 4*atan(1/239) == pi
        verified | atan(1) + atan(2) + atan(3) == pi
        refuted  | atan(2) + atan(3) == -pi/4
        invalid  | asin(2) == 0
        verified | sign(0) == 0
        verified | sqrt(3 + 2*sqrt(2)) == 1 + sqrt(2)
        refuted  | sqrt(3 - 2*sqrt(2)) == 1 - sqrt(2)
        verified | sqrt(5 + 2*sqrt(6)) == sqrt(2) + sqrt(3)
        verified | sqrt(2 + sqrt(3)) + sqrt(2 - sqrt(3)) == sqrt(6)
        verified | cos(pi/5) == (1 + sqrt(5))/4
        verified | cos(pi/8) == sqrt(2 + sqrt(2))/2
        verified | tan(pi/8) == sqrt(2) - 1
        verified | cos(pi/10) == sqrt(10 + 2*sqrt(5))/4
        verified | sin(pi/10) == (sqrt(5) - 1)/4
        verified | acos((1 + sqrt(5))/4) == pi/5
        verified | atan(sqrt(2) - 1) == pi/8
        verified | sin(7*pi/120)^2 + cos(7*pi/120)^2 == 1";
    decide(SYMBOLS, table);
}

/// The value of a claim that a formula equals itself, and its conditions.
fn shown(formula: &str) -> (String, String) {
    let file = format!("{SYMBOLS}[[claim]]\nid = 'c'\nquantity = '{formula}'\nprinted = '{formula}'\n");
    let report = anholon::audit(&file, &Default::default()).unwrap();
    let json: serde_json::Value = serde_json::from_str(&report.certificate()).unwrap();
    let entry = &json["proof"]["verdicts"][0];
    let conditions = entry["conditions"].as_array().into_iter().flatten().map(|own| own.as_str().unwrap());
    let value = entry["evidence"]["components"]["computed"][0].as_str().unwrap_or_else(|| panic!("{formula}: {entry}"));
    (value.into(), conditions.collect::<Vec<_>>().join(", "))
}

#[test]
fn values_and_domains_are_written_as_a_person_would() {
    for (formula, value, conditions) in [
        ("8^(2/3)", "4", ""),
        ("u^(2/3)", "u^(2/3)", ""),
        ("x^(2/3)/x", "1/x^(1/3)", "x > 0"),
        ("x^(1/6)*sqrt(x) + 1", "x^(2/3) + 1", "x > 0"),
        ("exp(n*log(u))", "u^n", ""),
        ("asin(x)", "asin(x)", "1 - x^2 >= 0"),
        ("diff(asin(x), x)", "1/sqrt(1 - x^2)", "1 - x^2 > 0"),
        ("diff(asinh(x), x)", "1/sqrt(x^2 + 1)", ""),
        ("diff(atan(2*x + 1), x)", "1/(2*x^2 + 2*x + 1)", ""),
        ("sign(1 + (x - y)^2)", "1", ""),
        ("atan(sqrt(3))", "pi/3", ""),
        ("tanh(atanh(x))", "x", "1 - x > 0, x + 1 > 0"),
    ] {
        assert_eq!(shown(formula), (value.into(), conditions.into()), "{formula}");
    }
}

#[test]
fn given_functions_may_follow_one_from_another() {
    decide(
        "[symbols]\ncoordinates = ['r']\npositive = ['M']\nfunctions = ['f(r)', 'h(r)']\n",
        "verified | diff(f + h, r) == 0 | | h = log(1 - 2*M/r)/2; f = -h
        refuted  | diff(f - h, r) == 0 | | f = -h; h = M/r
        refuted  | diff(f*h^4, r) == 0 | | diff(f, r) + 3*f*diff(h, r)/h = 0",
    );
}
