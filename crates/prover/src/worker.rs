//! One claim's way through the kernel, for each claim of a batch.

use anholon_kernel::{Kernel, Posed, Theorem};
use anholon_logic::prelude::*;
use anholon_theories::BUILT_IN;

use crate::bases::Arguments;
use crate::diagnosis::Cause;
use crate::plan::{Batch, Reach, Units};
use crate::{Options, equalities, implied, pretty, scouting, sets, survey, unsolved};

/// A verified claim's value is left out of the certificate past this many terms.
const SHOWN_TERMS: usize = 1_500;
/// Derivatives of arbitrary functions are long to write, and nobody reads a theorem's two sides.
const SHOWN_THEOREM_TERMS: usize = 60;

/// What became of a batch, by the positions of its claims. The entries are in the order of their replay.
#[derive(Default)]
pub struct Decided {
    pub proved: Vec<(usize, Entry, Theorem)>,
    pub diagnosed: Vec<(usize, Cause, Entry, Theorem)>,
    pub failures: Vec<(usize, Fault)>,
    pub rejected: Vec<usize>,
    pub printed_values: Vec<(usize, Expr)>,
}

impl Decided {
    pub fn note(&mut self, position: usize, outcome: std::result::Result<(Entry, Theorem), Failure>) {
        match outcome {
            Ok((entry, theorem)) => self.proved.push((position, entry, theorem)),
            Err(Failure::Open(fault)) => self.failures.push((position, fault)),
            Err(Failure::Rejected(fault)) => {
                self.rejected.push(position);
                self.failures.push((position, fault));
            }
        }
    }
}

pub enum Failure {
    Open(Fault),
    /// The kernel rejected what the prover gave it.
    Rejected(Fault),
}

impl From<Fault> for Failure {
    fn from(fault: Fault) -> Self {
        Self::Open(fault)
    }
}

pub fn rejected(fault: Fault) -> Failure {
    if fault.kind == FaultKind::Limit { Failure::Open(fault) } else { Failure::Rejected(fault) }
}

/// The prover's twin of the kernel's library.
struct Library<'a> {
    session: Shared<'a>,
    /// What it has found that the kernel has been told.
    told: BTreeSet<String>,
    /// What the kernel is still to be told, and what no entry of the certificate has yet.
    untold: Setting,
    unwritten: Setting,
}

impl Library<'_> {
    fn setting(&mut self, own: Hints) -> Setting {
        let session = &mut *self.session.borrow_mut();
        let factors = scouting::take_advice(&mut session.ring);
        let found: Vec<_> = session.found.clone().into_iter().filter(|own| self.told.insert(own.0.clone())).collect();
        for Setting { shared, .. } in [&mut self.untold, &mut self.unwritten] {
            shared.factors.extend(factors.iter().cloned());
            shared.found.extend(found.iter().cloned());
        }
        Setting { own: Some(own), ..std::mem::take(&mut self.untold) }
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Motion {
    Either,
    /// The last attempt kept them.
    Kept,
    Solved,
}

pub struct Worker<'a> {
    pub statement: &'a Statement,
    batch: &'a Batch,
    deadline: &'a Deadline,
    world: Result<Rc<World<'a>>>,
    units: Units,
    library: Option<Library<'a>>,
    kernel: Kernel<'a>,
    /// How the claim in hand is to treat the equations of motion.
    motion: Motion,
}

impl<'a> Worker<'a> {
    pub fn new(statement: &'a Statement, batch: &'a Batch, deadline: &'a Deadline) -> Self {
        let world = World::new(statement, &BUILT_IN, batch.variant.as_deref());
        let kernel = Kernel::new(statement, deadline.clone());
        Self {
            statement,
            batch,
            deadline,
            world,
            units: Units::default(),
            library: None,
            kernel,
            motion: Motion::Either,
        }
    }

    pub fn run(mut self, options: &Options) -> Decided {
        let (mut decided, nowhere) = (Decided::default(), Point::new());
        let shown = if self.statement.symbols.functions.is_empty() { SHOWN_TERMS } else { SHOWN_THEOREM_TERMS };
        for &position in &self.batch.claims {
            let witness = options.witnesses.get(position).unwrap_or(&nowhere);
            decided.note(position, self.decide(&self.statement.claims[position], witness, shown));
            (options.progress)();
        }
        self.explain(&mut decided, options.witnesses);
        decided
    }

    /// A session of the prover's for this claim, and the units that it has. `also` has further arguments to relate.
    pub fn scout(&mut self, claim: &Claim, also: &Arguments) -> Result<(Session<'a>, Hints)> {
        let world = self.world.clone()?;
        let reach = Reach::of(&world, claim);
        let arguments = also.and(&Arguments::of(&[reach.shared, reach.own].concat()));
        let units = self.units.get(&world, arguments, self.deadline)?;
        let mut session = scouting::session(&world, &units, self.deadline)?;
        if let Some(shared) = self.batch.library.as_ref().filter(|_| self.library.is_none()) {
            let session = Rc::new(RefCell::new(scouting::session(&world, shared, self.deadline)?));
            let first = Setting { restart: true, shared: shared.clone(), own: None };
            self.library = Some(Library { session, told: BTreeSet::new(), untold: first.clone(), unwritten: first });
        }
        session.found.extend((self.motion == Motion::Solved).then(|| (unsolved::CHOICE.into(), Expr::integer(0))));
        session.library = self.library.as_ref().map(|library| (library.session.clone(), Import::default()));
        Ok((session, units))
    }

    /// An argument that appears only after a substitution may be related to the others. If that may be why the first
    /// search fails, a second has units for it too. A verified value of more than `shown` terms is left out.
    pub fn decide(
        &mut self,
        claim: &Claim,
        witness: &Point,
        shown: usize,
    ) -> std::result::Result<(Entry, Theorem), Failure> {
        let mut unrelated = Arguments::default();
        let mut first = self.attempt(claim, witness, shown, &mut unrelated);
        if matches!(first, Err(Failure::Open(_))) && self.motion == Motion::Kept {
            self.motion = Motion::Solved;
            first = self.attempt(claim, witness, shown, &mut unrelated);
        }
        let decided = match first {
            Err(Failure::Open(fault)) if !unrelated.is_empty() => {
                self.attempt(claim, witness, shown, &mut unrelated).map_err(|_| fault.into())
            }
            decided => decided,
        };
        self.motion = Motion::Either;
        decided
    }

    /// What the scout has found, and its library.
    fn setting(&mut self, mut scout: Session, units: Hints) -> Setting {
        let hints = Hints { factors: scouting::take_advice(&mut scout.ring), found: scout.found, ..units };
        match &mut self.library {
            Some(library) => library.setting(hints),
            None => Setting { restart: true, shared: hints, own: None },
        }
    }

    /// `None` if the claim needs a whole scouting. With no library, what the kernel did in vain leaves no trace.
    fn pose_after_survey(&mut self, claim: &Claim, also: &Arguments) -> Result<Option<(Posed<'a>, Setting)>> {
        if survey::is_polynomial(&*self.world.clone()?, claim) {
            let (mut scout, units) = self.scout(claim, also)?;
            scout.enter()?;
            let setting = self.setting(scout, units);
            return Ok(attempt(self.kernel.pose(claim, &setting))?.map(|posed| (posed, setting)));
        }
        let Some(quantity) = survey::subject(claim).filter(|_| self.batch.library.is_none()) else { return Ok(None) };
        let (mut scout, units) = self.scout(claim, also)?;
        survey::survey(&mut scout, quantity)?;
        let advised = scout.ring.clone();
        let setting = self.setting(scout, units);
        let is_whole = |posed: &Posed| {
            let (session, problem) = posed.goal();
            survey::has_missed_nothing(&advised, &session.ring, &problem)
        };
        Ok(self.kernel.pose(claim, &setting).ok().filter(is_whole).map(|posed| (posed, setting)))
    }

    fn attempt(
        &mut self,
        claim: &Claim,
        witness: &Point,
        shown: usize,
        unrelated: &mut Arguments,
    ) -> std::result::Result<(Entry, Theorem), Failure> {
        let (posed, setting) = match self.pose_after_survey(claim, unrelated)? {
            Some(posed) => posed,
            None => {
                let (mut scout, units) = self.scout(claim, unrelated)?;
                scout.pose(claim)?;
                let setting = self.setting(scout, units);
                (self.kernel.pose(claim, &setting).map_err(rejected)?, setting)
            }
        };
        let (mut session, problem) = posed.goal();
        self.motion = if problem.regular.is_empty() { self.motion } else { Motion::Kept };
        scouting::advise(&mut session);
        sets::note_written_squares(&mut session, claim);
        let searched = search(&mut session, &problem, witness, shown);
        if let (Err(Fault { kind: FaultKind::Unproved, .. }), Goal::Equal(all)) = (&searched, &problem.goal) {
            unrelated.note(&session.ring, all.equations.iter().map(|equation| &equation.gap));
        }
        let mut entry = Entry { factors: scouting::take_advice(&mut session.ring), setting, ..searched? };
        drop((session, problem));
        let theorem = posed.judge(&entry).map_err(rejected)?;
        if let Some(library) =
            self.library.as_mut().filter(|_| claim.role != Role::Diagnosis || theorem.truth == Truth::Verified)
        {
            entry.setting = Setting { own: entry.setting.own, ..std::mem::take(&mut library.unwritten) };
        }
        Ok((entry, theorem))
    }
}

fn search(session: &mut Session, problem: &Problem, witness: &Point, shown: usize) -> Result<Entry> {
    let entry = match &problem.goal {
        Goal::Equal(all) => equalities::decide(session, problem, all, witness, shown),
        _ => sets::decide(session, problem, witness),
    }?;
    let conditions = pretty::conditions(&mut session.ring, problem)?;
    let (conditions, implied) = implied::needed(session, problem, conditions)?;
    Ok(Entry { conditions, implied, ..entry })
}
