//! The search for the factors of a product N of powers with (d log N) A + b = 0.
//!
//! A factor that is no pole of A or b divides its own derivative along each column of A: it is a Darboux polynomial.
//! The candidates are the factors of what the equation is written with, and then those of extactic polynomials.

use anholon_logic::prelude::*;
use anholon_scout::render::Render;

use super::echelon_relations;
use crate::advisor;
use crate::primitive::linear::varies;

const CANDIDATES: usize = 200;
/// Terms of a polynomial that is worth factoring.
const FACTORED_TERMS: usize = 3_000;
/// The number of variables, the degree of the Darboux polynomials, and the most terms that the field may have.
const EXTACTIC: [(usize, usize, usize); 4] = [(2, 1, 60), (3, 1, 24), (4, 1, 12), (2, 2, 12)];

struct Equation<'e> {
    variables: Vec<Gen>,
    /// The columns of A.
    fields: Vec<Field>,
    offset: &'e [Scalar],
    candidates: Vec<Poly>,
}

/// The functions whose exponents are not 0.
pub fn factors(session: &Session, variables: &Value, slopes: &Value, offset: &Value) -> Result<Expr> {
    let session = &mut session.copy();
    let variables = variables.items.iter().map(|x| session.symbol(x)).collect::<Result<Vec<_>>>()?;
    let column = |first| {
        variables
            .iter()
            .copied()
            .zip(slopes.items.iter().skip(first).step_by(offset.items.len()).map(Scalar::bare))
            .collect()
    };
    let fields = (0..offset.items.len()).map(column).collect();
    let mut equation = Equation { variables, fields, offset: &offset.items, candidates: Vec::new() };
    let written: Vec<&Scalar> = offset.items.iter().chain(slopes.items.iter()).collect();
    for &(pole, _) in written.iter().flat_map(|x| x.denominator.iter()) {
        equation.propose(session, &session.ring.factor(pole).clone(), true)?;
    }
    let letters: BTreeSet<Gen> =
        written.iter().flat_map(|x| x.numerator.generators()).chain(equation.variables.clone()).collect();
    for poly in letters.into_iter().map(Poly::generator).chain(written.iter().map(|x| x.numerator.clone())) {
        equation.propose(session, &poly, false)?;
    }
    if let Some(found) = equation.solve(session)? {
        return Ok(found);
    }
    for poly in equation.extactic(session)? {
        equation.propose(session, &poly, false)?;
    }
    let none = "no product of powers was found, which does not show that there is none; list the factors to try";
    equation.solve(session)?.ok_or_else(|| Fault::unproved(none))
}

impl Equation<'_> {
    /// The derivative of log f along each field.
    fn row(&self, session: &mut Session, f: &Scalar) -> Result<Vec<Scalar>> {
        let rate = |field: &Field| session.lie(field, f).and_then(|rate| session.ring.quotient(&rate, f));
        self.fields.iter().map(rate).collect()
    }

    /// Adds the factors that vary, if they are poles or Darboux polynomials.
    fn propose(&mut self, session: &mut Session, poly: &Poly, is_pole: bool) -> Result<()> {
        if poly.as_constant().is_some() || poly.terms().len() > FACTORED_TERMS {
            return Ok(());
        }
        for (factor, _) in advisor::factors(poly, &session.ring.meter.deadline) {
            let moves = |g: Gen| varies(&session.ring, g, &self.variables);
            let is_stray = |g: &Gen| !self.variables.contains(g) && !session.lists["parameters"].contains(g);
            let fits =
                factor.generators().into_iter().any(moves) && !session.ring.unknowns_of(&factor).iter().any(is_stray);
            let factor = self.oriented(session, factor)?;
            if !fits || self.candidates.contains(&factor) || self.candidates.len() >= CANDIDATES {
                continue;
            }
            if is_pole || self.is_darboux(session, &factor)? {
                self.candidates.push(factor);
            }
        }
        Ok(())
    }

    /// Whether the derivatives of its logarithm have no pole that the fields have not.
    fn is_darboux(&self, session: &mut Session, poly: &Poly) -> Result<bool> {
        let f = Scalar::from(poly.clone());
        for field in &self.fields {
            let rate = Scalar::from(session.lie(field, &f)?.numerator);
            if !session.ring.quotient(&rate, &f)?.denominator.is_empty() {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// With the sign that it has everywhere, or else that of its terms with no variable, so that its roots are real.
    fn oriented(&self, session: &mut Session, poly: Poly) -> Result<Poly> {
        let is_fixed =
            |term: &&(Monomial, Int)| term.0.powers().all(|own| !varies(&session.ring, own.0, &self.variables));
        let fixed = Poly::new(poly.terms().iter().filter(is_fixed).cloned().collect());
        let mut is_negative =
            |poly: &Poly| session.ring.sign(&poly.negated()).map(|sign| sign.within(Signs::NON_NEGATIVE));
        Ok(if is_negative(&poly)? || !fixed.is_zero() && is_negative(&fixed)? { poly.negated() } else { poly })
    }

    /// The exponentials of the variables come last, and so are used only where the polynomials do not suffice.
    fn solve(&self, session: &mut Session) -> Result<Option<Expr>> {
        let (mut functions, mut items) = (Vec::new(), Vec::new());
        for candidate in &self.candidates {
            functions.push(session.ring.render_poly(candidate));
            items.extend(self.row(session, &candidate.clone().into())?);
        }
        for (place, &variable) in self.variables.iter().enumerate() {
            functions.push(Expr::call("exp", [session.ring.render_generator(variable)]));
            items.extend(self.fields.iter().map(|field| field[place].1.clone()));
        }
        items.extend_from_slice(self.offset);
        let axes = [functions.len() + 1, self.offset.len()].map(|size| Axis::new(size, Meaning::Plain)).into();
        let relations =
            echelon_relations(session, &Value::build(axes, items.len(), |place| Ok(items[place].clone()))?)?;
        let Some([terms @ .., (last, _)]) = relations.last().map(Vec::as_slice) else { return Ok(None) };
        let used = terms.iter().map(|term| functions[term.0].clone()).chain(terms.is_empty().then(|| Expr::integer(1)));
        Ok((*last == functions.len()).then(|| Expr::Array(used.collect())))
    }

    /// For one field X and the monomials m up to a degree, det(Xʲ mᵢ). Each Darboux polynomial of that degree divides it.
    fn extactic(&self, session: &mut Session) -> Result<Vec<Poly>> {
        let [field] = &self.fields[..] else { return Ok(Vec::new()) };
        let moving: Vec<Scalar> =
            field.iter().filter(|own| !session.lists["time"].contains(&own.0)).map(|own| own.0.into()).collect();
        let terms: usize = field.iter().map(|own| own.1.numerator.terms().len() + 4 * own.1.denominator.len()).sum();
        let mut all = Vec::new();
        for (_, degree, _) in EXTACTIC.into_iter().filter(|own| own.0 == moving.len() && terms <= own.2) {
            let mut row = moving.clone();
            for (place, x) in moving.iter().enumerate().filter(|_| degree == 2) {
                row.extend(moving[place..].iter().map(|y| session.ring.product(x, y)).collect::<Result<Vec<_>>>()?);
            }
            let (size, mut items) = (row.len(), Vec::new());
            for _ in 0..size {
                row = row.iter().map(|x| session.lie(field, x)).collect::<Result<_>>()?;
                items.extend(row.clone());
            }
            let matrix =
                Value::build(vec![Axis::new(size, Meaning::Plain); 2], items.len(), |place| Ok(items[place].clone()))?;
            all.push(session.determinant(&matrix)?.items[0].numerator.clone());
        }
        Ok(all)
    }
}
