//! `[variant.NAME]`: overrides of the system, of definitions and of the theories' quantities.

use std::collections::{BTreeMap, BTreeSet};

use anholon_statement::expr::Expr;
use anholon_statement::statement::{Assertion, Statement, Variant};

use super::definitions::{self, Broken};
use super::document::{Table, Value};
use super::symbols::defined_name;
use super::text::Text;
use super::{keys, system};
use crate::syntax::names::{self, Meaning, Names};
use crate::syntax::{Diagnostic, Result, Scope, excerpt, tree};

/// A variant that could be read.
#[derive(Clone, Debug)]
pub struct Overrides {
    pub variant: Variant,
    /// The definitions that only this variant has.
    pub local: Names,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Section {
    System,
    Define,
    /// Not a key of the system, and not under `.define`, so it must name something that exists.
    Flat,
}

/// A variant's entries, whether flat or under `.system` and `.define`.
pub fn entries(table: &Table) -> impl Iterator<Item = (Section, &Text, &Value)> {
    table.0.iter().flat_map(|entry| {
        let (section, entries) = match entry.0.value.as_str() {
            "system" => (Section::System, entry.1.table().0.as_slice()),
            "define" => (Section::Define, entry.1.table().0.as_slice()),
            flat if keys::has(keys::SYSTEM, flat) => (Section::System, std::slice::from_ref(entry)),
            _ => (Section::Flat, std::slice::from_ref(entry)),
        };
        entries.iter().map(move |(key, value)| (section, key, value))
    })
}

/// In a variant, a key of the system that format 1 lacks means the file's own definition, if it has one of that name.
pub fn prefer_definitions(file: &mut Table) {
    const FORMAT_1: &str = "metric kinetic_energy potential lagrangian distribution_metric constraints frame \
        frame_names velocities adjoints accelerations momenta multiplier covectors";
    let names = Names::default();
    let heads = file.table("define").0.iter().filter_map(|(key, _)| Scope::new(&names).declaration(&key.value).ok());
    let is_recent = |name: &String| keys::has(keys::SYSTEM, name) && !FORMAT_1.split(' ').any(|own| own == name);
    let own: BTreeSet<String> = heads.map(|(name, _)| name).filter(is_recent).collect();
    let Some((_, Value::Table(variants, _))) = file.0.iter_mut().find(|(key, _)| key.value == "variant") else {
        return;
    };
    for (_, variant) in &mut variants.0 {
        let Value::Table(variant, span) = variant else { continue };
        let moved: Vec<_> = variant.0.extract_if(.., |(key, _)| own.contains(&key.value)).collect();
        if !moved.is_empty() {
            variant.0.push((Text::new("", span.clone(), "define"), Value::Table(Table(moved), span.clone())));
        }
    }
}

/// `system` is the file's own table.
pub fn read(table: &Table, system: &Table, names: &Names, base: &Statement, broken: &Broken) -> Result<Overrides> {
    let local = local_names(table, names)?;
    let (scope, mut variant) = (Scope { local: Some(&local), ..Scope::new(names) }, Variant::default());
    for (section, key, value) in entries(table) {
        if section == Section::System {
            check_system_key(key, system, &variant)?;
            let entries = system::entries(&key.value, value, scope, &base.symbols.coordinates)?;
            broken.avoid(entries.iter().flat_map(|(_, formula)| tree::free_names(formula)))?;
            variant.system.extend(entries);
            continue;
        }
        let equation = definitions::definition(key, value, scope)?;
        broken.avoid(definitions::uses(&equation))?;
        let is_users = defined_name(&equation).is_some_and(|name| scope.meaning(name).is_some());
        // The motion follows from the system's entry, not from the quantity of that name.
        if let Some(name @ ("hamiltonian" | "kinetic_energy")) = defined_name(&equation).filter(|_| !is_users) {
            return Err(key.error(format!("give `{name}` as a key of the variant's system, not as a definition")));
        }
        if is_users { &mut variant.define } else { &mut variant.quantities }.push(equation);
    }
    forget_dependent(&mut variant, base.system.contains_key("dependent"));
    Ok(Overrides { variant, local })
}

/// New constraints are not solved for the velocities that the old ones were.
fn forget_dependent(variant: &mut Variant, was_solved: bool) {
    if was_solved && variant.system.contains_key("constraints") {
        variant.system.entry("dependent".into()).or_insert(Expr::Array(Vec::new()));
    }
}

fn check_system_key(key: &Text, base: &Table, variant: &Variant) -> Result<()> {
    let name = key.value.as_str();
    let rival = match name {
        "metric" => "kinetic_energy",
        "kinetic_energy" => "metric",
        _ => "",
    };
    if system::NAMING_KEYS.contains(&name) || name == "quasi_velocities" {
        Err(key.error(format!("a variant cannot change `{name}`")))
    } else if variant.system.contains_key(name) {
        Err(key.error(format!("`{name}` is given twice")))
    } else if base.get(rival).is_some() || variant.system.contains_key(rival) {
        Err(key.error(format!("the system has `{rival}`, so override that and not `{name}`")))
    } else {
        Ok(())
    }
}

fn local_names(table: &Table, names: &Names) -> Result<Names> {
    let (mut local, mut seen) = (Names::default(), BTreeSet::new());
    for (section, key, _) in entries(table).filter(|(section, ..)| *section != Section::System) {
        let (name, meaning) = key.read(|key| Scope::new(names).declaration(key))?;
        let known = names.get(&name).cloned().or_else(|| names::quantity(&name));
        match known {
            _ if !seen.insert(name.clone()) => return Err(key.error(format!("`{name}` is given twice"))),
            None if section == Section::Define => local.declare(&name, meaning),
            None => return Err(unknown(key, &name, names)),
            Some(Meaning::Callable) if meaning == Meaning::Callable => {}
            Some(Meaning::Value { .. } | Meaning::Field) if meaning != Meaning::Callable => {}
            Some(Meaning::Callable | Meaning::Value { .. } | Meaning::Field) => {
                return Err(
                    key.error(format!("`{name}` must take parameters here exactly if it does outside the variant"))
                );
            }
            Some(_) => {
                return Err(key
                    .error(format!("`{name}` is a symbol or an arbitrary function, which a variant cannot define"))
                    .with_hint("use a claim's `where` or `given`"));
            }
        }
    }
    Ok(local)
}

fn unknown(key: &Text, name: &str, names: &Names) -> Diagnostic {
    let built_in: Vec<&str> = keys::names(keys::SYSTEM).chain(names::quantities()).collect();
    key.error(format!("`{}` is no key of the system, definition or quantity", excerpt(name))).suggesting(
        name,
        built_in.into_iter().chain(names.all()),
        "a new definition goes under [variant.NAME.define]",
    )
}

/// A new definition that nothing uses is most likely an override with a misspelt name.
pub fn unused(
    tables: &Table,
    variants: &BTreeMap<String, Result<Overrides>>,
    statement: &Statement,
) -> Vec<Diagnostic> {
    let in_variants = statement.variants.values().flat_map(|variant| {
        let in_definitions = variant.define.iter().chain(&variant.quantities).flat_map(definitions::uses);
        in_definitions.chain(variant.system.values().flat_map(tree::free_names))
    });
    let in_claims = statement.claims.iter().filter(|claim| claim.variant.is_some()).flat_map(|claim| {
        let asserted = match &claim.asserts {
            Assertion::Equal { quantity, printed, .. } => vec![quantity, printed],
            Assertion::Holds(property) => vec![property],
        };
        asserted.into_iter().chain(&claim.restrictions).chain(&claim.given).flat_map(tree::free_names)
    });
    let used: BTreeSet<&str> = in_variants.chain(in_claims).collect();
    let mut warnings = Vec::new();
    for (name, table) in &tables.0 {
        let Some(Ok(Overrides { local, .. })) = variants.get(&name.value) else { continue };
        for (key, _) in &table.table().table("define").0 {
            let Ok((name, _)) = Scope::new(local).declaration(&key.value) else { continue };
            if local.get(&name).is_some() && !used.contains(name.as_str()) {
                warnings.push(key.error(format!("`{name}` overrides nothing, and nothing uses it")));
            }
        }
    }
    warnings
}

/// The first variant with the second's overrides on top.
pub fn merged(first: &Variant, second: &Variant) -> Variant {
    let join = |old: &[Expr], new: &[Expr]| {
        let replaced: BTreeSet<_> = new.iter().map(defined_name).collect();
        old.iter().filter(|equation| !replaced.contains(&defined_name(equation))).chain(new).cloned().collect()
    };
    let mut top = second.clone();
    forget_dependent(&mut top, first.system.contains_key("dependent"));
    let is_metric = |key: &String| key == "metric" || key == "kinetic_energy";
    let has_metric = top.system.keys().any(is_metric);
    let kept = first.system.clone().into_iter().filter(|(key, _)| !(has_metric && is_metric(key)));
    Variant {
        system: kept.chain(top.system).collect(),
        define: join(&first.define, &second.define),
        quantities: join(&first.quantities, &second.quantities),
    }
}
