"""The package's functions."""

import os
from collections.abc import Callable, Mapping
from typing import Any

from . import _native
from ._errors import InputError, refusal
from ._results import Accepted, Claim, Draft, Report, Value
from ._source import File, Source, Tables, holds_sympy, is_sympy, plain, read, source_of, tables_of


def audit(
    file: File | None = None,
    *,
    text: str | None = None,
    timeout: float = 60,
    progress: Callable[[int, int], object] | None = None,
) -> Report:
    """Gives a verdict on every claim of an audit file.

    Args:
        file: A path, or a dict of the file's tables, in which any formula or symbol may be SymPy's.
        text: The file's text, in place of `file`.
        timeout: Seconds to search for proofs. The claims still open then are undecided.
        progress: Called as `progress(done, total)` while the search goes on.

    Raises:
        InputError: The whole file cannot be used. One claim that cannot be read is only `invalid`.
    """
    return _audit(_either(file, text), timeout, progress)


def prove(
    left: Any,
    right: Any = None,
    *,
    system: File | None = None,
    where: Any = None,
    given: Any = None,
    timeout: float = 60,
    **keys: Any,
) -> Claim:
    """Verifies or refutes one equation.

    Args:
        left: A SymPy expression or matrix, a formula as text, or a `sympy.Eq`.
        right: The other side. The default is 0.
        system: A path or a dict of tables, for its symbols, system and definitions. Its claims are left out.
        where: Equations and inequations that restrict the claim to a set of points.
        given: Equations on the arbitrary functions that hold identically.
        timeout: Seconds to search for a proof.
        keys: Other keys of a claim, such as `on="motion"`.

    Raises:
        InputError: A side cannot be read or evaluated.
    """
    if right is None and is_sympy(left) and getattr(left, "is_Equality", False):
        left, right = left.args
    if isinstance(left, bool) or isinstance(right, bool):
        raise refusal("a side is True or False", "`==` compares at once, so write prove(left, right)")
    sides = {"quantity": left, "printed": 0 if right is None else right}
    claim = {"id": "equation", **sides, "where": where, "given": given, **keys}
    return _only_claim(source_of({**_system({} if system is None else system), "claim": [claim]}), timeout)


def certify(method: Any, equations: Any = None, *, timeout: float = 60) -> Claim:
    """Derives the equations of motion of a SymPy `LagrangesMethod` or `KanesMethod` again, and compares the two.

    Args:
        method: The method, after it has formed its equations.
        equations: Expressions to check in place of its own, such as the same ones simplified. They are the entries
            of `form_lagranges_equations()`, or of `fr + frstar`, with the same signs and in the same order.
        timeout: Seconds to search for a proof.
    """
    from ._mechanics import equations_of_motion

    return _only_claim(equations_of_motion(method, equations), timeout)


def compute(file: File, expression: Any, *, timeout: float = 60) -> Value:
    """Evaluates a formula, such as `"ricci"` or a SymPy expression, with an audit file's symbols and system.

    Args:
        file: A path, or a dict of tables, as for `audit`. It may be `{}`.
        expression: The formula.
        timeout: Seconds after which to give up.

    Raises:
        InputError: The file or the formula cannot be used.
        UnprovedError: No value was found within the limits.
    """
    if holds_sympy(expression):
        from ._tables import Translation

        translation = Translation(_system(file))
        expression = translation.entry(expression)
        source = translation.source()
    else:
        source = source_of(file)
    return Value(_native.compute(source.name, source.text, _formula(plain(expression)), timeout), source)


def check(certificate: str | os.PathLike[str], *, against: File | None = None) -> Accepted:
    """Replays a certificate. It proves its own statement, so read `.statement` or give `against`.

    Args:
        certificate: Its JSON, which starts with `{`, or its path.
        against: An audit file, as for `audit`, whose statement the certificate must have.

    Raises:
        InputError: It is not a certificate.
        UnprovedError: It was rejected.
    """
    if not (isinstance(certificate, str) and certificate.lstrip("\ufeff \t\r\n").startswith("{")):
        certificate = read(certificate)
    return Accepted(*_native.check(certificate, None if against is None else source_of(against).text))


def draft(paper: str | os.PathLike[str]) -> Draft:
    """Drafts an audit file from a paper's LaTeX, as `anholon draft` does. Audit it with `audit(text=draft.text)`.

    Raises:
        InputError: The paper cannot be read, or has no formula.
    """
    text, summary, warnings = _native.draft(os.fspath(paper))
    if summary is None:
        raise refusal("no formula was found", "; ".join(warnings) or None, os.fspath(paper))
    return Draft(text, summary, warnings)


def _either(file: File | None, text: str | None) -> Source:
    if file is not None and text is None:
        if isinstance(file, str) and "\n" in file:
            raise refusal("this is a file's text, not its path", "write audit(text=...)")
        return source_of(file)
    if file is None and text is not None:
        return Source(text)
    raise TypeError("give either a file or its text")


def _system(file: File) -> Tables:
    return {key: table for key, table in tables_of(file).items() if key not in ("claim", "part")}


def _audit(source: Source, timeout: float, progress: Callable[[int, int], object] | None = None) -> Report:
    return Report(_native.audit(source.name, source.text, timeout, progress), source)


def _only_claim(source: Source, timeout: float) -> Claim:
    report = _audit(source, timeout)
    [claim] = report.claims
    if claim.verdict == "invalid" and claim.diagnostic:
        raise InputError(report.render().rstrip(), [claim.diagnostic])
    return claim


def _formula(entry: Any) -> str:
    if isinstance(entry, Mapping):
        raise refusal("expected a formula, not a dict")
    return f"[{', '.join(map(_formula, entry))}]" if isinstance(entry, list) else str(entry)
