//! The names that a file declares: its symbols, its functions, and the names of its definitions.

use anholon_statement::expr::{Expr, Relation};
use anholon_statement::statement::Symbols;

use super::arrays::{self, Symmetry};
use super::document::Table;
use super::indices;
use super::sizes::{self, SizeValues, Sizes};
use super::text::Text;
use crate::syntax::names::{Array, Meaning, Names};
use crate::syntax::traits::Traits;
use crate::syntax::{Diagnostic, Result, Scope, tree};

/// Of the entries of one array of functions, together.
const ARGUMENTS: usize = 100_000;
const FAMILIES: [&str; 3] = ["velocities", "adjoints", "covectors"];

#[derive(Default)]
pub struct Declared {
    pub names: Names,
    pub symbols: Symbols,
    /// The definitions that declarations bring: `n = 3`, `M = [M_1, M_2, M_3]`, and `X_1 = frame[1, :]`.
    pub fields: Vec<Expr>,
    sizes: SizeValues,
    symmetries: Vec<Symmetry>,
    /// The velocities, the adjoints and the covectors.
    families: [Vec<String>; 3],
    errors: Vec<Diagnostic>,
}

pub fn declare(file: &Table, sizes: &SizeValues) -> std::result::Result<Declared, Vec<Diagnostic>> {
    let mut declared = Declared::default();
    let (symbols, system) = (file.table("symbols"), file.table("system"));
    declared.conventions(symbols, system, sizes).map_err(|error| vec![error])?;
    declared.variables(symbols, system);
    declared.moving_names(system);
    declared.parameters(symbols);
    let functions: Vec<_> =
        symbols.texts("functions").filter_map(|text| Some((text, declared.function_name(text)?))).collect();
    for (key, _) in &file.table("define").0 {
        if let Some((name, meaning)) = declared.attempt(key, |scope, key| scope.declaration(key)) {
            declared.add(key, &name, meaning);
        }
    }
    declared.frame_names(system);
    declared.default_names(system);
    for (text, (name, entries)) in functions {
        declared.function(text, &name, &entries);
    }
    let stray = declared.symmetries.iter().filter(|own| !declared.names.arrays.contains_key(&own.array));
    declared.errors.extend(stray.map(|own| own.text.error(format!("`{}` is not a declared array", own.array))));
    declared.errors.extend(indices::ranges(symbols, &mut declared.names).err());
    let arguments: Vec<String> = symbols.texts("evaluated_at").filter_map(|text| declared.name(text)).collect();
    declared.names.evaluated_at.extend(arguments);
    if declared.errors.is_empty() { Ok(declared) } else { Err(declared.errors) }
}

impl Declared {
    fn attempt<T>(&mut self, text: &Text, read: impl FnOnce(Scope, &str) -> Result<T>) -> Option<T> {
        text.read(|text| read(Scope::new(&self.names), text)).map_err(|error| self.errors.push(error)).ok()
    }

    fn name(&mut self, text: &Text) -> Option<String> {
        self.attempt(text, |scope, text| scope.name(text))
    }

    fn add(&mut self, text: &Text, name: &str, meaning: Meaning) {
        match self.names.get(name) {
            Some(_) => self.errors.push(text.error(format!("`{name}` is declared twice"))),
            None => self.names.declare(name, meaning),
        }
    }

    /// What the other declarations, and the reader's messages, depend on.
    fn conventions(&mut self, symbols: &Table, system: &Table, values: &SizeValues) -> Result<()> {
        indices::conventions(symbols, &mut self.names)?;
        let sizes = Sizes::read(symbols)?;
        sizes.check(values)?;
        for name in sizes.names {
            self.names.declare(&name, Meaning::Value { indexed: false });
            self.define(&name, Expr::integer(values[&name]), 0);
            self.sizes.insert(name.clone(), values[&name]);
            self.names.sizes.insert(name);
        }
        for text in symbols.texts("symmetries") {
            self.symmetries.extend(arrays::symmetries(text)?);
        }
        for key in ["coordinates", "real", "functions", "evaluated_at"] {
            self.names.lists.insert(key, symbols.texts(key).map(|text| text.value.clone()).collect());
        }
        let has = |keys: &[&str]| keys.iter().any(|key| system.get(key).is_some());
        self.names.has_bracket = has(&["poisson", "hamiltonian", "lie_algebra", "conjugate_momenta"]);
        self.names.has_lagrangian = has(&["lagrangian", "kinetic_energy", "metric"]);
        let metric = system.text("metric").and_then(|text| Scope::new(&self.names).name(&text.value).ok());
        self.names.metric = has(&["metric"]).then(|| metric.unwrap_or_default());
        Ok(())
    }

    fn define(&mut self, name: &str, value: Expr, rank: usize) {
        let variables = self.names.variables(&value, &|_| None);
        self.names.traits.insert(name.into(), Traits { rank: Some(rank), variables, ..Traits::default() });
        self.fields.push(Expr::relation(Relation::Equal, Expr::name(name), value));
    }

    /// The name that an entry of a list declares, and its array if it has sizes. `has_arguments` allows `(x, y)`.
    fn entry(&mut self, text: &Text, has_arguments: bool) -> Option<(String, Option<Array>)> {
        let (name, sizes, has_rest) = self.attempt(text, |scope, text| {
            scope.sized(text).map(|(name, sizes, rest)| (name, sizes, !rest.is_empty()))
        })?;
        if has_rest && !has_arguments {
            return self.name(text).map(|name| (name, None));
        } else if sizes.is_empty() {
            return Some((name, None));
        }
        let size = |size| usize::try_from(sizes::evaluate(size, &self.sizes)?).ok().filter(|size| *size > 0);
        let symmetries: Vec<&Symmetry> = self.symmetries.iter().filter(|own| own.array == name).collect();
        let array = match sizes.iter().map(size).collect::<Option<Vec<_>>>() {
            Some(sizes) => arrays::expand(text, &name, &sizes, &symmetries, self.names.first_index()),
            None => Err(text.error("a size is an integer from 1, or is made of the names under `sizes`")),
        };
        array.map_err(|error| self.errors.push(error)).ok().map(|array| (name, Some(array)))
    }

    fn add_array(&mut self, text: &Text, name: &str, array: Array) {
        self.add(text, name, Meaning::Value { indexed: true });
        self.define(name, array.formula(), array.sizes.len());
        self.names.arrays.insert(name.into(), array);
    }

    /// Declares one entry of a list, and gives the names of its scalars.
    fn scalars(&mut self, text: &Text, name: &str, array: Option<Array>, meaning: &Meaning) -> Vec<String> {
        let names = array.as_ref().map_or_else(|| vec![name.into()], Array::names);
        let suffixes = if *meaning == Meaning::Coordinate { &["", "_dot", "_ddot"][..] } else { &[""] };
        for suffix in suffixes {
            let meaning = if suffix.is_empty() { meaning } else { &Meaning::Dotted };
            names.iter().for_each(|name| self.add(text, &format!("{name}{suffix}"), meaning.clone()));
            if let Some(array) = &array {
                self.add_array(text, &format!("{name}{suffix}"), array.with_suffix(suffix));
            }
        }
        names
    }

    fn list(&mut self, table: &Table, key: &str, meaning: Meaning) -> Vec<String> {
        let mut names = Vec::new();
        for text in table.texts(key) {
            match self.entry(text, false) {
                Some((_, Some(_))) if meaning == Meaning::Time => {
                    self.errors.push(text.error("the time is one symbol"))
                }
                Some((name, array)) => names.extend(self.scalars(text, &name, array, &meaning)),
                None => {}
            }
        }
        names
    }

    fn variables(&mut self, symbols: &Table, system: &Table) {
        self.symbols.coordinates = self.list(symbols, "coordinates", Meaning::Coordinate);
        self.symbols.time = self.list(symbols, "time", Meaning::Time).pop();
        self.families = FAMILIES.map(|kind| self.list(system, kind, Meaning::Variable));
        let (coordinates, [velocities, adjoints, covectors]) = (&self.symbols.coordinates, &self.families);
        if let Some(given) = system.get("covectors").filter(|_| covectors.len() != 2 * coordinates.len()) {
            self.errors
                .push(given.error(format!("expected {} covectors, two for each coordinate", 2 * coordinates.len())));
        }
        self.symbols.state = [coordinates.as_slice(), velocities, adjoints].concat();
    }

    /// The quasi-velocities and the conjugate momenta, each with its rate.
    fn moving_names(&mut self, system: &Table) {
        let quasi: Vec<_> = system.table("quasi_velocities").0.iter().map(|entry| &entry.0).collect();
        let momenta = system.texts("conjugate_momenta").collect();
        for (family, rates, texts) in
            [("quasi_velocities", "quasi_rates", quasi), ("conjugate_momenta", "momentum_rates", momenta)]
        {
            let (mut names, mut dotted) = (Vec::new(), Vec::new());
            for text in texts {
                let entry = match family {
                    "conjugate_momenta" => self.entry(text, false),
                    _ => self.name(text).map(|name| (name, None)),
                };
                let Some((name, array)) = entry else { continue };
                let rates = array.as_ref().map(|array| array.with_suffix("_dot"));
                names.extend(self.scalars(text, &name, array, &Meaning::Variable));
                dotted.extend(self.scalars(text, &format!("{name}_dot"), rates, &Meaning::Variable));
            }
            if !names.is_empty() {
                self.symbols.families.extend([(family.into(), names), (rates.into(), dotted)]);
            }
        }
    }

    fn parameters(&mut self, symbols: &Table) {
        self.symbols.parameters = self.list(symbols, "real", Meaning::Parameter);
        for text in symbols.texts("positive") {
            let Some((name, array)) = self.entry(text, false) else { continue };
            let names = match self.names.arrays.get(&name) {
                Some(declared) if array.as_ref().is_none_or(|own| own.sizes == declared.sizes) => declared.names(),
                None if array.is_none() && self.names.get(&name).is_some() => vec![name],
                _ => {
                    let names = self.scalars(text, &name, array, &Meaning::Parameter);
                    self.symbols.parameters.extend(names.clone());
                    names
                }
            };
            let is_positive = |name| Expr::relation(Relation::Greater, Expr::Name(name), Expr::integer(0));
            self.symbols.assume.extend(names.into_iter().map(is_positive));
        }
    }

    /// Reserves the name of a function, and those of its entries. Its arguments may be declared later.
    fn function_name(&mut self, text: &Text) -> Option<(String, Vec<String>)> {
        let (name, array) = self.entry(text, true)?;
        let entries = self.scalars(text, &name, array, &Meaning::Arbitrary(Vec::new()));
        Some((name, entries))
    }

    fn function(&mut self, text: &Text, name: &str, entries: &[String]) {
        let head = self.attempt(text, |scope, text| match scope.sized(text)? {
            (_, sizes, rest) if !sizes.is_empty() => {
                scope.head(&format!("f{rest}")).map_err(|error| Diagnostic { span: 0..text.len(), ..error })
            }
            _ => scope.head(text),
        });
        let Some(head) = head else { return };
        let spread = |argument: &String| {
            let plain = argument.replace("_bf", "").replace("_vec", "");
            let array = self.names.arrays.get(argument).or(self
                .names
                .arrays
                .get(&plain)
                .filter(|_| self.names.get(argument).is_none()));
            array.map_or_else(|| vec![argument.clone()], Array::names)
        };
        let usual: Vec<String> = head.parameters.iter().flat_map(spread).collect();
        let is_symbol = |argument: &&String| self.names.get(argument).is_some_and(Meaning::is_symbol);
        if usual.is_empty() || !head.indices.is_empty() {
            self.errors
                .push(text.error("expected a function with its arguments").with_hint(format!("as in `{name}(x, y)`")));
        } else if let Some(argument) = usual.iter().find(|argument| !is_symbol(argument)) {
            let error = text.error(format!("`{argument}` is not a declared symbol"));
            self.errors.push(error.suggesting(argument, self.names.all(), "declare it under [symbols]"));
        } else if usual.len() * entries.len() > ARGUMENTS {
            return self
                .errors
                .push(text.error(format!("past the limit of {ARGUMENTS} arguments in all these functions")));
        }
        for entry in entries {
            self.symbols.functions.push(Expr::Call(entry.clone(), usual.iter().map(|name| Expr::name(name)).collect()));
            self.names.declare(entry, Meaning::Arbitrary(usual.clone()));
        }
        if usual != head.parameters {
            let all = entries.iter().map(String::as_str).chain([name]);
            self.names.arities.extend(all.map(|name| (name.into(), head.parameters.len())));
        }
        if let Some(array) = self.names.traits.get_mut(name) {
            array.variables = Some(usual.into_iter().collect());
        }
    }

    fn frame_names(&mut self, system: &Table) {
        for (place, name) in self.list(system, "frame_names", Meaning::Field).into_iter().enumerate() {
            let field = Expr::Index(Expr::name("frame").into(), vec![Expr::integer(place + 1), Expr::All]);
            self.fields.push(Expr::relation(Relation::Equal, Expr::Name(name), field));
        }
        if let Some(given) = system.get("frame_names").filter(|_| self.names.get("frame").is_some()) {
            self.errors.push(given.error("these names need the quantity `frame`, which the file's own `frame` hides"));
        }
    }

    /// Names the velocities, adjoints and covectors that the file does not, unless the names are taken.
    fn default_names(&mut self, system: &Table) {
        let coordinates = self.symbols.coordinates.clone();
        let (first, has_arrays) = (self.names.first_index(), !self.names.arrays.is_empty());
        // Among arrays, `v_1` is a component of the file's own `v`.
        let numbered = |letter: &str| {
            let is_own = |suffix| self.names.get(&format!("{letter}{suffix}")).is_some_and(|own| !own.is_symbol());
            let count = if has_arrays && ["", "_bf", "_vec"].into_iter().any(is_own) { 0 } else { coordinates.len() };
            (first..first + count).map(|place| format!("{letter}_{place}")).collect()
        };
        let covectors =
            ["mu", "mu_tilde"].iter().flat_map(|mu| coordinates.iter().map(move |name| format!("{mu}_{name}")));
        let [velocities, adjoints, own_covectors] = &mut self.families;
        let defaults: [(_, _, Vec<String>); 3] = [
            ("velocities", velocities, numbered("v")),
            ("adjoints", adjoints, numbered("p")),
            ("covectors", own_covectors, covectors.collect()),
        ];
        for (key, list, names) in defaults {
            let distinct: std::collections::BTreeSet<_> =
                names.iter().filter(|name| self.names.get(name).is_none()).collect();
            if system.get(key).is_none() && distinct.len() == names.len() {
                names.iter().for_each(|name| self.names.declare(name, Meaning::Variable));
                *list = names;
            }
            self.symbols.families.extend((!list.is_empty()).then(|| (key.into(), list.clone())));
        }
    }
}

/// The relations under `assume`.
pub fn assumptions(symbols: &Table, scope: Scope) -> Result<Vec<Expr>> {
    let relations = symbols.get("assume").map_or(Ok(Vec::new()), |value| value.flat_formulas(scope))?;
    let open = relations.into_iter().map(|(formula, span)| match formula {
        Expr::Relation(Relation::Less | Relation::Greater | Relation::NotEqual, ..) => Ok(formula),
        _ => Err(Diagnostic::new(span, "an assumption is an open condition, with `>`, `<` or `!=`")
            .with_hint("a claim's `where` takes equations and `>=`")),
    });
    open.collect()
}

/// The name that `name(parameters)[indices] = body` defines.
pub fn defined_name(equation: &Expr) -> Option<&str> {
    match equation {
        Expr::Relation(_, head, _) | Expr::Index(head, _) => defined_name(head),
        Expr::Call(name, _) => Some(name),
        other => tree::bound_name(other),
    }
}
