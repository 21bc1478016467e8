//! Files whose sizes stay symbolic. One is read at two choices of the sizes, with its arrays gathered up again, and a
//! formula is kept only if both readings are the same.

use std::collections::BTreeMap;

use anholon_statement::expr::{Expr, Relation};
use anholon_statement::statement::{self, Statement};

use super::document::Table;
use super::symbols::defined_name;
use super::{Audit, Positions, SizeValues, Sizes, Status, arrays};
use crate::syntax::{Diagnostic, Scope, tree};

/// The numbers tried for each size, and the choices tried in all.
const VALUES: usize = 24;
const CHOICES: usize = 100_000;

type Loaded = Result<Audit, Vec<Diagnostic>>;

/// `read` reads the table with a number for each size.
pub fn load(file: &Table, given: &SizeValues, read: impl Fn(&SizeValues) -> Loaded) -> Loaded {
    let sizes = Sizes::read(file.table("symbols")).map_err(|error| vec![error])?;
    let hint = || format!("give each size a number, as in `--size {}=3`", sizes.names[0]);
    let error = |message: &str| vec![Diagnostic::new(sizes.span.clone(), message).with_hint(hint())];
    if sizes.names.is_empty() || sizes.names.iter().any(|name| given.contains_key(name)) {
        return read(given);
    }
    // A skew array has entries only from its rank on, and an axis of length 1 may be read as none.
    let skew = symmetries(file).filter(|own| own.is_alternating).map(|own| own.permutation.len());
    let choices = [skew.fold(3, usize::max), 2, 1].into_iter().find_map(|least| two_choices(&sizes, least));
    let [first, second] = choices.ok_or_else(|| error("no small sizes satisfy these relations"))?;
    let gathered = |values| read(values).map(|audit| gather(audit, &sizes));
    let (mut audit, other) = (gathered(&first)?, gathered(&second)?);
    let (these, those) = (&audit.statement, &other.statement);
    if !these.symbols.families.is_empty() {
        return Err(error("with symbolic sizes, [system] cannot name further variables"));
    }
    for (part, is_same) in [
        ("[symbols]", these.symbols == those.symbols),
        ("[system]", these.system == those.system),
        ("[define]", these.define == those.define),
        ("a variant", these.variants == those.variants),
    ] {
        if !is_same {
            return Err(error(&format!(
                "{part} has something that is written out entry by entry, and so needs the sizes"
            )));
        }
    }
    keep_common_claims(&mut audit, &other, &hint());
    Ok(audit)
}

fn symmetries(file: &Table) -> impl Iterator<Item = arrays::Symmetry> {
    file.table("symbols").texts("symmetries").flat_map(|text| arrays::symmetries(text).unwrap_or_default())
}

/// Two allowed choices, in which no size is the same if that can be.
fn two_choices(sizes: &Sizes, least: usize) -> Option<[SizeValues; 2]> {
    let choice = |mut rest: usize| -> SizeValues {
        let value = |name: &String| {
            let own = rest % VALUES;
            rest /= VALUES;
            (name.clone(), least + own)
        };
        sizes.names.iter().map(value).collect()
    };
    let count = sizes.names.iter().fold(1, |count, _| CHOICES.min(count * VALUES));
    let allowed = || (0..count).map(choice).filter(|values| sizes.check(values).is_ok());
    let first = allowed().next()?;
    let apart = allowed().find(|own| own.values().zip(first.values()).all(|(a, b)| a != b));
    let second = apart.or_else(|| allowed().nth(1)).unwrap_or_else(|| first.clone());
    Some([first, second])
}

/// Declares each array that has a symbolic size in place of its entries.
fn gather(mut audit: Audit, sizes: &Sizes) -> Audit {
    let (file, names) = (&audit.sources.file, &audit.sources.names);
    let (table, mut shapes) = (file.table("symbols"), BTreeMap::new());
    for text in ["coordinates", "real", "positive", "functions"].into_iter().flat_map(|key| table.texts(key)) {
        let Ok((name, shape, _)) = Scope::new(names).sized(&text.value) else { continue };
        shapes.extend(shape.iter().any(|length| !tree::free_names(length).is_empty()).then_some((name, shape)));
    }
    let dotted = |name: &String| ["", "_dot", "_ddot"].map(|dots| format!("{name}{dots}"));
    let entries = shapes.keys().flat_map(dotted).filter_map(|name| Some((names.arrays.get(&name)?.names(), name)));
    let arrays: Vec<(Vec<String>, String)> = entries.collect();
    let gathered = |list: &[String]| gathered(list, &arrays);

    let Statement { symbols, define, .. } = &mut audit.statement;
    let is_declared = |name: &str| sizes.names.iter().chain(arrays.iter().map(|own| &own.1)).any(|own| own == name);
    define.retain(|equation| !defined_name(equation).is_some_and(is_declared));
    let is_default = |kind: &str| {
        ["velocities", "adjoints", "covectors"].contains(&kind) && file.table("system").get(kind).is_none()
    };
    symbols.families.retain(|own| !is_default(&own.0));
    for list in [&mut symbols.coordinates, &mut symbols.parameters, &mut symbols.state] {
        *list = gathered(list);
    }
    let array_of = |entry: &str| arrays.iter().find(|own| own.0.iter().any(|own| own == entry)).map(|own| &own.1);
    for function in &mut symbols.functions {
        let Expr::Call(name, usual) = function else { continue };
        *name = array_of(name).unwrap_or(name).clone();
        *usual = gathered(&usual.iter().map(Expr::to_string).collect::<Vec<_>>()).into_iter().map(Expr::Name).collect();
    }
    symbols.functions.dedup();
    for (entries, name) in arrays.iter().filter(|own| !own.0.is_empty()) {
        let is_positive = |name: &String| Expr::relation(Relation::Greater, Expr::name(name), Expr::integer(0));
        let each: Vec<_> = entries.iter().map(is_positive).collect();
        if let Some(start) = symbols.assume.windows(each.len()).position(|own| own == each) {
            symbols.assume.splice(start..start + each.len(), [is_positive(name)]);
        }
    }
    let symmetries = symmetries(file).filter(|own| shapes.contains_key(&own.array)).map(|own| equation(&own)).collect();
    let (bounds, counts_from_zero) = (sizes.relations.clone(), names.counts_from_zero);
    symbols.sizes = Some(statement::Sizes { names: sizes.names.clone(), bounds, shapes, symmetries, counts_from_zero });
    audit.given_sizes.clear();
    audit
}

/// With an array's name for each run of all its entries.
fn gathered(mut list: &[String], arrays: &[(Vec<String>, String)]) -> Vec<String> {
    let mut all = Vec::new();
    while let Some(first) = list.first() {
        let run = arrays.iter().find(|own| !own.0.is_empty() && list.starts_with(&own.0));
        all.push(run.map_or(first, |own| &own.1).clone());
        list = &list[run.map_or(1, |own| own.0.len())..];
    }
    all
}

fn equation(symmetry: &arrays::Symmetry) -> Expr {
    let side = |slots: &[usize]| {
        let indices = slots.iter().map(|&slot| Expr::name(["i", "j", "k", "l", "m", "p", "r", "s"][slot])).collect();
        Expr::Index(Expr::name(&symmetry.array).into(), indices)
    };
    let (left, right) = (side(&Vec::from_iter(0..symmetry.permutation.len())), side(&symmetry.permutation));
    Expr::relation(Relation::Equal, left, if symmetry.is_alternating { Expr::Negate(right.into()) } else { right })
}

/// Makes a claim invalid if it was read otherwise at the other sizes.
fn keep_common_claims(audit: &mut Audit, other: &Audit, hint: &str) {
    let places = |status: &Status| match status {
        Status::Stated(own) => [Some(own.printed), own.given_printed, own.corrected],
        _ => [None; 3],
    };
    let (stated, witnesses) = (std::mem::take(&mut audit.statement.claims), std::mem::take(&mut audit.witnesses));
    audit.sources.claims.clear();
    for (number, (claim, twin)) in audit.claims.iter_mut().zip(&other.claims).enumerate() {
        let (own, twins) = (places(&claim.status), places(&twin.status));
        if own[0].is_some()
            && own.map(|k| k.map(|k| &stated[k])) != twins.map(|k| k.map(|k| &other.statement.claims[k]))
        {
            let error = Diagnostic::new(claim.span.clone(), "this claim reads differently at different sizes");
            claim.status = Status::Invalid(error.with_hint(hint));
            continue;
        }
        let kept = own.map(|place| {
            audit.statement.claims.push(stated[place?].clone());
            audit.witnesses.push(witnesses[place?].clone());
            audit.sources.claims.push(number);
            Some(audit.witnesses.len() - 1)
        });
        if let [Some(printed), given_printed, corrected] = kept {
            claim.status = Status::Stated(Positions { printed, given_printed, corrected });
        }
    }
}
