//! Equations with free indices, in an example with a metric, and the letter `g` with none.

use super::letters::is_angle;
use super::metric::Metric;
use super::model::Model;
use super::nodes::{self, Name, Node};
use super::reading::Reading;
use super::sides::Writer;
use super::statements::{Statement, index_letter};
use super::summation::replaced;

/// The components of one equation.
const COMPONENTS: usize = 64;

/// Whether `g` is the determinant of the metric: it stands alone under a root, or is said to be a determinant.
pub fn has_determinant(statements: &[Statement], metric: &Metric) -> bool {
    let is_g = |nodes: &[Node]| matches!(nodes::names(nodes)[..], [name] if name.is("g") && name.is_bare());
    let is_root =
        |rest: &[Node]| matches!(rest, [root, Node::Group(inside), ..] if root.is_command("sqrt") && is_g(inside));
    let shows = |own: &Statement| {
        own.trees().any(|side| nodes::contains(side, is_root))
            || is_g(own.side(0)) && own.trees().any(|side| side.first().is_some_and(|first| first.is_command("det")))
    };
    statements.iter().any(shows) && !nodes::names(&metric.body).iter().any(|name| name.is("g"))
}

fn scripts(name: &Name) -> Vec<String> {
    [name.subscript.clone(), name.upper().unwrap_or_default()].concat()
}

/// Each side of `R_{ij} = f\delta_{ij}` as the list of its components, if the sides cannot be read whole.
pub fn components(writer: &Writer, statement: &Statement) -> Option<Vec<Reading>> {
    let model = writer.model;
    let [Node::Name(first)] = statement.side(0) else { return None };
    model.metric.and(model.usual(first))?;
    let is_free = |item: &String| index_letter(item).is_some() && !model.is_coordinate(item);
    let all = scripts(first);
    let free: Vec<&String> =
        all.iter().filter(|own| is_free(own) && all.iter().filter(|item| item == own).count() == 1).collect();
    let ranges: Vec<&[String]> = free.iter().map(|index| range(model, index)).collect::<Option<_>>()?;
    let is_partial = ranges.iter().any(|own| own.len() < model.coordinates.len());
    let is_whole = !is_partial && statement.trees().all(|side| writer.side(side).is_clean());
    let count = ranges.iter().try_fold(1usize, |count, own| count.checked_mul(own.len()))?;
    if free.is_empty() || is_whole || count > COMPONENTS || statement.sides.iter().any(Result::is_err) {
        return None;
    }
    let read = |side: &[Node]| {
        let mut entries = vec![side.to_vec()];
        for (index, range) in free.iter().zip(&ranges) {
            entries = entries.iter().flat_map(|entry| range.iter().map(|key| with_index(entry, index, key))).collect();
        }
        let mut reading = Reading::default();
        for (place, mut entry) in entries.into_iter().enumerate() {
            nodes::rewrite(&mut entry, &mut |list| evaluate_deltas(model, list));
            reading.add(if place == 0 { "[" } else { ", " }, &writer.side(&entry), "");
        }
        reading.push("]");
        let guesses = free.iter().zip(&ranges).map(|(index, range)| format!("{index} runs over {}", range.join(", ")));
        reading.guesses.extend(guesses);
        reading
    };
    Some(statement.trees().map(read).collect::<Vec<_>>()).filter(|sides| sides.iter().all(Reading::is_clean))
}

/// In a spacetime `i` is spatial and `\mu` is not. Books differ on the other letters.
fn range<'a>(model: &'a Model, index: &str) -> Option<&'a [String]> {
    match (model.coordinates.split_first()?, index) {
        ((first, _), _) if first != "t" && model.coordinates.len() < 4 => Some(&model.coordinates),
        (_, "mu" | "nu" | "rho" | "sigma" | "lambda") => Some(&model.coordinates),
        ((time, space), "i" | "j" | "k" | "l") if ["t", "eta", "tau", "x_0"].contains(&&**time) => Some(space),
        _ => None,
    }
}

fn with_index(side: &[Node], index: &str, coordinate: &str) -> Vec<Node> {
    let mut side = side.to_vec();
    nodes::rewrite(&mut side, &mut |list| *list = replaced(list, index, coordinate));
    side
}

fn evaluate_deltas(model: &Model, list: &mut Vec<Node>) {
    for node in std::mem::take(list) {
        let Some(is_one) = node.name().and_then(|name| kronecker(model, name)) else {
            list.push(node);
            continue;
        };
        // A bare bracket would be taken for the argument of the name before it.
        let is_after_factor = list.last().is_some_and(|last| !last.ends_term() && !last.is_command("cdot"));
        list.extend(is_after_factor.then(|| Node::Command("cdot".into())));
        list.push(Node::Bracket('(', vec![Node::Sign(if is_one { '1' } else { '0' })]));
    }
}

/// Whether a δ is 1. With both indices below, it is only Kronecker's in Cartesian coordinates.
fn kronecker(model: &Model, name: &Name) -> Option<bool> {
    let [one, other] = &scripts(name)[..] else { return None };
    let is_tensor = name.subscript.len() == 1 || !model.coordinates.iter().any(|key| is_angle(key));
    let is_delta = name.letter == "delta" && name.marks.is_empty() && is_tensor;
    (is_delta && model.is_coordinate(one) && model.is_coordinate(other)).then(|| one == other)
}
