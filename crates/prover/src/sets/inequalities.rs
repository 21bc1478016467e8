//! Squares, inequalities and their products that add up to 0 modulo the ideal, found by linear programming.

use std::collections::{BTreeMap, BTreeSet};

use anholon_algebra::{Integer, Monomial, Poly, Var, positive_relation};
use anholon_logic::eval::{Env, Session};
use anholon_ring::{Generator, Signs};
use anholon_statement::expr::Expr;
use anholon_statement::fault::Result;
use anholon_statement::statement::Claim;

use super::atlas::is_unit;
use super::proof::{Sum, add_cofactor};
use super::search::{Case, Search};
use super::squares::{SQUARE_TERMS, Term};
use crate::plan::Reach;

/// The terms offered to the linear program, and the work allowed to it.
const CANDIDATES: usize = 500;
const PROGRAM_WORK: usize = 400_000;
/// Binomials are squared only if there are at most this many monomials to make them from.
const BINOMIAL_BASES: usize = 7;
/// The dips of a polynomial are sought at multiples of one over this.
const GRID: i64 = 12;

impl Search<'_, '_> {
    /// Says whether it found new zeros.
    pub fn use_inequalities(&mut self, case: &mut Case) -> Result<bool> {
        let (mut terms, mut remainders) = (Vec::new(), Vec::new());
        for term in self.candidates(case)? {
            let poly = self.product(&term)?;
            let (remainder, unit, sum) = self.divide(case, &poly)?;
            if remainder.is_zero() {
                continue;
            }
            // The unit by which the division has multiplied the term is made positive.
            let turn = match if unit.is_one() { Signs::POSITIVE } else { self.factored_sign(&unit)? } {
                Signs::POSITIVE => Poly::one(),
                Signs::NEGATIVE => -&Poly::one(),
                _ => unit.clone(),
            };
            let (opposite, changed) = (-&(&remainder * &turn), remainder != poly);
            remainders.push(-&opposite);
            let own =
                changed && term.len() == 1 && opposite.size() <= SQUARE_TERMS && self.is_non_negative(&opposite)?;
            terms.push(([term, vec![(&unit * &turn, 1)]].concat(), sum, turn));
            if own {
                terms.push((vec![(opposite.clone(), 1)], Sum::Listed([].into()), Poly::one()));
                remainders.push(opposite);
            }
        }
        let relation = self.budget.attempt(PROGRAM_WORK, |budget| positive_relation(&remainders, budget));
        let Some(weights) = relation.flatten() else { return Ok(false) };
        let (mut total, mut chosen) = (BTreeMap::new(), Vec::new());
        for (place, weight) in weights {
            let ((term, sum, turn), weight) = (&terms[place], Poly::from(weight));
            for (label, cofactor) in sum.cofactors(&mut self.budget)? {
                add_cofactor(&mut total, label, &(&cofactor * &(turn * &weight)));
            }
            chosen.push([&term[..], &[(weight, 1)]].concat());
        }
        self.add_squares(case, Sum::Listed(total), chosen)?;
        Ok(true)
    }

    /// The likeliest first.
    fn candidates(&mut self, case: &Case) -> Result<Vec<Term>> {
        let mut bounds = Vec::new();
        for known in &case.facts.known {
            let turn =
                [(Signs::NON_NEGATIVE, 1), (Signs::NON_POSITIVE, -1)].into_iter().find(|own| known.signs.within(own.0));
            if let Some((_, turn)) = turn.filter(|_| (2..=SQUARE_TERMS).contains(&known.poly.terms().len())) {
                bounds.push(self.import(&known.poly.clone().into())?.map(|c| c * &turn.into()));
            }
        }
        // An equation that only sets one variable to 0 has no more to say.
        let mut relevant = self.basis(case);
        relevant.retain(|poly| poly.size() > 1 && !self.atlas.relations.contains(poly));
        relevant.extend(bounds.iter().cloned());
        let vars: BTreeSet<Var> = relevant.iter().flat_map(Poly::vars).collect();
        let mut halves = BTreeSet::from([Monomial::default()]);
        for (monomial, _) in relevant.iter().flat_map(Poly::terms) {
            halves.insert(Monomial::new(monomial.powers().map(|(var, e)| (var, e / 2))));
            halves
                .extend(monomial.powers().filter(|power| !is_unit(power.0)).map(|(var, _)| Monomial::new([(var, 1)])));
        }
        let halves: Vec<Poly> = halves.into_iter().map(|half| Poly::term(half, Integer::ONE)).collect();
        for &var in &vars {
            let (own, signs) = (Poly::from(var), self.sign(&var.into())?);
            bounds.extend(signs.within(Signs::NON_NEGATIVE).then(|| own.clone()));
            bounds.extend(signs.within(Signs::NON_POSITIVE).then(|| -&own));
            if *self.session.ring.generator(self.atlas.generator(var)) == Generator::Pi {
                let gap = |top: i64, bottom: i64| &own.map(|_| bottom.into()) - &Poly::from(Integer::from(top));
                bounds.extend([gap(333, 106), -&gap(355, 113)]);
            }
            bounds.extend(self.is_wave(var).then(|| [&Poly::one() - &own, &Poly::one() + &own]).into_iter().flatten());
        }

        let mut all: Vec<Term> = halves.iter().map(|half| vec![(half.clone(), 2)]).collect();
        all.extend(bounds.iter().map(|bound| vec![(bound.clone(), 1)]));
        all.extend(self.written_squares(&vars)?.into_iter().map(|base| vec![(base, 2)]));
        for (place, bound) in bounds.iter().enumerate() {
            all.extend(bounds[..=place].iter().map(|other| vec![(bound.clone(), 1), (other.clone(), 1)]));
        }
        for (place, a) in halves.iter().enumerate().filter(|_| halves.len() <= BINOMIAL_BASES) {
            for (b, (j, k)) in halves[..place].iter().flat_map(|b| [(1, 1), (2, 1), (1, 2)].map(|weights| (b, weights)))
            {
                let (a, b) = (a.map(|_| j.into()), b.map(|_| k.into()));
                all.extend([&a + &b, &a - &b].map(|binomial| vec![(binomial, 2)]));
            }
        }
        for base in relevant.iter().filter_map(nearest_approach) {
            let multiples: Vec<Term> = all.iter().map(|term| [&term[..], &[(base.clone(), 2)]].concat()).collect();
            all.extend(multiples);
        }
        let products =
            bounds.iter().flat_map(|bound| halves[1..].iter().map(|half| vec![(bound.clone(), 1), (half.clone(), 2)]));
        Ok(all.into_iter().chain(products).take(CANDIDATES).collect())
    }

    /// The sums in these variables that the claim raises to even powers, which expanding has hidden.
    fn written_squares(&mut self, vars: &BTreeSet<Var>) -> Result<BTreeSet<Poly>> {
        let (written, mut bases) = (self.session.found.get(WRITTEN_SQUARES).cloned(), BTreeSet::new());
        for base in written.iter().flat_map(Expr::children).filter(|_| !vars.is_empty()) {
            if let Ok(base) = self.session.scalar(base, &Env::PROOF)
                && base.numerator.generators().into_iter().all(|g| self.atlas.has(g, vars))
                && self.session.ring.open_conditions(&base.conditions)?.is_empty()
            {
                bases.insert(self.import(&base)?);
            }
        }
        Ok(bases)
    }
}

/// For a polynomial in one variable x, a multiple of x − r, where r is near the lowest dip of its size that is
/// not a change of sign. Without its tangent parabola at r, the polynomial is (x − r)² times one of lower degree.
fn nearest_approach(poly: &Poly) -> Option<Poly> {
    let [(x, degree @ 3..=12)] = poly.degrees()[..] else { return None };
    let scaled = |k: i64| {
        let term = |(m, c): &(Monomial, Integer)| {
            &(c * &Integer::from(k).pow(m.degree(x))) * &Integer::from(GRID).pow(degree - m.degree(x))
        };
        num_bigint::BigInt::from(&poly.terms().iter().map(term).fold(Integer::ZERO, |sum, term| &sum + &term))
    };
    let values: Vec<_> = (-8 * GRID..=8 * GRID).map(|k| (k, scaled(k))).collect();
    let dips = values.windows(3).filter(|near| {
        near.iter().all(|own| own.1.sign() == near[1].1.sign() && own.1.magnitude() >= near[1].1.magnitude())
    });
    let (k, _) = dips.map(|near| &near[1]).min_by_key(|own| own.1.magnitude())?;
    Some((&Poly::from(x).map(|_| GRID.into()) - &Poly::from(Integer::from(*k))).primitive())
}

/// Where a search's session keeps them, among what it has found.
const WRITTEN_SQUARES: &str = "written squares";

/// Notes the sums that the claim and its definitions raise to even powers.
pub fn note_written_squares(session: &mut Session, claim: &Claim) {
    let world = session.world.clone();
    let (Reach { shared, own, .. }, mut bases) = (Reach::of(&world, claim), Vec::new());
    let mut formulas = [shared, own].concat();
    while let Some(formula) = formulas.pop() {
        formulas.extend(formula.children());
        if let Expr::Power(base, exponent) = formula
            && matches!((&**base, &**exponent), (Expr::Sum(_), Expr::Number(power)) if !power.bit(0))
        {
            bases.push((**base).clone());
        }
    }
    session.found.insert(WRITTEN_SQUARES.into(), Expr::Array(bases));
}
