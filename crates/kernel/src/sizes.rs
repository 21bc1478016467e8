//! Claims of a statement with symbolic sizes.

use anholon_indexed::{Goal, instance};
use anholon_logic::prelude::{
    Assertion, Claim, Deadline, During, Entry, Evidence, Expr, Fault, Result, Statement, Truth, ensure,
};

use crate::{Kernel, Theorem};

/// A claim with the hypotheses and the conditions of this one, and nothing to prove. It can be verified only if they
/// allow a point.
pub fn allowing(claim: &Claim, conditions: &[Expr], spaces: &[String]) -> Claim {
    let asserts = Assertion::Equal { quantity: Expr::integer(0), printed: Expr::integer(0), except: Vec::new() };
    let restrictions = [&claim.restrictions, conditions].concat();
    Claim { asserts, restrictions, on: spaces.first().cloned(), ..claim.clone() }
}

/// A claim evaluated with abstract indices.
pub struct PosedForEverySize<'a> {
    statement: &'a Statement,
    deadline: Deadline,
    claim: Claim,
    goal: Goal<'a>,
}

impl<'a> Kernel<'a> {
    pub fn pose_for_every_size(&self, claim: &Claim) -> Result<PosedForEverySize<'a>> {
        let (statement, deadline) = (self.statement, self.deadline.clone());
        let goal = Goal::pose(statement, claim, deadline.clone())?;
        Ok(PosedForEverySize { statement, deadline, claim: claim.clone(), goal })
    }

    /// A refutation is one of an instance.
    pub(crate) fn replay_with_sizes(&self, claim: &Claim, entry: &Entry) -> Result<Theorem> {
        let at = entry.at.as_ref().ok_or_else(|| Fault::unproved("the entry gives no sizes"))?;
        let fixed = instance(self.statement, at).during("the sizes")?;
        if at.every.is_some() {
            return self.pose_for_every_size(claim)?.judge(entry);
        }
        ensure!(entry.verdict == Truth::Refuted, unproved, "a proof at one size is none for every size");
        let is_at_a_point = at.diagonal.is_empty() || matches!(entry.evidence, Evidence::Components { .. });
        ensure!(is_at_a_point, unproved, "what vanishes for a diagonal matrix need not vanish identically");
        judge_instance(&fixed, &self.deadline, claim, entry).map(|theorem| theorem.at_sizes(at, &fixed))
    }
}

impl<'a> PosedForEverySize<'a> {
    /// A copy of what must be shown, to search with.
    pub fn goal(&self) -> Goal<'a> {
        self.goal.clone()
    }

    /// A verification is a proof with abstract indices, and a point of an instance.
    pub fn judge(mut self, entry: &Entry) -> Result<Theorem> {
        let given = entry.at.as_ref().and_then(|at| Some((at, at.every.as_ref()?)));
        let (at, proof) = given.ok_or_else(|| Fault::unproved("the entry has no proof for every size"))?;
        ensure!(entry.verdict == Truth::Verified, unproved, "a proof for every size refutes nothing");
        let fixed = instance(self.statement, at).during("the sizes")?;
        self.goal.judge(proof)?;
        let allowed = allowing(&self.claim, &proof.conditions, &self.goal.spaces);
        let witness = judge_instance(&fixed, &self.deadline, &allowed, entry)?;
        Ok(witness.for_every_size(&self.claim, &proof.conditions, &self.goal))
    }
}

fn judge_instance(fixed: &Statement, deadline: &Deadline, claim: &Claim, entry: &Entry) -> Result<Theorem> {
    Kernel::new(fixed, deadline.clone()).pose(claim, &entry.setting)?.judge(&Entry { at: None, ..entry.clone() })
}
