//! Definitions, and the theories: definitions compiled into the checker as text.

use std::sync::LazyLock;

use crate::checker::prelude::*;

const TEXTS: &[&str] = &[
    include_str!("../theories/core.def"),
    include_str!("../theories/riemann.def"),
    include_str!("../theories/frame.def"),
    include_str!("../theories/wagner.def"),
];

/// The operators that the evaluator gives to users. The theories define more.
pub const OPERATORS: &[&str] = &[
    "pi", "sin", "cos", "exp", "log", "sqrt", "abs", "diff", "subs", "sum", "table", "det", "inverse", "lie",
    "partial", "size", "join", "if",
];

/// The properties that have rules of their own. The theories define more.
pub const PROPERTIES: &[&str] =
    &["nonzero", "nowhere_zero", "invariant", "same_set", "largest_invariant", "projects_to"];

/// Who wrote a formula, which decides the names that it sees.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Scope {
    User,
    Theory,
    Proof,
}

/// `name(parameters)[indices] = body`.
#[derive(Clone, Copy, Debug)]
pub struct Definition<'a> {
    pub name: &'a str,
    pub parameters: &'a [Expr],
    pub indices: &'a [Expr],
    pub body: &'a Expr,
    pub scope: Scope,
    /// A theory's definition is public if it has one.
    pub doc: &'a str,
    /// As a theory prints it.
    pub text: &'a str,
}

impl<'a> Definition<'a> {
    pub fn new(equation: &'a Expr, scope: Scope) -> Result<Self> {
        let malformed = || Fault::invalid(format!("`{equation}` is not a definition"));
        let Expr::Relation(Relation::Equal, head, body) = equation else { return Err(malformed()) };
        let (head, indices) = if let Expr::Index(head, all) = &**head { (head, &all[..]) } else { (head, &[][..]) };
        let (name, parameters) = head.as_call().ok_or_else(malformed)?;
        Ok(Self { name, parameters, indices, body, scope, doc: "", text: "" })
    }

    pub fn is_property(&self) -> bool {
        matches!(self.body.as_call(), Some(("vanishes" | "suffices", _)))
    }
}

pub type Definitions<'a> = FxHashMap<&'a str, Definition<'a>>;

pub fn definitions<'a>(equations: &'a [Expr], scope: Scope) -> Result<Definitions<'a>> {
    let named = equations.iter().map(|equation| Definition::new(equation, scope).map(|one| (one.name, one)));
    let all: Definitions = named.collect::<Result<_>>()?;
    ensure!(all.len() == equations.len(), invalid, "a name is defined twice");
    Ok(all)
}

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
pub fn quantities() -> Vec<Definition<'static>> {
    let mut all: Vec<_> = THEORIES.iter().flat_map(|all| all.values()).filter(|one| !one.doc.is_empty()).collect();
    all.sort_by_key(|one| one.name);
    all.into_iter().copied().collect()
}
