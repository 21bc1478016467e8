//! The command line.

use std::ops::RangeInclusive;
use std::path::PathBuf;
use std::time::Duration;

use anholon_report::Format;
use clap::{Args, Parser, Subcommand, ValueEnum};
use clap_complete::Shell;

use super::templates::Template;

const EXIT_STATUS: &str = "Exit status:
  0  every claim has its expected verdict, or every certificate is accepted
  1  one has not, or is not
  2  a file or the command line cannot be used, or there is no claim to audit
  3  the checker rejected anholon's own proof, which is a bug
  130  the work was stopped by Ctrl-C";

/// Checks the formulas of geometric mechanics in exact arithmetic, with certificates.
#[derive(Debug, Parser)]
#[command(name = "anholon", version, after_help = EXIT_STATUS)]
pub struct Arguments {
    #[command(subcommand)]
    pub command: Command,
    /// Allow N times the usual work and terms, for a large system and for its certificate
    #[arg(long, global = true, value_name = "N", default_value = "1")]
    pub limits: std::num::NonZeroUsize,
}

#[derive(Debug, Subcommand)]
pub enum Command {
    /// Give a verdict on every claim of some audit files
    Audit(Audit),
    /// Print the non-zero components of an expression or quantity, checked like a claim
    Compute(Compute),
    /// Replay certificates
    Check(Check),
    /// Print a commented audit file to start from
    Init {
        #[arg(value_enum, default_value_t)]
        template: Template,
    },
    /// Print an audit file with the symbols, definitions and claims of a paper's LaTeX
    Draft(Draft),
    /// Print the JSON Schema of audit files, for editors
    Schema,
    /// Print a completion script for a shell
    Completions { shell: Shell },
}

#[derive(Debug, Args)]
pub struct Audit {
    /// Audit files, or folders to search for *.toml
    #[arg(required = true, value_name = "PATH")]
    pub paths: Vec<PathBuf>,
    #[arg(long, value_enum, default_value_t)]
    pub format: Format,
    /// Write a certificate for each file into this folder
    #[arg(long, value_name = "DIR")]
    pub certificates: Option<PathBuf>,
    /// Time for each file; the claims still open then are undecided
    #[arg(long, value_name = "SECONDS", default_value = "60", value_parser = seconds)]
    pub timeout: Duration,
    /// In text, show every claim in full, with its reading and its conditions
    #[arg(long, short)]
    pub verbose: bool,
    #[command(flatten)]
    pub sizes: Sizes,
}

#[derive(Debug, Args)]
pub struct Sizes {
    /// Give one of the file's `sizes` a number, as in n=3; may be repeated
    #[arg(long = "size", value_name = "NAME=N", value_parser = size, value_delimiter = ',')]
    pub values: Vec<(String, usize)>,
}

#[derive(Debug, Args)]
pub struct Compute {
    /// The audit file that describes the system
    pub file: PathBuf,
    /// Such as `ricci`, `connection[2,3,1]` or `det(metric)`
    #[arg(value_name = "EXPR", allow_hyphen_values = true)]
    pub expression: String,
    #[arg(long, value_enum, default_value_t)]
    pub format: ValueFormat,
    /// In a file with [[part]] tables, the system to use: 2 is the first of them
    #[arg(long, value_name = "N", default_value = "1")]
    pub part: std::num::NonZeroUsize,
    /// Time after which to give up
    #[arg(long, value_name = "SECONDS", default_value = "60", value_parser = seconds)]
    pub timeout: Duration,
    #[command(flatten)]
    pub sizes: Sizes,
}

#[derive(Clone, Copy, Debug, Default, ValueEnum)]
pub enum ValueFormat {
    #[default]
    Text,
    Latex,
    Json,
}

#[derive(Debug, Args)]
pub struct Check {
    /// Certificates, or folders to search for *.json
    #[arg(required = true, value_name = "CERT")]
    pub paths: Vec<PathBuf>,
    /// Also require that the certificate's statement is this audit file's
    #[arg(long, value_name = "FILE")]
    pub against: Option<PathBuf>,
    /// Print the statement, with its verdicts and the definitions used
    #[arg(long)]
    pub show: bool,
    #[command(flatten)]
    pub sizes: Sizes,
}

#[derive(Debug, Args)]
pub struct Draft {
    /// The paper's LaTeX
    #[arg(value_name = "PAPER.tex")]
    pub paper: PathBuf,
    /// Print only claims, for the displays whose left side this audit file's [notation] knows
    #[arg(long, value_name = "FILE")]
    pub notation: Option<PathBuf>,
    /// Take only these lines of the paper
    #[arg(long, value_name = "A-B", value_parser = lines)]
    pub lines: Option<RangeInclusive<usize>>,
}

fn seconds(text: &str) -> Result<Duration, &'static str> {
    match text.parse::<f64>() {
        Ok(seconds) if seconds > 0.0 => Ok(Duration::try_from_secs_f64(seconds).unwrap_or(Duration::MAX)),
        _ => Err("expected a positive number of seconds"),
    }
}

fn size(text: &str) -> Result<(String, usize), &'static str> {
    match text.split_once('=').map(|(name, value)| (name.trim(), value.trim().parse())) {
        Some((name, Ok(value @ 1..))) if !name.is_empty() => Ok((name.into(), value)),
        _ => Err("expected a name and a number from 1, such as n=3"),
    }
}

fn lines(text: &str) -> Result<RangeInclusive<usize>, &'static str> {
    let (first, last) = text.split_once('-').unwrap_or((text, text));
    match (first.trim().parse(), last.trim().parse()) {
        (Ok(first), Ok(last)) if 1 <= first && first <= last => Ok(first..=last),
        _ => Err("expected two line numbers in order, such as 120-180"),
    }
}
