"""The results of a run."""

import json
import os
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import xarray as xr

from .files import config_of, step_files
from .fit import Fit, fit_folder
from .stored import open_dataset
from .units import Units


class Run:
    """A run's folder. It may still be written to: each use of a property looks anew.

    The datasets are read lazily. A species' arrays have names such as `"electrons/f"`.
    """

    def __init__(self, folder: str | os.PathLike[str]) -> None:
        self.folder = Path(folder).absolute()
        self.config: dict[str, Any] = config_of(self.folder)
        """Every value used, defaults included."""
        self._units = Units(self.config)

    def __repr__(self) -> str:
        return f"<vlasta.Run of {self.config.get('model')} in {self.folder}>"

    @property
    def diagnostics(self) -> xr.Dataset:
        """One row a step."""
        return open_dataset(self.folder / "diagnostics.h5", self._units)

    @property
    def snapshots(self) -> xr.Dataset:
        """The potential and f over time, with `output.snapshot_every`; otherwise empty."""
        return open_dataset(step_files(self.folder / "snapshots"), self._units)

    @property
    def moments(self) -> xr.Dataset:
        """The fields and moments over time, with `output.moments_every`; otherwise empty."""
        return open_dataset(step_files(self.folder / "moments"), self._units)

    @property
    def slices(self) -> xr.Dataset:
        """Planes through f over time, with `output.slices_every`; otherwise empty."""
        return open_dataset(step_files(self.folder / "slices"), self._units)

    @property
    def summary(self) -> dict[str, Any]:
        """How the run ended, and its speed. It is empty until then."""
        path = self.folder / "summary.json"
        return dict(json.loads(path.read_text())) if path.exists() else {}

    def fit(
        self,
        window: tuple[float, float] | None = None,
        mode: float | Sequence[int] | None = None,
    ) -> Fit:
        """The growth rate and frequency of a mode, as `vlasta plot` fits them.

        Args:
            window: The first and the last time. By default the linear phase is found.
            mode: The numbers of one of `output.modes`, or in a linear flux tube a ky. By default
                the leading one.
        """
        return fit_folder(self.folder, window, mode)


def open(folder: str | os.PathLike[str]) -> Run:
    """Opens the output folder of a run. Raises InputError if it holds no results."""
    return Run(folder)
