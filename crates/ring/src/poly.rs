//! Sparse polynomials over the integers, in generators that are here subject to no relation.

use std::cmp::Ordering;

use crate::prelude::*;

/// The number of a generator.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Gen(pub u16);

/// A word `generator << 16 | exponent` for each generator present, the latest generator first, so that
/// comparing the lists is the lexicographic order. No exponent is above `EXPONENT`, so sums do not carry.
#[derive(Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Monomial(SmallVec<[u32; 8]>);

impl Clone for Monomial {
    fn clone(&self) -> Self {
        Self(SmallVec::from_slice(&self.0))
    }
}

const LOW: u32 = 0xffff;

impl Monomial {
    /// From powers of distinct generators, the latest first.
    pub fn new(powers: impl IntoIterator<Item = (Gen, u32)>) -> Self {
        Self(powers.into_iter().filter(|power| power.1 > 0).map(|(g, e)| u32::from(g.0) << 16 | e).collect())
    }

    pub fn powers(&self) -> impl DoubleEndedIterator<Item = (Gen, u32)> {
        self.0.iter().map(|word| (Gen((word >> 16) as u16), word & LOW))
    }

    pub fn degree(&self, generator: Gen) -> u32 {
        self.powers().find(|power| power.0 == generator).map_or(0, |power| power.1)
    }

    /// The monomial has at least that power.
    pub fn lowered(&self, generator: Gen, by: u32) -> Self {
        self.over(&Self::new([(generator, by)])).unwrap_or_default()
    }

    fn times(&self, other: &Self) -> Self {
        let mut words: SmallVec<_> = SmallVec::from_slice(&self.0);
        for &new in &other.0 {
            let place = words.iter().take_while(|&&own| own > new | LOW).count();
            match words.get_mut(place) {
                Some(own) if *own >> 16 == new >> 16 => *own += new & LOW,
                _ => words.insert(place, new),
            }
        }
        Self(words)
    }

    fn over(&self, divisor: &Self) -> Option<Self> {
        let mut words: SmallVec<_> = SmallVec::from_slice(&self.0);
        for &old in &divisor.0 {
            let place = words.iter().position(|&own| own <= old | LOW).filter(|&place| words[place] >= old)?;
            words[place] -= old & LOW;
            (words[place] & LOW == 0).then(|| words.remove(place));
        }
        Some(Self(words))
    }
}

pub type Term = (Monomial, Int);

/// The sum of two descending lists.
fn merge(a: Vec<Term>, b: Vec<Term>) -> Vec<Term> {
    let (mut sum, mut a, mut b) = (Vec::with_capacity(a.len() + b.len()), a.into_iter(), b.into_iter());
    while let ([x, ..], [y, ..]) = (a.as_slice(), b.as_slice()) {
        sum.extend(match x.0.cmp(&y.0) {
            Ordering::Greater => a.next(),
            Ordering::Less => b.next(),
            Ordering::Equal => a.next().zip(b.next()).map(|(x, y)| (x.0, x.1.plus(&y.1))).filter(|t| t.1 != Int::ZERO),
        });
    }
    sum.extend(a.chain(b));
    sum
}

/// Σ term × polynomial, by halves. Multiplying by a term keeps a polynomial's order.
fn add_rows(rows: &[(&Term, &Poly)], meter: &mut Meter) -> Result<Vec<Term>> {
    let sum = match rows {
        [] => Vec::new(),
        [((m, c), poly)] => poly.terms().iter().map(|(n, d)| (n.times(m), c.times(d))).collect(),
        _ => merge(add_rows(&rows[..rows.len() / 2], meter)?, add_rows(&rows[rows.len() / 2..], meter)?),
    };
    meter.spend(sum.len())?;
    within(sum.len(), TERMS, "terms in a polynomial").map(|()| sum)
}

/// Terms in strictly descending order, none with coefficient 0.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Poly(Option<Rc<Vec<Term>>>);

impl Poly {
    fn sorted(terms: Vec<Term>) -> Self {
        Self((!terms.is_empty()).then(|| Rc::new(terms)))
    }

    /// The sum of any terms.
    pub fn new(mut terms: Vec<Term>) -> Self {
        terms.sort_by(|a, b| b.0.cmp(&a.0));
        terms.dedup_by(|later, kept| (later.0 == kept.0).then(|| kept.1 = kept.1.plus(&later.1)).is_some());
        terms.retain(|term| term.1 != Int::ZERO);
        Self::sorted(terms)
    }

    pub fn constant(value: Int) -> Self {
        if value == Int::ZERO { Self(None) } else { Self::sorted(vec![(Monomial::default(), value)]) }
    }

    pub fn generator(generator: Gen) -> Self {
        Self::sorted(vec![(Monomial::new([(generator, 1)]), Int::ONE)])
    }

    pub fn terms(&self) -> &[Term] {
        self.0.as_ref().map_or(&[], |terms| terms)
    }

    pub fn is_zero(&self) -> bool {
        self.0.is_none()
    }

    pub fn as_constant(&self) -> Option<Int> {
        match self.terms() {
            [] => Some(Int::ZERO),
            [(monomial, value)] if monomial.0.is_empty() => Some(value.clone()),
            _ => None,
        }
    }

    pub fn as_generator(&self) -> Option<Gen> {
        let [(monomial, Int::Word(1))] = self.terms() else { return None };
        monomial.powers().next().filter(|power| power.1 == 1 && monomial.0.len() == 1).map(|power| power.0)
    }

    /// In ascending order.
    pub fn generators(&self) -> Vec<Gen> {
        let mut all = Vec::new();
        for (generator, _) in self.terms().iter().flat_map(|term| term.0.powers()) {
            all.binary_search(&generator).err().into_iter().for_each(|place| all.insert(place, generator));
        }
        all
    }

    /// The greatest common divisor of the coefficients, with the sign of the first; 1 for the zero polynomial.
    pub fn content(&self) -> Int {
        let Some((_, first)) = self.terms().first() else { return Int::ONE };
        let size = self.terms().iter().fold(Int::ZERO, |g, term| if g == Int::ONE { g } else { g.gcd(&term.1) });
        if first.is_negative() { size.negated() } else { size }
    }

    /// Changes each coefficient to another that is not 0.
    pub fn map(&self, change: impl Fn(&Term) -> Int) -> Self {
        Self::sorted(self.terms().iter().map(|term| (term.0.clone(), change(term))).collect())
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
        let terms = self.terms().iter().map(|(m, c)| (m, c, m.degree(generator))).filter(|term| term.2 > 0);
        Self::sorted(terms.map(|(m, c, e)| (m.lowered(generator, 1), c.times(&Int::Word(e.into())))).collect())
    }

    /// The largest exponent, and the bits of the largest coefficient.
    fn extent(&self) -> (u32, u64) {
        let largest =
            |(e, bits): (u32, u64), (m, c): &Term| (m.powers().fold(e, |e, power| e.max(power.1)), bits.max(c.bits()));
        self.terms().iter().fold((0, 0), largest)
    }

    /// The sum of the products of the pairs.
    pub fn dot(pairs: &[(Self, Self)], meter: &mut Meter) -> Result<Self> {
        let mut rows = Vec::new();
        for (a, b) in pairs {
            let (short, long) = if a.terms().len() < b.terms().len() { (a, b) } else { (b, a) };
            let ((degree_a, bits_a), (degree_b, bits_b)) = (short.extent(), long.extent());
            within(degree_a + degree_b, EXPONENT, "for an exponent")?;
            within(bits_a + bits_b, NUMBER_BITS, "bits in a number")?;
            let pairs = short.terms().len().saturating_mul(long.terms().len());
            let work = pairs.saturating_mul(((bits_a * bits_b) >> 12).max(1) as usize);
            within(work, PRODUCT_WORK, "units of work in one product").and_then(|()| meter.spend(work))?;
            rows.extend(short.terms().iter().map(|term| (term, long)));
        }
        add_rows(&rows, meter).map(Self::sorted)
    }

    /// The quotient, if it is a polynomial: long division that stops at the first term it cannot remove.
    pub fn exactly_over(&self, divisor: &Self, meter: &mut Meter) -> Result<Option<Self>> {
        let over = |a: &Term, b: &Term| Some((a.0.over(&b.0)?, a.1.exactly_over(&b.1)?));
        let Some((lead, tail)) = divisor.terms().split_first() else { return Ok(None) };
        if self.terms().last().zip(tail.last()).is_some_and(|(a, b)| over(a, b).is_none()) {
            return Ok(None);
        }
        let (mut rest, mut quotient) = (self.terms().iter().peekable(), Vec::new());
        let mut subtracted: BTreeMap<Monomial, Int> = BTreeMap::new();
        loop {
            let top = subtracted.last_key_value().map(|entry| entry.0);
            let next = match rest.next_if(|term| Some(&term.0) >= top) {
                Some((m, c)) => Some((m.clone(), subtracted.remove(m).map_or_else(|| c.clone(), |d| c.plus(&d)))),
                None => subtracted.pop_last(),
            };
            let Some(next) = next else { return Ok(Some(Self::sorted(quotient))) };
            if next.1 == Int::ZERO {
                continue;
            }
            let Some((m, c)) = over(&next, lead) else { return Ok(None) };
            if m.powers().any(|power| power.1 > EXPONENT) || c.bits() > NUMBER_BITS {
                return Ok(None);
            }
            meter.spend(2 * (tail.len() + 1) * (c.bits() / 64) as usize)?;
            within(quotient.len() + subtracted.len(), TERMS, "terms in a polynomial")?;
            for (n, d) in tail {
                let sum = subtracted.entry(m.times(n)).or_insert(Int::ZERO);
                *sum = sum.plus(&c.times(d).negated());
            }
            quotient.push((m, c));
        }
    }
}
