//! What statements mean, as docs/meaning.md says: the places where a careless reading gives a wrong verdict.

use crate::support::{Desk, decide};

const PLANE: &str = "[symbols]\ncoordinates = ['x', 'y']\nreal = ['a']\nfunctions = ['f(x)', 'g(x)', 'h(x)']\n";

fn conditions(header: &str, claim: &str) -> Vec<String> {
    let report = anholon::audit(&format!("{header}\n[[claim]]\nid = 'c'\n{claim}"), &Default::default()).unwrap();
    assert!(report.is_as_expected(), "{}", report.render(anholon::Format::Text));
    report.claims().next().unwrap().conditions()
}

#[test]
fn a_search_is_for_generic_parameters_and_says_so() {
    let header = format!("{PLANE}[system]\nflow = ['a*x', 'y']\n");
    decide(
        &header,
        "verified | size(first_integrals(1)) == 0
        verified | size(first_integrals(1)) == 0 | a > 0
        invalid  | size(first_integrals(1)) == 0 | a^2 <= 0
        invalid  | subs(size(first_integrals(1)), a = 0) == 0
        invalid  | same_set([size(first_integrals(1))], [0]) | a = 0",
    );
    let audit = |rest: &str| {
        let file = format!("{header}[[claim]]\nid = 'c'\nquantity = 'size(first_integrals(1))'\n{rest}");
        anholon::audit(&file, &Default::default()).unwrap().render(anholon::Format::Text)
    };
    assert!(audit("printed = 0\ngiven = ['a = 0']").contains("special values"));
    assert!(audit("printed = 1").contains("generic"));
    // For x > 1 this root is a constant times x - 1, so the samples may not take it for independent of x.
    decide(&header, "undecided | in_span(sqrt(a*(x - 1)^2), [x]) | x > 9");
}

#[test]
fn a_variant_may_break_the_symmetries_of_a_theory() {
    let file = "[symbols]\ncoordinates = ['x', 'y']\n[system]\nmetric = [[1, 0], [0, 1]]\n[variant.p]\n\
        'christoffel[i in 1..2, j in 1..2, k in 1..2]' = 'kronecker(i, 1)*kronecker(j, 1)*kronecker(k, 1)*y'\n\
        [[claim]]\nid = 'c'\nvariant = 'p'\nquantity = 'einstein'\nprinted = 'ricci - scalar_curvature*metric/2'";
    assert!(anholon::audit(file, &Default::default()).unwrap().is_as_expected());
}

#[test]
fn a_step_is_not_taken_for_a_constant() {
    let line = |system: &str| format!("[symbols]\ncoordinates = ['x']\n[system]\n{system}\n");
    for lagrangian in ["x_dot^2/2 + abs(x_dot - 1)", "x_dot^2/2 + sign(x_dot - 1)"] {
        let system = line(&format!("lagrangian = '{lagrangian}'\nconjugate_momenta = ['p']"));
        decide(&system, "invalid | in_momenta(x_dot) == x_dot + 2 | x_dot > 1");
    }
    let free = "lagrangian = 'x_dot^2/2 + x'";
    decide(&line(free), "invalid | equations_of_motion([x_ddot - sign(x_ddot)])");
    decide(
        &line(&format!("{free}\nquasi_velocities = {{ w = 'x_dot + sign(x_dot - 1)' }}")),
        "invalid | in_quasi_velocities(x_dot) == x_dot + 2 | x_dot > 1",
    );
    // The half plane of positive angles includes the negative axis, where this function is |y|.
    let upper = "[symbols]\nreal = ['x', 'y']\nassume = ['atan2(y, x) > 0']\n";
    assert!(!conditions(upper, "quantity = 'diff(y*sign(atan2(y, x)), y)'\nprinted = 1").is_empty());
}

#[test]
fn a_reduction_refuses_what_it_does_not_cover() {
    let forced = "[symbols]\ncoordinates = ['x']\n[system]\nlagrangian = 'x_dot^2/2'\nforces = { x = '1' }\n";
    decide(forced, "invalid | momentum_equation([[1]], [x_dot]) == x_dot");
    let particle = "[symbols]\ncoordinates = ['x', 'y', 'z']\n[system]\nlagrangian = '(x_dot^2 + y_dot^2 + z_dot^2)/2'\n\
        constraints = ['z_dot = y*x_dot']\n";
    decide(particle, "verified | hamiltonises(1/sqrt(1 + y^2))");
    decide(
        &format!("{particle}dissipation = 'x_dot^2'\n"),
        "invalid | hamiltonises(1/sqrt(1 + y^2))
        invalid | has_factor_among([1 + y^2])",
    );
}

#[test]
fn a_rank_comes_with_its_minor() {
    let header = format!("{PLANE}[system]\nconstraints = ['x*y_dot']\n");
    decide(
        &header,
        "undecided | distribution_rank == 1 | x = 0
        undecided | distribution_rank == 2 | x = 0
        undecided | flag_ranks == [1] | x = 0
        undecided | rank([[x, 0], [0, y]]) == 2 | x*y = 0
        verified  | distribution_rank == 1 | x = 1",
    );
    assert_eq!(conditions(&header, "quantity = 'distribution_rank'\nprinted = 1"), ["x != 0"]);
    let hidden_zero = "(sqrt(3 + 2*sqrt(2)) - 1 - sqrt(2))";
    decide(&format!("{PLANE}[system]\nconstraints = ['{hidden_zero}*y_dot']\n"), "invalid | distribution_rank == 1");
    decide(PLANE, &format!("refuted | rank([[{hidden_zero}]]) == 1"));
}

#[test]
fn what_a_hypothesis_needs_is_shown() {
    for (claim, shown) in [
        ("quantity = 'abs(y)'\nprinted = 'y'\nwhere = 'sqrt(x^2*y) = 0'", &["y >= 0"][..]),
        ("quantity = 'abs(x)'\nprinted = 'x'\nwhere = 'x^a = 1'", &["x > 0"]),
        ("holds = 'nowhere_zero(h)'\ngiven = 'h = sqrt(f^2 + g^2)'", &["f(x)^2 + g(x)^2 != 0"]),
        ("holds = 'nowhere_zero(x)'\nwhere = 'rank([[x]]) <= 1'", &["x != 0"]),
        ("holds = 'nowhere_zero(x)'\nwhere = 'y = diff(x*abs(x), x)'", &["x != 0"]),
        ("quantity = 'x*y'\nprinted = 1\nwhere = 'x = 1/y'", &[]),
        ("quantity = 'abs(y)'\nprinted = 'y'\nwhere = 'sqrt(y) = x'", &[]),
    ] {
        assert_eq!(conditions(PLANE, claim), shown, "{claim}");
    }
    let assuming = format!("{PLANE}assume = ['sqrt(x^2*y) != 1']\n");
    assert!(conditions(&assuming, "quantity = 'abs(y)'\nprinted = 'y'").contains(&"y >= 0".into()));
}

#[test]
fn a_bound_name_captures_nothing() {
    let definitions = r#"[define]
        "slope(x)" = "f'(x)"
        "mixed(x)" = "diff(x*y, x)"
        "D(F, u)" = "diff(F, u)"
        "at_one(x)" = "subs(x*y, x = 1)"
        "hidden(x)" = "diff(P, x)"
        "both(F, u)" = "diff(u*F, u)"
        "square(u)" = "u^2"
        P = "x^2"
        L = "[x, y]"
        N = "[2, 1]"
    "#;
    decide(
        &format!("{PLANE}{definitions}"),
        "verified | slope(y) == diff(f(y), y)
        refuted  | slope(y) == 0
        verified | mixed(y) == y
        verified | mixed(3) == y
        verified | at_one(y) == y
        verified | D(x^2*y, x) == 2*x*y
        invalid  | hidden(y) == 0
        invalid  | both(x^2, x) == 3*x^2
        verified | both(y, x) == y
        verified | sum(u in [x, y], u^2) == x^2 + y^2
        verified | sum(k in [2, 5], x^k) == x^2 + x^5
        verified | table(u in [x, y], diff(x*y, u)) == [y, x]
        verified | sum(i in L, i*L[i]) == x + 2*y
        invalid  | sum(u in L, u^2) == 5
        invalid  | sum(u in L, square(u)) == 5
        invalid  | sum(i in N, L[i]) == x + y",
    );
}

const PARTICLE: &str = "[symbols]\ncoordinates = ['x', 'y', 'z']\n[system]\n";
const FRAME: &str = "frame = ['partial(x) + y*partial(z)', 'partial(y)', 'partial(z) - y*partial(x)']\n";
const FLAT: &str = "(x_dot^2 + y_dot^2 + z_dot^2)/2";

#[test]
fn a_claim_on_the_constraints_is_about_their_states() {
    for constraint in ["z_dot = y*x_dot", "z_dot - y*x_dot", "(1 + x^2)*(z_dot - y*x_dot)"] {
        decide(
            &format!(
                "{PARTICLE}kinetic_energy = '{FLAT}'\nconstraints = ['{constraint}']\nmomenta = ['x_dot', 'y_dot', 'z_dot']\n{FRAME}"
            ),
            "verified | momenta[z] == z_dot
            verified | z_dot == momenta[z]
            verified | y*x_dot == 1*momenta[z]
            refuted  | z_dot == y*x_dot
            verified | (1 + y^2)*acceleration[x] == -z_dot*y_dot
            verified | acceleration[x] == 0 | z_dot = 0
            verified | motion_derivative(acceleration[y]) == 0
            invalid  | subs(acceleration[x], y = 1) == -z_dot*y_dot/2
            invalid  | sum(a, frame_velocities[a]^2 + frame_adjoints[a]^2) == 0
            invalid  | sum(a, frame_velocities[a]^2 + frame_metric[a,a]) == 0
            verified | v_1*y == z_dot
            verified | lie(nonholonomic_field, x_dot) == acceleration[x]
            invalid  | diff(v_1, x_dot) == 0
            invalid  | lie(nonholonomic_field, x_ddot) == 0",
        );
    }
}

#[test]
fn a_knife_edge_has_no_dependent_velocity() {
    for coordinates in [["x", "y", "theta"], ["theta", "y", "x"]] {
        let header = format!(
            "[symbols]\ncoordinates = {coordinates:?}\n[system]\nkinetic_energy = '(x_dot^2 + y_dot^2 + theta_dot^2)/2'
            constraints = ['cos(theta)*y_dot - sin(theta)*x_dot = 0']\n"
        );
        decide(
            &header,
            "verified | motion_derivative(y_dot) == x_dot*theta_dot
            refuted  | motion_derivative(y_dot) == -x_dot*theta_dot
            verified | constraint_multipliers[1] == (cos(theta)*x_dot + sin(theta)*y_dot)*theta_dot
            verified | acceleration[y] == 0 | x_dot = 0
            verified | acceleration[x] == 0 | theta = 0
            invalid  | diff(acceleration[x], x_dot) == 0",
        );
        assert!(conditions(&header, "quantity = 'acceleration[x]'\nprinted = '-y_dot*theta_dot'").is_empty());
    }
}

#[test]
fn every_quantity_sees_an_object_however_it_was_given() {
    decide(
        &format!("{PARTICLE}distribution_metric = '[[1 + y^2, 0], [0, 1]]'\nlagrangian = '{FLAT}'\n{FRAME}"),
        "refuted  | acceleration == 0
        verified | acceleration[x] == -y*x_dot*y_dot/(1 + y^2)",
    );
    decide(
        "[symbols]\ncoordinates = ['x', 'y']\npositive = ['g']\n[system]\nkinetic_energy = '(x_dot^2 + y_dot^2)/2'\npotential = 'g*y'\n",
        "refuted  | invariant(nonholonomic_field, [y_dot])
        verified | invariant(nonholonomic_field, [x_dot])
        verified | lie(nonholonomic_field, (x_dot^2 + y_dot^2)/2 + g*y) == 0",
    );
}

#[test]
fn an_extension_takes_any_flow_that_satisfies_its_equation() {
    decide(
        "[symbols]\ncoordinates = ['x']\nreal = ['s']\n[system]\naccelerations = { x = '0' }\nmomenta = ['x_dot']\n",
        "verified | extension((x^2 + mu_x^2)/2, s) == [x*cos(s), x_dot, -x*sin(s), x_dot]
        refuted  | extension((x^2 + mu_x^2)/2, s) == [x*cos(s), x_dot, x*sin(s), x_dot]
        verified | extension((mu_x^2 - x^2)/2, s) == [x*cosh(s), x_dot, x*sinh(s), x_dot]
        undecided | extension(x^2*mu_x, s) == [x/(1 - s*x), x_dot, 0, x_dot]",
    );
}

#[test]
fn claims_do_not_disturb_each_other() {
    let many: String = (1..=64).map(|k| format!("verified | sin(x + {k}*y)^2 == 1 - cos(x + {k}*y)^2\n")).collect();
    let few = "verified | cos(x/12)^2 + sin(x/12)^2 == 1\nrefuted | cos(8*x) == 0\nverified | sqrt(a*x)*log(x) == sqrt(a*x)*log(x)";
    decide(PLANE, &format!("{many}{few}"));
}

#[test]
fn a_counterexample_tells_its_two_numbers_apart() {
    let file = "symbols.real = ['x']\n[[claim]]\nid = 'c'\nquantity = 'x + exp(-100)'\nprinted = 'x'";
    Desk::with(&[("a.toml", file)]).run(&["audit", "a.toml"]).exits(1).says("computed minus printed 3.720e-44");
}

#[test]
fn no_output_replaces_an_input_or_goes_stale_unsaid() {
    let file = "symbols.real = ['x']\n[[claim]]\nid = 'c'\nquantity = 'x'\nprinted = 'x'";
    let desk = Desk::with(&[("same.json", file), ("broken.toml", "[symbols"), ("out/broken.json", "{}")]);
    desk.run(&["audit", "same.json", "--certificates", "."]).exits(2).says("it is one of the audit files");
    assert_eq!(crate::support::read(desk.path("same.json")), file);
    desk.run(&["audit", "broken.toml", "--certificates", "out"]).exits(2).says("is from an earlier run");
}

#[test]
fn a_set_that_jumps_along_the_flow_gets_no_verdict() {
    decide(
        PLANE,
        "undecided | invariant([-1, 0], [sign(x) - 1])
        undecided | largest_invariant([-1, 0], [sign(x) - 1], [1])
        undecided | invariant([1, 0], [[x], [sign(x) - 1]])
        undecided | invariant([1, 0], [x]) | 1 - sign(x)^2 > 0
        verified  | invariant([0, 1], [sign(x) - 1])
        verified  | invariant([x, 0], [atan(x)])",
    );
}

#[test]
fn shifted_arguments_are_not_independent_in_a_search() {
    decide(
        "[symbols]\ncoordinates = ['x']\nreal = ['a', 'b']\n",
        "undecided | in_span(exp(x + a), [exp(x + b)])
        undecided | in_span(sin(x + a), [sin(x + b), cos(x + b)])
        refuted   | in_span(exp(a*x), [exp(b*x)])
        verified  | sin(a - b) == sin(x + a)*cos(x + b) - cos(x + a)*sin(x + b)",
    );
}

#[test]
fn an_assumption_is_no_hypothesis_on_what_replaces_its_symbol() {
    let header = "[symbols]\ncoordinates = ['x', 'y', 'z']\npositive = ['x']\n";
    assert_eq!(conditions(header, "quantity = 'z'\nprinted = 1\nwhere = 'subs(abs(x), x = z) = 1'"), ["z >= 0"]);
    assert!(!conditions(header, "quantity = 'abs(z)'\nprinted = 'z'\nwhere = 'subs(log(x*y), x = z) = 0'").is_empty());
}

#[test]
fn a_name_in_a_given_stands_for_its_formula() {
    decide(
        "[symbols]\ncoordinates = ['x']\nfunctions = ['f(x, x_dot)']\n[system]\nkinetic_energy = 'x_dot^2/2'\nconjugate_momenta = ['p']\n",
        "refuted | f == 0 | | f*(p - x_dot) = 0
        refuted | f == 0 | | f*(v_1 - x_dot) = 0",
    );
}

#[test]
fn a_sample_must_satisfy_a_given() {
    decide(PLANE, "undecided | nonzero(abs(x) - x) | | a*(abs(x) - x) = 0");
}

#[test]
fn a_bound_name_that_cancels_names_no_other_symbol() {
    decide(
        &format!(
            "{PLANE}[define]\n'G(u, n)' = 'diff(u^n*y, u)'\n'S(u, k)' = 'subs(k*u + y, u = 5)'\n'D(F, u)' = 'diff(diff(F, u), u)'\n"
        ),
        "invalid  | G(y, 0) == 1
        invalid  | S(y, 0) == 5
        verified | G(y, 1) == y
        verified | G(x, 0) == 0
        verified | D(x^3, x) == 6*x",
    );
}

#[test]
fn the_proof_chooses_no_chart_that_a_verdict_sees() {
    for coordinates in [["x", "y", "z"], ["x", "z", "y"]] {
        let system = |constraints: [&str; 2]| {
            format!(
                "[symbols]\ncoordinates = {coordinates:?}\n[system]\nconstraints = {constraints:?}\naccelerations = {{ x = '0' }}\n"
            )
        };
        decide(
            &system(["z = x + y", "y_dot = z*x_dot"]),
            "verified | diff(on_constraints(z), x) == 1
            verified | diff(on_constraints(y_dot), y) == x_dot",
        );
        decide(
            &system(["z - x - y", "y_dot - z*x_dot"]),
            "invalid  | diff(on_constraints(z), x) == 1
            verified | acceleration[y] == x_dot*z_dot",
        );
    }
}

#[test]
fn the_motion_is_that_of_a_variants_own_quantities() {
    let audit = |variant: &str, claim: &str| {
        let file = format!(
            "[symbols]\ncoordinates = ['x', 'y', 'z', 'a', 'b', 'c']\n[system]
            lagrangian = '(x_dot^2 + y_dot^2 + z_dot^2 + a_dot^2 + b_dot^2 + c_dot^2)/2 - z'
            constraints = ['x^2 + y^2 + z^2 = 1', 'a^2 + b^2 + c^2 = 1']
            [define]\nu = 'x_dot^2 + y_dot^2 + z_dot^2'\nw = 'a_dot^2 + b_dot^2 + c_dot^2'
            [variant.free]\n{variant}\n[[claim]]\nid = 'c'\nvariant = 'free'\non = 'motion'\n{claim}"
        );
        let report = anholon::audit(&file, &Default::default()).unwrap();
        assert!(report.is_as_expected(), "{}", report.render(anholon::Format::Text));
    };
    audit("acceleration = '[-u*x, -u*y, -u*z, -w*a, -w*b, -w*c]'", "quantity = 'x_ddot'\nprinted = '-u*x'");
    audit("generalised_forces = '[0, 0, 1, 0, 0, 0]'", "quantity = 'x_ddot'\nprinted = '-u*x'");
}

#[test]
fn a_hamiltonian_with_hidden_velocities_allows_no_substitution() {
    let system = |lagrangian: &str| {
        format!(
            "[symbols]\ncoordinates = ['x']\npositive = ['m']\n[system]\nlagrangian = '{lagrangian}'\nconjugate_momenta = ['p']\n"
        )
    };
    decide(
        &system("-m*sqrt(1 - x_dot^2)"),
        "invalid | subs(hamiltonian, p = 0) == m\ninvalid | subs(hamiltonian, m = 1) == 0",
    );
    decide(&system("m*x_dot^2/2 - x"), "verified | subs(hamiltonian, p = 0) == x");
}

#[test]
fn no_part_of_a_system_is_passed_over() {
    let bracket =
        "[symbols]\ncoordinates = ['x', 'y', 'z', 'w']\n[system]\npoisson = { 'x, y' = '1', 'y, z' = 'w*y' }\n";
    decide(
        &format!("{bracket}constraints = ['w = 0']\n"),
        "invalid | has_factor_among([1 + x^2])\ninvalid | in_span(z, casimirs(1))\nverified | casimir(z)",
    );
    decide(&format!("{bracket}hamiltonian = 'x'\naccelerations = {{ x = '1' }}\n"), "invalid | acceleration[x] == 0");
}

#[test]
fn no_rewriting_hides_a_condition_among_the_hypotheses() {
    let plane = "[symbols]\ncoordinates = ['x', 'y']\nfunctions = ['f(x)']\n";
    for (header, claim) in [
        ("assume = ['sqrt(x^2*y) < 1', 'abs(y) < 2']", ""),
        ("assume = ['sqrt(x^2*y) < 1']", "where = 'abs(y) < 2'"),
        ("positive = ['x']", "where = 'subs(sqrt(x^2*y), x = 0) = 0'"),
        ("positive = ['x']", "where = 'subs(abs(x)*sqrt(y), x = y, y = x) > 0'"),
        ("[define]\n'K(u)' = '1'", "where = 'K(0*sqrt(y)) = 1'"),
        ("", "where = 'table(u in [x, sqrt(y)], u)[1] = 1'"),
    ] {
        let listed = conditions(&format!("{plane}{header}"), &format!("quantity = 'abs(y)'\nprinted = 'y'\n{claim}"));
        assert!(listed.iter().any(|condition| condition.contains('y')), "{header} {claim}");
    }
    let claim = "quantity = 'abs(x_dot)'\nprinted = 'x_dot'\non = 'constraints'\nwhere = 'sqrt(y_dot) < 1'";
    let listed = conditions(&format!("{plane}[system]\nconstraints = ['y_dot = x^2*x_dot']"), claim);
    assert!(listed.contains(&"x_dot >= 0".to_owned()), "{listed:?}");
}

#[test]
fn a_strict_inequality_may_fix_a_parameter() {
    decide(
        &format!("{PLANE}[system]\nflow = ['a*x', 'y']\n"),
        "invalid | size(first_integrals(1)) == 0 | 1 - sign(a)^2 > 0
        invalid | size(first_integrals(1)) == 0 | sqrt(-a^2) < 1",
    );
}

#[test]
fn a_bound_name_gets_its_value_last_however_it_is_written() {
    decide(
        &format!(
            "{PLANE}[define]\n'S(u)' = 'subs(u*y, [u] = [1])'\n'G(u)' = 'diff(u*y*[1, 1][u], u)'\nX = '[x^2, x*y]'\n"
        ),
        "verified | S(y) == y
        invalid  | G(y) == 2*y
        invalid  | sum(u in [y], subs(u*y, join(u, x) = [2, 3])) == 4
        verified | sum(u in [x, y], diff(u*X[u], u)) == 3*x^2 + 2*x*y",
    );
}

#[test]
fn a_space_counts_wherever_its_quantity_is_named() {
    decide(
        &format!("{PLANE}[system]\nflow = ['y', 'x']\n[define]\n'first(u, w)' = 'u'\n'own(momenta)' = 'momenta'\n"),
        "verified | first(x_dot, on_constraints(x)) == y
        verified | x_dot + sum(i in 2..1, on_constraints(y_dot)) == y
        refuted  | own(x_dot) == y",
    );
}

#[test]
fn a_name_on_the_constraints_is_its_formula_there() {
    decide(
        "[symbols]\ncoordinates = ['x', 'y', 'z']\n[system]\nquasi_velocities = { w = 'z_dot' }\nlagrangian = 'T'
        constraints = ['z_dot = y*x_dot']\n[define]\nT = '(x_dot^2 + y_dot^2 + w^2)/2'\n",
        "verified | hessian(on_constraints(T))[x,x] == 1 + y^2",
    );
    decide(
        "[symbols]\ncoordinates = ['x', 'y']\n[system]\naccelerations = { x = 'x_dot', y = 'y_dot' }
        constraints = ['x_dot - y_dot']\nquasi_velocities = { u = 'x_dot', w = 'y_dot' }\n",
        "invalid  | diff(acceleration[x], u) == 1
        invalid  | subs(in_quasi_velocities(acceleration[x]), u = 0) == 0
        verified | acceleration[x] == w",
    );
}

#[test]
fn the_state_of_a_bracket_has_no_velocities() {
    decide(
        "[symbols]\ncoordinates = ['x', 'y', 'z']\n[system]\npoisson = { 'x, y' = 'z' }\nconstraints = ['x^2 + y^2 + z^2 = 1']\n",
        "verified | independent([x, y])\nrefuted | independent([x, y, z])",
    );
}

#[test]
fn derivatives_that_are_taken_together_hold_one_kind_of_velocity_fixed() {
    decide(
        "[symbols]\ncoordinates = ['r', 'theta']\npositive = ['r']\n[system]
        lagrangian = '(r_dot^2 + r^2*theta_dot^2)/2'\nconjugate_momenta = ['p', 'l']\n",
        "invalid  | grad(energy, [r, theta, p, l]) == [l^2/r^3, 0, p, l/r^2]
        verified | grad(hamiltonian, [r, theta, p, l]) == [-l^2/r^3, 0, p, l/r^2]
        verified | diff(energy, r, l) == -2*l/r^3
        verified | diff(energy, l, r) == -2*l/r^3
        invalid  | diff(poisson_bracket(theta, hamiltonian), r) == 0
        invalid  | subs(poisson_bracket(theta, hamiltonian), l = 0) == 0
        invalid  | lie(partial(r), poisson_bracket(theta, hamiltonian)) == 0
        verified | diff(in_momenta(poisson_bracket(theta, hamiltonian)), r) == -2*l/r^3
        verified | poisson_bracket(r, poisson_bracket(p, hamiltonian)) == 0",
    );
}

#[test]
fn a_system_that_may_be_meant_otherwise_is_refused() {
    let space = "[symbols]\ncoordinates = ['x', 'y', 'z']\n[define]\nM = '[x, y, z]'\n[system]\n";
    decide(
        &format!("{space}poisson = {{ 'M, M' = 'hat(M)', 'x, y' = '-z' }}\n"),
        "invalid | poisson_bracket(x, y) == -2*z",
    );
    decide(&format!("{space}frame = ['[1, 0, y]', '[0, 1, 0]']\n"), "invalid | flag_ranks == [2, 3]");
    let algebra = "lie_algebra = ['[e_1, e_2] = e_3', '[e_2, e_3] = e_1', '[e_3, e_1] = e_2']";
    decide(&format!("{space}{algebra}\ninertia = 'diag([1, 2, 3])'\n"), "invalid | casimir(x^2 + 4*y^2 + 9*z^2)");
    decide(
        "[symbols]\ncoordinates = ['x']\n[system]\nflow = ['x^2']\nquasi_velocities = { u = 'x_dot' }\n",
        "verified | diff(on_constraints(u), x) == 2*x",
    );
}

#[test]
fn no_statement_is_about_two_systems_at_once() {
    let plane = |rest: &str| format!("[symbols]\ncoordinates = ['x', 'y']\nreal = ['t']\n[system]\n{rest}\n");
    decide(&plane("lagrangian = 'exp(t)*x_dot^2 + y_dot^2'"), "invalid | time_derivative(exp(t)*x_dot, t) == 0");
    decide(&plane("flow = ['y', '-x']\ndissipation = 'x_dot^2'"), "invalid | lie(flow, x^2 + y^2) == 0");
    decide(&plane("flow = ['y', '-x']"), "invalid | along_motion(x_dot) == v_1");
    decide(
        &plane("constraints = ['y_dot = x_dot']"),
        "invalid | projects_to([on_constraints(y_dot) - 1], [x_dot], [0])",
    );
    let file = plane("poisson = 'canonical'\nhamiltonian = 't*y^2'\n[variant.v.define]\nhamiltonian = 'x^4'");
    let claim = "[[claim]]\nid = 'c'\nvariant = 'v'\nholds = 'conserved(hamiltonian)'";
    let run = Desk::with(&[("a.toml", &(file + claim))]).run(&["audit", "a.toml"]);
    run.says("as a key of the variant's system").says("`t` is a constant here");
}

#[test]
fn a_hypothesis_on_an_acceleration_does_not_hide_the_regularity_of_the_motion() {
    let polar = "[symbols]\ncoordinates = ['r', 'a']\n[system]\nlagrangian = '(r_dot^2 + r^2*a_dot^2)/2'";
    let claim = "on = 'motion'\nwhere = 'a_ddot = 1'\nquantity = 'r*a_ddot + 2*r_dot*a_dot'\nprinted = '0'";
    assert_eq!(conditions(polar, claim), ["r != 0"]);
    let claim = "on = 'motion'\nwhere = 'a_ddot/a_ddot = 1'\nquantity = 'sign(r)^2'\nprinted = '1'";
    assert!(conditions(polar, claim).contains(&"r != 0".into()));
}

#[test]
fn arrays_over_variables_are_matched_by_them_or_refused() {
    decide(
        "[symbols]\ncoordinates = ['x', 'y']\ntime = 't'\nreal = ['u', 'v']\n[define]\nw = '[0, x]'\n",
        "invalid  | [partial(t), partial(u)] == [partial(u), partial(t)]
        verified | [partial(t), partial(t)] == [partial(t), partial(t)]
        invalid  | closed(pullback(w, x = u*v, y = v, [u, v]))
        invalid  | closed(pullback(w, x = x, y = y, [y, x]))
        refuted  | closed(pullback(w, x = x*y, y = y))
        verified | pullback(w, x = u*v, y = v, [u, v]) == [0, u*v]
        invalid  | divergence(pullback(tensor(w, upper), x = u*v, y = v, [u, v])) == 0
        verified | divergence(x*partial(x), [y, x]) == 1
        verified | divergence([y, 0], [y, x]) == 1
        invalid  | divergence([x*partial(x)], [y, x]) == 0
        invalid  | grad(x^2*y, [y, x])[x] == x^2
        invalid  | grad(x^2*y, [y, u])[x] == x^2
        verified | grad(x^2*u, [x, u]) == [2*x*u, x^2]",
    );
    decide(
        "[symbols]\ncoordinates = ['x', 'y']\n[system]\nmetric = [[1, 0], [0, 1]]\n",
        "invalid | in_span([x, y], killing_fields_among([1, x, y]))",
    );
}

#[test]
fn a_substitution_in_a_bound_array_captures_no_symbol() {
    decide(
        "[symbols]\ncoordinates = ['x', 'y', 'z']\n[define]\nY = 'y'\n'g(X)' = 'subs(dot(X, X) + y, X = [1, 2])'
        'h(X)' = 'subs(dot(X, X) + Y, X = [1, 2])'\n",
        "invalid  | g([x, y]) == 7
        invalid  | h([x, y]) == 7
        verified | g([x, z]) == 5 + y",
    );
}

#[test]
fn what_is_held_fixed_does_not_depend_on_an_accident_of_the_value() {
    decide(
        "[symbols]\ncoordinates = ['x', 'y', 'a']\nreal = ['k']\n[system]\nkinetic_energy = '(x_dot^2 + y_dot^2 + a_dot^2)/2'
        constraints = ['sin(a)*x_dot - cos(a)*y_dot']\nframe = ['[cos(a), sin(a), 0]', '[0, 0, 1]']\n",
        "invalid  | subs(x_dot - cos(a)*v_1, a = 0) == 0
        invalid  | subs(energy, v_1 = 0) == energy
        invalid  | subs(v_2*x_dot, v_1 = 0) == cos(a)*v_1*v_2
        verified | subs(x_dot - k*cos(a)*v_1, k = 1) == 0
        verified | subs(x_dot - cos(a)*v_1, x_dot = cos(a)*v_1) == 0",
    );
    decide(
        "[symbols]\ncoordinates = ['x']\n[system]\nlagrangian = '(1 + x^2)*x_dot^2/2'\nconjugate_momenta = ['p']
        [define]\n'X(f)' = 'diff(f, p)*partial(x) - diff(f, x)*partial(p)'\n",
        "verified | lie(X(p), energy) == poisson_bracket(energy, p)
        invalid  | subs(energy, p = 0) == energy",
    );
    decide(
        "[symbols]\ncoordinates = ['x', 'y', 'z']\n[system]\nconstraints = ['x_dot^2 + y_dot^2 = 1']
        quasi_velocities = { u = 'x_dot*exp(z)', v = 'y_dot', w = 'z_dot' }\n",
        "invalid | lie(partial(z) + 0*partial(u), on_constraints(x_dot^2 + y_dot^2)) == -2*x_dot^2",
    );
    decide(
        "[symbols]\ncoordinates = ['x', 'y']\nreal = ['l']\n[system]\naccelerations = { x = 'x_dot', y = 'y_dot' }
        constraints = ['x_dot + y_dot']\n",
        "verified | equation_sides([l])[1..2,2] == [x_dot, y_dot]",
    );
}

#[test]
fn a_place_is_a_number_only_in_the_arithmetic_of_an_index() {
    decide(
        &format!("{PLANE}[define]\nW = '[y, x]'\nU = '[1, 2, 3, 4]'\nn = 'size(W)'\n"),
        "verified | sum(u in W, U[n + u]) == 7
        invalid  | sum(u in W, if(diff(u, x) = 1, 1, 0)) == 0
        invalid  | sum(u in W, W[1 + diff(u, x)]) == 2*y",
    );
}
