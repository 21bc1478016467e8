"""The equations that sympy.physics.mechanics gives, certified, and spoilt ones refuted."""

from collections.abc import Callable
from typing import Any

import pytest
import sympy as sp
from sympy.physics import mechanics as me

import anholon

m, g, r, c, J = sp.symbols("m g r c J", positive=True)
t = me.dynamicsymbols._t


def ground() -> tuple[Any, Any]:
    frame, origin = me.ReferenceFrame("N"), me.Point("O")
    origin.set_vel(frame, 0)
    return frame, origin


def driven_double_pendulum() -> tuple[Any, Any]:
    N, origin = ground()
    a, b, torque = me.dynamicsymbols("q1 q2 tau")
    A, B = N.orientnew("A", "Axis", [a, N.z]), N.orientnew("B", "Axis", [b, N.z])
    elbow = origin.locatenew("P", r * A.x)
    hand = elbow.locatenew("Q", r * B.x)
    lagrangian = me.Lagrangian(N, me.Particle("p", elbow, m), me.Particle("q", hand, m))
    loads = [(elbow, m * g * N.x), (hand, m * g * N.x - c * hand.vel(N)), (A, torque * N.z)]
    method = me.LagrangesMethod(lagrangian, [a, b], forcelist=loads, frame=N)
    return method, method.form_lagranges_equations()


def skate_on_a_bowl() -> tuple[Any, Any]:
    x, y, z, theta = me.dynamicsymbols("x y z theta")
    lagrangian = m * (x.diff(t) ** 2 + y.diff(t) ** 2 + z.diff(t) ** 2) / 2 + J * theta.diff(t) ** 2 / 2 - m * g * z
    blade = sp.sin(theta) * x.diff(t) - sp.cos(theta) * y.diff(t)
    method = me.LagrangesMethod(lagrangian, [x, y, z, theta], hol_coneqs=[z - x**2 - t * y**2], nonhol_coneqs=[blade])
    return method, method.form_lagranges_equations()


def falling_disc(auxiliary: bool = False) -> tuple[Any, Any]:
    N, contact = ground()
    q, u = me.dynamicsymbols("q1:4"), me.dynamicsymbols("u1:4")
    slips, grips = me.dynamicsymbols("w1:3"), me.dynamicsymbols("f1:3")
    heading = N.orientnew("Y", "Axis", [q[0], N.z])
    lean = heading.orientnew("L", "Axis", [q[1], heading.x])
    disc = lean.orientnew("R", "Axis", [q[2], lean.y])
    turning = disc.ang_vel_in(N)
    disc.set_ang_vel(N, u[0] * lean.x + u[1] * lean.y + u[2] * lean.z)
    if auxiliary:
        contact.set_vel(N, slips[0] * heading.x + slips[1] * heading.y)
    centre = contact.locatenew("G", r * lean.z)
    centre.v2pt_theory(contact, N, disc)
    kinematics = [(disc.ang_vel_in(N) - turning).dot(axis) for axis in lean]
    body = me.RigidBody("disc", centre, disc, m, (me.inertia(lean, J, 2 * J, J), centre))
    loads = [(centre, -m * g * N.z), (contact, grips[0] * heading.x + grips[1] * heading.y)]
    method = me.KanesMethod(N, q, u, kinematics, u_auxiliary=slips if auxiliary else None)
    return method, sum(method.kanes_equations([body], loads), sp.zeros(5 if auxiliary else 3, 1))[:3]


def disc_with_auxiliary_speeds() -> tuple[Any, Any]:
    return falling_disc(auxiliary=True)


def sleigh() -> tuple[Any, Any]:
    N, origin = ground()
    q, (omega, u, v) = me.dynamicsymbols("theta x y"), me.dynamicsymbols("omega u v")
    B = N.orientnew("B", "Axis", [q[0], N.z])
    blade = origin.locatenew("P", q[1] * N.x + q[2] * N.y)
    centre = blade.locatenew("G", r * B.x)
    kinematics = [one.diff(t) - speed for one, speed in zip(q, (omega, u, v), strict=True)]
    constraint = v * sp.cos(q[0]) - u * sp.sin(q[0])
    method = me.KanesMethod(N, q, [omega, u], kinematics, u_dependent=[v], velocity_constraints=[constraint])
    body = me.RigidBody("sleigh", centre, B, m, (me.inertia(B, 0, 0, J), centre))
    fr, frstar = method.kanes_equations([body], [(centre, m * g * N.x)])
    return method, fr + frstar


def free_top_with_no_orientation() -> tuple[Any, Any]:
    N, origin = ground()
    q, u = me.dynamicsymbols("q1:4"), me.dynamicsymbols("u1:4")
    B = me.ReferenceFrame("B")
    B.set_ang_vel(N, u[0] * B.x + u[1] * B.y + u[2] * B.z)
    body = me.RigidBody("top", origin, B, m, (me.inertia(B, *sp.symbols("A B C D", positive=True)), origin))
    method = me.KanesMethod(N, q, u, [one.diff(t) - speed for one, speed in zip(q, u, strict=True)])
    fr, frstar = method.kanes_equations([body])
    return method, fr + frstar


MODELS = [driven_double_pendulum, skate_on_a_bowl, falling_disc, disc_with_auxiliary_speeds, sleigh]


@pytest.mark.parametrize("model", [*MODELS, free_top_with_no_orientation])
def test_the_equations_are_certified(model: Callable[[], tuple[Any, Any]]) -> None:
    method, equations = model()
    claim = anholon.certify(method)
    assert claim.verdict == "verified", claim
    assert list(anholon.check(claim.certificate).verdicts.values()) == ["verified"]
    assert anholon.certify(method, [sp.expand(one) for one in equations])
    spoilt = anholon.certify(method, [equations[0], equations[1] + m * r, *equations[2:]])
    assert [part.verdict for part in spoilt.components[:2]] == ["verified", "refuted"]


def test_a_wrong_acceleration_in_the_model_is_found() -> None:
    N, origin = ground()
    q, u = me.dynamicsymbols("q u")
    bead = origin.locatenew("P", q * N.x + q**2 * N.y)
    bead.set_vel(N, u * N.x + 2 * q * u * N.y)
    bead.set_acc(N, u.diff(t) * N.x + 2 * q * u.diff(t) * N.y)  # 2 u² is missing.
    method = me.KanesMethod(N, [q], [u], [q.diff(t) - u])
    with pytest.raises(anholon.InputError, match="kanes_equations"):
        anholon.certify(method)
    method.kanes_equations([me.Particle("bead", bead, m)], [(bead, -m * g * N.y)])
    assert anholon.certify(method).verdict == "refuted"
