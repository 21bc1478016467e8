//! Tokens, and their text.

use std::ops::Range;
use std::sync::Arc;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Kind {
    /// A control word or a control symbol, without its backslash. A blank line of a paper is `par`.
    /// In a single formula, Mathematica's `\[Theta]` is the command `[Theta]`.
    Command(Arc<str>),
    /// Any character but a brace or a blank: `^`, `_`, `&`, `#` and `~` too.
    Char(char),
    Open,
    Close,
    /// A run of blanks.
    Space,
    /// `\begin{name}`. In a paper `$` and `\(` begin `math`, and `$$` and `\[` begin `displaymath`.
    Begin(Arc<str>),
    End(Arc<str>),
    /// Stands where something could not be expanded, and says why.
    Fault(Arc<str>),
}

/// A token from the body of a macro has the place of the call. One from an argument keeps its own.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Token {
    pub kind: Kind,
    /// Bytes of its file.
    pub span: Range<usize>,
    /// The text that was given is file 0. The others are numbered as they are included.
    pub file: u32,
    /// From 1.
    pub line: u32,
}

impl Token {
    /// The name of the command that this is.
    pub fn command(&self) -> Option<&str> {
        match &self.kind {
            Kind::Command(name) => Some(name),
            _ => None,
        }
    }

    pub fn is_command(&self, name: &str) -> bool {
        self.command() == Some(name)
    }

    pub fn is_char(&self, character: char) -> bool {
        matches!(self.kind, Kind::Char(own) if own == character)
    }

    pub fn is_space(&self) -> bool {
        matches!(self.kind, Kind::Space)
    }

    /// Another token at the same place.
    pub fn with(&self, kind: Kind) -> Self {
        Self { kind, span: self.span.clone(), file: self.file, line: self.line }
    }
}

/// A text on one line that TeX reads as these tokens.
pub fn write<'a>(tokens: impl IntoIterator<Item = &'a Token>) -> String {
    let (mut text, mut after_word, mut end) = (String::new(), false, None);
    for token in tokens {
        // A blank after a control word is no token, but it is kept for the reader's eye.
        if end.is_some_and(|end| end + 1 == token.span.start) {
            text.push(' ');
            after_word = false;
        }
        match &token.kind {
            Kind::Command(name) => text.extend(["\\", name]),
            Kind::Char(letter) if after_word && letter.is_alphabetic() => text.extend([' ', *letter]),
            Kind::Char(character) => text.push(*character),
            Kind::Open => text.push('{'),
            Kind::Close => text.push('}'),
            Kind::Space if text.ends_with(' ') => {}
            Kind::Space => text.push(' '),
            Kind::Begin(name) | Kind::End(name) if &**name == "math" => text.push('$'),
            Kind::Begin(name) => text.extend(["\\begin{", name, "}"]),
            Kind::End(name) => text.extend(["\\end{", name, "}"]),
            Kind::Fault(_) => text.push('?'),
        }
        after_word = token.command().is_some_and(|name| name.ends_with(|c: char| c.is_ascii_alphabetic()));
        let is_as_written = token.command().is_some_and(|name| name.len() + 1 == token.span.len());
        end = (after_word && is_as_written).then_some(token.span.end);
    }
    text
}
