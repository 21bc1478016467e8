//! `--format markdown`: the erratum, with the `math` blocks that GitHub and GitLab typeset.

use anholon_statement::expr::Expr;

use super::Findings;
use super::erratum::{self, Block, Change};
use super::prose::{Piece, Prose, joined, printable};
use super::typeset::Typesetter;

const BRACES: usize = 1_000;

pub fn render(findings: &Findings) -> String {
    let mut parts = vec!["# Errata".to_owned(), prose(&erratum::preface(findings), &Typesetter::default())];
    for (file, blocks) in erratum::document(findings) {
        let typesetter = Typesetter::new(&file.audit);
        parts.extend(blocks.iter().map(|part| block(part, &typesetter)));
    }
    parts.retain(|part| !part.is_empty());
    parts.join("\n\n") + "\n"
}

fn block(block: &Block, typesetter: &Typesetter) -> String {
    let prose = |text| prose(text, typesetter);
    let display = |formula| match for_github(formula, typesetter) {
        Some(latex) => format!("```math\n{latex}\n```"),
        None => format!("```\n{formula}\n```"),
    };
    match block {
        Block::Heading(title) => format!("## {}", escaped(title)),
        Block::Subheading(title) => format!("### {title}"),
        Block::Paragraph(text) => prose(text),
        Block::Error(place) => format!("### {}", prose(place)),
        Block::Consequence(place) => format!("#### In consequence, {}", prose(place)),
        Block::List(items) => joined(items.iter().map(|item| format!("- {}", prose(item))), "\n"),
        Block::Change(Change { subject, printed, right }) => {
            let printed = printed.as_ref().map_or(" ".into(), |printed| format!(" for\n\n{}\n\n", display(printed)));
            format!("In {},{printed}read\n\n{}", inline(subject, typesetter), display(right))
        }
    }
}

fn inline(formula: &Expr, typesetter: &Typesetter) -> String {
    for_github(formula, typesetter).map_or_else(|| format!("`{formula}`"), |latex| format!("$`{latex}`$"))
}

/// GitHub refuses `\operatorname` and a formula with too many braces, and may take `<` and `>` for a tag.
fn for_github(formula: &Expr, typesetter: &Typesetter) -> Option<String> {
    let latex = typesetter.latex(formula);
    let latex = latex.replace("\\operatorname", "\\mathrm").replace('<', "\\lt").replace('>', "\\gt");
    (latex.matches('{').count() < BRACES).then_some(latex)
}

fn prose(prose: &Prose, typesetter: &Typesetter) -> String {
    let text = prose.render(|piece| match piece {
        Piece::Text(text) => escaped(text),
        Piece::Code(text) => format!("`{}`", printable(text).replace('`', "'")),
        Piece::Formula(formula) => inline(formula, typesetter),
    });
    // At the start of a line, these would open a list or a rule.
    let text = text.trim_start();
    let (number, rest) = text.split_at(text.find(|c: char| !c.is_ascii_digit()).unwrap_or(0));
    let opens_list =
        if number.is_empty() { rest.starts_with(['-', '+']) } else { rest.starts_with(". ") || rest.starts_with(") ") };
    format!("{number}{}{rest}", if opens_list { "\\" } else { "" })
}

fn escaped(text: &str) -> String {
    let escape = |c: char| if "\\`*_[]<>#|$&~".contains(c) { format!("\\{c}") } else { c.into() };
    printable(text).chars().map(escape).collect()
}
