"""What the peers read from an audit file. They know plain syntax and scalar definitions only."""

import re
import tomllib
from dataclasses import dataclass
from pathlib import Path

from formula import TRIGONOMETRIC


@dataclass(frozen=True)
class System:
    coordinates: list[str]
    definitions: dict[str, str]
    metric: list[list[str]]
    frame: list[list[str]]
    rank: int
    # The ring's generators: each angle's sine and cosine, and the symbols that occur bare.
    angles: list[str]
    symbols: list[str]

    @property
    def generators(self) -> list[str]:
        return [f"{f}({angle})" for f in ("sin", "cos") for angle in self.angles] + self.symbols


def read_system(path: Path) -> System:
    document = tomllib.loads(path.read_text(encoding="utf-8"))
    coordinates = document["symbols"]["coordinates"]
    definitions = document.get("define", {})
    data = document["system"]
    metric, frame = data["metric"], data.get("frame", [])
    text = " ".join([*definitions.values(), *(entry for row in metric + frame for entry in row)])
    bare = set(re.findall(r"\w+", TRIGONOMETRIC.sub(" ", text)))
    return System(
        coordinates,
        definitions,
        metric,
        frame,
        rank=len(coordinates) - len(data.get("constraints", [])),
        angles=sorted({angle for _, angle in TRIGONOMETRIC.findall(text)}),
        symbols=[name for name in coordinates + document["symbols"]["positive"] if name in bare],
    )


def read_dimension(path: Path) -> int:
    """The n of a Helmholtz file, which has n functions F and n functions G."""
    return len(tomllib.loads(path.read_text(encoding="utf-8"))["symbols"]["functions"]) // 2
