//! The built-in operators, and those that only the theories may use.

use crate::prelude::*;

impl<'a> Session<'a> {
    pub(super) fn call<'e>(&mut self, name: &str, parts: &'e [Expr], env: &Env<'e>) -> Result<Value> {
        if let Some(count) = self.ring.functions.get(name).map(Vec::len).filter(|_| env.scope != Scope::Theory) {
            ensure!(parts.len() == count, invalid, "`{name}` takes {count} argument(s), not {}", parts.len());
            let arguments = parts.iter().map(|part| self.scalar(part, env)).collect::<Result<Vec<_>>>()?;
            return self.ring.jet(name, vec![0; count], &arguments).map(Value::from);
        }
        match (name, parts) {
            ("pi", []) => self.ring.intern(Generator::Pi).map(Value::from),
            _ if anholon_ring::FUNCTIONS.contains(&name) => {
                let arguments = parts.iter().map(|part| self.scalar(part, env)).collect::<Result<Vec<_>>>()?;
                self.ring.apply(name, &arguments).map(Value::from)
            }
            ("diff", [f, by @ ..]) if !by.is_empty() => self.differentiate(f, by, env),
            ("subs", [f, changes @ ..]) => self.substitute(f, changes, env),
            ("sum" | "table", _) => self.each(parts, env, name == "sum"),
            ("det", [matrix]) => self.evaluate(matrix, env).and_then(|matrix| self.determinant(&matrix)),
            ("inverse", [matrix]) => self.evaluate(matrix, env).and_then(|matrix| self.inverse(&matrix)),
            ("lie", [field, f, times @ ..]) if times.len() < 2 => {
                let (field, f) = (self.evaluate(field, env)?, self.evaluate(f, env)?);
                let functions = f.axes.iter().all(|axis| matches!(axis.meaning, Meaning::Plain | Meaning::Frame));
                ensure!(functions || env.scope == Scope::Theory, invalid, "`lie` takes functions; see `bracket`");
                let (field, times) = (self.field(&field)?, self.order(times.first(), env)?);
                f.map(|item| (0..times).try_fold(item.clone(), |rate, _| self.lie(&field, &rate)))
            }
            ("partial", [x]) => {
                let x = self.scalar(x, env).and_then(|x| self.symbol(&x))?;
                let cotangent = ["coordinates", "rates", "covectors"].map(|kind| &self.lists[kind][..]).concat();
                let spaces = [self.lists["state"].to_vec(), cotangent];
                let reach = |space: &Vec<Gen>| Some(space[..space.iter().position(|&own| own == x)?].to_vec());
                let before = spaces.iter().find_map(reach).filter(|_| !self.lists["coordinates"].contains(&x));
                let field = Value::list(vec![1.into()], Meaning::Basis([x].into()));
                self.spread(&field, before.as_deref().unwrap_or(&self.lists["coordinates"]))
            }
            ("size", [array, slot @ ..]) if slot.len() < 2 => {
                let (shape, slot) = (self.consult(array, env)?.shape(), self.order(slot.first(), env)?);
                let size = shape.get(slot.wrapping_sub(1)).ok_or_else(|| Fault::invalid("this has no such axis"))?;
                Ok((*size as i64).into())
            }
            ("join", _) => {
                let mut joined = Vec::new();
                for part in parts {
                    joined.extend_from_slice(&self.evaluate(part, env)?.items);
                    volume(&[Axis::new(joined.len(), Meaning::Plain)])?;
                }
                Ok(Value::list(joined, Meaning::Plain))
            }
            ("if", [Expr::Relation(relation, a, b), yes, no]) => {
                let gap = self.integer(a, env)? - self.integer(b, env)?;
                let holds = Signs::of(&Int::Word(gap)).within(Signs::of_relation(*relation));
                self.evaluate(if holds { yes } else { no }, env)
            }
            _ if env.scope == Scope::Theory => self.call_for_theory(name, parts, env),
            _ => Err(Fault::invalid(format!("there is no function `{name}` of {} argument(s)", parts.len()))),
        }
    }

    fn order<'e>(&mut self, formula: Option<&'e Expr>, env: &Env<'e>) -> Result<usize> {
        let order = usize::try_from(formula.map_or(Ok(1), |formula| self.integer(formula, env))?);
        let order = order.map_err(|_| Fault::invalid("this count is negative"))?;
        within(order, DERIVATIVE_ORDER, "for the order of a derivative").map(|()| order)
    }

    pub fn symbol(&self, x: &Scalar) -> Result<Gen> {
        let symbol = x.as_generator().filter(|&g| matches!(self.ring.generator(g), Generator::Symbol(_)));
        symbol.ok_or_else(|| Fault::invalid("a symbol is needed here"))
    }

    /// The derivative along a field.
    pub fn lie(&mut self, field: &Field, f: &Scalar) -> Result<Scalar> {
        let mut terms = vec![Scalar::from(0).under(&f.conditions)];
        for (variable, speed) in field {
            let rate = if speed.is_zero() { 0.into() } else { self.ring.derivative(f, *variable)? };
            terms.push(self.ring.uncancelled(speed, &rate)?);
        }
        self.ring.sum(&terms)
    }

    /// A number after a variable is the order of the derivative in it.
    fn differentiate<'e>(&mut self, f: &'e Expr, by: &'e [Expr], env: &Env<'e>) -> Result<Value> {
        let (mut value, mut by) = (self.evaluate(f, env)?, by.iter().peekable());
        while let Some(variable) = by.next() {
            let variable = self.consult(variable, env).and_then(|variable| self.symbol(variable.scalar()?))?;
            for _ in 0..self.order(by.next_if(|next| matches!(next, Expr::Number(_))), env)? {
                value = value.map(|item| self.ring.derivative(item, variable))?;
            }
        }
        Ok(value)
    }

    /// All at once. Each left side is a symbol, an array of them, or an arbitrary function.
    fn substitute<'e>(&mut self, f: &'e Expr, changes: &'e [Expr], env: &Env<'e>) -> Result<Value> {
        let (mut symbols, mut functions) = (FxHashMap::default(), FxHashMap::default());
        for change in changes {
            let Expr::Relation(Relation::Equal, old, new) = change else {
                return Err(Fault::invalid(format!("`{change}` is not of the form `x = value`")));
            };
            let (old, mut new) = (self.consult(old, env)?, self.consult(new, env)?);
            if new.axes.is_empty() && new.items[0].is_zero() {
                new = old.map(|_| Ok(0.into()))?;
            }
            ensure!(old.items.len() == new.items.len(), invalid, "the sides of `{change}` differ in length");
            for (old, new) in old.items.iter().zip(new.items.iter().cloned()) {
                let usual = |name: &String| self.ring.functions[name].iter().map(|&g| Scalar::from(g));
                let earlier = match old.as_generator().map(|g| self.ring.generator(g)) {
                    Some(Generator::Jet { function, orders, arguments })
                        if orders.iter().all(|&order| order == 0) && usual(function).eq(arguments.iter().cloned()) =>
                    {
                        functions.insert(function.clone(), new)
                    }
                    _ => symbols.insert(self.symbol(old)?, new),
                };
                ensure!(earlier.is_none(), invalid, "`{change}` replaces something a second time");
            }
        }
        ensure!(symbols.is_empty() || functions.is_empty(), invalid, "replace functions and symbols separately");
        let mut map = Substitution::new(symbols, functions);
        self.evaluate(f, env)?.map(|item| self.ring.substitute(item, &mut map))
    }

    /// docs/theories.md says what each of these does.
    fn call_for_theory<'e>(&mut self, name: &str, parts: &'e [Expr], env: &Env<'e>) -> Result<Value> {
        match (name, parts) {
            ("has", [Expr::Name(key)]) => Ok(i64::from(self.world.system.contains_key(&key[..])).into()),
            ("count", [Expr::Name(key)]) => Ok((self.entries(key)?.len() as i64).into()),
            ("data", [Expr::Name(key)]) => self.data(key, None),
            ("data", [Expr::Name(key), place]) => {
                self.integer(place, env).and_then(|k| self.data(key, Some(k as usize)))
            }
            ("declared", [Expr::Name(kind)]) if self.lists.contains_key(&kind[..]) => {
                let all = self.lists[&kind[..]].clone();
                Ok(Value::list(all.iter().map(|&g| g.into()).collect(), Meaning::Variables(all)))
            }
            ("variables", [list]) => {
                let items = self.evaluate(list, env)?.items.to_vec();
                let all = items.iter().map(|x| self.symbol(x)).collect::<Result<_>>()?;
                Ok(Value::list(items, Meaning::Variables(all)))
            }
            ("fields", [range]) => {
                let mut range = self.evaluate(range, env)?;
                range.axes.iter_mut().for_each(|axis| axis.meaning = Meaning::Frame);
                Ok(range)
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
            ("pivots", [matrix]) => self.consult(matrix, env).and_then(|matrix| self.pivots(&matrix)),
            ("auxiliary", [number]) => {
                let name = format!("_{}", self.order(Some(number), env)?);
                self.ring.intern(Generator::Symbol(name)).map(Value::from)
            }
            ("unconditional", [count]) => {
                let outer = self.implicit.clone();
                let count = self.integer(count, env)?;
                self.implicit = outer;
                Ok(count.into())
            }
            ("require", [Expr::Relation(relation, left, right), Expr::Text(message), blamed @ ..]) => {
                let sides = vec![self.consult(left, env)?, self.consult(right, env)?.map(|x| Ok(x.negated()))?];
                let (gap, signs) = (self.add(sides)?, Signs::of_relation(*relation));
                let met = gap.map(|x| {
                    ensure!(signs != Signs::ZERO || x.is_zero(), invalid, "not zero");
                    Ok(Scalar::from(0).under(&self.ring.require_scalar(x, signs)?))
                });
                let mut fault = match met {
                    Ok(met) => return Ok(Scalar::from(0).under(&Conditions::of(&*met.items)).into()),
                    Err(fault) if fault.kind == FaultKind::Limit => return Err(fault),
                    Err(_) => Fault::invalid(message),
                };
                if let [Expr::Name(key), place @ ..] = blamed {
                    let place = place.first().map(|place| self.integer(place, env)).transpose()?;
                    fault = fault.arising_in(Origin::System(key.clone(), place.map(|place| place as usize)));
                }
                Err(fault)
            }
            _ => Err(Fault::invalid(format!("a theory misuses `{name}`"))),
        }
    }

    fn entries(&self, key: &str) -> Result<&'a [Expr]> {
        match self.world.system.get(key) {
            Some(Expr::Array(items)) => Ok(items),
            None => Ok(&[]),
            _ => Err(Fault::invalid(format!("`{key}` must be a list")).arising_in(Origin::System(key.into(), None))),
        }
    }

    /// An entry of the system, or one item of it. The proof may supply the frame's last fields.
    fn data(&mut self, key: &str, place: Option<usize>) -> Result<Value> {
        let given = match place {
            Some(place) => self.entries(key)?.get(place.wrapping_sub(1)),
            None => self.world.system.get(key).copied(),
        };
        if let Some(given) = given {
            return self.evaluate(given, &Env::USER).map_err(|f| f.arising_in(Origin::System(key.into(), place)));
        }
        ensure!(key == "frame", invalid, "this needs `{key}` under [system]");
        let place = place.unwrap_or_default().wrapping_sub(self.entries(key)?.len() + 1);
        let found = self.found.get(self.variant()).and_then(|found| found.frame.get(place).cloned());
        self.wants_frame = found.is_none();
        self.evaluate(&found.ok_or_else(|| Fault::unproved("the proof does not complete the frame"))?, &Env::PROOF)
    }
}
