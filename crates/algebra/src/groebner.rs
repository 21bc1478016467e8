//! Buchberger's algorithm, one step at a time, so that a caller can simplify or split each remainder.
//!
//! Pairs are chosen by sugar and pruned by the criteria of Gebauer and Möller. Coefficients are polynomials
//! in parameters. One that the caller knows to be a unit, that is nowhere zero, is treated like a number;
//! any other is not, so no value of the parameters is lost.

use std::cmp::Ordering;
use std::collections::BTreeMap;
use std::rc::Rc;

use super::{Budget, Exhausted, Monomial, Poly, Var, gcd};

/// Monomials are compared by degree in the eliminated variables, then in the graded reverse lexicographic
/// order of all but the parameters, then lexicographically in those.
#[derive(Clone, Copy, Debug)]
pub struct Order {
    /// The variables before this one are parameters.
    pub first_main: Var,
    pub first_eliminated: Var,
}

/// A monomial without parameters, with what its place in the order depends on.
#[derive(Clone, PartialEq, Eq)]
struct Key {
    degrees: (u32, u32),
    monomial: Monomial,
}

impl Ord for Key {
    fn cmp(&self, other: &Self) -> Ordering {
        self.degrees.cmp(&other.degrees).then_with(|| {
            let mut pairs = self.monomial.powers().rev().zip(other.monomial.powers().rev());
            pairs.find(|(a, b)| a != b).map_or(Ordering::Equal, |(a, b)| a.0.cmp(&b.0).then(b.1.cmp(&a.1)))
        })
    }
}

impl PartialOrd for Key {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl Key {
    fn times(&self, other: &Self) -> Self {
        let degrees = (self.degrees.0 + other.degrees.0, self.degrees.1 + other.degrees.1);
        Self { degrees, monomial: self.monomial.times(&other.monomial) }
    }
}

/// The coefficient of each monomial.
type Row = BTreeMap<Key, Poly>;

impl Order {
    fn key(self, monomial: Monomial) -> Key {
        let degree_from = |first| monomial.powers().filter(|power| power.0 >= first).map(|power| power.1).sum();
        Key { degrees: (degree_from(self.first_eliminated), degree_from(self.first_main)), monomial }
    }

    fn row(self, poly: &Poly) -> Row {
        poly.collect_in(|var| var >= self.first_main).into_iter().map(|(m, c)| (self.key(m), c)).collect()
    }

    /// The greatest monomial without parameters, and its coefficient.
    pub fn leading(self, poly: &Poly) -> (Monomial, Poly) {
        self.row(poly).pop_last().map(|(key, coefficient)| (key.monomial, coefficient)).unwrap_or_default()
    }

    /// The degree in all but the parameters.
    pub fn degree(self, poly: &Poly) -> u32 {
        poly.terms().iter().map(|term| self.key(term.0.clone()).degrees.1).max().unwrap_or(0)
    }
}

/// The caller's name for a polynomial of the ideal.
pub type Label = usize;

/// The steps of a reduction. Cofactors are worked out from them only if they are wanted.
#[derive(Clone, Default)]
pub struct Trace(Vec<Subtraction>);

/// p becomes `scale`·p − `shift`·`weight`·element.
#[derive(Clone)]
struct Subtraction {
    scale: Poly,
    shift: Monomial,
    weight: Poly,
    label: Label,
}

impl Trace {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn labels(&self) -> impl Iterator<Item = Label> {
        self.0.iter().map(|step| step.label)
    }

    /// A unit and cofactors such that remainder = unit × start + Σ cofactor × element.
    pub fn cofactors(&self, budget: &mut Budget) -> Result<(Poly, BTreeMap<Label, Poly>), Exhausted> {
        let (mut unit, mut terms) = (Poly::one(), BTreeMap::<Label, Vec<_>>::new());
        for step in self.0.iter().rev() {
            let weight = unit.times(&step.weight, budget)?;
            terms.entry(step.label).or_default().extend(weight.terms().iter().map(|(m, c)| (m.times(&step.shift), -c)));
            unit = unit.times(&step.scale, budget)?;
        }
        Ok((unit, terms.into_iter().map(|(label, terms)| (label, terms.into_iter().collect())).collect()))
    }
}

pub struct Reduction {
    pub remainder: Poly,
    pub trace: Trace,
    pub sugar: u32,
}

struct Element {
    label: Label,
    row: Row,
    head: Key,
    /// The leading coefficient over its unit part.
    core: Poly,
    /// The leading monomial, parameters included unless their coefficient is a unit.
    lead: Monomial,
    sugar: u32,
}

impl Element {
    fn coefficient(&self) -> &Poly {
        &self.row[&self.head]
    }
}

#[derive(Clone)]
struct Pair {
    sugar: u32,
    key: Key,
    lcm: Monomial,
    places: [usize; 2],
}

#[derive(Clone)]
pub struct Basis {
    pub order: Order,
    elements: Vec<Rc<Element>>,
    /// The places of the elements whose leads are minimal, the shortest element first.
    active: Vec<usize>,
    /// Those with a later term that a newer element reduces.
    untidy: Vec<usize>,
    pairs: Vec<Pair>,
}

impl Basis {
    pub fn new(order: Order) -> Self {
        Self { order, elements: Vec::new(), active: Vec::new(), untidy: Vec::new(), pairs: Vec::new() }
    }

    /// Once no pair is left, these are a minimal Gröbner basis.
    pub fn labels(&self) -> impl Iterator<Item = Label> {
        self.active.iter().map(|&place| self.elements[place].label)
    }

    fn element(&self, poly: &Poly, label: Label, core: Poly, sugar: u32) -> Option<Element> {
        let row = self.order.row(poly);
        let (head, coefficient) = row.last_key_value()?;
        let lead =
            if core.is_constant() { head.monomial.clone() } else { head.monomial.times(&coefficient.terms()[0].0) };
        Some(Element { label, head: head.clone(), core, lead, sugar: sugar.max(self.order.degree(poly)), row })
    }

    /// Adds a polynomial of the ideal. `core` is its leading coefficient without the factors that are units.
    pub fn insert(&mut self, poly: &Poly, label: Label, core: Poly, sugar: u32) {
        let Some(new) = self.element(poly, label, core, sugar) else { return };
        let place = self.elements.len();
        let pair_with = |&other: &usize| {
            let (old, lcm) = (&self.elements[other], self.elements[other].lead.lcm(&new.lead));
            let (key, coprime) =
                (self.order.key(old.head.monomial.lcm(&new.head.monomial)), old.lead.times(&new.lead) == lcm);
            let sugar = (old.sugar - old.head.degrees.1).max(new.sugar - new.head.degrees.1) + key.degrees.1;
            (Pair { sugar, key, lcm, places: [other, place] }, coprime)
        };
        let mut fresh: Vec<_> = self.active.iter().map(pair_with).collect();
        let mut kept: Vec<(Pair, bool)> = Vec::new();
        while let Some((pair, coprime)) = fresh.pop() {
            if coprime || !fresh.iter().chain(&kept).any(|other| other.0.lcm.divides(&pair.lcm)) {
                kept.push((pair, coprime));
            }
        }
        let elements = &self.elements;
        self.pairs.retain(|pair| {
            !new.lead.divides(&pair.lcm) || pair.places.iter().any(|&end| elements[end].lead.lcm(&new.lead) == pair.lcm)
        });
        self.pairs.extend(kept.into_iter().filter(|pair| !pair.1).map(|pair| pair.0));
        self.active.retain(|&old| !new.lead.divides(&elements[old].lead));
        let reducible = |(key, coefficient): (&Key, &Poly)| {
            new.head.monomial.divides(&key.monomial)
                && coefficient.terms().iter().any(|term| new.lead.divides(&term.0.times(&key.monomial)))
        };
        let untidy = |old: &usize| self.untidy.contains(old) || elements[*old].row.iter().any(reducible);
        self.untidy = self.active.iter().copied().filter(untidy).collect();
        self.elements.push(new.into());
        self.active.push(place);
        self.active.sort_by_key(|&place| self.elements[place].row.values().map(Poly::size).sum::<usize>());
    }

    /// Puts a tidied form of an element in its place, if the two have the same lead.
    pub fn replace(&mut self, old: Label, poly: &Poly, label: Label, core: Poly) -> bool {
        let Some(&place) = self.active.iter().find(|&&place| self.elements[place].label == old) else { return false };
        let new = self.element(poly, label, core, self.elements[place].sugar);
        new.filter(|new| new.lead == self.elements[place].lead).map(|new| self.elements[place] = new.into()).is_some()
    }

    /// Takes out an element. The caller is to add a polynomial whose lead divides its lead.
    pub fn retire(&mut self, label: Label) {
        let elements = &self.elements;
        self.active.retain(|&place| elements[place].label != label);
        self.untidy.retain(|&place| elements[place].label != label);
    }

    /// An element whose later terms were reducible, and its reduction by the others.
    pub fn next_untidy(&mut self, budget: &mut Budget) -> Result<Option<(Label, Reduction)>, Exhausted> {
        let Some(place) = self.untidy.pop() else { return Ok(None) };
        let element = &self.elements[place];
        let work = Work { row: element.row.clone(), trace: Trace::default(), sugar: element.sugar };
        Ok(Some((element.label, self.finish(work, Some(place), budget)?)))
    }

    /// The sugar of the pair that is next.
    pub fn next_sugar(&self) -> Option<u32> {
        self.pairs.iter().map(|pair| pair.sugar).min()
    }

    /// The reduced S-polynomial of the next pair. Its trace starts from 0.
    pub fn next_pair(&mut self, budget: &mut Budget) -> Result<Option<Reduction>, Exhausted> {
        budget.spend_words(self.pairs.len())?;
        let least = self.pairs.iter().enumerate().min_by_key(|(_, pair)| (pair.sugar, &pair.key, &pair.lcm));
        let Some(pair) = least.map(|least| least.0).map(|place| self.pairs.swap_remove(place)) else { return Ok(None) };
        let [a, b] = pair.places.map(|place| &self.elements[place]);
        let (mut for_a, mut for_b) = (b.coefficient().clone(), a.coefficient().clone());
        if !a.core.is_constant() && !b.core.is_constant() {
            [for_a, for_b] = [for_a, for_b].map(|coefficient| coefficient.terms()[..1].iter().cloned().collect());
        }
        let common = gcd(&for_a, &for_b, budget)?;
        let mut work = Work { row: Row::new(), trace: Trace::default(), sugar: pair.sugar };
        for (element, weight) in [(a, -&for_a), (b, for_b)] {
            work.subtract(self.order, Poly::one(), &pair.key, weight.over(&common, budget)?, element, budget)?;
        }
        self.finish(work, None, budget).map(Some)
    }

    pub fn reduce(&self, poly: &Poly, budget: &mut Budget) -> Result<Reduction, Exhausted> {
        budget.spend(poly.size())?;
        self.finish(
            Work { row: self.order.row(poly), trace: Trace::default(), sugar: self.order.degree(poly) },
            None,
            budget,
        )
    }

    fn finish(&self, mut work: Work, without: Option<usize>, budget: &mut Budget) -> Result<Reduction, Exhausted> {
        let reducers = self.active.iter().filter(|&&place| Some(place) != without).map(|&place| &*self.elements[place]);
        let all: Vec<_> = reducers.collect();
        work.reduce(self.order, &all, budget)?;
        // Scaling may have left earlier coefficients reducible by the equations between parameters.
        if work.trace.0.iter().any(|step| !step.scale.is_constant()) {
            let in_parameters: Vec<_> = all.into_iter().filter(|element| element.head.monomial.is_one()).collect();
            work.reduce(self.order, &in_parameters, budget)?;
        }
        let terms =
            work.row.iter().flat_map(|(key, c)| c.terms().iter().map(|(m, c)| (m.times(&key.monomial), c.clone())));
        Ok(Reduction { remainder: terms.collect(), trace: work.trace, sugar: work.sugar })
    }
}

/// A Gröbner basis, with no record of how it came about, and no unit but the numbers.
pub fn groebner_basis(generators: &[Poly], order: Order, budget: &mut Budget) -> Result<Vec<Poly>, Exhausted> {
    let (mut basis, mut found, mut generators) = (Basis::new(order), Vec::<Poly>::new(), generators.iter());
    loop {
        let (replaced, reduction) = if let Some((old, tidied)) = basis.next_untidy(budget)? {
            (Some(old), tidied)
        } else if let Some(generator) = generators.next() {
            (None, basis.reduce(generator, budget)?)
        } else if let Some(pair) = basis.next_pair(budget)? {
            (None, pair)
        } else {
            return Ok(basis.labels().map(|label| found[label].clone()).collect());
        };
        let new = reduction.remainder.primitive();
        if new.is_one() {
            return Ok(vec![new]);
        }
        let core = order.leading(&new).1;
        if !replaced.is_some_and(|old| basis.replace(old, &new, found.len(), core.clone())) {
            basis.insert(&new, found.len(), core, reduction.sugar);
        }
        found.push(new);
    }
}

/// A polynomial under reduction.
struct Work {
    row: Row,
    trace: Trace,
    sugar: u32,
}

impl Work {
    fn reduce(&mut self, order: Order, reducers: &[&Element], budget: &mut Budget) -> Result<(), Exhausted> {
        let mut next = self.row.keys().next_back().cloned();
        while let Some(key) = next {
            budget.spend_words(reducers.len())?;
            let fitting: Vec<_> = reducers.iter().copied().filter(|e| e.head.monomial.divides(&key.monomial)).collect();
            while let Some(coefficient) = self.row.get(&key)
                && let Some((scale, weight, element)) = cancellation(coefficient, &fitting, budget)?
            {
                self.subtract(order, scale, &key, weight, element, budget)?;
            }
            next = self.row.range(..&key).next_back().map(|entry| entry.0.clone());
        }
        Ok(())
    }

    /// Scales, and subtracts a multiple of the element that leads with this monomial.
    fn subtract(
        &mut self,
        order: Order,
        scale: Poly,
        key: &Key,
        weight: Poly,
        element: &Element,
        budget: &mut Budget,
    ) -> Result<(), Exhausted> {
        if !scale.is_one() {
            for coefficient in self.row.values_mut() {
                *coefficient = coefficient.times(&scale, budget)?;
            }
        }
        let shift = order.key(key.monomial.over(&element.head.monomial));
        for (own, coefficient) in &element.row {
            let (key, product) = (own.times(&shift), coefficient.times(&weight, budget)?);
            let difference = self.row.remove(&key).map_or_else(|| -&product, |present| &present - &product);
            budget.spend(1 + difference.size() / 2)?;
            if !difference.is_zero() {
                self.row.insert(key, difference);
            }
        }
        self.sugar = self.sugar.max(element.sugar + shift.degrees.1);
        self.trace.0.push(Subtraction { scale, shift: shift.monomial, weight, label: element.label });
        Ok(())
    }
}

/// A unit and a weight for one of the elements that remove the coefficient, or else one of its terms.
fn cancellation<'a>(
    coefficient: &Poly,
    elements: &[&'a Element],
    budget: &mut Budget,
) -> Result<Option<(Poly, Poly, &'a Element)>, Exhausted> {
    let mut ratio = None;
    for &element in elements {
        if element.core.is_constant() || coefficient.exactly_over(&element.core.primitive(), budget)?.is_some() {
            ratio = Some((element.coefficient().clone(), coefficient.clone(), element));
            break;
        }
    }
    let ratio = ratio.or_else(|| {
        elements.iter().find_map(|&element| {
            let (lead, size) = &element.coefficient().terms()[0];
            let multiples = coefficient.terms().iter().filter(|term| lead.divides(&term.0));
            let weight: Poly = multiples.map(|(m, c)| (m.over(lead), c.clone())).collect();
            (!weight.is_zero()).then(|| (size.clone().into(), weight, element))
        })
    });
    let Some((scale, weight, element)) = ratio else { return Ok(None) };
    if scale.is_one() {
        return Ok(Some((scale, weight, element)));
    }
    let common = gcd(&scale, &weight, budget)?;
    let common = if scale.terms()[0].1.is_negative() { -&common } else { common };
    Ok(Some((scale.over(&common, budget)?, weight.over(&common, budget)?, element)))
}
