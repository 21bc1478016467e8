//! Sentences with formulas in them, which each format escapes and typesets in its own way.

use std::fmt::{self, Display, Formatter};

use anholon_statement::expr::Expr;

#[derive(Clone, Debug, PartialEq)]
pub enum Piece {
    Text(String),
    /// A claim's id, or a formula to be shown as typed.
    Code(String),
    Formula(Expr),
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Prose(pub Vec<Piece>);

impl Prose {
    pub fn new(text: impl Into<String>) -> Self {
        Self::default().text(text)
    }

    fn with(mut self, piece: Piece) -> Self {
        self.0.push(piece);
        self
    }

    pub fn text(self, text: impl Into<String>) -> Self {
        self.with(Piece::Text(text.into()))
    }

    pub fn code(self, text: impl Into<String>) -> Self {
        self.with(Piece::Code(text.into()))
    }

    pub fn formula(self, formula: &Expr) -> Self {
        self.with(Piece::Formula(formula.clone()))
    }

    pub fn formulas<'a>(self, formulas: impl IntoIterator<Item = &'a Expr>) -> Self {
        self.then(Self::join(formulas.into_iter().map(|formula| Self::default().formula(formula)), ", "))
    }

    pub fn map_formulas(mut self, change: impl Fn(&Expr) -> Expr) -> Self {
        for piece in &mut self.0 {
            if let Piece::Formula(formula) = piece {
                *formula = change(formula);
            }
        }
        self
    }

    pub fn then(mut self, rest: Self) -> Self {
        self.0.extend(rest.0);
        self
    }

    pub fn join(parts: impl IntoIterator<Item = Self>, separator: &str) -> Self {
        parts.into_iter().reduce(|all, part| all.text(separator).then(part)).unwrap_or_default()
    }

    /// With a capital letter and a full stop.
    pub fn sentence(mut self) -> Self {
        if let Some(Piece::Text(text)) = self.0.first_mut()
            && let Some(initial) = text.get_mut(..1)
        {
            initial.make_ascii_uppercase();
        }
        match self.0.last() {
            Some(Piece::Text(text)) if text.ends_with(['.', '?', '!']) => self,
            _ => self.text("."),
        }
    }

    pub fn render(&self, piece: impl Fn(&Piece) -> String) -> String {
        self.0.iter().map(piece).collect()
    }
}

impl Display for Prose {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        self.0.iter().try_for_each(|piece| match piece {
            Piece::Text(text) => f.write_str(text),
            Piece::Code(text) => write!(f, "`{text}`"),
            Piece::Formula(formula) => write!(f, "`{formula}`"),
        })
    }
}

/// Whether a character could move the cursor, start an escape sequence or reorder the text around it.
pub fn is_control(c: char) -> bool {
    c.is_control() || matches!(c, '\u{200e}' | '\u{200f}' | '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

/// The text on one line, with nothing in it that a terminal or an editor would act on.
pub fn printable(text: &str) -> String {
    text.chars()
        .map(|c| match c {
            '\n' | '\r' | '\t' => ' ',
            c if is_control(c) => char::REPLACEMENT_CHARACTER,
            c => c,
        })
        .collect()
}

pub fn shortened(text: &str, characters: usize) -> String {
    match text.char_indices().nth(characters) {
        Some((end, _)) => format!("{} …", &text[..end]),
        None => text.into(),
    }
}

/// `1 claim`, `2 claims`.
pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

pub fn joined<T: Display>(items: impl IntoIterator<Item = T>, separator: &str) -> String {
    items.into_iter().map(|item| item.to_string()).collect::<Vec<_>>().join(separator)
}
