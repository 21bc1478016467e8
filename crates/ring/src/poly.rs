//! Sparse polynomials over the integers, in generators that are here subject to no relation.

pub use crate::monomial::{Gen, Monomial, distinct};
use crate::packed::Packing;
use crate::prelude::*;

/// A product is packed if it has this many operations for each term of its factors. Below that the packing and the
/// hashing cost more than merging the rows does.
const PACKED_WORK: usize = 3;

pub type Term = (Monomial, Int);

/// The sum of two descending lists.
fn merge(a: Vec<Term>, b: Vec<Term>) -> Vec<Term> {
    let (mut sum, mut a, mut b) = (Vec::with_capacity(a.len() + b.len()), a.into_iter(), b.into_iter());
    while let ([x, ..], [y, ..]) = (a.as_slice(), b.as_slice()) {
        let order = x.0.cmp(&y.0);
        let Some(mut term) = (if order.is_lt() { &mut b } else { &mut a }).next() else { break };
        if order.is_eq()
            && let Some(other) = b.next()
        {
            term.1 = term.1.plus(&other.1);
        }
        if term.1 != Int::ZERO {
            sum.push(term);
        }
    }
    sum.extend(a);
    sum.extend(b);
    sum
}

/// Σ term × polynomial, by halves. Multiplying by a term keeps a polynomial's order.
fn add_rows(rows: &[(&Term, &Poly)], meter: &mut Meter) -> Result<Vec<Term>> {
    let sum = match rows {
        [] => Vec::new(),
        [((m, Int::Word(1)), poly)] if m.is_one() => poly.terms().to_vec(),
        [((m, c), poly)] => poly.terms().iter().map(|(n, d)| (n.times(m), c.times(d))).collect(),
        _ => merge(add_rows(&rows[..rows.len() / 2], meter)?, add_rows(&rows[rows.len() / 2..], meter)?),
    };
    meter.spend(sum.len())?;
    meter.allows(sum.len(), TERMS, "terms in a polynomial").map(|()| sum)
}

/// Terms in strictly descending order, none with coefficient 0. A single term needs no list of its own.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Poly(Option<Rc<SmallVec<[Term; 1]>>>);

thread_local! {
    /// Most constants are the numerator 1.
    static ONE: Poly = Poly::term((Monomial::default(), Int::ONE));
}

impl Poly {
    pub(super) fn sorted(terms: Vec<Term>) -> Self {
        Self((!terms.is_empty()).then(|| Rc::new(terms.into())))
    }

    /// The coefficient is not 0.
    fn term(term: Term) -> Self {
        Self(Some(Rc::new([term].into())))
    }

    /// The sum of any terms.
    pub fn new(mut terms: Vec<Term>) -> Self {
        terms.sort_by(|a, b| b.0.cmp(&a.0));
        terms.dedup_by(|later, kept| (later.0 == kept.0).then(|| kept.1 = kept.1.plus(&later.1)).is_some());
        terms.retain(|term| term.1 != Int::ZERO);
        Self::sorted(terms)
    }

    #[inline]
    pub fn constant(value: Int) -> Self {
        match value {
            Int::Word(0) => Self(None),
            Int::Word(1) => ONE.with(Self::clone),
            _ => Self::term((Monomial::default(), value)),
        }
    }

    pub fn generator(generator: Gen) -> Self {
        Self::term((Monomial::new([(generator, 1)]), Int::ONE))
    }

    #[inline]
    pub fn terms(&self) -> &[Term] {
        self.0.as_ref().map_or(&[], |terms| terms)
    }

    #[inline]
    pub fn is_one(&self) -> bool {
        matches!(self.terms(), [(monomial, Int::Word(1))] if monomial.is_one())
    }

    #[inline]
    pub fn is_zero(&self) -> bool {
        self.0.is_none()
    }

    #[inline]
    pub fn as_constant(&self) -> Option<Int> {
        match self.terms() {
            [] => Some(Int::ZERO),
            [(monomial, value)] if monomial.is_one() => Some(value.clone()),
            _ => None,
        }
    }

    pub fn as_generator(&self) -> Option<Gen> {
        let [(monomial, Int::Word(1))] = self.terms() else { return None };
        monomial.powers().next().filter(|power| power.1 == 1 && monomial.powers().len() == 1).map(|power| power.0)
    }

    /// The generator with the highest number, which the first term has.
    pub fn latest(&self) -> Option<Gen> {
        Some(self.terms().first()?.0.powers().next()?.0)
    }

    /// The highest power of the generator that divides every term, or `most` if that is lower.
    pub fn least_degree(&self, generator: Gen, most: u32) -> u32 {
        let mut degrees = self.terms().iter().rev().map(|term| term.0.degree(generator));
        degrees.try_fold(most, |least, e| (e > 0).then_some(least.min(e))).unwrap_or(0)
    }

    /// The terms that have this power of the generator, divided by it; and the other terms.
    pub fn lowered(&self, generator: Gen, by: u32) -> [Self; 2] {
        let (mut high, mut low) = (Vec::new(), Vec::new());
        for (m, c) in self.terms() {
            match m.degree(generator) >= by {
                true => high.push((m.lowered(generator, by), c.clone())),
                false => low.push((m.clone(), c.clone())),
            }
        }
        [high, low].map(Self::sorted)
    }

    /// In ascending order.
    pub fn generators(&self) -> Vec<Gen> {
        distinct(self.occurrences())
    }

    /// The generators of each term in turn.
    #[inline]
    pub(super) fn occurrences(&self) -> impl Iterator<Item = Gen> {
        self.terms().iter().flat_map(|term| term.0.powers().map(|power| power.0))
    }

    /// The greatest common divisor of the coefficients, with the sign of the first; 1 for the zero polynomial.
    pub fn content(&self) -> Int {
        let Some((_, first)) = self.terms().first() else { return Int::ONE };
        let size = self.terms().iter().fold(Int::ZERO, |g, term| if g == Int::ONE { g } else { g.gcd(&term.1) });
        if first.is_negative() { size.negated() } else { size }
    }

    /// Changes each coefficient to another that is not 0.
    pub fn map(&self, change: impl Fn(&Term) -> Int) -> Self {
        let terms = self.terms().iter().map(|term| (term.0.clone(), change(term)));
        match self.terms() {
            [term] => Self::term((term.0.clone(), change(term))),
            _ => Self::sorted(terms.collect()),
        }
    }

    pub fn negated(&self) -> Self {
        self.map(|term| term.1.negated())
    }

    pub fn primitive(&self) -> Self {
        let content = self.content();
        if content == Int::ONE { self.clone() } else { self.map(|term| term.1.over(&content)) }
    }

    pub fn plus(&self, other: &Self) -> Self {
        Self::sorted(merge(self.terms().to_vec(), other.terms().to_vec()))
    }

    pub fn partial(&self, generator: Gen) -> Self {
        self.partials(&[generator]).next().unwrap_or_default()
    }

    /// The derivative in each of some ascending generators, from one pass over the terms.
    pub fn partials(&self, generators: &[Gen]) -> impl Iterator<Item = Self> + use<> {
        let mut all = vec![Vec::new(); generators.len()];
        for (m, c) in self.terms().iter().take_while(|_| !generators.is_empty()) {
            for (place, g, e) in m.powers().filter_map(|(g, e)| Some((generators.binary_search(&g).ok()?, g, e))) {
                all[place].push((m.lowered(g, 1), c.times(&Int::Word(e.into()))));
            }
        }
        all.into_iter().map(Self::sorted)
    }

    /// The largest exponent, and the bits of the largest coefficient.
    fn extent(&self) -> (u32, u64) {
        let largest =
            |(e, bits): (u32, u64), (m, c): &Term| (m.powers().fold(e, |e, power| e.max(power.1)), bits.max(c.bits()));
        self.terms().iter().fold((0, 0), largest)
    }

    /// The sum of the products of the pairs.
    pub fn dot(pairs: &[(Self, Self)], meter: &mut Meter) -> Result<Self> {
        let (mut size, mut products) = (0, 0_usize);
        for (a, b) in pairs {
            let ((degree_a, bits_a), (degree_b, bits_b)) = (a.extent(), b.extent());
            within(degree_a + degree_b, EXPONENT, "for an exponent")?;
            within(bits_a + bits_b, NUMBER_BITS, "bits in a number")?;
            let count = a.terms().len().saturating_mul(b.terms().len());
            let work = count.saturating_mul(((bits_a * bits_b) >> 12).max(1) as usize);
            meter.allows(work, PRODUCT_WORK, "units of work in one product").and_then(|()| meter.spend(work))?;
            (size, products) = (size + a.terms().len() + b.terms().len(), products.saturating_add(count));
        }
        if let [(a, b)] = pairs
            && let ([(m, c)], [(n, d)]) = (a.terms(), b.terms())
        {
            return Ok(Self::term((m.times(n), c.times(d))));
        }
        if products >= PACKED_WORK * size
            && let Some(packing) = Packing::of(pairs.iter().flat_map(|(a, b)| [a, b]))
        {
            return packing.dot(pairs, meter).map(Self::sorted);
        }
        let ordered = pairs.iter().map(|(a, b)| if a.terms().len() < b.terms().len() { (a, b) } else { (b, a) });
        let rows = ordered.flat_map(|(short, long)| short.terms().iter().map(move |term| (term, long)));
        add_rows(&rows.collect::<SmallVec<[_; 8]>>(), meter).map(Self::sorted)
    }
}
