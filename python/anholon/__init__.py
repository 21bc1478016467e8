"""A proof-checked exact-arithmetic verifier for the formulas of geometric mechanics.

`audit` gives a verdict on every claim of an audit file, and `prove` on one equation. `certify` checks the equations
of a `LagrangesMethod` or a `KanesMethod`, `compute` evaluates a formula, and `check` replays a certificate.
`draft` writes an audit file from a paper. No verdict or value is returned that the checker has not accepted.
"""

from ._api import audit, certify, check, compute, draft, prove
from ._errors import BugError, Diagnostic, Error, InputError, UnprovedError
from ._native import VERSION
from ._results import Accepted, Claim, Component, Counterexample, Draft, Formula, Report, Value, Verdict

__version__ = VERSION

__all__ = [
    "Accepted",
    "BugError",
    "Claim",
    "Component",
    "Counterexample",
    "Diagnostic",
    "Draft",
    "Error",
    "Formula",
    "InputError",
    "Report",
    "UnprovedError",
    "Value",
    "Verdict",
    "audit",
    "certify",
    "check",
    "compute",
    "draft",
    "prove",
]
