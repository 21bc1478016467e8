"""Rational functions of symbols, sines and cosines, kept in lowest terms by GCDs."""

from __future__ import annotations

from collections.abc import Iterable
from fractions import Fraction
from functools import cache

from formula import TRIGONOMETRIC, Point, evaluate, multiples
from system import System

from .rings import Poly, Ring


class Ratio:
    """The numerator is of degree at most 1 in each sine, and the denominator has no sine."""

    __slots__ = ("bottom", "field", "partials", "top")

    def __init__(self, field: Field, top: Poly, bottom: Poly) -> None:
        self.field, self.top, self.bottom = field, top, bottom
        self.partials: dict[int, Ratio] = {}

    def __bool__(self) -> bool:
        return bool(self.top)

    def __neg__(self) -> Ratio:
        return Ratio(self.field, -self.top, self.bottom) if self else self

    def __add__(self, other: Ratio) -> Ratio:
        return self.field.dot([(self, self.field.one), (other, self.field.one)])

    def __sub__(self, other: Ratio) -> Ratio:
        return self + -other

    def __mul__(self, other: Ratio) -> Ratio:
        return self.field.dot([(self, other)])

    def __truediv__(self, other: Ratio) -> Ratio:
        return self * self.field.reciprocal(other)

    def __pow__(self, exponent: int) -> Ratio:
        return self.field.lowest_terms(self.top**exponent, self.bottom**exponent)


Products = list[tuple[Ratio, Ratio]]


class Field:
    def __init__(self, ring: type[Ring], system: System) -> None:
        self.system = system
        angles = len(system.angles)
        self.ring = ring(len(system.generators), angles)
        self.atom = cache(self._atom)
        self.zero, self.one = self.atom("0"), self.atom("1")
        self.half = self.one / self.atom("2")
        x = self.ring.generators
        # For each coordinate, the generators that depend on it, with their derivatives.
        self.chain: list[list[tuple[int, Poly]]] = [[] for _ in system.coordinates]
        for k, angle in enumerate(system.angles):
            for name, multiple in multiples(angle).items():
                rules = [(k, multiple * x[angles + k]), (angles + k, -multiple * x[k])]
                self.chain[system.coordinates.index(name)] += rules
        for rules, name in zip(self.chain, system.coordinates, strict=True):
            if name in system.symbols:
                rules.append((system.generators.index(name), self.one.top))

    def _atom(self, token: str) -> Ratio:
        if token in self.system.definitions:
            return self.read(self.system.definitions[token])
        if token.isdigit():
            return Ratio(self, self.ring.constant(int(token)), self.ring.constant(1))
        if (call := TRIGONOMETRIC.fullmatch(token)) and call[1] == "tan":
            return self.read(f"sin({call[2]})/cos({call[2]})")
        generator = self.ring.generators[self.system.generators.index(token)]
        return Ratio(self, generator, self.ring.constant(1))

    def read(self, text: str) -> Ratio:
        value: Ratio = evaluate(text, self.atom)
        return value

    def lowest_terms(self, top: Poly, bottom: Poly) -> Ratio:
        top = self.ring.reduce(top)
        if not top:
            return self.zero
        top, bottom = self.ring.cofactors(top, bottom)
        if self.ring.leads_negative(bottom):
            top, bottom = -top, -bottom
        return Ratio(self, top, bottom)

    def reciprocal(self, f: Ratio) -> Ratio:
        """Conjugates clear the sines from the new denominator."""
        top, bottom = f.bottom, f.top
        for k in range(len(self.system.angles)):
            if odd := self.ring.derivative(bottom, k):
                conjugate = bottom - 2 * odd * self.ring.generators[k]
                top, bottom = top * conjugate, self.ring.reduce(bottom * conjugate)
        return self.lowest_terms(top, bottom)

    def dot(self, products: Iterable[tuple[Ratio, Ratio]]) -> Ratio:
        """A sum of products over one denominator, reduced and cancelled once, at the end."""
        groups: list[list[Poly]] = []
        for f, g in products:
            if f.top and g.top:
                top, bottom = f.top * g.top, f.bottom * g.bottom
                for group in groups:
                    if group[1] == bottom:
                        group[0] += top
                        break
                else:
                    groups.append([top, bottom])
        if not groups:
            return self.zero
        top, bottom = groups.pop()
        for other_top, other_bottom in groups:
            own, other = self.ring.cofactors(bottom, other_bottom)
            top, bottom = top * other + other_top * own, bottom * other
        return self.lowest_terms(top, bottom)

    def partial(self, f: Ratio, i: int) -> Ratio:
        """∂f/∂q_i, for `dot` to finish reducing."""
        if not f or not self.chain[i]:
            return self.zero
        if i not in f.partials:
            top, bottom = (
                sum(self.ring.derivative(p, k) * rate for k, rate in self.chain[i]) for p in (f.top, f.bottom)
            )
            if bottom:
                radical, rate = self.ring.cofactors(f.bottom, bottom)
                f.partials[i] = Ratio(self, top * radical - f.top * rate, f.bottom * radical)
            else:
                f.partials[i] = Ratio(self, top, f.bottom)
        return f.partials[i]

    def inverse(self, matrix: list[list[Ratio]]) -> list[list[Ratio]]:
        """The inverse of a symmetric matrix, by minors, so that only its determinant is inverted."""

        @cache
        def minor(rows: tuple[int, ...], columns: tuple[int, ...]) -> Ratio:
            if not rows:
                return self.one
            return self.dot(
                (-entry if k % 2 else entry, minor(rows[1:], columns[:k] + columns[k + 1 :]))
                for k, column in enumerate(columns)
                if (entry := matrix[rows[0]][column])
            )

        every = tuple(range(len(matrix)))
        scale = self.reciprocal(minor(every, every))
        result = [[self.zero for _ in every] for _ in every]
        for i in every:
            for j in every[i:]:
                entry = scale * minor(every[:i] + every[i + 1 :], every[:j] + every[j + 1 :])
                result[i][j] = result[j][i] = -entry if (i + j) % 2 else entry
        return result

    def value(self, f: Ratio, point: Point) -> Fraction:
        at = [point.atom(name) for name in self.system.generators]
        return self.ring.value(f.top, at) / self.ring.value(f.bottom, at)
