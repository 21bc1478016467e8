//! The kernel. It has two doors: [`Kernel::pose`] gives the goal of a claim, and [`Posed::judge`] gives a
//! [`Theorem`] for a witness. [`PosedForEverySize`] has the same two for symbolic sizes. Nothing else makes a theorem,
//! and nothing outside can reach the state between them.

mod rules;
mod sets;
mod sizes;
mod theorem;

use anholon_logic::prelude::*;

use crate::rules::Judge;
pub use crate::sizes::{PosedForEverySize, allowing};
pub use crate::theorem::{Component, Counterexample, Judgement, Theorem, Values};

pub struct Kernel<'a> {
    statement: &'a Statement,
    deadline: Deadline,
    worlds: BTreeMap<Option<String>, Rc<World<'a>>>,
    library: Option<Shared<'a>>,
}

/// A claim with every formula evaluated.
pub struct Posed<'a> {
    claim: Claim,
    session: Shared<'a>,
    problem: Problem,
}

impl<'a> Kernel<'a> {
    pub fn new(statement: &'a Statement, deadline: Deadline) -> Self {
        Self { statement, deadline, worlds: BTreeMap::new(), library: None }
    }

    /// Both doors in turn. With symbolic sizes, the entry says which instance to pose.
    pub fn replay(&mut self, claim: &Claim, entry: &Entry) -> Result<Theorem> {
        match self.statement.symbols.sizes {
            Some(_) => self.replay_with_sizes(claim, entry),
            None => self.pose(claim, &entry.setting)?.judge(entry),
        }
    }

    /// Evaluates a claim from the statement's data and the theories, with these hints.
    pub fn pose(&mut self, claim: &Claim, setting: &Setting) -> Result<Posed<'a>> {
        if !self.worlds.contains_key(&claim.variant) {
            let world = World::new(self.statement, &anholon_theories::BUILT_IN, claim.variant.as_deref())?;
            self.worlds.insert(claim.variant.clone(), world);
        }
        let start = || {
            let mut ring = Ring::default();
            ring.meter.deadline = self.deadline.clone();
            Session::new(self.worlds[&claim.variant].clone(), ring).map(|session| Rc::new(RefCell::new(session)))
        };
        let kept = self.library.take().filter(|own| !setting.restart && own.borrow().world.variant == claim.variant);
        let library = self.library.insert(kept.map_or_else(start, Ok)?).clone();
        library.borrow_mut().take_hints(&setting.shared).during("the hints")?;
        let mut session = library.clone();
        if let Some(hints) = &setting.own {
            session = start()?;
            session.borrow_mut().take_hints(hints).during("the hints")?;
            session.borrow_mut().library = Some((library, Import::default()));
        }
        let problem = session.borrow_mut().pose(claim)?;
        Ok(Posed { claim: claim.clone(), session, problem })
    }
}

impl<'a> Posed<'a> {
    /// A copy of what must be shown, and of the ring that it is in, to search with.
    pub fn goal(&self) -> (Session<'a>, Problem) {
        (self.session.borrow().copy(), self.problem.clone())
    }

    /// The theorem, if the entry proves its verdict.
    pub fn judge(self, entry: &Entry) -> Result<Theorem> {
        ensure!(entry.at.is_none(), unproved, "the statement has no symbolic sizes");
        let session = &mut *self.session.borrow_mut();
        session.take_hints(&Hints { factors: entry.factors.clone(), ..Hints::default() }).during("the hints")?;
        let ruling = Judge(session).rule(&self.problem, entry)?;
        Ok(Theorem::new(self.claim, session, &self.problem, entry, ruling))
    }
}
