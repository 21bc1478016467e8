//! A side of an equation as a tree in which the names stand out, before it is known what they mean.

use std::sync::Arc;

use super::letters;

/// The opening characters of a scalar product and of a length.
pub const PAIR: char = '⟨';
pub const LENGTH: char = '|';

#[derive(Clone, Debug, PartialEq)]
pub enum Node {
    Name(Box<Name>),
    /// A digit, an operator or a mark of a matrix.
    Sign(char),
    /// A command that the reader of formulas knows.
    Command(Arc<str>),
    Group(Vec<Node>),
    /// By its opening character.
    Bracket(char, Vec<Node>),
    Matrix(Arc<str>, Vec<Node>),
    /// The component of a vector with this number.
    Entry(Vec<Node>, usize),
    /// With no operand it is an operator or a basis field.
    Derivative {
        is_partial: bool,
        variables: Vec<Name>,
        operand: Vec<Node>,
    },
    /// What only a pattern of notation can give a meaning, as it is written.
    Unknown(String),
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Name {
    /// `x`, `theta`, or an upright word.
    pub letter: String,
    pub is_upright: bool,
    /// The commands of its fonts and accents, from the inside out.
    pub marks: Vec<String>,
    pub dots: usize,
    /// Its letters and digits.
    pub subscript: Vec<String>,
    pub primes: usize,
    pub superscript: Vec<Node>,
    /// It follows a `d`.
    pub is_differential: bool,
    /// How an audit file spells it, without dots, primes or superscript. Empty if a file cannot.
    pub key: String,
}

fn spelled(letter: &str) -> String {
    if letters::is_greek(letter) { format!("\\{letter}") } else { letter.into() }
}

/// Joins two pieces of LaTeX so that no letter runs into a control word.
pub fn append(text: &mut String, more: &str) {
    let word = text.trim_end_matches(|c: char| c.is_ascii_alphabetic());
    if word.len() < text.len() && word.ends_with('\\') && more.starts_with(char::is_alphabetic) {
        text.push(' ');
    }
    text.push_str(more);
}

pub fn script(mark: char, items: &[String]) -> String {
    if items.is_empty() {
        return String::new();
    }
    let mut text = format!("{mark}{{");
    items.iter().for_each(|item| append(&mut text, &spelled(item)));
    text + "}"
}

impl Name {
    /// In LaTeX, with this many dots and no primes or superscript.
    pub fn spelling(&self, dots: usize) -> String {
        let is_word = !letters::is_greek(&self.letter) && (self.is_upright || self.letter.len() > 1);
        let letter = if is_word { format!("\\mathrm{{{}}}", self.letter) } else { spelled(&self.letter) };
        let dots = (dots > 0).then(|| format!("{}ot", "d".repeat(dots)));
        let marked = self.marks.iter().chain(&dots).fold(letter, |text, mark| format!("\\{mark}{{{text}}}"));
        marked + &script('_', &self.subscript)
    }

    /// Whether it is this letter, with at most a superscript.
    pub fn is(&self, letter: &str) -> bool {
        self.letter == letter && self.marks.is_empty() && self.subscript.is_empty() && self.dots + self.primes == 0
    }

    /// Whether it has no dot, prime, superscript or `d`.
    pub fn is_bare(&self) -> bool {
        self.dots + self.primes == 0 && self.superscript.is_empty() && !self.is_differential
    }

    pub fn node(&self) -> Node {
        Node::Name(Box::new(self.clone()))
    }

    /// The letters and digits of its superscript, if that has nothing else.
    pub fn upper(&self) -> Option<Vec<String>> {
        let items = self.superscript.iter().map(|node| match node {
            Node::Sign(digit @ '0'..='9') => Some(digit.to_string()),
            Node::Name(name) if name.is(&name.letter) && name.superscript.is_empty() => Some(name.letter.clone()),
            _ => None,
        });
        items.collect()
    }

    pub fn is_squared(&self) -> bool {
        self.superscript == [Node::Sign('2')]
    }
}

impl Node {
    pub fn name(&self) -> Option<&Name> {
        if let Self::Name(name) = self { Some(name) } else { None }
    }

    pub fn is_command(&self, command: &str) -> bool {
        matches!(self, Self::Command(own) if &**own == command)
    }

    pub fn is_space(&self) -> bool {
        self.is_command(",")
    }

    pub fn ends_term(&self) -> bool {
        matches!(self, Self::Sign('+' | '-' | ',' | '&')) || self.is_command("\\")
    }

    pub fn children(&self) -> &[Node] {
        match self {
            Self::Name(name) => &name.superscript,
            Self::Group(inside) | Self::Bracket(_, inside) | Self::Matrix(_, inside) | Self::Entry(inside, _) => inside,
            Self::Derivative { operand, .. } => operand,
            _ => &[],
        }
    }

    fn children_mut(&mut self) -> Option<&mut Vec<Node>> {
        match self {
            Self::Name(name) => Some(&mut name.superscript),
            Self::Group(inside) | Self::Bracket(_, inside) | Self::Matrix(_, inside) | Self::Entry(inside, _) => {
                Some(inside)
            }
            Self::Derivative { operand, .. } => Some(operand),
            _ => None,
        }
    }
}

/// Calls `visit` on every node at any depth, as the first of the rest of its list.
pub fn walk<'a>(nodes: &'a [Node], visit: &mut impl FnMut(&'a [Node])) {
    for (place, node) in nodes.iter().enumerate() {
        visit(&nodes[place..]);
        walk(node.children(), visit);
    }
}

/// Calls `change` on every list, from the inside out.
pub fn rewrite(nodes: &mut Vec<Node>, change: &mut impl FnMut(&mut Vec<Node>)) {
    nodes.iter_mut().filter_map(Node::children_mut).for_each(|inside| rewrite(inside, change));
    change(nodes);
}

/// All the names, with the variables of derivatives.
pub fn names(nodes: &[Node]) -> Vec<&Name> {
    let mut all = Vec::new();
    walk(nodes, &mut |rest| match &rest[0] {
        Node::Name(name) => all.push(&**name),
        Node::Derivative { variables, .. } => all.extend(variables),
        _ => {}
    });
    all
}

pub fn contains(nodes: &[Node], test: impl Fn(&[Node]) -> bool) -> bool {
    let mut found = false;
    walk(nodes, &mut |rest| found |= test(rest));
    found
}

/// The parts of a list between its commas.
pub fn entries(nodes: &[Node]) -> impl Iterator<Item = &[Node]> {
    nodes.split(|node| *node == Node::Sign(',')).map(trimmed)
}

/// The entries of a side that is a list in brackets or a column, transposed or not.
pub fn column(side: &[Node]) -> Option<Vec<&[Node]>> {
    let side = match side {
        [list @ .., Node::Sign('^'), Node::Group(power)] if is_transpose(power) => list,
        _ => side,
    };
    match side {
        [Node::Bracket('(' | '[', inside)] => Some(entries(inside).collect()),
        [Node::Matrix(name, inside)] if &**name == "pmatrix" && !is_matrix(side) => {
            Some(inside.split(|node| node.is_command("\\") || *node == Node::Sign('&')).map(trimmed).collect())
        }
        _ => None,
    }
}

/// Whether a side is `diag(...)`, or a matrix with several rows and columns.
pub fn is_matrix(side: &[Node]) -> bool {
    match side {
        [Node::Matrix(_, inside)] => inside.contains(&Node::Sign('&')) && inside.iter().any(|own| own.is_command("\\")),
        _ => side.first().is_some_and(|first| first.is_command("diag")),
    }
}

pub fn trimmed(nodes: &[Node]) -> &[Node] {
    let start = nodes.iter().position(|node| !node.is_space()).unwrap_or(nodes.len());
    &nodes[start..nodes.iter().rposition(|node| !node.is_space()).map_or(start, |last| last + 1)]
}

/// The terms of a sum, each with its sign.
pub fn terms(nodes: &[Node]) -> impl Iterator<Item = &[Node]> {
    nodes.chunk_by(|_, next| !matches!(next, Node::Sign('+' | '-')))
}

/// The names in a round bracket, if it holds a list of them and nothing else.
pub fn arguments(node: &Node) -> Option<Vec<&Name>> {
    let Node::Bracket('(', inside) = node else { return None };
    let names = entries(inside).map(|entry| match entry {
        [Node::Name(name)] if name.superscript.is_empty() && name.primes == 0 && !name.is_differential => Some(&**name),
        _ => None,
    });
    names.collect()
}

/// Whether these nodes start with a basis field, such as `\partial_x` at the end of a term.
pub fn is_basis_field(rest: &[Node]) -> bool {
    matches!(&rest[0], Node::Derivative { is_partial: true, variables, operand } if operand.is_empty() && variables.len() == 1)
        && rest[1..].iter().find(|next| !next.is_space()).is_none_or(Node::ends_term)
}

pub fn is_transpose(power: &[Node]) -> bool {
    matches!(power, [only] if only.is_command("top") || only.name().is_some_and(|name| name.letter == "T"))
}
