//! The evaluator: from a statement's formulas to scalars of the ring, each with its conditions.

mod definitions;
mod formulas;
mod indices;
mod matrix;
mod operators;
pub mod value;

use self::definitions::Memo;
use crate::prelude::*;

/// A variant that gives the first of these keys drops the system's second.
const REPLACES: [(&str, &str); 3] =
    [("metric", "kinetic_energy"), ("kinetic_energy", "metric"), ("constraints", "dependent")];

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
enum Local {
    /// A small integer, and whether it is an index that runs over all of the slots that it fills.
    Index(i64, bool),
    Argument(Rc<Value>),
}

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

/// The system and the definitions of one variant, and the values found in it so far.
#[derive(Default)]
struct World<'a> {
    name: String,
    system: FxHashMap<&'a str, &'a Expr>,
    user: Definitions<'a>,
    overrides: Definitions<'a>,
    memo: FxHashMap<(*const Expr, Vec<Local>), Memo<'a>>,
    assumed: Option<Conditions>,
}

pub struct Session<'a> {
    pub ring: Ring,
    pub statement: &'a Statement,
    pub found: BTreeMap<String, Found>,
    /// A theory has asked for a field of the frame that neither the statement nor `found` has.
    pub wants_frame: bool,
    /// The text of each definition of the theories that has been evaluated, by name.
    pub used: BTreeMap<&'a str, &'a str>,
    pub symbols: FxHashMap<String, Gen>,
    /// The symbols of each kind, in order.
    pub lists: BTreeMap<&'static str, Rc<[Gen]>>,
    world: World<'a>,
    others: FxHashMap<String, World<'a>>,
    /// The conditions of the values that the formula in hand has used as indices, ranges or tests.
    pub implicit: Conditions,
    depth: usize,
    /// The terms in all memos.
    stored: usize,
}

impl<'a> Session<'a> {
    pub fn new(statement: &'a Statement, mut ring: Ring) -> Result<Self> {
        let declared = &statement.symbols;
        let dotted = |dots| declared.coordinates.iter().map(|name| format!("{name}_{dots}")).collect();
        let (mut symbols, mut lists) = (FxHashMap::default(), BTreeMap::new());
        for (kind, names) in [
            ("parameters", declared.parameters.clone()),
            ("time", declared.time.iter().cloned().collect()),
            ("coordinates", declared.coordinates.clone()),
            ("rates", dotted("dot")),
            ("second_rates", dotted("ddot")),
            ("velocities", declared.velocities.clone()),
            ("adjoints", declared.adjoints.clone()),
            ("covectors", declared.covectors.clone()),
        ] {
            let declare = |name: String| {
                ensure!(is_name(&name) && !name.starts_with('_'), invalid, "{name:?} cannot name a symbol");
                let symbol = ring.intern(Generator::Symbol(name.clone()))?;
                ensure!(symbols.insert(name.clone(), symbol).is_none(), invalid, "`{name}` is declared twice");
                Ok(symbol)
            };
            lists.insert(kind, names.into_iter().map(declare).collect::<Result<_>>()?);
        }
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
        let (found, wants_frame, used, world, others, implicit, depth, stored) = Default::default();
        let new =
            Self { ring, statement, found, wants_frame, used, symbols, lists, world, others, implicit, depth, stored };
        Ok(Self { world: new.build("")?, ..new })
    }

    /// Factors come before the angles whose denominators they split, unless they have functions in them.
    pub fn take_hints(&mut self, hints: &Hints) -> Result<()> {
        fn has_call(formula: &Expr) -> bool {
            matches!(formula, Expr::Call(..)) || formula.children().into_iter().any(has_call)
        }
        for late in [false, true] {
            // A unit may have a sine or an exponential in it, which is written in the units of the round before.
            let nested = hints.angles.iter().chain(&hints.exponents).any(has_call);
            for _ in (0..if nested { 3 } else { 1 }).filter(|_| late) {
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

    fn build(&self, name: &str) -> Result<World<'a>> {
        static NO_CHANGE: Variant = Variant { system: BTreeMap::new(), define: Vec::new(), quantities: Vec::new() };
        let variant = if name.is_empty() { Some(&NO_CHANGE) } else { self.statement.variants.get(name) };
        let variant = variant.ok_or_else(|| Fault::invalid("there is no such variant"))?;
        let kept = |key: &str| REPLACES.iter().all(|&(new, old)| old != key || !variant.system.contains_key(new));
        let system = self.statement.system.iter().filter(|entry| kept(entry.0)).chain(&variant.system);
        let mut user = definitions(&self.statement.define, Scope::User)?;
        user.extend(definitions(&variant.define, Scope::User)?);
        let taken = user.keys().find(|&&own| self.symbols.contains_key(own) || self.ring.functions.contains_key(own));
        ensure!(taken.is_none(), invalid, "`{}` is both declared and defined", taken.unwrap_or(&""));
        let overrides = definitions(&variant.quantities, Scope::User)?;
        let public = |name| theories::definition(name).is_some_and(|own| !own.doc.is_empty() && !own.is_property());
        ensure!(overrides.keys().all(|name| public(name)), invalid, "a variant overrides what is not a quantity");
        let system = system.map(|(key, entry)| (&key[..], entry)).collect();
        Ok(World { name: name.into(), system, user, overrides, ..World::default() })
    }

    /// Starts on a claim in this variant. Gives the assumptions, which are then all that is known.
    pub fn enter(&mut self, variant: Option<&str>) -> Result<Conditions> {
        ensure!(variant != Some(""), invalid, "a variant needs a name");
        if let Some(name) = Some(variant.unwrap_or_default()).filter(|&name| name != self.world.name) {
            let next = self.others.remove(name).map_or_else(|| self.build(name), Ok)?;
            let left = std::mem::replace(&mut self.world, next);
            self.others.insert(left.name.clone(), left);
        }
        if self.stored > STORED_TERMS / 2 {
            self.forget();
        }
        self.ring.meter.reset();
        (self.ring.known, self.implicit) = Default::default();
        let mut assumed = self.world.assumed.clone().unwrap_or_default();
        for assumption in if self.world.assumed.is_none() { &self.statement.symbols.assume[..] } else { &[] } {
            let blame = |fault: Fault| fault.arising_in(Origin::System("assume".into(), None));
            let (zeros, conditions) = self.relation(assumption, &Env::USER).map_err(blame)?;
            ensure!(zeros.is_empty(), invalid, "the assumption `{assumption}` is an equation");
            assumed.add(&conditions);
            self.ring.assume(&assumed);
        }
        self.ring.assume(&assumed);
        Ok(self.world.assumed.insert(assumed).clone())
    }

    /// Drops the stored values of all definitions.
    pub fn forget(&mut self) {
        self.others.values_mut().chain([&mut self.world]).for_each(|world| world.memo.clear());
        self.stored = 0;
    }

    /// The key of the current variant in `found`.
    pub fn variant(&self) -> &str {
        &self.world.name
    }

    /// A parameter on which no arbitrary function is declared to depend. Every other symbol is a variable.
    pub fn is_parameter(&self, symbol: Gen) -> bool {
        self.lists["parameters"].contains(&symbol) && self.ring.functions.values().all(|usual| !usual.contains(&symbol))
    }

    pub fn variables(&self) -> Vec<Gen> {
        self.symbols.values().copied().filter(|&symbol| !self.is_parameter(symbol)).collect()
    }
}
