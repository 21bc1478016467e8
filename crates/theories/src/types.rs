//! The type checker of the theories: names, imports, and the range and the variance of each index.

use anholon_statement::prelude::*;

use crate::definition::*;
use crate::{OPERATORS, THEORY_OPERATORS, Theories};

/// The free indices of one term, each as often as it occurs. A slot with no type gives it no variance.
type Term = Vec<(&'static str, Option<Variance>)>;

#[derive(Clone)]
enum Bound {
    /// An index, with the sort of its range if that is a declared one.
    Index(Option<&'static str>),
    Parameter(Vec<Option<Slot>>),
}

struct Checker<'t> {
    theories: &'t Theories,
    module: &'static str,
    bound: Vec<(&'static str, Bound)>,
    is_in_clause: bool,
}

/// Fails unless each term has the index with these variances. A slot with no type may stand for any of them.
fn occurs(terms: &mut [Term], index: &str, wanted: &[Variance]) -> Result<()> {
    for term in terms {
        let found: Vec<_> = term.extract_if(.., |own| own.0 == index).map(|own| own.1).collect();
        let count = |variance| found.iter().filter(|own| **own == Some(variance)).count();
        let fits = |variance| match usize::from(wanted.contains(&variance)) {
            due if found.contains(&None) => count(variance) <= due,
            due => count(variance) == due,
        };
        ensure!(fits(Variance::Lower) && fits(Variance::Upper), invalid, "a term has not got `{index}` as {wanted:?}");
    }
    Ok(())
}

fn product(left: Vec<Term>, right: Vec<Term>) -> Vec<Term> {
    left.iter().flat_map(|a| right.iter().map(move |b| [&a[..], b].concat())).collect()
}

impl Checker<'_> {
    fn local(&self, name: &str) -> Option<&Bound> {
        self.bound.iter().rfind(|own| own.0 == name).map(|own| &own.1)
    }

    /// What an index over this range stands for.
    fn sort(&self, range: &str) -> Result<Option<&'static str>> {
        let known = self.theories.visible(range, self.module).filter(|_| self.local(range).is_none()).transpose()?;
        Ok(known.and_then(|own| if let Kind::Range(sort) = own.kind() { Some(*sort) } else { None }))
    }

    fn slot_sort(&self, slot: Slot) -> Result<&'static str> {
        self.sort(slot.range)?.ok_or_else(|| Fault::invalid(format!("`{}` is not a range", slot.range)))
    }

    /// The terms of what fills a slot.
    fn filled(&mut self, slot: Option<Slot>, index: &'static Expr) -> Result<Vec<Term>> {
        let (Expr::Name(name), Some(slot)) = (index, slot) else { return self.opaque(index) };
        let Some(&Bound::Index(Some(sort))) = self.local(name) else { return self.opaque(index) };
        ensure!(sort == self.slot_sort(slot)?, invalid, "`{name}` runs over {sort}, and its slot does not");
        Ok(vec![vec![(name, Some(slot.variance))]])
    }

    /// As one term in which no index has a variance.
    fn opaque(&mut self, formula: &'static Expr) -> Result<Vec<Term>> {
        Ok(vec![self.terms(formula)?.into_iter().flatten().map(|own| (own.0, None)).collect()])
    }

    fn slots(&self, array: &Expr) -> Result<Vec<Option<Slot>>> {
        let Some((name, _)) = array.as_call() else { return Ok(Vec::new()) };
        Ok(match (self.local(name), self.theories.visible(name, self.module).transpose()?) {
            (Some(Bound::Parameter(slots)), _) => slots.clone(),
            (None, Some(Definition { clauses: Some(clauses), .. })) => clauses.slots.clone(),
            _ => Vec::new(),
        })
    }

    /// Binds an index, and gives its name if it runs over a declared range.
    fn bind(&mut self, binder: &'static Expr) -> Result<Option<&'static str>> {
        let (name, mut sort) = (binder_name(binder)?, None);
        if let Expr::In(_, range) = binder {
            self.terms(range)?;
            sort = range.as_call().map_or(Ok(None), |call| self.sort(call.0))?;
        }
        self.bound.push((name, Bound::Index(sort)));
        Ok(sort.map(|_| name))
    }

    /// A sum contracts each index; a table keeps it, with whatever variance it has.
    fn over(&mut self, binders: &'static [Expr], body: &'static Expr, is_sum: bool) -> Result<Vec<Term>> {
        let outer = self.bound.len();
        let typed = binders.iter().map(|binder| self.bind(binder)).collect::<Result<Vec<_>>>()?;
        let mut terms = self.terms(body)?;
        for name in typed.into_iter().flatten().filter(|_| is_sum) {
            occurs(&mut terms, name, &[Variance::Lower, Variance::Upper])?;
        }
        for (name, _) in self.bound.drain(outer..) {
            terms.iter_mut().for_each(|term| term.retain(|own| own.0 != name));
        }
        Ok(terms)
    }

    fn call(&mut self, name: &'static str, parts: &'static [Expr]) -> Result<Vec<Term>> {
        let mut terms = vec![Term::new()];
        match (name, parts) {
            (_, []) if let Some(own) = self.local(name) => {
                terms[0].extend(matches!(own, Bound::Index(_)).then_some((name, None)))
            }
            ("sum" | "table", [binders @ .., body]) => return self.over(binders, body, name == "sum"),
            ("if", [test, yes, no]) => return self.terms(test).and(Ok([self.terms(yes)?, self.terms(no)?].concat())),
            ("diff", [f, variables @ ..]) => {
                terms = self.terms(f)?;
                for variable in variables {
                    let lowered = |own: &(_, Option<_>)| (own.0, own.1.map(|_| Variance::Lower));
                    terms = product(terms, vec![self.terms(variable)?.iter().flatten().map(lowered).collect()]);
                }
            }
            ("lie", [field, f]) => return Ok(product(self.terms(field)?, self.terms(f)?)),
            _ if let Some(known) = self.theories.visible(name, self.module).transpose()? => {
                ensure!(parts.len() == known.parameters.len(), invalid, "`{name}` has the wrong number of arguments");
                let has_value = matches!(known.kind(), Kind::Quantity | Kind::Range(_));
                ensure!(has_value || self.is_in_clause, invalid, "`{name}` has no value");
                for (part, own) in parts.iter().zip(known.clauses.iter().flat_map(|own| &own.parameter_types)) {
                    let slot = if let ParameterType::Index(slot) = own { Some(*slot) } else { None };
                    let linear = matches!(own, ParameterType::Any) && matches!(part, Expr::Index(..));
                    terms = product(terms, if linear { self.terms(part)? } else { self.filled(slot, part)? });
                }
            }
            _ => {
                ensure!(OPERATORS.contains(&name) || THEORY_OPERATORS.contains(&name), invalid, "`{name}` is unknown");
                let has_key = ["has", "overrides", "count", "data", "declared", "found"].contains(&name);
                for part in parts.iter().skip(has_key.into()) {
                    terms = product(terms, self.opaque(part)?);
                }
            }
        }
        Ok(terms)
    }

    /// A literal 0 has no term.
    fn terms(&mut self, formula: &'static Expr) -> Result<Vec<Term>> {
        match formula {
            Expr::Number(number) => Ok(vec![Term::new(); usize::from(number.bits() > 0)]),
            Expr::Name(name) => self.call(name, &[]),
            Expr::Call(name, parts) => self.call(name, parts),
            Expr::Index(array, indices) => {
                let slots = self.slots(array)?;
                ensure!(slots.is_empty() || slots.len() == indices.len(), invalid, "`{formula}` has the wrong slots");
                indices.iter().enumerate().try_fold(self.terms(array)?, |terms, (place, index)| {
                    Ok(product(terms, self.filled(slots.get(place).copied().flatten(), index)?))
                })
            }
            Expr::Sum(_) | Expr::Negate(_) | Expr::Relation(..) => {
                formula.parts().try_fold(Vec::new(), |all, part| Ok([all, self.terms(part)?].concat()))
            }
            _ => formula.parts().try_fold(vec![Term::new()], |terms, part| {
                let is_product = matches!(formula, Expr::Product(_) | Expr::Quotient(..));
                Ok(product(terms, if is_product { self.terms(part)? } else { self.opaque(part)? }))
            }),
        }
    }
}

pub fn check(theories: &Theories, module: &'static str, definition: Definition<'static>) -> Result<()> {
    let Some(clauses) = definition.clauses else { return Ok(()) };
    let mut checker = Checker { theories, module, bound: Vec::new(), is_in_clause: false };
    for (parameter, own) in definition.parameters.iter().zip(&clauses.parameter_types) {
        let bound = match own {
            ParameterType::Any => Bound::Parameter(Vec::new()),
            ParameterType::Index(slot) => Bound::Index(Some(checker.slot_sort(*slot)?)),
            ParameterType::Array(slots) => Bound::Parameter(slots.clone()),
        };
        checker.bound.push((binder_name(parameter)?, bound));
    }
    definition.indices.iter().try_for_each(|index| checker.bind(index).map(drop))?;
    let mut terms = checker.terms(definition.body)?;
    for (place, slot) in clauses.slots.iter().enumerate().filter_map(|(place, slot)| Some((place, (*slot)?))) {
        checker.slot_sort(slot)?;
        definition
            .indices
            .get(place)
            .map_or(Ok(()), |index| occurs(&mut terms, binder_name(index)?, &[slot.variance]))?;
    }
    for Symmetry { slots, .. } in &clauses.symmetries {
        let [a, b] =
            slots.map(|place| (definition.indices[place].children(), clauses.slots[place].map(|own| own.variance)));
        ensure!(a == b && slots[0] < slots[1], invalid, "a symmetry exchanges two slots of one type, in order");
    }
    let home = clauses.on.map(|space| theories.visible(space, module).transpose()).transpose()?;
    let is_placed = home.map_or(!clauses.is_intrinsic, |own| matches!(own.map(|own| own.kind()), Some(Kind::Space(_))));
    ensure!(is_placed, invalid, "`on` names a space, and `intrinsic` needs one");
    let others: Vec<&Expr> = match &clauses.kind {
        Kind::Property(own) => own.zeros.iter().flat_map(|zero| zero.children().pop()).chain(&own.regular).collect(),
        Kind::Space(Space { own, solves, equations, meanings, regular }) => {
            [own, equations, meanings, regular].into_iter().flatten().chain(solves.iter().flatten()).collect()
        }
        _ => Vec::new(),
    };
    others.into_iter().try_for_each(|formula| checker.terms(formula).map(drop))?;
    checker.is_in_clause = true;
    let mut tests = clauses.needs.iter().flat_map(|own| own.when.iter().chain([&own.test]));
    tests.try_for_each(|formula| checker.terms(formula).map(drop))
}
