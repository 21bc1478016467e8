//! A side as an audit file has it, with all that it depends on.

use std::collections::BTreeSet;

use super::definitions::Id;
use super::metric::Usual;
use super::nodes::append;
use super::shapes::Shape;

/// What a side is made of, through its definitions too.
#[derive(Clone, Copy, Default)]
pub struct Traits {
    pub has_notation: bool,
    pub has_function: bool,
    pub has_root: bool,
    pub has_poisson_bracket: bool,
    pub has_vector: bool,
    pub has_form: bool,
    pub is_array: bool,
    pub is_field: bool,
    /// The highest derivative in time of a coordinate.
    pub order: usize,
}

#[derive(Clone, Default)]
pub struct Reading {
    pub text: String,
    /// The symbols and functions that it depends on.
    pub symbols: BTreeSet<String>,
    /// The symbols that it only substitutes for.
    pub bound: BTreeSet<String>,
    /// The definitions that it uses, with the dotted forms of defined names.
    pub uses: BTreeSet<Id>,
    pub patterns: BTreeSet<&'static Usual>,
    pub guesses: BTreeSet<String>,
    pub traits: Traits,
    /// Of a definition: its shape, and its degree as a form.
    pub shape: Shape,
    pub degree: usize,
    /// It shows a derivative, a bracket or a determinant that is still to be worked out.
    pub has_operator: bool,
    /// It shows an acceleration of a coordinate.
    pub has_acceleration: bool,
    pub has_numbered_index: bool,
    /// Why it must not be posed.
    pub fault: Option<String>,
    /// A symbol that has no meaning until `[notation]` gives it one.
    pub lack: Option<String>,
}

impl Reading {
    pub fn refused(why: impl Into<String>) -> Self {
        Self { fault: Some(why.into()), ..Self::default() }
    }

    pub fn refuse(&mut self, why: impl Into<String>) {
        self.fault.get_or_insert_with(|| why.into());
    }

    pub fn push(&mut self, text: &str) {
        append(&mut self.text, text);
    }

    /// What keeps a word that comes next from running into the text.
    pub fn gap(&self) -> &'static str {
        if self.text.is_empty() || self.text.ends_with(' ') { "" } else { " " }
    }

    pub fn is_clean(&self) -> bool {
        self.fault.is_none() && self.lack.is_none()
    }

    /// Takes on what another side depends on.
    pub fn depend_on(&mut self, other: &Self) {
        self.symbols.extend(other.symbols.iter().cloned());
        self.bound.extend(other.bound.iter().cloned());
        self.uses.extend(other.uses.iter().cloned());
        self.patterns.extend(&other.patterns);
        self.guesses.extend(other.guesses.iter().cloned());
        let (own, theirs) = (&mut self.traits, other.traits);
        own.has_notation |= theirs.has_notation;
        own.has_function |= theirs.has_function;
        own.has_root |= theirs.has_root;
        own.has_poisson_bracket |= theirs.has_poisson_bracket;
        own.has_vector |= theirs.has_vector;
        own.has_form |= theirs.has_form;
        own.is_array |= theirs.is_array;
        own.is_field |= theirs.is_field;
        own.order = own.order.max(theirs.order);
        self.has_numbered_index |= other.has_numbered_index;
        self.fault = self.fault.take().or_else(|| other.fault.clone());
        self.lack = self.lack.take().or_else(|| other.lack.clone());
    }

    /// Adds a part of the same side.
    pub fn add(&mut self, before: &str, part: &Self, after: &str) {
        self.depend_on(part);
        self.has_operator |= part.has_operator;
        self.has_acceleration |= part.has_acceleration;
        [before, &part.text, after].into_iter().for_each(|text| self.push(text));
    }
}
