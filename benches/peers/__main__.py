"""`python3 -m peers LIBRARY TASK FILE` runs a Python peer, and prints what programs.py reads."""

import sys
import time
from pathlib import Path

from formula import POINTS
from system import read_dimension, read_system

from .field import Field
from .geometry import curvature, wagner
from .helmholtz import identities
from .rings import flint_ring, sympy_ring


def main(library: str, task: str, file: str) -> None:
    sys.set_int_max_str_digits(0)
    ring = {"flint": flint_ring, "sympy": sympy_ring}[library]()
    start = time.process_time()
    if task == "helmholtz":
        verdicts = identities(ring, read_dimension(Path(file)))
        print("seconds", time.process_time() - start)
        for claim, holds in verdicts.items():
            print("answer", claim, int(holds))
        return
    field = Field(ring, read_system(Path(file)))
    tensors = {"curvature": curvature, "wagner": wagner}[task](field)
    print("seconds", time.process_time() - start)
    for name, tensor in tensors.items():
        for index, component in tensor.items():
            if component:
                key = ".".join([name, *(str(i + 1) for i in index)])
                print("answer", key, *(field.value(component, point) for point in POINTS))


main(*sys.argv[1:])
