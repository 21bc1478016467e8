//! The letters and accents that formulas use, in each of their spellings.

#[rustfmt::skip]
const GREEK: [(&str, char); 41] = [
    ("alpha", 'α'), ("beta", 'β'), ("gamma", 'γ'), ("delta", 'δ'), ("epsilon", 'ϵ'), ("varepsilon", 'ε'),
    ("zeta", 'ζ'), ("eta", 'η'), ("theta", 'θ'), ("vartheta", 'ϑ'), ("iota", 'ι'), ("kappa", 'κ'), ("lambda", 'λ'),
    ("mu", 'μ'), ("nu", 'ν'), ("xi", 'ξ'), ("pi", 'π'), ("varpi", 'ϖ'), ("rho", 'ρ'), ("varrho", 'ϱ'),
    ("sigma", 'σ'), ("varsigma", 'ς'), ("tau", 'τ'), ("upsilon", 'υ'), ("phi", 'ϕ'), ("varphi", 'φ'), ("chi", 'χ'),
    ("psi", 'ψ'), ("omega", 'ω'), ("Gamma", 'Γ'), ("Delta", 'Δ'), ("Theta", 'Θ'), ("Lambda", 'Λ'), ("Xi", 'Ξ'),
    ("Pi", 'Π'), ("Sigma", 'Σ'), ("Upsilon", 'Υ'), ("Phi", 'Φ'), ("Psi", 'Ψ'), ("Omega", 'Ω'), ("ell", 'ℓ'),
];

/// The accents that are part of a name, as in `mu_tilde`, with their LaTeX commands.
pub const MARKS: [(&str, &str); 10] = [
    ("tilde", "tilde"),
    ("hat", "hat"),
    ("bar", "bar"),
    ("vec", "vec"),
    ("cal", "mathcal"),
    ("bf", "mathbf"),
    ("bb", "mathbb"),
    ("frak", "mathfrak"),
    ("check", "check"),
    ("breve", "breve"),
];

/// Whether `\name` is a letter.
pub fn is_letter_command(name: &str) -> bool {
    name == "hbar" || name == "varkappa" || GREEK.iter().any(|(own, _)| *own == name)
}

pub fn letter_name(letter: char) -> Option<&'static str> {
    match letter {
        '\u{b5}' => Some("mu"),
        '\u{2126}' => Some("Omega"),
        '\u{2206}' => Some("Delta"),
        'ℏ' => Some("hbar"),
        'ϰ' => Some("varkappa"),
        _ => GREEK.iter().find(|(_, own)| *own == letter).map(|(name, _)| *name),
    }
}

/// The letter that Mathematica writes `\[Theta]`, `\[CurlyPhi]` or `\[CapitalOmega]`.
pub fn mathematica_letter(name: &str) -> Option<String> {
    let letter = match (name.strip_prefix("Capital"), name.strip_prefix("Curly")) {
        (Some(capital), _) => capital.into(),
        (_, Some(curly)) => format!("var{}", curly.to_lowercase()),
        _ if name.starts_with(|c: char| c.is_ascii_uppercase()) => name.to_lowercase(),
        _ => return None,
    };
    is_letter_command(&letter).then_some(letter)
}

/// The suffix that an accent command adds to a name.
pub fn accent(command: &str) -> Option<&'static str> {
    match command {
        "dot" => Some("dot"),
        "ddot" => Some("ddot"),
        "dddot" => Some("dddot"),
        "overrightarrow" => Some("vec"),
        "widetilde" => Some("tilde"),
        "widehat" => Some("hat"),
        "overline" => Some("bar"),
        "cal" | "mathscr" => Some("cal"),
        "bf" | "bm" | "boldsymbol" | "textbf" | "mathbfit" => Some("bf"),
        _ => MARKS.iter().find(|(_, own)| *own == command).map(|(mark, _)| *mark),
    }
}

/// The signs that label a name, as in `u_+`, each with the word for it in the name.
#[rustfmt::skip]
pub const LABELS: [(&str, &str); 7] = [
    ("+", "plus"), ("-", "minus"), ("*", "star"), ("\\perp", "perp"), ("\\parallel", "parallel"), ("\\infty", "infty"),
    ("\\odot", "odot"),
];

pub fn combining_accent(character: char) -> Option<&'static str> {
    match character {
        '\u{307}' => Some("dot"),
        '\u{308}' => Some("ddot"),
        '\u{303}' => Some("tilde"),
        '\u{302}' => Some("hat"),
        '\u{304}' | '\u{305}' => Some("bar"),
        _ => None,
    }
}

fn translate(character: char, from: &str, to: &str) -> Option<char> {
    from.chars().zip(to.chars()).find(|(own, _)| *own == character).map(|(_, plain)| plain)
}

/// A letter that Unicode composes with its dots, such as ẋ.
pub fn dotted_letter(character: char) -> Option<(&'static str, char)> {
    let once = translate(character, "ȧḃċḋėḟġḣṁṅȯṗṙṡṫẇẋẏżṘẊẎŻ", "abcdefghmnoprstwxyzRXYZ");
    once.map(|letter| ("dot", letter)).or(translate(character, "ḧẗẅẍÿẌŸ", "htwxyXY").map(|letter| ("ddot", letter)))
}

pub fn superscript(character: char) -> Option<char> {
    translate(character, "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻ⁿⁱ", "0123456789+-ni")
}

pub fn subscript(character: char) -> Option<char> {
    translate(character, "₀₁₂₃₄₅₆₇₈₉ₐₑₕᵢⱼₖₗₘₙₒₚᵣₛₜᵤᵥₓ", "0123456789aehijklmnoprstuvx")
}

pub fn vulgar_fraction(character: char) -> Option<(char, char)> {
    translate(character, "½⅓⅔¼¾⅙⅛", "1121311").zip(translate(character, "½⅓⅔¼¾⅙⅛", "2334468"))
}

/// The ordinary letter for one of Unicode's mathematical italics, which a PDF's text often has.
pub fn upright(character: char) -> char {
    const LATIN: &str = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz";
    const GREEK: &str = "ΑΒΓΔΕΖΗΘΙΚΛΜΝΞΟΠΡϴΣΤΥΦΧΨΩ∇αβγδεζηθικλμνξοπρςστυφχψω∂ϵϑϰϕϱϖ";
    let found = match character as usize {
        0x210e => Some('h'),
        code @ 0x1d434..=0x1d467 => LATIN.chars().nth(code - 0x1d434),
        code @ 0x1d6e2..=0x1d71b => GREEK.chars().nth(code - 0x1d6e2),
        _ => None,
    };
    found.unwrap_or(character)
}
