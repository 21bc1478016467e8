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

/// A refutation is one of an instance. A verification is a proof with abstract indices, and a point of an instance.
pub fn judge(statement: &Statement, deadline: &Deadline, claim: &Claim, entry: &Entry) -> Result<Theorem> {
    let at = entry.at.as_ref().ok_or_else(|| Fault::unproved("the entry gives no sizes"))?;
    let fixed = instance(statement, at).during("the sizes")?;
    let ordinary = Entry { at: None, ..entry.clone() };
    let judge = |claim: &Claim| Kernel::new(&fixed, deadline.clone()).pose(claim, &entry.setting)?.judge(&ordinary);
    let Some(proof) = &at.every else {
        ensure!(entry.verdict == Truth::Refuted, unproved, "a proof at one size is none for every size");
        let is_at_a_point = at.diagonal.is_empty() || matches!(entry.evidence, Evidence::Components { .. });
        ensure!(is_at_a_point, unproved, "what vanishes for a diagonal matrix need not vanish identically");
        return judge(claim).map(|theorem| theorem.at_sizes(at, &fixed));
    };
    ensure!(entry.verdict == Truth::Verified, unproved, "a proof for every size refutes nothing");
    let mut goal = Goal::pose(statement, claim, deadline.clone())?;
    goal.judge(proof)?;
    let witness = judge(&allowing(claim, &proof.conditions, &goal.spaces))?;
    Ok(witness.for_every_size(claim, &proof.conditions, &goal))
}
