//! Looking up definitions, and meeting their clauses.

use anholon_theories::Obligation;

use super::{Env, Evaluator, Local};
use crate::prelude::*;

impl<'a> Evaluator<'a> {
    /// The definition that a name or a call refers to. A declared name hides every other.
    pub fn definition<'e>(&self, formula: &'e Expr, env: &Env) -> Option<(Definition<'a>, &'e [Expr])> {
        let (name, arguments) = formula.as_call()?;
        let (bare, theory) = (matches!(formula, Expr::Name(_)), env.scope == Scope::Theory);
        let is_hidden = bare && env.local(name).is_some() || !theory && self.algebra.declared.contains_key(name);
        if env.scope == Scope::Proof || is_hidden {
            return None;
        }
        let own = self.world.user.get(name).filter(|own| !theory && (bare || !own.parameters.is_empty()));
        let built_in = || self.world.theories.get(name)?.as_ref().ok().filter(|own| theory || !own.doc.is_empty());
        Some((*own.or_else(|| self.world.overrides.get(name)).or_else(built_in)?, arguments))
    }

    fn arguments<'e>(&mut self, definition: &Definition<'a>, of: &'e [Expr], env: &Env<'e>) -> Result<Vec<Local>> {
        let name = definition.name;
        ensure!(of.len() == definition.parameters.len(), invalid, "`{name}` has the wrong number of arguments");
        let is_users = self.world.user.get(name).is_some_and(|own| own.address == definition.address);
        let built_in = self.world.theories.get(name).filter(|_| env.scope == Scope::User && !is_users);
        self.spaces.extend(built_in.and_then(|own| own.as_ref().ok()?.clauses?.on));
        let argument = |formula: &'e Expr| match formula {
            Expr::Name(name) if let Some(local) = env.local(name) => Ok(local.clone()),
            _ => self.evaluate(formula, env).map(|value| Local { value, is_place: false }),
        };
        of.iter().map(argument).collect()
    }

    /// The place in which a definition's body is evaluated, once its obligations are met.
    pub fn bind<'e>(&mut self, definition: &Definition<'a>, arguments: &'e [Expr], env: &Env<'e>) -> Result<Env<'a>> {
        self.arguments(definition, arguments, env).and_then(|values| self.bound(definition, values))
    }

    fn bound(&mut self, definition: &Definition<'a>, values: Vec<Local>) -> Result<Env<'a>> {
        self.used.extend((definition.scope == Scope::Theory).then_some(definition.text));
        let locals = definition.parameters.iter().zip(values).map(|(own, value)| Ok((binder_name(own)?, value)));
        let env = Env { scope: definition.scope, locals: locals.collect::<Result<_>>()? };
        self.meet(definition, &env, false).map(|()| env)
    }

    pub(super) fn defined<'e>(&mut self, definition: Definition<'a>, of: &'e [Expr], env: &Env<'e>) -> Result<Array> {
        let key = (definition.address, self.arguments(&definition, of, env)?);
        if let Some(known) = self.memo.get(&key) {
            return known.clone().ok_or_else(|| no_meaning(format_args!("the recursion in `{}`", definition.name)));
        }
        ensure!(!definition.is_property(), invalid, "`{}` is a property", definition.name);
        self.memo.insert(key.clone(), None);
        let value = self.value_of(&definition, key.1.clone()).map_err(|fault| {
            // What a user can act on is the quantity that the formula names.
            let is_named = env.scope == Scope::User && definition.scope == Scope::Theory;
            if is_named { Fault { message: format!("in `{}`, {fault}", definition.name), ..fault } } else { fault }
        })?;
        self.memo.insert(key, Some(value.clone()));
        Ok(value)
    }

    /// At fixed sizes a symmetry clause decides half of the entries, so here it must be seen to hold.
    fn value_of(&mut self, definition: &Definition<'a>, arguments: Vec<Local>) -> Result<Array> {
        let env = self.bound(definition, arguments)?;
        if definition.indices.is_empty() {
            return self.evaluate(definition.body, &env);
        }
        let (axes, values, free) = self.over(definition.indices, definition.body, &env, |evaluator, env| {
            evaluator.meet(definition, env, true)?;
            evaluator.scalar(definition.body, env).map(Array::from)
        })?;
        let value = self.algebra.stack(axes, values, &free)?;
        for symmetry in definition.clauses.iter().flat_map(|clauses| &clauses.symmetries) {
            let mirrored = self.algebra.transposed(&value, symmetry.slots)?;
            let terms = vec![value.clone(), if symmetry.is_alternating { mirrored } else { mirrored.negated() }];
            ensure!(self.algebra.total(terms)?.is_zero(), unproved, "`{}` may lack its symmetry", definition.name);
        }
        Ok(value)
    }

    fn meet<'e>(&mut self, definition: &Definition<'e>, env: &Env<'e>, per_component: bool) -> Result<()> {
        let all = definition.clauses.iter().flat_map(|clauses| &clauses.needs);
        for obligation in all.filter(|own| own.is_per_component == per_component) {
            if !obligation.when.as_ref().map_or(Ok(constant(1)), |test| self.comparison(test, env))?.is_empty() {
                self.meet_one(obligation, env)?;
            }
        }
        Ok(())
    }

    /// An equation must hold for every size, and an inequality becomes a condition.
    fn meet_one<'e>(&mut self, obligation: &'e Obligation, env: &Env<'e>) -> Result<()> {
        let (relation, gap) = match &obligation.test {
            Expr::Relation(relation, left, right) => (*relation, self.gap(left, right, env)?),
            Expr::Array(all) => return self.each(all, env).map(drop),
            needed => return self.evaluate(needed, env).map(drop),
        };
        let failure = || Fault::unproved(format!("the error \"{}\" is not ruled out", obligation.message));
        for block in gap.blocks.iter().filter(|block| relation != Relation::Equal || !block.is_empty()) {
            let (value, signs) = (self.algebra.closed(block).map_err(|_| failure())?, Signs::of_relation(relation));
            let is_open = signs.within(Signs::NON_ZERO) || self.algebra.needs_of(&value).is_empty();
            if relation == Relation::Equal || !is_open {
                return Err(failure());
            }
            self.algebra.require(&value, signs).map_err(|_| failure())?;
        }
        Ok(())
    }
}
