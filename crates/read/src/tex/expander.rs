//! TeX's main loop, as far as it decides which tokens are typeset.

use std::collections::BTreeSet;
use std::sync::Arc;

use super::arguments::{Tokens, template};
use super::conditionals::Branch;
use super::lexer::{Lexer, Mode};
use super::scopes::{Group, Meaning, Scopes, is_display};
use super::token::{Kind, Token, write};

/// Tokens that one command of the source may put back to be read again, besides those earned by its arguments.
const FUEL: usize = 100_000;
/// Each token of the source earns this many.
const EARNED: usize = 32;
/// The fuel of a whole text, besides what it earns.
const RESERVE: usize = 20 * FUEL;
/// Expansions that wait for one another, as in `\edef` and `\csname`.
const NESTING: usize = 40;
const FILES: usize = 1_000;
const INCLUDED_BYTES: usize = 64 << 20;

/// What the expander asks of its caller.
pub struct Host<'a> {
    /// Whether this command must stay as it is written, whatever defines it.
    pub is_kept: &'a dyn Fn(&str) -> bool,
    /// The text of a file, by the name that the paper gives it, with its extension.
    pub include: &'a mut dyn FnMut(&str) -> Option<String>,
}

/// An iterator over the tokens that are left when all macros are expanded.
pub struct Expander<'a> {
    pub(super) host: Host<'a>,
    pub(super) mode: Mode,
    pub(super) scopes: Scopes,
    pub(super) branches: Vec<Branch>,
    pub(super) packages: BTreeSet<String>,
    pub(super) verbatim: Vec<String>,
    /// `\global` has just been read.
    pub(super) is_global: bool,
    pub(super) fuel: usize,
    reserve: usize,
    /// What is to be read before the rest of the file, last first.
    pending: Tokens,
    /// Arguments end here, in `pending`, while a list of tokens is expanded by itself.
    floor: Option<usize>,
    nesting: usize,
    lexer: Lexer,
    /// The files that wait for an included one, with their pending tokens.
    waiting: Vec<(Lexer, Tokens)>,
    files: Vec<String>,
    included_bytes: usize,
    /// The arguments that a command such as `\frac` still awaits.
    awaited: u8,
    awaits_text: bool,
}

impl Iterator for Expander<'_> {
    type Item = Token;

    fn next(&mut self) -> Option<Token> {
        loop {
            if self.pending.is_empty() && self.floor.is_none() {
                self.fuel = FUEL;
            }
            let Some(token) = self.raw() else {
                (self.lexer, self.pending) = self.waiting.pop()?;
                continue;
            };
            let place = token.clone();
            let token = self.expand(token).and_then(|token| self.execute(token));
            if self.fuel == 0 {
                return Some(self.refuse(&place));
            } else if token.is_some() {
                return token;
            }
        }
    }
}

impl<'a> Expander<'a> {
    pub fn new(text: &str, mode: Mode, host: Host<'a>) -> Self {
        let mut scopes = Scopes::default();
        if mode == Mode::Formula {
            scopes.open(Group::Environment("math".into()), 0);
        }
        Self {
            host,
            mode,
            scopes,
            branches: Vec::new(),
            packages: BTreeSet::new(),
            verbatim: Vec::new(),
            is_global: false,
            fuel: FUEL,
            reserve: RESERVE,
            pending: Vec::new(),
            floor: None,
            nesting: 0,
            lexer: Lexer::new(text.into(), 0, mode),
            waiting: Vec::new(),
            files: vec![String::new()],
            included_bytes: 0,
            awaited: 0,
            awaits_text: false,
        }
    }

    /// The names of the files, by [`Token::file`]. The first is empty.
    pub fn files(&self) -> &[String] {
        &self.files
    }

    /// The next token of the present file, unexpanded.
    pub(super) fn raw(&mut self) -> Option<Token> {
        match self.floor {
            _ if self.fuel == 0 => None,
            Some(floor) if self.pending.len() <= floor => None,
            _ => self.pending.pop().or_else(|| {
                self.fuel += EARNED;
                self.reserve += EARNED / 4;
                self.lexer.next(&self.verbatim)
            }),
        }
    }

    /// All work beyond one pass over the source goes through here, and is paid for.
    pub(super) fn unread(&mut self, tokens: impl IntoIterator<Item = Token, IntoIter: DoubleEndedIterator>) {
        let before = self.pending.len();
        self.pending.extend(tokens.into_iter().rev());
        let cost = self.pending.len() - before + 1;
        self.reserve = self.reserve.saturating_sub(cost);
        self.fuel = self.fuel.saturating_sub(cost).min(self.reserve);
    }

    /// Gives up the expansion that has run out of fuel.
    fn refuse(&mut self, place: &Token) -> Token {
        self.pending.clear();
        (self.fuel, self.awaited) = (FUEL, 0);
        place.with(Kind::Fault("a macro here never ends, or grows past the limit".into()))
    }

    /// These tokens with all that can be expanded in them expanded, as by `\edef`.
    pub(super) fn expanded(&mut self, tokens: Tokens) -> Tokens {
        let outer = self.floor.replace(self.pending.len());
        self.unread(tokens);
        let found = std::iter::from_fn(|| self.unexpandable()).collect();
        self.floor = outer;
        found
    }

    pub(super) fn unexpandable(&mut self) -> Option<Token> {
        loop {
            let token = self.raw()?;
            if let Some(token) = self.expand(token) {
                return Some(token);
            }
        }
    }

    /// What a token stands for, unless it is a macro.
    pub(super) fn meaning(&self, token: &Token) -> Meaning {
        let own = token.command().and_then(|name| self.scopes.meaning(name));
        own.cloned().unwrap_or_else(|| Meaning::Token(token.kind.clone()))
    }

    /// Takes one step. The token comes back if it is not expandable.
    pub(super) fn expand(&mut self, token: Token) -> Option<Token> {
        let Kind::Command(name) = &token.kind else { return Some(token) };
        if (self.host.is_kept)(name) && !["begin", "end"].contains(&&**name) {
            return Some(token);
        } else if self.nesting == NESTING {
            self.fuel = 0;
            return None;
        }
        self.nesting += 1;
        let left = match self.meaning(&token) {
            // `\frac1\m` takes the whole of `\m`, while `x^\m` takes only its first token.
            Meaning::Macro(own) if self.awaited > 0 && self.floor.is_none() && own.is_simple() => {
                self.unread([token.with(Kind::Open), token.clone(), token.with(Kind::Close)]);
                None
            }
            Meaning::Macro(own) => self.call(&token, &own),
            Meaning::Token(kind) => {
                let token = Token { kind, ..token };
                (!self.conditional(&token) && !self.primitive(&token)).then_some(token)
            }
        };
        self.nesting -= 1;
        left
    }

    /// Acts on a token that cannot be expanded, and gives what is typeset.
    fn execute(&mut self, token: Token) -> Option<Token> {
        if token.is_space() {
            return Some(token);
        }
        let awaited = std::mem::take(&mut self.awaited).saturating_sub(1);
        let is_text = std::mem::take(&mut self.awaits_text);
        match &token.kind {
            Kind::Open => self.scopes.open(if is_text { Group::Text } else { Group::Brace }, awaited),
            Kind::Close => self.awaited = self.scopes.close(|group| matches!(group, Group::Brace | Group::Text)),
            Kind::Char('$') if self.mode == Mode::Paper => return self.dollar(&token),
            Kind::Command(name) => {
                self.awaited = awaited;
                return self.command(&token, name);
            }
            _ => self.awaited = awaited,
        }
        Some(token)
    }

    fn command(&mut self, token: &Token, name: &str) -> Option<Token> {
        let in_paper = self.mode == Mode::Paper;
        match name {
            "begin" | "end" => return self.environment(token, name == "begin"),
            // The paper has given these a meaning of its own, perhaps as brackets, in a file that was not read.
            "(" | "[" if in_paper && self.scopes.is_math() => {
                self.unread([token.with(Kind::Fault(format!("`\\{name}` opens a formula inside a formula").into()))]);
                return Some(self.delimit(token, if name == "(" { "math" } else { "displaymath" }.into(), true));
            }
            "(" | ")" if in_paper => return Some(self.delimit(token, "math".into(), name == "(")),
            "[" | "]" if in_paper => return Some(self.delimit(token, "displaymath".into(), name == "[")),
            // As TeX does, end with the paragraph a formula that has lost its dollar.
            "par" if self.scopes.is_math() && in_paper => drop(self.scopes.close(|group| is_named(group, "math"))),
            "frac" | "dfrac" | "tfrac" | "cfrac" | "binom" | "overset" | "underset" | "stackrel" => self.awaited = 2,
            "dot" | "ddot" | "dddot" | "hat" | "bar" | "tilde" | "vec" | "check" | "breve" | "mathrm" | "mathbf"
            | "mathit" | "mathsf" | "mathcal" | "mathscr" | "mathfrak" | "mathbb" | "boldsymbol" | "operatorname"
            | "boxed" | "underbrace" | "overbrace" => self.awaited = 1,
            "text" | "mbox" | "hbox" | "textrm" | "textit" | "textbf" | "textnormal" | "intertext" | "tag" | "fbox" => {
                (self.awaited, self.awaits_text) = (1, true);
            }
            _ if (self.host.is_kept)(name) => {}
            "begingroup" | "bgroup" => return self.silently(|own| own.scopes.open(Group::Plain, 0)),
            "endgroup" | "egroup" => return self.silently(|own| own.scopes.close(|group| *group == Group::Plain)),
            "makeatletter" | "makeatother" => {
                return self.silently(|own| own.lexer.at_is_letter = name == "makeatletter");
            }
            "endinput" | "bye" if in_paper => return self.silently(|own| own.lexer.finish()),
            "input" | "include" | "subfile" if in_paper => return self.input(token),
            "usepackage" | "RequirePackage" if in_paper => return self.silently(Self::use_packages),
            _ if self.definition(token, name) || self.package(token, name) => return None,
            _ => {}
        }
        Some(token.clone())
    }

    fn silently<T>(&mut self, action: impl FnOnce(&mut Self) -> T) -> Option<Token> {
        action(self);
        None
    }

    fn dollar(&mut self, token: &Token) -> Option<Token> {
        if self.scopes.innermost().is_some_and(|group| is_named(group, "math")) {
            return Some(self.delimit(token, "math".into(), false));
        }
        let next = self.raw();
        if next.as_ref().is_some_and(|next| next.is_char('$')) {
            return Some(self.delimit(token, "displaymath".into(), !self.scopes.is_math()));
        }
        self.unread(next);
        Some(self.delimit(token, "math".into(), true))
    }

    fn delimit(&mut self, token: &Token, name: Arc<str>, begins: bool) -> Token {
        if begins {
            self.scopes.open(Group::Environment(name.clone()), 0);
            token.with(Kind::Begin(name))
        } else {
            self.scopes.close(|group| is_named(group, &name));
            token.with(Kind::End(name))
        }
    }

    fn environment(&mut self, token: &Token, begins: bool) -> Option<Token> {
        let Some(name) = self.name() else { return Some(token.clone()) };
        let mut token = token.clone();
        if self.pending.is_empty() {
            token.span.end = token.span.end.max(self.lexer.position());
        }
        let is_own = matches!(self.scopes.meaning(&format!("end{name}")), Some(Meaning::Macro(_)));
        if !is_own || is_display(&name) || name == "document" {
            return Some(self.delimit(&token, name.into(), begins));
        }
        let code = token.with(Kind::Command(if begins { name } else { format!("end{name}") }.into()));
        self.unread(template(&token, if begins { "\\begingroup#1" } else { "#1\\endgroup" }, &[&[code]]));
        None
    }

    fn input(&mut self, token: &Token) -> Option<Token> {
        let name = self.name().unwrap_or_else(|| {
            let word =
                std::iter::from_fn(|| self.unexpandable()).take_while(|token| matches!(token.kind, Kind::Char(_)));
            write(&word.collect::<Tokens>())
        });
        let name = name.trim_matches('"');
        let is_open = !name.ends_with(".tex") && self.open(&format!("{name}.tex"), false) || self.open(name, false);
        let message = || format!("the file `{name}` cannot be included from the paper's folder");
        (!is_open).then(|| token.with(Kind::Fault(message().into())))
    }

    /// A package in the paper's own folder is read, unless it is a copy of one that is built in.
    fn use_packages(&mut self) {
        self.optional();
        for name in self.name().unwrap_or_default().split(',').rev().map(str::trim) {
            if self.packages.insert(name.into()) && !super::packages::is_built_in(name) {
                self.open(&format!("{name}.sty"), true);
            }
        }
    }

    fn open(&mut self, name: &str, is_package: bool) -> bool {
        let open = self.waiting.iter().map(|(lexer, _)| lexer).chain([&self.lexer]);
        let is_open = open.map(|lexer| &self.files[lexer.file as usize]).any(|file| file == name);
        if self.files.len() > FILES || self.included_bytes > INCLUDED_BYTES || is_open {
            return false;
        }
        let Some(text) = (self.host.include)(name) else { return false };
        self.included_bytes += text.len();
        let mut lexer = Lexer::new(text, self.files.len() as u32, self.mode);
        lexer.at_is_letter = is_package || self.lexer.at_is_letter;
        self.files.push(name.into());
        self.waiting.push((std::mem::replace(&mut self.lexer, lexer), std::mem::take(&mut self.pending)));
        true
    }
}

fn is_named(group: &Group, environment: &str) -> bool {
    matches!(group, Group::Environment(name) if &**name == environment)
}
