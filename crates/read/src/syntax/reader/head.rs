//! Declarations: a bare name, or the left side of a definition.

use anholon_statement::expr::Expr;

use super::{Reader, Scope, normal_form};
use crate::syntax::diagnostic::{Diagnostic, Result};
use crate::syntax::names::Meaning;
use crate::syntax::token::{Bracket, Kind};
use crate::syntax::{lexer, tree};

/// `name(parameters)[indices]`, with both lists optional.
#[derive(Clone, Debug)]
pub struct Head {
    pub name: String,
    pub parameters: Vec<String>,
    pub indices: Vec<Expr>,
}

impl Head {
    /// The names that the body of the definition may use besides the file's.
    pub fn bound(&self) -> Vec<String> {
        self.parameters
            .iter()
            .cloned()
            .chain(self.indices.iter().filter_map(tree::bound_name).map(String::from))
            .collect()
    }

    pub fn formula(&self) -> Expr {
        let parameters: Vec<Expr> = self.parameters.iter().map(|name| Expr::name(name)).collect();
        let base = if parameters.is_empty() { Expr::name(&self.name) } else { Expr::call(&self.name, parameters) };
        if self.indices.is_empty() { base } else { Expr::Index(Box::new(base), self.indices.clone()) }
    }
}

impl Scope<'_> {
    fn whole<T>(&self, text: &str, read: impl FnOnce(&mut Reader) -> Result<T>) -> Result<T> {
        let tokens = lexer::tokens(text, self.names)?;
        if tokens.all.is_empty() {
            return Err(Diagnostic::new(0..text.len(), "expected a name"));
        }
        Reader::new(*self, text, &tokens).between(0, tokens.all.len(), read)
    }

    /// The ASCII spelling of a name that is being declared.
    pub fn name(&self, text: &str) -> Result<String> {
        self.whole(text, |reader| {
            let name = reader.new_name()?;
            match reader.peek() {
                None => Ok(name),
                Some(_) => Err(Diagnostic::new(0..text.len(), "expected one name").with_hint(
                    "a name is letters and digits, with subscripts and accents: `theta`, `J_s`, `\\tilde{\\mu}_x`",
                )),
            }
        })
    }

    /// What a head declares. Its ranges are not read, since they may use names that are declared later.
    pub fn declaration(&self, head: &str) -> Result<(String, Meaning)> {
        self.whole(head, |reader| {
            let name = reader.new_name()?;
            let meaning = match reader.peek() {
                Some(Kind::Open(Bracket::Round)) => Meaning::Callable,
                next => Meaning::Value { indexed: next.is_some() },
            };
            reader.position = reader.limit;
            Ok((name, meaning))
        })
    }

    pub fn head(&self, text: &str) -> Result<Head> {
        self.whole(text, |reader| {
            let name = reader.new_name()?;
            let parameters = reader.binders(Bracket::Round)?;
            let head = Head { name, parameters: reader.bound.clone(), indices: reader.binders(Bracket::Square)? };
            let repeated = reader.bound.iter().enumerate().find(|(place, name)| reader.bound[..*place].contains(name));
            if let Some((_, name)) = repeated {
                return Err(reader.error(0, format!("`{name}` is listed twice")));
            } else if parameters.iter().any(|parameter| matches!(parameter, Expr::In(..))) {
                return Err(reader.error(0, "only an index, in square brackets, has a range"));
            }
            normal_form(&head.formula(), 0..text.len()).map(|_| head)
        })
    }
}

impl Reader<'_> {
    fn binders(&mut self, bracket: Bracket) -> Result<Vec<Expr>> {
        if !self.at_open(bracket) {
            return Ok(Vec::new());
        }
        self.inside(|reader| {
            let mut binders = Vec::new();
            while binders.is_empty() || reader.eat_sign(',') {
                if matches!(reader.peek(), Some(Kind::Digit(_))) {
                    return Err(reader
                        .error_here("expected a name")
                        .with_hint("a definition gives all its components at once"));
                }
                binders.push(reader.binder()?);
            }
            Ok(binders)
        })
    }
}
