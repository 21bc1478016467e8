//! What holds over the reals alone: terms that are not negative add up to 0 only if each is 0.

use std::rc::Rc;

use anholon_algebra::{Integer, Monomial, Poly, Var};
use anholon_ring::{Generator, Signs};
use anholon_statement::fault::Result;

use super::atlas::is_unit;
use super::proof::{Reason, Sum};
use super::search::{Case, Product, Search};

/// Squares are sought in polynomials of up to this many terms.
pub const SQUARE_TERMS: usize = 200;

/// A polynomial that is not negative, as a product of factors whose signs or even powers show it.
pub type Term = Vec<(Poly, u32)>;

impl Search<'_, '_> {
    /// Adds each term of a sum that is 0 to the zeros of the case.
    pub fn add_squares(&mut self, case: &mut Case, sum: Sum, terms: Vec<Term>) -> Result<()> {
        let (sum, labels) = (Rc::new(sum), self.zeros.len()..self.zeros.len() + terms.len());
        for term in terms {
            let term = self.product(&term)?;
            self.add(term, Reason::Square { sum: sum.clone(), terms: labels.clone() });
        }
        for label in labels {
            let term = self.zeros[label].poly.clone();
            if term.is_zero() {
                continue;
            }
            // The relations would hide the factors: (x − sin y)² has cos² y in it.
            let (unit, mut factors) = self.factors(&term)?;
            match factors.len() {
                0 => case.pending.push(label),
                1 => {
                    let ((base, exponent), sum) = (factors.swap_remove(0), Sum::multiple(label, Poly::one()));
                    case.pending.push(self.add(base, Reason::Power { sum, unit, exponent }));
                }
                _ => case.products.push(Product { label, unit, factors }),
            }
        }
        Ok(())
    }

    /// A unit and several terms that add up to its product with the polynomial.
    pub fn as_squares(&mut self, poly: &Poly) -> Result<Option<(Poly, Vec<Term>)>> {
        if poly.size() == 1 || poly.size() > SQUARE_TERMS {
            return Ok(None);
        }
        let mut unsigned = Vec::new();
        for (var, degree) in poly.degrees().into_iter().filter(|power| !is_unit(power.0)) {
            if !self.is_wave(var) && !self.is_non_negative(&var.into())? {
                if degree % 2 == 1 {
                    return Ok(None);
                }
                unsigned.push(var);
            }
        }
        for turn in [Poly::one(), -&Poly::one()] {
            if let Some((unit, terms)) =
                self.complete_squares(&(poly * &turn), &unsigned)?.filter(|own| own.1.len() > 1)
            {
                return Ok(Some((&unit * &turn, terms)));
            }
        }
        Ok(None)
    }

    pub fn is_wave(&self, var: Var) -> bool {
        matches!(self.session.ring.generator(self.atlas.generator(var)), Generator::Sin(_) | Generator::Cos(_))
    }

    pub fn is_non_negative(&mut self, poly: &Poly) -> Result<bool> {
        Ok(self.sign(poly)?.within(Signs::NON_NEGATIVE))
    }

    /// Term by term, or by 4a(a·x² + b·x + c) = (2a·x + b)² + (4ac − b²) with a positive.
    fn complete_squares(&mut self, poly: &Poly, unsigned: &[Var]) -> Result<Option<(Poly, Vec<Term>)>> {
        for fine in [true, false] {
            let groups = poly.collect_in(|var| if fine { !is_unit(var) } else { unsigned.contains(&var) });
            let (mut terms, count) = (Vec::new(), groups.len());
            for (monomial, coefficient) in groups {
                let monomial = Poly::term(monomial, Integer::ONE);
                if !self.is_non_negative(&coefficient)? || !self.is_non_negative(&monomial)? {
                    break;
                }
                terms.push(vec![(monomial, 1), (coefficient, 1)]);
            }
            if terms.len() == count {
                return Ok(Some((Poly::one(), terms)));
            }
        }
        for (x, degree) in poly.degrees().into_iter().filter(|power| !is_unit(power.0) && power.1 % 2 == 0) {
            let [c, b, a] = [0, degree / 2, degree].map(|exponent| poly.coefficient(x, exponent));
            if a.size() + b.size() + c.size() < poly.size() || self.factored_sign(&a)? != Signs::POSITIVE {
                continue;
            }
            let four_a = a.map(|own| own * &4.into());
            let base = &a.times_term(&Monomial::new([(x, degree / 2)]), &2.into()) + &b;
            let rest = &four_a.times(&c, &mut self.budget)? - &b.times(&b, &mut self.budget)?;
            let Some((unit, mut terms)) = self.factor_into_squares(&rest, unsigned)? else { return Ok(None) };
            terms.push(vec![(unit.clone(), 1), (base, 2)]);
            return Ok(Some((&unit * &four_a, terms)));
        }
        Ok(None)
    }

    /// The same, after the factors that are evidently not negative are set aside.
    fn factor_into_squares(&mut self, poly: &Poly, unsigned: &[Var]) -> Result<Option<(Poly, Vec<Term>)>> {
        if poly.size() > SQUARE_TERMS {
            return Ok(None);
        }
        let ((mut rest, factors), mut evident) = (self.factored(poly), Vec::new());
        for (factor, exponent) in factors {
            if exponent % 2 == 0 || self.sign(&factor)? == Signs::POSITIVE {
                evident.push((factor, exponent));
            } else {
                rest = rest.times(&factor, &mut self.budget)?;
                evident.push((factor, exponent - 1));
            }
        }
        let Some((unit, terms)) = self.complete_squares(&rest, unsigned)? else { return Ok(None) };
        Ok(Some((unit, terms.into_iter().map(|term| [term, evident.clone()].concat()).collect())))
    }
}
