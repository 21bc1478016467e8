//! Conditionals, and the other primitives that steer expansion.

use super::arguments::{Tokens, template};
use super::definitions::NO_VALUE;
use super::expander::Expander;
use super::scopes::Meaning;
use super::token::{Kind, Token, write};

/// A conditional that is open.
#[derive(Clone, Copy, PartialEq)]
pub enum Branch {
    One,
    /// It cannot be decided without typesetting, so both branches are read.
    Both,
}

/// Whether this command is ended by `\fi`.
fn is_conditional(name: &str) -> bool {
    const TESTS: &str = " true false x defined csname mmode num dim odd case cat hmode vmode inner void hbox vbox eof \
        pdf xetex luatex PDFTeX XeTeX LuaTeX pdftex";
    name.strip_prefix("if").is_some_and(|test| {
        TESTS.split(' ').any(|known| known == test) || test.starts_with('@') || test.starts_with("CLASS")
    })
}

/// A command that a paper uses because nobody defines it.
fn is_undefined(name: &str) -> bool {
    name == "relax" || name.to_lowercase().contains("undefined")
}

impl Expander<'_> {
    /// Acts on `\if...`, `\else` and `\fi`, if this is one of them.
    pub(super) fn conditional(&mut self, token: &Token) -> bool {
        match token.command().unwrap_or_default() {
            "fi" => drop(self.branches.pop()),
            "else" | "or" if self.branches.last() == Some(&Branch::One) => {
                self.branches.pop();
                self.skip_branch(token, false);
            }
            "else" | "or" if !self.branches.is_empty() => {}
            name if is_conditional(name) => match self.test(name) {
                Some(true) => self.branches.push(Branch::One),
                Some(false) => self.skip_branch(token, true),
                None => {
                    self.branches.push(Branch::Both);
                    if self.scopes.is_math() {
                        self.unread([token.with(Kind::Fault(format!("`\\{name}` cannot be decided").into()))]);
                    }
                }
            },
            _ => return false,
        }
        true
    }

    fn test(&mut self, name: &str) -> Option<bool> {
        match name {
            "iftrue" | "ifpdf" => Some(true),
            "iffalse" => Some(false),
            "ifmmode" => Some(self.scopes.is_math()),
            "ifdefined" => self.take_if(|_| true).map(|token| self.is_defined(&token)),
            "ifcsname" => self.command_name().map(|name| self.scopes.meaning(&name).is_some()),
            "ifx" => {
                let (first, second) = (self.take_if(|_| true)?, self.raw()?);
                Some(self.have_one_meaning(&first, &second) || self.have_one_meaning(&second, &first))
            }
            "if" => match (self.unexpandable()?.kind, self.unexpandable()?.kind) {
                (Kind::Command(_), Kind::Command(_)) => Some(true),
                (first, second) => Some(first == second),
            },
            "ifodd" => Some(self.number()? % 2 == 1),
            "ifnum" => {
                let (left, relation, right) = (self.number()?, self.take_if(|_| true)?, self.number()?);
                let holds = [('<', left < right), ('=', left == right), ('>', left > right)];
                holds.into_iter().find(|(sign, _)| relation.is_char(*sign)).map(|(_, holds)| holds)
            }
            _ => None,
        }
    }

    fn is_defined(&self, token: &Token) -> bool {
        match token.command().map(|name| self.scopes.meaning(name)) {
            Some(Some(Meaning::Token(Kind::Command(name)))) => !is_undefined(name),
            Some(meaning) => meaning.is_some(),
            None => true,
        }
    }

    fn have_one_meaning(&self, first: &Token, second: &Token) -> bool {
        match (self.meaning(first), second.command()) {
            (Meaning::Macro(own), Some("empty" | "@empty")) => own.is_empty(),
            (_, Some(name)) if is_undefined(name) => !self.is_defined(first),
            (meaning, _) => meaning == self.meaning(second),
        }
    }

    /// A number written in digits, perhaps by a macro.
    fn number(&mut self) -> Option<u64> {
        let mut digits = String::new();
        while let Some(token) = self.unexpandable() {
            match token.kind {
                Kind::Char(digit @ '0'..='9') => digits.push(digit),
                Kind::Space if digits.is_empty() => {}
                Kind::Space => break,
                _ => {
                    self.unread([token]);
                    break;
                }
            }
        }
        digits.parse().ok()
    }

    /// Passes over tokens up to the matching `\fi`, or `\else` if that may end it.
    fn skip_branch(&mut self, start: &Token, stops_at_else: bool) {
        let mut depth = 0usize;
        while let Some(token) = self.raw() {
            let Meaning::Token(Kind::Command(name)) = self.meaning(&token) else { continue };
            match &*name {
                "fi" if depth == 0 => return,
                "else" if depth == 0 && stops_at_else => return self.branches.push(Branch::One),
                "fi" => depth -= 1,
                name => depth += usize::from(is_conditional(name)),
            }
        }
        self.unread([start.with(Kind::Fault("`\\fi` is missing, so the rest of the file is skipped".into()))]);
    }

    /// All up to `\endcsname`.
    fn command_name(&mut self) -> Option<String> {
        let name: Tokens = std::iter::from_fn(|| self.unexpandable())
            .take(200)
            .take_while(|token| matches!(token.kind, Kind::Char(_) | Kind::Space))
            .collect();
        Some(write(&name)).filter(|name| !name.is_empty())
    }

    /// Expands a primitive that is no conditional, or a test of LaTeX's, if this is one.
    pub(super) fn primitive(&mut self, token: &Token) -> bool {
        match token.command().unwrap_or_default() {
            "expandafter" => {
                let first = self.raw();
                let second = self.raw().and_then(|second| self.expand(second));
                self.unread(first.into_iter().chain(second));
            }
            "csname" => {
                let name = self.command_name();
                self.unread(name.map(|name| token.with(Kind::Command(name.into()))));
            }
            "@ifstar" => drop(self.choose(|own| own.eat('*'))),
            "@ifnextchar" => {
                if let Some(next) = self.take_if(|_| true) {
                    self.choose(|own| own.comes(&next.kind));
                }
            }
            "@ifundefined" => {
                let is_defined = self.name().is_some_and(|name| self.scopes.meaning(&name).is_some());
                self.choose(|_| !is_defined);
            }
            name @ ("IfNoValueTF" | "IfValueTF" | "IfBooleanTF" | "ifstrempty" | "ifblank") => {
                let argument = self.argument().unwrap_or_default();
                let is = |command| matches!(&argument[..], [only] if only.is_command(command));
                self.choose(|_| match name {
                    "IfBooleanTF" => is("BooleanTrue"),
                    "IfNoValueTF" | "IfValueTF" => is(NO_VALUE) == (name == "IfNoValueTF"),
                    _ => argument.iter().all(Token::is_space),
                });
            }
            name @ ("IfValueT" | "IfNoValueT" | "IfBooleanT") => {
                let (test, then) = (self.argument().unwrap_or_default(), self.argument().unwrap_or_default());
                self.unread(template(token, &format!("\\{name}F{{#1}}{{#2}}{{}}"), &[&test, &then]));
            }
            "ifthenelse" => return self.if_then_else().is_some(),
            _ => return false,
        }
        true
    }

    /// Reads two arguments, and keeps the first if the test then holds.
    fn choose(&mut self, test: impl FnOnce(&mut Self) -> bool) -> Option<()> {
        let (then, otherwise) = (self.argument()?, self.argument()?);
        let chosen = if test(self) { then } else { otherwise };
        self.unread(chosen);
        Some(())
    }

    /// `\ifthenelse` with `\equal` or `\isempty`.
    fn if_then_else(&mut self) -> Option<()> {
        let open = self.take_if(|token| token.kind == Kind::Open)?;
        let Some(test) = self.take_if(|token| token.is_command("equal") || token.is_command("isempty")) else {
            self.unread([open]);
            return None;
        };
        let first = self.name()?;
        let second = if test.is_command("equal") { self.name()? } else { String::new() };
        self.take_if(|token| token.kind == Kind::Close)?;
        self.choose(|_| first == second)
    }
}
