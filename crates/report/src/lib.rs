//! What an audit found, and the formats in which it is shown. Nothing here does I/O or decides a verdict.

pub mod certificate;
pub mod diagnosis;
mod erratum;
pub mod html;
pub mod json;
mod latex;
mod markdown;
pub mod model;
mod numbering;
mod plot;
mod portable;
pub mod prose;
pub mod source;
pub mod text;
mod typeset;
pub mod value;
mod vet;

use model::{Failure, FileReport};

/// A way to show a report.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "clap", derive(clap::ValueEnum))]
#[non_exhaustive]
pub enum Format {
    /// What needs attention, for a terminal
    #[default]
    Text,
    /// Every claim, for programs
    Json,
    /// An erratum, for a review
    Markdown,
    /// An erratum that pdflatex compiles
    Latex,
    /// One offline page with every claim
    Html,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Colour {
    #[default]
    Off,
    On,
}

/// How a command ended. The worst of several is the greatest, and its number is the exit status.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Status {
    Expected = 0,
    Unexpected = 1,
    Unusable = 2,
    Bug = 3,
}

/// The reports on some files, in the order in which they are shown.
#[derive(Debug, Default)]
pub struct Findings<'a> {
    pub files: Vec<&'a FileReport>,
    pub failures: Vec<&'a Failure>,
}

impl Findings<'_> {
    pub fn claims(&self) -> impl Iterator<Item = &model::ClaimReport> {
        self.files.iter().flat_map(|file| &file.claims)
    }

    pub fn status(&self) -> Status {
        let of_claims = match self.claims().map(model::ClaimReport::is_as_expected).min() {
            None => Status::Unusable,
            Some(false) => Status::Unexpected,
            Some(true) => Status::Expected,
        };
        let bugs = self.files.iter().filter(|file| file.has_bug).map(|_| Status::Bug);
        self.failures.iter().map(|file| file.status).chain(bugs).fold(of_claims, Status::max)
    }

    pub fn render(&self, format: Format, style: text::Style) -> String {
        match format {
            Format::Text => text::render(self, style),
            Format::Json => json::render(self),
            Format::Markdown => markdown::render(self),
            Format::Latex => latex::render(self),
            Format::Html => html::render(self),
        }
    }
}
