//! The fields of constrained variational motion, against the Euler–Lagrange equations with multipliers.

use crate::support::decide;

/// An Engel distribution in a frame that is not orthogonal. `residual` is the Euler–Lagrange expression of L along X.
const ENGEL: &str = r#"
[symbols]
coordinates = ["x", "y", "z", "u"]
positive = ["k"]

[system]
kinetic_energy = "(x_dot^2 + y_dot^2 + z_dot^2 + (1 + x^2)*u_dot^2)/2"
potential = "k*y + x*z"
constraints = ["y_dot = z*x_dot", "z_dot = u*x_dot"]
frame = ["[1, z, u, 0]", "[1, z, u, 1]", "[-z, 1, 0, 0]", "[-u, 0, 1, 0]"]
velocities = ["v", "w"]
adjoints = ["p", "r"]

[define]
position = "[x, y, z, u]"
rates = "[x_dot, y_dot, z_dot, u_dot]"
velocity = "v*frame[1,:] + w*frame[2,:]"
adjoint = "p*frame[3,:] + r*frame[4,:]"
extended = "lagrangian - sum(i in 1..4, j in 1..4, metric[i,j]*adjoint[i]*rates[j])"
"residual(X, L)" = """table(i in 1..4, lie(X, subs(diff(L, rates[i]), rates = velocity))
    - subs(diff(L, position[i]), rates = velocity))"""
"work(X)" = "table(a in 1..2, sum(i in 1..4, frame[a,i]*residual(X, lagrangian)[i]))"
"#;

#[test]
fn the_fields_solve_the_equations_with_multipliers() {
    decide(
        ENGEL,
        "verified | residual(variational_field, extended) == 0
        refuted  | residual(regular_field, extended) == 0
        verified | work(nonholonomic_field) == 0
        verified | work(regular_field) == 0
        refuted  | adjoint_matrix == 0
        refuted  | adjoint_matrix[3,4] == adjoint_matrix[4,3]
        refuted  | frame_metric[3..4, 3..4]*adjoint_matrix == transpose(frame_metric[3..4, 3..4]*adjoint_matrix)
        verified | (variational_field - regular_field)[5..6] == frobenius_force
        verified | (variational_field - regular_field)[7..8] == 0
        verified | (regular_field - singular_field)[7..8] == adjoint_forcing",
    );
}

/// An integrable distribution has F = 0, so all of its motions are variational. Of a knife edge's, few are.
#[test]
fn variational_motions_are_found_with_no_hint() {
    let system = |constraint: &str, frame: &str| {
        format!(
            "[symbols]\ncoordinates = ['x', 'y', 'u']\n[system]\nkinetic_energy = '(x_dot^2 + y_dot^2 + u_dot^2)/2'\n\
            constraints = ['{constraint}']\nframe = {frame}\nvelocities = ['v', 'w']\nadjoints = ['p']\n"
        )
    };
    decide(
        &system("y_dot = x*x_dot", "['[1, x, 0]', '[0, 0, 1]', '[-x, 1, 0]']"),
        "verified | same_set(regular_variational_set, [0])",
    );
    decide(
        &system("cos(u)*y_dot = sin(u)*x_dot", "['[cos(u), sin(u), 0]', '[0, 0, 1]', '[-sin(u), cos(u), 0]']"),
        "verified | same_set(regular_variational_set, [[p, v], [p, w], [v, w]])
        verified | same_set(singular_variational_set, [[p], [v, w]])",
    );
}
