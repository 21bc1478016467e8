"""Reports, values and accepted certificates. They are views of the engine's JSON."""

import html
import json
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from functools import cached_property, partial
from typing import Any, Literal, Self, cast

from . import _native
from ._errors import Diagnostic
from ._source import Source

Verdict = Literal["verified", "refuted", "undecided", "invalid", "unchecked"]

# A notebook's theme need not be that of the operating system.
_THEME = (
    "<style>[data-jp-theme-light=false] div.anholon, .vscode-dark div.anholon { color-scheme: dark }"
    " div.anholon table { margin: 0 }</style>"
)


class _Scope:
    """What the names in a result's formulas mean."""

    def __init__(self, source: Source, certificate: Callable[[], str]) -> None:
        self.source = source
        self.certificate = certificate

    @cached_property
    def symbols(self) -> Mapping[str, Any]:
        return cast(Mapping[str, Any], json.loads(self.certificate())["statement"]["symbols"])

    def formula(self, text: str | None) -> "Formula | None":
        return None if text is None else Formula._made(text, self)

    def formulas(self, texts: Iterable[str]) -> "list[Formula]":
        return [Formula._made(text, self) for text in texts]

    def with_notes(self, text: str) -> str:
        return "\n".join([text.rstrip(), *(f"note: {note}" for note in self.source.notes)])

    def html(self, fragment: str) -> str:
        return _THEME + fragment + "".join(f"<p><small>{html.escape(note)}</small></p>" for note in self.source.notes)


class Formula(str):
    """A formula in plain syntax: a string that knows its symbols."""

    _scope: _Scope

    @classmethod
    def _made(cls, text: str, scope: _Scope) -> Self:
        formula = cls(text)
        formula._scope = scope
        return formula

    def to_sympy(self, *, dynamic: bool = False) -> Any:
        """As a SymPy expression, relation, `Matrix` or, with more than two indices, `Array`.

        The symbols that you gave come back as themselves, and the others are real or positive, as declared.
        With `dynamic`, those others that are coordinates are `dynamicsymbols`, and `x_dot` is a derivative.
        """
        from ._to_sympy import Reader

        return Reader(self._scope.symbols, self._scope.source.objects, dynamic).formula(self)

    def _sympy_(self) -> Any:
        return self.to_sympy()

    def __reduce__(self) -> tuple[type[str], tuple[str]]:
        return str, (str(self),)


@dataclass(frozen=True)
class Counterexample:
    """A point at which a claim fails, with the two sides there as decimals, or else a reason."""

    point: dict[str, Formula]
    printed: str | None
    computed: str | None
    reason: str | None


@dataclass(frozen=True)
class Component:
    """One entry of a claim about an array or a property."""

    id: str
    verdict: Verdict
    computed: Formula | None
    counterexample: Counterexample | None


def _counterexample(data: Mapping[str, Any], scope: _Scope) -> Counterexample | None:
    if (found := data.get("counterexample")) is None:
        return None
    point = dict(zip(found["point"], scope.formulas(found["point"].values()), strict=True))
    return Counterexample(point, found.get("printed"), found.get("computed"), found.get("reason"))


class Claim:
    """The verdict on one claim. It is true only if the claim is verified.

    Attributes:
        id: Its name in the file.
        verdict: The verdict reached.
        expected: The verdict that the file expects.
        quantity: How the quantity was read.
        read_as: How the printed formula or the property was read.
        computed: The certified value of the quantity.
        conditions: What the verdict needs beyond the assumptions.
        counterexample: Where a refuted claim fails.
        diagnosis: How a refuted value differs from the right one, if that is simple to say.
        message: Why there is no verdict, or what fails.
        diagnostic: The place at fault in an invalid or undecided claim.
        components: The entries of an array or a property.
        details: Every key that the JSON report has for the claim.
        notes: What was assumed in reading SymPy objects.
        report: The report that it is part of.
    """

    def __init__(self, report: "Report", scope: _Scope, place: int, data: dict[str, Any]) -> None:
        position = report._positions[place]
        self.id: str = data["id"]
        self.verdict: Verdict = data["verdict"]
        self.expected: Verdict = data["expected"]
        self.quantity = scope.formula(data.get("quantity"))
        self.read_as = scope.formula(data.get("read_as"))
        self.computed = scope.formula(data.get("computed"))
        self.conditions = scope.formulas(data.get("conditions", []))
        self.counterexample = _counterexample(data, scope)
        self.diagnosis: str | None = data.get("diagnosis")
        self.message: str | None = data.get("message")
        self.diagnostic = (
            Diagnostic(self.message or "", data.get("hint"), scope.source.name, *position) if position else None
        )
        self.components = [
            Component(part["id"], part["verdict"], scope.formula(part.get("computed")), _counterexample(part, scope))
            for part in data.get("components", [])
        ]
        self.details = data
        self.notes = report.notes
        self.report = report
        self._place = place
        self._scope = scope

    @property
    def certificate(self) -> str:
        """The certificate that holds it, as JSON."""
        return self._scope.certificate()

    def __bool__(self) -> bool:
        return self.verdict == "verified"

    def __repr__(self) -> str:
        point = self.counterexample.point if self.counterexample else {}
        facts = {
            "conditions": ", ".join(self.conditions),
            "counterexample": ", ".join(f"{name} = {value}" for name, value in point.items()),
            "diagnosis": self.diagnosis,
            "message": self.message,
        }
        lines = [f"{self.verdict}: {self.id!r}", *(f"{label}: {fact}" for label, fact in facts.items() if fact)]
        return self._scope.with_notes("\n".join(lines))

    def _repr_html_(self) -> str:
        return self._scope.html(self.report._native.claim_html(self._place))


class Report:
    """The verdicts on one audit file. `report["id"]` is the claim with that id, and it is true if `is_as_expected`.

    Attributes:
        claims: In the file's order.
        warnings: What is doubtful in the file, though it could be read.
        notes: What was assumed in reading SymPy objects.
        audit_file: The text that was audited. For a dict, it is the TOML that was made from it.
    """

    def __init__(self, native: _native.Report, source: Source) -> None:
        self._native = native
        self._positions = native.positions()
        self.notes = list(source.notes)
        self.audit_file = source.text
        parts = json.loads(native.render("json"))["audits"]
        scopes = [_Scope(source, partial(self._certificate_of, number)) for number in range(len(parts))]
        self._scope = scopes[0]
        self.warnings = [Diagnostic(file=source.name, **one) for part in parts for one in part.get("warnings", [])]
        claims = [(scope, claim) for scope, part in zip(scopes, parts, strict=True) for claim in part.get("claims", [])]
        self.claims = [Claim(self, scope, place, claim) for place, (scope, claim) in enumerate(claims)]

    @property
    def is_as_expected(self) -> bool:
        """Whether there is a claim, every claim has its expected verdict, and every `corrected` verifies."""
        return self._native.is_as_expected()

    @property
    def certificate(self) -> str:
        """As JSON, with the bytes that `anholon audit --certificates` writes. It leaves out any `[[part]]`."""
        return self.certificates[0]

    @cached_property
    def certificates(self) -> list[str]:
        """`certificate`, and then one for each `[[part]]`."""
        return self._native.certificates()

    def _certificate_of(self, part: int) -> str:
        return self.certificates[part]

    def render(self, format: Literal["text", "json", "markdown", "latex", "html"] = "text") -> str:
        """What `anholon audit --format` prints."""
        return self._native.render(format)

    def __getitem__(self, id: str) -> Claim:
        return {claim.id: claim for claim in self.claims}[id]

    def __iter__(self) -> Iterator[Claim]:
        return iter(self.claims)

    def __bool__(self) -> bool:
        return self.is_as_expected

    def __repr__(self) -> str:
        return self._scope.with_notes(self.render())

    def _repr_html_(self) -> str:
        return self._scope.html(self._native.html())


class Value:
    """A certified value.

    Attributes:
        formula: The whole value.
        conditions: What the value needs beyond the assumptions.
        details: What `anholon compute --format json` prints.
        notes: What was assumed in reading SymPy objects.
    """

    def __init__(self, native: _native.Value, source: Source) -> None:
        self._native = native
        self._scope = _Scope(source, native.certificate)
        self.details: dict[str, Any] = json.loads(native.json())
        self.formula = Formula._made(self.details["computed"], self._scope)
        self.conditions = self._scope.formulas(self.details.get("conditions", []))
        self.notes = list(source.notes)

    @cached_property
    def certificate(self) -> str:
        """As JSON."""
        return self._native.certificate()

    def to_sympy(self, *, dynamic: bool = False) -> Any:
        """As `Formula.to_sympy` gives it. SymPy's indices count from 0, and a set is a list of lists of formulas."""
        from ._to_sympy import Reader

        reader = Reader(self._scope.symbols, self._scope.source.objects, dynamic)
        return reader.formula(self.formula, is_array="components" in self.details)

    def latex(self) -> str:
        """What `anholon compute --format latex` prints."""
        return self._native.latex()

    def _sympy_(self) -> Any:
        return self.to_sympy()

    def __repr__(self) -> str:
        return self._scope.with_notes(self._native.text())

    def _repr_html_(self) -> str:
        return self._scope.html(self._native.html())


@dataclass(frozen=True)
class Draft:
    """An audit file with each guess marked, how much is in it, and what kept parts of the paper from being read."""

    text: str = field(repr=False)
    summary: str
    warnings: list[str]


class Accepted:
    """A certificate that the checker has accepted.

    Attributes:
        verdicts: The verdict for each id. A claim for which the certificate has no proof is undecided.
        statement: What it proves, as `anholon check --show` prints it.
    """

    def __init__(self, verdicts: list[tuple[str, str]], statement: str) -> None:
        self.verdicts = cast(dict[str, Verdict], dict(verdicts))
        self.statement = statement

    def __repr__(self) -> str:
        return f"accepted: {self.verdicts}"
