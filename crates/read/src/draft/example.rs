//! Drafts one example. Each draft is loaded as an audit file, so that what is printed is known to run.

use std::collections::{BTreeMap, BTreeSet};

use super::census::Census;
use super::claims::{Claim, Posed, Poser};
use super::conditions;
use super::definitions::{Definition, id};
use super::header::{self, Header};
use super::levels;
use super::metric;
use super::model::Model;
use super::output::{Entry, Ids, Places, Sheet, list};
use super::parse::Keys;
use super::reading::Reading;
use super::shapes::Shape;
use super::sides::Writer;
use super::statements::Statement;
use super::system::{self, System};
use crate::audit::{self, Audit, Status};
use crate::syntax::excerpt;

/// How often the definitions are chosen again, without those that cannot be read.
const ROUNDS: usize = 4;

#[derive(Default)]
pub struct Example {
    pub sheet: Sheet,
    /// The entries of `[specialise]`.
    pub ranges: Vec<Entry>,
    pub definitions: usize,
    pub posed: usize,
}

pub fn draft(statements: &mut [Statement], keys: &mut Keys, places: &Places, ids: &mut Ids) -> Example {
    let census = Census::take(statements, keys);
    let (statements, mut banned) = (&*statements, BTreeSet::new());
    let (mut metric, mut round) = (metric::find(statements), 0);
    loop {
        round += 1;
        let model = Model::new(statements, &census, metric.as_ref(), &banned);
        let mut writer = Writer {
            model: &model,
            defined: BTreeMap::new(),
            geometry: Reading::default(),
            reads_forms: census.has_forms,
        };
        // Definitions may use the notation, and the metric may use definitions.
        for _ in 0..if metric.is_some() || !model.frame.is_empty() { 2 } else { 1 } {
            read_definitions(&mut writer, &BTreeMap::new());
            writer.geometry = system::geometry(&writer, places);
        }
        let refused = refusals(&writer, places);
        read_definitions(&mut writer, &refused);
        let is_unread = |own: &&Definition| !writer.defined[&id(own.head.name)].is_clean();
        let is_first_unread = |own: &&Definition| {
            super::nodes::names(own.body)
                .iter()
                .filter_map(|name| model.definitions.of(name))
                .all(|used| !is_unread(&used))
        };
        let unread: Vec<_> = model
            .definitions
            .all
            .values()
            .filter(is_unread)
            .filter(is_first_unread)
            .map(|own| (own.statement, own.sides.1))
            .collect();
        if unread.is_empty() && metric.is_some() && !writer.geometry.is_clean() {
            metric = None;
        } else if unread.is_empty() || round >= ROUNDS {
            return finish(&writer, places, ids);
        } else {
            banned.extend(unread);
        }
    }
}

/// `refused` has the messages of the reader of formulas.
fn read_definitions(writer: &mut Writer, refused: &BTreeMap<String, String>) {
    for own in writer.model.definitions.in_order() {
        let mut reading = writer.formula(own.body);
        if reading.traits.is_array {
            reading.shape = writer.shape(own.body).unwrap_or(Shape::Matrix);
        }
        if writer.model.census.vectors.is_vector(own.head.name) && reading.traits.is_array {
            reading.traits.has_vector = true;
        } else if writer.model.census.vectors.all.contains_key(&own.head.name.key) {
            reading.refuse("it gives a vector the value of a number");
        }
        if own.is_implied && reading.shape == Shape::Matrix {
            reading.guesses.insert(format!("{} is the tensor of inertia, in its principal axes", own.head.name.key));
        }
        if !own.head.coefficient.is_empty() {
            reading.text = format!("\\frac{{{}}}{{{}}}", reading.text, own.head.coefficient);
        }
        if own.head.name.is_squared() {
            reading.text = format!("\\sqrt{{{}}}", reading.text);
            reading.guesses.insert(format!("{} is the positive root", own.head.name.key));
        }
        if let Some(why) = refused.get(&reading.text) {
            reading.refuse(why.clone());
        }
        reading.symbols.extend(
            own.head
                .parameters
                .iter()
                .filter(|name| {
                    writer.model.definitions.of(name).is_none()
                        && !name.key.is_empty()
                        && name.marks.is_empty()
                        && !writer.model.functions.contains_key(&name.key)
                })
                .map(|name| name.key.clone()),
        );
        writer.defined.insert(id(own.head.name), reading);
    }
}

fn load(sheet: &Sheet) -> Result<Audit, String> {
    audit::load(&sheet.render(""))
        .map_err(|errors| errors.into_iter().next().map(|error| error.message).unwrap_or_default())
}

/// The bodies of definitions that the reader of formulas refuses, with its reasons.
fn refusals(writer: &Writer, places: &Places) -> BTreeMap<String, String> {
    let with = |system: &System| load(&header::write(writer, system, &system.reading, places).sheet);
    let audit = (!writer.defined.is_empty()).then(|| {
        // The usual notation has a meaning only beside its system.
        let has_notation = writer.defined.values().any(|own| own.is_clean() && own.traits.has_notation);
        let system = has_notation.then(|| system::propose(writer, places));
        system.and_then(|own| with(&own).ok()).map_or_else(|| with(&System::default()), Ok)
    });
    let Some(audit) = audit.and_then(Result::ok).filter(|audit| !audit.warnings.is_empty()) else {
        return BTreeMap::new();
    };
    let bodies = writer.defined.values().filter(|own| own.is_clean());
    bodies.filter_map(|own| Some((own.text.clone(), audit.read(&own.text).err()?.message))).collect()
}

fn finish(writer: &Writer, places: &Places, ids: &mut Ids) -> Example {
    let (statements, system) = (writer.model.statements, system::propose(writer, places));
    let unchecked = |statement: usize, why: &str| Claim {
        statement,
        place: statements[statement].equation.place,
        posed: Err(why.into()),
    };
    let fault = system.reading.fault.clone().or(system
        .reading
        .lack
        .as_ref()
        .map(|lack| format!("`{lack}` has no meaning here")));
    let drafted = fault.map_or_else(|| attempt(writer, &system, places), Err).or_else(|why| {
        let (example, mut claims) = attempt(writer, &System::default(), places)?;
        claims.insert(0, unchecked(system.first, &format!("the system that starts here cannot be used: {why}")));
        Ok((example, claims))
    });
    let (mut example, claims) = drafted.unwrap_or_else(|why: String| {
        let why = format!("its symbols cannot be declared: {why}");
        (Example::default(), (0..statements.len()).map(|statement| unchecked(statement, &why)).collect())
    });
    for claim in claims {
        let label =
            statements[claim.statement].equation.label.as_deref().map(excerpt).filter(|label| !label.is_empty());
        let id = ids.next(&label.unwrap_or_else(|| format!("line-{}", claim.place.line)));
        example.posed += usize::from(claim.posed.as_ref().is_ok_and(|own| own.reading.is_clean()));
        example.sheet.claims.push(entries(&claim, &id, statements, places));
    }
    example
}

/// The example without its claims, and these; or why the file cannot be loaded.
fn attempt(writer: &Writer, system: &System, places: &Places) -> Result<(Example, Vec<Claim>), String> {
    let mut needed = system.reading.clone();
    let mut specialisations = BTreeMap::new();
    for place in writer.model.definitions.specialisations.keys() {
        let relation =
            conditions::relations(writer, &writer.model.statements[*place]).into_iter().reduce(|mut all, next| {
                all.add(", ", &next, "");
                all
            });
        specialisations.extend(relation.filter(Reading::is_clean).map(|relation| (*place, relation)));
    }
    specialisations.values().for_each(|own| needed.depend_on(own));
    if !specialisations.is_empty() {
        let audit = load(&header::write(writer, system, &needed, places).sheet)?;
        specialisations.retain(|_, own| audit.read(&own.text).is_ok());
    }
    let specialised = specialisations.keys().copied().collect();
    let (levels, unsettled, replaced) = (levels::find(writer), BTreeSet::new(), BTreeSet::new());
    let mut claims = Poser { writer, system, places, levels, specialised: &specialised, unsettled, replaced }.all();
    claims.iter().flat_map(|claim| &claim.posed).for_each(|own| needed.depend_on(&own.reading));
    let Header { mut sheet, positive } = header::write(writer, system, &needed, places);
    let is_posed = |claim: &&mut Claim| claim.posed.is_ok();
    sheet.claims = claims
        .iter_mut()
        .filter(is_posed)
        .enumerate()
        .map(|(number, claim)| entries(claim, &number.to_string(), writer.model.statements, places))
        .collect();
    let audit = load(&sheet)?;
    sheet.claims.clear();
    for (claim, loaded) in claims.iter_mut().filter(is_posed).zip(&audit.claims) {
        let Ok(posed) = &mut claim.posed else { continue };
        match (&loaded.status, &posed.reading.lack) {
            (Status::Stated(_), Some(lack)) => claim.posed = Err(format!("`{lack}` has no meaning here")),
            (Status::Stated(_), None) => {
                add_guesses(posed, writer, &positive, specialisations.range(..claim.statement).map(|(_, own)| own))
            }
            (_, Some(_)) => {}
            (_, None) => posed.reading.refuse("it cannot be read as it is printed"),
        }
    }
    let ranges = header::ranges(writer.model, &specialisations, places);
    let definitions = writer.defined.values().filter(|own| own.is_clean()).count();
    Ok((Example { sheet, ranges, definitions, posed: 0 }, claims))
}

fn add_guesses<'a>(
    posed: &mut Posed,
    writer: &Writer,
    positive: &[String],
    specialisations: impl Iterator<Item = &'a Reading>,
) {
    let (model, reading) = (writer.model, &mut posed.reading);
    let signed: Vec<&str> = positive.iter().filter(|key| reading.symbols.contains(*key)).map(String::as_str).collect();
    if reading.traits.has_root && !signed.is_empty() {
        reading.guesses.insert(format!("{} > 0", signed.join(", ")));
    }
    if reading.has_numbered_index && model.frame.is_empty() {
        reading.guesses.insert(format!("indices number {} from {}", model.coordinates.join(", "), model.first_index()));
    }
    let relevant = specialisations.filter(|own| !own.symbols.is_disjoint(&reading.symbols));
    let relevant: Vec<String> = relevant.map(|own| format!("{} still holds", excerpt(&own.text))).collect();
    reading.guesses.extend(relevant.into_iter().rev().take(4));
}

fn entries(claim: &Claim, id: &str, statements: &[Statement], places: &Places) -> Vec<Entry> {
    let equation = &statements[claim.statement].equation;
    let mut entries =
        vec![Entry::text("id", id), Entry::text("at", &places.labelled(claim.place, equation.label.as_deref()))];
    let posed = match &claim.posed {
        Ok(posed) => posed,
        Err(why) => {
            entries.push(Entry::text("unchecked", why));
            entries.extend((!equation.sides.is_empty()).then(|| Entry::text("note", &equation.excerpt())));
            return entries;
        }
    };
    entries.push(Entry::text(if posed.printed.is_some() { "quantity" } else { "holds" }, &posed.quantity));
    entries.extend(posed.printed.iter().map(|printed| Entry::text("printed", printed)));
    entries.extend(posed.on_motion.then(|| Entry::text("on", "motion")));
    entries.extend((!posed.conditions.is_empty()).then(|| Entry::new("where", list(&posed.conditions), "")));
    let guesses: Vec<&str> = posed.reading.guesses.iter().map(String::as_str).collect();
    entries.extend((!guesses.is_empty()).then(|| Entry::text("guess", &guesses.join("; "))));
    entries.extend(posed.tentative.iter().map(|why| Entry::text("tentative", why)));
    let lack = posed.reading.lack.iter().map(|lack| format!("[notation] does not have `{}`", excerpt(lack)));
    entries.extend(lack.chain(posed.reading.fault.clone()).take(1).map(|why| Entry::text("waiting", &why)));
    entries
}
