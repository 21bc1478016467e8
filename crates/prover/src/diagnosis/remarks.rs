//! Diagnosis at the end of a batch, whose library has the quantities worked out.

use anholon_kernel::Theorem;
use anholon_logic::prelude::*;
use anholon_scout::render::Render;

use super::{Case, Cause, diagnose};
use crate::bases::Arguments;
use crate::worker::{Decided, Worker};

/// The work allowed for trying one formula, such as a neighbouring component.
const TRIAL_WORK: usize = 5_000_000;

impl<'a> Worker<'a> {
    /// Adds a cause for each refuted value for which the kernel accepts the identity that states one.
    pub(crate) fn explain(&mut self, decided: &mut Decided, witnesses: &[Point]) {
        let statement = self.statement;
        let mut cases = Vec::new();
        for (position, _, theorem) in decided.proved.iter().filter(|own| own.2.claim.role == Role::Printed) {
            if let Some((entry, remark)) = self.on_motion(theorem) {
                decided.diagnosed.push((*position, Cause::OnMotion, entry, remark));
            } else if let Some(computed) = &theorem.computed {
                let is_tied = theorem.truth == Truth::Refuted && !theorem.spaces.is_empty();
                let zeros = if is_tied { self.zeros(&theorem.claim).unwrap_or_default() } else { Vec::new() };
                cases.push(Case { position: *position, claim: &theorem.claim, truth: theorem.truth, computed, zeros });
            }
        }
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

    /// The claim on the motion, if it has a derivative that the motion determines and fails only for that reason.
    fn on_motion(&mut self, theorem: &Theorem) -> Option<(Entry, Theorem)> {
        let example = theorem.counterexample.as_ref().filter(|_| theorem.claim.on.as_deref() != Some("motion"))?;
        let has_flow = ["flow", "hamiltonian", "inertia"].iter().any(|key| self.statement.system.contains_key(*key));
        example.point.keys().find(|name| name.ends_with("_ddot") || has_flow && name.ends_with("_dot"))?;
        let remark = Claim { role: Role::Diagnosis, on: Some("motion".into()), ..theorem.claim.clone() };
        self.decide(&remark, &Point::new(), 0).ok().filter(|own| own.1.truth == Truth::Verified)
    }

    fn zeros(&mut self, claim: &Claim) -> Result<Vec<Expr>> {
        let (mut session, _) = self.scout(claim, &Arguments::default())?;
        let zeros = session.pose(claim)?.facts.zeros;
        Ok(zeros.iter().filter(|zero| !zero.is_zero()).map(|zero| session.ring.render_poly(&zero.numerator)).collect())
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
