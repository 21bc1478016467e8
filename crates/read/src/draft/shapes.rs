//! Tells numbers, vectors and matrices apart in a side, and writes the products and lengths of vectors.

use super::matrices::MATRIX_LETTERS;
use super::nodes::{self, LENGTH, Name, Node, PAIR};
use super::reading::Reading;
use super::sides::Writer;
use super::vectors::is_bold;

#[derive(Clone, Copy, Default, PartialEq)]
pub enum Shape {
    #[default]
    Scalar,
    Vector,
    Matrix,
}

impl Writer<'_> {
    /// `None` if its terms differ in shape, or a product in it has no meaning.
    pub fn shape(&self, side: &[Node]) -> Option<Shape> {
        let mut shapes = nodes::terms(side).map(|term| self.shape_of_term(term));
        let first = shapes.next()??;
        shapes.all(|own| own == Some(first)).then_some(first)
    }

    fn shape_of_term(&self, term: &[Node]) -> Option<Shape> {
        let (mut vectors, mut has_matrix, mut last_sign, mut is_row) = (0, false, None, false);
        for (place, node) in term.iter().enumerate() {
            let power = match (node, &term[place + 1..]) {
                (Node::Name(name), _) => &name.superscript[..],
                (_, [Node::Sign('^'), Node::Group(power), ..]) => power,
                _ => &[],
            };
            let is_absorbed = place > 0 && (term[place - 1] == Node::Sign('^') || term[place - 1].is_command("det"));
            match (node, self.shape_of_factor(node, term[..place].last())?) {
                (Node::Command(sign), _) if ["cdot", "times", "otimes"].contains(&&**sign) => last_sign = Some(&**sign),
                _ if is_absorbed => {}
                (_, Shape::Vector) if power == [Node::Sign('2')] => {}
                (_, Shape::Vector) if !power.is_empty() && !nodes::is_transpose(power) => return None,
                (_, Shape::Vector) => {
                    match (vectors, last_sign.take()) {
                        (0, _) => vectors = 1,
                        (_, Some("times")) => {}
                        (_, Some("otimes")) => (vectors, has_matrix) = (0, true),
                        (_, Some(_)) => (vectors, has_matrix) = (0, false),
                        _ if is_row => (vectors, has_matrix) = (0, false),
                        _ if !power.is_empty() => (vectors, has_matrix) = (0, true),
                        _ => return None,
                    }
                    is_row = !power.is_empty();
                    // In `u \cdot v \times w` the last factor belongs to the product before it.
                    let rest = &term[place + 1..];
                    if vectors == 0
                        && rest.iter().find(|own| !own.is_space()).is_some_and(|own| own.is_command("times"))
                    {
                        return Some(Shape::Scalar);
                    }
                }
                (_, shape) => has_matrix |= shape == Shape::Matrix,
            }
        }
        Some(match (vectors, has_matrix) {
            (0, false) => Shape::Scalar,
            (0, true) => Shape::Matrix,
            _ => Shape::Vector,
        })
    }

    fn shape_of_factor(&self, node: &Node, before: Option<&Node>) -> Option<Shape> {
        let is_after_name = before.is_some_and(|own| own.name().is_some());
        match node {
            Node::Name(name) => Some(self.reading_of(name).map_or(Shape::Scalar, |own| own.shape)),
            Node::Bracket(PAIR | LENGTH | '{', _) => Some(Shape::Scalar),
            Node::Bracket(..) if before.is_some_and(|own| own.is_command("diag")) => Some(Shape::Matrix),
            Node::Bracket(open, inside) if nodes::entries(inside).count() > 1 => {
                Some(if is_after_name && *open == '(' && self.is_called(before?.name()?) {
                    Shape::Scalar
                } else {
                    Shape::Vector
                })
            }
            Node::Bracket(..) if is_after_name && self.is_called(before?.name()?) => Some(Shape::Scalar),
            Node::Bracket(_, inside) | Node::Group(inside) if !inside.is_empty() => self.shape(inside),
            Node::Matrix(name, _) if &**name == "vmatrix" => Some(Shape::Scalar),
            Node::Matrix(..) if nodes::is_matrix(std::slice::from_ref(node)) => Some(Shape::Matrix),
            Node::Matrix(..) => Some(Shape::Vector),
            Node::Derivative { variables, .. } if variables.iter().any(|own| self.is_vector(own)) => {
                Some(Shape::Vector)
            }
            Node::Derivative { operand, .. } if !operand.is_empty() => self.shape(operand),
            _ => Some(Shape::Scalar),
        }
    }

    fn is_called(&self, name: &Name) -> bool {
        self.model.definitions.of(name).is_some_and(|own| !own.head.parameters.is_empty())
            || self.model.functions.contains_key(&name.key)
    }

    pub fn is_vector(&self, name: &Name) -> bool {
        self.reading_of(name).is_some_and(|own| own.shape == Shape::Vector)
    }

    pub fn are_two_vectors(&self, inside: &[Node]) -> bool {
        self.model.census.vectors.occur_in(inside)
            && nodes::entries(inside).map(|own| self.shape(own) == Some(Shape::Vector)).eq([true, true])
    }

    /// `(u, v)`, `\langle u, v\rangle`, `[u, v]` or `|u|`.
    pub fn vector_bracket(&self, open: char, inside: &[Node], depth: usize, out: &mut Reading) {
        let (operator, guess) = match open {
            LENGTH if self.shape(inside) == Some(Shape::Vector) => ("norm", None),
            LENGTH => ("abs", None),
            PAIR => ("dot", Some("a bracket of two vectors is their scalar product")),
            _ => ("cross", Some("[u, v] is the vector product")),
        };
        let mut inner = self.list(inside, depth);
        if open != LENGTH && !self.are_two_vectors(inside) || operator == "abs" && inner.traits.is_array {
            inner.refuse("its bracket does not hold vectors with components");
        } else if self.model.metric.is_some() {
            inner.refuse("it does not say in which metric its vectors are multiplied");
        }
        out.add(&format!("{}{operator}(", out.gap()), &inner, ")");
        out.guesses.extend(guess.map(String::from));
    }

    /// `\partial H/\partial\mathbf M`, for a vector whose components are symbols.
    pub fn gradient(&self, variables: &[Name], operand: &[Node], depth: usize, out: &mut Reading) -> Option<()> {
        let [variable] = variables else { return None };
        let vector = self.model.census.vectors.all.get(&variable.key).filter(|_| variable.is_bare())?;
        let inner = self.list(operand, depth);
        let are_symbols = vector.components.iter().all(|own| self.model.is_free(own));
        let is_explicit = !inner.symbols.iter().any(|key| self.model.opaque.contains(key))
            && vector.components.iter().any(|own| inner.symbols.contains(&own.key));
        (are_symbols && is_explicit && !inner.traits.is_array).then(|| {
            out.add(if out.text.is_empty() { "grad(" } else { " grad(" }, &inner, ", ");
            out.add("", &self.list(&[variable.node()], depth), ")");
            out.has_operator = true;
        })
    }

    /// Whether a name with no formula may be a matrix that acts on what comes after it.
    pub fn may_act_on(&self, name: &Name, after: &[Node]) -> bool {
        let next = after.iter().find(|own| !own.is_space() && !own.is_command("cdot"));
        MATRIX_LETTERS.contains(&&*name.letter)
            && !matches!(&*name.subscript.concat(), "1" | "2" | "3")
            && next.is_some_and(|own| {
                self.model.census.vectors.occur_in(std::slice::from_ref(own))
                    && self.shape_of_factor(own, None) == Some(Shape::Vector)
            })
    }

    /// The vector whose length a plain letter with no formula may be, as `r` is that of `\mathbf r`.
    pub fn vector_with_letter(&self, name: &Name) -> Option<&Name> {
        let census = self.model.census;
        let is_plain = name.marks.is_empty() && self.model.is_free(name) && !census.vectors.has(name);
        let mut varying = census.vectors.all.values().filter(|own| {
            is_plain && is_bold(&own.name) && (own.is_velocity() || census.dotted.contains_key(&own.name.key))
        });
        let vector = &varying.find(|own| own.name.letter == name.letter && own.name.subscript == name.subscript)?.name;
        let is_in_formula = nodes::names(self.model.definitions.of(vector)?.body).iter().any(|own| own.key == name.key);
        (!is_in_formula).then_some(vector)
    }
}
