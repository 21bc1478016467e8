//! Vectors, forms and tensors, against values from textbooks.

use crate::support::{decide, refuses};

const SPACE: &str = r#"
[symbols]
coordinates = ["x", "y", "z"]
real = ["a", "b", "c"]
functions = ["f(x, y, z)", "h(x, y, z)"]
[system]
metric = [[1, 0, 0], [0, 1, 0], [0, 0, 1]]
[define]
u = "[a, b, c]"
r = "[x, y, z]"
X = "[y*z, f, x^2]"
A = "[[a, b, 0], [c, 1, x], [0, y, 2]]"
w = "[[0, z, f], [-z, 0, x*y], [-f, -x*y, 0]]"
"#;

#[test]
fn vectors_and_matrices() {
    decide(
        SPACE,
        "verified | cross([1, 0, 0], [0, 1, 0]) == [0, 0, 1]
        refuted  | cross(u, r) == cross(r, u)
        verified | cross(u, cross(r, X)) == dot(u, X)*r - dot(u, r)*X
        verified | matmul(hat(u), r) == [b*z - c*y, c*x - a*z, a*y - b*x]
        verified | matmul(u, A, r) == dot(u, A*r)
        verified | dot(r[1..2], u[2..3]) == x*b + y*c
        verified | dot([[a], [b], [c]], r) == a*x + b*y + c*z
        verified | norm(r)^2 == x^2 + y^2 + z^2
        refuted  | norm([x]) == x
        verified | trace(matmul(hat(u), hat(u))) == -2*dot(u, u)
        verified | diag(a, b, c) - a*identity(3) == diag([0, b - a, c - a])
        verified | grad(dot(u, r)) == u
        verified | grad(dot(u, r), u) == r
        verified | divergence(r/norm(r)^3) == 0
        verified | divergence(a*u, u) == 4*a
        verified | curl(cross(u, r)) == 2*u
        verified | divergence(curl(X)) == 0",
    );
    refuses(
        SPACE,
        "three entries | cross([a, b], r) == 0
        differ in length | dot([a, b], r) == 0
        this is a scalar | dot(a, r) == 0
        this is a matrix | norm(A) == 0
        square matrix | trace(u) == 0
        this is an array | grad(u) == 0
        for each coordinate | divergence([x, y]) == 0",
    );
}

#[test]
fn exterior_calculus() {
    decide(
        SPACE,
        "verified | wedge(exterior(x), exterior(y))[x, y] == 1
        verified | wedge(exterior(x), exterior(y), exterior(z))[y, x, z] == -1
        verified | exterior(x*exterior(y)) == wedge(exterior(x), exterior(y))
        verified | exterior(w)[x, y, z] == y + 1 - diff(f, y)
        verified | closed(exterior(X))
        refuted  | closed(w)
        verified | exterior(wedge(X, h*r)) == wedge(exterior(X), h*r) - wedge(X, exterior(h*r))
        verified | wedge(X, w) == wedge(w, X)
        verified | interior(partial(x), wedge(exterior(x), exterior(y))) == exterior(y)
        verified | lie(X, w) == interior(X, exterior(w)) + exterior(interior(X, w))
        verified | lie(X, f*volume_form) == divergence(f*X)*volume_form
        verified | lie(X, tensor(r, upper)) == bracket(X, r)
        verified | lie(r, r) == r
        verified | closed(lie([x*z, 0, 0], r))
        verified | lie(r, tensor(r, lower)) == 2*r
        verified | hodge(exterior(X)) == curl(X)
        verified | hodge(exterior(hodge(exterior(f)))) == laplacian(f)
        verified | pullback(volume_form, x = x*cos(y), y = x*sin(y)) == x*volume_form
        verified | pullback(metric, [x*cos(y), x*sin(y), z]) == diag(1, x^2, 1)
        verified | pullback(exterior(X), [y^2, x*z, x]) == exterior(pullback(X, [y^2, x*z, x]))
        verified | pullback(partial(x), x = 2*x + y) == partial(x)/2
        verified | pullback(diag(1, a^2), a = x*y, b = z) == [[y^2, x*y, 0], [x*y, x^2, 0], [0, 0, x^2*y^2]]
        verified | pullback(metric, x = sin(a)*cos(b), y = sin(a)*sin(b), z = cos(a), [a, b]) == diag(1, sin(a)^2)",
    );
    refuses(
        SPACE,
        "antisymmetric | exterior(A) == 0
        all the coordinates | closed([x, y])
        wrong place | closed(partial(x))
        function of the coordinates | exterior(x_dot) == 0
        holds no coordinate | pullback(w, x = a*b, y = b, z = c) == 0
        a variance for each | lie(X, r) == exterior(f)
        a variance for each | lie(X, tensor(A, [lower])) == 0",
    );
    decide(
        r#"
        [symbols]
        coordinates = ["x", "y", "p", "s", "z"]
        [define]
        alpha = "exterior(z) - p*exterior(x) - s*exterior(y)"
        beta = "wedge(x*y*alpha, exterior(alpha))"
        "#,
        "verified | wedge(alpha, exterior(alpha), exterior(alpha))[x, p, y, s, z] == 2
        verified | closed(exterior(beta))
        verified | lie([z, p, 0, x, y], beta) == interior([z, p, 0, x, y], exterior(beta)) + exterior(interior([z, p, 0, x, y], beta))",
    );
}

const SPHERE: &str = r#"
[symbols]
coordinates = ["theta", "phi"]
positive = ["R"]
[system]
metric = [["R^2", 0], [0, "R^2*sin(theta)^2"]]
[define]
X = "[sin(phi), cos(phi)*cot(theta)]"
"K[i,j]" = "flat(X)[i]*flat(X)[j]"
"Y[i]" = "sum(j, inverse_metric[i,j]*grad(cos(theta))[j])"
"scaled[i]" = "X[i]/metric[i,i]"
J = "volume_form*inverse_metric"
"#;

#[test]
fn the_variance_of_a_tensor_is_known_or_asked_for() {
    decide(
        SPHERE,
        "verified | covariant_derivative(metric) == 0
        verified | covariant_derivative(inverse_metric) == 0
        verified | covariant_derivative(riemann) == 0
        verified | covariant_derivative(J) == 0
        verified | covariant_derivative(Y) == -cos(theta)*identity(2)/R^2
        verified | covariant_derivative(covariant_derivative(cos(theta))) == -cos(theta)*metric/R^2
        verified | covariant_derivative(partial(phi))[theta, phi] == cot(theta)
        verified | covariant_derivative([0, 1], upper)[phi, theta] == -sin(theta)*cos(theta)
        verified | covariant_derivative(tensor([0, 1], lower))[theta, phi] == -cot(theta)
        verified | lie(X, metric) == 0
        verified | lie(X, K) == 0
        verified | killing(X)
        refuted  | killing(Y)
        verified | killing_tensor(K)
        verified | killing_tensor(flat(X))
        refuted  | killing_tensor(cos(theta)*K)
        verified | killing_tensor(table(i, j, k, K[i,j]*flat(X)[k]))
        refuted  | killing_tensor(table(i, j, k, phi*K[i,j]*flat(X)[k]))
        verified | sectional_curvature(X, Y) == 1/R^2
        verified | laplacian(cos(theta)) == -2*cos(theta)/R^2
        verified | einstein == 0
        verified | kretschmann == 4/R^4",
    );
    refuses(
        SPHERE,
        "upper and which lower | covariant_derivative(X) == 0
        upper and which lower | covariant_derivative(scaled) == 0
        upper and which lower | covariant_derivative(metric + inverse_metric) == 0
        upper and which lower | covariant_derivative(metric*ricci) == 0
        variance is known | lie(X, christoffel) == 0
        wrong place | killing(flat(X))
        wrong place | killing_tensor(inverse_metric)
        not symmetric | killing_tensor(volume_form)
        three or more | weyl == 0
        span no plane | sectional_curvature(X, 2*X) == 0",
    );
}

#[test]
fn schwarzschild_de_sitter() {
    decide(
        r#"
        [symbols]
        coordinates = ["t", "r", "theta", "phi"]
        real = ["m", "Lambda"]
        [system]
        metric = "diag(-F, 1/F, r^2, r^2*sin(theta)^2)"
        [define]
        F = "1 - 2*m/r - Lambda*r^2/3"
        D = "covariant_derivative(riemann)"
        "#,
        "verified | einstein + Lambda*metric == 0
        verified | kretschmann == 48*m^2/r^6 + 8*Lambda^2/3
        verified | table(j, k, sum(i, weyl[i,j,k,i])) == 0
        verified | weyl == subs(riemann, Lambda = 0) | Lambda = 0
        verified | weyl == 0 | m = 0
        refuted  | weyl == 0
        verified | table(a, i, j, k, l, D[a,i,j,k,l] + D[i,j,a,k,l] + D[j,a,i,k,l]) == 0
        verified | killing(partial(t))",
    );
}

#[test]
fn declared_arrays_are_tensors_where_the_system_says_so() {
    decide(
        r#"
        [symbols]
        coordinates = ["x[2]"]
        functions = ["g[2,2](x)", "X[2](x)"]
        symmetries = ["g[i,j] = g[j,i]"]
        [system]
        metric = "g"
        [define]
        D = "covariant_derivative(flat(X))"
        "#,
        "verified | covariant_derivative(g) == 0
        verified | lie(X, g) == D + transpose(D)
        refuted  | lie([x_1, 0], g) == x_1*diff(g, x_1)
        verified | lie(X, x) == X",
    );
}

#[test]
fn a_run_of_declared_letters_is_still_their_product() {
    decide(
        r#"
        [symbols]
        coordinates = ["x", "y"]
        real = ["a", "b", "c", "d", "h", "t", "g", "r"]
        "#,
        "verified | det([[a, b], [c, d]]) == ad - bc
        verified | hat(x) == h*a*t*x",
    );
    decide(
        r#"
        [symbols]
        coordinates = ["x", "y"]
        real = ["a", "g", "r"]
        "#,
        "verified | grad(x*y) == [y, x]
        verified | grad(x) == [1, 0]",
    );
}

#[test]
fn a_definition_with_differentials_has_its_lie_derivative() {
    crate::support::decide(
        r"[symbols]
        coordinates = ['x', 'y', 'z']
        time = 't'
        real = ['a']
        [define]
        alpha = 'dz - y\,dx'
        h = 'dx^2 + dy^2'
        X = 'x\partial_x'
        moving = 'dx - y\,dt'
        scalar = 'diff(y*h, x_dot, 2)'
        both = ['dz - y\,dx', 'dx']
        'L(Y, f)' = 'lie(Y, f)'
        T = 'tensor([1, 0, 0], lower)'
        ",
        r"refuted  | lie(X, alpha) == 0
        verified | lie(X, alpha) == -y\,dx
        verified | lie(y\partial_y + z\partial_z, alpha) == alpha
        refuted  | lie(X, h) == 0
        invalid  | closed(moving)
        invalid  | exterior(scalar) == 0
        verified | lie(X, both[2]) == dx
        invalid  | L(X, alpha) == -y\,dx
        verified | lie(X, T) == T
        invalid  | lie(X, T, 2) == 0
        invalid  | sum(S in [T, T], lie(X, S)) == 0
        verified | lie(X + partial(t) - 2*a*partial(a), a*h) == -2*a*dy^2
        invalid  | lie(X + t*partial(t), h) == 0
        verified | lie(y\partial_x - x\partial_y, h) == 0
        verified | lie(X, alpha) == interior(X, exterior(alpha)) + exterior(interior(X, alpha))
        verified | d\alpha == dx\wedge dy
        verified | lie(y*partial(x_dot), alpha) == -y^2",
    );
}

#[test]
fn a_form_is_not_read_through_a_definition_that_hides_one_form() {
    crate::support::refuses(
        "[symbols]\ncoordinates = ['x', 'y']\n[define]\nw = 'y*dx'\n'one_form(f)' = '[0, 0]'\n",
        "the file's own name hides | closed(w)",
    );
}
