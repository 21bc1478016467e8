//! Which names of an example are vectors, and what their components are called.

use std::collections::{BTreeMap, BTreeSet};

use super::matrices;
use super::nodes::{self, Name, Node};
use super::parse::Keys;
use super::statements::{Statement, head, is_quadratic};

/// Vectors in one example. Each brings a definition for every component.
const MOST: usize = 40;

pub struct Vector {
    pub name: Name,
    pub components: Vec<Name>,
    /// The components in a bracket.
    pub list: Node,
    /// Each component as an entry of the vector.
    pub entries: Vec<Node>,
    /// The statement and the side that name the components, if the paper does.
    pub listing: Option<(usize, usize)>,
}

#[derive(Default)]
pub struct Vectors {
    /// Those whose components have names.
    pub all: BTreeMap<String, Vector>,
    /// The key of the vector that each component belongs to.
    owners: BTreeMap<String, String>,
    /// An equation has a cross product and the rate of a vector, so that every vector has three components.
    pub is_spatial: bool,
    /// A tensor of inertia that has no formula, with its matrix in principal axes.
    pub inertia: Option<(Name, Vec<Node>)>,
}

pub fn is_bold(name: &Name) -> bool {
    name.marks.iter().any(|mark| ["mathbf", "boldsymbol", "vec", "underline"].contains(&&**mark))
}

impl Vector {
    fn new(name: &Name, components: Vec<Name>, listing: Option<(usize, usize)>) -> Self {
        let name = Name { dots: 0, primes: 0, superscript: Vec::new(), is_differential: false, ..name.clone() };
        let list = components.iter().map(|own| vec![own.node()]).collect::<Vec<_>>().join(&Node::Sign(','));
        let entries = (1..=components.len()).map(|number| Node::Entry(vec![name.node()], number)).collect();
        Self { name, components, list: Node::Bracket('(', list), entries, listing }
    }

    /// Whether it is named as a velocity is, in which a momentum is usually written.
    pub fn is_velocity(&self) -> bool {
        ["omega", "Omega", "v", "w"].contains(&&*self.name.letter)
    }
}

impl Vectors {
    pub fn find(statements: &[Statement], keys: &mut Keys) -> Self {
        let names: Vec<&Name> =
            statements.iter().flat_map(Statement::names).filter(|own| !own.key.is_empty()).collect();
        let listings: Vec<Vector> = statements.iter().enumerate().filter_map(listed).collect();
        let matrices = matrices::find(statements);
        let mut found: Vec<&Name> = names.iter().copied().filter(|own| is_bold(own)).collect();
        if found.is_empty() {
            found = plain_vectors(statements, &listings);
        }
        let mut seen = BTreeSet::new();
        found.retain(|own| !matrices.contains(&own.key) && seen.insert(&own.key));
        let known: BTreeSet<&String> = found.iter().map(|own| &own.key).collect();
        let is_moving = |own: &Name| own.dots > 0 && known.contains(&own.key);
        // Beside a Lagrangian in coordinates, an equation in vectors only recalls a law.
        let is_energy = |own: &Statement| {
            own.role().is_some() && own.trees().any(is_quadratic) && own.names().all(|name| !known.contains(&name.key))
        };
        let is_spatial = !statements.iter().any(is_energy)
            && statements.iter().any(|own| own.is_chain() && has_cross(own) && own.names().any(is_moving));
        let mut vectors = Self { is_spatial, ..Self::default() };
        for own in listings.into_iter().filter(|own| known.contains(&own.name.key)) {
            vectors.add(own);
        }
        // A unit vector is not any vector.
        let is_unit = |own: &Name| own.letter == "e" || own.marks.iter().any(|mark| mark == "hat");
        for name in found.into_iter().filter(|own| is_spatial && !is_unit(own)).take(MOST) {
            if !vectors.all.contains_key(&name.key) {
                vectors.add(Vector::new(name, usual_components(name, &names, keys), None));
            }
        }
        vectors.inertia = matrices::inertia(statements, &vectors, keys);
        vectors
    }

    fn add(&mut self, vector: Vector) {
        let is_new = |own: &Name| !own.key.is_empty() && !self.has(own);
        if self.all.len() < MOST && is_new(&vector.name) && vector.components.iter().all(is_new) {
            self.owners.extend(vector.components.iter().map(|own| (own.key.clone(), vector.name.key.clone())));
            self.all.insert(vector.name.key.clone(), vector);
        }
    }

    /// The vector that has this key, or a component with it.
    pub fn of(&self, key: &str) -> Option<&Vector> {
        self.all.get(self.owners.get(key).map_or(key, String::as_str))
    }

    /// Whether a statement does nothing but name the components of a vector.
    pub fn is_only_listing(&self, place: usize, statement: &Statement) -> bool {
        let vector = head(statement.side(0)).and_then(|own| self.all.get(&own.name.key));
        statement.sides.len() == 2 && vector.is_some_and(|own| own.listing == Some((place, 1)))
    }

    pub fn has(&self, name: &Name) -> bool {
        self.of(&name.key).is_some()
    }

    pub fn is_vector(&self, name: &Name) -> bool {
        is_bold(name) || self.all.contains_key(&name.key)
    }

    pub fn occur_in(&self, nodes: &[Node]) -> bool {
        nodes::names(nodes).into_iter().any(|own| self.is_vector(own))
    }
}

pub fn has_cross(statement: &Statement) -> bool {
    let is_commutator = |inside: &[Node]| {
        nodes::entries(inside).map(|own| nodes::names(own).into_iter().any(is_bold)).eq([true, true])
            && nodes::names(inside).iter().any(|own| own.letter.eq_ignore_ascii_case("omega"))
    };
    let is_cross = |rest: &[Node]| match &rest[0] {
        Node::Bracket('[', inside) => is_commutator(inside),
        node => node.is_command("times"),
    };
    statement.trees().any(|side| nodes::contains(side, is_cross))
}

/// `\mathbf M = (M_1, M_2, M_3)`
fn listed((place, statement): (usize, &Statement)) -> Option<Vector> {
    let [Node::Name(name)] = statement.side(0) else { return None };
    let components = nodes::column(statement.side(1))?.into_iter().map(|entry| match entry {
        [Node::Name(own)] if own.is_bare() && !is_bold(own) => Some((**own).clone()),
        _ => None,
    });
    let components: Vec<Name> = components.collect::<Option<_>>()?;
    let are_distinct = components.iter().map(|own| &own.key).collect::<BTreeSet<_>>().len() == components.len();
    (statement.is_chain() && name.is_bare() && are_distinct && (2..=16).contains(&components.len()))
        .then(|| Vector::new(name, components, Some((place, 1))))
}

/// `M_1`, `M_2` and `M_3`, or `M_x`, `M_y` and `M_z` if the example has one of those.
fn usual_components(vector: &Name, names: &[&Name], keys: &mut Keys) -> Vec<Name> {
    let component = |label: &str| Name {
        letter: vector.letter.clone(),
        marks: vector.marks.iter().filter(|mark| ["tilde", "bar"].contains(&mark.as_str())).cloned().collect(),
        subscript: vector.subscript.iter().cloned().chain([label.into()]).collect(),
        ..Name::default()
    };
    let [mut numbered, mut lettered] = [["1", "2", "3"], ["x", "y", "z"]].map(|labels| labels.map(component));
    numbered.iter_mut().chain(&mut lettered).for_each(|own| keys.assign(own));
    let is_lettered = names.iter().any(|name| lettered.iter().any(|own| own.key == name.key));
    if is_lettered { lettered.into() } else { numbered.into() }
}

/// In a paper with no bold letters: the rates and the factors of `\dot M = M \times \omega`. A cross may also multiply
/// numbers, so one of them must have three components or be called ω.
fn plain_vectors<'a>(statements: &'a [Statement], listings: &[Vector]) -> Vec<&'a Name> {
    let is_listed = |name: &Name| listings.iter().any(|own| own.name.key == name.key && own.components.len() == 3);
    let mut found = Vec::new();
    for statement in statements.iter().filter(|own| own.is_chain() && has_cross(own)) {
        let mut names: Vec<&Name> = nodes::names(statement.side(0)).into_iter().filter(|own| own.dots > 0).collect();
        if names.is_empty() {
            continue;
        }
        for side in statement.trees() {
            nodes::walk(side, &mut |rest| match rest {
                [Node::Name(name), cross, ..] if cross.is_command("times") => names.push(name),
                [cross, after @ ..] if cross.is_command("times") => {
                    let factors = after.iter().take_while(|own| !own.ends_term() && !own.is_command("times"));
                    names.extend(factors.filter(|own| !own.is_space()).last().and_then(Node::name));
                }
                _ => {}
            });
        }
        if names.iter().any(|own| is_listed(own) || own.letter.eq_ignore_ascii_case("omega") && names.len() > 2) {
            found.append(&mut names);
        }
    }
    let is_spatial = !found.is_empty();
    found.extend(statements.iter().flat_map(Statement::names).filter(|own| is_spatial && is_listed(own)));
    found
}
