//! Choosing the minor that shows a rank.

use anholon_logic::eval::matrix::{Minors, members};
use anholon_logic::prelude::*;

/// The numbers of the rows and of the columns of a minor that is not 0 as written, and around which every larger
/// one is. It takes the earliest rows, and the columns that give the simplest condition.
pub fn largest(session: &mut Session, matrix: &Value) -> Result<[Vec<i64>; 2]> {
    let (mut minors, mut chosen) = (Minors::of(matrix, false)?, [0, 0]);
    for row in members(minors.all[0]) {
        let larger = members(minors.all[1] ^ chosen[1]).map(|column| [chosen[0] | 1 << row, chosen[1] | 1 << column]);
        let mut kept = Vec::new();
        for lines in larger {
            let minor = minors.minor(&mut session.ring, lines)?;
            let is_constant = minor.numerator.generators().into_iter().all(|g| session.ring.unknowns_in(g).is_empty());
            if !is_constant || session.ring.sign(&minor.numerator)? != Signs::ZERO {
                kept.push((lines, minor));
            }
        }
        let varies = |p: &Poly| session.ring.unknowns_of(p).into_iter().any(|g| !session.is_parameter(g));
        let size = |p: &Poly| (varies(p), p.terms().len(), p.generators().len());
        chosen = kept.into_iter().min_by_key(|one| size(&one.1.numerator)).map_or(chosen, |simplest| simplest.0);
    }
    Ok([0, 1].map(|axis| members(chosen[axis]).map(|line| matrix.axes[axis].indices.start + line as i64).collect()))
}
