//! Removes from a list of tokens what is only layout, and pairs the brackets.

use anholon_statement::limits::NESTING;

use super::alphabet;
use super::diagnostic::{Diagnostic, Result};
use super::token::{Bracket, Gap, Kind, Style, Token, Tokens};

const GROUP: Kind = Kind::Open(Bracket::Group);

/// `aligned` says that a `&` outside a matrix is known to be a mark of alignment.
pub fn arrange(mut all: Vec<Token>, style: Style, aligned: bool) -> Result<Tokens> {
    let is_punctuation = |kind: &Kind| matches!(kind, Kind::Sign(',' | '.' | ';' | '&') | Kind::Break);
    while all.pop_if(|last| is_punctuation(&last.kind)).is_some() {}
    let tokens = without_idle_braces(paired(all, style)?);
    let tokens = paired(without_alignment(paired(tokens, style)?, aligned)?, style)?;
    paired(subscripts_first(&tokens), style)
}

fn paired(all: Vec<Token>, style: Style) -> Result<Tokens> {
    let mut partners: Vec<usize> = (0..all.len()).collect();
    let mut open: Vec<(usize, Bracket)> = Vec::new();
    for (position, token) in all.iter().enumerate() {
        let error = |message: String| Err(Diagnostic::new(token.span.clone(), message));
        match token.kind {
            Kind::Open(_) if open.len() == NESTING => {
                return error(format!("past the limit of {NESTING} levels of nesting"));
            }
            Kind::Open(bracket) => open.push((position, bracket)),
            Kind::Close(bracket) => match open.pop() {
                Some((start, own)) if own == bracket => partners[start] = position,
                Some((start, own)) if own != Bracket::Group && open.iter().any(|(_, outer)| *outer == bracket) => {
                    return Err(never_closed(&all[start]));
                }
                Some((start, _)) if bracket == Bracket::Group => return Err(never_closed(&all[start])),
                _ => return error("nothing opens this bracket".into()),
            },
            _ => {}
        }
    }
    match open.pop() {
        Some((start, _)) => Err(never_closed(&all[start])),
        None => Ok(Tokens { all, partners, style }),
    }
}

fn never_closed(bracket: &Token) -> Diagnostic {
    Diagnostic::new(bracket.span.clone(), "this bracket is never closed")
}

/// Keeps the tokens that are not dropped. The space before a dropped one passes to the next.
fn keep(all: Vec<Token>, dropped: &[bool]) -> Vec<Token> {
    let mut gap = Gap::None;
    let kept = all.into_iter().zip(dropped).filter_map(|(token, dropped)| {
        gap = gap.max(token.gap).max(if *dropped { Gap::Blank } else { Gap::None });
        (!dropped).then(|| Token { gap: std::mem::replace(&mut gap, Gap::None), ..token })
    });
    kept.collect()
}

/// Drops `{}`, and the braces of `{\sin}`, `{cos}`, `{\cos^{2}}` and `{\rm d}`.
fn without_idle_braces(tokens: Tokens) -> Vec<Token> {
    let mut dropped = vec![false; tokens.all.len()];
    for open in (0..tokens.all.len()).filter(|position| tokens.is(*position, &GROUP)) {
        let close = tokens.partners[open];
        let is_argument = open.checked_sub(1).and_then(|before| tokens.kind(before)).is_some_and(|before| {
            matches!(before, Kind::Sign('^' | '_') | Kind::Accent(_) | Kind::Fraction | Kind::Root)
        });
        let letters = (open + 1..close).map_while(|position| match tokens.all[position].kind {
            Kind::Letter(letter) => Some(letter),
            _ => None,
        });
        let (word, mut end) = match &tokens.all[open + 1].kind {
            Kind::Word(word) => (word.to_string(), open + 2),
            _ => (letters.clone().collect(), open + 1 + letters.count()),
        };
        let is_differential = tokens.is(open + 1, &Kind::Word("d".into())) && end == close;
        if tokens.is(end, &Kind::Sign('^')) {
            end = tokens.after_argument(end + 1);
        }
        let is_function = alphabet::elementary(&word).is_some() && end == close;
        if !is_argument && (close == open + 1 || is_function || is_differential) && !is_denominator(&tokens, open) {
            (dropped[open], dropped[close]) = (true, true);
        }
    }
    keep(tokens.all, &dropped)
}

/// Whether the empty group here follows another, as in `\frac{1}{}`, and leads to no script.
fn is_denominator(tokens: &Tokens, open: usize) -> bool {
    open > 0
        && tokens.is(open - 1, &Kind::Close(Bracket::Group))
        && tokens.partners[open] == open + 1
        && !matches!(tokens.kind(open + 2), Some(Kind::Sign('^' | '_' | '+' | '-')))
}

/// Drops the `&` and `\\` that only lay a long formula out. Rows of cells with no environment become a matrix.
fn without_alignment(tokens: Tokens, aligned: bool) -> Result<Vec<Token>> {
    let (mut marks, mut open) = (Vec::new(), Vec::new());
    for (position, token) in tokens.all.iter().enumerate() {
        match token.kind {
            Kind::Open(bracket) => open.push(bracket),
            Kind::Close(_) => drop(open.pop()),
            Kind::Sign('&') | Kind::Break if !matches!(open.last(), Some(Bracket::Matrix | Bracket::Determinant)) => {
                marks.push(position);
            }
            _ => {}
        }
    }
    let (breaks, tabs): (Vec<usize>, Vec<usize>) = marks.iter().partition(|mark| tokens.is(**mark, &Kind::Break));
    let aligns = |tab: &usize| {
        *tab == 0
            || matches!(tokens.kind(tab - 1), Some(Kind::Break | Kind::Relation(_)))
            || matches!(tokens.kind(tab + 1), Some(Kind::Relation(_)))
    };
    if let Some(tab) = tabs.first().filter(|_| !aligned && !tabs.iter().any(aligns)) {
        if breaks.is_empty() {
            return Err(Diagnostic::new(tokens.span(*tab, tab + 1), "this `&` may separate cells or only align")
                .with_hint("put a matrix in `\\begin{pmatrix}` and `\\end{pmatrix}`, or delete the `&`"));
        }
        let span = tokens.span(0, tokens.all.len());
        let edge = |kind| Token { kind, span: span.clone(), gap: Gap::None, sized: false };
        return Ok(
            [vec![edge(Kind::Open(Bracket::Matrix))], tokens.all, vec![edge(Kind::Close(Bracket::Matrix))]].concat()
        );
    }
    let mut dropped = vec![false; tokens.all.len()];
    marks.iter().for_each(|mark| dropped[*mark] = true);
    for run in marks.chunk_by(|a, b| a + 1 == *b) {
        let (first, next) = (run[0], run[run.len() - 1] + 1);
        let (Some(before), Some(after)) = (first.checked_sub(1).and_then(|at| tokens.kind(at)), tokens.kind(next))
        else {
            continue;
        };
        let joins = |kind: &Kind| matches!(kind, Kind::Sign('+' | '-' | '*' | '/' | ',') | Kind::Relation(_));
        if before == after && matches!(before, Kind::Sign('*') | Kind::Relation(_)) {
            dropped[next] = true;
        } else if !(joins(before) || joins(after) || matches!(before, Kind::Open(_)) || matches!(after, Kind::Close(_)))
        {
            return Err(Diagnostic::new(tokens.span(first, next), "no operator joins the two sides of this break")
                .with_hint("write `\\cdot` for a product, or a comma for a list"));
        }
    }
    Ok(keep(tokens.all, &dropped))
}

/// Turns `q^2_1` into `q_1^2`. In plain syntax, `x^y_dot` stays as it is.
fn subscripts_first(tokens: &Tokens) -> Vec<Token> {
    let mut all = tokens.all.clone();
    // Inner scripts come later in the list, so going backwards moves them while their positions still hold.
    for caret in (0..all.len()).rev().filter(|position| tokens.is(*position, &Kind::Sign('^'))) {
        let under = tokens.after_argument(caret + 1);
        let is_script = match tokens.kind(caret + 1) {
            Some(Kind::Digit(_) | Kind::Placeholder(_) | Kind::Open(Bracket::Group)) => true,
            Some(Kind::Letter(_) | Kind::Word(_)) => tokens.style == Style::Latex,
            _ => false,
        };
        if is_script && tokens.is(under, &Kind::Sign('_')) {
            let end = tokens.after_argument(under + 1);
            all[caret..end].rotate_left(under - caret);
            if let Some(next) = all.get_mut(end) {
                next.gap = next.gap.max(Gap::Blank);
            }
        }
    }
    all
}
