//! `--format latex`: the erratum as a document. All of it is escaped text or generated mathematics.

use anholon_statement::expr::Expr;

use super::Findings;
use super::erratum::{self, Block, Change};
use super::prose::{Piece, Prose, joined, printable};
use super::typeset::Typesetter;

const PREAMBLE: &str = include_str!("preamble.tex");

/// TeX cannot measure a box much wider than this many characters of a formula make.
const LONGEST_FORMULA: usize = 2_500;

const GREEK: &str = "αalpha βbeta γgamma δdelta εvarepsilon ϵepsilon ζzeta ηeta θtheta ϑvartheta ιiota κkappa \
    λlambda μmu νnu ξxi πpi ρrho σsigma τtau υupsilon φvarphi ϕphi χchi ψpsi ωomega ΓGamma ΔDelta ΘTheta \
    ΛLambda ΞXi ΠPi ΣSigma ΦPhi ΨPsi ΩOmega";
const SIGNS: &str = "∇nabla ∂partial ⊥perp ≠neq ≤leq ≥geq ∈in ⊂subset →to ∞infty ∧wedge ⊗otimes ⊕oplus ∘circ \
    ≈approx ≡equiv ∪cup ∩cap ℓell ⇒Rightarrow ⇔Leftrightarrow √surd ′prime";

pub fn render(findings: &Findings) -> String {
    let mut parts = vec![PREAMBLE.to_owned(), prose(&erratum::preface(findings), &Typesetter::default())];
    for (file, blocks) in erratum::document(findings) {
        let typesetter = Typesetter::new(&file.audit);
        parts.extend(blocks.iter().map(|part| block(part, &typesetter)));
    }
    parts.push("\\end{document}\n".into());
    parts.join("\n\n")
}

fn block(block: &Block, typesetter: &Typesetter) -> String {
    let prose = |text| prose(text, typesetter);
    let math = |formula| math(formula, typesetter);
    match block {
        Block::Heading(title) => format!("\\section*{{{}}}", escaped(title)),
        Block::Subheading(title) => format!("\\subsection*{{{title}}}"),
        Block::Paragraph(text) => prose(text),
        Block::Error(place) => format!("\\erratum{{{}}}", prose(place)),
        Block::Consequence(place) => format!("\\consequence{{{}}}", prose(place)),
        Block::List(items) => {
            let items = items.iter().map(|item| format!("\\item{{}} {}\n", prose(item)));
            format!("\\begin{{itemize}}\n{}\\end{{itemize}}", joined(items, ""))
        }
        Block::Change(Change { subject, printed, right }) => {
            let printed = printed.as_ref().map(|printed| format!("for\n\\formula{{{}}}\n", math(printed)));
            format!("In ${}$, {}read\n\\formula{{{}}}", math(subject), printed.unwrap_or_default(), math(right))
        }
    }
}

fn math(formula: &Expr, typesetter: &Typesetter) -> String {
    let latex = typesetter.latex(formula);
    if latex.len() <= LONGEST_FORMULA {
        latex
    } else {
        "\\text{a formula too long to print, which the JSON report holds}".into()
    }
}

fn prose(prose: &Prose, typesetter: &Typesetter) -> String {
    prose.render(|piece| match piece {
        Piece::Text(text) => escaped(text),
        Piece::Code(text) => format!("\\texttt{{{}}}", escaped(text)),
        Piece::Formula(formula) => format!("${}$", math(formula, typesetter)),
    })
}

fn escaped(text: &str) -> String {
    printable(text).chars().map(character).collect()
}

/// What pdflatex needs in order to print a character.
fn character(c: char) -> String {
    match c {
        '#' | '$' | '%' | '&' | '_' | '{' | '}' => format!("\\{c}"),
        '\\' => "\\textbackslash{}".into(),
        '^' => "\\textasciicircum{}".into(),
        '~' => "\\textasciitilde{}".into(),
        '`' => "\\textasciigrave{}".into(),
        '−' => "$-$".into(),
        // The T1 encoding has the Latin letters but these.
        ' '..='ſ' if !"ĦħĸĿŀŉŦŧſ".contains(c) => c.into(),
        '–' | '—' | '‘' | '’' | '“' | '”' | '„' | '…' => c.into(),
        _ => match GREEK.split(' ').chain(SIGNS.split(' ')).find_map(|entry| entry.strip_prefix(c)) {
            Some(command) => format!("\\ensuremath{{\\{command}}}"),
            None => format!("{{[U+{:04X}]}}", u32::from(c)),
        },
    }
}
