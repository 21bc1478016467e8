//! The elementary functions, in each of their spellings.

/// The functions that no file may redefine. The first nine are written as `\sin^2\theta`.
pub const ELEMENTARY: [&str; 13] =
    ["sin", "cos", "tan", "cot", "sec", "csc", "sinh", "cosh", "tanh", "exp", "log", "sqrt", "abs"];

/// Those that a file's own name hides.
#[rustfmt::skip]
pub const FURTHER: [&str; 17] = [
    "asin", "acos", "atan", "acot", "asec", "acsc", "coth", "sech", "csch", "asinh", "acosh", "atanh", "acoth", "asech",
    "acsch", "atan2", "sign",
];

/// Known so that `max(x)` is never read as `m*a*x*x`.
const UNSUPPORTED: [&str; 4] = ["sinc", "erf", "min", "max"];

/// What programs print, and what must likewise not be taken for a product.
#[rustfmt::skip]
const FOREIGN: [&str; 14] = [
    "re", "im", "arg", "mod", "floor", "ceil", "ceiling", "conjugate", "cbrt", "surd", "int", "limit", "oo", "nan",
];

/// The function of this name. `log10`, `log2` and `arcctg` stand for formulas in the others.
pub fn named(name: &str) -> Option<&'static str> {
    let usual = match name {
        "ln" => "log",
        "lg" | "log10" => return Some("log10"),
        "log2" => return Some("log2"),
        "arcctg" => return Some("arcctg"),
        "tg" => "tan",
        "ctg" | "cotg" | "cotan" => "cot",
        "cosec" => "csc",
        "sh" => "sinh",
        "ch" => "cosh",
        "th" | "tgh" => "tanh",
        "cth" | "ctgh" => "coth",
        "cosech" => "csch",
        "sgn" | "signum" => "sign",
        "atan_2" | "arctan2" => "atan2",
        _ => name,
    };
    let all = || ELEMENTARY.into_iter().chain(FURTHER);
    all().find(|own| *own == usual).or_else(|| {
        let prefixed = |prefix| name.strip_prefix(prefix).filter(|direct| !direct.starts_with('a')).and_then(named);
        let area = || prefixed("ar").or_else(|| prefixed("Ar")).filter(|direct| direct.ends_with('h'));
        let direct = prefixed("arc").or_else(area)?;
        FURTHER.into_iter().find(|own| own.strip_prefix('a') == Some(direct))
    })
}

/// The function that Mathematica or SymPy writes as `ArcTan` or `Abs`.
pub fn capitalised(name: &str) -> Option<&'static str> {
    let is_capitalised = |part: &str| part.get(1..).is_some_and(|rest| !rest.contains(char::is_uppercase));
    is_capitalised(name.strip_prefix("Arc").filter(|rest| !rest.is_empty()).unwrap_or(name))
        .then(|| named(&name.to_lowercase()))
        .flatten()
}

/// Whether the name is so short that, where its letters are declared, it is as likely their product.
pub fn is_short(name: &str) -> bool {
    ["sh", "ch", "th", "cth", "lg", "tgh", "arch", "arsh", "arth"].contains(&name.to_lowercase().as_str())
}

pub fn is_unsupported(name: &str) -> bool {
    UNSUPPORTED.iter().any(|own| own.eq_ignore_ascii_case(name))
}

pub fn is_foreign(name: &str) -> bool {
    FOREIGN.iter().any(|own| own.eq_ignore_ascii_case(name))
}

pub fn is_known(name: &str) -> bool {
    named(name).is_some() || is_unsupported(name)
}

/// Whether this is the name that a statement has for a function.
pub fn is_canonical(name: &str) -> bool {
    ELEMENTARY.contains(&name) || FURTHER.contains(&name)
}

/// Whether its argument is an angle, so that papers leave the brackets out.
pub fn is_trigonometric(name: &str) -> bool {
    ELEMENTARY[..9].contains(&name)
}
