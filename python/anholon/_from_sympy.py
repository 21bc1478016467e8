"""SymPy trees as plain syntax. A node that is not known here is refused, never guessed at."""

from enum import IntEnum
from fractions import Fraction
from typing import Any

import sympy
from sympy.core.function import AppliedUndef

from ._errors import InputError, refusal
from ._names import FUNCTIONS, Names, as_read
from ._source import number

SPELLINGS = {function: name for name, function in FUNCTIONS.items()}


class Binding(IntEnum):
    SUM = 0
    PRODUCT = 1
    POWER = 2
    ATOM = 3


class Writer:
    """Writes expressions, and keeps what they need declared."""

    def __init__(self, names: Names) -> None:
        self.names = names
        self.moving: set[str] = set()
        """The names of the coordinates and of the other variables of the motion: `x(t)` is `x` for these."""
        self.evaluated_at: set[str] = set()
        """The names in which the file reads a derivative as a total one."""
        self.time: Any = None
        self.variables: dict[str, Any] = {}
        """Each symbol and moving variable that was written."""
        self.functions: dict[str, str] = {}
        """The head of each arbitrary function, such as `f(x, y)`."""
        self.applications: dict[str, Any] = {}
        """Each value of an arbitrary function that was written."""
        self.floats: dict[str, None] = {}
        self._arities: dict[str, int] = {}
        self._slots: list[Any] = []

    def formula(self, expression: Any) -> str:
        if isinstance(expression, sympy.core.relational.Relational):
            sign = "=" if expression.rel_op == "==" else expression.rel_op
            return f"{self._side(expression.lhs)} {sign} {self._side(expression.rhs)}"
        return self._node(expression)[0]

    def _side(self, side: Any) -> str:
        if isinstance(side, sympy.MatrixBase | list):
            return f"[{', '.join(map(self._side, side if isinstance(side, list) else side.tolist()))}]"
        return self._node(side)[0]

    def _operand(self, expression: Any, least: Binding) -> str:
        text, binding = self._node(expression)
        return text if binding >= least else f"({text})"

    def _node(self, node: Any) -> tuple[str, Binding]:
        if isinstance(node, sympy.Rational):
            binding = Binding.SUM if node.p < 0 else Binding.ATOM if node.q == 1 else Binding.PRODUCT
            return number(Fraction(int(node.p), int(node.q))), binding
        if isinstance(node, sympy.Float):
            text = number(float(node)) if sympy.Float(float(node)) == node else str(node)
            self.floats[text] = None
            return self._node(sympy.Rational(text))
        if isinstance(node, sympy.Add):
            first, *others = (self._node(term)[0] for term in node.args)
            return first + "".join(f" - {term[1:]}" if term[0] == "-" else f" + {term}" for term in others), Binding.SUM
        if isinstance(node, sympy.Mul) or _is_reciprocal(node):
            return self._product(sympy.Mul.make_args(node))
        if isinstance(node, sympy.Pow):
            return self._power(node.base, node.exp)
        if isinstance(node, sympy.UnevaluatedExpr):
            return self._node(node.args[0])
        if isinstance(node, sympy.Derivative):
            return self._derivative(node)
        return self._atom(node), Binding.ATOM

    def _product(self, factors: tuple[Any, ...]) -> tuple[str, Binding]:
        sign, above, below = "", [], []
        for factor in factors:
            if isinstance(factor, sympy.Rational):
                sign = "-" if (factor.p < 0) != (sign == "-") else ""
                above += [number(abs(int(factor.p)))] * (abs(factor.p) != 1)
                below += [number(int(factor.q))] * (factor.q != 1)
            elif _is_reciprocal(factor):
                below.append(self._power(factor.base, -factor.exp)[0])
            else:
                above.append(self._operand(factor, Binding.POWER))
        denominator = "" if not below else f"/{below[0]}" if len(below) == 1 else f"/({'*'.join(below)})"
        return sign + ("*".join(above) or "1") + denominator, Binding.SUM if sign else Binding.PRODUCT

    def _power(self, base: Any, exponent: Any) -> tuple[str, Binding]:
        if exponent is sympy.S.Half:
            return self._call("sqrt", [base]), Binding.ATOM
        if exponent is sympy.S.One:
            return self._operand(base, Binding.POWER), Binding.POWER
        return f"{self._operand(base, Binding.ATOM)}^{self._operand(exponent, Binding.ATOM)}", Binding.POWER

    def _atom(self, node: Any) -> str:
        if node is sympy.pi:
            return "pi()"
        if node is sympy.E:
            return "exp(1)"
        if isinstance(node, sympy.Symbol) or self._moves(node):
            return self.variable(node)
        if isinstance(node, AppliedUndef):
            return self._application(node)
        if isinstance(node, sympy.Subs):
            return self._substitution(node)
        if isinstance(node, sympy.log) and len(node.args) == 2:
            return f"({self._call('log', node.args[:1])}/{self._call('log', node.args[1:])})"
        if type(node) in SPELLINGS:
            return self._call(SPELLINGS[type(node)], node.args)
        raise _unknown(node)

    def _call(self, name: str, arguments: Any) -> str:
        if name in FUNCTIONS and name in self.names.declared:
            raise refusal(f"the file's own `{name}` hides SymPy's function", "rename it")
        return f"{name}({', '.join(self._node(argument)[0] for argument in arguments)})"

    def variable(self, node: Any) -> str:
        """The name of a symbol, or of a moving variable `x(t)`."""
        if isinstance(node, AppliedUndef):
            time = node.args[0]
            if len(node.args) != 1 or not time.is_Symbol or as_read(time.name) in self.moving:
                raise refusal(f"`{node}` is a variable of the motion, so it may depend only on the time")
            if self.time not in (None, time):
                raise refusal(f"there are two times, {sympy.srepr(self.time)} and {sympy.srepr(time)}")
            self.time = time
        name = self.names.of(node)
        self.variables[name] = node
        return name

    def _moves(self, node: Any) -> bool:
        if not isinstance(node, AppliedUndef):
            return False
        return node in self.variables.values() or as_read(node.name) in self.moving

    def _is_variable(self, node: Any) -> bool:
        """Whether it is written as one name."""
        if isinstance(node, sympy.Derivative):
            return self._moves(node.expr) and set(node.variables) == set(node.expr.args)
        return isinstance(node, sympy.Symbol) or self._moves(node)

    def _application(self, node: Any) -> str:
        name = self.names.of(node.func)
        if self._arities.setdefault(name, len(node.args)) != len(node.args) or not node.args:
            raise refusal(f"`{node.name}` must always have the same number of arguments, and at least one")
        if name not in self.functions:
            is_usual = len(set(node.args)) == len(node.args) and all(map(self._is_variable, node.args))
            self.functions[name] = self._call(name, node.args if is_usual else self._spare(len(node.args)))
        text = self._call(name, node.args)
        self.applications[text] = node
        return text

    def _spare(self, count: int) -> list[Any]:
        """Symbols to stand for a function's arguments."""
        self._slots += [sympy.Dummy("xi") for _ in range(count - len(self._slots))]
        return self._slots[:count]

    def _derivative(self, node: Any) -> tuple[str, Binding]:
        if not all(count.is_Integer for _, count in node.variable_count):
            raise refusal(f"the order of `{node}` is not a number")
        if self._is_variable(node):
            if node.derivative_count > 2:
                raise refusal(f"`{node}` is past the second derivative of a variable of the motion")
            name = f"{self.variable(node.expr)}_{'d' * int(node.derivative_count)}ot"
            return self.names.bind(name, node), Binding.ATOM
        if any(_is_ambiguous(node.expr, variable) for variable in node.variables):
            hint = "SymPy's diff writes this for a partial derivative, and its doit reads it as a total one"
            raise refusal(f"`{node}` has two readings", hint)
        # In SymPy a derivative in t is total, and `diff` would hold a moving variable fixed.
        times = {part.args[0] for part in node.expr.atoms(AppliedUndef) if self._moves(part)}
        if all(self._is_variable(variable) and variable not in times for variable in node.variables):
            is_total = any(self._node(variable)[0] in self.evaluated_at for variable in node.variables)
            if is_total and node.expr.free_symbols - set(node.variables):
                raise refusal(f"SymPy's `{node}` is partial, and this file's `evaluated_at` would make it total")
            return self._call("diff", [node.expr, *node.variables]), Binding.ATOM
        if (expanded := node.doit(deep=False)) != node:
            return self._node(expanded)
        return self._slot_derivative(node), Binding.ATOM

    def _slot_derivative(self, node: Any) -> str:
        """SymPy writes V'(q(t)) as the derivative of V(q(t)) in q(t)."""
        function = node.expr
        if not isinstance(function, AppliedUndef) or any(function.args.count(one) != 1 for one in node.variables):
            raise _unknown(node)
        slots = self._spare(len(function.args))
        places = [slots[function.args.index(variable)] for variable in node.variables]
        return self._substituted(self._call("diff", [function.func(*slots), *places]), slots, function.args)

    def _substitution(self, node: Any) -> str:
        inner = node.expr.atoms(AppliedUndef)
        if not all(map(self._is_variable, node.variables)) or any(
            self._moves(part) and part.args[0] in node.variables for part in inner
        ):
            raise _unknown(node)
        return self._substituted(self._node(node.expr)[0], node.variables, node.point)

    def _substituted(self, body: str, variables: Any, values: Any) -> str:
        pairs = zip(variables, values, strict=True)
        return f"subs({body}, {', '.join(f'{self._node(old)[0]} = {self._node(new)[0]}' for old, new in pairs)})"


def _is_reciprocal(node: Any) -> bool:
    return isinstance(node, sympy.Pow) and bool(node.exp.is_Rational and node.exp.is_negative)


def _is_ambiguous(function: Any, variable: Any) -> bool:
    """Whether a variable such as q(t) fills one slot of a function and occurs in another, other than as q'(t)."""
    if variable.is_Symbol or not isinstance(function, AppliedUndef) or variable not in function.args:
        return False
    hidden = {rate: sympy.Dummy() for rate in function.atoms(sympy.Derivative) if rate.expr == variable}
    return sum(argument.xreplace(hidden).has(variable) for argument in function.args) > 1


def _unknown(node: Any) -> InputError:
    if isinstance(node, sympy.logic.boolalg.BooleanAtom):
        return refusal(f"SymPy has already turned a relation into {node}", "build it with evaluate=False")
    hint = "anholon works with real numbers and the elementary functions"
    if isinstance(node, sympy.Integral | sympy.Sum | sympy.Product | sympy.Limit | sympy.Subs):
        hint = "evaluate it first, with .doit()"
    return refusal(f"cannot take SymPy's {type(node).__name__}, in `{str(node)[:80]}`", hint)
