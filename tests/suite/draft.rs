//! `anholon draft`: from a paper's LaTeX to claims.

use crate::support::{Desk, Run, read};

const NOTATION: &str = r#"
[symbols]
coordinates = ["x", "theta"]
real = ["a", "b"]

[notation]
'\Gamma_{#i#j}^{#k}' = "christoffel[i,j,k]"
'\Ric_{#i#j}' = "ricci[i,j]"

[[claim]]
id = "ricci.1.1"
unchecked = "an earlier claim"
"#;

fn draft(paper: &str, more: &[&str]) -> Run {
    let desk = Desk::with(&[("paper.tex", paper), ("notation.toml", NOTATION)]);
    desk.run(&[&["draft", "paper.tex", "--notation", "notation.toml"], more].concat())
}

/// Each drafted claim as `at: quantity = printed`.
fn claims(run: &Run) -> Vec<String> {
    let file: toml::Table = run.output.parse().unwrap();
    let claims = file.get("claim").map_or(&[][..], |claims| claims.as_array().unwrap());
    let text = |claim: &toml::Value, key: &str| claim[key].as_str().unwrap().replace("christoffel", "G");
    claims
        .iter()
        .map(|claim| format!("{}: {} = {}", text(claim, "at"), text(claim, "quantity"), text(claim, "printed")))
        .collect()
}

#[test]
fn the_balls_connection_goes_from_latex_to_verdicts() {
    let (paper, notation) = (read("tests/draft/ball.tex"), read("tests/draft/ball.toml"));
    let desk = Desk::with(&[("ball.tex", &paper), ("ball.toml", &notation)]);
    let drafted = desk.run(&["draft", "ball.tex", "--notation", "ball.toml"]).exits(0);
    assert!(claims(&drafted).iter().all(|claim| paper.contains(claim.split_once(" = ").unwrap().1)));

    let desk = Desk::with(&[("ball.toml", &(notation + &drafted.output))]);
    let report = desk.run(&["audit", "ball.toml", "--format", "json"]).exits(1).json();
    assert_eq!([&report["summary"]["verified"], &report["summary"]["refuted"]], [11, 4]);
    let claims = report["audits"][0]["claims"].as_array().unwrap();
    let refuted: Vec<_> =
        claims.iter().filter(|claim| claim["verdict"] == "refuted").map(|claim| &claim["id"]).collect();
    assert_eq!(refuted, ["connection.1.3.1", "connection.2.3.1", "connection.3.2.1", "connection.3.2.2"]);
}

#[test]
fn every_kind_of_display_is_found() {
    let paper = r"Inline $\Gamma_{11}^1=9$$a$ is text. % $$\Gamma_{11}^1=8$$
$$\Gamma_{11}^1 = a. \eqno(1)$$ then \[ \Gamma^1_{12}=b \qquad (2.4) \] then
\begin{equation}\label{eq:a=b}
  \Gamma_{12}^2 = \frac{a}{b}, \quad \Gamma_{21}^2 = 0.5 \text{ and } \Gamma_{22}^2 = (a, b)
\end{equation} then
\begin{align*}
  \Gamma_{22}^1 &= a \nonumber \\[2mm]
    &\quad - b & \Gamma_{21}^1 &= \begin{pmatrix} a & b \\ 0 & 1 \end{pmatrix} \\
  -\Gamma_{11}^2 &= x
\end{align*} then
\begin{eqnarray} \Ric_{12} &=& a \\ &=& b; \end{eqnarray}
\begin{verbatim} $$\Gamma_{11}^1=7$$ \end{verbatim}";
    let expected = [
        "line 2: G[1,1,1] = a",
        "line 2: G[1,2,1] = b",
        r"line 4: G[1,2,2] = \frac{a}{b}",
        "line 4: G[2,1,2] = 0.5",
        "line 4: G[2,2,2] = (a, b)",
        r"line 7: G[2,2,1] = a \quad - b",
        r"line 8: G[2,1,1] = \begin{pmatrix} a & b \\ 0 & 1 \end{pmatrix}",
        "line 9: -G[1,1,2] = x",
        "line 11: ricci[1,2] = a",
        "line 11: ricci[1,2] = b",
    ];
    assert_eq!(claims(&draft(paper, &[]).exits(0)), expected);
    assert_eq!(claims(&draft(&format!("\u{feff}{}", paper.replace('\n', "\r\n")), &[])), expected);
    assert_eq!(claims(&draft(&paper.replace('\n', "\r"), &[])), expected);
    assert_eq!(claims(&draft(paper, &["--lines", "3-5"])), expected[2..5]);
}

#[test]
fn chains_give_a_claim_for_each_symbol_even_across_displays() {
    let paper = r"$$\Gamma_{11}^1 = -\Gamma_{12}^2 =$$

$$\Gamma_{22}^2 = a$$

$$-b$$ and $$\Gamma_{12}^1 = -\Gamma_{21}^1$$";
    let expected = [
        "lines 1-3: G[1,1,1] = a -b",
        "lines 1-3: -G[1,2,2] = a -b",
        "line 3: G[2,2,2] = a -b",
        r"line 5: G[1,2,1] = -\Gamma_{21}^1",
    ];
    assert_eq!(claims(&draft(paper, &[]).exits(0)), expected);
}

#[test]
fn the_papers_macros_are_expanded() {
    let paper = r"\newcommand{\be}{\begin{equation}} \def\ee{\end{equation}}
\newcommand\G[3]{\Gamma_{#1#2}^{#3}} \newcommand{\half}[1][1]{\frac{#1}{2}} \def\th{\theta} \def\Ric{\mathrm{Ric}}
\be \G121 = \half\th a, \Ric_{11} = \half[b] \ee
\def\loop{\loop\loop} $$\G111 = \loop$$";
    let run = draft(paper, &[]).exits(0).says("macros cannot be expanded").says("ricci.1.1-2");
    assert_eq!(claims(&run), [r"line 3: G[1,2,1] = \frac{1}{2}\theta a", r"line 3: ricci[1,1] = \frac{b}{2}"]);
}

#[test]
fn what_is_not_drafted_is_listed() {
    let paper = r"$$T = a x^2$$ so $$\Gamma_{11}^1 = \sin a x, \quad a > 0$$ so
\begin{gather} \Gamma_{12}^1 = a \\ -b = x \end{gather} so
$$\Gamma_{22}^1 = a";
    let run = draft(paper, &[]).says("T = a x^2").says("a > 0").says("may continue it").says("never closed");
    assert_eq!(claims(&run.says("cannot be read yet")), [r"line 1: G[1,1,1] = \sin a x"]);
}
