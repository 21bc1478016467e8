//! What the tests share: a scratch folder in which to run the program, and generated files.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

pub fn root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR"))
}

pub fn read(path: impl AsRef<Path>) -> String {
    let path = root().join(path);
    fs::read_to_string(&path).unwrap_or_else(|error| panic!("{}: {error}", path.display()))
}

pub fn write(path: &Path, contents: impl AsRef<[u8]>) {
    fs::create_dir_all(path.parent().unwrap()).unwrap();
    fs::write(path, contents).unwrap();
}

/// The files under a folder, as sorted paths relative to it.
pub fn files_under(folder: &Path, extension: &str) -> Vec<PathBuf> {
    let mut files = Vec::new();
    for entry in fs::read_dir(folder).into_iter().flatten().map(Result::unwrap) {
        let name = PathBuf::from(entry.file_name());
        if entry.path().is_dir() {
            files.extend(files_under(&entry.path(), extension).into_iter().map(|file| name.join(file)));
        } else if name.extension().is_some_and(|own| own == extension) {
            files.push(name);
        }
    }
    files.sort();
    files
}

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
