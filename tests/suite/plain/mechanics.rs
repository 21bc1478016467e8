//! The quantities of a system with three coordinates and at most one constraint, by their textbook formulas.

use super::evaluate::Rule;

pub const COORDINATES: [&str; 3] = ["x", "y", "z"];

/// The quantities that make a claim one about the states of the system.
pub const ON_THE_CONSTRAINTS: [&str; 4] =
    ["acceleration", "constraint_multipliers", "motion_derivative", "on_constraints"];

#[derive(Clone, Copy)]
pub struct Constraint {
    /// As the file has it.
    pub written: &'static str,
    /// What is 0 at a state: the constraint on the velocities, and then any on the coordinates.
    pub vanishing: &'static [&'static str],
    /// The dependent variables and their values, if the system has a chart.
    pub chart: Option<&'static str>,
}

#[derive(Clone)]
pub struct System {
    pub kinetic_energy: String,
    pub potential: String,
    pub constraint: Option<Constraint>,
}

fn total(term: impl Fn(&str) -> String) -> String {
    format!("({})", COORDINATES.map(term).join(" + "))
}

/// The unknown of this place, by Cramer's rule. The last entry of each row is its right side.
fn cramer(rows: &[Vec<String>], unknown: usize) -> String {
    let determinant = |replaced| {
        let entries = |row: &Vec<String>| {
            let columns = (0..rows.len()).map(|k| row[if Some(k) == replaced { rows.len() } else { k }].clone());
            format!("[{}]", columns.collect::<Vec<_>>().join(", "))
        };
        format!("det([{}])", rows.iter().map(entries).collect::<Vec<_>>().join(", "))
    };
    format!("{}/{}", determinant(Some(unknown)), determinant(None))
}

impl System {
    /// With T the kinetic energy, U the potential and C the constraint on the velocities.
    pub fn rules(&self) -> Vec<Rule> {
        let velocity_constraint = self.constraint.map_or("0", |own| own.vanishing[0]);
        let chart = self.constraint.and_then(|own| own.chart).map_or("F".into(), |chart| format!("subs(F, {chart})"));
        let mass = |i: &str| COORDINATES.map(|j| format!("diff(T, {i}_dot, {j}_dot)")).to_vec();
        // Lagrange and d'Alembert: d/dt ∂T/∂q̇ − ∂(T − U)/∂q = λ ∂C/∂q̇, and dC/dt = 0.
        let (mut rows, forms) = (Vec::new(), COORDINATES.map(|i| format!("diff(C, {i}_dot)")));
        for (i, form) in COORDINATES.iter().zip(&forms) {
            let force = format!("diff(T - U, {i}) - {}", total(|j| format!("diff(T, {i}_dot, {j})*{j}_dot")));
            rows.push(mass(i).into_iter().chain(self.constraint.map(|_| format!("-{form}"))).chain([force]).collect());
        }
        let drift = format!("-{}", total(|j| format!("diff(C, {j})*{j}_dot")));
        rows.extend(self.constraint.map(|_| [&forms[..], &["0".into(), drift]].concat()));
        let rate = |i: &str| {
            format!("diff(on_constraints(F), {i})*{i}_dot + diff(on_constraints(F), {i}_dot)*acceleration[{i}]")
        };
        let mut all = vec![
            Rule::read("T", &self.kinetic_energy),
            Rule::read("U", &self.potential),
            Rule::read("C", velocity_constraint),
            Rule::read("on_constraints(F)", &chart),
            Rule::read("motion_derivative(F)", &format!("on_constraints({})", total(rate))),
            Rule::read("distribution_rank", &format!("3 - rank([[{}]])", forms.join(", "))),
        ];
        let unknowns =
            COORDINATES.iter().map(|i| format!("acceleration[{i}]")).chain(["constraint_multipliers[1]".into()]);
        for (place, name) in unknowns.enumerate() {
            all.push(Rule::read(&name, &format!("on_constraints({})", cramer(&rows, place))));
        }
        // g_lk Γ^k_ij = (∂_i g_jl + ∂_j g_il − ∂_l g_ij)/2.
        for (i, j) in COORDINATES.into_iter().flat_map(|i| COORDINATES.map(|j| (i, j))) {
            let rate = |a, b, c| format!("diff(T, {b}_dot, {c}_dot, {a})");
            let row =
                |l| [mass(l), vec![format!("({} + {} - {})/2", rate(i, j, l), rate(j, i, l), rate(l, i, j))]].concat();
            for (place, k) in COORDINATES.iter().enumerate() {
                all.push(Rule::read(&format!("christoffel[{i},{j},{k}]"), &cramer(&COORDINATES.map(row), place)));
            }
        }
        all
    }
}
