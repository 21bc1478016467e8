//! Cuts displays into equations, and equations into their sides.
//!
//! A display is first cut at everything that may separate equations. The pieces that plainly continue the
//! one before are then joined to it again.

use super::displays::Display;
use super::tex::Source;

/// Environments that only lay equations out.
const LAYOUTS: [&str; 5] = ["split", "aligned", "gathered", "alignedat", "multlined"];
const SPACES: [&str; 12] =
    ["\\,", "\\;", "\\:", "\\!", "\\ ", "\\\n", "~", "\\quad", "\\qquad", "&", "\\\\", "\\displaystyle"];
const OPERATORS: [&str; 8] = ["+", "-", "*", "/", "\\cdot", "\\times", "\\right", "="];

pub struct Equation {
    pub line: usize,
    pub sides: Vec<Side>,
    /// Why it cannot be drafted.
    pub doubt: Option<&'static str>,
}

pub struct Side {
    pub line: usize,
    /// As written, on one line, without the spaces and punctuation around it.
    pub text: String,
}

/// What comes before a piece, from the weakest separator to the strongest.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Cut {
    /// `\quad`
    Space,
    /// `\\`
    Row,
    /// The end of a display that the next follows at once.
    Display,
    /// Punctuation or words.
    Stop,
}

#[derive(Clone, Copy)]
struct Token<'a> {
    text: &'a str,
    line: usize,
    /// An `=` between two sides, and not one inside braces.
    is_equals: bool,
}

impl Token<'_> {
    fn is_space(&self) -> bool {
        self.text.trim().is_empty() || SPACES.contains(&self.text)
    }
}

struct Piece<'a> {
    cut: Cut,
    tokens: Vec<Token<'a>>,
    doubt: Option<&'static str>,
}

/// `is_known` says whether a side is a symbol of the notation.
pub fn split(displays: &[Display], is_known: impl Fn(&str) -> bool) -> Vec<Equation> {
    let mut joined: Vec<Piece> = Vec::new();
    let mut pending = Cut::Stop;
    for mut piece in displays.iter().flat_map(pieces) {
        pending = if piece.cut > pending { piece.cut } else { pending };
        if piece.visible().next().is_none() {
            continue;
        }
        piece.cut = std::mem::replace(&mut pending, Cut::Space);
        match joined.last_mut().filter(|_| piece.cut < Cut::Stop).map(|last| (continues(last, &piece, &is_known), last))
        {
            Some((Some(false), _)) | None => joined.push(piece),
            Some((is_sure, last)) => {
                let unsure = is_sure.is_none().then_some("its next row may continue it or start another equation");
                last.doubt = last.doubt.or(piece.doubt).or(unsure);
                last.tokens.push(Token { text: " ", ..piece.tokens[0] });
                last.tokens.extend(piece.tokens);
            }
        }
    }
    let equations = joined.iter().filter_map(|piece| {
        let sides = sides(&piece.tokens);
        Some(Equation { line: sides.first()?.line, sides, doubt: piece.doubt })
    });
    equations.collect()
}

/// Whether the piece belongs to the equation before it; `None` if that cannot be told.
fn continues(last: &Piece, piece: &Piece, is_known: impl Fn(&str) -> bool) -> Option<bool> {
    let first = piece.visible().next()?.text;
    let equals = piece.tokens.iter().position(|token| token.is_equals);
    let is_open = last.visible().next_back().is_some_and(|end| OPERATORS.contains(&end.text) || end.text == ",");
    let is_condition = piece
        .visible()
        .any(|token| ["<", ">", "\\ne", "\\neq", "\\le", "\\leq", "\\ge", "\\geq", "\\in"].contains(&token.text));
    let Some(equals) = equals.filter(|_| !is_open) else {
        let is_term = OPERATORS.contains(&first) || first == "\\left";
        return Some(is_open || !is_condition && (is_term || piece.cut < Cut::Display));
    };
    if first != "-" {
        return Some(OPERATORS.contains(&first));
    }
    // `-x = y` starts an equation, unless the row is indented past the alignment mark as a continuation is.
    let left = &piece.tokens[..equals];
    let is_indented = left.iter().take_while(|token| token.is_space()).any(|token| token.text == "&");
    let is_aligned = left.iter().rev().take_while(|token| token.is_space()).any(|token| token.text == "&");
    match () {
        _ if sides(left).first().is_some_and(|side| is_known(&side.text)) || is_aligned && !is_indented => Some(false),
        _ if is_indented && !is_aligned => Some(true),
        _ => None,
    }
}

impl<'a> Piece<'a> {
    fn visible(&self) -> impl DoubleEndedIterator<Item = &Token<'a>> {
        self.tokens.iter().filter(|token| !token.is_space())
    }
}

fn sides(tokens: &[Token]) -> Vec<Side> {
    let sides = tokens.split(|token| token.is_equals).filter_map(|side| {
        let first = side.iter().position(|token| !token.is_space())?;
        let last = side.iter().rposition(|token| !token.is_space())?;
        let text = side[first..=last].iter().map(|token| token.text).collect::<String>();
        // An alignment mark means nothing inside one side, unless it is a matrix's.
        let text = if text.contains("\\begin") { text } else { text.replace('&', " ") };
        Some(Side { line: side[first].line, text: text.split_whitespace().collect::<Vec<_>>().join(" ") })
    });
    sides.collect()
}

fn pieces(display: &Display) -> Vec<Piece<'_>> {
    let new = |cut| Piece { cut, tokens: Vec::new(), doubt: display.doubt };
    let (mut pieces, mut piece) = (Vec::new(), new(if display.is_adjacent { Cut::Display } else { Cut::Stop }));
    let mut scanner = Scanner { source: Source(&display.text), ..Scanner::default() };
    let mut line = display.line;
    loop {
        let before = scanner.source.0;
        let Some(token) = scanner.source.next() else { break };
        let action = scanner.action(token);
        let text = &before[..before.len() - scanner.source.0.len()];
        match action {
            Action::Keep | Action::Equals => {
                piece.tokens.push(Token { text, line, is_equals: action == Action::Equals })
            }
            Action::Drop => piece.tokens.push(Token { text: " ", line, is_equals: false }),
            Action::Cut(cut) => {
                pieces.push(std::mem::replace(&mut piece, new(cut)));
                piece.tokens.extend(
                    (cut < Cut::Display)
                        .then_some(Token { text: if cut == Cut::Row { "\\\\" } else { token }, line, is_equals: false })
                        .filter(|token| token.text != "&"),
                );
                piece.tokens.push(Token { text: " ", line, is_equals: false });
            }
        }
        line += text.matches('\n').count();
    }
    pieces.push(piece);
    pieces
}

#[derive(Clone, Copy, PartialEq)]
enum Action {
    Keep,
    Drop,
    Equals,
    Cut(Cut),
}

#[derive(Default)]
struct Scanner<'a> {
    source: Source<'a>,
    /// Open braces and matrices, inside which nothing is cut.
    groups: usize,
    /// Open brackets, inside which a comma separates components.
    brackets: usize,
    /// The row has had its `=` or its alignment mark, so the next `&` starts another column of equations.
    is_past_equals: bool,
    /// The last visible token.
    previous: &'a str,
}

impl<'a> Scanner<'a> {
    /// Decides on a token, and takes what belongs to it.
    fn action(&mut self, token: &'a str) -> Action {
        let action = match token {
            "\\nonumber" | "\\notag" => Action::Drop,
            "\\label" | "\\tag" => {
                self.source.eat("*");
                self.source.argument();
                Action::Drop
            }
            "\\eqno" | "\\leqno" => {
                self.source.0 = "";
                Action::Drop
            }
            "\\begin" | "\\end" if self.source.group().is_some_and(|name| LAYOUTS.contains(&name)) => Action::Drop,
            "\\begin" | "{" => {
                self.groups += 1;
                Action::Keep
            }
            "\\end" | "}" => {
                self.groups = self.groups.saturating_sub(1);
                Action::Keep
            }
            _ if self.groups > 0 => Action::Keep,
            _ => self.outer_action(token),
        };
        if !token.trim().is_empty() && action != Action::Drop {
            self.previous = token;
        }
        action
    }

    fn outer_action(&mut self, token: &str) -> Action {
        let next = self.source.0.chars().next();
        match token {
            "(" | "[" | "\\{" => self.brackets += 1,
            ")" | "]" | "\\}" => self.brackets = self.brackets.saturating_sub(1),
            "=" if !["\\not", "<", ">", "!"].contains(&self.previous) => {
                (self.brackets, self.is_past_equals) = (0, true);
                return Action::Equals;
            }
            ":" if self.source.0.trim_start().starts_with('=') => return Action::Drop,
            "\\\\" => {
                self.source.eat("*");
                if next == Some('[') {
                    self.source.delimited("[", "]");
                }
                self.is_past_equals = false;
                return Action::Cut(Cut::Row);
            }
            _ if self.brackets > 0 => {}
            "&" if !self.is_past_equals => self.is_past_equals = true,
            "&" if !["=", "&"].contains(&self.previous) => {
                self.is_past_equals = false;
                return Action::Cut(Cut::Space);
            }
            "\\quad" | "\\qquad" => {
                return if self.equation_number() { Action::Cut(Cut::Stop) } else { Action::Cut(Cut::Space) };
            }
            // A comma between digits may be a decimal one, which the reader should see and refuse.
            "," | "."
                if next.is_some_and(|c| c.is_ascii_digit())
                    && (token == "." || self.previous.starts_with(|c: char| c.is_ascii_digit())) => {}
            "." if ["\\left", "\\right"].contains(&self.previous)
                || next.is_some_and(|c| !c.is_whitespace() && !"\\&".contains(c)) => {}
            "," | ";" | "." => return Action::Cut(Cut::Stop),
            "\\text" | "\\mbox" | "\\hbox" | "\\textrm" | "\\intertext" if self.words(token) => {
                return Action::Cut(Cut::Stop);
            }
            _ => {}
        }
        Action::Keep
    }

    /// Takes a number such as `(2.4)`, if one comes next.
    fn equation_number(&mut self) -> bool {
        let mut ahead = self.source;
        let is_number = |text: &str| {
            text.starts_with(|c: char| c.is_ascii_digit()) && text.chars().all(|c| c.is_ascii_digit() || c == '.')
        };
        let found = ahead.delimited("(", ")").is_some_and(is_number);
        self.source = if found { ahead } else { self.source };
        found
    }

    /// Takes the group that comes next if it holds words between formulas, and not a name.
    fn words(&mut self, command: &str) -> bool {
        let mut ahead = self.source;
        let joins = ["and", "or", "with", "where", "for", "if", "when", "so"];
        let found = ahead
            .group()
            .is_some_and(|text| command == "\\intertext" || text.contains([' ', ',', '.']) || joins.contains(&text));
        self.source = if found { ahead } else { self.source };
        found
    }
}
