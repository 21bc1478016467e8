//! Values with abstract indices as formulas, for the conditions that a verdict lists.

use anholon_indexed::{Algebra, Array, Atom, AtomId, Factor, Part, Quantity, Sum, bound_in, part_of};
use anholon_logic::prelude::*;
use anholon_scout::render::Render;

/// The name that runs over each index, and how far its value is past the index's position in its part.
type Names = BTreeMap<Index, (String, Scalar)>;

/// Those that the hypotheses do not make evident, one for each polynomial.
pub fn conditions(statement: &Statement, algebra: &mut Algebra) -> Result<Vec<Expr>> {
    let (needed, known) = (algebra.conditions.clone(), algebra.ring.known.clone());
    let mut open = algebra.ring.open_conditions(&needed)?;
    for place in (0..open.len()).rev() {
        algebra.ring.known = [&known, &open[..place], &open[place + 1..]].concat();
        if algebra.ring.open_conditions(&needed)?.is_empty() {
            open.remove(place);
        }
    }
    algebra.ring.known = known;
    let mut writer = Writer { statement, algebra, count: 0 };
    let each = open.iter().map(|own| {
        writer.count = 0;
        writer.spelt_out(&writer.algebra.ring.render_condition(&own.poly, own.signs))
    });
    each.collect()
}

struct Writer<'w> {
    statement: &'w Statement,
    algebra: &'w mut Algebra,
    /// Names of indices given out so far.
    count: usize,
}

fn gathered(mut items: Vec<Expr>, all: fn(Vec<Expr>) -> Expr, empty: u8) -> Expr {
    if items.len() > 1 { all(items) } else { items.pop().unwrap_or(Expr::integer(empty)) }
}

impl Writer<'_> {
    /// With a formula for each symbol of the ring that has no name of the user's.
    fn spelt_out(&mut self, formula: &Expr) -> Result<Expr> {
        let mut formula = formula.clone();
        for (symbol, (quantity, _)) in self.algebra.quantities.clone() {
            let name = self.algebra.ring.render_generator(symbol);
            let value = match quantity {
                _ if !formula.mentions(&name.to_string()) => continue,
                Quantity::Determinant(matrix) => Expr::call("det", [self.array(&matrix)?]),
                Quantity::Named(sum) => self.sum(&sum, &Names::new())?,
                Quantity::Size | Quantity::Atom(_) => continue,
            };
            formula = crate::rewrite::replaced(&formula, &mut |own| (*own == name).then(|| value.clone()));
        }
        Ok(formula)
    }

    /// A new name, and the binder that has it run over these segments.
    fn binder(&mut self, segments: &[Option<Part>]) -> Result<(String, Expr)> {
        let name = loop {
            let (letter, round) = (["i", "j", "l", "r", "s"][self.count % 5], self.count / 5);
            let name = if round == 0 { letter.into() } else { format!("{letter}{round}") };
            self.count += 1;
            let is_defined =
                self.statement.define.iter().any(|own| own.children().first() == Some(&&Expr::name(&name)));
            if !self.algebra.declared.contains_key(&name) && !is_defined {
                break name;
            }
        };
        let length = self.algebra.total_length(segments)?;
        let range = Expr::Range(Expr::integer(1).into(), self.algebra.ring.render(&length).into());
        Ok((name.clone(), Expr::In(name, range.into())))
    }

    fn array(&mut self, array: &Array) -> Result<Expr> {
        if let Some((name, _)) = self.algebra.declared.iter().find(|own| own.1 == array) {
            return Ok(Expr::name(name));
        }
        let binders = array.axes.iter().map(|axis| self.binder(&axis.segments));
        let (names, mut parts): (Vec<_>, Vec<_>) = binders.collect::<Result<_>>()?;
        parts.push(self.cases(array, &names, &[], &Names::new())?);
        Ok(Expr::call("table", parts))
    }

    /// The entry, in the blocks that start with these segments.
    fn cases(&mut self, array: &Array, binders: &[String], place: &[usize], names: &Names) -> Result<Expr> {
        let slot = place.len();
        let Some(axis) = array.axes.get(slot) else { return self.sum(array.block(place), names) };
        let mut later = None;
        for (k, segment) in axis.segments.iter().enumerate().rev() {
            let (mut names, before) = (names.clone(), self.algebra.offset(axis, k)?);
            names.extend(segment.map(|part| (Index::Slot(part, slot as u32), (binders[slot].clone(), before))));
            let own = self.cases(array, binders, &[place, &[k]].concat(), &names)?;
            let end = self.algebra.offset(axis, k + 1).map(|end| self.algebra.ring.render(&end))?;
            let test = Expr::relation(Relation::AtMost, Expr::name(&binders[slot]), end);
            later = Some(later.map_or(own.clone(), |later| Expr::call("if", [test, own, later])));
        }
        Ok(later.unwrap_or(Expr::integer(0)))
    }

    fn sum(&mut self, sum: &Sum, outer: &Names) -> Result<Expr> {
        let mut terms = Vec::new();
        for (factors, coefficient) in sum {
            let (mut names, mut parts, count) = (outer.clone(), Vec::new(), self.count);
            for index in bound_in(factors) {
                let (name, binder) = self.binder(&[part_of(index)])?;
                names.insert(index, (name, 0.into()));
                parts.push(binder);
            }
            let mut all = factors.iter().map(|own| self.factor(own, &names)).collect::<Result<Vec<_>>>()?;
            let (size, is_negative) = match self.spelt_out(&self.algebra.ring.render(coefficient))? {
                Expr::Negate(size) => (size.owned(), true),
                size => (size, false),
            };
            all.splice(0..0, Some(size).filter(|size| *size != Expr::integer(1)));
            parts.push(gathered(all, Expr::Product, 1));
            let term = gathered(parts, |parts| Expr::call("sum", parts), 0);
            terms.push(if is_negative { Expr::Negate(term.into()) } else { term });
            self.count = count;
        }
        Ok(gathered(terms, Expr::Sum, 0))
    }

    fn factor(&mut self, factor: &Factor, names: &Names) -> Result<Expr> {
        let (own, directions) = factor.indices.split_at(factor.rank());
        let mut parts = vec![self.entry(factor.atom, own, names)?];
        for (&symbol, index) in factor.by.iter().zip(directions) {
            parts.push(self.entry(symbol, from_ref(index), names)?);
        }
        Ok(gathered(parts, |parts| Expr::call("diff", parts), 0))
    }

    fn entry(&mut self, atom: AtomId, indices: &[Index], names: &Names) -> Result<Expr> {
        let mut written = Vec::new();
        let (kind, slots) = (self.algebra.atoms[atom].atom.clone(), self.algebra.atoms[atom].slots.clone());
        for (slot, index) in indices.iter().enumerate() {
            let segments = slots.get(slot).map_or(&[][..], |own| own);
            let place = match *index {
                Index::Fixed(place) => place as usize,
                _ => segments.iter().position(|&own| own == part_of(*index)).unwrap_or_default(),
            };
            let before = self.algebra.total_length(&segments[..place])?;
            let (name, past) = names.get(index).cloned().map_or((None, (-1).into()), |own| (Some(own.0), own.1));
            let shift = Some(self.algebra.ring.difference(&before, &past)?).filter(|own| !own.is_zero());
            let terms = name.map(Expr::Name).into_iter().chain(shift.map(|own| self.algebra.ring.render(&own)));
            written.push(gathered(terms.collect(), Expr::Sum, 0));
        }
        let array = match kind {
            Atom::Delta => return Ok(Expr::call("kronecker", written)),
            Atom::Symbol(name) | Atom::Function(name) => Expr::Name(name),
            Atom::Inverse(matrix) => Expr::call("inverse", [self.array(&matrix)?]),
            _ => return Err(Fault::unproved("one of its conditions cannot be written for every size")),
        };
        Ok(if slots.is_empty() { array } else { Expr::Index(array.into(), written) })
    }
}
