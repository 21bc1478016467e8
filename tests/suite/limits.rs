//! Past a limit, prover and checker refuse, under a cap of 2 GiB, and the other claims still run.
#![cfg(unix)]

use std::process::Command;

use serde_json::json;

use crate::support::{Desk, Run};

fn capped(desk: &Desk, program: &str, arguments: &[&str]) -> Run {
    let mut shell = Command::new("sh");
    shell.current_dir(desk.path("")).args(["-c", r#"ulimit -v 2097152; exec "$0" "$@""#, program]).args(arguments);
    Run::of(shell.env("RAYON_NUM_THREADS", "2"))
}

fn excessive() -> Vec<String> {
    let mut all = Vec::from(
        [
            "(1+x+y+z)^100000",
            "(1+x+y+z)^5000",
            "9^(9^(9^9))",
            "((10^9999)^9999)^9999",
            "sum(i in 1..100000000000, x^i)",
            "sum(i in 1..99999, j in 1..99999, x)",
            "diff(exp(x^2), x, 1000000)",
            "det(table(i in 1..200, j in 1..200, x + i*j))",
            "lie([y, x^2, z], x, 100000)",
        ]
        .map(String::from),
    );
    let nested = |open: &str, close: &str| format!("{}x{}", open.repeat(100_000), close.repeat(100_000));
    all.extend([nested("(", ")"), nested("[", "]"), nested("sin(", ")"), nested("1/(", ")"), nested("", "/y")]);
    all.push("9".repeat(200_000));
    all
}

fn file(formula: &str) -> String {
    format!(
        "symbols.coordinates = ['x', 'y', 'z']\n[[claim]]\nid = 'large'\nquantity = '{formula}'\nprinted = '1'\n\
        [[claim]]\nid = 'small'\nquantity = 'x + x'\nprinted = '2*x'\n"
    )
}

#[test]
fn the_prover_refuses_one_claim_and_goes_on() {
    for formula in excessive() {
        let desk = Desk::with(&[("a.toml", &file(&formula))]);
        let run = capped(&desk, env!("CARGO_BIN_EXE_anholon"), &["audit", "a.toml", "--format", "json"]).exits(1);
        let claims = &run.json()["audits"][0]["claims"];
        let message = claims[0]["message"].as_str().unwrap_or_default();
        assert!(message.contains("limit") && !message.contains("time"), "{formula:.40}: {message:.200}");
        assert_eq!(claims[1]["verdict"], "verified");
    }
}

#[test]
fn the_checker_refuses() {
    for formula in excessive() {
        let certificate = json!({
            "format": 1,
            "statement": {
                "symbols": {"coordinates": ["x", "y", "z"], "state": ["x", "y", "z"]},
                "claims": [{"id": "c", "asserts": {"equal": {"quantity": formula, "printed": "1"}}}],
            },
            "proof": {"verdicts": [{"claim": 0, "verdict": "verified", "point": {}, "evidence": {"components": {}}}]},
        });
        let desk = Desk::with(&[("a.json", &certificate.to_string())]);
        assert_ne!(capped(&desk, env!("CARGO_BIN_EXE_anholon-check"), &["a.json"]).says("past the limit").status, 0);
    }
}

#[test]
fn a_large_multiple_of_an_angle_is_not_expanded() {
    let desk = Desk::with(&[("a.toml", &file("sin(100000000*x)"))]);
    let run = capped(&desk, env!("CARGO_BIN_EXE_anholon"), &["audit", "a.toml", "--format", "json"]).exits(1);
    assert_eq!(run.json()["audits"][0]["claims"][0]["computed"], "sin(100000000*x)");
}

#[test]
fn files_that_are_too_large_or_too_deep_are_refused() {
    let deep = format!("{}{}", "[".repeat(100_000), "]".repeat(100_000));
    let (toml, long) = (format!("system.metric = {deep}"), "#".repeat(40 << 20));
    let desk = Desk::with(&[("deep.toml", &toml), ("deep.json", &deep), ("long", &long)]);
    for arguments in [["audit", "deep.toml"], ["check", "deep.json"]] {
        capped(&desk, env!("CARGO_BIN_EXE_anholon"), &arguments).exits(2);
        capped(&desk, env!("CARGO_BIN_EXE_anholon"), &[arguments[0], "long"]).exits(2).says("past the limit");
    }
}

#[test]
fn a_full_disk_leaves_no_half_written_certificate() {
    let desk = Desk::with(&[("a.toml", &file("(1 + x + y)^30")), ("out/a.json", "old")]);
    let script = r#"trap '' XFSZ; ulimit -f 1; exec "$0" audit a.toml --certificates out"#;
    let mut shell = Command::new("sh");
    shell.current_dir(desk.path("")).args(["-c", script, env!("CARGO_BIN_EXE_anholon")]);
    Run::of(&mut shell).exits(2).says("cannot write");
    assert_eq!(std::fs::read_to_string(desk.path("out/a.json")).unwrap(), "old");
    assert_eq!(std::fs::read_dir(desk.path("out")).unwrap().count(), 1);
}

/// The search drops its stored values after the second claim. The replay, which leaves that claim out, does not.
#[test]
fn a_limit_that_only_the_replay_passes_costs_one_verdict() {
    let mut file = "symbols.real = ['x', 'y']\n[define]\np = '(1 + x + y)^43'\n'a[i in 1..9000]' = 'p'\n".to_owned();
    for range in ["1..3500", "1..9000", "3501..9000", "1..2"] {
        file += &format!("[[claim]]\nid = '{range}'\nquantity = 'sum(i in {range}, a[i] - p)'\nprinted = '0/y'\n");
    }
    let report = Desk::with(&[("a.toml", &file)]).run(&["audit", "a.toml", "--format", "json"]).exits(1).json();
    let verdicts = [0, 1, 2, 3].map(|place| &report["audits"][0]["claims"][place]["verdict"]);
    assert_eq!(verdicts, ["verified", "undecided", "undecided", "verified"]);
}

fn claiming(quantity: &str, printed: &str) -> Desk {
    let claim = format!("[[claim]]\nid = 'c'\nquantity = '{quantity}'\nprinted = '{printed}'");
    Desk::with(&[("long.toml", &format!("[symbols]\nreal = ['x', 'y']\n{claim}"))])
}

#[test]
fn a_flag_raises_the_limit_that_a_message_names() {
    let desk = claiming("size([sum(i in 1..80, j in 1..80, x^i*y^j)*sum(i in 1..80, j in 1..80, i*x^i*y^j)])", "1");
    desk.run(&["audit", "long.toml"]).says("--limits");
    desk.run(&["audit", "long.toml", "--limits", "2"]).exits(0).says("1 verified");
}

#[test]
#[cfg(target_os = "linux")]
fn an_interrupt_ends_the_search() {
    let desk = claiming("sum(i in 1..90000, 1/(x + i))", "0");
    let mut child = desk.command(&["audit", "long.toml"]).stdout(std::process::Stdio::null()).spawn().unwrap();
    let catches_interrupts = || {
        let status = std::fs::read_to_string(format!("/proc/{}/status", child.id())).unwrap();
        let mask = status.lines().find_map(|line| line.strip_prefix("SigCgt:")).unwrap();
        assert!(!status.contains("zombie"), "it has ended by itself");
        u64::from_str_radix(mask.trim(), 16).unwrap() & 2 != 0
    };
    while !catches_interrupts() {
        std::thread::yield_now();
    }
    // The handler for a second interrupt is set just before that for the first.
    Run::of(Command::new("sh").args(["-c", &format!("sleep 0.2; kill -INT {}", child.id())])).exits(0);
    assert_eq!(child.wait().unwrap().code(), Some(130));
}
