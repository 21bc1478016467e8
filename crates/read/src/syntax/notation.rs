//! A paper's own notation: patterns such as `\Gamma_{#a#b}^{#c}`, each standing for a formula.

use std::collections::BTreeMap;

use anholon_statement::expr::{Expr, Relation};

use super::diagnostic::{Diagnostic, Result};
use super::latex::latex;
use super::names::Names;
use super::surface::{self, Bracket, Kind, Node};
use super::tree;

/// Bytes of a pattern.
const PATTERN_LENGTH: usize = 256;

#[derive(Clone, Debug)]
pub struct Pattern {
    text: String,
    atoms: Vec<Atom>,
    /// The script that is staggered after the other, if one is.
    later: Option<char>,
    /// The formula that the pattern stands for, in which the placeholder `#a` is the name `a`.
    pub target: Expr,
}

/// What is left of a row when braces, and commas between indices, are ignored.
#[derive(Clone, Debug, PartialEq)]
enum Atom {
    Character(char),
    Word(Box<str>),
    Command(Box<str>),
    Relation(Relation),
    Placeholder(char),
    Accent(&'static str),
    Open(Bracket),
    /// The end of a script, a bracket or a cell.
    End,
}

/// The start of a row, ready to be held against patterns.
#[derive(Default)]
pub(super) struct Atoms {
    all: Vec<Atom>,
    /// After each node of the row, or each script, the number of atoms and that of nodes.
    ends: Vec<(usize, usize)>,
    /// No more are needed.
    most: usize,
}

impl Atoms {
    pub fn new(row: &[Node], patterns: &[Pattern]) -> Self {
        Self::up_to(row, patterns.iter().map(|pattern| 2 * pattern.atoms.len()).max().unwrap_or(0))
    }

    fn up_to(row: &[Node], most: usize) -> Self {
        let mut atoms = Self { most, ..Self::default() };
        let mut position = 0;
        while position < row.len() && atoms.all.len() < most {
            position += atoms.add(&row[position..], false);
            atoms.ends.push((atoms.all.len(), position));
        }
        atoms
    }

    fn add_row(&mut self, mut row: &[Node], is_script: bool) {
        while !row.is_empty() && self.all.len() <= self.most {
            row = &row[self.add(row, is_script)..];
        }
    }

    /// Adds the first node, with its script if it is `^` or `_`, and says how many that is.
    fn add(&mut self, row: &[Node], is_script: bool) -> usize {
        let atom = match &row[0].kind {
            Kind::Sign(sign @ ('^' | '_')) if row.len() > 1 => {
                self.all.push(Atom::Character(*sign));
                self.add_row(&row[1..2], true);
                self.all.push(Atom::End);
                return 2;
            }
            Kind::Sign(',') if is_script => None,
            // AMS-TeX writes `\overset 0\to{K}` for LaTeX's `\overset{0}{K}`.
            Kind::Command(name) if &**name == "to" => None,
            Kind::Fence(Bracket::Group, _) => None,
            Kind::Sign('·' | '×') => Some(Atom::Character('*')),
            Kind::Letter(character) | Kind::Digit(character) | Kind::Sign(character) => {
                Some(Atom::Character(*character))
            }
            Kind::Word(word) | Kind::Text(word) => Some(Atom::Word(word.clone())),
            Kind::Command(name) => Some(Atom::Command(name.clone())),
            Kind::Relation(relation) => Some(Atom::Relation(*relation)),
            Kind::Placeholder(letter) => Some(Atom::Placeholder(*letter)),
            Kind::Accent(mark, _) => Some(Atom::Accent(mark)),
            Kind::Fence(bracket, _) => Some(Atom::Open(*bracket)),
            Kind::Dots => Some(Atom::Character('…')),
            Kind::Fraction(..) => Some(Atom::Command("frac".into())),
            Kind::Root(..) => Some(Atom::Command("sqrt".into())),
            Kind::Grid(_) => Some(Atom::Command("begin".into())),
        };
        let has_ends = matches!(atom, Some(Atom::Open(_) | Atom::Command(_)));
        self.all.extend(atom);
        for inside in row[0].rows() {
            self.add_row(inside, is_script);
            self.all.extend(has_ends.then_some(Atom::End));
        }
        1
    }
}

/// A pattern's formula for some nodes.
pub(super) struct Match {
    pub formula: Expr,
    /// The nodes that it takes.
    pub length: usize,
    /// What each placeholder took, as often as it is written.
    pub indices: Vec<Expr>,
}

impl Pattern {
    /// The pattern stands for 0 until its `target` is set.
    pub fn new(text: &str, names: &Names) -> Result<Self> {
        let error = |message: String| Err(Diagnostic::new(0..text.len(), message));
        if text.len() > PATTERN_LENGTH {
            return error(format!("past the limit of {PATTERN_LENGTH} bytes in a pattern"));
        }
        let row = surface::parse(text, names)?.row;
        let atoms = Atoms::up_to(&row, 4 * PATTERN_LENGTH).all;
        let is_start = |first: &Atom| match first {
            Atom::Character(first) => first.is_ascii_alphabetic() || "|‖∂√".contains(*first),
            other => !matches!(other, Atom::Placeholder(_)),
        };
        match atoms.first().is_some_and(is_start) {
            true => Ok(Self { text: text.into(), atoms, later: later_script(&row), target: Expr::integer(0) }),
            false => error("a pattern starts with a letter, a command or a bracket".into()),
        }
    }

    pub fn text(&self) -> &str {
        &self.text
    }

    pub fn placeholders(&self) -> Vec<String> {
        let letters = self.atoms.iter().filter_map(|atom| match atom {
            Atom::Placeholder(letter) => Some(letter.to_string()),
            _ => None,
        });
        letters.collect()
    }

    pub(super) fn has_scripts(&self) -> bool {
        self.atoms.iter().any(|atom| matches!(atom, Atom::Character('^' | '_')))
    }

    /// The number of indices that it puts on these nodes.
    pub(super) fn indices_on(&self, stem: &[Node]) -> usize {
        let rest = self.atoms.strip_prefix(&Atoms::up_to(stem, 4 * PATTERN_LENGTH).all[..]);
        if matches!(rest, Some([Atom::Character('^' | '_'), ..])) { self.placeholders().len() } else { 0 }
    }

    /// A placeholder takes one digit, or one name that passes the test.
    pub(super) fn read(&self, row: &[Node], atoms: &Atoms, is_index: impl Fn(&str) -> bool) -> Option<Match> {
        let (mut found, mut values, mut indices) = (atoms.all.iter(), BTreeMap::new(), Vec::new());
        for expected in &self.atoms {
            let Atom::Placeholder(placeholder) = expected else {
                found.next().filter(|found| *found == expected)?;
                continue;
            };
            let (suffix, index) = match found.next()? {
                Atom::Accent("dot") => ("_dot", found.next()?),
                index => ("", index),
            };
            let value = match index {
                Atom::Character(digit @ '0'..='9') if suffix.is_empty() => Expr::integer(digit.to_digit(10)?),
                Atom::Character(letter) => Expr::Name(format!("{letter}{suffix}")),
                Atom::Word(word) => Expr::Name(format!("{word}{suffix}")),
                _ => return None,
            };
            let fits = !matches!(&value, Expr::Name(name) if !is_index(name));
            if !fits || *values.entry(placeholder.to_string()).or_insert_with(|| value.clone()) != value {
                return None;
            }
            indices.push(value);
        }
        let (_, length) = *atoms.ends.iter().find(|(count, _)| *count == atoms.all.len() - found.len())?;
        if self.later.zip(later_script(&row[..length])).is_some_and(|(own, written)| own != written) {
            return None;
        }
        let formula = || tree::replace(&self.target, &|name| values.get(name).cloned());
        (!row.get(length).is_some_and(|next| next.is_sign('_'))).then(|| Match { formula: formula(), length, indices })
    }

    /// The pattern's text for this formula, if the formula is its target at some indices.
    pub fn write(&self, formula: &Expr) -> Option<String> {
        let placeholders = self.placeholders();
        let mut values = BTreeMap::new();
        collect_values(&self.target, formula, &placeholders, &mut values);
        if tree::replace(&self.target, &|name| values.get(name).cloned()) != *formula {
            return None;
        }
        placeholders.iter().try_fold(self.text.clone(), |text, placeholder| {
            let index = match values.get(placeholder)? {
                Expr::Number(number) if *number < 10u8.into() => number.to_string(),
                name @ Expr::Name(_) => format!("{{{}}}", latex(name)),
                _ => return None,
            };
            Some(text.replace(&format!("#{placeholder}"), &index))
        })
    }
}

fn later_script(row: &[Node]) -> Option<char> {
    row.iter().find(|node| node.is_one_of("^_") && node.look.is_offset)?.sign()
}

/// Records the part of the formula that stands where the target has each placeholder.
fn collect_values(target: &Expr, formula: &Expr, placeholders: &[String], values: &mut BTreeMap<String, Expr>) {
    match target {
        Expr::Name(name) if placeholders.contains(name) => drop(values.insert(name.clone(), formula.clone())),
        _ => std::iter::zip(target.children(), formula.children())
            .for_each(|(target, formula)| collect_values(target, formula, placeholders, values)),
    }
}
