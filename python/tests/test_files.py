"""The calls on files and tables, with no SymPy."""

import json
import pickle
import subprocess
import sys
import tomllib
from fractions import Fraction
from pathlib import Path

import pytest

import anholon

TWO_CLAIMS = """\
symbols.real = ["x"]
[[claim]]
id = "right"
quantity = "(x^2 - 1)/(x - 1)"
printed = "x + 1"
[[claim]]
id = "wrong"
quantity = "sin(2*x)"
printed = '\\sin x\\cos x'
"""


def test_the_package_is_the_installed_one(root: Path) -> None:
    package = Path(anholon.__file__).parent
    assert not package.is_relative_to(root)
    assert (package / "py.typed").exists() and (package / "_native.pyi").exists()


def test_a_report_has_verdicts_and_evidence() -> None:
    report = anholon.audit(text=TWO_CLAIMS)
    right, wrong = report
    assert (right.verdict, right.conditions, bool(right)) == ("verified", ["x - 1 != 0"], True)
    assert (wrong.verdict, wrong.read_as, bool(wrong)) == ("refuted", "sin(x)*cos(x)", False)
    assert report["wrong"] is wrong and not report
    assert list(wrong.counterexample.point) == ["x"]
    assert float(wrong.counterexample.computed) == pytest.approx(2 * float(wrong.counterexample.printed), rel=1e-3)
    assert "2" in wrong.diagnosis


def test_the_library_and_the_command_give_the_same_bytes(root: Path, command: Path, tmp_path: Path) -> None:
    disc = root / "papers/dragovic-gajic/disc.toml"
    words = [command, "audit", disc, "--format", "json", "--certificates", tmp_path]
    printed = subprocess.run(words, capture_output=True, check=True).stdout
    report = anholon.audit(disc)
    assert report.is_as_expected
    assert report.render("json").encode() == printed
    assert report.certificate.encode() == (tmp_path / "disc.json").read_bytes()


def test_the_command_gives_the_exit_status(command: Path, tmp_path: Path) -> None:
    (tmp_path / "a.toml").write_text(TWO_CLAIMS)
    runs = [["--version"], ["audit", "a.toml"], ["audit", "missing.toml"], ["no-such-command"]]
    statuses = [subprocess.run([command, *words], cwd=tmp_path, capture_output=True).returncode for words in runs]
    assert statuses == [0, 1, 2, 2]


def test_tables_give_the_verdicts_of_their_file(root: Path) -> None:
    for name in "identities", "inverse-problem", "nonholonomic", "riemannian":
        path = root / "examples" / f"{name}.toml"
        from_tables = anholon.audit(tomllib.loads(path.read_text(encoding="utf-8")))
        assert from_tables.is_as_expected, path
        anholon.check(from_tables.certificate, against=path)


def test_python_numbers_are_exact() -> None:
    assert anholon.prove(0.1, Fraction(1, 10))
    assert anholon.prove(1e-30, "1/10^30")
    assert anholon.prove(10**5000, "10^5000")
    assert anholon.prove(0.1 + 0.2, 0.3).verdict == "refuted"
    with pytest.raises(anholon.InputError, match="not a real number"):
        anholon.prove(float("nan"))
    with pytest.raises(anholon.InputError, match="complex"):
        anholon.prove(1j)


def test_a_file_is_read_as_it_was_saved(tmp_path: Path) -> None:
    path = tmp_path / "é.toml"
    path.write_bytes(TWO_CLAIMS.replace("\n", "\r\n").encode("utf-8-sig"))
    assert anholon.audit(str(path)).certificate == anholon.audit(text=TWO_CLAIMS).certificate
    assert anholon.prove("x + x", "2x", system=path)
    path.write_bytes(TWO_CLAIMS.encode("utf-16"))
    with pytest.raises(anholon.InputError, match="UTF-8"):
        anholon.audit(path)
    with pytest.raises(FileNotFoundError):
        anholon.audit(tmp_path / "missing.toml")


def test_an_error_carries_its_message_and_place(tmp_path: Path) -> None:
    path = tmp_path / "bad.toml"
    path.write_text('[symbols]\ncoordinates = ["theta"]\n[system]\npotential = "1 + thetta"\n')
    with pytest.raises(anholon.InputError) as caught:
        anholon.audit(path)
    for error in caught.value, pickle.loads(pickle.dumps(caught.value)):
        assert (error.file, error.line, error.column) == (str(path), 4, 18)
        assert "thetta" in error.message and "theta" in error.hint and "^^^^^^" in str(error)


def test_a_bad_claim_spoils_only_itself() -> None:
    right, wrong = anholon.audit(text=TWO_CLAIMS.replace("sin(2*x)", "sin(2*y)"))
    assert (right.verdict, wrong.verdict) == ("verified", "invalid")
    assert (wrong.diagnostic.line, wrong.diagnostic.column) == (8, 19)
    with pytest.raises(anholon.InputError, match="`y`"):
        anholon.prove("y", "y")


def test_each_part_has_its_own_certificate() -> None:
    part = {"symbols": {"positive": "y"}, "claim": [{"id": "root", "quantity": "sqrt(y^2)", "printed": "y"}]}
    report = anholon.audit({**tomllib.loads(TWO_CLAIMS), "part": [part]})
    assert [claim.id for claim in report] == ["right", "wrong", "root"]
    assert [report.certificate, report["root"].certificate] == report.certificates
    assert anholon.check(report["root"].certificate).verdicts == {"root": "verified"}


def test_compute_gives_a_certified_value(root: Path) -> None:
    sphere = {"symbols": {"coordinates": ["theta", "phi"]}, "system": {"metric": [[1, 0], [0, "sin(theta)^2"]]}}
    value = anholon.compute(sphere, "scalar_curvature")
    assert value.formula == "2" and "&= 2" in value.latex()
    assert list(anholon.check(value.certificate).verdicts.values()) == ["verified"]
    with pytest.raises(anholon.InputError) as caught:
        anholon.compute(sphere, "1 + ricc")
    assert caught.value.column == 5


def test_check_accepts_only_what_is_proved(tmp_path: Path) -> None:
    certificate = anholon.audit(text=TWO_CLAIMS).certificate
    (tmp_path / "a.json").write_text(certificate)
    for given in certificate, tmp_path / "a.json", str(tmp_path / "a.json"):
        assert anholon.check(given).verdicts == {"right": "verified", "wrong": "refuted"}
    with pytest.raises(anholon.UnprovedError, match="rejected"):
        anholon.check(certificate.replace('"x + 1"', '"x + 2"'))
    with pytest.raises(anholon.UnprovedError, match="statement"):
        anholon.check(certificate, against=tomllib.loads(TWO_CLAIMS.replace("x + 1", "1 + x + 0")))
    with pytest.raises(anholon.InputError, match="not a certificate"):
        anholon.check(json.dumps({"a": 1}))


def test_a_paper_is_drafted_as_by_the_command(command: Path, tmp_path: Path) -> None:
    paper = tmp_path / "paper.tex"
    paper.write_bytes(b"Poincar\xe9 \\input{macros} \\[ (a + b)^2 = \\sq{a} + 2ab + \\sq{b} \\]")
    (tmp_path / "macros.tex").write_text(r"\newcommand{\sq}[1]{#1^2}")
    draft = anholon.draft(paper)
    assert draft.text.encode() == subprocess.run([command, "draft", paper], capture_output=True, check=True).stdout
    assert [claim.verdict for claim in anholon.audit(text=draft.text)] == ["verified"]
    with pytest.raises(anholon.InputError, match="no formula"):
        anholon.draft(tmp_path / "macros.tex")


def test_notebooks_get_typeset_formulas_and_escaped_text() -> None:
    report = anholon.audit(text=TWO_CLAIMS.replace('"right"', "'<img src=x>\"'"))
    value = anholon.compute({"symbols": {"real": "x"}}, "1/x")
    for shown in report._repr_html_(), report.claims[0]._repr_html_(), value._repr_html_():
        assert "<mfrac>" in shown and "<img" not in shown and "<body" not in shown
    assert "wrong" not in report.claims[0]._repr_html_()


def test_sympy_is_not_needed() -> None:
    script = "import sys; sys.modules['sympy'] = None; import anholon; assert anholon.prove('1 + 1', 2)"
    subprocess.run([sys.executable, "-c", script], check=True)
