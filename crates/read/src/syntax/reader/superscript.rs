//! Superscripts that need not be powers.

use anholon_statement::expr::Expr;

use super::Reader;
use super::name::Sense;
use crate::syntax::diagnostic::{Diagnostic, Result};
use crate::syntax::names::Meaning;
use crate::syntax::surface::{self, Bracket, Kind, Node};

impl Reader<'_> {
    /// Refuses the superscript here if papers print it on such a base with another meaning.
    pub(super) fn refuse_other_superscripts(&self, start: usize, base: &Expr) -> Result<()> {
        let Some(script) = self.next().map(Node::argument).filter(|_| self.is_latex()) else { return Ok(()) };
        let is_entry = matches!(
            self.at.resolved.get(&start).map(|own| &own.sense),
            Some(Sense::Component(own)) if own.indices.len() == 2
        );
        let is_logarithm = matches!(base.as_call(), Some(("log", _)))
            && self.at.resolved.get(&start).is_some_and(|own| own.sense == Sense::Elementary("log"))
            && self.is(self.at.position - 2, |bracket| {
                !bracket.look.is_braced && bracket.inside(Bracket::Group).is_none()
            });
        let is_of_matrix = match script {
            [minus, one] => minus.is_sign('-') && matches!(one.kind, Kind::Digit('1')),
            _ => matches!(&surface::skeleton(script)[..], "T" | "t"),
        };
        let doubt = |other: &str, hint: &str| {
            let message = format!("this superscript may be a power, or may {other}");
            Diagnostic::new(self.span(start, self.at.position + 1), message).with_hint(hint)
        };
        match base {
            _ if is_entry && is_of_matrix => {
                Err(doubt("belong to the whole matrix", "write `1/A[i,j]`, `inverse(A)[i,j]` or `A[j,i]`"))
            }
            _ if is_logarithm => {
                self.unless_literal(doubt("belong to the argument", "write `\\ln^2(...)`, or `\\ln((...)^2)`"))
            }
            _ if self.is(start, |first| matches!(first.kind, Kind::Fence(Bracket::Evaluation, _))) => Err(doubt(
                "be an upper limit",
                "write the difference of the two values, or put brackets around the base",
            )),
            Expr::Name(name) if name != "e" && self.spell(start).is_some() && self.may_be_indices(start, script) => {
                let hint = "for a power, put the base in brackets; for the other, add a pattern under [notation]";
                let doubt = doubt("be indices or a label", hint);
                let is_padded = matches!(script, [Node { kind: Kind::Digit('0'), .. }, _, ..]);
                if is_padded || self.is_tensor(start, script) { Err(doubt) } else { self.unless_literal(doubt) }
            }
            _ => Ok(()),
        }
    }

    /// Whether the notation gives this base as many lower indices.
    fn is_tensor(&self, start: usize, script: &[Node]) -> bool {
        let stem = &self.at.row[start..self.at.position - 1];
        self.scope.names.notation.iter().any(|pattern| (1..=script.len()).contains(&pattern.indices_on(stem)))
    }

    /// As in `x^0` and `\omega^1`; or on a tensor that has the letter of a scalar, as in `R^{22}` and `G^{tr}`.
    fn may_be_indices(&self, start: usize, script: &[Node]) -> bool {
        let is_variable = |node: &Node| match &node.kind {
            Kind::Letter(letter) => self.scope.meaning(&letter.to_string()) == Some(&Meaning::Coordinate),
            Kind::Word(word) => self.scope.meaning(word) == Some(&Meaning::Coordinate),
            _ => false,
        };
        let are_numbers = script.len() > 1 && script.iter().all(Node::is_digit);
        let are_variables = !script.is_empty() && script.iter().all(is_variable);
        let is_idle = match script {
            [Node { kind: Kind::Digit('0' | '1'), .. }] => !self.is(self.at.position + 1, Node::is_digit),
            [Node { kind: Kind::Digit('0'), .. }, ..] => are_numbers,
            _ => false,
        };
        is_idle
            || self.is_tensor(start, script) && (are_numbers || are_variables)
            || are_variables && script.len() > 1 && self.scope.names.metric.is_some()
    }
}
