//! Derivatives, inverses, functions of a scalar, and putting an array in for an atom.

use std::collections::btree_map::Entry;

use anholon_logic::prelude::DERIVATIVE_ORDER;

use crate::prelude::*;

impl Algebra {
    /// By the rules of Leibniz and of the chain. The variable's index is free or fixed.
    pub fn derivative(&mut self, x: &Sum, variable: Variable) -> Result<Sum> {
        let (mut total, mut of_symbols, mut of_factors) = (Sum::new(), BTreeMap::new(), BTreeMap::new());
        for (factors, coefficient) in x {
            for symbol in self.ring.unknowns(coefficient) {
                if !self.quantities[&symbol].1.contains(&variable.0) {
                    continue;
                } else if let Entry::Vacant(unknown) = of_symbols.entry(symbol) {
                    unknown.insert(self.rate_of_quantity(symbol, variable)?);
                }
                let slope = self.ring.derivative(coefficient, symbol).map(|own| self.noted(own))?;
                self.splice(&mut total, (factors, &slope), None, &of_symbols[&symbol], |index| index)?;
            }
            for (place, factor) in factors.iter().enumerate() {
                let mut changed = factors.clone();
                changed[place] = match self.atoms[factor.atom].atom {
                    _ if !self.atoms[factor.atom].needs.contains(&variable.0) => continue,
                    Atom::Symbol(_) => Factor::new(DELTA, [factor.indices[0], variable.1]),
                    Atom::Function(_) => factor.differentiated(variable),
                    _ => {
                        let key = (factor.atom, self.place_of(factor));
                        if !of_factors.contains_key(&key) {
                            let rate = self.rate_of_inverse(key.0, &key.1, variable)?;
                            of_factors.insert(key.clone(), rate);
                        }
                        let (term, rate) = ((&factors[..], coefficient), &of_factors[&key]);
                        self.splice(&mut total, term, Some(place), rate, filling(&factor.indices))?;
                        continue;
                    }
                };
                within(changed[place].by.len(), DERIVATIVE_ORDER, "for the order of a derivative")?;
                self.push(&mut total, coefficient.clone(), changed, BTreeSet::new())?;
            }
        }
        Ok(total)
    }

    /// The block of its atom that a factor is in.
    fn place_of(&self, factor: &Factor) -> Vec<usize> {
        let place = |(segments, &index): (&Vec<_>, &Index)| match index {
            Index::Fixed(place) => place as usize,
            _ => segments.iter().position(|&own| own == part_of(index)).unwrap_or_default(),
        };
        self.atoms[factor.atom].slots.iter().zip(&factor.indices).map(place).collect()
    }

    fn rate_of_quantity(&mut self, symbol: Gen, variable: Variable) -> Result<Sum> {
        match self.quantities[&symbol].0.clone() {
            Quantity::Atom(atom) if atom == variable.0 => Ok(constant(1)),
            Quantity::Atom(atom) => self.factor(Factor::new(atom, []).differentiated(variable)),
            Quantity::Named(value) => self.derivative(&value, variable),
            // Jacobi's formula, where the matrix is regular: d det M = det M · tr(M⁻¹ dM).
            Quantity::Determinant(matrix) => {
                let (inverse, rate) = (self.inverse(&matrix)?, matrix.map(|own| self.derivative(own, variable))?);
                let (product, mut trace) = (self.multiply(&inverse, &rate)?, Sum::new());
                for (k, &segment) in matrix.axes[0].segments.iter().enumerate() {
                    let index = self.fresh(segment);
                    let entry = self.entry(&product, &[k, k], &[index, index])?;
                    self.contract(&entry, &[index]).and_then(|sum| self.add(&mut trace, &sum))?;
                }
                self.times(&trace, &constant(symbol))
            }
            Quantity::Size => Ok(Sum::new()),
        }
    }

    /// A block of d(M⁻¹) = −M⁻¹ dM M⁻¹.
    fn rate_of_inverse(&mut self, atom: AtomId, place: &[usize], variable: Variable) -> Result<Sum> {
        let Atom::Inverse(matrix) = self.atoms[atom].atom.clone() else { return Err(no_meaning("this derivative")) };
        let (inverse, rate) = (self.whole(atom)?, matrix.map(|own| self.derivative(own, variable))?);
        let left = self.multiply(&inverse, &rate)?;
        self.multiply(&left, &inverse).map(|all| negated(all.block(place)))
    }

    /// A square matrix with no free index, in which no part occurs twice, on plain axes.
    fn square(&self, matrix: &Array) -> Result<Array> {
        let is_closed = matrix.blocks.iter().flat_map(Sum::open_indices).all(|own| matches!(own, Index::Slot(..)));
        let is_once = |all: &[Option<Part>]| (0..all.len()).all(|k| all[k].is_none() || !all[..k].contains(&all[k]));
        match &matrix.shape()[..] {
            [rows, columns] if rows == columns && !rows.is_empty() && is_once(rows) && is_closed => {
                Ok(Array { axes: vec![Axis::new(rows.clone()); 2], blocks: matrix.blocks.clone() })
            }
            _ => Err(no_meaning("the determinant or the inverse of this matrix")),
        }
    }

    /// The transpose, if its products come first. A matrix and its transpose then share a determinant and an inverse.
    fn turned(&mut self, matrix: &Array) -> Result<Option<Array>> {
        let transposed = self.transposed(matrix, [0, 1])?;
        let is_first = transposed.blocks.iter().flat_map(Sum::keys).lt(matrix.blocks.iter().flat_map(Sum::keys));
        Ok(is_first.then_some(transposed))
    }

    pub(crate) fn determinant(&mut self, matrix: &Array) -> Result<Scalar> {
        let matrix = self.square(matrix)?;
        let matrix = self.turned(&matrix)?.unwrap_or(matrix);
        if matrix == self.identity(matrix.axes.clone())? {
            return Ok(1.into());
        }
        let needs = self.needs(&matrix.blocks);
        self.quantity(None, Quantity::Determinant(matrix), needs)
    }

    /// On the condition det M ≠ 0. (cM)⁻¹ is M⁻¹/c, (M⁻¹)⁻¹ is M, and the inverse of a symmetric or skew matrix is so too.
    pub(crate) fn inverse(&mut self, matrix: &Array) -> Result<Array> {
        let matrix = self.square(matrix)?;
        if matrix == self.identity(matrix.axes.clone())? {
            return Ok(matrix);
        } else if let Some(turned) = self.turned(&matrix)? {
            return self.inverse(&turned).and_then(|own| self.transposed(&own, [0, 1]));
        }
        for atom in 0..self.atoms.len() {
            if let Atom::Inverse(original) = self.atoms[atom].atom.clone()
                && self.whole(atom)? == matrix
            {
                return Ok(original);
            }
        }
        let first = matrix.blocks.iter().flatten().next().ok_or_else(|| no_meaning("the inverse of 0"))?;
        let is_multiple = matrix.blocks.iter().all(|own| own.len() < 2 && own.values().all(|own| own == first.1));
        if is_multiple && first.1.as_integer() != Some(1) {
            let scale = self.ring.inverse(first.1).map(|own| self.noted(own))?;
            let bare = matrix.map(|own| Ok(own.keys().map(|factors| (factors.clone(), 1.into())).collect()))?;
            return self.inverse(&bare)?.map(|own| self.times(own, &constant(scale.clone())));
        }
        self.determinant(&matrix).and_then(|own| self.require(&own, Signs::NON_ZERO))?;
        let (count, transposed) = (self.atoms.len(), self.transposed(&matrix, [0, 1])?);
        let atom = self.intern(Atom::Inverse(matrix.clone()), matrix.shape(), self.needs(&matrix.blocks));
        if atom == count {
            let signs = [(transposed.negated(), true), (transposed, false)].into_iter().filter(|own| own.0 == matrix);
            self.atoms[atom].group.extend(signs.map(|own| (vec![1, 0], own.1)));
            if let ([one], [Some(part)], true) = (&first.0[..], &matrix.axes[0].segments[..], is_multiple) {
                let mut open: Vec<_> = one.indices.iter().copied().filter(|&own| part_of(own).is_some()).collect();
                open.sort();
                self.atoms[atom].inverts = (open == [0, 1].map(|slot| Index::Slot(*part, slot))).then(|| one.clone());
            }
        }
        self.whole(atom)
    }

    /// A value with no open index, as a coefficient.
    pub(crate) fn closed(&mut self, x: &Sum) -> Result<Scalar> {
        if let Some(plain) = x.coefficient() {
            return Ok(plain);
        } else if !x.open_indices().is_empty() {
            return Err(no_meaning("a quotient, a function or an inequality of what depends on an index"));
        }
        let first = x.values().next().filter(|own| own.as_ratio().is_some()).cloned().unwrap_or(1.into());
        let scale = self.ring.inverse(&first)?;
        let (value, needs) = (self.times(x, &constant(scale))?, self.needs(std::slice::from_ref(x)));
        let symbol = self.quantity(None, Quantity::Named(value), needs)?;
        self.ring.product(&first, &symbol)
    }

    /// An elementary function, inside its domain and away from where it is not smooth.
    pub(crate) fn apply(&mut self, name: &str, x: &Sum) -> Result<Sum> {
        let x = self.closed(x)?;
        match name {
            "sqrt" | "log" => self.require(&x, Signs::POSITIVE)?,
            "abs" | "sign" => self.require(&x, Signs::NON_ZERO)?,
            "sin" | "cos" | "exp" | "atan" => {}
            _ => return Err(no_meaning(format_args!("`{name}`"))),
        }
        self.ring.apply(name, &[x]).map(|own| constant(self.noted(own)))
    }

    pub(crate) fn power(&mut self, base: &Sum, exponent: &Sum) -> Result<Sum> {
        let exponent = self.closed(exponent)?;
        if let (Some(count @ 0..=64), None) = (exponent.as_integer(), base.coefficient()) {
            return (0..count).try_fold(constant(1), |power, _| self.times(&power, base));
        }
        let base = self.closed(base)?;
        if exponent.as_integer().is_none() {
            self.require(&base, Signs::POSITIVE)?;
        }
        self.ring.raise(&base, &exponent).map(|own| constant(self.noted(own)))
    }

    pub(crate) fn alias(&mut self, array: &Array) -> AtomId {
        self.intern(Atom::Alias(array.clone()), array.shape(), self.needs(&array.blocks))
    }

    /// Puts in the array that each alias stands for, differentiated as the alias is.
    pub fn unfold(&mut self, x: &Sum) -> Result<Sum> {
        let (mut done, mut pending) = (Sum::new(), x.clone());
        while let Some((factors, coefficient)) = pending.pop_first() {
            let alias = |(place, own): (usize, &Factor)| match &self.atoms[own.atom].atom {
                Atom::Alias(array) => Some((place, array.block(&self.place_of(own)).clone())),
                _ => None,
            };
            let Some((place, mut value)) = factors.iter().enumerate().find_map(alias) else {
                self.collect(&mut done, factors, &coefficient)?;
                continue;
            };
            let (factor, mut directions) = (&factors[place], BTreeMap::new());
            for (&symbol, &index) in factor.by.iter().zip(&factor.indices[factor.rank()..]) {
                let direction = part_of(index).map_or(index, |part| self.fresh(Some(part)));
                directions.insert(direction, index);
                value = self.derivative(&value, (symbol, direction))?;
            }
            let change = |index| directions.get(&index).copied().unwrap_or_else(|| filling(&factor.indices)(index));
            self.splice(&mut pending, (&factors, &coefficient), Some(place), &value, change)?;
        }
        Ok(done)
    }

    /// Replaces whole arrays of symbols or functions, all at once. They may occur only as factors.
    pub(crate) fn substitute(&mut self, x: &Sum, aliases: &BTreeMap<AtomId, AtomId>) -> Result<Sum> {
        let mut hidden = self.needs_of(&Scalar::from(0).under(&self.conditions));
        let mut marked = Sum::new();
        for (mut factors, coefficient) in x.clone() {
            hidden.extend(self.needs_of(&coefficient));
            for factor in &mut factors {
                let others = self.atoms[factor.atom].needs.iter().filter(|&&own| own != factor.atom);
                hidden.extend(others);
                factor.atom = aliases.get(&factor.atom).copied().unwrap_or(factor.atom);
            }
            self.push(&mut marked, coefficient, factors, BTreeSet::new())?;
        }
        if aliases.keys().any(|atom| hidden.contains(atom)) {
            return Err(no_meaning("`subs` in a scalar, an argument, an inverse or a condition"));
        }
        self.unfold(&marked)
    }
}
