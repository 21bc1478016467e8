//! Reading the arguments of a command, unexpanded.

use super::expander::Expander;
use super::lexer::{Lexer, Mode};
use super::token::{Kind, Token, write};

pub type Tokens = Vec<Token>;

impl Expander<'_> {
    /// The next token that is no blank, if it passes the test. Otherwise nothing is taken.
    pub(super) fn take_if(&mut self, test: impl Fn(&Token) -> bool) -> Option<Token> {
        let mut taken = Vec::new();
        while let Some(token) = self.raw() {
            if !token.is_space() && test(&token) {
                return Some(token);
            }
            let is_space = token.is_space();
            taken.push(token);
            if !is_space {
                break;
            }
        }
        self.unread(taken);
        None
    }

    pub(super) fn eat(&mut self, character: char) -> bool {
        self.take_if(|token| token.is_char(character)).is_some()
    }

    pub(super) fn comes(&mut self, kind: &Kind) -> bool {
        self.take_if(|token| token.kind == *kind).map(|token| self.unread([token])).is_some()
    }

    /// A group's contents, or one token.
    pub(super) fn argument(&mut self) -> Option<Tokens> {
        self.group().or_else(|| Some(vec![self.take_if(|token| !matches!(token.kind, Kind::Open | Kind::Close))?]))
    }

    pub(super) fn group(&mut self) -> Option<Tokens> {
        self.enclosed(&Kind::Open, &Kind::Close)
    }

    /// LaTeX's optional argument ends at the first `]` outside braces.
    pub(super) fn optional(&mut self) -> Option<Tokens> {
        let open = self.take_if(|token| token.is_char('['))?;
        self.until(&[Kind::Char(']')]).or_else(|| {
            self.unread([open]);
            None
        })
    }

    /// What stands between these delimiters, if they come next. They may nest.
    pub(super) fn enclosed(&mut self, open: &Kind, close: &Kind) -> Option<Tokens> {
        let first = self.take_if(|token| token.kind == *open)?;
        let (mut inside, mut depth) = (Vec::new(), 0usize);
        while let Some(token) = self.raw() {
            if token.kind == *close && depth == 0 {
                return Some(inside);
            }
            depth = depth + usize::from(token.kind == *open) - usize::from(token.kind == *close);
            inside.push(token);
        }
        self.unread(inside);
        self.unread([first]);
        None
    }

    /// A delimited argument: all up to these tokens outside braces, less the braces around the whole.
    pub(super) fn until(&mut self, delimiter: &[Kind]) -> Option<Tokens> {
        let (mut inside, mut depth, mut groups) = (Tokens::new(), 0usize, 0);
        while let Some(token) = self.raw() {
            let (opens, closes) = (token.kind == Kind::Open, token.kind == Kind::Close);
            inside.push(token);
            let start = inside.len().saturating_sub(delimiter.len());
            if depth == 0 && inside[start..].iter().map(|token| &token.kind).eq(delimiter) {
                inside.truncate(start);
                let is_group = groups == 1 && inside[0].kind == Kind::Open && inside[start - 1].kind == Kind::Close;
                return Some(if is_group { inside[1..start - 1].to_vec() } else { inside });
            } else if closes && depth == 0 {
                break;
            }
            groups += usize::from(opens && depth == 0);
            depth = depth + usize::from(opens) - usize::from(closes);
        }
        self.unread(inside);
        None
    }

    /// An argument that is a name, as of an environment or a file.
    pub(super) fn name(&mut self) -> Option<String> {
        let group = self.group()?;
        Some(write(&self.expanded(group)).trim().into())
    }
}

/// The tokens of a piece of TeX, at the place of `call`, with the arguments for `#1`, `#2`, ...
pub fn template(call: &Token, text: &str, arguments: &[&[Token]]) -> Tokens {
    let mut lexer = Lexer::new(text.into(), 0, Mode::Formula);
    let body: Vec<Kind> = std::iter::from_fn(|| Some(lexer.next(&[])?.kind)).collect();
    instantiate(call, &body, arguments, usize::MAX)
}

/// Stops once there are more than `most` tokens.
pub fn instantiate(call: &Token, body: &[Kind], arguments: &[impl AsRef<[Token]>], most: usize) -> Tokens {
    let (mut tokens, mut body) = (Vec::new(), body.iter().peekable());
    while let Some(kind) = body.next().filter(|_| tokens.len() <= most) {
        if let (Kind::Char('#'), Some(Kind::Char(next))) = (kind, body.peek()) {
            let argument = next.to_digit(10).and_then(|digit| arguments.get((digit as usize).checked_sub(1)?));
            if argument.is_some() || *next == '#' {
                body.next();
            }
            if let Some(argument) = argument {
                tokens.extend_from_slice(argument.as_ref());
                continue;
            }
        }
        tokens.push(call.with(kind.clone()));
    }
    tokens
}
