//! Printing formulas as LaTeX that the reader reads back.

use anholon_statement::expr::{Expr, Relation};

use super::alphabet::{self, MARKS};
use super::{functions, tree};

/// The built-in operators that papers write with a sign. A call by the sign's name is printed so.
pub(super) const SIGNS: [(&str, &str); 5] =
    [("cross", "\\times"), ("dot", "\\cdot"), ("wedge", "\\wedge"), ("norm", "\\Vert"), ("poisson_bracket", "\\{")];

pub fn latex(formula: &Expr) -> String {
    match formula {
        Expr::Number(number) => number.to_string(),
        Expr::Name(name) => latex_name(name),
        Expr::Negate(a) => format!("-{}", term(a)),
        Expr::Sum(terms) => sum(terms),
        Expr::Product(factors) => product(factors),
        Expr::Quotient(a, b) => format!("\\frac{{{}}}{{{}}}", latex(a), latex(b)),
        Expr::Power(base, exponent) => power(base, exponent, true),
        Expr::Call(name, arguments) => call(name, arguments),
        Expr::Index(base, indices) => match **base {
            Expr::Name(_) | Expr::Call(..) => format!("{}[{}]", latex(base), list(indices, ",")),
            _ => format!("{}[{}]", bracketed(base), list(indices, ",")),
        },
        Expr::Array(items) => array(items),
        Expr::Relation(relation, a, b) => format!("{} {} {}", latex(a), relation_sign(*relation), latex(b)),
        Expr::Range(a, b) => format!("{}..{}", latex(a), latex(b)),
        Expr::In(name, range) => format!("{} \\in {}", latex_name(name), latex(range)),
        Expr::All => ":".into(),
        Expr::Text(text) => format!("\\text{{{}}}", text.replace(|c: char| !c.is_ascii_alphanumeric(), " ")),
    }
}

/// `q_1_dot` is `\dot{q}_{1}`, and a word is upright.
pub fn latex_name(name: &str) -> String {
    let mut parts: Vec<&str> = name.split('_').collect();
    let is_letter = |part: &str| part.len() == 1 || alphabet::is_letter_command(part);
    let is_dotted = parts.len() == 2 && matches!(parts[1], "dot" | "ddot");
    if parts.contains(&"") || !(is_letter(parts[0]) || is_dotted) {
        return upright(name);
    }
    let dots = (parts.len() > 1).then(|| parts.pop_if(|last| matches!(*last, "dot" | "ddot"))).flatten();
    let (mut text, mut subscripts) = (letter(parts[0]), &parts[1..]);
    while let Some((_, command)) = MARKS.iter().find(|(mark, _)| subscripts.first() == Some(mark)) {
        // `\mathbf` does nothing to a small Greek letter.
        let command = if *command == "mathbf" && parts[0].len() > 1 { "boldsymbol" } else { command };
        (text, subscripts) = (format!("\\{command}{{{text}}}"), &subscripts[1..]);
    }
    if let Some(dots) = dots {
        text = format!("\\{dots}{{{text}}}");
    }
    if let [only] = subscripts
        && let Some((sign, _)) = alphabet::LABELS.iter().find(|(_, word)| word == only)
    {
        return format!("{text}_{{{sign}}}");
    }
    let subscript = subscripts.iter().map(|part| letter(part)).collect::<Vec<_>>().join(",");
    if subscript.is_empty() { text } else { format!("{text}_{{{subscript}}}") }
}

fn letter(part: &str) -> String {
    match alphabet::is_letter_command(part) {
        true => format!("\\{part}"),
        false if part.len() == 1 || part.starts_with(|c: char| c.is_ascii_digit()) => escaped(part),
        false => upright(part),
    }
}

fn upright(word: &str) -> String {
    format!("\\mathrm{{{}}}", escaped(word))
}

fn escaped(word: &str) -> String {
    word.replace(|c: char| !c.is_ascii_alphanumeric() && c != '_', "?").replace('_', "\\_")
}

fn relation_sign(relation: Relation) -> &'static str {
    match relation {
        Relation::NotEqual => "\\neq",
        Relation::AtMost => "\\leq",
        Relation::AtLeast => "\\geq",
        other => other.spelling(),
    }
}

fn list(items: &[Expr], separator: &str) -> String {
    items.iter().map(latex).collect::<Vec<_>>().join(separator)
}

fn bracketed(formula: &Expr) -> String {
    round(&latex(formula))
}

/// Brackets that grow only around what is tall, so that TeX may break the line inside the others.
fn round(text: &str) -> String {
    match ["\\frac", "\\begin", "\\sum", "\\sqrt"].iter().any(|tall| text.contains(tall)) {
        true => format!("\\left({text}\\right)"),
        false => format!("({text})"),
    }
}

fn is_loose(formula: &Expr) -> bool {
    matches!(formula, Expr::Sum(_) | Expr::Negate(_) | Expr::Relation(..) | Expr::Range(..) | Expr::In(..))
}

fn term(formula: &Expr) -> String {
    if is_loose(formula) { bracketed(formula) } else { latex(formula) }
}

fn sum(terms: &[Expr]) -> String {
    let signed = terms.iter().enumerate().map(|(place, each)| match (place, each) {
        (0, Expr::Negate(_)) => latex(each),
        (0, _) => term(each),
        (_, Expr::Negate(a)) => format!(" - {}", term(a)),
        _ => format!(" + {}", term(each)),
    });
    signed.collect()
}

/// The name and the argument of a function that papers write as `\sin^2\theta`.
fn trigonometric(formula: &Expr) -> Option<(&str, &Expr)> {
    match formula {
        Expr::Call(name, arguments) if functions::is_trigonometric(name) => match arguments.as_slice() {
            [argument] => Some((name, argument)),
            _ => None,
        },
        _ => None,
    }
}

fn is_trigonometric(factor: &Expr) -> bool {
    match factor {
        Expr::Power(base, exponent) => trigonometric(base).is_some() && matches!(**exponent, Expr::Number(_)),
        _ => trigonometric(factor).is_some(),
    }
}

/// `is_last` says that only other functions follow, so that one symbol needs no brackets.
fn function(name: &str, exponent: &str, argument: &Expr, is_last: bool) -> String {
    match argument {
        Expr::Name(symbol) if is_last => {
            let symbol = latex_name(symbol);
            format!("\\{name}{exponent}{}{symbol}", if symbol.starts_with('\\') { "" } else { " " })
        }
        _ => format!("\\{name}{exponent}{}", bracketed(argument)),
    }
}

fn product(factors: &[Expr]) -> String {
    let last_other = factors.iter().rposition(|factor| !is_trigonometric(factor));
    let mut text = String::new();
    for (place, factor) in factors.iter().enumerate() {
        let is_last = last_other.is_none_or(|other| other < place);
        let next = match (factor, trigonometric(factor)) {
            (_, Some((name, argument))) => function(name, "", argument, is_last),
            (Expr::Power(base, exponent), _) => power(base, exponent, is_last),
            (Expr::Product(_), _) => bracketed(factor),
            _ => term(factor),
        };
        if let Some(before) = place.checked_sub(1).map(|before| &factors[before]) {
            let is_number = next.starts_with(|c: char| c.is_ascii_digit());
            let is_mixed = matches!(before, Expr::Number(_)) && matches!(factor, Expr::Quotient(..));
            let is_field = matches!(before, Expr::Call(name, _) if name == "partial");
            // A space keeps a bracket from being the argument of what comes before it.
            let is_bracket = next.starts_with(['(', '[']) || next.starts_with("\\left");
            // So does it keep a symbol out of the argument, which it is in `\sin(n+1)x`.
            let is_open = is_trigonometric(before) && tree::contains(before, &|part| matches!(part, Expr::Sum(_)));
            text += match () {
                _ if is_number || is_mixed || is_field => " \\cdot ",
                _ if is_bracket && !matches!(before, Expr::Number(_)) || next.starts_with("\\mathrm") => "\\,",
                _ if is_open && !is_trigonometric(factor) => "\\,",
                _ => " ",
            };
        }
        text += &next;
    }
    text
}

fn power(base: &Expr, exponent: &Expr, is_last: bool) -> String {
    let raised = match exponent {
        Expr::Quotient(a, b) if matches!((&**a, &**b), (Expr::Number(_), Expr::Number(_))) => format!("^{{{a}/{b}}}"),
        _ => format!("^{{{}}}", latex(exponent)),
    };
    match (base, trigonometric(base)) {
        (_, Some((name, argument))) if matches!(exponent, Expr::Number(_)) => {
            function(name, &raised, argument, is_last)
        }
        // A bare 0 or 1 would look like an index.
        (Expr::Name(_), _) if matches!(tree::integer(exponent), Some(0 | 1)) => bracketed(base) + &raised,
        (Expr::Number(_) | Expr::Name(_) | Expr::Index(..), _) => latex(base) + &raised,
        _ => bracketed(base) + &raised,
    }
}

fn call(name: &str, arguments: &[Expr]) -> String {
    match (name, arguments) {
        ("sqrt", [radicand]) => format!("\\sqrt{{{}}}", latex(radicand)),
        ("abs", [value]) if !matches!(value, Expr::Array(_)) => format!("\\left|{}\\right|", latex(value)),
        ("\\times" | "\\cdot" | "\\wedge", [left, right]) => round(&format!("{} {name} {}", term(left), term(right))),
        ("\\Vert", [vector]) => format!("\\left\\Vert {}\\right\\Vert", latex(vector)),
        ("\\{", [_, _]) => format!("\\left\\{{{}\\right\\}}", list(arguments, ", ")),
        _ if let Some((operator, _)) = SIGNS.iter().find(|(_, sign)| *sign == name) => call(operator, arguments),
        ("asin" | "acos" | "atan", [argument]) => format!("\\arc{}{}", &name[1..], bracketed(argument)),
        ("time_derivative", [operand, time]) => {
            let time = latex_name(tree::bound_name(time).unwrap_or("t"));
            format!("\\frac{{\\mathrm{{d}} {}}}{{\\mathrm{{d}} {time}}}", bracketed(operand))
        }
        ("exp" | "log" | "det" | "coth", [argument]) => format!("\\{name}{}", bracketed(argument)),
        ("partial", [Expr::Name(variable)]) => format!("\\frac{{\\partial}}{{\\partial {}}}", latex_name(variable)),
        ("diff", [operand, variables @ ..]) if let Some(derivative) = derivative(operand, variables) => derivative,
        (_, [argument]) if functions::is_trigonometric(name) => function(name, "", argument, true),
        // The braces say that the bracket is no factor.
        (_, [sum @ Expr::Sum(_)]) => format!("{}{{{}}}", latex_name(name), bracketed(sum)),
        _ => latex_name(name) + &round(&list(arguments, ", ")),
    }
}

fn derivative(operand: &Expr, variables: &[Expr]) -> Option<String> {
    let mut orders: Vec<(&str, u32)> = Vec::new();
    for (place, variable) in variables.iter().enumerate() {
        match (variable, orders.last_mut()) {
            (Expr::Name(name), Some((last, order))) if last == name => *order += 1,
            (Expr::Name(name), _) => orders.push((name, 1)),
            (Expr::Number(count), Some((_, order))) if matches!(variables[place - 1], Expr::Name(_)) => {
                *order += u32::from(u8::try_from(count).ok()?.checked_sub(1)?);
            }
            _ => return None,
        }
    }
    let raised = |order: u32| if order == 1 { String::new() } else { format!("^{{{order}}}") };
    let below: Vec<String> =
        orders.iter().map(|(name, order)| format!("\\partial {}{}", latex_name(name), raised(*order))).collect();
    let above = if matches!(operand, Expr::Name(_) | Expr::Index(..)) { latex(operand) } else { bracketed(operand) };
    let total = raised(orders.iter().map(|(_, order)| order).sum());
    (!orders.is_empty()).then(|| format!("\\frac{{\\partial{total} {above}}}{{{}}}", below.join("\\,")))
}

fn array(items: &[Expr]) -> String {
    let rows: Option<Vec<&[Expr]>> = items
        .iter()
        .map(|row| match row {
            Expr::Array(cells) if cells.len() > 1 => Some(cells.as_slice()),
            _ => None,
        })
        .collect();
    // amsmath's matrices have ten columns at most.
    match rows.filter(|rows| rows.len() > 1 && rows.iter().all(|row| row.len() == rows[0].len() && row.len() <= 10)) {
        Some(rows) => {
            let rows: Vec<String> = rows.iter().map(|row| list(row, " & ")).collect();
            format!("\\begin{{pmatrix}} {} \\end{{pmatrix}}", rows.join(" \\\\ "))
        }
        None if items.is_empty() => "[]".into(),
        None if items.len() == 1 => format!("\\begin{{pmatrix}} {} \\end{{pmatrix}}", latex(&items[0])),
        None => round(&list(items, ",\\ ")),
    }
}
