use super::*;

fn paper(text: &str) -> String {
    let mut include = |name: &str| match name {
        "part.tex" => Some("\\def\\p{P}in\\input{part}".into()),
        "own.sty" => Some("\\def\\own@a{S}\\newcommand\\s{\\own@a}".into()),
        _ => None,
    };
    let tokens: Vec<Token> =
        Expander::new(text, Mode::Paper, Host { is_kept: &|_| false, include: &mut include }).collect();
    write(&tokens).trim().into()
}

fn assert_all(read: impl Fn(&str) -> String, cases: &[(&str, &str)]) {
    for (text, expected) in cases {
        assert_eq!(read(text), *expected, "{text}");
    }
}

#[test]
fn characters_become_tokens_as_in_tex() {
    assert_all(
        paper,
        &[
            ("\\alpha   b%c\n   d\\%e", "\\alpha bd\\%e"),
            ("a\r\n\r\nb\rc", "a \\par b c"),
            ("$a$$b$ $$c$$", "$a$$b$ \\begin{displaymath}c\\end{displaymath}"),
            ("\\(a\\text{if $b$}\\)", "$a\\text{if $b$}$"),
            ("\\verb*|$|\\url{a%b$}\\lstinline[x]!$!\\lstinline{$}c", "\\verb\\verb\\verb\\verb c"),
            ("a\\begin{comment}$\\iffalse\\end{comment}b", "a b"),
            ("\\excludecomment{old}\\begin{old}$\\end{old}b", "b"),
        ],
    );
}

#[test]
fn macros_expand_with_their_scope() {
    assert_all(
        paper,
        &[
            (r"\def\({\left(}\def\){\right)}R\(a\)", r"R\left(a\right)"),
            (r"\def\a#1,#2.{#2#1}\a{x,y},z.", "zx,y"),
            (r"\newcommand{\a}[2][u]{#1#2}\a b\a[c]{d}", "ubcd"),
            (r"\newcommand{\w}{a}\providecommand{\w}{b}{\def\w{m}\w}\w", "{m}a"),
            (r"\def\w{a}{\def\w{b}{\gdef\w{c}}}\w$\def\w{d}$\w", "{{}}c$$c"),
            (r"\let\old\phi\let\phi=\varphi\let\varphi\old\phi\varphi", r"\varphi\phi"),
            (r"\let\rad = R 2\rad", "2R"),
            (r"\def\M{mr}\frac1\M\frac{a}\M x^\M", r"\frac1{mr}\frac{a}{mr}x^mr"),
            (r"\def\a{x}\edef\b{\a}\def\a{y}\b", "x"),
            (r"\def\a#1{\def\b##1{#1##1}}\a x\b y", "xy"),
            (r"\expandafter\def\csname a\endcsname{x}\a", "x"),
            (r"\newenvironment{e}[1]{\[#1}{\]}\begin{e}{a}b\end{e}", r"\begin{displaymath}ab\end{displaymath}"),
            (r"\DeclareMathOperator*{\tr}{Tr}\tr", r"\operatorname{Tr}"),
            (r"\DeclarePairedDelimiter\abs{\lvert}{\rvert}\abs*{a}", r"\left\lvert a\right\rvert"),
            (r"\NewDocumentCommand\a{o m}{#2\IfValueT{#1}{_#1}}\a x\a[1]y", "xy_1"),
            (r"\makeatletter\def\a{\@ifnextchar[{b}{c}}\makeatother\a[\a d", "b[cd"),
            (r"\newcommand\w{\ensuremath{x}}\w$\w$", "$x$$x$"),
            (r"\providecommand{\theta}{x}\providecommand{\abs}{y}\theta\abs", r"\theta y"),
            (r"\input{part}\p\usepackage{amsmath,own}\s\input{none}", "in?PS?"),
        ],
    );
}

#[test]
fn conditionals_nest() {
    assert_all(
        paper,
        &[
            (r"\iffalse \ifx ab \fi a \iff \else b\fi c", "bc"),
            (r"\newif\ifa\ifa a\fi\atrue\ifa b\else c\fi", "b"),
            (r"\ifx\a\undefined\def\a{2}\fi\ifnum\a>1 y\else n\fi", "y"),
            (r"\ifdim\a\def\b{x}\else\def\b{y}\fi\b", r"\a?"),
            (r"\ifthenelse{\equal{a}{b}}{y}{n}", "n"),
            (r"a\iffalse b", "a?"),
        ],
    );
}

#[test]
fn a_macro_that_never_ends_is_refused_and_the_rest_is_read() {
    for definition in [r"\def\a{\a}", r"\def\a{\a\a}", r"\def\a{\csname\a}", r"\def\b#1{\b{#1#1}}\def\a{\b x}"] {
        assert_eq!(paper(&format!("{definition}\\a y")), "?y", "{definition}");
    }
    assert!(paper(&format!(r"\def\a{{\a}}{}", r"\a ".repeat(100_000))).starts_with("??"));
}

#[test]
fn a_formula_keeps_what_other_syntaxes_need() {
    let tokens = formula(r"%e \[Theta] \sin x$2", &|_| false);
    assert_eq!(write(&tokens), r"%e \[Theta] \sin x$2");
    assert_eq!((tokens[3].command(), tokens[3].span.clone()), (Some("[Theta]"), 3..11));
    assert_eq!(formula(r"\begin{array}", &|_| false)[0].span, 0..13);
    assert_eq!(write(&formula(r"\abs{x}", &|name| name == "abs")), r"\abs{x}");
}

#[test]
fn packages_become_ordinary_latex() {
    assert_all(
        |text| write(&formula(text, &|_| false)),
        &[
            (r"\pdv{f}{x}", r"\frac{\partial f}{\partial x}"),
            (r"\pdv{f}{x}{y}", r"\frac{\partial^{2} f}{\partial x\partial y}"),
            (r"\dv[2]{f}{t}", r"\frac{\mathrm{d}^{2} f}{\mathrm{d}t^{2}}"),
            (r"\dv{t}(a)", r"\frac{\mathrm{d} }{\mathrm{d}t}(a)"),
            (r"\diffp[2,1]{f}{x,y}", r"\frac{\partial^{3} f}{\partial x^{2}\partial y}"),
            (r"\diff{f}{x}[0]", r"\left.\frac{\mathrm{d} f}{\mathrm{d}x}\right|_{0}"),
            (r"\abs*{x}\qty(a(b))", r"\left|x\right|\left(a(b)\right)"),
            (r"\SI{9,81}{m}\qty{2e3}{s}", r"9.81\unit{m}\left(2\times10^{3}\right)\unit{s}"),
            (r"\mqty[a&b]", r"\begin{pmatrix}a&b\end{pmatrix}"),
            (r"\bm{x}\coloneqq\num{1(2)}", r"\boldsymbol{x}:=?"),
        ],
    );
    assert_eq!(paper(r"\usepackage{physics}\sin[2](x)"), r"\sin^{2}(x)");
}
