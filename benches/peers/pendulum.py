"""The equations of a planar pendulum, by SymPy's `KanesMethod`."""

import tomllib
from fractions import Fraction
from pathlib import Path
from typing import Any

import sympy
from sympy.physics import mechanics

from formula import POINTS, evaluate


def read_claims(path: Path) -> list[dict[str, str]]:
    claims: list[dict[str, str]] = tomllib.loads(path.read_text(encoding="utf-8"))["claim"]
    return claims


def equations(links: int) -> Any:
    """Kane's Fr + Fr*, for the angles from the downward vertical."""
    sympy.core.cache.clear_cache()
    numbers = range(1, links + 1)
    angles = [mechanics.dynamicsymbols(f"theta_{k}") for k in numbers]
    speeds = [mechanics.dynamicsymbols(f"theta_{k}_dot") for k in numbers]
    ground, joint = mechanics.ReferenceFrame("N"), mechanics.Point("O")
    joint.set_vel(ground, 0)
    bodies, loads = [], []
    for k, angle, speed in zip(numbers, angles, speeds, strict=True):
        mass, length, gravity = sympy.symbols(f"m_{k} l_{k} g")
        link = ground.orientnew(f"A_{k}", "Axis", [angle, ground.z])
        link.set_ang_vel(ground, speed * ground.z)
        end = joint.locatenew(f"P_{k}", length * link.x)
        end.v2pt_theory(joint, ground, link)
        bodies.append(mechanics.Particle(f"B_{k}", end, mass))
        loads.append((end, mass * gravity * ground.x))
        joint = end
    rates = [angle.diff() - speed for angle, speed in zip(angles, speeds, strict=True)]
    active, inertial = mechanics.KanesMethod(ground, angles, speeds, rates).kanes_equations(bodies, loads)
    return active + inertial


def agrees(equation: Any, link: int, claim: dict[str, str]) -> bool:
    """Whether Kane's equation is the claim's, times minus the link's length, at the points."""
    rates = {rate: sympy.Symbol(rate.expr.name.replace("_dot", "_ddot")) for rate in equation.atoms(sympy.Derivative)}
    plain = equation.xreplace(rates)
    plain = plain.xreplace({own: sympy.Symbol(own.name) for own in mechanics.find_dynamicsymbols(plain)})
    gap = f"{str(plain).replace('**', '^')} + l_{link}*({claim['quantity']} - ({claim['printed']}))"
    return all(evaluate(gap, point.atom) == Fraction(0) for point in POINTS)
