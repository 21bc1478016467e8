//! The short forms of operators, written out as the theories define them: `grad(f, M)`, `matmul(A, B, C)`, and those
//! that need the variance of a tensor.

use std::cell::LazyCell;

use anholon_statement::expr::{Expr, Relation};
use anholon_statement::statement::Assertion;
use anholon_theories::{Definition, Scope, Variance};

use super::context::Context;
use super::variance::{self, Bound, Inference, Slots};
use super::{Audit, Status};
use crate::syntax::{normal_form, tree};

/// The calls that may be rewritten.
#[rustfmt::skip]
const SHORT: [&str; 17] = [
    "grad", "divergence", "curl", "diag", "matmul", "wedge", "lie", "covariant_derivative", "pullback", "killing",
    "killing_tensor", "exterior", "closed", "hodge", "sharp", "flat", "invariant_measure",
];

/// A formula with one of these is not of format 1, where `lie` takes an array for a list of functions.
#[rustfmt::skip]
const OF_TENSORS: [&str; 17] = [
    "one_form", "tensor", "exterior", "wedge", "interior", "pullback", "closed", "hodge", "volume_form",
    "covariant_derivative", "killing", "killing_tensor", "flat", "sharp", "einstein", "weyl", "lowered_riemann",
];

/// Writes out every formula of the audit.
pub fn write_out(audit: &mut Audit) {
    let mut statement = audit.statement.clone();
    let context = Context::new(&audit.statement, &audit.sources.names);
    let variants = statement.variants.values_mut();
    let of_variants =
        variants.flat_map(|own| own.system.values_mut().chain(&mut own.define).chain(&mut own.quantities));
    for formula in statement.system.values_mut().chain(&mut statement.define).chain(of_variants) {
        together(&context, vec![formula]);
    }
    for claim in &mut statement.claims {
        let sides = match &mut claim.asserts {
            Assertion::Equal { quantity, printed, .. } => vec![quantity, printed],
            Assertion::Holds(property) => vec![property],
        };
        together(&context, sides.into_iter().chain(&mut claim.restrictions).chain(&mut claim.given).collect());
    }
    for claim in &mut audit.claims {
        let Status::Stated(positions) = claim.status else { continue };
        let asserted = |position: usize| match statement.claims[position].asserts.clone() {
            Assertion::Equal { quantity, printed, .. } => (Some(quantity), printed),
            Assertion::Holds(property) => (None, property),
        };
        let ((quantity, printed), corrected) =
            (asserted(positions.printed), positions.corrected.map(|own| asserted(own).1));
        let shown = [&mut claim.quantity, &mut claim.printed, &mut claim.holds, &mut claim.corrected];
        for (written, formula) in shown.into_iter().zip([quantity, Some(printed.clone()), Some(printed), corrected]) {
            written.iter_mut().for_each(|written| written.read_as.clone_from(&formula));
        }
    }
    audit.statement = statement;
}

/// Writes out the formulas of one claim or definition. What one of them takes for a form is a form in all.
pub fn together(context: &Context, formulas: Vec<&mut Expr>) {
    let is_short = |part: &Expr| matches!(part, Expr::Call(name, _) if SHORT.contains(&name.as_str()));
    if !formulas.iter().any(|formula| tree::contains(formula, &is_short)) {
        return;
    }
    let written: Vec<Expr> = formulas.iter().map(|formula| Expr::clone(formula)).collect();
    let calls = context.calls(&written.iter().collect::<Vec<_>>());
    let forms = calls.iter().flat_map(|&(name, parts)| match name {
        "exterior" | "wedge" | "closed" | "hodge" => parts,
        "interior" => parts.get(1..).unwrap_or_default(),
        _ => &[],
    });
    let forms = forms.flat_map(|form| std::iter::successors(Some(form), |form| differentiated(form)));
    let covariant: Vec<&Expr> = forms.chain(context.metric).collect();
    let [loose, strict] = [false, true].map(|is_strict| Inference::new(context, &covariant, is_strict));
    let writer = Writer { context, loose, strict, has_tensors: calls.iter().any(|call| OF_TENSORS.contains(&call.0)) };
    for (formula, written) in formulas.into_iter().zip(&written) {
        let mut bound = Vec::new();
        if let Some(own) =
            Definition::new(written, Scope::User).ok().filter(|own| context.definitions.contains_key(own.name))
        {
            bound.extend(own.parameters.iter().filter_map(tree::bound_name).map(|name| (name, None)));
            bound = variance::with(&bound, own.indices);
        }
        if let Ok(longer) = normal_form(&writer.formula(written, &bound), 0..0) {
            *formula = longer;
        }
    }
}

/// The T of `lie(X, T)`.
fn differentiated(formula: &Expr) -> Option<&Expr> {
    if let Some(("lie", [_, tensor])) = formula.as_call() { Some(tensor) } else { None }
}

struct Writer<'a> {
    context: &'a Context<'a>,
    loose: Inference<'a>,
    strict: Inference<'a>,
    has_tensors: bool,
}

impl<'a> Writer<'a> {
    fn formula(&self, formula: &'a Expr, bound: &Bound<'a>) -> Expr {
        let one = |part: &'a Expr| std::sync::Arc::new(self.formula(part, bound));
        let all = |parts: &'a [Expr], bound| parts.iter().map(|part| self.formula(part, bound)).collect::<Vec<_>>();
        match formula {
            Expr::Call(name, parts) if name == "sum" || name == "table" => {
                let inner = variance::with(bound, &parts[..parts.len().saturating_sub(1)]);
                Expr::Call(name.clone(), parts.iter().map(|part| self.formula(part, &inner)).collect())
            }
            Expr::Call(name, parts) if self.context.is_built_in(formula) => {
                self.call(name, parts, all(parts, bound), bound)
            }
            Expr::Call(name, parts) => Expr::Call(name.clone(), all(parts, bound)),
            Expr::Name(_) | Expr::Number(_) | Expr::All | Expr::Text(_) => formula.clone(),
            Expr::Negate(a) => Expr::Negate(one(a)),
            Expr::Sum(terms) => Expr::Sum(all(terms, bound)),
            Expr::Product(factors) => Expr::Product(all(factors, bound)),
            Expr::Quotient(a, b) => Expr::Quotient(one(a), one(b)),
            Expr::Power(a, b) => Expr::Power(one(a), one(b)),
            Expr::Index(base, indices) => Expr::Index(one(base), all(indices, bound)),
            Expr::Array(items) => Expr::Array(all(items, bound)),
            Expr::Relation(relation, a, b) => Expr::Relation(*relation, one(a), one(b)),
            Expr::Range(a, b) => Expr::Range(one(a), one(b)),
            Expr::In(name, range) => Expr::In(name.clone(), one(range)),
        }
    }

    /// The list of the variances, if there are some and all are known.
    fn list(&self, slots: Option<Slots>) -> Option<Expr> {
        let words = slots.filter(|slots| !slots.is_empty())?.into_iter().map(|slot| Some(self.context.word(slot?)));
        words.collect::<Option<_>>().map(Expr::Array)
    }

    fn variance(&self, inference: &Inference<'a>, tensor: &'a Expr, bound: &Bound<'a>) -> Option<Expr> {
        match tensor.as_call() {
            Some(("tensor", [_, variance])) if self.context.is_built_in(tensor) => Some(variance.clone()),
            _ => self.list(inference.slots(tensor, bound)),
        }
    }

    /// Nothing, if `lie` takes this for a list of functions. Beside tensors it never does: an empty list then makes the
    /// theory ask for the variance.
    fn variance_for_lie(&self, tensor: &'a Expr, bound: &Bound<'a>) -> Option<Expr> {
        let is_declared = tree::bound_name(tensor).is_some_and(|name| self.context.names.arrays.contains_key(name));
        let is_array = || self.has_tensors && self.loose.slots(tensor, bound).is_some_and(|slots| !slots.is_empty());
        let inference = if self.has_tensors || is_declared { &self.loose } else { &self.strict };
        self.variance(inference, tensor, bound).or_else(|| is_array().then(|| Expr::Array(Vec::new())))
    }

    /// `written` are the arguments as the file has them, and `parts` the same written out.
    fn call(&self, name: &str, written: &'a [Expr], mut parts: Vec<Expr>, bound: &Bound<'a>) -> Expr {
        let wanted = match name {
            "killing" | "flat" => Some(Variance::Upper),
            "killing_tensor" | "exterior" | "closed" | "wedge" | "hodge" | "sharp" => Some(Variance::Lower),
            _ => None,
        };
        for (part, written) in parts.iter_mut().zip(written) {
            let Some(wanted) = wanted else { break };
            let slots = self.loose.slots(written, bound).unwrap_or_default();
            if slots.iter().flatten().any(|own| *own != wanted) {
                let known = slots.iter().map(|slot| self.context.word(slot.unwrap_or(wanted))).collect();
                *part = Expr::call("with_variance", [part.clone(), Expr::Array(known), self.context.word(wanted)]);
            }
        }
        let first = LazyCell::new(|| self.variance(&self.loose, written.first()?, bound));
        match (name, &parts[..]) {
            ("grad" | "divergence" | "curl" | "invariant_measure", [_, _]) => Expr::Call(format!("{name}_in"), parts),
            ("diag", [_, _, ..]) => Expr::call(name, [Expr::Array(parts)]),
            ("matmul" | "wedge", [head, rest @ ..]) if (2..64).contains(&rest.len()) => {
                rest.iter().fold(head.clone(), |product, next| Expr::call(name, [product, next.clone()]))
            }
            ("covariant_derivative", [_, _]) => Expr::call("covariant_derivative_as", parts),
            ("covariant_derivative", [tensor]) if let Some(variance) = &*first => {
                Expr::call("covariant_derivative_as", [tensor.clone(), variance.clone()])
            }
            ("lie", [field, tensor]) if let Some(variance) = self.variance_for_lie(&written[1], bound) => {
                Expr::call("lie_derivative", [field.clone(), tensor.clone(), variance])
            }
            ("pullback", [tensor, map @ ..]) => {
                let slots = self.loose.slots(&written[0], bound).unwrap_or_default();
                let has_upper = slots.contains(&Some(Variance::Upper));
                let partly = || self.list(Some(slots.iter().map(|slot| slot.or(Some(Variance::Lower))).collect()));
                let variance = first.clone().or_else(partly).unwrap_or_else(|| self.context.word(Variance::Lower));
                self.pullback(tensor, map, variance, has_upper).unwrap_or_else(|| Expr::call(name, parts))
            }
            _ => Expr::call(name, parts),
        }
    }

    /// `pullback(T, x = a, y = b)`, with perhaps the list of the new variables last.
    fn pullback(&self, tensor: &Expr, map: &[Expr], variance: Expr, has_upper: bool) -> Option<Expr> {
        fn change(part: &Expr) -> Option<Vec<(Expr, Expr)>> {
            match part {
                Expr::Relation(Relation::Equal, old, new) => Some(vec![(Expr::clone(old), Expr::clone(new))]),
                Expr::Array(all) if !all.is_empty() => {
                    Some(all.iter().map(change).collect::<Option<Vec<_>>>()?.concat())
                }
                _ => None,
            }
        }
        let coordinates = self.context.coordinate_list();
        let (changes, variables) = match map {
            [images] if change(images).is_none() => {
                has_upper.then(|| (vec![(coordinates.clone(), images.clone())], None))?
            }
            [changes @ .., last] if change(last).is_none() => {
                (change(&Expr::Array(changes.into()))?, Some(last.clone()))
            }
            _ => (change(&Expr::Array(map.into()))?, None),
        };
        let (old, new): (Vec<_>, Vec<_>) = changes.into_iter().unzip();
        let (old, new) = (Expr::Call("join".into(), old), Expr::Call("join".into(), new));
        Some(Expr::call("pullback_by", [tensor.clone(), old, new, variables.unwrap_or(coordinates), variance]))
    }
}
