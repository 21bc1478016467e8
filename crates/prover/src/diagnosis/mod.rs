//! What probably happened to a refuted value. Floating point finds a likely cause; the cause is then stated
//! as an identity, which is proved and checked like any claim before it is shown.

mod fingerprint;
mod monomial;
pub mod numeric;
mod projection;
mod remarks;
mod repair;
#[cfg(test)]
mod tests;
mod variations;

use std::collections::BTreeMap;

use anholon_statement::certificate::Truth;
use anholon_statement::expr::Expr;
use anholon_statement::statement::{Assertion, Claim, Role, Statement};

use crate::presentation;
use crate::rewrite::{entries, replaced};
use fingerprint::Fingerprints;
use numeric::{Values, is_zero, same, size};
use repair::negated;
use variations::{Vocabulary, transposed};

/// Values with more parts than this get no diagnosis.
const LARGEST: usize = 5_000;
/// An array with more wrong entries than this is not repaired entry by entry.
const WRONG_ENTRIES: usize = 4;
/// A repair of this cost or more is less likely than a wrong label on the value.
const LABEL_COST: usize = 3;

/// How a printed value differs from the right one.
#[derive(Clone, Debug, PartialEq)]
pub enum Cause {
    Sign,
    /// The right value is this times the printed one.
    Factor(Expr),
    /// One term has the wrong sign.
    PartSign(Expr),
    /// One part of the formula stands for another.
    Part {
        printed: Expr,
        meant: Expr,
    },
    /// A symbol stands for another wherever it occurs.
    Symbol {
        printed: Expr,
        meant: Expr,
    },
    Exchanged(Expr, Expr),
    Spurious(Expr),
    /// The term is missing, from the whole or from one part.
    Dropped {
        term: Expr,
        from: Option<Expr>,
    },
    /// The printed value is that of another component.
    OtherComponent(Expr),
    /// The components are right, in the wrong places.
    Order,
    /// These two slots, counted from 0, are exchanged in every printed component of the quantity.
    Transposed(usize, usize),
    /// Every printed component of the quantity has the opposite sign.
    Opposite,
    /// In the entry at this place of an array, counted from 0 along its rows.
    InEntry(usize, Box<Cause>),
    Several(Vec<Cause>),
    /// It is no identity, and holds along every motion.
    OnMotion,
}

/// A cause, and the identity that says it: `quantity` = `printed`.
#[derive(Clone, Debug)]
pub struct Diagnosis {
    pub cause: Cause,
    pub quantity: Expr,
    pub printed: Expr,
}

/// A decided equality of the statement.
pub struct Case<'a> {
    pub position: usize,
    pub claim: &'a Claim,
    pub truth: Truth,
    pub computed: &'a Expr,
    /// The equations of the states that it is about.
    pub zeros: Vec<Expr>,
}

/// Gives a formula's value in symbols alone, in the variant of the claim.
pub type Evaluator<'a> = dyn FnMut(&Claim, &Expr) -> Option<Expr> + 'a;

impl Diagnosis {
    /// The claim that certifies this diagnosis of another.
    pub fn remark(&self, on: &Claim) -> Claim {
        let (quantity, printed) = (self.quantity.clone(), self.printed.clone());
        Claim {
            role: Role::Diagnosis,
            asserts: Assertion::Equal { quantity, printed, except: Vec::new() },
            ..on.clone()
        }
    }
}

impl Case<'_> {
    fn sides(&self) -> Option<(&Expr, &Expr)> {
        match &self.claim.asserts {
            Assertion::Equal { quantity, printed, except } if except.is_empty() => Some((quantity, printed)),
            _ => None,
        }
    }
}

/// A diagnosis, by position, for each refuted case that has a simple one.
pub fn diagnose(statement: &Statement, cases: &[Case], evaluator: &mut Evaluator) -> BTreeMap<usize, Diagnosis> {
    let mut groups: BTreeMap<_, Vec<&Case>> = BTreeMap::new();
    for case in cases {
        if let Some((Expr::Index(array, _), _)) = case.sides() {
            groups.entry((array.to_string(), &case.claim.variant)).or_default().push(case);
        }
    }
    let mut found: BTreeMap<_, _> =
        groups.values().filter_map(|group| convention(group, evaluator)).flatten().collect();
    for case in cases.iter().filter(|case| case.truth == Truth::Refuted && size(case.computed) <= LARGEST) {
        if !found.contains_key(&case.position) {
            found.extend(alone(statement, case, evaluator).map(|diagnosis| (case.position, diagnosis)));
        }
    }
    found
}

/// One other convention under which every printed component of a quantity is right, if two or more are wrong.
fn convention(group: &[&Case], evaluator: &mut Evaluator) -> Option<Vec<(usize, Diagnosis)>> {
    let (refuted, verified): (Vec<&Case>, Vec<&Case>) = group.iter().partition(|case| case.truth == Truth::Refuted);
    let slots = refuted.get(1)?.sides()?.0.children().len() - 1;
    let exchanges = (0..slots).flat_map(|second| (0..second).map(move |first| Cause::Transposed(first, second)));
    [Cause::Opposite].into_iter().chain(exchanges).find_map(|cause| {
        let explain = |case: &&Case| {
            let (quantity, printed) = case.sides()?;
            let (quantity, printed) = match cause {
                Cause::Transposed(first, second) => (transposed(quantity, first, second)?, printed.clone()),
                _ => (quantity.clone(), negated(printed)),
            };
            let mut normal_forms = |formula: &Expr| evaluator(case.claim, formula);
            let mut prints = Fingerprints::new(case.computed, &case.zeros, &mut normal_forms)?;
            let fits = prints.of(&quantity)?.agree(&prints.of(&printed)?);
            fits.then(|| (case.position, Diagnosis { cause: cause.clone(), quantity, printed }))
        };
        let explained: Vec<_> = refuted.iter().chain(&verified).map(explain).collect::<Option<_>>()?;
        Some(explained[..refuted.len()].to_vec())
    })
}

fn alone(statement: &Statement, case: &Case, evaluator: &mut Evaluator) -> Option<Diagnosis> {
    let (quantity, printed) = case.sides().filter(|(_, printed)| size(printed) <= LARGEST)?;
    // A computed value may keep the names of quasi-velocities and momenta, which a normal form does not.
    let has_names = statement.symbols.families.iter().any(|own| presentation::NAMES.contains(&own.0.as_str()));
    let computed = &if has_names { evaluator(case.claim, case.computed)? } else { case.computed.clone() };
    let right = case.claim.on.as_ref().and_then(|_| evaluator(case.claim, printed));
    let mut normal_forms = |formula: &Expr| evaluator(case.claim, formula);
    let prints = &mut Fingerprints::new(computed, &case.zeros, &mut normal_forms)?;
    let vocabulary = &Vocabulary::new(statement, computed);
    let repaired = |(cause, printed)| Diagnosis { cause, quantity: quantity.clone(), printed };
    let repair = repair::find(printed, computed, prints, vocabulary);
    // In an equation of motion neither side is the computed one.
    if let Some(right) = right
        && let Some(other) = repair::find(quantity, &right, prints, vocabulary)
        && !matches!(other.cause, Cause::Sign | Cause::Factor(_) | Cause::Several(_))
        && repair.as_ref().is_none_or(|own| other.cost < own.cost)
    {
        return Some(Diagnosis { cause: other.cause, quantity: other.formula, printed: printed.clone() });
    }
    if repair.as_ref().is_none_or(|repair| repair.cost >= LABEL_COST) {
        let values = prints.of(printed)?;
        if let Some(repair) = reordered(printed, &values, computed, prints) {
            return Some(repaired(repair));
        }
        let is_printed = |other: &Expr| prints.of(other).is_some_and(|own| own.agree(&values));
        let is_telling = values.0.iter().any(|component| !is_zero(component));
        if is_telling && let Some(other) = vocabulary.other_components(quantity).into_iter().find(is_printed) {
            return Some(Diagnosis {
                cause: Cause::OtherComponent(other.clone()),
                quantity: other,
                printed: printed.clone(),
            });
        }
    }
    let repair = repair.map(|repair| (repair.cause, repair.formula));
    repair.or_else(|| by_entries(printed, computed, prints, vocabulary)).map(repaired)
}

/// An array written out whose entries are right but in the wrong places.
fn reordered(printed: &Expr, values: &Values, computed: &Expr, prints: &Fingerprints) -> Option<(Cause, Expr)> {
    let (written, right) = (entries(printed), prints.of_normal_form(computed)?.0);
    let count = right.len();
    if count < 2 || written.len() != count || values.0.len() != count {
        return None;
    }
    let fits = |(place, &source): (usize, &usize)| same(&right[place], &values.0[source]);
    let side = computed.children().len();
    let transposition: Vec<usize> = (0..count).map(|place| place % side * side + place / side).collect();
    let (cause, sources) = if side * side == count && transposition.iter().enumerate().all(fits) {
        (Cause::Transposed(0, 1), transposition)
    } else {
        let mut sources: Vec<usize> = (0..count).collect();
        let wrong: Vec<usize> = (0..count).filter(|place| !fits((*place, place))).collect();
        let mut unused = wrong.clone();
        for place in wrong {
            sources[place] = unused.remove(unused.iter().position(|source| fits((place, source)))?);
        }
        (Cause::Order, sources)
    };
    Some((cause, with_entries(printed, sources.into_iter().map(|source| written[source].clone()))))
}

/// An array written out with a slip in each of a few entries.
fn by_entries(
    printed: &Expr,
    computed: &Expr,
    prints: &mut Fingerprints,
    vocabulary: &Vocabulary,
) -> Option<(Cause, Expr)> {
    let (written, right) = (entries(printed), entries(computed));
    if right.len() < 2 || written.len() != right.len() {
        return None;
    }
    let (mut causes, mut repaired) = (Vec::new(), Vec::new());
    for (place, (written, right)) in written.into_iter().zip(right).enumerate() {
        if prints.of(written)?.agree(&prints.of_normal_form(right)?) {
            repaired.push(written.clone());
        } else {
            let repair = (causes.len() < WRONG_ENTRIES).then(|| repair::find(written, right, prints, vocabulary))??;
            causes.push(Cause::InEntry(place, Box::new(repair.cause)));
            repaired.push(repair.formula);
        }
    }
    (!causes.is_empty()).then(|| (Cause::Several(causes), with_entries(printed, repaired.into_iter())))
}

fn with_entries(array: &Expr, mut new: impl Iterator<Item = Expr>) -> Expr {
    replaced(array, &mut |part| if matches!(part, Expr::Array(_)) { None } else { new.next() })
}
