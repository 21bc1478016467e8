"""Vectors, forms and curvature against SymPy's own operators, or the index formulas of the textbooks."""

from itertools import product
from typing import Any

import sympy as sp
from geometry_claims import agree, header, text
from sympy import diffgeom, vector

w, x, y, z = sp.symbols("w x y z", real=True)


def tensor(size: int, rank: int, entry: Any) -> Any:
    return sp.Array([sp.cancel(entry(*index)) for index in product(range(size), repeat=rank)], (size,) * rank)


def test_vector_calculus() -> None:
    u, v = sp.Matrix([x * y, sp.sin(z), x - z**2]), sp.Matrix([z, x * y * z, 3])
    a = sp.Matrix([[x, 1, y], [0, z, 2], [y * z, 5, x]])
    frame = vector.CoordSys3D("N")
    there = dict(zip((x, y, z), frame.base_scalars(), strict=True))
    back = {new: old for old, new in there.items()}
    field = vector.matrix_to_vector(u.subs(there), frame)
    values = {
        f"cross({text(u)}, {text(v)})": u.cross(v),
        f"matmul(hat({text(u)}), {text(a)}, {text(v)})": u.cross(a * v),
        f"dot({text(u)}, {text(v)})": u.dot(v),
        f"norm({text(v)})": v.norm(),
        f"trace({text(a)}*diag({text(v)}) + identity(3))": (a * sp.diag(*v) + sp.eye(3)).trace(),
        f"grad({u.dot(v)})": vector.gradient(u.dot(v).subs(there)).to_matrix(frame).subs(back),
        f"divergence({text(u)})": vector.divergence(field).subs(back),
        f"curl({text(u)})": vector.curl(field).to_matrix(frame).subs(back),
    }
    agree(header([x, y, z]), values)


def test_forms() -> None:
    chart = diffgeom.CoordSystem("R", diffgeom.Patch("P", diffgeom.Manifold("M", 4)), sp.symbols("q:4", real=True))
    scalars, fields, ones = chart.base_scalars(), chart.base_vectors(), chart.base_oneforms()
    there, back = dict(zip((w, x, y, z), scalars, strict=True)), dict(zip(scalars, (w, x, y, z), strict=True))
    lists = [[x * y, z**2, w, x], [z, w * x, 1, y * w], [y, x * z, w**2, 2]]
    a, b = (sum(sp.S(own).subs(there) * one for own, one in zip(row, ones, strict=True)) for row in lists[:2])
    form, field = sp.Matrix(lists[0]), sp.Matrix(lists[2])

    def components(form: Any, degree: int) -> Any:
        return tensor(4, degree, lambda *index: form.rcall(*(fields[i] for i in index)).doit().subs(back))

    first, second, along = map(text, lists)
    two = components(diffgeom.WedgeProduct(a, b), 2)
    q, moved = (w, x, y, z), sp.Matrix([w + x * y, x**2, z, y * w])
    jacobian = moved.jacobian(q)
    values = {
        f"exterior({first})": components(diffgeom.Differential(a), 2),
        f"wedge({first}, {second})": two,
        f"exterior(wedge({first}, {second}))": tensor(
            4, 3, lambda i, j, k: two[j, k].diff(q[i]) - two[i, k].diff(q[j]) + two[i, j].diff(q[k])
        ),
        f"interior({along}, wedge({first}, {second}))": sp.Matrix(two).T * field,
        f"lie({along}, tensor({first}, lower))": form.jacobian(q) * field + field.jacobian(q).T * form,
        f"pullback(wedge({first}, {second}), {text(moved)})": (
            jacobian.T * sp.Matrix(two).subs(dict(zip(q, moved, strict=True)), simultaneous=True) * jacobian
        ),
    }
    agree(header(q), values)


def test_curvature_of_a_metric_with_no_symmetry_to_help() -> None:
    q, n = (w, x, y, z), range(4)
    g = sp.Matrix([[-1, y, 0, 0], [y, x, 0, 0], [0, 0, w, 0], [0, 0, 0, x * z]])
    h = g.inv().applyfunc(sp.cancel)

    # Γ^a_bc and R^a_bcd, in the order of Misner, Thorne and Wheeler.
    def christoffel(a: int, b: int, c: int) -> Any:
        return sum(h[a, m] * (g[m, b].diff(q[c]) + g[m, c].diff(q[b]) - g[b, c].diff(q[m])) for m in n) / 2

    gamma = tensor(4, 3, christoffel)

    def half(a: int, b: int, c: int, d: int) -> Any:
        return gamma[a, b, d].diff(q[c]) + sum(gamma[a, m, c] * gamma[m, b, d] for m in n)

    up = tensor(4, 4, lambda a, b, c, d: half(a, b, c, d) - half(a, b, d, c))
    low = tensor(4, 4, lambda a, b, c, d: sum(g[a, m] * up[m, b, c, d] for m in n))
    ricci = sp.Matrix(tensor(4, 2, lambda b, d: sum(up[m, b, m, d] for m in n)))
    scalar = sp.cancel((h * ricci).trace())

    def weyl(a: int, b: int, c: int, d: int) -> Any:
        traces = g[a, c] * ricci[b, d] - g[a, d] * ricci[b, c] - g[b, c] * ricci[a, d] + g[b, d] * ricci[a, c]
        return low[a, b, c, d] - traces / 2 + scalar * (g[a, c] * g[b, d] - g[a, d] * g[b, c]) / 6

    pairs = list(product(n, n))
    lifted = sp.kronecker_product(h, h) * sp.Matrix(16, 16, lambda r, s: low[(*pairs[r], *pairs[s])])
    mixed = sp.Matrix(4, 4, lambda i, j: q[i] * q[j] ** i)

    def derivative(k: int, i: int, j: int) -> Any:
        return mixed[i, j].diff(q[k]) + sum(gamma[i, k, m] * mixed[m, j] - gamma[m, k, j] * mixed[i, m] for m in n)

    root, f = sp.sqrt(-g.det()), w * x * y + z**2
    flux = root * h * sp.Matrix([f]).jacobian(q).T
    values = {
        "einstein": ricci - scalar * g / 2,
        "lowered_riemann": tensor(4, 4, lambda i, j, k, l: low[l, k, i, j]),
        "weyl": tensor(4, 4, lambda i, j, k, l: sum(h[l, m] * weyl(m, k, i, j) for m in n if h[l, m])),
        "kretschmann": (lifted * lifted).trace(),
        "sectional_curvature(partial(w), partial(x))": low[0, 1, 0, 1] / g[:2, :2].det(),
        f"covariant_derivative(tensor({text(mixed)}, [upper, lower]))": tensor(4, 3, derivative),
        f"laplacian({f})": sum(sp.cancel(flux[i].diff(q[i]) / root) for i in n),
        "sharp([w, 1, 0, y])": h * sp.Matrix([w, 1, 0, y]),
        "flat([w, 1, 0, y])": g * sp.Matrix([w, 1, 0, y]),
        "hodge([w, 1, 0, y])": tensor(
            4, 3, lambda *rest: sum(sp.LeviCivita(i, *rest) * (h * sp.Matrix([w, 1, 0, y]))[i] for i in n)
        )
        * root,
    }
    agree(header(q, q, metric=g), values, {"killing([0, 0, 0, 1/sqrt(z)])": True, "killing(partial(z))": False})
