//! Names that are being declared, and the left sides of definitions.

use anholon_statement::expr::Expr;

use super::{Reader, Scope, normal_form};
use crate::syntax::diagnostic::{Diagnostic, Result};
use crate::syntax::names::Meaning;
use crate::syntax::surface::{self, Bracket};
use crate::syntax::{numbering, tree};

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
        if self.indices.is_empty() { base } else { Expr::Index(base.into(), self.indices.clone()) }
    }
}

impl Scope<'_> {
    fn whole<T>(&self, text: &str, read: impl FnOnce(&mut Reader) -> Result<T>) -> Result<T> {
        let surface = surface::parse(text, self.names)?;
        if surface.row.is_empty() {
            return Err(Diagnostic::new(0..text.len(), "expected a name"));
        }
        let mut reader = Reader::new(*self, text, &surface);
        let value = read(&mut reader)?;
        if reader.peek().is_some() { Err(reader.unexpected()) } else { Ok(value) }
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
            let indexed = reader.peek().is_some();
            let meaning = if reader.at_open(Bracket::Round) { Meaning::Callable } else { Meaning::Value { indexed } };
            reader.at.position = reader.at.row.len();
            Ok((name, meaning))
        })
    }

    pub fn head(&self, text: &str) -> Result<Head> {
        self.whole(text, |reader| {
            let name = reader.new_name()?;
            let parameters = reader.binders(Bracket::Round)?;
            let mut head = Head { name, parameters: reader.bound.clone(), indices: Vec::new() };
            for index in reader.binders(Bracket::Square)? {
                let earlier: Vec<String> = head.bound().split_off(head.parameters.len());
                let renumbered = |range: &Expr| numbering::to_statement(range, self.names, &head.parameters, &earlier);
                let index = tree::map_parts(&reader.with_range(index), &mut |range| renumbered(range));
                head.indices.push(index);
            }
            let repeated = reader.bound.iter().enumerate().find(|(place, name)| reader.bound[..*place].contains(name));
            if let Some((_, name)) = repeated {
                return Err(reader.error(0, format!("`{name}` is listed twice")));
            } else if parameters.iter().any(|parameter| matches!(parameter, Expr::In(..))) {
                return Err(reader.error(0, "only an index, in square brackets, has a range"));
            }
            normal_form(&head.formula(), 0..text.len()).map(|_| head)
        })
    }

    /// `g[2,n](q)`: a name, the sizes of its axes, and the rest of the text. Both of the last may be empty.
    pub fn sized<'t>(&self, text: &'t str) -> Result<(String, Vec<Expr>, &'t str)> {
        self.whole(text, |reader| {
            let name = reader.new_name()?;
            let sizes = if reader.at_open(Bracket::Square) { reader.inside(Reader::list)? } else { Vec::new() };
            let rest = reader.next().and_then(|next| text.get(next.span.start..)).unwrap_or_default();
            reader.at.position = reader.at.row.len();
            Ok((name, sizes, rest))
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
                if reader.at_digit() {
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
