//! Signs that are evident without search, and the conditions under which a scalar has its value.

use crate::prelude::*;

/// The set of signs that a number may have, as bits: 1 for negative, 2 for zero and 4 for positive.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Signs(u8);

impl Signs {
    pub const NEGATIVE: Self = Self(1);
    pub const ZERO: Self = Self(2);
    pub const POSITIVE: Self = Self(4);
    pub const NON_POSITIVE: Self = Self(3);
    pub const NON_ZERO: Self = Self(5);
    pub const NON_NEGATIVE: Self = Self(6);
    pub const ANY: Self = Self(7);

    pub fn of(number: &Int) -> Self {
        Self(if number.is_negative() { 1 } else { 2 << u8::from(*number != Int::ZERO) })
    }

    pub fn of_relation(relation: Relation) -> Self {
        Self([2, 5, 1, 3, 4, 6][relation as usize])
    }

    pub fn within(self, allowed: Self) -> bool {
        self.0 & !allowed.0 == 0
    }

    pub fn is_empty(self) -> bool {
        self.0 == 0
    }

    pub fn and(self, other: Self) -> Self {
        Self(self.0 & other.0)
    }

    pub fn or(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }

    /// The sign as a number, if there is only one.
    pub fn value(self) -> Option<i64> {
        self.0.is_power_of_two().then(|| i64::from(self.0.ilog2()) - 1)
    }

    fn pairs(self, other: Self, result: fn(i8, i8) -> Self) -> Self {
        let members = |set: Self| (-1..=1).filter(move |sign| set.0 >> (sign + 1) & 1 == 1);
        Self(members(self).flat_map(|a| members(other).map(move |b| result(a, b).0)).fold(0, |all, one| all | one))
    }

    pub fn times(self, other: Self) -> Self {
        self.pairs(other, |a, b| Self(1 << (a * b + 1)))
    }

    pub(super) fn plus(self, other: Self) -> Self {
        self.pairs(other, |a, b| if a * b < 0 { Self::ANY } else { Self(1 << ((a + b).signum() + 1)) })
    }

    /// For an exponent other than 0.
    pub fn power(self, exponent: i64) -> Self {
        if exponent % 2 == 0 { self.times(self).and(Self::NON_NEGATIVE) } else { self }
    }
}

/// The polynomial, primitive and with a positive first coefficient, has one of these signs.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Condition {
    pub poly: Poly,
    pub signs: Signs,
}

impl Condition {
    fn new(poly: &Poly, signs: Signs) -> Self {
        Self { poly: poly.primitive(), signs: signs.times(Signs::of(&poly.content())) }
    }
}

/// Bits that go wherever conditions do. The ring sets only the first.
pub type Marks = u32;

/// The formula may have a value at points where these conditions fail.
pub const NARROWED: Marks = 1;

/// A set of conditions, by their ascending numbers in the ring.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Conditions {
    numbers: Option<Rc<[usize]>>,
    pub marks: Marks,
}

impl Conditions {
    pub fn marked(marks: Marks) -> Self {
        Self { numbers: None, marks }
    }

    fn numbers(&self) -> &[usize] {
        self.numbers.as_deref().unwrap_or_default()
    }

    pub fn is_empty(&self) -> bool {
        self.numbers.is_none()
    }

    #[inline]
    pub fn covers(&self, other: &Self) -> bool {
        other.marks & !self.marks == 0 && self.has_all(other)
    }

    #[inline]
    pub fn has_all(&self, other: &Self) -> bool {
        let mut own = self.numbers().iter();
        std::ptr::eq(self.numbers(), other.numbers()) || other.numbers().iter().all(|number| own.any(|n| n == number))
    }

    #[inline]
    pub fn add(&mut self, other: &Self) {
        self.marks |= other.marks;
        if self.has_all(other) {
            return;
        }
        if other.has_all(self) {
            self.numbers.clone_from(&other.numbers);
        } else {
            let mut all = [self.numbers(), other.numbers()].concat();
            ascending(&mut all);
            self.numbers = Some(all.into());
        }
    }

    pub fn of<'a>(scalars: impl IntoIterator<Item = &'a Scalar>) -> Self {
        let (mut all, mut more) = (Self::default(), Vec::new());
        for Scalar { conditions, .. } in scalars {
            all.marks |= conditions.marks;
            if all.is_empty() {
                all.numbers.clone_from(&conditions.numbers);
            } else if !all.has_all(conditions) {
                more.extend_from_slice(conditions.numbers());
            }
        }
        if !more.is_empty() {
            more.extend_from_slice(all.numbers());
            ascending(&mut more);
            all.numbers = Some(more.into());
        }
        all
    }
}

impl Ring {
    pub fn conditions_in(&self, conditions: &Conditions) -> impl Iterator<Item = &Condition> {
        conditions.numbers().iter().map(|&number| &self.conditions[number])
    }

    /// The condition that a polynomial has one of these signs. That on a constant is decided at once. Any
    /// other is kept even if it is evident, because a substitution may take it outside the assumptions.
    pub fn require(&mut self, poly: &Poly, signs: Signs) -> Result<Conditions> {
        let condition = Condition::new(poly, signs);
        let actual = if self.unknowns_of(poly).is_empty() { self.constant_sign(poly)? } else { Signs::ANY };
        ensure!(!actual.and(signs).is_empty(), invalid, "defined nowhere: this needs {}", self.name(poly, signs));
        Ok(Conditions {
            numbers: (!actual.within(signs)).then(|| [self.conditions.insert_full(condition).0].into()),
            marks: 0,
        })
    }

    /// Conditions, with those of the scalar, that are equivalent to its having one of these signs.
    pub fn require_scalar(&mut self, x: &Scalar, signs: Signs) -> Result<Conditions> {
        let (mut all, mut rest) = (x.conditions.clone(), x.numerator.clone());
        let mut odd: Vec<_> = x.denominator.iter().filter(|power| power.1 % 2 == 1).map(|power| power.0).collect();
        if signs.within(Signs::NON_ZERO) && !x.is_zero() {
            all.add(&self.inverse(x)?.conditions);
            let factored = self.split_scalar(x)?;
            rest = Poly::constant(factored.content);
            odd = factored.powers.iter().filter(|power| power.1 % 2 != 0).map(|power| power.0).collect();
        }
        for factor in odd.into_iter().filter(|_| signs != Signs::NON_ZERO) {
            let poly = self.factor(factor).clone();
            let sign = self.sign(&poly)?.and(Signs::NON_ZERO);
            all.add(&self.require(&poly, sign)?);
            rest = match sign {
                Signs::POSITIVE => rest,
                Signs::NEGATIVE => rest.negated(),
                _ => self.multiply(&rest, &poly)?,
            };
        }
        all.add(&self.require(&rest, signs)?);
        Ok(all)
    }

    /// Takes the conditions as known from here on. A root is written anew when its factors get signs, so each known
    /// condition is also noted as it would now be written. If that fails it is left out, which loses only a proof.
    pub fn assume(&mut self, conditions: &Conditions) {
        if self.note(conditions) && self.has_radicals {
            let mut afresh = Substitution::afresh();
            for condition in self.known.clone() {
                self.anew(&condition, &mut afresh).map(|anew| self.note(&anew)).ok();
            }
        }
    }

    /// Conditions equivalent to this one, with its roots and factors written as they now would be.
    fn anew(&mut self, condition: &Condition, afresh: &mut Substitution) -> Result<Conditions> {
        let image = self.substitute(&condition.poly.clone().into(), afresh)?;
        ensure!(self.knows(&image.conditions), unproved, "the new form may not be defined");
        self.require_scalar(&image, condition.signs)
    }

    /// Those that are not in the list of the known ones.
    fn unknown(&self, conditions: &Conditions) -> Vec<Condition> {
        let many: Option<rustc_hash::FxHashSet<_>> =
            (conditions.numbers().len() > 32).then(|| self.known.iter().collect());
        let is_known =
            |own: &Condition| many.as_ref().map_or_else(|| self.known.contains(own), |all| all.contains(own));
        self.conditions_in(conditions).filter(|own| !is_known(own)).cloned().collect()
    }

    /// Whether any of them was not yet known.
    pub(super) fn note(&mut self, conditions: &Conditions) -> bool {
        let new = self.unknown(conditions);
        self.known.extend_from_slice(&new);
        !new.is_empty()
    }

    /// The conditions that are not evident from what is known.
    pub fn open_conditions(&mut self, conditions: &Conditions) -> Result<Vec<Condition>> {
        let (mut open, mut afresh) = (Vec::new(), Substitution::afresh());
        for condition in self.unknown(conditions) {
            let evident = self.is_evident(&condition)?
                || self.has_radicals && self.anew(&condition, &mut afresh).is_ok_and(|anew| self.knows(&anew));
            if !evident {
                open.push(condition);
            }
        }
        Ok(open)
    }

    fn knows(&mut self, conditions: &Conditions) -> bool {
        self.unknown(conditions).iter().all(|own| self.is_evident(own).unwrap_or(false))
    }

    fn is_evident(&mut self, Condition { poly, signs }: &Condition) -> Result<bool> {
        Ok(self.completed_sign(poly)?.within(*signs) || self.scalar_sign(&poly.clone().into())?.within(*signs))
    }

    /// The signs that the scalar may have, whatever is assumed.
    pub(super) fn sign_everywhere(&mut self, x: &Scalar) -> Result<Signs> {
        let known = std::mem::take(&mut self.known);
        let signs = self.scalar_sign(x);
        self.known = known;
        signs
    }

    /// Fails unless the conditions are evident, so that a formula from a proof hides no case.
    pub fn admit(&mut self, conditions: &Conditions) -> Result<()> {
        let open = self.open_conditions(conditions)?;
        ensure!(open.is_empty(), unproved, "{} is needed, and is not known", self.name(&open[0].poly, open[0].signs));
        Ok(())
    }

    /// A condition, for a message.
    pub fn name(&self, poly: &Poly, signs: Signs) -> String {
        self.advisor.map_or("a condition".into(), |advisor| (advisor.describe)(self, poly, signs))
    }

    /// The signs that the scalar may have where its conditions hold, from those of its factors.
    pub fn scalar_sign(&mut self, x: &Scalar) -> Result<Signs> {
        let mut signs = self.sign(&x.numerator)?;
        if signs.value().is_none() {
            let factored = self.split(&x.numerator)?;
            let mut product = Signs::of(&factored.content);
            for (factor, exponent) in factored.powers {
                product = product.times(self.sign(&self.factor(factor).clone())?.power(exponent));
            }
            signs = signs.and(product);
        }
        for &(factor, exponent) in &x.denominator {
            let sign = self.sign(&self.factor(factor).clone())?.and(Signs::NON_ZERO);
            signs = signs.times(sign.power(exponent.into()));
        }
        Ok(signs)
    }

    /// The signs that a polynomial may have: term by term, as ± a known one plus such terms, or by a comparison.
    pub fn sign(&mut self, poly: &Poly) -> Result<Signs> {
        if self.unknowns_of(poly).is_empty() {
            return self.constant_sign(poly);
        }
        self.meter.spend(poly.terms().len().saturating_mul(1 + self.known.len()))?;
        if self.bounds.1 != self.known {
            self.bounds = (FxHashMap::default(), self.known.clone());
        }
        let primitive = poly.primitive();
        let bound = self.bounds.0.get(&primitive).copied().unwrap_or_else(|| self.bounded_sign(&primitive));
        let signs = self.bounds.0.entry(primitive).or_insert(bound).times(Signs::of(&poly.content()));
        Ok(if signs.value().is_some() { signs } else { signs.and(self.compared_sign(poly)) })
    }

    fn bounded_sign(&self, poly: &Poly) -> Signs {
        let (mut signs, generators) = (Signs::ANY, &mut FxHashMap::default());
        for known in self.known.iter().filter(|known| known.signs != Signs::NON_ZERO || known.poly == *poly) {
            signs = signs.and(known.signs.plus(self.termwise(&poly.plus(&known.poly.negated()), generators)));
            let sum = self.termwise(&poly.plus(&known.poly), generators);
            signs = signs.and(known.signs.times(Signs::NEGATIVE).plus(sum));
        }
        signs.and(self.termwise(poly, generators))
    }

    fn known_sign(&self, poly: &Poly) -> Signs {
        let Condition { poly, signs: turn } = Condition::new(poly, Signs::POSITIVE);
        let own = self.known.iter().filter(|known| known.poly == poly);
        own.fold(Signs::ANY, |all, known| all.and(known.signs)).times(turn)
    }

    pub fn evident_sign(&self, poly: &Poly) -> Signs {
        self.known_sign(poly).and(self.termwise(poly, &mut FxHashMap::default()))
    }

    fn generator_sign(&self, generator: Gen) -> Signs {
        // Whether a·π + b·u is known to be positive.
        let above = |u: &Scalar, a: i64, b: i64| {
            let pi = self.interned(&Generator::Pi).map(Poly::generator);
            let pi = pi.unwrap_or_default().map(|_| u.scale.times(&Int::Word(a)));
            let bound = u.numerator.map(|term| term.1.times(&Int::Word(b))).plus(&pi);
            u.denominator.is_empty() && !pi.is_zero() && self.known_sign(&bound) == Signs::POSITIVE
        };
        let own = match self.generator(generator) {
            Generator::Pi | Generator::Exp(_) | Generator::Radical(..) => Signs::POSITIVE,
            Generator::Root(p) | Generator::Abs(p) => {
                let nowhere_zero = self.evident_sign(p).within(Signs::NON_ZERO);
                if nowhere_zero { Signs::POSITIVE } else { Signs::NON_NEGATIVE }
            }
            Generator::Sign(p) => self.evident_sign(p),
            Generator::Sin(u) if above(u, 1, -1) && self.known_sign(&u.numerator) == Signs::POSITIVE => Signs::POSITIVE,
            Generator::Cos(u) if above(u, 1, -2) && above(u, 1, 2) => Signs::POSITIVE,
            _ => Signs::ANY,
        };
        own.and(self.known_sign(&Poly::generator(generator)))
    }

    /// Adds up the signs of the terms, first singly, then with terms that differ only in their sines and
    /// cosines taken together and those bounded by 1.
    fn termwise(&self, poly: &Poly, signs: &mut FxHashMap<Gen, Signs>) -> Signs {
        for g in poly.occurrences() {
            signs.entry(g).or_insert_with(|| self.generator_sign(g));
        }
        let of = |m: &Monomial| m.powers().fold(Signs::POSITIVE, |all, (g, e)| all.times(signs[&g].power(e.into())));
        let bounded = |g: Gen| matches!(self.generator(g), Generator::Sin(_) | Generator::Cos(_) | Generator::Sign(_));
        let singly = poly.terms().iter().fold(Signs::ZERO, |all, (m, c)| all.plus(of(m).times(Signs::of(c))));
        if !poly.occurrences().any(bounded) {
            return singly;
        }
        let mut ranges = BTreeMap::new();
        for (monomial, coefficient) in poly.terms() {
            let wave = Monomial::new(monomial.powers().filter(|power| bounded(power.0)));
            let least = i64::from(of(&wave).within(Signs::NON_NEGATIVE)) + i64::from(wave == Monomial::default()) - 1;
            let (a, b) = (coefficient.times(&Int::Word(least)), coefficient.clone());
            let (low, high) = if coefficient.is_negative() { (b, a) } else { (a, b) };
            let rest = Monomial::new(monomial.powers().filter(|power| !bounded(power.0)));
            let range = ranges.entry(rest).or_insert((Int::ZERO, Int::ZERO));
            *range = (range.0.plus(&low), range.1.plus(&high));
        }
        let between = |(low, high): &(Int, Int)| Signs((Signs::of(high).0 * 2 - 1) & !(Signs::of(low).0 - 1));
        singly.and(ranges.iter().fold(Signs::ZERO, |all, (rest, range)| all.plus(of(rest).times(between(range)))))
    }
}
