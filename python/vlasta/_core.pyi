"""The solver library. Paths are bytes, and `ranks` is a communicator's Fortran handle."""

from enum import Enum
from typing import Any, TextIO

import numpy as np
from numpy.typing import NDArray

_Axes = dict[str, NDArray[np.float64]]
_Array = tuple[str, str, _Axes, NDArray[Any]]
"""Its path, its description, its axes from the slowest, and its values in one line."""

version: str

class Case:
    def __init__(self, file: bytes, overrides: list[str], text: str | None, /) -> None: ...

class Earlier(Enum):
    refuse = 0
    resume = 1
    overwrite = 2

def describe(case: Case, /) -> tuple[int, bool]:
    """Its points, and whether it asks for GPUs."""

def run(
    case: Case,
    folder: bytes,
    earlier: Earlier,
    traced: bool,
    ranks: int | None,
    progress: TextIO | None,
    reports: TextIO | None,
    /,
) -> str:
    """Returns the folder."""

def outline(folder: bytes, /) -> str: ...

class Stepper:
    def __init__(
        self, case: Case, folder: bytes, earlier: Earlier, ranks: int | None, /
    ) -> None: ...
    def step(self, count: int, progress: TextIO | None, /) -> None: ...
    def steps(self) -> int: ...
    def dt(self) -> float: ...
    def config(self) -> str: ...
    def modes(self) -> list[list[int]]: ...
    def species(self) -> list[str]: ...
    def quantities(self) -> list[tuple[str, str, _Axes]]: ...
    def rows(self) -> NDArray[np.float64]: ...
    def moments(self) -> list[_Array]: ...
    def f(self, species: int, /) -> _Array: ...
    def set_f(self, species: int, values: NDArray[Any], /) -> None: ...
    def close(self) -> None: ...
