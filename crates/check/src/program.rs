//! The checker as a program of its own: `anholon-check [--show] [--limits N] CERT...`.

use std::io::{Read, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anholon_statement::limits::{CERTIFICATE_BYTES, Deadline};

use crate::{check_within, on_large_stack, read, show, summary};

const USAGE: &str = "Replays anholon's certificates.\n\nUsage: anholon-check [--show] [--limits N] CERT...\n\n  \
    CERT        A certificate, or a folder for every *.json under it\n  \
    --show      Print each statement, its verdicts, and the definitions that they rest on\n  \
    --limits N  Allow N times the usual work and terms\n";

/// The exit status, and the text for it.
fn replay(path: &Path, shown: bool, scale: usize) -> Result<String, (u8, String)> {
    let mut text = String::new();
    let file = std::fs::File::open(path).map(|file| file.take(CERTIFICATE_BYTES as u64 + 1));
    file.and_then(|mut file| file.read_to_string(&mut text)).map_err(|error| (2, error.to_string()))?;
    let certificate = read(&text).map_err(|fault| (2, fault.message))?;
    let checked = check_within(&certificate, Deadline::default().scaled(scale))
        .map_err(|fault| (1, format!("rejected: {fault}")))?;
    let statement = if shown { show(&certificate, &checked) } else { String::new() };
    Ok(format!("{statement}{}: accepted: {}\n", printable(&path.display().to_string()), summary(&checked)))
}

/// The file, or the certificates under the folder. Hidden entries and links to folders are passed over.
fn certificates(path: &Path) -> std::io::Result<Vec<PathBuf>> {
    if !path.is_dir() {
        return Ok(vec![path.into()]);
    }
    let mut all = Vec::new();
    for entry in std::fs::read_dir(path)? {
        let entry = entry?;
        let is_json = entry.path().extension().is_some_and(|own| own.eq_ignore_ascii_case("json"));
        if !entry.file_name().as_encoded_bytes().starts_with(b".")
            && (entry.file_type()?.is_dir() || is_json && entry.path().is_file())
        {
            all.extend(certificates(&entry.path())?);
        }
    }
    all.sort();
    Ok(all)
}

fn printable(text: &str) -> String {
    text.chars().map(|c| if c.is_control() { c.escape_debug().to_string() } else { c.into() }).collect()
}

pub fn main() -> ExitCode {
    let mut words: Vec<_> = std::env::args_os().skip(1).collect();
    let scale = words.iter().position(|word| word == "--limits").map_or(Some(1), |place| {
        let number = words.drain(place..words.len().min(place + 2)).nth(1)?;
        number.to_str()?.parse().ok().filter(|&scale| scale > 0)
    });
    let (flags, paths): (Vec<_>, Vec<_>) =
        words.into_iter().partition(|word| word.as_encoded_bytes().starts_with(b"-"));
    let has = |names: &[&str]| flags.iter().any(|flag| names.iter().any(|name| flag == name));
    let mut status = 0;
    // A reader that has gone away changes no verdict.
    let mut report = |result: Result<String, (u8, String)>| {
        let written = result.and_then(|text| match std::io::stdout().write_all(text.as_bytes()) {
            Err(error) if error.kind() != std::io::ErrorKind::BrokenPipe => {
                Err((2, format!("cannot write the output: {error}")))
            }
            _ => Ok(()),
        });
        if let Err((own, text)) = written {
            status = status.max(own);
            writeln!(std::io::stderr(), "{text}").ok();
        }
    };
    if has(&["--help", "-h"]) {
        report(Ok(USAGE.into()));
    } else if has(&["--version", "-V"]) {
        report(Ok(format!("anholon-check {}\n", env!("CARGO_PKG_VERSION"))));
    } else if paths.is_empty() || scale.is_none() || flags.iter().any(|flag| flag != "--show") {
        report(Err((2, USAGE.trim_end().into())));
    } else {
        let blame =
            |path: &Path, (status, why): (u8, String)| (status, printable(&format!("{}: {why}", path.display())));
        for named in paths.iter().map(Path::new) {
            match certificates(named) {
                Err(error) => report(Err(blame(named, (2, error.to_string())))),
                Ok(all) if all.is_empty() => report(Err(blame(named, (2, "the folder has no *.json file".into())))),
                Ok(all) => {
                    for path in &all {
                        report(
                            on_large_stack(|| replay(path, !flags.is_empty(), scale.unwrap_or(1)))
                                .map_err(|why| blame(path, why)),
                        );
                    }
                }
            }
        }
    }
    ExitCode::from(status)
}
