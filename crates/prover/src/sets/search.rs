//! The search for a derivation: Buchberger's algorithm, which splits into cases as soon as a zero factors.

use std::collections::BTreeSet;

use anholon_algebra::{Basis, Budget, Label, Poly, Reduction};
use anholon_logic::eval::Session;
use anholon_logic::eval::value::Field;
use anholon_logic::facts::Facts;
use anholon_ring::{Condition, Scalar};
use anholon_statement::certificate::Derivation;
use anholon_statement::fault::Result;

use super::atlas::{Atlas, ORDER};
use super::proof::{Proof, Reason, Shape, Sum, Writer, Zero};

/// The work allowed for the cofactors of a proof that has been found.
const WRITING_WORK: usize = 30_000_000;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Method {
    /// Combinations of the zeros, divided by units, and nothing else.
    Ideal,
    /// Every rule.
    Cases,
    /// Every rule, and each case that the field keeps becomes a piece of the goal.
    Discovery,
}

/// The points where these are 0 and those conditions hold.
#[derive(Clone)]
pub struct Region {
    pub zeros: Vec<Scalar>,
    pub known: Vec<Condition>,
}

/// A zero that is a unit times the powers of its factors.
#[derive(Clone)]
pub struct Product {
    pub label: Label,
    pub unit: Poly,
    pub factors: Vec<(Poly, u32)>,
}

/// What is known in one case.
#[derive(Clone)]
pub struct Case {
    pub basis: Basis,
    /// The signs and substitutions that the checker will know here.
    pub facts: Facts,
    /// Zeros yet to be reduced.
    pub pending: Vec<Label>,
    /// Zeros yet to be split on.
    pub products: Vec<Product>,
    /// Zeros that were factored modulo the relations, and that the basis may still need as they were.
    unfactored: Vec<Label>,
    relations_taken: usize,
    differentiated: BTreeSet<Label>,
    /// The pieces of the goal that the point is known to be outside.
    pub missed: Vec<usize>,
    /// What has been supposed not to be 0, so that no split is made twice.
    pub supposed: Vec<Poly>,
    pub depth: usize,
}

pub struct Search<'s, 'a> {
    pub session: &'s mut Session<'a>,
    pub atlas: Atlas,
    pub budget: Budget,
    pub zeros: Vec<Zero>,
    /// How many of them the checker knows at the start.
    pub known_zeros: usize,
    pub goal: Vec<Vec<Poly>>,
    /// The cases in which the search came to a stop. No point of them is in the goal.
    pub open: Vec<Region>,
    pub closed: usize,
    pub method: Method,
    /// Pairs of more sugar than this are left undone.
    pub pair_limit: Option<u32>,
    flow: Option<Field>,
    /// The signs that are known in every case.
    assumed: Vec<Condition>,
}

/// A case's proof, if one was found.
pub type Outcome = Result<Option<Proof>>;

impl<'s, 'a> Search<'s, 'a> {
    /// The search, and the case from which it starts.
    pub fn new(
        session: &'s mut Session<'a>,
        facts: &Facts,
        method: Method,
        mut atlas: Atlas,
        work: usize,
    ) -> Result<(Self, Case)> {
        session.ring.known.clone_from(&facts.known);
        let speeds = facts.flow.iter().flatten().map(|speed| &speed.1);
        atlas.unroot(session, facts.zeros.iter().chain(facts.goal.iter().flatten()).chain(speeds))?;
        let mut search = Self {
            budget: Budget::new(work, session.ring.meter.deadline.clone()),
            session,
            atlas,
            zeros: Vec::new(),
            known_zeros: facts.zeros.len(),
            goal: Vec::new(),
            open: Vec::new(),
            closed: 0,
            method,
            pair_limit: None,
            assumed: facts.known.clone(),
            flow: facts.flow.clone().filter(|_| method != Method::Ideal),
        };
        for piece in &facts.goal {
            let piece = piece.iter().map(|equation| search.import(equation)).collect::<Result<_>>()?;
            search.goal.push(piece);
        }
        let known =
            facts.zeros.iter().enumerate().map(|(number, zero)| search.add_fraction(zero, Reason::Known(number)));
        let case = Case {
            pending: known.collect::<Result<_>>()?,
            basis: Basis::new(ORDER),
            facts: Facts { known: facts.known.clone(), solved: facts.solved.clone(), ..Facts::default() },
            products: Vec::new(),
            unfactored: Vec::new(),
            relations_taken: 0,
            differentiated: BTreeSet::new(),
            missed: Vec::new(),
            supposed: Vec::new(),
            depth: 0,
        };
        Ok((search, case))
    }

    pub fn derivation(&mut self, proof: &Proof) -> Result<Derivation> {
        self.session.ring.known.clone_from(&self.assumed);
        let (ring, atlas, zeros) = (&mut self.session.ring, &self.atlas, &self.zeros[..]);
        let budget = &mut Budget::new(WRITING_WORK, ring.meter.deadline.clone());
        Writer { ring, atlas, zeros, budget }.derivation(proof, self.known_zeros)
    }

    /// The numerator.
    pub fn import(&mut self, x: &Scalar) -> Result<Poly> {
        self.atlas.import(self.session, &x.numerator)
    }

    pub fn export(&mut self, poly: &Poly) -> Result<Scalar> {
        self.atlas.export(&mut self.session.ring, poly).map(Scalar::from)
    }

    pub fn region(&mut self, case: &Case) -> Result<Region> {
        let zeros = self.basis(case).iter().map(|poly| self.export(poly)).collect::<Result<_>>()?;
        Ok(Region { zeros, known: case.facts.known.clone() })
    }

    pub fn basis(&self, case: &Case) -> Vec<Poly> {
        case.basis.labels().map(|label| self.zeros[label].poly.clone()).collect()
    }

    pub fn add(&mut self, poly: Poly, reason: Reason) -> Label {
        self.zeros.push(Zero { poly, reason, fraction: None });
        self.zeros.len() - 1
    }

    pub fn add_fraction(&mut self, x: &Scalar, reason: Reason) -> Result<Label> {
        let poly = self.import(x)?;
        self.zeros.push(Zero { poly, reason, fraction: Some(x.clone()) });
        Ok(self.zeros.len() - 1)
    }

    pub fn remainder(&mut self, case: &Case, poly: &Poly) -> Result<Poly> {
        Ok(case.basis.reduce(poly, &mut self.budget)?.remainder)
    }

    /// The remainder r of any polynomial p, a unit u, and the combination of zeros that equals u·p − r.
    pub fn divide(&mut self, case: &Case, poly: &Poly) -> Result<(Poly, Poly, Sum)> {
        let Reduction { remainder, trace, .. } = case.basis.reduce(poly, &mut self.budget)?;
        let (unit, cofactors) = trace.cofactors(&mut self.budget)?;
        Ok((remainder, unit, Sum::Listed(cofactors.into_iter().map(|(label, c)| (label, -&c)).collect())))
    }

    pub fn contradiction(&mut self, sum: Sum, unit: Poly) -> Proof {
        self.closed += 1;
        Proof::new(&self.zeros, sum.labels(), Shape::Cases { sum, unit, cases: Vec::new() })
    }

    /// The proof that ends with these zeros known.
    pub fn reached(&mut self, zeros: Vec<Label>) -> Proof {
        self.closed += 1;
        Proof::new(&self.zeros, zeros, Shape::Reached)
    }

    /// Looks for a proof that every point of the case is in the goal. With `Method::Ideal` and no proof,
    /// the case is left with a Gröbner basis.
    pub fn explore(&mut self, case: &mut Case) -> Outcome {
        if case.facts.contradictory {
            return Ok(Some(self.reached(Vec::new())));
        }
        self.session.ring.known.clone_from(&case.facts.known);
        self.simplify_generators(case)?;
        // The goal is tried before a split, at the end, and in between ever less often.
        let (mut rounds, mut next_look) = (0, 0);
        loop {
            if let Some(proof) = self.settle(case)? {
                return Ok(Some(proof));
            }
            let underived = self.next_to_differentiate(case);
            let paired = case.basis.next_sugar().is_none_or(|sugar| self.pair_limit.is_some_and(|limit| sugar > limit));
            let complete = case.unfactored.is_empty() && underived.is_none() && paired;
            if complete || !case.products.is_empty() || rounds >= next_look {
                next_look = rounds + 1 + rounds / 4;
                if let Some(proof) = self.reach(case)? {
                    return Ok(Some(proof));
                }
            }
            rounds += 1;
            let mut ended = None;
            if let Some(product) = self.next_product(case) {
                if self.still_splits(case, &product)? {
                    return self.split(case, product);
                }
            } else if let Some(label) = case.unfactored.pop() {
                let reduction = case.basis.reduce(&self.zeros[label].poly, &mut self.budget)?;
                ended = self.absorb(case, Some(label), reduction, false)?;
            } else if let Some(label) = underived {
                self.differentiate(case, label)?;
            } else if !paired && let Some(reduction) = case.basis.next_pair(&mut self.budget)? {
                ended = self.absorb(case, None, reduction, true)?;
            } else if self.method == Method::Ideal {
                return Ok(None);
            } else if let Some(outcome) = self.go_beyond_ideal(case)? {
                return Ok(outcome);
            }
            if ended.is_some() {
                return Ok(ended);
            }
        }
    }

    /// Takes in the pending zeros, the simplest first, and keeps the basis reduced.
    fn settle(&mut self, case: &mut Case) -> Outcome {
        let mut sorted = 0;
        loop {
            while let Some(relation) = self.atlas.relations.get(case.relations_taken) {
                case.pending.push(self.add(relation.clone(), Reason::Relation));
                case.relations_taken += 1;
            }
            if case.pending.len() > sorted {
                case.pending.sort_by_cached_key(|&label| std::cmp::Reverse((self.weight(label), label)));
            }
            let (label, reduction) = match case.basis.next_untidy(&mut self.budget)? {
                Some((_, reduction)) if reduction.trace.is_empty() => continue,
                Some(untidy) => untidy,
                None => {
                    let Some(label) = case.pending.pop() else { return Ok(None) };
                    (label, case.basis.reduce(&self.zeros[label].poly, &mut self.budget)?)
                }
            };
            sorted = case.pending.len();
            if let Some(proof) = self.absorb(case, Some(label), reduction, true)? {
                return Ok(Some(proof));
            }
        }
    }

    fn weight(&self, label: Label) -> (u32, usize) {
        (ORDER.degree(&self.zeros[label].poly), self.zeros[label].poly.size())
    }

    /// Factors a remainder, and adds it to the basis or keeps it to split on. Gives a proof if it is a unit.
    fn absorb(&mut self, case: &mut Case, start: Option<Label>, reduction: Reduction, may_split: bool) -> Outcome {
        let Reduction { remainder, trace, sugar } = reduction;
        if remainder.is_zero() {
            return Ok(None);
        }
        let may_split = may_split && self.method != Method::Ideal;
        let rewritten = if may_split { self.expose_factors(&remainder)? } else { None };
        let (unit, mut factors) = self.factors(rewritten.as_ref().unwrap_or(&remainder))?;
        let unchanged = start.filter(|_| trace.is_empty());
        let sum = Sum::Remainder(start, trace);
        if factors.is_empty() {
            return Ok(Some(self.contradiction(sum, unit)));
        }
        if !may_split {
            factors = vec![(self.product(&factors)?, 1)];
        }
        if factors.len() > 1 || rewritten.is_some() {
            let label =
                unchanged.unwrap_or_else(|| self.add(remainder, Reason::Power { sum, unit: Poly::one(), exponent: 1 }));
            start.into_iter().for_each(|old| case.basis.retire(old));
            case.unfactored.extend(rewritten.map(|_| label));
            case.products.push(Product { label, unit, factors });
            return Ok(None);
        }
        let (poly, exponent) = factors.swap_remove(0);
        let same = unchanged.filter(|_| exponent == 1 && unit.is_constant());
        let label = same.unwrap_or_else(|| self.add(poly, Reason::Power { sum, unit, exponent }));
        let poly = self.zeros[label].poly.clone();
        if may_split && let Some((multiplier, terms)) = self.as_squares(&poly)? {
            return self.add_squares(case, Sum::multiple(label, multiplier), terms).map(|()| None);
        }
        let (head, coefficient) = ORDER.leading(&poly);
        let core = if head.is_one() {
            coefficient
        } else {
            self.factors(&coefficient).and_then(|own| self.product(&own.1))?
        };
        if !start.is_some_and(|old| case.basis.replace(old, &poly, label, core.clone())) {
            let lost = ORDER.degree(&remainder) - ORDER.degree(&poly);
            case.basis.insert(&poly, label, core, sugar.saturating_sub(lost));
        }
        Ok(None)
    }

    fn next_product(&self, case: &mut Case) -> Option<Product> {
        let cost = |product: &Product| {
            let degree = product.factors.iter().map(|factor| ORDER.degree(&factor.0)).max();
            (product.factors.len() > 1, degree, product.factors.len(), self.weight(product.label))
        };
        let place = (0..case.products.len()).min_by_key(|&place| cost(&case.products[place]))?;
        Some(case.products.remove(place))
    }

    /// Not if the basis has since come to reduce the product, which is then taken in again, or has one of its factors.
    fn still_splits(&mut self, case: &mut Case, product: &Product) -> Result<bool> {
        // Reducing a square by the relations would hide it again.
        let square = matches!(self.zeros[product.label].reason, Reason::Square { .. });
        if !square
            && product.factors.len() > 1
            && !case.basis.reduce(&self.zeros[product.label].poly, &mut self.budget)?.trace.is_empty()
        {
            case.unfactored.retain(|&label| label != product.label);
            case.pending.push(product.label);
            return Ok(false);
        }
        for (factor, _) in &product.factors {
            if self.remainder(case, factor)?.is_zero() {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// The simplest element that has not been differentiated, unless a pair is simpler.
    fn next_to_differentiate(&self, case: &Case) -> Option<Label> {
        self.flow.as_ref()?;
        let fresh = case.basis.labels().filter(|label| !case.differentiated.contains(label));
        let simplest = fresh.min_by_key(|&label| self.weight(label))?;
        case.basis.next_sugar().is_none_or(|sugar| self.weight(simplest).0 < sugar).then_some(simplest)
    }

    fn differentiate(&mut self, case: &mut Case, label: Label) -> Result<()> {
        case.differentiated.insert(label);
        let zero = match self.zeros[label].fraction.clone() {
            Some(fraction) => fraction,
            None => self.export(&self.zeros[label].poly.clone())?,
        };
        let Some(field) = &self.flow else { return Ok(()) };

        let rate = self.session.lie(field, &zero)?;
        let defined =
            self.method == Method::Discovery || self.session.ring.open_conditions(&rate.conditions)?.is_empty();
        self.budget.spend(4 * (zero.numerator.terms().len() * field.len() + rate.numerator.terms().len()))?;
        if defined && !rate.is_zero() {
            case.pending.push(self.add_fraction(&rate, Reason::Lie(label))?);
        }
        Ok(())
    }

    /// A proof, if every equation of some piece of the goal reduces to 0.
    fn reach(&mut self, case: &Case) -> Outcome {
        'pieces: for place in (0..self.goal.len()).filter(|place| !case.missed.contains(place)) {
            for equation in &self.goal[place] {
                if !case.basis.reduce(equation, &mut self.budget)?.remainder.is_zero() {
                    continue 'pieces;
                }
            }
            let mut equations = Vec::new();
            for equation in self.goal[place].clone().into_iter().filter(|equation| !equation.is_zero()) {
                let same =
                    |own: &Zero| own.poly.size() == equation.size() && own.poly.primitive() == equation.primitive();
                let known = case.basis.labels().find(|&label| same(&self.zeros[label]));
                equations.push(match known {
                    Some(label) => label,
                    None => {
                        let (_, unit, sum) = self.divide(case, &equation)?;
                        self.add(equation, Reason::Power { sum, unit, exponent: 1 })
                    }
                });
            }
            return Ok(Some(self.reached(equations)));
        }
        Ok(None)
    }
}
