//! From the tokens of a side to its tree.

use std::collections::HashMap;

use super::letters::{self, FUNCTIONS, is_upright, mark, subscript};
use super::nodes::{self, Name, Node};
use super::tidy::Row;
use crate::syntax::Scope;
use crate::syntax::names::Names;
use crate::tex::{self, Kind, Token};

const LONGEST: usize = 20_000;
const NESTING: usize = 40;
/// Runs of letters that are words, and no products.
const WORDS: [&str; 12] = ["const", "and", "for", "if", "where", "with", "min", "max", "det", "diag", "sgn", "sqrt"];

/// Why a side has no tree.
type Result<T> = std::result::Result<T, String>;

/// Remembers how an audit file spells each name.
#[derive(Default)]
pub struct Keys(HashMap<String, String>);

impl Keys {
    pub fn assign(&mut self, name: &mut Name) {
        let key = self.0.entry(name.spelling(0));
        name.key = key.or_insert_with_key(|text| Scope::new(&Names::default()).name(text).unwrap_or_default()).clone();
    }
}

pub fn parse(tokens: &[Token], keys: &mut Keys) -> Result<Vec<Node>> {
    if tokens.iter().any(|token| token.is_char(char::REPLACEMENT_CHARACTER)) {
        return Err("it holds a byte that is not UTF-8".into());
    }
    if tokens.len() > LONGEST {
        return Err(format!("it is past the limit of {LONGEST} tokens in one side"));
    }
    let mut nodes = tree(tokens, 0)?;
    nodes::rewrite(&mut nodes, &mut |list| {
        list.iter_mut().for_each(|node| {
            if let Node::Name(name) = node {
                keys.assign(name)
            }
        });
        super::derivatives::recognise(list);
    });
    Ok(nodes::trimmed(&nodes).to_vec())
}

fn tree(tokens: &[Token], depth: usize) -> Result<Vec<Node>> {
    let mut parser = Parser { row: Row::new(tokens), at: 0, depth };
    parser.list(None)
}

struct Parser<'a> {
    row: Row<'a>,
    at: usize,
    depth: usize,
}

impl<'a> Parser<'a> {
    fn argument(&mut self) -> &'a [Token] {
        let start = self.row.visible(self.at);
        // In `x_\mathrm{a}` and `\dot\vec{r}` the argument has an argument of its own.
        if self.row.is(start, |token| {
            token.command().is_some_and(|name| mark(name).is_some() || is_upright(name) || name == "dot")
        }) {
            self.at = self.row.argument(start + 1).1;
            return &self.row.tokens[start..self.at];
        }
        let (inside, end) = self.row.argument(start);
        self.at = end;
        inside
    }

    fn subtree(&mut self) -> Result<Vec<Node>> {
        tree(self.argument(), self.depth)
    }

    fn list(&mut self, closing: Option<char>) -> Result<Vec<Node>> {
        if self.depth == NESTING {
            return Err(format!("it is past the limit of {NESTING} levels of nesting"));
        }
        self.depth += 1;
        let mut nodes = Vec::new();
        loop {
            self.at = self.row.visible(self.at);
            let token = self.row.tokens.get(self.at);
            self.at += 1;
            match token.map(|token| (token, delimiter(token))) {
                None if closing.is_none() => break,
                Some((_, Some(sign))) if Some(sign) == closing => break,
                None | Some((_, Some(')' | ']' | '}' | '⟩'))) => return Err("its brackets do not match".into()),
                Some((_, Some(open))) => {
                    let close = [('(', ')'), ('[', ']'), (nodes::PAIR, '⟩')]
                        .into_iter()
                        .find(|pair| pair.0 == open)
                        .map_or('}', |pair| pair.1);
                    nodes.push(match nodes::trimmed(&self.list(Some(close))?) {
                        [matrix @ Node::Matrix(..)] => matrix.clone(),
                        inside => Node::Bracket(open, inside.to_vec()),
                    });
                }
                Some((token, None)) => self.token(token, &mut nodes)?,
            }
        }
        self.depth -= 1;
        Ok(match nodes.iter().position(|node| node.is_command("over")) {
            Some(bar) => vec![
                Node::Command("frac".into()),
                Node::Group(nodes[..bar].into()),
                Node::Group(nodes[bar + 1..].into()),
            ],
            None => nodes,
        })
    }

    fn token(&mut self, token: &Token, nodes: &mut Vec<Node>) -> Result<()> {
        let node = match &token.kind {
            Kind::Command(name) => return self.command(name, nodes),
            Kind::Char(letter) if letter.is_ascii_alphabetic() => return self.letters(nodes),
            Kind::Char(mark @ ('_' | '^')) => return self.script(*mark, nodes),
            Kind::Char('\'') => match nodes.last_mut() {
                Some(Node::Name(name)) if name.superscript.is_empty() => {
                    name.primes += 1;
                    return Ok(());
                }
                _ => Node::Sign('\''),
            },
            Kind::Char(fraction @ ('½' | '¼')) => {
                let digits =
                    ['1', if *fraction == '½' { '2' } else { '4' }].map(|digit| Node::Group(vec![Node::Sign(digit)]));
                nodes.extend([Node::Command("frac".into())].into_iter().chain(digits));
                return Ok(());
            }
            Kind::Char('~') => Node::Command(",".into()),
            Kind::Char(sign @ ('0'..='9' | '+' | '-' | '*' | '/' | ',' | '.' | '|' | '&')) => Node::Sign(*sign),
            Kind::Open => {
                self.at -= 1;
                let inside = self.subtree()?;
                // Braces around one thing change nothing, unless a second superscript follows.
                let is_raised = self.row.is(self.row.visible(self.at), |next| next.is_char('^'));
                match &inside[..] {
                    [Node::Command(function), Node::Sign('^'), Node::Group(_)] if FUNCTIONS.contains(&&**function) => {
                        nodes.extend(inside);
                        return Ok(());
                    }
                    [Node::Name(name)] if is_raised && !name.superscript.is_empty() => Node::Bracket('(', inside),
                    [] | [Node::Name(_) | Node::Command(_) | Node::Bracket(..) | Node::Matrix(..)] => {
                        nodes.extend(inside);
                        return Ok(());
                    }
                    _ => Node::Group(inside),
                }
            }
            Kind::Begin(name) => {
                let (start, end) = (self.row.after_parameters(name, self.at), self.row.after(self.at - 1));
                let inside = self.row.tokens.get(start..end - 1).ok_or("an environment in it is never closed")?;
                self.at = end;
                match name.trim_end_matches('*') {
                    "vmatrix" => Node::Matrix("vmatrix".into(), rows(tree(inside, self.depth)?)),
                    "matrix" | "pmatrix" | "bmatrix" | "Bmatrix" | "smallmatrix" | "array" => {
                        Node::Matrix("pmatrix".into(), rows(tree(inside, self.depth)?))
                    }
                    "cases" | "dcases" => return Err("it is given by cases".into()),
                    _ => return Err(format!("the environment `{name}` is not read")),
                }
            }
            _ => return Err(format!("`{}` is not read", tex::write([token]))),
        };
        nodes.push(node);
        Ok(())
    }

    /// A run of letters is a product, unless it holds a function that has lost its backslash.
    fn letters(&mut self, nodes: &mut Vec<Node>) -> Result<()> {
        let letters = self.row.tokens[self.at - 1..].iter().map_while(|token| match token.kind {
            Kind::Char(letter) if letter.is_ascii_alphabetic() => Some(letter),
            _ => None,
        });
        let run: String = letters.collect();
        self.at += run.len() - 1;
        let (mut rest, mut small) = (run.as_str(), 0);
        while !rest.is_empty() {
            let function = FUNCTIONS
                .iter()
                .find(|name| rest.starts_with(**name) && (name.len() > 2 && **name != "ctg" || run == "ln"));
            let length =
                function.map_or(if ["KE", "PE"].contains(&rest) && rest == run { 2 } else { 1 }, |name| name.len());
            small = if function.is_none() && rest.starts_with(char::is_lowercase) { small + 1 } else { 0 };
            if small > 5 || WORDS.contains(&run.as_str()) {
                return word(&run, nodes);
            }
            nodes.push(function.map_or_else(|| name(&rest[..length], false), |name| Node::Command((*name).into())));
            rest = &rest[length..];
        }
        Ok(())
    }

    fn script(&mut self, mark: char, nodes: &mut Vec<Node>) -> Result<()> {
        let tokens = self.argument();
        match nodes.last_mut() {
            Some(Node::Unknown(text)) => *text += &format!("{mark}{{{}}}", tex::write(tokens)),
            Some(Node::Name(name)) if mark == '_' => {
                match subscript(&name.letter, tokens).filter(|_| name.subscript.is_empty()) {
                    Some(items) => name.subscript = items,
                    None => return Err(format!("the subscript of `{}` is not part of a name", name.spelling(0))),
                }
            }
            Some(Node::Name(name)) if name.superscript.is_empty() => {
                let is_prime = |token: &&Token| token.is_command("prime") || token.is_char('\'');
                let primes = tokens.iter().take_while(is_prime).count();
                name.primes += primes;
                name.superscript = tree(&tokens[primes..], self.depth)?;
            }
            Some(Node::Name(_)) => return Err("a name in it has two superscripts".into()),
            _ => nodes.extend([Node::Sign(mark), Node::Group(tree(tokens, self.depth)?)]),
        }
        Ok(())
    }

    fn command(&mut self, command: &str, nodes: &mut Vec<Node>) -> Result<()> {
        let known = |name: &str| Node::Command(name.into());
        match command {
            _ if letters::is_greek(command) => nodes.push(name(command, false)),
            "frac" | "dfrac" | "tfrac" | "cfrac" => {
                nodes.extend([known("frac"), Node::Group(self.subtree()?), Node::Group(self.subtree()?)]);
            }
            "sqrt" if self.row.is(self.at, |next| next.is_char('[')) => {
                self.at += 1;
                let degree = self.list(Some(']'))?;
                let exponent = vec![known("frac"), Node::Group(vec![Node::Sign('1')]), Node::Group(degree)];
                nodes.extend([Node::Bracket('(', self.subtree()?), Node::Sign('^'), Node::Group(exponent)]);
            }
            "sqrt" => nodes.extend([known("sqrt"), Node::Group(self.subtree()?)]),
            "left" | "right" | "big" | "Big" | "bigg" | "Bigg" | "bigl" | "Bigl" | "biggl" | "Biggl" | "bigr"
            | "Bigr" | "biggr" | "Biggr" => {
                let next = self.row.visible(self.at);
                if let Some(right) = self.evaluation(next).filter(|_| command == "left") {
                    nodes.push(Node::Bracket('(', tree(&self.row.tokens[next + 1..right], self.depth)?));
                    self.at = self.row.visible(self.row.visible(right + 1) + 1) + 1;
                    nodes.extend([known("at"), Node::Group(self.point()?)]);
                    return Ok(());
                }
                let is_bar = self.row.is(next, |next| next.is_char('|') || next.is_command("vert"));
                if is_bar && command.len() > 3 && !command.ends_with('g') {
                    nodes.push(known(if command == "left" || command.ends_with('l') { "lvert" } else { "rvert" }));
                    self.at = next + 1;
                } else if self.row.is(next, |next| next.is_char('.')) {
                    self.at = next + 1;
                }
            }
            "!" | "/" => {}
            "," | ";" | ":" | ">" | " " | "quad" | "qquad" | "thinspace" | "enspace" => {
                nodes
                    .extend(nodes.last().is_some_and(|last| !last.is_space() && !last.ends_term()).then(|| known(",")));
            }
            "\\" | "cr" => {
                self.at = self.row.after_option(self.at, |option| {
                    option.iter().any(|own| matches!(own.kind, Kind::Char('m' | 't' | 'x')))
                });
                nodes.push(known("\\"));
            }
            "|" | "Vert" | "lVert" | "rVert" => nodes.push(Node::Sign('‖')),
            "vert" => nodes.push(Node::Sign('|')),
            "partial" | "cdot" | "times" | "otimes" | "wedge" | "lvert" | "rvert" | "det" | "int" | "over" | "top" => {
                nodes.push(known(command));
            }
            _ if FUNCTIONS.contains(&command) => nodes.push(known(command)),
            "rm" | "bf" | "cal" | "it" => {
                let (start, end) = (self.at, self.row.tokens.len());
                self.at = end;
                let font = [("bf", "mathbf"), ("cal", "mathcal")].into_iter().find(|(old, _)| *old == command);
                return self.styled(font.map_or("mathrm", |(_, new)| new), &self.row.tokens[start..end], nodes);
            }
            "overset" | "stackrel" => {
                let to = self.row.tokens[self.at..].iter().take(12).position(|token| token.is_command("to"));
                let above = match to {
                    Some(length) => tex::write(&self.row.tokens[self.at..self.at + length]),
                    None => tex::write(self.argument()),
                };
                self.at += to.map_or(0, |length| length + 1);
                nodes.push(Node::Unknown(format!(
                    "\\{command}{{{}}}{{{}}}",
                    above.trim(),
                    tex::write(self.argument())
                )));
            }
            "dot" | "ddot" | "dddot" => {
                let inside = self.argument();
                return self.styled(command, inside, nodes);
            }
            _ if is_upright(command) || mark(command).is_some() => {
                let inside = self.argument();
                return self.styled(command, inside, nodes);
            }
            "unit" => return Err("it has a unit".into()),
            "sum" | "prod" | "lim" | "oint" | "iint" | "pm" | "mp" | "infty" | "dots" | "ldots" | "cdots" | "vdots"
            | "circ" => return Err(format!("`\\{command}` is not drafted")),
            _ => nodes.push(Node::Unknown(format!("\\{command}"))),
        }
        Ok(())
    }

    /// For the `.` of `\left. f \right|_{x = 0}`, the place of the `\right`.
    fn evaluation(&self, dot: usize) -> Option<usize> {
        let mut depth = 1;
        let mut inside =
            (dot + 1..self.row.tokens.len()).take(if self.row.is(dot, |token| token.is_char('.')) { 500 } else { 0 });
        let right = inside.find(|place| {
            let token = &self.row.tokens[*place];
            depth += i32::from(token.is_command("left")) - i32::from(token.is_command("right"));
            depth == 0
        })?;
        let bar = self.row.visible(right + 1);
        let is_bar = self.row.is(bar, |token| token.is_char('|') || token.is_command("vert"));
        (is_bar && self.row.is(self.row.visible(bar + 1), |token| token.is_char('_'))).then_some(right)
    }

    /// The equations under an evaluation bar, with their names and values in turn.
    fn point(&mut self) -> Result<Vec<Node>> {
        let parts = self.argument().split(|token| token.is_char(',')).map(|equation| {
            match equation.split(|token| token.is_char('=')).collect::<Vec<_>>()[..] {
                [name, value] => Ok([Node::Group(tree(name, self.depth)?), Node::Group(tree(value, self.depth)?)]),
                _ => Err("its bar does not say where it evaluates".to_string()),
            }
        });
        Ok(parts.collect::<Result<Vec<_>>>()?.concat())
    }

    /// A font or an accent, which is part of a name.
    fn styled(&mut self, command: &str, tokens: &[Token], nodes: &mut Vec<Node>) -> Result<()> {
        let text = tex::write(tokens);
        let text = text.trim().trim_end_matches('.');
        if is_upright(command) && text.chars().all(|c| c.is_ascii_alphabetic()) && !text.is_empty() {
            match text.strip_prefix('d').filter(|rest| rest.len() == 1) {
                Some(variable) => nodes.extend([name("d", true), name(variable, false)]),
                None if FUNCTIONS.contains(&text) => nodes.push(Node::Command(text.into())),
                None if WORDS.contains(&text) || ["constant", "cst", "cte"].contains(&text) => {
                    return word(text, nodes);
                }
                None => nodes.push(name(text, command != "mathit")),
            }
            return Ok(());
        } else if is_upright(command) {
            return Err(format!("it has the words \"{}\"", crate::syntax::excerpt(text)));
        }
        let mut inside = tree(tokens, self.depth)?;
        if inside == [Node::Sign('0')] && matches!(command, "mathbf" | "boldsymbol" | "vec") {
            nodes.append(&mut inside);
            return Ok(());
        }
        let [Node::Name(name)] = &mut inside[..] else {
            return Err(format!("`\\{command}` stands on more than one letter"));
        };
        match mark(command) {
            Some(mark) => name.marks.push(mark.into()),
            // `\dot{q^1}` is a velocity, but `\dot{x^2}` may be a square or the derivative of one.
            None if name.is_squared() => return Err(format!("`\\{command}` stands on a square")),
            None => name.dots += command.len() - 2,
        }
        nodes.append(&mut inside);
        Ok(())
    }
}

fn name(letter: &str, is_upright: bool) -> Node {
    Node::Name(Box::new(Name { letter: letter.into(), is_upright, ..Name::default() }))
}

fn word(text: &str, nodes: &mut Vec<Node>) -> Result<()> {
    nodes.push(match text {
        "const" | "constant" | "cst" | "cte" => Node::Command("const".into()),
        "det" | "diag" => Node::Command(text.into()),
        _ => return Err(format!("it has the word \"{}\"", crate::syntax::excerpt(text))),
    });
    Ok(())
}

fn delimiter(token: &Token) -> Option<char> {
    match (&token.kind, token.command().unwrap_or_default()) {
        (Kind::Char(sign @ ('(' | ')' | '[' | ']')), _) => Some(*sign),
        (_, "{" | "lbrace") => Some('{'),
        (_, "}" | "rbrace") => Some('}'),
        (_, "langle") => Some(nodes::PAIR),
        (_, "rangle") => Some('⟩'),
        (_, "lbrack") => Some('['),
        (_, "rbrack") => Some(']'),
        _ => None,
    }
}

/// Without the empty rows that only space a matrix out.
fn rows(nodes: Vec<Node>) -> Vec<Node> {
    let rows = nodes
        .split(|node| node.is_command("\\"))
        .filter(|row| row.iter().any(|node| *node != Node::Sign('&') && !node.is_space()));
    rows.collect::<Vec<_>>().join(&Node::Command("\\".into()))
}
