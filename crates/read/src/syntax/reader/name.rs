//! What a run of letters means: one name, several names multiplied, or a pattern of the notation.

use anholon_statement::expr::Expr;

use super::Reader;
use crate::syntax::diagnostic::{Diagnostic, Result};
use crate::syntax::names::{self, Meaning};
use crate::syntax::spelling::{NAME_LENGTH, Spelling, splittings};
use crate::syntax::token::{Bracket, Kind};
use crate::syntax::{alphabet, tree};

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Sense {
    /// Declared by the file, or built in.
    Known(Meaning),
    /// An index or a parameter.
    Bound,
    Elementary(&'static str),
    Pi,
    Euler,
    /// The `d` of `dx`.
    Differential,
    /// `f_x`: an arbitrary function and the variables of its derivative.
    Derivative(String, Vec<String>),
    /// An undeclared name of `evaluated_at`.
    Moment,
    /// A function of SymPy, Maple or Mathematica that has no counterpart of the same form.
    Foreign,
    Notation(Expr),
}

#[derive(Clone, Debug)]
pub(super) struct Resolved {
    pub name: String,
    pub sense: Sense,
    /// The position after its last token.
    pub end: usize,
}

impl Reader<'_> {
    pub(super) fn is_bound(&self, name: &str) -> bool {
        self.bound.iter().chain(self.scope.bound).any(|own| own == name)
    }

    pub(super) fn is_declared(&self, name: &str) -> bool {
        self.is_bound(name) || self.scope.meaning(name).is_some()
    }

    fn declared(&self, name: &str) -> Option<Sense> {
        if self.is_bound(name) { Some(Sense::Bound) } else { self.scope.meaning(name).cloned().map(Sense::Known) }
    }

    /// The name that starts here, if one does. The position does not move.
    pub(super) fn resolve(&mut self) -> Result<Option<Resolved>> {
        self.resolve_at(self.position)
    }

    pub(super) fn resolve_at(&mut self, start: usize) -> Result<Option<Resolved>> {
        if let Some(known) = self.resolved.get(&start).filter(|known| known.end <= self.limit) {
            return Ok(Some(known.clone()));
        }
        let spelling = self.tokens.spell(start, self.limit);
        let whole = spelling.as_ref().and_then(|spelling| self.whole_name(start, spelling));
        let run_end = spelling.as_ref().map_or(start, |spelling| spelling.end);
        let is_users = whole.as_ref().is_some_and(|whole| self.is_declared(&whole.name));
        let pattern = self.pattern_at(start)?.filter(|(_, end, has_scripts)| {
            *end > run_end || *end == run_end && !is_users || whole.is_none() && *has_scripts
        });
        let parts = match (pattern, whole, spelling) {
            (Some((formula, end, _)), ..) => {
                vec![Resolved { name: String::new(), sense: Sense::Notation(formula), end }]
            }
            (None, Some(whole), _) => vec![whole],
            (None, None, Some(spelling)) => self.split(start, spelling)?,
            (None, None, None) => return Ok(None),
        };
        let (first, mut position) = (parts.first().cloned(), start);
        for part in parts {
            self.resolved.insert(std::mem::replace(&mut position, part.end), part);
        }
        Ok(first)
    }

    fn whole_name(&self, start: usize, spelling: &Spelling) -> Option<Resolved> {
        let (text, end) = (spelling.text(), spelling.end);
        let found = |name: &str, sense| Some(Resolved { name: name.into(), sense, end });
        let is_upright = matches!(self.tokens.kind(start), Some(Kind::Word(_)));
        if text == "d" && is_upright && !self.is_bound("d") && self.tokens.spell(end, self.limit).is_some() {
            return found("d", Sense::Differential);
        }
        // Maple writes `J__s` for `J_s`, and SymPy `lamda` for `lambda`.
        for name in [text.clone(), text.replace("__", "_"), text.replace("lamda", "lambda")] {
            if let Some(sense) = self.declared(&name) {
                return found(&name, sense);
            }
        }
        if let Some(sense) = self.dotted_function(&text) {
            return found(&text, sense);
        }
        let next = self.kind_at(end);
        let is_applied = matches!(next, Some(Kind::Open(Bracket::Round | Bracket::Square)));
        let lower = text.to_lowercase();
        let is_capitalised = is_applied && !is_upright && text.get(1..) == lower.get(1..);
        let is_power = next == Some(&Kind::Sign('^')) && !matches!(self.kind_at(end + 1), Some(Kind::Digit(_)));
        match text.as_str() {
            _ if self.scope.names.evaluated_at.contains(&text) => found(&text, Sense::Moment),
            "pi" => found("pi", Sense::Pi),
            "Pi" if !is_upright && !self.is_latex() && !self.is_declared("pi") => found("pi", Sense::Pi),
            "e" => found("e", Sense::Euler),
            "E" if is_power && !self.is_latex() => found("e", Sense::Euler),
            "d" => found("d", Sense::Differential),
            "D" if next == Some(&Kind::Open(Bracket::Square)) => found("D", Sense::Foreign),
            "Derivative" | "Diff" | "Rational" | "Power" | "Eq" | "Matrix" | "Vector" if is_applied => {
                found(&text, Sense::Foreign)
            }
            "Det" | "Inverse" if is_applied && !self.is_declared(&lower) => {
                found(&lower, Sense::Known(Meaning::Callable))
            }
            _ => match alphabet::elementary(if is_capitalised { &lower } else { &text }) {
                Some(function) => found(function, Sense::Elementary(function)),
                None => found(&text, Sense::Known(names::built_in(&text)?)),
            },
        }
    }

    /// A dot on an arbitrary function of the time alone is its derivative.
    fn dotted_function(&self, name: &str) -> Option<Sense> {
        let (function, dots) = name.rsplit_once('_')?;
        let order = 1 + ["dot", "ddot"].iter().position(|own| *own == dots)?;
        let Some(Meaning::Arbitrary(usual)) = self.scope.meaning(function) else { return None };
        let [time] = &usual[..] else { return None };
        let is_time = time == "t" || self.scope.meaning(time) == Some(&Meaning::Time);
        is_time.then(|| Sense::Derivative(function.into(), vec![time.clone(); order]))
    }

    /// What this part of a run of letters may be.
    fn part(&self, name: &str, is_raised: bool) -> Option<Sense> {
        self.declared(name).or_else(|| match name {
            "d" => Some(Sense::Differential),
            "e" if is_raised => Some(Sense::Euler),
            _ if self.scope.names.evaluated_at.contains(name) => Some(Sense::Moment),
            "tg" | "ctg" | "ln" => None,
            _ => alphabet::elementary(name).map(Sense::Elementary).or_else(|| self.subscripted_derivative(name)),
        })
    }

    /// `f_xy` is a derivative only if no declared name looks like a component of `f`.
    fn subscripted_derivative(&self, name: &str) -> Option<Sense> {
        name.match_indices('_').find_map(|(place, _)| {
            let (function, subscript) = (&name[..place], name[place..].trim_start_matches('_'));
            let Some(Sense::Known(Meaning::Arbitrary(usual))) = self.declared(function) else { return None };
            let offsets: Vec<usize> = (0..=subscript.len()).collect();
            let ways = splittings(subscript, &offsets, |part, _| usual.iter().any(|own| own == part));
            let [ends] = ways.as_slice() else { return None };
            let variables = [0].iter().chain(ends).zip(ends).map(|(from, to)| subscript[*from..*to].into());
            (!ends.is_empty() && !self.scope.names.has_subscripted(function))
                .then(|| Sense::Derivative(function.into(), variables.collect()))
        })
    }

    fn split(&self, start: usize, mut spelling: Spelling) -> Result<Vec<Resolved>> {
        let error = |end, message: String| Diagnostic::new(self.tokens.span(start, end), message);
        if spelling.end > start + NAME_LENGTH {
            return Err(error(spelling.end, format!("past the limit of {NAME_LENGTH} characters in a name")));
        }
        if alphabet::is_unsupported(&spelling.text()) {
            return Err(error(spelling.end, format!("the function `{}` is not supported", spelling.text()))
                .with_hint(format!("the functions are {}", alphabet::ELEMENTARY.join(", "))));
        }
        for (_, cut) in spelling.cuts.clone() {
            if self.pattern_at(cut)?.is_some_and(|(.., has_scripts)| has_scripts) {
                spelling = self.tokens.spell(start, cut).unwrap_or(spelling);
                break;
            }
        }
        let text = spelling.text();
        let cuts = [&[(0, start)], spelling.cuts.as_slice(), &[(text.len(), spelling.end)]].concat();
        let offsets: Vec<usize> = cuts.iter().map(|(offset, _)| *offset).collect();
        let is_raised = self.kind_at(spelling.end) == Some(&Kind::Sign('^'));
        let ways = splittings(&text, &offsets, |part, is_last| {
            !spelling.is_accented && self.part(part, is_last && is_raised).is_some()
        });
        let parts = |ends: &Vec<usize>| -> Vec<Resolved> {
            let part = |(from, to): (&usize, &usize)| {
                let name = &text[offsets[*from]..offsets[*to]];
                Some(Resolved { name: name.into(), sense: self.part(name, is_raised)?, end: cuts[*to].1 })
            };
            [0].iter().chain(ends).zip(ends).filter_map(part).collect()
        };
        let shown = |ends| parts(ends).into_iter().map(|part| part.name).collect::<Vec<_>>().join("*");
        match ways.as_slice() {
            [only] => Ok(parts(only)),
            [one, other] => {
                let message = format!("`{text}` is ambiguous: it may be `{}` or `{}`", shown(one), shown(other));
                Err(error(spelling.end, message).with_hint("write the one that is meant"))
            }
            _ => Err(self.undeclared(&text, start, spelling.end)),
        }
    }

    pub(super) fn undeclared(&self, name: &str, start: usize, end: usize) -> Diagnostic {
        let error = Diagnostic::new(self.tokens.span(start, end), format!("`{name}` is not declared"));
        let stem = name.trim_end_matches(|c: char| c.is_ascii_digit());
        let is_argument = start > 1
            && matches!(self.tokens.kind(start - 1), Some(Kind::Open(Bracket::Round | Bracket::Square)))
            && self.tokens.partners[start - 1] == end
            && matches!(
                self.tokens.kind(start - 2),
                Some(Kind::Letter(_) | Kind::Digit(_) | Kind::Word(_) | Kind::Close(Bracket::Group))
            );
        let advice = if stem != name && (self.is_declared(stem) || alphabet::elementary(stem).is_some()) {
            format!("for a power, write `{stem}^{}`", &name[stem.len()..])
        } else if is_argument && name.len() == 1 {
            format!("declare it under [symbols]; to read `x({name})` as `x`, list it in `evaluated_at`")
        } else if self.tokens.is(end, &Kind::Sign('^')) && self.scope.names.has_subscripted(name) {
            format!("a superscript is a power; for an index, add `'{name}^1' = \"{name}_1\"` and so on to [notation]")
        } else if name.ends_with("dot") {
            "only a coordinate has a dotted form; declare it under [symbols], or define it under [define]".into()
        } else {
            "declare it under [symbols], or define it under [define]".into()
        };
        let own = self.bound.iter().chain(self.scope.bound).map(String::as_str);
        let built_in: Vec<&str> = names::built_in_names().collect();
        let local = self.scope.local.into_iter().flat_map(|local| local.all());
        error.suggesting(name, own.chain(local).chain(self.scope.names.all().take(800)).chain(built_in), advice)
    }

    /// The longest pattern of the notation that matches here: its formula, its end, and whether it has scripts.
    pub(super) fn pattern_at(&self, start: usize) -> Result<Option<(Expr, usize, bool)>> {
        let is_index = |name: &str| {
            self.is_bound(name)
                || matches!(self.scope.meaning(name), Some(Meaning::Coordinate | Meaning::Dotted | Meaning::Variable))
        };
        let matches = self.scope.names.notation.iter().filter_map(|pattern| {
            pattern.read(self.tokens, start, self.limit, is_index).map(|(formula, end)| (pattern, formula, end))
        });
        // Of two patterns that match the same text, the one that spells out more of it is the special case.
        let best = matches.min_by_key(|(pattern, _, end)| (std::cmp::Reverse(*end), pattern.placeholders().len()));
        let Some((pattern, formula, end)) = best else { return Ok(None) };
        let placeholders = pattern.placeholders();
        let is_captured = |part: &Expr| {
            tree::bound_name(part)
                .is_some_and(|name| self.is_bound(name) && !placeholders.iter().any(|own| own == name))
        };
        if tree::contains(&pattern.target, &is_captured) {
            let message = format!("an index here has the name of one in the notation's `{}`", pattern.target);
            return Err(Diagnostic::new(self.tokens.span(start, end), message).with_hint("rename one of them"));
        }
        Ok(Some((formula, end, pattern.has_scripts())))
    }

    /// The operand that starts with this name.
    pub(super) fn named(&mut self, resolved: Resolved) -> Result<Expr> {
        let (start, Resolved { name, sense, end }) = (self.position, resolved);
        self.position = end;
        if name == "pi" && self.at_open(Bracket::Round) && self.tokens.after(end) == end + 2 {
            self.position += 2;
            return Ok(Expr::call("pi", []));
        }
        match sense {
            Sense::Bound | Sense::Pi => Ok(Expr::Name(name)),
            Sense::Euler => Ok(Expr::call("exp", [Expr::integer(1)])),
            Sense::Notation(formula) => Ok(formula),
            Sense::Elementary(function) => self.elementary(function, start),
            Sense::Differential => self.differential(start),
            Sense::Moment if self.in_variables => Ok(Expr::Name(name)),
            Sense::Moment => Err(self
                .error(start, format!("`{name}` is not declared"))
                .with_hint("`evaluated_at` declares nothing; list it under `time` or `real` too")),
            Sense::Foreign if matches!(name.as_str(), "D" | "Diff" | "Derivative") => {
                self.derivative_call(start, &name)
            }
            Sense::Foreign => self.constructed(&name, start),
            Sense::Derivative(function, variables) => {
                let variables = variables.into_iter().map(Expr::Name).collect();
                self.applied_derivative(start, &function, variables, true)
            }
            Sense::Known(Meaning::Callable) => self.call(start, name),
            Sense::Known(Meaning::Arbitrary(usual)) => self.arbitrary(start, name, &usual),
            Sense::Known(meaning) => self.symbol(start, name, &meaning),
        }
    }

    fn symbol(&mut self, start: usize, name: String, meaning: &Meaning) -> Result<Expr> {
        if self.at_sign('\'') {
            return self.primed_symbol(start, &name);
        }
        if name == "d"
            && self.scope.is_constraint
            && let Some(next) = self.resolve()?.filter(|next| next.sense == Sense::Known(Meaning::Coordinate))
        {
            self.position = next.end;
            return Err(self.ambiguous(start, format!("d*{}", next.name), format!("{}_dot", next.name)));
        }
        self.drop_evaluation(start, &name, meaning)?;
        if meaning.is_symbol() && self.at_indices(&Expr::name(&name)) {
            self.position = self.tokens.after(self.position);
            return Err(self.error(start, format!("`{name}` is a symbol, and has no components")));
        }
        Ok(Expr::Name(name))
    }

    /// The names in the bracket that opens here, if it holds nothing else.
    pub(super) fn bracketed_names(&self) -> Option<Vec<String>> {
        if !self.at_open(Bracket::Round) && !self.at_open(Bracket::Square) {
            return None;
        }
        let (mut names, mut position, close) = (Vec::new(), self.position, self.tokens.partners[self.position]);
        while position < close && (names.is_empty() || self.tokens.is(position, &Kind::Sign(','))) {
            let name = self.tokens.spell(position + 1, close)?;
            names.push(name.text());
            position = name.end;
        }
        (position == close).then_some(names)
    }

    /// Passes over the `(t)` of `\theta(t)`, and says whether there was one.
    pub(super) fn drop_evaluation(&mut self, start: usize, name: &str, meaning: &Meaning) -> Result<bool> {
        let Some(arguments) = self.bracketed_names() else { return Ok(false) };
        let listed = &self.scope.names.evaluated_at;
        let are_listed = arguments.iter().all(|argument| {
            !self.is_bound(argument)
                && (listed.contains(argument) || listed.contains(argument.trim_end_matches("_dot")))
        });
        let are_symbols = arguments.iter().all(|argument| self.is_declared(argument));
        let is_time = matches!(arguments.as_slice(), [only] if only == "t" && are_symbols || self.declared(only) == Some(Sense::Known(Meaning::Time)));
        let varies = matches!(meaning, Meaning::Coordinate | Meaning::Dotted | Meaning::Variable);
        let is_dropped = match meaning {
            Meaning::Arbitrary(_) => are_listed && !are_symbols,
            Meaning::Parameter | Meaning::Time => are_listed && !are_symbols,
            Meaning::Value { .. } | Meaning::Field => are_listed && (self.at_open(Bracket::Round) || !are_symbols),
            _ => are_listed,
        };
        let is_doubtful = is_time && varies || are_listed && *meaning == Meaning::Parameter;
        if is_dropped || is_doubtful {
            self.position = self.tokens.after(self.position);
            self.evaluations += 1;
        }
        if is_doubtful && !is_dropped {
            let error = self.ambiguous(start, name, format!("{name}*{}", arguments.join("*")));
            return Err(if varies { error.with_hint("for the first, list the time in `evaluated_at`") } else { error });
        }
        Ok(is_dropped)
    }
}
