//! Sparse polynomials over the integers.

use std::cmp::Ordering;
use std::collections::BTreeMap;
use std::ops::{Add, Mul, Neg, Sub};

use rustc_hash::FxHashMap;

use super::{Budget, Exhausted, Integer, Monomial, Var};

pub type Term = (Monomial, Integer);

/// Terms in strictly descending lexicographic order, none with coefficient 0.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Poly(Vec<Term>);

impl From<Integer> for Poly {
    fn from(value: Integer) -> Self {
        Self::term(Monomial::default(), value)
    }
}

impl From<Var> for Poly {
    fn from(var: Var) -> Self {
        Self::term(Monomial::new([(var, 1)]), Integer::ONE)
    }
}

/// The sum of any terms.
impl FromIterator<Term> for Poly {
    fn from_iter<I: IntoIterator<Item = Term>>(terms: I) -> Self {
        let mut terms: Vec<_> = terms.into_iter().collect();
        terms.sort_by(|a, b| b.0.cmp(&a.0));
        terms.dedup_by(|later, kept| (later.0 == kept.0).then(|| kept.1 = &kept.1 + &later.1).is_some());
        terms.retain(|term| !term.1.is_zero());
        Self(terms)
    }
}

impl Poly {
    pub fn one() -> Self {
        Integer::ONE.into()
    }

    pub fn term(monomial: Monomial, coefficient: Integer) -> Self {
        Self(if coefficient.is_zero() { Vec::new() } else { vec![(monomial, coefficient)] })
    }

    /// The sum of any terms, each a list of powers and a coefficient.
    pub fn from_terms(terms: impl IntoIterator<Item = (Vec<(Var, u32)>, Integer)>) -> Self {
        terms.into_iter().map(|(powers, coefficient)| (Monomial::new(powers), coefficient)).collect()
    }

    pub fn terms(&self) -> &[Term] {
        &self.0
    }

    /// The number of terms.
    pub fn size(&self) -> usize {
        self.0.len()
    }

    pub fn is_zero(&self) -> bool {
        self.0.is_empty()
    }

    pub fn is_constant(&self) -> bool {
        self.0.first().is_none_or(|term| term.0.is_one())
    }

    pub fn is_one(&self) -> bool {
        self.0.first().is_some_and(|term| term.0.is_one() && term.1.is_one())
    }

    /// The length of the largest coefficient.
    pub fn bits(&self) -> usize {
        self.0.iter().map(|term| term.1.bits()).max().unwrap_or(0)
    }

    pub fn degree(&self, var: Var) -> u32 {
        self.0.iter().map(|term| term.0.degree(var)).max().unwrap_or(0)
    }

    /// The variables present, ascending, with their degrees.
    pub fn degrees(&self) -> Vec<(Var, u32)> {
        let mut all: Vec<(Var, u32)> = Vec::new();
        for (var, exponent) in self.0.iter().flat_map(|term| term.0.powers()) {
            match all.binary_search_by_key(&var, |power| power.0) {
                Ok(place) => all[place].1 = all[place].1.max(exponent),
                Err(place) => all.insert(place, (var, exponent)),
            }
        }
        all
    }

    /// Ascending.
    pub fn vars(&self) -> Vec<Var> {
        self.degrees().into_iter().map(|power| power.0).collect()
    }

    /// The coefficient of each monomial in the variables that pass the test.
    pub fn collect_in(&self, outer: impl Fn(Var) -> bool) -> BTreeMap<Monomial, Self> {
        let mut groups: BTreeMap<Monomial, Self> = BTreeMap::new();
        for (m, c) in &self.0 {
            groups.entry(m.part(&outer)).or_default().0.push((m.part(|var| !outer(var)), c.clone()));
        }
        groups
    }

    /// The coefficient of a power of one variable.
    pub fn coefficient(&self, var: Var, exponent: u32) -> Self {
        let terms = self.0.iter().filter(|term| term.0.degree(var) == exponent);
        Self(terms.map(|(m, c)| (m.part(|other| other != var), c.clone())).collect())
    }

    /// The coefficient of the highest power of one variable.
    pub fn leading(&self, var: Var) -> Self {
        self.coefficient(var, self.degree(var))
    }

    /// The greatest common divisor of the coefficients, with the sign of the first.
    pub fn content(&self) -> Integer {
        let size = self.0.iter().fold(Integer::ZERO, |g, term| if g.is_one() { g } else { g.gcd(&term.1) });
        if self.0.first().is_some_and(|term| term.1.is_negative()) { -&size } else { size }
    }

    /// The greatest monomial that divides every term.
    pub fn monomial_content(&self) -> Monomial {
        let last = self.0.last().map(|term| term.0.clone()).unwrap_or_default();
        self.0.iter().fold(last, |g, term| if g.divides(&term.0) { g } else { g.gcd(&term.0) })
    }

    /// Over its content, so that the first coefficient is positive.
    pub fn primitive(&self) -> Self {
        self.over_term(&Monomial::default(), &self.content())
    }

    /// The product with a term whose coefficient is not 0.
    pub fn times_term(&self, monomial: &Monomial, coefficient: &Integer) -> Self {
        Self(self.0.iter().map(|(m, c)| (m.times(monomial), c * coefficient)).collect())
    }

    /// The quotient by a term that divides the polynomial.
    pub fn over_term(&self, monomial: &Monomial, coefficient: &Integer) -> Self {
        Self(self.0.iter().map(|(m, c)| (m.over(monomial), c / coefficient)).collect())
    }

    pub fn map(&self, change: impl Fn(&Integer) -> Integer) -> Self {
        Self(self.0.iter().map(|(m, c)| (m.clone(), change(c))).filter(|term| !term.1.is_zero()).collect())
    }

    pub fn derivative(&self, var: Var) -> Self {
        let step = Monomial::new([(var, 1)]);
        let terms = self.0.iter().filter(|term| step.divides(&term.0));
        Self(terms.map(|(m, c)| (m.over(&step), c * &i64::from(m.degree(var)).into())).collect())
    }

    /// The product, paid for.
    pub fn times(&self, other: &Self, budget: &mut Budget) -> Result<Self, Exhausted> {
        let weight = 1 + (self.bits() + other.bits()) / 128 + ((self.bits() * other.bits()) >> 16);
        budget.spend(self.size().saturating_mul(other.size()).saturating_mul(weight))?;
        Ok(self * other)
    }

    /// The quotient, if it is a polynomial over the integers.
    pub fn exactly_over(&self, divisor: &Self, budget: &mut Budget) -> Result<Option<Self>, Exhausted> {
        let over = |a: &Term, b: &Term| Some((b.0.divides(&a.0).then(|| a.0.over(&b.0))?, a.1.exactly_over(&b.1)?));
        let Some((lead, tail)) = divisor.0.split_first() else { return Ok(None) };
        let (Some(own_last), Some(last)) = (self.0.last(), tail.last()) else {
            budget.spend(self.size())?;
            return Ok(self.0.iter().map(|term| over(term, lead)).collect::<Option<_>>().map(Self));
        };
        let Some((least, _)) = over(own_last, last) else { return Ok(None) };
        let (mut rest, mut quotient) = (self.0.iter().peekable(), Vec::new());
        let mut subtracted: BTreeMap<Monomial, Integer> = BTreeMap::new();
        loop {
            let top = subtracted.last_key_value().map(|entry| entry.0);
            let next = match rest.next_if(|term| Some(&term.0) >= top) {
                Some((m, c)) => Some((m.clone(), subtracted.remove(m).map_or_else(|| c.clone(), |d| c + &d))),
                None => subtracted.pop_last(),
            };
            let Some(next) = next else { return Ok(Some(Self(quotient))) };
            if next.1.is_zero() {
                continue;
            }
            let Some((m, c)) = over(&next, lead).filter(|term| term.0 >= least) else { return Ok(None) };
            budget.spend(divisor.size() * (2 + c.bits() / 128))?;
            for (n, d) in tail {
                let sum = subtracted.entry(m.times(n)).or_insert(Integer::ZERO);
                *sum = &*sum - &(&c * d);
            }
            quotient.push((m, c));
        }
    }

    /// The quotient by a polynomial that is known to divide this one.
    pub fn over(&self, divisor: &Self, budget: &mut Budget) -> Result<Self, Exhausted> {
        self.exactly_over(divisor, budget)?.ok_or(Exhausted)
    }

    fn merge(&self, other: &Self, signed: impl Fn(&Integer) -> Integer) -> Self {
        let (mut a, mut b, mut sum) = (&self.0[..], &other.0[..], Vec::with_capacity(self.size() + other.size()));
        while let ([x, after_x @ ..], [y, after_y @ ..]) = (a, b) {
            let term;
            (term, a, b) = match x.0.cmp(&y.0) {
                Ordering::Greater => (x.clone(), after_x, b),
                Ordering::Less => ((y.0.clone(), signed(&y.1)), a, after_y),
                Ordering::Equal => ((x.0.clone(), &x.1 + &signed(&y.1)), after_x, after_y),
            };
            if !term.1.is_zero() {
                sum.push(term);
            }
        }
        sum.extend_from_slice(a);
        sum.extend(b.iter().map(|(m, c)| (m.clone(), signed(c))));
        Self(sum)
    }
}

impl Add for &Poly {
    type Output = Poly;

    fn add(self, other: Self) -> Poly {
        self.merge(other, Integer::clone)
    }
}

impl Sub for &Poly {
    type Output = Poly;

    fn sub(self, other: Self) -> Poly {
        self.merge(other, |c| -c)
    }
}

impl Neg for &Poly {
    type Output = Poly;

    fn neg(self) -> Poly {
        self.map(|c| -c)
    }
}

impl Mul for &Poly {
    type Output = Poly;

    fn mul(self, other: Self) -> Poly {
        let (short, long) = if self.size() < other.size() { (self, other) } else { (other, self) };
        if let [(m, c)] = short.terms() {
            return long.times_term(m, c);
        }
        let mut product = FxHashMap::default();
        for (m, c) in &short.0 {
            for (n, d) in &long.0 {
                let sum = product.entry(m.times(n)).or_insert(Integer::ZERO);
                *sum = &*sum + &(c * d);
            }
        }
        product.into_iter().collect()
    }
}
