//! What must be shown for a claim, with every formula evaluated.

use crate::prelude::*;

/// An assumption, or a relation of `where` or `given`.
#[derive(Clone)]
pub struct Premise {
    /// What it says is 0.
    pub zeros: Vec<Scalar>,
    /// The differences of its sides.
    pub gaps: Vec<Scalar>,
    /// The conditions under which its sides have these values.
    pub domain: Conditions,
    /// Those, and the conditions that say the rest of it.
    pub conditions: Conditions,
}

#[derive(Clone)]
pub struct Problem {
    pub goal: Goal,
    /// What follows from the assumptions, `where` and `given` at every point where they hold.
    pub hypotheses: Conditions,
    /// All else that is taken for granted. The verdict lists it.
    pub conditions: Conditions,
    /// Knows both, and the equations of `where` and of the spaces.
    pub facts: Facts,
    /// The spaces whose states the claim is about.
    pub spaces: Vec<String>,
    /// The symbols that those solve for, with their values. They occur nowhere else, but in `given`.
    pub solved: Vec<(Gen, Scalar)>,
    /// Matrices that are regular at every point that the proof shows.
    pub regular: Vec<Value>,
    /// Whether a search has taken the parameters for generic.
    pub is_generic: bool,
}

#[derive(Clone)]
pub enum Goal {
    Equal(Equalities),
    NonZero(Vec<Scalar>),
    NowhereZero(Vec<Scalar>),
    Invariant(Field, SetTerm),
    Largest(Flow, SetTerm),
    Same(SetTerm, SetTerm),
    Projects(SetTerm, Vec<Gen>, SetTerm),
}

#[derive(Clone, Default)]
pub struct Equalities {
    pub equations: Vec<Equation>,
    /// The whole quantity, unless the claim is a property.
    pub quantity: Option<Value>,
    /// A property fails if one of these is identically 0, and lists them as conditions if not.
    pub regular: Vec<Scalar>,
    /// The equations suffice for the property, which they cannot refute.
    pub sufficient: bool,
    pub lemmas: Vec<String>,
}

#[derive(Clone)]
pub struct Equation {
    pub part: Option<String>,
    pub index: Vec<i64>,
    pub quantity: Scalar,
    pub printed: Scalar,
    pub gap: Scalar,
}

/// A field, and equations that its trajectories are to satisfy.
#[derive(Clone)]
pub struct Flow {
    pub field: Field,
    pub equations: Vec<Scalar>,
}

#[derive(Clone)]
pub enum SetTerm {
    Pieces(Set),
    /// The largest invariant set, which the proof must supply.
    Largest(Flow),
}

impl Problem {
    /// The scalars of the goal, and the zeros.
    pub(crate) fn scalars(&mut self) -> Vec<&mut Scalar> {
        let mut all: Vec<_> = self.facts.zeros.iter_mut().collect();
        let (mut flows, mut sets) = (Vec::new(), Vec::new());
        match &mut self.goal {
            Goal::Equal(own) => {
                all.extend(
                    own.equations.iter_mut().flat_map(|own| [&mut own.quantity, &mut own.printed, &mut own.gap]),
                );
                all.extend(&mut own.regular);
            }
            Goal::NonZero(values) | Goal::NowhereZero(values) => all.extend(values),
            Goal::Invariant(field, set) => {
                all.extend(field.iter_mut().map(|own| &mut own.1));
                sets.push(set);
            }
            Goal::Largest(flow, set) => (flows, sets) = (vec![flow], vec![set]),
            Goal::Same(a, b) | Goal::Projects(a, _, b) => sets = vec![a, b],
        }
        for set in sets {
            match set {
                SetTerm::Pieces(pieces) => all.extend(pieces.iter_mut().flatten()),
                SetTerm::Largest(flow) => flows.push(flow),
            }
        }
        all.extend(
            flows.into_iter().flat_map(|own| own.field.iter_mut().map(|own| &mut own.1).chain(&mut own.equations)),
        );
        all
    }
}

impl Goal {
    /// The variables that its fields move, or that it eliminates.
    pub(crate) fn moved(&self) -> BTreeSet<Gen> {
        let (field, sets, eliminated) = match self {
            Self::Invariant(field, set) | Self::Largest(Flow { field, .. }, set) => (Some(field), vec![set], &[][..]),
            Self::Same(a, b) => (None, vec![a, b], &[][..]),
            Self::Projects(a, eliminated, b) => (None, vec![a, b], &eliminated[..]),
            _ => return BTreeSet::new(),
        };
        let fields =
            sets.into_iter().filter_map(|set| if let SetTerm::Largest(flow) = set { Some(&flow.field) } else { None });
        fields
            .chain(field)
            .flatten()
            .filter(|own| !own.1.is_zero())
            .map(|own| own.0)
            .chain(eliminated.iter().copied())
            .collect()
    }
}
