//! Deciding claims that are made of equalities.

use anholon_logic::eval::Session;
use anholon_logic::problem::{Equalities, Equation, Problem};
use anholon_ring::Scalar;
use anholon_statement::certificate::Truth;
use anholon_statement::certificate::{Derivation, Entry, Evidence, Point};
use anholon_statement::fault::attempt;
use anholon_statement::fault::{Fault, Result};

use super::witness::{self, Effort, Wish};
use super::{branches, presentation, sets, unsolved};

enum Finding {
    Proved(Derivation),
    Differs(Point),
    Open,
}

/// A verified value of more than `shown` terms is left out.
pub fn decide(session: &mut Session, problem: &Problem, all: &Equalities, hint: &Point, shown: usize) -> Result<Entry> {
    let point = witness::required(session, problem, hint)?;
    let entry = |verdict, evidence| Entry::new(verdict, point, evidence);
    if all.regular.iter().any(Scalar::is_zero) && !all.sufficient {
        return Ok(entry(Truth::Refuted, Evidence::Point));
    }
    let (mut proved, mut differ, mut open) = (Vec::new(), Vec::<(usize, Point)>::new(), None);
    let mut unsettled = Vec::new();
    for (place, equation) in all.equations.iter().enumerate() {
        unsettled.extend((!session.is_known_zero(&problem.facts, &equation.gap)?).then_some((place, equation)));
    }
    let gaps: Vec<_> = unsettled.iter().map(|own| &own.1.gap).collect();
    let from_given = sets::derive_from_given(session, &problem.facts, &gaps)?;
    for ((place, equation), steps) in unsettled.into_iter().zip(from_given) {
        if let Some(steps) = steps {
            proved.push((place, steps));
            continue;
        }
        let last = differ.last().map(|found| &found.1);
        match component(session, problem, equation, hint, last, !all.sufficient)? {
            Finding::Proved(steps) => proved.push((place, steps)),
            Finding::Differs(point) => differ.push((place, point)),
            Finding::Open => open = open.or(Some(equation)),
        }
        if open.is_some() && all.sufficient {
            return Err(Fault::unproved("the test for this property does not apply; that does not refute it"));
        }
    }
    if let Some(equation) = open.filter(|_| differ.is_empty()) {
        let part = equation.part.as_ref().map_or(String::new(), |part| format!(" of `{part}`"));
        let at = if equation.index.is_empty() { part } else { format!(" in component {:?}{part}", equation.index) };
        return Err(Fault::unproved(format!("the two sides{at} were not proved equal, and no point tells them apart")));
    }
    let verdict = if differ.is_empty() { Truth::Verified } else { Truth::Refuted };
    let values: Vec<_> = all.equations.iter().map(|equation| &equation.quantity).collect();
    let terms: usize = values.iter().map(|value| value.numerator.terms().len()).sum();
    let needed = verdict == Truth::Refuted && all.quantity.is_some();
    let wanted = terms <= shown && (verdict == Truth::Refuted || all.quantity.is_some());
    let computed =
        (needed || wanted).then(|| presentation::computed(session, problem, all)).transpose()?.unwrap_or_default();
    Ok(entry(verdict, Evidence::Components { computed, proved, differ }))
}

/// A quick look for a counterexample comes before the search for a derivation, unless `given` makes it slow.
fn component(
    session: &mut Session,
    problem: &Problem,
    Equation { quantity, printed, gap, .. }: &Equation,
    hint: &Point,
    last: Option<&Point>,
    refutable: bool,
) -> Result<Finding> {
    if let Some(point) = last {
        let differs = session.site(problem, point).and_then(|mut site| session.is_non_zero_at(&mut site, gap));
        if attempt(differs)? == Some(true) && [quantity, printed].iter().all(|x| witness::covers(session, point, x)) {
            return Ok(Finding::Differs(point.clone()));
        }
    }
    let wish = Wish { zeros: &[], non_zero: std::slice::from_ref(gap), hint };
    if refutable
        && problem.facts.given.is_empty()
        && let Some(point) = witness::find(session, problem, &wish, Effort::Glance)?
    {
        return Ok(Finding::Differs(point));
    }
    if !problem.spaces.is_empty()
        && let Some(steps) = sets::by_projection(session, problem, gap)?
    {
        return Ok(Finding::Proved(steps));
    }
    if !problem.regular.is_empty() {
        let combined = sets::combination(session, &problem.facts.towards(&[], &[vec![gap.clone()]]))?;
        if combined.is_some() || unsolved::could_solve(problem) {
            return Ok(combined.map_or(Finding::Open, Finding::Proved));
        }
    }
    if let Some(Some(steps)) = attempt(branches::derive(session, &problem.facts, gap))? {
        return Ok(Finding::Proved(steps));
    }
    let derived = sets::derive(session, &problem.facts.towards(&[], &[vec![gap.clone()]]));
    if let Ok(Some(steps)) = derived {
        return Ok(Finding::Proved(steps));
    }
    let point = if refutable { witness::find(session, problem, &wish, Effort::Thorough)? } else { None };
    point.map_or(derived.map(|_| Finding::Open), |point| Ok(Finding::Differs(point)))
}
