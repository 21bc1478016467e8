//! The obligations of the theories' definitions. Each adds its conditions to the value, or fails.

use anholon_theories::Obligation;

use crate::prelude::*;

impl<'a> Session<'a> {
    pub(super) fn meet(&mut self, definition: &Definition<'a>, env: &Env<'a>, per_component: bool) -> Result<()> {
        for obligation in definition.clauses.iter().flat_map(|clauses| &clauses.needs) {
            if obligation.is_per_component == per_component
                && obligation.when.as_ref().map_or(Ok(true), |test| self.comparison(test, env))?
            {
                self.meet_one(obligation, env)?;
            }
        }
        Ok(())
    }

    /// An equation must hold identically, and an inequality becomes a condition.
    fn meet_one(&mut self, obligation: &'a Obligation, env: &Env<'a>) -> Result<()> {
        let (relation, left, right) = match &obligation.test {
            Expr::Relation(relation, left, right) => (*relation, left, right),
            Expr::Array(all) => return all.iter().try_for_each(|needed| self.consult(needed, env).map(drop)),
            needed => return self.consult(needed, env).map(drop),
        };
        let sides = vec![self.consult(left, env)?, self.consult(right, env)?.map(|x| Ok(x.negated()))?];
        for gap in self.add(sides)?.items.iter().filter(|gap| relation != Relation::Equal || !gap.is_zero()) {
            let met = attempt(self.ring.require_scalar(&gap.bare(), Signs::of_relation(relation)))?;
            let Some(met) = met.filter(|met| relation != Relation::Equal || met.is_empty()) else {
                return Err(self.failure(obligation, env)?);
            };
            self.implicit.add(&met);
            self.implicit.marks |= if obligation.is_generic && !met.is_empty() { NARROWED } else { 0 };
        }
        Ok(())
    }

    fn failure(&mut self, obligation: &'a Obligation, env: &Env<'a>) -> Result<Fault> {
        let fault = Fault::invalid(obligation.message);
        let (key, place) = match &obligation.blamed {
            Some(Expr::Index(key, place)) => (&**key, Some(self.integer(&place[0], env)? as usize)),
            Some(key) => (key, None),
            None => return Ok(fault),
        };
        Ok(fault.arising_in(Origin::System(key.to_string(), place)))
    }
}
