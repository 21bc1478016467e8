//! The system and the definitions that hold in one variant of a statement.

use anholon_theories::{Definitions, Theories, definitions};

use crate::prelude::*;

/// A variant that gives the first of these keys drops the system's second.
const REPLACES: [(&str, &str); 3] =
    [("metric", "kinetic_energy"), ("kinetic_energy", "metric"), ("constraints", "dependent")];

pub struct World<'a> {
    pub statement: &'a Statement,
    pub theories: &'a Theories,
    pub variant: Option<String>,
    pub system: BTreeMap<&'a str, &'a Expr>,
    pub user: Definitions<'a>,
    /// The variant's definitions of the theories' quantities.
    pub overrides: Definitions<'a>,
}

impl<'a> World<'a> {
    pub fn new(statement: &'a Statement, theories: &'a Theories, name: Option<&str>) -> Result<Rc<Self>> {
        static NO_CHANGE: Variant = Variant { system: BTreeMap::new(), define: Vec::new(), quantities: Vec::new() };
        ensure!(name != Some(""), invalid, "a variant needs a name");
        let variant = name.map_or(Some(&NO_CHANGE), |name| statement.variants.get(name));
        let variant = variant.ok_or_else(|| Fault::invalid("there is no such variant"))?;
        let kept = |key: &str| REPLACES.iter().all(|&(new, old)| old != key || !variant.system.contains_key(new));
        let system = statement.system.iter().filter(|entry| kept(entry.0)).chain(&variant.system);
        let (mut user, overrides) = (definitions(&statement.define)?, definitions(&variant.quantities)?);
        user.extend(definitions(&variant.define)?);
        let is_quantity =
            |name| matches!(theories.get(name), Some(Ok(own)) if !own.doc.is_empty() && !own.is_property());
        ensure!(overrides.keys().all(|name| is_quantity(name)), invalid, "a variant overrides what is not a quantity");
        let system: BTreeMap<_, _> = system.map(|(key, entry)| (&key[..], entry)).collect();
        ensure!(system.keys().all(|key| is_name(key)), invalid, "a key of the system is not a name");
        Ok(Rc::new(Self { statement, theories, variant: name.map(Into::into), system, user, overrides }))
    }

    /// How many of the theories' quantities the variant defines: of those named, or else of all.
    pub fn overridden(&self, names: &[Expr]) -> i64 {
        self.overrides.keys().filter(|own| names.is_empty() || names.iter().any(|name| name.mentions(own))).count()
            as i64
    }
}
