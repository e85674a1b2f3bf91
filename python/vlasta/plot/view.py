"""A run, as each kind of picture asks for it."""

from functools import cached_property
from pathlib import Path

from ..diagnostics import Diagnostics, read_diagnostics
from ..files import config_of, open_results, step_files
from ..fit import Fit
from ..units import Units


class View:
    def __init__(self, folder: Path, fit: Fit) -> None:
        self.folder, self.fit = folder, fit
        with open_results(folder / "diagnostics.h5") as file:
            self.quantities = set(file)
        self.config = config_of(folder)
        self.units = Units(self.config)
        self.snapshots, self.moments, self.slices = (
            step_files(folder / it) for it in ("snapshots", "moments", "slices")
        )

    @cached_property
    def diagnostics(self) -> Diagnostics:
        return read_diagnostics(self.folder)

    @property
    def field_files(self) -> list[Path]:
        """The longer series of those that hold the potential."""
        return max(self.moments, self.snapshots, key=len)
