//! Between the checker's ring and the free polynomials in which the search works.

use std::collections::BTreeSet;

use anholon_algebra::{Integer, Monomial, Order, Poly, Var};
use anholon_logic::eval::Session;
use anholon_ring::integer::Int;
use anholon_ring::poly::{self as ring, Gen};
use anholon_ring::{Generator, Ring, Scalar, Signs};
use anholon_scout::render::Render;
use anholon_statement::expr::Expr;
use anholon_statement::fault::Result;
use anholon_statement::limits::{EXPONENT, within};
use rustc_hash::FxHashMap;

/// The kinds of variable, from the least in the order of monomials. The kind is the top of a variable's number.
#[derive(Clone, Copy)]
enum Kind {
    /// A coefficient that is nowhere zero.
    Unit,
    Coefficient,
    Parameter,
    Main,
    Eliminated,
    /// It stands for no generator.
    Auxiliary,
}

impl Kind {
    const fn var(self, number: u32) -> Var {
        Var((self as u32) << 24 | number)
    }
}

pub const ORDER: Order = Order { first_main: Kind::Parameter.var(0), first_eliminated: Kind::Eliminated.var(0) };

pub fn auxiliary(number: u32) -> Var {
    Kind::Auxiliary.var(number)
}

pub fn is_unit(var: Var) -> bool {
    var < Kind::Coefficient.var(0)
}

/// Which generators are coefficients, and which come first in the order.
pub enum Ranking {
    /// Parameters that are nowhere zero are coefficients.
    UnitCoefficients,
    /// Nothing is a coefficient.
    Flat,
    /// Like the first, and what has one of these symbols in it comes before all else.
    Eliminating(Vec<Gen>),
    /// All but the jets of these functions are coefficients, and a higher derivative comes first.
    Jets(BTreeSet<String>),
}

/// A variable for each generator met so far.
pub struct Atlas {
    ranking: Ranking,
    /// Each generator is a power of a variable.
    powers: FxHashMap<Gen, (Var, u32)>,
    generators: FxHashMap<Var, Gen>,
    /// The relations of the generators met so far, such as sin² + cos² − 1.
    pub relations: Vec<Poly>,
    /// Variables that may be divided out modulo their relation, each with its square.
    pub squares: Vec<(Var, Poly)>,
}

impl Atlas {
    pub fn new(ranking: Ranking) -> Self {
        let (powers, generators, relations, squares) = Default::default();
        Self { ranking, powers, generators, relations, squares }
    }

    /// Writes a positive m as the square of √m wherever that root occurs, which saves a relation and keeps
    /// factorisation unique. It must be called before m is met.
    pub fn unroot<'x>(&mut self, session: &mut Session, scalars: impl IntoIterator<Item = &'x Scalar>) -> Result<()> {
        for root in scalars.into_iter().flat_map(|x| x.numerator.generators()) {
            if let Generator::Root(radicand) = session.ring.generator(root).clone()
                && let Some(base) = radicand.as_generator().filter(|base| !self.powers.contains_key(base))
                && matches!(session.ring.generator(base), Generator::Symbol(_))
                && session.ring.sign(&radicand)? == Signs::POSITIVE
            {
                let var = self.var(session, base)?;
                self.powers.extend([(root, (var, 1)), (base, (var, 2))]);
                self.generators.insert(var, root);
            }
        }
        Ok(())
    }

    fn var(&self, session: &mut Session, generator: Gen) -> Result<Var> {
        let unknowns = session.ring.unknowns_in(generator);
        let kind = match (&self.ranking, session.ring.generator(generator)) {
            (Ranking::Jets(unknown), Generator::Jet { function, orders, .. }) if unknown.contains(function) => {
                return Ok(Kind::Main.var((orders.iter().sum::<usize>() as u32) << 16 | u32::from(generator.0)));
            }
            (Ranking::Jets(_), _) => Kind::Coefficient,
            (Ranking::Eliminating(symbols), _) if unknowns.iter().any(|g| symbols.contains(g)) => Kind::Eliminated,
            _ if !unknowns.iter().all(|&unknown| session.is_parameter(unknown)) => Kind::Main,
            (Ranking::Flat, _) => Kind::Parameter,
            _ => match session.ring.sign(&ring::Poly::generator(generator))?.within(Signs::NON_ZERO) {
                true => Kind::Unit,
                false => Kind::Parameter,
            },
        };
        Ok(kind.var(generator.0.into()))
    }

    fn meet(&mut self, session: &mut Session, generator: Gen) -> Result<()> {
        if self.powers.contains_key(&generator) {
            return Ok(());
        }
        let var = self.var(session, generator)?;
        self.powers.insert(generator, (var, 1));
        self.generators.insert(var, generator);
        if let Some(square) = session.ring.square_of(generator).cloned() {
            let square = self.import(session, &square)?;
            self.relations.push(&Poly::term(Monomial::new([(var, 2)]), Integer::ONE) - &square);
        }
        let square = match session.ring.generator(generator).clone() {
            Generator::Sin(angle) => self.complement(session, Generator::Cos(angle))?,
            Generator::Cos(angle) => self.complement(session, Generator::Sin(angle))?,
            Generator::Root(radicand) if session.ring.sign(&radicand)? == Signs::POSITIVE => {
                self.import(session, &radicand)?
            }
            _ => return Ok(()),
        };
        self.squares.extend((!square.is_constant()).then_some((var, square)));
        Ok(())
    }

    /// 1 minus the square of a sine or a cosine.
    fn complement(&mut self, session: &mut Session, wave: Generator) -> Result<Poly> {
        let wave = ring::Poly::generator(session.ring.intern(wave)?);
        let wave = self.import(session, &wave)?;
        Ok(&Poly::one() - &(&wave * &wave))
    }

    pub fn import(&mut self, session: &mut Session, poly: &ring::Poly) -> Result<Poly> {
        poly.generators().into_iter().try_for_each(|generator| self.meet(session, generator))?;
        let power =
            |(generator, exponent): (Gen, u32)| (self.powers[&generator].0, self.powers[&generator].1 * exponent);
        let number = |c: &Int| c.word().map_or_else(|| (&c.big()).into(), Integer::from);
        Ok(poly.terms().iter().map(|(m, c)| (Monomial::new(m.powers().map(power)), number(c))).collect())
    }

    pub fn generator(&self, var: Var) -> Gen {
        self.generators[&var]
    }

    /// Whether the generator is a power of one of these variables.
    pub fn has(&self, generator: Gen, vars: &BTreeSet<Var>) -> bool {
        self.powers.get(&generator).is_some_and(|power| vars.contains(&power.0))
    }

    /// Ascending.
    pub fn vars(&self) -> Vec<Var> {
        let mut vars: Vec<_> = self.generators.keys().copied().collect();
        vars.sort_unstable();
        vars
    }

    /// In the ring's normal form.
    pub fn export(&self, ring: &mut Ring, poly: &Poly) -> Result<ring::Poly> {
        let mut terms = Vec::with_capacity(poly.size());
        for (monomial, coefficient) in poly.terms() {
            let mut powers: Vec<_> =
                monomial.powers().map(|(var, exponent)| (self.generators[&var], exponent)).collect();
            within(powers.iter().map(|power| power.1).max().unwrap_or(0), EXPONENT, "for an exponent")?;
            powers.sort_unstable_by(|a, b| b.cmp(a));
            terms.push((ring::Monomial::new(powers), num_bigint::BigInt::from(coefficient).into()));
        }
        ring.dot(&[(ring::Poly::new(terms), ring::Poly::constant(Int::ONE))])
    }

    pub fn render(&self, ring: &mut Ring, poly: &Poly) -> Result<Expr> {
        let poly = self.export(ring, poly)?;
        Ok(ring.render_poly(&poly))
    }
}
