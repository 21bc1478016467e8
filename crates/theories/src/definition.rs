//! Definitions, the user's and the theories' alike.

use anholon_statement::prelude::*;
use rustc_hash::FxHashMap;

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
