//! The order in which the parts of a file are read, and what a fault in each spoils.

use std::collections::{BTreeMap, BTreeSet};

use anholon_statement::statement::Statement;

use super::claims::Setting;
use super::definitions::{self, Broken};
use super::document::{self, Table};
use super::locate::Sources;
use super::specialise::{self, Specialisation};
use super::symbols::{self, Declared};
use super::text::Text;
use super::{Audit, SizeValues, Sizes, VARIANTS, doubts, indices, operators, symbolic, system, traits, variants};
use crate::syntax::{Diagnostic, Scope, excerpt, tree};

/// Reads an audit file, or says why it cannot be used.
pub fn load(text: &str) -> Result<Audit, Vec<Diagnostic>> {
    load_with_sizes(text, &SizeValues::new())
}

/// What the file's own system has under `sizes`.
pub fn declared_sizes(text: &str) -> Result<Sizes, Vec<Diagnostic>> {
    Sizes::read(document::parse(text)?.table("symbols")).map_err(|error| vec![error])
}

/// Reads the file with a number for each of its `sizes`. Those of a system for which none is given stay symbolic.
pub fn load_with_sizes(text: &str, sizes: &SizeValues) -> Result<Audit, Vec<Diagnostic>> {
    let mut file = document::parse(text)?;
    let parts = file.0.extract_if(.., |(key, _)| key.value == "part").next();
    let parts = parts.as_ref().map_or(&[][..], |(_, parts)| parts.items());
    if let Some(inner) = parts.iter().find_map(|part| part.table().get("part")) {
        return Err(vec![inner.error("a part has no parts")]);
    }
    let shared = specialise::read(&file)?;
    let load = |table: &Table, shared| {
        doubts::load(|is_literal| {
            symbolic::load(table, sizes, |sizes| load_part(table.clone(), shared, sizes, is_literal))
        })
    };
    let parts = parts.iter().map(|part| load(part.table(), &shared)).collect::<Result<_, _>>()?;
    Ok(Audit { parts, ..load(&file, &[])? })
}

/// `shared` is the `[specialise]` of the whole file.
fn load_part(
    mut file: Table,
    shared: &[Specialisation],
    sizes: &SizeValues,
    is_literal: bool,
) -> Result<Audit, Vec<Diagnostic>> {
    variants::prefer_definitions(&mut file);
    let own = specialise::read(&file)?;
    let claims = identified_claims(&file)?;
    let Declared { mut names, symbols, fields, .. } = symbols::declare(&file, sizes)?;
    names.is_literal = is_literal;
    // The definitions may use the notation, and its targets the ranks of the definitions.
    definitions::notation(file.table("notation"), &mut names);
    traits::find(&file, &mut names);
    let errors = definitions::notation(file.table("notation"), &mut names);
    if !errors.is_empty() {
        return Err(errors);
    }

    let mut warnings = Vec::new();
    let (define, broken) = definitions::read(file.table("define"), Scope::new(&names), &mut warnings);
    let mut statement = Statement { symbols, define: [fields, define].concat(), ..Statement::default() };
    read_system(&file, Scope::new(&names), &broken, &mut statement)?;

    if let Some((name, _)) = file.table("variant").0.get(VARIANTS) {
        return Err(vec![name.error(format!("past the limit of {VARIANTS} variants"))]);
    }
    let mut variants = BTreeMap::new();
    for (name, table) in &file.table("variant").0 {
        let variant = variants::read(table.table(), file.table("system"), &names, &statement, &broken)
            .map_err(|error| definitions::within(&format!("the variant `{}`", excerpt(&name.value)), error));
        match &variant {
            Ok(read) => drop(statement.variants.insert(name.value.clone(), read.variant.clone())),
            Err(error) if warnings.iter().any(|earlier| earlier.span == error.span) => {}
            Err(error) => warnings.push(error.clone()),
        }
        variants.insert(name.value.clone(), variant);
    }

    let (title, source) = (file.string("title"), file.string("source"));
    let mut audit = Audit {
        title,
        source,
        statement,
        witnesses: Vec::new(),
        claims: Vec::new(),
        warnings,
        parts: Vec::new(),
        given_sizes: sizes.clone().into_iter().filter(|own| names.sizes.contains(&own.0)).collect(),
        sources: Sources::default(),
    };
    let setting = Setting { names: &names, broken: &broken, variants: &variants, specialisations: [shared, &own] };
    claims.into_iter().for_each(|(id, table)| setting.add(table, id, &mut audit));

    audit.warnings.extend(variants::unused(file.table("variant"), &variants, &audit.statement));
    let keys = file.table("define").0.iter().enumerate();
    let definitions = keys
        .filter_map(|(place, (key, _))| Some((Scope::new(&names).declaration(&key.value).ok()?.0, place)))
        .collect();
    let locals = variants.into_iter().filter_map(|(name, variant)| Some((name, variant.ok()?.local))).collect();
    audit.sources = Sources { file, names, locals, definitions, claims: audit.sources.claims };
    operators::write_out(&mut audit);
    audit.warnings.extend(indices::zero_warning(&audit).into_iter().chain(time_warning(&audit)));
    Ok(audit)
}

/// A system in which `t` is a parameter is autonomous, which is seldom meant.
fn time_warning(audit: &Audit) -> Option<Diagnostic> {
    let Statement { symbols, system, .. } = &audit.statement;
    let is_parameter = symbols.time.is_none() && symbols.parameters.iter().any(|name| name == "t");
    let mut entries = audit.sources.file.table("system").0.iter().filter(|_| is_parameter);
    let (_, value) = entries.find(|(key, _)| system.get(&key.value).is_some_and(|entry| entry.mentions("t")))?;
    Some(
        value
            .error("`t` is a constant here")
            .with_hint("if it is the time, declare it as `time = \"t\"` under [symbols]"),
    )
}

fn identified_claims(file: &Table) -> Result<Vec<(&Text, &Table)>, Vec<Diagnostic>> {
    let (mut claims, mut seen, mut errors) = (Vec::new(), BTreeSet::new(), Vec::new());
    for claim in file.items("claim") {
        match claim.table().text("id") {
            None => errors.push(claim.error("this claim has no `id`")),
            Some(id) if id.value.trim().is_empty() => errors.push(id.error("this id is empty")),
            Some(id) if !seen.insert(&id.value) => {
                errors.push(id.error(format!("an earlier claim has the id `{}`", excerpt(&id.value))));
            }
            Some(id) => claims.push((id, claim.table())),
        }
    }
    if errors.is_empty() { Ok(claims) } else { Err(errors) }
}

/// Every claim rests on the assumptions and the system, so a fault in them spoils the file.
fn read_system(file: &Table, scope: Scope, broken: &Broken, statement: &mut Statement) -> Result<(), Vec<Diagnostic>> {
    let mut errors = Vec::new();
    match symbols::assumptions(file.table("symbols"), scope) {
        Ok(assumptions) => statement.symbols.assume.extend(assumptions),
        Err(error) => errors.push(error),
    }
    let system = file.table("system");
    for (key, value) in &system.0 {
        match system::entries(&key.value, value, scope, &statement.symbols.coordinates) {
            Ok(entries) => statement.system.extend(entries),
            Err(error) => errors.push(error),
        }
    }
    if let Some((_, second)) =
        system.0.iter().filter(|(key, _)| key.value == "metric" || key.value == "kinetic_energy").nth(1)
    {
        errors.push(second.error("a system has `metric` or `kinetic_energy`, not both"));
    }
    let formulas = statement.system.values().chain(&statement.symbols.assume);
    errors.extend(broken.avoid(formulas.flat_map(tree::free_names)).err());
    if errors.is_empty() { Ok(()) } else { Err(errors) }
}
