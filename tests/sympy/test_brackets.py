"""Brackets, reduction and searches against SymPy, by other routes than those of the theories."""

import sympy as sp
from geometry_claims import agree, header, text

x, y, z, u = sp.symbols("x y z u", real=True)


def test_a_lie_algebra_of_matrices() -> None:
    """The upper triangular matrices of two rows, in a basis that shows nothing of their structure."""
    basis = [sp.Matrix(rows) for rows in ([[1, 1], [0, 0]], [[0, 2], [0, 1]], [[1, 0], [0, 3]])]
    columns = sp.Matrix([[b[0, 0], b[0, 1], b[1, 1]] for b in basis]).T

    def ad(element: sp.Matrix) -> sp.Matrix:
        a = sum((c * b for c, b in zip(element, basis, strict=True)), sp.zeros(2))
        return columns.inv() * sp.Matrix([[m[0, 0], m[0, 1], m[1, 1]] for m in (a * b - b * a for b in basis)]).T

    units, names = [sp.eye(3)[:, i] for i in range(3)], sp.Matrix(sp.symbols("e_1:4"))
    brackets = [f"[{names[i]}, {names[j]}] = {ad(units[i])[:, j].dot(names)}" for j in range(3) for i in range(j)]
    xi, form, inertia = sp.Matrix([x, y, z]), sp.Matrix([1, -2, 1]), sp.Matrix([[2, 1, 0], [1, 3, 0], [0, 0, 5]])
    rates, multiplier = sp.Matrix(sp.symbols("r:3")), sp.Symbol("lambda")
    equations = [*(inertia * rates - ad(xi).T * inertia * xi - multiplier * form), form.dot(rates)]
    values = {
        "ad([x, y, z], [1, x, 2])": ad(xi) * sp.Matrix([1, x, 2]),
        "ad_star([x, y, z], [1, x, 2])": ad(xi).T * sp.Matrix([1, x, 2]),
        "killing_form": sp.Matrix(3, 3, lambda i, j: (ad(units[i]) * ad(units[j])).trace()),
        "poisson_matrix": sp.Matrix(3, 3, lambda i, j: -xi.dot(ad(units[i])[:, j])),
    }
    algebra = f"lie_algebra = {brackets}\n"
    agree(header(xi) + algebra, values, {"poisson": True})
    flow = rates.subs(sp.solve(equations, [*rates, multiplier]))
    agree(header(xi, inertia=inertia, constraints=form.dot(xi)) + algebra, {"flow": flow})


def test_the_bracket_of_a_chaplygin_system_is_the_canonical_one_of_adapted_momenta() -> None:
    """Van der Schaft and Maschke: take the canonical bracket of the momenta along a frame, and then restrict."""
    q, p = sp.Matrix([x, y, u, z]), sp.Matrix(sp.symbols("p:4"))
    rates = sp.Matrix(sp.symbols("x_dot y_dot u_dot z_dot"))
    g = sp.Matrix([[2, 0, 0, 1], [0, 1 + x**2, 0, 0], [0, 0, 1, 0], [1, 0, 0, 1]])
    lifts = sp.Matrix([[1, 0, 0], [0, 1, 0], [0, 0, 1], [y, u, 0]])
    momenta, velocity = lifts.T * p, lifts * rates[:3, :]

    def canonical(f: sp.Expr, h: sp.Expr) -> sp.Expr:
        return sum(f.diff(a) * h.diff(b) - f.diff(b) * h.diff(a) for a, b in zip(q, p, strict=True))

    def restricted(f: sp.Expr) -> sp.Expr:
        return sp.S(f).subs(dict(zip(p, g * velocity, strict=True)))

    f, h = z * momenta[0] + x * momenta[2] ** 2, y * z + momenta[1] * momenta[0]
    metric = lifts.T * g * lifts
    inverse = metric.inv()

    def gyroscopic(a: int, b: int) -> list[sp.Expr]:
        bracket = sp.Matrix([-restricted(canonical(momenta[a], momenta[b]))])
        return list((bracket.jacobian(rates[:3, :]) * inverse).applyfunc(sp.cancel))

    values = {
        f"nonholonomic_bracket({restricted(f)}, {restricted(h)})": restricted(canonical(f, h)),
        f"momentum_map({text(lifts[:, 1])})": restricted(momenta[1]),
        "reduced_metric": metric,
        "gyroscopic_tensor": [[gyroscopic(a, b) for b in range(3)] for a in range(3)],
    }
    agree(header(q, metric=g, constraints=f"z_dot = {velocity[3]}"), values)


def test_the_jacobiator_of_a_matrix() -> None:
    q = sp.Matrix([x, y, z, u])
    upper = sp.Matrix([[0, z, x * y, 1], [0, 0, u**2, x], [0, 0, 0, y * z], [0, 0, 0, 0]])
    matrix = upper - upper.T

    def bracket(f: sp.Expr, h: sp.Expr) -> sp.Expr:
        return (sp.Matrix([f]).jacobian(q) * matrix * sp.Matrix([h]).jacobian(q).T)[0]

    f, g, h = x * u, y + z**2, sp.sin(x) * z
    values = {
        f"poisson_bracket({f}, {g})": bracket(f, g),
        f"jacobiator({f}, {g}, {h})": sum(bracket(a, bracket(b, c)) for a, b, c in [(f, g, h), (g, h, f), (h, f, g)]),
        "flow": [bracket(own, h) for own in q],
    }
    agree(header(q, poisson=matrix, hamiltonian=h), values, {"poisson": False})


def test_first_integrals_are_the_null_space_of_the_derivative() -> None:
    a = sp.Symbol("a", positive=True)
    henon_heiles = [[z, u, -x - 2 * x * y, -y - x**2 - k * y**2] for k in (1, -1, 6)]
    lotka_volterra = [x * (y - a * z), y * (z - x), z * (a * x - y), 0 * u]
    for flow in [*henon_heiles, lotka_volterra]:
        q = (x, y, z, u)
        monomials = sorted(sp.itermonomials(q, 4, 1), key=sp.default_sort_key)
        unknowns = sp.symbols(f"c:{len(monomials)}")
        ansatz = sum(c * m for c, m in zip(unknowns, monomials, strict=True))
        rate = sp.Poly(sum(ansatz.diff(v) * speed for v, speed in zip(q, flow, strict=True)), *q)
        (solution,) = sp.linsolve(rate.coeffs(), unknowns)
        general = ansatz.subs(dict(zip(unknowns, solution, strict=True)))
        basis = [general.diff(c) for c in unknowns if general.has(c)]
        spans = {f"in_span({text(basis)}, first_integrals(4))": True, "in_span(x^2, first_integrals(4))": False}
        agree(header(q, [a], flow=flow), {"size(first_integrals(4))": len(basis)}, spans)


def test_the_exponents_of_a_density_solve_liouvilles_equation() -> None:
    a, b = sp.symbols("a b", positive=True)
    flow, factors = [x * (1 + a * x + y), y * (2 + 3 * x + b * y)], [x, y]
    exponents = sp.symbols("s:2")
    divergence = flow[0].diff(x) + flow[1].diff(y)
    defect = divergence + sum(s * sp.cancel(v / f) for s, v, f in zip(exponents, flow, factors, strict=True))
    assert not sp.solve(sp.Poly(defect, x, y).coeffs(), exponents)
    agree(header([x, y], [a, b], flow=flow), {}, {"has_density_among([x, y])": False})

    matrix, right = sp.linear_eq_to_matrix(sp.Poly(defect, x, y).coeffs(), exponents)
    special = {a: sp.solve(matrix.row_join(right).det(), a)[0]}
    solution = sp.solve(sp.Poly(defect.subs(special), x, y).coeffs(), exponents)
    start = header([x, y], [b], flow=[own.subs(special) for own in flow])
    agree(start, {"density_exponents([x, y])": [solution[s] for s in exponents]}, {"has_invariant_measure": True})
