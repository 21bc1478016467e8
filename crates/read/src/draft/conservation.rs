//! Which formulas the English around them calls conserved.

use super::paper::Formula;

/// How a formula is called conserved.
#[derive(Clone, Copy)]
pub struct Conserved {
    /// The number of the formula, if only its first equation is meant.
    pub single: Option<usize>,
    /// The sentence has words that may restrict it.
    pub is_restricted: bool,
    /// It is called an additional integral, which often exists only for some values of the parameters.
    pub is_additional: bool,
}

/// What may stand between "conserved" or "integral" and the formula that it announces.
const FILLERS: &str = "is are of the a an motion energy energies quantity quantities function functions angular linear \
    total momentum momenta given by reads read namely as follows has have form system equations these this";
/// What may stand between "is" and "conserved" or "integral".
const MODIFIERS: &str = "a an the also again still thus then therefore hence clearly obviously always both all each first \
    second third fourth additional another independent further indeed exactly two three quadratic linear";
/// After one of these a formula is not the subject of its sentence.
const PREPOSITIONS: &str = "where with for of to on in at along by about if when let setting under from";
const DENIALS: &str = "not no non never neither nor cannot fails fail unless elliptic action path line since because";
const QUALIFIERS: &str = "only absence without level partial particular approximate approximately adiabatic provided \
    would were if when whenever case cases limit seek look suppose assume ansatz must requires require long during impact collision";
const PLURALS: &str = "integrals constants are energies quantities functions momenta";
const ADDITIONS: &str = "additional further extra new another second third fourth fifth supplementary";

fn is_in(list: &str, word: &str) -> bool {
    list.split_ascii_whitespace().any(|own| own == word)
}

/// Whether these words start with "conserved", "integral" or "constant of motion".
fn is_cue(words: &[String]) -> bool {
    match words.first().map_or("", String::as_str) {
        "conserved" | "integral" | "integrals" => true,
        "constant" | "constants" => words.iter().skip(1).take(3).any(|own| own == "motion"),
        _ => false,
    }
}

/// "... has the first integrals", with whether it is said of several things.
fn announcement(words: &[String]) -> Option<bool> {
    let cue = (0..words.len()).rfind(|place| is_cue(&words[*place..]))?;
    let is_filler = |own: &String| is_in(FILLERS, own) || own == "," && words.iter().any(|own| own == "namely");
    let clause = words[..cue].rsplit(|own| own == ",").next().unwrap_or_default();
    (words[cue + 1..].iter().all(is_filler) && !clause.iter().any(|own| is_in(DENIALS, own)))
        .then(|| words[cue..].iter().any(|own| is_in(PLURALS, own)))
}

/// "is conserved", with whether it is said of several things.
fn predicate(words: &[String]) -> Option<bool> {
    let verb = words.iter().position(|own| !is_in(", which", own))?;
    let cue = verb + 1 + words[verb + 1..].iter().position(|own| !is_in(MODIFIERS, own))?;
    (is_in("is are remains remain", &words[verb]) && is_cue(&words[cue..])).then(|| is_in("are remain", &words[verb]))
}

/// Whether these words only lead from one item of a list to the next.
fn joins(words: &[String]) -> bool {
    let rest = words.strip_prefix(&[",".to_owned()]).unwrap_or(words);
    rest.is_empty()
        || is_in("and the", &rest[0])
            && rest[1..].iter().all(|own| is_in(FILLERS, own) && !is_in("is are has have of by", own))
}

pub fn mark(formulas: &mut [Formula]) {
    let mut number = 0;
    for sentence in formulas.chunk_by_mut(|one, next| one.context.sentence == next.context.sentence) {
        let has = |list: &str| {
            sentence.iter().flat_map(|own| own.words_before.iter().chain(&own.words_after)).any(|own| is_in(list, own))
        };
        let said = said_of_several(sentence);
        if said.iter().all(Option::is_none) {
            continue;
        }
        let (is_qualified, is_additional) = (has(QUALIFIERS), has(ADDITIONS));
        for (formula, is_plural) in sentence.iter_mut().zip(said) {
            number += 1;
            let is_restricted = is_qualified || formula.words_after.iter().any(|own| is_in("for on at", own));
            formula.context.conserved = is_plural.map(|is_plural| Conserved {
                single: (!is_plural).then_some(number),
                is_restricted,
                is_additional,
            });
        }
    }
}

/// For each formula of a sentence that is called conserved, whether that is said of several things.
fn said_of_several(sentence: &[Formula]) -> Vec<Option<bool>> {
    let mut said: Vec<Option<bool>> = Vec::new();
    for formula in sentence {
        let goes_on = said.last() == Some(&Some(true)) && joins(&formula.words_before) && !has_own_verb(formula);
        said.push(announcement(&formula.words_before).or(goes_on.then_some(true)));
    }
    let mut is_in_list = false;
    for (formula, said) in sentence.iter().zip(&mut said).rev() {
        let is_subject = formula.words_before.last().is_none_or(|own| !is_in(PREPOSITIONS, own));
        let predicate = predicate(&formula.words_after).or(is_in_list.then_some(true)).filter(|_| is_subject);
        *said = said.or(predicate);
        is_in_list = predicate == Some(true) && joins(&formula.words_before);
    }
    said
}

/// In "the integral is $E$, and $x$ grows", the second formula starts another clause.
fn has_own_verb(formula: &Formula) -> bool {
    formula.words_after.first().is_some_and(|own| !is_in(", and where with which the", own))
}
