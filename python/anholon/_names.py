"""One name in the audit file for each SymPy symbol and function."""

import itertools
import json
import re
from collections.abc import Iterable
from functools import lru_cache
from typing import Any

import sympy

from . import _native
from ._errors import InputError, refusal
from ._source import NAME, toml

# SymPy's functions by their names in plain syntax. For real arguments and values the two agree.
FUNCTIONS: dict[str, Any] = {
    "abs": sympy.Abs,
    **{name: getattr(sympy, name) for name in ("exp", "log", "sqrt", "sign", "atan2")},
    **{
        name: getattr(sympy, name)
        for circular in ("sin", "cos", "tan", "cot", "sec", "csc")
        for name in (circular, f"{circular}h", f"a{circular}", f"a{circular}h")
    },
}


@lru_cache(maxsize=4096)
def as_read(spelling: str) -> str | None:
    r"""The name that the engine reads, such as `theta_1` for `\theta_{1}`, or None if it is no free name."""
    try:
        value = _native.compute(NAME, toml({"symbols": {"real": [spelling]}}), spelling, 60)
    except (InputError, UnicodeError):
        return None
    name: str = json.loads(value.json())["computed"]
    return name if re.fullmatch(r"[A-Za-z]\w*", name, re.ASCII) else None


class Names:
    """A symbol keeps its name if the engine reads it as a name and no other object has it."""

    def __init__(self, reserved: Iterable[str] = ()) -> None:
        self.objects: dict[str, Any] = {}
        self.declared: set[str] = set()
        """The names that the user's tables declare. A SymPy object of such a name is what they declare."""
        self.renamed: list[str] = []
        self._names: dict[Any, str] = {}
        self._spellings: dict[str, Any] = {}
        self._reserved = {*FUNCTIONS, "pi", *reserved}

    def of(self, thing: Any) -> str:
        """The name of a symbol, of an undefined function, or of a coordinate that is a function of the time."""
        if thing in self._names:
            return self._names[thing]
        if isinstance(thing, sympy.Dummy):
            return self.bind(self.fresh(thing.name), thing)
        name = as_read(thing.name)
        if (other := self._spellings.setdefault(thing.name, thing)) != thing:
            raise _twins(thing.name, thing, other)
        if name is None or (name not in self.declared and not self._is_free(name)):
            name = self.fresh(name or thing.name)
            self.renamed.append(f"{thing.name} is called {name}")
        return self.bind(name, thing)

    def bind(self, name: str, thing: Any) -> str:
        if (other := self.objects.setdefault(name, thing)) != thing:
            raise _twins(name, thing, other)
        self._names[thing] = name
        return name

    def fresh(self, like: str) -> str:
        """A name that nothing has, and that nothing will be given."""
        stem = "_".join(re.findall("[A-Za-z][A-Za-z0-9]*|(?<=_)[0-9]+", like))[:40]
        stem = stem if as_read(f"{stem}_1") == f"{stem}_1" else "s"
        name = next(name for number in itertools.count(1) if self._is_free(name := f"{stem}_{number}"))
        self._reserved.add(name)
        return name

    def _is_free(self, name: str) -> bool:
        return not (name in self._reserved or name in self.declared or name in self.objects)


def _twins(name: str, one: Any, other: Any) -> InputError:
    both = f"{sympy.srepr(one)} and {sympy.srepr(other)}"
    return refusal(f"two different SymPy objects are called `{name}`: {both}", "make them one, or rename one")
