"""The engine's formulas as SymPy objects, built from their trees. No text is evaluated."""

import json
from collections.abc import Mapping
from decimal import Decimal
from typing import Any

import sympy
from sympy.core.function import AppliedUndef

from . import _native
from ._errors import refusal
from ._names import FUNCTIONS

Tree = list[Any]

CONSTANTS = {"pi": sympy.pi, "e": sympy.E}
VARIABLES = ("coordinates", "parameters", "velocities", "adjoints", "covectors", "state")


class Reader:
    """`symbols` is that of a certificate's statement, and `objects` has the user's own symbols and functions."""

    def __init__(self, symbols: Mapping[str, Any], objects: Mapping[str, Any], dynamic: bool) -> None:
        self._objects = objects
        self._positive = {relation.removesuffix(" > 0") for relation in symbols.get("assume", [])}
        self._heads = {head[1]: head for head in map(_tree, symbols.get("functions", []))}
        self._coordinates = symbols.get("coordinates", [])
        self._time = symbols.get("time")
        self._declared = {self._time, *(name for key in VARIABLES for name in symbols.get(key, []))}
        self._dynamic = dynamic
        moving = (thing for thing in objects.values() if isinstance(thing, AppliedUndef))
        # `Symbol("t")` is the time of `dynamicsymbols`.
        self._t = next((thing.args[0] for thing in moving), objects.get(self._time or "", sympy.Symbol("t")))

    def formula(self, text: str, is_array: bool = True) -> Any:
        value = self._node(_tree(text), {})
        if not isinstance(value, list) or not is_array:
            return value
        if not all(isinstance(entry, sympy.Expr) for entry in sympy.flatten(value)):
            return value
        try:
            array = sympy.Array(value)
        except ValueError:
            return value  # Its rows have different lengths.
        return sympy.Matrix(value) if len(array.shape) <= 2 else array

    def _node(self, tree: Tree, bound: Mapping[str, Any]) -> Any:
        match tree:
            case ["number", digits]:
                return sympy.Integer(int(Decimal(digits)))
            case ["name", name]:
                return bound[name] if name in bound else self._name(name, bound)
            case ["call", "subs", body, *pairs] if all(
                pair[0] == "relation" and pair[2][0] == "name" for pair in pairs
            ):
                spare = {old[1]: sympy.Dummy(old[1], real=True) for _, _, old, _ in pairs}
                values = [self._node(new, bound) for *_, new in pairs]
                return sympy.Subs(self._node(body, {**bound, **spare}), list(spare.values()), values).doit()
            case ["call", "diff", _, *variables] if ["name", self._time] in variables and self._time not in bound:
                # The derivative is partial, and SymPy's would also move each q(t).
                time = ["name", self._time]
                return self._node(["call", "subs", tree, ["relation", "=", time, time]], bound)
            case ["call", "Subs", body, old, new]:
                olds, news = (old[1:], new[1:]) if old[0] == "array" else ([old], [new])
                pairs = [["relation", "=", _unquoted(one), value] for one, value in zip(olds, news, strict=True)]
                return self._node(["call", "subs", body, *pairs], bound)
            case ["call", "Symbol", ["other", _]]:
                return self._node(_unquoted(tree), bound)
            case ["call", "lamda", *arguments] if "lambda" in self._heads:
                return self._node(["call", "lambda", *arguments], bound)
            case ["call", name, *arguments]:
                return self._call(name, [self._node(argument, bound) for argument in arguments])
            case ["relation", sign, left, right]:
                return sympy.Rel(self._node(left, bound), self._node(right, bound), "==" if sign == "=" else sign)
            case ["other", text]:
                raise refusal(f"SymPy has no counterpart of `{text}`", "convert the computed value instead")
        kind, operands = tree[0], [self._node(operand, bound) for operand in tree[1:]]
        if kind == "array":
            return operands
        if any(isinstance(operand, list) for operand in operands):
            raise refusal("the formula has arithmetic on arrays", "convert the computed value instead")
        return {
            "negate": lambda a: -a,
            "sum": sympy.Add,
            "product": sympy.Mul,
            "quotient": lambda a, b: a / b,
            "power": sympy.Pow,
        }[kind](*operands)

    def _name(self, name: str, bound: Mapping[str, Any]) -> Any:
        if name in self._heads:
            return self._node(self._heads[name], bound)
        if name in self._objects:
            return self._objects[name]
        stem, _, dots = name.rpartition("_")
        if dots in ("dot", "ddot") and (stem in self._coordinates or stem in self._objects):
            moving = self._name(stem, {})
            if isinstance(moving, AppliedUndef):
                return moving.diff(self._t, len(dots) - 2)
        elif name in CONSTANTS and name not in self._declared:
            return CONSTANTS[name]
        if name == self._time and (self._dynamic or self._t in self._times()):
            return self._t
        if self._dynamic and name in self._coordinates:
            return sympy.Function(name)(self._t)
        return sympy.Symbol(name, **{"positive" if name in self._positive else "real": True})

    def _times(self) -> set[Any]:
        return {thing.args[0] for thing in self._objects.values() if isinstance(thing, AppliedUndef)}

    def _call(self, name: str, arguments: list[Any]) -> Any:
        if name in self._heads:
            return self._objects.get(name, sympy.Function(name, real=True))(*arguments)
        if name == "pi" and not arguments:
            return sympy.pi
        if not any(isinstance(argument, list) for argument in arguments):
            if name == "diff":
                return sympy.diff(*arguments)
            if name in FUNCTIONS:
                return FUNCTIONS[name](*arguments)
        raise refusal(f"SymPy has no counterpart of `{name}`", "convert the computed value instead")


def _unquoted(tree: Tree) -> Tree:
    """JSON has `Symbol("lambda")` for a name that Python reserves."""
    return ["name", tree[2][1].strip('"')] if tree[:2] == ["call", "Symbol"] else tree


def _tree(formula: str) -> Tree:
    tree: Tree = json.loads(_native.formula_tree(formula))
    return tree
