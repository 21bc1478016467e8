//! Poses one step `a = b` of an equation: as an identity, on the motion, or as a claim on a derivative.

use super::claims::{Posed, Poser};
use super::conditions;
use super::definitions::id;
use super::letters::FUNCTIONS;
use super::levels::Level;
use super::model::plain;
use super::nodes::{self, Node};
use super::pieces::Relation;
use super::reading::Reading;
use super::statements;

/// A side that can be read.
pub struct Side<'a> {
    /// Its place in its chain.
    pub number: usize,
    pub nodes: &'a [Node],
    pub reading: Reading,
    /// The variable, if the side is an integral and the reading its integrand.
    pub variable: Option<Reading>,
}

#[derive(Clone, Copy)]
pub struct Step<'a> {
    /// Of the statement.
    pub number: usize,
    pub left: &'a Side<'a>,
    pub right: &'a Side<'a>,
}

impl Side<'_> {
    /// Whether it only names something: a component, or a symbol of unknown meaning.
    pub fn is_label(&self) -> bool {
        let is_one = matches!(self.nodes, [Node::Name(_)] | [Node::Sign('-'), Node::Name(_)]);
        self.reading.lack.is_some() || is_one && self.reading.traits.has_notation && self.reading.uses.is_empty()
    }

    fn is_constant(&self) -> bool {
        matches!(self.nodes, [only] if only.is_command("const"))
    }
}

/// Each formula of a chain is claimed equal to the next. A label is claimed equal to the first formula after it.
pub fn steps<'a>(sides: &'a [Side<'a>]) -> impl Iterator<Item = (&'a Side<'a>, &'a Side<'a>)> {
    sides.iter().enumerate().filter_map(|(place, side)| {
        let (earlier, later) = (&sides[..place], &sides[place + 1..]);
        let for_label = || earlier.iter().rfind(|own| !own.is_label()).or(later.first()).filter(|_| side.is_label());
        Some((side, later.iter().find(|own| !own.is_label()).or_else(for_label)?))
    })
}

impl Poser<'_> {
    pub fn pose(&mut self, step: Step) -> Result<Posed, String> {
        let (model, Step { number, left, right }) = (self.writer.model, step);
        let mut posed = Posed {
            quantity: left.reading.text.clone(),
            printed: Some(right.reading.text.clone()),
            reading: left.reading.clone(),
            ..Posed::default()
        };
        posed.reading.depend_on(&right.reading);
        self.fit(step, &mut posed)?;
        let variable = left.variable.as_ref().or(right.variable.as_ref());
        if left.is_constant() || right.is_constant() {
            self.conserve(step, &mut posed)?;
        } else if let Some(variable) = variable {
            self.differentiate(step, variable, &mut posed)?;
        }
        let is_abstract = self.is_abstract(number, &posed.reading);
        if is_abstract && !model.statements[number].trees().any(is_arithmetic) {
            return Err("among formulas like those around it, its letters may be no numbers".into());
        }
        let restrictions = conditions::restrictions(self.writer, number, |own| self.is_spent(own));
        if let Some(why) = restrictions.relations.iter().find_map(|own| own.fault.clone().or(own.lack.clone())) {
            return Err(format!("its condition cannot be read: {why}"));
        }
        if variable.is_none() {
            let is_dynamic = self.is_dynamic(step, &posed.reading);
            posed.on_motion = self.system.has_motion
                && posed.reading.lack.is_none()
                && (is_dynamic || self.is_constrained(&posed.reading));
            let doubt = match is_dynamic {
                true => self.doubt_of_motion(step, &posed.reading),
                false => self.doubt_of_identity(step, &restrictions.relations, &mut posed.reading),
            };
            let doubt = doubt.or_else(|| self.doubt_of_marks(step, is_abstract));
            let changed = self.changed_name(&posed.reading, posed.on_motion).or_else(|| self.replaced_symbol(step));
            if doubt.is_some() && left.number > 0 {
                let is_new = |key: &&String| model.census.first.get(*key) == Some(&number) && !model.is_coordinate(key);
                self.replaced.extend(left.reading.symbols.difference(&right.reading.symbols).filter(is_new).cloned());
            }
            if doubt.is_some() && !is_dynamic && (!statements::is_number(right.nodes) || right.reading.traits.is_array)
            {
                let restated = statements::head(left.nodes).and_then(|head| model.definitions.of(head.name));
                self.unsettled.extend(restated.filter(|own| own.statement < number).map(|own| id(own.head.name)));
            }
            // A step that keeps all its symbols is plain algebra, whatever case the text is in.
            let is_algebra = left.number > 0
                && !is_dynamic
                && !posed.reading.traits.has_notation
                && left.reading.symbols == right.reading.symbols;
            posed.tentative = posed
                .tentative
                .take()
                .or(doubt)
                .or(changed)
                .or(restrictions.doubt)
                .or(restrictions.case.filter(|_| !is_algebra));
        }
        self.add_guesses(step, &mut posed);
        self.restrict(number, restrictions.relations, posed.on_motion, &mut posed);
        Ok(posed)
    }

    /// Puts a claim under these relations, on the levels that bear on it, and without the added inputs that it lacks.
    pub fn restrict(&self, number: usize, relations: Vec<Reading>, is_on_motion: bool, posed: &mut Posed) {
        let bears = |own: &&Level| {
            own.statement != Some(number) && (is_on_motion || !own.relation.symbols.is_disjoint(&posed.reading.symbols))
        };
        let levels: Vec<Reading> = self.levels.iter().filter(bears).map(|own| own.relation.clone()).collect();
        let absent =
            self.system.added_inputs.iter().filter(|own| is_on_motion && !posed.reading.symbols.contains(&own.key));
        let unforced = absent.map(|input| {
            let mut relation = self.writer.list(&[input.node()], 0);
            relation.push(" = 0");
            relation.guesses.insert(format!("an equation without {} is for the motion without it", input.key));
            relation
        });
        let unforced: Vec<Reading> = unforced.collect();
        for relation in relations.into_iter().chain(levels).chain(unforced) {
            posed.reading.depend_on(&relation);
            posed.conditions.push(relation.text);
        }
    }

    /// Refuses sides of different kinds, and compares the root of a metric's determinant by its square.
    fn fit(&self, Step { left, right, .. }: Step, posed: &mut Posed) -> Result<(), String> {
        let is_zero = [left, right].iter().any(|side| side.nodes == [Node::Sign('0')] || side.is_constant());
        let traits = posed.reading.traits;
        if traits.has_vector && !is_zero && self.writer.shape(left.nodes) != self.writer.shape(right.nodes) {
            return Err("only one of its sides is a vector or a matrix".into());
        } else if traits.has_form && !is_zero && left.reading.degree != right.reading.degree {
            return Err("its sides are not forms of one degree".into());
        } else if !traits.has_root || posed.reading.patterns.iter().all(|own| own.pattern != "g") {
            return Ok(());
        }
        // `\sqrt g = \sin\theta` is meant where the sine is positive.
        if let [root, Node::Group(inside)] = left.nodes
            && root.is_command("sqrt")
        {
            posed.quantity = self.writer.list(inside, 0).text;
            posed.printed = Some(format!("({})^{{2}}", right.reading.text));
            posed.reading.guesses.insert("both sides are squared".into());
        } else {
            posed.tentative = Some("the root of the determinant may be meant up to its sign".into());
        }
        Ok(())
    }

    /// `\int f\,dx = F` says that `f` is the derivative of `F`.
    fn differentiate(
        &self,
        Step { left, right, .. }: Step,
        variable: &Reading,
        posed: &mut Posed,
    ) -> Result<(), String> {
        let model = self.writer.model;
        let is_symbol = variable.uses.is_empty() && !variable.traits.has_function && variable.traits.order == 0;
        let varies =
            |key: &String| model.opaque.contains(key) || model.is_coordinate(key) && !variable.symbols.contains(key);
        let has_two = right.variable.as_ref().is_some_and(|own| own.text != variable.text);
        if !is_symbol || has_two || posed.reading.symbols.iter().any(varies) {
            return Err("its integrand depends on the variable in a way that is not given".into());
        }
        let derivative = |side: &Side| match side.variable {
            Some(_) => side.reading.text.clone(),
            None => format!("\\frac{{\\partial}}{{\\partial {}}}({})", variable.text, side.reading.text),
        };
        (posed.quantity, posed.printed) = (derivative(left), Some(derivative(right)));
        let depends = |side: &Side| side.variable.is_some() || !side.reading.symbols.is_disjoint(&variable.symbols);
        posed.tentative =
            (!depends(left) || !depends(right)).then(|| "the other side does not show the variable".into());
        posed.reading.depend_on(variable);
        Ok(())
    }

    /// `E = \text{const}` says that the derivative of `E` vanishes on the motion.
    fn conserve(&self, step: Step, posed: &mut Posed) -> Result<(), String> {
        let (model, reading) = (self.writer.model, &mut posed.reading);
        let moves = reading.symbols.iter().any(|key| model.is_coordinate(key))
            && reading.traits.order == self.system.order() - 1;
        let is_known = step.left.variable.is_none() && model.opaque.is_disjoint(&reading.symbols);
        if !self.system.has_motion || !step.right.is_constant() || !moves || !is_known {
            return Err("it does not say in what a quantity is constant".into());
        }
        let time = plain(&model.census.time);
        posed.quantity = format!("\\frac{{\\mathrm{{d}}}}{{\\mathrm{{d}}{}}}({})", time.spelling(0), posed.quantity);
        posed.printed = Some("0".into());
        reading.symbols.insert(time.key);
        reading.traits.order += 1;
        Ok(())
    }

    /// Whether it has the derivatives that the motion determines, and does not merely work one out.
    fn is_dynamic(&self, Step { left, right, .. }: Step, both: &Reading) -> bool {
        let is_worked_out =
            left.reading.has_operator && !left.reading.has_acceleration && right.reading.has_acceleration;
        both.traits.order >= self.system.order() && !is_worked_out
            || both.symbols.iter().any(|key| self.system.is_multiplier(key))
    }

    fn is_constrained(&self, both: &Reading) -> bool {
        let model = self.writer.model;
        let is_geometry = both.traits.has_notation || both.traits.is_field;
        !model.constraints.is_empty() && !is_geometry && both.symbols.iter().any(|key| model.is_coordinate(key))
    }

    fn is_abstract(&self, number: usize, both: &Reading) -> bool {
        let is_of_system = self.system.has_motion && both.symbols.iter().all(|key| self.is_of_system(key));
        let is_geometry = both.traits.has_notation
            || both.traits.is_field
            || both.lack.is_some()
            || both.traits.has_form && !both.uses.is_empty();
        self.writer.model.census.is_abstract[number] && !is_of_system && !is_geometry
    }

    fn doubt_of_marks(&self, step: Step, is_abstract: bool) -> Option<String> {
        let sign = self.writer.model.statements[step.number].equation.sides[step.right.number].after;
        let doubts = [
            (sign == Relation::Annotated, "its equals sign has a mark on it"),
            (is_abstract, "the formulas around it are abstract"),
        ];
        doubts.into_iter().find(|(holds, _)| *holds).map(|(_, why)| why.into())
    }

    fn add_guesses(&self, Step { left, right, .. }: Step, posed: &mut Posed) {
        let (model, guesses) = (self.writer.model, &mut posed.reading.guesses);
        if model.census.has_unit_vectors && posed.reading.traits.is_array {
            guesses.insert("the unit vectors are Cartesian and fixed".into());
        }
        if posed.on_motion {
            return guesses.extend(self.system.reading.guesses.iter().cloned());
        }
        for own in
            [left.nodes, right.nodes].into_iter().flat_map(nodes::names).filter_map(|name| model.definitions.of(name))
        {
            let at = self.places.of(model.statements[own.statement].equation.place);
            guesses.insert(format!("{} is as {at} defines it", own.head.name.key));
        }
    }
}

/// Whether a side has what only numbers have: a trigonometric function, a root, or a division by a symbol.
fn is_arithmetic(side: &[Node]) -> bool {
    nodes::contains(side, |rest| match rest {
        [frac, _, below, ..] if frac.is_command("frac") => !statements::is_number(below.children()),
        [Node::Command(name), ..] => {
            ["sqrt", "int"].contains(&&**name) || FUNCTIONS.contains(&&**name) && &**name != "exp"
        }
        [Node::Name(name), ..] => name.dots == 1 && name.is_squared(),
        _ => false,
    })
}
