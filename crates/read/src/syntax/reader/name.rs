//! What a run of letters means: one name, several names multiplied, a component, or a pattern of the notation.

use anholon_statement::expr::Expr;

use super::component::Component;
use super::{Reader, foreign};
use crate::syntax::diagnostic::{Diagnostic, Result};
use crate::syntax::functions;
use crate::syntax::names::{self, Meaning};
use crate::syntax::spelling::{self, NAME_LENGTH, Spelling, splittings};
use crate::syntax::surface::{self, Bracket, Kind, Node, Style};

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Sense {
    /// Declared by the file, or built in.
    Known(Meaning),
    /// An index or a parameter.
    Bound,
    /// A letter of `indices` that nothing binds.
    Free,
    Elementary(&'static str),
    Pi,
    Euler,
    /// The `d` of `dx`.
    Differential,
    /// `f_x`: an arbitrary function and the variables of its derivative.
    Derivative(String, Vec<String>),
    /// `\dot V`: a definition or an arbitrary function, and the number of dots on it.
    Rate(String, usize),
    /// An undeclared name of `evaluated_at`.
    Moment,
    /// A function of SymPy, Maple, Mathematica or Maxima that has no counterpart of the same form.
    Foreign,
    /// A pattern's formula, and what its placeholders took.
    Notation(Expr, Vec<Expr>),
    Component(Component),
}

#[derive(Clone, Debug)]
pub(super) struct Resolved {
    pub name: String,
    pub sense: Sense,
    /// The position after its last node.
    pub end: usize,
}

impl Reader<'_> {
    pub(super) fn is_bound(&self, name: &str) -> bool {
        self.bound.iter().chain(self.scope.bound).any(|own| own == name)
    }

    pub(super) fn is_declared(&self, name: &str) -> bool {
        self.is_bound(name) || self.scope.meaning(name).is_some()
    }

    pub(super) fn declared(&self, name: &str) -> Option<Sense> {
        match self.scope.meaning(name) {
            _ if self.is_bound(name) => Some(Sense::Bound),
            Some(meaning) => Some(Sense::Known(meaning.clone())),
            None => self.scope.names.ranges.contains_key(name).then_some(Sense::Free),
        }
    }

    pub(super) fn spell(&self, start: usize) -> Option<Spelling> {
        spelling::spell(self.at.row, start)
    }

    /// The name that starts here, if one does. The position does not move.
    pub(super) fn resolve(&mut self) -> Result<Option<Resolved>> {
        self.resolve_at(self.at.position)
    }

    pub(super) fn resolve_at(&mut self, start: usize) -> Result<Option<Resolved>> {
        if let Some(known) = self.at.resolved.get(&start) {
            return Ok(Some(known.clone()));
        }
        let spelling = self.spell(start);
        let whole = spelling.as_ref().and_then(|spelling| self.whole_name(start, spelling));
        let run_end = spelling.as_ref().map_or(start, |spelling| spelling.end);
        let is_users = whole.as_ref().is_some_and(|whole| self.is_declared(&whole.name));
        let special = self.special_at(start)?.filter(|(Resolved { end, .. }, has_scripts)| {
            *end > run_end || *end == run_end && !is_users || whole.is_none() && *has_scripts
        });
        let parts = match (special, whole, spelling) {
            (Some((special, _)), ..) => vec![special],
            (None, Some(whole), _) => vec![whole],
            (None, None, Some(spelling)) => {
                self.split(start, spelling).or_else(|error| self.fallback(start).map(|name| vec![name]).ok_or(error))?
            }
            (None, None, None) => return Ok(None),
        };
        let (first, mut position) = (parts.first().cloned(), start);
        for part in parts {
            self.at.resolved.insert(std::mem::replace(&mut position, part.end), part);
        }
        Ok(first)
    }

    /// A pattern or a component, and whether it has scripts.
    fn special_at(&self, start: usize) -> Result<Option<(Resolved, bool)>> {
        match self.pattern_at(start)? {
            None => Ok(self.component_at(start)?.map(|component| (component, true))),
            pattern => Ok(pattern),
        }
    }

    fn whole_name(&self, start: usize, spelling: &Spelling) -> Option<Resolved> {
        let (text, end) = (spelling.text(), spelling.end);
        let found = |name: &str, sense| Some(Resolved { name: name.into(), sense, end });
        let (first, next) = (self.node(start)?, self.node(end));
        let is_word = matches!(first.kind, Kind::Word(_));
        let is_bracket = |node: &Node| matches!(node.kind, Kind::Fence(Bracket::Round | Bracket::Square, _));
        let is_applied = next.is_some_and(is_bracket);
        // An upright d or e is the differential or Euler's number, whatever the italic one is.
        if first.look.is_upright && !self.is_bound(&text) {
            if text == "d" && (is_applied || self.spell(end).is_some()) {
                return found("d", Sense::Differential);
            } else if text == "e" && next.is_some_and(|next| next.is_sign('^')) {
                return found("%e", Sense::Euler);
            }
        }
        // Maple writes `J__s` for `J_s`, and SymPy `lamda` for `lambda`.
        for name in [text.clone(), text.replace("__", "_"), text.replace("lamda", "lambda")] {
            if let Some(sense) = self.declared(&name) {
                return found(&name, sense);
            }
        }
        if let Some(sense) = self.dotted_function(&text) {
            return found(&text, sense);
        } else if let Some(array) = self.array_named(&text) {
            return found(&array, self.declared(&array)?);
        }
        let is_printed = !is_word && !self.is_latex();
        let function = functions::named(&text).or_else(|| functions::capitalised(&text).filter(|_| is_applied));
        let is_recent = names::is_recent(&text) && !is_word && !next.is_some_and(has_commas);
        match text.as_str() {
            _ if self.scope.names.evaluated_at.contains(&text) => found(&text, Sense::Moment),
            "pi" | "%pi" => found("pi", Sense::Pi),
            "Pi" if is_printed => found("pi", Sense::Pi),
            "e" | "%e" => found("%e", Sense::Euler),
            "E" if is_printed && !is_applied => found("%e", Sense::Euler),
            "d" => found("d", Sense::Differential),
            "D" if next.is_some_and(|next| next.inside(Bracket::Square).is_some()) => found("D", Sense::Foreign),
            "Derivative" | "Diff" | "Rational" | "Power" | "Eq" | "Matrix" | "Vector" if is_applied => {
                found(&text, Sense::Foreign)
            }
            "at" if is_printed && next.is_some_and(has_commas) => found(&text, Sense::Foreign),
            "Det" | "Inverse" if is_applied && !self.is_declared(&text.to_lowercase()) => {
                found(&text.to_lowercase(), Sense::Known(Meaning::Callable))
            }
            _ if let Some(function) = function.filter(|_| is_word || !functions::is_short(&text)) => {
                found(function, Sense::Elementary(function))
            }
            // The last letter of `grad(f)` is no differential.
            _ if is_recent && !(is_applied && text.len() > 2 && text.ends_with('d') && !self.is_declared("d")) => None,
            _ => found(&text, Sense::Known(names::built_in(&text)?)),
        }
    }

    /// What a run of letters is if it is no product of declared names.
    fn fallback(&self, start: usize) -> Option<Resolved> {
        let spelling = self.spell(start)?;
        let (text, end) = (spelling.text(), spelling.end);
        let found = |name: &str, sense| Some(Resolved { name: name.into(), sense, end });
        let next = self.node(end);
        let is_applied = next.is_some_and(|next| matches!(next.kind, Kind::Fence(Bracket::Round | Bracket::Square, _)));
        let operator = foreign::operator(&text).filter(|name| !self.is_declared(name));
        // SymPy's LaTeX has `q_{1 dot}` for `q_1_dot`, and `k_{2}` for `k2`.
        let is_braced = self.is(end - 1, |last| last.inside(Bracket::Group).is_some()) && !spelling.is_accented;
        let bare = |name: &str| name.replace('_', "");
        let mut alike =
            self.scope.names.all().take(if is_braced { 2_000 } else { 0 }).filter(|name| bare(name) == bare(&text));
        let is_close = |name: &&str| {
            name.ends_with("dot")
                || name.trim_end_matches(|c: char| c.is_ascii_digit()) == text.split('_').next().unwrap_or_default()
        };
        match () {
            _ if let Some(function) =
                functions::named(&text).or(functions::capitalised(&text).filter(|_| is_applied)) =>
            {
                found(function, Sense::Elementary(function))
            }
            _ if let Some(meaning) = names::built_in(&text) => found(&text, Sense::Known(meaning)),
            _ if let Some(name) = operator => found(name, Sense::Known(Meaning::Callable)),
            _ if is_applied && foreign::is_constructor(&text) => found(&text, Sense::Foreign),
            _ if let Some((name, order)) = self.dotted_definition(&text) => found(&text, Sense::Rate(name, order)),
            _ if let (Some(name), None) = (alike.next().filter(is_close), alike.next()) => {
                found(name, self.declared(name)?)
            }
            // Maple and Maxima write `q[1]` for `q_1`.
            _ if self.style == Style::Plain && self.is(start, |first| matches!(first.kind, Kind::Letter(_))) => {
                let name = format!("{text}_{}", surface::skeleton(next?.inside(Bracket::Square)?));
                Some(Resolved { sense: self.declared(&name)?, name, end: end + 1 })
            }
            _ => None,
        }
    }

    /// What this part of a run of letters may be.
    fn part(&self, name: &str, is_raised: bool) -> Option<Sense> {
        self.declared(name).or_else(|| match name {
            "d" => Some(Sense::Differential),
            "e" if is_raised => Some(Sense::Euler),
            _ if self.scope.names.evaluated_at.contains(name) => Some(Sense::Moment),
            "cosec" => Some(Sense::Elementary("csc")),
            _ if let Some(function) = functions::ELEMENTARY.into_iter().find(|own| *own == name) => {
                Some(Sense::Elementary(function))
            }
            _ => self.subscripted_derivative(name),
        })
    }

    /// `f_xy` is a derivative only if no declared name looks like a component of `f`.
    fn subscripted_derivative(&self, name: &str) -> Option<Sense> {
        name.match_indices('_').find_map(|(place, _)| {
            let (function, subscript) = (&name[..place], name[place..].trim_start_matches('_'));
            let usual = self.usual_arguments(function)?;
            let offsets: Vec<usize> = (0..=subscript.len().min(NAME_LENGTH)).collect();
            let ways = splittings(subscript, &offsets, |part, _| usual.iter().any(|own| own == part));
            let [ends] = ways.as_slice() else { return None };
            let variables = [0].iter().chain(ends).zip(ends).map(|(from, to)| subscript[*from..*to].into());
            (ends.last() == Some(&subscript.len()) && !self.scope.names.has_subscripted(function))
                .then(|| Sense::Derivative(function.into(), variables.collect()))
        })
    }

    fn split(&self, start: usize, mut spelling: Spelling) -> Result<Vec<Resolved>> {
        let error = |end, message: String| Diagnostic::new(self.span(start, end), message);
        if spelling.end > start + NAME_LENGTH {
            return Err(error(spelling.end, format!("past the limit of {NAME_LENGTH} characters in a name")));
        }
        let is_printed = self.style == Style::Plain
            && (self.is(spelling.end, |next| !next.rows().is_empty())
                || matches!(spelling.text().as_str(), "oo" | "nan"));
        if functions::is_unsupported(&spelling.text()) || is_printed && functions::is_foreign(&spelling.text()) {
            return Err(error(spelling.end, format!("the function `{}` is not supported", spelling.text())).with_hint(
                format!("the functions are {}, {}", functions::ELEMENTARY.join(", "), functions::FURTHER.join(", ")),
            ));
        }
        for (_, cut) in spelling.cuts.clone() {
            if self.special_at(cut)?.is_some_and(|(_, has_scripts)| has_scripts) {
                spelling = spelling::spell(&self.at.row[..cut], start).unwrap_or(spelling);
                break;
            }
        }
        let text = spelling.text();
        let cuts = [&[(0, start)], spelling.cuts.as_slice(), &[(text.len(), spelling.end)]].concat();
        let offsets: Vec<usize> = cuts.iter().map(|(offset, _)| *offset).collect();
        let is_raised = self.is(spelling.end, |next| next.is_sign('^'));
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
            // The advice for an undeclared name takes long to find.
            _ if let Some(name) = self.fallback(start) => Ok(vec![name]),
            _ => Err(self.undeclared(&text, start, spelling.end)),
        }
    }
}

fn has_commas(node: &Node) -> bool {
    node.inside(Bracket::Round).is_some_and(|inside| surface::items(inside).count() > 1)
}
