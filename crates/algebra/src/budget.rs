//! A bound on the work of a search.

use anholon_statement::fault::Fault;
use anholon_statement::limits::Deadline;

/// The work allowed has been done, or the deadline has passed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Exhausted;

impl From<Exhausted> for Fault {
    fn from(_: Exhausted) -> Self {
        Self::limit("the search used all the work that it is allowed")
    }
}

/// A unit of work is about one operation on a term. The count does not depend on the machine.
pub struct Budget {
    left: usize,
    deadline: Deadline,
    since_look: usize,
}

/// The work between two looks at the clock.
const LOOK_EVERY: usize = 20_000;

impl Budget {
    pub fn new(work: usize, deadline: Deadline) -> Self {
        Self { left: work, deadline, since_look: 0 }
    }

    /// To be called before the work is done, so that a step that is too large is never begun.
    pub fn spend(&mut self, work: usize) -> Result<(), Exhausted> {
        self.left = self.left.saturating_sub(work);
        self.since_look = self.since_look.saturating_add(work);
        if self.since_look >= LOOK_EVERY {
            self.since_look = 0;
            if self.deadline.is_past() {
                self.left = 0;
            }
        }
        if self.left == 0 { Err(Exhausted) } else { Ok(()) }
    }

    /// The result of a search that may use only so much of this budget, if that was enough.
    pub fn attempt<T>(&mut self, work: usize, search: impl FnOnce(&mut Self) -> Result<T, Exhausted>) -> Option<T> {
        let kept = self.left.saturating_sub(work);
        self.left -= kept;
        let result = search(self).ok();
        self.left += kept;
        result
    }

    /// Pays for operations on machine words, which are cheaper than those on terms.
    pub(super) fn spend_words(&mut self, operations: usize) -> Result<(), Exhausted> {
        self.spend(operations / 8 + 1)
    }
}
