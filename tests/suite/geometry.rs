//! Riemann's and Wagner's theories, held against facts known from elsewhere.

use anholon::{Options, Verdict, audit, compute};

fn symbols(coordinates: &str, positive: &str) -> String {
    let [coordinates, positive] = [coordinates, positive].map(|names| Vec::from_iter(names.split_whitespace()));
    format!("[symbols]\ncoordinates = {coordinates:?}\npositive = {positive:?}\n")
}

/// `twice` is twice the kinetic energy. Like the constraints, it is written with differentials.
fn system(coordinates: &str, positive: &str, twice: &str, constraints: &[&str]) -> String {
    let rates = |text: &str| {
        let mut names: Vec<_> = coordinates.split_whitespace().collect();
        names.sort_by_key(|name| std::cmp::Reverse(name.len()));
        names.iter().fold(text.to_owned(), |text, name| text.replace(&format!("d{name}"), &format!("{name}_dot")))
    };
    let constraints: Vec<_> = constraints.iter().map(|text| rates(text)).collect();
    let constraints = if constraints.is_empty() { String::new() } else { format!("constraints = {constraints:?}\n") };
    format!("{}[system]\nkinetic_energy = '({})/2'\n{constraints}", symbols(coordinates, positive), rates(twice))
}

/// A claim is a property or `a == b`.
fn judged(system: &str, claims: &[&str]) -> Vec<(Verdict, String)> {
    let mut file = system.to_owned();
    for (number, claim) in claims.iter().enumerate() {
        file += &match claim.split_once(" == ") {
            Some((left, right)) => format!("\n[[claim]]\nid = 'c{number}'\nquantity = '{left}'\nprinted = '{right}'\n"),
            None => format!("\n[[claim]]\nid = 'c{number}'\nholds = '{claim}'\n"),
        };
    }
    let report = audit(&file, &Options::default()).unwrap();
    report.claims().map(|claim| (claim.verdict(), claim.message().unwrap_or_default())).collect()
}

#[track_caller]
fn verifies(system: &str, claims: &[&str]) {
    for ((verdict, message), claim) in judged(system, claims).into_iter().zip(claims) {
        assert_eq!(verdict, Verdict::Verified, "{claim}: {message}\n{system}");
    }
}

#[track_caller]
fn refuses(system: &str, claim: &str, words: &str) {
    let (verdict, message) = judged(system, &[claim]).remove(0);
    assert!(verdict == Verdict::Invalid && message.contains(words), "{verdict:?}: {message}\n{system}");
}

#[test]
fn textbook_surfaces_have_their_gauss_curvatures() {
    for (element, curvature) in [
        ("R^2*(du^2 + sin(u)^2*dv^2)", "1/R^2"),
        ("(du^2 + dv^2)/v^2", "-1"),
        ("4*(du^2 + dv^2)/(1 + u^2 + v^2)^2", "1"),
        ("r^2*du^2 + (R + r*cos(u))^2*dv^2", "cos(u)/(r*(R + r*cos(u)))"),
        ("cosh(u)^2*(du^2 + dv^2)", "-1/cosh(u)^4"),
        ("du^2 + (u^2 + R^2)*dv^2", "-R^2/(u^2 + R^2)^2"),
        ("du^2 + dv^2 + (u*dv + v*du)^2", "-1/(1 + u^2 + v^2)^2"),
    ] {
        verifies(&system("u v", "R r", element, &[]), &[&format!("scalar_curvature/2 == {curvature}")]);
    }
}

#[test]
fn spacetimes_solve_einsteins_equations() {
    let kerr = "-(r^2 - 2*M*r + a^2)*(dt - a*sin(u)^2*dv)^2/S + sin(u)^2*((r^2 + a^2)*dv - a*dt)^2/S \
        + S*dr^2/(r^2 - 2*M*r + a^2) + S*du^2";
    let kerr = system("t r u v", "M a", &kerr.replace('S', "(r^2 + a^2*cos(u)^2)"), &[]);
    verifies(&kerr, &["ricci == 0", "nonzero(riemann[1,2,1,2])"]);
    let infalling = system("t r u v", "M", "-(1 - 2*M/r)*dt^2 + 2*dt*dr + r^2*(du^2 + sin(u)^2*dv^2)", &[]);
    verifies(&infalling, &["ricci == 0", "riemann[u,v,v,u] == 2*M*sin(u)^2/r"]);
    let dust = system("t x y z", "t", "t^(4/3)*(dx^2 + dy^2 + dz^2) - dt^2", &[]);
    verifies(&dust, &["scalar_curvature == 4/(3*t^2)", "ricci[x,x] == 2/(3*t^(2/3))"]);
    let expanding = "[symbols]\ncoordinates = ['t', 'x', 'y', 'z']\nfunctions = ['a(t)']\n[system]\n\
        kinetic_energy = '(a^2*(x_dot^2 + y_dot^2 + z_dot^2) - t_dot^2)/2'\n";
    verifies(expanding, &[r"ricci[t,t] == -3\ddot a/a", r"ricci[x,x] == a\ddot{a}(t) + 2\dot a^2"]);
    let wave = system("u v x y", "", "2*du*dv + (x^2 + 3*y^2)*du^2 + dx^2 + dy^2", &[]);
    verifies(&wave, &["ricci[u,u] == -4", "scalar_curvature == 0"]);
    verifies(&system("t x y z", "H", "exp(2*H*t)*(dx^2 + dy^2 + dz^2) - dt^2", &[]), &["ricci == 3*H^2*metric"]);
}

#[test]
fn with_no_constraints_every_curvature_is_riemanns() {
    let free = system("x y z", "", "(1 + y^2)*dx^2 + 2*z*dx*dy - dy^2 + x*dz^2", &[]);
    let same = ["connection == christoffel", "levi_civita == christoffel", "schouten == riemann", "wagner == riemann"];
    verifies(&free, &same);
    verifies(&free, &["nonzero(riemann)", "nonholonomicity_degree == 0"]);
}

/// The sectional curvature of a distribution of rank 2, in any frame.
const SECTIONAL: &str = "sum(a, b, c, d, inverse(frame_metric[V, V])[b,c]*schouten[a,b,c,d]*kronecker(a, d))/2";

#[test]
fn the_schouten_tensor_is_the_curvature_of_a_leaf_or_of_a_base() {
    let sectional = |value: &str| format!("{} == {value}", SECTIONAL.replace('V', "1..2"));
    let spheres = system("x y z", "", "dx^2 + dy^2 + dz^2", &["x*dx + y*dy + z*dz"]);
    let spheres = spheres + "frame = ['[z, 0, -x]', '[0, z, -y]']\n";
    verifies(&spheres, &[&sectional("1/(x^2 + y^2 + z^2)"), "flag_ranks == [2]"]);
    refuses(&spheres, "wagner == 0", "not bracket-generating");
    let hopf = system("u v w", "R k", "R^2*(du^2 + sin(u)^2*dv^2) + k*(dw + cos(u)*dv)^2", &["dw + cos(u)*dv"]);
    verifies(&(hopf + "frame = ['[1, 0, 0]', '[0, 1, -cos(u)]']\n"), &[&sectional("1/R^2"), "wagner == 0"]);
}

fn disc() -> String {
    let twice = "dx^2 + dy^2 + A*sin(u)^2*dv^2 + C*(dw + cos(u)*dv)^2 + (A + R^2*cos(u)^2)*du^2";
    let rolling =
        ["dx + R*cos(v)*(dw + cos(u)*dv) - R*sin(u)*sin(v)*du", "dy + R*sin(v)*(dw + cos(u)*dv) + R*sin(u)*cos(v)*du"];
    system("x y v w u", "R A C", twice, &rolling)
}

fn trailers(count: usize) -> String {
    let all = [
        "cos(a)*dy - sin(a)*dx",
        "cos(a + s)*dy - sin(a + s)*dx + L*cos(s)*da",
        "cos(b)*dy - sin(b)*dx - L*db",
        "cos(c)*dy - sin(c)*dx - L*cos(b - c)*db - L*dc",
    ];
    let names = &["x", "y", "a", "s", "b", "c"][..4 + count];
    let twice: Vec<_> = names.iter().map(|name| format!("d{name}^2")).collect();
    system(&names.join(" "), "L", &twice.join(" + "), &all[..2 + count])
}

#[test]
fn frames_are_found_for_classical_systems() {
    let sleigh = "m*(dx - a*sin(u)*du)^2 + m*(dy + a*cos(u)*du)^2 + J*du^2";
    let board = "m*(dx^2 + dy^2 + r^2*du^2) + J*(dw^2 + 2*dw*du) + K*ds^2";
    let wheels = ["cos(u + s)*dy - sin(u + s)*dx - r*cos(s)*du", "cos(u - s)*dy - sin(u - s)*dx + r*cos(s)*du"];
    let flat = "dx^2 + dy^2 + dz^2 + du^2 + dv^2";
    let free = ["du = y*dz - z*dy", "dv = z*dx - x*dz", "dw = x*dy - y*dx"];
    let skew = "table(a, b, c, d, sum(f, wagner[a,b,c,f]*frame_metric[f,d] + wagner[a,b,d,f]*frame_metric[f,c])) == 0";
    // A distribution of rank 2 is flat if it has an orthonormal frame with brackets orthogonal to it, as a car has.
    for (system, flag, curvature) in [
        (system("x y z", "", "dx^2 + dy^2 + dz^2", &["dz = y*dx"]), "[2, 3]", "wagner == 0"),
        (system("x y u", "m J a", sleigh, &["cos(u)*dy - sin(u)*dx"]), "[2, 3]", skew),
        (system("x y u w s", "m r J K", board, &wheels), "[3, 4, 5]", skew),
        (disc(), "[3, 4, 5]", skew),
        (system("x y z u", "", "dx^2 + dy^2 + dz^2 + (1 + y^2)*du^2", &["dy = z*dx", "dz = u*dx"]), "[2, 3, 4]", skew),
        (system("x y z u v", "", flat, &["dy = z*dx", "dz = u*dx", "dv = u^2*dx"]), "[2, 3, 5]", "wagner == 0"),
        (system("x y z u v w", "", &format!("{flat} + dw^2"), &free), "[3, 6]", skew),
        (trailers(1), "[2, 3, 4, 5]", "wagner == 0"),
        (trailers(2), "[2, 3, 4, 5, 6]", "wagner == 0"),
    ] {
        verifies(&system, &[&format!("flag_ranks == {flag}"), curvature]);
    }
}

#[test]
fn a_found_complement_gives_the_published_component() {
    let frame = "frame = ['[R*cos(v), R*sin(v), 0, -1, 0]', '[0, 0, -1, cos(u), 0]', \
        '[R*sin(u)*sin(v), -R*sin(u)*cos(v), 0, 0, 1]']\n";
    verifies(&(disc() + frame), &["wagner[1,3,3,1] == C^2/(4*A*(R^2 + C))"]);
    refuses(&(disc() + frame), "wagner[1,4,3,1] == 0", "singles out");
}

#[test]
fn a_found_frame_adds_no_condition_of_its_own() {
    let conditions = |system: &str, quantity| compute(system, quantity, &Options::default()).unwrap().conditions();
    assert_eq!(conditions(&disc(), "wagner"), ["sin(u) != 0"]);
    let skate = system("x y u", "J", "dx^2 + dy^2 + J*du^2", &["cos(u)*dy - sin(u)*dx"]);
    assert!(["wagner", "flag_ranks", "growth_vector"].iter().all(|quantity| conditions(&skate, quantity).is_empty()));
}

#[test]
fn relative_angles_are_found_for_trailers() {
    let metric = compute(&trailers(2), "schouten", &Options::default());
    let conditions = metric.unwrap().conditions().join(", ");
    assert!(conditions.contains("(c - b)") && !conditions.contains("(c)"), "{conditions}");
}

#[test]
fn curvatures_transform_as_tensors() {
    let engel = system("x y z u", "", "dx^2 + dy^2 + dz^2 + (1 + x^2)*du^2", &["dy = z*dx", "dz = u*dx"]);
    let fields = "[[1, z, u, 0], [0, 0, 0, 1], [-u, -z*u, z^2 + 1, 0], [-z, 1, 0, 0]]";
    let framed = |change: &str| {
        let rows: Vec<_> = (1..=4).map(|a| format!("(S*old)[{a},:]")).collect();
        format!("{engel}frame = {rows:?}\n[define]\nold = '{fields}'\nS = '{change}'\n")
    };
    let unchanged = framed("table(a in 1..4, b in 1..4, kronecker(a, b))");
    let [schouten, wagner] = ["schouten", "wagner"].map(|name| compute(&unchanged, name, &Options::default()).unwrap());
    assert!(wagner.formula().contains('x'));
    let mut seed = 2003_u32;
    let mut entry = || {
        seed = seed.wrapping_mul(1_664_525).wrapping_add(1_013_904_223);
        format!("({}*{})", 1 + (seed >> 24) % 3, ["x", "y", "z", "u"][(seed >> 16) as usize % 4])
    };
    for _ in 0..3 {
        let [p, q, r, s] = [(); 4].map(|()| entry());
        let change = format!("[[1, {p}, 0, 0], [{q}, 2 + {p}*{q}, 0, 0], [0, 0, {r}, 0], [0, 0, 0, {s}]]");
        let file = format!("{}K = '{}'\nW = '{}'\n", framed(&change), schouten.formula(), wagner.formula());
        let law = |name: &str, old: &str, n: usize| {
            format!(
                "{name} == table(a in 1..{n}, b in 1..{n}, c in 1..2, d in 1..2, \
                sum(i in 1..{n}, j in 1..{n}, k in 1..2, l in 1..2, S[a,i]*S[b,j]*S[c,k]*{old}[i,j,k,l]*inverse(S)[l,d]))"
            )
        };
        verifies(&file, &[&law("schouten", "K", 2), &law("wagner", "W", 4)]);
        assert_eq!(judged(&file, &["wagner == W"])[0].0, Verdict::Refuted);
    }
}

#[test]
fn a_bad_system_or_frame_is_named() {
    let engel = system("x y z u", "", "dx^2 + dy^2 + dz^2 + du^2", &["dy = z*dx", "dz = u*dx"]);
    let inside = "'[1, z, u, 0]', '[0, 0, 0, 1]'";
    for (frame, words) in [
        ("'[1, 0, 0, 0]'".to_owned(), "not in the distribution"),
        ("'[0, 0, 0, 1]', '[0, 0, 0, x]'".into(), "dependent"),
        (format!("{inside}, '[0, 0, 1, 0]'"), "not orthogonal to the distribution"),
        (format!("{inside}, '[-z, 1, 0, 0]', '[-u, -z*u, z^2 + 1, 0]'"), "not in the order of the flag"),
        (format!("{inside}, '[-u, -z*u, z^2 + 1, 0]', '[-u, 0, 1, 0]'"), "not orthogonal to the flag"),
    ] {
        refuses(&format!("{engel}frame = [{frame}]\n"), "wagner == 0", words);
    }
    refuses(&engel, "wagner_curvature(3) == 0", "past the last stage");
    for (twice, constraints, words) in [
        ("dx^2 + dy^2", &["dz = y*dx"][..], "singular"),
        ("dx^2 + dy^2 - dz^2", &["dz = dx"], "singular on the distribution"),
        ("dx^2 + dy^2 + dz^2", &["dz = y*dx", "x*dz = x*y*dx"], "constraints are dependent"),
        ("dx^2 + dy^2 + dz^2", &["dz = dx*dy"], "linear in the velocities"),
        ("dx^2 + dy^2 + dz^2", &["dx", "dy", "dz"], "no motion"),
    ] {
        refuses(&system("x y z", "", twice, constraints), "schouten == 0", words);
    }
}
