"""Random expressions go from SymPy to anholon and back, and must keep their values.

Usage: round_trips.py ANHOLON [COUNT [SEED]]

Each of COUNT expressions is printed by `str` and by `latex`. anholon reads both, and SymPy reads anholon's JSON. The
values are compared at one point of one motion, with a formula for each arbitrary function.
"""

import json
import random
import subprocess
import sys
import tempfile
from collections import Counter
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import sympy
from sympy import Rational
from sympy.parsing.sympy_parser import convert_xor, parse_expr, standard_transformations

HEADER = """
[symbols]
coordinates  = ["x", "theta", "q_1"]
real         = ["a", "s", "lambda", "J_s", "k2", "gamma"]
positive     = ["m"]
time         = "t"
evaluated_at = ["t"]
functions    = ["u(t)", "f(s)", "beta(s, a)"]
"""
# Of the expressions, one in this many is also evaluated by anholon.
COMPUTED = 25

t, a, s = sympy.symbols("t a s")
PARAMETERS = sympy.symbols("a s lambda J_s k2 gamma m")
COORDINATES = ("x", "theta", "q_1")
u, f, beta = sympy.symbols("u f beta", cls=sympy.Function)
MOVING = [sympy.Function(name)(t) for name in COORDINATES]
PATHS = [t**3 / 5 + t / 2, 1 - t**2 / 3 + t**4 / 7, t**3 - t / 3]
FORMULAS = {
    u: sympy.Lambda(t, sympy.sin(t / 2) + t**2),
    f: sympy.Lambda(s, sympy.sin(s) + s**2 / 3),
    beta: sympy.Lambda((s, a), sympy.cos(s + 2 * a) + s * a**2),
}
POINT = {t: Rational(5, 7), **{name: Rational(3 + 2 * place, 11) for place, name in enumerate(PARAMETERS)}}
for name, path in zip(COORDINATES, PATHS, strict=True):
    for order, suffix in enumerate(["", "_dot", "_ddot"]):
        POINT[sympy.Symbol(name + suffix)] = path.diff(t, order).subs(POINT)

SMOOTH = [sympy.sin, sympy.cos, sympy.tan, sympy.exp, sympy.log, sympy.sqrt, sympy.cosh, sympy.atan, sympy.asinh]
OTHERS = [sympy.cot, sympy.sec, sympy.tanh, sympy.coth, sympy.asin, sympy.acot, sympy.atanh, sympy.Abs, sympy.sign]


def leaf(dice: random.Random, has_rates: bool) -> Any:
    order = dice.choice([1, 1, 2])
    choices: list[Callable[[], Any]] = [
        lambda: dice.choice(PARAMETERS),
        lambda: dice.choice([*PARAMETERS, t]),
        lambda: dice.choice([*MOVING, u(t)]),
        lambda: dice.choice([*MOVING, u(t)]).diff(t, order) if has_rates else f(s),
        lambda: Rational(dice.randint(-12, 40), dice.choice([1, 1, 2, 3, 7])),
        lambda: dice.choice([sympy.pi, sympy.E, sympy.Float("0.25"), sympy.Float("1.5e-20"), f(s).diff(s, order)]),
    ]
    return dice.choice(choices)()


def expression(dice: random.Random, depth: int, has_rates: bool = True) -> Any:
    """Without rates it is smooth and holds no velocity, so that it may be differentiated in the time."""
    if depth == 0:
        return leaf(dice, has_rates)

    def part(has_rates: bool = has_rates) -> Any:
        return expression(dice, dice.randrange(depth), has_rates)

    choices: list[Callable[[], Any]] = [
        lambda: part() + part(),
        lambda: part() - part() + part(),
        lambda: part() * part(),
        lambda: part() * part() * part(),
        lambda: part() / part(),
        lambda: part() ** dice.choice([2, 3, -1, -2, 12, Rational(3, 2), Rational(-1, 3), a, a - 1]),
        lambda: dice.choice(SMOOTH + OTHERS * has_rates)(part()) ** dice.choice([1, 1, 2]),
        lambda: dice.choice([f(part()), u(part()), beta(part(), part())]) ** dice.choice([1, 1, 2]),
    ]
    if has_rates:
        choices += [
            lambda: part(False).diff(t),
            lambda: part(False).diff(dice.choice([a, s])),
            lambda: dice.choice([sympy.atan2, sympy.log])(part(), part()),
        ]
    return dice.choice(choices)()


def value(formula: Any) -> complex | None:
    """At the point, if it is a real number of a moderate size."""
    for function, body in FORMULAS.items():
        formula = formula.replace(function, body)
    for moving, path in zip(MOVING, PATHS, strict=True):
        formula = formula.replace(moving.func, sympy.Lambda(t, path))
    number = formula.doit().xreplace({name: sympy.Float(at, 40) for name, at in POINT.items()}).evalf(30)
    return complex(number) if number.is_Number and number.is_finite and abs(number) < 1e12 else None


def without_rates(formula: Any) -> Any:
    """SymPy cannot put a formula in for `x(t)` where it is the variable of a derivative, but can in a `Subs`."""

    def in_dummies(derivative: Any) -> Any:
        dummies = {variable: sympy.Dummy() for variable in set(derivative.variables) if not variable.is_Symbol}
        return sympy.Subs(derivative.xreplace(dummies), list(dummies.values()), list(dummies))

    return formula.replace(lambda part: part.is_Derivative and not all(v.is_Symbol for v in part.variables), in_dummies)


def samples(count: int, seed: int) -> Iterator[tuple[Any, complex]]:
    dice = random.Random(seed)
    while count:
        try:
            formula = expression(dice, dice.choice([1, 2, 3, 3, 4]))
            is_fit = len(str(formula)) < 400 and not formula.has(sympy.I, sympy.zoo, sympy.nan, sympy.re, sympy.arg)
            number = value(without_rates(formula)) if is_fit else None
        except (ArithmeticError, TypeError, ValueError):
            continue  # SymPy has no such expression, or no value for it.
        if number is not None:
            count -= 1
            yield formula, number


def audited(anholon: str, texts: list[str], timeout: str) -> dict[str, Any]:
    claims = (f'[[claim]]\nid = "{n}"\nquantity = {json.dumps(text)}\nprinted = "a"\n' for n, text in enumerate(texts))
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder, "a.toml")
        file.write_text(HEADER + "".join(claims))
        command = [anholon, "audit", str(file), "--format", "json", "--timeout", timeout]
        audit: dict[str, Any] = json.loads(subprocess.run(command, capture_output=True).stdout)["audits"][0]
    return audit


def time_derivative(formula: Any, time: Any) -> Any:
    steps = [(name + old, name + new) for name in COORDINATES for old, new in [("", "_dot"), ("_dot", "_ddot")]]
    return formula.diff(time) + sum(formula.diff(sympy.Symbol(old)) * sympy.Symbol(new) for old, new in steps)


def parsed(text: str, audit: dict[str, Any]) -> Any:
    """As docs/reports.md says."""
    names = {name: sympy.Symbol(name) for name in audit["symbols"]}
    names |= {name: sympy.Function(name) for name in audit["functions"]} | {"time_derivative": time_derivative}
    return parse_expr(text, names, (*standard_transformations, convert_xor), evaluate="!=" not in text)


def is_same(text: str, audit: dict[str, Any], number: complex) -> bool:
    found = value(without_rates(parsed(text, audit)))
    return found is not None and abs(found - number) <= 1e-9 * abs(number) + 1e-25


def main(anholon: str, count: str = "400", seed: str = "1") -> int:
    cases = list(samples(int(count), int(seed)))
    texts = [printed for formula, _ in cases for printed in (str(formula), sympy.latex(formula))]
    audit = audited(anholon, texts, "0.001")
    tally, agreed = Counter[str](), set[str]()
    for place, (text, claim) in enumerate(zip(texts, audit["claims"], strict=True)):
        read_as = claim.get("quantity")
        outcome = "refused" if read_as is None else "misread"
        if read_as is not None and (
            f"{place // 2} {read_as}" in agreed or is_same(read_as, audit, cases[place // 2][1])
        ):
            outcome = "read"
            agreed.add(f"{place // 2} {read_as}")
        else:
            print(f"{outcome}: {text}\n    {read_as or claim['message']}")
        tally[outcome] += 1

    forms = [claim["quantity"] for claim in audit["claims"][::2] if "quantity" in claim]
    for text, claim in zip(forms, audited(anholon, forms, "0.001")["claims"], strict=True):
        outcome = "read back" if claim.get("quantity") == text else "misread"
        if outcome == "misread":
            print(f"not read back: {text}\n    {claim.get('quantity') or claim['message']}")
        tally[outcome] += 1

    some = cases[::COMPUTED]
    audit = audited(anholon, [str(formula) for formula, _ in some], "120")
    for (formula, number), claim in zip(some, audit["claims"], strict=True):
        conditions = [parsed(text, audit) for text in claim.get("conditions", [])]
        point = [parsed(text, audit) for text in claim.get("counterexample", {}).get("point", {}).values()]
        is_read = all(own.is_Relational for own in conditions) and all(isinstance(own, sympy.Expr) for own in point)
        if "computed" in claim:
            outcome = "computed" if is_read and is_same(claim["computed"], audit, number) else "misread"
            if outcome == "misread":
                print(f"SymPy reads another value: {formula}\n    {claim['computed']}")
            tally[outcome] += 1

    print(", ".join(f"{number} {outcome}" for outcome, number in tally.items()))
    return int(tally["misread"] > 0 or tally["refused"] * 100 >= len(texts) or tally["computed"] * 2 < len(some))


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
