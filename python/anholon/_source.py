"""The text of an audit file, from a path or from tables."""

import os
import sys
import tomllib
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from decimal import Decimal
from fractions import Fraction
from pathlib import Path
from typing import Any

import tomli_w

from . import _native
from ._errors import refusal

Tables = Mapping[str, Any]
File = str | os.PathLike[str] | Tables

NAME = "audit.toml"


@dataclass(frozen=True)
class Source:
    """What the engine reads, and how it stands to the user's SymPy objects."""

    text: str
    name: str = NAME
    notes: tuple[str, ...] = ()
    objects: Mapping[str, Any] = field(default_factory=dict)
    """The symbol or the function that each name stands for."""


def read(path: str | os.PathLike[str]) -> str:
    try:
        return Path(path).read_bytes().decode()
    except UnicodeDecodeError as error:
        raise refusal(f"the file must be saved as UTF-8: {error}", file=os.fspath(path)) from None


def source_of(file: File) -> Source:
    if not isinstance(file, Mapping):
        return Source(read(file), os.fsencode(file).decode(errors="replace"))
    if holds_sympy(file):
        from ._tables import Translation

        return Translation(file).source()
    return Source(toml(file))


def tables_of(file: File) -> Tables:
    if isinstance(file, Mapping):
        return file
    source = source_of(file)
    try:
        return tomllib.loads(source.text.removeprefix("\ufeff"), parse_float=Decimal)
    except tomllib.TOMLDecodeError as error:
        _native.compute(source.name, source.text, "0", 60)  # The engine's error has the place.
        raise refusal(str(error), file=source.name) from None


def is_sympy(value: object) -> bool:
    sympy = sys.modules.get("sympy")
    return sympy is not None and isinstance(value, sympy.Basic | sympy.MatrixBase | sympy.NDimArray)


def holds_sympy(value: object) -> bool:
    return any(map(is_sympy, leaves(value)))


def leaves(value: object) -> Iterator[object]:
    if isinstance(value, Mapping | list | tuple):
        for item in value.items() if isinstance(value, Mapping) else value:
            yield from leaves(item)
    else:
        yield value


def toml(tables: Tables) -> str:
    return tomli_w.dumps(plain(tables))


def plain(value: object) -> Any:
    """The same, in TOML's types. An entry that is None is left out."""
    match value:
        case Mapping():
            return {str(key): plain(entry) for key, entry in value.items() if entry is not None}
        case list() | tuple():
            return [plain(item) for item in value]
        case str() | bool():
            return value
        case int() if abs(value) < 2**63:
            return value
        case int() | float() | Decimal() | Fraction():
            return number(value)
    raise refusal(f"an audit file cannot hold a {type(value).__name__}", "use text, numbers, lists, dicts or SymPy")


def number(value: int | float | Decimal | Fraction) -> str:
    """In plain syntax. A float is the shortest decimal that rounds to it."""
    if isinstance(value, Fraction):
        return number(value.numerator) + (f"/{number(value.denominator)}" if value.denominator > 1 else "")
    # Unlike an int, a Decimal prints any number of digits.
    exact = Decimal(str(value) if isinstance(value, float) else value)
    if not exact.is_finite():
        raise refusal(f"`{value}` is not a real number")
    return f"{exact:f}"
