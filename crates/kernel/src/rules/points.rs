//! Real points: equations there reduce to 0 exactly, and enclosures decide the signs.

use crate::prelude::*;

/// A point at which a problem's hypotheses and conditions hold, whatever the symbols that it leaves out are.
pub struct Site {
    symbols: Vec<(Gen, Scalar)>,
    functions: FxHashMap<String, Scalar>,
    everything: Substitution,
}

impl Site {
    /// Replaces the arbitrary functions, and all symbols but these.
    pub fn without(&self, free: &[Gen]) -> Substitution {
        Substitution::new(self.symbols.iter().filter(|own| !free.contains(&own.0)).cloned(), self.functions.clone())
    }
}

impl Session<'_> {
    pub fn site(&mut self, problem: &Problem, point: &Point) -> Result<Site> {
        self.ring.known.clear();
        let (mut symbols, mut functions) = (Vec::new(), FxHashMap::default());
        for (name, formula) in point.iter().filter(|entry| self.symbols.contains_key(entry.0)).collect::<Vec<_>>() {
            let value = self.scalar(formula, &Env::PROOF)?;
            ensure!(self.ring.unknowns(&value).is_empty(), unproved, "the value of `{name}` is not a constant");
            self.ring.admit(&value.conditions)?;
            symbols.push((self.symbols[name], value));
        }
        let parameters: Vec<_> = symbols.iter().filter(|symbol| self.is_parameter(symbol.0)).cloned().collect();
        for (name, formula) in point.iter().filter(|entry| !self.symbols.contains_key(entry.0)).collect::<Vec<_>>() {
            ensure!(self.ring.functions.contains_key(name), unproved, "the point gives the undeclared {name:?}");
            let formula = self.scalar(formula, &Env::PROOF)?;
            let formula = self.ring.substitute(&formula, &mut Substitution::of(parameters.clone()))?;
            let own = self.ring.unknowns(&formula).iter().all(|g| self.ring.functions[name].contains(g));
            ensure!(own, unproved, "the formula for `{name}` has more than its arguments in it");
            functions.insert(name.clone(), formula.clone().under(&self.smoothness(&formula)?));
        }
        let mut site = Site { everything: Substitution::new(symbols.clone(), functions.clone()), symbols, functions };
        let mut instance = site.without(&self.variables());
        for conditions in [&problem.hypotheses, &problem.conditions] {
            self.value_at(&mut site, &Scalar::from(0).under(conditions))?;
        }
        for zero in &problem.facts.zeros {
            ensure!(self.value_at(&mut site, zero)?.is_zero(), unproved, "an equation of `where` fails at the point");
        }
        for given in &problem.facts.given {
            let rest = self.ring.substitute(given, &mut instance)?;
            ensure!(rest.is_zero(), unproved, "the formulas for the functions do not satisfy `given` identically");
            self.smoothness(&rest).and_then(|smooth| self.value_at(&mut site, &rest.under(&smooth)))?;
        }
        Ok(site)
    }

    /// Fails unless the scalar is defined there.
    pub fn value_at(&mut self, site: &mut Site, x: &Scalar) -> Result<Scalar> {
        self.ring.known.clear();
        let value = self.ring.substitute(x, &mut site.everything);
        let value = value.and_then(|value| self.ring.admit(&value.conditions).map(|()| value));
        value.during("at the point")
    }

    pub fn is_non_zero_at(&mut self, site: &mut Site, x: &Scalar) -> Result<bool> {
        let value = self.value_at(site, x)?;
        Ok(self.ring.scalar_sign(&value)?.within(Signs::NON_ZERO))
    }

    /// Whether the point is certainly in the set, or certainly outside it, if either is so.
    pub fn membership(&mut self, site: &mut Site, set: &[Vec<Scalar>]) -> Result<Option<bool>> {
        let mut outside = true;
        for piece in set {
            let (mut all_zero, mut some_not) = (true, false);
            for equation in piece {
                all_zero &= self.value_at(site, equation)?.is_zero();
                some_not |= self.is_non_zero_at(site, equation)?;
            }
            if all_zero {
                return Ok(Some(true));
            }
            outside &= some_not;
        }
        Ok(outside.then_some(false))
    }
}
