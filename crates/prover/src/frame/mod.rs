//! Finding the fields that the frame leaves out. The theories check them like the user's own.

pub mod angles;
mod span;

use anholon_logic::eval::value::Value;
use anholon_logic::eval::{Env, Session};
use anholon_statement::expr::Expr;
use anholon_statement::fault::{Fault, Origin, Result, ensure};

use self::span::{Row, Span};
use super::bases;
use super::pretty::pretty;

fn theory(session: &mut Session, formula: &str) -> Result<Value> {
    session.evaluate(&formula.parse()?, &Env::THEORY)
}

fn count(session: &mut Session, formula: &str) -> Result<usize> {
    Ok(session.integer(&formula.parse()?, &Env::THEORY)? as usize)
}

fn width(session: &Session) -> usize {
    session.lists["coordinates"].len()
}

/// The rows of a matrix with a column for each coordinate, each scaled to have no denominator.
fn rows(session: &mut Session, formula: &str) -> Result<Vec<Row>> {
    let (matrix, width) = (theory(session, formula)?, width(session));
    matrix.items.chunks(width).map(|row| span::cleared(&mut session.ring, row)).collect()
}

/// A multiple of a square matrix that has no denominator.
fn scaled(session: &mut Session, formula: &str) -> Result<Vec<Row>> {
    let matrix = theory(session, formula)?;
    Ok(span::cleared(&mut session.ring, &matrix.items)?.chunks(width(session)).map(<[_]>::to_vec).collect())
}

/// Those of the candidates that the fields so far, and the candidates before them, do not span.
fn independent(session: &mut Session, have: usize, candidates: Vec<Row>) -> Result<Vec<Row>> {
    let fields = rows(session, &format!("frame[1..{have}, :]"))?;
    let mut annihilator = Span::whole(width(session));
    for field in &fields {
        if !annihilator.restrict(&mut session.ring, field)? {
            return Err(Fault::invalid("the fields of the frame are dependent")
                .arising_in(Origin::System("frame".into(), None)));
        }
    }
    let mut kept = Vec::new();
    for candidate in candidates {
        if annihilator.restrict(&mut session.ring, &candidate)? {
            kept.push(candidate);
        }
    }
    Ok(kept)
}

fn rest_of_distribution(session: &mut Session, have: usize) -> Result<Vec<Row>> {
    let forms = rows(session, "constraint_form")?;
    let distribution = Span::whole(width(session)).annihilating(&mut session.ring, forms)?;
    let mut rest = Span::of(independent(session, have, distribution.basis)?);
    if count(session, "has_metric")? > 0 {
        let metric = scaled(session, "metric")?;
        rest.straighten(&mut session.ring, &metric)?;
    }
    Ok(rest.basis)
}

/// The field that completes this space, or else the one that Gram and Schmidt's process gives, if that is shorter.
/// With no unique factorisation, two ways to one line can leave different multiples.
fn shortest(session: &mut Session, have: usize, space: &str, field: Row) -> Result<Row> {
    let mut all = rows(session, &format!("frame[1..{have}, :]"))?;
    let forms = rows(session, &format!("frame[1..{have}, :]*metric"))?;
    let brackets = rows(session, space)?;
    all.extend(independent(session, have, brackets)?);
    let ring = &mut session.ring;
    let (field, others) = (span::reduced(ring, field)?, Span::of(all).annihilating(ring, forms)?.basis);
    let Ok([other]) = <[Row; 1]>::try_from(others) else { return Ok(field) };
    let other = span::reduced(ring, other)?;
    Ok(if (1..span::size(&field)).contains(&span::size(&other)) { other } else { field })
}

/// The next fields of the first layer that has any. A layer is the orthogonal complement of one space of the flag in
/// the next: the forms that annihilate the smaller space, raised by the metric, that lie in the larger.
fn rest_of_layer(session: &mut Session, have: usize) -> Result<Vec<Row>> {
    theory(session, "regular_distribution")?;
    let (dimension, inverse_metric) = (width(session), scaled(session, "inverse_metric")?);
    let mut space = String::from("distribution_basis");
    let fields = rows(session, &space)?;
    let mut annihilator = Span::whole(dimension).annihilating(&mut session.ring, fields)?;
    if annihilator.degenerates {
        annihilator = Span::of(rows(session, "constraint_form")?);
    }
    let complement = annihilator.mapped(&mut session.ring, &inverse_metric)?;
    while count(session, &format!("size({space})"))? < dimension
        && count(session, &format!("size(flag_step({space}, 1)) - size({space})"))? > 0
    {
        space = format!("flag_step({space}, 1)");
        let (fields, orthogonal) = (rows(session, &space)?, annihilator.mapped(&mut session.ring, &inverse_metric)?);
        annihilator = annihilator.annihilating(&mut session.ring, fields)?;
        if dimension - annihilator.basis.len() > have {
            let layer = orthogonal.annihilating(&mut session.ring, annihilator.basis.clone())?;
            let mut new = independent(session, have, layer.basis)?;
            if let [line] = &mut new[..] {
                *line = shortest(session, have, &space, line.clone())?;
            }
            if !new.is_empty() {
                return Ok(new);
            }
        }
    }
    // The flag has stopped growing. Where the metric is singular on it, any orthogonal complement of V must do.
    let beyond = annihilator.mapped(&mut session.ring, &inverse_metric)?;
    independent(session, have, [beyond.basis, complement.basis].concat())
}

/// The rest of the distribution, or of a layer.
fn next_fields(session: &mut Session, have: usize) -> Result<Vec<Expr>> {
    let inside = have < count(session, "field_count")?;
    let fields = if inside { rest_of_distribution(session, have)? } else { rest_of_layer(session, have)? };
    ensure!(!fields.is_empty(), unproved, "no further field of the frame was found");
    let written = |field| {
        let entries = span::oriented(field).into_iter().map(|entry| pretty(&mut session.ring, &entry.into()));
        entries.collect::<Result<_>>().map(Expr::Array)
    };
    fields.into_iter().map(written).collect()
}

fn key(place: usize) -> String {
    format!("frame {place}")
}

/// The field at this place, and with it all before it. The search has a session of its own, with the system's units
/// alone, so the frame is the same for every claim, and the factors that it meets stay out of the certificate.
pub fn field(session: &mut Session, place: i64) -> Result<Expr> {
    let scratch = &mut bases::session_for(&session.world, &Expr::integer(0), &session.ring.meter.deadline)?;
    let mut have = count(scratch, "count(frame)")?;
    loop {
        while let Some(known) = session.found.get(&key(have + 1)) {
            have += 1;
            scratch.found.insert(key(have), known.clone());
        }
        if let Some(wanted) = session.found.get(&key(place as usize)) {
            return Ok(wanted.clone());
        }
        ensure!(have < width(scratch), unproved, "the frame has no such field");
        session.found.extend((have + 1..).map(key).zip(next_fields(scratch, have)?));
    }
}
