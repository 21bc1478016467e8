//! The keys that a draft needs: parts, ranges of lines, and claims that rest on a guess.

use anholon::Verdict::{self, Invalid, Refuted, Unchecked, Verified};

use crate::support::Desk;

const FILE: &str = r#"
symbols = { coordinates = ["r"], real = ["M"], functions = ["A(r)", "B(r)"] }
specialise = { "10-20" = "B = 1/A", "5 of b.tex" = "M = 0", "30-40" = "r = 2" }
claim = [
  { id = "inside", at = "eq:a, line 12", quantity = "diff(A*B, r)", printed = "0" },
  { id = "outside", at = "line 21", quantity = "A*B", printed = "1", guess = "A is the lapse" },
  { id = "included", at = "line 5 of b.tex", quantity = "M*r", printed = "0" },
  { id = "condition", at = "line 5", quantity = "M*r", printed = "0", tentative = "a horizon" },
  { id = "identity", quantity = "M*r", printed = "r*M", tentative = "a horizon" },
  { id = "unread", quantity = "K", printed = "0", waiting = "K has no meaning yet" },
  { id = "read", quantity = "M", printed = "0", waiting = "M has no meaning yet" },
]

[[part]]
symbols.real = ["r"]
define.M = "r^2"
claim = [{ id = "own", at = "line 30", quantity = "M", printed = "4" }, { id = "apart", quantity = "A", printed = "A" }]
"#;

#[test]
fn ranges_guesses_and_parts_decide_the_verdicts() {
    let report = anholon::audit(FILE, &Default::default()).unwrap();
    let verdicts: Vec<Verdict> = report.claims().map(|claim| claim.verdict()).collect();
    assert_eq!(verdicts, [Verified, Refuted, Verified, Unchecked, Verified, Unchecked, Refuted, Verified, Invalid]);
    for format in [anholon::Format::Text, anholon::Format::Json, anholon::Format::Markdown, anholon::Format::Html] {
        assert!(report.render(format).contains("A is the lapse"), "{format:?}");
    }
    assert_eq!(report.certificates().iter().filter(|own| anholon::check_against(own, FILE).is_ok()).count(), 2);
}

#[test]
fn each_part_has_its_certificate() {
    let desk = Desk::with(&[("a.toml", FILE), ("b.toml", &FILE.replace("r^2", "r^3"))]);
    desk.run(&["audit", "a.toml", "--certificates", "out"]).exits(1);
    desk.run(&["check", "out", "--against", "a.toml"]).exits(0).says("part 1 of a.toml").says("part 2 of a.toml");
    desk.run(&["check", "out/a.part-2.json", "--against", "b.toml"]).exits(1);
    desk.run(&["compute", "a.toml", "M", "--part", "2"]).exits(0).says("r^2");
    desk.run(&["compute", "a.toml", "M", "--part", "3"]).exits(2).says("no part 3");
}

#[test]
fn a_title_that_has_lost_a_backslash_is_refused() {
    let desk = Desk::with(&[("a.toml", r#"title = "The angle \theta""#)]);
    desk.run(&["audit", "a.toml"]).exits(2).says("eaten the backslash of `\\theta`");
}
