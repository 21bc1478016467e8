//! The result of `compute`, in its three formats.

use std::collections::BTreeMap;

use anholon_kernel::{Judgement, Theorem};
use anholon_prover::rewrite::entries;
use anholon_read::audit::Audit;
use anholon_statement::certificate::Certificate;
use anholon_statement::expr::Expr;
use anholon_statement::statement::Assertion;
use serde::Serialize;

use super::json;
use super::portable::Portable;
use super::prose::joined;
use super::typeset::Typesetter;

#[derive(Debug)]
pub struct Value {
    pub expression: Expr,
    /// The value, if it is a union of zero sets. An array is in the judgement.
    pub set: Option<Expr>,
    /// The rows of the value are the two sides of equations.
    pub has_sides: bool,
    pub judgement: Theorem,
    /// Says that the value is a shorter formula, in the file's own names.
    pub shorter: Option<Theorem>,
    pub found: Vec<Expr>,
    pub audit: Audit,
    pub certificate: Certificate,
}

#[derive(Serialize)]
struct Document<'a> {
    format: u32,
    expression: Expr,
    symbols: Vec<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    functions: Vec<&'a str>,
    computed: Expr,
    #[serde(skip_serializing_if = "Option::is_none")]
    components: Option<Vec<Component>>,
    #[serde(skip_serializing_if = "<[_]>::is_empty")]
    conditions: Vec<Expr>,
    #[serde(skip_serializing_if = "<[_]>::is_empty")]
    lemmas: &'a [String],
    #[serde(skip_serializing_if = "<[_]>::is_empty")]
    found_frame: Vec<Expr>,
}

#[derive(Serialize)]
struct Component {
    index: Vec<i64>,
    computed: Expr,
}

impl Value {
    pub fn computed(&self) -> &Expr {
        self.set.as_ref().or(self.judgement.computed.as_ref()).unwrap_or(&self.expression)
    }

    /// The indices and the values of the non-zero components, if the value is an array.
    fn components(&self) -> Option<Vec<(Vec<i64>, &Expr)>> {
        let all = &self.judgement.components;
        let zero = Expr::integer(0);
        let non_zero = all.iter().filter_map(|component| {
            let computed = component.computed.as_ref().filter(|value| **value != zero)?;
            Some((component.index.iter().map(|index| index + self.audit.first_index() - 1).collect(), computed))
        });
        all.iter().any(|component| !component.index.is_empty()).then(|| non_zero.collect())
    }

    /// Left and right sides. A zero array is the one equation `array = 0`.
    pub(crate) fn equations(&self) -> Vec<(Expr, &Expr)> {
        let shown = match self.shorter.as_ref().map(|theorem| &theorem.claim.asserts) {
            Some(Assertion::Equal { printed, .. }) => printed,
            _ => self.computed(),
        };
        if self.has_sides {
            return entries(shown).chunks_exact(2).map(|sides| (sides[0].clone(), sides[1])).collect();
        }
        let (expression, zero) = (self.audit.as_written(&self.expression), Expr::integer(0));
        match self.components() {
            None => vec![(expression, shown)],
            Some(components) if components.is_empty() => vec![(expression, entries(self.computed())[0])],
            Some(components) => {
                let all = entries(self.computed()).into_iter().zip(entries(shown));
                let values = all.filter(|own| *own.0 != zero).map(|own| own.1);
                components.iter().map(|part| indexed(&expression, &part.0)).zip(values).collect()
            }
        }
    }

    /// What the values rest on, a line each.
    pub(crate) fn remarks(&self) -> Vec<String> {
        let mut lines = Vec::new();
        lines.extend(
            self.set.is_some().then(|| "a union of pieces; on each, all the formulas of one list vanish".into()),
        );
        lines.extend(self.judgement.spaces.iter().map(|space| format!("on the {}", space.replace('_', " "))));
        let mut coordinates = BTreeMap::new();
        self.equations().iter().for_each(|(name, _)| self.audit.coordinates_in(name, &mut coordinates));
        let legend = joined(coordinates.iter().map(|(number, name)| format!("{number} is {name}")), ", ");
        lines.extend((!legend.is_empty()).then(|| format!("indices: {legend}")));
        let mut conditions: Vec<_> = self.judgement.conditions.iter().collect();
        let further = self.shorter.iter().flat_map(|theorem| &theorem.conditions);
        conditions.extend(further.filter(|own| !self.judgement.conditions.contains(own)));
        lines.extend((!conditions.is_empty()).then(|| format!("where {}", joined(conditions, ", "))));
        lines.extend(self.judgement.lemmas.iter().map(|lemma| format!("on trust: {lemma}")));
        lines
    }

    /// The whole frame, as an audit file writes it, if any of its fields were found.
    pub(crate) fn frame(&self) -> Vec<String> {
        if self.found.is_empty() {
            return Vec::new();
        }
        let given = self.audit.statement.system.get("frame").map(Expr::children).unwrap_or_default();
        let mut lines = vec!["frame = [".to_owned()];
        lines.extend(given.iter().map(|field| format!("  \"{field}\",")));
        lines.extend(self.found.iter().map(|field| format!("  \"{field}\",  # found")));
        lines.push("]".into());
        lines
    }

    pub fn text(&self) -> String {
        let mut lines: Vec<String> = self.equations().iter().map(|(name, value)| format!("{name} = {value}")).collect();
        lines.extend(self.remarks().iter().map(|remark| format!("# {remark}")));
        if !self.found.is_empty() {
            lines.push("\n# Components are in this frame. To keep it, paste it under [system].".into());
            lines.extend(self.frame());
        }
        lines.join("\n") + "\n"
    }

    pub fn latex(&self) -> String {
        let typesetter = Typesetter::new(&self.audit);
        let row = |(name, value): &(Expr, &Expr)| format!("{} &= {}", typesetter.latex(name), typesetter.latex(value));
        let mut text =
            format!("\\begin{{align*}}\n{}\n\\end{{align*}}\n", joined(self.equations().iter().map(row), " \\\\\n"));
        text.extend(self.remarks().iter().chain(&self.frame()).map(|line| format!("% {line}\n")));
        text
    }

    pub fn json(&self) -> String {
        let Judgement { conditions, lemmas, .. } = &*self.judgement;
        let symbols = &self.certificate.statement.symbols;
        let portable = Portable::new(symbols);
        let (computed, conditions) = (portable.formula(self.computed()), portable.all(conditions));
        let component = |(index, computed)| Component { index, computed: portable.formula(computed) };
        json::pretty(&Document {
            format: json::FORMAT,
            expression: portable.formula(&self.audit.as_written(&self.expression)),
            symbols: json::symbols(symbols, [&computed].into_iter().chain(&conditions)),
            functions: portable.functions(),
            computed,
            components: self.components().map(|all| all.into_iter().map(component).collect()),
            conditions,
            lemmas,
            found_frame: portable.all(&self.found),
        })
    }
}

/// One component of an array. In a slice, whose axes keep their numbers, the indices fill the open slots.
pub fn indexed(array: &Expr, index: &[i64]) -> Expr {
    let mut numbers = index.iter().map(|&number| Expr::integer(number));
    let (base, mut slots) = match array {
        _ if index.is_empty() => return array.clone(),
        Expr::Index(base, slots) => (base.clone(), slots.clone()),
        _ => (std::sync::Arc::new(array.clone()), Vec::new()),
    };
    let open = slots.iter_mut().filter(|slot| matches!(slot, Expr::All | Expr::Range(..)));
    open.zip(&mut numbers).for_each(|(slot, number)| *slot = number);
    slots.extend(numbers);
    Expr::Index(base, slots)
}
