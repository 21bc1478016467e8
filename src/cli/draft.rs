//! `anholon draft`. Only the audit file or the claims go to standard output.

use std::path::Path;

use anholon_read::draft::{self, Source};
use anholon_report::Status;
use anholon_report::model::Failure;
use anholon_report::prose::{counted, printable};

use super::files::{self, Input};
use super::terminal::{fail, print, print_aside};
use super::{arguments, load};
use crate::api::draft::summary;
use crate::api::pipeline::FILE_BYTES;

pub fn run(arguments: &arguments::Draft) -> Result<Status, Failure> {
    let name = arguments.paper.display().to_string();
    let text = source(&arguments.paper).map_err(|why| Failure::new(&name, why, Status::Unusable))?;
    let folder = folder_of(&arguments.paper);
    let source = Source { text: &text, include: &mut |path| included(folder, path), lines: arguments.lines.clone() };
    match &arguments.notation {
        Some(notation) => Ok(claims(&name, folder, draft::claims(&load(&Input::named(notation), &[])?.audit, source))),
        None => Ok(file(&name, draft::draft(source))),
    }
}

/// [`draft`](crate::draft), with the paper and what it includes read as the `anholon` program reads them.
pub fn draft_file(paper: &Path) -> Result<crate::Draft, crate::Error> {
    let text = source(paper).map_err(|why| Failure::new(&paper.display().to_string(), why, Status::Unusable))?;
    crate::draft(&text, |path| included(folder_of(paper), path))
}

fn folder_of(paper: &Path) -> &Path {
    paper.parent().filter(|own| !own.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

/// A byte that is not UTF-8 is nearly always an accent in the prose, so only a formula that holds one is refused.
fn source(path: &Path) -> Result<String, String> {
    Ok(String::from_utf8_lossy(&files::bytes(path, FILE_BYTES)?).into_owned())
}

/// A symbolic link must not lead out of the folder either.
fn included(folder: &Path, path: &str) -> Option<String> {
    let (folder, path) = (folder.canonicalize().ok()?, folder.join(path).canonicalize().ok()?);
    (path.starts_with(folder) && path.is_file()).then(|| source(&path).ok())?
}

fn file(paper: &str, draft: draft::Draft) -> Status {
    draft.warnings.iter().for_each(|warning| print_aside(&(printable(&format!("{paper}: {warning}")) + "\n")));
    let Some(summary) = summary(&draft) else { return fail(&format!("no formula was found in {paper}")) };
    let printed = print(&draft.text);
    print_aside(&(summary + "\n"));
    printed
}

fn claims(paper: &str, folder: &Path, claims: draft::Claims) -> Status {
    let printed = print(&claims.text);
    for display in &claims.unmatched {
        let file =
            if display.file.is_empty() { paper.into() } else { folder.join(&display.file).display().to_string() };
        let line = format!("{file}:{}: left out, as {}: {}", display.line, display.reason, display.text);
        print_aside(&(printable(&line) + "\n"));
    }
    let tally =
        format!("{} drafted, {} left out", counted(claims.count, "claim"), counted(claims.unmatched.len(), "formula"));
    if claims.count == 0 {
        return fail(&format!("{tally}; a displayed equation is drafted if [notation] has its left side"));
    }
    print_aside(&(tally + "\n"));
    printed
}
