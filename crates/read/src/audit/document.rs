//! The TOML of an audit file as a tree whose keys and shapes have been checked.

use anholon_statement::expr::Expr;
use toml::Spanned;
use toml::de::{DeTable, DeValue};

use super::keys::{self, Key, Shape};
use super::text::{SINGLE_QUOTES, Text};
use crate::syntax::{Diagnostic, Result, Scope, Span, excerpt, normal_form};

#[derive(Clone, Debug)]
pub enum Value {
    Text(Text),
    Number(Text),
    Flag(bool, Span),
    List(Vec<Value>, Span),
    Table(Table, Span),
    Date(Span),
}

/// In the file's order.
#[derive(Clone, Debug, Default)]
pub struct Table(pub Vec<(Text, Value)>);

static EMPTY: Table = Table(Vec::new());

pub fn parse(file: &str) -> std::result::Result<Table, Vec<Diagnostic>> {
    let root = DeTable::parse(file).map_err(|error| vec![broken_toml(file, &error)])?;
    let (table, mut errors) = (Table::new(file, root.get_ref()), Vec::new());
    table.check(keys::FILE, &mut errors);
    if errors.is_empty() { Ok(table) } else { Err(errors) }
}

fn broken_toml(file: &str, error: &toml::de::Error) -> Diagnostic {
    let span = error.span().unwrap_or(0..0);
    let span = file.floor_char_boundary(span.start)..file.ceil_char_boundary(span.end);
    let line_start = file[..span.start].rfind('\n').map_or(0, |newline| newline + 1);
    let line = file[line_start..].lines().next().unwrap_or_default();
    let is_escape = ["escape", "unicode", "hex"].iter().any(|word| error.message().contains(word));
    if let Some(backslash) = file[line_start..span.end].rfind('\\').map(|at| line_start + at).filter(|_| is_escape) {
        let word = file[backslash + 1..].split(|c: char| !c.is_ascii_alphabetic()).next().unwrap_or_default();
        let message = format!("TOML's double quotes cannot hold the backslash of `\\{}`", excerpt(word));
        return Diagnostic::new(backslash..backslash + 1 + word.len(), message).with_hint(SINGLE_QUOTES);
    }
    let error = Diagnostic::new(span, format!("this is not valid TOML: {}", excerpt(error.message())));
    match line.split_once('=') {
        _ if line.contains(['“', '”', '‘']) => {
            error.with_hint("TOML needs straight quotes, and this line has curly ones")
        }
        _ if line.contains(|c: char| c.is_whitespace() && !c.is_ascii()) => {
            error.with_hint("this line has a no-break or other special space; TOML needs an ordinary one")
        }
        _ if line.starts_with("```") => error.with_hint("remove the Markdown fence around the file"),
        Some((key, _)) if key.contains(['(', '[', '\\']) && !key.contains(['"', '\'']) => {
            error.with_hint("a key with brackets or a backslash needs quotes")
        }
        _ => error,
    }
}

impl Table {
    fn new(file: &str, table: &DeTable) -> Self {
        let entries =
            table.iter().map(|(key, value)| (Text::new(file, key.span(), key.get_ref()), Value::new(file, value)));
        let mut entries: Vec<_> = entries.collect();
        entries.sort_by_key(|(key, _)| key.span.start);
        Self(entries)
    }

    fn check(&self, keys: &[Key], errors: &mut Vec<Diagnostic>) {
        for (key, value) in &self.0 {
            match keys.iter().find(|(name, ..)| *name == key.value) {
                Some((name, shape, _)) => value.check(name, *shape, errors),
                None => errors.push(unknown_key(key, keys)),
            }
        }
    }

    pub fn get(&self, key: &str) -> Option<&Value> {
        self.0.iter().find(|(own, _)| own.value == key).map(|(_, value)| value)
    }

    pub fn text(&self, key: &str) -> Option<&Text> {
        self.get(key)?.text()
    }

    pub fn string(&self, key: &str) -> Option<String> {
        self.text(key).map(|text| text.value.clone())
    }

    pub fn texts(&self, key: &str) -> impl Iterator<Item = &Text> {
        self.items(key).iter().filter_map(Value::text)
    }

    pub fn items(&self, key: &str) -> &[Value] {
        self.get(key).map_or(&[], Value::items)
    }

    pub fn table(&self, key: &str) -> &Table {
        self.get(key).map_or(&EMPTY, Value::table)
    }
}

fn unknown_key(key: &Text, keys: &[Key]) -> Diagnostic {
    let error = key.error(format!("unknown key `{}`", excerpt(&key.value)));
    let homes = [
        ("under [symbols]", keys::SYMBOLS),
        ("under [system]", keys::SYSTEM),
        ("in a [[claim]]", keys::CLAIM),
        ("at the top of the file", keys::FILE),
    ];
    match homes.iter().find(|(_, keys)| keys::has(keys, &key.value)) {
        Some((home, _)) => error.with_hint(format!("it belongs {home}")),
        None => {
            let all = keys::names(keys).collect::<Vec<_>>().join(", ");
            error.suggesting(&key.value, keys::names(keys), format!("the keys here are {all}"))
        }
    }
}

impl Value {
    fn new(file: &str, value: &Spanned<DeValue>) -> Self {
        let span = value.span();
        match value.get_ref() {
            DeValue::String(text) => Self::Text(Text::new(file, span, text)),
            DeValue::Integer(_) | DeValue::Float(_) => {
                Self::Number(Text::new(file, span.clone(), &file.get(span).unwrap_or_default().replace('_', "")))
            }
            DeValue::Boolean(flag) => Self::Flag(*flag, span),
            DeValue::Datetime(_) => Self::Date(span),
            DeValue::Array(items) => Self::List(items.iter().map(|item| Self::new(file, item)).collect(), span),
            DeValue::Table(table) => Self::Table(Table::new(file, table), span),
        }
    }

    fn check(&self, key: &str, shape: Shape, errors: &mut Vec<Diagnostic>) {
        let expected = match (shape, self) {
            (Shape::FormulaOrTable, Self::Table(..)) => return self.check(key, Shape::Formulas, errors),
            (Shape::FormulaOrTable, _) => return self.check(key, Shape::Formula, errors),
            (Shape::Text, Self::Text(text)) => return errors.extend(text.lost_command()),
            (Shape::Texts | Shape::Formula, Self::Text(_)) => return,
            (Shape::Formula, Self::Number(_)) | (Shape::Flag, Self::Flag(..)) => return,
            (Shape::Verdict, Self::Text(text)) if keys::VERDICTS.contains(&text.value.as_str()) => return,
            (Shape::Verdict, Self::Text(text)) => {
                let error = text.error(format!("`{}` is not a verdict", excerpt(&text.value)));
                let advice = format!("the verdicts are {}", keys::VERDICTS.join(", "));
                return errors.push(error.suggesting(&text.value, keys::VERDICTS, advice));
            }
            (Shape::Formula | Shape::Texts | Shape::Claims | Shape::Parts, Self::List(items, _)) => {
                let shape = match shape {
                    Shape::Texts => Shape::Text,
                    Shape::Claims => Shape::Table(keys::CLAIM),
                    Shape::Parts => Shape::Table(keys::FILE),
                    same => same,
                };
                return items.iter().for_each(|item| item.check(key, shape, errors));
            }
            (Shape::Formulas, Self::Table(table, _)) => {
                return table.0.iter().for_each(|(key, value)| value.check(&key.value, Shape::Formula, errors));
            }
            (Shape::Table(keys), Self::Table(table, _)) => return table.check(keys, errors),
            (Shape::Variants, Self::Table(table, _)) => {
                return table.0.iter().for_each(|(_, variant)| variant.check_variant(errors));
            }
            (Shape::Text | Shape::Verdict, _) => "a string",
            (Shape::Flag, _) => "true or false",
            (Shape::Formula, _) => "a formula: a string, a number or an array of them",
            (Shape::Texts, _) => "a list of strings",
            (Shape::Formulas | Shape::Table(_) | Shape::Variants, _) => "a table",
            (Shape::Parts, _) => "a list of tables, each headed [[part]]",
            (Shape::Claims, _) => "a list of tables, each headed [[claim]]",
        };
        errors.push(self.error(format!("`{}` takes {expected}", excerpt(key))));
    }

    fn check_variant(&self, errors: &mut Vec<Diagnostic>) {
        let Self::Table(variant, _) = self else {
            return errors.push(self.error("a variant is a table, headed [variant.NAME]"));
        };
        for (key, value) in &variant.0 {
            let shape = match key.value.as_str() {
                "system" => Shape::Table(keys::SYSTEM),
                "define" => Shape::Formulas,
                flat => {
                    keys::SYSTEM.iter().find(|(name, ..)| *name == flat).map_or(Shape::Formula, |(_, shape, _)| *shape)
                }
            };
            value.check(&key.value, shape, errors);
        }
    }

    pub fn span(&self) -> Span {
        match self {
            Self::Text(text) | Self::Number(text) => text.span.clone(),
            Self::Flag(_, span) | Self::List(_, span) | Self::Table(_, span) | Self::Date(span) => span.clone(),
        }
    }

    pub fn error(&self, message: impl Into<String>) -> Diagnostic {
        Diagnostic::new(self.span(), message)
    }

    pub fn text(&self) -> Option<&Text> {
        if let Self::Text(text) = self { Some(text) } else { None }
    }

    pub fn table(&self) -> &Table {
        if let Self::Table(table, _) = self { table } else { &EMPTY }
    }

    /// The items of a list. Any other value is a list of one.
    pub fn items(&self) -> &[Value] {
        if let Self::List(items, _) = self { items } else { std::slice::from_ref(self) }
    }

    pub fn formula(&self, scope: Scope) -> Result<Expr> {
        match self {
            Self::Text(text) => text.read(|text| scope.read(text)),
            Self::Number(text) => text.read(|text| Scope::new(&Default::default()).read(text)),
            Self::List(items, span) => {
                let items = items.iter().map(|item| item.formula(scope)).collect::<Result<_>>()?;
                normal_form(&Expr::Array(items), span.clone())
            }
            _ => Err(self.error("expected a formula")),
        }
    }

    /// A formula that has a value, as a relation has not.
    pub fn expression(&self, scope: Scope) -> Result<Expr> {
        fn is_relation(formula: &Expr) -> bool {
            matches!(formula, Expr::Relation(..))
                || matches!(formula, Expr::Array(items) if items.iter().any(is_relation))
        }
        match self.formula(scope)? {
            formula if is_relation(&formula) => Err(self
                .error("expected an expression, and this is a relation")
                .with_hint("give only one side of it here")),
            formula => Ok(formula),
        }
    }

    /// The formulas of a list, each with its place. A string may hold several, or a chain of relations.
    pub fn flat_formulas(&self, scope: Scope) -> Result<Vec<(Expr, Span)>> {
        fn flatten(formula: Expr, span: &Span, all: &mut Vec<(Expr, Span)>) {
            match formula {
                Expr::Array(items) => items.into_iter().for_each(|item| flatten(item, span, all)),
                one => all.push((one, span.clone())),
            }
        }
        let mut all = Vec::new();
        for item in self.items() {
            flatten(item.formula(scope)?, &item.span(), &mut all);
        }
        Ok(all)
    }

    /// The characters that are read as this part of the formula.
    pub fn find(&self, scope: Scope, part: &Expr) -> Option<Span> {
        match self {
            Self::Text(text) => scope.find(&text.value, part).map(|span| text.in_file(span)),
            Self::List(items, _) => items.iter().find_map(|item| item.find(scope, part)),
            Self::Table(table, _) => table.0.iter().find_map(|(_, value)| value.find(scope, part)),
            _ => None,
        }
    }
}
