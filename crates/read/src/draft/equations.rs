//! Joins the pieces of a paper's formulas into equations, and gives each its qualifier.

use super::cues::Cues;
use super::paper::{Context, Formula, Place};
use super::pieces::{self, Cut, Item, Piece, Relation};
use crate::syntax::excerpt;
use crate::tex::{self, Kind, Token};

/// Sides of one chain of equalities. It bounds the claims that one equation gives.
const CHAIN: usize = 64;
/// The equations before a qualifier that it may restrict, and the conditions on one equation.
const QUALIFIED: usize = 16;

/// A chain of equalities, or else a formula that is none.
#[derive(Clone)]
pub struct Equation {
    pub place: Place,
    pub label: Option<String>,
    pub sides: Vec<Side>,
    /// What stands between its sides, if that is not `=`.
    pub relation: Option<(Relation, String)>,
    /// Its first side is the right side of another relation.
    pub is_continuation: bool,
    /// The relations that the display puts after it, as in `\text{if } a > 0`.
    pub conditions: Vec<Equation>,
    /// Words after it in the display that may restrict it.
    pub remark: Option<String>,
    pub context: Context,
    /// Why it cannot be drafted.
    pub doubt: Option<String>,
}

#[derive(Clone)]
pub struct Side {
    pub place: Place,
    /// Without the spaces around it.
    pub tokens: Vec<Token>,
    /// What joins it to the side before.
    pub after: Relation,
}

impl Equation {
    pub fn is_chain(&self) -> bool {
        self.relation.is_none() && self.sides.len() > 1
    }

    /// The start of the formula, on one line.
    pub fn excerpt(&self) -> String {
        let sides: Vec<String> = self.sides.iter().map(|side| tex::write(side.tokens.iter().take(200))).collect();
        excerpt(&sides.join(&format!(" {} ", self.relation.as_ref().map_or("=", |(_, sign)| sign))))
    }
}

/// `is_known` says whether a side is a symbol of the notation.
pub fn split<'a>(
    formulas: impl Iterator<Item = &'a Formula>,
    from_unicode: bool,
    is_known: impl Fn(&[Token]) -> bool,
) -> Vec<Equation> {
    let (mut joined, mut pending) = (Vec::<Piece>::new(), Cut::Stop);
    let (mut brackets, mut is_spaced) = (0, false);
    for (number, formula) in formulas.enumerate() {
        for mut piece in pieces::cut(formula, number, from_unicode, &mut brackets) {
            pending = if piece.cut > pending { piece.cut } else { pending };
            is_spaced |= piece.is_spaced;
            if piece.visible().next().is_none() && piece.words.is_none() && !formula.environment.is_empty() {
                continue;
            }
            (piece.cut, piece.is_spaced) =
                (std::mem::replace(&mut pending, Cut::Space), std::mem::take(&mut is_spaced));
            let is_bare =
                |last: &Piece| last.words.is_some() && last.visible().next().is_none() && last.row == piece.row;
            match joined.last_mut().filter(|_| piece.cut < Cut::Stop) {
                Some(last) if is_bare(last) => last.items = piece.items,
                Some(last) => match continues(last, &piece, &is_known) {
                    Some(false) => joined.push(piece),
                    is_sure => {
                        let unsure =
                            is_sure.is_none().then(|| "its next row may continue it or start another equation".into());
                        last.doubt = last.doubt.take().or(piece.doubt).or(unsure);
                        (last.label, last.row) = (last.label.take().or(piece.label), piece.row);
                        last.context.next = piece.context.next;
                        last.items.push(Item { token: piece.items[0].token.with(Kind::Space), relation: None });
                        last.items.extend(piece.items);
                    }
                },
                None => joined.push(piece),
            }
        }
    }
    qualified(&joined)
}

pub fn is_operator(item: &Item) -> bool {
    item.relation.is_some()
        || matches!(item.token.kind, Kind::Char('+' | '-' | '*' | '/' | '−'))
        || matches!(item.token.command(), Some("cdot" | "times" | "right" | "pm" | "mp"))
}

/// Whether the piece belongs to the equation before it; `None` if that cannot be told.
fn continues(last: &Piece, piece: &Piece, is_known: impl Fn(&[Token]) -> bool) -> Option<bool> {
    let (Some(first), Some(end)) = (piece.visible().next(), last.visible().next_back()) else { return Some(false) };
    let mut ending = last.visible().rev().skip_while(|item| item.token.is_char('.') || item.token.is_command("right"));
    let is_open = is_operator(end) || ending.next().is_some_and(|end| end.token.is_char(',') || is_operator(end));
    let Some(relation) = piece.items.iter().position(|item| item.relation.is_some()).filter(|_| !is_open) else {
        return Some(is_open || is_operator(first) || first.token.is_command("left") || piece.cut < Cut::Display);
    };
    if !first.token.is_char('-') {
        return Some(is_operator(first));
    } else if last.row.0 == piece.row.0 && last.items.iter().all(|item| item.relation.is_none()) {
        return Some(true);
    }
    // `-x = y` starts an equation, unless the row is indented past the alignment mark as a continuation is.
    let left = &piece.items[..relation];
    let starts_indented =
        |items: &[Item]| items.iter().take_while(|item| item.is_layout()).any(|item| item.token.is_char('&'));
    let is_indented = starts_indented(left);
    let is_aligned = left.iter().rev().take_while(|item| item.is_layout()).any(|item| item.token.is_char('&'));
    let is_known = side(left, Relation::Equal).is_some_and(|side| is_known(&side.tokens));
    match () {
        _ if is_indented && starts_indented(&last.items) && last.items.iter().any(|item| item.relation.is_some()) => {
            Some(false)
        }
        _ if is_known || is_aligned && !is_indented => Some(false),
        _ if is_indented && !is_aligned => Some(true),
        _ => None,
    }
}

fn side(items: &[Item], after: Relation) -> Option<Side> {
    let first = items.iter().position(|item| !item.is_layout())?;
    let last = items.iter().rposition(|item| !item.is_layout())?;
    // An alignment mark means nothing inside one side, unless it is a matrix's.
    let mut depth = 0usize;
    let tokens = items[first..=last].iter().map(|Item { token, .. }| {
        depth = (depth + usize::from(matches!(token.kind, Kind::Begin(_))))
            .saturating_sub(matches!(token.kind, Kind::End(_)).into());
        if depth == 0 && token.is_char('&') { token.with(Kind::Space) } else { token.clone() }
    });
    Some(Side { place: (&items[first].token).into(), tokens: tokens.collect(), after })
}

/// In `a = b \le c = d` these are `a = b`, `b \le c` and `c = d`.
fn equations(piece: &Piece, items: &[Item]) -> Vec<Equation> {
    let new = |sides: Vec<Side>, relation, is_continuation| Equation {
        place: sides.first().map_or(piece.place, |side| side.place),
        label: piece.label.clone(),
        doubt: piece.doubt.clone().or((sides.len() > CHAIN).then(|| "its chain of equalities is too long".into())),
        sides,
        relation,
        is_continuation,
        conditions: Vec::new(),
        remark: None,
        context: piece.context,
    };
    let signs = [None].into_iter().chain(items.iter().filter_map(|item| Some(Some((item.relation?, &item.token)))));
    let (mut found, mut chain) = (Vec::new(), Vec::<Side>::new());
    for (sign, part) in signs.zip(items.split(|item| item.relation.is_some())) {
        let side = side(part, sign.map_or(Relation::Equal, |(relation, _)| relation));
        if let Some((relation @ (Relation::Inequality | Relation::Approximate | Relation::Other), sign)) = sign {
            let sides = chain.last().into_iter().chain(&side).cloned().collect();
            let ended = std::mem::take(&mut chain);
            found.extend((ended.len() > 1).then(|| new(ended, None, !found.is_empty())));
            found.push(new(sides, Some((relation, tex::write([sign]))), false));
        }
        chain.extend(side);
    }
    if chain.len() > 1 || found.is_empty() && (!chain.is_empty() || piece.doubt.is_some()) {
        found.push(new(chain, None, !found.is_empty()));
    }
    found
}

/// What is inside the brackets, if they enclose the whole of a piece such as `(M = 0)`.
fn parenthesis(piece: &Piece) -> Option<Vec<Item>> {
    let mut items: Vec<Item> =
        piece.visible().filter(|item| !matches!(item.token.command(), Some("left" | "right"))).cloned().collect();
    let (last, brackets) =
        (items.pop()?, items.iter().filter(|item| item.token.is_char('(') || item.token.is_char(')')).count());
    let is_whole = brackets == 1 && items[0].token.is_char('(') && last.token.is_char(')');
    (is_whole && items.iter().any(|item| item.relation.is_some())).then(|| items.split_off(1))
}

fn qualified(pieces: &[Piece]) -> Vec<Equation> {
    let (mut all, mut rows) = (Vec::<Equation>::new(), Vec::new());
    // The row whose later pieces are conditions.
    let mut conditional = None;
    for piece in pieces {
        let inside = parenthesis(piece);
        let found = equations(piece, inside.as_ref().unwrap_or(&piece.items));
        let in_row = rows.iter().rev().take(QUALIFIED).take_while(|row| **row == piece.row).count();
        let in_display =
            rows.iter().rev().take(QUALIFIED).take_while(|row: &&(usize, usize)| row.0 == piece.row.0).count();
        let words = piece.words.iter().flat_map(|words| words.split(|c: char| !c.is_alphabetic()));
        let words: Vec<Cues> =
            words.filter(|word| !word.is_empty()).map(|word| Cues::of(&word.to_lowercase())).collect();
        let is_qualifier = words.iter().find(|cues| !cues.has(Cues::AND)).is_some_and(|cues| cues.has(Cues::QUALIFIER));
        let only_joins = words.iter().all(|cues| cues.has(Cues::AND | Cues::WHERE));
        let are_inequalities = found.iter().all(|own| matches!(own.relation, Some((Relation::Inequality, _))));
        let are_relations = found
            .iter()
            .all(|own| own.sides.len() > 1 && matches!(own.relation, None | Some((Relation::Inequality, _))));
        let is_in_words = !only_joins && found.iter().all(|own| own.sides.len() < 2);
        let is_condition = in_row > 0
            && !found.is_empty()
            && (inside.is_some()
                || are_inequalities
                || is_qualifier
                || conditional == Some(piece.row) && !piece.is_spaced
                || is_in_words);
        let is_stated = are_relations && (only_joins || words.len() == 1 && words[0].has(Cues::IF));
        let start = all.len();
        if is_condition || is_qualifier || !only_joins {
            let text = piece.words.iter().cloned().chain(found.iter().filter(|_| is_condition).map(Equation::excerpt));
            let text = excerpt(&text.collect::<Vec<_>>().join(" "));
            for (place, equation) in all[start - in_display..].iter_mut().enumerate() {
                let is_own = in_display - place <= in_row;
                if is_own && is_condition && is_stated && equation.conditions.len() < QUALIFIED {
                    equation.conditions.extend(found.iter().take(QUALIFIED).cloned());
                } else if is_own && (is_condition && !is_in_words || is_qualifier) {
                    // An equation that has its condition is not the one that later words are about.
                    if equation.conditions.is_empty() || place + 1 == in_display {
                        equation.doubt.get_or_insert(format!("it is stated only \"{text}\""));
                    }
                } else if is_own || is_qualifier && equation.conditions.is_empty() {
                    equation.remark.get_or_insert(text.clone());
                }
            }
        }
        if is_condition {
            conditional = Some(piece.row);
        } else {
            rows.extend(found.iter().map(|_| piece.row));
            all.extend(found);
        }
    }
    all
}
