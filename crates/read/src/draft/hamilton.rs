//! The Legendre transform and phase space: Hessians, Poisson brackets, and derivatives of a Hamiltonian at fixed momenta.

use std::collections::{BTreeMap, BTreeSet};

use super::cues::Cues;
use super::model::Model;
use super::nodes::{self, Name, Node};
use super::reading::Reading;
use super::sides::Writer;
use super::statements::{Statement, are_indices, head};

/// The name under which a draft defines the bracket.
pub const BRACKET: &str = "canonical_bracket";

/// Each position with its momentum, told by their names: `x` and `p_x`, `q_1` and `p_1`, `q` and `p`.
pub fn canonical_pairs<'a>(model: &'a Model) -> Vec<(String, &'a str)> {
    let is_symbol = |key: &String| {
        model.census.first.contains_key(key)
            && !model.definitions.all.contains_key(&(key.clone(), 0))
            && !model.functions.contains_key(key)
    };
    let momenta = model.census.first.keys().filter(|key| is_symbol(key)).filter_map(|key| {
        let positions = match key.strip_prefix("p_") {
            Some(label) => vec![format!("q_{label}"), format!("x_{label}"), label.into()],
            None if key == "p" => vec!["q".into(), "x".into()],
            None => return None,
        };
        Some((positions.into_iter().find(is_symbol)?, key.as_str()))
    });
    momenta.collect()
}

/// Hamilton's equation for each coordinate, if all are canonical.
pub fn rates(model: &Model, hamiltonian: &str) -> Option<Vec<String>> {
    let pairs = canonical_pairs(model);
    let rate = |key: &String| {
        pairs.iter().find_map(|(q, p)| match key {
            _ if key == q => Some(format!("diff({hamiltonian}, {p})")),
            _ => (key == p).then(|| format!("-diff({hamiltonian}, {q})")),
        })
    };
    model.coordinates.iter().map(rate).collect()
}

/// The Hamiltonian and its variables, if it accounts for all that moves and for every symbol of the printed equations.
/// These are then claims, and a slip in one does not spoil what follows from the true ones.
pub fn system<'a>(model: &Model<'a>) -> Option<(&'a Name, Vec<String>)> {
    let definition = ["H", "H_cal"].iter().find_map(|key| model.definitions.all.get(&(key.to_string(), 0)))?;
    let (name, names) = (definition.head.name, model.definitions.free_names(definition.body));
    let keys: BTreeSet<&str> = names.iter().map(|own| own.key.as_str()).collect();
    let cues = |place: usize| model.statements[place].equation.context.before.all;
    let is_called_so = cues(definition.statement).has(Cues::HAMILTON);
    // With constraints, or in a new time such as `d\tau = q\,dt`, the equations are not the canonical ones.
    let is_altered = |(place, own): (usize, &Statement)| {
        cues(place).has(Cues::CONSTRAINT)
            || matches!(own.side(0), [Node::Name(time)] if time.is_differential && ["t", "tau", "s"].contains(&&*time.letter))
    };
    if names.iter().any(|own| own.dots > 0) || model.statements.iter().enumerate().any(is_altered) {
        return None;
    } else if !model.brackets.is_empty() {
        // Papers differ on the sign of the flow, which a first integral does not depend on.
        let has_rates = model.coordinates.iter().any(|key| model.census.dotted.contains_key(key));
        return (is_called_so && !has_rates).then(|| (name, Vec::new()));
    }
    let mut pairs = canonical_pairs(model);
    pairs.retain(|(_, p)| keys.contains(p));
    let variables: Vec<String> =
        pairs.iter().map(|own| own.0.clone()).chain(pairs.iter().map(|own| own.1.into())).collect();
    let are_paired = names.iter().all(|own| !own.letter.eq_ignore_ascii_case("p") || variables.contains(&own.key));
    let mut printed = model.solved.iter().flat_map(|own| own.names()).flat_map(|own| model.rests_on(own));
    let is_closed = model.coordinates.iter().all(|key| variables.contains(key))
        && printed.all(|own| keys.contains(&*own.key) || variables.contains(&own.key));
    (!pairs.is_empty() && are_paired && is_closed && (is_called_so || !model.solved.is_empty()))
        .then_some((name, variables))
}

impl Writer<'_> {
    pub fn poisson_bracket(&self, f: &Reading, g: &Reading, out: &mut Reading) {
        if !self.model.brackets.is_empty() {
            return self.bracket_of_table(f, g, out);
        }
        let pairs = canonical_pairs(self.model);
        let is_on_phase_space = |own: &Reading| {
            let is_opaque = own.symbols.iter().any(|key| {
                self.model.opaque.contains(key) || ["H", "L", "f", "F"].contains(&&**key) && !own.traits.has_function
            });
            pairs.iter().any(|(q, p)| own.symbols.contains(q) || own.symbols.contains(*p))
                && own.traits.order == 0
                && !is_opaque
        };
        if !is_on_phase_space(f) || !is_on_phase_space(g) {
            out.refuse("its bracket is not between functions of positions and momenta");
        }
        out.add(&format!("{}{BRACKET}(", if out.text.is_empty() { "" } else { " " }), f, ", ");
        out.add("", g, ")");
        out.symbols.extend(pairs.into_iter().flat_map(|(q, p)| [q, p.into()]));
        out.guesses.insert("{f, g} is the canonical Poisson bracket, with {q, p} = 1".into());
        (out.has_operator, out.traits.has_poisson_bracket) = (true, true);
    }

    /// `\frac{\partial^2 L}{\partial\dot q^i\partial\dot q^j}` stands for the whole matrix.
    pub fn hessian(&self, variables: &[Name], operand: &[Node], out: &mut Reading) -> Option<()> {
        let index = |name: &Name| {
            Some([name.subscript.clone(), name.upper()?].concat()).filter(|all| name.dots == 1 && are_indices(all))
        };
        let [first, second] = variables else { return None };
        let (lagrangian, is_alone) = (head(operand)?.name, out.text.is_empty());
        let reading = self.reading_of(lagrangian).filter(|own| is_alone && own.traits.order == 1)?;
        let is_velocity = |key: &&String| self.model.is_coordinate(key);
        (index(first)? != index(second)?
            && reading.symbols.iter().filter(is_velocity).count() == self.model.coordinates.len())
        .then(|| {
            out.depend_on(reading);
            out.uses.insert((lagrangian.key.clone(), 0));
            out.push(&format!("hessian({})", lagrangian.key));
            (out.has_operator, out.traits.is_array, out.traits.has_notation) = (true, true, true);
        })
    }

    /// Where the momenta are defined by velocities, `\partial H/\partial q` must still hold them fixed. So the formula
    /// for H in the momenta is differentiated with new symbols in their place.
    pub fn hamiltons_derivative(
        &self,
        variables: &[Name],
        operand: &[Node],
        depth: usize,
        out: &mut Reading,
    ) -> Option<()> {
        let (model, hamiltonian) = (self.model, head(operand).filter(|own| own.name.letter == "H")?.name);
        let is_momentum = |name: &Name| {
            name.dots == 0
                && name.letter.eq_ignore_ascii_case("p")
                && self.reading_of(name).is_some_and(|own| own.traits.order == 1)
        };
        let is_in_momenta = |side: &&[Node]| {
            let names = nodes::names(side);
            let is_steady = |own: &&Name| {
                is_momentum(own)
                    || own.dots == 0
                        && own.key != hamiltonian.key
                        && self.reading_of(own).is_none_or(|own| own.traits.order == 0)
            };
            names.iter().any(|own| is_momentum(own)) && names.iter().all(is_steady)
        };
        let gives = model
            .statements
            .iter()
            .filter(|own| own.is_chain() && head(own.side(0)).is_some_and(|own| own.name.key == hamiltonian.key));
        let Some(body) = gives.flat_map(|own| own.trees().skip(1)).find(is_in_momenta) else {
            let is_in_velocities = self.reading_of(hamiltonian)?.traits.order > 0;
            return is_in_velocities
                .then(|| out.refuse("it differentiates a Hamiltonian that has no formula in the momenta"));
        };
        let mut momenta = BTreeMap::new();
        let mut free = |name: &mut Name| {
            if is_momentum(name) {
                let old = Name { superscript: Vec::new(), ..name.clone() };
                name.key += if name.subscript.is_empty() { "_H" } else { "H" };
                name.subscript.push("H".into());
                momenta.insert(name.key.clone(), old);
            }
        };
        let (mut body, mut variables) = (body.to_vec(), variables.to_vec());
        nodes::rewrite(&mut body, &mut |list| {
            list.iter_mut().for_each(|node| {
                if let Node::Name(name) = node {
                    free(name)
                }
            })
        });
        variables.iter_mut().for_each(free);
        let derivative = Node::Derivative { is_partial: true, variables, operand: vec![Node::Bracket('(', body)] };
        let mut inner = self.list(&[derivative], depth);
        momenta.keys().for_each(|key| _ = inner.symbols.remove(key));
        out.add(if out.text.is_empty() { "subs(" } else { " subs(" }, &inner, "");
        for (key, momentum) in momenta {
            out.add(&format!(", {key} = "), &self.list(&[Node::Name(Box::new(momentum))], depth), "");
            out.bound.insert(key);
        }
        out.push(")");
        out.guesses.insert("H is differentiated at fixed momenta".into());
        Some(())
    }
}
