//! Linear relations with no negative weight, by the simplex method in exact arithmetic.

use std::collections::BTreeMap;

use super::{Budget, Exhausted, Integer, Monomial, Poly};

type Row = Vec<Integer>;

/// Positive weights for some of the polynomials, by position, with which they add up to 0.
///
/// The weights form a cone, on which their sum is unbounded unless the cone is a point. Every pivot is
/// degenerate, and Bland's rule keeps them from cycling.
pub fn positive_relation(polys: &[Poly], budget: &mut Budget) -> Result<Option<Vec<(usize, Integer)>>, Exhausted> {
    let columns = useful(polys, budget)?;
    let mut by_monomial: BTreeMap<&Monomial, Row> = BTreeMap::new();
    for (column, &place) in columns.iter().enumerate() {
        budget.spend_words(polys[place].size() * columns.len())?;
        for (m, c) in polys[place].terms() {
            by_monomial.entry(m).or_insert_with(|| vec![Integer::ZERO; columns.len()])[column] = c.clone();
        }
    }
    // The last row is the objective.
    let mut rows: Vec<Row> = by_monomial.into_values().chain([vec![Integer::ONE; columns.len()]]).collect();
    let (objective, mut basic) = (rows.len() - 1, BTreeMap::new());
    for row in 0..objective {
        if let Some(column) = rows[row].iter().position(|entry| !entry.is_zero()) {
            pivot(&mut rows, row, column, budget)?;
            basic.insert(column, row);
        }
    }
    while let Some(entering) = rows[objective].iter().position(|gain| *gain > Integer::ZERO) {
        let Some((&leaving, &row)) = basic.iter().find(|own| rows[*own.1][entering] > Integer::ZERO) else {
            basic.retain(|_, row| !rows[*row][entering].is_zero());
            let lcm = |all: Integer, (&column, &row): (&usize, &usize)| {
                &(&all / &all.gcd(&rows[row][column])) * &rows[row][column]
            };
            let scale = basic.iter().fold(Integer::ONE, lcm);
            let weight = |(column, row): (usize, usize)| {
                (columns[column], &(&scale / &rows[row][column]) * &-&rows[row][entering])
            };
            return Ok(Some(basic.into_iter().map(weight).chain([(columns[entering], scale.clone())]).collect()));
        };
        pivot(&mut rows, row, entering, budget)?;
        basic.remove(&leaving);
        basic.insert(entering, row);
    }
    Ok(None)
}

/// Leaves out the polynomials with a term that no other could cancel.
fn useful(polys: &[Poly], budget: &mut Budget) -> Result<Vec<usize>, Exhausted> {
    let mut kept: Vec<usize> = (0..polys.len()).collect();
    loop {
        let mut signs: BTreeMap<&Monomial, [bool; 2]> = BTreeMap::new();
        for &place in &kept {
            budget.spend(polys[place].size())?;
            polys[place]
                .terms()
                .iter()
                .for_each(|(m, c)| signs.entry(m).or_default()[usize::from(c.is_negative())] = true);
        }
        let before = kept.len();
        kept.retain(|&place| polys[place].terms().iter().all(|term| signs[&term.0] == [true; 2]));
        if kept.len() == before {
            return Ok(kept);
        }
    }
}

/// Makes the pivot positive and clears the rest of its column, scaling rows by positive numbers only.
fn pivot(rows: &mut [Row], row: usize, column: usize, budget: &mut Budget) -> Result<(), Exhausted> {
    let mut own = std::mem::take(&mut rows[row]);
    if own[column].is_negative() {
        own = own.iter().map(|entry| -entry).collect();
    }
    for other in rows.iter_mut().filter(|other| other.get(column).is_some_and(|entry| !entry.is_zero())) {
        budget.spend_words(own.len() * (2 + own[column].bits() / 4))?;
        let mixed: Row = other.iter().zip(&own).map(|(a, b)| &(a * &own[column]) - &(b * &other[column])).collect();
        let common = mixed.iter().fold(Integer::ZERO, |g, entry| if g.is_one() { g } else { g.gcd(entry) });
        *other = if common.bits() > 1 { mixed.iter().map(|entry| entry / &common).collect() } else { mixed };
    }
    rows[row] = own;
    Ok(())
}
