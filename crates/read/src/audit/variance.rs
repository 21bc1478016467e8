//! Which indices of a formula are upper and which lower, as far as its text shows. Nothing is guessed.

use std::cell::{Cell, RefCell};
use std::collections::BTreeMap;

use anholon_statement::expr::Expr;
use anholon_theories::{self as theories, Definition, Variance};

use super::context::Context;
use crate::syntax::tree;

/// The variance of each index, where it is known. A scalar has none.
pub type Slots = Vec<Option<Variance>>;

/// Definitions inside one another, and formulas in all, past which nothing is known.
const DEPTH: usize = 100;
const STEPS: usize = 100_000;

/// The slots of each parameter and index that is bound, if their number is known.
pub type Bound<'a> = Vec<(&'a str, Option<Slots>)>;

pub struct Inference<'a> {
    context: &'a Context<'a>,
    /// What the claim treats as a form, or the system as its metric.
    covariant: &'a [&'a Expr],
    /// A bare array or an index over numbers then takes no variance from its neighbours.
    is_strict: bool,
    known: RefCell<BTreeMap<&'a str, Option<Slots>>>,
    depth: Cell<usize>,
    steps: Cell<usize>,
}

/// What a formula says of one free index.
#[derive(Clone, Copy, PartialEq)]
enum Use {
    Absent,
    /// It fills one slot, of this variance if that is known.
    Slot(Option<Variance>),
    /// The formula is no component of a tensor in it.
    Other,
}

fn opposite(variance: Variance) -> Variance {
    if variance == Variance::Upper { Variance::Lower } else { Variance::Upper }
}

impl<'a> Inference<'a> {
    pub fn new(context: &'a Context<'a>, covariant: &'a [&'a Expr], is_strict: bool) -> Self {
        let (known, depth, steps) = Default::default();
        Self { context, covariant, is_strict, known, depth, steps }
    }

    pub fn slots(&self, formula: &'a Expr, bound: &Bound<'a>) -> Option<Slots> {
        self.steps.set(self.steps.get() + 1);
        let slots = (self.steps.get() < STEPS).then(|| self.written_slots(formula, bound))??;
        let is_free = || bound.iter().all(|own| !formula.mentions(own.0));
        let is_covariant = !self.is_strict && self.covariant.contains(&formula) && is_free();
        Some(slots.into_iter().map(|slot| slot.or(is_covariant.then_some(Variance::Lower))).collect())
    }

    fn written_slots(&self, formula: &'a Expr, bound: &Bound<'a>) -> Option<Slots> {
        let of = |part: &'a Expr| self.slots(part, bound);
        match formula {
            Expr::Name(name) if let Some(own) = bound.iter().rfind(|own| own.0 == name) => own.1.clone(),
            Expr::Name(name) => self.named(formula, name, &[], bound),
            Expr::Call(name, parts) => self.named(formula, name, parts, bound),
            Expr::Negate(a) | Expr::Quotient(a, _) => of(a),
            Expr::Power(base, _) => of(base).map(inverted),
            Expr::Sum(terms) => self.agreed(terms.iter().filter(|term| **term != Expr::integer(0)).map(of)),
            Expr::Product(factors) => factors.iter().try_fold(Vec::new(), |all, next| Some(contracted(all, of(next)?))),
            Expr::Array(items) => {
                let inner = items.iter().map(|item| Some(of(item)?.len())).collect::<Option<Vec<_>>>()?;
                Some(vec![None; 1 + inner.into_iter().max().unwrap_or(0)])
            }
            Expr::Index(base, indices) => {
                let mut kept = Vec::new();
                for (slot, index) in of(base)?.into_iter().zip(indices) {
                    match index {
                        Expr::All => kept.push(slot),
                        _ => kept.extend(of(index)?.first().map(|_| None)),
                    }
                }
                Some(kept)
            }
            Expr::Range(..) => Some(vec![None]),
            _ => Some(Vec::new()),
        }
    }

    /// The slots of a sum, or of a definition that variants change.
    fn agreed(&self, terms: impl Iterator<Item = Option<Slots>>) -> Option<Slots> {
        let terms: Vec<Slots> = terms.collect::<Option<_>>()?;
        let rank = terms.first().map_or(0, Vec::len);
        let slot = |place: usize| match self.common(terms.iter().map(|term| Use::Slot(term[place]))) {
            Use::Slot(variance) => variance,
            _ => None,
        };
        terms.iter().all(|term| term.len() == rank).then(|| (0..rank).map(slot).collect())
    }

    fn common(&self, uses: impl Iterator<Item = Use>) -> Use {
        let both = |a, b| match (a, b) {
            _ if a == b => a,
            (Use::Slot(None), known @ Use::Slot(_)) | (known @ Use::Slot(_), Use::Slot(None)) if !self.is_strict => {
                known
            }
            _ => Use::Other,
        };
        uses.reduce(both).unwrap_or(Use::Absent)
    }

    fn named(&self, formula: &'a Expr, name: &'a str, parts: &'a [Expr], bound: &Bound<'a>) -> Option<Slots> {
        if self.context.is_built_in(formula) {
            return self.built_in(name, parts, bound);
        }
        let Some(versions) = self.context.definitions.get(name) else { return Some(Vec::new()) };
        if let Some(known) = self.known.borrow().get(name) {
            return known.clone();
        } else if self.depth.get() > DEPTH {
            return None;
        }
        self.depth.set(self.depth.get() + 1);
        let of = |definition: &Definition<'a>| {
            let names = definition.parameters.iter().filter_map(tree::bound_name);
            let inner = names.zip(parts.iter().map(|part| self.slots(part, bound))).collect();
            self.table(definition.indices, definition.body, &inner)
        };
        let all: Vec<_> = versions.iter().map(of).collect();
        self.depth.set(self.depth.get() - 1);
        let rank = all[0]
            .as_ref()
            .map(Vec::len)
            .filter(|rank| all.iter().all(|own| own.as_ref().map(Vec::len) == Some(*rank)));
        let slots =
            if all.iter().all(|own| *own == all[0]) { all[0].clone() } else { rank.map(|rank| vec![None; rank]) };
        if parts.is_empty() {
            self.known.borrow_mut().insert(name, slots.clone());
        }
        slots
    }

    fn built_in(&self, name: &str, parts: &'a [Expr], bound: &Bound<'a>) -> Option<Slots> {
        let (of, lower) = (|part: &'a Expr| self.slots(part, bound), Some(Variance::Lower));
        let covariant = |part| Some(of(part)?.into_iter().map(|slot| slot.or(lower)).collect::<Slots>());
        let stated = |tensor, variance: &Expr| self.stated(of(tensor).map(|slots| slots.len()), variance);
        match (name, parts) {
            ("table", [binders @ .., body]) => self.table(binders, body, bound),
            ("sum", [binders @ .., body]) => self.slots(body, &with(bound, binders)),
            ("if", [_, yes, no]) => self.agreed([yes, no].into_iter().map(of)),
            ("diff" | "subs", [first, ..]) | ("lie", [_, first, ..]) => of(first),
            ("transpose", [matrix]) => Some(of(matrix)?.into_iter().rev().collect()),
            ("inverse", [matrix]) => of(matrix).map(inverted),
            ("matmul", [first, rest @ ..]) => {
                rest.iter().try_fold(of(first)?, |all, next| Some(contracted(all, of(next)?)))
            }
            ("partial" | "bracket", _) => Some(vec![Some(Variance::Upper)]),
            ("tensor" | "with_variance", [tensor, .., variance]) | ("lie_derivative", [_, tensor, variance]) => {
                stated(tensor, variance)
            }
            ("pullback_by", [tensor, .., variance]) => stated(tensor, variance),
            ("covariant_derivative", [tensor]) => Some([vec![lower], of(tensor)?].concat()),
            ("covariant_derivative" | "covariant_derivative_as", [tensor, variance]) => {
                Some([vec![lower], stated(tensor, variance)?].concat())
            }
            ("exterior", [form]) => Some(vec![lower; 1 + of(form)?.len()]),
            ("wedge", _) => Some(vec![lower; parts.iter().map(|form| Some(of(form)?.len())).sum::<Option<usize>>()?]),
            ("interior", [_, form]) => Some(covariant(form)?.into_iter().skip(1).collect()),
            ("pullback", [form, ..]) => covariant(form),
            ("volume_form", []) => Some(vec![lower; self.context.coordinates.len()]),
            ("hodge", [form]) => Some(vec![lower; self.context.coordinates.len().checked_sub(of(form)?.len())?]),
            ("grad", [_, _]) | ("join" | "cross" | "curl" | "curl_in" | "grad_in", _) => Some(vec![None]),
            ("diag" | "hat" | "identity", _) => Some(vec![None; 2]),
            // Its Lie derivative is not that of a tensor with its slots.
            ("christoffel", []) => Some(vec![None; 3]),
            _ => match theories::definition(name).and_then(|own| own.clauses).filter(|own| !own.slots.is_empty()) {
                Some(clauses) => {
                    Some(clauses.slots.iter().map(|slot| Some(slot.filter(|own| own.range == "q")?.variance)).collect())
                }
                None if SCALARS.contains(&name) => Some(Vec::new()),
                None => parts.iter().all(|part| of(part) == Some(Vec::new())).then(Vec::new),
            },
        }
    }

    /// The slots that `upper`, `lower` or a list of them states.
    fn stated(&self, rank: Option<usize>, variance: &Expr) -> Option<Slots> {
        let one = |word: &Expr| {
            [Variance::Lower, Variance::Upper].into_iter().find(|own| {
                *word == self.context.word(*own) || *word == Expr::integer(if *own == Variance::Upper { 1 } else { -1 })
            })
        };
        if let Expr::Array(all) = variance {
            Some(all.iter().map(one).collect())
        } else {
            Some(vec![one(variance); rank?])
        }
    }

    fn table(&self, binders: &'a [Expr], body: &'a Expr, bound: &Bound<'a>) -> Option<Slots> {
        let inner = with(bound, binders);
        let slot = |binder: &'a Expr| match (binder, self.usage(tree::bound_name(binder)?, body, &inner)) {
            (Expr::Name(_), Use::Slot(variance)) => variance,
            (Expr::In(_, range), Use::Slot(variance)) if !self.is_strict && !matches!(**range, Expr::Array(_)) => {
                variance
            }
            _ => None,
        };
        Some([binders.iter().map(slot).collect(), self.slots(body, &inner)?].concat())
    }

    fn usage(&self, index: &str, formula: &'a Expr, bound: &Bound<'a>) -> Use {
        let of = |part: &'a Expr| self.usage(index, part, bound);
        let is_index = |part: &Expr| matches!(part, Expr::Name(name) if name == index);
        let once = |uses: Vec<Use>| match uses.into_iter().filter(|own| *own != Use::Absent).collect::<Vec<_>>()[..] {
            [] => Use::Absent,
            [only] => only,
            _ => Use::Other,
        };
        match formula {
            _ if !formula.mentions(index) => Use::Absent,
            Expr::Negate(a) => of(a),
            Expr::Quotient(top, bottom) if !bottom.mentions(index) => of(top),
            Expr::Sum(terms) => self.common(terms.iter().filter(|term| **term != Expr::integer(0)).map(of)),
            Expr::Product(factors) => once(factors.iter().map(of).collect()),
            Expr::Index(base, indices) => {
                let slots = self.slots(base, bound).filter(|slots| slots.len() == indices.len());
                let filled = indices.iter().enumerate().map(|(place, own)| match own {
                    _ if is_index(own) => Use::Slot(slots.as_ref().and_then(|slots| slots[place])),
                    _ if own.mentions(index) => Use::Other,
                    _ => Use::Absent,
                });
                once(filled.chain([of(base)]).collect())
            }
            Expr::Call(name, parts) if self.context.is_built_in(formula) => match (name.as_str(), &parts[..]) {
                ("sum", [binders @ .., _]) if binders.iter().any(|own| tree::bound_name(own) == Some(index)) => {
                    Use::Absent
                }
                ("sum", [binders @ .., body]) if binders.iter().all(|own| !own.mentions(index)) => {
                    self.usage(index, body, &with(bound, binders))
                }
                ("kronecker", [a, b]) if is_index(a) != is_index(b) => Use::Slot(None),
                ("diff", [f, variables @ ..]) => {
                    let derivatives = variables.iter().map(|variable| match variable {
                        Expr::Index(list, at) if at.len() == 1 && is_index(&at[0]) && !self.is_strict => {
                            Use::Slot(self.context.is_coordinates(list).then_some(Variance::Lower))
                        }
                        _ if variable.mentions(index) => Use::Other,
                        _ => Use::Absent,
                    });
                    once(derivatives.chain([of(f)]).collect())
                }
                _ => Use::Other,
            },
            _ => Use::Other,
        }
    }
}

/// The built-in functions of arrays whose value is a scalar.
const SCALARS: [&str; 9] =
    ["det", "size", "rank", "dot", "norm", "trace", "divergence", "divergence_in", "sectional_curvature"];

/// With these indices bound too.
pub fn with<'a>(bound: &Bound<'a>, binders: &'a [Expr]) -> Bound<'a> {
    let indices = binders.iter().filter_map(|binder| {
        let is_entry = matches!(binder, Expr::In(_, list) if matches!(**list, Expr::Array(_)));
        Some((tree::bound_name(binder)?, (!is_entry).then(Vec::new)))
    });
    bound.iter().cloned().chain(indices).collect()
}

fn inverted(slots: Slots) -> Slots {
    slots.into_iter().rev().map(|slot| slot.map(opposite)).collect()
}

/// A contraction of two indices of one variance gives no tensor.
fn contracted(left: Slots, right: Slots) -> Slots {
    let (Some((last, before)), Some((first, after))) = (left.split_last(), right.split_first()) else {
        return [left, right].concat();
    };
    before.iter().chain(after).map(|slot| slot.filter(|_| last.is_none() || last != first)).collect()
}
