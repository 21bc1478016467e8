//! The letters, accents, subscripts and functions that papers use, and LaTeX's names for their Unicode forms.

use super::tidy::is_text;
use crate::tex::{Kind, Token};

/// In the order of Unicode's alphabets, from α and from Α. A capital that looks like a Latin one has no name.
const SMALL: &str = "alpha beta gamma delta varepsilon zeta eta theta iota kappa lambda mu nu xi - pi rho varsigma sigma \
    tau upsilon varphi chi psi omega partial epsilon vartheta - phi varrho varpi";
const CAPITAL: &str = "- - Gamma Delta - - - Theta - - Lambda - - Xi - Pi - - Sigma - Upsilon Phi - Psi Omega nabla";

pub fn is_greek(name: &str) -> bool {
    #[rustfmt::skip]
    let is_letter = matches!(name,
        "alpha" | "beta" | "gamma" | "delta" | "epsilon" | "varepsilon" | "zeta" | "eta" | "theta" | "vartheta" | "iota"
        | "kappa" | "lambda" | "mu" | "nu" | "xi" | "pi" | "varpi" | "rho" | "varrho" | "sigma" | "varsigma" | "tau"
        | "upsilon" | "phi" | "varphi" | "chi" | "psi" | "omega" | "Gamma" | "Delta" | "Theta" | "Lambda" | "Xi" | "Pi"
        | "Sigma" | "Upsilon" | "Phi" | "Psi" | "Omega" | "ell" | "hbar");
    is_letter
}

pub fn is_angle(name: &str) -> bool {
    matches!(name, "theta" | "vartheta" | "phi" | "varphi" | "psi" | "chi" | "alpha" | "beta" | "gamma" | "delta")
}

/// Longer names come before their beginnings.
pub const FUNCTIONS: [&str; 29] = [
    "arcsinh", "arccosh", "arctanh", "arsinh", "arcosh", "artanh", "arcsin", "arccos", "arctan", "arccot", "arctg",
    "cosec", "sinh", "cosh", "tanh", "coth", "sech", "csch", "sin", "cos", "tan", "cot", "sec", "csc", "exp", "log",
    "ctg", "ln", "tg",
];

/// Whether TeX refuses this command outside a formula.
pub fn is_only_mathematics(command: &str) -> bool {
    is_greek(command) || matches!(command, "frac" | "dfrac" | "dot" | "ddot" | "partial" | "sqrt" | "left" | "sum")
}

/// LaTeX's token for a character outside ASCII.
pub fn from_unicode(character: char) -> Option<Kind> {
    let nth = |names: &'static str, place: u32| names.split(' ').nth(place as usize).filter(|name| *name != "-");
    let latin = |first: u8, place: u32| Some(Kind::Char(char::from(first + place as u8)));
    let name = match (character, u32::from(character)) {
        ('−' | '–', _) => return Some(Kind::Char('-')),
        ('′' | '’', _) => return Some(Kind::Char('\'')),
        ('\u{a0}', _) => return Some(Kind::Char('~')),
        (_, code @ 0x1d434..=0x1d44d) => return latin(b'A', code - 0x1d434),
        (_, code @ 0x1d44e..=0x1d467) => return latin(b'a', code - 0x1d44e),
        (_, code @ 0x3b1..=0x3c9) => nth(SMALL, code - 0x3b1)?,
        (_, code @ 0x391..=0x3a9) => nth(CAPITAL, code - 0x391)?,
        (_, code @ 0x1d6fc..=0x1d71b) => nth(SMALL, code - 0x1d6fc)?,
        (_, code @ 0x1d6e2..=0x1d6fb) => nth(CAPITAL, code - 0x1d6e2)?,
        _ => {
            let names = "phi vartheta epsilon mu ell partial cdot cdot times le ge ne approx equiv Rightarrow implies \
                to in int";
            "ϕϑϵµℓ∂·⋅×≤≥≠≈≡⇒⟹→∈∫".chars().zip(names.split(' ')).find(|(own, _)| *own == character)?.1
        }
    };
    Some(Kind::Command(name.into()))
}

pub fn is_upright(command: &str) -> bool {
    is_text(command) || matches!(command, "mathrm" | "operatorname" | "mathit")
}

/// One command for all that give a letter the same name.
pub fn mark(command: &str) -> Option<&str> {
    match command {
        "widetilde" => Some("tilde"),
        "widehat" => Some("hat"),
        "overline" => Some("bar"),
        "overrightarrow" => Some("vec"),
        "tilde" | "hat" | "bar" | "vec" | "mathcal" | "mathscr" | "mathbf" | "boldsymbol" | "mathbb" | "mathsf"
        | "mathfrak" | "underline" | "check" => Some(command),
        _ => None,
    }
}

/// The letters and digits of a subscript that only labels a name.
pub fn subscript(letter: &str, tokens: &[Token]) -> Option<Vec<String>> {
    let is_dropped = |token: &&Token| {
        matches!(token.kind, Kind::Open | Kind::Close | Kind::Space)
            || token
                .command()
                .is_some_and(|name| is_upright(name) || matches!(name, "rm" | "," | "!" | ";" | " " | "mathsf"))
    };
    let mut items = Vec::new();
    for (place, token) in tokens.iter().filter(|token| !is_dropped(token)).enumerate() {
        match &token.kind {
            Kind::Char(character) if character.is_ascii_alphanumeric() => items.push(character.to_string()),
            Kind::Command(name) if is_greek(name) => items.push(name.to_string()),
            // `g_{1,2}` is a component, but `A_{,r}` and `g_{tt,r}` are derivatives.
            Kind::Char(',' | '_') if place == 1 || place > 1 && !["g", "R", "G", "Gamma"].contains(&letter) => {}
            Kind::Command(name)
                if ["perp", "parallel", "star", "infty", "odot", "oplus", "max", "min"].contains(&&**name) =>
            {
                items.push(name.to_string());
            }
            Kind::Char(sign @ ('+' | '-' | '*')) if tokens.len() == 1 => {
                items.push(
                    [('+', "plus"), ('-', "minus"), ('*', "star")].into_iter().find(|own| own.0 == *sign)?.1.into(),
                );
            }
            _ => return None,
        }
    }
    Some(items).filter(|items| !items.is_empty())
}
