//! What the theories ask for with `found`. A certificate files most witnesses under a digest of the checker's normal
//! form, which is not known here. So each of the right kind is tried in turn, until the obligations hold.

use anholon::standalone::Expr;
use rug::Float;

use crate::Stop;
use crate::arrays::{Array, Axis, Minors};
use crate::formulas::{Key, Scope, World};
use crate::graph::agree;

/// A kind and its arguments.
type Request<'a> = (&'a str, Vec<Array>);

#[derive(Default)]
pub struct Witnesses<'a> {
    /// The certificate's, with their keys.
    pub given: Vec<(&'a str, &'a Expr)>,
    /// Each request of the claim in hand, and the witnesses that are left for it. The last of them is being tried.
    trail: Vec<(Request<'a>, Vec<&'a Expr>)>,
    /// The stored values that may depend on a witness that is being tried.
    tentative: Vec<Key>,
}

impl<'a> Witnesses<'a> {
    fn of_kind(&self, kind: &str) -> Vec<&'a Expr> {
        let mut all = Vec::new();
        for (_, witness) in self.given.iter().filter(|own| own.0.split(' ').next() == Some(kind)) {
            all.extend((!all.contains(witness)).then_some(*witness));
        }
        all
    }

    pub fn note(&mut self, key: &Key) {
        self.tentative.extend((!self.trail.is_empty()).then(|| key.clone()));
    }
}

impl<'a> World<'a> {
    pub fn found(&mut self, kind: &'a str, arguments: Vec<Array>) -> Array {
        if let ("minor", [matrix]) = (kind, &arguments[..]) {
            return self.largest_minor(matrix);
        }
        let plain = |key: String, own: &Array| Some(format!("{key} {}", self.graph.as_number(*own.items.first()?)?));
        let key = arguments.iter().try_fold(kind.to_owned(), plain);
        if let Some(&(_, witness)) = self.witnesses.given.iter().find(|own| Some(own.0) == key.as_deref()) {
            return self.evaluate(witness, &Scope::default());
        }
        let (request, all, trail) = ((kind, arguments), self.witnesses.of_kind(kind), &mut self.witnesses.trail);
        let place = trail.iter().position(|own| own.0 == request).unwrap_or(trail.len());
        trail.extend((place == trail.len()).then_some((request, all)));
        let Some(&witness) = trail[place].1.last() else { Stop::disagree("a witness is missing") };
        self.evaluate(witness, &Scope::default())
    }

    /// Forgets what the witnesses gave. After a failure, moves on to the next choice of them, if there is one.
    pub fn tries_again(&mut self, has_failed: bool) -> bool {
        let Witnesses { trail, tentative, .. } = &mut self.witnesses;
        tentative.drain(..).for_each(|key| drop(self.memo.remove(&key)));
        while let Some((_, left)) = trail.last_mut() {
            left.pop();
            if has_failed && !left.is_empty() {
                return true;
            }
            trail.pop();
        }
        false
    }

    fn is_generically_zero(&mut self, matrix: &Array, [rows, columns]: &[Vec<usize>; 2], known: &mut Minors) -> bool {
        let minor = self.minor(matrix, rows, columns, known);
        agree(&self.generic_value(minor), &Float::new(2)) != Some(false)
    }

    /// The rows and the columns of a largest minor that is not 0 at the generic point, with the earliest rows. Of such
    /// minors it takes one of the certificate's that has the fewest symbols, as the claim's point need suit no other.
    fn largest_minor(&mut self, matrix: &Array) -> Array {
        let (mut chosen, mut known, width) = ([Vec::new(), Vec::new()], Minors::new(), matrix.axes[1].length());
        for row in 0..matrix.axes[0].length() {
            let free = (0..width).filter(|column| !chosen[1].contains(column));
            let mut larger =
                free.map(|column| [[&chosen[0][..], &[row]].concat(), [&chosen[1][..], &[column]].concat()]);
            chosen =
                larger.find(|lines| !self.is_generically_zero(matrix, lines, &mut known)).unwrap_or(chosen.clone());
        }
        let mut fitting = Vec::new();
        for witness in self.witnesses.of_kind("minor") {
            let numbers = self.evaluate(witness, &Scope::default()).items;
            let (rows, columns) = numbers.split_at(numbers.len() / 2);
            let lines = [self.lines(&matrix.axes[0], rows), self.lines(&matrix.axes[1], columns)];
            let fits = lines[0] == chosen[0] && lines[1].iter().all(|&column| column < width);
            if fits && !self.is_generically_zero(matrix, &lines, &mut known) {
                let minor = self.minor(matrix, &lines[0], &lines[1], &mut known);
                fitting.push((self.held(&[minor], !0).count_ones(), lines));
            }
        }
        let chosen = fitting.into_iter().min().map_or(chosen, |own| own.1);
        let axes = vec![Axis::plain(2), Axis::plain(chosen[0].len())];
        let lines = chosen.into_iter().zip(&matrix.axes);
        let numbers = lines.flat_map(|(lines, axis)| lines.into_iter().map(|line| axis.range.start + line as i64));
        Array { axes, items: numbers.map(|number| self.graph.integer(number)).collect() }
    }
}
