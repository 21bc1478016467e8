//! The value of a formula at a point, as docs/meaning.md defines it. Nothing is simplified.

use std::cell::Cell;
use std::cmp::Ordering;
use std::rc::Rc;

use super::number::{Missing, Number, Result};
use super::term::Term;

/// `head = body`, for a definition or for an arbitrary function at a point.
pub struct Rule {
    pub head: Term,
    pub body: Term,
}

impl Rule {
    pub fn read(head: &str, body: &str) -> Self {
        Self { head: Term::read(head), body: Term::read(body) }
    }
}

#[derive(Clone)]
pub struct Point<'a> {
    pub symbols: Vec<(&'a str, Number)>,
    pub functions: Vec<&'a Rule>,
    /// How many infinitesimals are in use.
    pub level: u32,
}

impl Point<'_> {
    pub fn symbol(&mut self, name: &str) -> &mut Number {
        &mut self.symbols.iter_mut().find(|own| own.0 == name).unwrap_or_else(|| panic!("`{name}` is no symbol")).1
    }
}

#[derive(Clone)]
enum Bound<'a> {
    /// An argument is a function of all the symbols, with the names that were bound where it was written.
    Formula(&'a Term, Rc<Scope<'a>>),
    Value(Number),
}

type Scope<'a> = Vec<(&'a str, Bound<'a>)>;

pub struct Evaluator<'a> {
    definitions: &'a [Rule],
    /// How many corners of `abs` have been met.
    corners: Cell<usize>,
}

fn lookup<'s, 'a>(scope: &'s Scope<'a>, name: &str) -> Option<&'s Bound<'a>> {
    scope.iter().rfind(|own| own.0 == name).map(|own| &own.1)
}

fn rebound<'a>(scope: &Scope<'a>, name: &'a str, value: Bound<'a>) -> Scope<'a> {
    scope.iter().cloned().chain([(name, value)]).collect()
}

/// The symbol that a name stands for.
fn meant<'a>(name: &'a str, scope: &Scope<'a>) -> Result<&'a str> {
    match lookup(scope, name) {
        None => Ok(name),
        Some(Bound::Formula(Term::Name(inner), outer)) => meant(inner, outer),
        _ => Err(Missing::Unsure),
    }
}

fn determinant(rows: &[Vec<Number>], columns: &[usize]) -> Number {
    let Some((row, below)) = rows.split_first() else { return 1.0.into() };
    let term = |place: usize| {
        row[columns[place]].times(&determinant(below, &[&columns[..place], &columns[place + 1..]].concat()))
    };
    (0..columns.len()).rfold(0.0.into(), |rest, place| term(place).minus(&rest))
}

/// For a matrix with one or two rows.
fn rank(rows: &[Vec<Number>]) -> Result<Number> {
    let pairs = (0..rows[0].len()).flat_map(|j| (0..j).map(move |i| [i, j])).filter(|_| rows.len() == 2);
    let minors: Vec<_> = pairs.map(|columns| determinant(rows, &columns)).collect();
    for (size, all) in [(2., minors), (1., rows.concat())] {
        let signs: Vec<_> = all.iter().map(|own| own.real().sign()).collect();
        if signs.iter().any(|sign| sign.is_ok_and(Ordering::is_ne)) {
            return Ok(size.into());
        }
        signs.into_iter().try_for_each(|sign| sign.map(drop))?;
    }
    Ok(0.0.into())
}

impl<'a> Evaluator<'a> {
    pub fn new(definitions: &'a [Rule]) -> Self {
        Self { definitions, corners: Cell::new(0) }
    }

    pub fn at(&self, term: &'a Term, point: &Point<'a>) -> Result<Number> {
        self.value(term, &Scope::new(), point)
    }

    /// A relation does not hold where a side has no value.
    pub fn holds(&self, relation: &'a Term, point: &Point<'a>) -> Result<bool> {
        let (sign, sides) = relation.parts();
        let gap = self.at(&sides[0], point).and_then(|left| Ok(left.minus(&self.at(&sides[1], point)?)));
        match gap.and_then(|gap| gap.real().rounded_sign()) {
            Err(Missing::Undefined) => Ok(false),
            order if sign == "!=" => Ok(order?.is_ne()),
            order => Ok(sign.contains(['<', '=', '>'][(order? as i8 + 1) as usize])),
        }
    }

    fn value(&self, term: &'a Term, scope: &Scope<'a>, point: &Point<'a>) -> Result<Number> {
        let ((name, parts), value) = (term.parts(), |term| self.value(term, scope, point));
        let is_named = |rule: &&Rule| rule.head.parts().0 == name;
        Ok(match (name, parts) {
            _ if let Term::Number(number) = term => {
                if *number < 9e15 {
                    (*number).into()
                } else {
                    return Err(Missing::Unsure);
                }
            }
            ("+", [a, b]) => value(a)?.plus(&value(b)?),
            ("-", [a, b]) => value(a)?.minus(&value(b)?),
            ("*", [a, b]) => value(a)?.times(&value(b)?),
            ("/", [a, b]) => value(a)?.times(&value(b)?.apply("1/")?),
            ("^", [a, b]) => value(a)?.power(&value(b)?)?,
            (_, []) if let Some(bound) = lookup(scope, name) => match bound {
                Bound::Formula(argument, outer) => self.value(argument, outer, point)?,
                Bound::Value(number) => number.clone(),
            },
            (_, []) if let Some(symbol) = point.symbols.iter().find(|own| own.0 == name) => symbol.1.clone(),
            _ if let Some(function) = point.functions.iter().copied().find(is_named) => {
                let mut moved = point.clone();
                for (usual, argument) in function.head.parts().1.iter().zip(parts) {
                    *moved.symbol(usual.parts().0) = value(argument)?;
                }
                self.at(&function.body, &moved)?
            }
            _ if let Some(definition) = self.definitions.iter().find(is_named) => {
                let (outer, parameters) = (Rc::new(scope.clone()), definition.head.parts().1.iter());
                let bound =
                    parameters.zip(parts).map(|(own, part)| (own.parts().0, Bound::Formula(part, outer.clone())));
                self.value(&definition.body, &bound.collect(), point)?
            }
            ("pi", []) => Number::pi(),
            ("diff", [f, by @ ..]) => {
                let mut names = Vec::new();
                for part in by {
                    match *part {
                        Term::Number(order) => names.extend(vec![names[names.len() - 1]; order as usize - 1]),
                        _ => names.push(part.parts().0),
                    }
                }
                self.derivative(f, &names, &self.frozen(f, &names, scope, point)?, point)?
            }
            ("subs", [f, changes @ ..]) => {
                let names: Vec<_> = changes.iter().map(|change| change.parts().1[0].parts().0).collect();
                let mut place = (self.frozen(f, &names, scope, point)?, point.clone());
                for (name, change) in names.into_iter().zip(changes) {
                    let new = value(&change.parts().1[1])?;
                    place = Self::with(name, &place.0, &place.1, |_| new)?;
                }
                self.value(f, &place.0, &place.1)?
            }
            // As SymPy writes one replacement.
            ("Subs", [f, name, new]) => {
                let (name, new) = (name.parts().0, value(new)?);
                let place = Self::with(name, &self.frozen(f, &[name], scope, point)?, point, |_| new)?;
                self.value(f, &place.0, &place.1)?
            }
            ("sum", [binder, body]) => {
                let [index, range] = binder.parts().1 else { panic!("{binder:?}") };
                let values: Vec<_> = match range.parts() {
                    ("..", &[Term::Number(first), Term::Number(last)]) => {
                        (first as i32..=last as i32).map(|k| Bound::Value(f64::from(k).into())).collect()
                    }
                    (_, entries) => entries.iter().map(|entry| Bound::Formula(entry, Rc::new(scope.clone()))).collect(),
                };
                let mut terms =
                    values.into_iter().map(|own| self.value(body, &rebound(scope, index.parts().0, own), point));
                terms.try_fold(Number::from(0.), |sum, term| Ok(sum.plus(&term?)))?
            }
            ("det" | "rank", [matrix]) => {
                let rows = matrix.parts().1.iter().map(|row| row.parts().1.iter().map(value).collect());
                let rows = rows.collect::<Result<Vec<Vec<_>>>>()?;
                if name == "det" { determinant(&rows, &Vec::from_iter(0..rows.len())) } else { rank(&rows)? }
            }
            ("tan", [x]) => value(x)?.apply("sin")?.times(&value(x)?.apply("cos")?.apply("1/")?),
            (_, [x]) => {
                let x = value(x)?;
                self.corners.set(self.corners.get() + usize::from(name == "abs" && x.real().middle == 0.));
                x.apply(name)?
            }
            _ => panic!("{term:?} has no value"),
        })
    }

    /// Makes each of these names that is bound, and that f holds, a variable of its own while an operator acts on f.
    fn frozen(&self, f: &'a Term, names: &[&'a str], scope: &Scope<'a>, point: &Point<'a>) -> Result<Scope<'a>> {
        let mut inner = scope.clone();
        for &name in names.iter().filter(|name| f.holds(name)) {
            if let Some(Bound::Formula(argument, outer)) = lookup(scope, name) {
                inner.push((name, Bound::Value(self.value(argument, outer, point)?)));
            }
        }
        Ok(inner)
    }

    /// The scope and the point after a change of one variable.
    fn with(
        name: &'a str,
        scope: &Scope<'a>,
        point: &Point<'a>,
        change: impl FnOnce(&Number) -> Number,
    ) -> Result<(Scope<'a>, Point<'a>)> {
        let mut point = point.clone();
        if let Some(Bound::Value(old)) = lookup(scope, name) {
            return Ok((rebound(scope, name, Bound::Value(change(old))), point));
        }
        let symbol = point.symbol(meant(name, scope)?);
        *symbol = change(symbol);
        Ok((scope.clone(), point))
    }

    /// At a corner, there is a derivative only if those from the two sides agree.
    fn derivative(&self, f: &'a Term, by: &[&'a str], scope: &Scope<'a>, point: &Point<'a>) -> Result<Number> {
        let Some((last, before)) = by.split_last() else { return self.value(f, scope, point) };
        let towards = |side: f64| {
            let (scope, mut moved) = Self::with(last, scope, point, |old| old.moved(point.level, &side.into()))?;
            moved.level += 1;
            Ok(self.derivative(f, before, &scope, &moved)?.slope(point.level))
        };
        let (corners, right): (_, Number) = (self.corners.get(), towards(1.)?);
        let is_smooth = corners == self.corners.get() || right.plus(&towards(-1.)?).real().rounded_sign()?.is_eq();
        if is_smooth { Ok(right) } else { Err(Missing::Undefined) }
    }
}
