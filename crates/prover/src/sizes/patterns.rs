//! The multiples of hypotheses that have a given product among their terms.

use anholon_indexed::{Algebra, Atom, AtomId, Factor, Goal, Part, Sum, bound_in, part_of};
use anholon_logic::prelude::*;

/// The bound indices of a pattern are numbered from here, apart from those of the product that it is matched with.
const OWN_INDICES: u32 = 1_000;
/// Forms of one hypothesis with its indices moved.
const MOVES: usize = 16;

/// A hypothesis, perhaps differentiated and with indices moved by a matrix, with slots for its free indices.
#[derive(Clone)]
pub struct Pattern {
    factors: Vec<Factor>,
    value: Sum,
}

/// The value of a product whose first factor is a hypothesis.
pub fn unfolded(algebra: &mut Algebra, factors: &[Factor]) -> Result<Sum> {
    let mut product = Sum::new();
    algebra.push(&mut product, 1.into(), factors.into(), BTreeSet::new())?;
    algebra.unfold(&product)
}

fn index_in(segment: Option<Part>, place: usize, slot: usize) -> Index {
    segment.map_or(Index::Fixed(place as u32), |part| Index::Slot(part, slot as u32))
}

/// The hypotheses, and their derivatives up to an order.
pub fn all(goal: &mut Goal, order: usize) -> Result<Vec<Pattern>> {
    let (variables, mut patterns) = (goal.variables.clone(), Vec::new());
    for (atom, is_identical) in goal.hypotheses.iter().map(|own| (own.atom, own.is_identical)).collect::<Vec<_>>() {
        let algebra = goal.algebra();
        let indices = algebra.atoms[atom].slots.iter().enumerate().map(|(slot, own)| index_in(own[0], 0, slot));
        let mut pending = vec![Factor::new(atom, indices.collect::<Vec<_>>())];
        while let Some(factor) = pending.pop() {
            let may_go_on =
                |&&symbol: &&AtomId| is_identical && factor.by.len() < order && factor.by.last() <= Some(&symbol);
            for &symbol in variables.intersection(&algebra.atoms[atom].needs).filter(may_go_on) {
                let segments = algebra.atoms[symbol].slots.first().cloned().unwrap_or(vec![None]);
                let each = segments.into_iter().enumerate().map(|own| index_in(own.1, own.0, factor.indices.len()));
                pending.extend(each.map(|index| factor.differentiated((symbol, index))));
            }
            let value = unfolded(algebra, from_ref(&factor))?;
            for pattern in moved(algebra, Pattern { factors: vec![factor], value })? {
                patterns.extend(traces(algebra, &pattern)?);
                patterns.push(pattern);
            }
        }
    }
    Ok(patterns)
}

/// A slot that a matrix or its inverse has in some term is also moved with the other, which then cancels it there.
fn moved(algebra: &mut Algebra, pattern: Pattern) -> Result<Vec<Pattern>> {
    let inverses = algebra.atoms.iter().enumerate().filter_map(|(atom, facts)| {
        let (Some(matrix), [[Some(part)], _]) = (&facts.inverts, [&facts.slots.first()?[..], &[]]) else { return None };
        Some([matrix.clone(), Factor::new(atom, [Index::Slot(*part, 0), Index::Slot(*part, 1)])])
    });
    let pairs: Vec<_> = inverses.flat_map(|[a, b]| [[a.clone(), b.clone()], [b, a]]).collect();
    let mut all = vec![pattern.clone()];
    for (number, &slot) in pattern.factors[0].indices.iter().enumerate() {
        let Some(part) = part_of(slot) else { continue };
        let (inner, before) = (Index::Bound(part, number as u32), all.clone());
        for [present, mover] in &pairs {
            let is_there =
                |own: &Factor| (own.atom, &own.by) == (present.atom, &present.by) && own.indices.contains(&slot);
            if !pattern.value.keys().flatten().any(is_there) {
                continue;
            }
            for (earlier, ends) in before.iter().flat_map(|own| [(own, [slot, inner]), (own, [inner, slot])]) {
                let mut factors = earlier.factors.clone();
                factors[0].indices[number] = inner;
                factors.push(mover.renamed(|own| if let Index::Slot(_, k) = own { ends[k as usize] } else { own }));
                let value = unfolded(algebra, &factors)?;
                if all.len() < MOVES && all.iter().all(|own| !own.value.keys().eq(value.keys())) {
                    all.push(Pattern { factors, value });
                }
            }
        }
    }
    Ok(all)
}

/// Each sum over two slots, one of which a δ has in some term. The δ is then gone from that term.
fn traces(algebra: &mut Algebra, pattern: &Pattern) -> Result<Vec<Pattern>> {
    let is_delta = |own: &&Factor| algebra.atoms[own.atom].atom == Atom::Delta;
    let tied: BTreeSet<_> =
        pattern.value.keys().flatten().filter(is_delta).flat_map(|own| own.indices.clone()).collect();
    let indices = pattern.factors.iter().flat_map(|own| &own.indices).copied();
    let (slots, mut all) = (Vec::from_iter(indices.filter(|own| matches!(own, Index::Slot(..)))), Vec::new());
    for (place, &a) in slots.iter().enumerate() {
        for &b in
            slots[..place].iter().filter(|&&b| part_of(a) == part_of(b) && (tied.contains(&a) || tied.contains(&b)))
        {
            let inner = Index::Bound(part_of(a).unwrap_or_default(), OWN_INDICES - 1);
            let joined = |own: &Factor| own.renamed(|index| if index == a || index == b { inner } else { index });
            let factors: Vec<_> = pattern.factors.iter().map(joined).collect();
            all.push(Pattern { value: unfolded(algebra, &factors)?, factors });
        }
    }
    Ok(all)
}

/// Factors of a term of a pattern that have been found in a product.
#[derive(Clone, Default)]
struct Match {
    taken: Vec<usize>,
    images: BTreeMap<Index, Index>,
}

impl Match {
    fn extended(&self, place: usize, wanted: &[Index], found: &[Index]) -> Option<Self> {
        let mut own = self.clone();
        own.taken.push(place);
        let fits = wanted.iter().zip(found).all(|(&wanted, &found)| match wanted {
            Index::Fixed(_) => wanted == found,
            _ => part_of(wanted) == part_of(found) && *own.images.entry(wanted).or_insert(found) == found,
        });
        fits.then_some(own)
    }
}

impl Pattern {
    /// Each is the pattern, with indices for its slots, times what the product has besides one of its terms.
    pub fn multiples_with(&self, algebra: &mut Algebra, product: &[Factor]) -> Result<BTreeSet<Vec<Factor>>> {
        let (mut all, kind) = (BTreeSet::new(), |own: &Factor| (own.atom, own.by.clone()));
        let is_present = |wanted: &Factor| product.iter().any(|own| (own.atom, &own.by) == (wanted.atom, &wanted.by));
        let is_usable =
            |term: &&Vec<Factor>| (!term.is_empty() || self.value.len() == 1) && term.iter().all(is_present);
        algebra.ring.meter.spend(self.value.len())?;
        for term in self.value.keys().filter(is_usable) {
            let mut matches = vec![Match::default()];
            for wanted in term {
                let mut next = Vec::new();
                for (place, own) in product.iter().enumerate().filter(|own| kind(own.1) == kind(wanted)) {
                    for (found, _) in algebra.arrangements(own)? {
                        let free = matches.iter().filter(|earlier| !earlier.taken.contains(&place));
                        next.extend(free.filter_map(|earlier| earlier.extended(place, &wanted.indices, &found)));
                        algebra.ring.meter.spend(10 * matches.len())?;
                    }
                }
                matches = next;
            }
            all.extend(matches.iter().filter_map(|own| self.completed(term, own, product)));
        }
        all.retain(|factors| {
            factors.iter().all(|own| !matches!(algebra.atoms[own.atom].atom, Atom::Count(..) | Atom::Truth(..)))
        });
        Ok(all)
    }

    /// `None` if an index that the term sums over is not its own in the product, or a slot is left without an index.
    fn completed(&self, term: &[Factor], found: &Match, product: &[Factor]) -> Option<Vec<Factor>> {
        let rest: Vec<_> =
            (0..product.len()).filter(|k| !found.taken.contains(k)).map(|k| product[k].clone()).collect();
        let is_own = |index: &Index| {
            let image = found.images[index];
            matches!(image, Index::Bound(..))
                && found.images.values().filter(|&&own| own == image).count() == 1
                && rest.iter().all(|own| !own.indices.contains(&image))
        };
        let is_given = |index: &Index| !matches!(index, Index::Slot(..)) || found.images.contains_key(index);
        if !bound_in(term).iter().all(is_own) || !self.factors.iter().flat_map(|own| &own.indices).all(is_given) {
            return None;
        }
        let change = |index| match index {
            Index::Bound(part, number) => Index::Bound(part, OWN_INDICES + number),
            Index::Slot(..) => found.images[&index],
            _ => index,
        };
        Some(self.factors.iter().map(|own| own.renamed(change)).chain(rest).collect())
    }
}
