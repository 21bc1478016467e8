"""Integer polynomial rings from python-flint and from SymPy, behind one interface."""

from collections.abc import Iterable, Sequence
from fractions import Fraction
from math import prod
from typing import Any, Protocol

Poly = Any


class Ring(Protocol):
    """Of `size` generators, the first `angles` are sines, and the next `angles` their cosines."""

    generators: Sequence[Poly]

    def __init__(self, size: int, angles: int) -> None: ...

    def constant(self, value: int) -> Poly: ...

    def derivative(self, p: Poly, generator: int) -> Poly: ...

    def occurring(self, p: Poly) -> Iterable[int]:
        """The generators in p."""

    def cofactors(self, p: Poly, q: Poly) -> tuple[Poly, Poly]:
        """p and q, each divided by their GCD."""

    def leads_negative(self, p: Poly) -> bool: ...

    def reduce(self, p: Poly) -> Poly:
        """p with each sin² replaced by 1 − cos²."""

    def value(self, p: Poly, point: list[Fraction]) -> Fraction: ...


def flint_ring() -> type[Ring]:
    import flint

    class FlintRing:
        generators: Sequence[Poly]

        def __init__(self, size: int, angles: int) -> None:
            self.context = flint.fmpz_mpoly_ctx.get(("x", size), "lex")
            x = self.generators = self.context.gens()
            self.relations = [x[k] ** 2 + x[angles + k] ** 2 - 1 for k in range(angles)]

        def constant(self, value: int) -> Poly:
            return self.context.constant(value)

        def derivative(self, p: Poly, generator: int) -> Poly:
            return p.derivative(generator)

        def occurring(self, p: Poly) -> Iterable[int]:
            return [k for k, degree in enumerate(p.degrees()) if degree > 0]

        def cofactors(self, p: Poly, q: Poly) -> tuple[Poly, Poly]:
            common = p.gcd(q)
            return (p, q) if common.is_one() else (p / common, q / common)

        def leads_negative(self, p: Poly) -> bool:
            return bool(p.leading_coefficient() < 0)

        def reduce(self, p: Poly) -> Poly:
            for relation, degree in zip(self.relations, p.degrees(), strict=False):
                if degree > 1:
                    p %= relation
            return p

        def value(self, p: Poly, point: list[Fraction]) -> Fraction:
            rationals = flint.fmpq_mpoly_ctx.from_context(self.context)
            value = flint.fmpq_mpoly(p, rationals)(*(flint.fmpq(*x.as_integer_ratio()) for x in point))
            return Fraction(int(value.p), int(value.q))

    return FlintRing


def sympy_ring() -> type[Ring]:
    import sympy

    class SympyRing:
        generators: Sequence[Poly]

        def __init__(self, size: int, angles: int) -> None:
            self.ring, *x = sympy.ring(sympy.symbols(f"x:{size}"), sympy.ZZ)
            self.generators = x
            self.sine_squares = [1 - x[angles + k] ** 2 for k in range(angles)]

        def constant(self, value: int) -> Poly:
            return self.ring.ground_new(value)

        def derivative(self, p: Poly, generator: int) -> Poly:
            return p.diff(generator)

        def occurring(self, p: Poly) -> Iterable[int]:
            return [k for k, degrees in enumerate(zip(*p, strict=True)) if any(degrees)]

        def cofactors(self, p: Poly, q: Poly) -> tuple[Poly, Poly]:
            _, p, q = p.cofactors(q)
            return p, q

        def leads_negative(self, p: Poly) -> bool:
            return bool(p.LC < 0)

        def reduce(self, p: Poly) -> Poly:
            # Several times faster than the general division `p.rem(relations)`.
            for k, square in enumerate(self.sine_squares):
                while high := {(*m[:k], m[k] - 2, *m[k + 1 :]): c for m, c in p.items() if m[k] > 1}:
                    p = p.new({m: c for m, c in p.items() if m[k] < 2}) + p.new(high) * square
            return p

        def value(self, p: Poly, point: list[Fraction]) -> Fraction:
            terms = (int(c) * prod(map(pow, point, m)) for m, c in p.items())
            return sum(terms, Fraction(0))

    return SympyRing
