//! From a paper's LaTeX to an audit file.

use anholon_read::draft::Source;
use anholon_report::Status;
use anholon_report::model::Failure;
use anholon_report::prose::counted;

use super::Error;
use super::pipeline::FILE_BYTES;

/// Drafts an audit file from a paper's LaTeX, with each guess marked.
///
/// `include` gives the text of a file that the paper includes, or `None`. It is asked only for paths such as
/// `sections/model.tex`, which are relative to the paper's folder and have no `..`.
///
/// ```
/// let paper = r"\input{macros} \[ (a + b)^2 = \sq{a} + \sq{b} \]";
/// let macros = r"\newcommand{\sq}[1]{#1^2}";
/// let draft = anholon::draft(paper, |path| (path == "macros.tex").then(|| macros.into()))?;
///
/// let report = anholon::audit(draft.text(), &Default::default())?;
/// assert_eq!(report.claims().next().unwrap().verdict(), anholon::Verdict::Refuted);
/// # Ok::<(), anholon::Error>(())
/// ```
pub fn draft(paper: &str, mut include: impl FnMut(&str) -> Option<String>) -> Result<Draft, Error> {
    if paper.len() > FILE_BYTES {
        let message = format!("the file is past the limit of {FILE_BYTES} bytes");
        return Err(Failure::new("the paper", message, Status::Unusable).into());
    }
    Ok(Draft(anholon_read::draft::draft(Source { text: paper, include: &mut include, lines: None })))
}

/// An audit file that [`draft`] has written.
#[derive(Clone, Debug)]
pub struct Draft(anholon_read::draft::Draft);

impl Draft {
    /// The file, as [`audit`](super::audit) takes it.
    pub fn text(&self) -> &str {
        &self.0.text
    }

    /// What kept a stretch of the paper from being read, such as a missing file. Each is also an unchecked claim.
    pub fn warnings(&self) -> &[String] {
        &self.0.warnings
    }

    /// How many claims and definitions it has, in a line, or `None` if the paper has no formula.
    pub fn summary(&self) -> Option<String> {
        summary(&self.0)
    }
}

pub fn summary(draft: &anholon_read::draft::Draft) -> Option<String> {
    let parts = if draft.parts > 1 { format!(", in {} parts", draft.parts) } else { String::new() };
    let (claims, definitions) =
        (counted(draft.claims - draft.unchecked, "claim"), counted(draft.definitions, "definition"));
    let line = format!("{claims} and {definitions} drafted, {} left unchecked{parts}", draft.unchecked);
    (draft.claims + draft.definitions > 0).then_some(line)
}
