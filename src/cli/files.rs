//! Finding, reading and writing files.

use std::collections::{HashMap, HashSet};
use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::{Component, Path, PathBuf};

/// A file named on the command line, or found under a folder that is.
#[derive(Debug)]
pub struct Input {
    pub path: PathBuf,
    /// How many of the path's last components lie below that folder.
    depth: usize,
    /// Why the path, a folder, gave no files.
    fault: Option<String>,
}

impl Input {
    pub fn named(path: &Path) -> Self {
        Self { path: path.into(), depth: 1, fault: None }
    }

    pub fn name(&self) -> String {
        self.path.display().to_string()
    }

    pub fn size(&self) -> u64 {
        fs::metadata(&self.path).map_or(0, |metadata| metadata.len())
    }

    pub fn read(&self, limit: usize) -> Result<String, String> {
        self.fault.clone().map_or_else(|| read(&self.path, limit), Err)
    }
}

/// The files that the paths name, sorted, each once.
pub fn gather(paths: &[PathBuf], extension: &str) -> Vec<Input> {
    let mut inputs = Vec::new();
    for path in paths {
        let before = inputs.len();
        if path.is_dir() {
            search(path, extension, 1, &mut HashSet::new(), &mut inputs);
        }
        if inputs.len() == before {
            let fault = path.is_dir().then(|| format!("the folder has no *.{extension} file"));
            inputs.push(Input { path: path.clone(), depth: 1, fault });
        }
    }
    inputs.sort_by(|a, b| a.path.cmp(&b.path).then(b.depth.cmp(&a.depth)));
    let mut seen = HashSet::new();
    inputs.retain(|input| seen.insert(resolved(&input.path)));
    inputs
}

fn resolved(path: &Path) -> PathBuf {
    path.canonicalize().unwrap_or_else(|_| path.into())
}

/// Whether writing to this path would replace an input.
pub fn is_among(path: &Path, inputs: &[Input]) -> bool {
    path.canonicalize().is_ok_and(|path| inputs.iter().any(|input| resolved(&input.path) == path))
}

/// Hidden entries are skipped: editors keep locks and backups in them.
fn search(folder: &Path, extension: &str, depth: usize, seen: &mut HashSet<PathBuf>, inputs: &mut Vec<Input>) {
    if !seen.insert(resolved(folder)) {
        return;
    }
    let listing = fs::read_dir(folder).and_then(|entries| entries.map(|entry| Ok(entry?.path())).collect());
    let mut paths: Vec<PathBuf> = listing.unwrap_or_else(|error| {
        inputs.push(Input { path: folder.into(), depth, fault: Some(format!("cannot list the folder: {error}")) });
        Vec::new()
    });
    paths.retain(|path| !path.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b".")));
    paths.sort();
    for path in paths {
        if path.is_dir() {
            search(&path, extension, depth + 1, seen, inputs);
        } else if path.extension().is_some_and(|own| own.eq_ignore_ascii_case(extension)) {
            inputs.push(Input { path, depth, fault: None });
        }
    }
}

fn read(path: &Path, limit: usize) -> Result<String, String> {
    String::from_utf8(bytes(path, limit)?).map_err(|error| format!("the file must be saved as UTF-8: {error}"))
}

pub fn bytes(path: &Path, limit: usize) -> Result<Vec<u8>, String> {
    let mut bytes = Vec::new();
    File::open(path)
        .and_then(|file| file.take(limit as u64 + 1).read_to_end(&mut bytes))
        .map_err(|error| format!("cannot read the file: {error}"))?;
    if bytes.len() > limit {
        return Err(format!("the file is past the limit of {limit} bytes"));
    }
    Ok(bytes)
}

/// Where each input's certificate goes: its path below the folder that it was found in, and where two
/// would then collide, as many more of their parent folders as tell them apart.
pub fn certificate_paths(inputs: &[Input]) -> Vec<PathBuf> {
    let parts: Vec<Vec<PathBuf>> = inputs.iter().map(|input| named_parts(&input.path)).collect();
    let mut depths: Vec<usize> = inputs.iter().map(|input| input.depth).collect();
    loop {
        let tail = |(parts, &depth): (&Vec<PathBuf>, &usize)| {
            parts[parts.len().saturating_sub(depth)..].iter().collect::<PathBuf>().with_extension("json")
        };
        let paths: Vec<PathBuf> = parts.iter().zip(&depths).map(tail).collect();
        let mut uses: HashMap<String, usize> = HashMap::new();
        paths.iter().for_each(|path| *uses.entry(caseless(path)).or_default() += 1);
        let can_grow = |&place: &usize| uses[&caseless(&paths[place])] > 1 && depths[place] < parts[place].len();
        let growing: Vec<usize> = (0..paths.len()).filter(can_grow).collect();
        if growing.is_empty() {
            let short = |(input, path): (&Input, PathBuf)| match uses[&caseless(&path)] {
                1 => path,
                _ => Path::new(input.path.file_name().unwrap_or_default()).with_extension("json"),
            };
            return numbered(inputs.iter().zip(paths).map(short));
        }
        growing.into_iter().for_each(|place| depths[place] += 1);
    }
}

fn named_parts(path: &Path) -> Vec<PathBuf> {
    let path = std::path::absolute(path).unwrap_or_else(|_| path.into());
    path.components().filter(|part| matches!(part, Component::Normal(_))).map(|part| part.as_os_str().into()).collect()
}

/// Some file systems ignore letter case.
fn caseless(path: &Path) -> String {
    path.to_string_lossy().to_lowercase()
}

/// Tells apart paths that no folder does, such as those of `a.toml` and `a.txt`.
fn numbered(paths: impl Iterator<Item = PathBuf>) -> Vec<PathBuf> {
    let mut taken = HashSet::new();
    let free = |path: PathBuf| {
        let mut candidates =
            std::iter::once(path.clone()).chain((2..).map(|number| path.with_extension(format!("{number}.json"))));
        candidates.find(|candidate| taken.insert(caseless(candidate))).unwrap_or(path)
    };
    paths.map(free).collect()
}

/// Leaves either the whole new file or whatever was there before.
pub fn write_atomically(path: &Path, text: &str) -> io::Result<()> {
    let folder = path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
    fs::create_dir_all(folder)?;
    let mut file = tempfile::Builder::new().make_in(folder, |path| File::create_new(path))?;
    file.write_all(text.as_bytes())?;
    file.as_file().sync_all()?;
    file.persist(path)?;
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn certificates_keep_their_folders_and_never_collide() {
        let inputs = [("/p/a/disc.toml", 2), ("/q/x.toml", 1), ("/r/x.toml", 1), ("/s/y.toml", 1), ("/s/y.txt", 1)]
            .map(|(path, depth)| Input { path: path.into(), depth, fault: None });
        let expected = ["a/disc.json", "q/x.json", "r/x.json", "y.json", "y.2.json"].map(PathBuf::from);
        assert_eq!(certificate_paths(&inputs), expected);
    }
}
