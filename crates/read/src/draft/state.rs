//! What moves in an example that has no Lagrangian, and what determines its motion.

use std::collections::BTreeSet;

use super::model::Model;
use super::nodes::{self, Name};
use super::vectors::Vector;
use super::{brackets, forms, hamilton, solved};

impl<'a> Model<'a> {
    /// Starts from the dotted scalars as coordinates.
    pub fn find_state(&mut self) {
        let (scalars, moving) = (self.coordinates.clone(), self.moving_vectors());
        self.coordinates = moving.iter().flat_map(|own| &own.components).map(|own| own.key.clone()).collect();
        self.add_coordinates(scalars.clone());
        self.solved = solved::find(self, &moving);
        if !moving.is_empty() && (self.solved.is_empty() || self.unexplained_vector().is_some()) {
            self.prefer_components(scalars);
        }
        self.brackets = brackets::table(self);
        self.add_coordinates(brackets::variables(&self.brackets));
        if self.solved.iter().map(|own| own.keys().len()).sum::<usize>() < self.coordinates.len() {
            self.solved.clear();
        }
        if let Some((hamiltonian, coordinates)) = hamilton::system(self) {
            self.add_coordinates(coordinates);
            (self.hamiltonian, self.solved) = (Some(hamiltonian), Vec::new());
        }
        if self.census.has_forms {
            self.add_coordinates(forms::coordinates(self));
        }
    }

    fn add_coordinates(&mut self, keys: Vec<String>) {
        let mut seen: BTreeSet<String> = self.coordinates.iter().cloned().collect();
        self.coordinates.extend(keys.into_iter().filter(|key| seen.insert(key.clone())));
    }

    /// A general law in vectors gives way to equations in components, if those leave no component out.
    fn prefer_components(&mut self, scalars: Vec<String>) {
        let all = std::mem::replace(&mut self.coordinates, scalars);
        let solved = solved::find(self, &[]);
        let is_left_out = |name: &Name| all.contains(&name.key) && !self.is_coordinate(&name.key);
        let is_closed = |name: &Name| !self.rests_on(name).into_iter().any(is_left_out);
        let is_whole = |key: &String| {
            let vector = self.census.vectors.of(key);
            vector.is_none_or(|own| own.components.iter().all(|own| self.is_coordinate(&own.key)))
        };
        if !solved.is_empty()
            && solved.iter().flat_map(|own| own.names()).all(is_closed)
            && self.coordinates.iter().all(is_whole)
        {
            self.solved = solved;
        } else {
            self.coordinates = all;
        }
    }

    /// The names with no definition that a name comes down to.
    pub fn rests_on<'b>(&'b self, name: &'b Name) -> Vec<&'b Name> {
        self.definitions.of(name).map_or(vec![name], |own| self.definitions.free_names(own.body))
    }

    /// The vectors of symbols that a name comes down to.
    pub fn vectors_in(&self, name: &Name) -> Vec<&'a Vector> {
        let keys: BTreeSet<&String> =
            self.rests_on(name).iter().filter_map(|own| Some(&self.census.vectors.of(&own.key)?.name.key)).collect();
        keys.into_iter().filter_map(|key| self.census.vectors.of(key)).collect()
    }

    fn has_symbols(&self, vector: &Vector) -> bool {
        vector.components.iter().all(|own| self.definitions.of(own).is_none())
            && self.definitions.of(&vector.name).is_some()
    }

    /// The unknown of the equation for a vector that has a formula: `\omega` for `M = I\omega`.
    pub fn velocity_of(&self, momentum: &Name) -> Option<&'a Vector> {
        self.census.vectors.all.get(&momentum.key).filter(|own| !self.has_symbols(own))?;
        let all = self.vectors_in(momentum);
        let is_undotted = |own: &&Vector| !self.census.dotted.contains_key(&own.name.key);
        let only = all.first().copied().filter(|_| all.len() == 1).filter(is_undotted);
        let velocity = all.iter().copied().find(|own| own.is_velocity());
        velocity.or(only).filter(|own| self.has_symbols(own) && own.components.len() == 3)
    }

    /// In the order of their first dots.
    fn moving_vectors(&self) -> Vec<&'a Vector> {
        let (mut moving, mut seen) = (Vec::new(), BTreeSet::new());
        for statement in self.statements {
            let on_the_left = nodes::names(statement.side(0)).len();
            for (place, name) in statement.names().enumerate().filter(|(_, own)| own.dots > 0) {
                let own = self.census.vectors.all.get(&name.key).filter(|own| self.has_symbols(own));
                let vector = own.or_else(|| self.velocity_of(name).filter(|_| place < on_the_left));
                moving.extend(vector.filter(|own| seen.insert(&own.name.key)));
            }
        }
        moving
    }

    /// The vectors of the equations of motion that have no equation of their own.
    pub fn constant_vectors(&self) -> impl Iterator<Item = &'a Vector> {
        let names = self.solved.iter().flat_map(|own| own.names().chain([own.rate]));
        names.flat_map(|name| self.vectors_in(name)).filter(|own| !self.is_coordinate(&own.components[0].key))
    }

    /// One of those whose letter is that of a velocity, a force or a field, which are seldom constant.
    pub fn unexplained_vector(&self) -> Option<&'a Vector> {
        self.constant_vectors().find(|own| {
            let letter = &*own.name.letter;
            own.is_velocity() || letter.starts_with(char::is_uppercase) || ["u", "f", "n", "tau"].contains(&letter)
        })
    }
}
