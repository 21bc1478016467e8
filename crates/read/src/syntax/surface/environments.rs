//! Environments, and the arguments that each takes.

use super::Bracket;
use super::builder::{Builder, Opener};
use crate::syntax::diagnostic::Result;

impl Builder<'_> {
    pub fn environment(&mut self, name: &str, begins: bool) -> Result<()> {
        let (is_starred, name) = (name.ends_with('*'), name.trim_end_matches('*'));
        let opener = match name {
            "matrix" | "pmatrix" | "bmatrix" | "Bmatrix" | "smallmatrix" | "psmallmatrix" | "bsmallmatrix"
            | "array" => Some(Opener::Grid(None)),
            "vmatrix" => Some(Opener::Grid(Some(Bracket::Bar))),
            "cases" | "dcases" | "rcases" => Some(Opener::Cases),
            "aligned" | "alignedat" | "split" | "gathered" | "multlined" | "subequations" | "math" => None,
            _ if crate::tex::is_display(name) && !name.ends_with("cases") => None,
            _ => return Err(self.error("this environment is not one that a formula can have")),
        };
        if begins {
            let is_place = |place: &str| matches!(place, "" | "t" | "b" | "c");
            match name {
                "aligned" | "alignedat" | "gathered" | "multlined" | "array" => self.optional(is_place),
                "dmath" | "dseries" | "darray" | "empheq" => self.optional(|options| options.contains(['=', 'c'])),
                _ if is_starred && name.ends_with("matrix") => self.optional(|side| matches!(side, "l" | "c" | "r")),
                _ => {}
            }
            if name.ends_with("alignat") || matches!(name, "alignedat" | "array" | "IEEEeqnarray" | "empheq") {
                self.argument()?;
            }
        }
        match opener {
            Some(opener) if begins => self.open(opener),
            Some(opener) => self.close(opener),
            None => {
                self.is_aligned = true;
                Ok(())
            }
        }
    }
}
