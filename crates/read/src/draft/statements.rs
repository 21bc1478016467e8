//! Equations with their sides as trees, and what can be told of each from its form alone.

use super::derivatives::after_d;
use super::equations::Equation;
use super::nodes::{self, Name, Node};
use super::parse::{Keys, parse};
use super::tidy::is_text;
use super::vectors::is_bold;
use crate::tex::{Kind, Token};

pub struct Statement {
    pub equation: Equation,
    /// Each is a tree, or why it has none.
    pub sides: Vec<Result<Vec<Node>, String>>,
    pub conditions: Vec<Statement>,
}

/// A side that can be given a value: `V`, `V(x)`, `2T`, `\rho^2`.
pub struct Head<'a> {
    pub name: &'a Name,
    pub parameters: Vec<&'a Name>,
    pub coefficient: String,
}

/// What a statement may give to a system.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Role {
    LineElement,
    MetricMatrix,
    Lagrangian,
    Kinetic,
    Potential,
}

impl Statement {
    pub fn new(mut equation: Equation, keys: &mut Keys) -> Self {
        let conditions = std::mem::take(&mut equation.conditions).into_iter().map(|own| Self::new(own, keys)).collect();
        let sides = equation.sides.iter().map(|side| parse(&side.tokens, keys)).collect();
        Self { equation, sides, conditions }
    }

    /// `(x, y) = (a, b)` is two equations.
    pub fn into_components(self) -> Vec<Self> {
        let entries = |side: &[Node]| Some(nodes::column(side)?.into_iter().map(<[_]>::to_vec).collect::<Vec<_>>());
        // `(\mathbf u, \mathbf v)` may be a scalar product.
        let is_pair = |all: &Vec<Vec<Node>>| {
            all.len() == 2 && all.iter().all(|own| head(own).is_some_and(|own| is_bold(own.name) && own.name.dots == 0))
        };
        let is_list_of_names = |all: &Vec<Vec<Node>>| {
            (2..=16).contains(&all.len()) && !is_pair(all) && all.iter().all(|own| head(own).is_some())
        };
        let Some(first) =
            entries(self.side(0)).filter(is_list_of_names).filter(|_| self.is_chain() && self.conditions.is_empty())
        else {
            return vec![self];
        };
        let sides = (0..self.sides.len()).map(|side| entries(self.side(side)).filter(|own| own.len() == first.len()));
        let Some(sides) = sides.collect::<Option<Vec<_>>>() else { return vec![self] };
        let component = |place: usize| Self {
            equation: self.equation.clone(),
            sides: sides.iter().map(|side| Ok(side[place].clone())).collect(),
            conditions: Vec::new(),
        };
        (0..first.len()).map(component).collect()
    }

    /// Whether it gives a name a number with a unit.
    pub fn is_measurement(&self) -> bool {
        let is_unit = |token: &Token| {
            token.command().is_some_and(|name| is_text(name) || ["mathrm", "unit", "rm", "circ"].contains(&name))
        };
        self.equation.sides.last().is_some_and(|side| {
            matches!(side.tokens[0].kind, Kind::Char('0'..='9'))
                && side.tokens.iter().any(is_unit)
                && self
                    .side(self.sides.len() - 1)
                    .iter()
                    .flat_map(|node| nodes::names(std::slice::from_ref(node)))
                    .all(|name| name.is_upright && name.letter != "e" && name.letter != "d")
        })
    }

    pub fn is_chain(&self) -> bool {
        self.equation.is_chain() && self.equation.doubt.is_none()
    }

    /// Empty if it has no tree.
    pub fn side(&self, place: usize) -> &[Node] {
        self.sides.get(place).and_then(|side| side.as_deref().ok()).unwrap_or_default()
    }

    pub fn trees(&self) -> impl DoubleEndedIterator<Item = &[Node]> {
        self.sides.iter().flatten().map(Vec::as_slice)
    }

    pub fn names(&self) -> impl Iterator<Item = &Name> {
        self.trees().flat_map(nodes::names)
    }

    pub fn has_accelerations(&self) -> bool {
        self.names().any(|name| name.dots > 1)
    }

    pub fn role(&self) -> Option<Role> {
        let first = self.side(0);
        let is_quadratic_form = |side: &[Node]| {
            nodes::contains(side, |rest| {
                let differential =
                    after_d(rest).map(|(_, name, _)| name).or(rest[0].name().filter(|name| name.is_differential));
                differential.is_some_and(|name| !name.superscript.is_empty()) || rest[0].is_command("otimes")
            })
        };
        let is_length =
            |name: &Name| ["s", "l", "ell", "sigma", "tau"].iter().any(|own| name.is(own)) && name.is_squared();
        let is_metric = match first {
            _ if !self.is_chain() => return None,
            [_, _] => after_d(first).is_some_and(|(_, name, _)| is_length(name)),
            [Node::Name(name)] if name.is_differential => is_length(name),
            [Node::Name(name)] => name.letter.eq_ignore_ascii_case("g") && name.superscript.is_empty(),
            _ => false,
        };
        let is_matrix = |side: &[Node]| {
            matches!(side, [Node::Matrix(..)]) || side.first().is_some_and(|first| first.is_command("diag"))
        };
        match whole_array(first) {
            _ if is_metric && self.trees().skip(1).any(is_quadratic_form) => Some(Role::LineElement),
            Some(name) if name.letter == "g" && name.superscript.is_empty() && name.marks.is_empty() => {
                self.trees().any(is_matrix).then_some(Role::MetricMatrix)
            }
            _ => energy(head(first)?.name),
        }
    }
}

/// The energy that this name usually stands for.
pub fn energy(name: &Name) -> Option<Role> {
    if !name.letter.starts_with(['L', 'T', 'K', 'E', 'W', 'V', 'U', 'P']) {
        return None;
    }
    let is_plain = name.marks.iter().all(|mark| mark == "mathcal" || mark == "mathscr");
    match (name.letter.as_str(), name.subscript.concat().to_lowercase().as_str()) {
        _ if !is_plain || name.dots > 0 || !name.superscript.is_empty() => None,
        ("L", "") => Some(Role::Lagrangian),
        ("T" | "K" | "KE", "" | "tot" | "total") | ("E" | "T" | "W", "k" | "kin" | "c") => Some(Role::Kinetic),
        ("V" | "U" | "P" | "PE" | "Pi", "" | "tot" | "total") | ("E" | "W", "p" | "pot") => Some(Role::Potential),
        _ => None,
    }
}

pub fn head(side: &[Node]) -> Option<Head<'_>> {
    let coefficient: String = side
        .iter()
        .map_while(|node| if let Node::Sign(digit @ '1'..='9') = node { Some(*digit) } else { None })
        .collect();
    let (name, parameters) = match &side[coefficient.len()..] {
        [Node::Name(name)] => (name, Vec::new()),
        [Node::Name(name), bracket] => (name, nodes::arguments(bracket)?),
        _ => return None,
    };
    let is_plain = name.primes == 0 && !name.is_differential && (name.superscript.is_empty() || name.is_squared());
    (is_plain && !name.key.is_empty() && !name.is("pi")).then_some(Head { name, parameters, coefficient })
}

/// Whether a letter is usually an index, and whether it is so even by itself.
pub fn index_letter(letter: &str) -> Option<bool> {
    match letter {
        "i" | "j" | "mu" | "nu" | "alpha" | "beta" => Some(true),
        "a" | "b" | "c" | "d" | "k" | "l" | "m" | "n" | "gamma" | "delta" | "kappa" | "lambda" | "rho" | "sigma" => {
            Some(false)
        }
        _ => None,
    }
}

/// Whether these scripts are free indices, as in `q_i` and `R_{\mu\nu}`, and not a label as in `x_c`.
pub fn are_indices(items: &[String]) -> bool {
    items.iter().any(|item| index_letter(item) == Some(true))
        && items
            .iter()
            .all(|item| item.len() > 1 || ("a"..="n").contains(&item.as_str()) || "rt0123".contains(item.as_str()))
        && (items.iter().all(|item| index_letter(item).is_some()) || items.iter().any(|item| item.len() > 1))
}

/// The name of a side such as `g_{ij}` or `(R_{\mu\nu})`, which stands for all the components.
pub fn whole_array(side: &[Node]) -> Option<&Name> {
    let name = match side {
        [Node::Bracket(_, inside)] if inside.len() == 1 => inside[0].name()?,
        [Node::Name(name)] => name,
        _ => return None,
    };
    let mut all = [name.subscript.clone(), name.upper()?].concat();
    let count = all.len();
    all.sort();
    all.dedup();
    (count > 1 && all.len() == count && name.dots == 0 && all.iter().all(|item| index_letter(item).is_some()))
        .then_some(name)
}

/// Whether a side has a square or a product of velocities, as a kinetic energy has.
pub fn is_quadratic(side: &[Node]) -> bool {
    let moves = |nodes: &[Node]| {
        nodes::contains(nodes, |rest| match &rest[0] {
            Node::Name(name) => name.dots == 1,
            node => matches!(node, Node::Derivative { is_partial: false, .. }),
        })
    };
    nodes::contains(side, |rest| match rest {
        [Node::Name(name), ..] if name.dots == 1 && !name.superscript.is_empty() => true,
        [Node::Name(first), Node::Command(_), Node::Name(second), ..] | [Node::Name(first), Node::Name(second), ..] => {
            first.dots == 1 && second.dots == 1
        }
        [Node::Name(name), Node::Bracket(..), Node::Sign('^'), ..] if name.dots == 1 => true,
        [Node::Name(name), Node::Sign('|') | Node::Command(_), Node::Sign('^'), ..] => name.dots == 1,
        [Node::Bracket(nodes::PAIR, inside), ..] => nodes::entries(inside).all(moves),
        [Node::Bracket(_, inside), Node::Sign('^'), ..] => moves(inside),
        _ => false,
    })
}

pub fn is_number(side: &[Node]) -> bool {
    nodes::names(side).iter().all(|name| name.is("pi"))
        && !nodes::contains(side, |rest| matches!(rest[0], Node::Unknown(_)))
}
