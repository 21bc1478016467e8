//! The paper's own macros: `\newcommand`, `\def` and `\DeclareMathOperator`.

use std::collections::{BTreeMap, BTreeSet};

use super::tex::{Source, is_control_word};

/// Macros inside one another, which also stops a macro that uses itself.
const DEPTH: usize = 32;
/// A display may grow to this many times its length, and by `ALLOWANCE` bytes more.
const GROWTH: usize = 100;
const ALLOWANCE: usize = 2_000;

struct Macro<'a> {
    parameters: usize,
    /// The value of an optional first argument.
    default: Option<&'a str>,
    body: String,
}

pub struct Macros<'a> {
    defined: BTreeMap<&'a str, Macro<'a>>,
    /// The commands that the notation uses, which must stay as they are written.
    kept: BTreeSet<&'a str>,
}

impl<'a> Macros<'a> {
    pub fn new(kept: BTreeSet<&'a str>) -> Self {
        Self { defined: BTreeMap::new(), kept }
    }

    /// Reads the definition that this command starts, if it starts one.
    pub fn define(&mut self, command: &str, source: &mut Source<'a>) -> Option<()> {
        let is_latex =
            ["\\newcommand", "\\renewcommand", "\\providecommand", "\\DeclareMathOperator"].contains(&command);
        if !is_latex && command != "\\def" && command != "\\let" {
            return None;
        }
        source.eat("*");
        let name = source.argument()?.trim();
        let (mut parameters, mut default) = (0, None);
        if let Some(count) = is_latex.then(|| source.delimited("[", "]")).flatten() {
            parameters = count.trim().parse().ok().filter(|count| *count <= 9)?;
            default = source.delimited("[", "]");
        }
        while !is_latex && parameters < 9 && source.eat(&format!("#{}", parameters + 1)) {
            parameters += 1;
        }
        let body = match command {
            "\\DeclareMathOperator" => format!("\\operatorname{{{}}}", source.group()?),
            "\\def" => source.group()?.into(),
            _ => {
                source.eat("=");
                source.argument()?.into()
            }
        };
        let is_only_provided = command == "\\providecommand" && self.defined.contains_key(name);
        if is_control_word(name) && !self.kept.contains(name) && !is_only_provided {
            self.defined.insert(name, Macro { parameters, default, body: body.replace('\n', " ") });
        }
        Some(())
    }

    /// What a macro without parameters stands for, as `\be` often does for `\begin{equation}`.
    pub fn abbreviation(&self, command: &str) -> Option<&str> {
        self.defined.get(command).filter(|known| known.parameters == 0).map(|known| known.body.trim())
    }

    /// The text with its macros expanded and its lines kept, unless it grows past the limits.
    pub fn expand(&self, text: &str) -> Option<String> {
        let mut expanded = String::new();
        self.expand_into(text, 0, &mut (GROWTH * text.len() + ALLOWANCE), &mut expanded).map(|()| expanded)
    }

    fn expand_into(&self, text: &str, depth: usize, budget: &mut usize, expanded: &mut String) -> Option<()> {
        *budget = budget.checked_sub(text.len() + 1).filter(|_| depth <= DEPTH)?;
        let (mut source, mut starts_a_part) = (Source(text), true);
        while let Some(token) = source.next() {
            let Some(known) = self.defined.get(token) else {
                if starts_a_part {
                    append(expanded, token)
                } else {
                    expanded.push_str(token)
                }
                starts_a_part = false;
                continue;
            };
            let before = source.0;
            let optional = known.default.map(|default| Some(source.delimited("[", "]").unwrap_or(default)));
            let others = std::iter::repeat_with(|| source.argument());
            let arguments: Vec<&str> =
                optional.into_iter().chain(others).take(known.parameters).collect::<Option<_>>()?;
            self.expand_into(&instantiate(&known.body, &arguments, *budget)?, depth + 1, budget, expanded)?;
            expanded.extend(before[..before.len() - source.0.len()].matches('\n'));
            starts_a_part = true;
        }
        Some(())
    }
}

fn instantiate(body: &str, arguments: &[&str], budget: usize) -> Option<String> {
    let mut parts = body.split('#');
    let mut text = parts.next()?.to_string();
    for part in parts {
        let argument = arguments.get((part.chars().next()?.to_digit(10)? as usize).checked_sub(1)?)?;
        append(&mut text, &argument.replace('\n', " "));
        append(&mut text, &part[1..]);
        if text.len() > budget {
            return None;
        }
    }
    Some(text)
}

/// Joins two texts so that letters do not run into a control word or into one another.
fn append(text: &mut String, more: &str) {
    let is_letter = |c: char| c.is_ascii_alphabetic();
    if text.ends_with(is_letter) && more.starts_with(is_letter) {
        text.push(' ');
    }
    text.push_str(more);
}
