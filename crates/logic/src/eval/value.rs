//! Arrays of scalars, and their arithmetic. A scalar is an array with no axis.

use std::ops::Range;

use crate::prelude::*;

/// What the indices of an axis stand for.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Meaning {
    Plain,
    /// Index a stands for the frame's field e_a.
    Frame,
    /// Index i stands for the i-th of these variables.
    Variables(Rc<[Gen]>),
    /// Likewise, in a vector field that is 0 along every other variable.
    Basis(Rc<[Gen]>),
}

impl Meaning {
    /// Whether to match two axes by place would contradict their variables.
    fn clashes_with(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Variables(a), Self::Variables(b)) => a != b && a.len() == b.len() && a.iter().all(|g| b.contains(g)),
            (Self::Variables(a) | Self::Basis(a), Self::Variables(b) | Self::Basis(b)) => {
                a.iter().zip(b.iter()).any(|(a, b)| a != b)
            }
            _ => false,
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Axis {
    pub indices: Range<i64>,
    pub meaning: Meaning,
}

impl Axis {
    pub fn new(len: usize, meaning: Meaning) -> Self {
        Self { indices: 1..len as i64 + 1, meaning }
    }

    pub fn size(&self) -> usize {
        (self.indices.end - self.indices.start).max(0) as usize
    }
}

/// The items are in row-major order.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Value {
    pub axes: Vec<Axis>,
    pub items: Items,
}

/// A shared list, which for one scalar needs no allocation.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Items {
    One([Scalar; 1]),
    Many(Rc<[Scalar]>),
}

impl std::ops::Deref for Items {
    type Target = [Scalar];

    fn deref(&self) -> &[Scalar] {
        match self {
            Self::One(one) => one,
            Self::Many(all) => all,
        }
    }
}

impl<T: Into<Scalar>> From<T> for Value {
    fn from(scalar: T) -> Self {
        Self { axes: Vec::new(), items: Items::One([scalar.into()]) }
    }
}

/// The number of components.
pub fn volume(axes: &[Axis]) -> Result<usize> {
    let count = axes.iter().fold(1, |count: usize, axis| count.saturating_mul(axis.size()));
    within(count, COMPONENTS, "components in an array or terms in a sum").map(|()| count)
}

/// The indices of the component at this position.
pub fn indices_at(axes: &[Axis], mut position: usize) -> SmallVec<[i64; 4]> {
    let mut all: SmallVec<_> = smallvec![0; axes.len()];
    for (index, axis) in all.iter_mut().zip(axes).rev() {
        (*index, position) = (axis.indices.start + (position % axis.size()) as i64, position / axis.size());
    }
    all
}

pub fn position_of(axes: &[Axis], indices: &[i64]) -> usize {
    axes.iter()
        .zip(indices)
        .fold(0, |before, (axis, index)| before * axis.size() + (index - axis.indices.start) as usize)
}

/// A vector field: each variable, with the component along it.
pub type Field = Vec<(Gen, Scalar)>;

impl Value {
    pub fn list(items: Vec<Scalar>, meaning: Meaning) -> Self {
        Self { axes: vec![Axis::new(items.len(), meaning)], items: Items::Many(items.into()) }
    }

    pub fn shape(&self) -> Vec<usize> {
        self.axes.iter().map(Axis::size).collect()
    }

    pub fn scalar(&self) -> Result<&Scalar> {
        ensure!(self.axes.is_empty(), invalid, "a scalar is needed, not an array of shape {:?}", self.shape());
        Ok(&self.items[0])
    }

    pub fn build(axes: Vec<Axis>, count: usize, mut item: impl FnMut(usize) -> Result<Scalar>) -> Result<Self> {
        let items =
            if count == 1 { Items::One([item(0)?]) } else { Items::Many((0..count).map(item).collect::<Result<_>>()?) };
        Ok(Self { axes, items })
    }

    pub fn map(&self, mut change: impl FnMut(&Scalar) -> Result<Scalar>) -> Result<Self> {
        Self::build(self.axes.clone(), self.items.len(), |place| change(&self.items[place]))
    }

    #[inline]
    pub fn under(mut self, conditions: &Conditions) -> Self {
        match &mut self.items {
            Items::One([one]) => one.conditions.add(conditions),
            Items::Many(all) if all.iter().all(|item| item.conditions.covers(conditions)) => {}
            Items::Many(all) => Rc::make_mut(all).iter_mut().for_each(|item| item.conditions.add(conditions)),
        }
        self
    }
}

impl Session<'_> {
    /// A bare array points along the first variables of the state.
    pub fn field(&self, value: &Value) -> Result<Field> {
        let (state, least) = (&self.lists["state"], self.lists["coordinates"].len());
        let variables = match &value.axes[..] {
            [Axis { indices, meaning: Meaning::Variables(all) | Meaning::Basis(all) }] => {
                all.get(indices.start as usize - 1..)
            }
            [axis] if axis.meaning == Meaning::Plain && axis.size() >= least => state.get(..axis.size()),
            _ => None,
        };
        let wrong = || format!("a vector field needs one entry for each coordinate, not the shape {:?}", value.shape());
        Ok(variables.ok_or_else(|| Fault::invalid(wrong()))?.iter().copied().zip(value.items.iter().cloned()).collect())
    }

    /// The field's components along these variables, and then along any others in which it is not 0.
    pub(super) fn spread(&self, value: &Value, variables: &[Gen]) -> Result<Value> {
        let field = self.field(value)?;
        let others = field.iter().filter(|own| !variables.contains(&own.0) && !own.1.is_zero()).map(|own| own.0);
        let all: Rc<[Gen]> = variables.iter().copied().chain(others).collect();
        let zero = Scalar::from(0).under(&Conditions::of(&*value.items));
        let along = |g: &Gen| field.iter().find(|own| own.0 == *g).map_or(&zero, |own| &own.1).clone();
        Ok(Value::list(all.iter().map(along).collect(), Meaning::Basis(all)).under(&zero.conditions))
    }

    /// Gives the values the same axes. Axes of length 1 are ignored, a scalar 0 stands for a zero array, and
    /// if one is a combination of basis fields, all are matched by their variables.
    pub fn align(&self, values: &mut [Value]) -> Result<()> {
        let is_basis = |value: &Value| matches!(value.axes[..], [Axis { meaning: Meaning::Basis(_), .. }]);
        let Some(mut model) = values.iter().find(|value| !value.axes.is_empty()).cloned() else { return Ok(()) };
        if values.iter().any(is_basis) {
            let labelled = |value: &&mut Value| value.axes.iter().any(|axis| axis.meaning != Meaning::Plain);
            let (mut variables, mut fields): (Vec<Gen>, Vec<_>) = (Vec::new(), values.iter_mut().collect());
            fields.sort_by_key(|value| (!labelled(value), std::cmp::Reverse(value.items.len())));
            fields.retain(|value| !value.axes.is_empty());
            for value in &mut fields {
                if !labelled(value) && value.items.len() == variables.len() {
                    value.axes = vec![Axis::new(variables.len(), Meaning::Basis(variables[..].into()))];
                }
                let own = self.field(value)?.into_iter().map(|own| own.0);
                variables.extend(own.filter(|g| !variables.contains(g)).collect::<Vec<_>>());
            }
            for value in fields {
                model = self.spread(value, &variables)?;
                *value = model.clone();
            }
        }
        let squeezed = |value: &Value| value.shape().into_iter().filter(|&size| size != 1).collect::<Vec<_>>();
        for value in values {
            if value.axes.is_empty() && value.items[0].is_zero() {
                value.items = Items::Many(vec![value.items[0].clone(); model.items.len()].into());
            } else {
                let (a, b) = (model.shape(), value.shape());
                ensure!(squeezed(value) == squeezed(&model), invalid, "the shapes {a:?} and {b:?} do not match");
            }
            let is_clear = !value.axes.iter().zip(&model.axes).any(|(a, b)| a.meaning.clashes_with(&b.meaning));
            ensure!(is_clear, invalid, "these arrays run over different variables, or over the same in another order");
            value.axes.clone_from(&model.axes);
        }
        Ok(())
    }

    /// Makes the values the items along these new first axes.
    pub(super) fn stack(&self, mut axes: Vec<Axis>, mut values: Vec<Value>) -> Result<Value> {
        self.align(&mut values)?;
        axes.extend(values.first().into_iter().flat_map(|first| first.axes.clone()));
        let items = values.iter().flat_map(|value| value.items.iter().cloned());
        volume(&axes).map(|_| Value { axes, items: Items::Many(items.collect()) })
    }

    pub fn add(&mut self, mut terms: Vec<Value>) -> Result<Value> {
        self.align(&mut terms)?;
        let Some(first) = terms.first() else { return Ok(0.into()) };
        Value::build(first.axes.clone(), first.items.len(), |k| self.ring.sum(terms.iter().map(|term| &term.items[k])))
    }

    /// By a scalar, with nothing cancelled yet; or else the last axis of one contracted with the first of the other.
    pub(super) fn multiply(&mut self, a: &Value, b: &Value) -> Result<Value> {
        let (Some((last, before)), Some((first, after))) = (a.axes.split_last(), b.axes.split_first()) else {
            let (scalar, array) = if a.axes.is_empty() { (a, b) } else { (b, a) };
            return array.map(|item| self.ring.uncancelled(&scalar.items[0], item));
        };
        let (axes, inner, width) = ([before, after].concat(), last.size(), volume(after)?);
        let fits = inner == first.size() && !axes.is_empty();
        ensure!(fits, invalid, "the shapes {:?} and {:?} cannot be multiplied", a.shape(), b.shape());
        Value::build(axes.clone(), volume(&axes)?, |place| {
            let (row, column) = (place / width * inner, place % width);
            let terms = (0..inner).map(|k| self.ring.uncancelled(&a.items[row + k], &b.items[k * width + column]));
            terms.collect::<Result<Vec<_>>>().and_then(|terms| self.ring.sum(&terms))
        })
    }
}
