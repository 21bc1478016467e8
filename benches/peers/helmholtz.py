"""The Helmholtz identities of families.py, as polynomials in the jets of F and G."""

from functools import cache
from itertools import combinations, combinations_with_replacement, product

from .rings import Poly, Ring

# A function (the F, then the G) and its sorted variables of differentiation (t, the q, the v).
Jet = tuple[int, tuple[int, ...]]


def identities(ring_type: type[Ring], n: int) -> dict[str, bool]:
    """Whether each claim holds. H, b, Φ and P are doubled, which keeps the coefficients whole."""
    dim, variables = range(n), range(2 * n + 1)
    t, q, v = 0, variables[1 : n + 1], variables[n + 1 :]
    # Every monomial has a slot for each generator, so the ring has only the jets that occur.
    jets: list[Jet] = [
        (function, by)
        for function in range(2 * n)
        for order in range(4 if function < n else 3)
        for by in combinations_with_replacement(variables, order)
        if order < 2 or by[-1] != t
        if function < n or order < 2 or by[-1] in v
    ]
    ring = ring_type(n + len(jets), 0)
    velocity = ring.generators[:n]
    jet = dict(zip(jets, ring.generators[n:], strict=True))
    zero = ring.constant(0)

    def step(k: int, x: int) -> Poly:
        """The derivative of a generator."""
        if k < n:
            return ring.constant(int(x == v[k]))
        function, by = jets[k - n]
        return jet[function, tuple(sorted((*by, x)))]

    def diff(p: Poly, x: int) -> Poly:
        return sum((ring.derivative(p, k) * step(k, x) for k in ring.occurring(p)), zero)

    @cache
    def generator_rate(k: int) -> Poly:
        moves = (velocity[m] * step(k, q[m]) + jet[n + m, ()] * step(k, v[m]) for m in dim)
        return sum(moves, step(k, t))

    def rate(p: Poly) -> Poly:
        return sum((ring.derivative(p, k) * generator_rate(k) for k in ring.occurring(p)), zero)

    def times(a: dict[tuple[int, int], Poly], b: dict[tuple[int, int], Poly]) -> dict[tuple[int, int], Poly]:
        return {(i, j): sum((a[i, k] * b[k, j] for k in dim), zero) for i, j in square}

    square, pairs = list(product(dim, dim)), list(combinations(dim, 2))
    mu = [rate(jet[i, ()]) for i in dim]
    g = {(i, j): jet[i, (v[j],)] for i, j in square}
    N = {(k, j): jet[n + k, (v[j],)] for k, j in square}
    S = {(i, j): g[i, j] - g[j, i] for i, j in square}
    gN, NN, SN = times(g, N), times(N, N), times({(i, k): S[k, i] for i, k in square}, N)
    SNN = times({(i, k): SN[k, i] for i, k in square}, N)
    R = {(i, j): diff(mu[i], v[j]) - jet[j, (q[i],)] for i, j in square}
    b = {(i, j): 2 * (jet[i, (q[j],)] - jet[j, (q[i],)]) + gN[i, j] - gN[j, i] for i, j in square}
    H = {(i, j): sum((g[k, j] * N[k, i] for k in dim), 2 * rate(g[i, j]) + gN[i, j]) for i, j in square}
    Phi = {(k, j): 2 * rate(N[k, j]) - 4 * jet[n + k, (q[j],)] - NN[k, j] for k, j in square}
    gPhi, HN = times(g, Phi), times(H, N)
    rate_S = {(i, j): rate(S[i, j]) for i, j in square}

    # Every term of the other two identities is antisymmetric, once SNN is seen to be.
    phi = converse = all(SNN[i, j] == -SNN[j, i] for i, j in square)
    for i, j in pairs:
        T = diff(mu[i], q[j]) - diff(mu[j], q[i])
        rest = gPhi[i, j] - gPhi[j, i] + HN[i, j] - HN[j, i] - SNN[i, j]
        phi &= rest == 2 * rate(R[i, j] - R[j, i] - rate_S[i, j]) - 4 * T
        converse &= 2 * rate(b[i, j]) - rest == 4 * T
    return {
        "nabla": all(H[i, j] == R[i, j] + R[j, i] + rate_S[i, j] + SN[j, i] for i, j in square),
        "phi": phi,
        "converse-R": all(2 * R[i, j] == H[i, j] + b[i, j] - SN[j, i] for i, j in square),
        "converse-T": converse,
        "converse-without-b": 2 * R[0, 1] == H[0, 1] - SN[1, 0],
    }
