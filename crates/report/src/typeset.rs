//! Formulas as LaTeX, with quantities in the paper's own notation where the file gives it.

use anholon_prover::rewrite::replaced;
use anholon_read::audit::Audit;
use anholon_read::syntax::{self, Fonts};
use anholon_statement::expr::Expr;

use super::vet::vetted;

#[derive(Default)]
pub struct Typesetter<'a> {
    notation: Option<&'a Audit>,
    fonts: Option<Fonts<'a>>,
}

impl<'a> Typesetter<'a> {
    pub fn new(audit: &'a Audit) -> Self {
        Self { notation: Some(audit), fonts: Some(audit.fonts()) }
    }

    pub fn latex(&self, formula: &Expr) -> String {
        let mut symbols = Vec::new();
        let skeleton = replaced(formula, &mut |part| {
            symbols.push(vetted(&self.notation?.in_notation(part)?)?);
            Some(placeholder(symbols.len() - 1))
        });
        let fill = |text: String, (place, symbol): (usize, &String)| {
            text.replace(&syntax::latex(&placeholder(place)), &format!("{{{symbol}}}"))
        };
        let text = self.fonts.as_ref().map_or_else(|| syntax::latex(&skeleton), |fonts| fonts.latex(&skeleton));
        symbols.iter().enumerate().fold(text, fill)
    }
}

fn placeholder(place: usize) -> Expr {
    Expr::Name(format!("placeholder{place}x"))
}
