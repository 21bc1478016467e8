//! What is wrong with a text, and where.

/// A range of bytes in the text that was read.
pub type Span = std::ops::Range<usize>;

pub type Result<T> = std::result::Result<T, Diagnostic>;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Diagnostic {
    pub span: Span,
    /// Short and lower-case.
    pub message: String,
    /// Advice, such as a spelling that works.
    pub hint: Option<String>,
}

impl Diagnostic {
    pub fn new(span: Span, message: impl Into<String>) -> Self {
        Self { span, message: message.into(), hint: None }
    }

    pub fn with_hint(self, hint: impl Into<String>) -> Self {
        Self { hint: Some(hint.into()), ..self }
    }

    /// Suggests the candidate nearest to a misspelt word, or gives the advice if none is near.
    pub fn suggesting<'a>(
        self,
        word: &str,
        candidates: impl IntoIterator<Item = &'a str>,
        advice: impl Into<String>,
    ) -> Self {
        match nearest(word, candidates) {
            Some(nearest) => self.with_hint(format!("did you mean `{nearest}`?")),
            None => self.with_hint(advice),
        }
    }
}

/// Bounds the cost of one suggestion, so that a file full of errors is still read in linear time.
const CANDIDATES: usize = 1_000;

pub(super) fn nearest<'a>(word: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let plain = |text: &str| text.trim_start_matches("var").replace('_', "").to_lowercase();
    let word = plain(word);
    let allowed = (word.len() / 3).min(4);
    candidates
        .into_iter()
        .take(CANDIDATES)
        .map(|candidate| (plain(candidate), candidate))
        .filter(|(spelling, _)| spelling.len().abs_diff(word.len()) <= allowed && spelling.len() <= 64)
        .map(|(spelling, candidate)| (strsim::osa_distance(&word, &spelling), candidate))
        .filter(|(distance, _)| *distance <= allowed)
        .min_by_key(|(distance, _)| *distance)
        .map(|(_, candidate)| candidate)
}

/// A user's text on one line, cut to a length that suits a message.
pub fn excerpt(text: &str) -> String {
    const LONGEST: usize = 80;
    let words = text.split(|c: char| c.is_whitespace() || c.is_control()).filter(|word| !word.is_empty());
    let mut characters = words.flat_map(|word| " ".chars().chain(word.chars())).skip(1);
    let shown: String = characters.by_ref().take(LONGEST).collect();
    if characters.next().is_some() { shown + "…" } else { shown }
}
