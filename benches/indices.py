"""Proves identities for every dimension in anholon and in Cadabra. docs/sizes.md says what is measured.

Run it with a Python that has the package cadabra2, after `cargo build --release`.
"""

import os
import resource
import statistics
import subprocess
import tempfile
import time
from pathlib import Path

import cadabra2 as cdb

ANHOLON = os.environ.get("ANHOLON", str(Path(__file__).parent.parent / "target/release/anholon"))
RUNS = 9

HEADER = """
[symbols]
sizes = ["n"]
coordinates = ["q[n]"]
functions = ["G[n,n,n](q)", "X[n](q)", "Y[n](q)", "Z[n](q)"]
symmetries = ["G[a,b,c] = G[b,a,c]"]
[define]
"R[a,b,c,d]" = "diff(G[b,c,d], q[a]) - diff(G[a,c,d], q[b]) + sum(e, G[b,c,e]*G[a,e,d] - G[a,c,e]*G[b,e,d])"
"D[e,a,b,c,d]" = '''diff(R[a,b,c,d], q[e])
  + sum(f, G[e,f,d]*R[a,b,c,f] - G[e,a,f]*R[f,b,c,d] - G[e,b,f]*R[a,f,c,d] - G[e,c,f]*R[a,b,f,d])'''
"""

# In the order in which they are put in. U, V and W are the brackets of two of X, Y and Z.
RULES = [
    r"D_{e a b c}^{d} -> \partial_{e}{R_{a b c}^{d}} + G_{e f}^{d} R_{a b c}^{f} - G_{e a}^{f} R_{f b c}^{d}"
    r" - G_{e b}^{f} R_{a f c}^{d} - G_{e c}^{f} R_{a b f}^{d}",
    r"R_{a b c}^{d} -> \partial_{a}{G_{b c}^{d}} - \partial_{b}{G_{a c}^{d}}"
    r" + G_{b c}^{e} G_{a e}^{d} - G_{a c}^{e} G_{b e}^{d}",
    *(
        rf"{own}^{{a}} -> {x}^{{b}} \partial_{{b}}{{{y}^{{a}}}} - {y}^{{b}} \partial_{{b}}{{{x}^{{a}}}}"
        for own, x, y in ("UYZ", "VZX", "WXY")
    ),
]

# What is 0, as anholon and as Cadabra write it.
IDENTITIES = {
    "Jacobi": (
        "bracket(X, bracket(Y, Z)) + bracket(Y, bracket(Z, X)) + bracket(Z, bracket(X, Y))",
        " + ".join(
            rf"{x}^{{b}} \partial_{{b}}{{{y}^{{a}}}} - {y}^{{b}} \partial_{{b}}{{{x}^{{a}}}}"
            for x, y in ("XU", "YV", "ZW")
        ),
    ),
    "First Bianchi": (
        "table(a, b, c, d, R[a,b,c,d] + R[b,c,a,d] + R[c,a,b,d])",
        "R_{a b c}^{d} + R_{b c a}^{d} + R_{c a b}^{d}",
    ),
    "Second Bianchi": (
        "table(e, a, b, c, d, D[e,a,b,c,d] + D[a,b,e,c,d] + D[b,e,a,c,d])",
        "D_{e a b c}^{d} + D_{a b e c}^{d} + D_{b e a c}^{d}",
    ),
}


def anholon_seconds(formula: str) -> float:
    """The CPU time of the whole process, which exits with 0 only if the claim is verified."""
    with tempfile.NamedTemporaryFile("w", suffix=".toml") as file:
        file.write(f'{HEADER}[[claim]]\nid = "zero"\nquantity = "{formula}"\nprinted = "0"\n')
        file.flush()
        before = resource.getrusage(resource.RUSAGE_CHILDREN)
        subprocess.run([ANHOLON, "audit", file.name], check=True, capture_output=True)
        after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def cadabra_seconds(formula: str) -> float:
    start = time.process_time()
    value = cdb.Ex(formula)
    for rule in RULES:
        cdb.substitute(value, cdb.Ex(rule))
    for step in (cdb.distribute, cdb.product_rule, cdb.distribute, cdb.sort_product, cdb.canonicalise):
        step(value)
    cdb.rename_dummies(value)
    cdb.collect_terms(value)
    if value != 0:
        raise SystemExit(f"Cadabra leaves {value}")
    return time.process_time() - start


if __name__ == "__main__":
    __cdbkernel__ = cdb.create_scope()
    cdb.Indices(cdb.Ex("{a,b,c,d,e,f,g,h,i,j,k}"), cdb.Ex("position=independent"))
    cdb.PartialDerivative(cdb.Ex(r"\partial{#}"), cdb.Ex(""))
    cdb.TableauSymmetry(cdb.Ex("G_{a b}^{c}"), cdb.Ex("shape={2}, indices={0,1}"))
    print("| identity | anholon | Cadabra | ratio |\n|---|---|---|---|")
    for name, (own, peers) in IDENTITIES.items():
        ours = statistics.median(anholon_seconds(own) for _ in range(RUNS))
        theirs = statistics.median(cadabra_seconds(peers) for _ in range(RUNS))
        print(f"| {name} | {1000 * ours:.0f} ms | {1000 * theirs:.0f} ms | {ours / theirs:.2g} |")
