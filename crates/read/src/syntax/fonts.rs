//! LaTeX in a file's own spelling. One name has several, as `L_cal` has `\mathcal{L}` and `\mathscr{L}`.

use std::collections::BTreeMap;

use anholon_statement::expr::Expr;

use super::latex::{SIGNS, latex, latex_name};
use super::names::{Meaning, Names};
use super::{alphabet, tree};
use crate::tex::{self, Kind};

pub struct Fonts<'a> {
    names: &'a Names,
    /// For a letter and a mark, the first command that the file gives it.
    commands: BTreeMap<(String, &'static str), &'static str>,
}

impl<'a> Fonts<'a> {
    pub fn new<'t>(texts: impl IntoIterator<Item = &'t str>, names: &'a Names) -> Self {
        let mut commands = BTreeMap::new();
        for text in texts.into_iter().filter(|text| text.contains('\\')) {
            let mut tokens = tex::unexpanded(text);
            tokens.retain(|token| {
                !matches!(token.kind, Kind::Open | Kind::Space) && !matches!(token.command(), Some("dot" | "ddot"))
            });
            for pair in tokens.windows(2) {
                let letter = match &pair[1].kind {
                    Kind::Char(letter) if letter.is_ascii_alphabetic() => letter.to_string(),
                    Kind::Command(letter) if alphabet::is_letter_command(letter) => letter.to_string(),
                    _ => continue,
                };
                if let Some(command) = pair[0].command().and_then(portable)
                    && let Some(mark) = alphabet::accent(command)
                {
                    commands.entry((letter, mark)).or_insert(command);
                }
            }
        }
        Self { names, commands }
    }

    pub fn latex(&self, formula: &Expr) -> String {
        let respell = |text: String, ((letter, mark), command): (&(String, &str), &&str)| {
            text.replace(&latex_name(&format!("{letter}_{mark}")), &format!("\\{command}{{{}}}", latex_name(letter)))
        };
        self.commands.iter().fold(latex(&self.as_printed(formula)), respell)
    }

    /// With the marks that the file puts on whole arrays, and with signs for the built-in products.
    fn as_printed(&self, formula: &Expr) -> Expr {
        match formula {
            Expr::Name(name) if matches!(self.names.get(name), Some(Meaning::Value { .. })) => {
                let (letter, rest) = name.split_at(name.find('_').unwrap_or(name.len()));
                let marks =
                    ["bf", "vec"].into_iter().filter(|mark| self.commands.contains_key(&(letter.into(), *mark)));
                let mut marked = marks.map(|mark| format!("{letter}_{mark}{rest}"));
                let is_array =
                    self.names.rank(formula, &|_| false) > 0 && !rest.contains("_bf") && !rest.contains("_vec");
                marked.find(|marked| is_array && self.names.get(marked).is_none()).map_or(formula.clone(), Expr::Name)
            }
            Expr::Call(name, parts)
                if let Some((_, sign)) = SIGNS.iter().find(|(own, _)| own == name)
                    && self.names.get(name).is_none() =>
            {
                Expr::Call((*sign).into(), parts.iter().map(|part| self.as_printed(part)).collect())
            }
            _ => tree::map_parts(formula, &mut |part| self.as_printed(part)),
        }
    }
}

/// The command that every output has for this one.
fn portable(command: &str) -> Option<&'static str> {
    const KEPT: [&str; 12] = [
        "mathbf",
        "boldsymbol",
        "mathcal",
        "mathscr",
        "tilde",
        "widetilde",
        "hat",
        "widehat",
        "bar",
        "overline",
        "vec",
        "overrightarrow",
    ];
    match command {
        "bm" | "pmb" => Some("boldsymbol"),
        "bf" | "vb" => Some("mathbf"),
        _ => KEPT.into_iter().find(|own| *own == command),
    }
}
