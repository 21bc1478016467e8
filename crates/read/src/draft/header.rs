//! The tables that come before the claims of an example.

use std::collections::{BTreeMap, BTreeSet};

use super::conditions::is_case;
use super::definitions::id;
use super::hamilton::{BRACKET, canonical_pairs};
use super::letters::is_angle;
use super::model::{Model, plain};
use super::nodes::{self, Node};
use super::output::{Entry, Places, Sheet, list, quoted};
use super::reading::Reading;
use super::sides::Writer;
use super::system::System;

pub struct Header {
    pub sheet: Sheet,
    pub positive: Vec<String>,
}

/// `needed` is all that the claims and the system depend on.
pub fn write(writer: &Writer, system: &System, needed: &Reading, places: &Places) -> Header {
    let (model, mut needed) = (writer.model, needed.clone());
    writer.defined.values().filter(|own| own.is_clean()).for_each(|own| needed.depend_on(own));
    needed.symbols.append(&mut needed.bound);
    let mut define = definitions(writer, &mut needed, places);
    needed.symbols.retain(|key| !system.is_multiplier(key));
    define.extend(system.multipliers.iter().chain(&system.definitions).cloned());
    if needed.traits.has_poisson_bracket && model.brackets.is_empty() {
        let terms = canonical_pairs(model)
            .into_iter()
            .map(|(q, p)| format!("diff(f, {q})*diff(g, {p}) - diff(f, {p})*diff(g, {q})"));
        define.push(Entry::new(&format!("{BRACKET}(f, g)"), quoted(&terms.collect::<Vec<_>>().join(" + ")), "guess"));
    }
    let time = &model.census.time;
    let is_parameter = |key: &&String| !model.is_coordinate(key) && *key != time && !model.functions.contains_key(*key);
    let signed = positive(model);
    let positive: Vec<String> = needed
        .symbols
        .iter()
        .filter(|key| is_parameter(key) || model.is_coordinate(key))
        .filter(|key| signed.contains(key.as_str()))
        .cloned()
        .collect();
    let real: Vec<String> =
        needed.symbols.iter().filter(is_parameter).filter(|key| !positive.contains(key)).cloned().collect();
    let functions = model.functions.iter().filter(|(key, _)| needed.symbols.contains(*key)).map(|(key, parameters)| {
        let parameters: Vec<String> =
            parameters.iter().map(|own| own.key.clone() + ["", "_dot", "_ddot"][own.dots.min(2)]).collect();
        format!("{key}({})", parameters.join(", "))
    });
    let origin = match () {
        _ if model.is_ordered => "",
        _ if model.coordinates.iter().all(|key| model.census.dotted.contains_key(key)) => "guess: the names with a dot",
        _ => "guess",
    };
    let lists = [
        ("coordinates", model.coordinates.clone(), origin),
        ("real", real, ""),
        ("positive", positive.clone(), "guess: the paper says so, or takes a root or a logarithm"),
        ("functions", functions.collect(), ""),
    ];
    let mut symbols: Vec<Entry> = lists
        .into_iter()
        .filter(|(_, keys, _)| !keys.is_empty())
        .map(|(key, keys, comment)| Entry::new(key, list(&keys), comment))
        .collect();
    symbols.extend((needed.symbols.contains(time) && !model.is_coordinate(time)).then(|| Entry::text("time", time)));
    if needed.has_numbered_index && model.first_index() == 0 && !system.entries.is_empty() {
        symbols.push(Entry::new("first_index", "0".into(), "guess"));
    }
    let patterns = needed.patterns.iter().filter(|_| !system.entries.is_empty());
    let notation = patterns.map(|own| Entry::new(own.pattern, quoted(own.target), "guess")).collect();
    let tables =
        vec![("symbols", symbols), ("system", system.entries.clone()), ("define", define), ("notation", notation)];
    Header { sheet: Sheet { tables, claims: Vec::new() }, positive }
}

fn definitions(writer: &Writer, needed: &mut Reading, places: &Places) -> Vec<Entry> {
    let (model, mut entries) = (writer.model, Vec::new());
    let mut all: Vec<_> = model.definitions.all.values().collect();
    all.sort_by_key(|own| own.statement);
    for own in all {
        let (name, equation) = (own.head.name, &model.statements[own.statement].equation);
        let Some(reading) = writer.defined.get(&id(name)).filter(|reading| reading.is_clean()) else { continue };
        if own.is_implied && !own.is_list() && !needed.uses.contains(&id(name)) {
            continue;
        }
        let key = |dots| if dots == 0 { name.key.clone() } else { name.spelling(dots) };
        entries.push(Entry::new(
            &key(name.dots),
            quoted(&reading.text),
            places.labelled(equation.place, equation.label.as_deref()),
        ));
        for dots in (name.dots + 1..=2).filter(|dots| needed.uses.contains(&(name.key.clone(), *dots))) {
            let (sign, time) = if writer.is_in_cosmic_time(reading) {
                (r"\partial", "t")
            } else {
                (r"\mathrm{d}", &*model.census.time)
            };
            let rate = format!("\\frac{{{sign}}}{{{sign} {}}}({})", plain(time).spelling(0), name.spelling(dots - 1));
            needed.symbols.insert(time.into());
            entries.push(Entry::text(&key(dots), &rate));
        }
    }
    entries
}

/// The symbols that the paper says are positive, and the constants and radii under its roots and logarithms.
fn positive<'a>(model: &Model<'a>) -> BTreeSet<&'a str> {
    let mut positive = BTreeSet::new();
    for (place, statement) in model.statements.iter().enumerate() {
        if let ([Node::Name(name)], [Node::Sign('0')], Some((_, sign))) =
            (statement.side(0), statement.side(1), &statement.equation.relation)
        {
            positive.extend(
                (sign == ">" && name.dots == 0 && name.superscript.is_empty() && !is_case(model.statements, place))
                    .then_some(&*name.key),
            );
        }
        let is_square = super::statements::head(statement.side(0)).is_some_and(|head| head.name.is_squared());
        let mut under: Vec<&[Node]> = statement.trees().filter(|_| is_square).collect();
        for side in statement.trees() {
            nodes::walk(side, &mut |rest| match rest {
                [root, _, ..] if ["sqrt", "log", "ln"].iter().any(|own| root.is_command(own)) => {
                    under.push(&rest[1..2])
                }
                [Node::Name(name), ..]
                    if name.superscript.iter().any(|own| own.is_command("frac") || *own == Node::Sign('/')) =>
                {
                    under.push(&rest[..1])
                }
                _ => {}
            });
        }
        let is_magnitude = |name: &&nodes::Name| match model.is_coordinate(&name.key) {
            true => ["r", "rho"].contains(&&*name.letter) && name.dots == 0,
            false => {
                !["x", "y", "z", "t", "u", "v", "w", "s", "p", "q", "E", "Q", "Lambda"].contains(&&*name.letter)
                    && !is_angle(&name.letter)
            }
        };
        positive.extend(
            under
                .into_iter()
                .flat_map(|nodes| model.definitions.free_names(nodes))
                .filter(is_magnitude)
                .map(|name| &*name.key),
        );
    }
    positive
}

/// Each specialisation holds from the line after it to the next one of the same name, or to the end of the example.
pub fn ranges(model: &Model, specialisations: &BTreeMap<usize, Reading>, places: &Places) -> Vec<Entry> {
    let (place, name) =
        (|own: usize| model.statements[own].equation.place, |own: &usize| &model.definitions.specialisations[own].key);
    let entries = specialisations.iter().flat_map(|(from, relation)| {
        let next = specialisations.range(from + 1..).map(|(own, _)| *own).find(|own| name(own) == name(from));
        let covered = model.statements[from + 1..next.unwrap_or(model.statements.len())]
            .iter()
            .flat_map(|own| &own.equation.sides);
        let mut files: BTreeMap<u32, Vec<_>> = BTreeMap::new();
        covered
            .filter(|side| side.place != place(*from))
            .for_each(|side| files.entry(side.place.file).or_default().push(side.place));
        let comment =
            format!("guess: from {}", places.labelled(place(*from), model.statements[*from].equation.label.as_deref()));
        if files.is_empty() {
            files.insert(0, vec![place(*from)]);
        }
        files.into_values().filter_map(move |all| {
            let (first, last) = (*all.iter().min()?, *all.iter().max()?);
            Some(Entry::new(
                &format!("{}-{}{}", first.line, last.line, places.file(first)),
                quoted(&relation.text),
                comment.clone(),
            ))
        })
    });
    entries.collect()
}
