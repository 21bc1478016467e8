"""Tables that hold SymPy objects, as an audit file that declares what they use."""

import json
import re
from collections.abc import Iterable, Mapping
from typing import Any

import sympy
from sympy.core.function import AppliedUndef

from . import _native
from ._errors import InputError, refusal
from ._from_sympy import Writer
from ._names import Names, as_read
from ._source import NAME, Source, Tables, is_sympy, toml

# The entries that declare names, as a list or as the keys of a table. For the first kind, `x(t)` is the variable x.
MOVING = {
    "symbols": ("coordinates",),
    "system": ("velocities", "adjoints", "covectors", "conjugate_momenta", "quasi_velocities"),
}
FIXED = {"symbols": ("real", "positive", "time", "sizes", "functions"), "system": ("frame_names",)}
MATRICES = ("metric", "distribution_metric", "multiplier", "poisson", "inertia")

# SymPy's assumptions about a sign, the strongest first. An audit file may assume only the open ones.
OPEN = {"extended_positive": "> 0", "extended_negative": "< 0", "extended_nonzero": "!= 0"}
CLOSED = {"extended_nonnegative": ">= 0", "extended_nonpositive": "<= 0"}
ARITHMETIC = ("integer", "noninteger", "rational", "irrational", "algebraic", "transcendental")


class Translation:
    """The tables in plain syntax. More formulas may be written with the same names, until `source` is called."""

    def __init__(self, tables: Tables, reserved: Iterable[str] = ()) -> None:
        if "part" in tables:
            raise refusal("SymPy objects cannot be used with [[part]] tables", "make a dict for each part")
        self.names = Names(reserved)
        self.writer = Writer(self.names)
        self._declare(tables)
        self.tables: dict[str, Any] = self.entry(tables)

    def entry(self, value: Any, key: object = None) -> Any:
        """The value with each SymPy object written out. A matrix of one row or column is a list."""
        if isinstance(value, Mapping):
            return {self.entry(key): self.entry(inner, key) for key, inner in value.items() if inner is not None}
        if isinstance(value, list | tuple | sympy.Tuple):
            # A conjunction in a list of relations is its parts.
            parts = [part for item in value for part in (item.args if isinstance(item, sympy.And) else [item])]
            return [self.entry(part) for part in parts]
        if isinstance(value, sympy.And):
            return self.entry([value])
        if isinstance(value, sympy.MatrixBase):
            return self.entry(list(value) if 1 in value.shape and key not in MATRICES else value.tolist())
        if isinstance(value, sympy.NDimArray):
            return self.entry(value.tolist())
        if isinstance(value, sympy.MatrixExpr) and not value.has(sympy.MatrixSymbol):
            return self.entry(value.as_explicit(), key)
        if isinstance(value, float):
            value = sympy.Float(value)
        return self.writer.formula(value) if is_sympy(value) else value

    def _declare(self, tables: Tables) -> None:
        """Learns which names the tables declare, in text or as SymPy objects, before any formula is written."""
        moving, fixed = _declarations(tables, MOVING), _declarations(tables, FIXED)
        scopes = [tables, *_table(tables, "variant").values()]
        defined = [key for scope in scopes for key in _table(scope, "define")]
        self.names.declared = {_head(item) for item in moving + fixed + defined if isinstance(item, str)} - {""}
        self.writer.moving = {_head(item) for item in moving if isinstance(item, str)} - {""}
        places = _items(_table(tables, "symbols").get("evaluated_at"))
        self.writer.evaluated_at = {_head(str(place)) for place in places}
        for item in moving:
            if isinstance(item, sympy.Symbol | AppliedUndef):
                self.writer.moving.add(self.writer.variable(item))
        listed = self._as_the_engine_reads(tables)
        self.writer.moving.update(listed.get("coordinates", []))
        self.names.declared.update(name + dots for name in self.writer.moving for dots in ("", "_dot", "_ddot"))
        self.names.declared.update(name for names in listed.values() for name in names)
        for item in fixed + defined:
            if isinstance(item, sympy.Symbol | AppliedUndef):
                self.names.declared.add(self.names.of(item if item.is_Symbol else item.func))

    def _as_the_engine_reads(self, tables: Tables) -> dict[str, list[str]]:
        """The declared symbols, with the entries of arrays."""
        keys = ("coordinates", "real", "positive", "sizes", "first_index")
        symbols = self.entry({key: _table(tables, "symbols").get(key) for key in keys})
        try:
            certificate = _native.audit(NAME, toml({"symbols": symbols}), 60, None).certificates()[0]
        except InputError:
            return {}  # The whole file will give the error, at its place.
        read = json.loads(certificate)["statement"]["symbols"]
        return {key: read.get(key, []) for key in ("coordinates", "parameters", "velocities", "adjoints", "covectors")}

    def source(self) -> Source:
        """Declares the symbols and functions that were written, with their assumptions."""
        writer, names = self.writer, self.names
        symbols = self.tables.get("symbols", {})
        if not isinstance(symbols, dict):
            raise refusal("`symbols` must be a dict")

        def add(key: str, item: str) -> None:
            if item not in (items := _items(symbols.get(key))):
                symbols[key] = [*items, item]

        for name, head in writer.functions.items():
            if name not in names.declared:
                add("functions", head)
        restrictions, taken = [], []
        for text, thing in sorted({**writer.variables, **writer.applications}.items()):
            facts = _assumptions(thing)
            sign = next((sign for fact, sign in (OPEN | CLOSED).items() if facts.get(fact)), None)
            is_variable = text in writer.variables
            if is_variable and thing == writer.time:
                if symbols.setdefault("time", text) != text and _head(_items(symbols["time"])[0]) != text:
                    raise refusal(f"the file's time is `{symbols['time']}`, but the variables depend on `{thing}`")
            elif is_variable and text not in names.declared:
                if text == "t" and writer.moving and "time" not in symbols:
                    raise refusal("`t` may be the time or a parameter", "declare it under `time` or under `real`")
                if sign != "> 0":
                    add("real", text)
            if sign in CLOSED.values():
                restrictions.append(f"{text} {sign}")
            elif is_variable and sign == "> 0":
                add("positive", text)
            elif sign:
                add("assume", f"{text} {sign}")
            if not facts.get("extended_real") and not isinstance(thing, sympy.Dummy):
                taken.append(thing.name)
        for claim in _items(self.tables.get("claim")) if restrictions else []:
            if isinstance(claim, dict) and "unchecked" not in claim:
                claim["where"] = _items(claim.get("where")) + restrictions
        notes = {
            "SymPy symbols with no assumptions are taken as real": sorted(set(taken)),
            "floats are taken as these exact decimals": list(writer.floats),
            "in the formulas": names.renamed,
        }
        written = tuple(f"{label}: {', '.join(items)}" for label, items in notes.items() if items)
        return Source(toml({"symbols": symbols, **self.tables}), notes=written, objects=dict(names.objects))


def _assumptions(thing: Any) -> Mapping[str, bool]:
    """Those of a symbol or a function. One that cannot be kept is refused: without it, a refutation would be wrong."""
    facts: Mapping[str, bool] = thing.assumptions0 if thing.is_Symbol else thing.func.default_assumptions
    is_real = facts.get("extended_real", not facts.get("complex"))
    if not is_real or facts.get("real") is False or facts.get("commutative") is False:
        raise refusal(f"`{thing}` is declared so that it need not be real", "anholon works with real numbers")
    if kind := next((kind for kind in ARITHMETIC if kind in facts), None):
        raise refusal(
            f"`{thing}` is declared {'' if facts[kind] else 'not '}{kind}, which anholon cannot assume",
            "declare it real or positive, to ask about all such numbers",
        )
    return facts


def _table(tables: object, key: str) -> Tables:
    table = tables.get(key) if isinstance(tables, Mapping) else None
    return table if isinstance(table, Mapping) else {}


def _items(value: Any) -> list[Any]:
    """Where a list is expected, one item will do."""
    if isinstance(value, list | tuple | Mapping | sympy.Tuple | sympy.MatrixBase):
        return list(value)
    return [] if value is None else [value]


def _declarations(tables: Tables, keys: Mapping[str, Iterable[str]]) -> list[Any]:
    return [item for table in keys for key in keys[table] for item in _items(_table(tables, table).get(key))]


def _head(declaration: str) -> str:
    """The name that `M[3]`, `f(x)` or `n >= 2` declares, or nothing."""
    return as_read(declaration) or as_read(re.split(r"(?<!\\)[(\[<>]", declaration)[0]) or ""
