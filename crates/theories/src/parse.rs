//! The reader of one definition of a `.def` file. Its formulas go through the reader of all formulas.

use anholon_statement::prelude::*;

use crate::definition::*;

/// A clause starts a line that is indented by less than this, and goes on in lines that are indented further.
const CONTINUATION: &str = "        ";

fn malformed(text: &str) -> Fault {
    Fault::invalid(format!("`{text}` is malformed"))
}

/// The head, and then each clause on one line.
fn clause_texts(text: &str) -> Vec<String> {
    let mut all: Vec<String> = Vec::new();
    for (number, line) in text.lines().enumerate() {
        match all.last_mut().filter(|_| line.starts_with(CONTINUATION)) {
            Some(clause) => *clause = format!("{clause} {}", line.trim()),
            None if number == 0
                && let Some((head, value)) = line.split_once(" = ") =>
            {
                all.extend([head.into(), format!("= {value}")]);
            }
            None => all.push(line.trim().into()),
        }
    }
    all
}

/// `FORMULA` or `FORMULA if COMPARISON`.
fn guarded(text: &str) -> Result<(Expr, Option<Expr>)> {
    let (formula, test) = text.split_once(" if ").filter(|own| !own.0.is_empty()).unzip();
    Ok((formula.unwrap_or(text).parse()?, test.map(str::parse).transpose()?))
}

/// `TEST [if COMPARISON] [else "MESSAGE" [at KEY]]`.
fn obligation(text: &'static str, is_generic: bool, indices: &[&str]) -> Result<Obligation> {
    let (demand, failure) = text.split_once(" else \"").unwrap_or((text, "\""));
    let (message, blamed) = failure.split_once('"').ok_or_else(|| malformed(text))?;
    let ((test, when), blamed) = (guarded(demand)?, blamed.strip_prefix(" at ").map(str::parse).transpose()?);
    ensure!(matches!(test, Expr::Relation(..)) != message.is_empty(), invalid, "a relation, and it alone, has `else`");
    let is_per_component = indices.iter().any(|index| when.iter().chain([&test]).any(|own| own.mentions(index)));
    Ok(Obligation { test, when, message, blamed, is_generic, is_per_component })
}

/// A head is read with `-` for `^` and `=` for `:`. This gives a part of it without its mark, and its variance.
fn unmarked(part: &Expr) -> (&Expr, Variance) {
    if let Expr::Negate(bare) = part { (bare, Variance::Upper) } else { (part, Variance::Lower) }
}

fn slot(range: &'static Expr, variance: Variance) -> Option<Slot> {
    range.as_call().map(|call| Slot { range: call.0, variance })
}

/// `[q, ^q]`: the types of slots whose indices have no names.
fn bare_slots(parts: &'static [Expr]) -> Vec<Option<Slot>> {
    parts.iter().map(unmarked).map(|(range, variance)| slot(range, variance)).collect()
}

/// `^a: V` as `a in V` with its type. Any other index stays as it is, and has none.
fn index(part: &'static Expr) -> Result<(Expr, Option<Slot>)> {
    let Expr::Relation(_, name, range) = part else { return Ok((part.clone(), None)) };
    let (name, variance) = unmarked(name);
    Ok((Expr::In(binder_name(name)?.into(), range.clone()), slot(range, variance)))
}

fn parameter(part: &'static Expr) -> Result<(Expr, ParameterType)> {
    Ok(match (part, index(part)?) {
        (Expr::Index(name, slots), _) => ((**name).clone(), ParameterType::Array(bare_slots(slots))),
        (_, (binder, Some(slot))) => (Expr::name(binder_name(&binder)?), ParameterType::Index(slot)),
        _ => (part.clone(), ParameterType::Any),
    })
}

fn symmetry(text: &str, is_alternating: bool, indices: &[&str]) -> Result<Symmetry> {
    let places = text.strip_prefix("in ").unwrap_or_default().split(", ");
    let places: Option<Vec<_>> = places.map(|name| indices.iter().position(|own| *own == name)).collect();
    Ok(Symmetry { slots: places.and_then(|all| all.try_into().ok()).ok_or_else(|| malformed(text))?, is_alternating })
}

/// The cases in order, as one formula. The last has no test, and the others have.
fn cases(mut all: Vec<(Expr, Option<Expr>)>) -> Option<Expr> {
    let last = all.pop().filter(|last| last.1.is_none())?.0;
    all.into_iter().try_rfold(last, |otherwise, (value, test)| Some(Expr::call("if", [test?, value, otherwise])))
}

/// What is read is kept until the program ends.
pub fn definition(text: &'static str, doc: &'static str) -> Result<Definition<'static>> {
    let lines: &'static [String] = clause_texts(text).leak();
    let head: &'static Expr = Box::leak(Box::new(lines[0].replace('^', "-").replace(": ", " = ").parse()?));
    let (call, slots) = if let Expr::Index(call, all) = head { (&**call, &all[..]) } else { (head, &[][..]) };
    let (name, parameters) = call.as_call().ok_or_else(|| malformed(&lines[0]))?;
    let (parameters, parameter_types): (Vec<_>, _) = parameters.iter().map(parameter).collect::<Result<_>>()?;
    let (indices, slots): (Vec<_>, _) = if slots.iter().all(|slot| unmarked(slot).0.as_call().is_some()) {
        (Vec::new(), bare_slots(slots))
    } else {
        slots.iter().map(index).collect::<Result<_>>()?
    };
    let names = indices.iter().map(binder_name).collect::<Result<Vec<_>>>()?;
    let mut clauses = Clauses { slots, parameter_types, ..Clauses::default() };
    let (mut values, mut property, mut space) = (Vec::new(), Property::default(), Space::default());
    for line in &lines[1..] {
        match line.split_once(' ').unwrap_or((line, "")) {
            ("=", value) => values.push(guarded(value)?),
            (word @ ("needs" | "generic"), rest) => clauses.needs.push(obligation(rest, word == "generic", &names)?),
            ("symmetric", rest) => clauses.symmetries.push(symmetry(rest, false, &names)?),
            ("antisymmetric", rest) => clauses.symmetries.push(symmetry(rest, true, &names)?),
            ("on", space) => clauses.on = Some(space),
            ("intrinsic", "") => clauses.is_intrinsic = true,
            ("range", sort) => clauses.kind = Kind::Range(sort),
            ("zero", labelled) => property.zeros.push(labelled.parse()?),
            ("regular", value) => property.regular.push(value.parse()?),
            ("cites", lemma) => property.lemmas.push(lemma),
            ("sufficient", "") => property.is_sufficient = true,
            ("space", "") => clauses.kind = Kind::Space(Box::leak(Box::default())),
            ("has", symbols) => space.own = Some(symbols.parse()?),
            ("solves", rest) if let Expr::Relation(_, old, new) = rest.parse()? => {
                space.solves = Some([old, new].map(Expr::owned))
            }
            ("means", values) => space.meanings = Some(values.parse()?),
            ("where", equations) => space.equations = Some(equations.parse()?),
            _ => return Err(malformed(line)),
        }
    }
    let body = if values.is_empty() {
        clauses.kind = match clauses.kind {
            Kind::Space(_) => Kind::Space(Box::leak(Box::new(Space { regular: property.regular.pop(), ..space }))),
            _ if property.zeros.is_empty() => Kind::Obligation,
            _ => Kind::Property(property),
        };
        Expr::integer(0)
    } else {
        cases(values).ok_or_else(|| Fault::invalid("each value but the last has `if`"))?
    };
    let (body, clauses) = (Box::leak(Box::new(body)), Some(&*Box::leak(Box::new(clauses))));
    let (parameters, indices) = (parameters.leak(), indices.leak());
    let address = std::ptr::from_ref::<Expr>(body).addr();
    Ok(Definition { name, parameters, indices, body, address, scope: Scope::Theory, doc, text, clauses })
}
