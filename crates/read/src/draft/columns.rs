//! In an alignment with several columns of equations, a row continues the equation above it, not the one before it.

use std::collections::BTreeMap;

use super::equations::is_operator;
use super::pieces::{Cut, Item, Piece};

/// Puts each piece that continues an equation straight after that equation.
pub fn by_columns(pieces: Vec<Piece>) -> Vec<Piece> {
    let is_shown = |piece: &Piece| piece.visible().next().is_some() || piece.words.is_some();
    let (mut heads, mut owners) = (BTreeMap::new(), Vec::<usize>::new());
    for (place, piece) in pieces.iter().filter(|piece| is_shown(piece)).enumerate() {
        let has_relation = piece.items.iter().any(|item| item.relation.is_some());
        let is_first = |first: &Item| first.relation.is_none() && (!is_operator(first) || first.token.is_char('-'));
        let starts = has_relation && piece.visible().next().is_some_and(is_first);
        if starts {
            heads.insert(piece.column, (place, piece.row));
        }
        let above = heads.get(&piece.column).filter(|(_, row)| *row < piece.row).map(|(head, _)| *head);
        let is_own = starts || piece.words.is_some();
        owners.push(above.or(owners.last().copied()).filter(|_| !is_own).unwrap_or(place));
    }
    if heads.len() < 2 || owners.is_sorted() {
        return pieces;
    }
    let mut pieces: Vec<_> = owners.into_iter().zip(pieces.into_iter().filter(is_shown).enumerate()).collect();
    pieces.sort_by_key(|(owner, _)| *owner);
    let cut = |(owner, (place, piece))| Piece { cut: if owner == place { Cut::Stop } else { Cut::Row }, ..piece };
    pieces.into_iter().map(cut).collect()
}
