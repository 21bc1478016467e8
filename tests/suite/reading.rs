//! Reading audit files: what a fault spoils, where it is shown, and files as other editors save them.

use anholon::{Options, Report, Verdict};
use serde_json::{Value, json};

use crate::support::{Desk, decide};

const PLANE: &str = r#"title = "Plan polaire, d'après Poincaré"

[symbols]
coordinates = ["r", '\theta']
positive    = ["r", "m"]

[system]
kinetic_energy = '''
\frac{m}{2}(\dot r^2
  + r^2\dot\theta^2)'''
"#;

fn audit(file: &str) -> Report {
    anholon::audit(file, &Options::default()).unwrap_or_else(|error| panic!("{error}"))
}

fn claim(id: &str, quantity: &str, printed: &str) -> String {
    format!("[[claim]]\nid = '{id}'\nquantity = '{quantity}'\nprinted = '{printed}'\n")
}

fn verdicts(file: &str) -> Vec<Verdict> {
    audit(file).claims().map(|claim| claim.verdict()).collect()
}

fn statement(file: &str) -> Value {
    serde_json::from_str::<Value>(&audit(file).certificate()).unwrap()["statement"].take()
}

/// Requires the exit status, the message, and that the last occurrence of `culprit` is what the program points at.
#[track_caller]
fn blames(file: &str, status: i32, culprit: &str, message: &str) {
    let before = &file[..file.rfind(culprit).unwrap()];
    let column = before.rsplit('\n').next().unwrap().chars().count() + 1;
    let place = format!("a.toml:{}:{column}", before.matches('\n').count() + 1);
    let underline = format!(" {}", "^".repeat(culprit.chars().count()));
    let run = Desk::with(&[("a.toml", file)])
        .run(&["audit", "a.toml"])
        .exits(status)
        .says(message)
        .says(&place)
        .says(&underline);
    assert!(!(run.output + &run.errors).contains(&format!("{underline}^")), "more than {culprit} is underlined");
}

#[test]
fn a_fault_in_the_structure_stops_the_file() {
    for (rest, culprit, message) in [
        ("potental = 0", "potental", "did you mean `potential`?"),
        ("real = ['a']", "real", "it belongs under [symbols]"),
        ("potential = true", "true", "`potential` takes a formula"),
        ("potential = 'm g r'", "g", "`g` is not declared"),
        ("metric = [[1, 0], [0, 1]]", "[[1, 0], [0, 1]]", "not both"),
        ("accelerations = { m = 0 }", "m", "`m` is not a coordinate"),
        ("velocities = ['r_dot']", "'r_dot'", "`r_dot` is declared twice"),
        ("potential = \"\\sin(r)\"", "\\sin", "put LaTeX in single quotes"),
        ("[define]\nexp = 1", "exp", "is a built-in function"),
        ("[notation]\n'G_{#a#b}' = 'metric[a,1]'", "'metric[a,1]'", "does not use the pattern's `#b`"),
        ("[[claim]]\nat = '§1'", "[[claim]]", "has no `id`"),
        ("[[claim]]\nid = 'a'\n[[claim]]\nid = 'a'", "'a'", "an earlier claim has the id `a`"),
        ("[[claim]]\nid = 'a'\nexpect = 'refutd'", "'refutd'", "did you mean `refuted`?"),
    ] {
        blames(&format!("{PLANE}{rest}\n"), 2, culprit, message);
    }
}

#[test]
fn a_fault_in_a_claim_spoils_only_that_claim() {
    for (keys, culprit, message) in [
        ("quantity = 'r'\nprinted = 'θ·θ + thta'", "thta", "did you mean `theta`?"),
        ("quantity = 'r'\nprinted = \"\\u03b8 + \\\\sin\\\\theta + q\"", "q", "`q` is not declared"),
        ("quantity = 'r'\nprinted = \"\"\"\nr + \\\n   m + q\"\"\"", "q", "`q` is not declared"),
        ("quantity = 'r'\nprinted = '''\r\nr +\r\n m + q'''", "q", "`q` is not declared"),
        ("quantity = 'r'\nprinted = [1, ['m/2r']]", "m/2r", "`m/(2*r)` or `m/2*r`"),
        ("quantity = 'r'\nprinted = \"r \\theta\"", "\\theta", "have eaten the backslash"),
        ("quantity = 'r'\nprinted = \"\\frac12\"", "\\frac", "have eaten the backslash"),
        ("quantity = '1 + metric[1, 3]'\nprinted = 0", "metric[1, 3]", "invalid"),
        ("quantity = 'r'\nprinted = 'r = 1'", "'r = 1'", "this is a relation"),
        ("quantity = 'r'", "'r'", "has no `printed`"),
        ("holds = 'r + 1'", "'r + 1'", "`holds` takes a property"),
        ("holds = 'nonzero(r)'\nwhere = 'r - 1'", "'r - 1'", "expected an equation or an inequation"),
        ("holds = 'nonzero(r)'\nvariant = 'other'", "'other'", "there is no variant `other`"),
    ] {
        let file = format!("{PLANE}{}[[claim]]\nid = 'bad'\n{keys}\n", claim("good", "metric[2,2]", "mr^2"));
        assert_eq!(verdicts(&file), [Verdict::Verified, Verdict::Invalid], "{keys}");
        blames(&file, 1, culprit, message);
    }
}

#[test]
fn a_broken_definition_or_variant_spoils_only_the_claims_that_use_it() {
    let tables = "[define]\nJ = 'K + 1'\nK = 'm +'\nA = 'B'\nB = 'A'\n'T[K]' = 'metric[K,K]'\n[variant.v]\nmetrc = 1\n";
    let claims =
        [claim("a", "J", "1"), claim("b", "A", "1"), claim("c", "T[1]", "m"), claim("d", "m", "m") + "variant = 'v'\n"];
    let report = audit(&format!("{PLANE}{tables}{}", claims.concat()));
    let messages: Vec<String> = report.claims().map(|claim| claim.message().unwrap_or_default()).collect();
    assert!(messages[0].contains("in the definition of `K`: the formula stops after `+`"), "{messages:?}");
    assert!(messages[1].contains("is defined in terms of itself") && messages[3].contains("`metrc`"), "{messages:?}");
    assert_eq!(report.claims().nth(2).unwrap().verdict(), Verdict::Verified);
}

#[test]
fn a_fault_that_the_checker_meets_is_shown_in_the_entry_that_has_it() {
    let frame = "constraints = ['d\\theta']\nframe = ['\\partial_r + \\partial_\\theta']\n";
    blames(
        &format!("{PLANE}{frame}{}", claim("a", "connection[1,1,1]", "0")),
        1,
        "'\\partial_r + \\partial_\\theta'",
        "distribution",
    );
    blames(&format!("{PLANE}[define]\nJ = 'm + ricci[3,1]'\n{}", claim("a", "J", "0")), 1, "ricci[3,1]", "invalid");
}

#[test]
fn files_as_other_editors_save_them_give_the_same_certificate() {
    let file = format!("{PLANE}{}", claim("γ", "christoffel[2,2,1]", "-r"));
    let saved = format!("\u{feff}{}", file.replace('\n', "\r\n"));
    assert_eq!(verdicts(&saved), [Verdict::Verified]);
    assert_eq!(audit(&saved).certificate(), audit(&file).certificate());
}

#[test]
fn the_statement_says_what_the_file_does() {
    let file = r#"
        [symbols]
        coordinates = ["x", "y"]
        real        = ["p_2"]
        functions   = ['f(x, \dot x)']
        assume      = "0 < x < 1"
        [system]
        constraints   = '\dot y = f'
        accelerations = { '\ddot x' = 0.5 }
        frame_names   = ["X"]
        [[claim]]
        id       = "a"
        quantity = "acceleration[x]"
        printed  = "1/2"
        where    = "x = y = 1/2"
    "#;
    let statement = statement(file);
    let (symbols, system) = (&statement["symbols"], &statement["system"]);
    assert_eq!(symbols["assume"], json!(["0 < x", "x < 1"]));
    let covectors = ["mu_x", "mu_y", "mu_tilde_x", "mu_tilde_y"];
    assert_eq!(symbols["families"], json!([["velocities", ["v_1", "v_2"]], ["covectors", covectors]]));
    assert_eq!(
        *system,
        json!({"constraints": "[y_dot - f]", "dependent": "[y_dot]", "accelerations": "[1/2]", "accelerated": "[x]"})
    );
    assert_eq!(statement["define"], json!(["X = frame[1,:]"]));
    assert_eq!(statement["claims"][0]["asserts"]["equal"]["printed"], "1/2");
    assert_eq!(statement["claims"][0]["where"], json!(["x = y", "y = 1/2"]));
}

#[test]
fn variants_override_the_system_definitions_and_quantities() {
    let tables = r#"
        [define]
        c = 1
        [variant.heavy]
        system = { kinetic_energy = 'M(\dot r^2 + \dot\theta^2)/2' }
        define = { M = "2m" }
        [variant.misprint]
        c = 3
        'christoffel[i in 1..2, j in 1..2, k in 1..2]' = "i + j + k"
        [[claim]]
        id           = "both"
        quantity     = "c*metric[1,1] + christoffel[1,1,2]"
        printed      = "3M + 4"
        corrected    = "M"
        variant      = "heavy"
        follows_from = "misprint"
        expect       = "refuted"
    "#;
    let file = format!("{PLANE}{tables}{}expect = 'invalid'\n", claim("outside", "M", "2m"));
    let report = Desk::with(&[("a.toml", &file)]).run(&["audit", "a.toml", "--format", "json"]).exits(0).json();
    assert_eq!(report["audits"][0]["claims"][0]["verdict_given_printed"], "verified");
    let misspelt = file.replace("M = \"2m\"", "M = '2m', cc = 2");
    Desk::with(&[("a.toml", &misspelt)]).run(&["audit", "a.toml"]).says("`cc` overrides nothing");
}

#[test]
fn the_manual_names_every_key() {
    let (schema, manual) = (Desk::with(&[]).run(&["schema"]).json(), crate::support::read("docs/file-format.md"));
    let top = &schema["properties"];
    for table in [&top["symbols"], &top["system"], &top["claim"]["items"]] {
        let keys = table["properties"].as_object().unwrap();
        assert!(keys.len() > 5);
        keys.keys().for_each(|key| assert!(manual.contains(&format!("`{key}`")), "{key}"));
    }
}

#[test]
fn the_manuals_example_passes() {
    let manual = crate::support::read("docs/file-format.md");
    let example = manual.split("```toml\n").nth(1).unwrap().split("```").next().unwrap();
    assert_eq!(verdicts(example), [Verdict::Verified, Verdict::Refuted, Verdict::Verified]);
}

#[test]
fn a_derivative_in_time_of_what_moves_is_total() {
    let header = r#"
        [symbols]
        coordinates  = ["a"]
        positive     = ["l"]
        time         = "t"
        functions    = ["V(a)", "u(t)"]
        evaluated_at = ["t"]
        [define]
        P = "l*sin(a(t))"
        Q = "t*P"
        S = "l*u"
        "rate(f)" = "diff(f, t)"
    "#;
    decide(
        header,
        r"
        verified | diff(P, t) == l*cos(a(t))*diff(a(t), t)
        refuted  | diff(P, t) == 0
        verified | Derivative(Q, t) == P + t*l*cos(a)*a_dot
        verified | D[P, {t, 2}] == l*cos(a)*a_ddot - P*a_dot^2
        verified | diff(V, t) + diff(a, t) == (diff(V, a) + 1)*a_dot
        verified | rate(a^2) == 2*a*a_dot
        verified | \frac{d}{dt}(a\dot a) == a_dot^2 + a*a_ddot
        verified | \frac{\partial Q}{\partial t} == P
        invalid  | diff(a_ddot, t) == 0
        ",
    );
    let steady = statement(&format!("{header}{}", claim("a", "diff(S, t)", "0")));
    assert!(steady.to_string().contains("diff(S, t)"));
    decide("[symbols]\ncoordinates = ['x']", r"verified | \frac{d}{dt}(x^2) == 2x\dot x");
}

#[test]
fn a_hidden_argument_of_a_function_is_written_out() {
    for (body, read_as) in [
        ("f'(x)", "diff(f(x), x)"),
        ("f_x + diff(f, x)", "diff(f(x), x) + diff(f(x), x)"),
        ("f'(2*x)", "subs(diff(f(x), x), x = 2*x)"),
        ("h_y(x, y)", "subs(diff(h(x, y), y), x = x, y = y)"),
        ("f^2(x)", "f(x)^2"),
    ] {
        let file = format!(
            "[symbols]\ncoordinates = ['x', 'y']\nfunctions = ['f(x)', 'h(x, y)']\n[define]\n'g(x)' = \"{body}\"\n"
        );
        assert_eq!(statement(&file)["define"][0], format!("g(x) = {read_as}"));
    }
}

#[test]
fn outputs_keep_the_files_own_spelling() {
    let file = r"
        [symbols]
        real = ['\mathscr{L}', '\widetilde{a}', 'u[3]', 'w[3]']
        [notation]
        '\operatorname{K}' = 'abs(L_cal)'
        [[claim]]
        id = 'a'
        quantity = '\operatorname{K}\widetilde a\,\boldsymbol{u}\cdot\mathbf{w}'
        printed = '\mathscr{L}'
        where = '\mathscr{L} > 0'
        [[claim]]
        id = 'b'
        holds = 'nonzero(\mathscr{L})'
    ";
    let report = audit(file);
    let markdown = report.render(anholon::Format::Markdown);
    for spelling in [r"\mathscr{L} \gt 0", r"\widetilde{a}", r"\boldsymbol{u} \cdot \mathbf{w}", r"\mathrm{K}"] {
        assert!(markdown.contains(spelling), "no {spelling} in {markdown}");
    }
    let page = report.render(anholon::Format::Html);
    assert!(page.contains("nonzero</mi>"), "{page}");
}

#[test]
fn json_has_formulas_that_sympy_and_anholon_both_read() {
    let header = "[symbols]\nreal = ['x', 'y', 'lambda']\nfunctions = ['f(x)', 'h(x, y)']\n";
    for (text, portable) in [
        ("lambda*f_x", r#"Symbol("lambda")*diff(f(x), x)"#),
        ("f_x(2*y)", "Subs(diff(f(x), x), x, 2*y)"),
        ("h_x(y, x)", "Subs(diff(h(_xi_1, x), _xi_1), _xi_1, y)"),
        ("h_{xy}(y, x)", "Subs(diff(h(_xi_1, _xi_2), _xi_1, _xi_2), [_xi_1, _xi_2], [y, x])"),
    ] {
        let report = audit(&format!("{header}{}", claim("a", text, portable)));
        let json: Value = serde_json::from_str(&report.render(anholon::Format::Json)).unwrap();
        assert!(report.is_as_expected(), "{json}");
        assert_eq!(json["audits"][0]["claims"][0]["quantity"], portable);
    }
}

#[test]
fn a_doubtful_spelling_keeps_its_literal_reading_for_a_claim_that_holds() {
    let header = r"[symbols]
        coordinates = ['x']
        real = ['b']
        functions = ['f(x)']
        [define]
        L = '\ln(1 + x^2)^2'
        ";
    crate::support::decide(
        header,
        r"verified | \dot x^1 + b^{0} == x_dot + 1
        verified | L == log(1 + x^2)^2
        verified | x\left(-b\right) == -b*x
        verified | \log x(1 - x) == (1 - x)*log(x)
        verified | f\left(1 - 2/x\right) == f(1 - 2/x)
        invalid  | L == 2*log(1 + x^2)
        invalid  | \dot x^1 == 1
        refuted  | \dot x == 1",
    );
    let file = format!(
        "{header}[system]\nlagrangian = '\\dot x^2/2 - x^1'\n[[claim]]\nid = 'c'\nquantity = 'acceleration[x]'\nprinted = '-1'"
    );
    let report = anholon::audit(&file, &Default::default()).unwrap();
    assert_eq!(report.claims().next().unwrap().verdict(), anholon::Verdict::Verified);
    assert!(report.warnings().iter().any(|warning| warning.message.contains("may be a power")));
}

#[test]
fn upper_indices_are_not_taken_for_a_power() {
    crate::support::decide(
        "[symbols]\nfirst_index = 0\ncoordinates = ['t', 'r']\npositive = ['G']\n[system]\nmetric = [['-r^4', 0], [0, 1]]
        [define]\nR = 'scalar_curvature'\n[notation]\n'R_{#a#b}' = 'ricci[a,b]'\n",
        r"invalid  | R^{11} == 0
        invalid  | R^{00} == 1
        invalid  | R^{rr} == 0
        invalid  | G^{01} == G
        invalid  | G^{tr} == 0
        verified | R^{2} == 16/r^4
        verified | G^{11} == G^10*G
        verified | e^{tr} == exp(t*r)",
    );
}

#[test]
fn a_product_in_brackets_is_not_refuted_as_a_list() {
    crate::support::decide(
        "[symbols]\ncoordinates = ['q[2]']\n[system]\nlagrangian = '\\frac12|\\dot{\\mathbf q}|^2'\n[define]\nX = '\\partial_{q_1}'\n",
        r"verified | \{q_1, q_2\} == 0
        verified | \{q_1, \dot q_1\} == 1
        verified | q == \{q_1, q_2\}
        invalid  | [X, X] == 0
        invalid  | conserved((q, \dot q))
        verified | [X - X, q - q] == 0
        refuted  | join(X, X) == 0
        verified | \dot{\mathbf q}^2 == 2*energy
        verified | acceleration == 0 | q_1_dot = 0; q_2_dot = 0",
    );
}

#[test]
fn what_papers_print_with_another_meaning_is_refused() {
    crate::support::refuses(
        r"[symbols]
        first_index = 0
        time = 't'
        coordinates = ['x', 'y']
        real = ['delta', 'T', 'k']
        functions = ['f(x)', 'h[2,2](x)']
        [system]
        metric = [[-1, 0], [0, 1]]
        [define]
        F = 'x^3'
        B = [[1, 2], [0, 1]]
        u = [1, 1]
        X = '\partial_x + x\partial_y'
        [notation]
        'R^{#a}{}_{#b}' = 'B[a,b]'
        ",
        r"a factor or an argument | f(1 - 2/x) + \pi == 0
        a factor or an argument | \frac12 f(f + x) == 0
        the whole matrix | B^{-1}_{01} == -2
        the whole matrix | B^T_{01} == 0
        a derivative along it | X(y - x^2/2) == 0
        a derivative along it | (y\partial_x - x\partial_y)(x^2 + y^2) == 0
        belong to the argument | \ln(1 + x^2)^{1/2} == 0
        ambiguous | \ln x(1 - x) == 0
        with the metric | u\cdot u == 0
        with the metric | \left(\partial_x + \partial_y\right)^2 f == 0
        with the metric | pullback(dx^2 + dy^2, x = 2*x) == 0
        not declared | h_{00,1} == 0
        the value of F | F(-x) + \pi == 0
        the value of F | F(\delta x) == 0
        the value of x_dot | \dot x(t + T) == 0
        not declared | R_{0}{}^{1} == 0
        bracketed superscript | f^{(k)} == 0
        indices or a label | x^{0} == x
        variational derivative | \frac{\delta F}{\delta x} == 0
        a velocity or a one-form | lie(X, dx) == 0",
    );
    let file = r"symbols.real = ['x']
        [[claim]]
        id = 'c'
        quantity = '\left.x^2\right|_{x=0}^{1}'
        printed = 0";
    assert!(anholon::audit(file, &Default::default()).unwrap().render(anholon::Format::Text).contains("upper limit"));
}
