//! The spaces of the theories. A symbol of one is never a constant on another: it is translated, or refused.

use anholon_theories::Space;

use crate::prelude::*;

/// What a space says of its states.
#[derive(Default)]
pub(crate) struct Chart {
    /// Symbols that are not free there, with their values.
    pub solved: Vec<(Gen, Scalar)>,
    equations: Vec<Scalar>,
    conditions: Conditions,
}

const TIED: &str = "this varies a quantity off the constraints that it lives on; solve each, as in `y_dot = ...`";

impl<'a> Session<'a> {
    /// Each space of the theories, with its name and its mark. Those that only give names come first.
    pub(crate) fn spaces(&self) -> impl Iterator<Item = (&'a str, Marks, &'a Space)> + use<'a> {
        let theories = self.world.theories;
        let all = theories.spaces().iter().enumerate().filter_map(move |(place, &name)| {
            let &Kind::Space(space) = theories.get(name)?.as_ref().ok()?.kind() else { return None };
            Some((name, FIRST_SPACE << place, space))
        });
        all.clone().filter(|own| own.2.meanings.is_some()).chain(all.filter(|own| own.2.meanings.is_none()))
    }

    /// The marks of a space and of those that it lies in.
    pub(crate) fn space_marks(&self, name: &str) -> Result<Marks> {
        let own =
            self.spaces().find(|own| own.0 == name).ok_or_else(|| Fault::invalid(format!("{name:?} is no space")))?;
        let outer = self.world.theories.get(name).and_then(|own| own.as_ref().ok()?.clauses?.on);
        Ok(own.1 | outer.map_or(Ok(0), |outer| self.space_marks(outer))?)
    }

    /// The marks of the spaces whose quantities a claim names, even in a part that has no effect on a value.
    pub(crate) fn named_spaces(&self, claim: &Claim) -> Result<Marks> {
        let sides = match &claim.asserts {
            Assertion::Equal { quantity, printed, .. } => vec![quantity, printed],
            Assertion::Holds(property) => vec![property],
        };
        let all = sides.into_iter().chain(&claim.restrictions).chain(&claim.given);
        let mut waiting: Vec<(&Expr, Rc<[&Expr]>)> = all.map(|formula| (formula, Rc::default())).collect();
        let (mut marks, mut seen) = (0, BTreeSet::new());
        while let Some((formula, mut bound)) = waiting.pop() {
            let is_bound = |name: &str| bound.iter().any(|own| binder_name(own).is_ok_and(|own| own == name));
            match (formula.as_call(), self.definition(formula, &Env::USER)) {
                (Some((name, [])), _) if is_bound(name) => {}
                (_, Some((own, _))) if self.world.user.get(own.name).is_some_and(|it| it.address == own.address) => {
                    let inner: Rc<_> = own.parameters.iter().chain(own.indices).collect();
                    let parts = own.indices.iter().chain([own.body]).map(|part| (part, Rc::clone(&inner)));
                    waiting.extend(seen.insert(own.name).then_some(parts).into_iter().flatten());
                }
                (_, Some((own, _))) if let Some(space) = own.clauses.and_then(|own| own.on) => {
                    marks |= self.space_marks(space)?
                }
                (Some(("sum" | "table", [binders @ .., _])), _) => {
                    bound = bound.iter().copied().chain(binders).collect()
                }
                _ => {}
            }
            waiting.extend(formula.parts().map(|part| (part, bound.clone())));
        }
        Ok(marks)
    }

    pub(crate) fn listed(&mut self, formula: Option<&Expr>) -> Result<Vec<Scalar>> {
        formula.map_or(Ok(Vec::new()), |formula| Ok(self.evaluate(formula, &Env::THEORY)?.items.to_vec()))
    }

    pub(crate) fn own_symbols(&mut self, space: &Space) -> Result<BTreeSet<Gen>> {
        self.listed(space.own.as_ref()).map(|own| self.symbols_in(&own))
    }

    /// The symbols that only this space has, and those that it may solve for.
    fn symbols_of(&mut self, space: &Space) -> Result<[BTreeSet<Gen>; 2]> {
        let lists = [self.listed(space.own.as_ref())?, self.listed(space.solves.as_ref().map(|own| &own[0]))?];
        Ok(lists.map(|list| self.symbols_in(&list)))
    }

    /// What is solved for in a claim: a space's own symbols, if they are only names.
    fn chart(&mut self, name: &'a str, space: &Space) -> Result<Chart> {
        match (&space.own, &space.meanings) {
            (Some(own), Some(meanings)) => self.chart_by(name, space, Some([own, meanings])),
            _ => self.chart_by(name, space, space.solves.as_ref().map(<[_; 2]>::each_ref)),
        }
    }

    pub(crate) fn chart_by(&mut self, name: &'a str, space: &Space, solves: Option<[&Expr; 2]>) -> Result<Chart> {
        self.used.extend(self.world.theories.get(name).and_then(|own| Some(own.as_ref().ok()?.text)));
        let [symbols, values] = [0, 1].map(|side| self.listed(solves.map(|own| own[side])));
        let (symbols, values, mut equations) = (symbols?, values?, self.listed(space.equations.as_ref())?);
        let (conditions, mut solved) = (Conditions::of(values.iter().chain(&equations)), Vec::new());
        for (symbol, value) in symbols.iter().zip(values).filter(|own| own.0.bare() != own.1.bare()) {
            solved.push((self.symbol(symbol)?, value));
        }
        equations.retain(|equation| !equation.is_zero());
        Ok(Chart { solved, equations, conditions })
    }

    /// x in a form in which it can be differentiated along the field.
    pub(crate) fn along(&mut self, field: &[(Gen, Scalar)], x: &Scalar) -> Result<Scalar> {
        let (of_field, mut x) = (field.iter().fold(0, |all, own| all | own.1.conditions.marks), x.clone());
        if (of_field | x.conditions.marks) & !NARROWED == 0 && self.names()?.is_empty() {
            return Ok(x);
        }
        // A field that lists a name is written in the names, even where that component is 0.
        let names = self.names()?;
        let moved = field.iter().filter(|own| !own.1.is_zero() || names.contains(&own.0));
        let moved: BTreeSet<_> = moved.map(|own| own.0).collect();
        let is_named = !names.is_disjoint(&moved) || self.holds_names(from_ref(&x))?;
        for (name, mark, space) in self.spaces() {
            if space.meanings.is_some() {
                x = self.in_names(name, space, &moved, x)?;
                continue;
            }
            if x.conditions.marks & mark != 0 && space.equations.is_some() {
                let equations = self.listed(space.equations.as_ref())?;
                let is_tied = is_named && equations.iter().any(|own| !own.is_zero());
                ensure!(!is_tied && self.symbols_in(&equations).is_disjoint(&moved), invalid, "{TIED}");
            }
            let Some([own, solved]) = space.own.as_ref().map(|_| self.symbols_of(space)).transpose()? else { continue };
            let (held, is_home) = (self.symbols_in(from_ref(&x)), field.iter().any(|one| own.contains(&one.0)));
            if own.is_disjoint(&held) && !is_home {
                continue;
            }
            ensure!(
                solved.is_disjoint(&moved),
                invalid,
                "this has the variables of the {name}, and varies others that they determine"
            );
            if !solved.is_disjoint(&held) {
                let mut map = Substitution::of(self.chart(name, space)?.solved);
                x = self.ring.substitute(&x, &mut map)?;
                x.conditions.marks |= mark;
            }
            let is_fixed = |g: &Gen| ["parameters", "time"].iter().any(|kind| self.lists[kind].contains(g));
            let stray =
                self.symbols_in(from_ref(&x)).into_iter().find(|g| !is_fixed(g) && field.iter().all(|one| one.0 != *g));
            if let Some(stray) = stray.filter(|_| is_home && of_field & mark != 0) {
                return Err(Fault::invalid(format!(
                    "this field does not say how `{}` moves",
                    self.ring.generator(stray).as_call().0
                )));
            }
        }
        Ok(x)
    }

    /// Replacing what a space's equations hold gives a value on another space.
    pub(crate) fn displace(&mut self, value: &Value, replaced: &[String], scope: Scope) -> Result<()> {
        self.refuse_if_translated(value, scope)?;
        let marks = Conditions::of(&*value.items).marks;
        let is_parameter = |name: &String| self.world.statement.symbols.parameters.contains(name);
        let is_special = scope == Scope::User && marks & GENERIC != 0 && replaced.iter().any(is_parameter);
        ensure!(!is_special, invalid, "a search is for generic parameters; put special values in a variant");
        if scope == Scope::User {
            self.refuse_if_mixed(value, marks, replaced)?;
        }
        for (name, _, space) in self.spaces().filter(|own| marks & own.1 != 0 && own.2.own.is_none()) {
            let Chart { solved, equations, .. } = self.chart(name, space)?;
            let is_named = scope == Scope::User && self.holds_names(&value.items)?;
            let is_touched = |x: &Scalar| self.is_touched(x, replaced);
            ensure!(!equations.iter().any(|own| is_named || is_touched(own)), invalid, "{TIED}");
            let is_displaced = scope == Scope::User && solved.iter().any(|own| is_touched(&own.1));
            self.implicit.marks |= if is_displaced { DISPLACED } else { 0 };
        }
        Ok(())
    }

    /// A `subs` must not depend on whether a space's own symbols and those that it solves for are translated first.
    fn refuse_if_mixed(&mut self, value: &Value, marks: Marks, replaced: &[String]) -> Result<()> {
        let changed: BTreeSet<_> = replaced.iter().filter_map(|name| self.symbols.get(&name[..]).copied()).collect();
        let held = self.symbols_in(&value.items);
        for (name, mark, space) in self.spaces().filter(|own| own.2.own.is_some()) {
            let own = self.own_symbols(space)?;
            let holds_own = !own.is_disjoint(&held);
            if !holds_own && own.is_disjoint(&changed) || self.symbols_of(space)?[1].is_disjoint(&held) {
                continue;
            }
            let is_clear = holds_own
                && match space.meanings {
                    Some(_) => marks & mark == 0,
                    None => !self.chart(name, space)?.solved.iter().any(|own| self.is_touched(&own.1, replaced)),
                };
            ensure!(is_clear, invalid, "this has two kinds of velocity, so what `subs` holds fixed is unclear");
        }
        Ok(())
    }

    fn is_touched(&self, x: &Scalar, replaced: &[String]) -> bool {
        let is_replaced = |g| replaced.iter().any(|own| own == self.ring.generator(g).as_call().0);
        self.ring.unknowns(&x.bare()).into_iter().any(is_replaced)
    }

    /// Makes the problem one about the states of each space that it is on.
    pub(crate) fn restrict(&mut self, problem: &mut Problem, premises: &mut [Premise], stated: Marks) -> Result<()> {
        for (name, mark, space) in self.spaces() {
            let mut all = problem.conditions.clone();
            premises.iter().for_each(|premise| all.add(&premise.conditions));
            let mut scalars: Vec<_> = problem.scalars().into_iter().map(|x| x.clone()).collect();
            all.add(&Conditions::of(&scalars));
            let marks = stated | all.marks;
            let is_name = space.meanings.is_some();
            if marks & (mark | NAMES_A_VARIABLE) == 0 && (!is_name || self.names()?.is_empty()) {
                continue;
            }
            let (moved, [own, may_solve]) = (problem.goal.moved(), self.symbols_of(space)?);
            for given in &mut problem.facts.given {
                given.conditions.marks |= if own.is_disjoint(&self.symbols_in(from_ref(given))) { 0 } else { mark };
            }
            scalars.extend(problem.facts.given.iter().filter(|own| own.conditions.marks & mark != 0).cloned());
            scalars.extend(self.ring.conditions_in(&all).map(|own| own.poly.clone().into()));
            let held: BTreeSet<_> = self.symbols_in(&scalars).union(&moved).copied().collect();
            let is_on = marks & mark != 0 || !own.is_disjoint(&held);
            if !is_on || space.own.is_some() && if is_name { &own } else { &may_solve }.is_disjoint(&held) {
                continue;
            }
            ensure!(!is_name || moved.is_empty(), invalid, "write a claim on sets in the coordinates and velocities");
            let Chart { solved, equations, conditions } = self.chart(name, space)?;
            let is_projection = matches!(problem.goal, Goal::Projects(..));
            let is_forgotten = |x: &Scalar| is_projection && !self.symbols_in(from_ref(x)).is_disjoint(&moved);
            ensure!(
                solved.iter().all(|own| !moved.contains(&own.0) && !is_forgotten(&own.1)),
                invalid,
                "this varies what is not free on the {}",
                name.replace('_', " ")
            );
            let is_tied =
                !equations.is_empty() && problem.facts.given.iter().any(|own| own.conditions.marks & mark != 0);
            ensure!(!is_tied, invalid, "{TIED}");
            let mut unknowns = self.symbols_in(&equations);
            unknowns.retain(|g| usize::from(g.0) >= self.symbols.len());
            ensure!(unknowns.is_disjoint(&held), unproved, "the claim and its space have the same auxiliary symbols");
            if let Some(matrix) = &space.regular {
                problem.regular.extend(Some(self.evaluate(matrix, &Env::THEORY)?).filter(|own| !own.items.is_empty()));
            }
            problem.spaces.extend((!is_name && solved.len() + equations.len() > 0).then(|| name.to_owned()));
            problem.conditions.add(&conditions);
            problem.facts.zeros.extend(equations);
            let (is_needed, mut map) =
                (solved.iter().any(|own| held.contains(&own.0)), Substitution::of(solved.clone()));
            ensure!(
                !is_needed || marks & DISPLACED == 0,
                invalid,
                "after `subs` this is on other constraints, so write it in the free variables"
            );
            if is_needed {
                problem.conditions = self.ring.substitute_conditions(&problem.conditions, &mut map)?;
                for Premise { gaps, domain, conditions, .. } in &mut *premises {
                    let polys = self.ring.conditions_in(domain).map(|own| own.poly.clone().into());
                    let held = self.symbols_in(&polys.chain(gaps.iter().cloned()).collect::<Vec<_>>());
                    // A root may be written anew, and on less than its real domain.
                    *gaps = gaps.iter().map(|gap| self.ring.substitute(gap, &mut map)).collect::<Result<_>>()?;
                    for own in [&mut *domain, conditions] {
                        *own = self.ring.substitute_conditions(own, &mut map)?;
                        own.add(&Conditions::of(&*gaps));
                    }
                    // That the equations are regular is no part of a hypothesis on their solution.
                    let used = Conditions::of(solved.iter().filter(|own| held.contains(&own.0)).map(|own| &own.1));
                    let is_narrowed = space.regular.is_some() && self.ring.conditions_in(&used).next().is_some();
                    domain.marks |= if is_narrowed { NARROWED } else { 0 };
                }
                for x in problem.scalars() {
                    *x = self.ring.substitute(x, &mut map)?;
                }
                for x in problem.facts.given.iter_mut().filter(|own| own.conditions.marks & mark != 0) {
                    *x = self.ring.substitute(x, &mut map)?;
                }
            }
            for (_, value) in &mut problem.solved {
                *value = self.ring.substitute(value, &mut map)?;
            }
            let new: Vec<_> =
                solved.into_iter().filter(|own| problem.solved.iter().all(|old| old.0 != own.0)).collect();
            problem.solved.extend(new);
        }
        Ok(())
    }
}
