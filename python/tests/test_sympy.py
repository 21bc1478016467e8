"""SymPy objects on their way in and out."""

import random
from pathlib import Path
from typing import Any

import pytest
import sympy as sp
from sympy.physics.mechanics import dynamicsymbols

import anholon

x, y, z = sp.symbols("x y z", real=True)
p = sp.Symbol("p", positive=True)
t = dynamicsymbols._t
f, g = sp.Function("f"), sp.Function("g")


def test_an_identity_and_a_slip() -> None:
    assert anholon.prove(sp.sin(2 * x), 2 * sp.sin(x) * sp.cos(x)).verdict == "verified"
    assert anholon.prove(sp.Eq(sp.cosh(x) ** 2, 1 + sp.sinh(x) ** 2))
    assert anholon.prove(sp.sin(x) ** 2 + sp.cos(x) ** 2 - 1)
    claim = anholon.prove((x + y) ** 2, x**2 + y**2)
    assert claim.verdict == "refuted" and claim.notes == []
    point = {sp.Symbol(name, real=True): value.to_sympy() for name, value in claim.counterexample.point.items()}
    assert (2 * x * y).subs(point) != 0
    assert anholon.check(claim.certificate).verdicts == {"equation": "refuted"}


def test_conditions_come_back_as_relations() -> None:
    [condition] = anholon.prove((x**2 - 1) / (x - 1), x + 1).conditions
    assert condition.to_sympy() == sp.Ne(x - 1, 0)


@pytest.mark.parametrize(
    ("assumption", "sign", "verdict"),
    [
        ("real", 1, "refuted"),
        ("positive", 1, "verified"),
        ("positive", -1, "refuted"),
        ("negative", -1, "verified"),
        ("nonnegative", 1, "verified"),
        ("nonpositive", -1, "verified"),
        ("nonzero", 1, "refuted"),
    ],
)
def test_assumptions_are_kept(assumption: str, sign: int, verdict: str) -> None:
    for a in sp.Symbol("a", **{assumption: True}), sp.Function("a", **{assumption: True})(x):
        assert anholon.prove(sp.Abs(a, evaluate=False), sign * a).verdict == verdict


@pytest.mark.parametrize(
    "assumption", [{"integer": True}, {"imaginary": True}, {"complex": True}, {"commutative": False}]
)
def test_assumptions_that_cannot_be_kept_are_refused(assumption: dict[str, bool]) -> None:
    for n in sp.Symbol("n", **assumption), sp.Function("n", **assumption)(x):
        with pytest.raises(anholon.InputError, match="is declared"):
            anholon.prove(n + 1, n)


def test_the_result_says_what_was_assumed() -> None:
    a, b = sp.symbols("a b")
    claim = anholon.prove(sp.Abs(a) ** 2 + 0.5 * b + x, a**2 + b / 2 + x)
    assert claim.verdict == "verified"
    assert claim.notes == [
        "SymPy symbols with no assumptions are taken as real: a, b",
        "floats are taken as these exact decimals: 0.5",
    ]
    assert all(claim.notes[0] in shown for shown in (repr(claim), claim._repr_html_(), repr(claim.report)))


NAMES = ["e", "E", "I", "pi", "Pi", "sin", "ln", "Abs", "diff", "sum", "metric", "lambda", "in", "d", "D", "dx", "xy"]
NAMES += ["θ", r"\theta", "theta", r"\dot{q}_1", "x'", "a b", "x + y", "2", "M[3]", "x^2", "J__s", "_", "速", "'\"\n"]
NAMES += ["Matrix", "Rational", "Derivative", "xi_1", "f_x", "if", "sign", "atan", "x_dot"]


@pytest.mark.parametrize("kind", ["symbol", "function"])
def test_any_names_stay_distinct_and_come_back(kind: str) -> None:
    made = [sp.Symbol(name) if kind == "symbol" else sp.Function(name)(x + 1) for name in NAMES]
    made += [sp.Dummy("x"), sp.Dummy("x"), x, y, sp.E, sp.pi, sp.sin(x), sp.Abs(x), f(x).diff(x)]
    vector = sp.Matrix(made)
    assert anholon.compute({}, vector).to_sympy() == vector


def test_two_symbols_of_one_name_are_refused() -> None:
    with pytest.raises(anholon.InputError, match="two different SymPy objects are called `x`"):
        anholon.prove(x, sp.Symbol("x"))


@pytest.mark.parametrize(
    "expression",
    [sp.I * x, sp.Integral(x, x), sp.Piecewise((x, x > 0), (0, True)), sp.gamma(x), sp.oo, sp.Eq(x, x), x == y],
    ids=str,
)
def test_what_has_no_counterpart_is_refused(expression: Any) -> None:
    with pytest.raises(anholon.InputError):
        anholon.prove(expression, x)


def random_expression(dice: random.Random, depth: int) -> Any:
    """Left unevaluated, so that it has the shapes that SymPy's own simplification would hide."""
    if depth == 0:
        return dice.choice([x, y, p, sp.pi, sp.Integer(-2), sp.Rational(3, 2), sp.Rational(-1, 3), sp.Float(-0.25)])
    a, b = (random_expression(dice, dice.randrange(depth)) for _ in range(2))
    with sp.evaluate(False):
        shapes = [a + b, a - b, a * b, a / (b**2 + 1), -a, a**2, (a**2 + 1) ** -2, p ** sp.Rational(-3, 2) * a]
        return dice.choice([*shapes, sp.sin(a), sp.exp(x) * b, sp.sqrt(a**2 + 1), sp.Abs(a), sp.log(p, 2) ** 2 * a])


def test_random_expressions_keep_their_values_both_ways() -> None:
    dice = random.Random(1)
    point = {x: sp.Rational(-7, 5), y: sp.Rational(2, 9), p: sp.Rational(5, 3)}
    for _ in range(150):
        expression = random_expression(dice, 3)
        returned = anholon.compute({}, expression).to_sympy()
        assert float(returned.subs(point)) == pytest.approx(float(expression.subs(point))), sp.srepr(expression)


@pytest.mark.parametrize(
    "name", [a + f + h for f in ("sin", "cos", "tan", "cot", "sec", "csc") for a in ("", "a") for h in ("", "h")]
)
def test_functions_have_the_same_branches(name: str) -> None:
    points = [sp.Rational(k, 2) for k in (-3, -1, 1, 3)]
    values = [getattr(sp, name)(point, evaluate=False) for point in points]
    for value in (value for value in values if value.evalf().is_real):
        assert float(anholon.compute({}, value).to_sympy()) == pytest.approx(float(value)), value


def test_angles_and_signs() -> None:
    assert anholon.prove(sp.Derivative(sp.atan2(y, p), y), p / (p**2 + y**2))
    assert anholon.prove(sp.sign(x) * x, sp.Abs(x))
    assert anholon.prove(sp.atan(sp.tan(x)), x).verdict == "refuted"


def test_arbitrary_functions() -> None:
    q = dynamicsymbols("q")
    for inner, variable in [
        (f(x**2) * g(x, x * y), x),
        (g(y, x) + g(x, y), x),
        (f(q**2) * f(q.diff(t)), t),
        (g(q, t), t),
    ]:
        unevaluated = sp.Derivative(inner, variable, 2)
        assert anholon.prove(unevaluated, inner.diff(variable).diff(variable)), inner
        assert anholon.prove(unevaluated, inner.diff(variable)).verdict == "refuted", inner
        assert anholon.prove(anholon.compute({}, unevaluated).to_sympy(), unevaluated), inner
    partial = sp.Derivative(g(q, q.diff(t)), q)
    assert anholon.prove(sp.Derivative(g(q, q.diff(t)), t), partial * q.diff(t)).verdict == "refuted"
    with pytest.raises(anholon.InputError, match="two readings"):
        anholon.prove(g(q, q**2).diff(t))
    assert anholon.prove(f(x).diff(x, 2), f(x), given=sp.Eq(f(x).diff(x), f(x)))
    assert anholon.prove(x * y, y, where=sp.Eq(x, 1))


def test_matrices_and_arrays() -> None:
    turn = sp.Matrix([[sp.cos(x), -sp.sin(x)], [sp.sin(x), sp.cos(x)]])
    assert anholon.prove(turn * turn.T, sp.eye(2))
    claim = anholon.prove(turn * turn, turn.subs(x, 2 * x).T)
    assert [part.verdict for part in claim.components] == ["verified", "refuted", "refuted", "verified"]
    theta, phi = sp.symbols("theta phi", real=True)
    metric = sp.diag(p**2, p**2 * sp.sin(theta) ** 2)
    sphere = {"symbols": {"coordinates": [theta, phi]}, "system": {"metric": metric}}
    assert anholon.compute(sphere, "ricci").to_sympy() == metric / p**2
    christoffel = anholon.compute(sphere, "christoffel").to_sympy()
    assert christoffel.shape == (2, 2, 2) and christoffel[1, 1, 0] == -sp.sin(theta) * sp.cos(theta)


def test_dynamicsymbols_are_coordinates() -> None:
    q, u = dynamicsymbols("q u")
    m, k = sp.symbols("m k", positive=True)
    lagrangian = m * q.diff(t) ** 2 / 2 - k * f(q) + u * q
    for coordinates in [q], "q", sp.Matrix([q]):
        system = {"symbols": {"coordinates": coordinates}, "system": {"lagrangian": lagrangian}}
        acceleration = anholon.compute(system, "acceleration[1]").to_sympy()
        assert sp.expand(m * acceleration) == u - k * f(q).diff(q)
        [equation] = anholon.compute(system, "euler_lagrange(lagrangian)").to_sympy()
        assert sp.expand(equation) == m * q.diff(t, 2) + k * f(q).diff(q) - u
    # A derivative in the time is total, as in SymPy.
    assert anholon.prove(sp.Derivative(t * q**2, t), q**2 + 2 * t * q * q.diff(t), system=system)
    assert anholon.prove(g(q, t).diff(t), "diff(g(q, t), q)*q_dot + diff(g(q, t), t)", system=system)
    total = anholon.compute(system, g(q, t).diff(t)).to_sympy()
    assert anholon.prove(total, g(q, t).diff(t))
    with pytest.raises(anholon.InputError, match="second derivative"):
        anholon.prove(q.diff(t, 3), system=system)


def test_a_doubtful_time_is_refused() -> None:
    tables = {"symbols": {"coordinates": [x]}, "system": {"lagrangian": f(t) * x}}
    with pytest.raises(anholon.InputError, match="time or a parameter"):
        anholon.compute(tables, "lagrangian")
    tables = {"symbols": {"coordinates": [x], "time": t}}
    assert anholon.prove(sp.Derivative(x * t, t), x, system=tables)
    tables["symbols"]["evaluated_at"] = "t"
    with pytest.raises(anholon.InputError, match="partial"):
        anholon.prove(sp.Derivative(x * t, t), x, system=tables)


def test_a_file_and_sympy_share_their_names(root: Path) -> None:
    sleigh = root / "examples/nonholonomic.toml"
    m, J, a = sp.symbols("m J a", positive=True)
    assert anholon.prove("connection[2,1,2]", m * a / (J + m * a**2), system=sleigh)
    assert sp.cancel(anholon.compute(sleigh, "connection").to_sympy()[1, 0, 1]) == m * a / (J + m * a**2)
    theta = dynamicsymbols("theta")
    assert anholon.compute(sleigh, "sin(theta)*theta_dot").to_sympy(dynamic=True) == sp.sin(theta) * theta.diff(t)
    assert anholon.prove(theta.diff(t), "theta_dot", system=sleigh)
