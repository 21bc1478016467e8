//! Components by their scripts, `M_i` and `{\Gamma^k}_{ij}`, and the patterns of the notation.

use anholon_statement::expr::Expr;

use super::name::{Resolved, Sense};
use super::{Reader, indexed};
use crate::syntax::diagnostic::{Diagnostic, Result};
use crate::syntax::names::Meaning;
use crate::syntax::notation::Atoms;
use crate::syntax::surface::{self, Bracket, Gap, Kind, Node};
use crate::syntax::{spelling, tree};

#[derive(Clone, Debug, PartialEq)]
pub(super) struct Component {
    /// Empty if the formula is no component of one declared name.
    pub array: String,
    pub formula: Expr,
    pub indices: Vec<Expr>,
    pub is_upper: Vec<bool>,
}

/// The indices of one script.
#[derive(Default)]
struct Script {
    indices: Vec<Expr>,
    is_offset: bool,
}

impl Reader<'_> {
    /// The longest pattern of the notation that matches here, and whether it has scripts.
    pub(super) fn pattern_at(&self, start: usize) -> Result<Option<(Resolved, bool)>> {
        let (row, notation) = (self.at.row.get(start..).unwrap_or_default(), &self.scope.names.notation);
        let is_index = |name: &str| {
            self.is_bound(name)
                || self.is_free_index(name)
                || matches!(self.scope.meaning(name), Some(Meaning::Coordinate | Meaning::Dotted | Meaning::Variable))
        };
        let atoms = Atoms::new(row, notation);
        let matches = notation.iter().filter_map(|pattern| Some((pattern, pattern.read(row, &atoms, is_index)?)));
        // Of two patterns that match the same text, the one that spells out more of it is the special case.
        let best = matches.min_by_key(|(_, found)| (std::cmp::Reverse(found.length), found.indices.len()));
        let Some((pattern, found)) = best else { return Ok(None) };
        let (placeholders, end) = (pattern.placeholders(), start + found.length);
        let is_captured = |part: &Expr| {
            let is_taken = |name: &str| {
                self.is_bound(name) || found.indices.contains(&Expr::name(name)) && self.is_free_index(name)
            };
            tree::bound_name(part).is_some_and(|name| is_taken(name) && !placeholders.iter().any(|own| own == name))
        };
        if tree::contains(&pattern.target, &is_captured) {
            let message = format!("an index here has the name of one in the notation's `{}`", pattern.target);
            return Err(Diagnostic::new(self.span(start, end), message).with_hint("rename one of them"));
        }
        let sense = Sense::Notation(found.formula, found.indices);
        Ok(Some((Resolved { name: String::new(), sense, end }, pattern.has_scripts())))
    }

    /// The declared array or the definition with indices that this name is. Bold and an arrow change nothing.
    pub(super) fn array_named(&self, name: &str) -> Option<String> {
        let plain = || {
            ["_bf", "_vec"]
                .into_iter()
                .find_map(|mark| name.split_once(mark))
                .map(|(stem, rest)| format!("{stem}{rest}"))
        };
        let is_array = |name: &String| {
            (self.is_declared(name) && self.rank(&Expr::name(name)) > 0)
                && self.scope.meaning(name) != Some(&Meaning::Callable)
        };
        Some(name.into()).filter(is_array).or_else(|| plain().filter(|_| !self.is_declared(name)).filter(is_array))
    }

    /// The component that the name here and its scripts give.
    pub(super) fn component_at(&self, start: usize) -> Result<Option<Resolved>> {
        let row = self.at.row;
        let is_script = |node: &Node| node.is_one_of("^_");
        let Some(length) = row.get(start..).unwrap_or_default().iter().take(16).position(is_script) else {
            return Ok(None);
        };
        let stems = [Some(start + length), self.spell(start).map(|name| name.end).filter(|end| *end > start + length)];
        for end in stems.into_iter().flatten().filter(|end| self.is(*end, is_script)) {
            if let Some(stem) = spelling::whole(&row[start..end])
                && let Some(component) = self.component_of(&stem.text(), start, end)?
            {
                return Ok(Some(component));
            }
        }
        Ok(None)
    }

    fn component_of(&self, stem: &str, start: usize, mut end: usize) -> Result<Option<Resolved>> {
        let names = self.scope.names;
        let bold = Some(format!("{stem}_bf")).filter(|bold| !self.is_declared(stem) && names.arrays.contains_key(bold));
        let array = self.array_named(stem).or(bold).unwrap_or_default();
        let base = match () {
            _ if !array.is_empty() => Expr::name(&array),
            _ if stem == "delta" && !self.is_declared(stem) => Expr::name("kronecker"),
            _ if let Some(family) = self.family(stem) => family,
            _ if let Some((name, order)) = self.dotted_definition(stem) => {
                self.rates(start, Expr::name(&name), order)?
            }
            _ => return Ok(None),
        };
        let (is_delta, declared) = (base == Expr::name("kronecker"), names.arrays.get(&array));
        let rank = if is_delta { 2 } else { self.rank(&base) };
        let (mut lower, mut upper, mut taken) = (Script::default(), Script::default(), 0);
        for (sign, script) in [('_', &mut lower), ('^', &mut upper)] {
            if self.is(end, |node| node.is_sign(sign)) && taken < rank {
                let may_be_variable = rank > 1 || sign == '^';
                let Some((indices, after)) = self.script(end + 1, rank - taken, may_be_variable) else {
                    return Ok(None);
                };
                taken += indices.len();
                (*script, end) = (Script { indices, is_offset: self.at.row[end].look.is_offset }, after);
            }
        }
        let is_number = |index: &Expr| tree::integer(index).is_some();
        let all_numbers = lower.indices.iter().chain(&upper.indices).all(is_number);
        let is_bold = stem.contains("_bf") || stem.contains("_vec");
        // A number up there is a power, unless the file has index letters. No vector is raised to the power 1.
        let may_be_power = matches!(upper.indices.as_slice(), [only] if is_number(only) && (rank > 1 || !matches!(tree::integer(only), Some(0 | 1))));
        let has_upper_indices = declared.is_some() && !is_bold && (!names.ranges.is_empty() || names.counts_from_zero);
        let is_own_name = all_numbers
            && declared.is_none()
            && self.spell_up_to(start, end).is_some_and(|name| self.is_declared(&name));
        if taken != rank
            || rank == 0
            || may_be_power && !has_upper_indices && !is_delta && lower.indices.is_empty()
            || is_own_name
            || matches!(base, Expr::Array(_)) && (all_numbers || !upper.indices.is_empty())
        {
            return Ok(None);
        }
        let count = lower.indices.len();
        let is_upper_first = match () {
            _ if count == 0 || count == rank || upper.is_offset => false,
            _ if lower.is_offset || rank == 2 => true,
            // As in the built-in quantities, unless a symmetry says otherwise.
            _ if let Some(declared) = declared => declared.tied.iter().any(|(a, b)| (*a < count) != (*b < count)),
            _ => {
                return Err(Diagnostic::new(
                    self.span(start, end),
                    "this does not say whether the upper indices come first",
                )
                .with_hint("write them in square brackets, or add a pattern under [notation]"));
            }
        };
        let mut is_upper: Vec<bool> = (0..rank).map(|slot| slot >= count).collect();
        let mut indices = [lower.indices, upper.indices].concat();
        if is_upper_first {
            indices.rotate_left(count);
            is_upper.rotate_left(count);
        }
        let formula = match () {
            _ if is_delta => Expr::call("kronecker", indices.clone()),
            _ if names.metric.as_ref().is_some_and(|metric| *metric == array && !array.is_empty()) && count < rank => {
                match count {
                    0 => indexed(Expr::call("inverse", [base]), indices.clone()),
                    _ => Expr::call("kronecker", indices.clone()),
                }
            }
            _ => self.entry(&array, &indices).unwrap_or_else(|| indexed(base, indices.clone())),
        };
        let sense = Sense::Component(Component { array, formula, indices, is_upper });
        Ok(Some(Resolved { name: String::new(), sense, end }))
    }

    /// The name that these nodes are.
    fn spell_up_to(&self, start: usize, end: usize) -> Option<String> {
        spelling::whole(&self.at.row[start..end]).map(|name| name.text())
    }

    /// The entry of a declared array at these numbers.
    fn entry(&self, array: &str, indices: &[Expr]) -> Option<Expr> {
        let array = self.scope.names.arrays.get(array)?;
        let place = std::iter::zip(indices, &array.sizes).try_fold(0, |place, (index, size)| {
            let index = usize::try_from(tree::integer(index)?).ok()?.checked_sub(self.scope.names.first_index())?;
            (index < *size).then_some(place * size + index)
        });
        array.entries.get(place?).cloned()
    }

    /// `[m_1, m_2, m_3]`, if the file declares those one by one.
    fn family(&self, stem: &str) -> Option<Expr> {
        let (letter, dots) = stem.split_at(stem.find("_dot").or(stem.find("_ddot")).unwrap_or(stem.len()));
        if self.usual_arguments(stem).is_some() || !self.scope.names.has_subscripted(letter) {
            return None;
        }
        let members = (self.scope.names.first_index()..100).map(|number| format!("{letter}_{number}{dots}"));
        let is_value = |name: &String| {
            self.scope.meaning(name).is_some_and(|own| *own != Meaning::Callable) && !self.is_bound(name)
        };
        let members: Vec<Expr> = members.take_while(is_value).map(Expr::Name).collect();
        (members.len() > 1 && members.iter().all(|member| self.rank(member) == 0)).then_some(Expr::Array(members))
    }

    /// The indices of the script at this position, `most` at most, and the position after it.
    fn script(&self, position: usize, most: usize, may_be_variable: bool) -> Option<(Vec<Expr>, usize)> {
        let index = |node: &Node| match node.kind {
            Kind::Digit(digit) => Some(Expr::integer(digit.to_digit(10)?)),
            _ => {
                let name = Self::letter(node)?;
                let is_variable = may_be_variable && self.scope.meaning(&name) == Some(&Meaning::Coordinate);
                let is_size = self.scope.names.sizes.contains(&name);
                (self.is_bound(&name) || self.is_free_index(&name) || is_variable || is_size)
                    .then_some(Expr::Name(name))
            }
        };
        let Some(group) = self.node(position)?.inside(Bracket::Group) else {
            // Plain syntax has `g_ij` for `g_{ij}`.
            let joins = |(place, node): &(usize, &Node)| *place == 0 || !self.is_latex() && node.gap == Gap::None;
            let run = self.at.row[position..].iter().take(most).enumerate().take_while(joins);
            let indices: Vec<Expr> = run.map_while(|(_, node)| index(node)).collect();
            let end = position + indices.len();
            let runs_on = self.is(end, |next| next.gap == Gap::None && (next.is_digit() || next.is_sign('_')));
            return (!indices.is_empty() && !runs_on).then_some((indices, end));
        };
        // The `00` of `h_{00,1}` is two indices.
        let is_number = |text: &String| text.len() == 1 || !text.starts_with('0');
        let number =
            |nodes: &[Node]| Some(surface::skeleton(nodes)).filter(is_number)?.parse::<u16>().ok().map(Expr::integer);
        let one = |nodes: &[Node]| match nodes {
            [only] => index(only),
            [letter, sign, offset @ ..] if sign.is_one_of("+-") => {
                let offset = number(offset).map(|size| if sign.is_sign('-') { super::negate(size) } else { size });
                Some(Expr::Sum(vec![index(letter)?, offset?]))
            }
            _ => number(nodes),
        };
        let indices: Option<Vec<Expr>> = match most == 1 || group.iter().any(|node| node.is_sign(',')) {
            true => surface::items(group).map(one).collect(),
            false => group.iter().map(index).collect(),
        };
        Some((indices.filter(|indices| (1..=most).contains(&indices.len()))?, position + 1))
    }

    /// The component, with the arguments that follow it.
    pub(super) fn component(&mut self, start: usize, component: Component) -> Result<Expr> {
        let Component { array, formula, indices, is_upper } = component;
        self.note_indices(&indices);
        let names = self.scope.names;
        if names.metric.as_ref().is_some_and(|metric| *metric != array) && !array.is_empty() {
            let earlier = self.variances.entry(array.clone()).or_insert_with(|| is_upper.clone());
            if *earlier != is_upper && !indices.iter().all(|index| tree::integer(index).is_some()) {
                return Err(self
                    .error(
                        start,
                        format!("`{array}` has its indices in two positions, and the metric does not move them"),
                    )
                    .with_hint("write the metric out, or give each position a pattern under [notation]"));
            }
        }
        match formula {
            Expr::Name(name) if let Some(meaning) = self.scope.meaning(&name) => {
                self.named_as(start, name, Sense::Known(meaning.clone()))
            }
            formula => self.at_its_arguments(start, &array, formula),
        }
    }

    /// What a symbol is, or the entries of an array of symbols.
    pub(super) fn meaning_of(&self, formula: &Expr) -> Option<&Meaning> {
        match formula {
            Expr::Name(name) if !self.is_bound(name) => self.scope.meaning(name),
            Expr::Index(base, _) => match &**base {
                Expr::Array(members) => self.meaning_of(members.first()?),
                _ => self.scope.names.entry_meaning(tree::bound_name(base)?),
            },
            _ => None,
        }
    }
}
