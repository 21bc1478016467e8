//! A paper's own notation: patterns such as `\Gamma_{#a#b}^{#c}`, each standing for a formula.

use std::collections::BTreeMap;

use anholon_statement::expr::Expr;

use super::diagnostic::{Diagnostic, Result};
use super::latex::latex;
use super::lexer;
use super::names::Names;
use super::token::{Bracket, Kind, Tokens};
use super::tree;

/// Bytes of a pattern, and tokens of a text that matches one.
const PATTERN_LENGTH: usize = 256;

#[derive(Clone, Debug)]
pub struct Pattern {
    text: String,
    atoms: Vec<Atom>,
    /// The formula that the pattern stands for, in which the placeholder `#a` is the name `a`.
    pub target: Expr,
}

/// What is left of a token when braces, and commas between indices, are ignored.
#[derive(Clone, Debug, PartialEq)]
enum Atom {
    Token(Kind),
    EndOfScript,
}

struct Atoms<'a> {
    tokens: &'a Tokens,
    position: usize,
    limit: usize,
    script_ends: Vec<usize>,
    /// The position after every bracket opened so far.
    closed_at: usize,
}

impl<'a> Atoms<'a> {
    fn new(tokens: &'a Tokens, position: usize, limit: usize) -> Self {
        let limit = limit.min(position + PATTERN_LENGTH);
        Self { tokens, position, limit, script_ends: Vec::new(), closed_at: position }
    }
}

impl Iterator for Atoms<'_> {
    type Item = Atom;

    fn next(&mut self) -> Option<Atom> {
        loop {
            if self.script_ends.pop_if(|end| *end <= self.position).is_some() {
                return Some(Atom::EndOfScript);
            }
            let kind = self.tokens.kind(self.position).filter(|_| self.position < self.limit)?;
            self.closed_at = self.closed_at.max(self.tokens.after(self.position));
            self.position += 1;
            match kind {
                Kind::Open(Bracket::Group) | Kind::Close(Bracket::Group) => continue,
                Kind::Sign(',') if !self.script_ends.is_empty() => continue,
                // AMS-TeX writes `\overset 0\to{K}` for LaTeX's `\overset{0}{K}`.
                Kind::Command(name) if &**name == "to" => continue,
                Kind::Sign('^' | '_') => self.script_ends.push(self.tokens.after_argument(self.position)),
                _ => {}
            }
            return Some(Atom::Token(kind.clone()));
        }
    }
}

impl Pattern {
    /// The pattern stands for 0 until its `target` is set.
    pub fn new(text: &str, names: &Names) -> Result<Self> {
        let error = |message: String| Err(Diagnostic::new(0..text.len(), message));
        if text.len() > PATTERN_LENGTH {
            return error(format!("past the limit of {PATTERN_LENGTH} bytes in a pattern"));
        }
        let tokens = lexer::tokens(text, names)?;
        let atoms: Vec<Atom> = Atoms::new(&tokens, 0, tokens.all.len()).collect();
        match atoms.first() {
            None | Some(Atom::Token(Kind::Placeholder(_) | Kind::Digit(_) | Kind::Sign(_))) => {
                error("a pattern starts with a letter, a command or a bracket".into())
            }
            Some(_) => Ok(Self { text: text.into(), atoms, target: Expr::integer(0) }),
        }
    }

    pub fn text(&self) -> &str {
        &self.text
    }

    pub fn placeholders(&self) -> Vec<String> {
        let letters = self.atoms.iter().filter_map(|atom| match atom {
            Atom::Token(Kind::Placeholder(letter)) => Some(letter.to_string()),
            _ => None,
        });
        letters.collect()
    }

    pub(super) fn has_scripts(&self) -> bool {
        self.atoms.contains(&Atom::EndOfScript)
    }

    /// The formula for the tokens from `start`, and the position after them, if they match. A placeholder takes
    /// one digit, or one name that passes the test.
    pub(super) fn read(
        &self,
        tokens: &Tokens,
        start: usize,
        limit: usize,
        is_index: impl Fn(&str) -> bool,
    ) -> Option<(Expr, usize)> {
        let mut atoms = Atoms::new(tokens, start, limit);
        let mut values = BTreeMap::new();
        for expected in &self.atoms {
            let Atom::Token(Kind::Placeholder(placeholder)) = expected else {
                atoms.next().filter(|found| found == expected)?;
                continue;
            };
            let (suffix, found) = match atoms.next()? {
                Atom::Token(Kind::Accent("dot")) => ("_dot", atoms.next()?),
                found => ("", found),
            };
            let value = match found {
                Atom::Token(Kind::Digit(digit)) if suffix.is_empty() => Expr::integer(digit.to_digit(10)?),
                Atom::Token(Kind::Letter(letter)) => Expr::Name(format!("{letter}{suffix}")),
                Atom::Token(Kind::Word(word)) => Expr::Name(format!("{word}{suffix}")),
                _ => return None,
            };
            let fits = !matches!(&value, Expr::Name(name) if !is_index(name));
            if !fits || *values.entry(placeholder.to_string()).or_insert_with(|| value.clone()) != value {
                return None;
            }
        }
        let end = atoms.closed_at;
        let only_braces_remain = (atoms.position..end).all(|at| tokens.is(at, &Kind::Close(Bracket::Group)));
        (only_braces_remain && !(end < limit && tokens.is(end, &Kind::Sign('_'))))
            .then(|| (tree::replace(&self.target, &|name| values.get(name).cloned()), end))
    }

    /// The pattern's text for this formula, if the formula is its target at some indices.
    pub fn write(&self, formula: &Expr) -> Option<String> {
        let placeholders = self.placeholders();
        let mut values = BTreeMap::new();
        collect_values(&self.target, formula, &placeholders, &mut values);
        if tree::replace(&self.target, &|name| values.get(name).cloned()) != *formula {
            return None;
        }
        placeholders.iter().try_fold(self.text.clone(), |text, placeholder| {
            let index = match values.get(placeholder)? {
                Expr::Number(number) if *number < 10u8.into() => number.to_string(),
                name @ Expr::Name(_) => format!("{{{}}}", latex(name)),
                _ => return None,
            };
            Some(text.replace(&format!("#{placeholder}"), &index))
        })
    }
}

/// Records the part of the formula that stands where the target has each placeholder.
fn collect_values(target: &Expr, formula: &Expr, placeholders: &[String], values: &mut BTreeMap<String, Expr>) {
    match target {
        Expr::Name(name) if placeholders.contains(name) => drop(values.insert(name.clone(), formula.clone())),
        _ => std::iter::zip(target.children(), formula.children())
            .for_each(|(target, formula)| collect_values(target, formula, placeholders, values)),
    }
}
