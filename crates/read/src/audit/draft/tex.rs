//! Reading TeX source a token at a time.

/// What is left of a text.
#[derive(Clone, Copy, Default)]
pub struct Source<'a>(pub &'a str);

impl<'a> Iterator for Source<'a> {
    type Item = &'a str;

    /// A control word, a control symbol, or one character.
    fn next(&mut self) -> Option<&'a str> {
        let mut characters = self.0.chars();
        let length = match (characters.next()?, characters.next()) {
            ('\\', Some(letter)) if letter.is_ascii_alphabetic() => {
                2 + characters.take_while(char::is_ascii_alphabetic).count()
            }
            ('\\', Some(symbol)) => 1 + symbol.len_utf8(),
            (character, _) => character.len_utf8(),
        };
        let (token, rest) = self.0.split_at(length);
        self.0 = rest;
        Some(token)
    }
}

/// Tokens in one argument. It keeps a file of unclosed braces from being scanned again and again.
const ARGUMENT: usize = 2_000;

impl<'a> Source<'a> {
    pub fn eat(&mut self, prefix: &str) -> bool {
        self.0.strip_prefix(prefix).map(|rest| self.0 = rest).is_some()
    }

    /// The text between these delimiters, if they come next.
    pub fn delimited(&mut self, open: &str, close: &str) -> Option<&'a str> {
        let inside = self.0.trim_start().strip_prefix(open)?;
        let (mut ahead, mut depth) = (Source(inside), 0usize);
        for _ in 0..ARGUMENT {
            match ahead.next()? {
                token if token == close && depth == 0 => {
                    *self = ahead;
                    return Some(&inside[..inside.len() - ahead.0.len() - close.len()]);
                }
                "{" => depth += 1,
                "}" => depth = depth.checked_sub(1)?,
                _ => {}
            }
        }
        None
    }

    pub fn group(&mut self) -> Option<&'a str> {
        self.delimited("{", "}")
    }

    /// A group's contents, or one token.
    pub fn argument(&mut self) -> Option<&'a str> {
        self.0 = self.0.trim_start();
        if self.0.starts_with('{') { self.group() } else { self.next() }
    }
}

pub fn is_control_word(token: &str) -> bool {
    token.starts_with('\\') && token.ends_with(|c: char| c.is_ascii_alphabetic())
}

pub fn commands(text: &str) -> impl Iterator<Item = &str> {
    Source(text).filter(|token| is_control_word(token))
}

/// The text without its comments, on the same lines, each ended by a line feed.
pub fn without_comments(text: &str) -> String {
    let lines = text.trim_start_matches('\u{feff}').lines();
    lines.flat_map(|line| Source(line).take_while(|token| *token != "%").chain(["\n"])).collect()
}
