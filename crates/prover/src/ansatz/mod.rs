//! The searches in an ansatz: for the linear relations between functions, and for the factors of a density.

mod factors;

use anholon_logic::eval::sample::PRIME;
use anholon_logic::prelude::*;
use anholon_scout::render::Render;

pub use self::factors::factors;
use crate::primitive::linear::{self, Relation};

/// The rows that occur in some relation, as the samples show. Exact elimination is far dearer, and needs only these.
fn related_rows(samples: &BTreeMap<usize, Vec<u64>>, count: usize) -> Vec<usize> {
    let mut related = BTreeSet::new();
    for last in (0..count).filter(|place| !samples.contains_key(place)) {
        let mut relation = vec![(last, 1)];
        for (&place, sample) in samples.range(..last).rev() {
            let rest = relation.iter().map(|&(own, weight)| sample[own] * weight % PRIME).sum::<u64>() % PRIME;
            relation.extend((rest != 0).then_some((place, PRIME - rest)));
        }
        related.extend(relation.into_iter().map(|own| own.0));
    }
    related.into_iter().collect()
}

/// The relations between the entries of a list or the rows of a matrix, in reduced echelon form.
fn echelon_relations(session: &mut Session, functions: &Value) -> Result<Vec<Relation>> {
    let (count, samples) = (functions.axes.first().map_or(1, Axis::size), session.sampled_rows(functions)?);
    let (related, width) = (related_rows(&samples, count), functions.items.len() / count.max(1));
    let row = |place: &usize| functions.items[place * width..][..width].iter().map(Scalar::bare).collect();
    let mut variables = session.symbols_in(&functions.items);
    variables.retain(|own| !session.lists["parameters"].contains(own));
    let (rows, variables): (Vec<_>, Vec<_>) = (related.iter().map(row).collect(), variables.into_iter().collect());
    let mut found = linear::relations(&mut session.ring, &rows, &variables)?;
    ensure!(
        found.len() + samples.len() == count,
        unproved,
        "the samples do not show that there are no other solutions"
    );
    found.iter_mut().flatten().for_each(|term| term.0 = related[term.0]);
    Ok(found)
}

/// The elimination is done in a copy, so that its denominators stay out of the certificate.
pub fn relations(session: &Session, functions: &Value) -> Result<Expr> {
    let (scratch, count) = (&mut session.copy(), functions.axes.first().map_or(1, Axis::size));
    let found = echelon_relations(scratch, functions)?;
    let written = |relation: &Relation| {
        let mut row = vec![Expr::integer(0); count];
        relation.iter().for_each(|(place, weight)| row[*place] = scratch.ring.render(weight));
        Expr::Array(row)
    };
    Ok(Expr::Array(found.iter().map(written).collect()))
}

/// The column of the last entry of each row that is not 0.
pub fn pivots(matrix: &Value) -> Expr {
    let rows = matrix.items.chunks(matrix.axes.last().map_or(1, Axis::size).max(1));
    Expr::Array(
        rows.map(|row| Expr::integer(row.iter().rposition(|x| !x.is_zero()).map_or(0, |last| last + 1))).collect(),
    )
}
