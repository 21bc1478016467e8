//! Small changes to the text of a definition: a flipped sign, two swapped indices, a dropped clause, or a
//! `generic` condition hidden as one that the quantity itself needs.

use std::ops::Range;

use anholon_theories::{MODULES, Theories};

/// The clauses that say what must hold, where, or on what grounds.
const DEMANDS: [&str; 7] = ["needs ", "generic ", "zero ", "regular ", "on ", "cites ", "sufficient"];

pub struct Mutant {
    /// The definition and the change, as equivalent.txt has them.
    pub name: String,
    place: Range<usize>,
    replacement: String,
}

/// The built-in theories, with another text for a part of one definition.
pub fn theories_with(definition: &'static str, mutant: &Mutant) -> Theories {
    let changed = |&(module, file): &(&'static str, &'static str)| {
        let Some(start) = file.find(&format!("\n{definition}\n")) else { return (module, file) };
        let mut file = file.to_owned();
        file.replace_range(start + 1 + mutant.place.start..start + 1 + mutant.place.end, &mutant.replacement);
        (module, &*file.leak())
    };
    Theories::new(&MODULES.iter().map(changed).collect::<Vec<_>>())
}

fn on_one_line(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}

/// Each clause that starts with one of these words, dropped.
pub fn without(text: &str, words: &[&str]) -> Vec<Mutant> {
    let mut starts: Vec<_> =
        text.match_indices('\n').map(|own| own.0).filter(|&at| !text[at + 1..].starts_with("        ")).collect();
    starts.push(text.len());
    let clauses = starts.windows(2).map(|ends| (ends[0]..ends[1], on_one_line(&text[ends[0]..ends[1]])));
    let drop = |(place, clause): (_, String)| Mutant {
        name: format!("drop {}", clause.split(" else \"").next().unwrap()),
        place,
        replacement: String::new(),
    };
    clauses.filter(|own| words.iter().any(|word| own.1.starts_with(word))).map(drop).collect()
}

/// The places of the items of the list that opens here.
fn items(text: &str, opening: usize) -> Vec<Range<usize>> {
    let (mut all, mut start, mut depth) = (Vec::new(), opening + 1, 0);
    for (at, letter) in text.bytes().enumerate().skip(opening + 1) {
        depth += i32::from(b"([".contains(&letter)) - i32::from(b")]".contains(&letter));
        if depth < 0 || depth == 0 && letter == b',' {
            all.push(std::mem::replace(&mut start, at + 1)..at);
        }
        if depth < 0 {
            break;
        }
    }
    all
}

/// The name before the indices that open here, past any arguments.
fn indexed(text: &str, opening: usize) -> &str {
    let is_call =
        |&at: &usize| text[at..].starts_with('(') && items(text, at).last().is_some_and(|own| own.end + 1 == opening);
    let end = (0..opening).filter(|&at| text.is_char_boundary(at)).rfind(is_call).unwrap_or(opening);
    text[..end].rsplit(|c: char| !c.is_ascii_alphanumeric() && c != '_').next().unwrap()
}

/// All the mutants of one definition. Its head and its messages are left alone.
pub fn mutants(name: &str, text: &str) -> Vec<Mutant> {
    let head = text.lines().next().unwrap().split(" = ").next().unwrap().len();
    let (mut all, mut is_message) = (without(text, &DEMANDS), false);
    for (at, letter) in text.char_indices().skip_while(|own| own.0 < head) {
        is_message ^= letter == '"';
        match letter {
            _ if is_message => {}
            '+' | '-' => {
                let other = if letter == '+' {
                    "-"
                } else if text[at + 1..].starts_with(' ') {
                    "+"
                } else {
                    ""
                };
                let after: String = on_one_line(text[at..].lines().next().unwrap()).chars().take(24).collect();
                all.push(Mutant {
                    name: format!("flip {}", after.trim()),
                    place: at..at + 1,
                    replacement: other.into(),
                });
            }
            '[' if !indexed(text, at).is_empty() => {
                let items = items(text, at);
                for (slot, pair) in (1..).zip(items.windows(2)) {
                    let [a, b] = [0, 1].map(|k| text[pair[k].clone()].trim());
                    let whole = on_one_line(&text[at..=items[items.len() - 1].end]);
                    let name = format!("swap {slot} and {} of {}{whole}", slot + 1, indexed(text, at));
                    all.extend((a != b).then(|| Mutant {
                        name,
                        place: pair[0].start..pair[1].end,
                        replacement: format!("{b}, {a}"),
                    }));
                }
            }
            _ => {}
        }
    }
    for (at, word) in text.match_indices("\n    generic ") {
        let name = format!("hide {}", text[at + word.len()..].split(" else").next().unwrap().trim());
        all.push(Mutant { name, place: at..at + word.len(), replacement: "\n    needs ".into() });
    }
    for place in (0..all.len()).rev() {
        let earlier = all[..place].iter().filter(|own| own.name == all[place].name).count();
        let again = if earlier == 0 { String::new() } else { format!(" ({})", earlier + 1) };
        all[place].name = format!("{name}: {}{again}", all[place].name);
    }
    all
}
