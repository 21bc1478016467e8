//! What an equation implies inside functions: x = 0 gives sin x = 0, and x > 0 gives |x| = x.

use anholon_algebra::{Label, Poly};
use anholon_ring::poly::Gen;
use anholon_ring::{Generator, Scalar, ascending};
use anholon_scout::render::Render;
use anholon_statement::certificate::Step;
use anholon_statement::fault::Result;
use anholon_statement::fault::attempt;

use super::proof::{Proof, Reason, Shape, Sum};
use super::search::{Case, Search};

impl Search<'_, '_> {
    /// Adds the difference of each function and the simpler form that the checker gives it in this case.
    pub fn simplify_generators(&mut self, case: &mut Case) -> Result<()> {
        for generator in self.functions() {
            let radical = matches!(self.session.ring.generator(generator), Generator::Root(_) | Generator::Abs(_));
            if radical || !case.facts.solved.is_empty() {
                let simpler = self.session.simplify(&case.facts, &generator.into())?;
                let gap =
                    self.session.ring.difference(&generator.into(), &simpler).and_then(|gap| self.import(&gap))?;
                if !gap.is_zero() && !self.remainder(case, &gap)?.is_zero() {
                    let evident = Reason::Power { sum: Sum::Listed([].into()), unit: Poly::one(), exponent: 1 };
                    case.pending.push(self.add(gap, evident));
                }
            }
        }
        Ok(())
    }

    /// The generators that have symbols inside them.
    fn functions(&self) -> Vec<Gen> {
        let ring = &self.session.ring;
        let all = self.atlas.vars().into_iter().map(|var| self.atlas.generator(var));
        all.filter(|&g| !matches!(ring.generator(g), Generator::Symbol(_)) && !ring.unknowns_in(g).is_empty()).collect()
    }

    /// Goes on with a symbol replaced, if one that stands inside a function has a known value.
    pub fn substitute(&mut self, case: &Case) -> Result<Option<Option<Proof>>> {
        let ring = &self.session.ring;
        let mut inside: Vec<Gen> = self.functions().into_iter().flat_map(|g| ring.unknowns_in(g)).copied().collect();
        inside.retain(|&g| {
            matches!(ring.generator(g), Generator::Symbol(_)) && case.facts.solved.iter().all(|own| own.0 != g)
        });
        ascending(&mut inside);
        let mut choices = Vec::new();
        for label in case.basis.labels().filter(|_| !inside.is_empty()) {
            for (symbol, unit, value) in self.solutions(case, label, &inside)? {
                choices.push((symbol, label, unit, value));
            }
        }
        choices.sort_by_key(|choice| self.session.ring.unknowns(&choice.3).len());
        for (symbol, label, unit, value) in choices {
            let ring = &mut self.session.ring;
            let (mut case, name, written) =
                (case.clone(), ring.render_generator(symbol).to_string(), ring.render(&value));
            case.facts.zeros = vec![ring.difference(&symbol.into(), &value)?];
            let step = Step::Substitute { symbol: name.clone(), value: written.clone() };
            if attempt(self.session.step(&mut case.facts, &step))?.is_none() {
                continue;
            }
            // A copy of the zero marks the place of the substitution among the others.
            let copy = Reason::Power { sum: Sum::multiple(label, Poly::one()), unit: Poly::one(), exponent: 1 };
            let zero = self.add(self.zeros[label].poly.clone(), copy);
            let shape = |rest: Proof| Shape::Substitute { zero, unit, symbol: name, value: written, rest: rest.into() };
            return Ok(Some(self.explore(&mut case)?.map(|rest| Proof::new(&self.zeros, vec![zero], shape(rest)))));
        }
        self.session.ring.known.clone_from(&case.facts.known);
        Ok(None)
    }

    /// The ways to write the zero as unit × (symbol − value), with a value that is simple enough to be of use.
    fn solutions(&mut self, case: &Case, label: Label, inside: &[Gen]) -> Result<Vec<(Gen, Poly, Scalar)>> {
        let (poly, mut solutions) = (self.export(&self.zeros[label].poly.clone())?.numerator, Vec::new());
        for symbol in poly.generators().into_iter().rev().filter(|g| inside.contains(g)) {
            let (ring, slope) = (&mut self.session.ring, poly.partial(symbol));
            let rest = ring.multiply(&slope, &Scalar::from(symbol).numerator)?.plus(&poly.negated());
            let replaced = |g: &Gen| *g == symbol || case.facts.solved.iter().any(|solved| solved.0 == *g);
            let others = [ring.unknowns_of(&slope), ring.unknowns_of(&rest)].concat();
            let simple =
                others.len() <= 1 || others.iter().all(|&g| inside.contains(&g) || self.session.is_parameter(g));
            if simple && !others.iter().any(replaced) {
                let unit = self.import(&slope.clone().into())?;
                if self.factors(&unit)?.1.is_empty() {
                    solutions.push((symbol, unit, self.session.ring.quotient(&rest.into(), &slope.into())?));
                }
            }
        }
        Ok(solutions)
    }
}
