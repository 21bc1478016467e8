//! Claims for every size. docs/sizes.md is its specification.
//!
//! A statement with symbolic sizes means its [`instance`] at each allowed choice of them. The evaluator here keeps one
//! invariant: at every such choice, even where a range has one element or none, and at every point where the collected
//! conditions hold, a value is the one that the formula has in the instance. It refuses whatever it cannot keep that for.
//! It is trusted, and like `anholon_logic` has no authority.

mod algebra;
mod array;
mod calculus;
mod eval;
mod goal;
mod instance;
mod normal;
mod term;

pub use crate::algebra::{Algebra, Atom, Quantity};
pub use crate::array::{Array, Axis, Kind};
pub use crate::goal::{Goal, Hypothesis};
pub use crate::instance::{allowed_sizes, instance};
pub use crate::term::{AtomId, Factor, Indexed, Part, Sum, Variable, bound_in, part_of};

mod prelude {
    pub use anholon_logic::prelude::{
        BTreeMap, BTreeSet, Conditions, Definition, FxHashMap, Gen, Generator, Rc, Ring, Scalar, Scope, Signs, World,
        binder_name, ensure, within,
    };
    pub use anholon_logic::prelude::{Expr, Fault, Index, Relation, Result, Sizes, Statement};

    pub use crate::{algebra::*, array::*, term::*};

    /// The fault for what only a statement with numbers for its sizes can have.
    pub fn no_meaning(what: impl std::fmt::Display) -> Fault {
        Fault::unproved(format!("{what} has no meaning for symbolic sizes"))
    }
}
