//! The prover's own sessions, which search for what an evaluation needs and note it as hints.

use anholon_logic::prelude::*;
use anholon_scout::render::Render;

use crate::advisor::ADVISOR;
use crate::{ansatz, frame, unsolved};

fn find(session: &mut Session, kind: &str, arguments: &[Value]) -> Result<Expr> {
    match (kind, arguments) {
        ("frame", [place]) => frame::field(session, place.scalar()?.as_integer().unwrap_or_default()),
        (unsolved::CHOICE, []) => unsolved::choose(session),
        ("relations", [functions]) => ansatz::relations(session, functions),
        ("pivots", [matrix]) => Ok(ansatz::pivots(matrix)),
        ("factors", [variables, slopes, offset]) => ansatz::factors(session, variables, slopes, offset),
        _ => anholon_scout::find(session, kind, arguments),
    }
}

/// From here on the session has the prover's advice.
pub fn advise(session: &mut Session) {
    (session.ring.advisor, session.finder) = (Some(ADVISOR), Some(find as Finder));
}

pub fn session<'a>(world: &Rc<World<'a>>, units: &Hints, deadline: &Deadline) -> Result<Session<'a>> {
    let mut session = Session::new(world.clone(), Ring::default())?;
    session.ring.meter.deadline = deadline.clone();
    advise(&mut session);
    session.take_hints(units).map(|()| session)
}

/// The factors that have been advised since the last call.
pub fn take_advice(ring: &mut Ring) -> Vec<Expr> {
    let (advice, mut seen) = (std::mem::take(&mut ring.advice), rustc_hash::FxHashSet::default());
    advice.iter().filter(|poly| seen.insert(poly.primitive())).map(|poly| ring.render_poly(poly)).collect()
}
