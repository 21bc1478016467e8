//! Arbitrary points moved onto the zeros of some equations, such as the constraints, by Newton's method.

use std::collections::HashMap;

use anholon_statement::expr::Expr;

use super::numeric::{Values, evaluate, is_pi};

const ROUNDS: usize = 25;
const STEP: f64 = 1e-6;
/// A point is moved until the equations are this near to 0, and is kept if they end within a hundred times that.
const RESIDUAL: f64 = 1e-14;

/// The values of each symbol or jet of the equations at the points.
pub type Places = HashMap<Expr, Vec<f64>>;

/// Moves each point by the shortest steps. Where that does not end on the zeros, its values are NaN.
pub fn onto(zeros: &[Expr], points: usize, start: impl Fn(&Expr) -> Values) -> Option<Places> {
    let (equations, mut leaves, mut places) = (Expr::Array(zeros.to_vec()), Vec::new(), Places::new());
    evaluate(&equations, points, &mut |leaf| {
        if places.insert(leaf.clone(), start(leaf).as_scalar()?.to_vec()).is_none() && !is_pi(leaf) {
            leaves.push(leaf.clone());
        }
        Some(start(leaf))
    })?;
    let at = |places: &Places| evaluate(&equations, points, &mut |leaf| places.get(leaf).cloned().map(Values::scalar));
    let is_met = |values: &Values, point: usize| values.0.iter().all(|own| own[point].abs() < RESIDUAL);
    let mut values = at(&places)?;
    for _ in 0..ROUNDS {
        if (0..points).all(|point| is_met(&values, point)) {
            break;
        }
        let mut slopes = Vec::new();
        for leaf in &leaves {
            let old = places.insert(leaf.clone(), places[leaf].iter().map(|x| x + STEP).collect())?;
            slopes.push(at(&places)?.zip(&values, |new, old| (new - old) / STEP)?);
            places.insert(leaf.clone(), old);
        }
        for point in (0..points).filter(|&point| !is_met(&values, point)) {
            let row = |k: usize| (slopes.iter().map(|own| own.0[k][point]).collect(), -values.0[k][point]);
            for (leaf, change) in leaves.iter().zip(shortest_step((0..zeros.len()).map(row), leaves.len())) {
                places.get_mut(leaf)?[point] += change;
            }
        }
        values = at(&places)?;
    }
    let values = values.map(|value| value / 100.0);
    for point in (0..points).filter(|&point| !is_met(&values, point)) {
        places.values_mut().for_each(|own| own[point] = f64::NAN);
    }
    Some(places)
}

/// The shortest x with row·x = value for each row, by Gram and Schmidt. A dependent row is passed over.
fn shortest_step(rows: impl Iterator<Item = (Vec<f64>, f64)>, size: usize) -> Vec<f64> {
    let dot = |a: &[f64], b: &[f64]| a.iter().zip(b).map(|(a, b)| a * b).sum::<f64>();
    let (mut step, mut basis) = (vec![0.0; size], Vec::<Vec<f64>>::new());
    for (mut row, value) in rows {
        let lacking = value - dot(&row, &step);
        for unit in &basis {
            let along = dot(&row, unit);
            row.iter_mut().zip(unit).for_each(|(x, unit)| *x -= along * unit);
        }
        let length = dot(&row, &row).sqrt();
        if length > STEP {
            row.iter_mut().for_each(|x| *x /= length);
            step.iter_mut().zip(&row).for_each(|(x, unit)| *x += lacking / length * unit);
            basis.push(row);
        }
    }
    step
}
