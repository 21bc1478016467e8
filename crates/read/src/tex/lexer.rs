//! From characters to tokens, with LaTeX's usual category codes.

use super::token::{Kind, Token};

/// Environments whose contents are not TeX.
const VERBATIM: [&str; 11] = [
    "verbatim",
    "Verbatim",
    "BVerbatim",
    "comment",
    "lstlisting",
    "minted",
    "alltt",
    "filecontents",
    "sageblock",
    "luacode",
    "CCSXML",
];
/// Bytes in a piece of inline verbatim text. It keeps a long line from being scanned again and again.
const INLINE: usize = 1_000;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mode {
    /// As TeX reads a file.
    Paper,
    /// One formula, which need not be TeX. A blank survives after a control word, `$` and `\[` open nothing, and `%`
    /// is a character unless it ends a line.
    Formula,
}

pub struct Lexer {
    text: String,
    at: usize,
    pub file: u32,
    line: u32,
    mode: Mode,
    /// After `\makeatletter`, and in a package.
    pub at_is_letter: bool,
    skips_blanks: bool,
    line_is_empty: bool,
}

impl Lexer {
    pub fn new(text: String, file: u32, mode: Mode) -> Self {
        let at = if text.starts_with('\u{feff}') { '\u{feff}'.len_utf8() } else { 0 };
        Self { text, at, file, line: 1, mode, at_is_letter: false, skips_blanks: false, line_is_empty: true }
    }

    /// `verbatim` names the environments that the paper itself has made verbatim.
    pub fn next(&mut self, verbatim: &[String]) -> Option<Token> {
        loop {
            let (start, line) = (self.at, self.line);
            let kind = match self.advance()? {
                blank @ (' ' | '\t' | '\n' | '\r' | '\x0c') => self.blank(blank),
                '%' if self.is_comment() => {
                    self.at += self.rest().find(['\n', '\r']).unwrap_or(self.rest().len());
                    self.advance();
                    (self.skips_blanks, self.line_is_empty) = (true, true);
                    None
                }
                character => {
                    (self.skips_blanks, self.line_is_empty) = (false, false);
                    Some(match character {
                        '\\' => self.command(verbatim),
                        '{' => Kind::Open,
                        '}' => Kind::Close,
                        _ => Kind::Char(character),
                    })
                }
            };
            if let Some(kind) = kind {
                return Some(Token { kind, span: start..self.at, file: self.file, line });
            }
        }
    }

    /// Ends the file, as `\endinput` does.
    pub fn finish(&mut self) {
        self.at = self.text.len();
    }

    pub fn position(&self) -> usize {
        self.at
    }

    fn rest(&self) -> &str {
        &self.text[self.at..]
    }

    /// Takes one character. Each kind of line end is one.
    fn advance(&mut self) -> Option<char> {
        let character = self.rest().chars().next()?;
        self.at += character.len_utf8();
        if character == '\r' && self.rest().starts_with('\n') {
            self.at += 1;
        }
        self.line = self.line.saturating_add(matches!(character, '\n' | '\r').into());
        Some(character)
    }

    fn skip(&mut self, bytes: usize) {
        let end = self.at + bytes;
        while self.at < end && self.advance().is_some() {}
    }

    fn is_comment(&self) -> bool {
        self.mode == Mode::Paper || self.rest().trim_start_matches([' ', '\t']).starts_with(['\n', '\r'])
    }

    fn blank(&mut self, blank: char) -> Option<Kind> {
        let ends_line = matches!(blank, '\n' | '\r');
        let ends_paragraph = ends_line && self.line_is_empty && self.mode == Mode::Paper;
        self.line_is_empty |= ends_line;
        let is_skipped = std::mem::replace(&mut self.skips_blanks, true);
        if ends_paragraph { Some(Kind::Command("par".into())) } else { (!is_skipped).then_some(Kind::Space) }
    }

    fn command(&mut self, verbatim: &[String]) -> Kind {
        let is_letter = |c: char| c.is_ascii_alphabetic() || c == '@' && self.at_is_letter;
        let length = match self.rest().find(|c| !is_letter(c)).unwrap_or(self.rest().len()) {
            0 => self.mathematica_letter(),
            length => length,
        };
        if length == 0 {
            let symbol = self.advance().unwrap_or(' ');
            self.line_is_empty = matches!(symbol, '\n' | '\r');
            self.skips_blanks = symbol.is_whitespace();
            return Kind::Command(if symbol.is_whitespace() { " ".into() } else { symbol.to_string().into() });
        }
        let name: std::sync::Arc<str> = self.rest()[..length].into();
        self.at += length;
        if self.mode == Mode::Formula {
            return Kind::Command(name);
        }
        if &*name == "begin"
            && let Some(kind) = self.verbatim_environment(verbatim)
        {
            return kind;
        }
        match inline_verbatim(&name, self.rest()) {
            Some(length) => {
                self.skip(length);
                Kind::Command("verb".into())
            }
            None => {
                self.skips_blanks = true;
                Kind::Command(name)
            }
        }
    }

    /// The length of `[Theta]`, or 0.
    fn mathematica_letter(&self) -> usize {
        let Some(name) = self.rest().strip_prefix('[').filter(|_| self.mode == Mode::Formula) else { return 0 };
        let length = name.find(|c: char| !c.is_ascii_alphabetic()).unwrap_or(0);
        let is_name = length > 1 && name.starts_with(char::is_uppercase) && name[length..].starts_with(']');
        if is_name { length + 2 } else { 0 }
    }

    /// Passes over a verbatim environment, if its name comes next.
    fn verbatim_environment(&mut self, own: &[String]) -> Option<Kind> {
        let inside = self.rest().trim_start_matches(' ').strip_prefix('{')?;
        let name = &inside[..inside.bytes().take(64).position(|byte| byte == b'}')?];
        if !VERBATIM.contains(&name.trim_end_matches('*')) && !own.iter().any(|own| own == name) {
            return None;
        }
        let end = format!("\\end{{{name}}}");
        let Some(length) = self.rest().find(&end) else {
            self.finish();
            return Some(Kind::Fault(format!("`{end}` is missing, so the rest of the file is verbatim").into()));
        };
        self.skip(length + end.len());
        Some(Kind::Space)
    }
}

/// The length of the verbatim text that follows this command, with its options and delimiters.
fn inline_verbatim(command: &str, rest: &str) -> Option<usize> {
    let until = |text: &str, close: char| {
        let mut line = text.char_indices().take(INLINE).take_while(|(_, c)| !matches!(c, '\n' | '\r'));
        line.find(|(_, c)| *c == close).map(|(at, _)| at + close.len_utf8())
    };
    let skip = |at: usize, open: char, close: char| {
        at + rest[at..].strip_prefix(open).and_then(|inside| until(inside, close)).map_or(0, |length| length + 1)
    };
    let start = match command {
        "verb" | "Verb" => usize::from(rest.starts_with('*')),
        "lstinline" => skip(0, '[', ']'),
        "mintinline" => skip(skip(0, '[', ']'), '{', '}'),
        "url" | "href" | "nolinkurl" | "path" if rest.starts_with('{') => 0,
        _ => return None,
    };
    let open = rest[start..].chars().next().filter(|open| !matches!(open, '}' | '\\') && !open.is_whitespace())?;
    let start = start + open.len_utf8();
    Some(start + until(&rest[start..], if open == '{' && command != "verb" { '}' } else { open })?)
}
