"""The Jacobi identity for the Chaplygin ball, and the polynomial integrals of the Kovalevskaya top."""

from collections import defaultdict
from itertools import combinations, product

from system import System

from .field import Field, Ratio
from .rings import Ring

MOMENTA, VERTICAL = ["M_1", "M_2", "M_3"], ["gamma_1", "gamma_2", "gamma_3"]
CYCLES = [(0, 1, 2), (1, 2, 0), (2, 0, 1)]
Exponents = tuple[int, ...]


def jacobi(ring: type[Ring]) -> dict[str, bool]:
    """Whether the bracket, and √Y times it, satisfy the identity. The second is divided by Y, so it has no root."""
    variables = MOMENTA + VERTICAL
    definitions = {
        "Y": "1 - D*(a_1*gamma_1^2 + a_2*gamma_2^2 + a_3*gamma_3^2)",
        "S": "D*(a_1*M_1*gamma_1 + a_2*M_2*gamma_2 + a_3*M_3*gamma_3)/Y",
    }
    field = Field(ring, System(variables, definitions, [], [], 0, [], [*variables, "a_1", "a_2", "a_3", "D"]))
    dot, x = field.dot, range(6)
    bracket: dict[tuple[int, int], Ratio] = defaultdict(lambda: field.zero)
    for i, j, k in CYCLES:
        spin, up = field.read(f"S*{VERTICAL[k]} - {MOMENTA[k]}"), field.read(VERTICAL[k])
        for (a, b), value in {(i, j): spin, (i, 3 + j): -up, (j, 3 + i): up}.items():
            bracket[a, b], bracket[b, a] = value, -value
    size = field.read("Y")
    weight = field.reciprocal(size + size)
    drift = [dot((bracket[i, m], field.partial(size, m)) for m in x) * weight for i in x]
    holds = {"plain": True, "scaled": True}
    for triple in combinations(x, 3):
        turns = [(triple[i], (triple[j], triple[k])) for i, j, k in CYCLES]
        plain = dot((bracket[i, m], field.partial(bracket[pair], m)) for i, pair in turns for m in x)
        holds["plain"] &= not plain
        holds["scaled"] &= not dot([(plain, field.one), *((drift[i], bracket[pair]) for i, pair in turns)])
    return holds


def _top() -> list[list[tuple[int, list[int]]]]:
    """For each variable, the terms of its rate: a coefficient, and the variables that it multiplies."""
    rates: list[list[tuple[int, list[int]]]] = [[] for _ in range(6)]
    turn = [1, 1, 2]
    for (i, j, k), first in product(CYCLES, (0, 3)):
        rates[first + i] += [(turn[k], [first + j, k]), (-turn[j], [first + k, j])]
    rates[1].append((1, [5]))
    rates[2].append((-1, [4]))
    return rates


def integrals(library: str, degree: int = 4) -> int:
    """The dimension of the space of integrals, from a basis of the kernel of the derivative on monomials."""
    monomials = [powers for powers in product(range(degree + 1), repeat=6) if 0 < sum(powers) <= degree]
    rows: dict[Exponents, dict[int, int]] = defaultdict(lambda: defaultdict(int))
    for (column, powers), (variable, terms) in product(enumerate(monomials), enumerate(_top())):
        for coefficient, factors in terms if powers[variable] else []:
            image = tuple(power - (k == variable) + factors.count(k) for k, power in enumerate(powers))
            rows[image][column] += coefficient * powers[variable]
    if library == "flint":
        import flint

        matrix = flint.fmpz_mat(len(rows), len(monomials))
        for place, row in enumerate(rows.values()):
            for column, entry in row.items():
                matrix[place, column] = entry
        return int(matrix.nullspace()[1])
    from sympy import ZZ
    from sympy.polys.matrices import DomainMatrix

    kept = [{column: ZZ(entry) for column, entry in row.items() if entry} for row in rows.values()]
    sparse = {place: row for place, row in enumerate(kept) if row}
    return int(DomainMatrix(sparse, (len(rows), len(monomials)), ZZ).to_field().nullspace().shape[0])
