//! First-order systems, brackets and their properties.

use crate::support::{Desk, decide, refuses};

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

#[test]
fn brackets_and_their_properties() {
    decide(
        RIGID_BODY,
        "verified | poisson_bracket(M_1, M_2) == -M_3
        verified | jacobiator(M_1^2, M_2*M_3, M_3) == 0
        verified | poisson
        verified | casimir(dot(M, M))
        refuted  | casimir(dot(M, omega))
        verified | in_involution([dot(M, M), M_3])
        refuted  | in_involution([dot(M, M), M_3, M_1])
        verified | conserved([dot(M, M), dot(M, omega)])
        refuted  | conserved(M_3)
        verified | conserved(M_3) | A = B
        verified | independent([dot(M, M), dot(M, omega)])
        refuted  | independent([dot(M, M), M_1, M_2^2 + M_3^2])
        undecided | independent([dot(M, M), dot(M, omega)]) | A = B; B = C
        verified | invariant_measure(1 + dot(M, M))
        refuted  | invariant_measure(M_1)
        refuted  | invariant_measure(0)",
    );
    decide(
        r#"
        [symbols]
        coordinates = ["x", "y", "u", "v"]
        [system]
        poisson = {"x, u" = "1 + y^2", "y, v" = "1 + y^2"}
        "#,
        "refuted  | poisson
        verified | jacobiator(v, x, u) == -2*y*(1 + y^2)
        verified | conformally_poisson(1/(1 + y^2))
        refuted  | conformally_poisson(1 + y^2)
        refuted  | conformally_poisson(0)",
    );
}

#[test]
fn a_density_may_depend_on_the_time() {
    decide(
        r#"
        [symbols]
        coordinates = ["x", "y", "z"]
        real = ["sigma", "rho", "beta"]
        time = "t"
        [system]
        flow = ["sigma*(y - x)", "x*(rho - z) - y", "x*y - beta*z"]
        "#,
        "verified | invariant_measure(exp((sigma + beta + 1)*t))
        refuted  | invariant_measure(1)
        verified | conserved((x^2 - 2*sigma*z)*exp(2*sigma*t)) | beta = 2*sigma
        verified | has_invariant_measure",
    );
}

const PARTICLE: &str = r#"
[symbols]
coordinates = ["x", "y", "z"]
[system]
kinetic_energy = "(x_dot^2 + y_dot^2 + z_dot^2)/2"
constraints = "z_dot = y*x_dot"
[define]
p = "(1 + y^2)*x_dot"
"#;

#[test]
fn the_nonholonomic_particle_is_a_chaplygin_system() {
    decide(
        PARTICLE,
        "verified | nonholonomic_bracket(x, p) == 1
        verified | nonholonomic_bracket(z, p) == y
        verified | nonholonomic_bracket(p, y_dot) == y*p/(1 + y^2)
        verified | nonholonomic_bracket(z_dot - y*x_dot, x*y_dot + z) == 0
        verified | nonholonomic_bracket(x*z_dot, lagrangian) == motion_derivative(x*z_dot)
        verified | jacobiator(z, p, y_dot) == -1/(1 + y^2)
        refuted  | poisson
        verified | conserved(x_dot*sqrt(1 + y^2))
        verified | invariant_measure(sqrt(1 + y^2))
        refuted  | invariant_measure(1/sqrt(1 + y^2))
        refuted  | independent([z_dot, y, x_dot])
        verified | reduced_metric == diag(1 + y^2, 1)
        verified | gyroscopic_tensor[x, y, x] == -y/(1 + y^2)
        verified | hamiltonises(1/sqrt(1 + y^2))
        refuted  | hamiltonises(sqrt(1 + y^2))
        verified | symmetry(partial(z))
        refuted  | symmetry(partial(y))
        verified | momentum_map([1, 0, y]) == p
        verified | momentum_equation([partial(x), partial(z)], [1, y]) == motion_derivative(p)",
    );
    refuses(
        PARTICLE,
        "`nonholonomic_bracket` | poisson_bracket(x, p) == 1
        `hamiltonises` | conformally_poisson(1)
        does not satisfy the constraints | momentum_equation([partial(x), partial(z)], [1, 0]) == 0
        not a symmetry | momentum_equation([[1, 0, y]], [1]) == 0
        whose velocities are free | hamiltonises(z)",
    );
    refuses(
        r#"
        [symbols]
        coordinates = ["x", "y", "z"]
        [system]
        lagrangian = "(x_dot^2 + y_dot^2 + z_dot^2)/2 - z"
        constraints = "z_dot = y*x_dot"
        "#,
        "not a Chaplygin system | hamiltonises(1)",
    );
}

#[test]
fn holonomic_constraints_give_the_dirac_bracket() {
    decide(
        r#"
        [symbols]
        coordinates = ["x", "y"]
        [system]
        lagrangian = "(x_dot^2 + y_dot^2)/2 - y"
        constraints = "x^2 + y^2 = 1"
        "#,
        "verified | nonholonomic_bracket(x, x_dot) == y^2
        verified | nonholonomic_bracket(x_dot, y_dot) == y*x_dot - x*y_dot
        verified | casimir(x^2 + y^2)
        verified | poisson
        verified | independent([x, x_dot])
        refuted  | independent([x, y])",
    );
    decide(
        r#"
        [symbols]
        coordinates = ["x", "y"]
        positive = ["m", "B"]
        [system]
        lagrangian = "m*(x_dot^2 + y_dot^2)/2 + B*x*y_dot"
        "#,
        "verified | poisson_bracket(x_dot, y_dot) == B/m^2
        verified | poisson",
    );
}

/// What the program says of a claim about the flow of this system.
fn blamed(system: &str) -> String {
    let file = format!(
        "[symbols]\ncoordinates = ['x', 'y', 'z']\n[system]\n{system}\n[define]\nu = '[x, y]'\n\
         [[claim]]\nid = 'c'\nholds = 'conserved(x)'\n"
    );
    let run = Desk::with(&[("own.toml", &file)]).run(&["audit", "own.toml"]);
    assert_ne!(run.status, 0);
    run.output + &run.errors
}

#[test]
fn a_faulty_system_is_blamed_at_its_place() {
    for (system, message, place) in [
        ("flow = {x = 'y', y = 'z'}", "misses the coordinate `z`", "4:8"),
        ("flow = {u = '[y, z]'}", "misses a coordinate", "4:8"),
        ("flow = ['y', 'z']", "one entry for each coordinate", "4:8"),
        ("flow = {z = 0, u = '[y, z, x]'}", "one entry for each of the coordinates", "4:20"),
        ("flow = {x = 0, u = '[y, z]'}", "distinct coordinates", "4:8"),
        ("flow = {x = 0, y = 0, w = 0}", "`w` is not a coordinate", "4:23"),
        ("flow = ['y_dot', 0, 0]", "the time and the coordinates", "4:8"),
        ("hamiltonian = 'x'\npoisson = 'canonical'", "even number", "5:11"),
        ("hamiltonian = 'x'\npoisson = [[0, 1, 0], [1, 0, 0], [0, 0, 0]]", "not antisymmetric", "5:11"),
        ("hamiltonian = 'x'\npoisson = {'x, y' = 1, 'y, x' = 1}", "given twice", "5:24"),
        ("hamiltonian = 'x'\npoisson = {'u, u' = 'identity(2)'}", "not antisymmetric", "5:11"),
        ("hamiltonian = 'x'\nlie_algebra = ['[e_1, e_2] = e_3*e_1']", "linear combination", "5:16"),
        ("hamiltonian = 'x'\nlie_algebra = ['[e_1, e_2] = e_1']", "one coordinate for each element", "5:15"),
        ("hamiltonian = 'x'\nlie_algebra = ['e_1 = e_2']", "the bracket of two names", "5:17"),
    ] {
        let shown = blamed(system);
        assert!(shown.contains(message) && shown.contains(&format!("own.toml:{place}")), "{system}\n{shown}");
    }
}

#[test]
fn a_variant_may_override_the_files_own_hamiltonian() {
    let file = "[symbols]\nreal = ['x']\n[define]\nhamiltonian = 'x'\n[variant.v]\nhamiltonian = '2*x'\n\
        [[claim]]\nid = 'c'\nvariant = 'v'\nquantity = 'hamiltonian'\nprinted = '2*x'\n";
    Desk::with(&[("own.toml", file)]).run(&["audit", "own.toml"]).exits(0);
}

#[test]
fn a_free_index_in_a_conserved_quantity_stands_for_each_value() {
    crate::support::decide(
        "[symbols]\ncoordinates = ['q[3]', 'p[3]']\n[system]\npoisson = 'canonical'\nhamiltonian = 'dot(p, p)/2 + dot(q, q)'\n",
        "refuted  | conserved(p_i)
        verified | conserved(p_i^2/2 + q_i^2)
        verified | conserved(q_i*p_j - q_j*p_i)",
    );
}
