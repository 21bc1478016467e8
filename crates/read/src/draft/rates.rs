//! Writes the `flow` or the `accelerations` that the paper's equations of motion give.

use std::collections::BTreeMap;

use super::nodes::{Name, Node};
use super::output::{Entry, quoted};
use super::reading::Reading;
use super::shapes::Shape;
use super::sides::Writer;
use super::solved::Solved;
use super::vectors::Vector;

#[derive(Default)]
pub struct Rates {
    /// For each coordinate.
    pub values: BTreeMap<String, String>,
    /// The definitions of the rates of vectors.
    pub definitions: Vec<Entry>,
    pub reading: Reading,
}

fn rate_of(vector: &Vector) -> String {
    format!("rate_of_{}", vector.name.key)
}

pub fn write(writer: &Writer) -> Rates {
    let mut rates = Rates::default();
    for solved in &writer.model.solved {
        let Some(vector) = solved.vector else {
            let rate = writer.list(&solved.equation.solution(), 0);
            rates.reading.depend_on(&rate);
            if rate.traits.is_array {
                rates.reading.refuse(format!("the rate of `{}` is no number", solved.rate.spelling(0)));
            }
            rates.values.insert(solved.rate.key.clone(), rate.text);
            continue;
        };
        let rate = of_vector(writer, solved, vector);
        rates.reading.depend_on(&rate);
        rates.definitions.push(Entry::text(&rate_of(vector), &rate.text));
        let entries = vector.components.iter().zip(1..);
        rates.values.extend(entries.map(|(own, number)| (own.key.clone(), format!("{}[{number}]", rate_of(vector)))));
    }
    if rates.definitions.iter().any(|own| own.value.contains("jacobian(")) {
        rates.definitions.push(Entry::new("jacobian(f, x)[i in 1..3, j in 1..3]", quoted("grad(f[i], x)[j]"), ""));
    }
    rates
}

fn of_vector(writer: &Writer, solved: &Solved, vector: &Vector) -> Reading {
    let (equation, mut rate) = (&solved.equation, Reading::default());
    if equation.value == [Node::Sign('0')] {
        rate.push(&format!("[{}]", vec!["0"; vector.components.len()].join(", ")));
    } else if writer.shape(&equation.coefficient) == Some(Shape::Matrix) {
        rate.add("inverse(", &writer.list(&equation.coefficient, 0), ")*");
        rate.add("(", &writer.list(&equation.value, 0), ")");
    } else {
        rate = writer.list(&equation.solution(), 0);
    }
    if writer.shape(&equation.value) != Some(Shape::Vector) && equation.value != [Node::Sign('0')] {
        rate.refuse(format!("the rate of `{}` is no vector", solved.rate.spelling(0)));
    }
    for other in solved.names().filter(|own| own.dots == solved.rate.dots) {
        let value = chain_rule(writer, other, None, &mut rate).join(" + ");
        rate.text = rate.text.replace(&other.spelling(other.dots), &format!(" ({value})"));
    }
    if solved.rate.key != vector.name.key {
        let known = chain_rule(writer, solved.rate, Some(vector), &mut rate);
        let difference = [rate.text.clone()].into_iter().chain(known).collect::<Vec<_>>().join(" - ");
        rate.text = format!("inverse(jacobian({}, {}))*({difference})", solved.rate.key, vector.name.key);
    }
    rate
}

/// The terms of the rate of a vector, but for that of `unknown`. They may only need rates that are given outright.
fn chain_rule(writer: &Writer, name: &Name, unknown: Option<&Vector>, out: &mut Reading) -> Vec<String> {
    let model = writer.model;
    let value = writer.list(&[Name { dots: 0, ..name.clone() }.node()], 0);
    out.depend_on(&value);
    let is_outright = |own: &Solved| own.names().all(|name| name.dots == 0);
    let is_unknown = |own: &Vector| unknown.is_some_and(|unknown| unknown.name.key == own.name.key);
    let (mut terms, mut is_known) = (Vec::new(), !value.symbols.contains(&model.census.time));
    for solved in model.solved.iter().filter(|own| own.keys().iter().any(|key| value.symbols.contains(*key))) {
        match solved.vector {
            Some(own) if is_unknown(own) => {}
            Some(own) if is_outright(solved) && own.name.key == solved.rate.key && own.components.len() == 3 => {
                let factor = format!("jacobian({}, {})*", name.key, own.name.key);
                terms.push(if name.key == own.name.key { rate_of(own) } else { factor + &rate_of(own) });
            }
            _ => is_known = false,
        }
    }
    if !is_known || terms.is_empty() && unknown.is_none() {
        out.refuse(format!("the equations cannot be solved for the rate of `{}`", name.spelling(0)));
    }
    terms
}
