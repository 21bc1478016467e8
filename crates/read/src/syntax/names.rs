//! The names that a formula may use.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::LazyLock;

use anholon_statement::expr::Expr;
use anholon_theories::Definition;
use anholon_theories::{self as theories, OPERATORS, PROPERTIES};

use super::functions::{ELEMENTARY, FURTHER};
use super::notation::Pattern;
use super::traits::Traits;
use super::tree;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Meaning {
    Coordinate,
    /// The velocity or the acceleration of a coordinate.
    Dotted,
    Time,
    /// A component of a vector in the frame, or a fibre coordinate.
    Variable,
    Parameter,
    /// A field of the frame.
    Field,
    /// A definition that takes no arguments; `indexed` if it is known to be an array.
    Value {
        indexed: bool,
    },
    /// A definition or an operator that takes arguments.
    Callable,
    /// An arbitrary function, with its usual arguments.
    Arbitrary(Vec<String>),
}

impl Meaning {
    pub fn is_symbol(&self) -> bool {
        matches!(self, Self::Coordinate | Self::Dotted | Self::Time | Self::Variable | Self::Parameter)
    }
}

/// An array of symbols or of arbitrary functions.
#[derive(Clone, Debug)]
pub struct Array {
    pub sizes: Vec<usize>,
    /// By rows. Each is a name, its negative, or 0.
    pub entries: Vec<Expr>,
    /// The pairs of slots that a symmetry exchanges.
    pub tied: Vec<(usize, usize)>,
}

/// What a file declares.
#[derive(Clone, Debug, Default)]
pub struct Names {
    meanings: BTreeMap<String, Meaning>,
    /// The parts of the names, between their underscores, each with whether some name has it as a subscript.
    letters: BTreeMap<String, bool>,
    /// In their order.
    pub coordinates: Vec<String>,
    /// The arguments that say only where a symbol is evaluated, as in `\theta(t)`.
    pub evaluated_at: BTreeSet<String>,
    pub arrays: BTreeMap<String, Array>,
    /// For a function that is declared with an array among its arguments, how many arguments are written.
    pub arities: BTreeMap<String, usize>,
    /// The names that stand for the sizes of arrays.
    pub sizes: BTreeSet<String>,
    /// The range of each index letter.
    pub ranges: BTreeMap<String, Expr>,
    /// An index that occurs twice in a term is summed over.
    pub has_summation: bool,
    /// A spelling that has one reading by the rules, and another in some papers, takes the first.
    pub is_literal: bool,
    /// Some pattern stands for a formula with `dx` in it, which is then a velocity.
    pub has_notation_with_differentials: bool,
    /// Components are numbered from 0, and not from 1.
    pub counts_from_zero: bool,
    /// The system has a Poisson bracket, so `\{f, g\}` is no list.
    pub has_bracket: bool,
    /// It has a Lagrangian, so `\{f, g\}` is a list only where one is expected.
    pub has_lagrangian: bool,
    /// The name that `metric` has under [system], or an empty one if it is written out.
    pub metric: Option<String>,
    pub traits: BTreeMap<String, Traits>,
    pub notation: Vec<Pattern>,
    /// The commands in the notation, which no package may expand.
    pub commands: BTreeSet<String>,
    /// The lists of [symbols] as the file has them, for the line that a message proposes.
    pub lists: BTreeMap<&'static str, Vec<String>>,
}

impl Names {
    pub fn declare(&mut self, name: &str, meaning: Meaning) {
        for (place, letter) in name.split('_').enumerate() {
            *self.letters.entry(letter.into()).or_default() |= place > 0;
        }
        if meaning == Meaning::Coordinate {
            self.coordinates.push(name.into());
        }
        self.meanings.insert(name.into(), meaning);
    }

    pub fn get(&self, name: &str) -> Option<&Meaning> {
        self.meanings.get(name)
    }

    pub fn all(&self) -> impl Iterator<Item = &str> {
        self.meanings.keys().map(String::as_str)
    }

    pub fn time(&self) -> Option<&str> {
        self.meanings.iter().find(|(_, meaning)| **meaning == Meaning::Time).map(|(name, _)| name.as_str())
    }

    pub fn first_index(&self) -> usize {
        usize::from(!self.counts_from_zero)
    }

    /// What the entries of a declared array are.
    pub fn entry_meaning(&self, array: &str) -> Option<&Meaning> {
        self.arrays.get(array)?.entries.iter().find_map(|entry| self.get(tree::bound_name(entry)?))
    }

    pub(super) fn uses_letter(&self, letter: &str) -> bool {
        self.letters.contains_key(letter)
    }

    pub(super) fn uses_subscript(&self, letter: &str) -> bool {
        self.letters.get(letter) == Some(&true)
    }

    /// Whether some name is this one with a subscript.
    pub(super) fn has_subscripted(&self, name: &str) -> bool {
        let prefix = format!("{name}_");
        self.meanings.range(prefix.clone()..).next().is_some_and(|(next, _)| next.starts_with(&prefix))
    }
}

/// The theories' public definitions, by name.
static PUBLIC: LazyLock<Vec<&Definition>> = LazyLock::new(theories::quantities);

pub fn quantity(name: &str) -> Option<Meaning> {
    let known = theories::definition(name).filter(|known| !known.doc.is_empty())?;
    Some(if known.parameters.is_empty() { Meaning::Value { indexed: true } } else { Meaning::Callable })
}

pub fn quantities() -> impl Iterator<Item = &'static str> {
    PUBLIC.iter().filter(|known| !known.is_property()).map(|known| known.name)
}

pub fn properties() -> impl Iterator<Item = &'static str> {
    PUBLIC.iter().filter(|known| known.is_property()).map(|known| known.name).chain(PROPERTIES.iter().copied())
}

pub(super) fn built_in(name: &str) -> Option<Meaning> {
    quantity(name).or_else(|| (OPERATORS.contains(&name) || PROPERTIES.contains(&name)).then_some(Meaning::Callable))
}

pub(super) fn built_in_names() -> impl Iterator<Item = &'static str> {
    quantities().chain(properties()).chain(OPERATORS.iter().copied()).chain(ELEMENTARY).chain(FURTHER)
}

/// Whether the reader writes this name for some notation, as `diff` for ∂f/∂x, so that no file may redefine it.
pub fn is_reserved(name: &str) -> bool {
    ELEMENTARY.contains(&name) || ["diff", "partial", "subs", "sum", "table", "det", "on_constraints"].contains(&name)
}

/// Whether format 1 lacks this built-in name, so that its letters, if they are declared, keep their reading.
pub(super) fn is_recent(name: &str) -> bool {
    const FORMAT_1: &str = "diff subs sum table det inverse lie partial size join if nonzero invariant kronecker \
        transpose rank bracket extension along frame coframe projection structure orthonormal momenta sigma \
        differential isotropic generates extends multiplier helmholtz potential lagrangian hessian acceleration \
        metric christoffel riemann ricci connection schouten wagner";
    !name.contains('_') && !FORMAT_1.split(' ').any(|own| own == name)
}
