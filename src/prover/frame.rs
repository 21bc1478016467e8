//! Finding the fields that the frame leaves out. The theories check them like the user's own.

use super::advisor::{from_algebra, to_algebra};
use super::pretty::pretty;
use crate::algebra::{Budget, gcd};
use crate::checker::eval::value::{Axis, Meaning, Value};
use crate::checker::eval::{Env, Session};
use crate::checker::expr::Expr;
use crate::checker::fault::{Fault, Result, ensure};
use crate::checker::ring::poly::Poly;
use crate::checker::ring::{Generator, Scalar};

const GCD_WORK: usize = 50_000_000;

type Row = Vec<Scalar>;

fn theory(session: &mut Session, formula: &str) -> Result<Value> {
    session.evaluate(&formula.parse()?, &Env::THEORY)
}

fn rows(session: &mut Session, formula: &str) -> Result<Vec<Row>> {
    let width = session.lists["coordinates"].len().max(1);
    Ok(theory(session, formula)?.items.chunks(width).map(|row| row.iter().map(Scalar::bare).collect()).collect())
}

fn count(session: &mut Session, formula: &str) -> Result<usize> {
    Ok(session.integer(&formula.parse()?, &Env::THEORY)? as usize)
}

fn matrix(rows: &[Row], columns: &[usize]) -> Value {
    let items = rows.iter().flat_map(|row| columns.iter().map(|&column| row[column].clone())).collect();
    Value { axes: [rows.len(), columns.len()].map(|len| Axis::new(len, Meaning::Plain)).into(), items }
}

/// The rows and the columns of a largest minor that is not 0, from 0.
fn pivots(session: &mut Session, rows: &[Row]) -> Result<[Vec<usize>; 2]> {
    let all: Vec<_> = (0..session.lists["coordinates"].len()).collect();
    let numbers = session.pivots(&matrix(rows, &all))?.items;
    let numbers: Vec<_> = numbers.iter().filter_map(Scalar::as_integer).map(|number| number as usize - 1).collect();
    let (rows, columns) = numbers.split_at(numbers.len() / 2);
    Ok([rows.to_vec(), columns.to_vec()])
}

/// The multiple of a vector that has no denominator and no common factor.
fn primitive(session: &mut Session, mut vector: Row) -> Result<Row> {
    let ring = &mut session.ring;
    for place in 0..vector.len() {
        let below = Scalar { numerator: Scalar::from(1).numerator, ..vector[place].bare() };
        let multiplier = ring.inverse(&below)?;
        vector = vector.iter().map(|entry| ring.product(entry, &multiplier)).collect::<Result<_>>()?;
    }
    let mut entries: Vec<Poly> = vector.into_iter().map(|entry| entry.numerator).collect();
    let mut budget = Budget::new(GCD_WORK, None);
    let mut common = entries.iter().filter(|entry| !entry.is_zero()).map(to_algebra);
    let common = common.next().and_then(|first| common.try_fold(first, |all, one| gcd(&all, &one, &mut budget).ok()));
    if let Some(common) = common.map(|common| from_algebra(&common)) {
        let over = |entry: &Poly| Ok(entry.exactly_over(&common, &mut ring.meter)?.unwrap_or_default());
        entries = entries.iter().map(over).collect::<Result<_>>()?;
    }
    // The relation hides a common sine from the greatest common divisor.
    for g in entries.iter().flat_map(Poly::generators).collect::<Vec<_>>() {
        let Generator::Sin(_) = ring.generator(g) else { continue };
        let sine = ring.register(&Poly::generator(g))?;
        while let Some(all) = entries.iter().map(|entry| ring.divide(entry, sine)).collect::<Result<Option<_>>>()? {
            entries = all;
        }
    }
    Ok(entries.into_iter().map(Scalar::from).collect())
}

/// A basis of the vectors that the rows annihilate, by Cramer's rule.
fn kernel(session: &mut Session, rows: &[Row]) -> Result<Vec<Row>> {
    let width = session.lists["coordinates"].len();
    let [kept, columns] = pivots(session, rows)?;
    let rows = kept.into_iter().map(|row| primitive(session, rows[row].clone())).collect::<Result<Vec<_>>>()?;
    let mut basis = Vec::new();
    for free in (0..width).filter(|column| !columns.contains(column)) {
        let mut vector = vec![Scalar::from(0); width];
        vector[free] = session.determinant(&matrix(&rows, &columns))?.scalar()?.clone();
        for &column in &columns {
            let exchanged: Vec<_> = columns.iter().map(|&own| if own == column { free } else { own }).collect();
            vector[column] = session.determinant(&matrix(&rows, &exchanged))?.scalar()?.negated();
        }
        basis.push(primitive(session, vector)?);
    }
    Ok(basis)
}

/// The part of the distribution that the fields so far do not span.
fn rest_of_distribution(session: &mut Session, have: usize) -> Result<Vec<Row>> {
    let (mut fields, forms) = (rows(session, &format!("frame[1..{have}, :]"))?, rows(session, "constraint_form")?);
    ensure!(pivots(session, &fields)?[0].len() == have, invalid, "the fields of the frame are dependent");
    for candidate in kernel(session, &forms)? {
        fields.push(candidate);
        let independent = pivots(session, &fields)?[0].len() == fields.len();
        fields.truncate(fields.len() - usize::from(!independent));
    }
    Ok(fields.split_off(have))
}

/// The vectors orthogonal to the fields so far, in the first space of the flag that has any.
fn next_layer(session: &mut Session, have: usize) -> Result<Vec<Row>> {
    let lowered = rows(session, &format!("table(a in 1..{have}, lowered(field(a)))"))?;
    let mut space = String::from("distribution_basis");
    for _ in 1..count(session, "size(flag_ranks)")? {
        space = format!("flag_step({space})");
        let basis = rows(session, &space)?;
        let forms = [kernel(session, &basis)?, lowered.clone()].concat();
        let layer = kernel(session, &forms)?;
        if !layer.is_empty() {
            return Ok(layer);
        }
    }
    kernel(session, &lowered)
}

/// Adds the next fields to the current variant's frame: the rest of the distribution, or the next layer.
pub fn extend(session: &mut Session) -> Result<()> {
    let variant = session.variant().to_owned();
    let have = count(session, "count(frame)")? + session.found.get(&variant).map_or(0, |found| found.frame.len());
    let inside = have < count(session, "distribution_rank")?;
    let fields = if inside { rest_of_distribution(session, have)? } else { next_layer(session, have)? };
    if fields.is_empty() {
        return Err(Fault::unproved("no further field of the frame was found"));
    }
    for field in fields {
        let entries = field.iter().map(|entry| pretty(&mut session.ring, entry)).collect::<Result<_>>()?;
        session.found.entry(variant.clone()).or_default().frame.push(Expr::Array(entries));
    }
    Ok(())
}
