"""Formulas in anholon's plain syntax, evaluated in any field, and exact points to compare them at."""

import random
import re
from collections.abc import Callable
from fractions import Fraction
from functools import cache
from typing import Any

# A trigonometric function, with its argument, is one token.
TRIGONOMETRIC = re.compile(r"\b(sin|cos|tan)\(([^()]*)\)")
_NAME = re.compile(r"[A-Za-z]\w*")
_TOKEN = re.compile(r"(?:sin|cos|tan)\([^()]*\)|\w+|\S")


def evaluate(text: str, atom: Callable[[str], Any]) -> Any:
    """The value of a formula, given that of each integer, name and trigonometric token."""
    tokens = ["", *reversed(_TOKEN.findall(text))]

    def expect(token: str) -> None:
        if tokens.pop() != token:
            raise ValueError(f"cannot read the formula {text[:80]}")

    def power() -> Any:
        token = tokens.pop()
        if token == "-":
            return -power()
        if token == "(":
            value = total()
            expect(")")
        else:
            value = atom(token)
        if tokens[-1] == "^":
            tokens.pop()
            return value ** int(tokens.pop())
        return value

    def product() -> Any:
        value = power()
        while tokens[-1] in ("*", "/"):
            value = value * power() if tokens.pop() == "*" else value / power()
        return value

    def total() -> Any:
        value = product()
        while tokens[-1] in ("+", "-"):
            value = value + product() if tokens.pop() == "+" else value - product()
        return value

    result = total()
    expect("")
    return result


def multiples(angle: str) -> dict[str, int]:
    """The coefficients of an integer combination of symbols, such as `psi - alpha`."""

    def at_one(name: str) -> Fraction:
        value: Fraction = evaluate(angle, lambda t: Fraction(t if t.isdigit() else t == name))
        return value

    found = {name: at_one(name) for name in _NAME.findall(angle)}
    if at_one("") != 0 or any(value.denominator != 1 for value in found.values()):
        raise ValueError(f"{angle} is not an integer combination of symbols")
    return {name: int(value) for name, value in found.items()}


class Point:
    """A seeded point: each symbol has a rational value, and a rational point on the unit circle.

    A symbol is algebraically independent of its sine, so the two need not be related.
    """

    def __init__(self, seed: int) -> None:
        self.seed = seed
        self.atom = cache(self._atom)

    def _draw(self, name: str) -> Fraction:
        source = random.Random(f"{self.seed} {name}")
        return Fraction(source.randrange(1, 101), 101)

    def _atom(self, token: str) -> Fraction:
        call = TRIGONOMETRIC.fullmatch(token)
        if call is None:
            return Fraction(token) if token.isdigit() else self._draw(token)
        sin, cos = Fraction(0), Fraction(1)
        for name, multiple in multiples(call[2]).items():
            t = self._draw(f"tan {name}/2") * (1 if multiple > 0 else -1)
            s, c = 2 * t / (1 + t * t), (1 - t * t) / (1 + t * t)
            for _ in range(abs(multiple)):
                sin, cos = sin * c + cos * s, cos * c - sin * s
        return {"sin": sin, "cos": cos, "tan": sin / cos}[call[1]]


POINTS = (Point(1), Point(2))
