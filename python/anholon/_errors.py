"""Why there is no result."""

from collections.abc import Iterable
from typing import NamedTuple


class Diagnostic(NamedTuple):
    """One fault. Its line and column count characters from 1, and are None if it has no place."""

    message: str
    hint: str | None = None
    file: str | None = None
    line: int | None = None
    column: int | None = None


class Error(Exception):
    """It prints as on the command line. `diagnostics` has each fault, and the other attributes are the first one's."""

    diagnostics: tuple[Diagnostic, ...]
    message: str
    hint: str | None
    file: str | None
    line: int | None
    column: int | None

    def __init__(
        self, text: str, faults: Iterable[tuple[str, str | None, str | None, int | None, int | None]] = ()
    ) -> None:
        super().__init__(text)
        self.diagnostics = tuple(Diagnostic(*fault) for fault in faults) or (Diagnostic(text),)
        self.message, self.hint, self.file, self.line, self.column = self.diagnostics[0]


class InputError(Error, ValueError):
    """The file, expression or certificate cannot be used."""


class UnprovedError(Error):
    """The certificate was rejected, or no value was found within the limits."""


class BugError(Error):
    """The checker rejected anholon's own proof, or anholon crashed."""


def refusal(message: str, hint: str | None = None, file: str | None = None) -> InputError:
    """An error that the package finds before the engine is called."""
    text = "".join([f"{file}: " if file else "", message, f"; {hint}" if hint else ""])
    return InputError(text, [Diagnostic(message, hint, file)])
