//! Drafting claims from a paper's LaTeX: one for each displayed equation whose left side `[notation]` knows.

mod displays;
mod equations;
mod macros;
mod tex;

use std::collections::{BTreeMap, BTreeSet};
use std::ops::RangeInclusive;

use anholon_statement::expr::Expr;

use super::Audit;
use crate::syntax::{Scope, excerpt};
use equations::{Equation, Side};

/// Sides of one chain of equalities. It bounds the claims that one equation gives.
const CHAIN: usize = 64;

#[derive(Clone, Debug, Default)]
pub struct Draft {
    /// `[[claim]]` tables, to append to the notation's file.
    pub claims: String,
    pub count: usize,
    pub unmatched: Vec<Unmatched>,
}

/// A displayed formula that gave no claim.
#[derive(Clone, Debug)]
pub struct Unmatched {
    /// From 1.
    pub line: usize,
    /// The start of the formula, on one line.
    pub text: String,
    pub reason: &'static str,
}

/// Drafts the equations that start on these lines, or on any. Macros are taken from the whole paper.
pub fn draft(notation: &Audit, paper: &str, lines: Option<RangeInclusive<usize>>) -> Draft {
    let scope = Scope::new(&notation.sources.names);
    let kept = scope.names.notation.iter().flat_map(|pattern| tex::commands(pattern.text())).collect();
    let taken = notation.claims.iter().map(|claim| claim.id.clone()).collect();
    let mut writer = Writer { scope, taken, repeats: BTreeMap::new(), draft: Draft::default() };
    let displays = displays::find(&paper.replace("\r\n", "\n").replace('\r', "\n"), kept);
    for equation in equations::split(&displays, |side| quantity(scope, side).is_some()) {
        if lines.as_ref().is_none_or(|lines| lines.contains(&equation.line))
            && let Err(reason) = writer.equation(&equation)
        {
            let sides: Vec<&str> = equation.sides.iter().map(|side| side.text.as_str()).collect();
            writer.draft.unmatched.push(Unmatched { line: equation.line, text: excerpt(&sides.join(" = ")), reason });
        }
    }
    writer.draft
}

/// What a side stands for, if it is a symbol of the notation or the negative of one.
fn quantity(scope: Scope, side: &str) -> Option<Expr> {
    match side.strip_prefix('-') {
        Some(symbol) => scope.notation(symbol).map(|quantity| Expr::Negate(Box::new(quantity))),
        None => scope.notation(side),
    }
}

struct Writer<'a> {
    scope: Scope<'a>,
    taken: BTreeSet<String>,
    /// How many ids have been made from each quantity.
    repeats: BTreeMap<String, usize>,
    draft: Draft,
}

impl Writer<'_> {
    /// In `a = -b = c`, each symbol is claimed equal to each formula; if all are symbols, the first to the others.
    fn equation(&mut self, equation: &Equation) -> Result<(), &'static str> {
        let sides = equation.sides.as_slice();
        if let Some(doubt) = equation.doubt {
            return Err(doubt);
        } else if sides.len() < 2 {
            return Err("it is not an equation");
        } else if sides.len() > CHAIN {
            return Err("its chain of equalities is too long");
        }
        let quantities: Vec<Option<Expr>> = sides.iter().map(|side| quantity(self.scope, &side.text)).collect();
        if quantities[usize::from(sides[0].text == "0")].is_none() {
            return Err("the notation does not have its left side");
        }
        let formulas: Vec<&Side> =
            sides.iter().zip(&quantities).filter(|(_, own)| own.is_none()).map(|(side, _)| side).collect();
        let (symbols, formulas) = match formulas.is_empty() {
            true => (1, sides[1..].iter().collect()),
            false => (sides.len(), formulas),
        };
        for (symbol, quantity) in sides.iter().zip(&quantities).take(symbols) {
            quantity
                .iter()
                .for_each(|quantity| formulas.iter().for_each(|formula| self.claim(quantity, symbol.line, formula)));
        }
        Ok(())
    }

    fn claim(&mut self, quantity: &Expr, line: usize, printed: &Side) {
        let quoted = |text: &str| toml::Value::from(text).to_string();
        let quantity = quantity.to_string();
        let id = self.new_id(&quantity);
        let place = if line == printed.line {
            format!("line {line}")
        } else {
            format!("lines {}-{}", line.min(printed.line), line.max(printed.line))
        };
        self.draft.claims += "\n[[claim]]\n";
        for (key, value) in [("id", &id), ("at", &place), ("quantity", &quantity), ("printed", &printed.text)] {
            self.draft.claims += &format!("{key:8} = {}\n", quoted(value));
        }
        if let Err(error) = self.scope.read(&printed.text) {
            self.draft.claims += &format!("# cannot be read yet: {}\n", error.message.replace(char::is_control, " "));
        }
        self.draft.count += 1;
    }

    /// `connection.1.2.3`, with a number after it if that is taken.
    fn new_id(&mut self, quantity: &str) -> String {
        let words = quantity.split(|c: char| !c.is_ascii_alphanumeric() && c != '_').filter(|word| !word.is_empty());
        let stem = words.collect::<Vec<_>>().join(".");
        let repeats = self.repeats.entry(stem.clone()).or_default();
        loop {
            *repeats += 1;
            let id = if *repeats == 1 { stem.clone() } else { format!("{stem}-{repeats}") };
            if self.taken.insert(id.clone()) {
                return id;
            }
        }
    }
}
