//! Solving for the parameters of a general point in some of its coordinates, one at a time.

use anholon_logic::prelude::*;

/// The unknown's value from an equation in which it is of the first degree, and a measure of the divisor.
fn isolated(session: &mut Session, equation: &Scalar, unknown: Gen) -> Result<Option<(Scalar, usize)>> {
    let top = Scalar::from(equation.numerator.clone());
    let slope = session.ring.derivative(&top, unknown)?.bare();
    if slope.is_zero() || session.symbols_in(from_ref(&slope)).contains(&unknown) {
        return Ok(None);
    }
    let shift = session.ring.quotient(&top, &slope)?;
    let size = slope.numerator.terms().len() + slope.numerator.generators().len();
    Ok(Some((session.ring.difference(&unknown.into(), &shift)?.bare(), size)))
}

/// The values of the parameters at which each wanted entry of the point is that variable. A parameter may be one of
/// those variables too, so the equations are written with new symbols for the parameters.
pub fn solve(session: &mut Session, point: &Value, parameters: &Value, wanted: &Value) -> Result<Vec<Scalar>> {
    let parameters = parameters.items.iter().map(|own| session.symbol(own)).collect::<Result<Vec<_>>>()?;
    let fresh = (0..parameters.len()).map(|place| session.ring.intern(Generator::Symbol(format!("#{place}"))));
    let unknowns = fresh.collect::<Result<Vec<_>>>()?;
    let mut values: Vec<Scalar> = unknowns.iter().map(|&unknown| unknown.into()).collect();
    let (mut renaming, mut equations) = (Substitution::of(parameters.iter().copied().zip(values.clone())), Vec::new());
    for (entry, variable) in point.items.iter().zip(wanted.items.iter()).filter(|own| !own.1.is_zero()) {
        let entry = session.ring.substitute(&entry.bare(), &mut renaming)?;
        equations.push(session.ring.difference(&entry, variable)?.bare());
    }
    while !equations.is_empty() {
        let mut ways = Vec::new();
        for (place, equation) in equations.iter().enumerate() {
            let held: Vec<_> =
                session.symbols_in(from_ref(equation)).into_iter().filter(|own| unknowns.contains(own)).collect();
            for &unknown in &held {
                ways.extend(
                    isolated(session, equation, unknown)?
                        .map(|(value, size)| ((held.len(), size), place, unknown, value)),
                );
            }
        }
        let message = "the extension cannot be written in these parameters: they must be coordinates on it, and affine in the times of the flows";
        let (_, place, unknown, value) =
            ways.into_iter().min_by_key(|way| way.0).ok_or_else(|| Fault::invalid(message))?;
        equations.remove(place);
        let mut map = Substitution::of([(unknown, value)]);
        for x in equations.iter_mut().chain(&mut values) {
            *x = session.ring.substitute(x, &mut map)?.bare();
        }
    }
    // What is left is arbitrary, and the point must not depend on it.
    let start = |own: &Gen| if usize::from(own.0) < session.symbols.len() { Scalar::from(*own) } else { 1.into() };
    let mut rest = Substitution::of(unknowns.into_iter().zip(parameters.iter().map(start)));
    values.iter().map(|value| session.ring.substitute(value, &mut rest)).collect()
}
