//! Invariant sets: proving that one is invariant, and finding the largest within some equations.

use anholon_logic::eval::Session;
use anholon_logic::eval::value::Field;
use anholon_logic::facts::{Facts, Set};
use anholon_logic::problem::Flow;
use anholon_ring::{Conditions, Scalar};
use anholon_scout::render::Render;
use anholon_statement::certificate::{Derivation, Evidence, FoundSet, Invariance, InvariantPiece, Largest, Point};
use anholon_statement::fault::{Fault, Result};

use super::Decision;
use super::atlas::Atlas;
use super::derive::{Finding, briefly, establish, examine, in_turn, insist, stopped};
use super::inclusion::{Judge, Shown, abridged};
use super::proof::Shape;
use super::search::{Method, Search};
use crate::pretty::pretty;

const NOT_SMOOTH: &str = "the field or an equation is not smooth on the set";
/// The highest Lie derivative that is taken to see a trajectory leave a set.
const EXIT_ORDER: usize = 24;
/// The highest that is tried when the search for invariant pieces has failed.
const GUESSED_ORDER: usize = 3;

/// The largest invariant set within the flow's equations.
pub fn largest(session: &mut Session, facts: &Facts, flow: &Flow) -> Result<FoundSet> {
    let found = discover(session, facts, flow)?;
    let set = simplified(session, facts, found.clone())?;
    let (invariant, pieces) = match certify_all(session, facts, &flow.field, &set)? {
        Some(pieces) => (set.clone(), pieces),
        None => (found.clone(), certify_found(session, facts, &flow.field, &found)?),
    };
    let mut include = |part: &[Vec<Scalar>], whole: &[Vec<Scalar>]| -> Result<Vec<Derivation>> {
        part.iter()
            .map(|piece| insist(session, &facts.towards(piece, whole), "the pieces found make up the set"))
            .collect()
    };
    let invariance = Invariance { pieces, covered: include(&set, &invariant)?, inside: include(&invariant, &set)? };
    let within = include(&set, std::slice::from_ref(&flow.equations))?;
    let maximal = maximality(session, facts, flow, &set)?
        .ok_or_else(|| Fault::unproved("no proof was found that no piece is missing"))?;
    let written = |piece: &Vec<Scalar>| piece.iter().map(|equation| pretty(&mut session.ring, equation)).collect();
    Ok(FoundSet {
        pieces: set.iter().map(written).collect::<Result<_>>()?,
        proof: Largest { invariance, within, maximal },
    })
}

/// Pieces whose ideals the field keeps, and that hold every trajectory within the equations.
fn discover(session: &mut Session, facts: &Facts, flow: &Flow) -> Result<Set> {
    session.flow_conditions(facts, &flow.field)?;
    let along = Facts { flow: Some(flow.field.clone()), ..facts.towards(&flow.equations, &[]) };
    in_turn(session, |session, ranking, work| {
        let (mut search, mut case) = Search::new(session, &along, Method::Discovery, Atlas::new(ranking), work)?;
        let (outcome, mut set) = (search.explore(&mut case), Set::new());
        for piece in search.goal.clone() {
            let equations = piece.iter().map(|equation| search.export(equation)).collect::<Result<Vec<_>>>()?;
            set.push(equations.iter().filter(|x| !x.is_zero()).map(|x| x.numerator.primitive().into()).collect());
        }
        outcome.map(|_| set.clone()).map_err(|fault| {
            let list =
                |piece: &Vec<_>| piece.iter().map(|x| abridged(search.session, x)).collect::<Vec<_>>().join(", ");
            let pieces: Vec<_> = set.iter().map(|piece| format!("[{}]", list(piece))).collect();
            stopped(&search, fault, &format!("; invariant pieces so far, not certified: [{}]", pieces.join(", ")))
        })
    })
}

/// The same set, without the pieces and the equations that are easily seen to be needless.
fn simplified(session: &mut Session, facts: &Facts, mut set: Set) -> Result<Set> {
    let mut within =
        |piece: &[Scalar], set: &Set| Ok::<_, Fault>(briefly(session, &facts.towards(piece, set))?.proved().is_some());
    let length = |x: &Scalar| {
        x.numerator.terms().iter().map(|term| 1 + term.0.powers().map(|power| power.1).sum::<u32>()).sum::<u32>()
    };
    for shortened in [false, true] {
        set.iter_mut().for_each(|piece| piece.sort_by_cached_key(|x| (length(x), x.numerator.generators())));
        set.sort_by_cached_key(|piece| (piece.len(), piece.iter().map(length).sum::<u32>()));
        for place in (0..set.len()).rev() {
            let piece = set.remove(place);
            if !within(&piece, &set)? {
                set.insert(place, piece);
            }
        }
        for place in (0..set.len()).filter(|_| !shortened) {
            for equation in (0..set[place].len()).rev() {
                let mut shorter = set[place].clone();
                shorter.remove(equation);
                if within(&shorter, &set)? {
                    set[place] = shorter;
                }
            }
        }
    }
    Ok(set)
}

/// The evidence that a piece is invariant, if the rates of its equations are combinations of them.
fn certify(
    session: &mut Session,
    facts: &Facts,
    field: &Field,
    equations: &[Scalar],
) -> Result<Option<InvariantPiece>> {
    let rates = equations.iter().map(|x| session.lie(field, x)).collect::<Result<Vec<_>>>()?;
    let mut conditions = session.flow_conditions(facts, field)?;
    conditions.add(&Conditions::of(&rates));
    let mut on_piece = facts.towards(equations, &[]);
    let smooth = establish(session, &mut on_piece, &conditions, NOT_SMOOTH)?;
    let written = equations.iter().map(|x| session.ring.render(x)).collect();
    let piece = InvariantPiece { equations: written, smooth, rates: vec![Vec::new(); equations.len()] };
    on_piece.goal = vec![rates.clone()];
    in_turn(session, |session, ranking, work| {
        let (mut search, mut case) = Search::new(session, &on_piece, Method::Ideal, Atlas::new(ranking), work)?;
        let Some(proof) = search.explore(&mut case).map_err(|fault| stopped(&search, fault, ""))? else {
            return Ok(None);
        };
        let mut piece = piece.clone();
        if matches!(proof.shape, Shape::Reached) {
            piece.rates = rates.iter().map(|rate| Ok(search.express(&case, rate)?.1)).collect::<Result<_>>()?;
        } else {
            piece.smooth.extend(search.derivation(&proof)?);
        }
        Ok(Some(piece))
    })
}

fn certify_all(session: &mut Session, facts: &Facts, field: &Field, set: &Set) -> Result<Option<Vec<InvariantPiece>>> {
    set.iter().map(|piece| certify(session, facts, field, piece)).collect()
}

fn certify_found(session: &mut Session, facts: &Facts, field: &Field, set: &Set) -> Result<Vec<InvariantPiece>> {
    certify_all(session, facts, field, set)?
        .ok_or_else(|| Fault::unproved("no proof was found that a piece is invariant"))
}

/// A derivation that a trajectory within the equations lies in the set.
fn maximality(session: &mut Session, facts: &Facts, flow: &Flow, set: &Set) -> Result<Option<Derivation>> {
    let mut along = Facts { flow: Some(flow.field.clone()), ..facts.towards(&flow.equations, set) };
    let mut conditions = session.flow_conditions(facts, &flow.field)?;
    for equation in &flow.equations {
        conditions.add(&session.lie(&flow.field, equation)?.conditions);
    }
    let steps = establish(session, &mut along, &conditions, NOT_SMOOTH)?;
    Ok(examine(session, &along)?.proved().map(|rest| [steps, rest].concat()))
}

impl Judge<'_, '_> {
    pub fn invariant(&mut self, field: &Field, set: &Set) -> Decision {
        match self.invariance(field, set)? {
            Shown::Holds(proof) => Ok((Evidence::Invariant(proof), None)),
            Shown::FailsAt(point) => self.leaves(field, set, point),
        }
    }

    pub fn is_largest(&mut self, flow: &Flow, set: &Set) -> Decision {
        let equations = std::slice::from_ref(&flow.equations);
        let within = match self.inclusion(set, equations) {
            Ok(Shown::FailsAt(point)) => return Ok((Evidence::Point, Some(point))),
            Ok(Shown::Holds(proofs)) => Ok(proofs),
            Err(fault) => Err(fault),
        };
        let invariance = match self.invariance(&flow.field, set) {
            Ok(Shown::FailsAt(point)) => return self.leaves(&flow.field, set, point),
            Ok(Shown::Holds(proof)) => Ok(proof),
            Err(fault) => Err(fault),
        };
        if let Some(maximal) = maximality(self.session, &self.facts, flow, set)? {
            return Ok((Evidence::Largest(Largest { invariance: invariance?, within: within?, maximal }), None));
        }
        let mut failure = Fault::unproved("no proof was found that no piece is missing");
        for found in discover(self.session, &self.facts, flow)? {
            match self.inclusion(std::slice::from_ref(&found), set) {
                Ok(Shown::FailsAt(point)) => {
                    let within = insist(
                        self.session,
                        &self.facts.towards(&found, equations),
                        "a piece found is in the equations",
                    )?;
                    let piece = certify_found(self.session, &self.facts, &flow.field, &vec![found])?.swap_remove(0);
                    return Ok((Evidence::Misses { piece, within }, Some(point)));
                }
                Ok(Shown::Holds(_)) => {}
                Err(fault) => failure = fault,
            }
        }
        Err(failure)
    }

    /// The set is invariant exactly when the invariant sets within its pieces cover it.
    fn invariance(&mut self, field: &Field, set: &Set) -> Result<Shown<Invariance>> {
        let smooth = self.session.flow_conditions(&self.facts, field)?;
        let wanted = self.mention(field.iter().map(|speed| &speed.1))?.under(&smooth);
        let (mut invariant, mut pieces, mut failure) = (Set::new(), Vec::new(), None);
        for (place, piece) in set.iter().enumerate() {
            let direct = certify(self.session, &self.facts, field, piece);
            if let Ok(Some(proof)) = direct {
                invariant.push(piece.clone());
                pieces.push(proof);
                continue;
            }
            if let Some(point) = self.early_exit(field, set, place, 1, &wanted)? {
                return Ok(Shown::FailsAt(point));
            }
            let flow = Flow { field: field.clone(), equations: piece.clone() };
            let found = direct.and_then(|_| discover(self.session, &self.facts, &flow));
            match found.and_then(|found| Ok((certify_found(self.session, &self.facts, field, &found)?, found))) {
                Ok((proofs, found)) => {
                    invariant.extend(found);
                    pieces.extend(proofs);
                }
                Err(fault) => match self.early_exit(field, set, place, GUESSED_ORDER, &wanted) {
                    Ok(Some(point)) => return Ok(Shown::FailsAt(point)),
                    _ => failure = failure.or(Some(fault)),
                },
            }
        }
        failure.map_or(Ok(()), Err)?;
        let covered = match self.inclusion_with(set, &invariant, &wanted)? {
            Shown::Holds(proofs) => proofs,
            Shown::FailsAt(point) => return Ok(Shown::FailsAt(point)),
        };
        let inside = invariant
            .iter()
            .map(|piece| insist(self.session, &self.facts.towards(piece, set), "a piece found is in the set"));
        Ok(Shown::Holds(Invariance { pieces, covered, inside: inside.collect::<Result<_>>()? }))
    }

    /// A point of one piece alone where a Lie derivative up to this order is not 0, if one is quickly found.
    fn early_exit(
        &mut self,
        field: &Field,
        set: &Set,
        place: usize,
        order: usize,
        wanted: &Scalar,
    ) -> Result<Option<Point>> {
        let (mut stays, mut rates) = (set.clone(), set[place].clone());
        stays[place].clear();
        for _ in 0..order {
            rates = rates.iter().map(|x| self.session.lie(field, x)).collect::<Result<_>>()?;
            stays[place].extend(rates.iter().cloned());
        }
        match briefly(self.session, &self.facts.towards(&set[place], &stays))? {
            Finding::Proved(_) => Ok(None),
            Finding::Open(regions) => self.point_outside(regions, &set[place], &stays, wanted),
        }
    }

    /// Finds the order of the Lie derivatives that show the trajectory through the point leaving every piece.
    fn leaves(&mut self, field: &Field, set: &Set, point: Point) -> Decision {
        let (mut site, mut staying) = (self.session.site(self.problem, &point)?, set.clone());
        for order in 0..=EXIT_ORDER {
            let mut still = Set::new();
            for rates in staying {
                let non_zero =
                    rates.iter().map(|x| self.session.is_non_zero_at(&mut site, x)).collect::<Result<Vec<_>>>()?;
                if !non_zero.contains(&true) {
                    still.push(rates.iter().map(|x| self.session.lie(field, x)).collect::<Result<_>>()?);
                }
            }
            if still.is_empty() {
                return Ok((Evidence::Leaves { order }, Some(point)));
            }
            staying = still;
        }
        Err(Fault::limit(format!("no Lie derivative up to order {EXIT_ORDER} shows a trajectory leaving the set")))
    }
}
