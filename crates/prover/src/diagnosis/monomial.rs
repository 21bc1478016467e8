//! Recognises values as c·Π aᵢ^eᵢ, by fitting log|value| to the logarithms of some likely factors aᵢ.

use anholon_statement::expr::Expr;
use anholon_statement::parse::gather;

use super::fingerprint::POINTS;
use super::numeric::Tree;

/// The numerator and denominator of a recognised constant are at most this.
const LARGEST_NUMBER: u32 = 144;

/// Factors that are multiplicatively independent, after the constant, with log|factor| = Q·R.
pub struct Basis {
    factors: Vec<(Expr, Vec<f64>)>,
    orthonormal: Vec<Vec<f64>>,
    /// The columns of R.
    triangle: Vec<Vec<f64>>,
}

#[derive(Clone, Debug)]
pub struct Monomial {
    is_negative: bool,
    fraction: (u32, u32),
    /// Each factor with twice its exponent.
    powers: Vec<(Expr, i32)>,
    pub values: Vec<f64>,
}

impl Basis {
    /// The symbols, functions and bracketed sums of some formulas.
    pub fn new(trees: &[&Tree]) -> Self {
        let mut candidates = Vec::new();
        trees.iter().for_each(|tree| factors(tree, false, &mut candidates));
        candidates.sort_by_key(|tree| matches!(tree.formula, Expr::Sum(_)));
        let mut basis = Self { factors: Vec::new(), orthonormal: Vec::new(), triangle: Vec::new() };
        basis.extend(vec![1.0; POINTS]);
        for tree in candidates {
            if let Some(values) = tree.values.as_scalar()
                && basis.factors.len() + 8 < POINTS
                && basis.extend(logarithms(values))
            {
                basis.factors.push((tree.formula.clone(), values.to_vec()));
            }
        }
        basis
    }

    fn extend(&mut self, mut column: Vec<f64>) -> bool {
        let (mut coordinates, distance) = self.project(&mut column);
        let is_new = distance.is_finite() && distance > 1e-5;
        if is_new {
            coordinates.push(distance);
            self.triangle.push(coordinates);
            self.orthonormal.push(column.iter().map(|x| x / distance).collect());
        }
        is_new
    }

    /// Leaves the part of the column outside the span, and gives the coordinates of the rest and that part's length.
    fn project(&self, column: &mut [f64]) -> (Vec<f64>, f64) {
        let coordinate = |direction: &Vec<f64>| {
            let along: f64 = direction.iter().zip(&*column).map(|(a, b)| a * b).sum();
            column.iter_mut().zip(direction).for_each(|(x, unit)| *x -= along * unit);
            along
        };
        let coordinates = self.orthonormal.iter().map(coordinate).collect();
        (coordinates, column.iter().map(|x| x * x).sum::<f64>().sqrt())
    }

    pub fn fit(&self, values: &[f64]) -> Option<Monomial> {
        let (mut exponents, distance) = self.project(&mut logarithms(values));
        if distance.is_nan() || distance > 1e-6 {
            return None;
        }
        for (place, column) in self.triangle.iter().enumerate().rev() {
            exponents[place] /= column[place];
            (0..place).for_each(|row| exponents[row] -= column[row] * exponents[place]);
        }
        let (mut powers, mut product) = (Vec::new(), vec![1.0; POINTS]);
        for ((factor, own), exponent) in self.factors.iter().zip(&exponents[1..]) {
            let twice = (2.0 * exponent).round();
            if twice != 0.0 {
                powers.push((factor.clone(), twice as i32));
                product.iter_mut().zip(own).for_each(|(x, own)| *x *= libm::pow(*own, twice / 2.0));
            }
        }
        let constant = values[0] / product[0];
        let (fraction, root) = size_of(constant.abs())?;
        powers.extend((root > 1).then(|| (Expr::integer(root), 1)));
        let exact = constant.signum() * f64::from(fraction.0) / f64::from(fraction.1) * f64::from(root).sqrt();
        let values = product.iter().map(|x| exact * x).collect();
        Some(Monomial { is_negative: constant < 0.0, fraction, powers, values })
    }
}

fn factors<'t, 'f>(tree: &'t Tree<'f>, is_factor: bool, found: &mut Vec<&'t Tree<'f>>) {
    let multiplies = match tree.formula {
        Expr::Product(_) | Expr::Quotient(..) | Expr::Power(..) => true,
        Expr::Call(name, _) if name == "sqrt" => true,
        Expr::Number(_) | Expr::Negate(_) | Expr::Array(_) => false,
        Expr::Sum(_) if !is_factor => false,
        _ => {
            found.push(tree);
            false
        }
    };
    tree.parts.iter().for_each(|part| factors(part, multiplies, found));
}

fn logarithms(values: &[f64]) -> Vec<f64> {
    values.iter().map(|x| libm::log(x.abs())).collect()
}

/// A positive number as (p/q)·√root.
fn size_of(size: f64) -> Option<((u32, u32), u32)> {
    let fraction = |size: f64| {
        (1..=LARGEST_NUMBER).find_map(|below| {
            let above = size * f64::from(below);
            let is_near = (above - above.round()).abs() < 1e-7 * above && above < f64::from(LARGEST_NUMBER) + 0.5;
            is_near.then_some((above.round() as u32, below))
        })
    };
    [1, 2, 3].into_iter().find_map(|root| Some((fraction(size / f64::from(root).sqrt())?, root)))
}

impl Monomial {
    pub fn factors(&self) -> usize {
        self.powers.len()
    }

    /// Whether, as a factor on this formula, it says something: any formula is any other times their quotient.
    pub fn is_informative_for(&self, formula: &Expr) -> bool {
        let has = |sign: i32, test: fn(&Expr) -> bool| {
            self.powers.iter().any(|(factor, twice)| twice.signum() == sign && test(factor))
        };
        let on_both_sides = |test| has(1, test) && has(-1, test);
        let mut own = Self { powers: Vec::new(), ..self.clone() };
        own.absorb(formula, 2);
        let cancels_all = own.powers.iter().all(|(factor, twice)| self.powers.contains(&(factor.clone(), -twice)));
        let replaces_all = cancels_all && self.powers.len() > own.powers.len() && !own.powers.is_empty();
        !replaces_all && !on_both_sides(|factor| matches!(factor, Expr::Sum(_)))
    }

    pub fn is_minus_one(&self) -> bool {
        self.is_negative && self.fraction == (1, 1) && self.powers.is_empty()
    }

    pub fn is_negative(&self) -> bool {
        self.is_negative
    }

    pub fn formula(&self) -> Expr {
        self.times(&Expr::integer(1))
    }

    /// The product with a formula, with numbers and equal factors gathered.
    pub fn times(&self, formula: &Expr) -> Expr {
        let mut product = Self { powers: Vec::new(), ..self.clone() };
        product.absorb(formula, 2);
        self.powers.iter().for_each(|(factor, twice)| product.absorb(factor, *twice));
        let side = |number: u32, sign: i32| {
            let powers = product.powers.iter().filter(|(_, twice)| twice.signum() == sign);
            let powers: Vec<Expr> = powers.map(|(factor, twice)| power(factor, twice.abs())).collect();
            let number = (number != 1 || powers.is_empty()).then(|| Expr::integer(number));
            gather(number.into_iter().chain(powers).collect(), Expr::Product)
        };
        let common = num_integer::gcd(product.fraction.0, product.fraction.1);
        let (above, below) = (side(product.fraction.0 / common, 1), side(product.fraction.1 / common, -1));
        let size = if below == Expr::integer(1) { above } else { Expr::Quotient(above.into(), below.into()) };
        if product.is_negative { Expr::Negate(size.into()) } else { size }
    }

    /// Multiplies by formula^(twice/2).
    fn absorb(&mut self, formula: &Expr, twice: i32) {
        let small = |formula: &Expr| match formula {
            Expr::Number(number) => u8::try_from(number).ok().filter(|&number| number > 0),
            _ => None,
        };
        let is_plain = twice.abs() == 2;
        let side = if twice > 0 { &mut self.fraction.0 } else { &mut self.fraction.1 };
        if let Some(product) = small(formula).filter(|_| is_plain).and_then(|number| side.checked_mul(number.into())) {
            *side = product;
            return;
        }
        match formula {
            Expr::Negate(part) if is_plain => {
                self.is_negative ^= true;
                self.absorb(part, twice);
            }
            Expr::Product(parts) if is_plain => parts.iter().for_each(|part| self.absorb(part, twice)),
            Expr::Quotient(above, below) if is_plain => {
                self.absorb(above, twice);
                self.absorb(below, -twice);
            }
            Expr::Power(base, exponent) if is_plain && small(exponent).is_some() => {
                self.absorb(base, twice * small(exponent).map_or(1, i32::from));
            }
            Expr::Call(name, parts) if is_plain && name == "sqrt" && parts.len() == 1 => {
                self.absorb(&parts[0], twice / 2)
            }
            _ => match self.powers.iter_mut().find(|(factor, _)| factor == formula) {
                Some((_, own)) => *own += twice,
                None => self.powers.push((formula.clone(), twice)),
            },
        }
    }
}

fn power(factor: &Expr, twice: i32) -> Expr {
    let (base, exponent) =
        if twice % 2 == 0 { (factor.clone(), twice / 2) } else { (Expr::call("sqrt", [factor.clone()]), twice) };
    if exponent == 1 { base } else { Expr::Power(base.into(), Expr::integer(exponent).into()) }
}
