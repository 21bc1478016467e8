//! From a claim to what must be shown, with every formula evaluated and nothing yet restricted.

use crate::prelude::*;

pub struct Problem {
    pub goal: Goal,
    /// The assumptions, and the conditions of `where` and `given`.
    pub hypotheses: Conditions,
    /// The conditions that the verdict will list. A claim about sets has none.
    pub conditions: Conditions,
    /// Knows both, and the equations of `where`.
    pub facts: Facts,
}

pub enum Goal {
    Equal(Equalities),
    NonZero(Vec<Scalar>),
    NowhereZero(Vec<Scalar>),
    Invariant(Field, SetTerm),
    Largest(Flow, SetTerm),
    Same(SetTerm, SetTerm),
    Projects(SetTerm, Vec<Gen>, SetTerm),
}

#[derive(Default)]
pub struct Equalities {
    pub equations: Vec<Equation>,
    /// The whole quantity, unless the claim is a property.
    pub quantity: Option<Value>,
    /// A property fails if one of these is identically 0, and lists them as conditions if not.
    pub regular: Vec<Scalar>,
    /// The equations suffice for the property, which they cannot refute.
    pub sufficient: bool,
    pub lemmas: Vec<String>,
}

pub struct Equation {
    pub part: Option<String>,
    pub index: Vec<i64>,
    pub quantity: Scalar,
    pub printed: Scalar,
    pub gap: Scalar,
}

/// A field, and equations that its trajectories are to satisfy.
#[derive(Clone)]
pub struct Flow {
    pub field: Field,
    pub equations: Vec<Scalar>,
}

#[derive(Clone)]
pub enum SetTerm {
    Pieces(Set),
    /// The largest invariant set, which the proof must supply.
    Largest(Flow),
}

impl<'a> Session<'a> {
    pub fn pose(&mut self, claim: &Claim) -> Result<Problem> {
        let mut hypotheses = self.enter(claim.variant.as_deref())?;
        let mut facts = Facts::default();
        for restriction in &claim.restrictions {
            let (zeros, conditions) = self.relation(restriction, &Env::USER)?;
            facts.zeros.extend(zeros);
            hypotheses.add(&conditions);
        }
        for given in &claim.given {
            ensure!(matches!(given, Expr::Relation(Relation::Equal, ..)), invalid, "`{given}` is not an equation");
            for zero in self.relation(given, &Env::USER)?.0 {
                hypotheses.add(&self.smoothness(&zero)?);
                facts.given.push(zero);
            }
        }
        let goal = match &claim.asserts {
            Assertion::Equal { quantity, printed, except } => Goal::Equal(self.equalities(quantity, printed, except)?),
            Assertion::Holds(property) => self.property(property)?,
        };
        let mut conditions = std::mem::take(&mut self.implicit);
        self.ring.assume(&hypotheses);
        match &goal {
            Goal::Equal(all) => {
                conditions.add(&Conditions::of(all.equations.iter().map(|one| &one.gap).chain(&all.regular)))
            }
            Goal::NonZero(values) | Goal::NowhereZero(values) => conditions.add(&Conditions::of(values)),
            _ => self.ring.admit(&std::mem::take(&mut conditions))?,
        }
        self.ring.assume(&conditions);
        facts.known.clone_from(&self.ring.known);
        Ok(Problem { goal, hypotheses, conditions, facts })
    }

    /// The conditions under which a scalar is smooth in all of its variables.
    pub fn smoothness(&mut self, x: &Scalar) -> Result<Conditions> {
        let mut variables = self.ring.unknowns(x);
        variables.retain(|&g| self.symbol(&g.into()).is_ok() && !self.is_parameter(g));
        self.ring.smoothness(x, &variables)
    }

    fn equalities(&mut self, quantity: &Expr, printed: &Expr, except: &[Expr]) -> Result<Equalities> {
        let mut sides = [self.evaluate(quantity, &Env::USER)?, self.evaluate(printed, &Env::USER)?];
        for [a, b] in [[0, 1], [1, 0]].map(|pair| pair.map(|side| &sides[side])) {
            let bare = b.axes.iter().all(|axis| axis.meaning != Meaning::Frame) && !b.items.iter().all(Scalar::is_zero);
            for axis in a.axes.iter().filter(|axis| bare && axis.meaning == Meaning::Frame) {
                self.single_out("named_field", axis.indices.end - 1)?;
            }
        }
        let scalar = sides[0].axes.is_empty();
        ensure!(sides[1].items.len() == 1 || !scalar, invalid, "the quantity is a scalar, not an array");
        self.align(&mut sides)?;
        let [mut quantity, printed] = sides;
        quantity.axes.retain(|_| !scalar);
        let mut left_out = Vec::new();
        for list in except {
            let indices = if let Expr::Array(indices) = list { &indices[..] } else { from_ref(list) };
            ensure!(indices.len() == quantity.axes.len(), invalid, "`{list}` does not have one index for each slot");
            let parts = quantity.axes.iter().zip(indices).map(|(axis, index)| self.pick(axis, index, &Env::USER));
            left_out.push(parts.collect::<Result<Vec<_>>>()?);
        }
        let mut equations = self.equations(None, &quantity, &printed.items)?;
        self.ring.meter.spend(equations.len().saturating_mul(left_out.len()))?;
        for parts in left_out {
            equations.retain(|one| !parts.iter().zip(&one.index).all(|(part, i)| part.0.indices.contains(i)));
        }
        ensure!(!equations.is_empty(), invalid, "this claim has no component");
        Ok(Equalities { equations, quantity: Some(quantity), ..Equalities::default() })
    }

    fn equations(&mut self, part: Option<&str>, quantity: &Value, printed: &[Scalar]) -> Result<Vec<Equation>> {
        let equation = |(position, (own, printed)): (usize, (&Scalar, &Scalar))| {
            let (gap, index) = (self.ring.difference(own, printed)?, indices_at(&quantity.axes, position).to_vec());
            let (part, quantity, printed) = (part.map(Into::into), own.clone(), printed.clone());
            Ok(Equation { part, index, quantity, printed, gap })
        };
        quantity.items.iter().zip(printed.iter().cycle()).enumerate().map(equation).collect()
    }

    fn property(&mut self, property: &Expr) -> Result<Goal> {
        let env = &Env::USER;
        if let Some((definition, arguments)) = self.definition(property, env).filter(|found| found.0.is_property()) {
            let inner = self.bind(&definition, arguments, env)?;
            return self.defined_property(&definition, &inner).map(Goal::Equal);
        }
        Ok(match property.as_call() {
            Some(("nonzero", [value])) => Goal::NonZero(self.evaluate(value, env)?.items.to_vec()),
            Some(("nowhere_zero", [value])) => Goal::NowhereZero(self.evaluate(value, env)?.items.to_vec()),
            Some(("invariant", [field, set])) => {
                let field = self.evaluate(field, env).and_then(|field| self.field(&field))?;
                let set = self.set(set, env, false, 0)?;
                self.autonomous(&field, &if let SetTerm::Pieces(set) = &set { set.concat() } else { Vec::new() })?;
                Goal::Invariant(field, set)
            }
            Some(("largest_invariant", [field, equations, set])) => {
                Goal::Largest(self.flow(field, equations, env)?, self.set(set, env, true, 0)?)
            }
            Some(("same_set", [a, b])) => Goal::Same(self.set(a, env, true, 0)?, self.set(b, env, true, 0)?),
            Some(("projects_to", [from, eliminated, onto])) => {
                let eliminated = self.piece(eliminated, env)?.iter().map(|x| self.symbol(x)).collect::<Result<_>>()?;
                Goal::Projects(self.set(from, env, true, 0)?, eliminated, self.set(onto, env, true, 0)?)
            }
            _ => return Err(Fault::invalid(format!("`{property}` is not a property with the right arguments"))),
        })
    }

    /// `vanishes(label = array, ..., regular(scalar), "lemma")`, or the same with `suffices`.
    fn defined_property(&mut self, definition: &Definition<'a>, env: &Env<'a>) -> Result<Equalities> {
        let (kind, parts) = definition.body.as_call().unwrap_or_default();
        let mut all = Equalities { sufficient: kind == "suffices", ..Equalities::default() };
        for part in parts {
            match (part, part.as_call()) {
                (Expr::Text(lemma), _) => all.lemmas.push(lemma.clone()),
                (_, Some(("regular", [value]))) => all.regular.push(self.scalar(value, env)?),
                (Expr::Relation(Relation::Equal, label, value), _) => {
                    let value = self.evaluate(value, env)?;
                    all.equations.extend(self.equations(Some(&label.to_string()), &value, &[0.into()])?);
                }
                _ => return Err(Fault::invalid(format!("the theory of `{}` is malformed", definition.name))),
            }
        }
        for value in all.regular.iter_mut().filter(|value| !value.is_zero()) {
            value.conditions.add(&self.ring.inverse(value)?.conditions);
        }
        Ok(all)
    }

    pub fn flow<'e>(&mut self, field: &'e Expr, equations: &'e Expr, env: &Env<'e>) -> Result<Flow> {
        let field = self.evaluate(field, env).and_then(|field| self.field(&field))?;
        let listed = if let Expr::Array(items) = equations { &items[..] } else { &[] };
        ensure!(!listed.iter().any(|item| matches!(item, Expr::Array(_))), invalid, "`{equations}` must be one list");
        let equations = self.piece(equations, env)?;
        self.autonomous(&field, &equations).map(|()| Flow { field, equations })
    }

    fn autonomous(&self, field: &Field, equations: &[Scalar]) -> Result<()> {
        let mut unknowns = field.iter().map(|own| &own.1).chain(equations).flat_map(|x| self.ring.unknowns(x));
        let timed = unknowns.any(|t| self.lists["time"].contains(&t) && field.iter().all(|own| own.0 != t));
        ensure!(!timed, invalid, "this depends on time, so the field needs a component along time");
        Ok(())
    }

    /// The equations of one zero set. A list within the list adds its own.
    fn piece<'e>(&mut self, formula: &'e Expr, env: &Env<'e>) -> Result<Vec<Scalar>> {
        let items = if let Expr::Array(items) = formula { &items[..] } else { from_ref(formula) };
        let mut all = Vec::new();
        for item in items {
            let value = self.evaluate(item, env)?;
            ensure!(value.axes.len() < 2, invalid, "`{item}` is not a list of equations");
            all.extend_from_slice(&value.items);
        }
        Ok(all)
    }

    /// A list of scalars is one zero set, and a list of lists is a union. Where a union is not `usual`, its
    /// pieces must be written out, so that `[u, v]` for two vectors is not taken for one.
    pub fn set<'e>(&mut self, formula: &'e Expr, env: &Env<'e>, usual: bool, depth: usize) -> Result<SetTerm> {
        within(depth, NESTING, "definitions of one set in terms of another")?;
        if let Some((definition, arguments)) = self.definition(formula, env).filter(|own| own.0.indices.is_empty()) {
            let inner = self.bind(&definition, arguments, env)?;
            return self.set(definition.body, &inner, usual, depth + 1);
        }
        let items = match (formula, formula.as_call()) {
            (_, Some(("largest_invariant", [field, all]))) => return self.flow(field, all, env).map(SetTerm::Largest),
            (Expr::Array(items), _) => items,
            _ => return Ok(SetTerm::Pieces(vec![self.piece(formula, env)?])),
        };
        let mut lists = 0;
        for item in items {
            let named = !matches!(item, Expr::Array(_)) && !self.evaluate(item, env)?.axes.is_empty();
            let is_clear = usual || !named || items.len() == 1;
            ensure!(is_clear, invalid, "write `[[...]]` for one piece, or `[[...], [...]]` for a union");
            lists += usize::from(named || matches!(item, Expr::Array(_)));
        }
        ensure!(lists == 0 || lists == items.len(), invalid, "`{formula}` mixes equations and pieces");
        let pieces = if lists == items.len() { &items[..] } else { from_ref(formula) };
        pieces.iter().map(|piece| self.piece(piece, env)).collect::<Result<_>>().map(SetTerm::Pieces)
    }
}
