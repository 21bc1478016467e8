//! The prover's part in `compute`. The checker evaluates the formula, and asks here for all that needs search.

use std::collections::BTreeMap;

use anholon_kernel::eval::{Env, Session};
use anholon_kernel::rules::problem::{Goal, Problem, SetTerm};
use anholon_ring::Ring;
use anholon_statement::certificate::{Entry, Found, Hints, Point};
use anholon_statement::expr::Expr;
use anholon_statement::fault::Result;
use anholon_statement::limits::Deadline;
use anholon_statement::statement::{Assertion, Claim, Role, Statement};

use super::bases::Arguments;
use super::{Prover, frame, hints, search, sets};

/// A statement whose one claim, once judged, gives a formula its value.
pub struct Question {
    pub statement: Statement,
    /// The fields that the statement's frame has and the file's has not.
    pub added: Found,
}

fn claim(asserts: Assertion) -> Claim {
    let (restrictions, given) = Default::default();
    Claim { id: "computed".into(), role: Role::Printed, variant: None, asserts, restrictions, given }
}

fn same_set(a: &Expr, b: Expr) -> Claim {
    claim(Assertion::Holds(Expr::call("same_set", [a.clone(), b])))
}

pub fn question(file: &Statement, formula: &Expr, deadline: Deadline) -> Result<Question> {
    let asking = |claim| Statement { claims: vec![claim], ..file.clone() };
    let (quantity, printed) = (formula.clone(), formula.clone());
    let plain = asking(claim(Assertion::Equal { quantity, printed, except: Vec::new() }));
    let unchanged = |statement| Ok(Question { statement, added: Found::default() });
    let session = Session::new(&plain, Ring::default())?;
    let body = session.definition(formula, &Env::USER).map_or(formula, |own| own.0.body);
    if !matches!(body.as_call(), Some(("largest_invariant", [_, _]))) {
        return unchanged(plain.clone());
    }
    let mut prover = Prover::new(&plain, deadline.clone(), &Arguments::default())?;
    let problem = prover.pose(&same_set(formula, formula.clone()))?;
    // A set is written in components along the frame, so the statement has to give all of that.
    if let Some(added) = prover.session.found.remove("").filter(|found| !found.frame.is_empty()) {
        let mut framed = file.clone();
        if let Expr::Array(fields) = framed.system.entry("frame".into()).or_insert(Expr::Array(Vec::new())) {
            fields.extend(added.frame.iter().cloned());
            return Ok(Question { added, ..question(&framed, formula, deadline)? });
        }
    }
    let Goal::Same(SetTerm::Largest(flow), _) = &problem.goal else { return unchanged(plain.clone()) };
    let pieces = sets::largest(&mut prover.session, &problem.facts, flow)?.pieces;
    unchanged(asking(same_set(formula, Expr::Array(pieces.into_iter().map(Expr::Array).collect()))))
}

/// Works in sessions of its own, so it cannot disturb the checker's.
pub struct Assistant<'a>(Prover<'a>);

impl<'a> Assistant<'a> {
    pub fn new(statement: &'a Statement, deadline: Deadline) -> Result<Self> {
        Prover::new(statement, deadline, &Arguments::default()).map(Self)
    }

    pub fn hints(&self) -> Hints {
        hints(&self.0.session.ring)
    }

    /// What has been found, with more of the frame than the last time.
    pub fn more_frame(&mut self) -> Result<BTreeMap<String, Found>> {
        self.0.session.enter(None)?;
        frame::extend(&mut self.0.session)?;
        Ok(self.0.session.found.clone())
    }

    /// A proof for a problem that the checker has posed, found in a copy of its ring.
    pub fn entry(&self, ring: &Ring, problem: &Problem) -> Result<Entry> {
        let mut copy = ring.clone();
        copy.functions.clear();
        search(&mut Session::new(self.0.session.statement, copy)?, problem, &Point::new(), usize::MAX)
    }
}
