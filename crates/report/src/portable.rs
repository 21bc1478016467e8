//! Formulas in the part of plain syntax that SymPy reads too.

use std::collections::BTreeMap;

use anholon_read::syntax::tree;
use anholon_statement::expr::Expr;
use anholon_statement::statement::Symbols;

const KEYWORDS: &str = "False None True and as assert async await break class continue def del elif else except \
    finally for from global if import in is lambda nonlocal not or pass raise return try while with yield";

pub struct Portable<'a> {
    /// Each arbitrary function, with its usual arguments.
    functions: BTreeMap<&'a str, &'a [Expr]>,
}

impl<'a> Portable<'a> {
    pub fn new(symbols: &'a Symbols) -> Self {
        Self { functions: symbols.functions.iter().filter_map(Expr::as_call).collect() }
    }

    pub fn functions(&self) -> Vec<&'a str> {
        self.functions.keys().map(|name| function_name(name)).collect()
    }

    pub fn all(&self, formulas: &[Expr]) -> Vec<Expr> {
        formulas.iter().map(|formula| self.formula(formula)).collect()
    }

    pub fn formula(&self, formula: &Expr) -> Expr {
        match formula {
            Expr::Name(name) if let Some(usual) = self.functions.get(name.as_str()) => {
                Expr::call(function_name(name), self.all(usual))
            }
            Expr::Name(name) if KEYWORDS.split(' ').any(|own| own == name) => {
                Expr::call("Symbol", [Expr::Text(name.clone())])
            }
            Expr::Call(name, parts) => match (name.as_str(), parts.as_slice()) {
                // SymPy has no such sums, and an index may hide an argument that would be written out.
                ("sum" | "table", _) => formula.clone(),
                ("pi", []) => Expr::call("acos", [Expr::integer(-1)]),
                ("subs", [body, changes @ ..]) if let Some(substitution) = self.substitution(body, changes) => {
                    substitution
                }
                _ => Expr::call(function_name(name), self.all(parts)),
            },
            _ => tree::map_parts(formula, &mut |part| self.formula(part)),
        }
    }

    /// SymPy replaces one variable after another, so several are replaced only where that comes to the same.
    fn substitution(&self, body: &Expr, changes: &[Expr]) -> Option<Expr> {
        let change = |change: &Expr| match change {
            Expr::Relation(_, old, new) => Some((tree::bound_name(old)?.to_owned(), self.formula(new))),
            _ => None,
        };
        let changes: Vec<(String, Expr)> = changes.iter().map(change).collect::<Option<_>>()?;
        let subs = |body, (old, new): (Vec<Expr>, Vec<Expr>)| match (&old[..], &new[..]) {
            ([], _) => body,
            ([old], [new]) => Expr::call("Subs", [body, old.clone(), new.clone()]),
            _ => Expr::call("Subs", [body, Expr::Array(old), Expr::Array(new)]),
        };
        // A derivative of a function gets a dummy variable for each argument that it is taken in.
        if let Some(("diff", [Expr::Name(function), by @ ..])) = body.as_call()
            && let Some(usual) = self.functions.get(function.as_str()).filter(|_| changes.len() > 1)
            && usual.iter().filter_map(tree::bound_name).all(|name| changes.iter().any(|(old, _)| old == name))
            && by.iter().all(|variable| usual.contains(variable) || matches!(variable, Expr::Number(_)))
        {
            let dummy = |variable: &Expr| {
                let slot = usual.iter().position(|own| own == variable).filter(|_| by.contains(variable))?;
                Some(Expr::Name(format!("_xi_{}", slot + 1)))
            };
            let value =
                |variable: &Expr| changes.iter().find(|(old, _)| Expr::name(old) == *variable).map(|own| own.1.clone());
            let arguments = usual.iter().map(|own| dummy(own).or_else(|| value(own))).collect::<Option<Vec<_>>>()?;
            let by = by.iter().map(|variable| dummy(variable).unwrap_or(variable.clone()));
            let derivative =
                std::iter::once(Expr::call(function_name(function), arguments)).chain(by).collect::<Vec<_>>();
            return Some(subs(
                Expr::call("diff", derivative),
                usual.iter().filter_map(|own| dummy(own).zip(value(own))).unzip(),
            ));
        }
        let is_apart = changes.len() == 1
            || changes.iter().all(|(old, _)| {
                let old = self.formula(&Expr::name(old));
                changes.iter().all(|(_, new)| !tree::contains(new, &|part| *part == old))
            });
        is_apart.then(|| {
            subs(
                self.formula(body),
                changes.into_iter().map(|(old, new)| (self.formula(&Expr::Name(old)), new)).unzip(),
            )
        })
    }
}

/// SymPy has its own spelling of `lambda`, which anholon reads.
fn function_name(name: &str) -> &str {
    if name == "lambda" { "lamda" } else { name }
}
