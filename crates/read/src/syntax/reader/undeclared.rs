//! The message for a name that is not declared, with the line that would declare it.

use super::Reader;
use crate::syntax::diagnostic::{Diagnostic, excerpt, nearest};
use crate::syntax::names::{self, Meaning};
use crate::syntax::surface::{self, Bracket, Node};
use crate::syntax::{functions, spelling};

impl Reader<'_> {
    pub(super) fn undeclared(&self, name: &str, start: usize, end: usize) -> Diagnostic {
        let error = Diagnostic::new(self.span(start, end), format!("`{}` is not declared", excerpt(name)));
        let stem = name.trim_end_matches(|c: char| c.is_ascii_digit());
        let letter = name.split('_').next().unwrap_or_default();
        let is_raised = self.is(end, |next| next.is_sign('^'));
        let array = self.scope.names.arrays.get(letter).filter(|_| name.len() > letter.len());
        let advice = if stem != name && (self.is_declared(stem) || functions::named(stem).is_some()) {
            format!("for a power, write `{stem}^{}`", &name[stem.len()..])
        } else if let Some(array) = array {
            let zero = if name.contains('0') && !self.scope.names.counts_from_zero {
                "; to count from 0, add `first_index = 0`"
            } else {
                ""
            };
            format!(
                "`{letter}` has the shape {:?}, and its indices start at {}{zero}",
                array.sizes,
                self.scope.names.first_index()
            )
        } else if let Some(pattern) = self.usual_pattern(letter, name != letter, is_raised) {
            format!("add `{pattern}` under [notation], if that is what it means")
        } else if let Some(operator) = usual_operator(name) {
            format!("{operator}; for a symbol, {}", self.line("real", name))
        } else if self.at.row.len() == 1
            && name.len() == 1
            && self.text[..self.at.place.start.min(self.text.len())]
                .ends_with(|c: char| c.is_alphanumeric() || c == '}')
            && self.at.is_listed
        {
            format!("{}; or, to read `x({name})` as `x`, {}", self.line("real", name), self.line("evaluated_at", name))
        } else if is_raised && self.scope.names.has_subscripted(name) {
            format!("a superscript is a power; for an index, add `'{name}^1' = \"{name}_1\"` and so on to [notation]")
        } else if let Some(coordinate) = name.strip_suffix("_dot").or(name.strip_suffix("_ddot")) {
            let declared = if self.is_declared(coordinate) { ", and take it out of its present list" } else { "" };
            format!("only a coordinate has a dotted form: {}{declared}", self.line("coordinates", coordinate))
        } else if let Some(arguments) = self.node(end).and_then(|next| self.symbols_in(next)) {
            format!("for an arbitrary function, {}", self.line("functions", &format!("{name}({arguments})")))
        } else {
            self.line("real", name)
        };
        let own = self.bound.iter().chain(self.scope.bound).map(String::as_str);
        let built_in: Vec<&str> = names::built_in_names().collect();
        let local = self.scope.local.into_iter().flat_map(|local| local.all());
        match nearest(name, own.chain(local).chain(self.scope.names.all().take(800)).chain(built_in)) {
            Some(near) => error.with_hint(format!("did you mean `{near}`? If not, {advice}")),
            None => error.with_hint(advice),
        }
    }

    /// The line of [symbols] that would hold this entry too.
    fn line(&self, key: &str, entry: &str) -> String {
        let present = self.scope.names.lists.get(key).map_or(&[][..], Vec::as_slice);
        let quoted = |entry: &str| {
            if entry.contains('\\') { format!("'{}'", excerpt(entry)) } else { format!("\"{}\"", excerpt(entry)) }
        };
        let entries: Vec<String> = present.iter().map(String::as_str).take(12).chain([entry]).map(quoted).collect();
        match present.len() {
            0 => format!("add `{key} = [{}]` under [symbols]", entries.join(", ")),
            1..12 => format!("under [symbols], write `{key} = [{}]`", entries.join(", ")),
            _ => format!("add `{}` to `{key}` under [symbols]", quoted(entry)),
        }
    }

    /// The declared symbols in this round bracket, if it holds nothing else.
    fn symbols_in(&self, bracket: &Node) -> Option<String> {
        let symbol = |item| {
            spelling::whole(item)
                .map(|name| name.text())
                .filter(|name| self.scope.meaning(name).is_some_and(Meaning::is_symbol))
        };
        surface::items(bracket.inside(Bracket::Round)?)
            .map(symbol)
            .collect::<Option<Vec<_>>>()
            .map(|all| all.join(", "))
    }

    /// What this letter with indices usually is, in a system with a metric.
    fn usual_pattern(&self, letter: &str, has_lower: bool, has_upper: bool) -> Option<&'static str> {
        self.scope.names.metric.as_ref()?;
        Some(match (letter, has_lower, has_upper) {
            ("Gamma", true, true) => r#"'\Gamma^{#c}_{#a#b}' = "christoffel[a,b,c]""#,
            ("R", true, true) => r#"'R^{#a}_{#b#c#d}' = "riemann[c,d,b,a]""#,
            ("R", true, false) => r#"'R_{#a#b}' = "ricci[a,b]""#,
            ("G", true, false) => r#"'G_{#a#b}' = "einstein[a,b]""#,
            ("g", true, false) => r#"'g_{#a#b}' = "metric[a,b]""#,
            ("g", false, true) => r#"'g^{#a#b}' = "inverse_metric[a,b]""#,
            _ => return None,
        })
    }
}

/// What to write for a name that is seldom a symbol.
fn usual_operator(name: &str) -> Option<&'static str> {
    let (letter, script) = name.split_once('_').unwrap_or((name, ""));
    Some(match letter {
        "nabla" => "write `grad`, `divergence`, `curl` or `covariant_derivative`",
        "epsilon" | "varepsilon" if script.len() > 1 => "for the Levi-Civita symbol, write `cross`, `hat` or `det`",
        "iota" if !script.is_empty() => "for the interior product, write `interior(X, w)`",
        "L" if script.starts_with("cal_") => "for the Lie derivative, write `lie(X, T)`",
        _ if name.ends_with("_dddot") => "with `on = \"motion\"`, write `\\frac{d}{dt}\\ddot x`",
        _ if !script.is_empty() && names::quantity(letter).is_some() => {
            "a built-in quantity takes its indices in square brackets"
        }
        _ => return None,
    })
}
