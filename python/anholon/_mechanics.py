"""The equations of a `LagrangesMethod` or a `KanesMethod`, as a claim that the engine derives for itself.

The model is SymPy's: the Lagrangian, the constraints, the loads, and the velocities and inertias of the bodies.
Every derivative that leads from there to the equations is the engine's.
"""

from collections.abc import Iterable
from typing import Any

import sympy
from sympy.physics import mechanics

from ._errors import refusal
from ._source import Source
from ._tables import Translation

BUILT_IN = ("euler_lagrange", "lagrangian", "inverse")


def equations_of_motion(method: Any, equations: Any) -> Source:
    derivation: Derivation
    if isinstance(method, mechanics.LagrangesMethod):
        if method.eom is None:
            raise refusal("the method has no equations yet", "call form_lagranges_equations() first")
        derivation = Lagrange(method)
    elif isinstance(method, mechanics.KanesMethod):
        if method._frstar is None:
            raise refusal("the method has no equations yet", "call kanes_equations() first")
        derivation = Kane(method)
    else:
        raise TypeError(f"expected a LagrangesMethod or a KanesMethod, not a {type(method).__name__}")
    return derivation.source(equations)


def total(terms: Iterable[str]) -> str:
    return " + ".join(terms) or "0"


class Derivation:
    """Builds the audit file. Each vector is a definition, so that the file can be read."""

    id: str

    def __init__(self, variables: list[Any]) -> None:
        self.translation = Translation({"symbols": {"coordinates": variables}, "define": {}}, BUILT_IN)

    def derived(self) -> list[str]:
        raise NotImplementedError

    def own(self) -> Any:
        raise NotImplementedError

    def prepared(self, expression: Any) -> Any:
        return expression

    def write(self, expression: Any) -> str:
        return self.translation.writer.formula(self.prepared(sympy.sympify(expression)))

    def define(self, like: str, value: str | list[str] | list[list[str]]) -> str:
        name = self.translation.names.fresh(like)
        self.translation.tables["define"][name] = value
        return name

    def vector(self, like: str, vector: Any, frame: Any) -> str:
        return self.define(like, [self.write(entry) for entry in vector.to_matrix(frame)])

    def loads(self, loads: Any, inertial: Any) -> list[tuple[str, str]]:
        """Each force or torque with the velocity on which it works, as components in one frame."""
        pairs = []
        for place, load in loads or []:
            is_frame = isinstance(place, mechanics.ReferenceFrame)
            velocity = place.ang_vel_in(inertial) if is_frame else place.vel(inertial)
            if load != 0 and velocity != 0:
                frame = load.args[0][1]
                pairs.append((self.vector("load", load, frame), self.vector("velocity", velocity, frame)))
        return pairs

    @staticmethod
    def generalised(pairs: Iterable[tuple[str, str]], speed: str) -> str:
        """Σ F · ∂v/∂u."""
        return total(f"{force}[{k}]*diff({velocity}[{k}], {speed})" for force, velocity in pairs for k in (1, 2, 3))

    def source(self, equations: Any) -> Source:
        derived = self.derived()
        given = [
            one.lhs - one.rhs if isinstance(one, sympy.Equality) else one
            for one in (self.own() if equations is None else equations)
        ]
        if len(given) != len(derived):
            raise refusal(f"the method has {len(derived)} equations, and {len(given)} were given")
        quantity = self.define("equations", derived)
        printed = [self.write(one) for one in given]
        self.translation.tables["claim"] = [{"id": self.id, "quantity": quantity, "printed": printed}]
        return self.translation.source()


class Lagrange(Derivation):
    """d/dt ∂L/∂q̇ − ∂L/∂q − Q + Σ λ ∂φ/∂q̇, with ∂φ/∂q for a holonomic φ. The multipliers are arbitrary functions."""

    id = "lagrange-equations"

    def __init__(self, method: Any) -> None:
        super().__init__(list(method.q))
        self.method = method

    def own(self) -> Any:
        return self.method.eom

    def derived(self) -> list[str]:
        method = self.method
        self.translation.tables["system"] = {"lagrangian": self.write(method._L[0])}
        holonomic = list(method._hol_coneqs)
        constraints = [(one, "") for one in holonomic] + [(one, "_dot") for one in method.coneqs[len(holonomic) :]]
        reactions = [
            (self.write(multiplier), self.define("constraint", self.write(constraint)), dot)
            for multiplier, (constraint, dot) in zip(method.lam_vec, constraints, strict=True)
        ]
        loads = self.loads(method.forcelist, method.inertial)

        def equation(place: int, q: str) -> str:
            reaction = total(f"{multiplier}*diff({name}, {q}{dot})" for multiplier, name, dot in reactions)
            return f"euler_lagrange(lagrangian)[{place}] - ({self.generalised(loads, f'{q}_dot')}) + {reaction}"

        return [equation(place, self.write(q)) for place, q in enumerate(method.q, 1)]


class Kane(Derivation):
    """Σ F · ∂v/∂u − Σ (dp/dt · ∂v/∂u + dH/dt · ∂ω/∂u), projected on the independent speeds."""

    id = "kane-equations"

    def __init__(self, method: Any) -> None:
        super().__init__([*method.q, *method.u])
        self.method = method
        self.inertial = method._inertial
        self.time = mechanics.dynamicsymbols._t
        self.rates = method.kindiffdict()
        self.auxiliary = {one: sympy.S.Zero for speed in method._uaux for one in (speed.diff(self.time), speed)}

    def prepared(self, expression: Any) -> Any:
        """In the speeds, by the kinematic equations. Auxiliary speeds are 0."""
        return mechanics.msubs(mechanics.msubs(expression, self.rates), self.auxiliary)

    def own(self) -> Any:
        count = len(self.method.u) - len(self.method._udep)
        return (self.method.forcing - self.method.mass_matrix * self.method.u.diff(self.time))[:count]

    def derived(self) -> list[str]:
        method = self.method
        self.flow = [(self.write(q), self.define("rate", self.write(self.rates[q.diff(self.time)]))) for q in method.q]
        self.flow += [(self.write(u), self.write(u.diff(self.time))) for u in method.u] + [(self.write(self.time), "1")]
        loads = self.loads(method.loads, self.inertial)
        inertia = [pair for body in method.bodies for pair in self.inertia(body)]
        speeds = map(self.write, method.u)
        forces = [f"{self.generalised(loads, speed)} - ({self.generalised(inertia, speed)})" for speed in speeds]
        return self.projected(forces) if method._udep else forces

    def inertia(self, body: Any) -> Iterable[tuple[str, str]]:
        """The rates of change of the momenta of a body, each with its velocity."""
        velocity = body.masscenter.vel(self.inertial)
        if velocity != 0:
            frame = velocity.args[-1][1]
            name = self.vector("velocity", velocity, frame)
            momentum = [f"({self.write(body.mass)})*{name}[{k}]" for k in (1, 2, 3)]
            yield self.rate(self.define("momentum", momentum), frame), name
        if isinstance(body, mechanics.RigidBody):
            spin = self.vector("spin", body.frame.ang_vel_in(self.inertial), body.frame)
            rows = body.central_inertia.to_matrix(body.frame).tolist()
            moment = [total(f"({self.write(entry)})*{spin}[{k}]" for k, entry in enumerate(row, 1)) for row in rows]
            yield self.rate(self.define("moment", moment), body.frame), spin

    def rate(self, vector: str, frame: Any) -> str:
        """The inertial derivative of a vector that has these components in a turning frame."""
        spin = self.vector("spin", frame.ang_vel_in(self.inertial), frame)

        def component(i: int, j: int, k: int) -> str:
            along = total(f"{rate}*diff({vector}[{i}], {variable})" for variable, rate in self.flow)
            return f"{along} + {spin}[{j}]*{vector}[{k}] - {spin}[{k}]*{vector}[{j}]"

        return self.define("change", [component(1, 2, 3), component(2, 3, 1), component(3, 1, 2)])

    def projected(self, forces: list[str]) -> list[str]:
        """With the constraints A u + B w + c = 0 on the dependent speeds w, the force on u gains −(B⁻¹A)ᵀ that on w."""
        rows = [[self.write(entry) for entry in row] for row in self.method._k_nh.tolist()]
        free = len(forces) - len(rows)
        inverse = self.define("solved", f"inverse({self.define('dependent', [row[free:] for row in rows])})")
        force, places = self.define("force", forces), range(1, len(rows) + 1)

        def carried(r: int) -> str:
            return total(f"{force}[{free + d}]*{inverse}[{d},{c}]*({rows[c - 1][r]})" for d in places for c in places)

        return [f"{force}[{r + 1}] - ({carried(r)})" for r in range(free)]
