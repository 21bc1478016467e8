//! Certified searches, on systems whose answers are classical.

use crate::support::{Desk, decide, refuses};

const EULER: &str = r#"
[symbols]
coordinates = ["x", "y", "z"]
positive = ["A", "B", "C"]
[system]
lie_algebra = ["[e_1, e_2] = e_3", "[e_2, e_3] = e_1", "[e_3, e_1] = e_2"]
hamiltonian = "(A*x^2 + B*y^2 + C*z^2)/2"
"#;

#[test]
fn first_integrals_are_all_found_and_in_one_basis() {
    decide(
        EULER,
        "verified | size(first_integrals(1)) == 0
        verified | size(first_integrals(4)) == 5
        refuted  | size(first_integrals(2)) == 3
        verified | first_integrals(2) == [y^2 + (A - C)/(B - C)*x^2, z^2 + (B - A)/(B - C)*x^2]
        verified | conserved(first_integrals(4))
        verified | in_span([x^2 + y^2 + z^2 + 1, A*x^2 + B*y^2 + C*z^2], first_integrals(2))
        refuted  | in_span(z^2, first_integrals(2))
        verified | casimirs(3) == [x^2 + y^2 + z^2]",
    );
    refuses(
        EULER,
        "1000 unknown coefficients | size(first_integrals(30)) == 0
        degree of an ansatz | size(first_integrals(99999)) == 0
        a degree is a number | size(first_integrals(A)) == 0
        is empty | size(first_integrals(0)) == 0
        generic parameters | size(first_integrals(1)) == 1 | A = B
        not independent | size(first_integrals_among([x, 2*x])) == 0
        certified only for | size(first_integrals_among([abs(x), x])) == 0
        certified only for | size(first_integrals_among([atan(x), atan(1/x)])) == 0",
    );
}

#[test]
fn an_ansatz_may_have_angles_and_roots() {
    decide(
        r#"
        [symbols]
        coordinates = ["theta", "phi"]
        positive = ["g"]
        [system]
        lagrangian = "(theta_dot^2 + sin(theta)^2*phi_dot^2)/2 + g*cos(theta)"
        [define]
        u = "[theta_dot, sin(theta)*phi_dot, sin(theta)]"
        "#,
        "verified | size(first_integrals(2)) == 0
        verified | size(first_integrals_among(join(cos(theta), monomials(u, 2)))) == 2",
    );
    decide(
        r#"
        [symbols]
        coordinates = ["x", "y"]
        [system]
        metric = "identity(2)/y^2"
        "#,
        "verified | size(killing_fields_among(join(1, monomials([x, y], 3)))) == 3
        verified | killing(killing_fields_among([1, x, y, x^2, x*y, y^2])[3, :])",
    );
}

const LOTKA_VOLTERRA: &str = r#"
[symbols]
coordinates = ["x", "y"]
positive = ["a", "b", "x", "y"]
[system]
flow = {x = "x*(a - y)", y = "y*(x - b)"}
"#;

#[test]
fn a_density_is_a_product_of_powers() {
    decide(
        LOTKA_VOLTERRA,
        "verified | density_exponents([x, y, x + y]) == [-1, -1, 0]
        verified | invariant_density([x, y]) == 1/(x*y)
        verified | has_density_among([x, y])
        refuted  | has_density_among([x, x + y])
        verified | has_invariant_measure
        verified | size(first_integrals(5)) == 0
        verified | in_span(x + y - a*log(y) - b*log(x), first_integrals_among([x, y, log(x), log(y)]))",
    );
    // The invariant circle is a factor of nothing in the equations.
    decide(
        r#"
        [symbols]
        coordinates = ["x", "y"]
        [system]
        flow = ["-y + x*(x^2 + y^2 - 1)", "x + y*(x^2 + y^2 - 1)"]
        "#,
        "verified | has_invariant_measure
        verified | density_exponents([x^2 + y^2, x^2 + y^2 - 1]) == [-1, -1]",
    );
    decide(
        r#"
        [symbols]
        coordinates = ["x", "y"]
        [system]
        flow = ["y", "(1 - x^2)*y - x"]
        "#,
        "undecided | has_invariant_measure",
    );
}

#[test]
fn a_hamiltonising_factor_is_found() {
    decide(
        r#"
        [symbols]
        coordinates = ["x", "y", "z"]
        [system]
        kinetic_energy = "(x_dot^2 + y_dot^2 + z_dot^2)/2"
        constraints = "z_dot = y*x_dot"
        "#,
        "verified | hamiltonisable
        verified | hamiltonising_factor([x, 1 + y^2]) == 1/sqrt(1 + y^2)
        refuted  | has_factor_among([x, y])
        verified | has_invariant_measure
        verified | in_span(x_dot^2 + z_dot^2, first_integrals(4))",
    );
}

#[test]
fn multipliers_are_found_or_ruled_out() {
    decide(
        r#"
        [symbols]
        coordinates = ["x", "y"]
        [system]
        accelerations = {x = "-x", y = "-4*y"}
        "#,
        "verified | multipliers_among([1, x, y]) == [diag(1, 0), diag(0, 1)]
        verified | has_multiplier_among([1])
        refuted  | has_multiplier_among([x, y])",
    );
    decide(
        r#"
        [symbols]
        coordinates = ["x"]
        positive = ["c"]
        time = "t"
        [system]
        accelerations = {x = "-c*x_dot - x"}
        "#,
        "refuted  | has_multiplier_among(join(1, monomials([x, x_dot, t], 3)))
        verified | has_multiplier_among([1, exp(c*t)])",
    );
}

#[test]
fn a_density_that_is_found_can_be_computed_and_not_claimed() {
    let desk = Desk::with(&[("own.toml", LOTKA_VOLTERRA)]);
    desk.run(&["compute", "own.toml", "found_density"]).exits(0).says("found_density = 1/(x*y)");
    refuses(LOTKA_VOLTERRA, "searched for only | found_density == 1/(x*y)");
}
