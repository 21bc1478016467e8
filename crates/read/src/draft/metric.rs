//! Finds the metric of an example, and the usual notation that goes with it.

use std::collections::BTreeSet;

use super::cues::Cues;
use super::nodes::{self, Name, Node};
use super::statements::{Role, Statement};

pub struct Metric {
    /// The statements that give it, the first with the place of its side.
    pub statements: Vec<usize>,
    pub side: usize,
    pub body: Vec<Node>,
    pub is_line_element: bool,
    pub coordinates: Vec<String>,
    pub guesses: Vec<String>,
}

/// A symbol with this letter and these numbers of lower and upper indices, and what it usually stands for.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub struct Usual {
    pub shape: (&'static str, usize, usize),
    pub pattern: &'static str,
    pub target: &'static str,
    /// All the components, in the order of the printed indices.
    pub whole: &'static str,
    pub guess: &'static str,
}

const fn usual(shape: (&'static str, usize, usize), [pattern, target, whole, guess]: [&'static str; 4]) -> Usual {
    Usual { shape, pattern, target, whole, guess }
}

const RICCI: &str = "R is curvature in the sign convention of Misner, Thorne and Wheeler";
const EINSTEIN: &str = "G is Einstein's tensor in the sign convention of Misner, Thorne and Wheeler";
const METRIC: &str = "g is the metric";

pub static IN_COORDINATES: [Usual; 13] = [
    usual(("g", 2, 0), ["g_{#a#b}", "metric[a,b]", "metric", METRIC]),
    usual(("g", 0, 2), ["g^{#a#b}", "inverse_metric[a,b]", "inverse_metric", METRIC]),
    usual(("Gamma", 2, 1), [r"\Gamma_{#a#b}^{#c}", "christoffel[a,b,c]", "christoffel", "Γ is the Christoffel symbol"]),
    usual(("R", 0, 0), ["R", "scalar_curvature", "", RICCI]),
    usual(("R", 2, 0), ["R_{#a#b}", "ricci[a,b]", "ricci", RICCI]),
    usual(("R", 1, 1), ["R_{#b}^{#a}", "sum(up, inverse_metric[a,up]*ricci[up,b])", "", RICCI]),
    usual(
        ("R", 0, 2),
        [
            "R^{#a#b}",
            "sum(m, n, inverse_metric[a,m]*inverse_metric[b,n]*ricci[m,n])",
            "inverse_metric*ricci*inverse_metric",
            RICCI,
        ],
    ),
    usual(("R", 3, 1), ["R_{#b#c#d}^{#a}", "riemann[c,d,b,a]", "riemann", RICCI]),
    usual(("R", 4, 0), ["R_{#a#b#c#d}", "sum(up, metric[a,up]*riemann[c,d,b,up])", "riemann", RICCI]),
    usual(
        ("G", 2, 0),
        ["G_{#a#b}", "ricci[a,b] - metric[a,b]*scalar_curvature/2", "ricci - metric*scalar_curvature/2", EINSTEIN],
    ),
    usual(
        ("G", 1, 1),
        ["G_{#b}^{#a}", "sum(up, inverse_metric[a,up]*(ricci[up,b] - metric[up,b]*scalar_curvature/2))", "", EINSTEIN],
    ),
    usual(
        ("G", 0, 2),
        [
            "G^{#a#b}",
            "sum(m, n, inverse_metric[a,m]*inverse_metric[b,n]*einstein[m,n])",
            "inverse_metric*einstein*inverse_metric",
            EINSTEIN,
        ],
    ),
    usual(("g", 0, 0), ["g", "det(metric)", "", "g is the determinant of the metric"]),
];

pub static IN_A_FRAME: [Usual; 2] = [
    usual(("g", 2, 0), ["g_{#a#b}", "frame_metric[a,b]", "metric", "g is the metric in the frame"]),
    usual(("Gamma", 2, 1), [r"\Gamma_{#a#b}^{#c}", "connection[a,b,c]", "", "Γ is the connection on the distribution"]),
];

/// Every list of names that the text gives as coordinates, such as `(t, r, \theta, \phi)`. `ct` counts as `t`.
pub fn declared_coordinates(statements: &[Statement]) -> Vec<Vec<String>> {
    let lists = statements.iter().filter_map(|statement| {
        let is_named = statement.equation.context.before.all.has(Cues::COORDINATES);
        let is_point = statement.side(0).iter().filter_map(Node::name).any(|name| ["x", "q"].contains(&&*name.letter));
        let inside = statement.trees().find_map(|side| match side {
            [Node::Bracket(_, inside)] if is_named || is_point || !statement.is_chain() => Some(inside),
            _ => None,
        })?;
        let keys = nodes::entries(inside).map(|entry| match entry {
            [Node::Name(name)] => Some(name.key.clone()),
            [Node::Name(c), Node::Name(name)] if c.is("c") => Some(name.key.clone()),
            _ => None,
        });
        keys.collect::<Option<Vec<_>>>()
            .filter(|keys| keys.len() > 1 && keys.iter().collect::<BTreeSet<_>>().len() == keys.len())
    });
    lists.collect()
}

/// Puts the coordinates in the order of a declared list with the same names, if there is one.
pub fn order(coordinates: &mut Vec<String>, declared: &[Vec<String>]) -> bool {
    let same = declared
        .iter()
        .find(|list| list.len() == coordinates.len() && list.iter().all(|key| coordinates.contains(key)));
    same.inspect(|list| coordinates.clone_from(list)).is_some()
}

pub fn find(statements: &[Statement]) -> Option<Metric> {
    let declared = declared_coordinates(statements);
    let with = |role| statements.iter().enumerate().filter(move |(_, own)| own.role() == Some(role));
    let has_energy = with(Role::Kinetic)
        .chain(with(Role::Lagrangian))
        .any(|(_, own)| own.trees().any(super::statements::is_quadratic));
    with(Role::LineElement).find_map(|(place, _)| line_element(statements, place, &declared)).or_else(|| {
        with(Role::MetricMatrix).filter(|_| !has_energy).find_map(|(place, _)| matrix(statements, place, &declared))
    })
}

fn differentials(side: &[Node]) -> impl Iterator<Item = &Name> {
    nodes::names(side).into_iter().filter(|name| name.is_differential)
}

fn line_element(statements: &[Statement], place: usize, declared: &[Vec<String>]) -> Option<Metric> {
    let statement = &statements[place];
    let is_concrete = |side: &usize| {
        let mut all = differentials(statement.side(*side)).peekable();
        all.peek().is_some() && all.all(|name| name.superscript.is_empty() || name.is_squared())
    };
    let side = (1..statement.sides.len()).rfind(is_concrete)?;
    let (mut body, mut places, mut guesses) = (statement.side(side).to_vec(), vec![place], Vec::new());
    let is_sphere = |name: &Name| name.is_differential && name.letter == "Omega";
    if differentials(&body).any(is_sphere) {
        let stated = statements
            .iter()
            .position(|own| own.is_chain() && matches!(own.side(0), [Node::Name(name)] if is_sphere(name)));
        let uses_varphi = statements
            .iter()
            .flat_map(Statement::names)
            .any(|name| name.letter == "varphi" || name.subscript.iter().any(|own| own == "varphi"));
        let sphere = stated
            .map_or_else(|| sphere(if uses_varphi { "varphi" } else { "phi" }), |own| statements[own].side(1).to_vec());
        guesses.extend(stated.is_none().then(|| "dΩ² is dθ² + sin²θ dφ²".into()));
        places.extend(stated);
        nodes::rewrite(&mut body, &mut |list| {
            list.iter_mut()
                .filter(|node| node.name().is_some_and(is_sphere))
                .for_each(|node| *node = Node::Bracket('(', sphere.clone()));
        });
    }
    let mut coordinates: Vec<String> = Vec::new();
    for name in differentials(&body).filter(|name| !name.key.is_empty()) {
        coordinates.extend((!coordinates.contains(&name.key)).then(|| name.key.clone()));
    }
    if !order(&mut coordinates, declared) {
        let usual = ["t", "r", "theta", "vartheta", "phi", "varphi"];
        let is_spherical = coordinates.iter().all(|key| usual.contains(&&**key));
        coordinates.sort_by_key(|key| {
            usual.iter().position(|own| own == key).filter(|place| is_spherical || *place == 0).unwrap_or(usual.len())
        });
    }
    Some(Metric { statements: places, side, body, is_line_element: true, coordinates, guesses })
}

fn sphere(longitude: &str) -> Vec<Node> {
    let angle = |letter: &str| Name { letter: letter.into(), key: letter.into(), ..Name::default() };
    let squared = |letter| {
        Node::Name(Box::new(Name { is_differential: true, superscript: vec![Node::Sign('2')], ..angle(letter) }))
    };
    let sine = [Node::Command("sin".into()), Node::Sign('^'), Node::Group(vec![Node::Sign('2')])];
    let rest = [Node::Bracket('(', vec![Node::Name(Box::new(angle("theta")))]), squared(longitude)];
    [squared("theta"), Node::Sign('+')].into_iter().chain(sine).chain(rest).collect()
}

fn matrix(statements: &[Statement], place: usize, declared: &[Vec<String>]) -> Option<Metric> {
    let statement = &statements[place];
    let (side, size) = (1..statement.sides.len()).rev().find_map(|side| match statement.side(side) {
        [Node::Matrix(_, inside)] => Some((side, inside.split(|node| node.is_command("\\")).count())),
        [diag, Node::Bracket(_, inside)] if diag.is_command("diag") => Some((side, nodes::entries(inside).count())),
        _ => None,
    })?;
    let body = statement.side(side).to_vec();
    let keys: BTreeSet<&str> = nodes::names(&body).into_iter().map(|name| name.key.as_str()).collect();
    let letters: BTreeSet<&String> = statements
        .iter()
        .flat_map(Statement::names)
        .flat_map(|name| name.subscript.iter().chain([&name.letter]))
        .collect();
    let longitude = if letters.iter().any(|own| *own == "varphi") { "varphi" } else { "phi" };
    let spherical = ["t", "r", "theta", longitude].map(String::from);
    let usual = (keys.contains("theta") && (2..=4).contains(&size)).then(|| spherical[4 - size..].to_vec());
    let stated = declared
        .iter()
        .filter(|list| list.len() == size)
        .max_by_key(|list| list.iter().filter(|key| keys.contains(key.as_str())).count());
    let coordinates = stated.cloned().or(usual)?;
    Some(Metric { statements: vec![place], side, body, is_line_element: false, coordinates, guesses: Vec::new() })
}
