//! Exterior forms, in an example that has `\wedge` beside a differential or a coframe, and no motion.

use std::collections::BTreeSet;

use super::derivatives::after_d;
use super::metric::Metric;
use super::model::Model;
use super::nodes::{self, Name, Node};
use super::reading::Reading;
use super::sides::Writer;
use super::statements::{Role, Statement, are_indices};

/// A form is an array with an index for each degree, of at most this many entries.
const ENTRIES: usize = 10_000;

pub fn occur_in(statements: &[Statement]) -> bool {
    let is_product = |rest: &[Node]| {
        let after = nodes::trimmed(&rest[1..]);
        rest[0].is_command("wedge") && !after.is_empty() && after_d(after).is_some()
    };
    let has = |test: &dyn Fn(&[Node]) -> bool| {
        statements.iter().flat_map(Statement::trees).any(|side| nodes::contains(side, test))
    };
    let has_coframe = statements.iter().any(starts_coframe) && has(&|rest| rest[0].is_command("wedge"));
    let has_metric = statements.iter().any(|own| own.role().is_some_and(|role| role <= Role::MetricMatrix));
    (has_coframe || has(&is_product) && !has_metric)
        && statements.iter().flat_map(Statement::names).all(|name| name.dots == 0)
}

/// `e^1 = r\,d\theta`
pub fn starts_coframe(statement: &Statement) -> bool {
    matches!(statement.side(0), [Node::Name(name)] if matches!(name.superscript[..], [Node::Sign('0' | '1')]))
        && statement.is_chain()
        && nodes::contains(statement.side(1), |rest| after_d(rest).is_some())
}

/// The symbols that have a differential.
pub fn coordinates(model: &Model) -> Vec<String> {
    let census = model.census;
    let is_symbol = |name: &&Name| {
        model.is_free(name)
            && !name.key.is_empty()
            && !are_indices(&name.subscript)
            && !census.applied.contains_key(&name.key)
            && !model.definitions.unread.contains(&name.key)
    };
    let (names, mut seen) = (model.statements.iter().flat_map(Statement::names), BTreeSet::new());
    let differentials = names.filter(|name| name.is_differential).filter(is_symbol);
    differentials.filter(|own| seen.insert(&own.key)).map(|own| own.key.clone()).collect()
}

impl Writer<'_> {
    /// The differentials of a line element are no exterior forms.
    pub fn metric(&self, metric: &Metric) -> Reading {
        let (defined, geometry) = (self.defined.clone(), self.geometry.clone());
        Writer { model: self.model, defined, geometry, reads_forms: false }.list(&metric.body, 0)
    }

    /// Writes `dx`, `d\alpha` or `d(...)` if these nodes start with one, and says how many of them that took.
    pub fn exterior_derivative(&self, rest: &[Node], depth: usize, out: &mut Reading) -> Option<usize> {
        let (operand, length) = operand_of_d(rest).filter(|_| self.reads_forms)?;
        let mut inner = self.list(&operand, depth);
        let is_open = |key: &&String| self.model.opaque.contains(*key);
        if let Some(key) = inner.symbols.iter().find(is_open).cloned() {
            inner.refuse(format!("it differentiates `{key}`, which has no formula here"));
        } else if !inner.symbols.iter().any(|key| self.model.is_coordinate(key)) {
            inner.refuse(format!("it differentiates `{}`, and does not say how that varies", inner.text));
        } else if rest[0].name().is_some_and(|own| !own.superscript.is_empty()) {
            inner.refuse("a differential in it has a superscript");
        }
        let before = out.text.trim_end().trim_end_matches(r"\,").to_owned();
        let is_after_factor =
            !before.is_empty() && !["+", "-", "*", r"\wedge", r"\cdot"].iter().any(|own| before.ends_with(own));
        out.text = if is_after_factor { before + "*" } else { format!("{}{}", out.text, out.gap()) };
        out.add("exterior(", &inner, ")");
        out.has_operator |= length > 1 || !inner.uses.is_empty();
        out.traits.has_form = true;
        Some(length)
    }

    /// `None` if the terms differ in degree, or a product is not one of forms.
    pub fn degree(&self, side: &[Node]) -> Option<usize> {
        let of_term = |term: &[Node]| {
            let degrees = term.split(|node| node.is_command("wedge")).map(|own| self.degree_of_product(own));
            let degrees: Vec<usize> = degrees.collect::<Option<_>>()?;
            (degrees.len() == 1 || !degrees.contains(&0)).then(|| degrees.iter().sum())
        };
        let mut degrees = nodes::terms(side).map(of_term);
        let first: usize = degrees.next().unwrap_or(Some(0))?;
        let entries = self.model.coordinates.len().max(2).checked_pow(first.try_into().ok()?)?;
        (entries <= ENTRIES && degrees.all(|own| own == Some(first))).then_some(first)
    }

    /// At most one factor may be a form, and it may not be raised to a power or divided by.
    fn degree_of_product(&self, factors: &[Node]) -> Option<usize> {
        let (mut total, mut place) = (0, 0);
        while let Some(node) = factors.get(place) {
            let (degree, length) = match (operand_of_d(&factors[place..]), node) {
                (Some((operand, length)), _) => (self.degree(&operand)? + 1, length),
                (_, Node::Name(name)) => (self.reading_of(name).map_or(0, |own| own.degree), 1),
                (_, Node::Group(inside) | Node::Bracket(_, inside)) => (self.degree(inside)?, 1),
                _ => (0, 1),
            };
            let is_below = matches!(&factors[..place], [.., Node::Sign('/')])
                || matches!(&factors[..place], [.., frac, _] if frac.is_command("frac"));
            place += length;
            let is_raised = factors.get(place) == Some(&Node::Sign('^'))
                || node.name().is_some_and(|own| !own.superscript.is_empty());
            if degree > 0 && (total > 0 || is_below || is_raised) {
                return None;
            }
            total += degree;
        }
        Some(total)
    }
}

/// What a `d` at the start of these nodes acts on, and how many nodes the two take.
fn operand_of_d(rest: &[Node]) -> Option<(Vec<Node>, usize)> {
    match rest {
        [Node::Name(name), ..] if name.is_differential => {
            Some((vec![Name { is_differential: false, superscript: Vec::new(), ..(**name).clone() }.node()], 1))
        }
        [Node::Name(d), Node::Bracket('(', inside), ..] if d.is("d") => Some((inside.clone(), 2)),
        _ => None,
    }
}
