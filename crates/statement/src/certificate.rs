//! The certificate file: a statement, and a proof in which nothing is trusted.

use crate::prelude::*;

pub const FORMAT: u32 = 2;

/// A value for each symbol that matters, and for each arbitrary function a formula in its usual arguments.
pub type Point = BTreeMap<String, Expr>;

/// A union of real zero sets.
pub type Pieces = Vec<Vec<Expr>>;

/// Steps that end in the goal or in a contradiction.
pub type Derivation = Vec<Step>;

/// Σ cofactor × known zero, the zeros numbered from 0 in the order in which they became known.
pub type Combination = Vec<(usize, Expr)>;

pub(crate) fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

/// The parts of the file. An unknown key is an error.
macro_rules! records {
    ($($item:item)*) => {$(
        #[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
        #[serde(rename_all = "snake_case", deny_unknown_fields)]
        $item
    )*};
}
pub(crate) use records;

records! {
    pub struct Certificate {
        pub format: u32,
        /// The version of the theories in whose terms the statement is.
        pub theories: u32,
        pub statement: Statement,
        pub proof: Proof,
    }

    #[derive(Default)]
    #[serde(default)]
    pub struct Proof {
        /// Claims of the prover's own, in the role `diagnosis`. They are numbered after the statement's.
        pub remarks: Vec<Claim>,
        /// A claim with no entry here has no verdict.
        pub verdicts: Vec<Entry>,
    }

    /// What the evaluation of a claim needs from the proof. A bad hint can lose a proof, and cannot change a value.
    #[derive(Default)]
    #[serde(default)]
    pub struct Hints {
        /// The arguments of `sin` and `cos` are written as integer combinations of these.
        #[serde(skip_serializing_if = "Vec::is_empty")]
        pub angles: Vec<Expr>,
        /// Likewise for `exp`.
        #[serde(skip_serializing_if = "Vec::is_empty")]
        pub exponents: Vec<Expr>,
        /// Polynomials by which to try dividing a denominator, a radicand or the argument of a logarithm.
        #[serde(skip_serializing_if = "Vec::is_empty")]
        pub factors: Vec<Expr>,
        /// The minors, fields and flows that the theories ask for, and then check.
        #[serde(skip_serializing_if = "BTreeMap::is_empty")]
        pub found: BTreeMap<String, Expr>,
    }

    /// Where a claim is evaluated. Successive claims of one variant take the values of definitions from one library.
    #[derive(Default)]
    #[serde(default)]
    pub struct Setting {
        /// This claim starts a new library.
        #[serde(skip_serializing_if = "is_default")]
        pub restart: bool,
        /// What the library needs, besides what it has.
        #[serde(skip_serializing_if = "is_default")]
        pub shared: Hints,
        /// The claim has a ring of its own, with these hints. If not, it uses the library's.
        #[serde(skip_serializing_if = "is_default")]
        pub own: Option<Hints>,
    }

    #[derive(Copy)]
    pub enum Truth {
        Verified,
        Refuted,
    }

    pub struct Entry {
        /// The claim's position, from 0.
        pub claim: usize,
        pub verdict: Truth,
        #[serde(default, skip_serializing_if = "is_default")]
        pub setting: Setting,
        /// Further hints for factors, which only the evidence needs.
        #[serde(default, skip_serializing_if = "Vec::is_empty")]
        pub factors: Vec<Expr>,
        /// Where the hypotheses and conditions hold, so that the verdict is not vacuous. It is also the
        /// counterexample of every refutation but that by `components`.
        pub point: Point,
        /// Inequalities that are equivalent, given the hypotheses, to the conditions of the claim's formulas.
        #[serde(default, skip_serializing_if = "Vec::is_empty")]
        pub conditions: Vec<Expr>,
        /// Derives the conditions that are not listed from the hypotheses and those that are.
        #[serde(default, skip_serializing_if = "Vec::is_empty")]
        pub implied: Vec<Step>,
        /// Facts established first, for the rest of the evidence to use.
        #[serde(default, skip_serializing_if = "Vec::is_empty")]
        pub prelude: Vec<Step>,
        /// The values of the two-argument `largest_invariant`s in the claim, in order.
        #[serde(default, skip_serializing_if = "Vec::is_empty")]
        pub sets: Vec<FoundSet>,
        pub evidence: Evidence,
        /// For a statement with symbolic sizes, the instance of it that the rest of the entry is about.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub at: Option<AtSizes>,
    }

    #[derive(Default)]
    #[serde(default)]
    pub struct AtSizes {
        pub sizes: BTreeMap<String, usize>,
        /// Matrices that are taken to be 0 off the diagonal, as they then are at the entry's points.
        #[serde(skip_serializing_if = "Vec::is_empty")]
        pub diagonal: Vec<String>,
        /// A verified claim has this. The rest of the entry then shows only that some point is allowed.
        #[serde(skip_serializing_if = "Option::is_none")]
        pub every: Option<EverySize>,
    }

    #[derive(Default)]
    #[serde(default)]
    pub struct EverySize {
        #[serde(skip_serializing_if = "Vec::is_empty")]
        pub conditions: Vec<Expr>,
        /// The difference of the two sides is the sum of these.
        #[serde(skip_serializing_if = "Vec::is_empty")]
        pub multiples: Vec<Multiple>,
    }

    /// A product, summed over its bound indices, whose first factor is a hypothesis or a derivative of one.
    pub struct Multiple {
        /// The block of the claim that it belongs to, from 0.
        pub block: usize,
        pub coefficient: Expr,
        /// Each is an array, the variables that it is differentiated in, and the indices of them all.
        pub factors: Vec<(usize, Vec<usize>, Vec<Index>)>,
    }

    /// An index of a product. But for `Fixed`, it has the number of the part that it runs over, and one of its own.
    #[derive(Copy, Hash, PartialOrd, Ord)]
    pub enum Index {
        /// A place of an axis whose length is a number, from 0.
        Fixed(u32),
        /// It stands for a slot of the array that the product is an entry of.
        Slot(u8, u32),
        /// A formula around the product binds it.
        Free(u8, u32),
        /// It is summed over, however often it occurs.
        Bound(u8, u32),
    }

    pub enum Evidence {
        /// For an equality, or a property made of equalities. A component whose two sides have the same
        /// normal form needs no entry; the others are named by their position, from 0.
        Components {
            #[serde(default, skip_serializing_if = "Vec::is_empty")]
            computed: Vec<Expr>,
            #[serde(default, skip_serializing_if = "Vec::is_empty")]
            proved: Vec<(usize, Derivation)>,
            #[serde(default, skip_serializing_if = "Vec::is_empty")]
            differ: Vec<(usize, Point)>,
        },
        /// The entry's point refutes the property outright.
        Point,
        /// `nowhere_zero`, and so `nonzero`: the components do not all vanish.
        NoZero(Derivation),
        /// `nonzero`: whatever the parameters, the value does not vanish at all these points of the variables.
        Samples {
            points: Vec<Point>,
            not_all_zero: Derivation,
        },
        Invariant(Invariance),
        Largest(Largest),
        /// `same_set` and `projects_to`: a derivation for each piece of the first set, then of the second.
        Inclusions {
            forward: Vec<Derivation>,
            backward: Vec<Derivation>,
        },
        /// The set is not invariant: at the point, each piece has a Lie derivative up to this order that is not 0.
        Leaves {
            order: usize,
        },
        /// The set is not the largest: this invariant piece within the equations holds the point, and it does not.
        Misses {
            piece: InvariantPiece,
            within: Derivation,
        },
        /// `projects_to` fails: no piece of the first set has a point over this one.
        NoLift(Vec<Derivation>),
    }

    /// The set is a union of these invariant pieces.
    pub struct Invariance {
        pub pieces: Vec<InvariantPiece>,
        /// Each piece of the set lies in their union.
        pub covered: Vec<Derivation>,
        /// Each of them lies in the set.
        pub inside: Vec<Derivation>,
    }

    /// X g = Σ c g for each equation g, the zeros being those of `where`, of the prelude, and then the equations.
    pub struct InvariantPiece {
        pub equations: Vec<Expr>,
        /// Shows that the field and the cofactors are smooth on the piece. The zeros it derives may not be used.
        #[serde(default, skip_serializing_if = "Vec::is_empty")]
        pub smooth: Vec<Step>,
        pub rates: Vec<Combination>,
    }

    pub struct Largest {
        pub invariance: Invariance,
        /// Each piece of the set satisfies the equations.
        pub within: Vec<Derivation>,
        /// A trajectory that satisfies the equations lies in the set. Only here may `lie` steps be used.
        pub maximal: Derivation,
    }

    pub struct FoundSet {
        pub pieces: Pieces,
        pub proof: Largest,
    }

    /// One inference about a real point. The goal is that the point lies in a union of zero sets, and is
    /// reached when every equation of one piece is a known zero.
    pub enum Step {
        /// The combination equals `unit` × Π factor^power, and `unit` is not zero, so some factor is. Each
        /// factor but the last has a derivation in `cases`; the last becomes a known zero. With no factor
        /// this is a contradiction.
        Product {
            combination: Combination,
            unit: Expr,
            factors: Vec<(Expr, u32)>,
            #[serde(default, skip_serializing_if = "Vec::is_empty")]
            cases: Vec<Derivation>,
        },
        /// The combination equals the sum of these terms, none negative, so each becomes a known zero.
        Squares { combination: Combination, terms: Vec<Expr> },
        /// The case `of = 0` has its own derivation, so from here on `of != 0`.
        NonZero { of: Expr, otherwise: Derivation },
        /// The case `of <= 0` has its own derivation, so from here on `of > 0`.
        Positive { of: Expr, otherwise: Derivation },
        /// `symbol - value` is a multiple of a known zero, so from here on every test is also made with the one
        /// replaced by the other. The known zeros stay as they are.
        Substitute { symbol: String, value: Expr },
        /// A derivative of one of the `given` equations, numbered from 0 by component, becomes a known zero.
        Given { equation: usize, by: Vec<String> },
        /// Along a trajectory, the Lie derivative of this known zero becomes one.
        Lie(usize),
        /// In a projection, chooses the values of the eliminated variables.
        Choose(Point),
    }
}

impl Entry {
    /// For the first claim, with no hints and no conditions.
    pub fn new(verdict: Truth, point: Point, evidence: Evidence) -> Self {
        let (claim, setting, factors, conditions, implied, prelude, sets) = Default::default();
        Self { claim, verdict, setting, factors, point, conditions, implied, prelude, sets, evidence, at: None }
    }
}
