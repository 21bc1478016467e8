//! First-order systems, brackets and their properties.

use crate::support::{decide, refuses};

const RIGID_BODY: &str = r#"
[symbols]
coordinates = ["M_1", "M_2", "M_3"]
positive = ["A", "B", "C"]
[system]
lie_algebra = ["[e_1, e_2] = e_3", "[e_2, e_3] = e_1", "[e_3, e_1] = e_2"]
hamiltonian = "dot(M, omega)/2"
[define]
M = "[M_1, M_2, M_3]"
omega = "[M_1/A, M_2/B, M_3/C]"
"#;

#[test]
fn a_lie_algebra_gives_its_operators_and_equations() {
    decide(
        RIGID_BODY,
        "verified | flow == cross(M, omega)
        verified | ad(M, omega) == cross(M, omega)
        verified | ad_star(omega, M) == cross(M, omega)
        verified | killing_form == -2*identity(3)
        verified | poisson_matrix == hat(M)",
    );
    decide(
        r#"
        [symbols]
        coordinates = ["h", "p", "m"]
        [system]
        lie_algebra = {basis = ["H", "E", "F"], "[H, E]" = "2E", "[H, F]" = "-2F", "[E, F]" = "H"}
        inertia = "identity(3)"
        constraints = "h = 0"
        "#,
        "verified | killing_form == [[8, 0, 0], [0, 0, 4], [0, 4, 0]]
        verified | flow == [0, 2*h*p - h*m, h*p - 2*h*m]",
    );
}

#[test]
fn a_flow_may_be_a_table_or_come_from_a_hamiltonian() {
    decide(
        r#"
        [symbols]
        coordinates = ["x", "y", "z"]
        [system]
        flow = {z = "x*y", u = "[-y, x]"}
        [define]
        u = "[y, x]"
        "#,
        "verified | flow == [x, -y, x*y]",
    );
    decide(
        r#"
        [symbols]
        coordinates = ["x", "y", "p", "s"]
        [system]
        poisson = "canonical"
        hamiltonian = "(p^2 + s^2)/2 + x*y^2"
        "#,
        "verified | flow == [p, s, -y^2, -2*x*y]",
    );
    refuses(
        r#"
        [symbols]
        coordinates = ["x", "y"]
        [system]
        poisson = [[0, "x"], ["x", 0]]
        hamiltonian = "x"
        "#,
        "not antisymmetric | flow == 0",
    );
}
