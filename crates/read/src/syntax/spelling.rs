//! The one ASCII spelling of a name: `\dot{q}_{1}` is `q_1_dot`, and `\tilde{\mu}_x` is `mu_tilde_x`.

use super::surface::{Bracket, Gap, Kind, Node};
use super::{alphabet, functions};

/// Nodes in one name, or in one run of names with nothing between them.
pub const NAME_LENGTH: usize = 128;

/// A name, or a run of letters that may be several.
#[derive(Debug, Default)]
pub struct Spelling {
    stem: String,
    /// With its leading underscore.
    subscript: String,
    dots: usize,
    pub is_accented: bool,
    /// Where a second name could start: the offset in the text, and the position of the node.
    pub cuts: Vec<(usize, usize)>,
    /// The position after the last node.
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

/// The name that starts at this position. One that is too long is cut just past `NAME_LENGTH`.
pub fn spell(row: &[Node], start: usize) -> Option<Spelling> {
    let row = &row[..row.len().min(start + NAME_LENGTH + 1)];
    let is_at = |position: usize, test: fn(&Node) -> bool| row.get(position).is_some_and(test);
    match &row.get(start)?.kind {
        Kind::Letter(_) | Kind::Word(_) => run(row, start),
        // SymPy's dummy variables start with an underscore.
        Kind::Sign('_')
            if !is_at(start.wrapping_sub(1), Node::ends_operand)
                && is_at(start + 1, |next| matches!(next.kind, Kind::Letter(_))) =>
        {
            run(row, start + 1).map(|name| Spelling { stem: format!("_{}", name.stem), cuts: Vec::new(), ..name })
        }
        Kind::Accent(accent, inside) => {
            let mut name = whole(inside)?;
            match accent.strip_suffix("ot") {
                Some(dots) => name.dots += dots.len(),
                None => name.stem = format!("{}_{accent}", name.stem),
            }
            with_subscript(row, Spelling { is_accented: true, end: start + 1, ..name })
        }
        Kind::Fence(Bracket::Group, inside) if is_at(start + 1, |next| next.is_sign('_')) => {
            with_subscript(row, Spelling { end: start + 1, ..whole(inside)? })
        }
        _ => None,
    }
}

/// The name that fills the row.
pub fn whole(row: &[Node]) -> Option<Spelling> {
    match row {
        [only] if let Some(inside) = only.inside(Bracket::Group) => whole(inside),
        _ => spell(row, 0).filter(|name| name.end == row.len()).map(|name| Spelling { cuts: Vec::new(), ..name }),
    }
}

fn with_subscript(row: &[Node], mut name: Spelling) -> Option<Spelling> {
    if row.get(name.end).is_some_and(|next| next.is_sign('_')) {
        name.subscript = format!("{}_{}", name.subscript, flatten(row.get(name.end + 1)?.argument())?);
        name.end += 2;
    }
    Some(name)
}

fn run(row: &[Node], start: usize) -> Option<Spelling> {
    let mut name = Spelling { end: start, ..Spelling::default() };
    while let Some(node) = row.get(name.end) {
        let at = name.end;
        let before = (at > start).then(|| &row[at - 1].kind);
        let starts_part = matches!(before, None | Some(Kind::Sign('_')));
        let follows = node.gap == Gap::None;
        match &node.kind {
            Kind::Word(word) if starts_part => name.tail().push_str(word),
            Kind::Letter(character) | Kind::Digit(character) if starts_part => name.tail().push(*character),
            Kind::Letter(letter) if follows && !matches!(before, Some(Kind::Word(_))) => {
                name.cuts.push((name.stem.len() + name.subscript.len(), at));
                name.tail().push(*letter);
            }
            Kind::Digit(digit) if follows && !matches!(before, Some(Kind::Word(word)) if functions::is_known(word)) => {
                name.tail().push(*digit);
            }
            // The subscript of `\log_b` is no part of a name.
            Kind::Sign('_') if matches!(before, Some(Kind::Word(word)) if &**word == "log") => break,
            Kind::Sign('_') => match row.get(at + 1) {
                Some(next) if !next.rows().is_empty() || label(next).is_some() => return with_subscript(row, name),
                _ => name.subscript.push('_'),
            },
            Kind::Fence(Bracket::Square, inside) if name.stem == "Subscript" => {
                return Some(Spelling { stem: flatten(inside)?, end: at + 1, ..Spelling::default() });
            }
            _ => break,
        }
        name.end += 1;
    }
    Some(name)
}

fn label(node: &Node) -> Option<&'static str> {
    let is_written = |sign: &str| match sign.strip_prefix('\\') {
        Some(command) => node.is_command(command),
        None => node.is_one_of(sign),
    };
    alphabet::LABELS.into_iter().find(|(sign, _)| is_written(sign)).map(|(_, word)| word)
}

/// The names and digits of a subscript as one text, with an underscore for each comma.
fn flatten(row: &[Node]) -> Option<String> {
    let (mut text, mut position) = (String::new(), 0);
    while let Some(node) = row.get(position).filter(|_| row.len() <= NAME_LENGTH) {
        match &node.kind {
            _ if position + 1 == row.len()
                && let Some(word) = label(node) =>
            {
                text += word
            }
            Kind::Digit(digit) => text.push(*digit),
            Kind::Sign(',') => text.push('_'),
            Kind::Text(words) if words.chars().all(|c| c.is_ascii_alphanumeric() || c == ' ') => {
                text += &words.replace(' ', "");
            }
            Kind::Fence(Bracket::Group, inside) => text += &flatten(inside)?,
            _ => {
                let part = spell(row, position)?;
                text += &part.text();
                position = part.end - 1;
            }
        }
        position += 1;
    }
    (position == row.len()).then_some(text)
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
