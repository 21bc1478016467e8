//! A string of the file, with the way back from its characters to the file's.

use crate::syntax::{Diagnostic, Result, Span, is_command};

#[derive(Clone, Debug)]
pub struct Text {
    pub value: String,
    /// The whole TOML string, with its quotes.
    pub span: Span,
    /// From each of these offsets in the value, it runs alongside the file from the paired offset.
    anchors: Vec<(usize, usize)>,
    /// A LaTeX command that TOML took for an escape, as it does `\t` in `"\theta"`.
    eaten: Option<(Span, String)>,
}

impl Text {
    /// `value` is what TOML decodes from `file[span]`.
    pub fn new(file: &str, span: Span, value: &str) -> Self {
        let raw = file.get(span.clone()).unwrap_or_default();
        let mut rest = match raw.strip_prefix("\"\"\"").or(raw.strip_prefix("'''")) {
            Some(rest) => rest.strip_prefix("\r\n").or(rest.strip_prefix('\n')).unwrap_or(rest),
            None => raw.strip_prefix(['"', '\'']).unwrap_or(raw),
        };
        let has_escapes = raw.starts_with('"');
        let mut text = Self { value: String::new(), span, anchors: Vec::new(), eaten: None };
        let mut decoded = value.chars().peekable();
        while let Some(character) = decoded.next() {
            while let Some(after) =
                rest.strip_prefix('\\').filter(|after| has_escapes && after.starts_with(char::is_whitespace))
            {
                rest = after.trim_start_matches([' ', '\t', '\r', '\n']);
            }
            // A file gives the same text whichever line ending it was saved with.
            if let Some(after) = rest.strip_prefix('\r') {
                rest = after;
                if character == '\r' && decoded.peek() == Some(&'\n') {
                    continue;
                }
            }
            let offset = text.span.end - rest.len();
            let length = match rest.strip_prefix('\\').filter(|_| has_escapes) {
                Some(escape) => text.escape(escape, offset),
                None => character.len_utf8(),
            };
            text.anchor(offset);
            text.value.push(character);
            rest = rest.get(length..).unwrap_or_default();
        }
        text.anchor(text.span.end - rest.len());
        text
    }

    /// The length of the escape whose backslash is at `offset`.
    fn escape(&mut self, escape: &str, offset: usize) -> usize {
        let word = escape.split(|c: char| !c.is_ascii_alphabetic()).next().unwrap_or_default();
        let is_eaten = word.len() > 1 && word.starts_with(['t', 'f', 'b', 'r', 'e']) || is_command(word);
        if is_eaten && self.eaten.is_none() {
            self.eaten = Some((offset..offset + 1 + word.len(), word.into()));
        }
        match escape.as_bytes().first() {
            Some(b'x') => 4,
            Some(b'u') => 6,
            Some(b'U') => 10,
            _ => 2,
        }
    }

    fn anchor(&mut self, offset: usize) {
        if self.anchors.is_empty() || self.offset(self.value.len()) != offset {
            self.anchors.push((self.value.len(), offset));
        }
    }

    fn offset(&self, place: usize) -> usize {
        let before = self.anchors[..self.anchors.partition_point(|(own, _)| *own <= place)].last();
        before.map_or(self.span.start, |(own, offset)| (offset + place - own).min(self.span.end))
    }

    /// The file's characters for this part of the value. An empty part stands for the whole.
    pub fn in_file(&self, part: Span) -> Span {
        if part.is_empty() { self.span.clone() } else { self.offset(part.start)..self.offset(part.end) }
    }

    /// Reads the value, and places an error in the file.
    pub fn read<T>(&self, read: impl FnOnce(&str) -> Result<T>) -> Result<T> {
        if let Some((span, word)) = &self.eaten {
            return Err(Diagnostic::new(
                span.clone(),
                format!("TOML's double quotes have eaten the backslash of `\\{word}`"),
            )
            .with_hint(SINGLE_QUOTES));
        }
        read(&self.value).map_err(|error| Diagnostic { span: self.in_file(error.span.clone()), ..error })
    }

    /// The fault of a title or a note in which TOML took a command of LaTeX for an escape. `\tand` is a tab.
    pub fn lost_command(&self) -> Option<Diagnostic> {
        self.eaten.as_ref().filter(|(_, word)| is_command(word)).and_then(|_| self.read(|_| Ok(())).err())
    }

    pub fn error(&self, message: impl Into<String>) -> Diagnostic {
        Diagnostic::new(self.span.clone(), message)
    }
}

pub const SINGLE_QUOTES: &str = "put LaTeX in single quotes: '...', or '''...''' if it has several lines or a prime";
