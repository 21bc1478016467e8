//! How one example uses each of its names.

use std::collections::{BTreeMap, BTreeSet};

use super::basis;
use super::derivatives::{self, after_d};
use super::forms;
use super::matrices;
use super::nodes::{self, Name, Node};
use super::parse::Keys;
use super::products;
use super::statements::{Role, Statement, are_indices};
use super::vectors::Vectors;

/// The statements on each side of one that say what kind of mathematics it is.
const NEIGHBOURS: usize = 8;

#[derive(Default)]
pub struct Census {
    /// The variable that a dot differentiates by.
    pub time: String,
    /// Where each name first occurs.
    pub first: BTreeMap<String, usize>,
    /// The names with a dot, each where it first has one.
    pub dotted: BTreeMap<String, usize>,
    pub undotted: BTreeSet<String>,
    /// The names that somewhere have no bracket after them.
    pub bare: BTreeSet<String>,
    /// The arguments with which a name is first written as a function.
    pub applied: BTreeMap<String, Vec<Name>>,
    pub primed: BTreeSet<String>,
    /// The variables by which a name is differentiated on its own.
    pub differentiated: BTreeMap<String, BTreeSet<String>>,
    /// The letters whose superscripts are indices, each with whether it then has a subscript too.
    tensors: BTreeSet<(String, bool)>,
    /// The names that are transposed, or said to lie in some space.
    pub non_scalars: BTreeSet<String>,
    /// For each statement, whether it stands among formulas of abstract algebra or geometry.
    pub is_abstract: Vec<bool>,
    pub has_index_zero: bool,
    /// There is a kinetic energy or a Lagrangian.
    pub has_energy: bool,
    /// `e` is a symbol, and not only Euler's number.
    pub has_own_e: bool,
    /// A differential is an exterior form, and no velocity.
    pub has_forms: bool,
    /// Combinations of unit vectors have been written as lists.
    pub has_unit_vectors: bool,
    pub vectors: Vectors,
}

/// Whether it is `x \in M`, for a set `M` that is not one of numbers.
fn is_in_a_space(statement: &Statement) -> bool {
    let is_number = match statement.side(1) {
        [Node::Name(set)] => {
            !set.marks.is_empty()
                && ["R", "Z", "N"].contains(&&*set.letter)
                && set.upper().is_none_or(|upper| upper.is_empty() || upper == ["1"])
        }
        [Node::Bracket(..)] => true,
        _ => statement.equation.sides.get(1).is_none_or(|side| {
            side.tokens
                .iter()
                .any(|token| token.is_char('[') || token.is_char(']') || token.is_char('>') || token.is_char('+'))
        }),
    };
    statement.equation.relation.as_ref().is_some_and(|(_, sign)| sign == r"\in") && !is_number
}

fn rewrite_all(statements: &mut [Statement], change: &mut impl FnMut(&mut Vec<Node>, Option<Role>)) {
    for statement in statements {
        let role = statement.role();
        statement.sides.iter_mut().flatten().for_each(|side| change(side, role));
        rewrite_all(&mut statement.conditions, change);
    }
}

fn walk_all<'a>(statements: &'a [Statement], mut visit: impl FnMut(usize, &'a [Node])) {
    for (place, statement) in statements.iter().enumerate() {
        statement.trees().for_each(|side| nodes::walk(side, &mut |rest| visit(place, rest)));
    }
}

/// In relativity `t` is a coordinate, and the dot is by a parameter along the curve.
fn time(statements: &[Statement]) -> String {
    let has_metric = statements.iter().any(|own| matches!(own.role(), Some(Role::LineElement | Role::MetricMatrix)));
    let mut variables = Vec::new();
    walk_all(statements, |_, rest| {
        if let Node::Derivative { is_partial: false, variables: own, .. } = &rest[0] {
            variables.extend(own.iter().map(|variable| variable.key.as_str()));
        }
    });
    let is_spacetime = statements.iter().any(|own| match own.role() {
        Some(Role::LineElement) => own.names().any(|name| name.is("t")),
        role => {
            role == Some(Role::MetricMatrix)
                && own.names().all(|name| !name.is("t"))
                && own.side(0).iter().filter_map(Node::name).any(|name| name.subscript[0].len() > 1)
        }
    });
    let parameter = ["tau", "lambda", "s"].into_iter().find(|own| has_metric && variables.contains(own));
    parameter.unwrap_or(if is_spacetime { "tau" } else { "t" }).into()
}

impl Census {
    /// Also rewrites the statements so that a differential, a velocity and `x^1` are each one name.
    pub fn take(statements: &mut [Statement], keys: &mut Keys) -> Self {
        let mut census = Self { time: time(statements), has_forms: forms::occur_in(statements), ..Self::default() };
        let (mut lone_ds, mut numbered) = (0, BTreeSet::new());
        walk_all(statements, |_, rest| {
            let Node::Name(name) = &rest[0] else { return };
            let upper = name.upper().unwrap_or_default();
            // The `d` of a superscript is met next, as a name.
            lone_ds +=
                isize::from(name.is("d") && !name.is_upright && after_d(rest).is_none_or(|(_, next, _)| next.dots > 0));
            lone_ds -= isize::from(upper.last().is_some_and(|own| own == "d"));
            let is_index = matches!(&upper[..], [digit] if digit == "0" || digit == "1");
            if !name.is("e")
                && (is_index || are_indices(&upper) && !upper.iter().any(|own| own == "alpha" || own == "beta"))
            {
                census.tensors.insert((name.letter.clone(), !name.subscript.is_empty()));
            }
            if name.subscript.len() == 1 && name.subscript[0].parse::<u8>().is_ok() {
                numbered.insert(name.letter.clone());
            }
        });
        let coframes = statements.iter().filter(|own| census.has_forms && forms::starts_coframe(own));
        census.tensors.extend(coframes.filter_map(|own| Some((own.side(0).first()?.name()?.letter.clone(), false))));
        rewrite_all(statements, &mut |side, role| {
            derivatives::mark_differentials(side, lone_ds > 0 && !census.has_forms && role != Some(Role::LineElement));
            let mut lower = |name: &mut Name| {
                let is_component =
                    census.tensors.contains(&(name.letter.clone(), false)) && !numbered.contains(&name.letter);
                if let ([Node::Sign(digit @ '0'..='9')], []) = (&name.superscript[..], &name.subscript[..])
                    && is_component
                {
                    (name.subscript, name.superscript) = (vec![digit.to_string()], Vec::new());
                    keys.assign(name);
                }
            };
            nodes::rewrite(side, &mut |list| {
                for node in list {
                    match node {
                        Node::Name(name) => lower(name),
                        Node::Derivative { variables, .. } => variables.iter_mut().for_each(&mut lower),
                        _ => {}
                    }
                }
            });
            derivatives::mark_velocities(side, &census.time);
        });
        if !census.has_forms {
            statements.iter_mut().for_each(products::mark_wedges);
        }
        census.has_unit_vectors = basis::write_out(statements);
        matrices::mark_identities(statements);
        matrices::mark_constant_inertia(statements, &census.time);
        census.vectors = Vectors::find(statements, keys);
        statements.iter_mut().for_each(|own| products::mark_brackets(own, &census.vectors));
        let is_abstract: Vec<bool> = statements.iter().map(|own| census.looks_abstract(own)).collect();
        let around = |place: usize| {
            &is_abstract[place.saturating_sub(NEIGHBOURS)..is_abstract.len().min(place + NEIGHBOURS + 1)]
        };
        let is_among = |around: &[bool]| {
            let count = around.iter().filter(|own| **own).count();
            count > 2 && 3 * count >= around.len()
        };
        census.is_abstract = (0..statements.len()).map(|place| is_among(around(place))).collect();
        census.non_scalars = statements
            .iter()
            .filter(|own| is_in_a_space(own))
            .flat_map(|own| own.side(0).first()?.name())
            .map(|name| name.key.clone())
            .chain(census.vectors.all.keys().cloned())
            .collect();
        census.has_energy = statements.iter().any(|own| own.role().is_some_and(|role| role != Role::Potential));
        walk_all(statements, |place, rest| census.count(place, rest));
        census
    }

    fn count(&mut self, place: usize, rest: &[Node]) {
        let name = match &rest[0] {
            Node::Name(name) => name,
            Node::Derivative { variables, operand, .. } => {
                let operand = if operand.is_empty() { nodes::trimmed(&rest[1..]) } else { operand };
                let is_alone = operand.get(1).is_none_or(|next| next.ends_term() || nodes::arguments(next).is_some());
                if let Some(name) =
                    operand.first().and_then(Node::name).filter(|name| is_alone && name.superscript.is_empty())
                {
                    self.differentiated
                        .entry(name.key.clone())
                        .or_default()
                        .extend(variables.iter().map(|own| own.key.clone()));
                }
                return variables
                    .iter()
                    .for_each(|variable| self.count(place, &[Node::Name(Box::new(variable.clone()))]));
            }
            _ => return,
        };
        let key = || name.key.clone();
        self.first.entry(key()).or_insert(place);
        match name.dots {
            0 => drop(self.undotted.insert(key())),
            _ => drop(self.dotted.entry(key()).or_insert(place)),
        }
        let components = self.vectors.all.get(&name.key).filter(|_| name.dots > 0).map(|own| own.components.clone());
        for component in components.unwrap_or_default() {
            self.dotted.entry(component.key).or_insert(place);
        }
        self.non_scalars.extend((nodes::is_transpose(&name.superscript) && !name.is("e")).then(key));
        self.primed.extend((name.primes > 0).then(key));
        self.has_own_e |= name.is("e") && !name.is_upright && (name.superscript.is_empty() || name.is_squared());
        let indices = name.subscript.iter().cloned().chain(name.upper().unwrap_or_default());
        self.has_index_zero |= ["g", "Gamma", "R", "G"].contains(&&*name.letter)
            && indices.clone().count() > 1
            && indices.clone().any(|own| own == "0");
        // `l(\dot\theta)^2` is a product.
        let is_raised = rest.get(2) == Some(&Node::Sign('^'));
        match rest.get(1).map(|next| (next, nodes::arguments(next))) {
            Some((_, Some(arguments))) if name.dots == 0 && (!is_raised || arguments[0].is("t")) => {
                self.applied.entry(key()).or_insert_with(|| arguments.into_iter().cloned().collect());
            }
            Some((Node::Bracket('(', _), _)) => {}
            _ => drop(self.bare.insert(key())),
        }
    }

    fn looks_abstract(&self, statement: &Statement) -> bool {
        let is_abstract = |rest: &[Node]| match &rest[0] {
            Node::Name(name) => {
                let is_set = name.marks.iter().any(|mark| ["mathbb", "mathsf", "mathfrak"].contains(&&**mark));
                is_set
                    || nodes::is_transpose(&name.superscript)
                    || are_indices(&name.subscript)
                    || self.is_component(name) && name.upper().is_some_and(|upper| are_indices(&upper))
            }
            node => matches!(node, Node::Unknown(_)),
        };
        statement.sides.iter().any(Result::is_err)
            || is_in_a_space(statement)
            || statement.trees().any(|side| nodes::contains(side, is_abstract))
    }

    /// Whether the superscript of this name is no power.
    pub fn is_component(&self, name: &Name) -> bool {
        let upper = name.upper().unwrap_or_default();
        let is_usual = match name.letter.as_str() {
            "Gamma" => !name.subscript.is_empty(),
            "g" | "eta" => upper.len() == 2,
            _ => name.subscript.len() > 2 && name.subscript.iter().all(|item| item.parse::<u8>().is_ok()),
        };
        let is_tensor = self.tensors.contains(&(name.letter.clone(), !name.subscript.is_empty()));
        !upper.is_empty() && !name.is("e") && (is_usual || is_tensor)
    }
}
