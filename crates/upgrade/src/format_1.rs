//! Format 1 had one ring for a whole file, left minors and flows to the checker, and let it choose the dependent
//! variables of a constraint. The upgrade evaluates each claim once, to write those choices down.

use anholon_logic::prelude::*;
use anholon_scout::render::Render;
use anholon_statement::certificate as new;
use serde::Deserialize;

use crate::{Upgraded, points};

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Certificate {
    #[serde(rename = "format")]
    _format: u32,
    statement: OldStatement,
    proof: Proof,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct OldStatement {
    symbols: OldSymbols,
    system: BTreeMap<String, Expr>,
    define: Vec<Expr>,
    variants: BTreeMap<String, Variant>,
    claims: Vec<Claim>,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct OldSymbols {
    coordinates: Vec<String>,
    parameters: Vec<String>,
    time: Option<String>,
    velocities: Vec<String>,
    adjoints: Vec<String>,
    covectors: Vec<String>,
    state: Vec<String>,
    functions: Vec<Expr>,
    assume: Vec<Expr>,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Proof {
    hints: Hints,
    found: BTreeMap<String, Found>,
    remarks: Vec<Claim>,
    verdicts: Vec<Entry>,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Found {
    frame: Vec<Expr>,
}

impl OldStatement {
    fn upgraded(self) -> Statement {
        let Self { symbols, system, define, variants, claims } = self;
        let OldSymbols { coordinates, parameters, time, velocities, adjoints, covectors, state, functions, assume } =
            symbols;
        let families = [("velocities", velocities), ("adjoints", adjoints), ("covectors", covectors)];
        let families =
            families.into_iter().filter(|own| !own.1.is_empty()).map(|(kind, names)| (kind.into(), names)).collect();
        let symbols = Symbols { coordinates, parameters, time, families, state, functions, assume, sizes: None };
        let mut statement = Statement { symbols, system, define, variants, claims: Vec::new() };
        statement.claims = claims.into_iter().map(|claim| unwrapped(&statement, claim)).collect();
        statement
    }
}

/// Format 1 put the printed side of three quantities under `on_constraints`, which the quantity now implies.
fn unwrapped(statement: &Statement, mut claim: Claim) -> Claim {
    let variant = claim.variant.as_ref().and_then(|name| statement.variants.get(name)?.system.get("constraints"));
    let is_constrained = variant.or(statement.system.get("constraints")).is_some_and(|all| !all.children().is_empty());
    let is_users = |name: &str| {
        statement.define.iter().any(|own| Definition::new(own, Scope::User).is_ok_and(|own| own.name == name))
    };
    if let Assertion::Equal { quantity, printed, .. } = &mut claim.asserts
        && let Expr::Name(name) = if let Expr::Index(array, _) = quantity { &**array } else { &*quantity }
        && ["acceleration", "sigma", "momenta"].contains(&&name[..])
        && let Some(("on_constraints", [inner])) = printed.as_call().filter(|_| is_constrained && !is_users(name))
    {
        *printed = inner.clone();
    }
    claim
}

fn scout<'a>(statement: &'a Statement, variant: Option<&str>, hints: &Hints) -> Result<Session<'a>> {
    let mut session = Session::new(World::new(statement, &anholon_theories::BUILT_IN, variant)?, Ring::default())?;
    session.finder = Some(anholon_scout::find);
    session.take_hints(hints).map(|()| session)
}

/// The variables that format 1 solved the constraints for, if the statement does not say.
fn chosen_dependent(statement: &Statement, variant: Option<&str>, hints: &Hints) -> Result<Option<Expr>> {
    let mut session = scout(statement, variant, hints)?;
    session.enter()?;
    if session.integer(&"has_chart + given_by_frame".parse()?, &Env::THEORY)? > 0 {
        return Ok(None);
    }
    let [variables, values] =
        ["join(q, q_dot)", "join(chart_q, chart_q_dot)"].map(|list| session.evaluate(&list.parse()?, &Env::THEORY));
    let (variables, values) = (variables?, values?);
    let solved = variables.items.iter().zip(values.items.iter()).filter(|own| own.0.bare() != own.1.bare());
    Ok(Some(Expr::Array(solved.map(|own| session.ring.render(own.0)).collect())))
}

/// A solved variable is no symbol of the proof any more. Its value is put into the formulas, and left out of points.
fn without_solved(entry: &mut Entry, ring: &Ring, solved: &[(Gen, Scalar)]) {
    for (symbol, value) in solved {
        let name = ring.generator(*symbol).as_call().0;
        let change = Expr::relation(Relation::Equal, Expr::name(name), ring.render(value));
        let replace = |formula: &mut Expr| {
            if formula.mentions(name) {
                *formula = Expr::call("subs", [formula.clone(), change.clone()]);
            }
        };
        entry.point.remove(name);
        for condition in &mut entry.conditions {
            if let Expr::Relation(_, left, _) = condition {
                replace(std::sync::Arc::make_mut(left));
            }
        }
        if let Evidence::Components { computed, differ, .. } = &mut entry.evidence {
            computed.iter_mut().for_each(replace);
            differ.iter_mut().for_each(|own| drop(own.1.remove(name)));
        }
    }
}

/// Whatever goes wrong here goes wrong in the kernel too, which then says so.
pub fn upgrade(Certificate { statement, proof, .. }: Certificate) -> Upgraded {
    let Proof { hints, found, remarks, mut verdicts } = proof;
    let written = statement.upgraded();
    let remarks: Vec<_> = remarks.into_iter().map(|remark| unwrapped(&written, remark)).collect();
    let claims: Vec<_> = written.claims.iter().chain(&remarks).collect();
    let variant_of = |entry: &Entry| claims.get(entry.claim).and_then(|claim| claim.variant.clone());
    verdicts.sort_by_key(variant_of);
    let hints_for = |variant: Option<&str>| {
        let own = variant.and_then(|name| written.variants.get(name)?.system.get("frame"));
        let given = own.or(written.system.get("frame")).map_or(0, |frame| frame.children().len());
        let fields = found.get(variant.unwrap_or_default()).into_iter().flat_map(|own| &own.frame);
        Hints {
            found: (given + 1..).zip(fields).map(|(place, field)| (format!("frame {place}"), field.clone())).collect(),
            ..hints.clone()
        }
    };
    let mut statement = written.clone();
    for variant in verdicts.iter().map(variant_of).collect::<BTreeSet<_>>() {
        let chosen = chosen_dependent(&written, variant.as_deref(), &hints_for(variant.as_deref())).ok().flatten();
        // A variant must not inherit a choice that was made for the system itself.
        let Some(dependent) = chosen.or((statement.system != written.system).then(|| Expr::Array(Vec::new()))) else {
            continue;
        };
        let own = variant.and_then(|name| statement.variants.get_mut(&name)).map(|own| &mut own.system);
        own.unwrap_or(&mut statement.system).insert("dependent".into(), dependent);
    }
    for group in verdicts.chunk_by_mut(|a, b| variant_of(a) == variant_of(b)) {
        let (variant, mut shared) = (variant_of(&group[0]), hints_for(variant_of(&group[0]).as_deref()));
        if let Ok(mut session) = scout(&statement, variant.as_deref(), &shared) {
            for entry in group.iter_mut() {
                if let Some(Ok(problem)) = claims.get(entry.claim).map(|claim| session.pose(claim)) {
                    without_solved(entry, &session.ring, &problem.solved);
                    let known = session.ring.known.clone();
                    points::mend(&mut session, &problem, entry);
                    session.ring.known = known;
                }
            }
            shared.found = session.found;
        }
        group[0].setting = Setting { restart: true, shared, own: None };
    }
    let (proof, theories) = (new::Proof { remarks, verdicts }, anholon_theories::VERSION);
    Upgraded { certificate: new::Certificate { format: FORMAT, theories, statement, proof }, written: Some(written) }
}
