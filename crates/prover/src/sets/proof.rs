//! What the search has found, and writing down only the part of it that a proof uses.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;
use std::rc::Rc;

use anholon_algebra::{Budget, Label, Poly, Trace, factor};
use anholon_ring::{Ring, Scalar, Signs};
use anholon_scout::render::Render;
use anholon_statement::certificate::{Combination, Derivation, Step};
use anholon_statement::expr::Expr;
use anholon_statement::fault::Result;
use anholon_statement::parse::gather;

use super::atlas::Atlas;

/// A polynomial that is 0 at the point under discussion.
pub struct Zero {
    pub poly: Poly,
    pub reason: Reason,
    /// The checker's form of it, if that is not the polynomial but a fraction with it for numerator.
    pub fraction: Option<Scalar>,
}

pub enum Reason {
    /// The checker knows it under this number.
    Known(usize),
    /// The ring reduces it to 0.
    Relation,
    /// It defines a case.
    Case,
    /// The step that introduces a derivative of a `given` equation.
    Given(Step),
    Lie(Label),
    /// The sum is the unit times this power of it.
    Power {
        sum: Sum,
        unit: Poly,
        exponent: u32,
    },
    /// It is one of these terms, none negative, that make up the sum.
    Square {
        sum: Rc<Sum>,
        terms: Range<Label>,
    },
}

/// A combination of zeros.
#[derive(Clone)]
pub enum Sum {
    /// The remainder of a zero, or of a pair.
    Remainder(Option<Label>, Trace),
    Listed(BTreeMap<Label, Poly>),
}

impl Sum {
    pub fn multiple(label: Label, cofactor: Poly) -> Self {
        Self::Listed([(label, cofactor)].into())
    }

    pub fn labels(&self) -> Vec<Label> {
        match self {
            Self::Remainder(start, trace) => trace.labels().chain(*start).collect(),
            Self::Listed(cofactors) => cofactors.keys().copied().collect(),
        }
    }

    pub fn cofactors(&self, budget: &mut Budget) -> Result<BTreeMap<Label, Poly>> {
        match self {
            Self::Listed(cofactors) => Ok(cofactors.clone()),
            Self::Remainder(start, trace) => {
                let (unit, mut cofactors) = trace.cofactors(budget)?;
                start.iter().for_each(|&start| add_cofactor(&mut cofactors, start, &unit));
                Ok(cofactors)
            }
        }
    }
}

pub fn add_cofactor(cofactors: &mut BTreeMap<Label, Poly>, label: Label, more: &Poly) {
    let cofactor = cofactors.entry(label).or_default();
    *cofactor = &*cofactor + more;
}

pub struct Proof {
    /// Every zero on which it rests.
    pub uses: BTreeSet<Label>,
    pub shape: Shape,
}

pub enum Shape {
    /// The zeros that it uses include the equations of a piece of the goal.
    Reached,
    /// The sum is the unit times the powers of the cases' zeros. With no case, that is a contradiction.
    Cases {
        sum: Sum,
        unit: Poly,
        cases: Vec<(Label, u32, Proof)>,
    },
    NonZero {
        case: Label,
        otherwise: Box<Proof>,
        rest: Box<Proof>,
    },
    /// The zero is unit × (symbol − value).
    Substitute {
        zero: Label,
        unit: Poly,
        symbol: String,
        value: Expr,
        rest: Box<Proof>,
    },
}

impl Proof {
    /// `direct` are the zeros that its first step names.
    pub fn new(zeros: &[Zero], mut direct: Vec<Label>, shape: Shape) -> Self {
        let parts = match &shape {
            Shape::Reached => Vec::new(),
            Shape::Cases { cases, .. } => cases.iter().map(|case| &case.2).collect(),
            Shape::NonZero { otherwise, rest, .. } => vec![&**otherwise, rest],
            Shape::Substitute { rest, .. } => vec![&**rest],
        };
        let mut uses: BTreeSet<Label> = parts.into_iter().flat_map(|part| &part.uses).copied().collect();
        while let Some(label) = direct.pop() {
            match &zeros[label].reason {
                _ if !uses.insert(label) => {}
                Reason::Known(_) | Reason::Relation | Reason::Case | Reason::Given(_) => {}
                Reason::Lie(of) => direct.push(*of),
                Reason::Power { sum, .. } => direct.extend(sum.labels()),
                Reason::Square { sum, .. } => direct.extend(sum.labels()),
            }
        }
        Self { uses, shape }
    }
}

/// The checker's numbers for the zeros written so far on one path through a derivation.
#[derive(Clone)]
struct Numbering {
    numbers: BTreeMap<Label, usize>,
    count: usize,
}

impl Numbering {
    fn add(&mut self, label: Label) {
        self.numbers.insert(label, self.count);
        self.count += 1;
    }

    fn with(&self, label: Label) -> Self {
        let mut longer = self.clone();
        longer.add(label);
        longer
    }
}

pub struct Writer<'w> {
    pub ring: &'w mut Ring,
    pub atlas: &'w Atlas,
    pub zeros: &'w [Zero],
    pub budget: &'w mut Budget,
}

impl Writer<'_> {
    /// `count` is the number of zeros that the checker knows at the start.
    pub fn derivation(&mut self, proof: &Proof, count: usize) -> Result<Derivation> {
        self.write(proof, Numbering { numbers: BTreeMap::new(), count })
    }

    fn write(&mut self, mut proof: &Proof, mut numbering: Numbering) -> Result<Derivation> {
        let mut steps = Vec::new();
        loop {
            // What was found before a split is written once, before it.
            let end = match &proof.shape {
                Shape::Reached => Label::MAX,
                Shape::Cases { cases, .. } => cases.first().map_or(Label::MAX, |case| case.0),
                Shape::NonZero { case, .. } => *case,
                Shape::Substitute { zero, .. } => zero + 1,
            };
            for &label in proof.uses.range(..end) {
                steps.extend(self.introduce(label, &mut numbering)?);
            }
            proof = match &proof.shape {
                Shape::Reached => return Ok(steps),
                Shape::Cases { sum, unit, cases } => {
                    let factors = cases.iter().map(|case| Ok((self.zero(case.0)?, case.1))).collect::<Result<_>>()?;
                    let combination = self.combination(sum, &numbering)?;
                    let earlier = cases.iter().take(cases.len().saturating_sub(1));
                    let written =
                        earlier.map(|case| self.write(&case.2, numbering.with(case.0))).collect::<Result<_>>()?;
                    steps.extend(self.product(combination, unit, factors, written, numbering.count)?);
                    let Some((label, _, last)) = cases.last() else { return Ok(steps) };
                    numbering.add(*label);
                    last
                }
                Shape::NonZero { case, otherwise, rest } => {
                    let otherwise = self.write(otherwise, numbering.with(*case))?;
                    steps.push(Step::NonZero { of: self.zero(*case)?, otherwise });
                    rest
                }
                Shape::Substitute { zero, unit, symbol, value, rest } => {
                    let combination = self.combination(&Sum::multiple(*zero, Poly::one()), &numbering)?;
                    let gap = Expr::Sum(vec![Expr::name(symbol), Expr::Negate(value.clone().into())]);
                    steps.extend(self.product(combination, unit, vec![(gap, 1)], Vec::new(), numbering.count)?);
                    steps.push(Step::Substitute { symbol: symbol.clone(), value: value.clone() });
                    numbering.count += 1;
                    rest
                }
            };
        }
    }

    fn introduce(&mut self, label: Label, numbering: &mut Numbering) -> Result<Vec<Step>> {
        let mut added = label..label + 1;
        let steps = match &self.zeros[label].reason {
            _ if numbering.numbers.contains_key(&label) => return Ok(Vec::new()),
            Reason::Relation | Reason::Case => return Ok(Vec::new()),
            Reason::Known(number) => {
                numbering.numbers.insert(label, *number);
                return Ok(Vec::new());
            }
            Reason::Given(step) => vec![step.clone()],
            Reason::Lie(of) => vec![Step::Lie(numbering.numbers[of])],
            Reason::Power { sum, unit, exponent } => {
                let (combination, factors) = (self.combination(sum, numbering)?, vec![(self.zero(label)?, *exponent)]);
                self.product(combination, unit, factors, Vec::new(), numbering.count)?
            }
            Reason::Square { sum, terms } => {
                added = terms.clone();
                let terms = terms.clone().map(|term| self.with_squares(term)).collect::<Result<_>>()?;
                vec![Step::Squares { combination: self.combination(sum, numbering)?, terms }]
            }
        };
        added.for_each(|label| numbering.add(label));
        Ok(steps)
    }

    /// The term with its square factors written as such, since the relations would hide them: (x − sin y)² has
    /// cos² y in it. The checker finds the sign of the rest from its factors, and has only the hints to find those by.
    fn with_squares(&mut self, term: Label) -> Result<Expr> {
        let poly = &self.zeros[term].poly;
        if poly.size() < 2 {
            return self.zero(term);
        }
        let (content, factors) = factor(poly, self.budget);
        let mut written = vec![self.render(&content.into())?];
        for (factor, exponent) in factors {
            let exported = self.atlas.export(self.ring, &factor)?.primitive();
            if exponent % 2 == 1 && exported.terms().len() > 1 && !self.ring.advice.contains(&exported) {
                self.ring.register(&exported)?;
                self.ring.advice.push(exported);
            }
            let base = self.render(&factor)?;
            written.push(if exponent == 1 { base } else { Expr::Power(base.into(), Expr::integer(exponent).into()) });
        }
        Ok(Expr::Product(written))
    }

    /// A product step, whose new zero has this number. The relations may hide the factors of its unit, as in
    /// (1 − cos x)(1 + cos x) = sin² x, so unless its sign is evident each is given a case, which is empty.
    fn product(
        &mut self,
        combination: Combination,
        unit: &Poly,
        factors: Vec<(Expr, u32)>,
        cases: Vec<Derivation>,
        number: usize,
    ) -> Result<Vec<Step>> {
        let (mut rest, mut powers, mut empty) = (unit.clone(), Vec::new(), Vec::new());
        let whole = self.atlas.export(self.ring, unit)?;
        if unit.size() > 1 && !self.ring.sign(&whole)?.within(Signs::NON_ZERO) {
            for (part, exponent) in factor(unit, self.budget).1.into_iter().filter(|power| power.0.size() > 1) {
                rest = (0..exponent).try_fold(rest, |rest, _| rest.over(&part, self.budget))?;
                let (unit, combination) = (self.render(&part)?, vec![(number, Expr::integer(1))]);
                powers.push((unit.clone(), exponent));
                empty.push(vec![Step::Product { combination, unit, factors: Vec::new(), cases: Vec::new() }]);
            }
        }
        let last = if factors.is_empty() { empty.pop() } else { None };
        let (unit, factors, cases) = (self.render(&rest)?, [powers, factors].concat(), [empty, cases].concat());
        Ok([vec![Step::Product { combination, unit, factors, cases }], last.unwrap_or_default()].concat())
    }

    fn combination(&mut self, sum: &Sum, numbering: &Numbering) -> Result<Combination> {
        let mut combination = Vec::new();
        for (label, cofactor) in sum.cofactors(self.budget)? {
            if let Some(&number) = numbering.numbers.get(&label).filter(|_| !cofactor.is_zero()) {
                let cofactor = self.render(&cofactor)?;
                let below = self.zeros[label].fraction.as_ref().map_or(Vec::new(), |x| denominator(self.ring, x));
                combination.push((number, gather([cofactor].into_iter().chain(below).collect(), Expr::Product)));
            }
        }
        Ok(combination)
    }

    fn zero(&mut self, label: Label) -> Result<Expr> {
        self.render(&self.zeros[label].poly)
    }

    fn render(&mut self, poly: &Poly) -> Result<Expr> {
        self.atlas.render(self.ring, poly)
    }
}

/// The factors of a fraction's denominator, other than 1.
fn denominator(ring: &Ring, x: &Scalar) -> Vec<Expr> {
    let power = |&(factor, exponent)| match ring.render_poly(ring.factor(factor)) {
        base if exponent == 1 => base,
        base => Expr::Power(base.into(), Expr::integer(exponent).into()),
    };
    let scale = (x.scale.word() != Some(1)).then(|| Expr::integer(x.scale.big()));
    scale.into_iter().chain(x.denominator.iter().map(power)).collect()
}
