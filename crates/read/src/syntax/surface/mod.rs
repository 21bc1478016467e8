//! The surface tree: what a formula looks like, with the place of each part. It does not say what anything means.
//!
//! `builder` nests the tokens of TeX, `characters`, `commands` and `environments` say what each is, and `tidy` and
//! `lines` give one shape to the ways of typing the same picture.

mod builder;
mod characters;
mod commands;
mod environments;
mod lines;
mod tidy;

use anholon_statement::expr::Relation;
use anholon_statement::limits::NESTING;

use super::diagnostic::{Diagnostic, Result, Span};
use super::names::Names;
pub use commands::is_command;

const FORMULA_BYTES: usize = 1 << 20;

/// What stands side by side.
pub type Row = Vec<Node>;

#[derive(Clone, Debug)]
pub struct Node {
    pub kind: Kind,
    pub span: Span,
    /// What comes between it and the node before it.
    pub gap: Gap,
    pub look: Look,
    height: usize,
}

/// As in TeX, each letter and digit is a node: whether `mgR` is a name depends on what is declared.
#[derive(Clone, Debug)]
pub enum Kind {
    Letter(char),
    Digit(char),
    /// A name that is never split: `\theta`, `\sin`, `\mathrm{mass}`.
    Word(Box<str>),
    /// One of `+ - * · × ∧ / ^ _ , . : ; ' |`, `‖`, `∂`, `√`, or a character that means nothing.
    Sign(char),
    Relation(Relation),
    /// `..`
    Dots,
    /// `#a`, in a pattern of notation.
    Placeholder(char),
    /// A control word that has no place in the other kinds.
    Command(Box<str>),
    /// Prose.
    Text(Box<str>),
    /// By the suffix that it adds to a name.
    Accent(&'static str, Row),
    Fraction(Row, Row),
    /// With its degree, if that is written.
    Root(Option<Row>, Row),
    Fence(Bracket, Row),
    /// The rows of a matrix.
    Grid(Vec<Vec<Row>>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Bracket {
    Round,
    Square,
    /// `\{`
    Curly,
    Angle,
    /// TeX's invisible braces, which are also Mathematica's lists.
    Group,
    /// `\left|`, `\lvert`
    Bar,
    DoubleBar,
    /// `\left. ... \right|`, before a subscript.
    Evaluation,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Gap {
    #[default]
    None,
    Blank,
    /// A space that TeX prints, such as `\,`.
    Explicit,
    /// One that sets things apart, such as `\quad`.
    Wide,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Look {
    /// It follows `\left` or `\big`, so it is no index bracket.
    pub is_sized: bool,
    /// It had braces of its own, as the arguments have in SymPy's `f{\left(x \right)}`.
    pub is_braced: bool,
    pub is_upright: bool,
    /// A script that is set to the right of the other one, as in `A^i{}_j`.
    pub is_offset: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Style {
    /// ASCII, as a program prints it.
    Plain,
    Unicode,
    Latex,
}

pub struct Surface {
    pub row: Row,
    pub style: Style,
}

/// The names decide only which commands are the file's own, and which letter `φ` is.
pub fn parse(text: &str, names: &Names) -> Result<Surface> {
    if text.len() > FORMULA_BYTES {
        return Err(Diagnostic::new(0..0, format!("past the limit of {FORMULA_BYTES} bytes in a formula")));
    }
    let tokens = crate::tex::formula(text, &|command| names.commands.contains(command));
    let is_letter = |rest: &str| {
        let name = rest.strip_prefix('[').and_then(|rest| rest.split(|c: char| !c.is_ascii_alphabetic()).next());
        name.is_some_and(|name| super::alphabet::mathematica_letter(name).is_some())
    };
    let has_command = text.split('\\').skip(1).any(|rest| !is_letter(rest));
    let style = match has_command || ["^{", "_{", "}_"].iter().any(|script| text.contains(script)) {
        true => Style::Latex,
        false if text.is_ascii() => Style::Plain,
        false => Style::Unicode,
    };
    Ok(Surface { row: builder::build(&tokens, names, style)?, style })
}

impl Node {
    fn new(kind: Kind, span: Span, gap: Gap) -> Self {
        let mut node = Self { kind, span, gap, look: Look::default(), height: 0 };
        node.height = node.rows().into_iter().flatten().map(|part| part.height + 1).max().unwrap_or(0);
        node
    }

    fn within_limit(self) -> Result<Self> {
        if self.height > NESTING { Err(too_deep(self.span)) } else { Ok(self) }
    }

    /// The rows inside it.
    pub fn rows(&self) -> Vec<&[Node]> {
        match &self.kind {
            Kind::Accent(_, row) | Kind::Fence(_, row) | Kind::Root(None, row) => vec![row],
            Kind::Fraction(first, second) | Kind::Root(Some(first), second) => vec![first, second],
            Kind::Grid(rows) => rows.iter().flatten().map(Vec::as_slice).collect(),
            _ => Vec::new(),
        }
    }

    pub fn sign(&self) -> Option<char> {
        if let Kind::Sign(sign) = self.kind { Some(sign) } else { None }
    }

    pub fn is_sign(&self, sign: char) -> bool {
        self.sign() == Some(sign)
    }

    pub fn is_one_of(&self, signs: &str) -> bool {
        self.sign().is_some_and(|sign| signs.contains(sign))
    }

    pub fn is_letter(&self, letter: char) -> bool {
        matches!(self.kind, Kind::Letter(own) if own == letter)
    }

    pub fn is_word(&self, word: &str) -> bool {
        matches!(&self.kind, Kind::Word(own) if &**own == word)
    }

    pub fn is_command(&self, name: &str) -> bool {
        matches!(&self.kind, Kind::Command(own) if &**own == name)
    }

    pub fn is_digit(&self) -> bool {
        matches!(self.kind, Kind::Digit(_))
    }

    pub fn is_relation(&self) -> bool {
        matches!(self.kind, Kind::Relation(_))
    }

    /// Whether a factor may end with it.
    pub fn ends_operand(&self) -> bool {
        !matches!(self.kind, Kind::Sign(_) | Kind::Relation(_) | Kind::Dots | Kind::Command(_)) || self.is_sign('\'')
    }

    /// What this bracket holds, if it is one.
    pub fn inside(&self, bracket: Bracket) -> Option<&[Node]> {
        match &self.kind {
            Kind::Fence(own, row) if *own == bracket => Some(row),
            _ => None,
        }
    }

    /// The node as an argument of TeX: what its braces hold, or itself.
    pub fn argument(&self) -> &[Node] {
        self.inside(Bracket::Group).unwrap_or(std::slice::from_ref(self))
    }

    fn into_argument(self) -> Row {
        if let Kind::Fence(Bracket::Group, row) = self.kind { row } else { vec![self] }
    }
}

/// The characters of these nodes.
pub fn span(nodes: &[Node]) -> Option<Span> {
    nodes.iter().map(|node| node.span.clone()).reduce(|a, b| a.start.min(b.start)..a.end.max(b.end))
}

/// The parts of a row between its commas.
pub fn items(row: &[Node]) -> impl Iterator<Item = &[Node]> {
    row.split(|node| node.is_sign(','))
}

/// The letters and signs of a short row, with no spaces and no braces.
pub fn skeleton(row: &[Node]) -> String {
    let parts = row.iter().take(64).map(|node| match &node.kind {
        Kind::Letter(character) | Kind::Digit(character) | Kind::Sign(character) => character.to_string(),
        Kind::Word(word) => word.to_string(),
        Kind::Fence(Bracket::Group, row) => skeleton(row),
        Kind::Fence(Bracket::Round, row) => format!("({})", skeleton(row)),
        Kind::Fence(Bracket::Square, row) => format!("[{}]", skeleton(row)),
        _ => "?".into(),
    });
    parts.collect()
}

fn too_deep(span: Span) -> Diagnostic {
    Diagnostic::new(span, format!("past the limit of {NESTING} levels of nesting"))
}
