"""The tests run on the installed wheel: see .ci/python."""

import itertools
import sysconfig
from pathlib import Path
from typing import Any

import pytest


@pytest.fixture(scope="session")
def root() -> Path:
    return Path(__file__).resolve().parents[2]


@pytest.fixture(scope="session")
def command() -> Path:
    return Path(sysconfig.get_path("scripts")) / "anholon"


@pytest.fixture
def endless() -> dict[str, Any]:
    """An audit that takes hours: each claim multiplies out large polynomials."""
    claims = [
        {"id": f"{j}-{k}", "quantity": f"(a+b+c+d+{j})^16*(a+b+c+d+{k})^16", "printed": "a"}
        for j, k in itertools.product(range(1, 60), repeat=2)
    ]
    return {"symbols": {"real": ["a", "b", "c", "d"]}, "claim": claims}
