//! The operators that only the theories may use. docs/theories.md says what each does.

use crate::prelude::*;

impl<'a> Session<'a> {
    pub(super) fn call_for_theory<'e>(&mut self, name: &str, parts: &'e [Expr], env: &Env<'e>) -> Result<Value> {
        match (name, parts) {
            ("has", [Expr::Name(key)]) => Ok(i64::from(self.world.system.contains_key(&key[..])).into()),
            ("overrides", _) => Ok(self.world.overridden(parts).into()),
            ("count", [Expr::Name(key)]) => Ok((self.entries(key)?.len() as i64).into()),
            ("data", [Expr::Name(key)]) => self.data(key, None),
            ("data", [Expr::Name(key), place]) => {
                self.integer(place, env).and_then(|k| self.data(key, Some(k as usize)))
            }
            ("declared", [Expr::Name(kind)]) => {
                let all = self.lists.get(&kind[..]).cloned().unwrap_or_default();
                Ok(Value::list(all.iter().map(|&g| g.into()).collect(), Meaning::Variables(all)))
            }
            ("variables", [list]) => {
                let items = self.evaluate(list, env)?.items.to_vec();
                let all = items.iter().map(|x| self.declared_symbol(x)).collect::<Result<_>>()?;
                Ok(Value::list(items, Meaning::Variables(all)))
            }
            ("fields", [range]) => {
                let mut range = self.evaluate(range, env)?;
                range.axes.iter_mut().for_each(|axis| axis.meaning = Meaning::Frame);
                Ok(range)
            }
            ("basis_field", [x, space]) => {
                let x = self.consult(x, env).and_then(|x| self.declared_symbol(x.scalar()?))?;
                let space: Vec<_> = self.consult(space, env)?.items.iter().filter_map(Scalar::as_generator).collect();
                let reach = space.iter().position(|&own| own == x).unwrap_or(0).max(self.lists["coordinates"].len());
                self.spread(&Value::list(vec![1.into()], Meaning::Basis([x].into())), &space[..reach])
            }
            ("vector_field", [field]) => {
                let field = self.evaluate(field, env)?;
                self.spread(&field, &self.field(&field)?.iter().map(|own| own.0).collect::<Vec<_>>())
            }
            ("components", [field, space]) => {
                let (field, space) = (self.evaluate(field, env)?, self.consult(space, env)?);
                let mut both = [space.clone(), field];
                self.align(&mut both)?;
                let (own, rest) = both[1].items.split_at(space.items.len());
                ensure!(rest.iter().all(Scalar::is_zero), invalid, "this field points along some other variable");
                Ok(Value { items: Items::Many(own.into()), ..space })
            }
            ("reshape", [array, width]) => {
                let (items, width) = (self.evaluate(array, env)?.items, self.integer(width, env)?.max(1) as usize);
                ensure!(items.len() % width == 0, invalid, "these entries do not make rows of {width}");
                Ok(Value { axes: [items.len() / width, width].map(|len| Axis::new(len, Meaning::Plain)).into(), items })
            }
            ("slot_count", [array]) => self.consult(array, env).map(|array| (array.axes.len() as i64).into()),
            ("minors", [matrix, rows, columns, size]) => {
                let (matrix, size) = (self.consult(matrix, env)?, self.integer(size, env)?);
                let lines = [self.consult(rows, env)?, self.consult(columns, env)?];
                self.minors(&matrix, lines, size)
            }
            ("sampled_rank", [functions]) => {
                let functions = self.consult(functions, env)?;
                self.implicit.marks |= GENERIC;
                self.sampled_rows(&functions).map(|rows| (rows.len() as i64).into())
            }
            ("auxiliary", [number]) => {
                let name = format!("_{}", self.order(Some(number), env)?);
                self.ring.intern(Generator::Symbol(name)).map(Value::from)
            }
            ("holds", [f]) => {
                let held = self.consult(f, env).map(|f| self.symbols_in(&f.items))?;
                Ok((held.iter().filter(|own| !self.lists["parameters"].contains(own)).count() as i64).into())
            }
            ("holds" | "restricts", [f, list]) => {
                let (mut f, list) = (self.consult(f, env)?.items.to_vec(), self.consult(list, env)?);
                if name == "restricts" {
                    f = self
                        .ring
                        .open_conditions(&Conditions::of(&f))?
                        .into_iter()
                        .map(|own| own.poly.into())
                        .collect();
                }
                Ok((self.symbols_in(&f).intersection(&self.symbols_in(&list.items)).count() as i64).into())
            }
            ("found", [Expr::Name(kind), parts @ ..]) => {
                let arguments = parts.iter().map(|part| self.evaluate(part, env)).collect::<Result<Vec<_>>>()?;
                self.witness(kind, &arguments)
            }
            _ => Err(Fault::invalid(format!("a theory misuses `{name}`"))),
        }
    }

    fn declared_symbol(&self, x: &Scalar) -> Result<Gen> {
        let symbol = self.symbol(x)?;
        ensure!(usize::from(symbol.0) < self.symbols.len(), invalid, "a declared symbol is needed here");
        Ok(symbol)
    }

    /// The symbols on which these values may depend, whatever their conditions do.
    pub fn symbols_in(&self, scalars: &[Scalar]) -> BTreeSet<Gen> {
        let unknowns = scalars.iter().flat_map(|x| self.ring.unknowns(&x.bare()));
        unknowns.filter(|&own| matches!(self.ring.generator(own), Generator::Symbol(_))).collect()
    }

    /// What the proof gives. It is any value at all, so the arguments, which only say where to look for it, bring no
    /// conditions; and a choice of more than some numbers may fail where another would not.
    fn witness(&mut self, kind: &str, arguments: &[Value]) -> Result<Value> {
        let key = arguments.iter().fold(kind.to_owned(), |key, argument| {
            match argument.scalar().ok().and_then(Scalar::as_integer) {
                Some(number) => format!("{key} {number}"),
                None => format!("{key} #{:x}", self.ring.digest(&argument.shape(), &argument.items)),
            }
        });
        if let Some(finder) = self.finder.filter(|_| !self.found.contains_key(&key)) {
            let formula = finder(self, kind, arguments)?;
            self.found.insert(key.clone(), formula);
        }
        let formula = self.found.get(&key).cloned();
        let value = self.evaluate(
            &formula.ok_or_else(|| Fault::unproved(format!("the proof does not give {key:?}")))?,
            &Env::PROOF,
        )?;
        self.asked.insert(key);
        let is_plain = value.items.iter().all(|item| item.as_integer().is_some() && item.conditions.is_empty());
        self.implicit.marks |= if is_plain { 0 } else { NARROWED };
        Ok(value)
    }

    fn entries(&self, key: &str) -> Result<&'a [Expr]> {
        match self.world.system.get(key) {
            Some(Expr::Array(items)) => Ok(items),
            None => Ok(&[]),
            _ => Err(Fault::invalid(format!("`{key}` must be a list")).arising_in(Origin::System(key.into(), None))),
        }
    }

    /// An entry of the system, or one item of it.
    fn data(&mut self, key: &str, place: Option<usize>) -> Result<Value> {
        let given = match place {
            Some(place) => self.entries(key)?.get(place.wrapping_sub(1)),
            None => self.world.system.get(key).copied(),
        };
        let given = given.ok_or_else(|| Fault::invalid(format!("this needs `{key}` under [system]")))?;
        self.evaluate(given, &Env::USER).map_err(|fault| fault.arising_in(Origin::System(key.into(), place)))
    }
}
