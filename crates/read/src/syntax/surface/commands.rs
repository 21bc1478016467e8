//! What each command is. One is dropped only if `layout` lists it; any other is kept, to be understood or refused.

use anholon_statement::expr::Relation;

use super::builder::{Builder, Opener, Size};
use super::{Bracket, Gap, Kind};
use crate::syntax::diagnostic::Result;
use crate::syntax::{alphabet, functions};
use crate::tex::{self, Token};

impl Builder<'_> {
    pub fn command(&mut self, name: &str) -> Result<()> {
        let kind = match name {
            "{" | "lbrace" => return self.open(Opener::Bracket(Bracket::Curly)),
            "}" | "rbrace" => return self.close(Opener::Bracket(Bracket::Curly)),
            "lbrack" | "lparen" | "langle" | "rbrack" | "rparen" | "rangle" => {
                let bracket = match &name[1..] {
                    "brack" => Bracket::Square,
                    "paren" => Bracket::Round,
                    _ => Bracket::Angle,
                };
                let step = if name.starts_with('l') { Self::open } else { Self::close };
                return step(self, Opener::Bracket(bracket));
            }
            "lvert" | "lVert" | "rvert" | "rVert" => {
                self.size = Some(if name.starts_with('l') { Size::Left } else { Size::Right });
                return self.command(&name[1..]);
            }
            "vert" => return self.bar(Bracket::Bar, '|'),
            "Vert" | "|" => return self.bar(Bracket::DoubleBar, '‖'),
            "\\" | "cr" | "newline" | "tabularnewline" => return self.line_break(),
            "_" => Kind::Sign('_'),
            "partial" => Kind::Sign('∂'),
            "cdot" | "cdotp" | "centerdot" => Kind::Sign('·'),
            "times" => Kind::Sign('×'),
            "wedge" => Kind::Sign('∧'),
            "ast" => Kind::Sign('*'),
            "div" | "slash" => Kind::Sign('/'),
            "prime" => Kind::Sign('\''),
            "equiv" | "triangleq" => Kind::Relation(Relation::Equal),
            "ne" | "neq" => Kind::Relation(Relation::NotEqual),
            "not" if self.eat("=") => Kind::Relation(Relation::NotEqual),
            "le" | "leq" | "leqslant" | "leqq" => Kind::Relation(Relation::AtMost),
            "ge" | "geq" | "geqslant" | "geqq" => Kind::Relation(Relation::AtLeast),
            "lt" => Kind::Relation(Relation::Less),
            "gt" => Kind::Relation(Relation::Greater),
            "frac" | "dfrac" | "tfrac" | "cfrac" => Kind::Command("frac".into()),
            "sqrt" => Kind::Command(name.into()),
            "mathrm" | "mathit" | "mathsf" | "mathtt" | "mathup" | "mathnormal" | "operatorname" => {
                return self.in_font(name);
            }
            "text" | "textrm" | "textit" | "textsf" | "textup" | "textnormal" | "mbox" | "hbox" => return self.prose(),
            "rm" | "it" | "sf" => {
                self.take(self.first_visible());
                let word: String = self.ahead().take_while(char::is_ascii_alphabetic).collect();
                self.take(word.len());
                self.is_upright = name == "rm" && !word.is_empty();
                if word.is_empty() { return Ok(()) } else { Kind::Word(word.into()) }
            }
            _ if alphabet::is_letter_command(name) || functions::is_known(name) || name == "det" => {
                Kind::Word(name.into())
            }
            _ if let Some(letter) = name.strip_prefix('[').and_then(|name| name.strip_suffix(']'))
                && let Some(letter) = alphabet::mathematica_letter(letter) =>
            {
                Kind::Word(letter.into())
            }
            _ if self.layout(name)? => return Ok(()),
            _ => Kind::Command(name.into()),
        };
        self.push(kind);
        Ok(())
    }

    /// Deals with a command that changes only how the formula looks, if this is one.
    fn layout(&mut self, name: &str) -> Result<bool> {
        match name {
            "left" | "mleft" | "bigl" | "Bigl" | "biggl" | "Biggl" => self.sized(Size::Left)?,
            "right" | "mright" | "bigr" | "Bigr" | "biggr" | "Biggr" => self.sized(Size::Right)?,
            "big" | "Big" | "bigg" | "Bigg" | "bigm" | "Bigm" | "biggm" | "Biggm" | "middle" => {
                self.sized(Size::Either)?;
            }
            "!" | "/" | "(" | ")" | "[" | "]" | "negthinspace" | "negmedspace" | "negthickspace" => {
                self.space(Gap::Blank);
            }
            "," | ";" | ":" | ">" | " " | "enspace" | "enskip" | "thinspace" | "medspace" | "thickspace" => {
                self.space(Gap::Explicit);
            }
            "quad" | "qquad" | "hfill" => self.space(Gap::Wide),
            "hspace" | "mspace" => {
                self.eat("*");
                let length = tex::write(self.argument()?);
                self.space(if points(&length).is_some_and(|points| points < 8.0) { Gap::Explicit } else { Gap::Wide });
            }
            "displaystyle" | "textstyle" | "scriptstyle" | "scriptscriptstyle" | "limits" | "nolimits" | "strut"
            | "mathstrut" | "nonumber" | "notag" | "IEEEnonumber" | "IEEEyesnumber" | "allowbreak" | "nobreak"
            | "qedhere" | "hline" | "small" | "footnotesize" | "normalsize" | "large" => {}
            "displaybreak" => self.optional(|_| true),
            // The argument is printed as it is. Its braces stay, and group no more than any others.
            "mathop" | "mathrel" | "mathbin" | "mathord" | "mathinner" | "substack" | "hiderel" => {}
            "smash" => self.optional(|place| place.len() == 1),
            "boxed" | "cancel" | "bcancel" | "xcancel" => self.push(Kind::Command(super::tidy::DECORATED.into())),
            "color" | "textcolor" | "mathcolor" | "colorbox" => {
                self.optional(|_| true);
                self.argument()?;
                match name {
                    "color" => self.space(Gap::Blank),
                    _ => self.push(Kind::Command(super::tidy::DECORATED.into())),
                }
            }
            "label" | "tag" | "vspace" | "vphantom" | "phantom" | "hphantom" => {
                self.eat("*");
                self.argument()?;
                self.space(if matches!(name, "phantom" | "hphantom") { Gap::Explicit } else { Gap::Blank });
            }
            "eqno" | "leqno" => drop(self.take(self.tokens.len())),
            _ => return Ok(false),
        }
        Ok(true)
    }

    /// The delimiter may be in braces, as in `\Big{(}`.
    fn sized(&mut self, size: Size) -> Result<()> {
        self.size = Some(size);
        match self.next_argument() {
            Some(([Token { kind: tex::Kind::Char(delimiter), line, .. }], count)) if count > 2 => {
                self.take(count);
                self.character(*delimiter, *line)
            }
            _ => Ok(()),
        }
    }

    /// `\\`, with its star and its length.
    fn line_break(&mut self) -> Result<()> {
        let word: String = self.ahead().take_while(char::is_ascii_alphabetic).take(16).collect();
        if word.len() > 2 && is_command(&word) {
            return Err(self.error("this backslash is doubled").with_hint("in single quotes, write it once"));
        }
        self.eat("*");
        self.optional(|length| points(length).is_some());
        self.push(Kind::Command("\\".into()));
        Ok(())
    }

    /// A word in another font is one name. In anything else, the font changes nothing.
    fn in_font(&mut self, font: &str) -> Result<()> {
        self.eat("*");
        self.is_upright = !matches!(font, "mathit" | "mathnormal");
        if let Some((word, count)) = self.next_argument().and_then(|(inside, count)| Some((word(inside)?, count))) {
            self.take(count);
            self.push(Kind::Word(word.into()));
        }
        Ok(())
    }

    /// `\text{...}`: one word, mathematics again, or prose.
    fn prose(&mut self) -> Result<()> {
        let Some((inside, count)) = self.next_argument() else { return self.argument().map(drop) };
        let text = tex::write(inside);
        let is_math = text.trim().starts_with('$') && text.trim().ends_with('$') && text.matches('$').count() == 2;
        if text.starts_with(' ') {
            self.space(Gap::Explicit);
        }
        if is_math || !text.contains(char::is_alphabetic) && !matches!(text.trim(), "" | "," | "." | ";") {
            return Ok(());
        }
        self.take(count);
        self.is_upright = true;
        match word(inside) {
            Some(word) if word == "and" && self.gap >= Gap::Explicit => self.push(Kind::Sign(',')),
            Some(word) => self.push(Kind::Word(word.into())),
            None if text.contains(char::is_alphabetic) => self.push(Kind::Text(text.trim().into())),
            None => text.trim().chars().for_each(|sign| self.push(Kind::Sign(sign))),
        }
        self.is_upright = false;
        if text.ends_with(' ') {
            self.space(Gap::Explicit);
        }
        Ok(())
    }
}

/// The text of these tokens, if it is one word.
fn word(tokens: &[Token]) -> Option<String> {
    let text = tex::write(tokens.iter().take(2 * crate::syntax::spelling::NAME_LENGTH));
    let plain = text.trim().replace("\\_", "0");
    let is_word =
        plain.starts_with(|c: char| c.is_ascii_alphabetic()) && plain.chars().all(|c| c.is_ascii_alphanumeric());
    is_word.then(|| text.trim().replace("\\_", "_"))
}

/// The size of a length, roughly.
fn points(length: &str) -> Option<f64> {
    let unit = length.trim_start_matches(|c: char| c.is_ascii_digit() || "+-. ".contains(c));
    let number = length[..length.len() - unit.len()].replace(' ', "").parse::<f64>();
    match unit.trim() {
        "pt" | "bp" => number.ok(),
        "mu" => Some(number.ok()? / 2.0),
        "mm" | "ex" => Some(number.ok()? * 3.0),
        "em" | "cm" | "pc" | "in" => Some(number.ok()? * 12.0),
        "\\jot" | "\\baselineskip" | "\\smallskipamount" | "\\medskipamount" | "\\bigskipamount" | "\\arraycolsep" => {
            Some(number.unwrap_or(1.0) * 12.0)
        }
        _ => None,
    }
}

/// Whether `\word` is a command that formulas often have.
pub fn is_command(word: &str) -> bool {
    const OTHERS: [&str; 20] = [
        "frac", "dfrac", "tfrac", "partial", "left", "right", "cdot", "times", "begin", "end", "ne", "neq", "not",
        "nabla", "nonumber", "text", "rm", "equiv", "ref", "eqref",
    ];
    alphabet::is_letter_command(word)
        || functions::ELEMENTARY.contains(&word)
        || alphabet::accent(word).is_some()
        || OTHERS.contains(&word)
}
