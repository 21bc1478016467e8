//! The names that a formula may use.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::LazyLock;

use anholon_theories::Definition;
use anholon_theories::{self as theories, OPERATORS, PROPERTIES};

use super::alphabet::ELEMENTARY;
use super::notation::Pattern;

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

/// What a file declares.
#[derive(Clone, Debug, Default)]
pub struct Names {
    meanings: BTreeMap<String, Meaning>,
    /// The parts of the names, between their underscores.
    letters: BTreeSet<String>,
    /// The arguments that say only where a symbol is evaluated, as in `\theta(t)`.
    pub evaluated_at: BTreeSet<String>,
    /// The definitions that hold no coordinate and no velocity, in any variant.
    pub steady: BTreeSet<String>,
    pub notation: Vec<Pattern>,
}

impl Names {
    pub fn declare(&mut self, name: &str, meaning: Meaning) {
        self.letters.extend(name.split('_').map(String::from));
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

    /// Whether a formula that uses this name may hold a coordinate or a velocity on that account.
    pub fn may_move(&self, name: &str) -> bool {
        match self.get(name) {
            Some(Meaning::Time | Meaning::Parameter) => false,
            Some(Meaning::Arbitrary(usual)) => {
                usual.iter().any(|own| !matches!(self.get(own), Some(Meaning::Time | Meaning::Parameter)))
            }
            Some(Meaning::Value { .. } | Meaning::Callable) => !self.steady.contains(name),
            Some(_) => true,
            None => !ELEMENTARY.contains(&name) && !STEADY.contains(&name),
        }
    }

    pub(super) fn uses_letter(&self, letter: &str) -> bool {
        self.letters.contains(letter)
    }

    /// Whether some name is this one with a subscript.
    pub(super) fn has_subscripted(&self, name: &str) -> bool {
        let prefix = format!("{name}_");
        self.meanings.range(prefix.clone()..).next().is_some_and(|(next, _)| next.starts_with(&prefix))
    }
}

/// The built-in names whose value holds a coordinate only if an argument does.
#[rustfmt::skip]
const STEADY: [&str; 14] = [
    "pi", "diff", "subs", "sum", "table", "det", "inverse", "size", "join", "if", "kronecker", "transpose", "rank",
    "time_derivative",
];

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
    quantities().chain(properties()).chain(OPERATORS.iter().copied()).chain(ELEMENTARY)
}

/// Whether the reader writes this name for some notation, as `diff` for ∂f/∂x, so that no file may redefine it.
pub fn is_reserved(name: &str) -> bool {
    ELEMENTARY.contains(&name) || ["diff", "partial", "subs", "sum", "table", "det", "on_constraints"].contains(&name)
}
