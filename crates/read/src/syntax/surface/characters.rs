//! What each character is. The plain and the Unicode spellings of one thing give one node.

use anholon_statement::expr::Relation;

use super::builder::{Builder, Opener};
use super::{Bracket, Gap, Kind, Node, Style};
use crate::syntax::alphabet;
use crate::syntax::diagnostic::Result;
use crate::tex;

impl Builder<'_> {
    pub fn character(&mut self, character: char, line: u32) -> Result<()> {
        let (character, is_sized) = (alphabet::upright(character), self.size.is_some());
        let kind = match character {
            'a'..='z' | 'A'..='Z' => Kind::Letter(character),
            '0'..='9' => Kind::Digit(character),
            '(' => return self.open(Opener::Bracket(Bracket::Round)),
            ')' => return self.close(Opener::Bracket(Bracket::Round)),
            '[' => return self.open(Opener::Bracket(Bracket::Square)),
            ']' => return self.close(Opener::Bracket(Bracket::Square)),
            '⟨' | '〈' | '<' if character != '<' || is_sized => return self.open(Opener::Bracket(Bracket::Angle)),
            '⟩' | '〉' | '>' if character != '>' || is_sized => return self.close(Opener::Bracket(Bracket::Angle)),
            '|' | '∣' => return self.bar(Bracket::Bar, '|'),
            '‖' | '∥' => return self.bar(Bracket::DoubleBar, '‖'),
            '.' if let Some(size) = self.size.take() => {
                self.null_delimiter(size);
                return Ok(());
            }
            '.' if self.eat(".") => Kind::Dots,
            '*' if self.eat("*") => Kind::Sign('^'),
            '∗' => Kind::Sign('*'),
            '⋅' | '∙' => Kind::Sign('·'),
            '−' | '–' | '‐' | '‑' => Kind::Sign('-'),
            '∕' | '⁄' | '÷' => Kind::Sign('/'),
            '′' | '’' => Kind::Sign('\''),
            '″' => {
                self.push(Kind::Sign('\''));
                Kind::Sign('\'')
            }
            ':' if self.eat("=") => Kind::Relation(Relation::Equal),
            '=' | '≡' | '≔' => {
                let _ = self.eat("=") || self.style == Style::Latex && self.eat(":");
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
            '⊗' => Kind::Command("otimes".into()),
            '∈' => Kind::Command("in".into()),
            '⊤' => Kind::Command("top".into()),
            '#' if let Some(letter) = self.ahead().next().filter(char::is_ascii_alphabetic) => {
                self.take(1);
                Kind::Placeholder(letter)
            }
            '%' if self.style != Style::Latex
                && let Some(constant) = self.constant_of_maxima() =>
            {
                constant
            }
            '%' if self.style == Style::Latex && self.is_comment(line) => {
                self.take(self.tokens.iter().take_while(|token| token.line == line).count());
                return Ok(());
            }
            '$' if self.repeats_a_variable() => Kind::Sign(','),
            'φ' | 'ϕ' => self.either_form(character, "phi", "varphi")?,
            'ε' | 'ϵ' => self.either_form(character, "epsilon", "varepsilon")?,
            _ => {
                self.other(character);
                return Ok(());
            }
        };
        self.push(kind);
        Ok(())
    }

    fn constant_of_maxima(&mut self) -> Option<Kind> {
        let word: String = self.ahead().take_while(char::is_ascii_alphanumeric).take(3).collect();
        (["e", "pi"].contains(&word.as_str()) && self.eat(&word)).then(|| Kind::Word(format!("%{word}").into()))
    }

    /// The `%` of a final `5%` is more likely a percentage.
    fn is_comment(&mut self, line: u32) -> bool {
        !self.row().last().is_some_and(Node::is_digit) || self.tokens.last().is_some_and(|last| last.line > line)
    }

    /// Whether a `$` is that of Maple's `diff(f, x$2)`.
    fn repeats_a_variable(&self) -> bool {
        let next = tex::write(self.tokens.iter().take(8));
        let order = next.trim_start();
        let after = order.trim_start_matches(|c: char| c.is_ascii_digit());
        self.style == Style::Plain && after.len() < order.len() && after.trim_start().starts_with([')', ','])
    }

    /// Fonts disagree on which Unicode letter is `\phi` and which `\varphi`, so the file's names decide.
    fn either_form(&self, letter: char, usual: &str, variant: &str) -> Result<Kind> {
        match (self.names.uses_letter(usual), self.names.uses_letter(variant)) {
            (true, true) => Err(self.error(format!("`{letter}` is ambiguous: it may be `{usual}` or `{variant}`"))),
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
            self.push(Kind::Accent(accent, vec![self.leaf(Kind::Letter(letter))]));
        } else if let Some(accent) = alphabet::combining_accent(character)
            && self.gap == Gap::None
            && let Some(letter) = self.row().pop_if(|last| matches!(last.kind, Kind::Letter(_) | Kind::Word(_)))
        {
            (self.span.start, self.gap) = (letter.span.start, letter.gap);
            self.push(Kind::Accent(accent, vec![letter]));
        } else if alphabet::superscript(character).is_some() {
            self.script('^', character, alphabet::superscript);
        } else if alphabet::subscript(character).is_some() {
            self.script('_', character, alphabet::subscript);
        } else if let Some((above, below)) = alphabet::vulgar_fraction(character) {
            let [above, below] = [above, below].map(|digit| vec![self.leaf(Kind::Digit(digit))]);
            self.push(Kind::Fraction(above, below));
        } else {
            self.push(Kind::Sign(character));
        }
    }

    /// Reads `²³` as `^{23}`.
    fn script(&mut self, sign: char, first: char, plain: fn(char) -> Option<char>) {
        let script: Vec<char> = std::iter::once(first).chain(self.ahead()).map_while(plain).collect();
        self.take(script.len() - 1);
        let row = script.into_iter().map(|character| match character {
            '0'..='9' => self.leaf(Kind::Digit(character)),
            '+' | '-' => self.leaf(Kind::Sign(character)),
            _ => self.leaf(Kind::Letter(character)),
        });
        let group = Kind::Fence(Bracket::Group, row.collect());
        self.push(Kind::Sign(sign));
        self.push(group);
    }
}
