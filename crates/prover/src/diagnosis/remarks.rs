//! Diagnosis in the prover's session, where the quantities are already worked out.

use std::collections::BTreeMap;

use anholon_kernel::eval::{Env, Session};
use anholon_kernel::judgement::Judgement;
use anholon_kernel::rules::problem::{Goal, Problem};
use anholon_statement::certificate::Point;
use anholon_statement::certificate::Truth;
use anholon_statement::expr::Expr;
use anholon_statement::fault::Result;
use anholon_statement::limits::CLAIM_WORK;
use anholon_statement::parse::gather;
use anholon_statement::statement::{Claim, Role};

use super::{Case, Cause, diagnose};
use crate::Prover;
use crate::render::Render;

/// The work allowed for trying one formula, such as a neighbouring component.
const TRIAL_WORK: usize = 5_000_000;

/// What the prover says of the refuted claims, by position.
#[derive(Debug, Default)]
pub struct Explanations {
    /// Each cause holds if the checker accepts the remark with this number as verified.
    pub causes: BTreeMap<usize, (Cause, usize)>,
    /// The printed formulas in symbols alone, for plots.
    pub printed_values: BTreeMap<usize, Expr>,
}

impl Prover<'_> {
    /// Gives the remarks whose proofs it has added to the verdicts.
    pub(crate) fn explain(
        &mut self,
        judgements: &[(usize, Judgement)],
        witnesses: &[Point],
    ) -> (Vec<Claim>, Explanations) {
        let statement = self.session.statement;
        let cases = judgements.iter().filter_map(|(position, Judgement { truth, computed, .. })| {
            Some(Case {
                position: *position,
                claim: &statement.claims[*position],
                truth: *truth,
                computed: computed.as_ref()?,
            })
        });
        let cases: Vec<Case> = cases.filter(|case| case.claim.role == Role::Printed).collect();
        let mut posed: Option<(String, Option<Problem>)> = None;
        let mut evaluator = |claim: &Claim, formula: &Expr| {
            if posed.as_ref().is_none_or(|(id, _)| *id != claim.id) {
                posed = Some((claim.id.clone(), self.session.pose(claim).ok()));
            }
            normal_form(&mut self.session, posed.as_ref()?.1.as_ref()?, formula).ok()
        };
        let diagnoses = diagnose(statement, &cases, &mut evaluator);
        let refuted = cases.iter().filter(|case| case.truth == Truth::Refuted);
        let printed_values =
            refuted.filter_map(|case| Some((case.position, evaluator(case.claim, case.sides()?.1)?))).collect();

        let (mut remarks, mut causes) = (Vec::new(), BTreeMap::new());
        for (position, diagnosis) in diagnoses {
            let remark = diagnosis.remark(&statement.claims[position]);
            let (proved, witness) = (self.verdicts.len(), witnesses.get(position).cloned().unwrap_or_default());
            let number = statement.claims.len() + remarks.len();
            match self.pose(&remark).and_then(|problem| self.settle(number, &problem, &witness, 0)) {
                Ok(Judgement { truth: Truth::Verified, .. }) => {
                    causes.insert(position, (diagnosis.cause, remarks.len()));
                    remarks.push(remark);
                }
                _ => self.verdicts.truncate(proved),
            }
        }
        (remarks, Explanations { causes, printed_values })
    }
}

/// A vector field has the components that the claim's quantity has.
fn normal_form(session: &mut Session, problem: &Problem, formula: &Expr) -> Result<Expr> {
    session.ring.meter.reset();
    session.ring.meter.spend(CLAIM_WORK - TRIAL_WORK)?;
    let mut value = session.evaluate(formula, &Env::USER)?;
    if let Goal::Equal(all) = &problem.goal
        && let Some(quantity) =
            all.quantity.as_ref().filter(|quantity| quantity.axes.len() == 1 && value.axes.len() == 1)
    {
        let mut pair = [quantity.clone(), value.clone()];
        if session.align(&mut pair).is_ok() {
            [_, value] = pair;
        }
    }
    let written = |item| session.simplify(&problem.facts, item).map(|item| session.ring.render(&item));
    Ok(gather(value.items.iter().map(written).collect::<Result<_>>()?, Expr::Array))
}
