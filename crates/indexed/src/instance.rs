//! The statement that one with symbolic sizes stands for, at given sizes.

use anholon_logic::prelude::{AtSizes, COMPONENTS, Int, is_name};

use crate::prelude::*;

/// Permutations that the symmetries of one array generate.
const GROUP_ORDER: usize = 5_040;

/// `A[x_0, x_1, …] = ±A[x_p0, x_p1, …]` for the permutation p, with − if the flag is set.
pub type Group = Vec<(Vec<usize>, bool)>;

/// The array that a symmetry is about, and its signed permutation.
fn symmetry<'e>(formula: &'e Expr, sizes: &Sizes) -> Option<(&'e str, Vec<usize>, bool)> {
    let Expr::Relation(Relation::Equal, left, right) = formula else { return None };
    let (right, is_negative) = if let Expr::Negate(bare) = &**right { (bare, true) } else { (right, false) };
    let (Expr::Index(array, these), Expr::Index(same, those)) = (&**left, &**right) else { return None };
    let Expr::Name(name) = &**array else { return None };
    let places: Vec<_> = those.iter().map(|index| these.iter().position(|own| own == index)).collect::<Option<_>>()?;
    let shape = sizes.shapes.get(name).filter(|shape| shape.len() == these.len() && shape.len() == those.len())?;
    let is_permutation = these.iter().all(|index| matches!(index, Expr::Name(_)))
        && (0..shape.len()).all(|slot| places.contains(&slot) && shape[places[slot]] == shape[slot]);
    (array == same && is_permutation && these != those).then_some((name, places, is_negative))
}

/// All that the declared symmetries say of an array.
pub fn group(sizes: &Sizes, name: &str) -> Result<Group> {
    let mut generators = Vec::new();
    for formula in &sizes.symmetries {
        let wrong = || Fault::invalid(format!("`{formula}` does not permute slots of one length in an array"));
        generators.extend(Some(symmetry(formula, sizes).ok_or_else(wrong)?).filter(|own| own.0 == name));
    }
    let mut pending: Group = vec![((0..sizes.shapes.get(name).map_or(0, Vec::len)).collect(), false)];
    let mut all = BTreeSet::new();
    while let Some((places, sign)) = pending.pop() {
        if all.insert((places.clone(), sign)) {
            within(all.len(), GROUP_ORDER, "symmetries of one array")?;
            pending.extend(generators.iter().map(|own| (own.1.iter().map(|&k| places[k]).collect(), sign != own.2)));
        }
    }
    Ok(all.into_iter().collect())
}

/// Sums and products of numbers and sizes.
fn number(formula: &Expr, at: &AtSizes) -> Result<i64> {
    let parts = formula.parts().map(|own| number(own, at)).collect::<Result<Vec<_>>>()?;
    let value = match formula {
        Expr::Number(number) => number.try_into().ok(),
        Expr::Name(name) => at.sizes.get(name).and_then(|&size| size.try_into().ok()),
        Expr::Negate(_) => Some(-parts[0]),
        Expr::Sum(_) => Some(parts.iter().sum()),
        Expr::Product(_) => parts.into_iter().try_fold(1, i64::checked_mul),
        _ => None,
    };
    let value = value.ok_or_else(|| Fault::invalid(format!("`{formula}` is not made of sizes and numbers")))?;
    within(value.unsigned_abs(), COMPONENTS as u64, "for a size").map(|()| value)
}

/// The allowed choices of the sizes, each from `least`, the smallest first. It is for searches, and may miss some.
pub fn allowed_sizes(sizes: &Sizes, least: usize) -> impl Iterator<Item = AtSizes> {
    let mut pending = BTreeSet::from([(0, vec![least; sizes.names.len()])]);
    let all = std::iter::from_fn(move || {
        let (total, values) = pending.pop_first()?;
        for raised in 0..values.len() {
            pending.insert((total + 1, (0..values.len()).map(|k| values[k] + usize::from(k == raised)).collect()));
        }
        Some(AtSizes { sizes: sizes.names.iter().cloned().zip(values).collect(), ..AtSizes::default() })
    });
    all.take(5_000).filter(|at| check_allowed(sizes, at).is_ok())
}

fn check_allowed(sizes: &Sizes, at: &AtSizes) -> Result<()> {
    let is_given = |name: &String| at.sizes.get(name).is_some_and(|&size| size > 0);
    let is_whole = sizes.names.iter().all(is_given) && at.sizes.keys().all(|name| sizes.names.contains(name));
    ensure!(is_whole, unproved, "each size, and nothing else, needs a number from 1");
    for bound in &sizes.bounds {
        let Expr::Relation(relation, a, b) = bound else { return Err(Fault::invalid("a bound compares sizes")) };
        let gap = Int::Word(number(a, at)? - number(b, at)?);
        ensure!(Signs::of(&gap).within(Signs::of_relation(*relation)), unproved, "these sizes do not have {bound}");
    }
    Ok(())
}

/// An array at given sizes. Of the entries that a symmetry relates, the first has a name.
struct Entries<'s> {
    name: &'s str,
    shape: Vec<usize>,
    group: Group,
    is_diagonal: bool,
    first_index: usize,
    names: Vec<String>,
}

impl Entries<'_> {
    /// The part of the array whose first indices are these.
    fn part(&mut self, indices: &[usize]) -> Expr {
        if let Some(&length) = self.shape.get(indices.len()) {
            return Expr::Array((0..length).map(|index| self.part(&[indices, &[index]].concat())).collect());
        }
        let image = |own: &(Vec<usize>, bool)| (own.0.iter().map(|&slot| indices[slot]).collect::<Vec<_>>(), own.1);
        let orbit: BTreeSet<_> = self.group.iter().map(image).collect();
        let (first, is_negative) = orbit.first().cloned().unwrap_or_default();
        if orbit.contains(&(first.clone(), !is_negative)) || self.is_diagonal && indices[0] != indices[1] {
            return Expr::integer(0);
        }
        let separator = if self.shape.iter().all(|&length| length + self.first_index <= 10) { "" } else { "_" };
        let numbers: Vec<_> = first.iter().map(|index| (index + self.first_index).to_string()).collect();
        let name = format!("{}_{}", self.name, numbers.join(separator));
        self.names.extend((first == indices).then(|| name.clone()));
        if is_negative { Expr::Negate(Expr::Name(name).into()) } else { Expr::Name(name) }
    }
}

/// Each entry of an array becomes a symbol or a function, and each array and size a definition. It has no claims.
pub fn instance(statement: &Statement, at: &AtSizes) -> Result<Statement> {
    let declared = &statement.symbols;
    let sizes = declared.sizes.as_ref().ok_or_else(|| Fault::unproved("the statement has no symbolic sizes"))?;
    check_allowed(sizes, at)?;
    ensure!(declared.families.is_empty() && declared.state == declared.coordinates, invalid, "the state is too large");
    let mut values: Vec<_> = at.sizes.iter().map(|(name, &size)| (name.clone(), Expr::integer(size))).collect();
    let mut entries = BTreeMap::new();
    for (name, shape) in &sizes.shapes {
        let is_coordinate = declared.coordinates.contains(name);
        let is_function = declared.functions.iter().any(|own| own.as_call().is_some_and(|own| own.0 == name));
        let is_array = is_coordinate || is_function || declared.parameters.contains(name);
        let most = if is_coordinate { 1 } else { 8 };
        ensure!(is_array && is_name(name) && (1..=most).contains(&shape.len()), invalid, "{name:?} has a bad shape");
        let shape: Vec<_> = shape.iter().map(|own| Ok(number(own, at)?.max(0) as usize)).collect::<Result<_>>()?;
        ensure!(!shape.contains(&0), invalid, "`{name}` has no entries");
        let group = group(sizes, name)?;
        let work = shape.iter().fold(group.len(), |work, &length| work.saturating_mul(length));
        within(work, 10 * COMPONENTS, "entries and their symmetries in an array")?;
        let is_diagonal = at.diagonal.contains(name) && shape.len() == 2;
        let first_index = usize::from(!sizes.counts_from_zero);
        let mut array = Entries { name, shape, group, is_diagonal, first_index, names: Vec::new() };
        values.push((name.clone(), array.part(&[])));
        for dots in ["dot", "ddot"].iter().filter(|_| is_coordinate) {
            let dotted: Vec<_> = array.names.iter().map(|own| format!("{own}_{dots}")).collect();
            values.push((format!("{name}_{dots}"), Expr::Array(dotted.iter().map(|own| Expr::name(own)).collect())));
            entries.insert(format!("{name}_{dots}"), dotted);
        }
        let hides = array.names.iter().any(|own| anholon_theories::BUILT_IN.is_public(own));
        ensure!(!hides, invalid, "an entry of `{name}` has the name of a built-in quantity");
        entries.insert(name.clone(), array.names);
    }
    group(sizes, "")?;
    let is_matrix = |name: &String| sizes.shapes.get(name).is_some_and(|shape| shape.len() == 2);
    let is_function =
        |name: &String| declared.functions.iter().any(|own| own.as_call().is_some_and(|own| own.0 == name));
    let is_allowed = at.diagonal.iter().all(|name| is_matrix(name) && is_function(name));
    ensure!(is_allowed, unproved, "only a matrix can be diagonal, and only one of functions");
    for variant in statement.variants.values() {
        let own = anholon_theories::definitions(&variant.define)?;
        ensure!(values.iter().all(|value| !own.contains_key(&value.0[..])), invalid, "a variant defines an array");
    }

    let spread = |name: &str| entries.get(name).cloned().unwrap_or_else(|| vec![name.into()]);
    let formulas = |formula: &Expr| match formula {
        Expr::Name(name) => spread(name).into_iter().map(Expr::Name).collect(),
        _ => vec![formula.clone()],
    };
    let mut symbols = declared.clone();
    for list in [&mut symbols.coordinates, &mut symbols.parameters, &mut symbols.state] {
        *list = list.iter().flat_map(|name| spread(name)).collect();
    }
    (symbols.sizes, symbols.functions, symbols.assume) = Default::default();
    for function in &declared.functions {
        let (name, usual) = function.as_call().ok_or_else(|| Fault::invalid("a function is malformed"))?;
        let usual: Vec<_> = usual.iter().flat_map(formulas).collect();
        symbols.functions.extend(spread(name).iter().map(|own| Expr::call(own, usual.clone())));
    }
    for assumption in &declared.assume {
        // `m > 0` is about each entry of a list m.
        let each = match assumption {
            Expr::Relation(relation, array, zero) if **zero == Expr::integer(0) && is_list(array, sizes) => {
                formulas(array).into_iter().map(|own| Expr::relation(*relation, own, Expr::integer(0))).collect()
            }
            _ => vec![assumption.clone()],
        };
        symbols.assume.extend(each);
    }
    let define = values.into_iter().map(|(name, value)| Expr::relation(Relation::Equal, Expr::Name(name), value));
    let (system, variants) = (statement.system.clone(), statement.variants.clone());
    Ok(Statement {
        symbols,
        system,
        define: define.chain(statement.define.clone()).collect(),
        variants,
        claims: vec![],
    })
}

pub fn is_list(formula: &Expr, sizes: &Sizes) -> bool {
    matches!(formula, Expr::Name(name) if sizes.shapes.get(name).is_some_and(|shape| shape.len() == 1))
}
