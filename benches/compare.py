"""Prints anholon's CPU time and peak memory beside the peers', after checking that all the answers agree.

`compare.py` runs the fixed workloads, and `compare.py reach` finds how far each program gets in each family.
"""

import sys
import tempfile
from collections.abc import Iterable
from pathlib import Path

from families import FAMILIES
from programs import HERE, PEERS, SECONDS, Run, has_program, median_run, run, start_up

PROGRAMS = ("anholon", *PEERS)
FIXED = [
    ("kerr", "curvature"),
    ("kerr-newman", "curvature"),
    ("kerr-newman", "kretschmann"),
    ("myers-perry", "curvature"),
    ("disc", "wagner"),
    ("ball", "wagner"),
    ("chaplygin-ball", "wagner"),
    ("chaplygin-bracket", "jacobi"),
    ("kovalevskaya", "integrals"),
]
# Each family's task, the n that are compared in the table, and the n that `reach` tries in turn.
SIZES = {
    "trailers": ("wagner", [2, 5], [4, 6, 8, 10, 12, 14, 16, 20]),
    "sprung-trailers": ("wagner", [1, 2], [2, 3, 4]),
    "helmholtz": ("helmholtz", [4, 8], [6, 8, 12, 16, 24, 32]),
    "pendulum": ("pendulum", [5], []),
}


def row(cells: Iterable[str]) -> None:
    print("| " + " | ".join(cells) + " |", flush=True)


def member(folder: str, family: str, n: int) -> Path:
    file = Path(folder) / f"{family}-{n}.toml"
    file.write_text(FAMILIES[family](n), encoding="utf-8")
    return file


def compare(name: str, task: str, file: Path) -> None:
    own, *peers = (median_run(program, task, file) if has_program(program, task) else None for program in PROGRAMS)
    if own is None:
        sys.exit(f"anholon has no answer on {name}")

    def cell(peer: str, done: Run | None) -> str:
        if not has_program(peer, task):
            return "no program"
        if done is None:
            return f"no answer within {SECONDS} s and 2 GiB"
        if done.answers != own.answers:
            sys.exit(f"{peer} and anholon disagree on {name}")
        return f"**{own.seconds / done.seconds:.2g}** ({done.seconds * 1000:.0f} ms, {done.kibibytes >> 10} MiB)"

    row([name, f"{own.seconds * 1000:.0f} ms, {own.kibibytes >> 10} MiB", *map(cell, PEERS, peers)])


def reach(folder: str, program: str, family: str) -> str:
    task, _, ladder = SIZES[family]
    best = f"under {ladder[0]}"
    for n in ladder:
        done = run(program, task, member(folder, family, n), with_answers=False)
        if done is None:
            break
        best = f"{n} ({done.seconds:.1f} s, {done.kibibytes >> 10} MiB)"
    return best


def main(arguments: list[str]) -> None:
    sys.set_int_max_str_digits(0)
    with tempfile.TemporaryDirectory() as folder:
        row(["largest n" if arguments == ["reach"] else "workload", *PROGRAMS])
        row(["---"] * (1 + len(PROGRAMS)))
        if arguments == ["reach"]:
            for family in (name for name, (_, _, ladder) in SIZES.items() if ladder):
                row([family, *(reach(folder, program, family) for program in PROGRAMS)])
            return
        for name, task in FIXED:
            compare(f"{name}, {task}", task, HERE / "workloads" / f"{name}.toml")
        for family, (task, sizes, _) in SIZES.items():
            for n in sizes:
                compare(f"{family}, n = {n}", task, member(folder, family, n))
    print(f"\nStart-up: {start_up() * 1000:.1f} ms")


if __name__ == "__main__":
    main(sys.argv[1:])
