//! Derivatives and substitution.

use crate::prelude::*;

/// Simultaneous replacements for symbols, and for arbitrary functions by formulas in their usual arguments.
#[derive(Clone, Debug, Default)]
pub struct Substitution {
    /// The symbols' values, and then those of the other generators as they are met.
    images: FxHashMap<Gen, Scalar>,
    functions: FxHashMap<String, Scalar>,
    /// Rebuilds even the generators that do not change, so that roots take in the signs now known.
    afresh: bool,
}

impl Substitution {
    pub fn new(symbols: impl IntoIterator<Item = (Gen, Scalar)>, functions: FxHashMap<String, Scalar>) -> Self {
        Self { images: symbols.into_iter().collect(), functions, afresh: false }
    }

    pub fn of(symbols: impl IntoIterator<Item = (Gen, Scalar)>) -> Self {
        Self::new(symbols, FxHashMap::default())
    }

    pub fn afresh() -> Self {
        Self { afresh: true, ..Self::default() }
    }
}

impl Ring {
    /// The partial derivative. A weak inequality in the symbol becomes strict, so that the scalar has its
    /// value on both sides of the point.
    pub fn derivative(&mut self, x: &Scalar, symbol: Gen) -> Result<Scalar> {
        let mut conditions = x.conditions.clone();
        let weak = self.conditions_in(&x.conditions).filter(|condition| !condition.signs.within(Signs::NON_ZERO));
        for weak in weak.filter(|weak| self.unknowns_of(&weak.poly).contains(&symbol)).cloned().collect::<Vec<_>>() {
            conditions.add(&self.require_scalar(&weak.poly.into(), weak.signs.and(Signs::NON_ZERO))?);
        }
        // A strict inequality is open only away from the jumps in it.
        let held = self.conditions_in(&x.conditions).filter(|_| self.has_jumps).map(|own| own.poly.clone());
        for poly in held.collect::<Vec<_>>() {
            conditions.add(&self.continuity(&poly, &[symbol])?);
        }
        let mut terms = Vec::new();
        self.chain_rule(&x.numerator, x, symbol, &mut terms)?;
        for &(factor, exponent) in &x.denominator {
            let mut rates = Vec::new();
            self.chain_rule(&self.factor(factor).clone(), &1.into(), symbol, &mut rates)?;
            let weight = Scalar::over(-i64::from(exponent), factor);
            let rate = self.sum(&rates).and_then(|rate| self.uncancelled(&rate, &weight))?;
            terms.push(self.uncancelled(&rate, x)?);
        }
        let mut rate = self.sum(&terms)?.under(&conditions);
        rate.conditions.marks |= if x.conditions.has_all(&rate.conditions) { 0 } else { NARROWED };
        Ok(rate)
    }

    /// Appends the terms of the derivative of a polynomial, over the denominator of `below`.
    fn chain_rule(&mut self, poly: &Poly, below: &Scalar, symbol: Gen, terms: &mut Vec<Scalar>) -> Result<()> {
        let mut moving = poly.generators();
        moving.retain(|&g| self.unknowns_in(g).binary_search(&symbol).is_ok());
        for (&g, numerator) in moving.iter().zip(poly.partials(&moving)) {
            let rate = self.generator_derivative(g, symbol)?;
            terms.push(self.uncancelled(&Scalar { numerator, ..below.clone() }, &rate)?);
        }
        Ok(())
    }

    fn generator_derivative(&mut self, g: Gen, symbol: Gen) -> Result<Scalar> {
        if let Some(known) = self.derivatives.get(&(g, symbol)) {
            return Ok(known.clone());
        }
        // The derivative in each argument, and the argument.
        let slots: Vec<(Scalar, Scalar)> = match self.generator(g).clone() {
            Generator::Symbol(_) | Generator::Pi => return Ok(i64::from(g == symbol).into()),
            Generator::Sin(u) => vec![(self.intern(Generator::Cos(u.clone()))?.into(), u)],
            Generator::Cos(u) => vec![(Scalar::from(self.intern(Generator::Sin(u.clone()))?).negated(), u)],
            Generator::Exp(u) => vec![(g.into(), u)],
            Generator::Log(p) => vec![(self.inverse(&p.clone().into())?, p.into())],
            Generator::Abs(p) => vec![(self.quotient(&g.into(), &p.clone().into())?, p.into())],
            Generator::Root(p) => vec![(self.quotient(&g.into(), &p.plus(&p).into())?, p.into())],
            Generator::Radical(p, n) => {
                vec![(self.quotient(&Scalar { scale: Int::Word(n.into()), ..g.into() }, &p.clone().into())?, p.into())]
            }
            Generator::Sign(p) => {
                let p = p.into();
                vec![(Scalar::from(0).under(&self.require_scalar(&p, Signs::NON_ZERO)?), p)]
            }
            Generator::Angle(y, x) => self.angle_rates(&y, &x)?.into_iter().zip([y, x]).collect(),
            Generator::Jet { function, orders, arguments } => {
                let moves = |u: &Scalar| match u.as_generator() {
                    Some(own) => self.unknowns_in(own).contains(&symbol),
                    None => self.unknowns(u).contains(&symbol),
                };
                let moving: Vec<_> = (0..arguments.len()).filter(|&k| moves(&arguments[k])).collect();
                let raised =
                    |slot| orders.iter().enumerate().map(|(k, order)| order + usize::from(k == slot)).collect();
                let slot = |k: usize| Ok((self.jet_at(&function, raised(k), arguments.clone())?, arguments[k].clone()));
                moving.into_iter().map(slot).collect::<Result<_>>()?
            }
        };
        let terms = slots.iter().map(|(outer, u)| self.derivative(u, symbol).and_then(|u| self.uncancelled(outer, &u)));
        let terms = terms.collect::<Result<Vec<_>>>()?;
        let rate = self.sum(&terms)?;
        Ok(self.derivatives.entry((g, symbol)).or_insert(rate).clone())
    }

    /// Conditions under which the polynomial does not jump as these symbols vary.
    pub fn continuity(&mut self, poly: &Poly, symbols: &[Gen]) -> Result<Conditions> {
        let mut all = Conditions::default();
        for g in poly.generators() {
            for symbol in symbols {
                if self.jumps(g) && self.unknowns_in(g).contains(symbol) {
                    all.add(&self.generator_derivative(g, *symbol)?.conditions);
                }
            }
        }
        Ok(all)
    }

    /// The conditions under which the scalar is smooth in these symbols.
    pub fn smoothness(&mut self, x: &Scalar, symbols: &[Gen]) -> Result<Conditions> {
        let rates = symbols.iter().map(|&symbol| self.derivative(x, symbol)).collect::<Result<Vec<_>>>()?;
        Ok(Conditions::of(rates.iter().chain([x])))
    }

    /// The conditions are substituted too, so nothing that was cancelled is forgotten.
    pub fn substitute(&mut self, x: &Scalar, map: &mut Substitution) -> Result<Scalar> {
        let conditions = self.substitute_conditions(&x.conditions, map)?;
        let top = self.substitute_poly(&x.numerator, map)?;
        let mut image = self.uncancelled(&top, &Scalar { scale: x.scale.clone(), ..1.into() })?;
        for &(factor, exponent) in &x.denominator {
            let below = self.substitute_poly(&self.factor(factor).clone(), map)?;
            let power = self.power(&below, -i64::from(exponent))?;
            image = self.uncancelled(&image, &power)?;
        }
        Ok(self.cancel(image)?.under(&conditions))
    }

    pub fn substitute_conditions(&mut self, conditions: &Conditions, map: &mut Substitution) -> Result<Conditions> {
        let mut all = Conditions::marked(conditions.marks);
        for condition in self.conditions_in(conditions).cloned().collect::<Vec<_>>() {
            let image = self.substitute_poly(&condition.poly, map)?;
            let same = (image == condition.poly.clone().into()).then(|| self.require(&condition.poly, condition.signs));
            all.add(&same.unwrap_or_else(|| self.require_scalar(&image, condition.signs))?);
        }
        Ok(all)
    }

    fn substitute_poly(&mut self, poly: &Poly, map: &mut Substitution) -> Result<Scalar> {
        let mut changed = BTreeMap::new();
        for g in poly.generators() {
            let image = self.image(g, map)?;
            changed.extend((image != g.into()).then_some((g, image)));
        }
        let mut groups: BTreeMap<Monomial, Vec<_>> = BTreeMap::new();
        for (m, c) in poly.terms() {
            let part = |moved| Monomial::new(m.powers().filter(|power| changed.contains_key(&power.0) == moved));
            groups.entry(part(true)).or_default().push((part(false), c.clone()));
        }
        let mut terms = Vec::new();
        for (moved, fixed) in groups {
            terms.push(moved.powers().try_fold(Poly::new(fixed).into(), |term, (g, e)| {
                self.power(&changed[&g], e.into()).and_then(|power| self.uncancelled(&term, &power))
            })?);
        }
        self.sum(&terms)
    }

    fn image(&mut self, g: Gen, map: &mut Substitution) -> Result<Scalar> {
        if let Some(known) = map.images.get(&g) {
            return Ok(known.clone());
        }
        let replaced = |&unknown: &Gen| match self.generator(unknown) {
            Generator::Jet { function, .. } => map.functions.contains_key(function),
            _ => map.images.contains_key(&unknown),
        };
        if !map.afresh && !self.unknowns_in(g).iter().any(replaced) {
            return Ok(g.into());
        }
        let image = match self.generator(g).clone() {
            Generator::Symbol(_) | Generator::Pi => g.into(),
            Generator::Jet { function, orders, arguments } => {
                let arguments = arguments.iter().map(|u| self.substitute(u, map)).collect::<Result<Vec<_>>>()?;
                let Some(mut rate) = map.functions.get(&function).cloned() else {
                    return self.jet(&function, orders, &arguments);
                };
                let (usual, conditions) = (self.functions[&function].clone(), Conditions::of(&arguments));
                for (&symbol, order) in usual.iter().zip(orders) {
                    rate = (0..order).try_fold(rate, |rate, _| self.derivative(&rate, symbol))?;
                }
                self.substitute(&rate, &mut Substitution::of(usual.into_iter().zip(arguments)))?.under(&conditions)
            }
            other => {
                let arguments =
                    other.as_call().1.iter().map(|u| self.substitute(u, map)).collect::<Result<Vec<_>>>()?;
                self.reapply(&other, &arguments)?
            }
        };
        Ok(map.images.entry(g).or_insert(image).clone())
    }
}
