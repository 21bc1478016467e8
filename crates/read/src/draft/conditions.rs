//! What restricts a claim: the conditions in its display and its sentence, and the cases of its paragraph.

use super::cues::Cues;
use super::pieces::Relation;
use super::reading::Reading;
use super::sides::Writer;
use super::statements::{self, Statement};

/// The statements to look through on each side of a claim.
pub const NEIGHBOURS: usize = 30;

#[derive(Default)]
pub struct Restrictions {
    /// Each relation for `where`.
    pub relations: Vec<Reading>,
    /// Why the claim may hold only approximately, or under a restriction that is not among them.
    pub doubt: Option<String>,
    /// The special case that the text around it is in.
    pub case: Option<String>,
}

/// Whether this is an inline formula that states a case, as in "if $M = 0$ and $r > 0$".
pub fn is_case(all: &[Statement], place: usize) -> bool {
    let context = |place: usize| all[place].equation.context;
    let run = (0..=place)
        .rev()
        .take(NEIGHBOURS)
        .take_while(|own| !context(*own).is_display && context(*own).sentence == context(place).sentence);
    let is_joined = |own: &usize| context(*own).before.last.has(Cues::AND) || context(*own).before.is_after_formula;
    let first = run.into_iter().find(|own| !is_joined(own));
    all[place].sides.len() > 1 && first.is_some_and(|first| context(first).before.last.has(Cues::IF | Cues::SET))
}

/// The relations of a condition, as `where` takes them.
pub fn relations(writer: &Writer, condition: &Statement) -> Vec<Reading> {
    let sign = match &condition.equation.relation {
        None => "=",
        Some((Relation::Inequality, sign)) => sign,
        Some(_) => return vec![Reading::refused("it is no equation or inequality")],
    };
    let read =
        |side: &Result<Vec<_>, String>| side.as_ref().map_or_else(Reading::refused, |nodes| writer.list(nodes, 0));
    let last = condition.sides.last().map(read).unwrap_or_default();
    let sides = condition.sides[..condition.sides.len().saturating_sub(1)].iter().map(|side| {
        let mut relation = read(side);
        relation.add(&format!(" {sign} "), &last, "");
        if relation.traits.is_array || relation.traits.is_field {
            relation.refuse("it is about an array");
        }
        relation
    });
    sides.collect()
}

/// `is_spent` says of a statement that it is a definition or holds for a whole range of lines.
pub fn restrictions(writer: &Writer, place: usize, is_spent: impl Fn(usize) -> bool) -> Restrictions {
    let (model, mut found) = (writer.model, Restrictions::default());
    let (all, equation) = (model.statements, &model.statements[place].equation);
    let context = |place: usize| all[place].equation.context;
    let is_open_case = |own: &usize| is_case(all, *own) && !is_spent(*own);
    let in_sentence = |own: &usize| context(*own).sentence == equation.context.sentence;
    let before = (0..place).rev().take(NEIGHBOURS);
    let mut cases: Vec<usize> =
        before.clone().take_while(in_sentence).skip_while(|own| !is_open_case(own)).take_while(is_open_case).collect();
    if cases.is_empty() && equation.context.next.has(Cues::IF) {
        cases.extend((place + 1..all.len()).take(NEIGHBOURS).take_while(in_sentence).take_while(is_open_case));
    }
    let stated = all[place].conditions.iter().map(|own| (own, true));
    for (condition, is_stated) in stated.chain(cases.iter().rev().map(|own| (&all[*own], false))) {
        for relation in relations(writer, condition) {
            let moves = condition.is_chain() && relation.symbols.iter().any(|key| model.is_coordinate(key));
            if is_stated || relation.is_clean() {
                found.relations.push(relation.clone());
            }
            if !relation.is_clean() || moves && !is_stated {
                found.case = Some(format!("the text takes the case {}", condition.equation.excerpt()));
            }
        }
    }
    let is_near = |own: &usize| {
        let is_named = context(*own).before.all.has(Cues::CONSIDER | Cues::SET)
            && context(*own).headings == equation.context.headings;
        context(*own).paragraph == equation.context.paragraph || is_named
    };
    let earlier =
        before.filter(is_near).filter(|own| is_open_case(own) && all[*own].is_chain() && !cases.contains(own));
    let is_approximation = |own: &Statement| {
        matches!(own.equation.relation, Some((Relation::Approximate, _)))
            && !own.trees().all(|side| side.len() < 2 || statements::is_number(side))
    };
    let mut in_unit = all[..place]
        .iter()
        .rev()
        .take(NEIGHBOURS)
        .take_while(|own| own.equation.context.headings == equation.context.headings);
    let is_approximate = equation.context.is_approximate || in_unit.any(is_approximation);
    let remark = equation.remark.as_ref().map(|words| format!("the display adds \"{words}\""));
    found.doubt = is_approximate.then(|| "the text has made an approximation".into()).or(remark);
    let is_special = equation.context.before.all.has(Cues::SPECIAL) || equation.context.next.has(Cues::IF);
    let taken = earlier.map(|case| format!("the text has taken the case {}", all[case].equation.excerpt())).next();
    found.case = found
        .case
        .or(taken)
        .or((is_special && cases.is_empty()).then(|| "its sentence is about a special case".into()));
    found
}
