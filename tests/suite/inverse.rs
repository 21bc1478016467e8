//! Equations of motion and the inverse problem, on systems whose answers are known from elsewhere.

use crate::support::decide;

fn system(coordinates: &[&str], entries: &str) -> String {
    format!("[symbols]\ncoordinates = {coordinates:?}\ntime = 't'\npositive = ['m', 'k']\n[system]\n{entries}\n")
}

fn computed(file: &str, expression: &str) -> String {
    anholon::compute(file, expression, &Default::default()).unwrap_or_else(|error| panic!("{error}")).formula()
}

#[test]
fn equations_of_motion_are_the_textbook_ones() {
    decide(
        &system(&["r", "u"], "kinetic_energy = 'm*(r_dot^2 + r^2*u_dot^2)/2'\npotential = '-k/r'"),
        "verified | acceleration == [r*u_dot^2 - k/(m*r^2), -2*r_dot*u_dot/r]
        refuted  | acceleration[u] == -r_dot*u_dot/r",
    );
    let flat = "kinetic_energy = '(x_dot^2 + y_dot^2 + z_dot^2)/2'";
    decide(
        &system(&["x", "y", "z"], &format!("{flat}\nconstraints = ['z_dot = y*x_dot']")),
        "verified | acceleration[x] == -y*x_dot*y_dot/(1 + y^2)
        verified | acceleration[y] == 0",
    );
    // Appell's nonlinear constraint, under gravity.
    let appell = format!("{flat}\npotential = 'k*z'\nconstraints = ['z_dot = sqrt(x_dot^2 + y_dot^2)']");
    decide(&system(&["x", "y", "z"], &appell), "verified | acceleration[x] == -k*x_dot/(2*sqrt(x_dot^2 + y_dot^2))");
}

#[test]
fn a_lagrangian_system_meets_every_condition() {
    let charged = "lagrangian = 'm*(x_dot^2 + y_dot^2)/2 + k*x^2*y_dot - cos(t)*x*y'";
    decide(
        &system(&["x", "y"], &format!("{charged}\nmomenta = ['m*x_dot', 'm*y_dot + k*x^2']")),
        "verified | helmholtz
        verified | isotropic
        verified | generates(m*(x_dot^2 + y_dot^2)/2 + k*x^2*y_dot - cos(t)*x*y)
        refuted  | generates(m*(x_dot^2 + y_dot^2)/2 + k*x^2*y_dot)
        undecided | no_regular_multiplier",
    );
    // Without the vector potential in F, the multiplier is the same and Σ is not isotropic.
    decide(
        &system(&["x", "y"], &format!("{charged}\nmomenta = ['m*x_dot', 'm*y_dot']")),
        "verified | helmholtz
        refuted  | isotropic
        verified | isotropic_up_to_gauge",
    );
}

#[test]
fn found_lagrangians_give_the_equations_back() {
    for (coordinates, entries) in [
        (&["x"][..], "accelerations = { x = '-k*x_dot - m*x' }"),
        (&["x"], "accelerations = { x = '-k*x_dot^2' }"),
        (&["x"], "accelerations = { x = '-2*x_dot/t - x^5' }"),
        (&["x", "y"], "accelerations = { x = 'k*y_dot', y = '-k*x_dot' }"),
        (&["x", "y"], "accelerations = { x = 'y', y = '0' }"),
        (&["x"], "accelerations = { x = '-k*sin(x)' }\nmomenta = ['m*x_dot']"),
    ] {
        let file = system(coordinates, entries);
        decide(&file, &format!("verified | regular_lagrangian({})", computed(&file, "found_lagrangian")));
    }
}

#[test]
fn a_primitive_outside_the_ring_is_said_to_be_so() {
    let file = system(&["x"], "accelerations = { x = 'exp(x^2)' }\nmomenta = ['x_dot']");
    let error = anholon::compute(&file, "found_lagrangian", &Default::default()).unwrap_err().to_string();
    assert!(error.contains("needs the integral of exp(x^2)"), "{error}");
}

/// The first system is Douglas's own example, and the second has it beside a free particle.
#[test]
fn douglas_obstruction_is_found_in_any_dimension() {
    decide(&system(&["x", "y"], "accelerations = { x = 'x^2 + y^2', y = 'x' }"), "verified | no_regular_multiplier");
    let three = system(&["x", "y", "z"], "accelerations = { x = 'x^2 + y^2', y = 'x', z = '0' }");
    decide(&three, "verified | no_regular_multiplier");
}
