//! The one ASCII spelling of a name: `\dot{q}_{1}` is `q_1_dot`, and `\tilde{\mu}_x` is `mu_tilde_x`.

use super::alphabet;
use super::token::{Bracket, Gap, Kind, Tokens};

/// Tokens in one name, or in one run of names with nothing between them.
pub const NAME_LENGTH: usize = 128;

/// A name, or a run of letters that may be several.
#[derive(Debug, Default)]
pub struct Spelling {
    stem: String,
    /// With its leading underscore.
    subscript: String,
    dots: usize,
    pub is_accented: bool,
    /// Where a second name could start: the offset in the text, and the position of the token.
    pub cuts: Vec<(usize, usize)>,
    /// The position after the last token.
    pub end: usize,
}

impl Spelling {
    pub fn text(&self) -> String {
        let dots = if self.dots == 0 { String::new() } else { format!("_{}ot", "d".repeat(self.dots)) };
        format!("{}{}{dots}", self.stem, self.subscript)
    }

    fn tail(&mut self) -> &mut String {
        if self.subscript.is_empty() { &mut self.stem } else { &mut self.subscript }
    }
}

impl Tokens {
    /// The name that starts at `start` and ends by `limit`. One that is too long is cut just past `NAME_LENGTH`.
    pub fn spell(&self, start: usize, limit: usize) -> Option<Spelling> {
        let limit = limit.min(start + NAME_LENGTH + 1);
        match self.kind(start).filter(|_| start < limit)? {
            Kind::Letter(_) | Kind::Word(_) => self.run(start, limit),
            Kind::Accent(accent) => {
                let mut name = self.whole_argument(start + 1, limit)?;
                match *accent {
                    "dot" => name.dots += 1,
                    "ddot" => name.dots += 2,
                    mark => name.stem = format!("{}_{mark}", name.stem),
                }
                self.with_subscript(Spelling { is_accented: true, ..name }, limit)
            }
            Kind::Open(Bracket::Group) if self.is(self.after(start), &Kind::Sign('_')) => {
                self.with_subscript(self.whole_argument(start, limit)?, limit)
            }
            _ => None,
        }
    }

    /// The name that fills the TeX argument at `start`.
    fn whole_argument(&self, start: usize, limit: usize) -> Option<Spelling> {
        let end = Some(self.after_argument(start)).filter(|end| *end <= limit)?;
        let (mut first, mut last) = (start, end);
        while self.is(first, &Kind::Open(Bracket::Group)) && self.after(first) == last {
            (first, last) = (first + 1, last - 1);
        }
        let name = self.spell(first, last).filter(|name| name.end == last)?;
        Some(Spelling { cuts: Vec::new(), end, ..name })
    }

    fn with_subscript(&self, mut name: Spelling, limit: usize) -> Option<Spelling> {
        if name.end < limit && self.is(name.end, &Kind::Sign('_')) {
            let end = Some(self.after_argument(name.end + 1)).filter(|end| *end <= limit)?;
            name.subscript = format!("{}_{}", name.subscript, self.flatten(name.end + 1, end)?);
            name.end = end;
        }
        Some(name)
    }

    fn run(&self, start: usize, limit: usize) -> Option<Spelling> {
        let mut name = Spelling { end: start, ..Spelling::default() };
        while name.end < limit {
            let (at, token) = (name.end, &self.all[name.end]);
            let before = (at > start).then(|| &self.all[at - 1].kind);
            let starts_part = matches!(before, None | Some(Kind::Sign('_')));
            let follows = token.gap == Gap::None;
            match &token.kind {
                Kind::Word(word) if starts_part => name.tail().push_str(word),
                Kind::Letter(character) | Kind::Digit(character) if starts_part => name.tail().push(*character),
                Kind::Letter(letter) if follows && !matches!(before, Some(Kind::Word(_))) => {
                    name.cuts.push((name.stem.len() + name.subscript.len(), at));
                    name.tail().push(*letter);
                }
                Kind::Digit(digit) if follows && !matches!(before, Some(Kind::Word(word)) if is_function(word)) => {
                    name.tail().push(*digit);
                }
                Kind::Sign('_') => match self.kind(at + 1) {
                    Some(Kind::Open(Bracket::Group) | Kind::Accent(_)) => return self.with_subscript(name, limit),
                    _ => name.subscript.push('_'),
                },
                Kind::Open(Bracket::Square) if name.stem == "Subscript" && self.after(at) <= limit => {
                    let stem = self.flatten(at + 1, self.partners[at])?;
                    return Some(Spelling { stem, end: self.after(at), ..Spelling::default() });
                }
                _ => break,
            }
            name.end += 1;
        }
        Some(name)
    }

    /// The names and digits of a subscript as one text, with an underscore for each comma.
    fn flatten(&self, mut position: usize, end: usize) -> Option<String> {
        let mut text = String::new();
        while position < end {
            match self.kind(position)? {
                Kind::Digit(digit) => text.push(*digit),
                Kind::Sign(',') => text.push('_'),
                Kind::Open(Bracket::Group) | Kind::Close(Bracket::Group) => {}
                _ => {
                    let part = self.spell(position, end)?;
                    text += &part.text();
                    position = part.end - 1;
                }
            }
            position += 1;
        }
        Some(text)
    }
}

fn is_function(word: &str) -> bool {
    alphabet::elementary(word).is_some() || alphabet::is_unsupported(word)
}

/// The ways, two at most, to cut a text at some of these offsets into parts that pass the test. Each way is
/// given by the places in `offsets` at which its parts end; `offsets` starts at 0 and ends at the text's length.
pub fn splittings(text: &str, offsets: &[usize], is_part: impl Fn(&str, bool) -> bool) -> Vec<Vec<usize>> {
    let mut ways: Vec<Vec<Vec<usize>>> = vec![vec![Vec::new()]];
    for end in 1..offsets.len() {
        let starts = (0..end).filter(|start| {
            !ways[*start].is_empty() && is_part(&text[offsets[*start]..offsets[end]], end + 1 == offsets.len())
        });
        let longer = starts.flat_map(|start| &ways[start]).map(|way| [way.as_slice(), &[end]].concat());
        ways.push(longer.take(2).collect());
    }
    ways.pop().unwrap_or_default()
}
