//! What the names of one example are taken to be: coordinates, functions, definitions or parameters.

use std::collections::{BTreeMap, BTreeSet};

use super::brackets::Bracket;
use super::census::Census;
use super::cues::Cues;
use super::definitions::{Chooser, Definition, Definitions};
use super::forces;
use super::indices;
use super::metric::{self, IN_A_FRAME, IN_COORDINATES, Metric, Usual};
use super::nodes::{self, Name, Node};
use super::solved::Solved;
use super::statements::{self, Role, Statement, energy};

pub struct Model<'a> {
    pub statements: &'a [Statement],
    pub census: &'a Census,
    pub metric: Option<&'a Metric>,
    pub definitions: Definitions<'a>,
    /// The statements that are constraints.
    pub constraints: Vec<usize>,
    /// The statements that give each acceleration, or each velocity, in an example with no Lagrangian.
    pub solved: Vec<Solved<'a>>,
    /// The Hamiltonian, if that gives the motion instead.
    pub hamiltonian: Option<&'a Name>,
    /// The table of a Poisson bracket that is not the canonical one.
    pub brackets: Vec<Bracket<'a>>,
    pub frame: Vec<&'a Name>,
    pub coordinates: Vec<String>,
    /// The paper says in which order the coordinates come.
    pub is_ordered: bool,
    /// With their arguments.
    pub functions: BTreeMap<String, Vec<Name>>,
    /// The names that vary in a way that the paper does not say, so that their derivatives cannot be taken.
    pub opaque: BTreeSet<String>,
    has_scalar_curvature: bool,
    /// `g` is the determinant of the metric.
    has_determinant: bool,
}

pub fn plain(key: &str) -> Name {
    Name { letter: key.into(), key: key.into(), ..Name::default() }
}

impl<'a> Model<'a> {
    pub fn new(
        statements: &'a [Statement],
        census: &'a Census,
        metric: Option<&'a Metric>,
        banned: &'a BTreeSet<(usize, usize)>,
    ) -> Self {
        let has_scalar_curvature = metric.is_some_and(|own| has_scalar_curvature(statements, own));
        let mut reserved: BTreeSet<String> = metric.iter().flat_map(|own| own.coordinates.clone()).collect();
        reserved.extend(["g_", "R_", "G_"].into_iter().filter(|_| metric.is_some()).map(String::from));
        reserved.extend(census.has_energy.then(|| "g_".into()));
        let has_determinant = metric.is_some_and(|own| indices::has_determinant(statements, own));
        reserved.extend(has_determinant.then(|| "g".into()));
        reserved.extend(has_scalar_curvature.then(|| "R".into()));
        let in_metric = metric.iter().flat_map(|own| nodes::names(&own.body)).map(|name| name.key.clone()).collect();
        let taken = metric.iter().flat_map(|own| own.statements.clone()).collect();
        let mut chooser = Chooser { statements, census, taken, in_metric, reserved, banned };
        let mut model = Self {
            statements,
            census,
            metric,
            definitions: chooser.choose(),
            constraints: Vec::new(),
            solved: Vec::new(),
            hamiltonian: None,
            brackets: Vec::new(),
            frame: Vec::new(),
            coordinates: Vec::new(),
            is_ordered: false,
            functions: BTreeMap::new(),
            opaque: BTreeSet::new(),
            has_scalar_curvature,
            has_determinant,
        };
        model.constraints = model.find_constraints();
        let multipliers = forces::multipliers_with_formulas(&model);
        if !multipliers.is_empty() {
            chooser.reserved.extend(multipliers);
            model.definitions = chooser.choose();
        }
        model.coordinates = model.find_coordinates();
        model.is_ordered = metric.is_some()
            || metric::order(&mut model.coordinates, &metric::declared_coordinates(statements))
            || model.order_as_named();
        model.frame = model.find_frame();
        if !model.has_dynamics() {
            model.find_state();
        }
        model.find_functions();
        model
    }

    pub fn is_coordinate(&self, key: &str) -> bool {
        self.coordinates.iter().any(|own| own == key)
    }

    /// Whether this name is only a symbol.
    pub fn is_free(&self, name: &Name) -> bool {
        self.definitions.of(name).is_none() && self.usual(name).is_none() && !self.census.is_component(name)
    }

    /// The first definition of a name that usually has this role, if it looks the part.
    pub fn energy(&self, role: Role) -> Option<&Definition<'a>> {
        let fits = |own: &&Definition<'a>| {
            let is_potential = role == Role::Potential;
            energy(own.head.name) == Some(role) && self.definitions.is_kinetic(own.body) != is_potential
        };
        self.definitions.all.values().filter(fits).min_by_key(|own| own.statement)
    }

    /// Whether the energy shows this name as a number, whatever space the text says that it lies in.
    pub fn in_energy(&self, name: &Name) -> bool {
        self.is_coordinate(&name.key) && self.has_dynamics()
    }

    pub fn has_dynamics(&self) -> bool {
        self.metric.is_some() || self.energy(Role::Lagrangian).or(self.energy(Role::Kinetic)).is_some()
    }

    /// The first equations that the text calls constraints, in one sentence.
    fn find_constraints(&self) -> Vec<usize> {
        let is_constraint = |place: &usize| {
            let statement = &self.statements[*place];
            let (context, names) = (statement.equation.context, statement.names().collect::<Vec<_>>());
            let is_free = |name: &&&Name| self.definitions.of(name).is_none();
            let velocities = names.iter().filter(is_free).filter(|name| name.dots == 1 || name.is_differential).count();
            let moves = names.iter().filter(is_free).any(|name| self.census.dotted.contains_key(&name.key));
            let is_general =
                names.iter().any(|name| statements::are_indices(&name.subscript) || self.census.is_component(name));
            let is_derived =
                statement.side(0).iter().filter_map(Node::name).any(|name| self.definitions.of(name).is_some());
            let is_shaped = statement.sides.len() == 2 && !is_derived
                || statement.sides.len() == 3 && statement.side(2) == [Node::Sign('0')];
            let is_announced = match velocities {
                0 | 1 => context.before.all.has(Cues::CONSTRAINT) && moves && !context.before.all.has(Cues::SPECIAL),
                _ => (context.before.all | context.earlier[0] | context.earlier[1]).has(Cues::CONSTRAINT),
            };
            statement.is_chain()
                && statement.sides.iter().all(Result::is_ok)
                && statement.role().is_none()
                && !statement.has_accelerations()
                && !statement.trees().any(|side| {
                    nodes::contains(side, |rest| matches!(rest[0], Node::Derivative { .. } | Node::Unknown(_)))
                })
                && is_shaped
                && is_announced
                && !is_general
        };
        let mut found: Vec<usize> =
            (0..self.statements.len()).filter(|_| self.has_dynamics()).filter(is_constraint).collect();
        let sentence = |place: &usize| self.statements[*place].equation.context.sentence;
        let first = found.first().map(sentence);
        found.retain(|place| Some(sentence(place)) == first);
        found
    }

    fn find_coordinates(&self) -> Vec<String> {
        if let Some(metric) = self.metric {
            return metric.coordinates.clone();
        }
        let energy = self.energy(Role::Lagrangian).or(self.energy(Role::Kinetic));
        let constraints = self.constraints.iter().flat_map(|place| self.statements[*place].trees());
        let mut names: Vec<&Name> = Vec::new();
        match energy {
            Some(energy) => {
                let all =
                    [energy.body].into_iter().chain(constraints).flat_map(|side| self.definitions.free_names(side));
                // The energy may hold a velocity only through a definition such as `x = l\sin\theta`.
                let through = self
                    .definitions
                    .expansion(energy.body)
                    .into_iter()
                    .flat_map(nodes::names)
                    .filter(|name| name.dots > 0);
                let through =
                    through.filter_map(|name| self.definitions.of(name).filter(|own| own.head.name.dots == 0));
                let through: BTreeSet<&str> = through
                    .flat_map(|own| self.definitions.free_names(own.body))
                    .map(|name| name.key.as_str())
                    .collect();
                let moves = |name: &&Name| {
                    name.dots > 0
                        || name.is_differential
                        || through.contains(&*name.key) && self.census.dotted.contains_key(&name.key)
                };
                names.extend(all.filter(moves));
            }
            None => {
                let is_free = |name: &&Name| {
                    self.definitions.of(name).is_none()
                        && name.marks.is_empty()
                        && !self.is_unread_quantity(name)
                        && !statements::are_indices(&name.subscript)
                };
                names.extend(
                    self.statements.iter().flat_map(Statement::names).filter(|name| name.dots > 0).filter(is_free),
                );
                for side in self.statements.iter().flat_map(Statement::trees) {
                    nodes::walk(side, &mut |rest| match &rest[0] {
                        Node::Derivative { variables, .. } if nodes::is_basis_field(rest) => {
                            names.extend(variables.iter().filter(is_free))
                        }
                        _ => {}
                    });
                }
            }
        }
        let mut seen = BTreeSet::from(["", &self.census.time]);
        names
            .into_iter()
            .filter(|name| !self.census.is_component(name) && seen.insert(&name.key))
            .map(|name| name.key.clone())
            .collect()
    }

    /// Whether a name is brought in by an equation `F = ...` in vectors that has not become its definition.
    fn is_unread_quantity(&self, name: &Name) -> bool {
        self.census.first.get(&name.key).map(|first| &self.statements[*first]).is_some_and(|own| {
            statements::head(own.side(0)).is_some_and(|head| head.name.key == name.key && head.name.dots == 0)
                && own.trees().any(|side| self.census.vectors.occur_in(side))
        })
    }

    /// Puts the coordinates in the order in which a sentence on coordinates names them, if it names them all.
    fn order_as_named(&mut self) -> bool {
        let is_naming =
            |own: &&Statement| own.sides.len() == 1 && own.equation.context.before.all.has(Cues::COORDINATES);
        let mut named: Vec<String> = Vec::new();
        for name in self.statements.iter().filter(is_naming).flat_map(Statement::names) {
            named.extend((self.is_coordinate(&name.key) && !named.contains(&name.key)).then(|| name.key.clone()));
        }
        metric::order(&mut self.coordinates, &[named])
    }

    /// Vector fields with one letter, numbered from 1.
    fn find_frame(&self) -> Vec<&'a Name> {
        let is_field = |own: &&Definition| nodes::contains(own.body, nodes::is_basis_field);
        let fields: Vec<&'a Name> = self.definitions.all.values().filter(is_field).map(|own| own.head.name).collect();
        let Some(first) = fields.iter().find(|name| name.subscript == ["1"] && !self.constraints.is_empty()) else {
            return Vec::new();
        };
        let numbered = |number: usize| {
            fields.iter().find(|own| own.letter == first.letter && own.subscript == [number.to_string()]).copied()
        };
        let mut frame: Vec<&Name> = (1..=self.coordinates.len()).map_while(numbered).collect();
        let is_orthogonal = |field: &&Name| {
            let context = self
                .definitions
                .of(field)
                .map(|own| self.statements[own.statement].equation.context)
                .unwrap_or_default();
            (context.before.all | context.earlier[0]).has(Cues::ORTHOGONAL)
        };
        if !frame.get(self.rank()).is_some_and(is_orthogonal) {
            frame.truncate(self.rank());
        }
        if frame.len() >= self.rank() { frame } else { Vec::new() }
    }

    pub fn rank(&self) -> usize {
        self.coordinates.len().saturating_sub(self.constraints.len())
    }

    fn find_functions(&mut self) {
        let census = self.census;
        let is_free = |key: &str| {
            !self.is_coordinate(key) && key != census.time && !self.definitions.all.contains_key(&(key.into(), 0))
        };
        let in_metric: BTreeSet<&String> =
            self.metric.iter().flat_map(|own| self.definitions.free_names(&own.body)).map(|name| &name.key).collect();
        let clock = if self.is_coordinate("t") { "t" } else { &census.time };
        let primed_variable = ["r", "x"].into_iter().find(|key| self.is_coordinate(key) && self.metric.is_some());
        let (mut functions, mut opaque) = (BTreeMap::new(), self.definitions.unread.clone());
        for key in census.first.keys().filter(|key| is_free(key) && !key.is_empty()) {
            let is_symbol = |name: &Name| {
                let varies = census.applied.contains_key(&name.key)
                    || census.dotted.contains_key(&name.key)
                    || census.primed.contains(&name.key);
                let is_plain =
                    !name.key.is_empty() && name.marks.is_empty() && !statements::are_indices(&name.subscript);
                self.is_coordinate(&name.key)
                    || is_plain && !varies && self.definitions.of(name).is_none() && !name.is("pi")
            };
            let mut variables: Vec<&str> =
                census.differentiated.get(key).into_iter().flatten().map(String::as_str).collect();
            variables.extend(primed_variable.filter(|_| census.primed.contains(key)));
            variables.extend(census.dotted.contains_key(key).then_some(clock));
            variables.sort();
            variables.dedup();
            match census.applied.get(key) {
                Some(arguments)
                    if arguments.iter().all(is_symbol)
                        && arguments.iter().map(super::definitions::id).collect::<BTreeSet<_>>().len()
                            == arguments.len() =>
                {
                    functions.insert(key.clone(), arguments.clone());
                }
                None if variables.is_empty() && !census.primed.contains(key) => {}
                None if variables == [clock] && census.dotted.contains_key(key)
                    || in_metric.contains(key)
                        && !variables.is_empty()
                        && variables.iter().all(|own| self.is_coordinate(own)) =>
                {
                    functions.insert(key.clone(), variables.into_iter().map(plain).collect());
                }
                _ => drop(opaque.insert(key.clone())),
            }
        }
        // In `L = T - V`, an energy with no formula is no constant.
        let bodies = self.definitions.all.values().filter(|own| ["L", "H", "E"].contains(&&*own.head.name.letter));
        let terms = bodies.flat_map(|own| summands(own.body));
        opaque.retain(|key| is_free(key));
        opaque.extend(
            terms
                .filter(|name| energy(name).is_some() && is_free(&name.key) && !functions.contains_key(&name.key))
                .map(|name| name.key.clone()),
        );
        (self.functions, self.opaque) = (functions, opaque);
    }

    /// What this letter with these numbers of indices usually stands for.
    pub fn usual(&self, name: &Name) -> Option<&'static Usual> {
        let table: &[Usual] = match () {
            _ if !self.frame.is_empty() => &IN_A_FRAME,
            _ if self.metric.is_some() => &IN_COORDINATES,
            _ if self.energy(Role::Kinetic).is_some() && self.constraints.is_empty() => &IN_COORDINATES[..3],
            _ => return None,
        };
        let is_index = |item: &String| {
            self.is_coordinate(item) || statements::index_letter(item).is_some() || ("0"..="4").contains(&item.as_str())
        };
        let is_tensor = |upper: &Vec<String>| upper.len() > 1 && upper.iter().all(is_index);
        let upper = match name.is("R") || name.is("G") {
            true => name.upper().filter(is_tensor).map_or(0, |own| own.len()),
            false => name.upper()?.len(),
        };
        let is_plain = name.marks.is_empty() && name.dots + name.primes == 0 && self.definitions.of(name).is_none();
        let own = table.iter().find(|own| own.shape == (&name.letter, name.subscript.len(), upper) && is_plain)?;
        ((own.pattern != "R" || self.has_scalar_curvature) && (own.pattern != "g" || self.has_determinant))
            .then_some(own)
    }

    /// Relativists number from 0.
    pub fn first_index(&self) -> usize {
        let is_spacetime = self.coordinates.len() == 4 && ["t", "x_0"].contains(&&*self.coordinates[0]);
        let has_four = self
            .statements
            .iter()
            .flat_map(Statement::names)
            .any(|name| self.usual(name).is_some() && name.subscript.iter().any(|own| own == "4"));
        usize::from(!(self.metric.is_some() && (self.census.has_index_zero || is_spacetime && !has_four)))
    }
}

/// The names that are all of a term of a sum, or nearly so.
fn summands(sum: &[Node]) -> Vec<&Name> {
    let names = nodes::terms(sum).filter(|term| term.len() < 3).flatten().flat_map(|node| match node {
        Node::Name(name) => vec![&**name],
        Node::Bracket(_, inside) | Node::Group(inside) => summands(inside),
        _ => Vec::new(),
    });
    names.collect()
}

/// Whether `R` is the scalar curvature, and no radius: it must first occur by itself on the left, or next to Ricci's
/// tensor, in a text about curvature.
fn has_scalar_curvature(statements: &[Statement], metric: &Metric) -> bool {
    let is_ricci = |name: &Name| name.letter == "R" && name.subscript.len() > 1;
    let is_announced = |own: &Statement| {
        let cues = own.equation.context.before.all;
        (cues.has(Cues::CURVATURE) || statements.iter().flat_map(Statement::names).any(is_ricci))
            && !cues.has(Cues::RADIUS)
    };
    let is_curvature = |own: &Statement| {
        own.names().any(is_ricci) || matches!(own.side(0), [Node::Name(name)] if name.is("R")) && is_announced(own)
    };
    let first = statements.iter().find(|own| own.names().any(|name| name.is("R")));
    first.is_some_and(is_curvature) && !nodes::names(&metric.body).iter().any(|name| name.is("R"))
}
