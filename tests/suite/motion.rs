//! Equations of motion: forces, constraints of every kind, quasi-velocities and the Legendre transform.

use crate::support::{Desk, decide};

/// As `decide`, with every claim on the motion.
fn on_motion(header: &str, table: &str) {
    let lines: Vec<_> = table.lines().map(str::trim).filter(|line| !line.is_empty()).collect();
    let mut file = header.to_string();
    for (number, line) in lines.iter().enumerate() {
        let cells: Vec<_> = line.split('|').map(str::trim).collect();
        let (quantity, printed) = cells[1].split_once(" == ").unwrap();
        file += &format!("\n[[claim]]\nid = 'c{number}'\nexpect = '{}'\non = 'motion'\n", cells[0]);
        file += &format!("quantity = '{quantity}'\nprinted = '{printed}'\n");
        file.extend(cells.get(2).map(|restriction| format!("where = '{restriction}'\n")));
    }
    let report = anholon::audit(&file, &Default::default()).unwrap();
    for (claim, line) in report.claims().zip(&lines) {
        assert_eq!(claim.verdict(), claim.expected(), "{line}: {:?}", claim.message());
    }
    anholon::check(&report.certificate()).unwrap();
}

const OSCILLATOR: &str = "
[symbols]
coordinates = ['x']
positive = ['m', 'c', 'k']
time = 't'
functions = ['u(t)']
[system]
lagrangian = 'm*x_dot^2/2 - k*x^2/2'
forces = {x = 'u'}
dissipation = 'c*x_dot^2/2'
";

#[test]
fn an_equation_holds_on_the_motion_however_it_is_arranged() {
    on_motion(
        OSCILLATOR,
        r"
        verified | m\ddot x + c\dot x + kx == u
        verified | \ddot x == (u - c\dot x - kx)/m
        verified | \frac{d}{dt}(m\dot x) - u == -kx - c\dot x
        verified | \frac{d}{dt}\frac{\partial lagrangian}{\partial \dot x} + kx == generalised_forces[x]
        verified | time_derivative(energy, t) == u\dot x - c\dot x^2
        refuted  | m\ddot x - c\dot x + kx == u
        verified | m\ddot x - c\dot x + kx == u | x_dot = 0",
    );
    decide(
        OSCILLATOR,
        r"
        refuted  | m\ddot x + c\dot x + kx == u
        verified | acceleration[x] == (u - c*x_dot - k*x)/m
        verified | motion_derivative(kinetic_energy) == x_dot*(u - c*x_dot - k*x)
        verified | equations_of_motion([m*x_ddot + c*x_dot + k*x - u])
        verified | equations_of_motion([m*x_ddot = u - c*x_dot - k*x])
        verified | equations_of_motion(equations)
        refuted  | equations_of_motion([m*x_ddot + k*x - u])
        refuted  | equations_of_motion([0])
        invalid  | equations_of_motion([(m*x_ddot + c*x_dot + k*x - u)^2])",
    );
}
