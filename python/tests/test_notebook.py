"""The example notebook runs, and shows its results typeset."""

from pathlib import Path

import nbformat
from nbclient import NotebookClient


def test_the_example_notebook(root: Path, tmp_path: Path) -> None:
    notebook = nbformat.read(root / "python/tour.ipynb", as_version=4)
    NotebookClient(notebook, timeout=300, resources={"metadata": {"path": tmp_path}}).execute()
    outputs = [output.get("data", {}) for cell in notebook.cells for output in cell.get("outputs", [])]
    typeset = [output["text/html"] for output in outputs if "<math" in output.get("text/html", "")]
    verdicts = [[word for word in ("verified", "refuted") if f'<article class="{word}"' in html] for html in typeset]
    assert verdicts == [["verified"], ["refuted"], [], ["verified"], ["refuted"]]
