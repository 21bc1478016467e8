//! Arrays of symbols, indices, and what relativists write.

use anholon::Verdict;
use anholon_read::audit::{load, load_with_sizes};

use crate::support::{Desk, decide};

/// Each row is `text ⟹ formula`, or `text ⟹ message`.
#[track_caller]
fn reads(header: &str, table: &str) {
    let audit = load(header).unwrap();
    let rows = table.lines().filter_map(|row| row.split_once('⟹')).map(|(text, means)| (text.trim(), means.trim()));
    let read = |text| audit.read(text).map_or_else(|error| error.message, |formula| formula.to_string());
    let wrong = rows.filter(|(text, means)| read(text) != *means);
    let wrong: Vec<_> =
        wrong.map(|(text, means)| format!("{text}\n  expected {means}\n     found {}", read(text))).collect();
    assert!(wrong.is_empty(), "\n{}", wrong.join("\n"));
}

const TOP: &str = r#"
[symbols]
coordinates = ["M[3]", '\gamma[3]']
positive    = ["I[3]", "m"]
real        = ["A[3,3]", "F[3,3]", "r[3]"]
functions   = ['V(\gamma)', "X[3](gamma)"]
symmetries  = ["F[i,j] = -F[j,i]", "A_{ij} = A_{ji}"]
[define]
E     = '\frac12\mathbf{M}\cdot\boldsymbol\omega'
omega = 'A\mathbf{M}'
"#;

#[test]
fn vectors_are_read_as_papers_print_them() {
    reads(
        TOP,
        r"
        \mathbf{M}\times\boldsymbol\omega + m\,\vec r\times\gamma ⟹ cross(M, omega) + cross(m*r, gamma)
        2\cdot M\cdot\gamma\times A r ⟹ dot(2*M, cross(gamma, A*r))
        M\times\gamma\times r ⟹ this does not say which product comes first
        \langle M,\gamma\rangle + \|r\|^2 + |{\bf r}| + \mathbf{M}^2 ⟹ dot(M, gamma) + dot(r, r) + norm(r) + dot(M, M)
        M\times A\cdot r ⟹ this does not say which product comes first
        \mathbf{r}/r^3 ⟹ r/r^3
        M^2 ⟹ `M^2` is ambiguous: it may be `dot(M, M)` or `M[2]`
        \frac12 M^TAM + (M_1, M_2, 0)^T\cdot r ⟹ 1/2*dot(M, A*M) + dot([M_1, M_2, 0], r)
        r r^\top ⟹ table(i_1, i_2, r[i_1]*r[i_2])
        A^2 + A^{-1} + A\times F ⟹ A*A + A^(-1) + A*F
        \operatorname{tr}A + \mathrm{diag}(I_1, I_2, I_3) ⟹ trace(A) + diag([I_1, I_2, I_3])
        A_{21} + F_{21} + F_{22} + A_{1,2}^2 + \omega_1 + mM_1M_2 ⟹ A_12 - F_12 + 0 + A_12^2 + omega[1] + m*M_1*M_2
        \dot{\mathbf{M}} + \frac{d\gamma}{dt} + \dot{\boldsymbol\omega} ⟹ M_dot + gamma_dot + time_derivative(omega, 0)
        \frac{\partial V}{\partial\boldsymbol\gamma} + X(\gamma) ⟹ grad_in(V, gamma) + X
        V(\gamma) + V(r) + X_1(\gamma_1, 0, 0) ⟹ V + V(r_1, r_2, r_3) + X_1(gamma_1, 0, 0)
        \sum_i I_i M_i^2 + \sum_{ij} A_{ij}r^i r^j ⟹ sum(i, I[i]*M[i]^2) + sum(i, j, A[i,j]*r[i]*r[j])
        A_{ij}r_j ⟹ the index `j` is repeated, and may be summed over
        \{E, V\} ⟹ [E, V]
        \gamma_1\,dM_1\wedge dM_2 ⟹ wedge(gamma_1*exterior(M_1), exterior(M_2))
        ",
    );
    decide(
        TOP,
        r"
        verified | A r == (A_{11}r_1 + A_{12}r_2 + A_{13}r_3, A_{21}r_1 + A_{22}r_2 + A_{23}r_3, \sum_k A_{3k}r_k)
        verified | F + F^T == 0
        verified | \Vert M\times r\Vert^2 + (M\cdot r)^2 == \mathbf{M}^2\langle r,r\rangle
        refuted  | \mathbf{M}\times\mathbf{r} == \mathbf{r}\times\mathbf{M}
        verified | \frac{\partial E}{\partial\mathbf{M}} == \boldsymbol\omega
        verified | exterior(M_1\,dM_2) == dM_1\wedge dM_2
        verified | exterior(M_1M_2) == M_1\,dM_2 + M_2\,dM_1
        verified | \sum_{ij} F_{ij}r_ir_j == 0
        refuted  | \sum_{ij} A_{ij}r_ir_j == 0
        verified | \sqrt{I_2^2} == I_2
        verified | X(2\gamma) == (X_1(2\gamma), X_2(2\gamma), X_3(2\gamma))
        ",
    );
}

#[test]
fn braces_are_a_bracket_where_the_system_has_one() {
    let header = "[symbols]\ncoordinates = ['q[2]', 'p[2]']\n[system]\npoisson = 'canonical'";
    decide(header, r"verified | \{q_i, p_j\} == \delta_{ij}");
}

#[test]
fn a_repeated_index_is_summed_over() {
    let header = r#"
        [symbols]
        coordinates = ["q[2]"]
        functions   = ["g[2,2](q)", "X[2](q)", "G[2,2,2](q)"]
        symmetries  = ["g[i,j] = g[j,i]"]
        indices     = {i = "1..2", "j, k, l" = "1..2"}
        summation   = true
        [system]
        metric = "g"
        [notation]
        '\Gamma^{#c}_{#a#b}' = "christoffel[a,b,c]"
    "#;
    reads(
        header,
        r"
        g_{ij}\dot q^i\dot q^j ⟹ sum(i in 1..2, j in 1..2, g[i,j]*q_dot[i]*q_dot[j])
        q^2 + (q^2)^2 + q_2^2 ⟹ q_2 + q_2^2 + q_2^2
        G^k_{ij} ⟹ table(i in 1..2, j in 1..2, k in 1..2, G[i,j,k])
        {G^1}_{22} + G_1{}^{22} + G_{12}{}^{1} ⟹ G_122 + G_122 + G_121
        X^iX^iX^i ⟹ the index `i` occurs more than twice in this term
        (X^i)^2 ⟹ `(X^i)^2` is ambiguous: it may be `X[i]^2` or `sum(i, X[i]^2)`
        X^iX_i ⟹ `X` has its indices in two positions, and the metric does not move them
        ",
    );
    decide(
        header,
        r"
        verified | \partial_i X^i == \frac{\partial X^1}{\partial q^1} + \frac{\partial X^2}{\partial q^2}
        verified | g^{ik}g_{kj} == \delta^i_j
        verified | \delta^i_i == 2
        verified | \Gamma^k_{ij} == \frac12 g^{kl}(\partial_i g_{jl} + \partial_j g_{il} - \partial_l g_{ij})
        refuted  | \Gamma^k_{ij} == \frac12 g^{kl}(\partial_i g_{jl} - \partial_j g_{il} + \partial_l g_{ij})
        refuted  | \partial_i X^j == \partial_j X^i
        invalid  | g_{ij} == g_{ik}
        ",
    );
}

#[test]
fn sizes_are_an_input_of_loading() {
    let file = r#"
        [symbols]
        sizes       = ["n", "k <= n", "n >= 2"]
        coordinates = ["q[n]"]
        real        = ["a[n - k + 1]"]
    "#;
    let at = |n, k| load_with_sizes(file, &[("n".into(), n), ("k".into(), k)].into());
    let symbols = at(3, 2).unwrap().statement.symbols;
    assert_eq!([symbols.coordinates.join(" "), symbols.parameters.join(" ")], ["q_1 q_2 q_3", "a_1 a_2"]);
    assert_eq!(at(3, 4).unwrap_err()[0].message, "`k <= n` does not hold for the sizes given");
    assert_eq!(at(1 << 40, 1).unwrap_err()[0].message, "past the limit of 10000 entries or 8 indices in an array");
    for (line, message) in [
        ("real = ['a[0]']", "a size is an integer from 1, or is made of the names under `sizes`"),
        ("real = ['a[2]', 'a_1']", "`a_1` is declared twice"),
        ("real = ['a[2,3]']\nsymmetries = 'a[i,j] = a[j,i]'", "this does not fit the shape of `a`, [2, 3]"),
        ("symmetries = 'a[i,j] = a[j,i]'", "`a` is not a declared array"),
        ("symmetries = 'a[i,j] = a[j,k]'", "expected an array, and the same with its indices in another order"),
        ("first_index = 2", "`first_index` is 0 or 1"),
    ] {
        assert_eq!(load(&format!("[symbols]\n{line}")).unwrap_err()[0].message, message);
    }
}

fn schwarzschild(first_index: &str) -> String {
    format!(
        r#"
        [symbols]
        coordinates = ["t", "r", "theta", "phi"]
        positive    = ["M", "r"]
        {first_index}
        [system]
        metric = 'ds^2 = -\left(1-\frac{{2M}}{{r}}\right)dt^2 + \frac{{dr^2}}{{1-2M/r}} + r^2 d\Omega^2'
        [notation]
        '\Gamma^{{#c}}_{{#a#b}}' = "christoffel[a,b,c]"
        'R_{{#a#b}}' = "ricci[a,b]"
        'g_{{#a#b}}' = "metric[a,b]"
        [define]
        "weighted[a in 0..3]" = "a*metric[a,a]"
        "entry(M)" = "metric[M,M]"
        "#
    )
}

#[test]
fn relativists_count_from_zero() {
    decide(
        &schwarzschild("first_index = 0"),
        r"
        verified | \Gamma^2_{12} == 1/r
        refuted  | \Gamma^1_{11} == 0
        verified | {\Gamma^\theta}_{r\theta} == 1/r
        verified | R_{\mu\nu} == 0
        verified | g_{00} == 2M/r - 1
        verified | g_{\mu\nu} == \begin{pmatrix}2M/r-1&0&0&0\\0&r/(r-2M)&0&0\\0&0&r^2&0\\0&0&0&r^2\sin^2\theta\end{pmatrix}
        verified | weighted[2] + weighted[0] == 2r^2
        verified | sum(a in 2..3, entry(a)*kronecker(a, 2)) + entry(2) == 2r^2
        verified | metric[2..3, 2] == (r^2, 0)
        verified | \partial_1 g_{22} == 2r
        invalid  | g_{44} == 0
        ",
    );
}

#[test]
fn an_index_zero_without_first_index_gets_a_warning() {
    let claims = "[[claim]]\nid = 'a'\nquantity = 'g_{00}'\nprinted = '2M/r - 1'\n";
    let file = schwarzschild("") + claims;
    Desk::with(&[("a.toml", &file)]).run(&["audit", "a.toml"]).exits(1).says("add `first_index = 0` under [symbols]");
    let matrix =
        "[symbols]\ncoordinates = ['t', 'x']\nfirst_index = 0\n[system]\nmetric = 'g_{ab} = [[-1, 0], [0, 1]]'\n";
    let report = anholon::audit(
        &format!("{matrix}[[claim]]\nid = 'a'\nquantity = 'metric'\nprinted = [[5, 0], [0, 1]]\nexcept = [[0, 0]]"),
        &Default::default(),
    );
    assert_eq!(report.unwrap().claims().next().unwrap().verdict(), Verdict::Verified);
    assert_eq!(load(&matrix.replace("g_{ab}", "g^{ab}")).unwrap_err()[0].message, "this is not a name for the metric");
}

#[test]
fn an_undeclared_name_gets_the_line_to_add() {
    let audit = load("[symbols]\ncoordinates = ['x']\nreal = ['\\omega']\n[system]\nmetric = [[1]]").unwrap();
    for (text, line) in [
        ("k x", r#"write `real = ['\omega', "k"]`"#),
        (r"\dot y", r#"write `coordinates = ["x", "y"]`"#),
        ("V(x)", r#"add `functions = ["V(x)"]`"#),
        ("x(s)", r#"add `evaluated_at = ["s"]`"#),
        (r"\Gamma^1_{11}", r#"add `'\Gamma^{#c}_{#a#b}' = "christoffel[a,b,c]"`"#),
    ] {
        let hint = audit.read(text).unwrap_err().hint.unwrap();
        assert!(hint.contains(line), "{hint}");
    }
}

#[test]
fn reports_number_indices_as_the_file_does() {
    let claims = r"
        [[claim]]
        id = 'a'
        quantity = '\Gamma^1_{22}'
        printed = 'r'
        [[claim]]
        id = 'b'
        quantity = 'metric[:, 0]'
        printed = [1, 0, 0, 0]
        [[claim]]
        id = 'c'
        quantity = 'g_{44}'
        printed = 0
    ";
    let desk = Desk::with(&[("a.toml", &(schwarzschild("first_index = 0") + claims))]);
    let text = desk.run(&["audit", "a.toml"]).says("christoffel[2,2,1]").says("indices: 1 is r, 2 is theta");
    text.says("wrong: [0], computed").says("the index 4 is out of its range, 0..3");
    desk.run(&["audit", "a.toml", "--format", "markdown"]).says(r"\Gamma^{1}_{22}");
    let json = desk.run(&["audit", "a.toml", "--format", "json"]).json();
    assert_eq!(json["audits"][0]["claims"][1]["components"][0]["id"], "b.0");
    desk.run(&["compute", "a.toml", "metric"]).says("metric[2,2] = r^2").says("indices: 0 is t, 1 is r");
}
