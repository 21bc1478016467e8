//! Small rational values at which polynomials have given signs, found in floating point.

use anholon_ring::integer::Int;
use anholon_ring::poly::{Gen, Poly};
use anholon_ring::{Generator, Ring, Scalar, Signs};
use anholon_statement::fault::{Fault, Result};
use num_traits::ToPrimitive;
use rustc_hash::FxHashMap;

/// Changes of one value in one round of the search.
const MOVES: usize = 300;
/// A sum this much smaller than its terms may be 0.
const CANCELLATION: f64 = 1e-10;
/// Numbers that a reader can try on a calculator, the plainest first.
const SMALL: [Ratio; 12] =
    [(1, 1), (2, 1), (3, 1), (1, 2), (4, 1), (-1, 1), (5, 1), (3, 2), (-2, 1), (1, 3), (0, 1), (-1, 2)];

type Ratio = (i64, i64);

/// Choices that depend only on the round.
pub struct Dice {
    pub round: usize,
    state: std::cell::Cell<u64>,
}

impl Dice {
    pub fn new(round: usize) -> Self {
        Self { round, state: (round as u64).into() }
    }

    /// By SplitMix64.
    pub fn below(&self, bound: usize) -> usize {
        self.state.set(self.state.get().wrapping_add(0x9e37_79b9_7f4a_7c15));
        let mixed = (self.state.get() ^ self.state.get() >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let mixed = (mixed ^ mixed >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
        ((mixed ^ mixed >> 31) % bound.max(1) as u64) as usize
    }

    pub fn pick<'t, T>(&self, items: &'t [T]) -> Option<&'t T> {
        items.get(self.below(items.len()))
    }
}

pub struct Floats<'r> {
    ring: &'r Ring,
    known: FxHashMap<Gen, f64>,
}

fn float(number: &Int) -> f64 {
    number.word().map_or_else(|| number.big().to_f64().unwrap_or(f64::NAN), |word| word as f64)
}

impl<'r> Floats<'r> {
    fn at(ring: &'r Ring, symbols: &[Gen], values: &[Ratio]) -> Self {
        Self { ring, known: symbols.iter().zip(values).map(|(&g, &(a, b))| (g, a as f64 / b as f64)).collect() }
    }

    pub fn of(ring: &'r Ring, values: impl Iterator<Item = (Gen, f64)>) -> Self {
        Self { ring, known: values.collect() }
    }

    fn generator(&mut self, g: Gen) -> f64 {
        if let Some(&known) = self.known.get(&g) {
            return known;
        }
        let value = match self.ring.generator(g) {
            Generator::Symbol(_) | Generator::Jet { .. } => f64::NAN,
            Generator::Pi => std::f64::consts::PI,
            Generator::Sin(u) => libm::sin(self.scalar(u)),
            Generator::Cos(u) => libm::cos(self.scalar(u)),
            Generator::Exp(u) => libm::exp(self.scalar(u)),
            Generator::Log(p) => libm::log(self.poly(p).abs()),
            Generator::Root(p) => self.poly(p).sqrt(),
            Generator::Radical(p, n) => libm::pow(self.poly(p), 1.0 / f64::from(*n)),
            Generator::Abs(p) => self.poly(p).abs(),
            Generator::Sign(p) => Some(self.poly(p)).filter(|p| *p != 0.0).map_or(0.0, f64::signum),
            Generator::Angle(y, x) => libm::atan2(self.scalar(y), self.scalar(x)),
        };
        *self.known.entry(g).or_insert(value)
    }

    /// 0 if the terms cancel to within rounding.
    fn poly(&mut self, poly: &Poly) -> f64 {
        let (mut total, mut size) = (0.0, 0.0);
        for (monomial, coefficient) in poly.terms() {
            let term =
                monomial.powers().fold(float(coefficient), |term, (g, e)| term * self.generator(g).powi(e as i32));
            (total, size) = (total + term, size + term.abs());
        }
        if total.abs() < CANCELLATION * size { 0.0 } else { total }
    }

    fn scalar(&mut self, x: &Scalar) -> f64 {
        let top = self.poly(&x.numerator) / float(&x.scale);
        x.denominator.iter().fold(top, |value, &(f, e)| value / self.poly(self.ring.factor(f)).powi(e as i32))
    }

    pub fn meets(&mut self, (poly, signs): &(Poly, Signs)) -> bool {
        let sign = self.poly(poly).partial_cmp(&0.0).map(|order| Signs::of(&Int::Word(order as i64)));
        sign.is_some_and(|sign| sign.within(*signs))
    }
}

/// The fraction with the smallest terms strictly between the ends, by continued fractions.
fn simplest_between(low: f64, high: f64, depth: usize) -> Option<Ratio> {
    if depth == 0 || low >= high || low.abs().min(high.abs()) > 1e15 {
        return None;
    }
    if high <= 0.0 {
        return simplest_between(-high, -low, depth - 1).map(|(a, b)| (-a, b));
    }
    let whole = low.floor().max(-1.0);
    if whole + 1.0 < high {
        return Some((whole as i64 + 1, 1));
    }
    let (a, b) = simplest_between(1.0 / (high - whole), 1.0 / (low - whole), depth - 1)?;
    Some(((whole as i64).checked_mul(a)?.checked_add(b)?, a))
}

/// The polynomials whose signs matter: those demanded, and those under a root or an absolute value in them.
fn boundaries(ring: &Ring, poly: &Poly, all: &mut Vec<Poly>) {
    if !all.contains(poly) {
        all.push(poly.clone());
        for g in poly.generators() {
            if let Generator::Abs(p) | Generator::Root(p) | Generator::Log(p) | Generator::Sign(p) = ring.generator(g) {
                boundaries(ring, p, all);
            }
        }
    }
}

/// A value between two neighbouring places at which a boundary changes sign, as far as secants find them.
fn between_roots(
    ring: &Ring,
    symbols: &[Gen],
    values: &[Ratio],
    moved: Gen,
    edges: &[Poly],
    dice: &Dice,
) -> Option<Ratio> {
    let at = |poly: &Poly, x: f64| {
        let mut floats = Floats::at(ring, symbols, values);
        floats.known.insert(moved, x);
        floats.poly(poly)
    };
    let mut roots = vec![f64::NEG_INFINITY, f64::INFINITY];
    for poly in edges.iter().filter(|poly| poly.terms().len() < 50 && ring.unknowns_of(poly).contains(&moved)) {
        let start = dice.below(17) as f64 / 2.0 - 4.1;
        let (mut a, mut b) = ((start, at(poly, start)), (start + 0.3, at(poly, start + 0.3)));
        for _ in 0..40 {
            let next = b.0 - b.1 * (b.0 - a.0) / (b.1 - a.1);
            if b.1 == 0.0 || !next.is_finite() {
                break;
            }
            (a, b) = (b, (next, at(poly, next)));
        }
        roots.extend((b.1.abs() < 1e-12).then_some(b.0));
    }
    roots.sort_by(f64::total_cmp);
    let place = dice.below(roots.len() - 1);
    let margin = |root: f64| if root.is_finite() { 1e-9 * root.abs().max(1e-6) } else { 0.0 };
    simplest_between(roots[place] + margin(roots[place]), roots[place + 1] - margin(roots[place + 1]), 40)
}

/// Starts from plain values, and keeps changing a symbol of one demand that is not met.
pub fn search(ring: &mut Ring, symbols: &[Gen], demands: &[(Poly, Signs)], dice: &Dice) -> Result<Vec<(Gen, Scalar)>> {
    let is_coefficient = |g| matches!(ring.generator(g), Generator::Symbol(name) if name.starts_with('_'));
    let start = |&g: &Gen| if is_coefficient(g) { (0, 1) } else { SMALL[dice.below(dice.round.min(SMALL.len()))] };
    let mut values: Vec<Ratio> = symbols.iter().map(start).collect();
    let mut edges = Vec::new();
    for moves in 0..MOVES {
        let mut floats = Floats::at(ring, symbols, &values);
        let Some(unmet) = demands.iter().find(|demand| !floats.meets(demand)) else {
            let exact = |(&g, (a, b))| Ok((g, ring.ratio(Int::Word(a), Int::Word(b))?));
            return symbols.iter().zip(values).map(exact).collect();
        };
        let Some(&moved) = dice.pick(&ring.unknowns_of(&unmet.0)) else { break };
        let Ok(place) = symbols.binary_search(&moved) else { break };
        if moves == 20 {
            demands.iter().for_each(|demand| boundaries(ring, &demand.0, &mut edges));
        }
        let small = SMALL[dice.below(SMALL.len().min(3 + moves / 2))];
        let scale = 10_i64.pow(dice.below(1 + moves / 50) as u32);
        values[place] = match dice.below(4) {
            0 | 1 if moves >= 20 => between_roots(ring, symbols, &values, moved, &edges, dice).unwrap_or(small),
            2 if moves >= 20 => {
                if dice.below(2) == 0 {
                    (small.0 * scale, small.1)
                } else {
                    (small.0, small.1 * scale)
                }
            }
            _ => small,
        };
        ring.meter.spend(demands.iter().map(|demand| demand.0.terms().len()).sum())?;
    }
    // Rounding may hide a small difference, which an enclosure can still see.
    if dice.round % 2 == 1 {
        let exact = |&g: &Gen| Ok((g, ring.ratio(Int::Word(1 + dice.below(5) as i64), Int::ONE)?));
        return symbols.iter().map(exact).collect();
    }
    Err(Fault::unproved("no values were found"))
}
