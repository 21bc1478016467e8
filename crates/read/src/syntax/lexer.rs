//! From characters to tokens. LaTeX, Unicode and plain spellings of one thing become one token.

use anholon_statement::expr::Relation;

use super::alphabet;
use super::diagnostic::{Diagnostic, Result};
use super::layout;
use super::names::Names;
use super::token::{Bracket, Gap, Kind, Style, Token, Tokens};

pub const FORMULA_BYTES: usize = 1 << 20;

pub fn tokens(text: &str, names: &Names) -> Result<Tokens> {
    if text.len() > FORMULA_BYTES {
        return Err(Diagnostic::new(0..0, format!("past the limit of {FORMULA_BYTES} bytes in a formula")));
    }
    let style = match text.contains("^{") || text.contains("_{") {
        true => Style::Latex,
        false if text.is_ascii() => Style::Plain,
        false => Style::Unicode,
    };
    let mut lexer =
        Lexer { text, names, start: 0, at: 0, gap: Gap::None, size: None, style, aligned: false, found: Vec::new() };
    while let Some(character) = lexer.rest().chars().next() {
        (lexer.start, lexer.at) = (lexer.at, lexer.at + character.len_utf8());
        lexer.character(alphabet::upright(character))?;
    }
    layout::arrange(lexer.found, lexer.style, lexer.aligned)
}

/// What `\left`, `\right` or `\big` says of the next delimiter.
#[derive(Clone, Copy, PartialEq)]
enum Size {
    Left,
    Right,
    Either,
}

struct Lexer<'a> {
    text: &'a str,
    names: &'a Names,
    /// Where the token being read starts.
    start: usize,
    at: usize,
    gap: Gap,
    size: Option<Size>,
    style: Style,
    /// An environment has said that `&` only aligns.
    aligned: bool,
    found: Vec<Token>,
}

impl<'a> Lexer<'a> {
    fn rest(&self) -> &'a str {
        &self.text[self.at..]
    }

    fn error(&self, message: impl Into<String>) -> Diagnostic {
        Diagnostic::new(self.start..self.at, message)
    }

    fn eat(&mut self, prefix: &str) -> bool {
        let found = self.rest().starts_with(prefix);
        self.at += if found { prefix.len() } else { 0 };
        found
    }

    fn take_while(&mut self, test: impl Fn(char) -> bool) -> &'a str {
        let rest = self.rest();
        let taken = &rest[..rest.find(|c| !test(c)).unwrap_or(rest.len())];
        self.at += taken.len();
        taken
    }

    /// Takes a short stretch of text between two delimiters, if it passes the test.
    fn enclosed(&mut self, open: char, close: char, test: impl Fn(&str) -> bool) -> Option<&'a str> {
        let inside = self.rest().trim_start().strip_prefix(open)?;
        let (length, _) = inside.char_indices().take(200).find(|(_, c)| *c == close)?;
        test(&inside[..length]).then(|| {
            self.at = self.text.len() - inside.len() + length + 1;
            &inside[..length]
        })
    }

    fn push(&mut self, kind: Kind) {
        let gap = std::mem::replace(&mut self.gap, Gap::None);
        self.found.push(Token { kind, span: self.start..self.at, gap, sized: self.size.take().is_some() });
    }

    fn space(&mut self, gap: Gap) {
        self.gap = self.gap.max(gap);
    }

    fn bar(&self) -> Kind {
        match self.size {
            Some(Size::Left) => Kind::Open(Bracket::Bar),
            Some(Size::Right) => Kind::Close(Bracket::Bar),
            _ => Kind::Bar,
        }
    }

    fn character(&mut self, character: char) -> Result<()> {
        let kind = match character {
            '\\' => return self.backslash(),
            'a'..='z' | 'A'..='Z' => Kind::Letter(character),
            '0'..='9' => Kind::Digit(character),
            '(' => Kind::Open(Bracket::Round),
            ')' => Kind::Close(Bracket::Round),
            '[' => Kind::Open(Bracket::Square),
            ']' => Kind::Close(Bracket::Square),
            '{' => Kind::Open(Bracket::Group),
            '}' => Kind::Close(Bracket::Group),
            '|' | '∣' => self.bar(),
            '.' if self.size.take().is_some() => return Ok(()),
            '.' if self.eat(".") => Kind::Dots,
            '*' if self.eat("*") => Kind::Sign('^'),
            '·' | '⋅' | '×' | '∗' | '∙' => Kind::Sign('*'),
            '−' | '–' | '‐' | '‑' => Kind::Sign('-'),
            '∕' | '⁄' | '÷' => Kind::Sign('/'),
            '′' | '’' => Kind::Sign('\''),
            '=' => {
                self.eat("=");
                Kind::Relation(Relation::Equal)
            }
            '!' if self.eat("=") => Kind::Relation(Relation::NotEqual),
            '<' if self.eat(">") => Kind::Relation(Relation::NotEqual),
            '<' if self.eat("=") => Kind::Relation(Relation::AtMost),
            '>' if self.eat("=") => Kind::Relation(Relation::AtLeast),
            '<' => Kind::Relation(Relation::Less),
            '>' => Kind::Relation(Relation::Greater),
            '≠' => Kind::Relation(Relation::NotEqual),
            '≤' | '⩽' => Kind::Relation(Relation::AtMost),
            '≥' | '⩾' => Kind::Relation(Relation::AtLeast),
            '∂' => Kind::Partial,
            '√' => Kind::Radical,
            '⊗' => Kind::Command("otimes".into()),
            '∈' => Kind::Command("in".into()),
            '#' => match self.rest().chars().next().filter(char::is_ascii_alphabetic) {
                Some(letter) => {
                    self.at += 1;
                    Kind::Placeholder(letter)
                }
                None => Kind::Sign('#'),
            },
            '$' if self.repeats_a_variable() => Kind::Sign(','),
            'φ' | 'ϕ' => self.either_form("phi", "varphi")?,
            'ε' | 'ϵ' => self.either_form("epsilon", "varepsilon")?,
            _ => {
                self.other(character);
                return Ok(());
            }
        };
        self.push(kind);
        Ok(())
    }

    /// Whether a `$` is that of Maple's `diff(f, x$2)`.
    fn repeats_a_variable(&self) -> bool {
        let order = self.rest().trim_start();
        let after = order.trim_start_matches(|c: char| c.is_ascii_digit());
        self.style == Style::Plain && after.len() < order.len() && after.trim_start().starts_with([')', ','])
    }

    /// Fonts disagree on which Unicode letter is `\phi` and which `\varphi`, so the file's names decide.
    fn either_form(&self, usual: &str, variant: &str) -> Result<Kind> {
        match (self.names.uses_letter(usual), self.names.uses_letter(variant)) {
            (true, true) => {
                let letter = &self.text[self.start..self.at];
                Err(self.error(format!("`{letter}` is ambiguous: it may be `{usual}` or `{variant}`")))
            }
            (_, is_variant) => Ok(Kind::Word(if is_variant { variant } else { usual }.into())),
        }
    }

    fn other(&mut self, character: char) {
        if character == '~' {
            self.space(Gap::Explicit);
        } else if character.is_whitespace()
            || matches!(character, '$' | '\u{200b}' | '\u{feff}' | '\u{2061}' | '\u{2062}')
        {
            self.space(Gap::Blank);
        } else if let Some(name) = alphabet::letter_name(character) {
            self.push(Kind::Word(name.into()));
        } else if let Some((accent, letter)) = alphabet::dotted_letter(character) {
            self.push(Kind::Accent(accent));
            self.push(Kind::Letter(letter));
        } else if let Some(accent) = alphabet::combining_accent(character)
            && self.gap == Gap::None
            && let Some(letter) = self.found.pop_if(|last| matches!(last.kind, Kind::Letter(_) | Kind::Word(_)))
        {
            (self.start, self.gap) = (letter.span.start, letter.gap);
            self.push(Kind::Accent(accent));
            self.push(letter.kind);
        } else if alphabet::superscript(character).is_some() {
            self.script('^', alphabet::superscript);
        } else if alphabet::subscript(character).is_some() {
            self.script('_', alphabet::subscript);
        } else if let Some((above, below)) = alphabet::vulgar_fraction(character) {
            [Kind::Fraction, Kind::Digit(above), Kind::Digit(below)].into_iter().for_each(|kind| self.push(kind));
        } else {
            self.push(Kind::Sign(character));
        }
    }

    /// Reads `²³` as `^{23}`.
    fn script(&mut self, sign: char, plain: fn(char) -> Option<char>) {
        self.at = self.start;
        let script = self.take_while(|c| plain(c).is_some());
        self.push(Kind::Sign(sign));
        self.push(Kind::Open(Bracket::Group));
        for character in script.chars().filter_map(plain) {
            self.push(match character {
                '0'..='9' => Kind::Digit(character),
                '+' | '-' => Kind::Sign(character),
                _ => Kind::Letter(character),
            });
        }
        self.push(Kind::Close(Bracket::Group));
    }

    fn backslash(&mut self) -> Result<()> {
        if self.rest().starts_with('[')
            && let Some(name) = self.enclosed('[', ']', |name| alphabet::mathematica_letter(name).is_some())
        {
            self.push(Kind::Word(alphabet::mathematica_letter(name).unwrap_or_default().into()));
            return Ok(());
        }
        self.style = Style::Latex;
        let name = self.take_while(|c| c.is_ascii_alphabetic());
        if !name.is_empty() {
            return self.command(name);
        }
        let Some(symbol) = self.rest().chars().next() else { return Ok(()) };
        self.at += symbol.len_utf8();
        match symbol {
            '\\' if self.rest().starts_with(|c: char| c.is_ascii_alphabetic()) && self.doubles_a_backslash() => {
                return Err(self.error("this backslash is doubled").with_hint("in single quotes, write it once"));
            }
            '\\' => {
                self.enclosed('[', ']', is_length);
                self.push(Kind::Break);
            }
            '{' => self.push(Kind::Open(Bracket::Curly)),
            '}' => self.push(Kind::Close(Bracket::Curly)),
            '_' => self.push(Kind::Sign('_')),
            ',' | ';' | ':' | '>' => self.space(Gap::Explicit),
            '!' | '/' | '(' | ')' | '[' | ']' => self.space(Gap::Blank),
            _ if symbol.is_whitespace() => self.space(Gap::Explicit),
            _ => self.push(Kind::Command(symbol.to_string().into())),
        }
        Ok(())
    }

    /// Whether the `\\` just read is followed by the name of a command, as in `\\theta`.
    fn doubles_a_backslash(&self) -> bool {
        let word = self.rest().split(|c: char| !c.is_ascii_alphabetic()).next().unwrap_or_default();
        word.len() > 2 && is_command(word)
    }

    fn command(&mut self, name: &str) -> Result<()> {
        let kind = match name {
            "frac" | "dfrac" | "tfrac" | "cfrac" => Kind::Fraction,
            "sqrt" => Kind::Root,
            "partial" => Kind::Partial,
            "cdot" | "times" | "ast" => Kind::Sign('*'),
            "div" => Kind::Sign('/'),
            "prime" => Kind::Sign('\''),
            "cr" => Kind::Break,
            "lbrace" => Kind::Open(Bracket::Curly),
            "rbrace" => Kind::Close(Bracket::Curly),
            "lbrack" => Kind::Open(Bracket::Square),
            "rbrack" => Kind::Close(Bracket::Square),
            "lvert" => Kind::Open(Bracket::Bar),
            "rvert" => Kind::Close(Bracket::Bar),
            "vert" => self.bar(),
            "equiv" => Kind::Relation(Relation::Equal),
            "ne" | "neq" => Kind::Relation(Relation::NotEqual),
            "not" if self.eat("=") => Kind::Relation(Relation::NotEqual),
            "le" | "leq" | "leqslant" => Kind::Relation(Relation::AtMost),
            "ge" | "geq" | "geqslant" => Kind::Relation(Relation::AtLeast),
            "lt" => Kind::Relation(Relation::Less),
            "gt" => Kind::Relation(Relation::Greater),
            "det" => Kind::Word(name.into()),
            "begin" | "end" => return self.environment(name == "begin"),
            _ if alphabet::is_letter_command(name)
                || alphabet::elementary(name).is_some()
                || alphabet::is_unsupported(name) =>
            {
                Kind::Word(name.into())
            }
            _ if self.typography(name) => return Ok(()),
            _ => alphabet::accent(name).map_or_else(|| Kind::Command(name.into()), Kind::Accent),
        };
        self.push(kind);
        Ok(())
    }

    /// Deals with a command that changes only how the formula looks, if this is one.
    fn typography(&mut self, name: &str) -> bool {
        match name {
            "left" | "bigl" | "Bigl" | "biggl" | "Biggl" => self.size = Some(Size::Left),
            "right" | "bigr" | "Bigr" | "biggr" | "Biggr" => self.size = Some(Size::Right),
            "big" | "Big" | "bigg" | "Bigg" => self.size = Some(Size::Either),
            "quad" | "qquad" | "enspace" | "thinspace" | "medspace" | "thickspace" => self.space(Gap::Explicit),
            "displaystyle" | "textstyle" | "scriptstyle" | "nonumber" | "notag" | "limits" | "nolimits" | "mathop"
            | "mathstrut" | "hfill" | "allowbreak" => {}
            "label" | "tag" | "hspace" | "vspace" | "phantom" | "hphantom" | "vphantom" => {
                self.eat("*");
                let skipped = self.enclosed('{', '}', |inside| !inside.contains('{')).is_some();
                self.space(if name == "hspace" { Gap::Explicit } else { Gap::Blank });
                return skipped;
            }
            "mathrm" | "mathit" | "mathsf" | "operatorname" | "text" | "textrm" | "textit" | "mbox" | "hbox" => {
                if let Some(word) = self.enclosed('{', '}', is_word) {
                    self.push(Kind::Word(word.trim().replace("\\_", "_").into()));
                }
            }
            "rm" | "it" | "sf" => {
                self.take_while(char::is_whitespace);
                let word = self.take_while(|c| c.is_ascii_alphabetic());
                if !word.is_empty() {
                    self.push(Kind::Word(word.into()));
                }
            }
            _ => return false,
        }
        true
    }

    fn environment(&mut self, begins: bool) -> Result<()> {
        let name = self.enclosed('{', '}', |_| true).unwrap_or_default();
        let bracket = match name.trim_end_matches('*') {
            "matrix" | "pmatrix" | "bmatrix" | "Bmatrix" | "smallmatrix" | "array" => Bracket::Matrix,
            "vmatrix" => Bracket::Determinant,
            "equation" | "displaymath" | "align" | "aligned" | "eqnarray" | "split" | "multline" | "gather"
            | "gathered" => {
                self.aligned = true;
                return Ok(());
            }
            _ => return Err(self.error("this environment is not one that a formula can have")),
        };
        if begins && name == "array" {
            self.enclosed('[', ']', |place| place.len() <= 1);
            self.enclosed('{', '}', |_| true);
        }
        self.push(if begins { Kind::Open(bracket) } else { Kind::Close(bracket) });
        Ok(())
    }
}

fn is_word(text: &str) -> bool {
    let word = text.trim().replace("\\_", "0");
    word.starts_with(|c: char| c.is_ascii_alphabetic()) && word.chars().all(|c| c.is_ascii_alphanumeric())
}

fn is_length(text: &str) -> bool {
    let unit = text.trim_start_matches(|c: char| c.is_ascii_digit() || "-. ".contains(c));
    unit.len() < text.len() && ["pt", "mm", "cm", "em", "ex", "in"].contains(&unit)
}

/// Whether `\word` is a command that formulas often have.
pub fn is_command(word: &str) -> bool {
    alphabet::is_letter_command(word)
        || alphabet::elementary(word).is_some()
        || alphabet::accent(word).is_some()
        || ["frac", "dfrac", "partial", "left", "right", "cdot", "begin", "ne", "neq", "not", "nabla", "nonumber"]
            .contains(&word)
}
