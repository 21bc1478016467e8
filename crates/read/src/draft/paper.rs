//! Finds the formulas of a paper, each with its place and the words around it.

use std::collections::HashMap;
use std::iter::Peekable;

use super::conservation::{self, Conserved};
use super::cues::{Cues, Words};
use super::letters;
use crate::syntax::excerpt;
use crate::tex::{self, Expander, Host, Kind, Mode, Token};

#[derive(Default)]
pub struct Paper {
    pub title: Option<String>,
    pub formulas: Vec<Formula>,
    pub headings: Vec<Heading>,
    /// The included files, by their number. The first is the paper's own, and has no name.
    pub files: Vec<String>,
}

#[derive(Default)]
pub struct Formula {
    pub tokens: Vec<Token>,
    pub place: Place,
    /// `math` if it is inline.
    pub environment: String,
    /// No words come between it and the display before.
    pub is_adjacent: bool,
    /// Why it cannot be drafted.
    pub doubt: Option<String>,
    pub context: Context,
    /// The words and commas of its sentence, from the formula before it and up to the one after it.
    pub words_before: Vec<String>,
    pub words_after: Vec<String>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Place {
    pub file: u32,
    pub line: u32,
}

impl From<&Token> for Place {
    fn from(token: &Token) -> Self {
        Self { file: token.file, line: token.line }
    }
}

#[derive(Clone, Copy, Default)]
pub struct Context {
    pub is_display: bool,
    /// How many headings, paragraphs and sentences come before.
    pub headings: usize,
    pub paragraph: usize,
    pub sentence: usize,
    pub before: Words,
    /// Of the two sentences before.
    pub earlier: [Cues; 2],
    /// Of the next word of the sentence.
    pub next: Cues,
    /// An approximation has been announced since the last heading.
    pub is_approximate: bool,
    pub conserved: Option<Conserved>,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Level {
    Example,
    Section,
    Subsection,
    Lower,
}

pub struct Heading {
    pub level: Level,
    pub title: String,
}

/// Tokens in a heading, and in a display that has lost its delimiters.
const LONGEST: usize = 5_000;

pub fn read(text: &str, host: Host) -> Paper {
    let mut expander = Expander::new(text, Mode::Paper, host);
    let mut scanner = Scanner { starts_paragraph: true, ..Scanner::default() };
    scanner.run(&mut expander.by_ref().peekable());
    let mut paper = Paper { files: expander.files().to_vec(), ..scanner.paper };
    paper.formulas.retain(|formula| !paper.files[formula.place.file as usize].ends_with(".sty"));
    conservation::mark(&mut paper.formulas);
    paper
}

#[derive(Default)]
struct Scanner {
    paper: Paper,
    context: Context,
    word: String,
    /// The words and commas since the last formula, in this sentence.
    words: Vec<String>,
    cues: HashMap<String, Cues>,
    /// Nothing but blanks has come since the last formula.
    is_adjacent: bool,
    /// No word has come since the last formula, in its sentence.
    awaits_word: bool,
    starts_paragraph: bool,
    /// The paragraph's tokens outside formulas, and whether it has words or formulas.
    bare: Vec<Token>,
    has_prose: bool,
    has_formula: bool,
    depth: usize,
    /// Open `document` environments. An included file may have its own.
    documents: usize,
    last_line: u32,
}

impl Scanner {
    fn run(&mut self, tokens: &mut Peekable<impl Iterator<Item = Token>>) {
        while let Some(token) = tokens.next() {
            if !matches!(token.kind, Kind::Char(letter) if letter.is_alphabetic()) {
                self.end_word();
            }
            let starts_line = !token.is_space() && std::mem::replace(&mut self.last_line, token.line) != token.line;
            match &token.kind {
                Kind::Begin(name) if &**name == "math" || tex::is_display(name) => {
                    self.formula(&token, name, starts_line, tokens);
                    continue;
                }
                Kind::Begin(name) if &**name == "document" => self.begin_document(),
                Kind::End(name) if &**name == "document" && self.documents <= 1 => break,
                Kind::End(name) if &**name == "document" => self.documents -= 1,
                Kind::Begin(name) if is_example(name) => self.heading(Level::Example, "Example".into()),
                Kind::End(name) if is_example(name) => self.heading(Level::Example, String::new()),
                Kind::Fault(why) => self.note(&token, why),
                Kind::Command(name) if &**name == "par" => self.end_paragraph(),
                Kind::Command(name) if self.structure(name, tokens) => continue,
                Kind::Char('§') if self.starts_paragraph => self.heading(Level::Section, rest_of_line(&token, tokens)),
                Kind::Char(letter) if letter.is_alphabetic() => self.word.push(letter.to_ascii_lowercase()),
                Kind::Char('.' | '?' | '!') if tokens.peek().is_none_or(Token::is_space) => self.end_sentence(),
                Kind::Char(',') => self.words.push(",".into()),
                Kind::Open => self.depth += 1,
                Kind::Close => self.depth = self.depth.saturating_sub(1),
                _ => {}
            }
            let is_layout = matches!(&token.kind, Kind::Begin(name) | Kind::End(name) if &**name == "dgroup");
            if !token.is_command("par") && !is_layout {
                self.is_adjacent &= token.is_space();
                self.bare.extend((self.bare.len() < LONGEST).then_some(token));
            }
        }
        self.end_word();
        self.end_paragraph();
        self.end_sentence();
    }

    /// The preamble has no formulas, but it may have named a file that is missing.
    fn begin_document(&mut self) {
        if self.documents == 0 {
            self.paper.formulas.retain(|formula| formula.tokens.is_empty());
            self.paper.headings.clear();
            self.context = Context::default();
        }
        self.bare.clear();
        self.documents += 1;
    }

    /// Takes the argument of a heading or of a reference, if this is one.
    fn structure(&mut self, command: &str, tokens: &mut Peekable<impl Iterator<Item = Token>>) -> bool {
        let level = match command {
            "part" | "chapter" | "section" => Level::Section,
            "subsection" => Level::Subsection,
            "subsubsection" => Level::Lower,
            "title" => {
                self.paper.title = Some(argument(tokens)).filter(|title| !title.is_empty());
                return true;
            }
            "label" | "ref" | "eqref" | "cite" | "citep" | "citet" | "cref" | "includegraphics" => {
                argument(tokens);
                return true;
            }
            _ => return false,
        };
        let title = argument(tokens);
        let first = title.split(|c: char| !c.is_alphabetic()).next().unwrap_or_default().to_lowercase();
        self.heading(if is_example(&first) { Level::Example } else { level }, title);
        true
    }

    fn heading(&mut self, level: Level, title: String) {
        self.end_paragraph();
        self.end_sentence();
        self.context.earlier =
            [title.split(' ').fold(Cues::default(), |all, word| all | Cues::of(&word.to_lowercase())); 2];
        self.context.is_approximate = self.context.earlier[0].has(Cues::APPROXIMATE);
        self.context.headings += 1;
        self.is_adjacent = false;
        self.paper.headings.push(Heading { level, title });
    }

    fn end_word(&mut self) {
        if self.word.is_empty() {
            return;
        }
        let word = std::mem::take(&mut self.word);
        if std::mem::take(&mut self.starts_paragraph) && word == "example" {
            self.heading(Level::Example, "Example".into());
            self.starts_paragraph = false;
        }
        let cues = self.cues.get(&word).copied().unwrap_or_else(|| Cues::of(&word));
        self.context.before.push(&word, cues);
        self.context.is_approximate |= cues.has(Cues::APPROXIMATE);
        self.has_prose |= word.len() > 3 && self.depth == 0;
        if let Some(formula) = self.paper.formulas.last_mut().filter(|_| std::mem::take(&mut self.awaits_word)) {
            formula.context.next = cues;
        }
        self.words.push(word.clone());
        self.cues.insert(word, cues);
    }

    /// The words since the last formula, which that formula gets too if it is in their sentence.
    fn take_words(&mut self) -> Vec<String> {
        if let Some(last) = self.paper.formulas.last_mut().filter(|own| own.context.sentence == self.context.sentence) {
            last.words_after.clone_from(&self.words);
        }
        std::mem::take(&mut self.words)
    }

    fn end_sentence(&mut self) {
        self.take_words();
        self.context.sentence += 1;
        self.context.earlier = [self.context.before.all, self.context.earlier[0]];
        (self.context.before, self.awaits_word) = (Words::default(), false);
    }

    /// A text converted from HTML has displays with no delimiters, each as a paragraph of its own.
    fn end_paragraph(&mut self) {
        let bare = std::mem::take(&mut self.bare);
        if let Some(heading) = numbered_heading(&bare).filter(|_| !self.has_formula) {
            self.heading(heading.level, heading.title);
        }
        self.has_formula = false;
        // A display may be a paragraph in the middle of a sentence, but an inline formula ends its sentence here.
        self.awaits_word &= self.paper.formulas.last().is_some_and(|last| last.context.is_display);
        let is_mathematics = |token: &&Token| token.command().is_some_and(letters::is_only_mathematics);
        if let Some(first) = bare.iter().find(is_mathematics).cloned() {
            if self.has_prose || bare.len() == LONGEST {
                self.note(&first, "there is mathematics here outside any display that is known");
            } else {
                let is_adjacent = self.paper.formulas.last().is_some_and(|last| {
                    last.context.paragraph + 1 == self.context.paragraph && last.context.is_display
                });
                self.is_adjacent = is_adjacent;
                self.push((&bare[0]).into(), "displaymath", bare, None);
            }
        }
        self.context.paragraph += 1;
        (self.starts_paragraph, self.has_prose, self.depth) = (true, false, 0);
    }

    fn note(&mut self, token: &Token, why: &str) {
        let (place, context) = (token.into(), Context { is_display: true, ..self.context });
        self.paper.formulas.push(Formula { place, doubt: Some(why.into()), context, ..Formula::default() });
    }

    fn formula(
        &mut self,
        start: &Token,
        name: &str,
        starts_line: bool,
        tokens: &mut Peekable<impl Iterator<Item = Token>>,
    ) {
        let (mut inside, is_closed) = contents(name == "math", tokens);
        // Converted texts also set each row of an alignment as a line of `$\displaystyle ...$` cells and its number.
        let may_be_row =
            name == "math" && starts_line && inside.first().is_some_and(|first| first.is_command("displaystyle"));
        let is_in_row =
            |token: &Token| matches!(token.kind, Kind::Space | Kind::Begin(_) | Kind::Char('(' | ')' | '0'..='9'));
        let is_on_line = |token: &Token| token.line == start.line && !token.is_command("par");
        while let Some(token) = tokens.next_if(|token| may_be_row && is_on_line(token) && is_in_row(token)) {
            if matches!(token.kind, Kind::Begin(_)) {
                inside.extend(contents(true, tokens).0);
            }
        }
        let is_row = may_be_row && !tokens.peek().is_some_and(is_on_line);
        (self.has_prose, self.has_formula) = (true, true);
        let doubt = (!is_closed).then(|| "its display is never closed".into());
        self.push(start.into(), if is_row { "displaymath" } else { name }, inside, doubt);
    }

    fn push(&mut self, place: Place, name: &str, tokens: Vec<Token>, doubt: Option<String>) {
        let context = Context { is_display: name != "math", ..self.context };
        let is_adjacent = std::mem::replace(&mut self.is_adjacent, context.is_display) && context.is_display;
        let ends_sentence =
            tokens.iter().rev().take(40).find(|token| matches!(token.kind, Kind::Char('.' | ',' | '=')));
        let ends_sentence = context.is_display && ends_sentence.is_some_and(|token| token.is_char('.'));
        let (environment, words_before, words_after) = (name.into(), self.take_words(), Vec::new());
        let formula = Formula { tokens, place, environment, is_adjacent, doubt, context, words_before, words_after };
        self.paper.formulas.push(formula);
        (self.context.before.last, self.awaits_word, self.starts_paragraph) = (Cues::default(), true, false);
        self.context.before.is_after_formula = true;
        if ends_sentence {
            self.end_sentence();
        }
    }
}

/// A converted text has `2.1 Title` as a paragraph.
fn numbered_heading(paragraph: &[Token]) -> Option<Heading> {
    let is_plain =
        paragraph.len() < 120 && paragraph.iter().all(|token| matches!(token.kind, Kind::Char(_) | Kind::Space));
    let text = if is_plain { tex::write(paragraph) } else { String::new() };
    let (number, title) = text.trim().split_once(' ')?;
    let is_number = number.split('.').all(|part| part.parse::<u8>().is_ok());
    let level = match () {
        _ if title.starts_with("Example") => Level::Example,
        _ if number.contains('.') => Level::Subsection,
        _ => Level::Section,
    };
    (is_number && title.starts_with(char::is_uppercase) && !title.ends_with(['.', ':', ',']))
        .then(|| Heading { level, title: excerpt(title) })
}

fn is_example(name: &str) -> bool {
    ["example", "exmp", "exam", "ex", "exercise", "problem", "question"].contains(&name.trim_end_matches('*'))
}

/// The tokens up to the end of a formula, and whether it has one.
fn contents(is_inline: bool, tokens: &mut Peekable<impl Iterator<Item = Token>>) -> (Vec<Token>, bool) {
    let is_kind = |name: &str| if is_inline { name == "math" } else { tex::is_display(name) };
    let is_past = |token: &Token| match &token.kind {
        Kind::Command(name) => name.ends_with("section") || is_inline && &**name == "par",
        Kind::End(name) => &**name == "document",
        _ => false,
    };
    let (mut inside, mut depth) = (Vec::new(), 0usize);
    while let Some(token) = tokens.next_if(|token| !is_past(token)) {
        match &token.kind {
            Kind::End(name) if is_kind(name) && depth == 0 => return (inside, true),
            Kind::End(name) if is_kind(name) => depth -= 1,
            Kind::Begin(name) if is_kind(name) => depth += 1,
            _ => {}
        }
        inside.push(token);
    }
    (inside, false)
}

/// The text of a command's argument, after any star and options.
fn argument(tokens: &mut Peekable<impl Iterator<Item = Token>>) -> String {
    while tokens.next_if(|token| token.is_space() || token.is_char('*')).is_some() {}
    if tokens.next_if(|token| token.is_char('[')).is_some() {
        tokens.by_ref().take(LONGEST).find(|token| token.is_char(']'));
    }
    let mut depth = usize::from(tokens.next_if(|token| token.kind == Kind::Open).is_some());
    let inside = std::iter::from_fn(|| {
        let token = tokens.next_if(|_| depth > 0)?;
        depth = depth + usize::from(token.kind == Kind::Open) - usize::from(token.kind == Kind::Close);
        (depth > 0).then_some(token)
    });
    excerpt(&tex::write(&inside.take(LONGEST).collect::<Vec<_>>()))
}

fn rest_of_line(start: &Token, tokens: &mut Peekable<impl Iterator<Item = Token>>) -> String {
    let is_text = |token: &Token| token.line == start.line && matches!(token.kind, Kind::Char(_) | Kind::Space);
    excerpt(&tex::write(&std::iter::from_fn(|| tokens.next_if(is_text)).take(80).collect::<Vec<_>>()))
}
