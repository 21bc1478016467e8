//! `&`, `\\` and wide spaces: they lay out one long formula, separate equations, or make the cells of a matrix.

use super::{Bracket, Gap, Kind, Node, Row, span};
use crate::syntax::diagnostic::{Diagnostic, Result, Span};

fn is_break(node: &Node) -> bool {
    node.is_command("\\")
}

pub fn is_mark(node: &Node) -> bool {
    is_break(node) || node.is_sign('&')
}

/// Whether the `&` at this position starts a line or stands beside a relation.
fn aligns(row: &[Node], tab: usize) -> bool {
    let is_relation = |position: usize| row.get(position).is_some_and(Node::is_relation);
    tab == 0 || is_break(&row[tab - 1]) || is_relation(tab - 1) || is_relation(tab + 1)
}

fn tabs(row: &[Node]) -> impl Iterator<Item = usize> {
    (0..row.len()).filter(|position| row[*position].is_sign('&'))
}

pub fn cells(row: Row, tidy: impl Fn(Row) -> Result<Row>) -> Result<Vec<Vec<Row>>> {
    let whole = span(&row).unwrap_or_default();
    let (mut rows, mut line, mut cell) = (Vec::new(), Vec::new(), Vec::new());
    for node in row {
        if !is_mark(&node) {
            cell.push(node);
            continue;
        }
        line.push(tidy(std::mem::take(&mut cell))?);
        if is_break(&node) {
            rows.push(std::mem::take(&mut line));
        }
    }
    if rows.is_empty() || !line.is_empty() || !cell.is_empty() {
        line.push(tidy(cell)?);
        rows.push(line);
    }
    match rows.iter().all(|line| line.len() == rows[0].len()) {
        true => Ok(rows),
        false => Err(Diagnostic::new(whole, "the rows of this matrix differ in length")),
    }
}

/// The equations after a tall brace, with commas between them.
pub fn system(row: Row, whole: &Span) -> Result<Row> {
    let mut joined = Row::new();
    for line in row.split(is_break).filter(|line| !line.is_empty()) {
        if !line.iter().any(Node::is_relation) || !tabs(line).all(|tab| aligns(line, tab)) {
            return Err(Diagnostic::new(whole.clone(), "a formula in cases is not read")
                .with_hint("make a claim for each case, with its condition under `where`"));
        }
        joined.extend(join(line.to_vec(), true)?);
        while joined.pop_if(|last| last.is_one_of(",.;")).is_some() {}
        joined.push(Node::new(Kind::Sign(','), whole.clone(), Gap::None));
    }
    joined.pop();
    Ok(joined)
}

/// Drops the marks that only lay a formula out, and puts a comma between two equations. Cells with no environment
/// become a matrix. `is_aligned` says that a `&` is known to be a mark of alignment.
pub fn join(row: Row, is_aligned: bool) -> Result<Row> {
    if !row.iter().any(|node| is_mark(node) || node.gap == Gap::Wide) {
        return Ok(row);
    }
    let first_tab = tabs(&row).next();
    if let Some(tab) = first_tab.filter(|_| !is_aligned && !tabs(&row).any(|tab| aligns(&row, tab))) {
        if !row.iter().any(is_break) {
            return Err(Diagnostic::new(row[tab].span.clone(), "this `&` may separate cells or only align")
                .with_hint("put a matrix in `\\begin{pmatrix}` and `\\end{pmatrix}`, or delete the `&`"));
        }
        let whole = span(&row).unwrap_or_default();
        return Ok(vec![Node::new(Kind::Grid(cells(row, Ok)?), whole, Gap::None).within_limit()?]);
    }
    // Whether a relation comes from each position on, before the next line or comma.
    let mut has_relation = vec![false; row.len() + 1];
    for (position, node) in row.iter().enumerate().rev() {
        has_relation[position] =
            node.is_relation() || has_relation[position + 1] && !is_break(node) && !node.is_sign(',');
    }
    let (mut joined, mut marks, mut had_relation) = (Row::new(), Row::new(), false);
    for (position, mut node) in row.into_iter().enumerate() {
        if is_mark(&node) {
            marks.push(node);
            continue;
        }
        let marks = std::mem::take(&mut marks);
        if let Some(before) = joined.last_mut().filter(|_| !marks.is_empty() || node.gap == Gap::Wide) {
            let place = span(&marks).unwrap_or(node.span.clone());
            let is_broken = marks.iter().any(is_break);
            let is_indented = is_broken && first_tab != Some(0) && marks.last().is_some_and(|last| last.is_sign('&'));
            let may_start_equation = had_relation && has_relation[position] && !is_indented;
            node.gap = node.gap.max(Gap::Blank);
            if before.is_sign(';') && may_start_equation {
                before.kind = Kind::Sign(',');
            }
            match () {
                _ if !marks.is_empty() && repeats(before, &node) => continue,
                _ if joins(before) => {}
                _ if node.is_sign('-') && may_start_equation => {
                    return Err(Diagnostic::new(place, "this may go on with the equation or start another")
                        .with_hint("put a comma between two equations, or delete the break"));
                }
                _ if joins(&node) => {}
                _ if may_start_equation && node.inside(Bracket::Round).is_none() => {
                    joined.push(Node::new(Kind::Sign(','), place, Gap::None));
                    had_relation = false;
                }
                _ if marks.is_empty() => {}
                _ => {
                    return Err(Diagnostic::new(place, "no operator joins the two sides of this break")
                        .with_hint("write `\\cdot` for a product, or a comma for a list"));
                }
            }
        }
        had_relation = node.is_relation() || had_relation && !node.is_sign(',');
        joined.push(node);
    }
    Ok(joined)
}

fn joins(node: &Node) -> bool {
    node.is_one_of("+-*·×∧/,") || node.is_relation()
}

/// Some journals repeat the sign of a product or of a relation after a line break.
fn repeats(before: &Node, after: &Node) -> bool {
    match (&before.kind, &after.kind) {
        (Kind::Relation(one), Kind::Relation(other)) => one == other,
        _ => before.is_one_of("*·×") && after.is_one_of("*·×"),
    }
}
