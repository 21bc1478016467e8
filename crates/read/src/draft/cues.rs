//! What the English words around a formula say of it.

/// A set of the kinds of word below.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Cues(u32);

impl Cues {
    /// The formula that follows at once is a case, and no identity: `if`, `at`, `for`.
    pub const IF: Self = Self(1);
    /// The author fixes something from here on.
    pub const SET: Self = Self(1 << 1);
    /// What follows explains a name that has just been used.
    pub const WHERE: Self = Self(1 << 2);
    /// The sentence is about special points or motions.
    pub const SPECIAL: Self = Self(1 << 3);
    /// The sentence has an equation to be solved, or one that is required to hold.
    pub const SOLVE: Self = Self(1 << 4);
    pub const APPROXIMATE: Self = Self(1 << 5);
    pub const CONSTRAINT: Self = Self(1 << 6);
    pub const COORDINATES: Self = Self(1 << 7);
    pub const DISSIPATION: Self = Self(1 << 8);
    /// Something new is brought in.
    pub const CONSIDER: Self = Self(1 << 9);
    /// A word that only joins two formulas.
    pub const AND: Self = Self(1 << 10);
    /// A word that starts a restriction of the formula before it.
    pub const QUALIFIER: Self = Self(1 << 11);

    pub const CURVATURE: Self = Self(1 << 12);

    pub const ORTHOGONAL: Self = Self(1 << 13);

    pub const RADIUS: Self = Self(1 << 14);
    /// What is not listed is 0.
    pub const NONZERO: Self = Self(1 << 15);

    pub const HAMILTON: Self = Self(1 << 16);

    /// An entry that ends in `-` is a stem.
    const WORDS: [(Self, &str); 17] = [
        (Self::IF, "if when whenever at for case provided unless until near"),
        (
            Self::SET,
            "set sets setting take taking put putting choose choosing assume assuming suppose units fix fixing",
        ),
        (Self::WHERE, "where with here define- denot- writing write introduc- abbreviat- notation"),
        (
            Self::SPECIAL,
            "if when whenever unless case equilibri- horizon- infinity initial- limit- steady critical extrem- maximum \
             minimum turning boundary equatorial special particular",
        ),
        (Self::SOLVE, "solv- solution- equation- condition- requir- must satisf- vanish- impos- demand- root- such"),
        (Self::APPROXIMATE, "lineari- approximat- neglect- negligibl- small leading lowest taylor asymptotic- weak"),
        (Self::CONSTRAINT, "constraint- constrained slip- no-slip skid-"),
        (Self::COORDINATES, "coordinate-"),
        (Self::DISSIPATION, "dissipati- rayleigh"),
        (Self::CURVATURE, "curvature scalar"),
        (Self::ORTHOGONAL, "orthogonal orthonormal"),
        (Self::NONZERO, "nonzero zero nonvanishing vanishing nontrivial trivial"),
        (Self::HAMILTON, "hamilton-"),
        (Self::RADIUS, "radius radii"),
        (Self::CONSIDER, "consider let define suppose now another instead choose take"),
        (Self::AND, "and or so thus hence then therefore i e ie that is also but since because giving gives"),
        (
            Self::QUALIFIER,
            "if when whenever at for on as in along provided unless otherwise near outside inside only up mod",
        ),
    ];

    /// `word` is in lower case.
    pub fn of(word: &str) -> Self {
        let matches = |entry: &str| entry.strip_suffix('-').map_or(entry == word, |stem| word.starts_with(stem));
        let found = Self::WORDS.iter().filter(|(_, entries)| entries.split(' ').any(matches));
        found.fold(Self::default(), |all, (cue, _)| all | *cue)
    }

    /// Whether one of these kinds is here.
    pub fn has(self, any: Self) -> bool {
        self.0 & any.0 != 0
    }
}

impl std::ops::BitOr for Cues {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

/// The words of a sentence up to some point.
#[derive(Clone, Copy, Debug, Default)]
pub struct Words {
    pub all: Cues,
    /// Of the last word, if no formula has come since.
    pub last: Cues,
    /// No word has come since the last formula.
    pub is_after_formula: bool,
    /// `all`, before the last word.
    earlier: Cues,
}

impl Words {
    pub fn push(&mut self, word: &str, cues: Cues) {
        match word {
            // "If we differentiate" states no case.
            "we" | "one" | "you" if self.last.has(Cues::IF) => (self.all, self.last) = (self.earlier, Cues::default()),
            "that" | "the" | "of" if self.last.has(Cues::IF | Cues::SET) => {}
            _ => *self = Self { all: self.all | cues, last: cues, is_after_formula: false, earlier: self.all },
        }
    }
}
