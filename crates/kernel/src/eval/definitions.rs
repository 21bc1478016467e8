//! Looking up definitions, and evaluating each of their components on demand, once.

use std::cell::RefCell;

use super::Local;
use super::indices::binder_name;
use crate::prelude::*;

/// An indexed definition with its arguments. A component that is `None` is being evaluated.
pub(super) struct Instance<'a> {
    definition: Definition<'a>,
    env: Env<'a>,
    axes: Vec<Axis>,
    components: RefCell<FxHashMap<usize, Option<Scalar>>>,
}

#[derive(Clone)]
pub(super) enum Source<'a> {
    Whole(Rc<Value>),
    Lazy(Rc<Instance<'a>>),
}

/// A source with the conditions of its shape, or `None` while it is being evaluated.
pub(super) type Memo<'a> = Option<(Source<'a>, Conditions)>;

impl Source<'_> {
    pub(super) fn axes(&self) -> &[Axis] {
        match self {
            Self::Whole(value) => &value.axes,
            Self::Lazy(instance) => &instance.axes,
        }
    }
}

fn cycle(definition: &Definition) -> Fault {
    Fault::invalid(format!("`{}` is defined in terms of itself", definition.name))
}

fn blame(definition: &Definition, fault: Fault) -> Fault {
    let own = definition.scope == Scope::User;
    if own { fault.arising_in(Origin::Definition(definition.name.into())) } else { fault }
}

impl<'a> Session<'a> {
    /// The definition that a name or a call refers to. The user's names hide the theories' from the user,
    /// and the theories never see them. A symbol does not hide a call. A proof sees no definition, so that
    /// none is stored with the value that it has in one case.
    pub fn definition<'e>(&self, formula: &'e Expr, env: &Env) -> Option<(Definition<'a>, &'e [Expr])> {
        let (name, arguments) = formula.as_call()?;
        let (bare, theory) = (matches!(formula, Expr::Name(_)), env.scope == Scope::Theory);
        let hidden = |name| self.ring.functions.contains_key(name) || bare && self.symbols.contains_key(name);
        if env.scope == Scope::Proof || bare && env.local(name).is_some() || !theory && hidden(name) {
            return None;
        }
        let own = self.world.user.get(name).filter(|own| !theory && (bare || !own.parameters.is_empty()));
        let built_in = || theories::definition(name).filter(|own| theory || !own.doc.is_empty());
        Some((*own.or_else(|| self.world.overrides.get(name)).or_else(built_in)?, arguments))
    }

    /// Equal integers are the same argument, whatever their conditions.
    fn argument<'e>(&mut self, formula: &'e Expr, env: &Env<'e>) -> Result<Local> {
        if let Some(integer) = env.small(formula) {
            return Ok(Local::Index(integer, false));
        }
        let value = self.evaluate(formula, env)?;
        let integer = value.items.first().filter(|_| value.axes.is_empty()).and_then(Scalar::as_integer);
        integer.inspect(|_| self.implicit.add(&value.items[0].conditions));
        Ok(integer.map_or_else(|| Local::Argument(value.into()), |integer| Local::Index(integer, false)))
    }

    /// The place in which a definition's body is evaluated.
    pub fn bind<'e>(&mut self, definition: &Definition<'a>, arguments: &'e [Expr], env: &Env<'e>) -> Result<Env<'a>> {
        let values = arguments.iter().map(|argument| self.argument(argument, env)).collect::<Result<_>>()?;
        self.bound(definition, values)
    }

    fn bound(&mut self, definition: &Definition<'a>, values: Vec<Local>) -> Result<Env<'a>> {
        let (name, count) = (definition.name, definition.parameters.len());
        ensure!(values.len() == count, invalid, "`{name}` takes {count} argument(s), not {}", values.len());
        self.used.extend((definition.scope == Scope::Theory).then_some((name, definition.text)));
        let locals = definition.parameters.iter().zip(values).map(|(own, value)| Ok((binder_name(own)?, value)));
        Ok(Env { scope: definition.scope, locals: locals.collect::<Result<_>>()? })
    }

    /// What a formula can be indexed into.
    pub(super) fn source<'e>(&mut self, formula: &'e Expr, env: &Env<'e>) -> Result<Source<'a>> {
        match self.definition(formula, env) {
            Some((definition, arguments)) => self.instance(definition, arguments, env),
            None => self.evaluate(formula, env).map(|value| Source::Whole(value.into())),
        }
    }

    pub(super) fn instance<'e>(
        &mut self,
        definition: Definition<'a>,
        of: &'e [Expr],
        env: &Env<'e>,
    ) -> Result<Source<'a>> {
        let values = of.iter().map(|argument| self.argument(argument, env)).collect::<Result<_>>()?;
        let key = (std::ptr::from_ref(definition.body), values);
        if let Some(known) = self.world.memo.get(&key) {
            let (source, conditions) = known.as_ref().ok_or_else(|| cycle(&definition))?;
            self.implicit.add(conditions);
            return Ok(source.clone());
        }
        ensure!(!definition.is_property(), invalid, "`{}` is a property, and belongs under `holds`", definition.name);
        let inner = self.bound(&definition, key.1.clone())?;
        self.world.memo.insert(key.clone(), None);
        let outer = std::mem::take(&mut self.implicit);
        let source = self.instantiate(definition, inner);
        let conditions = self.implicit.clone();
        self.implicit.add(&outer);
        match &source {
            Ok(source) => self.world.memo.insert(key, Some((source.clone(), conditions))),
            Err(_) => self.world.memo.remove(&key),
        };
        source.map_err(|fault| blame(&definition, fault))
    }

    fn instantiate(&mut self, definition: Definition<'a>, env: Env<'a>) -> Result<Source<'a>> {
        if definition.indices.is_empty() {
            let value = self.evaluate(definition.body, &env)?;
            return self.store(&value.items).map(|()| Source::Whole(value.into()));
        }
        let axes = self.axes(definition.indices, definition.body, &env)?;
        Ok(Source::Lazy(Rc::new(Instance { definition, env, axes, components: RefCell::default() })))
    }

    fn store(&mut self, scalars: &[Scalar]) -> Result<()> {
        self.stored += scalars.iter().map(|scalar| 4 + scalar.numerator.terms().len()).sum::<usize>();
        within(self.stored, STORED_TERMS, "terms in the values of definitions")
    }

    pub(super) fn component(&mut self, source: &Source<'a>, position: usize) -> Result<Scalar> {
        let Instance { definition, env, axes, components } = match source {
            Source::Whole(value) => return Ok(value.items[position].clone()),
            Source::Lazy(instance) => &**instance,
        };
        if let Some(known) = components.borrow().get(&position) {
            return known.clone().ok_or_else(|| cycle(definition));
        }
        components.borrow_mut().insert(position, None);
        let value = env.with(definition.indices, axes, position).and_then(|env| self.scalar(definition.body, &env));
        components.borrow_mut().remove(&position);
        let value = value.map_err(|fault| blame(definition, fault))?;
        self.store(from_ref(&value))?;
        components.borrow_mut().insert(position, Some(value.clone()));
        Ok(value)
    }

    pub(super) fn whole(&mut self, source: Source<'a>) -> Result<Value> {
        match &source {
            Source::Whole(value) => Ok(Value::clone(value)),
            Source::Lazy(own) => Value::build(own.axes.clone(), volume(&own.axes)?, |k| self.component(&source, k)),
        }
    }
}
