//! Judging a claim by its entry in the proof.

pub mod facts;
pub mod points;
pub mod problem;
mod sets;

use self::facts::Facts;
use self::points::Site;
use self::problem::{Equalities, Goal, Problem, SetTerm};
use super::certificate::{Derivation, Entry, Evidence, Point};
use super::eval::Session;
use super::expr::Expr;
use super::fault::{Fault, Result, ensure};
use super::ring::{Condition, Scalar, Signs, Substitution};
use super::verdict::{Component, Counterexample, Judgement, Truth};

/// The items of nested arrays, in order.
fn leaves(formula: &Expr) -> Vec<&Expr> {
    if let Expr::Array(items) = formula { items.iter().flat_map(leaves).collect() } else { vec![formula] }
}

impl Session<'_> {
    pub fn judge(&mut self, problem: &Problem, entry: &Entry) -> Result<Judgement> {
        let mut site = self.site(problem, &entry.point).map_err(|fault| fault.during("the witness"))?;
        let mut facts = problem.facts.clone();
        self.advance(&mut facts, &entry.prelude).map_err(|fault| fault.during("the prelude"))?;
        let mut judgement = Judgement {
            truth: entry.verdict,
            conditions: self.listed_conditions(problem)?,
            lemmas: Vec::new(),
            computed: None,
            components: Vec::new(),
            counterexample: None,
            _sealed: (),
        };
        let reason = match (&problem.goal, &entry.evidence, entry.verdict) {
            (Goal::Equal(all), Evidence::Components { .. }, _) => {
                return self.judge_equalities(problem, all, &facts, entry, judgement);
            }
            (Goal::Equal(all), Evidence::Point, Truth::Refuted) if !all.sufficient => {
                ensure!(all.regular.iter().any(Scalar::is_zero), unproved, "no determinant is identically 0");
                Some("the determinant that must not vanish is identically 0")
            }
            (Goal::NonZero(values) | Goal::NowhereZero(values), Evidence::NoZero(steps), Truth::Verified) => {
                self.derive(facts.towards(values, &[]), steps).map(|()| None)?
            }
            (Goal::NowhereZero(values), Evidence::Point, Truth::Refuted) => {
                let vanishes = self.membership(&mut site, std::slice::from_ref(values))? == Some(true);
                ensure!(vanishes, unproved, "the value may not be 0 at the point");
                Some("the value is 0 there")
            }
            (Goal::NonZero(values), Evidence::Samples { points, not_all_zero }, Truth::Verified) => {
                self.samples(problem, values, points, not_all_zero).map(|()| None)?
            }
            (Goal::NonZero(values), Evidence::Point, Truth::Refuted) => self.vanishes(values, &site).map(Some)?,
            (goal, evidence, truth) => {
                let supplied = |term: &SetTerm| matches!(term, SetTerm::Largest(_));
                let (flows, maximal) = match goal {
                    Goal::Same(a, b) | Goal::Projects(a, _, b) => (false, supplied(a) || supplied(b)),
                    Goal::Invariant(_, set) => (true, supplied(set)),
                    _ => (true, true),
                };
                let lemmas = [(flows || maximal, sets::UNIQUENESS), (maximal, sets::DENSE_TIMES)];
                judgement.lemmas = lemmas.iter().filter(|lemma| lemma.0).map(|lemma| lemma.1.into()).collect();
                let reason = self.judge_sets(goal, &facts, (evidence, truth), entry.sets.iter(), &mut site)?;
                let pieces =
                    |found: &super::certificate::FoundSet| found.pieces.iter().cloned().map(Expr::Array).collect();
                judgement.computed = entry
                    .sets
                    .first()
                    .filter(|_| maximal && entry.sets.len() == 1 && !flows)
                    .map(pieces)
                    .map(Expr::Array);
                reason
            }
        };
        let at_point =
            |reason: &str| Counterexample { point: entry.point.clone(), values: None, reason: Some(reason.into()) };
        Ok(Judgement { counterexample: reason.map(at_point), ..judgement })
    }

    /// The conditions that do not follow evidently from the hypotheses, one for each polynomial.
    fn listed_conditions(&mut self, problem: &Problem) -> Result<Vec<Expr>> {
        self.ring.known.clear();
        self.ring.assume(&problem.hypotheses);
        let open = self.ring.open_conditions(&problem.conditions)?;
        let joined =
            |one: &Condition| open.iter().filter(|c| c.poly == one.poly).fold(Signs::ANY, |all, c| all.and(c.signs));
        let mut all: Vec<_> = open.iter().map(|one| self.ring.render_condition(&one.poly, joined(one))).collect();
        all.sort_by_cached_key(|condition| (condition.to_string().len(), condition.to_string()));
        all.dedup();
        Ok(all)
    }

    fn judge_equalities(
        &mut self,
        problem: &Problem,
        all: &Equalities,
        facts: &Facts,
        entry: &Entry,
        mut judgement: Judgement,
    ) -> Result<Judgement> {
        let Evidence::Components { computed, proved, differ } = &entry.evidence else { return Ok(judgement) };
        let claimed = computed.as_ref().map(leaves);
        let size = all.quantity.as_ref().map_or(all.equations.len(), |quantity| quantity.items.len());
        ensure!(claimed.as_ref().is_none_or(|leaves| leaves.len() == size), unproved, "`computed` has the wrong size");
        let mut components = Vec::new();
        for (place, equation) in all.equations.iter().enumerate() {
            let position = if all.quantity.is_some() { equation.position } else { place };
            let computed = claimed.as_ref().map(|leaves| leaves[position].clone());
            if let Some(computed) = &computed {
                let gap = self.hint(facts, computed).and_then(|own| self.ring.difference(&own, &equation.quantity))?;
                ensure!(self.is_known_zero(facts, &gap)?, unproved, "`computed` is not the value of component {place}");
            }
            let truth = self.is_known_zero(facts, &equation.gap)?.then_some(Truth::Verified);
            let (part, index) = (equation.part.clone(), equation.index.clone());
            components.push(Component { part, index, truth, computed, counterexample: None });
        }
        let missing = |place| Fault::unproved(format!("there is no component {place}"));
        for (place, steps) in proved {
            let gap = all.equations.get(*place).ok_or_else(|| missing(place))?.gap.clone();
            self.derive(facts.towards(&[], &[vec![gap]]), steps).map_err(|f| f.during(format!("component {place}")))?;
            components[*place].truth = Some(Truth::Verified);
        }
        for (place, point) in differ {
            let equation = all.equations.get(*place).ok_or_else(|| missing(place))?;
            let mut site = self.site(problem, point).map_err(|fault| fault.during(format!("component {place}")))?;
            ensure!(
                self.is_non_zero_at(&mut site, &equation.gap)?,
                unproved,
                "component {place} may agree at its point"
            );
            let values = self.decimals(&mut site, [&equation.printed, &equation.quantity])?;
            let counterexample = Counterexample { point: point.clone(), values, reason: None };
            judgement.counterexample.get_or_insert_with(|| counterexample.clone());
            (components[*place].truth, components[*place].counterexample) =
                (Some(Truth::Refuted), Some(counterexample));
        }
        if entry.verdict == Truth::Verified {
            let open = components.iter().position(|component| component.truth != Some(Truth::Verified));
            ensure!(open.is_none(), unproved, "component {} is not proved", open.unwrap_or_default());
            ensure!(!all.regular.iter().any(Scalar::is_zero), unproved, "a determinant is identically 0");
        } else {
            ensure!(!differ.is_empty() && !all.sufficient, unproved, "nothing refutes the claim");
            ensure!(computed.is_some() || all.quantity.is_none(), unproved, "a refutation needs the computed value");
        }
        let whole = all.quantity.as_ref().filter(|quantity| quantity.items.len() == all.equations.len());
        judgement.computed = whole.zip(claimed).map(|(quantity, leaves)| {
            let nest =
                |items: Vec<Expr>, size: &usize| items.chunks(*size).map(|row| Expr::Array(row.to_vec())).collect();
            quantity.shape().iter().rev().fold(leaves.into_iter().cloned().collect(), nest).swap_remove(0)
        });
        components.retain(|_| all.quantity.as_ref().is_none_or(|quantity| !quantity.axes.is_empty()));
        Ok(Judgement { components, lemmas: all.lemmas.clone(), ..judgement })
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
                ensure!(
                    place < values.len() || self.is_known_zero(&outer, &image)?,
                    unproved,
                    "a sample breaks `where`"
                );
                facts.zeros.extend((place < values.len()).then_some(image));
            }
        }
        Ok(facts)
    }

    fn samples(&mut self, problem: &Problem, values: &[Scalar], points: &[Point], steps: &Derivation) -> Result<()> {
        self.sampled(problem, values, points).and_then(|facts| self.derive(facts, steps))
    }
}
