"""`python3 -m peers LIBRARY TASK FILE BRIEF REPEATS` runs a Python peer, and prints what programs.py reads."""

import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import TypeVar

from formula import POINTS
from system import read_dimension, read_system

from .field import Field
from .geometry import Tensor, curvature, kretschmann, wagner
from .helmholtz import identities
from .rings import flint_ring, sympy_ring
from .tops import integrals, jacobi

Result = TypeVar("Result")


def timed(work: Callable[[], Result], brief: float, repeats: int) -> Result:
    """Prints the CPU time of the work, which is the mean of many runs if one is brief."""
    start = time.process_time()
    result = work()
    seconds = time.process_time() - start
    if seconds < brief:
        start = time.process_time()
        for _ in range(repeats):
            work()
        seconds = (time.process_time() - start) / repeats
    print("seconds", seconds)
    return result


def main(library: str, task: str, file: str, brief: str, repeats: str) -> None:
    sys.set_int_max_str_digits(0)
    ring = {"flint": flint_ring, "sympy": sympy_ring}[library]()
    pace = float(brief), int(repeats)
    decide = {"helmholtz": lambda: identities(ring, read_dimension(Path(file))), "jacobi": lambda: jacobi(ring)}
    if task in decide:
        for claim, holds in timed(decide[task], *pace).items():
            print("answer", claim, int(holds))
        return
    if task == "integrals":
        print("answer", task, timed(lambda: integrals(library), *pace))
        return
    if task == "pendulum":
        from . import pendulum

        claims = pendulum.read_claims(Path(file))
        found = timed(lambda: pendulum.equations(len(claims)), *pace)
        for link, (equation, own) in enumerate(zip(found, claims, strict=True), 1):
            print("answer", own["id"], int(pendulum.agrees(equation, link, own)))
        return

    def work() -> tuple[Field, dict[str, Tensor]]:
        field = Field(ring, read_system(Path(file)))
        return field, {"curvature": curvature, "kretschmann": kretschmann, "wagner": wagner}[task](field)

    field, tensors = timed(work, *pace)
    for name, tensor in tensors.items():
        for index, component in tensor.items():
            if component:
                key = ".".join([name, *(str(i + 1) for i in index)])
                print("answer", key, *(field.value(component, point) for point in POINTS))


main(*sys.argv[1:])
