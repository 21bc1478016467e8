//! Follows the manual's walk-throughs in an empty folder. A block whose first line is `# NAME`, `# add to NAME` or `% NAME` is
//! saved, and the commands of a `console` block must print what it shows.
#![cfg(unix)]

use std::path::Path;
use std::process::Command;

use crate::support::{Desk, Run, assert_current, read, write};

#[test]
fn the_walk_throughs_show_what_their_commands_print() {
    assert!(followed("docs/tutorial.md").contains(": accepted"));
    assert!(followed("docs/inverse-problem.md").contains("found_lagrangian = "));
    assert!(followed("docs/motion.md").contains("the sign of "));
    assert!(followed("docs/variational.md").contains("regular_variational_set = "));
}

fn followed(name: &str) -> String {
    let desk = Desk::with(&[]);
    let follow = |(place, part): (usize, &str)| match part.split_once('\n').filter(|_| place % 2 == 1) {
        Some(("console", session)) => format!("console\n{}", replay(session, &desk)),
        Some(("toml" | "latex", text)) => {
            save(text, &desk);
            part.to_owned()
        }
        _ => part.to_owned(),
    };
    let page: Vec<String> = read(name).split("```").enumerate().map(follow).collect();
    assert_current(name, &page.join("```"));
    page.concat()
}

fn save(text: &str, desk: &Desk) {
    let name = text.lines().next().unwrap().trim_start_matches(['#', '%', ' ']);
    match name.strip_prefix("add to ") {
        Some(name) => write(&desk.path(name), read(desk.path(name)) + "\n" + text),
        None => write(&desk.path(name), text),
    }
}

fn replay(session: &str, desk: &Desk) -> String {
    let programs = Path::new(env!("CARGO_BIN_EXE_anholon")).parent().unwrap();
    let path = format!("{}:{}", programs.display(), std::env::var("PATH").unwrap());
    let run = |line: &str| {
        let script = format!("exec 2>&1; {line}");
        let run = Run::of(Command::new("sh").args(["-c", &script]).env("PATH", &path).current_dir(desk.path("")));
        format!("$ {line}\n{}", run.output)
    };
    session.lines().filter_map(|line| line.strip_prefix("$ ")).map(run).collect()
}
