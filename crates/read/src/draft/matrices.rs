//! Which names beside vectors are matrices, and what a paper may say of them only in words.

use std::collections::BTreeSet;

use super::nodes::{self, Name, Node};
use super::parse::Keys;
use super::statements::{Statement, head};
use super::vectors::{Vectors, has_cross, is_bold};

/// Letters that stand for a matrix when they come before a vector.
pub const MATRIX_LETTERS: [&str; 10] = ["I", "J", "A", "B", "C", "K", "Q", "S", "Lambda", "Theta"];

/// The names that are given as a matrix, are inverted, or act on a bold name.
pub fn find(statements: &[Statement]) -> BTreeSet<String> {
    let mut found = BTreeSet::new();
    for statement in statements {
        let is_given = statement.trees().any(nodes::is_matrix);
        found.extend(head(statement.side(0)).filter(|_| is_given).map(|own| own.name.key.clone()));
        for side in statement.trees() {
            nodes::walk(side, &mut |rest| {
                let Some(name) = rest[0].name() else { return };
                let acts = match rest[1..].iter().find(|next| !next.is_space()) {
                    Some(Node::Name(next)) => is_bold(next) && name.superscript.is_empty(),
                    Some(Node::Bracket(..)) => MATRIX_LETTERS.contains(&&*name.letter) && name.superscript.is_empty(),
                    _ => false,
                };
                let is_inverted = name.superscript == [Node::Sign('-'), Node::Sign('1')];
                let is_inertia = is_bold(name) && name.letter == "I";
                found.extend((acts && is_bold(name) || is_inverted || is_inertia).then(|| name.key.clone()));
            });
        }
    }
    found
}

fn diagonal(entries: [Node; 3]) -> Vec<Node> {
    vec![Node::Command("diag".into()), Node::Bracket('(', entries.map(|own| vec![own]).join(&Node::Sign(',')))]
}

fn has_formula(statements: &[Statement], key: &str) -> bool {
    statements.iter().any(|own| own.is_chain() && head(own.side(0)).is_some_and(|own| own.name.key == key))
}

/// The `I` of `I\omega`. With no font of its own it may be a number, unless the product is crossed with ω.
pub fn inertia(statements: &[Statement], vectors: &Vectors, keys: &mut Keys) -> Option<(Name, Vec<Node>)> {
    let is_omega = |node: &Node| {
        node.name().is_some_and(|own| own.letter.eq_ignore_ascii_case("omega") && own.dots == 0 && vectors.has(own))
    };
    let mut found: Option<&Name> = None;
    for side in statements.iter().filter(|_| vectors.is_spatial).flat_map(Statement::trees) {
        nodes::walk(side, &mut |rest| {
            let tensor = match rest {
                [omega, cross, Node::Name(name), again, ..] | [Node::Name(name), again, cross, omega, ..]
                    if is_omega(omega) && cross.is_command("times") && is_omega(again) =>
                {
                    name
                }
                [Node::Bracket('(', inside), cross, omega, ..] | [omega, cross, Node::Bracket('(', inside), ..]
                    if is_omega(omega) && cross.is_command("times") =>
                {
                    match &inside[..] {
                        [Node::Name(name), again] if is_omega(again) => name,
                        _ => return,
                    }
                }
                [Node::Name(name), omega, ..] if !name.marks.is_empty() && is_omega(omega) => name,
                _ => return,
            };
            found = found
                .or((["I", "J"].contains(&&*tensor.letter) && tensor.is_bare() && tensor.subscript.is_empty())
                    .then_some(tensor));
        });
    }
    let tensor = found.filter(|own| !has_formula(statements, &own.key))?;
    let moments = ["1", "2", "3"].map(|number| {
        let mut moment = Name { letter: tensor.letter.clone(), subscript: vec![number.into()], ..Name::default() };
        keys.assign(&mut moment);
        moment.node()
    });
    Some((tensor.clone(), diagonal(moments)))
}

/// Writes out a bold `E` that is added to a matrix, as in `\mathbf I + D\mathbf E`.
pub fn mark_identities(statements: &mut [Statement]) {
    if !statements.iter().any(has_cross) || has_formula(statements, "E_bf") {
        return;
    }
    let matrices = find(statements);
    let is_identity = |node: &Node| node.name().is_some_and(|own| own.key == "E_bf" && own.is_bare());
    let is_matrix = |node: &Node| !is_identity(node) && node.name().is_some_and(|own| matrices.contains(&own.key));
    for side in statements.iter_mut().flat_map(|own| own.sides.iter_mut().flatten()) {
        nodes::rewrite(side, &mut |list| {
            if nodes::terms(list).any(|term| term.last().is_some_and(is_matrix)) {
                let identity = Node::Bracket('(', diagonal([(); 3].map(|()| Node::Sign('1'))));
                list.iter_mut().filter(|own| is_identity(own)).for_each(|own| *own = identity.clone());
            }
        });
    }
}

/// Writes `\frac{d}{dt}(I\omega)` as `I\dot\omega` where ω is crossed with it. That equation is in the body's frame, in
/// which I is constant unless the paper gives it a dot, an argument or a formula in vectors.
pub fn mark_constant_inertia(statements: &mut [Statement], time: &str) {
    let mut varying = BTreeSet::new();
    for statement in &*statements {
        let has_vector = statement.trees().skip(1).flat_map(nodes::names).any(is_bold);
        varying.extend(head(statement.side(0)).filter(|_| has_vector).map(|own| own.name.key.clone()));
        for side in statement.trees() {
            nodes::walk(side, &mut |rest| {
                let is_applied = rest.get(1).and_then(nodes::arguments).is_some();
                varying.extend(rest[0].name().filter(|own| own.dots > 0 || is_applied).map(|own| own.key.clone()));
            });
        }
    }
    let rate = |rest: &[Node]| {
        let Node::Derivative { is_partial: false, variables, operand } = rest.first()? else { return None };
        let (product, length) = match (&operand[..], rest.get(1)) {
            ([], Some(Node::Bracket('(', inside))) if rest.get(2).is_none_or(Node::ends_term) => (&inside[..], 2),
            ([Node::Bracket('(', inside)], _) => (&inside[..], 1),
            (product, _) => (product, 1),
        };
        let factors: Vec<&Node> = product.iter().filter(|own| !own.is_space()).collect();
        let [Node::Name(tensor), Node::Name(omega)] = factors[..] else { return None };
        let is_constant = ["I", "J"].contains(&&*tensor.letter) && tensor.is_bare() && !varying.contains(&tensor.key);
        let is_velocity = omega.letter.eq_ignore_ascii_case("omega") && omega.is_bare();
        (is_constant && is_velocity && matches!(&variables[..], [only] if only.is(time)))
            .then(|| ([tensor.node(), Name { dots: 1, ..(**omega).clone() }.node()], length))
    };
    for statement in statements.iter_mut().filter(|own| has_cross(own)) {
        for side in statement.sides.iter_mut().flatten() {
            let Some((product, length)) = rate(side) else { continue };
            side.splice(..length, product);
        }
    }
}
