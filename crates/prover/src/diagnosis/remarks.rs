//! Diagnosis at the end of a batch, whose library has the quantities worked out.

use anholon_logic::prelude::*;
use anholon_scout::render::Render;

use super::{Case, diagnose};
use crate::bases::Arguments;
use crate::worker::{Decided, Worker};

/// The work allowed for trying one formula, such as a neighbouring component.
const TRIAL_WORK: usize = 5_000_000;

impl<'a> Worker<'a> {
    /// Adds a cause for each refuted value for which the kernel accepts the identity that states one.
    pub(crate) fn explain(&mut self, decided: &mut Decided, witnesses: &[Point]) {
        let statement = self.statement;
        let cases = decided.proved.iter().filter_map(|(position, _, theorem)| {
            Some(Case {
                position: *position,
                claim: &theorem.claim,
                truth: theorem.truth,
                computed: theorem.computed.as_ref()?,
            })
        });
        let cases: Vec<Case> = cases.filter(|case| case.claim.role == Role::Printed).collect();
        let mut posed: Option<(String, Option<(Session, Problem)>)> = None;
        let mut evaluator = |claim: &Claim, formula: &Expr| {
            if posed.as_ref().is_none_or(|(id, _)| *id != claim.id) {
                let scouted = self.scout(claim, &Arguments::default());
                posed = Some((
                    claim.id.clone(),
                    scouted.and_then(|(mut own, _)| own.pose(claim).map(|problem| (own, problem))).ok(),
                ));
            }
            let (session, problem) = posed.as_mut()?.1.as_mut()?;
            normal_form(session, problem, formula).ok()
        };
        let diagnoses = diagnose(statement, &cases, &mut evaluator);
        let refuted = cases.iter().filter(|case| case.truth == Truth::Refuted);
        decided.printed_values =
            refuted.filter_map(|case| Some((case.position, evaluator(case.claim, case.sides()?.1)?))).collect();
        for (position, diagnosis) in diagnoses {
            let (remark, witness) = (diagnosis.remark(&statement.claims[position]), witnesses.get(position).cloned());
            if let Ok((entry, theorem)) = self.decide(&remark, &witness.unwrap_or_default(), 0)
                && theorem.truth == Truth::Verified
            {
                decided.diagnosed.push((position, diagnosis.cause, entry, theorem));
            }
        }
    }
}

/// A vector field has the components that the claim's quantity has.
fn normal_form(session: &mut Session, problem: &Problem, formula: &Expr) -> Result<Expr> {
    let allow = |meter: &mut Meter| {
        meter.reset();
        meter.spend(CLAIM_WORK - TRIAL_WORK)
    };
    allow(&mut session.ring.meter)?;
    session.library.iter().try_for_each(|library| allow(&mut library.0.borrow_mut().ring.meter))?;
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
    let mut solved = Substitution::of(problem.solved.iter().cloned());
    value = value.map(|item| {
        if problem.solved.is_empty() { Ok(item.clone()) } else { session.ring.substitute(item, &mut solved) }
    })?;
    let written = |item| session.simplify(&problem.facts, item).map(|item| session.ring.render(&item));
    Ok(gather(value.items.iter().map(written).collect::<Result<_>>()?, Expr::Array))
}
