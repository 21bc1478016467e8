//! From a claim to its problem.

use anholon_theories::Property;

use crate::prelude::*;

const SPECIAL: &str = "a search is for generic parameters and all states, so it cannot be narrowed by `given`, by an equation, or by a weak inequality in a parameter; put special values in a variant";

impl<'a> Session<'a> {
    pub fn pose(&mut self, claim: &Claim) -> Result<Problem> {
        ensure!(claim.variant == self.world.variant, unproved, "this claim is in another variant");
        let (mut premises, mut facts) = (self.enter()?, Facts::default());
        let mut is_special = !claim.given.is_empty();
        for restriction in &claim.restrictions {
            let premise = self.relation(restriction, &Env::USER)?;
            is_special |= !premise.zeros.is_empty() || self.may_fix_parameters(&premise.conditions)?;
            premises.push(premise);
        }
        facts.zeros.extend(premises.iter().flat_map(|premise| premise.zeros.clone()));
        for given in &claim.given {
            ensure!(matches!(given, Expr::Relation(Relation::Equal, ..)), invalid, "`{given}` is not an equation");
            for zero in self.relation(given, &Env::USER)?.zeros {
                let domain = self.smoothness(&zero)?;
                premises.push(Premise {
                    zeros: Vec::new(),
                    gaps: vec![zero.clone()],
                    conditions: domain.clone(),
                    domain,
                });
                facts.given.push(zero);
            }
        }
        let goal = match &claim.asserts {
            Assertion::Equal { quantity, printed, except } => Goal::Equal(self.equalities(quantity, printed, except)?),
            Assertion::Holds(property) => self.property(property)?,
        };
        let (conditions, (hypotheses, spaces, solved, regular)) =
            (std::mem::take(&mut self.implicit), Default::default());
        let mut problem = Problem { goal, hypotheses, conditions, facts, spaces, solved, regular, is_generic: false };
        let stated = claim.on.as_ref().map_or(Ok(0), |space| self.space_marks(space))?;
        let named = self.named_spaces(claim)?;
        self.restrict(&mut problem, &mut premises, stated | named)?;
        self.collect_conditions(&mut problem, premises)?;
        let marks = problem.scalars().iter().fold(0, |all, x| all | x.conditions.marks);
        problem.is_generic = (marks | problem.conditions.marks | problem.hypotheses.marks) & GENERIC != 0;
        ensure!(!problem.is_generic || !is_special, invalid, "{SPECIAL}");
        problem.facts.known.clone_from(&self.ring.known);
        Ok(problem)
    }

    /// Whether the conditions may leave no open set of parameters.
    fn may_fix_parameters(&mut self, conditions: &Conditions) -> Result<bool> {
        for Condition { poly, signs } in self.ring.conditions_in(conditions).cloned().collect::<Vec<_>>() {
            let mut held = self.ring.unknowns_of(&poly);
            held.retain(|&g| self.is_parameter(g));
            if !held.is_empty() && (!signs.within(Signs::NON_ZERO) || !self.ring.continuity(&poly, &held)?.is_empty()) {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// A premise is a hypothesis only if its value was found on all of its real domain. If that took a narrower one,
    /// the verdict must say so.
    fn collect_conditions(&mut self, problem: &mut Problem, premises: Vec<Premise>) -> Result<()> {
        let (narrowed, whole): (Vec<_>, _) = premises.into_iter().partition(|own| own.domain.marks & NARROWED != 0);
        whole.iter().for_each(|premise| problem.hypotheses.add(&premise.conditions));
        self.ring.known.clear();
        self.ring.assume(&problem.hypotheses);
        for Premise { domain, conditions, .. } in narrowed {
            let is_whole = self.ring.open_conditions(&domain)?.is_empty();
            if is_whole { &mut problem.hypotheses } else { &mut problem.conditions }.add(&conditions);
        }
        problem.conditions.add(&match &problem.goal {
            Goal::Equal(all) => Conditions::of(all.equations.iter().map(|one| &one.gap).chain(&all.regular)),
            Goal::NonZero(values) | Goal::NowhereZero(values) => Conditions::of(values),
            _ => Conditions::default(),
        });
        self.ring.assume(&problem.hypotheses);
        self.ring.assume(&problem.conditions);
        Ok(())
    }

    /// The conditions under which a scalar is smooth in all of its variables.
    pub fn smoothness(&mut self, x: &Scalar) -> Result<Conditions> {
        let mut variables = self.ring.unknowns(x);
        variables.retain(|&g| self.symbol(&g.into()).is_ok() && !self.is_parameter(g));
        self.ring.smoothness(x, &variables)
    }

    fn equalities(&mut self, quantity: &Expr, printed: &Expr, except: &[Expr]) -> Result<Equalities> {
        let mut sides = [self.evaluate(quantity, &Env::USER)?, self.evaluate(printed, &Env::USER)?];
        for [a, b] in [[0, 1], [1, 0]].map(|pair| pair.map(|side| &sides[side])) {
            let bare = b.axes.iter().all(|axis| axis.meaning != Meaning::Frame) && !b.items.iter().all(Scalar::is_zero);
            for axis in a.axes.iter().filter(|axis| bare && axis.meaning == Meaning::Frame) {
                self.single_out("frame", axis.indices.end - 1)?;
            }
        }
        let scalar = sides[0].axes.is_empty();
        ensure!(sides[1].items.len() == 1 || !scalar, invalid, "the quantity is a scalar, not an array");
        self.align(&mut sides)?;
        let [mut quantity, printed] = sides;
        quantity.axes.retain(|_| !scalar);
        let mut left_out = Vec::new();
        for list in except {
            let indices = if let Expr::Array(indices) = list { &indices[..] } else { from_ref(list) };
            ensure!(indices.len() == quantity.axes.len(), invalid, "`{list}` does not have one index for each slot");
            let parts = quantity.axes.iter().zip(indices).map(|(axis, index)| self.pick(axis, index, &Env::USER));
            left_out.push(parts.collect::<Result<Vec<_>>>()?);
        }
        let mut equations = self.equations(None, &quantity, &printed.items)?;
        self.ring.meter.spend(equations.len().saturating_mul(left_out.len()))?;
        for parts in left_out {
            equations.retain(|one| !parts.iter().zip(&one.index).all(|(part, i)| part.0.indices.contains(i)));
        }
        ensure!(!equations.is_empty(), invalid, "this claim has no component");
        Ok(Equalities { equations, quantity: Some(quantity), ..Equalities::default() })
    }

    fn equations(&mut self, part: Option<&str>, quantity: &Value, printed: &[Scalar]) -> Result<Vec<Equation>> {
        let equation = |(position, (own, printed)): (usize, (&Scalar, &Scalar))| {
            let (gap, index) = (self.ring.difference(own, printed)?, indices_at(&quantity.axes, position).to_vec());
            let (part, quantity, printed) = (part.map(Into::into), own.clone(), printed.clone());
            Ok(Equation { part, index, quantity, printed, gap })
        };
        quantity.items.iter().zip(printed.iter().cycle()).enumerate().map(equation).collect()
    }

    fn property(&mut self, property: &Expr) -> Result<Goal> {
        let env = &Env::USER;
        if let Some((definition, arguments)) = self.definition(property, env)
            && let Kind::Property(property) = definition.kind()
        {
            let inner = self.bind(&definition, arguments, env)?;
            return self.defined_property(property, &inner).map(Goal::Equal);
        }
        Ok(match property.as_call() {
            Some(("nonzero", [value])) => Goal::NonZero(self.evaluate(value, env)?.items.to_vec()),
            Some(("nowhere_zero", [value])) => Goal::NowhereZero(self.evaluate(value, env)?.items.to_vec()),
            Some(("invariant", [field, set])) => {
                let field = self.evaluate(field, env).and_then(|field| self.field(&field))?;
                let mut set = self.set(set, env, false, 0)?;
                self.follow(&field, &mut [], &mut set)?;
                Goal::Invariant(field, set)
            }
            Some(("largest_invariant", [field, equations, set])) => {
                let (flow, mut set) = (self.flow(field, equations, env)?, self.set(set, env, true, 0)?);
                self.follow(&flow.field, &mut [], &mut set)?;
                Goal::Largest(flow, set)
            }
            Some(("same_set", [a, b])) => Goal::Same(self.set(a, env, true, 0)?, self.set(b, env, true, 0)?),
            Some(("projects_to", [from, eliminated, onto])) => {
                let eliminated = self.piece(eliminated, env)?.iter().map(|x| self.symbol(x)).collect::<Result<_>>()?;
                Goal::Projects(self.set(from, env, true, 0)?, eliminated, self.set(onto, env, true, 0)?)
            }
            _ => return Err(Fault::invalid(format!("`{property}` is not a property with the right arguments"))),
        })
    }

    fn defined_property(&mut self, property: &'a Property, env: &Env<'a>) -> Result<Equalities> {
        let lemmas = property.lemmas.iter().map(|&lemma| lemma.into()).collect();
        let mut all = Equalities { sufficient: property.is_sufficient, lemmas, ..Equalities::default() };
        for zero in &property.zeros {
            let [label, value] = zero.children()[..] else { return Err(Fault::invalid("a theory is malformed")) };
            let value = self.evaluate(value, env)?;
            all.equations.extend(self.equations(Some(&label.to_string()), &value, &[0.into()])?);
        }
        all.regular = property.regular.iter().map(|value| self.scalar(value, env)).collect::<Result<_>>()?;
        for value in all.regular.iter_mut().filter(|value| !value.is_zero()) {
            value.conditions.add(&self.ring.inverse(value)?.conditions);
        }
        Ok(all)
    }

    pub fn flow<'e>(&mut self, field: &'e Expr, equations: &'e Expr, env: &Env<'e>) -> Result<Flow> {
        let field = self.evaluate(field, env).and_then(|field| self.field(&field))?;
        let listed = if let Expr::Array(items) = equations { &items[..] } else { &[] };
        ensure!(!listed.iter().any(|item| matches!(item, Expr::Array(_))), invalid, "`{equations}` must be one list");
        let mut equations = self.piece(equations, env)?;
        self.follow(&field, &mut equations, &mut SetTerm::Pieces(Vec::new())).map(|()| Flow { field, equations })
    }

    /// Writes equations so that they do not jump along the field, and their derivatives along it are their rates.
    fn follow(&mut self, field: &Field, equations: &mut [Scalar], set: &mut SetTerm) -> Result<()> {
        let pieces = if let SetTerm::Pieces(pieces) = set { &mut pieces[..] } else { &mut [] };
        for x in pieces.iter_mut().flatten().chain(&mut *equations) {
            x.conditions.add(&self.ring.continuity(&x.numerator, &moving(field))?);
        }
        let mut speeds: Vec<_> = field.iter().map(|own| own.1.clone()).collect();
        for x in pieces.iter_mut().flatten().chain(equations).chain(&mut speeds) {
            *x = self.along(field, x)?;
            let timed = self
                .ring
                .unknowns(x)
                .iter()
                .any(|t| self.lists["time"].contains(t) && field.iter().all(|own| own.0 != *t));
            ensure!(!timed, invalid, "this depends on time, so the field needs a component along time");
        }
        Ok(())
    }

    /// The equations of one zero set. A list within the list adds its own.
    fn piece<'e>(&mut self, formula: &'e Expr, env: &Env<'e>) -> Result<Vec<Scalar>> {
        let items = if let Expr::Array(items) = formula { &items[..] } else { from_ref(formula) };
        let mut all = Vec::new();
        for item in items {
            let value = self.evaluate(item, env)?;
            ensure!(value.axes.len() < 2, invalid, "`{item}` is not a list of equations");
            all.extend_from_slice(&value.items);
        }
        Ok(all)
    }

    /// A list of scalars is one zero set, and a list of lists is a union. Where a union is not `usual`, its
    /// pieces must be written out, so that `[u, v]` for two vectors is not taken for one.
    pub fn set<'e>(&mut self, formula: &'e Expr, env: &Env<'e>, usual: bool, depth: usize) -> Result<SetTerm> {
        within(depth, NESTING, "definitions of one set in terms of another")?;
        if let Some((definition, arguments)) = self.definition(formula, env).filter(|own| own.0.indices.is_empty()) {
            let inner = self.bind(&definition, arguments, env)?;
            return self.set(definition.body, &inner, usual, depth + 1);
        }
        let items = match (formula, formula.as_call()) {
            (_, Some(("largest_invariant", [field, all]))) => return self.flow(field, all, env).map(SetTerm::Largest),
            (Expr::Array(items), _) => items,
            _ => return Ok(SetTerm::Pieces(vec![self.piece(formula, env)?])),
        };
        let mut lists = 0;
        for item in items {
            let named = !matches!(item, Expr::Array(_)) && !self.evaluate(item, env)?.axes.is_empty();
            let is_clear = usual || !named || items.len() == 1;
            ensure!(is_clear, invalid, "write `[[...]]` for one piece, or `[[...], [...]]` for a union");
            lists += usize::from(named || matches!(item, Expr::Array(_)));
        }
        ensure!(lists == 0 || lists == items.len(), invalid, "`{formula}` mixes equations and pieces");
        let pieces = if lists == items.len() { &items[..] } else { from_ref(formula) };
        pieces.iter().map(|piece| self.piece(piece, env)).collect::<Result<_>>().map(SetTerm::Pieces)
    }
}
