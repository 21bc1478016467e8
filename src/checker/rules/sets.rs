//! The rules for real sets and their invariance. They hold at every allowed point, with no generic condition.

use super::facts::{Facts, Set};
use super::points::Site;
use super::problem::{Flow, Goal, SetTerm};
use crate::checker::certificate::{Derivation, Evidence, FoundSet, Invariance, InvariantPiece, Largest};
use crate::checker::eval::Session;
use crate::checker::eval::value::Field;
use crate::checker::expr::Expr;
use crate::checker::fault::{Fault, Result, ensure};
use crate::checker::limits::{DERIVATIVE_ORDER, within};
use crate::checker::ring::{Conditions, Scalar, Signs};
use crate::checker::verdict::Truth;

pub const UNIQUENESS: &str = "uniqueness for ordinary differential equations";
pub const DENSE_TIMES: &str = "a closed condition that holds at a dense set of times holds at all";

impl Session<'_> {
    /// For a refutation, says what goes wrong at the point.
    pub(super) fn judge_sets(
        &mut self,
        goal: &Goal,
        facts: &Facts,
        (evidence, truth): (&Evidence, Truth),
        mut found: std::slice::Iter<FoundSet>,
        site: &mut Site,
    ) -> Result<Option<&'static str>> {
        let mut resolve = |session: &mut Self, term: &SetTerm| match term {
            SetTerm::Pieces(set) => {
                set.iter().flatten().try_for_each(|x| session.admit(facts, x)).map(|()| set.clone())
            }
            SetTerm::Largest(flow) => {
                let found = found.next().ok_or_else(|| Fault::unproved("the proof supplies too few sets"))?;
                let set = found.pieces.iter().map(|piece| session.hints(facts, piece)).collect::<Result<Set>>()?;
                session.largest(facts, flow, &set, &found.proof).map(|()| set)
            }
        };
        let (first, second) = match goal {
            Goal::Invariant(_, set) | Goal::Largest(_, set) => (resolve(self, set)?, Set::new()),
            Goal::Same(a, b) | Goal::Projects(a, _, b) => (resolve(self, a)?, resolve(self, b)?),
            _ => return Err(Fault::unproved("the evidence is of the wrong kind")),
        };
        let eliminated = if let Goal::Projects(_, eliminated, _) = goal { &eliminated[..] } else { &[] };
        let known = facts.known.iter().map(|known| known.poly.clone().into());
        let mut outer = known.chain(facts.zeros.iter().chain(second.iter().flatten()).cloned());
        let mixed = outer.any(|x: Scalar| self.ring.unknowns(&x).iter().any(|g| eliminated.contains(g)));
        ensure!(!mixed, unproved, "an eliminated variable occurs in the image, in `where` or in an assumption");
        if truth == Truth::Verified {
            match (goal, evidence) {
                (Goal::Invariant(field, _), Evidence::Invariant(proof)) => {
                    self.invariance(facts, field, &first, proof)?
                }
                (Goal::Largest(flow, _), Evidence::Largest(proof)) => self.largest(facts, flow, &first, proof)?,
                (Goal::Same(..) | Goal::Projects(..), Evidence::Inclusions { forward, backward }) => {
                    self.inclusion(facts, &first, &second, forward).map_err(|fault| fault.during("forward"))?;
                    let lifting = Facts { eliminated: eliminated.to_vec(), ..facts.clone() };
                    self.inclusion(&lifting, &second, &first, backward).map_err(|fault| fault.during("backward"))?;
                }
                _ => return Err(Fault::unproved("the evidence is of the wrong kind")),
            }
            return Ok(None);
        }
        let inside = [self.membership(site, &first)?, self.membership(site, &second)?];
        Ok(Some(match (goal, evidence, inside) {
            (Goal::Same(..), Evidence::Point, [Some(true), Some(false)]) => {
                "it is in the first set and not in the second"
            }
            (Goal::Same(..), Evidence::Point, [Some(false), Some(true)]) => {
                "it is in the second set and not in the first"
            }
            (Goal::Projects(..), Evidence::Point, [Some(true), Some(false)]) => {
                "its projection is not in the second set"
            }
            (Goal::Projects(..), Evidence::NoLift(proofs), [_, Some(true)]) => {
                let (fibre, mut over) = (Facts::default(), site.without(eliminated));
                let mut restrict = |x: &Scalar| self.ring.substitute(x, &mut over);
                let pieces =
                    first.iter().map(|piece| piece.iter().map(&mut restrict).collect()).collect::<Result<Set>>()?;
                pieces.iter().flatten().try_for_each(|x| self.admit(&fibre, x))?;
                self.inclusion(&fibre, &pieces, &[], proofs)?;
                "no point of the first set lies over it"
            }
            (
                Goal::Invariant(field, _) | Goal::Largest(Flow { field, .. }, _),
                Evidence::Leaves { order },
                [Some(true), _],
            ) => {
                self.leaves(facts, field, &first, *order, site)?;
                "the trajectory through it leaves the set"
            }
            (Goal::Largest(flow, _), Evidence::Point, [Some(true), _]) => {
                let outside = self.membership(site, std::slice::from_ref(&flow.equations))? == Some(false);
                ensure!(outside, unproved, "the point may satisfy the equations");
                "it is in the set and does not satisfy the equations"
            }
            (Goal::Largest(flow, _), Evidence::Misses { piece, within }, [Some(false), _]) => {
                flow.equations.iter().try_for_each(|x| self.admit(facts, x))?;
                let larger = [self.invariant_piece(facts, &flow.field, piece)?];
                self.inclusion(facts, &larger, std::slice::from_ref(&flow.equations), std::slice::from_ref(within))?;
                ensure!(self.membership(site, &larger)? == Some(true), unproved, "the point may not be in the piece");
                "it is outside the set, yet its trajectory satisfies the equations"
            }
            _ => return Err(Fault::unproved("the point is not where this evidence needs it")),
        }))
    }

    fn hints(&mut self, facts: &Facts, formulas: &[Expr]) -> Result<Vec<Scalar>> {
        formulas.iter().map(|formula| self.hint(facts, formula)).collect()
    }

    fn inclusion(
        &mut self,
        facts: &Facts,
        part: &[Vec<Scalar>],
        whole: &[Vec<Scalar>],
        proofs: &[Derivation],
    ) -> Result<()> {
        ensure!(proofs.len() == part.len(), unproved, "each piece needs a derivation");
        part.iter().zip(proofs).enumerate().try_for_each(|(place, (piece, proof))| {
            self.derive(facts.towards(piece, whole), proof).map_err(|fault| fault.during(format!("piece {place}")))
        })
    }

    /// The conditions under which the field is smooth. It must be autonomous, and must keep every known zero,
    /// and every inequality that is not strict, by not moving any of their variables.
    pub fn flow_conditions(&mut self, facts: &Facts, field: &Field) -> Result<Conditions> {
        let moving: Vec<_> = field.iter().filter(|own| !own.1.is_zero()).map(|own| own.0).collect();
        let weak = facts.known.iter().filter(|known| !known.signs.within(Signs::NON_ZERO));
        for fixed in weak.map(|known| known.poly.clone().into()).chain(facts.zeros.iter().cloned()) {
            let moved = self.ring.unknowns(&fixed).iter().any(|g| moving.contains(g));
            ensure!(!moved, unproved, "`where` may restrict the variables of a flow only by strict inequalities");
        }
        let mut all = Conditions::default();
        for (_, speed) in field {
            let timed = self.lists["time"].iter().any(|t| !moving.contains(t) && self.ring.unknowns(speed).contains(t));
            ensure!(!timed, unproved, "the field depends on time; make time a coordinate with speed 1");
            all.add(&self.ring.smoothness(speed, &moving)?);
        }
        Ok(all)
    }

    /// If X g = Σ c g near the piece, with X smooth and c continuous, then g solves a linear differential
    /// equation along each trajectory, and stays 0.
    fn invariant_piece(&mut self, facts: &Facts, field: &Field, piece: &InvariantPiece) -> Result<Vec<Scalar>> {
        let equations = self.hints(facts, &piece.equations)?;
        ensure!(piece.rates.len() == equations.len(), unproved, "each equation needs its rate");
        let (mut on_piece, mut nearby) = (facts.towards(&equations, &[]), facts.towards(&equations, &[]));
        let smooth = self.flow_conditions(facts, field)?;
        self.advance(&mut on_piece, &piece.smooth).map_err(|fault| fault.during("smoothness"))?;
        if on_piece.contradictory {
            return Ok(equations);
        }
        // A strict inequality on the piece holds near it; nothing else that was derived need do so.
        nearby.known.extend(on_piece.known.into_iter().filter(|known| known.signs.within(Signs::NON_ZERO)));
        self.admit(&nearby, &Scalar::from(0).under(&smooth)).map_err(|fault| fault.during("the field"))?;
        for (place, (equation, combination)) in equations.iter().zip(&piece.rates).enumerate() {
            let rate = self.lie(field, equation)?;
            let checked = self.admit(&nearby, &rate).and_then(|()| self.combine(&nearby, combination, &rate));
            checked.map_err(|fault| fault.during(format!("rate {place}")))?;
        }
        Ok(equations)
    }

    fn invariance(&mut self, facts: &Facts, field: &Field, set: &Set, proof: &Invariance) -> Result<()> {
        let pieces = proof.pieces.iter().enumerate().map(|(place, piece)| {
            self.invariant_piece(facts, field, piece).map_err(|fault| fault.during(format!("invariant piece {place}")))
        });
        let pieces = pieces.collect::<Result<Set>>()?;
        self.inclusion(facts, set, &pieces, &proof.covered).map_err(|fault| fault.during("covered"))?;
        self.inclusion(facts, &pieces, set, &proof.inside).map_err(|fault| fault.during("inside"))
    }

    fn largest(&mut self, facts: &Facts, flow: &Flow, set: &Set, proof: &Largest) -> Result<()> {
        flow.equations.iter().try_for_each(|equation| self.admit(facts, equation))?;
        self.invariance(facts, &flow.field, set, &proof.invariance)?;
        let equations = std::slice::from_ref(&flow.equations);
        self.inclusion(facts, set, equations, &proof.within).map_err(|fault| fault.during("within"))?;
        self.flow_conditions(facts, &flow.field)?;
        let along = Facts { flow: Some(flow.field.clone()), ..facts.towards(&flow.equations, set) };
        self.derive(along, &proof.maximal).map_err(|fault| fault.during("maximal"))
    }

    /// A function with a Lie derivative that is not 0 at the point is not 0 at the times just after it.
    fn leaves(&mut self, facts: &Facts, field: &Field, set: &Set, order: usize, site: &mut Site) -> Result<()> {
        within(order, DERIVATIVE_ORDER, "for the order of a derivative")?;
        let smooth = self.flow_conditions(facts, field)?;
        self.value_at(site, &Scalar::from(0).under(&smooth))?;
        'pieces: for (place, piece) in set.iter().enumerate() {
            let mut rates = piece.clone();
            for taken in 0..=order {
                for rate in &mut rates {
                    *rate = if taken == 0 { rate.clone() } else { self.lie(field, rate)? };
                    if self.is_non_zero_at(site, rate)? {
                        continue 'pieces;
                    }
                }
            }
            return Err(Fault::unproved(format!("the trajectory may stay in piece {place}")));
        }
        Ok(())
    }
}
