//! Writes the derivatives of a side. That of a name with no formula would be 0, so it is refused.

use super::nodes::{self, Name, Node};
use super::reading::Reading;
use super::sides::Writer;

impl Writer<'_> {
    /// `point` has names and their values in turn.
    pub fn evaluation(&self, body: &[Node], point: &[Node], next: Option<&Node>, depth: usize, out: &mut Reading) {
        let mut inner = self.list(body, depth);
        let changes = point.chunks_exact(2).map(|pair| {
            let name = pair[0]
                .children()
                .first()
                .and_then(Node::name)
                .filter(|name| self.model.is_free(name) && name.superscript.is_empty());
            match name.filter(|_| pair[0].children().len() == 1 && next != Some(&Node::Sign('^'))) {
                Some(name) if name.dots == 0 && inner.traits.order == 0 => {
                    inner.bound.extend(inner.symbols.take(&name.key))
                }
                _ => inner.refuse("its bar does not only give symbols values"),
            }
            [0, 1].map(|place| self.list(pair[place].children(), depth))
        });
        let changes: Vec<[Reading; 2]> = changes.collect();
        out.add(if out.text.is_empty() { "subs(" } else { " subs(" }, &inner, "");
        for [name, value] in changes {
            out.bound.extend(name.symbols);
            out.fault = out.fault.take().or(name.fault);
            out.add(&format!(", {} = ", name.text), &value, "");
        }
        out.push(")");
        out.has_operator = true;
    }

    /// Says how many nodes of `rest` it has taken, with the operand if that follows.
    pub fn derivative(
        &self,
        is_partial: bool,
        variables: &[Name],
        operand: &[Node],
        rest: &[Node],
        depth: usize,
        out: &mut Reading,
    ) -> usize {
        let model = self.model;
        if is_partial
            && (self.hessian(variables, operand, out).is_some()
                || self.gradient(variables, operand, depth, out).is_some()
                || self.hamiltons_derivative(variables, operand, depth, out).is_some())
        {
            return 1;
        }
        let written: Vec<Reading> =
            variables.iter().map(|own| self.list(&[Node::Name(Box::new(own.clone()))], depth)).collect();
        if variables.iter().any(|own| {
            !own.superscript.is_empty() || model.definitions.of(own).is_some() || model.functions.contains_key(&own.key)
        }) {
            out.refuse(format!(
                "it differentiates by `{}`, which is no symbol",
                variables[0].spelling(variables[0].dots)
            ));
        }
        if nodes::is_basis_field(rest) {
            out.add(r"\frac{\partial}{\partial ", &written[0], "}");
            out.traits.is_field = true;
            if !model.is_coordinate(&variables[0].key) || variables[0].dots > 0 {
                out.refuse(format!("`{}` is not a coordinate", written[0].text));
            }
            return 1;
        }
        let term = rest[1..].split(Node::ends_term).next().unwrap_or_default();
        let (operand, length) = if operand.is_empty() { (nodes::trimmed(term), 1 + term.len()) } else { (operand, 1) };
        if length > 1 && !is_one_factor(operand) || operand.is_empty() {
            out.refuse("it does not show how far a derivative reaches");
        }
        let mut inner = self.list(operand, depth);
        let is_in_time = !is_partial && variables.iter().all(|own| own.key == model.census.time);
        let others = inner
            .symbols
            .iter()
            .filter(|key| model.is_coordinate(key) && variables.iter().all(|own| own.key != **key))
            .count();
        let varies = inner.traits.has_notation
            || inner.symbols.iter().any(|key| {
                model.is_coordinate(key)
                    || model.functions.contains_key(key)
                    || variables.iter().any(|own| own.key == *key)
            });
        if let Some(key) = inner.symbols.iter().find(|key| model.opaque.contains(*key)) {
            out.refuse(format!("it differentiates `{key}`, which has no formula here"));
        } else if !varies && !inner.symbols.is_empty() && inner.uses.is_empty() {
            out.refuse(format!("it differentiates `{}`, and does not say how that varies", inner.text));
        } else if !is_partial && !is_in_time && others > 0 && !inner.traits.has_notation {
            out.refuse(format!("its derivative by `{}` is along a curve that is not given", written[0].text));
        }
        inner.traits.order += if is_in_time && others > 0 { variables.len() } else { 0 };
        inner.has_acceleration = false;
        let sign = if is_in_time { r"\mathrm{d}" } else { r"\partial " };
        let power = if variables.len() > 1 { format!("^{{{}}}", variables.len()) } else { String::new() };
        let below: String = match is_in_time {
            true => format!("{sign}{}{power}", written[0].text),
            false => written.iter().map(|own| format!("{sign}{}", own.text)).collect(),
        };
        written.iter().for_each(|own| out.depend_on(own));
        let above = format!("\\frac{{{}{power}", sign.trim_end());
        match operand {
            [Node::Name(name)]
                if name.superscript.is_empty() && name.primes == 0 && !is_in_time && !inner.traits.has_notation =>
            {
                out.add(&format!("{above} "), &inner, &format!("}}{{{below}}}"));
            }
            _ => {
                let is_alone = out.text.is_empty() && rest.get(length).is_none_or(Node::ends_term)
                    || out.text.ends_with(' ') && rest.get(length).is_none_or(Node::ends_term);
                let (open, close) = if matches!(operand, [Node::Bracket(..)]) { ("", "") } else { ("(", ")") };
                let (before, after) = if is_alone { ("", "") } else { ("(", ")") };
                out.add(&format!("{before}{above}}}{{{below}}}{open}"), &inner, &format!("{close}{after}"));
            }
        }
        out.has_operator = true;
        length
    }
}

fn is_one_factor(operand: &[Node]) -> bool {
    let base = match operand {
        [base @ .., Node::Sign('^'), Node::Group(_)] => base,
        base => base,
    };
    match base {
        [_] | [Node::Derivative { .. }, ..] => true,
        [Node::Name(_), arguments] => nodes::arguments(arguments).is_some(),
        [Node::Command(_), _] | [Node::Command(_), Node::Sign('^'), Node::Group(_), _] => true,
        [frac, _, _] => frac.is_command("frac"),
        _ => false,
    }
}
