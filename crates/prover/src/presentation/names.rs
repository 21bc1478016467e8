//! A computed value in the user's own terms: the names under `[define]`, and the quasi-velocities.

use anholon_logic::prelude::*;
use anholon_scout::render::Render;
use anholon_theories::BUILT_IN;

use super::collected::{collected, is_equation};
use super::division;
use crate::bases;
use crate::diagnosis::numeric::size;
use crate::pretty::Factorings;
use crate::rewrite::{entries, replaced};

/// A value with fewer parts than the first or more than the second, or with more entries, is left as it is.
const PARTS: std::ops::Range<usize> = 12..200_000;
const ENTRIES: usize = 36;
/// The names that are tried, and the work allowed for the value of one.
const NAMES: usize = 40;
const NAME_WORK: usize = 200_000;

/// What the user writes, a symbol that stands for it, and its value.
struct Name {
    written: Expr,
    symbol: Gen,
    value: Scalar,
}

fn is_formula(body: &Expr) -> bool {
    let is_geometry = |name| BUILT_IN.module_of(name).is_some_and(|own| !["elementary", "vectors"].contains(&own));
    !matches!(body, Expr::Name(name) | Expr::Call(name, _) if BUILT_IN.is_public(name) && is_geometry(name))
        && body.parts().all(is_formula)
}

/// The scalars and the entries of vectors that have names, but for those that the question itself uses.
fn names(session: &mut Session, asked: &Expr) -> Result<Vec<Name>> {
    let world = session.world.clone();
    let quasi = session.lists.get("quasi_velocities").cloned().unwrap_or_default();
    let forms = entries(world.system.get("quasi_velocities").copied().unwrap_or(&Expr::All));
    let mut formulas: Vec<_> = (quasi.iter().zip(forms))
        .map(|(&g, form)| (Expr::name(session.ring.generator(g).as_call().0), form.clone()))
        .collect();
    let plain = world.user.iter().filter(|own| own.1.parameters.is_empty() && is_formula(own.1.body));
    let defined: BTreeSet<_> = plain.map(|own| *own.0).filter(|name| !asked.mentions(name)).collect();
    formulas.extend(defined.into_iter().map(|name| (Expr::name(name), Expr::name(name))));
    let mut all = Vec::new();
    for (written, formula) in formulas.into_iter().take(NAMES) {
        session.ring.meter.reset();
        session.ring.meter.spend(CLAIM_WORK - NAME_WORK)?;
        let value =
            session.evaluate(&formula, &Env::USER).ok().filter(|own| own.axes.len() < 2 && own.items.len() < 10);
        for (place, item) in value.iter().flat_map(|value| value.items.iter().enumerate()) {
            let written = match value.as_ref().and_then(|value| value.axes.first()) {
                Some(axis) => {
                    Expr::Index(written.clone().into(), vec![Expr::integer(axis.indices.start + place as i64)])
                }
                None => written.clone(),
            };
            let is_trivial = item.numerator.generators().len() < 2 && item.numerator.terms().len() < 2;
            if !is_trivial && !is_equation(session, item) {
                let symbol = session.ring.intern(Generator::Symbol(format!("_name{}", all.len())))?;
                all.push(Name { written, symbol, value: item.bare() });
            }
        }
    }
    session.ring.meter.reset();
    Ok(all)
}

/// The velocities in terms of the names that are linear in them, such as the components of an angular velocity.
fn solved_velocities(session: &mut Session, names: &[Name]) -> Result<Vec<(Gen, Scalar)>> {
    let (ring, rates, mut solved) = (&mut session.ring, &session.lists["rates"], Vec::<(Gen, Scalar)>::new());
    for name in names {
        let value = ring.substitute(&name.value, &mut Substitution::of(solved.clone()))?;
        let slopes = rates.iter().map(|&rate| Ok((rate, ring.derivative(&value, rate)?)));
        let mut slopes = slopes.collect::<Result<Vec<_>>>()?;
        slopes.retain(|own| !own.1.is_zero());
        let is_linear = rates
            .iter()
            .all(|&rate| !ring.unknowns_of(&name.value.numerator.partial(rate)).iter().any(|g| rates.contains(g)));
        let size = |own: &(Gen, Scalar)| (own.1.numerator.terms().len(), own.1.numerator.generators().len());
        let Some((rate, slope)) = slopes.into_iter().min_by_key(size).filter(|_| is_linear) else { continue };
        let shift = ring.difference(&value, &name.symbol.into()).and_then(|gap| ring.quotient(&gap, &slope))?;
        let image = ring.difference(&rate.into(), &shift)?.bare();
        for (_, earlier) in &mut solved {
            *earlier = ring.substitute(earlier, &mut Substitution::of([(rate, image.clone())]))?.bare();
        }
        solved.push((rate, image));
    }
    Ok(solved)
}

/// The shortest of a few ways to write one entry, with no factor in a denominator but these.
fn shortest(
    session: &mut Session,
    entry: &Expr,
    names: &[Name],
    velocities: &[(Gen, Scalar)],
    poles: &BTreeSet<FactorId>,
) -> Result<Expr> {
    let x = session.scalar(entry, &Env::PROOF)?.bare();
    let in_names = session.ring.substitute(&x, &mut Substitution::of(velocities.iter().cloned()))?.bare();
    let has_new_poles = in_names.denominator.iter().any(|new| !poles.contains(&new.0));
    let (mut best, mut known) = (entry.clone(), Factorings::default());
    for mut form in [x.clone()].into_iter().chain((!has_new_poles && in_names != x).then_some(in_names)) {
        for name in names {
            let ring = &mut session.ring;
            let below = ring.inverse(&Scalar { numerator: Poly::constant(Int::ONE), ..name.value.clone() })?;
            let new = ring.multiply(&Poly::generator(name.symbol), &below.numerator)?;
            form = division::with(ring, &form, &name.value.numerator, &new)?;
        }
        let symbols = names.iter().map(|name| name.symbol);
        let moving: Vec<_> =
            symbols.filter(|g| velocities.iter().any(|own| own.1.numerator.generators().contains(g))).collect();
        for written in [known.pretty(&mut session.ring, &form)?, collected(session, &form, &moving, &mut known)?] {
            best = if size(&written) < size(&best) { written } else { best };
        }
    }
    let meaning = |part: &Expr| {
        let name = names.iter().find(|name| session.ring.render_generator(name.symbol) == *part);
        name.map(|name| name.written.clone())
    };
    Ok(replaced(&best, &mut { meaning }))
}

/// A formula that is probably equal to the computed one and is clearly shorter. It is still to be proved so.
pub fn shortened(statement: &Statement, asked: &Expr, computed: &Expr, deadline: &Deadline) -> Result<Option<Expr>> {
    let all = entries(computed);
    let has_velocity = || statement.symbols.coordinates.iter().any(|name| computed.mentions(&format!("{name}_dot")));
    if all.len() > ENTRIES || !PARTS.contains(&size(computed)) || statement.define.is_empty() && !has_velocity() {
        return Ok(None);
    }
    let mut session = bases::session_for(&World::new(statement, &BUILT_IN, None)?, computed, deadline)?;
    let mut names = names(&mut session, asked)?;
    let velocities = solved_velocities(&mut session, &names)?;
    names.sort_by_key(|name| std::cmp::Reverse(name.value.numerator.terms().len()));
    let value = session.evaluate(computed, &Env::PROOF)?;
    let poles = value.items.iter().flat_map(|x| x.denominator.iter().map(|power| power.0)).collect();
    let mut shorter = Vec::new();
    for entry in all {
        shorter.push(shortest(&mut session, entry, &names, &velocities, &poles)?);
    }
    let mut shorter = shorter.into_iter();
    let whole = replaced(computed, &mut |part| if matches!(part, Expr::Array(_)) { None } else { shorter.next() });
    Ok((4 * size(&whole) < 3 * size(computed)).then_some(whole))
}
