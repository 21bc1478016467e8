//! Looking up definitions, and evaluating each of their components on demand, once.

use super::indices::Binding;
use super::{FROM_NAMES, Local, Role};
use crate::prelude::*;

/// What comes from the library is kept while a session holds fewer terms than this.
const BORROWED_TERMS: usize = 200_000;

/// An indexed definition with its arguments. A component that is `None` is being evaluated.
pub(super) struct Instance<'a> {
    definition: Definition<'a>,
    env: Env<'a>,
    binding: Binding<'a>,
    components: RefCell<FxHashMap<usize, Option<Scalar>>>,
}

#[derive(Clone)]
pub(super) enum Source<'a> {
    Whole(Rc<Value>),
    Lazy(Rc<Instance<'a>>),
    /// It belongs to the library, and its scalars to the library's ring. Beside it are those that this ring has taken.
    Lent(Rc<(Source<'a>, RefCell<FxHashMap<usize, Scalar>>)>),
}

/// A source with the conditions of its shape, or `None` while it is being evaluated.
pub(super) type Memo<'a> = Option<(Source<'a>, Conditions)>;

impl Source<'_> {
    /// The variables of an axis are declared symbols, which have the same numbers in every ring.
    pub(super) fn axes(&self) -> &[Axis] {
        match self {
            Self::Whole(value) => &value.axes,
            Self::Lazy(instance) => &instance.binding.axes,
            Self::Lent(lent) => lent.0.axes(),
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
        let own =
            (!theory).then(|| self.world.user.get(name)).flatten().filter(|own| bare || !own.parameters.is_empty());
        let built_in = || self.world.theories.get(name)?.as_ref().ok().filter(|own| theory || !own.doc.is_empty());
        Some((*own.or_else(|| self.world.overrides.get(name)).or_else(built_in)?, arguments))
    }

    /// Equal integers are the same argument, whatever their conditions.
    pub(super) fn argument<'e>(&mut self, formula: &'e Expr, env: &Env<'e>) -> Result<Local> {
        if let Some(integer) = env.small(formula) {
            let is_place = |own: &(&str, _)| matches!(own.1, Local::Index(_, Role::Place)) && formula.mentions(own.0);
            return Ok(Local::Index(integer, if env.locals.iter().any(is_place) { Role::Place } else { Role::Number }));
        }
        let value = self.evaluate(formula, env)?;
        let integer = value.items.first().filter(|_| value.axes.is_empty()).and_then(Scalar::as_integer);
        integer.inspect(|_| self.rely_on(&value.items[0].conditions, env));
        Ok(integer.map_or_else(|| Local::Argument(value.into()), |integer| Local::Index(integer, Role::Number)))
    }

    /// A user's formula that uses a quantity on a space is on that space.
    fn arguments<'e>(&mut self, definition: &Definition<'a>, of: &'e [Expr], env: &Env<'e>) -> Result<Vec<Local>> {
        let (name, count) = (definition.name, definition.parameters.len());
        ensure!(of.len() == count, invalid, "`{name}` takes {count} argument(s), not {}", of.len());
        let mut values = of.iter().map(|argument| self.argument(argument, env)).collect::<Result<Vec<_>>>()?;
        if (env.scope, definition.scope) == (Scope::User, Scope::Theory) {
            for value in &values {
                let is_named = matches!(value, Local::Argument(value) if self.holds_names(&value.items)?);
                self.implicit.marks |= if is_named { FROM_NAMES } else { 0 };
            }
        }
        let is_users = || self.world.user.get(name).is_some_and(|own| own.address == definition.address);
        if env.scope == Scope::User
            && !is_users()
            && let Some(Ok(Definition { clauses: Some(clauses), .. })) = self.world.theories.get(name)
            && let Some(space) = clauses.on
        {
            let marks = self.space_marks(space)?;
            self.implicit.marks |= marks;
            for value in values.iter_mut().filter(|_| clauses.is_intrinsic && definition.scope == Scope::Theory) {
                let Local::Argument(value) = value else { continue };
                *value = value.map(|item| Ok(item.unmarked(marks)))?.into();
            }
        }
        Ok(values)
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

    /// What a formula can be indexed into.
    pub(super) fn source<'e>(&mut self, formula: &'e Expr, env: &Env<'e>) -> Result<Source<'a>> {
        match self.definition(formula, env) {
            Some((definition, arguments)) => self.defined(definition, arguments, env),
            None => self.evaluate(formula, env).map(|value| Source::Whole(value.into())),
        }
    }

    pub(super) fn defined<'e>(
        &mut self,
        definition: Definition<'a>,
        arguments: &'e [Expr],
        env: &Env<'e>,
    ) -> Result<Source<'a>> {
        let values = self.arguments(&definition, arguments, env)?;
        let (source, conditions) = self.instance(definition, values)?;
        self.implicit.add(&conditions);
        Ok(source)
    }

    fn instance(&mut self, definition: Definition<'a>, values: Vec<Local>) -> Result<(Source<'a>, Conditions)> {
        let key = (definition.address, values);
        if let Some(known) = self.memo.get(&key) {
            return known.clone().ok_or_else(|| cycle(&definition));
        }
        ensure!(!definition.is_property(), invalid, "`{}` is a property, and belongs under `holds`", definition.name);
        self.memo.insert(key.clone(), None);
        let outer = std::mem::take(&mut self.implicit);
        let source = self.instantiate(definition, key.1.clone());
        let conditions = std::mem::replace(&mut self.implicit, outer);
        match &source {
            Ok(source) => self.memo.insert(key, Some((source.clone(), conditions.clone()))),
            Err(_) => self.memo.remove(&key),
        };
        Ok((source.map_err(|fault| blame(&definition, fault))?, conditions))
    }

    fn instantiate(&mut self, definition: Definition<'a>, values: Vec<Local>) -> Result<Source<'a>> {
        if self.library.is_some() && values.iter().all(|value| matches!(value, Local::Index(..))) {
            let mut lent = None;
            let shape = self.borrow(|library| {
                library.instance(definition, values).map(|own| Scalar::from(0).under(&lent.insert(own).1))
            })?;
            self.implicit.add(&shape.conditions);
            return Ok(Source::Lent(Rc::new((lent.ok_or_else(|| cycle(&definition))?.0, RefCell::default()))));
        }
        let env = self.bound(&definition, values)?;
        if definition.indices.is_empty() {
            let value = self.evaluate(definition.body, &env)?;
            return self.store(&value.items).map(|()| Source::Whole(value.into()));
        }
        let binding = self.binding(definition.indices, definition.body, &env, false)?;
        Ok(Source::Lazy(Rc::new(Instance { definition, env, binding, components: RefCell::default() })))
    }

    /// A scalar that the library works out, in this ring.
    fn borrow(&mut self, work: impl FnOnce(&mut Self) -> Result<Scalar>) -> Result<Scalar> {
        let (library, import) = self.library.as_mut().ok_or_else(|| Fault::unproved("there is no library"))?;
        let library = &mut *library.borrow_mut();
        library.depth = self.depth;
        let lent = work(library);
        library.depth = 0;
        self.ring.import(&lent?, &library.ring, import)
    }

    fn store(&mut self, scalars: &[Scalar]) -> Result<()> {
        self.stored += scalars.iter().map(|scalar| 4 + scalar.numerator.terms().len()).sum::<usize>();
        self.ring.meter.allows(self.stored, STORED_TERMS, "terms in the values of definitions")
    }

    pub(super) fn component(&mut self, source: &Source<'a>, position: usize) -> Result<Scalar> {
        let instance @ Instance { definition, components, .. } = match source {
            Source::Whole(value) => return Ok(value.items[position].clone()),
            Source::Lent(lent) if let Some(known) = lent.1.borrow().get(&position) => return Ok(known.clone()),
            Source::Lent(lent) => {
                let value = self.borrow(|library| library.component(&lent.0, position))?;
                if self.stored < BORROWED_TERMS {
                    self.store(from_ref(&value))?;
                    lent.1.borrow_mut().insert(position, value.clone());
                }
                return Ok(value);
            }
            Source::Lazy(instance) => &**instance,
        };
        if let Some(known) = components.borrow().get(&position) {
            return known.clone().ok_or_else(|| cycle(definition));
        }
        components.borrow_mut().insert(position, None);
        let outer = std::mem::take(&mut self.implicit);
        let value = self.new_component(source, instance, position);
        let conditions = std::mem::replace(&mut self.implicit, outer);
        let value = value.map_err(|fault| blame(definition, fault));
        let value = value.and_then(|value| self.store(from_ref(&value)).map(|()| value.under(&conditions)));
        match &value {
            Ok(value) => components.borrow_mut().insert(position, Some(value.clone())),
            Err(_) => components.borrow_mut().remove(&position),
        };
        value
    }

    /// Of the components that a symmetry relates, only the one with its indices in order is worked out. A variant that
    /// overrides a quantity may break the symmetries of others.
    fn new_component(&mut self, source: &Source<'a>, instance: &Instance<'a>, position: usize) -> Result<Scalar> {
        let Instance { definition, env, binding, .. } = instance;
        let (mut indices, mut is_zero) = (indices_at(&binding.axes, position), false);
        let clauses = definition.clauses.filter(|_| self.world.overrides.is_empty());
        for symmetry in clauses.iter().flat_map(|clauses| &clauses.symmetries) {
            let [a, b] = symmetry.slots;
            if indices[a] > indices[b] {
                indices.swap(a, b);
                let mirrored = self.component(source, position_of(&binding.axes, &indices))?;
                return Ok(if symmetry.is_alternating { mirrored.negated() } else { mirrored });
            }
            is_zero |= symmetry.is_alternating && indices[a] == indices[b];
        }
        let env = self.at(binding, position, env)?;
        self.meet(definition, &env, true)?;
        if is_zero { Ok(0.into()) } else { self.scalar(definition.body, &env) }
    }

    pub(super) fn whole(&mut self, source: Source<'a>) -> Result<Value> {
        match &source {
            Source::Whole(value) => Ok(Value::clone(value)),
            _ => Value::build(source.axes().into(), volume(source.axes())?, |k| self.component(&source, k)),
        }
    }
}
