//! Gives the products and lengths of vectors one form each, and takes out the sides in which they are of something else.

use super::derivatives::replace;
use super::nodes::{self, LENGTH, Node, PAIR};
use super::statements::{Statement, head};
use super::symbols::FUNCTION_LETTERS;
use super::vectors::{Vectors, is_bold};

/// Nodes in which to look for a closing bar.
const BETWEEN_BARS: usize = 200;

/// In an example with no forms, `\wedge` can only be the cross product. It is that in an equation for a bold rate.
pub fn mark_wedges(statement: &mut Statement) {
    let is_cross =
        statement.names().any(|own| is_bold(own) && (own.dots > 0 || own.letter.eq_ignore_ascii_case("omega")))
            && statement.names().all(|own| !own.is_differential && !own.is("d"));
    for side in &mut statement.sides {
        match side {
            Ok(tree) if is_cross => nodes::rewrite(tree, &mut |list| {
                list.iter_mut()
                    .filter(|own| own.is_command("wedge"))
                    .for_each(|own| *own = Node::Command("times".into()))
            }),
            Ok(tree) if nodes::contains(tree, |rest| rest[0].is_command("wedge")) => {
                *side = Err("its `\\wedge` is not between forms in coordinates".into())
            }
            _ => {}
        }
    }
}

/// Gives the scalar product `(u, v)` and the length `|u|` brackets of their own.
pub fn mark_brackets(statement: &mut Statement, vectors: &Vectors) {
    let is_state = matches!(statement.side(0), [Node::Name(name)] if vectors.is_vector(name) && !name.is_squared());
    let is_defining = head(statement.side(0)).is_some_and(|own| !vectors.is_vector(own.name));
    for (place, side) in statement.sides.iter_mut().enumerate() {
        let Ok(tree) = side else { continue };
        // Neither `\mathbf z = (\mathbf q, \mathbf p)` nor `h(\mathbf q, \mathbf p) = ...` has a product.
        let is_list = is_state && matches!(tree[..], [Node::Bracket(..)]) || is_defining && place == 0;
        if vectors.occur_in(tree) || is_state {
            nodes::rewrite(tree, &mut |list| mark_transposes(list));
        }
        if !is_list && vectors.occur_in(tree) {
            nodes::rewrite(tree, &mut |list| {
                replace(list, |rest| between_bars(rest, vectors));
                mark_pairs(list, vectors);
            });
        }
        let is_abstract = |rest: &[Node]| match &rest[0] {
            Node::Bracket(PAIR, inside) => !vectors.occur_in(inside),
            node => *node == Node::Sign('‖'),
        };
        if nodes::contains(tree, is_abstract) {
            *side = Err("it has a product or a norm of things with no components".into());
        }
    }
}

/// So that the `T` of `u^T` is not taken for a kinetic energy.
fn mark_transposes(list: &mut [Node]) {
    let mut is_power = false;
    for node in list {
        match node {
            Node::Name(name) if nodes::is_transpose(&name.superscript) && !name.is("e") => {
                name.superscript = vec![Node::Command("top".into())]
            }
            Node::Group(power) if is_power && nodes::is_transpose(power) => *power = vec![Node::Command("top".into())],
            _ => {}
        }
        is_power = *node == Node::Sign('^');
    }
}

fn mark_pairs(list: &mut [Node], vectors: &Vectors) {
    let (mut is_argument, mut is_after_matrix) = (false, false);
    // As in the `C(q, \dot q)` of a manipulator.
    let is_state =
        |inside: &[Node]| matches!(nodes::names(inside)[..], [q, rate] if q.key == rate.key && rate.dots == q.dots + 1);
    for node in list {
        if let Node::Bracket(open @ '(', inside) = node
            && !is_argument
            && !(is_after_matrix && is_state(inside))
            && nodes::entries(inside).map(|own| vectors.occur_in(own)).eq([true, true])
        {
            *open = PAIR;
        }
        is_after_matrix = node.name().is_some_and(|own| own.letter == "C" || is_bold(own) && !vectors.has(own));
        let name = node.name().filter(|own| !vectors.is_vector(own));
        is_argument = name.is_some_and(|own| own.letter == "L" || FUNCTION_LETTERS.contains(&&*own.letter));
    }
}

fn between_bars(rest: &[Node], vectors: &Vectors) -> Option<(Node, usize)> {
    let is_bar = |node: &Node| matches!(node, Node::Sign('|' | '‖'));
    if !is_bar(&rest[0]) && !rest[0].is_command("lvert") {
        return None;
    }
    let length = rest[1..].iter().take(BETWEEN_BARS).position(|node| is_bar(node) || node.is_command("rvert"))?;
    let inside = &rest[1..=length];
    vectors.occur_in(inside).then(|| (Node::Bracket(LENGTH, inside.to_vec()), length + 2))
}
