//! The prover's part in `compute`: a claim whose theorem gives a formula its value.

use anholon_kernel::Theorem;
use anholon_logic::prelude::*;
use anholon_theories::BUILT_IN;

use crate::plan::Batch;
use crate::presentation::names;
pub use crate::worker::Failure;
use crate::worker::Worker;
use crate::{bases, certificate, sets};

/// A statement whose one claim, once judged, gives a formula its value.
pub struct Question {
    pub statement: Statement,
    /// The fields that the statement's frame has and the file's has not.
    pub added: Vec<Expr>,
}

pub(crate) fn claim(asserts: Assertion) -> Claim {
    let (variant, on, restrictions, given) = Default::default();
    Claim { id: "computed".into(), role: Role::Printed, variant, on, asserts, restrictions, given }
}

fn same_set(a: &Expr, b: Expr) -> Claim {
    claim(Assertion::Holds(Expr::call("same_set", [a.clone(), b])))
}

pub fn question(file: &Statement, formula: &Expr, deadline: &Deadline) -> Result<Question> {
    let asking =
        |claim| Ok(Question { statement: Statement { claims: vec![claim], ..file.clone() }, added: Vec::new() });
    let plain = claim(Assertion::Equal { quantity: formula.clone(), printed: formula.clone(), except: Vec::new() });
    let world = World::new(file, &BUILT_IN, None)?;
    let body =
        Session::new(world.clone(), Ring::default())?.definition(formula, &Env::USER).map_or(formula, |own| own.0.body);
    if !matches!(body.as_call(), Some(("largest_invariant", [_, _]))) {
        return asking(plain);
    }
    let mut session = bases::session_for(&world, formula, deadline)?;
    let problem = session.pose(&same_set(formula, formula.clone()))?;
    // A set is written in components along the frame, so the statement has to give all of that.
    let found = (1..=file.symbols.coordinates.len()).filter_map(|place| session.found.get(&format!("frame {place}")));
    let (added, mut framed) = (found.cloned().collect::<Vec<_>>(), file.clone());
    if let Expr::Array(fields) = framed.system.entry("frame".into()).or_insert(Expr::Array(Vec::new()))
        && !added.is_empty()
    {
        fields.extend(added.iter().cloned());
        return Ok(Question { added, ..question(&framed, formula, deadline)? });
    }
    let Goal::Same(SetTerm::Largest(flow), _) = &problem.goal else { return asking(plain) };
    let pieces = sets::largest(&mut session, &problem.facts, flow)?.pieces;
    asking(same_set(formula, Expr::Array(pieces.into_iter().map(Expr::Array).collect())))
}

/// The theorem on the statement's one claim, with the whole value in it.
pub fn answer(statement: Statement, deadline: &Deadline) -> std::result::Result<(Certificate, Theorem), Failure> {
    let batch = Batch { variant: None, library: None, claims: vec![0] };
    let (entry, theorem) =
        Worker::new(&statement, &batch, deadline).decide(&statement.claims[0], &Point::new(), usize::MAX)?;
    Ok((certificate(statement, Proof { remarks: Vec::new(), verdicts: vec![entry] }), theorem))
}

/// A theorem that says that a computed value is a shorter formula in the user's own names. It joins the certificate.
pub fn in_own_terms(certificate: &mut Certificate, asked: &Expr, value: &Expr, deadline: &Deadline) -> Option<Theorem> {
    let printed = names::shortened(&certificate.statement, asked, value, deadline).ok()??;
    let asserts = Assertion::Equal { quantity: value.clone(), printed, except: Vec::new() };
    let remark = Claim { role: Role::Diagnosis, ..claim(asserts) };
    let batch = Batch { variant: None, library: None, claims: Vec::new() };
    let decided = Worker::new(&certificate.statement, &batch, deadline).decide(&remark, &Point::new(), 0);
    let (entry, theorem) = decided.ok().filter(|own| own.1.truth == Truth::Verified)?;
    certificate.proof.verdicts.push(Entry { claim: certificate.statement.claims.len(), ..entry });
    certificate.proof.remarks.push(remark);
    Some(theorem)
}

/// If the formula is the built-in `equations`: the statement with a new symbol for each multiplier, and the formula
/// for the two sides of each equation.
pub fn as_equations(file: &Statement, formula: &Expr) -> Option<(Statement, Expr)> {
    let session = Session::new(World::new(file, &BUILT_IN, None).ok()?, Ring::default()).ok()?;
    session.definition(formula, &Env::USER).filter(|own| own.0.name == "equations" && own.0.scope == Scope::Theory)?;
    let is_taken = |name: &String| {
        session.symbols.contains_key(name)
            || session.ring.functions.contains_key(name)
            || session.world.user.contains_key(&name[..])
    };
    let numbered = |stem| (1..=file.symbols.coordinates.len()).map(|k| format!("{stem}_{k}")).collect::<Vec<_>>();
    let names = ["lambda", "mu", "nu", "multiplier"].map(numbered).into_iter().find(|all| !all.iter().any(is_taken))?;
    let sides = Expr::call("equation_sides", [Expr::Array(names.iter().map(|name| Expr::name(name)).collect())]);
    let mut statement = file.clone();
    statement.symbols.families.push(("multipliers".into(), names));
    Some((statement, sides))
}
