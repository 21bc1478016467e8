//! Reasoning about one real point: what is known there, and the steps that add to it.

use crate::prelude::*;

/// A union of zero sets.
pub type Set = Vec<Vec<Scalar>>;

/// The conditions of every zero hold at the point. So does each equation `symbol = value` in `solved`.
#[derive(Clone, Default)]
pub struct Facts {
    pub zeros: Vec<Scalar>,
    pub known: Vec<Condition>,
    pub given: Vec<Scalar>,
    pub solved: Vec<(Gen, Scalar)>,
    /// The point is to lie in this set. With no piece, only a contradiction reaches it.
    pub goal: Set,
    /// The zeros hold along a trajectory of this field.
    pub flow: Option<Field>,
    /// The goal asks only for some values of these variables.
    pub eliminated: Vec<Gen>,
    pub contradictory: bool,
}

impl Facts {
    /// The same facts and these zeros, with a goal.
    pub fn towards(&self, zeros: &[Scalar], goal: &[Vec<Scalar>]) -> Self {
        Self { zeros: [&self.zeros, zeros].concat(), goal: goal.to_vec(), ..self.clone() }
    }
}

/// The variables that a field moves.
pub fn moving(field: &Field) -> Vec<Gen> {
    field.iter().filter(|own| !own.1.is_zero()).map(|own| own.0).collect()
}

/// The formula without those of its factors that are written as even powers.
fn without_squares(formula: &Expr) -> Expr {
    match formula {
        Expr::Product(factors) => Expr::Product(factors.iter().map(without_squares).collect()),
        Expr::Power(_, exponent) if matches!(&**exponent, Expr::Number(n) if !n.bit(0)) => Expr::Number(1_u8.into()),
        _ => formula.clone(),
    }
}

impl Session<'_> {
    /// A scalar with the same value at the point: solved symbols replaced, and roots rebuilt with the signs
    /// now known. A form that would need a new condition is not taken.
    pub fn simplify(&mut self, facts: &Facts, x: &Scalar) -> Result<Scalar> {
        self.ring.known.clone_from(&facts.known);
        let maps = facts.solved.iter().map(|solved| Substitution::of([solved.clone()]));
        let mut x = x.clone();
        for mut map in maps.chain(self.ring.has_radicals.then(Substitution::afresh)) {
            let image = self.ring.substitute(&x.bare(), &mut map);
            x = attempt(image.and_then(|image| self.ring.admit(&image.conditions).map(|()| image)))?.unwrap_or(x);
        }
        Ok(x)
    }

    /// Fails unless the scalar is defined at the point. It may be evident only after solved symbols are replaced.
    pub fn admit(&mut self, facts: &Facts, x: &Scalar) -> Result<()> {
        self.ring.known.clone_from(&facts.known);
        for Condition { poly, signs } in self.ring.open_conditions(&x.conditions)? {
            let met = !facts.solved.is_empty() && self.sign_at(facts, &poly.clone().into())?.within(signs);
            ensure!(met, unproved, "{} is needed, and is not known", self.ring.name(&poly, signs));
        }
        Ok(())
    }

    /// A formula of the proof, which must be defined at the point. With x ≥ 0 known, √(xy) is split and needs y ≥ 0,
    /// so a formula that fails is read once more with nothing known.
    pub fn hint(&mut self, facts: &Facts, formula: &Expr) -> Result<Scalar> {
        let mut read = |known: &[Condition]| {
            self.ring.known = known.to_vec();
            let value = self.scalar(formula, &Env::PROOF)?;
            self.admit(facts, &value).map(|()| value)
        };
        read(&facts.known).or_else(|fault| read(&[]).map_err(|_| fault))
    }

    pub fn hints(&mut self, facts: &Facts, formulas: &[Expr]) -> Result<Vec<Scalar>> {
        formulas.iter().map(|formula| self.hint(facts, formula)).collect()
    }

    /// The signs that a scalar defined at the point may have there.
    pub fn sign_at(&mut self, facts: &Facts, x: &Scalar) -> Result<Signs> {
        let simpler = self.simplify(facts, x)?;
        Ok(self.ring.scalar_sign(x)?.and(self.ring.scalar_sign(&simpler)?))
    }

    /// Whether a scalar defined at the point is evidently 0 there: as a multiple of one known zero.
    pub fn is_known_zero(&mut self, facts: &Facts, x: &Scalar) -> Result<bool> {
        for simplified in [false, true] {
            let x = if simplified { self.simplify(facts, x)? } else { x.clone() };
            let mut found = x.is_zero();
            for zero in &facts.zeros {
                found = found || x.numerator.exactly_over(&zero.numerator.primitive(), &mut self.ring.meter)?.is_some();
            }
            if found {
                return Ok(true);
            }
        }
        Ok(false)
    }

    pub fn reached(&mut self, facts: &Facts) -> Result<bool> {
        'pieces: for piece in facts.goal.iter().filter(|_| !facts.contradictory) {
            for equation in piece {
                if !self.is_known_zero(facts, equation)? {
                    continue 'pieces;
                }
            }
            return Ok(true);
        }
        Ok(facts.contradictory)
    }

    pub fn advance(&mut self, facts: &mut Facts, steps: &[Step]) -> Result<()> {
        let mut numbered = steps.iter().enumerate();
        numbered.try_for_each(|(place, step)| self.step(facts, step).during(format_args!("step {place}")))
    }

    /// The steps must end in the goal or in a contradiction.
    pub fn derive(&mut self, mut facts: Facts, steps: &[Step]) -> Result<()> {
        self.advance(&mut facts, steps)?;
        ensure!(self.reached(&facts)?, unproved, "the derivation ends before its goal");
        Ok(())
    }

    /// Fails unless the combination of known zeros equals the scalar.
    pub fn combine(&mut self, facts: &Facts, combination: &Combination, total: &Scalar) -> Result<()> {
        let mut terms = vec![total.negated()];
        for (number, cofactor) in combination {
            let zero = facts.zeros.get(*number).ok_or_else(|| Fault::unproved(format!("there is no zero {number}")))?;
            let cofactor = self.hint(facts, cofactor)?;
            terms.push(self.ring.uncancelled(&cofactor, zero)?);
        }
        let rest = self.ring.sum(&terms)?;
        let agrees = rest.is_zero() || self.simplify(facts, &rest)?.is_zero();
        ensure!(agrees, unproved, "the combination has another value");
        Ok(())
    }

    /// What the ring knows now, with those zeros of the problem that are then defined. A 0 keeps the place of each other.
    pub fn without_conditions(&mut self, problem: &Problem) -> Result<Facts> {
        let mut facts = Facts { known: self.ring.known.clone(), ..Facts::default() };
        for zero in &problem.facts.zeros {
            let is_defined = self.ring.open_conditions(&zero.conditions)?.is_empty();
            facts.zeros.push(if is_defined { zero.clone() } else { 0.into() });
        }
        Ok(facts)
    }

    /// Adds a sign to what is known.
    pub fn learn(&mut self, facts: &mut Facts, x: &Scalar, signs: Signs) -> Result<()> {
        facts.contradictory |= self.sign_at(facts, x)?.and(signs).is_empty();
        if !facts.contradictory {
            let conditions = self.ring.require_scalar(&x.bare(), signs)?;
            self.ring.assume(&conditions);
            facts.known.clone_from(&self.ring.known);
        }
        Ok(())
    }

    /// Fails unless the eliminated variables are free to take any value over a point of the image.
    pub fn admit_elimination(&self, facts: &Facts, image: &Set, eliminated: &[Gen]) -> Result<()> {
        let known = facts.known.iter().map(|known| known.poly.clone().into());
        let mut outer = known.chain(facts.zeros.iter().chain(&facts.given).chain(image.iter().flatten()).cloned());
        let mixed = outer.any(|x: Scalar| self.ring.unknowns(&x).iter().any(|g| eliminated.contains(g)));
        ensure!(
            !mixed,
            unproved,
            "an eliminated variable occurs in the image, in `where`, in `given` or in an assumption"
        );
        Ok(())
    }

    /// The conditions under which the field is smooth. It must keep every known zero, and every
    /// inequality that is not strict, by not moving any of their variables. A strict one must not jump.
    pub fn flow_conditions(&mut self, facts: &Facts, field: &Field) -> Result<Conditions> {
        let moving = moving(field);
        facts.known.iter().try_for_each(|known| self.admit_continuous(facts, &known.poly, field))?;
        let weak = facts.known.iter().filter(|known| !known.signs.within(Signs::NON_ZERO));
        for fixed in weak.map(|known| known.poly.clone().into()).chain(facts.zeros.iter().cloned()) {
            let moved = self.ring.unknowns(&fixed).iter().any(|g| moving.contains(g));
            ensure!(!moved, unproved, "`where` may restrict the variables of a flow only by strict inequalities");
        }
        let mut tied = facts.given.iter().flat_map(|given| self.ring.unknowns(given));
        let is_kept = !tied.any(|g| self.is_parameter(g) && moving.contains(&g));
        ensure!(is_kept, unproved, "this field moves a parameter that `given` restricts");
        let mut all = Conditions::default();
        for (_, speed) in field {
            all.add(&self.ring.smoothness(speed, &moving)?);
        }
        Ok(all)
    }

    /// Fails unless the polynomial is continuous along the field, so that a trajectory meets its zeros at a closed set
    /// of times.
    pub fn admit_continuous(&mut self, facts: &Facts, poly: &Poly, field: &Field) -> Result<()> {
        let conditions = self.ring.continuity(poly, &moving(field))?;
        let admitted = self.admit(facts, &Scalar::from(0).under(&conditions));
        admitted.during("a formula may jump along the flow")
    }

    /// A symbol of the statement, or an auxiliary one of the theories.
    pub(crate) fn declared(&self, name: &str) -> Result<Gen> {
        self.ring
            .interned(&Generator::Symbol(name.into()))
            .ok_or_else(|| Fault::unproved(format!("{name:?} is not a symbol")))
    }

    pub fn step(&mut self, facts: &mut Facts, step: &Step) -> Result<()> {
        self.ring.meter.spend(facts.zeros.len() + facts.known.len())?;
        match step {
            Step::Product { combination, unit, factors, cases } => {
                let (mut product, mut zeros) = (self.hint(facts, unit)?, Vec::new());
                ensure!(self.sign_at(facts, &product)?.within(Signs::NON_ZERO), unproved, "the unit may be 0");
                for (factor, power) in factors {
                    zeros.push(self.hint(facts, factor)?);
                    let power = self.ring.power(&zeros[zeros.len() - 1], (*power).into())?;
                    product = self.ring.uncancelled(&product, &power)?;
                }
                self.combine(facts, combination, &product)?;
                let last = zeros.pop();
                ensure!(cases.len() == zeros.len(), unproved, "each factor but the last needs a case");
                for (place, (zero, case)) in zeros.into_iter().zip(cases).enumerate() {
                    self.derive(facts.towards(&[zero], &facts.goal), case).during(format_args!("case {place}"))?;
                }
                facts.contradictory |= last.is_none();
                facts.zeros.extend(last);
            }
            Step::Squares { combination, terms } => {
                for term in terms {
                    let signs = self.hint(facts, &without_squares(term)).and_then(|rest| self.sign_at(facts, &rest))?;
                    ensure!(signs.within(Signs::NON_NEGATIVE), unproved, "a term may be negative");
                }
                let terms = self.hints(facts, terms)?;
                self.ring.sum(&terms).and_then(|total| self.combine(facts, combination, &total))?;
                facts.zeros.extend(terms);
            }
            Step::NonZero { of, otherwise } => {
                let x = self.hint(facts, of)?;
                let other = facts.towards(from_ref(&x), &facts.goal);
                self.derive(other, otherwise).during("otherwise")?;
                self.learn(facts, &x, Signs::NON_ZERO)?;
            }
            Step::Positive { of, otherwise } => {
                let (x, mut other) = (self.hint(facts, of)?, facts.clone());
                self.learn(&mut other, &x, Signs::NON_POSITIVE)?;
                self.derive(other, otherwise).during("otherwise")?;
                self.learn(facts, &x, Signs::POSITIVE)?;
            }
            Step::Substitute { symbol, value } => {
                let (symbol, value) = (self.declared(symbol)?, self.hint(facts, value)?);
                let gap = self.ring.difference(&symbol.into(), &value)?;
                ensure!(self.is_known_zero(facts, &gap)?, unproved, "the symbol is not known to have that value");
                facts.solved.push((symbol, value));
                for Condition { poly, signs } in facts.known.clone() {
                    let simpler = self.simplify(facts, &poly.clone().into())?;
                    (simpler != poly.into()).then(|| self.learn(facts, &simpler, signs)).transpose()?;
                }
            }
            Step::Given { equation, by } => {
                let zero = facts.given.get(*equation).ok_or_else(|| Fault::unproved("there is no such `given`"))?;
                let zero = by.iter().try_fold(zero.clone(), |zero, name| {
                    let variable = self.declared(name)?;
                    ensure!(!self.is_parameter(variable), unproved, "the functions may depend on the parameter {name}");
                    self.ring.derivative(&zero, variable)
                })?;
                self.admit(facts, &zero)?;
                facts.zeros.push(zero);
            }
            Step::Lie(number) => {
                let along = facts.flow.as_ref().zip(facts.zeros.get(*number));
                let (field, zero) = along.ok_or_else(|| Fault::unproved("this is no known zero along a trajectory"))?;
                let rate = self.lie(field, zero)?;
                self.admit(facts, &rate)?;
                facts.zeros.push(rate);
            }
            Step::Choose(values) => {
                let mut chosen = Vec::new();
                for (name, value) in values {
                    let symbol = self.declared(name)?;
                    ensure!(facts.eliminated.contains(&symbol), unproved, "`{name}` is not eliminated");
                    chosen.push((symbol, self.hint(facts, value)?));
                }
                let (mut map, mut goal) = (Substitution::of(chosen), facts.goal.clone());
                for equation in goal.iter_mut().flatten() {
                    *equation = self.ring.substitute(equation, &mut map)?;
                    self.admit(facts, equation)?;
                }
                facts.goal = goal;
            }
        }
        Ok(())
    }
}
