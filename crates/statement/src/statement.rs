//! The statement: the part of a certificate that says what is claimed, and that a reader must read.

use crate::prelude::*;

records! {
    #[derive(Default)]
    #[serde(default)]
    pub struct Statement {
        pub symbols: Symbols,
        /// The system's data, which the theories read with `data(key)`.
        pub system: BTreeMap<String, Expr>,
        /// The user's definitions, each `name(parameters)[indices] = formula`; both lists are optional.
        pub define: Vec<Expr>,
        pub variants: BTreeMap<String, Variant>,
        pub claims: Vec<Claim>,
    }

    /// Every symbol is a real number.
    #[derive(Default)]
    #[serde(default)]
    pub struct Symbols {
        /// Each `x` also declares `x_dot` and `x_ddot`.
        pub coordinates: Vec<String>,
        pub parameters: Vec<String>,
        pub time: Option<String>,
        /// Further variables, each list under the name by which a theory asks for it.
        pub families: Vec<(String, Vec<String>)>,
        /// The variables, in order, along which the entries of a bare array point when it is a vector field.
        pub state: Vec<String>,
        /// Arbitrary smooth functions, each with its usual arguments: `f(x, y)`.
        pub functions: Vec<Expr>,
        /// Open conditions on the whole statement: `R > 0`, `x != 1`.
        pub assume: Vec<Expr>,
        #[serde(skip_serializing_if = "Option::is_none")]
        pub sizes: Option<Sizes>,
    }

    /// With these, a statement stands for one statement at each allowed choice of the sizes.
    #[derive(Default)]
    #[serde(default)]
    pub struct Sizes {
        /// Each is an integer from 1.
        pub names: Vec<String>,
        /// Comparisons of sizes and numbers: `k <= n`, `n >= 3`.
        pub bounds: Vec<Expr>,
        /// The coordinates, parameters and functions that are arrays, with a size or a number for each slot.
        pub shapes: BTreeMap<String, Vec<Expr>>,
        /// Each permutes the indices of an array, and may change its sign: `w[i, j] = -w[j, i]`.
        pub symmetries: Vec<Expr>,
        /// At given sizes, the entries of `q` have the names `q_0`, `q_1`, …, and not `q_1`, `q_2`, ….
        #[serde(skip_serializing_if = "is_default")]
        pub counts_from_zero: bool,
    }

    /// Replacements for entries of the system, for the user's definitions, and for the theories' quantities.
    #[derive(Default)]
    #[serde(default)]
    pub struct Variant {
        pub system: BTreeMap<String, Expr>,
        pub define: Vec<Expr>,
        pub quantities: Vec<Expr>,
    }

    pub struct Claim {
        pub id: String,
        #[serde(default, skip_serializing_if = "is_default")]
        pub role: Role,
        #[serde(skip_serializing_if = "Option::is_none")]
        pub variant: Option<String>,
        /// A space of the theories. The claim is about its states.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub on: Option<String>,
        pub asserts: Assertion,
        /// Relations that hold at the points considered. They are never differentiated.
        #[serde(default, rename = "where", skip_serializing_if = "Vec::is_empty")]
        pub restrictions: Vec<Expr>,
        /// Equations on the arbitrary functions that hold identically.
        #[serde(default, skip_serializing_if = "Vec::is_empty")]
        pub given: Vec<Expr>,
    }

    /// Which form of an audit file's claim this is. An id occurs once in each role.
    #[derive(Copy, Default, Hash)]
    pub enum Role {
        #[default]
        Printed,
        /// The claim in its `follows_from` variant.
        GivenPrinted,
        /// The claim with `corrected` for `printed`.
        Corrected,
        /// An identity that the prover adds to explain a refutation.
        Diagnosis,
    }

    pub enum Assertion {
        Equal {
            quantity: Expr,
            printed: Expr,
            /// Index lists to leave out, each an array such as `[1, 2, theta]`.
            #[serde(default, skip_serializing_if = "Vec::is_empty")]
            except: Vec<Expr>,
        },
        Holds(Expr),
    }
}
