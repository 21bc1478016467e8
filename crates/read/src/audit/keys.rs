//! The keys of an audit file. The loader and the JSON Schema both follow these tables.

use serde_json::{Map, Value, json};

#[derive(Clone, Copy, PartialEq)]
pub enum Shape {
    Text,
    Flag,
    Verdict,
    /// A string, a number, or an array of formulas.
    Formula,
    /// A list of strings, or one string.
    Texts,
    /// A table from any key to a formula.
    Formulas,
    /// A formula, or a table of them.
    FormulaOrTable,
    Table(&'static [Key]),
    Variants,
    Claims,
    Parts,
}

pub type Key = (&'static str, Shape, &'static str);

pub const FILE: &[Key] = &[
    ("title", Shape::Text, "The heading of the report."),
    ("source", Shape::Text, "The paper and the section that the file audits."),
    ("symbols", Shape::Table(SYMBOLS), "The names that formulas may use. Every symbol is real."),
    ("system", Shape::Table(SYSTEM), "The mechanical system."),
    ("define", Shape::Formulas, "Definitions, each `name(parameters)[indices]`; both lists are optional."),
    ("variant", Shape::Variants, "Named sets of overrides for the system, the definitions or the quantities."),
    ("notation", Shape::Formulas, "The paper's symbols, such as `\\Gamma_{#a#b}^{#c}`, and what they stand for."),
    ("specialise", Shape::Formulas, "Ranges of the paper's lines, each with relations that hold for its claims."),
    ("claim", Shape::Claims, "The claims to judge."),
    ("part", Shape::Parts, "Further systems, each with its own symbols, definitions and claims."),
];

pub const SYMBOLS: &[Key] = &[
    ("coordinates", Shape::Texts, "In the order of components. Each `x` brings `x_dot` and `x_ddot`."),
    ("real", Shape::Texts, "Real parameters."),
    ("positive", Shape::Texts, "Positive parameters, or symbols declared elsewhere that are positive."),
    ("time", Shape::Text, "The time variable of a time-dependent system."),
    ("functions", Shape::Texts, "Arbitrary smooth functions, such as `f(x, y, x_dot)`."),
    ("assume", Shape::Texts, "Open conditions on the whole file, with `>`, `<` or `!=`."),
    ("sizes", Shape::Texts, "Names for the sizes of arrays, and relations between them, such as `k <= n`."),
    ("symmetries", Shape::Texts, "Symmetries of arrays, such as `g[i,j] = g[j,i]`."),
    ("first_index", Shape::Formula, "0 to number coordinates and components from 0. Default: 1."),
    ("indices", Shape::Formulas, "Index letters with their ranges, such as `i = \"1..3\"`."),
    ("summation", Shape::Flag, "Whether an index that occurs twice in a term is summed over."),
    ("evaluated_at", Shape::Texts, "Arguments to ignore: with `t` here, `\\theta(t)` is `theta`."),
];

pub const SYSTEM: &[Key] = &[
    ("metric", Shape::Formula, "The metric, as a matrix."),
    ("kinetic_energy", Shape::Formula, "Half the metric's quadratic form in the velocities."),
    ("potential", Shape::Formula, "The potential energy. Default: 0."),
    ("lagrangian", Shape::Formula, "Default: the kinetic energy minus the potential."),
    ("forces", Shape::FormulaOrTable, "Generalised forces: an array over the coordinates, or a table of some."),
    ("dissipation", Shape::Formula, "Rayleigh's function. Minus its derivatives in the velocities are forces."),
    ("quasi_velocities", Shape::Formulas, "New names for affine forms in the velocities. Each `v` brings `v_dot`."),
    ("conjugate_momenta", Shape::Texts, "New names for the momenta of the coordinates. Each `p` brings `p_dot`."),
    ("distribution_metric", Shape::Formula, "A metric on the distribution alone, as a matrix in the frame."),
    ("constraints", Shape::Formula, "Expressions that vanish, or equations, in velocities or differentials."),
    ("frame", Shape::Formula, "Vector fields: a basis of the distribution, then of its orthogonal complement."),
    ("frame_names", Shape::Texts, "Names for the fields of the frame."),
    ("velocities", Shape::Texts, "Names for the components of a vector of the distribution."),
    ("adjoints", Shape::Texts, "Names for the components of a vector of the complement."),
    ("accelerations", Shape::Formulas, "The second derivative of each coordinate with a free velocity."),
    ("momenta", Shape::Formula, "The map F, one entry for each coordinate."),
    ("multiplier", Shape::Formula, "The matrix of the Helmholtz conditions. Default: the momenta's derivatives."),
    ("covectors", Shape::Texts, "Names for the fibre coordinates of T*TQ: every mu, then every mu-tilde."),
    ("flow", Shape::FormulaOrTable, "A first-order system: the derivative of each coordinate, or array of them."),
    ("poisson", Shape::FormulaOrTable, "The brackets of the coordinates: a matrix, a table, or `canonical`."),
    ("hamiltonian", Shape::Formula, "H, for the flow whose entries are the brackets of the coordinates with H."),
    ("lie_algebra", Shape::FormulaOrTable, "The brackets of a basis that are not 0, such as `[e_1, e_2] = e_3`."),
    ("inertia", Shape::Formula, "The inertia tensor on the Lie algebra, for the Euler-Poincare-Suslov equations."),
];

pub const CLAIM: &[Key] = &[
    ("id", Shape::Text, "A name that no other claim of the file has."),
    ("at", Shape::Text, "The place in the paper."),
    ("note", Shape::Text, "A remark for the report."),
    ("conclusion", Shape::Flag, "Whether this is a headline result of the paper."),
    ("quantity", Shape::Formula, "What is computed."),
    ("printed", Shape::Formula, "What the paper says that it equals."),
    ("except", Shape::Formula, "Index lists to leave out of an array claim."),
    ("holds", Shape::Formula, "A property, in place of `quantity` and `printed`."),
    ("on", Shape::Text, "With `motion`, the claim is about the system's motions, and may hold accelerations."),
    ("variant", Shape::Text, "Judge the claim in this variant."),
    ("follows_from", Shape::Text, "Judge it also in this variant, to tell an inherited misprint from a new one."),
    ("corrected", Shape::Formula, "The smallest repair of a misprint. It must verify."),
    ("where", Shape::Formula, "Equations and inequations that restrict the claim to a set of points."),
    ("given", Shape::Formula, "Equations on the arbitrary functions that hold identically."),
    ("witness", Shape::Formulas, "A point to try first: a formula for some of the symbols and functions."),
    ("expect", Shape::Verdict, "The verdict on record. Default: verified, or unchecked with that key."),
    ("guess", Shape::Text, "What the claim rests on that the paper does not state. Reports show it."),
    ("tentative", Shape::Text, "Why it may be no identity. If it is refuted or invalid, it is shown as unchecked."),
    ("waiting", Shape::Text, "What it lacks. It is unchecked for as long as it cannot be read."),
    ("unchecked", Shape::Text, "Why the statement cannot be checked, in place of a formula."),
];

pub const VERDICTS: [&str; 5] = ["verified", "refuted", "undecided", "invalid", "unchecked"];

pub fn has(keys: &[Key], name: &str) -> bool {
    names(keys).any(|own| own == name)
}

pub fn names(keys: &[Key]) -> impl Iterator<Item = &'static str> + Clone {
    keys.iter().map(|(name, ..)| *name)
}

/// The JSON Schema of audit files.
pub fn schema() -> Value {
    let mut schema = object(FILE);
    schema["$schema"] = json!("https://json-schema.org/draft/2020-12/schema");
    schema["title"] = json!("anholon audit file");
    schema["$defs"] = json!({"formula": {"anyOf": [
        {"type": ["string", "number"]},
        {"type": "array", "items": describe(Shape::Formula)},
    ]}});
    schema
}

fn object(keys: &[Key]) -> Value {
    let properties = keys.iter().map(|(name, shape, description)| {
        let mut property = describe(*shape);
        property["description"] = json!(description);
        (name.to_string(), property)
    });
    json!({"type": "object", "properties": properties.collect::<Map<_, _>>(), "additionalProperties": false})
}

fn describe(shape: Shape) -> Value {
    match shape {
        Shape::Text => json!({"type": "string"}),
        Shape::Flag => json!({"type": "boolean"}),
        Shape::Verdict => json!({"enum": VERDICTS}),
        Shape::Formula => json!({"$ref": "#/$defs/formula"}),
        Shape::Texts => json!({"type": ["array", "string"], "items": {"type": "string"}}),
        Shape::Formulas => json!({"type": "object", "additionalProperties": describe(Shape::Formula)}),
        Shape::FormulaOrTable => json!({"anyOf": [describe(Shape::Formula), describe(Shape::Formulas)]}),
        Shape::Table(keys) => object(keys),
        Shape::Variants => {
            let mut variant = object(SYSTEM);
            variant["properties"]["system"] = object(SYSTEM);
            variant["properties"]["define"] = describe(Shape::Formulas);
            variant["additionalProperties"] = describe(Shape::Formula);
            json!({"type": "object", "additionalProperties": variant})
        }
        Shape::Parts => json!({"type": "array", "items": {"$ref": "#"}}),
        Shape::Claims => {
            let mut claim = object(CLAIM);
            claim["required"] = json!(["id"]);
            json!({"type": "array", "items": claim})
        }
    }
}
