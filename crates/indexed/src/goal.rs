//! What must be shown of a claim for every size, and the rule that accepts a proof of it.

use anholon_logic::prelude::{Assertion, Claim, Deadline, During, EverySize, Multiple};
use anholon_theories::Kind as DefinitionKind;

use crate::eval::{Env, Evaluator};
use crate::instance::is_list;
use crate::prelude::*;

/// A block of an array that is 0.
#[derive(Clone)]
pub struct Hypothesis {
    /// An alias of it.
    pub atom: AtomId,
    /// It is 0 near the point too, so it may be differentiated in the variables.
    pub is_identical: bool,
}

#[derive(Clone)]
pub struct Goal<'a> {
    evaluator: Evaluator<'a>,
    /// Each must be 0 for all values of these indices.
    pub blocks: Vec<(Vec<Index>, Sum)>,
    pub hypotheses: Vec<Hypothesis>,
    /// The symbols that are not parameters.
    pub variables: BTreeSet<AtomId>,
    /// The spaces that confine the claim, the innermost first.
    pub spaces: Vec<String>,
    pub lemmas: Vec<String>,
}

impl<'a> Goal<'a> {
    /// Afterwards the ring knows the bounds, the assumptions, and the inequalities of `where`.
    pub fn pose(statement: &'a Statement, claim: &Claim, deadline: Deadline) -> Result<Self> {
        let world = World::new(statement, &anholon_theories::BUILT_IN, claim.variant.as_deref())?;
        let algebra = Algebra::new(statement, claim, deadline)?;
        let usual = algebra.atoms.iter().filter(|own| matches!(own.atom, Atom::Function(_))).flat_map(|own| &own.needs);
        let moving = algebra.lists.iter().filter(|own| *own.0 != "parameters").flat_map(|own| own.1);
        let is_symbol = |&own: &AtomId| matches!(algebra.atoms[own].atom, Atom::Symbol(_));
        let variables = usual.chain(moving).copied().filter(is_symbol).collect();
        let (blocks, hypotheses, spaces, lemmas) = Default::default();
        let mut goal =
            Self { evaluator: Evaluator::new(world, algebra), blocks, hypotheses, variables, spaces, lemmas };
        let is_about_list = |own: &Expr| statement.symbols.sizes.iter().any(|all| is_list(own.children()[0], all));
        for assumption in statement.symbols.assume.iter().filter(|own| own.children().is_empty() || !is_about_list(own))
        {
            let known = goal.inequality(assumption, true)?;
            goal.algebra().ring.assume(&known);
        }
        for given in &claim.given {
            goal.equation(given, true)?;
        }
        let is_given_on_space = !goal.evaluator.spaces.is_empty();
        let mut known = Conditions::default();
        for restriction in &claim.restrictions {
            match restriction {
                Expr::Relation(Relation::Equal, ..) => goal.equation(restriction, false)?,
                _ => known.add(&goal.inequality(restriction, false)?),
            }
        }
        for gap in goal.asserted(&claim.asserts)? {
            goal.evaluator.algebra.build(gap.axes.clone(), |_, place, indices| {
                goal.blocks.push((indices.into(), gap.block(place).clone()));
                Ok(Sum::new())
            })?;
        }
        goal.confine(claim.on.as_deref())?;
        if is_given_on_space && !goal.spaces.is_empty() {
            return Err(no_meaning("`given` on a space"));
        }
        goal.note_definitions()?;
        goal.algebra().ring.assume(&known);
        Ok(goal)
    }

    pub fn algebra(&mut self) -> &mut Algebra {
        &mut self.evaluator.algebra
    }

    /// The text of each definition of the theories that has been evaluated.
    pub fn definitions(&self) -> impl Iterator<Item = &'static str> {
        self.evaluator.used.iter().copied()
    }

    fn inequality(&mut self, formula: &Expr, must_be_open: bool) -> Result<Conditions> {
        let refusal = || no_meaning(format_args!("`{formula}` as an inequality"));
        let Expr::Relation(relation, left, right) = formula else { return Err(refusal()) };
        let (signs, gap) = (Signs::of_relation(*relation), self.evaluator.gap(left, right, &Env::USER)?);
        if *relation == Relation::Equal || must_be_open && !signs.within(Signs::NON_ZERO) {
            return Err(refusal());
        }
        let value = self.algebra().closed(gap.scalar()?)?;
        self.algebra().ring.require_scalar(&value, signs)
    }

    fn equation(&mut self, formula: &Expr, is_identical: bool) -> Result<()> {
        let Expr::Relation(Relation::Equal, left, right) = formula else { return Err(no_meaning(formula)) };
        self.evaluator.gap(left, right, &Env::USER).and_then(|zero| self.suppose(&zero, is_identical))
    }

    fn suppose(&mut self, zero: &Array, is_identical: bool) -> Result<()> {
        for place in places(&zero.axes)?.iter().filter(|place| !zero.block(place).is_empty()) {
            let axes = zero.axes.iter().zip(place).map(|(axis, &k)| Axis::new(vec![axis.segments[k]])).collect();
            let atom = self.algebra().alias(&Array { axes, blocks: [zero.block(place).clone()].into() });
            self.hypotheses.push(Hypothesis { atom, is_identical });
        }
        Ok(())
    }

    /// The arrays that the claim says are 0.
    fn asserted(&mut self, asserts: &Assertion) -> Result<Vec<Array>> {
        let property = match asserts {
            Assertion::Equal { except, .. } if !except.is_empty() => return Err(no_meaning("`except`")),
            Assertion::Equal { quantity, printed, .. } => {
                return self.evaluator.gap(quantity, printed, &Env::USER).map(|gap| vec![gap]);
            }
            Assertion::Holds(property) => property,
        };
        let refusal = || no_meaning(format_args!("the property `{property}`"));
        let (definition, arguments) = self.evaluator.definition(property, &Env::USER).ok_or_else(refusal)?;
        let DefinitionKind::Property(clauses) = definition.kind() else { return Err(refusal()) };
        self.lemmas.extend(clauses.lemmas.iter().map(|&lemma| lemma.into()));
        let env = self.evaluator.bind(&definition, arguments, &Env::USER)?;
        // A value that must be regular would refute the property at a size where it is identically 0.
        for formula in &clauses.regular {
            let value = self.evaluator.scalar(formula, &env)?.coefficient().ok_or_else(refusal)?;
            let is_regular = self.algebra().ring.scalar_sign(&value)?.within(Signs::NON_ZERO);
            ensure!(is_regular, unproved, "what `{}` needs to be regular may be 0", definition.name);
        }
        let zeros = clauses.zeros.iter().map(|labelled| labelled.children().pop().ok_or_else(refusal));
        zeros.map(|zero| self.evaluator.evaluate(zero?, &env)).collect()
    }

    /// What the claim's spaces say of their states holds at the point. Those that say anything must be one in another.
    fn confine(&mut self, stated: Option<&str>) -> Result<()> {
        let theories = self.evaluator.world.theories;
        let definition = |name: &str| theories.get(name).and_then(|own| own.as_ref().ok());
        let chain = |name| std::iter::successors(definition(name), |own| definition(own.clauses?.on?));
        let mut all: Vec<_> = self.evaluator.spaces.iter().copied().chain(stated).flat_map(chain).collect();
        all.sort_by_key(|own| (std::cmp::Reverse(chain(own.name).count()), own.name));
        all.dedup_by_key(|own| own.name);
        all.retain(|own| !matches!(own.kind(), DefinitionKind::Space(space) if space.meanings.is_some()));
        ensure!(stated.is_none_or(|name| theories.spaces().contains(&name)), invalid, "there is no such space");
        for own in all {
            let (DefinitionKind::Space(space), before) = (own.kind(), self.hypotheses.len()) else { continue };
            self.evaluator.used.insert(own.text);
            if let Some([symbols, values]) = &space.solves {
                self.evaluator.gap(symbols, values, &Env::THEORY).and_then(|zero| self.suppose(&zero, false))?;
            }
            if let Some(equations) = &space.equations {
                self.evaluator.evaluate(equations, &Env::THEORY).and_then(|zero| self.suppose(&zero, false))?;
            }
            self.spaces.extend((self.hypotheses.len() > before).then(|| own.name.into()));
        }
        let is_around = |name: &String| chain(&self.spaces[0]).any(|own| own.name == name);
        if self.spaces.iter().all(is_around) { Ok(()) } else { Err(no_meaning("a claim on two spaces")) }
    }

    /// M M⁻¹ = M⁻¹ M = δ, and each named sum is its symbol.
    fn note_definitions(&mut self) -> Result<()> {
        let (algebra, mut zeros) = (self.algebra(), Vec::new());
        for atom in 0..algebra.atoms.len() {
            let Atom::Inverse(matrix) = algebra.atoms[atom].atom.clone() else { continue };
            let (inverse, unit) = (algebra.whole(atom)?, algebra.identity(matrix.axes.clone())?.negated());
            for (a, b) in [(&matrix, &inverse), (&inverse, &matrix)] {
                let product = algebra.multiply(a, b)?;
                zeros.push(algebra.total(vec![product, unit.clone()])?);
            }
        }
        for (symbol, (quantity, _)) in algebra.quantities.clone() {
            if let Quantity::Named(value) = quantity {
                zeros.push(algebra.minus(&value, &constant(symbol))?.into());
            }
        }
        zeros.iter().try_for_each(|zero| self.suppose(zero, true))
    }

    /// Accepts the proof if its conditions are equivalent to those of the formulas, and each block is the sum of its
    /// multiples of hypotheses, which need no other condition.
    pub fn judge(&mut self, proof: &EverySize) -> Result<()> {
        let (needed, known) = (std::mem::take(&mut self.algebra().conditions), self.algebra().ring.known.clone());
        let mut stated = Conditions::default();
        for condition in &proof.conditions {
            stated.add(&self.inequality(condition, false)?);
        }
        let Algebra { ring, conditions, .. } = self.algebra();
        // What it takes to evaluate a listed condition is not listed, and so is not assumed.
        let domain = std::mem::take(conditions);
        ring.assume(&stated);
        ring.admit(&needed).during("a condition is left out")?;
        stated.add(&domain);
        ring.known = known;
        ring.assume(&needed);
        ring.admit(&stated).during("a condition is added")?;
        let mut rests: Vec<_> = self.blocks.iter().map(|own| own.1.clone()).collect();
        for (number, multiple) in proof.multiples.iter().enumerate() {
            let zero = self.multiple(multiple).during(format_args!("multiple {number}"))?;
            self.algebra().add(&mut rests[multiple.block], &negated(&zero))?;
        }
        let Algebra { ring, conditions, .. } = self.algebra();
        ring.admit(conditions).during("the multiples")?;
        let open = rests.iter().position(|rest| !rest.is_empty());
        ensure!(open.is_none(), unproved, "block {} is not proved for every size", open.unwrap_or_default());
        Ok(())
    }

    /// An index that is neither bound nor one of the block's might have nothing to run over.
    fn multiple(&mut self, Multiple { block, coefficient, factors }: &Multiple) -> Result<Sum> {
        let free = &self.blocks.get(*block).ok_or_else(|| Fault::unproved("there is no such block"))?.0;
        let factors: Vec<_> = factors.iter().cloned().map(|(atom, by, indices)| Factor { atom, by, indices }).collect();
        let is_first = |own: &&Hypothesis| factors.first().is_some_and(|first| first.atom == own.atom);
        let is_usable = |own: &Hypothesis| factors[0].by.iter().all(|x| own.is_identical && self.variables.contains(x));
        ensure!(self.hypotheses.iter().filter(is_first).any(is_usable), unproved, "the first factor may not be 0");
        let is_known = |index: &Index| match *index {
            Index::Bound(part, number) => usize::from(part) < self.evaluator.algebra.sizes.len() && number < APART,
            _ => matches!(index, Index::Fixed(_)) || free.contains(index),
        };
        ensure!(factors.iter().flat_map(|own| &own.indices).all(is_known), unproved, "an index is not bound");
        let algebra = self.algebra();
        let fits = factors.iter().enumerate().all(|(place, own)| algebra.is_well_formed(own, place == 0));
        ensure!(fits, unproved, "a factor is malformed");
        let coefficient = self.evaluator.scalar(coefficient, &Env::PROOF)?.coefficient();
        let (coefficient, mut product) = (coefficient.ok_or_else(|| no_meaning("this coefficient"))?, Sum::new());
        self.algebra().push(&mut product, coefficient, factors, BTreeSet::new())?;
        self.algebra().unfold(&product)
    }
}

impl Algebra {
    /// Each index is in a segment of its slot, and only a function or a hypothesis is differentiated, in symbols.
    fn is_well_formed(&self, Factor { atom, by, indices }: &Factor, is_hypothesis: bool) -> bool {
        let Some(facts) = self.atoms.get(*atom) else { return false };
        let (mut slots, single) = (facts.slots.clone(), [vec![None]]);
        for symbol in by {
            match self.atoms.get(*symbol).map(|own| (&own.atom, &own.slots[..])) {
                Some((Atom::Symbol(_), [])) => slots.extend_from_slice(&single),
                Some((Atom::Symbol(_), [slot])) => slots.push(slot.clone()),
                _ => return false,
            }
        }
        let is_in = |(segments, &index): (&Vec<Option<Part>>, &Index)| match index {
            Index::Fixed(place) => segments.get(place as usize) == Some(&None),
            _ => segments.contains(&part_of(index)),
        };
        let is_allowed = match facts.atom {
            Atom::Delta | Atom::Less | Atom::Position => {
                let is_alike = |&index: &Index| part_of(index).is_some() && part_of(index) == part_of(indices[0]);
                return by.is_empty() && indices.len() == facts.group[0].0.len() && indices.iter().all(is_alike);
            }
            Atom::Alias(_) => is_hypothesis,
            Atom::Function(_) => !indices.is_empty() && by.iter().all(|own| facts.needs.contains(own)),
            Atom::Symbol(_) | Atom::Inverse(_) => by.is_empty() && !indices.is_empty(),
            Atom::Count(..) | Atom::Truth(..) => false,
        };
        is_allowed && by.is_sorted() && slots.len() == indices.len() && slots.iter().zip(indices).all(is_in)
    }
}
