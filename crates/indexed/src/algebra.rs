//! What the symbols of a sum stand for.

use anholon_logic::prelude::{Assertion, COMPONENTS, Claim, Deadline};

use crate::instance::{Group, group};
use crate::prelude::*;

pub const DELTA: AtomId = 0;
pub const POSITION: AtomId = 1;
pub const LESS: AtomId = 2;

/// Names of sizes in one statement.
const SIZES: usize = 16;

/// An array whose entries are factors.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Atom {
    Delta,
    /// The place of its index in the index's part, from 1.
    Position,
    /// 1 if its first index is less than its second, and 0 if not.
    Less,
    Symbol(String),
    Function(String),
    Inverse(Array),
    /// How many of these symbols an array holds. Its indices are the array's free ones.
    Count(Array, BTreeSet<AtomId>),
    /// 1 if a sum with such counts has one of these signs, and 0 if not.
    Truth(Sum, Signs),
    /// It stands for the array until it is unfolded.
    Alias(Array),
}

#[derive(Clone)]
pub struct AtomFacts {
    pub atom: Atom,
    /// The segments of each slot. No part occurs twice in one, so an index says which segment it is in.
    pub slots: Vec<Vec<Option<Part>>>,
    pub(crate) group: Group,
    /// The symbols and functions that it may depend on.
    pub needs: BTreeSet<AtomId>,
    /// For the inverse of a matrix whose entry is one factor, that factor, which has each slot once.
    pub inverts: Option<Factor>,
}

/// What a symbol of the coefficients' ring stands for.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Quantity {
    Size,
    /// A symbol or a function that is no array.
    Atom(AtomId),
    Determinant(Array),
    /// A sum with no open index, which is divided by or is an argument.
    Named(Sum),
}

#[derive(Clone, Default)]
pub struct Algebra {
    pub ring: Ring,
    pub atoms: Vec<AtomFacts>,
    pub quantities: BTreeMap<Gen, (Quantity, BTreeSet<AtomId>)>,
    /// For each size, the parts that make up its range, and the length of the last.
    pub sizes: Vec<(Vec<Option<Part>>, Scalar)>,
    /// The value of each declared name.
    pub declared: BTreeMap<String, Array>,
    /// The symbols of each kind, in order.
    pub lists: BTreeMap<&'static str, Vec<AtomId>>,
    /// What the values so far need. All are strict inequalities, so every value is smooth where they hold.
    pub conditions: Conditions,
    fresh: u32,
}

/// Whether anything but one bound names a size. A range may be split or not, so this decides only what can be proved.
fn is_used(size: &str, sizes: &Sizes, statement: &Statement, claim: &Claim) -> bool {
    let mut all = match &claim.asserts {
        Assertion::Equal { quantity, printed, .. } => vec![quantity, printed],
        Assertion::Holds(property) => vec![property],
    };
    all.extend(claim.restrictions.iter().chain(&claim.given).chain(&statement.symbols.assume));
    all.extend(sizes.shapes.values().flatten().chain(statement.system.values()).chain(&statement.define));
    all.extend(
        statement.variants.values().flat_map(|own| own.system.values().chain(&own.define).chain(&own.quantities)),
    );
    all.extend(sizes.bounds.iter().filter(|own| own.mentions(size)).skip(1));
    all.iter().any(|own| own.mentions(size))
}

impl Algebra {
    pub fn new(statement: &Statement, claim: &Claim, deadline: Deadline) -> Result<Self> {
        let (symbols, mut all) = (&statement.symbols, Self::default());
        let sizes = symbols.sizes.as_ref().ok_or_else(|| Fault::unproved("the statement has no symbolic sizes"))?;
        all.ring.meter.deadline = deadline;
        all.declare_sizes(sizes, |size| is_used(size, sizes, statement, claim))?;
        for atom in [Atom::Delta, Atom::Position, Atom::Less] {
            all.intern(atom, Vec::new(), BTreeSet::new());
        }
        all.atoms[DELTA].group = vec![(vec![0, 1], false), (vec![1, 0], false)];
        (all.atoms[POSITION].group, all.atoms[LESS].group) = (vec![(vec![0], false)], vec![(vec![0, 1], false)]);
        for (kind, names, dots) in [
            ("parameters", &symbols.parameters[..], ""),
            ("time", symbols.time.as_slice(), ""),
            ("coordinates", &symbols.coordinates, ""),
            ("rates", &symbols.coordinates, "_dot"),
            ("second_rates", &symbols.coordinates, "_ddot"),
        ] {
            let declare = |name: &String| all.declare(format!("{name}{dots}"), None, name, sizes);
            let list = names.iter().map(declare).collect::<Result<_>>()?;
            all.lists.insert(kind, list);
        }
        all.lists.insert("state", all.lists["coordinates"].clone());
        for function in &symbols.functions {
            let (name, usual) = function.as_call().ok_or_else(|| no_meaning(function))?;
            let find = |x: &Expr| all.atoms.iter().position(|own| own.atom == Atom::Symbol(x.to_string()));
            let usual = usual.iter().map(find).collect::<Option<_>>().ok_or_else(|| no_meaning(function))?;
            all.declare(name.into(), Some(usual), name, sizes)?;
        }
        Ok(all)
    }

    /// The first bound k ≤ n or k < n on a size n splits its range in two, if k is used. The ring knows all bounds.
    fn declare_sizes(&mut self, sizes: &Sizes, is_used: impl Fn(&str) -> bool) -> Result<()> {
        within(sizes.names.len(), SIZES, "sizes")?;
        let (mut values, mut below) = (Vec::<Scalar>::new(), vec![None; sizes.names.len()]);
        for name in &sizes.names {
            let size = self.quantity(Some(name), Quantity::Size, BTreeSet::new())?;
            ensure!(self.declared.insert(name.clone(), constant(size.clone()).into()).is_none(), invalid, "two sizes");
            self.ring.require_scalar(&size, Signs::POSITIVE).map(|known| self.ring.assume(&known))?;
            values.push(size);
        }
        let place = |side: &Expr| sizes.names.iter().position(|own| *side == Expr::name(own));
        let chain = |below: &[Option<usize>], top| std::iter::successors(Some(top), |&k| below[k]).collect::<Vec<_>>();
        let from_one =
            sizes.names.iter().map(|own| Expr::relation(Relation::AtLeast, Expr::name(own), Expr::integer(1)));
        for bound in from_one.chain(sizes.bounds.iter().cloned()) {
            let (small, large, step) = match &bound {
                Expr::Relation(relation @ (Relation::AtMost | Relation::Less), small, large)
                | Expr::Relation(relation @ (Relation::AtLeast | Relation::Greater), large, small) => {
                    (small, large, i64::from(matches!(relation, Relation::Less | Relation::Greater)))
                }
                Expr::Relation(Relation::NotEqual, a, b) => (a, b, 0),
                _ => continue,
            };
            let (low, high) = (self.integer(small)?, self.integer(large)?);
            let is_order = !matches!(bound, Expr::Relation(Relation::NotEqual, ..));
            let gap = self.ring.sum([&high, &low.negated(), &(-step).into()])?;
            let known = self.ring.require_scalar(&gap, if is_order { Signs::NON_NEGATIVE } else { Signs::NON_ZERO })?;
            self.ring.assume(&known);
            if let Some((k, n)) = place(small).zip(place(large)).filter(|own| !chain(&below, own.0).contains(&own.1)) {
                below[n] = below[n].or((is_order && is_used(&sizes.names[k])).then_some(k));
            }
        }
        for (top, size) in values.iter().enumerate() {
            let length = self.ring.difference(size, &below[top].map_or(0.into(), |k| values[k].clone()))?;
            for lower in chain(&below, top).into_iter().skip(2) {
                let gap = self.ring.difference(size, &values[lower])?;
                self.ring.require_scalar(&gap, Signs::NON_NEGATIVE).map(|known| self.ring.assume(&known))?;
            }
            self.sizes.push((chain(&below, top).into_iter().rev().map(|k| Some(k as Part)).collect(), length));
        }
        Ok(())
    }

    /// Sums and products of numbers and sizes.
    fn integer(&mut self, formula: &Expr) -> Result<Scalar> {
        let parts = formula.parts().map(|own| self.integer(own)).collect::<Result<Vec<_>>>()?;
        let size = self.ring.interned(&Generator::Symbol(formula.to_string()));
        match formula {
            Expr::Number(number) if let Ok(number) = i64::try_from(number) => Ok(number.into()),
            Expr::Name(_) if let Some(size) = size.filter(|own| self.quantities[own].0 == Quantity::Size) => {
                Ok(size.into())
            }
            Expr::Negate(_) => Ok(parts[0].negated()),
            Expr::Sum(_) => self.ring.sum(&parts),
            Expr::Product(_) => parts.iter().try_fold(1.into(), |product, own| self.ring.product(&product, own)),
            _ => Err(no_meaning(format_args!("the size `{formula}`"))),
        }
    }

    /// Segments that have this length: single places, the last parts of a size, one of `others`, or two sizes in turn.
    pub(crate) fn cut(&mut self, length: &Scalar, others: Vec<Vec<Option<Part>>>) -> Result<Vec<Option<Part>>> {
        let count = length.as_integer().and_then(|own| usize::try_from(own).ok()).filter(|&own| own <= COMPONENTS);
        let mut cuts: Vec<_> = count.map(|count| vec![None; count]).into_iter().collect();
        cuts.extend(self.sizes.iter().flat_map(|own| (0..own.0.len()).map(|start| own.0[start..].to_vec())));
        cuts.extend(others);
        for (first, second) in self.sizes.iter().flat_map(|a| self.sizes.iter().map(move |b| (&a.0, &b.0))) {
            cuts.extend((first[0] != second[0]).then(|| [&first[..], second].concat()));
        }
        for segments in cuts {
            if self.total_length(&segments)? == *length {
                return Ok(segments);
            }
        }
        Err(no_meaning("a range of this length"))
    }

    /// A symbol, or a function of these symbols, with the shape of `like`.
    fn declare(&mut self, name: String, usual: Option<BTreeSet<AtomId>>, like: &str, sizes: &Sizes) -> Result<AtomId> {
        let segments = |length: &Expr| self.integer(length).and_then(|length| self.cut(&length, Vec::new()));
        let slots = sizes.shapes.get(like).into_iter().flatten().map(segments).collect::<Result<_>>()?;
        let (atom, mut needs) = match usual {
            Some(usual) => (Atom::Function(name.clone()), usual),
            None => (Atom::Symbol(name.clone()), BTreeSet::new()),
        };
        needs.insert(self.atoms.len());
        ensure!(!self.declared.contains_key(&name) && !name.starts_with('_'), invalid, "`{name}` cannot be declared");
        let id = self.intern(atom, slots, needs.clone());
        self.atoms[id].group = group(sizes, like)?;
        let value = match self.atoms[id].slots.len() {
            0 => constant(self.quantity(Some(&name), Quantity::Atom(id), needs)?).into(),
            _ => self.whole(id)?,
        };
        self.declared.insert(name, value);
        Ok(id)
    }

    pub(crate) fn intern(&mut self, atom: Atom, slots: Vec<Vec<Option<Part>>>, needs: BTreeSet<AtomId>) -> AtomId {
        self.atoms.iter().position(|own| own.atom == atom).unwrap_or_else(|| {
            let group = vec![((0..slots.len()).collect(), false)];
            self.atoms.push(AtomFacts { atom, slots, group, needs, inverts: None });
            self.atoms.len() - 1
        })
    }

    /// The ring's symbol for a quantity. One with no name is numbered, as `_7`.
    pub(crate) fn quantity(&mut self, name: Option<&str>, own: Quantity, needs: BTreeSet<AtomId>) -> Result<Scalar> {
        if let Some((&known, _)) = self.quantities.iter().find(|known| name.is_none() && known.1.0 == own) {
            return Ok(known.into());
        }
        let name = name.map_or_else(|| format!("_{}", self.quantities.len()), String::from);
        let (symbol, count) = (self.ring.intern(Generator::Symbol(name))?, self.quantities.len());
        self.quantities.insert(symbol, (own, needs));
        ensure!(self.quantities.len() > count, invalid, "a name is declared twice");
        Ok(symbol.into())
    }

    /// A number of which nothing is known but that it depends only on the free indices of these sums.
    pub(crate) fn unknown(&mut self, atom: Atom, of: &[Sum]) -> Result<Sum> {
        let mut free: BTreeSet<_> = of.iter().flat_map(Sum::open_indices).collect();
        free.retain(|own| matches!(own, Index::Free(..)));
        let atom = self.intern(atom, free.iter().map(|&own| vec![part_of(own)]).collect(), BTreeSet::new());
        self.factor(Factor::new(atom, Vec::from_iter(free)))
    }

    /// An atom as an array.
    pub fn whole(&mut self, atom: AtomId) -> Result<Array> {
        let axes = self.atoms[atom].slots.iter().map(|parts| Axis::new(parts.clone())).collect();
        self.build(axes, |algebra, _, indices| algebra.factor(Factor::new(atom, indices)))
    }

    pub fn length(&self, segment: Option<Part>) -> Scalar {
        segment.map_or(1.into(), |part| self.sizes[usize::from(part)].1.clone())
    }

    pub fn total_length(&mut self, segments: &[Option<Part>]) -> Result<Scalar> {
        let lengths: Vec<_> = segments.iter().map(|&own| self.length(own)).collect();
        self.ring.sum(&lengths)
    }

    /// An index over this segment that nothing has yet.
    pub fn fresh(&mut self, segment: Option<Part>) -> Index {
        self.fresh += 1;
        segment.map_or(Index::Fixed(0), |part| Index::Free(part, self.fresh))
    }

    /// The value, with its conditions noted.
    pub(crate) fn noted(&mut self, value: Scalar) -> Scalar {
        self.conditions.add(&value.conditions);
        value.bare()
    }

    pub(crate) fn require(&mut self, value: &Scalar, signs: Signs) -> Result<()> {
        self.ring.require_scalar(value, signs).map(|own| self.conditions.add(&own))
    }

    /// The symbols and functions that a coefficient may depend on.
    pub(crate) fn needs_of(&self, x: &Scalar) -> BTreeSet<AtomId> {
        self.ring.unknowns(x).iter().flat_map(|own| &self.quantities[own].1).copied().collect()
    }

    pub fn needs(&self, sums: &[Sum]) -> BTreeSet<AtomId> {
        let mut all = BTreeSet::new();
        for (factors, coefficient) in sums.iter().flatten() {
            all.extend(factors.iter().flat_map(|own| &self.atoms[own.atom].needs).chain(&self.needs_of(coefficient)));
        }
        all
    }

    /// The symbol that the value is, if it is one of a list or has no index.
    pub(crate) fn variable(&self, x: &Sum) -> Option<Variable> {
        let (factors, coefficient) = x.first_key_value().filter(|_| x.len() == 1)?;
        let (atom, index) = match (&factors[..], coefficient.as_generator().and_then(|own| self.quantities.get(&own))) {
            ([], Some((Quantity::Atom(atom), _))) => (*atom, Index::Fixed(0)),
            ([one], _) if one.indices.len() == 1 && coefficient.as_integer() == Some(1) => (one.atom, one.indices[0]),
            _ => return None,
        };
        (matches!(self.atoms[atom].atom, Atom::Symbol(_)) && !matches!(index, Index::Bound(..)))
            .then_some((atom, index))
    }
}
