//! Units: polynomials that are 0 at no point of a case, so that they may be cancelled, and cannot vanish.

use std::collections::{BTreeMap, BTreeSet};

use anholon_algebra::{Budget, Monomial, Order, Poly, Var, factor, groebner_basis};
use anholon_ring::Signs;
use anholon_statement::fault::Result;

use super::atlas::{ORDER, auxiliary, is_unit};
use super::proof::{Proof, Reason, Sum, add_cofactor};
use super::search::{Case, Outcome, Search};

/// The work allowed for factoring one polynomial, beyond a share for each term.
const FACTOR_WORK: usize = 100_000;
/// The work allowed for deciding whether the units have a power in the ideal.
const RADICAL_WORK: usize = 150_000;

impl Search<'_, '_> {
    /// The signs that the checker finds evident.
    pub fn sign(&mut self, poly: &Poly) -> Result<Signs> {
        self.budget.spend(poly.size() * (4 + self.session.ring.known.len()))?;
        let poly = self.export(poly)?.numerator;
        self.session.ring.sign(&poly)
    }

    /// The signs of a product, from those of its factors.
    pub fn factored_sign(&mut self, poly: &Poly) -> Result<Signs> {
        let (content, factors) = self.factored(poly);
        factors
            .iter()
            .try_fold(self.sign(&content)?, |all, (factor, e)| Ok(all.times(self.sign(factor)?.power((*e).into()))))
    }

    pub fn factored(&mut self, poly: &Poly) -> (Poly, Vec<(Poly, u32)>) {
        let factored = self.budget.attempt(FACTOR_WORK + 100 * poly.size(), |budget| Ok(factor(poly, budget)));
        factored.map_or_else(|| (Poly::one(), vec![(poly.clone(), 1)]), |(content, factors)| (content.into(), factors))
    }

    /// The unit, and the other factors, of a polynomial that is not 0.
    pub fn factors(&mut self, poly: &Poly) -> Result<(Poly, Vec<(Poly, u32)>)> {
        let ((content, factors), mut others) = (self.factored(poly), Vec::new());
        let mut units = vec![(content, 1)];
        for power in factors {
            let single = power.0.size() == 1 && power.0.vars().into_iter().all(is_unit);
            if single || self.sign(&power.0)?.within(Signs::NON_ZERO) { &mut units } else { &mut others }.push(power);
        }
        Ok((self.product(&units)?, others))
    }

    pub fn product(&mut self, factors: &[(Poly, u32)]) -> Result<Poly> {
        let mut all = factors.iter().flat_map(|(factor, e)| std::iter::repeat_n(factor, *e as usize));
        Ok(all.try_fold(Poly::one(), |product, factor| product.times(factor, &mut self.budget))?)
    }

    /// An equal polynomial with more factors in view, if there is one: where g² = p, g·a + p·b is g·(a + g·b).
    pub fn expose_factors(&mut self, poly: &Poly) -> Result<Option<Poly>> {
        let (mut rest, mut taken) = (poly.clone(), Poly::one());
        for (var, square) in &self.atlas.squares {
            let (root, once) = (Poly::from(*var), Monomial::new([(*var, 1)]));
            loop {
                let free = rest.coefficient(*var, 0);
                self.budget.spend(rest.size())?;
                let Some(quotient) = free.exactly_over(square, &mut self.budget)? else { break };
                rest = &(&rest - &free).over_term(&once, &1.into()) + &(&root * &quotient);
                taken = &taken * &root;
                if rest.is_zero() {
                    return Ok(None);
                }
            }
        }
        let exposed = &taken * &rest;
        Ok((exposed != *poly).then_some(exposed))
    }

    /// The polynomials known not to be 0 that share a variable with the basis.
    fn known_units(&mut self, case: &Case) -> Result<Vec<Poly>> {
        let (mut units, present): (_, BTreeSet<Var>) =
            (Vec::new(), self.basis(case).iter().flat_map(Poly::vars).collect());
        for known in case.facts.known.iter().filter(|known| known.signs.within(Signs::NON_ZERO)) {
            units.push(self.import(&known.poly.clone().into())?);
        }
        for &var in present.iter().filter(|&&var| !is_unit(var)) {
            if !units.contains(&var.into()) && self.sign(&var.into())?.within(Signs::NON_ZERO) {
                units.push(var.into());
            }
        }
        units.retain(|unit| unit.vars().iter().any(|var| present.contains(var)));
        Ok(units)
    }

    /// A contradiction, if a unit reduces to 0.
    pub fn vanishing_unit(&mut self, case: &Case) -> Outcome {
        for unit in self.known_units(case)? {
            if self.remainder(case, &unit)?.is_zero() {
                return self.power_in_ideal(case, &unit).map(Some);
            }
        }
        Ok(None)
    }

    /// A contradiction, if a product of units has a power in the ideal. By Rabinowitsch's trick it has one
    /// exactly when the ideal becomes the whole ring once they have inverses.
    pub fn nilpotent_unit(&mut self, case: &Case) -> Outcome {
        let (basis, mut units) = (self.basis(case), self.known_units(case)?);
        let binds_coefficients = |poly: &Poly| ORDER.degree(poly) == 0 && !self.atlas.relations.contains(poly);
        if !basis.iter().any(binds_coefficients) {
            units.retain(|unit| unit.size() > 1 || ORDER.degree(unit) > 0);
        }
        let inconsistent = |units: &[Poly], budget: &mut Budget| {
            with_inverses(&basis, units, Var(u32::MAX), budget).is_some_and(|all| all == [Poly::one()])
        };
        if units.is_empty() || !inconsistent(&units, &mut self.budget) {
            return Ok(None);
        }
        for place in (0..units.len()).rev() {
            let unit = units.remove(place);
            if !inconsistent(&units, &mut self.budget) {
                units.insert(place, unit);
            }
        }
        let product = self.product(&units.into_iter().map(|unit| (unit, 1)).collect::<Vec<_>>())?;
        self.power_in_ideal(case, &product).map(Some)
    }

    /// Adds the polynomials whose product with a power of one unit is in the ideal, and says whether there were
    /// any: x² = 2 and x ≠ √2 give x = −√2.
    pub fn saturate(&mut self, case: &mut Case) -> Result<bool> {
        let (basis, before) = (self.basis(case), case.pending.len());
        for unit in self.known_units(case)?.into_iter().filter(|unit| unit.size() > 1 || ORDER.degree(unit) > 0) {
            let larger = with_inverses(&basis, std::slice::from_ref(&unit), auxiliary(0), &mut self.budget);
            for poly in larger.into_iter().flatten().filter(|poly| poly.degree(auxiliary(0)) == 0) {
                if !self.remainder(case, &poly)?.is_zero() {
                    let (sum, unit) = self.multiple_in_ideal(case, &unit, &poly)?;
                    case.pending.push(self.add(poly, Reason::Power { sum, unit, exponent: 1 }));
                }
            }
            if case.pending.len() > before {
                return Ok(true);
            }
        }
        Ok(false)
    }

    fn power_in_ideal(&mut self, case: &Case, unit: &Poly) -> Result<Proof> {
        let (sum, power) = self.multiple_in_ideal(case, unit, &Poly::one())?;
        Ok(self.contradiction(sum, power))
    }

    /// Multiplies by the unit and reduces until nothing is left, keeping sum = power × polynomial − remainder.
    fn multiple_in_ideal(&mut self, case: &Case, unit: &Poly, poly: &Poly) -> Result<(Sum, Poly)> {
        let (mut power, mut remainder, mut sum) = (Poly::one(), poly.clone(), BTreeMap::<_, Poly>::new());
        while !remainder.is_zero() {
            let raised = remainder.times(unit, &mut self.budget)?;
            let (next, scale, taken) = self.divide(case, &raised)?;
            let scale = scale.times(unit, &mut self.budget)?;
            for earlier in sum.values_mut().chain([&mut power]) {
                *earlier = earlier.times(&scale, &mut self.budget)?;
            }
            taken.cofactors(&mut self.budget)?.iter().for_each(|(&label, more)| add_cofactor(&mut sum, label, more));
            remainder = next;
        }
        Ok((Sum::Listed(sum), power))
    }
}

/// A Gröbner basis of the polynomials and of equations that give each unit an inverse, if it comes quickly.
fn with_inverses(polys: &[Poly], units: &[Poly], first_eliminated: Var, budget: &mut Budget) -> Option<Vec<Poly>> {
    let inverses = (0..).zip(units).map(|(k, unit)| &(unit * &auxiliary(k).into()) - &Poly::one());
    let all: Vec<_> = polys.iter().cloned().chain(inverses).collect();
    budget.attempt(RADICAL_WORK, |budget| groebner_basis(&all, Order { first_main: Var(0), first_eliminated }, budget))
}
