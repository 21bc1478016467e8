"""Holds values that SymPy computes against the program: each must be verified, and refuted once it is changed."""

import json
import os
import subprocess
import tempfile
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

import sympy as sp

PROGRAM = os.environ.get("ANHOLON", str(Path(__file__).parents[2] / "target/debug/anholon"))


def text(value: Any) -> str:
    """A formula or an array of them, as an audit file writes it."""
    if isinstance(value, sp.MatrixBase):
        value = list(value) if value.cols == 1 else value.tolist()
    elif isinstance(value, sp.NDimArray):
        value = value.tolist()
    return f"[{', '.join(map(text, value))}]" if isinstance(value, list | tuple) else str(value)


def changed(value: Any) -> Any:
    """The same, with 1 added to its last entry."""
    if isinstance(value, sp.MatrixBase | sp.NDimArray):
        value = list(value) if isinstance(value, sp.MatrixBase) and value.cols == 1 else value.tolist()
    return [*value[:-1], changed(value[-1])] if isinstance(value, list | tuple) else value + 1


def header(coordinates: Iterable[Any], positive: Iterable[Any] = (), **system: Any) -> str:
    lines = ["[symbols]", f"coordinates = {[str(x) for x in coordinates]}", f"positive = {[str(x) for x in positive]}"]
    return "\n".join([*lines, "[system]", *(f"{key} = '{text(value)}'" for key, value in system.items()), ""])


def agree(start: str, values: Mapping[str, Any], properties: Mapping[str, bool] | None = None) -> None:
    claims = [(f"holds = '{name}'", is_true) for name, is_true in (properties or {}).items()]
    for quantity, value in values.items():
        sides = ((value, True), (changed(value), False))
        claims += [(f"quantity = '{quantity}'\nprinted = '{text(side)}'", is_true) for side, is_true in sides]
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder, "claims.toml")
        file.write_text(start + "".join(f"[[claim]]\nid = 'c{k}'\n{own}\n" for k, (own, _) in enumerate(claims)))
        run = subprocess.run([PROGRAM, "audit", file, "--format", "json"], capture_output=True, text=True, check=False)
    assert run.returncode < 2 or run.stdout, run.stderr
    found = json.loads(run.stdout)["audits"][0]["claims"]
    for (claim, is_true), own in zip(claims, found, strict=True):
        assert own["verdict"] == ("verified" if is_true else "refuted"), (claim[:200], own.get("message"))
