//! Decides whether a user's LaTeX may go into a document: only known mathematical commands, well formed.

use math_core::{LatexToMathML, MathDisplay};

const LONGEST: usize = 200;
const PUNCTUATION: &str = "{}^_+-*/=,;:.'|()[] ";

/// Commands of LaTeX, amsmath and amssymb that only put a symbol on the page.
const COMMANDS: &str = "alpha beta gamma delta epsilon varepsilon zeta eta theta vartheta iota kappa lambda \
    mu nu xi pi varpi rho varrho sigma varsigma tau upsilon phi varphi chi psi omega Gamma Delta Theta Lambda \
    Xi Pi Sigma Upsilon Phi Psi Omega nabla partial ell perp parallel ast star circ cdot prime dagger flat \
    sharp langle rangle dot ddot hat widehat tilde widetilde bar overline underline vec check breve overset \
    underset stackrel frac mathrm mathbf mathsf mathit mathcal mathscr mathbb mathfrak boldsymbol operatorname det";

/// The formula, if it is fit to be typeset.
pub fn vetted(latex: &str) -> Option<String> {
    // AMS-TeX's `\overset a\to{b}` is LaTeX's `\overset a{b}`.
    let is_stacked = latex.contains("\\overset") || latex.contains("\\underset");
    let latex = if is_stacked { latex.replace("\\to{", "{").replace("\\to ", " ") } else { latex.into() };
    let latex = latex.replace("\\bm{", "\\boldsymbol{");
    let is_plain = |c: char| c.is_ascii_alphanumeric() || c == '\\' || PUNCTUATION.contains(c);
    let is_known = |after_backslash: &str| {
        let name = after_backslash.split(|c: char| !c.is_ascii_alphabetic()).next().unwrap_or_default();
        COMMANDS.split(' ').any(|known| known == name) || after_backslash.starts_with(['{', '}', ','])
    };
    let fit = latex.len() <= LONGEST
        && latex.chars().all(is_plain)
        // TeX reads `^^5c` as a backslash.
        && !latex.contains("^^")
        && latex.split('\\').skip(1).all(is_known)
        && LatexToMathML::default().convert_with_local_state(&latex, MathDisplay::Inline).is_ok();
    fit.then_some(latex)
}

#[cfg(test)]
mod tests {
    use super::vetted;

    #[test]
    fn notation_passes() {
        assert_eq!(vetted(r"\Gamma_{12}^{3}").as_deref(), Some(r"\Gamma_{12}^{3}"));
        assert_eq!(vetted(r"\overset 0\to{K}_{121}^{2}").as_deref(), Some(r"\overset 0{K}_{121}^{2}"));
    }

    #[test]
    fn anything_else_is_refused() {
        for latex in [r"\input{a}", "^^5cinput", "a$b", "a%", "{a", "a}", "a^1^2", r"\frac{1}", r"a\\b", "<b>", "a\\"] {
            assert_eq!(vetted(latex), None, "{latex}");
        }
    }
}
