//! From a submanifold of T*TQ, or from a multiplier, to the Lagrangian.

use anholon_logic::eval::Session;
use anholon_ring::poly::Gen;
use anholon_ring::{Ring, Scalar};
use anholon_scout::render::Render;
use anholon_statement::fault::{Fault, Result, ensure};

use super::integrate::antiderivative;
use super::theory;
use crate::pretty::pretty;

/// A longer integrand is left out of a message.
const SHOWN_LENGTH: usize = 200;

fn integral(ring: &mut Ring, f: &Scalar, x: Gen) -> Result<Scalar> {
    if let Some(found) = antiderivative(ring, f, x)? {
        return Ok(found);
    }
    let integrand = Some(pretty(ring, f)?.to_string()).filter(|text| text.len() <= SHOWN_LENGTH);
    Err(Fault::unproved(format!(
        "the Lagrangian needs the integral of {} in {}, and none was found among the functions that anholon has",
        integrand.as_deref().unwrap_or("a long formula"),
        ring.render_generator(x),
    )))
}

/// Two variables in which the 1-form is not closed.
fn open_pair(ring: &mut Ring, form: &[Scalar], variables: &[Gen]) -> Result<Option<String>> {
    for (a, &x) in variables.iter().enumerate() {
        for (b, &y) in variables.iter().enumerate().skip(a + 1) {
            let (one, other) = (ring.derivative(&form[a], y)?, ring.derivative(&form[b], x)?);
            if !ring.difference(&one, &other)?.is_zero() {
                return Ok(Some(format!("{} and {}", ring.render_generator(x), ring.render_generator(y))));
            }
        }
    }
    Ok(None)
}

/// A primitive of a closed 1-form, one variable at a time from the last.
pub fn primitive(ring: &mut Ring, form: &[Scalar], variables: &[Gen]) -> Result<Scalar> {
    let mut total = Scalar::from(0);
    for (component, &x) in form.iter().zip(variables).rev() {
        let rest = ring.derivative(&total, x).and_then(|rate| ring.difference(component, &rate))?;
        total = integral(ring, &rest, x).and_then(|part| ring.sum(&[total, part]))?;
    }
    Ok(total.bare())
}

pub fn is_closed(ring: &mut Ring, form: &[Scalar], variables: &[Gen]) -> Result<bool> {
    open_pair(ring, form, variables).map(|pair| pair.is_none())
}

/// The l whose differential is the pull-back of μ dq + μ̃ dq̇ by a point of T*TQ.
pub fn generating(session: &mut Session, point: &[Scalar]) -> Result<Scalar> {
    let variables = [&session.lists["coordinates"][..], &session.lists["rates"]].concat();
    ensure!(point.len() == 2 * variables.len(), invalid, "a point of T*TQ has four entries for each coordinate");
    let (ring, (base, fibre)) = (&mut session.ring, point.split_at(variables.len()));
    let mut form = Vec::new();
    for &x in &variables {
        let term = |(place, covector)| ring.derivative(place, x).and_then(|rate| ring.uncancelled(covector, &rate));
        let terms = base.iter().zip(fibre).map(term).collect::<Result<Vec<_>>>()?;
        form.push(ring.sum(&terms)?);
    }
    match open_pair(ring, &form, &variables)? {
        None => primitive(ring, &form, &variables),
        Some(pair) => Err(Fault::unproved(format!(
            "no Lagrangian was found: the submanifold is not seen to be isotropic, since ω along {pair} does not reduce to 0"
        ))),
    }
}

/// The L with euler_lagrange(L) = g (q̈ − Γ). Two integrations in the velocities leave a 1-form A and a function
/// of the time and the coordinates to be chosen, and what the equations then lack is dA and a gradient.
pub fn with_hessian(session: &mut Session, matrix: &[Scalar]) -> Result<Scalar> {
    let (q, v) = (session.lists["coordinates"].clone(), session.lists["rates"].clone());
    let equations = Equations { matrix, accelerations: &theory(session, "acceleration")?.items, q: &q, v: &v };
    let (time, ring) = (session.lists["time"].first().copied(), &mut session.ring);
    let fails = || Fault::unproved("no Lagrangian was found: the multiplier is not seen to meet `helmholtz`");
    let velocity_primitive = |ring: &mut Ring, form: &[Scalar]| {
        if is_closed(ring, form, &v)? { primitive(ring, form, &v) } else { Err(fails()) }
    };
    let momenta = matrix.chunks(q.len().max(1)).map(|row| velocity_primitive(ring, row)).collect::<Result<Vec<_>>>()?;
    let mut total = velocity_primitive(ring, &momenta)?;
    for (i, &x) in q.iter().enumerate() {
        let (lack, mut terms) = (equations.lack(ring, &total, i, time)?, vec![total]);
        for &rate in &v[i + 1..] {
            let field = ring.derivative(&lack, rate)?;
            if ring.unknowns(&field.bare()).iter().any(|own| v.contains(own)) {
                return Err(fails());
            }
            terms.push(integral(ring, &field, x).and_then(|potential| ring.product(&potential, &rate.into()))?);
        }
        total = ring.sum(&terms)?;
    }
    let force = (0..q.len()).map(|i| equations.lack(ring, &total, i, time)).collect::<Result<Vec<_>>>()?;
    if force.iter().flat_map(|own| ring.unknowns(own)).any(|own| v.contains(&own)) || !is_closed(ring, &force, &q)? {
        return Err(fails());
    }
    let work = primitive(ring, &force, &q)?;
    Ok(ring.sum(&[total, work])?.bare())
}

struct Equations<'e> {
    matrix: &'e [Scalar],
    accelerations: &'e [Scalar],
    q: &'e [Gen],
    v: &'e [Gen],
}

impl Equations<'_> {
    /// The i-th Euler–Lagrange expression along the motion, of a Lagrangian with the right Hessian.
    fn lack(&self, ring: &mut Ring, lagrangian: &Scalar, i: usize, time: Option<Gen>) -> Result<Scalar> {
        let momentum = ring.derivative(lagrangian, self.v[i])?;
        let mut terms = vec![ring.derivative(lagrangian, self.q[i])?.negated()];
        terms.extend(time.map(|t| ring.derivative(&momentum, t)).transpose()?);
        for (j, (&x, &rate)) in self.q.iter().zip(self.v).enumerate() {
            terms.push(ring.derivative(&momentum, x).and_then(|slope| ring.uncancelled(&slope, &rate.into()))?);
            terms.push(ring.uncancelled(&self.matrix[i * self.q.len() + j], &self.accelerations[j])?);
        }
        Ok(ring.sum(&terms)?.bare())
    }
}
