//! Takes out of a formula what only decorates it, so that its relations can be seen.

use super::letters;
use crate::tex::{Kind, Token};

/// Tokens in an optional argument.
const OPTION: usize = 100;

/// A formula's tokens, with the partner of each opening brace and environment.
pub struct Row<'a> {
    pub tokens: &'a [Token],
    ends: Vec<usize>,
}

impl<'a> Row<'a> {
    pub fn new(tokens: &'a [Token]) -> Self {
        let (mut ends, mut open): (Vec<usize>, _) = ((0..tokens.len()).collect(), Vec::new());
        for (place, token) in tokens.iter().enumerate() {
            match token.kind {
                Kind::Open | Kind::Begin(_) => open.push(place),
                Kind::Close | Kind::End(_) => open.pop().into_iter().for_each(|start| ends[start] = place),
                _ => {}
            }
        }
        Self { tokens, ends }
    }

    /// The first place from here that holds no blank.
    pub fn visible(&self, from: usize) -> usize {
        (from..self.tokens.len()).find(|place| !self.tokens[*place].is_space()).unwrap_or(self.tokens.len())
    }

    pub fn is(&self, place: usize, test: impl Fn(&Token) -> bool) -> bool {
        self.tokens.get(place).is_some_and(test)
    }

    /// The place after this token, or after all that it opens.
    pub fn after(&self, place: usize) -> usize {
        self.ends.get(place).map_or(self.tokens.len(), |end| end + 1)
    }

    /// The contents of the argument that comes next, and the place after it.
    pub fn argument(&self, from: usize) -> (&'a [Token], usize) {
        let start = self.visible(from);
        let end = self.after(start);
        (if end > start + 1 { &self.tokens[start + 1..end - 1] } else { &self.tokens[start..end] }, end)
    }

    /// The place after a star, if one is here.
    pub fn after_star(&self, place: usize) -> usize {
        place + usize::from(self.is(place, |token| token.is_char('*')))
    }

    /// The place after `[...]`, if that is here and its contents pass the test.
    pub fn after_option(&self, place: usize, test: impl Fn(&[Token]) -> bool) -> usize {
        let mut inside = self.tokens.iter().skip(place).take(OPTION);
        let length = inside.position(|token| token.is_char(']')).filter(|_| self.tokens[place].is_char('['));
        length.filter(|length| test(&self.tokens[place + 1..place + length])).map_or(place, |length| place + length + 1)
    }

    /// Whether an `=` stands directly in what opens here.
    pub fn holds_equation(&self, start: usize) -> bool {
        let inside = std::iter::successors(Some(start + 1), |place| Some(self.after(*place)));
        inside.take_while(|place| *place + 1 < self.after(start)).any(|place| self.tokens[place].is_char('='))
    }

    /// The place after the arguments of an environment that begins just before `from`.
    pub fn after_parameters(&self, environment: &str, from: usize) -> usize {
        let is_position = |option: &[Token]| option.iter().all(|token| "tbc".chars().any(|own| token.is_char(own)));
        let name = environment.trim_end_matches('*');
        let place = match name {
            "empheq" | "dmath" | "dseries" | "darray" | "IEEEeqnarraybox" => {
                self.after_option(self.visible(from), |_| true)
            }
            "aligned" | "alignedat" | "gathered" | "multlined" | "array" => {
                self.after_option(self.visible(from), is_position)
            }
            _ if environment.ends_with("matrix*") => self.after_option(self.visible(from), |_| true),
            _ => from,
        };
        let has_argument = ["alignat", "alignedat", "array", "IEEEeqnarray", "IEEEeqnarraybox", "empheq"];
        if has_argument.contains(&name) || name.ends_with("xalignat") { self.argument(place).1 } else { place }
    }
}

pub fn is_text(command: &str) -> bool {
    matches!(command, "text" | "mbox" | "hbox" | "textrm" | "textit" | "textbf" | "textnormal" | "textup" | "intertext")
}

/// `from_unicode` also gives Unicode letters LaTeX's names.
pub fn tidy(tokens: &[Token], environment: &str, from_unicode: bool) -> Vec<Token> {
    let row = Row::new(tokens);
    // What stands for a token that is still to come: nothing, or the place at which to go on.
    let mut jumps: Vec<Option<usize>> = vec![None; tokens.len() + 1];
    let (mut kept, mut place, mut in_text) = (Vec::<Token>::new(), row.after_parameters(environment, 0), Vec::new());
    while let Some(token) = tokens.get(place) {
        if let Some(next) = jumps[place] {
            place = next;
            continue;
        }
        let (start, next) = (place, row.after_star(place + 1));
        place += 1;
        in_text.pop_if(|end| *end <= start);
        let shown = match (&token.kind, token.command().unwrap_or_default()) {
            (
                _,
                "nonumber" | "notag" | "displaystyle" | "textstyle" | "par" | "allowbreak" | "displaybreak" | "qedhere",
            )
            | (
                _,
                "IEEEnonumber" | "IEEEyesnumber" | "IEEEyessubnumber" | "hfill" | "limits" | "nolimits" | "hiderel",
            )
            | (_, "scriptstyle" | "scriptscriptstyle" | "small" | "footnotesize" | "hline" | "mathstrut" | "mathop") => {
                None
            }
            (_, "color" | "vspace" | "phantom" | "vphantom" | "hphantom" | "noalign" | "footnote") => {
                place = row.argument(row.after_option(next, |_| true)).1;
                None
            }
            (_, command @ ("hskip" | "mskip" | "kern" | "mkern")) => {
                let is_number =
                    |token: &&Token| token.is_space() || matches!(token.kind, Kind::Char('0'..='9' | '.' | '-'));
                let unit = place + tokens[place..].iter().take_while(is_number).count();
                let has_unit = ["pt", "mu", "em", "ex", "cm", "mm", "in"]
                    .contains(&&*crate::tex::write(tokens.iter().skip(unit).take(2)));
                let space = Kind::Command(if command == "hskip" { "quad" } else { "," }.into());
                kept.push(if has_unit { token.with(space) } else { token.clone() });
                place = if has_unit { unit + 2 } else { place };
                None
            }
            (_, "hspace") => {
                place = row.argument(next).1;
                kept.push(token.with(Kind::Command("quad".into())));
                None
            }
            (_, "textcolor" | "colorbox" | "cancelto") => Some(row.argument(row.after_option(next, |_| true)).1),
            (_, "boxed" | "fbox" | "underbrace" | "overbrace" | "cancel" | "bcancel" | "xcancel" | "smash") => {
                Some(place)
            }
            // `\text{if $a$}` is `\text{if }a`.
            (Kind::Begin(name), _) if &**name == "math" => {
                kept.extend(in_text.last().map(|_| token.with(Kind::Close)));
                None
            }
            (Kind::End(name), _) if &**name == "math" => {
                let reopened = [Kind::Command("text".into()), Kind::Open].map(|kind| token.with(kind));
                kept.extend(reopened.into_iter().filter(|_| !in_text.is_empty()));
                None
            }
            (Kind::Open, _) if !kept.iter().rfind(|last| !last.is_space()).is_some_and(takes_argument) => {
                if !row.holds_equation(start) {
                    kept.push(token.clone());
                }
                row.holds_equation(start).then_some(start)
            }
            (Kind::Char(character), _) if from_unicode && !character.is_ascii() => {
                kept.push(letters::from_unicode(*character).map_or(token.clone(), |kind| token.with(kind)));
                None
            }
            (_, command) => {
                in_text.extend(is_text(command).then(|| row.argument(place).1));
                kept.push(token.clone());
                None
            }
        };
        let Some(open) = shown.map(|from| row.visible(from)) else { continue };
        let end = row.after(open);
        place = open;
        if end > open + 1 && row.holds_equation(open) {
            (place, jumps[end - 1]) = (open + 1, Some(end));
        }
        // The script of a brace is its caption.
        let script = row.visible(end);
        let mark = if token.is_command("underbrace") { '_' } else { '^' };
        if token.command().is_some_and(|name| name.ends_with("brace")) && row.is(script, |next| next.is_char(mark)) {
            let is_command = row.is(row.visible(script + 1), |next| {
                next.command().is_some_and(|name| is_text(name) || name.starts_with("math"))
            });
            jumps[script] = Some(row.argument(if is_command { row.visible(script + 1) + 1 } else { script + 1 }).1);
        }
    }
    kept
}

/// Whether a group after this token may be an argument.
fn takes_argument(token: &Token) -> bool {
    match &token.kind {
        Kind::Command(name) => !["\\", "quad", "qquad"].contains(&&**name),
        kind => matches!(kind, Kind::Close | Kind::Char('_' | '^')),
    }
}
