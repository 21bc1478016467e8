//! `[define]` and `[notation]`, and which definitions cannot be used.

use std::collections::{BTreeMap, BTreeSet};

use anholon_statement::expr::{Expr, Relation};

use super::document::{Table, Value};
use super::text::Text;
use crate::syntax::names::Names;
use crate::syntax::{Diagnostic, Pattern, Result, Scope, normal_form, numbering, tree};

const PATTERNS: usize = 200;
const TARGET_BYTES: usize = 2_000;

/// One definition, as `head = body`.
pub fn definition(key: &Text, body: &Value, scope: Scope) -> Result<Expr> {
    let head = key.read(|key| scope.head(key))?;
    let formula = body.expression(Scope { bound: &head.bound(), parameters: head.parameters.len(), ..scope })?;
    normal_form(&Expr::relation(Relation::Equal, head.formula(), formula), body.span())
}

/// The names that a definition's ranges and body use.
pub fn uses(equation: &Expr) -> BTreeSet<&str> {
    let Expr::Relation(_, head, body) = equation else { return BTreeSet::new() };
    let (base, indices) = if let Expr::Index(base, indices) = &**head { (base, &indices[..]) } else { (head, &[][..]) };
    let ranges = indices.iter().flat_map(Expr::children);
    let mut names: BTreeSet<&str> = ranges.chain([&**body]).flat_map(tree::free_names).collect();
    for bound in base.parts().chain(indices).filter_map(tree::bound_name) {
        names.remove(bound);
    }
    names
}

/// The definitions that cannot be used, each with the fault that spoils it.
#[derive(Default)]
pub struct Broken(BTreeMap<String, Diagnostic>);

impl Broken {
    /// Fails if one of these names is broken.
    pub fn avoid<'a>(&self, names: impl IntoIterator<Item = &'a str>) -> Result<()> {
        names.into_iter().find_map(|name| self.0.get(name)).map_or(Ok(()), |fault| Err(fault.clone()))
    }
}

/// The usable definitions, in the file's order, and the others. Each fault is added to `warnings` once.
pub fn read(table: &Table, scope: Scope, warnings: &mut Vec<Diagnostic>) -> (Vec<Expr>, Broken) {
    let named = table.0.iter().filter_map(|(key, body)| {
        let (name, _) = scope.declaration(&key.value).ok()?;
        let equation =
            definition(key, body, scope).map_err(|error| within(&format!("the definition of `{name}`"), error));
        Some((name, key, equation))
    });
    let all: Vec<_> = named.collect();
    let places: BTreeMap<&str, usize> =
        all.iter().enumerate().map(|(place, (name, ..))| (name.as_str(), place)).collect();
    let needs = |equation: &Result<Expr>| -> Vec<usize> {
        equation.iter().flat_map(uses).filter_map(|name| places.get(name).copied()).collect()
    };
    let needs: Vec<Vec<usize>> = all.iter().map(|(.., equation)| needs(equation)).collect();
    let mut faults: Vec<Option<Diagnostic>> =
        all.iter().map(|(.., equation)| equation.as_ref().err().cloned()).collect();
    warnings.extend(faults.iter().flatten().cloned());
    spread(&needs, &mut faults, |place| {
        let (name, key, _) = &all[place];
        let fault = key.error(format!("`{name}` is defined in terms of itself"));
        warnings.push(fault.clone());
        fault
    });
    let (mut usable, mut broken) = (Vec::new(), Broken::default());
    for ((name, _, equation), fault) in all.into_iter().zip(faults) {
        match fault {
            Some(fault) => drop(broken.0.insert(name, fault)),
            None => usable.extend(equation),
        }
    }
    (usable, broken)
}

pub fn within(place: &str, error: Diagnostic) -> Diagnostic {
    Diagnostic { message: format!("in {place}: {}", error.message), ..error }
}

/// Gives each definition the fault of one that it needs, or that of a cycle. The search is depth-first with its
/// own stack, since a chain of definitions may be as long as the file.
fn spread(needs: &[Vec<usize>], faults: &mut [Option<Diagnostic>], mut cycle: impl FnMut(usize) -> Diagnostic) {
    #[derive(Clone, Copy, PartialEq)]
    enum Visit {
        Waiting,
        Open,
        Done,
    }
    let mut visits = vec![Visit::Waiting; needs.len()];
    for root in 0..needs.len() {
        let mut path = vec![(root, 0)];
        while let Some((place, next)) = path.pop() {
            visits[place] = Visit::Open;
            match needs[place].get(next).filter(|_| faults[place].is_none()).map(|need| (*need, visits[*need])) {
                None => visits[place] = Visit::Done,
                Some((need, Visit::Waiting)) => path.extend([(place, next), (need, 0)]),
                Some((need, visit)) => {
                    faults[place] = if visit == Visit::Open { Some(cycle(need)) } else { faults[need].clone() };
                    path.push((place, next + 1));
                }
            }
        }
    }
}

/// The patterns of `[notation]` that can be read, and the faults of the others. Their targets are read without them.
pub fn notation(table: &Table, names: &mut Names) -> Vec<Diagnostic> {
    if let Some((key, _)) = table.0.get(PATTERNS) {
        return vec![key.error(format!("past the limit of {PATTERNS} patterns of notation"))];
    }
    let tokens = table.0.iter().flat_map(|(key, _)| crate::tex::unexpanded(&key.value));
    names.commands = tokens.filter_map(|token| token.command().map(String::from)).collect();
    names.notation.clear();
    let mut errors = Vec::new();
    let patterns = table.0.iter().map(|(key, target)| pattern(key, target, names));
    names.notation = patterns.filter_map(|pattern| pattern.map_err(|error| errors.push(error)).ok()).collect();
    errors
}

fn pattern(key: &Text, target: &Value, names: &Names) -> Result<Pattern> {
    let mut pattern = key.read(|key| Pattern::new(key, names))?;
    let placeholders = pattern.placeholders();
    if target.span().len() > TARGET_BYTES {
        return Err(target
            .error(format!("past the limit of {TARGET_BYTES} bytes in what a pattern stands for"))
            .with_hint("give the formula a name under [define]"));
    }
    let scope = Scope { bound: &placeholders, parameters: placeholders.len(), ..Scope::new(names) };
    pattern.target = numbering::to_file(&target.expression(scope)?, names, &placeholders);
    let rebinds = |part: &Expr| {
        matches!(part, Expr::Call(name, arguments) if (name == "sum" || name == "table")
            && arguments.iter().rev().skip(1).filter_map(tree::bound_name).any(|index| placeholders.iter().any(|own| own == index)))
    };
    match placeholders.iter().find(|placeholder| !pattern.target.mentions(placeholder)) {
        Some(unused) => Err(target.error(format!("this does not use the pattern's `#{unused}`"))),
        None if tree::contains(&pattern.target, &rebinds) => {
            Err(target.error("an index of this sum is also a placeholder"))
        }
        None => Ok(pattern),
    }
}
