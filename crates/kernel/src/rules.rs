//! Judging a claim by its entry in the proof.

use std::ops::{Deref, DerefMut};

use anholon_logic::prelude::*;

const UNIQUENESS: &str = "uniqueness for ordinary differential equations";
const DENSE_TIMES: &str = "a closed condition that holds at a dense set of times holds at all";

/// An entry was accepted: its verdict, conditions, points and computed values are all as it says.
pub struct Ruling {
    /// The verdict on each equation, but for those left open in a claim that another one refutes.
    pub components: Vec<Option<Truth>>,
    pub lemmas: Vec<String>,
    /// What goes wrong at the entry's point, if that refutes the claim.
    pub reason: Option<&'static str>,
}

/// A session with the rules.
pub struct Judge<'s, 'a>(pub &'s mut Session<'a>);

impl<'a> Deref for Judge<'_, 'a> {
    type Target = Session<'a>;

    fn deref(&self) -> &Session<'a> {
        self.0
    }
}

impl DerefMut for Judge<'_, '_> {
    fn deref_mut(&mut self) -> &mut Self::Target {
        self.0
    }
}

/// The components that are proved, and those that differ.
type Findings<'e> = (&'e [(usize, Derivation)], &'e [(usize, Point)]);

impl Judge<'_, '_> {
    pub fn rule(&mut self, problem: &Problem, entry: &Entry) -> Result<Ruling> {
        let mut site = self.site(problem, &entry.point).during("the witness")?;
        let mut facts = problem.facts.clone();
        self.advance(&mut facts, &entry.prelude).during("the prelude")?;
        self.compare_conditions(problem, entry).during("the conditions")?;
        let (mut components, mut lemmas) = (Vec::new(), Vec::new());
        let reason = match (&problem.goal, &entry.evidence, entry.verdict) {
            (Goal::Equal(all), Evidence::Components { computed, proved, differ }, verdict) => {
                let solved = [&problem.solved[..], &facts.solved].concat();
                self.compare_values(all, &Facts { solved, ..facts.clone() }, computed)?;
                (components, lemmas) = (self.mark(problem, all, &facts, (proved, differ))?, all.lemmas.clone());
                if verdict == Truth::Verified {
                    let open = components.iter().position(|&own| own != Some(Truth::Verified));
                    ensure!(open.is_none(), unproved, "component {} is not proved", open.unwrap_or_default());
                    ensure!(!all.regular.iter().any(Scalar::is_zero), unproved, "a determinant is identically 0");
                } else {
                    ensure!(!differ.is_empty() && !all.sufficient, unproved, "nothing refutes the claim");
                    ensure!(!computed.is_empty() || all.quantity.is_none(), unproved, "the computed value is missing");
                }
                None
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
                lemmas.extend((maximal || matches!(goal, Goal::Invariant(..))).then(|| UNIQUENESS.into()));
                lemmas.extend(maximal.then(|| DENSE_TIMES.into()));
                self.judge_sets(goal, &facts, entry, &mut site)?
            }
        };
        Ok(Ruling { components, lemmas, reason })
    }

    /// The listed conditions must add none to those of the formulas, and leave out only what follows from the rest.
    fn compare_conditions(&mut self, problem: &Problem, entry: &Entry) -> Result<()> {
        self.ring.known.clear();
        self.ring.assume(&problem.hypotheses);
        let (mut stated, mut new) = (Conditions::default(), Conditions::default());
        let mut narrowed = Vec::new();
        for condition in &entry.conditions {
            let Premise { zeros, conditions, domain, .. } = self.relation(condition, &Env::PROOF)?;
            ensure!(zeros.is_empty(), unproved, "a condition is an equation");
            // Reading `p > 0` splits p, perhaps not as the claim's own condition on p was split.
            let mut said = self.unsplit(condition)?.filter(|own| problem.conditions.covers(own));
            new.add(if said.is_some() { &domain } else { &conditions });
            said.get_or_insert_default().add(&conditions);
            match domain.marks & NARROWED {
                0 => stated.add(&said.unwrap_or_default()),
                _ => narrowed.extend(said.map(|said| (domain, said))),
            }
        }
        self.ring.assume(&stated);
        narrowed.iter().try_for_each(|(domain, said)| self.assume_if_whole(domain, said))?;
        if !entry.implied.is_empty() {
            let mut facts = self.without_conditions(problem)?;
            self.advance(&mut facts, &entry.implied)?;
            self.ring.known = facts.known;
        }
        self.ring.admit(&problem.conditions).during("one is left out")?;
        self.ring.known.clone_from(&problem.facts.known);
        self.ring.admit(&new).during("one is added")
    }

    /// The condition that compares a polynomial with 0, as it stands.
    fn unsplit(&mut self, condition: &Expr) -> Result<Option<Conditions>> {
        let Expr::Relation(relation, left, right) = condition else { return Ok(None) };
        let (left, right) = (self.scalar(left, &Env::PROOF)?, self.scalar(right, &Env::PROOF)?);
        let is_plain = left.denominator.is_empty() && right.is_zero();
        is_plain.then(|| self.ring.require(&left.numerator, Signs::of_relation(*relation))).transpose()
    }

    /// If there are computed values, each is its component of the quantity.
    fn compare_values(&mut self, all: &Equalities, facts: &Facts, computed: &[Expr]) -> Result<()> {
        ensure!([0, all.equations.len()].contains(&computed.len()), unproved, "`computed` has the wrong size");
        let mut known = FxHashMap::<&Expr, Scalar>::default();
        for (place, (equation, computed)) in all.equations.iter().zip(computed).enumerate() {
            let (size, value) = match computed {
                Expr::Negate(size) => (&**size, equation.quantity.negated()),
                _ => (computed, equation.quantity.clone()),
            };
            let own = known.get(size).cloned().map_or_else(|| self.hint(facts, size), Ok)?;
            let gap = self.ring.difference(known.entry(size).or_insert(own), &value)?;
            ensure!(self.is_known_zero(facts, &gap)?, unproved, "`computed` is not the value of component {place}");
        }
        Ok(())
    }

    fn mark(
        &mut self,
        problem: &Problem,
        all: &Equalities,
        facts: &Facts,
        findings: Findings,
    ) -> Result<Vec<Option<Truth>>> {
        let evident = |own: &Equation| Ok(self.is_known_zero(facts, &own.gap)?.then_some(Truth::Verified));
        let mut truths = all.equations.iter().map(evident).collect::<Result<Vec<_>>>()?;
        let gap = |k: usize| all.equations.get(k).map(|own| &own.gap).ok_or(Fault::unproved("no such component"));
        for (place, steps) in findings.0 {
            let goal = [vec![gap(*place)?.clone()]];
            self.derive(facts.towards(&[], &goal), steps).during(format_args!("component {place}"))?;
            truths[*place] = Some(Truth::Verified);
        }
        for (place, point) in findings.1 {
            let site = &mut self.site(problem, point).during(format_args!("component {place}"))?;
            ensure!(self.is_non_zero_at(site, gap(*place)?)?, unproved, "component {place} may agree at its point");
            truths[*place] = Some(Truth::Refuted);
        }
        Ok(truths)
    }

    /// With the point's parameters and functions, the values are 0 wherever they are defined.
    fn vanishes(&mut self, values: &[Scalar], site: &Site) -> Result<&'static str> {
        self.ring.known.clear();
        self.ring.admit(&site.domain()).during("a function that is not smooth everywhere")?;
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
}
