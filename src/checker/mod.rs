//! The trusted checker. It derives every value from a certificate's statement, and believes nothing in its proof.

pub mod certificate;
pub mod eval;
pub mod expr;
pub mod fault;
pub mod limits;
pub mod parse;
pub mod ring;
pub mod rules;
pub mod statement;
pub mod theory;
pub mod verdict;

use std::time::Instant;

use crate::checker::prelude::*;

/// The names that all of the checker shares.
mod prelude {
    pub(super) use std::collections::{BTreeMap, BTreeSet, HashSet};
    pub(super) use std::{rc::Rc, slice::from_ref};

    pub(super) use rustc_hash::FxHashMap;
    pub(super) use serde::{Deserialize, Serialize};
    pub(super) use smallvec::{SmallVec, smallvec};

    pub(super) use super::eval::{value::*, *};
    pub(super) use super::ring::{integer::*, poly::*, *};
    pub(super) use super::rules::{facts::*, points::*, problem::*};
    pub(super) use super::{
        certificate::*, expr::*, fault::*, limits::*, parse::*, statement::*, theory::*, verdict::*,
    };
}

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

pub fn check(certificate: &Certificate, deadline: Option<Instant>) -> Result<Checked> {
    let Certificate { format, statement, proof } = certificate;
    ensure!(*format == FORMAT, invalid, "the format {format} is unknown");
    let claims: Vec<_> = statement.claims.iter().chain(&proof.remarks).collect();
    let stated: HashSet<_> = statement.claims.iter().map(|claim| (&claim.id, claim.role)).collect();
    ensure!(stated.len() == statement.claims.len(), invalid, "two claims have the same id and role");
    ensure!(proof.remarks.iter().all(|own| own.role == Role::Diagnosis), invalid, "a remark is not a diagnosis");
    let mut checked = Checked { judgements: vec![None; claims.len()], definitions: Vec::new(), stated: stated.len() };
    if proof.verdicts.is_empty() {
        return Ok(checked);
    }
    let mut session = Session::new(statement, Ring::default())?;
    (session.ring.meter.deadline, session.found) = (deadline, proof.found.clone());
    session.take_hints(&proof.hints).during("the hints")?;
    for entry in &proof.verdicts {
        let free = checked.judgements.get_mut(entry.claim).filter(|judgement| judgement.is_none());
        let free = free.ok_or_else(|| Fault::unproved(format!("claim {} is unknown or judged twice", entry.claim)))?;
        let judgement = session.pose(claims[entry.claim]).and_then(|problem| session.judge(&problem, entry));
        *free = Some(judgement.during(format_args!("claim {:?}", claims[entry.claim].id))?);
    }
    Ok(Checked { definitions: session.used.into_values().map(Into::into).collect(), ..checked })
}
