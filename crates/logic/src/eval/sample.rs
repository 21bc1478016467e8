//! A lower bound for the rank of some functions over the constants, from their values modulo a prime.
//!
//! Giving each generator a residue that satisfies its relation is a homomorphism, so a minor of sampled values that is
//! not 0 is not 0 in the ring. Generators that hold only parameters keep one value in all samples, and so may be in the
//! coefficients of a relation. The ring is faithful to the real functions, on every open set, if it has only:
//! - symbols, their logarithms, and π;
//! - sines, cosines and exponentials of polynomials that are independent modulo constants, by Ax's theorem;
//! - square roots of polynomials in those, if no product of the radicands is a square.

use crate::prelude::*;

/// It is 3 modulo 4, so a square root is a power.
pub const PRIME: u64 = (1 << 31) - 1;
/// Draws in search of one that gives the radicands the quadratic characters that are wanted.
const DRAWS: usize = 2_000;
/// The monomials for each function, past which samples are cheaper than coefficients.
const SPARSE: usize = 16;

fn power(base: u64, exponent: u64) -> u64 {
    let (mut all, Some(top)) = (base, exponent.checked_ilog2()) else { return 1 };
    for bit in (0..top).rev() {
        all = all * all % PRIME;
        all = if exponent >> bit & 1 == 1 { all * base % PRIME } else { all };
    }
    all
}

fn over(top: u64, bottom: u64) -> Option<u64> {
    (bottom != 0).then(|| if bottom == 1 { top } else { top * power(bottom, PRIME - 2) % PRIME })
}

fn residue(number: &Int) -> u64 {
    let word = number.word().or_else(|| (number.big() % PRIME).try_into().ok());
    word.unwrap_or_default().rem_euclid(PRIME as i64) as u64
}

fn unsupported() -> Fault {
    Fault::unproved(
        "a rank is certified only for rational functions of symbols and their logarithms, of sines, cosines and exponentials of independent \
         polynomials, and of independent square roots",
    )
}

/// Reduces the row by the others, and keeps what is left of it. The result counts the operations.
fn add_row(rows: &mut BTreeMap<usize, Vec<u64>>, mut row: Vec<u64>) -> usize {
    let mut work = row.len();
    for (&place, earlier) in rows.iter() {
        if row[place] != 0 {
            let weight = PRIME - row[place];
            row.iter_mut().zip(earlier).skip(place).for_each(|(own, other)| *own = (*own + weight * other) % PRIME);
            work += row.len();
        }
    }
    if let Some((place, unit)) = row.iter().enumerate().find_map(|(place, &own)| Some((place, over(1, own)?))) {
        rows.insert(place, row.iter().map(|own| own * unit % PRIME).collect());
    }
    work
}

struct Sampler<'r> {
    ring: &'r Ring,
    /// Each with whether it varies. A generator comes after those in its relation.
    generators: BTreeMap<Gen, bool>,
    /// By the generator's number.
    values: Vec<u64>,
    seed: u64,
}

impl Sampler<'_> {
    fn random(&mut self) -> u64 {
        self.seed = self.seed.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
        (self.seed >> 32) % PRIME
    }

    fn term(&self, number: &Int, powers: impl Iterator<Item = (Gen, u32)>) -> u64 {
        powers.fold(residue(number), |all, (g, e)| all * power(self.values[usize::from(g.0)], e.into()) % PRIME)
    }

    fn poly(&self, poly: &Poly) -> u64 {
        poly.terms().iter().map(|(monomial, number)| self.term(number, monomial.powers())).sum::<u64>() % PRIME
    }

    /// If the functions are polynomials in symbols, the coefficients of each monomial in each column, with the places
    /// of their functions. They span what the samples span, and are sparse.
    fn coefficients(&self, functions: &[Scalar], width: usize) -> Option<Vec<Vec<(usize, u64)>>> {
        let varies = |g: &Gen| self.generators[g];
        let is_symbol = |g: &Gen| matches!(self.ring.generator(*g), Generator::Symbol(_));
        self.generators.keys().all(|g| !varies(g) || is_symbol(g)).then_some(())?;
        let mut rows = BTreeMap::<_, Vec<_>>::new();
        for (place, x) in functions.iter().enumerate() {
            x.denominator.iter().all(|own| !self.ring.factor(own.0).generators().iter().any(varies)).then_some(())?;
            let unit = over(1, self.denominator(x))?;
            for (monomial, number) in x.numerator.terms() {
                let row = rows.entry((place % width, Monomial::new(monomial.powers().filter(|own| varies(&own.0)))));
                let value = self.term(number, monomial.powers().filter(|own| !varies(&own.0)));
                row.or_default().push((place / width, value * unit % PRIME));
            }
        }
        Some(rows.into_values().collect())
    }

    fn denominator(&self, x: &Scalar) -> u64 {
        let factors = x.denominator.iter().map(|&(factor, e)| power(self.poly(self.ring.factor(factor)), e.into()));
        factors.fold(residue(&x.scale), |a, b| a * b % PRIME)
    }

    fn scalar(&self, x: &Scalar) -> Option<u64> {
        if x.is_zero() { Some(0) } else { over(self.poly(&x.numerator), self.denominator(x)) }
    }

    /// New values for the generators that vary, or for `all`, at which every radicand is a square but that of `odd`.
    fn draw(&mut self, all: bool, odd: Option<Gen>) -> Result<()> {
        let drawn: Vec<Gen> = self.generators.iter().filter(|own| all || *own.1).map(|own| *own.0).collect();
        for _ in 0..DRAWS {
            if drawn.iter().all(|&g| self.value(g, odd).map(|value| self.values[usize::from(g.0)] = value).is_some()) {
                return Ok(());
            }
        }
        Err(unsupported())
    }

    fn value(&mut self, generator: Gen, odd: Option<Gen>) -> Option<u64> {
        let Some(square) = self.ring.square_of(generator).map(|square| self.poly(square)) else {
            return Some(self.random());
        };
        let root = power(square, (PRIME + 1) / 4);
        (square != 0 && (root * root % PRIME == square) != (odd == Some(generator))).then_some(root)
    }
}

impl Session<'_> {
    /// The generators of the functions and of their relations, if the ring is faithful in them.
    fn faithful_generators(&self, functions: &[Scalar]) -> Result<BTreeMap<Gen, bool>> {
        let ring = &self.ring;
        let polys =
            functions.iter().flat_map(|x| x.denominator.iter().map(|own| ring.factor(own.0)).chain([&x.numerator]));
        let (mut waiting, mut all): (BTreeSet<Gen>, _) = (polys.flat_map(Poly::generators).collect(), BTreeMap::new());
        let (mut angles, mut exponents) = (Vec::new(), Vec::new());
        while let Some(g) = waiting.pop_last() {
            all.insert(g, ring.unknowns_in(g).iter().any(|own| !self.lists["parameters"].contains(own)));
            waiting.extend(ring.square_of(g).into_iter().flat_map(Poly::generators));
            match ring.generator(g) {
                Generator::Symbol(_) | Generator::Pi | Generator::Sin(_) => {}
                Generator::Log(p) if self.symbol(&p.clone().into()).is_ok() => {}
                Generator::Cos(angle) => angles.push(angle),
                Generator::Exp(exponent) if ring.relation(g).is_none() => exponents.push(exponent),
                Generator::Root(p)
                    if p.generators().iter().all(|&g| !matches!(ring.generator(g), Generator::Root(_))) => {}
                _ => return Err(unsupported()),
            }
        }
        // Polynomials are independent modulo constants if each has a monomial that no other has, which varies if it does.
        let varies = |monomial: &Monomial| monomial.powers().any(|own| !self.lists["parameters"].contains(&own.0));
        for arguments in [angles, exponents] {
            let count =
                |monomial| arguments.iter().flat_map(|u| u.numerator.terms()).filter(|own| own.0 == monomial).count();
            for u in &arguments {
                let is_polynomial = u.denominator.is_empty()
                    && u.numerator.generators().iter().all(|&g| self.symbol(&g.into()).is_ok());
                let monomials = || u.numerator.terms().iter().map(|own| &own.0).filter(|own| !own.is_one());
                let is_constant = !monomials().any(varies);
                let has_own = monomials().any(|own| (is_constant || varies(own)) && count(own.clone()) == 1);
                (is_polynomial && has_own).then_some(()).ok_or_else(unsupported)?;
            }
        }
        Ok(all)
    }

    /// Samples of the functions of a list, or of each column of a matrix, in echelon form: each is stored under the place
    /// of its first entry that is not 0, and that entry is 1. It stops at the first point that adds none.
    pub fn sampled_rows(&mut self, functions: &Value) -> Result<BTreeMap<usize, Vec<u64>>> {
        let count = functions.axes.first().map_or(1, Axis::size);
        within(count, ANSATZ + 1, "functions in a sampled rank")?;
        let (generators, mut meter) = (self.faithful_generators(&functions.items)?, self.ring.meter.clone());
        let values = vec![0; generators.last_key_value().map_or(0, |last| usize::from(last.0.0) + 1)];
        let mut sampler = Sampler { ring: &self.ring, generators: generators.clone(), values, seed: 1 };
        // A square is a square at every point, so a point where one radicand alone is none rules out each product with it.
        for &root in generators.keys().filter(|&&g| matches!(self.ring.generator(g), Generator::Root(_))) {
            // The parameters stay fixed while a root that varies is tried, so none is a constant times a square.
            sampler.draw(true, Some(root).filter(|root| !generators[root]))?;
            if generators[&root] {
                sampler.draw(false, Some(root))?;
            }
        }
        sampler.draw(true, None)?;
        let (width, mut rows) = (functions.items.len() / count.max(1), BTreeMap::<usize, Vec<u64>>::new());
        if let Some(all) = sampler.coefficients(&functions.items, width).filter(|all| all.len() <= SPARSE * count) {
            for entries in all {
                let mut row = vec![0; count];
                entries.into_iter().for_each(|(place, value)| row[place] = (row[place] + value) % PRIME);
                meter.spend(add_row(&mut rows, row) / 8)?;
            }
            self.ring.meter = meter;
            return Ok(rows);
        }
        let terms: usize = functions.items.iter().map(|x| 1 + x.numerator.terms().len()).sum();
        loop {
            let rank = rows.len();
            sampler.draw(false, None)?;
            for column in 0..width {
                let values = functions.items.iter().skip(column).step_by(width).map(|x| sampler.scalar(x));
                let Some(row) = values.collect::<Option<Vec<_>>>() else { continue };
                meter.spend((terms / width + add_row(&mut rows, row)) / 8)?;
            }
            if rows.len() == rank {
                self.ring.meter = meter;
                return Ok(rows);
            }
        }
    }
}
