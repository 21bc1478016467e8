//! The `[system]` that an example suggests.

use std::collections::BTreeSet;

use super::cues::Cues;
use super::definitions::{Definition, id};
use super::nodes::Name;
use super::output::{Entry, Places, list, quoted};
use super::reading::Reading;
use super::sides::Writer;
use super::statements::Role;
use super::{brackets, forces, hamilton, rates, solved};

#[derive(Default)]
pub struct System {
    pub entries: Vec<Entry>,
    /// All that the entries depend on. Its guesses are those that the motion rests on.
    pub reading: Reading,
    /// The statements that it has used up, each with the sides that it has taken.
    pub taken: BTreeSet<(usize, usize)>,
    /// The definitions of the paper's multipliers and reactions.
    pub multipliers: Vec<Entry>,
    /// The forces that the paper adds after it has derived the equations without them.
    pub added_inputs: Vec<Name>,
    /// The other definitions that its entries use.
    pub definitions: Vec<Entry>,
    /// The statement of its first entry.
    pub first: usize,
    pub has_motion: bool,
    /// Why the motion may not be the paper's.
    pub doubt: Option<String>,
}

impl System {
    pub fn has(&self, key: &str) -> bool {
        self.entries.iter().any(|entry| entry.key == key)
    }

    pub fn is_multiplier(&self, key: &str) -> bool {
        self.multipliers.iter().any(|own| own.key == key)
    }

    /// The derivative of the coordinates that the motion determines.
    pub fn order(&self) -> usize {
        if self.has("flow") { 1 } else { 2 }
    }
}

/// What the usual notation depends on: the metric, and the frame if there is one.
pub fn geometry(writer: &Writer, places: &Places) -> Reading {
    let (model, mut geometry) = (writer.model, Reading::default());
    let at = |statement: usize| places.of(model.statements[statement].equation.place);
    if let Some(metric) = model.metric {
        geometry.depend_on(&writer.metric(metric));
        geometry.guesses.extend(
            metric.guesses.iter().cloned().chain([format!("the metric is that of {}", at(metric.statements[0]))]),
        );
    } else if let Some(energy) = model.energy(Role::Kinetic) {
        writer.reading_of(energy.head.name).into_iter().for_each(|own| geometry.depend_on(own));
        geometry.guesses.insert(format!("the metric is that of the kinetic energy of {}", at(energy.statement)));
    }
    model.frame.iter().filter_map(|field| writer.reading_of(field)).for_each(|own| geometry.depend_on(own));
    geometry.symbols.extend(model.coordinates.iter().cloned());
    (geometry.traits.order, geometry.traits.is_array, geometry.traits.is_field) = (0, false, false);
    geometry
}

fn inline_table(entries: impl Iterator<Item = (String, String)>) -> String {
    let entries: Vec<String> = entries.map(|(key, value)| format!("{key} = {}", quoted(&value))).collect();
    format!("{{ {} }}", entries.join(", "))
}

struct Builder<'a> {
    writer: &'a Writer<'a>,
    places: &'a Places<'a>,
    system: System,
}

pub fn propose(writer: &Writer, places: &Places) -> System {
    let mut builder = Builder { writer, places, system: System::default() };
    builder.energies();
    builder.constraints();
    builder.solved();
    builder.brackets();
    builder.hamiltonian();
    if builder.system.has_motion && writer.model.has_dynamics() {
        builder.forces();
        builder.multipliers();
    }
    builder.system
}

impl Builder<'_> {
    fn add(&mut self, key: &str, value: String, what: &str, statement: usize) {
        let at = self.places.of(self.writer.model.statements[statement].equation.place);
        if self.system.entries.is_empty() {
            self.system.first = statement;
        }
        self.system.entries.push(Entry::new(key, value, format!("guess: from {at}")));
        self.system.reading.guesses.extend((!what.is_empty()).then(|| format!("{what} of {at}")));
    }

    /// The name of a definition, if that can be read.
    fn named(&mut self, definition: &Definition) -> Option<String> {
        let reading = self.writer.reading_of(definition.head.name).filter(|own| own.is_clean())?;
        self.system.reading.depend_on(reading);
        self.system.reading.uses.insert(id(definition.head.name));
        Some(definition.head.name.key.clone())
    }

    fn energies(&mut self) {
        let model = self.writer.model;
        let [lagrangian, kinetic, potential] =
            [Role::Lagrangian, Role::Kinetic, Role::Potential].map(|role| model.energy(role));
        if let Some(metric) = model.metric {
            let body = self.writer.metric(metric);
            self.system.reading.depend_on(&body);
            self.system.reading.guesses.extend(metric.guesses.iter().cloned());
            let text = if metric.is_line_element { format!("ds^2 = {}", body.text) } else { body.text };
            self.add("metric", quoted(&text), "the metric is that", metric.statements[0]);
            self.system.taken.extend([(metric.statements[0], 0), (metric.statements[0], metric.side)]);
            self.system.taken.extend(metric.statements[1..].iter().flat_map(|own| [(*own, 0), (*own, 1)]));
            self.system.has_motion = true;
            // In relativity a Lagrangian is that of the geodesics, and a potential is an effective one.
            if model.constraints.is_empty() {
                return;
            }
        } else if let Some((own, name)) = kinetic.and_then(|own| Some((own, self.named(own)?))) {
            self.add(
                "kinetic_energy",
                quoted(&name),
                if lagrangian.is_some() { "" } else { "the kinetic energy is that" },
                own.statement,
            );
            self.system.has_motion = lagrangian.is_none();
        }
        if let Some((own, name)) = lagrangian.and_then(|own| Some((own, self.named(own)?))) {
            self.add("lagrangian", quoted(&name), "the Lagrangian is that", own.statement);
            self.system.has_motion = true;
        } else if let Some((own, name)) =
            potential.filter(|_| self.system.has_motion).and_then(|own| Some((own, self.named(own)?)))
        {
            self.add("potential", quoted(&name), "the potential is that", own.statement);
        } else {
            self.system.doubt = Some("no Lagrangian or potential was found".into());
        }
        if self.system.reading.symbols.iter().any(|key| model.opaque.contains(key)) {
            self.system.has_motion = false;
        }
    }

    fn constraints(&mut self) {
        let model = self.writer.model;
        let Some(first) = model.constraints.first() else { return };
        let mut equations = Vec::new();
        for place in &model.constraints {
            let statement = &model.statements[*place];
            let sides = [statement.sides.len() - 2, statement.sides.len() - 1];
            let [left, right] = sides.map(|side| self.writer.list(statement.side(side), 0));
            [&left, &right].into_iter().for_each(|own| self.system.reading.depend_on(own));
            self.system.taken.extend(sides.map(|side| (*place, side)));
            equations.push(format!("{} = {}", left.text, right.text));
        }
        self.add("constraints", list(&equations), "the constraints are those", *first);
        let fields: Option<Vec<String>> =
            model.frame.iter().map(|field| self.named(model.definitions.of(field)?)).collect();
        if let Some((fields, first)) = fields.zip(model.frame.first().and_then(|field| model.definitions.of(field))) {
            self.add("frame", list(&fields), "", first.statement);
        }
    }

    fn solved(&mut self) {
        let model = self.writer.model;
        let Some(first) = model.solved.first() else { return };
        let rates = rates::write(self.writer);
        self.system.reading.depend_on(&rates.reading);
        self.system.definitions = rates.definitions;
        self.system.taken.extend(model.solved.iter().flat_map(|own| [(own.statement, 0), (own.statement, 1)]));
        let table = inline_table(
            model.coordinates.iter().filter_map(|key| Some((key.clone(), rates.values.get(key)?.clone()))),
        );
        let key = if first.rate.dots > 1 { "accelerations" } else { "flow" };
        self.add(key, table, "the equations of motion are those", first.statement);
        self.system.has_motion = true;
        self.system.reading.guesses.extend(model.constant_vectors().map(|own| format!("{} is constant", own.name.key)));
        let unexplained = model.unexplained_vector();
        self.system.doubt = unexplained.map(|own| format!("`{}` may not be constant", own.name.key));
        if let Some(velocity) = unexplained.filter(|own| own.is_velocity() && key == "flow") {
            self.system
                .reading
                .refuse(format!("`{}` has no formula or equation that can be read", velocity.name.spelling(0)));
        }
    }

    fn brackets(&mut self) {
        let model = self.writer.model;
        let Some(first) = model.brackets.first() else { return };
        let entries = model.brackets.iter().map(|own| {
            let value = self.writer.list(model.statements[own.statement].side(own.sides[1]), 0);
            self.system.reading.depend_on(&value);
            self.system.taken.extend(own.sides.map(|side| (own.statement, side)));
            (quoted(&format!("{}, {}", own.pair[0].key, own.pair[1].key)), value.text)
        });
        let table = inline_table(entries);
        self.add("poisson", table, "the bracket is that", first.statement);
    }

    fn hamiltonian(&mut self) {
        let model = self.writer.model;
        let definition = model.hamiltonian.and_then(|own| model.definitions.of(own));
        let Some((own, name)) = definition.and_then(|own| Some((own, self.named(own)?))) else { return };
        let rates = match model.brackets.is_empty() {
            true => hamilton::rates(model, &name).unwrap_or_default(),
            false => model.coordinates.iter().map(|key| format!("poisson_bracket({key}, {name})")).collect(),
        };
        let table = inline_table(model.coordinates.iter().cloned().zip(rates));
        self.add("flow", table, "the motion is by Hamilton's equations for the function", own.statement);
        self.system.has_motion = model.opaque.is_disjoint(&self.system.reading.symbols);
        self.system.doubt = brackets::doubt(model).map(String::from);
    }

    /// A multiplier is what the first equation of motion that has it makes it. The others then say something.
    fn multipliers(&mut self) {
        let model = self.writer.model;
        let equations =
            model.statements.iter().enumerate().filter(|(_, own)| own.is_chain() && own.has_accelerations());
        for (place, statement) in equations.filter(|_| !model.constraints.is_empty()) {
            let is_new = |name: &&Name| {
                model.is_free(name)
                    && !self.system.reading.symbols.contains(&name.key)
                    && !model.is_coordinate(&name.key)
            };
            let new: BTreeSet<&str> = statement.names().filter(is_new).map(|name| name.key.as_str()).collect();
            let Some(key) = new
                .first()
                .filter(|key| new.len() == 1 && forces::is_reaction(key) && !model.functions.contains_key(**key))
            else {
                continue;
            };
            let value =
                solved::isolate(statement, |name| name.key == *key).map(|own| self.writer.list(&own.solution(), 0));
            let Some(value) = value.filter(Reading::is_clean) else { continue };
            let at = self.places.of(statement.equation.place);
            self.system.multipliers.push(Entry::new(key, quoted(&value.text), format!("guess: from {at}")));
            self.system.taken.extend([(place, 0), (place, 1)]);
            self.system.reading.symbols.extend(value.symbols.into_iter().chain([key.to_string()]));
            self.system.reading.uses.extend(value.uses);
            self.system.reading.guesses.insert(format!("{key} is as {at} makes it"));
        }
    }

    fn forces(&mut self) {
        let model = self.writer.model;
        let is_dissipation = |own: &&Definition| {
            let context = model.statements[own.statement].equation.context;
            context.before.all.has(Cues::DISSIPATION)
                && ["D", "R", "F"].contains(&&*own.head.name.letter)
                && model.definitions.is_kinetic(own.body)
        };
        if let Some((own, name)) =
            model.definitions.all.values().find(is_dissipation).and_then(|own| Some((own, self.named(own)?)))
        {
            self.add("dissipation", quoted(&name), "the dissipation is that", own.statement);
        }
        if model.metric.is_some() {
            return;
        }
        let mut found = forces::find(model, &self.system.reading.symbols);
        for (key, (place, input)) in forces::added_inputs(model, &self.system.reading.symbols) {
            found.entry(key).or_insert_with(|| {
                self.system.added_inputs.push(input.clone());
                (place, vec![input.node()])
            });
        }
        let (mut forces, mut first) = (Vec::new(), usize::MAX);
        for (key, (place, force)) in found {
            let force = self.writer.list(&force, 0);
            if force.is_clean() {
                self.system.reading.depend_on(&force);
                self.system.reading.guesses.insert(format!("the force along {} is {}", key, force.text));
                forces.push(format!("{key} = {}", quoted(&force.text)));
                first = first.min(place);
            }
        }
        if !forces.is_empty() {
            self.add("forces", format!("{{ {} }}", forces.join(", ")), "", first);
        }
    }
}
