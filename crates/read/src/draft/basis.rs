//! Writes a combination of Cartesian unit vectors, such as `a\hat x + b\hat y`, as the list of its components.

use super::nodes::{self, Name, Node};
use super::statements::Statement;
use super::vectors::{has_cross, is_bold};

/// The axis of `\hat x`, `\hat{\mathbf j}` or `\mathbf e_z`. A numbered basis is as often fixed in a body.
fn axis(name: &Name) -> Option<usize> {
    let has_hat = name.marks.iter().any(|mark| mark == "hat");
    let label = match &name.subscript[..] {
        [] if has_hat => &name.letter,
        [label] if name.letter == "e" && (has_hat || is_bold(name)) && ["x", "y", "z"].contains(&&**label) => label,
        _ => return None,
    };
    [["x", "i"], ["y", "j"], ["z", "k"]].iter().position(|labels| labels.contains(&&**label))
}

/// `None` unless each term has one unit vector as a factor, and no other vector.
fn components(side: &[Node], count: usize) -> Option<Node> {
    let mut entries = vec![Vec::new(); count];
    let is_vector = |name: &&Name| is_bold(name) || name.marks.iter().any(|mark| mark == "hat");
    for term in nodes::terms(side) {
        let (place, axis) = term.iter().enumerate().find_map(|(place, node)| Some((place, axis(node.name()?)?)))?;
        let (sign, start) = match term[0] {
            Node::Sign(sign @ ('+' | '-')) => (sign, 1),
            _ => ('+', 0),
        };
        let [before, after] = [&term[start..place], &term[place + 1..]].map(nodes::trimmed);
        let is_product = [before.last(), after.first()].into_iter().flatten().all(|node| match node {
            Node::Sign(sign) => sign.is_ascii_digit(),
            node => !["cdot", "times", "otimes", "wedge"].iter().any(|own| node.is_command(own)),
        });
        let is_operand = before.iter().any(|node| matches!(node, Node::Derivative { .. }) || node.is_command("int"));
        if !is_product || is_operand || nodes::names(term).into_iter().filter(is_vector).count() > 1 {
            return None;
        }
        let entry: &mut Vec<Node> = entries.get_mut(axis)?;
        entry.extend((sign == '-' || !entry.is_empty()).then_some(Node::Sign(sign)));
        entry.extend_from_slice(before);
        // The vector has kept these apart, as in `\sin\theta\,\hat x\,a`.
        entry.extend((!before.is_empty() && !after.is_empty()).then(|| Node::Command("cdot".into())));
        entry.extend_from_slice(after);
        entry.extend((before.is_empty() && after.is_empty()).then_some(Node::Sign('1')));
    }
    entries.iter_mut().filter(|own| own.is_empty()).for_each(|own| own.push(Node::Sign('0')));
    (!side.is_empty()).then(|| Node::Bracket('(', entries.join(&Node::Sign(','))))
}

/// Rewrites the equations for bold names, and says whether there were any. Axes that turn are left alone.
pub fn write_out(statements: &mut [Statement]) -> bool {
    let units: Vec<(&Name, usize)> =
        statements.iter().flat_map(Statement::names).filter_map(|own| Some((own, axis(own)?))).collect();
    let has_formula = |own: &Statement| matches!(own.side(0), [Node::Name(name)] if axis(name).is_some());
    if units.iter().any(|(own, _)| !own.is_bare()) || statements.iter().any(has_formula) {
        return false;
    }
    let is_spatial = units.iter().any(|(_, axis)| *axis == 2) || statements.iter().any(has_cross);
    let is_for_vector = |own: &&mut Statement| matches!(own.side(0), [Node::Name(name)] if is_bold(name));
    let mut is_used = false;
    for side in statements.iter_mut().filter(is_for_vector).flat_map(|own| own.sides.iter_mut().flatten()) {
        if let Some(list) = components(side, if is_spatial { 3 } else { 2 }) {
            (*side, is_used) = (vec![list], true);
        }
    }
    is_used
}
