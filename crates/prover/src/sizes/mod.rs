//! Claims with symbolic sizes: a proof with abstract indices, or else a refutation at the first sizes that give one.

mod multiples;
mod patterns;
mod render;

use std::sync::atomic::{AtomicUsize, Ordering};

use anholon_indexed::{allowed_sizes, instance};
use anholon_kernel::{Kernel, PosedForEverySize, Theorem, allowing};
use anholon_logic::prelude::*;

use crate::Options;
use crate::plan::Batch;
use crate::worker::{Decided, Failure, Worker, rejected};

/// Choices of the sizes that are tried, for each size that there is.
const CHOICES: usize = 5;
/// Times that the work on one instance, or on one search for multiples, may look at the clock. It does so at fixed
/// steps of work, so where it stops does not depend on the machine.
const LOOKS: usize = 2_000;
/// A search for multiples that takes more than this waits for a search for a counterexample, with as many in each instance.
const FIRST_LOOKS: usize = 200;

type Outcome = std::result::Result<(Entry, Theorem), Failure>;

/// The claims with hypotheses come last, so that a long search does not take the time of the others.
pub fn batches(statement: &Statement) -> Vec<Batch> {
    let mut all: Vec<_> = statement.claims.iter().enumerate().collect();
    all.sort_by_key(|own| !own.1.given.is_empty());
    all.into_iter().map(|(position, claim)| alone(claim, position)).collect()
}

fn alone(claim: &Claim, position: usize) -> Batch {
    Batch { variant: claim.variant.clone(), library: None, claims: vec![position] }
}

pub fn run(statement: &Statement, batch: &Batch, options: &Options) -> Decided {
    let (mut decided, nowhere) = (Decided::default(), Point::new());
    for &position in &batch.claims {
        let (claim, witness) = (&statement.claims[position], options.witnesses.get(position).unwrap_or(&nowhere));
        decided.note(position, Search { statement, claim, witness, deadline: &options.deadline }.decide());
        (options.progress)();
    }
    decided
}

struct Search<'a> {
    statement: &'a Statement,
    claim: &'a Claim,
    witness: &'a Point,
    deadline: &'a Deadline,
}

impl Search<'_> {
    fn decide(&self) -> Outcome {
        let sizes = self.statement.symbols.sizes.clone().unwrap_or_default();
        let choices: Vec<_> = allowed_sizes(&sizes, 1).take(CHOICES * sizes.names.len()).collect();
        let posed = Kernel::new(self.statement, self.deadline.clone()).pose_for_every_size(self.claim);
        let why = match posed.map_err(Failure::Open).and_then(|posed| self.for_every_size(posed, &choices)) {
            Err(Failure::Open(fault)) => fault,
            decided => return decided,
        };
        self.in_instances(&choices, LOOKS, &why)
    }

    /// A refutation at the first sizes that give one. `why` is what stopped the proof for every size.
    fn in_instances(&self, choices: &[AtSizes], looks: usize, why: &Fault) -> Outcome {
        let (mut holding, mut invalid, mut is_too_large) = (Vec::new(), Vec::new(), false);
        for at in choices {
            // Diagonal matrices are far cheaper, and refute most of what is false.
            let sparse = self.diagonal(at).map(|sparse| self.at(self.claim, sparse, looks));
            let is_hopeless = matches!(&sparse, Some(Err(Failure::Open(own))) if own.kind == FaultKind::Limit);
            let decided = match sparse {
                Some(Ok(own))
                    if own.0.verdict == Truth::Refuted && matches!(own.0.evidence, Evidence::Components { .. }) =>
                {
                    Ok(own)
                }
                _ if is_hopeless || is_too_large && sparse.is_none() => break,
                _ if is_too_large => continue,
                _ => self.at(self.claim, at.clone(), looks),
            };
            match decided {
                Ok((entry, _)) if entry.verdict == Truth::Refuted => return self.judged(entry),
                Ok(_) => holding.push(described(at)),
                Err(Failure::Open(fault)) if fault.kind == FaultKind::Invalid => invalid.push(fault),
                Err(Failure::Open(fault)) => is_too_large |= fault.kind == FaultKind::Limit,
                Err(bug) => return Err(bug),
            }
        }
        // What has no value at the smallest sizes only, such as a quotient by n - 1, may still have one at others.
        let is_invalid = holding.is_empty() && (invalid.len() > 1 || invalid.len() == choices.len());
        Err(match invalid.pop() {
            Some(fault) if is_invalid => fault,
            _ if holding.is_empty() => Fault::unproved(format!("no proof for every size: {why}")),
            _ => Fault::unproved(format!("no proof for every size: {why}. It holds for {}", holding.join("; "))),
        }
        .into())
    }

    fn budget(&self, looks: usize) -> Deadline {
        let (clock, count, scale) = (self.deadline.clone(), AtomicUsize::new(0), self.deadline.scale.max(1));
        Deadline::when(move || count.fetch_add(1, Ordering::Relaxed) / scale >= looks || clock.is_past()).scaled(scale)
    }

    fn for_every_size(&self, posed: PosedForEverySize, choices: &[AtSizes]) -> Outcome {
        let short = self.budget(FIRST_LOOKS);
        let (proof, spaces) = match self.proof(&posed, || short.clone()) {
            Err(why) if short.is_past() => match self.in_instances(choices, FIRST_LOOKS, &why) {
                // It is false, and the longer search for a refutation may find smaller sizes.
                Ok(found) => return self.in_instances(choices, LOOKS, &why).or(Ok(found)),
                Err(_) => self.proof(&posed, || self.budget(4 * LOOKS))?,
            },
            first => first?,
        };
        let entry = self.with_a_point(choices, proof, &spaces)?;
        let theorem = posed.judge(&entry).map_err(rejected)?;
        Ok((entry, theorem))
    }

    /// The proof, and the spaces that the claim is on.
    fn proof(&self, posed: &PosedForEverySize, budget: impl Fn() -> Deadline) -> Result<(EverySize, Vec<String>)> {
        let mut goal = posed.goal();
        let conditions = render::conditions(self.statement, goal.algebra())?;
        let proof = EverySize { conditions, multiples: multiples::find(&mut goal, budget)? };
        if proof != EverySize::default() {
            posed.goal().judge(&proof)?;
        }
        Ok((proof, goal.spaces))
    }

    /// Completes the proof with a point that the hypotheses and the conditions allow.
    fn with_a_point(&self, choices: &[AtSizes], proof: EverySize, spaces: &[String]) -> Result<Entry> {
        let claim = allowing(self.claim, &proof.conditions, spaces);
        for at in choices.iter().flat_map(|at| self.diagonal(at).into_iter().chain([at.clone()])) {
            if let Ok((entry, _)) = self.at(&claim, at.clone(), LOOKS) {
                return Ok(Entry { at: Some(AtSizes { every: Some(proof), ..at }), ..entry });
            }
        }
        Err(Fault::unproved("it follows from the hypotheses, but no point was found that they allow"))
    }

    /// The same sizes with each symmetric matrix of functions diagonal, if that is worth a try.
    fn diagonal(&self, at: &AtSizes) -> Option<AtSizes> {
        let symbols = &self.statement.symbols;
        let matrix = |symmetry: &Expr| match symmetry.children()[..] {
            [Expr::Index(name, indices), Expr::Index(..)] if indices.len() == 2 => Some(name.to_string()),
            _ => None,
        };
        let is_function = |name: &String| symbols.functions.iter().filter_map(Expr::as_call).any(|own| own.0 == name);
        let diagonal: BTreeSet<_> =
            symbols.sizes.as_ref()?.symmetries.iter().filter_map(matrix).filter(is_function).collect();
        let is_worthwhile = !diagonal.is_empty() && at.sizes.values().any(|&size| size > 2);
        is_worthwhile.then(|| AtSizes { diagonal: diagonal.into_iter().collect(), ..at.clone() })
    }

    /// A verdict in one instance.
    fn at(&self, claim: &Claim, at: AtSizes, looks: usize) -> Outcome {
        let fixed = Statement { claims: vec![claim.clone()], ..instance(self.statement, &at)? };
        let (batch, budget, symbols) = (alone(claim, 0), self.budget(looks), &fixed.symbols);
        let is_declared = |name: &str| {
            let plain = name.trim_end_matches("_dot").trim_end_matches("_ddot");
            let functions = symbols.functions.iter().filter_map(Expr::as_call).map(|own| own.0);
            let others = symbols.coordinates.iter().chain(&symbols.parameters).chain(&symbols.time).map(|own| &own[..]);
            functions.chain(others).any(|own| own == name || own == plain)
        };
        let witness = self.witness.clone().into_iter().filter(|own| is_declared(&own.0)).collect();
        let (entry, theorem) = Worker::new(&fixed, &batch, &budget).decide(claim, &witness, 0)?;
        Ok((Entry { at: Some(at), ..entry }, theorem))
    }

    fn judged(&self, entry: Entry) -> Outcome {
        let theorem =
            Kernel::new(self.statement, self.deadline.clone()).replay(self.claim, &entry).map_err(rejected)?;
        Ok((entry, theorem))
    }
}

fn described(at: &AtSizes) -> String {
    at.sizes.iter().map(|(name, size)| format!("{name} = {size}")).collect::<Vec<_>>().join(", ")
}
