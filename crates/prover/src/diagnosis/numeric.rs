//! Formulas in floating point, at many points at once. They suggest diagnoses and draw plots, and prove nothing.

use anholon_statement::expr::Expr;

/// For each component, the value at each point. A scalar has one component.
#[derive(Clone, Debug)]
pub struct Values(pub Vec<Vec<f64>>);

const TOLERANCE: f64 = 1e-9;

/// Whether two functions agree at every point.
pub fn same(a: &[f64], b: &[f64]) -> bool {
    a.iter().zip(b).all(|(a, b)| (a - b).abs() <= TOLERANCE * (1e-3 + a.abs().min(b.abs())))
}

pub fn is_zero(a: &[f64]) -> bool {
    a.iter().all(|a| a.abs() <= TOLERANCE * 1e-3)
}

impl Values {
    pub fn scalar(values: Vec<f64>) -> Self {
        Self(vec![values])
    }

    pub fn as_scalar(&self) -> Option<&[f64]> {
        if let [only] = &self.0[..] { Some(only) } else { None }
    }

    pub fn map(&self, function: impl Fn(f64) -> f64) -> Self {
        Self(self.0.iter().map(|component| component.iter().map(|&x| function(x)).collect()).collect())
    }

    /// A scalar meets every component of an array.
    pub fn zip(&self, other: &Self, function: impl Fn(f64, f64) -> f64) -> Option<Self> {
        let (these, those) = (self.0.len(), other.0.len());
        let component =
            |k: usize| self.0[k % these].iter().zip(&other.0[k % those]).map(|(&a, &b)| function(a, b)).collect();
        let fits = these.min(those) == 1 || these == those;
        fits.then(|| Self((0..these.max(those)).map(component).collect()))
    }

    pub fn agree(&self, other: &Self) -> bool {
        self.0.len() == other.0.len() && self.0.iter().zip(&other.0).all(|(a, b)| same(a, b))
    }
}

fn elementary(name: &str) -> Option<fn(f64) -> f64> {
    Some(match name {
        "sin" => libm::sin,
        "cos" => libm::cos,
        "tan" => libm::tan,
        "cot" => |x| libm::tan(x).recip(),
        "sec" => |x| libm::cos(x).recip(),
        "csc" => |x| libm::sin(x).recip(),
        "sinh" => libm::sinh,
        "cosh" => libm::cosh,
        "tanh" => libm::tanh,
        "coth" => |x| libm::tanh(x).recip(),
        "sech" => |x| libm::cosh(x).recip(),
        "csch" => |x| libm::sinh(x).recip(),
        "asin" => libm::asin,
        "acos" => libm::acos,
        "atan" => libm::atan,
        "asinh" => libm::asinh,
        "acosh" => libm::acosh,
        "atanh" => libm::atanh,
        "exp" => libm::exp,
        "log" => libm::log,
        "sqrt" => f64::sqrt,
        "abs" => f64::abs,
        _ => return None,
    })
}

/// Whether the formula is arithmetic on its parts. Anything else is a leaf.
fn is_arithmetic(formula: &Expr) -> bool {
    match formula {
        Expr::Negate(_) | Expr::Sum(_) | Expr::Product(_) | Expr::Quotient(..) | Expr::Power(..) | Expr::Array(_) => {
            true
        }
        Expr::Call(name, arguments) => arguments.len() == 1 && elementary(name).is_some(),
        _ => false,
    }
}

fn combine(formula: &Expr, parts: &[&Values]) -> Option<Values> {
    let (first, rest) = parts.split_first()?;
    let fold =
        |function: fn(f64, f64) -> f64| rest.iter().try_fold((*first).clone(), |all, part| all.zip(part, function));
    match formula {
        Expr::Negate(_) => Some(first.map(|x| -x)),
        Expr::Sum(_) => fold(|a, b| a + b),
        Expr::Array(_) => Some(Values(parts.iter().flat_map(|part| part.0.clone()).collect())),
        // A product of matrices is not taken entry by entry.
        _ if parts.iter().filter(|part| part.0.len() > 1).count() > 1 => None,
        Expr::Product(_) => fold(|a, b| a * b),
        Expr::Quotient(..) => fold(|a, b| a / b),
        Expr::Power(..) => first.as_scalar().and_then(|_| fold(libm::pow)),
        Expr::Call(name, _) => Some(first.map(elementary(name)?)),
        _ => None,
    }
}

/// A formula with the values of all its parts, so that the effect of changing one is quick to find.
#[derive(Debug)]
pub struct Tree<'a> {
    pub formula: &'a Expr,
    pub values: Values,
    pub parts: Vec<Tree<'a>>,
}

/// Gives the values of what is neither a number nor arithmetic.
pub type Leaves<'a> = dyn FnMut(&Expr) -> Option<Values> + 'a;

impl<'a> Tree<'a> {
    pub fn new(formula: &'a Expr, points: usize, leaves: &mut Leaves) -> Option<Self> {
        if let Expr::Number(number) = formula {
            let values = Values::scalar(vec![num_traits::ToPrimitive::to_f64(number)?; points]);
            return Some(Self { formula, values, parts: Vec::new() });
        }
        if !is_arithmetic(formula) {
            return Some(Self { formula, values: leaves(formula)?, parts: Vec::new() });
        }
        let parts = formula.parts().map(|part| Self::new(part, points, leaves));
        let parts: Vec<Self> = parts.collect::<Option<_>>()?;
        let values = combine(formula, &parts.iter().map(|part| &part.values).collect::<Vec<_>>())?;
        Some(Self { formula, values, parts })
    }

    /// The values of the whole if the part at the end of this path had these.
    pub fn with(&self, path: &[usize], values: Values) -> Option<Values> {
        let Some((&step, rest)) = path.split_first() else { return Some(values) };
        let changed = self.parts[step].with(rest, values)?;
        let mut parts: Vec<&Values> = self.parts.iter().map(|part| &part.values).collect();
        parts[step] = &changed;
        combine(self.formula, &parts)
    }

    pub fn at(&self, path: &[usize]) -> &Self {
        path.iter().fold(self, |tree, &step| &tree.parts[step])
    }

    /// The path to every part, the outer ones first.
    pub fn paths(&self) -> Vec<Vec<usize>> {
        let mut paths = vec![Vec::new()];
        let mut next = 0;
        while let Some(path) = paths.get(next).cloned() {
            paths.extend((0..self.at(&path).parts.len()).map(|step| [&path[..], &[step]].concat()));
            next += 1;
        }
        paths
    }
}

pub fn evaluate(formula: &Expr, points: usize, leaves: &mut Leaves) -> Option<Values> {
    if !is_arithmetic(formula) {
        return Tree::new(formula, points, leaves).map(|tree| tree.values);
    }
    let parts = formula.parts().map(|part| evaluate(part, points, leaves));
    combine(formula, &parts.collect::<Option<Vec<_>>>()?.iter().collect::<Vec<_>>())
}

pub fn is_pi(formula: &Expr) -> bool {
    *formula == Expr::name("pi") || *formula == Expr::call("pi", [])
}

/// The number of parts of a formula, itself included.
pub fn size(formula: &Expr) -> usize {
    1 + formula.parts().map(size).sum::<usize>()
}
