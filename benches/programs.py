"""Runs anholon or a peer on one task, within the limits, and reads its answers."""

import json
import os
import resource
import statistics
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from fractions import Fraction
from pathlib import Path
from typing import Any

from formula import POINTS, evaluate
from peers import maxima

HERE = Path(__file__).parent
ANHOLON = os.environ.get("ANHOLON", str(HERE.parent / "target/release/anholon"))
REPEAT = str(Path(ANHOLON).parent / "examples/repeat")
# Work that takes less than this is repeated in one process, since the clocks tick too slowly.
BRIEF = 0.05
REPEATS = 20
PEERS = ("flint", "sympy", "maxima")
SECONDS = 60
KIBIBYTES = 2 << 20
# What a peer may take to start, and to evaluate its answers, neither of which is counted.
GRACE = 20

# What anholon computes for each task. For the others it audits the file.
EXPRESSIONS = {
    "curvature": "join(riemann, ricci)",
    "integrals": "first_integrals(4)",
    "kretschmann": "kretschmann",
    "wagner": "wagner",
}

# The values of each non-zero component at the points, or 1 for a claim that holds.
Answers = dict[str, list[Fraction]]


@dataclass(frozen=True)
class Run:
    seconds: float
    kibibytes: int
    answers: Answers


def _execute(command: list[str], seconds: int) -> tuple[str, float, int] | None:
    """The output, the CPU time and the peak memory, unless the program fails or is stopped."""

    def limit() -> None:
        resource.setrlimit(resource.RLIMIT_CPU, (seconds, seconds))
        # Well past the limit on resident memory, this only protects the machine.
        resource.setrlimit(resource.RLIMIT_AS, (2048 * KIBIBYTES, 2048 * KIBIBYTES))

    with tempfile.NamedTemporaryFile("r") as memory, tempfile.TemporaryFile("w+") as output:
        measured = ["time", "-o", memory.name, "-f", "%M", *command]
        quiet = subprocess.DEVNULL
        child = subprocess.Popen(measured, cwd=HERE, stdin=quiet, stdout=output, stderr=quiet, preexec_fn=limit)
        _, child.returncode, usage = os.wait4(child.pid, 0)
        output.seek(0)
        if child.returncode != 0:
            return None
        return output.read(), usage.ru_utime + usage.ru_stime, int(memory.read())


def _anholon(task: str, file: Path, with_answers: bool) -> Run | None:
    """The reading, the proof, its check and the output all count."""
    expression = EXPRESSIONS.get(task)
    command = ["compute", str(file), expression] if expression else ["audit", str(file)]
    done = _execute([ANHOLON, *command, "--limits", "100"], SECONDS)
    if done is None:
        return None
    seconds = done[1]
    if seconds < BRIEF:
        repeated = _execute([REPEAT, str(REPEATS), *command[1:]], SECONDS)
        seconds = repeated[1] / REPEATS if repeated else seconds
    answers: Answers = {}
    if with_answers and expression is None:
        claims = _json("audit", str(file))["audits"][0]["claims"]
        answers = {claim["id"]: [Fraction(claim["verdict"] == "verified")] for claim in claims}
    elif with_answers and task == "integrals":
        answers[task] = [Fraction(len(_json(*command)["components"]))]
    elif with_answers and task == "kretschmann":
        value = _json("compute", str(file), task)["computed"]
        answers[task] = [evaluate(value, point.atom) for point in POINTS]
    elif with_answers:
        for name in ["riemann", "ricci"] if task == "curvature" else ["wagner"]:
            for part in _json("compute", str(file), name)["components"]:
                if name == "ricci" or part["index"][0] < part["index"][1]:
                    key = ".".join(map(str, [name, *part["index"]]))
                    answers[key] = [evaluate(part["computed"], point.atom) for point in POINTS]
    return Run(seconds, done[2], answers)


def start_up() -> float:
    """The CPU time of a run of anholon that only starts and ends."""
    silent = [(os.POSIX_SPAWN_OPEN, 1, os.devnull, os.O_WRONLY, 0)]

    def seconds() -> float:
        _, _, usage = os.wait4(os.posix_spawn(ANHOLON, [ANHOLON, "--version"], os.environ, file_actions=silent), 0)
        return usage.ru_utime + usage.ru_stime

    return statistics.mean(seconds() for _ in range(REPEATS))


def _json(*arguments: str) -> Any:
    return json.loads(
        subprocess.run(
            [ANHOLON, *arguments, "--format", "json", "--limits", "100"], capture_output=True, check=True
        ).stdout
    )


def _peer(peer: str, task: str, file: Path) -> Run | None:
    """A peer times itself, from after its start until it has the components."""
    with tempfile.NamedTemporaryFile("w", suffix=".mac") as script:
        command = [sys.executable, "-m", "peers", peer, task, str(file), str(BRIEF), str(REPEATS)]
        if peer == "maxima":
            script.write(maxima.script(task, file))
            script.flush()
            command = ["maxima", "--very-quiet", "--batch-string", f'batchload("{script.name}")$']
        done = _execute(command, SECONDS + GRACE)
    lines = [line.split() for line in done[0].splitlines()] if done else []
    seconds = [float(line[1]) for line in lines if line[:1] == ["seconds"]]
    answers = {line[1]: list(map(Fraction, line[2:])) for line in lines if line[:1] == ["answer"]}
    return Run(seconds[0], done[2], answers) if done and seconds else None


def has_program(program: str, task: str) -> bool:
    if task == "pendulum":
        return program in ("anholon", "sympy")
    return program != "maxima" or task in ("curvature", "wagner", "helmholtz")


def run(program: str, task: str, file: Path, with_answers: bool = True) -> Run | None:
    """One run, unless it passes the limits."""
    done = _anholon(task, file, with_answers) if program == "anholon" else _peer(program, task, file)
    if done is None or done.seconds > SECONDS or done.kibibytes > KIBIBYTES:
        return None
    return Run(done.seconds, done.kibibytes, {key: values for key, values in done.answers.items() if any(values)})


def median_run(program: str, task: str, file: Path) -> Run | None:
    """Up to nine runs, fewer once they have taken two seconds."""
    first = run(program, task, file)
    if first is None:
        return None
    again = [run(program, task, file, with_answers=False) for _ in range(min(8, int(2 / max(first.seconds, 0.01))))]
    seconds = statistics.median(one.seconds for one in [first, *again] if one)
    return Run(seconds, first.kibibytes, first.answers)
