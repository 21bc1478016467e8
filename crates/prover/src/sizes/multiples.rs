//! Writes each block of a goal as a sum of multiples of hypotheses, by elimination. Products are the unknowns. Those
//! left in the block bring in the multiples that have them.

use anholon_indexed::{Algebra, Factor, Goal, Quantity, Sum};
use anholon_logic::prelude::*;
use anholon_scout::render::Render;

use super::patterns::{self, Pattern, unfolded};

/// Multiples tried for one block at one stage.
const ROWS: usize = 20_000;
const WIDE_ROWS: usize = 2_000;

/// How far one search goes.
#[derive(Clone, Copy, PartialEq)]
enum Reach {
    /// Only the products left in the block bring in multiples.
    Narrow,
    /// It also divides by what may be 0, in the hope that it cancels. A polynomial in the sizes is always divided by.
    Dividing,
    /// When those products bring in no more, all others do.
    Wide,
}

/// Each with the order of the hypotheses' derivatives.
const STAGES: [(Reach, usize); 6] = [
    (Reach::Narrow, 0),
    (Reach::Narrow, 1),
    (Reach::Dividing, 0),
    (Reach::Wide, 0),
    (Reach::Narrow, 2),
    (Reach::Wide, 1),
];

/// A multiple less some earlier rows, scaled so that its pivot has the coefficient 1.
struct Row {
    factors: Vec<Factor>,
    value: Sum,
    pivot: Vec<Factor>,
    scale: Scalar,
    less: Vec<(usize, Scalar)>,
}

struct Elimination<'g> {
    algebra: &'g mut Algebra,
    reach: Reach,
    rows: Vec<Row>,
    pivots: BTreeMap<Vec<Factor>, usize>,
    tried: BTreeSet<Vec<Factor>>,
    /// The products that have occurred, with whether they have brought in their multiples.
    products: BTreeMap<Vec<Factor>, bool>,
}

pub fn find(goal: &mut Goal, budget: impl Fn() -> Deadline) -> Result<Vec<Multiple>> {
    let Algebra { ring, conditions, .. } = goal.algebra();
    ring.assume(conditions);
    let mut all = Vec::new();
    for (block, (_, value)) in goal.blocks.clone().into_iter().enumerate().filter(|own| !own.1.1.is_empty()) {
        ensure!(!goal.hypotheses.is_empty(), unproved, "the two sides have different normal forms");
        let found = STAGES.into_iter().find_map(|(reach, order)| {
            goal.algebra().ring.meter.deadline = budget();
            let patterns = patterns::all(goal, order).ok()?;
            let (rows, pivots, tried, products) = Default::default();
            Elimination { algebra: goal.algebra(), reach, rows, pivots, tried, products }.solve(&patterns, &value).ok()
        });
        ensure!(found.is_some() || !budget().is_past(), limit, "the time limit was reached");
        let found = found.ok_or_else(|| Fault::unproved("no combination of the hypotheses was found that gives it"))?;
        all.extend(found.into_iter().map(|(coefficient, factors)| Multiple {
            block,
            coefficient: goal.algebra().ring.render(&coefficient),
            factors: factors.into_iter().map(|own| (own.atom, own.by, own.indices)).collect(),
        }));
    }
    Ok(all)
}

impl Elimination<'_> {
    fn solve(mut self, patterns: &[Pattern], goal: &Sum) -> Result<Vec<(Scalar, Vec<Factor>)>> {
        let (mut rest, mut used) = (goal.clone(), Vec::new());
        while !rest.is_empty() {
            let is_new = |own: &&Vec<Factor>| self.products.get(*own) != Some(&true);
            let mut next: Vec<_> = rest.keys().filter(is_new).cloned().collect();
            if next.is_empty() && self.reach == Reach::Wide {
                next = self.products.keys().filter(is_new).cloned().collect();
            }
            ensure!(!next.is_empty(), unproved, "no multiple is left to try");
            next.sort_by_key(|own| std::cmp::Reverse(height(own)));
            for product in next {
                self.products.insert(product.clone(), true);
                for pattern in patterns {
                    pattern.multiples_with(self.algebra, &product)?.into_iter().try_for_each(|own| self.add(own))?;
                }
                used.extend(self.reduce(&mut rest)?);
                if rest.is_empty() {
                    break;
                }
            }
        }
        self.traced(used)
    }

    /// Takes multiples of rows from a sum until it has no pivot. A row has no pivot of an earlier one.
    fn reduce(&mut self, sum: &mut Sum) -> Result<Vec<(usize, Scalar)>> {
        let mut pending: BTreeSet<usize> = sum.keys().filter_map(|own| self.pivots.get(own)).copied().collect();
        let mut taken = Vec::new();
        while let Some(number) = pending.pop_first() {
            let row = &self.rows[number];
            let Some(share) = sum.get(&row.pivot).cloned() else { continue };
            for (product, own) in &row.value {
                let own = self.algebra.ring.product(own, &share)?.negated();
                self.algebra.collect(sum, product.clone(), &own)?;
                pending.extend(self.pivots.get(product).filter(|&&later| later > number));
            }
            taken.push((number, share));
        }
        Ok(taken)
    }

    fn add(&mut self, factors: Vec<Factor>) -> Result<()> {
        let mut normal = Sum::new();
        self.algebra.push(&mut normal, 1.into(), factors.clone(), BTreeSet::new())?;
        if !normal.into_keys().next().is_some_and(|own| self.tried.insert(own)) {
            return Ok(());
        }
        within(self.tried.len(), if self.reach == Reach::Wide { WIDE_ROWS } else { ROWS }, "multiples of hypotheses")?;
        let mut value = unfolded(self.algebra, &factors)?;
        value.keys().for_each(|product| _ = self.products.entry(product.clone()).or_default());
        let (less, ring) = (self.reduce(&mut value)?, &mut self.algebra.ring);
        let mut is_unit = |own: &Scalar| ring.scalar_sign(own).is_ok_and(|signs| signs.within(Signs::NON_ZERO));
        let best = value.iter().map(|own| ((is_unit(own.1), height(own.0)), own)).max_by_key(|own| own.0);
        let Some(((is_unit, _), (pivot, lead))) = best else { return Ok(()) };
        let is_size = |own: &Gen| self.algebra.quantities[own].0 == Quantity::Size;
        if !is_unit && self.reach != Reach::Dividing && !ring.unknowns(lead).iter().all(is_size) {
            return Ok(());
        }
        let (pivot, scale) = (pivot.clone(), ring.inverse(lead)?.bare());
        for own in value.values_mut() {
            *own = ring.product(own, &scale)?;
        }
        self.pivots.insert(pivot.clone(), self.rows.len());
        self.rows.push(Row { factors, value, pivot, scale, less });
        Ok(())
    }

    /// A combination of rows, as one of the multiples that they came from.
    fn traced(self, used: Vec<(usize, Scalar)>) -> Result<Vec<(Scalar, Vec<Factor>)>> {
        let (ring, mut shares, mut all) = (&mut self.algebra.ring, BTreeMap::<_, Vec<_>>::new(), Vec::new());
        used.into_iter().for_each(|(number, share)| shares.entry(number).or_default().push(share));
        while let Some((number, parts)) = shares.pop_last() {
            let row = &self.rows[number];
            let share = ring.sum(&parts).and_then(|total| ring.product(&total, &row.scale))?;
            for (earlier, own) in row.less.iter().filter(|_| !share.is_zero()) {
                shares.entry(*earlier).or_default().push(ring.product(own, &share)?.negated());
            }
            // A pivot that may be 0 must have cancelled.
            for &(factor, _) in &share.denominator {
                let divisor = ring.factor(factor).clone().into();
                ring.require_scalar(&divisor, Signs::NON_ZERO).and_then(|needed| ring.admit(&needed))?;
            }
            all.extend((!share.is_zero()).then(|| (share, row.factors.clone())));
        }
        Ok(all)
    }
}

/// The highest derivatives are eliminated first.
fn height(product: &[Factor]) -> (Option<usize>, usize, usize) {
    let orders = || product.iter().map(|own| own.by.len());
    (orders().max(), orders().sum(), product.len())
}
