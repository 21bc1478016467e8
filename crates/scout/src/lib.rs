//! The searches that need no more algebra than the ring's: for the minors and the flows that the theories ask for.
//!
//! Nothing here is trusted. The prover uses it, and so does the upgrader, since format 1 left these to the checker.

mod flows;
pub mod minors;
mod preimage;
pub mod render;

use anholon_logic::prelude::*;

use crate::render::Render;

/// A [`Finder`] of everything but frames.
pub fn find(session: &mut Session, kind: &str, arguments: &[Value]) -> Result<Expr> {
    let found = match (kind, arguments) {
        ("minor", [matrix]) => {
            let numbers = |lines: Vec<i64>| Expr::Array(lines.into_iter().map(Expr::integer).collect());
            return minors::largest(session, matrix).map(|lines| Expr::Array(lines.map(numbers).into()));
        }
        ("rate", [field, start, wanted]) => flows::rate(session, field, start, wanted)?,
        ("flow", [field, start, parameter, rate]) => flows::curve(session, field, start, parameter.scalar()?, rate)?,
        ("preimage", [point, parameters, wanted]) => preimage::solve(session, point, parameters, wanted)?,
        _ => return Err(Fault::unproved(format!("the proof gives no {kind}"))),
    };
    Ok(Expr::Array(found.iter().map(|x| session.ring.render(x)).collect()))
}
