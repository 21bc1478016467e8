//! From end to end, on seeded random formulas: a true identity is never refuted, a false one is never verified,
//! and the checker accepts all that the prover emits.

use anholon::{Options, Verdict};
use quickcheck::{Arbitrary, Gen};
use rayon::prelude::*;

/// For each class of functions. `ANHOLON_IDENTITIES` sets another number.
const IDENTITIES: u64 = 40;
/// A search that takes longer counts as undecided.
const PATIENCE: std::time::Duration = std::time::Duration::from_secs(3);

/// Both sides are equal wherever both are defined. A and B stand for any formulas, and P and Q for positive ones.
const RATIONAL: &[(&str, &str)] = &[
    ("A + B", "B + A"),
    ("A*(B + x)", "x*A + B*A"),
    ("(A - B)^2", "A^2 - 2*A*B + B^2"),
    ("A/P + B/Q", "(A*Q + B*P)/(P*Q)"),
    ("(A^3 - 1)/P", "(A - 1)*(A^2 + A + 1)*P^(-1)"),
    ("diff(A*B, x)", "diff(A, x)*B + A*diff(B, x)"),
    ("det([[A, B], [y, x]])", "x*A - y*B"),
];
const CLASSES: [(&str, &[(&str, &str)]); 6] = [
    ("rational", RATIONAL),
    (
        "trigonometric",
        &[
            ("sin(A + B)", "sin(A)*cos(B) + cos(A)*sin(B)"),
            ("cos(2*A)", "1 - 2*sin(A)^2"),
            ("tan(A/2)", "sin(A)/(1 + cos(A))"),
            ("cos(A + pi/2)", "-sin(A)"),
            ("sin(A - pi/3)", "sin(A)/2 - sqrt(3)*cos(A)/2"),
            ("sec(A)^2", "1 + tan(A)^2"),
        ],
    ),
    (
        "roots",
        &[
            ("sqrt(A^2)", "abs(A)"),
            ("sqrt(P*Q)", "sqrt(P)*sqrt(Q)"),
            ("1/(1 + sqrt(P))", "(sqrt(P) - 1)/(P - 1)"),
            ("abs(A*B)", "abs(A)*abs(B)"),
            ("P^(3/2)", "P*sqrt(P)"),
            ("sqrt(8*P)", "2*sqrt(2)*sqrt(P)"),
        ],
    ),
    (
        "exponential",
        &[
            ("exp(A + B)", "exp(A)*exp(B)"),
            ("log(P*Q)", "log(P) + log(Q)"),
            ("exp(2*log(P))", "P^2"),
            ("log(exp(A))", "A"),
            ("sinh(2*A)", "2*sinh(A)*cosh(A)"),
            ("P^(1/3)*P^(2/3)", "P"),
        ],
    ),
    (
        "inverse",
        &[
            ("sin(atan(A))", "A/sqrt(1 + A^2)"),
            ("sinh(asinh(A))", "A"),
            ("atan(-A)", "-atan(A)"),
            ("diff(atan(A), x)", "diff(A, x)/(1 + A^2)"),
            ("sign(A)*sqrt(P)", "sign(A*Q)*sqrt(P)"),
            ("cos(atan2(A, P))", "P/sqrt(A^2 + P^2)"),
        ],
    ),
    (
        "arbitrary",
        &[
            ("f(A, B)", "f(A, B)"),
            ("diff(f(A, y), x)", "subs(diff(f, x), x = A)*diff(A, x)"),
            ("diff(f*A, x, y)", "diff(A*f, y, x)"),
            ("subs(f, x = A, y = B)", "f(A, B)"),
        ],
    ),
];

/// Two formulas that are equal wherever both are defined.
fn identity(random: &mut Gen, rules: &[(&str, &str)], depth: u32) -> [String; 2] {
    if depth == 0 {
        let leaf = *random.choose(&["x", "y", "m", "2", "x + y", "x*y", "3*y - 1", "x/m", "m - x/2"]).unwrap();
        return [leaf.into(), leaf.into()];
    }
    let own = if u8::arbitrary(random) % 4 == 0 { RATIONAL } else { rules };
    let (left, right) = *random.choose(own).unwrap();
    let (a, b) = (identity(random, rules, depth - 1), identity(random, rules, depth / 3));
    let fill = |rule: &str, side: usize| {
        let rule = rule.replace('P', "(m + A^2)").replace('Q', "(1 + B^2)");
        rule.replace('A', &format!("({})", a[side])).replace('B', &format!("({})", b[side]))
    };
    [fill(left, 0), fill(right, 1)]
}

/// The verdicts on an identity, and on the same with a small error; and whether the prover withheld a proof because
/// the rules did not accept it. A certificate that the checker rejects is an error.
fn verdicts(seed: u64, rules: &[(&str, &str)]) -> ([Verdict; 2], bool) {
    let random = &mut Gen::from_size_and_seed(100, seed);
    let [left, right] = identity(random, rules, 2);
    let error = random.choose(&["1/10^9", "x/1000", "sin(y)^2/m", "(abs(x - 9) + x - 9)"]).unwrap();
    let file = format!(
        "[symbols]\ncoordinates = ['x', 'y']\npositive = ['m']\nfunctions = ['f(x, y)']\n\
        [[claim]]\nid = 'true'\nquantity = '{left}'\nprinted = '{right}'\n\
        [[claim]]\nid = 'false'\nquantity = '{left}'\nprinted = '{right} + {error}'\n"
    );
    let report =
        anholon::audit(&file, &Options::default().timeout(PATIENCE)).unwrap_or_else(|error| panic!("{error}\n{file}"));
    anholon::check_against(&report.certificate(), &file).unwrap_or_else(|error| panic!("{error}\n{file}"));
    let claims: Vec<_> = report.claims().collect();
    assert!(claims[0].verdict() != Verdict::Refuted && claims[1].verdict() != Verdict::Verified, "{file}");
    let mut withheld = false;
    for claim in claims.iter().filter(|claim| matches!(claim.verdict(), Verdict::Undecided | Verdict::Invalid)) {
        let message = claim.message().unwrap_or_default();
        withheld |= message.contains("not accepted");
        println!("{} {}: {left} = {right}: {message}", claim.verdict(), claim.id());
    }
    ([0, 1].map(|place| claims[place].verdict()), withheld)
}

#[test]
fn true_identities_are_never_refuted_and_false_ones_never_verified() {
    let count = std::env::var("ANHOLON_IDENTITIES").map_or(IDENTITIES, |count| count.parse().unwrap());
    for (class, rules) in CLASSES {
        let all: Vec<_> = (0..count).into_par_iter().map(|seed| verdicts(seed, rules)).collect();
        let [open_true, open_false] = [(0, Verdict::Verified), (1, Verdict::Refuted)]
            .map(|(k, right)| all.iter().filter(|v| v.0[k] != right).count());
        println!("{class}: of {count}, {open_true} true and {open_false} false identities have no verdict");
        let withheld = all.iter().filter(|v| v.1).count();
        println!("{class}: in {withheld}, a proof was withheld");
        assert!(open_true + open_false <= all.len() / 5, "{class}");
        // Only with nested roots is the search known to find a proof that the rules do not accept.
        let allowed = if class == "roots" { all.len() / 50 } else { 0 };
        assert!(withheld <= allowed, "{class}");
    }
}

/// A formula of any functions, which may be real nowhere.
fn formula(random: &mut Gen, depth: u32) -> String {
    const FORMS: [&str; 18] = [
        "(@ + #)",
        "(@ - #)",
        "@*#",
        "@*#",
        "@/(#)",
        "sqrt(@)",
        "sqrt(@*#)",
        "log(@)",
        "(@)^(2/3)",
        "(@)^(-1/4)",
        "(@)^y",
        "abs(@)",
        "sign(@)",
        "asin(@)",
        "atan2(@, #)",
        "atanh(@)",
        "acosh(@)",
        "diff(x*@, x)",
    ];
    if depth == 0 {
        return random.choose(&["x", "y", "m", "x*y", "(1 - x)", "(x^2 - y)", "sin(x)", "exp(y)"]).unwrap().to_string();
    }
    let (a, b) = (formula(random, depth - 1), formula(random, depth / 2));
    random.choose(&FORMS).unwrap().replace('@', &a).replace('#', &b)
}

/// Its value and its conditions are written out and read back, and must come out the same.
#[test]
fn a_formula_equals_itself() {
    let count = std::env::var("ANHOLON_IDENTITIES").map_or(IDENTITIES, |count| count.parse().unwrap());
    let fault = |seed| {
        let text = formula(&mut Gen::from_size_and_seed(100, seed), 3);
        let claim = format!("[[claim]]\nid = 'same'\nquantity = '{text}'\nprinted = '{text}'\n");
        let file = format!("[symbols]\nreal = ['x', 'y']\npositive = ['m']\n{claim}");
        let report = anholon::audit(&file, &Options::default().timeout(PATIENCE)).unwrap();
        let message = report.claims().next().unwrap().message().unwrap_or_default().to_string();
        let is_excused =
            ["nowhere", "no point", "fail wherever", "limit"].iter().any(|excuse| message.contains(excuse));
        let verdict = report.claims().next().unwrap().verdict();
        (verdict != Verdict::Verified).then(|| (is_excused, format!("{text}: {message}")))
    };
    let faults: Vec<_> = (0..count).into_par_iter().filter_map(fault).collect();
    faults.iter().for_each(|fault| println!("{}", fault.1));
    assert!(faults.iter().all(|fault| fault.0) && faults.len() as u64 <= count / 3);
}

/// The search meets a factor of the radicand only after it has taken the root, and the replay knows it before.
#[test]
fn a_proof_that_depends_on_the_order_of_factors_is_still_accepted() {
    let radicand = "m + ((sqrt(m + m^2) - 1)/(m + m^2 - 1))^2";
    let file = format!(
        "[symbols]\npositive = ['m']\n[[claim]]\nid = 'true'\n\
        quantity = '(m + (1/(1 + sqrt(m + m^2)))^2)^(3/2)'\nprinted = '({radicand})*sqrt({radicand})'\n"
    );
    let report = anholon::audit(&file, &Options::default()).unwrap();
    anholon::check_against(&report.certificate(), &file).unwrap();
    assert_eq!(report.claims().next().unwrap().verdict(), Verdict::Verified);
}
