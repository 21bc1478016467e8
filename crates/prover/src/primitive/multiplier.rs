//! The search for a multiplier of a free system. The Helmholtz conditions are linear in it, so each entry is
//! given undetermined constant coefficients on a list of functions: integrating factors times monomials.

use std::collections::BTreeSet;

use anholon_logic::eval::value::Field;
use anholon_logic::eval::{Env, Session};
use anholon_ring::poly::Gen;
use anholon_ring::{Generator, Ring, Scalar, Substitution};
use anholon_statement::fault::attempt;
use anholon_statement::fault::{Fault, Result};

use super::lagrangian::{is_closed, primitive};
use super::linear::{Relation, relations, varies};
use super::{theory, written_matrix};

/// The highest degree of the monomials.
const DEGREE: usize = 4;
/// The undetermined coefficients in one attempt.
const CANDIDATES: usize = 4_000;

/// A symmetric matrix of zeros and ones, with the right side of the ∇ condition and the left of the Φ condition.
struct Unit {
    entries: Vec<Scalar>,
    rate: Vec<Scalar>,
    phi: Vec<Scalar>,
}

struct System {
    /// The time, if there is one, and the coordinates.
    events: Vec<Gen>,
    v: Vec<Gen>,
    accelerations: Vec<Scalar>,
    /// Γ, on the events and then the velocities.
    field: Field,
}

/// The entries of a regular multiplier.
pub fn search(session: &mut Session) -> Result<Vec<Scalar>> {
    let system = System::of(session)?;
    let (units, weights) = (units(session)?, system.weights(&mut session.ring)?);
    let (letters, variables) = (system.letters(&mut session.ring)?, [&system.events[..], &system.v].concat());
    // Each monomial with the first letter that may still multiply it, so that none comes twice.
    let (mut monomials, mut functions) = (vec![(Scalar::from(1), 0)], Vec::new());
    let (mut candidates, mut rows) = (Vec::new(), Vec::new());
    for _ in 0..=DEGREE {
        if rows.len() + monomials.len() * weights.len() * units.len() > CANDIDATES {
            break;
        }
        let mut higher = Vec::new();
        for (monomial, first) in &monomials {
            for weight in &weights {
                let function = session.ring.product(weight, monomial)?;
                if !functions.contains(&function) {
                    rows.extend(system.conditions(session, &function, &units)?);
                    candidates.extend(units.iter().map(|unit| (function.clone(), unit)));
                    functions.push(function);
                }
            }
            for (place, &letter) in letters.iter().enumerate().skip(*first) {
                higher.push((session.ring.product(monomial, &letter.into())?, place));
            }
        }
        let solutions = relations(&mut session.ring, &rows, &variables)?;
        if let Some(found) = regular_sum(session, &solutions, &candidates)? {
            return Ok(found);
        }
        monomials = higher;
    }
    let about_time =
        if session.lists["time"].is_empty() { "declare `time` to allow one that depends on it, " } else { "" };
    Err(Fault::unproved(format!(
        "no multiplier was found, which does not show that there is none; {about_time}give `multiplier` or `momenta`, \
         or claim `no_regular_multiplier`"
    )))
}

/// The diagonal ones come first.
fn units(session: &mut Session) -> Result<Vec<Unit>> {
    let entries = theory(session, "unknown_multiplier")?;
    let (rate, phi) = (theory(session, "multiplier_rate(unknown_multiplier)")?, theory(session, "unknown_phi")?);
    let mut all = Vec::new();
    for unknown in theory(session, "multiplier_unknowns")?.items.iter().filter_map(Scalar::as_generator) {
        let mut share = |linear: &[Scalar]| -> Result<Vec<_>> {
            linear.iter().map(|entry| Ok(session.ring.derivative(entry, unknown)?.bare())).collect()
        };
        all.push(Unit { entries: share(&entries.items)?, rate: share(&rate.items)?, phi: share(&phi.items)? });
    }
    all.sort_by_key(|unit| unit.entries.iter().filter(|entry| !entry.is_zero()).count());
    Ok(all)
}

/// Adds each solution that raises the rank, until the sum is regular.
fn regular_sum(
    session: &mut Session,
    solutions: &[Relation],
    candidates: &[(Scalar, &Unit)],
) -> Result<Option<Vec<Scalar>>> {
    let size = session.lists["coordinates"].len();
    let (mut total, mut rank) = (vec![Scalar::from(0); size * size], 0);
    for solution in solutions {
        let mut larger = total.clone();
        for (number, share) in solution {
            let (function, unit) = &candidates[*number];
            let term = session.ring.product(share, function)?;
            for (entry, _) in larger.iter_mut().zip(&unit.entries).filter(|own| !own.1.is_zero()) {
                *entry = session.ring.sum(&[entry.clone(), term.clone()])?.bare();
            }
        }
        let matrix = written_matrix(session, &larger)?;
        let own = session
            .evaluate(&matrix, &Env::PROOF)
            .and_then(|matrix| anholon_scout::minors::largest(session, &matrix))?[0]
            .len();
        if own > rank {
            (total, rank) = (larger, own);
        }
        if rank == size {
            return Ok(Some(total));
        }
    }
    Ok(None)
}

impl System {
    fn of(session: &mut Session) -> Result<Self> {
        let accelerations = theory(session, "acceleration")?.items.to_vec();
        let (time, v) = (&session.lists["time"], session.lists["rates"].to_vec());
        let events = [&time[..], &session.lists["coordinates"]].concat();
        let speeds = time.iter().map(|_| 1.into()).chain(v.iter().map(|&g| g.into())).chain(accelerations.clone());
        let field = events.iter().chain(&v).copied().zip(speeds).collect();
        Ok(Self { events, v, accelerations, field })
    }

    /// What the ∇, Φ and closure conditions leave of the function times each unit.
    fn conditions(&self, session: &mut Session, function: &Scalar, units: &[Unit]) -> Result<Vec<Vec<Scalar>>> {
        let (rate, size) = (session.lie(&self.field, function)?, self.v.len());
        let ring = &mut session.ring;
        let slopes = self.v.iter().map(|&v| ring.derivative(function, v)).collect::<Result<Vec<_>>>()?;
        let mut rows = Vec::new();
        for unit in units {
            let mut row = Vec::new();
            for (i, j) in (0..size).flat_map(|i| (0..size).map(move |j| (i, j))) {
                let place = i * size + j;
                row.push(match i <= j {
                    true => minor(ring, [&rate, &unit.entries[place]], [function, &unit.rate[place]])?,
                    false => ring.product(function, &unit.phi[place])?,
                });
                for k in 0..j {
                    row.push(minor(
                        ring,
                        [&slopes[k], &unit.entries[place]],
                        [&slopes[j], &unit.entries[i * size + k]],
                    )?);
                }
            }
            rows.push(row);
        }
        Ok(rows)
    }

    /// The generators of the accelerations that depend on the time or the coordinates alone.
    fn letters(&self, ring: &mut Ring) -> Result<Vec<Gen>> {
        let mut all = BTreeSet::new();
        for x in &self.accelerations {
            all.extend(x.numerator.generators());
            all.extend(x.denominator.iter().flat_map(|power| ring.factor(power.0).generators()));
        }
        all.retain(|&g| varies(ring, g, &self.events) && !varies(ring, g, &self.v));
        for g in all.clone() {
            if let Generator::Sin(angle) = ring.generator(g).clone() {
                all.insert(ring.intern(Generator::Cos(angle))?);
            }
        }
        Ok(all.into_iter().collect())
    }

    /// By the ∇ condition, Γ(log det g) = −Σ ∂Γⁱ/∂q̇ⁱ. The weights are the determinant, its n-th root, the
    /// like for each term alone, and 1/h(q̇) for an acceleration of the form f(t, q) h(q̇).
    fn weights(&self, ring: &mut Ring) -> Result<Vec<Scalar>> {
        let slope = |(own, &v): (&Scalar, &Gen)| Ok(ring.derivative(own, v)?.negated());
        let mut rates = self.accelerations.iter().zip(&self.v).map(slope).collect::<Result<Vec<_>>>()?;
        let divergence = ring.sum(&rates)?;
        rates.extend([ring.quotient(&divergence, &(self.v.len().max(1) as i64).into())?, divergence]);
        let mut all = vec![Scalar::from(1)];
        for rate in rates {
            all.extend(attempt(self.integrating_factor(ring, &rate))?);
        }
        for (own, speed) in self.accelerations.iter().flat_map(|own| [(own, 0), (own, 1)]) {
            let mut still = Substitution::of(self.v.iter().map(|&v| (v, speed.into())));
            let ratio = attempt(ring.substitute(own, &mut still).and_then(|force| ring.quotient(&force, own)))?;
            let is_kinetic = |x: &Scalar| !x.is_zero() && ring.unknowns(x).iter().all(|g| !self.events.contains(g));
            all.extend(ratio.map(|ratio| ratio.bare()).filter(is_kinetic));
        }
        let mut distinct = Vec::new();
        for weight in all {
            if !distinct.contains(&weight) {
                distinct.push(weight);
            }
        }
        Ok(distinct)
    }

    /// exp φ, up to its sign, for a φ(t, q) with Γ(φ) = rate.
    fn integrating_factor(&self, ring: &mut Ring, rate: &Scalar) -> Result<Scalar> {
        let mut form = self.v.iter().map(|&v| Ok(ring.derivative(rate, v)?.bare())).collect::<Result<Vec<_>>>()?;
        let rest = ring.substitute(&rate.bare(), &mut Substitution::of(self.v.iter().map(|&v| (v, 0.into()))))?;
        if self.events.len() > self.v.len() {
            form.insert(0, rest.bare());
        }
        if form.iter().flat_map(|own| ring.unknowns(own)).any(|g| self.v.contains(&g))
            || !is_closed(ring, &form, &self.events)?
        {
            return Err(Fault::unproved("the rate is not a total derivative"));
        }
        let weight = primitive(ring, &form, &self.events).and_then(|exponent| ring.exp(&exponent))?;
        let signless = |g| if let Generator::Abs(p) = ring.generator(g) { Some((g, p.clone().into())) } else { None };
        let mut signless = Substitution::of(weight.numerator.generators().into_iter().filter_map(signless));
        Ok(ring.substitute(&weight.bare(), &mut signless)?.bare())
    }
}

/// ab − cd
fn minor(ring: &mut Ring, [a, b]: [&Scalar; 2], [c, d]: [&Scalar; 2]) -> Result<Scalar> {
    let (first, second) = (ring.uncancelled(a, b)?, ring.uncancelled(c, d)?);
    ring.difference(&first, &second)
}
