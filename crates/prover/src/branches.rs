//! Identities between roots, proved in each case for the signs of what is under them.
//!
//! Once every factor of a radicand has a sign, the ring gives it a root of its own, and √(ab) meets √a·√b.

use anholon_logic::eval::Session;
use anholon_logic::facts::Facts;
use anholon_ring::poly::{Gen, Poly};
use anholon_ring::{Condition, Generator, Ring, SQUARED_TERMS, Scalar, Signs};
use anholon_scout::render::Render;
use anholon_statement::certificate::{Derivation, Step};
use anholon_statement::fault::Result;

use crate::advisor::factors;

/// The most cases in one proof.
const CASES: usize = 400;
/// A longer gap is not factored to look for a factor that is 0.
const FACTORED_TERMS: usize = 1_000;

/// Steps that show the gap to be 0, unless a case is left in which that is not evident.
pub fn derive(session: &mut Session, facts: &Facts, gap: &Scalar) -> Result<Option<Derivation>> {
    if !generators(&session.ring, gap).into_iter().any(|g| has_branches(&session.ring, g)) {
        return Ok(None);
    }
    let facts = facts.towards(&[], &[vec![gap.clone()]]);
    Cases { session, gap, left: CASES }.close(facts)
}

fn has_branches(ring: &Ring, g: Gen) -> bool {
    use Generator::{Abs, Angle, Log, Radical, Root, Sign};
    matches!(ring.generator(g), Root(_) | Radical(..) | Abs(_) | Sign(_) | Angle(..) | Log(_))
}

/// Those of the numerator and all inside them, the innermost first.
fn generators(ring: &Ring, x: &Scalar) -> Vec<Gen> {
    let (mut all, mut next) = (x.numerator.generators(), 0);
    while let Some(&g) = all.get(next) {
        for argument in ring.generator(g).as_call().1 {
            let factors = argument.denominator.iter().map(|power| ring.factor(power.0));
            for inner in factors.chain([&argument.numerator]).flat_map(Poly::generators) {
                all.extend((!all.contains(&inner)).then_some(inner));
            }
        }
        next += 1;
    }
    all.sort_unstable();
    all
}

struct Cases<'c, 'a> {
    session: &'c mut Session<'a>,
    gap: &'c Scalar,
    left: usize,
}

impl Cases<'_, '_> {
    fn close(&mut self, mut facts: Facts) -> Result<Option<Derivation>> {
        let mut steps = Vec::new();
        while !self.session.reached(&facts)? {
            if let Some(last) = self.last_step(&facts)? {
                steps.push(last);
                break;
            }
            let Some(split) = self.next_split(&facts)?.filter(|_| self.left > 0) else { return Ok(None) };
            self.left -= 1;
            let (of, mut other) = (self.session.ring.render_poly(&split), facts.clone());
            let x = self.session.hint(&facts, &of)?;
            self.session.learn(&mut other, &x, Signs::NON_POSITIVE)?;
            let Some(otherwise) = self.close(other)? else { return Ok(None) };
            self.session.learn(&mut facts, &x, Signs::POSITIVE)?;
            steps.push(Step::Positive { of, otherwise });
        }
        Ok(Some(steps))
    }

    /// A step that ends the case: a known sign is impossible, or the gap or a factor of it has no sign but 0.
    fn last_step(&mut self, facts: &Facts) -> Result<Option<Step>> {
        let mut candidates = Vec::new();
        let gap = self.session.simplify(facts, self.gap)?.numerator;
        let ring = &mut self.session.ring;
        for Condition { poly, signs } in &facts.known {
            if ring.scalar_sign(&poly.clone().into())?.and(*signs).is_empty() {
                candidates.push(Step::Positive { of: ring.render_poly(poly), otherwise: Vec::new() });
            }
        }
        for factor in gap_factors(ring, &gap) {
            if ring.sign(&factor)? == Signs::ZERO {
                candidates.push(Step::NonZero { of: ring.render_poly(&factor), otherwise: Vec::new() });
            }
        }
        let mut works = |step: &Step| self.session.derive(facts.clone(), std::slice::from_ref(step)).is_ok();
        Ok(candidates.into_iter().find(|step| works(step)))
    }

    /// A polynomial that may be positive and may not be. Those that may have either strict sign come first.
    fn next_split(&mut self, facts: &Facts) -> Result<Option<Poly>> {
        let gap = self.session.simplify(facts, self.gap)?;
        let ring = &mut self.session.ring;
        let mut inside = Vec::new();
        for g in generators(ring, &gap).into_iter().filter(|&g| has_branches(ring, g)).collect::<Vec<_>>() {
            let is_log = matches!(ring.generator(g), Generator::Log(_));
            inside.extend(ring.generator(g).as_call().1.into_iter().filter(|_| !is_log));
        }
        inside.extend(vanishing_sums(ring, &gap.numerator)?);
        let mut weak = None;
        for x in inside.iter().filter(|x| !x.is_zero()) {
            for (factor, _) in ring.split_scalar(x)?.powers {
                let factor = ring.factor(factor).clone();
                match ring.sign(&factor)? {
                    _ if ring.unknowns_of(&factor).is_empty() => {}
                    Signs::ANY | Signs::NON_ZERO => return Ok(Some(factor)),
                    Signs::NON_NEGATIVE => weak = weak.or(Some(factor)),
                    Signs::NON_POSITIVE => weak = weak.or(Some(factor.negated())),
                    _ => {}
                }
            }
        }
        Ok(weak)
    }
}

/// They are not registered, since that would swell the hints.
fn gap_factors(ring: &Ring, gap: &Poly) -> Vec<Poly> {
    if gap.terms().len() <= FACTORED_TERMS {
        factors(gap, &ring.meter.deadline).into_iter().map(|power| power.0).collect()
    } else {
        Vec::new()
    }
}

/// a and b, for each factor a + b·root of the gap in which the two terms have the same square.
fn vanishing_sums(ring: &mut Ring, gap: &Poly) -> Result<Vec<Scalar>> {
    let mut parts = Vec::new();
    for factor in gap_factors(ring, gap) {
        let Some(root) = ring.latest_square(&factor) else { continue };
        let mirrored = factor.map(|(m, c)| if m.degree(root) == 1 { c.negated() } else { c.clone() });
        if factor.terms().len() <= SQUARED_TERMS && ring.multiply(&factor, &mirrored)?.is_zero() {
            parts.extend([factor.plus(&mirrored), factor.partial(root)].map(Scalar::from));
        }
    }
    Ok(parts)
}
