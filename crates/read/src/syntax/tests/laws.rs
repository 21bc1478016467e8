use anholon_statement::expr::{Expr, Relation};
use quickcheck::{Arbitrary, Gen, QuickCheck};

use super::names;
use crate::syntax::{Scope, latex, normal_form, tree};

#[derive(Clone, Debug)]
struct Formula(Expr);

fn pick<T: Clone>(random: &mut Gen, choices: &[T]) -> T {
    random.choose(choices).unwrap().clone()
}

fn leaf(random: &mut Gen) -> Expr {
    let leaves = [
        "x",
        "theta",
        "tau",
        "x_dot",
        "q_1_ddot",
        "J_s",
        "mu_tilde_x",
        "mass",
        "k2",
        "u",
        "uu",
        "g",
        "f",
        "rho",
        "J",
        "pi",
        "0",
        "1",
        "2",
        "37",
        "1/2",
        "partial(v_r)",
        "diff(f, x, x, y)",
        "diff(rho, x)",
        "connection[1,theta,3]",
        "coframe[:,4..5]",
        "Omega[2]",
        "wagner_curvature(1)[1,2]",
        "sum(i in 1..3, a, Omega[i,a + 1]*a)",
        "X_1",
        "time_derivative(x*rho, 0)",
        "pi()",
    ];
    pick(random, &leaves).parse().unwrap()
}

fn formula(random: &mut Gen, depth: usize) -> Expr {
    let Some(depth) = depth.checked_sub(1) else { return leaf(random) };
    let (count, choice) = (pick(random, &[2, 3]), u8::arbitrary(random) % 15);
    let function = pick(random, &["sin", "cos", "tanh", "exp", "log", "sqrt", "abs", "along", "rho", "atan", "acosh"]);
    let mut part = || formula(random, depth);
    match choice {
        0 => Expr::Negate(part().into()),
        1 | 2 => Expr::Sum((0..count).map(|_| part()).collect()),
        3..=5 => Expr::Product((0..count).map(|_| part()).collect()),
        6 => Expr::Quotient(part().into(), part().into()),
        7 => Expr::Power(part().into(), part().into()),
        8 | 9 => Expr::call(function, [part()]),
        10 => Expr::call("diff", [part(), Expr::name("x_dot")]),
        11 => Expr::call("subs", [part(), Expr::relation(Relation::Equal, Expr::name("x"), part())]),
        12 => Expr::Array((1..count).map(|_| part()).collect()),
        _ => leaf(random),
    }
}

impl Arbitrary for Formula {
    fn arbitrary(random: &mut Gen) -> Self {
        let depth = pick(random, &[1, 2, 3, 4]);
        Self(formula(random, depth))
    }

    fn shrink(&self) -> Box<dyn Iterator<Item = Self>> {
        Box::new(self.0.parts().cloned().map(Self).collect::<Vec<_>>().into_iter())
    }
}

fn holds<T: Arbitrary + std::fmt::Debug>(law: fn(T) -> bool) {
    QuickCheck::new().rng(Gen::from_size_and_seed(30, 2003)).tests(1_500).quickcheck(law);
}

fn reads_back(formula: &Expr, text: &str) -> bool {
    // An array as a base, between bars or beside another has a reading of its own.
    let names = names();
    let is_array = |part: &Expr| names.rank(part, &|_| false) > 0;
    let is_of_arrays = |part: &Expr| match part {
        Expr::Power(base, _) => is_array(base),
        Expr::Call(name, arguments) => name == "abs" && is_array(&arguments[0]),
        Expr::Product(factors) => factors.iter().filter(|factor| is_array(factor)).count() > 1,
        _ => false,
    };
    if tree::contains(&normal_form(formula, 0..0).unwrap(), &is_of_arrays) {
        return true;
    }
    let found = Scope::new(&names).read(text);
    assert_eq!(found, normal_form(formula, 0..0), "{text}");
    true
}

#[test]
fn plain_syntax_reads_back() {
    holds(|Formula(formula)| reads_back(&formula, &formula.to_string()));
}

#[test]
fn latex_reads_back() {
    holds(|Formula(formula)| {
        let formula = normal_form(&formula, 0..0).unwrap();
        reads_back(&formula, &latex(&formula))
    });
}

#[test]
fn any_text_is_read_or_refused_at_its_own_characters() {
    const FRAGMENTS: &str = r"x θ ẋ ² ₁ f \rho d t (t) 1 2 . .. , : ; ' + - * / ^ _ = < & \\ | ( ) [ ] { } { } \left \right \, $ #a ½ √ ∂
        \frac \sqrt \sin {\cos} \dot \tilde \partial \sum \over \otimes \Gamma_{12}^3 e^ E sum( diff( D[ Derivative[1] J Omega
        Subscript[ \begin{matrix} \end{matrix} \mathrm{d} \rm \[ \[Theta] in \ det Matrix( pi
        \left. \right| \| \langle \rangle \times \wedge ^T _i \bf \boxed \text{ \quad % Subs( D( @ ` \begin{cases} \end{cases} \log_";
    holds(|choices: Vec<u8>| {
        let fragments: Vec<&str> = FRAGMENTS.split_whitespace().chain([" ", "\u{307}"]).collect();
        let names = names();
        choices.windows(6).chain([choices.as_slice()]).all(|choices| {
            let text: String = choices.iter().map(|choice| fragments[usize::from(*choice) % fragments.len()]).collect();
            let scope = Scope::new(&names);
            [scope.read(&text).err(), scope.head(&text).err()]
                .into_iter()
                .flatten()
                .all(|error| text.get(error.span).is_some())
        })
    });
}
