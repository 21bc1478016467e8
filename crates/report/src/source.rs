//! The text of an audit file, and places in it.

use std::ops::Range;
use std::sync::Arc;

#[derive(Clone, Debug)]
pub struct Source {
    /// The file's name, as reports show it.
    pub name: String,
    pub text: Arc<str>,
    line_starts: Arc<[usize]>,
}

impl Source {
    pub fn new(name: &str, text: &str) -> Self {
        let line_starts = std::iter::once(0).chain(text.match_indices('\n').map(|(at, _)| at + 1)).collect();
        Self { name: name.into(), text: text.into(), line_starts }
    }

    /// The line of a byte, from 1.
    pub fn line(&self, offset: usize) -> usize {
        self.line_starts.partition_point(|&start| start <= offset)
    }

    /// The column of a byte, in characters from 1.
    pub fn column(&self, offset: usize) -> usize {
        let offset = self.text.floor_char_boundary(offset);
        self.text[self.line_starts[self.line(offset) - 1]..offset].chars().count() + 1
    }

    /// The whole lines that hold a span, and the span's place in them.
    pub fn excerpt(&self, span: &Range<usize>) -> (&str, Range<usize>) {
        let start = self.text.floor_char_boundary(span.start);
        let end = self.text.ceil_char_boundary(span.end.max(start));
        let first = self.line_starts[self.line(start) - 1];
        let last = self.line_starts.get(self.line(end)).copied().unwrap_or(self.text.len());
        (&self.text[first..last], start - first..end - first)
    }
}

#[cfg(test)]
mod tests {
    use super::Source;

    #[test]
    fn places_count_characters_and_survive_any_span() {
        let source = Source::new("a", "one\nθ = 2\nlast");
        assert_eq!((source.line(7), source.column(7)), (2, 3));
        assert_eq!(source.excerpt(&(7..8)), ("θ = 2\n", 3..4));
        assert_eq!(source.excerpt(&(5..5)), ("θ = 2\n", 0..2));
        assert_eq!(source.excerpt(&(90..99)), ("last", 4..4));
    }
}
