//! The `anholon` program: the only code that reads files or writes output.

mod arguments;
mod bounds;
pub mod draft;
mod files;
mod templates;
mod terminal;

use std::cmp::Reverse;
use std::ffi::OsString;
use std::io;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::Path;
use std::process::ExitCode;

use anholon_report::model::{Failure, FileReport};
use anholon_report::prose::{counted, printable};
use anholon_report::text::{self, Style};
use anholon_report::{Findings, Format, Status, certificate, json};
use anholon_statement::limits::{CERTIFICATE_BYTES, STACK_BYTES};
use anholon_statement::statement::Statement;
use clap::{CommandFactory, Parser};
use rayon::prelude::*;

use crate::api::pipeline::{self, FILE_BYTES, Loaded};
use arguments::{Arguments, Command, ValueFormat};
use bounds::{Bounds, INTERRUPTED};
use files::Input;
use terminal::{Progress, fail, print};

pub fn main() -> ExitCode {
    ExitCode::from(run(std::env::args_os()))
}

/// Runs a command line, whose first word is the program's name, and gives the exit status.
pub fn run(words: impl IntoIterator<Item = OsString>) -> u8 {
    let Arguments { command, limits } = Arguments::parse_from(words);
    let bounds = &Bounds::new(limits.get());
    let status = anholon_check::on_large_stack(|| match command {
        Command::Audit(arguments) => on_threads(|| audit(&arguments, bounds)),
        Command::Compute(arguments) => compute(&arguments, bounds).unwrap_or_else(|failure| complain(&failure)),
        Command::Check(arguments) => {
            on_threads(|| check(&arguments, bounds).unwrap_or_else(|failure| complain(&failure)))
        }
        Command::Draft(arguments) => draft::run(&arguments).unwrap_or_else(|failure| complain(&failure)),
        Command::Init { template } => print(template.text),
        Command::Schema => print(&json::pretty(&anholon_read::audit::schema())),
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Arguments::command(), "anholon", &mut script);
            print(&String::from_utf8_lossy(&script))
        }
    });
    if bounds.is_interrupted() { INTERRUPTED } else { status as u8 }
}

fn on_threads(work: impl FnOnce() -> Status + Send) -> Status {
    match rayon::ThreadPoolBuilder::new().stack_size(STACK_BYTES).build() {
        Ok(threads) => threads.install(work),
        Err(error) => fail(&format!("cannot start the threads: {error}; set RAYON_NUM_THREADS to use fewer")),
    }
}

/// Works on the files in parallel, the largest first, and gives the results in the files' order.
fn for_each_file<T: Send, R: Send>(
    inputs: &[Input],
    items: impl IntoIterator<Item = T>,
    work: impl Fn(&Input, T) -> Result<R, Failure> + Sync,
) -> Vec<Result<R, Failure>> {
    let mut jobs: Vec<_> = inputs.iter().zip(items).enumerate().collect();
    jobs.sort_by_cached_key(|(_, (input, _))| Reverse(input.size()));
    let run = |(place, (input, item)): (usize, (&Input, T))| {
        let crashed = |_| Err(Failure::new(&input.name(), "anholon crashed on this file, which is a bug", Status::Bug));
        (place, catch_unwind(AssertUnwindSafe(|| work(input, item))).unwrap_or_else(crashed))
    };
    let mut results: Vec<_> = jobs.into_iter().par_bridge().map(run).collect();
    results.sort_by_key(|(place, _)| *place);
    results.into_iter().map(|(_, result)| result).collect()
}

fn read(input: &Input, limit: usize) -> Result<String, Failure> {
    input.read(limit).map_err(|why| Failure::new(&input.name(), why, Status::Unusable))
}

fn load(input: &Input, sizes: &[(String, usize)]) -> Result<Loaded, Failure> {
    let file = pipeline::load(&input.name(), &read(input, FILE_BYTES)?, &sizes.iter().cloned().collect())?;
    let is_sized =
        file.audit.with_parts().any(|own| own.statement.symbols.sizes.is_some() || !own.given_sizes.is_empty());
    let is_used = |name| file.audit.with_parts().any(|part| part.given_sizes.contains_key(name));
    for (name, _) in sizes.iter().filter(|own| is_sized && !is_used(&own.0)) {
        terminal::print_aside(&(printable(&format!("warning: {} has no size `{name}`", input.name())) + "\n"));
    }
    Ok(file)
}

fn complain(failure: &Failure) -> Status {
    terminal::print_aside(&text::failure(failure, Style { colour: terminal::colour(&io::stderr()), verbose: false }));
    failure.status
}

fn audit(arguments: &arguments::Audit, bounds: &Bounds) -> Status {
    let inputs = files::gather(&arguments.paths, "toml");
    let loaded = for_each_file(&inputs, &inputs, |input, _| load(input, &arguments.sizes.values));
    bounds.catch_interrupts();
    let progress = Progress::new(loaded.iter().flatten().map(Loaded::goals).sum());
    let advance = || progress.advance();
    let results = progress.during(|| {
        for_each_file(&inputs, loaded, |_, file| {
            pipeline::audit(file?, bounds.deadline(arguments.timeout), rayon::current_num_threads(), &advance)
        })
    });
    if bounds.is_interrupted() {
        terminal::print_aside(
            "interrupted: the claims that were still open are undecided, and no certificate is written\n",
        );
    }
    let folder = arguments.certificates.as_ref().filter(|_| !bounds.is_interrupted());
    let saved = folder.map_or(Status::Expected, |folder| save(folder, &inputs, &results));

    let mut findings = Findings::default();
    for result in &results {
        match result {
            Ok(file) => findings.files.extend(file.with_parts()),
            Err(failure) => findings.failures.push(failure),
        }
    }
    // Any other format is probably on its way to a file.
    if arguments.format != Format::Text {
        findings.failures.iter().for_each(|failure| _ = complain(failure));
        if findings.failures.is_empty() && findings.claims().next().is_none() {
            fail("there is no claim to audit");
        }
    }
    let style = Style { colour: terminal::colour(&io::stdout()), verbose: arguments.verbose };
    print(&findings.render(arguments.format, style)).max(findings.status()).max(saved)
}

fn save(folder: &Path, inputs: &[Input], results: &[Result<FileReport, Failure>]) -> Status {
    let write = |(name, result): (_, &Result<FileReport, Failure>)| {
        let path = folder.join::<std::path::PathBuf>(name);
        if result.is_err() && path.exists() && !files::is_among(&path, inputs) {
            let warning =
                format!("warning: {} is from an earlier run, since its audit file cannot be used now", path.display());
            terminal::print_aside(&(printable(&warning) + "\n"));
        }
        result.as_ref().ok()?.with_parts().zip(1..).find_map(|(part, number)| {
            let path = if number == 1 { path.clone() } else { path.with_extension(format!("part-{number}.json")) };
            if files::is_among(&path, inputs) {
                return Some(fail(&format!("cannot write {}: it is one of the audit files", path.display())));
            }
            let error = files::write_atomically(&path, &certificate::to_json(&part.certificate)).err()?;
            Some(fail(&format!("cannot write {}: {error}", path.display())))
        })
    };
    files::certificate_paths(inputs).into_iter().zip(results).filter_map(write).max().unwrap_or(Status::Expected)
}

fn compute(arguments: &arguments::Compute, bounds: &Bounds) -> Result<Status, Failure> {
    let mut file = load(&Input::named(&arguments.file), &arguments.sizes.values)?;
    if let Some(place) = arguments.part.get().checked_sub(2) {
        let missing =
            || Failure::new(&file.source.name, format!("there is no part {}", arguments.part), Status::Unusable);
        file.audit = file.audit.parts.into_iter().nth(place).ok_or_else(missing)?;
    }
    let value = Progress::new(1)
        .during(|| pipeline::compute(file, &arguments.expression, bounds.deadline(arguments.timeout)))?;
    // The program ends here, so freeing the formulas would be wasted work.
    let value = std::mem::ManuallyDrop::new(value);
    Ok(print(&match arguments.format {
        ValueFormat::Text => value.text(),
        ValueFormat::Latex => value.latex(),
        ValueFormat::Json => value.json(),
    }))
}

fn check(arguments: &arguments::Check, bounds: &Bounds) -> Result<Status, Failure> {
    let against =
        arguments.against.as_ref().map(|path| load(&Input::named(path), &arguments.sizes.values)).transpose()?;
    let inputs = files::gather(&arguments.paths, "json");
    let replay = |input: &Input, _| {
        let (certificate, checked) =
            pipeline::check(&input.name(), &read(input, CERTIFICATE_BYTES)?, against.as_ref(), bounds.scale)?;
        let statement = if arguments.show { anholon_check::show(&certificate, &checked) } else { String::new() };
        let summary = format!("{}: accepted: {}", input.name(), anholon_check::summary(&checked));
        let remark = against.as_ref().map(|file| agreement(file, &certificate.statement)).unwrap_or_default();
        Ok(statement.lines().chain([&*(summary + &remark)]).map(|line| printable(line) + "\n").collect::<String>())
    };
    let results = Progress::new(1).during(|| for_each_file(&inputs, &inputs, replay));
    let statuses = results.iter().map(|result| result.as_ref().map_or_else(complain, |accepted| print(accepted)));
    Ok(statuses.max().unwrap_or(Status::Unusable))
}

/// A claim that cannot be read is in no statement, so a certificate says nothing of it.
fn agreement(file: &Loaded, statement: &Statement) -> String {
    let mut parts = file.audit.with_parts().zip(1..);
    let is_same = |part: &Statement| anholon_check::differences(statement, part).is_empty();
    let (part, number) = parts.find(|(part, _)| is_same(&part.statement)).unwrap_or((&file.audit, 1));
    let which = if file.audit.parts.is_empty() { String::new() } else { format!("part {number} of ") };
    let unread = part.claims.iter().filter(|claim| matches!(claim.status, anholon_read::audit::Status::Invalid(_)));
    let but = match unread.count() {
        0 => String::new(),
        count => format!(", less {} that cannot be read", counted(count, "claim")),
    };
    format!("; its statement is that of {which}{}{but}", file.source.name)
}
