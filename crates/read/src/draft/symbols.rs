//! Writes one name of a side, by what the example takes it to be.

use super::metric::Usual;
use super::model::plain;
use super::nodes::{self, Name, Node, script};
use super::reading::Reading;
use super::sides::Writer;
use super::statements::{are_indices, whole_array};
use super::vectors::is_bold;

/// Letters that are seldom a factor before a bracket.
pub const FUNCTION_LETTERS: [&str; 12] = ["f", "F", "V", "U", "W", "H", "O", "o", "Phi", "Psi", "Gamma", "delta"];

impl Writer<'_> {
    /// A side that stands for all the components of a tensor, or for Kretschmann's scalar.
    pub fn whole(&self, side: &[Node]) -> Option<Reading> {
        let is_riemann = |node: &Node| {
            whole_array(std::slice::from_ref(node))
                .is_some_and(|name| name.letter == "R" && name.subscript.len() + name.superscript.len() == 4)
        };
        let mut out = self.geometry.clone();
        out.traits.has_notation = true;
        if let [lower, .., upper] = side
            && side.len() <= 3
            && self.model.metric.is_some()
            && is_riemann(lower)
            && is_riemann(upper)
            && side[1..side.len() - 1].iter().all(Node::is_space)
            && lower.name()?.subscript == upper.name()?.upper()?
            && lower.name()?.upper()? == upper.name()?.subscript
        {
            return Some(Reading { text: "kretschmann".into(), ..out });
        }
        // Where `g` is the determinant, this is its reciprocal.
        if let [Node::Name(name)] = side
            && name.is("g")
            && name.superscript == [Node::Sign('-'), Node::Sign('1')]
            && self.model.metric.is_some()
            && self.model.is_free(&plain("g"))
            && !self.geometry.symbols.contains("g")
        {
            out.guesses.insert("g is the metric".into());
            out.traits.is_array = true;
            return Some(Reading { text: "inverse(metric)".into(), ..out });
        }
        let name = whole_array(side).filter(|name| {
            !name.subscript.iter().all(|own| self.model.is_coordinate(own)) || name.subscript.is_empty()
        })?;
        let usual = self.model.usual(name).filter(|own| !own.whole.is_empty())?;
        let is_in_frame = !self.model.frame.is_empty() && name.subscript == ["a", "b"];
        let rank = self.model.rank();
        out.text = if is_in_frame { format!("frame_metric[1..{rank}, 1..{rank}]") } else { usual.whole.into() };
        out.guesses.insert(if is_in_frame || usual.whole != "metric" { usual.guess } else { "g is the metric" }.into());
        out.traits.is_array = !is_in_frame;
        Some(out)
    }

    /// Says how many nodes it has taken, with the name's arguments from `after`.
    pub fn name(&self, name: &Name, after: &[Node], depth: usize, out: &mut Reading) -> usize {
        let (model, census) = (self.model, self.model.census);
        if out.text.ends_with(|c: char| c.is_ascii_alphanumeric())
            && (name.letter == "e" || out.text.ends_with(char::is_alphabetic))
            && !name.spelling(name.dots).starts_with('\\')
        {
            out.text.push(' ');
        }
        let (shown, upper) = (name.spelling(name.dots), name.upper().unwrap_or_default());
        let is_index = |item: &String| item.parse::<u8>().is_ok() || model.is_coordinate(item);
        let is_general = |items: &[String]| are_indices(items) && !items.iter().all(is_index);
        let definition = model.definitions.of(name);
        if let Some(usual) = model.usual(name) {
            self.notation(name, usual, depth, out);
            return 1;
        } else if is_general(&name.subscript) || census.is_component(name) && !upper.iter().all(is_index) {
            out.refuse(format!("`{shown}{}` has a free index", script('^', &upper)));
            return 1;
        } else if census.is_component(name)
            || model.metric.is_some() && !name.is("e") && matches!(&upper[..], [only] if model.is_coordinate(only))
        {
            let text = shown + &script('^', &upper);
            out.push(&text);
            out.lack.get_or_insert(text);
            return 1;
        } else if name.is("pi") || name.is("e") && definition.is_none() && (name.is_upright || !census.has_own_e) {
            out.push(if name.is("pi") { r"\pi" } else { r"\mathrm{e}" });
            self.power(name, depth, out);
            return 1;
        } else if let Some(why) = self.doubt(name, definition.is_some(), after) {
            out.refuse(format!("`{shown}` {why}"));
            return 1;
        } else if let Some(vector) = self.vector_with_letter(name) {
            if !["r", "v", "omega"].contains(&&*name.letter) || name.dots + name.primes > 0 || name.is_differential {
                out.refuse(format!("`{shown}` may be the length of a vector"));
            }
            self.vector_bracket(nodes::LENGTH, &[vector.node()], depth, out);
            out.guesses.insert(format!("{} is the length of {}", name.key, vector.key));
            self.power(name, depth, out);
            return 1;
        }
        let bracket = after.first().filter(|next| matches!(next, Node::Bracket('(', _)));
        let mut own = Reading::default();
        let is_applied = match (definition, model.functions.get(&name.key)) {
            (Some(definition), _) => self.defined_name(name, definition, bracket, depth, &mut own),
            (None, Some(parameters)) => self.arbitrary(name, parameters, bracket, depth, &mut own),
            (None, None) => self.symbol(name, after, &mut own),
        };
        let is_raised = !name.superscript.is_empty() || is_applied && after.get(1) == Some(&Node::Sign('^'));
        let is_wrapped = is_raised && (own.text.starts_with(r"\frac") || is_applied && own.text.ends_with(')'));
        let is_word = own.text.starts_with("subs(") && !out.text.is_empty();
        out.add(
            if is_wrapped {
                "("
            } else if is_word {
                " "
            } else {
                ""
            },
            &own,
            if is_wrapped { ")" } else { "" },
        );
        self.power(name, depth, out);
        let mut taken = usize::from(is_applied);
        if let (true, [Node::Sign('^'), Node::Group(power), ..]) =
            (is_applied && name.superscript.is_empty(), &after[taken..])
        {
            out.add("^{", &self.list(power, depth), "}");
            taken += 2;
        }
        // A name before a bracket could be read as a call.
        let next = after.get(taken);
        if matches!(next, Some(Node::Bracket(open, _)) if ![nodes::PAIR, nodes::LENGTH].contains(open))
            && (definition.is_some() || own.traits.has_function)
        {
            if own.traits.is_field {
                out.refuse(format!("`{shown}` is applied to something"));
            }
            out.push(if own.traits.has_vector || own.traits.is_array { "*" } else { r" \cdot " });
        }
        1 + taken
    }

    fn power(&self, name: &Name, depth: usize, out: &mut Reading) {
        if name.superscript.is_empty() {
            return;
        }
        let is_transpose = nodes::is_transpose(&name.superscript);
        if is_transpose && self.reading_of(name).is_some_and(|own| own.traits.is_array) {
            return out.push(r"^{\top}");
        } else if is_transpose
            || matches!(&name.superscript[..], [Node::Bracket(..)] | [Node::Sign('*' | '+' | '-')]) && !name.is("e")
        {
            out.refuse(format!("the superscript of `{}` may be no power", name.spelling(name.dots)));
        }
        out.traits.has_root |=
            !name.is("e") && name.superscript.iter().any(|node| !matches!(node, Node::Sign('0'..='9' | '-')));
        out.add("^{", &self.list(&name.superscript, depth), "}");
    }

    /// Why this name may be no real number.
    fn doubt(&self, name: &Name, is_defined: bool, after: &[Node]) -> Option<&'static str> {
        let has_font = |fonts: &[&str]| name.marks.iter().any(|mark| fonts.contains(&mark.as_str()));
        let is_before_name = after.first().is_some_and(|next| next.name().is_some());
        Some(match () {
            _ if name.key.is_empty() || name.dots > 2 => "is not a name that an audit file can have",
            _ if name.is_upright && name.letter.len() == 1 => "may be a unit or an operator",
            _ if !is_defined && self.model.census.non_scalars.contains(&name.key) && !self.model.in_energy(name) => {
                "is a vector or a matrix with no components"
            }
            _ if is_defined || self.model.is_coordinate(&name.key) => return None,
            _ if is_bold(name) => "is a vector or a matrix with no components",
            _ if self.may_act_on(name, after) => "may be a matrix with no components",
            _ if has_font(&["hat"]) && "ijknrexyz".contains(&name.letter)
                || has_font(&["hat"]) && super::letters::is_angle(&name.letter) =>
            {
                "may be a unit vector"
            }
            _ if has_font(&["mathbb", "mathsf", "mathfrak"]) || name.is_upright => "has no formula",
            _ if name.is("d")
                && after
                    .first()
                    .and_then(Node::name)
                    .is_some_and(|next| next.dots == 0 && self.model.is_coordinate(&next.key)) =>
            {
                "may be a differential"
            }
            _ if name.is("i") => "may be an index or the imaginary unit",
            _ if name.is("d")
                && !name.is_differential
                && (name.is_upright || !self.model.census.bare.contains("d")) =>
            {
                "may be a differential"
            }
            _ if (name.is("Delta") || name.is("delta")) && is_before_name => "may be an increment",
            _ if name.letter == "delta" && name.subscript.len() == 2
                || name.letter.ends_with("epsilon") && name.subscript.len() > 1 =>
            {
                "may be a tensor"
            }
            _ => return None,
        })
    }

    fn notation(&self, name: &Name, usual: &'static Usual, depth: usize, out: &mut Reading) {
        let model = self.model;
        let upper = if usual.pattern == "R" { Vec::new() } else { name.upper().unwrap_or_default() };
        let text = name.spelling(0) + &script('^', &upper);
        let first = if model.frame.is_empty() { model.first_index() } else { 1 };
        let numbers = first..first + if model.frame.is_empty() { model.coordinates.len() } else { model.rank() };
        for index in name.subscript.iter().chain(&upper) {
            match index.parse::<usize>() {
                Ok(number) if numbers.contains(&number) => out.has_numbered_index = true,
                Ok(_) => out.refuse(format!("an index of `{text}` is out of range")),
                Err(_) if model.is_coordinate(index) && model.frame.is_empty() => {}
                Err(_) => out.refuse(format!("`{text}` has a free index")),
            }
        }
        out.depend_on(&self.geometry);
        out.traits.has_notation = true;
        out.patterns.insert(usual);
        out.guesses.insert(usual.guess.into());
        out.push(&text);
        if usual.pattern == "R" {
            self.power(name, depth, out);
        }
    }

    fn symbol(&self, name: &Name, after: &[Node], out: &mut Reading) -> bool {
        let model = self.model;
        let (shown, is_coordinate) = (name.spelling(name.dots), model.is_coordinate(&name.key));
        out.text = if name.is_differential {
            format!("\\mathrm{{d}}{}{shown}", if shown.starts_with('\\') { "" } else { " " })
        } else {
            shown.clone()
        };
        out.symbols.insert(name.key.clone());
        out.traits.order = name.dots + usize::from(name.is_differential);
        out.has_acceleration = name.dots > 1;
        if name.primes > 0 {
            out.refuse(format!("it does not say what the prime of `{shown}` means"));
        } else if out.traits.order > 0 && !is_coordinate {
            out.refuse(format!("`{}` is not a coordinate", name.spelling(0)));
        }
        let Some(bracket @ Node::Bracket('(', inside)) = after.first() else { return false };
        let arguments = nodes::arguments(bracket);
        if arguments
            .as_ref()
            .is_some_and(|all| is_coordinate && all.len() == 1 && (all[0].is("t") || all[0].key == model.census.time))
        {
            return true;
        }
        let is_raised = after.get(1) == Some(&Node::Sign('^'));
        let is_point = inside.len() == 1
            && name.superscript.is_empty()
            && !is_raised
            && !inside[0].name().is_some_and(|own| own.primes > 0 || !own.superscript.is_empty());
        let is_function = model.census.applied.contains_key(&name.key) && !is_coordinate
            || FUNCTION_LETTERS.contains(&&*name.letter) && !model.census.bare.contains(&name.key);
        if is_point
            || is_function
            || nodes::entries(inside).count() > 1
                && name.is(&name.letter)
                && name.letter.starts_with(char::is_uppercase)
        {
            out.refuse(format!("the bracket after `{shown}` may hold an argument or a factor"));
        }
        false
    }
}
