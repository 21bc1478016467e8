//! Determinants, inverses and ranks, all from minors, so that no pivot is ever divided by.

use crate::prelude::*;

/// A set of rows or of columns, as bits.
type Lines = u128;

fn members(lines: Lines) -> impl Iterator<Item = usize> {
    (0..Lines::BITS - lines.leading_zeros()).filter(move |line| lines >> line & 1 == 1).map(|line| line as usize)
}

struct Minors<'a> {
    items: &'a [Scalar],
    width: usize,
    all: [Lines; 2],
    known: FxHashMap<[Lines; 2], Scalar>,
}

impl<'a> Minors<'a> {
    fn of(matrix: &'a Value, square: bool) -> Result<Self> {
        let [height, width] = matrix.shape()[..] else { return Err(Fault::invalid("a matrix is needed")) };
        ensure!(height == width || !square, invalid, "a square matrix is needed, not {height} by {width}");
        within(height.max(width), MATRIX_SIDE, "rows or columns in a matrix")?;
        let all = [height, width].map(|count| (0..count).map(|line| 1 << line).sum());
        let one = Scalar::from(1).under(&Conditions::of(&*matrix.items));
        Ok(Self { items: &matrix.items, width, all, known: [([0, 0], one)].into_iter().collect() })
    }

    /// By expansion along the last row. It has the conditions of the whole matrix.
    fn minor(&mut self, ring: &mut Ring, [rows, columns]: [Lines; 2]) -> Result<Scalar> {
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

    /// The numbers of the rows and of the columns of a minor around which every larger one is 0. On the
    /// condition that it is not 0 itself, its size is the rank.
    pub fn pivots(&mut self, matrix: &Value) -> Result<Value> {
        let mut minors = Minors::of(matrix, false)?;
        let (mut chosen, mut minor) = ([0, 0], Scalar::from(1));
        'grow: loop {
            for row in members(minors.all[0] ^ chosen[0]) {
                let larger = members(minors.all[1] ^ chosen[1]).map(|c| [chosen[0] | 1 << row, chosen[1] | 1 << c]);
                let larger = larger.map(|lines| Ok((lines, minors.minor(&mut self.ring, lines)?)));
                let larger = larger.collect::<Result<Vec<_>>>()?.into_iter().filter(|one| !one.1.is_zero());
                let varies = |p: &Poly| self.ring.unknowns_of(p).into_iter().any(|g| !self.is_parameter(g));
                let size = |p: &Poly| (varies(p), p.terms().len(), p.generators().len());
                if let Some(simplest) = larger.min_by_key(|one| size(&one.1.numerator)) {
                    (chosen, minor) = simplest;
                    continue 'grow;
                }
            }
            break;
        }
        self.implicit.add(&self.ring.require_scalar(&minor, Signs::NON_ZERO)?);
        let number = |axis: usize| move |line| Scalar::from(matrix.axes[axis].indices.start + line as i64);
        let numbers = [0, 1].into_iter().flat_map(|axis| members(chosen[axis]).map(number(axis)));
        let axes = [2, chosen[0].count_ones() as usize].map(|len| Axis::new(len, Meaning::Plain));
        Ok(Value { axes: axes.into(), items: Items::Many(numbers.collect()) })
    }
}
