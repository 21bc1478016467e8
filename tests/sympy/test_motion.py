"""Holds the motion of random systems against SymPy's `LagrangesMethod`.

SymPy's equations must be verified and complete. With a term added they must be refuted, at a state that satisfies the
constraints and has SymPy's accelerations. `ANHOLON_SYSTEMS` is the number of systems of each kind.
"""

import json
import os
import random
import subprocess
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import pytest
import sympy as sp
from sympy.physics import mechanics

PROGRAM = os.environ.get("ANHOLON", str(Path(__file__).parents[2] / "target/debug/anholon"))
SYSTEMS = int(os.environ.get("ANHOLON_SYSTEMS", "2"))
KINDS = ["free", "holonomic", "linear", "affine", "nonlinear", "mixed"]

TIME = mechanics.dynamicsymbols._t
Q = mechanics.dynamicsymbols("x y z")
V = [q.diff(TIME) for q in Q]
A = [v.diff(TIME) for v in V]
MASS, GAIN = sp.symbols("m k")


@dataclass
class System:
    lagrangian: sp.Expr
    forces: list[sp.Expr]
    dissipation: sp.Expr
    holonomic: list[sp.Expr]
    nonholonomic: list[sp.Expr]


def random_system(kind: str, dice: random.Random) -> System:
    def number() -> int:
        return dice.choice([-2, -1, 1, 2, 3])

    def coefficient() -> sp.Expr:
        q = dice.choice(Q)
        return number() * dice.choice([sp.S.One, q, q * dice.choice(Q), sp.sin(q), sp.cos(q), TIME, GAIN])

    (x, y, z), (u, v, w) = zip(*dice.sample(list(zip(Q, V, strict=True)), 3), strict=True)
    kinetic = (MASS * u**2 + v**2 + 2 * w**2 + (u + coefficient() * v) ** 2) / 2
    lagrangian = kinetic + coefficient() * dice.choice(V) - coefficient() * dice.choice(Q)
    forces = [coefficient() * dice.choice([sp.S.One, *V]) for _ in Q]
    surface = dice.choice([x**2 + y**2 + z**2 - 9, z - x * y - TIME, x * z + number() * y**2 - 1, z - sp.sin(x) * y])
    linear = dice.choice([coefficient() * u + w, sp.sin(z) * u - sp.cos(z) * v, x * v - y * u + coefficient() * w])
    nonlinear = dice.choice([w**2 - GAIN**2 * (u**2 + v**2), u**2 + v**2 - 1, w - u * v + coefficient()])
    holonomic, nonholonomic = {
        "free": ([], []),
        "holonomic": ([surface], []),
        "linear": ([], [linear]),
        "affine": ([], [linear + coefficient()]),
        "nonlinear": ([], [nonlinear]),
        "mixed": ([surface], [dice.choice([linear, linear + 1, w - u * v])]),
    }[kind]
    return System(lagrangian, forces, GAIN * (u - number() * w) ** 2 / 2, holonomic, nonholonomic)


def lagranges_method(system: System) -> mechanics.LagrangesMethod:
    """The coordinates are those of a point, so a force on it has the generalised forces for its components."""
    frame, point = mechanics.ReferenceFrame("N"), mechanics.Point("P")
    point.set_vel(frame, sum((v * axis for v, axis in zip(V, frame, strict=True)), mechanics.Vector(0)))
    parts = [(f - system.dissipation.diff(v)) * axis for f, v, axis in zip(system.forces, V, frame, strict=True)]
    method = mechanics.LagrangesMethod(
        system.lagrangian,
        Q,
        forcelist=[(point, sum(parts, mechanics.Vector(0)))],
        frame=frame,
        hol_coneqs=system.holonomic,
        nonhol_coneqs=system.nonholonomic,
    )
    method.form_lagranges_equations()
    return method


def in_symbols(formula: sp.Expr) -> sp.Expr:
    for rates, ending in [(A, "_ddot"), (V, "_dot"), (Q, "")]:
        formula = formula.xreplace({rate: sp.Symbol(q.name + ending) for q, rate in zip(Q, rates, strict=True)})
    return formula


def quoted(formula: sp.Expr | list[sp.Expr]) -> str:
    return json.dumps([str(in_symbols(f)) for f in formula] if isinstance(formula, list) else str(in_symbols(formula)))


def audit_file(system: System, method: mechanics.LagrangesMethod, slip: sp.Expr) -> str:
    constraints = system.holonomic + system.nonholonomic
    names = [sp.Symbol(f"lambda_{r + 1}") for r in range(len(constraints))]
    equations = [e.xreplace(dict(zip(method.lam_vec, names, strict=True))) for e in method.eom]
    lines = [
        '[symbols]\ncoordinates = ["x", "y", "z"]\ntime = "t"\npositive = ["m", "k"]',
        f"[system]\nlagrangian = {quoted(system.lagrangian)}\nforces = {quoted(system.forces)}",
        f"dissipation = {quoted(system.dissipation)}",
        f"constraints = {quoted(constraints)}" if constraints else "",
        "[define]",
        *(f'{name} = "-constraint_multipliers[{r + 1}]"' for r, name in enumerate(names)),
        f'[[claim]]\nid = "complete"\nholds = "equations_of_motion({[in_symbols(e) for e in equations]})"',
        f'[[claim]]\nid = "holds"\non = "motion"\nquantity = {quoted(equations)}\nprinted = "0"',
        f'[[claim]]\nid = "slip"\non = "motion"\nquantity = {quoted(equations[0] + slip)}\nprinted = "0"',
    ]
    return "\n".join(lines) + "\n"


def at(point: dict[str, Any], matrix: sp.Matrix) -> sp.Matrix:
    values = {sp.Symbol(name): sp.sympify(value).evalf(40) for name, value in point.items()}
    return in_symbols(matrix).xreplace(values).evalf(40)


@pytest.mark.parametrize("seed", range(SYSTEMS))
@pytest.mark.parametrize("kind", KINDS)
def test_the_motion_is_sympys(kind: str, seed: int, tmp_path: Path) -> None:
    dice = random.Random(f"{kind} {seed}")
    system = random_system(kind, dice)
    method = lagranges_method(system)
    # The slip names every symbol, so that the counterexample gives each a value.
    path = tmp_path / "system.toml"
    path.write_text(audit_file(system, method, MASS * GAIN * (1 + sum(s**2 for s in [TIME, *Q, *V]))))
    run = subprocess.run([PROGRAM, "audit", path, "--format", "json"], capture_output=True, text=True, check=False)
    claims = json.loads(run.stdout)["audits"][0]["claims"]
    assert [claim["verdict"] for claim in claims] == ["verified", "verified", "refuted"], path.read_text()

    point = claims[2]["counterexample"]["point"]
    constraints = sp.Matrix([0, *system.holonomic, *(f.diff(TIME) for f in system.holonomic), *system.nonholonomic])
    assert at(point, constraints).norm() < 1e-25
    rates = at(point, method.mass_matrix_full).LUsolve(at(point, method.forcing_full))
    assert (sp.Matrix(rates[3:6]) - at(point, sp.Matrix(A))).norm() < 1e-20
