//! Defining macros, and calling them.

use std::rc::Rc;
use std::sync::Arc;

use super::arguments::{Tokens, instantiate, template};
use super::conditionals::Branch;
use super::expander::Expander;
use super::scopes::Meaning;
use super::token::{Kind, Token, write};

/// Commands that give a paper its structure. A style redefines them only to change how they look.
const STRUCTURE: [&str; 15] = [
    "begin",
    "end",
    "par",
    "\\",
    "label",
    "tag",
    "nonumber",
    "section",
    "subsection",
    "subsubsection",
    "chapter",
    "item",
    "input",
    "cite",
    "ref",
];
/// Commands that LaTeX has, so that `\providecommand` leaves them alone.
const STANDARD: &str = "alpha beta gamma delta epsilon varepsilon zeta eta theta vartheta iota kappa lambda mu nu xi pi \
    rho varrho sigma tau upsilon phi varphi chi psi omega Gamma Delta Theta Lambda Xi Pi Sigma Phi Psi Omega sin cos \
    tan cot sec csc sinh cosh tanh coth arcsin arccos arctan exp log ln det frac dfrac tfrac sqrt dot ddot hat bar vec \
    tilde partial text boldsymbol mathbb operatorname";
/// What an optional argument of `\NewDocumentCommand` is when it is left out.
pub const NO_VALUE: &str = "NoValue";

#[derive(Clone, PartialEq)]
enum Parameter {
    Single,
    Until(Vec<Kind>),
    /// With its default.
    Optional(Vec<Kind>),
    Star,
}

#[derive(Clone, Default, PartialEq)]
pub struct Macro {
    /// What must follow the name, before the first parameter.
    prefix: Vec<Kind>,
    parameters: Vec<Parameter>,
    body: Vec<Kind>,
}

impl Macro {
    pub fn is_simple(&self) -> bool {
        self.prefix.is_empty() && self.parameters.is_empty()
    }

    pub fn is_empty(&self) -> bool {
        self.is_simple() && self.body.is_empty()
    }
}

fn kinds(tokens: Tokens) -> Vec<Kind> {
    tokens.into_iter().map(|token| token.kind).collect()
}

fn meaning(parameters: Vec<Parameter>, body: Tokens) -> Meaning {
    Meaning::Macro(Rc::new(Macro { prefix: Vec::new(), parameters, body: kinds(body) }))
}

impl Expander<'_> {
    /// Replaces a macro by its body. A fault comes back if its arguments are not there.
    pub(super) fn call(&mut self, call: &Token, own: &Macro) -> Option<Token> {
        let has_prefix = own.prefix.iter().all(|kind| self.take_if(|token| token.kind == *kind).is_some());
        let arguments = own.parameters.iter().map(|parameter| match parameter {
            Parameter::Single => self.argument(),
            Parameter::Until(delimiter) => self.until(delimiter),
            Parameter::Optional(default) => {
                Some(self.optional().unwrap_or_else(|| default.iter().map(|kind| call.with(kind.clone())).collect()))
            }
            Parameter::Star => {
                Some(template(call, if self.eat('*') { "\\BooleanTrue" } else { "\\BooleanFalse" }, &[]))
            }
        });
        let Some(arguments) = arguments.collect::<Option<Vec<_>>>().filter(|_| has_prefix) else {
            return Some(call.with(Kind::Fault(format!("`{}` lacks an argument", write([call])).into())));
        };
        self.unread(instantiate(call, &own.body, &arguments, self.fuel));
        None
    }

    /// Reads the definition that this command starts, if it starts one.
    pub(super) fn definition(&mut self, token: &Token, command: &str) -> bool {
        let is_global = std::mem::take(&mut self.is_global);
        match command {
            "global" => self.is_global = true,
            "long" | "outer" | "protected" => self.is_global = is_global,
            "def" | "edef" => drop(self.def(command == "edef", is_global)),
            "gdef" | "xdef" => drop(self.def(command == "xdef", true)),
            "let" | "LetLtxMacro" | "NewCommandCopy" => drop(self.alias(command == "let", is_global)),
            "newif" => drop(self.new_if(token)),
            "newcommand" | "renewcommand" | "providecommand" | "DeclareRobustCommand" => {
                self.new_command(command);
            }
            "newenvironment" | "renewenvironment" => drop(self.new_environment()),
            "NewDocumentCommand" | "RenewDocumentCommand" | "DeclareDocumentCommand" | "ProvideDocumentCommand" => {
                self.document_command(token);
            }
            "DeclareMathOperator" => drop(self.declare(token, "\\operatorname{#1}")),
            "bmdefine" => drop(self.declare(token, "\\boldsymbol{#1}")),
            "DeclarePairedDelimiter" | "DeclarePairedDelimiterX" => drop(self.paired(token, command.ends_with('X'))),
            "excludecomment" | "lstnewenvironment" | "DefineVerbatimEnvironment" => {
                let name = self.name().filter(|_| self.verbatim.len() < 100);
                self.verbatim.extend(name);
            }
            _ => return false,
        }
        true
    }

    fn define(&mut self, name: Arc<str>, mut meaning: Meaning, is_global: bool) {
        // Both branches of a conditional that cannot be decided are read, and they may disagree.
        if self.branches.last() == Some(&Branch::Both) && self.scopes.meaning(&name).is_some_and(|old| *old != meaning)
        {
            let message = format!("what `\\{name}` means depends on a conditional that cannot be decided");
            meaning = Meaning::Token(Kind::Fault(message.into()));
        }
        if !STRUCTURE.contains(&&*name) {
            self.scopes.define(name, meaning, is_global);
        }
    }

    /// The command that is being defined, with or without braces.
    fn defined_name(&mut self) -> Option<Arc<str>> {
        self.argument()?.iter().find_map(|token| token.command().map(Arc::from))
    }

    fn def(&mut self, expands: bool, is_global: bool) -> Option<()> {
        let name = self.defined_name()?;
        if let Some(blank) = self.raw().filter(|token| !token.is_space()) {
            self.unread([blank]);
        }
        let mut own = Macro::default();
        loop {
            let token = self.raw()?;
            match (&token.kind, own.parameters.last_mut()) {
                (Kind::Open, _) => break self.unread([token]),
                (Kind::Char('#'), _) => {
                    self.take_if(|digit| matches!(digit.kind, Kind::Char('1'..='9')));
                    own.parameters.push(Parameter::Single);
                }
                (_, Some(Parameter::Until(delimiter))) if delimiter.len() < 64 => delimiter.push(token.kind),
                (_, Some(last)) => *last = Parameter::Until(vec![token.kind]),
                (_, None) => own.prefix.push(token.kind),
            }
        }
        let body = self.group()?;
        own.body = kinds(if expands { self.expanded(body) } else { body });
        self.define(name, Meaning::Macro(Rc::new(own)), is_global);
        Some(())
    }

    fn alias(&mut self, is_let: bool, is_global: bool) -> Option<()> {
        let name = self.defined_name()?;
        self.eat('=');
        let target = if is_let { self.take_if(|_| true)? } else { self.argument()?.pop()? };
        self.define(name, self.meaning(&target), is_global);
        Some(())
    }

    fn new_if(&mut self, token: &Token) -> Option<()> {
        let name = self.defined_name()?;
        for value in ["true", "false"] {
            let body = ["let", &name, &format!("if{value}")].map(|name| token.with(Kind::Command(name.into())));
            self.define(format!("{}{value}", name.strip_prefix("if")?).into(), meaning(Vec::new(), body.into()), false);
        }
        self.define(name, Meaning::Token(Kind::Command("iffalse".into())), false);
        Some(())
    }

    /// `[2][default]`
    fn latex_parameters(&mut self) -> Vec<Parameter> {
        let count = self.optional().and_then(|count| write(&count).trim().parse().ok()).unwrap_or(0);
        let mut parameters = vec![Parameter::Single; usize::min(count, 9)];
        if let (Some(default), Some(first)) = (self.optional(), parameters.first_mut()) {
            *first = Parameter::Optional(kinds(default));
        }
        parameters
    }

    fn new_command(&mut self, command: &str) -> Option<()> {
        self.eat('*');
        let name = self.defined_name()?;
        let own = meaning(self.latex_parameters(), self.argument()?);
        let exists = match self.scopes.meaning(&name) {
            Some(Meaning::Token(Kind::Command(old))) => !["relax", "undefined", "@undefined"].contains(&&**old),
            Some(_) => self.branches.last() != Some(&Branch::Both),
            None => command == "providecommand" && STANDARD.split(' ').any(|standard| standard == &*name),
        };
        if !exists || !["newcommand", "providecommand"].contains(&command) {
            self.define(name, own, false);
        }
        Some(())
    }

    fn new_environment(&mut self) -> Option<()> {
        self.eat('*');
        let name = self.name()?;
        let (begin, end) = (meaning(self.latex_parameters(), self.argument()?), meaning(Vec::new(), self.argument()?));
        self.define(format!("end{name}").into(), end, false);
        self.define(name.into(), begin, false);
        Some(())
    }

    fn document_command(&mut self, token: &Token) -> Option<()> {
        let (name, specification, body) = (self.defined_name()?, self.group()?, self.argument()?);
        let own = match document_parameters(&specification) {
            Some(parameters) => meaning(parameters, body),
            None => {
                let message = format!("`\\{name}` has a kind of argument that is not read");
                meaning(Vec::new(), vec![token.with(Kind::Fault(message.into()))])
            }
        };
        self.define(name, own, false);
        Some(())
    }

    fn declare(&mut self, token: &Token, text: &str) -> Option<()> {
        self.eat('*');
        let (name, body) = (self.defined_name()?, self.argument()?);
        self.define(name, meaning(Vec::new(), template(token, text, &[&body])), false);
        Some(())
    }

    /// The command takes a star or a size, which only change how its delimiters look.
    fn paired(&mut self, token: &Token, has_body: bool) -> Option<()> {
        let name = self.defined_name()?;
        let parameters = if has_body { self.latex_parameters() } else { vec![Parameter::Single] };
        let (left, right) = (self.argument()?, self.argument()?);
        let inside = if has_body { self.argument()? } else { template(token, "##1", &[]) };
        let inner: Arc<str> = format!("{name} inner").into();
        let body = template(token, "\\left#1#2\\right#3", &[&left, &inside, &right]);
        self.define(inner.clone(), meaning(parameters, body), false);
        let layout = vec![Parameter::Star, Parameter::Optional(Vec::new())];
        self.define(name, meaning(layout, vec![token.with(Kind::Command(inner))]), false);
        Some(())
    }
}

/// The parameters `m`, `s`, `o` and `O{default}` of `\NewDocumentCommand`.
fn document_parameters(specification: &[Token]) -> Option<Vec<Parameter>> {
    let (mut parameters, mut rest) = (Vec::new(), specification.iter().map(|token| &token.kind));
    while let Some(kind) = rest.next() {
        parameters.push(match kind {
            Kind::Space | Kind::Char('+' | '!') => continue,
            Kind::Char('m') => Parameter::Single,
            Kind::Char('s') => Parameter::Star,
            Kind::Char('o') => Parameter::Optional(vec![Kind::Command(NO_VALUE.into())]),
            Kind::Char('O') if rest.next() == Some(&Kind::Open) => {
                let mut depth = 1;
                let default = rest.by_ref().take_while(|kind| {
                    depth += i32::from(**kind == Kind::Open) - i32::from(**kind == Kind::Close);
                    depth > 0
                });
                Parameter::Optional(default.cloned().collect())
            }
            _ => return None,
        });
    }
    Some(parameters)
}
