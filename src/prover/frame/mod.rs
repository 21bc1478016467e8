//! Finding the fields that the frame leaves out. The theories check them like the user's own.

mod span;

use self::span::{Row, Span};
use super::pretty::pretty;
use crate::checker::eval::value::Value;
use crate::checker::eval::{Env, Session};
use crate::checker::expr::Expr;
use crate::checker::fault::{Result, ensure};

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

/// Those of the candidates that the fields so far, and the candidates before them, do not span.
fn independent(session: &mut Session, have: usize, candidates: Vec<Row>) -> Result<Vec<Row>> {
    let fields = rows(session, &format!("frame[1..{have}, :]"))?;
    let mut annihilator = Span::whole(width(session));
    for field in &fields {
        if !annihilator.restrict(&mut session.ring, field)? {
            return theory(session, r#"require(0 = 1, "the fields of the frame are dependent", frame)"#)
                .map(|_| Vec::new());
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
    independent(session, have, distribution.basis)
}

/// The next fields of the first layer that has any. A layer is the orthogonal complement of one space of the flag in
/// the next: the forms that annihilate the smaller space, raised by the metric, that lie in the larger.
fn rest_of_layer(session: &mut Session, have: usize) -> Result<Vec<Row>> {
    theory(session, "g_is_regular")?;
    let (dimension, inverse_metric) = (width(session), theory(session, "inverse_metric")?);
    let inverse_metric = span::cleared(&mut session.ring, &inverse_metric.items)?;
    let inverse_metric: Vec<Row> = inverse_metric.chunks(dimension).map(<[_]>::to_vec).collect();
    let mut space = String::from("distribution_basis");
    let fields = rows(session, &space)?;
    let mut annihilator = Span::whole(dimension).annihilating(&mut session.ring, fields)?;
    let complement = annihilator.mapped(&mut session.ring, &inverse_metric)?;
    for _ in 1..count(session, "size(flag_ranks)")? {
        space = format!("flag_step({space})");
        let (fields, orthogonal) = (rows(session, &space)?, annihilator.mapped(&mut session.ring, &inverse_metric)?);
        annihilator = annihilator.annihilating(&mut session.ring, fields)?;
        if dimension - annihilator.basis.len() > have {
            let layer = orthogonal.annihilating(&mut session.ring, annihilator.basis.clone())?;
            let new = independent(session, have, layer.basis)?;
            if !new.is_empty() {
                return Ok(new);
            }
        }
    }
    // The flag has stopped growing. Where the metric is singular on it, any orthogonal complement of V must do.
    let beyond = annihilator.mapped(&mut session.ring, &inverse_metric)?;
    independent(session, have, [beyond.basis, complement.basis].concat())
}

/// Adds the next fields to the current variant's frame: the rest of the distribution, or of a layer.
pub fn extend(session: &mut Session) -> Result<()> {
    let variant = session.variant().to_owned();
    let have = count(session, "count(frame)")? + session.found.get(&variant).map_or(0, |found| found.frame.len());
    let inside = have < count(session, "distribution_rank")?;
    let fields = if inside { rest_of_distribution(session, have)? } else { rest_of_layer(session, have)? };
    ensure!(!fields.is_empty(), unproved, "no further field of the frame was found");
    for field in fields {
        let entries = span::oriented(field).into_iter().map(|entry| pretty(&mut session.ring, &entry.into()));
        let entries = entries.collect::<Result<_>>()?;
        session.found.entry(variant.clone()).or_default().frame.push(Expr::Array(entries));
    }
    Ok(())
}
