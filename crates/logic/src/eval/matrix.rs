//! Determinants and inverses, from minors, so that no pivot is ever divided by.

use crate::prelude::*;

/// A set of rows or of columns, as bits.
pub type Lines = u128;

pub fn members(lines: Lines) -> impl Iterator<Item = usize> {
    (0..Lines::BITS - lines.leading_zeros()).filter(move |line| lines >> line & 1 == 1).map(|line| line as usize)
}

pub struct Minors<'a> {
    items: &'a [Scalar],
    width: usize,
    pub all: [Lines; 2],
    known: FxHashMap<[Lines; 2], Scalar>,
}

impl<'a> Minors<'a> {
    pub fn of(matrix: &'a Value, square: bool) -> Result<Self> {
        let [height, width] = matrix.shape()[..] else { return Err(Fault::invalid("a matrix is needed")) };
        ensure!(height == width || !square, invalid, "a square matrix is needed, not {height} by {width}");
        within(height.max(width), MATRIX_SIDE, "rows or columns in a matrix")?;
        let all = [height, width].map(|count| (0..count).map(|line| 1 << line).sum());
        let one = Scalar::from(1).under(&Conditions::of(&*matrix.items));
        Ok(Self { items: &matrix.items, width, all, known: [([0, 0], one)].into_iter().collect() })
    }

    /// By expansion along the last row. It has the conditions of the whole matrix.
    pub fn minor(&mut self, ring: &mut Ring, [rows, columns]: [Lines; 2]) -> Result<Scalar> {
        if let Some(known) = self.known.get(&[rows, columns]) {
            return Ok(known.clone());
        }
        within(self.known.len(), 10 * COMPONENTS, "minors of one matrix")?;
        ring.meter.spend(100)?;
        let (row, size) = (rows.ilog2() as usize, rows.count_ones() as usize);
        let mut terms = vec![Scalar::from(0).under(&self.known[&[0, 0]].conditions)];
        for (place, column) in members(columns).enumerate() {
            let entry = &self.items[row * self.width + column];
            if !entry.is_zero() {
                let rest = self.minor(ring, [rows ^ 1 << row, columns ^ 1 << column])?;
                let term = ring.uncancelled(entry, &rest)?;
                terms.push(if (size + place) % 2 == 1 { term } else { term.negated() });
            }
        }
        let minor = ring.sum(&terms)?;
        Ok(self.known.entry([rows, columns]).or_insert(minor).clone())
    }
}

impl Session<'_> {
    pub fn determinant(&mut self, matrix: &Value) -> Result<Value> {
        let mut minors = Minors::of(matrix, true)?;
        minors.minor(&mut self.ring, minors.all).map(Value::from)
    }

    pub(super) fn inverse(&mut self, matrix: &Value) -> Result<Value> {
        let mut minors = Minors::of(matrix, true)?;
        let ([all, _], size) = (minors.all, minors.width);
        let determinant = minors.minor(&mut self.ring, minors.all)?;
        ensure!(!determinant.is_zero(), invalid, "this matrix is singular, so its inverse is defined nowhere");
        let scale = self.ring.inverse(&determinant)?;
        let entry = |place: usize| {
            let (column, row) = (place / size, place % size);
            let cofactor = minors.minor(&mut self.ring, [all ^ 1 << row, all ^ 1 << column])?;
            self.ring.product(&if (row + column) % 2 == 0 { cofactor } else { cofactor.negated() }, &scale)
        };
        Value::build(matrix.axes.iter().rev().cloned().collect(), size * size, entry)
    }

    /// Every minor of this size that has the listed rows and columns among its own.
    pub(super) fn minors(&mut self, matrix: &Value, listed: [Value; 2], size: i64) -> Result<Value> {
        let (mut minors, mut choices) = (Minors::of(matrix, false)?, Vec::new());
        for (axis, lines) in matrix.axes.iter().zip(listed) {
            let numbers = lines.items.iter().filter_map(Scalar::as_integer).filter(|line| axis.indices.contains(line));
            let given = numbers.fold(0, |all: Lines, line| all | 1 << (line - axis.indices.start));
            ensure!(given.count_ones() as usize == lines.items.len(), unproved, "these are not the lines of a minor");
            let mut all = BTreeSet::from([given]);
            for _ in lines.items.len() as i64..size {
                let grown = all
                    .iter()
                    .flat_map(|&own| (0..axis.size()).map(move |line| own | 1 << line).filter(move |&new| new != own));
                all = grown.collect();
                within(all.len(), COMPONENTS, "minors of one matrix")?;
            }
            choices.push(all);
        }
        let mut all = Vec::new();
        for lines in choices[0].iter().flat_map(|&rows| choices[1].iter().map(move |&columns| [rows, columns])) {
            all.push(minors.minor(&mut self.ring, lines)?);
        }
        Ok(Value::list(all, Meaning::Plain))
    }
}
