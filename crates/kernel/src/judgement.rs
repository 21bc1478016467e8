//! What the checker has accepted, arranged for a reader. Nothing here can change a verdict.

use anholon_statement::certificate::{Certificate, Entry, Evidence, Point, Truth};
use anholon_statement::expr::Expr;
use anholon_statement::fault::Result;

use crate::eval::Session;
use crate::rules::problem::{Equalities, Equation, Goal, Problem};
use crate::verdict::Ruling;

/// An accepted certificate.
#[derive(Clone, Debug)]
pub struct Checked {
    /// For each claim of the statement, and then each remark, its verdict if it has one.
    pub judgements: Vec<Option<Judgement>>,
    /// The text of the theories' definitions that the verdicts rest on.
    pub definitions: Vec<String>,
    /// How many of the claims are the statement's.
    pub stated: usize,
}

/// A verdict that the checker has accepted.
#[derive(Clone, Debug)]
pub struct Judgement {
    pub truth: Truth,
    /// What the verdict needs beyond the assumptions and the claim's own `where`.
    pub conditions: Vec<Expr>,
    /// The names of the lemmas taken on trust.
    pub lemmas: Vec<String>,
    /// The value of the claim's quantity.
    pub computed: Option<Expr>,
    /// The components of an array claim, or of the conditions that make up a property.
    pub components: Vec<Component>,
    pub counterexample: Option<Counterexample>,
    _sealed: (),
}

#[derive(Clone, Debug)]
pub struct Component {
    /// For a property, the condition that this component belongs to.
    pub part: Option<String>,
    pub index: Vec<i64>,
    /// `None` for a component left open in a claim that another one refutes.
    pub truth: Option<Truth>,
    pub computed: Option<Expr>,
    pub counterexample: Option<Counterexample>,
}

#[derive(Clone, Debug)]
pub struct Counterexample {
    pub point: Point,
    /// The printed and the computed value there, rounded.
    pub values: Option<(f64, f64)>,
    /// What goes wrong at the point, when it is more than that two values differ.
    pub reason: Option<String>,
}

pub fn check(certificate: &Certificate) -> Result<Checked> {
    check_counting(certificate, &mut 0)
}

/// Counts the entries that are accepted, so that a fault can be traced to the next one.
pub fn check_counting(certificate: &Certificate, accepted: &mut usize) -> Result<Checked> {
    let stated = certificate.statement.claims.len();
    let mut judgements = vec![None; stated + certificate.proof.remarks.len()];
    let definitions = crate::check(certificate, |session, problem, entry, ruling| {
        judgements[entry.claim] = Some(session.describe(problem, entry, ruling));
        *accepted += 1;
    })?;
    Ok(Checked { judgements, definitions, stated })
}

fn nested(shape: &[usize], items: &[Expr]) -> Expr {
    let Some((size, inner)) = shape.split_first() else { return items[0].clone() };
    Expr::Array(items.chunks(items.len() / size).map(|row| nested(inner, row)).collect())
}

impl Session<'_> {
    pub fn judge(&mut self, problem: &Problem, entry: &Entry) -> Result<Judgement> {
        self.rule(problem, entry).map(|ruling| self.describe(problem, entry, ruling))
    }

    fn describe(&mut self, problem: &Problem, entry: &Entry, ruling: Ruling) -> Judgement {
        let at_point =
            |why: &str| Counterexample { point: entry.point.clone(), values: None, reason: Some(why.into()) };
        let mut judgement = Judgement {
            truth: entry.verdict,
            conditions: entry.conditions.clone(),
            lemmas: ruling.lemmas,
            computed: None,
            components: Vec::new(),
            counterexample: ruling.reason.map(at_point),
            _sealed: (),
        };
        let (Goal::Equal(Equalities { equations, quantity, .. }), Evidence::Components { computed, differ, .. }) =
            (&problem.goal, &entry.evidence)
        else {
            return judgement;
        };
        for (place, (Equation { part, index, .. }, truth)) in equations.iter().zip(ruling.components).enumerate() {
            let (part, index, computed) = (part.clone(), index.clone(), computed.get(place).cloned());
            judgement.components.push(Component { part, index, truth, computed, counterexample: None });
        }
        for (place, point) in differ {
            let values = self.values_at(problem, point, &equations[*place]);
            let example = Counterexample { point: point.clone(), values, reason: None };
            judgement.counterexample.get_or_insert_with(|| example.clone());
            judgement.components[*place].counterexample = Some(example);
        }
        if let Some(quantity) = quantity {
            judgement.computed = (computed.len() == quantity.items.len()).then(|| nested(&quantity.shape(), computed));
            judgement.components.retain(|_| !quantity.axes.is_empty());
        }
        judgement
    }

    fn values_at(&mut self, problem: &Problem, point: &Point, equation: &Equation) -> Option<(f64, f64)> {
        let mut site = self.site(problem, point).ok()?;
        let [printed, computed] = [&equation.printed, &equation.quantity].map(|x| self.value_at(&mut site, x).ok());
        self.ring.approximate(&printed?).zip(self.ring.approximate(&computed?))
    }
}
