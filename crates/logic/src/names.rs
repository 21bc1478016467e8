//! Symbols that only name formulas, such as quasi-velocities and momenta, and what a derivative then holds fixed.

use anholon_theories::Space;

use crate::prelude::*;

const TRANSLATED: &str = "this value is in the velocities, though its argument is not; say what is held fixed, with `in_momenta` or `in_quasi_velocities`";

impl<'a> Session<'a> {
    /// The symbols that are only names.
    pub(crate) fn names(&mut self) -> Result<Rc<BTreeSet<Gen>>> {
        if self.names.is_none() {
            let lists = self.spaces().filter(|own| own.2.meanings.is_some()).map(|own| self.listed(own.2.own.as_ref()));
            let all = lists.collect::<Result<Vec<_>>>()?.concat();
            self.names = Some(self.symbols_in(&all).into());
        }
        Ok(self.names.clone().unwrap_or_default())
    }

    pub(crate) fn holds_names(&mut self, scalars: &[Scalar]) -> Result<bool> {
        self.names().map(|names| !names.is_empty() && !names.is_disjoint(&self.symbols_in(scalars)))
    }

    pub(crate) fn holds_rates(&self, scalars: &[Scalar]) -> bool {
        self.symbols_in(scalars).iter().any(|g| self.lists["rates"].contains(g))
    }

    /// A user who wrote names may not know that a theory has answered in the rates, which would then be held fixed.
    pub(crate) fn refuse_if_translated(&self, value: &Value, scope: Scope) -> Result<()> {
        let is_from_names = |x: &&Scalar| scope == Scope::User && x.conditions.marks & FROM_NAMES != 0;
        ensure!(
            !value.items.iter().filter(is_from_names).any(|x| self.holds_rates(from_ref(x))),
            invalid,
            "{TRANSLATED}"
        );
        Ok(())
    }

    /// With coordinates, time and parameters, a space's names are variables of their own. A partial derivative is taken
    /// in those variables or in others, and a formula that has both does not say which are held fixed.
    pub(crate) fn in_names(
        &mut self,
        name: &'a str,
        space: &Space,
        moved: &BTreeSet<Gen>,
        mut x: Scalar,
    ) -> Result<Scalar> {
        let own = self.own_symbols(space)?;
        let is_named = !own.is_empty() && !own.is_disjoint(&self.symbols_in(from_ref(&x)));
        if !is_named && own.is_disjoint(moved) {
            return Ok(x);
        }
        let others = self.lists.iter().filter(|list| !["parameters", "time", "coordinates", "state"].contains(list.0));
        let others: BTreeSet<_> = others.flat_map(|list| list.1.iter().copied()).filter(|g| !own.contains(g)).collect();
        if !is_named && !others.is_disjoint(&self.symbols_in(from_ref(&x))) {
            let solved = self.chart_by(name, space, space.solves.as_ref().map(<[_; 2]>::each_ref))?.solved;
            x = self.ring.substitute(&x, &mut Substitution::of(solved))?;
        }
        let is_clear = others.is_disjoint(moved) && others.is_disjoint(&self.symbols_in(from_ref(&x)));
        ensure!(
            is_clear,
            invalid,
            "this partial derivative mixes two kinds of velocity, so what it holds fixed is unclear"
        );
        Ok(x)
    }
}
