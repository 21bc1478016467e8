//! The theories: definitions compiled in as text, so that no certificate can change them. They are trusted.

use std::sync::LazyLock;

use crate::checker::expr::Expr;
use crate::checker::fault::{During, Fault, Result, ensure};
use crate::checker::theory::{Definition, Definitions, Scope};

const TEXTS: &[&str] = &[
    include_str!("core.def"),
    include_str!("riemann.def"),
    include_str!("frame.def"),
    include_str!("wagner.def"),
    include_str!("variational.def"),
    include_str!("equations.def"),
    include_str!("motion.def"),
    include_str!("inverse.def"),
    include_str!("extension.def"),
];

/// The operators that the evaluator gives to users. The theories define more.
#[cfg(feature = "prover")]
pub const OPERATORS: &[&str] = &[
    "pi", "sin", "cos", "exp", "log", "sqrt", "abs", "diff", "subs", "sum", "table", "det", "inverse", "lie",
    "partial", "size", "join", "if",
];

/// The properties that have rules of their own. The theories define more.
#[cfg(feature = "prover")]
pub const PROPERTIES: &[&str] =
    &["nonzero", "nowhere_zero", "invariant", "same_set", "largest_invariant", "projects_to"];

/// Each definition's documentation and text. It starts in the first column, and `##` lines document it.
static SOURCES: LazyLock<Vec<(String, String)>> = LazyLock::new(|| {
    let (mut all, mut doc) = (Vec::<(String, String)>::new(), Vec::new());
    for line in TEXTS.iter().flat_map(|text| text.lines()) {
        match (line.strip_prefix("## "), all.last_mut()) {
            (Some(words), _) => doc.push(words),
            _ if line.is_empty() || line.trim_start().starts_with('#') => {}
            (_, Some(last)) if line.starts_with(' ') => last.1.extend(["\n", line]),
            _ => all.push((std::mem::take(&mut doc).join(" "), line.into())),
        }
    }
    all
});

static EQUATIONS: LazyLock<Result<Vec<Expr>>> =
    LazyLock::new(|| SOURCES.iter().map(|(_, text)| text.parse::<Expr>().during(text)).collect());

pub static THEORIES: LazyLock<Result<Definitions>> = LazyLock::new(|| {
    let equations = EQUATIONS.as_ref().map_err(Fault::clone)?;
    let mut all = Definitions::default();
    for (equation, (doc, text)) in equations.iter().zip(SOURCES.iter()) {
        let one = Definition { doc, text, ..Definition::new(equation, Scope::Theory)? };
        ensure!(all.insert(one.name, one).is_none(), invalid, "the theories define `{}` twice", one.name);
    }
    Ok(all)
});

/// The theories' public definitions, by name.
#[cfg(feature = "prover")]
pub fn quantities() -> Vec<Definition<'static>> {
    let mut all: Vec<_> = THEORIES.iter().flat_map(|all| all.values()).filter(|one| !one.doc.is_empty()).collect();
    all.sort_by_key(|one| one.name);
    all.into_iter().copied().collect()
}
