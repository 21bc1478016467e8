//! An array of symbols or of functions, at sizes that are numbers: the names of its entries, and its symmetries.

use anholon_statement::expr::Expr;

use super::text::Text;
use crate::syntax::names::{Array, Names};
use crate::syntax::{Result, Scope, tree};

/// In one array.
const ENTRIES: usize = 10_000;
const AXES: usize = 8;

/// `g[i,j] = g[j,i]`, or `F[i,j] = -F[j,i]`.
#[derive(Clone, Debug)]
pub struct Symmetry {
    pub array: String,
    /// For each slot on the right, the slot on the left that has its index.
    pub permutation: Vec<usize>,
    pub is_alternating: bool,
    pub text: Text,
}

/// One symmetry for each `=`.
pub fn symmetries(text: &Text) -> Result<Vec<Symmetry>> {
    text.read(|_| Ok(()))?;
    let error = || {
        text.error("expected an array, and the same with its indices in another order")
            .with_hint("as in `g[i,j] = g[j,i]` or `F[i,j] = -F[j,i]`")
    };
    let side = |side: &str| {
        let head = Scope::new(&Names::default()).head(side.trim().trim_start_matches(['-', '−'])).ok()?;
        let (name, indices) = match head.name.rsplit_once('_').filter(|_| head.indices.is_empty()) {
            Some((name, letters)) => (name.to_string(), letters.chars().map(String::from).collect()),
            None => (head.name.clone(), head.bound()),
        };
        head.parameters.is_empty().then_some((name, indices, side.trim().starts_with(['-', '−'])))
    };
    let sides: Vec<(String, Vec<String>, bool)> =
        text.value.split('=').map(side).collect::<Option<_>>().ok_or_else(error)?;
    let [(array, left, is_negative), rest @ ..] = sides.as_slice() else { return Err(error()) };
    let symmetry = |(name, right, sign): &(String, Vec<String>, bool)| {
        let permutation: Vec<usize> =
            right.iter().map(|index| left.iter().position(|own| own == index)).collect::<Option<_>>()?;
        let is_whole =
            name == array && right.len() == left.len() && (0..left.len()).all(|slot| permutation.contains(&slot));
        is_whole.then(|| Symmetry {
            array: array.clone(),
            permutation,
            is_alternating: sign != is_negative,
            text: text.clone(),
        })
    };
    rest.iter().map(symmetry).collect::<Option<Vec<_>>>().filter(|all| !all.is_empty()).ok_or_else(error)
}

/// The entries are `M_1`, `g_12`, or `g_1_12` if an index can have two digits. Of those that the symmetries tie
/// together, the first names them all.
pub fn expand(text: &Text, name: &str, sizes: &[usize], symmetries: &[&Symmetry], first_index: usize) -> Result<Array> {
    let count = sizes.iter().fold(1usize, |count, size| count.saturating_mul(*size));
    if count > ENTRIES || sizes.len() > AXES {
        return Err(text.error(format!("past the limit of {ENTRIES} entries or {AXES} indices in an array")));
    }
    for Symmetry { permutation, text, .. } in symmetries {
        if permutation.len() != sizes.len() || permutation.iter().zip(sizes).any(|(slot, size)| sizes[*slot] != *size) {
            return Err(text.error(format!("this does not fit the shape of `{name}`, {sizes:?}")));
        }
    }
    let strides: Vec<usize> = (1..=sizes.len()).map(|slot| sizes[slot..].iter().product()).collect();
    let indices = |place: usize| -> Vec<usize> {
        strides.iter().zip(sizes).map(|(stride, size)| place / stride % size).collect()
    };
    let separator = if sizes.iter().any(|size| size + first_index > 10) { "_" } else { "" };
    let mut entries = vec![Expr::All; count];
    let mut signs: Vec<Option<bool>> = vec![None; count];
    for first in 0..count {
        if signs[first].is_some() {
            continue;
        }
        // An entry that the symmetries make its own negative is 0.
        let (mut orbit, mut next, mut is_zero) = (vec![first], 0, false);
        signs[first] = Some(false);
        while let Some(&place) = orbit.get(next) {
            let own = indices(place);
            for symmetry in symmetries {
                let other: usize =
                    symmetry.permutation.iter().zip(&strides).map(|(slot, stride)| own[*slot] * stride).sum();
                let sign = signs[place].map(|sign| sign != symmetry.is_alternating);
                match std::mem::replace(&mut signs[other], sign) {
                    None => orbit.push(other),
                    earlier => is_zero |= earlier != sign,
                }
            }
            next += 1;
        }
        let numbers: Vec<String> = indices(first).iter().map(|index| (index + first_index).to_string()).collect();
        let entry = Expr::Name(format!("{name}_{}", numbers.join(separator)));
        for place in orbit {
            entries[place] = match signs[place] {
                _ if is_zero => Expr::integer(0),
                Some(true) => Expr::Negate(entry.clone().into()),
                _ => entry.clone(),
            };
        }
    }
    let moved = symmetries.iter().flat_map(|own| own.permutation.iter().copied().enumerate());
    Ok(Array { sizes: sizes.to_vec(), entries, tied: moved.filter(|(a, b)| a != b).collect() })
}

impl Array {
    /// The names that it declares, in order.
    pub fn names(&self) -> Vec<String> {
        let mut seen = std::collections::BTreeSet::new();
        self.entries.iter().filter_map(tree::bound_name).filter(|name| seen.insert(*name)).map(String::from).collect()
    }

    /// The array of the same names with a suffix, such as `_dot`.
    pub fn with_suffix(&self, suffix: &str) -> Self {
        let renamed = |entry| tree::replace(entry, &|name| Some(Expr::Name(format!("{name}{suffix}"))));
        Self { entries: self.entries.iter().map(renamed).collect(), ..self.clone() }
    }

    /// Its entries in nested lists.
    pub fn formula(&self) -> Expr {
        let nest = |items: Vec<Expr>, size: &usize| items.chunks(*size).map(|row| Expr::Array(row.to_vec())).collect();
        self.sizes.iter().rev().fold(self.entries.clone(), nest).swap_remove(0)
    }
}
