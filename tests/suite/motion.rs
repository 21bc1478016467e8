//! Equations of motion: forces, constraints of every kind, quasi-velocities and the Legendre transform.

use crate::support::{Desk, decide};

/// Each line of the table is `verdict | claim | where`, and a claim may start with `on motion:`. Gives the diagnoses.
fn judge(header: &str, table: &str) -> Vec<String> {
    let lines: Vec<_> = table.lines().map(str::trim).filter(|line| !line.is_empty()).collect();
    let mut file = header.to_string();
    for (number, line) in lines.iter().enumerate() {
        let cells: Vec<_> = line.split('|').map(str::trim).collect();
        file += &format!("\n[[claim]]\nid = 'c{number}'\nexpect = '{}'\n", cells[0]);
        let claim = cells[1].strip_prefix("on motion: ").inspect(|_| file += "on = 'motion'\n").unwrap_or(cells[1]);
        file += &match claim.split_once(" == ") {
            Some((quantity, printed)) => format!("quantity = '{quantity}'\nprinted = '{printed}'\n"),
            None => format!("holds = '{claim}'\n"),
        };
        file.extend(cells.get(2).map(|restriction| format!("where = '{restriction}'\n")));
    }
    let report = anholon::audit(&file, &Default::default()).unwrap();
    for (claim, line) in report.claims().zip(&lines) {
        assert_eq!(claim.verdict(), claim.expected(), "{line}: {:?}", claim.message());
    }
    anholon::check(&report.certificate()).unwrap();
    report.claims().filter_map(|claim| claim.diagnosis()).collect()
}

fn computed(file: &str, formula: &str) -> String {
    Desk::with(&[("a.toml", file)]).run(&["compute", "a.toml", formula]).exits(0).output
}

#[test]
fn an_equation_holds_on_the_motion_however_it_is_arranged() {
    let system = "
        [symbols]
        coordinates = ['x']
        positive = ['m', 'c', 'k']
        time = 't'
        functions = ['u(t)']
        [system]
        lagrangian = 'm*x_dot^2/2 - k*x^2/2'
        forces = {x = 'u'}
        dissipation = 'c*x_dot^2/2'
        conjugate_momenta = ['p']";
    let diagnoses = judge(
        system,
        r"
        verified | on motion: m\ddot x + c\dot x + kx == u
        verified | on motion: \frac{d}{dt}(m\dot x) - u == -kx - c\dot x
        verified | on motion: time_derivative(energy, t) == u\dot x - c\dot x^2
        refuted  | on motion: m\ddot x - c\dot x + kx == u
        refuted  | m\ddot x + c\dot x + kx == u
        verified | motion_derivative(kinetic_energy) == x_dot*(u - c*x_dot - k*x)
        verified | equations_of_motion([m*x_ddot = u - c*x_dot - k*x])
        verified | equations_of_motion(equations)
        refuted  | equations_of_motion([m*x_ddot + k*x - u])
        refuted  | equations_of_motion([0])
        invalid  | equations_of_motion([(m*x_ddot + c*x_dot + k*x - u)^2])
        verified | hamiltonian == p^2/(2*m) + k*x^2/2
        verified | hamiltonian == energy
        verified | on motion: \dot p == -diff(hamiltonian, x) + u - c*p/m
        verified | x_dot == diff(hamiltonian, p)
        verified | equations_of_motion(hamilton_equations)
        verified | diff(lagrangian, p) == p/m
        invalid  | diff(hamiltonian, x_dot) == p",
    );
    assert!(diagnoses[0].contains("the sign of `-c*x_dot`"), "{diagnoses:?}");
    assert!(diagnoses[1].contains("holds along every motion"), "{diagnoses:?}");
    assert!(diagnoses[2].contains("too few"), "{diagnoses:?}");
}

#[test]
fn a_knife_edge_has_no_singular_direction() {
    let system = "
        [symbols]
        coordinates = ['x', 'y', 'theta']
        positive = ['m', 'J']
        real = ['F', 'tau']
        [system]
        kinetic_energy = 'm*(x_dot^2+y_dot^2)/2 + J*theta_dot^2/2'
        constraints = ['x_dot*sin(theta) = y_dot*cos(theta)']
        forces = ['F*cos(theta)', 'F*sin(theta)', 'tau']
        quasi_velocities = {v = 'x_dot*cos(theta) + y_dot*sin(theta)', omega = 'theta_dot'}
        [define]
        lambda = 'constraint_multipliers[1]'";
    let diagnoses = judge(
        system,
        r"
        verified | acceleration[x] == F/m | theta = 0
        verified | on motion: m\dot v == F
        verified | on motion: J\dot\omega == tau
        refuted  | on motion: m\dot v == F + v*omega
        verified | on motion: m\ddot x == F*cos(theta) + lambda*sin(theta)
        verified | lambda == -m*v*omega
        verified | hamel_equations == [m*v_dot - F, J*omega_dot - tau]
        verified | equations_of_motion([m*v_dot - F, J*omega_dot - tau])
        refuted  | equations_of_motion([m*v_dot - F])
        verified | hamel_coefficients[1,2,3] == 1",
    );
    assert!(diagnoses[0].contains("should not be there"), "{diagnoses:?}");
}

#[test]
fn a_constraint_need_not_be_solved() {
    let system = "
        [symbols]
        coordinates = ['x', 'y', 'z']
        positive = ['m', 'g', 'l']
        [system]
        kinetic_energy = 'm*(x_dot^2+y_dot^2+z_dot^2)/2'
        potential = 'm*g*z'
        constraints = ['x^2+y^2+z^2 = l^2']
        [define]
        T = 'm*(x_dot^2+y_dot^2+z_dot^2 - g*z)/l'";
    let diagnoses = judge(
        system,
        r"
        verified | on motion: m\ddot x == -T x/l
        verified | on motion: m\ddot z == -T z/l - m g
        refuted  | on motion: m\ddot z == -T z/l + m g
        refuted  | on motion: m\ddot z + T z/l - m g == 0
        verified | on motion: x\ddot y - y\ddot x == 0
        verified | motion_derivative(energy) == 0
        verified | equations_of_motion([m*x_ddot + T*x/l, m*y_ddot + T*y/l])
        refuted  | equations_of_motion([m*x_ddot + T*x/l])",
    );
    assert!(diagnoses[0].contains("the sign of `m*g`"), "{diagnoses:?}");
    assert!(diagnoses[1].contains("the sign of `-m*g`"), "{diagnoses:?}");
    let value = computed(system, "acceleration[x]");
    assert!(value.contains("/l^2") && !value.contains("where"), "{value}");
}

#[test]
fn appells_constraint_follows_chetaevs_rule() {
    let system = "
        [symbols]
        coordinates = ['x', 'y', 'z']
        positive = ['m', 'g', 'a']
        [system]
        kinetic_energy = 'm*(x_dot^2+y_dot^2+z_dot^2)/2'
        potential = 'm*g*z'
        constraints = ['z_dot^2 = a^2*(x_dot^2+y_dot^2)']";
    judge(
        system,
        r"
        verified | on motion: \ddot z == -g a^2/(1+a^2)
        refuted  | on motion: \ddot z == -g /(1+a^2)
        verified | on motion: \dot x\ddot y == \dot y\ddot x",
    );
}

#[test]
fn eulers_equations_are_hamels() {
    let system = "
        [symbols]
        coordinates = ['phi', 'theta', 'psi']
        positive = ['A', 'B', 'C']
        real = ['tau']
        [system]
        quasi_velocities = {p = 'phi_dot*sin(theta)*sin(psi) + theta_dot*cos(psi)', q = 'phi_dot*sin(theta)*cos(psi) - theta_dot*sin(psi)', r = 'phi_dot*cos(theta) + psi_dot'}
        kinetic_energy = '(A*p^2 + B*q^2 + C*r^2)/2'
        forces = {p = 'tau'}";
    judge(
        system,
        r"
        verified | on motion: A\dot p == (B - C) q r + tau
        refuted  | on motion: A\dot p == (C - B) q r + tau
        verified | hamel_equations[2] == B*q_dot + (A - C)*p*r
        verified | hamel_coefficients[1,2,3] == 1
        verified | diff(lagrangian, p) == A*p
        verified | motion_derivative(C*r) == (A-B)*p*q",
    );
    assert!(computed(system, "hamel_equations").contains("[2] = B*q_dot + (A - C)*p*r\n"));
}

#[test]
fn a_unit_quaternion_is_a_configuration() {
    let system = "
        [symbols]
        coordinates = ['a', 'b', 'c', 'e']
        positive = ['A', 'B', 'C']
        [system]
        quasi_velocities = {p = '2*(a*b_dot - b*a_dot + e*c_dot - c*e_dot)', q = '2*(a*c_dot - c*a_dot + b*e_dot - e*b_dot)', r = '2*(a*e_dot - e*a_dot + c*b_dot - b*c_dot)'}
        kinetic_energy = '(A*p^2 + B*q^2 + C*r^2)/2'
        constraints = ['a^2+b^2+c^2+e^2 = 1']";
    judge(
        system,
        r"
        verified | on motion: A\dot p == (B - C) q r
        refuted  | on motion: A\dot p == (C - B) q r
        verified | on motion: 2*a_dot == -b*p - c*q - e*r
        verified | equations_of_motion([A*p_dot - (B-C)*q*r, B*q_dot - (C-A)*p*r, C*r_dot - (A-B)*p*q])",
    );
}

#[test]
fn a_rotation_matrix_is_a_configuration() {
    let system = "
        [symbols]
        coordinates = ['a_1', 'a_2', 'a_3', 'b_1', 'b_2', 'b_3', 'c_1', 'c_2', 'c_3']
        positive = ['A', 'B', 'C']
        [system]
        quasi_velocities = {p = 'c_1*b_1_dot + c_2*b_2_dot + c_3*b_3_dot', q = 'a_1*c_1_dot + a_2*c_2_dot + a_3*c_3_dot', r = 'b_1*a_1_dot + b_2*a_2_dot + b_3*a_3_dot'}
        kinetic_energy = '(A*(a_1_dot^2+a_2_dot^2+a_3_dot^2) + B*(b_1_dot^2+b_2_dot^2+b_3_dot^2) + C*(c_1_dot^2+c_2_dot^2+c_3_dot^2))/2'
        constraints = ['a_1^2+a_2^2+a_3^2 = 1', 'b_1^2+b_2^2+b_3^2 = 1', 'c_1^2+c_2^2+c_3^2 = 1', 'a_1*b_1+a_2*b_2+a_3*b_3', 'a_1*c_1+a_2*c_2+a_3*c_3', 'c_1*b_1+c_2*b_2+c_3*b_3']";
    judge(
        system,
        r"
        verified | on motion: (B+C)\dot p == (C - B) q r
        refuted  | on motion: (B+C)\dot p == (B - C) q r
        verified | on motion: time_derivative(energy, 0) == 0
        verified | on motion: a_1_dot == r*b_1 - q*c_1",
    );
}

#[test]
fn a_four_bar_linkage_closes_at_irrational_angles() {
    let system = "
        [symbols]
        coordinates = ['alpha', 'beta', 'gamma']
        positive = ['A', 'B', 'C', 'g']
        real = ['tau']
        [system]
        kinetic_energy = '(A*alpha_dot^2 + B*beta_dot^2 + C*gamma_dot^2)/2 + alpha_dot*beta_dot*cos(alpha-beta)'
        potential = 'g*(sin(alpha) + 2*sin(gamma))'
        forces = {alpha = 'tau'}
        constraints = ['2*cos(alpha) + 7*cos(beta) - 5*cos(gamma) = 6', '2*sin(alpha) + 7*sin(beta) - 5*sin(gamma)']";
    judge(
        system,
        r"
        verified | on motion: time_derivative(energy, 0) == tau*alpha_dot
        refuted  | on motion: time_derivative(energy, 0) == -tau*alpha_dot
        verified | on motion: 7*beta_dot*sin(gamma - beta) == 2*alpha_dot*sin(alpha - gamma)",
    );
}

#[test]
fn values_keep_differences_of_angles() {
    let system = "
        [symbols]
        coordinates = ['u', 'v']
        [system]
        kinetic_energy = 'u_dot^2 + v_dot^2/2 + u_dot*v_dot*cos(u-v)'
        potential = '-2*cos(u) - cos(v)'";
    let diagnoses = judge(
        system,
        r"
        verified | on motion: 2*u_ddot + v_ddot*cos(u-v) + v_dot^2*sin(u-v) + 2*sin(u) == 0
        refuted  | on motion: 2*u_ddot + v_ddot*cos(u-v) - v_dot^2*sin(u-v) + 2*sin(u) == 0",
    );
    assert!(diagnoses[0].contains("the sign of `-v_dot^2*sin(u - v)`"), "{diagnoses:?}");
    assert_eq!(computed(system, "det(metric)"), "det(metric) = sin(u - v)^2 + 1\n");
    assert!(!computed(system, "acceleration").contains("where"));
    assert!(
        computed(system, "equations").starts_with("2*u_ddot + cos(u - v)*v_ddot + sin(u - v)*v_dot^2 + 2*sin(u) = 0")
    );
}

#[test]
fn a_flow_is_a_motion() {
    let system = "
        [symbols]
        coordinates = ['x', 'y']
        real=['a']
        [system]
        flow = ['-a*y', 'a*x']";
    judge(
        system,
        r"
        verified | on motion: \dot x == -a y
        verified | on motion: \ddot x == -a^2 x
        refuted  | \dot x == -a y
        refuted  | on motion: \dot x == a y
        verified | motion_derivative(x^2+y^2) == 0
        verified | motion_derivative(x) == x_dot
        verified | equations_of_motion([x_dot + a*y, y_dot - a*x])
        refuted  | equations_of_motion([x_dot + a*y])
        verified | along_motion(x_ddot + y_dot) == a*x - a^2*x
        invalid  | helmholtz_phi == 0",
    );
}

#[test]
fn a_lagrangian_that_is_not_quadratic_has_a_hamiltonian() {
    let system = "
        [symbols]
        coordinates = ['x']
        positive=['m']
        [system]
        lagrangian = '-m*sqrt(1 - x_dot^2) - x'
        conjugate_momenta = ['p']";
    judge(
        system,
        r"
        verified | hamiltonian^2 - 2*x*hamiltonian + x^2 == p^2 + m^2
        verified | hamiltonian == sqrt(p^2+m^2) + x
        verified | on motion: \dot p == -1
        invalid  | diff(hamiltonian, x) == 1",
    );
}

#[test]
fn the_distributions_fields_see_forces_or_refuse() {
    let system = "
        [symbols]
        coordinates = ['x', 'y', 'theta']
        positive = ['m', 'J', 'c']
        real=['F']
        [system]
        kinetic_energy = 'm*(x_dot^2+y_dot^2)/2 + J*theta_dot^2/2'
        constraints = ['x_dot*sin(theta) = y_dot*cos(theta)']
        frame = [['cos(theta)', 'sin(theta)',0],[0,0,1]]
        velocities = ['v', 'omega']
        forces = {x='F'}
        dissipation = 'c*theta_dot^2/2'";
    judge(
        system,
        r"
        verified | nonholonomic_field == [v*cos(theta), v*sin(theta), omega, F*cos(theta)/m, -c*omega/J]
        invalid  | variational_field == 0
        verified | on motion: J*theta_ddot == -c*omega
        verified | on motion: x_ddot*cos(theta) + y_ddot*sin(theta) == F*cos(theta)/m",
    );
}

#[test]
fn the_reduced_equations_see_forces() {
    let system = "
        [symbols]
        coordinates = ['x', 'y', 'z']
        real=['F']
        [system]
        kinetic_energy = '(x_dot^2+y_dot^2+z_dot^2)/2'
        constraints = ['z_dot = y*x_dot']
        forces = {z='F'}";
    judge(
        system,
        r"
        verified | on motion: euler_lagrange(on_constraints(lagrangian)) == chaplygin_force
        verified | constraint_multipliers[1] == (x_dot*y_dot - F)/(1+y^2)
        verified | on motion: equations == 0",
    );
}

#[test]
fn a_given_equation_is_differentiated() {
    decide(
        "[symbols]\ntime = 't'\nfunctions = ['a(t)']",
        "
        verified | diff(a,t,2) == -1/(2*a^2) | | diff(a,t)^2 = 1/a
        refuted  | diff(a,t,2) == 1/(2*a^2) | | diff(a,t)^2 = 1/a
        verified | diff(a,t,2) == -a | diff(a,t) != 0 | diff(a,t)^2 = 1 - a^2
        verified | diff(a,t,2) == a | a > 0 | diff(a,t)^2 = a^2
        verified | diff(a,t,2) == -1/a^3 | | diff(a,t)^2 = 1/a^2
        verified | diff(a,t,2) == 3*a^2/2 | a>0 | diff(a,t)^2 = a^3",
    );
}

#[test]
fn a_variant_overrides_the_forces() {
    let file = "
        symbols = { coordinates = ['x'] }
        system = { lagrangian = 'x_dot^2/2', forces = { x = '1' } }
        variant = { pushed = { forces = ['2'], dissipation = 'x_dot^2/2' } }
        claim = [{ id = 'c', variant = 'pushed', on = 'motion', quantity = 'x_ddot', printed = '2 - x_dot' }]";
    Desk::with(&[("a.toml", file)]).run(&["audit", "a.toml"]).exits(0).says("1 verified");
}

#[test]
fn a_faulty_system_gets_a_message_that_names_the_cause() {
    let free = "lagrangian = '(x_dot^2 + y_dot^2 + z_dot^2)/2'";
    for (system, cause) in [
        ("lagrangian = '(x_dot + y_dot)^2 + z_dot^2'".to_owned(), "its mass matrix"),
        (format!("{free}\nconstraints = ['x_dot = y_dot', 'x_dot - y_dot - 1']"), "contradict one another"),
        (format!("{free}\nconstraints = ['x^2 + y^2 + 1']"), "no point at which the system's constraints"),
        (format!("{free}\nforces = {{ w = '1' }}"), "`w` is not a coordinate"),
        (format!("{free}\nforces = ['1']"), "one entry for each coordinate"),
        (format!("{free}\nforces = {{ x = 'y_ddot' }}"), "a force is a function of"),
        ("accelerations = { x = 0, y = 0, z = 0 }\ndissipation = 'x_dot^2'".to_owned(), "no room for forces"),
        ("quasi_velocities = { w = 'x_dot^2' }\nlagrangian = 'w'".to_owned(), "affine in the velocities"),
    ] {
        let claim = "[[claim]]\nid = 'c'\non = 'motion'\nquantity = 'x_ddot'\nprinted = 'x_ddot'";
        let file = format!("[symbols]\ncoordinates = ['x', 'y', 'z']\n[system]\n{system}\n{claim}");
        assert_ne!(Desk::with(&[("a.toml", &file)]).run(&["audit", "a.toml"]).says(cause).status, 0);
    }
}

#[test]
fn a_large_systems_equations_are_combined_without_being_solved() {
    let system = "
        [symbols]
        coordinates = ['u', 'v', 'w']
        positive = ['A', 'B', 'C']
        [system]
        lagrangian = 'T + u_dot*v_dot*cos(u - v) + u_dot*w_dot*cos(u - w) + v_dot*w_dot*(2 + cos(v - w))'
        [define]
        T = '((A + B)*u_dot^2 + (B + C)*v_dot^2 + (A + C)*w_dot^2)/2'
        E = 'euler_lagrange(lagrangian)'
        R = 'v_ddot*cos(u - v) + w_ddot*cos(u - w) + v_dot^2*sin(u - v)'";
    let diagnoses = judge(
        system,
        r"
        verified | on motion: E[1] - sin(u)*E[2] + A*E[3] == 0
        verified | on motion: time_derivative(energy, 0) == 0
        verified | on motion: u_ddot == acceleration[u]
        refuted  | on motion: (A + B)*u_ddot + R == w_dot^2*sin(u - w)",
    );
    assert_eq!(diagnoses, ["the sign is wrong"]);
}

#[test]
fn a_value_is_written_in_the_files_own_names() {
    let system = "
        [symbols]
        coordinates = ['x']
        positive = ['m', 'J', 'r', 'k']
        [define]
        D = 'J + m*r^2 + m*x^2'
        [system]
        lagrangian = 'D*x_dot^2/2 - k*D^2/2'";
    assert_eq!(computed(system, "acceleration[x]").matches('J').count(), 0);
}

#[test]
fn derivatives_of_any_order_are_taken_on_the_motion() {
    let claims = [
        (r"\frac{d}{dt}\ddot x", r"-\dot x", "verified"),
        (r"\frac{d^2}{dt^2}(x\dot x)", r"-4x\dot x", "verified"),
        (r"\frac{d^4}{dt^4}(x^2)", r"8x^2 - 8\dot x^2", "verified"),
        (r"\frac{d^2}{dt^2}\dot x", r"\dot x", "refuted"),
        ("diff(time_derivative(x_dot*x_ddot, 0), x_ddot)", "0", "invalid"),
    ];
    let claims = claims.iter().enumerate().map(|(id, (quantity, printed, verdict))| {
        format!("[[claim]]\nid = '{id}'\non = 'motion'\nquantity = '{quantity}'\nprinted = '{printed}'\nexpect = '{verdict}'\n")
    });
    let system = "symbols.coordinates = ['x']\nsystem.lagrangian = '(x_dot^2 - x^2)/2'\n".to_owned();
    let report = anholon::audit(&(system + &claims.collect::<String>()), &Default::default()).unwrap();
    assert!(report.is_as_expected(), "{}", report.render(anholon::Format::Text));
}

#[test]
fn a_symmetric_matrix_of_constraints_counts_each_once() {
    crate::support::decide(
        "[symbols]\ncoordinates = ['R[2,2]', 'z', 'w']\n[system]\nkinetic_energy = 'trace(R_dot*transpose(R_dot))/2 + z_dot^2 + w_dot^2'
        constraints = ['transpose(R)*R = identity(2)', 'z_dot - w*w_dot']\n",
        "verified | size(constraint_multipliers) == 4
        verified | on_constraints(det(R)^2) == 1
        refuted  | on_constraints(det(R)) == 1",
    );
}
