//! Tokens. As in TeX, each letter and digit is one: whether `mgR` is a name depends on what is declared.

use anholon_statement::expr::Relation;

use super::diagnostic::Span;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Kind {
    Letter(char),
    Digit(char),
    /// A name that is never split: `\theta`, `\sin`, `\mathrm{mass}`.
    Word(Box<str>),
    /// By the suffix that it adds to a name.
    Accent(&'static str),
    Open(Bracket),
    Close(Bracket),
    /// A `|` that does not say whether it opens or closes.
    Bar,
    Relation(Relation),
    /// One of `+ - * / ^ _ , . : ; ' &`, or a character that means nothing.
    Sign(char),
    /// `..`
    Dots,
    /// `\\`
    Break,
    Fraction,
    Root,
    /// `√`, which does not show how far it reaches.
    Radical,
    Partial,
    /// Any other control word.
    Command(Box<str>),
    /// `#a`, in a pattern of notation.
    Placeholder(char),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Bracket {
    Round,
    Square,
    /// `\{`
    Curly,
    /// TeX's invisible braces, which are also Mathematica's lists.
    Group,
    /// `\left|`, `\lvert`
    Bar,
    Matrix,
    Determinant,
}

/// What comes between a token and the one before it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Gap {
    None,
    Blank,
    /// A space that TeX prints, such as `\,`.
    Explicit,
}

#[derive(Clone, Debug)]
pub struct Token {
    pub kind: Kind,
    pub span: Span,
    pub gap: Gap,
    /// It follows `\left` or `\big`, so it is no index bracket.
    pub sized: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Style {
    /// ASCII, as a program prints it.
    Plain,
    Unicode,
    Latex,
}

/// The tokens of a formula. Its brackets are balanced, and a subscript comes before its superscript.
#[derive(Clone, Debug)]
pub struct Tokens {
    pub all: Vec<Token>,
    /// For each opening bracket, the position of its closing one; for any other token, its own.
    pub partners: Vec<usize>,
    pub style: Style,
}

impl Tokens {
    pub fn kind(&self, position: usize) -> Option<&Kind> {
        self.all.get(position).map(|token| &token.kind)
    }

    pub fn is(&self, position: usize, kind: &Kind) -> bool {
        self.kind(position) == Some(kind)
    }

    /// The position after this token, or after the whole bracket that it opens.
    pub fn after(&self, position: usize) -> usize {
        self.partners.get(position).map_or(position, |partner| partner + 1)
    }

    /// The position after the TeX argument that starts here.
    pub fn after_argument(&self, position: usize) -> usize {
        match self.kind(position) {
            Some(Kind::Accent(_)) => self.after(position + 1),
            Some(Kind::Open(Bracket::Group)) | None => self.after(position),
            Some(_) => position + 1,
        }
    }

    /// The positions from `start` to `end` that are inside no further bracket.
    pub fn outermost(&self, start: usize, end: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(start), |position| Some(self.after(*position))).take_while(move |at| *at < end)
    }

    /// The characters of the tokens from `start` up to `end`.
    pub fn span(&self, start: usize, end: usize) -> Span {
        let spans = self.all[start.min(end)..end.min(self.all.len())].iter().map(|token| token.span.clone());
        spans.reduce(|a, b| a.start.min(b.start)..a.end.max(b.end)).unwrap_or(0..0)
    }
}
