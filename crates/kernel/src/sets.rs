//! The rules for real sets and their invariance. They hold at every allowed point, with no generic condition.

use anholon_logic::prelude::*;

use crate::rules::Judge;

type Reason = Option<&'static str>;
type Union<'s> = &'s [Vec<Scalar>];

impl Judge<'_, '_> {
    fn resolve(&mut self, facts: &Facts, term: &SetTerm, found: &mut std::slice::Iter<FoundSet>) -> Result<Set> {
        let flow = match term {
            SetTerm::Pieces(set) => return self.admit_all(facts, set).map(|()| set.clone()),
            SetTerm::Largest(flow) => flow,
        };
        let found = found.next().ok_or_else(|| Fault::unproved("the proof supplies too few sets"))?;
        let set = found.pieces.iter().map(|piece| self.hints(facts, piece)).collect::<Result<Set>>()?;
        self.largest(facts, flow, &set, &found.proof).map(|()| set)
    }

    /// For a refutation, says what goes wrong at the point.
    pub(super) fn judge_sets(&mut self, goal: &Goal, facts: &Facts, entry: &Entry, site: &mut Site) -> Result<Reason> {
        let (found, wrong_kind) = (&mut entry.sets.iter(), || Fault::unproved("the evidence does not fit the claim"));
        let (first, second) = match goal {
            Goal::Invariant(_, set) | Goal::Largest(_, set) => (self.resolve(facts, set, found)?, Set::new()),
            Goal::Same(a, b) | Goal::Projects(a, _, b) => {
                (self.resolve(facts, a, found)?, self.resolve(facts, b, found)?)
            }
            _ => return Err(wrong_kind()),
        };
        let eliminated = if let Goal::Projects(_, eliminated, _) = goal { &eliminated[..] } else { &[] };
        self.admit_elimination(facts, &second, eliminated)?;
        if entry.verdict == Truth::Verified {
            match (goal, &entry.evidence) {
                (Goal::Invariant(field, _), Evidence::Invariant(proof)) => self.invariance(facts, field, &first, proof),
                (Goal::Largest(flow, _), Evidence::Largest(proof)) => self.largest(facts, flow, &first, proof),
                (Goal::Same(..) | Goal::Projects(..), Evidence::Inclusions { forward, backward }) => {
                    self.inclusion(facts, &first, &second, forward).during("forward")?;
                    let lifting = Facts { eliminated: eliminated.to_vec(), ..facts.clone() };
                    self.inclusion(&lifting, &second, &first, backward).during("backward")
                }
                _ => Err(wrong_kind()),
            }?;
            return Ok(None);
        }
        let inside = [self.membership(site, &first)?, self.membership(site, &second)?];
        Ok(Some(match (goal, &entry.evidence, inside) {
            (Goal::Same(..), Evidence::Point, [Some(true), Some(false)]) => "it is in the first set only",
            (Goal::Same(..), Evidence::Point, [Some(false), Some(true)]) => "it is in the second set only",
            (Goal::Projects(..), Evidence::Point, [Some(true), Some(false)]) => "it projects outside the second set",
            (Goal::Projects(..), Evidence::NoLift(proofs), [_, Some(true)]) => {
                let mut over = site.without(eliminated);
                let mut restrict = |x: &Scalar| self.ring.substitute(x, &mut over);
                let fibre = first.iter().map(|own| own.iter().map(&mut restrict).collect()).collect::<Result<Set>>()?;
                self.admit_all(&Facts::default(), &fibre)?;
                self.inclusion(&Facts::default(), &fibre, &[], proofs)
                    .map(|()| "no point of the first set lies over it")?
            }
            (Goal::Invariant(field, _) | Goal::Largest(Flow { field, .. }, _), &Evidence::Leaves { order }, _) => {
                ensure!(inside[0] == Some(true), unproved, "the point may not be in the set");
                self.leaves(facts, field, &first, order, site).map(|()| "the trajectory through it leaves the set")?
            }
            (Goal::Largest(flow, _), Evidence::Point, [Some(true), _]) => {
                let outside = self.membership(site, from_ref(&flow.equations))? == Some(false);
                ensure!(outside, unproved, "the point may satisfy the equations");
                "it is in the set and does not satisfy the equations"
            }
            (Goal::Largest(flow, _), Evidence::Misses { piece, within }, [Some(false), _]) => {
                let larger = [self.invariant_piece(facts, &flow.field, piece)?];
                self.admit_all(facts, from_ref(&flow.equations))?;
                self.inclusion(facts, &larger, from_ref(&flow.equations), from_ref(within))?;
                ensure!(self.membership(site, &larger)? == Some(true), unproved, "the point may not be in the piece");
                "it is outside the set, yet its trajectory satisfies the equations"
            }
            _ => return Err(Fault::unproved("the point is not where this evidence needs it")),
        }))
    }

    fn admit_all(&mut self, facts: &Facts, set: Union) -> Result<()> {
        set.iter().flatten().try_for_each(|equation| self.admit(facts, equation))
    }

    fn inclusion(&mut self, facts: &Facts, part: Union, whole: Union, proofs: &[Derivation]) -> Result<()> {
        ensure!(proofs.len() == part.len(), unproved, "each piece needs a derivation");
        part.iter().zip(proofs).enumerate().try_for_each(|(place, (piece, proof))| {
            self.derive(facts.towards(piece, whole), proof).during(format_args!("piece {place}"))
        })
    }

    /// If X g = Σ c g near the piece, with X smooth and c continuous, then g solves a linear differential
    /// equation along each trajectory, and stays 0. The piece must be closed, or a trajectory could leave by its edge.
    fn invariant_piece(&mut self, facts: &Facts, field: &Field, piece: &InvariantPiece) -> Result<Vec<Scalar>> {
        let equations = self.hints(facts, &piece.equations)?;
        ensure!(piece.rates.len() == equations.len(), unproved, "each equation needs its rate");
        let (mut on_piece, mut nearby) = (facts.towards(&equations, &[]), facts.towards(&equations, &[]));
        let smooth = self.flow_conditions(facts, field)?;
        equations.iter().try_for_each(|equation| self.admit_continuous(facts, &equation.numerator, field))?;
        self.advance(&mut on_piece, &piece.smooth).during("smoothness")?;
        if on_piece.contradictory {
            return Ok(equations);
        }
        // A strict inequality on the piece holds near it, unless it jumps; nothing else that was derived need do so.
        for known in on_piece.known.iter().filter(|known| known.signs.within(Signs::NON_ZERO)) {
            let is_open = attempt(self.admit_continuous(facts, &known.poly, field))?.is_some();
            nearby.known.extend(is_open.then(|| known.clone()));
        }
        self.admit(&nearby, &Scalar::from(0).under(&smooth)).during("the field")?;
        for (place, (equation, combination)) in equations.iter().zip(&piece.rates).enumerate() {
            let rate = self.lie(field, equation)?;
            let checked = self.admit(&nearby, &rate).and_then(|()| self.combine(&nearby, combination, &rate));
            checked.during(format_args!("rate {place}"))?;
        }
        Ok(equations)
    }

    fn invariance(&mut self, facts: &Facts, field: &Field, set: &Set, proof: &Invariance) -> Result<()> {
        let pieces = proof.pieces.iter().enumerate().map(|(place, piece)| {
            self.invariant_piece(facts, field, piece).during(format_args!("invariant piece {place}"))
        });
        let pieces = pieces.collect::<Result<Set>>()?;
        self.inclusion(facts, set, &pieces, &proof.covered).during("covered")?;
        self.inclusion(facts, &pieces, set, &proof.inside).during("inside")
    }

    fn largest(&mut self, facts: &Facts, flow: &Flow, set: &Set, proof: &Largest) -> Result<()> {
        self.admit_all(facts, from_ref(&flow.equations))?;
        self.invariance(facts, &flow.field, set, &proof.invariance)?;
        self.inclusion(facts, set, from_ref(&flow.equations), &proof.within).during("within")?;
        self.flow_conditions(facts, &flow.field)?;
        let along = Facts { flow: Some(flow.field.clone()), ..facts.towards(&flow.equations, set) };
        self.derive(along, &proof.maximal).during("maximal")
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
