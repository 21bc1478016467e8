//! What a symbol, an index or a function may have been misprinted for.

use anholon_statement::expr::Expr;
use anholon_statement::statement::Statement;

use crate::rewrite::children_mut;

/// An index may stand for any number up to this.
const LARGEST_INDEX: usize = 8;
/// A symbol may stand for one of this many others.
const SYMBOLS: usize = 40;

pub struct Vocabulary {
    /// The names in the right value.
    symbols: Vec<Expr>,
    coordinates: Vec<Expr>,
    definitions: Vec<String>,
}

impl Vocabulary {
    pub fn new(statement: &Statement, computed: &Expr) -> Self {
        let mut symbols = Vec::new();
        names(computed, &mut symbols);
        let definitions = statement.define.iter().filter_map(|definition| match definition.children().first() {
            Some(Expr::Name(name)) => Some(name.clone()),
            _ => None,
        });
        let coordinates = statement.symbols.coordinates.iter().map(|name| Expr::name(name)).collect();
        Self { symbols, coordinates, definitions: definitions.collect() }
    }

    /// The formulas one slip away from this one, not counting slips in the parts of arithmetic.
    pub fn variations(&self, formula: &Expr) -> Vec<Expr> {
        let mut found = match formula {
            Expr::Name(name) => {
                let stem = |name: &str| name.rsplit_once('_').map(|(stem, _)| stem.to_owned());
                let family = self.definitions.iter().filter(|other| stem(name).is_some() && stem(other) == stem(name));
                family.map(|other| Expr::name(other)).take(SYMBOLS).chain(self.symbols.clone()).collect()
            }
            Expr::Call(name, arguments) => match twin(name) {
                Some(twin) => vec![Expr::call(twin, arguments.clone())],
                None if name == "sqrt" => arguments.clone(),
                None if name == "partial" || name == "diff" || name == "lie" => self.in_parts(formula),
                None => Vec::new(),
            },
            Expr::Index(..) => self.other_components(formula),
            _ => Vec::new(),
        };
        found.retain(|other| other != formula);
        found
    }

    /// With one index changed, or two exchanged.
    pub fn other_components(&self, component: &Expr) -> Vec<Expr> {
        let Expr::Index(_, slots) = component else { return Vec::new() };
        let pairs = (0..slots.len()).flat_map(|second| (0..second).map(move |first| (first, second)));
        let exchanges = pairs.filter_map(|(first, second)| transposed(component, first, second));
        self.in_parts(component).into_iter().chain(exchanges).filter(|other| other != component).collect()
    }

    /// With one index, coordinate or component among its arguments changed.
    fn in_parts(&self, formula: &Expr) -> Vec<Expr> {
        let mut found = Vec::new();
        for (place, part) in formula.parts().enumerate() {
            let others = match part {
                Expr::Number(_) if matches!(formula, Expr::Index(..)) => {
                    (1..=LARGEST_INDEX).map(Expr::integer).collect()
                }
                _ if self.coordinates.contains(part) => self.coordinates.clone(),
                Expr::Index(..) => self.in_parts(part),
                _ => Vec::new(),
            };
            for other in others {
                let mut copy = formula.clone();
                *children_mut(&mut copy).swap_remove(place) = other;
                found.push(copy);
            }
        }
        found
    }
}

/// A component with the indices in two of its slots exchanged.
pub fn transposed(component: &Expr, first: usize, second: usize) -> Option<Expr> {
    let Expr::Index(array, slots) = component else { return None };
    let mut slots = Some(slots.clone()).filter(|slots| first.max(second) < slots.len())?;
    slots.swap(first, second);
    Some(Expr::Index(array.clone(), slots))
}

fn twin(function: &str) -> Option<&'static str> {
    let pairs = [("sin", "cos"), ("tan", "cot"), ("sec", "csc"), ("sinh", "cosh")];
    pairs.into_iter().flat_map(|(a, b)| [(a, b), (b, a)]).find(|(own, _)| *own == function).map(|(_, twin)| twin)
}

fn names(formula: &Expr, found: &mut Vec<Expr>) {
    if matches!(formula, Expr::Name(_)) && found.len() < SYMBOLS && !found.contains(formula) {
        found.push(formula.clone());
    }
    formula.parts().for_each(|part| names(part, found));
}
