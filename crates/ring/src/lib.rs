//! The exact ring: fractions of polynomials in real-valued generators, reduced by their relations.
//!
//! Every operation keeps one invariant. At each real point where a scalar's conditions hold, its
//! generators are defined, its denominator is not zero, and it has the value of the formula it came from.
//! So a zero numerator proves an identity; a non-zero one proves nothing.

mod angles;
mod calculus;
mod compare;
mod division;
mod elementary;
mod factors;
mod import;
pub mod integer;
pub mod interval;
mod jets;
mod monomial;
mod packed;
pub mod poly;
mod scalar;
mod sign;
mod units;

pub use self::angles::PARTS_OF_PI;
pub use self::calculus::Substitution;
pub use self::compare::SQUARED_TERMS;
pub use self::elementary::FUNCTIONS;
pub use self::factors::{FactorId, Factored};
pub use self::import::Import;
pub use self::jets::JetArguments;
pub use self::scalar::Scalar;
pub use self::sign::{Condition, Conditions, Marks, NARROWED, Signs};
use crate::prelude::*;

mod prelude {
    pub use std::rc::Rc;

    pub use anholon_statement::prelude::*;
    pub use rustc_hash::FxHashMap;
    pub use smallvec::{SmallVec, smallvec};

    pub use crate::{integer::*, poly::*, *};
}

/// The relations are sin² = 1 − cos², √p² = p and |p|² = p². A `Radical` is the n-th root of a positive p, for n > 2;
/// its n-th power is p, by way of √p if n is even.
/// `Log` is log |p|, `Angle(y, x)` is that of the point (x, y), and a `Jet` is a derivative of an arbitrary function.
/// Arguments carry no conditions: the scalars that have the generator do.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Generator {
    Symbol(String),
    Pi,
    Cos(Scalar),
    Sin(Scalar),
    Exp(Scalar),
    Log(Poly),
    Root(Poly),
    Radical(Poly, u32),
    Abs(Poly),
    Sign(Poly),
    Angle(Scalar, Scalar),
    Jet { function: String, orders: Vec<usize>, arguments: JetArguments },
}

impl Generator {
    /// The name of its function, and the arguments, as `Ring::reapply` takes them.
    pub fn as_call(&self) -> (&str, Vec<Scalar>) {
        match self {
            Self::Symbol(name) => (name, Vec::new()),
            Self::Pi => ("pi", Vec::new()),
            Self::Cos(u) => ("cos", vec![u.clone()]),
            Self::Sin(u) => ("sin", vec![u.clone()]),
            Self::Exp(u) => ("exp", vec![u.clone()]),
            Self::Log(p) => ("log", vec![p.clone().into()]),
            Self::Root(p) => ("sqrt", vec![p.clone().into()]),
            Self::Radical(p, n) => {
                ("power", vec![p.clone().into(), Scalar { scale: Int::Word((*n).into()), ..1.into() }])
            }
            Self::Abs(p) => ("abs", vec![p.clone().into()]),
            Self::Sign(p) => ("sign", vec![p.clone().into()]),
            Self::Angle(y, x) => ("atan2", vec![y.clone(), x.clone()]),
            Self::Jet { function, arguments, .. } => (function, arguments.to_vec()),
        }
    }
}

#[derive(Clone)]
struct GeneratorFacts {
    /// A power of the generator, and its value in earlier generators.
    relation: Option<(u32, Poly)>,
    contents: Contents,
}

#[derive(Clone, Debug, PartialEq, Eq)]
struct Contents {
    /// The symbols and jets in it, ascending.
    unknowns: Vec<Gen>,
    /// Whether it has a sign or an angle in it, and so is not continuous wherever it is defined.
    jumps: bool,
}

/// Items numbered in the order of their first appearance.
type Register<T> = indexmap::IndexSet<T, rustc_hash::FxBuildHasher>;

/// Suggests divisors of a polynomial, which the ring then tries, and words messages. A replay has none.
#[derive(Clone, Copy)]
pub struct Advisor {
    pub divisors: fn(&Poly, &Deadline) -> Vec<Poly>,
    pub describe: fn(&Ring, &Poly, Signs) -> String,
}

#[derive(Clone, Default)]
pub struct Ring {
    pub meter: Meter,
    pub advisor: Option<Advisor>,
    /// What the advisor has suggested, in order.
    pub advice: Vec<Poly>,
    pub angles: Vec<Scalar>,
    pub exponents: Vec<Scalar>,
    /// The only symbols that a unit may bring into an argument that does not hold them. Theories ask what a value holds.
    pub configuration: Vec<Gen>,
    /// Those of them that it may bring into a constant.
    pub parameters: Vec<Gen>,
    /// The usual arguments of each arbitrary function.
    pub functions: FxHashMap<String, Vec<Gen>>,
    /// Signs that polynomials have at the points under discussion.
    pub known: Vec<Condition>,
    pub has_radicals: bool,
    has_jumps: bool,
    has_relations: bool,
    /// The signs of polynomials term by term, and what was known when they were found.
    bounds: (FxHashMap<Poly, Signs>, Vec<Condition>),
    generators: Register<Generator>,
    generator_facts: Vec<GeneratorFacts>,
    derivatives: FxHashMap<(Gen, Gen), Scalar>,
    factor_polys: Register<Poly>,
    /// For each factor, a multiplier that frees it of sines and roots, and the product, its norm.
    conjugates: Vec<Option<(Poly, Poly)>>,
    splits: FxHashMap<Poly, Factored>,
    conditions: Register<Condition>,
}

impl Ring {
    pub fn generator(&self, generator: Gen) -> &Generator {
        &self.generators[usize::from(generator.0)]
    }

    pub fn relation(&self, generator: Gen) -> Option<&(u32, Poly)> {
        self.generator_facts[usize::from(generator.0)].relation.as_ref()
    }

    pub fn square_of(&self, generator: Gen) -> Option<&Poly> {
        self.relation(generator).filter(|own| own.0 == 2).map(|own| &own.1)
    }

    /// The latest generator of the polynomial that has a relation, if that gives its square.
    pub fn latest_square(&self, poly: &Poly) -> Option<Gen> {
        poly.generators().into_iter().rfind(|&g| self.relation(g).is_some()).filter(|&g| self.square_of(g).is_some())
    }

    pub fn interned(&self, generator: &Generator) -> Option<Gen> {
        self.generators.get_index_of(generator).map(|number| Gen(number as u16))
    }

    pub fn intern(&mut self, generator: Generator) -> Result<Gen> {
        if let Some(known) = self.interned(&generator) {
            return Ok(known);
        }
        let relation = match &generator {
            Generator::Sin(angle) => {
                let cos = Poly::generator(self.intern(Generator::Cos(angle.clone()))?);
                Some((2, Poly::constant(Int::ONE).plus(&self.multiply(&cos, &cos)?.negated())))
            }
            Generator::Root(p) => Some((2, p.clone())),
            Generator::Abs(p) => Some((2, self.multiply(p, p)?)),
            Generator::Radical(p, n) if n % 2 == 0 => {
                Some((n / 2, Poly::generator(self.intern(Generator::Root(p.clone()))?)))
            }
            Generator::Radical(p, n) => Some((*n, p.clone())),
            _ => None,
        };
        self.has_radicals |= matches!(&generator, Generator::Root(p) | Generator::Abs(p) | Generator::Sign(p) if p.as_constant().is_none());
        within(self.generators.len(), GENERATORS, "generators")?;
        let own = Gen(self.generators.len() as u16);
        let mut contents = match &generator {
            Generator::Jet { arguments, .. } => arguments.contents(),
            _ => self.contents(&generator.as_call().1),
        };
        contents.unknowns.extend(matches!(generator, Generator::Symbol(_) | Generator::Jet { .. }).then_some(own));
        contents.jumps |= matches!(generator, Generator::Sign(_) | Generator::Angle(..));
        self.has_jumps |= contents.jumps;
        self.has_relations |= relation.is_some();
        self.generator_facts.push(GeneratorFacts { relation, contents });
        self.generators.insert(generator);
        Ok(own)
    }

    fn contents(&self, arguments: &[Scalar]) -> Contents {
        let polys = arguments.iter().flat_map(|u| self.polys(u));
        let all = distinct(polys.flat_map(Poly::occurrences));
        let unknowns = distinct(all.iter().flat_map(|&g| self.unknowns_in(g)).copied());
        Contents { unknowns, jumps: all.iter().any(|&g| self.jumps(g)) }
    }

    fn jumps(&self, generator: Gen) -> bool {
        self.generator_facts[usize::from(generator.0)].contents.jumps
    }

    /// The numerator, the factors of the denominator, and the polynomials of the conditions.
    fn polys<'r>(&'r self, x: &'r Scalar) -> impl Iterator<Item = &'r Poly> {
        let factors = x.denominator.iter().map(|&(factor, _)| self.factor(factor));
        factors.chain(self.conditions_in(&x.conditions).map(|condition| &condition.poly)).chain([&x.numerator])
    }

    /// The symbols and jets inside a generator.
    pub fn unknowns_in(&self, generator: Gen) -> &[Gen] {
        &self.generator_facts[usize::from(generator.0)].contents.unknowns
    }

    pub fn unknowns_of(&self, poly: &Poly) -> Vec<Gen> {
        distinct(poly.generators().into_iter().flat_map(|g| self.unknowns_in(g)).copied())
    }

    /// The symbols and jets in a scalar or its conditions.
    pub fn unknowns(&self, scalar: &Scalar) -> Vec<Gen> {
        let all = distinct(self.polys(scalar).flat_map(Poly::occurrences));
        distinct(all.into_iter().flat_map(|g| self.unknowns_in(g)).copied())
    }

    pub fn multiply(&mut self, a: &Poly, b: &Poly) -> Result<Poly> {
        let unchanged = [(a, b), (b, a)].into_iter().find(|pair| pair.0.is_one());
        unchanged.map_or_else(|| self.dot(&[(a.clone(), b.clone())]), |pair| Ok(pair.1.clone()))
    }

    /// A sum of products in normal form: no generator has the power in its relation. Each relation gives that
    /// power in earlier generators, so the rewriting ends, and the relations are a Gröbner basis.
    pub fn dot(&mut self, pairs: &[(Poly, Poly)]) -> Result<Poly> {
        let mut total = Poly::dot(pairs, &mut self.meter)?;
        loop {
            let terms = if self.has_relations { total.terms() } else { &[] };
            let powers = terms.iter().flat_map(|term| term.0.powers());
            let high = powers.filter(|&(g, e)| e > 1 && self.relation(g).is_some_and(|own| e >= own.0)).max();
            let Some((g, (n, value))) = high.and_then(|(g, _)| Some((g, self.relation(g)?.clone()))) else {
                return Ok(total);
            };
            let [high, low] = total.lowered(g, n);
            total = Poly::dot(&[(high, value), (low, Poly::constant(Int::ONE))], &mut self.meter)?;
        }
    }
}

pub fn ascending<T: Ord>(items: &mut Vec<T>) {
    items.sort_unstable();
    items.dedup();
}
