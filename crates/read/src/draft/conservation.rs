//! Which formulas the English around them calls conserved.

use super::paper::Formula;

#[derive(Clone, Copy, Default, PartialEq)]
pub enum Conserved {
    #[default]
    Unsaid,
    /// The sentence has words that may restrict it.
    Perhaps,
    Plainly,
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
    would were if when whenever case cases limit seek look suppose assume ansatz must requires require long";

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

/// "... has the first integrals"
fn announces(words: &[String]) -> bool {
    let Some(cue) = (0..words.len()).rfind(|place| is_cue(&words[*place..])) else { return false };
    let is_filler = |own: &String| is_in(FILLERS, own) || own == "," && words.iter().any(|own| own == "namely");
    let clause = words[..cue].rsplit(|own| own == ",").next().unwrap_or_default();
    words[cue + 1..].iter().all(is_filler) && !clause.iter().any(|own| is_in(DENIALS, own))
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
    for sentence in formulas.chunk_by_mut(|one, next| one.context.sentence == next.context.sentence) {
        let mut is_said = vec![false; sentence.len()];
        for (place, formula) in sentence.iter().enumerate() {
            let goes_on = place > 0 && is_said[place - 1] && joins(&formula.words_before);
            is_said[place] = announces(&formula.words_before)
                || goes_on && predicate(&sentence[place - 1].words_after).is_none() && !has_own_verb(formula);
        }
        let mut is_in_list = false;
        for (place, formula) in sentence.iter().enumerate().rev() {
            let is_subject = formula.words_before.last().is_none_or(|own| !is_in(PREPOSITIONS, own));
            let predicate = predicate(&formula.words_after).or(is_in_list.then_some(true)).filter(|_| is_subject);
            is_said[place] |= predicate.is_some();
            is_in_list = predicate == Some(true) && joins(&formula.words_before);
        }
        let mut words = sentence.iter().flat_map(|own| own.words_before.iter().chain(&own.words_after));
        let is_qualified = words.any(|own| is_in(QUALIFIERS, own));
        for (formula, _) in sentence.iter_mut().zip(is_said).filter(|(_, is_said)| *is_said) {
            let is_restricted = is_qualified || formula.words_after.iter().any(|own| is_in("for on at", own));
            formula.context.conserved = if is_restricted { Conserved::Perhaps } else { Conserved::Plainly };
        }
    }
}

/// In "the integral is $E$, and $x$ grows", the second formula starts another clause.
fn has_own_verb(formula: &Formula) -> bool {
    formula.words_after.first().is_some_and(|own| !is_in(", and where with which the", own))
}
