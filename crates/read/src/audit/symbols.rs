//! The names that a file declares: its symbols, its functions, and the names of its definitions.

use anholon_statement::expr::{Expr, Relation};
use anholon_statement::statement::Symbols;

use super::document::Table;
use super::text::Text;
use crate::syntax::names::{Meaning, Names};
use crate::syntax::{Diagnostic, Result, Scope, tree};

const FAMILIES: [&str; 3] = ["velocities", "adjoints", "covectors"];

#[derive(Default)]
pub struct Declared {
    pub names: Names,
    pub symbols: Symbols,
    /// `X_1 = frame[1, :]`, for each of `frame_names`.
    pub fields: Vec<Expr>,
    /// The velocities, the adjoints and the covectors.
    families: [Vec<String>; 3],
    errors: Vec<Diagnostic>,
}

pub fn declare(file: &Table) -> std::result::Result<Declared, Vec<Diagnostic>> {
    let mut declared = Declared::default();
    let (symbols, system) = (file.table("symbols"), file.table("system"));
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
    for (text, name) in functions {
        declared.function(text, &name);
    }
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

    fn list(&mut self, table: &Table, key: &str, meaning: Meaning) -> Vec<String> {
        let names = table.texts(key).filter_map(|text| {
            let name = self.name(text)?;
            self.add(text, &name, meaning.clone());
            if meaning == Meaning::Coordinate {
                self.add(text, &format!("{name}_dot"), Meaning::Dotted);
                self.add(text, &format!("{name}_ddot"), Meaning::Dotted);
            }
            Some(name)
        });
        names.collect()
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
                let Some(name) = self.name(text) else { continue };
                dotted.push(format!("{name}_dot"));
                self.add(text, &name, Meaning::Variable);
                self.add(text, &format!("{name}_dot"), Meaning::Variable);
                names.push(name);
            }
            if !names.is_empty() {
                self.symbols.families.extend([(family.into(), names), (rates.into(), dotted)]);
            }
        }
    }

    fn parameters(&mut self, symbols: &Table) {
        self.symbols.parameters = self.list(symbols, "real", Meaning::Parameter);
        for text in symbols.texts("positive") {
            let Some(name) = self.name(text) else { continue };
            if self.names.get(&name).is_none() {
                self.names.declare(&name, Meaning::Parameter);
                self.symbols.parameters.push(name.clone());
            }
            self.symbols.assume.push(Expr::relation(Relation::Greater, Expr::Name(name), Expr::integer(0)));
        }
    }

    /// Reserves a function's name. Its arguments may be symbols that are declared later.
    fn function_name(&mut self, text: &Text) -> Option<String> {
        let (name, _) = self.attempt(text, |scope, text| scope.declaration(text))?;
        self.add(text, &name, Meaning::Arbitrary(Vec::new()));
        Some(name)
    }

    fn function(&mut self, text: &Text, name: &str) {
        let Some(head) = self.attempt(text, |scope, text| scope.head(text)) else { return };
        let is_symbol = |argument: &&String| self.names.get(argument).is_some_and(Meaning::is_symbol);
        if head.parameters.is_empty() || !head.indices.is_empty() {
            self.errors
                .push(text.error("expected a function with its arguments").with_hint(format!("as in `{name}(x, y)`")));
        } else if let Some(argument) = head.parameters.iter().find(|argument| !is_symbol(argument)) {
            let error = text.error(format!("`{argument}` is not a declared symbol"));
            self.errors.push(error.suggesting(argument, self.names.all(), "declare it under [symbols]"));
        }
        self.symbols.functions.push(head.formula());
        self.names.declare(name, Meaning::Arbitrary(head.parameters));
    }

    fn frame_names(&mut self, system: &Table) {
        for (place, name) in self.list(system, "frame_names", Meaning::Field).into_iter().enumerate() {
            let field = Expr::Index(Box::new(Expr::name("frame")), vec![Expr::integer(place + 1), Expr::All]);
            self.fields.push(Expr::relation(Relation::Equal, Expr::Name(name), field));
        }
        if let Some(given) = system.get("frame_names").filter(|_| self.names.get("frame").is_some()) {
            self.errors.push(given.error("these names need the quantity `frame`, which the file's own `frame` hides"));
        }
    }

    /// Names the velocities, adjoints and covectors that the file does not, unless the names are taken.
    fn default_names(&mut self, system: &Table) {
        let coordinates = self.symbols.coordinates.clone();
        let numbered = |letter: &str| (1..=coordinates.len()).map(|place| format!("{letter}_{place}")).collect();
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
