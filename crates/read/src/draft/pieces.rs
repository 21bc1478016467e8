//! Cuts a formula at everything that may separate two equations.

use super::columns::by_columns;
use super::cues::{Cues, Words};
use super::paper::{Context, Formula, Place};
use super::tidy::{Row, is_text, tidy};
use crate::tex::{self, Kind, Token};

/// Tokens in which to look for a closing bracket.
const BRACKET: usize = 1_000;

/// What comes before a piece, from the weakest separator to the strongest.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub enum Cut {
    /// `\quad`
    Space,
    /// `\\`
    Row,
    /// The end of a display that the next follows at once.
    Display,
    /// Punctuation, words or an implication.
    Stop,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Relation {
    Equal,
    /// `:=`, `\equiv`
    Defines,
    /// `\overset{!}{=}`
    Annotated,
    /// One that `where` takes.
    Inequality,
    Approximate,
    Other,
}

#[derive(Clone)]
pub struct Item {
    pub token: Token,
    /// It stands between two sides, and inside no braces.
    pub relation: Option<Relation>,
}

impl Item {
    pub fn is_layout(&self) -> bool {
        let is_space = |name| matches!(name, "," | ";" | ":" | "!" | " " | "quad" | "qquad" | "\\");
        matches!(self.token.kind, Kind::Space | Kind::Char('~' | '&')) || self.token.command().is_some_and(is_space)
    }
}

pub struct Piece {
    pub cut: Cut,
    /// A wide space or a new row comes before it.
    pub is_spaced: bool,
    pub items: Vec<Item>,
    pub place: Place,
    /// The formula and its row.
    pub row: (usize, usize),
    /// The column of equations in which it starts.
    pub column: usize,
    pub label: Option<String>,
    /// The words that come just before it in the display.
    pub words: Option<String>,
    pub context: Context,
    pub doubt: Option<String>,
}

impl Piece {
    pub fn visible(&self) -> impl DoubleEndedIterator<Item = &Item> {
        self.items.iter().filter(|item| !item.is_layout())
    }
}

/// `brackets` has the number of brackets that the display before leaves open, and gets this one's.
pub fn cut(formula: &Formula, number: usize, from_unicode: bool, brackets: &mut usize) -> Vec<Piece> {
    let tokens = tidy(&formula.tokens, &formula.environment, from_unicode);
    let fault = formula.tokens.iter().find_map(|token| match &token.kind {
        Kind::Fault(why) => Some(format!("its macros cannot be expanded: {why}")),
        _ => None,
    });
    let doubt = formula.doubt.clone().or(fault);
    let doubt = doubt.or(formula.environment.contains("numcases").then(|| "it is given by cases".into()));
    let first = Piece {
        cut: if formula.is_adjacent { Cut::Display } else { Cut::Stop },
        is_spaced: false,
        items: Vec::new(),
        place: formula.place,
        row: (number, 0),
        column: 0,
        label: None,
        words: None,
        context: formula.context,
        doubt,
    };
    let mut cutter = Cutter {
        row: Row::new(&tokens),
        done: Vec::new(),
        piece: first,
        labels: Vec::new(),
        brackets: if formula.is_adjacent { *brackets } else { 0 },
        is_past_equals: false,
        marks: 0,
    };
    let mut place = 0;
    while place < tokens.len() {
        place = cutter.step(place);
    }
    *brackets = cutter.brackets;
    let Cutter { mut done, piece, labels, .. } = cutter;
    done.push(piece);
    let has_one_number =
        ["equation", "multline", "displaymath", "dmath"].contains(&formula.environment.trim_end_matches('*'));
    for piece in &mut done {
        let from = if has_one_number { 0 } else { labels.partition_point(|(row, _)| *row < piece.row.1) };
        piece.label =
            labels.get(from).filter(|(row, _)| has_one_number || *row == piece.row.1).map(|(_, label)| label.clone());
    }
    by_columns(done)
}

struct Cutter<'a> {
    row: Row<'a>,
    done: Vec<Piece>,
    piece: Piece,
    /// With their rows.
    labels: Vec<(usize, String)>,
    /// Open brackets, inside which a comma separates components.
    brackets: usize,
    /// The row has had its `=` or its alignment mark, so the next `&` starts another column of equations.
    is_past_equals: bool,
    /// The alignment marks so far in the row.
    marks: usize,
}

impl Cutter<'_> {
    fn keep(&mut self, from: usize, to: usize) -> usize {
        self.piece
            .items
            .extend(self.row.tokens[from..to].iter().map(|token| Item { token: token.clone(), relation: None }));
        to
    }

    fn cut(&mut self, cut: Cut, at: usize) {
        let Piece { row, mut context, .. } = self.piece;
        (context.before.last, context.before.is_after_formula) = (Cues::default(), true);
        let (items, place, doubt) = (Vec::new(), (&self.row.tokens[at]).into(), self.piece.doubt.clone());
        let next = Piece {
            cut,
            is_spaced: cut < Cut::Stop,
            items,
            place,
            row,
            column: self.marks / 2,
            label: None,
            words: None,
            context,
            doubt,
        };
        self.done.push(std::mem::replace(&mut self.piece, next));
    }

    fn previous(&self, test: impl Fn(&Item) -> bool) -> bool {
        self.piece.items.iter().rfind(|item| !item.token.is_space()).is_some_and(test)
    }

    /// Takes a token with what belongs to it, and gives the next place.
    fn step(&mut self, at: usize) -> usize {
        let token = &self.row.tokens[at];
        self.marks =
            if matches!(token.command(), Some("\\" | "cr")) { 0 } else { self.marks + usize::from(token.is_char('&')) };
        if let Some((relation, end)) = self.relation(at) {
            (self.brackets, self.is_past_equals) = (if token.is_char('=') { 0 } else { self.brackets }, true);
            self.piece.items.push(Item { token: token.clone(), relation: Some(relation) });
            return end;
        }
        match (&token.kind, token.command().unwrap_or_default()) {
            (Kind::Begin(name), _) if self.is_layout(name, at) => return self.row.after_parameters(name, at + 1),
            (Kind::Open | Kind::Begin(_), _) => return self.keep(at, self.row.after(at)),
            (Kind::End(_), _) => {}
            (_, "label" | "tag") => {
                let (label, end) = self.row.argument(self.row.after_star(at + 1));
                self.labels.push((self.piece.row.1, tex::write(label).trim().into()));
                return end;
            }
            (_, "eqno" | "leqno") => return self.row.tokens.len(),
            (_, "\\" | "cr") => {
                self.cut(Cut::Row, at);
                (self.is_past_equals, self.piece.row.1) = (false, self.piece.row.1 + 1);
                self.piece.items.push(Item { token: token.with(Kind::Command("\\".into())), relation: None });
                return self.row.after_option(self.row.after_star(at + 1), |_| true);
            }
            (_, "left" | "right") if self.is_around_equations(at) => return self.row.visible(at + 1) + 1,
            (Kind::Char('(' | '['), _) | (_, "{" | "langle") => {
                if let Some(end) = self.enclosed_relation(at) {
                    return self.keep(at, end);
                }
                self.brackets += 1;
                return self.keep(at, at + 1);
            }
            (Kind::Char(')' | ']'), _) | (_, "}" | "rangle") => {
                self.brackets = self.brackets.saturating_sub(1);
                return self.keep(at, at + 1);
            }
            _ if self.brackets > 0 => return self.keep(at, at + 1),
            _ => return self.outside_brackets(at),
        }
        at + 1
    }

    /// The place after a bracket that holds a relation of its own, as in `E(r = 0)` or a set.
    fn enclosed_relation(&self, at: usize) -> Option<usize> {
        let is_qualifier =
            self.row.tokens[at].is_char('(') && self.piece.visible().all(|item| item.token.is_command("left"));
        let (mut depth, mut has_relation) = (0, false);
        for (place, token) in self.row.tokens.iter().enumerate().skip(at).take(if self.brackets > 0 || is_qualifier {
            0
        } else {
            BRACKET
        }) {
            match (&token.kind, token.command().unwrap_or_default()) {
                (Kind::Char('(' | '['), _) | (_, "{" | "langle") => depth += 1,
                (Kind::Char(')' | ']'), _) | (_, "}" | "rangle") => depth -= 1,
                (kind, _) => has_relation |= *kind == Kind::Char('='),
            }
            if depth == 0 {
                return has_relation.then_some(place + 1);
            }
        }
        None
    }

    /// Whether the piece is set off and starts with a round bracket, as `\quad (x > 0)` is.
    fn is_in_qualifier(&self) -> bool {
        self.piece.is_spaced
            && self
                .piece
                .visible()
                .find(|item| !item.token.is_command("left"))
                .is_some_and(|item| item.token.is_char('('))
    }

    fn outside_brackets(&mut self, at: usize) -> usize {
        let token = &self.row.tokens[at];
        let is_digit = |token: &Token| matches!(token.kind, Kind::Char('0'..='9'));
        let (digit_follows, follows_digit) =
            (self.row.is(at + 1, is_digit), self.previous(|last| is_digit(&last.token)));
        match (&token.kind, token.command().unwrap_or_default()) {
            (Kind::Char('&'), _) if !self.is_past_equals => self.is_past_equals = true,
            (Kind::Char('&'), _) if !self.previous(|last| last.relation.is_some() || last.token.is_char('&')) => {
                self.is_past_equals = false;
                self.cut(Cut::Space, at);
                return at + 1;
            }
            (_, "quad" | "qquad") => match self.equation_number(at + 1) {
                Some(end) => {
                    self.cut(Cut::Stop, at);
                    return end;
                }
                None => self.cut(Cut::Space, at),
            },
            // A comma between digits may be a decimal one, which the reader should see and refuse.
            (Kind::Char(','), _) if digit_follows && follows_digit => {}
            (Kind::Char('.'), _) if self.previous(|last| matches!(last.token.command(), Some("left" | "right"))) => {}
            (Kind::Char('.'), _)
                if self
                    .row
                    .is(at + 1, |next| !next.is_char('&') && matches!(next.kind, Kind::Char(_) | Kind::Open)) => {}
            (Kind::Char(',' | ';' | '.'), _)
            | (_, "Rightarrow" | "Longrightarrow" | "implies" | "iff" | "Leftrightarrow" | "Longleftrightarrow")
            | (_, "Leftarrow" | "Longleftarrow" | "impliedby" | "therefore" | "leadsto" | "rightsquigarrow") => {
                self.cut(Cut::Stop, at);
                return at + 1;
            }
            (_, "forall") => {
                self.words("for all".into(), at);
                return at + 1;
            }
            (_, command) if is_text(command) || command == "mathrm" || command == "condition" => {
                let (inside, end) = self.row.argument(at + 1);
                let text = tex::write(inside);
                if !self.are_words(command, &text) {
                    return self.keep(at, end);
                }
                self.words(text, at);
                return end;
            }
            _ => {}
        }
        self.keep(at, at + 1)
    }

    /// Whether this text stands between formulas, and is no name.
    fn are_words(&self, command: &str, text: &str) -> bool {
        let is_operand = self.piece.visible().next_back().is_some_and(|last| {
            last.relation.is_some() || matches!(last.token.kind, Kind::Char('_' | '^' | '+' | '-' | '/'))
        });
        let is_known = text.len() > 1 && Cues::of(&text.to_lowercase()) != Cues::default();
        let is_prose = text.is_empty() || text.contains([' ', ',', '.', '(', ')', ':']) || is_known;
        command == "intertext" || !is_operand && if command == "mathrm" { is_known } else { is_prose }
    }

    fn words(&mut self, text: String, at: usize) {
        self.cut(Cut::Stop, at);
        let mut words = Words::default();
        for word in text.split(|c: char| !c.is_alphabetic()).filter(|word| !word.is_empty()).map(str::to_lowercase) {
            words.push(&word, Cues::of(&word));
        }
        if !matches!(text.trim_matches([' ', ',']), "" | "and") {
            self.piece.context.conserved = None;
        }
        let before = &mut self.piece.context.before;
        (before.all, before.last, before.is_after_formula) = (before.all | words.all, words.last, false);
        self.piece.words = Some(text.trim().into()).filter(|_| text.contains(char::is_alphabetic));
    }

    /// The place after a number such as `(2.4a)`, if one comes next and ends the row.
    fn equation_number(&self, from: usize) -> Option<usize> {
        let start = self.row.visible(from);
        let length = self.row.tokens[start..].iter().take(12).position(|token| token.is_char(')'))?;
        let text = tex::write(&self.row.tokens[start..start + length]);
        let number = text.strip_prefix('(')?.trim_end_matches(|c: char| c.is_ascii_lowercase() || c == '\'');
        let is_last =
            !self.row.is(self.row.visible(start + length + 1), |next| !next.is_command("\\") && !next.is_char('.'));
        (is_last && !number.is_empty() && number.chars().all(|c| c.is_ascii_digit() || c == '.'))
            .then_some(start + length + 1)
    }

    /// Whether this environment only lays equations out.
    fn is_layout(&self, name: &str, at: usize) -> bool {
        let always = ["split", "aligned", "gathered", "alignedat", "multlined", "IEEEeqnarraybox"];
        let is_first = self.piece.visible().next().is_none();
        let has_equations =
            || self.row.tokens[at..self.row.after(at)].iter().take(2_000).any(|token| token.is_char('='));
        always.contains(&name) || tex::is_display(name) || is_first && !name.ends_with("pmatrix") && has_equations()
    }

    /// Whether this is the `\left\{` or the `\right.` of a system of equations.
    fn is_around_equations(&self, at: usize) -> bool {
        let delimiter = self.row.visible(at + 1);
        let is_brace = self.row.is(delimiter, |token| {
            token.is_char('.') || matches!(token.command(), Some("{" | "}" | "lbrace" | "rbrace"))
        });
        let inner = self.row.visible(delimiter + 1);
        let opens = || {
            self.piece.visible().next().is_none()
                && self.row.is(inner, |token| matches!(&token.kind, Kind::Begin(name) if self.is_layout(name, inner)))
        };
        let before = self.row.tokens[..at].iter().rfind(|token| !token.is_space());
        let closes = before.is_some_and(|last| matches!(last.kind, Kind::End(_)))
            && !self.previous(|last| matches!(last.token.kind, Kind::End(_)));
        is_brace && if self.row.tokens[at].is_command("left") { opens() } else { closes && self.brackets == 0 }
    }

    /// The relation that starts here, and the place after it.
    fn relation(&self, at: usize) -> Option<(Relation, usize)> {
        let (token, next) = (&self.row.tokens[at], self.row.visible(at + 1));
        let is_followed = |sign| self.row.is(next, |next| next.is_char(sign));
        let relation = match (&token.kind, token.command().unwrap_or_default()) {
            (Kind::Char(':'), _) if is_followed('=') => return Some((Relation::Defines, next + 1)),
            (Kind::Char('='), _) if is_followed(':') => return Some((Relation::Defines, next + 1)),
            (Kind::Char('='), _) if is_followed('>') => return Some((Relation::Other, next + 1)),
            (Kind::Char('<' | '>' | '!'), _) | (_, "not") if self.row.is(at + 1, |next| next.is_char('=')) => {
                return Some((Relation::Other, at + 2));
            }
            (Kind::Char('='), _) => return Some((Relation::Equal, at + 1)),
            (_, "stackrel" | "overset" | "underset") => {
                let (above, end) = self.row.argument(at + 1);
                let (sign, end) = self.row.argument(end);
                let above = tex::write(above);
                let relation = match above.contains("def") || above.contains("triangle") || above.contains("Delta") {
                    true => Relation::Defines,
                    false => Relation::Annotated,
                };
                return (tex::write(sign).trim() == "=").then_some((relation, end));
            }
            _ if self.brackets > usize::from(self.is_in_qualifier()) => return None,
            // AMS-TeX writes `\overset 0\to K`.
            (_, "to") if self.row.tokens[at.saturating_sub(12)..at].iter().any(|own| own.is_command("overset")) => {
                return None;
            }
            (_, "equiv" | "triangleq" | "doteq" | "defeq") => Relation::Defines,
            (Kind::Char('<' | '>'), _) | (_, "le" | "leq" | "leqslant" | "ge" | "geq" | "geqslant" | "ne" | "neq") => {
                Relation::Inequality
            }
            (_, "approx" | "simeq" | "sim" | "cong" | "approxeq" | "ll" | "gg") => Relation::Approximate,
            (
                _,
                "propto" | "to" | "rightarrow" | "longrightarrow" | "mapsto" | "longmapsto" | "in" | "notin" | "subset",
            )
            | (_, "subseteq" | "supset" | "lesssim" | "gtrsim" | "not" | "leftarrow" | "gets" | "colon")
            | (Kind::Char(':'), _) => Relation::Other,
            _ => return None,
        };
        Some((relation, at + 1))
    }
}
