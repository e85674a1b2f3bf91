"""The tutorial notebook, whose cells assert their own results."""

import nbformat
from nbclient import NotebookClient
from program import PACKAGE, ROOT


def test_it_runs_and_draws(tmp_path, monkeypatch):
    monkeypatch.setenv("PYTHONPATH", str(PACKAGE))
    for variable in ("IPYTHONDIR", "JUPYTER_RUNTIME_DIR"):
        monkeypatch.setenv(variable, str(tmp_path))
    notebook = nbformat.read(ROOT / "examples/tutorial.ipynb", as_version=4)
    NotebookClient(notebook, timeout=400, resources={"metadata": {"path": tmp_path}}).execute()
    outputs = [it for cell in notebook.cells for it in cell.get("outputs", [])]
    assert sum("image/png" in it.get("data", {}) for it in outputs) == 4
