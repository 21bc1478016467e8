//! Decides where one example ends and the next begins.

use std::collections::{BTreeMap, BTreeSet};

use super::cues::Cues;
use super::paper::{Heading, Level};
use super::statements::{self, Role, Statement};

/// Statements in one part. It keeps the work on a whole paper linear.
const LARGEST: usize = 1_000;

/// The places at which parts start, after the first.
pub fn starts(statements: &[Statement], headings: &[Heading]) -> Vec<usize> {
    let (mut starts, mut part, mut place) = (Vec::new(), Part::default(), 0);
    while place < statements.len() {
        match part.next_start(place, statements, headings) {
            Some(start) => {
                starts.push(start);
                (part, place) = (Part { start, ..Part::default() }, start);
            }
            None => {
                part.add(place, &statements[place]);
                place += 1;
            }
        }
    }
    starts
}

#[derive(Default)]
struct Part<'a> {
    start: usize,
    /// Where each name has first occurred.
    seen: BTreeMap<&'a str, usize>,
    /// Where each name has last been given a value, and each role filled.
    heads: BTreeMap<&'a str, usize>,
    roles: BTreeMap<Role, usize>,
    /// It has more of a system than a kinetic energy.
    is_complete: bool,
}

/// A role that only one formula of an example can fill.
fn anchor(statement: &Statement) -> Option<Role> {
    statement.role().filter(|role| match role {
        Role::Lagrangian | Role::Kinetic => statement.trees().any(statements::is_quadratic),
        Role::Potential => false,
        _ => true,
    })
}

fn head_of(statement: &Statement) -> Option<&str> {
    let head = statements::head(statement.side(0)).filter(|head| statement.is_chain() && head.name.dots == 0)?;
    (!statement.trees().skip(1).all(statements::is_number)).then_some(&head.name.key)
}

impl<'a> Part<'a> {
    fn add(&mut self, place: usize, statement: &'a Statement) {
        statement.names().for_each(|name| _ = self.seen.entry(&name.key).or_insert(place));
        self.heads.extend(head_of(statement).map(|key| (key, place)));
        self.is_complete |= statement.role().is_some_and(|role| role != Role::Kinetic);
        self.roles.extend(anchor(statement).map(|role| (role, place)));
    }

    /// If this statement cannot belong to the part, the place at or before it where its own part starts.
    fn next_start(&self, place: usize, all: &[Statement], headings: &[Heading]) -> Option<usize> {
        let context = |place: usize| all[place].equation.context;
        // The highest heading after a statement, and the first statement under it.
        let heading = |after: usize| {
            let numbers = context(after).headings..context(place).headings;
            let number = numbers.rev().min_by_key(|number| headings[*number].level)?;
            Some((headings[number].level, (after..=place).find(|own| context(*own).headings > number)?))
        };
        let is_example =
            || context(self.start).headings.checked_sub(1).is_some_and(|last| headings[last].level == Level::Example);
        let ends = |level| level == Level::Example || level == Level::Section && is_example();
        if place == self.start {
            return None;
        } else if place - self.start >= LARGEST || heading(place - 1).is_some_and(|(level, _)| ends(level)) {
            return Some(place);
        }
        let (statement, role) = (&all[place], anchor(&all[place]));
        let rivals = self.roles.iter().filter(|(own, _)| {
            role.is_some_and(|role| role == **own || role == Role::LineElement || heading(self.roles[own]).is_some())
        });
        let (earlier, is_anchor) = match rivals.map(|(_, place)| *place).max() {
            Some(earlier) => (earlier, true),
            None => (*self.heads.get(head_of(statement)?)?, false),
        };
        let heading = heading(earlier);
        let paragraph = (earlier + 1..=place).find(|own| context(*own).paragraph == context(place).paragraph);
        let start = heading
            .map(|(_, start)| start)
            .or(paragraph.filter(|start| context(*start).paragraph > context(earlier).paragraph));
        let start = start.unwrap_or(place);
        // A name that the lines just before give a value in old names is not new.
        let is_new =
            |key: &str| self.seen.get(key).is_none_or(|first| *first >= start && !self.heads.contains_key(key));
        let later: BTreeSet<&str> = all[place + 1..].iter().take(4).filter_map(head_of).collect();
        let is_different = statement
            .trees()
            .skip(1)
            .flat_map(super::nodes::names)
            .any(|name| is_new(&name.key) && !later.contains(&*name.key) && !name.is("t"));
        let is_far = heading.is_some_and(|(level, _)| level <= Level::Section);
        let is_introduced = context(place).before.all.has(Cues::CONSIDER);
        let is_restated = role.is_some_and(|role| self.roles.contains_key(&role));
        let is_apart = match role {
            Some(Role::LineElement) if is_anchor => all[earlier].sides != statement.sides,
            _ if is_anchor && is_restated => is_different || is_far || heading.is_some() && is_introduced,
            _ if is_anchor => {
                is_different
                    && self.is_complete
                    && (is_far || role > Some(Role::MetricMatrix) && is_introduced || role == Some(Role::LineElement))
            }
            _ => heading.is_some() && (is_introduced || is_far && (is_different || self.roles.is_empty())),
        };
        is_apart.then_some(start)
    }
}
