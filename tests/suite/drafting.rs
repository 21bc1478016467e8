//! `anholon draft` with no notation: from a paper alone to an audit file.

use std::collections::BTreeMap;

use serde_json::Value;

use crate::support::{Desk, read};

fn drafted(paper: &str) -> String {
    anholon::draft(paper, |_| None).unwrap().text().into()
}

fn claims(file: &str) -> Vec<Value> {
    let report = anholon::audit(file, &Default::default()).unwrap();
    assert!(report.warnings().is_empty(), "{file}");
    let report: Value = serde_json::from_str(&report.render(anholon::Format::Json)).unwrap();
    report["audits"].as_array().unwrap().iter().flat_map(|part| part["claims"].as_array().unwrap().clone()).collect()
}

fn verdicts(file: &str) -> Vec<String> {
    claims(file).iter().map(|claim| claim["verdict"].as_str().unwrap().into()).collect()
}

/// Holds the verdicts on each line of a paper against its comment `% => ...`.
fn assert_as_annotated(name: &str) {
    let paper = read(name);
    let (file, mut found) = (drafted(&paper), BTreeMap::<usize, Vec<String>>::new());
    for claim in claims(&file) {
        let line = claim["at"].as_str().unwrap().rsplit(' ').next().unwrap().parse().unwrap();
        found.entry(line).or_default().push(claim["verdict"].as_str().unwrap().into());
    }
    let wrong = paper.lines().zip(1..).filter_map(|(text, line)| {
        let expected = text.split_once("% => ").map_or("", |(_, verdicts)| verdicts);
        let found = found.get(&line).map(|all| all.join(" ")).unwrap_or_default();
        (found != expected).then(|| format!("line {line} has `{found}`: {text}"))
    });
    let wrong: Vec<String> = wrong.collect();
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

#[test]
fn mechanical_systems_are_found_and_kept_apart() {
    assert_as_annotated("tests/draft/mechanics.tex");
}

#[test]
fn equations_in_vectors_become_the_motion() {
    assert_as_annotated("tests/draft/vectors.tex");
}

#[test]
fn hamiltonians_integrals_brackets_and_forms_give_claims() {
    assert_as_annotated("tests/draft/phase-space.tex");
}

#[test]
fn the_usual_shorthands_of_a_derivation_are_followed() {
    assert_as_annotated("tests/draft/steps.tex");
}

#[test]
fn metrics_bring_their_notation() {
    assert_as_annotated("tests/draft/relativity.tex");
}

#[test]
fn conditions_raise_no_alarm_and_abstract_letters_are_not_read() {
    assert_as_annotated("tests/draft/algebra.tex");
}

#[test]
fn a_claim_has_the_papers_label_and_its_guesses() {
    let paper = "\\[ L = \\dot x^2/2 - x^2/2 \\]\n\\begin{equation}\\label{eq:motion} \\ddot x = x \\end{equation}";
    let claim = &claims(&drafted(paper))[0];
    assert_eq!([&claim["id"], &claim["at"], &claim["verdict"]], ["eq:motion", "eq:motion, line 2", "refuted"]);
    assert_eq!(claim["guess"], "the Lagrangian is that of line 1");
}

#[test]
fn one_line_gives_a_notation_or_a_specialisation() {
    let file = drafted("\\[ T = \\dot r^2 + r^2\\dot\\theta^2 \\] \\[ S_{22}^1 = -r \\]\n\nso \\[ T = \\dot r^2 \\]");
    assert_eq!(verdicts(&file), ["unchecked", "refuted"]);
    let file = file.replace("[notation]\n", "[notation]\n'S_{#a#b}^{#c}' = 'christoffel[a,b,c]'\n");
    let file = file.replace("\n[symbols]", "'3-9' = 'theta_dot = 0'\n[symbols]");
    assert_eq!(verdicts(&file), ["verified", "verified"]);
}

/// Each paper defines `K`, by a way of writing that TeX reads as the second formula.
#[test]
fn a_paper_is_read_as_tex_reads_it() {
    for (paper, meaning) in [
        (r"\def\({\left(}\def\){\right)} \[ K = R\(a+b\) \]", "R*(a + b)"),
        (r"\newcommand{\M}{mr} \[ K = \frac1\M \]", "1/(m*r)"),
        (r"\let\rad = R \[ K = 2\rad \]", "2*R"),
        (r"\newcommand{\w}{a}\providecommand{\w}{b}{\def\w{m}} \[ K = \w \]", "a"),
        (r"\[ K = R^22m \]", "2*R^2*m"),
        (r"\[ K = a \hspace{2cm} M = b \]", "a"),
        (r"\verb*|a| \url{a$b} \lstinline!$! \[ K = m \]", "m"),
        (r"\iffalse \ifx ab \fi \[ K = a \] \fi \[ K = b \]", "b"),
        (r"\newcommand{\eq}[1]{\begin{equation}#1\end{equation}} \eq{K = ab}", "a*b"),
        (r"\[ K = a \Rightarrow b = x \]", "a"),
        (r"\begin{dmath}[label={e}] K = a + b \end{dmath}", "a + b"),
        (r"\begin{empheq}[box=\fbox]{align} K &= a \\* &\quad + b \end{empheq}", "a + b"),
        (r"\begin{IEEEeqnarray}{rCl} K &=& a \IEEEnonumber\\ && +\> b \end{IEEEeqnarray}", "a + b"),
        (r"\[ \boxed{K = \underbrace{a}_{\text{mass}} + \textcolor{red}{b}} \]", "a + b"),
        (r"\[ \left\{\begin{array}{rcl} K &=& {a \over b} \\ M &=& b \end{array}\right. \]", "a/b"),
        (r"\usepackage{physics} \[ K = \pdv[2]{x}\qty(x^3 a) \]", "6*a*x"),
        (r"\[ K = \cos\omega t + GM/rc^2 \qquad (2.4a) \]", "cos(omega*t) + G*M/(r*c^2)"),
        ("\\[ K = ½ 𝜔 \\sin θ \\]", "omega*sin(theta)/2"),
    ] {
        let file = drafted(paper) + &format!("\n[[claim]]\nid = 'K'\nquantity = 'K'\nprinted = '{meaning}'\n");
        assert_eq!(verdicts(&file).last().unwrap(), "verified", "{paper}\n{file}");
    }
}

#[test]
fn included_files_are_followed_inside_the_folder_only() {
    let main =
        r"\usepackage{own}\begin{document}\input{parts/a}\include{../secret}\input{/secret}\input{link}\end{document}";
    let desk = Desk::with(&[
        ("paper/main.tex", main),
        ("paper/own.sty", r"\newcommand\sq[1]{#1^2}"),
        ("paper/parts/a.tex", "\n\\[ (a+b)^2 = \\sq a + 2ab + \\sq b \\]\\input{main}"),
        ("secret.tex", r"\[ hidden = 1 \]"),
    ]);
    #[cfg(unix)]
    std::os::unix::fs::symlink(desk.path("secret.tex"), desk.path("paper/link.tex")).unwrap();
    let run = desk.run(&["draft", "paper/main.tex"]).exits(0).says("line 2 of parts/a.tex").says("`../secret` cannot");
    assert!(!run.output.contains("hidden"));
    assert_eq!(verdicts(&run.output)[0], "verified");
}

#[test]
fn latin_1_and_line_endings_change_nothing() {
    let paper = "Poincar\u{e9} has\n\\[ 2(a+b) = 2a + 2b \\]\nand \\[ \u{e9} = 1 \\]";
    let desk = Desk::with(&[("crlf.tex", &format!("\u{feff}{}", paper.replace('\n', "\r\n")))]);
    std::fs::write(desk.path("latin.tex"), paper.chars().map(|letter| letter as u8).collect::<Vec<u8>>()).unwrap();
    assert_eq!(desk.run(&["draft", "crlf.tex"]).exits(0).output, drafted(paper));
    assert_eq!(
        verdicts(&desk.run(&["draft", "latin.tex"]).exits(0).says("not UTF-8").output),
        ["verified", "unchecked"]
    );
}

#[test]
fn what_cannot_be_read_is_named() {
    let paper = r"\def\a{\a\a} \[ x = \a \] \begin{eqn} Here y = \frac12 \end{eqn}

\[ 2x = x + x \] \[ z = 1";
    let desk = Desk::with(&[("paper.tex", paper), ("prose.tex", "No mathematics.")]);
    let run =
        desk.run(&["draft", "paper.tex"]).exits(0).says("never ends").says("never closed").says("outside any display");
    assert_eq!(verdicts(&run.output).iter().filter(|verdict| *verdict == "verified").count(), 1);
    desk.run(&["draft", "prose.tex"]).exits(2).says("no formula");
}

/// The papers of the other tests, with stretches cut out and moved about.
#[test]
fn any_paper_gives_a_file_that_can_be_loaded() {
    let papers = ["mechanics", "relativity", "algebra", "vectors", "phase-space"]
        .map(|name| read(format!("tests/draft/{name}.tex")));
    let mut seed = 1u64;
    let mut below = |bound: usize| {
        seed = seed.wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407);
        (seed >> 33) as usize % bound
    };
    for round in 0..100 {
        let mut paper = papers[round % papers.len()].clone();
        for _ in 0..30 {
            let start = below(paper.len() - 12);
            let stretch: String = paper.drain(start..start + 1 + below(10)).collect();
            paper.insert_str(below(paper.len()), &stretch);
        }
        let options = anholon::Options::default().interrupt(|| true);
        let file = drafted(&paper);
        assert!(anholon::audit(&file, &options).is_ok_and(|report| report.warnings().is_empty()), "{paper}\n{file}");
    }
}
