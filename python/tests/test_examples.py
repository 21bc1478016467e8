"""The notebook and the examples of the manual run, and give what they say."""

import re
from pathlib import Path

import nbformat
import pytest
from nbclient import NotebookClient


def test_the_example_notebook(root: Path, tmp_path: Path) -> None:
    notebook = nbformat.read(root / "python/tour.ipynb", as_version=4)
    NotebookClient(notebook, timeout=300, resources={"metadata": {"path": tmp_path}}).execute()
    outputs = [output.get("data", {}) for cell in notebook.cells for output in cell.get("outputs", [])]
    typeset = [output["text/html"] for output in outputs if "<math" in output.get("text/html", "")]
    verdicts = [[word for word in ("verified", "refuted") if f'<article class="{word}"' in html] for html in typeset]
    assert verdicts == [["verified"], ["refuted"], [], ["verified"], ["refuted"]]


def test_the_examples_of_the_manual(root: Path, monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.chdir(root)
    blocks = re.findall(r"```python\n(.*?)```", (root / "docs/python.md").read_text(encoding="utf-8"), re.DOTALL)
    assert blocks
    exec("\n".join(blocks), {})
