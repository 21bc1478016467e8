//! The evaluator: from a statement's formulas to scalars of the ring, each with its conditions.

mod binding;
mod clauses;
mod definitions;
mod formulas;
mod indices;
pub mod matrix;
mod operators;
pub mod sample;
mod theory_operators;
pub mod value;

use self::definitions::Memo;
pub use self::indices::{is_count, slots};
use crate::prelude::*;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
enum Local {
    Index(i64, Role),
    Argument(Rc<Value>),
}

/// What a bound integer may be used for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum Role {
    /// It runs over all of the slots that it fills, and so singles out none.
    Free,
    Number,
    /// It counts the places of a list, and would be mistaken for the entry if it were used as a number.
    Place,
}

/// The marks that conditions carry besides the ring's own. The spaces of the theories have those from `FIRST_SPACE` on.
pub(crate) const NAMES_A_VARIABLE: Marks = NARROWED << 1;
pub(crate) const DISPLACED: Marks = NARROWED << 2;
pub(crate) const GENERIC: Marks = NARROWED << 3;
/// A theory was given a name of a space, and has answered in the rates.
pub(crate) const FROM_NAMES: Marks = NARROWED << 4;
pub(crate) const FIRST_SPACE: Marks = NARROWED << 5;

/// Where a formula stands: its scope, and the names bound around it.
#[derive(Clone, Debug)]
pub struct Env<'e> {
    pub scope: Scope,
    locals: Vec<(&'e str, Local)>,
}

impl Env<'_> {
    pub const USER: Self = Self { scope: Scope::User, locals: Vec::new() };
    pub const THEORY: Self = Self { scope: Scope::Theory, locals: Vec::new() };
    pub const PROOF: Self = Self { scope: Scope::Proof, locals: Vec::new() };

    fn local(&self, name: &str) -> Option<&Local> {
        self.locals.iter().rfind(|local| local.0.bytes().eq(name.bytes())).map(|local| &local.1)
    }

    /// The value of a sum of indices and small numbers, which is most of what a theory evaluates.
    fn small(&self, formula: &Expr) -> Option<i64> {
        let value = match formula {
            Expr::Number(size) => size.try_into().ok()?,
            Expr::Name(name) if let Some(&Local::Index(index, _)) = self.local(name) => index,
            Expr::Negate(a) => -self.small(a)?,
            Expr::Sum(terms) => terms.iter().map(|term| self.small(term)).sum::<Option<i64>>()?,
            _ => return None,
        };
        (value.unsigned_abs() <= COMPONENTS as u64).then_some(value)
    }
}

/// Gives what a theory asks for with `found(kind, arguments)`. The kernel has none, and takes it from the proof.
pub type Finder = fn(&mut Session, &str, &[Value]) -> Result<Expr>;

pub type Shared<'a> = Rc<RefCell<Session<'a>>>;

/// A ring, and the values of one world's definitions in it.
pub struct Session<'a> {
    pub ring: Ring,
    pub world: Rc<World<'a>>,
    pub symbols: FxHashMap<String, Gen>,
    /// The symbols of each kind, in order.
    pub lists: BTreeMap<&'a str, Rc<[Gen]>>,
    pub found: BTreeMap<String, Expr>,
    /// The keys of `found` that a theory has asked for.
    pub asked: BTreeSet<String>,
    pub finder: Option<Finder>,
    /// The text of each definition of the theories that has been evaluated.
    pub used: BTreeSet<&'static str>,
    /// The session that evaluates the definitions with no arguments but integers, and what has come from its ring.
    pub library: Option<(Shared<'a>, Import)>,
    memo: FxHashMap<(usize, Vec<Local>), Memo<'a>>,
    /// The conditions of the values that the formula in hand has used as indices, ranges or tests.
    pub(crate) implicit: Conditions,
    pub(crate) names: Option<Rc<BTreeSet<Gen>>>,
    assumed: Option<Vec<Premise>>,
    depth: usize,
    /// Partial derivatives that `lie` has taken. One function is often differentiated along many fields.
    rates: FxHashMap<(Scalar, Gen), Scalar>,
    /// The terms in the memo.
    stored: usize,
}

impl<'a> Session<'a> {
    pub fn new(world: Rc<World<'a>>, mut ring: Ring) -> Result<Self> {
        let declared = &world.statement.symbols;
        ensure!(declared.sizes.is_none(), invalid, "this needs a number for each size");
        let dotted = |dots| declared.coordinates.iter().map(|name| format!("{name}_{dots}")).collect();
        let (mut symbols, mut lists) = (FxHashMap::default(), BTreeMap::<_, Rc<[Gen]>>::new());
        let basic = [
            ("parameters", declared.parameters.clone()),
            ("time", declared.time.iter().cloned().collect()),
            ("coordinates", declared.coordinates.clone()),
            ("rates", dotted("dot")),
            ("second_rates", dotted("ddot")),
        ];
        for (kind, names) in basic.into_iter().chain(declared.families.iter().map(|own| (&own.0[..], own.1.clone()))) {
            let declare = |name: String| {
                ensure!(is_name(&name) && !name.starts_with('_'), invalid, "{name:?} cannot name a symbol");
                let symbol = ring.intern(Generator::Symbol(name.clone()))?;
                ensure!(symbols.insert(name.clone(), symbol).is_none(), invalid, "`{name}` is declared twice");
                Ok(symbol)
            };
            let is_new = lists.insert(kind, names.into_iter().map(declare).collect::<Result<_>>()?).is_none();
            ensure!(is_new && is_name(kind) && kind != "state", invalid, "{kind:?} cannot name a family of variables");
        }
        ring.parameters = lists["parameters"].to_vec();
        ring.configuration = symbols.values().copied().collect();
        ring.configuration.retain(|g| ["parameters", "time", "coordinates"].iter().any(|kind| lists[kind].contains(g)));
        let distinct = |names: Vec<Option<&str>>| {
            let all: Vec<Gen> = names.into_iter().map(|name| symbols.get(name?).copied()).collect::<Option<_>>()?;
            (all.iter().collect::<BTreeSet<_>>().len() == all.len()).then_some(all)
        };
        let state = distinct(declared.state.iter().map(|name| Some(&name[..])).collect());
        let state = state.filter(|state| state.starts_with(&lists["coordinates"] as &Rc<[Gen]>));
        lists.insert("state", state.ok_or_else(|| Fault::invalid("the state must extend the coordinates"))?.into());
        for function in &declared.functions {
            let wrong = || Fault::invalid(format!("`{function}` is not a new function of distinct symbols"));
            let (name, usual) = function.as_call().filter(|call| !symbols.contains_key(call.0)).ok_or_else(wrong)?;
            let usual = distinct(usual.iter().map(|x| x.as_call().filter(|x| x.1.is_empty()).map(|x| x.0)).collect());
            ring.functions.insert(name.into(), usual.ok_or_else(wrong)?).map_or(Ok(()), |_| Err(wrong()))?;
        }
        let taken = symbols.keys().chain(ring.functions.keys()).filter(|name| world.user.contains_key(&name[..])).min();
        taken.map_or(Ok(()), |name| Err(Fault::invalid(format!("`{name}` is both declared and defined"))))?;
        Ok(Self::empty(ring, world, symbols, lists))
    }

    fn empty(
        ring: Ring,
        world: Rc<World<'a>>,
        symbols: FxHashMap<String, Gen>,
        lists: BTreeMap<&'a str, Rc<[Gen]>>,
    ) -> Self {
        let (found, finder, used, library, memo, implicit, names, assumed, depth, rates, stored) = Default::default();
        Self {
            ring,
            world,
            symbols,
            lists,
            found,
            asked: BTreeSet::new(),
            finder,
            used,
            library,
            memo,
            implicit,
            names,
            assumed,
            depth,
            rates,
            stored,
        }
    }

    /// A session in which this one's scalars have their meaning, and through which nothing of this one can be changed.
    pub fn copy(&self) -> Self {
        let copy = Self::empty(self.ring.clone(), self.world.clone(), self.symbols.clone(), self.lists.clone());
        Self { found: self.found.clone(), ..copy }
    }

    /// Factors come before the angles whose denominators they split, unless they have functions in them.
    pub fn take_hints(&mut self, hints: &Hints) -> Result<()> {
        fn has_call(formula: &Expr) -> bool {
            matches!(formula, Expr::Call(..)) || formula.parts().any(has_call)
        }
        for (key, formula) in &hints.found {
            ensure!(self.found.insert(key.clone(), formula.clone()).is_none(), unproved, "{key:?} is found twice");
        }
        self.ring.known.clear();
        for late in [false, true] {
            // A unit may have a sine or an exponential in it, which is written in the units of the round before.
            let nested = hints.angles.iter().chain(&hints.exponents).any(has_call);
            for _ in (0..if nested { 3 } else { 1 }).filter(|_| late && hints.angles.len() + hints.exponents.len() > 0)
            {
                let units = (self.proof_scalars(&hints.angles)?, self.proof_scalars(&hints.exponents)?);
                (self.ring.angles, self.ring.exponents) = units;
            }
            for factor in hints.factors.iter().filter(|factor| has_call(factor) == late) {
                let poly = self.scalar(factor, &Env::PROOF)?.numerator;
                poly.as_constant().map_or_else(|| self.ring.register(&poly).map(drop), |_| Ok(()))?;
            }
        }
        Ok(())
    }

    pub fn proof_scalars(&mut self, formulas: &[Expr]) -> Result<Vec<Scalar>> {
        formulas.iter().map(|formula| self.scalar(formula, &Env::PROOF)).collect()
    }

    /// Starts on a claim. Gives the assumptions, which are then all that is known.
    pub fn enter(&mut self) -> Result<Vec<Premise>> {
        if let Some((library, _)) = &self.library {
            library.borrow_mut().enter()?;
        }
        if self.stored > STORED_TERMS / 2 {
            self.forget();
        }
        self.ring.meter.reset();
        (self.ring.known, self.implicit) = Default::default();
        let mut assumed = self.assumed.clone().unwrap_or_default();
        assumed.iter().try_for_each(|premise| self.assume_if_whole(&premise.domain, &premise.conditions))?;
        for assumption in &self.world.statement.symbols.assume[assumed.len()..] {
            let blame = |fault: Fault| fault.arising_in(Origin::System("assume".into(), None));
            let premise = self.relation(assumption, &Env::USER).map_err(blame)?;
            ensure!(premise.zeros.is_empty(), invalid, "the assumption `{assumption}` is an equation");
            self.assume_if_whole(&premise.domain, &premise.conditions)?;
            assumed.push(premise);
        }
        Ok(self.assumed.insert(assumed).clone())
    }

    /// A relation that was read on a part of its real domain says nothing, unless the point is known to be in that part.
    pub fn assume_if_whole(&mut self, domain: &Conditions, said: &Conditions) -> Result<()> {
        if domain.marks & NARROWED == 0 || self.ring.open_conditions(domain)?.is_empty() {
            self.ring.assume(said);
        }
        Ok(())
    }

    /// Drops the stored values of all definitions.
    pub fn forget(&mut self) {
        (self.memo, self.rates, self.stored) = Default::default();
    }

    /// A parameter on which no arbitrary function is declared to depend. Every other symbol is a variable.
    pub fn is_parameter(&self, symbol: Gen) -> bool {
        self.lists["parameters"].contains(&symbol) && self.ring.functions.values().all(|usual| !usual.contains(&symbol))
    }

    pub fn variables(&self) -> Vec<Gen> {
        self.symbols.values().copied().filter(|&symbol| !self.is_parameter(symbol)).collect()
    }
}
