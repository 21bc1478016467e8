//! Whether a claim on the motion is judged with the accelerations solved for, or by the equations that define them.

use anholon_logic::prelude::*;

/// The kind of the witness that says which.
pub const CHOICE: &str = "unsolved";

/// Up to this cost, solving is tried first: the value of the quantity is then in the state alone.
const CHEAP: f64 = 200.0;
/// Up to this cost, solving is quicker than a long search for a combination of the equations.
const FEASIBLE: f64 = 1e5;

/// A bound on the number of terms in the determinant.
fn cost(matrix: &Value) -> f64 {
    let rows = matrix.items.chunks(matrix.shape().last().copied().unwrap_or(1).max(1));
    rows.map(|row| row.iter().map(|x| x.numerator.terms().len()).sum::<usize>() as f64).product()
}

/// 1 to keep the equations.
pub fn choose(session: &mut Session) -> Result<Expr> {
    let matrix = attempt(session.evaluate(&Expr::call("kept_matrix", [Expr::integer(1)]), &Env::THEORY))?;
    Ok(Expr::integer(u8::from(matrix.is_some_and(|matrix| cost(&matrix) > CHEAP))))
}

/// Whether the problem keeps equations that a second attempt could solve.
pub fn could_solve(problem: &Problem) -> bool {
    problem.regular.iter().any(|matrix| cost(matrix) <= FEASIBLE)
}
