//! From a fault that the checker met in the statement back to the characters of the file.

use std::collections::BTreeMap;

use anholon_statement::fault::{Fault, Origin};
use anholon_statement::statement::Role;

use super::document::{Table, Value};
use super::variants::{self, Section};
use super::{Audit, Span};
use crate::syntax::Scope;
use crate::syntax::names::Names;

/// What an audit keeps of its file.
#[derive(Clone, Debug, Default)]
pub struct Sources {
    pub file: Table,
    pub names: Names,
    /// The names that each variant adds.
    pub locals: BTreeMap<String, Names>,
    /// The place of each definition in `[define]`.
    pub definitions: BTreeMap<String, usize>,
    /// For each claim of the statement, its place among the file's.
    pub claims: Vec<usize>,
}

impl Audit {
    /// The characters to blame for a fault met in judging the statement's claim at this position.
    pub fn locate(&self, claim: usize, fault: &Fault) -> Span {
        let sources = &self.sources;
        let Some(&place) = sources.claims.get(claim) else {
            return fault.origin.as_ref().and_then(|origin| sources.locate_origin(origin, &[], fault)).unwrap_or(0..0);
        };
        let (role, own) = (self.statement.claims[claim].role, &self.claims[place]);
        let second = own.follows_from.as_deref().filter(|_| role == Role::GivenPrinted);
        let variants: Vec<&str> = second.into_iter().chain(own.variant.as_deref()).collect();
        if let Some(span) = fault.origin.as_ref().and_then(|origin| sources.locate_origin(origin, &variants, fault)) {
            return span;
        }
        let table = sources.file.items("claim")[place].table();
        let scope = sources.scope(own.variant.as_deref());
        let asserted: &[&str] = if role == Role::Corrected { &["corrected"] } else { &["printed", "holds"] };
        let mut values =
            ["quantity"].iter().chain(asserted).chain(&["where", "given", "except"]).filter_map(|key| table.get(key));
        let found = fault.subject.as_ref().and_then(|subject| values.find_map(|value| value.find(scope, subject)));
        // A fault of the system with no entry to blame is met in computing the quantity.
        let whole =
            ["quantity"].iter().filter(|_| fault.origin.is_some()).chain(asserted).find_map(|key| table.get(key));
        found.or(whole.map(Value::span)).unwrap_or(own.span.clone())
    }
}

impl Sources {
    fn scope(&self, variant: Option<&str>) -> Scope<'_> {
        Scope { local: variant.and_then(|name| self.locals.get(name)), ..Scope::new(&self.names) }
    }

    /// The entry to blame, in the first of these variants that has it or else in the file itself.
    fn locate_origin(&self, origin: &Origin, variants: &[&str], fault: &Fault) -> Option<Span> {
        let overrides = variants.iter().flat_map(|name| {
            variants::entries(self.file.table("variant").table(name)).map(|entry| (Some(*name), entry))
        });
        let (section, entries) = match origin {
            Origin::System(..) => (Section::System, self.file.table("system").0.as_slice()),
            Origin::Definition(name) => {
                let entry = self.definitions.get(name).map(|place| &self.file.table("define").0[*place]);
                (Section::Define, entry.map_or(&[][..], std::slice::from_ref))
            }
        };
        let own = entries.iter().map(|(key, value)| (None, (section, key, value)));
        overrides.chain(own).find_map(|(variant, (section, key, value))| {
            let scope = self.scope(variant);
            let (value, bound) = match origin {
                Origin::System(name, item) if section == Section::System && is_key_for(&key.value, name) => {
                    let items: Vec<&Value> = match value {
                        Value::List(items, _) => items.iter().collect(),
                        Value::Table(table, _) if name == "flow" => table.0.iter().map(|entry| &entry.1).collect(),
                        _ => Vec::new(),
                    };
                    (item.and_then(|item| items.get(item.checked_sub(1)?).copied()).unwrap_or(value), Vec::new())
                }
                Origin::Definition(name) if section != Section::System => {
                    (value, scope.head(&key.value).ok().filter(|head| head.name == *name)?.bound())
                }
                _ => return None,
            };
            let scope = Scope { bound: &bound, is_constraint: key.value == "constraints", ..scope };
            let is_item = matches!(origin, Origin::System(_, Some(_)));
            let part = fault.subject.as_ref().filter(|_| !is_item).and_then(|subject| value.find(scope, subject));
            Some(part.unwrap_or(value.span()))
        })
    }
}

/// Whether the statement's entry of this name comes from this key of the file.
fn is_key_for(key: &str, entry: &str) -> bool {
    key == entry
        || matches!(
            (key, entry),
            ("kinetic_energy", "metric")
                | ("metric", "kinetic_energy")
                | ("constraints", "dependent")
                | ("accelerations", "accelerated")
        )
}
