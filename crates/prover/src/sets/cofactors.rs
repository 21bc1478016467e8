//! A member of the ideal as one combination of the equations that the search began with.

use std::collections::BTreeMap;

use anholon_algebra::{Label, Poly};
use anholon_ring::Scalar;
use anholon_ring::integer::Int;
use anholon_ring::poly::Poly as RingPoly;
use anholon_scout::render::Render;
use anholon_statement::certificate::{Combination, Step};
use anholon_statement::fault::Result;

use super::proof::{Reason, Sum};
use super::search::{Case, Search};

/// The terms of the cofactor of each zero.
type Weights = BTreeMap<Label, Vec<Scalar>>;

impl Search<'_, '_> {
    /// The steps that introduce the derivatives of `given` that are needed, and then a combination equal to
    /// the scalar. The search must have used `Method::Ideal`, and the scalar must reduce to 0.
    pub fn express(&mut self, case: &Case, x: &Scalar) -> Result<(Vec<Step>, Combination)> {
        let (numerator, mut weights) = (self.import(x)?, Weights::new());
        let (_, unit, sum) = self.divide(case, &numerator)?;
        self.distribute(&Scalar { numerator: RingPoly::constant(Int::ONE), ..x.clone() }, &sum, &unit, &mut weights)?;
        let (mut steps, mut combination) = (Vec::new(), Vec::new());
        // A zero rests on earlier ones alone, so the latest has its whole cofactor.
        while let Some((label, terms)) = weights.pop_last() {
            let mut weight = self.session.ring.sum(&terms)?;
            let number = match &self.zeros[label].reason {
                _ if weight.is_zero() => continue,
                Reason::Power { sum, unit, .. } => {
                    self.distribute(&weight, &sum.clone(), &unit.clone(), &mut weights)?;
                    continue;
                }
                Reason::Known(number) => *number,
                Reason::Given(step) => {
                    steps.push(step.clone());
                    self.known_zeros + steps.len() - 1
                }
                _ => continue,
            };
            if let Some(fraction) = &self.zeros[label].fraction {
                let ring = &mut self.session.ring;
                weight =
                    ring.quotient(&weight, &Scalar { numerator: RingPoly::constant(Int::ONE), ..fraction.clone() })?;
            }
            combination.push((number, self.session.ring.render(&weight)));
        }
        Ok((steps, combination))
    }

    /// Adds weight × sum / unit to the cofactors.
    fn distribute(&mut self, weight: &Scalar, sum: &Sum, unit: &Poly, weights: &mut Weights) -> Result<()> {
        let unit = self.export(unit)?;
        let weight = self.session.ring.quotient(weight, &unit)?;
        for (label, cofactor) in sum.cofactors(&mut self.budget)? {
            let cofactor = self.export(&cofactor)?;
            weights.entry(label).or_default().push(self.session.ring.uncancelled(&weight, &cofactor)?);
        }
        Ok(())
    }
}
