//! Claims for an audit file that exists: one for each displayed equation whose left side its `[notation]` knows.

use std::collections::BTreeSet;

use anholon_statement::expr::Expr;

use super::Source;
use super::equations::{self, Equation, Side};
use super::output::{Ids, Places, list, quoted};
use crate::audit::Audit;
use crate::syntax::Scope;
use crate::tex::{self, Kind, Token};

#[derive(Clone, Debug, Default)]
pub struct Claims {
    /// `[[claim]]` tables, to append to the notation's file.
    pub text: String,
    pub count: usize,
    pub unmatched: Vec<Unmatched>,
}

/// A displayed formula that gave no claim.
#[derive(Clone, Debug)]
pub struct Unmatched {
    /// Empty for the paper's own file.
    pub file: String,
    /// From 1.
    pub line: usize,
    /// The start of the formula, on one line.
    pub text: String,
    pub reason: String,
}

pub fn claims(notation: &Audit, mut source: Source) -> Claims {
    let scope = notation.scope();
    let patterns = scope.names.notation.iter().flat_map(|pattern| tex::unexpanded(pattern.text()));
    let kept: BTreeSet<String> = patterns.filter_map(|token| token.command().map(String::from)).collect();
    let paper = source.read(&|name| kept.contains(name));
    let mut writer = Writer { scope, places: Places(&paper.files), ids: Ids::default(), claims: Claims::default() };
    writer.ids.taken.extend(notation.claims.iter().map(|claim| claim.id.clone()));
    let displays = paper.formulas.iter().filter(|formula| formula.context.is_display);
    for equation in equations::split(displays, false, |side| quantity(scope, &text(side)).is_some()) {
        if source.covers(&equation)
            && let Err(reason) = writer.equation(&equation)
        {
            let (file, line) = (paper.files[equation.place.file as usize].clone(), equation.place.line as usize);
            writer.claims.unmatched.push(Unmatched { file, line, text: equation.excerpt(), reason });
        }
    }
    writer.claims
}

/// As it is written, with braces around a script that plain syntax would let run on, as in `R^22m`.
fn text(tokens: &[Token]) -> String {
    let is_plain =
        |token: Option<&Token>| token.is_some_and(|own| matches!(own.kind, Kind::Char(c) if c.is_ascii_alphanumeric()));
    let braced = tokens.iter().enumerate().flat_map(|(place, token)| {
        let is_script = place > 0 && matches!(tokens[place - 1].kind, Kind::Char('^' | '_'));
        let runs_on = is_script && is_plain(Some(token)) && is_plain(tokens.get(place + 1));
        [runs_on.then(|| token.with(Kind::Open)), Some(token.clone()), runs_on.then(|| token.with(Kind::Close))]
    });
    tex::write(&braced.flatten().collect::<Vec<_>>()).trim().into()
}

/// What a side stands for, if it is a symbol of the notation or the negative of one.
fn quantity(scope: Scope, side: &str) -> Option<Expr> {
    match side.strip_prefix('-') {
        Some(symbol) => scope.notation(symbol).map(|quantity| Expr::Negate(quantity.into())),
        None => scope.notation(side),
    }
}

struct Writer<'a> {
    scope: Scope<'a>,
    places: Places<'a>,
    ids: Ids,
    claims: Claims,
}

impl Writer<'_> {
    /// In `a = -b = c`, each symbol is claimed equal to each formula; if all are symbols, the first to the others.
    fn equation(&mut self, equation: &Equation) -> Result<(), String> {
        let sides = equation.sides.as_slice();
        if let Some(doubt) = &equation.doubt {
            return Err(doubt.clone());
        } else if !equation.is_chain() {
            return Err("it is not an equation".into());
        } else if sides.iter().flat_map(|side| &side.tokens).any(|token| token.is_char(char::REPLACEMENT_CHARACTER)) {
            return Err("it holds a byte that is not UTF-8".into());
        }
        let quantities: Vec<Option<Expr>> =
            sides.iter().map(|side| quantity(self.scope, &text(&side.tokens))).collect();
        if quantities[usize::from(text(&sides[0].tokens) == "0")].is_none() {
            return Err("the notation does not have its left side".into());
        }
        let formulas: Vec<&Side> =
            sides.iter().zip(&quantities).filter(|(_, own)| own.is_none()).map(|(side, _)| side).collect();
        let (symbols, formulas) = match formulas.is_empty() {
            true => (1, sides[1..].iter().collect()),
            false => (sides.len(), formulas),
        };
        for (symbol, quantity) in sides.iter().zip(&quantities).take(symbols) {
            quantity.iter().for_each(|quantity| {
                formulas.iter().for_each(|formula| self.claim(equation, quantity, symbol, formula))
            });
        }
        Ok(())
    }

    fn claim(&mut self, equation: &Equation, quantity: &Expr, symbol: &Side, formula: &Side) {
        let (quantity, printed) = (quantity.to_string(), text(&formula.tokens));
        let words = quantity.split(|c: char| !c.is_ascii_alphanumeric() && c != '_').filter(|word| !word.is_empty());
        let id = self.ids.next(&words.collect::<Vec<_>>().join("."));
        let (first, last) = (symbol.place.min(formula.place), symbol.place.max(formula.place));
        let place = match first == last {
            true => self.places.of(first),
            false => format!("lines {}-{}{}", first.line, last.line, self.places.file(first)),
        };
        let mut entries = [("id", &id), ("at", &place), ("quantity", &quantity), ("printed", &printed)]
            .map(|(key, value)| (key, quoted(value)))
            .to_vec();
        let conditions = equation.conditions.iter().map(|own| {
            let sign = own.relation.as_ref().map_or("=", |(_, sign)| sign);
            own.sides.iter().map(|side| text(&side.tokens)).collect::<Vec<_>>().join(&format!(" {sign} "))
        });
        entries.extend((!equation.conditions.is_empty()).then(|| ("where", list(&conditions.collect::<Vec<_>>()))));
        entries.extend(
            equation.remark.iter().map(|words| ("guess", quoted(&format!("\"{words}\" does not restrict it")))),
        );
        self.claims.text += "\n[[claim]]\n";
        self.claims.text.extend(entries.iter().map(|(key, value)| format!("{key:8} = {value}\n")));
        if let Err(error) = self.scope.read(&printed) {
            self.claims.text += &format!("# cannot be read yet: {}\n", error.message.replace(char::is_control, " "));
        }
        self.claims.count += 1;
    }
}
