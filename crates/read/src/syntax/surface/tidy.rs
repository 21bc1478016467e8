//! Gives commands their arguments, and one shape to rows that TeX prints alike.

use super::{Bracket, Gap, Kind, Look, Node, Row, Style, lines, span};
use crate::syntax::diagnostic::{Diagnostic, Result};
use crate::syntax::{alphabet, functions, spelling};

/// Stands for a command that only colours, frames or strikes its argument.
pub const DECORATED: &str = "boxed";

/// The rows inside this one are already tidy.
pub fn tidy(row: Row, style: Style) -> Result<Row> {
    let mut row = with_arguments(row)?;
    if let Some(over) = row.iter().position(|node| node.is_command("over")) {
        let (whole, below) = (span(&row).unwrap_or_default(), row.split_off(over + 1));
        row.pop();
        let [above, below] =
            [row, below].map(|part| lines::join(scripts(without_idle_braces(part, style), style), true));
        return Ok(vec![Node::new(Kind::Fraction(above?, below?), whole, Gap::None).within_limit()?]);
    }
    Ok(scripts(without_idle_braces(row, style), style))
}

/// Goes from right to left, so that an argument may itself be a command with its own, as in `\dot\bar x`.
fn with_arguments(row: Row) -> Result<Row> {
    let mut rest = Row::new();
    for node in row.into_iter().rev() {
        let Kind::Command(name) = &node.kind else {
            rest.push(node);
            continue;
        };
        let mut place = node.span.clone();
        let degree = rest.pop_if(|next| &**name == "sqrt" && next.inside(Bracket::Square).is_some());
        let is_short = rest.len() < 256;
        let mut argument = |may_be_round: bool| match rest.pop() {
            Some(next) if !matches!(next.kind, Kind::Fence(..)) || next.inside(Bracket::Group).is_some() => {
                place.end = place.end.max(next.span.end);
                Ok(next)
            }
            Some(next) if may_be_round && next.inside(Bracket::Round).is_some() => {
                place.end = place.end.max(next.span.end);
                Ok(next)
            }
            _ => Err(Diagnostic::new(node.span.clone(), "expected an argument in braces")),
        };
        let kind = match &**name {
            "frac" => Kind::Fraction(argument(false)?.into_argument(), argument(false)?.into_argument()),
            "sqrt" => Kind::Root(degree.map(|degree| degree.rows().concat()), argument(true)?.into_argument()),
            DECORATED | "underbrace" | "overbrace" => {
                let inside = argument(false)?.into_argument();
                let label = if &**name == "underbrace" { '_' } else { '^' };
                if &**name != DECORATED && rest.len() > 1 && rest.last().is_some_and(|next| next.is_sign(label)) {
                    rest.truncate(rest.len() - 2);
                }
                // Colour and frames also go around the sign before a term.
                if inside.first().is_some_and(|first| first.is_one_of("+-")) && is_one_term(&inside[1..]) {
                    rest.extend(inside.into_iter().rev());
                    continue;
                }
                Kind::Fence(Bracket::Group, inside)
            }
            // A switch holds to the end of its group.
            "bf" if is_short => {
                rest.reverse();
                rest = in_bold(&rest)?;
                rest.reverse();
                continue;
            }
            _ if let Some(mark) = alphabet::accent(name).filter(|_| &**name != "bf") => {
                let inside = argument(false)?.into_argument();
                match inside.as_slice() {
                    [zero] if matches!(zero.kind, Kind::Digit('0')) && matches!(mark, "bf" | "vec") => Kind::Digit('0'),
                    _ if mark == "bf" && spelling::whole(&inside).is_none() && inside.len() > 1 => {
                        Kind::Fence(Bracket::Group, in_bold(&inside)?)
                    }
                    _ => Kind::Accent(mark, inside),
                }
            }
            _ => {
                rest.push(node);
                continue;
            }
        };
        rest.push(Node::new(kind, place, node.gap).within_limit()?);
    }
    rest.reverse();
    Ok(rest)
}

fn is_one_term(row: &[Node]) -> bool {
    !row.iter().any(|node| node.is_one_of("+-,") || node.is_relation())
}

/// Puts in bold each letter that is not in a script, and not bold already.
fn in_bold(row: &[Node]) -> Result<Row> {
    let styled = row.iter().enumerate().map(|(position, node)| match &node.kind {
        _ if position > 0 && row[position - 1].is_one_of("^_") => Ok(node.clone()),
        Kind::Word(word) if functions::is_known(word) => Ok(node.clone()),
        Kind::Digit(_) | Kind::Sign(_) | Kind::Relation(_) | Kind::Command(_) | Kind::Accent("bf", _) => {
            Ok(node.clone())
        }
        Kind::Fence(bracket, inside) => {
            let kind = Kind::Fence(*bracket, in_bold(inside)?);
            Node { look: node.look, ..Node::new(kind, node.span.clone(), node.gap) }.within_limit()
        }
        _ => Node::new(Kind::Accent("bf", vec![node.clone()]), node.span.clone(), node.gap).within_limit(),
    });
    styled.collect()
}

/// Braces are not printed, so those that cannot change the reading go: `f{(x)}`, `{\dot x}(t)`, `{\cos^2}`, `{}`.
/// The others stay, and the reader refuses them where they would hide what they group.
fn without_idle_braces(row: Row, style: Style) -> Row {
    let (mut kept, mut gap, mut is_offset) = (Row::new(), Gap::None, false);
    let mut nodes = row.into_iter().peekable();
    while let Some(mut node) = nodes.next() {
        node.gap = node.gap.max(std::mem::take(&mut gap));
        node.look.is_offset |= std::mem::take(&mut is_offset) && node.is_one_of("^_");
        let is_script = kept.last().is_some_and(|last| last.is_one_of("^_"));
        let is_subscripted = nodes.peek().is_some_and(|next| next.is_sign('_'));
        match &mut node.kind {
            // `\dot{q_i}` is `\dot{q}_i`.
            Kind::Accent(_, inside) if !is_script && !is_subscripted && inside.len() == 3 && inside[1].is_sign('_') => {
                let subscript = inside.split_off(1);
                kept.push(node);
                kept.extend(braced_script(subscript));
            }
            Kind::Fence(Bracket::Group, inside) if !is_script && is_idle(inside, kept.last(), nodes.peek(), style) => {
                let (mut inside, is_single) = (std::mem::take(inside), inside.len() <= 1);
                if let Some(first) = inside.first_mut() {
                    first.gap = first.gap.max(node.gap).max(Gap::Blank);
                    first.look = Look {
                        is_braced: is_single,
                        is_upright: first.look.is_upright || node.look.is_upright,
                        ..first.look
                    };
                    if is_single {
                        first.span = node.span;
                    }
                }
                (gap, is_offset) =
                    (if inside.is_empty() { node.gap.max(Gap::Blank) } else { Gap::Blank }, inside.len() != 1);
                kept.extend(inside);
                if let Some(sign) = nodes.next_if(|next| next.is_sign('_')) {
                    let sign = Node { look: Look { is_offset: std::mem::take(&mut is_offset), ..sign.look }, ..sign };
                    kept.extend(braced_script([sign].into_iter().chain(nodes.next()).collect()));
                }
            }
            _ => kept.push(node),
        }
    }
    kept
}

/// A sign and its one token, with the token in braces so that nothing after it joins it.
fn braced_script(mut script: Row) -> Row {
    if let Some(token) = script.pop_if(|last| !last.is_sign('_') && last.inside(Bracket::Group).is_none()) {
        let place = token.span.clone();
        script.push(Node::new(Kind::Fence(Bracket::Group, vec![token]), place, Gap::None));
    }
    script
}

fn is_idle(inside: &[Node], before: Option<&Node>, after: Option<&Node>, style: Style) -> bool {
    let is_followed = |signs: &str| after.is_some_and(|after| after.is_one_of(signs));
    let is_round = |node: &Node| matches!(node.argument(), [only] if only.inside(Bracket::Round).is_some());
    let follows_function =
        before.is_some_and(|before| matches!(&before.kind, Kind::Word(word) if functions::is_known(word)));
    let letters = inside.iter().take_while(|node| matches!(node.kind, Kind::Letter(_))).count().max(1);
    match inside {
        [] => true,
        [only] if matches!(only.kind, Kind::Fence(Bracket::Square | Bracket::Group, _)) => false,
        [only] => !only.is_sign(',') && !lines::is_mark(only),
        _ if inside.iter().any(Node::is_relation) => style == Style::Latex && before.is_none_or(lines::is_mark),
        _ if functions::is_known(&super::skeleton(&inside[..letters]))
            && matches!(&inside[letters..], [] | [Node { kind: Kind::Sign('^'), .. }, _]) =>
        {
            true
        }
        // `{\Gamma^k}_{ij}` and `{\Gamma_{ij}}^k`
        [_, script, _] if script.is_sign('^') && is_followed("_") || script.is_sign('_') && is_followed("^") => true,
        [_, primes @ ..] if primes.iter().all(|node| node.is_sign('\'')) => true,
        [first, ..] => {
            let is_call = after.is_some_and(is_round) || is_round(first) && before.is_some_and(Node::ends_operand);
            (is_call || is_followed("'") || first.is_sign('∂'))
                && !follows_function
                && !is_followed("^_")
                && !inside.iter().any(|node| node.is_one_of("+-/,|‖"))
        }
    }
}

/// Turns `f^{\prime 2}` into `f'^2`, and `q^2_1` into `q_1^2`. In plain syntax, `x^y_dot` stays as it is.
fn scripts(row: Row, style: Style) -> Row {
    let (mut all, mut nodes) = (Row::new(), row.into_iter().peekable());
    while let Some(mut caret) = nodes.next() {
        let is_primed = |script: &Node| script.argument().first().is_some_and(|first| first.is_sign('\''));
        let mut raised = Row::new();
        if caret.is_sign('^')
            && let Some(script) = nodes.next_if(is_primed)
        {
            let place = script.span.clone();
            raised = script.into_argument();
            let rest = raised.split_off(raised.iter().take_while(|node| node.is_sign('\'')).count());
            raised.iter_mut().for_each(|prime| prime.span = caret.span.start.min(place.start)..place.end);
            if !rest.is_empty() {
                raised.extend([caret, Node::new(Kind::Fence(Bracket::Group, rest), place, Gap::None)]);
            }
        } else if caret.is_sign('^') {
            let script = nodes.next_if(|script| match script.kind {
                Kind::Digit(_) | Kind::Placeholder(_) | Kind::Fence(Bracket::Group, _) => true,
                Kind::Letter(_) | Kind::Word(_) => style == Style::Latex,
                _ => false,
            });
            caret.look.is_offset |= script.as_ref().is_some_and(is_indented);
            raised.extend([caret].into_iter().chain(script));
        } else if caret.is_sign('\'') && style == Style::Latex {
            raised.push(caret);
            raised.extend(std::iter::from_fn(|| nodes.next_if(|next| next.is_sign('\''))));
        } else {
            all.push(caret);
            continue;
        }
        if raised.last().is_some_and(|last| !last.is_sign('^'))
            && let Some(mut under) = nodes.next_if(|next| next.is_sign('_'))
        {
            let script = nodes.next();
            under.look.is_offset |= script.as_ref().is_some_and(is_indented);
            all.extend([under].into_iter().chain(script));
            if let Some(next) = nodes.peek_mut() {
                next.gap = next.gap.max(Gap::Blank);
            }
        }
        all.extend(raised);
    }
    all
}

/// Whether the script starts with a space, as in `A^i_{\ j}`.
fn is_indented(script: &Node) -> bool {
    script.inside(Bracket::Group).and_then(<[Node]>::first).is_some_and(|first| first.gap >= Gap::Explicit)
}
