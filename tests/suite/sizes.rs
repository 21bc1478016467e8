//! Claims for every size.

use anholon::{Format, Options, Verdict};

use crate::plain::statements::Dice;
use crate::support::{Desk, decide, read, refuses};

const MANIFOLD: &str = r#"
[symbols]
sizes       = ["n"]
coordinates = ["q[n]"]
functions   = ["g[n,n](q)", "X[n](q)", "Y[n](q)", "Z[n](q)", "f(q)", "w[n](q)", "F[n,n](q)", "C[n,n,n](q)", "L(q, q_dot)"]
symmetries  = ["g[i,j] = g[j,i]", "F[i,j] = -F[j,i]"]
[system]
metric = "g"
[define]
h = "inverse(g)"
"R[i,j,k,l]" = "sum(m, riemann[i,j,k,m]*g[m,l])"
DR = "covariant_derivative(riemann)"
DDw = "covariant_derivative(covariant_derivative(tensor(w, lower)))"
"D(U, V)" = "table(k, lie(U, V[k]) + sum(i, j, U[i]*V[j]*C[i,j,k]))"
"K(U, V, W)" = "D(U, D(V, W)) - D(V, D(U, W)) - D(bracket(U, V), W)"
speed = "sqrt(sum(i, j, g[i,j]*q_dot[i]*q_dot[j]))"
"#;

#[test]
fn a_shape_that_changes_with_the_sizes_is_not_taken_for_one() {
    let header = "[symbols]\nsizes = ['n', 'k <= n']\ncoordinates = ['q[n]']\nfunctions = ['X[n](q)']\n";
    for (quantity, printed) in
        [("sum(i in 1..n, j in 1..n, size(join(if(i = j, X, 0))))", "n^3"), ("size(join(sum(i in k + 1..n, X)))", "n")]
    {
        let file = format!("{header}[[claim]]\nid = 'c'\nquantity = '{quantity}'\nprinted = '{printed}'");
        let report = anholon::audit(&file, &Options::default()).unwrap();
        assert_eq!(report.claims().next().unwrap().verdict(), Verdict::Refuted, "{quantity}");
    }
}

#[test]
fn the_identities_of_the_textbooks_hold_for_every_size() {
    decide(
        MANIFOLD,
        "
        verified | covariant_derivative(metric) == 0
        verified | R == table(i, j, k, l, -R[i,j,l,k])
        verified | R == table(i, j, k, l, R[k,l,i,j])
        verified | table(i, j, k, l, R[i,j,k,l] + R[j,k,i,l] + R[k,i,j,l]) == 0
        verified | table(a, i, j, k, l, DR[a,i,j,k,l] + DR[i,j,a,k,l] + DR[j,a,i,k,l]) == 0
        verified | table(j, sum(a, i, h[a,i]*covariant_derivative(einstein)[a,i,j])) == 0
        verified | table(i, j, k, DDw[i,j,k] - DDw[j,i,k]) == table(i, j, k, -sum(l, riemann[i,j,k,l]*w[l]))
        verified | table(j, k, sum(i, weyl[i,j,k,i])) == 0
        verified | bracket(X, bracket(Y, Z)) + bracket(Y, bracket(Z, X)) + bracket(Z, bracket(X, Y)) == 0
        verified | exterior(exterior(w)) == 0
        verified | exterior(exterior(F)) == 0
        verified | exterior(wedge(w, F)) == wedge(exterior(w), F) - wedge(w, exterior(F))
        verified | lie(X, tensor(F, lower)) == interior(X, exterior(F)) + exterior(interior(X, F))
        verified | K(X, Y, f*Z) == f*K(X, Y, Z)
        verified | table(i, sum(j, christoffel[i,j,j])) == grad(log(sqrt(det(g))))
        verified | acceleration == table(k, -sum(i, j, christoffel[i,j,k]*q_dot[i]*q_dot[j]))
        verified | sum(i, q_dot[i]*diff(speed, q_dot[i])) == speed
        verified | trace(covariant_derivative(tensor(X, upper))) == 0 | | lie(X, metric) = 0
        verified | (n - 2)*grad(f) == 0 | | ricci = f*g
        refuted  | weyl == 0
        refuted  | exterior(w) == 0
        refuted  | D(X, Y) - D(Y, X) == bracket(X, Y)
        ",
    );
}

#[test]
fn any_lagrangian_conserves_its_energy() {
    let header =
        "symbols = {sizes = ['n'], coordinates = ['q[n]'], functions = ['L(q, q_dot)']}\nsystem.lagrangian = 'L'";
    decide(header, "verified | conserved(energy)\nrefuted | conserved(L)");
    let claim = "[[claim]]\nid = 'a'\nquantity = 'time_derivative(energy, 0)'\nprinted = '0'\non = 'motion'";
    assert!(anholon::audit(&format!("{header}\n{claim}"), &Options::default()).unwrap().is_as_expected());
}

const PHASE_SPACE: &str = "symbols.sizes = ['n']
symbols.coordinates = ['q[n]', 'p[n]']
symbols.functions = ['f(q, p)', 'g(q, p)', 'h(q, p)']";

#[test]
fn the_canonical_bracket_has_its_laws_for_every_size() {
    decide(
        &format!("{PHASE_SPACE}\nsystem = {{poisson = 'canonical', hamiltonian = 'h'}}"),
        "
        verified | jacobiator(f, g, h) == 0
        verified | poisson
        verified | poisson_bracket(f, g*h) == poisson_bracket(f, g)*h + g*poisson_bracket(f, h)
        refuted  | poisson_bracket(f, g*h) == poisson_bracket(f, g)*h - g*poisson_bracket(f, h)
        verified | table(i, j, poisson_bracket(q[i], p[j])) == identity(n)
        refuted  | table(i, j, poisson_bracket(p[i], q[j])) == identity(n)
        verified | flow == join(grad(h, p), -grad(h, q))
        verified | conserved(h)
        refuted  | conserved(f)
        verified | conserved(poisson_bracket(f, g)) | | poisson_bracket(f, h) = 0; poisson_bracket(g, h) = 0
        verified | in_involution(p)
        refuted  | in_involution(join(q, p))
        refuted  | casimir(f)
        verified | invariant_measure(1)
        verified | invariant_measure(exp(-h))
        refuted  | invariant_measure(exp(f))
        refuted  | invariant_measure(n - 1)
        ",
    );
    decide(
        &format!("{PHASE_SPACE}\nsystem = {{poisson = 'canonical', hamiltonian = 'dot(p, p)/2 - 1/norm(q)'}}"),
        "
        verified | conserved(dot(p, p)*q - dot(p, q)*p - q/norm(q))
        refuted  | conserved(dot(p, p)*q - dot(p, q)*p + q/norm(q))
        verified | conserved(table(i, j, q[i]*p[j] - q[j]*p[i]))
        ",
    );
    decide(
        "symbols = {sizes = ['n', 'm'], coordinates = ['q[n]', 'x[m]', 'z', 'p[n]', 'y[m]', 'w']}
        system.poisson = 'canonical'",
        "
        verified | poisson_bracket(dot(q, q) + dot(x, x) + z, dot(p, p) + w) == 4*dot(q, p) + 1
        refuted  | poisson_bracket(dot(x, x), dot(y, y)) == 0
        ",
    );
    refuses(
        "symbols = {sizes = ['n'], coordinates = ['x[n]']}\nsystem.poisson = 'canonical'",
        "It holds for n = 2; n = 4 | poisson",
    );
}

#[test]
fn any_skew_bracket_is_poisson_only_if_its_matrix_is() {
    decide(
        "symbols.sizes = ['n']
        symbols.coordinates = ['x[n]']
        symbols.functions = ['f(x)', 'g(x)', 'h(x)', 'P[n,n](x)']
        symbols.symmetries = ['P[i,j] = -P[j,i]']
        system = {poisson = 'P', hamiltonian = 'h'}
        define.J = 'table(i, j, k, sum(l, P[i,l]*diff(P[j,k], x[l])))'
        define.cyclic = 'table(i, j, k, J[i,j,k] + J[j,k,i] + J[k,i,j])'",
        "
        verified | conserved(h)
        refuted  | poisson
        refuted  | jacobiator(f, g, h) == 0
        verified | jacobiator(f, g, h) == 0 | | cyclic = 0
        verified | poisson | | cyclic = 0
        verified | casimir(f) | | P*grad(f) = 0
        ",
    );
}

#[test]
fn a_flow_may_be_a_table_of_arrays_in_any_order() {
    let header = |flow: &str| format!("{PHASE_SPACE}\nsystem.flow = {{{flow}}}");
    decide(&header("p = '-grad(h, q)', q = 'grad(h, p)'"), "verified | conserved(h)\nverified | invariant_measure(1)");
    decide(&header("q = 'grad(h, p)', p = 'grad(h, q)'"), "refuted | conserved(h)\nrefuted | invariant_measure(1)");
    refuses(&format!("{}\ndefine.u = 'q'", header("q = 'p', u = 'p'")), "distinct coordinates | conserved(1)");
}

#[test]
fn a_size_that_is_not_used_does_not_delay_a_refutation() {
    decide(&MANIFOLD.replace(r#"["n"]"#, r#"["n", "k <= n"]"#), "refuted | einstein == 0\nrefuted | weyl == 0");
}

#[test]
fn places_and_slices_mean_the_same_at_fixed_and_symbolic_sizes() {
    let header = |symbols: &str, sizes: &str| {
        format!(
            "symbols = {{{symbols}}}
            define = {{{sizes} U = 'join(q, q_dot)', B = 'bracket(X, Y)', C = 'bracket(Y, X)'}}"
        )
    };
    let symbolic = header("sizes = ['k < n'], coordinates = ['q[n]'], functions = ['X[n](q)', 'Y[n](q)']", "");
    let fixed = header("coordinates = ['q[4]'], functions = ['X[4](q)', 'Y[4](q)']", "k = '2', n = '4',");
    for header in [symbolic, fixed] {
        decide(
            &header,
            "
            verified | table(i in q, U[n + i]) == q_dot
            verified | B[1..k] == join(B)[1..k]
            verified | B[k + 1..n] == -C[k + 1..n]
            refuted  | B[1..k] == C[1..k]
            refuted  | B[1..k] == B[k + 1..n]
            verified | join(B[1..k], B[k + 1..n]) == B
            ",
        );
    }
}

const MATRICES: &str = "symbols = {sizes = ['k <= n'], real = ['A[n,n]', 'B[n,n]', 'u[n]', 'c']}";

#[test]
fn ranges_split_and_inverses_cancel() {
    decide(
        MATRICES,
        "
        verified | sum(i in 1..k, u[i]) + sum(i in k + 1..n, u[i]) == sum(i, u[i])
        refuted  | sum(i in 1..k, u[i]) == sum(i, u[i])
        verified | sum(i in 1..n, if(i > k, 1, 0)) == n - k
        verified | A*inverse(A)*u == u
        verified | inverse(transpose(A)) == transpose(inverse(A))
        verified | inverse(inverse(A)) == A
        refuted  | inverse(transpose(A)) == inverse(A)
        verified | trace(A*B) == trace(B*A)
        refuted  | A*B == B*A
        verified | c*u == u | c = 1
        refuted  | u == 0 | (n - 1)*u = 0
        ",
    );
}

#[test]
fn what_has_no_proof_for_every_size_says_where_it_holds() {
    refuses(
        "symbols = {sizes = ['n'], real = ['A[n,n]', 'x']}",
        "
        It holds for n = 1; n = 2; n = 3 | det(A*A) == det(A)^2
        has no meaning for symbolic sizes | rank(identity(n)) == n
        there is no point | 1 == 0 | x^2 + 1 = 0
        no combination of the hypotheses | exp(x)*A == A | x = 0
        this takes 2 indices | A[1] == 0
        ",
    );
}

#[test]
fn reports_give_the_sizes_and_a_flag_fixes_them() {
    let desk = Desk::with(&[("a.toml", &read("examples/every-dimension.toml"))]);
    let report = desk.run(&["audit", "a.toml", "--format", "json", "--certificates", "out"]).exits(0).json();
    let claims = &report["audits"][0]["claims"];
    assert_eq!((&claims[1]["sizes"], &claims[1]["conditions"][0]), (&"for every n".into(), &"det(g(q)) != 0".into()));
    assert_eq!((&claims[4]["verdict"], &claims[4]["sizes"]), (&"refuted".into(), &"n = 3".into()));
    desk.run(&["check", "out", "--against", "a.toml", "--show"]).exits(0).says("at the sizes: n = 3");
    desk.run(&["audit", "a.toml", "--size", "n=2", "--certificates", "two"]).exits(1).says("5 verified");
    desk.run(&["check", "two", "--against", "a.toml"]).exits(1).says("its statement is not that of");
    desk.run(&["check", "two", "--against", "a.toml", "--size", "n=2"]).exits(0);
    desk.run(&["compute", "a.toml", "riemann"]).exits(2).says("--size n=3");
    desk.run(&["compute", "a.toml", "n^2", "--size", "n=3"]).exits(0).says("9");
    desk.run(&["audit", "a.toml", "--size", "n=0"]).exits(2).says("a number from 1");
}

const LETTERS: [&str; 3] = ["i", "a", "b"];

/// A factor, and another that is often the same by a rule and sometimes only looks it.
fn random_factors(dice: &mut Dice) -> [String; 2] {
    let [x, y, z] = [(); 3].map(|()| dice.pick(&LETTERS));
    let (sign, other) = (dice.pick(&["", "-"]), dice.pick(&[x, x, x, y]));
    match dice.below(9) {
        0 => [format!("S[{x},{y}]"), format!("S[{y},{other}]")],
        1 => [format!("W[{x},{y}]"), format!("({sign}W[{y},{x}])")],
        2 => [format!("T[{x},{y},{z}]"), format!("T[{y},{z},{other}]")],
        3 => [format!("X[{x}]"), format!("sum(c, kronecker({other}, c)*X[c])")],
        4 => [format!("diff(f, q[{x}], q[{y}])"), format!("diff(f, q[{y}], q[{other}])")],
        5 => [
            format!("diff(X[{x}]*q[{y}], q[{z}])"),
            format!("(diff(X[{other}], q[{z}])*q[{y}] + X[{x}]*kronecker({y}, {z}))"),
        ],
        6 => [format!("kronecker({x}, {y})"), format!("sum(c, S[{other},c]*inverse(S)[{y},c])")],
        7 => [format!("kronecker({x}, {y})*X[{x}]"), format!("kronecker({y}, {z})*X[{y}]")],
        _ => ["n".into(), format!("sum(c in 1..n, kronecker(c, {}))", dice.pick(&["c", "c", x]))],
    }
}

#[test]
fn random_identities_have_the_verdicts_of_their_expansions() {
    let mut file = r#"
        [symbols]
        sizes       = ["n"]
        coordinates = ["q[n]"]
        real        = ["S[n,n]", "W[n,n]", "T[n,n,n]"]
        functions   = ["X[n](q)", "f(q)"]
        symmetries  = ["S[i,j] = S[j,i]", "W[i,j] = -W[j,i]", "T[i,j,k] = T[j,k,i]"]
    "#
    .to_string();
    let (mut dice, mut claims) = (Dice::new(16), Vec::new());
    for number in 0..80 {
        let factors: Vec<_> = (0..2 + dice.below(2)).map(|_| random_factors(&mut dice)).collect();
        let [left, right] = [0, 1].map(|side| factors.iter().map(|own| &own[side][..]).collect::<Vec<_>>().join("*"));
        let right = if dice.below(2) == 0 { right } else { exchanged(&right) };
        let [left, right] = [left, right].map(|own| format!("table(i in 1..n, sum(a in 1..n, b in 1..n, {own}))"));
        file += &format!("[[claim]]\nid = 'c{number}'\nquantity = '{left}'\nprinted = '{right}'\n");
        claims.push(format!("{left} = {right}"));
    }
    let untimed = Options::default().timeout(std::time::Duration::MAX);
    let verdicts = |size| -> Vec<Verdict> {
        anholon::audit(&file, &untimed.clone().size("n", size)).unwrap().claims().map(|own| own.verdict()).collect()
    };
    let (expanded, report) = ([1, 2, 3, 4].map(verdicts), anholon::audit(&file, &untimed).unwrap());
    let json: serde_json::Value = serde_json::from_str(&report.render(Format::Json)).unwrap();
    let mut verified = 0;
    for (number, claim) in claims.iter().enumerate() {
        let own = &json["audits"][0]["claims"][number];
        let wanted = match expanded.iter().position(|at| at[number] != Verdict::Verified) {
            Some(first) => ["refuted".into(), format!("n = {}", first + 1)],
            None => ["verified", "for every n"].map(String::from),
        };
        verified += usize::from(wanted[0] == "verified");
        assert!(own["verdict"] == wanted[0] && own["sizes"] == wanted[1], "{claim} should be {wanted:?}: {own}");
    }
    assert!((20..60).contains(&verified), "{verified} are true");
    anholon::check(&report.certificate()).unwrap();
}

#[test]
fn arrays_over_the_same_variables_in_another_order_are_not_matched_by_place() {
    crate::support::decide(
        "[symbols]\nsizes = ['n']\ncoordinates = ['x[n]', 'p[n]']\n[system]\nflow = { x = 'x', p = 'p' }\n",
        "verified | divergence(flow, join(x, p)) == 2*n
        invalid  | divergence(flow, join(p, x)) == 0",
    );
}

/// With the two summed indices in each other's places.
fn exchanged(formula: &str) -> String {
    formula.replace('a', "#").replace('b', "a").replace('#', "b")
}
