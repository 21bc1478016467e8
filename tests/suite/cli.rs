//! The `anholon` program, run as a user runs it.

use std::process::Stdio;

use serde_json::json;

use crate::support::{Desk, Run, files_under, read, root, write};

const SPHERE: &str = r#"title = "Sphere"
[symbols]
coordinates = ["theta", "phi"]
positive = ["R"]
[system]
metric = [["R^2", "0"], ["0", "R^2*sin(theta)^2"]]
[[claim]]
id = "curvature"
at = "§1"
quantity = "scalar_curvature"
printed = '\frac{2}{R^2}'
"#;

const PARTICLE: &str = r#"[symbols]
coordinates = ["x", "y", "z"]
[system]
metric = [["1", "0", "0"], ["0", "1", "0"], ["0", "0", "1"]]
constraints = ["z_dot - y*x_dot"]
frame = [["1", "0", "y"], ["0", "1", "0"]]
[[claim]]
id = "gamma"
quantity = "connection[2,1,1]"
printed = "y/(1 + y^2)"
[[claim]]
id = "plain"
quantity = "x + x"
printed = "2*x"
"#;

fn claim(id: &str, quantity: &str, printed: &str, more: &str) -> String {
    format!("[[claim]]\nid = '{id}'\nquantity = '{quantity}'\nprinted = '{printed}'\n{more}\n")
}

fn audit(file: &str, options: &[&str]) -> Run {
    Desk::with(&[("a.toml", file)]).run(&[&["audit", "a.toml"], options].concat())
}

fn verdicts(run: &Run) -> Vec<String> {
    let claims = run.json()["audits"][0]["claims"].as_array().unwrap().clone();
    claims.iter().map(|claim| claim["verdict"].as_str().unwrap().to_owned()).collect()
}

#[test]
fn the_exit_status_says_whether_verdicts_are_as_expected() {
    let wrong = SPHERE.replace("{2}{R", "{1}{R");
    audit(SPHERE, &[]).exits(0).says("1 claim: 1 verified; all as expected");
    audit(&wrong, &[]).exits(1).says("a.toml:11:").says("read as: 1/R^2").says("computed: 2/R^2").says("R = ");
    audit(&format!("{wrong}expect = 'refuted'"), &[]).exits(0).says("known refuted: curvature");
    audit(&format!("{SPHERE}expect = 'refuted'"), &[]).exits(1).says("but expected refuted");
    audit(&format!("{wrong}expect = 'refuted'\ncorrected = '2/R^2'"), &[]).exits(0);
    audit(&format!("{wrong}expect = 'refuted'\ncorrected = '3/R^2'"), &[]).exits(1).says("`corrected` must verify");
    audit("title = 'no claims'", &[]).exits(2).says("nothing to audit");
}

#[test]
fn what_cannot_be_used_exits_2_and_the_other_files_still_run() {
    let desk = Desk::with(&[("good.toml", SPHERE), ("empty/notes.txt", "")]);
    write(&desk.path("latin1.toml"), b"title = 'Gaji\xe6'");
    write(&desk.path("huge.toml"), vec![b'\n'; (8 << 20) + 1]);
    for (path, message) in
        [("missing.toml", "cannot read"), ("empty", "no *.toml"), ("latin1.toml", "UTF-8"), ("huge.toml", "limit")]
    {
        desk.run(&["audit", path, "good.toml"]).exits(2).says(path).says(message).says("1 verified");
    }
    for arguments in [&["audit"][..], &["audit", "good.toml", "--timeout", "0"], &["init", "nothing"], &[]] {
        desk.run(arguments).exits(2);
    }
}

/// The line and the characters that the first message underlines.
fn underlined(output: &str) -> (usize, String) {
    let lines: Vec<&str> = output.lines().collect();
    let carets =
        lines.iter().position(|line| line.trim_start().trim_start_matches(['|', ' ']).starts_with('^')).unwrap();
    let marked = lines[carets - 1].chars().zip(lines[carets].chars()).skip_while(|(_, mark)| *mark != '^');
    let number = lines[carets - 1].split('|').next().unwrap().trim().parse().unwrap();
    (number, marked.take_while(|(_, mark)| *mark == '^').map(|(c, _)| c).collect())
}

#[test]
fn bad_input_is_shown_by_file_line_and_characters() {
    audit(PARTICLE, &[]).exits(0);
    for (good, bad, status, line, characters, message) in [
        ("id = \"gamma\"", "id = gamma", 2, 8, "gamma", "string"),
        ("quantity = \"conn", "quantty = \"conn", 2, 9, "quantty", "quantity"),
        ("1 + y^2", "1 + w^2", 1, 10, "w", "`w`"),
        ("[2,1,1]", "[2,1,4]", 1, 9, "connection[2,1,4]", "range"),
        ("[\"0\", \"0\", \"1\"]]", "[\"0\", \"1\", \"0\"]]", 1, 4, "[\"0\", \"1\", \"0\"]]", "metric"),
        ("[\"1\", \"0\", \"0\"]", "[\"0\", \"0\", \"0\"]", 1, 4, "[\"0\", \"0\", \"0\"]", "singular"),
        ("x_dot\"]", "x_dot\", \"2*z_dot - 2*y*x_dot\"]", 1, 5, "2*z_dot - 2*y*x_dot", "dependent"),
        ("\"0\", \"y\"]", "\"0\", \"-y\"]", 1, 6, "[\"1\", \"0\", \"-y\"]", "distribution"),
    ] {
        let file = PARTICLE.replace(good, bad);
        let run = audit(&file, &[]).exits(status).says(&format!("a.toml:{line}:")).says(message);
        let (number, marked) = underlined(&run.output);
        assert!(
            number == line && marked.contains(characters) && marked.len() < characters.len() + 50,
            "{}",
            run.output
        );
        if status == 1 {
            assert_eq!(verdicts(&audit(&file, &["--format", "json"])), ["invalid", "verified"]);
        }
    }
}

#[test]
fn json_has_the_fixed_keys() {
    let file = [
        SPHERE,
        &claim("g", "metric", "[[R^2, 0], [0, R^2]]", ""),
        &claim("gamma", "christoffel[1,2,2]", r"\cot\theta", ""),
        &claim("flat", "scalar_curvature", "0", "follows_from = 'flat'"),
        &claim("in-variant", "scalar_curvature", "0", "variant = 'flat'"),
        "[[claim]]\nid = 'prose'\nunchecked = 'it is prose'\n",
        "[variant.flat.system]\nmetric = [['1', '0'], ['0', '1']]\n",
    ];
    let document = audit(&file.concat(), &["--format", "json"]).exits(1).json();
    assert_eq!(document["format"], 1);
    assert_eq!(document["summary"], json!({"verified": 3, "refuted": 2, "undecided": 0, "invalid": 0, "unchecked": 1}));
    let audit = &document["audits"][0];
    assert_eq!(
        (&audit["file"], &audit["title"], &audit["symbols"][0]),
        (&json!("a.toml"), &json!("Sphere"), &json!("theta"))
    );
    for (pointer, value) in [
        ("/0/at", "§1"),
        ("/0/read_as", "2/R^2"),
        ("/0/computed", "2/R^2"),
        ("/1/expected", "verified"),
        ("/1/components/0/verdict", "verified"),
        ("/1/components/3/id", "g.2.2"),
        ("/1/components/3/verdict", "refuted"),
        ("/1/components/3/computed", "R^2*sin(theta)^2"),
        ("/2/conditions/0", "sin(theta) != 0"),
        ("/3/verdict_given_printed", "verified"),
        ("/4/variant", "flat"),
        ("/5/message", "it is prose"),
    ] {
        assert_eq!(audit["claims"].pointer(pointer), Some(&json!(value)), "{pointer}");
    }
    let example = &audit["claims"][1]["counterexample"];
    assert!(example["point"]["theta"].is_string() && example["printed"] != example["computed"], "{example}");
    assert!(audit["claims"][0].get("counterexample").is_none());
}

#[test]
fn a_theorem_states_its_dimensions() {
    let file = "[symbols]\ncoordinates = ['x', 'y', 'z']\nfunctions = ['f(x, y, z)']\n\
        [system]\nconstraints = ['z_dot - f*x_dot']\n"
        .to_owned()
        + &claim("mixed", "diff(f, x, y)", "diff(f, y, x)", "");
    audit(&file, &[]).exits(0).says("3 coordinates, rank 2");
    let document = audit(&file, &["--format", "json"]).json();
    assert_eq!(document["audits"][0]["claims"][0]["dimensions"], json!({"coordinates": 3, "rank": 2}));
}

#[test]
fn output_and_certificates_do_not_depend_on_the_threads() {
    let wrong = SPHERE.replace("{2}{R", "{1}{R");
    let desk = Desk::with(&[("in/a/x.toml", SPHERE), ("in/b/x.toml", PARTICLE), ("in/c.toml", &wrong)]);
    let [one, four] = ["1", "4"].map(|threads| {
        let mut command = desk.command(&["audit", "in", "--format", "json", "--certificates", threads]);
        let run = Run::of(command.env("RAYON_NUM_THREADS", threads)).exits(1);
        (run, ["a/x.json", "b/x.json", "c.json"].map(|name| read(desk.path(threads).join(name))))
    });
    assert_eq!(one, four);
}

#[test]
fn files_of_one_name_get_a_certificate_each() {
    let desk = Desk::with(&[("a/x.toml", SPHERE), ("b/x.toml", PARTICLE)]);
    desk.run(&["audit", "a/x.toml", "b", "--certificates", "out"]).exits(0);
    desk.run(&["check", "out/a/x.json", "--against", "a/x.toml"]).exits(0).says("accepted");
    desk.run(&["check", "out/b/x.json", "--against", "b/x.toml", "--show"]).exits(0).says("connection[2,1,1]");
    desk.run(&["check", "out/a/x.json", "--against", "b/x.toml"]).exits(1).says("not that of b/x.toml");
    assert_eq!(desk.run(&["check", "out"]).exits(0).output.lines().count(), 2);
}

#[test]
fn check_rejects_a_changed_certificate() {
    let desk = Desk::with(&[("a.toml", SPHERE), ("broken.json", "{")]);
    desk.run(&["audit", "a.toml", "--certificates", "."]).exits(0);
    write(&desk.path("forged.json"), read(desk.path("a.json")).replace("2/R^2", "3/R^2"));
    desk.run(&["check", "a.json", "forged.json"]).exits(1).says("a.json: accepted").says("rejected");
    desk.run(&["check", "broken.json"]).exits(2).says("broken.json");
}

#[test]
fn a_certificate_that_cannot_be_written_leaves_nothing_behind() {
    let desk = Desk::with(&[("a.toml", SPHERE), ("out/a.json/in-the-way", "")]);
    desk.run(&["audit", "a.toml", "--certificates", "out"]).exits(2).says("cannot write").says("1 verified");
    assert_eq!(std::fs::read_dir(desk.path("out")).unwrap().count(), 1);
}

#[test]
fn the_time_limit_stops_the_work_and_keeps_earlier_verdicts() {
    let slow = |n| claim(&format!("slow{n}"), &format!("sum(k in 1..90000, (R + theta + phi + k + {n})^12)"), "0", "");
    let file = SPHERE.to_owned() + &(0..50).map(slow).collect::<String>();
    let run = audit(&file, &["--timeout", "2", "--format", "json"]).exits(1).says("time limit");
    let verdicts = verdicts(&run);
    assert_eq!((&*verdicts[0], &*verdicts[50]), ("verified", "undecided"));
}

#[test]
fn a_closed_pipe_is_no_failure() {
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let desk = Desk::with(&[("a.toml", SPHERE)]);
    for arguments in [&["audit", "a.toml"][..], &["completions", "bash"], &["compute", "a.toml", "ricci"]] {
        let run = Run::of(desk.command(arguments).stdout(Stdio::from(writer.try_clone().unwrap()))).exits(0);
        assert_eq!(run.errors, "");
    }
}

#[test]
fn users_text_stays_text_in_every_format() {
    let text = r"<i>\\input{x} $[a](b)$ \u001b[2J";
    let file = format!(
        "title = \"{text}\"\nsource = \"{text}\"\nsymbols.real = ['x']\n\
         [[claim]]\nid = \"{text}\"\nat = \"{text}\"\nnote = \"{text}\"\nquantity = 'x'\nprinted = '2x'\n\
         [[claim]]\nid = 'unread'\nquantity = 'x'\nprinted = \"{text}\"\n"
    );
    for (format, escaped, raw) in [
        ("text", "<i>", &["\u{1b}"][..]),
        ("html", "&lt;i&gt;", &["<i>", "\u{1b}"]),
        ("latex", r"\textbackslash{}input\{x\} \$", &[r"\input", "\u{1b}"]),
        ("markdown", r"\<i\>\\input{x} \$\[a\](b)", &["## <i>", "\u{1b}"]),
    ] {
        let run = audit(&file, &["--format", format]).exits(1).says(escaped);
        assert!(raw.iter().all(|raw| !run.output.contains(raw)), "{}", run.output);
    }
}

#[test]
fn errata_use_the_papers_notation() {
    let notation = "[notation]\n'\\Gamma_{#a#b}^{#c}' = 'christoffel[a,b,c]'\n";
    let file = [SPHERE, &claim("gamma", "christoffel[2,2,1]", r"\sin\theta\cos\theta", ""), notation].concat();
    for format in ["latex", "markdown"] {
        audit(&file, &["--format", format])
            .says(r"\Gamma_{22}^{1}")
            .says("for\n")
            .says("read\n")
            .says("The sign is wrong.");
    }
    audit(&file, &["--format", "html"]).says("<math").says("Γ").says("<svg").says("The definitions used");
}

#[test]
fn compute_prints_the_non_zero_components_and_their_conditions() {
    let desk = Desk::with(&[("a.toml", SPHERE)]);
    let run = desk.run(&["compute", "a.toml", "christoffel"]).exits(0).says("sin(theta) != 0");
    let names: Vec<_> = run.output.lines().filter_map(|line| Some(line.split_once(" = ")?.0)).collect();
    assert_eq!(names, ["christoffel[1,2,2]", "christoffel[2,1,2]", "christoffel[2,2,1]"]);
    desk.run(&["compute", "a.toml", "ricci - metric/R^2"]).exits(0).says("ricci - metric/R^2 = 0");
    desk.run(&["compute", "a.toml", "scalar_curvature", "--format", "latex"]).exits(0).says(r"\frac{2}{R^{2}}");
    assert_eq!(desk.run(&["compute", "a.toml", "-metric[1,1]", "--format", "json"]).json()["computed"], "-R^2");
    desk.run(&["compute", "a.toml", "rici"]).exits(2).says("ricci");
    desk.run(&["compute", "a.toml", "ricci[1,3]"]).exits(2).says("range");
}

#[test]
fn a_found_frame_can_be_pasted() {
    let frame = PARTICLE.lines().find(|line| line.starts_with("frame")).unwrap();
    let desk = Desk::with(&[("found.toml", &PARTICLE.replace(frame, ""))]);
    let found = desk.run(&["compute", "found.toml", "connection"]).exits(0).output;
    write(&desk.path("pasted.toml"), PARTICLE.replace(frame, &found[found.find("frame = [").unwrap()..]));
    let pasted = desk.run(&["compute", "pasted.toml", "connection"]).exits(0).output;
    let values = |text: &str| text.lines().filter(|line| line.starts_with("connection[")).collect::<String>();
    assert!(!pasted.contains("frame = [") && !values(&found).is_empty());
    assert_eq!(values(&pasted), values(&found));
}

#[test]
fn every_example_is_a_template_that_passes() {
    let desk = Desk::with(&[]);
    for example in files_under(&root().join("examples"), "toml") {
        let template = desk.run(&["init", example.file_stem().unwrap().to_str().unwrap()]).exits(0).output;
        assert_eq!(template, read(root().join("examples").join(example)));
        audit(&template, &["--timeout", "3600"]).exits(0);
    }
    desk.run(&["init"]).exits(0).says("[[claim]]");
}

#[test]
fn the_schema_and_completions_are_printed() {
    let desk = Desk::with(&[]);
    assert!(desk.run(&["schema"]).exits(0).json()["properties"]["claim"].is_object());
    for shell in ["bash", "zsh", "fish"] {
        desk.run(&["completions", shell]).exits(0).says("certificates");
    }
}

#[test]
fn draft_prints_claims_to_append_and_lists_the_rest() {
    let notation = format!("{SPHERE}[notation]\n'g_{{#a#b}}' = 'metric[a,b]'\n");
    let paper = "$$g_{11} = R^2$$\n$$E = mc^2$$\n$$g_{22} = R^2$$\n";
    let desk = Desk::with(&[("a.toml", &notation), ("paper.tex", paper)]);
    let draft = |lines| desk.run(&["draft", "paper.tex", "--notation", "a.toml", "--lines", lines]);
    let drafted = draft("1-3").exits(0).says("paper.tex:2: left out").says("2 claims drafted");
    let run = audit(&(notation.clone() + &drafted.output), &["--format", "json"]);
    assert_eq!(verdicts(&run), ["verified", "verified", "refuted"]);
    draft("2-2").exits(2).says("0 claims drafted");
}
