"""Audit files for the families that grow. `python3 families.py trailers 2` prints one."""

import json
import sys
from collections.abc import Callable


def _rows(rows: list[list[str]] | list[str]) -> str:
    return "[\n" + "".join(f"  {json.dumps(row)},\n" for row in rows) + "]"


def trailers(n: int, sprung: bool = False) -> str:
    """A car with n trailers, in hitch angles, with an orthogonal frame that follows the flag.

    Body 0 is the last trailer, at (x, y) with heading theta. Body k is turned by beta_k from body
    k - 1; body n is the car, and body n + 1 its front wheels. Axles are L apart. The last axle has
    mass 1 and each body has moment of inertia L^2, which keeps the frame polynomial. Its Wagner tensor
    is 0. That of the `sprung` car, with Jacobi's metric for a spring on the steering, is very large.
    """
    angles = ["theta"] + [f"beta_{k}" for k in range(1, n + 2)]
    coordinates = ["x", "y", *angles]
    size = len(coordinates)

    def turn(k: int) -> dict[int, str]:
        """The field of length 1 that turns body k alone."""
        return {2 + k: "1/L", 3 + k: "-1/L"}

    def combine(*terms: tuple[str, dict[int, str]]) -> dict[int, str]:
        parts: dict[int, list[str]] = {}
        for factor, field in terms:
            for i, component in field.items():
                parts.setdefault(i, []).append(f"{factor}*({component})")
        return {i: " + ".join(part) for i, part in parts.items()}

    drive = {0: "cos(theta)", 1: "sin(theta)"}
    slips = [{0: "-sin(theta)", 1: "cos(theta)"}]
    speed = "cos(theta)*x_dot + sin(theta)*y_dot"
    constraints = ["cos(theta)*y_dot - sin(theta)*x_dot"]
    for k in range(1, n + 2):
        sin, cos = f"sin(beta_{k})", f"cos(beta_{k})"
        swing = "L*(" + " + ".join(f"{angle}_dot" for angle in angles[:k]) + ")"
        constraints.append(f"{cos}*{swing} - {sin}*({speed})")
        speed = f"{cos}*({speed}) + {sin}*{swing}"
        slips.append(combine((f"(-{sin})", drive), (cos, turn(k - 1))))
        drive = combine((cos, drive), (sin, turn(k - 1)))

    fields = [turn(n + 1), drive, *reversed(slips)]
    frame = [[field.get(i, "0") for i in range(size)] for field in fields]
    jacobi = f"(2 + cos({angles[-1]}))" if sprung else "1"
    metric = [
        [f"{jacobi}*{size - max(i, j)}*L^2" if min(i, j) >= 2 else f"{jacobi}*{int(i == j)}" for j in range(size)]
        for i in range(size)
    ]
    return f"""title = "A car with n = {n} trailers"

[symbols]
coordinates = {json.dumps(coordinates)}
positive    = ["L"]

[system]
metric = {_rows(metric)}
constraints = {_rows(constraints)}
frame = {_rows(frame)}

[[claim]]
id       = "flag"
quantity = "flag_ranks"
printed  = "{list(range(2, size + 1))}"
"""


def helmholtz(n: int) -> str:
    """The identities behind the Helmholtz equivalence, for arbitrary F and Γ (here G), with time.

    S, T and R are the conditions for Σ to be Lagrangian, (32) to (34) of Barbero-Liñán, Farré
    Puiggalí and Martín de Diego, Appendix A. H and P are the ∇ and Φ conditions.
    """
    q, v, f, g = ([f"{letter}_{i}" for i in range(1, n + 1)] for letter in "qvFG")
    arguments = ", ".join(["t", *q, *v])
    i, j, k, m = (f"{index} in 1..{n}" for index in "ijkm")
    claims = {
        "nabla": ("H", f"table({i}, {j}, (R[i,j] + R[j,i] + rate(S[i,j]) + SN[j,i])/2)"),
        "phi": (
            "P",
            f"table({i}, {j}, rate(R[i,j] - R[j,i] - rate(S[i,j])) - 2*T[i,j] - HN[i,j] + HN[j,i] + SNN[i,j]/2)",
        ),
        "converse-R": ("R", f"table({i}, {j}, H[i,j] + b[i,j] - SN[j,i]/2)"),
        "converse-T": (
            "T",
            f"table({i}, {j}, rate(b[i,j]) - (P[i,j] + HN[i,j] - HN[j,i])/2 + SNN[i,j]/4)",
        ),
    }
    stated = "".join(
        f'\n[[claim]]\nid       = "{name}"\nquantity = "{left}"\nprinted  = "{right}"\n'
        for name, (left, right) in claims.items()
    )
    return f"""title = "The Helmholtz equivalence in dimension {n}"

[symbols]
real = {json.dumps(["t", *q, *v])}
functions = {_rows([f"{name}({arguments})" for name in f + g])}

[define]
"q" = "[{", ".join(q)}]"
"v" = "[{", ".join(v)}]"
"F" = "[{", ".join(f)}]"
"G" = "[{", ".join(g)}]"
"rate(f)" = "diff(f, t) + sum({m}, v[m]*diff(f, q[m]) + G[m]*diff(f, v[m]))"
"mu[{i}]" = "rate(F[i])"
"g[{i}, {j}]" = "diff(F[i], v[j])"
"N[{k}, {j}]" = "diff(G[k], v[j])"
"gN[{i}, {j}]" = "sum({k}, g[i,k]*N[k,j])"
"S[{i}, {j}]" = "g[i,j] - g[j,i]"
"T[{i}, {j}]" = "diff(mu[i], q[j]) - diff(mu[j], q[i])"
"R[{i}, {j}]" = "diff(mu[i], v[j]) - diff(F[j], q[i])"
"b[{i}, {j}]" = "diff(F[i], q[j]) - diff(F[j], q[i]) + (gN[i,j] - gN[j,i])/2"
"H[{i}, {j}]" = "rate(g[i,j]) + (gN[i,j] + sum({k}, g[k,j]*N[k,i]))/2"
"Phi[{k}, {j}]" = "rate(N[k,j]) - 2*diff(G[k], q[j]) - sum({i}, N[i,j]*N[k,i])/2"
"gPhi[{i}, {j}]" = "sum({k}, g[i,k]*Phi[k,j])"
"P[{i}, {j}]" = "gPhi[i,j] - gPhi[j,i]"
"SN[{i}, {j}]" = "sum({k}, S[k,i]*N[k,j])"
"HN[{i}, {j}]" = "sum({k}, H[i,k]*N[k,j])"
"SNN[{i}, {j}]" = "sum({k}, SN[k,i]*N[k,j])"
{stated}
# The converse is false without b, so a program that calls everything zero does not agree.
[[claim]]
id       = "converse-without-b"
quantity = "R[1,2]"
printed  = "H[1,2] - SN[2,1]/2"
expect   = "refuted"
"""


def pendulum(links: int) -> str:
    """A planar pendulum of point masses, whose claims are its equations of motion as textbooks give them."""
    numbers = range(1, links + 1)

    def speed(k: int, wave: str) -> str:
        return " + ".join(f"l_{i}*theta_{i}_dot*{wave}(theta_{i})" for i in range(1, k + 1))

    def carried(k: int) -> str:
        return "(" + " + ".join(f"m_{i}" for i in range(k, links + 1)) + ")"

    def inertia(i: int, j: int) -> str:
        gap = f"theta_{i} - theta_{j}"
        return f"{carried(max(i, j))}*l_{j}*(theta_{j}_ddot*cos({gap}) + theta_{j}_dot^2*sin({gap}))"

    kinetic = " + ".join(f"m_{k}*(({speed(k, 'cos')})^2 + ({speed(k, 'sin')})^2)/2" for k in numbers)
    potential = " ".join(f"- {carried(k)}*g*l_{k}*cos(theta_{k})" for k in numbers)
    lines = [
        f'title = "A planar pendulum with {links} links"',
        "[symbols]",
        f"coordinates = {[f'theta_{k}' for k in numbers]}",
        f"positive = {['g'] + [f'{name}_{k}' for name in 'ml' for k in numbers]}",
        "[system]",
        f'kinetic_energy = "{kinetic}"',
        f'potential = "{potential}"',
    ]
    for i in numbers:
        lines += [
            "[[claim]]",
            f'id = "link-{i}"',
            'on = "motion"',
            f'quantity = "{" + ".join(inertia(i, j) for j in numbers)}"',
            f'printed = "-{carried(i)}*g*sin(theta_{i})"',
        ]
    return "\n".join(lines) + "\n"


FAMILIES: dict[str, Callable[[int], str]] = {
    "trailers": trailers,
    "sprung-trailers": lambda n: trailers(n, sprung=True),
    "helmholtz": helmholtz,
    "pendulum": pendulum,
}

if __name__ == "__main__":
    print(FAMILIES[sys.argv[1]](int(sys.argv[2])), end="")
