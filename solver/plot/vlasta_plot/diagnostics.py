"""The rows of diagnostics.h5."""

from dataclasses import dataclass
from pathlib import Path

import h5py
import numpy as np

from .files import BadResults, Complexes, Reals, open_results, species_groups

TOTALS = ("mass", "outflow", "l2_norm", "kinetic_energy", "field_energy", "total_energy")


@dataclass(frozen=True)
class Diagnostics:
    time: Reals
    field_time: Reals
    totals: dict[str, Reals]
    species: dict[str, dict[str, Reals]]
    modes: dict[str, Complexes]
    """The amplitudes of phi, under names such as "(1, 0)"."""


def read_modes(file: h5py.File, rows: int) -> dict[str, Complexes]:
    if "mode_numbers" not in file:
        return {}
    names = [f"({', '.join(map(str, mode))})" for mode in file["mode_numbers"]]
    amplitudes = file["mode_real"][:rows] + 1j * file["mode_imag"][:rows]
    return dict(zip(names, amplitudes.T, strict=True))


def read_diagnostics(folder: Path) -> Diagnostics:
    """Stops before the first row that is not finite, so that a failed run can be looked at."""
    path = folder / "diagnostics.h5"
    with open_results(path) as file:
        rows = int(np.cumprod(np.isfinite(file["total_energy"][:])).sum())
        if rows == 0:
            raise BadResults(f"{path} holds no finished step. Run the case again.")
        return Diagnostics(
            time=file["time"][:rows],
            field_time=file["field_time"][:rows],
            totals={name: file[name][:rows] for name in TOTALS},
            species={
                name: {quantity: series[:rows] for quantity, series in group.items()}
                for name, group in species_groups(file).items()
            },
            modes=read_modes(file, rows),
        )
