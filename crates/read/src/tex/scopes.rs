//! TeX's groups, and what each command means inside them.

use std::collections::HashMap;
use std::rc::Rc;
use std::sync::Arc;

use super::definitions::Macro;
use super::token::Kind;

/// Whether this environment, with or without a star, displays mathematics.
pub fn is_display(environment: &str) -> bool {
    const AMS: [&str; 9] =
        ["equation", "displaymath", "align", "alignat", "xalignat", "xxalignat", "flalign", "gather", "multline"];
    const OTHERS: [&str; 9] =
        ["eqnarray", "subeqnarray", "IEEEeqnarray", "empheq", "dmath", "dseries", "darray", "numcases", "subnumcases"];
    let name = environment.trim_end_matches('*');
    AMS.contains(&name) || OTHERS.contains(&name)
}

#[derive(Clone, PartialEq)]
pub enum Meaning {
    Macro(Rc<Macro>),
    /// What this token means before the paper defines anything.
    Token(Kind),
}

#[derive(Clone, PartialEq)]
pub enum Group {
    Brace,
    /// The braces of `\text`, which leave mathematics.
    Text,
    /// `\begingroup`
    Plain,
    Environment(Arc<str>),
}

struct Level {
    group: Group,
    is_math: bool,
    /// The arguments that the command before this group still awaits.
    awaited: u8,
    replaced: Vec<(Arc<str>, Option<Entry>)>,
}

#[derive(Clone)]
struct Entry {
    meaning: Meaning,
    is_global: bool,
}

/// Groups that one closing token may end. It bounds the search for the matching one.
const UNCLOSED: usize = 64;

#[derive(Default)]
pub struct Scopes {
    meanings: HashMap<Arc<str>, Entry>,
    levels: Vec<Level>,
}

impl Scopes {
    pub fn meaning(&self, name: &str) -> Option<&Meaning> {
        self.meanings.get(name).map(|entry| &entry.meaning)
    }

    pub fn define(&mut self, name: Arc<str>, meaning: Meaning, is_global: bool) {
        let old = self.meanings.insert(name.clone(), Entry { meaning, is_global });
        if let Some(level) = self.levels.last_mut().filter(|_| !is_global) {
            level.replaced.push((name, old));
        }
    }

    pub fn innermost(&self) -> Option<&Group> {
        self.levels.last().map(|level| &level.group)
    }

    pub fn is_math(&self) -> bool {
        self.levels.last().is_some_and(|level| level.is_math)
    }

    pub fn open(&mut self, group: Group, awaited: u8) {
        let is_math = match &group {
            Group::Text => false,
            Group::Environment(name) => self.is_math() || &**name == "math" || is_display(name),
            Group::Brace | Group::Plain => self.is_math(),
        };
        self.levels.push(Level { group, is_math, awaited, replaced: Vec::new() });
    }

    /// Ends the innermost group that passes the test, and gives the arguments that are still awaited.
    pub fn close(&mut self, test: impl Fn(&Group) -> bool) -> u8 {
        let Some(inside) = self.levels.iter().rev().take(UNCLOSED).position(|level| test(&level.group)) else {
            return 0;
        };
        let depth = self.levels.len() - inside - 1;
        let awaited = self.levels[depth].awaited;
        self.unwind(depth);
        awaited
    }

    fn unwind(&mut self, depth: usize) {
        let levels = self.levels.split_off(depth);
        for (name, old) in levels.into_iter().flat_map(|level| level.replaced).rev() {
            if !self.meanings.get(&name).is_some_and(|entry| entry.is_global) {
                match old {
                    Some(old) => self.meanings.insert(name, old),
                    None => self.meanings.remove(&name),
                };
            }
        }
    }
}
