//! The claim that a quantity is a first integral, where the text calls it one.

use super::claims::{Posed, Poser};
use super::conditions;
use super::cues::Cues;
use super::definitions::id;
use super::nodes::{self, Name, Node};
use super::reading::Reading;
use super::statements::{self, Statement};

impl Poser<'_> {
    /// The claim, and the side that only names the constant value, if there is one.
    pub fn first_integral(&self, number: usize) -> Option<(Posed, Option<usize>)> {
        let statement = &self.writer.model.statements[number];
        let equation = &statement.equation;
        let has_const = statement.trees().flatten().any(|node| node.is_command("const"));
        let is_stated = equation.relation.is_none() && equation.doubt.is_none() && !equation.is_continuation;
        if equation.context.conserved.is_none() || !self.system.has_motion || !is_stated || has_const {
            return None;
        }
        let (reading, constant) = self.conserved_side(statement)?;
        if self.is_auxiliary(number) {
            return None;
        }
        let restrictions = conditions::restrictions(self.writer, number, |own| self.is_spent(own));
        restrictions.relations.iter().all(Reading::is_clean).then_some(())?;
        let doubt = self.doubt_of_integral(number, &reading).or(restrictions.doubt).or(restrictions.case);
        let mut posed =
            Posed { quantity: format!("conserved({})", reading.text), reading, tentative: doubt, ..Posed::default() };
        posed.reading.guesses.extend(self.system.reading.guesses.iter().cloned());
        posed.reading.guesses.insert("the text calls it conserved".into());
        self.restrict(number, restrictions.relations, true, &mut posed);
        Some((posed, constant))
    }

    /// `E = ...` has it by name, and `... = 2h` by a formula. `\dot r^2 = 2(E - V)` does not show it.
    fn conserved_side(&self, statement: &Statement) -> Option<(Reading, Option<usize>)> {
        let (model, last) = (self.writer.model, statement.sides.len().checked_sub(1)?);
        let read =
            |side: usize| statement.sides[side].as_ref().map_or_else(Reading::refused, |own| self.writer.side(own));
        let (mut reading, value) = (read(0), read(last));
        let has_constant =
            last == 1 && statements::head(statement.side(0)).is_none() && self.adds_a_constant(statement.side(1));
        if has_constant {
            let terms = nodes::terms(statement.side(1)).filter(|term| !self.is_constant_term(term));
            let rest = terms.collect::<Vec<_>>().concat();
            reading.add(" - (", &self.writer.list(rest.strip_prefix(&[Node::Sign('+')]).unwrap_or(&rest), 0), ")");
        }
        let is_constant = has_constant
            || last > 0
                && value.is_clean()
                && value.symbols.len() <= 1
                && !value.symbols.iter().any(|key| self.is_of_system(key));
        let is_named = statements::head(statement.side(0)).is_some() && !reading.uses.is_empty();
        let is_of_state = reading.is_clean()
            && reading.traits.order + 1 == self.system.order()
            && reading.symbols.iter().any(|key| model.is_coordinate(key))
            && model.opaque.is_disjoint(&reading.symbols);
        (is_of_state && (last == 0 || is_named || is_constant)).then_some((reading, is_constant.then_some(last)))
    }

    /// `... = 2h - V(x)`
    fn adds_a_constant(&self, side: &[Node]) -> bool {
        nodes::terms(side).count() > 1 && nodes::terms(side).filter(|term| self.is_constant_term(term)).count() == 1
    }

    fn is_constant_term(&self, term: &[Node]) -> bool {
        let is_constant = |name: &Name| {
            ["h", "c", "C", "E", "k", "l"].contains(&&*name.letter)
                && self.writer.model.is_free(name)
                && !self.is_of_system(&name.key)
        };
        matches!(nodes::names(term)[..], [name] if is_constant(name))
    }

    /// Whether it only follows the one integral of its display, or explains a name in another formula of its sentence
    /// or in the equations of motion.
    fn is_auxiliary(&self, number: usize) -> bool {
        let all = self.writer.model.statements;
        let single = |own: &Statement| own.equation.context.conserved?.single;
        if single(&all[number]).is_some() && all[..number].last().and_then(single) == single(&all[number]) {
            return true;
        }
        let head = statements::head(all[number].side(0)).filter(|_| all[number].is_chain());
        let Some(name) = head.map(|own| own.name).filter(|own| self.writer.model.definitions.of(own).is_some()) else {
            return false;
        };
        let is_beside = |own: &&Statement| own.equation.context.sentence == all[number].equation.context.sentence;
        let beside =
            all[..number].iter().rev().take_while(is_beside).chain(all[number + 1..].iter().take_while(is_beside));
        let beside = beside.filter(|own| own.equation.context.conserved.is_some());
        let mut used = beside.flat_map(|own| own.trees().skip(1)).flat_map(nodes::names);
        used.any(|own| own.key == name.key)
            || self.system.reading.uses.contains(&id(name))
                && !self.writer.model.solved.is_empty()
                && name.letter != "H"
    }

    fn doubt_of_integral(&self, number: usize, reading: &Reading) -> Option<String> {
        let model = self.writer.model;
        let context = model.statements[number].equation.context;
        let is_fixed = |own: &Statement| {
            matches!(own.side(0), [Node::Name(name)] if model.is_coordinate(&name.key))
                && own.is_chain()
                && statements::is_number(own.side(1))
        };
        let is_apart = model.statements[self.system.first].equation.context.headings < context.headings;
        let has_letter = |letters: [&str; 2]| letters.iter().any(|own| reading.symbols.contains(*own));
        let is_equatorial = model.is_coordinate("theta")
            && model.metric.is_some()
            && has_letter(["phi", "varphi"])
            && !has_letter(["theta", "vartheta"]);
        let doubts = [
            (context.conserved.is_some_and(|own| own.is_restricted), "its sentence may restrict it"),
            (is_apart && context.conserved.is_some_and(|own| own.is_additional), "it may be that of a special case"),
            (is_equatorial, "it may be meant in the equatorial plane"),
            (
                (context.earlier[0] | context.earlier[1]).has(Cues::SPECIAL),
                "the text before it is about a special case",
            ),
            (self.system.has("forces") || self.system.has("dissipation"), "it may be meant without the forces"),
            (reading.traits.is_array && self.system.order() == 1, "the vector may be constant in another frame"),
            (
                model.metric.is_some() && model.statements[..number].iter().any(is_fixed),
                "the text has fixed a coordinate",
            ),
        ];
        let doubt = doubts.into_iter().find(|(holds, _)| *holds).map(|(_, why)| why.to_owned());
        doubt
            .or_else(|| self.doubt_of_system(reading, |_| false))
            .or_else(|| self.changed_name(reading, true))
            .or_else(|| self.tied_parameters(number))
    }
}
