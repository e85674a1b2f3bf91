"""Vlasta, a kinetic plasma solver.

`run` takes a case to its end, `Simulation` steps one under your control, `scan` runs one for many
values of its keys, and `open` reads the results of any run.
"""

from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING

from .errors import InputError, RunFailed

if TYPE_CHECKING:
    from .fit import Fit
    from .results import Run, open
    from .running import run
    from .scans import scan
    from .simulation import Simulation

__all__ = ["Fit", "InputError", "Run", "RunFailed", "Simulation", "configs", "open", "run", "scan"]

_PACKAGE = Path(__file__).resolve().parent
_PREFIX = _PACKAGE if (_PACKAGE / "bin").is_dir() else (_PACKAGE / "../../../..").resolve()
configs = _PREFIX / "share/vlasta/configs"
"""The folder of the ready cases."""

# Imported on first use: xarray alone takes longer to import than `vlasta plot` to draw.
_HOMES = {
    "Fit": "fit",
    "Run": "results",
    "Simulation": "simulation",
    "open": "results",
    "run": "running",
    "scan": "scans",
}


def __getattr__(name: str) -> object:
    if name == "__version__":
        return import_module("._core", __name__).version
    if name not in _HOMES:
        raise AttributeError(f"module 'vlasta' has no attribute {name!r}")
    return getattr(import_module(f".{_HOMES[name]}", __name__), name)


def __dir__() -> list[str]:
    return __all__
