//! Derivatives and substitutions in a bound name. They are taken before its value goes in.

use super::Local;
use crate::prelude::*;

const UNCLEAR: &str = "this differs as the bound variable gets its value first or last; write `subs` to say which";

/// Whether the name is written other than as an index, or to say which symbol a derivative or a substitution acts in.
fn uses(formula: &Expr, name: &str) -> bool {
    match (formula, formula.as_call()) {
        (Expr::Name(own), _) => own == name,
        (_, Some(("partial", _))) => false,
        (_, Some(("diff", [f, ..]))) => uses(f, name),
        (Expr::Relation(.., part) | Expr::Index(part, _), _) => uses(part, name),
        _ => formula.parts().any(|part| uses(part, name)),
    }
}

impl<'a> Session<'a> {
    /// The value of an operator that acts on `f` in these variables. A bound name that `f` holds is a variable of
    /// its own until the operator has acted. One that `f` does not hold only says which symbol is meant.
    pub(super) fn before_values<'e>(
        &mut self,
        f: &'e Expr,
        variables: impl Iterator<Item = &'e Expr>,
        env: &Env<'e>,
        operator: impl Fn(&mut Self, &Env<'e>) -> Result<Value>,
    ) -> Result<Value> {
        let is_bound = |name: &&str| env.scope == Scope::User && env.local(name).is_some();
        let mut bound = BTreeSet::new();
        for variable in variables {
            let is_buried = |(name, local): &(&str, Local)| {
                let is_scalar = matches!(local, Local::Argument(value) if value.axes.is_empty());
                is_scalar && is_bound(name) && uses(variable, name) && uses(f, name)
            };
            match variable {
                Expr::Name(name) => bound.extend(Some(&name[..]).filter(is_bound)),
                _ if env.locals.iter().any(is_buried) => return Err(Fault::invalid(UNCLEAR)),
                _ => {}
            }
        }
        if bound.is_empty() {
            return operator(self, env);
        }
        let (mut inner, mut values, mut is_clear) = (env.clone(), Vec::new(), true);
        for name in bound {
            let value = self.consult(&Expr::name(name), env)?;
            // No user can name it, and a proof's hints can.
            let fresh = self.ring.intern(Generator::Symbol(format!("_{name}_{}", self.depth)))?;
            let mut trial = inner.clone();
            trial.locals.push((name, Local::Argument(Rc::new(fresh.into()))));
            let meant = value.items.first().and_then(Scalar::as_generator);
            let Some(body) = attempt(self.evaluate(f, &trial))? else {
                // An array takes its value first, so its symbols must not come in by any other way.
                let (entries, mut others) = (self.symbols_in(&value.items), inner.clone());
                let apart = Value::build(value.axes.clone(), value.items.len(), |k| {
                    self.ring.intern(Generator::Symbol(format!("_{name}_{}_{k}", self.depth))).map(Scalar::from)
                })?;
                others.locals.push((name, Local::Argument(Rc::new(apart))));
                let is_captured = match attempt(self.evaluate(f, &others))? {
                    Some(body) => !entries.is_disjoint(&self.symbols_in(&body.items)),
                    None => entries.iter().any(|&own| f.mentions(self.ring.generator(own).as_call().0)),
                };
                ensure!(
                    !is_captured || !uses(f, name) || self.symbols.get(name) == meant.as_ref(),
                    invalid,
                    "{UNCLEAR}"
                );
                continue;
            };
            let held = self.symbols_in(&body.items);
            if let Some(hidden) = self.symbols.get(name).filter(|own| held.contains(own) && meant != Some(**own)) {
                let passed =
                    |own: &(_, _)| matches!(&own.1, Local::Argument(x) if self.symbols_in(&x.items).contains(hidden));
                ensure!(
                    env.locals.iter().any(passed),
                    invalid,
                    "`{name}` is both bound and a symbol here; rename the bound one"
                );
            }
            // One that is written and cancels may be meant either way.
            if held.contains(&fresh) || uses(f, name) {
                let written = meant.map(|own| self.ring.generator(own).as_call().0);
                is_clear &= held.contains(&fresh);
                is_clear &= written.is_none_or(|own| f.mentions(own) && env.local(own).is_none());
                values.push((fresh, value.scalar()?.clone()));
                inner = trial;
            }
        }
        if values.is_empty() {
            return operator(self, env);
        }
        let mut map = Substitution::of(values);
        let outer = std::mem::take(&mut self.implicit);
        let late = operator(self, &inner)?.map(|item| self.ring.substitute(item, &mut map))?;
        self.implicit = self.ring.substitute_conditions(&self.implicit, &mut map)?;
        self.implicit.add(&outer);
        if !is_clear && let Some(early) = attempt(operator(self, env))? {
            let gap = self.add(vec![early, late.map(|item| Ok(item.negated()))?])?;
            let agree = gap.items.iter().all(Scalar::is_zero);
            ensure!(agree, invalid, "{UNCLEAR}");
        }
        Ok(late)
    }
}
