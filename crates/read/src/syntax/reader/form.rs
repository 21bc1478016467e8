//! Differentials: velocities in a constraint or a line element, and one-forms beside the operators of forms.

use anholon_statement::expr::{Expr, Relation};

use super::name::Sense;
use super::{Reader, Scope, normal_form, quotient};
use crate::syntax::diagnostic::{Diagnostic, Result};
use crate::syntax::names::Meaning;
use crate::syntax::surface::{self, Bracket, Gap, Kind, Node};
use crate::syntax::traits::OF_FORMS;
use crate::syntax::{spelling, tree};

/// What a file gives as its `metric`.
pub enum Metric {
    Matrix(Expr),
    /// Half of a line element, in the velocities.
    KineticEnergy(Expr),
}

/// Whether the formula, or the other side of its claim, has a wedge or an operator of forms.
pub(super) fn has_forms(row: &[Node], scope: Scope) -> bool {
    fn has_operator(row: &[Node], scope: Scope) -> bool {
        let is_operator = |position: usize| {
            let starts_name =
                position == 0 || !matches!(row[position - 1].kind, Kind::Letter(_)) || row[position].gap != Gap::None;
            let Some(name) = starts_name.then(|| spelling::spell(row, position)).flatten() else { return false };
            let (text, is_applied) =
                (name.text(), row.get(name.end).is_some_and(|next| next.inside(Bracket::Round).is_some()));
            let is_defined = scope.names.traits.get(&text).is_some_and(|own| own.is_form);
            is_defined || is_applied && OF_FORMS.contains(&text.as_str()) && scope.meaning(&text).is_none()
        };
        row.iter().enumerate().any(|(position, node)| {
            node.is_sign('∧')
                || is_operator(position)
                || node.rows().into_iter().any(|inner| has_operator(inner, scope))
        })
    }
    scope.beside.is_some_and(|other| scope.names.is_form(other)) || has_operator(row, scope)
}

impl Scope<'_> {
    /// A matrix or a line element, either of them with its usual left side.
    pub fn metric(&self, text: &str) -> Result<Metric> {
        let mut surface = surface::parse(text, self.names)?;
        let is_equal = |node: &Node| matches!(node.kind, Kind::Relation(Relation::Equal));
        if let Some(last) = surface.row.iter().rposition(is_equal) {
            let mut sides = surface.row[..last].split(is_equal).filter(|side| !side.is_empty());
            if let Some(side) = sides.find(|side| !names_a_metric(&surface::skeleton(side))) {
                return Err(Diagnostic::new(
                    surface::span(side).unwrap_or_default(),
                    "this is not a name for the metric",
                )
                .with_hint("write `ds^2 = ...` or `g_{ij} = ...`, or give the right side alone"));
            }
            surface.row.drain(..=last);
        }
        let mut reader = Reader::new(*self, text, &surface);
        let formula = reader.formula()?;
        let is_line_element = reader.rank(&formula) == 0
            && (reader.differentials > 0 || reader.holds_differentials(std::slice::from_ref(&formula)));
        let stated = |formula: &Expr| normal_form(&self.renumbered(formula), 0..text.len());
        match formula {
            Expr::Relation(..) => Err(Diagnostic::new(0..text.len(), "expected a matrix or a line element")),
            _ if is_line_element => stated(&quotient(formula, Expr::integer(2))).map(Metric::KineticEnergy),
            _ => stated(&formula).map(Metric::Matrix),
        }
    }
}

/// `ds^2`, `-c^2 d\tau^2`, `g`, `(g_{ij})` or `g_{ij} dx^i dx^j`.
fn names_a_metric(side: &str) -> bool {
    let side = side.trim_start_matches(['(', '[']).trim_end_matches([')', ']']);
    let element = side
        .trim_start_matches('-')
        .trim_start_matches("c^2")
        .strip_prefix('d')
        .and_then(|rest| rest.strip_suffix("^2"));
    let (letter, indices) = side.split_once('_').unwrap_or((side, ""));
    let is_tensor = ["g", "h", "gamma", "eta", "G"].contains(&letter) && !indices.contains(['+', '-', '/', '?']);
    element.is_some_and(|name| name.trim_end_matches(')').chars().all(|c| c.is_ascii_alphabetic()))
        || is_tensor && (!indices.contains('^') || indices.contains('d'))
}

impl Reader<'_> {
    /// What follows the `d` of a differential.
    pub(super) fn differential(&mut self, start: usize) -> Result<Expr> {
        // A `d` set apart from its variable is as likely a parameter that was never declared.
        let is_mark = self.scope.is_constraint
            || self.has_forms
            || self.gap() == Gap::None
            || !self.is(start, |mark| mark.is_letter('d'));
        let after_mark = self.at.position;
        if self.has_forms && self.starts_operand() {
            let operand = self.operand()?;
            return self.built_in(start, "exterior", [operand]);
        } else if let Some(sphere) = self.round_sphere().filter(|_| is_mark) {
            (self.at.position, self.differentials) = (self.at.position + 3, self.differentials + 1);
            return Ok(sphere);
        }
        let next = self.resolve()?.filter(|_| is_mark);
        let rate = next.as_ref().and_then(|next| match &next.sense {
            Sense::Known(Meaning::Time) => Some(Expr::integer(1)),
            Sense::Known(_) => self.dotted(&Expr::name(&next.name)),
            Sense::Component(component) => self.dotted(&component.formula),
            _ => None,
        });
        let (Some(rate), Some(next)) = (rate, next) else {
            return Err(match self.is(start, |mark| mark.look.is_upright) {
                true => self.error(start, "a differential is read only for a coordinate"),
                false => self.undeclared("d", start, after_mark),
            });
        };
        if let Sense::Component(component) = &next.sense {
            self.note_indices(&component.indices);
        }
        (self.at.position, self.differentials) = (next.end, self.differentials + 1);
        Ok(rate)
    }

    /// dθ² + sin²θ dφ², if `\Omega^2` comes next and the file has no Ω of its own.
    fn round_sphere(&self) -> Option<Expr> {
        let written = surface::skeleton(self.at.row.get(self.at.position..self.at.position + 3)?);
        let is_angle = |name: &&str| !self.is_bound(name) && self.scope.meaning(name) == Some(&Meaning::Coordinate);
        let only = |names: [&'static str; 2]| {
            Some(names.into_iter().filter(is_angle).collect::<Vec<_>>()).filter(|all| all.len() == 1)
        };
        let (polar, azimuth) = (only(["theta", "vartheta"])?[0], only(["phi", "varphi"])?[0]);
        let sphere = || format!("{polar}_dot^2 + sin({polar})^2*{azimuth}_dot^2").parse().ok();
        (written == "Omega^2" && !self.is_declared("Omega")).then(sphere).flatten()
    }

    /// Whether one of these uses a definition that is written with differentials.
    pub(super) fn holds_differentials(&self, formulas: &[Expr]) -> bool {
        let has = |name: &str| self.scope.names.traits.get(name).is_some_and(|own| own.has_differentials);
        formulas.iter().flat_map(tree::free_names).any(has)
    }

    /// Whether a form that the file writes with differentials may reach here by a bound name or a pattern.
    pub(super) fn may_hold_differentials(&self, formula: &Expr) -> bool {
        let names = self.scope.names;
        match formula {
            Expr::Name(name) if self.is_bound(name) => {
                names.has_notation_with_differentials || names.traits.values().any(|own| own.has_differentials)
            }
            Expr::Name(name) => names.has_notation_with_differentials && names.get(name) == Some(&Meaning::Dotted),
            Expr::Index(array, _) => self.may_hold_differentials(array),
            _ => formula.parts().any(|part| self.may_hold_differentials(part)),
        }
    }

    /// The name, or among forms the one-form that it is if it is defined with differentials.
    pub(super) fn as_form(&self, start: usize, name: String) -> Result<Expr> {
        let own = self.scope.names.traits.get(&name);
        if !self.has_forms || !own.is_some_and(|own| own.has_differentials && own.rank.unwrap_or(0) == 0) {
            return Ok(Expr::Name(name));
        }
        self.built_in(start, "one_form", [Expr::Name(name)])
    }

    /// `dx ⊗ dx` is the square of a velocity. `dx ⊗ dy` is no product of velocities, since it is not symmetric.
    pub(super) fn tensor_square(&mut self, left: &Expr) -> Result<Expr> {
        let (start, differentials) = (self.at.position, self.differentials);
        self.at.position += 1;
        let right = self.factor()?;
        match *left == right && self.differentials > differentials {
            true => Ok(right),
            false => Err(self.error(start, "a tensor product is read only between a differential and itself")),
        }
    }
}
