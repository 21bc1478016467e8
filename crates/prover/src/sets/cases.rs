//! Splitting into cases, and what is tried when a case has its Gröbner basis and has not reached the goal.

use anholon_algebra::{Label, Poly};
use anholon_ring::Signs;
use anholon_statement::fault::Result;
use anholon_statement::limits::within;

use super::proof::{Proof, Reason, Shape, Sum};
use super::search::{Case, Method, Outcome, Product, Search};

/// Cases inside cases. A certificate with more would be nested too deeply to be read back.
const CASE_DEPTH: usize = 24;
/// The search stops once this many cases have resisted it.
const OPEN_CASES: usize = 8;

impl Search<'_, '_> {
    /// One case for each factor of a zero. A case whose proof does not use its factor proves them all.
    pub fn split(&mut self, case: &Case, Product { label: zero, unit, factors }: Product) -> Outcome {
        let labelled: Vec<_> =
            factors.into_iter().map(|(poly, exponent)| (self.add(poly, Reason::Case), exponent)).collect();
        let mut cases = Vec::new();
        for (place, &(label, exponent)) in labelled.iter().enumerate() {
            match self.suppose(case, label, place + 1 < labelled.len())? {
                Some(proof) if !proof.uses.contains(&label) => return Ok(Some(proof)),
                Some(proof) => cases.push((label, exponent, proof)),
                None if self.open.len() >= OPEN_CASES => break,
                None => {}
            }
        }
        let (whole, sum) = (cases.len() == labelled.len(), Sum::multiple(zero, Poly::one()));
        Ok(whole.then(|| Proof::new(&self.zeros, vec![zero], Shape::Cases { sum, unit, cases })))
    }

    fn suppose(&mut self, case: &Case, zero: Label, nested: bool) -> Outcome {
        self.budget.spend(200 + 8 * case.basis.labels().count())?;
        let mut case = case.clone();
        case.depth += usize::from(nested);
        within(case.depth, CASE_DEPTH, "cases inside one another")?;
        case.pending.push(zero);
        self.explore(&mut case)
    }

    /// The cases that a polynomial is 0 and that it is not. The second goes first, as the likelier to stay open.
    fn split_on_zero(&mut self, case: &Case, poly: Poly) -> Outcome {
        let (x, mut generic) = (self.export(&poly)?, case.clone());
        generic.supposed.push(poly.clone());
        let zero = self.add(poly, Reason::Case);
        self.session.learn(&mut generic.facts, &x, Signs::NON_ZERO)?;
        let rest = self.explore(&mut generic)?;
        if rest.is_none() && self.open.len() >= OPEN_CASES {
            return Ok(None);
        }
        Ok(match (self.suppose(case, zero, true)?, rest) {
            (Some(otherwise), _) if !otherwise.uses.contains(&zero) => Some(otherwise),
            (Some(otherwise), Some(rest)) => {
                let shape = Shape::NonZero { case: zero, otherwise: otherwise.into(), rest: rest.into() };
                Some(Proof::new(&self.zeros, Vec::new(), shape))
            }
            _ => None,
        })
    }

    /// The outcome of the case, or none if there are new zeros to go on with. The cheaper means come first.
    pub fn go_beyond_ideal(&mut self, case: &mut Case) -> Result<Option<Option<Proof>>> {
        if let Some(proof) = self.vanishing_unit(case)? {
            return Ok(Some(Some(proof)));
        }
        if let Some(outcome) = self.substitute(case)? {
            return Ok(Some(outcome));
        }
        if self.method == Method::Cases
            && let Some(factor) = self.obstacle(case)?
        {
            return self.split_on_zero(case, factor).map(Some);
        }
        if let Some(proof) = self.nilpotent_unit(case)? {
            return Ok(Some(Some(proof)));
        }
        if self.use_inequalities(case)? {
            return Ok(None);
        }
        if self.method == Method::Discovery {
            self.goal.push(self.basis(case));
            return Ok(Some(Some(self.reached(case.basis.labels().collect()))));
        }
        for (label, poly) in case.basis.labels().zip(self.basis(case)) {
            let (unit, factors) = self.factors(&poly)?;
            if factors.len() != 1 {
                return self.split(case, Product { label, unit, factors }).map(Some);
            }
        }
        if self.saturate(case)? {
            return Ok(None);
        }
        let region = self.region(case)?;
        self.open.push(region);
        Ok(Some(None))
    }

    /// A factor whose vanishing brings the point nearer to a piece of the goal. Marks the pieces that it is outside.
    fn obstacle(&mut self, case: &mut Case) -> Result<Option<Poly>> {
        let mut choices = Vec::new();
        for (place, piece) in self.goal.clone().into_iter().enumerate() {
            let mut unmet = Vec::new();
            for equation in piece.iter().filter(|_| !case.missed.contains(&place)) {
                let remainder = self.remainder(case, equation)?;
                if !remainder.is_zero() {
                    let mut factors = self.factors(&remainder)?.1.into_iter().map(|factor| factor.0);
                    unmet.push(factors.find(|factor| !case.supposed.contains(factor)));
                }
            }
            match unmet.into_iter().collect::<Option<Vec<_>>>() {
                Some(unmet) => choices.extend(unmet.iter().map(|factor| (unmet.len(), factor.size(), factor.clone()))),
                None => case.missed.push(place),
            }
        }
        Ok(choices.into_iter().min().map(|choice| choice.2))
    }
}
