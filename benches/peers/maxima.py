"""Writes the script with which Maxima does a task, and prints what the Python peers print."""

import re
from pathlib import Path

from formula import POINTS, TRIGONOMETRIC, multiples
from system import System, read_dimension, read_system

_PRELUDE = f"""display2d: false$ linel: 1000000$ algebraic: true$ ratmx: true$ scalarmatrixp: false$
load(linearalgebra)$
load("{Path(__file__).with_name("algorithms.mac")}")$
"""


def _timed(call: str) -> str:
    return f'start: elapsed_run_time()$ out: {call}$ print("seconds", elapsed_run_time() - start)$\n'


def _geometry(task: str, system: System) -> str:
    name = {generator: f"x{k}_" for k, generator in enumerate(system.generators)}

    def formula(text: str) -> str:
        def wave(call: re.Match[str]) -> str:
            sin, cos = (name[f"{f}({call[2]})"] for f in ("sin", "cos"))
            return {"sin": sin, "cos": cos, "tan": f"({sin}/{cos})"}[call[1]]

        def word(found: re.Match[str]) -> str:
            own = found[0]
            return f"({formula(system.definitions[own])})" if own in system.definitions else name.get(own, own)

        return re.sub(r"[A-Za-z]\w*", word, TRIGONOMETRIC.sub(wave, text))

    def matrix(rows: list[list[str]]) -> str:
        return "rat(matrix(" + ", ".join("[" + ", ".join(map(formula, row)) + "]" for row in rows) + "))"

    chain = {q: [f"[{name[q]}, 1]"] if q in name else [] for q in system.coordinates}
    script = f"ratvars({', '.join(reversed(name.values()))})$\n"
    for angle in system.angles:
        sin, cos = name[f"sin({angle})"], name[f"cos({angle})"]
        script += f"tellrat({sin}^2 = 1 - {cos}^2)$\n"
        for q, k in multiples(angle).items():
            chain[q] += [f"[{sin}, {k}*{cos}]", f"[{cos}, {-k}*{sin}]"]
    script += "chain: [" + ", ".join(f"[{', '.join(rules)}]" for rules in chain.values()) + "]$\n"
    more = f", {matrix(system.frame)}, {system.rank}" if task == "wagner" else ""
    points = ("[" + ", ".join(f"{x} = {point.atom(g)}" for g, x in name.items()) + "]" for point in POINTS)
    values = ", ".join(f"string(subst({point}, ratdisrep(one[2])))" for point in points)
    answers = f'for one in out do print("answer", simplode(one[1], "."), {values})$\n'
    return script + _timed(f"{task}({matrix(system.metric)}{more})") + answers


def script(task: str, file: Path) -> str:
    if task == "helmholtz":
        answers = 'for one in out do print("answer", one[1], one[2])$\n'
        return _PRELUDE + _timed(f"helmholtz({read_dimension(file)})") + answers
    return _PRELUDE + _geometry(task, read_system(file))
