//! The trusted checker. It derives every value from a certificate's statement, and believes nothing in its proof.

pub mod eval;
pub mod judgement;
pub mod replay;
#[cfg(test)]
mod ring_laws;
pub mod rules;
mod show;
mod verdict;

use crate::prelude::*;

/// The names that all of the kernel shares.
mod prelude {
    pub(super) use std::{collections::HashSet, rc::Rc, slice::from_ref};

    pub(super) use anholon_ring::{integer::*, poly::*, *};
    pub(super) use anholon_statement::prelude::*;
    pub(super) use anholon_theories::{self as theories, Definition, Definitions, Scope, definitions};
    pub(super) use rustc_hash::FxHashMap;
    pub(super) use smallvec::{SmallVec, smallvec};

    pub(super) use super::eval::{value::*, *};
    pub(super) use super::rules::{facts::*, points::*, problem::*};
    pub(super) use super::verdict::*;
}

/// Accepts the certificate only if it accepts every entry, and passes each to `note` on the way. Gives the text
/// of the theories' definitions that the verdicts rest on.
pub fn check(
    Certificate { format, statement, proof }: &Certificate,
    mut note: impl FnMut(&mut Session, &Problem, &Entry, Ruling),
) -> Result<Vec<String>> {
    ensure!(*format == FORMAT, invalid, "the format {format} is unknown");
    let stated: HashSet<_> = statement.claims.iter().map(|claim| (&claim.id, claim.role)).collect();
    ensure!(stated.len() == statement.claims.len(), invalid, "two claims have the same id and role");
    ensure!(proof.remarks.iter().all(|own| own.role == Role::Diagnosis), invalid, "a remark is not a diagnosis");
    if proof.verdicts.is_empty() {
        return Ok(Vec::new());
    }
    let mut unjudged: Vec<_> = statement.claims.iter().chain(&proof.remarks).map(Some).collect();
    let mut session = Session::new(statement, Ring::default())?;
    session.found = proof.found.clone();
    session.take_hints(&proof.hints).during("the hints")?;
    for entry @ Entry { claim: number, .. } in &proof.verdicts {
        let claim = unjudged.get_mut(*number).and_then(Option::take);
        let claim = claim.ok_or_else(|| Fault::unproved(format!("claim {number} is unknown or judged twice")))?;
        let judged = session.pose(claim).and_then(|problem| Ok((session.rule(&problem, entry)?, problem)));
        let (ruling, problem) = judged.during(format_args!("claim {:?}", claim.id))?;
        note(&mut session, &problem, entry, ruling);
    }
    Ok(session.used.into_values().map(Into::into).collect())
}
