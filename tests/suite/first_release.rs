//! A program and a script written against the first release, which must keep working. Only add to this file.

use std::fmt::{Debug, Display};
use std::hash::Hash;
use std::process::Command;
use std::time::Duration;

use anholon::{Accepted, Claim, Error, ErrorKind, Format, Options, Report, Value, Verdict};

use crate::support::{Desk, Run, files_under, read, root};

const FILE: &str = r#"
title = "Sphere"
symbols.coordinates = ["theta", "phi"]
system.metric = [["1", "0"], ["0", "sin(theta)^2"]]
notation.'\Gamma_{#a#b}^{#c}' = "christoffel[a,b,c]"

[[claim]]
id        = "sign"
quantity  = "scalar_curvature"
printed   = "-2"
corrected = "2"
expect    = "refuted"
"#;

// Each signature, whole.
const AUDIT: fn(&str, &Options) -> Result<Report, Error> = anholon::audit;
const COMPUTE: fn(&str, &str, &Options) -> Result<Value, Error> = anholon::compute;
const CHECK: fn(&str) -> Result<Accepted, Error> = anholon::check;
const CHECK_AGAINST: fn(&str, &str) -> Result<Accepted, Error> = anholon::check_against;

/// It has no other arm, so a new verdict would break it.
fn word(verdict: Verdict) -> &'static str {
    match verdict {
        Verdict::Verified => "verified",
        Verdict::Refuted => "refuted",
        Verdict::Undecided => "undecided",
        Verdict::Invalid => "invalid",
        Verdict::Unchecked => "unchecked",
    }
}

#[test]
fn the_types_keep_their_traits() {
    fn shared<T: Debug + Send + Sync + Unpin + 'static>() {}
    fn plain<T: Copy + Eq + Debug + Send + Sync>() {}
    fn key<T: Hash + Display>() {}
    fn settings<T: Clone + Default>() {}
    fn failure<T: Clone + std::error::Error>() {}
    let _ = [shared::<Report>, shared::<Value>, shared::<Accepted>, shared::<Error>, shared::<Options>];
    let _ =
        [plain::<Verdict>, plain::<Format>, plain::<ErrorKind>, key::<Verdict>, settings::<Options>, failure::<Error>];
    assert_eq!(Format::default(), Format::Text);
    assert_eq!(serde_json::from_value::<Verdict>(serde_json::json!(Verdict::Unchecked)).unwrap(), Verdict::Unchecked);
}

#[test]
fn a_program_of_the_first_release_runs() {
    let options = Options::default().name(String::from("a.toml")).name("sphere.toml").timeout(Duration::from_secs(600));
    let report = AUDIT(FILE, &options).unwrap();
    let claim: Claim<'_> = report.claims().next().unwrap();
    let (copy, id): (Claim, &str) = (claim, claim.id());
    assert_eq!((id, word(copy.verdict()), claim.expected().to_string()), ("sign", "refuted", "refuted".to_owned()));
    let texts: [Option<String>; 4] = [claim.read_as(), claim.computed(), claim.diagnosis(), claim.message()];
    assert_eq!(texts.each_ref().map(Option::is_some), [true, true, true, false]);
    assert_eq!(texts[..2], [Some("-2".into()), Some("2".into())]);
    let conditions: Vec<String> = claim.conditions();
    assert!(conditions == ["sin(theta) != 0"] && report.is_as_expected() && format!("{claim:?}").contains("sign"));
    for format in [Format::Text, Format::Json, Format::Markdown, Format::Latex, Format::Html] {
        let text: String = report.render(format);
        assert!(text.contains("refuted") && text == Report::render_all([&report], format), "{format:?}");
    }

    let certificate: String = report.certificate();
    for accepted in [CHECK(&certificate), CHECK_AGAINST(&certificate, FILE)].map(Result::unwrap) {
        let (verdicts, statement): (Vec<(&str, Verdict)>, String) =
            (accepted.verdicts().collect(), accepted.statement());
        assert!(verdicts == [("sign", Verdict::Refuted)] && statement.contains("scalar_curvature"));
    }

    let value = COMPUTE(FILE, "scalar_curvature", &options).unwrap();
    let [formula, json, proof]: [String; 3] = [value.formula(), value.json(), value.certificate()];
    assert!(formula == "2" && value.conditions() == conditions && value.to_string().contains("scalar_curvature = 2"));
    assert!(serde_json::from_str::<serde_json::Value>(&json).unwrap()["computed"] == "2" && CHECK(&proof).is_ok());

    let errors =
        [AUDIT("[", &options).unwrap_err(), CHECK_AGAINST(&certificate, &FILE.replace("-2", "-3")).unwrap_err()];
    assert_eq!(errors.each_ref().map(Error::kind), [ErrorKind::Unusable, ErrorKind::Unproved]);
    assert!(errors[0].to_string().contains("sphere.toml") && errors[0].kind() != ErrorKind::Bug);
}

#[test]
fn a_script_of_the_first_release_runs() {
    let paper = "\\begin{document}\n$$\\Gamma_{12}^{2} = \\cot\\theta$$\n\\end{document}\n";
    let desk =
        Desk::with(&[("in/a.toml", FILE), ("p.tex", paper), ("off.toml", &FILE.replace("\"refuted", "\"verified"))]);
    for (line, status, says) in [
        ("audit in --certificates out --timeout 600 --format text", 0, "refuted"),
        ("audit in/a.toml --verbose", 0, "sign"),
        ("audit in/a.toml off.toml -v", 1, "sign"),
        ("audit in --format markdown", 0, "Sphere"),
        ("audit in --format latex", 0, "\\begin{document}"),
        ("audit in --format html", 0, "<html"),
        ("audit missing.toml", 2, "missing.toml"),
        ("compute in/a.toml scalar_curvature --timeout 600 --format text", 0, "= 2"),
        ("compute in/a.toml christoffel --format latex", 0, "\\Gamma"),
        ("compute in/a.toml ricci --format json", 0, "\"components\""),
        ("check out", 0, "accepted"),
        ("check out/a.json --against in/a.toml --show", 0, "scalar_curvature"),
        ("draft p.tex --notation in/a.toml --lines 1-3", 0, "[[claim]]"),
        ("init", 0, "[[claim]]"),
        ("schema", 0, "\"properties\""),
        ("help audit", 0, "--certificates"),
        ("--version", 0, "anholon"),
        ("-V", 0, "anholon"),
    ] {
        desk.run(&line.split(' ').collect::<Vec<_>>()).exits(status).says(says);
    }
    for template in ["identities", "inverse-problem", "nonholonomic", "riemannian", "theorem", "variational", "wagner"]
    {
        desk.run(&["init", template]).exits(0).says("[[claim]]");
    }
    for shell in ["bash", "elvish", "fish", "powershell", "zsh"] {
        desk.run(&["completions", shell]).exits(0).says("audit");
    }
    let mut checker = Command::new(env!("CARGO_BIN_EXE_anholon-check"));
    Run::of(checker.arg("--show").arg(desk.path("out/a.json"))).exits(0).says("accepted").says("scalar_curvature");

    let json = desk.run(&["audit", "in", "--format", "json"]).exits(0).json();
    assert!(json["format"] == 1 && json["summary"]["refuted"] == 1 && json["audits"][0]["title"] == "Sphere");
    let keys = "id line verdict expected quantity read_as computed conditions/0 diagnosis corrected/verdict \
        counterexample/point/theta counterexample/printed counterexample/computed";
    for key in keys.split(' ') {
        assert!(json["audits"][0]["claims"][0].pointer(&format!("/{key}")).is_some(), "{key}");
    }
}

/// The id of each claim says what it really is, and the first release's certificate says the opposite.
#[test]
fn its_wrong_verdicts_are_neither_accepted_nor_given_again() {
    let folder = root().join("tests/checker/wrong");
    let names = files_under(&folder, "toml");
    assert!(names.len() >= 14);
    for path in names.iter().map(|name| folder.join(name)) {
        let (file, certificate) = (read(&path), read(path.with_extension("json")));
        assert_eq!(CHECK_AGAINST(&certificate, &file).unwrap_err().kind(), ErrorKind::Unproved, "{file}");
        let report = AUDIT(&file, &Options::default()).unwrap();
        let claim = report.claims().next().unwrap();
        let wrong = if claim.id() == "true" { Verdict::Refuted } else { Verdict::Verified };
        // With a condition that leaves out where it is false, the claim is true.
        assert!(claim.verdict() != wrong || wrong == Verdict::Verified && !claim.conditions().is_empty(), "{file}");
    }
}
