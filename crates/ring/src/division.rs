//! Exact division of polynomials.

use std::collections::BinaryHeap;

use crate::packed::Packing;
use crate::prelude::*;

/// A shorter dividend is not worth packing.
const PACKED_TERMS: usize = 6;

impl Poly {
    /// The quotient, if it is a polynomial. The first terms divide then, and so do the last.
    pub fn exactly_over(&self, divisor: &Self, meter: &mut Meter) -> Result<Option<Self>> {
        let (own, by) = (self.terms(), divisor.terms());
        let divides = |(a, b): (&Term, &Term)| b.0.divides(&a.0) && a.1.exactly_over(&b.1).is_some();
        if by.is_empty() || !own.first().zip(by.first()).into_iter().chain(own.last().zip(by.last())).all(divides) {
            return Ok(None);
        }
        let quotient = match (own.len() >= PACKED_TERMS).then(|| Packing::of([self, divisor].into_iter())).flatten() {
            Some(packing) => {
                let by: Vec<_> = by.iter().map(|(m, c)| (packing.pack(m), c.clone())).collect();
                let own = own.iter().map(|(m, c)| (packing.pack(m), c.clone()));
                let quotient = divide(own, &by, |m, n| m + n, |&m, &n| packing.over(m, n), meter)?;
                quotient.map(|terms| terms.into_iter().map(|(m, c)| (packing.unpack(m), c)).collect())
            }
            None => {
                let over = |m: &Monomial, n: &Monomial| m.over(n).filter(|q| q.powers().all(|own| own.1 <= EXPONENT));
                divide(own.iter().cloned(), by, Monomial::times, over, meter)?
            }
        };
        Ok(quotient.map(Self::sorted))
    }
}

/// Long division that stops at the first term it cannot remove. For each later term of the divisor, a heap holds its
/// product with the first term of the quotient that it has not met (Monagan and Pearce, 2011).
fn divide<M: Ord>(
    dividend: impl Iterator<Item = (M, Int)>,
    divisor: &[(M, Int)],
    times: impl Fn(&M, &M) -> M,
    over: impl Fn(&M, &M) -> Option<M>,
    meter: &mut Meter,
) -> Result<Option<Vec<(M, Int)>>> {
    let (mut dividend, mut quotient) = (dividend.peekable(), Vec::<(M, Int)>::new());
    let (mut heap, mut waiting) = (BinaryHeap::<(M, usize, usize)>::new(), Vec::from_iter(1..divisor.len()));
    loop {
        // The remainder's first term, negated.
        let (m, mut c) = match dividend.next_if(|term| heap.peek().is_none_or(|top| term.0 >= top.0)) {
            Some((m, c)) => (m, c.negated()),
            None if let Some(&(_, row, place)) = heap.peek() => (times(&divisor[row].0, &quotient[place].0), Int::ZERO),
            None => return Ok(Some(quotient)),
        };
        while let Some((_, row, place)) = heap.peek().is_some_and(|top| top.0 == m).then(|| heap.pop()).flatten() {
            c.add_product(&divisor[row].1, &quotient[place].1);
            match quotient.get(place + 1) {
                Some(next) => heap.push((times(&divisor[row].0, &next.0), row, place + 1)),
                None => waiting.push(row),
            }
        }
        if c == Int::ZERO {
            continue;
        }
        let term = over(&m, &divisor[0].0).zip(c.negated().exactly_over(&divisor[0].1));
        let Some((m, c)) = term.filter(|term| term.1.bits() <= NUMBER_BITS) else { return Ok(None) };
        meter.spend(divisor.len().saturating_mul(2 * (c.bits() / 64) as usize))?;
        meter.allows(quotient.len(), TERMS, "terms in a polynomial")?;
        heap.extend(waiting.drain(..).map(|row| (times(&divisor[row].0, &m), row, quotient.len())));
        quotient.push((m, c));
    }
}
