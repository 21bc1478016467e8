//! Arrays of formulas, vector fields, and linear algebra by Laplace's expansion.

use std::collections::HashMap;
use std::ops::Range;

use rug::Float;

use crate::formulas::World;
use crate::graph::{Id, Node, Symbol, Symbols, agree};

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Axis {
    pub range: Range<i64>,
    /// The variables that the indices stand for, if they stand for any.
    pub variables: Vec<Symbol>,
    /// It is a vector field's, which is 0 along every other variable.
    pub is_basis: bool,
}

impl Axis {
    pub fn plain(length: usize) -> Self {
        Self::over(1..length as i64 + 1)
    }

    pub fn over(range: Range<i64>) -> Self {
        Self { range, variables: Vec::new(), is_basis: false }
    }

    pub fn of(variables: &[Symbol], is_basis: bool) -> Self {
        Self { variables: variables.to_vec(), is_basis, ..Self::plain(variables.len()) }
    }

    pub fn length(&self) -> usize {
        self.range.clone().count()
    }
}

/// Every list of indices, in row-major order.
pub fn tuples<'a>(axes: impl IntoIterator<Item = &'a Axis>) -> Vec<Vec<i64>> {
    axes.into_iter().fold(vec![Vec::new()], |all, axis| {
        all.iter().flat_map(|before| axis.range.clone().map(move |index| [before, &[index][..]].concat())).collect()
    })
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Array {
    pub axes: Vec<Axis>,
    pub items: Vec<Id>,
}

impl From<Id> for Array {
    fn from(item: Id) -> Self {
        Self { axes: Vec::new(), items: vec![item] }
    }
}

impl Array {
    pub fn map(&self, change: impl FnMut(Id) -> Id) -> Self {
        Self { axes: self.axes.clone(), items: self.items.iter().copied().map(change).collect() }
    }
}

pub type Minors = HashMap<(Vec<usize>, Vec<usize>), Id>;

impl World<'_> {
    /// The value with the generic functions, at the generic point but for these symbols.
    pub fn value_with(&mut self, id: Id, given: &[(Symbol, Id)]) -> Float {
        let instance = self.graph.instance(id, &self.generic, &mut self.generic_instances);
        let point = self.graph.point(given, false);
        self.graph.value(instance, &point)
    }

    pub fn generic_value(&mut self, id: Id) -> Float {
        self.value_with(id, &[])
    }

    /// Those of the symbols whose change alters a value.
    pub fn held(&mut self, items: &[Id], among: Symbols) -> Symbols {
        let (mut held, other) = (0, self.graph.add(Node::Number((5, 11).into())));
        for &id in items {
            for symbol in Symbol::each(self.graph.symbols(id) & among & !held) {
                let is_constant = agree(&self.generic_value(id), &self.value_with(id, &[(symbol, other)]));
                held |= if is_constant == Some(true) { 0 } else { symbol.bit() };
            }
        }
        held
    }

    /// Each variable, with the field's component along it.
    pub fn field(&self, array: &Array) -> Vec<(Symbol, Id)> {
        let Axis { range, variables, .. } = &array.axes[0];
        let variables =
            if variables.is_empty() { &self.lists["state"] } else { &variables[range.start as usize - 1..] };
        variables.iter().copied().zip(array.items.iter().copied()).collect()
    }

    pub fn along(&mut self, array: &Array, variables: &[Symbol]) -> Array {
        let (field, zero) = (self.field(array), self.graph.integer(0));
        let component = |variable| field.iter().find(|own| own.0 == variable).map_or(zero, |own| own.1);
        Array { axes: vec![Axis::of(variables, true)], items: variables.iter().copied().map(component).collect() }
    }

    /// Gives the arrays the same axes: fields by their variables, and a scalar 0 as a zero array.
    pub fn align(&mut self, arrays: &mut [Array]) {
        if arrays.iter().any(|array| matches!(&array.axes[..], [axis] if axis.is_basis)) {
            let mut fields: Vec<_> = arrays.iter_mut().filter(|array| !array.axes.is_empty()).collect();
            fields.sort_by_key(|array| (array.axes[0].variables.is_empty(), std::cmp::Reverse(array.items.len())));
            let mut variables = Vec::new();
            for array in &mut fields {
                if array.axes[0].variables.is_empty() && array.items.len() == variables.len() {
                    array.axes = vec![Axis::of(&variables, true)];
                }
                let new: Vec<_> =
                    self.field(array).iter().map(|own| own.0).filter(|v| !variables.contains(v)).collect();
                variables.extend(new);
            }
            fields.into_iter().for_each(|array| *array = self.along(array, &variables));
        }
        let Some(model) = arrays.iter().find(|array| !array.axes.is_empty()).cloned() else { return };
        for array in arrays {
            assert!(array.axes.is_empty() || array.items.len() == model.items.len());
            array.items = array.items.iter().copied().cycle().take(model.items.len()).collect();
            array.axes.clone_from(&model.axes);
        }
    }

    pub fn stack(&mut self, mut axes: Vec<Axis>, mut arrays: Vec<Array>) -> Array {
        self.align(&mut arrays);
        axes.extend(arrays.iter().take(1).flat_map(|first| first.axes.clone()));
        Array { axes, items: arrays.into_iter().flat_map(|array| array.items).collect() }
    }

    pub fn sum(&mut self, mut terms: Vec<Array>) -> Array {
        self.align(&mut terms);
        let Some(first) = terms.first() else { return self.graph.integer(0).into() };
        let item = |k| self.graph.add(Node::Sum(terms.iter().map(|term| term.items[k]).collect()));
        Array { axes: first.axes.clone(), items: (0..first.items.len()).map(item).collect() }
    }

    pub fn product(&mut self, a: &Array, b: &Array) -> Array {
        if a.axes.is_empty() || b.axes.is_empty() {
            let (scalar, array) = if a.axes.is_empty() { (a, b) } else { (b, a) };
            return array.map(|item| self.graph.add(Node::Product(scalar.items[0], item)));
        }
        let (inner, mut items) = (b.axes[0].length(), Vec::new());
        let [height, width] = [&a.axes[..a.axes.len() - 1], &b.axes[1..]].map(|axes| tuples(axes).len());
        for (row, column) in (0..height * width).map(|place| (&a.items[place / width * inner..], place % width)) {
            let terms =
                (0..inner).map(|k| self.graph.add(Node::Product(row[k], b.items[k * width + column]))).collect();
            items.push(self.graph.add(Node::Sum(terms)));
        }
        Array { axes: [&a.axes[..a.axes.len() - 1], &b.axes[1..]].concat(), items }
    }

    pub fn times(&mut self, factor: i64, id: Id) -> Id {
        let factor = self.graph.integer(factor);
        self.graph.add(Node::Product(factor, id))
    }

    pub fn reciprocal(&mut self, id: Id) -> Id {
        let node = match self.graph.as_number(id) {
            Some(number) if *number != 0 => Node::Number(number.clone().recip()),
            _ => Node::Call("pow".into(), vec![id, self.graph.integer(-1)]),
        };
        self.graph.add(node)
    }

    pub fn minor(&mut self, matrix: &Array, rows: &[usize], columns: &[usize], known: &mut Minors) -> Id {
        let Some((row, below)) = rows.split_first() else { return self.graph.integer(1) };
        if let Some(&minor) = known.get(&(rows.to_vec(), columns.to_vec())) {
            return minor;
        }
        let mut terms = Vec::new();
        for (k, column) in columns.iter().enumerate() {
            let entry =
                self.times(if k % 2 == 0 { 1 } else { -1 }, matrix.items[row * matrix.axes[1].length() + column]);
            if self.graph.as_number(entry).is_none_or(|number| *number != 0) {
                let rest = self.minor(matrix, below, &[&columns[..k], &columns[k + 1..]].concat(), known);
                terms.push(self.graph.add(Node::Product(entry, rest)));
            }
        }
        *known.entry((rows.to_vec(), columns.to_vec())).or_insert(self.graph.add(Node::Sum(terms)))
    }

    pub fn determinant(&mut self, matrix: &Array) -> Id {
        let all = Vec::from_iter(0..matrix.axes[0].length());
        self.minor(matrix, &all, &all, &mut Minors::new())
    }

    pub fn inverse(&mut self, matrix: &Array) -> Array {
        let (size, determinant, mut known) = (matrix.axes[0].length(), self.determinant(matrix), Minors::new());
        let (scale, without) = (self.reciprocal(determinant), |line| Vec::from_iter((0..size).filter(|&k| k != line)));
        let entry = |place: usize| {
            let (i, j) = (place / size, place % size);
            let minor = self.minor(matrix, &without(j), &without(i), &mut known);
            let cofactor = self.times(if (i + j) % 2 == 0 { 1 } else { -1 }, minor);
            self.graph.add(Node::Product(cofactor, scale))
        };
        Array { items: (0..size * size).map(entry).collect(), axes: matrix.axes.iter().rev().cloned().collect() }
    }

    /// Every minor of this size that has the listed rows and columns.
    pub fn minors(&mut self, matrix: &Array, listed: [&Array; 2], size: usize) -> Vec<Id> {
        let [rows, columns] = [0, 1].map(|slot| {
            let mut all = vec![self.lines(&matrix.axes[slot], &listed[slot].items)];
            for line in 0..matrix.axes[slot].length() {
                let open = all.iter().filter(|lines| lines.len() < size && !lines.contains(&line));
                all.extend(open.map(|lines| [lines, &[line][..]].concat()).collect::<Vec<_>>());
            }
            all.retain(|lines| lines.len() == size);
            all
        });
        let (mut known, pairs) =
            (Minors::new(), rows.iter().flat_map(|rows| columns.iter().map(move |own| (rows, own))));
        pairs.map(|(rows, columns)| self.minor(matrix, rows, columns, &mut known)).collect()
    }

    /// The places of these indices on an axis. One that is outside it gives a place past its end.
    pub fn lines(&self, axis: &Axis, indices: &[Id]) -> Vec<usize> {
        indices
            .iter()
            .map(|&id| (self.graph.as_number(id).unwrap().to_f64() as i64 - axis.range.start) as usize)
            .collect()
    }
}
