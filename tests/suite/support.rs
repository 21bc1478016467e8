//! What the tests share: a scratch folder in which to run the program, and generated files.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

pub use crate::files::{files_under, read, root, write};

pub fn is_updating() -> bool {
    std::env::var_os("ANHOLON_UPDATE").is_some_and(|value| value == "1")
}

/// Requires that a committed file is what the code generates today, or rewrites it if asked to.
pub fn assert_current(path: impl AsRef<Path>, generated: &str) {
    let path = root().join(path);
    if is_updating() {
        write(&path, generated);
    }
    let committed = fs::read_to_string(&path).unwrap_or_default();
    let difference = committed.lines().zip(generated.lines()).find(|(old, new)| old != new);
    assert!(
        committed == generated,
        "{} is stale; `ANHOLON_UPDATE=1 cargo test` rewrites it\n{difference:#?}",
        path.display()
    );
}

/// The lines of a table, and the report on their claims. `expected` gives the verdict from a line's first cell.
fn audited<'t>(header: &str, table: &'t str, expected: fn(&str) -> &str) -> (Vec<&'t str>, anholon::Report) {
    let lines: Vec<_> = table.lines().map(str::trim).filter(|line| !line.is_empty()).collect();
    let mut file = header.to_string();
    for (number, line) in lines.iter().enumerate() {
        let cells: Vec<_> = line.split('|').map(str::trim).collect();
        let claim = match cells[1].split_once(" == ") {
            Some((quantity, printed)) => format!("quantity = '{quantity}'\nprinted = '{printed}'"),
            None => format!("holds = '{}'", cells[1]),
        };
        file += &format!("\n[[claim]]\nid = 'c{number}'\nexpect = '{}'\n{claim}\n", expected(cells[0]));
        for (key, cell) in ["where", "given"].iter().zip(&cells[2..]).filter(|own| !own.1.is_empty()) {
            file += &format!("{key} = {:?}\n", cell.split(';').collect::<Vec<_>>());
        }
    }
    (lines, anholon::audit(&file, &Default::default()).unwrap())
}

/// Each line of the table is `verdict | claim | where; ... | given; ...`, and a claim is a property or `a == b`.
pub fn decide(header: &str, table: &str) {
    let (lines, report) = audited(header, table, |verdict| verdict);
    let wrong = report.claims().zip(&lines).filter(|(claim, _)| claim.verdict() != claim.expected());
    let wrong: Vec<_> =
        wrong.map(|(claim, line)| format!("{line}\n  {:?} {:?}", claim.verdict(), claim.message())).collect();
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
    anholon::check(&report.certificate()).unwrap();
}

/// As [`decide`], for claims that get no verdict. The first cell is a part of the message.
pub fn refuses(header: &str, table: &str) {
    let (lines, report) = audited(header, table, |_| "invalid");
    for (claim, line) in report.claims().zip(lines) {
        let (message, wanted) = (claim.message().unwrap_or_default(), line.split(" | ").next().unwrap());
        let is_decided = matches!(claim.verdict(), anholon::Verdict::Verified | anholon::Verdict::Refuted);
        assert!(!is_decided && message.contains(wanted), "{line}\n  {:?} {message}", claim.verdict());
    }
}

/// An empty folder outside the checkout.
pub struct Desk(tempfile::TempDir);

#[derive(Debug, PartialEq, Eq)]
pub struct Run {
    pub status: i32,
    pub output: String,
    pub errors: String,
}

impl Desk {
    pub fn with(files: &[(&str, &str)]) -> Self {
        let desk = Self(tempfile::tempdir().unwrap());
        files.iter().for_each(|(name, text)| write(&desk.path(name), text));
        desk
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn command(&self, arguments: &[&str]) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_anholon"));
        command.current_dir(self.0.path()).args(arguments);
        command
    }

    pub fn run(&self, arguments: &[&str]) -> Run {
        Run::of(&mut self.command(arguments))
    }
}

impl Run {
    pub fn of(command: &mut Command) -> Self {
        let done = command.output().unwrap();
        let text = |bytes| String::from_utf8(bytes).unwrap();
        Self { status: done.status.code().expect("no signal"), output: text(done.stdout), errors: text(done.stderr) }
    }

    #[track_caller]
    pub fn exits(self, status: i32) -> Self {
        assert_eq!(self.status, status, "{}{}", self.output, self.errors);
        self
    }

    /// On either stream.
    #[track_caller]
    pub fn says(self, text: &str) -> Self {
        assert!(
            self.output.contains(text) || self.errors.contains(text),
            "no {text:?} in\n{}{}",
            self.output,
            self.errors
        );
        self
    }

    pub fn json(&self) -> serde_json::Value {
        serde_json::from_str(&self.output).unwrap()
    }
}
