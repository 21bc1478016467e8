//! Judging a claim by its entry in the proof.

pub mod facts;
pub mod points;
pub mod problem;
mod sets;

use crate::checker::prelude::*;

const UNIQUENESS: &str = "uniqueness for ordinary differential equations";
const DENSE_TIMES: &str = "a closed condition that holds at a dense set of times holds at all";

type Proved<'e> = (Option<&'e Expr>, &'e [(usize, Derivation)]);

/// The items of nested arrays, in order.
fn leaves(formula: &Expr) -> Vec<&Expr> {
    if let Expr::Array(items) = formula { items.iter().flat_map(leaves).collect() } else { vec![formula] }
}

fn nested(shape: &[usize], leaves: &[&Expr]) -> Expr {
    let Some((size, inner)) = shape.split_first() else { return leaves[0].clone() };
    Expr::Array(leaves.chunks(leaves.len() / size).map(|row| nested(inner, row)).collect())
}

impl Session<'_> {
    pub fn judge(&mut self, problem: &Problem, entry: &Entry) -> Result<Judgement> {
        let mut site = self.site(problem, &entry.point).during("the witness")?;
        let mut facts = problem.facts.clone();
        self.advance(&mut facts, &entry.prelude).during("the prelude")?;
        self.compare_conditions(problem, &entry.conditions).during("the conditions")?;
        let (conditions, (lemmas, computed, components, counterexample)) =
            (entry.conditions.clone(), Default::default());
        let mut judgement =
            Judgement { truth: entry.verdict, conditions, lemmas, computed, components, counterexample, _sealed: () };
        let reason = match (&problem.goal, &entry.evidence, entry.verdict) {
            (Goal::Equal(all), Evidence::Components { computed, proved, differ }, _) => {
                self.prove(all, &facts, (computed.as_ref(), proved), &mut judgement)?;
                return self.refute(problem, all, differ, &mut judgement).map(|()| judgement);
            }
            (Goal::Equal(all), Evidence::Point, Truth::Refuted) if !all.sufficient => {
                ensure!(all.regular.iter().any(Scalar::is_zero), unproved, "no determinant is identically 0");
                Some("the determinant that must not vanish is identically 0")
            }
            (Goal::NonZero(values) | Goal::NowhereZero(values), Evidence::NoZero(steps), Truth::Verified) => {
                self.derive(facts.towards(values, &[]), steps).map(|()| None)?
            }
            (Goal::NowhereZero(values), Evidence::Point, Truth::Refuted) => {
                let vanishes = self.membership(&mut site, from_ref(values))? == Some(true);
                ensure!(vanishes, unproved, "the value may not be 0 at the point");
                Some("the value is 0 there")
            }
            (Goal::NonZero(values), Evidence::Samples { points, not_all_zero }, Truth::Verified) => self
                .sampled(problem, values, points)
                .and_then(|facts| self.derive(facts, not_all_zero))
                .map(|()| None)?,
            (Goal::NonZero(values), Evidence::Point, Truth::Refuted) => self.vanishes(values, &site).map(Some)?,
            (goal, ..) => {
                let maximal = matches!(goal, Goal::Largest(..)) || !entry.sets.is_empty();
                judgement.lemmas.extend((maximal || matches!(goal, Goal::Invariant(..))).then(|| UNIQUENESS.into()));
                judgement.lemmas.extend(maximal.then(|| DENSE_TIMES.into()));
                self.judge_sets(goal, &facts, entry, &mut site)?
            }
        };
        let at_point =
            |why: &str| Counterexample { point: entry.point.clone(), values: None, reason: Some(why.into()) };
        Ok(Judgement { counterexample: reason.map(at_point), ..judgement })
    }

    /// The listed conditions must neither leave out a condition of the formulas nor add one.
    fn compare_conditions(&mut self, problem: &Problem, listed: &[Expr]) -> Result<()> {
        self.ring.known.clear();
        self.ring.assume(&problem.hypotheses);
        let mut stated = Conditions::default();
        for condition in listed {
            let (zeros, conditions) = self.relation(condition, &Env::PROOF)?;
            ensure!(zeros.is_empty(), unproved, "a condition is an equation");
            stated.add(&conditions);
        }
        self.ring.assume(&stated);
        self.ring.admit(&problem.conditions).during("one is left out")?;
        self.ring.known.clone_from(&problem.facts.known);
        self.ring.admit(&stated).during("one is added")
    }

    /// Checks the computed values, and marks the components that are proved.
    fn prove(
        &mut self,
        all: &Equalities,
        facts: &Facts,
        (computed, proved): Proved,
        own: &mut Judgement,
    ) -> Result<()> {
        let size = all.quantity.as_ref().map_or(all.equations.len(), |quantity| quantity.items.len());
        let claimed = computed.map(leaves);
        ensure!(claimed.as_ref().is_none_or(|leaves| leaves.len() == size), unproved, "`computed` has the wrong size");
        for (place, equation) in all.equations.iter().enumerate() {
            let position = if all.quantity.is_some() { equation.position } else { place };
            let computed = claimed.as_ref().map(|leaves| leaves[position].clone());
            if let Some(computed) = &computed {
                let gap = self.hint(facts, computed).and_then(|own| self.ring.difference(&own, &equation.quantity))?;
                ensure!(self.is_known_zero(facts, &gap)?, unproved, "`computed` is not the value of component {place}");
            }
            let truth = self.is_known_zero(facts, &equation.gap)?.then_some(Truth::Verified);
            let (part, index) = (equation.part.clone(), equation.index.clone());
            own.components.push(Component { part, index, truth, computed, counterexample: None });
        }
        for (place, steps) in proved {
            let gap = all.equations.get(*place).ok_or_else(|| Fault::unproved("no such component"))?.gap.clone();
            self.derive(facts.towards(&[], &[vec![gap]]), steps).during(format_args!("component {place}"))?;
            own.components[*place].truth = Some(Truth::Verified);
        }
        let shape = all.quantity.as_ref().filter(|_| size == all.equations.len()).map(Value::shape);
        own.computed = shape.zip(claimed).map(|(shape, leaves)| nested(&shape, &leaves));
        Ok(())
    }

    /// Marks the components that differ. The verdict must then follow from the marks.
    fn refute(
        &mut self,
        problem: &Problem,
        all: &Equalities,
        differ: &[(usize, Point)],
        own: &mut Judgement,
    ) -> Result<()> {
        for (place, point) in differ {
            let equation = all.equations.get(*place).ok_or_else(|| Fault::unproved("no such component"))?;
            let site = &mut self.site(problem, point).during(format_args!("component {place}"))?;
            ensure!(self.is_non_zero_at(site, &equation.gap)?, unproved, "component {place} may agree at its point");
            let (a, b) = (self.value_at(site, &equation.printed)?, self.value_at(site, &equation.quantity)?);
            let values = self.ring.approximate(&a).zip(self.ring.approximate(&b));
            let example = Counterexample { point: point.clone(), values, reason: None };
            own.counterexample.get_or_insert_with(|| example.clone());
            (own.components[*place].truth, own.components[*place].counterexample) =
                (Some(Truth::Refuted), Some(example));
        }
        if own.truth == Truth::Verified {
            let open = own.components.iter().position(|component| component.truth != Some(Truth::Verified));
            ensure!(open.is_none(), unproved, "component {} is not proved", open.unwrap_or_default());
            ensure!(!all.regular.iter().any(Scalar::is_zero), unproved, "a determinant is identically 0");
        } else {
            ensure!(!differ.is_empty() && !all.sufficient, unproved, "nothing refutes the claim");
            let valued = own.components[0].computed.is_some() || all.quantity.is_none();
            ensure!(valued, unproved, "a refutation needs the computed value");
        }
        own.components.retain(|_| all.quantity.as_ref().is_none_or(|quantity| !quantity.axes.is_empty()));
        own.lemmas.clone_from(&all.lemmas);
        Ok(())
    }

    /// With the point's parameters and functions, the values are 0 wherever they are defined.
    fn vanishes(&mut self, values: &[Scalar], site: &Site) -> Result<&'static str> {
        self.ring.known.clear();
        let mut instance = site.without(&self.variables());
        for value in values {
            let rest = self.ring.substitute(value, &mut instance)?;
            let own = self.ring.substitute_conditions(&value.conditions, &mut instance)?;
            self.ring.assume(&own);
            ensure!(rest.is_zero(), unproved, "the value is not identically 0 with these parameters");
            self.ring.admit(&rest.conditions)?;
        }
        Ok("with these parameters the value is identically 0")
    }

    /// What is known of the parameters alone, and the values at points of the variables. Each point must be
    /// allowed whatever the parameters are.
    pub fn sampled(&mut self, problem: &Problem, values: &[Scalar], points: &[Point]) -> Result<Facts> {
        let fixed = |session: &Self, x: &Scalar| session.ring.unknowns(x).iter().all(|&g| session.is_parameter(g));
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
