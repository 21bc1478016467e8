//! Faults as data, for editors and other programs.

use std::ops::Range;

use anholon_report::source::Source;

/// What is wrong with a text, and where.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Diagnostic {
    /// Short and lower-case.
    pub message: String,
    /// Advice, such as a spelling that works.
    pub hint: Option<String>,
    /// The name of the text.
    pub file: String,
    /// The bytes at fault, if the fault has a place.
    pub span: Option<Range<usize>>,
    /// The line and the column of the first of them, in characters from 1.
    pub position: Option<(usize, usize)>,
}

impl Diagnostic {
    pub(super) fn new(source: &Source, fault: &anholon_read::audit::Diagnostic) -> Self {
        let span = (!source.text.is_empty()).then(|| fault.span.clone());
        Self {
            message: fault.message.clone(),
            hint: fault.hint.clone(),
            file: source.name.clone(),
            position: span.as_ref().map(|span| (source.line(span.start), source.column(span.start))),
            span,
        }
    }
}
