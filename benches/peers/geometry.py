"""The Riemann, Ricci and Wagner tensors, in anholon's conventions, with indices from 0.

Each result holds only the components whose first two indices increase (or, for Ricci, all).
"""

from functools import cache
from itertools import combinations, product

from .field import Field, Products, Ratio

Tensor = dict[tuple[int, ...], Ratio]


def _lowered_curvature(field: Field) -> tuple[Tensor, list[list[Ratio]]]:
    """Riemann's tensor with four lower indices, from its independent components, and the inverse metric."""
    dot, partial, half = field.dot, field.partial, field.half
    g = [[field.read(entry) for entry in row] for row in field.system.metric]
    inverse = field.inverse(g)
    q = range(len(g))
    first: Tensor = {}
    second: Tensor = {}
    for i in q:
        for j in q[i:]:
            for k in q:
                rates = partial(g[j][k], i), partial(g[i][k], j), -partial(g[i][j], k)
                first[i, j, k] = first[j, i, k] = dot((half, rate) for rate in rates)
            for k in q:
                second[i, j, k] = second[j, i, k] = dot((first[i, j, m], inverse[m][k]) for m in q)

    pairs = list(combinations(q, 2))
    lowered: Tensor = dict.fromkeys(product(q, repeat=4), field.zero)
    for start, (i, j) in enumerate(pairs):
        for k, m in pairs[start:]:
            terms = [(partial(first[j, k, m], i), field.one), (-partial(first[i, k, m], j), field.one)]
            terms += [(second[i, k, p], first[j, m, p]) for p in q]
            terms += [(second[j, k, p], -first[i, m, p]) for p in q]
            value = lowered[i, j, k, m] = lowered[k, m, i, j] = dot(terms)
            lowered[i, j, m, k] = lowered[k, m, j, i] = -value
    return lowered, inverse


def kretschmann(field: Field) -> dict[str, Tensor]:
    """Four times the trace of the square of the curvature, as a map on pairs of indices."""
    dot, (lowered, inverse) = field.dot, _lowered_curvature(field)
    pairs = list(combinations(range(len(inverse)), 2))
    raising = {
        (i, j, k, m): dot([(inverse[i][k], inverse[j][m]), (-inverse[i][m], inverse[j][k])])
        for (i, j), (k, m) in product(pairs, pairs)
    }
    mixed = {(a, b): dot((lowered[a + c], raising[c + b]) for c in pairs) for a, b in product(pairs, pairs)}
    return {"kretschmann": {(): dot((mixed[a, b], mixed[b, a]) for a, b in mixed) * field.atom("4")}}


def curvature(field: Field) -> dict[str, Tensor]:
    """Riemann's tensor and Ricci's."""
    dot, (lowered, inverse) = field.dot, _lowered_curvature(field)
    q = range(len(inverse))
    pairs = list(combinations(q, 2))
    riemann: Tensor = {
        (i, j, k, m): dot((lowered[i, j, k, p], inverse[p][m]) for p in q) for (i, j), k, m in product(pairs, q, q)
    }
    ricci: Tensor = {}
    for j in q:
        for k in q[j:]:
            traced = (riemann[i, j, k, i] if i < j else -riemann[j, i, k, i] for i in q if i != j)
            ricci[j, k] = ricci[k, j] = dot((term, field.one) for term in traced)
    return {"riemann": riemann, "ricci": ricci}


class _Frame:
    """A frame that follows the flag, with its metric and its structure functions."""

    def __init__(self, field: Field) -> None:
        self.field = field
        dot, system = field.dot, field.system
        metric = [[field.read(entry) for entry in row] for row in system.metric]
        e = self.fields = [[field.read(entry) for entry in row] for row in system.frame]
        q = range(len(e))
        lowered = [[dot((x[i], metric[i][j]) for i in q) for j in q] for x in e]
        inner = cache(lambda a, b: dot(zip(lowered[a], e[b], strict=True)))
        self.metric = [[inner(min(a, b), max(a, b)) for b in q] for a in q]
        # The frame's metric is block diagonal, and so easier to invert than the frame.
        self.inverse = field.inverse(self.metric)
        coframe = [[dot((self.inverse[c][b], lowered[b][i]) for b in q) for i in q] for c in q]
        self.structure: Tensor = dict.fromkeys(product(q, repeat=3), field.zero)
        for a, b in combinations(q, 2):
            bracket = [dot(self.along(a, e[b][i]) + self.against(b, e[a][i])) for i in q]
            for c in q:
                value = self.structure[a, b, c] = dot(zip(bracket, coframe[c], strict=True))
                self.structure[b, a, c] = -value

    def along(self, a: int, f: Ratio) -> Products:
        """The terms of e_a(f)."""
        return [(x, self.field.partial(f, i)) for i, x in enumerate(self.fields[a]) if x]

    def against(self, a: int, f: Ratio) -> Products:
        """The terms of −e_a(f)."""
        return [(-x, rate) for x, rate in self.along(a, f)]


def _connection(frame: _Frame, v: range) -> Tensor:
    """The connection on the distribution, by Koszul's formula."""
    dot, g, s = frame.field.dot, frame.metric, frame.structure
    connection: Tensor = {}
    for a, b in product(v, v):
        if a > b:  # It has no torsion.
            connection |= {(a, b, c): connection[b, a, c] + s[a, b, c] for c in v}
            continue
        koszul = []
        for c in v:
            terms = frame.along(a, g[b][c]) + frame.along(b, g[a][c]) + frame.against(c, g[a][b])
            for f in v:
                terms += [(s[a, b, f], g[f][c]), (s[c, a, f], g[f][b]), (s[c, b, f], g[f][a])]
            koszul.append(dot(terms) * frame.field.half)
        connection |= {(a, b, c): dot((koszul[d], frame.inverse[d][c]) for d in v) for c in v}
    return connection


def wagner(field: Field) -> dict[str, Tensor]:
    """Wagner's construction, stage by stage. Sums over pairs take a < b, and are doubled."""
    dot, one, two = field.dot, field.one, field.atom("2")
    frame = _Frame(field)
    s, size, v = frame.structure, len(frame.fields), range(field.system.rank)
    pi = _connection(frame, v)
    extended = [[frame.inverse[a][b] if a in v else field.zero for b in range(size)] for a in range(size)]
    tensor: Tensor = {}
    previous, rank = 0, len(v)
    while True:
        pairs = list(combinations(range(rank), 2))
        for (a, b), c, d in product(pairs, v, v):
            if b < previous:  # Only the terms along the newest layer change.
                terms = [(tensor[a, b, c, d], one)]
                for f in range(previous, rank):
                    terms += [(s[b, a, f], pi[f, c, d]), (s[a, b, f], s[f, c, d])]
            else:
                terms = frame.along(a, pi[b, c, d]) + frame.against(b, pi[a, c, d])
                for f in v:
                    terms += [(pi[b, c, f], pi[a, f, d]), (-pi[a, c, f], pi[b, f, d])]
                terms += [(s[b, a, f], (pi if f < rank else s)[f, c, d]) for f in range(size)]
            tensor[a, b, c, d] = dot(terms)
        if rank == size:
            return {"wagner": tensor}

        reached = max(c for (a, b), c in product(pairs, range(rank, size)) if s[a, b, c])
        layer = range(rank, reached + 1)
        raised = {
            (c, a, b): dot(
                (s[d, f, c], dot([(extended[d][a], extended[f][b]), (-extended[f][a], extended[d][b])]))
                for d, f in pairs
                if s[d, f, c]
            )
            for c, (a, b) in product(layer, pairs)
        }
        block = [[dot((s[a, b, c], raised[d, a, b]) for a, b in pairs) for d in layer] for c in layer]
        # The doubling of this sum cancels that of the sum against the curvature.
        for c, entries, inverse in zip(layer, block, field.inverse(block), strict=True):
            extended[c][rank : reached + 1] = [two * entry for entry in entries]
            mu = {
                (a, b): dot((entry, raised[d, a, b]) for d, entry in zip(layer, inverse, strict=True)) for a, b in pairs
            }
            for i, j in product(v, v):
                terms = [(mu[a, b], tensor[a, b, i, j]) for a, b in pairs]
                pi[c, i, j] = dot([(s[c, i, j], one), *terms])
        previous, rank = rank, reached + 1
