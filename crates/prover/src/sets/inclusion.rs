//! Whether one set lies in another: a derivation for each piece, or a point that shows otherwise.

use anholon_logic::eval::Session;
use anholon_logic::facts::Facts;
use anholon_logic::problem::Problem;
use anholon_ring::{Conditions, Scalar, ascending};
use anholon_scout::render::Render;
use anholon_statement::certificate::{Derivation, Evidence, Point};
use anholon_statement::fault::attempt;
use anholon_statement::fault::{During, Fault, Result};

use super::Decision;
use super::derive::{Finding, examine};
use super::search::Region;
use crate::witness::{self, Effort, Wish};

pub enum Shown<T> {
    Holds(T),
    FailsAt(Point),
}

/// One claim about sets, while it is being decided.
pub struct Judge<'j, 'a> {
    pub session: &'j mut Session<'a>,
    pub problem: &'j Problem,
    /// The problem's, after the prelude.
    pub facts: Facts,
    pub hint: &'j Point,
}

impl Judge<'_, '_> {
    pub fn same(&mut self, a: &[Vec<Scalar>], b: &[Vec<Scalar>]) -> Decision {
        let forward = match self.inclusion(a, b) {
            Ok(Shown::FailsAt(point)) => return Ok((Evidence::Point, Some(point))),
            Ok(Shown::Holds(proofs)) => Ok(proofs),
            Err(fault) => Err(fault).during("from the first set to the second"),
        };
        match self.inclusion(b, a) {
            Ok(Shown::FailsAt(point)) => Ok((Evidence::Point, Some(point))),
            Ok(Shown::Holds(backward)) => Ok((Evidence::Inclusions { forward: forward?, backward }, None)),
            Err(fault) => forward.and(Err(fault).during("from the second set to the first")),
        }
    }

    pub fn inclusion(&mut self, part: &[Vec<Scalar>], whole: &[Vec<Scalar>]) -> Result<Shown<Vec<Derivation>>> {
        self.inclusion_with(part, whole, &Scalar::from(0))
    }

    /// `wanted` is to have a value at a counterexample.
    pub fn inclusion_with(
        &mut self,
        part: &[Vec<Scalar>],
        whole: &[Vec<Scalar>],
        wanted: &Scalar,
    ) -> Result<Shown<Vec<Derivation>>> {
        let (mut proofs, mut failure) = (Vec::new(), None);
        for piece in part {
            let (regions, fault) = match examine(self.session, &self.facts.towards(piece, whole)) {
                Ok(Finding::Proved(steps)) => {
                    proofs.push(steps);
                    continue;
                }
                Ok(Finding::Open(regions)) => {
                    let left = self.describe(regions.first().map_or(piece, |region| &region.zeros));
                    (
                        regions,
                        Fault::unproved(format!("neither a proof nor an exact counterexample was found where {left}")),
                    )
                }
                Err(fault) => (Vec::new(), fault),
            };
            match self.point_outside(regions, piece, whole, wanted) {
                Ok(Some(point)) => return Ok(Shown::FailsAt(point)),
                _ => failure = failure.or(Some(fault)),
            }
        }
        failure.map_or(Ok(Shown::Holds(proofs)), Err)
    }

    fn describe(&self, zeros: &[Scalar]) -> String {
        let shown =
            zeros.iter().filter(|zero| !zero.is_zero()).map(|zero| format!("{} = 0", abridged(self.session, zero)));
        Some(shown.collect::<Vec<_>>().join(", "))
            .filter(|all| !all.is_empty())
            .unwrap_or("no equation is known".into())
    }

    /// A point of the piece that is outside the set. It is sought first in the regions that a search left open.
    pub fn point_outside(
        &mut self,
        mut regions: Vec<Region>,
        piece: &[Scalar],
        set: &[Vec<Scalar>],
        wanted: &Scalar,
    ) -> Result<Option<Point>> {
        regions.push(Region { zeros: Vec::new(), known: Vec::new() });
        regions.iter_mut().for_each(|region| region.zeros.extend_from_slice(piece));
        let mut non_zero = vec![self.mention(set.iter().flatten().chain(piece).chain([wanted]))?];
        if let [only] = set
            && let [equation] = &only[..]
        {
            non_zero.push(equation.clone());
        } else {
            for other in set {
                let squares = other.iter().map(|x| self.session.ring.power(x, 2)).collect::<Result<Vec<_>>>()?;
                non_zero.push(self.session.ring.sum(&squares)?);
            }
        }
        for effort in [Effort::Glance, Effort::Thorough] {
            for region in &regions {
                if let Some(point) = self.point_in(region, &non_zero, effort)? {
                    return Ok(Some(point));
                }
            }
        }
        Ok(None)
    }

    pub fn point_in(&mut self, region: &Region, non_zero: &[Scalar], effort: Effort) -> Result<Option<Point>> {
        let mut conditions = Conditions::default();
        for known in &region.known {
            let Some(own) = attempt(self.session.ring.require(&known.poly, known.signs))? else { return Ok(None) };
            conditions.add(&own);
        }
        let non_zero = [non_zero, &[Scalar::from(1).under(&conditions)]].concat();
        witness::find(
            self.session,
            self.problem,
            &Wish { zeros: &region.zeros, non_zero: &non_zero, hint: self.hint },
            effort,
        )
    }

    /// A scalar that is nowhere zero, and has a value only at a point where all of these have.
    pub fn mention<'x>(&mut self, scalars: impl IntoIterator<Item = &'x Scalar>) -> Result<Scalar> {
        let (ring, mut unknowns, mut terms) = (&mut self.session.ring, Vec::new(), vec![Scalar::from(1)]);
        for x in scalars {
            unknowns.extend(ring.unknowns(x));
            terms[0].conditions.add(&x.conditions);
        }
        ascending(&mut unknowns);
        for unknown in unknowns {
            terms.push(ring.power(&unknown.into(), 2)?);
        }
        ring.sum(&terms)
    }
}

/// A formula for a message.
pub fn abridged(session: &Session, x: &Scalar) -> String {
    match x.numerator.terms().len() {
        ..=12 => session.ring.render(x).to_string(),
        terms => format!("({terms} terms)"),
    }
}
