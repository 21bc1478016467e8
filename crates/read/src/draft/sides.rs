//! Writes a side for the audit file, and says what it depends on. What the reader of formulas could take for
//! something else, now that every letter is declared, is refused here.

use std::collections::BTreeMap;

use super::definitions::{Id, id};
use super::letters::{FUNCTIONS, is_angle};
use super::model::Model;
use super::nodes::{self, Name, Node};
use super::reading::Reading;
use super::shapes::Shape;
use super::summation;

/// Operators that act on one another.
const NESTING: usize = 100;

pub struct Writer<'a> {
    pub model: &'a Model<'a>,
    /// The readings of the definitions so far.
    pub defined: BTreeMap<Id, Reading>,
    /// The symbols of the metric, on which all the usual notation depends.
    pub geometry: Reading,
    /// `d` is the exterior derivative.
    pub reads_forms: bool,
}

impl Writer<'_> {
    pub fn side(&self, nodes: &[Node]) -> Reading {
        self.whole(nodes).unwrap_or_else(|| match summation::written_out(self.model, nodes) {
            Some(terms) => {
                let mut reading = self.list(&terms, 0);
                reading.guesses.insert("a repeated index is summed".into());
                reading
            }
            None => self.formula(nodes),
        })
    }

    /// Like `list`, for nodes that must add up to one value.
    pub fn formula(&self, nodes: &[Node]) -> Reading {
        let mut reading = self.list(nodes, 0);
        if reading.traits.has_vector && self.shape(nodes).is_none() {
            reading.refuse("its vectors, matrices and numbers do not fit together");
        } else if reading.traits.has_form {
            match self.degree(nodes) {
                Some(degree) => reading.degree = degree,
                None => reading.refuse("it is not a form of one degree in the coordinates"),
            }
        }
        reading
    }

    pub fn list(&self, nodes: &[Node], depth: usize) -> Reading {
        let (mut reading, mut rest) = (Reading::default(), nodes);
        if depth > NESTING {
            return Reading::refused("it is nested too deeply");
        }
        while !rest.is_empty() {
            rest = &rest[self.step(rest, depth + 1, &mut reading)..];
        }
        if reading.traits.has_vector && nodes::entries(nodes).count() == 1 && self.shape(nodes) == Some(Shape::Scalar) {
            reading.traits.is_array = false;
        }
        reading
    }

    /// Writes what these nodes start with, and says how many of them that took.
    fn step(&self, rest: &[Node], depth: usize, out: &mut Reading) -> usize {
        let inside = |nodes| self.list(nodes, depth);
        if let [body, at, point, ..] = rest
            && at.is_command("at")
        {
            self.evaluation(body.children(), point.children(), rest.get(3), depth, out);
            return 3;
        } else if let Some(length) = self.exterior_derivative(rest, depth, out) {
            return length;
        }
        match &rest[0] {
            Node::Name(name) => return self.name(name, &rest[1..], depth, out),
            Node::Derivative { is_partial, variables, operand } => {
                return self.derivative(*is_partial, variables, operand, rest, depth, out);
            }
            Node::Command(command) => return self.command(command, rest, depth, out),
            Node::Sign(sign @ ('+' | '-')) if !out.text.is_empty() && !out.text.ends_with([' ', '(']) => {
                out.push(&format!(" {sign} "))
            }
            Node::Sign(sign @ (',' | '&')) => out.push(if *sign == ',' { ", " } else { " & " }),
            Node::Sign('_' | '\'') => out.refuse("a subscript or a prime in it belongs to no name"),
            Node::Sign('/') => return self.slash(rest, depth, out),
            Node::Sign('^')
                if rest.get(1).is_some_and(|power| nodes::is_transpose(power.children())) && out.traits.is_array =>
            {
                out.push("^")
            }
            Node::Sign(sign) => out.text.push(*sign),
            Node::Group(nodes) if out.text.ends_with('^') && nodes::is_transpose(nodes) && out.traits.is_array => {
                out.push(r"{\top}")
            }
            Node::Group(nodes) => out.add("{", &inside(nodes), "}"),
            Node::Bracket(open, nodes) => match (open, &nodes::entries(nodes).collect::<Vec<_>>()[..]) {
                (&(nodes::PAIR | nodes::LENGTH), _) => self.vector_bracket(*open, nodes, depth, out),
                (_, [_]) => out.add("(", &inside(nodes), ")"),
                ('[', _) if self.model.census.vectors.is_spatial && self.are_two_vectors(nodes) => {
                    self.vector_bracket(*open, nodes, depth, out)
                }
                ('[', [x, y]) if inside(x).traits.is_field && inside(y).traits.is_field => {
                    out.add(if out.text.is_empty() { "bracket(" } else { " bracket(" }, &inside(nodes), ")");
                    out.has_operator = true;
                    out.guesses.insert("[X, Y] is the Lie bracket".into());
                }
                ('{', [f, g]) => self.poisson_bracket(&inside(f), &inside(g), out),
                ('{', _) => out.refuse("a list in braces is not drafted"),
                ('[', [_, _]) => out.refuse("its square brackets may be a commutator or a list"),
                _ => {
                    let entries = inside(nodes);
                    if entries.traits.has_vector
                        && nodes::entries(nodes).any(|own| self.shape(own) != Some(Shape::Scalar))
                    {
                        out.refuse("its bracket of vectors may be a list or a product");
                    }
                    out.add("(", &entries, ")");
                    out.traits.is_array = true;
                }
            },
            Node::Entry(vector, number) => out.add("", &inside(vector), &format!("[{number}]")),
            Node::Matrix(name, nodes) => {
                out.add(&format!("\\begin{{{name}}} "), &inside(nodes), &format!(" \\end{{{name}}}"));
                out.traits.is_array |= &**name != "vmatrix";
                out.has_operator |= &**name == "vmatrix";
            }
            Node::Unknown(text) => {
                out.lack.get_or_insert_with(|| text.clone());
                out.push(text);
                if matches!(rest.get(1), Some(Node::Bracket(..) | Node::Group(_))) {
                    out.refuse(format!("`{text}` is not drafted"));
                }
            }
        }
        1
    }

    fn command(&self, command: &str, rest: &[Node], depth: usize, out: &mut Reading) -> usize {
        match command {
            "int" => out.refuse("only an indefinite integral that is a whole side is drafted"),
            "const" | "top" | "partial" | "over" => out.refuse(format!("its `{command}` is not understood")),
            "\\" => out.push(r" \\ "),
            "wedge" => {
                out.push(r" \wedge ");
                out.has_operator |= !out.uses.is_empty();
                out.traits.has_form = true;
            }
            "diag" => return self.diagonal(rest, depth, out),
            _ if FUNCTIONS.contains(&command) => return self.function(command, rest, depth, out),
            _ => out.push(&format!("\\{command}")),
        }
        if command == "det"
            && matches!(&rest[1..], [Node::Name(name), ..] if name.is("g") && name.is_bare() && self.model.usual(name).is_some())
        {
            out.text.truncate(out.text.len() - r"\det".len());
        } else if let ("det", Some(matrix @ (Node::Bracket(..) | Node::Matrix(..) | Node::Name(_)))) =
            (command, rest.get(1))
        {
            let mut inner =
                self.side(if let Node::Bracket(_, inside) = matrix { inside } else { std::slice::from_ref(matrix) });
            if !std::mem::take(&mut inner.traits.is_array) {
                inner.refuse("it takes the determinant of something that has no components");
            }
            out.add("(", &inner, ")");
            out.has_operator = true;
            return 2;
        }
        out.traits.has_root |= command == "sqrt";
        1
    }

    fn diagonal(&self, rest: &[Node], depth: usize, out: &mut Reading) -> usize {
        let entries: Vec<&[Node]> =
            rest.get(1).map(|list| nodes::entries(list.children()).collect()).unwrap_or_default();
        if !(2..=20).contains(&entries.len()) {
            out.refuse("its `diag` is not understood");
            return 1;
        }
        out.push(r"\begin{pmatrix} ");
        for (place, entry) in entries.iter().enumerate() {
            let after = " & 0".repeat(entries.len() - 1 - place)
                + if place + 1 < entries.len() { r" \\ " } else { r" \end{pmatrix}" };
            out.add(&"0 & ".repeat(place), &self.list(entry, depth), &after);
        }
        out.traits.is_array = true;
        2
    }

    /// Puts brackets around the argument in `\sin\omega t` and `\cos\theta v`, as a physicist reads them.
    fn function(&self, function: &str, rest: &[Node], depth: usize, out: &mut Reading) -> usize {
        let known = [
            "sin", "cos", "tan", "cot", "sec", "csc", "sinh", "cosh", "tanh", "exp", "log", "ln", "arcsin", "arccos",
            "arctan",
        ];
        out.push(&if known.contains(&function) {
            format!("\\{function}")
        } else {
            format!("\\operatorname{{{function}}}")
        });
        out.traits.has_root |= function == "log" || function == "ln";
        let mut start = 1;
        while let [Node::Sign(mark @ ('^' | '_')), Node::Group(script), ..] = &rest[start..] {
            out.add(&format!("{mark}{{"), &self.list(script, depth), "}");
            start += 2;
        }
        start += usize::from(rest.get(start).is_some_and(Node::is_space));
        let digits = rest[start..].iter().take_while(|node| matches!(node, Node::Sign('0'..='9'))).count();
        let [Node::Name(first), Node::Name(second), ..] = &rest[start + digits..] else { return start };
        let is_rate = ["omega", "Omega", "k", "n", "m", "lambda", "nu"].contains(&&*first.letter)
            && !self.model.is_coordinate(&first.key);
        let is_variable = second.dots == 0
            && second.superscript.is_empty()
            && !second.is_differential
            && (["t", "x", "tau"].contains(&&*second.letter) || is_angle(&second.letter));
        let length = match () {
            _ if !first.superscript.is_empty() || first.dots > 0 => return start,
            _ if is_variable && (is_rate || second.is("t")) => digits + 2,
            _ if is_angle(&first.letter) && !is_angle(&second.letter)
                || self.model.is_coordinate(&first.key) && second.dots > 0 =>
            {
                digits + 1
            }
            _ => return start,
        };
        let argument = self.list(&rest[start..start + length], depth);
        if length > digits + 1 || second.dots == 0 && !second.is_differential && !out.traits.is_field {
            out.guesses.insert(format!("the argument of {function} is {}", argument.text));
        }
        out.add("(", &argument, ")");
        start + length
    }

    /// In `GM/rc^2` and `k/2m` the slash divides by all the rest of its term. After a number it is in doubt.
    fn slash(&self, rest: &[Node], depth: usize, out: &mut Reading) -> usize {
        let below = rest[1..].split(Node::ends_term).next().unwrap_or_default();
        let digits = below.iter().take_while(|node| matches!(node, Node::Sign('0'..='9'))).count();
        let factors = &below[digits..];
        let is_monomial = factors.len() <= 3
            && factors.iter().all(|node| node.name().is_some_and(|name| name.dots == 0 && !name.is_differential));
        let is_number = out
            .text
            .trim_start_matches(['-', '+'])
            .rsplit([' ', '('])
            .next()
            .is_some_and(|above| above.chars().all(|c| c.is_ascii_digit()));
        if !is_monomial || factors.len() + digits.min(1) < 2 || is_number && digits > 0 {
            out.push("/");
            return 1;
        }
        let divisor = self.list(below, depth);
        out.guesses.insert(format!("a slash divides by all of {}", divisor.text));
        out.add("/(", &divisor, ")");
        1 + below.len()
    }

    pub fn reading_of(&self, name: &Name) -> Option<&Reading> {
        self.defined.get(&id(self.model.definitions.of(name)?.head.name))
    }
}
