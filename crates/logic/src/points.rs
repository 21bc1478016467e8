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

    /// Where the formulas for the functions are defined and smooth.
    pub fn domain(&self) -> Conditions {
        Conditions::of(self.functions.values())
    }
}

impl Session<'_> {
    pub fn site(&mut self, problem: &Problem, point: &Point) -> Result<Site> {
        self.ring.known.clear();
        let (mut symbols, mut functions) = (Vec::new(), FxHashMap::default());
        let (of_symbols, of_functions): (Vec<_>, Vec<_>) = point.iter().partition(|own| self.declared(own.0).is_ok());
        for (name, formula) in of_symbols {
            let value = self.scalar(formula, &Env::PROOF)?;
            ensure!(self.ring.unknowns(&value).is_empty(), unproved, "the value of `{name}` is not a constant");
            self.ring.admit(&value.conditions)?;
            symbols.push((self.declared(name)?, value));
        }
        let parameters: Vec<_> = symbols.iter().filter(|symbol| self.is_parameter(symbol.0)).cloned().collect();
        for (name, formula) in of_functions {
            ensure!(self.ring.functions.contains_key(name), unproved, "the point gives the undeclared {name:?}");
            let formula = self.scalar(formula, &Env::PROOF)?;
            let formula = self.ring.substitute(&formula, &mut Substitution::of(parameters.clone()))?;
            let own = self.ring.unknowns(&formula).iter().all(|g| self.ring.functions[name].contains(g));
            ensure!(own, unproved, "the formula for `{name}` has more than its arguments in it");
            functions.insert(name.clone(), formula.clone().under(&self.smoothness(&formula)?));
        }
        let mut site = Site { everything: Substitution::new(symbols.clone(), functions.clone()), symbols, functions };
        self.complete(problem, &mut site)?;
        let mut instance = site.without(&self.variables());
        for conditions in [&problem.hypotheses, &problem.conditions] {
            self.value_at(&mut site, &Scalar::from(0).under(conditions))?;
        }
        for zero in &problem.facts.zeros {
            ensure!(self.value_at(&mut site, zero)?.is_zero(), unproved, "an equation of `where` fails at the point");
        }
        for matrix in &problem.regular {
            let determinant = matrix.map(|x| self.value_at(&mut site, x)).and_then(|own| self.determinant(&own))?;
            let is_regular = self.ring.scalar_sign(determinant.scalar()?)?.within(Signs::NON_ZERO);
            ensure!(is_regular, unproved, "the equations of the space may be singular at the point");
        }
        for given in &problem.facts.given {
            let rest = self.ring.substitute(given, &mut instance)?;
            ensure!(rest.is_zero(), unproved, "the formulas for the functions do not satisfy `given` identically");
            self.smoothness(&rest).and_then(|smooth| self.value_at(&mut site, &rest.under(&smooth)))?;
        }
        Ok(site)
    }

    /// Gives each solved symbol the value that the others determine. The point may give it no other.
    fn complete(&mut self, problem: &Problem, site: &mut Site) -> Result<()> {
        let mut all = site.symbols.clone();
        for (symbol, value) in &problem.solved {
            let value = self.value_at(site, value)?;
            let given = all.iter().find(|own| own.0 == *symbol).map(|own| self.ring.difference(&own.1, &value));
            ensure!(
                given.transpose()?.is_none_or(|gap| gap.is_zero()),
                unproved,
                "the point is not a state of the system"
            );
            all.push((*symbol, value));
        }
        site.everything = Substitution::new(all, site.functions.clone());
        Ok(())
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

    /// What is known of the parameters alone, and the values at points of the variables. Each point must be
    /// allowed whatever the parameters are.
    pub fn sampled(&mut self, problem: &Problem, values: &[Scalar], points: &[Point]) -> Result<Facts> {
        let fixed = |session: &Self, x: &Scalar| session.ring.unknowns(x).iter().all(|&g| session.is_parameter(g));
        let is_untied = problem.regular.is_empty() && problem.facts.given.iter().all(|given| fixed(self, given));
        ensure!(is_untied, unproved, "a sample may not satisfy `given`, or be a regular state");
        let mut facts = Facts::default();
        facts.known.extend(problem.facts.known.iter().filter(|known| fixed(self, &known.poly.clone().into())).cloned());
        facts.zeros.extend(problem.facts.zeros.iter().filter(|zero| fixed(self, zero)).cloned());
        let (outer, mut domain) = (facts.clone(), problem.hypotheses.clone());
        domain.add(&problem.conditions);
        for point in points {
            let mut images = Vec::new();
            for (name, value) in point {
                let variable = self.symbols.get(name).copied().filter(|&symbol| !self.is_parameter(symbol));
                let variable = variable.ok_or_else(|| Fault::unproved(format!("{name:?} is not a variable")))?;
                images.push((variable, self.hint(&outer, value)?));
            }
            let mut map = Substitution::of(images);
            for (place, x) in values.iter().chain(&problem.facts.zeros).enumerate() {
                self.ring.known.clone_from(&outer.known);
                let image = self.ring.substitute(&x.clone().under(&domain), &mut map)?;
                self.admit(&outer, &image)?;
                let allowed = place < values.len() || self.is_known_zero(&outer, &image)?;
                ensure!(allowed, unproved, "a sample does not satisfy `where`");
                facts.zeros.extend((place < values.len()).then_some(image));
            }
        }
        Ok(facts)
    }
}
